import os
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

import aspectra
from aspectra.inspection import inspection_page
from aspectra.inspection.probvec_figures import ProbVecFigures

MARKUP = "</td></svg><img src=x onerror=alert(1)><script>alert(1)</script>"


@pytest.fixture(scope="module")
def model(toy_examples):
    """Has every figure, and markup for a category's name."""
    renamed = [
        replace(e, opinions=tuple(replace(o, category=o.category.replace("money", MARKUP)) for o in e.opinions))
        for e in toy_examples
    ]
    return aspectra.train(renamed, "probvec", epochs=10, settings={"class_context": True})


@pytest.fixture
def inspect(command, model, tmp_path):
    model.save(tmp_path / "model")
    return lambda *options: command("inspect", tmp_path / "model", "-o", tmp_path / "page.html", *options)


def test_kl_moves_the_sentence_vector_towards_the_telling_word(model):
    figures = ProbVecFigures(model.method).sentence(["the", "waiter", "zzz"])
    assert [round(sum(row), 4) for row in figures.plain.values] == [1, 1, 0]
    assert sum(figures.weighted.values[1]) == pytest.approx(model.method.word_weights()["waiter"])
    plain, weighted = next(shares for name, *shares in figures.bars if name == "staff")
    assert weighted > plain + 0.1
    assert figures.unknown == ["zzz"]


def test_words_of_one_class_are_alike_in_every_kind_of_vector(model):
    comparisons = ProbVecFigures(model.method).comparisons(["soup", "pasta", "waiter"])
    assert len(comparisons) == 3
    for comparison in comparisons:
        _, pasta, waiter = comparison.cosines.values[0]
        assert pasta > 0.5 > 0 > waiter


def test_the_page_in_a_browser(inspect, model, tmp_path):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs chromium on PATH")
    text = f"The bill was awful {MARKUP}"
    assert inspect("--text", text, "--words", "Soup", "host,bill", "<i>x</i>", "--stop-below", "0.2")[0] == 0
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"]).new_page()
        events = []
        page.on("request", lambda request: events.append(request.url))
        page.on("console", lambda message: events.append(message.text))
        page.goto((tmp_path / "page.html").as_uri())
        assert events == [page.url]
        assert page.locator("img, script").count() == 0
        assert page.inner_text("blockquote") == text
        assert MARKUP in page.inner_text("#opinions")
        assert "left out: <i>x</i>" in page.inner_text("#words")
        assert page.locator("#sentence .heat").count() == 2
        assert page.locator("#sentence .bars tr").count() == 4
        assert sorted(page.locator("#words svg text").all_text_contents()) == sorted(["soup", "host", "bill"] * 3)
        assert page.locator("#class-context .heat").nth(1).locator("td").count() == 15 * 27
        assert page.eval_on_selector("#epochs polyline", "line => line.points.length") == 10
        assert page.inner_text("#stop-words").split() == model.method.stop_words(0.2) != []


def test_a_model_without_some_figures_says_so(toy_examples):
    page = inspection_page(aspectra.train(toy_examples[:1] + toy_examples[-7:], "probvec"), words=["zz", "soup"])
    for note in ("--with class-context", "too few to hold some out", "at least two words", "Give a sentence"):
        assert note in page


def test_a_text_in_another_language_is_said_to_be_skipped(model):
    page = inspection_page(model, "La comida estaba muy buena pero el camarero fue lento.")
    assert "not in its language (en)" in page and "no opinion." not in page


def test_a_transformer_shows_what_applies(bundled):
    page = inspection_page(bundled, "The pasta was great.", ["pasta", "noodles", "waiter"])
    assert "has no probability vectors" in page and "<b>pasta ·" in page and "Encoder vectors" in page
    with pytest.raises(aspectra.AspectraError, match="no stop words"):
        inspection_page(bundled, stop_below=0.1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--text", " "], "has 0 words"),
        (["--text", "good", "soup"], "Put a sentence in quotes"),
        (["--words", "soup"], "--words names 1"),
        (["-o", "page.csv"], "ends in .html"),
    ],
)
def test_wrong_calls_write_nothing(inspect, tmp_path, options, message):
    status, _, errors = inspect(*options)
    assert status == 2 and message in errors
    assert not (tmp_path / "page.html").exists()
