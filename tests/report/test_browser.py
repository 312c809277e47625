"""The page in headless Chromium."""

import json
import os
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright
from report_data import synthetic_results

from aspectra.formats import write_results
from aspectra.report import sample
from aspectra.report.summary import summarize

MARKUP = [
    "<script>window.ran = 1</script>",
    "</script><img src=x onerror='window.ran = 1'>",
    "<!--<script> {{ 7 * 7 }} {% raw %} ${7 * 7}",
    '" onmouseover="window.ran = 1" &amp;',
]
# Clicks every number, and returns those whose count differs from what the panel then lists.
MISMATCHES = """pattern => [...document.querySelectorAll("[data-count]")].flatMap((number) => {
    document.body.hidden = true;  // saves a layout for each click
    number.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    const status = document.getElementById("status").textContent;
    const listed = document.getElementById("list").children.length + unlisted.length;
    const count = Number(number.dataset.count);
    const right = status.startsWith(count.toLocaleString("en") + " review") &&
        (listed === count || (pattern && listed > 0 && listed < count && status.includes(pattern)));
    return right ? [] : [[number.dataset.select, count, listed, status]];
})"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report from disk. The test fails if the page asks for anything else, or logs anything."""
    page, path, trouble = browser.new_page(viewport={"width": 1280, "height": 800}), tmp_path / "report.html", []
    page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))

    def open_report(report):
        report.save(path)
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert trouble == []


@pytest.fixture(scope="module")
def results_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("results") / "results.jsonl"
    write_results(synthetic_results(1_200, planted=True), path)
    return path


@pytest.fixture(scope="module")
def planted(results_file):
    return summarize(results_file)


def rows_in(results_file, wanted):
    records = map(json.loads, results_file.read_text().splitlines())
    return [record["row"] for record in records if any(wanted(record, opinion) for opinion in record["opinions"])]


def listed_rows(page):
    page.eval_on_selector("#more", "more => { while (!more.hidden) more.click(); }")
    return page.eval_on_selector_all("#list li", "items => items.map((item) => Number(item.dataset.row))")


def test_a_number_opens_the_reviews_in_the_results_file(visit, planted, results_file):
    page = visit(planted)
    expected = rows_in(results_file, lambda _, o: (o["term"]["text"], o["polarity"]) == ("battery", "negative"))
    number = page.locator("#complaints li", has_text="battery").locator(".figure button").first
    assert number.inner_text() == f"{len(expected)} reviews"
    number.click()
    assert listed_rows(page) == expected
    assert set(page.locator("#list mark.term").all_text_contents()) == {"battery"}
    assert set(page.locator("#list mark.expression.negative").all_text_contents()) == {"poor", "awful", "very bad"}


def test_every_number_opens_as_many_reviews_as_it_says(visit, report):
    page = visit(report(synthetic_results(400, planted=True)))
    assert page.locator("[data-count]").count() > 200
    assert page.evaluate(MISMATCHES, "") == []


def test_a_sample_keeps_counts_exact_and_says_so(visit, report, monkeypatch):
    monkeypatch.setattr(sample, "BUDGET", 80_000)
    page = visit(report(synthetic_results(1_500, planted=True)))
    assert "All counts are exact. The quotes come from a sample" in page.inner_text("footer")
    assert page.evaluate(MISMATCHES, "Shown here: a sample of") == []
    page.evaluate("document.body.hidden = false")
    page.fill("#search", "awful")
    assert "in a sample of" in page.inner_text("#status")


def test_search_and_filters_narrow_the_reviews(visit, planted, results_file):
    page = visit(planted)
    page.click("#open-search")
    page.keyboard.type("AWFUL")
    for menu, choice in (("Polarity", "negative"), ("Category", "performance"), ("Segment", "East")):
        page.locator("#filters").get_by_label(menu).select_option(label=choice)
    expected = rows_in(
        results_file,
        lambda record, opinion: (
            (opinion["polarity"], opinion["category"], record["columns"]["branch"])
            == ("negative", "performance", "East")
            and "awful" in record["text"]
        ),
    )
    assert listed_rows(page) == expected != []
    assert set(page.locator("#list mark.found").all_text_contents()) == {"awful"}


