"""Which records count as reviews: not the blank ones, the skipped ones, or copies."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aspectra.insights.corpus import Corpus
from aspectra.insights.facets import Facets, read_facets
from aspectra.insights.options import ReportOptions
from aspectra.records import Result

# Many customers write "Love it!", and some pick the same stock answer. None write the same paragraph.
SHORT_TEXT, LONG_TEXT = 40, 200


@dataclass(frozen=True, slots=True)
class Census:
    """``counted`` holds places in the corpus. ``same_text`` is how many of them repeat a text without being copies."""

    counted: NDArray[np.intp]
    records: int
    blank: int
    skipped: int
    duplicates: int
    duplicates_kept: bool
    same_text: int


def take_census(corpus: Corpus, facets: Facets) -> Census:
    """A copy repeats an earlier review's text and every cell of its own, and shows that it is the same customer's."""
    lengths, texts = np.array(corpus.lengths), np.array(corpus.text_hashes)
    cells, signed = np.array(corpus.columns.hashes), np.array(corpus.columns.signed, bool)
    days = facets.dates.values if facets.dates else np.full(len(lengths), "NaT", "datetime64[D]")
    dated = ~np.isnat(days)
    # A name beside other texts of the same day is a product's. A text given on other days too is a stock answer.
    same_customer = signed & dated & ~_varies(texts, within=cells)
    # In a survey of one day, the date tells nobody apart.
    several_days = len(np.unique(days[dated])) > 1
    same_story = signed | (several_days & dated & ~_varies(days.astype(np.int64), within=texts))
    comparable = same_customer | (same_story & (lengths >= SHORT_TEXT)) | (lengths >= LONG_TEXT)
    identity = np.where(comparable, cells, np.arange(len(lengths)))
    readable = np.flatnonzero(lengths)
    originals = readable[_first_of_each(texts[readable], identity[readable])]
    return Census(
        counted=readable if corpus.options.keep_duplicates else originals,
        records=len(lengths),
        blank=len(lengths) - len(readable) - corpus.skipped,
        skipped=corpus.skipped,
        duplicates=len(readable) - len(originals),
        duplicates_kept=corpus.options.keep_duplicates,
        same_text=len(originals) - len(np.unique(texts[originals])),
    )


def duplicate_rows(results: Iterable[Result], options: ReportOptions) -> set[int]:
    """The rows that a report on these results would leave out as copies."""
    corpus = Corpus(options)
    for result in results:
        corpus.add(replace(result, opinions=()))
    counted = take_census(corpus, read_facets(corpus.columns, options)).counted
    return {corpus.rows[review] for review in np.setdiff1d(np.flatnonzero(corpus.lengths), counted).tolist()}


def _varies(values: NDArray[Any], within: NDArray[Any]) -> NDArray[np.bool_]:
    """For each record, whether another with the same ``within`` has a different value."""
    _, first, group = np.unique(within, return_index=True, return_inverse=True)
    return np.isin(group, group[values != values[first][group]])


def _first_of_each(texts: NDArray[np.int64], identities: NDArray[np.int64]) -> NDArray[np.intp]:
    """The place of each pair's first occurrence. NumPy's ``unique`` takes several times the memory for rows."""
    order = np.lexsort((texts, identities))
    is_new = np.ones(len(order), bool)
    is_new[1:] = np.diff(texts[order]) | np.diff(identities[order])
    return np.sort(order[is_new])
