"""The central limit theorem on real scores, which it fits in the middle but not in the tail."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from helpers._core.inputs import Floats, Integers
from helpers._core.results import format_probability
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import fitted_threshold, slider, stops
from helpers.explorers.toolkit.readout import Readout
from helpers.plots.error_curves import plot_counted_errors
from helpers.plots.pen import Pen, fill_steps
from helpers.plots.style import GREY, H0_COLOUR, HYPOTHESIS_COLOURS, METHOD_STYLES, THRESHOLD_STYLE
from helpers.sequences.distribution import ScoreDistribution
from helpers.sequences.results import Estimate
from helpers.sequences.simulation import running_means

LONGEST = 50
BELL_TRIALS = 40_000
TAIL_LENGTHS = (1, 2, 3, 4, 5, 7, 10, 20, LONGEST)
TAIL_TRIALS = 1_000_000
FIXED_Z = 3
LAST_Z = 10
FEWEST_DRAWN = 5  # otherwise one extreme sequence would draw a long, flat tail
_BATCHES = 50
_BELL_STYLE = METHOD_STYLES["clt"] | {"linewidth": 1.6}


def averaging_explorer(scores0: ArrayLike, scores1: ArrayLike) -> Explorer:
    """The paper's Fig. 2 at any n, beside H0's histogram magnified to a fixed width."""
    pools = _with_spread(scores0, "scores0"), _with_spread(scores1, "scores1")
    rng = np.random.default_rng(0)
    means = [running_means(pool.scores, LONGEST, BELL_TRIALS, rng) for pool in pools]
    edges, z = np.linspace(-4.5, 4.5, 37), np.linspace(-4.5, 4.5, 121)
    bell = stats.norm.pdf(z)

    figure = new_figure(3.3)
    both, magnified = figure.subplots(1, 2, width_ratios=(3, 2))
    ends = [pool.mean + sign * 3.5 * pool.std for pool in pools for sign in (-1, 1)]
    tallest = bell.max() * math.sqrt(LONGEST) / min(pool.std for pool in pools)
    both.set(xlim=(min(ends), max(ends)), ylim=(0, 1.05 * tallest))
    both.set(xlabel="mean score T", ylabel="density", title="H0 and H1, with their Gaussians")
    magnified.set(xlim=(-4.5, 4.5), ylim=(0, 0.55), xlabel="z", title="H0 in standard units")
    magnified.plot(z, bell, color=H0_COLOUR, **_BELL_STYLE)
    pen = Pen(both)

    def draw(n: int) -> Readout:
        pen.clear()
        table = [["", "SD of T", "σ/√n", "share with |z| < 2", "Gaussian"]]
        for side, (pool, colour) in enumerate(zip(pools, HYPOTHESIS_COLOURS, strict=True)):
            spread, sample = pool.std / math.sqrt(n), means[side][:, n - 1]
            standard = (sample - pool.mean) / spread
            heights = np.histogram(standard, edges)[0] / (BELL_TRIALS * (edges[1] - edges[0]))
            look = {"color": colour, "alpha": 0.4, "linewidth": 0}
            fill_steps(pool.mean + spread * edges, heights / spread, 0, both, **look)
            pen.plot(pool.mean + spread * z, bell / spread, color=colour, **_BELL_STYLE)
            if side == 0:
                fill_steps(edges, heights, 0, magnified, **look)
            form = ".2f" if spread > 0.1 else "#.2g"
            spreads = format(sample.std(), form), format(spread, form)
            shares = np.mean(np.abs(standard) < 2), 1 - 2 * stats.norm.sf(2)
            table.append([f"H{side}", *spreads, *map("{:.1%}".format, shares)])
        return Readout(table=table)

    return Explorer(
        figure,
        draw,
        alt="Histograms of the mean score under H0 and H1, which narrow as n grows. Beside them, "
        "H0's histogram in standard units comes ever closer to the standard Gaussian.",
        n=slider("images n", 2, 1, LONGEST),
    )


def gaussian_tail_explorer(scores0: ArrayLike) -> Explorer:
    """H0's upper tail in standard units, counted in resampled sequences, against Q(z)."""
    pool = _with_spread(scores0, "scores0")
    means = _sorted_means(pool)
    z, dots = np.linspace(0, LAST_Z, 201), np.arange(0, LAST_Z, 0.25)

    figure = new_figure(3.3)
    ax = figure.subplots()
    ax.set(yscale="log", xlim=(0, LAST_Z), ylim=(1e-10, 1))
    ax.set_xlabel("z: standard deviations of T above $μ_0$")
    ax.set(ylabel="chance of z or more", yticks=10.0 ** np.arange(-10, 1, 2))
    ax.plot([], [], color=H0_COLOUR, label="empirical", **METHOD_STYLES["empirical"])
    ax.plot(z, stats.norm.sf(z), color=H0_COLOUR, label="CLT: Q(z)", **METHOD_STYLES["clt"])
    ax.plot([], [], label="γ", **THRESHOLD_STYLE)
    ax.axhspan(1e-10, 1 / TAIL_TRIALS, color=GREY, alpha=0.15, lw=0, label="too rare\nto count")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    pen = Pen(ax)

    def draw(n: int, gamma: float) -> Readout:
        spread = pool.std / math.sqrt(n)
        z_of_gamma = (gamma - pool.mean) / spread

        def count(at: ArrayLike) -> Integers:
            return TAIL_TRIALS - np.searchsorted(means[n], at)

        pen.clear()
        counts = count(pool.mean + spread * dots)
        seen = counts >= FEWEST_DRAWN
        trials = np.full(seen.sum(), TAIL_TRIALS)
        plot_counted_errors(dots[seen], Estimate.from_counts(counts[seen], trials), H0_COLOUR, pen)
        pen.plot([z_of_gamma] * 2, [1e-10, 1], **THRESHOLD_STYLE)
        table = [
            ["", "z", "sequences", "counted chance", "CLT", "counted / CLT"],
            ["at a fixed z", *_comparison(FIXED_Z, int(count(pool.mean + spread * FIXED_Z)))],
            ["α, at γ", *_comparison(z_of_gamma, int(count(gamma)))],
        ]
        is_in_view = 0 <= z_of_gamma <= LAST_Z
        return Readout({} if is_in_view else {"out of view": "γ has left the picture."}, table)

    return Explorer(
        figure,
        draw,
        alt="The tail of the mean score on a log scale. Counted chances follow the Gaussian's "
        "curve at first, then stay far above it. A line marks the threshold.",
        n=stops("images n", 3, TAIL_LENGTHS),
        gamma=fitted_threshold(pool.mean, pool.mean + 4 * pool.std, usual=(-7, 2)),
    )


