"""What each opinion is about: the whole product, a term, or, where it names nothing narrower, its category."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from aspectra.categories import OTHER
from aspectra.report.columns import vocabulary
from aspectra.report.corpus import Corpus, Opinions
from aspectra.report.facets import product_names
from aspectra.report.terms import ATTRIBUTES, EMPTY_WORDS, term_words, words_in

WHOLE = 0
_LEAST_EVIDENCE = 3
_OVERALL_SHARE = 0.5
_AFTER_THIS_SHARE = 0.2


@dataclass(frozen=True, slots=True)
class Subjects:
    """Terms that differ only in case, plural or spacing are one subject. Subject 0 is the product as a whole.

    ``from_category`` marks the opinions whose subject is their category's name.
    """

    words: Sequence[tuple[str, ...]]
    of_opinion: NDArray[np.int32]
    from_category: NDArray[np.bool_]
    names_whole: NDArray[np.bool_]


def find_subjects(corpus: Corpus, opinions: Opinions) -> Subjects:
    numbers = vocabulary()
    words: list[tuple[str, ...]] = [()]

    def subjects_of(phrases: Iterable[str]) -> NDArray[np.int32]:
        found = []
        for parts in map(term_words, phrases):
            found.append(numbers["".join(parts)])
            if found[-1] == len(words):
                words.append(parts)
        return np.array(found, np.int32)

    term = subjects_of(corpus.terms)[opinions["term"]]
    category = opinions["category"]
    overall = np.array([is_overall(name) for name in corpus.categories])
    vague = overall | [name in ("", OTHER) for name in corpus.categories]
    category_subjects = np.where(vague, WHOLE, subjects_of(corpus.categories))
    names_whole = _names_for_the_whole(corpus, words, term, overall[category], opinions["after_this"])

    # "The phone is overpriced" is about the price. But the category that a name usually gets says nothing new.
    usual = _usual_categories(term, category, names_whole)
    from_category = names_whole[term] & (category != usual[term]) & ~vague[category]
    subject = np.where(from_category, category_subjects[category], np.where(names_whole[term], WHOLE, term))
    return Subjects(words, subject.astype(np.int32), from_category, names_whole)


def is_overall(category: str) -> bool:
    """
    >>> [is_overall(name) for name in ("Overall", "RESTAURANT#GENERAL", "SERVICE#GENERAL")]
    [True, True, False]
    """
    words = set(words_in(category))
    wholes = {"restaurant", "hotel", "laptop", "product", "experience", "impression"}
    return bool(words & {"overall", "general"}) and words <= {"overall", "general", *wholes}


def _names_for_the_whole(
    corpus: Corpus,
    words: Sequence[tuple[str, ...]],
    term: NDArray[np.int32],
    overall: NDArray[np.bool_],
    after_this: NDArray[np.int32],
) -> NDArray[np.bool_]:
    """The terms that the model mostly files under "overall", that follow "this", or that the user or file names."""
    uses = np.bincount(term, minlength=len(words))
    judged_overall = np.bincount(term, overall, len(words)) > _OVERALL_SHARE * uses
    pointed_at = np.bincount(term, after_this, len(words)) >= np.maximum(_AFTER_THIS_SHARE * uses, _LEAST_EVIDENCE)
    whole: NDArray[np.bool_] = (judged_overall & (uses >= _LEAST_EVIDENCE)) | (
        pointed_at & (uses >= 0.01 * np.count_nonzero(term))
    )
    given = {word for name in corpus.options.products for word in term_words(name)}
    names = {
        *EMPTY_WORDS,
        *given,
        *(words[subject][0] for subject in np.flatnonzero(whole).tolist() if len(words[subject]) == 1),
    }
    # A catalogue's "Trail Zip Jacket" must not swallow the zip, so from there only the model's verdict is a tie-break.
    listed = {parts for name in product_names(corpus.columns) if (parts := term_words(name))}
    beginnings = {parts[:length] for parts in listed for length in (1, 2, len(parts))}
    aspects = {
        parts[0] for parts, count in zip(words, uses, strict=True) if len(parts) == 1 and count >= _LEAST_EVIDENCE
    }
    aspects = (aspects | ATTRIBUTES) - names
    for subject, parts in enumerate(words):
        whole[subject] |= not parts or parts in beginnings or (parts[-1] in names and aspects.isdisjoint(parts))
    return whole


def _usual_categories(
    term: NDArray[np.int32], category: NDArray[np.int32], names_whole: NDArray[np.bool_]
) -> NDArray[np.int32]:
    """The commonest category of each name for the whole, and -1 for other subjects."""
    named = names_whole[term] & (term != WHOLE)
    usual = np.full(len(names_whole), -1, np.int32)
    for (subject, commonest), _ in reversed(
        Counter(zip(term[named].tolist(), category[named].tolist(), strict=True)).most_common()
    ):
        usual[subject] = commonest
    return usual
