"""What the peers' scripts share. It runs inside a peer's environment, where aspectra is not installed."""

import json
import re
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypedDict

import torch

WARM_UP = [
    "The pasta was wonderful, but our waiter forgot the wine.",
    "Fair prices and a lovely terrace.",
    "We waited an hour for a table and the soup came cold.",
    "I would go back tomorrow.",
]


class Example(TypedDict):
    text: str
    terms: list[tuple[int, int, str]]  # start, end, polarity


CountTerms = Callable[[list[str]], int]
Train = Callable[[list[str], list[Example], Path], None]


def request_and_reply(answer: Callable[[str, Path, dict], dict]) -> None:
    """Answer the command line ``train|measure MODEL_FOLDER REQUEST.json REPLY.json``."""
    task, model, request_file, reply_file = sys.argv[1], *map(Path, sys.argv[2:])
    request = json.loads(request_file.read_text(encoding="utf-8"))
    reply_file.write_text(json.dumps(answer(task, model, request)), encoding="utf-8")


def run_task(train: Train, load: Callable[[Path], CountTerms]) -> None:
    def answer(task: str, model: Path, request: dict) -> dict:
        if task == "measure":
            return measure(load(model), request["sentences"], WARM_UP)
        torch.manual_seed(0)
        train(request["encoders"], request["examples"], model)
        return {"terms": load(model)(request["held_out"])}

    request_and_reply(answer)


def measure(count_terms: CountTerms, sentences: list[str], warm_up: list[str]) -> dict[str, float]:
    count_terms(warm_up)
    start = time.perf_counter()
    terms = count_terms(sentences)
    seconds = time.perf_counter() - start
    return {"seconds": seconds, "terms": terms, "peak_mb": peak_bytes() / 1e6, "threads": torch.get_num_threads()}


def peak_bytes() -> int:
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # On Linux, ru_maxrss starts from the peak of the parent process; VmHWM does not.
    (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text(encoding="utf-8"))
    return int(kibibytes) * 1024
