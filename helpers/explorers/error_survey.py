"""All that the error explorer shows about one test, computed ahead or remembered."""

from dataclasses import astuple
from functools import lru_cache, partial

import numpy as np

from helpers._core.inputs import Floats, Integers
from helpers.plots.error_curves import spaced_lengths
from helpers.sequences.results import Estimate
from helpers.sequences.sampled_means import SampledMeans, count_in_tails
from helpers.sequences.sequence import SequenceTest, error_tails

RESAMPLED, BLOCKS, IMPORTANCE = "resampled", "disjoint blocks", "importance sampling"
_KEPT_TRIALS = 20_000  # enough for a histogram
_TILTED_TRIALS = 1000
# A curve spans many decades, so a far looser bound than the table's 1% cannot be seen.
_CURVE_RTOL = 0.25


class ErrorSurvey:
    """One test, at lengths up to `longest` and at the rising thresholds `gammas`."""

    def __init__(self, test: SequenceTest, longest: int, gammas: Floats, trials: int) -> None:
        self.test, self.gammas, self.trials = test, gammas, trials
        self.lengths = spaced_lengths(longest, 28)
        self._few_lengths = np.union1d(self.lengths[:: 1 + self.lengths.size // 9], longest)
        self.rate_functions = [np.asarray(side.rate(gammas[::2])) for side in (test.h0, test.h1)]
        self._counts = [
            count_in_tails(
                (error_tails(test, one)[side] for one in gammas), longest, trials, rng=side
            )
            for side in (0, 1)
        ]
        self._means = [
            SampledMeans(tail.distribution, longest, _KEPT_TRIALS, seed)
            for seed, tail in enumerate(error_tails(test, 0))
        ]
        # A cache of one of our own methods would make a cycle, and delay freeing the means.
        self.curve = lru_cache(1024)(partial(test.errors, n=self.lengths, rtol=_CURVE_RTOL))
        self.tails = lru_cache(4)(partial(error_tails, test))
        self._tilted = lru_cache(1024)(partial(_simulate_tilted, test))

    def logs(self, gamma: float, n: int, method: str) -> tuple[float, float]:
        """log α and log β by the CLT or the LDP, read off the curve if n is on it."""
        if n not in self.lengths:
            return self.test.errors(gamma, n, method).logs
        log_alpha, log_beta = self.curve(gamma, method=method).logs
        place = np.searchsorted(self.lengths, n)
        return log_alpha[place], log_beta[place]

    def means(self, n: int, sampling: str, side: int) -> Floats:
        """Sorted values of T under H0 (side 0) or H1 (side 1)."""
        means = self._means[side].at(n, blocks=sampling == BLOCKS)
        return -means[::-1] if side else means

    def sampled_lengths(self, n: int, sampling: str) -> Integers:
        """Where to put empirical points: at n, and at as many other lengths as are quick."""
        # On a lattice the errors zigzag, so points keep to the lengths that the curves visit.
        return np.union1d(self._few_lengths if sampling == IMPORTANCE else self.lengths, n)

    def empirical(self, gamma: float, ns: Integers, sampling: str, side: int) -> Estimate:
        """The estimate of α (side 0) or β (side 1) at each n."""
        if sampling == IMPORTANCE:
            fields = np.transpose([self._tilted(gamma, int(n))[side] for n in ns])
            return Estimate(*fields[:2].astype(int), *fields[2:])
        if sampling == BLOCKS:
            tail = self.tails(gamma)[side]
            return Estimate.from_counts(*self._means[side].count(tail, ns, blocks=True))
        counts = self._counts[side][ns - 1, np.searchsorted(self.gammas, gamma)]
        return Estimate.from_counts(counts, np.full(ns.shape, self.trials))


def _simulate_tilted(test: SequenceTest, gamma: float, n: int) -> list[tuple[float, ...]]:
    found = test.simulate(gamma, n, _TILTED_TRIALS, rng=n, method="importance")
    return [astuple(found.h0), astuple(found.h1)]
