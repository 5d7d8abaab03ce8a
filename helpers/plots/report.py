"""Figures for any classifier's scores that no lesson needs to show in the making."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from scipy.special import expit

from helpers._core.inputs import Floats
from helpers.evaluation.operating_points import OperatingPoints
from helpers.plots.error_curves import plot_error_curve
from helpers.plots.roc import POINT_STYLE, UNIT_LIMITS
from helpers.plots.style import (
    DASHES,
    GREEN,
    GREY,
    HYPOTHESIS_COLOURS,
    INK,
    SERIES_COLOURS,
    axes_or_new,
)
from helpers.scores.labelled import LabelledScores
from helpers.sequences.groups import GroupedTest
from helpers.sequences.sequence import MAX_N, SequenceTest
from helpers.sequences.trust import TrustVerdict

_ERROR_LABELS = ("false alarms, α", "misses, β")
_GUESSING: dict[str, Any] = {"linestyle": ":", "color": GREY, "linewidth": 1.5, "label": "guessing"}
_MOST_BINS, _FEWEST_IN_A_BIN = 10, 10


def plot_roc_curves(
    curves: Mapping[str, OperatingPoints], threshold: float, *, ax: Axes | None = None
) -> Axes:
    """One ROC curve for each named model, with a dot at the first one's threshold."""
    ax = axes_or_new(ax)
    for place, (name, points) in enumerate(curves.items()):
        dot = points.index_of(threshold) if place == 0 else None
        _plot_model(ax, points.fpr, points.tpr, name or "the classifier", place, dot)
    ax.plot([0, 1], [0, 1], **_GUESSING)
    ax.set(xlim=UNIT_LIMITS, ylim=UNIT_LIMITS, xlabel="false-alarm rate", ylabel="recall")
    ax.legend(ncols=3, columnspacing=1, handlelength=1.5)
    return ax


def plot_precision_against_recall(
    curves: Mapping[str, OperatingPoints],
    threshold: float,
    prevalence: float,
    *,
    ax: Axes | None = None,
) -> Axes:
    """One precision-recall curve for each named model, where `prevalence` of cases are positive."""
    ax = axes_or_new(ax)
    for place, (name, points) in enumerate(curves.items()):
        # The first point raises no alarm, and so has no precision. It takes that of the second.
        found, false = prevalence * points.tpr[1:], (1 - prevalence) * points.fpr[1:]
        precision = found / (found + false)
        dot = (points.index_of(threshold) or None) if place == 0 else None
        heights = np.append(precision[0], precision)
        _plot_model(ax, points.tpr, heights, name or "the classifier", place, dot, "steps-pre")
    ax.plot([0, 1], [prevalence, prevalence], **_GUESSING)
    ax.set(xlim=UNIT_LIMITS, ylim=UNIT_LIMITS, xlabel="recall", ylabel="precision")
    ax.legend(ncols=3, columnspacing=1, handlelength=1.5)
    return ax


def _plot_model(
    ax: Axes, x: Floats, y: Floats, name: str, place: int, dot: int | None, steps: str = "default"
) -> None:
    colour = SERIES_COLOURS[place]
    ax.plot(x, y, color=colour, linestyle=DASHES[place], drawstyle=steps, label=name)
    if dot is not None:
        ax.plot(x[dot], y[dot], color=colour, markerfacecolor="white", **POINT_STYLE)


