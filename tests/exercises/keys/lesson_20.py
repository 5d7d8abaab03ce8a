import math

import numpy as np
from scipy import stats
from statsmodels.stats.weightstats import DescrStatsW

from helpers import paired_difference, paired_sample_size
from tests.exercises.key import Key


def outcomes(wins, losses, both, neither):
    cells = [wins, losses, both, neither]
    return np.repeat([True, False, True, False], cells), np.repeat(
        [False, True, True, False], cells
    )


def wald(
    variance=lambda new, old: np.var(1 * new - old),
    z=lambda level: stats.norm.isf((1 - level) / 2),
    size=len,
    root=np.sqrt,
    sign=1,
):
    def interval(new, old, level):
        centre = sign * np.mean(1 * new - old)
        half_width = z(level) * root(variance(new, old) / size(new))
        return centre - half_width, centre + half_width

    return interval


def wald_by_counts(new, old, level):
    b, c, n = np.sum(new > old), np.sum(new < old), len(new)
    half_width = stats.norm.interval(level)[1] * math.sqrt(b + c - (b - c) ** 2 / n)
    return [(b - c - half_width) / n, (b - c + half_width) / n]


def wald_by_statsmodels(new, old, level):
    summary = DescrStatsW(1.0 * new - old)
    return summary.mean + np.array(stats.norm.interval(level)) * summary.std / len(new) ** 0.5


def labels(
    z_sum=lambda power: 1.96 + stats.norm.isf(1 - power),
    variance=lambda psi, delta: psi - delta**2,
    distance=lambda margin, delta: margin + delta,
    whole=math.ceil,
):
    return lambda margin, psi, delta, power: whole(
        variance(psi, delta) * (z_sum(power) / distance(margin, delta)) ** 2
    )


def labels_by_search(margin, psi, delta, power):
    sizes = np.arange(1, 50_000)
    powers = stats.norm.sf(1.96 - (delta + margin) / np.sqrt((psi - delta**2) / sizes))
    return sizes[powers >= power][0]


def pair_of_models(seed, win, loss):
    """Outcomes on 260 cases, with these chances of a win and of a loss."""
    kinds = np.random.default_rng(seed).choice(4, 260, p=[win, loss, 0.9 - win - loss, 0.1])
    return np.isin(kinds, [0, 2]), np.isin(kinds, [1, 2])


def by_margin(result, margin):
    if result.high < -margin:
        return "inferior"
    return "undecided" if result.low <= -margin else "non-inferior"


def study(
    planning=lambda pilot: slice(pilot),
    size=lambda margin, psi, delta: paired_sample_size(margin, psi, 0.8, difference=delta),
    cases=lambda pilot, n: slice(pilot, pilot + n),
    interval=paired_difference,
    decide=by_margin,
    end="low",
):
    def run(new, old, pilot, margin, difference):
        n = size(margin, np.mean((new ^ old)[planning(pilot)]), difference)
        result = interval(new[cases(pilot, n)], old[cases(pilot, n)])
        return n, getattr(result, end), decide(result, margin)

    return run


