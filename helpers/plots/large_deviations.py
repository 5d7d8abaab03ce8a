"""Pictures of the large-deviation argument: the prefactor, the tilt, and what they predict."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy import stats

from helpers._core.inputs import Floats
from helpers.plots.style import (
    GREEN,
    GREY,
    H0_COLOUR,
    H1_COLOUR,
    INK,
    METHOD_NAMES,
    METHOD_STYLES,
    THRESHOLD_STYLE,
    axes_or_new,
)
from helpers.sequences.distribution import ScoreDistribution
from helpers.sequences.sequence import SequenceTest

_CURVE_STYLES = {
    "true": (INK, {"linestyle": "none", "marker": "."}),
    "Chernoff's bound": (GREEN, {}),
    "importance sampling": (INK, METHOD_STYLES["empirical"]),
    **{METHOD_NAMES[method]: (H0_COLOUR, style) for method, style in METHOD_STYLES.items()},
}


def plot_decay(n: ArrayLike, curves: Mapping[str, ArrayLike], *, ax: Axes | None = None) -> Axes:
    """α_n on a log scale. A curve named for a method gets that method's line."""
    ax = axes_or_new(ax)
    for name, errors in curves.items():
        colour, style = _CURVE_STYLES.get(name, (None, {}))
        ax.semilogy(n, errors, label=name, color=colour, **style)
    ax.set(xlabel="observations n", ylabel="error $α_n$")
    ax.legend(loc="lower left")
    return ax


def plot_overshoot(s: float, spread: float, *, ax: Axes | None = None) -> Axes:
    """The overshoot's tilted density, and the area left after weighting by exp(−s·y)."""
    ax = axes_or_new(ax)
    y, past = np.linspace(-3, 3, 301) * spread, np.linspace(0, 3, 301) * spread
    bell, peak = stats.norm(0, spread).pdf, stats.norm.pdf(0, 0, spread)
    ax.plot(y, bell(y), color=GREEN)
    ax.fill_between(past, bell(past) * np.exp(-s * past), color=H0_COLOUR, alpha=0.6, linewidth=0)
    ax.axvline(0, **THRESHOLD_STYLE)
    ax.text(-0.9 * spread, 0.75 * peak, "tilted density of Y", color=GREEN, ha="right")
    arrow = {"arrowstyle": "->", "color": GREY}
    ax.annotate("height 1/√(2πnφ″)", (0, peak), (0.9 * spread, 1.03 * peak), arrowprops=arrow)
    ax.annotate(
        "density × exp(−sY):\nwidth about 1/s",
        (1 / s, bell(1 / s) / np.e),
        (1.4 * spread, 0.55 * peak),
        color=H0_COLOUR,
        arrowprops=arrow,
    )
    ax.set(xlabel="overshoot Y = n(T − γ)", ylabel="density", ylim=(0, 1.15 * peak))
    return ax


def plot_rates_and_parabolas(test: SequenceTest, *, ax: Axes | None = None) -> Axes:
    """Both rate functions between the means, and the exponents that the CLT implies."""
    ax = axes_or_new(ax)
    gammas = np.linspace(test.h0.mean, test.h1.mean, 80)
    top = 0.0
    for name, scores, colour in ("0", test.h0, H0_COLOUR), ("1", test.h1, H1_COLOUR):
        rates = np.asarray(scores.rate(gammas))
        top = rates.max(where=np.isfinite(rates), initial=top)
        ax.plot(gammas, rates, color=colour, label=f"$I_{name}$")
        parabola = (gammas - scores.mean) ** 2 / (2 * scores.variance)
        ax.plot(gammas, parabola, color=colour, label=f"CLT, H{name}", **METHOD_STYLES["clt"])
    ax.set(xlabel="threshold γ", ylabel="rate", ylim=(0, 1.1 * top or 1))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return ax


def plot_scores_in_errors(
    scores: ScoreDistribution, gamma: float, in_errors: Floats, *, ax: Axes | None = None
) -> Axes:
    """All scores, the same tilted to γ, and those found in wrongly decided sequences."""
    ax = axes_or_new(ax)
    edges = np.linspace(scores.smallest, scores.largest, 23)
    plain, tilted = (
        np.histogram(scores.values, edges, weights=weights)[0]
        for weights in (scores.chances, scores.tilt(gamma).weights)
    )
    found = np.histogram(in_errors, edges)[0] / in_errors.size
    ax.stairs(plain, edges, fill=True, color=H0_COLOUR, alpha=0.35, label="all H0 scores")
    ax.stairs(tilted, edges, color=GREEN, linewidth=2.2, label=f"tilted to mean {gamma:g}")
    centres = (edges[1:] + edges[:-1]) / 2
    ax.plot(centres, found, color=INK, label="found in errors", **METHOD_STYLES["empirical"])
    ax.set(xlabel="score t", ylabel="share")
    ax.legend()
    return ax
