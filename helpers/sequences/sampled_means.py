"""Simulated values of T, made once and then counted at any γ."""

from collections.abc import Iterable
from typing import Literal

import numpy as np

from helpers._core.inputs import Floats, Integers, Seed
from helpers.sequences._tails.tail import SampleTail
from helpers.sequences.distribution import ScoreDistribution
from helpers.sequences.simulation import running_means

_SORTED_AT_ONCE = 10_000


class SampledMeans:
    """For each n up to `longest`, the sorted means of resampled sequences or of disjoint blocks."""

    def __init__(self, scores: ScoreDistribution, longest: int, trials: int, rng: Seed) -> None:
        rng = np.random.default_rng(rng)
        # Column n − 1 holds the same sequences cut at n, so a slider for n moves smoothly.
        self._resampled = np.asfortranarray(running_means(scores.scores, longest, trials, rng))
        self._resampled.sort(axis=0)
        self._shuffled = rng.permutation(scores.scores)[: longest * trials]
        self._blocks: dict[int, Floats] = {}

    def at(self, n: int, *, blocks: bool = False) -> Floats:
        if not blocks:
            return self._resampled[:, n - 1]
        if n not in self._blocks:
            whole = self._shuffled[: len(self._shuffled) // n * n]
            self._blocks[n] = np.sort(whole.reshape(-1, n).mean(axis=1))
        return self._blocks[n]

    def count(
        self, tail: SampleTail, ns: Integers, *, blocks: bool = False
    ) -> tuple[Integers, Integers]:
        """How many means are in a tail of these scores at each n, and of how many."""
        edge, side = _edge(tail)
        means = [self.at(n, blocks=blocks) for n in ns]
        trials = np.array([len(one) for one in means])
        return trials - [np.searchsorted(one, edge, side) for one in means], trials


def count_in_tails(tails: Iterable[SampleTail], longest: int, trials: int, rng: Seed) -> Integers:
    """Errors among resampled sequences too many to keep, for tails of one error at many γ.

    Row n − 1 has a count for each tail. Every row and column counts the same sequences.
    """
    edges = []
    for tail in tails:
        edge, side = _edge(tail)
        edges.append(edge)
    scores, rng, at = tail.distribution.scores, np.random.default_rng(rng), np.array(edges)
    counts = np.full((longest, at.size), trials)
    for start in range(0, trials, _SORTED_AT_ONCE):
        sums = np.zeros(min(_SORTED_AT_ONCE, trials - start))
        for n in range(1, longest + 1):
            sums += scores[rng.integers(scores.size, size=sums.size)]
            counts[n - 1] -= np.sort(sums).searchsorted(n * at, side)
    return counts


def _edge(tail: SampleTail) -> tuple[float, Literal["left", "right"]]:
    """Where a tail starts among sorted means, as the arguments of `searchsorted`."""
    if tail.inclusive:
        return tail.gamma - tail.slack, "left"
    return tail.gamma + tail.slack, "right"
