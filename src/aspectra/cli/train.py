"""`aspectra train`"""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aspectra.probvec.settings import FEATURES, SAMPLERS, switches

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
    preset: Annotated[str | None, Option(metavar="NAME", help="probvec: default, or thesis.")] = None,
    features_on: Annotated[
        list[str] | None, Option("--with", metavar="FEATURE", help="probvec: a feature to add to the preset.")
    ] = None,
    features_off: Annotated[
        list[str] | None, Option("--without", metavar="FEATURE", help=f"probvec: one of {', '.join(FEATURES)}.")
    ] = None,
    sampler: Annotated[
        str | None, Option(metavar="NAME", help=f"probvec: class-context samples by {', '.join(SAMPLERS)}.")
    ] = None,
    parses: Annotated[Path | None, Option(metavar="FILE", help="The texts' parses in CoNLL-U. Default: spaCy.")] = None,
    vectors: Annotated[
        Path | None, Option(metavar="FILE|DIR", help="Pretrained word vectors, in word2vec's text format.")
    ] = None,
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
        preset=preset,
        settings=switches(features_on or (), features_off or ()) | ({"sampler": sampler} if sampler else {}),
        parses=parses,
        vectors=vectors,
        language=language,
        seed=seed,
    )
    model.save(output)
    logger.info("Saved the model in %s.", output)
