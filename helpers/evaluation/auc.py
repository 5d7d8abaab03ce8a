"""The area under the ROC curve, with DeLong's interval and his paired test.

Both rest on *placements*: for each case, the share of the other class that it is ranked
correctly against, a tie counting half. Either class's mean placement is the AUC, and the
placements' spread gives its variance. One sort finds them all. Where cases come in groups, the
placements are summed by group first (Obuchowski, 1997).
"""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from scipy.special import expit, logit

from helpers._core.inputs import Integers, one_of, open_probability
from helpers._core.messages import InputError, Message
from helpers._core.results import Readable, with_remarks
from helpers.evaluation.auc_warnings import delong_warnings, newcombe_warnings, no_overlap
from helpers.evaluation.newcombe import score_interval
from helpers.scores.labelled import LabelledScores, labelled_scores

# With fewer cases than this in a class, a nominal 95% interval covers noticeably less.
SMALL_CLASS = 30
# And with fewer groups than this in a class.
FEW_GROUPS = 10
# One badly ranked case gives 2 degrees of freedom, which would widen an interval beyond use.
FEWEST_DEGREES = 5


@dataclass(frozen=True)
class AucInterval(Readable):
    """An AUC, its variance and its interval. `warnings` says when not to trust the interval.

    >>> auc_interval([0, 0, 1, 1], [1, 3, 2, 4]).value
    0.75
    """

    value: float
    variance: float
    low: float
    high: float
    confidence_level: float
    warnings: tuple[str, ...]

    def __str__(self) -> str:
        form = _format_for(self.variance)
        line = (
            f"AUC {self.value:{form}}, {100 * self.confidence_level:g}% interval "
            f"[{self.low:{form}}, {self.high:{form}}]"
        )
        return with_remarks(line, self.warnings)


@dataclass(frozen=True)
class AucComparison(Readable):
    """A two-sided test of equal AUCs. `variance`, `low` and `high` belong to the difference.

    >>> compare_auc([0, 0, 1, 1], [1, 3, 2, 4], [1, 2, 3, 4]).difference
    -0.25
    """

    auc_a: float
    auc_b: float
    difference: float
    variance: float
    low: float
    high: float
    confidence_level: float
    statistic: float
    pvalue: float
    warnings: tuple[str, ...]

    def __str__(self) -> str:
        form = _format_for(self.variance)
        pvalue = f"p = {self.pvalue:.3g}" if self.pvalue >= 1e-300 else "p < 1e-300"
        lines = (
            f"AUC of A {self.auc_a:{form}}, of B {self.auc_b:{form}}\n"
            f"A − B = {self.difference:{form}}, {100 * self.confidence_level:g}% interval "
            f"[{self.low:{form}}, {self.high:{form}}]\n"
            f"z = {self.statistic:.2f}, {pvalue}"
        )
        return with_remarks(lines, self.warnings)


