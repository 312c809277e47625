"""The report as Python sees it."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, cast

from aspectra import pipeline
from aspectra.errors import needs_extra
from aspectra.formats import Sheet, atomic_output, read_result_files
from aspectra.insights import theming
from aspectra.insights.corpus import NEGATIVE, Corpus
from aspectra.insights.index import Index
from aspectra.insights.options import DateOrder, ReportOptions
from aspectra.insights.selection import Selection
from aspectra.insights.stats import FEW
from aspectra.parallel import usable_cores
from aspectra.records import Result
from aspectra.report.findings import Findings
from aspectra.report.page import page_parts, render_page
from aspectra.report.tables import Table, build_tables
from aspectra.themes import Embed, Themes, read_themes
from aspectra.wording import listed

if TYPE_CHECKING:
    import pandas

logger = logging.getLogger(__name__)

_MANY_REVIEWS = 1_000


class Report:
    """What a set of results says. Add them all before reading it.

    Results that have their themes are counted as they are. Otherwise the themes are found. Given ``themes``, the
    results are assigned to those, unless they are ``assigned`` already. They are ``saved`` if no new ones were sought.
    ``embed`` gives the vectors of statements; the default is the bundled model's. ``notices`` say how the input was
    read, and go into the page.
    """

    def __init__(
        self,
        options: ReportOptions,
        title: str = "",
        embed: Embed | None = None,
        *,
        themes: Themes | None = None,
        assigned: bool = False,
        saved: bool = False,
        notices: Iterable[str] = (),
        threads: int = 1,
    ) -> None:
        self.title, self.notices = title, list(notices)
        self._corpus = Corpus(options)
        self._themes, self._assigned, self._saved, self._threads = themes, assigned, saved, threads
        self._file_starts: list[int] = []
        bundled = cache(pipeline.load)
        self._embed = embed or (lambda phrases: bundled().embed_statements(phrases))

    def add(self, result: Result) -> None:
        if "findings" in vars(self):
            raise RuntimeError("this report has been read already; add every result first")
        self._corpus.add(result)

    def add_files(self, paths: Sequence[str | Path], encoding: str | None = None) -> None:
        """Add files of results. Where there are several, a column ``file`` tells them apart."""
        files = read_result_files(paths, encoding, self._notify)
        for name, results in files:
            self._file_starts.append(len(self._corpus.rows))
            for result in results:
                named = len(files) == 1 or result.columns.get("file")
                self.add(result if named else replace(result, columns={**result.columns, "file": name}))

    def _notify(self, notice: str) -> None:
        logger.warning("%s", notice)
        self.notices.append(notice)

    @cached_property
    def findings(self) -> Findings:
        corpus, themes = self._corpus, self._themes
        keeps = self._assigned if themes is not None else len(corpus.themes) > 1
        if keeps and themes is None and not theming.share_their_themes(corpus, self._file_starts):
            keeps = False
            self._notify("The files do not share one list of themes, so the themes were found anew for all.")
        if keeps and themes is None and corpus.options.theme_language:
            self._notify("The results have their themes already, so those keep their names and their language.")
        if keeps:
            theming.keep_to_one_side(corpus)
        else:
            if len(corpus.rows) > _MANY_REVIEWS:
                logger.info("Finding the themes." if themes is None else "Assigning the themes.")
            themes = theming.find_and_assign(corpus, self._embed, themes, self._threads)
        kinds = themes.counted_kinds if themes else {}
        index = Index(corpus)
        if self._saved and (outside := len(index.reviews(Selection(polarity=NEGATIVE, explained=False)))) >= FEW:
            self._notify(
                f"{outside:,} reviews complain only of what the given themes do not cover, and may hold a new problem. "
                "`aspectra themes REVIEWS --themes FILE -o FILE` adds themes for them."
            )
        findings = Findings(index, kinds, self._embed, self.notices)
        if findings.index.facets.sources:
            logger.info("%s", findings.index.facets.sources)
        for question in findings.index.facets.questions:
            logger.warning("%s The report leaves that column out.", question)
        return findings

    @cached_property
    def tables(self) -> dict[str, Table]:
        """Each table by name, as column names and rows."""
        return build_tables(self.findings)

    def frames(self) -> "dict[str, pandas.DataFrame]":
        """Each table by name, as a pandas data frame."""
        with needs_extra("pandas", "Making data frames"):
            import pandas
        return {name: pandas.DataFrame(table.rows, columns=table.columns) for name, table in self.tables.items()}

    def sheets(self) -> list[Sheet]:
        """The tables that have rows, for a workbook."""
        return [
            Sheet(name.title(), table.columns, [[_yes_or_no(cell) for cell in row] for row in table.rows])
            for name, table in self.tables.items()
            if table.rows
        ]

    def html(self) -> str:
        return render_page(self.findings, self.title)

    def save(self, path: str | Path) -> None:
        """Write the page. The file appears only when it is complete."""
        parts = page_parts(self.findings, self.title)
        with atomic_output(Path(path)) as file:
            file.writelines(map(str.encode, parts))


def summarize(
    results: Iterable[Result] | str | Path | Sequence[str | Path],
    *,
    themes: Themes | str | Path | None = None,
    theme_language: str | None = None,
    since: str | date | None = None,
    compare: Sequence[str] | None = None,
    by: str | None = None,
    date_column: str | None = None,
    rating_column: str | None = None,
    date_order: DateOrder | None = None,
    products: Sequence[str] = (),
    keep_duplicates: bool = False,
    mask: bool = True,
    title: str | None = None,
    model: pipeline.Model | str | Path | None = None,
    encoding: str | None = None,
) -> Report:
    """Sum up results, or one or more files of them. The options are those of ``aspectra report``."""
    options = ReportOptions(
        by, date_column, rating_column, date_order, products, keep_duplicates, since, compare, mask, theme_language
    )
    if isinstance(model, str | Path):
        model = pipeline.load(model)
    embed, threads = (model.embed_statements, model.threads) if model else (None, usable_cores())
    saved = None if themes is None else read_themes(themes)
    report = Report(options, title or "", embed, themes=saved, saved=saved is not None, threads=threads)
    given = [results] if isinstance(results, str | Path) else results
    if isinstance(given, Sequence) and (paths := [path for path in given if isinstance(path, str | Path)]):
        report.title = title or title_of(paths)
        report.add_files(paths, encoding)
    else:
        for result in cast("Iterable[Result]", given):
            report.add(result)
    return report


def title_of(paths: Sequence[str | Path]) -> str:
    """The names alone: a page that is mailed should not give away its owner's folders."""
    names = [Path(path).name or Path(path).resolve().name for path in paths if str(path) != "-"]
    return listed(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1:,} other files"


def _yes_or_no(cell: str | int | float | None) -> str | int | float | None:
    return ("yes" if cell else "no") if isinstance(cell, bool) else cell
