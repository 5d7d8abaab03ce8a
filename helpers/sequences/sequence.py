"""The test on a sequence: average n scores into T, and decide H1 when T ≥ γ."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from helpers._core.inputs import (
    Floats,
    Integers,
    Seed,
    finite_array,
    finite_number,
    one_of,
    open_probability,
    whole_number,
    whole_numbers,
)
from helpers._core.results import Numbers
from helpers.sequences import cautions, simulation
from helpers.sequences._old_members import OldSequenceTest
from helpers.sequences._tails import approximations
from helpers.sequences._tails.exact import DEFAULT_RTOL, exact
from helpers.sequences._tails.lattice import as_written
from helpers.sequences._tails.tail import Tail, error_tail
from helpers.sequences.cautions import SIDES
from helpers.sequences.distribution import ScoreDistribution
from helpers.sequences.guarantee import Guarantee, best_clip
from helpers.sequences.planning import MAX_N, Plan, checked_targets, smallest_test
from helpers.sequences.results import Errors, Estimate, Rates, Simulation
from helpers.sequences.stopping import Sequential, sequential_rule, sequential_test

METHODS = ("exact", "clt", "ldp", "saddlepoint")
_COUNTERS = {
    "resample": simulation.count_resampled,
    "blocks": simulation.count_in_blocks,
    "importance": simulation.count_tilted,
}


class SequenceTest(OldSequenceTest):
    """α_n = P[T ≥ γ | H0] and β_n = P[T < γ | H1], from any classifier's scores.

    `h0` and `h1` hold each hypothesis's `mean`, `variance`, `std`, `lmgf`, `rate` and `tilt`.

    Parameters
    ----------
    scores0, scores1 : held-out scores of H0's cases, and of H1's. High scores stand for H1.

    >>> SequenceTest([0] * 900 + [1] * 100, [0] * 100 + [1] * 900).errors(0.5, n=[1, 11])
    Errors at γ = 0.5, by exact
     n         α         β
     1       0.1       0.1
    11   2.96e-4   2.96e-4
    """

    def __init__(self, scores0: ArrayLike, scores1: ArrayLike) -> None:
        self.h0 = ScoreDistribution(scores0, "scores0")
        self.h1 = ScoreDistribution(scores1, "scores1")

    def __repr__(self) -> str:
        return f"SequenceTest\nH0: {self.h0}\nH1: {self.h1}"

    def _error_tails(self, gamma: float) -> tuple[Tail, Tail]:
        """The two ways to be wrong: under H0, and under H1."""
        gamma = finite_number(as_written(np.asanyarray(gamma)), "gamma")
        if abs(gamma) > 1e150:
            raise ValueError(f"gamma is {gamma:g}, past the limit of ±1e150.")
        return error_tail(self.h0, gamma, 0), error_tail(self.h1, gamma, 1)

    def rates(self, gamma: ArrayLike) -> Rates:
        """I0 and I1, in α_n ≈ exp(−n·I0) and β_n ≈ exp(−n·I1), at one γ or an array of them."""
        gammas = finite_array(as_written(np.asanyarray(gamma)), "gamma")
        columns = np.empty((4, gammas.size))
        for place, one in enumerate(gammas.flat):
            tails = self._error_tails(float(one))
            columns[:, place] = [*(t.rate for t in tails), *_sample_sizes(tails)]
        i0, i1, ess0, ess1 = (_shaped(column, gammas) for column in columns)
        notes, warnings = [], []
        if gammas.size:
            # Over many γ, the remarks are about the end of the range that is hardest for each side.
            tails = self._error_tails(gammas.max())[0], self._error_tails(gammas.min())[1]
            notes, warnings = _rate_notes(tails), _warnings(tails)
        return Rates(gammas[()], i0, i1, ess0, ess1, tuple(notes), tuple(warnings))

    def errors(
        self, gamma: float, n: ArrayLike, method: str = "exact", *, rtol: float | None = None
    ) -> Errors:
        """α_n and β_n by "exact", "clt", "ldp" or "saddlepoint", at one n or an array of them.

        "exact" is for draws with replacement from the scores at hand, and is within 1% of that
        chance, or 1e-6 on a lattice. `rtol` sets one tolerance for both, which can be far quicker.
        """
        one_of(method, "method", METHODS)
        quick, rtol = rtol is not None, DEFAULT_RTOL if rtol is None else rtol
        if not 1e-4 <= finite_number(rtol, "rtol") <= 1:
            raise ValueError(f"rtol must lie between 0.0001 and 1, not {rtol}.")
        ns, tails = whole_numbers(n, "n", most=MAX_N), self._error_tails(gamma)
        lengths, logs, notes = ns.ravel(), [], _rate_notes(tails)
        for tail, side in zip(tails, SIDES, strict=True):
            if method == "exact":
                values, relative_errors = exact(tail, lengths, rtol, quick=quick)
                notes += cautions.accuracy_notes(side, lengths, relative_errors, rtol)
            else:
                values = getattr(approximations, method)(tail, lengths)
                notes += cautions.formula_notes(tail, side, method, lengths, values)
            logs.append(_shaped(values, ns))
        return Errors(
            tails[0].gamma,
            _shaped(ns, ns),
            method,
            logs[0],
            logs[1],
            *_sample_sizes(tails),
            tuple(notes),
            tuple(_warnings(tails)),
        )

    def guarantee(self, clip: ArrayLike, *, confidence_level: float = 0.95) -> Guarantee:
        """Bounds for new data, if each score is first moved into `clip`, which is (low, high).

        They hold for any distribution, and for every γ, n, clip and stopping rule at once.
        """
        return Guarantee((self.h0, self.h1), clip, confidence_level)

    def sequential(self, gamma: float, lower: float, upper: float) -> Sequential:
        """Add up t − γ until the sum is `lower` or less (decide H0), or `upper` or more (H1).

        The errors and mean lengths are for the scores at hand: within 2%, or 1e-6 on a lattice.
        """
        return sequential_test((self.h0, self.h1), self._error_tails(gamma)[0].gamma, lower, upper)

    def plan_sequential(self, alpha: float, beta: float) -> Sequential:
        """A sequential test that meets both targets on the scores at hand, and is short."""
        return self.sequential(*sequential_rule((self.h0, self.h1), checked_targets(alpha, beta)))

    def plan(
        self, alpha: float, beta: float, *, method: str = "exact", confidence_level: float = 0.95
    ) -> Plan:
        """The smallest n at which some γ meets both targets, and such a γ.

        "exact" and "clt" take the scores at face value. "guaranteed" also chooses a `.clip`, and
        meets the targets on new data, with confidence `confidence_level`.

        On a lattice, or with outliers, a larger n can fail again: check any other with `errors`.
        An n that works only for a knife edge of γ, under 1e-4·(μ1 − μ0)/n wide, may be missed.
        """
        one_of(method, "method", ("exact", "clt", "guaranteed"))
        targets = checked_targets(alpha, beta)
        if method == "guaranteed":
            clip = best_clip((self.h0, self.h1), targets, confidence_level)
            return self.guarantee(clip, confidence_level=confidence_level).plan(*targets)
        errors = partial(self.errors, method=method)
        reached = smallest_test(self.h0, self.h1, targets, method, errors)
        notes = reached.notes
        if method == "clt":
            notes += ("The CLT can be far off in the tails. Check this plan with exact.",)
        return Plan(
            reached.n,
            reached.gamma,
            method,
            *targets,
            reached.log_alpha,
            reached.log_beta,
            reached.ess0,
            reached.ess1,
            any(tail.is_impossible for tail in self._error_tails(reached.gamma)),
            notes,
            reached.warnings,
        )

    def simulate(
        self,
        gamma: float,
        n: ArrayLike,
        trials: int = 100_000,
        rng: Seed = None,
        *,
        method: str = "resample",
        confidence_level: float = 0.95,
    ) -> Simulation:
        """Empirical errors, with counts and exact binomial intervals.

        "resample" draws sequences with replacement, and "importance" from the tilted scores, which
        reaches any depth: both measure the scores at hand. "blocks" uses each score once, so its
        intervals speak for new data, but it has only as many sequences as the scores can fill.
        """
        one_of(method, "method", tuple(_COUNTERS))
        ns, tails = whole_numbers(n, "n", most=MAX_N), self._error_tails(gamma)
        trials = whole_number(trials, "trials", most=simulation.MAX_TRIALS)
        level = open_probability(confidence_level, "confidence_level")
        if method != "blocks" and (draws := trials * int(ns.sum())) > simulation.MAX_DRAWS:
            raise ValueError(
                f"trials × n is {draws:,} draws, past the limit of {simulation.MAX_DRAWS:,}. "
                'Use fewer trials, or errors(method="exact").'
            )
        generator = np.random.default_rng(rng)
        h0, h1 = (_estimate(tail, ns, trials, generator, method, level) for tail in tails)
        notes = [
            f"There are too few {side.hypothesis} scores for even one block at n = {ns.max():,}."
            for estimate, side in zip((h0, h1), SIDES, strict=True)
            if not np.all(estimate.trials)
        ]
        return Simulation(
            tails[0].gamma,
            _shaped(ns, ns),
            method,
            level,
            h0,
            h1,
            *_sample_sizes(tails),
            tuple(notes),
            () if method == "blocks" else tuple(_warnings(tails)),
        )


def error_tails(test: SequenceTest, gamma: float) -> tuple[Tail, Tail]:
    """A test's type I and type II errors, in the form that the rest of this package computes on.

    This is not public. `SequenceTest.rates` and `SequenceTest.errors` give a user the numbers.
    """
    return test._error_tails(gamma)


def _estimate(
    tail: Tail, ns: Integers, trials: int, rng: np.random.Generator, method: str, level: float
) -> Estimate:
    lengths = ns.ravel()
    made = np.full(lengths.shape, trials)
    if method == "blocks":
        made = np.minimum(made, tail.distribution.scores.size // lengths)
    counts = np.array(
        [_COUNTERS[method](tail, int(n), int(m), rng) for n, m in zip(lengths, made, strict=True)]
    )
    log_weight = simulation.log_weight_of_tilted(tail, ns) if method == "importance" else 0.0
    return Estimate.from_counts(_shaped(counts, ns), _shaped(made, ns), level, log_weight)


def _shaped(values: Floats | Integers, like: Floats | Integers) -> Numbers:
    return values.reshape(like.shape) if like.ndim else values.item()


def _sample_sizes(tails: tuple[Tail, Tail]) -> tuple[float, float]:
    return tails[0].effective_sample_size, tails[1].effective_sample_size


def _rate_notes(tails: tuple[Tail, Tail]) -> list[str]:
    return [note for pair in zip(tails, SIDES, strict=True) for note in cautions.rate_notes(*pair)]


def _warnings(tails: tuple[Tail, Tail]) -> list[str]:
    pairs = zip(tails, SIDES, strict=True)
    return [warning for pair in pairs for warning in cautions.data_warnings(*pair)]
