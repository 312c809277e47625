"""The command line with a stand-in for the model, so that the app's tests depend on no model's judgement.

Each sentence is a statement: praise if it has "great", a request if it has "please", and else a problem. Statements
are as near as the words that they share.
"""

import sys
import time
import zlib
from types import SimpleNamespace

import numpy as np

from aspectra import Opinion, pipeline
from aspectra.cli import main
from aspectra.geometry import unit_rows
from aspectra.themes.vagueness import stems_in


class StandIn(pipeline.Model):
    def __init__(self):
        self.stored = SimpleNamespace(manifest="stand-in")
        self.router, self.analysed = self, []
        self.threads, self.min_confidence = 1, 0
        self._folder = self._assigner = None
        self._may_use_processes = False

    def reader(self, document):
        return None, self

    def extract(self, documents, methods):
        self.analysed += [document.text for document in documents]
        time.sleep(0.05 * sum("dawdle" in document.text for document in documents))
        return [tuple(_opinion(document.span(each)) for each in document.sentences) for document in documents]

    def embed_statements(self, phrases):
        vectors = np.zeros((len(phrases), 256), np.float32)
        for vector, phrase in zip(vectors, phrases, strict=True):
            np.add.at(vector, [zlib.crc32(stem.encode()) % 256 for stem in stems_in(phrase) or [phrase]], 1)
        return unit_rows(vectors)


def _opinion(span):
    kind = "praise" if "great" in span.text else "request" if "please" in span.text else "problem"
    return Opinion(None, None, "service", "positive" if kind == "praise" else "negative", 0.9, span, span, kind)


if __name__ == "__main__":
    pipeline.load = lambda *_, **__: StandIn()
    main(sys.argv[1:])
