"""Lists of row numbers, such as the words of each sentence: all the sparse algebra that the method needs."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Indices = NDArray[np.intp]

UNKNOWN = -1


class Bags:
    """``items`` holds the bags one after another, and ``sizes`` their lengths. A bag may be empty.

    >>> bags = Bags.of([[0, 1, 1], [], [2]])
    >>> bags.sum(np.array([[1.0], [10.0], [100.0]])).ravel().tolist()
    [21.0, 0.0, 100.0]
    """

    def __init__(self, items: Indices, sizes: Indices) -> None:
        self.items = items
        self.sizes = sizes

    @classmethod
    def of(cls, bags: Iterable[Sequence[int]]) -> "Bags":
        listed = list(bags)
        return cls(np.fromiter(chain.from_iterable(listed), np.intp), np.fromiter(map(len, listed), np.intp))

    @classmethod
    def look_up(cls, bags: Sequence[Sequence[str]], rows: Mapping[str, int]) -> "Bags":
        """Each entry's row number, or ``UNKNOWN``."""
        items = np.fromiter(map(rows.get, chain.from_iterable(bags), repeat(UNKNOWN)), np.intp)
        return cls(items, np.fromiter(map(len, bags), np.intp))

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def owners(self) -> Indices:
        """For each item, the bag that it is in."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @property
    def starts(self) -> Indices:
        return np.cumsum(self.sizes) - self.sizes

    def without_unknown(self) -> "Bags":
        known = self.items != UNKNOWN
        return Bags(self.items[known], np.bincount(self.owners[known], minlength=len(self)))

    def select(self, chosen: NDArray[np.bool_]) -> "Bags":
        return Bags(self.items[np.repeat(chosen, self.sizes)], self.sizes[chosen])

    def inverted(self, rows: int) -> "Bags":
        """For each of ``rows`` row numbers, the bags that hold it: the transpose."""
        return Bags(self.owners[np.argsort(self.items, kind="stable")], np.bincount(self.items, minlength=rows))

    def sum(self, table: Floats) -> Floats:
        return self._pool(np.add, table)

    def max(self, table: Floats) -> Floats:
        return self._pool(np.maximum, table)

    def _pool(self, combine: np.ufunc, table: Floats) -> Floats:
        pooled = np.zeros((len(self), table.shape[1]), table.dtype)
        filled = self.sizes > 0  # reduceat would give an empty bag the next one's first row
        pooled[filled] = combine.reduceat(table.take(self.items, axis=0), self.starts[filled])
        return pooled


class GroupedBags:
    """For summing many tables over the same bags. Bags of one size form a rectangle, which NumPy sums far faster.

    >>> GroupedBags(Bags.of([[0, 1, 1], [], [2]])).sum(np.array([[1.0], [10.0], [100.0]])).ravel().tolist()
    [21.0, 0.0, 100.0]
    """

    def __init__(self, bags: Bags) -> None:
        self._count, starts = len(bags), bags.starts
        groups = {size: np.flatnonzero(bags.sizes == size) for size in set(bags.sizes.tolist())}
        self._groups = [(rows, bags.items[starts[rows] + np.arange(size)[:, None]]) for size, rows in groups.items()]

    def sum(self, table: Floats) -> Floats:
        summed = np.empty((self._count, table.shape[1]), table.dtype)
        for rows, items in self._groups:
            summed[rows] = table.take(items, axis=0).sum(axis=0)
        return summed
