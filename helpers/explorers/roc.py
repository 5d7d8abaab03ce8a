"""A ROC curve built one case at a time, and the search along one for the cheapest threshold."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers._core.messages import Message
from helpers.evaluation.operating_points import OperatingPoints, operating_points
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import round_steps, slider, stops, threshold
from helpers.explorers.toolkit.readout import Readout
from helpers.plots.costs import log_cost_axis
from helpers.plots.roc import POINT_STYLE, plot_roc_frame
from helpers.plots.style import GREEN, GREY, HYPOTHESIS_COLOURS, INK, PURPLE, THRESHOLD_STYLE, key
from helpers.scores.labels import binary_labels

MISS_COSTS = (0.2, 0.5, 1, 2, 3, 5, 10, 20, 50, 100)
HERE_STYLE: dict[str, Any] = {**POINT_STYLE, "color": INK}
STAR_STYLE: dict[str, Any] = {**POINT_STYLE, "marker": "*", "markersize": 16, "color": GREEN}


def ranking_explorer(ranked_labels: ArrayLike) -> Explorer:
    """Walk down a short ranking, given as its labels from the highest score to the lowest."""
    labels = binary_labels(ranked_labels)
    points = operating_points(labels, -np.arange(len(labels)))
    pairs = points.positives * points.negatives
    figure = new_figure(3.9)
    panels = figure.subplot_mosaic(
        [["row"] * 3, [".", "grid", "."]], height_ratios=(1, 7), width_ratios=(1, 2.6, 1)
    )
    row, grid = panels["row"], panels["grid"]
    _draw_ranking(row, labels)
    plot_roc_frame(grid)
    grid.vlines(np.linspace(0, 1, points.negatives + 1), 0, 1, color="#DDDDDD", linewidth=0.8)
    grid.hlines(np.linspace(0, 1, points.positives + 1), 0, 1, color="#DDDDDD", linewidth=0.8)

    def draw(called: int) -> Readout:
        row.axvspan(-0.5, called - 0.5, color=GREY, alpha=0.15, linewidth=0)
        row.axvline(called - 0.5, **THRESHOLD_STYLE)
        x, y = points.fpr[: called + 1], points.tpr[: called + 1]
        grid.fill_between(x, y, color=GREEN, alpha=0.2, linewidth=0)
        for label, colour in enumerate(HYPOTHESIS_COLOURS):
            steps = np.flatnonzero(labels[:called] == label)
            path = [np.column_stack([v[steps], v[steps + 1], v[steps] * np.nan]) for v in (x, y)]
            grid.plot(path[0].ravel(), path[1].ravel(), color=colour, linewidth=4)
        grid.plot(x[-1], y[-1], **HERE_STYLE)
        counts = points.counts(called)
        squares = int(points.tp[:called][labels[:called] == 0].sum())
        rates = Message(
            "rates",
            "TPR = {tp}/{positives} = {tpr:.2f}, FPR = {fp}/{negatives} = {fpr:.2f}.",
            tp=counts.tp,
            positives=points.positives,
            tpr=y[-1],
            fp=counts.fp,
            negatives=points.negatives,
            fpr=x[-1],
        )
        area = Message(
            "area",
            "Shaded squares so far: {squares} of {pairs}, an area of {area:.3f}.",
            squares=squares,
            pairs=pairs,
            area=squares / pairs,
        )
        return Readout([rates, area])

    return Explorer(
        figure,
        draw,
        alt="A row of plus and minus signs cut by a threshold. Below it, a path on a grid goes up "
        "for each plus and right for each minus to the left of the cut.",
        called=slider("cases called positive", len(labels) // 3, 0, len(labels)),
    )


def _draw_ranking(ax: Axes, labels: np.ndarray) -> None:
    for place, label in enumerate(labels):
        colour = HYPOTHESIS_COLOURS[label]
        ax.text(place, 0, "−+"[label], color=colour, size=20, weight=700, ha="center", va="center")
    ax.set(xlim=(-0.7, len(labels) - 0.3), ylim=(-1, 1))
    ax.set_title("highest score", loc="left")
    ax.set_title("lowest score", loc="right")
    ax.set_axis_off()


def cost_explorer(labels: ArrayLike, scores: ArrayLike) -> Explorer:
    """A line of equal cost on the ROC curve, beside the cost at each threshold.

    If the scores are whole numbers in a small range, the slider stops at each one. Otherwise it
    stops at round numbers and at the corners of the convex hull.
    """
    points = operating_points(labels, scores)
    hull = points.hull()
    low, high = points.thresholds[[-1, 1]]
    if high - low <= 500 and abs(high) < 1e12 and not (points.thresholds[1:] % 1).any():
        grid = np.arange(low, high + 2)
    else:
        grid = round_steps(low, high + (high - low) / 100, 100)
        grid = np.union1d(grid, points.thresholds[hull[1:]])
    thresholds, margin = np.minimum(points.thresholds, grid[-1]), np.diff(grid).max()
    figure = new_figure(3.7)
    roc, cost_ax = figure.subplots(1, 2)
    plot_roc_frame(roc)
    roc.plot(points.fpr[hull], points.tpr[hull], color=GREEN, linewidth=1.2)
    roc.plot(points.fpr, points.tpr, ".", color=GREY, markersize=6)
    entries = {"your threshold": HERE_STYLE, "same cost": {"color": PURPLE}, "cheapest": STAR_STYLE}
    figure.legend(handles=key(entries), loc="outside upper center", ncols=3, borderpad=0)
    log_cost_axis(cost_ax, "cost FP + c·FN")
    cheapest, highest = points.costs(MISS_COSTS[0]).min(), points.costs(MISS_COSTS[-1]).max()
    cost_ax.set(xlabel="threshold γ", xlim=(grid[0] - margin, grid[-1] + margin))
    cost_ax.set_ylim(0.5 * max(cheapest, MISS_COSTS[0]), 1.5 * highest)

    def draw(threshold: float, c: float) -> Readout:
        costs, here = points.costs(c), points.index_of(threshold)
        best = int(costs.argmin())
        best_gamma = thresholds[best]
        slope = points.negatives / (c * points.positives)
        ends = np.array([-1, 2])
        line = points.tpr[here] + slope * (ends - points.fpr[here])
        roc.fill_between(ends, line, max(line[1], 2), color=PURPLE, alpha=0.12, linewidth=0)
        roc.plot(ends, line, color=PURPLE)
        cost_ax.plot(thresholds, costs, color=GREY)
        cost_ax.axhline(costs[here], color=PURPLE)
        for gamma, index, style in (best_gamma, best, STAR_STYLE), (threshold, here, HERE_STYLE):
            roc.plot(points.fpr[index], points.tpr[index], **style)
            cost_ax.plot(gamma, costs[index], **style)
        chosen = Message(
            "chosen",
            "At γ = {gamma:.12g}: FP + c·FN = {fp:,} + {c:g} × {fn:,} = {cost:,.12g}. "
            "The line's slope is {slope:.3g}.",
            c=c,
            slope=slope,
            **_cost_terms(points, threshold, c),
        )
        if costs[here] <= costs[best]:
            touching = "No threshold is cheaper: the line only touches the hull."
            return Readout([chosen, Message("none cheaper", touching)])
        cheaper = Message(
            "cheapest",
            "Cheapest is γ = {best_gamma:.12g}: FP + c·FN = {best_fp:,} + {c:g} × {best_fn:,} "
            "= {best_cost:,.12g}.",
            c=c,
            **_cost_terms(points, best_gamma, c, prefix="best_"),
        )
        return Readout([chosen, cheaper])

    return Explorer(
        figure,
        draw,
        alt="Left: ROC points, their hull, and a line of equal cost through the chosen point. "
        "Right: cost against threshold. A star marks the cheapest point in both.",
        threshold=threshold(grid[(len(grid) - 1) // 6], grid),
        c=stops("cost of a miss c", 1, MISS_COSTS),
    )


def _cost_terms(
    points: OperatingPoints, gamma: float, c: float, prefix: str = ""
) -> dict[str, float]:
    counts = points.counts(points.index_of(gamma))
    terms = {"gamma": gamma, "fp": counts.fp, "fn": counts.fn, "cost": counts.fp + c * counts.fn}
    return {prefix + name: number for name, number in terms.items()}
