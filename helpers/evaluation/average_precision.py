"""Average precision, the area under the precision-recall curve, with an interval.

The ordinary bootstrap covers too little here. It cannot draw a negative that outscores all those in
the sample, and such negatives decide precision when positives are rare. So we use the Bayesian
bootstrap, which gives each case a random exponential weight, and add two cases for each end. For
the lower end a negative is ranked first and a positive last. For the upper end they change places.
For a proportion, the same construction gives the Clopper-Pearson interval.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers._core.inputs import Floats, Integers, Seed, open_probability
from helpers._core.messages import Message
from helpers._core.results import with_remarks
from helpers.evaluation.at_threshold import require_both_classes
from helpers.evaluation.estimates import IntervalEstimate
from helpers.scores.labelled import LabelledScores

DRAWS_AT_ONCE = 200
DRAWS_BEYOND_AN_END = 50  # so a 95% interval takes 2,000 draws
HIGHEST_LEVEL = 0.999
# These two keep the cost of a draw the same however many rows there are.
MOST_THRESHOLDS = 300
MOST_GROUPS = 1000
# With fewer positives than this, the estimate is noticeably too high on average.
FEW_POSITIVES = 20


@dataclass(frozen=True)
class AveragePrecision(IntervalEstimate):
    """Average precision at a prevalence, with its interval. Random scores get the prevalence.

    >>> average_precision_interval(LabelledScores([0, 1, 0, 1], [1, 2, 3, 4])).prevalence
    0.5
    """

    prevalence: float
    confidence_level: float
    warnings: tuple[Message, ...]

    def __str__(self) -> str:
        line = (
            f"Average precision {super().__str__()}, with a {100 * self.confidence_level:g}% "
            f"interval, at a prevalence of {self.prevalence:.3g}"
        )
        return with_remarks(line, self.warnings)


def average_precision_interval(
    cases: LabelledScores,
    *,
    prevalence: float | None = None,
    confidence_level: float = 0.95,
    rng: Seed = 0,
) -> AveragePrecision:
    """The mean of the precision at each positive's score, with an interval.

    The value is that of scikit-learn's `average_precision_score`. With groups every case still
    counts once, as in the AUC, and the interval takes the groups as the independent units.

    Parameters
    ----------
    cases : held-out cases of both classes.
    prevalence : the share of positives where the classifier will be used, to which the classes
        are reweighted. By default it is estimated from the cases, and the interval allows for that.
    confidence_level : the share of test sets whose interval should hold the truth, up to 0.999.
    rng : a seed or a generator, for the bootstrap.

    >>> cases = LabelledScores(np.arange(400) % 2, np.arange(400) % 4)
    >>> found = average_precision_interval(cases)
    >>> round(found.value, 2), round(found.low, 1), round(found.high, 1)
    (0.83, 0.8, 0.9)
    """
    require_both_classes(cases)
    level = open_probability(confidence_level, "confidence_level")
    if level > HIGHEST_LEVEL:
        raise ValueError(
            f"confidence_level must be {HIGHEST_LEVEL} or less for a bootstrap, not {level}."
        )
    if prevalence is not None:
        prevalence = open_probability(prevalence, "prevalence")
    every_threshold = np.unique(cases.scores1)
    value = float(_average_precision(_counts(cases, every_threshold), prevalence))

    thresholds = _thinned(every_threshold, cases.scores1)
    tail = (1 - level) / 2
    worst, best = _bootstrap(cases, thresholds, prevalence, tail, np.random.default_rng(rng))
    # Thinning makes ties, which move every draw by nearly as much as they move the estimate.
    shift = value - float(_average_precision(_counts(cases, thresholds), prevalence))
    return AveragePrecision(
        value=value,
        low=float(np.clip(np.quantile(worst, tail) + shift, 0, value)),
        high=float(np.clip(np.quantile(best, 1 - tail) + shift, value, 1)),
        prevalence=prevalence or float(cases.labels.mean()),
        confidence_level=level,
        warnings=_warnings(cases, prevalence),
    )


def _average_precision(
    weights: Floats, prevalence: float | None, not_yet_found: Floats | float = 0
) -> Floats:
    """From weights in shape (..., class, bin), with the bin of the highest scores first.

    `not_yet_found` is the share of each bin's own positives that its precision leaves out.
    """
    false_alarms, found = weights[..., 0, :].cumsum(axis=-1), weights[..., 1, :].cumsum(axis=-1)
    if prevalence is not None:
        odds = prevalence / (1 - prevalence)
        false_alarms *= found[..., -1:] / false_alarms[..., -1:] / odds
    found -= not_yet_found * weights[..., 1, :]
    alarms = found + false_alarms
    precision = np.divide(found, alarms, out=np.zeros_like(found), where=alarms > 0)
    return np.average(precision, axis=-1, weights=weights[..., 1, :])


def _thinned(every_threshold: Floats, positives: Floats) -> Floats:
    """Few enough thresholds, closest together at the top, where precision changes fastest."""
    if len(every_threshold) <= MOST_THRESHOLDS:
        return every_threshold
    ranks = np.linspace(0, 1, MOST_THRESHOLDS) ** 2 * (len(positives) - 1)
    return np.unique(np.sort(positives)[::-1][ranks.astype(int)])


def _counts(cases: LabelledScores, thresholds: Floats, units: Integers | None = None) -> Floats:
    """Cases by class and by the highest threshold that they reach, and first by `units` if given.

    The first and the last bin stay empty, for the cases that the bootstrap adds.
    """
    bins = len(thresholds) + 3
    places = cases.labels * bins + bins - 2 - np.searchsorted(thresholds, cases.scores, "right")
    shape: tuple[int, ...] = (2, bins)
    if units is not None:
        places, shape = places + 2 * bins * units, (units.max() + 1, *shape)
    return np.bincount(places, minlength=math.prod(shape)).reshape(shape).astype(float)


def _bootstrap(
    cases: LabelledScores,
    thresholds: Floats,
    prevalence: float | None,
    tail: float,
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    """Draws of average precision with the added cases at their worst, and at their best."""
    if cases.groups is None:
        counts, added_sizes = _counts(cases, thresholds), np.ones(2)
    else:
        codes, names = pd.factorize(cases.groups)
        # Groups that are merged at random are still independent of each other.
        counts = _counts(cases, thresholds, rng.permutation(len(names))[codes] % MOST_GROUPS)
        # What is added is a whole group, as large as the group of an average case.
        sizes = [np.bincount(codes[cases.labels == label]) for label in (0, 1)]
        added_sizes = np.array([size @ size / size.sum() for size in sizes])
    # A positive that ties with no other stands for a stretch of the curve. Precision is highest at
    # the end of that stretch, so the lower limit takes it at the middle.
    not_yet_found = 0.5 * (counts.reshape(-1, *counts.shape[-2:]).sum(axis=0)[1] == 1)
    worst, best = [], []
    for _ in range(round(DRAWS_BEYOND_AN_END / min(tail, 0.025) / DRAWS_AT_ONCE)):
        if cases.groups is None:  # a sum of k exponential weights has a gamma distribution
            weights = rng.standard_gamma(counts, (DRAWS_AT_ONCE, *counts.shape))
        else:
            weights = np.tensordot(rng.exponential(size=(DRAWS_AT_ONCE, len(counts))), counts, 1)
        added = added_sizes * rng.exponential(size=(DRAWS_AT_ONCE, 2))
        weights[:, [0, 1], [0, -1]] = added
        worst.append(_average_precision(weights, prevalence, not_yet_found))
        weights[:, [0, 1], [0, -1]] = 0
        weights[:, [0, 1], [-1, 0]] = added
        best.append(_average_precision(weights, prevalence))
    return np.concatenate(worst), np.concatenate(best)


def _warnings(cases: LabelledScores, prevalence: float | None) -> tuple[Message, ...]:
    negatives, positives = np.bincount(cases.labels).tolist()
    unit = "positive cases"
    if cases.groups is not None:
        unit, positives = "groups with positives", len(pd.unique(cases.groups[cases.labels == 1]))
    warnings = []
    if positives < FEW_POSITIVES:
        template = (
            "With so few {unit} ({count}), average precision tends to be estimated too high, so go "
            "by its interval. With {more} more, that bias would be small."
        )
        facts = {"unit": unit, "count": positives, "more": FEW_POSITIVES - positives}
        warnings.append(Message("few positives", template, **facts))
    # At the prevalence of use, these are the negatives that come with FEW_POSITIVES positives.
    needed = round(FEW_POSITIVES * (1 - prevalence) / prevalence) if prevalence else 0
    if negatives < needed:
        template = (
            "At a prevalence of {prevalence:.3g}, precision depends on false alarms that are too "
            "rare to show among {count:,} negative cases. Average precision tends to be estimated "
            "too high, so go by its interval. With {more:,} more negative cases, that bias would "
            "be small."
        )
        facts = {"prevalence": prevalence, "count": negatives, "more": needed - negatives}
        warnings.append(Message("few negatives", template, **facts))
    return tuple(warnings)
