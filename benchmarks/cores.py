"""The whole command's speed-up with more cores, on Linux: python benchmarks/cores.py --data DIR [--cores N...]"""

import argparse
import gzip
import json
import os
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from statistics import median

from commands import machine, run_aspectra, write_reviews
from tables import table

from aspectra.text import split
from aspectra.text.language import place


def seconds_on(cores: list[int], source: Path) -> float:
    os.sched_setaffinity(0, cores)  # of this thread, and so of the command that it starts
    return run_aspectra("analyze", source, "-o", source.with_suffix(".out.jsonl")).seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--reviews", type=int, default=20_000)
    parser.add_argument("--cores", type=int, nargs="+", default=[1, 2, 4, 8], help="the first is the yardstick")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    usable, seconds, most = sorted(os.sched_getaffinity(0)), defaultdict(list), max(arguments.cores)
    if most > len(usable):
        parser.error(f"this machine has only {len(usable)} cores")
    with gzip.open(arguments.data / "unlabelled" / "restaurants.jsonl.gz", "rt", encoding="utf-8") as lines:
        texts = list(dict.fromkeys(json.loads(line)["text"] for line in islice(lines, arguments.reviews)))
    texts = [text for text in texts if not place(split(text)).foreign]
    with tempfile.TemporaryDirectory() as scratch:
        run_aspectra("analyze", "--text", "Good.")  # compiles the bytecode
        whole = write_reviews(texts, Path(scratch, "whole.jsonl"))
        parts = [write_reviews(texts[first::most], Path(scratch, f"{first}.jsonl")) for first in range(most)]
        for _ in range(arguments.rounds):
            for count in arguments.cores:
                seconds[str(count)].append(seconds_on(usable[:count], whole))
            # Cores share caches and power, so even commands that share nothing else fall short of their number.
            with ThreadPoolExecutor(most) as pool:
                each = pool.map(seconds_on, ([core] for core in usable), parts)
                seconds[f"{most}, a command on each"].append(max(each))
    first = median(seconds[str(arguments.cores[0])])
    rows = (
        [cores, ", ".join(f"{each:.1f}" for each in taken), f"{first / median(taken):.2f}"]
        for cores, taken in seconds.items()
    )
    table(f"{len(texts):,} English reviews on {machine()}", ["Cores", "Seconds", "Speed-up of the median"], rows)


if __name__ == "__main__":
    main()
