"""Names across languages. English has plain names to choose from; any other has only its customers' own words."""

from collections import Counter
from collections.abc import Sequence
from math import log

import numpy as np
from numpy.typing import NDArray

from aspectra.records import Kind
from aspectra.themes.naming import EDGES, UNFIT, Names, plain_names
from aspectra.themes.phrases import Embed
from aspectra.themes.vagueness import specific_words

# A plain name that was used less often is left out, which spares embedding most of them.
_LEAST_USES = 2
_RANKED = 10
# What a name gains for being common, and loses for its length in bytes, in cosine.
_COMMON, _EXTRA_BYTE, _IDEAL_BYTES, _TOO_SHORT = 0.015, 0.003, 24, 0.05


class PlainNames:
    """English names for a group that has too few English phrases to lend it their words."""

    def __init__(self, kinds: Sequence[Kind], embed: Embed) -> None:
        self._kinds, self._embed = kinds, embed
        self._by_kind: dict[Kind, tuple[list[str], NDArray[np.float32], NDArray[np.float64]]] = {}

    def prepare(self) -> None:
        """Embed the names, which takes a while."""
        if self._by_kind:
            return
        for kind in self._kinds:
            uses = {name: count for name, count in plain_names(kind).items() if count >= _LEAST_USES}
            names = list(filter(specific_words, uses))
            self._by_kind[kind] = names, self._embed(names), _COMMON * np.log([uses[name] for name in names]) / 2

    def nearest(self, centre: NDArray[np.float32], kind: Kind) -> Names:
        self.prepare()
        names, vectors, merits = self._by_kind[kind]
        scores = vectors @ centre + merits
        return Names(
            [names[place].capitalize() for place in np.argsort(-scores, kind="stable")[:_RANKED]], scores.max()
        )


def own_words(phrases: Sequence[str], vectors: NDArray[np.float32], centre: NDArray[np.float32]) -> list[str]:
    """The phrases that would make a name, the best first: central, short, and written by several customers."""
    names = [_as_name(phrase) for phrase in phrases]
    uses = Counter(name.casefold() for name in names)

    def merit(place: int) -> float:
        # In bytes, a phrase is about as long in Chinese as in German.
        size = len(names[place].encode()) * (0.6 if "\u0370" < max(names[place]) < "\u0800" else 1)
        flaws = _EXTRA_BYTE * max(size - _IDEAL_BYTES, 0) + _TOO_SHORT * (size < _IDEAL_BYTES / 2)
        return float(vectors[place] @ centre) + _COMMON * log(uses[names[place].casefold()]) - flaws

    fit = [place for place, name in enumerate(names) if name and not UNFIT.search(name)]
    return [names[place] for place in sorted(fit, key=merit, reverse=True)[:_RANKED]]


def _as_name(phrase: str) -> str:
    """
    >>> _as_name("¡NO PUEDO ENTRAR!"), _as_name("kein Login möglich")
    ('No puedo entrar', 'Kein Login möglich')
    """
    name = EDGES.sub("", phrase.lower() if phrase.isupper() else phrase)
    return name[:1].upper() + name[1:]
