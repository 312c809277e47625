"""SetFit ABSA, PyABSA and BERTopic, installed apart from aspectra and trained just enough to be timed.

Their work at prediction time depends on the size of the encoders and on how many terms they find, not
on whether the terms are right. So only the heads are trained: these models say nothing about accuracy.
"""

import json
import random
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from aspectra.formats import read_labels
from aspectra.parallel import usable_cores
from peers.environments import BERTOPIC, PYABSA, SETFIT, Environment

__all__ = ["PEERS", "bertopic_seconds", "import_seconds", "measure", "prepare"]

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MPNET = "sentence-transformers/all-mpnet-base-v2"
BERT = "google-bert/bert-base-uncased"

TRAINING_FILE = "semeval/2014/Restaurants_Train_v2.xml"
TRAINING_SENTENCES = 400
HELD_OUT_SENTENCES = 150
TERM_COUNT_TOLERANCE = 0.15

OFFLINE = {"HF_HUB_OFFLINE": "1", "TRANSFORMERS_OFFLINE": "1"}


@dataclass(frozen=True)
class Peer:
    folder: str
    environment: Environment
    script: str
    encoders: tuple[str, ...]


_PEERS = {
    "SetFit ABSA, MiniLM-L6": Peer("setfit-minilm", SETFIT, "setfit_peer.py", (MINILM, MINILM)),
    "SetFit ABSA, MiniLM-L6 and mpnet-base": Peer("setfit-mpnet", SETFIT, "setfit_peer.py", (MINILM, MPNET)),
    "PyABSA, bert-base": Peer("pyabsa-bert", PYABSA, "pyabsa_peer.py", (BERT,)),
}
PEERS = tuple(_PEERS)


def prepare(cache: Path, data: Path) -> None:
    """Install and train whatever ``cache`` still lacks. ``data`` is the folder that holds ``semeval/``."""
    cache = cache.resolve()
    for name, peer in _PEERS.items():
        peer.environment.install(cache)
        if not _training_record(peer, cache).exists():
            _train(name, cache, data)


def measure(name: str, sentences: list[str], cache: Path) -> dict[str, Any]:
    """Time one predict call of a loaded, warm peer on every core that this process may use.

    Gives ``seconds`` (wall), ``terms`` (found in all sentences), ``peak_mb`` (of the peer's process) and ``threads``.
    """
    cache = cache.resolve()
    return _ask(_prepared(name, cache), cache, "measure", {"sentences": sentences}, **OFFLINE)


def bertopic_seconds(reviews: list[str], cache: Path) -> float:
    """From reviews in memory to named topics, with its encoder loaded and its loops compiled."""
    cache = cache.resolve()
    BERTOPIC.install(cache)
    peer = Peer("bertopic", BERTOPIC, "bertopic_peer.py", (MINILM,))
    return _ask(peer, cache, "measure", {"sentences": reviews, "encoder": MINILM})["seconds"]


def import_seconds(cache: Path) -> float:
    """Wall time of a fresh process that only imports SetFit's ABSA model."""
    cache = cache.resolve()
    peer = _prepared(PEERS[0], cache)
    log = cache / peer.folder / "import.log"

    def run() -> float:
        start = time.perf_counter()
        peer.environment.run(cache, ["-c", "from setfit import AbsaModel"], log, **OFFLINE)
        return time.perf_counter() - start

    run()  # writes the bytecode and fills the disk cache
    return run()


def _prepared(name: str, cache: Path) -> Peer:
    if name not in _PEERS:
        raise ValueError(f"{name!r} is not a peer; choose from {PEERS}")
    if not _training_record(_PEERS[name], cache).exists():
        raise RuntimeError(f"{cache} has no trained {name}; call prepare(cache, data) first")
    return _PEERS[name]


def _training_record(peer: Peer, cache: Path) -> Path:
    return cache / peer.folder / "trained.json"


def _train(name: str, cache: Path, data: Path) -> None:
    peer = _PEERS[name]
    training, held_out = _labelled_sentences(data)
    request = {"encoders": peer.encoders, "examples": training, "held_out": [example["text"] for example in held_out]}
    found = _ask(peer, cache, "train", request)["terms"]
    gold = sum(len(example["terms"]) for example in held_out)
    if abs(found - gold) > TERM_COUNT_TOLERANCE * gold:
        raise RuntimeError(
            f"{name} finds {found} terms in held-out sentences that have {gold}, so its timing would mislead. "
            "Raise TRAINING_SENTENCES and run again."
        )
    record = {"held_out_sentences": len(held_out), "found_terms": found, "gold_terms": gold}
    _training_record(peer, cache).write_text(json.dumps(record), encoding="utf-8")


def _labelled_sentences(data: Path) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """Sentences to train on and sentences held out, each with its terms as (start, end, polarity)."""
    examples = [
        {"text": example.text, "terms": [(o.term.start, o.term.end, o.polarity) for o in example.opinions if o.term]}
        for example in read_labels(data / TRAINING_FILE)
    ]
    random.Random(0).shuffle(examples)
    return examples[:TRAINING_SENTENCES], examples[-HELD_OUT_SENTENCES:]


def _ask(peer: Peer, cache: Path, task: str, request: dict[str, Any], **variables: str) -> dict[str, Any]:
    """Run a task of the peer's script. Both sides use files, because the peers print freely."""
    folder = cache / peer.folder
    folder.mkdir(exist_ok=True)
    request_file, reply_file = folder / f"{task}-request.json", folder / f"{task}-reply.json"
    request_file.write_text(json.dumps(request), encoding="utf-8")
    arguments = [Path(__file__).resolve().with_name(peer.script), task, folder / "model", request_file, reply_file]
    # Not torch.set_num_threads: after it, MKL starts threads within attention's threads, and long texts take hours.
    peer.environment.run(cache, arguments, folder / f"{task}.log", OMP_NUM_THREADS=str(usable_cores()), **variables)
    return json.loads(reply_file.read_text(encoding="utf-8"))
