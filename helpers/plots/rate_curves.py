"""Rate curves, I1 against I0: one alone, and many as training goes on."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from helpers.examples.training_study import TrainingStudy
from helpers.plots.style import GREEN, GREY, INK, PURPLE, SERIES_COLOURS, axes_or_new
from helpers.sequences.rate_curves import RateCurve, mean_and_spread

IMAGE_STYLES: dict[str, dict[str, Any]] = {
    "held-out": {"color": GREEN, "marker": "o"},
    "training": {"color": PURPLE, "marker": "s"},
}


def plot_rate_frame(widest: float, highest: float, *, ax: Axes | None = None) -> Axes:
    """Axes for rate curves, with the line on which the two rates are equal."""
    ax = axes_or_new(ax)
    ax.set(xlim=(0, widest), ylim=(0, highest))
    ax.set(xlabel="$I_0$, exponent of α", ylabel="$I_1$, exponent of β")
    ax.axline((0, 0), slope=1, color=GREY, linewidth=1, linestyle=":")
    return ax


def plot_rate_curve(
    curve: RateCurve, *, marker: str = "o", ax: Axes | None = None, **style: Any
) -> Axes:
    """The curve, with a marker at its balanced rate."""
    ax = axes_or_new(ax)
    if curve.gamma.size:
        roots = np.linspace(np.sqrt(curve.i0[0]), np.sqrt(curve.i0[-1]), 60)
        i0 = np.union1d(curve.i0, roots[1:-1] ** 2)
        (line,) = ax.plot(i0, curve.i1_at(i0), **style)
        rate = curve.balanced_rate
        ax.plot(rate, rate, marker=marker, color=line.get_color(), markersize=8)
    return ax


def plot_best_rates(curve: RateCurve, *, ax: Axes | None = None) -> Axes:
    """The whole rate curve of a log-likelihood ratio, with its three named points."""
    ax = plot_rate_frame(1.5 * curve.i0[-1], 1.15 * curve.i1[0], ax=ax)
    plot_rate_curve(curve, color=INK, ax=ax)
    middle = curve.balanced_rate
    for name, point, value in (
        ("Stein's limit for β", (0, curve.i1[0]), curve.i1[0]),
        ("Chernoff information", (middle, middle), middle),
        ("Stein's limit for α", (curve.i0[-1], 0), curve.i0[-1]),
    ):
        ax.plot(*point, "o", color=INK, markersize=8, clip_on=False)
        ax.annotate(
            f"{name}: {value:.3f}",
            point,
            (12, 3) if point[1] else (0, 10),
            textcoords="offset points",
            bbox={"facecolor": "white", "edgecolor": "none", "pad": 1},
        )
    ax.text(0.16, 0.62, "no test reaches up here", transform=ax.transAxes, color=GREY)
    return ax


def plot_rate_bands(
    study: TrainingStudy, images: str = "held-out", *, limit: float = 8, ax: Axes | None = None
) -> Axes:
    """For each number of epochs, the mean of I1 over the seeds, ± one standard deviation."""
    ax = plot_rate_frame(limit, limit, ax=ax)
    i0 = np.linspace(0, np.sqrt(limit), 400) ** 2
    for epochs, colour in zip(study.epochs, cycle(SERIES_COLOURS)):
        mean, spread = mean_and_spread(study.curves(epochs, images), i0)
        ax.plot(
            i0, np.where(mean > 0, mean, np.nan), color=colour, linewidth=1.8, label=str(epochs)
        )
        ax.fill_between(i0, mean - spread, mean + spread, color=colour, alpha=0.25, linewidth=0)
    ax.legend(title="epochs", loc="upper right", reverse=True, frameon=True, edgecolor="white")
    ax.set_title(f"{images.capitalize()} images")
    return ax


def plot_balanced_rates(study: TrainingStudy, *, ax: Axes | None = None) -> Axes:
    """The balanced rate against epochs: the mean over the seeds, ± one standard deviation."""
    ax = axes_or_new(ax)
    by_epochs = study.balanced_rates().groupby("epochs")
    for images, style in IMAGE_STYLES.items():
        mean, spread = by_epochs[images].mean(), by_epochs[images].std()
        ax.plot(mean, label=f"{images} images", **style)
        ax.fill_between(
            study.epochs, mean - spread, mean + spread, color=style["color"], alpha=0.25, lw=0
        )
    ax.set(xlabel="epochs", ylabel="balanced rate $I^*$", xticks=study.epochs, ylim=(0, None))
    ax.legend(loc="upper left", reverse=True)
    return ax
