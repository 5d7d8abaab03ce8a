"""Figures about resampling."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers._core.inputs import Floats
from helpers.plots.folds import plot_estimates
from helpers.plots.style import AMBER, GREEN, GREY, INK, PURPLE, axes_or_new


def plot_world_and_bootstrap(
    fresh: ArrayLike, resampled: ArrayLike, name: str, *, ax: Axes | None = None
) -> Axes:
    """A statistic's sampling distribution, and its bootstrap distribution from one test set."""
    ax = axes_or_new(ax)
    fresh, resampled = np.asarray(fresh), np.asarray(resampled)
    bins = np.histogram_bin_edges(np.concatenate([fresh, resampled]), 36).tolist()
    ax.hist(
        resampled, bins, density=True, color=GREEN, alpha=0.6, label="resamples of our test set"
    )
    ax.hist(fresh, bins, density=True, histtype="step", color=INK, lw=2, label="fresh test sets")
    ax.set(xlabel=name, ylabel="density")
    ax.legend(loc="upper left")
    return ax


def plot_resamples_and_intervals(
    resampled: ArrayLike,
    intervals: Mapping[str, Sequence[float]],
    name: str,
    *,
    ax: Axes | None = None,
) -> Axes:
    """A bootstrap distribution, with up to three named intervals above it."""
    ax = axes_or_new(ax)
    counts, edges = np.histogram(np.asarray(resampled), 40)
    ax.stairs(counts / counts.max(), edges, fill=True, color=GREEN, alpha=0.6)
    for place, (method, (low, high)) in enumerate(intervals.items()):
        height, colour = 1.15 + 0.2 * (len(intervals) - 1 - place), (INK, PURPLE, AMBER)[place]
        ax.plot([low, high], [height, height], "|-", color=colour, markersize=12)
        ax.annotate(
            method, (low, height), (-8, 0), textcoords="offset points", ha="right", va="center"
        )
    ax.set(xlabel=name, yticks=[])
    ax.spines["left"].set_visible(False)
    return ax


def plot_estimates_against_truth(
    errors: pd.DataFrame, title: str = "", *, ax: Axes | None = None
) -> Axes:
    """`plot_estimates` with dots, for a table whose column `true` holds the true errors."""
    estimates = dict(errors.drop(columns="true").items())
    ax = plot_estimates(estimates, errors["true"].mean(), dots=True, ax=ax)
    ax.set_title(title, pad=22, parse_math=False)
    return ax


def plot_little_intervals(
    own: Floats, ends: Floats, estimate: float, *, ax: Axes | None = None
) -> Axes:
    """Each subset's interval where it falls, and again moved onto the whole data's estimate."""
    ax = axes_or_new(ax)
    places = np.arange(len(own))
    moved_places = places + len(own) + 2
    moved = estimate + ends - own[:, None]
    ax.vlines(places, *ends.T, color=PURPLE, linewidth=4)
    ax.vlines(moved_places, *moved.T, color=GREEN, linewidth=4)
    ax.plot(places, own, "o", color=INK, markersize=4)
    ax.axhline(estimate, color=GREY, linestyle="--", lw=1.5, label="estimate from all the rows")
    ax.set_xticks(
        [places.mean(), moved_places.mean()], ["each subset's interval", "the same, re-centred"]
    )
    ax.tick_params(axis="x", length=0)
    ax.set_ylabel("error")
    ax.legend(loc="upper right")
    return ax
