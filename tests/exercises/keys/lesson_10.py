import itertools
import math
from fractions import Fraction

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.polynomial import polynomial
from scipy import optimize, special, stats
from statsmodels.stats.proportion import proportion_confint

from helpers import SequenceTest
from tests.exercises.key import Key


def by_listing(chances, n, is_wrong):
    rolls = itertools.product(range(len(chances)), repeat=n)
    return sum(math.prod(chances[face] for face in roll) for roll in rolls if is_wrong(sum(roll)))


def miss(chances, n, gamma):
    return by_listing(chances, n, lambda total: total < n * gamma)


def miss_by_recursion(chances, n, gamma):
    def below(left, room):
        if not left:
            return Fraction(int(room > 0))
        return sum(Fraction(p) * below(left - 1, room - face) for face, p in enumerate(chances))

    return below(n, n * gamma)


def alpha_of(scores, n, gamma, method):
    """For whole-number scores, with no help from the course's engine."""
    if method == "clt":
        return stats.norm.sf(gamma, scores.mean(), scores.std() / math.sqrt(n))
    if method == "exact":
        sums = polynomial.polypow(np.bincount((scores - scores.min()).astype(int)) / len(scores), n)
        return sums[np.arange(len(sums)) + n * scores.min() >= n * gamma].sum()
    s = optimize.brentq(lambda s: special.softmax(s * scores) @ scores - gamma, 0, 20)
    variance = special.softmax(s * scores) @ (scores - gamma) ** 2
    return np.mean(np.exp(s * (scores - gamma))) ** n / (s * math.sqrt(2 * math.pi * n * variance))


