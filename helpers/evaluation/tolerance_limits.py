"""How far a threshold may go into one class, if its error on new cases must stay below a limit.

For independent cases this is a one-sided tolerance limit, which is an order statistic (Tong, Feng
and Li, 2018). For groups, the Chernoff-Hoeffding bound on the groups' mean error takes the place of
the binomial tail (Bates and others, 2021). Both hold for any distribution, ties included.
"""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
from scipy import stats
from scipy.optimize import brentq

from helpers.evaluation.proportions import bernoulli_divergence
from helpers.scores.labelled import LabelledScores


def fewest_units(limit: float, risk: float) -> int:
    """The fewest cases, or groups, that can show an error of `limit` or less: none may err."""
    return math.ceil(Fraction(math.log(risk)) / Fraction(math.log1p(-limit)))  # cannot overflow


def allowed_errors(cases: int, limit: float, risk: float) -> int:
    """The largest k with P[Binomial(cases, limit) ≤ k] ≤ risk, or −1 if there is none."""
    k = int(stats.binom.ppf(risk, cases, limit))
    return k if stats.binom.cdf(k, cases, limit) <= risk else k - 1


def allowed_mean_error(groups: int, limit: float, risk: float) -> float:
    """The largest mean of the groups' errors whose upper confidence limit is `limit` or less."""

    def excess(mean: float) -> float:
        return groups * bernoulli_divergence(mean, limit) + math.log(risk)

    return brentq(excess, 0, limit, xtol=1e-300) if excess(0) > 0 else 0.0


class ToleranceLimit:
    """A limit on the error of one class: false alarms for label 0, and misses for label 1.

    `risk` is the share of test sets for which the limit may fail. `units` counts the class's
    cases, or the groups that hold any, and `needed` is the fewest that can show the limit.
    """

    def __init__(self, cases: LabelledScores, label: int, limit: float, risk: float) -> None:
        self.label, self.limit, self.risk = label, limit, risk
        self.is_grouped = cases.groups is not None
        members = cases.labels == label
        scores = cases.scores[members]
        worst_first = np.argsort(scores if label else -scores)
        if self.is_grouped:
            codes = pd.factorize(cases.groups[members])[0]
            sizes = np.bincount(codes)
            self.units, weights = len(sizes), 1 / sizes[codes[worst_first]]
        else:
            self.units, weights = len(scores), np.ones(len(scores))
        self.needed = fewest_units(limit, risk)
        self._scores = scores[worst_first]
        self._errors = weights.cumsum() / self.units

    def order_statistic(self, growth: float = 1) -> np.floating:
        """The worst score that must be decided rightly, given `needed` units or more.

        `growth` asks where that score would be in a sample like this one, but so many times larger.
        """
        units = math.ceil(self.units * growth)
        if self.is_grouped:
            allowed = allowed_mean_error(units, self.limit, self.risk)
        else:
            allowed = max(0, allowed_errors(units, self.limit, self.risk)) / units
        return self._scores[np.searchsorted(self._errors[:-1], allowed, side="right")]
