"""How the threshold and the prevalence change the confusion matrix and its measures."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers._core.inputs import Floats
from helpers._core.messages import Message
from helpers.evaluation.confusion import Confusion, format_share
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import round_steps, stops, threshold
from helpers.explorers.toolkit.readout import Formatted, Readout
from helpers.plots.confusion import RIGHT_OPACITY, WRONG_OPACITY, plot_confusion, write_counts
from helpers.plots.pen import fill_steps
from helpers.plots.style import GREY, H0_COLOUR, H1_COLOUR, INK, THRESHOLD_STYLE
from helpers.scores.labelled import labelled_scores

POPULATION = 1_000_000
PREVALENCES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 0.9)
MEASURES = ("error", "recall", "specificity", "precision")


def confusion_explorer(
    labels: ArrayLike, scores: ArrayLike, names: tuple[str, str] = ("negative", "positive")
) -> Explorer:
    """A million cases under label shift: each class keeps its distribution in `scores`."""
    cases = labelled_scores(labels, scores)
    edges, gammas = _edges_and_stops(cases.scores)
    negative_shares, positive_shares = (
        np.histogram(part, edges)[0] / len(part) for part in (cases.scores0, cases.scores1)
    )
    figure = new_figure(3.3)
    histograms, matrix, bars = figure.subplots(1, 3, width_ratios=(4, 3, 2))
    _histogram_frame(histograms, edges, names)
    plot_confusion(None, names, ax=matrix)
    bars.set(xlim=(0, 1), ylim=(3.5, -0.5))
    bars.set_xticks([0, 0.5, 1], ["0", "50%", "100%"])
    bars.set_yticks(range(4), MEASURES)

    def draw(threshold: float, prevalence: float) -> Readout:
        positives = round(POPULATION * prevalence)
        negatives = POPULATION - positives
        called = edges[:-1] >= threshold
        for heights, colour, wrong in (
            (negatives * negative_shares, H0_COLOUR, called),
            (positives * positive_shares, H1_COLOUR, ~called),
        ):
            for part, opacity in (~wrong, RIGHT_OPACITY), (wrong, WRONG_OPACITY):
                shown = np.maximum(heights * part, 0.5)
                fill_steps(edges, shown, 0.5, histograms, fc=(colour, opacity), ec=colour)
        histograms.axvline(threshold, **THRESHOLD_STYLE)

        recall = float(np.mean(cases.scores1 >= threshold))
        specificity = float(np.mean(cases.scores0 < threshold))
        tp, tn = round(positives * recall), round(negatives * specificity)
        counts = Confusion(tp=tp, fp=negatives - tn, fn=positives - tp, tn=tn)
        write_counts(counts, ax=matrix)

        # Recall and specificity use unrounded counts, so that prevalence cannot change them.
        values = (counts.error, recall, specificity, counts.precision)
        lengths = [value or 0 for value in values]
        bars.hlines(range(4), 0, lengths, colors=[INK, H1_COLOUR, H0_COLOUR, GREY], linewidth=24)
        if counts.precision is None:
            bars.text(0.05, 3, "undefined", va="center")
        return _readout(counts, values, min(positives, negatives))

    return Explorer(
        figure,
        draw,
        alt="Two histograms of scores cut by a threshold, the confusion matrix that results, and "
        "bars for error, recall, specificity and precision.",
        threshold=threshold(cases.natural_threshold, gammas),
        prevalence=stops("prevalence", 0.1, PREVALENCES, show=lambda share: f"{100 * share:g}%"),
    )


def _edges_and_stops(scores: Floats) -> tuple[Floats, Floats]:
    """The slider stops on the bins' edges, so that no bar is cut in two, and ends past them all."""
    low, high = scores.min(), scores.max()
    if -26 <= low < -22 and 10 < high < 14:  # lesson 01, where nothing happens in the far left tail
        return np.arange(-26, 15.5, 0.5), np.arange(-14, 14.5, 0.5)
    gap = np.diff(np.unique(scores)).min(initial=high - low or 1)
    edges = round_steps(low, high + max(gap / 2, (high - low) / 100), 100)
    return edges, edges


def _histogram_frame(ax: Axes, edges: Floats, names: tuple[str, str]) -> None:
    ax.set(xlim=edges[[0, -1]], yscale="log", ylim=(0.7, 6e6))
    ax.set(xlabel="score", ylabel="cases (log scale)")
    ax.set_yticks([1, 1e2, 1e4], ["1", "100", "10,000"])
    ax.minorticks_off()
    look: dict = {"size": 14, "transform": ax.transAxes, "parse_math": False}
    ax.text(0.04, 0.92, names[0], color=H0_COLOUR, **look)
    ax.text(1, 0.92, names[1], color=H1_COLOUR, ha="right", **look)


def _readout(counts: Confusion, values: tuple[float | None, ...], baseline_errors: int) -> Readout:
    errors, baseline = counts.fp + counts.fn, baseline_errors / counts.n
    lines = [
        Message(
            "errors",
            "Of {cases:,} cases, {false_alarms:,} are false alarms and {misses:,} are misses.",
            cases=counts.n,
            false_alarms=counts.fp,
            misses=counts.fn,
        ),
        Message(
            "baseline",
            "Baseline (always the commoner class): error {baseline_error}.",
            baseline_error=Formatted(baseline, format_share(baseline)),
        ),
    ]
    warnings = {}
    if counts.precision is None:
        warnings["no precision"] = "Nothing is called positive, so precision is 0/0: undefined."
    elif errors > baseline_errors:
        warnings["loses to baseline"] = (
            "Judged by error alone, the classifier now loses to that baseline."
        )
    return Readout(lines, [MEASURES, [format_share(value) for value in values]], warnings)
