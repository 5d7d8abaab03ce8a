"""A simulated clinic, where the true error of a trained classifier is known.

A row is a scan. Each of its features is Gaussian with variance 1, around +SHIFT if the patient is
ill and -SHIFT if not. The learner is scikit-learn's NearestCentroid, written out here so that it
trains on a thousand data sets at once.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy import stats
from sklearn.model_selection import BaseCrossValidator, StratifiedKFold

from helpers._core.inputs import Floats, Integers, Seed, finite_number, whole_number
from helpers.examples.learners import Decisions, Learner

PATIENTS, SCANS_EACH, FEATURES = 20, 4, 30
SHIFT = 1 / np.sqrt(FEATURES)  # puts the two class centres 2 apart
MAX_DATA_SETS = 5_000
MAX_CANDIDATES = 100
CANDIDATE_FEATURES = 10

Split = tuple[Integers, Integers]


@dataclass(frozen=True, eq=False, repr=False)
class Studies:
    """Many data sets of one design: `scans[i]` is a matrix with a row for each of `labels`."""

    scans: Floats
    labels: Integers
    patients: Integers

    def __repr__(self) -> str:
        count, rows, features = self.scans.shape
        return f"{count:,} data sets, each of {rows} rows and {features} features"

    def true_errors(self) -> Floats:
        """For each data set, the error on new patients of the model trained on all its rows."""
        direction, cut = self._fit([np.arange(len(self.labels))])
        length = np.linalg.norm(direction, axis=2)
        centre = SHIFT * direction.sum(axis=2)
        false_alarms = stats.norm.sf(cut, -centre, length)
        misses = stats.norm.cdf(cut, centre, length)
        return (false_alarms + misses)[:, 0] / 2

    def fold_errors(self, splitter: BaseCrossValidator) -> Floats:
        """Cross-validate. The result has a row for each data set and a column for each fold."""
        return self._split_errors(splitter.split(self.labels, self.labels))

    def mistakes(self, learner: Learner, train: Integers, test: Integers) -> Decisions:
        """For each data set, which `test` rows the learner misjudges after training on `train`."""
        decisions = learner(self.scans[:, train], self.labels[train], self.scans[:, test])
        return np.asarray(decisions != self.labels[test])

    def _split_errors(self, splits: Iterable[Split]) -> Floats:
        trains, tests = zip(*splits, strict=True)
        direction, cut = self._fit(trains)
        errors = np.empty(cut.shape)
        for fold, test in enumerate(tests):
            scores = np.einsum("srf,sf->sr", self.scans[:, test], direction[:, fold])
            errors[:, fold] = np.mean((scores >= cut[:, [fold]]) != self.labels[test], axis=1)
        return errors

    def _fit(self, trains: Iterable[Integers]) -> tuple[Floats, Floats]:
        """For each data set and training set, the rule: positive if direction · x ≥ cut."""
        used = np.array([np.bincount(train, minlength=len(self.labels)) for train in trains])
        members = used * (self.labels == 0), used * (self.labels == 1)
        if not all(rows.any(axis=1).all() for rows in members):
            raise ValueError("A training set holds one class only. Use stratified folds.")
        healthy, ill = (rows / rows.sum(axis=1, keepdims=True) for rows in members)
        direction, middle = (ill - healthy) @ self.scans, (ill + healthy) / 2 @ self.scans
        return direction, np.einsum("skf,skf->sk", direction, middle)


def simulate_studies(count: int, *, dependence: float = 0.0, rng: Seed = None) -> Studies:
    """`dependence` is the correlation between the noise in two scans of one patient."""
    count = whole_number(count, "count", most=MAX_DATA_SETS)
    dependence = finite_number(dependence, "dependence")
    if not 0 <= dependence <= 1:
        raise ValueError(f"dependence must lie between 0 and 1, not {dependence:g}.")
    generator = np.random.default_rng(rng)
    patients = np.repeat(np.arange(PATIENTS), SCANS_EACH)
    labels = (patients >= PATIENTS // 2).astype(np.int64)
    scans = np.sqrt(1 - dependence) * generator.normal(size=(count, len(patients), FEATURES))
    scans += np.sqrt(dependence) * generator.normal(size=(count, PATIENTS, FEATURES))[:, patients]
    scans += SHIFT * (2 * labels[:, None] - 1)
    return Studies(scans, labels, patients)


def draw_candidates(count: int, rng: Seed = None) -> Integers:
    """Settings to tune over. Each row lists the features that one candidate may use."""
    count = whole_number(count, "count", most=MAX_CANDIDATES)
    every_feature = np.tile(np.arange(FEATURES), (count, 1))
    return np.random.default_rng(rng).permuted(every_feature, axis=1)[:, :CANDIDATE_FEATURES]


def tuning_errors(studies: Studies, candidates: Integers) -> dict[str, Floats]:
    """Choose a candidate by 5-fold cross-validation, and give three errors of the winner."""
    folds = StratifiedKFold(5)
    outer = list(folds.split(studies.labels, studies.labels))
    inner = [
        (train[fit], train[validate])
        for train, _ in outer
        for fit, validate in folds.split(train, studies.labels[train])
    ]
    by_candidate = []
    for features in candidates:
        view = replace(studies, scans=studies.scans[:, :, features])
        validation = view._split_errors(inner).reshape(-1, 5, 5).mean(axis=2)
        by_candidate.append((view._split_errors(outer), validation, view.true_errors()))
    tested, validated, true = map(np.array, zip(*by_candidate, strict=True))
    return {
        "winner's CV error": tested.mean(axis=2).min(axis=0),
        "nested CV error": _of_winner(tested, validated).mean(axis=1),
        "winner's true error": _of_winner(true, tested.mean(axis=2)),
    }


def _of_winner(values: Floats, errors: Floats) -> Floats:
    # Rounding lets a tie go to the first candidate on every machine.
    winners = errors.round(12).argmin(axis=0, keepdims=True)
    return np.take_along_axis(values, winners, axis=0)[0]
