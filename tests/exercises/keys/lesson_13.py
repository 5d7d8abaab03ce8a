import math
import statistics
from fractions import Fraction
from itertools import count

import numpy as np
import pandas as pd
from scipy import special, stats

from helpers import load_scores, sample_scores_path, to_log_odds
from tests.exercises.key import Key

SPAM = to_log_odds(load_scores(sample_scores_path()))
ORDER = np.argsort(pd.read_csv(sample_scores_path())["message"].to_numpy())
HONEST, JUNK = (SPAM.scores[ORDER][SPAM.labels[ORDER] == label].round(1) for label in (0, 1))


def clipped(probabilities, floor):
    return np.clip(probabilities, floor, 1 - floor)


def log_odds_one_by_one(probabilities, floor):
    kept = [min(max(Fraction(p), Fraction(floor)), 1 - Fraction(floor)) for p in probabilities]
    return [math.log(p / (1 - p)) for p in kept]


def in_blocks(scores, n):
    return scores.reshape(*scores.shape[:-1], -1, n)


def spread_of_means(scores, n):
    return in_blocks(scores, n).sum(axis=-1).var(axis=-1)


def trial(spread=spread_of_means, beats=np.greater_equal, shuffles=2000):
    def on_trial(scores, n, rng):
        kept = scores[: len(scores) - len(scores) % n]
        shuffled = rng.permuted(np.tile(kept, (shuffles, 1)), axis=1)
        share = np.mean(beats(spread(shuffled, n), spread(kept, n)))
        return share, share < 0.01

    return on_trial


