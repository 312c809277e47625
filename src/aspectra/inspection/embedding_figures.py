"""What the page shows of learnt word vectors: nearest neighbours, and the words on two axes."""

import logging
from collections.abc import Sequence
from typing import Any

from aspectra.inspection.charts import compare_words
from aspectra.pod.embeddings import Embeddings
from aspectra.pod.vocabulary import word_of

logger = logging.getLogger(__name__)

_NEIGHBOURS = 8
_DEFAULT_WORDS = 12
# The commonest words are mostly those of grammar, which say little of a domain.
_COMMONEST = 80


def embedding_content(embeddings: Embeddings, words: Sequence[str]) -> dict[str, Any]:
    numbers = embeddings.vocabulary.numbers[0]
    words = list(map(word_of, words)) or _telling_words(embeddings.vocabulary.words)
    known = [word for word in words if word in numbers]
    if unknown := [word for word in words if word not in numbers]:
        logger.info("Too rare in the corpus to have a vector, so left out: %s.", ", ".join(unknown))
    vectors = embeddings.directions[[numbers[word] for word in known]]
    return {
        "embeddings": embeddings,
        "neighbours": {word: embeddings.nearest(word, _NEIGHBOURS) for word in known},
        "comparisons": [compare_words("Word vectors", known, vectors)] if len(known) > 1 else [],
        "unknown_words": unknown,
    }


def _telling_words(by_count: Sequence[str]) -> list[str]:
    skipped = min(_COMMONEST, len(by_count) // 3)
    return [word for word in by_count[skipped:] if word.isalpha() and len(word) > 4][:_DEFAULT_WORDS]
