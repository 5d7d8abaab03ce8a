"""Rules for one decision: a threshold, with a promise about its errors on new cases."""

import math
from bisect import bisect_left

import numpy as np
import pandas as pd

from helpers._core.inputs import open_probability
from helpers._core.messages import Argument, InputError, Message
from helpers.evaluation.at_threshold import operating_point, require_both_classes
from helpers.evaluation.auc import SMALL_CLASS
from helpers.evaluation.short_decimals import at_or_just_below, just_above
from helpers.evaluation.tolerance_limits import ToleranceLimit
from helpers.scores.labelled import LabelledScores
from helpers.scores.rule import Rule

__all__ = ["choose_threshold", "operating_point", "rule_at_threshold"]

_CLASSES = ("negative", "positive")
# How many times larger a sample might be, in steps of about 1%, up to 10,000 times.
_GROWTHS = np.geomspace(1.01, 10_000, 1000)


def choose_threshold(
    cases: LabelledScores,
    *,
    max_fpr: float | None = None,
    min_recall: float | None = None,
    confidence_level: float = 0.95,
) -> Rule:
    """A threshold that holds a limit on false alarms, or a least recall, on new cases.

    The threshold that just meets a limit on the held-out cases breaks it on new ones about half
    the time. This one leaves a margin, by a tolerance limit that holds for any distribution of
    scores. With groups, the limit is on the rate of a random new group.

    The result is a `Rule`. A ValueError says how many more cases it would take if there are too
    few, and also refuses a threshold that would find no positive or would pass no negative.

    Parameters
    ----------
    cases : held-out cases of both classes.
    max_fpr : the highest false-alarm rate to allow. The threshold is as low as that permits.
    min_recall : the lowest recall to allow. The threshold is as high as that permits. If both
        limits are given, each gets half of the risk, and the threshold is as low as they permit.
    confidence_level : the share of test sets whose threshold keeps the promise.

    >>> cases = LabelledScores([0] * 2000 + [1] * 100, [*range(2000), *range(1950, 2050)])
    >>> choose_threshold(cases, max_fpr=0.01).threshold  # 12 of 2,000 negatives reach it, not 20
    1988.0
    """
    require_both_classes(cases)
    level = open_probability(confidence_level, "confidence_level")
    errors = _error_limits(max_fpr, min_recall)
    risk = (1 - level) / len(errors)
    limits = {label: ToleranceLimit(cases, label, error, risk) for label, error in errors.items()}
    if any(limit.units < limit.needed for limit in limits.values()):
        raise _too_few(limits, level)
    above, up_to = _range_of_thresholds(cases, limits)
    if above >= up_to:
        raise _no_threshold(cases, limits, level)
    if max_fpr is not None:
        threshold = just_above(above, cases.scores[cases.scores > above].min())
    else:
        threshold = at_or_just_below(up_to, cases.scores[cases.scores < up_to].max())
    alpha, beta = errors.get(0), errors.get(1)
    return Rule.for_scores_like(
        cases,
        threshold=threshold,
        alpha=alpha,
        beta=beta,
        confidence_level=level,
        conditions=(*_assumptions(cases), _not_promised(alpha, beta)),
    )


def rule_at_threshold(
    cases: LabelledScores, threshold: float, *, confidence_level: float = 0.95
) -> Rule:
    """A `Rule` for a threshold that was fixed beforehand, with bounds on both of its errors.

    Parameters
    ----------
    cases : held-out cases of both classes, which played no part in choosing the threshold.
    threshold : on the scale of `cases.scores`.
    confidence_level : the share of test sets for which the two bounds hold together.

    >>> cases = LabelledScores([0] * 100 + [1] * 100, [0.1] * 100 + [0.9] * 100)
    >>> round(rule_at_threshold(cases, 0.5).alpha, 4)
    0.0362
    """
    # Each bound is one end of a two-sided interval, so each takes half of the risk.
    point = operating_point(cases, threshold, confidence_level=confidence_level)
    alpha, beta = point.fpr.high, 1 - point.recall.low
    fixed = Message("fixed threshold", "The threshold was fixed before these cases were looked at.")
    return Rule.for_scores_like(
        cases,
        threshold=point.threshold,
        alpha=alpha,
        beta=beta,
        confidence_level=point.confidence_level,
        conditions=(fixed, *_assumptions(cases), _not_promised(alpha, beta)),
    )


def _error_limits(max_fpr: float | None, min_recall: float | None) -> dict[int, float]:
    """The highest error allowed, by the label of the class that makes it."""
    errors = {}
    if max_fpr is not None:
        errors[0] = open_probability(max_fpr, "max_fpr")
    if min_recall is not None:
        # Rounded, since 1 − 0.95 would be saved as 0.050000000000000044.
        miss = 1 - open_probability(min_recall, "min_recall")
        errors[1] = round(miss, 15) or miss
    if not errors:
        raise InputError(
            "no limit",
            "Say what the threshold must achieve: give {fpr}, or {recall}, or both.",
            fpr=Argument("max_fpr"),
            recall=Argument("min_recall"),
        )
    return errors


