"""Student's t interval for a paired difference, from sums over the independent units.

A unit is a group, or a case where there are no groups. What is summed is the difference of two
outcomes or, for the AUC, of two placements, which gives DeLong's variance. The plain t interval is
too narrow where a few units carry the whole difference, so each end is the further of two:

- The end of a score interval, in which the variance grows towards the side to which the sums are
  skewed. For a rare event this is Wilson's end.
- The t interval's end, with an allowance added in quadrature for about z² units that the sample
  may have missed. Their size is a weighted mean of a typical unit's and of the largest possible.
  The weight on the largest starts at 1. It halves for every four groups that disagree or, for the
  AUC, for every unit that is misplaced, or placed differently by the two, whichever are fewer.

`benchmarks/comparisons.py` measures the coverage.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtri, stdtrit

from helpers._core.inputs import Floats, Integers
from helpers.evaluation.auc import _half_wins
from helpers.evaluation.estimates import IntervalEstimate
from helpers.scores.labelled import LabelledScores

# With fewer, two or three groups that differ slightly would hide rare ones that fail wholly.
_GROUPS_A_HALVING = 4


@dataclass(frozen=True)
class StudentDifference:
    """A mean difference, and what its interval is made from.

    A unit's *residual* is what that unit adds to the estimate's error.
    """

    value: float
    variance: float
    skew: float  # Σ residual³ / Σ residual²
    typical: float  # Σ residual² / Σ |residual|
    count: int  # the units
    size: float  # their effective number; for the AUC, in the smaller class
    halvings: float  # of the weight on missed units that differ on every case

    def interval(self, level: float) -> IntervalEstimate:
        if self.size == 1:
            return IntervalEstimate(self.value, -1.0, 1.0)
        low, high = (self.value + side * self._reach(side, level) for side in (-1, 1))
        return IntervalEstimate(self.value, max(low, -1.0), min(high, 1.0))

    def growth_to_exclude(self, boundary: float, level: float, power: float) -> float:
        """How many times as many units like these would keep `boundary` out of the interval."""
        side = 1 if boundary > self.value else -1

        def shortfall(log_growth: float) -> float:
            growth = math.exp(log_growth)
            for_power = ndtri(power) * math.sqrt(self.variance / growth)
            return self._reach(side, level, growth) + for_power - abs(boundary - self.value)

        return 1.0 if shortfall(0) <= 0 else math.exp(brentq(shortfall, 0, 100))

    def _reach(self, side: int, level: float, growth: float = 1.0) -> float:
        """From the estimate to one end, in a sample like this one but `growth` times as large."""
        size = self.size * growth
        z, t = ndtri((1 + level) / 2), stdtrit(max(1.0, size - 1), (1 + level) / 2)
        plain = t * math.sqrt(self.variance / growth)
        shift = z**2 * max(0.0, side * self.skew) / (2 * growth)
        weight = 0.5 ** (self.halvings * growth)
        # The largest change that a unit can make is larger on the side away from the estimate.
        whole = (1 + max(0.0, -side * self.value)) / (size + z**2)
        missed = z**2 * (weight * whole + (1 - weight) * self.typical / growth)
        return float(max(shift + math.hypot(shift, plain), math.hypot(plain, missed)))


def difference_of_shares(differences: Integers, codes: Integers) -> StudentDifference:
    """The mean over cases of differences that are −1, 0 or 1. `codes` numbers the groups."""
    members = np.bincount(codes)
    return _from_residuals(
        float(differences.mean()),
        _residuals(differences, codes, len(members)),
        count=int(np.count_nonzero(members)),
        size=_effective_number(members),
        halvings=np.count_nonzero(np.bincount(codes, differences != 0)) / _GROUPS_A_HALVING,
    )


def difference_of_aucs(
    new: LabelledScores, old: LabelledScores, codes: Integers | None
) -> tuple[float, float, StudentDifference]:
    """The new AUC, the old one, and their difference."""
    codes = np.arange(len(new.labels)) if codes is None else codes
    count, wins = int(codes.max()) + 1, [_half_wins(new), _half_wins(old)]
    residuals, sizes, informative = np.zeros(count), [], []
    for members in (new.labels == 0, new.labels == 1):
        units, most_wins = codes[members], 2 * np.count_nonzero(~members)
        differences = wins[0][members] - wins[1][members]
        residuals += _residuals(differences, units, count) / most_wins
        sizes.append(_effective_number(np.bincount(units)))
        informative.append(float(np.count_nonzero(np.bincount(units, differences != 0))))
        informative += [_misplaced_units(part[members] / most_wins, units) for part in wins]
    half_pairs = 2 * int(new.labels.sum()) * int((1 - new.labels).sum())
    total_new, total_old = (int(part @ new.labels) for part in wins)
    difference = _from_residuals(
        (total_new - total_old) / half_pairs,
        residuals,
        count=count,
        size=min(sizes),
        halvings=min(informative),
    )
    return total_new / half_pairs, total_old / half_pairs, difference


def _misplaced_units(placements: Floats, codes: Integers) -> float:
    """How many units' worth of cases keep an AUC from 1, or from 0 if that is nearer."""
    misplaced = np.bincount(codes, 1 - placements if placements.mean() > 0.5 else placements)
    return min(float(misplaced.sum()), _effective_number(misplaced)) if misplaced.any() else 0.0


def _residuals(differences: Integers, codes: Integers, count: int) -> Floats:
    """A large group draws the mean towards itself, so its residual is scaled up for that."""
    shares = np.bincount(codes, minlength=count) / len(codes)
    sums = np.bincount(codes, differences - differences.mean(), count) / len(codes)
    return np.divide(sums, np.sqrt(1 - shares), out=np.zeros(count), where=shares < 1)


def _effective_number(amounts: np.ndarray) -> float:
    """Units of unequal amounts count as fewer: (Σ amount)²/Σ amount²."""
    return float(amounts.sum()) ** 2 / float(amounts @ amounts)


def _from_residuals(
    value: float, residuals: Floats, *, count: int, size: float, halvings: float
) -> StudentDifference:
    squares = residuals * residuals
    variance = float(squares.sum())
    if variance < 1e-28:  # every unit differs alike, up to rounding, so none shows the spread
        return StudentDifference(value, 0.0, 0.0, 0.0, count, size, 0.0)
    skew, typical = squares @ residuals / variance, variance / np.abs(residuals).sum()
    return StudentDifference(value, variance, float(skew), float(typical), count, size, halvings)
