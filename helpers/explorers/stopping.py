"""Wald's sequential test: running sums between two thresholds."""

import numpy as np
from scipy import special

from helpers._core.inputs import Floats
from helpers._core.messages import Message
from helpers._core.results import format_probability
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import slider
from helpers.explorers.toolkit.readout import Readout
from helpers.plots.style import HYPOTHESIS_COLOURS, INK, THRESHOLD_STYLE

MEAN = 0.5  # with a standard deviation of 1, scores around ∓0.5 are true log-likelihood ratios
PATHS, STEPS_SHOWN = 40, 40
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(40)


def _error_and_length(lower: float, upper: float) -> tuple[float, float]:
    """α and the expected sample size under H0, from one equation for each of 40 sums."""
    half = (upper - lower) / 2
    sums = np.append(0, lower + half * (_NODES + 1))  # the start, then Gauss–Legendre nodes
    density = np.exp(-((sums - sums[:, None] + MEAN) ** 2) / 2) / np.sqrt(2 * np.pi)
    moves = density * np.append(0, half * _WEIGHTS)
    at_once = np.column_stack([special.ndtr(sums - MEAN - upper), np.ones(len(sums))])
    error, length = np.linalg.solve(np.eye(len(sums)) - moves, at_once)[0]
    return error, length


def _as_one_line(paths: Floats) -> tuple[Floats, Floats]:
    """The part in view of each row, with a NaN after it to lift the pen."""
    steps = np.append(np.arange(STEPS_SHOWN + 1), np.nan)
    return np.tile(steps, len(paths)), paths[:, : len(steps)].ravel()


def stopping_explorer() -> Explorer:
    """Scores are Gaussian with standard deviation 1, around −0.5 under H0 and +0.5 under H1."""
    figure = new_figure(3.5)
    axes = figure.subplots(1, 2, sharey=True)
    axes[0].set(ylim=(-9, 9), yticks=range(-6, 7, 3), ylabel="sum of the scores")
    for side, ax in enumerate(axes):
        ax.set(xlim=(0, STEPS_SHOWN), xlabel="observations")
        ax.set_title(f"{PATHS} sequences under H{side}", color=HYPOTHESIS_COLOURS[side])
        ax.text(STEPS_SHOWN, 8, "above: decide H1", ha="right", va="center")
        ax.text(STEPS_SHOWN, -8, "below: decide H0", ha="right", va="center")
    noise = np.random.default_rng(0).normal(size=(2, PATHS, 200))
    steps = noise + np.array([-MEAN, MEAN])[:, None, None]
    walks = np.pad(steps.cumsum(axis=2), ((0, 0), (0, 0), (1, 0)))

    def draw(lower: float, upper: float) -> Readout:
        for side, (ax, sums, colour) in enumerate(
            zip(axes, walks, HYPOTHESIS_COLOURS, strict=True)
        ):
            lengths = np.argmax((sums <= lower) | (sums >= upper), axis=1)
            ends = sums[np.arange(PATHS), lengths]
            wrong = (ends >= upper) != side
            paths = np.where(np.arange(sums.shape[1]) <= lengths[:, None], sums, np.nan)
            ax.plot(*_as_one_line(paths[~wrong]), color=colour, linewidth=0.8, alpha=0.55)
            ax.plot(*_as_one_line(paths[wrong]), color=INK, linewidth=1.8)
            ax.plot(lengths[~wrong], ends[~wrong], "o", color=colour, markersize=4)
            ax.plot(lengths[wrong], ends[wrong], "X", color=INK, markersize=9)
            ax.plot([0, STEPS_SHOWN], [[lower, upper]] * 2, **THRESHOLD_STYLE)
        # H1's walk is H0's, upside down.
        exits = _error_and_length(lower, upper), _error_and_length(-upper, -lower)
        table = [["truth", "error", "expected sample size"]]
        for name, symbol, (error, length) in zip(("H0", "H1"), "αβ", exits, strict=True):
            table.append([name, f"{symbol} = {format_probability(np.log(error))}", f"{length:.1f}"])
        fixed = np.ceil((sum(special.ndtri(error) for error, _ in exits) / (2 * MEAN)) ** 2)
        lines = [
            Message(
                "fixed length",
                "For errors as small as these, a test of fixed length needs n = {fixed_n:.0f}.",
                fixed_n=fixed,
            ),
            Message("key", "Black paths are wrong decisions. The table is computed exactly."),
        ]
        return Readout(lines, table)

    return Explorer(
        figure,
        draw,
        alt="Running sums drift down under H0 and up under H1, and each stops at the first of two "
        "thresholds that it reaches. A few stop at the wrong one.",
        lower=slider("lower threshold", -3.0, -6.0, -1.0, 0.5, form=".1f"),
        upper=slider("upper threshold", 3.0, 1.0, 6.0, 0.5, form=".1f"),
    )