def plot_calibration(cases: LabelledScores, *, ax: Axes | None = None) -> Axes:
    """The share of positive cases in bins of the scores, against what the scores claim."""
    ax, scores = axes_or_new(ax), pd.Series(cases.scores)
    # Bins of equal size would put nearly all of a rare class into one, so the classes count alike.
    weights = 0.5 / np.bincount(cases.labels)[cases.labels]
    count = int(np.clip(len(scores) // _FEWEST_IN_A_BIN, 2, _MOST_BINS))
    levels = np.linspace(0, 1, count + 1)[1:-1]
    edges = np.quantile(cases.scores, levels, weights=weights, method="inverted_cdf")
    bins = np.searchsorted(edges, cases.scores)
    # A median is not carried off by an outlier, but only a mean can be held to a probability.
    x = scores.groupby(bins).agg("mean" if cases.could_be_probabilities else "median")
    ax.plot(x, pd.Series(cases.labels).groupby(bins).mean(), "o-", color=INK, label="counted")
    if cases.could_be_probabilities:
        ax.plot([0, 1], [0, 1], ":", color=GREY, label="calibrated")
    elif x.min() < 0 < x.max():
        grid = np.linspace(x.min(), x.max(), 100)
        ax.plot(grid, expit(grid), ":", color=GREY, label="if log-odds")
    ax.set(xlabel="score", ylabel="share that is positive", ylim=(-0.03, 1.03))
    ax.xaxis.set_major_locator(MaxNLocator(5))
    ax.legend(ncols=2, columnspacing=1, handlelength=1.5)
    return ax


def plot_promise(
    test: SequenceTest, verdict: TrustVerdict, hypothesis: int, *, ax: Axes | None = None
) -> Axes:
    """One error against n: the rule's bound, and the plug-in estimate, each at its own γ."""
    ax, rule, plan = axes_or_new(ax), verdict.guarantee, verdict.plan
    shown = [one for one in (rule, plan) if one]
    longest = min(MAX_N, round(1.3 * max(one.n for one in shown)) + 1)
    target = (shown[0].target_alpha, shown[0].target_beta)[hypothesis]
    lengths = np.union1d(np.linspace(1, longest, 25).round(), [one.n for one in shown])
    ax.axhline(target, color=GREY, linewidth=5, alpha=0.35, label="target")
    if rule and rule.clip:
        bounds = test.guarantee(rule.clip).errors(rule.gamma, lengths).logs[hypothesis]
        ax.plot(lengths, np.exp(bounds), color=GREEN, linewidth=3, label="the rule's bound")
        ax.plot(rule.n, np.exp(rule.logs[hypothesis]), "o", color=GREEN, markersize=9)
    if plan:
        logs = test.errors(plan.gamma, lengths, rtol=0.25).logs[hypothesis]
        plot_error_curve(lengths, logs, "exact", HYPOTHESIS_COLOURS[hypothesis], ax)
        ax.lines[-1].set_label("estimate")
    ax.set(yscale="log", xlim=(0, longest), ylim=(max(target / 1000, 1e-300), 1))
    ax.set_xlabel("groups averaged, n" if verdict.counts_groups else "scores averaged, n")
    ax.set_ylabel(_ERROR_LABELS[hypothesis])
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.legend(ncols=2, columnspacing=1, handlelength=1.2)
    return ax


def plot_errors_in_a_group(
    grouped: GroupedTest, gamma: float, hypothesis: int, *, ax: Axes | None = None
) -> Axes:
    """One error of n scores from one group, as counted, against independence's forecast."""
    ax, colour = axes_or_new(ax), HYPOTHESIS_COLOURS[hypothesis]
    longest = min(MAX_N, *(np.quantile(sizes, 0.5, method="lower") for sizes in grouped.sizes))
    longest = max(longest, 2)
    lengths = np.unique(np.linspace(1, longest, 10).round().astype(int))
    errors = grouped.errors(gamma, lengths)
    counted = (errors.h0, errors.h1)[hypothesis]
    floor = counted.high.min() / 1000
    look: dict[str, Any] = {"color": colour, "linewidth": 9, "alpha": 0.25, "label": "95% interval"}
    ax.vlines(lengths, np.maximum(counted.low, floor), counted.high, **look)
    ax.plot(
        lengths, np.where(counted.erring, counted.value, np.nan), "o", color=colour, label="counted"
    )
    logs = grouped.pooled.errors(gamma, lengths, rtol=0.25).logs[hypothesis]
    plot_error_curve(lengths, logs, "exact", INK, ax)
    ax.lines[-1].set_label("if independent")
    ax.set(yscale="log", ylim=(floor, 1), xlabel="scores from one group, n")
    ax.set_ylabel(_ERROR_LABELS[hypothesis])
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.legend(ncols=2, columnspacing=1, handlelength=1.2)
    return ax
