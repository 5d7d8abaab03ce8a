"""Pictures of what can go wrong with a tail estimate."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes

from helpers._core.inputs import Floats, Integers
from helpers.plots.style import (
    GREY,
    HYPOTHESIS_COLOURS,
    METHOD_STYLES,
    SERIES_COLOURS,
    THRESHOLD_STYLE,
    axes_or_new,
)
from helpers.sequences.cautions import SMALL_ESS
from helpers.sequences.rate_bands import RateBand
from helpers.sequences.results import Errors, Estimate


def plot_upper_tails(
    samples: Mapping[str, Floats], gamma: float, *, ax: Axes | None = None
) -> Axes:
    """For each set of H0 scores, the share at or above each value, on a log scale."""
    ax = axes_or_new(ax)
    colours = (HYPOTHESIS_COLOURS[0], *SERIES_COLOURS[2:])
    for (name, scores), colour in zip(samples.items(), cycle(colours)):
        shares = np.arange(len(scores), 0, -1) / len(scores)
        ax.step(np.sort(scores), shares, where="pre", color=colour, label=name)
    ax.axvline(gamma, **THRESHOLD_STYLE)
    ax.set(yscale="log", xlabel="score t", ylabel="share scoring t or more")
    ax.legend(loc="lower left")
    return ax


def plot_rate_band(band: RateBand, *, ax: Axes | None = None) -> Axes:
    """The error exponent and its band over an array of γ. An infinite end runs off the top."""
    ax, colour = axes_or_new(ax), HYPOTHESIS_COLOURS[band.hypothesis]
    top = 1.3 * np.max(band.value, where=np.isfinite(band.value), initial=0) or 1.0
    low, high = np.minimum([band.low, band.high], top)
    ax.plot(band.gamma, band.value, color=colour, label="estimate")
    label = f"{100 * band.confidence_level:g}% bootstrap band"
    ax.fill_between(band.gamma, low, high, color=colour, alpha=0.3, linewidth=0, label=label)
    few = band.ess < SMALL_ESS
    shade = ax.fill_between(band.gamma, 0, top, where=few, color=GREY, alpha=0.15, linewidth=0)
    shade.set(label=f"ESS below {SMALL_ESS}", zorder=0)
    ax.set(xlabel="threshold γ", ylabel=f"error exponent $I_{band.hypothesis}$", ylim=(0, top))
    ax.legend(loc="upper left")
    return ax


def plot_sticky_errors(
    promised: Errors, counts: Mapping[float, Integers], trials: int, *, ax: Axes | None = None
) -> Axes:
    """α_n for independent scores, and the errors counted for each chance of a repeat."""
    ax = axes_or_new(ax)
    for (stay, count), colour in zip(counts.items(), cycle(SERIES_COLOURS)):
        found = Estimate.from_counts(count, trials)
        seen = np.where(count > 0, found.value, np.nan)
        ax.vlines(promised.n, found.low, found.high, color=colour, linewidth=1.2)
        ax.plot(promised.n, seen, color=colour, label=f"ρ = {stay:g}", **METHOD_STYLES["empirical"])
    colour = HYPOTHESIS_COLOURS[0]
    ax.plot(promised.n, promised.alpha, color=colour, label="independent", **METHOD_STYLES["exact"])
    ax.set(yscale="log", xlabel="observations n", ylabel="error $α_n$")
    ax.legend(loc="lower left")
    return ax
