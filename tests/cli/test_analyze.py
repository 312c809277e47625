"""`aspectra analyze`, with a stand-in for the model."""

import io
import json
import os
import re
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from aspectra import pipeline
from aspectra.cli import main
from aspectra.formats import read_results
from aspectra.records import Opinion, Result, Span

CSV = "tag,review,stars\nYum,Good soup at the café,5\nBlank,,3\nYuck,Bad fish and good soup,2\n"


class KeywordModel:
    themes, threads = None, 1

    def embed(self, phrases):
        return np.full((len(phrases), 4), 0.5, np.float32)

    embed_statements = embed

    def assign_themes(self, results, themes):
        return results

    def analyze_reviews(self, reviews):
        for review in reviews:
            opinions = (
                Opinion(Span.of(review.text, *match.span(2)), polarity="positive" if match[1] else "negative")
                for match in re.finditer(r"(?i)(?:(good)|bad) (\w+)", review.text)
            )
            yield Result(review.row, review.text, tuple(opinions), review.columns)


@pytest.fixture
def loads(monkeypatch):
    calls = []
    monkeypatch.setattr(pipeline, "load", lambda path, **options: calls.append((path, options)) or KeywordModel())
    return calls


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, loads):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text(CSV, encoding="utf-8")

    def run(*arguments, status=0, terminal=False):
        for stream in (sys.stdout, sys.stderr):
            monkeypatch.setattr(stream, "isatty", lambda: terminal)
        with pytest.raises(SystemExit) as exit_:
            main(["analyze", *arguments])
        assert exit_.value.code == status
        return capsys.readouterr()

    return run


def test_a_pipe_gets_json_lines_and_nothing_else(run):
    out, err = run("in.csv")
    results = [json.loads(line) for line in out.splitlines()]
    assert [(result["row"], len(result["opinions"])) for result in results] == [(1, 1), (2, 0), (3, 2)]
    assert results[0]["columns"] == {"tag": "Yum", "stars": "5"}
    assert err == "in.csv: reading the reviews in column 'review'.\n"


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "OUT.XLSX", "out.parquet", "out.xml"])
def test_a_file_gets_the_results(run, name):
    assert run("in.csv", "-o", name).out == ""
    last = list(read_results(name))[2]
    assert [opinion.term.text for opinion in last.opinions] == ["fish", "soup"]
    assert last.columns == {"tag": "Yuck", "stars": "2"}


@pytest.mark.parametrize("output", [(), ("-o", "out.csv")])
def test_a_terminal_gets_progress_and_a_summary(run, monkeypatch, output):
    monkeypatch.setenv("TERM", "xterm")
    out, err = run("in.csv", *output, terminal=True)
    assert re.search(r"3 opinions in 2 reviews.*1 without text.*Loved.* 2 .*[Gg]ood soup", out, re.DOTALL)
    assert "3/3" in err


@pytest.mark.parametrize("text", ["Good soup, bad fish", "-1: good soup, bad fish"])
def test_one_text(run, text):
    assert json.loads(run("--text", text).out)["text"] == text
    assert re.search(r"soup.*positive.*\n.*fish.*negative", run("--text", text, terminal=True).out)


def test_windows_does_not_expand_a_text(run, monkeypatch, capsys):
    text = "Good soup for $HOME at 50%% off"
    monkeypatch.setattr(sys, "argv", ["aspectra", "analyze", "--text", text])
    monkeypatch.setattr("typer.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    with pytest.raises(SystemExit):
        main()
    assert json.loads(capsys.readouterr().out)["text"] == text


def test_a_terminal_with_an_old_code_page_gets_the_summary(run, monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), "cp437")
    monkeypatch.setattr(sys, "stdout", console)
    run("--text", "Good 寿司, bad fish", terminal=True)
    console.flush()
    assert re.search(rb"\?\?.*positive.*\n.*fish.*negative", console.buffer.getvalue())


def test_standard_input(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Good soup\nBad fish\n")))
    assert [json.loads(line)["text"] for line in run("-").out.splitlines()] == ["Good soup", "Bad fish"]


def test_options_reach_the_reader_and_the_model(run, loads):
    reading = "--text-column tag --text-column review --encoding latin-1"
    out, _ = run(*f"in.csv {reading} --model mine --categories hotels --threads 3".split())
    assert json.loads(out.splitlines()[0])["text"] == "Yum\nGood soup at the cafÃ©"
    assert [(str(path), options) for path, options in loads] == [
        ("mine", {"categories": "hotels", "themes": None, "threads": 3, "any_language": False, "min_confidence": 0})
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "--text"),
        ("in.csv --text Good", "either"),
        ("gone.csv -o out.csv", "gone.csv: no such file"),
        ("in.csv --text-column body -o out.csv", "no column 'body'"),
        ("in.csv -o in.csv", "is also the input"),
        ("in.csv -o out.txt", "names no output format"),
    ],
)
def test_a_wrong_call_gives_one_message_and_no_output(run, tmp_path, loads, arguments, message):
    out, err = run(*arguments.split(), status=2)
    assert (out, err.count("\n"), loads) == ("", 1, [])
    assert message in err
    assert [(path.name, path.read_text("utf-8")) for path in tmp_path.iterdir()] == [("in.csv", CSV)]


def test_a_fault_on_the_last_line_is_found_before_any_output(run, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "Good soup"}\n' * 2000 + '{"text": ')
    out, err = run("in.jsonl", status=2)
    assert out == "" and "in.jsonl, line 2001" in err


WITHOUT_A_MODEL = """
import sys, types
from aspectra import cli, pipeline, records
sys.stdout.reconfigure(encoding="ascii")
def analyze_reviews(reviews):
    return (records.Result(review.row, review.text, ()) for review in reviews)
pipeline.load = lambda *_, **__: types.SimpleNamespace(analyze_reviews=analyze_reviews)
cli.main()
"""


def test_a_pipe_gets_utf8_in_any_locale_and_may_close_early(tmp_path):
    (path := tmp_path / "in.txt").write_text("Très bon 😍\n" * 20_000, encoding="utf-8")
    command = [sys.executable, "-c", WITHOUT_A_MODEL, "analyze", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert "Très bon 😍".encode() in process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
