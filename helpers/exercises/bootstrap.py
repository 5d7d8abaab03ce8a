"""Resamples, percentile intervals, out-of-bag errors and little bootstraps."""

import numpy as np

from helpers.exercises.checking import Case


def _flags(*lines: str) -> np.ndarray:
    return np.array([[mark == "1" for mark in line] for line in lines])


_NEVER_OUT = "A row that was never out of bag has no error of its own: leave it out of the mean."

EXERCISES = {
    "percentile_interval": [
        Case(
            (np.arange(101.0), 0.9),
            (5, 95),
            {
                "That cuts 1 - level from each side. Cut half of it from each.": (10, 90),
                "That is the 95% interval. Use the level that is given.": (2.5, 97.5),
                "np.percentile wants percentages. For shares, use np.quantile.": (0.05, 0.95),
                "The lower end comes first.": (95, 5),
            },
        ),
        Case((np.array([16.0, 0.0, 4.0, 1.0, 9.0]), 0.5), (1, 9)),
        Case((np.full(5, 0.25), 0.95), (0.25, 0.25)),
    ],
    "resampled_recalls": [
        Case(
            (
                *_flags("11100", "10011"),
                np.array([[0, 0, 1, 3, 3], [0, 1, 2, 2, 4], [0, 3, 3, 4, 4]]),
            ),
            [2 / 3, 1 / 4, 1],
            {
                "That is the precision. Recall divides by the positives, TP + FN.": [0.5, 0.5, 0.2],
                "Count the positives in each resample, not in the test set.": [2 / 3, 1 / 3, 1 / 3],
                "Pick the labels and the decisions with the same rows.": [2 / 3, 1 / 3, 1],
                "A row that is drawn twice counts twice.": [1 / 2, 1 / 3, 1],
                "That is the recall on the test set itself. Index with the rows.": [1 / 3] * 3,
            },
        ),
        Case((*_flags("101", "101"), np.array([[0, 1, 1], [2, 2, 0]])), [1, 1]),
    ],
    "out_of_bag_average": [
        Case(
            (_flags("100", "011", "000", "100"), _flags("110", "100", "101", "100")),
            1 / 6,
            {
                "Count a mistake only where the row was out of bag.": 5 / 6,
                "That is the mean over resamples. Find each row's error, and average those.": 3 / 8,
                "That pools all the tests. Find each row's error first, and average those.": 1 / 3,
            },
        ),
        Case(
            (_flags("100", "110"), _flags("110", "010")),
            0.75,
            {_NEVER_OUT: np.nan, f"{_NEVER_OUT} Do not count it as 0.": 0.5},
        ),
    ],
    "combine_subsets": [
        Case(
            (np.array([0.10, 0.16]), np.array([0.09, 0.13]), np.array([0.12, 0.20]), 0.11),
            (0.09, 0.14),
            {
                "That averages the ends where they fall. Re-centre them first.": (0.11, 0.16),
                "Those are the offsets. Add the estimate from all the rows.": (-0.02, 0.03),
                "That mirrors the interval. Add each offset, with its sign.": (0.08, 0.13),
            },
        ),
        Case((np.zeros(3), np.array([-1.0, -1.0, -4.0]), np.array([1.0, 2.0, 6.0]), 5.0), (3, 8)),
    ],
}
