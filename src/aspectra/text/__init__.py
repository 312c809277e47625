"""Sentences and words, with offsets into the untouched text."""

from aspectra.text.sentences import Document, Sentence, split
from aspectra.text.words import Word, split_words

__all__ = ["Document", "Sentence", "Word", "split", "split_words"]