def auc_interval(
    labels: ArrayLike,
    scores: ArrayLike,
    confidence_level: float = 0.95,
    *,
    positive: Hashable | None = None,
    groups: ArrayLike | None = None,
    method: str = "delong",
) -> AucInterval:
    """The AUC of `scores`, with an interval.

    High scores stand for the positive class, so a reversed ranking has an AUC below 0.5.
    Only equal scores are ties. Each class needs two or more independent cases, or groups.

    Parameters
    ----------
    labels, scores : one of each for every case.
    confidence_level : the share of test sets whose interval should hold the true AUC.
    positive : the positive class, unless the labels are 0/1, -1/1, true/false or yes/no.
    groups : each case's writer or patient, where cases of one group are not independent.
    method : "delong" covers too little with few cases or an AUC near 1. "newcombe" holds up there,
        unless the rare class is the more spread. "combined" holds up in both: it is the smallest
        interval that contains Newcombe's, and DeLong's on the logit scale with Student's t.

    >>> auc_interval(np.arange(200) % 2, np.arange(200) % 4)
    AUC 0.750, 95% interval [0.680, 0.820]
    """
    level = open_probability(confidence_level, "confidence_level")
    one_of(method, "method", ("delong", "newcombe", "combined"))
    cases = labelled_scores(labels, scores, positive=positive, groups=groups)
    sizes, warnings = _independent_sizes(cases)
    half_wins = _half_wins(cases)
    value, variance = _mean_and_variance(half_wins, cases)
    if method == "delong":
        margin = _reference(cases, sizes).isf((1 - level) / 2) * math.sqrt(variance)
        low, high = max(value - margin, 0.0), min(value + margin, 1.0)
        if groups is not None:
            low, high = _logit_interval(value, variance, min(sizes) - 1, level)
        warnings = delong_warnings(value, variance, sizes, warnings, grouped=groups is not None)
    elif method == "newcombe":
        low, high = score_interval(value, sizes, level)
        warnings = newcombe_warnings(value, variance, sizes, half_wins, cases)
    else:
        df = min(min(sizes) - 1, _degrees_of_freedom(half_wins, cases))
        ends = *score_interval(value, sizes, level), *_logit_interval(value, variance, df, level)
        low, high = min(ends), max(ends)
        warnings = [no_overlap(cases, sizes, level)] if value in (0, 1) else []
    return AucInterval(value, variance, float(low), float(high), level, tuple(warnings))


def compare_auc(
    labels: ArrayLike,
    scores_a: ArrayLike,
    scores_b: ArrayLike,
    *,
    confidence_level: float = 0.95,
    positive: Hashable | None = None,
    groups: ArrayLike | None = None,
) -> AucComparison:
    """DeLong's test for two classifiers that scored the same cases, in the same order.

    The statistic is positive when A has the larger AUC. Two identical rankings give p = 1.

    Parameters
    ----------
    labels, scores_a, scores_b : one of each for every case.
    confidence_level, positive, groups : as in `auc_interval`.

    >>> labels = np.arange(200) % 2
    >>> compare_auc(labels, np.arange(200) % 4, np.arange(200) % 10).difference
    0.15
    """
    level = open_probability(confidence_level, "confidence_level")
    a = labelled_scores(labels, scores_a, positive=positive, groups=groups, name="scores_a")
    b = labelled_scores(a.labels, scores_b, name="scores_b")
    sizes, warnings = _independent_sizes(a)
    wins_a, wins_b = _half_wins(a), _half_wins(b)
    difference, variance = _mean_and_variance(wins_a - wins_b, a)
    if variance > 0:
        statistic = difference / math.sqrt(variance)
    elif difference == 0:
        statistic = 0.0
    else:
        statistic = math.copysign(math.inf, difference)
        warnings.append(
            Message(
                "zero variance",
                "A and B differ by the same amount on every case, so the estimated variance is 0 "
                "and the p-value means nothing. Test on more cases.",
            )
        )
    reference = _reference(a, sizes)
    margin = float(reference.isf((1 - level) / 2)) * math.sqrt(variance)
    return AucComparison(
        auc_a=_mean_and_variance(wins_a, a)[0],
        auc_b=_mean_and_variance(wins_b, a)[0],
        difference=difference,
        variance=variance,
        low=max(difference - margin, -1.0),
        high=min(difference + margin, 1.0),
        confidence_level=level,
        statistic=statistic,
        pvalue=float(2 * reference.sf(abs(statistic))),
        warnings=tuple(warnings),
    )


def _half_wins(cases: LabelledScores) -> Integers:
    """For each case, 2 for every pair of its own that is in order and 1 for every tie.

    Whole numbers keep a variance of 0 exactly 0.
    """
    distinct, group = np.unique(cases.scores, return_inverse=True)
    slots = 2 * group + cases.labels
    negatives, positives = np.bincount(slots, minlength=2 * len(distinct)).reshape(-1, 2).T
    of_a_positive = 2 * negatives.cumsum() - negatives
    of_a_negative = 2 * (positives.sum() - positives.cumsum()) + positives
    return np.column_stack([of_a_negative, of_a_positive]).ravel()[slots]


