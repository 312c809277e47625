"""A name for a group of phrases that a person would put on a ticket."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import cache
from itertools import pairwise
from math import fsum, log
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aspectra.geometry import unit_rows
from aspectra.records import KINDS, Kind
from aspectra.themes.phrases import Embed
from aspectra.themes.vagueness import FUNCTION_WORDS, JUDGEMENT_STEMS, NEGATIONS, specific_words, stems_in, words_in
from aspectra.wording import word_set

# Rows of kind, name and number of uses. recipes/theme_names.py writes it from the gists of the training labels.
_PLAIN_NAMES = Path(__file__).with_name("names.tsv")
_CANDIDATES = 30  # of each sort
# A word is the group's own when this share of its phrases use it.
_COMMON_WORD = 0.1
# A name may hold a negation when this share of the phrases with its words do.
_NEGATED_SHARE = 0.6
_PLAIN_WORD_USES, _CAPITALS = 4, 0.3
# What each flaw costs, and a plain name gains, in cosine.
_FOREIGN_WORD, _EXTRA_WORD, _LONE_WORD, _PERSONAL, _FRAGMENT, _NO_POINT = 0.09, 0.02, 0.07, 0.06, 0.15, 0.1
_ODD_PAIR, _REVERSED, _PLAIN, _REPEATED = 0.035, 0.2, 0.025, 0.02
# With an article, a statement reads as an order, which suits only a request: "Cancel the ride".
_ARTICLE, _ARTICLES = 0.05, word_set("a an the")
_PLAIN_JUDGEMENTS = word_set("poor bad good great")

_PRONOUNS = word_set("i im me my we our us you your u they their them he she her his him it its this that these those")
_DENIALS = NEGATIONS | word_set("unable impossible without lack missing refuse refused nobody")
_COMPLAINING = NEGATIONS | word_set("too issue issues problem problems add need needs should wish bring more better")
_UNFINISHED = word_set(
    "a an the is are was were be to of for with from by as and or but so if when very too my not no has "
    "have don doesn didn"
)
_LEADING = re.compile(
    r"^(?:(?:a|an|the|and|but|so|also|very|really|super|extremely|absolutely|just|please|pls|their|your|our|my) )+",
    re.I,
)
_INTENSIFIER = re.compile(r"\b(?<!not )(?<!n't )(?:very|really|super|extremely|absolutely|quite|pretty) (?=\w)", re.I)
_CANNOT = re.compile(r"\b(?:can'?t|can not|unable to|not able to)\b")
_CONTRACTION = re.compile(r"\b(do|does|did|is|was|are|were)n'?t\b")
_LETTERS = re.compile(r"[^\W\d_]+")
EDGES = re.compile(r"^[\W_]+|[\W_]+$")
# A name stands on the page, so it is short and holds no number, address or second clause.
UNFIT = re.compile(r".{61}|\d{3}|\b\d+\b|[@:;!?()\"“”=…]|\.\w|\. ")


class Names(NamedTuple):
    """``score`` is that of the first name: its cosine with the group, less its flaws."""

    ranked: list[str]
    score: float


def names_for(
    phrases: Sequence[str],
    vectors: NDArray[np.float32],
    weights: NDArray[np.float32],
    kind: Kind,
    product: Container[str],
    embed: Embed,
) -> Names:
    """The candidates are the group's most central phrases, and plain names that are made of its own words."""
    centre, usage = unit_rows((weights @ vectors)[None])[0], _Usage(phrases, weights)
    lengths = np.array([len(phrase.split()) for phrase in phrases])
    central = np.argsort(_EXTRA_WORD * lengths - vectors @ centre, kind="stable")[:_CANDIDATES]
    uses = plain_names(kind)
    related = {name for stem in usage.common_stems for name in _by_stem(kind).get(stem, ())}
    plain = sorted(related, key=lambda name: (usage.foreignness(name) - 0.1 * log(uses[name]), name))[:_CANDIDATES]
    names = [
        name
        for name in dict.fromkeys([*(_tidy(phrases[place]) for place in central), *plain])
        if specific_words(name, product) and not UNFIT.search(name)
    ]
    if not names:
        return Names([], 0.0)

    def merit(name: str) -> float:
        articles = sum(word in _ARTICLES for word in name.split()) if kind != "request" else 0
        awkward = _ODD_PAIR * usage.oddness(name) + _ARTICLE * articles
        plainness = _PLAIN * (1 + log(uses[name], 4)) if name in uses else -awkward
        # Without a related plain name, nothing tells which words judge.
        silent = bool(plain) and not _judges(name, kind)
        plainness += _REPEATED * log(max(usage.wordings[name], 1))
        wrong = _FOREIGN_WORD * usage.foreignness(name) + _REVERSED * usage.reversal(name)
        return plainness - wrong - _NO_POINT * silent - _flaws(name)

    scores, capitals = embed(names) @ centre + list(map(merit, names)), _usual_capitals(phrases)
    return Names([_capitalised(names[place], capitals) for place in np.argsort(-scores, kind="stable")], scores.max())


