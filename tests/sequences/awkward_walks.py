"""Random walks whose sums nearly tie with a threshold, each with an independent answer.

`python -m tests.sequences.awkward_walks 40` judges 40 seeded cases of each kind.
"""

import sys
from collections import Counter, defaultdict
from fractions import Fraction

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from helpers import SequenceTest


def by_fractions(scores, gamma, lower, upper):
    """Ranges for the upper exit's chance and the mean length, with sums in exact arithmetic."""
    unit = np.lcm.reduce(
        np.array([Fraction(x).denominator for x in (*scores, gamma, lower, upper)], dtype=object)
    )
    steps = Counter(int((Fraction(x) - Fraction(gamma)) * unit) for x in scores)
    lower, upper = int(Fraction(lower) * unit), int(Fraction(upper) * unit)
    alive, top, length = {0: 1.0}, 0.0, 0.0
    while (left := sum(alive.values())) > max(1e-5 * top, 1e-30):
        length, later = length + left, defaultdict(float)
        for total, chance in alive.items():
            for step, count in steps.items():
                if total + step >= upper:
                    top += chance * count / len(scores)
                elif total + step > lower:
                    later[total + step] += chance * count / len(scores)
        alive = later
    return (top * (1 - 1e-9), (top + left) * (1 + 1e-9)), (length * (1 - 1e-9), length * 1.001)


def by_sampling(scores, gamma, lower, upper, trials=60_000):
    """The same ranges, at four standard errors, by importance sampling and by plain sampling."""
    y, rng = np.asarray(scores, dtype=float) - gamma, np.random.default_rng(1)

    def walk(theta):
        pool = np.cumsum(np.exp(theta * y))
        sums, lengths, alive = np.zeros(trials), np.zeros(trials), np.arange(trials)
        while alive.size:
            sums[alive] += y[np.searchsorted(pool, rng.random(alive.size) * pool[-1])]
            lengths[alive] += 1
            tie = 1e-15 * lengths[alive]
            alive = alive[(sums[alive] > lower + tie) & (sums[alive] < upper - tie)]
        return np.exp(-theta * np.maximum(sums, 0)) * (sums > (lower + upper) / 2), lengths

    drifts_down = y.mean() < -1e-3 and y.max() > 0
    theta = brentq(lambda s: np.exp(s * y).mean() - 1, 1e-5, 50 / y.max()) if drifts_down else 0
    found = (walk(theta)[0], walk(0)[1])
    return [tuple(x.mean() + np.array([-4, 4]) * x.std() / np.sqrt(trials)) for x in found]


def saturated(rng):
    centre = rng.choice([10, 20, 60])
    scores = expit(rng.normal(-centre, centre * rng.uniform(0.6, 2), rng.choice([50, 400])))
    return scores, 0.5, -rng.integers(1, 9) / 2, rng.integers(1, 9) / 2 + rng.choice([0, 0.01, 0.2])


def single_precision(rng):
    scores, *rule = saturated(rng) if rng.random() < 0.5 else big_atom(rng)
    return scores.astype(np.float32), *rule


def big_atom(rng):
    scores = rng.normal(-1, rng.uniform(1, 3), 300)
    atoms = rng.choice([-2, -1, -0.5, 0.7, 1, 2], rng.integers(1, 4))
    scores = np.append(scores, np.repeat(atoms, rng.integers(50, 900, len(atoms))))
    near = rng.choice([0, 1e-9, -1e-9, 1e-4])
    return scores, 0.0, -float(rng.integers(1, 7)), abs(atoms[0]) * rng.integers(1, 6) + near


def near_a_lattice(rng):
    share, jitter = rng.uniform(0.25, 0.47), 10.0 ** rng.integers(-10, -1)
    scores = np.where(rng.random(500) < share, 1, -1) + rng.normal(0, jitter, 500)
    return scores, 0.0, -float(rng.integers(1, 20)), rng.integers(1, 20) + rng.choice([0, 0.5])


def ordinary(rng):
    scores = rng.standard_t(rng.choice([3, 30]), rng.choice([30, 200, 2000])) - rng.uniform(0.3, 1)
    return scores.round(rng.choice([2, 4, 15])), 0.0, -rng.uniform(0, 9), rng.uniform(0.1, 9)


def large_offset(rng):
    offset, unit = 10 ** int(rng.integers(2, 10)), Fraction(1, 10 ** int(rng.integers(1, 4)))
    marks = [0, 0, 0, 8, *rng.integers(0, 9, rng.integers(0, 4)).tolist()]
    gamma, below, above = (int(rng.integers(*ends)) for ends in ((3, 7), (1, 20), (1, 20)))
    return [offset + unit * k for k in marks], offset + unit * gamma, -unit * below, unit * above


def few_real_scores(rng):
    steps = [-rng.uniform(0.5, 2), rng.uniform(0.3, 2), *rng.normal(0, 1, rng.integers(0, 3))]
    steps = [Fraction(step) for step in steps]

    def near(total):
        return total + Fraction(rng.choice([0, 0, 1e-11, -1e-11, 1e-7, -1e-7, 1e-4]))

    upper = abs(steps[1] * int(rng.integers(1, 3)) + steps[-1] * int(rng.integers(0, 2)))
    return [steps[0]] * 6 + steps, 0, near(steps[0] * int(rng.integers(1, 3))), near(upper)


EXACT = (large_offset, few_real_scores)
KINDS = (saturated, single_precision, big_atom, near_a_lattice, ordinary, *EXACT)


def judge(kind, seed):
    """For the error and for the mean length: "right", "bounded" or "wrong". Odd seeds try H1."""
    scores, *rule = kind(np.random.default_rng(seed))
    truths = (by_fractions if kind in EXACT else by_sampling)(scores, *rule)
    scores = np.array(scores, dtype=float) if kind in EXACT else scores
    gamma, lower, upper = map(float, rule)
    if seed % 2:
        found = SequenceTest([-gamma - 1], -scores).sequential(-gamma, -upper, -lower)
    else:
        found = SequenceTest(scores, [gamma + 1]).sequential(gamma, lower, upper)
    outcomes = []
    names = ("beta", "mean_n1") if seed % 2 else ("alpha", "mean_n0")
    for name, (least, most) in zip(names, truths, strict=True):
        low, high = found.ranges[name]
        if low > most or high < least:
            outcomes.append("wrong")
        elif name in found.unsettled:
            outcomes.append("bounded" if "is between" in str(found) else "wrong")
        else:
            close = 0.98 * least <= getattr(found, name) <= 1.02 * most
            outcomes.append("right" if close else "wrong")
    return outcomes


if __name__ == "__main__":
    for kind in KINDS:
        judged = {seed: judge(kind, seed) for seed in range(int(sys.argv[1]))}
        errors, lengths = (dict(Counter(column)) for column in zip(*judged.values(), strict=True))
        wrong = [seed for seed, outcomes in judged.items() if "wrong" in outcomes]
        print(f"{kind.__name__}: errors {errors}, lengths {lengths}, wrong at {wrong}", flush=True)
