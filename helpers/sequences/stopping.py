"""Wald's sequential test: add up t − γ, and stop as soon as the sum is far enough from 0."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import softmax

from helpers._core.inputs import finite_number
from helpers._core.results import ErrorPair, format_probability, with_remarks
from helpers.sequences._tails.exits import RTOL, Bracket, Strip, adjustment_coefficient
from helpers.sequences._tails.tail import SampleTail, Tail, error_tail, sample_error_tail
from helpers.sequences.cautions import SIDES, few_scores
from helpers.sequences.distribution import DiscreteDistribution, ScoreDistribution
from helpers.sequences.plan_search import Targets, short_decimal
from helpers.sequences.printed_bounds import format_log_bound, rounded_up
from helpers.sequences.printing import clip_in_full, in_full

_GAMMAS_TRIED = 21
_AS_SHORT = 1.03
_LABELS = {
    "alpha": "α",
    "beta": "β",
    "mean_n0": "H0's expected sample size",
    "mean_n1": "H1's expected sample size",
}
Pair = tuple[DiscreteDistribution, DiscreteDistribution]
Samples = tuple[ScoreDistribution, ScoreDistribution]


@dataclass(frozen=True, eq=False)
class Sequential(ErrorPair):
    """Decide H1 once the sum of t − `gamma` is `upper` or more, and H0 at `lower` or less.

    `mean_n0` and `mean_n1` are the expected sample sizes under H0 and H1. With a `clip`, the
    scores are clipped first, and `alpha` and `beta` are bounds for new data.

    `ranges` holds the two ends between which each of "alpha", "beta", "mean_n0" and "mean_n1" was
    computed to lie. They allow for the computation, and not for sampling. Where they are further
    apart than the usual 2% allows, the higher end is reported, and `unsettled` names the figure.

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
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    unsettled: tuple[str, ...] = ()

    def __str__(self) -> str:
        sign = {name: "≤" if self.clip or name in self.unsettled else "=" for name in _LABELS}
        alpha, beta = (
            format_log_bound(log) if sign[name] == "≤" else format_probability(log)
            for name, log in zip(("alpha", "beta"), self.logs, strict=True)
        )
        size0, size1 = (
            f"at most {rounded_up(size)}" if name in self.unsettled else f"{size:.3g}"
            for name, size in (("mean_n0", self.mean_n0), ("mean_n1", self.mean_n1))
        )
        nearest = min(self.upper, -self.lower)
        gamma, lower, upper = (_written(x, nearest) for x in (self.gamma, self.lower, self.upper))
        lines = (
            f"Sequential test: add up t − γ, with γ = {gamma}. Decide H0 at "
            f"{lower} or less, and H1 at {upper} or more.\n"
            f"H0: α {sign['alpha']} {alpha}, expected sample size {size0}\n"
            f"H1: β {sign['beta']} {beta}, expected sample size {size1}"
        )
        return with_remarks(lines, self.warnings, self.notes)


def _written(number: float, scale: float) -> str:
    """A decimal in full. Any other number gets eight digits, or more where it needs them.

    It needs them if the rest matters beside `scale`, or if it would pass for a round number.
    """
    if float(f"{number:.13g}") != number:
        for shown in range(8, 18):
            text = f"{number:.{shown}g}"
            miss = abs(float(text) - number)
            looks_round = float(text) == float(f"{number:.{shown - 3}g}")
            if miss <= 1e-6 * scale and not (looks_round and miss > 1e-15 * scale):
                return text
    return in_full(number)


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
    warnings = []
    for hypothesis, side in enumerate(SIDES):
        tail = sample_error_tail(scores[hypothesis], gamma, hypothesis)
        warnings += few_scores(walk_sample_size(tail), side)
    errors = [walk.log_upper_exit() for walk in walks]
    notes = [
        f"An exact grid would be too large, so {side.error} is computed to within {RTOL:.0%}."
        for walk, error, side in zip(walks, errors, SIDES, strict=True)
        if walk.tail.distribution.lattice and error.settled and error.high - error.low > RTOL / 2
    ]
    return _result(gamma, walks, errors, notes, warnings)