class _Usage:
    """The words of a group's phrases. A name that is near in meaning may still say what none of them says."""

    def __init__(self, phrases: Sequence[str], weights: NDArray[np.float32]) -> None:
        self._weights, self._stems = weights, list(map(stems_in, phrases))
        self._negated = np.array(list(map(_is_negated, phrases)))
        self.wordings = Counter(map(_tidy, phrases))
        self._pairs = Counter(pair for wording in self.wordings.elements() for pair in set(pairwise(wording.split())))
        common, uses = max(_COMMON_WORD * float(weights.sum()), 2), defaultdict[str, float](float)
        for stems, weight in zip(self._stems, weights.tolist(), strict=True):
            # Any bare judgement vouches for "poor".
            for stem in stems | (_PLAIN_JUDGEMENTS if stems & JUDGEMENT_STEMS else set()):
                uses[stem] += weight
        self.common_stems = [stem for stem, count in uses.items() if count >= common]
        self._shares = {stem: min(count / common, 1) for stem, count in uses.items()}

    def foreignness(self, name: str) -> float:
        """How many of its words the group does not use."""
        return fsum([1 - self._shares.get(stem, 0) for stem in stems_in(name)])  # exact, so in any order

    def oddness(self, name: str) -> float:
        """Pairs of words that no plain name has, or nobody else in a large group, are often slips: "was freeze"."""
        lone = sum(self._pairs[pair] < 2 for pair in pairwise(name.split()))
        return lone * min(len(self._stems) / _CANDIDATES, 1) + len(_word_pairs(name) - _plain_pairs()) / 2

    def reversal(self, name: str) -> float:
        """From 0 to 1, how far it denies what the group affirms.

        Vectors hardly tell "account closed" from "cannot close account", so the phrases with its words decide.

        >>> usage = _Usage(["account closed", "no access to account"], np.array([9, 9]))
        >>> usage.reversal("cannot close account"), usage.reversal("cannot access account")
        (1.0, 0.0)
        """
        if not _is_negated(name):
            return 0.0
        wanted = stems_in(name).intersection(self.common_stems)
        alike = np.array([wanted <= stems for stems in self._stems])
        negated = self._weights[alike & self._negated].sum() / max(self._weights[alike].sum(), 1)
        return max(0.0, 1 - float(negated) / _NEGATED_SHARE)


def _is_negated(phrase: str) -> bool:
    return not _DENIALS.isdisjoint(words_in(phrase))


def brands_among(words: Sequence[str], phrases: Iterable[str]) -> list[str]:
    """The words that plain names hardly use, and that often have a capital inside a phrase."""
    typed = Counter(word for phrase in phrases if not phrase.isupper() for word in _LETTERS.findall(phrase)[1:])
    return [
        word
        for word in words
        if typed[word.title()] + typed[word.upper()] > _CAPITALS * typed[word]
        and any(len(_by_stem("problem").get(stem, ())) < _PLAIN_WORD_USES for stem in stems_in(word))
    ]


def _flaws(name: str) -> float:
    words = words_in(name)
    return (
        _EXTRA_WORD * max(len(name.split()) - 3, 0)
        + _LONE_WORD * (len(words) == 1)
        + _FRAGMENT * (len(set(words)) < len(words))
        + _PERSONAL * sum(word in _PRONOUNS for word in words)
        + _FRAGMENT
        * (
            words[-1] in _UNFINISHED
            or words[0] in (FUNCTION_WORDS | {"after"}) - {"too", "can", "does", "on", "always"}
        )
    )


def _judges(name: str, kind: Kind) -> bool:
    """Whether a name says what is wrong, wanted or good. "Cabin crew" only says what it is about."""
    marked = kind != "praise" and not _COMPLAINING.isdisjoint(words_in(name))
    return marked or name in plain_names(kind) or not stems_in(name).isdisjoint(_judging_stems(kind == "praise"))


@cache
def _judging_stems(praise: bool) -> frozenset[str]:
    """The stems that are common in the plain names of one side, and rare in the other's."""
    sides = [
        Counter(stem for name in plain_names(kind) if not _is_negated(name) for stem in stems_in(name))
        for kind in ("problem", "praise")
    ]
    own, other = reversed(sides) if praise else sides
    return frozenset(stem for stem, names in own.items() if names >= 3 + 8 * other[stem])


def _tidy(phrase: str) -> str:
    """
    >>> _tidy("The APP is very slow!!")
    'app is slow'
    """
    name = _INTENSIFIER.sub("", _LEADING.sub("", EDGES.sub("", phrase).replace("’", "'"))).lower()
    return _CONTRACTION.sub(r"\1 not", _CANNOT.sub("cannot", name))


def _usual_capitals(phrases: Sequence[str]) -> dict[str, str]:
    """Names and acronyms: the words that mostly have a capital inside a phrase."""
    typed = Counter(word for phrase in phrases if not phrase.isupper() for word in phrase.split()[1:])
    return {word.lower(): word for word, uses in reversed(typed.most_common()) if uses > max(1, typed[word.lower()])}


def _capitalised(name: str, spelling: dict[str, str]) -> str:
    first, *rest = (spelling.get(word, word) for word in name.split())
    return " ".join([first[:1].upper() + first[1:] if first.islower() else first, *rest])


def plain_names(kind: Kind) -> dict[str, int]:
    return _plain_names_by_kind()[kind]


@cache
def _plain_names_by_kind() -> dict[str, dict[str, int]]:
    names: dict[str, dict[str, int]] = {kind: {} for kind in KINDS}
    for kind, name, uses in (line.split("\t") for line in _PLAIN_NAMES.read_text("utf-8").splitlines()):
        names[kind][name] = int(uses)
    return names


def _word_pairs(*names: str) -> set[tuple[str, str]]:
    """A name's first and last word are each paired with an empty one."""
    return set(pairwise(["", *(word for name in names for word in (*name.split(), ""))]))


@cache
def _plain_pairs() -> frozenset[tuple[str, str]]:
    return frozenset(_word_pairs(*(name for kind in KINDS for name in plain_names(kind))))


@cache
def _by_stem(kind: Kind) -> dict[str, list[str]]:
    names = defaultdict(list)
    for name in plain_names(kind):
        for stem in stems_in(name):
            names[stem].append(name)
    return names
