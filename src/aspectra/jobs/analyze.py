"""The main job: from a file of reviews to a results file and a report."""

import threading
from collections.abc import Callable, Collection, Sequence
from datetime import date
from pathlib import Path

from aspectra import formats, pipeline
from aspectra.errors import AspectraError
from aspectra.fingerprint import digest
from aspectra.insights.options import DateOrder, ReportOptions
from aspectra.jobs.analysis import Analysis, Job, Outputs
from aspectra.jobs.corrections import refuse_corrected
from aspectra.models.categories import read_categories
from aspectra.models.storage import BUNDLED_MODEL, MANIFEST
from aspectra.records import Result, Review
from aspectra.text.language import load_identifier
from aspectra.themes import Themes, read_themes

_LARGE_FILE = 200_000  # bytes


def analyze_file(
    source: formats.Inputs | None = None,
    output: str | Path | None = None,
    *,
    text: str | None = None,
    text_columns: Sequence[str] = (),
    sheet: str | None = None,
    encoding: str | None = None,
    model: str | Path | None = None,
    categories: str | Path | None = None,
    themes: Themes | str | Path | None = None,
    theme_language: str | None = None,
    threads: int | None = None,
    any_language: bool = False,
    min_confidence: float = 0.0,
    resume: bool = False,
    overwrite: bool = False,
    report: str | Path | None = None,
    summary: bool = False,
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
    rows: Collection[int] | None = None,
    on_result: Callable[[Result], object] | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Analysis:
    """Do all that ``aspectra analyze`` does. The keywords are its options, and calls may run side by side.

    After each review, in order, ``on_result`` gets its result and ``progress`` the number done and the total.
    Where themes are found for a report, ``on_result`` starts only when every review is analysed.
    ``summary`` asks for the report in the returned ``Analysis`` even if no file shows it.
    With ``rows``, only the records of those numbers are analysed.
    """
    if isinstance(text_columns, str):
        raise TypeError("text_columns is a single string; wrap it in a list")
    inputs = [] if source is None else formats.input_paths(source)
    output, page = Path(output) if output else None, Path(report) if report else None
    options = ReportOptions(
        by, date_column, rating_column, date_order, products, keep_duplicates, since, compare, mask, theme_language
    )
    outputs = Outputs(output, page, summary, overwrite, title, options, on_result, progress)
    _check_call(inputs, text, outputs, resume)
    themes = None if themes is None else read_themes(themes)

    if any(path.is_dir() or (path.is_file() and path.stat().st_size > _LARGE_FILE) for path in inputs):
        # Some review will need it, and it loads on the core that is idle until the analysis starts.
        threading.Thread(target=load_identifier).start()
    reviews = formats.read_reviews(inputs, text_columns, encoding, sheet) if inputs else [Review(1, text or "")]
    if rows is not None and isinstance(reviews, formats.Reviews):
        reviews = reviews.only(rows)
    _check_reviews(reviews, outputs)
    analyzer = pipeline.load(
        model,
        categories=categories,
        themes=themes,
        threads=threads if inputs else 1,
        any_language=any_language,
        min_confidence=min_confidence,
    )

    job = Job(inputs, reviews, analyzer, themes, outputs)
    if output and isinstance(reviews, formats.Reviews):  # one text is not worth resuming
        from aspectra.jobs.run import open_run

        # Anything that changes a review's result belongs here.
        settings = {
            # A pipe cannot be read again, but its reviews can.
            "the input": digest(reviews.paths if all(map(Path.is_file, reviews.paths)) else reviews),
            # The manifest holds a SHA-256 of every other file, and loading the model has checked them.
            "the model": Path(model or BUNDLED_MODEL) / MANIFEST,
            "--categories": categories and read_categories(categories),
            "--themes": themes,
            "--text-column": list(text_columns),
            "the rows": None if rows is None else sorted(rows),
            "--sheet": sheet,
            "--encoding": encoding,
            "--any-language": any_language,
            "--min-confidence": float(min_confidence),
        }
        with open_run(output, settings, resume) as run:
            if run.resumed_after:
                job.notify(f"Resuming after review {run.resumed_after:,}.")
            elif resume:
                job.notify(f"{output} has no unfinished run, so this one starts at the first review.")
            job.analyze(run)
    else:
        job.analyze()
    job.save_page()
    return job.analysis


def _check_call(inputs: Sequence[Path], text: str | None, outputs: Outputs, resume: bool) -> None:
    if bool(inputs) == (text is not None):
        raise AspectraError(
            "There are both a file and a text to analyse." if inputs else "There is nothing to analyse.",
            "Name either a file of reviews, or one review with --text 'Great soup'.",
        )
    if outputs.options != ReportOptions() and not (outputs.summary or outputs.save_report):
        raise AspectraError("The report's options were given without a report.", "Add --report=report.html.")
    if resume and not (inputs and outputs.results):
        raise AspectraError(
            "Only a run from a file to a file can go on with --resume.", "Name the same input and --output again."
        )
    if outputs.results:
        formats.check_results_output(outputs.results, inputs)
        if not outputs.overwrite:
            refuse_corrected(outputs.results)
    if outputs.page:
        formats.check_page(outputs.page, inputs)


def _check_reviews(reviews: formats.Reviews | list[Review], outputs: Outputs) -> None:
    """Refuse now what would otherwise fail after the analysis."""
    if outputs.results and isinstance(reviews, formats.Reviews):
        formats.check_output(outputs.results, reviews.paths)  # the files in a folder are known only now
        formats.check_capacity(outputs.results, reviews)
    if outputs.options.need_checking:
        from aspectra.insights.sides import check_options

        check_options(reviews, outputs.options)
