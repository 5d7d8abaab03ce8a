"""What a score means: the digits that get it, and how much commoner it is under H1."""

import math

import numpy as np
from numpy.typing import ArrayLike

from helpers._core.messages import Message
from helpers.examples.d3f import D3F
from helpers.examples.mnist import SIDE, Bytes
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import slider
from helpers.explorers.toolkit.readout import Readout
from helpers.plots.digits import in_a_row, plot_digits
from helpers.plots.style import AMBER, HYPOTHESIS_COLOURS

SHOWN = 12
HALF_WIDTH = 1


def score_explorer(d3f: D3F, images: Bytes, digits: ArrayLike) -> Explorer:
    """A bin that slides along the scores of `images`, whose true values are `digits`."""
    pools = d3f.split_scores(images, digits)
    if len(images) < SHOWN or not all(map(len, pools)):
        raise ValueError(f"Give at least {SHOWN} images, with some from each hypothesis.")
    scores, truth = d3f(images), np.asarray(digits)

    figure = new_figure(3.6)
    ax, strip = figure.subplots(2, 1, height_ratios=(2, 1))
    first, last = math.floor(scores.min()), math.ceil(scores.max())
    if first <= -11 and last >= 17 and last - first < 60:  # the lesson's network, on any machine
        first, last = -14, 20
    edges = np.arange(math.floor(min(scores.min(), first)) - 1, max(scores.max(), last) + 2)
    for pool, colour, name in zip(pools, HYPOTHESIS_COLOURS, ("H0", "H1"), strict=True):
        shares = np.histogram(pool, edges)[0] / len(pool)
        ax.stairs(shares, edges, color=colour, linewidth=2, label=name)
    ax.set(yscale="log", xlim=edges[[0, -1]], xlabel="score t", ylabel="share")
    ax.set_ylim(0.7 / max(map(len, pools)), 1)
    ax.legend(loc="upper right")
    plot_digits(images[:SHOWN], ax=strip)
    picture = strip.images[0]
    picture.set(animated=True, interpolation="nearest", interpolation_stage="data")
    strip.set_ylim(1.45 * SIDE, -0.5)  # room for the true digits

    def draw(score: int) -> Readout:
        low, high = score - HALF_WIDTH, score + HALF_WIDTH
        ax.axvspan(low, high, color=AMBER, alpha=0.3, linewidth=0)
        nearest = np.argsort(np.abs(scores - score))[:SHOWN]
        picture.set_data(in_a_row(images[nearest]))
        for place, digit in enumerate(truth[nearest]):
            colour = HYPOTHESIS_COLOURS[int(digit != d3f.null_digit)]
            strip.text(SIDE * (place + 0.5), 1.4 * SIDE, digit, color=colour, ha="center", size=15)
        count0, count1 = (int(np.sum((low <= pool) & (pool < high))) for pool in pools)
        size0, size1 = map(len, pools)
        lines = [
            Message(
                "images",
                "Above: the {images} images that score nearest to {score}, with their true digits.",
                images=SHOWN,
                score=score,
            ),
            Message(
                "counts",
                "Scores from {low} to {high}: {count0:,} of {size0:,} H0 images, "
                "and {count1:,} of {size1:,} H1 images.",
                low=low,
                high=high,
                count0=count0,
                size0=size0,
                count1=count1,
                size1=size1,
            ),
        ]
        if not (count0 and count1):
            empty = Message("no ratio", "With a count of 0, the ratio cannot be measured.")
            return Readout(lines, warnings=[empty])
        ratio = Message(
            "ratio",
            "Measured log of (H1 share / H0 share): {measured:.1f}. The score claims {claimed}.",
            measured=math.log((count1 / size1) / (count0 / size0)),
            claimed=score,
        )
        return Readout([*lines, ratio])

    return Explorer(
        figure,
        draw,
        alt="Histograms of the scores under H0 and H1 on a log scale, one shaded bin, and a "
        "row of the digits that score nearest to the bin's middle.",
        score=slider("score t", -3 if first < -3 < last else (first + last) // 2, first, last),
    )
