"""Giving the corpus's opinions their themes: those they came with, those of a file, or newly found ones."""

from collections.abc import Sequence
from itertools import islice, pairwise

import numpy as np

from aspectra.insights.corpus import NEGATIVE, NO_THEME, POSITIVE, Corpus
from aspectra.themes import Assigner, Embed, Sample, Themes, phrase_of, themes_of

_BATCH = 2_000


def find_and_assign(corpus: Corpus, embed: Embed, themes: Themes | None, threads: int) -> Themes:
    """Replace any themes that the results came with by ``themes``, or by those that ``find_themes`` would give."""
    if themes is None:
        sample = Sample(corpus.options.theme_language)
        for result in corpus.results():
            sample.add(result)
        themes = themes_of(sample.counts(), embed, language=sample.language, threads=threads)
    assign, assigned = Assigner(themes, embed), [np.empty(0, np.int32)]
    phrases = (phrase_of(opinion) for result in corpus.results() for opinion in result.opinions)
    while batch := list(islice(phrases, _BATCH)):
        distinct = list(dict.fromkeys(filter(None, batch)))
        found = dict(zip(distinct, assign(distinct)[0].tolist(), strict=True))
        assigned.append(np.array([found[phrase] if phrase else -1 for phrase in batch], np.int32))
    corpus.set_themes([theme.name for theme in themes], np.concatenate(assigned))
    return themes


def keep_to_one_side(corpus: Corpus) -> None:
    """A theme is praise or complaint. An opinion whose polarity a user has corrected leaves its old theme."""
    theme, polarity = corpus.opinions["theme"], corpus.opinions["polarity"]
    praise, complaints = (
        np.bincount(theme[polarity == side], minlength=len(corpus.themes)) for side in (POSITIVE, NEGATIVE)
    )
    theme[polarity != np.where(praise > complaints, POSITIVE, NEGATIVE)[theme]] = NO_THEME


def share_their_themes(corpus: Corpus, file_starts: Sequence[int]) -> bool:
    """Whether files of results were themed from one list: most of each file's themes are among those of the fullest.

    Lists that were found apart name the same point differently, and their counts cannot be added up.
    """
    opinions = corpus.opinions[["review", "theme"]][np.isin(corpus.opinions["polarity"], (POSITIVE, NEGATIVE))]
    edges = np.searchsorted(opinions["review"], [*file_starts, len(corpus.rows)])
    used = [set(np.unique(opinions["theme"][a:b]).tolist()) - {NO_THEME} for a, b in pairwise(edges) if a < b]
    largest = max(used, key=len, default=set())
    return all(2 * len(themes & largest) > len(themes) for themes in used)
