"""The explorers of a classifier's measures, against independent values."""

import numpy as np
import pytest
from scipy import special
from sklearn import metrics

from helpers.explorers import (
    bells,
    confusion,
    roc,
)
from tests.explorers.known_scores import LABELS, SCORES
from tests.explorers.reading import cells_show, shows


@pytest.mark.slow
def test_bell_explorer():
    found = bells.bell_explorer().set(threshold=0.3, n=4).readout
    shows(found, false_alarm=special.erfc(2.6 / 2**0.5) / 2, miss=special.erfc(1.4 / 2**0.5) / 2)


@pytest.mark.slow
def test_confusion_explorer():
    found = confusion.confusion_explorer(LABELS, SCORES).set(threshold=0.5, prevalence=0.2).readout
    weights = np.where(LABELS, 200_000 / 50, 800_000 / 150)
    (tn, fp), (fn, tp) = metrics.confusion_matrix(LABELS, SCORES >= 0.5, sample_weight=weights)
    shows(found, cases=1e6, false_alarms=fp, misses=fn, baseline_error=0.2)
    measures = {"error": (fp + fn) / 1e6, "recall": tp / 2e5, "specificity": tn / 8e5}
    cells_show(found.row(), measures | {"precision": tp / (tp + fp)})


@pytest.mark.slow
def test_ranking_explorer():
    ranked = LABELS[np.argsort(-SCORES)][30:60]
    explorer, ill, well = roc.ranking_explorer(ranked), ranked.sum(), (~ranked).sum()
    tp, area = ranked[:12].sum(), metrics.roc_auc_score(ranked, -np.arange(30))
    fp, pairs = 12 - tp, ill * well
    found = explorer.set(called=12).readout
    shows(found, "rates", tp=tp, positives=ill, tpr=tp / ill, fp=fp, negatives=well, fpr=fp / well)
    shows(explorer.set(called=30).readout, "area", squares=area * pairs, pairs=pairs, area=area)


@pytest.mark.slow
def test_cost_explorer():
    scores = SCORES.round()

    def bill(gamma):
        _, fp, fn, _ = metrics.confusion_matrix(LABELS, scores >= gamma).ravel()
        return {"gamma": gamma, "fp": fp, "fn": fn, "cost": fp + 5 * fn}

    found = roc.cost_explorer(LABELS, scores).set(threshold=3, c=5).readout
    shows(found, "chosen", c=5, slope=150 / (5 * 50), **bill(3))
    cheapest = min(map(bill, np.unique(scores)), key=lambda one: one["cost"])
    shows(found, "cheapest", c=5, **{f"best_{name}": value for name, value in cheapest.items()})
