"""What the page's script reads: names, each theme's counts, and the reviews, or a sample if they overfill a mail."""

import json
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np

from aspectra.insights.index import Index
from aspectra.insights.selection import OPINION_PARTS, Selection
from aspectra.insights.stats import FEW
from aspectra.report.display import shown
from aspectra.report.findings import Findings
from aspectra.report.names import SHOWN_TERMS, Names
from aspectra.report.quotes import focus_of

BUDGET = 8_000_000  # bytes
_FOR_EACH_NUMBER = 20
_BEST_QUOTES = 25
_LONG_REVIEW = 5_000
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def page_data(findings: Findings, names: Names, selections: Collection[Selection]) -> tuple[list[str], int]:
    """The JSON in parts, and how many reviews it holds. ``selections`` are those that the page's numbers open."""
    index, records = findings.index, _Records(findings)
    chosen: dict[int, str] = {}
    room, misses = BUDGET, 0
    for review in _by_need(findings, selections):
        record = records.encode(review)
        size = len(record.encode(errors="backslashreplace")) + 1
        if size <= room:
            chosen[review] = record
            room -= size
        elif (misses := misses + 1) > 100:
            break
    whole = {
        "names": names.of,
        "total": index.size,
        "few": FEW,
        "thumbs": index.rated_by_thumbs,
        "lowRating": index.low_rating,
        "segmentColumn": index.facets.segments and names.text(index.facets.segments.column),
        "periodSizes": [point.total for series in list(findings.trends.values())[:1] for point in series.points],
        "segmentSizes": {segment.code: segment.size.reviews for segment in findings.segments.all},
        "subjects": [_subject(findings, selection) for selection in findings.subjects],
    }
    reviews = [part for review in sorted(chosen) for part in (",", chosen[review])]
    return [f'{_json(whole)[:-1]},"reviews":[', *reviews[1:], "]}"], len(chosen)


def _subject(findings: Findings, selection: Selection) -> dict[str, Any]:
    """Counts over all reviews, so that a theme's charts are exact even in a page that holds a sample."""
    series, counts = findings.trends.get(selection), findings.segments.counts.get(selection, np.empty(0))
    rating = findings.index.mean_rating(selection)
    change = series and series.change
    segments = np.flatnonzero(counts).tolist()
    return {
        "selection": {part: value for part in OPINION_PARTS if (value := getattr(selection, part)) is not None},
        "tone": findings.kinds[selection],
        "reviews": len(findings.index.reviews(selection)),
        "rating": None if rating is None else findings.rating_text(rating, 2),
        "trend": [point.reviews for point in series.points] if series else [],
        "changedIn": change.after.selection.since if change else None,
        "segments": [[segment, int(counts[segment])] for segment in segments],
        "standsOutIn": [found.segment for found in findings.segments.findings if found.subject == selection],
    }


def _by_need(findings: Findings, selections: Iterable[Selection]) -> Iterable[int]:
    """The best quotes first. Then every number gets one review before any gets a second, and the rest follow by lot."""
    index = findings.index
    lengths = np.array(index.corpus.lengths)[index.census.counted]
    lot = np.random.default_rng(0).random(index.size) + (lengths > _LONG_REVIEW)
    turn = np.full(index.size, _FOR_EACH_NUMBER)

    def take_turns(reviews: Any, groups: Any) -> None:
        order = np.lexsort((lot[reviews], groups))
        places = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
        turn[reviews[order]] = np.minimum(turn[reviews[order]], places)

    for selection in selections:
        reviews = index.reviews(selection)
        if len(reviews) > _FOR_EACH_NUMBER:
            reviews = reviews[np.argpartition(lot[reviews], _FOR_EACH_NUMBER)[:_FOR_EACH_NUMBER]]
        take_turns(reviews, np.zeros(len(reviews)))
    groupings = [index.periods.of_review] if index.periods else []
    groupings += [index.facets.segments.values] if index.facets.segments else []
    for selection in findings.subjects:
        reviews = index.reviews(selection)
        for groups in groupings:  # the bars of a theme's charts are numbers too
            take_turns(reviews, groups[reviews])
        best = index.opinions["review"][findings.quoting.ranked(selection, _BEST_QUOTES)]
        turn[best] = np.minimum(turn[best], np.arange(len(best)) // 2 - 1)
    return map(int, np.lexsort((lot, turn)))


class _Records:
    """A review as [row, text, date, rating, segment, language, period, sides, opinions]. No other cell gets in."""

    def __init__(self, findings: Findings) -> None:
        self._index: Index = findings.index
        self._merit = findings.quoting.merit
        self._starts = np.searchsorted(self._index.opinions["review"], np.arange(self._index.size + 1))

    def encode(self, review: int) -> str:
        index, facets = self._index, self._index.facets
        own = slice(*self._starts[review : review + 2])
        opinions = index.opinions[own].tolist()
        edges = [edge for opinion in opinions for edge in focus_of(opinion)]
        text, edges = shown(index.text(review), edges, mask=index.corpus.options.mask)
        encoded = [
            [theme, category, term if term <= SHOWN_TERMS else 0, polarity, kind, round(100 * merit), start, end]
            for (_, term, category, theme, polarity, kind, *_), merit, start, end in zip(
                opinions, self._merit[own].tolist(), edges[::2], edges[1::2], strict=True
            )
        ]
        day = facets.dates and facets.dates.values[review].item()
        rating = float(facets.ratings.values[review]) if facets.ratings else np.nan
        return _json(
            [
                index.row(review),
                text,
                day and day.isoformat(),
                None if np.isnan(rating) else round(rating, 6),
                facets.segments and int(facets.segments.values[review]),
                facets.languages and int(facets.languages.values[review]),
                index.periods and int(index.periods.of_review[review]),
                [place for place, side in enumerate(index.sides) if side.holds[review]],
                encoded,
            ]
        )


def _json(value: Any) -> str:
    # Without "<", no text can close the script element that holds it.
    return _ENCODER.encode(value).replace("<", r"\u003c")
