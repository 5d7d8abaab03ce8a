import math
from decimal import Decimal
from fractions import Fraction
from itertools import count

import numpy as np
from scipy import special, stats
from statsmodels.stats.proportion import proportion_confint

from helpers import ScoreDistribution, SequenceTest, load_scores, sample_scores_path, to_log_odds
from tests.exercises.key import Key

HONEST_MAIL = to_log_odds(load_scores(sample_scores_path())).scores0[:400].round(1)


def ess_in_decimals(scores, s):
    weights = [Decimal(s * t).exp() for t in scores]
    return float(sum(weights) ** 2 / sum(w * w for w in weights))


def of_weights(formula):
    return lambda scores, s: formula(np.exp(s * scores - np.max(s * scores)))


def ess_of(weights):
    return weights.sum() ** 2 / np.sum(weights**2)


def grid_rates(chances, values, gamma):
    tilts = np.append(np.linspace(0, 4, 201), np.geomspace(4, 60, 60))
    with np.errstate(divide="ignore"):
        return -np.log(np.min(chances @ np.exp(np.outer(values - gamma, tilts)), axis=-1))


def rehearsal(is_optimistic=lambda rates, truth, n: n * (rates - truth) > np.log(10), sets=4000):
    """Multinomial counts and a grid of tilts, in place of resamples and a root finder."""

    def rehearse(world, m, gamma, n, rng):
        values, counts = np.unique(world, return_counts=True)
        chances = counts / len(world)
        rates = grid_rates(rng.multinomial(m, chances, sets) / m, values, gamma)
        share = np.mean(is_optimistic(rates, grid_rates(chances, values, gamma), n))
        return share, share <= 0.1

    return rehearse


def rehearse_by_errors(world, m, gamma, n, rng):
    def error(scores):
        return math.exp(-n * SequenceTest(scores, [99.0]).rates(gamma).i0)

    truth, rows = error(world), rng.integers(len(world), size=(m, 200)).T
    optimistic = sum(10 * error(world[row]) < truth for row in rows)
    return [Fraction(optimistic, 200), int(optimistic <= 20)]


def rehearse_with_other_luck(world, m, gamma, n, rng):
    rng, bar = np.random.default_rng(77), ScoreDistribution(world).rate(gamma) + math.log(10) / n
    fair = np.mean([ScoreDistribution(s).rate(gamma) <= bar for s in rng.choice(world, (200, m))])
    return 1 - fair, not fair < 0.9


def altered(change):
    return lambda *given: change(*rehearsal()(*given))


def standard_error(ess, m):
    return math.sqrt(1 / ess - 1 / m)


def repeats(alpha1, stay, target):
    return math.log(target / alpha1) / math.log(stay)


def frames_by_counting(alpha1, stay, target):
    chance, stay, target = (Fraction(str(value)) for value in (alpha1, stay, target))
    return next(n for n in count(1) if chance * stay ** (n - 1) <= target)


def top(wrong, m, level=0.975):
    return stats.beta.ppf(level, wrong + 1, m - wrong)


def vote_by_terms(wrong, m, n):
    p = top(wrong, m)
    return sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1) if 2 * k > n)


