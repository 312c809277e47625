"""Results gathered in one pass into a few arrays. The texts wait on disk, so memory follows the opinions alone."""

import tempfile
import weakref
from array import array
from collections.abc import Iterator, MutableSequence, Sequence

import numpy as np
from numpy.typing import NDArray

from aspectra.insights.columns import Columns, vocabulary
from aspectra.insights.options import ReportOptions
from aspectra.records import KINDS, POLARITIES, Opinion, Result, Span
from aspectra.themes import phrase_of

POSITIVE, NEGATIVE = POLARITIES.index("positive"), POLARITIES.index("negative")
PROBLEM, REQUEST, PRAISE, VERDICT = map(KINDS.index, ("problem", "request", "praise", "verdict"))
NO_THEME = 0
_POLARITIES, _KINDS = (*POLARITIES, None), (*KINDS, None)
_POLARITY_CODES = {polarity: code for code, polarity in enumerate(_POLARITIES)}
_KIND_CODES = {kind: code for code, kind in enumerate(_KINDS)}

# Term, category and theme are indexes in the corpus's vocabularies, where 0 stands for none. A missing span is 0:0.
_FIELDS = (
    *("review", "term", "category", "theme", "polarity", "kind", "confidence_percent"),
    *(f"{span}_{edge}" for span in ("term", "expression", "statement", "sentence") for edge in ("start", "end")),
)
_OPINION = np.dtype([(field, np.int32) for field in _FIELDS])
Opinions = NDArray[np.void]
_NO_SPAN = Span(0, 0, "")
_LONGEST_TERM = 80
_TEXT_IN_MEMORY = 32 << 20


class Corpus:
    def __init__(self, options: ReportOptions) -> None:
        self.options = options
        self.columns = Columns(options.named_columns)
        self.terms, self.categories, self.themes = vocabulary(), vocabulary(), vocabulary()
        self.rows: MutableSequence[int] = array("q")
        self.lengths = array("q")  # 0 for a review that is blank or was skipped
        self.text_hashes = array("q")
        self.skipped = 0
        self._opinions = array("i")
        self._text_ends = array("q", [0])
        self._last_read = -1, ""
        self._texts = tempfile.SpooledTemporaryFile(_TEXT_IN_MEMORY)  # noqa: SIM115 (lives as long as the corpus)
        weakref.finalize(self, self._texts.close)

    def add(self, result: Result) -> None:
        review, text = len(self.rows), result.text
        try:
            self.rows.append(result.row)
        except (OverflowError, TypeError):  # someone has put their own ids there
            self.rows = [*self.rows, result.row]
        self.columns.add(result.columns, result.language)
        self.skipped += bool(result.skipped)
        self.lengths.append(0 if result.skipped else len(text.strip()))
        self.text_hashes.append(hash(text))
        self._text_ends.append(self._text_ends[-1] + self._texts.write(text.encode(errors="surrogatepass")))
        for opinion in result.opinions:
            term, expression = opinion.term or _NO_SPAN, opinion.expression or _NO_SPAN
            statement, sentence = opinion.statement or _NO_SPAN, opinion.sentence or Span(0, len(text), text)
            confidence, kind = opinion.confidence, opinion.kind
            if kind is None or (kind == "praise") != (opinion.polarity == "positive"):
                # Some models give no kinds, and a user may have corrected the polarity alone.
                kind = phrase[1] if (phrase := phrase_of(opinion)) else kind if kind == "verdict" else None
            self._opinions.fromlist(
                [
                    review,
                    self.terms[term.text[:_LONGEST_TERM]],
                    self.categories[opinion.category or ""],
                    self.themes[opinion.theme or ""],
                    _POLARITY_CODES[opinion.polarity],
                    _KIND_CODES[kind],
                    int(100 * confidence) if confidence is not None and 0 <= confidence <= 1 else 100,
                    term.start, term.end, expression.start, expression.end,
                    statement.start, statement.end, sentence.start, sentence.end,
                ]
            )  # fmt: skip

    @property
    def opinions(self) -> Opinions:
        """Every opinion, in the order of the reviews. No result can be added while this view is alive."""
        return np.frombuffer(self._opinions, _OPINION)

    def opinions_of(self, reviews: NDArray[np.intp]) -> Opinions:
        """A copy of these reviews' opinions, in order, with "review" now an index in ``reviews``."""
        places = np.full(len(self.rows), -1, np.int32)
        places[reviews] = np.arange(len(reviews))
        opinions: Opinions = self.opinions[places[self.opinions["review"]] >= 0]
        opinions["review"] = places[opinions["review"]]
        return opinions

    def set_themes(self, names: Sequence[str], of_opinion: NDArray[np.integer]) -> None:
        """Replace the themes that the results came with. ``of_opinion`` holds indexes in ``names``, or -1."""
        self.themes = vocabulary()
        self.opinions["theme"] = np.array([*(self.themes[name] for name in names), NO_THEME])[of_opinion]

    def results(self) -> Iterator[Result]:
        """The results again, with what their themes depend on. They have no columns."""
        opinions, categories, languages = self.opinions, list(self.categories), self.columns.languages.values
        starts = np.searchsorted(opinions["review"], np.arange(len(self.rows) + 1)).tolist()
        for review, row in enumerate(self.rows):
            text, own = self.text(review), opinions[starts[review] : starts[review + 1]].tolist()
            language = languages[self.columns.languages.cells[review]] or None
            yield Result(row, text, tuple(restored(text, fields, categories) for fields in own), language=language)

    def text(self, review: int) -> str:
        if review != self._last_read[0]:  # a huge review is asked for once for each of its opinions
            start, end = self._text_ends[review : review + 2]
            self._texts.seek(start)
            self._last_read = review, self._texts.read(end - start).decode(errors="surrogatepass")
        return self._last_read[1]


def restored(text: str, fields: Sequence[int], categories: Sequence[str]) -> Opinion:
    """One row of the array as a record, without its theme or its sentence."""
    _, _, category, _, polarity, kind, confidence, *edges = fields
    term, expression, statement = (Span.of(text, *edges[at : at + 2]) if edges[at + 1] else None for at in (0, 2, 4))
    judgement = categories[category] or None, _POLARITIES[polarity], confidence / 100
    return Opinion(term, expression, *judgement, statement=statement, kind=_KINDS[kind])
