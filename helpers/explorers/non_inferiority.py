"""How often a new model is accepted, by a non-inferiority test and by "not significantly worse"."""

from bisect import bisect_left

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from scipy import stats

from helpers._core.inputs import Floats
from helpers._core.messages import Message
from helpers.evaluation.paired import TangoDifference, paired_sample_size
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import stops
from helpers.explorers.toolkit.readout import Readout
from helpers.plots.style import AMBER, GREEN, GREY, INK, PURPLE, key

MARGINS = (0, 0.0025, 0.005, 0.01, 0.015)
DISAGREEMENTS = (0.02, 0.04, 0.08, 0.16)
SIZES = (100, 200, 500, 1_000, 2_000, 3_000, 5_000, 10_000)
DIFFERENCES = np.arange(-16, 17) / 800  # none is larger than the smallest disagreement
LEVEL, POWER = 0.95, 0.8
TEST_SETS = 20
_KEY: dict[str, dict] = {
    "non-inferior": {"color": GREEN},
    "not significantly worse": {"color": PURPLE, "ls": "--"},
    "−margin": {"color": AMBER, "linewidth": 2},
    "truth": {"color": INK, "ls": ":", "linewidth": 1.5},
}


def non_inferiority_explorer() -> Explorer:
    """Simulated test sets for two models, beside the exact chance of accepting the new model."""
    figure = new_figure(3.3)
    left, right = figure.subplots(1, 2)
    left.set(xlim=(-5, 5), ylim=(-1, TEST_SETS), yticks=[], ylabel=f"{TEST_SETS} test sets")
    left.set_xlabel("95% interval, new − old (points)")
    right.set(xlim=(-2.1, 2.1), ylim=(-0.03, 1.03), ylabel="chance of accepting")
    right.set_xlabel("true difference (points)")
    right.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(handles=key(_KEY), loc="outside upper center", ncols=len(_KEY))
    tested_style, naive_style, margin_style, truth_style = _KEY.values()

    def draw(margin: float, disagreement: float, n: int, difference: float) -> Readout:
        green = _draw_intervals(left, margin, disagreement, n, difference)
        tested, naive = chances_of_accepting(margin, disagreement, n, DIFFERENCES)
        here = np.abs(DIFFERENCES - difference).argmin()
        for chances, style in (naive, naive_style), (tested, tested_style):
            right.plot(100 * DIFFERENCES, chances, marker="o", markevery=[here], **style)
        for ax in left, right:
            ax.axvline(-100 * margin, **margin_style)
            ax.axvline(100 * difference, **truth_style)
        accepted = Message(
            "accepted",
            "Shown non-inferior (green): {green} of these {test_sets} test sets, and {tested:.1%} "
            "in the long run. Not significantly worse: {naive:.1%}.",
            green=green,
            test_sets=TEST_SETS,
            tested=tested[here],
            naive=naive[here],
        )
        if difference <= -margin:
            too_bad = "The true difference is not above −margin, so to accept is a type I error."
            return Readout([accepted], warnings={"type I error": too_bad})
        labels = Message(
            "labels",
            "For a power of {power:.0%}, label about {needed:,} cases.",
            power=POWER,
            needed=paired_sample_size(margin, disagreement, POWER, difference=difference),
        )
        return Readout([accepted, labels])

    return Explorer(
        figure,
        draw,
        alt="Left: twenty intervals for the difference between two equally good models, most of "
        "which reach below the margin. Right: as the true difference grows, the chance of showing "
        "non-inferiority rises, far below the chance of being not significantly worse.",
        margin=stops("margin (points)", 0.01, MARGINS, show=_in_points),
        disagreement=stops("disagreement", 0.04, DISAGREEMENTS, show="{:.0%}".format),
        n=stops("test cases n", 500, SIZES),
        difference=stops("truth (points)", 0.0, DIFFERENCES[::4].tolist(), show=_in_points),
    )


def chances_of_accepting(
    margin: float, disagreement: float, n: int, differences: Floats
) -> tuple[Floats, Floats]:
    """At each true difference, the chance of passing Tango's test, and McNemar's.

    The number of disagreements is binomial. Given that number, so are the new model's wins.
    """
    fewest, most = stats.binom.interval(1 - 1e-9, n, disagreement)
    counts = np.arange(int(fewest), int(most) + 1)
    weights = stats.binom.pmf(counts, n, disagreement)
    chance_of_a_win = (1 + differences[:, None] / disagreement) / 2

    def chance_of_reaching(wins: Floats) -> Floats:
        return stats.binom.sf(wins - 1, counts, chance_of_a_win) @ weights

    for_tango = np.array([_wins_needed(count, n, margin) for count in counts.tolist()])
    for_mcnemar = stats.binom.ppf((1 - LEVEL) / 2, counts, 0.5)
    return chance_of_reaching(for_tango), chance_of_reaching(for_mcnemar)


def _wins_needed(disagreements: int, n: int, margin: float) -> int:
    """The fewest wins that show non-inferiority, or `disagreements + 1` if no number does."""

    def passes(wins: int) -> bool:
        return TangoDifference(wins / n, (disagreements - wins) / n, n).is_above(-margin, LEVEL)

    return bisect_left(range(disagreements + 1), True, key=passes)


def _draw_intervals(ax: Axes, margin: float, disagreement: float, n: int, difference: float) -> int:
    """Draws each test set's interval, and returns how many show non-inferiority."""
    # Each test set keeps its quantiles as the sliders move, so the picture changes smoothly.
    first, second = np.random.default_rng(0).random((2, TEST_SETS))
    counts = stats.binom.ppf(first, n, disagreement)
    wins = stats.binom.ppf(second, counts, (1 + difference / disagreement) / 2)
    intervals = [
        TangoDifference(won / n, lost / n, n).interval(LEVEL)
        for won, lost in zip(wins, counts - wins, strict=True)
    ]
    lows, highs = np.array([(one.low, one.high) for one in intervals]).T
    passed = lows > -margin
    colours = np.where(passed, GREEN, GREY).tolist()
    ax.hlines(range(TEST_SETS), 100 * lows, 100 * highs, colours, lw=np.where(passed, 4, 1.5))
    return int(passed.sum())


def _in_points(share: float) -> str:
    return f"{100 * share:g}".replace("-", "−")
