"""The trade between the two rates: I1 against I0, as γ runs from μ0 to μ1."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq

from helpers._core.inputs import Floats, finite_array
from helpers._core.results import Readable
from helpers.sequences.planning import require_right_way_round
from helpers.sequences.printing import told_apart
from helpers.sequences.sequence import SequenceTest

_POINTS = 25


@dataclass(frozen=True, eq=False)
class RateCurve(Readable):
    """The part of the curve that the scores can measure: where neither rate is infinite.

    The balanced rate is where I0 = I1. It is NaN if the data run out before they meet.
    """

    gamma: Floats
    i0: Floats
    i1: Floats
    balanced_gamma: float
    balanced_rate: float

    def i1_at(self, i0: ArrayLike) -> Floats:
        """The height of the curve at each I0, or NaN where the data have run out."""
        at = finite_array(i0, "i0")
        if (at < 0).any():
            raise ValueError(f"A rate is never negative, but i0 holds {at.min():g}.")
        if not self.gamma.size:
            return np.full(at.shape, np.nan)
        # In square roots the curve is a line for normal scores, and nearly one for others.
        past_the_end = np.nan if self.i1[-1] else 0.0
        roots = np.interp(np.sqrt(at), np.sqrt(self.i0), np.sqrt(self.i1), np.nan, past_the_end)
        return roots**2

    def __str__(self) -> str:
        if math.isnan(self.balanced_rate):
            return "Rate curve: the data ran out before I0 and I1 met."
        gammas = [self.gamma[0], self.gamma[-1], round(self.balanced_gamma, 12) + 0]
        first, last, balanced = told_apart(gammas, 3)
        return (
            f"Rate curve from γ = {first} to {last}: "
            f"I0 = I1 = {self.balanced_rate:.3g} at γ = {balanced}"
        )


def rate_curve(test: SequenceTest) -> RateCurve:
    h0, h1 = test.h0, test.h1
    require_right_way_round(h0, h1)
    low, high = max(h0.mean, h1.smallest), min(h1.mean, h0.largest)
    if low >= high:
        return RateCurve(np.empty(0), np.empty(0), np.empty(0), math.nan, math.nan)
    # Closer together at the ends, where a rate shoots up as the scores run out.
    gamma = np.interp(-np.cos(np.linspace(0, np.pi, _POINTS)), [-1, 1], [low, high])
    i0, i1 = np.asarray(h0.rate(gamma)), np.asarray(h1.rate(gamma))
    i0[gamma == h0.mean], i1[gamma == h1.mean] = 0, 0
    if not (i0[0] < i1[0] and i0[-1] > i1[-1]):
        return RateCurve(gamma, i0, i1, math.nan, math.nan)
    past = int(np.argmax(i0 > i1))
    balanced = brentq(
        lambda one: h0.rate(one) - h1.rate(one),
        *gamma[past - 1 : past + 1],
        xtol=1e-14 * (high - low),
    )
    return RateCurve(gamma, i0, i1, balanced, float(h0.rate(balanced)))


def mean_and_spread(curves: Sequence[RateCurve], i0: ArrayLike) -> tuple[Floats, Floats]:
    """The mean and standard deviation of I1 at each I0. NaN wherever a curve is missing."""
    if len(curves) < 2:
        raise ValueError(f"A spread needs at least two curves, not {len(curves)}. Use more seeds.")
    heights = np.array([curve.i1_at(i0) for curve in curves])
    return heights.mean(axis=0), heights.std(axis=0, ddof=1)
