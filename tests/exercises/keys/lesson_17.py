import math
from fractions import Fraction

import numpy as np
from scipy.optimize import bisect
from scipy.special import logsumexp

from helpers import SequenceTest
from tests.exercises.key import Key
from tests.exercises.keys.lesson_16 import twin_die


def gamblers_duration(p, lower, upper):
    p = Fraction(p)
    if 2 * p == 1:
        return -lower * upper
    odds = (1 - p) / p
    top = (odds**-lower - 1) / (odds ** (upper - lower) - 1)
    return (top * upper + (1 - top) * lower) / (2 * p - 1)


def looks_by_survival(p, lower, upper):
    running, looks = (np.arange(lower + 1, upper) == 0).astype(float), 0.0
    while running.sum() > 1e-10:
        looks += running.sum()
        running = np.convolve(running, [1 - p, 0, p])[1:-1]
    return looks


def looks_from_each_sum(p, lower, upper):
    size = upper - lower - 1
    return np.linalg.inv(np.eye(size) - p * np.eye(size, k=1) - (1 - p) * np.eye(size, k=-1)).sum(1)


def tilt_by_polynomial(steps):
    """Steps are whole tenths, so e^(θ/10) is a root of a polynomial."""
    tenths = np.rint(10 * steps).astype(int)
    coefficients = np.bincount(tenths - tenths.min()) / len(tenths)
    coefficients[-tenths.min()] -= 1
    roots = np.roots(coefficients[::-1])
    return 10 * math.log(roots.real[abs(roots.imag) < 1e-9].max())


def tilt_by_bisection(steps):
    return bisect(lambda s: logsumexp(s * steps) - math.log(len(steps)), 0.01, 10)


def tilt_on_a_grid(steps):
    tilts = np.geomspace(0.01, 10, 5000)
    return tilts[np.argmax(np.exp(np.outer(tilts, steps)).mean(axis=1) >= 1)]


def setter(tilt=tilt_by_bisection, upper=lambda alpha, theta: -math.log(alpha) / theta):
    return lambda scores0, gamma, alpha: upper(alpha, tilt(scores0 - gamma))


def exit_and_length(die, low, lower, upper):
    """For steps of low, low + 1, ...: the upper exit's chance, and the expected sample size."""
    sums, faces = np.arange(lower + 1, upper), low + np.arange(len(die))
    lands = sums[:, None] + faces
    moves = np.einsum("ifj,f->ij", lands[:, :, None] == sums, die)
    sides = np.column_stack([(lands >= upper) @ die, np.ones(len(sums))])
    return np.linalg.solve(np.eye(len(sums)) - moves, sides)[-lower - 1]


def plain_die(scores, low, high, risk):
    return np.bincount(scores.clip(low, high) - low, minlength=high - low + 1) / len(scores)


def judge_with(for_errors=twin_die, for_lengths=plain_die, risk=lambda offers: 0.025):
    """The errors and the expected sample sizes of an offer, each with H0's first."""

    def judge(scores0, scores1, clip, offers, offer):
        errors, lengths = [], []
        for scores, sign in (scores0, 1), (scores1, -1):
            (low, high), ends = (np.sort(np.multiply(sign, pair)) for pair in (clip, offer))
            given = sign * scores, low, high, risk(len(offers))
            errors.append(exit_and_length(for_errors(*given), low, *ends)[0])
            lengths.append(exit_and_length(for_lengths(*given), low, *ends)[1])
        return errors, lengths

    return judge


def judge_by_guarantee(scores0, scores1, clip, offers, offer):
    found = SequenceTest(scores0, scores1).guarantee(clip).sequential(0, *offer)
    return [found.alpha, found.beta], [found.mean_n0, found.mean_n1]


def chooser(judge=None, error=max, cost=lambda offer, errors, lengths: np.mean(lengths)):
    def best_offer(scores0, scores1, clip, offers, target):
        judged = [
            (one, *(judge or judge_with())(scores0, scores1, clip, offers, one)) for one in offers
        ]
        return min((row for row in judged if error(row[1]) <= target), key=lambda row: cost(*row))[
            0
        ]

    return best_offer


