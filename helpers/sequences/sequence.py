"""The test on a sequence: average n scores into T, and decide H1 when T ≥ γ."""

from functools import partial
from typing import Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from helpers._compat.old_members import OldSequenceTest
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
from helpers.sequences._tails import approximations
from helpers.sequences._tails.exact import DEFAULT_RTOL, exact
from helpers.sequences._tails.lattice import as_written
from helpers.sequences._tails.tail import SampleTail, sample_error_tail
from helpers.sequences.alarms import Cusum, cusum_settings, plug_in_cusum
from helpers.sequences.cautions import SIDES
from helpers.sequences.distribution import ScoreDistribution
from helpers.sequences.guarantee import Guarantee, best_clip
from helpers.sequences.planning import (
    MAX_N,
    GuaranteedPlan,
    Plan,
    checked_targets,
    require_right_way_round,
    smallest_test,
)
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

    def _error_tails(self, gamma: float) -> tuple[SampleTail, SampleTail]:
        """The two ways to be wrong: under H0, and under H1."""
        gamma = _checked_gamma(gamma)
        return sample_error_tail(self.h0, gamma, 0), sample_error_tail(self.h1, gamma, 1)

    def rates(self, gamma: ArrayLike) -> Rates:
        """The error exponents I0 and I1, in α_n ≈ exp(−n·I0) and β_n ≈ exp(−n·I1) (Cramér 1938).

        Parameters
        ----------
        gamma : the threshold γ, or an array of thresholds.

        Returns
        -------
        `Rates`, with the plug-in estimates `i0` and `i1`, and the effective sample sizes `ess0` and
        `ess1` behind them. Each is shaped like `gamma`. A rate is 0 if its error does not vanish,
        and infinite if no score of the sample is on the wrong side of γ.

        >>> test = SequenceTest([0] * 900 + [1] * 100, [0] * 100 + [1] * 900)
        >>> round(test.rates(gamma=0.5).i0, 3)
        0.511
        """
        gammas = finite_array(as_written(np.asanyarray(gamma)), "gamma")
        columns = np.empty((4, gammas.size))
        for place, one in enumerate(gammas.flat):
            tails = self._error_tails(float(one))
            columns[:2, place] = [tail.rate for tail in tails]
            columns[2:, place] = _sample_sizes(tails)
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
        """The type I error α_n and the type II error β_n of the mean of n i.i.d. scores.

        These are plug-in estimates: they treat the sample as the population. For bounds that hold
        for new data, see `guarantee`.

        Parameters
        ----------
        gamma : the threshold γ. The test decides H1 when the mean is γ or more.
        n : the number of observations to average, or an array of such numbers.
        method : "exact" computes the errors of draws with replacement from the sample, to within
            1%, or 1e-6 of their size on a lattice. The approximations are "clt" (the central limit
            theorem), "ldp" (large deviations) and "saddlepoint".
        rtol : one relative tolerance for "exact", from 0.0001 to 1, on a lattice or off it. A
            loose one can be far quicker.

        Returns
        -------
        `Errors`, whose `alpha`, `beta`, `log_alpha` and `log_beta` are shaped like `n`. Its
        `warnings` say when the sample is too small to speak for new data.

        >>> test = SequenceTest([0] * 900 + [1] * 100, [0] * 100 + [1] * 900)
        >>> test.errors(gamma=0.5, n=[1, 3]).alpha.round(3)
        array([0.1  , 0.028])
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
        ess0, ess1 = _sample_sizes(tails)
        return Errors(
            gamma=tails[0].gamma,
            n=_shaped(ns, ns),
            method=method,
            log_alpha=logs[0],
            log_beta=logs[1],
            ess0=ess0,
            ess1=ess1,
            notes=tuple(notes),
            warnings=tuple(_warnings(tails)),
        )

    def guarantee(self, clip: ArrayLike, *, confidence_level: float = 0.95) -> Guarantee:
        """Bounds on the errors for new data, for tests that first clip (winsorise) each score.

        The bounds hold for any distribution, and for every γ, n, clip and stopping rule at once.
        They need held-out scores, and i.i.d. observations from the same population.

        Parameters
        ----------
        clip : (low, high). A score outside this range is moved to the nearer end.
        confidence_level : the share of samples for which all the bounds hold together.

        Returns
        -------
        A `Guarantee`, whose `errors`, `plan`, `sequential`, `plan_sequential`, `cusum` and
        `plan_cusum` give the bounds.

        >>> guarantee = SequenceTest([0] * 99, [1] * 99).guarantee(clip=(0, 1))
        >>> print(f"{guarantee.errors(gamma=0.5, n=11).alpha:.0e}")
        9e-05
        """
        return Guarantee((self.h0, self.h1), clip, confidence_level)

    def sequential(self, gamma: float, lower: float, upper: float) -> Sequential:
        """Wald's (1945) sequential test: add up t − γ, score by score, until a threshold is met.

        Parameters
        ----------
        gamma : the number γ that is taken from each score t before it joins the sum.
        lower : a negative threshold. The test decides H0 once the sum is at or below it.
        upper : a positive threshold. The test decides H1 once the sum is at or above it.

        Returns
        -------
        A `Sequential`, with the errors `alpha` and `beta`, and the expected sample sizes `mean_n0`
        and `mean_n1`. All are plug-in estimates, computed to within 2%, or 1e-6 on a lattice.
        Where near ties with a threshold prevent that, the higher end is given, and a note has both.

        >>> test = SequenceTest([0] * 900 + [1] * 100, [0] * 100 + [1] * 900)
        >>> result = test.sequential(gamma=0.5, lower=-1, upper=1)
        >>> print(f"{result.alpha:.4f} {result.mean_n0:.2f}")
        0.0122 2.44
        """
        return sequential_test((self.h0, self.h1), _checked_gamma(gamma), lower, upper)

    def plan_sequential(self, alpha: float, beta: float) -> Sequential:
        """A short sequential test whose plug-in errors meet both targets.

        Parameters
        ----------
        alpha, beta : the largest type I and type II errors to allow.

        Returns
        -------
        A `Sequential`, as from `sequential`, with the chosen `gamma`, `lower` and `upper`.

        >>> test = SequenceTest([0] * 900 + [1] * 100, [0] * 100 + [1] * 900)
        >>> print(test.plan_sequential(alpha=1e-3, beta=1e-3).alpha <= 1e-3)
        True
        """
        targets = checked_targets(alpha, beta)
        require_right_way_round(self.h0, self.h1)
        gamma, lower, upper = sequential_rule((self.h0, self.h1), targets)
        return self.sequential(gamma, lower, upper)

    def cusum(self, gamma: float, threshold: float) -> Cusum:
        """How often Page's CUSUM raises a false alarm, and how soon it sees a change to H1.

        It keeps W ← max(0, W + t − γ), and raises an alarm at W ≥ `threshold`.

        Parameters
        ----------
        gamma : what is taken from each score. It must lie between the two classes' means.
        threshold : the level h at which W raises an alarm.

        Returns
        -------
        A `Cusum`, whose `mean_run_length` and `mean_delay` are plug-in estimates.

        >>> test = SequenceTest([0] * 9 + [1], [0] + [1] * 9)
        >>> round(test.cusum(gamma=0.5, threshold=1).mean_run_length)
        110
        """
        return plug_in_cusum((self.h0, self.h1), error_tails(self, gamma)[0].gamma, threshold)

    def plan_cusum(self, mean_run_length: float) -> Cusum:
        """A CUSUM whose false alarms are rare enough, and whose delay is about the least.

        Parameters
        ----------
        mean_run_length : the least mean number of H0 scores until a false alarm.

        Returns
        -------
        A `Cusum`, as from `cusum`, with the chosen `gamma` and `threshold`.

        >>> test = SequenceTest([0] * 9 + [1], [0] + [1] * 9)
        >>> test.plan_cusum(mean_run_length=1e6).mean_run_length >= 1e6
        True
        """
        require_right_way_round(self.h0, self.h1)
        return self.cusum(*cusum_settings((self.h0, self.h1), mean_run_length))

    @overload
    def plan(
        self,
        alpha: float,
        beta: float,
        *,
        method: Literal["exact", "clt"] = ...,
        confidence_level: float = ...,
    ) -> Plan: ...

    @overload
    def plan(
        self,
        alpha: float,
        beta: float,
        *,
        method: Literal["guaranteed"],
        confidence_level: float = ...,
    ) -> GuaranteedPlan: ...

    @overload
    def plan(
        self, alpha: float, beta: float, *, method: str, confidence_level: float = ...
    ) -> Plan | GuaranteedPlan: ...

    def plan(
        self, alpha: float, beta: float, *, method: str = "exact", confidence_level: float = 0.95
    ) -> Plan | GuaranteedPlan:
        """The smallest n at which some threshold γ meets both targets, and such a γ.

        On a lattice, or with outliers, a larger n can fail again: check any other with `errors`.
        An n may be missed if the range of γ that works for it is under 1e-4·(μ1 − μ0)/n wide.

        Parameters
        ----------
        alpha, beta : the largest type I and type II errors to allow.
        method : "exact" and "clt" plan by plug-in estimates, as `errors` computes them.
            "guaranteed" also chooses a clip, and meets the targets on new i.i.d. data.
        confidence_level : the share of samples for which a "guaranteed" plan's bounds hold.

        Returns
        -------
        A `Plan`, with `n`, `gamma`, and the errors `alpha` and `beta` that it reaches. For
        "guaranteed", a `GuaranteedPlan`, which has a `clip`, and whose errors are upper bounds.

        >>> test = SequenceTest([0] * 900 + [1] * 100, [0] * 100 + [1] * 900)
        >>> test.plan(alpha=1e-3, beta=1e-3).n
        9
        """
        one_of(method, "method", ("exact", "clt", "guaranteed"))
        alpha, beta = targets = checked_targets(alpha, beta)
        if method == "guaranteed":
            clip = best_clip((self.h0, self.h1), targets, confidence_level)
            return self.guarantee(clip, confidence_level=confidence_level).plan(alpha, beta)
        require_right_way_round(self.h0, self.h1)
        errors = partial(self.errors, method=method)
        reached = smallest_test(self.h0, self.h1, targets, method, errors)
        notes = reached.notes
        if method == "clt":
            notes += ("The CLT can be far off in the tails. Check this plan with exact.",)
        return Plan(
            n=reached.n,
            gamma=reached.gamma,
            method=method,
            target_alpha=alpha,
            target_beta=beta,
            log_alpha=reached.log_alpha,
            log_beta=reached.log_beta,
            ess0=reached.ess0,
            ess1=reached.ess1,
            data_ran_out=any(tail.is_impossible for tail in self._error_tails(reached.gamma)),
            notes=notes,
            warnings=reached.warnings,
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
        """Count the errors of simulated sequences, with Clopper-Pearson intervals.

        Parameters
        ----------
        gamma : the threshold γ. The test decides H1 when the mean is γ or more.
        n : the number of observations to average, or an array of such numbers.
        trials : how many sequences to draw, for each hypothesis and each n.
        rng : a seed or a Generator.
        method : "resample" draws scores with replacement. "importance" draws from the tilted
            scores, and so can measure very small errors. Both treat the sample as the population.
            "blocks" uses each score once, so that its intervals speak for new data, but it has
            only as many sequences as the scores can fill.
        confidence_level : the share of runs in which each interval holds.

        Returns
        -------
        A `Simulation`, whose `alpha` and `beta` are shaped like `n`. Its `h0` and `h1` hold each
        error's `count`, `trials`, `low` and `high`.

        >>> test = SequenceTest([0] * 900 + [1] * 100, [0] * 100 + [1] * 900)
        >>> print(f"{test.simulate(gamma=0.5, n=3, rng=0).alpha:.2f}")
        0.03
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
        ess0, ess1 = _sample_sizes(tails)
        return Simulation(
            gamma=tails[0].gamma,
            n=_shaped(ns, ns),
            method=method,
            confidence_level=level,
            h0=h0,
            h1=h1,
            ess0=ess0,
            ess1=ess1,
            notes=tuple(notes),
            warnings=() if method == "blocks" else tuple(_warnings(tails)),
        )


