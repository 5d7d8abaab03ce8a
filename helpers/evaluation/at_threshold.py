"""The false-alarm rate, recall and precision of one threshold, each with an interval."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from helpers._core.inputs import Floats, as_doubles, finite_number, open_probability
from helpers._core.messages import Argument, InputError, Message
from helpers._core.results import Readable, with_remarks
from helpers.evaluation.confusion import Confusion
from helpers.evaluation.estimates import IntervalEstimate
from helpers.evaluation.proportions import clopper_pearson, mean_over_groups, ratio_interval
from helpers.scores.labelled import LabelledScores

_RATES_OF_A_GROUP = Message(
    "rates of a group",
    "The rates are those of a random new group: each group counts once, however many cases it "
    "has. Any one group may do much better or much worse.",
)


@dataclass(frozen=True, kw_only=True)
class OperatingPoint(Readable):
    """What one threshold does. `fpr`, `recall` and `precision` have `.value`, `.low` and `.high`.

    `counts` counts cases. With groups the rates are means over groups, so they can differ from
    the rates that `counts` gives.

    >>> operating_point(LabelledScores([0, 0, 1, 1], [1, 3, 2, 4]), 2).recall
    1 [0.158, 1]
    """

    threshold: float
    prevalence: float
    fpr: IntervalEstimate
    recall: IntervalEstimate
    precision: IntervalEstimate
    counts: Confusion
    confidence_level: float
    notes: tuple[Message, ...]
    warnings: tuple[Message, ...]

    def __str__(self) -> str:
        precision = "undefined" if math.isnan(self.precision.value) else self.precision
        lines = (
            f"At a threshold of {self.threshold!r}, with "
            f"{100 * self.confidence_level:g}% intervals\n"
            f"false-alarm rate  {self.fpr}\n"
            f"recall            {self.recall}\n"
            f"precision         {precision} at a prevalence of {self.prevalence:.3g}"
        )
        return with_remarks(lines, self.warnings, self.notes)


def operating_point(
    cases: LabelledScores,
    threshold: float,
    *,
    prevalence: float | None = None,
    confidence_level: float = 0.95,
) -> OperatingPoint:
    """The false-alarm rate, recall and precision when scores of `threshold` or more are positive.

    The two rates have Clopper-Pearson intervals. With groups they are the rates of a random new
    group, and have Chernoff-Hoeffding intervals. Precision follows from them by Bayes' rule.
    Each interval holds by itself, for a threshold that was not tuned on these cases.

    Parameters
    ----------
    cases : held-out cases of both classes.
    threshold : on the scale of `cases.scores`.
    prevalence : the share of positives where the classifier will be used. By default it is
        estimated from the cases, and the interval for precision allows for that.
    confidence_level : the share of test sets for which each interval holds.

    >>> cases = LabelledScores([0] * 1000 + [1] * 100, [0] * 990 + [1] * 100 + [0] * 10)
    >>> operating_point(cases, 1, prevalence=0.001)
    At a threshold of 1.0, with 95% intervals
    false-alarm rate  0.01 [0.00481, 0.0183]
    recall            0.9 [0.824, 0.951]
    precision         0.0826 [0.0465, 0.158] at a prevalence of 0.001
    """
    require_both_classes(cases)
    threshold = finite_number(threshold, "threshold")
    level = open_probability(confidence_level, "confidence_level")
    alarms = reaches(cases.scores, threshold)
    tn, fp, fn, tp = np.bincount(2 * cases.labels + alarms, minlength=4).tolist()
    counts = Confusion(tp=tp, fp=fp, fn=fn, tn=tn)
    fpr, recall = (_alarm_rate(cases, alarms, label, level) for label in (0, 1))
    notes = [] if cases.groups is None else [_RATES_OF_A_GROUP]

    if prevalence is not None:
        prevalence = open_probability(prevalence, "prevalence")
        precision = _precision(fpr, recall, IntervalEstimate(prevalence, prevalence, prevalence))
    else:
        if cases.groups is None:
            # Of the cases that raise an alarm, the number of positives is binomial.
            prevalence, unknown = (tp + fn) / counts.n, IntervalEstimate(math.nan, 0.0, 1.0)
            precision = clopper_pearson(tp, tp + fp, level) if tp + fp else unknown
        else:
            share = mean_over_groups(cases.labels, cases.groups, level)
            prevalence, precision = share.value, _precision(fpr, recall, share)
        notes.append(_own_prevalence(prevalence, grouped=cases.groups is not None))
    return OperatingPoint(
        threshold=threshold,
        prevalence=prevalence,
        fpr=fpr,
        recall=recall,
        precision=precision,
        counts=counts,
        confidence_level=level,
        notes=tuple(notes),
        warnings=_warnings(counts, fpr, recall),
    )


def require_both_classes(cases: LabelledScores) -> None:
    if not isinstance(cases, LabelledScores):
        raise ValueError(
            f"cases must be labelled scores, not {type(cases).__name__}. Make them with "
            "LabelledScores(labels, scores), or with load_scores."
        )
    if np.ptp(cases.labels) == 0:
        raise InputError(
            "one class",
            "There are no {absent} cases. Give cases of both classes.",
            absent="negative" if cases.labels[0] else "positive",
        )


def reaches(scores: Floats, threshold: float) -> NDArray[np.bool_]:
    """The same as `as_doubles(scores) >= threshold`, but only one number is converted."""
    largest = float(np.finfo(scores.dtype).max)
    nearest = scores.dtype.type(min(max(threshold, -largest), largest))
    return scores >= nearest if as_doubles(nearest) >= threshold else scores > nearest


def _alarm_rate(
    cases: LabelledScores, alarms: NDArray[np.bool_], label: int, level: float
) -> IntervalEstimate:
    members = cases.labels == label
    if cases.groups is None:
        return clopper_pearson(int(alarms[members].sum()), int(members.sum()), level)
    return mean_over_groups(alarms[members], cases.groups[members], level)


def _precision(
    fpr: IntervalEstimate, recall: IntervalEstimate, prevalence: IntervalEstimate
) -> IntervalEstimate:
    """Bayes' rule: the odds that an alarm is true are recall / (fpr / the odds of a positive)."""
    shares = prevalence.value, prevalence.low, prevalence.high
    prior_odds = IntervalEstimate(*(p / (1 - p) if p < 1 else math.inf for p in shares))
    odds = ratio_interval(recall, ratio_interval(fpr, prior_odds))
    ends = odds.value, odds.low, odds.high
    return IntervalEstimate(*(1.0 if math.isinf(end) else end / (1 + end) for end in ends))


