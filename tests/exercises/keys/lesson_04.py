import statistics
from fractions import Fraction
from functools import partial

import numpy as np
from scipy import stats
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers import corrected_t_interval
from tests.exercises.key import Key


def arrays(*calls):
    return [tuple(np.array(x) if isinstance(x, list) else x for x in call) for call in calls]


def clinic(seed, count, scans_each, shift, limit):
    """Rows in no order, and folds of one size."""
    rng = np.random.default_rng(seed)
    patients = rng.permutation(np.repeat(np.arange(count), scans_each))
    y = (patients >= count // 2).astype(int)
    noise = rng.normal(size=(count, 12))[patients] + 0.7 * rng.normal(size=(len(y), 12))
    return (noise + shift * (2 * y[:, None] - 1)).round(2), y, patients, limit


def top_five(X, y):
    return np.argsort(-np.abs(stats.ttest_ind(X[y == 0], X[y == 1]).statistic))[:5]


def judge(X, y, patients, limit, *, leak=None, ratio=1 / 4, t=None, decide_on=1):
    errors = []
    for fold in range(5):
        test = patients % 5 == fold
        train = np.full(len(y), True) if leak == "training" else ~test
        kept = X[:, top_five(X, y) if leak == "selection" else top_five(X[train], y[train])]
        kept = X if leak == "no selection" else kept
        far = [np.linalg.norm(kept - kept[train & (y == k)].mean(0), axis=1) for k in (0, 1)]
        errors.append(np.mean(np.argmin(far, axis=0)[test] != y[test]))
    margin = (t or stats.t.ppf(0.975, 4)) * np.sqrt((1 / 5 + ratio) * np.var(errors, ddof=1))
    ends = np.mean(errors), np.mean(errors) + margin, np.mean(errors) - margin
    return *ends[:2], ends[decide_on] <= limit


def judge_by_library(X, y, patients, limit, *, k=5, error=lambda right: 1 - right):
    recipe = make_pipeline(SelectKBest(k=k), NearestCentroid())
    right = cross_val_score(recipe, X, y, cv=PredefinedSplit(patients % 5))
    interval = corrected_t_interval(error(right), n_train=0.8 * len(y), n_test=0.2 * len(y))
    return [interval.value, interval.high, int(interval.high < limit)]


def standard_error(factor, ddof=1):
    return lambda errors, K: np.sqrt(factor(len(errors), K) * errors.var(ddof=ddof))


KEYS = {
    "error_to_report": Key(
        calls=arrays(
            ([0.08, 0.03, 0.05], [0.09, 0.06, 0.04]),
            ([0.1, 0.2, 0.3, 0.4], [0.35, 0.3, 0.2, 0.25]),
            ([0.3, 0.2, 0.12], [0.28, 0.24, 0.1]),
            ([0.2, 0.15, 0.3, 0.11, 0.4], [0.12, 0.1, 0.33, 0.18, 0.17]),
            ([0.25, 0.0], [0.2, 0.4]),
            ([0.07, 0.09, 0.021, 0.022, 0.05, 0.06], [0.02, 0.08, 0.045, 0.03, 0.01, 0.07]),
        ),
        right=[
            lambda validation, test: min(zip(validation, test, strict=True))[1],
            lambda validation, test: test[validation == validation.min()].item(),
            lambda validation, test: list(test)[np.argsort(-validation)[-1]],
        ],
        mistakes={
            "That is the best test error, so the test set made the choice.": (
                lambda validation, test: test.min()
            ),
            "That is the winner's validation error, which helped it to win.": (
                lambda validation, test: validation.min()
            ),
            "These are errors: the winner has the smallest, not the largest.": (
                lambda validation, test: test[validation.argmax()]
            ),
            "That is the winner's position. Return its test error.": (
                lambda validation, test: validation.argmin()
            ),
            "Choose on the validation errors, and report the test error.": (
                lambda validation, test: validation[test.argmin()]
            ),
        },
        near_misses=[
            lambda validation, test: sorted(test)[1],
            lambda validation, test: sorted(test)[validation.argmin()],
            lambda validation, test: np.median(test),
            lambda validation, test: test.mean(),
            lambda validation, test: test.max(),
            lambda validation, test: test[-1],
            lambda validation, test: test[(validation + test).argmin()],
            lambda validation, test: max(validation.min(), test[validation.argmin()]),
        ],
    ),
    "rows_of_run": Key(
        calls=arrays(
            ([0, 1, 2, 0, 1, 2], 1),
            ([1, 0, 0, 1, 0], 0),
            ([2, 2, 0, 1, 1, 0, 2], 2),
            ([3, 1, 0, 2], 3),
            ([0, 0, 1, 1, 2, 2], 0),
            ([4, 2, 0, 3, 2, 1, 2, 4], 2),
        ),
        right=[
            lambda dealt, fold: list(PredefinedSplit(dealt).split())[fold],
            lambda dealt, fold: [
                [row for row, its in enumerate(dealt) if (its == fold) == tested]
                for tested in (False, True)
            ],
            lambda dealt, fold: (np.nonzero(dealt - fold)[0], np.where(dealt == fold)[0]),
        ],
        mistakes={
            "Return the training rows first. The split's own fold is the test set.": (
                lambda dealt, fold: (np.flatnonzero(dealt == fold), np.flatnonzero(dealt != fold))
            ),
            "The test rows are among the training rows.": (
                lambda dealt, fold: (np.arange(len(dealt)), np.flatnonzero(dealt == fold))
            ),
            "Train on the later folds as well as the earlier ones.": (
                lambda dealt, fold: (np.flatnonzero(dealt < fold), np.flatnonzero(dealt == fold))
            ),
            "Those are masks. np.flatnonzero turns a mask into row numbers.": (
                lambda dealt, fold: (dealt != fold, dealt == fold)
            ),
        },
        near_misses=[
            lambda dealt, fold: (dealt[dealt != fold], dealt[dealt == fold]),
            lambda dealt, fold: (np.flatnonzero(dealt > fold), np.flatnonzero(dealt == fold)),
            lambda dealt, fold: (np.delete(np.arange(len(dealt)), fold), [fold]),
            lambda dealt, fold: tuple(1 + rows for rows in [*PredefinedSplit(dealt).split()][fold]),
            lambda dealt, fold: list(PredefinedSplit(np.sort(dealt)).split())[fold],
            lambda dealt, fold: list(PredefinedSplit(dealt).split())[fold - 1],
        ],
    ),
    "judge_recipe": Key(
        calls=[
            clinic(0, 10, 3, 0.8, 0.6),
            clinic(1, 20, 2, 0.4, 0.45),
            clinic(2, 20, 3, 0.7, 0.45),
            clinic(3, 30, 2, 0.6, 0.2),
            clinic(4, 20, 2, 0.0, 0.3),
            clinic(5, 30, 2, 0.8, 0.35),
        ],
        right=[
            judge,
            judge_by_library,
            lambda X, y, patients, limit: np.array(judge(X[::-1], y[::-1], patients[::-1], limit)),
        ],
        mistakes={
            "The features were chosen on all the rows. Choose them afresh in each split.": partial(
                judge, leak="selection"
            ),
            "That assigns single scans to the folds. Assign them by patient number.": (
                lambda X, y, patients, limit: judge(X, y, np.arange(len(y)), limit)
            ),
            "Each split trains on its own test rows.": partial(judge, leak="training"),
            "The learner should keep only five features.": partial(judge, leak="no selection"),
            "That is the naive interval. Add the term for the overlap.": partial(judge, ratio=0),
            "A split tests on one fold and trains on four.": partial(judge, ratio=1 / 5),
            "With five splits, use Student's t in place of 1.96.": partial(judge, t=1.96),
            "Decide on the interval's upper end, not on the CV error.": partial(judge, decide_on=0),
            "That is the accuracy. Use the error, 1 minus the accuracy.": partial(
                judge_by_library, error=lambda right: right
            ),
        },
        near_misses=[
            partial(judge, ratio=4),
            partial(judge, t=stats.t.ppf(0.95, 4)),
            partial(judge, t=stats.t.ppf(0.975, 5)),
            partial(judge, decide_on=2),
            partial(judge_by_library, k=10),
            lambda X, y, patients, limit: judge(X, y, patients // 2, limit),
            lambda X, y, patients, limit: judge(X, y, patients, 0.3),
            lambda X, y, patients, limit: judge(X[:, :5], y, patients, limit),
        ],
        rtol=1e-3,
        harmless=["interval.high <= limit -> interval.high < limit"],
    ),
    "share_seen_before": Key(
        calls=arrays(
            ([7, 7, 7, 3, 3, 5, 5, 9], [0, 3, 4], [1, 2, 5, 6, 7]),
            ([1, 1, 2, 2], [0, 1], [2, 3]),
            ([1, 1, 2, 2], [0, 2], [1, 3]),
            ([4, 0, 4, 4, 2, 4, 8], [5, 1, 6], [0, 2, 3, 4]),
            ([3, 2, 1, 3, 3, 0], [3, 4, 5], [2, 1, 0]),
            ([5, 6, 5, 6, 9, 9, 9], [0, 1], [2, 4, 5, 6]),
        ),
        right=[
            lambda groups, train, test: Fraction(
                sum(groups[row] in set(groups[train]) for row in test), len(test)
            ),
            lambda groups, train, test: (groups[test, None] == groups[train]).any(1).mean(),
            lambda groups, train, test: (
                1 - np.isin(groups[test], groups[train], invert=True).mean()
            ),
        ],
        mistakes={
            "That is 0, though some patient has rows on both sides. If you compared row numbers, "
            "which never overlap, compare the rows' groups instead.": (
                lambda groups, train, test: np.isin(test, train).mean()
            ),
            "That is the share of the training rows. Count test rows.": (
                lambda groups, train, test: np.isin(groups[train], groups[test]).mean()
            ),
            "That is the share of the test patients. Count test rows.": (
                lambda groups, train, test: np.isin(np.unique(groups[test]), groups[train]).mean()
            ),
            "That is the share of test rows whose patient is new.": (
                lambda groups, train, test: 1 - np.isin(groups[test], groups[train]).mean()
            ),
        },
        near_misses=[
            lambda groups, train, test: np.isin(groups[test], groups[train]).sum(),
            lambda groups, train, test: np.isin(groups[test], groups[train]).any(),
            lambda groups, train, test: np.isin(groups[test], groups[train]).sum() / len(groups),
            lambda groups, train, test: np.isin(groups[test], train).mean(),
            lambda groups, train, test: np.isin(groups, groups[train]).mean(),
        ],
    ),
    "centre_without_leak": Key(
        calls=arrays(
            ([[0.0, 10], [2, 30]], [[3.0, 40], [7, 60]]),
            ([[1.0], [2], [6]], [[5.0]]),
            ([[-1.0, 0], [-2, 0], [-9, 3]], [[0.0, 0], [-4, 1]]),
            ([[1.0, 2, 3]], [[3.0, 2, 1], [0, 0, 0]]),
            ([[0.5, 4], [0.25, -4], [0, 1], [0, 0]], [[1.0, 1], [2, 2], [6, -1]]),
            ([[1.0, -1], [-1, 1]], [[2.0, 5]]),
        ),
        right=[
            lambda train, test: StandardScaler(with_std=False).fit(train).transform(test),
            lambda train, test: [list(row - sum(train) / len(train)) for row in test],
            lambda train, test: (test[:, None] - train).mean(axis=1),
        ],
        mistakes={
            "That mean was taken over all rows, so the test rows helped.": (
                lambda train, test: test - np.vstack([train, test]).mean(0)
            ),
            "That is the test rows' own mean. Use the training rows'.": (
                lambda train, test: test - test.mean(0)
            ),
            "Each feature has its own mean: use axis=0.": lambda train, test: test - train.mean(),
        },
        near_misses=[
            lambda train, test: train - train.mean(0),
            lambda train, test: test - np.median(train, 0),
            lambda train, test: train.mean(0) - test,
            lambda train, test: StandardScaler().fit(train).transform(test),
            lambda train, test: test - (train.mean(0) + test.mean(0)) / 2,
            lambda train, test: abs(test - train.mean(0)),
        ],
    ),
    "corrected_standard_error": Key(
        calls=arrays(
            ([0.1, 0.3, 0.1, 0.3, 0.2], 5),
            ([0.1, 0.3, 0.1, 0.3, 0.2, 0.2], 3),
            ([0.0, 0.25], 2),
            ([0.1, 0.15, 0.4, 0.05, 0.1, 0.2], 2),
            ([0.25, 0.25, 0.25], 3),
            ([0, 0.05, 0, 0, 0.1, 0.05, 0, 0.3], 4),
        ),
        right=[
            lambda errors, K: statistics.stdev(errors) * (1 / len(errors) + 1 / (K - 1)) ** 0.5,
            lambda errors, K: corrected_t_interval(errors, n_train=K - 1, n_test=1).standard_error,
            lambda errors, K: stats.sem(errors) * np.sqrt(1 + len(errors) / (K - 1)),
        ],
        mistakes={
            "That is the naive standard error. Add the term for the overlap.": standard_error(
                lambda J, K: 1 / J
            ),
            "A split tests on 1 fold and trains on K − 1: the ratio is 1/(K − 1).": standard_error(
                lambda J, K: 1 / J + 1 / K
            ),
            "Use the sample variance, with ddof=1.": standard_error(
                lambda J, K: 1 / J + 1 / (K - 1), ddof=0
            ),
            "That is the variance. Take its square root.": (
                lambda errors, K: (1 / len(errors) + 1 / (K - 1)) * errors.var(ddof=1)
            ),
            "With repeats, J is the number of errors, which is more than K.": standard_error(
                lambda J, K: 1 / K + 1 / (K - 1)
            ),
        },
        near_misses=[
            standard_error(lambda J, K: 1 / J + 1 / (J - 1)),
            standard_error(lambda J, K: 1 / J + K - 1),
            standard_error(lambda J, K: 1 / (K - 1)),
            standard_error(lambda J, K: 1 / J + 1 / 9),
            standard_error(lambda J, K: (1 / J + 1 / (K - 1)) ** 2),
            standard_error(lambda J, K: 1 / (J - 1) + 1 / (K - 1)),
        ],
    ),
}
