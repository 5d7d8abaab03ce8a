"""Intervals for an error, and the size of a test set."""

import numpy as np

from helpers.exercises.checking import Case

_ONE_TAIL = "That leaves all of 1 − level in one tail. Each tail gets half."
_ROUND_UP = "Round up, to a whole number: one case fewer does not reach the goal."

EXERCISES = {
    "z_for_level": [
        Case(
            (0.95,),
            1.959964,
            {_ONE_TAIL: 1.644854, "That is the lower end, −z. Return the upper one.": -1.959964},
        ),
        Case((0.5,), 0.674490),
        Case((0.999,), 3.290527, {_ONE_TAIL: 3.090232}),
    ],
    "chance_of_flattery": [
        Case(
            (np.array([0.0, 0.3, 0.9, 1.0]), 0.4),
            0.648,
            {
                "That is the chance that the top end reaches ε. We want the rest.": 0.352,
                "Counts are not equally likely. Weigh each by its binomial probability.": 0.5,
                "There are n + 1 counts, from 0 to n, so n is len(highs) - 1.": 0.4752,
            },
        ),
        Case(
            (np.array([0.2, 0.5, 1.0]), 0.5),
            0.25,
            {"An interval that ends exactly on ε holds it: use <.": 0.75},
        ),
        Case((np.array([0.8, 1.0]), 0.1), 0.0),
    ],
    "recall_interval": [
        Case(
            (np.repeat([1, 0], [10, 30]), np.repeat([1, 0, 1, 0], [8, 2, 4, 26])),
            (0.490162, 0.943318),
            {
                "Recall is a share of the positive cases, so n is TP + FN, not every case.": (
                    0.105000,
                    0.347573,
                ),
                "That is the interval for precision. Recall's n is TP + FN.": (0.390622, 0.861880),
                "That is Wald's interval, the default. Ask for method='wilson'.": (0.552082, 1.0),
            },
        ),
        Case((np.array([1, 1, 1, 0]), np.zeros(4, dtype=int)), (0.0, 0.561497), atol=1e-9),
    ],
    "clean_run_length": [
        Case(
            (0.01, 0.95),
            299,
            {
                _ROUND_UP: 298,
                "That is the formula's value. Round it up to whole cases.": 298.072852,
                "That is the rule of three, an approximation. Solve the inequality itself.": 300,
                "This claim is one-sided, so do not halve 1 − level.": 368,
                "The chance of a clean run must fall to 1 − level, not to the level.": 6,
            },
            rtol=1e-6,
        ),
        Case((0.2, 0.99), 21, {_ROUND_UP: 20}),
        Case((0.001, 0.9), 2302),
    ],
    "images_for_recall": [
        Case(
            (0.95, 0.02, 0.1),
            4562,
            {
                "That is the number of positives. Only some of the images are positive.": 457,
                "Divide by the prevalence: rare positives need more images, not fewer.": 46,
                "The margin is squared: half the margin takes four times the images.": 92,
            },
            rtol=0.002,
        ),
        Case((0.8, 0.01, 0.5), 12293, rtol=0.002),
    ],
}
