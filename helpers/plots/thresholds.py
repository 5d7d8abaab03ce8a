"""How the thresholds from many test sets fare against their limit."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from helpers._core.inputs import Floats
from helpers.plots.style import AMBER, H0_COLOUR, THRESHOLD_STYLE, axes_or_new


def plot_true_fprs(fprs: Floats, limit: float, *, name: str, ax: Axes | None = None) -> Axes:
    """A histogram of true false positive rates, in which those above the limit are amber.

    Parameters
    ----------
    fprs : one true rate for each test set's threshold. The last bar holds all beyond it too.
    limit : the highest rate allowed. It stands in the middle of the axis.
    name : of the method, for the title.
    ax : the axes to draw on, or None for a new figure.
    """
    ax = axes_or_new(ax, (8, 2.6))
    edges = (limit * np.linspace(0, 2, 21)).tolist()
    broken = fprs > limit
    ax.hist(fprs[~broken], bins=edges[:11], color=H0_COLOUR)
    ax.hist(fprs[broken].clip(max=edges[-1]), bins=edges[10:], color=AMBER)
    ax.axvline(limit, **THRESHOLD_STYLE)
    ax.set(xlim=(0, edges[-1]), xticks=edges[::5], xlabel="true FPR", ylabel="trials")
    ax.set_title(f"{name}: {broken.mean():.0%} of the thresholds break the limit")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    return ax
