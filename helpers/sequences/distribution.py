"""The distribution of one hypothesis's scores: any discrete one, and a sample's empirical one."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp

from helpers._core.inputs import Floats, Integers, finite_array, finite_number, finite_vector
from helpers.sequences._tails.lattice import (
    ROUNDING,
    Lattice,
    as_written,
    find_clusters,
    find_lattice,
)
from helpers.sequences._tails.tilting import Tilt, tilt_to_zero
from helpers.sequences.printing import in_full, told_apart

MAX_SCORES = 10_000_000
LARGEST_SCORE = 1e150  # its square is still a float


class DiscreteDistribution(ABC):
    """Distinct `values`, in rising order, and the probability of each, in `chances`.

    It has a `mean`, `variance` and `std`, and its ends are `smallest` and `largest`. `name` is
    what an error message calls the values.
    """

    def __init__(self, values: Floats, chances: Floats, name: str = "scores") -> None:
        self.values, self.chances = values, chances
        self.smallest, self.largest = float(values[0]), float(values[-1])
        if max(-self.smallest, self.largest) > LARGEST_SCORE:
            raise ValueError(f"{name} holds numbers past the limit of ±1e150. Rescale the scores.")
        self.mean = self.smallest + float(chances @ (values - self.smallest))
        unit = self.largest - self.smallest or 1.0
        self.std = unit * math.sqrt(chances @ ((values - self.mean) / unit) ** 2)
        self.variance = self.std**2
        self._last_tilt: tuple[float, Tilt | None] = (math.nan, None)

    def _summary(self, size: int) -> str:
        smallest, largest, mean = told_apart([self.smallest, self.largest, self.mean], 3)
        return (
            f"{size:,} scores from {smallest} to {largest}: "
            f"mean {mean}, standard deviation {self.std:.3g}"
        )

    @cached_property
    def lattice(self) -> Lattice | None:
        """The evenly spaced points on which all the values lie, if there are such points."""
        return find_lattice(self.values)

    @cached_property
    def _clusters(self) -> Lattice | None:
        return find_clusters(self.values)

    @property
    @abstractmethod
    def negated(self) -> "DiscreteDistribution":
        """The distribution of −t, whose upper tail is the lower tail of the score t."""

    def offsets(self, gamma: float) -> Floats:
        """How far each distinct value lies above the threshold γ.

        Parameters
        ----------
        gamma : the threshold γ.

        Returns
        -------
        The array `values` − γ, with exactly 0 where only rounding error tells the two apart.

        >>> ScoreDistribution([0, 0, 1, 3]).offsets(1)
        array([-1.,  0.,  2.])
        """
        if lattice := self.lattice:
            return (lattice.indices - lattice.position(gamma)) * lattice.step
        offsets = self.values - gamma
        offsets[np.abs(offsets) <= ROUNDING * abs(gamma)] = 0
        return offsets

    def lmgf(self, s: ArrayLike) -> float | Floats:
        """The log-moment generating function, or cumulant generating function, of the score t.

        Parameters
        ----------
        s : a number, or an array of numbers.

        Returns
        -------
        φ(s) = log E[exp(s·t)], as a number or as an array shaped like `s`.

        >>> ScoreDistribution([-1, 1]).lmgf([0, 1]).round(3)  # log cosh s
        array([0.   , 0.434])
        """
        return elementwise(lambda one: logsumexp(one * self.values, b=self.chances), s, "s")

    def tilt(self, gamma: float) -> Tilt:
        """Exponential tilting: reweight each value t by exp(s·t), so that the mean becomes γ.

        Parameters
        ----------
        gamma : the new mean, strictly between the smallest value and the largest.

        Returns
        -------
        A `Tilt`, with the slope `s`, the `rate` I(γ), and the tilted `weights` and `std`.

        >>> ScoreDistribution([0] * 9 + [1]).tilt(0.5)
        Tilt: s = 2.197, rate I = 0.5108, tilted std = 0.5
        """
        gamma = finite_number(gamma, "gamma")
        last_gamma, tilt = self._last_tilt
        if tilt is None or gamma != last_gamma:
            offsets = self.offsets(gamma)
            if not offsets[0] < 0 < offsets[-1]:
                raise ValueError(
                    f"No tilt has mean {in_full(gamma)}: gamma must lie strictly between the "
                    f"smallest score, {in_full(self.smallest)}, and the largest, "
                    f"{in_full(self.largest)}."
                )
            tilt = tilt_to_zero(offsets, self.chances)
            self._last_tilt = (gamma, tilt)
        return tilt

    def rate(self, gamma: ArrayLike) -> float | Floats:
        """The rate function of Cramér (1938): I(γ), the maximum over s of s·γ − φ(s).

        The probability that the mean of n i.i.d. scores is near γ falls about as exp(−n·I(γ)).

        Parameters
        ----------
        gamma : a number, or an array of numbers, on either side of the mean.

        Returns
        -------
        I(γ), shaped like `gamma`. It is 0 at the mean, and infinite outside the values' range.

        >>> ScoreDistribution([0] * 9 + [1]).rate([0.1, 0.5, 2]).round(3)
        array([0.   , 0.511,   inf])
        """
        return elementwise(self._rate, gamma, "gamma")

    def _rate(self, gamma: float) -> float:
        offsets = self.offsets(gamma)
        if offsets[0] < 0 < offsets[-1]:
            return self.tilt(gamma).rate
        at_the_end = self.chances[offsets == 0].sum()
        return abs(math.log(at_the_end)) if at_the_end else math.inf

    def _effective_size(self, gamma: float, counts: Integers) -> float:
        """(Σw)²/Σw² under the tilt to γ, if each value's weight is shared by `counts` scores."""
        offsets = self.offsets(finite_number(gamma, "gamma"))
        if offsets[0] < 0 < offsets[-1]:
            return float(1 / np.sum(self.tilt(gamma).weights ** 2 / counts))
        return float(counts[offsets == 0].sum())


