import pytest

from aspectra.records import Example, Opinion, Span


@pytest.fixture(scope="session")
def example():
    """Makes an example from a text and (term or None, category) pairs."""

    def make(text, *labels):
        opinions = tuple(
            Opinion(term and Span.of(text, text.index(term), text.index(term) + len(term)), category=category)
            for term, category in labels
        )
        return Example(text, opinions, frozenset(["terms", "categories", "unnamed"]))

    return make
