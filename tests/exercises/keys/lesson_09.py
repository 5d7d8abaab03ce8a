import math
from decimal import Decimal

import numpy as np
from scipy import optimize, stats
from scipy.special import logsumexp, softmax

from helpers import SequenceTest
from tests.exercises.key import Key
from tests.exercises.keys.lesson_08 import ZEROS, floats

COIN = floats(0, 0, 0, 0, 0, 0, 0, 0, 0, 1)


def decimal_lmgf(scores, s):
    return float((sum(Decimal(s * score).exp() for score in scores) / len(scores)).ln())


def shifted_lmgf(scores, s, shift=np.max):
    top = shift(s * scores)
    return top + np.log(np.mean(np.exp(s * scores - top)))


def coin_tilt(p, gamma):
    return np.log(gamma * (1 - p) / (p * (1 - gamma)))


def divergence(p, gamma, base=None):
    return stats.entropy([gamma, 1 - gamma], [p, 1 - p], base=base)


def moments(spread):
    def tilted_moments(scores, s):
        weights = softmax(s * scores)
        return weights @ scores, spread(scores, weights, weights @ scores)

    return tilted_moments


def moments_by_differences(scores, s, step=1e-3):
    below, at, above = (shifted_lmgf(scores, s + k * step) for k in (-1, 0, 1))
    return [(above - below) / (2 * step), (above - 2 * at + below) / step**2]


def moments_of(scores, weights):
    mean = weights @ scores
    return mean, weights @ (scores - mean) ** 2


def log_formula(denominator):
    return lambda n, rate, s, variance: -n * rate - np.log(denominator(n, s, variance))


def denominator(n, s, variance):
    return abs(s) * np.sqrt(2 * np.pi * n * variance)


def gap(scores0, gamma, s):
    return s * gamma - shifted_lmgf(scores0, s)


def by_search(scores0, gamma):
    found = optimize.minimize_scalar(lambda s: -gap(scores0, gamma, s), bounds=(0, 5))
    return -found.fun


def by_slope(scores0, gamma):
    if gamma <= scores0.mean():
        return 0.0
    s = optimize.brentq(lambda s: softmax(s * scores0) @ scores0 - gamma, 0, 5)
    return stats.entropy(softmax(s * scores0), np.ones(len(scores0)))


def on_grid(low, high, count, value=gap):
    grid = np.linspace(low, high, count)
    return lambda scores0, gamma: max(value(scores0, gamma, s) for s in grid)


def judge(exponent=by_slope, enough=lambda i, n, target: n * i >= -math.log(target)):
    def enough_images(scores0, gamma, n, target):
        found = exponent(scores0, gamma)
        return found, enough(found, n, target)

    return enough_images


