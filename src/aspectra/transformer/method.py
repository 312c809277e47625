"""Prediction with ONNX Runtime. Nothing here imports PyTorch."""

import copy
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import onnxruntime
import safetensors.numpy

from aspectra.categories import Category
from aspectra.records import Opinion, Polarity, Span
from aspectra.storage import StoredModel
from aspectra.text import Document, Sentence
from aspectra.transformer.decoding import Array, Categoriser, Decoder, mean_scores
from aspectra.transformer.layout import GRAPH_FILE, SETTINGS_FILE, TABLES_FILE, TOKENIZER_FILE, Columns, Settings
from aspectra.transformer.windows import Windower


class Transformer:
    def __init__(self, stored: StoredModel) -> None:
        settings = Settings(**stored.json(SETTINGS_FILE))
        tables = safetensors.numpy.load(stored.files[TABLES_FILE])
        categories = stored.manifest.categories
        self._session = open_session(stored.files[GRAPH_FILE])
        self._windower = Windower(stored.files[TOKENIZER_FILE].decode(), settings)
        self._decoder = Decoder(
            stored.manifest,
            settings,
            Columns.of(tables["category_vectors"].shape[1], len(categories)),
            tables["link_bias"].tolist(),
            Categoriser(categories, _unit(tables["category_vectors"])),
            categories or (None,),
        )

    def extract(self, documents: Sequence[Document]) -> list[tuple[Opinion, ...]]:
        return [
            tuple(opinion for sentence in document.sentences for opinion in self._opinions(document, sentence))
            for document in documents
        ]

    def polarity(self, document: Document, spans: Sequence[Span]) -> list[Polarity | None]:
        polarities: list[Polarity | None] = [None] * len(spans)
        for window in (window for sentence in document.sentences for window in self._windower.windows(sentence)):
            located = [(index, window.locate(span)) for index, span in enumerate(spans) if not polarities[index]]
            if here := [(index, words) for index, words in located if words and words.start in window.owned]:
                scores = self._run(window.ids)[1][:, self._decoder.columns.polarity]
                for index, words in here:
                    polarities[index] = self._decoder.polarity(mean_scores(scores, window.tokens(words)))[0]
        return polarities

    def embed(self, phrases: Sequence[str]) -> Array:
        meaning = self._decoder.columns.meaning
        vectors = [self._run(self._windower.phrase(phrase))[1][:, meaning].mean(axis=0) for phrase in phrases]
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
        return changed

    def _opinions(self, document: Document, sentence: Sentence) -> list[Opinion]:
        span = document.span(sentence)
        opinions: dict[object, Opinion] = {}
        for window in self._windower.windows(sentence):
            for opinion in self._decoder.opinions(document.text, span, window, *self._run(window.ids)):
                # Several windows of one sentence may each find the same wordless opinion.
                opinions.setdefault((opinion.term, opinion.expression, opinion.category, opinion.polarity), opinion)
        return sorted(opinions.values(), key=lambda opinion: (opinion.term or opinion.expression or span).start)

    def _run(self, ids: list[int]) -> tuple[Array, Array]:
        tags, scores = self._session.run(("tags", "scores"), {"ids": np.array([ids], np.int64)})
        return tags, scores[0]


def load(stored: StoredModel) -> Transformer:
    return Transformer(stored)


def open_session(graph: bytes) -> onnxruntime.InferenceSession:
    """Each call runs on its caller's thread: sentences in parallel scale better than operators in parallel."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _unit(vectors: Array) -> Array:
    unit: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return unit
