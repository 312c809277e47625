"""Writing sheets in constant memory. Text goes into string cells, which no spreadsheet runs."""

import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from aspectra.errors import AspectraError
from aspectra.formats import limits
from aspectra.formats.result_table import Cell, encodable

_REMEDY = "Write .csv, .parquet or .jsonl instead."
_WIDE_COLUMNS = {"text": 60, "term": 20, "expression": 24, "category": 16, "quote": 60}


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]


def write_sheets(sheets: Iterable[Sheet], file: IO[bytes], path: Path) -> None:
    """``path`` is the name for messages."""
    import xlsxwriter

    with (
        tempfile.TemporaryDirectory(prefix="aspectra-") as scratch,
        xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}) as workbook,
    ):
        bold = workbook.add_format({"bold": True})
        for sheet in sheets:
            if len(sheet.columns) > limits.COLUMNS:
                raise AspectraError(f"{path}: a sheet holds at most {limits.COLUMNS:,} columns. {_REMEDY}")
            worksheet = workbook.add_worksheet(sheet.name)
            worksheet.freeze_panes(1, 0)
            for index, name in enumerate(sheet.columns):
                worksheet.set_column(index, index, _WIDE_COLUMNS.get(name, min(max(len(name), 8), 30) + 3))
            _write_row(worksheet, 0, sheet.columns, sheet, path, bold)
            last = 0
            for last, cells in enumerate(sheet.rows, start=1):
                _write_row(worksheet, last, cells, sheet, path)
            worksheet.autofilter(0, 0, last, len(sheet.columns) - 1)


def _write_row(worksheet: Any, row: int, cells: Sequence[Cell], sheet: Sheet, path: Path, style: Any = None) -> None:
    if row >= limits.SHEET_ROWS:
        raise AspectraError(f"{path}: a sheet holds at most {limits.SHEET_ROWS:,} rows, and these are more. {_REMEDY}")
    for column, cell in enumerate(cells):
        if isinstance(cell, int | float):
            worksheet.write_number(row, column, cell)
        elif cell:
            text = encodable(cell)
            if len(text.encode("utf-16-le")) > 2 * limits.SHEET_CELL_CHARACTERS:  # Excel counts an emoji as two
                raise AspectraError(
                    f"{path}: a cell holds at most {limits.SHEET_CELL_CHARACTERS:,} characters, and "
                    f"{sheet.columns[column][:80]!r} has more where {sheet.columns[0]} is {cells[0]}. {_REMEDY}"
                )
            worksheet.write_string(row, column, text, style)
