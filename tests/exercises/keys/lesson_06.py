from dataclasses import replace
from fractions import Fraction
from itertools import takewhile
from math import comb

import numpy as np
from scipy import stats
from sklearn.datasets import load_breast_cancer
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from helpers import five_by_two_t_test
from tests.exercises.key import Key


def pair(only_a, only_b, both, neither):
    """Labels, and two models' decisions that are right in so many cases."""
    cells = [only_a, only_b, both, neither]
    labels = (np.arange(sum(cells)) % 3 == 1).astype(int)
    return labels, labels ^ np.repeat([0, 1, 0, 1], cells), labels ^ np.repeat([1, 0, 0, 1], cells)


def wins(labels, a, b):
    return int(np.sum((a == labels) & (a != b))), int(np.sum((b == labels) & (a != b)))


def on_wins(function):
    return lambda labels, a, b: function(*wins(labels, a, b))


def by_counting(x, y):
    lopsided = [k for k in range(x + y + 1) if abs(2 * k - x - y) >= abs(x - y)]
    return Fraction(sum(comb(x + y, k) for k in lopsided), 2 ** (x + y))


def one_tail(x, y):
    return stats.binom.cdf(min(x, y), x + y, 0.5)


def contest(champion_wrong, challengers_wrong, significance, size=16):
    """A contest from the cases that each model gets wrong."""
    labels = (np.arange(size) % 3 == 1).astype(int)
    champion, *challengers = (
        labels ^ np.isin(np.arange(size), wrong) for wrong in (champion_wrong, *challengers_wrong)
    )
    return labels, champion, np.array(challengers), significance


def tumour_contest(champion, challengers, significance):
    """Each model calls a tumour malignant if one of its measurements is among the highest."""
    X, benign = load_breast_cancer(return_X_y=True)
    calls = np.greater(X, np.quantile(X, 0.63, axis=0)).T.astype(int)
    return 1 - benign, calls[champion], calls[challengers], significance


def judge(
    pick=np.argmin,
    test=by_counting,
    adjust=lambda p, models: min(1, models * p),
    decide=lambda ahead, p, adjusted, significance: ahead and adjusted <= significance,
):
    def judge_contest(labels, champion, challengers, significance):
        won, lost = wins(labels, challengers[pick((challengers != labels).sum(axis=1))], champion)
        p = test(won, lost)
        adjusted = adjust(p, len(challengers))
        return adjusted, decide(won > lost, p, adjusted, significance)

    return judge_contest


def judge_all(labels, champion, challengers, significance, pick=np.argmax):
    counts = np.array([wins(labels, one, champion) for one in challengers])
    p = np.array([mcnemar([[0, won], [lost, 0]], exact=True).pvalue for won, lost in counts])
    lead = counts[:, 0] - counts[:, 1]
    best = np.argmin(p) if pick is None else pick(lead)
    rejected, adjusted, *_ = multipletests(p, significance, "bonferroni")
    return [adjusted[best], int(rejected[best] and lead[best] > 0)]


def five_by_two(
    top=lambda d: d[0, 0], noise=lambda d: d.var(axis=1, ddof=1).mean(), root=lambda v: v**0.5
):
    return lambda d: top(d) / root(noise(d))


def lucky(right, n):
    return stats.binom.sf(right - 1, n, 0.5)


def holm_cut_offs(p, level):
    return level / np.arange(len(p), 0, -1)


def leading(passes):
    return len(list(takewhile(bool, passes)))


def discoveries(method):
    return lambda p, level: multipletests(p, level, method)[0].sum()


