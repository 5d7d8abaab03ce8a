"""The four counts at the report's threshold, as a table that can be read aloud or copied."""

from dataclasses import asdict

from helpers.reports.analysis import Analysis
from helpers.reports.blocks import Cell, Section, Table
from helpers.scores.text import quoted


def confusion_section(analysis: Analysis) -> Section:
    counts, (negative, positive) = analysis.point.counts, map(quoted, analysis.cases.classes)
    rows = [
        [
            Cell("negative", negative),
            Cell(f"{counts.tn:,}", "true negatives"),
            Cell(f"{counts.fp:,}", "false alarms"),
        ],
        [
            Cell("positive", positive),
            Cell(f"{counts.fn:,}", "misses"),
            Cell(f"{counts.tp:,}", "true positives"),
        ],
    ]
    caption = f"Cases, at a threshold of {analysis.decision.threshold!r}"
    caption = "Cases" if analysis.cases.are_decisions else caption
    table = Table(caption, ("truth", "called negative", "called positive"), rows)
    return Section("The confusion matrix", [table], {"confusion": asdict(counts)})
