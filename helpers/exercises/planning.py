"""Rate curves, and plans."""

import numpy as np

from helpers.exercises.checking import Case

_ALPHAS = np.array([[0.4, 0.3], [0.3, 0.08], [0.2, 0.04], [0.1, 0.02], [0.12, 0.01]])
_BETAS = np.array([[0.3, 0.5], [0.09, 0.4], [0.05, 0.3], [0.02, 0.2], [0.01, 0.15]])

EXERCISES = {
    "best_total_rate": [
        Case(
            (np.array([0.0, 0.5, 1.5, 4.0]), np.array([5.0, 2.0, 0.8, 0.0])),
            0.8,
            {
                "A sum of errors follows the slower one, which has the smaller rate.": 1.5,
                "Adding errors does not add their rates: the slower error sets the pace.": 5,
                "Both rates must come from the same threshold.": 4,
                "That is the worst threshold. We want the best one.": 0,
                "That is the rate at each threshold. Return the best of them.": [0, 0.5, 0.8, 0],
            },
        ),
        Case((np.array([0.1, 1.2, 3.0]), np.array([2.5, 1.4, 0.3])), 1.2),
    ],
    "stein_limit": [
        Case(
            (np.array([0.7, 0.2, 0.1]), np.array([0.2, 0.3, 0.5])),
            0.634897,
            {
                "That is μ1, the best rate of α. For β, weight the faces by f0.": 0.675806,
                "That is μ0. The rate is −μ0.": -0.634897,
                "Use natural logarithms.": 0.915963,
                "The faces are not equally likely: weight each by its chance under H0.": -0.254047,
            },
        ),
        Case((np.array([0.5, 0.5]), np.array([0.1, 0.9])), 0.510826),
    ],
    "clt_plan_size": [
        Case(
            ((0.0, 1.0), (1.0, 2.0), 1e-3, 0.05),
            41,
            {
                "That is √n, rounded up. Square it before you round.": 7,
                "Square first, and round afterwards.": 49,
                "Round up to a whole number of observations.": 40.70363,
                "α goes with σ0, and β with σ1.": 62,
                "Each error is one tail, so do not halve the targets.": 52,
            },
        ),
        Case(
            ((-2.0, 1.0), (3.0, 0.5), 1e-6, 0.01),
            27,
            {"Round up: one observation fewer leaves no room for γ.": 26},
        ),
    ],
    "plan_from_table": [
        Case(
            (_ALPHAS, _BETAS, 0.1, 0.1),
            4,
            {
                "One and the same γ must meet both targets.": 2,
                "That is the row's index. The first row is n = 1.": 3,
            },
        ),
        Case((_ALPHAS, _BETAS, 0.05, 0.35), 3),
        Case((_ALPHAS, _BETAS, 0.5, 0.35), 1),
    ],
}
