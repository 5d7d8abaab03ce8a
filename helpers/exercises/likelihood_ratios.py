"""Likelihood ratios, priors and log-odds."""

import numpy as np

from helpers.exercises.checking import Case

EXERCISES = {
    "mean_log_ratio": [
        Case(
            (np.array([0.5, 0.25, 0.25]), np.array([0.25, 0.5, 1.0])),
            0.462098,
            {
                "The ratio is upside down: H1's chance goes on top.": -0.462098,
                "That is the sum. T is the mean.": 1.386294,
                "Take the log of each ratio first, and average afterwards.": 0.773190,
                "That is the mean of the ratios. Average their logs.": 2.166667,
                "Use the natural log, np.log.": 0.200687,
            },
        ),
        Case(
            (np.full(2000, 0.2), np.full(2000, 0.1)),
            -0.693147,
            {"A product of many chances rounds to 0. Add logs instead.": np.nan},
        ),
    ],
    "remove_prior": [
        Case(
            (np.array([0.0, 3.0]), 100, 900),
            [-2.197225, 0.802775],
            {
                "That doubles the shift. Many H1 examples push log-odds up, so subtract.": [
                    2.197225,
                    5.197225,
                ],
                "The prior odds are count1 / count0, not H1's share of all.": [0.105361, 3.105361],
                "Log-odds shift by the log of the prior odds.": [-9, -6],
            },
        ),
        Case((np.array([-1.0, 2.0]), 50, 50), [-1, 2]),
    ],
    "measured_log_ratio": [
        Case(
            (np.array([-3.0, 0.5]), np.array([0.2, 0.4, 0.9, 3.0, 4.0, 5.0, 6.0, 7.0]), 0.0, 1.0),
            -0.287682,
            {
                "Compare shares, not counts: the two classes differ in size.": 1.098612,
                "The ratio is upside down: H1's share goes on top.": 0.287682,
                "That is the ratio. Take its log.": 0.75,
            },
        ),
        Case(
            (np.array([1.0, 2.0, -5.0, -6.0]), np.array([1.5, 9.0]), 1.0, 2.0),
            0.693147,
            {"The window includes low, but not high.": 0.0},
            atol=1e-9,
        ),
    ],
    "chance_of_h1": [
        Case(
            (np.array([1.0, 2.0, 0.0]), 0.1),
            0.690568,
            {
                "Evidence adds up: use the sum of the scores, not their mean.": 0.231969,
                "That leaves out the prior. Add the log of the prior odds.": 0.952574,
                "The prior odds are prior / (1 − prior), not the prior itself.": 0.667614,
                "Those are the log-odds. Turn them into a chance.": 0.802775,
            },
        ),
        Case((np.array([-2.0, 2.0]), 0.3), 0.3),
    ],
}
