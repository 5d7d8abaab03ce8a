"""Two models on the same cases: is the new one better, worse, or no worse?"""

from collections.abc import Sequence
from typing import Any

from helpers._core.messages import Message
from helpers.evaluation.comparison import ModelComparison, compare_models
from helpers.evaluation.comparison_measures import TITLES, MeasureComparison
from helpers.reports.analysis import NOT_INDEPENDENT, Analysis
from helpers.reports.blocks import Block, Caution, Cell, Section, Table, Text
from helpers.reports.wording import percent
from helpers.scores.text import quoted


def models_section(new: Analysis, old: Analysis) -> Section:
    """Each model is judged at its own threshold: given, chosen to the same limit, or usual."""
    decisions = new.decision, old.decision
    held_equal: tuple[str, ...] = ()
    if all(decision.origin == "chosen" for decision in decisions):
        held_equal = ("fpr",) if new.request.max_fpr is not None else ("recall",)
    comparison = compare_models(
        new.cases,
        thresholds=(decisions[0].threshold, decisions[1].threshold),
        margin=new.request.margin,
        held_equal=held_equal,
    )
    context = [_described(name, one) for name, one in (("new", new), ("old", old))]
    cautions = []
    if old.request.sets_a_limit and old.decision.refusal and new.has_intervals:
        template = "The old model's threshold could not be chosen. {why}"
        cautions.append(Message("no threshold", template, why=old.decision.refusal))
    return comparison_section(comparison, " ".join(context), new.has_intervals, cautions)


def comparison_section(
    comparison: ModelComparison, context: str, has_intervals: bool, cautions: Sequence[str] = ()
) -> Section:
    """`context` says which column is which model, and at what threshold."""
    rows = [
        _row(name, measure, name in comparison.held_equal, has_intervals)
        for name, measure in comparison.measures.items()
    ]
    caption = "Differences, with 95% intervals" if has_intervals else "Differences"
    blocks: list[Block] = [
        Text(comparison.summary if has_intervals else NOT_INDEPENDENT),
        Table(caption, ("measure", "new", "old", "new − old"), rows),
        Text(context),
        *map(Caution, cautions),
    ]
    if has_intervals:
        judged = [
            one for name, one in comparison.measures.items() if name not in comparison.held_equal
        ]
        blocks += [Text(measure.explanation) for measure in judged]
        blocks += [Caution(warning) for warning in comparison.warnings]
    numbers = {
        "outcome": comparison.outcome if has_intervals else "undecided",
        "summary": comparison.summary if has_intervals else NOT_INDEPENDENT,
        "margin": comparison.margin,
        "thresholds": comparison.thresholds,
        "held_equal": comparison.held_equal,
        "measures": {
            name: _numbers(one, has_intervals) for name, one in comparison.measures.items()
        },
    }
    return Section(
        "The new model against the old", blocks, {"comparison": numbers}, is_printed=True
    )


def _described(name: str, model: Analysis) -> str:
    column = f"The {name} model is column {quoted(model.cases.columns.get('score', name))}"
    if model.cases.are_decisions:
        return f"{column}, which holds decisions."
    origin = {
        "given": "which you gave",
        "chosen": "which was chosen to meet your limit",
        "usual": "which is the usual one",
        "midway": "which is midway between the classes' medians",
    }[model.decision.origin]
    return f"{column}, at a threshold of {model.decision.threshold!r}, {origin}."


def _row(name: str, measure: MeasureComparison, is_held: bool, has_intervals: bool) -> list[Cell]:
    difference = measure.difference
    ends = difference.value, difference.low, difference.high
    if name == "auc":
        new, old = f"{measure.new:.4f}", f"{measure.old:.4f}"
        value, low, high = (f"{end:+z.4f}" for end in ends)
    else:  # in percentage points
        new, old = percent(measure.new), percent(measure.old)
        value, low, high = (f"{100 * end:+z.3g}" for end in ends)
        value += " points"
    outcome = "held equal" if is_held else measure.outcome
    interval = f"{low} to {high}" if has_intervals and not is_held else ""
    title = Cell(TITLES[name], outcome if has_intervals else "", is_bold=has_intervals)
    return [title, Cell(new), Cell(old), Cell(value, interval)]


def _numbers(measure: MeasureComparison, has_intervals: bool) -> dict[str, Any]:
    numbers = {"new": measure.new, "old": measure.old, "difference": measure.difference.value}
    if not has_intervals:
        return numbers | {"low": None, "high": None, "outcome": "undecided"}
    return numbers | {
        "low": measure.difference.low,
        "high": measure.difference.high,
        "outcome": measure.outcome,
        "more": measure.more,
        "unit": measure.unit,
    }