def disjoint(new, n):
    return new[: len(new) // n * n].reshape(-1, n)


def trial(
    *,
    fitted=lambda old, new: old,
    forecast=alpha_of,
    cut=disjoint,
    is_alarm=lambda rows, gamma: rows.mean(axis=1) >= gamma,
    interval=lambda count, trials: proportion_confint(count, trials, method="beta"),
    as_share=False,
):
    """The whole procedure, with any one step changed."""

    def answer(old, new, n, gamma, method):
        alpha, alarms = forecast(fitted(old, new), n, gamma, method), is_alarm(cut(new, n), gamma)
        low, high = interval(alarms.sum(), len(alarms))
        return alpha * (1 if as_share else len(alarms)), alarms.sum(), low <= alpha <= high

    return answer


def trial_by_tails(old, new, n, gamma, method):
    alpha = SequenceTest(list(old), [0]).errors(gamma, n, method=method).alpha
    sums = [sum(new[start : start + n]) for start in range(0, len(new) - n + 1, n)]
    count, chance = sum(total >= n * gamma for total in sums), stats.binom(len(sums), alpha)
    return [chance.mean(), count, int(min(chance.cdf(count), chance.sf(count - 1)) >= 0.025)]


def whole_scores(seed, size, shift=0):
    """Skewed towards the threshold, as zeros' scores are."""
    return np.round(np.random.default_rng(seed).gamma(2, 2, size)) - 8 + shift


def line(n, rate, constant):
    return np.array(n), constant - rate * np.array(n, dtype=float)


KEYS = {
    "tail_by_convolution": Key(
        calls=[
            (np.array(chances), n, gamma)
            for chances, n, gamma in [
                ([0.5, 0.3, 0.2], 2, 1.5),
                ([0.1, 0.9], 4, 0.25),
                ([0.2, 0.3, 0.5], 1, 1.0),
                ([0.1, 0.0, 0.3, 0.6], 3, 1.4),
                ([0.25, 0.75], 5, 0.5),
                ([0.4, 0.6], 3, 0.0),
                ([0.3, 0.3, 0.4], 2, 2.5),
                ([0.01, 0.09, 0.9], 6, 0.5),
            ]
        ],
        right=[
            miss,
            miss_by_recursion,
            lambda chances, n, gamma: polynomial.polypow(chances, n)[: math.ceil(n * gamma)].sum(),
            lambda chances, n, gamma: 1 - by_listing(chances, n, lambda total: total >= n * gamma),
        ],
        mistakes={
            "A mean equal to γ is no miss: a tie goes to H1.": lambda chances, n, gamma: by_listing(
                chances, n, lambda total: total <= n * gamma
            ),
            "Compare the mean with γ, not the sum.": lambda chances, n, gamma: miss(
                chances, n, gamma / n
            ),
            "That is the chance of a mean of γ or more. A miss is a mean below γ.": (
                lambda chances, n, gamma: 1 - miss(chances, n, gamma)
            ),
            "That adds up n + 1 scores. Start from [1.0], the sum of none.": (
                lambda chances, n, gamma: by_listing(chances, n + 1, lambda t: t < n * gamma)
            ),
        },
        near_misses=[
            lambda chances, n, gamma: miss(chances, 1, gamma) ** n,
            lambda chances, n, gamma: miss(chances, 2, gamma),
            lambda chances, n, gamma: miss(chances[::-1], n, gamma),
            lambda chances, n, gamma: polynomial.polypow(chances, n)[: int(n * gamma)].sum(),
            lambda chances, n, gamma: by_listing(chances, n, lambda total: total + n < n * gamma),
            lambda chances, n, gamma: round(miss(chances, n, gamma), 6),
        ],
        atol=1e-14,
    ),
    "try_forecast": Key(
        calls=[
            (whole_scores(seed, 300), whole_scores(seed + 100, size, shift), n, gamma, method)
            for seed, size, shift, n, gamma, method in [
                (2, 301, 0, 2, 0.0, "exact"),
                (0, 302, 0, 3, -1.0, "clt"),
                (3, 403, 0, 4, -1.25, "ldp"),
                (3, 200, 0, 1, 3.0, "clt"),
                (2, 204, -1, 5, -3.0, "exact"),
                (3, 155, 0, 6, -0.5, "exact"),
                (7, 301, 0, 2, 0.0, "exact"),
                (8, 302, 0, 3, -1.0, "clt"),
            ]
        ],
        right=[
            trial(),
            trial_by_tails,
            trial(
                cut=lambda new, n: np.array([*zip(*[iter(new)] * n, strict=False)]),
                interval=lambda count, trials: stats.binomtest(count, trials).proportion_ci(0.95),
            ),
        ],
        mistakes={
            "Forecast from `old` alone: `new` is only for counting.": trial(
                fitted=lambda old, new: new
            ),
            "A mean equal to γ is a false alarm: use >=.": trial(
                is_alarm=lambda rows, gamma: rows.mean(axis=1) > gamma
            ),
            "Your blocks overlap. Use each new score once.": trial(cut=sliding_window_view),
            "Multiply the forecast by the number of sequences, to get the alarms it expects.": (
                trial(as_share=True)
            ),
            "Pass `method` on: that is always the exact forecast.": trial(
                forecast=lambda scores, n, gamma, method: alpha_of(scores, n, gamma, "exact")
            ),
        },
        near_misses=[
            trial(fitted=lambda old, new: np.concatenate([old, new])),
            trial(cut=lambda new, n: disjoint(new[::-1], n)),
            trial(cut=lambda new, n: disjoint(new, n).reshape(n, -1).T),
            trial(is_alarm=lambda rows, gamma: rows.sum(axis=1) >= gamma),
            trial(interval=proportion_confint),
            trial(interval=lambda count, trials: proportion_confint(count, trials, 0.1, "beta")),
            trial(interval=lambda count, trials: proportion_confint(count, trials, 0.01, "beta")),
            trial(interval=lambda k, trials: (0, proportion_confint(k, trials, method="beta")[1])),
            trial(interval=lambda k, trials: (proportion_confint(k, trials, method="beta")[0], 1)),
        ],
        rtol=(0.04, 0, 0),
    ),
    "rate_from_curve": Key(
        calls=[
            line([10, 20, 30], 0.5, -3),
            line([10, 20, 30], 2, -2),
            line([5, 6, 9, 20], 0.125, -1),
            line([100, 300], 3.75, -4),
            line([4, 8, 12, 16, 20], 1.25, -1.5),
            line([1, 2, 3], 0, -0.75),
            line([40, 50, 80], 0.03, -2),
        ],
        right=[
            lambda n, log_alpha: -stats.linregress(n, log_alpha).slope,
            lambda n, log_alpha: (log_alpha[0] - log_alpha[-1]) / (n[-1] - n[0]),
            lambda n, log_alpha: -np.mean(np.diff(log_alpha) / np.diff(n)),
            lambda n, log_alpha: -np.cov(n, log_alpha)[0, 1] / np.var(n, ddof=1),
        ],
        mistakes={
            "The error exponent is minus the slope, so it is positive when errors fall.": (
                lambda n, log_alpha: np.polyfit(n, log_alpha, 1)[0]
            ),
            "−log α / n still includes the prefactor. Use the slope between the points.": (
                lambda n, log_alpha: -log_alpha[-1] / n[-1]
            ),
            "Averaging −log α / n keeps the prefactor. Use the slope.": (
                lambda n, log_alpha: np.mean(-log_alpha / n)
            ),
        },
        near_misses=[
            lambda n, log_alpha: -np.polyfit(n, log_alpha, 1)[1],
            lambda n, log_alpha: -np.diff(log_alpha).mean(),
            lambda n, log_alpha: -np.diff(log_alpha).mean() / 10,
            lambda n, log_alpha: -np.diff(log_alpha).mean() / (n[1] - n[0]),
            lambda n, log_alpha: -np.polyfit(np.log(n), log_alpha, 1)[0],
            lambda n, log_alpha: -(n @ log_alpha) / (n @ n),
        ],
        atol=1e-9,
    ),
    "powers_of_ten_off": Key(
        calls=[
            (-30.0, -7.0),
            (-2000.0, -2010.0),
            (-1.0, -3.5),
            (-12.0, -12.0),
            (-0.25, -0.125),
            (-900.0, -40.0),
        ],
        right=[
            lambda estimate, truth: (estimate - truth) * math.log10(math.e),
            lambda estimate, truth: estimate / math.log(10) - truth / math.log(10),
            lambda estimate, truth: Fraction(estimate - truth) / Fraction(2.302585),
        ],
        mistakes={
            "These are natural logs. Divide their difference by log(10).": np.subtract,
            "An estimate that is too small should give a negative number.": (
                lambda estimate, truth: (truth - estimate) / math.log(10)
            ),
            "Keep the sign: it says whether the estimate is too small or too large.": (
                lambda estimate, truth: abs(estimate - truth) / math.log(10)
            ),
            "exp(−2000) rounds to 0. Subtract the logs, without calling exp.": (
                lambda estimate, truth: np.log10(np.exp(estimate) / np.exp(truth))
            ),
            "exp(−2000) rounds to 0, so stay in logs.": lambda estimate, truth: math.log10(
                math.exp(estimate) / math.exp(truth)
            ),
        },
        near_misses=[
            lambda estimate, truth: np.log10(np.exp(estimate - truth)),
            lambda estimate, truth: round((estimate - truth) / math.log(10)),
            lambda estimate, truth: (estimate - truth) * math.log(10),
            lambda estimate, truth: (estimate - truth) / 10,
            lambda estimate, truth: estimate - truth / math.log(10),
            lambda estimate, truth: np.log10(estimate / truth),
        ],
        atol=1e-9,
    ),
}
