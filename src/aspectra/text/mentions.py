"""Where a caller's target stands in a review."""

from aspectra.records import Span
from aspectra.text.sentences import Document
from aspectra.text.words import split_words


def mentions(document: Document, target: str | Span) -> list[Span]:
    """Whole words match, whatever their case, spacing or HTML. A span is itself, if the text holds it there.

    >>> from aspectra.text import split
    >>> [span.text for span in mentions(split("Steak, iced  TEA and tea"), "tea")]
    ['TEA', 'tea']
    """
    if isinstance(target, Span):
        return [target] if document.text[target.start : target.end] == target.text else []
    if not isinstance(target, str):
        raise TypeError(f"a target is of type {type(target).__name__}; pass a string or a Span")
    wanted = [word.form.casefold() for word in split_words(target)]
    words = [word for sentence in document.sentences for word in sentence.words]
    forms = [word.form.casefold() for word in words]
    return [
        Span.of(document.text, words[first].start, words[first + len(wanted) - 1].end)
        for first in range(len(words) if wanted else 0)
        if forms[first : first + len(wanted)] == wanted
    ]
