"""What can be set for the embeddings and for the tagger. docs/research/pod.md explains each setting."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from aspectra.errors import AspectraError
from aspectra.validation import SHARE, Rule, number, one_of, with_changes

EMBEDDINGS = ("pod", "wdemb", "depemb", "drnlm", "skip-gram", "cbow", "glove")
FEATURES = ("dependency-context", "continuous", "words", "parse")
_USED_BY = {
    **dict.fromkeys(["score", "alpha", "path_words", "path_tags", "dropout"], ("pod",)),
    **dict.fromkeys(["learning_rate", "first_squares", "batch_tokens"], ("pod", "wdemb", "drnlm")),
    "margin": ("pod", "wdemb"),
    "window": ("pod", "wdemb", "skip-gram", "cbow", "glove"),
    "negatives": ("pod", "wdemb", "skip-gram", "cbow", "depemb", "drnlm"),
}
_RULES = {
    "method": one_of(EMBEDDINGS),
    "score": one_of(("product", "add")),
    "window": Rule(lambda value: type(value) is int and value >= 3 and value % 2, "an odd number from 3 up"),
    "alpha": number(lambda value: 0 <= value <= 1, "a number between 0 and 1"),
    "dropout": SHARE,
    "threshold": SHARE,
}


@dataclass(frozen=True, slots=True)
class _Changeable:
    def changed(self, changes: Mapping[str, object]) -> Self:
        """Return these settings with a user's changes, checked."""
        return with_changes(self, changes, "pod", _RULES)


@dataclass(frozen=True, slots=True)
class EmbeddingSettings(_Changeable):
    method: str = "pod"
    size: int = 100
    window: int = 5
    min_count: int = 5
    epochs: int = 3
    negatives: int = 15

    score: str = "product"
    alpha: float = 0.5
    path_words: bool = True
    path_tags: bool = True
    margin: float = 1.0
    dropout: float = 0.5
    learning_rate: float = 0.1
    # What Adagrad's sums of squares start from. From zero, a word's first gradient would be a full step, however small.
    first_squares: float = 1.0
    batch_tokens: int = 1_000

    def refuse_unused(self, changes: Iterable[str]) -> None:
        """Stop at a setting that the method has no use for, so that it is not silently ignored."""
        for name in changes:
            if self.method not in _USED_BY.get(name, EMBEDDINGS):
                raise AspectraError(f"The {self.method} embeddings do not use the setting `{name}`.", "Leave it out.")


@dataclass(frozen=True, slots=True)
class TaggerSettings(_Changeable):
    """The defaults are the default preset."""

    bins: int = 10
    # Bins that hold equally many values, in place of equally wide ones.
    quantiles: bool = False
    dependency_context: bool = False
    continuous: bool = True
    words: bool = True
    parse: bool = True
    l2: float = 70.0
    threshold: float = 0.35
    iterations: int = 100

    @property
    def needs_parser(self) -> bool:
        return self.parse or self.dependency_context


PRESETS = {
    "default": TaggerSettings(),
    "paper": TaggerSettings(dependency_context=True, continuous=False, words=False, parse=False, l2=40.0),
}