def vote_at(chance):
    return lambda wrong, m, n: stats.binom.sf(n // 2, n, chance(wrong, m))


KEYS = {
    "tilt_ess": Key(
        calls=[
            (np.array([0.0, 1, 2]), 1.0),
            (np.array([-3.0, 0, 5]), 0.0),
            (np.array([-2.0, -1, 4, 4]), 0.3),
            (np.array([-2.0, -1, 0, 4]), -0.5),
            (np.array([0.0, 30, 30]), 40.0),
            (np.array([-30.0, -29.9, 0]), -40.0),
            (np.array([-900.0, -901, -903]), 1.0),
            (np.array([7.0]), 2.0),
        ],
        right=[
            ess_in_decimals,
            lambda scores, s: 1 / np.sum(special.softmax(s * scores) ** 2),
            lambda scores, s: math.exp(
                2 * special.logsumexp(s * scores) - special.logsumexp(2 * s * scores)
            ),
        ],
        mistakes={
            "1/Σw² needs weights that add up to 1.": of_weights(lambda w: 1 / np.sum(w**2)),
            "Square the sum in the numerator.": of_weights(lambda w: w.sum() / np.sum(w**2)),
            "That is 1/ESS. Swap the numerator and the denominator.": of_weights(
                lambda w: 1 / ess_of(w)
            ),
            "exp(s·t) left the range of floats. Subtract the largest s·t first.": (
                lambda scores, s: ess_of(np.exp(s * scores))
            ),
            "Subtract the largest s·t. For a negative s, that is not at the largest score.": (
                lambda scores, s: ess_of(np.exp(s * (scores - scores.max())))
            ),
        },
        near_misses=[
            of_weights(np.sum),
            of_weights(lambda w: ess_of(w) / len(w)),
            of_weights(lambda w: round(ess_of(w))),
            lambda scores, s: ess_in_decimals(scores, abs(s)),
            lambda scores, s: ess_in_decimals(scores, 1.0),
            lambda scores, s: ess_in_decimals(np.unique(scores), s),
        ],
    ),
    "rehearse_test_set": Key(
        calls=[
            (np.array(world, float), m, gamma, n, np.random.default_rng(seed))
            for seed, (world, m, gamma, n) in enumerate(
                [
                    ([-2] * 9 + [1], 5, 0.5, 3),
                    ([-2] * 9 + [1], 200, 0.5, 2),
                    ([-3, -2, -2, -1, 2], 30, 1.0, 60),
                    ([-3, -2, -2, -1, 2], 60, 0.0, 8),
                    (HONEST_MAIL, 60, 1.5, 8),
                    (HONEST_MAIL, 300, -2.0, 12),
                ]
            )
        ],
        right=[rehearsal(sets=20_000), rehearse_by_errors, rehearse_with_other_luck],
        mistakes={
            "A set is too optimistic when its exponent is too high, not too low.": rehearsal(
                lambda rates, truth, n: n * (truth - rates) > np.log(10)
            ),
            "Count only the sets that are too optimistic, not the pessimistic ones.": rehearsal(
                lambda rates, truth, n: n * abs(rates - truth) > np.log(10)
            ),
            "Compare the errors exp(−nI), in which n multiplies the exponent I.": rehearsal(
                lambda rates, truth, n: rates - truth > np.log(10)
            ),
            "The share is right. m scores are enough when that share is small.": altered(
                lambda share, will_do: (share, not will_do)
            ),
        },
        near_misses=[
            rehearsal(lambda rates, truth, n: rates > truth),
            rehearsal(lambda rates, truth, n: n * (rates - truth) > 1),
            altered(lambda share, will_do: (100 * share, will_do)),
            altered(lambda share, will_do: (1 - share, will_do)),
            altered(lambda share, will_do: (share, share <= 0.5)),
            altered(lambda share, will_do: share),
            lambda world, m, *rest: rehearsal()(world, len(world), *rest),
        ],
        rtol=0.0,
        atol=(0.15, 0.0),  # over four standard errors of a share of 200
        harmless=[
            "share <= 0.1 -> share < 0.1",
            "n * (rate - truth) > np.log(10) -> n * (rate - truth) >= np.log(10)",
        ],
    ),
    "doubt_factor": Key(
        calls=[
            (20.0, 100, 10),
            (50.0, 50, 30),
            (100.0, 1000, 5),
            (17.2, 980, 1),
            (4.5, 12, 3),
            (250.0, 400, 100),
        ],
        right=[
            lambda ess, m, n: math.exp(1.96 * math.sqrt((m - ess) / (m * ess))) ** n,
            lambda ess, m, n: np.exp(-n * (2 - 1.96 * standard_error(ess, m))) / np.exp(-n * 2),
            lambda ess, m, n: math.exp(n * stats.norm.ppf(0.975) * standard_error(ess, m)),
        ],
        mistakes={
            "That is for one observation. In exp(−nI), n multiplies the change in I.": (
                lambda ess, m, n: math.exp(1.96 * standard_error(ess, m))
            ),
            "That is the change in n·I. Take exp of it, to get the factor.": (
                lambda ess, m, n: n * 1.96 * standard_error(ess, m)
            ),
            "That is one standard error. A 95% interval reaches 1.96 of them.": (
                lambda ess, m, n: math.exp(n * standard_error(ess, m))
            ),
            "Subtract 1/m under the root.": lambda ess, m, n: math.exp(n * 1.96 / math.sqrt(ess)),
            "A lower exponent makes the error grow, so the factor is above 1.": (
                lambda ess, m, n: math.exp(-n * 1.96 * standard_error(ess, m))
            ),
        },
        near_misses=[
            lambda ess, m, n: math.exp(n * 2 * standard_error(ess, m)),
            lambda ess, m, n: math.exp(n * 1.96 * standard_error(ess, m) ** 2),
            lambda ess, m, n: math.exp(math.sqrt(n) * 1.96 * standard_error(ess, m)),
            lambda ess, m, n: 10 ** (n * 1.96 * standard_error(ess, m)),
            lambda ess, m, n: 1 + n * 1.96 * standard_error(ess, m),
        ],
        rtol=1e-3,
    ),
    "fewest_sticky_frames": Key(
        calls=[
            (0.01, 0.5, 1e-6),
            (0.02, 0.9, 1e-4),
            (0.3, 0.1, 0.2),
            (0.05, 0.99, 1e-3),
            (0.008, 0.25, 1e-9),
            (0.4, 0.7, 0.01),
            (0.5, 0.5, 0.07),
        ],
        right=[
            frames_by_counting,
            lambda alpha1, stay, target: np.ceil(math.log(target / alpha1, stay) + 1),
            lambda alpha1, stay, target: 1 + np.argmax(alpha1 * stay ** np.arange(999) <= target),
        ],
        mistakes={
            "One too few. n frames have n − 1 repeats: add the first frame, and round up.": (
                lambda *given: math.ceil(repeats(*given))
            ),
            "Round up to a whole number of frames.": lambda *given: 1 + repeats(*given),
            "The first frame is already wrong with chance α₁ only: use it.": (
                lambda alpha1, stay, target: 1 + math.ceil(repeats(1, stay, target))
            ),
        },
        near_misses=[
            lambda *given: 1 + round(repeats(*given)),
            lambda *given: 2 + math.ceil(repeats(*given)),
            lambda *given: math.floor(repeats(*given)),
            lambda alpha1, stay, target: frames_by_counting(alpha1, 1 - stay, target),
            lambda alpha1, stay, target: frames_by_counting(alpha1, stay, 1e-6),
        ],
    ),
    "vote_guarantee": Key(
        calls=[(8, 200, 4), (0, 100, 5), (3, 20, 1), (1, 50, 2), (70, 9020, 21), (12, 30, 10)],
        right=[
            vote_by_terms,
            lambda wrong, m, n: stats.binom.cdf((n - 1) // 2, n, 1 - top(wrong, m)),
            vote_at(lambda wrong, m: proportion_confint(wrong, m, method="beta")[1]),
        ],
        mistakes={
            "A tie goes to H1, so it is no miss. More than half must be wrong.": (
                lambda wrong, m, n: stats.binom.sf((n - 1) // 2, n, top(wrong, m))
            ),
            "That uses the estimate of p. Use the top of its interval.": vote_at(np.divide),
            "Use the top of the two-sided 95% interval, which leaves 2.5% above it.": vote_at(
                lambda wrong, m: top(wrong, m, 0.95)
            ),
        },
        near_misses=[
            vote_at(lambda wrong, m: proportion_confint(wrong, m, method="wilson")[1]),
            vote_at(lambda wrong, m: proportion_confint(wrong, m, method="beta")[0]),
            lambda wrong, m, n: stats.binom.pmf(n // 2 + 1, n, top(wrong, m)),
            lambda wrong, m, n: stats.binom.sf(n // 2 + 1, n, top(wrong, m)),
            lambda wrong, m, n: top(wrong, m) ** n,
        ],
    ),
}
