"""Computing a tail exactly, and reading curves of errors."""

import numpy as np

from helpers.exercises.checking import Case

_LENGTHS = np.array([10, 20, 30])

EXERCISES = {
    "tail_by_convolution": [
        Case(
            (np.array([0.5, 0.3, 0.2]), 2, 3),
            0.16,
            {
                "A sum equal to k is in the tail: a tie goes to H1.": 0.04,
                "That is the sum of n + 1 scores. Start from a sum of no scores, [1.0].": 0.365,
                "That is the chance of a sum below k.": 0.84,
            },
        ),
        Case((np.array([0.9, 0.1]), 5, 5), 1e-5),
    ],
    "powers_of_ten_off": [
        Case(
            (-30.0, -7.0),
            -9.988773,
            {
                "These are natural logs. Divide their difference by log(10).": -23.0,
                "An estimate that is too small should give a negative number.": 9.988773,
            },
        ),
        Case(
            (-2000.0, -2010.0),
            4.342945,
            {
                "exp(−2000) rounds to 0. Subtract the logs, and never leave them.": np.nan,
                "exp(−2000) rounds to 0, so stay in logs.": ZeroDivisionError,
            },
        ),
    ],
    "rate_from_curve": [
        Case(
            (_LENGTHS, np.array([-8.0, -13.0, -18.0])),
            0.5,
            {
                "The rate is minus the slope: it is positive when errors fall.": -0.5,
                "−log α / n still holds the prefactor. Use the slope between the points.": 0.6,
                "Averaging −log α / n keeps the prefactor. Use the slope.": 0.683333,
            },
        ),
        Case((_LENGTHS, np.array([-22.0, -42.0, -62.0])), 2.0),
    ],
    "balanced_threshold": [
        Case(
            (
                np.array([-2.0, -1.0, 0.0, 1.0, 2.0]),
                np.array([0.1, 0.5, 1.0, 1.6, 2.5]),
                np.array([4.0, 3.0, 2.2, 1.5, 0.9]),
            ),
            1.0,
            {
                "The slower error decides, so make the smaller rate large, not the sum.": -2.0,
                "That is the place in the array. Return the threshold there.": 3,
                "That is the rate. Return the threshold that gives it.": 1.5,
            },
        ),
        Case(
            (np.array([5.0, 6.0, 7.0]), np.array([1.0, 2.0, 3.0]), np.array([1.1, 0.5, 0.0])), 5.0
        ),
    ],
}
