"""Load a model and stream reviews through it."""

import math
from bisect import bisect_right
from collections.abc import Generator, Iterable, Iterator, Sequence, Set
from functools import cached_property, partial
from itertools import accumulate, chain, islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from aspectra.errors import AspectraError
from aspectra.method import JudgesSpans, Method
from aspectra.models.categories import Category, built_in_sets, read_categories
from aspectra.models.storage import BUNDLED_MODEL, EMBEDDINGS, Manifest, StoredModel, blaming, read_model, write_model
from aspectra.parallel import in_threads, is_pool_thread, usable_cores
from aspectra.records import Opinion, Polarity, Result, Review, Span
from aspectra.routing import METHODS, Router
from aspectra.text import Document, split
from aspectra.text.phrases import occurrences
from aspectra.themes import Assigner, Embed, Sample, Themes, read_themes, themes_of
from aspectra.themes.vector_cache import VectorCache
from aspectra.workers import on_all_cores

# A batch is what one thread takes at a time: large enough to keep it busy, small enough to share the work.
_BATCH_CHARACTERS = 6_000
_BATCH_REVIEWS = 256
_FEWEST_PHRASES, _MOST_PHRASES = 16, 512

_Record = TypeVar("_Record", Review, Result)


class Model:
    """A loaded model. It may be shared between threads, and pickled. ``folder`` is where it came from, for messages."""

    def __init__(
        self,
        stored: StoredModel,
        *,
        categories: tuple[Category, ...] | str | Path | None = None,
        themes: Themes | str | Path | None = None,
        threads: int | None = None,
        any_language: bool = False,
        min_confidence: float = 0.0,
        may_use_processes: bool = True,
        folder: Path | None = None,
    ):
        if not 0 <= min_confidence <= 1:
            raise AspectraError(f"The least confidence is {min_confidence}.", "Use a number from 0 to 1, such as 0.7.")
        if threads is not None and threads < 1:
            raise AspectraError(f"The number of threads is {threads}.", "Use 1 or more.")
        self.stored = stored
        self.min_confidence = min_confidence
        self.threads = threads or usable_cores()
        self._folder = folder
        wanted = categories if categories is None or isinstance(categories, tuple) else read_categories(categories)
        # A model that was trained on a built-in set knows it better than its descriptions could tell.
        if wanted and categories in built_in_sets() and {c.name for c in wanted} == set(stored.manifest.categories):
            wanted = None
        with blaming(folder):
            self.router = Router(stored, wanted, any_language)
        self.themes = None if themes is None else read_themes(themes)
        self._assigner = None if self.themes is None else Assigner(self.themes, self.embed_statements)
        self._categories, self._any_language, self._may_use_processes = wanted, any_language, may_use_processes

    def __reduce__(self) -> tuple[object, ...]:
        here: dict[str, Any] = {
            "threads": self.threads,
            "may_use_processes": self._may_use_processes,
            "folder": self._folder,
        }
        return partial(type(self), **self.options | here), (self.stored,)

    @property
    def options(self) -> dict[str, Any]:
        """The keywords that make the same model again where its files are out of reach, or have changed."""
        return {
            "categories": self._categories,
            "themes": self.themes,
            "any_language": self._any_language,
            "min_confidence": self.min_confidence,
        }

    @property
    def manifest(self) -> Manifest:
        return self.stored.manifest

    @property
    def method(self) -> Method:
        return self.router.method

    def analyze(self, text: str | None) -> Result:
        """Find the opinions in one review."""
        return self._analyze_batch([_review(1, text)])[0]

    def analyze_many(self, texts: Iterable[str | None]) -> Iterator[Result]:
        """Yield each review's result, lazily and in order. None counts as an empty review."""
        if isinstance(texts, str):
            raise TypeError("texts is a single string; use analyze(text), or wrap it in a list")
        if hasattr(texts, "columns"):
            raise TypeError("texts is a data frame; pass one column, or use aspectra.analyze_frame")
        return self.analyze_reviews(_review(row, text) for row, text in enumerate(texts, start=1))

    def analyze_reviews(self, reviews: Iterable[Review]) -> Iterator[Result]:
        """Like ``analyze_many``, keeping each review's row and columns."""
        spread = on_all_cores if self._may_use_processes else in_threads
        return spread(self._analyze_batch, batches(reviews), self.threads)

    def assign_themes(self, results: Iterable[Result], themes: Themes | str | Path) -> Iterator[Result]:
        """Yield each result with its opinions' themes filled in, lazily and in order. Nothing is analysed again."""
        return in_threads(Assigner(read_themes(themes), self.embed_statements).fill, batches(results), self.threads)

    def polarity(self, text: str, targets: Iterable[str | Span]) -> list[Polarity | None]:
        """Return the polarity towards each target, or None for one that is not in the text.

        A string matches whole words, in any case. Where it occurs several times, the surest mention that is not
        neutral counts; a ``Span`` picks one mention.
        """
        if isinstance(targets, str):
            raise TypeError("targets is a single string; wrap it in a list")
        if not (isinstance(self.method, JudgesSpans) and self.manifest.polarities):
            raise AspectraError(f"This {self.manifest.method} model gives no polarity.", "Use the bundled model.")
        document = split(_review(1, text).text)
        found = [_mentions(document.text, target) for target in targets]
        with blaming(self._folder):
            judged = iter(self.router.judge([document], [list(chain.from_iterable(found))])[0])
        by_target = [filter(None, list(islice(judged, len(spans)))) for spans in found]
        return [
            max(opinions, key=lambda o: (o.polarity != "neutral", o.confidence), default=Opinion()).polarity
            for opinions in by_target
        ]

    def embed(self, phrases: Sequence[str]) -> NDArray[np.float32]:
        """Return one unit vector for each short phrase; phrases of like meaning lie close together."""
        with blaming(self._folder):
            return self.router.embed(phrases)

    @cached_property
    def embed_statements(self) -> Embed:
        """The vectors that themes rest on. A model that gives no statements uses the bundled one's."""
        embed = (self if "statements" in self.manifest.predicts else load()).embed

        def in_batches(phrases: Sequence[str]) -> NDArray[np.float32]:
            shared = 1 if is_pool_thread() else self.threads
            size = min(max(math.ceil(len(phrases) / shared), _FEWEST_PHRASES), _MOST_PHRASES)
            parts = (phrases[start : start + size] for start in range(0, len(phrases), size))
            return np.array(list(in_threads(embed, parts, shared)))

        return VectorCache(in_batches)

    def save(self, folder: str | Path) -> None:
        """Write the model folder, with the categories that the model was trained on."""
        write_model(self.stored, Path(folder))

    def _analyze_batch(self, reviews: Sequence[Review]) -> list[Result]:
        documents = [split(review.text) for review in reviews]
        # A survey's question guides the model, but gives no opinion and has no say in the review's language.
        own = [_without_lines(document, review.headings) for document, review in zip(documents, reviews, strict=True)]
        readers = list(map(self.router.reader, own))
        with blaming(self._folder):
            found = iter(self.router.extract(documents, [method for _, method in readers]))
        results = []
        for review, whole, answers, (language, method) in zip(reviews, documents, own, readers, strict=True):
            added = _starts(whole) - _starts(answers) if review.headings else ()
            opinions = tuple(
                o
                for o in next(found)
                if (o.confidence or 0) >= self.min_confidence and not (o.sentence and o.sentence.start in added)
            )
            skipped = None if method else "language"
            results.append(Result(review.row, review.text, opinions, review.columns, skipped, language))
        return self._assigner.fill(results) if self._assigner else results


