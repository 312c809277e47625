"""The words, character n-grams and word pairs that a model knows, and sentences as bags of their row numbers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, compress, pairwise

import numpy as np
import regex

from aspectra.probvec.bags import UNKNOWN, Bags, Indices

Forms = Sequence[str]

_NGRAM_LENGTHS = (3, 4, 5)
_LONGEST_SPELLED = 30
_FEWEST_BIGRAM_USES = 2
_WORD_WITH_MARKS = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c\u200d]*")


def is_word(form: str) -> bool:
    """Tell words from punctuation and emoji. ``isalnum`` alone would refuse the vowel signs of Hindi or Thai.

    >>> [is_word(form) for form in ("tea", "खाना", "!", "😍")]
    [True, True, False, False]
    """
    return form.isalnum() or bool(_WORD_WITH_MARKS.fullmatch(form))


def ngrams_of(word: str, lengths: tuple[int, ...]) -> list[str]:
    """The word between end marks, and its runs of the given lengths (Bojanowski et al. 2017).

    >>> ngrams_of("tea", (3, 5))
    ['<tea>', '<te', 'tea', 'ea>']
    """
    marked = f"<{word}>"
    return [marked[run] for run in _runs(min(len(marked), _LONGEST_SPELLED), lengths)]


@cache
def _runs(size: int, lengths: tuple[int, ...]) -> list[slice]:
    shorter = [length for length in lengths if length < size]
    return [slice(None), *(slice(start, start + length) for length in shorter for start in range(size - length + 1))]


@dataclass(frozen=True, slots=True)
class Encoded:
    """Sentences as row numbers. ``new_words`` are those that the vocabulary lacks, numbered on from its end."""

    words: Bags
    bigrams: Bags
    vector_words: Bags
    new_words: list[str]


class Vocabulary:
    """``words`` and ``bigrams`` are in sorted order. ``vector_words`` are those with a pretrained vector."""

    def __init__(
        self,
        words: Iterable[str],
        ngram_lengths: Iterable[int],
        ngrams: Iterable[str],
        bigrams: Iterable[Sequence[str]],
        vector_words: Iterable[str],
    ) -> None:
        self.words = {word: row for row, word in enumerate(words)}
        self.ngram_lengths = tuple(ngram_lengths)
        self.ngrams = {ngram: row for row, ngram in enumerate(ngrams)}
        self.bigrams = list(bigrams)
        self.vector_words = {word: row for row, word in enumerate(vector_words)}
        pairs = Bags.look_up(self.bigrams, self.words).items
        # The last key is above every pair's, so that a search always lands on some key.
        self._bigram_keys = np.append(self._key(pairs[::2], pairs[1::2]), np.iinfo(np.intp).max)

    @classmethod
    def of(cls, sentences: Sequence[Forms], ngrams: bool, bigrams: bool, vector_words: Iterable[str]) -> "Vocabulary":
        words = sorted({form for forms in sentences for form in forms})
        lengths = _NGRAM_LENGTHS if ngrams else ()
        pairs = Counter(pair for forms in sentences for pair in pairwise(forms) if bigrams)
        return cls(
            words,
            lengths,
            dict.fromkeys(ngram for word in words for ngram in ngrams_of(word, lengths)),
            sorted(pair for pair, uses in pairs.items() if uses >= _FEWEST_BIGRAM_USES),
            vector_words,
        )

    def encode(self, sentences: Sequence[Forms]) -> Encoded:
        """Unknown bigrams and words without a pretrained vector are left out."""
        words = Bags.look_up(sentences, self.words)
        bigrams = self._bigrams_in(words)
        unknown = words.items == UNKNOWN
        new: dict[str, int] = {}
        forms = compress(chain.from_iterable(sentences), unknown.tolist())
        words.items[unknown] = [new.setdefault(form, len(self.words) + len(new)) for form in forms]
        vector_words = Bags.look_up(sentences if self.vector_words else [()] * len(sentences), self.vector_words)
        return Encoded(words, bigrams, vector_words.without_unknown(), list(new))

    def spell(self, words: Iterable[str]) -> tuple[Bags, Indices]:
        """Each word's known n-grams, and how many it has in all."""
        ngrams = Bags.look_up([ngrams_of(word, self.ngram_lengths) for word in words], self.ngrams)
        return ngrams.without_unknown(), ngrams.sizes

    def as_json(self) -> dict[str, Sequence[object]]:
        """The arguments that make this vocabulary again."""
        names = ("words", "ngram_lengths", "ngrams", "bigrams", "vector_words")
        return {name: list(getattr(self, name)) for name in names}

    def _bigrams_in(self, words: Bags) -> Bags:
        """Each word starts one bigram, which is unknown for the last word of a sentence."""
        keys = self._key(words.items, np.roll(words.items, -1))
        keys[(words.starts + words.sizes - 1)[words.sizes > 0]] = UNKNOWN
        rows = np.searchsorted(self._bigram_keys[:-1], keys)
        return Bags(np.where(self._bigram_keys[rows] == keys, rows, UNKNOWN), words.sizes).without_unknown()

    def _key(self, first: Indices, second: Indices) -> Indices:
        """One number for each pair of word rows, in the order of the pairs. ``UNKNOWN`` counts as a word."""
        return (first - UNKNOWN) * (len(self.words) + 1) + second - UNKNOWN
