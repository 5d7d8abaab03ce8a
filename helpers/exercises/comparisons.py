"""Paired tests, and many tests at once."""

import numpy as np

from helpers.exercises.checking import Case

_LABELS = np.array([1, 1, 0, 0, 1, 0, 0, 1, 0, 0])
_FOLDS = np.array([[0.04, 0.02], [0.01, 0.03], [0.05, 0.01], [0.02, 0.02], [0.0, 0.04]])

EXERCISES = {
    "paired_p_value": [
        Case(
            (
                _LABELS,
                np.array([1, 1, 0, 0, 1, 0, 1, 0, 0, 0]),
                np.array([0, 0, 1, 1, 0, 1, 0, 0, 0, 0]),
            ),
            0.125,
            {
                "That is one tail. Either model might have won, so count both.": 0.0625,
                "Count who is right where they disagree, not who says 1.": 1.0,
                "Use the smaller of the two counts in binom.cdf.": 1.984375,
                "Toss a coin for each disagreement only, not for every case.": 0.021484375,
                "That is the chi-squared approximation. Use the binomial.": 0.130570,
            },
        ),
        Case(
            (np.array([1, 0, 1]), np.array([1, 0, 0]), np.array([0, 0, 1])),
            1.0,
            {"A p-value cannot pass 1. At a draw the two tails overlap: cap their sum.": 1.5},
        ),
        Case(
            (np.array([1, 0, 1]), np.array([1, 0, 0]), np.array([1, 0, 0])),
            1.0,
            {
                "Models that never disagree give no evidence, so p is 1. Cap it there.": 2.0,
                "binomtest refuses 0 tosses. With no disagreement, return 1.": ValueError,
            },
        ),
        Case((_LABELS, 1 - _LABELS, _LABELS), 2 / 1024),
    ],
    "five_by_two_statistic": [
        Case(
            (_FOLDS,),
            2.0,
            {
                "The top is the very first difference, not the mean of all ten.": 1.2,
                "The top is the very first difference, not the first row's mean.": 1.5,
                "Each row's variance is half its squared gap: with np.var, use ddof=1.": 2.828427,
                "Halve each squared gap.": 1.414214,
                "Average the five variances. Do not add them.": 0.894427,
                "Take the square root of the mean variance.": 100.0,
            },
        ),
        Case((-_FOLDS[::-1, ::-1],), -2.0, {"Keep the sign: it says who is ahead.": 2.0}),
    ],
    "chance_of_a_lucky_winner": [
        Case(
            (2, 2, 3),
            37 / 64,
            {
                "That is the chance for one model. Any of them may be the lucky one.": 0.25,
                "That adds the chances, which is Bonferroni's upper bound. Multiply instead the "
                "chances of not being lucky.": 0.75,
                "That is the chance that none of them is lucky.": 27 / 64,
                "That is the chance that all of them are lucky.": 1 / 64,
                "Exactly `right` counts as lucky too, and binom.sf(k, …) starts at k + 1.": 0.0,
            },
        ),
        Case((3, 4, 2), 135 / 256),
    ],
    "holm_discoveries": [
        Case(
            (np.array([0.001, 0.015, 0.02, 0.4]), 0.05),
            3,
            {"That is Bonferroni. Holm's bar eases at each step: level / M, level / (M - 1), …": 1},
        ),
        Case(
            (np.array([0.01, 0.03, 0.04]), 0.05),
            1,
            {
                "Stop at the first p-value that fails, even if a later one would pass.": 2,
                "That is too lenient. The bars are level / M, level / (M - 1), …": 3,
            },
        ),
        Case((np.array([0.5, 0.02, 0.001]), 0.05), 2, {"Sort the p-values first.": 0}),
        Case((np.array([0.05, 0.1]), 0.1), 2, {"A p-value equal to its bar passes.": 0}),
        Case((np.array([0.3, 0.6]), 0.05), 0),
        Case(
            (np.array([0.001, np.nan]), 0.05),
            ValueError,
            {
                "A NaN is a test that went wrong. Raise ValueError instead of skipping it.": 1,
                "A NaN has passed as a discovery. Raise ValueError instead.": 2,
            },
        ),
    ],
}
