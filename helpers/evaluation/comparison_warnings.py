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
    # Tango's interval allows in full for cases that the sample missed. Student's does so in part.
    relied_on = [
        each
        for name, each in found.items()
        if isinstance(each.gain, StudentDifference)
        and name not in held
        and measures[name].outcome == "no worse"
    ]
    if relied_on:
        fewest = min(relied_on, key=lambda each: each.gain.size)
        needed = math.ceil(math.log((1 - level) / 2) / math.log1p(-margin))
        if (size := round(fewest.gain.size)) < needed:
            yield Message(
                "rare failures",
                '"No worse" for the {title} rests on {size:,} {unit}, in effect. It assumes that '
                "there is no rare kind of {one}, absent from this sample, on which only the new "
                "model fails. To rule that out takes {needed:,}, which is {more:,} more.",
                title=TITLES[fewest.name],
                size=size,
                unit="groups" if fewest.unit == "groups" else "cases of one class",
                one="group" if fewest.unit == "groups" else "case",
                needed=needed,
                more=needed - size,
            )
