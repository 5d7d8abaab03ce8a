"""Which rows each split tests, and how estimates of an error spread."""

from collections.abc import Iterable, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import ArrayLike

from helpers._core.inputs import Integers, finite_vector
from helpers.plots.style import GREEN, INK, axes_or_new

TRAIN_COLOUR, TEST_COLOUR = "#DDDDDD", INK


def plot_folds(
    splits: Iterable[tuple[Integers, Integers]], *, title: str = "", ax: Axes | None = None
) -> Axes:
    """One line for each split, and one column for each row of the data."""
    pairs = list(splits)
    tested = np.zeros((len(pairs), 1 + max(rows.max() for pair in pairs for rows in pair)))
    for line, (_, test) in zip(tested, pairs, strict=True):
        line[test] = 1
    ax = axes_or_new(ax)
    columns, lines = np.arange(tested.shape[1]), np.arange(1, len(pairs) + 1)
    colours = ListedColormap([TRAIN_COLOUR, TEST_COLOUR])
    ax.pcolormesh(columns, lines, tested, cmap=colours, edgecolor="white", linewidth=0.5)
    ax.set(title=title, xlabel="row of the data", ylabel="split", ylim=(len(pairs) + 0.5, 0.5))
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    return ax


def plot_estimates(
    estimates: Mapping[str, ArrayLike], truth: float, *, dots: bool = False, ax: Axes | None = None
) -> Axes:
    """Each method's mean estimate and the middle 90% of its estimates, or all of them as `dots`."""
    ax = axes_or_new(ax)
    for place, (name, values) in enumerate(estimates.items()):
        row = finite_vector(values, name)
        if dots:
            heights = place + np.linspace(-0.18, 0.18, len(row))
            ax.plot(row, heights, "o", color=GREEN, alpha=0.5, markeredgewidth=0)
        else:
            ax.hlines(place, *np.quantile(row, [0.05, 0.95]), color=GREEN, linewidth=9, alpha=0.5)
        ax.plot(row.mean(), place, "o", color=INK, markersize=8)
    ax.axvline(truth, color=INK, linewidth=1.5)
    ax.set_yticks(range(len(estimates)), list(estimates), parse_math=False)
    ax.annotate(
        "true error", (truth, 1), xycoords=("data", "axes fraction"), ha="center", va="bottom"
    )
    shown = "each data set" if dots else "the middle 90% of data sets"
    ax.set(ylim=(len(estimates) - 0.5, -0.5), xlabel=f"error: the mean, and {shown}")
    ax.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return ax
