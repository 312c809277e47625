"""Fine-tune on a user's labels, keeping the epoch that does best on a held-out part of them."""

import logging
import math
import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import torch

from aspectra.errors import AspectraError
from aspectra.method import TrainingOptions
from aspectra.records import LAYERS, POLARITIES, Example
from aspectra.scoring import score
from aspectra.storage import BUNDLED_MODEL, Manifest, StoredModel
from aspectra.text import split
from aspectra.transformer.checkpoint import Checkpoint, export, open_checkpoint
from aspectra.transformer.fitting import Schedule, fit
from aspectra.transformer.method import Transformer

logger = logging.getLogger(__name__)

_FEWEST_TEXTS = 10
_MOST_HELD_OUT = 1_000
_EPOCHS = 8
_FEWEST_CHARACTERS_PER_EPOCH = 15_000


def train(examples: Sequence[Example], options: TrainingOptions) -> StoredModel:
    options.refuse("transformer", "parses", "vectors", "preset", "settings")
    training, held_out = _hold_out(examples, options.seed)
    if options.encoder is None and options.language != "en":
        raise AspectraError(
            f"The bundled model reads English, not {options.language!r}. Name a multilingual encoder, such as "
            "--encoder sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2."
        )
    torch.manual_seed(options.seed)
    start = open_checkpoint(options.encoder or BUNDLED_MODEL)
    small = start.network.encoder.config.hidden_size <= 384
    schedule = Schedule(options.learning_rate or (1e-4 if small else 3e-5), batch_tokens=256, seed=options.seed)
    # A local folder goes by its name alone, so that a shared model does not show its owner's paths.
    source = str(options.encoder or "bundled")
    settings = {
        "encoder": Path(source).resolve().name if Path(source).exists() else source,
        "seed": options.seed,
        "learning_rate": schedule.learning_rate,
        "examples": len(training),
    }
    manifest = replace(describe(examples, start), language=options.language, training=settings)
    logger.info("Training on %d texts; %d more are held out to choose the epoch.", len(training), len(held_out))
    # A small set is repeated within each epoch, or new heads would get too few steps to learn anything.
    repeats = 1 if options.epochs else math.ceil(_FEWEST_CHARACTERS_PER_EPOCH / sum(len(e.text) + 1 for e in training))
    epochs = [training * repeats] * (options.epochs or _EPOCHS)
    return best_epoch(fit(start, epochs, manifest.categories, schedule), manifest, held_out)


def describe(examples: Sequence[Example], start: Checkpoint) -> Manifest:
    """A model predicts what its labels show. A few labels need not show every polarity that it already knew."""
    opinions = [opinion for example in examples for opinion in example.opinions]
    layers = {layer for example in examples for layer in example.layers}
    polarities = {opinion.polarity for opinion in opinions}
    if start.manifest and "polarity" in layers:
        polarities.update(start.manifest.polarities)
    return Manifest(
        method="transformer",
        predicts=tuple(layer for layer in LAYERS if layer in layers),
        categories=tuple(sorted({opinion.category for opinion in opinions if opinion.category})),
        polarities=tuple(polarity for polarity in POLARITIES if polarity in polarities),
        language="en",
    )


def best_epoch(checkpoints: Iterable[Checkpoint], manifest: Manifest, held_out: Sequence[Example]) -> StoredModel:
    """Judge each epoch as users will run it, exported to int8, by its mean F1 over the measures that apply."""
    documents = [split(example.text) for example in held_out]
    best: tuple[float, StoredModel] | None = None
    for epoch, checkpoint in enumerate(checkpoints):
        if epoch == 0 and checkpoint.manifest is None:
            continue
        stored = export(checkpoint, manifest)
        scores = score(held_out, Transformer(stored).extract(documents))
        f1 = {name: round(parts["f1"], 2) for name, parts in scores.items()}
        summary = ", ".join(f"{name} {value:.1f}" for name, value in f1.items())
        logger.info("%s, held-out F1: %s.", f"Epoch {epoch}" if epoch else "Before training", summary)
        if best is None or fmean(f1.values()) >= best[0]:
            record = {**manifest.training, "epoch": epoch, "held_out_f1": f1}
            best = fmean(f1.values()), replace(stored, manifest=replace(manifest, training=record))
    assert best is not None
    logger.info("Keeping epoch %d.", best[1].manifest.training["epoch"])
    return best[1]


def _hold_out(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """Set aside a tenth of the texts (a fifth of a small set). Copies of one text stay on one side."""
    texts = sorted({example.text for example in examples if example.text.strip()})
    if len(texts) < _FEWEST_TEXTS:
        raise AspectraError(f"The labels have only {len(texts)} different texts. Label at least {_FEWEST_TEXTS}.")
    count = min(max(len(texts) // 10, min(len(texts) // 5, 50)), _MOST_HELD_OUT)
    aside = set(random.Random(seed).sample(texts, count))
    return [e for e in examples if e.text not in aside], [e for e in examples if e.text in aside]
