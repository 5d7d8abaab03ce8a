"""Figures for judging a file of scores, and for checking verdicts against a known population."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers._core.inputs import Floats, as_doubles
from helpers.evaluation.confusion import confusion_counts
from helpers.plots.confusion import plot_confusion
from helpers.plots.roc import plot_roc
from helpers.plots.style import GREEN, GREY, H0_COLOUR, INK, THRESHOLD_STYLE, axes_or_new
from helpers.scores.labelled import LabelledScores

_LEVELS = ("unsupported", "rough", "supported")
_STYLES: tuple[dict[str, Any], ...] = ({"color": INK, "markerfacecolor": "none"}, {"color": GREEN})


def plot_single_decisions(cases: LabelledScores, threshold: float) -> Figure:
    """The confusion matrix and the ROC curve, for deciding on one case at a time."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.4), gridspec_kw={"wspace": 0.1})
    scores = as_doubles(cases.scores)
    counts = confusion_counts(cases.labels, scores >= threshold)
    plot_confusion(counts, title=f"at γ = {threshold:.3g}", ax=left)
    plot_roc(cases.labels, scores, threshold=threshold, ax=right)
    figure.suptitle(cases.source, parse_math=False)
    return figure


def plot_block_means(
    scores: Floats, n: int, *, title: str = "", colour: str = H0_COLOUR, ax: Axes | None = None
) -> Axes:
    """The mean of each block of n consecutive scores.

    If the scores are independent, about 95% of the means lie in the grey band, which reaches two
    standard errors each way.
    """
    ax = axes_or_new(ax)
    means = scores[: len(scores) // n * n].reshape(-1, n).mean(axis=1)
    ax.plot(np.arange(1, len(means) + 1), means, "o", markersize=4, color=colour)
    reach = 2 * scores.std() / np.sqrt(n)
    ax.axhspan(scores.mean() - reach, scores.mean() + reach, color=GREY, alpha=0.2)
    ax.set_title(title, parse_math=False)
    ax.set(xlabel=f"block of {n:,} scores", ylabel="mean score")
    return ax


def plot_true_errors(trials: pd.DataFrame, *, target: float, ax: Axes | None = None) -> Axes:
    """One dot for each plan. `trials` has a column of verdicts, then two of true errors.

    An error far below the target is a triangle at the foot, so that it does not squash the rest.
    """
    ax = axes_or_new(ax)
    floor = target / 1e4
    verdicts, *columns = trials.columns
    for side, (column, style) in enumerate(zip(columns, _STYLES, strict=True)):
        for place, level in enumerate(_LEVELS):
            errors = trials.loc[trials[verdicts] == level, column].to_numpy()
            x = place - 0.18 + 0.36 * side + np.linspace(-0.12, 0.12, len(errors))
            deep = errors < floor
            ax.plot(x[~deep], errors[~deep], "o", label="" if place else column, **style)
            ax.plot(x[deep], np.full(deep.sum(), floor), "v", **style)
    ax.axhline(target, **THRESHOLD_STYLE)
    ax.annotate("target", (2.42, target), (0, 4), textcoords="offset points")
    ax.set(yscale="log", xlim=(-0.45, 2.7), xlabel="verdict", ylabel="true error")
    ax.set_xticks(range(len(_LEVELS)), _LEVELS)
    ax.legend(loc="upper right")
    return ax
