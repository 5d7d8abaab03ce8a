"""Intervals for a proportion that hold at every sample size at once, so that peeking is allowed.

After k ones in n outcomes, M(p) = B(1 + k, 1 + n − k) / (pᵏ(1 − p)ⁿ⁻ᵏ) is the likelihood ratio of a
uniform mixture of all proportions against p. If p is the truth, M is a martingale with mean 1. By
Ville's inequality it then ever reaches 1/δ with a chance of δ at most. So the intervals
{p : M(p) < 1/δ} all hold together, with confidence 1 − δ (Robbins, 1970).
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaln, expit, log_expit, xlog1py, xlogy

from helpers._core.inputs import Floats, open_probability, zeros_and_ones
from helpers._core.results import Readable
from helpers.evaluation.estimates import IntervalEstimate

MAX_OUTCOMES = 10_000_000
_MOST_STEPS, _SETTLED = 60, 1e-9  # for Newton's method, on the scale of log-odds


@dataclass(frozen=True, eq=False)
class ConfidenceSequence(Readable):
    """`value`, `low` and `high` have one entry for each n. Entry n − 1 uses the first n outcomes.

    >>> confidence_sequence([1, 1, 0]).value
    array([1.        , 1.        , 0.66666667])
    """

    value: Floats
    low: Floats
    high: Floats
    confidence_level: float

    def __str__(self) -> str:
        last = IntervalEstimate(self.value[-1], self.low[-1], self.high[-1])
        return (
            f"After {len(self.value):,} outcomes: {last}\n"
            f"The intervals at every n hold together with {100 * self.confidence_level:g}% "
            "confidence, if the outcomes are i.i.d."
        )


def confidence_sequence(
    outcomes: ArrayLike, *, confidence_level: float = 0.95
) -> ConfidenceSequence:
    """An interval for the chance of a 1 after every outcome. You may look and stop at any time.

    The outcomes must be independent, with one fixed chance. So the intervals are slow to show a
    change that comes late: use `SequenceTest.cusum` for that.

    Parameters
    ----------
    outcomes : 1 or 0 for each case, in the order in which they came. At most ten million.
    confidence_level : the share of streams in which no interval ever misses the true chance.

    Returns
    -------
    A `ConfidenceSequence`, with a `.low` and a `.high` for every n.

    >>> intervals = confidence_sequence([1] * 90 + [0] * 10)
    >>> print(f"{intervals.low[-1]:.4f} {intervals.high[-1]:.4f}")
    0.7717 0.9712
    """
    level = open_probability(confidence_level, "confidence_level")
    if np.size(outcomes) > MAX_OUTCOMES:
        raise ValueError(f"There are over {MAX_OUTCOMES:,} outcomes, which is past the limit.")
    ones = np.cumsum(zeros_and_ones(outcomes, "outcomes"), dtype=float)
    n = np.arange(1.0, len(ones) + 1)
    # M(p) < 1/δ says that the log-likelihood of p is above this.
    least = betaln(1 + ones, 1 + n - ones) + math.log1p(-level)
    low = expit(_lowest_log_odds(ones, n, least))
    high = expit(-_lowest_log_odds(n - ones, n, least))  # by symmetry between ones and zeros
    return ConfidenceSequence(ones / n, low, high, level)


def _lowest_log_odds(ones: Floats, n: Floats, least: Floats) -> Floats:
    """Of the lowest p whose log-likelihood is `least`. With no ones that p is 0.

    The log-likelihood is concave in the log-odds, so Newton's method converges from any start
    below its peak.
    """
    roots = np.full(len(n), -np.inf)
    has_ones = ones > 0
    k, n, least = ones[has_ones], n[has_ones], least[has_ones]
    # Start where the Gaussian approximation puts the end. A half keeps the log-odds finite.
    drop = xlogy(k, k / n) + xlog1py(n - k, -k / n) - least
    share = (k - 0.5) / n
    x = np.log(share / (1 - share)) - np.sqrt(2 * drop / (n * share * (1 - share)))
    for _ in range(_MOST_STEPS):
        step = (k * x + n * log_expit(-x) - least) / (k - n * expit(x))
        x -= step
        if np.abs(step).max(initial=0) < _SETTLED:
            break
    roots[has_ones] = x
    return roots
