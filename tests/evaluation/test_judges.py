from functools import cache

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from helpers import corrected_proportion


def study(share, sensitivity, specificity, checked, rng, cases=10_000):
    """A judge's verdicts, and the truth for a random few."""
    truth = rng.random(cases) < share
    judged = rng.random(cases) < np.where(truth, sensitivity, 1 - specificity)
    return judged, np.where(np.arange(cases) < checked, truth, np.nan)


@cache
def wilson(ones, cases):
    return stats.binomtest(ones, cases).proportion_ci(method="wilson")


def coverage_and_width(share, *judge, trials=1000):
    """The width is a ratio to that of Wilson's interval on the checked cases alone."""
    rng, held, widths = np.random.default_rng(0), 0, []
    for _ in range(trials):
        judged, truth = study(share, *judge, rng)
        found, checked = corrected_proportion(judged, truth), truth[~np.isnan(truth)]
        alone = wilson(int(checked.sum()), len(checked))
        held += found.low <= share <= found.high
        widths.append((found.high - found.low, alone.high - alone.low))
    ours, alone = np.mean(widths, axis=0)
    return held / trials, ours / alone


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "widest"),
    [
        ((0.8, 0.9, 0.9, 200), 0.75),
        ((0.95, 0.98, 0.9, 100), 0.8),
        ((0.99, 0.99, 0.8, 100), 1),
        ((0.5, 0.7, 0.3, 100), 1.05),  # a useless judge
        ((0.3, 0.1, 0.1, 100), 0.8),  # a judge that is reliably wrong
        ((0.9, 1.0, 0.0, 50), 1.05),  # a judge that passes everything
    ],
)
def test_the_interval_covers_and_a_good_judge_narrows_it(setting, widest):
    coverage, width = coverage_and_width(*setting)
    assert coverage >= 0.92 and width <= widest


@pytest.mark.slow
@pytest.mark.parametrize(
    ("world", "checks", "least"),
    [
        ((0.7, 0.95, 0.4), (350, 650), 0.93),  # a lenient judge, as in set 7
        ((0.8, 0.9, 0.9), (20, 180), 0.93),  # few checks where most cases are
        ((0.99, 0.99, 0.8), (100, 100), 0.92),
        ((0.99, 0.99, 0.8), (50, 50), 0.88),  # where the manual says that it falls short
    ],
)
def test_the_interval_covers_when_each_verdict_has_its_own_number_of_checks(world, checks, least):
    rng, held = np.random.default_rng(0), []
    for _ in range(1000):
        judged, truth = study(*world, 10_000, rng)
        checked = np.where(judged, judged.cumsum() <= checks[0], (~judged).cumsum() <= checks[1])
        found = corrected_proportion(judged, np.where(checked, truth, np.nan))
        held.append(found.low <= world[0] <= found.high)
    assert np.mean(held) >= least
    assert "within each of the judge's verdicts" in str(found)


def test_the_ends_are_those_worked_out_from_wilsons():
    judged, truth = np.repeat([1, 0], [800, 200]), np.full(1000, np.nan)
    truth[:50], truth[-20:] = [1] * 45 + [0] * 5, [1] * 4 + [0] * 16
    a, b = wilson(45, 50), wilson(4, 20)
    from_q = 1.959964 * 0.7 * np.sqrt(0.16 / 1000)
    low = 0.76 - np.linalg.norm([0.8 * (0.9 - a.low), 0.2 * (0.2 - b.low), from_q])
    high = 0.76 + np.linalg.norm([0.8 * (a.high - 0.9), 0.2 * (b.high - 0.2), from_q])
    found = corrected_proportion(judged, truth)
    assert (found.value, found.low, found.high) == approx((0.76, low, high))
    nullable = pd.Series(truth).astype("boolean")
    assert corrected_proportion(pd.Series(judged == 1), nullable) == found


def test_a_verdict_that_nobody_checked_may_hide_anything():
    found = corrected_proportion([1] * 600 + [0] * 400, [1] * 600 + [None] * 400)
    assert found.low <= 0.6 and found.high == 1 and found.warnings[0].kind == "unchecked verdict"


@pytest.mark.parametrize(
    ("judged", "truth", "cause"),
    [
        ([1, 0], [np.nan, np.nan], "No case was checked"),
        ([1, np.nan], [1, 0], "judged has 1 missing"),
        ([1, 0, 1], [1, 0], "differ in length"),
        ([0.7, 0.2], [1, 0], "only 0 and 1"),
        ([1, 0], [2, np.nan], "only 0 and 1"),
        ([], [], "empty"),
    ],
)
def test_bad_input_names_its_cause(judged, truth, cause):
    with pytest.raises(ValueError, match=cause):
        corrected_proportion(judged, truth)
