import numpy as np
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from helpers.plots.style import AMBER
from helpers.plots.thresholds import plot_true_fprs


def test_every_rate_is_drawn_and_only_those_above_the_limit_are_amber():
    fprs = np.array([0, 0.004, 0.01, 0.0101, 0.5])
    ax = plot_true_fprs(fprs, 0.01, name="k = 3", ax=Figure().subplots())
    amber = [bar for bar in ax.patches if to_hex(bar.get_facecolor()) == AMBER.lower()]
    assert sum(bar.get_height() for bar in ax.patches) == 5
    assert sum(bar.get_height() for bar in amber) == 2
    assert "40%" in ax.get_title()
