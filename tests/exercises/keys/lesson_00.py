from fractions import Fraction

import numpy as np
from sklearn.metrics import zero_one_loss

from tests.exercises.key import Key


def scores_and_threshold(*pairs):
    return [(np.array(scores, dtype=float), threshold) for scores, threshold in pairs]


def parts(seed, count, looks, signal, target):
    rng = np.random.default_rng(seed)
    labels = rng.integers(2, size=count)
    scores = rng.normal(signal * (2 * labels[:, None] - 1), size=(count, looks))
    return labels, np.round(scores * 64) / 64, target  # so that sums have no round-off


def running_means(scores):
    return scores.cumsum(axis=1) / np.arange(1, scores.shape[1] + 1)


def buyer(calls=lambda scores: running_means(scores) >= 0, meets=np.less_equal, pick=min):
    def looks_to_buy(labels, scores, target):
        errors = np.mean(calls(scores) != labels[:, None], axis=0)
        return pick(np.flatnonzero(meets(errors, target)) + 1, default=0)

    return looks_to_buy


def buy_by_counting(labels, scores, target):
    wrong = np.where(labels[:, None], scores.cumsum(1) < 0, scores.cumsum(1) >= 0).sum(0)
    return next((n for n, count in enumerate(wrong, 1) if count / len(labels) <= target), 0)


