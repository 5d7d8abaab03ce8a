"""Errors against n, on a log scale."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from helpers._core.inputs import Integers, Seed
from helpers.plots.pen import Pen
from helpers.plots.style import (
    GREY,
    H0_COLOUR,
    INK,
    METHOD_NAMES,
    METHOD_STYLES,
    SERIES_COLOURS,
    axes_or_new,
    key,
)
from helpers.sequences.results import Estimate
from helpers.sequences.sampled_means import SampledMeans
from helpers.sequences.sequence import SequenceTest, error_tails

ERROR_NAMES = ("α", "β")


def spaced_lengths(longest: int, count: int) -> Integers:
    """Lengths from 1 to `longest`, closer together at the start, where errors change most."""
    return np.unique(np.round(1 + (longest - 1) * np.linspace(0, 1, count) ** 1.8).astype(int))


def set_error_axes(ax: Axes, longest: int, floor: float) -> None:
    ax.set(yscale="log", ylim=(floor, 2), xlim=(0, longest * 1.03), xlabel="n")
    decades = round(-np.log10(floor))
    ax.set_yticks(10.0 ** -np.arange(0, decades + 1, max(1, decades // 4)))
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=True))
    ax.minorticks_off()


def plot_error_curve(
    n: ArrayLike, logs: ArrayLike, method: str, colour: str, ax: Axes | Pen
) -> None:
    # An error of 0, or one past underflow, leaves by the bottom of the picture.
    ax.plot(n, np.exp(np.maximum(logs, -690)), color=colour, **METHOD_STYLES[method])


def plot_counted_errors(n: ArrayLike, estimate: Estimate, colour: str, ax: Axes | Pen) -> None:
    """A circle on its interval. A count of 0 is an upper bound, drawn as a triangle."""
    n, seen = np.asarray(n), estimate.count > 0
    unseen = ~seen & (estimate.trials > 0)
    gaps = np.full(seen.sum(), np.nan)
    bars = np.column_stack([estimate.low[seen], estimate.high[seen], gaps])
    ax.plot(np.repeat(n[seen], 3), bars.ravel(), color=colour, linewidth=1.4)
    style: dict[str, Any] = METHOD_STYLES["empirical"] | {"color": colour}
    ax.plot(n[seen], estimate.value[seen], **style)
    style["marker"] = "v"
    ax.plot(n[unseen], estimate.high[unseen], **style)


def method_key(methods: Sequence[str]) -> list[Line2D]:
    """Legend entries for the methods' line styles."""
    entries = {}
    for method in methods:
        entries[METHOD_NAMES[method]] = style = METHOD_STYLES[method] | {"color": INK}
        if method == "empirical":
            entries["none seen: bound"] = style | {"marker": "v"}
    return key(entries)


def plot_errors_by_threshold(
    test: SequenceTest,
    gammas: Sequence[float],
    hypothesis: int,
    *,
    longest: int = 30,
    floor: float = 1e-6,
    trials: int = 100_000,
    rng: Seed = 0,
    ax: Axes | None = None,
) -> Axes:
    """A panel of the paper's Fig. 3: α (hypothesis 0) or β (1), with one colour for each γ."""
    ax = axes_or_new(ax)
    lengths = np.arange(1, longest + 1)
    sampled = spaced_lengths(longest, 12)
    means = SampledMeans(error_tails(test, 0)[hypothesis].distribution, longest, trials, rng)
    thresholds = []
    for gamma, colour in zip(gammas, cycle(SERIES_COLOURS)):
        for method in ("clt", "ldp"):
            logs = test.errors(gamma, lengths, method).logs[hypothesis]
            plot_error_curve(lengths, logs, method, colour, ax)
        counts, made = means.count(error_tails(test, gamma)[hypothesis], sampled)
        # Counts of 0 would all pile up on one bound: only the first is drawn.
        shown = np.cumsum(counts == 0) <= 1
        plot_counted_errors(
            sampled[shown], Estimate.from_counts(counts[shown], made[shown]), colour, ax
        )
        label = f"γ = {gamma:g}".replace("-", "−")
        thresholds.append(Line2D([], [], color=colour, linewidth=6, label=label))
    set_error_axes(ax, longest, floor)
    ax.set_ylabel(f"${ERROR_NAMES[hypothesis]}_n$")
    handles = [*thresholds, *method_key(["empirical", "clt", "ldp"])]
    ax.legend(handles=handles, loc="center left", bbox_to_anchor=(1, 0.5), labelspacing=0.3)
    return ax


def plot_ratios_to_exact(
    test: SequenceTest,
    gamma: float,
    methods: Sequence[str],
    *,
    longest: int = 30,
    ax: Axes | None = None,
) -> Axes:
    """Each method's α divided by the exact one, against n."""
    ax, lengths = axes_or_new(ax), np.arange(1, longest + 1)
    exact = test.errors(gamma, lengths).log_alpha
    ax.axhline(1, color=GREY, linewidth=1)
    for method in methods:
        ratios = np.exp(test.errors(gamma, lengths, method).log_alpha - exact)
        ax.plot(
            lengths, ratios, color=H0_COLOUR, label=METHOD_NAMES[method], **METHOD_STYLES[method]
        )
    ax.set(xlabel="n", ylabel="formula / exact")
    ax.legend(handlelength=3)
    return ax
