"""Pretrained word vectors, from the text format that word2vec, GloVe and fastText write."""

import gzip
import zlib
from collections.abc import Container, Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from aspectra.errors import AspectraError
from aspectra.probvec.bags import Floats
from aspectra.probvec.vocabulary import is_word

FILE_IN_FOLDER = "vectors.txt"
# These files list the commonest words first. Rarer ones are kept only if they are in the labels.
_COMMON_WORDS = 50_000
_REMEDY = "Name a text file with a word and its numbers on each line, parted by spaces."


class WordVectors(NamedTuple):
    words: list[str]
    vectors: Floats


def read_vectors(path: Path, labelled_words: Container[str]) -> WordVectors:
    """Read a file, gzipped or not, or a folder's vectors.txt. The vectors come back centred and of unit length."""
    path = path / FILE_IN_FOLDER if path.is_dir() else path
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
            vectors = _parse(path, lines, labelled_words)
    except UnicodeDecodeError as error:
        raise AspectraError(f"{path}: is not text in UTF-8. {_REMEDY}") from error
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise AspectraError(f"{path}: cannot be read ({cause}). {_REMEDY}") from error
    if not any(word in labelled_words for word in vectors):
        raise AspectraError(f"{path}: has a vector for no word of the texts. Name vectors of their language.")
    unit = _unit_length(np.array(list(vectors.values())))
    return WordVectors(list(vectors), _unit_length(unit - unit.mean(axis=0)))


def _parse(path: Path, lines: Iterable[str], labelled_words: Container[str]) -> dict[str, Floats]:
    vectors: dict[str, Floats] = {}
    size = 0
    for number, line in enumerate(lines, start=1):
        typed, _, numbers = line.strip(" \t\n").replace("\t", " ").partition(" ")
        if not size and typed.isdecimal() and numbers.strip().isdecimal():  # word2vec's header: words and size
            size = int(numbers)
            continue
        word = typed.lower()
        # Punctuation is left out, since a vector for it would make any sentence seem familiar.
        if not is_word(word) or word in vectors or (len(vectors) >= _COMMON_WORDS and word not in labelled_words):
            continue
        try:
            vectors[word] = np.array(numbers.split(), np.float32)
        except ValueError as error:
            raise AspectraError(f"{path}:{number}: {error}. {_REMEDY}") from error
        size = size or max(len(vectors[word]), 1)
        if (found := np.isfinite(vectors[word]).sum()) != size or len(vectors[word]) != size:
            raise AspectraError(f"{path}:{number}: expected {size} numbers after the word, found {found}. {_REMEDY}")
    if not vectors:
        raise AspectraError(f"{path}: holds no word vectors. {_REMEDY}")
    return vectors


def _unit_length(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return unit
