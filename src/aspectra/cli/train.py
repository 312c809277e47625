"""`aspectra train`"""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

logger = logging.getLogger(__name__)


def train(
    labels: Annotated[list[Path], Argument(help="A corrected results table, SemEval XML, or a research format.")],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The model folder to write.")],
    method: Annotated[str, Option(help="The kind of model to train.")] = "transformer",
    encoder: Annotated[
        str | None, Option(metavar="NAME|DIR", help="The encoder or model folder that a transformer starts from.")
    ] = None,
    epochs: Annotated[int | None, Option(min=1, help="The most passes over the labels.")] = None,
    learning_rate: Annotated[float | None, Option(min=0, help="Default: chosen for the method and encoder.")] = None,
    language: Annotated[str, Option(metavar="CODE", help="The language of the labels.")] = "en",
    encoding: Annotated[str | None, Option(metavar="NAME", help="The labels' encoding, if detected wrongly.")] = None,
    seed: Annotated[int, Option(min=0, help="The same seed gives the same model.")] = 0,
) -> None:
    """Train a model on your own labels."""
    from aspectra import storage, training

    storage.check_destination(output)
    model = training.train(
        labels,
        method,
        encoding=encoding,
        encoder=encoder,
        epochs=epochs,
        learning_rate=learning_rate,
        language=language,
        seed=seed,
    )
    model.save(output)
    logger.info("Saved the model in %s.", output)
