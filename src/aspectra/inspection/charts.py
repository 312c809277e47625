"""The numbers behind each kind of chart. The templates only draw them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from aspectra.geometry import unit_rows

Floats = NDArray[np.floating]


@dataclass(frozen=True, slots=True)
class HeatMap:
    """A cell has its full colour at ``limit``, or at minus that."""

    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: list[list[float]]
    limit: float

    @classmethod
    def of(cls, title: str, rows: Sequence[str], columns: Sequence[str], values: Floats, scale: Floats) -> "HeatMap":
        """Colours are scaled to the largest magnitude in ``scale``."""
        return cls(title, rows, columns, values.tolist(), float(np.abs(scale).max(initial=0)) or 1.0)


@dataclass(frozen=True, slots=True)
class Point:
    """``x`` and ``y`` lie in [-1, 1]. ``label_y`` is ``y``, moved where the label would cover another."""

    word: str
    x: float
    y: float
    label_y: float


@dataclass(frozen=True, slots=True)
class WordComparison:
    """Figures 4.3, 4.4 and 4.7 for one kind of vector. ``explained`` is the share of variance that the plot keeps."""

    title: str
    points: list[Point]
    explained: float
    cosines: HeatMap


def compare_words(title: str, words: Sequence[str], vectors: Floats) -> WordComparison:
    coordinates, explained = principal_components(vectors)
    coordinates /= np.abs(coordinates).max() or 1
    cosines = HeatMap.of("Cosines", words, words, cosine_matrix(vectors), np.ones(1))
    return WordComparison(title, _labelled(words, coordinates), explained, cosines)


def principal_components(vectors: Floats) -> tuple[Floats, float]:
    """Coordinates on the first two components, and the share of the variance that lies along those.

    >>> points, explained = principal_components(np.array([[0.0, 0.0, 1.0], [6.0, 8.0, 1.0]]))
    >>> np.abs(points).round(6).tolist(), explained
    ([[5.0, 0.0], [5.0, 0.0]], 1.0)
    """
    left, spread, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    coordinates = np.pad(left * spread, ((0, 0), (0, 1)))[:, :2]
    variance = spread**2
    return coordinates, float(variance[:2].sum() / variance.sum()) if variance.any() else 1.0


def cosine_matrix(vectors: Floats) -> Floats:
    """
    >>> cosine_matrix(np.array([[3.0, 4.0], [-2.0, 0.0], [0.0, 0.0]])).round(6)[0].tolist()
    [1.0, -0.6, 0.0]
    """
    unit = unit_rows(vectors)
    return unit @ unit.T


def _labelled(words: Sequence[str], coordinates: Floats, line: float = 0.11, width: float = 0.55) -> list[Point]:
    points: list[Point] = []
    # From the middle outwards, so that moved labels do not cross.
    for word, (x, y) in sorted(zip(words, coordinates.tolist(), strict=True), key=lambda pair: abs(pair[1][1])):
        label_y = y
        while any(abs(x - other.x) < width and abs(label_y - other.label_y) < line for other in points):
            label_y += line / 4 if y >= 0 else -line / 4
        points.append(Point(word, x, y, label_y))
    return points
