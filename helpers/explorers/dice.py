"""The log-likelihood ratio against other scores, on n rolls of a die."""

import numpy as np
from numpy.typing import ArrayLike

from helpers._core.messages import Message
from helpers.examples.dice import FACES, DiceTest, face_chances
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import choice, stops
from helpers.explorers.toolkit.readout import Readout
from helpers.plots.style import GREEN, GREY, INK, key

ROLLS = (1, 2, 3, 5, 10, 15, 20)
ALLOWED_ALPHA = 0.05
_BEST, _RIVAL = {"color": INK}, {"color": GREEN, "linestyle": "--", "linewidth": 3}


def dice_explorer(fair: ArrayLike, loaded: ArrayLike) -> Explorer:
    """Exact errors at every threshold, for the mean of t and for the mean of a rival score."""
    ratio = face_chances(loaded, "loaded") / face_chances(fair, "fair")
    faces, log_ratio = np.arange(1, FACES + 1), np.log(ratio)
    rivals = {
        "the face itself": faces,
        "1 for a six, else 0": faces == 6,
        "a vote: 1 if t ≥ 0, else 0": log_ratio >= 0,
        "the ratio, with no log": ratio,
    }
    tests = {n: DiceTest(fair, loaded, n) for n in ROLLS}
    alphas = np.geomspace(1e-3, 1, 400)

    figure = new_figure(3.4)
    by_face, trade_off = figure.subplots(1, 2, width_ratios=(2, 3))
    limits = min(log_ratio.min(), 0) - 0.4, max(ratio.max(), FACES) + 0.4
    by_face.set(xlim=(0.4, FACES + 0.6), ylim=limits, xticks=faces, xlabel="face", ylabel="score")
    by_face.axhline(0, color=GREY, linewidth=1)
    by_face.bar(faces - 0.2, log_ratio, 0.4, color=INK)
    trade_off.set(xscale="log", yscale="log", xlim=(1e-3, 1), ylim=(1e-5, 1.5))
    trade_off.set(xlabel="α: a fair die is called loaded", ylabel="β (lower is better)")
    trade_off.axvline(ALLOWED_ALPHA, color=GREY, linewidth=1)
    trade_off.legend(
        handles=key({"mean of t": _BEST, "mean of the rival": _RIVAL}), loc="lower left"
    )

    def draw(n: int, rival: str) -> Readout:
        by_face.bar(faces + 0.2, rivals[rival], 0.4, color=GREEN)
        misses = []
        for style, scores in (_BEST, log_ratio), (_RIVAL, rivals[rival]):
            corners = tests[n].errors(scores)
            trade_off.plot(alphas, np.maximum(np.interp(alphas, *corners), 1e-12), **style)
            misses.append(np.interp(ALLOWED_ALPHA, *corners))
        best, other = misses
        betas = Message(
            "misses",
            "At α = {alpha:.0%} (the grey line), β is {best_beta:.3g} with t, "
            "and {rival_beta:.3g} with the rival.",
            alpha=ALLOWED_ALPHA,
            best_beta=best,
            rival_beta=other,
        )
        if other < 1.005 * best:
            return Readout([betas, Message("rival as good", "At this α the rival does as well.")])
        worse = "At this α the rival misses {factor:.3g} times as many loaded dice."
        return Readout([betas, Message("rival worse", worse, factor=other / best)])

    return Explorer(
        figure,
        draw,
        alt="Left: two scores for each face. Right: β against α for the mean of each score. "
        "The curve of the log-likelihood ratio is never above the rival's.",
        n=stops("rolls n", 10, ROLLS),
        rival=choice("rival score", rivals),
    )
