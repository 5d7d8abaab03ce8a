"""Bounds on the errors of the clipped mean that hold for new data, whatever the distribution.

The bounds are the errors of the worst-case distribution in each class's confidence band. If the
bands hold, the true distributions err no more than these do, under any monotone rule: one in
which raising a score never turns a decision for H1 into one for H0. So one event covers every n, γ
and clip, and Wald's sequential test at any thresholds. It does not cover every stopping rule.
"""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from helpers._core.inputs import (
    Floats,
    finite_number,
    finite_vector,
    open_probability,
    whole_numbers,
)
from helpers._core.messages import InputError
from helpers._core.results import ErrorPair, Numbers, Readable, with_remarks
from helpers.sequences._tails.exact import DEFAULT_RTOL, exact
from helpers.sequences._tails.exits import LATTICE_RTOL
from helpers.sequences._tails.tail import error_tail
from helpers.sequences.alarms import Cusum, bounded_cusum, cusum_settings
from helpers.sequences.cautions import SIDES
from helpers.sequences.plan_search import Targets
from helpers.sequences.planning import MAX_N, GuaranteedPlan, checked_targets, smallest_test
from helpers.sequences.printed_bounds import at_most_and_at_least, bounds_table
from helpers.sequences.printing import clip_in_full, in_full
from helpers.sequences.stopping import Samples, Sequential, bounded_sequential_test, sequential_rule
from helpers.sequences.worst_case import (
    Clip,
    ClippedDistribution,
    WorstCaseDistribution,
    upper_band,
)

Twin = WorstCaseDistribution  # its name in released programs and their pickles
Bands = list[tuple[Floats, Floats]]  # each class's values and their chances

_SLOPES = np.geomspace(1e-3, 100, 50)  # Chernoff's s, for a clip of width 1
# For `timely_plan`. A small sample's worst case has few values, whose ties slow the search.
_SMALL_SAMPLE, _LONG_FOR_A_SMALL_SAMPLE, _LONG_TEST, _GROWTH = 300, 300, 1000, 1.02
_ENDS_TRIED = 12  # for the clip, from each class
# A plan aims below its targets by a little more than the tolerance that `errors` adds to a bound.
_PLAN_MARGIN = 1 + 1.01 * DEFAULT_RTOL


@dataclass(frozen=True, eq=False)
class Bounds(ErrorPair):
    """Upper bounds on α_n and β_n for new data, when the mean of the clipped scores decides.

    >>> bounds = SequenceTest([0] * 99, [1] * 99).guarantee(clip=(0, 1)).errors(0.5, n=11)
    >>> print(f"{bounds.alpha:.0e}")
    9e-05
    """

    gamma: float
    n: Numbers
    clip: Clip
    confidence_level: float
    log_alpha: Numbers
    log_beta: Numbers
    notes: tuple[str, ...]

    def __str__(self) -> str:
        heading = (
            f"Scores clipped to {clip_in_full(self.clip)} and γ = {in_full(self.gamma)}, "
            f"with {100 * self.confidence_level:g}% confidence in all bounds together"
        )
        table = bounds_table(self.n, self)
        return with_remarks(f"{heading}\n{table}", (), self.notes)


