"""Means of scores, and what the central limit theorem says about them."""

import numpy as np

from helpers.exercises.checking import Case

EXERCISES = {
    "path_of_means": [
        Case(
            (np.array([4.0, 0.0, 5.0, -1.0]),),
            [4, 2, 3, 2],
            {
                "Those are the running sums. Divide each by its number of scores.": [4, 4, 9, 8],
                "Divide each sum by its own count, not by the full length.": [1, 1, 2.25, 2],
                "The counts start at 1, not at 0.": [np.inf, 4, 4.5, 2.666667],
                "That is only the last T. Return one after every score.": 2,
            },
        ),
        Case((np.array([-3.0]),), [-3]),
    ],
    "clt_beta": [
        Case(
            (9.0, 4.0, 1.0, 4),
            3.167124e-5,
            {
                "That is the chance of being right. β is the tail below γ.": 0.9999683,
                "That is β for one image. The spread of T is sigma1 / √n.": 0.02275013,
                "The spread shrinks by √n, not by n.": 6.220961e-16,
                "Divide by the standard deviation, not by the variance.": 0.1586553,
            },
        ),
        Case(
            (10.0, 1.0, 0.0, 1),
            7.619853e-24,
            {"1 − cdf rounds a tiny tail to 0. Use stats.norm.sf.": 0},
        ),
    ],
    "wrong_blocks": [
        Case(
            (np.array([1.0, -3.0, 5.0, -1.0, -2.0, -4.0]), 0.0, 2),
            (1, 3),
            {
                "Each row of the reshaped array should be one block of n scores.": (1, 2),
                "Return the count of wrong blocks, not their share.": (1 / 3, 3),
                "Under H0 a block is wrong when its mean is at or above γ.": (2, 3),
            },
        ),
        Case(
            (np.array([2.0, 0.0, 1.0, 0.0, 0.5, 1.0, 9.0]), 1.0, 3),
            (1, 2),
            {
                "Drop the scores that are left over before you reshape.": ValueError,
                "A mean equal to γ goes to H1, which is wrong here: use >=.": (0, 2),
                "Compare each block's mean with γ, not its sum.": (2, 2),
            },
        ),
    ],
}