def held_out(counts0, counts1):
    return np.repeat(np.arange(-3, 4), counts0), np.repeat(np.arange(-3, 4), counts1)


EVEN = held_out([60, 150, 120, 50, 15, 4, 1], [1, 3, 12, 40, 100, 160, 84])
UNEVEN = held_out([150, 200, 100, 30, 15, 4, 1], [0, 5, 30, 165, 200, 75, 25])
WEAK_H1 = EVEN[0], np.repeat(np.arange(-3, 4), [5, 15, 30, 70, 120, 100, 60])
MIRRORED = -UNEVEN[1], -UNEVEN[0]

KEYS = {
    "mean_looks": Key(
        calls=[
            (0.3, -2, 3),
            (0.5, -3, 7),
            (0.8, -4, 2),
            (0.4, -1, 1),
            (0.45, -1, 6),
            (0.6, -5, 1),
            (0.25, -10, 10),
        ],
        right=[
            gamblers_duration,
            looks_by_survival,
            lambda p, lower, upper: looks_from_each_sum(p, lower, upper)[-upper],
        ],
        mistakes={
            "p is the chance of a step up, and 1 − p of a step down.": (
                lambda p, lower, upper: gamblers_duration(1 - p, lower, upper)
            ),
            "That starts from the lowest sum. The test starts from 0.": (
                lambda *given: looks_from_each_sum(*given)[0]
            ),
            "That has a value for every sum. Return the one for 0.": looks_from_each_sum,
            "The test stops on reaching a threshold, so leave both out of the sums.": (
                lambda p, lower, upper: gamblers_duration(p, lower - 1, upper + 1)
            ),
            "Count the last observation too.": lambda *given: gamblers_duration(*given) - 1,
        },
        near_misses=[
            lambda p, lower, upper: -lower * upper,
            lambda p, lower, upper: (upper if p > 0.5 else lower) / (2 * p - 1),
            lambda p, lower, upper: gamblers_duration(p, lower - 1, upper),
            lambda p, lower, upper: gamblers_duration(p, -upper, upper),
            lambda *given: looks_from_each_sum(*given)[1],
            lambda *given: looks_from_each_sum(*given).mean(),
            lambda *given: round(gamblers_duration(*given)),
        ],
    ),
    "safe_upper": Key(
        calls=[
            (np.array(scores, dtype=float), gamma, alpha)
            for scores, gamma, alpha in [
                ([-3, -2, -1, 1], -0.5, 1e-4),
                ([-6, -4, -3, 5], 0.0, 1e-6),
                ([0.1, 0.2, 0.2, 0.3, 0.9], 0.5, 0.01),
                ([-1, -1, -1, 1], 0.0, 0.3),
                ([-2, -1, -1, 0, 2], 1.0, 1e-9),
                ([-5, -4, -4, -1], -2.0, 0.05),
                ([-4, 3], 0.0, 1e-3),
            ]
        ],
        right=[
            setter(tilt_by_polynomial),
            setter(tilt_on_a_grid),
            setter(upper=lambda alpha, theta: math.log(alpha ** (-1 / theta))),
        ],
        mistakes={
            "That is Wald's threshold, which takes θ to be 1.": setter(lambda steps: 1),
            "Divide by θ: a smaller θ needs a higher threshold.": setter(
                upper=lambda alpha, theta: -math.log(alpha) * theta
            ),
            "Subtract γ from the scores before you solve for θ.": (
                lambda scores0, gamma, alpha: setter()(scores0, 0, alpha)
            ),
            "Use the natural log.": setter(upper=lambda alpha, theta: -math.log10(alpha) / theta),
            "The upper threshold is positive: take the log of 1/α.": setter(
                upper=lambda alpha, theta: math.log(alpha) / theta
            ),
            "That is θ. Now find the threshold.": setter(upper=lambda alpha, theta: theta),
        },
        near_misses=[
            setter(lambda steps: -2 * steps.mean() / steps.var()),
            setter(lambda steps: bisect(lambda s: steps @ np.exp(s * steps), 0.01, 10)),
            setter(upper=lambda alpha, theta: math.log(1e6) / theta),
            setter(upper=lambda alpha, theta: math.log((1 - alpha) / alpha) / theta),
            setter(upper=lambda alpha, theta: -math.log(alpha * theta)),
            lambda scores0, gamma, alpha: setter()(scores0, gamma, alpha) + gamma,
            lambda scores0, gamma, alpha: setter()(scores0, -gamma, alpha),
        ],
        rtol=0.01,
    ),
    "best_offer": Key(
        # Every bound is 10% or more from the target, and the best offer leads by 2% or more.
        calls=[
            (*EVEN, (-1, 1), [(-9, 5), (-6, 4), (-4, 9), (-3, 7)], 0.0002),
            (*UNEVEN, (-1, 2), [(-8, 4), (-3, 3), (-6, 5), (-5, 7)], 0.01),
            (*UNEVEN, (-1, 1), [(-3, 5), (-6, 9), (-9, 6), (-6, 3)], 0.0005),
            (*MIRRORED, (-2, 1), [(-9, 8), (-9, 6), (-4, 6), (-7, 9), (-6, 8)], 0.0002),
            (*EVEN, (-2, 2), [(-5, 5), (-5, 7), (-3, 3), (-9, 9), (-7, 7)], 0.002),
            (*EVEN, (-1, 2), [(-9, 3), (-5, 6), (-3, 9), (-7, 9)], 0.01),
            (*WEAK_H1, (-2, 2), [(-5, 5), (-12, 5), (-7, 5), (-12, 9)], 0.01),
            (-WEAK_H1[1], -WEAK_H1[0], (-2, 2), [(-5, 5), (-5, 7)], 0.01),
        ],
        right=[
            chooser(),
            lambda *given: list(chooser(judge_by_guarantee)(*given)),
            chooser(judge_with(for_lengths=twin_die)),
        ],
        mistakes={
            "That offer meets the target only by the plug-in estimates. Use `guarantee`.": chooser(
                judge_with(for_errors=plain_die)
            ),
            "That offer's α is guaranteed, but its β is not.": chooser(error=lambda both: both[0]),
            "That offer's β is guaranteed, but its α is not.": chooser(error=lambda both: both[1]),
            "Both errors must meet the target, and not just one.": chooser(error=min),
            "That is the first safe offer. Another takes fewer observations.": chooser(
                cost=lambda offer, errors, lengths: 0
            ),
            "That is the shortest under H0 alone. Average the two expected sample sizes.": chooser(
                cost=lambda offer, errors, lengths: lengths[0]
            ),
            "That is the shortest under H1 alone. Average the two expected sample sizes.": chooser(
                cost=lambda offer, errors, lengths: lengths[1]
            ),
            "The offers need no share of the risk: one pair of bands covers them all.": chooser(
                judge_with(risk=lambda offers: 0.025 / offers)
            ),
        },
        near_misses=[
            chooser(error=sum),
            chooser(error=np.mean),
            chooser(error=lambda both: 0),
            chooser(cost=lambda offer, errors, lengths: offer[1] - offer[0]),
            chooser(cost=lambda offer, errors, lengths: max(lengths)),
            chooser(cost=lambda offer, errors, lengths: min(lengths)),
            chooser(cost=lambda offer, errors, lengths: -sum(lengths)),
            chooser(cost=lambda offer, errors, lengths: max(errors)),
            chooser(cost=lambda offer, errors, lengths: -max(errors)),
            lambda scores0, scores1, clip, *rest: chooser()(scores0, scores1, (-3, 3), *rest),
        ],
        # A computed bound never equals a target.
        harmless=["max(one.alpha, one.beta) <= target -> max(one.alpha, one.beta) < target"],
    ),
}
