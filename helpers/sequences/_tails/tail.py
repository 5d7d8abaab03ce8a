"""The event that a test gets wrong, seen as an upper tail."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from helpers._core.inputs import Floats
from helpers.sequences._tails.lattice import FINE_STEPS, ROUNDING
from helpers.sequences._tails.tilting import Tilt
from helpers.sequences.distribution import DiscreteDistribution, ScoreDistribution


@dataclass(frozen=True, eq=False)
class Tail:
    """The event mean ≥ γ, or mean > γ if a tie is not `inclusive`."""

    distribution: DiscreteDistribution
    gamma: float
    inclusive: bool

    @cached_property
    def offsets(self) -> Floats:
        return self.distribution.offsets(self.gamma)

    @property
    def tilt(self) -> Tilt:
        return self.distribution.tilt(self.gamma)

    @property
    def is_impossible(self) -> bool:
        return bool(self.offsets[-1] < 0 or (self.offsets[-1] == 0 and not self.inclusive))

    @property
    def is_inside(self) -> bool:
        """Whether there are scores on both sides of γ, so that a tilt exists."""
        return bool(self.offsets[0] < 0 < self.offsets[-1])

    @cached_property
    def is_rare(self) -> bool:
        """Whether γ is past the mean, so that the chance vanishes as n grows."""
        if self.is_inside:
            return self.tilt.s > 0
        return self.is_impossible or bool(self.offsets[0] < 0)

    @property
    def rate(self) -> float:
        if self.is_impossible:
            return math.inf
        return float(self.distribution.rate(self.gamma)) if self.is_rare else 0.0

    @cached_property
    def slack(self) -> float:
        """How far rounding can move a mean of offsets."""
        if lattice := self.distribution.lattice:
            return lattice.slack * lattice.step
        # Scaled to a typical score, so that an outlier does not turn real gaps into ties.
        quartiles = np.searchsorted(np.cumsum(self.distribution.chances), [0.25, 0.75])
        return 2 * ROUNDING * float(abs(self.gamma) + np.abs(self.offsets[quartiles]).max())


@dataclass(frozen=True, eq=False)
class SampleTail(Tail):
    """A tail of a sample's empirical distribution, whose scores can be counted and resampled."""

    distribution: ScoreDistribution

    @cached_property
    def effective_sample_size(self) -> float:
        if self.is_impossible:
            return 0.0
        if self.is_rare:
            return self.distribution.effective_sample_size(self.gamma)
        return float(self.distribution.scores.size)


@dataclass(frozen=True, eq=False)
class Walk:
    """A sum of draws from the sorted offsets `y`, in steps if they lie on a lattice."""

    y: Floats
    chances: Floats
    inclusive: bool
    slack: float  # how far rounding can move one offset
    largest_lattice: int  # the most grid points to spend on it; 0 where there is no lattice

    @property
    def is_coarse(self) -> bool:
        return bool(self.largest_lattice and round(self.y[-1] - self.y[0]) <= FINE_STEPS)

    def mirrored(self) -> "Walk":
        """The walk whose tail is the complement of this one's."""
        return replace(
            self, y=-self.y[::-1], chances=self.chances[::-1], inclusive=not self.inclusive
        )


def error_tail(scores: DiscreteDistribution, gamma: float, hypothesis: int) -> Tail:
    """How H0 (0) or H1 (1) is decided wrongly. A tie goes to H1, so only H0's tail includes it."""
    if hypothesis == 0:
        return Tail(scores, gamma, inclusive=True)
    return Tail(scores.negated, -gamma, inclusive=False)


def sample_error_tail(scores: ScoreDistribution, gamma: float, hypothesis: int) -> SampleTail:
    """The same event as `error_tail`, for a sample."""
    if hypothesis == 0:
        return SampleTail(scores, gamma, inclusive=True)
    return SampleTail(scores.negated, -gamma, inclusive=False)


def reaches_zero(totals: Floats, slack: float | Floats, inclusive: bool) -> np.ndarray:
    """Which sums of offsets are in the tail, when those within `slack` of 0 are ties."""
    return totals >= -slack if inclusive else totals > slack


def first_partners(firsts: Floats, seconds: Floats, slack: float, inclusive: bool) -> np.ndarray:
    """For each of `firsts`, the place from which the sorted `seconds` carry it into the tail."""
    if inclusive:
        return np.searchsorted(seconds, -firsts - slack, "left")
    return np.searchsorted(seconds, -firsts + slack, "right")
