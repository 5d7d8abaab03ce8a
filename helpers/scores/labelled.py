"""Scores with their true classes."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers._core.inputs import (
    Floats,
    Integers,
    complete,
    finite_vector,
    flat,
    require_same_length,
)
from helpers.scores.labels import binary_labels, class_names
from helpers.scores.log_odds import LogOddsMapping
from helpers.scores.text import quoted

MANY_SCORES = 20_000


@dataclass(frozen=True, eq=False, repr=False, init=False)
class LabelledScores:
    """Cases' true classes, as 1 for positive (H1) and 0 for negative (H0), and their scores.

    Parameters
    ----------
    labels, scores : one of each for every case. High scores stand for the positive class.
    notes : sentences on where the scores came from, and what was done to them.
    positive : the positive class, unless the labels are 0/1, -1/1, true/false or yes/no.
    groups : each case's writer, patient or burst, where cases of one group are not independent.
    source, scale : what a verdict calls the scores' file, and their scale, such as "log-odds".
    classes : the names of the negative and the positive class, if the labels do not show them.
    columns : the file's columns by their roles, as in {"label": "is_spam", "score": "p"}.
    mapping : how the scores were made into finite log-odds, which a rule must do again.
    possible_groups : columns that look like groups but were not named as such, by their names.
    has_order : False where the rows are not in the cases' own order, as in a table of counts.
    baseline : another classifier's scores for the same cases, to compare with.

    >>> cases = LabelledScores(["no", "yes", "no"], [0.2, 0.9, 0.4])
    >>> cases.labels, cases.scores0
    (array([0, 1, 0]), array([0.2, 0.4]))
    """

    labels: Integers
    scores: Floats
    notes: tuple[str, ...] = ()
    groups: Any = None
    source: str = ""
    scale: str = ""
    classes: tuple[str, str] = ("0", "1")
    columns: Mapping[str, str] = field(default_factory=dict)
    mapping: LogOddsMapping | None = None
    possible_groups: Mapping[str, np.ndarray] = field(default_factory=dict)
    has_order: bool = True
    baseline: "LabelledScores | None" = None

    def __init__(
        self,
        labels: ArrayLike,
        scores: ArrayLike,
        notes: tuple[str, ...] = (),
        *,
        positive: Hashable | None = None,
        groups: ArrayLike | None = None,
        source: str = "",
        scale: str = "",
        classes: tuple[str, str] | None = None,
        columns: Mapping[str, str] | None = None,
        mapping: LogOddsMapping | None = None,
        possible_groups: Mapping[str, np.ndarray] | None = None,
        has_order: bool = True,
        baseline: "LabelledScores | None" = None,
    ) -> None:
        marks, numbers = binary_labels(labels, positive=positive), finite_vector(scores, "scores")
        require_same_length(marks, numbers, "scores")
        if np.asarray(scores).dtype == np.float32:  # as a double, its 0.1 would no longer be 0.1
            numbers = numbers.astype(np.float32)
        if groups is not None:
            groups = flat(complete(groups, "groups"), "groups")
            require_same_length(marks, groups, "groups")
        classes = classes or class_names(labels, marks)
        if baseline is not None:  # so that it follows a `replace` of the labels or the groups
            require_same_length(marks, baseline.scores, "the baseline's scores")
            baseline = replace(
                baseline, labels=marks, groups=groups, classes=classes, has_order=has_order
            )
        vars(self).update(
            labels=marks,
            scores=numbers,
            notes=tuple(notes),
            groups=groups,
            source=source,
            scale=scale,
            classes=classes,
            columns=dict(columns or {}),
            mapping=mapping,
            possible_groups=dict(possible_groups or {}),
            has_order=has_order,
            baseline=baseline,
        )

    @property
    def scores0(self) -> Floats:
        return self.scores[self.labels == 0]

    @property
    def scores1(self) -> Floats:
        return self.scores[self.labels == 1]

    @property
    def could_be_probabilities(self) -> bool:
        return bool(self.scale != "log-odds" and self.scores.min() >= 0 and self.scores.max() <= 1)

    @property
    def are_decisions(self) -> bool:
        """Whether every score is 0 or 1, so that there is no threshold left to choose."""
        return self.scale in ("", "decisions") and are_zero_or_one(self.scores)

    @property
    def scale_name(self) -> str:
        """What a threshold on these scores is measured in."""
        if self.are_decisions:
            return "decisions"
        unnamed = "probabilities" if self.could_be_probabilities else "the scores' own scale"
        return self.scale or unnamed

    @property
    def is_sorted(self) -> bool:
        """Whether each class's scores only rise or only fall, and not by chance.

        Scores that are nearly all tied are often in order by chance, so they do not count.
        """
        log_chance = 0.0  # that shuffled rows would be in order
        for part in (self.scores0, self.scores1):
            steps = np.diff(part)
            if not (np.all(steps >= 0) or np.all(steps <= 0)):
                return False
            if steps.any():
                ties = np.unique(part, return_counts=True)[1]
                log_orders = math.lgamma(len(part) + 1) - sum(map(math.lgamma, ties[ties > 1] + 1))
                log_chance += math.log(2) - log_orders
        return log_chance < math.log(1e-4)

    @property
    def usual_threshold(self) -> float:
        """Where a classifier's own `predict` draws the line, unless that has been tuned."""
        return 0.5 if self.could_be_probabilities else 0.0

    @property
    def natural_threshold(self) -> float:
        """The usual one if it divides the scores, outliers aside, or else the medians' midpoint."""
        ends = [np.quantile(part, [0.05, 0.95]) for part in (self.scores0, self.scores1)]
        low, high = np.min(ends), np.max(ends)
        if low < self.usual_threshold <= high:
            return self.usual_threshold
        return float(np.median(self.scores0) + np.median(self.scores1)) / 2

    def coarsened(self) -> "LabelledScores":
        """Many distinct scores, rounded to 1% of a class's standard deviation or less.

        Tails cost time by the distinct score, so this keeps an explorer quick on a large file.

        Returns
        -------
        The same cases, which are rounded only if they have over 20,000 distinct scores.

        >>> cases = LabelledScores(np.arange(30_000) % 2, np.linspace(-9, 9, 30_000))
        >>> len(np.unique(cases.coarsened().scores))
        1801
        """
        if self.baseline is not None:
            alone = replace(self, baseline=None).coarsened()
            return replace(alone, baseline=self.baseline.coarsened())
        spreads = [float(s.std()) for s in (self.scores0, self.scores1) if s.size and np.ptp(s)]
        if not spreads or np.unique(self.scores).size <= MANY_SCORES:
            return self
        decimals = 2 - math.floor(math.log10(min(spreads)))
        note = f"The scores were rounded to the nearest {10.0**-decimals:g}."
        return replace(self, scores=self.scores.round(decimals), notes=(*self.notes, note))

    def __repr__(self) -> str:
        positives = int(self.labels.sum())
        negatives = len(self.labels) - positives
        counts = f"{len(self.labels):,} scores: {positives:,} positive, {negatives:,} negative"
        if self.groups is not None:
            counts += f", in {len(set(self.groups)):,} groups"
        return "\n".join([counts, *self.notes])


def are_zero_or_one(scores: Floats) -> bool:
    return bool(np.all((scores == 0) | (scores == 1)))


def labelled_scores(
    labels: ArrayLike,
    scores: ArrayLike,
    *,
    positive: Hashable | None = None,
    groups: ArrayLike | None = None,
    name: str = "scores",
) -> LabelledScores:
    """Cases of both classes. `name` is what an error calls the scores."""
    marks, numbers = binary_labels(labels, positive=positive), finite_vector(scores, name)
    require_same_length(marks, numbers, name)
    if np.ptp(marks) == 0:
        raise ValueError(
            f"The labels hold one class only, {quoted(np.ravel(labels)[0])}. Scores are judged by "
            "comparing positive cases with negative ones, so give cases of both classes."
        )
    return LabelledScores(marks, numbers, groups=groups, classes=class_names(labels, marks))
