"""Every way to analyse reviews, beside release 0.1.0, in one run: python benchmarks/interfaces.py --data DIR"""

import argparse
import gzip
import json
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import accumulate
from pathlib import Path
from statistics import median

import pandas as pd
import peers
import polars as pl
from commands import machine, run_aspectra, unpack_release, write_reviews
from server_load import CLIENTS, Service, exchange
from tables import table

import aspectra

KINDS: dict[str, Callable[[dict], bool]] = {
    "Short": lambda review: review["language"] == "en" and review["domain"] == "apps",
    "Long": lambda review: review["language"] == "en" and len(review["text"]) > 400,
    "Mixed": lambda review: True,
}
FEW = 20
# It makes a model load all its parts. The commands' times include that; the others', like a running program's, do not.
WARM_UP = "Die Lieferzeit war unzumutbar, Verpackung eingedrückt."
YARDSTICK = "`analyze_many`"


def inputs(data: Path, characters: int) -> dict[str, list[str]]:
    """Distinct reviews, so that no cache helps: so many characters of each kind, and a few short ones."""
    with gzip.open(data / "unlabelled" / "mixed.jsonl.gz", "rt", encoding="utf-8") as lines:
        reviews = list({review["text"]: review for review in map(json.loads, lines)}.values())
    random.Random(0).shuffle(reviews)
    chosen = {}
    for kind, belongs in KINDS.items():
        texts = [review["text"] for review in reviews if belongs(review)]
        chosen[kind] = [text for text, end in zip(texts, accumulate(map(len, texts)), strict=True) if end <= characters]
    return {"Few": chosen["Short"][:FEW], **chosen}


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def in_python(texts: list[str]) -> Iterator[tuple[str, float]]:
    calls: dict[str, Callable[[aspectra.Model], object]] = {
        YARDSTICK: lambda model: list(model.analyze_many(texts)),
        "`analyze`, in a loop": lambda model: list(map(model.analyze, texts)),
        "pandas": lambda model: aspectra.analyze_frame(pd.DataFrame({"text": texts}), "text", model=model),
        "Polars": lambda model: aspectra.analyze_frame(pl.DataFrame({"text": texts}), "text", model=model),
    }
    for name, call in calls.items():
        model = aspectra.load()  # with empty caches
        model.analyze(WARM_UP)
        yield name, seconds_of(lambda call=call, model=model: call(model))


def statuses_of(service: Service, bodies: Iterable[str]) -> set[int]:
    """One client, which keeps its connection open."""
    with closing(service.connect()) as connection:
        return {exchange(connection, "POST", "/analyze", body).status for body in bodies}


def served(texts: list[str]) -> Iterator[tuple[str, float]]:
    for size in (1, 20):
        bodies = [json.dumps({"texts": texts[first : first + size]}) for first in range(0, len(texts), size)]
        with Service() as service, ThreadPoolExecutor(CLIENTS) as clients:
            statuses_of(service, [json.dumps({"texts": [WARM_UP]})])
            started = time.perf_counter()
            statuses = set().union(*clients.map(statuses_of, [service] * CLIENTS, [iter(bodies)] * CLIENTS))
            seconds = time.perf_counter() - started
        if statuses != {200}:
            raise SystemExit(f"The service answered with {statuses}.")
        yield f"The service, {size} a request", seconds


def commands(texts: list[str], release: Path) -> Iterator[tuple[str, float]]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        analyze = ["analyze", write_reviews(texts, folder / "in.jsonl"), "-o"]
        yield "0.1.0's command to jsonl", run_aspectra(*analyze, folder / "old.jsonl", source=release).seconds
        for suffix in ("jsonl", "csv", "parquet", "xlsx"):
            yield f"The command to {suffix}", run_aspectra(*analyze, folder / f"out.{suffix}").seconds
        report = run_aspectra(*analyze, folder / "both.jsonl", "--report", folder / "report.html")
        yield "The command to jsonl, with the report", report.seconds
        yield "`themes`, from results", run_aspectra("themes", folder / "out.jsonl", "-o", folder / "t.yaml").seconds
        yield "`themes`, from reviews", run_aspectra("themes", analyze[1], "-o", folder / "again.yaml").seconds
        if len(texts) == FEW:
            for name, labels, source in (("0.1.0's `train`", "old", release), ("`train`", "out", None)):
                train = ["train", folder / f"{labels}.jsonl", "-o", folder / labels, "--epochs", 1]
                yield f"{name}, one epoch", run_aspectra(*train, source=source).seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--characters", type=int, default=500_000, help="the size of each large input")
    parser.add_argument("--peers", type=Path, help="also time BERTopic, installing it in this folder")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    chosen, seconds = inputs(arguments.data, arguments.characters), defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        release = unpack_release(Path(scratch))
        for source in (release, None):  # compiles the bytecode
            run_aspectra("analyze", "--text", "Good.", source=source)
        for _ in range(arguments.rounds):
            for kind, texts in chosen.items():
                for name, taken in (*in_python(texts), *served(texts), *commands(texts, release)):
                    seconds[name, kind].append(taken)
    for kind in KINDS if arguments.peers else ():  # once, as it takes minutes
        seconds["BERTopic", kind].append(peers.bertopic_seconds(chosen[kind], arguments.peers))

    def cell(name: str, kind: str) -> str:
        if (name, kind) not in seconds:
            return ""
        taken = median(seconds[name, kind])
        return f"{taken:.2f}" if kind == "Few" else f"{taken:.1f} ({median(seconds[YARDSTICK, kind]) / taken:.0%})"

    names = dict.fromkeys(name for name, _ in seconds)
    table(
        f"Seconds, and the rate as a share of {YARDSTICK}'s, on {machine()}",
        ["Interface", *(f"{kind}: {len(texts):,}" for kind, texts in chosen.items())],
        ([name, *(cell(name, kind) for kind in chosen)] for name in names),
    )


if __name__ == "__main__":
    main()