def _mean_and_variance(half_wins: Integers, cases: LabelledScores) -> tuple[float, float]:
    """The mean placement, and the variance of that mean."""
    sides = [cases.labels == 0, cases.labels == 1]
    wins = [half_wins[side] for side in sides]
    half_pairs = 2 * len(wins[0]) * len(wins[1])
    if cases.groups is None:
        spread = sum(len(part) * part.var(ddof=1) for part in wins)
    else:
        codes, names = pd.factorize(cases.groups)
        sums = [
            np.bincount(codes[side], part - part.mean(), len(names))
            for side, part in zip(sides, wins, strict=True)
        ]
        counts = np.array([*(len(np.unique(codes[side])) for side in sides), len(names)])
        products = sums[0] @ sums[0], sums[1] @ sums[1], 2 * sums[0] @ sums[1]
        spread = max(0, counts / (counts - 1) @ products)
    return int(wins[1].sum()) / half_pairs, float(spread) / half_pairs**2


def _independent_sizes(cases: LabelledScores) -> tuple[list[float], list[Message]]:
    """Each class's number of cases, or of groups, and a warning if that is small.

    Groups of unequal sizes count as fewer: (Σ size)²/Σ size².
    """
    unit, few = ("case", SMALL_CLASS) if cases.groups is None else ("group", FEW_GROUPS)
    sizes = np.bincount(cases.labels).tolist()
    if cases.groups is not None:
        members = [np.bincount(pd.factorize(cases.groups[cases.labels == k])[0]) for k in (0, 1)]
        sizes = [float(counts.sum() ** 2 / (counts @ counts)) for counts in members]
    size, side = min((sizes[1], "positive"), (sizes[0], "negative"))
    if size == 1:
        raise InputError(
            "too few",
            "The {side} class has one {unit} only, so the AUC's variance cannot be estimated. "
            "Give two or more of each class, or use roc_auc_score for the AUC alone.",
            side=side,
            unit=unit,
            more=1,
            needed=2,
        )
    if size < few:
        count = f"{size:.0f} {side} {unit}s" + ("" if cases.groups is None else ", in effect")
        template = "With only {count}, DeLong's interval tends to be too narrow."
        return sizes, [Message("small class", template, count=count, more=math.ceil(few - size))]
    return sizes, []


def _reference(cases: LabelledScores, sizes: list[float]) -> Any:
    """Groups are usually few, so their variance's own error is allowed for, by Student's t."""
    return stats.norm if cases.groups is None else stats.t(max(1, min(sizes) - 1))


def _degrees_of_freedom(half_wins: Integers, cases: LabelledScores) -> float:
    """Satterthwaite's, which are few when the variance comes from a few badly ranked cases."""
    total = uncertainty = 0.0
    for label in (0, 1):
        members = cases.labels == label
        deviations = half_wins[members] - half_wins[members].mean()
        if cases.groups is not None:
            deviations = np.bincount(pd.factorize(cases.groups[members])[0], deviations)
        total += deviations @ deviations
        uncertainty += len(deviations) * np.var(deviations**2, ddof=1)
    return max(FEWEST_DEGREES, 2 * total**2 / uncertainty) if uncertainty else math.inf


def _logit_interval(auc: float, variance: float, df: float, level: float) -> tuple[float, float]:
    """DeLong's interval on the logit scale, with Student's t."""
    if variance == 0:
        return auc, auc
    margin = stats.t.isf((1 - level) / 2, max(1, df)) * math.sqrt(variance)
    low, high = expit(logit(auc) + np.array([-1, 1]) * margin / (auc * (1 - auc)))
    return float(low), float(high)


def _format_for(variance: float) -> str:
    """Three decimals, or as many as show two digits of the standard error."""
    decimals = 1 - math.floor(math.log10(variance) / 2) if variance > 0 else 0
    return f".{max(3, decimals)}f"
