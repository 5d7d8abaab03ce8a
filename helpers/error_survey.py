"""All that the error explorer shows about one test, computed ahead or remembered."""

from dataclasses import astuple
from functools import lru_cache

import numpy as np

from helpers.inputs import Floats, Integers
from helpers.sequence import SequenceTest
from helpers.sequence_results import Errors, Estimate
from helpers.tails.sampled_means import SampledMeans

RESAMPLED, BLOCKS, IMPORTANCE = "resampled", "disjoint blocks", "importance sampling"
TRIALS = 20_000
_TILTED_TRIALS = 1000
# A curve spans many decades, so a far looser bound than the table's 1% cannot be seen.
_CURVE_RTOL = 0.25


class ErrorSurvey:
    def __init__(self, test: SequenceTest, longest: int, gammas: Floats) -> None:
        self.test = test
        self.lengths = _spaced(longest, 30)
        self.sampled_lengths = _spaced(longest, 10)
        self.rates = test.rates(gammas)
        self._means = [
            SampledMeans(tail.distribution, longest, TRIALS, seed)
            for seed, tail in enumerate(test.tails(0))
        ]
        self.curve = lru_cache(1024)(self._curve)
        self.tails = lru_cache(4)(test.tails)
        self._tilted = lru_cache(1024)(self._simulate_tilted)

    def _curve(self, gamma: float, method: str) -> Errors:
        return self.test.errors(gamma, self.lengths, method, rtol=_CURVE_RTOL)

    def means(self, n: int, sampling: str) -> tuple[Floats, Floats]:
        """Sorted values of T under H0 and under H1."""
        under_h0, negated = (means.at(n, blocks=sampling == BLOCKS) for means in self._means)
        return under_h0, -negated[::-1]

    def empirical(self, gamma: float, ns: Integers, sampling: str) -> list[Estimate]:
        """Estimates of α and of β at each n."""
        if sampling == IMPORTANCE:
            sides = np.array([self._tilted(gamma, int(n)) for n in ns]).transpose(1, 2, 0)
            return [Estimate(*side[:2].astype(int), *side[2:]) for side in sides]
        return [
            Estimate.from_counts(*means.count(tail, ns, blocks=sampling == BLOCKS))
            for means, tail in zip(self._means, self.tails(gamma), strict=True)
        ]

    def _simulate_tilted(self, gamma: float, n: int) -> list[tuple[float, ...]]:
        found = self.test.simulate(gamma, n, _TILTED_TRIALS, rng=n, method="importance")
        return [astuple(found.h0), astuple(found.h1)]


def _spaced(longest: int, count: int) -> Integers:
    """Lengths from 1 to `longest`, closer together at the start, where errors change most."""
    return np.unique(np.round(1 + (longest - 1) * np.linspace(0, 1, count) ** 1.8).astype(int))
