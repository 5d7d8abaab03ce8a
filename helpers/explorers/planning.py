"""Sliders for the two targets give the smallest n and its γ, by the CLT and exactly."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import numpy as np
from matplotlib.ticker import MaxNLocator

from helpers._core.inputs import finite_vector, open_probability
from helpers._core.messages import Message
from helpers._core.results import format_probability
from helpers.explorers.remarks import tail_warnings, under
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import OpenSlider
from helpers.explorers.toolkit.readout import Formatted, Readout
from helpers.plots.error_curves import plot_error_curve
from helpers.plots.style import GREY, HYPOTHESIS_COLOURS, INK, METHOD_NAMES, METHOD_STYLES, key
from helpers.sequences.planning import Plan
from helpers.sequences.results import Errors
from helpers.sequences.sequence import MAX_N, SequenceTest, error_tails

TARGETS = tuple(float(f"1e-{power}") for power in range(2, 13))
_Method = Literal["clt", "exact"]
_METHODS: tuple[_Method, ...] = ("clt", "exact")
_SECONDS_TO_PREPARE = 10
_TARGET_STYLE: dict[str, Any] = {"color": GREY, "linewidth": 5, "alpha": 0.35}
_MARKS: dict[str, dict[str, Any]] = {
    "exact": {"marker": "o", "markersize": 10, "linestyle": "none"},
    "clt": {"marker": "X", "markersize": 12, "linestyle": "none", "markeredgecolor": "white"},
}
_KEY = {
    "target": _TARGET_STYLE,
    "exact plan": _MARKS["exact"] | METHOD_STYLES["exact"] | {"color": INK},
    "what the CLT promises": METHOD_STYLES["clt"] | {"color": INK},
    "what the CLT delivers": _MARKS["clt"] | {"color": INK},
}


@dataclass(frozen=True)
class _Outcome:
    """A plan, its method's errors at the plan's γ over all n, and its exact errors at its own n."""

    plan: Plan
    curve: Errors
    delivered: Errors | Plan
    warnings: list[Message]


def plan_explorer(test: SequenceTest, targets: Sequence[float] = TARGETS) -> Explorer:
    """Sliders for the two targets, with the smallest n and its γ, by the CLT and exactly.

    Plans one move from the opening, and those with equal targets, are made beforehand if that takes
    only a few seconds. The rest are made on the first visit.

    Parameters
    ----------
    test : the scores to plan from. They are taken at face value.
    targets : where both sliders stop, by default at each power of ten from 0.01 to 1e-12. `set`
        takes any target between the smallest and the largest.

    Returns
    -------
    An `Explorer`: end a cell on it to show it. Its controls are `alpha` and `beta`. Its readout's
    table has a row for each plan, with the exact errors that the plan delivers.

    >>> test = SequenceTest([0] * 900 + [1] * 100, [0] * 100 + [1] * 900)
    >>> readout = plan_explorer(test, [0.01, 0.001]).set(alpha=0.001, beta=0.001).readout
    >>> readout.cell("exact", "n"), readout.cell("CLT", "n")
    ('9', '6')
    """
    levels = {open_probability(one, "Each target") for one in finite_vector(targets, "targets")}
    targets = sorted(levels, reverse=True)
    opening = 1e-6 if 1e-6 in targets else targets[len(targets) // 2]

    @cache
    def plan(alpha: float, beta: float, method: _Method) -> Plan | str:
        try:
            return test.plan(alpha, beta, method=method)
        except ValueError as refusal:
            return str(refusal)

    hardest = [plan(targets[-1], targets[-1], method) for method in _METHODS]
    longest = max(one.n if isinstance(one, Plan) else MAX_N for one in hardest)
    longest = min(math.ceil(1.1 * longest) + 1, MAX_N)

    @cache
    def outcome(alpha: float, beta: float, method: _Method) -> _Outcome | str:
        if isinstance(found := plan(alpha, beta, method), str):
            return found
        ns = np.union1d(np.linspace(1, longest, 60).round(), found.n)
        delivered = found if method == "exact" else test.errors(found.gamma, found.n)
        curve = test.errors(found.gamma, ns, method, rtol=0.3)
        return _Outcome(found, curve, delivered, tail_warnings(error_tails(test, found.gamma)))

    deadline = time.process_time() + _SECONDS_TO_PREPARE
    nearest_first = sorted(targets, key=lambda target: abs(math.log(target / opening)))
    for target in nearest_first:
        for pair in (target, target), (target, opening), (opening, target):
            for method in _METHODS:
                if time.process_time() < deadline:
                    outcome(*pair, method)

    figure = new_figure(3.4)
    axes, lowest = figure.subplots(1, 2), max(targets[-1] / 1000, 1e-270)
    for ax, error in zip(axes, "αβ", strict=True):
        ax.set(xlim=(0, longest), xlabel="observations n", ylabel=f"error {error}", yscale="log")
        ax.set_ylim(lowest, 1)
        ax.xaxis.set_major_locator(MaxNLocator(7, integer=True))
        ax.minorticks_off()
    figure.legend(handles=key(_KEY), loc="outside upper center", ncols=4)

    def draw(alpha: float, beta: float) -> Readout:
        outcomes = [outcome(alpha, beta, method) for method in _METHODS]
        made = [one for one in outcomes if isinstance(one, _Outcome)]
        for side, (ax, colour) in enumerate(zip(axes, HYPOTHESIS_COLOURS, strict=True)):
            ax.axhline((alpha, beta)[side], **_TARGET_STYLE)
            for one in made:
                method = one.plan.method
                plot_error_curve(one.curve.n, one.curve.logs[side], method, colour, ax)
                # An error below the axes, even of 0, is marked on their lower edge.
                height = max(np.exp(one.delivered.logs[side]), lowest)
                ax.plot(one.plan.n, height, color=colour, clip_on=False, zorder=3, **_MARKS[method])
        return _readout(made, outcomes[-1])

    return Explorer(
        figure,
        draw,
        alt="Both errors against n, with their targets. Marks show where the exact plan and the "
        "CLT's plan end up.",
        alpha=OpenSlider("target α", opening, targets, _target_label),
        beta=OpenSlider("target β", opening, targets, _target_label),
    )


def _target_label(target: float) -> str:
    if target >= 1e-3:
        return f"{target:g}"
    return np.format_float_scientific(target, 2, trim="-", exp_digits=1)


def _readout(made: list[_Outcome], exact: _Outcome | str) -> Readout:
    rows = [
        [METHOD_NAMES[one.plan.method], f"{one.plan.n:,}", repr(one.plan.gamma)]
        + [format_probability(log) for log in one.delivered.logs]
        for one in made
    ]
    table = [["plan", "n", "γ", "exact α", "exact β"], *rows] if rows else []
    if isinstance(exact, str):
        return Readout({"no plan": "There is no exact plan."}, table, under("refusal", [exact]))
    lines = [_verdict(one) for one in made if one.plan.method == "clt"]
    if exact.plan.data_ran_out:
        lines = [Message("unsafe plan", "Not a safe plan.")]
    return Readout(lines, table, exact.warnings)


def _verdict(clt: _Outcome) -> Message:
    worst = max(
        clt.delivered.alpha / clt.plan.target_alpha, clt.delivered.beta / clt.plan.target_beta
    )
    if worst <= 1 + 1e-9:
        return Message("CLT meets", "The CLT's plan meets both targets on these scores.")
    if worst < 1.1:
        return Message("CLT nearly meets", "The CLT's plan misses a target, by less than 10%.")
    factor = Formatted(worst, f"{float(f'{worst:.2g}'):,g}")
    return Message(
        "CLT misses", "The CLT's plan misses a target by a factor of {factor}.", factor=factor
    )
