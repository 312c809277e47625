"""The stated limits: whole up to them, refused past them."""

import gzip
import json
import subprocess
import sys

import openpyxl
import pytest

from aspectra.errors import AspectraError
from aspectra.formats import limits, read_results, read_reviews, write_results
from aspectra.records import Result

LAYOUTS = {
    ".csv": "id,review\n1,{}\n",
    ".txt": "{}\n",
    ".jsonl": '{{"text": "{}"}}\n',
    ".json": '["{}"]',
    ".xml": "<sentences><sentence><text>{}</text></sentence></sentences>",
}


@pytest.mark.parametrize("suffix", LAYOUTS)
def test_a_review_may_have_a_million_characters(tmp_path, suffix):
    path = tmp_path / f"long{suffix}"
    path.write_text(LAYOUTS[suffix].format("a" * 1_000_000))
    assert [len(review.text) for review in read_reviews(path)] == [1_000_000]
    path.write_text(LAYOUTS[suffix].format("a" * 1_000_001))
    with pytest.raises(AspectraError, match="limit of 1,000,000"):
        read_reviews(path)


def far_cell(path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "review", "stray"
    book.save(path)


def entities(path):
    levels = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
    path.write_text(f'<!DOCTYPE s [<!ENTITY e0 "ha">{levels}]>' + LAYOUTS[".xml"].format("&e10;"))


OVERSIZED = {
    "far.xlsx": (far_cell, "span more than the limit"),
    "entities.xml": (entities, "declares XML entities"),
    "deep.json": (lambda path: path.write_text("[" * 100_000), "nested deeper"),
    "deep.jsonl": (lambda path: path.write_text('{"a":' * 65 + "1" + "}" * 65), "nested deeper"),
    "wide.json": (lambda path: path.write_text(json.dumps([{n: 1} for n in range(20_000)])), "16,384 columns"),
    "line.txt.gz": (lambda path: path.write_bytes(gzip.compress(b"a" * 10**6) * 70), "longer than the limit"),
}
CAPPED_READ = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from aspectra.formats import read_reviews
read_reviews(sys.argv[1])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with setrlimit")
@pytest.mark.parametrize("name", OVERSIZED)
def test_refusals_take_little_memory_and_time(tmp_path, name):
    make, message = OVERSIZED[name]
    make(tmp_path / name)
    run = subprocess.run([sys.executable, "-c", CAPPED_READ, tmp_path / name], capture_output=True, text=True)
    last_line = run.stderr.splitlines()[-1]
    assert "AspectraError" in last_line and message in last_line


def test_unpacked_sizes_are_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "GZIP_BYTES", 1000)
    monkeypatch.setattr(limits, "XLSX_BYTES", 1000)
    (tmp_path / "r.txt.gz").write_bytes(gzip.compress(b"Good soup\n" * 101))
    write_results([], tmp_path / "r.xlsx")
    for name in ("r.txt.gz", "r.xlsx"):
        with pytest.raises(AspectraError, match="unpacks to more than the limit of 1,000"):
            read_reviews(tmp_path / name)


@pytest.mark.parametrize("text", ["a" * 32_768, "😍" * 16_384], ids=["letters", "emoji"])
def test_xlsx_refuses_a_cell_that_it_would_cut(tmp_path, text):
    with pytest.raises(AspectraError, match=r"32,767 characters, and 'text' has more where row is 7.*\.csv"):
        write_results([Result(7, text, ())], tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())
    write_results([Result(7, text[1:], ())], tmp_path / "out.xlsx")
    assert next(read_results(tmp_path / "out.xlsx")).text == text[1:]


def test_xlsx_refuses_rows_that_it_would_drop(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SHEET_ROWS", 3)
    results = [Result(row, "Good", ()) for row in (1, 2, 3)]
    write_results(results[:2], tmp_path / "out.xlsx")
    with pytest.raises(AspectraError, match="at most 3 rows"):
        write_results(results, tmp_path / "out.xlsx")


def test_importing_the_formats_loads_no_heavy_library():
    code = "import sys, aspectra.formats; print({'pyarrow', 'xlsxwriter', 'python_calamine'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
