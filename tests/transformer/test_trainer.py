import re
from dataclasses import replace

import pytest

import aspectra
from aspectra import AspectraError, Example, Opinion
from aspectra.formats import write_results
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
    model = aspectra.train(labels, encoder=tiny_encoder, learning_rate=3e-3, epochs=3)
    assert described(model.analyze("the waiter was awful.")) == [(None, None, "staff", None)]


def test_corrections_to_the_bundled_models_results_are_learnt(bundled, tmp_path):
    things = ["screen", "keyboard", "battery", "case", "speaker", "cable"]
    texts = [f"The {thing} is {verdict}." for thing in things for verdict in ("great", "terrible")]
    write_results(bundled.analyze_many(texts), tmp_path / "labels.jsonl")
    lines = (tmp_path / "labels.jsonl").read_text().splitlines()
    corrected = [re.sub('"category": "[a-z]+"', '"category": "audio"', s) if "speaker" in s else s for s in lines]
    (tmp_path / "labels.jsonl").write_text("\n".join(corrected))
    model = aspectra.train(tmp_path / "labels.jsonl", epochs=2, language="en-GB")
    assert described(model.analyze("The speaker is great.")) == [("speaker", "great", "audio", "positive")]
    (unseen,) = model.analyze("The hinge is excellent.").opinions
    assert (unseen.term.text, unseen.polarity) == ("hinge", "positive") and unseen.category != "audio"


def test_categories_given_for_whole_reviews_are_learnt(toy_examples, tiny_encoder, tmp_path):
    rows = [f"it was today. {e.text},{o.category}" for e in toy_examples for o in e.opinions]
    (tmp_path / "labels.csv").write_text("\n".join(["text,category", *rows]))
    model = aspectra.train(tmp_path / "labels.csv", encoder=tiny_encoder, learning_rate=3e-3, epochs=3)
    (opinion,) = model.analyze("it was today. the waiter was awful.").opinions
    assert (opinion.category, opinion.sentence.text) == ("staff", "the waiter was awful.")


def test_the_seed_fixes_the_model(toy_examples, tiny_encoder):
    first, again, other = (
        aspectra.train(toy_examples, encoder=tiny_encoder, epochs=1, learning_rate=3e-3, seed=s) for s in (1, 1, 2)
    )
    assert first.stored == again.stored
    assert first.stored.files != other.stored.files


def test_a_worse_epoch_is_not_kept(tiny_transformer, toy_examples):
    good = replace(from_stored(tiny_transformer.stored), samples=[[2, *range(5, 20), 3]])
    blind = replace(good, settings=replace(good.settings, term_threshold=1.0))
    assert best_epoch([blind, good, blind], tiny_transformer.manifest, toy_examples).manifest.training["epoch"] == 1
    assert best_epoch([good, blind], tiny_transformer.manifest, toy_examples).manifest.training["epoch"] == 1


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
        (50, {"learning_rate": 1e6, "epochs": 1}, "Lower --learning-rate"),
        (50, {"encoder": "/no/such/folder"}, "cannot be loaded"),
    ],
)
def test_what_cannot_be_trained_is_refused(toy_examples, count, options, message):
    with pytest.raises(AspectraError, match=message):
        aspectra.train(toy_examples[:count], **options)
