"""Labelled sentences retyped as people type them. Case needs no noise: the encoder is uncased."""

import random
import re
from dataclasses import replace

from aspectra.records import Example, Span

_EMOJI = "😍😡👍👎😊🙁🔥❤🙄⭐"


def retyped(example: Example, chance: random.Random, amount: float = 1.0) -> Example:
    if chance.random() < 0.12 * amount:
        example = _with_typos(example, chance)
    if chance.random() < 0.08 * amount:
        example = without_punctuation(example)
    if chance.random() < 0.04 * amount:
        example = _with_emoji(example, chance)
    if chance.random() < 0.15 * amount:
        example = _with_ampersands(example, chance)
    if chance.random() < 0.05 * amount:
        example = _without_spaces_after_marks(example)
    return example


def edited(example: Example, start: int, end: int, replacement: str) -> Example:
    """Replace a piece of the text, moving the labels along."""
    text = example.text[:start] + replacement + example.text[end:]
    growth = len(replacement) - (end - start)

    def moved(span: Span | None) -> Span | None:
        if span is None:
            return None
        first = span.start + growth if span.start >= end else min(span.start, start)
        past = span.end if span.end <= start else max(span.end, end) + growth
        return Span.of(text, first, past)

    opinions = tuple(replace(o, term=moved(o.term), expression=moved(o.expression)) for o in example.opinions)
    return Example(text, opinions, example.layers)


def without_punctuation(example: Example) -> Example:
    for match in reversed(list(re.finditer(r"[.,!;]+(?= |$)", example.text))):
        example = edited(example, *match.span(), "")
    return example


def _with_ampersands(example: Example, chance: random.Random) -> Example:
    for match in reversed(list(re.finditer(r"(?<= )and(?= )", example.text))):
        example = edited(example, *match.span(), chance.choice(["&", "&amp;"]))
    return example


def _without_spaces_after_marks(example: Example) -> Example:
    for match in reversed(list(re.finditer(r"(?<=[.,!;]) ", example.text))):
        example = edited(example, *match.span(), "")
    return example


def _with_typos(example: Example, chance: random.Random) -> Example:
    for match in reversed(list(re.finditer(r"[A-Za-z]{5,}", example.text))):
        if chance.random() < 0.3:
            at = chance.randrange(match.start() + 1, match.end() - 1)
            one, two = example.text[at : at + 2]
            typo = chance.choice([two, one, two + one, one + one + two, chance.choice("aeiou") + two])
            example = edited(example, at, at + 2, typo)
    return example


def _with_emoji(example: Example, chance: random.Random) -> Example:
    ends = [span.end for o in example.opinions for span in (o.term, o.expression) if span]
    at = chance.choice([0, len(example.text.rstrip(" .!")), *ends])
    return edited(example, at, at, chance.choice(_EMOJI) * chance.randint(1, 3))
