"""What can be set for the embeddings and for the tagger. docs/pod.md explains each setting."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Self

from aspectra.errors import AspectraError

EMBEDDINGS = ("pod", "wdemb", "depemb", "skip-gram", "cbow", "glove")
FEATURES = ("dependency-context", "continuous", "words", "parse")
_CHOICES = {"method": EMBEDDINGS, "score": ("product", "add")}
_USED_BY = {
    **dict.fromkeys(["score", "alpha", "path_words", "path_tags", "dropout"], ("pod",)),
    **dict.fromkeys(["margin", "learning_rate", "first_squares", "batch_tokens"], ("pod", "wdemb")),
    "window": ("pod", "wdemb", "skip-gram", "cbow", "glove"),
    "negatives": ("pod", "wdemb", "skip-gram", "cbow", "depemb"),
}
_SHARES = ("alpha", "dropout", "threshold")


@dataclass(frozen=True, slots=True)
class _Changeable:
    def changed(self, changes: Mapping[str, object]) -> Self:
        """Return these settings with a user's changes, checked."""
        names = [field.name for field in fields(self)]
        for name, value in changes.items():
            if name not in names:
                raise AspectraError(f"pod has no setting {name!r}. Use one of: {', '.join(names)}.")
            if expected := _expected_instead(name, value, type(getattr(self, name))):
                raise AspectraError(f"The setting {name} is {value!r}. Use {expected}.")
        return replace(self, **changes)


def _expected_instead(name: str, value: object, kind: type) -> str | None:
    if kind is bool:
        return None if isinstance(value, bool) else "True or False"
    if kind is str:
        return None if value in _CHOICES[name] else f"one of: {', '.join(_CHOICES[name])}"
    if name == "window":
        return None if type(value) is int and value >= 3 and value % 2 else "an odd number from 3 up"
    if kind is int:
        return None if type(value) is int and value >= 1 else "a whole number from 1 up"
    if name in _SHARES:
        fits = isinstance(value, int | float) and (0 <= value < 1 or (name, value) == ("alpha", 1))
        return None if fits else "a number between 0 and 1"
    return None if isinstance(value, int | float) and 0 < value < float("inf") else "a number above 0"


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
                raise AspectraError(f"The {self.method} embeddings do not use the setting `{name}`. Leave it out.")


@dataclass(frozen=True, slots=True)
class TaggerSettings(_Changeable):
    """The defaults are the default preset."""

    bins: int = 10
    dependency_context: bool = False
    continuous: bool = True
    words: bool = True
    parse: bool = True
    l2: float = 40.0
    threshold: float = 0.35
    iterations: int = 100

    @property
    def needs_parser(self) -> bool:
        return self.parse or self.dependency_context


PRESETS = {
    "default": TaggerSettings(),
    "paper": TaggerSettings(dependency_context=True, continuous=False, words=False, parse=False),
}
