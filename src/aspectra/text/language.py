"""Telling a review's language: by its common words where they suffice, and else by py3langid."""

import io
import lzma
import math
import threading
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import regex

from aspectra.errors import AspectraError
from aspectra.text.sentences import Document, split
from aspectra.text.words import UNSPACED_LETTER, Word, split_words
from aspectra.wording import word_set

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

# What the bundled models read. The first fourteen have labels; the model card says how the others were checked.
LANGUAGES = {
    "en": "English", "de": "German", "es": "Spanish", "fr": "French", "id": "Indonesian", "it": "Italian",
    "ja": "Japanese", "ko": "Korean", "nl": "Dutch", "pl": "Polish", "pt": "Portuguese", "ru": "Russian",
    "tr": "Turkish", "zh": "Chinese",
    "bg": "Bulgarian", "ca": "Catalan", "cs": "Czech", "da": "Danish", "el": "Greek", "fa": "Persian",
    "fi": "Finnish", "he": "Hebrew", "hi": "Hindi", "hr": "Croatian", "hu": "Hungarian", "lt": "Lithuanian",
    "lv": "Latvian", "mk": "Macedonian", "ms": "Malay", "no": "Norwegian", "ro": "Romanian", "sk": "Slovak",
    "sl": "Slovenian", "sr": "Serbian", "sv": "Swedish", "uk": "Ukrainian", "ur": "Urdu", "vi": "Vietnamese",
}  # fmt: skip
# A line for each language: its code, then its words, the commonest first. recipes/common_words.py writes it.
COMMON_WORDS = Path(__file__).with_name("common_words.txt")

_TEXTS_CHECKED, _NEARLY_ALL = 200, 0.9
_FEWEST_WORDS, _WORDS_READ = 5, 60
# By Zipf's law, the log of a word's frequency falls with that of its rank. A word that is not listed has this rank.
_UNLISTED_RANK = 40_000
# The lists decide when a language has this share of the words. They spare the identifier, which loads in a second.
_LISTED_SHARE = 0.75
# How far another language must lead the expected one, in log-odds. "Super" is commoner in German, but not by so much.
LEAD = 3.0
# A lone unknown word that is so like one of so many common ones is a slip, such as "awasome".
_ALIKE, _OFTEN_MISSPELT = 0.8, 1_000
# Close languages, such as Spanish and Galician, share their chance, so it counts more that ours is ruled out.
_LIKELY, _RULED_OUT = 0.5, 0.005
# A few words spread their chance over more languages, so ours must be ruled out more firmly.
_LIKELY_IF_SHORT, _RULED_OUT_IF_SHORT = 0.2, 0.003
# Short of that, a text is in doubt if another language is so many times as likely. A multilingual model then reads it.
_DOUBT = 5
# The identifier takes all its languages for equally common. In reviews, Javanese is far rarer than Indonesian.
_COMMONER = 50
# An unknown word of so many letters may be a compound such as "Lieferzeit", and one of so many is one.
_COMPOUND, _SURE_COMPOUND = 9, 15
# The identifier takes these for English, with which they are mixed, and the models take their complaints for praise.
_MIXED_WITH_ENGLISH = {
    "hi-Latn": word_set(
        "aapka aata accha acha achcha achha apna aur badhiya badiya bahot bahut bakwas bekaar bekar bhai bhi bilkul "
        "bohot bohat chal diya ekdum faltu gaya ghatiya hai hain hota hoti hua jaata jata jyada kabhi kar karna karo "
        "karta karte kharab kiya koi kuch kya kyu lekin liye mera meri mujhe nahi nahin nhi paisa paise raha rahe "
        "rahi sabse sahi wala wale yeh zyada"
    ),
    "tl": word_set(
        "ako ang ayaw bakit dahil ganda ito kasi kayo kung kwenta lagi lang maganda mga naman namin ng niyo "
        "nyo pangit salamat sobrang talaga tapos wala walang yung"
    ),
}
_MARKED_SHARE = 0.3
_BETWEEN_UNSPACED = regex.compile(f"(?<={UNSPACED_LETTER}) ")
_loading = threading.Lock()


class Placement(NamedTuple):
    """``language`` is None for a text that is too short to place. ``foreign`` says that it is not the expected one."""

    language: str | None
    foreign: bool = False


class WordLists(dict[str, dict[str, float]]):
    """For each language, the log of how much commoner each listed word is than any other."""

    def __init__(self, ranked: Mapping[str, Sequence[str]]) -> None:
        by_rank = [math.log(_UNLISTED_RANK / rank) for rank in range(1, max(map(len, ranked.values())) + 1)]
        for language, words in ranked.items():
            self[language] = dict(zip(words, by_rank, strict=False))
        self._scores = lru_cache(20_000)(lambda word: tuple(listed.get(word, 0.0) for listed in self.values()))

    def fits(self, words: Sequence[str]) -> dict[str, float]:
        """How well some words, at least one, fit each language."""
        return dict(zip(self, map(sum, zip(*map(self._scores, words), strict=True)), strict=True))


def primary_language(code: str) -> str:
    """
    >>> primary_language("en-GB"), primary_language("PT_br")
    ('en', 'pt')
    """
    return code.lower().replace("_", "-").partition("-")[0]


def known_language(given: str) -> str:
    """The code of one of ``LANGUAGES``, from its code or its English name."""
    for code, name in LANGUAGES.items():
        if primary_language(given) in (code, name.lower()):
            return code
    raise AspectraError(f"{given!r} is not a language that aspectra reads.", f"Use one of: {', '.join(LANGUAGES)}.")


def plain_words(words: Iterable[Word]) -> list[str]:
    return [word.form.lower() for word in islice((word for word in words if word.form[0].isalpha()), _WORDS_READ)]


