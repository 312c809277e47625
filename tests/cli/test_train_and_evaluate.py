import csv
import json

import pytest

GOLD = """<Reviews><Review rid="1"><sentences>
<sentence id="1:0"><text>the soup was great.</text><Opinions>
<Opinion target="soup" category="food" polarity="positive" from="4" to="8"/></Opinions></sentence>
<sentence id="1:1"><text>awful waiter.</text><Opinions>
<Opinion target="waiter" category="staff" polarity="positive" from="6" to="12"/></Opinions></sentence>
</sentences></Review></Reviews>"""


@pytest.fixture
def gold(tmp_path):
    (tmp_path / "gold.xml").write_text(GOLD)
    return tmp_path / "gold.xml"


@pytest.fixture
def model(tmp_path, tiny_transformer):
    tiny_transformer.save(tmp_path / "model")
    return tmp_path / "model"


def write_labels(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("text", "term", "polarity"), *rows])
    return path


def test_a_model_and_its_results_file_get_the_same_scores(command, gold, model, tmp_path):
    status, printed, _ = command("evaluate", gold, "--model", model, "--json")
    scores = json.loads(printed)
    assert status == 0
    assert scores["terms"] == scores["categories"] == {"precision": 100, "recall": 100, "f1": 100, "gold": 2}
    assert scores["term_polarity"]["f1"] == 50
    assert scores["polarity"] == {"accuracy": 50, "macro_f1": 66.67}
    for name in ("results.jsonl", "results.csv", "results.xml"):
        command("analyze", gold, "--model", model, "-o", tmp_path / name)
        assert json.loads(command("evaluate", gold, "--predictions", tmp_path / name, "--json")[1]) == scores


def test_scores_print_as_a_table(command, gold, model):
    assert command("evaluate", gold, "--model", model)[1].splitlines()[1].split() == ["terms", *["100.00"] * 3, "2"]


@pytest.mark.parametrize(("texts", "cause"), [("a\n", "has 1 records"), ("the soup was great.\nb\n", "record 2")])
def test_predictions_for_other_texts_are_refused(command, gold, model, tmp_path, texts, cause):
    (tmp_path / "other.txt").write_text(texts)
    command("analyze", tmp_path / "other.txt", "--model", model, "-o", tmp_path / "other.jsonl")
    status, printed, message = command("evaluate", gold, "--predictions", tmp_path / "other.jsonl")
    assert (status, printed) == (2, "")
    assert cause in message


def test_train_writes_a_model_from_a_spreadsheet(command, toy_examples, tiny_encoder, tmp_path):
    rows = [(e.text, o.term.text, o.polarity) for e in toy_examples for o in e.opinions]
    labels = write_labels(tmp_path / "labels.csv", rows)
    status, printed, notices = command(
        "train", labels, "-o", tmp_path / "m", "--encoder", tiny_encoder, "--epochs", 2, "--learning-rate", 0.003
    )
    assert (status, printed) == (0, "")
    assert "Epoch 2, held-out F1: terms" in notices
    assert json.loads((tmp_path / "m" / "manifest.json").read_text())["predicts"] == ["terms", "polarity"]


def test_a_term_that_is_not_in_its_text_stops_training(command, tmp_path):
    labels = write_labels(
        tmp_path / "labels.csv", [("good soup", "soup", "positive"), ("good tea", "cake", "positive")]
    )
    status, _, message = command("train", labels, "-o", tmp_path / "m")
    assert status == 2
    assert "labels.csv" in message and "3" in message and "cake" in message and len(message.splitlines()) == 1
    assert list(tmp_path.iterdir()) == [labels]


def test_a_damaged_model_leaves_no_output(command, gold, model, tmp_path):
    (model / "model.onnx").write_bytes(b"cut short")
    status, _, message = command("analyze", gold, "--model", model, "-o", tmp_path / "out.csv")
    assert status == 2
    assert "model.onnx: damaged" in message and message.count("aspectra:") == 1
    assert sorted(tmp_path.iterdir()) == [gold, model]
