"""One measure of two models: its outcome, the reason, and how many cases would decide it."""

import math
from dataclasses import dataclass
from typing import Any

from helpers._core.messages import Argument, Message
from helpers._core.results import Readable
from helpers.evaluation.auc import FEW_GROUPS, SMALL_CLASS
from helpers.evaluation.estimates import IntervalEstimate
from helpers.evaluation.paired import Difference

POWER = 0.8
TITLES = {"auc": "AUC", "recall": "recall", "fpr": "false-alarm rate", "accuracy": "accuracy"}
# A difference this near to 0, or to the margin, is on it but for rounding.
_ROUNDING = 1e-13


@dataclass(frozen=True)
class MeasureComparison(Readable):
    """One measure of two models, on the same cases.

    `difference` is new − old, so for false alarms a negative one is good. `outcome` is "better",
    "worse", "no worse" or "undecided". Given a margin, the second and third mean worse by more
    than the margin, and not so. `needed` is how many of `unit` would decide the measure, and `more`
    how many of those are lacking. Both are None if it is decided, or if no number would do.

    >>> compare_outcomes([1] * 90 + [0] * 10, [1] * 70 + [0] * 30).measures["accuracy"].outcome
    'better'
    """

    new: float
    old: float
    difference: IntervalEstimate
    outcome: str
    needed: int | None
    more: int | None
    unit: str
    explanation: Message

    def __str__(self) -> str:
        return (
            f"new {self.new:.4g}, old {self.old:.4g}, new − old {self.difference}: "
            f"{self.outcome}\n{self.explanation}"
        )


@dataclass(frozen=True)
class Measurement:
    """A measure before it is judged. `gain` is new − old, or old − new where less is better."""

    name: str
    new: float
    old: float
    gain: Difference
    unit: str


def outcome_of(measurement: Measurement, margin: float, level: float) -> str:
    """A margin of 0 is no margin."""
    if measurement.gain.size == 1:
        return "undecided"
    gain = measurement.gain.interval(level)
    if gain.low > 0:
        return "better"
    if gain.high < -margin:
        return "worse"
    return "no worse" if gain.low > -margin else "undecided"


def judged(measurement: Measurement, margin: float, level: float) -> MeasureComparison:
    gain, outcome = measurement.gain.interval(level), outcome_of(measurement, margin, level)
    finding = _finding(measurement, gain, outcome, margin, level)
    explanation, needed, more = finding, None, None
    if outcome == "undecided":
        remedy = what_would_decide(measurement, margin, level)
        needed, more = remedy.facts["needed"], remedy.facts["more"]
        explanation = in_sequence(
            remedy.kind,
            [finding, remedy, *([] if margin else [ASK_FOR_MARGIN])],
            needed=needed,
            more=more,
            unit=measurement.unit,
        )
    difference = gain
    if measurement.name == "fpr":
        difference = IntervalEstimate(0.0 - gain.value, 0.0 - gain.high, 0.0 - gain.low)
    return MeasureComparison(
        measurement.new,
        measurement.old,
        difference,
        outcome,
        needed,
        more,
        measurement.unit,
        explanation,
    )


ASK_FOR_MARGIN = Message(
    "no margin",
    'To show "no worse", give the largest loss that you would accept, as in {margin}.',
    margin=Argument("margin", 0.01),
)