def bounded_sequential_test(
    worst: Pair,
    clipped: Pair,
    rule: tuple[float, float, float],
    clip: tuple[float, float],
    confidence_level: float,
) -> Sequential:
    """Bounds on the errors from the `worst` distributions, and sample sizes from `clipped`.

    The bounds hold because the test is monotone: raising a score never turns a decision for H1
    into one for H0. The `rule` is γ, lower and upper.
    """
    errors = [walk.log_upper_exit() for walk in strips(worst, *rule)]
    bounds = [error._replace(value=error.high) for error in errors]
    note = (
        f"Scores are clipped to {clip_in_full(clip)}. The bounds have "
        f"{100 * confidence_level:g}% confidence. The expected sample sizes are estimates."
    )
    return _result(rule[0], strips(clipped, *rule), bounds, [note], [], clip)


def _result(
    gamma: float,
    walks: tuple[Strip, Strip],
    log_errors: list[Bracket],
    notes: list[str],
    warnings: Sequence[str],
    clip: tuple[float, float] | None = None,
) -> Sequential:
    """Add the walks' expected sample sizes, and a note on each figure that is only bounded."""
    lengths = [walk.mean_length() for walk in walks]
    ranges, unsettled, wide = {}, [], []
    for name, found in zip(_LABELS, [*log_errors, *lengths], strict=True):
        if name in ("alpha", "beta"):
            ranges[name] = (math.exp(found.low), math.exp(found.high))
            low, high = format_probability(found.low), format_log_bound(found.high)
        else:
            ranges[name] = (found.low, found.high)
            low, high = f"{found.low:.3g}", rounded_up(found.high)
        if not found.settled:
            unsettled.append(name)
            bound = "the bound on " if clip and name in ("alpha", "beta") else ""
            wide.append(f"{bound}{_LABELS[name]} is between {low} and {high}")
    if wide:
        advice = (
            f"Not every figure could be computed to within {RTOL:.0%}, so the higher end is shown: "
            f"{'; '.join(wide)}. There are two usual causes. The sum may often land very close to "
            "a threshold: then move the thresholds a little. Or the test may take very many "
            "observations: then bring the thresholds closer together."
        )
        notes = [*notes, advice]
    return Sequential(
        gamma=float(gamma),
        lower=walks[0].lower,
        upper=walks[0].upper,
        log_alpha=log_errors[0].value,
        log_beta=log_errors[1].value,
        mean_n0=lengths[0].value,
        mean_n1=lengths[1].value,
        notes=tuple(notes),
        warnings=tuple(warnings),
        clip=clip,
        ranges=ranges,
        unsettled=tuple(unsettled),
    )


def walk_sample_size(tail: SampleTail) -> float:
    """About how many scores the error depends on, when tilted by the adjustment coefficient."""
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
    # Moving `lower` can bring a near tie that widens α's bracket. The safe distances always hold.
    for side in (0, 1, 0):
        tail = error_tail(scores[side], gamma, side)
        found = Strip(tail, -distances[1 - side], distances[side]).log_upper_exit()
        if found.high <= math.log(targets[side]):
            break
        safe = safe_thresholds(gamma)[side]
        distances[side] = short_decimal(safe, 1.01 * safe)
    return gamma, -distances[1], distances[0]


def _nearest(tail: Tail, lower: float, safe: float, depth: float) -> float:
    """About the lowest upper threshold, in three digits, whose exit has chance exp(−depth)."""
    unit = 10.0 ** (math.floor(math.log10(safe)) - 2)
    works = [math.ceil(safe / unit)]

    def threshold(units: int) -> float:
        return float(f"{units * unit:.4g}")

    @cache
    def excess(units: int, rough: bool = True) -> float:
        over = Strip(tail, lower, threshold(units), rough).log_upper_exit().value + depth
        if over <= 0:
            works.append(units)
        return max(over, -depth)

    if excess(works[0]) < 0 < excess(1):
        brentq(lambda units: excess(round(units)), 1, works[0], xtol=1)
    units, misses = min(works), 0
    while excess(units, rough=False) > 0:
        # A wide bracket is slow to compute, so the strides grow after the first few.
        units, misses = units + 2 ** max(0, misses - 2), misses + 1
    return threshold(units)
