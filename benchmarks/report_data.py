"""Synthetic results whose truth is known, for the report's benchmarks and tests."""

import random
from collections.abc import Iterator
from datetime import datetime, timedelta

from aspectra import Opinion, Result, Span

# Each term's category, and the share of reviews that mention it.
TERMS = {
    "battery": ("performance", 0.4),
    "screen": ("design", 0.4),
    "price": ("price", 0.35),
    "sound": ("performance", 0.3),
    "delivery": ("delivery", 0.3),
    "staff": ("service", 0.25),
    "manual": ("usability", 0.1),
    "colour": ("design", 0.08),
    "strap": ("quality", 0.05),
    "product": ("overall", 0.5),
}
EXPRESSIONS = {"positive": ["great", "very good", "lovely", "superb"], "negative": ["poor", "awful", "very bad"]}
BRANCHES = ["North", "South", "East", "West"]
RATING_EFFECT = -1.0
CHANGE = datetime(2025, 9, 1)
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def synthetic_results(count: int, seed: int = 0, planted: bool = False) -> Iterator[Result]:
    """Reviews from 2025 in which no opinion depends on the date, the branch or the rating.

    If ``planted``, three things do: complaints about the battery cost a star, those about delivery treble from
    September, and those about staff treble in the branch East.
    """
    chance = random.Random(seed)

    def made_up_word() -> str:
        """Drawn from a long tail, as real words are."""
        rank = int(chance.paretovariate(0.25)) % 300_000
        return "".join(_SYLLABLES[rank // 70**place % 70] for place in range(3))

    for row in range(1, count + 1):
        time, branch = datetime(2025, 1, 1) + timedelta(days=365 * chance.random()), chance.choice(BRANCHES)
        rating = chance.choices([2, 3, 4, 5], [1, 1, 3, 10])[0]
        mentioned = {term: category for term, (category, share) in TERMS.items() if chance.random() < share}
        if chance.random() < 0.3:
            mentioned[made_up_word()] = "quality"
        text, opinions = f"Order {row} came in a box.", []
        for term, category in mentioned.items():
            worse = (term == "delivery" and time >= CHANGE) or (term == "staff" and branch == "East")
            polarity = "negative" if chance.random() < (0.75 if planted and worse else 0.25) else "positive"
            if planted and (term, polarity) == ("battery", "negative"):
                rating += int(RATING_EFFECT)
            expression, start = chance.choice(EXPRESSIONS[polarity]), len(text) + 1
            text += f" The {term} was {expression}, {' '.join(made_up_word() for _ in range(6))}."
            term_span = Span(start + 4, start + 4 + len(term), term)
            expression_span = Span(term_span.end + 5, term_span.end + 5 + len(expression), expression)
            opinions.append(
                Opinion(term_span, expression_span, category, polarity, 0.9, Span.of(text, start, len(text)))
            )
        columns = {"date": f"{time:%Y-%m-%d %H:%M:%S}", "rating": str(rating), "branch": branch}
        yield Result(row, text, tuple(opinions), columns | {"email": f"customer{row}@example.com"})
