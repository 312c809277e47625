"""Remarks that make no point from which a ticket could be written."""

import re
from collections import Counter
from collections.abc import Container, Mapping
from functools import lru_cache

from aspectra.themes.phrases import Phrase
from aspectra.wording import word_set

# A phrase that is nearer to one of these than to any theme has no theme.
VAGUE_COMPLAINTS = (
    *("bad", "terrible", "not good", "disappointing", "annoying", "frustrating", "useless", "bad experience"),
    *("bad service", "poor service", "bad app", "bad product", "bad company", "scam", "thieves", "greedy company"),
    *("many problems", "having an issue", "same problem", "needs improvement", "fix it", "fix the problem"),
    *("getting worse", "waste of time", "unprofessional", "unreliable", "unacceptable", "something is wrong"),
)
VAGUE_PRAISE = (
    *("good", "great", "nice", "perfect", "love it", "good experience", "good service", "great service", "good app"),
    *("good product", "good company", "no problems", "no complaints", "very satisfied", "everything was good"),
)

# The word lists are English. In other languages the vague phrases' vectors work alone.
FUNCTION_WORDS = word_set(
    "a an the this that these those it its i im ive me my we our us you your u they their them he she her his him "
    "there is are was were be been being am s m ve d ll re has have had having do does did doing will would can could "
    "should get gets got getting to of in on at for with from by as about and or but so if when than then also just "
    "very really too quite pretty extremely absolutely totally super such much more most bit little lot lots all any "
    "some always still even now again ever please pls plz"
)
NEGATIONS = word_set("no not never t dont cant cannot doesnt didnt wont isnt wasnt don doesn didn won isn wasn nothing")
_JUDGEMENTS = word_set(
    "good great nice best better excellent amazing awesome fantastic wonderful perfect lovely fine ok okay love loved "
    "like liked enjoy enjoyed happy satisfied superb outstanding bad worse worst poor terrible horrible awful pathetic "
    "ridiculous disappointing disappointed annoying frustrating useless unacceptable sucks hate rubbish trash mess"
)
_GENERAL_WORDS = word_set(
    "app apps application product item thing things stuff one device service services company experience job "
    "everything something anything overall many same problem problems issue issues trouble complaints fix fixed solve "
    "improve improved improvement need needs wish want make happens happened happening time times luck changes"
)
_GRAMMAR = FUNCTION_WORDS | NEGATIONS
_EMPTY_WORDS = _GRAMMAR | _JUDGEMENTS | _GENERAL_WORDS
_LEAST_VERDICTS, _VERDICT_SHARE = 3, 0.025
_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"(?<=...)(?:ation|ing|ed|es|ly|e|s|y|ies)$")
_DOUBLED = re.compile(r"(?<=..)(.)\1$")


def words_in(phrase: str) -> list[str]:
    return _WORD.findall(phrase.lower())


@lru_cache(50_000)
def stems_in(phrase: str) -> frozenset[str]:
    """The words that carry a phrase's meaning, without their English endings. They serve to compare, not to show.

    >>> sorted(stems_in("The drivers aren't cancelling")), sorted(stems_in("driver cancelled"))
    (['cancel', 'driver'], ['cancel', 'driver'])
    """
    words = words_in(re.sub(r"(?i)\w+n['’]t\b", "not", phrase) if "'" in phrase or "’" in phrase else phrase)
    return frozenset([_stem(word) for word in words if word not in _GRAMMAR])


@lru_cache(20_000)
def _stem(word: str) -> str:
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word))


JUDGEMENT_STEMS = stems_in(" ".join(_JUDGEMENTS))


def specific_words(phrase: str, product: Container[str] = ()) -> list[str]:
    """A fragment has none, nor has English that only judges the ``product``.

    >>> [specific_words(phrase) for phrase in ("my", "so many issues!", "very bad service", "slow service")]
    [[], [], [], ['slow']]
    """
    return [word for word in words_in(phrase) if not (word.isdigit() or word in _EMPTY_WORDS or word in product)]


def judged_subject(phrase: str) -> str | None:
    """The one word of which a phrase says no more than that it is good or bad.

    >>> [judged_subject(phrase) for phrase in ("Drivers are not good", "No drivers", "Rude drivers")]
    ['drivers', None, None]
    """
    words = specific_words(phrase)
    return words[0] if len(words) == 1 and not _JUDGEMENTS.isdisjoint(words_in(phrase)) else None


def product_words(counts: Mapping[Phrase, int]) -> list[str]:
    """The words that name the whole product: verdicts often use them, and more often than other bare judgements do."""
    verdicts, judgements = Counter[str](), Counter[str | None]()
    for (words, kind), count in counts.items():
        if kind == "verdict":
            verdicts.update(dict.fromkeys(words_in(words), count))
        else:
            judgements[judged_subject(words)] += count
    least = max(_LEAST_VERDICTS, _VERDICT_SHARE * verdicts.total())
    return sorted(word for word, count in verdicts.items() if count >= max(least, judgements[word]))
