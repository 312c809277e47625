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
from aspectra.text.language import primary_language
from aspectra.transformer.checkpoint import Checkpoint, export, open_checkpoint
from aspectra.transformer.fitting import Schedule, fit
from aspectra.transformer.method import Transformer

logger = logging.getLogger(__name__)

_FEWEST_TEXTS = 10
_MOST_HELD_OUT = 1_000
_SMALL_SET = 500
_EPOCHS = 8
_FEWEST_CHARACTERS_PER_EPOCH = 15_000


def train(examples: Sequence[Example], options: TrainingOptions) -> StoredModel:
    options.refuse("transformer", "parses", "vectors", "preset", "settings")
    training, held_out = _hold_out(examples, options.seed)
    if options.encoder is None and primary_language(options.language) != "en":
        raise AspectraError(
            f"The bundled model reads English, not {options.language!r}. Name a multilingual encoder, such as "
            "--encoder sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2."
        )
    small = len(examples) < _SMALL_SET
    start = _start(options)
    schedule = Schedule(options.learning_rate or _learning_rate(start, small), batch_tokens=256, seed=options.seed)
    # A local folder goes by its name alone, so that a shared model does not show its owner's paths.
    source = str(options.encoder or "bundled")
    record = {
        "encoder": Path(source).resolve().name if Path(source).exists() else source,
        "seed": options.seed,
        "learning_rate": schedule.learning_rate,
        "examples": len(examples),
    }
    manifest = replace(describe(examples, start), language=options.language, training=record)
    logger.info("Training on %d texts; %d more are held out to choose the epoch.", len(training), len(held_out))
    checkpoints = fit(start, [_repeated(training)] * (options.epochs or _EPOCHS), manifest.categories, schedule)
    stored = best_epoch(checkpoints, manifest, held_out)
    if small:
        logger.info("Training again on all %d texts, as a small set has no labels to spare.", len(examples))
        epochs = [_repeated(examples)] * stored.manifest.training["epoch"]
        *_, last = fit(_start(options), epochs, manifest.categories, schedule)
        stored = export(last, stored.manifest)
    if not any(Transformer(stored).extract([split(example.text) for example in examples[:_SMALL_SET]])):
        raise AspectraError("The model learnt to find nothing, even in its own labels. Add labels, or raise --epochs.")
    return stored


def _start(options: TrainingOptions) -> Checkpoint:
    torch.manual_seed(options.seed)
    return open_checkpoint(options.encoder or BUNDLED_MODEL)


def _learning_rate(start: Checkpoint, small_set: bool) -> float:
    if start.network.encoder.config.hidden_size > 384:
        return 3e-5
    return 5e-5 if start.manifest and small_set else 1e-4  # a few labels should not undo what a model knows


def _repeated(examples: Sequence[Example]) -> list[Example]:
    """A small set is repeated within each epoch, or new heads would get too few steps to learn anything."""
    return [*examples] * math.ceil(_FEWEST_CHARACTERS_PER_EPOCH / sum(len(example.text) + 1 for example in examples))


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
    """Judge each epoch as users will run it, exported to int8, by its mean F1 over the measures that apply.

    The last epoch within one standard error of the best is kept: a smaller lead is chance, and later epochs
    have learnt more of the labels. The starting model is scored but never kept, as it has learnt none.
    """
    documents = [split(example.text) for example in held_out]
    opinions = max(sum(len(example.opinions) for example in held_out), 1)
    best, kept = 0.0, None
    for epoch, checkpoint in enumerate(checkpoints):
        if epoch == 0 and checkpoint.manifest is None:
            continue
        stored = export(checkpoint, manifest)
        scores = score(held_out, Transformer(stored).extract(documents))
        f1 = {name: round(parts["f1"], 2) for name, parts in scores.items()}
        summary = ", ".join(f"{name} {value:.1f}" for name, value in f1.items())
        logger.info("%s, held-out F1: %s.", f"Epoch {epoch}" if epoch else "Before training", summary)
        if epoch:
            mean = fmean(f1.values())
            best = max(best, mean)
            if mean >= best - math.sqrt(best * (100 - best) / opinions):
                record = {**manifest.training, "epoch": epoch, "held_out_f1": f1}
                kept = replace(stored, manifest=replace(manifest, training=record))
    assert kept is not None
    logger.info("Keeping epoch %d.", kept.manifest.training["epoch"])
    return kept


def _hold_out(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """Set aside a tenth of the texts (a fifth of a small set). Copies of one text stay on one side."""
    texts = sorted({example.text for example in examples if example.text.strip()})
    if len(texts) < _FEWEST_TEXTS:
        raise AspectraError(f"The labels have only {len(texts)} different texts. Label at least {_FEWEST_TEXTS}.")
    count = min(max(len(texts) // 10, min(len(texts) // 5, 50)), _MOST_HELD_OUT)
    aside = set(random.Random(seed).sample(texts, count))
    return [e for e in examples if e.text not in aside], [e for e in examples if e.text in aside]
