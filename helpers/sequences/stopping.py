"""Wald's sequential test: add up t − γ, and stop as soon as the sum is far enough from 0."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import softmax

from helpers._core.inputs import finite_number
from helpers._core.results import ErrorPair, format_probability, with_remarks
from helpers.sequences._tails.exits import LATTICE_RTOL, RTOL, Strip, adjustment_coefficient
from helpers.sequences._tails.tail import SampleTail, Tail, error_tail, sample_error_tail
from helpers.sequences.cautions import SIDES, few_scores
from helpers.sequences.distribution import DiscreteDistribution, ScoreDistribution
from helpers.sequences.plan_search import Targets, short_decimal

_GAMMAS_TRIED = 21
_AS_SHORT = 1.03
Pair = tuple[DiscreteDistribution, DiscreteDistribution]
Samples = tuple[ScoreDistribution, ScoreDistribution]


@dataclass(frozen=True, eq=False)
class Sequential(ErrorPair):
    """Decide H1 once the sum of t − `gamma` is `upper` or more, and H0 at `lower` or less.

    `mean_n0` and `mean_n1` are the expected sample sizes under H0 and H1. With a `clip`, the
    scores are clipped first, and `alpha` and `beta` are bounds for new data.

    >>> fair, loaded = [-1, 1], [-1, 1, 1]
    >>> test = SequenceTest(fair, loaded).sequential(gamma=0, lower=-3, upper=7)
    >>> print(f"{test.alpha:.3f} {test.mean_n0:.1f}")
    0.300 21.0
    """

    gamma: float
    lower: float
    upper: float
    log_alpha: float
    log_beta: float
    mean_n0: float
    mean_n1: float
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    clip: tuple[float, float] | None = None

    def __str__(self) -> str:
        alpha, beta = map(format_probability, self.logs)
        sign = "≤" if self.clip else "="
        lines = (
            f"Sequential test: add up t − γ, with γ = {self.gamma:.8g}. Decide H0 at "
            f"{self.lower:.8g} or less, and H1 at {self.upper:.8g} or more.\n"
            f"H0: α {sign} {alpha}, mean length {self.mean_n0:.3g}\n"
            f"H1: β {sign} {beta}, mean length {self.mean_n1:.3g}"
        )
        return with_remarks(lines, self.warnings, self.notes)


def strips(scores: Pair, gamma: float, lower: float, upper: float) -> tuple[Strip, Strip]:
    """H0's walk and H1's, each turned so that its error is the upper exit."""
    gamma = finite_number(gamma, "gamma")
    lower, upper = finite_number(lower, "lower"), finite_number(upper, "upper")
    if not lower < 0 < upper:
        raise ValueError(
            f"The sum starts at 0, so lower must be below 0 and upper above it, not {lower:g} and "
            f"{upper:g}."
        )
    tails = [error_tail(one, gamma, side) for side, one in enumerate(scores)]
    if not all(tail.offsets.any() for tail in tails):
        raise ValueError(f"One class's scores all equal γ = {gamma:g}, so its sum never moves.")
    return Strip(tails[0], lower, upper), Strip(tails[1], -upper, -lower)


def sequential_test(scores: Samples, gamma: float, lower: float, upper: float) -> Sequential:
    """Plug-in estimates of a sequential test's errors and expected sample sizes."""
    walks = strips(scores, gamma, lower, upper)
    logs, notes, warnings = [], [], []
    for hypothesis, (walk, side) in enumerate(zip(walks, SIDES, strict=True)):
        log_error, accuracy = walk.log_upper_exit()
        logs.append(log_error)
        tail = sample_error_tail(scores[hypothesis], gamma, hypothesis)
        warnings += few_scores(_effective_sample_size(tail), side)
        if accuracy > (LATTICE_RTOL if tail.distribution.lattice else RTOL):
            notes.append(f"The grid would be too large: {side.error} is within {accuracy:.0%}.")
    return Sequential(
        gamma=float(gamma),
        lower=walks[0].lower,
        upper=walks[0].upper,
        log_alpha=logs[0],
        log_beta=logs[1],
        mean_n0=walks[0].mean_length(),
        mean_n1=walks[1].mean_length(),
        notes=tuple(notes),
        warnings=tuple(warnings),
    )