class ScoreDistribution(DiscreteDistribution):
    """The empirical distribution of a sample: each of `scores` has the same probability.

    `values` are the distinct scores, in rising order. `counts` says how often each one occurs, and
    `chances` holds the counts as shares of the sample.

    Parameters
    ----------
    scores : the sample.
    name : what an error message calls the sample.

    >>> coin = SequenceTest([0] * 9 + [1], [1]).h0
    >>> coin.mean, round(coin.rate(0.5), 3)
    (0.1, 0.511)
    """

    def __init__(self, scores: ArrayLike, name: str = "scores") -> None:
        given = np.asanyarray(scores)
        if given.size > MAX_SCORES:
            raise ValueError(
                f"{name} has {given.size:,} scores, past the limit of {MAX_SCORES:,}. "
                "Use a random sample of them."
            )
        self.scores = finite_vector(as_written(given), name).copy()
        self.scores.flags.writeable = False
        values, self.counts = np.unique(self.scores, return_counts=True)
        super().__init__(values, self.counts / self.scores.size, name)

    def __repr__(self) -> str:
        return self._summary(self.scores.size)

    @cached_property
    def negated(self) -> "ScoreDistribution":
        return ScoreDistribution(-self.scores)

    def effective_sample_size(self, gamma: float) -> float:
        """How many scores the estimate at γ rests on, when they are tilted to the mean γ.

        This is importance sampling's (Σw)²/Σw², over the tilt's weights w (Owen 2013, chapter 9).

        Parameters
        ----------
        gamma : the threshold γ.

        Returns
        -------
        The sample's size if γ is its mean, and fewer elsewhere. It is 0 if γ is outside the scores.

        >>> round(ScoreDistribution([0] * 90 + [1] * 10).effective_sample_size(0.5), 1)
        36.0
        """
        return self._effective_size(gamma, self.counts)


def elementwise(function: Callable[[float], float], at: ArrayLike, name: str) -> float | Floats:
    """`function` of a number, or of each number in an array."""
    points = finite_array(as_written(np.asanyarray(at)), name)
    results = np.array([function(float(point)) for point in points.flat], dtype=float)
    return results.reshape(points.shape) if points.ndim else float(results[0])