def error_tails(test: SequenceTest, gamma: float) -> tuple[SampleTail, SampleTail]:
    """A test's type I and type II errors, in the form that the rest of this package computes on.

    This is not public. `SequenceTest.rates` and `SequenceTest.errors` give a user the numbers.
    """
    return test._error_tails(gamma)


def _checked_gamma(gamma: float) -> float:
    gamma = finite_number(as_written(np.asanyarray(gamma)), "gamma")
    if abs(gamma) > 1e150:
        raise ValueError(f"gamma is {gamma:g}, past the limit of ±1e150.")
    return gamma


def _estimate(
    tail: SampleTail, ns: Integers, trials: int, rng: np.random.Generator, method: str, level: float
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


def _sample_sizes(tails: tuple[SampleTail, SampleTail]) -> tuple[float, float]:
    return tails[0].effective_sample_size, tails[1].effective_sample_size


def _rate_notes(tails: tuple[SampleTail, SampleTail]) -> list[str]:
    return [note for pair in zip(tails, SIDES, strict=True) for note in cautions.rate_notes(*pair)]


def _warnings(tails: tuple[SampleTail, SampleTail]) -> list[str]:
    pairs = zip(tails, SIDES, strict=True)
    return [warning for pair in pairs for warning in cautions.data_warnings(*pair)]