def _own_prevalence(prevalence: float, *, grouped: bool) -> Message:
    whose = "an average group of these cases" if grouped else "these cases"
    return Message(
        "own prevalence",
        "Precision is for the share of positives in {whose}, {percent:.3g}%. If the share will be "
        "different in use, give it with {argument}.",
        whose=whose,
        percent=100 * prevalence,
        argument=Argument("prevalence"),
    )


def _warnings(
    counts: Confusion, fpr: IntervalEstimate, recall: IntervalEstimate
) -> tuple[Message, ...]:
    warnings = []
    if counts.tp + counts.fp == 0:
        template = "No score reaches the threshold, so precision is undefined. Try a lower one."
        warnings.append(Message("no alarms", template))
    elif counts.fp == 0:
        template = (
            "No false alarm was seen, so precision is estimated as 100%. New cases will raise "
            "some: go by the lower end of its interval."
        )
        warnings.append(Message("no false alarms", template))
    rates = ("false-alarm rate", fpr, counts.false_positive_rate), ("recall", recall, counts.recall)
    for name, rate, pooled in rates:
        if pooled is not None and not rate.low <= pooled <= rate.high:
            template = (
                "Large groups differ from small ones: the {name} is {of_group:.3g} in an average "
                "group, but {pooled:.3g} over all cases. The interval is for the first."
            )
            facts = {"name": name, "of_group": rate.value, "pooled": pooled}
            warnings.append(Message("large groups differ", template, **facts))
    return tuple(warnings)
