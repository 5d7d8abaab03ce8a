"""Figures on whether a new model is good enough: margins, acceptance and the winner's curse."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from helpers.plots.style import AMBER, DASHES, GREEN, GREY, INK, PURPLE, axes_or_new


def plot_acceptance(
    sizes: Sequence[int],
    shares: Mapping[str, Sequence[float]],
    *,
    promise: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """For each named rule, the share of test sets of each size that accept the new model."""
    ax = axes_or_new(ax)
    ax.set_prop_cycle(color=[PURPLE, GREEN, GREY], linestyle=[DASHES[1], DASHES[0], DASHES[2]])
    for name, accepted in shares.items():
        ax.plot(sizes, accepted, marker="o", label=name, clip_on=False)
    if promise is not None:
        ax.axhline(promise, color=INK, ls=":", lw=1.5, label=f"promised: {promise:.1%}")
    ax.set(xscale="log", xlabel="test cases n", ylabel="accepted", ylim=(0, None))
    ax.set_xticks(sizes, [f"{n:,}" for n in sizes])
    ax.minorticks_off()
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend(loc="upper right")
    return ax


def plot_against_margin(
    intervals: Mapping[str, tuple[float, float]], margin: float, *, ax: Axes | None = None
) -> Axes:
    """Named intervals for new − old. Those that show non-inferiority are green."""
    ax = axes_or_new(ax)
    lows, highs = np.array(list(intervals.values())).T
    rows = np.arange(len(intervals))
    colours = np.where(lows > -margin, GREEN, GREY).tolist()
    ax.hlines(rows, 100 * lows, 100 * highs, colours, linewidth=6)
    ax.axvline(-100 * margin, color=AMBER, linewidth=2)
    ax.axvline(0, color=INK, linewidth=1)
    for position, name in (-100 * margin, "−margin"), (0, "equal"):
        ax.text(position, 1.02, name, ha="center", transform=ax.get_xaxis_transform())
    ax.set_yticks(rows, list(intervals))
    ax.set(ylim=(len(rows) - 0.5, -0.5), xlabel="accuracy, new − old (points)")
    return ax


def plot_reported_gains(
    gains: ArrayLike, reported: ArrayLike, *, truth: float, ax: Axes | None = None
) -> Axes:
    """A bar for each value of the estimated gain, with the reported share of it picked out."""
    ax = axes_or_new(ax)
    points, chosen = 100 * np.asarray(gains), np.asarray(reported, dtype=bool)
    values, places, counts = np.unique(points, return_inverse=True, return_counts=True)
    width = 0.9 * np.diff(values).min() if len(values) > 1 else 0.1
    ax.bar(values, counts / len(points), width, color="0.8", label="all teams")
    shares = np.bincount(places, weights=chosen) / len(points)
    ax.bar(values, shares, width, color=PURPLE, label="significant gains")
    ax.axvline(100 * truth, color=INK, ls=":", lw=1.5, label="true gain")
    ax.set(xlabel="estimated gain (points)", ylabel="share of teams")
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend(loc="upper left")
    return ax
