"""How monotone transformations of a score change its calibration, its AUC and its rate."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from helpers._core.messages import Message
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import stops
from helpers.explorers.toolkit.readout import Readout
from helpers.plots.style import GREEN, GREY
from helpers.scores.labelled import LabelledScores
from helpers.sequences.rate_curves import rate_curve
from helpers.sequences.sequence import SequenceTest

POWERS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0, 1.2, 1.5)
SIZES = (0.5, 1, 2, 3, 4, 6, 10, 20, 40)
BINS = 10


def recalibration_explorer(labels: ArrayLike, scores: ArrayLike) -> Explorer:
    """Transform the scores into new log-odds, and show their calibration and balanced rate.

    Each score t becomes size · sign(t) · |t / median |t|| ** power, with a slider for `size`
    and one for `power`.
    """
    cases = LabelledScores(np.asarray(labels), np.asarray(scores))
    positive, typical = cases.labels == 1, np.median(np.abs(cases.scores))
    if typical == 0:
        raise ValueError("Over half of the scores are 0, so they have no typical size to rescale.")
    unit = cases.scores / typical
    transformed = {power: np.sign(unit) * np.abs(unit) ** power for power in POWERS}
    # A positive factor changes neither the AUC nor the rate, so one value serves all sizes.
    aucs = {power: roc_auc_score(positive, t) for power, t in transformed.items()}
    rates = {
        power: rate_curve(SequenceTest(t[~positive], t[positive])).balanced_rate
        for power, t in transformed.items()
    }
    if any(map(math.isnan, rates.values())):
        raise ValueError("The classes overlap too little to measure a rate. Give more cases.")

    figure = new_figure(3.3)
    mapping, diagram, rate_axes = figure.subplots(1, 3)
    grid = np.linspace(-4, 4, 401)
    mapping.set(xlim=(-4 * typical, 4 * typical), ylim=(-12, 12), title="the new score")
    mapping.set(xlabel="raw score t", ylabel="new log-odds")
    diagram.plot([0, 1], [0, 1], ":", color=GREY)
    diagram.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), title="reliability")
    diagram.set(xlabel="predicted probability", ylabel="share of positives")
    rate_axes.plot(POWERS, list(rates.values()), color=GREY)
    rate_axes.set(ylim=(0, 1.15 * max(rates.values())), xlim=(0, 1.6))
    rate_axes.set(xlabel="power k", ylabel="I*", title="balanced rate")

    def draw(size: float, power: float) -> Readout:
        log_odds = size * transformed[power]
        chances = expit(log_odds)
        bins = np.minimum(chances * BINS, BINS - 1).astype(int)
        counts = np.bincount(bins)
        predicted, seen = (
            np.bincount(bins, values)[counts > 0] / counts[counts > 0]
            for values in (chances, positive)
        )
        mapping.plot(typical * grid, size * np.sign(grid) * np.abs(grid) ** power, color=GREEN)
        diagram.plot(predicted, seen, "o-", color=GREEN)
        rate_axes.plot(power, rates[power], "o", color=GREEN, markersize=11)
        loss = np.logaddexp(0, np.where(positive, -log_odds, log_odds)).mean()
        losses = Message(
            "losses",
            "Log loss: {log_loss:.3f}. Brier score: {brier:.3f}.",
            log_loss=loss,
            brier=np.mean((chances - positive) ** 2),
        )
        ranking = Message(
            "AUC and rate",
            "AUC: {auc:.3f}. Balanced rate: {balanced_rate:.2f}.",
            auc=aucs[power],
            balanced_rate=rates[power],
        )
        return Readout([losses, ranking])

    return Explorer(
        figure,
        draw,
        alt="The curve that turns a raw score into new log-odds, their reliability diagram, and "
        "the balanced rate at each power, with the chosen power marked.",
        size=stops("typical size", min(SIZES, key=lambda one: abs(one - typical)), SIZES),
        power=stops("power k", 1.0, POWERS),
    )
