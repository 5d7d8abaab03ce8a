"""A fixed number of images, spent on few writers or on many."""

from typing import Any

import numpy as np

from helpers._core.results import format_probability
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import round_steps, stops
from helpers.explorers.toolkit.readout import Readout
from helpers.plots.style import GREY, H0_COLOUR, THRESHOLD_STYLE, key
from helpers.sequences.cautions import SMALL_ESS
from helpers.sequences.groups import GroupedTest

FROM_EACH = (1, 2, 4, 8)
IN_ALL = (8, 16, 24)
LOWEST_ERROR = 1e-27
DOTS: dict[str, Any] = {"color": H0_COLOUR, "marker": "o", "markersize": 5, "linewidth": 1.6}


def writers_explorer(grouped: GroupedTest, gamma: float = 0.0) -> Explorer:
    """α for the mean of several writers' means. In each class, two writers need eight scores."""
    most = max(IN_ALL)
    tests = {k: grouped.across(k) for k in FROM_EACH}
    curves = {k: test.errors(gamma, np.arange(1, most // k + 1)) for k, test in tests.items()}
    logs = {k: np.ravel(curve.log_alpha) for k, curve in curves.items()}
    forecast = grouped.pooled.errors(gamma, np.arange(1, most + 1))
    offsets = np.hstack([0, *(test.h0.scores - gamma for test in tests.values())])
    edges = gamma + round_steps(offsets.min(), offsets.max(), 30)  # no bar lies across γ
    counts = {k: np.histogram(test.h0.scores, edges)[0] for k, test in tests.items()}

    figure = new_figure(3.4)
    left, right = figure.subplots(1, 2)
    left.set(xlabel="a writer's mean score", ylabel="held-out writers", yscale="log")
    left.set(xlim=(edges[0] - 0.5, edges[-1] + 0.5), ylim=(0.5, 2 * np.max([*counts.values()])))
    left.axvline(gamma, **THRESHOLD_STYLE)
    left.text(gamma, 0.93, " γ", transform=left.get_xaxis_transform())
    right.set(xlabel="zeros in all", ylabel="false alarms, α", yscale="log")
    right.set(xlim=(0, most + 1), ylim=(LOWEST_ERROR, 1), xticks=[1, *IN_ALL])
    right.plot(forecast.n, forecast.alpha, color=GREY)
    entries = {"after each further writer": DOTS, "pooled forecast": {"color": GREY}}
    right.legend(handles=key(entries), loc="lower left")

    def draw(from_each: int, in_all: int) -> Readout:
        writers, means = in_all // from_each, tests[from_each].h0.scores
        left.stairs(counts[from_each], edges, baseline=0.1, fill=True, color=H0_COLOUR, alpha=0.6)
        errors, ess = logs[from_each][:writers], curves[from_each].ess0
        wrong = int(np.sum(means >= gamma))
        lines = [
            f"Writers: {writers}. Zeros from each: {from_each}. "
            f"Estimated α: {format_probability(errors[-1])}. "
            f"Pooled forecast: {format_probability(np.ravel(forecast.log_alpha)[in_all - 1])}.",
            f"Held-out writers whose mean is γ or more: {wrong} of {len(means):,}.",
        ]
        if not wrong:
            return Readout(lines, warnings=["The data ran out: a new writer may still reach γ."])
        spent = from_each * np.arange(1, writers + 1)
        right.plot(spent, np.exp(errors), **DOTS)
        right.plot(in_all, np.exp(errors[-1]), "o", color=H0_COLOUR, markersize=11)
        caution = f"The ESS is only {ess:.1f} writers, so the true α may be far from the estimate."
        return Readout(lines, warnings=[caution] if ess < SMALL_ESS else [])

    return Explorer(
        figure,
        draw,
        alt="A histogram of writers' mean scores, and the error against the number of zeros. "
        "The error falls fastest when each zero comes from a new writer.",
        from_each=stops("zeros from each writer", 8, FROM_EACH),
        in_all=stops("zeros in all", 8, IN_ALL),
    )