def load(
    path: str | Path | None = None,
    *,
    categories: str | Path | None = None,
    themes: Themes | str | Path | None = None,
    threads: int | None = None,
    any_language: bool = False,
    min_confidence: float = 0.0,
) -> Model:
    """Load a model folder, or the bundled model.

    ``categories`` names a built-in set or a YAML file. With ``themes``, a themes file or what ``find_themes`` gave,
    opinions get their theme. Reviews that are clearly in a language that the model does not know are skipped,
    unless ``any_language`` is set. Opinions under ``min_confidence`` are left out.
    """
    folder = BUNDLED_MODEL if path is None else Path(path)
    stored = read_model(folder)
    if stored.manifest.method == EMBEDDINGS:
        raise AspectraError(
            f"{folder}: holds word vectors, which find no opinions by themselves.",
            f"Train on them: `aspectra train LABELS --method pod --vectors {folder} -o DIR`.",
        )
    if stored.manifest.method not in METHODS:
        raise AspectraError(f"{folder}: its method, {stored.manifest.method!r}, is unknown here.", "Upgrade aspectra.")
    return Model(
        stored,
        categories=categories,
        themes=themes,
        threads=threads,
        any_language=any_language,
        min_confidence=min_confidence,
        folder=folder,
    )


def find_themes(
    results: Iterable[Result],
    *,
    model: Model | None = None,
    themes: Themes | str | Path | None = None,
    theme_language: str | None = None,
) -> Themes:
    """Group the statements in some results into themes, reading the results once.

    ``model`` compares their meanings; the default is the bundled one. Old ``themes`` are kept as they are, and those
    that are new are appended. They are named in ``theme_language``, by default the reviews' commonest.
    """
    known = None if themes is None else read_themes(themes)
    sample = Sample(theme_language)
    for result in results:
        sample.add(result)
    model = model or load()
    return themes_of(sample.counts(), model.embed_statements, known, sample.language, model.threads)


def _without_lines(document: Document, lines: Set[str]) -> Document:
    """The document without the sentences that stand on these lines."""
    if not lines:
        return document
    parts = document.text.split("\n")
    ends = list(accumulate(len(part) + 1 for part in parts))
    kept = (sentence for sentence in document.sentences if parts[bisect_right(ends, sentence.start)] not in lines)
    return Document(document.text, tuple(kept))


def _starts(document: Document) -> set[int]:
    return {sentence.start for sentence in document.sentences}


def _mentions(text: str, target: str | Span) -> list[Span]:
    if isinstance(target, Span):
        return [target] if text[target.start : target.end] == target.text else []
    if not isinstance(target, str):
        raise TypeError(f"a target is of type {type(target).__name__}; pass a string or a Span")
    return occurrences(text, target)


def _review(row: int, text: object) -> Review:
    # pandas spells an empty cell NaN or NA.
    if text is None or (isinstance(text, float) and np.isnan(text)) or type(text).__name__ == "NAType":
        return Review(row, "")
    if not isinstance(text, str):
        raise TypeError(f"review {row} is of type {type(text).__name__}; pass a string")
    return Review(row, text)


def batches(reviews: Iterable[_Record], most: int = _BATCH_REVIEWS) -> Generator[list[_Record], None, None]:
    """Cut into runs of about equal work, each of at most ``most`` reviews."""
    batch, characters = [], 0
    for review in reviews:
        batch.append(review)
        characters += len(review.text)
        if characters >= _BATCH_CHARACTERS or len(batch) >= most:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