class Guarantee(Readable):
    """What `SequenceTest.guarantee` returns. Its methods give bounds that hold for new data.

    The bounds need held-out scores, and i.i.d. observations from the same population. `h0` and `h1`
    are the worst-case distributions of the clipped scores, in each class's confidence band.

    >>> SequenceTest([0] * 99, [1] * 99).guarantee(clip=(0, 1)).plan(1e-6, 1e-6).n
    19
    """

    def __init__(self, scores: Samples, clip: ArrayLike, confidence_level: float) -> None:
        ends = finite_vector(clip, "clip")
        if len(ends) != 2 or not ends[0] < ends[1]:
            raise ValueError(f"clip must be (low, high), with low below high, not {clip!r}.")
        self.clip = float(ends[0]), float(ends[1])
        self.confidence_level = open_probability(confidence_level, "confidence_level")
        self._scores = scores
        bands = confidence_bands(scores[0].scores, scores[1].scores, confidence_level)
        self.h0, self.h1 = (
            WorstCaseDistribution(values, chances, self.clip) for values, chances in bands
        )

    def __str__(self) -> str:
        mean0, mean1 = at_most_and_at_least(self.h0.mean, self.h1.mean)
        return (
            f"Guarantee for scores clipped to {clip_in_full(self.clip)}, at "
            f"{100 * self.confidence_level:g}% confidence\nThe true clipped mean is at most "
            f"{mean0} under H0, and at least {mean1} under H1."
        )

    def errors(self, gamma: float, n: ArrayLike) -> Bounds:
        """Upper bounds on both errors of the test that decides H1 when the clipped mean is ≥ γ.

        The bounds hold even if γ, n and the clip were chosen by looking at the same scores.

        Parameters
        ----------
        gamma : the threshold γ.
        n : the number of observations to average, or an array of such numbers.

        Returns
        -------
        `Bounds`, whose `alpha` and `beta` are shaped like `n`.

        >>> guarantee = SequenceTest([0] * 99, [1] * 99).guarantee(clip=(0, 1))
        >>> print(f"{guarantee.errors(gamma=0.5, n=11).alpha:.0e}")
        9e-05
        """
        gamma, ns = finite_number(gamma, "gamma"), whole_numbers(n, "n", most=MAX_N)
        log_bounds, notes = [], []
        for hypothesis, worst_case in enumerate((self.h0, self.h1)):
            tail, side = error_tail(worst_case, gamma, hypothesis), SIDES[hypothesis]
            log_errors, accuracies = exact(tail, ns.ravel(), DEFAULT_RTOL)
            # Add the numerical tolerance, so that the result is an upper bound.
            tolerance = np.where(accuracies > 0, np.maximum(accuracies, DEFAULT_RTOL), LATTICE_RTOL)
            log_bounds.append(np.minimum(log_errors + np.log1p(tolerance), 0).reshape(ns.shape)[()])
            if not tail.is_rare:
                notes.append(
                    f"γ is not {side.past} the mean of H{hypothesis}'s worst-case distribution, so "
                    f"{side.error} need not vanish as n grows."
                )
        return Bounds(
            gamma=gamma,
            n=ns[()],
            clip=self.clip,
            confidence_level=self.confidence_level,
            log_alpha=log_bounds[0],
            log_beta=log_bounds[1],
            notes=tuple(notes),
        )

    def plan(self, alpha: float, beta: float) -> GuaranteedPlan:
        """The smallest n, and a threshold γ, whose bounds meet both targets at this clip.

        Parameters
        ----------
        alpha, beta : the largest type I and type II errors to allow.

        Returns
        -------
        A `GuaranteedPlan`, with `n`, `gamma`, `clip`, and the bounds `alpha` and `beta`.

        >>> guarantee = SequenceTest([0] * 99, [1] * 99).guarantee(clip=(0, 1))
        >>> guarantee.plan(alpha=1e-6, beta=1e-6).n
        19
        """
        alpha, beta = checked_targets(alpha, beta)
        self._require_apart()
        stricter_targets = alpha / _PLAN_MARGIN, beta / _PLAN_MARGIN
        bounds = smallest_test(self.h0, self.h1, stricter_targets, "exact", self.errors)
        # Ties can make `exact` less accurate than the margin allows for. A longer test mends that.
        while bounds.alpha > alpha or bounds.beta > beta:
            bounds = self.errors(bounds.gamma, bounds.n + 1)
        return self._as_plan(bounds, (alpha, beta))

    def _as_plan(self, bounds: Bounds, targets: Targets) -> GuaranteedPlan:
        sample0, sample1 = self._scores
        alpha, beta = targets
        return GuaranteedPlan(
            n=int(bounds.n),
            gamma=bounds.gamma,
            clip=self.clip,
            confidence_level=self.confidence_level,
            target_alpha=alpha,
            target_beta=beta,
            log_alpha=bounds.log_alpha,
            log_beta=bounds.log_beta,
            sample_size0=sample0.scores.size,
            sample_size1=sample1.scores.size,
        )

    def sequential(self, gamma: float, lower: float, upper: float) -> Sequential:
        """Upper bounds on both errors of Wald's (1945) sequential test, on clipped scores.

        Parameters
        ----------
        gamma : the number γ that is taken from each clipped score before it joins the sum.
        lower : a negative threshold. The test decides H0 once the sum is at or below it.
        upper : a positive threshold. The test decides H1 once the sum is at or above it.

        Returns
        -------
        A `Sequential`, whose `alpha` and `beta` are bounds for new data. Its expected sample sizes,
        `mean_n0` and `mean_n1`, are plug-in estimates, and are not bounds.

        >>> guarantee = SequenceTest([0] * 99, [1] * 99).guarantee(clip=(0, 1))
        >>> print(f"{guarantee.sequential(gamma=0.5, lower=-2, upper=2).alpha:.0e}")
        6e-05
        """
        clipped0, clipped1 = (
            ClippedDistribution(sample.values, sample.chances, self.clip) for sample in self._scores
        )
        worst, rule = (self.h0, self.h1), (gamma, lower, upper)
        return bounded_sequential_test(
            worst, (clipped0, clipped1), rule, self.clip, self.confidence_level
        )

    def plan_sequential(self, alpha: float, beta: float) -> Sequential:
        """A short sequential test on clipped scores, whose bounds meet both targets.

        Parameters
        ----------
        alpha, beta : the largest type I and type II errors to allow.

        Returns
        -------
        A `Sequential`, as from `sequential`, with the chosen `gamma`, `lower` and `upper`.

        >>> guarantee = SequenceTest([0] * 99, [1] * 99).guarantee(clip=(0, 1))
        >>> print(guarantee.plan_sequential(alpha=1e-6, beta=1e-6).alpha <= 1e-6)
        True
        """
        targets = checked_targets(alpha, beta)
        self._require_apart()
        gamma, lower, upper = sequential_rule((self.h0, self.h1), targets)
        return self.sequential(gamma, lower, upper)

    def cusum(self, gamma: float, threshold: float) -> Cusum:
        """Bounds for new data on Page's CUSUM, when it is run on clipped scores.

        Parameters
        ----------
        gamma, threshold : as in `SequenceTest.cusum`.

        Returns
        -------
        A `Cusum`, whose `mean_run_length` is a lower bound and whose `mean_delay` an upper one.

        >>> guarantee = SequenceTest([0] * 99, [1] * 99).guarantee(clip=(0, 1))
        >>> guarantee.cusum(gamma=0.5, threshold=2).mean_run_length > 1e4
        True
        """
        return bounded_cusum((self.h0, self.h1), gamma, threshold, self.clip, self.confidence_level)

    def plan_cusum(self, mean_run_length: float) -> Cusum:
        """A CUSUM on clipped scores, whose run length on new data is at least the one asked for.

        Parameters
        ----------
        mean_run_length : the least mean number of H0 scores until a false alarm.

        Returns
        -------
        A `Cusum`, as from `cusum`, with the chosen `gamma` and `threshold`.

        >>> guarantee = SequenceTest([0] * 99, [1] * 99).guarantee(clip=(0, 1))
        >>> guarantee.plan_cusum(mean_run_length=1e6).mean_run_length >= 1e6
        True
        """
        self._require_apart()
        return self.cusum(*cusum_settings((self.h0, self.h1), mean_run_length))

    def _require_apart(self) -> None:
        if self.h0.mean >= self.h1.mean:
            sizes = " and ".join(f"{one.scores.size:,}" for one in self._scores)
            raise InputError(
                "bands overlap",
                "Nothing can be guaranteed for a mean: at {percent:g}% confidence, {sizes} "
                "observations do not show that H1's clipped mean is above H0's. trust_verdict "
                "looks for the cause, and says how many more observations it would take.",
                percent=100 * self.confidence_level,
                sizes=sizes,
            )


