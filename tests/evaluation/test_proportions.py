import math

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import confint_proportions_2indep

from helpers.evaluation.estimates import IntervalEstimate
from helpers.evaluation.proportions import clopper_pearson, mean_over_groups, ratio_interval


def ratio(tp, positives, fp, negatives):
    return ratio_interval(
        clopper_pearson(tp, positives, 0.95), clopper_pearson(fp, negatives, 0.95)
    )


@pytest.mark.parametrize("count", [0, 1, 17, 40])
def test_a_proportions_interval_is_scipys_exact_one(count):
    found = clopper_pearson(count, 40, 0.9)
    assert (found.low, found.high) == pytest.approx(stats.binomtest(count, 40).proportion_ci(0.9))


def test_each_group_counts_once_and_no_errors_give_a_closed_form():
    assert mean_over_groups(np.array([1, 1, 1, 0]), np.array(list("aaab")), 0.95).value == 0.5
    clean = mean_over_groups(np.zeros(60, bool), np.arange(60) % 20, 0.95)
    assert (clean.low, clean.high) == pytest.approx((0, 1 - 0.025 ** (1 / 20)))


def test_with_large_counts_a_ratio_has_statsmodels_score_interval():
    found = ratio(800, 1000, 500, 20_000)
    score = confint_proportions_2indep(800, 1000, 500, 20_000, compare="ratio", method="score")
    assert (found.low, found.high) == pytest.approx(score, rel=0.005)


def test_a_ratio_allows_zero_counts():
    none_below, none_above, neither = ratio(5, 9, 0, 50), ratio(0, 9, 3, 50), ratio(0, 9, 0, 50)
    assert 1 < none_below.low < none_below.value == none_below.high == math.inf
    assert 0 == none_above.low == none_above.value < none_above.high < math.inf
    assert math.isnan(neither.value) and (neither.low, neither.high) == (0, math.inf)


@pytest.mark.parametrize(("positives", "negatives"), [(10, 200), (40, 40)])
def test_by_enumeration_a_ratios_interval_covers_at_any_rates(positives, negatives):
    tops, bottoms = (
        [clopper_pearson(k, n, 0.95) for k in range(n + 1)] for n in (positives, negatives)
    )
    found = [[ratio_interval(top, bottom) for bottom in bottoms] for top in tops]
    lows = np.array([[one.low for one in row] for row in found])
    highs = np.array([[one.high for one in row] for row in found])
    for tpr in 0.02, 0.3, 0.8, 0.99:
        for fpr in np.geomspace(1e-4, 0.9, 15):
            holds = (lows <= tpr / fpr) & (tpr / fpr <= highs)
            of_tp = stats.binom.pmf(range(positives + 1), positives, tpr)
            assert of_tp @ holds @ stats.binom.pmf(range(negatives + 1), negatives, fpr) > 0.945


def test_a_narrow_interval_prints_with_enough_digits():
    assert str(IntervalEstimate(0.99991, 0.99987, 0.99997)) == "0.99991 [0.99987, 0.99997]"
