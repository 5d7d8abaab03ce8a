"""Planning a test: the smallest n at which some γ meets targets for both errors."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from scipy.special import ndtri

from helpers._core.inputs import open_probability
from helpers._core.messages import InputError
from helpers._core.results import ErrorPair, format_probability, with_remarks
from helpers.sequences._tails.lattice import FINE_STEPS
from helpers.sequences.distribution import ScoreDistribution
from helpers.sequences.plan_search import TIE, OffLattice, Search, Targets, short_decimal

# Within both, one sum can hold enough chance for a single step of a fine lattice to change a plan.
_FEW_VALUES, _SHORT_TEST = 50, 100
MAX_N = 100_000
_Reached = TypeVar("_Reached", bound=ErrorPair)


@dataclass(frozen=True, eq=False)
class Plan(ErrorPair):
    """Average `n` scores and decide H1 when T ≥ `gamma`. `alpha` and `beta` are the errors reached.

    `data_ran_out` says that γ is past the last score of a class, so that an error is 0 only for
    want of data. `warnings` says so in words, and also when few scores carry an error.

    A guaranteed plan moves each score into `clip` first. Its errors are bounds for new data.

    >>> SequenceTest([0] * 9 + [1], [0] + [1] * 9).plan(alpha=1e-3, beta=1e-3).n
    9
    """

    n: int
    gamma: float
    method: str
    target_alpha: float
    target_beta: float
    log_alpha: float
    log_beta: float
    ess0: float
    ess1: float
    data_ran_out: bool
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    clip: tuple[float, float] | None = None
    confidence_level: float | None = None

    def __str__(self) -> str:
        if self.clip and self.confidence_level:
            alpha, beta = map(format_probability, self.logs)
            return (
                f"Guaranteed plan: clip the scores to [{self.clip[0]!r}, {self.clip[1]!r}], and "
                f"use n = {self.n:,} and γ = {self.gamma!r}\nα ≤ {alpha} and β ≤ {beta} on new, "
                f"independent data, with {100 * self.confidence_level:g}% confidence"
            )
        heading = "Not a safe plan" if self.data_ran_out else "Plan"
        lines = [f"{heading}: n = {self.n:,} and γ = {self.gamma!r}, by {self.method}"]
        for name, reached, target, ess in (
            ("α", self.log_alpha, self.target_alpha, self.ess0),
            ("β", self.log_beta, self.target_beta, self.ess1),
        ):
            lines.append(
                f"{name} = {format_probability(reached)} "
                f"(target {format_probability(math.log(target))}, effective sample size {ess:,.1f})"
            )
        return with_remarks("\n".join(lines), self.warnings, self.notes)


def checked_targets(alpha: float, beta: float) -> Targets:
    return open_probability(alpha, "alpha"), open_probability(beta, "beta")


def smallest_test(
    h0: ScoreDistribution,
    h1: ScoreDistribution,
    targets: Targets,
    method: str,
    errors: Callable[[float, int], _Reached],
) -> _Reached:
    """`errors` at the smallest n up to the limit, and a γ well inside the range that works."""
    require_right_way_round(h0, h1)
    by_clt = _by_clt(h0, h1, targets)

    def errors_at(found: tuple[int, float] | None) -> _Reached:
        if found is None or found[0] > MAX_N:
            raise InputError(
                "no n is enough",
                "No n up to the limit of {limit:,} meets α ≤ {alpha:g} and β ≤ {beta:g}: the two "
                "classes score too much alike. Relax the targets, or improve the classifier.",
                limit=MAX_N,
                alpha=targets[0],
                beta=targets[1],
            )
        return errors(found[1], found[0])

    if method == "clt":
        return errors_at(by_clt)
    quick0, quick1 = (_for_search(h, by_clt[0]) for h in (h0, h1))
    if quick0 is not h0 or quick1 is not h1:
        reached = errors_at(Search(quick0, quick1, targets, MAX_N).run(*by_clt))
        logs = reached.logs
        if all(log <= math.log(target) + TIE for log, target in zip(logs, targets, strict=True)):
            return reached
    return errors_at(Search(h0, h1, targets, MAX_N).run(*by_clt))


def _for_search(scores: ScoreDistribution, rough_n: int) -> ScoreDistribution:
    """A fine lattice as real scores, which are quicker, unless its sums are few and lumpy."""
    is_fine = scores.lattice is not None and scores.lattice.indices[-1] > FINE_STEPS
    is_lumpy = len(scores.values) <= _FEW_VALUES and rough_n <= _SHORT_TEST
    return OffLattice(scores.scores) if is_fine and not is_lumpy else scores


def require_right_way_round(h0: ScoreDistribution, h1: ScoreDistribution) -> None:
    means = {"mean0": h0.mean, "mean1": h1.mean}
    if h0.mean > h1.mean and np.median(h0.scores) < np.median(h1.scores):
        raise InputError(
            "outliers swap the means",
            "H0's typical score is below H1's, but extreme ones put its mean, {mean0:.4g}, above "
            "H1's, {mean1:.4g}. Look for outliers, or clip them, as a guaranteed plan does.",
            **means,
        )
    if h0.mean > h1.mean:
        raise InputError(
            "classes swapped",
            "The classes are the wrong way round: H0's mean score, {mean0:.4g}, is above H1's, "
            "{mean1:.4g}. Swap the two sets of scores, or negate both.",
            **means,
        )
    if h0.mean == h1.mean:
        raise InputError(
            "equal means",
            "Both classes have the mean score {mean0:.4g}, so no n makes both errors vanish. "
            "Improve the classifier.",
            **means,
        )


def _by_clt(h0: ScoreDistribution, h1: ScoreDistribution, targets: Targets) -> tuple[int, float]:
    """γ must be z0·σ0/√n above μ0 and z1·σ1/√n below μ1, where Q(z) is the target."""
    room0, room1 = -float(ndtri(targets[0])) * h0.std, -float(ndtri(targets[1])) * h1.std
    root_n = min(max(room0 + room1, 0) / (h1.mean - h0.mean), 1e100)
    n = math.floor(root_n**2) + 1
    low, high = h0.mean + room0 / math.sqrt(n), h1.mean - room1 / math.sqrt(n)
    return n, short_decimal(low, high)
