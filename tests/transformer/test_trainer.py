from dataclasses import replace

import pytest

import aspectra
from aspectra import AspectraError, Example, Opinion
from aspectra.transformer.checkpoint import from_stored
from aspectra.transformer.trainer import best_epoch


def described(result):
    return [
        (o.term and o.term.text, o.expression and o.expression.text, o.category, o.polarity) for o in result.opinions
    ]


def test_it_learns_every_part_of_an_opinion(tiny_transformer):
    assert described(tiny_transformer.analyze("The green tea was lovely. Very bad host.")) == [
        ("green tea", "lovely", "food", "positive"),
        ("host", "Very bad", "staff", "negative"),
    ]


def test_labels_with_categories_alone_give_opinions_with_categories_alone(toy_examples, tiny_encoder):
    layers = frozenset({"categories", "unnamed"})
    labels = [Example(e.text, tuple(Opinion(category=o.category) for o in e.opinions), layers) for e in toy_examples]
    model = aspectra.train(labels, encoder=tiny_encoder, learning_rate=3e-3)
    assert described(model.analyze("the waiter was awful.")) == [(None, None, "staff", None)]


def test_by_default_it_builds_on_the_bundled_model(toy_examples):
    model = aspectra.train(toy_examples[::4], epochs=1)
    assert model.manifest.categories == ("food", "money", "staff")
    (opinion,) = model.analyze("The keyboard is excellent.").opinions
    assert (opinion.term.text, opinion.polarity) == ("keyboard", "positive")


def test_the_seed_fixes_the_model(toy_examples, tiny_encoder):
    first, again, other = (aspectra.train(toy_examples, encoder=tiny_encoder, epochs=1, seed=s) for s in (1, 1, 2))
    assert first.stored == again.stored
    assert first.stored.files != other.stored.files


def test_the_best_epoch_is_kept_not_the_last(tiny_transformer, toy_examples):
    good = from_stored(tiny_transformer.stored)
    blind = replace(good, settings=replace(good.settings, term_threshold=1.0))
    assert best_epoch([blind, good, blind], tiny_transformer.manifest, toy_examples).manifest.training["epoch"] == 1


def test_the_model_does_not_record_local_paths(tiny_transformer, tiny_encoder):
    assert tiny_transformer.manifest.training["encoder"] == tiny_encoder.name


@pytest.mark.parametrize(
    ("count", "options", "message"),
    [
        (0, {}, "no opinion to learn from"),
        (5, {}, "only 5 different texts"),
        (50, {"method": "magic"}, "no method 'magic'"),
        (50, {"language": "es"}, "multilingual encoder"),
        (50, {"preset": "thesis"}, "does not use the option `preset`"),
        (50, {"encoder": "/no/such/folder"}, "cannot be loaded"),
    ],
)
def test_what_cannot_be_trained_is_refused(toy_examples, count, options, message):
    with pytest.raises(AspectraError, match=message):
        aspectra.train(toy_examples[:count], **options)