KEYS = {
    "decide": Key(
        calls=scores_and_threshold(
            ([-2, 0.5, 3], 1.0),
            ([0, 1, 2], 1.0),
            ([3, -0.5, -4, -1], -1.0),
            ([0.2, 0.4], 0.3),
            ([5, 7, 6], 0.0),
            ([-5, 0, -6], 2.5),
            ([0.999999, 1, 1.000001], 1.0),
        ),
        right=[
            lambda scores, threshold: np.digitize(scores, [threshold]),
            lambda scores, threshold: [not score < threshold for score in scores],
            lambda scores, threshold: np.heaviside(scores - threshold, 1),
        ],
        mistakes={
            "High scores are the positive ones.": lambda scores, threshold: scores < threshold,
            "A score equal to the threshold counts as positive: use >=.": np.greater,
        },
        near_misses=[
            lambda scores, threshold: scores >= 0,
            lambda scores, threshold: abs(scores) >= threshold,
            lambda scores, threshold: scores >= abs(threshold),
            lambda scores, threshold: np.sort(scores) >= threshold,
            lambda scores, threshold: scores.round() >= threshold,
            lambda scores, threshold: scores[scores >= threshold],
            lambda scores, threshold: scores >= scores.mean(),
        ],
    ),
    "share_wrong": Key(
        calls=[
            (np.array(labels), np.array(decisions))
            for labels, decisions in [
                ([0, 0, 1, 1, 1], [0, 1, 1, 0, 1]),
                ([1, 0, 0, 0], [0, 0, 0, 0]),
                ([0, 0, 1], [1, 1, 1]),
                ([0, 1, 1], [0, 1, 1]),
                ([1, 0, 1], [0, 1, 0]),
                ([1, 1, 1, 1, 0, 0, 0], [0, 0, 1, 1, 1, 0, 0]),
            ]
        ],
        right=[
            zero_one_loss,
            lambda labels, decisions: Fraction(int(sum(labels ^ decisions)), len(labels)),
            lambda labels, decisions: 1 - sum((labels == decisions) / len(labels)),
        ],
        mistakes={
            "That is the share of right decisions.": lambda labels, decisions: np.mean(
                labels == decisions
            ),
            "That is the number of errors. Divide it by the number of cases.": (
                lambda labels, decisions: np.sum(labels != decisions)
            ),
        },
        near_misses=[
            lambda labels, decisions: np.mean(labels - decisions),
            lambda labels, decisions: abs(labels.mean() - decisions.mean()),
            lambda labels, decisions: np.mean(labels > decisions),
            lambda labels, decisions: 100 * np.mean(labels != decisions),
            lambda labels, decisions: round(np.mean(labels != decisions), 2),
            lambda labels, decisions: np.sum(labels != decisions) / labels.sum(),
        ],
    ),
    "decide_on_average": Key(
        calls=scores_and_threshold(
            ([0.5, 0.5, 0.5], 1.0),
            ([-1, -1, 5], 0.0),
            ([1, 3], 2.0),
            ([2, 2, -7], 0.0),
            ([-1, -2, -1.5], -2.0),
            ([3, -1, 0, 0], 0.75),
            ([4, 4, 4, 0], 2.5),
            ([-3, -1], -1.5),
            ([0, 3, 3], 1.5),
            ([1, 1.5], 1.25),
            ([0.5, 1, 0], 2.0),
            ([-0.5, 0], -1.0),
            ([-3, -2, -2.5], -9.0),
            ([6, 8, 7], 3.0),
            ([-4, 1], 1.0),
        ),
        right=[
            lambda scores, threshold: sum(map(Fraction, scores)) >= threshold * len(scores),
            lambda scores, threshold: int((scores - threshold).sum() >= 0),
            lambda scores, threshold: not np.average(scores) < threshold,
        ],
        mistakes={
            "Compare the mean of the scores with the threshold, not their sum.": (
                lambda scores, threshold: scores.sum() >= threshold
            ),
            "That is a vote among the decisions. Average the scores first, and decide once.": (
                lambda scores, threshold: np.mean(scores >= threshold) >= 0.5
            ),
            "That is a decision for each score. Average first, and decide once.": np.greater_equal,
            "A mean equal to the threshold counts as positive: use >=.": lambda scores, threshold: (
                scores.mean() > threshold
            ),
            "A high mean counts as positive.": lambda scores, threshold: scores.mean() < threshold,
        },
        near_misses=[
            lambda scores, threshold: (scores >= threshold).any(),
            lambda scores, threshold: (scores >= threshold).all(),
            lambda scores, threshold: scores[-1] >= threshold,
            lambda scores, threshold: scores.mean() >= 0,
            lambda scores, threshold: abs(scores.mean()) >= threshold,
            lambda scores, threshold: (scores.max() + scores.min()) / 2 >= threshold,
            lambda scores, threshold: scores.sum() // len(scores) >= threshold,
            lambda scores, threshold: scores.mean(),
        ],
    ),
    "looks_to_buy": Key(
        calls=[
            (np.array([0, 1]), np.array([[1.0, -3], [2, -1]]), 0.0),
            (np.array([0, 1]), np.array([[-1.0, -1], [0, -1]]), 0.25),
            (np.array([0, 1]), np.array([[1.0, 1], [2, 1]]), 0.1),
            (
                np.array([0, 1, 1, 0]),
                np.array([[1, 1, 1], [-1, 2, 1], [1, 1, 1], [-1.0] * 3]),
                0.25,
            ),
            parts(0, 40, 8, 0.6, 0.06),
            parts(1, 60, 8, 0.5, 0.11),
            parts(2, 50, 6, 0.2, 0.01),
            parts(3, 40, 8, 0.8, 0.03),
        ],
        right=[
            buyer(),
            buy_by_counting,
            lambda *given: float(buyer(calls=lambda scores: scores.cumsum(1) >= 0)(*given)),
        ],
        mistakes={
            "That uses observation n alone. Average the first n.": buyer(
                calls=lambda scores: scores >= 0
            ),
            "A share of wrong decisions equal to the target is good enough.": buyer(meets=np.less),
            "An average of exactly 0 counts as faulty.": buyer(
                calls=lambda scores: running_means(scores) > 0
            ),
            "That is the largest n that works. Return the smallest.": buyer(pick=max),
            "The last column is never tried: let n reach scores.shape[1].": (
                lambda labels, scores, target: buyer()(labels, scores[:, :-1], target)
            ),
        },
        near_misses=[
            buyer(calls=lambda scores: running_means(scores >= 0) >= 0.5),
            buyer(meets=lambda errors, target: errors == errors.min()),
            buyer(meets=lambda errors, target: errors <= 0.05),
            lambda *given: buyer()(*given) - 1,
            lambda labels, scores, target: buyer()(labels, scores, target) or scores.shape[1],
            lambda labels, scores, target: buyer()(
                labels[labels == 1], scores[labels == 1], target
            ),
        ],
    ),
}
