"""Splitting data without letting the test rows help."""

import numpy as np

from helpers.exercises.checking import Case

EXERCISES = {
    "error_to_report": [
        Case(
            (np.array([0.08, 0.03, 0.05]), np.array([0.09, 0.06, 0.04])),
            0.06,
            {
                "That is the best test error, so the test set made the choice.": 0.04,
                "That is the winner's validation error, which helped it to win.": 0.03,
                "These are errors: the winner has the smallest, not the largest.": 0.09,
                "That is the winner's position. Return its test error.": 1,
            },
        ),
        Case((np.array([0.1, 0.2, 0.3, 0.4]), np.array([0.25, 0.3, 0.2, 0.35])), 0.25),
    ],
    "rows_of_run": [
        Case(
            (np.array([0, 1, 2, 0, 1, 2]), 1),
            ([0, 2, 3, 5], [1, 4]),
            {
                "Return the training rows first. The run's own fold is the test set.": (
                    [1, 4],
                    [0, 2, 3, 5],
                ),
                "The test rows are among the training rows.": ([0, 1, 2, 3, 4, 5], [1, 4]),
                "Train on the later folds as well as the earlier ones.": ([0, 3], [1, 4]),
                "Those are masks. np.flatnonzero turns a mask into row numbers.": (
                    [1, 0, 1, 1, 0, 1],
                    [0, 1, 0, 0, 1, 0],
                ),
            },
        ),
        Case((np.array([1, 0, 0, 1, 0]), 0), ([0, 3], [1, 2, 4])),
    ],
    "share_seen_before": [
        Case(
            (np.array([7, 7, 7, 3, 3, 5, 5, 9]), np.array([0, 3, 4]), np.array([1, 2, 5, 6, 7])),
            0.4,
            {
                "The row numbers never overlap. Compare the rows' groups.": 0.0,
                "That is the share of the training rows, or of the groups. Count test rows.": 1 / 3,
                "That is the share of test rows whose group is new.": 0.6,
            },
        ),
        Case((np.array([1, 1, 2, 2]), np.array([0, 1]), np.array([2, 3])), 0.0),
        Case((np.array([1, 1, 2, 2]), np.array([0, 2]), np.array([1, 3])), 1.0),
    ],
    "centre_without_leak": [
        Case(
            (np.array([[0.0, 10.0], [2.0, 30.0]]), np.array([[3.0, 40.0], [7.0, 60.0]])),
            [[2, 20], [6, 40]],
            {
                "That mean was taken over all rows, so the test rows helped.": [[0, 5], [4, 25]],
                "That is the test rows' own mean. Use the training rows'.": [[-2, -10], [2, 10]],
                "Each feature has its own mean: use axis=0.": [[-7.5, 29.5], [-3.5, 49.5]],
            },
        ),
        Case((np.array([[1.0], [2.0], [6.0]]), np.array([[5.0]])), [[2]]),
    ],
    "corrected_standard_error": [
        Case(
            (np.array([0.1, 0.3, 0.1, 0.3, 0.2]), 5),
            0.0670820,
            {
                "That is the naive standard error. Add the term for the overlap.": 0.0447214,
                "A run tests on 1 fold and trains on K − 1, so the ratio is 1/(K − 1).": 0.0632456,
                "Use the sample variance, with ddof=1.": 0.06,
                "That is the variance. Take its square root.": 0.0045,
            },
        ),
        Case(
            (np.array([0.1, 0.3, 0.1, 0.3, 0.2, 0.2]), 3),
            0.0730297,
            {"With repeats, J is the number of errors, which is more than K.": 0.0816497},
        ),
    ],
}
