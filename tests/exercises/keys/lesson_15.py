import math
from dataclasses import replace
from fractions import Fraction
from itertools import count

import numpy as np
import pandas as pd
from scipy import integrate, stats
from statsmodels.stats.proportion import proportion_confint

from tests.exercises.key import Key


def alpha_with(spread, tail=stats.norm.sf):
    return lambda mean, between, within, gamma, n: tail(gamma, mean, spread(between, within, n))


def true_spread(between, within, n):
    return math.hypot(between, within / math.sqrt(n))


def alpha_by_erfc(mean, between, within, gamma, n):
    return math.erfc((gamma - mean) / math.sqrt(2 * between**2 + 2 * within**2 / n)) / 2


def alpha_over_groups(mean, between, within, gamma, n):
    def of_group(z):
        return stats.norm.pdf(z) * stats.norm.sf(gamma, mean + between * z, within / n**0.5)

    z = np.linspace(-9, 9, 200_001)
    return integrate.trapezoid(of_group(z), z)


def groups_by_counting(target, confidence_level):
    return next(g for g in count(1) if (1 - target) ** g <= (1 - confidence_level) / 2)


def groups_by_clopper_pearson(target, confidence_level):
    tops = proportion_confint(0, np.arange(1, 3000), 1 - confidence_level, "beta")[1]
    return 1 + np.sum(tops > target)


def groups_with(whole=math.ceil, risk=lambda c: (1 - c) / 2, step=lambda t: math.log1p(-t)):
    return lambda target, confidence_level: whole(math.log(risk(confidence_level)) / step(target))


def mixed_groups(seed, groups, k, votes):
    """Groups with from one to seven scores each, in mixed order."""
    rng = np.random.default_rng(seed)
    who = rng.permutation(np.repeat(np.arange(groups), rng.integers(1, 8, groups)))
    return np.round(rng.normal(rng.normal(-3, 2, groups)[who], 3)), 100 + 3 * who, k, votes


def bound_by_tally(scores, groups, k, votes):
    own = {}
    for score, group in zip(scores, groups, strict=True):
        own.setdefault(group, []).append(Fraction(score))
    cast = [sum(values[:k]) >= 0 for values in own.values() if len(values) >= k]
    p = proportion_confint(sum(cast), len(cast), method="beta")[1]
    majorities = [j for j in range(votes + 1) if 2 * j > votes]
    return sum(math.comb(votes, j) * p**j * (1 - p) ** (votes - j) for j in majorities)


def bound_by_pandas(scores, groups, k, votes):
    first = pd.DataFrame({"t": scores, "group": groups}).groupby("group").head(k)
    table = first.groupby("group").t.agg(["mean", "size"]).query(f"size == {k}")
    p = stats.binomtest(int((table["mean"] < 0).sum()), len(table)).proportion_ci().low
    return stats.binom.cdf((votes - 1) / 2, votes, p)


def top_of(**options):
    return lambda wrong, voters: stats.binomtest(wrong, voters).proportion_ci(**options).high


