"""Two classifiers, each right or wrong on the same cases: their difference, and how many cases.

Only the cases on which they disagree tell them apart. The interval is Tango's score interval
(1998), and the sample size is Nam's (1997), which belongs to the same test.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import ndtri

from helpers._core.inputs import Integers, complete, finite_number, flat, open_probability
from helpers.evaluation.estimates import IntervalEstimate
from helpers.evaluation.paired_sums import StudentDifference, difference_of_shares
from helpers.scores.labels import binary_labels


def paired_difference(
    right_new: ArrayLike,
    right_old: ArrayLike,
    groups: ArrayLike | None = None,
    *,
    confidence_level: float = 0.95,
) -> IntervalEstimate:
    """The new classifier's share of right answers less the old one's, with an interval.

    The new one is non-inferior if `.low` is above −margin. An interval that holds 0 does not show
    that. The interval is Tango's. With groups it is Student's t on the groups' sums, widened where
    few groups disagree, and one group alone gives [−1, 1].

    Parameters
    ----------
    right_new, right_old : for every case, whether each classifier was right, as 1/0 or True/False.
    groups : each case's writer or patient, where cases of one group are not independent.
    confidence_level : the share of test sets whose interval should hold the true difference.

    >>> new, old = np.repeat([[1, 0, 1], [0, 1, 1]], [40, 20, 100], axis=1)
    >>> paired_difference(new, old)
    0.125 [0.0309, 0.218]
    """
    level = open_probability(confidence_level, "confidence_level")
    new, old, codes = checked_outcomes(right_new, right_old, groups)
    return difference_of(new - old, codes).interval(level)


def paired_sample_size(
    margin: float,
    disagreement: float,
    power: float = 0.8,
    *,
    difference: float = 0.0,
    confidence_level: float = 0.95,
) -> int:
    """How many independent cases it takes for `paired_difference` to end above −margin.

    This is Nam's formula. For recall it counts positive cases, and for false alarms negative ones.

    Parameters
    ----------
    margin : the largest loss that you would accept. With 0, the aim is to show a gain.
    disagreement : the share of cases on which just one of the two classifiers is right.
    power : the chance that a test set of this size shows it.
    difference : the true difference that is assumed, new − old.
    confidence_level : that of the two-sided interval.

    >>> paired_sample_size(margin=0.01, disagreement=0.05)
    4020
    """
    level = open_probability(confidence_level, "confidence_level")
    power = open_probability(power, "power")
    margin, difference = checked_margin(margin), finite_number(difference, "difference")
    disagreement = finite_number(disagreement, "disagreement")
    if not 0 <= disagreement <= 1:
        raise ValueError(
            f"disagreement is a share of the cases, from 0 to 1, not {disagreement:g}."
        )
    if abs(difference) > disagreement:
        raise ValueError(
            f"Classifiers that disagree on {disagreement:g} of the cases cannot differ by "
            f"{difference:g}. Give a disagreement of {abs(difference):g} or more."
        )
    if difference <= -margin:
        raise ValueError(
            f"No number of cases shows a loss of less than {margin:g} if the true difference is "
            f"{difference:g}. Give a larger margin, or assume a larger difference."
        )
    return max(1, math.ceil(_nam_size(difference, disagreement, -margin, level, power)))


@dataclass(frozen=True)
class TangoDifference:
    """Of `count` independent cases, the shares on which only the new, or the old, was right."""

    only_new: float
    only_old: float
    count: int

    @property
    def value(self) -> float:
        return self.only_new - self.only_old

    @property
    def size(self) -> float:
        return self.count

    def interval(self, level: float) -> IntervalEstimate:
        """Every difference from which the estimate is at most z of its own standard errors."""
        z = ndtri((1 + level) / 2)

        def excess(candidate: float) -> float:
            deviation = _deviation_under(candidate, self.only_new, self.only_old)
            return abs(self.value - candidate) * math.sqrt(self.count) - z * deviation

        def end_towards(limit: float) -> float:
            # With no disagreement the excess is 0 at the estimate, so the search starts beside it.
            start = self.value + limit * 1e-14
            if self.value == limit or excess(start) >= 0:
                return self.value
            return float(brentq(excess, start, limit, xtol=1e-15))

        return IntervalEstimate(self.value, end_towards(-1.0), end_towards(1.0))

    def is_above(self, boundary: float, level: float) -> bool:
        """Whether the whole interval is above `boundary`, without a search for its ends."""
        deviation = _deviation_under(boundary, self.only_new, self.only_old)
        lead = (self.value - boundary) * math.sqrt(self.count)
        return bool(lead > ndtri((1 + level) / 2) * deviation)

    def growth_to_exclude(self, boundary: float, level: float, power: float) -> float:
        """How many times as many cases would keep `boundary` out of the interval."""
        disagreement = self.only_new + self.only_old
        return _nam_size(self.value, disagreement, boundary, level, power) / self.count


Difference = TangoDifference | StudentDifference


def difference_of(differences: Integers, codes: Integers | None) -> Difference:
    """The mean of differences that are −1, 0 or 1. `codes` numbers each case's group."""
    if codes is not None and np.bincount(codes).max() > 1:
        return difference_of_shares(differences, codes)
    only_new, only_old = (float(np.mean(differences == side)) for side in (1, -1))
    return TangoDifference(only_new, only_old, len(differences))


def checked_outcomes(
    right_new: ArrayLike, right_old: ArrayLike, groups: ArrayLike | None
) -> tuple[Integers, Integers, Integers | None]:
    """Both classifiers' outcomes as 0 and 1, and the groups as numbers."""
    new, old = _as_outcomes(right_new, "right_new"), _as_outcomes(right_old, "right_old")
    codes = None if groups is None else pd.factorize(flat(complete(groups, "groups"), "groups"))[0]
    for name, others in (("right_old", old), ("groups", codes)):
        if others is not None and len(others) != len(new):
            raise ValueError(
                f"right_new and {name} differ in length: {len(new):,} against {len(others):,}. "
                "Give one of each for every case, in the same order."
            )
    return new, old, codes


def checked_margin(margin: float) -> float:
    number = finite_number(margin, "margin")
    if not 0 <= number < 1:
        raise ValueError(
            f"The margin must be 0 or more and below 1, not {number:g}. It is the largest loss "
            "that you would accept, such as 0.01 for one percentage point."
        )
    return number


def _as_outcomes(values: ArrayLike, name: str) -> Integers:
    array = flat(complete(values, name), name)
    try:
        return binary_labels(array, name=name)
    except ValueError:
        raise ValueError(
            f"{name} must say whether each case was decided rightly, as 1 and 0 or as True and "
            "False. Give `decisions == labels`, not scores or classes."
        ) from None


def _deviation_under(difference: float, only_new: float, only_old: float) -> float:
    """One pair's standard deviation, at the likeliest shares that have this true difference."""
    linear = -only_new - only_old + (2 - only_new + only_old) * difference
    constant = -only_old * difference * (1 - difference)
    likeliest_only_old = (math.sqrt(max(0.0, linear**2 - 8 * constant)) - linear) / 4
    return math.sqrt(max(0.0, 2 * likeliest_only_old + difference * (1 - difference)))


def _nam_size(
    difference: float, disagreement: float, boundary: float, level: float, power: float
) -> float:
    only_new, only_old = (disagreement + difference) / 2, (disagreement - difference) / 2
    for_level = ndtri((1 + level) / 2) * _deviation_under(boundary, only_new, only_old)
    for_power = ndtri(power) * math.sqrt(max(0.0, disagreement - difference**2))
    return float(max(0.0, for_level + for_power) / (difference - boundary)) ** 2
