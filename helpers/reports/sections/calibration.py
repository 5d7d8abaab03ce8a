"""Whether the scores can be read as probabilities."""

from functools import partial

import numpy as np

from helpers.plots.report import plot_calibration
from helpers.reports.analysis import Analysis
from helpers.reports.blocks import Block, Chart, Charts, Section, Text
from helpers.reports.wording import percent

_ALT = "The share of positive cases in bins of the scores, against the bins' scores."


def calibration_section(analysis: Analysis) -> Section:
    cases, brier = analysis.cases, None
    share = float(cases.labels.mean())
    reading = (
        "The cases are sorted into bins by score, and each dot shows a bin's share of positives."
    )
    if cases.could_be_probabilities:
        brier = float(np.mean((cases.scores - cases.labels) ** 2))
        reading += (
            " If the probabilities were calibrated, the dots would lie near the dotted line. The "
            f"probabilities in this file have a Brier score (a mean squared error) of {brier:.3g}. "
            f"Always answering {percent(share)}, the share of positives, would get "
            f"{share * (1 - share):.3g}. Lower is better."
        )
    else:
        reading += " These scores are not probabilities, so read a score's chance off the curve."
    scope = (
        f"The curve holds for this file's {percent(share)} of positives, and moves with that "
        "share. No threshold or rule on this page needs calibrated scores."
    )
    blocks: list[Block] = [
        Charts([Chart(_ALT, partial(plot_calibration, cases))]),
        Text(reading),
        Text(scope),
    ]
    return Section("Calibration", blocks, {"brier_score": brier})
