"""The four counts, the measures made from them, and their cost."""

import numpy as np

from helpers.exercises.checking import Case

_LABELS = np.array([0, 0, 1, 0, 0, 1, 0, 1])
_SCORES = np.arange(1.0, 9.0) + 0.5
_THRESHOLDS = np.array([3.0, 6.0, 8.0, 9.0])
_UNDEFINED = "A share of nothing is undefined, which is neither 0 nor 1: return np.nan for it."

EXERCISES = {
    "read_matrix": [
        Case(
            (np.array([[50, 3], [7, 20]]),),
            (20, 3, 7, 50),
            {
                "That reads the slides' layout. In scikit-learn's, TN comes first.": (50, 3, 7, 20),
                "FP and FN are swapped. Rows are the truth, so FP is in row 0.": (20, 7, 3, 50),
                "Row 0 holds the cases that are truly negative: TN, then FP.": (50, 7, 3, 20),
            },
        ),
        Case((np.array([[12, 0], [0, 0]]),), (0, 0, 0, 12)),
    ],
    "recall_and_precision": [
        Case(
            (np.array([1, 1, 1, 1, 0, 0, 0, 0]), np.array([1, 1, 0, 0, 1, 0, 0, 0])),
            (1 / 2, 2 / 3),
            {
                "They are swapped. Recall is a share of the cases that are positive.": (2 / 3, 0.5),
                "The second is specificity. Precision divides TP by TP + FP.": (1 / 2, 3 / 4),
                "Neither measure is a share of all the cases.": (1 / 4, 1 / 4),
            },
        ),
        Case(
            (np.array([1, 0, 0]), np.array([0, 0, 0])),
            (0, np.nan),
            {
                f"Nothing is called positive. {_UNDEFINED}": (0, 0),
                f"No alarm was raised. {_UNDEFINED}": (0, 1),
                f"TP + FP is 0 here. {_UNDEFINED}": ZeroDivisionError,
            },
        ),
        Case(
            (np.array([0, 0, 0]), np.array([0, 1, 0])),
            (np.nan, 0),
            {
                f"No case is positive. {_UNDEFINED}": (0, 0),
                f"TP + FN is 0 here. {_UNDEFINED}": ZeroDivisionError,
            },
        ),
    ],
    "precision_at": [
        Case(
            (0.1, 0.8, 0.9),
            8 / 17,
            {
                "False alarms come from 1 − specificity, not from specificity.": 8 / 89,
                "Weight each class by its share: that answer holds at a prevalence of 50%.": 8 / 9,
                "Only the negatives, a share 1 − prevalence, can raise false alarms.": 8 / 18,
                "That is the share of true alarms. Divide it by the share of all alarms.": 0.08,
            },
        ),
        Case((0.001, 0.99, 0.99), 11 / 122),
        Case((0.3, 0.6, 0.4), 0.3),
    ],
    "cheapest_threshold": [
        Case(
            (_LABELS, _SCORES, _THRESHOLDS, 5.0),
            3,
            {
                "Multiply the misses by c. A miss is a positive that scores below γ.": 6,
                "c is the price of a miss, not of a false alarm.": 8,
                "Return the threshold itself, not its position.": 0,
                "That is the dearest threshold. We want the cheapest.": 9,
            },
        ),
        Case(
            (_LABELS, _SCORES, _THRESHOLDS, 1.5),
            6,
            {"Return the threshold, not its cost.": 2.5},
        ),
        Case(
            (np.array([0, 0, 1, 1]), np.arange(1.0, 5.0), np.arange(1.0, 5.0), 1.0),
            3,
            {"A score equal to the threshold counts as positive: use >=.": 2},
        ),
    ],
}
