"""Empirical errors: make sequences, and count the wrong decisions."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from helpers._core.inputs import Floats, Integers, Seed, finite_vector, whole_number
from helpers.sequences._tails.tail import SampleTail, reaches_zero

MAX_TRIALS = 10**8
MAX_DRAWS = 2 * 10**9
MAX_KEPT_MEANS = 2 * 10**7
_DRAWS_AT_ONCE = 2**19


def clopper_pearson(count: ArrayLike, trials: ArrayLike, level: float) -> tuple[Floats, Floats]:
    """Exact binomial intervals for whole arrays of counts. No trials give [0, 1]."""
    hits, misses = np.asarray(count), np.subtract(trials, count)
    low = special.betaincinv(np.maximum(hits, 1), misses + 1, (1 - level) / 2)
    high = special.betainccinv(hits + 1, np.maximum(misses, 1), (1 - level) / 2)
    return np.where(hits > 0, low, 0.0), np.where(misses > 0, high, 1.0)


def running_means(scores: ArrayLike, n: int, trials: int, rng: Seed = None) -> Floats:
    """Resampled sequences: row i holds one sequence's T after 1, 2, … n scores."""
    pool = finite_vector(scores, "scores")
    n = whole_number(n, "n", most=MAX_KEPT_MEANS)
    trials = whole_number(trials, f"trials, at n = {n},", most=MAX_KEPT_MEANS // n)
    means = np.random.default_rng(rng).choice(pool, (trials, n))
    np.cumsum(means, axis=1, out=means)
    means /= np.arange(1, n + 1)
    return means


def count_resampled(tail: SampleTail, n: int, trials: int, rng: np.random.Generator) -> int:
    offsets, slack = _offset_of_each_score(tail), n * tail.slack
    totals = (rng.choice(offsets, (rows, n)).sum(axis=1) for rows in _chunks(trials, n))
    return sum(int(reaches_zero(chunk, slack, tail.inclusive).sum()) for chunk in totals)


def count_in_blocks(tail: SampleTail, n: int, trials: int, rng: np.random.Generator) -> int:
    """No score is used twice. They are shuffled, since files are often in some order."""
    blocks = rng.permutation(_offset_of_each_score(tail))[: trials * n].reshape(trials, n)
    return int(reaches_zero(blocks.sum(axis=1), n * tail.slack, tail.inclusive).sum())


def count_tilted(tail: SampleTail, n: int, trials: int, rng: np.random.Generator) -> int:
    """Importance sampling: a binomial count, whose chance is the tail's times exp(n × rate).

    A tilted sequence in the tail has weight exp(−sY) ≤ 1. Keeping it with that chance, in place of
    averaging the weights, is what makes the count binomial and its interval exact.
    """
    if tail.is_impossible or not tail.is_rare:
        return count_resampled(tail, n, trials, rng)
    if not tail.is_inside:
        return trials  # the tilt has put all weight on the one score that equals γ
    tilt, slack, kept = tail.tilt, n * tail.slack, 0
    for rows in _chunks(trials, n):
        totals = rng.choice(tail.offsets, (rows, n), p=tilt.weights).sum(axis=1)
        totals = totals[reaches_zero(totals, slack, tail.inclusive)]
        kept += int(np.sum(rng.exponential(size=totals.size) >= tilt.s * totals))
    return kept


def log_weight_of_tilted(tail: SampleTail, n: Integers) -> Floats:
    return -n * (tail.rate if math.isfinite(tail.rate) else 0.0)


def _offset_of_each_score(tail: SampleTail) -> Floats:
    return np.repeat(tail.offsets, tail.distribution.counts)


def _chunks(trials: int, n: int) -> Iterator[int]:
    rows = max(1, _DRAWS_AT_ONCE // n)
    return (min(rows, trials - start) for start in range(0, trials, rows))