# No p-value equals its cut-off: some saved copies say "below", and others "at or below".
HOLM = Key(
    calls=[
        (np.array(p), level)
        for p, level in [
            ([0.001, 0.015, 0.02, 0.4], 0.05),
            ([0.01, 0.03, 0.04], 0.05),
            ([0.5, 0.02, 0.001], 0.05),
            ([0.049, 0.099], 0.1),
            ([0.051, 0.06], 0.1),
            ([0.3, 0.6], 0.05),
            ([0.04], 0.05),
            ([0.015, 0.018, 0.028, 0.5, 0.9], 0.05),
            ([0.02, 0.045, 0.9], 0.05),
            ([0.004, 0.002, 0.004, 0.002, 0.001], 0.012),
            ([0.02, 0.02, 0.02], 0.05),
        ]
    ],
    right=[
        discoveries("holm"),
        lambda p, level: leading(np.sort(p) < holm_cut_offs(p, level)),
        lambda p, level: np.cumprod(np.sort(p) * np.arange(len(p), 0, -1) <= level).sum(),
    ],
    mistakes={
        "That is Bonferroni. Holm's cut-off rises at each step: level / M, level / (M - 1), …": (
            discoveries("bonferroni")
        ),
        "Stop at the first p-value that fails, even if a later one would pass.": (
            lambda p, level: np.sum(np.sort(p) <= holm_cut_offs(p, level))
        ),
        "That is Benjamini-Hochberg. Holm's cut-offs are level / M, level / (M - 1), …": (
            discoveries("fdr_bh")
        ),
        "Sort the p-values first.": lambda p, level: leading(p <= holm_cut_offs(p, level)),
        "If none fails, all M are discoveries.": lambda p, level: (
            discoveries("holm")(p, level) % len(p)
        ),
    },
    near_misses=[
        discoveries("simes-hochberg"),
        discoveries("holm-sidak"),
        lambda p, level: np.sum(p <= level),
        lambda p, level: discoveries("holm")(p, 0.05),
        lambda p, level: discoveries("holm")(np.unique(p), level),
        lambda p, level: leading(np.sort(p) <= holm_cut_offs(p, level)[::-1]),
        lambda p, level: leading(np.sort(p) <= level / np.arange(len(p) + 1, 1, -1)),
    ],
)

# These cut-offs are powers of 2, which floats hold exactly.
AT_A_CUT_OFF = [
    (np.array([0.0625, 0.125]), 0.125),
    (np.array([0.5, 0.03125, 0.75, 0.25]), 0.125),
    (np.array([0.001, 0.0625]), 0.0625),
]

