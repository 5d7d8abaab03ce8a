"""What `SequenceTest` returns. A field is a number, or an array shaped like the argument."""

from dataclasses import dataclass

import numpy as np

from helpers._core.results import (
    ErrorPair,
    Numbers,
    Readable,
    format_probability,
    text_table,
    with_remarks,
)
from helpers.sequences.printing import in_full, told_apart
from helpers.sequences.simulation import clopper_pearson


def _rows(*columns: Numbers) -> zip:
    return zip(*map(np.ravel, columns), strict=True)


@dataclass(frozen=True, eq=False)
class Rates(Readable):
    """The exponents of α and β, and the effective number of scores behind each.

    >>> round(SequenceTest([0] * 9 + [1], [0, 1, 1]).rates(0.5).i0, 3)
    0.511
    """

    gamma: Numbers
    i0: Numbers
    i1: Numbers
    ess0: Numbers
    ess1: Numbers
    notes: tuple[str, ...]
    warnings: tuple[str, ...]

    def __str__(self) -> str:
        rows = [
            [gamma, f"{i0:.4g}", f"{i1:.4g}", f"{ess0:,.1f}", f"{ess1:,.1f}"]
            for gamma, i0, i1, ess0, ess1 in _rows(
                told_apart(self.gamma, 4), self.i0, self.i1, self.ess0, self.ess1
            )
        ]
        table = text_table([["γ", "I0", "I1", "ESS0", "ESS1"], *rows])
        return with_remarks(table, self.warnings, self.notes)


@dataclass(frozen=True, eq=False)
class Errors(ErrorPair):
    """α_n and β_n. NaN means that the method does not apply, and `notes` then says why.

    `warnings` says when the sample is too small to speak for new data.

    >>> SequenceTest([0, 1], [1, 2]).errors(1, n=[1, 2]).alpha
    array([0.5 , 0.25])
    """

    gamma: float
    n: Numbers
    method: str
    log_alpha: Numbers
    log_beta: Numbers
    ess0: float
    ess1: float
    notes: tuple[str, ...]
    warnings: tuple[str, ...]

    def __str__(self) -> str:
        table = self._table(self.n, ["n", "α", "β"])
        heading = f"Errors at γ = {in_full(self.gamma)}, by {self.method}"
        return with_remarks(f"{heading}\n{table}", self.warnings, self.notes)


@dataclass(frozen=True, eq=False)
class Estimate(Readable):
    """`count` of `trials` sequences, and the error chance that follows, with its exact interval.

    >>> SequenceTest([0], [1]).simulate(0.5, n=1, trials=100).h0
    below 0.0362, 0 of 100
    """

    count: Numbers
    trials: Numbers
    log_value: Numbers
    log_low: Numbers
    log_high: Numbers

    @classmethod
    def from_counts(
        cls, count: Numbers, trials: Numbers, level: float = 0.95, log_weight: Numbers = 0.0
    ) -> "Estimate":
        """Estimate a probability from a count, with the interval of Clopper and Pearson (1934).

        Parameters
        ----------
        count, trials : how many sequences erred, and of how many. Numbers, or arrays of one shape.
        level : the interval's confidence level.
        log_weight : in importance sampling, the log of the weight of one counted sequence.

        Returns
        -------
        An `Estimate`, with `value`, `low` and `high`.

        >>> Estimate.from_counts(count=5, trials=100)
        0.05 [0.0164, 0.113], 5 of 100
        """
        low, high = clopper_pearson(count, trials, level)
        with np.errstate(divide="ignore", invalid="ignore"):
            log_value, log_low, log_high = (
                np.log([np.divide(count, trials), low, high]) + log_weight
            )
        return cls(count, trials, log_value, log_low, log_high)

    @property
    def value(self) -> Numbers:
        return np.exp(self.log_value)

    @property
    def low(self) -> Numbers:
        return np.exp(self.log_low)

    @property
    def high(self) -> Numbers:
        return np.exp(self.log_high)

    def in_words(self, *, with_counts: bool = True) -> list[str]:
        """The estimate and its interval as text. A count of 0 gives only the interval's upper end.

        Parameters
        ----------
        with_counts : whether each phrase ends with the count and the number of trials.

        Returns
        -------
        A list of phrases, one for each n.

        >>> Estimate.from_counts(count=0, trials=100).in_words(with_counts=False)
        ['below 0.0362']
        """
        phrases = []
        for count, trials, *logs in _rows(
            self.count, self.trials, self.log_value, self.log_low, self.log_high
        ):
            value, low, high = map(format_probability, logs)
            chance = f"{value} [{low}, {high}]" if count else f"below {high}"
            counts = f", {count:,} of {trials:,}" if with_counts else ""
            phrases.append(chance + counts if trials else "no sequences")
        return phrases

    def __str__(self) -> str:
        return "\n".join(self.in_words())


@dataclass(frozen=True, eq=False)
class Simulation(Readable):
    """Empirical errors. `h0` holds α's count and interval, and `h1` holds β's.

    >>> print(f"{SequenceTest([0, 1], [1, 2]).simulate(1, n=2, rng=0).alpha:.2f}")
    0.25
    """

    gamma: float
    n: Numbers
    method: str
    confidence_level: float
    h0: Estimate
    h1: Estimate
    ess0: float
    ess1: float
    notes: tuple[str, ...]
    warnings: tuple[str, ...]

    @property
    def alpha(self) -> Numbers:
        return self.h0.value

    @property
    def beta(self) -> Numbers:
        return self.h1.value

    @property
    def log_alpha(self) -> Numbers:
        return self.h0.log_value

    @property
    def log_beta(self) -> Numbers:
        return self.h1.log_value

    def __str__(self) -> str:
        lengths = [f"{n:,}" for n in np.ravel(self.n)]
        rows = zip(lengths, self.h0.in_words(), self.h1.in_words(), strict=True)
        heading = (
            f"Empirical errors at γ = {in_full(self.gamma)}, method {self.method}, "
            f"with {100 * self.confidence_level:g}% intervals"
        )
        table = text_table([("n", "α", "β"), *rows])
        return with_remarks(f"{heading}\n{table}", self.warnings, self.notes)