def test_the_first_screen_answers_the_question(visit, planted):
    page = visit(planted)
    assert "Most criticised: delivery" in page.inner_text("h1")
    assert "battery" in page.text_content("#fix-first")
    assert "delivery rose from" in page.inner_text(".highlights")
    for side in ("#complaints", "#strengths"):
        assert page.locator(f"{side} blockquote").nth(2).bounding_box()["y"] < 780


def test_the_keyboard_is_enough(visit, planted):
    page = visit(planted)
    page.focus(".chart [tabindex='0']")
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text("#limits") == "Feb 2025 ×"
    page.keyboard.press("Escape")
    assert not page.is_visible("dialog")
    assert json.loads(page.evaluate("document.activeElement.dataset.select"))["periods"] == [1, 1]


def test_themes_can_be_ranked_by_net_sentiment(visit, planted):
    page = visit(planted)
    page.select_option("#rank", "-net")
    nets = page.eval_on_selector_all("#topics .category", "rows => rows.map((row) => Number(row.dataset.net))")
    assert nets == sorted(nets) and len(set(nets)) > 5


def test_a_phone_needs_no_sideways_scrolling(visit, results, report):
    word = "Donaudampfschifffahrt" * 4
    texts = [f"{n} [{word}|-{word}|{word}]" if n % 2 else f"{n} [tea|+good|b]" for n in range(120)]
    columns = {"rating": [5, 1] * 60, "branch": ["a", word] * 60, "date": ["2024-01-09", "2024-05-09"] * 60}
    page = visit(report(results(texts, **columns)))
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("markup", MARKUP)
def test_markup_stays_text(visit, results, report, markup):
    given = results([f"😀\ud83d {markup} [{markup}|-{markup}|{markup}]"] * 2, **{markup: [markup, "b"]})
    built = report(given, by=markup)
    built.title = markup
    page = visit(built)
    assert all(markup in page.text_content(part) for part in ("title", "#complaints q", "#topics", "#comparison"))
    page.click("#complaints .figure button")
    assert page.text_content("#list .text") == given[0].text.replace("\ud83d", "\ufffd")
    assert page.text_content("#list mark.term") == markup
    assert page.evaluate("window.ran") is None and not page.locator("img").count()


def test_categories_alone_stand_level_with_their_distinctive_words(visit, results, report):
    texts = [f"[|?{word} {n}|{name}]" for name, word in (("FOOD", "salty"), ("STAFF", "rude")) for n in range(12)]
    page = visit(report(results(texts)))
    assert page.inner_text("#themes h2") == "Categories"
    assert len({name.bounding_box()["x"] for name in page.locator("#topics tbody th bdi").all()}) == 1
    assert page.locator("[data-search]").all_text_contents() == ["salty", "rude"]


def test_a_long_review_opens_at_its_opinion(visit, results, report):
    (given,) = results(["So. " * 500 + "[lid|-leaks|a]"])
    page = visit(report([given]))
    page.click("#complaints .figure button")
    assert page.inner_text("#list mark.term") == "lid" and len(page.inner_text("#list .text")) < 600
    page.click("text=Read it all")
    assert page.text_content("#list .text") == given.text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda r: replace(r, text=" ", opinions=()), "There are no reviews"),
        (lambda r: replace(r, opinions=()), "No opinions were found"),
        (lambda r: replace(r, opinions=[replace(o, polarity=None) for o in r.opinions]), "no positive or negative"),
        (lambda r: replace(r, opinions=[replace(o, category=None) for o in r.opinions]), "most praised"),
        (lambda r: replace(r, opinions=[replace(o, term=None, expression=None) for o in r.opinions]), "praise"),
    ],
    ids=["no text", "no opinions", "no polarity", "no categories", "no terms"],
)
def test_results_that_lack_something_give_a_page_that_works(visit, report, change, message):
    page = visit(report(map(change, synthetic_results(60))))
    assert message.lower() in page.inner_text("h1").lower()
    assert page.evaluate(MISMATCHES, "") == []
