"""The conditions that a comparison of two models is printed with."""

import math
from collections.abc import Iterator

from helpers._core.messages import Argument, Message
from helpers.evaluation.comparison_measures import (
    TITLES,
    MeasureComparison,
    Measurement,
)
from helpers.evaluation.paired_sums import (
    StudentDifference,
)


def comparison_warnings(
    found: dict[str, Measurement],
    measures: dict[str, MeasureComparison],
    margin: float,
    level: float,
    held: tuple[str, ...],
) -> Iterator[Message]:
    for name in held:
        difference = measures[name].difference
        if difference.low > 0 or difference.high < 0:
            yield Message(
                "not held equal",
                "The {title} is left out of the overall outcome, yet it differs: {new:.3g} for the "
                "new model and {old:.3g} for the old. Check that both are acceptable.",
                title=TITLES[name],
                new=measures[name].new,
                old=measures[name].old,
            )
    alarms = measures.get("fpr")
    if alarms and "fpr" not in held and alarms.outcome == "no worse" and margin > alarms.old:
        yield Message(
            "wide margin",
            "The margin of {margin:g} is larger than the old model's false-alarm rate, {old:.3g}, "
            'so "no worse" allows more than twice as many false alarms. If that is too many, give '
            "a smaller {argument}.",
            margin=margin,
            old=alarms.old,
            argument=Argument("margin"),
        )
    counted = [name for name in found if name not in held]
    cautions = [_rare_failures(found[name], measures[name], margin, level) for name in counted]
    if any(cautions):
        yield max(filter(None, cautions), key=lambda each: each.facts["more"])


def _rare_failures(
    measurement: Measurement, result: MeasureComparison, margin: float, level: float
) -> Message | None:
    """Tango's interval allows in full for cases that the sample missed. Student's does in part."""
    gain = measurement.gain
    if not isinstance(gain, StudentDifference) or result.outcome not in ("better", "no worse"):
        return None
    # The share of units that would undo the outcome, if only the new model failed on them.
    lead = gain.value + (margin if result.outcome == "no worse" else 0)
    share = lead / (1 + gain.value)
    needed, size = math.ceil(math.log((1 - level) / 2) / math.log1p(-share)), round(gain.size)
    if size >= needed:
        return None
    in_groups = measurement.unit == "groups"
    return Message(
        "rare failures",
        '"{outcome}" for the {title} rests on {size:,} {unit}. It assumes that there is no rare '
        "kind of {one}, absent from this sample, on which only the new model fails. To rule that "
        "out takes {needed:,}, which is {more:,} more.",
        outcome=result.outcome.capitalize(),
        title=TITLES[measurement.name],
        size=size,
        unit="groups, in effect" if in_groups else "cases of one class",
        one="group" if in_groups else "case",
        needed=needed,
        more=needed - size,
    )
