"""The recalibration explorer's numbers, against scikit-learn and a closed form."""

import numpy as np
import pytest
from scipy import optimize, special, stats
from sklearn import metrics

from helpers.explorers.calibration import recalibration_explorer
from tests.explorers.reading import shows

POSITIVES = 7 * stats.norm.ppf((np.arange(200) + 0.5) / 200, loc=1)
SCORES, LABELS = np.append(-POSITIVES, POSITIVES), np.repeat([0, 1], 200)


@pytest.mark.slow
def test_recalibration_explorer():
    explorer = recalibration_explorer(LABELS, SCORES)
    for size, power in (2, 1.0), (6, 1.0), (3, 0.3), (0.5, 1.5):
        bent = np.sign(SCORES) * np.abs(SCORES) ** power
        log_odds = size * bent / np.median(np.abs(bent))
        chances = special.expit(log_odds)
        # The classes mirror each other, so the rates balance at 0, where each is −min φ.
        lowest = optimize.minimize_scalar(
            lambda s, t=log_odds[:200]: special.logsumexp(s * t, b=1 / 200), bounds=(0, 20)
        )
        found, brier = explorer.set(size=size, power=power).readout, metrics.brier_score_loss
        shows(
            found,
            "losses",
            log_loss=metrics.log_loss(LABELS, chances),
            brier=brier(LABELS, chances),
        )
        auc = metrics.roc_auc_score(LABELS, SCORES)
        shows(found, "AUC and rate", auc=auc, balanced_rate=-lowest.fun)


@pytest.mark.parametrize(
    ("scores", "words"), [([0, 0, 0, 1], "no typical size"), ([-2, -1, 1, 2], "overlap too little")]
)
def test_scores_that_cannot_be_explored_are_told_why(scores, words):
    with pytest.raises(ValueError, match=words):
        recalibration_explorer([0, 0, 1, 1], scores)
