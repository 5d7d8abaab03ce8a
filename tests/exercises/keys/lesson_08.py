import math
from fractions import Fraction
from itertools import accumulate
from statistics import NormalDist

import numpy as np
import pandas as pd
from scipy import stats

from tests.exercises.key import Key

# One network's scores of the 980 held-out zeros, rounded to halves.
ZEROS = np.repeat(
    np.arange(-15, 7, 0.5),
    [1, 0, 1, 2, 11, 15, 27, 32, 53, 63, 69, 73, 73, 85, 83, 75, 67, 52, 43, 33, 33, 22]
    + [17, 12, 8, 12, 5, 1, 1, 2, 3, 0, 0, 0, 2, 0, 0, 1, 0, 0, 0, 1, 1, 1],
)


def floats(*scores):
    return np.array(scores, dtype=float)


def counts(scores):
    return np.arange(1, len(scores) + 1)


def gaussian_beta(z_of, tail=stats.norm.sf):
    return lambda mu1, sigma1, gamma, n: tail(z_of(mu1 - gamma, sigma1, n))


def standard_units(gap, sigma, n):
    return gap / sigma * n**0.5


def rows(scores, n):
    return scores[: len(scores) // n * n].reshape(-1, n)


def block_counter(cut=rows, summary=np.mean, is_wrong=np.greater_equal, total=np.sum):
    def wrong_blocks(scores0, gamma, n):
        blocks = cut(scores0, n)
        return total(is_wrong(summary(blocks, axis=1), gamma)), len(blocks)

    return wrong_blocks


def blocks_by_loop(scores0, gamma, n):
    starts = range(0, len(scores0) - n + 1, n)
    wrong = [sum(map(Fraction, scores0[k : k + n])) >= gamma * n for k in starts]
    return [wrong.count(True), len(wrong)]


def chances_of_means(scores0, n):
    """Every mean of n scores that are multiples of a half, and its chance."""
    one = np.bincount((2 * (scores0 - scores0.min())).astype(int)) / len(scores0)
    chances = np.polynomial.polynomial.polypow(one, n)
    return (n * scores0.min() + np.arange(len(chances)) / 2) / n, chances


def convolved(scores0, gamma, n, rng, is_wrong=np.greater_equal):
    means, chances = chances_of_means(scores0, n)
    return chances[is_wrong(means, gamma)].sum()


def gaussian_alpha(scores0, gamma, n, ddof=0):
    return 1 - NormalDist(scores0.mean(), scores0.std(ddof=ddof) / n**0.5).cdf(gamma)


def auditor(
    count=convolved, forecast=gaussian_alpha, passes=lambda said, seen: seen / 2 <= said <= 2 * seen
):
    def audit_clt(scores0, gamma, n, rng):
        seen = count(scores0, gamma, n, rng)
        return seen, passes(forecast(scores0, gamma, n), seen)

    return audit_clt


def one_score_at_a_time(scores0, gamma, n, rng):
    sums = sum(scores0[rng.integers(len(scores0), size=150_000)] for _ in range(n))
    return Fraction(int(np.sum(sums >= n * gamma)), 150_000)


def audit(scores0, gamma, n, seed):
    return scores0, gamma, n, np.random.default_rng(seed)


KEYS = {
    "path_of_means": Key(
        calls=[
            (floats(4, 0, 5, -1),),
            (floats(-3),),
            (floats(1, 2),),
            (floats(2, -2, -6, 1, 0),),
            (np.array([1, 0, 0, 1, 1, 1]),),
            (floats(0.25, -1.5, 7.75),),
        ],
        right=[
            lambda scores: pd.Series(scores).expanding().mean(),
            lambda scores: [scores[:n].mean() for n in counts(scores)],
            lambda scores: [Fraction(x) / n for n, x in enumerate(accumulate(scores.tolist()), 1)],
        ],
        mistakes={
            "Those are the running sums. Divide each by its number of scores.": np.cumsum,
            "Divide each sum by its own count, not by the full length.": (
                lambda scores: scores.cumsum() / len(scores)
            ),
            "The counts start at 1, not at 0.": lambda scores: (
                scores.cumsum() / np.arange(len(scores))
            ),
            "That is only the last T. Return one after every score.": np.mean,
        },
        near_misses=[
            lambda scores: scores / counts(scores),
            lambda scores: scores.cumsum() // counts(scores),
            lambda scores: np.sort(scores).cumsum() / counts(scores),
            lambda scores: abs(scores.cumsum()) / counts(scores),
            lambda scores: scores.cumsum() / counts(scores) ** 0.5,
            lambda scores: pd.Series(scores).expanding().median(),
        ],
    ),
    "clt_beta": Key(
        calls=[
            (9.0, 4.0, 1.0, 4),
            (10.0, 1.0, 0.0, 1),
            (1.0, 2.0, 2.0, 9),
            (3.0, 0.5, 3.0, 7),
            (-2.0, 3.0, -5.0, 2),
            (-4.0, 2.5, -1.0, 3),
            (9.4, 3.6, -0.5, 20),
        ],
        right=[
            lambda mu1, sigma1, gamma, n: math.erfc((mu1 - gamma) / sigma1 * (n / 2) ** 0.5) / 2,
            lambda mu1, sigma1, gamma, n: stats.norm(mu1, sigma1 / n**0.5).cdf(gamma),
            lambda mu1, sigma1, gamma, n: stats.norm.cdf(n * gamma, n * mu1, sigma1 * n**0.5),
        ],
        mistakes={
            "That is the chance of being right. β is the tail below γ.": gaussian_beta(
                standard_units, stats.norm.cdf
            ),
            "Keep the sign of μ1 − γ. With γ above μ1, most sequences are missed.": gaussian_beta(
                lambda gap, sigma, n: abs(gap) / sigma * n**0.5
            ),
            "That is β for one image. T has standard deviation sigma1 / √n.": gaussian_beta(
                lambda gap, sigma, n: gap / sigma
            ),
            "The standard deviation shrinks by √n, not by n.": gaussian_beta(
                lambda gap, sigma, n: gap / sigma * n
            ),
            "Divide by the standard deviation, not by the variance.": gaussian_beta(
                lambda gap, sigma, n: gap / sigma**2 * n**0.5
            ),
            "1 − cdf rounds a tiny tail to 0. Use stats.norm.sf.": gaussian_beta(
                standard_units, lambda z: 1 - stats.norm.cdf(z)
            ),
        },
        near_misses=[
            gaussian_beta(standard_units, stats.norm.pdf),
            gaussian_beta(standard_units, lambda z: 2 * stats.norm.sf(z)),
            gaussian_beta(standard_units, lambda z: np.exp(-(z**2) / 2)),
            gaussian_beta(lambda gap, sigma, n: max(gap, 0) / sigma * n**0.5),
            gaussian_beta(lambda gap, sigma, n: gap / sigma / n**0.5),
            lambda mu1, sigma1, gamma, n: stats.norm.sf(n**0.5 * (abs(mu1) - gamma) / sigma1),
            lambda mu1, sigma1, gamma, n: stats.norm.sf(n**0.5 * mu1 / sigma1),
        ],
    ),
    "wrong_blocks": Key(
        calls=[
            (floats(1, -3, 5, -1, -2, -4), 0.0, 2),
            (floats(2, 0, 1, 0, 0.5, 1, 9), 1.0, 3),
            (floats(-1, -1, 8, -2, -2, 7, 1, 1, -5), 0.0, 3),
            (floats(-3, -1, -2, -2, -5, -4, 0), -2.0, 2),
            (floats(0, 1, 2, 3), 1.5, 1),
            (floats(1, 2, 1, 2, 9, 9, 9), 2.0, 4),
            (floats(3, 3, 3, 3, 4, 4), 1.0, 2),
        ],
        right=[
            blocks_by_loop,
            block_counter(),
            block_counter(
                cut=lambda scores, n: np.array(list(zip(*[iter(scores)] * n, strict=False)))
            ),
        ],
        mistakes={
            "Each row of the reshaped array should be one block of n scores.": block_counter(
                cut=lambda scores, n: rows(scores, n).reshape(n, -1).T
            ),
            "Return the count of wrong blocks, not their share.": block_counter(total=np.mean),
            "Under H0 a block is wrong when its mean is at or above γ.": block_counter(
                is_wrong=np.less
            ),
            "Drop the scores that are left over before you reshape.": block_counter(
                cut=lambda scores, n: scores.reshape(-1, n)
            ),
            "A mean equal to γ decides H1, which is an error under H0: use >=.": block_counter(
                is_wrong=np.greater
            ),
            "Compare each block's mean with γ, not its sum.": block_counter(summary=np.sum),
        },
        near_misses=[
            block_counter(summary=np.max),
            block_counter(summary=np.median),
            block_counter(cut=lambda scores, n: rows(scores[::-1], n)),
            block_counter(cut=lambda scores, n: rows(np.sort(scores), n)),
            block_counter(cut=np.lib.stride_tricks.sliding_window_view),
            lambda scores0, gamma, n: (block_counter()(scores0, gamma, n)[0], len(scores0) / n),
        ],
    ),
    # Every true share is above 0.01, so the tolerance is eight standard errors or more.
    "audit_clt": Key(
        calls=[
            audit(np.repeat([-2.0, 8], [9, 1]), 4.0, 3, 0),
            audit(floats(-3, -2, -1, 0, 1), -0.25, 5, 1),
            audit(np.repeat([-2.0, 8], [9, 1]), 3.0, 2, 2),
            audit(np.repeat([-8.0, 1, 2], [10, 88, 2]), 1.5, 1, 3),
            audit(floats(0, 0, 1, 1, 2, 3, 5, 7), 1.25, 6, 4),
            audit(np.repeat([0.0, 1], [19, 1]), 0.5, 4, 5),
            audit(ZEROS, -6.0, 3, 6),
            audit(ZEROS, -6.5, 8, 7),
            audit(ZEROS, -0.5, 1, 8),
            audit(ZEROS, -4.5, 3, 9),
        ],
        right=[
            auditor(),
            auditor(count=one_score_at_a_time),
            auditor(forecast=lambda *given: gaussian_alpha(*given, ddof=1)),
        ],
        mistakes={
            "Return the counted share, not the forecast.": lambda scores0, gamma, n, rng: (
                gaussian_alpha(scores0, gamma, n),
                auditor()(scores0, gamma, n, rng)[1],
            ),
            "A mean equal to γ decides H1, which is an error under H0: use >=.": auditor(
                count=lambda *given: convolved(*given, is_wrong=np.greater)
            ),
            "A forecast of over twice the count fails too.": auditor(
                passes=lambda said, seen: said >= seen / 2
            ),
            "A forecast of under half the count fails too.": auditor(
                passes=lambda said, seen: said <= 2 * seen
            ),
            "The forecast needs the standard deviation of T, σ0 / √n.": auditor(
                forecast=lambda scores0, gamma, n: gaussian_alpha(scores0, gamma, 1)
            ),
        },
        near_misses=[
            auditor(count=lambda scores0, gamma, n, rng: np.mean(scores0 >= gamma)),
            auditor(count=lambda scores0, gamma, n, rng: convolved(scores0, gamma / n, n, rng)),
            auditor(count=lambda *given: 1 - convolved(*given)),
            auditor(passes=lambda said, seen: abs(said - seen) < 0.05),
            auditor(passes=lambda said, seen: seen / 3 <= said <= 3 * seen),
            auditor(passes=lambda said, seen: seen <= said <= 2 * seen),
            auditor(forecast=lambda scores0, gamma, n: gaussian_alpha(ZEROS, gamma, n)),
        ],
        rtol=(0.25, 0),
    ),
}
