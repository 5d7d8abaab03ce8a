"""A bootstrap band on the error exponent: how much it would differ on another sample."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from helpers._compat.old_keywords import old_keywords
from helpers._core.inputs import (
    Floats,
    Seed,
    finite_array,
    open_probability,
    whole_number,
)
from helpers._core.results import Numbers, Readable, text_table, with_remarks
from helpers.sequences._tails.lattice import as_written
from helpers.sequences._tails.tail import SampleTail, sample_error_tail
from helpers.sequences.cautions import SIDES, SMALL_ESS
from helpers.sequences.distribution import ScoreDistribution
from helpers.sequences.printing import told_apart

MAX_SCORES = 100_000
MAX_RESAMPLES = 10_000
MAX_GAMMAS = 1000
_DRAWS_AT_ONCE = 2**21
# Tilts, for scores scaled to a range of 1. Steps of 5% miss a rate by under 0.1%, and exp(−600)
# is still a normal float.
_TILTS = np.geomspace(0.003, 600, 250)


@dataclass(frozen=True, eq=False)
class RateBand(Readable):
    """The error exponent `value` at each γ, with its percentile interval and its ESS.

    >>> print(rate_band([0] * 900 + [1] * 100, 0.5).ess.round())
    360.0
    """

    gamma: Numbers
    value: Numbers
    low: Numbers
    high: Numbers
    ess: Numbers
    hypothesis: int
    confidence_level: float
    warnings: tuple[str, ...]

    def __str__(self) -> str:
        header = ["γ", f"I{self.hypothesis}", f"{100 * self.confidence_level:g}% interval", "ESS"]
        columns = map(np.ravel, (self.value, self.low, self.high, self.ess))
        rows = [
            [gamma, f"{value:.3g}", f"[{low:.3g}, {high:.3g}]", f"{ess:,.1f}"]
            for gamma, value, low, high, ess in zip(
                told_apart(self.gamma, 4), *columns, strict=True
            )
        ]
        return with_remarks(text_table([header, *rows]), self.warnings)


@old_keywords(resamples="n_resamples")
def rate_band(
    scores: ArrayLike,
    gamma: ArrayLike,
    *,
    hypothesis: int = 0,
    n_resamples: int = 1000,
    confidence_level: float = 0.95,
    rng: Seed = None,
) -> RateBand:
    """Bootstrap I0 from H0's scores, or I1 from H1's, at one γ or an array of them.

    Each γ has its own interval. It covers less often than it should when the ESS is small.

    Parameters
    ----------
    scores, hypothesis : one hypothesis's scores, and whether that is H0 (0) or H1 (1).
    gamma : a threshold, or an array of them.
    n_resamples, confidence_level, rng : the bootstrap's size, level, and seed or Generator.

    >>> band = rate_band([0] * 900 + [1] * 100, 0.5, rng=0)
    >>> print(f"{band.low:.1f} < {band.value:.2f} < {band.high:.1f}")
    0.4 < 0.51 < 0.6
    """
    hypothesis = whole_number(hypothesis, "hypothesis", least=0, most=1)
    resamples = whole_number(n_resamples, "n_resamples", least=100, most=MAX_RESAMPLES)
    level = open_probability(confidence_level, "confidence_level")
    gammas = finite_array(as_written(np.asanyarray(gamma)), "gamma")
    if not 1 <= gammas.size <= MAX_GAMMAS:
        raise ValueError(f"Give from 1 to {MAX_GAMMAS:,} values of gamma, not {gammas.size:,}.")
    if np.size(scores) > MAX_SCORES:
        raise ValueError(
            f"There are {np.size(scores):,} scores, past the band's limit of {MAX_SCORES:,}. "
            "Use a random sample of them."
        )
    pool = ScoreDistribution(scores)
    tails = [sample_error_tail(pool, float(one), hypothesis) for one in gammas.flat]
    value, ess = np.transpose([(tail.rate, tail.effective_sample_size) for tail in tails])
    rates = _resampled_rates(tails, resamples, np.random.default_rng(rng))
    # No interpolation, since a resample with no score past γ has an infinite rate.
    low = np.quantile(rates, (1 - level) / 2, axis=0, method="lower")
    high = np.quantile(rates, (1 + level) / 2, axis=0, method="higher")
    value, low, high, ess = (column.reshape(gammas.shape)[()] for column in (value, low, high, ess))
    warnings = _warnings(ess, SIDES[hypothesis].hypothesis)
    return RateBand(gammas[()], value, low, high, ess, hypothesis, level, warnings)


def _resampled_rates(tails: list[SampleTail], resamples: int, rng: np.random.Generator) -> Floats:
    """One row a resample. A resample only recounts the scores, so all share one table of exp."""
    pool = tails[0].distribution
    size, unit = pool.scores.size, pool.largest - pool.smallest or 1.0
    magnified = np.outer((pool.values - pool.largest) / unit, _TILTS)
    np.exp(magnified, out=magnified)
    places, at_once = np.searchsorted(pool.values, pool.scores), _DRAWS_AT_ONCE // size
    rates = np.empty((resamples, len(tails)))
    for start in range(0, resamples, at_once):
        drawn = places[rng.integers(size, size=(min(at_once, resamples - start), size))]
        chances = np.array([np.bincount(row, minlength=pool.values.size) for row in drawn]) / size
        lmgfs, highest = np.log(chances @ magnified), drawn.max(axis=1)
        for column, tail in enumerate(tails):
            gaps = _TILTS * (-tail.offsets[-1] / unit) - lmgfs
            best = gaps.argmax(axis=1)
            ran_out, common = tail.offsets[highest] < 0, chances @ tail.offsets > 0
            found = np.select([ran_out, common], [np.inf, 0], gaps.max(axis=1))
            # The gap is concave in s, so only a best tilt at an end of the grid can be far off.
            off_grid = (best == 0) | (best == _TILTS.size - 1) | (tail.offsets[highest] == 0)
            for row in np.flatnonzero(off_grid & ~ran_out & ~common):
                resample = ScoreDistribution(pool.values[drawn[row]])
                found[row] = SampleTail(resample, tail.gamma, tail.inclusive).rate
            rates[start : start + len(drawn), column] = found
    return rates


def _warnings(ess: Floats, hypothesis: str) -> tuple[str, ...]:
    warnings = []
    if np.any(ess == 0):
        warnings.append(
            f"The data ran out: where no {hypothesis} score is past γ, the band says nothing."
        )
    if np.any((ess > 0) & (ess < SMALL_ESS)):
        warnings.append(
            f"Where the effective sample size is below {SMALL_ESS}, the true error exponent "
            "lies below the band more often than it should."
        )
    return tuple(warnings)
