"""What the sections of a report share: the cases, the threshold to show, and its errors."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import pandas as pd
from sklearn.metrics import roc_auc_score

from helpers._core.messages import Argument, InputError, Message
from helpers.evaluation.at_threshold import OperatingPoint, operating_point
from helpers.evaluation.auc import auc_interval
from helpers.evaluation.average_precision import AveragePrecision, average_precision_interval
from helpers.evaluation.estimates import IntervalEstimate
from helpers.evaluation.thresholds import choose_threshold, rule_at_threshold
from helpers.reports.request import Request
from helpers.scores.labelled import LabelledScores
from helpers.scores.rule import Rule
from helpers.sequences.diagnosis import Diagnosis

NOT_INDEPENDENT = Message(
    "not independent",
    "No interval or promise is given, because the rows are not independent cases. The caution at "
    "the top says what to do.",
)
_FROM_THE_SCORES = Message(
    "no threshold",
    "These scores have no usual threshold. Give {threshold}, {fpr} or {recall}.",
    threshold=Argument("threshold"),
    fpr=Argument("max_fpr"),
    recall=Argument("min_recall"),
)


@dataclass(frozen=True)
class Decision:
    """The threshold that the report shows, and its rule. Where there is none, `refusal` says why.

    A "midway" threshold lies between the classes' medians, for scores with no usual one.
    """

    threshold: float
    origin: Literal["given", "chosen", "usual", "midway"]
    rule: Rule | None = None
    refusal: str = ""


@dataclass(frozen=True)
class Analysis:
    """Each number is computed once, when the first section asks for it."""

    cases: LabelledScores
    request: Request
    diagnosis: Diagnosis

    @property
    def has_intervals(self) -> bool:
        return not self.diagnosis.voids_intervals

    @cached_property
    def units(self) -> tuple[int, int]:
        """The independent units of the negative and the positive class: cases, or else groups."""
        members = [self.cases.labels == label for label in (0, 1)]
        if self.cases.groups is None:
            return int(members[0].sum()), int(members[1].sum())
        negative, positive = (len(pd.unique(self.cases.groups[one])) for one in members)
        return negative, positive

    @cached_property
    def decision(self) -> Decision:
        cases, request, refusal = self.cases, self.request, ""
        if request.sets_a_limit and self.has_intervals:
            try:
                rule = choose_threshold(
                    cases, max_fpr=request.max_fpr, min_recall=request.min_recall
                )
                return Decision(rule.threshold, "chosen", rule)
            except InputError as error:
                refusal = error.message
        origin: Literal["given", "usual", "midway"]
        if request.threshold is not None:
            threshold, origin = request.threshold, "given"
        elif cases.are_decisions or cases.natural_threshold == cases.usual_threshold:
            threshold, origin = cases.usual_threshold, "usual"
        else:
            threshold, origin = _between_medians(cases), "midway"
            refusal = refusal or _FROM_THE_SCORES
        if not self.has_intervals:
            refusal = NOT_INDEPENDENT
        return Decision(
            threshold, origin, None if refusal else rule_at_threshold(cases, threshold), refusal
        )

    @cached_property
    def point(self) -> OperatingPoint:
        return self.point_at(self.decision.threshold)

    def point_at(self, threshold: float) -> OperatingPoint:
        return operating_point(self.cases, threshold, prevalence=self.request.prevalence)

    @cached_property
    def auc(self) -> IntervalEstimate:
        """With one case or group in a class, its spread is unknown, so the ends are 0 and 1."""
        labels, scores = self.cases.labels, self.cases.scores
        if min(self.units) < 2:
            return IntervalEstimate(float(roc_auc_score(labels, scores)), 0.0, 1.0)
        found = auc_interval(labels, scores, groups=self.cases.groups, method="combined")
        return IntervalEstimate(found.value, found.low, found.high)

    @cached_property
    def average_precision(self) -> AveragePrecision:
        return average_precision_interval(self.cases, prevalence=self.request.prevalence)

    def numbers_of(self, estimate: IntervalEstimate) -> dict[str, float | None]:
        """An estimate for the JSON file, which has no interval where the page has none."""
        low, high = (estimate.low, estimate.high) if self.has_intervals else (None, None)
        return {"value": estimate.value, "low": low, "high": high}


def _between_medians(cases: LabelledScores) -> float:
    """The midway threshold, in the fewest digits that decide every case in the same way."""
    midway = cases.natural_threshold
    decisions = (cases.scores >= midway).sum()
    rounded = (float(f"{midway:.{digits}g}") for digits in range(3, 18))
    return next(one for one in rounded if (cases.scores >= one).sum() == decisions)
