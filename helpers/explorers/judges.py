"""What an imperfect judge reports, and what a few checked cases do about it."""

import numpy as np
from matplotlib.ticker import PercentFormatter

from helpers._core.inputs import Floats
from helpers._core.messages import Message
from helpers.evaluation.coverage import interval_table
from helpers.evaluation.judges import corrected_proportion
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import stops
from helpers.explorers.toolkit.readout import Readout
from helpers.plots.intervals import draw_intervals
from helpers.plots.style import GREY, INK, PURPLE

ACCURACIES = (0.6, 0.7, 0.8, 0.9, 0.95)
SENSITIVITIES = (0.7, 0.8, 0.9, 0.95, 0.99, 1.0)
SPECIFICITIES = (0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 1.0)
CHECKED = (50, 100, 200, 400, 800)
CASES, STUDIES = 10_000, 20
METHODS = ("judge alone", "checked alone", "corrected")


def judge_explorer() -> Explorer:
    """The judged accuracy against the true one, beside three intervals from simulated studies."""
    figure = new_figure(3.3)
    line, *panels = figure.subplots(1, 4, width_ratios=[1.5, 1, 1, 1])
    line.plot([0, 1], [0, 1], color=GREY, linestyle="--", linewidth=1.2)
    line.set(xlim=(0.5, 1), xlabel="true accuracy", ylabel="judged accuracy")
    line.set_title("dashed: perfect judge")
    line.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    for ax, method in zip(panels, METHODS, strict=True):
        ax.set(xlim=(0, STUDIES + 1), xticks=[], xlabel=f"{STUDIES} studies", title=method)
        ax.tick_params(labelleft=False)
    for ax in line, *panels:
        ax.set_ylim(0.4, 1.01)
        ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    # Each case keeps its random numbers as the sliders move, so the picture changes smoothly.
    chances = np.random.default_rng(0).random((2, STUDIES, CASES))

    def draw(accuracy: float, sensitivity: float, specificity: float, checked: int) -> Readout:
        judged = accuracy * sensitivity + (1 - accuracy) * (1 - specificity)
        line.plot([0, 1], [1 - specificity, sensitivity], color=PURPLE)
        line.plot([accuracy], [judged], "o", color=INK)

        right = chances[0] < accuracy
        passed = chances[1] < np.where(right, sensitivity, 1 - specificity)
        intervals = _three_intervals(passed, right, checked)
        misses = [
            draw_intervals(ax, lows, highs, accuracy)
            for ax, (lows, highs) in zip(panels, intervals, strict=True)
        ]
        widths = [100 * float(np.mean(highs - lows)) for lows, highs in intervals]
        bias = Message(
            "bias",
            "On average the judge reports {judged:.1%}, for a true accuracy of {accuracy:.0%}.",
            judged=judged,
            accuracy=accuracy,
        )
        return Readout([bias, _misses(*misses), _widths(*widths)])

    percent = "{:.0%}".format
    return Explorer(
        figure,
        draw,
        alt="Left: the judged accuracy is a straight line in the true accuracy, flatter than the "
        "diagonal. Right: the judge's own intervals are tiny and all miss the truth. Those from "
        "the checked cases are wide, and the corrected ones are narrower. Few of either miss.",
        accuracy=stops("true accuracy", 0.8, ACCURACIES, show=percent),
        sensitivity=stops("sensitivity", 0.9, SENSITIVITIES, show=percent),
        specificity=stops("specificity", 0.9, SPECIFICITIES, show=percent),
        checked=stops("checked cases n", 200, CHECKED),
    )


def _three_intervals(passed: np.ndarray, right: np.ndarray, checked: int) -> list[Floats]:
    """Each method's lower and upper ends. A row is a study, whose first cases are checked."""
    truths = np.where(np.arange(CASES) < checked, right, np.nan)
    corrected = [corrected_proportion(*study) for study in zip(passed, truths, strict=True)]
    return [
        _wilson(passed),
        _wilson(right[:, :checked]),
        np.array([(one.low, one.high) for one in corrected]).T,
    ]


def _wilson(outcomes: np.ndarray) -> Floats:
    table, counts = interval_table(outcomes.shape[1], "Wilson"), outcomes.sum(axis=1)
    return np.array([table.lows[counts], table.highs[counts]])


def _misses(judge: int, checked: int, corrected: int) -> Message:
    return Message(
        "misses",
        "Misses (amber) in {studies} studies: judge alone {judge_misses}, checked alone "
        "{checked_misses}, corrected {corrected_misses}.",
        studies=STUDIES,
        judge_misses=judge,
        checked_misses=checked,
        corrected_misses=corrected,
    )


def _widths(judge: float, checked: float, corrected: float) -> Message:
    return Message(
        "widths",
        "Mean width in points: judge alone {judge_width:.1f}, checked alone {checked_width:.1f}, "
        "corrected {corrected_width:.1f}.",
        judge_width=judge,
        checked_width=checked,
        corrected_width=corrected,
    )
