"""Wald's test where sums tie, or nearly tie, with a threshold: right, or bounded with a note."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.special import expit

from helpers import SequenceTest
from helpers._core.results import format_bound
from helpers.sequences._tails.exits import Strip
from helpers.sequences._tails.tail import error_tail
from tests.sequences import awkward_walks
from tests.sequences.awkward_walks import by_fractions, by_sampling, judge


def saturated_test():
    rng = np.random.default_rng(3)
    return SequenceTest(expit(rng.normal(-60, 48, 400)), expit(rng.normal(60, 48, 400)))


@pytest.mark.parametrize("kind", awkward_walks.EXACT)
@pytest.mark.parametrize("seed", range(8))
def test_few_distinct_scores_are_right(kind, seed):
    assert judge(kind, seed) == ["right", "right"]


@pytest.mark.slow
@pytest.mark.parametrize("kind", [k for k in awkward_walks.KINDS if k not in awkward_walks.EXACT])
def test_awkward_scores_are_right_or_bounded(kind):
    assert "wrong" not in judge(kind, seed=1)


@pytest.mark.parametrize("offset", [1e2, 1e5, 1e9])
def test_decimals_with_a_large_offset_are_gamblers_ruin(offset):
    low, gamma, high = offset, offset + 0.01, offset + 0.02
    found = SequenceTest([low] * 3 + [high], [low] + [high] * 3).sequential(gamma, -0.03, 0.03)
    assert (found.alpha, found.beta) == pytest.approx((1 / 28, 1 / 28), rel=1e-6)
    assert found.mean_n1 == pytest.approx(39 / 7, rel=1e-6) and not found.notes


@pytest.mark.parametrize(("upper", "steps"), [(3, 3), (3 + 1e-15, 3), (3 + 1e-10, 4)])
def test_only_rounding_counts_as_a_tie(upper, steps):
    found = SequenceTest([-1, -1, 1], [1]).sequential(0, -2, upper)
    assert found.alpha == pytest.approx(3 / (2 ** (2 + steps) - 1), rel=1e-6)


@pytest.mark.slow
def test_saturated_probabilities_get_the_safe_end_and_a_note():
    test = saturated_test()
    found = test.sequential(0.5, -1, 1)
    (least, most), _ = by_sampling(test.h0.scores, 0.5, -1, 1)
    low, high = found.ranges["alpha"]
    assert low < most < high == pytest.approx(found.alpha) and high < 2.5 * least
    assert "α ≤" in str(found)
    assert f"α is between {low:.3g} and {format_bound(high)}" in found.notes[0]


@pytest.mark.slow
@pytest.mark.parametrize("target", [1e-2, 1e-4])
def test_a_plan_for_saturated_probabilities_meets_its_targets(target):
    test = saturated_test()
    plan = test.plan_sequential(target, target)
    assert max(plan.ranges["alpha"][1], plan.ranges["beta"][1]) <= target
    alpha, _ = by_sampling(test.h0.scores, plan.gamma, plan.lower, plan.upper)
    beta, _ = by_sampling(-test.h1.scores, -plan.gamma, -plan.upper, -plan.lower)
    assert max(alpha[0], beta[0]) <= target


def test_a_guarantee_with_a_large_offset_bounds_its_worst_case():
    low, high = 1e5, 100000.02
    sure = SequenceTest([low] * 99, [high] * 99).guarantee(clip=(low, high))
    found = sure.sequential(100000.01, -0.03, 0.03)
    odds = sure.h0.chances[0] / sure.h0.chances[1]
    for bound in (found.alpha, found.beta):
        assert 1 <= bound * (1 + odds**3) < 1.001
    assert "[100000, 100000.02]" in str(found)


@pytest.mark.parametrize("scores", [[-1, -1, -1, 1], [-np.e] * 9 + [0.3, 2**0.5]])
@pytest.mark.parametrize("upper", [2, 9])
def test_a_strip_may_have_its_lower_threshold_at_the_start(scores, upper):
    strip = Strip(error_tail(SequenceTest(scores, [1]).h0, 0.0, 0), 0.0, upper)
    chance, length = by_fractions([Fraction(x) for x in scores], 0, 0, upper)
    assert np.exp(strip.log_upper_exit().value) == pytest.approx(chance[0], rel=0.02, abs=0)
    assert strip.mean_length().value == pytest.approx(length[0], rel=0.02)


def test_the_rule_prints_as_it_was_computed():
    test = SequenceTest([1e8] * 3 + [1e8 + 1], [1e8] + [1e8 + 1] * 3)
    text = str(test.sequential(100000000.5, -1.000000001, np.log(1e6)))
    assert "γ = 100000000.5. Decide H0 at -1.000000001 or less, and H1 at 13.815511 or" in text
