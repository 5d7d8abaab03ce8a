"""Thresholds from a hundred test sets: which of them keep a limit, and at what price in recall."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from helpers._core.inputs import Floats, finite_array, flat
from helpers._core.messages import Message
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import choice, slider, stops
from helpers.explorers.toolkit.readout import Readout
from helpers.plots.style import AMBER, H0_COLOUR, H1_COLOUR, INK

SIZES = (100, 200, 300, 500, 1000, 2000, 3000, 5000, 10_000, 20_000, 50_000)
LIMITS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05)
# The chance of breaking the limit that each margin accepts.
RISKS = {"none": None, "80% confidence": 0.2, "95% confidence": 0.05, "99% confidence": 0.01}
TEST_SETS = 100
HIGHEST_FPR = 0.15


def threshold_margin_explorer(negatives: ArrayLike, positives: ArrayLike) -> Explorer:
    """Each test set's threshold, by its true false positive rate and its true recall.

    Parameters
    ----------
    negatives, positives : the scores of each class in the whole population. A test set draws
        its negatives from the first, with replacement.
    """
    pool0, pool1 = _ascending(negatives, "negatives"), _ascending(positives, "positives")
    # What a threshold just above each negative's score does in the population.
    fprs, recalls = _share_above(pool0, pool0), _share_above(pool1, pool0)
    places = np.arange(1, TEST_SETS + 1)

    figure = new_figure(3.3)
    left, right = figure.subplots(1, 2)
    left.set_yscale("function", functions=(np.cbrt, lambda y: y**3))
    left.set(ylim=(0, HIGHEST_FPR), ylabel="true FPR (stretched scale)", title="line: the limit")
    left.set_yticks([0, 0.001, 0.01, 0.05, 0.1], ["0", "0.1%", "1%", "5%", "10%"])
    right.set(ylim=(0, 1), ylabel="true recall", title="line: the best recall within the limit")
    right.set_yticks([0, 0.25, 0.5, 0.75, 1], ["0", "25%", "50%", "75%", "100%"])
    for ax in left, right:
        ax.set(xlim=(0, TEST_SETS + 1), xlabel="test set")

    def draw(m: int, max_fpr: float, margin: str, seed: int) -> Readout:
        lowest_safe = int(np.argmax(fprs <= max_fpr))
        best = recalls[lowest_safe]
        left.axhline(max_fpr, color=INK, linewidth=1.3)
        right.axhline(best, color=INK, linewidth=1.3)
        risk = RISKS[margin]
        if risk is not None and (1 - max_fpr) ** m > risk:
            return Readout(warnings=[_too_few(m, max_fpr, risk)])
        k = _false_alarms_allowed(m, max_fpr, risk)

        # The (k + 1)-th highest of m uniform numbers has a beta distribution, so no test set need
        # be drawn in full. Each keeps its quantile as the sliders move, for a smooth picture.
        uniform = stats.beta.ppf(np.random.default_rng(seed).random(TEST_SETS), m - k, k + 1)
        chosen = np.minimum((uniform * len(pool0)).astype(int), len(pool0) - 1)
        broken = fprs[chosen] > max_fpr
        for ax, heights, colour in (
            (left, fprs[chosen].clip(max=HIGHEST_FPR), H0_COLOUR),
            (right, recalls[chosen], H1_COLOUR),
        ):
            ax.plot(places[~broken], heights[~broken], ".", color=colour, clip_on=False)
            ax.plot(places[broken], heights[broken], "x", color=AMBER, clip_on=False)
        limit = Message(
            "limit",
            "False alarms allowed in a test set: k = {k:,}. Thresholds that break the limit "
            "(amber crosses): {broken} of {test_sets}. Exact chance: {chance:.1%}.",
            k=k,
            broken=broken.sum(),
            test_sets=TEST_SETS,
            chance=stats.binom.cdf(k, m, 1 - lowest_safe / len(pool0)),
        )
        price = Message(
            "recall",
            "Mean recall: {recall:.0%}. The best within the limit: {best:.0%}.",
            recall=recalls[chosen].mean(),
            best=best,
        )
        return Readout([limit, price])

    return Explorer(
        figure,
        draw,
        alt="Left: the true false positive rates of a hundred thresholds, over half of them above "
        "the limit. Right: their true recalls, scattered around the best within the limit.",
        m=stops("negatives m", 2000, SIZES),
        max_fpr=stops("limit α", 0.01, LIMITS, show=lambda limit: f"{100 * limit:g}%"),
        margin=choice("margin", RISKS),
        seed=slider("other test sets", 1, 1, 20),
    )


def _ascending(scores: ArrayLike, name: str) -> Floats:
    values = flat(finite_array(scores, name), name)
    if not len(values):
        raise ValueError(f"{name} is empty. Give the scores of both classes.")
    return np.sort(values)


def _share_above(ascending: Floats, scores: Floats) -> Floats:
    return (len(ascending) - np.searchsorted(ascending, scores, side="right")) / len(ascending)


def _false_alarms_allowed(m: int, max_fpr: float, risk: float | None) -> int:
    expected = int(round(m * max_fpr, 9))
    if risk is None:
        return expected
    return int(np.sum(stats.binom.cdf(np.arange(expected + 1), m, max_fpr) <= risk)) - 1


def _too_few(m: int, max_fpr: float, risk: float) -> Message:
    return Message(
        "too few",
        "{m:,} negatives are too few, even for a threshold above all of them. This limit, with "
        "this confidence, needs at least {needed:,}.",
        m=m,
        needed=int(np.ceil(np.log(risk) / np.log1p(-max_fpr))),
    )
