"""The report on labelled scores: which sections it has, and in what order."""

from dataclasses import replace

from helpers._core.messages import Argument, InputError, kind_of
from helpers.reports.analysis import Analysis
from helpers.reports.blocks import Report, Section
from helpers.reports.request import Request
from helpers.reports.sections import assumptions
from helpers.reports.sections.calibration import calibration_section
from helpers.reports.sections.cautions import cautions_section
from helpers.reports.sections.comparison import models_section
from helpers.reports.sections.confusion import confusion_section
from helpers.reports.sections.curves import curves_section
from helpers.reports.sections.groups import can_decide_on_a_group, groups_section
from helpers.reports.sections.reading import reading_section
from helpers.reports.sections.sequences import sequence_section
from helpers.reports.sections.summary import summary_section
from helpers.reports.sections.thresholds import thresholds_section
from helpers.scores.labelled import LabelledScores
from helpers.sequences.diagnosis import Diagnosis, diagnose
from helpers.sequences.trust import TrustVerdict, trust_verdict

# These findings matter only when scores are averaged, so they stay with the verdict.
_ONLY_FOR_AVERAGES = ("heavy tail", "long tail", "dependence in groups")


def report_on_scores(
    cases: LabelledScores, request: Request, verdict: TrustVerdict | None = None
) -> Report:
    """`verdict` is that of `cases` for the request's targets, if it has been made already."""
    analysis = Analysis(cases, request, diagnose(cases))
    findings = _findings_to_show(analysis.diagnosis)
    sections = [cautions_section(findings)]
    rule, why_no_rule = analysis.decision.rule, analysis.decision.refusal
    if cases.baseline:
        sections.append(models_section(analysis, _analysis_of_baseline(analysis, cases.baseline)))
    if request.targets:
        alpha, beta = request.targets
        verdict = verdict or trust_verdict(
            cases, alpha=alpha, beta=beta, gamma=request.threshold, diagnosis=analysis.diagnosis
        )
        sections.append(sequence_section(analysis, verdict, alpha, beta, findings))
        rule, why_no_rule = verdict.rule, verdict.why_no_guarantee
    sections.append(summary_section(analysis))
    if can_decide_on_a_group(analysis):
        sections.append(groups_section(analysis, has_verdict=verdict is not None))
    if analysis.has_intervals and not cases.are_decisions and not _is_reversed(analysis):
        sections.append(thresholds_section(analysis))
    sections.append(confusion_section(analysis))
    if not cases.are_decisions:
        sections += [curves_section(analysis), calibration_section(analysis)]
    sections += [_reading(analysis, findings), _assumptions(analysis)]
    return Report(cases.source, sections, rule, why_no_rule)


def _findings_to_show(diagnosis: Diagnosis) -> list[str]:
    """Dependence between rows is said once, and not at all where a column explains it."""
    in_order = diagnosis.of_kind("dependence in order")
    repeats = in_order if diagnosis.of_kind("unused groups") else in_order[1:]
    unwanted = repeats + diagnosis.of_kind(*_ONLY_FOR_AVERAGES)
    return [finding for finding in diagnosis.findings if finding not in unwanted]


def _is_reversed(analysis: Analysis) -> bool:
    return bool(analysis.diagnosis.of_kind("classes swapped"))


def _analysis_of_baseline(analysis: Analysis, baseline: LabelledScores) -> Analysis:
    request, threshold = analysis.request, analysis.request.baseline_threshold
    if threshold is not None:
        request = replace(request, threshold=threshold, max_fpr=None, min_recall=None)
    elif baseline.are_decisions:
        request = replace(request, threshold=None, max_fpr=None, min_recall=None)
    elif request.threshold is not None and baseline.scale_name != analysis.cases.scale_name:
        raise InputError(
            "two scales",
            "The two models' scores are on different scales, so one threshold cannot serve both. "
            "Give the old model's with {option}.",
            option=Argument("baseline_threshold"),
        )
    return Analysis(baseline, request, analysis.diagnosis)


def _reading(analysis: Analysis, findings: list[str]) -> Section:
    cases = analysis.cases
    negative, positive = cases.classes
    file = {
        "source": cases.source,
        "columns": dict(cases.columns),
        "positive": positive,
        "negative": negative,
        "positives": len(cases.scores1),
        "negatives": len(cases.scores0),
        "scale": cases.scale_name,
    }
    # Where a column was tried as groups, the finding takes the place of the reader's note on it.
    notes = [
        n for n in cases.notes if not (cases.possible_groups and kind_of(n) == "unnamed groups")
    ]
    return reading_section(repr(replace(cases, notes=())), notes, findings, file)


def _assumptions(analysis: Analysis) -> Section:
    cases, grouped = analysis.cases, analysis.cases.groups is not None
    methods = assumptions.methods_for_one_model(grouped=grouped, has_scores=not cases.are_decisions)
    if cases.baseline:
        methods.append(assumptions.METHODS_FOR_TWO_MODELS)
    if analysis.request.targets:
        methods.append(assumptions.METHODS_FOR_SEQUENCES)
    return assumptions.assumptions_section(
        grouped=grouped, methods=methods, offer_sequences=not analysis.request.targets
    )
