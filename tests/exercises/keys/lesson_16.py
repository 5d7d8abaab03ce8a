import math
from fractions import Fraction
from functools import reduce

import numpy as np
from scipy import stats
from scipy.optimize import brentq

from helpers import SequenceTest
from tests.exercises.key import Key


def risk_with(
    epsilon=lambda m: -math.expm1(math.log(0.05) / m),
    in_sequence=lambda chance, n: stats.binom.sf(0, n, chance),
):
    return lambda m, n: in_sequence(epsilon(m), n)


def mean_from_the_tail(ranked, limits, low, high):
    """The bottom of the clip, plus the area under the worst case's staircase."""
    edges = np.clip([high, *ranked, low], low, high)
    return low + sum(-np.diff(edges) * [*limits, 1])


def mean_in_fractions(ranked, limits, low, high):
    total, placed = Fraction(0), Fraction(0)
    for value, limit in zip([high, *ranked], map(Fraction, [*limits, 1]), strict=True):
        total += Fraction(min(max(value, low), high)) * (limit - placed)
        placed = limit
    return total


def averager(
    values=lambda ranked, low, high: np.clip([high, *ranked], low, high),
    chances=lambda limits: np.diff([0, *limits, 1]),
):
    return lambda ranked, limits, low, high: values(ranked, low, high) @ chances(limits)


def twin_die(scores, low, high, risk):
    """The clipped worst case's chances of low, low + 1, ..., high, for whole-number scores."""
    m = len(scores)
    ranks = np.unique(np.rint(m * np.sin(np.linspace(0, np.pi / 2, 200)) ** 2).clip(1, m))
    limits = stats.beta.isf(risk / len(ranks), ranks, m - ranks + 1)
    faces = np.clip([high, *np.sort(scores)[m - ranks.astype(int)]], low, high).astype(int)
    return np.bincount(faces - low, np.diff([0, *limits, 1]), high - low + 1)


def bounds_by_convolution(scores0, scores1, clip, n, confidence):
    """Scores, clips and n are odd, so that no sum is a tie and H1 is a true mirror image."""
    risk, bounds = (1 - confidence) / 2, []
    for scores, low, high in (scores0, *clip), (-scores1, -clip[1], -clip[0]):
        sums = reduce(np.convolve, [twin_die(scores, low, high, risk)] * n)
        bounds.append(sums[-n * low :].sum())
    return bounds


def guaranteed(scores0, scores1, clip, n, confidence):
    found = SequenceTest(scores0, scores1).guarantee(clip, confidence_level=confidence).errors(0, n)
    return found.alpha, found.beta


def plug_in(scores0, scores1, clip, n, confidence):
    found = SequenceTest(scores0.clip(*clip), scores1.clip(*clip)).errors(0, n)
    return found.alpha, found.beta


def shipper(
    errors=bounds_by_convolution,
    confidence=lambda networks, clips: 1 - 0.05 / networks,
    of_classes=max,
    of_clips=min,
    pick=lambda safe, bounds: min(safe, default=None),
):
    def network_to_ship(networks, clips, n, target):
        shared = confidence(len(networks), len(clips))
        bounds = [
            of_clips([of_classes(errors(*pair, clip, n, shared)) for clip in clips])
            for pair in networks
        ]
        return bounds, pick([k for k, bound in enumerate(bounds) if bound <= target], bounds)

    return network_to_ship


def ship_from_a_table(networks, clips, n, target):
    shared = 1 - 0.05 / len(networks)
    table = np.array([[guaranteed(*pair, clip, n, shared) for clip in clips] for pair in networks])
    bounds = table.max(axis=2).min(axis=1)
    return [bounds, np.argmax(bounds <= target) if bounds.min() <= target else None]


def network(mean0, mean1, m=200):
    """Evenly spread quantiles of two bells, each moved to the nearest odd number."""
    bell = 2 * stats.norm.ppf((np.arange(m) + 0.5) / m)
    return tuple((2 * np.floor((bell + mean) / 2) + 1).astype(int) for mean in (mean0, mean1))


WEAK, LOW, HIGH, STRONG = network(-2, 2), network(-4, 3), network(-2.7, 5), network(-4.5, 4.5)

