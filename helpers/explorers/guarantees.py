"""The worst-case distribution in a confidence band, beside the true distribution."""

from functools import cache

import numpy as np
from scipy import fft, special

from helpers._core.inputs import Floats
from helpers._core.messages import Message
from helpers._core.results import format_bound
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import slider, stops
from helpers.explorers.toolkit.readout import Readout
from helpers.plots.pen import Pen
from helpers.plots.style import AMBER, GREEN, H0_COLOUR, INK, key
from helpers.sequences.guarantee import upper_band
from helpers.sequences.sequence import SequenceTest

GLITCH_CHANCE, GLITCH = 1e-4, 100.0
SIZES = (30, 100, 300, 1000, 2000, 10_000, 30_000)
# The last test set is an unlucky one: at m = 2,000 its band fails.
SEEDS = (1, 2, 3, 4, 5, 1627)
_LENGTHS, _QUOTED = np.array([1, 5, 10, 20, 30, 45]), 4
_CELLS = 1000
_POPULATION = {"color": INK, "linewidth": 1.6}
_WORST_CASE = {"color": GREEN, "linewidth": 2.6}
_SAMPLE = {"color": H0_COLOUR, "linewidth": 1.6, "linestyle": "--"}
_FAILURE = {
    "color": AMBER,
    "linestyle": "",
    "marker": "o",
    "markersize": 16,
    "fillstyle": "none",
    "markeredgewidth": 2.5,
}


@cache
def sensor_scores(seed: int) -> Floats:
    """H0's scores: N(−1, 1), but for a rare glitch."""
    rng, m = np.random.default_rng(seed), max(SIZES)
    ordinary = rng.normal(-1, 1, m)
    return np.where(rng.random(m) < GLITCH_CHANCE, GLITCH, ordinary)


def _above(x: Floats) -> Floats:
    return np.asarray((1 - GLITCH_CHANCE) * special.ndtr(-1 - x) + GLITCH_CHANCE * (x < GLITCH))


@cache
def _true_alphas(clip: float) -> list[float]:
    """By FFT on a grid. Half of the middle cell of a sum lies above γ = 0."""
    points, step = np.linspace(-clip, clip, _CELLS + 1, retstep=True)
    die = -np.diff(_above(points[:-1] + step / 2), prepend=1, append=0)
    alphas = []
    for n in _LENGTHS:
        size, middle = fft.next_fast_len(n * _CELLS + 1, real=True), n * _CELLS // 2
        sums = fft.irfft(fft.rfft(die, size) ** n, size)
        alphas.append(float(sums[middle:].sum() - sums[middle] / 2))
    return alphas


def twin_explorer() -> Explorer:
    """A sensor's H0 scores, their worst-case distribution, and the clipped mean's α at γ = 0."""
    figure = new_figure(3.4)
    left, right = figure.subplots(1, 2)
    left.set(xlim=(-4, 10.5), ylim=(1e-5, 1.5), yscale="log", xlabel="x")
    left.set_ylabel("P[clipped score > x]")
    right.set(xlim=(0, 46), ylim=(1e-11, 1.5), yscale="log", xlabel="n", ylabel="α at γ = 0")
    for ax, entries in (
        (left, {"worst case": _WORST_CASE, "population": _POPULATION, "test set": _SAMPLE}),
        (right, {"worst-case bound": _WORST_CASE, "true α": _POPULATION}),
    ):
        ax.minorticks_off()
        ax.legend(handles=key(entries), loc="lower left", handlelength=1.2, borderaxespad=0)
    tails, errors = Pen(left), Pen(right)

    def draw(m: int, clip: float, test_set: int) -> Readout:
        scores = sensor_scores(SEEDS[test_set - 1])[:m]
        values, chances = upper_band(scores, 0.025)
        x = np.linspace(-min(clip, 4), clip, 400)
        curves = (
            ((values > x[:, None]) @ chances, _WORST_CASE),
            (_above(x), _POPULATION),
            (1 - np.searchsorted(np.sort(scores), x, side="right") / m, _SAMPLE),
        )
        tails.clear()
        for curve, style in curves:
            tails.plot(np.r_[-4, x[0], x, clip], np.r_[1, 1, curve, 0].clip(1e-9), **style)
        ranked = values[1:]
        failures = ranked[_above(ranked) > np.cumsum(chances)[:-1]]
        if failures.size:
            tails.plot(failures, _above(failures), **_FAILURE)
            place = failures[0], _above(failures)[0]
            left.annotate("the band fails here", place, (14, 8), textcoords="offset points")
        bounds = np.asarray(
            SequenceTest(scores, [1.0]).guarantee((-clip, clip)).errors(0.0, _LENGTHS).alpha
        )
        truths = _true_alphas(clip)
        errors.clear()
        errors.plot(_LENGTHS, bounds, marker="o", **_WORST_CASE)
        errors.plot(_LENGTHS, truths, marker=".", **_POPULATION)
        summary = Message(
            "bound",
            "The worst case puts {beyond_highest:.3%} above the highest score seen. At n = "
            "{n} the bound is {bound:.2e}, and the true α is {truth:.1e}.",
            beyond_highest=chances[0],
            n=_LENGTHS[_QUOTED],
            bound=float(format_bound(bounds[_QUOTED])),
            truth=truths[_QUOTED],
        )
        if not failures.size:
            holds = Message(
                "band holds", "The band holds: the worst case is nowhere below the population."
            )
            return Readout([summary, holds])
        fails = Message(
            "band fails", "The band fails: in the circle, the worst case is below the population."
        )
        return Readout([summary], warnings=[fails])

    return Explorer(
        figure,
        draw,
        alt="Left: the worst case's staircase lies above the population's tail, and stays level "
        "from the highest score to the clip. A circle marks any place where the band fails. "
        "Right: the bound on α falls with n, above the true α.",
        m=stops("held-out scores m", 2000, SIZES),
        clip=stops("clip at ±", 5.0, (0.5, 1.0, 2.0, 3.0, 5.0, 7.0, 10.0)),
        test_set=slider("test set", 1, 1, len(SEEDS)),
    )
