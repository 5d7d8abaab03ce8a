"""What errors cost, and the geometry that finds the cheapest threshold."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter
from numpy.typing import ArrayLike

from helpers.evaluation.operating_points import operating_points
from helpers.plots.roc import POINT_STYLE, plot_roc_frame
from helpers.plots.style import DASHES, GREEN, GREY, INK, PURPLE, SERIES_COLOURS, axes_or_new


def log_cost_axis(ax: Axes, label: str) -> None:
    ax.set(yscale="log", ylabel=label)
    ax.yaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    ax.yaxis.set_minor_formatter(NullFormatter())


def plot_cost_curves(
    thresholds: ArrayLike, costs: Mapping[float, ArrayLike], *, ax: Axes | None = None
) -> Axes:
    """For each cost c of a miss, the cost at each threshold, with a dot at the lowest."""
    ax, x = axes_or_new(ax), np.asarray(thresholds)
    for (c, curve), colour in zip(costs.items(), cycle(SERIES_COLOURS)):
        y = np.asarray(curve)
        ax.plot(x, y, color=colour)
        ax.plot(x[y.argmin()], y.min(), color=colour, **POINT_STYLE)
        ax.text(x[-1], y[-1], f"  c = {c:g}", color=colour, va="center", size=13)
    ax.set(xlabel="threshold γ", xlim=(x[0], x[-1] + 0.15 * np.ptp(x)))
    log_cost_axis(ax, "cost FP + c·FN")
    return ax


def plot_hull(labels: ArrayLike, scores: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Every operating point, with the Pareto front marked and lettered, and the convex hull."""
    points, ax = operating_points(labels, scores), plot_roc_frame(axes_or_new(ax))
    front, hull = points.pareto_front(), points.hull()
    x, y = points.fpr, points.tpr
    ax.plot(x, y, ".-", color=GREY, linewidth=1, markersize=7, label="every threshold")
    ax.plot(x[front], y[front], color=PURPLE, label="Pareto front", **POINT_STYLE)
    ax.plot(x[hull], y[hull], color=GREEN, label="convex hull")
    for letter, index in zip("ABCDEFGH", front, strict=False):
        corner = x[index], y[index]
        ax.annotate(letter, corner, (5, -15), textcoords="offset points", color=INK, size=13)
    ax.legend(loc="lower right")
    return ax


def plot_lowest_costs(
    labels: ArrayLike,
    scores: Mapping[str, ArrayLike],
    prices: Sequence[float] = tuple(np.geomspace(0.5, 50, 80)),
    *,
    ax: Axes | None = None,
) -> Axes:
    """Each named score's cost at its own best threshold, against the cost c of a miss."""
    ax = axes_or_new(ax)
    for (name, values), colour, dashes in zip(scores.items(), cycle(SERIES_COLOURS), cycle(DASHES)):
        points = operating_points(labels, values)
        lowest = [points.costs(c).min() for c in prices]
        ax.plot(prices, lowest, dashes, color=colour, label=name)
    ax.set(xscale="log", xlabel="cost of a miss c")
    log_cost_axis(ax, "lowest cost")
    ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    for text in ax.legend(loc="upper left").get_texts():
        text.set_parse_math(False)
    return ax