KEYS = {
    "unseen_risk": Key(
        calls=[(100, 50), (2000, 23), (30, 1), (1, 2), (10, 10), (20, 45), (1_000_000, 8)],
        right=[
            risk_with(),
            lambda m, n: 1 - 20 ** (-n / m),
            risk_with(
                lambda m: brentq(lambda chance: (1 - chance) ** m - 0.05, 0, 1),
                lambda chance, n: sum(chance * (1 - chance) ** k for k in range(n)),
            ),
        ],
        mistakes={
            "That is ε, the chance for one score. A sequence has n scores.": risk_with(
                in_sequence=lambda chance, n: chance
            ),
            "n·ε counts a sequence with two outliers twice. Use (1 − ε)ⁿ.": risk_with(
                in_sequence=np.multiply
            ),
            "That is the chance of no outlier.": lambda m, n: 0.05 ** (n / m),
            "Seeing no outlier should have chance 0.05, not 0.95.": (
                lambda m, n: 1 - 0.95 ** (n / m)
            ),
            "3/m is only an approximation to ε. Solve the equation.": risk_with(
                lambda m: 3 / m, lambda chance, n: 1 - (1 - chance) ** n
            ),
        },
        near_misses=[
            lambda m, n: 1 - 0.025 ** (n / m),
            lambda m, n: 1 - 0.05 ** (m / n),
            risk_with(epsilon=lambda m: 0.05 ** (1 / m)),
            risk_with(epsilon=lambda m: 0.05 / m),
            risk_with(epsilon=lambda m: 1 / m),
            risk_with(in_sequence=pow),
            risk_with(in_sequence=lambda chance, n: stats.binom.pmf(1, n, chance)),
        ],
    ),
    "twin_mean": Key(
        calls=[
            (np.array(ranked, dtype=float), np.array(limits), low, high)
            for ranked, limits, low, high in [
                ([1, -1], [0.2, 0.7], -2.0, 2.0),
                ([6, 0.5, -1, -5], [0.1, 0.25, 0.6, 0.8], -3.0, 2.0),
                ([0.3], [0.05], 0.0, 1.0),
                ([2, 2, -1, -1], [0.15, 0.3, 0.55, 0.95], -4.0, 5.0),
                ([-3, -4], [0.1, 0.6], -1.0, 3.0),
                ([5, 4], [0.3, 0.9], -1.0, 1.5),
                ([-2, -3.5, -7], [0.05, 0.4, 0.75], -6.0, -1.0),
            ]
        ],
        right=[mean_from_the_tail, mean_in_fractions, averager()],
        mistakes={
            "The chance at +∞ belongs at the top of the clip.": averager(
                values=lambda ranked, low, high: np.append(np.inf, ranked.clip(low, high))
            ),
            "The first limit's chance lies above the highest score: put it at `high`.": averager(
                values=lambda ranked, low, high: np.clip([ranked[0], *ranked], low, high)
            ),
            "Each step of the limits goes on the score of the rank before it.": averager(
                values=lambda ranked, low, high: np.clip([*ranked, ranked[-1]], low, high)
            ),
            "The last score takes the chance that is left, up to 1.": averager(
                chances=lambda limits: np.diff([0, *limits, limits[-1]])
            ),
            "Clip the ranked scores too, at both ends.": averager(
                values=lambda ranked, low, high: np.append(high, ranked)
            ),
            "The limits are running totals. A value's chance is a step between two of them.": (
                averager(chances=lambda limits: np.append(limits, 1))
            ),
        },
        near_misses=[
            averager(values=lambda ranked, low, high: np.minimum([high, *ranked], high)),
            averager(values=lambda ranked, low, high: np.maximum([high, *ranked], low)),
            averager(values=lambda ranked, low, high: np.clip([high, *ranked], -high, high)),
            averager(values=lambda ranked, low, high: np.clip([*ranked, low], low, high)),
            averager(
                values=lambda ranked, low, high: np.clip([high, *ranked[:-1], low], low, high)
            ),
            lambda ranked, limits, low, high: np.clip([high, *ranked], low, high).mean(),
            lambda ranked, limits, low, high: np.clip(
                np.append(high, ranked) @ np.diff([0, *limits, 1]), low, high
            ),
        ],
    ),
    "network_to_ship": Key(
        calls=[
            ([WEAK, LOW], [(-1, 1), (-3, 3), (-7, 7)], 15, 1e-3),
            ([WEAK, HIGH, STRONG], [(-5, 5), (-1, 1)], 21, 1e-4),
            ([HIGH, STRONG], [(-3, 1), (-1, 3), (-3, 3)], 9, 1e-6),
            ([network(-4, 3, m=350)], [(-3, 3), (-1, 3)], 11, 1e-2),
            ([STRONG, WEAK, LOW], [(-3, 5)], 13, 5e-3),
            ([WEAK, LOW, HIGH, STRONG], [(-3, 3), (-1, 1)], 17, 1e-6),
            ([WEAK, LOW, STRONG], [(-1, 1), (-3, 3)], 25, 1e-4),
        ],
        right=[shipper(), ship_from_a_table, shipper(errors=guaranteed)],
        mistakes={
            "Each of those has 95% confidence alone. Share the 5% among the networks.": shipper(
                confidence=lambda networks, clips: 0.95
            ),
            "There need not be exactly two networks.": shipper(
                confidence=lambda networks, clips: 0.975
            ),
            "The clips need no share of the risk: one pair of bands covers them all.": shipper(
                confidence=lambda networks, clips: 1 - 0.05 / (networks * clips)
            ),
            "Divide the risk, 0.05, and not the confidence.": shipper(
                confidence=lambda networks, clips: 0.95 / networks
            ),
            "`confidence_level` is 1 minus the risk.": shipper(
                confidence=lambda networks, clips: 0.05 / networks
            ),
            "Those errors are plug-in estimates. Use the bounds from `guarantee`.": shipper(
                errors=plug_in
            ),
            "That uses α alone. Take the larger of α and β.": shipper(
                of_classes=lambda errors: errors[0]
            ),
            "That is the worst clip. You may choose the best.": shipper(of_clips=max),
            "That network has the lowest bound, but a cheaper one will do.": shipper(
                pick=lambda safe, bounds: min(safe, key=bounds.__getitem__, default=None)
            ),
        },
        near_misses=[
            shipper(of_classes=min),
            shipper(of_classes=sum),
            shipper(of_classes=lambda errors: errors[1]),
            shipper(of_clips=lambda bounds: bounds[0]),
            shipper(of_clips=lambda bounds: bounds[-1]),
            shipper(confidence=lambda networks, clips: 1 - 0.025 / networks),
            shipper(pick=lambda safe, bounds: max(safe, default=None)),
            shipper(pick=lambda safe, bounds: min(safe, default=0)),
            shipper(pick=lambda safe, bounds: safe[0] + 1 if safe else None),
        ],
        rtol=(0.02, 0.0),
        harmless=["bound <= target -> bound < target"],  # a computed bound never equals a target
    ),
}
