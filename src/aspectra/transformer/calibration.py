"""Fits the curves that turn the heads' probabilities into the chance that an opinion is right."""

from collections.abc import Iterator, Sequence

import numpy as np

from aspectra.records import Example, Opinion
from aspectra.scoring import is_right
from aspectra.transformer.confidence import Curves, kind_of, log_odds

# As if a few opinions had shown the raw probability to be right, so that a small held-out set moves it little.
_PRIOR = 4.0
_STEPS = 200


def fit_curves(examples: Sequence[Example], predictions: Sequence[Sequence[Opinion]]) -> Curves:
    """Platt scaling, for each kind of opinion by itself. The predictions must come from an uncalibrated model."""
    outcomes = list(_outcomes(examples, predictions))
    return {
        kind: _fit(np.array([(odds, right) for other, odds, right in outcomes if other == kind]))
        for kind in sorted({kind for kind, _, _ in outcomes})
    }


def _outcomes(
    examples: Sequence[Example], predictions: Sequence[Sequence[Opinion]]
) -> Iterator[tuple[str, float, bool]]:
    for example, opinions in zip(examples, predictions, strict=True):
        for opinion in opinions:
            if (right := is_right(opinion, example)) is not None:
                yield kind_of(opinion.term, opinion.expression), log_odds(opinion.confidence or 0), right


def _fit(outcomes: np.typing.NDArray[np.float64]) -> tuple[float, float]:
    inputs, identity = np.column_stack([outcomes[:, 0], np.ones(len(outcomes))]), np.array([1.0, 0.0])
    # The curvature's upper bound in place of the curvature: slower than Newton's steps, but they never overshoot.
    bound, curve = inputs.T @ inputs / 4 + _PRIOR * np.eye(2), identity
    for _ in range(_STEPS):
        errors = 1 / (1 + np.exp(-inputs @ curve)) - outcomes[:, 1]
        curve = curve - np.linalg.solve(bound, inputs.T @ errors + _PRIOR * (curve - identity))
    return round(max(float(curve[0]), 0.0), 4), round(float(curve[1]), 4)
