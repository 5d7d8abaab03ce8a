"""Planning a test: the smallest n at which some γ meets targets for both errors."""

import math
from dataclasses import dataclass

from scipy.special import ndtri

from helpers.plan_search import Search, Targets, short_decimal
from helpers.results import Readable, format_probability
from helpers.tails.distribution import ScoreDistribution


@dataclass(frozen=True, eq=False)
class Plan(Readable):
    """Average `n` scores and decide H1 when T ≥ `gamma`. `alpha` and `beta` are the errors reached.

    `data_ran_out` says that γ is past the last score of a class, so that an error is 0 only for
    want of data. `warnings` says so in words, and also when few scores carry an error.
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

    @property
    def alpha(self) -> float:
        return math.exp(self.log_alpha)

    @property
    def beta(self) -> float:
        return math.exp(self.log_beta)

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
        lines += [f"Note: {note}" for note in self.notes]
        lines += [f"Caution: {warning}" for warning in self.warnings]
        return "\n".join(lines)


def smallest_test(
    h0: ScoreDistribution, h1: ScoreDistribution, targets: Targets, method: str, limit: int
) -> tuple[int, float]:
    """The smallest n up to `limit`, and a γ well inside the range that works there."""
    require_right_way_round(h0, h1)
    n, gamma = _by_clt(h0, h1, targets)
    if method == "exact":
        found = Search(h0, h1, targets, limit).run(n, gamma)
    else:
        found = (int(n), gamma) if n <= limit else None
    if found is None:
        raise ValueError(
            f"No n up to the limit of {limit:,} meets α ≤ {targets[0]:g} and β ≤ {targets[1]:g}: "
            "the two classes score too much alike. Relax the targets, or improve the classifier."
        )
    return found


def require_right_way_round(h0: ScoreDistribution, h1: ScoreDistribution) -> None:
    if h0.mean > h1.mean:
        raise ValueError(
            f"The classes are the wrong way round: H0's mean score, {h0.mean:.4g}, is above H1's, "
            f"{h1.mean:.4g}. Swap the two sets of scores, or negate both."
        )
    if h0.mean == h1.mean:
        raise ValueError(
            f"Both classes have the mean score {h0.mean:.4g}, so no n makes both errors vanish. "
            "Improve the classifier."
        )


def _by_clt(h0: ScoreDistribution, h1: ScoreDistribution, targets: Targets) -> tuple[float, float]:
    """γ must be z0·σ0/√n above μ0 and z1·σ1/√n below μ1, where Q(z) is the target."""
    room0, room1 = -float(ndtri(targets[0])) * h0.std, -float(ndtri(targets[1])) * h1.std
    root_n = min(max(room0 + room1, 0) / (h1.mean - h0.mean), 1e100)
    n = math.floor(root_n**2) + 1
    low, high = h0.mean + room0 / math.sqrt(n), h1.mean - room1 / math.sqrt(n)
    return n, short_decimal(low, high)