KEYS = {
    "paired_wald": Key(
        calls=[
            (*outcomes(8, 12, 70, 10), 0.95),
            (*outcomes(9, 2, 25, 4), 0.95),
            (*outcomes(0, 6, 40, 4), 0.9),
            (*outcomes(5, 5, 18, 2), 0.99),
            (*outcomes(0, 0, 17, 3), 0.95),
            (*outcomes(3, 14, 6, 1), 0.8),
        ],
        right=[wald_by_counts, wald(), wald_by_statsmodels],
        mistakes={
            "You added the two accuracies' variances, as if the models had separate test sets. "
            "Use the variance of the paired differences.": wald(
                variance=lambda new, old: new.var() + old.var()
            ),
            "You computed old − new. The difference is new − old.": wald(sign=-1),
            "Your z leaves all of 1 − level in one tail. Leave half in each.": wald(
                z=stats.norm.ppf
            ),
            "Your z is always 1.96. Compute it from `level`.": wald(z=lambda level: 1.96),
            "The variance is the disagreement minus the square of the difference. "
            "You did not subtract that square.": wald(
                variance=lambda new, old: np.mean(new != old)
            ),
            "You divided the variance by n − 1. The formula divides by n.": wald(
                size=lambda new: len(new) - 1
            ),
        },
        near_misses=[
            wald(root=lambda variance: variance),
            wald(size=lambda new: 1),
            wald(size=np.sum),
            wald(z=lambda level: 1),
            wald(variance=lambda new, old: new.var()),
        ],
    ),
    "labels_for_margin": Key(
        calls=[
            (0.01, 0.04, 0.0, 0.8),
            (0.01, 0.05, -0.005, 0.8),
            (0.02, 0.1, 0.01, 0.9),
            (0.005, 0.02, 0.002, 0.95),
            (0.1, 0.3, -0.07, 0.7),
            (0.03, 0.25, 0.08, 0.85),
        ],
        right=[labels_by_search, labels(), labels(whole=np.ceil)],
        mistakes={
            "Round up: with fewer labels, the power falls short.": labels(whole=math.floor),
            "You left out the z for the power, so your study has a power of 50%.": labels(
                z_sum=lambda power: 1.96
            ),
            "Your z for the power is two-sided. Use `stats.norm.ppf(power)`.": labels(
                z_sum=lambda power: 1.96 + stats.norm.ppf((1 + power) / 2)
            ),
            "You divided by the margin alone. Use the distance, difference + margin.": labels(
                distance=lambda margin, delta: margin
            ),
            "A loss is a negative difference, so the distance is difference + margin.": labels(
                distance=lambda margin, delta: margin - delta
            ),
            "Subtract the square of the difference from the disagreement.": labels(
                variance=lambda psi, delta: psi
            ),
        },
        near_misses=[
            labels(z_sum=lambda power: 2.8),
            labels(z_sum=lambda power: 1.96 + power),
            labels(variance=lambda psi, delta: psi * (1 - psi)),
            labels(variance=lambda psi, delta: psi**2),
            labels(distance=lambda margin, delta: (margin + delta) ** 0.5),
        ],
        rtol=0,
    ),
    "replacement_study": Key(
        calls=[
            (*pair_of_models(0, 0.05, 0.05), 50, 0.1, 0.0),
            (*pair_of_models(1, 0.01, 0.35), 40, 0.15, 0.0),
            (*pair_of_models(2, 0.04, 0.14), 60, 0.12, -0.01),
            (*pair_of_models(3, 0.005, 0.07), 50, 0.15, -0.03),
            (*pair_of_models(4, 0.15, 0.05), 30, 0.08, 0.05),
            (*pair_of_models(5, 0.02, 0.2), 40, 0.15, -0.02),
            (*pair_of_models(6, 0.1, 0.17), 40, 0.15, 0.03),
        ],
        right=[
            study(),
            study(planning=np.arange, cases=lambda pilot, n: pilot + np.arange(n)),
            lambda *given: list(study()(*given)),
        ],
        mistakes={
            "Your study reuses the pilot's cases. Take the n cases that follow them.": study(
                cases=lambda pilot, n: slice(n)
            ),
            "You used every case after the pilot. The plan buys only n of them.": study(
                cases=lambda pilot, n: slice(pilot, None)
            ),
            "Your plan assumes equally good models. Pass `difference=difference`.": study(
                size=lambda margin, psi, delta: paired_sample_size(margin, psi)
            ),
            "You estimated the disagreement from all the cases. Use the pilot's alone.": study(
                planning=lambda pilot: slice(None)
            ),
            "You accept a model that is not significantly worse. "
            "Compare the interval with −margin, and not with 0.": study(
                decide=lambda result, margin: "inferior" if result.high < 0 else "non-inferior"
            ),
            "An interval that holds −margin is undecided: it does not show inferiority.": study(
                decide=lambda result, margin: "non-inferior" if result.low > -margin else "inferior"
            ),
        },
        near_misses=[
            study(end="value"),
            study(interval=lambda new, old: paired_difference(old, new)),
            study(interval=lambda new, old: paired_difference(new, old, confidence_level=0.9)),
            study(size=lambda margin, psi, delta: 100),
            study(decide=lambda result, margin: by_margin(result, -margin)),
        ],
        # An end of the interval never equals −margin exactly.
        harmless=[
            "result.low > -margin -> result.low >= -margin",
            "result.high < -margin -> result.high <= -margin",
        ],
    ),
}
