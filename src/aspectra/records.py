"""The frozen records that pass between all stages."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_type_hints

from aspectra.highlight import notebook_html

Polarity = Literal["positive", "negative", "neutral", "conflict"]
POLARITIES: tuple[Polarity, ...] = get_args(Polarity)

# A verdict judges the whole and names nothing specific. A request's polarity is negative.
Kind = Literal["problem", "request", "praise", "verdict"]
KINDS: tuple[Kind, ...] = get_args(Kind)

# "unnamed" stands for opinions whose target is not named in the text.
Layer = Literal["terms", "expressions", "categories", "polarity", "unnamed", "statements"]
LAYERS: tuple[Layer, ...] = get_args(Layer)


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """A piece of a review: ``review[start:end] == text``, counted in Unicode code points."""

    start: int
    end: int
    text: str

    def __post_init__(self) -> None:
        if self.start < 0 or self.end - self.start != len(self.text):
            raise ValueError(f"{self.text!r} does not fit {self.start}:{self.end}; count code points, not bytes")

    def __reduce__(self) -> tuple[object, ...]:
        return Span, (self.start, self.end, self.text)  # worker processes send many, and the default is twice as slow

    @classmethod
    def of(cls, review: str, start: int, end: int) -> "Span":
        return cls(start, end, review[start:end])


@dataclass(frozen=True, slots=True)
class Opinion:
    """One judgement in a review. A part is None where the text, the model or the labels do not give it."""

    term: Annotated[Span | None, "What is judged; null when the review does not name it."] = None
    expression: Annotated[Span | None, "The words that judge it."] = None
    category: Annotated[str | None, "One of the model's categories, or of those given."] = None
    polarity: Annotated[Polarity | None, "Whether it is for or against."] = None
    confidence: Annotated[float | None, "The estimated chance that the term and its polarity are right."] = None
    sentence: Annotated[Span | None, "The sentence that holds it."] = None
    statement: Annotated[Span | None, "The words that make the point. Opinions on two terms may share them."] = None
    kind: Annotated[Kind | None, "A verdict judges the whole, and a request's polarity is negative."] = None
    theme: Annotated[str | None, "The name of its theme, when the run has themes."] = None

    def __reduce__(self) -> tuple[object, ...]:
        return Opinion, opinion_values(self)


class OpinionField(NamedTuple):
    """How a part of an opinion is stored. ``type`` is Span, str, float or a Literal of strings."""

    name: str
    type: Any
    meaning: str
    offsets_only: bool


# Every format, the service's schema and the notebook view take an opinion's fields from here.
OPINION_FIELDS = tuple(
    OpinionField(name, get_args(hint.__origin__)[0], hint.__metadata__[0], offsets_only=name == "sentence")
    for name, hint in get_type_hints(Opinion, include_extras=True).items()
)
opinion_values = attrgetter(*(part.name for part in OPINION_FIELDS))


@dataclass(frozen=True, slots=True)
class Review:
    """One record of an input file. ``row`` counts records from 1; ``columns`` holds the other cells.

    ``headings`` are lines that the reader may have added to ``text``, such as a survey's questions.
    """

    row: int
    text: str
    columns: Mapping[str, str] = field(default_factory=dict)
    headings: frozenset[str] = field(default=frozenset(), compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Result:
    """A review with the opinions found in it. ``language`` is an ISO 639 code, or None if it is too short to place."""

    row: int
    text: str
    opinions: tuple[Opinion, ...]
    columns: Mapping[str, str] = field(default_factory=dict)
    skipped: str | None = None
    language: str | None = None

    def _repr_html_(self) -> str:
        """What a notebook shows: the text with its opinions marked, and a row for each."""
        marks = [
            (span.start, span.end, kind)
            for opinion in self.opinions
            for part, span in ((name, getattr(opinion, name)) for name in ("term", "expression", "statement"))
            if span
            for kind in (part, opinion.polarity or "neutral")
        ]
        names = [part.name for part in OPINION_FIELDS if not part.offsets_only]
        names = [name for name in names if any(_shown(opinion, name) for opinion in self.opinions)]
        rows = [[_shown(opinion, name) for name in names] for opinion in self.opinions]
        return notebook_html(self.text, marks, [name.title() for name in names], rows)


def _shown(opinion: Opinion, name: str) -> str:
    match value := getattr(opinion, name):
        case Span():
            return value.text
        case float():
            return f"{value:.2f}"
        case None:
            return "(not named)" if name == "term" else ""
        case _:
            return str(value)


@dataclass(frozen=True, slots=True)
class Example:
    """A labelled text.

    ``layers`` names what its source labels throughout. Elsewhere the source is silent: an example
    without the layer "expressions" says nothing about whether the text has any.
    """

    text: str
    opinions: tuple[Opinion, ...]
    layers: frozenset[Layer]