def bounder(
    vote=lambda own, k: own[:k].mean() >= 0,
    has_enough=np.greater_equal,
    chance=None,
    tail=lambda votes, p: stats.binom.sf(votes // 2, votes, p),
):
    def bound(scores, groups, k, votes):
        each = [scores[groups == group] for group in set(groups)]
        cast = [vote(own, k) for own in each if has_enough(len(own), k)]
        return tail(votes, (chance or top_of())(int(sum(cast)), len(cast)))

    return bound


KEYS = {
    "group_alpha": Key(
        calls=[
            (-3.0, 1.5, 2.0, 0.0, 4),
            (-5.0, 0.5, 3.0, -1.0, 9),
            (1.0, 2.0, 0.5, 4.0, 1_000_000),
            (-1.0, 0.0, 2.0, 0.0, 16),
            (-2.0, 1.2, 1.6, 0.5, 1),
            (0.5, 0.8, 3.0, -1.0, 5),
            (-6.0, 0.7, 2.5, 0.0, 8),
        ],
        right=[
            alpha_by_erfc,
            alpha_over_groups,
            alpha_with(true_spread, lambda *given: 1 - stats.norm.cdf(*given)),
        ],
        mistakes={
            "That is the pooled forecast. Averaging does not shrink σ_b.": alpha_with(
                lambda b, w, n: math.hypot(b, w) / n**0.5
            ),
            "scipy wants a standard deviation. Take the root of the variance.": alpha_with(
                lambda b, w, n: b**2 + w**2 / n
            ),
            "Add the variances, not the standard deviations.": alpha_with(
                lambda b, w, n: b + w / n**0.5
            ),
            "Square the standard deviations, to get variances.": alpha_with(
                lambda b, w, n: (b + w / n) ** 0.5
            ),
            "Divide only the variance within a group by n.": alpha_with(
                lambda b, w, n: true_spread(w, b, n)
            ),
            "That is the chance of a mean below γ.": alpha_with(true_spread, stats.norm.cdf),
        },
        near_misses=[
            alpha_with(lambda b, w, n: b),
            alpha_with(lambda b, w, n: w / n**0.5),
            alpha_with(lambda b, w, n: math.hypot(b, w)),
            alpha_with(lambda b, w, n: math.hypot(b, w / n)),
            alpha_with(true_spread, lambda gamma, mean, sd: stats.norm.sf(abs(gamma - mean) / sd)),
            alpha_with(true_spread, lambda gamma, mean, sd: stats.norm.sf(0, mean, sd)),
            alpha_with(true_spread, stats.norm.pdf),
        ],
    ),
    "groups_needed": Key(
        calls=[
            (0.1, 0.95),
            (0.01, 0.9),
            (0.3, 0.99),
            (0.002, 0.95),
            (0.05, 0.8),
            (0.9, 0.6),
            (0.02, 0.999),
        ],
        right=[
            groups_by_counting,
            groups_by_clopper_pearson,
            lambda target, confidence_level: np.ceil(
                math.log((1 - confidence_level) / 2, 1 - target)
            ),
        ],
        mistakes={
            "The upper end gets only half of 1 − confidence_level.": groups_with(
                risk=lambda c: 1 - c
            ),
            "Round up: with one group fewer, the upper end is still above the target.": (
                groups_with(whole=int)
            ),
            "Round up, and not to the nearest whole number.": groups_with(whole=round),
            "Round up to a whole number of groups.": groups_with(whole=float),
            "log(1 − target) is near −target only for small targets. Use the log itself.": (
                groups_with(step=np.negative)
            ),
            "3.7/G is an approximation, for small targets and 95% confidence.": (
                lambda target, confidence_level: math.ceil(3.7 / target)
            ),
            "Use the confidence level that is given, which is not always 0.95.": groups_with(
                risk=lambda c: 0.025
            ),
        },
        near_misses=[
            groups_with(whole=lambda g: math.ceil(g) + 1),
            groups_with(risk=lambda c: c / 2),
            groups_with(risk=lambda c: 1 - c / 2),
            groups_with(step=math.log),
            groups_with(step=lambda target: math.log10(1 - target)),
            lambda target, confidence_level: math.ceil(3 / target),
        ],
        rtol=1e-9,
    ),
    "group_vote_bound": Key(
        calls=[
            *[
                (np.array(scores, dtype=float), np.array(groups), k, votes)
                for scores, groups, k, votes in [
                    (
                        [-4, -2, 9, 3, -1, -1, -5, -3, -2, -6, -7, 1, 2, -3, -1, -8, -2],
                        [1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 7, 8, 8],
                        2,
                        5,
                    ),
                    (
                        [2, -3, -4, -1, -1, -2, -5, -6, -1, 1, -2, -3, -7, -1, -2, -9],
                        [30, 7, 12, 5, 30, 7, 12, 5, 30, 7, 12, 5, 9, 9, 9, 30],
                        3,
                        3,
                    ),
                    ([1, -1, -2, -3, -4, -5], [1, 1, 2, 2, 3, 3], 2, 1),
                    (range(-10, 0), range(10), 1, 7),
                    ([-1, -1, 5, 2, 2, -9, -3, -3, 7], [4, 4, 4, 2, 2, 2, 9, 9, 9], 3, 3),
                ]
            ],
            mixed_groups(0, 60, 4, 11),
            mixed_groups(1, 40, 2, 5),
            mixed_groups(2, 80, 3, 21),
        ],
        right=[
            bound_by_tally,
            bound_by_pandas,
            bounder(chance=lambda wrong, voters: stats.beta.ppf(0.975, wrong + 1, voters - wrong)),
        ],
        mistakes={
            "Use only each group's first k scores.": bounder(vote=lambda own, k: own.mean() >= 0),
            "A mean of exactly 0 is a vote for H1, and so is wrong.": bounder(
                vote=lambda own, k: own[:k].mean() > 0
            ),
            "Leave out any group with fewer than k scores.": bounder(
                has_enough=lambda size, k: True
            ),
            "A group with exactly k scores has enough.": bounder(has_enough=np.greater),
            "That uses the share of wrong votes. Use the upper end of its interval.": bounder(
                chance=np.divide
            ),
            "That is a one-sided limit. Use the upper end of the two-sided 95% interval.": bounder(
                chance=top_of(confidence_level=0.9)
            ),
            "That gives each score a vote. Each group has one.": (
                lambda scores, groups, k, votes: bounder()(scores, np.arange(len(scores)), 1, votes)
            ),
            "More than half must be wrong, and sf(j) is the chance of more than j.": bounder(
                tail=lambda votes, p: stats.binom.sf(votes // 2 - 1, votes, p)
            ),
            "That leaves out a bare majority: sf(j) is the chance of more than j.": bounder(
                tail=lambda votes, p: stats.binom.sf(votes // 2 + 1, votes, p)
            ),
        },
        near_misses=[
            bounder(vote=lambda own, k: own[-k:].mean() >= 0),
            bounder(vote=lambda own, k: np.sort(own)[:k].mean() >= 0),
            bounder(vote=lambda own, k: own[:k].max() >= 0),
            bounder(vote=lambda own, k: np.mean(own[:k] >= 0) > 0.5),
            bounder(vote=lambda own, k: own[:k].mean() < 0),
            bounder(has_enough=np.equal),
            bounder(chance=top_of(method="wilson")),
            bounder(tail=lambda votes, p: p),
            bounder(tail=lambda votes, p: p ** (votes // 2 + 1)),
            bounder(tail=lambda votes, p: stats.binom.pmf(votes // 2 + 1, votes, p)),
        ],
    ),
}


def about_writers(key):
    """The same key, with the diagnoses in the words of the lesson "One writer"."""
    mistakes = {
        why.replace("group", "writer").replace("each score", "each image"): function
        for why, function in key.mistakes.items()
    }
    return replace(key, mistakes=mistakes)


# Exercises that are only in students' saved copies.
RETIRED_KEYS = {
    "writer_alpha": about_writers(KEYS["group_alpha"]),
    "writers_needed": about_writers(KEYS["groups_needed"]),
    "panel_bound": about_writers(KEYS["group_vote_bound"]),
}
