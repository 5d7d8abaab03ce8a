"""Is the new model better than the old one, on the same cases?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers._core.inputs import (
    Integers,
    as_doubles,
    finite_vector,
    one_of,
    open_probability,
)
from helpers._core.messages import Argument, InputError, Message
from helpers._core.results import Readable, headed_paragraphs, text_table
from helpers.evaluation.comparison_measures import (
    TITLES,
    MeasureComparison,
    Measurement,
    judged,
)
from helpers.evaluation.comparison_outcome import overall_outcome
from helpers.evaluation.comparison_thresholds import (
    CLASS_OF,
    at_or_above,
    error_from_thresholds,
    with_added_error,
)
from helpers.evaluation.comparison_warnings import comparison_warnings
from helpers.evaluation.paired import checked_margin, checked_outcomes, difference_of
from helpers.evaluation.paired_sums import (
    difference_of_aucs,
)
from helpers.scores.labelled import LabelledScores


@dataclass(frozen=True)
class ModelComparison(Readable):
    """Two models compared: each of the `measures` by its name, and the `outcome` of them together.

    - "better": a measure is better, each of the others is better or no worse, and none has a loss.
    - "no worse": every measure is better, or no worse than the margin.
    - "worse": a measure is worse, by more than any margin, and no gain seems to pay for that.
    - "undecided": anything else. `summary.kind` is "trade-off" where a gain and a loss are shown.

    >>> compare_outcomes([1] * 90 + [0] * 10, [1] * 70 + [0] * 30).summary
    'The new model is better. The accuracy is better.'
    """

    measures: dict[str, MeasureComparison]
    outcome: str
    summary: Message
    warnings: tuple[Message, ...]
    margin: float | None
    confidence_level: float
    thresholds: tuple[float, float] | None = None
    held_equal: tuple[str, ...] = ()

    def __str__(self) -> str:
        rows = [
            ["", "new", "old", f"new − old [{100 * self.confidence_level:g}% interval]", "outcome"]
        ]
        paragraphs = []
        for name, each in self.measures.items():
            outcome = "held equal" if name in self.held_equal else each.outcome
            numbers = [f"{each.new:.4g}", f"{each.old:.4g}", str(each.difference)]
            rows.append([TITLES[name], *numbers, outcome])
            if name not in self.held_equal:
                heading = name.upper() if name in ("auc", "fpr") else name.capitalize()
                paragraphs.append((heading, each.explanation))
        paragraphs += [("Caution", warning) for warning in self.warnings]
        overall = headed_paragraphs([("Overall", self.summary)])
        return "\n\n".join([overall, text_table(rows), headed_paragraphs(paragraphs)])


def compare_models(
    cases: LabelledScores,
    *,
    thresholds: tuple[float, float] | None = None,
    margin: float | None = None,
    held_equal: Sequence[str] = (),
    confidence_level: float = 0.95,
) -> ModelComparison:
    """Compare two models' AUC, and their recall and false-alarm rate at their thresholds.

    If either gives only decisions, 0 or 1, accuracy takes the AUC's place. Groups are respected.

    Parameters
    ----------
    cases : the new model's scores, with the old one's as their `baseline`.
    thresholds : the new model's and the old one's, fixed without these cases. A score at or above
        its threshold is called positive. By default, each model's `natural_threshold`.
    margin : the largest loss that you would accept in each measure, such as 0.01 for one
        percentage point. Without it, "no worse" cannot be shown.
    held_equal : ("fpr",) or ("recall",), if both thresholds were chosen on these cases to meet one
        limit on that rate. The rate is left out of the overall outcome, and the other rate's
        interval allows for the error in the thresholds.
    confidence_level : that of each interval, and of the overall outcome.

    >>> labels, noise = np.arange(2000) % 2, np.random.default_rng(0).normal(size=2000)
    >>> old = LabelledScores(labels, (labels - 0.5) + noise)
    >>> cases = LabelledScores(labels, 2 * (labels - 0.5) + noise, baseline=old)
    >>> compare_models(cases, thresholds=(0, 0)).outcome
    'better'
    """
    level = open_probability(confidence_level, "confidence_level")
    models = cases, _checked_baseline(cases)
    cuts, held = _checked_thresholds(thresholds, models), _checked_held(held_equal)
    codes = None if cases.groups is None else pd.factorize(cases.groups)[0]
    right_new, right_old = (
        (at_or_above(model.scores, cut) == cases.labels).astype(np.int64)
        for model, cut in zip(models, cuts, strict=True)
    )
    found = {}
    have_scores = not any(model.are_decisions for model in models)
    if have_scores:
        unit = "cases" if codes is None else "groups"
        found["auc"] = Measurement("auc", *difference_of_aucs(*models, codes), unit)
    for name, label in CLASS_OF.items():
        members = cases.labels == label
        groups = None if codes is None else codes[members]
        found[name] = _share_measured(name, right_new[members], right_old[members], groups)
    if not have_scores:
        found["accuracy"] = _share_measured("accuracy", right_new, right_old, codes)
    if held and have_scores:
        other = "recall" if held == ("fpr",) else "fpr"
        error = error_from_thresholds(models, cuts, found[held[0]], level)
        found[other] = with_added_error(
            found[other], error, right_new - right_old, cases.labels, codes
        )
    return replace(_compared(found, margin, level, held), thresholds=cuts)


def compare_outcomes(
    right_new: ArrayLike,
    right_old: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    margin: float | None = None,
    confidence_level: float = 0.95,
) -> ModelComparison:
    """Compare two models' accuracy, where all that is known is which cases each got right.

    Parameters
    ----------
    right_new, right_old, groups : as in `paired_difference`.
    margin, confidence_level : as in `compare_models`.

    >>> new, old = np.repeat([[1, 0, 1], [0, 1, 1]], [25, 25, 950], axis=1)
    >>> accuracy = compare_outcomes(new, old, margin=0.01).measures["accuracy"]
    >>> accuracy.outcome, accuracy.more, accuracy.unit
    ('undecided', 3020, 'cases')
    """
    level = open_probability(confidence_level, "confidence_level")
    accuracy = _share_measured("accuracy", *checked_outcomes(right_new, right_old, groups))
    return _compared({"accuracy": accuracy}, margin, level, ())


def _compared(
    found: dict[str, Measurement], margin: float | None, level: float, held: tuple[str, ...]
) -> ModelComparison:
    allowed = 0.0 if margin is None else checked_margin(margin)
    measures = {name: judged(each, allowed, level) for name, each in found.items()}
    counted = [each for name, each in found.items() if name not in held]
    outcome, summary = overall_outcome(counted, allowed, level)
    warnings = tuple(comparison_warnings(found, measures, allowed, level, held))
    return ModelComparison(
        measures, outcome, summary, warnings, allowed or None, level, held_equal=held
    )


def _share_measured(
    name: str, right_new: Integers, right_old: Integers, codes: Integers | None
) -> Measurement:
    new, old = (
        float(np.mean(1 - right if name == "fpr" else right)) for right in (right_new, right_old)
    )
    unit = {"recall": "positives", "fpr": "negatives", "accuracy": "cases"}[name]
    gain = difference_of(right_new - right_old, codes)
    return Measurement(name, new, old, gain, unit if codes is None else "groups")


def _checked_baseline(cases: LabelledScores) -> LabelledScores:
    if not isinstance(cases, LabelledScores) or cases.baseline is None:
        raise InputError(
            "no baseline",
            "There is no old model to compare with. Load the scores with its column, as in {cure}.",
            cure=Argument("baseline", "old"),
        )
    if np.ptp(cases.labels) == 0:
        raise ValueError(
            "The labels hold one class only. Give cases of both classes, or compare which cases "
            "each model got right, with compare_outcomes."
        )
    return cases.baseline


def _checked_thresholds(
    thresholds: tuple[float, float] | None, models: tuple[LabelledScores, LabelledScores]
) -> tuple[float, float]:
    if thresholds is None:
        new, old = (0.5 if model.are_decisions else model.natural_threshold for model in models)
        return new, old
    if np.shape(thresholds) != (2,):
        raise ValueError(
            f"thresholds must be two numbers, the new model's and the old's, not {thresholds!r}."
        )
    new, old = finite_vector([as_doubles(each) for each in thresholds], "thresholds").tolist()
    return new, old


def _checked_held(held_equal: Sequence[str]) -> tuple[str, ...]:
    names = [held_equal] if isinstance(held_equal, str) else held_equal
    held = tuple({one_of(name, "rate in held_equal", ("fpr", "recall")) for name in names})
    if len(held) > 1:
        raise ValueError("A threshold can hold only one rate equal. Give either fpr or recall.")
    return held
