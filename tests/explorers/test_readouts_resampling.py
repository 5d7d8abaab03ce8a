"""The explorers of intervals, folds and resamples, against independent values."""

import numpy as np
import pytest
from scipy import special, stats
from sklearn import metrics
from sklearn.model_selection import LeaveOneGroupOut, cross_val_score
from sklearn.neighbors import NearestCentroid

from helpers import LabelledScores
from helpers.examples.clinic import simulate_studies
from helpers.explorers import (
    bootstrap,
    coverage,
    folds,
    useless_models,
)
from tests.explorers.known_scores import LABELS, SCORES
from tests.explorers.reading import number, shows


@pytest.mark.slow
def test_coverage_explorer():
    explorer = coverage.coverage_explorer().set(true_error=0.05, n=50, method="Wilson", seed=2)
    ends = np.array([stats.binomtest(k, 50).proportion_ci(method="wilson") for k in range(51)])
    holds, binomial = (ends[:, 0] <= 0.05) & (ends[:, 1] >= 0.05), stats.binom(50, 0.05)
    drawn = binomial.ppf(np.random.default_rng(2).random(100)).astype(int)
    exact, width = binomial.pmf(range(51)) @ holds, np.diff(ends[drawn]).mean()
    misses, none = np.sum(~holds[drawn]), np.sum(drawn == 0)
    shows(
        explorer.readout,
        misses=misses,
        test_sets=100,
        coverage=exact,
        width_in_points=100 * width,
        expected_errors=2.5,
        sets_with_no_error=none,
    )


@pytest.mark.slow
def test_fold_explorer(monkeypatch):
    monkeypatch.setattr(folds, "DATA_SETS", 4)
    found = folds.fold_explorer().set(folds=5, dependence=0.4, deal=folds.BY_PATIENT).readout
    studies, truths, estimates = simulate_studies(4, dependence=0.4, rng=0), [], []
    for scans in studies.scans:
        model, splits = NearestCentroid().fit(scans, studies.labels), LeaveOneGroupOut()
        right = cross_val_score(
            model, scans, studies.labels, groups=studies.patients % 5, cv=splits
        )
        estimates.append(100 - 100 * right.mean())
        # The true centres are ±1/√30 in every feature, and the noise has variance 1.
        way, middle = np.diff(model.centroids_, axis=0)[0], model.centroids_.mean(axis=0)
        margins = [side * way @ (side / 30**0.5 - middle) for side in (-1, 1)]
        truths.append(100 * stats.norm.sf(margins / np.linalg.norm(way)).mean())
    truth, mean = np.mean(truths), np.mean(estimates)
    shows(
        found,
        true_error=truth / 100,
        mean_estimate=mean / 100,
        bias_in_points=mean - truth,
        std_in_points=np.std(estimates),
    )


def test_bootstrap_explorer():
    explorer = bootstrap.bootstrap_explorer(LabelledScores(LABELS.astype(int), SCORES))
    found = explorer.set(n=2000, resamples=5000, test_set=3).readout
    rows = np.random.default_rng(3).choice(200, 10_000)[:2000]
    labels, called = LABELS[rows], SCORES[rows] >= 0
    f1, truth = metrics.f1_score(labels, called), metrics.f1_score(LABELS, SCORES >= 0)
    shows(found, "test set", errors=np.sum(labels != called), f1=f1)
    # By the delta method, with m the cases that are positive or called so.
    jaccard, m = metrics.jaccard_score(labels, called), np.sum(labels | called)
    reach = 1.96 * 2 / (1 + jaccard) ** 2 * np.sqrt(jaccard * (1 - jaccard) / m)
    expected = {"low": f1 - reach, "high": f1 + reach, "width": 2 * reach, "true_f1": truth}
    printed = {name: number(found.printed[name]) for name in expected}
    assert printed == pytest.approx(expected, abs=0.002)
    assert ("covers" in found.named["interval"]) == (abs(f1 - truth) < reach)


@pytest.mark.slow
def test_useless_models_explorer():
    found = useless_models.useless_models_explorer().set(models=200, n=50, contest=4).readout
    rng = np.random.default_rng(4)
    right, again = rng.binomial(50, 0.5, 1000)[:200], rng.binomial(10_000, 0.5, 1000)
    p = np.array([special.comb(50, range(k, 51)).sum() / 2**50 for k in right])
    shows(
        found,
        "winner",
        accuracy=right.max() / 50,
        pvalue=p.min(),
        new_cases=10_000,
        new_accuracy=again[right.argmax()] / 10_000,
    )
    alone, strict = np.sum(p <= 0.05), np.sum(200 * p <= 0.05)
    shows(found, "bars", models=200, level=0.05, pass_alone=alone, pass_bonferroni=strict)
