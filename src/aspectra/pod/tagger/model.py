"""A trained tagger, and its files in the model folder. Without dependency contexts it needs NumPy alone."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

import numpy as np
import safetensors.numpy

from aspectra.models.storage import StoredModel, json_bytes
from aspectra.pod.embeddings.vectors import Embeddings
from aspectra.pod.embeddings.vocabulary import WORD, Floats
from aspectra.pod.settings import TaggerSettings
from aspectra.pod.tagger.chain import Doubles, likely_spans
from aspectra.pod.tagger.features import Bins, named_features, neighbours, slot_count
from aspectra.pod.tagger.lexicon import Lexicon
from aspectra.text.parsing.parses import Parse

DESCRIPTION_FILE = "tagger.json"
WEIGHTS_FILE = "tagger.safetensors"


@dataclass(frozen=True)
class Tagger:
    """``weights["words"]`` holds each word's scores in each slot; its last row is for beyond the sentence."""

    settings: TaggerSettings
    embeddings: Embeddings
    lexicon: Lexicon
    features: Mapping[str, int]
    weights: Mapping[str, Floats]

    def terms(self, parse: Parse) -> list[tuple[range, float]]:
        """Each term's tokens and its probability."""
        if not parse:
            return []
        return likely_spans(self.scores(parse), self.weights["transitions"].astype(float), self.settings.threshold)

    def scores(self, parse: Parse) -> Doubles:
        tokens, scores = self.embeddings.vocabulary.encode([parse]), np.zeros((len(parse), 3))
        places, slots, others, shares = map(np.array, zip(*neighbours(parse, self.settings), strict=True))
        words = np.append(tokens[:, WORD], -1)[others]
        np.add.at(scores, places, self.weights["words"][words, slots] * shares[:, None])
        for place, names in enumerate(named_features(parse, self.settings, self.lexicon)):
            scores[place] += self.weights["named"][[self.features[n] for n in names if n in self.features]].sum(axis=0)
        if self.settings.dependency_context:
            from aspectra.pod.embeddings.contexts import dependency_contexts

            bins = Bins(self.weights["context_edges"])
            scores += self.weights["contexts"][bins.columns(dependency_contexts(tokens, self.embeddings))].sum(axis=1)
        return scores

    def files(self) -> dict[str, bytes]:
        description = {
            "settings": asdict(self.settings),
            "lexicon": asdict(self.lexicon),
            "features": list(self.features),
        }
        files = {DESCRIPTION_FILE: json_bytes(description), WEIGHTS_FILE: safetensors.numpy.save(dict(self.weights))}
        return files | self.embeddings.files()

    @classmethod
    def read(cls, stored: StoredModel) -> "Tagger":
        description, weights = stored.json(DESCRIPTION_FILE), safetensors.numpy.load(stored.files[WEIGHTS_FILE])
        settings, lexicon = TaggerSettings(**description["settings"]), Lexicon(**description["lexicon"])
        if "context_low" in weights:  # format 1 holds only the range of the bins
            ends = np.stack([weights.pop("context_low"), weights.pop("context_high")])
            weights["context_edges"] = Bins.over(ends, settings).edges
        lacking = slot_count(settings) - weights["words"].shape[1]  # format 1 has no slots for nouns and relations
        weights["words"] = np.pad(weights["words"], [(0, 0), (0, lacking), (0, 0)])
        return cls(settings, Embeddings.read(stored), lexicon, numbered(description["features"]), weights)


def numbered(names: Sequence[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}
