"""From scores to decisions."""

import numpy as np

from helpers.exercises.checking import Case

EXERCISES = {
    "decide": [
        Case((np.array([-2.0, 0.5, 3.0]), 1.0), [0, 0, 1], {"High scores mean 1.": [1, 1, 0]}),
        Case(
            (np.array([0.0, 1.0, 2.0]), 1.0),
            [0, 1, 1],
            {"A score equal to the threshold counts as positive: use >=.": [0, 0, 1]},
        ),
    ],
    "share_wrong": [
        Case(
            (np.array([0, 0, 1, 1, 1]), np.array([0, 1, 1, 0, 1])),
            0.4,
            {
                "That is the share that is right.": 0.6,
                "That is the number of errors. Divide it by the number of cases.": 2,
            },
        ),
        Case((np.array([1, 0, 0, 0]), np.array([0, 0, 0, 0])), 0.25),
    ],
    "decide_on_average": [
        Case(
            (np.array([0.5, 0.5, 0.5]), 1.0),
            0,
            {"Compare the mean of the scores with the threshold, not their sum.": 1},
        ),
        Case((np.array([-1.0, -1.0, 5.0]), 0.0), 1, {"Average first, and decide once.": 0}),
        Case((np.array([1.0, 3.0]), 2.0), 1, {"A tie counts as positive: use >=.": 0}),
    ],
}
