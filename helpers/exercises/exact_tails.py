"""Computing a tail exactly, and reading curves of errors."""

import numpy as np

from helpers.exercises.checking import Case

_LENGTHS = np.array([10, 20, 30])

EXERCISES = {
    "tail_by_convolution": [
        Case(
            (np.array([0.5, 0.3, 0.2]), 2, 1.5),
            0.84,
            {
                "A mean equal to γ is no miss: a tie goes to H1.": 0.96,
                "Compare the mean with γ, not the sum.": 0.55,
                "That is the chance of a mean of γ or more. A miss is a mean below γ.": 0.16,
            },
        ),
        Case((np.array([0.1, 0.9]), 4, 0.25), 1e-4),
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
}
