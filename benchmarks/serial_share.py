"""How much of an analysis further cores cannot share: python benchmarks/serial_share.py --data DIR

It counts processor time, so it needs no machine with many cores.
"""

import argparse
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from commands import machine, write_reviews
from interfaces import inputs
from onnxruntime import InferenceSession
from tables import table

import aspectra
from aspectra.text.language import load_identifier

THREADS = 4


def own_seconds(source: Path, suffix: str, threads: int) -> float:
    """Of this process, without its workers."""
    started = time.process_time()
    aspectra.analyze_file(source, source.with_name(f"out.{suffix}"), threads=threads)
    return time.process_time() - started


def shares(source: Path) -> list[str]:
    unlocked, run = [], InferenceSession.run

    def timed(*arguments: object) -> object:
        started = time.thread_time()
        outputs = run(*arguments)
        unlocked.append(time.thread_time() - started)
        return outputs

    with patch.object(InferenceSession, "run", timed):
        whole = own_seconds(source, "jsonl", 1)
    # In processes from the start, as nearly all of a long run is.
    with patch.multiple("aspectra.workers", _BATCHES_BEFORE_PROCESSES=0, _BATCHES_WHILE_LOADING=0):
        serial = [own_seconds(source, suffix, THREADS) for suffix in ("jsonl", "csv")]
    return [f"{seconds / whole:.1%}" for seconds in (whole - sum(unlocked), *serial)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--characters", type=int, default=2_000_000, help="the size of each input")
    arguments = parser.parse_args()
    chosen = inputs(arguments.data, arguments.characters)
    load_identifier()
    with tempfile.TemporaryDirectory() as scratch:
        rows = [[kind, *shares(write_reviews(chosen[kind], Path(scratch, "in.jsonl")))] for kind in ("Long", "Short")]
    header = ["Reviews", "Outside the encoder", "Main process, to jsonl", "Main process, to csv"]
    table(f"Shares of one thread's time to jsonl, on {machine()}", header, rows)


if __name__ == "__main__":
    main()
