"""A rule to deploy: what to do with scores, what that promises, and on what conditions."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpers._core.inputs import Floats, as_doubles, finite_array, open_probability, unmasked
from helpers._core.results import Readable, format_bound, headed_paragraphs
from helpers.scores.labelled import LabelledScores
from helpers.scores.log_odds import LogOddsMapping
from helpers.scores.text import quoted

_ROUNDING = 8 * float(np.finfo(float).eps)  # the relative error of a few floating-point operations


class GroupSizes(NamedTuple):
    """How many scores the held-out groups had."""

    smallest: int
    median: int
    largest: int


@dataclass(frozen=True, kw_only=True)
class Rule(Readable):
    """Decide "positive" when a score, or the mean of n clipped scores, is `threshold` or more.

    `choose_threshold` and `trust_verdict` make rules, and `load_rule` reads a saved one.

    Attributes
    ----------
    threshold, n, clip : the rule itself. `clip` is (low, high), or None.
    scale : what the threshold and the clip are measured in, such as "probabilities".
    mapping : how a score is first turned into log-odds, or None if it is used as it is.
    group_sizes : None, unless one observation is the mean of one group's scores.
    positive, negative : the names of the two classes.
    alpha, beta, confidence_level : the promise, as upper bounds on the chance of a false alarm
        and of a miss. A bound is None where the rule promises nothing.
    conditions : sentences that say when the promise holds.
    columns, source : the held-out file's columns, by their roles, and its name. The role "group"
        is there whenever the cases had groups, with an empty name if no column held them.

    >>> rule = Rule(threshold=0.5, n=2, clip=(0.1, 0.9))
    >>> rule.decide([[0.0, 0.95], [0.2, 0.7]])
    array([ True, False])
    """

    threshold: float
    n: int = 1
    clip: tuple[float, float] | None = None
    scale: str = "the scores' own scale"
    mapping: LogOddsMapping | None = None
    group_sizes: GroupSizes | None = None
    positive: str = "1"
    negative: str = "0"
    alpha: float | None = None
    beta: float | None = None
    confidence_level: float = 0.95
    conditions: tuple[str, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict, hash=False)
    source: str = ""

    def __post_init__(self) -> None:
        if not math.isfinite(self.threshold):
            raise ValueError(f"threshold must be a finite number, not {self.threshold}.")
        if not isinstance(self.n, int | np.integer) or self.n < 1:
            raise ValueError(f"n must be a whole number, 1 or more, not {self.n!r}.")
        if self.clip is not None:
            ends = finite_array(self.clip, "clip")
            if ends.shape != (2,) or not ends[0] < ends[1]:
                raise ValueError(f"clip must be (low, high), with low below high, not {self.clip}.")
            vars(self)["clip"] = tuple(ends.tolist())
        for name, bound in ("alpha", self.alpha), ("beta", self.beta):
            if bound is not None and not 0 <= bound <= 1:
                raise ValueError(f"{name} must be a probability, from 0 to 1, not {bound}.")
        open_probability(self.confidence_level, "confidence_level")
        if isinstance(self.conditions, str):
            raise ValueError("conditions must be a list of sentences, even if there is only one.")
        # A float32 threshold must tie with the float32 score that prints the same.
        vars(self).update(
            threshold=float(as_doubles(self.threshold)),
            positive=str(self.positive),
            negative=str(self.negative),
            conditions=tuple(self.conditions),
        )

    @classmethod
    def for_scores_like(cls, cases: LabelledScores, **fields: Any) -> "Rule":
        """A rule with the scale, the classes and the columns of held-out cases.

        Parameters
        ----------
        cases : the cases that the rule was made from.
        fields : its other attributes.

        Returns
        -------
        A `Rule` that decides on scores as the cases' own file has them.

        >>> cases = LabelledScores(["ham", "spam"], [0.1, 0.8], positive="spam")
        >>> Rule.for_scores_like(cases, threshold=0.5).positive
        'spam'
        """
        negative, positive = cases.classes
        unnamed = {} if cases.groups is None else {"group": ""}
        return cls(
            scale=cases.scale_name,
            mapping=cases.mapping,
            positive=positive,
            negative=negative,
            columns=unnamed | dict(cases.columns),
            source=cases.source,
            **fields,
        )

    @property
    def gamma(self) -> float:
        """The threshold, by the name that plans give it."""
        return self.threshold

    @property
    def takes_probabilities(self) -> bool:
        if self.mapping:
            return self.mapping.takes_probabilities
        return self.scale == "probabilities"

    @property
    def promises_a_groups_rate(self) -> bool:
        """Whether single cases are decided, with a promise of the rate in a random new group."""
        return "group" in self.columns and self.n == 1 and not self.group_sizes

    def decide(self, scores: ArrayLike) -> NDArray[np.bool_]:
        """Decide on new cases. No case's decision depends on another case.

        Parameters
        ----------
        scores : as the held-out file had them, in shape (cases,) if n = 1, and else (cases, n).
            If one observation is a group, give each group's own scores along a further axis, in
            shape (cases, n, scores). The groups' means do too, unless the rule takes log-odds.

        Returns
        -------
        One boolean for each case, which is True for the positive class.

        >>> Rule(threshold=0.5).decide([0.2, 0.5, 0.9])
        array([False,  True,  True])
        """
        values = self._checked(scores)
        if self.group_sizes and values.ndim == 3:
            self._require_large_groups(values.shape[2])
            return self.decide_on_observations(self.rescale(values).mean(axis=2))
        if self.group_sizes and self.mapping:
            raise ValueError(
                "This rule averages log-odds within each group, which a group's mean score does "
                f"not show. Give every score, in shape (cases, {self.n}, scores)."
            )
        return self.decide_on_observations(self.rescale(values))

    def rescale(self, scores: ArrayLike) -> Floats:
        """Put scores on the scale of the threshold. Most rules leave them as they are.

        Parameters
        ----------
        scores : as the held-out file had them, in any shape.

        Returns
        -------
        The scores in the same shape, not yet clipped.

        >>> Rule(threshold=0.5).rescale([0.2, 0.9])
        array([0.2, 0.9])
        """
        values = self._checked(scores)
        if self.takes_probabilities and values.size and (values.min() < 0 or values.max() > 1):
            raise ValueError(
                f"The rule is for probabilities, but these scores run from {values.min():.3g} to "
                f"{values.max():.3g}. Give scores on the scale that the rule was made for."
            )
        if self.scale == "decisions" and not np.isin(values, (0, 1)).all():
            raise ValueError(
                "The rule is for a classifier's decisions, 0 or 1, but these scores hold other "
                "numbers. Give the decisions, or make a rule from held-out scores."
            )
        return self.mapping(values) if self.mapping else values

    def decide_on_observations(self, observations: ArrayLike) -> NDArray[np.bool_]:
        """The last step of `decide`, for groups of unequal sizes that you have averaged yourself.

        Parameters
        ----------
        observations : what `rescale` returns, or groups' means of that, in shape (cases, n).

        Returns
        -------
        One boolean for each case.

        >>> Rule(threshold=0.5, n=2).decide_on_observations([[0.4, 0.6], [0.1, 0.2]])
        array([ True, False])
        """
        values = finite_array(observations, "scores")
        if self.n == 1 and values.ndim == 1:
            values = values[:, np.newaxis]
        if values.ndim != 2 or values.shape[1] != self.n:
            wanted = "(cases,)" if self.n == 1 else f"(cases, {self.n}), with one row a decision"
            raise ValueError(f"The scores must have shape {wanted}, not {values.shape}.")
        if self.clip:
            values = np.clip(values, *self.clip)
        if self.n == 1 and not self.group_sizes:
            return values[:, 0] >= self.threshold
        # A mean that only rounding keeps below the threshold is a tie, and a tie is positive.
        rounding = _ROUNDING * (abs(self.threshold) + np.abs(values).max(axis=1))
        return (values - self.threshold).mean(axis=1) >= -rounding

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the rule as JSON, for `load_rule` and `vanishing-errors apply`.

        Parameters
        ----------
        path : the file to write. One that exists is replaced, once the new one is whole.

        Returns
        -------
        Nothing.

        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     Rule(threshold=0.5).save(f"{folder}/rule.json")
        ...     load_rule(f"{folder}/rule.json").threshold
        0.5
        """
        from helpers.scores.rule_files import save_rule  # which needs this class to read one

        save_rule(self, path)

    @property
    def procedure(self) -> str:
        """What to do, with every number in full, so that the printed rule is the computed one."""
        decision = f"{quoted(self.positive)} (positive)"
        threshold = f"{float(self.threshold)!r} or more"
        steps = []
        if self.group_sizes:
            groups = "one group" if self.n == 1 else f"{self.n:,} groups, all of one class,"
            each = "" if self.n == 1 else " each"
            steps.append(f"Take {groups} with about {self.group_sizes.median:,} scores{each}.")
        elif self.n > 1:
            steps.append(f"Take {self.n:,} scores that are known to be all of one class.")
        if self.mapping:
            start = "Turn each probability p into log(p / (1 − p)), and keep that"
            start = start if self.mapping.takes_probabilities else "Keep each score's log-odds"
            steps.append(f"{start} from {self.mapping.low!r} to {self.mapping.high!r}.")
        if self.group_sizes:
            steps.append("Average the scores within each group.")
        one = "group's mean" if self.group_sizes else "score"
        if self.clip:
            steps.append(f"Clip each {one} to [{float(self.clip[0])!r}, {float(self.clip[1])!r}].")
        subject = f"the {one}" if self.n == 1 else f"the average of the {self.n:,}"
        return " ".join([*steps, f"Decide {decision} if {subject} is {threshold}."])

    @property
    def promise(self) -> str:
        """What the rule promises of new cases. Bounds are rounded against the rule."""
        bounds = []
        if self.alpha is not None:
            bounds.append(f"the chance of a false alarm (α) is at most {format_bound(self.alpha)}")
        if self.beta is not None:
            bounds.append(f"the chance of a miss (β) is at most {format_bound(self.beta)}")
        if not bounds:
            return "The rule promises nothing about its errors."
        confidence = f"{100 * self.confidence_level:g}% confidence"
        return f"On new cases, {' and '.join(bounds)}, with {confidence}."

    def __str__(self) -> str:
        parts = [("Rule", self.procedure), ("Promise", self.promise)]
        parts += [("" if place else "Assumed", one) for place, one in enumerate(self.conditions)]
        return headed_paragraphs(parts)

    def _checked(self, scores: ArrayLike) -> Floats:
        values = as_doubles(unmasked(scores, "scores"))
        if self.mapping and not self.mapping.takes_probabilities and values.dtype.kind == "f":
            values = self.mapping(values)  # the log-odds of a probability of 0 or 1 are infinite
        return finite_array(values, "scores")

    def _require_large_groups(self, size: int) -> None:
        if self.group_sizes and size < self.group_sizes.smallest:
            raise ValueError(
                f"These groups have {size:,} scores, but the rule was made on groups of "
                f"{self.group_sizes.smallest:,} or more. The mean of fewer scores is noisier, so "
                "the promise would not hold. Make a rule from groups of this size."
            )