def _effective_sample_size(tail: SampleTail) -> float:
    """Under the tilt by the adjustment coefficient, which is steeper than a fixed test's tilt."""
    if tail.offsets[-1] <= 0:
        return 0.0
    scores = tail.distribution
    theta = adjustment_coefficient(tail.offsets, scores.chances)
    weights = softmax(theta * tail.offsets + np.log(scores.chances))
    return float(1 / np.sum(weights**2 / scores.counts))


def sequential_rule(scores: Pair, targets: Targets) -> tuple[float, float, float]:
    """γ, lower and upper that meet both targets, with room for the tolerance of the errors.

    H0's mean must be below H1's.
    """
    h0, h1 = scores
    depths = [-math.log(target / (1 + 1.5 * RTOL)) for target in targets]
    low, high = max(h0.mean, h1.smallest), min(h1.mean, h0.largest)
    if h0.largest < h1.smallest:  # the classes do not overlap, so one score decides
        least = short_decimal(0, (h1.smallest - h0.largest) / 2)
        return short_decimal(h0.largest, h1.smallest), -least, least
    if low >= high:
        low, high = h0.mean, h1.mean

    @cache
    def safe_thresholds(gamma: float) -> list[float]:
        """How far from 0 the upper and the lower one must be, by α ≤ exp(−θ·upper)."""
        tails = [error_tail(one, gamma, side) for side, one in enumerate(scores)]
        return [
            depth / adjustment_coefficient(tail.offsets, tail.distribution.chances)
            if tail.offsets[-1] > 0
            else -tail.offsets[0] / 100
            for depth, tail in zip(depths, tails, strict=True)
        ]

    def rough_length(gamma: float) -> float:
        """Wald's approximation, summed over the classes, with the mean overshoot added."""
        drifts = np.array([h1.mean - gamma, gamma - h0.mean])
        overshoots = (drifts + np.array([h1.variance, h0.variance]) / drifts) / 2
        return float(np.sum((safe_thresholds(gamma) + overshoots) / drifts))

    edges = np.linspace(low, high, _GAMMAS_TRIED + 1)
    lengths = {gamma: rough_length(gamma) for gamma in map(short_decimal, edges[:-1], edges[1:])}
    # Many γ are about as short. A central one rests least on either class's last few scores.
    short = [gamma for gamma in lengths if lengths[gamma] <= _AS_SHORT * min(lengths.values())]
    gamma = min(short, key=lambda gamma: abs(2 * gamma - h0.mean - h1.mean))
    # Moving `upper` towards 0 cannot raise β, and moving `lower` cannot raise α. So each is
    # tightened once.
    distances = list(safe_thresholds(gamma))
    for side in (0, 1):
        tail = error_tail(scores[side], gamma, side)
        distances[side] = _nearest(tail, -distances[1 - side], distances[side], depths[side])
    return gamma, -distances[1], distances[0]


def _nearest(tail: Tail, lower: float, safe: float, depth: float) -> float:
    """About the lowest upper threshold, in three digits, whose exit has chance exp(−depth)."""
    unit = 10.0 ** (math.floor(math.log10(safe)) - 2)
    works = [math.ceil(safe / unit)]

    def threshold(units: int) -> float:
        return float(f"{units * unit:.4g}")

    @cache
    def excess(units: int, rough: bool = True) -> float:
        log_error, accuracy = Strip(tail, lower, threshold(units), rough).log_upper_exit()
        over = log_error + depth + (0 if rough else max(0, accuracy - RTOL))
        if over <= 0:
            works.append(units)
        return max(over, -depth)

    if excess(works[0]) < 0 < excess(1):
        brentq(lambda units: excess(round(units)), 1, works[0], xtol=1)
    units = min(works)
    while excess(units, rough=False) > 0:
        units += 1
    return threshold(units)
