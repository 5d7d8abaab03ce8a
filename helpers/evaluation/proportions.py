"""Intervals for a proportion of cases, for the mean of groups' proportions, and for a ratio."""

import math

import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import rel_entr
from statsmodels.stats.proportion import proportion_confint

from helpers._core.inputs import Floats
from helpers.evaluation.estimates import IntervalEstimate


def clopper_pearson(count: int, total: int, level: float) -> IntervalEstimate:
    """The exact binomial interval. Each end fails in at most (1 − level)/2 of samples."""
    low, high = proportion_confint(count, total, 1 - level, "beta")
    return IntervalEstimate(count / total, float(low), float(high))


def mean_over_groups(outcomes: ArrayLike, groups: ArrayLike, level: float) -> IntervalEstimate:
    """The proportion of true outcomes in a random group. Each group counts once."""
    shares = pd.Series(outcomes).groupby(groups, sort=False).mean().to_numpy()
    return IntervalEstimate(*mean_and_interval(shares, level))


def bernoulli_divergence(mean: float, p: float) -> float:
    """KL(mean ‖ p), the exponent of the Chernoff-Hoeffding bound."""
    return float(rel_entr(mean, p) + rel_entr(1 - mean, 1 - p))


def mean_and_interval(shares: Floats, level: float) -> tuple[float, float, float]:
    """For independent values in [0, 1]: the means p with G·KL(mean ‖ p) ≤ log(2/(1 − level))."""
    mean, limit = float(shares.mean()), math.log(2 / (1 - level)) / len(shares)

    def end(outermost: float) -> float:
        def excess(p: float) -> float:
            return bernoulli_divergence(mean, p) - limit

        if excess(outermost) <= 0 or mean == round(outermost):
            return float(round(outermost))
        return brentq(excess, mean, outermost, xtol=1e-300, maxiter=2000)

    return mean, end(1e-300), end(1 - 1e-15)


def ratio_interval(top: IntervalEstimate, bottom: IntervalEstimate) -> IntervalEstimate:
    """The ratio of two independent estimates that are not negative, from their own intervals.

    This is the method of variance estimates recovery (MOVER) for a ratio: each end is the r at
    which the interval for top − r·bottom just reaches 0. Either estimate may be 0. The value is
    NaN if both are.
    """
    zero_bottom = math.inf if top.value else math.nan
    value = top.value / bottom.value if bottom.value else zero_bottom
    least_inverse = _least_ratio(bottom, top)
    high = 1 / least_inverse if least_inverse else math.inf
    return IntervalEstimate(value, _least_ratio(top, bottom), high)


def _least_ratio(top: IntervalEstimate, bottom: IntervalEstimate) -> float:
    """The root r of (top − r·bottom)² = (top − top.low)² + r²(bottom.high − bottom)²."""
    if top.low == 0 or math.isinf(bottom.high):
        return 0.0
    constant = top.low * (2 * top.value - top.low)
    quadratic = bottom.high * (2 * bottom.value - bottom.high)
    product = top.value * bottom.value
    return constant / (product + math.sqrt(max(0, product**2 - constant * quadratic)))
