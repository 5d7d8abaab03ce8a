"""Deciding on a whole group, such as a patient, where every group is of one class."""

from functools import partial

import numpy as np

from helpers.plots.report import plot_errors_in_a_group
from helpers.reports.analysis import Analysis
from helpers.reports.blocks import Block, Chart, Charts, Section, Text
from helpers.sequences.groups import GroupedTest
from helpers.sequences.observations import by_class, count_mixed_groups, one_group_errors
from helpers.sequences.verdict_text import one_group_text

_ERRORS = ("False alarms", "Misses")
_CAPTION = (
    "Each chart averages n consecutive scores of one group. The line is what independent scores "
    "would give. Where no dot is drawn, no group erred."
)


def can_decide_on_a_group(analysis: Analysis) -> bool:
    cases = analysis.cases
    if cases.groups is None or not analysis.has_intervals or count_mixed_groups(cases):
        return False
    return min(analysis.units) >= 2 and len(cases.scores) > sum(analysis.units)


def groups_section(analysis: Analysis, *, has_verdict: bool) -> Section:
    """A verdict opens with one group's errors itself, so the section then has only the charts."""
    cases, threshold = analysis.cases, analysis.cases.natural_threshold
    if analysis.request.threshold is not None and not has_verdict:
        threshold = analysis.request.threshold
    errors = one_group_errors(cases, threshold)
    blocks: list[Block] = [] if has_verdict else [Text(one_group_text(errors))]
    sizes = [np.bincount(one.codes) for one in by_class(cases) if one.codes is not None]
    if min(np.sort(one)[-2] for one in sizes) >= 2 and analysis.diagnosis.could_check_order:
        grouped = GroupedTest(cases)
        charts = [
            Chart(
                f"{error} against the number of scores taken from one group, on a log scale.",
                partial(plot_errors_in_a_group, grouped, threshold, hypothesis),
            )
            for hypothesis, error in enumerate(_ERRORS)
        ]
        blocks.append(Charts(charts, _CAPTION))
    numbers = {
        "threshold": threshold,
        "fpr": {"value": errors.h0.value, "low": errors.h0.low, "high": errors.h0.high},
        "miss": {"value": errors.h1.value, "low": errors.h1.low, "high": errors.h1.high},
    }
    return Section("A decision on one whole group", blocks, {"one_group": numbers}, not has_verdict)
