"""Prediction with ONNX Runtime. Nothing here imports PyTorch."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, pairwise

import numpy as np
import onnxruntime
import safetensors.numpy
from numpy.typing import NDArray

from aspectra.categories import Category
from aspectra.records import Opinion, Polarity, Span
from aspectra.storage import StoredModel
from aspectra.text import Document
from aspectra.transformer.decoding import Array, Categoriser, Decoder, mean_scores
from aspectra.transformer.layout import GRAPH_FILE, SETTINGS_FILE, TABLES_FILE, TOKENIZER_FILE, Columns, Settings
from aspectra.transformer.memory import RecentSentences
from aspectra.transformer.windows import Windower

_WINDOWS_PER_CALL = 32


class Transformer:
    def __init__(self, stored: StoredModel) -> None:
        settings = Settings(**stored.json(SETTINGS_FILE))
        tables = safetensors.numpy.load(stored.files[TABLES_FILE])
        categories = stored.manifest.categories
        self._session = open_session(stored.files[GRAPH_FILE])
        self._windower = Windower(stored.files[TOKENIZER_FILE].decode(), settings)
        self._recent = RecentSentences()
        self._decoder = Decoder(
            stored.manifest,
            settings,
            Columns.of(tables["category_vectors"].shape[1], len(categories)),
            tables["link_bias"].tolist(),
            Categoriser(categories, _unit(tables["category_vectors"])),
            categories or (None,),
        )

    def extract(self, documents: Sequence[Document]) -> list[tuple[Opinion, ...]]:
        found: list[list[Opinion]] = [[] for _ in documents]
        unknown = []
        for document, opinions in zip(documents, found, strict=True):
            for sentence in document.sentences:
                span = document.span(sentence)
                if (recalled := self._recent.recall(sentence, span)) is None:
                    unknown.append((document.text, opinions, sentence, span, list(self._windower.windows(sentence))))
                else:
                    opinions += recalled
        outputs = self._run([window.ids for *_, windows in unknown for window in windows])
        for text, opinions, sentence, span, windows in unknown:
            decoded = [o for window in windows for o in self._decoder.opinions(text, span, window, *next(outputs))]
            decoded = _unrepeated(decoded) if len(windows) > 1 else decoded
            self._recent.keep(sentence, span, decoded)
            opinions += decoded
        return [tuple(sorted(opinions, key=_place)) for opinions in found]

    def polarity(self, document: Document, spans: Sequence[Span]) -> list[Polarity | None]:
        polarities: list[Polarity | None] = [None] * len(spans)
        for window in (window for sentence in document.sentences for window in self._windower.windows(sentence)):
            located = [(index, window.locate(span)) for index, span in enumerate(spans) if not polarities[index]]
            if here := [(index, words) for index, words in located if words and words.start in window.owned]:
                scores = next(self._run([window.ids]))[1][:, self._decoder.columns.polarity]
                for index, words in here:
                    polarities[index] = self._decoder.polarity(mean_scores(scores, window.tokens(words)))[0]
        return polarities

    def embed(self, phrases: Sequence[str]) -> Array:
        meaning = self._decoder.columns.meaning
        outputs = self._run([self._windower.phrase(phrase) for phrase in phrases])
        vectors = [scores[:, meaning].mean(axis=0) for _, scores in outputs]
        return _unit(np.array(vectors, np.float32).reshape(len(phrases), meaning.stop - meaning.start))

    def with_categories(self, categories: Sequence[Category]) -> "Transformer":
        # A description is a list of things. One vector for each lets an opinion match any of them.
        parts = [
            (category.name, phrase.strip())
            for category in categories
            for phrase in (category.name.replace("_", " "), *category.description.split(","), *category.examples)
            if phrase.strip()
        ]
        vectors = self.embed([phrase for _, phrase in parts])
        categorise = Categoriser([name for name, _ in parts], vectors, self._decoder.settings.category_threshold)
        changed = copy.copy(self)
        changed._decoder = replace(self._decoder, categorise=categorise, slot_categories=())
        changed._recent = RecentSentences()
        return changed

    def _run(self, windows: Sequence[list[int]]) -> Iterator[tuple[Array, Array]]:
        """Yield each window's tags and scores."""
        for inputs in graph_inputs(windows):
            tags, scores = self._session.run(None, inputs)
            for first, past in pairwise(accumulate(inputs["lengths"].tolist(), initial=0)):
                yield tags[first:past], scores[0, first:past]


def load(stored: StoredModel) -> Transformer:
    return Transformer(stored)


def graph_inputs(windows: Sequence[list[int]]) -> Iterator[dict[str, NDArray[np.int64]]]:
    """Lay windows end to end, in calls of equal size: each call reads all the weights, however few its windows."""
    calls = max(round(len(windows) / _WINDOWS_PER_CALL), 1)
    for call in range(calls if windows else 0):
        some = windows[call * len(windows) // calls : (call + 1) * len(windows) // calls]
        lengths = list(map(len, some))
        yield {
            "ids": np.array([list(chain.from_iterable(some))], np.int64),
            "positions": np.array([list(chain.from_iterable(map(range, lengths)))], np.int64),
            "lengths": np.array(lengths, np.int64),
        }


def open_session(graph: bytes) -> onnxruntime.InferenceSession:
    """Each call runs on its caller's thread: sentences in parallel scale better than operators in parallel."""
    onnxruntime.disable_telemetry_events()  # for a program that imported ONNX Runtime before aspectra
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # The graph is already in its fastest form; the optimiser would fuse it into slower kernels.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False  # it keeps a plan for every input length
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _place(opinion: Opinion) -> int:
    span = opinion.term or opinion.expression or opinion.sentence
    return span.start if span else 0


def _unrepeated(opinions: list[Opinion]) -> list[Opinion]:
    """Several windows of one sentence may each find the same wordless opinion."""
    return list({(o.term, o.expression, o.category, o.polarity): o for o in opinions}.values())


def _unit(vectors: Array) -> Array:
    unit: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return unit
