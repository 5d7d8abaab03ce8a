"""ROC points, the area under them, and ranking."""

import numpy as np

from helpers.exercises.checking import Case

_LABELS = np.array([1, 1, 0, 1, 0, 0, 1, 0, 0])
_SCORES = np.arange(9.0, 0.0, -1)
_FPR = np.array([0, 0.02, 0.1, 0.3, 0.6, 1])
_TPR = np.array([0, 0.4, 0.7, 0.93, 0.99, 1])

EXERCISES = {
    "roc_point": [
        Case(
            (_LABELS, _SCORES, 5.5),
            (1 / 5, 3 / 4),
            {
                "The false positive rate comes first: it goes across.": (3 / 4, 1 / 5),
                "Divide each count by the size of its own class, not by all cases.": (1 / 9, 3 / 9),
                "The first is specificity. The false positive rate is 1 minus that.": (0.8, 0.75),
                "Those are counts. Divide each by the size of its class.": (1, 3),
            },
        ),
        Case(
            (_LABELS, _SCORES, 7.0),
            (1 / 5, 2 / 4),
            {"A score equal to the threshold counts as positive: use >=.": (0, 2 / 4)},
        ),
        Case((_LABELS, _SCORES, 10.0), (0, 0)),
    ],
    "area_under_roc": [
        Case(
            (_LABELS, _SCORES),
            0.8,
            {
                "That is the share of pairs out of order. High scores mean positive.": 0.2,
                "That is U. Divide it by the number of pairs.": 16,
                "Take N₊(N₊ + 1)/2 off the sum of the ranks.": 1.3,
            },
        ),
        Case(
            (np.array([0, 0, 1, 1, 1]), np.array([1.0, 2.0, 2.0, 2.0, 3.0])),
            5 / 6,
            {
                "A tied pair earns half credit, not none.": 4 / 6,
                "A tied pair earns half credit, and tied scores share their mean rank.": 1,
            },
        ),
        Case(
            (np.array([0, 1, 0, 1]), np.array([1e-15, 4e-15, 3e-15, 2e-15])),
            0.75,
            {
                "Tiny gaps are not ties: do not round the scores.": 0.5,
                "Tiny gaps are not ties: compare with ==, not np.isclose.": 1.25,
            },
        ),
        Case(
            (np.array([1, 1, 0, 0]), np.array([0.1, 0.3, 0.2, 0.4])),
            0.25,
            {"Do not flip a backwards ranking: its AUC is below 0.5.": 0.75},
        ),
    ],
    "cheapest_point": [
        Case(
            (_FPR, _TPR, 0.1, 1.0),
            1,
            {
                "Weight each rate by its class's share. Here negatives are far commoner.": 3,
                "The negatives' share, 1 − prevalence, goes with the false positive rate.": 4,
                "That is the lowest cost. Return its position, with np.argmin.": 0.078,
            },
        ),
        Case(
            (_FPR, _TPR, 0.1, 5.0),
            2,
            {
                "Multiply the misses by c.": 1,
                "The misses are a share 1 − TPR of the positives, and c multiplies those alone.": 0,
            },
        ),
        Case((_FPR, _TPR, 0.5, 100.0), 5),
    ],
    "pairwise_hinge": [
        Case(
            (np.array([3.0, 0.5]), np.array([0.0, 1.0])),
            0.5,
            {
                "A gap above 1 has loss 0, never less: take the maximum with 0.": -0.25,
                "That is the sum. Take the mean over the pairs.": 2,
                "Pair every positive with every negative, not only the first with the first.": 0.75,
                "The gap is the positive's score minus the negative's.": 2.25,
                "Ask for a gap of 1: the loss is max(0, 1 − gap).": 0.125,
            },
        ),
        Case((np.array([2.0, 0.0, -1.0]), np.array([0.0, -3.0])), 0.5),
        Case((np.array([7.0]), np.array([7.0, 7.0])), 1),
    ],
}
