"""The independent units of held-out cases: single scores, or the means of groups."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from helpers._core.inputs import Floats, Integers, as_doubles
from helpers.scores.labelled import LabelledScores
from helpers.scores.rule import GroupSizes
from helpers.sequences.groups import GroupErrors, GroupEstimate
from helpers.sequences.sequence import SequenceTest
from helpers.sequences.simulation import clopper_pearson

_UNEQUAL_SIZES = 1.2  # the ratio of the classes' mean group sizes, if it is also significant
_SIGNIFICANT = 0.01
_CONFIDENCE = 0.95


@dataclass(frozen=True, eq=False)
class ClassScores:
    """One class's scores, with their groups numbered from 0 in the order of the rows."""

    scores: Floats
    codes: Integers | None

    @property
    def sizes(self) -> Integers:
        return np.ones(len(self.scores), int) if self.codes is None else np.bincount(self.codes)

    @property
    def observations(self) -> Floats:
        """The scores, or each group's mean."""
        if self.codes is None:
            return self.scores
        return pd.Series(self.scores).groupby(self.codes).mean().to_numpy()

    def cut_to(self, size: int, *, at_random: bool) -> "ClassScores":
        """With no more than `size` scores in a group: its first ones, or a random choice."""
        rows = pd.DataFrame({"score": self.scores, "code": self.codes})
        if at_random:
            rows = rows.sample(frac=1, random_state=0)
        kept = rows.groupby("code").head(size)
        return ClassScores(kept["score"].to_numpy(), kept["code"].to_numpy())


def by_class(cases: LabelledScores) -> list[ClassScores]:
    """H0's scores, and then H1's."""
    scores, groups = as_doubles(cases.scores), cases.groups
    return [
        ClassScores(scores[rows], None if groups is None else pd.factorize(groups[rows])[0])
        for rows in (cases.labels == 0, cases.labels == 1)
    ]


def count_mixed_groups(cases: LabelledScores) -> int:
    """How many groups hold cases of both classes."""
    if cases.groups is None:
        return 0
    codes = pd.factorize(cases.groups)[0]
    return len(np.intersect1d(codes[cases.labels == 0], codes[cases.labels == 1]))


@dataclass(frozen=True, eq=False)
class Observations:
    """The test that a rule is made from, and the sizes of its groups.

    `cut_to` is the most scores that were taken from a group, or None if all were taken.
    """

    test: SequenceTest
    group_sizes: GroupSizes | None = None
    cut_to: int | None = None


def observations_for_a_rule(cases: LabelledScores, *, is_in_order: bool = True) -> Observations:
    """If one class has the larger groups, they are cut down to the other class's median size.

    A new group's class is unknown, so a rule must hold for both classes at one size of group.
    """
    classes, cut_to = by_class(cases), None
    if cases.groups is not None and _differ_in_size(*(one.sizes for one in classes)):
        cut_to = min(int(np.median(one.sizes)) for one in classes)
        classes = [one.cut_to(cut_to, at_random=not is_in_order) for one in classes]
    test = SequenceTest(*(one.observations for one in classes))
    if cases.groups is None:
        return Observations(test)
    sizes = np.concatenate([one.sizes for one in classes])
    smallest = max(one.sizes.min() for one in classes) if cut_to else sizes.min()
    median = max(smallest, np.median(sizes))
    return Observations(test, GroupSizes(int(smallest), int(median), int(sizes.max())), cut_to)


def _differ_in_size(sizes0: Integers, sizes1: Integers) -> bool:
    smaller, larger = sorted([sizes0.mean(), sizes1.mean()])
    if larger <= _UNEQUAL_SIZES * smaller:
        return False
    return bool(stats.mannwhitneyu(sizes0, sizes1, method="asymptotic").pvalue < _SIGNIFICANT)


def one_group_errors(cases: LabelledScores, gamma: float) -> GroupErrors:
    """The errors of deciding on one whole group's mean, with Clopper-Pearson intervals.

    The result's `n` is the median size of a group.
    """
    classes, estimates = by_class(cases), []
    for label, one in enumerate(classes):
        is_wrong = (one.observations >= gamma) != label
        wrong, groups = int(is_wrong.sum()), len(is_wrong)
        low, high = clopper_pearson(wrong, groups, _CONFIDENCE)
        estimates.append(GroupEstimate(wrong / groups, float(low), float(high), groups, wrong))
    size = int(np.median(np.concatenate([one.sizes for one in classes])))
    note = "Each group is decided on the mean of all its scores, and n is the groups' median size."
    return GroupErrors(gamma, size, _CONFIDENCE, estimates[0], estimates[1], (note,), ())
