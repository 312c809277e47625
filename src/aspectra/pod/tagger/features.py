"""What the tagger sees of a sentence: whose vectors bear on each token, and the token's named features."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from aspectra.pod.embeddings.vocabulary import Floats, Ints, word_of
from aspectra.pod.settings import TaggerSettings
from aspectra.pod.tagger.lexicon import Lexicon
from aspectra.text.parsing.parses import ROOT, Parse

_REACH = 2
_WIDER_REACH = 8
# A slot is a way in which one word bears on another, with weights of its own. The first five are the window.
_SURROUNDINGS, _HEAD, _DEPENDENTS, _NOUN = range(2 * _REACH + 1, 2 * _REACH + 5)
# These relations have a slot for the head, and the next for the dependent: what is listed beside a dish is a dish.
_BY_RELATION = {
    relation: _NOUN + 1 + 2 * number
    for number, relation in enumerate(["compound", "conj", "nsubj", "amod", "dobj", "nmod"])
}
# The place of a neighbour beyond the sentence.
BEYOND = -1


@dataclass(frozen=True, slots=True)
class Bins:
    """``edges`` has a column for each dimension, and a row for each boundary between two bins."""

    edges: Floats

    @classmethod
    def over(cls, vectors: Floats, settings: TaggerSettings) -> "Bins":
        """
        >>> values = np.array([[0.0], [1], [8]])
        >>> [round(Bins.over(values, TaggerSettings(bins=2, quantiles=q)).edges.item(), 2) for q in (False, True)]
        [4.0, 1.0]
        """
        shares = np.linspace(0, 1, settings.bins + 1)[1:-1]
        low, width = vectors.min(axis=0), np.ptp(vectors, axis=0)
        if settings.quantiles:
            # Just above the quantile, which may be a value that recurs: rounding would put it now here, now there.
            return cls((np.quantile(vectors, shares, axis=0) + 1e-4 * width).astype(np.float32))
        return cls((low + np.outer(shares, width)).astype(np.float32))

    def columns(self, vectors: Floats) -> Ints:
        """Each value's bin, numbered on through the dimensions.

        >>> Bins(np.array([[0.0, 0.0], [1, 1]])).columns(np.array([[0.25, 7.0], [-3, 0.0]])).tolist()
        [[1, 5], [0, 3]]
        """
        firsts = (len(self.edges) + 1) * np.arange(vectors.shape[1], dtype=np.int32)
        return sum((vectors > edge for edge in self.edges), np.broadcast_to(firsts, vectors.shape))


def slot_count(settings: TaggerSettings) -> int:
    return _NOUN + 1 + 2 * len(_BY_RELATION) if settings.parse else _HEAD if settings.words else _SURROUNDINGS


def neighbours(parse: Parse, settings: TaggerSettings) -> Iterator[tuple[int, int, int, float]]:
    """Yield a token's place, a slot, the place of a word in that slot, and that word's share of the slot."""
    for place, token in enumerate(parse):
        for slot, other in enumerate(range(place - _REACH, place + _REACH + 1)):
            yield place, slot, other if 0 <= other < len(parse) else BEYOND, 1.0
        if settings.words:
            for other in range(max(place - _WIDER_REACH, 0), min(place + _WIDER_REACH + 1, len(parse))):
                yield place, _SURROUNDINGS, other, 0.25
        if settings.parse and token.tag.startswith(("NN", "NOUN", "PROPN")):
            yield place, _NOUN, place, 1.0
        if settings.parse and token.head != ROOT:
            yield place, _HEAD, token.head, 1.0
            yield token.head, _DEPENDENTS, place, 0.5
            if of_head := _BY_RELATION.get(token.relation):
                yield place, of_head, token.head, 1.0
                yield token.head, of_head + 1, place, 1.0


def named_features(parse: Parse, settings: TaggerSettings, lexicon: Lexicon) -> list[list[str]]:
    features = [["bias"] for _ in parse]
    words = [word_of(token.form) for token in parse]
    if settings.words:
        _add_words(features, words, [_shape(token.form) for token in parse])
        lexicon.add_features(features, parse)
    if settings.parse:
        _add_syntax(features, words, parse)
    return features


def _add_words(features: list[list[str]], words: list[str], shapes: list[str]) -> None:
    words, shapes = ["^", "^", *words, "$", "$"], ["^", "^", *shapes, "$", "$"]
    for at, found in enumerate(features, start=2):
        word = words[at]
        found += [f"word{offset} {words[at + offset]}" for offset in range(-2, 3)]
        found += [f"shape{offset} {shapes[at + offset]}" for offset in (-1, 0, 1)]
        found += [f"shapes {shapes[at - 1]} {shapes[at]}", f"stem {word[:5]}", f"singular {word.removesuffix('s')}"]
        found += [f"pair {words[at - 1]} {word}", f"next-pair {word} {words[at + 1]}"]
        found += [f"suffix {word[-size:]}" for size in (1, 2, 3, 4)] + [f"prefix {word[:3]}"]


def _add_syntax(features: list[list[str]], words: list[str], parse: Parse) -> None:
    tags = ["^", "^", *(token.tag for token in parse), "$", "$"]
    relations = ["^", *(token.relation for token in parse), "$"]
    for place, (token, found) in enumerate(zip(parse, features, strict=True)):
        at = place + 2
        found += [f"tag{offset} {tags[at + offset]}" for offset in range(-2, 3)]
        found += [f"tags {tags[at - 1]} {token.tag}", f"next-tags {token.tag} {tags[at + 1]}"]
        found += [f"relation{offset} {relations[place + 1 + offset]}" for offset in (-1, 0, 1)]
        found += [f"relation-tag {token.relation} {token.tag}", f"relation-word {token.relation} {words[place]}"]
        if token.head != ROOT:
            head = parse[token.head]
            found += [f"head {token.relation} {words[token.head]}", f"head-tag {token.relation} {head.tag}"]
            found += [f"head-relation {token.relation} {head.relation}"]
            found += [f"head-distance {token.relation} {max(-3, min(token.head - place, 3))}"]
            features[token.head] += [f"dependent {token.relation}", f"dependent-word {token.relation} {words[place]}"]


def _shape(form: str) -> str:
    """
    >>> _shape("iPad"), _shape("Wi-Fi"), _shape("500GB")
    ('aAa', 'Aa-Aa', '0A')
    """
    kinds = "".join("A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in form[:20])
    return re.sub(r"(.)\1+", r"\1", kinds)
