"""Finding what a label names: its span in the text, and its polarity however it was typed."""

import re

from aspectra.records import POLARITIES, Polarity, Span

_POLARITY_SPELLINGS: dict[str, Polarity] = {
    **{polarity: polarity for polarity in POLARITIES},
    **dict.fromkeys(("pos", "+", "1", "+1"), "positive"),
    **dict.fromkeys(("neg", "-", "-1"), "negative"),
    **dict.fromkeys(("neu", "neut", "0"), "neutral"),
    "mixed": "conflict",
}
# Spreadsheets curl the quotes that people type.
_QUOTES = {quote: f"[{kind}]" for kind in ("'‘’", '"“”') for quote in kind}


class LabelError(ValueError):
    """A cause and a remedy. The reader that catches it adds the place."""


def find_span(text: str, phrase: str, near: int | None, part: str = "term") -> Span:
    """Return ``phrase`` at ``near``, or else its nearest occurrence, whole words first and in any case.

    >>> find_span("Steak and tea. Tea was cold.", "tea", 14)
    Span(start=15, end=18, text='Tea')
    """
    if near is not None and near >= 0 and text.startswith(phrase, near):
        return Span(near, near + len(phrase), phrase)
    pattern = r"\s+".join("".join(_QUOTES.get(c) or re.escape(c) for c in word) for word in phrase.split())
    for attempt in (rf"(?<!\w){pattern}(?!\w)", pattern):
        if matches := [match.span() for match in re.finditer(attempt, text, re.IGNORECASE)]:
            return Span.of(text, *min(matches, key=lambda match: abs(match[0] - (near or 0))))
    raise LabelError(
        f"the {part} {phrase!r} is not in its text. Copy it as the text spells it, or leave the {part} empty."
    )


def parse_polarity(typed: str) -> Polarity | None:
    """
    >>> parse_polarity(" NEG"), parse_polarity("1.0"), parse_polarity("")
    ('negative', 'positive', None)
    """
    spelling = re.sub(r"[.,]0*$", "", typed.strip().lower().replace("−", "-"))
    if spelling and spelling not in _POLARITY_SPELLINGS:
        raise LabelError(f"{typed!r} is not a polarity. Write positive, negative or neutral (or 1, -1 or 0).")
    return _POLARITY_SPELLINGS.get(spelling)
