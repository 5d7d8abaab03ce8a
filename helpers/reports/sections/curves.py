"""Every threshold at once: the ROC curve, and precision against recall."""

from functools import partial

from helpers.evaluation.operating_points import operating_points
from helpers.plots.report import plot_precision_against_recall, plot_roc_curves
from helpers.reports.analysis import Analysis
from helpers.reports.blocks import Block, Caution, Chart, Charts, Section, Text
from helpers.reports.wording import area, percent


def curves_section(analysis: Analysis) -> Section:
    cases, average = analysis.cases, analysis.average_precision
    models = {"new": cases, "old": cases.baseline} if cases.baseline else {"": cases}
    curves = {name: operating_points(one.labels, one.scores) for name, one in models.items()}
    threshold, prevalence = analysis.decision.threshold, average.prevalence
    charts = [
        Chart(
            "The ROC curve: recall against the false-alarm rate, at every threshold.",
            partial(plot_roc_curves, curves, threshold),
        ),
        Chart(
            "The precision-recall curve: precision against recall, at every threshold.",
            partial(plot_precision_against_recall, curves, threshold, prevalence),
        ),
    ]
    subject = "The new model's" if cases.baseline else "The"
    areas = (
        f"The dot marks the threshold of {threshold!r}. {subject} area under the ROC curve (AUC) "
        f"is {area(analysis.auc, analysis.has_intervals)}. {subject} average precision, which sums "
        f"up the precision-recall curve, is {area(average, analysis.has_intervals)} when "
        f"{percent(prevalence)} of cases are positive. Guessing gets {prevalence:.3g}."
    )
    blocks: list[Block] = [Charts(charts), Text(areas)]
    if cases.groups is not None:
        blocks.append(Text("The curves count every case once, so a large group counts for more."))
    if analysis.has_intervals:
        blocks += [Caution(warning) for warning in average.warnings]
    numbers = {
        "auc": analysis.numbers_of(analysis.auc),
        "average_precision": analysis.numbers_of(average),
    }
    return Section("Every threshold", blocks, numbers)
