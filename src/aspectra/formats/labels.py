"""Labelled examples, from any format that holds them."""

from collections.abc import Sequence
from pathlib import Path

from aspectra.formats import research, semeval
from aspectra.records import Example, Layer, Opinion


def read_labels(path: Path, encoding: str | None = None) -> list[Example]:
    if ".xml" not in path.suffixes and research.recognises(path):
        return research.read_research(path)
    labelled = list(semeval.read_sentences(path))
    layers = _layers([opinion for _, opinions in labelled for opinion in opinions])
    return [Example(text, opinions, layers) for text, opinions in labelled]


def _layers(opinions: Sequence[Opinion]) -> frozenset[Layer]:
    present: dict[Layer, bool] = {
        "terms": any(opinion.term for opinion in opinions),
        "expressions": any(opinion.expression for opinion in opinions),
        "categories": any(opinion.category for opinion in opinions),
        "polarity": any(opinion.polarity for opinion in opinions),
        "unnamed": any(opinion.term is None for opinion in opinions),
    }
    return frozenset(layer for layer, found in present.items() if found)
