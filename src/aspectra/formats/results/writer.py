"""Writing results in the format that the file's extension names."""

import codecs
import csv
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from itertools import chain
from pathlib import Path
from typing import IO

from aspectra.errors import AspectraError, needs_extra
from aspectra.formats import limits
from aspectra.formats.atomic import atomic_output, check_output
from aspectra.formats.labels.semeval import write_xml
from aspectra.formats.results.result_json import write_json_lines
from aspectra.formats.results.result_table import DUPLICATE, Cell, encodable, table_columns, table_rows
from aspectra.formats.reviews.reader import Reviews
from aspectra.formats.tables.delimited import defuse
from aspectra.formats.tables.xlsx_output import Sheet, check_sheet, write_sheets
from aspectra.records import Result

_SUFFIXES = (".jsonl", ".csv", ".xlsx", ".parquet", ".xml")


def check_results_output(path: Path, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse a destination for results before any work is done for it."""
    check_output(path, inputs)
    if path.suffix.lower() not in _SUFFIXES:
        raise AspectraError(f"{path}: its extension names no output format.", f"Use one of {', '.join(_SUFFIXES)}.")
    if path.suffix.lower() == ".parquet":
        with needs_extra("parquet", f"{path}: writing Parquet"):
            import pyarrow  # noqa: F401


def check_capacity(path: Path, reviews: Reviews) -> None:
    """Refuse, before they are analysed, reviews that a workbook could not hold even with no opinions."""
    if path.suffix.lower() == ".xlsx":
        # Excel counts an emoji as two characters. Where even a row of those would fit, no cell need be read again.
        doubtful = reviews if 2 * reviews.longest > limits.SHEET_CELL_CHARACTERS else ()
        blanks = (Result(review.row, review.text, (), review.columns) for review in doubtful)
        rows = _rows(blanks, reviews.columns, path)
        check_sheet(Sheet("Opinions", table_columns(reviews.columns), rows), len(reviews), path)


def write_results(
    results: Iterable[Result],
    path: Path,
    columns: Sequence[str] = (),
    *,
    inputs: Iterable[str | Path] = (),
    extra_sheets: Callable[[], Iterable[Sheet]] = tuple,
    duplicates: Set[int] = frozenset(),
    scratch: Path | None = None,
    json_lines: Iterable[bytes] | None = None,
) -> None:
    """Stream results into ``path``, which appears only when complete.

    ``columns`` names the input's other columns, for the header of a table. ``inputs`` are never overwritten.
    ``extra_sheets`` is called for xlsx alone, after the last result, so its sheets can sum the results up.
    A workbook marks the reviews whose rows are ``duplicates``. It is built in temporary files, which go in ``scratch``.
    ``json_lines`` are the same results, where they have been written in that format before.
    """
    check_results_output(path, inputs)
    header = table_columns(columns)
    rows = _rows(results, columns, path)

    def sheets() -> Iterator[Sheet]:
        if duplicates:
            yield Sheet(
                "Opinions", [*header, DUPLICATE], ([*row, "yes" if row[0] in duplicates else "no"] for row in rows)
            )
        else:
            yield Sheet("Opinions", header, rows)
        yield from extra_sheets()

    with atomic_output(path) as file:
        match path.suffix.lower():
            case ".jsonl" if json_lines is not None:
                file.writelines(json_lines)
            case ".jsonl":
                write_json_lines(results, file)
            case ".xml":
                write_xml(results, file)
            case ".csv":
                _write_csv(chain([header], rows), file)
            case ".xlsx":
                write_sheets(sheets(), file, path, scratch)
            case ".parquet":
                from aspectra.formats.tables import parquet

                parquet.write_table(header, rows, file)


def _rows(results: Iterable[Result], columns: Sequence[str], path: Path) -> Iterator[list[Cell]]:
    for result in results:
        if len(result.text) * len(result.opinions) > limits.REPEATED_CHARACTERS:
            raise AspectraError(
                f"{path}: review {result.row} would be repeated on {len(result.opinions):,} rows, which "
                f"is more than the limit of {limits.REPEATED_CHARACTERS:,} characters.",
                "Write .jsonl instead, or split the review.",
            )
        yield from table_rows(result, columns)


def _write_csv(rows: Iterable[Sequence[Cell]], file: IO[bytes]) -> None:
    # Without a byte-order mark, Excel reads UTF-8 as the local code page.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
    writer.writerows([defuse(encodable(cell)) if isinstance(cell, str) else cell for cell in row] for row in rows)
