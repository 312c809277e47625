"""Rebuild the bundled model: python recipes/bundled_model.py --data DIR"""

import argparse
import json
import logging
import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import safetensors.torch
import torch
from corpus import SOURCES, fingerprints, read_source, reserved_sentences, without
from generated import generated
from noise import retyped

from aspectra.categories import read_categories
from aspectra.records import Example
from aspectra.storage import BUNDLED_MODEL, check_destination, write_model
from aspectra.transformer.checkpoint import Checkpoint, open_checkpoint
from aspectra.transformer.fitting import Schedule, fit
from aspectra.transformer.trainer import best_epoch, describe

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
CASES = Path(__file__).parent.parent / "tests" / "data" / "cases.jsonl"
SEED = 0
LEARNING_RATE = 2e-4
# Trained on whole sentences, the model misses terms in long run-on text unless it reads that in short windows.
PREDICTION_WINDOW = 40
GENERATED_PER_EPOCH = 5_000
# The share of each source drawn anew for each epoch. The noisier sources get less of the training time.
SHARES = {"memd": 1.0, "dmaste": 1.0, "oats": 0.35, "phones": 0.6, "mams": 0.35}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds labelled/ and semeval/")
    parser.add_argument("--output", type=Path, default=BUNDLED_MODEL)
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--checkpoints", type=Path, help="a folder for each epoch's float32 weights")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("aspectra").setLevel(logging.INFO)
    check_destination(arguments.output)

    reserved = reserved_sentences(arguments.data)
    for line in CASES.read_text(encoding="utf-8").splitlines():
        reserved |= fingerprints(json.loads(line)["text"])
    development = {
        source: without(read_source(arguments.data, source, development=True), reserved) for source in SOURCES
    }
    reserved = reserved.union(*(fingerprints(e.text) for examples in development.values() for e in examples))
    training = {source: without(read_source(arguments.data, source), reserved) for source in SOURCES}
    sizes = {source: len(examples) for source, examples in training.items()}
    print("Training sentences:", sizes, flush=True)

    chance = random.Random(SEED)
    epochs = [without(_epoch(training, chance), reserved) for _ in range(arguments.epochs)]
    torch.manual_seed(SEED)
    start = open_checkpoint(ENCODER)
    general = {category.name: category.description for category in read_categories("general")}
    record = {"encoder": ENCODER, "seed": SEED, "learning_rate": LEARNING_RATE, "sentences": sizes}
    manifest = replace(describe(epochs[0], start), categories=tuple(general), training=record)
    schedule = Schedule(LEARNING_RATE, batch_tokens=1024, seed=SEED, unnamed_learning_rate=1e-3, descriptions=general)
    checkpoints = _saving(fit(start, epochs, manifest.categories, schedule), arguments.checkpoints)
    checkpoints = (replace(c, settings=replace(c.settings, window=PREDICTION_WINDOW)) for c in checkpoints)
    write_model(best_epoch(checkpoints, manifest, development["memd"] + development["dmaste"]), arguments.output)


def _epoch(training: dict[str, list[Example]], chance: random.Random) -> list[Example]:
    drawn = [
        e for name, share in SHARES.items() for e in chance.sample(training[name], int(share * len(training[name])))
    ]
    drawn += generated(training["memd"] + training["dmaste"], GENERATED_PER_EPOCH, chance)
    return [retyped(example, chance) for example in drawn]


def _saving(checkpoints: Iterable[Checkpoint], folder: Path | None) -> Iterator[Checkpoint]:
    for epoch, checkpoint in enumerate(checkpoints):
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            safetensors.torch.save_file(checkpoint.network.state_dict(), folder / f"epoch-{epoch}.safetensors")
        yield checkpoint


if __name__ == "__main__":
    main()
