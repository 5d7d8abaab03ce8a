"""The report on a file that has no labels, and says only whether each decision was right."""

import pandas as pd

from helpers._core.messages import Argument, InputError, Message, kind_of
from helpers.evaluation.comparison import compare_outcomes
from helpers.reports.blocks import Report
from helpers.reports.request import Request
from helpers.reports.sections import assumptions
from helpers.reports.sections.accuracy import accuracy_section
from helpers.reports.sections.cautions import cautions_section
from helpers.reports.sections.comparison import comparison_section
from helpers.reports.sections.reading import reading_section
from helpers.scores.outcomes import Outcomes
from helpers.scores.text import quoted
from helpers.sequences import symptoms
from helpers.sequences.row_order import looks_sorted

_NO_SCORES = "The file has no scores, so there is no rule to save."


def report_on_outcomes(outcomes: Outcomes, request: Request) -> Report:
    _refuse_options_for_scores(request)
    findings = _findings(outcomes)
    has_intervals, grouped = not findings, outcomes.groups is not None
    sections = [cautions_section(findings)]
    methods = assumptions.methods_for_one_model(grouped=grouped, has_scores=False)
    if outcomes.right_baseline is not None:
        comparison = compare_outcomes(
            outcomes.right, outcomes.right_baseline, groups=outcomes.groups, margin=request.margin
        )
        new, old = (quoted(outcomes.columns[role]) for role in ("score", "baseline"))
        context = f"The new model is column {new}, and the old model is column {old}."
        sections.append(comparison_section(comparison, context, has_intervals))
        methods.append(assumptions.METHODS_FOR_TWO_MODELS)
    cases = len(outcomes.right)
    file = {"source": outcomes.source, "columns": dict(outcomes.columns), "cases": cases}
    sections += [
        accuracy_section(outcomes, has_intervals),
        reading_section(f"{cases:,} results, each right or wrong", outcomes.notes, findings, file),
        assumptions.assumptions_section(grouped=grouped, methods=methods, offer_sequences=False),
    ]
    return Report(outcomes.source, sections, why_no_rule=_NO_SCORES)


def _refuse_options_for_scores(request: Request) -> None:
    for name, value in vars(request).items():
        if value is not None and name != "margin":
            raise InputError(
                "no labels",
                "{option} needs true classes and scores, but the file says only which decisions "
                "were right. If a column holds the classes, name it with {label}.",
                option=Argument(name),
                label=Argument("label"),
            )


def _findings(outcomes: Outcomes) -> list[str]:
    """Signs that the rows are not independent cases, each of which voids the intervals."""
    findings = [note for note in outcomes.notes if kind_of(note) == "unused counts"]
    results = [outcomes.right.astype(float)]
    if outcomes.right_baseline is not None:
        results.append(results[0] - outcomes.right_baseline)
    for name, column in outcomes.possible_groups.items():
        codes = pd.factorize(column)[0]
        is_named = codes >= 0
        if any(
            symptoms.dependence_in_groups(one[is_named], codes[is_named], "") for one in results
        ):
            template = (
                "The rows are not independent: results with the same value in column {column} are "
                "alike. To count those groups instead, give {group}."
            )
            facts = {"column": quoted(name), "group": Argument("group", name)}
            findings.append(Message("unused groups", template, **facts))
    has_order = outcomes.groups is None and "count" not in outcomes.columns
    can_look = has_order and not findings and not looks_sorted(results[0])
    if can_look and any(symptoms.dependence_in_order(one, "") for one in results):
        template = (
            "The rows are not independent: neighbouring rows have similar results. If they come "
            "from users, topics or bursts, add that column and name it with {group}. If "
            "independent cases were only sorted, shuffle the rows."
        )
        findings.append(Message("dependence in order", template, group=Argument("group")))
    return findings
