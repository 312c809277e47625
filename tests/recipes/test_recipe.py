import random

from corpus import fingerprints, in_labelled_reviews, without
from events import event
from generated import generated
from noise import edited, retyped, without_punctuation

from aspectra import Example


def labelled(example):
    return [(o.term.text, o.expression.text) for o in example.opinions]


def test_a_reserved_sentence_is_dropped_however_it_is_spelt():
    reserved = fingerprints("We don't like it. Great soup!")
    texts = ["we do n't like it .", "Fine tea . GREAT SOUP .", "Great soup and tea."]
    assert [e.text for e in without([Example(text, (), frozenset()) for text in texts], reserved)] == texts[2:]


def test_a_review_that_nobody_labelled_does_not_count_as_free_of_opinions(toy_examples):
    said, silent = toy_examples[0], Example("We came by bus.", (), frozenset())
    kept = [*[silent] * 4, *[said] * 6]
    assert in_labelled_reviews([*kept, *[silent] * 5, said]) == [*kept, said]


def test_edits_carry_the_labels_along(toy_examples):
    example = next(e for e in toy_examples if e.text == "the soup was great.")
    assert labelled(edited(example, 5, 7, "uuo")) == [("suuop", "great")]
    assert labelled(edited(example, 8, 8, "😍")) == labelled(edited(example, 4, 4, "hot ")) == [("soup", "great")]
    assert without_punctuation(example).text == "the soup was great"


def test_generated_labels_point_into_their_text(toy_examples):
    chance = random.Random(0)
    examples = [retyped(example, chance) for example in generated(toy_examples * 2, 500, chance)]
    examples += [retyped(event(chance), chance) for _ in range(500)]
    assert not any(set(example.text) & set("<>[]{}") for example in examples)
    spans = [(e.text, span) for e in examples for o in e.opinions for span in (o.term, o.expression) if span]
    assert len(spans) > 500 and any(not example.opinions for example in examples)
    assert all(span.text and text[span.start : span.end] == span.text for text, span in spans)
