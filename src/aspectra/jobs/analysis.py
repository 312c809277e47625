"""An analysis whose call and input have been checked: from the model, through themes, to the outputs."""

import logging
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from aspectra import formats, pipeline
from aspectra.errors import for_python
from aspectra.insights.options import ReportOptions
from aspectra.jobs.corrections import keeping_corrections
from aspectra.jobs.journal import Journal
from aspectra.records import Result, Review
from aspectra.themes import Themes

if TYPE_CHECKING:
    from aspectra.jobs.run import Run
    from aspectra.report.summary import Report

logger = logging.getLogger(__name__)

# From here on, a step takes long enough to be announced.
_MANY_REVIEWS = 1_000
_JOURNAL_IN_MEMORY = 1 << 24


@dataclass(slots=True)
class Analysis:
    """What ``analyze_file`` did.

    ``notices`` say what was chosen or assumed. ``report`` is there when a page or a workbook shows it, and
    ``results`` when neither ``output`` nor ``on_result`` received them. ``themes`` are those given, or those found
    for the report.
    """

    reviews: int = 0
    notices: list[str] = field(default_factory=list)
    themes: Themes | None = None
    report: "Report | None" = None
    results: list[Result] = field(default_factory=list, repr=False)


@dataclass(frozen=True, slots=True)
class Outputs:
    """Where the results and the report go. The fields are ``analyze_file``'s keywords."""

    results: Path | None
    page: Path | None
    summary: bool
    overwrite: bool
    title: str | None
    options: ReportOptions
    on_result: Callable[[Result], object] | None
    progress: Callable[[int, int], object] | None

    @property
    def to_workbook(self) -> bool:
        return self.results is not None and self.results.suffix.lower() == ".xlsx"

    @property
    def save_report(self) -> bool:
        return self.page is not None or self.to_workbook


class Job:
    """Runs once, and fills ``analysis``. ``inputs`` are the paths that the user named."""

    def __init__(
        self,
        inputs: Sequence[Path],
        reviews: formats.Reviews | list[Review],
        model: pipeline.Model,
        themes: Themes | None,
        outputs: Outputs,
    ) -> None:
        self._inputs, self._reviews, self._model, self._outputs = inputs, reviews, model, outputs
        self._columns, self._reading_notices = (
            (reviews.columns, reviews.notices) if isinstance(reviews, formats.Reviews) else ((), ())
        )
        self._finds_themes = outputs.save_report and themes is None
        self.analysis = Analysis(len(reviews), list(map(for_python, self._reading_notices)), themes)

    def analyze(self, run: "Run | None" = None) -> None:
        """Analyse every review and write the results. With a ``run``, finished work outlives an interruption."""
        if run:
            self._through(run.journal, run.write)
        elif self._outputs.results or self._finds_themes:
            with tempfile.SpooledTemporaryFile(_JOURNAL_IN_MEMORY) as file:
                self._through(Journal(file), formats.write_results)
        else:
            deque(self._observed(self._counted(self._model.analyze_reviews(self._reviews))), maxlen=0)

    def save_page(self) -> None:
        if not (self._outputs.page and self.analysis.report):
            return
        try:
            self.analysis.report.save(self._outputs.page)
        except Exception:
            if written := self._outputs.results:
                logger.warning("Wrote %s, but not the report. `aspectra report` can make it from there.", written)
            raise
        facets = self.analysis.report.findings.index.facets
        self.analysis.notices += map(for_python, filter(None, [facets.sources, *facets.questions]))

    def notify(self, notice: str, level: int = logging.INFO) -> None:
        logger.log(level, "%s", notice)
        self.analysis.notices.append(for_python(notice))

    def _through(self, journal: Journal, write: Callable[..., None]) -> None:
        """The journal gives the results a second time: themes are known only at the end, and so are duplicates."""
        final: Iterable[Result] = journal
        # Closed here, so that a failure stops the model's threads now and not at some garbage collection.
        with closing(journal.complete(self._reviews, self._model.analyze_reviews)) as arriving:
            if self._finds_themes:
                self.analysis.themes = pipeline.find_themes(
                    self._counted(arriving), model=self._model, theme_language=self._outputs.options.theme_language
                )
                final = self._observed(self._model.assign_themes(journal, self.analysis.themes))
            else:
                deque(self._observed(self._counted(arriving)), maxlen=0)
        if not (path := self._outputs.results):
            deque(final, maxlen=0)
            return
        duplicates: Set[int] = frozenset()
        if self._outputs.to_workbook:
            from aspectra.insights.duplicates import duplicate_rows

            duplicates = duplicate_rows(journal, self._outputs.options)
        with keeping_corrections(path, self._outputs.overwrite, partial(self.notify, level=logging.WARNING)):
            lines = journal.lines() if final is journal else None
            write(
                final, path, self._columns, extra_sheets=self._summary_sheets, duplicates=duplicates, json_lines=lines
            )

    def _counted(self, results: Iterable[Result]) -> Iterator[Result]:
        for done, result in enumerate(results, start=1):
            yield result
            if self._outputs.progress:
                self._outputs.progress(done, self.analysis.reviews)
        if self._finds_themes and self.analysis.reviews > _MANY_REVIEWS:
            logger.info("Finding the themes.")

    def _observed(self, results: Iterable[Result]) -> Iterator[Result]:
        outputs = self._outputs
        receive = outputs.on_result or (None if outputs.results else self.analysis.results.append)
        report = self.analysis.report = self._empty_report() if outputs.summary or outputs.save_report else None
        for result in results:
            if receive:
                receive(result)
            if report:
                report.add(result)
            yield result

    def _empty_report(self) -> "Report":
        from aspectra.report.summary import Report, title_of

        return Report(
            self._outputs.options,
            self._outputs.title or title_of(self._inputs),
            lambda phrases: self._model.embed_statements(phrases),  # which may load a second model, so not too soon
            themes=self.analysis.themes,
            assigned=True,
            saved=self._model.themes is not None,
            notices=self._reading_notices,
            threads=self._model.threads,
        )

    def _summary_sheets(self) -> list[formats.Sheet]:
        """A fault in the report must not cost the results, which may have taken hours."""
        try:
            return self.analysis.report.sheets() if self.analysis.report else []
        except Exception as error:  # noqa: BLE001 (the workbook that holds the opinions must be finished)
            cause = f"{type(error).__name__}: {error}"
            self.notify(f"{self._outputs.results} gets no summary sheets: {cause}", logging.WARNING)
            return []
