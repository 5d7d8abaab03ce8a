"""A fixed number of scores, taken from few groups or from many."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from helpers._core.inputs import whole_numbers
from helpers._core.messages import Message
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import round_steps, stops
from helpers.explorers.toolkit.readout import Readout, probability
from helpers.plots.style import GREY, H0_COLOUR, THRESHOLD_STYLE, key
from helpers.sequences.cautions import SMALL_ESS
from helpers.sequences.groups import GroupedTest
from helpers.sequences.planning import MAX_N

LOWEST_ERROR = 1e-27
DOTS: dict[str, Any] = {"color": H0_COLOUR, "marker": "o", "markersize": 5, "linewidth": 1.6}


def groups_explorer(
    grouped: GroupedTest,
    gamma: float = 0.0,
    *,
    group: str = "group",
    observation: str = "score",
    from_each: Sequence[int] = (1, 2, 3, 6),
    in_all: Sequence[int] = (6, 12, 18),
) -> Explorer:
    """α for the mean of several independent groups' means, at a fixed number of scores in all.

    Parameters
    ----------
    grouped : in each class, two groups need as many scores as the largest of `from_each`.
    gamma : the threshold.
    group, observation : what to call one group and one observation. An "s" makes the plural.
    from_each : the slider's choices for the number of scores taken from each group.
    in_all : the choices for the total, each a multiple of every one of `from_each`.
    """
    sizes = np.unique(whole_numbers(from_each, "from_each", most=MAX_N)).tolist()
    totals = np.unique(whole_numbers(in_all, "in_all", most=MAX_N)).tolist()
    if any(total % size for total in totals for size in sizes):
        raise ValueError(
            f"The totals {totals} cannot all be made of whole groups of {sizes}. Choose in_all "
            "as multiples of every number in from_each."
        )
    most = max(totals)
    tests = {k: grouped.across(k) for k in sizes}
    curves = {k: test.errors(gamma, np.arange(1, most // k + 1)) for k, test in tests.items()}
    logs = {k: np.ravel(curve.log_alpha) for k, curve in curves.items()}
    forecast = grouped.pooled.errors(gamma, np.arange(1, most + 1))
    offsets = np.hstack([0, *(test.h0.scores - gamma for test in tests.values())])
    edges = gamma + round_steps(offsets.min(), offsets.max(), 30)  # no bar lies across γ
    counts = {k: np.histogram(test.h0.scores, edges)[0] for k, test in tests.items()}

    figure = new_figure(3.4)
    left, right = figure.subplots(1, 2)
    left.set(xlabel=f"one {group}'s mean score", ylabel=f"held-out {group}s", yscale="log")
    left.set(xlim=(edges[0] - 0.5, edges[-1] + 0.5), ylim=(0.5, 2 * np.max([*counts.values()])))
    left.axvline(gamma, **THRESHOLD_STYLE)
    left.text(gamma, 0.93, " γ", transform=left.get_xaxis_transform())
    right.set(xlabel=f"{observation}s in all", ylabel="false alarms, α", yscale="log")
    right.set(xlim=(0, most + 1), ylim=(LOWEST_ERROR, 1), xticks=[1, *totals])
    right.plot(forecast.n, forecast.alpha, color=GREY)
    entries = {f"after each further {group}": DOTS, "pooled forecast": {"color": GREY}}
    right.legend(handles=key(entries), loc="lower left")

    def draw(from_each: int, in_all: int) -> Readout:
        groups, means = in_all // from_each, tests[from_each].h0.scores
        left.stairs(counts[from_each], edges, baseline=0.1, fill=True, color=H0_COLOUR, alpha=0.6)
        errors, ess = logs[from_each][:groups], curves[from_each].ess0
        wrong = int(np.sum(means >= gamma))
        lines = [
            Message(
                "error",
                "{Group}s: {groups}. {Observation}s from each: {from_each}. "
                "Estimated α: {alpha}. Pooled forecast: {forecast}.",
                Group=group.capitalize(),
                Observation=observation.capitalize(),
                groups=groups,
                from_each=from_each,
                alpha=probability(errors[-1]),
                forecast=probability(np.ravel(forecast.log_alpha)[in_all - 1]),
            ),
            Message(
                "past_gamma",
                "Held-out {group}s whose mean is γ or more: {wrong} of {held_out:,}.",
                group=group,
                wrong=wrong,
                held_out=len(means),
            ),
        ]
        if not wrong:
            ran_out = f"The data ran out: a new {group} may still reach γ."
            return Readout(lines, warnings={"ran_out": ran_out})
        spent = from_each * np.arange(1, groups + 1)
        right.plot(spent, np.exp(errors), **DOTS)
        right.plot(in_all, np.exp(errors[-1]), "o", color=H0_COLOUR, markersize=11)
        caution = Message(
            "small_ess",
            "The ESS is only {ess:.1f} {group}s, so the true α may be far from the estimate.",
            ess=ess,
            group=group,
        )
        return Readout(lines, warnings=[caution] if ess < SMALL_ESS else [])

    return Explorer(
        figure,
        draw,
        alt=f"A histogram of {group}s' mean scores, and the error against the number of "
        f"{observation}s. The error falls fastest when each {observation} comes from a new "
        f"{group}.",
        from_each=stops(f"{observation}s from each {group}", max(sizes), sizes),
        in_all=stops(f"{observation}s in all", min(totals), totals),
    )
