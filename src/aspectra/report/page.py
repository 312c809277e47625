"""The report as one HTML file."""

import base64
import hashlib
from collections.abc import Iterator
from importlib.resources import files

from markupsafe import Markup

from aspectra import wording
from aspectra.formats.results.result_table import encodable
from aspectra.insights import corpus
from aspectra.insights.selection import Selection
from aspectra.insights.stats import FALSE_ALARM, FEW
from aspectra.report import layout
from aspectra.report.findings import HEADINGS, Findings
from aspectra.report.names import Names
from aspectra.report.notes import left_out
from aspectra.report.page_data import page_data
from aspectra.templating import environment_of

_STYLES = ("base.css", "sections.css", "panel.css")
_SCRIPTS = ("data.js", "search.js", "charts.js", "listing.js", "panel.js", "tables.js")


def render_page(findings: Findings, title: str, frame: tuple[str, str] | None = None, **context: object) -> str:
    """``frame`` is the package and the name of a template that extends page.html, and ``context`` is for that."""
    return "".join(page_parts(findings, title, frame, **context))


def page_parts(
    findings: Findings, title: str, frame: tuple[str, str] | None = None, **context: object
) -> Iterator[str]:
    """In one string, a single emoji would make every character of the page take four bytes."""
    package, template = frame or (__package__, "page.html")
    index, names = findings.index, Names(findings.index)
    opened: dict[Selection, None] = {}

    def opens(selection: Selection) -> str:
        """Every number passes through here, so that a sample can hold reviews for each."""
        opened[selection] = None
        return names.address(selection)

    environment = environment_of(__package__, package)
    environment.filters.update(
        counted=wording.counted,
        listed=wording.listed,
        percent=wording.percent,
        signed=wording.signed,
        commas="{:,}".format,
        shown=names.text,
    )
    environment.globals.update(
        findings=findings,
        index=index,
        names=names,
        layout=layout,
        opens=opens,
        title=title,
        left_out=left_out(index.census),
        Selection=Selection,
        HEADINGS=HEADINGS,
        FEW=FEW,
        FALSE_ALARM=FALSE_ALARM,
        **{name: getattr(corpus, name) for name in ("POSITIVE", "NEGATIVE", "VERDICT", "NO_THEME")},
    )
    body = environment.get_template("body.html").render()
    data, embedded = page_data(findings, names, opened)
    style, script = _joined(_STYLES), _joined(_SCRIPTS)
    parts = environment.get_template(template).generate(
        context,
        embedded=embedded,
        style_hash=_hash(style),
        script_hash=_hash(script),
        body=Markup(body),
        data=data,
        style=Markup(style),
        script=Markup(script),
    )
    return map(encodable, parts)


def _joined(names: tuple[str, ...]) -> str:
    return "\n".join((files(__package__) / "static" / name).read_text("utf-8") for name in names)


def _hash(source: str) -> str:
    """The Content-Security-Policy lets only the page's own style and script run."""
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
