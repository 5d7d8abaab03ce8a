"""Scores that are fit to average, from a fitted classifier or from saved probabilities."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logit

from helpers._core.inputs import Floats, as_doubles, complete, unmasked
from helpers.scores.labelled import LabelledScores, labelled_scores
from helpers.scores.labels import binary_labels
from helpers.scores.log_odds import LogOddsMapping


def classifier_scores(
    classifier: Any, features: Any, labels: ArrayLike, *, positive: Hashable | None = None
) -> LabelledScores:
    """A fitted scikit-learn classifier's scores on held-out cases. High means `positive`.

    They are its `decision_function` where it has one, and otherwise the log-odds of its
    probabilities, with those of exactly 0 or 1 treated as in `to_log_odds`.

    Parameters
    ----------
    classifier : fitted on two classes. A threshold of its own is ignored, and a note says so.
    features, labels : cases that it was neither trained nor tuned on.
    positive : the positive class, unless the labels are 0/1, -1/1, true/false or yes/no.

    >>> from sklearn.naive_bayes import GaussianNB
    >>> model = GaussianNB().fit([[-2], [0], [0], [2]], [0, 0, 1, 1])
    >>> classifier_scores(model, [[-1], [3]], [0, 1]).scores.round(3)
    array([-2.,  6.])
    """
    unmasked(features, "features")
    classes = _two_classes(classifier)
    second_is_positive = binary_labels(classes, positive=positive, name="classifier's classes")[1]
    mapping = None
    if hasattr(classifier, "decision_function"):
        scores = np.asarray(classifier.decision_function(features))
        scale, notes = "decision_function's values", ["Scores are from decision_function."]
    elif hasattr(classifier, "predict_proba"):
        logs = _log_probabilities(classifier, features)
        log_odds = logs[:, 1] - logs[:, 0]
        scores, remarks = _with_finite_ends(log_odds)
        oriented = log_odds if second_is_positive else -log_odds
        mapping = LogOddsMapping.around(oriented, takes_probabilities=False)
        scale = "log-odds"
        notes = ["Scores are the log-odds of the classifier's probabilities.", *remarks]
    else:
        raise ValueError(
            f"{type(classifier).__name__} has neither decision_function nor predict_proba, so it "
            "gives no scores. Use a classifier that has one."
        )
    if strangers := set(complete(labels, "labels").ravel().tolist()) - set(classes):
        raise ValueError(
            f"The labels hold {min(strangers, key=str)!r}, but the classifier was fitted on "
            f"{classes[0]!r} and {classes[1]!r}. Give labels of the same kind."
        )
    positive = classes[second_is_positive]
    cases = labelled_scores(labels, scores if second_is_positive else -scores, positive=positive)
    if _cuts_elsewhere(classifier, features, np.ravel(scores), classes[1]):
        notes.append(
            "The classifier's predict has a threshold of its own, which these scores ignore: at "
            "γ = 0 they give other decisions."
        )
    source = f"a fitted {type(classifier).__name__}"
    notes.insert(0, f"The positive class is {positive!r}.")
    return replace(cases, notes=(*notes,), source=source, scale=scale, mapping=mapping)


def to_log_odds(cases: LabelledScores) -> LabelledScores:
    """Probabilities p as log(p / (1 − p)), in the same order.

    A probability of exactly 1 is given twice the odds of the highest other one (at least 2 to 1),
    and 0 mirrors it. `notes` says how many were treated so. A `Rule` that is made from the result
    keeps those two ends, and takes probabilities: do not convert new cases before it decides.

    Parameters
    ----------
    cases : with scores from 0 to 1. A baseline is converted too, if it holds probabilities.

    >>> to_log_odds(LabelledScores([0, 1, 1], [0.5, 0.8, 1.0])).scores.round(2)
    array([0.  , 1.39, 2.08])
    """
    if cases.scale == "log-odds":
        raise ValueError(
            "The scores are log-odds already, not probabilities. Use them as they are."
        )
    if not cases.could_be_probabilities:
        raise ValueError(
            f"The scores run from {cases.scores.min():.3g} to {cases.scores.max():.3g}, so they "
            "are not probabilities. Use them as they are, or divide percentages by 100."
        )
    log_odds = logit(as_doubles(cases.scores))
    scores, remarks = _with_finite_ends(log_odds)
    notes = ["The probabilities were turned into log-odds.", *remarks]
    mapping, baseline = LogOddsMapping.around(log_odds), cases.baseline
    if cases.are_decisions:
        notes = [f"The decisions, 0 and 1, were set to {mapping.low:+.3g} and {mapping.high:+.3g}."]
    if baseline is not None and baseline.scale_name == "probabilities":
        baseline = to_log_odds(baseline)
    return replace(
        cases,
        scores=scores,
        notes=(*cases.notes, *notes),
        scale="log-odds",
        mapping=mapping,
        baseline=baseline,
    )


def _cuts_elsewhere(classifier: Any, features: Any, scores: Floats, second: Hashable) -> bool:
    """Its decisions show a tuned threshold, however deep in a pipeline or a search that lies."""
    if not hasattr(classifier, "predict"):
        return False
    differs = (np.ravel(classifier.predict(features)) == second) != (scores > 0)
    is_tie = np.isclose(scores, 0, atol=1e-6)
    return hasattr(classifier, "best_threshold_") or bool(np.any(differs & ~is_tie))


def _two_classes(classifier: Any) -> list[Any]:
    if not hasattr(classifier, "classes_"):
        raise ValueError(
            f"This {type(classifier).__name__} is not a fitted classifier: it has no classes_. "
            "Call its fit first, or save its scores in a file for load_scores."
        )
    classes = np.asarray(classifier.classes_, dtype=object)
    if classes.shape != (2,):
        raise ValueError(
            f"The classifier must tell two classes apart, not {classes.size}. Fit it on one class "
            "against the rest, as in fit(features, labels == 3)."
        )
    return classes.tolist()


def _log_probabilities(classifier: Any, features: Any) -> Floats:
    with np.errstate(divide="ignore"):
        # Naive Bayes keeps in its logs what its probabilities round away.
        if hasattr(classifier, "predict_log_proba"):
            return np.asarray(classifier.predict_log_proba(features), dtype=float)
        return np.log(np.asarray(classifier.predict_proba(features), dtype=float))


def _with_finite_ends(log_odds: Floats) -> tuple[Floats, list[str]]:
    infinite = np.isinf(log_odds)
    if not infinite.any():
        return log_odds, []
    mapping = LogOddsMapping.around(log_odds)
    low, high = mapping.low, mapping.high
    ends = " and ".join(
        f"{end:+.3g}" for end, sign in ((low, -1), (high, 1)) if (log_odds == sign * np.inf).any()
    )
    return np.clip(log_odds, low, high), [
        f"Probabilities of exactly 0 or 1 have infinite log-odds. The {infinite.sum():,} here "
        f"were set to {ends}, just past all the others."
    ]
