"""From sentences to the classifier's inputs: section 5.1.2 of Falk (2017), and the default preset's additions."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aspectra.probvec.bags import Bags, Floats
from aspectra.probvec.regression import regression_logits, sigmoid
from aspectra.probvec.tagger import neighbour_rows, target_evidence
from aspectra.probvec.vocabulary import Encoded, Vocabulary, is_word

# Brings probabilities to about the size of the summed vectors beside them.
_EMPHASIS = 2


@dataclass(frozen=True, slots=True)
class Tables:
    """What was learnt about each entry of the vocabulary. A feature that is off has None."""

    # A row for each word. The probability vectors are unweighted, and are counted even where they are not inputs.
    uses: Floats
    sentence_context: Floats
    target_context: Floats | None
    kl: Floats
    class_context: Floats | None
    # A row for each n-gram: its sentence-context vector, already weighted.
    ngram_context: Floats | None
    ngram_scores: Floats | None
    bigram_scores: Floats | None
    regression_bias: Floats | None
    tagger_ngram_scores: Floats | None
    tagger_neighbour_scores: Floats | None
    tagger_bias: Floats | None
    pretrained: Floats | None


class Layout(NamedTuple):
    """What the tables alone do not tell about the classifier's inputs."""

    sentence_context: bool
    kl: bool
    maxima: bool


class Inputs(NamedTuple):
    """A row for each sentence. It is ``familiar`` if the model knows at least one of its words, or most of one."""

    network: Floats
    regression: Floats | None
    familiar: NDArray[np.bool_]


class Features:
    """Holds one ready row for each known word, so that a sentence costs a few look-ups and sums.

    The rows are in float64: in float32, the size of a batch shows in the last digits of a confidence.
    """

    def __init__(self, vocabulary: Vocabulary, tables: Tables, layout: Layout) -> None:
        self.vocabulary, self.tables, self.layout = vocabulary, tables, layout
        weights = tables.kl[:, None] if layout.kl else 1
        contexts = [tables.sentence_context if layout.sentence_context else None, tables.target_context]
        own = _side_by_side(len(tables.kl), *(part * weights for part in contexts if part is not None))
        own = _side_by_side(len(own), own, tables.class_context)
        self._own_width = own.shape[1]
        self._context_width = 0 if tables.ngram_context is None else tables.ngram_context.shape[1]
        self._regression_width = 0 if tables.ngram_scores is None else tables.ngram_scores.shape[1]
        self._ngram_rows = _side_by_side(
            len(vocabulary.ngrams), tables.ngram_context, tables.ngram_scores, tables.tagger_ngram_scores
        )
        self._word_rows = self._rows(list(vocabulary.words), own)

    def inputs(self, sentences: Encoded) -> Inputs:
        tables = self.tables
        words, rows = self._rows_in_use(sentences)
        width = self._own_width + self._context_width
        vectors, scores, tagger_scores, familiar = np.hsplit(rows, [width, width + self._regression_width, -1])
        parts, regression = [words.sum(vectors)], None
        if self.layout.maxima:
            parts += [words.max(vectors), np.log1p(words.sizes)[:, None] / 3]
        if tables.bigram_scores is not None and tables.regression_bias is not None:
            summed = words.sum(scores) + sentences.bigrams.sum(tables.bigram_scores)
            regression = sigmoid(regression_logits(summed, tables.regression_bias))
            parts.append(_EMPHASIS * regression)
        if tables.tagger_neighbour_scores is not None and tables.tagger_bias is not None:
            left, right = tables.tagger_neighbour_scores.take(neighbour_rows(sentences.words, len(tables.kl)).T, axis=0)
            evidence = target_evidence(
                tagger_scores.take(words.items, axis=0) + left + right, tables.tagger_bias, words.sizes
            )
            parts.append(_EMPHASIS * evidence)
        if tables.pretrained is not None:
            parts.append(sentences.vector_words.sum(tables.pretrained) / np.sqrt(words.sizes)[:, None])
        return Inputs(np.hstack(parts), regression, (words.sum(familiar)[:, 0] + sentences.vector_words.sizes) > 0)

    def _rows_in_use(self, sentences: Encoded) -> tuple[Bags, Floats]:
        """The sentences' words, renumbered, and their rows. A new word has only what its n-grams give it."""
        used, items = np.unique(sentences.words.items, return_inverse=True)
        new = sentences.new_words
        known_rows = self._word_rows[used[: len(used) - len(new)]]
        new_rows = self._rows(new, np.zeros((len(new), self._own_width)))
        return Bags(items, sentences.words.sizes), np.vstack([known_rows, new_rows])

    def _rows(self, words: list[str], own: Floats) -> Floats:
        """Each word's own vectors, the mean of its n-grams' vectors, its n-grams' scores, and if it is familiar."""
        spelling, counts = self.vocabulary.spell(words)
        spelled = spelling.sum(self._ngram_rows)
        spelled[:, : self._context_width] /= counts[:, None]
        familiar = np.array([is_word(word) for word in words], bool) & (2 * spelling.sizes >= counts)
        return np.hstack([own, spelled, familiar[:, None]])


def _side_by_side(rows: int, *tables: Floats | None) -> Floats:
    return np.hstack([np.zeros((rows, 0)), *(table for table in tables if table is not None)])
