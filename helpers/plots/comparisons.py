"""Figures about comparing classifiers and testing many at once."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from scipy import stats

from helpers._core.inputs import Floats
from helpers.plots.style import AMBER, GREEN, GREY, INK, PURPLE, axes_or_new


def plot_error_intervals(
    intervals: Mapping[str, Sequence[float]], *, ax: Axes | None = None
) -> Axes:
    """Named intervals, with their overlap shaded."""
    ax = axes_or_new(ax)
    lows, highs = np.array(list(intervals.values())).T
    places = np.arange(len(intervals))
    ax.hlines(places, lows, highs, color=INK, linewidth=5)
    if lows.max() < highs.min():
        ax.axvspan(lows.max(), highs.min(), color=AMBER, alpha=0.3, linewidth=0, label="overlap")
        ax.legend(loc="upper right")
    ax.set_yticks(places, list(intervals))
    ax.set(xlabel="error, with its 95% interval", ylim=(len(places) - 0.4, -0.6))
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=1))
    return ax


def plot_coin_tosses(only_a: int, only_b: int, *, ax: Axes | None = None) -> Axes:
    """How a fair coin would share out the disagreements, with the p-value's two tails marked."""
    ax = axes_or_new(ax)
    total = only_a + only_b
    wins = np.arange(total + 1)
    chances = stats.binom.pmf(wins, total, 0.5)
    as_uneven = np.abs(2 * wins - total) >= abs(only_a - only_b)
    ax.bar(wins, chances, color=np.where(as_uneven, PURPLE, GREY))
    reach = max(abs(only_a - only_b) / 2 + 5, 2.2 * np.sqrt(total))
    left, right = total / 2 - reach, total / 2 + reach
    shade: dict[str, Any] = {"color": PURPLE, "alpha": 0.15, "linewidth": 0}
    ax.axvspan(left, min(only_a, only_b) + 0.5, **shade)
    ax.axvspan(max(only_a, only_b) - 0.5, right, **shade)
    ax.annotate(
        f"we saw {only_a}",
        (only_a, chances[only_a]),
        (0, 55),
        textcoords="offset points",
        ha="center",
        arrowprops={"arrowstyle": "->", "color": INK},
    )
    ax.set(xlim=(left, right), xlabel=f"disagreements that A wins, of {total}", ylabel="chance")
    for x, side in (0.01, "left"), (0.99, "right"):
        ax.text(x, 0.97, "at least\nas uneven", ha=side, va="top", transform=ax.transAxes)
    return ax


def plot_false_alarms(pvalues: pd.DataFrame, level: float, *, ax: Axes | None = None) -> Axes:
    """For each column of p-values, the share that is at or below `level`."""
    ax = axes_or_new(ax)
    shares = (pvalues <= level).mean()
    bars = ax.barh(list(shares.index), shares, color=GREEN, height=0.6)
    for bar, share in zip(bars, shares, strict=True):
        ax.text(max(share, level) + 0.01, bar.get_center()[1], f"{share:.0%}", va="center")
    ax.axvline(level, color=INK, linestyle="--", linewidth=1.5, label=f"promised: {level:.0%}")
    ax.set(xlabel='data sets that give a "significant" difference', xlim=(0, shares.max() + 0.1))
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.invert_yaxis()
    ax.legend(loc="lower right")
    return ax


def plot_p_value_bars(
    pvalues: Floats, real: np.ndarray, level: float, *, ax: Axes | None = None
) -> Axes:
    """Sorted p-values against each correction's cut-offs. `real` marks true effects."""
    ax = axes_or_new(ax)
    order, tests = np.argsort(pvalues), len(pvalues)
    ranks, ranked, is_real = np.arange(1, tests + 1), pvalues[order], real[order]
    ax.plot(ranks[is_real], ranked[is_real], "o", color=GREEN, label="a model with skill")
    ax.plot(ranks[~is_real], ranked[~is_real], "x", color=INK, label="a useless model")
    for name, cut_offs, colour, style in [
        ("no correction", np.full(tests, level), GREY, ":"),
        ("Benjamini-Hochberg", level * ranks / tests, PURPLE, "-"),
        ("Holm", level / (tests - ranks + 1), AMBER, "-."),
        ("Bonferroni", np.full(tests, level / tests), INK, "--"),
    ]:
        ax.plot(ranks, cut_offs, color=colour, linestyle=style, linewidth=1.8, label=name)
    ax.set(yscale="log", xlabel="rank, from the smallest p-value", ylabel="p-value")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return ax
