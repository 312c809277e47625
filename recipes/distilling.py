"""What the teacher adds: expressions in the texts that have only statements, and everything in some plain reviews."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from corpus import without
from statement_labels import Labelled, mixed_reviews, records

from aspectra.records import Example
from aspectra.text import split

# The teacher learnt these domains from people's labels, so there its terms count, and not the statements' own.
_FAMILIAR = ("restaurants", "goods", "hotels")
# Each domain's share of the plain reviews.
_PLAIN = {"restaurants": 0.6, "goods": 0.3, "electronics": 0.1}
_LONGEST, _EXCERPTS = 250, 80_000


def to_complete(text: Labelled) -> Example:
    return replace(text.example, layers=text.example.layers - {"terms"}) if text.domain in _FAMILIAR else text.example


def plain_excerpts(data: Path, count: int, reserved: set[str], rng: random.Random) -> list[Example]:
    excerpts = []
    for domain, share in _PLAIN.items():
        texts = [r["text"] for r in mixed_reviews(data) if r["domain"] == domain and r["language"] == "en"]
        excerpts += [excerpt(text, rng) for text in rng.sample(texts, int(share * count))]
    plain = without((Example(text, (), frozenset()) for text in excerpts if text), reserved)
    return rng.sample(plain, len(plain))


def plain_reviews(data: Path, reserved: set[str], rng: random.Random) -> set[str]:
    texts = [review["text"] for review in mixed_reviews(data) if review["language"] == "en"]
    for domain in ("restaurants", "electronics"):
        reviews = rng.choices(records(data / "unlabelled" / f"{domain}.jsonl.gz"), k=_EXCERPTS)
        texts += [excerpt(review["text"], rng) for review in reviews]
    return {example.text for example in without((Example(text, (), frozenset()) for text in texts if text), reserved)}


def excerpt(text: str, rng: random.Random) -> str:
    """A few consecutive sentences. One in three is a single sentence, which has no neighbours to help."""
    document = split(text)
    if not document.sentences:
        return ""
    first, *rest = document.sentences[rng.randrange(len(document.sentences)) :]
    near: Sequence = [sentence for sentence in rest if sentence.end - first.start <= _LONGEST]
    return document.span(first, near[-1] if near and rng.random() > 1 / 3 else None).text
