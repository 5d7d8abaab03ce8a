"""A confidence band for a distribution of scores, and the worst-case distribution in the band.

The probability that a new score exceeds the r-th highest of m scores, an order statistic, is at
most a Beta(r, m − r + 1) variable. Its upper limit is Clopper and Pearson's for r − 1 events in m
trials. Such limits at many ranks, joined by Bonferroni's correction, make a confidence band. The
distribution on the band's upper edge stochastically dominates every other in the band. Anderson
(1969) bounds a mean in this way.
"""

import math
from functools import cached_property
from typing import Self

import numpy as np
from scipy import special

from helpers._compat.old_members import OldWorstCaseDistribution
from helpers._core.inputs import Floats
from helpers.sequences._tails.lattice import FINE_STEPS, Lattice, find_lattice
from helpers.sequences.distribution import DiscreteDistribution
from helpers.sequences.printing import told_apart

RANKS = 200
Clip = tuple[float, float]


class ClippedDistribution(DiscreteDistribution):
    """`values` with their `chances`, after each value is moved into `clip` (winsorising)."""

    def __init__(self, values: Floats, chances: Floats, clip: Clip) -> None:
        distinct, places = np.unique(np.clip(values, *clip), return_inverse=True)
        super().__init__(distinct, np.bincount(places, chances).astype(float))

    def __repr__(self) -> str:
        smallest, largest, mean = told_apart([self.smallest, self.largest, self.mean], 3)
        return (
            f"A distribution on {len(self.values):,} values from {smallest} to {largest}: "
            f"mean {mean}, standard deviation {self.std:.3g}"
        )

    @cached_property
    def lattice(self) -> Lattice | None:
        """Only a coarse lattice: a finer one is slower to compute on than real numbers are."""
        found = find_lattice(self.values)
        return found if found and found.indices[-1] <= FINE_STEPS else None

    @cached_property
    def negated(self) -> Self:
        return type(self)(-self.values, self.chances, clip=(-math.inf, math.inf))


class WorstCaseDistribution(ClippedDistribution, OldWorstCaseDistribution):
    """The distribution of clipped scores that errs most, of all those in a confidence band.

    A `Guarantee` has two: `h0` has the highest scores that H0's band allows, and `h1` the lowest
    that H1's band allows. Each has `values` and their `chances`, a `mean`, `variance` and `std`,
    and the methods `lmgf`, `rate` and `tilt`. It is not a sample, so it has no sample size.

    >>> worst = SequenceTest([0] * 99, [1] * 99).guarantee(clip=(0, 1)).h0
    >>> worst.values, worst.chances.round(2)
    (array([0., 1.]), array([0.92, 0.08]))
    """


def upper_band(scores: Floats, risk: float) -> tuple[Floats, Floats]:
    """The values, falling from +∞, and the chances of the distribution on the band's upper edge.

    The band misses the true distribution with probability at most `risk`.
    """
    m = len(scores)
    # Ranks crowd at both ends, where the band is narrowest.
    ranks = np.unique(np.clip(np.rint(m * np.sin(np.linspace(0, np.pi / 2, RANKS)) ** 2), 1, m))
    limits = special.betainccinv(ranks, m - ranks + 1, risk / len(ranks))
    values = np.sort(scores)[::-1][ranks.astype(np.int64) - 1]
    chances = np.diff(limits, prepend=0, append=1)
    return np.append(math.inf, values)[chances > 0], chances[chances > 0]