def _range_of_thresholds(
    cases: LabelledScores, limits: dict[int, ToleranceLimit], growth: float = 1
) -> tuple[np.floating, np.floating]:
    """A threshold must be above the first score, and no higher than the second.

    Where a class has no limit, at least one of its cases must be decided rightly.
    """
    above = limits[0].order_statistic(growth) if 0 in limits else cases.scores0.min()
    up_to = limits[1].order_statistic(growth) if 1 in limits else cases.scores1.max()
    return above, up_to


def _aim(limits: dict[int, ToleranceLimit]) -> str:
    return " and ".join(
        f"a recall of at least {100 * (1 - limit.limit):.12g}%"
        if label
        else f"a false-alarm rate of at most {100 * limit.limit:.12g}%"
        for label, limit in limits.items()
    )


def _unit(limit: ToleranceLimit) -> str:
    name = _CLASSES[limit.label]
    return f"groups with {name} cases" if limit.is_grouped else f"{name} cases"


def _too_few(limits: dict[int, ToleranceLimit], level: float) -> InputError:
    """If both classes fall short, `more` and `needed` are totals, and the sentence gives each."""
    short = [limit for limit in limits.values() if limit.units < limit.needed]
    return InputError(
        "too few",
        "To promise {aim} with {percent:g}% confidence takes at least {shortfalls}. "
        "With just that many, the threshold must decide every one of those cases rightly.",
        aim=_aim(limits),
        percent=100 * level,
        shortfalls=", and ".join(
            f"{one.needed:,} {_unit(one)}, which is {one.needed - one.units:,} more than the "
            f"{one.units:,} here"
            for one in short
        ),
        more=sum(one.needed - one.units for one in short),
        needed=sum(one.needed for one in short),
        unit=" and ".join(map(_unit, short)),
    )


def _no_threshold(
    cases: LabelledScores, limits: dict[int, ToleranceLimit], level: float
) -> InputError:
    """Says whether a larger sample like this one would have a threshold, and how much larger."""

    def would_have_one(growth: float) -> bool:
        above, up_to = _range_of_thresholds(cases, limits, growth)
        return bool(above < up_to)

    if len(limits) == 2:
        unless, unit = "", "cases" if cases.groups is None else "groups"
        units = len(cases.labels) if cases.groups is None else len(pd.unique(cases.groups))
    else:
        (limit,) = limits.values()
        own, other = _CLASSES[limit.label], _CLASSES[1 - limit.label]
        unless = f", short of calling every {other} case {own}"
        unit, units = _unit(limit), limit.units
    facts = {"aim": _aim(limits), "unless": unless, "percent": 100 * level}
    place = bisect_left(_GROWTHS, True, key=would_have_one)
    if place == len(_GROWTHS) and (scarce := _too_few_to_say(cases)):
        return InputError(
            "too few",
            "No threshold gives {aim}{unless}. But so few {unit} cannot show whether one "
            "exists. It takes about {needed:,} to say, which is {more:,} more.",
            **facts | scarce,
        )
    if place == len(_GROWTHS):
        return InputError(
            "no threshold",
            "Even on these cases, no threshold gives {aim} with any margin{unless}. So none can "
            "promise that for new cases. Ask for less, or improve the classifier.",
            **facts,
        )
    needed = math.ceil(units * _GROWTHS[place])
    return InputError(
        "too few",
        "No threshold can promise {aim} with {percent:g}% confidence{unless}. If the rates stay as "
        "they are here, that would take about {needed:,} {unit}, which is {more:,} more.",
        needed=needed,
        more=needed - units,
        unit=unit,
        **facts,
    )


def _too_few_to_say(cases: LabelledScores) -> dict[str, object]:
    """The shortfall of the smaller class, if it is too small to speak for its population."""
    units = np.arange(len(cases.labels)) if cases.groups is None else cases.groups
    count, label = min((len(pd.unique(units[cases.labels == k])), k) for k in (0, 1))
    if count >= SMALL_CLASS:
        return {}
    unit = f"{'' if cases.groups is None else 'groups with '}{_CLASSES[label]} cases"
    return {"unit": unit, "needed": SMALL_CLASS, "more": SMALL_CLASS - count}


def _assumptions(cases: LabelledScores) -> list[Message]:
    held_out = Message(
        "held out",
        "The cases behind this rule were held out: they played no part in training, tuning or "
        "choosing the classifier.",
    )
    if cases.groups is None:
        independent = "Those cases are independent: no person, device or burst gave several."
        alike = (
            "New cases of each class are like those cases, and the same classifier scores them. "
            "The share of positives may change."
        )
        return [held_out, Message("independent", independent), Message("alike", alike)]
    independent = "The groups are independent of each other. Cases within a group need not be."
    alike = "New groups are like those groups, and the same classifier scores their cases."
    whose = (
        "The promise is for a random case of its class from a random new group. Any one group may "
        "do much worse, and so may the total over all cases if large groups do worse than small."
    )
    return [
        held_out,
        Message("independent", independent),
        Message("alike", alike),
        Message("rates of a group", whose),
    ]


def _not_promised(alpha: float | None, beta: float | None) -> Message:
    other = ""
    if alpha is None or beta is None:
        other = "recall, or about " if beta is None else "false alarms, or about "
    return Message(
        "not promised",
        "Nothing is promised about {other}precision, which depends on the share of positives. "
        "The promise is about the long run: a small batch may have more errors by chance.",
        other=other,
    )
