"""Choosing the sentence that shows a complaint or a strength best."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from aspectra.highlight import Piece, cut
from aspectra.report.corpus import NEGATIVE
from aspectra.report.index import Index, Selection

_IDEAL_LENGTH = 70
_LONGEST = 150
_FINALISTS = 40


@dataclass(frozen=True, slots=True)
class Quote:
    row: int
    pieces: Sequence[Piece]

    @property
    def text(self) -> str:
        return " ".join("".join(piece.text for piece in self.pieces).split())


def telling_quotes(index: Index, selections: Sequence[Selection]) -> dict[Selection, Quote]:
    """One quote for each selection, which must hold an opinion. No sentence serves twice while others remain."""
    quotes: dict[Selection, Quote] = {}
    for selection in selections:
        candidates = index.matching(selection)
        merit = _merit(index, candidates, selection)
        finalists = np.argsort(-merit, kind="stable")[:_FINALISTS]
        taken = {quote.text for quote in quotes.values()}
        judged = [
            (_quote(index, candidates[place]), merit[place] - _distraction(index, candidates[place]))
            for place in finalists
        ]
        quotes[selection] = max(judged, key=lambda pair: pair[1] - _blemishes(pair[0].text, taken))[0]
    return quotes


def _merit(index: Index, candidates: NDArray[np.intp], selection: Selection) -> NDArray[np.float64]:
    """Sure, of readable length, on a usual term, and from a review whose rating agrees."""
    opinions = index.opinions[candidates]
    length = np.maximum(opinions["sentence_end"] - opinions["sentence_start"], 1)
    _, term, uses = np.unique(opinions["term"], return_inverse=True, return_counts=True)
    merit: NDArray[np.float64] = (
        opinions["confidence_percent"] / 100
        - 0.3 * np.abs(np.log(length / _IDEAL_LENGTH))
        - 0.5 * (length > _LONGEST)
        + 0.2 * (opinions["expression"] > 0)
        + 0.2 * np.sqrt(uses[term] / uses.max())
    )
    if index.facets.ratings and selection.polarity is not None:
        ratings = index.facets.ratings.values
        if len(rated := ratings[~np.isnan(ratings)]) and np.ptp(rated):
            agreement = np.nan_to_num((ratings[opinions["review"]] - rated.mean()) / np.ptp(rated))
            merit += 0.4 * (-agreement if selection.polarity == NEGATIVE else agreement)
    return merit


def _distraction(index: Index, opinion: int) -> float:
    """A sentence that also judges other things, or judges the other way, makes its point less well."""
    own, nearby = index.opinions[opinion], slice(max(opinion - 8, 0), opinion + 9)
    others = index.opinions[nearby]
    same_sentence = (others["review"] == own["review"]) & (others["sentence_start"] == own["sentence_start"])
    contrary = (same_sentence & (others["polarity"] != own["polarity"])).any()
    elsewhere = (same_sentence & (index.theme_of[nearby] != index.theme_of[opinion])).sum()
    return float(0.5 * contrary + 0.15 * elsewhere)


def _blemishes(text: str, taken: set[str]) -> float:
    return 2 * (text in taken) + 0.3 * any(mark in text for mark in ("&#", "&amp", "<")) + 0.2 * text.isupper()


def _quote(index: Index, opinion: int) -> Quote:
    found = index.opinions[opinion]
    text = index.text(found["review"])
    marks = [(int(found[f"{part}_start"]), int(found[f"{part}_end"]), part) for part in ("term", "expression")]
    first, last = int(found["sentence_start"]), int(found["sentence_end"])
    focus = next((start for start, end, _ in marks if end), first)
    start = max(first, min(focus - _LONGEST // 3, last - _LONGEST))
    end = min(last, start + _LONGEST)
    if start > first:
        start = text.find(" ", start, focus) + 1 or start
    if end < last:
        end = max(text.rfind(" ", end - 20, end), 0) or end
    pieces = cut(text[start:end], [(low - start, high - start, part) for low, high, part in marks])
    gap = [Piece("…", ())]
    return Quote(index.row(found["review"]), gap * (start > first) + pieces + gap * (end < last))
