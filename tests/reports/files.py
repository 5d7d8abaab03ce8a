"""Files as people bring them, from worlds whose truth is known."""

import numpy as np
from scipy import stats
from scipy.special import expit, logit

FRAUD, GAP = 0.01, 2.3


def payments(size=20_000, seed=0):
    """Calibrated probabilities, from Gaussian evidence whose means are GAP apart."""
    rng = np.random.default_rng(seed)
    is_fraud = (rng.random(size) < FRAUD).astype(int)
    evidence = rng.normal(GAP * is_fraud)
    return {"label": is_fraud, "score": expit(GAP * evidence - GAP**2 / 2 + logit(FRAUD))}


def true_fpr(threshold):
    return stats.norm.sf((logit(threshold) - logit(FRAUD) + GAP**2 / 2) / GAP)


def two_models(new_gap, old_gap, size=6000):
    rng = np.random.default_rng(1)
    labels, shared = rng.integers(2, size=size), rng.normal(size=size)
    new, old = (
        gap * (labels - 0.5) + 0.98 * shared + 0.2 * rng.normal(size=size)
        for gap in (new_gap, old_gap)
    )
    return {"label": labels, "new": new, "old": old}


def patients(count=200, readings=10, mixed=False):
    rng = np.random.default_rng(2)
    patient = np.repeat(np.arange(count), readings)
    labels = rng.integers(2, size=len(patient)) if mixed else rng.integers(2, size=count)[patient]
    scores = 2 * labels - 1 + 0.6 * rng.normal(size=count)[patient] + rng.normal(size=len(patient))
    return {"patient": patient, "label": labels, "score": scores}
