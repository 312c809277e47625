"""Pick a trainer and run it."""

import importlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from aspectra.errors import AspectraError, needs_extra
from aspectra.formats import read_labels
from aspectra.method import Trainer, TrainingOptions
from aspectra.pipeline import Model
from aspectra.records import Example

# For each method: the module with its ``train``, and the extra that installs what that module imports.
TRAINERS = {
    "transformer": ("aspectra.transformer.trainer", "train"),
    "probvec": ("aspectra.probvec.trainer", "classic"),
}

Labels = str | Path | Iterable[str | Path | Example]


def train(labels: Labels, method: str = "transformer", *, encoding: str | None = None, **options: Any) -> Model:
    """Train on one or more labels files, or on examples. ``options`` are the fields of ``TrainingOptions``."""
    if method not in TRAINERS:
        raise AspectraError(f"There is no method {method!r}. Use one of: {', '.join(TRAINERS)}.")
    chosen = TrainingOptions(**options)
    if chosen.epochs is not None and chosen.epochs < 1:
        raise AspectraError(f"The number of epochs is {chosen.epochs}. Use 1 or more.")
    examples: list[Example] = []
    for source in [labels] if isinstance(labels, str | Path) else labels:
        examples += [source] if isinstance(source, Example) else read_labels(Path(source), encoding)
    if not any(example.opinions for example in examples):
        raise AspectraError("The labels hold no opinion to learn from. Give some rows a term or a category.")
    module, extra = TRAINERS[method]
    with needs_extra(extra, f"Training a {method} model"):
        trainer: Trainer = importlib.import_module(module).train
    return Model(trainer(examples, chosen))
