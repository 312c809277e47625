"""The figures of Falk (2017) that a probvec model's tables give."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aspectra.inspection.charts import Floats, HeatMap, WordComparison, compare_words
from aspectra.probvec.method import ProbVec
from aspectra.probvec.vocabulary import is_word

_NONE = "NONE"


@dataclass(frozen=True, slots=True)
class SentenceFigures:
    """Figures 4.1 and 4.2. Each bar is a class, with its share of the sentence vector without and with KL."""

    plain: HeatMap
    weighted: HeatMap
    bars: list[tuple[str, float, float]]
    unknown: list[str]


class ProbVecFigures:
    def __init__(self, method: ProbVec) -> None:
        self.rows = method.detector.features.vocabulary.words
        self.tables = method.detector.features.tables
        self.classes = [*method.categories, _NONE]

    def sentence(self, forms: Sequence[str]) -> SentenceFigures:
        plain = self._look_up(self.tables.sentence_context, forms)
        weighted = plain * self._look_up(self.tables.kl[:, None], forms)
        shares = [(matrix.sum(axis=0) / (matrix.sum() or 1)).tolist() for matrix in (plain, weighted)]
        return SentenceFigures(
            HeatMap.of("P(class | word)", forms, self.classes, plain, plain),
            HeatMap.of("Weighted by KL", forms, self.classes, weighted, weighted),
            list(zip(self.classes, *shares, strict=True)),
            [form for form in dict.fromkeys(forms) if form not in self.rows],
        )

    def comparisons(self, words: Sequence[str]) -> list[WordComparison]:
        """Probability vectors are centred on the vocabulary's mean, or no cosine could be negative."""
        kinds = {"Sentence context": self.tables.sentence_context, "Target context": self.tables.target_context}
        tables = {title: table - table.mean(axis=0) for title, table in kinds.items() if table is not None}
        if self.tables.class_context is not None:
            tables["Class context"] = self.tables.class_context
        return [compare_words(title, words, self._look_up(table, words)) for title, table in tables.items()]

    def class_context(self, frequent_words: dict[str, list[str]]) -> list[HeatMap]:
        """Figure 4.8, on one colour scale."""
        if (table := self.tables.class_context) is None:
            return []
        dimensions = [str(number + 1) for number in range(table.shape[1])]
        shown = self._look_up(table, [word for words in frequent_words.values() for word in words])
        return [
            HeatMap.of(category, words, dimensions, self._look_up(table, words), shown)
            for category, words in frequent_words.items()
        ]

    def leading_class(self, word: str) -> str:
        return self.classes[int(self.tables.sentence_context[self.rows[word]].argmax())]

    def telling_words(self, classes: int, each: int) -> list[str]:
        """The words that speak most for each of the largest classes."""
        weighted = self.tables.sentence_context[:, :-1] * self.tables.kl[:, None]
        words = list(self.rows)
        telling: list[str] = []
        for column in np.argsort(-weighted.sum(axis=0))[:classes]:
            ranked = (words[row] for row in np.argsort(-weighted[:, column]))
            telling += [word for word in ranked if is_word(word) and word not in telling][:each]
        return telling

    def _look_up(self, table: Floats, words: Sequence[str]) -> Floats:
        found = np.zeros((len(words), table.shape[1]))
        for row, word in zip(found, words, strict=True):
            if word in self.rows:
                row[:] = table[self.rows[word]]
        return found