def place(document: Document, expected: str = "en") -> Placement:
    """
    >>> [tuple(place(split(text))) for text in ("Rude waiter", "Bagus", "Super", "👍")]
    [('en', False), ('id', True), (None, False), (None, False)]
    """
    words = plain_words(word for sentence in document.sentences for word in sentence.words)
    return place_words(words, primary_language(expected))


def place_words(words: Sequence[str], expected: str = "en") -> Placement:
    if not words:
        return Placement(None)
    lists, short = _word_lists(), len(words) < _FEWEST_WORDS
    if expected not in lists and expected != "mul":  # the lists would take Swedish for its nearest listed language
        return _identified(words, expected)
    scores = lists.fits(words)
    best, own = max(scores, key=scores.__getitem__), scores.get(expected, 0.0)
    is_close = own and scores[best] - own < LEAD and _mostly_in(lists[expected], words)
    if best != expected and not is_close and _mostly_in(lists[best], words):
        return Placement(best, foreign=True)
    for language, markers in _MIXED_WITH_ENGLISH.items():
        if sum(map(markers.__contains__, words)) >= _MARKED_SHARE * len(words):
            return Placement(language, foreign=True)
    if is_close:
        return Placement(expected if best == expected or not short else None)
    if len(words) == 1 and get_close_matches(words[0], islice(lists.get(expected, ()), _OFTEN_MISSPELT), 1, _ALIKE):
        return Placement(None)
    return _identified(words, expected)


@lru_cache(20_000)
def phrase_language(phrase: str) -> str:
    """A phrase that cannot be placed, such as a brand's name, counts as English, unless it looks foreign: "und"."""
    words, lists = plain_words(split_words(phrase)), _word_lists()
    if all(word in lists["en"] for word in words):  # "lag" is commoner in Indonesian reviews
        return "en"
    letters = "".join(words)
    if len(words) == 1 and letters.isascii() and not any(letters in listed for listed in lists.values()):
        is_compound = len(letters) >= _SURE_COMPOUND or (len(letters) >= _COMPOUND and place_words(words).foreign)
        return "und" if is_compound else "en"
    language, foreign = place_words(words)
    return language or ("und" if foreign and not letters.isascii() else "en")


def other_language(document: Document, language: str) -> str | None:
    """Return the code of the document's language if it is clearly not ``language``.

    Doubtful texts pass, and so does all text when the identifier does not know ``language``.
    """
    placed = place(document, language)
    return placed.language if placed.foreign and is_identifiable(language) else None


def is_identifiable(language: str) -> bool:
    code = primary_language(language)
    return code in LANGUAGES or (code != "mul" and code in load_identifier().nb_classes)


def _mostly_in(listed: Mapping[str, float], words: Sequence[str]) -> bool:
    return sum(map(listed.__contains__, words)) >= _LISTED_SHARE * len(words)


def _identified(words: Sequence[str], expected: str) -> Placement:
    short, text = len(words) < _FEWEST_WORDS, _BETWEEN_UNSPACED.sub("", " ".join(words))
    chances: dict[str, float] = dict(load_identifier().rank(text))
    likeliest = max(chances, key=lambda language: chances[language] * (_COMMONER if language in LANGUAGES else 1))
    if (own := chances.get(expected, 0.0)) >= (_RULED_OUT_IF_SHORT if short else _RULED_OUT):
        if chances[likeliest] > _DOUBT * own and not _mostly_in(_word_lists().get(expected, {}), words):
            return Placement(None, foreign=True)
        return Placement(expected if likeliest == expected or not short else None)
    if len(words) == 1 and text.isascii():  # one misspelt word can look like any language
        return Placement(None, foreign=True)
    likely = max(chances.values()) >= (_LIKELY_IF_SHORT if short and len(words) > 1 else _LIKELY)
    return Placement(likeliest if likely else None, foreign=True)


@cache
def _word_lists() -> WordLists:
    return WordLists(
        {language: words for language, *words in map(str.split, COMMON_WORDS.read_text("utf-8").splitlines())}
    )


def load_identifier() -> "LanguageIdentifier":
    with _loading:
        return _identifier()


@cache
def _identifier() -> "LanguageIdentifier":
    """py3langid's own loader unpacks its model into a temporary file of 68 MB. This reads the same arrays in memory."""
    import numpy as np
    from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier

    with np.load(io.BytesIO(lzma.decompress((MODEL_DIR / MODEL_FILE).read_bytes()))) as model:
        return LanguageIdentifier(
            *(model["ptc"], model["pc"], model["classes"].tolist()),
            # It indexes these with single numbers, which a memoryview does far faster than an array.
            tk_nextmove=model["nextmove"].data,
            tk_row=model["nextmove_row"].data,
            tk_output=model["out_feat"].data,
            norm_probs=True,
        )


def check_language(texts: Iterable[str], count: int, language: str) -> None:
    """A model with the wrong language on record would skip the very reviews that it was trained for."""
    sample = list(islice(texts, 0, None, count // _TEXTS_CHECKED + 1))
    others = Counter(filter(None, (other_language(split(text), language) for text in sample)))
    if others.total() > len(sample) / 3:
        found = others.most_common(1)[0][0]
        raise AspectraError(
            f"Many of the texts are in the language {found!r}, not {language!r}.",
            f"Pass --language={found}, or --language=mul for a mix.",
        )


def language_of_texts(texts: Sequence[str]) -> str:
    """The language of nearly all of them, or "mul"."""
    sample = texts[:: len(texts) // _TEXTS_CHECKED + 1]
    found = Counter(filter(None, (place(split(text)).language for text in sample)))
    return next(
        (code for code, count in found.items() if count >= _NEARLY_ALL * found.total()), "mul" if found else "en"
    )
