"""A short table of thresholds to choose from, each with a promise for new cases."""

from typing import Any

from helpers._core.messages import Argument, InputError, Message
from helpers.evaluation.estimates import IntervalEstimate
from helpers.evaluation.thresholds import choose_threshold
from helpers.reports.analysis import Analysis
from helpers.reports.blocks import Block, Cell, Section, Table, Text
from helpers.reports.wording import limit_percent, percent, percent_range

# Each kind of limit goes from loose to strict, and only the first one out of reach is mentioned.
_LIMITS = [("max_fpr", limit) for limit in (0.1, 0.05, 0.01, 0.001)]
_LIMITS += [("min_recall", limit) for limit in (0.8, 0.95)]
_HEADER = ("threshold", "false alarms", "recall", "precision")
_HOW_TO_READ = Message(
    "how to read",
    "A score at or above the threshold raises an alarm. In each row, the limit (≤ or ≥) holds on "
    "new cases with 95% confidence, and the ranges are 95% intervals. Each row has its own 95%, so "
    "decide which limit you need before you read across. The cases must be held out, independent, "
    "and like those to come. For a limit of your own give {fpr} or {recall}, and {rule} saves it.",
    fpr=Argument("max_fpr"),
    recall=Argument("min_recall"),
    rule=Argument("rule", "rule.json"),
)


def thresholds_section(analysis: Analysis) -> Section:
    rows: list[tuple[float, list[Cell]]] = []
    numbers: list[dict[str, Any]] = []
    shortfalls: list[Block] = []
    refused: set[str] = set()
    for name, limit in _LIMITS:
        try:
            threshold = choose_threshold(analysis.cases, **{name: limit}).threshold
        except InputError as error:
            numbers.append({name: limit, "threshold": None, "refusal": error.message})
            if name not in refused:
                shortfalls.append(Text(error.message))
            refused.add(name)
            continue
        point = analysis.point_at(threshold)
        estimates = {"fpr": point.fpr, "recall": point.recall, "precision": point.precision}
        cells = {measure: _cell(estimate) for measure, estimate in estimates.items()}
        promised, sign = ("fpr", "≤") if name == "max_fpr" else ("recall", "≥")
        cells[promised] = Cell(cells[promised].text, f"{sign} {limit_percent(limit)}", True)
        rows.append((threshold, [Cell(repr(threshold)), *cells.values()]))
        found = {measure: analysis.numbers_of(one) for measure, one in estimates.items()}
        found[promised] = {"value": estimates[promised].value}
        numbers.append({name: limit, "threshold": threshold, **found})
    blocks: list[Block] = []
    if rows:
        caption = f"Precision is for {percent(analysis.point.prevalence)} of cases being positive"
        ordered = [cells for _, cells in sorted(rows, key=lambda row: -row[0])]
        blocks += [Table(caption, _HEADER, ordered), Text(_HOW_TO_READ)]
    return Section(
        "Thresholds to choose from", blocks + shortfalls, {"thresholds": numbers}, is_printed=True
    )


def _cell(estimate: IntervalEstimate) -> Cell:
    return Cell(percent(estimate.value), percent_range(estimate))
