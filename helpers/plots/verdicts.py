"""What became of many plans, in a world where their true errors are known."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from helpers.plots.style import GREEN, INK, THRESHOLD_STYLE, axes_or_new

_LEVELS = ("unsupported", "rough", "supported")
_LOOKS: tuple[dict[str, Any], ...] = ({"color": INK, "markerfacecolor": "none"}, {"color": GREEN})


def plot_true_errors(trials: pd.DataFrame, *, target: float, ax: Axes | None = None) -> Axes:
    """One dot a plan. `trials` has a column of verdicts, then two of true errors.

    An error far below the target is a triangle at the foot, so that it does not squash the rest.
    """
    ax = axes_or_new(ax)
    floor = target / 1e4
    verdicts, *columns = trials.columns
    for side, (column, look) in enumerate(zip(columns, _LOOKS, strict=True)):
        for place, level in enumerate(_LEVELS):
            errors = trials.loc[trials[verdicts] == level, column].to_numpy()
            x = place - 0.18 + 0.36 * side + np.linspace(-0.12, 0.12, len(errors))
            deep = errors < floor
            ax.plot(x[~deep], errors[~deep], "o", label="" if place else column, **look)
            ax.plot(x[deep], np.full(deep.sum(), floor), "v", **look)
    ax.axhline(target, **THRESHOLD_STYLE)
    ax.annotate("target", (2.42, target), (0, 4), textcoords="offset points")
    ax.set(yscale="log", xlim=(-0.45, 2.7), xlabel="verdict", ylabel="true error")
    ax.set_xticks(range(len(_LEVELS)), _LEVELS)
    ax.legend(loc="upper right")
    return ax
