"""All that a file of right-or-wrong results can show of one model."""

from helpers._core.messages import Argument, Message
from helpers.evaluation.proportions import clopper_pearson, mean_over_groups
from helpers.reports.analysis import NOT_INDEPENDENT
from helpers.reports.blocks import Block, Section, Text
from helpers.reports.wording import percent, with_interval
from helpers.scores.outcomes import Outcomes

_NO_LABELS = Message(
    "no labels",
    "The file has no true classes, so false alarms cannot be told from misses. With a rare class, "
    "a high accuracy says little. If a column does hold the classes, name it with {label}.",
    label=Argument("label"),
)


def accuracy_section(outcomes: Outcomes, has_intervals: bool) -> Section:
    right, groups = outcomes.right, outcomes.groups
    if groups is None:
        accuracy, whose = clopper_pearson(int(right.sum()), len(right), 0.95), "the cases"
    else:
        accuracy, whose = mean_over_groups(right, groups, 0.95), "the cases of an average group"
    sentence = (
        f"The classifier is right on {percent(accuracy.value)} of {whose}"
        f"{with_interval(accuracy, has_intervals)}. This is its accuracy."
    )
    blocks: list[Block] = [Text(sentence), Text(_NO_LABELS)]
    ends = (accuracy.low, accuracy.high) if has_intervals else (None, None)
    if not has_intervals:
        blocks.append(Text(NOT_INDEPENDENT))
    numbers = {"accuracy": {"value": accuracy.value, "low": ends[0], "high": ends[1]}}
    title = "In short" if outcomes.right_baseline is None else "The new model by itself"
    return Section(title, blocks, numbers, is_printed=True)
