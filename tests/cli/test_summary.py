"""What a terminal is shown."""

import io
import re
import tracemalloc

import pytest
from rich.console import Console

from aspectra.cli import summary
from aspectra.cli.summary import Listing, Summary
from aspectra.records import Opinion, Result, Span


def result(text, *terms, polarity="positive", confidence=0.5):
    spans = [Span.of(text, text.index(term), text.index(term) + len(term)) for term in terms]
    return Result(1, text, tuple(Opinion(span, None, "food", polarity, confidence) for span in spans))


def shown(view, *results):
    for each in results:
        view.add(each)
    Console(file=(screen := io.StringIO()), width=200).print(view)
    return re.sub(" +", " ", screen.getvalue()).replace(" \n", "\n")


def test_aspects_are_ranked_by_reviews_not_mentions_and_quoted_at_their_surest():
    assert shown(
        Summary(),
        result("Wine, wine and more wine", "Wine", "wine", "wine"),
        result("Good soup", "soup"),
        result("Soup was superb", "Soup", confidence=0.9),
        result("Cold soup", "soup", polarity="negative"),
        result(""),
    ).splitlines() == [
        "6 opinions in 5 reviews: 5 positive, 1 negative. None in 1 review.",
        "",
        "Most praised Reviews For example",
        "soup 2 Soup was superb",
        "wine 1 Wine, wine and more wine",
        "",
        "Most criticised Reviews For example",
        "soup 1 Cold soup",
    ]


def test_a_quote_with_one_polarity_is_preferred():
    mixed = Result(
        1,
        "Good soup, bad fish",
        (Opinion(Span(5, 9, "soup"), None, None, "positive", 0.99), Opinion(polarity="negative")),
    )
    assert "soup 2 Fine soup" in shown(Summary(), mixed, result("Fine soup", "soup"))


def test_a_long_sentence_is_quoted_around_its_term():
    text = "before " * 100 + "lovely soup " + "after " * 100
    assert re.search(
        r"soup 1 \.\.\. (before ){3,9}lovely soup (after ){3,9}\.\.\.\n", shown(Summary(), result(text, "soup"))
    )


def test_a_model_without_terms_is_summed_up_by_category():
    assert "price 1 Too dear" in shown(Summary(), Result(1, "Too dear", (Opinion(None, None, "price", "negative"),)))


@pytest.mark.parametrize("view", [Summary, Listing])
def test_review_text_is_neither_markup_nor_a_terminal_command(view):
    text = "[/b] :smile: \x1b[2J\x9b\u202e\ud83d"
    screen = shown(view(), result(text, text))
    assert "[/b] :smile: [2" in screen
    assert screen.replace("\n", "").isprintable()


def test_nothing_found_is_said():
    assert shown(Summary()) == "0 opinions in 0 reviews.\n"
    assert shown(Listing(), result("Monday")) == "No opinion found.\n"


def test_rare_aspects_are_forgotten_and_frequent_ones_counted_exactly(monkeypatch):
    monkeypatch.setattr(summary, "_MOST_ASPECTS", 100)
    view = Summary()
    tracemalloc.start()
    for number in range(3000):
        view.add(result(f"Good soup and dish{number}", "soup", f"dish{number}"))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 200_000
    assert "soup 3,000" in shown(view)