def timely_plan(guarantee: Guarantee, targets: Targets) -> GuaranteedPlan:
    """`guarantee.plan`, unless the test is so long that the search for it can take seconds.

    The central limit theorem then chooses γ, and n grows until the bounds meet the targets. The
    bounds are just as valid, but n can be somewhat more than the least.
    """
    guarantee._require_apart()
    is_small = min(sample.scores.size for sample in guarantee._scores) < _SMALL_SAMPLE
    bounds = smallest_test(guarantee.h0, guarantee.h1, targets, "clt", guarantee.errors)
    if bounds.n < (_LONG_FOR_A_SMALL_SAMPLE if is_small else _LONG_TEST):
        return guarantee.plan(*targets)
    while bounds.alpha > targets[0] or bounds.beta > targets[1]:
        if (n := math.ceil(bounds.n * _GROWTH)) > MAX_N:
            return guarantee.plan(*targets)
        bounds = guarantee.errors(bounds.gamma, n)
    return guarantee._as_plan(bounds, targets)


def confidence_bands(scores0: Floats, scores1: Floats, confidence_level: float) -> Bands:
    """Each class takes half of the risk. H1's band is H0's, mirrored."""
    risk = (1 - open_probability(confidence_level, "confidence_level")) / 2
    mirrored, chances = upper_band(-scores1, risk)
    return [upper_band(scores0, risk), (-mirrored, chances)]


def best_clip(scores: Samples, targets: Targets, confidence_level: float) -> Clip:
    bands = confidence_bands(scores[0].scores, scores[1].scores, confidence_level)
    return chernoff_clip(bands, targets)[0]


def chernoff_clip(bands: Bands, targets: Targets) -> tuple[Clip, float]:
    """Of clips that end near the classes' quantiles, the best by Chernoff's bound, and its n."""
    depths = -np.log(targets)

    def chernoff_length(clip: Clip) -> float:
        """A γ exists once Σ (φ(s) + depth/n)/s ≤ 0, summed over the classes at any two slopes."""
        costs = []
        for (values, chances), sign in zip(bands, (1, -1), strict=True):
            t = sign * (np.clip(values, *clip) - clip[0]) / (clip[1] - clip[0])
            costs.append(np.log(np.exp(np.outer(_SLOPES, t)) @ chances) / _SLOPES)
        room = -np.add.outer(*costs)
        needed = np.add.outer(depths[0] / _SLOPES, depths[1] / _SLOPES)
        return float(np.min(needed / np.maximum(room, 1e-300)))

    ends: set[float] = set()
    for values, _ in bands:
        ends.update(values[np.geomspace(1, len(values) - 1, _ENDS_TRIED).round().astype(int)])
    clips = [_rounded(low, high) for low, high in combinations(sorted(ends), 2)]
    clip = min(clips, key=chernoff_length, default=(min(ends), min(ends) + abs(min(ends)) + 1))
    return clip, chernoff_length(clip)


def _rounded(low: float, high: float) -> Clip:
    """To a tenth of the width or better, so that a rule is easy to write down."""
    decimals = 1 - math.floor(math.log10(high - low))
    return round(float(low), decimals) + 0.0, round(float(high), decimals) + 0.0