def what_would_decide(measurement: Measurement, margin: float, level: float) -> Message:
    """Its facts `needed` and `more` are None where no number of cases would decide."""
    gain, title, unit = measurement.gain, TITLES[measurement.name], measurement.unit
    if gain.size == 1:
        return _too_few_to_plan(measurement)
    if abs(gain.value + margin) < _ROUNDING:
        observed = "lies on the margin" if margin else "is 0"
        return Message(
            "on the margin" if margin else "no difference",
            "The observed difference in the {title} {observed}. If the true one {verb} too, no "
            "number of {unit} would decide it."
            + (" Judge by the interval, or by the other measures." if margin else ""),
            title=title,
            observed=observed,
            verb="does" if margin else "is",
            unit=unit,
            needed=None,
            more=None,
        )
    needed = max(
        gain.count + 1, math.ceil(gain.count * gain.growth_to_exclude(-margin, level, POWER))
    )
    if gain.value < -margin:
        aim = "worse by more than the margin" if margin else "worse"
    else:
        aim = "no worse" if margin else "better"
    return Message(
        "too few",
        "About {needed:,} {unit} in all, {more:,} more, would show that the new model's {title} is "
        "{aim}, with {power:.0%} power. That assumes that the true difference, and how much the "
        "models disagree, are as observed{mix}.",
        needed=needed,
        more=needed - gain.count,
        unit=unit,
        title=title,
        aim=aim,
        power=POWER,
        mix=_what_is_collected(measurement),
    )


def _what_is_collected(measurement: Measurement) -> str:
    if measurement.unit == "groups":
        only = {"recall": "positives", "fpr": "negatives"}.get(measurement.name)
        return ", in groups like these" + (f" that hold {only}" if only else "")
    of_both_classes = measurement.unit == "cases" and measurement.name != "accuracy"
    return ", with the same mix of classes" if of_both_classes else ""


def in_sequence(kind: str, sentences: list[Message], **facts: Any) -> Message:
    """Several messages as one, in which each keeps its arguments."""
    parts = {f"sentence{place}": sentence for place, sentence in enumerate(sentences)}
    return Message(kind, " ".join(f"{{{name}}}" for name in parts), **parts, **facts)


def _too_few_to_plan(measurement: Measurement) -> Message:
    in_groups, count = measurement.unit == "groups", measurement.gain.count
    least = FEW_GROUPS if in_groups else SMALL_CLASS
    more = least - 1
    return Message(
        "too few",
        "The {title} rests on one {one}{of_class}, which cannot show how much it varies. Start "
        "with {more:,} more such {one}s, which makes {needed:,} {unit} in all. That is enough to "
        "estimate how many would decide it.",
        title=TITLES[measurement.name],
        one="group" if in_groups else "case",
        of_class="" if measurement.name == "accuracy" else " of a class",
        needed=count + more,
        more=more,
        unit=measurement.unit,
    )


def _finding(
    measurement: Measurement, gain: IntervalEstimate, outcome: str, margin: float, level: float
) -> Message:
    """What the interval shows. A loss that is real, but may be within the margin, is said too."""
    start, kind = "At {level:g}% confidence, the new model's {title} ", outcome
    if measurement.gain.size == 1:
        rest = "cannot yet be compared with the old one's."
    elif outcome == "better":
        rest = "is better: {good} by {nearer} to {further}."
    elif outcome == "worse":
        rest = "is worse: {bad} by {nearer} to {further}."
        rest += " That is more than the margin of {margin:g}." if margin else ""
    elif gain.high < 0:
        rest = "is {bad} by {nearer} to {further}. That is a real loss, "
        if outcome == "no worse":
            kind, rest = "worse within the margin", rest + "but within the margin of {margin:g}."
        else:
            rest += "which may or may not exceed the margin of {margin:g}."
    elif outcome == "no worse":
        rest = "is at most {loss} {bad}, which is within the margin of {margin:g}."
    else:
        rest = "may be anything from {loss} {bad} to {gain} {good}."
    good, bad = ("lower", "higher") if measurement.name == "fpr" else ("higher", "lower")
    nearer, further = sorted([abs(gain.low), abs(gain.high)])
    return Message(
        kind,
        start + rest,
        level=100 * level,
        title=TITLES[measurement.name],
        good=good,
        bad=bad,
        margin=margin,
        nearer=_amount(nearer, margin),
        further=_amount(further, margin),
        loss=_amount(abs(gain.low), margin),
        gain=_amount(abs(gain.high), margin),
    )


def _amount(number: float, margin: float) -> str:
    """Three digits, or as many as tell the number from the margin."""
    digits = next((d for d in range(3, 17) if float(f"{number:.{d}g}") != margin), 3)
    return f"{number:.{digits}g}"
