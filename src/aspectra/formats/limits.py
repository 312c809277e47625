"""The limits stated in docs/formats.md. Each lies above real use, and passing one is refused, never cut."""

REVIEW_CHARACTERS = 1_000_000
# One line, or one JSON value or XML sentence that has to be parsed whole. The result of a longest review fits.
RECORD_CHARACTERS = 64_000_000
COLUMNS = 16_384
JSON_DEPTH = 64
GZIP_BYTES = 2_000_000_000
XLSX_BYTES = 1_000_000_000
XLSX_CELLS = 50_000_000
# A table repeats a review for each of its opinions, so its size grows with the square of the review's length.
REPEATED_CHARACTERS = 1_000_000_000

# Excel's own.
SHEET_ROWS = 1_048_576
SHEET_CELL_CHARACTERS = 32_767
