"""Planning a test: the smallest n at which some γ meets targets for both errors."""

import math
from abc import ABCMeta
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from scipy.special import ndtri

from helpers._compat.old_members import OldGuaranteedPlan, convert_if_guaranteed
from helpers._core.inputs import open_probability
from helpers._core.messages import InputError
from helpers._core.results import ErrorPair, format_probability, with_remarks
from helpers.sequences._tails.lattice import FINE_STEPS
from helpers.sequences.distribution import DiscreteDistribution, ScoreDistribution
from helpers.sequences.plan_search import TIE, OffLattice, Search, Targets, short_decimal
from helpers.sequences.printed_bounds import format_log_bound

# Within both, one sum can hold enough chance for a single step of a fine lattice to change a plan.
_FEW_VALUES, _SHORT_TEST = 50, 100
MAX_N = 100_000
_Reached = TypeVar("_Reached", bound=ErrorPair)


@dataclass(frozen=True, eq=False)
class GuaranteedPlan(ErrorPair, OldGuaranteedPlan):
    """Move each of `n` scores into `clip`, and decide H1 when their mean is `gamma` or more.

    `alpha` and `beta` are upper bounds on the errors for new i.i.d. data, which hold with
    confidence `confidence_level`. They come from `sample_size0` scores of H0 and `sample_size1`
    of H1. `isinstance` counts a guaranteed plan as a `Plan` too.

    >>> plan = SequenceTest([0] * 99, [1] * 99).guarantee(clip=(0, 1)).plan(1e-6, 1e-6)
    >>> plan.n, plan.clip, plan.sample_size0
    (19, (0.0, 1.0), 99)
    """

    n: int
    gamma: float
    clip: tuple[float, float]
    confidence_level: float
    target_alpha: float
    target_beta: float
    log_alpha: float
    log_beta: float
    sample_size0: int
    sample_size1: int
    method: str = "guaranteed"

    def __str__(self) -> str:
        alpha, beta = map(format_log_bound, self.logs)
        return (
            f"Guaranteed plan: clip the scores to [{self.clip[0]!r}, {self.clip[1]!r}], and "
            f"use n = {self.n:,} and γ = {self.gamma!r}\nα ≤ {alpha} and β ≤ {beta} on new, "
            f"independent data, with {100 * self.confidence_level:g}% confidence"
        )


@dataclass(frozen=True, eq=False)
class Plan(ErrorPair, metaclass=ABCMeta):
    """Average `n` scores, and decide H1 when their mean is `gamma` or more.

    `alpha` and `beta` are plug-in estimates of the errors, and `ess0` and `ess1` are the effective
    sample sizes behind them. For bounds that hold for new data, see `GuaranteedPlan`.

    `data_ran_out` says that γ is past the last score of a class, so that an error is 0 only for
    want of data. `warnings` says so in words, and also when an error rests on few scores.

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
    # Always None in a Plan. Released programs read these two, or give them to get a GuaranteedPlan.
    clip: tuple[float, float] | None = None
    confidence_level: float | None = None

    def __post_init__(self) -> None:
        convert_if_guaranteed(self, GuaranteedPlan)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        convert_if_guaranteed(self, GuaranteedPlan)

    def __str__(self) -> str:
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


Plan.register(GuaranteedPlan)  # for isinstance in released programs; no field is inherited


def checked_targets(alpha: float, beta: float) -> Targets:
    return open_probability(alpha, "alpha"), open_probability(beta, "beta")


def smallest_test(
    h0: DiscreteDistribution,
    h1: DiscreteDistribution,
    targets: Targets,
    method: str,
    errors: Callable[[float, int], _Reached],
) -> _Reached:
    """`errors` at the smallest n up to the limit, and a γ well inside the range that works.

    H0's mean must be below H1's.
    """
    clt_n, clt_gamma = _by_clt(h0, h1, targets)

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
        n, gamma = found
        return errors(gamma, n)

    if method == "clt":
        return errors_at((clt_n, clt_gamma))
    quick0, quick1 = (_for_search(h, clt_n) for h in (h0, h1))
    if quick0 is not h0 or quick1 is not h1:
        reached = errors_at(Search(quick0, quick1, targets, MAX_N).run(clt_n, clt_gamma))
        logs = reached.logs
        if all(log <= math.log(target) + TIE for log, target in zip(logs, targets, strict=True)):
            return reached
    return errors_at(Search(h0, h1, targets, MAX_N).run(clt_n, clt_gamma))


def _for_search(scores: DiscreteDistribution, rough_n: int) -> DiscreteDistribution:
    """A fine lattice as real scores, which are quicker, unless its sums are few and lumpy."""
    if not isinstance(scores, ScoreDistribution):
        return scores  # only a sample keeps a fine lattice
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


def _by_clt(
    h0: DiscreteDistribution, h1: DiscreteDistribution, targets: Targets
) -> tuple[int, float]:
    """γ must be z0·σ0/√n above μ0 and z1·σ1/√n below μ1, where Q(z) is the target."""
    room0, room1 = -float(ndtri(targets[0])) * h0.std, -float(ndtri(targets[1])) * h1.std
    root_n = min(max(room0 + room1, 0) / (h1.mean - h0.mean), 1e100)
    n = math.floor(root_n**2) + 1
    low, high = h0.mean + room0 / math.sqrt(n), h1.mean - room1 / math.sqrt(n)
    return n, short_decimal(low, high)
