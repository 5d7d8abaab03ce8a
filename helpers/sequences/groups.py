"""Sequences from one group, such as a writer or a patient, whose scores are not independent.

Every window of n consecutive scores of a group is tried, which gives that group a share of errors.
Groups are the independent units, so the Chernoff-Hoeffding bound gives their mean an interval.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers._core.inputs import open_probability, whole_number, whole_numbers
from helpers._core.results import Numbers, Readable, text_table, with_remarks
from helpers.evaluation.proportions import mean_and_interval
from helpers.scores.labelled import LabelledScores
from helpers.sequences._tails.lattice import ROUNDING
from helpers.sequences._tails.tail import reaches_zero
from helpers.sequences.planning import MAX_N
from helpers.sequences.printing import in_full
from helpers.sequences.sequence import SequenceTest, error_tails


@dataclass(frozen=True, eq=False)
class GroupEstimate(Readable):
    """An error and its interval, from the `groups` that have n scores. `erring` of them ever err.

    >>> cases = LabelledScores([0, 0, 1, 1], [-1, 1, 2, 3], groups=list("abcd"))
    >>> GroupedTest(cases).errors(gamma=0, n=1).h0
    0.5 [0.00629, 0.994], 1 of 2 groups
    """

    value: Numbers
    low: Numbers
    high: Numbers
    groups: Numbers
    erring: Numbers

    def __str__(self) -> str:
        columns = map(np.ravel, (self.value, self.low, self.high, self.erring, self.groups))
        return "\n".join(
            f"{f'{value:.3g} [{low:.3g}, {high:.3g}]' if erring else f'below {high:.3g}'}, "
            f"{erring:,} of {groups:,} groups"
            for value, low, high, erring, groups in zip(*columns, strict=True)
        )


@dataclass(frozen=True, eq=False)
class GroupErrors(Readable):
    """The errors of n scores in a row from one new group. `h0` has α's interval, and `h1` β's.

    >>> cases = LabelledScores([0, 0, 1, 1], [-1, 1, 2, 3], groups=list("abcd"))
    >>> GroupedTest(cases).errors(gamma=0, n=1).alpha
    0.5
    """

    gamma: float
    n: Numbers
    confidence_level: float
    h0: GroupEstimate
    h1: GroupEstimate
    notes: tuple[str, ...]
    warnings: tuple[str, ...]

    @property
    def alpha(self) -> Numbers:
        return self.h0.value

    @property
    def beta(self) -> Numbers:
        return self.h1.value

    def __str__(self) -> str:
        heading = (
            f"Errors of n scores from one group at γ = {in_full(self.gamma)}, with "
            f"{100 * self.confidence_level:g}% intervals, and the groups that ever err"
        )
        lengths = [f"{n:,}" for n in np.ravel(self.n)]
        rows = zip(lengths, str(self.h0).split("\n"), str(self.h1).split("\n"), strict=True)
        table = text_table([("n", "α", "β"), *rows])
        return with_remarks(f"{heading}\n{table}", self.warnings, self.notes)


class GroupedTest:
    """The test on a sequence, for scores that come in groups. A group may hold both classes.

    Parameters
    ----------
    cases : with `.groups`, and with each group's scores in the order in which they came.

    >>> cases = LabelledScores([0, 0, 0, 1, 1], [-3, 1, -2, 2, 3], groups=list("aabcd"))
    >>> GroupedTest(cases).across().h0.scores
    array([-1., -2.])
    """

    def __init__(self, cases: LabelledScores) -> None:
        if getattr(cases, "groups", None) is None:
            raise ValueError(
                "The scores have no groups. Give group= to load_scores, or groups= to "
                "LabelledScores."
            )
        self.pooled = SequenceTest(cases.scores0, cases.scores1)
        self._codes = [pd.factorize(cases.groups[cases.labels == k])[0] for k in (0, 1)]
        self.sizes = [np.bincount(codes) for codes in self._codes]
        self._is_sorted = cases.is_sorted
        self._require_groups(1)

    def __repr__(self) -> str:
        return "\n".join(
            ["GroupedTest"]
            + [
                f"H{k}: {sizes.sum():,} scores in {len(sizes):,} groups of {sizes.min():,} to "
                f"{sizes.max():,}"
                for k, sizes in enumerate(self.sizes)
            ]
        )

    def errors(self, gamma: float, n: ArrayLike, *, confidence_level: float = 0.95) -> GroupErrors:
        """Both errors of the mean of n consecutive scores from one new group.

        Each group counts once, with the share of its windows that err. The intervals use
        the bound of Hoeffding (1963), and need groups that are i.i.d.

        Parameters
        ----------
        gamma : the threshold γ. The test decides H1 when the mean is γ or more.
        n : the number of scores to average, or an array of such numbers. A group with fewer than n
            scores is left out.
        confidence_level : the share of samples for which each interval holds.

        Returns
        -------
        `GroupErrors`, whose `alpha` and `beta` are shaped like `n`. Its `h0` and `h1` hold each
        error's `value`, `low` and `high`.

        >>> cases = LabelledScores([0, 0, 1, 1], [-1, 1, 2, 3], groups=list("abcd"))
        >>> GroupedTest(cases).errors(gamma=0, n=1).h0
        0.5 [0.00629, 0.994], 1 of 2 groups
        """
        ns, tails = whole_numbers(n, "n", most=MAX_N), error_tails(self.pooled, gamma)
        level = open_probability(confidence_level, "confidence_level")
        self._require_groups(int(ns.max()))
        estimates = []
        for tail, codes in zip(tails, self._codes, strict=True):
            scores, order = tail.distribution, np.argsort(codes, kind="stable")
            offsets, group = (
                tail.offsets[np.searchsorted(scores.values, scores.scores)],
                codes[order],
            )
            sums = pd.Series(offsets[order]).groupby(group).cumsum().to_numpy()
            before, rows = sums - offsets[order], []
            for length in ns.ravel().tolist():
                starts = np.flatnonzero(group[: len(group) - length + 1] == group[length - 1 :])
                totals = sums[starts + length - 1] - before[starts]
                slack = length * (tail.slack + ROUNDING * np.abs(before[starts]))
                wrong = pd.Series(reaches_zero(totals, slack, tail.inclusive))
                shares = wrong.groupby(group[starts]).mean().to_numpy()
                rows.append((*mean_and_interval(shares, level), len(shares), np.sum(shares > 0)))
            fields = (np.reshape(column, ns.shape) for column in zip(*rows, strict=True))
            estimates.append(GroupEstimate(*(f if ns.ndim else f.item() for f in fields)))
        notes, warnings = [], []
        if any(sizes.min() < ns.max() for sizes in self.sizes):
            notes.append(
                "A group with fewer than n scores is left out, and may be unlike the rest."
            )
        if self._is_sorted and ns.max() > 1:
            warnings.append("The rows are sorted by score, so a window is no real sequence.")
        h0, h1 = estimates
        return GroupErrors(tails[0].gamma, ns[()], level, h0, h1, (*notes,), (*warnings,))

    def across(self, per_group: int | None = None) -> SequenceTest:
        """A test in which one observation is the mean of one group's scores.

        Parameters
        ----------
        per_group : how many of each group's first scores to average. A group with fewer is left
            out. By default, all of each group's scores are averaged.

        Returns
        -------
        A `SequenceTest` on the groups' means. Its n counts groups, not scores.

        >>> cases = LabelledScores([0, 0, 0, 1, 1], [-3, 1, -2, 2, 3], groups=list("aabcd"))
        >>> GroupedTest(cases).across(per_group=1).h0.scores
        array([-3., -2.])
        """
        if per_group is not None:
            per_group = whole_number(per_group, "per_group", most=MAX_N)
            self._require_groups(per_group)
            if self._is_sorted and any(sizes.max() > per_group for sizes in self.sizes):
                raise ValueError(
                    "The rows are sorted by score, so a group's first scores are no fair sample. "
                    "Shuffle the rows, or leave out per_group."
                )
        means = []
        for scores, codes in zip((self.pooled.h0, self.pooled.h1), self._codes, strict=True):
            groups = pd.Series(scores.scores).groupby(codes)
            if per_group:
                first = groups.head(per_group)
                groups = first.groupby(codes[first.index])
            means.append(groups.mean()[groups.size() >= (per_group or 1)])
        return SequenceTest(*means)

    def _require_groups(self, length: int) -> None:
        for k, sizes in enumerate(self.sizes):
            if len(sizes) < 2:
                raise ValueError(
                    f"H{k}'s scores all come from one group, which cannot show how groups differ. "
                    "Collect scores from many groups."
                )
            if (enough := np.sum(sizes >= length)) < 2:
                raise ValueError(
                    f"The groups are too short: {enough} of H{k}'s {len(sizes):,} have {length:,} "
                    f"scores, and two must. Ask for {np.sort(sizes)[-2]:,} or fewer."
                )
