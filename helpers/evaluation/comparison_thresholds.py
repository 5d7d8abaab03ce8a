"""Two models at their thresholds, and the error of thresholds that were chosen on the sample."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from helpers._core.inputs import (
    Floats,
    Integers,
    as_doubles,
)
from helpers.evaluation.comparison_measures import (
    Measurement,
)
from helpers.evaluation.paired_sums import (
    difference_of_shares,
)
from helpers.scores.labelled import LabelledScores

CLASS_OF = {"recall": 1, "fpr": 0}


def at_or_above(scores: Floats, threshold: float) -> np.ndarray:
    """As `as_doubles(scores) >= threshold`, without converting a million float32 scores."""
    with np.errstate(over="ignore"):
        nearest = scores.dtype.type(threshold)
    return scores >= nearest if as_doubles([nearest])[0] >= threshold else scores > nearest


def error_from_thresholds(
    models: tuple[LabelledScores, LabelledScores],
    cuts: tuple[float, float],
    held: Measurement,
    level: float,
) -> float:
    """The standard error that thresholds chosen on these cases add to the other rate's difference.

    The held rates agree in the sample, but differ in the population by up to their interval's half
    width. Each model's ROC curve says how far the other rate moves over that distance.
    """
    interval, label = held.gain.interval(level), CLASS_OF[held.name]
    half_width, moves = (interval.high - interval.low) / 2, []
    for model, cut in zip(models, cuts, strict=True):
        own, others = model.scores[model.labels == label], model.scores[model.labels != label]
        below = 1 - at_or_above(own, cut).mean()
        # Half of the distance on each side, or all of it on one side at an end of the curve.
        start = np.clip(below - half_width / 2, 0, max(0.0, 1 - half_width))
        lower, upper = np.quantile(own, [start, min(1.0, start + half_width)])
        moves.append(np.mean((others > lower) & (others < upper)))
    return float(np.mean(moves) / ndtri((1 + level) / 2))


def with_added_error(
    rate: Measurement, error: float, gains: Integers, labels: Integers, codes: Integers | None
) -> Measurement:
    """The error comes from both classes, so without groups the cases of both are counted."""
    units = np.arange(len(labels)) if codes is None else codes
    members = labels == CLASS_OF[rate.name]
    gain = difference_of_shares(gains[members], units[members])
    count = len(labels) if codes is None else gain.count
    gain = replace(gain, variance=gain.variance + error**2, count=count)
    return replace(rate, gain=gain, unit="cases" if codes is None else "groups")