KEYS = {
    "enough_images": Key(
        calls=[
            (COIN, 0.5, 15, 1e-3),
            (COIN, 0.5, 12, 1e-3),
            (floats(-3, -1, 0, 4), -1.0, 100, 0.01),
            (floats(-3, -1, 0, 4), 2.0, 20, 0.01),
            (COIN, 0.9, 5, 1e-6),
            (floats(-1, 1), 0.0, 50, 0.1),
            (ZEROS, 0.0, 8, 1e-6),
            (ZEROS, 0.0, 5, 1e-6),
            (ZEROS, -5.0, 40, 1e-4),
            (ZEROS, -9.0, 200, 1e-3),
        ],
        right=[
            judge(),
            judge(by_search),
            judge(on_grid(0.01, 5, 500), lambda i, n, target: int(math.exp(-i) ** n < target)),
            judge(lambda scores0, gamma: SequenceTest(scores0, scores0 + 1).rates(gamma).i0),
        ],
        mistakes={
            "That is the rate function. The error exponent allows only s ≥ 0.": judge(
                on_grid(-5, 5, 1001)
            ),
            "That is the CLT's exponent. Maximise sγ − φ(s).": judge(
                lambda scores0, gamma: (gamma - scores0.mean()) ** 2 / (2 * scores0.var())
            ),
            "φ is the log of a mean, not of a sum.": judge(
                lambda scores0, gamma: by_slope(scores0, gamma) - np.log(len(scores0))
            ),
            "The bound is exp(−n × exponent): it needs n.": judge(
                enough=lambda i, n, target: np.exp(-i) <= target
            ),
            "The images are enough when the bound is at most the target.": judge(
                enough=lambda i, n, target: np.exp(-n * i) > target
            ),
        },
        near_misses=[
            judge(on_grid(0, 5, 6)),
            judge(on_grid(0, 1, 101)),
            judge(lambda scores0, gamma: by_slope(scores0, 0.0)),
            judge(lambda scores0, gamma: by_slope(scores0, gamma) / np.log(10)),
            judge(enough=lambda i, n, target: 10 ** (-n * i) <= target),
            judge(enough=lambda i, n, target: np.exp(-n * i) <= 1e-6),
        ],
        rtol=(0.01, 0),
        atol=(0.012, 0),  # a grid that starts one step past 0 ends a little below it
        harmless=["np.exp(-n * exponent) <= target -> np.exp(-n * exponent) < target"],
    ),
    "log_ldp_error": Key(
        calls=[
            (10, 0.3, 0.5, 4.0),
            (10, 0.3, -0.5, 4.0),
            (1000, 2.0, 0.5, 4.0),
            (1, 0.02, 0.1, 0.25),
            (7, 2.2, 0.4, 34.0),
            (25, 0.5, -2.2, 0.25),
        ],
        right=[
            lambda n, rate, s, variance: (
                stats.norm.logpdf(0, scale=abs(s) * (n * variance) ** 0.5) - n * rate
            ),
            lambda n, rate, s, variance: -n * rate - math.log(math.tau * n * variance * s * s) / 2,
            lambda n, rate, s, variance: (
                Decimal(-n * rate).exp() / Decimal(denominator(n, s, variance))
            ).ln(),
        ],
        mistakes={
            "That is Chernoff's bound. Add the log of the prefactor.": log_formula(lambda *_: 1),
            "φ″ is the variance itself: do not square it.": log_formula(
                lambda n, s, variance: denominator(n, s, variance**2)
            ),
            "The prefactor divides, so its log is subtracted.": log_formula(
                lambda *given: 1 / denominator(*given)
            ),
            "For β the tilt is negative: use |s|.": log_formula(
                lambda n, s, variance: s * denominator(n, 1, variance)
            ),
            "Return the log of the error.": lambda n, rate, s, variance: (
                np.exp(-n * rate) / denominator(n, s, variance)
            ),
            "exp(−nI) rounded to 0. Add the logs, and never call exp.": (
                lambda n, rate, s, variance: np.log(np.exp(-n * rate) / denominator(n, s, variance))
            ),
        },
        near_misses=[
            log_formula(lambda n, s, variance: denominator(1, s, variance)),
            log_formula(lambda n, s, variance: denominator(n, 1, variance)),
            log_formula(lambda n, s, variance: denominator(n / 2, s, variance)),
            log_formula(lambda n, s, variance: denominator(n * abs(s), 1, variance)),
            lambda *given: log_formula(denominator)(*given) / np.log(10),
        ],
        rtol=1e-5,
    ),
    "safe_lmgf": Key(
        calls=[
            (floats(0, 1, 2), 1.0),
            (floats(0, 30), 40.0),
            (floats(20, 30), -50.0),
            (floats(-3, 1, 1, 4), 0.0),
            (floats(-2, -2, -2, 5, 1), 0.3),
            (floats(-30, 10, 30), -40.0),
            (floats(-1.5), 2.0),
        ],
        right=[
            decimal_lmgf,
            shifted_lmgf,
            lambda scores, s: logsumexp(s * scores, b=1 / len(scores)),
            lambda scores, s: np.logaddexp.reduce(s * scores - math.log(scores.size)),
        ],
        mistakes={
            "That is the log of the sum. For a mean, subtract the log of the number of scores.": (
                lambda scores, s: logsumexp(s * scores)
            ),
            "That is the mean of s·t. Take exp, then the mean, and the log last.": (
                lambda scores, s: np.mean(s * scores)
            ),
            "Dividing inside a log is subtracting outside it.": (
                lambda scores, s: logsumexp(s * scores) / len(scores)
            ),
            "exp(s·t) overflowed, or rounded to 0. Give s·t to logsumexp, which avoids both.": (
                lambda scores, s: np.log(np.mean(np.exp(s * scores)))
            ),
        },
        near_misses=[
            lambda scores, s: np.max(s * scores),
            lambda scores, s: s * shifted_lmgf(scores, 1),
            lambda scores, s: shifted_lmgf(scores, abs(s)),
            lambda scores, s: shifted_lmgf(np.unique(scores), s),
            lambda scores, s: shifted_lmgf(scores, s, lambda _: s * scores.max()),
            lambda scores, s: logsumexp(s * scores) - len(scores),
        ],
        rtol=1e-5,
    ),
    "coin_rate": Key(
        calls=[(0.1, 0.5), (0.02, 0.3), (0.5, 0.9), (0.3, 0.4), (0.7, 0.99), (0.001, 0.75)],
        right=[
            divergence,
            lambda p, gamma: (
                -math.log((p / gamma) ** gamma * ((1 - p) / (1 - gamma)) ** (1 - gamma))
            ),
            lambda p, gamma: max(
                s * gamma - math.log(1 - p + p * math.exp(s)) for s in np.arange(0, 10, 0.005)
            ),
        ],
        mistakes={
            "That is the CLT's exponent, (γ − μ)²/2σ².": (
                lambda p, gamma: (gamma - p) ** 2 / (2 * p * (1 - p))
            ),
            "p and γ have changed places.": lambda p, gamma: divergence(gamma, p),
            "That is log(bound)/n. The rate function is its negative, sγ − φ(s).": (
                lambda p, gamma: -divergence(p, gamma)
            ),
            "That is the best s. Now put it into sγ − φ(s).": coin_tilt,
            "Use natural logs.": lambda p, gamma: divergence(p, gamma, base=10),
        },
        near_misses=[
            lambda p, gamma: gamma * np.log(gamma / p),
            lambda p, gamma: gamma * coin_tilt(p, gamma),
            lambda p, gamma: np.exp(-divergence(p, gamma)),
            lambda p, gamma: 2 * (gamma - p) ** 2,
            lambda p, gamma: divergence(p, 1 - gamma),
            lambda p, gamma: divergence(p, 0.5),
        ],
        rtol=1e-3,
    ),
    "tilted_moments": Key(
        calls=[
            (floats(0, 1, 2), 1.0),
            (floats(-1, 3), 0.0),
            (floats(-1, 3), -0.5),
            (floats(0, 0, 0, 1), 2.0),
            (floats(-8, -7, -9, -8, 4), 0.1),
            (floats(5, 2, 2, 7.5), -1.2),
        ],
        right=[
            moments(lambda scores, weights, mean: np.cov(scores, aweights=weights, ddof=0)),
            moments(lambda scores, weights, mean: weights @ scores**2 - mean**2),
            moments_by_differences,
        ],
        mistakes={
            "Measure the spread around the tilted mean, not the unweighted mean.": moments(
                lambda scores, weights, mean: weights @ (scores - scores.mean()) ** 2
            ),
            "The variance needs the weights too.": moments(lambda scores, *_: scores.var()),
            "That is the standard deviation. Return its square.": moments(
                lambda scores, weights, mean: np.sqrt(weights @ (scores - mean) ** 2)
            ),
            "Divide the weights by their sum, so that they are chances.": (
                lambda scores, s: moments_of(scores, np.exp(s * scores))
            ),
        },
        near_misses=[
            moments(lambda scores, weights, mean: weights @ scores**2),
            moments(lambda scores, weights, mean: np.mean((scores - mean) ** 2)),
            moments(lambda scores, weights, mean: np.cov(scores, aweights=weights)),
            lambda scores, s: moments_of(scores, softmax(-s * scores)),
            lambda scores, s: moments_of(scores, softmax(abs(s) * scores)),
            lambda scores, s: moments_of(np.unique(scores), softmax(s * np.unique(scores))),
        ],
    ),
}
