"""Pick a trainer and run it."""

import importlib
import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from aspectra.errors import AspectraError, needs_extra
from aspectra.formats import read_labels
from aspectra.method import Trainer, TrainingOptions
from aspectra.pipeline import Model
from aspectra.records import LAYERS, Example
from aspectra.text import split
from aspectra.text.language import other_language

logger = logging.getLogger(__name__)

# For each method: the module with its ``train``, and the extra that installs what that module imports.
TRAINERS = {
    "transformer": ("aspectra.transformer.trainer", "train"),
    "probvec": ("aspectra.probvec.trainer", "classic"),
}

_TEXTS_CHECKED = 200

Labels = str | Path | Iterable[str | Path | Example]


def train(labels: Labels, method: str = "transformer", *, encoding: str | None = None, **options: Any) -> Model:
    """Train on one or more labels files, or on examples. ``options`` are the fields of ``TrainingOptions``."""
    if method not in TRAINERS:
        raise AspectraError(f"There is no method {method!r}. Use one of: {', '.join(TRAINERS)}.")
    if hasattr(labels, "columns"):
        raise TypeError("labels is a data frame; save it as CSV or Parquet and pass the file's name")
    chosen = TrainingOptions(**options)
    if chosen.epochs is not None and chosen.epochs < 1:
        raise AspectraError(f"The number of epochs is {chosen.epochs}. Use 1 or more.")
    examples: list[Example] = []
    for source in [labels] if isinstance(labels, str | Path) else labels:
        examples += [source] if isinstance(source, Example) else read_labels(source, encoding)
    if not any(example.opinions for example in examples):
        raise AspectraError("The labels hold no opinion to learn from. Give some rows a term or a category.")
    layers = frozenset().union(*(example.layers for example in examples))
    logger.info("The labels give: %s.", ", ".join(layer for layer in LAYERS if layer in layers and layer != "unnamed"))
    _check_language(examples, chosen.language)
    module, extra = TRAINERS[method]
    with needs_extra(extra, f"Training a {method} model"):
        trainer: Trainer = importlib.import_module(module).train
    return Model(trainer(examples, chosen))


def _check_language(examples: Sequence[Example], language: str) -> None:
    """A model with the wrong language on record would skip the very reviews that it was trained for."""
    sample = examples[:: len(examples) // _TEXTS_CHECKED + 1]
    others = Counter(filter(None, (other_language(split(example.text), language) for example in sample)))
    if others.total() > len(sample) / 3:
        found = others.most_common(1)[0][0]
        raise AspectraError(
            f"Many of the labelled texts are in the language {found!r}, not {language!r}. "
            f"Pass --language {found}, or --language mul for a mix."
        )
