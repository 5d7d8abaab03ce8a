"""`helpers.course.report`, as the second release had it."""

from helpers.reports.on_scores import report_on_scores
from helpers.reports.page import page_of
from helpers.reports.request import Request
from helpers.scores.labelled import LabelledScores
from helpers.sequences.trust import TrustVerdict


def report_page(cases: LabelledScores, verdict: TrustVerdict, alpha: float, beta: float) -> str:
    """`verdict` is that of `cases`, for the targets `alpha` and `beta`."""
    return page_of(report_on_scores(cases, Request(alpha=alpha, beta=beta), verdict))
