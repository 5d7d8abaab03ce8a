"""Pairs of classifiers whose true difference is known."""

from dataclasses import dataclass

import numpy as np
from scipy import stats
from scipy.special import ndtri

from helpers import LabelledScores, compare_models, paired_difference


@dataclass(frozen=True)
class TwoModels:
    """Scores of deviation 1 in both classes, correlated between the models, with the given AUCs.

    With `members` above 1, `positives` and `negatives` count groups, which share `shared` of the
    variance. The new model ranks a share `failures` of the positive units below everything.
    """

    positives: int
    negatives: int
    new: float = 0.9
    old: float = 0.9
    correlation: float = 0.8
    members: int = 1
    shared: float = 0.3
    failures: float = 0.0

    @property
    def auc_difference(self):
        return self.new * (1 - self.failures) - self.old

    @property
    def separations(self):
        return np.sqrt(2) * ndtri([self.new, self.old])

    def thresholds(self, new_fpr=0.1, old_fpr=0.1):
        return tuple(-ndtri([new_fpr, old_fpr]))

    def thresholds_for_recall(self, new_recall, old_recall):
        return tuple(self.separations - ndtri([new_recall, old_recall]))

    def compared(self, rng, margin=None, thresholds=None):
        thresholds = thresholds or self.thresholds()
        return compare_models(self.cases(rng), thresholds=thresholds, margin=margin)

    def cases(self, rng):
        def noise(count):
            common, own = rng.normal(size=count), rng.normal(size=(2, count))
            return np.sqrt(self.correlation) * common + np.sqrt(1 - self.correlation) * own

        units = self.negatives + self.positives
        groups = np.arange(units).repeat(self.members)
        labels = (groups >= self.negatives).astype(int)
        scores = np.sqrt(self.shared) * noise(units)[:, groups]
        scores += np.sqrt(1 - self.shared) * noise(len(groups)) + np.outer(self.separations, labels)
        scores[0, (rng.random(units) < self.failures)[groups] & (labels == 1)] = -99
        groups = groups if self.members > 1 else None
        old = LabelledScores(labels, scores[1], groups=groups)
        return LabelledScores(labels, scores[0], groups=groups, baseline=old)


@dataclass(frozen=True)
class GroupedOutcomes:
    """Groups of several kinds, each (its share, P[only the new is right], P[only the old is])."""

    groups: int
    members: int
    kinds: tuple
    unequal: bool = False

    @property
    def difference(self):
        return sum(share * (new - old) for share, new, old in self.kinds)

    def outcomes(self, rng):
        shares, only_new, only_old = np.transpose(self.kinds)
        sizes = rng.geometric(1 / self.members, self.groups) if self.unequal else self.members
        groups = np.arange(self.groups).repeat(sizes)
        kind = rng.choice(len(shares), self.groups, p=shares)[groups]
        chance = rng.random(len(groups))
        return chance < 1 - only_old[kind], chance >= only_new[kind], groups

    def coverage(self, samples, rng):
        found = [paired_difference(*self.outcomes(rng)) for _ in range(samples)]
        return np.mean([each.low <= self.difference <= each.high for each in found])


_VARIED = ((0.4, 0.02, 0.02), (0.3, 0.2, 0.02), (0.3, 0.02, 0.15))
GROUPED = {
    "40 groups that vary": GroupedOutcomes(40, 20, _VARIED),
    "5 groups that vary": GroupedOutcomes(5, 20, _VARIED),
    "20 groups of unequal sizes": GroupedOutcomes(20, 20, _VARIED, unequal=True),
    "200 groups that are all alike": GroupedOutcomes(200, 5, ((1, 0.05, 0.04),)),
    "30 groups, rare lone disagreements": GroupedOutcomes(30, 10, ((1, 0.001, 0.006),)),
    "30 groups, 5% fail wholly": GroupedOutcomes(30, 20, ((0.95, 0, 0), (0.05, 0, 1))),
    "100 groups, 5% fail by half": GroupedOutcomes(100, 20, ((0.95, 0, 0), (0.05, 0, 0.5))),
    "30 groups, 5% fail wholly, 5% gain a little": GroupedOutcomes(
        30, 20, ((0.9, 0, 0), (0.05, 0, 1), (0.05, 0.1, 0))
    ),
}
# A sample often holds none of the failing groups, and nothing in it hints at them.
HIDDEN_FAILURES = GroupedOutcomes(30, 50, ((0.95, 0.02, 0.02), (0.05, 0, 1)))


def likely_tables(n, only_new, only_old):
    """Every (b, c) of n pairs that has a chance above 1e-9, with that chance."""
    b, c = np.mgrid[: min(n, 250) + 1, : min(n, 250) + 1].reshape(2, -1)
    b, c = b[b + c <= n], c[b + c <= n]
    chances = stats.binom.pmf(b, n, only_new) * stats.binom.pmf(c, n - b, only_old / (1 - only_new))
    likely = chances > 1e-9
    assert chances[likely].sum() > 1 - 1e-5
    return zip(b[likely].tolist(), c[likely].tolist(), chances[likely], strict=True)


def outcomes_of(b, c, n):
    """n pairs, of which the new alone is right in b, and the old alone in c."""
    return np.repeat([[1, 0, 1], [0, 1, 1]], [b, c, n - b - c], axis=1)