def _with_spread(scores: ArrayLike, name: str) -> ScoreDistribution:
    pool = ScoreDistribution(scores, name)
    if pool.std == 0:
        raise ValueError(f"{name} are all equal, so no Gaussian fits them. Give scores that vary.")
    return pool


def _sorted_means(pool: ScoreDistribution) -> dict[int, Floats]:
    """Made in batches, and kept only at the slider's stops, to save memory."""
    rng, columns = np.random.default_rng(0), np.array(TAIL_LENGTHS) - 1
    means = np.empty((len(columns), TAIL_TRIALS))
    for batch in np.split(means, _BATCHES, axis=1):
        batch[:] = running_means(pool.scores, LONGEST, batch.shape[1], rng)[:, columns].T
    means.sort()
    return dict(zip(TAIL_LENGTHS, means, strict=True))


def _comparison(z: float, count: int) -> list[str]:
    counted, log_clt = Estimate.from_counts(count, TAIL_TRIALS), stats.norm.logsf(z)
    if count:
        chance = format_probability(counted.log_value)
        ratio = f"{math.exp(counted.log_value - log_clt):,.1f}"
    else:
        chance, ratio = f"below {format_probability(counted.log_high)}", "cannot tell"
    return [f"{z:.1f}", f"{count:,}", chance, format_probability(log_clt), ratio]
