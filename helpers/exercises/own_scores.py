"""Preparing and questioning the scores of one's own classifier."""

import numpy as np

from helpers.exercises.checking import Case

EXERCISES = {
    "clipped_log_odds": [
        Case(
            (np.array([0.2, 0.5, 0.9]), 0.01),
            [-1.386294, 0, 2.197225],
            {
                "That is log p. The odds are p / (1 − p).": [-1.609438, -0.693147, -0.105361],
                "A high probability should give a high score.": [1.386294, 0, -2.197225],
            },
            atol=1e-9,
        ),
        Case(
            (np.array([0.0, 0.5, 1.0]), 0.01),
            [-4.595120, 0, 4.595120],
            {
                "0 and 1 have infinite log-odds: clip first.": [-np.inf, 0, np.inf],
                "Clip the top too, at 1 − floor.": [-4.595120, 0, np.inf],
            },
            atol=1e-9,
        ),
    ],
    "length_with_margin": [
        Case(
            (10, 1.0, 0.12),
            14,
            {
                "Round up: one observation fewer would miss the target.": 13,
                "Lower the rate by two standard errors, not one.": 12,
                "The risk is a rate lower than it seems: subtract.": 9,
                "Round up to a whole number of observations.": 13.157895,
            },
        ),
        Case((40, 0.3, 0.045), 58),
    ],
    "variance_inflation": [
        Case(
            (np.array([[0.0, 0, 0], [4, 4, 4]]),),
            3,
            {
                "Independence would give σ²/n: divide the variance of one score by n.": 1,
                "Each row is a sequence: average along axis=1.": 0,
                "n is the length of a row, not the number of rows.": 2,
                "Use np.var as it comes, with no ddof.": 5,
            },
        ),
        Case((np.array([[0.0, 2], [1, 5], [3, 1]]),), 0.5),
    ],
}
