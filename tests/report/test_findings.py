"""The statistics: what is claimed, and what is not."""

from dataclasses import replace

import numpy as np
import pytest
from report_data import RATING_EFFECT, synthetic_results

from aspectra.insights.regression import least_squares
from aspectra.insights.stats import excess_p, stratified_p, t_critical

LONG = "[soup|-cold|food], and we had to wait for it for an hour"


def claims(rows, report):
    return [
        *(("rating", r["theme"]) for r in rows(report, "ratings") if r["finding"]),
        *(("trend", r["theme"]) for r in rows(report, "changes")),
        *(("comparison", r["theme"]) for r in rows(report, "comparison") if r["finding"]),
        *((r["segment"], r["theme"]) for r in rows(report, "segments") if r["finding"]),
    ]


def test_planted_effects_are_found(report, rows):
    built = report(synthetic_results(2_000, planted=True))
    found = claims(rows, built)
    assert [theme for kind, theme in found if kind == "rating"] == ["Poor battery"]
    assert {theme for kind, theme in found if kind == "trend"} - {"(any)"} == {
        *("Poor delivery", "Good delivery", "Poor login")
    }
    assert ("East", "Poor staff") in found and ("comparison", "Poor login") in found
    battery = rows(built, "ratings")[0]
    assert battery["difference_low"] < RATING_EFFECT < battery["difference_high"]
    changes = {row["theme"]: (row["since"], row["direction"]) for row in rows(built, "changes")}
    assert changes["Poor delivery"] == ("2025-09-01", "growing")
    assert changes["Poor login"] == ("2025-11-01", "new")


@pytest.mark.parametrize("seed", range(5))
def test_with_nothing_planted_nothing_is_claimed(report, rows, seed):
    built = report(synthetic_results(1_000, seed))
    assert rows(built, "ratings") and rows(built, "trend") and rows(built, "segments") and rows(built, "comparison")
    assert claims(rows, built) == []
    page = built.html()
    assert "No theme is clearly associated" in page and "has clearly risen or fallen" in page
    assert 'class="highlights"' not in page


def test_a_few_reviews_are_never_a_finding(results, report, rows):
    texts = [f"{n} [soup|+good|food|Good soup]" for n in range(300)] + [f"{n} [lid|-leaks|a|Leaks]" for n in range(9)]
    columns = {
        "rating": [5] * 300 + [1] * 9,
        "date": ["2024-01-05", "2024-02-05"] * 150 + ["2024-03-05"] * 9,
        "branch": ["North"] * 300 + ["South"] * 9,
    }
    built = report(results(texts, **columns))
    assert claims(rows, built) == []
    assert rows(built, "complaints")[0]["uncertain"]
    assert "No problem is common enough to single out" in built.html()


def test_themes_that_always_occur_together_are_unclear(results, report, rows):
    texts = [f"{n} [lid|-leaks|a|Lid] [seal|-torn|b|Seal]" for n in range(50)] + [f"{n} fine" for n in range(50)]
    found = rows(report(results(texts, rating=[1, 2] * 25 + [4, 5] * 25)), "ratings")
    assert [row["finding"] for row in found] == [False, False]


def test_least_squares_matches_two_means():
    groups = np.array([1, 1, 1, 1, 0, 0, 0, 0, 0, 0], bool)
    first, second = np.array([1.0, 5, 2, 4]), np.array([5.0, 5, 4, 5, 5, 4])
    coefficients, errors = least_squares(np.column_stack([groups, np.ones(10, bool)]), np.concatenate([first, second]))
    assert coefficients[0] == pytest.approx(first.mean() - second.mean())
    assert errors[0] == pytest.approx(np.sqrt(first.var(ddof=1) / 3 + second.var(ddof=1) / 5))  # HC3, by hand


def test_tests_match_published_tables():
    assert [round(t_critical(degrees), 2) for degrees in (9, 30, 120)] == [2.26, 2.04, 1.98]
    assert excess_p(11, 14, 1, 10) == pytest.approx(0.001379728)
    assert excess_p(1, 10, 11, 14) == 1


@pytest.mark.parametrize("table", [(10, 100, 0, 900), (12, 40, 90, 900), (60, 100, 400, 900), (3, 100, 120, 900)])
def test_with_one_stratum_the_test_for_a_change_is_near_fishers(table):
    after, out_of_after, before, out_of_before = table
    exact = min(excess_p(*table), excess_p(before, out_of_before, after, out_of_after))
    found = stratified_p(np.array([[before], [after]]), np.array([[out_of_before], [out_of_after]])) / 2
    assert exact / 2 < found < exact * 3


def test_a_row_may_be_a_long_id(results, report):
    given = results(["[soup|-cold|food]"] * 3)
    given[1] = replace(given[1], row=10**20)
    assert f"[{10**20}," in report(given).html()


def test_copies_count_once_and_are_stated(results, report, rows):
    texts = [LONG, LONG, LONG, "[soup|+good|food]", "[soup|+good|food]", "[soup|+good|food]", " ", "Sehr gut"]
    dates = ["2024-01-01", "2024-01-01", "2024-05-01", *["2024-01-01"] * 5]
    given = results(texts, date=dates, author=list("aacddefg"))
    given[-1] = replace(given[-1], skipped="language")
    (soup,) = rows(report(given), "terms")
    assert (soup["negative"], soup["positive"], soup["out_of"]) == (2, 2, 4)
    assert "2 exact duplicates, 1 without text and 1 in a language that the model" in report(given).html()
    kept = report(given, keep_duplicates=True)
    assert rows(kept, "terms")[0]["out_of"] == 6 and "Every copy was counted" in kept.html()


def test_short_reviews_without_dates_are_different_people(results, report, rows):
    assert rows(report(results(["[soup|+good|food]"] * 5, rating=[5] * 5)), "terms")[0]["reviews"] == 5
