"""A first explorer: two bell curves that narrow as more scores are averaged."""

import numpy as np
from scipy import stats

from helpers._core.messages import Message
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import slider
from helpers.explorers.toolkit.readout import Readout, probability
from helpers.plots.style import H0_COLOUR, H1_COLOUR, THRESHOLD_STYLE


def bell_explorer() -> Explorer:
    """Scores are Gaussian with standard deviation 1, around −1 or +1."""
    figure = new_figure(3.2)
    ax = figure.subplots()
    ax.set(xlim=(-4, 4), ylim=(0, 2.2), xlabel="average of n scores", ylabel="density")
    ax.text(-1.4, 1.9, "negative cases", color=H0_COLOUR, ha="right", size=14)
    ax.text(1.4, 1.9, "positive cases", color=H1_COLOUR, size=14)
    x = np.linspace(-4, 4, 801)

    def draw(threshold: float, n: int) -> Readout:
        standard_deviation = 1 / np.sqrt(n)
        for mean, colour, wrong in (-1, H0_COLOUR, x >= threshold), (1, H1_COLOUR, x <= threshold):
            density = stats.norm.pdf(x, mean, standard_deviation)
            ax.plot(x, density, color=colour)
            ax.fill_between(x[wrong], density[wrong], color=colour, alpha=0.4, linewidth=0)
        ax.axvline(threshold, **THRESHOLD_STYLE)
        false_alarms = Message(
            "false alarms",
            "Chance that a negative case is called positive (blue area): {false_alarm}",
            false_alarm=probability(stats.norm.logsf(threshold, -1, standard_deviation)),
        )
        misses = Message(
            "misses",
            "Chance that a positive case is called negative (orange area): {miss}",
            miss=probability(stats.norm.logcdf(threshold, 1, standard_deviation)),
        )
        return Readout([false_alarms, misses])

    return Explorer(
        figure,
        draw,
        alt="Two overlapping bell curves and a threshold. The wrong side of each is shaded.",
        threshold=slider("threshold γ", 0.0, -2.0, 2.0, 0.1),
        n=slider("scores averaged n", 1, 1, 25),
    )
