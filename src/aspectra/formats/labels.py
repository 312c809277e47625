"""Labelled examples, from any format that holds them."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from aspectra.formats import research
from aspectra.formats.column_names import fold
from aspectra.formats.results import read_results
from aspectra.records import Example, Layer, Opinion


def read_labels(path: Path, encoding: str | None = None) -> list[Example]:
    """Read a results file, corrected or not, SemEval XML, or a research format: one example for each record."""
    if ".xml" not in path.suffixes and research.recognises(path):
        return research.read_research(path)
    results = list(read_results(path, encoding))
    opinions = [opinion for result in results for opinion in result.opinions]
    layers, spellings = _layers(opinions), _usual_spellings(opinions)

    def label(opinion: Opinion) -> Opinion:
        category = opinion.category and spellings[_plain(opinion.category)]
        return Opinion(opinion.term, opinion.expression, category, opinion.polarity)

    return [Example(result.text, tuple(map(label, result.opinions)), layers) for result in results]


def _usual_spellings(opinions: Sequence[Opinion]) -> dict[str, str]:
    """A "Price" typed among a hundred "price" is not a new category."""
    counts = Counter(opinion.category for opinion in opinions if opinion.category)
    return {_plain(category): category for category, _ in reversed(counts.most_common())}


def _plain(category: str) -> str:
    return fold(unicodedata.normalize("NFKC", category).rstrip("."))


def _layers(opinions: Sequence[Opinion]) -> frozenset[Layer]:
    present: dict[Layer, bool] = {
        "terms": any(opinion.term for opinion in opinions),
        "expressions": any(opinion.expression for opinion in opinions),
        "categories": any(opinion.category for opinion in opinions),
        "polarity": any(opinion.polarity for opinion in opinions),
        "unnamed": any(opinion.term is None for opinion in opinions),
    }
    return frozenset(layer for layer, found in present.items() if found)
