"""CUSUM on a stream that changes from H0 to H1: its false alarms, and its delay."""

import numpy as np
from scipy import special

from helpers._core.inputs import Floats
from helpers._core.messages import Message
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import slider
from helpers.explorers.toolkit.readout import Readout
from helpers.plots.style import H0_COLOUR, H1_COLOUR, INK, THRESHOLD_STYLE

MEAN = 0.5  # with a standard deviation of 1, scores around ∓0.5 are true log-likelihood ratios
BEFORE, AFTER = 240, 60  # the numbers of scores on each side of the change
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(40)


def mean_wait(drift: float, h: float) -> float:
    """The mean number of observations until an alarm, when t − γ is Gaussian with variance 1.

    It is the expected sample size of Wald's test between 0 and h, over its chance of reaching h.
    """
    sums = np.append(0, h * (_NODES + 1) / 2)  # the start, then Gauss–Legendre nodes
    density = np.exp(-((sums - sums[:, None] - drift) ** 2) / 2) / np.sqrt(2 * np.pi)
    moves = density * np.append(0, h * _WEIGHTS / 2)
    at_once = np.column_stack([special.ndtr(sums + drift - h), np.ones(len(sums))])
    chance, sample_size = np.linalg.solve(np.eye(len(sums)) - moves, at_once)[0]
    return float(sample_size / chance)


def stream() -> Floats:
    """The scores that the explorer watches."""
    means = np.repeat([-MEAN, MEAN], [BEFORE, AFTER])
    return np.random.default_rng(3).normal(means)


def _sums(steps: Floats, h: float) -> Floats:
    """W after each step. It starts again from 0 after an alarm."""
    sums, total = [], 0.0
    for step in steps:
        total = max(0.0, total + step)
        sums.append(total)
        if total >= h:
            total = 0.0
    return np.array(sums)


def _in_this_stream(alarms: list[int], seen: int) -> list[Message]:
    false_alarms = sum(alarm <= BEFORE for alarm in alarms)
    lines = [Message("false alarms", "False alarms in this stream: {count}.", count=false_alarms)]
    if len(alarms) > false_alarms:
        template = "The first alarm after the change came with a delay of {delay}."
        return [*lines, Message("detected", template, delay=alarms[false_alarms] - BEFORE)]
    if seen > BEFORE:
        return [*lines, Message("undetected", "There has been no alarm since the change.")]
    return [*lines, Message("no change", "The change has not come yet.")]


def _drift_warning(gamma: float) -> list[Message]:
    if gamma <= -MEAN:
        return [
            Message("low gamma", "γ is not above H0's mean, so W does not drift down under H0.")
        ]
    if gamma >= MEAN:
        return [Message("high gamma", "γ is not below H1's mean, so W does not drift up under H1.")]
    return []


def cusum_explorer() -> Explorer:
    """Scores are Gaussian with standard deviation 1. Their mean changes from −0.5 to +0.5."""
    figure = new_figure(3.5)
    top, bottom = figure.subplots(2, 1, sharex=True, height_ratios=[2, 3])
    top.set(ylim=(-4, 4), ylabel="score")
    bottom.set(xlim=(0, BEFORE + AFTER + 2), ylim=(0, 12), xlabel="observations", ylabel="W")
    top.set_title("H0", loc="left", color=H0_COLOUR)
    top.set_title("H1, after the change", loc="right", color=H1_COLOUR)
    for ax in top, bottom:
        ax.axvspan(BEFORE + 0.5, BEFORE + AFTER + 2, color=H1_COLOUR, alpha=0.1, linewidth=0)
    scores = stream()
    times = np.arange(1, len(scores) + 1)

    def draw(gamma: float, h: float, seen: int) -> Readout:
        sums = _sums(scores[:seen] - gamma, h)
        for part, colour in (slice(min(seen, BEFORE)), H0_COLOUR), (slice(BEFORE, seen), H1_COLOUR):
            top.plot(times[part], scores[part], ".", color=colour, markersize=4)
            bottom.plot(times[part], sums[part], color=colour, linewidth=1.2)
        alarms = times[:seen][sums >= h]
        bottom.plot(alarms, sums[alarms - 1], "X", color=INK, markersize=8)
        for ax, level in (top, gamma), (bottom, h):
            ax.plot([0, BEFORE + AFTER + 2], [level, level], **THRESHOLD_STYLE)
        means = Message(
            "means",
            "Over all streams, the mean run length is {run_length:,.0f}, and the mean delay from "
            "W = 0 is {mean_delay:,.1f}.",
            run_length=mean_wait(-MEAN - gamma, h),
            mean_delay=mean_wait(MEAN - gamma, h),
        )
        return Readout([means, *_in_this_stream(alarms.tolist(), seen), *_drift_warning(gamma)])

    return Explorer(
        figure,
        draw,
        alt="Above, a stream of scores whose mean rises late, with a line at γ. Below, the sum W "
        "keeps returning to 0 until the change, and then climbs to h. Crosses mark the alarms.",
        gamma=slider("γ", 0.0, -0.6, 0.6, 0.1, form=".1f"),
        h=slider("threshold h", 4.0, 1.0, 9.0, 0.5, form=".1f"),
        seen=slider("observations seen", BEFORE + AFTER, 20, BEFORE + AFTER, 10),
    )
