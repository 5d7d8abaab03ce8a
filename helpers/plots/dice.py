"""Two dice, and the rules that tell them apart."""

from itertools import product

import numpy as np
from matplotlib.axes import Axes

from helpers._core.inputs import Floats
from helpers.plots.style import GREY, H0_COLOUR, H1_COLOUR, INK, axes_or_new


def plot_dice(fair: Floats, loaded: Floats, *, ax: Axes | None = None) -> Axes:
    """The chance of each face, side by side."""
    ax = axes_or_new(ax)
    faces = np.arange(1, len(fair) + 1)
    ax.bar(faces - 0.2, fair, 0.4, color=H0_COLOUR, label="H0: the fair die, $f_0$")
    ax.bar(faces + 0.2, loaded, 0.4, color=H1_COLOUR, label="H1: the loaded die, $f_1$")
    ax.set(xticks=faces, xlabel="face x", ylabel="chance")
    ax.legend(loc="upper left")
    return ax


def plot_rules(fair: Floats, loaded: Floats, scores: Floats, *, ax: Axes | None = None) -> Axes:
    """The errors of every rule for one roll, and a line through the thresholds on `scores`."""
    ax = axes_or_new(ax)
    says_h1 = np.array(list(product([0, 1], repeat=len(fair))))
    ax.plot(says_h1 @ fair, 1 - says_h1 @ loaded, "o", color=GREY, ms=4, label="every rule")
    order = np.argsort(-scores)
    alphas, betas = np.cumsum([0, *fair[order]]), 1 - np.cumsum([0, *loaded[order]])
    ax.plot(alphas, betas, "o-", color=INK, label="thresholds on t")
    for taken in range(1, 4):
        faces = ", ".join(str(face + 1) for face in order[:taken])
        corner = alphas[taken], betas[taken]
        ax.annotate(f"H1 on {faces}", corner, (-6, -14), textcoords="offset points", ha="right")
    ax.set(xlabel="α: a fair die is called loaded", ylabel="β: a loaded die\nis called fair")
    ax.legend(loc="upper right")
    return ax