def trial_by_scipy(scores, n, rng):
    p = stats.permutation_test(
        (scores[: len(scores) // n * n],),
        lambda row, axis: spread_of_means(row, n),
        permutation_type="pairings",
        alternative="greater",
        n_resamples=5000,
        rng=rng,
    ).pvalue
    return p, p < 0.01


def trial_in_place(scores, n, rng):
    def spread():
        return np.std(np.add.reduceat(scores, range(0, len(scores), n)), ddof=1)

    scores, beaten = scores[: len(scores) // n * n], 1
    seen = spread()
    for _ in range(999):
        rng.shuffle(scores)
        beaten += bool(spread() >= seen)
    return [Fraction(beaten, 1000), int(beaten < 10)]


def altered(change):
    return lambda *given: change(*trial()(*given))


def stretched(n, rate, standard_error, errors=2):
    return n * rate / (rate - errors * standard_error)


def length_by_counting(n, rate, standard_error):
    rate, standard_error = Fraction(str(rate)), Fraction(str(standard_error))
    return next(k for k in count(1) if k * (rate - 2 * standard_error) >= n * rate)


def inflation_by_squares(sequences):
    centred = sequences - sequences.mean()
    return np.sum(centred.sum(axis=1) ** 2) / np.sum(centred**2)


def inflation_in_fractions(sequences):
    rows = [[Fraction(score) for score in row] for row in sequences]
    between = statistics.pvariance([statistics.mean(row) for row in rows])
    return len(rows[0]) * between / statistics.pvariance([t for row in rows for t in row])


KEYS = {
    "clipped_log_odds": Key(
        calls=[
            (np.array([0.2, 0.5, 0.9]), 0.01),
            (np.array([0.0, 0.5, 1.0]), 0.01),
            (np.array([0.0, 1.0]), 1e-6),
            (np.array([0.05, 0.3, 0.95]), 0.1),
            (np.array([0.75, 0.25, 0.8, 0.1]), 0.25),
            (np.array([1e-9, 0.004, 0.9999]), 0.001),
            (np.array([0.0]), 1e-12),
        ],
        right=[
            lambda probabilities, floor: special.logit(clipped(probabilities, floor)),
            log_odds_one_by_one,
            lambda p, floor: np.clip(special.logit(p), special.logit(floor), -special.logit(floor)),
        ],
        mistakes={
            "That is log p. The odds are p / (1 − p).": lambda *given: np.log(clipped(*given)),
            "A high probability should give a high score.": (
                lambda *given: -special.logit(clipped(*given))
            ),
            "That ignores floor. 0 and 1 have infinite log-odds: clip first.": (
                lambda p, floor: special.logit(p)
            ),
            "Clip the top too, at 1 − floor.": lambda p, floor: special.logit(np.maximum(p, floor)),
            "Move every probability that is outside the range, not only 0 and 1.": (
                lambda p, floor: special.logit(np.where(p % 1 == 0, clipped(p, floor), p))
            ),
        },
        near_misses=[
            lambda p, floor: special.logit(clipped(p, 0.01)),
            lambda p, floor: special.logit(clipped(p, 1e-6)),
            lambda p, floor: special.logit(np.clip(p, floor, 0.99)),
            lambda p, floor: np.log((p + floor) / (1 - p + floor)),
            lambda p, floor: clipped(special.logit(p), floor),
            lambda p, floor: special.logit(clipped(p, floor)) / np.log(10),
        ],
    ),
    "order_on_trial": Key(
        calls=[
            (np.array(scores, float), n, np.random.default_rng(seed))
            for seed, (scores, n) in enumerate(
                [
                    ([0, 0, 1, 1], 2),
                    ([0, 1, 1, 0, 0, 1, 1, 0], 2),
                    ([0, 0, 0, 8, 0, 0, 0, 8, 0, 0, 0, 0, 0, 0, 0, 0], 8),
                    (np.repeat([3, -1, 4, 0, -5, 2], 4), 4),
                    (HONEST[-725:], 12),
                    (JUNK[:203], 5),
                    (SPAM.scores0[:240].round(1), 12),
                ]
            )
        ],
        right=[trial_by_scipy, trial(shuffles=1000), trial_in_place],
        mistakes={
            "Count the shuffles whose variance is at least as large, not as small.": trial(
                beats=np.less_equal
            ),
            "A shuffle that ties counts too: use >=.": trial(beats=np.greater),
            "A block is n consecutive scores: reshape to (-1, n), and average on axis=1.": trial(
                lambda scores, n: in_blocks(scores, scores.shape[-1] // n).sum(axis=-2).var(axis=-1)
            ),
            "The share is right. Reject independence when that share is small.": altered(
                lambda share, rejects: (share, not rejects)
            ),
        },
        near_misses=[
            trial(lambda scores, n: np.sort(scores).var(axis=-1)),
            trial(lambda scores, n: in_blocks(scores, n).sum(axis=-1).max(axis=-1)),
            altered(lambda share, rejects: (100 * share, rejects)),
            altered(lambda share, rejects: (share, share < 0.5)),
            altered(lambda share, rejects: share),
            lambda scores, n, rng: trial()(np.sort(scores), n, rng),
        ],
        rtol=0.0,
        atol=(0.08, 0.0),  # about five standard errors of a share of 1,000
        harmless=[
            "share < 0.01 -> share <= 0.01",
            "np.var(row.reshape(-1, n).mean(axis=1)) -> np.std(row.reshape(-1, n).mean(axis=1))",
        ],
    ),
    "length_with_margin": Key(
        calls=[
            (10, 1.0, 0.12),
            (40, 0.3, 0.045),
            (7, 2.0, 0.0),
            (6, 1.0, 0.25),
            (1, 2.24, 0.24),
            (9, 1.0, 0.075),
            (200, 0.05, 0.011),
        ],
        right=[
            length_by_counting,
            lambda n, rate, standard_error: np.ceil(n / (1 - 2 * standard_error / rate)),
            lambda n, rate, standard_error: -(-n * rate // (rate - 2 * standard_error)),
        ],
        mistakes={
            "Round up: one observation fewer would miss the target.": (
                lambda *given: math.floor(stretched(*given))
            ),
            "Lower the error exponent by two standard errors, not one.": (
                lambda *given: math.ceil(stretched(*given, errors=1))
            ),
            "The true exponent may be lower than its estimate, so subtract the margin.": (
                lambda *given: math.ceil(stretched(*given, errors=-2))
            ),
            "Round up to a whole number of observations.": stretched,
        },
        near_misses=[
            lambda *given: round(stretched(*given)),
            lambda *given: math.floor(stretched(*given)) + 1,
            lambda *given: math.ceil(stretched(*given, errors=1.96)),
            lambda n, rate, standard_error: math.ceil(n * (1 + 2 * standard_error / rate)),
            lambda n, rate, standard_error: math.ceil(n / (rate - 2 * standard_error)),
        ],
    ),
    "variance_inflation": Key(
        calls=[
            (np.array(rows, float),)
            for rows in (
                [[0, 0, 0], [4, 4, 4]],
                [[0, 2], [1, 5], [3, 1]],
                [[1, -1], [-2, 2]],
                [[1], [2], [6]],
                [[-3, -2, 7, 0], [1, 1, 2, 9], [-5, -4, -4, 0]],
                HONEST[-600:].reshape(-1, 12),
            )
        ],
        right=[
            inflation_by_squares,
            inflation_in_fractions,
            lambda sequences: sequences.sum(axis=1).var() / sequences.var() / len(sequences.T),
        ],
        mistakes={
            "Independence would give σ²/n: divide the variance of one score by n.": (
                lambda rows: rows.mean(axis=1).var() / rows.var()
            ),
            "Each row is a sequence: average along axis=1.": (
                lambda rows: rows.mean(axis=0).var() / rows.var() * rows.shape[1]
            ),
            "n is the length of a row, not the number of rows.": (
                lambda rows: rows.mean(axis=1).var() / rows.var() * len(rows)
            ),
            "Use np.var as it comes, with no ddof.": (
                lambda rows: rows.mean(axis=1).var(ddof=1) / rows.var(ddof=1) * rows.shape[1]
            ),
        },
        near_misses=[
            lambda rows: np.sqrt(inflation_by_squares(rows)),
            lambda rows: 1 / inflation_by_squares(rows),
            lambda rows: inflation_by_squares(rows) - 1,
            lambda rows: np.median(rows, axis=1).var() / rows.var() * rows.shape[1],
            lambda rows: rows.mean(axis=1).var() / rows.var(axis=1).mean() * rows.shape[1],
        ],
    ),
}
