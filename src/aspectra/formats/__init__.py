"""Reading reviews and labels, and writing results. Arrow and the xlsx libraries load only when a file needs them."""

from aspectra.formats.atomic import atomic_output, check_output
from aspectra.formats.labels import read_labels
from aspectra.formats.output import check_capacity, check_results_output, write_results
from aspectra.formats.result_json import result_to_json, write_json_lines
from aspectra.formats.result_table import COLUMN_TYPES, table_columns, table_rows
from aspectra.formats.results import read_results
from aspectra.formats.reviews import Reviews, read_reviews
from aspectra.formats.xlsx_output import Sheet

__all__ = [
    "COLUMN_TYPES",
    "Reviews",
    "Sheet",
    "atomic_output",
    "check_capacity",
    "check_output",
    "check_results_output",
    "read_labels",
    "read_results",
    "read_reviews",
    "result_to_json",
    "table_columns",
    "table_rows",
    "write_json_lines",
    "write_results",
]
