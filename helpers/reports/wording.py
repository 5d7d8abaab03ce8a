"""How the report writes shares and intervals."""

import math

from helpers.evaluation.estimates import IntervalEstimate

_NEARLY_ALL = 0.9999  # an interval's upper end above this is shown as 100%, which is as true


def percent(share: float) -> str:
    """A share as a percentage. "Nearly all" and "nearly none" never round to all and none."""
    if math.isnan(share):
        return "undefined"
    gap = 100 * min(share, 1 - share)
    if gap <= 0:
        return f"{share:.0%}"
    return f"{share:.{min(max(1, 1 - math.floor(math.log10(gap))), 10)}%}"


def limit_percent(share: float) -> str:
    """A limit that the user set, or that a rule promises, with no digit added or lost."""
    return f"{100 * share:.10g}%"


def _ends(estimate: IntervalEstimate) -> tuple[str, str]:
    return percent(estimate.low), percent(1 if estimate.high > _NEARLY_ALL else estimate.high)


def percent_range(estimate: IntervalEstimate) -> str:
    low, high = _ends(estimate)
    return f"{low.removesuffix('%')}–{high}"


def with_interval(estimate: IntervalEstimate, is_valid: bool) -> str:
    """Words that follow a percentage in a sentence, or none if the interval would be false."""
    return " (95% interval {} to {})".format(*_ends(estimate)) if is_valid else ""


def area(estimate: IntervalEstimate, is_valid: bool) -> str:
    """An area under a curve, with enough decimals to tell it from its lower end and from 1."""
    distinct, decimals = {estimate.low, estimate.value, 1}, 3
    while decimals < 8 and len({round(number, decimals) for number in distinct}) < len(distinct):
        decimals += 1
    value, low, high = (f"{x:.{decimals}f}" for x in (estimate.value, estimate.low, estimate.high))
    return f"{value} (95% interval {low} to {high})" if is_valid else value


def counted(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"
