"""Worked examples, and what the lessons say of their explorers."""

import numpy as np
import pandas as pd
import pytest

from helpers.explorers.confusion import confusion_explorer
from helpers.explorers.coverage import coverage_explorer
from helpers.explorers.dice import dice_explorer
from helpers.explorers.folds import BY_PATIENT, BY_SCAN, DEPENDENCES, fold_explorer
from helpers.explorers.roc import cost_explorer, ranking_explorer
from tests.examples.test_dice import FAIR, LOADED
from tests.explorers.reading import number, shows
from tests.plots.test_roc_and_confusion import AWKWARD_NAMES


@pytest.mark.slow
def test_coverage_explorer_misses_as_often_as_the_exact_coverage_says():
    explorer = coverage_explorer().set(true_error=0.01, n=100)
    misses = [explorer.set(seed=seed).readout.numbers["misses"] for seed in range(1, 21)]
    assert len(set(misses)) > 1
    assert np.mean(misses) == pytest.approx(37, abs=3)
    assert explorer.readout.named["few errors"] in explorer.readout.warnings
    assert not explorer.set(method="Wilson").readout.warnings


@pytest.mark.slow
def test_fold_explorer_shows_what_the_lesson_says():
    explorer = fold_explorer()

    def read(folds, dependence, deal):
        printed = explorer.set(folds=folds, dependence=dependence, deal=deal).readout.printed
        names = "true_error", "mean_estimate", "bias_in_points", "std_in_points"
        return {name: number(printed[name]) for name in names}

    by_dependence = pd.DataFrame([read(10, dependence, BY_SCAN) for dependence in DEPENDENCES])
    assert abs(by_dependence["bias_in_points"][DEPENDENCES.index(0)]) < 1
    assert np.all(np.diff(by_dependence["true_error"]) > 0)
    assert np.all(np.diff(by_dependence["mean_estimate"]) < 0)
    bias = {folds: read(folds, 0.6, BY_SCAN)["bias_in_points"] for folds in (2, 5, 80)}
    assert bias[80] < bias[5] < bias[2] < -5
    by_patient = read(10, 0.6, BY_PATIENT)
    assert 0 < by_patient["bias_in_points"] < 2.5 and not explorer.readout.warnings
    assert by_patient["std_in_points"] > read(10, 0.6, BY_SCAN)["std_in_points"]
    assert read(20, 0.6, BY_PATIENT) == read(80, 0.6, BY_PATIENT)
    assert explorer.readout.named["too many folds"] in explorer.readout.warnings
    shows(explorer.readout, "too many folds", patients=20, folds=80)


@pytest.mark.slow
def test_dice_explorer_reads_beta_at_the_allowed_alpha():
    # Saying H1 on three sixes in ten gives α = 0.05, and catches 0.3 × 0.5 of the loaded dice.
    explorer = dice_explorer(FAIR, LOADED).set(n=1, rival="1 for a six, else 0")
    assert explorer.readout.printed["best_beta"] == explorer.readout.printed["rival_beta"] == "0.85"
    assert "rival as good" in explorer.readout.named
    assert "rival worse" in explorer.set(n=10).readout.named


@pytest.mark.slow
def test_confusion_explorer_follows_bayes_rule_and_counts_a_tie_as_positive():
    explorer = confusion_explorer([0, 0, 0, 0, 1, 1], [-3, -2, -1, 0, 0, -1], AWKWARD_NAMES)
    measures = explorer.set(threshold=0.0, prevalence=0.2).readout.row()
    assert measures == {
        "error": "30.00%",
        "recall": "50.00%",
        "specificity": "75.00%",
        "precision": "33.33%",
    }
    assert explorer.set(threshold=0.5).readout.row()["precision"] == "undefined"


def test_ranking_explorer_counts_the_pairs_in_order():
    found = ranking_explorer([1, 0, 1, 0, 0]).set(called=5).readout
    shows(found, "area", squares=5, pairs=6, area=5 / 6)


@pytest.mark.slow
def test_cost_explorer_names_a_threshold_that_is_cheapest():
    explorer = cost_explorer([0, 0, 1, 0, 1], np.arange(5))
    shows(
        explorer.set(c=5).readout, "cheapest", best_gamma=2, best_fp=1, c=5, best_fn=0, best_cost=1
    )
    assert "none cheaper" in explorer.set(threshold=2).readout.named
