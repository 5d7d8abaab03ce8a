"""Binomial counts of errors, their confidence intervals, and those intervals' coverage."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import ArrayLike
from scipy import stats

from helpers._core.inputs import Floats, finite_vector
from helpers.evaluation.coverage import LEVEL, interval_table
from helpers.plots.style import AMBER, GREEN, GREY, INK, PURPLE, axes_or_new

INTERVAL_COLOURS = {"Wald": PURPLE, "Wilson": GREEN, "Clopper-Pearson": INK}
TRUE_ERRORS = np.geomspace(0.001, 0.5, 600)
_BAR_COLOUR = "#BBBBBB"


def plot_binomial_and_bell(n: int, true_error: float, *, ax: Axes | None = None) -> Axes:
    """The chance of each count of errors, under the Gaussian of the same mean and variance."""
    ax, binomial = axes_or_new(ax), stats.binom(n, true_error)
    mean, spread = binomial.mean(), binomial.std()
    x = np.linspace(mean - 4 * spread, mean + 4 * spread, 300)
    counts = np.arange(max(0, np.ceil(x[0])), x[-1] + 1)
    bell = stats.norm.pdf(x, mean, spread)
    ax.bar(counts, binomial.pmf(counts), color=_BAR_COLOUR, linewidth=0)
    ax.plot(x, bell, color=INK, linestyle="--")
    ax.fill_between(x, bell, where=(x < 0).tolist(), color=AMBER, alpha=0.6, linewidth=0)
    ax.set(title=f"n = {n:,}, ε = {100 * true_error:g}%", xlabel="errors k", ylabel="probability")
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    return ax


def plot_binomial_tail(k: int, n: int, true_error: float, *, ax: Axes | None = None) -> Axes:
    """How surprising k errors would be: the counts at least as far out are coloured."""
    ax, binomial = axes_or_new(ax), stats.binom(n, true_error)
    counts = np.arange(max(k, binomial.ppf(0.999)) + 3)
    is_high = k > binomial.mean()
    in_tail = counts >= k if is_high else counts <= k
    ax.bar(counts, binomial.pmf(counts), color=np.where(in_tail, AMBER, _BAR_COLOUR), linewidth=0)
    words, chance = ("more", binomial.sf(k - 1)) if is_high else ("fewer", binomial.cdf(k))
    ax.text(0.98, 0.9, f"{k} or {words}: {chance:.1%}", ha="right", transform=ax.transAxes)
    ax.set(title=f"if ε were {true_error:.2%}", xlabel="errors k", ylabel="probability")
    ax.xaxis.set_major_locator(MaxNLocator(7, integer=True))
    return ax


def draw_intervals(ax: Axes, lows: Floats, highs: Floats, truth: float) -> int:
    """Draw one upright bar for each interval, and return how many miss the truth."""
    missed = (truth < lows) | (truth > highs)
    places = np.arange(1, len(lows) + 1)
    for rows, colour in (~missed, GREY), (missed, AMBER):
        # One line, broken by NaN between its bars, redraws sooner than `vlines` does.
        heights = np.column_stack([lows, highs, np.full(len(lows), np.nan)])[rows].ravel()
        bars = np.repeat(places[rows], 3), heights
        ax.plot(*bars, color=colour, linewidth=2, solid_capstyle="butt")
    # A dot marks a miss without relying on colour, and shows an interval of no width.
    nearest_ends = np.clip(truth, lows, highs)[missed]
    ax.plot(places[missed], nearest_ends, "o", color=AMBER, markersize=4, clip_on=False, zorder=3)
    ax.axhline(truth, color=INK, linewidth=1.5)
    return int(missed.sum())


def plot_intervals(
    lows: ArrayLike,
    highs: ArrayLike,
    truth: float,
    *,
    name: str,
    xlabel: str = "test set",
    ax: Axes | None = None,
) -> Axes:
    """Intervals side by side, with the true error as a line and the misses marked."""
    bottoms, tops = finite_vector(lows, "lows"), finite_vector(highs, "highs")
    if len(bottoms) != len(tops):
        raise ValueError(f"There are {len(bottoms)} lows but {len(tops)} highs. Give one of each.")
    ax = axes_or_new(ax)
    missed = draw_intervals(ax, bottoms, tops, truth)
    ax.set(title=f"{name}: {missed} of {len(tops)} miss", xlabel=xlabel, ylabel="error")
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    return ax


def frame_coverage(ax: Axes) -> None:
    """Axes for a coverage curve, stretched so that 93% and 97% can be told apart."""
    ax.set_xscale("log")
    ax.set_yscale("function", functions=(lambda y: -np.sqrt(abs(1.01 - y)), lambda y: 1.01 - y**2))
    ax.set(xlim=TRUE_ERRORS[[0, -1]], ylim=(0, 1))
    ax.set(xlabel="true error ε", ylabel="coverage (stretched scale)")
    ax.set_xticks([0.001, 0.01, 0.1, 0.5], ["0.1%", "1%", "10%", "50%"])
    ax.set_yticks([0, 0.5, 0.8, 0.9, 0.95, 1], ["0", "50%", "80%", "90%", "95%", "100%"])
    ax.axhline(LEVEL, color=GREY, linestyle="--", linewidth=1.2)


def draw_coverage(ax: Axes, coverage: Floats, method: str) -> None:
    """`coverage` holds one value for each of `TRUE_ERRORS`."""
    colour = INTERVAL_COLOURS[method]
    ax.plot(TRUE_ERRORS, coverage, color=colour, linewidth=1.5, label=method, clip_on=False)


def plot_coverage(n: int, method: str, *, ax: Axes | None = None) -> Axes:
    """The exact coverage of a 95% interval, at every true error."""
    coverage = interval_table(n, method).coverage(TRUE_ERRORS)
    ax = axes_or_new(ax)
    frame_coverage(ax)
    draw_coverage(ax, coverage, method)
    ax.set_title(method)
    ax.label_outer()
    return ax
