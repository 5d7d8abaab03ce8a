"""Tests and intervals for scores from splits that share their rows, as in cross-validation."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from helpers._core.inputs import (
    Floats,
    finite_array,
    finite_number,
    finite_vector,
    open_probability,
)
from helpers._core.results import Readable, with_remarks

# 0.03 - 0.01 and 0.05 - 0.03 differ in the last bit. That is round-off, not spread.
_ROUND_OFF = 1e-12
_NO_SPREAD = (
    "The splits show no spread, so they cannot measure the uncertainty. Use more splits or rows."
)


@dataclass(frozen=True)
class TTest(Readable):
    """A two-sided test that the true difference is 0. `warnings` is empty when all is well.

    >>> corrected_t_test([0.02, 0.04, 0], n_train=2, n_test=1).df
    2
    """

    statistic: float
    pvalue: float
    df: int
    warnings: tuple[str, ...] = ()

    def __str__(self) -> str:
        line = f"t = {self.statistic:.3g}, degrees of freedom = {self.df}, p = {self.pvalue:.3g}"
        return with_remarks(line, self.warnings)


@dataclass(frozen=True)
class TInterval(Readable):
    """The mean over splits, with its interval. `warnings` is empty when all is well.

    >>> corrected_t_interval([0.5, 0.75, 1], n_train=2, n_test=1).value
    0.75
    """

    value: float
    standard_error: float
    low: float
    high: float
    confidence_level: float
    warnings: tuple[str, ...] = ()

    def __str__(self) -> str:
        level = f"{100 * self.confidence_level:g}%"
        line = f"mean {self.value:.3g}, {level} interval [{self.low:.3g}, {self.high:.3g}]"
        return with_remarks(line, self.warnings)


def corrected_t_test(differences: ArrayLike, *, n_train: float, n_test: float) -> TTest:
    """Nadeau and Bengio's test on two models' differences in score, one for each split.

    Parameters
    ----------
    differences : one model's score minus the other's, on each split.
    n_train, n_test : the numbers of training and test rows in one split. Only their ratio matters,
        so for K folds you may give K − 1 and 1.

    >>> corrected_t_test([0.02, 0.04, 0, 0.06, 0.03], n_train=80, n_test=20)
    t = 2, degrees of freedom = 4, p = 0.116
    """
    values = _split_scores(differences, "differences")
    return _t_test(float(values.mean()), _corrected_error(values, n_train, n_test), len(values) - 1)


def corrected_t_interval(
    scores: ArrayLike, *, n_train: float, n_test: float, confidence_level: float = 0.95
) -> TInterval:
    """The interval that matches `corrected_t_test`, from one score or difference for each split.

    Its ends are not clipped, since a score can have any range.

    Parameters
    ----------
    scores, n_train, n_test : as in `corrected_t_test`.
    confidence_level : the share of data sets whose interval should hold the true score.

    >>> corrected_t_interval([0.02, 0.04, 0, 0.06, 0.03], n_train=80, n_test=20)
    mean 0.03, 95% interval [-0.0116, 0.0716]
    """
    values = _split_scores(scores, "scores")
    level = open_probability(confidence_level, "confidence_level")
    mean, error = float(values.mean()), _corrected_error(values, n_train, n_test)
    margin = float(stats.t.isf((1 - level) / 2, len(values) - 1)) * error
    return TInterval(
        mean, error, mean - margin, mean + margin, level, () if error else (_NO_SPREAD,)
    )


def five_by_two_t_test(differences: ArrayLike) -> TTest:
    """Dietterich's 5×2cv test.

    Parameters
    ----------
    differences : of shape (5, 2). Row i holds the differences on the two folds of repetition i.

    >>> five_by_two_t_test([(0.04, 0.02), (0.01, 0.03), (0.05, 0.01), (0.02, 0.02), (0, 0.04)])
    t = 2, degrees of freedom = 5, p = 0.102
    """
    table = finite_array(differences, "differences")
    if table.shape != (5, 2):
        raise ValueError(
            f"differences must have shape (5, 2), a row for each repetition, not {table.shape}. "
            "Ten values in the order of RepeatedKFold need .reshape(5, 2)."
        )
    error = math.hypot(*map(_spread, table)) / math.sqrt(5)
    return _t_test(float(table[0, 0]), error, df=5)


def _split_scores(scores: ArrayLike, name: str) -> Floats:
    values = finite_vector(scores, name)
    if len(values) < 2:
        raise ValueError(f"{name} holds one value, which has no spread. Give two splits or more.")
    return values


def _spread(values: Floats) -> float:
    """The standard deviation, scaled so that its squares neither overflow nor underflow."""
    size = float(np.abs(values).max())
    relative = float(np.std(values / size, ddof=1)) if size else 0.0
    return size * relative if relative > _ROUND_OFF else 0.0


def _corrected_error(values: Floats, n_train: float, n_test: float) -> float:
    training, testing = finite_number(n_train, "n_train"), finite_number(n_test, "n_test")
    if min(training, testing) <= 0:
        raise ValueError(
            f"n_train and n_test count the rows of one split, so they must be above 0, "
            f"not {training:g} and {testing:g}."
        )
    return math.sqrt(1 / len(values) + testing / training) * _spread(values)


def _t_test(difference: float, error: float, df: int) -> TTest:
    if error:
        statistic = difference / error
    else:
        statistic = math.copysign(math.inf, difference) if difference else 0.0
    pvalue = float(2 * stats.t.sf(abs(statistic), df))
    return TTest(statistic, pvalue, df, () if error else (_NO_SPREAD,))