KEYS = {
    "paired_p_value": Key(
        calls=[
            pair(*cells)
            for cells in [
                (6, 1, 2, 1),
                (1, 1, 1, 0),
                (0, 0, 2, 1),
                (0, 6, 0, 0),
                (2, 7, 3, 2),
                (3, 0, 1, 2),
                (3, 2, 1, 1),
                (30, 14, 50, 6),
            ]
        ],
        right=[
            on_wins(by_counting),
            on_wins(lambda x, y: mcnemar([[0, x], [y, 0]], exact=True).pvalue),
            on_wins(lambda x, y: stats.binomtest(x, x + y).pvalue if x + y else 1),
            on_wins(lambda x, y: min(1, 2 * stats.binom.sf(max(x, y) - 1, x + y, 0.5))),
        ],
        mistakes={
            "That is one tail. Either model might have won, so count both.": on_wins(one_tail),
            "A p-value cannot exceed 1. With equal counts the tails overlap, so cap it.": on_wins(
                lambda x, y: 2 * one_tail(x, y)
            ),
            "Count who is right where they disagree, not who says 1.": lambda labels, a, b: (
                by_counting(*wins(1, a, b))
            ),
            "Use the smaller of the two counts in binom.cdf.": on_wins(
                lambda x, y: min(1, 2 * stats.binom.cdf(x, x + y, 0.5))
            ),
            "Toss a coin for each disagreement only, not for every case.": lambda labels, a, b: min(
                1, 2 * stats.binom.cdf(min(wins(labels, a, b)), len(labels), 0.5)
            ),
            "That is the chi-squared approximation. Use the binomial.": on_wins(
                lambda x, y: mcnemar([[0, x], [y, 0]], exact=False).pvalue
            ),
            "binomtest refuses 0 tosses. With no disagreement, return 1.": on_wins(
                lambda x, y: stats.binomtest(x, x + y).pvalue
            ),
        },
        near_misses=[
            on_wins(lambda x, y: min(1, 2 * stats.binom.pmf(x, x + y, 0.5))),
            on_wins(lambda x, y: 2 * stats.binom.sf(max(x, y), x + y, 0.5)),
            on_wins(lambda x, y: by_counting(x, y) if x + y else 0),
            on_wins(lambda x, y: round(float(by_counting(x, y)), 3)),
            lambda labels, a, b: by_counting(int(sum(a != labels)), int(sum(b != labels))),
            lambda labels, a, b: by_counting(int(sum(a == labels)), int(sum(b == labels))),
        ],
    ),
    "chance_of_a_lucky_winner": Key(
        calls=[(2, 2, 3), (3, 4, 2), (0, 5, 4), (7, 10, 1), (2, 7, 2), (17, 20, 50), (63, 100, 99)],
        right=[
            lambda right, n, models: (
                1 - Fraction(sum(comb(n, k) for k in range(right)), 2**n) ** models
            ),
            lambda right, n, models: stats.binom.sf(0, models, lucky(right, n)),
            lambda right, n, models: sum(
                lucky(right, n) * (1 - lucky(right, n)) ** earlier for earlier in range(models)
            ),
        ],
        mistakes={
            "That is the chance for one model. Any of them may be the lucky one.": (
                lambda right, n, models: lucky(right, n)
            ),
            "That adds the chances, which gives only an upper bound. Multiply instead the chances "
            "of not being lucky.": lambda right, n, models: models * lucky(right, n),
            "That is the chance that none of them is lucky.": lambda right, n, models: (
                (1 - lucky(right, n)) ** models
            ),
            "That is the chance that all of them are lucky.": lambda right, n, models: (
                lucky(right, n) ** models
            ),
            "Exactly `right` counts as lucky too. A model falls short at right - 1 or fewer.": (
                lambda right, n, models: 1 - stats.binom.cdf(right, n, 0.5) ** models
            ),
        },
        near_misses=[
            lambda right, n, models: min(1, models * lucky(right, n)),
            lambda right, n, models: 1 - (1 - stats.binom.pmf(right, n, 0.5)) ** models,
            lambda right, n, models: 1 - np.exp(-models * lucky(right, n)),
            lambda right, n, models: 1 - lucky(right, n) ** models,
            lambda right, n, models: stats.binom.pmf(1, models, lucky(right, n)),
            lambda right, n, models: lucky(right * models, n * models),
        ],
    ),
    # Where an adjusted p-value equals its level, both are powers of 2, which floats hold exactly.
    "judge_contest": Key(
        calls=[
            contest(range(8), [range(5), [0]], 0.05, size=10),
            contest(range(8), [range(5), [0]], 0.01, size=10),
            contest(range(6), [[], [0, 7], range(4)], 0.05, size=8),
            contest(range(6), [[], [0, 7], range(4)], 0.1, size=8),
            contest([0], [range(10), range(9)], 0.05, size=12),
            contest([0, 1], [[1, 2], [2, 3, 4]], 0.05, size=6),
            contest(range(10), [range(3), [10, 11], range(16)], 0.05),
            contest(range(2), [[]], 0.5, size=4),
            contest(range(3), [[], range(2)], 0.5, size=6),
            tumour_contest(0, [2, 7, 20, 22, 27], 0.05),
            tumour_contest(1, [4, 5, 8, 9, 12, 25], 0.05),
            tumour_contest(22, [1, 4, 5, 6], 0.05),
            tumour_contest(3, [6, 7, 13, 23, 26, 27], 0.01),
        ],
        right=[
            judge(),
            judge_all,
            judge(test=lambda x, y: stats.binomtest(x, x + y).pvalue),
            judge(test=lambda x, y: 2 * stats.binom.sf(max(x, y) - 1, x + y, 0.5)),
            judge(test=lambda x, y: 2 * stats.binom.pmf(range(min(x, y) + 1), x + y, 0.5).sum()),
            judge(decide=lambda ahead, p, adjusted, level: ahead and not adjusted > level),
        ],
        mistakes={
            "That p-value ignores the search. Multiply it by the number of challengers.": judge(
                adjust=lambda p, models: p
            ),
            "Cap the adjusted p-value at 1.": judge(adjust=lambda p, models: models * min(1, p)),
            "Divide the significance level by M, or multiply p by M. You divided p.": judge(
                adjust=lambda p, models: p / models
            ),
            "A challenger can be significantly worse. It must also make fewer errors.": judge(
                decide=lambda ahead, p, adjusted, level: adjusted <= level
            ),
            "Decide on the adjusted p-value, not on the raw one.": judge(
                decide=lambda ahead, p, adjusted, level: ahead and p <= level
            ),
            "An adjusted p-value equal to the significance level is significant: use <=.": judge(
                decide=lambda ahead, p, adjusted, level: ahead and adjusted < level
            ),
            "That is one tail. McNemar's p-value counts both.": judge(test=one_tail),
            "Pick the challenger with the fewest errors, not the smallest p-value.": (
                lambda *given: tuple(judge_all(*given, pick=None))
            ),
        },
        near_misses=[
            judge(pick=np.argmax),
            judge(pick=lambda errors: 0),
            judge(adjust=lambda p, models: min(1, (models + 1) * p)),
            judge(adjust=lambda p, models: 1 - (1 - p) ** models),
            judge(decide=lambda ahead, p, adjusted, level: ahead),
            judge(decide=lambda ahead, p, adjusted, level: ahead and adjusted <= 0.05),
        ],
        harmless=[
            "wins > losses -> wins >= losses",
            "np.sum(challengers != labels, axis=1) -> np.mean(challengers != labels, axis=1)",
        ],
    ),
    "five_by_two_statistic": Key(
        calls=[
            (np.array(hundredths).reshape(5, 2) / 100,)
            for hundredths in [
                [4, 2, 1, 3, 5, 1, 2, 2, 0, 4],
                [-4, 0, -2, -2, -1, -5, -3, -1, -2, -4],
                [0, 3, 1, 2, 5, 1, 2, 6, 1, 4],
                [1, -2, 3, -1, -4, 2, 0, 0, 7, 1],
                [-1, 6, 5, 4, 3, 8, 2, 2, 9, 4],
                [12, 11, 10, 12, 13, 11, 12, 12, 9, 14],
            ]
        ],
        right=[
            lambda d: five_by_two_t_test(d).statistic,
            five_by_two(),
            lambda d: d[0][0] * 10**0.5 / np.linalg.norm([one - other for one, other in d]),
        ],
        mistakes={
            "The numerator is d[0, 0] alone, not the mean of all ten.": five_by_two(np.mean),
            "The numerator is d[0, 0] alone, not the first row's mean.": five_by_two(
                lambda d: d[0].mean()
            ),
            "Keep the sign: it says who is ahead.": five_by_two(lambda d: abs(d[0, 0])),
            "A row's variance is (d_i1 − d_i2)² / 2. With np.var, use ddof=1.": five_by_two(
                noise=lambda d: d.var(axis=1).mean()
            ),
            "Halve each (d_i1 − d_i2)².": five_by_two(noise=lambda d: np.mean(np.diff(d) ** 2)),
            "Average the five variances. Do not add them.": five_by_two(
                noise=lambda d: d.var(axis=1, ddof=1).sum()
            ),
            "Take the square root of the mean variance.": five_by_two(root=lambda v: v),
        },
        near_misses=[
            five_by_two(lambda d: d[0, 1]),
            five_by_two(lambda d: d[0, 0] - d[0, 1]),
            five_by_two(noise=lambda d: d.var(ddof=1)),
            five_by_two(noise=lambda d: d.var(axis=0, ddof=1).mean()),
            five_by_two(noise=lambda d: d.std(axis=1, ddof=1).mean() ** 2),
            five_by_two(noise=lambda d: np.diff(d).var() / 2),
        ],
    ),
    "count_holm_discoveries": replace(
        HOLM,
        calls=HOLM.calls + AT_A_CUT_OFF,
        right=[
            discoveries("holm"),
            lambda p, level: leading(np.sort(p) <= holm_cut_offs(p, level)),
            lambda p, level: np.cumprod(np.sort(p) * np.arange(len(p), 0, -1) <= level).sum(),
        ],
        mistakes={
            **HOLM.mistakes,
            "A p-value equal to its cut-off passes. Only one above its cut-off fails.": (
                lambda p, level: leading(np.sort(p) < holm_cut_offs(p, level))
            ),
        },
    ),
}

# Exercises that are only in students' saved copies.
RETIRED_KEYS = {"holm_discoveries": HOLM}
