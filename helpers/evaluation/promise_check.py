"""Whether the errors that a deployed rule has made agree with its promise.

Each error gets a two-sided interval at the rule's confidence level. Half of the risk lies below
each of the two intervals, so a promise that is true is called broken, for either error, with a
chance of at most 1 − level. The same holds for wrongly confirming an error's bound.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import stats

from helpers._core.inputs import complete, flat, require_same_length
from helpers._core.messages import Argument, InputError, Message
from helpers._core.results import Readable, format_bound, headed_paragraphs
from helpers.evaluation.estimates import IntervalEstimate
from helpers.evaluation.proportions import bernoulli_divergence, clopper_pearson, mean_and_interval
from helpers.scores.labels import class_of
from helpers.scores.rule import Rule
from helpers.scores.text import quoted

Outcome = Literal["broken", "confirmed", "not contradicted"]
_MOST_UNITS = 10**15
_SIDES = ("alpha", "False alarms", "negative"), ("beta", "Misses", "positive")


@dataclass(frozen=True)
class ErrorCheck(Readable):
    """One kind of error, against the bound that the rule promised for it.

    Attributes
    ----------
    bound : the promised α or β.
    errors, cases : the wrong decisions, and all decisions on that class.
    rate : the error rate with its interval. The value is NaN if the class has no case.
    outcome : "broken" if the interval lies above the bound, "confirmed" if it lies at or below
        the bound, and otherwise "not contradicted".
    more, unit : if not contradicted, the fewest further cases, sequences or groups that could
        confirm the bound, which they would do if none of them were an error. Otherwise None.
    explanation : all of this in sentences.

    >>> check_promise(Rule(threshold=0, alpha=0.01), [0] * 100, [0] * 100).alpha.more
    268
    """

    bound: float
    errors: int
    cases: int
    rate: IntervalEstimate
    outcome: Outcome
    more: int | None
    unit: str
    explanation: Message

    def __str__(self) -> str:
        return str(self.explanation)


@dataclass(frozen=True)
class PromiseCheck(Readable):
    """What `check_promise` found.

    Attributes
    ----------
    alpha, beta : the checks of false alarms and of misses. None where nothing was promised.
    outcome : "broken" if either is, "confirmed" if both are, and otherwise "not contradicted".
    summary : the outcome in sentences, with the conditions of the check.

    >>> check_promise(Rule(threshold=0, alpha=0.01), [0] * 100, [0] * 90 + [1] * 10).outcome
    'broken'
    """

    alpha: ErrorCheck | None
    beta: ErrorCheck | None
    outcome: Outcome
    summary: Message

    @property
    def paragraphs(self) -> list[tuple[str, str]]:
        """The printed text, as headings and their paragraphs."""
        details = [("", check.explanation) for check in (self.alpha, self.beta) if check]
        return [("Check", self.summary), *details]

    def __str__(self) -> str:
        return headed_paragraphs(self.paragraphs)


def check_promise(
    rule: Rule, labels: ArrayLike, decisions: ArrayLike, groups: ArrayLike | None = None
) -> PromiseCheck:
    """Compare a rule's errors on new, labelled cases with what the rule promised.

    The tests are exact and binomial. With groups they use the bound of Hoeffding (1963), which
    allows any dependence within a group. They hold for one look at cases that the rule was not
    made from, and that were chosen for labelling without regard to their scores.

    Parameters
    ----------
    rule : a `Rule` with a promise.
    labels, decisions : one of each for every decision, so one for a whole sequence if n > 1. Give
        the rule's names for the classes, or True and False, or 1 and 0, for positive and negative.
    groups : each decision's patient or account, where decisions of one group are not independent.
        A threshold that was chosen with groups needs them. It promises the rate in a random new
        group, so each group then counts once, whatever its size.

    >>> rule = Rule(threshold=0.5, alpha=0.01)
    >>> check_promise(rule, [0] * 200, [True] * 9 + [False] * 191).outcome
    'broken'
    >>> check_promise(rule, [0] * 200, [False] * 200).alpha.more
    168
    """
    if rule.alpha is None and rule.beta is None:
        raise InputError("no promise", "The rule promises nothing, so there is nothing to check.")
    if groups is None and rule.promises_a_groups_rate:
        raise InputError(
            "no groups",
            "The rule promises the error rate in a random new group, so its errors cannot be "
            "judged without the groups. Give {groups}.",
            groups=Argument("groups"),
        )
    truth, answers = (
        _is_positive(rule, labels, "labels"),
        _is_positive(rule, decisions, "decisions"),
    )
    require_same_length(truth, answers, "decisions")
    codes = np.arange(len(truth))
    if groups is not None:
        codes = pd.factorize(flat(complete(groups, "groups"), "groups"))[0]
        require_same_length(truth, codes, "groups")
    checks = [
        None
        if getattr(rule, name) is None
        else _check_error(rule, side, answers[truth == side] != side, codes[truth == side])
        for side, (name, _, _) in enumerate(_SIDES)
    ]
    outcomes = {check.outcome for check in checks if check}
    outcome: Outcome = "confirmed" if outcomes == {"confirmed"} else "not contradicted"
    outcome = "broken" if "broken" in outcomes else outcome
    return PromiseCheck(checks[0], checks[1], outcome, _summary(rule, outcome, groups is not None))


def _is_positive(rule: Rule, values: ArrayLike, name: str) -> NDArray[np.bool_]:
    array = flat(complete(values, name), name)
    codes, found = pd.factorize(array)
    spellings = found.tolist()
    kinds = [class_of(spelling) for spelling in spellings]
    if all(isinstance(spelling, bool) for spelling in spellings):  # as `Rule.decide` returns them
        return array.astype(bool)
    for written, classes in (
        (spellings, (rule.negative, rule.positive)),
        (kinds, (class_of(rule.negative), class_of(rule.positive))),
        (kinds, (0, 1)),
    ):
        if set(written) <= set(classes):
            return np.array([one == classes[1] for one in written])[codes]
    known = class_of(rule.negative), class_of(rule.positive)
    stray = next(one for one in spellings if class_of(one) not in known)
    raise ValueError(
        f"The {name} hold {quoted(stray)}, but the rule's classes are {quoted(rule.negative)} and "
        f"{quoted(rule.positive)}. Use those names, or True for positive and False for negative."
    )


@dataclass(frozen=True)
class _Tally:
    """`errors` in `size` independent units. A group's error rate is a fraction of an error."""

    errors: float
    size: int
    is_binomial: bool
    level: float

    def interval(self) -> IntervalEstimate:
        if not self.size:
            return IntervalEstimate(math.nan, 0.0, 1.0)
        if self.is_binomial:
            return clopper_pearson(round(self.errors), self.size, self.level)
        shares = np.full(self.size, self.errors / self.size)  # only their mean matters
        return IntervalEstimate(*mean_and_interval(shares, self.level))

    def more_to_confirm(self, bound: float, future_rate: float) -> int | None:
        """None if no number of further units that err at `future_rate` would do."""
        risk = (1 - self.level) / 2

        def confirms(more: int) -> bool:
            errors, size = self.errors + more * future_rate, self.size + more
            if self.is_binomial:
                return bool(stats.beta.sf(bound, errors + 1, size - errors) <= risk)
            rate = errors / size
            return rate < bound and size * bernoulli_divergence(rate, bound) >= -math.log(risk)

        return _fewest(confirms)


def _fewest(is_enough: Callable[[int], bool]) -> int | None:
    too_few, enough = 0, 1
    while not is_enough(enough):
        if enough > _MOST_UNITS:
            return None
        too_few, enough = enough, 2 * enough
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        too_few, enough = (too_few, middle) if is_enough(middle) else (middle, enough)
    return enough


def _check_error(rule: Rule, side: int, wrong: np.ndarray, codes: np.ndarray) -> ErrorCheck:
    name, error, class_name = _SIDES[side]
    bound, level = getattr(rule, name), rule.confidence_level
    codes = pd.factorize(codes)[0]
    sizes, counts = np.bincount(codes), np.bincount(codes, wrong)
    largest = int(sizes.max(initial=1))
    decided = "sequences" if rule.n > 1 else "groups" if rule.group_sizes else "cases"
    unit, template = "groups", "{error}: {errors:,} in {cases:,} {side} {decided}"
    if rule.promises_a_groups_rate:
        tally = _Tally(float(np.sum(counts / sizes)), len(sizes), largest == 1, level)
        template += " from {groups:,} groups. The rate in a random group is {rate}"
    else:
        # Hoeffding's bound holds for the pooled rate if the largest group counts as one unit.
        units = len(wrong) // largest
        tally = _Tally(counts.sum() * units / max(1, len(wrong)), units, largest == 1, level)
        if largest == 1:
            unit = decided
        else:
            unit = f"groups of {largest:,} {decided}"
            template += " from {groups:,} groups"
        template += ". The rate is {rate}"
    template += ", against a promise of at most {bound}: {outcome}."
    if not len(wrong):
        template = "{error}: there are no {side} {decided} to check the bound of {bound} on."

    rate, more, likely = tally.interval(), None, None
    outcome: Outcome = "broken" if rate.low > bound else "confirmed"
    if rate.low <= bound < rate.high:
        outcome, more = "not contradicted", tally.more_to_confirm(bound, 0.0)
        likely = tally.more_to_confirm(bound, rate.value) if 0 < rate.value < bound else None
        if more is None:
            template += " The bound is too small for any count of errors to confirm."
        else:
            template += " Confirming it would take {more:,} more {side} {unit} with no error"
            template += ", or about {likely:,} at the rate so far." if likely else "."
    errors, cases = int(wrong.sum()), len(wrong)
    explanation = Message(
        f"promise {outcome}",
        template,
        error=error,
        side=class_name,
        decided=decided.removesuffix("s") if cases == 1 else decided,
        errors=errors,
        cases=cases,
        groups=len(sizes),
        rate=rate,
        bound=format_bound(bound),
        outcome=outcome,
        more=more,
        likely=likely,
        unit=unit.removesuffix("s") if more == 1 and " " not in unit else unit,
    )
    return ErrorCheck(bound, errors, cases, rate, outcome, more, unit, explanation)


def _summary(rule: Rule, outcome: Outcome, has_groups: bool) -> Message:
    finding = {
        "broken": "The promise is broken: there are more errors than chance explains. See whether "
        "the rule's conditions still hold, and make a new rule from recent cases.",
        "confirmed": "The promise is confirmed on cases like these.",
        "not contradicted": "The promise is not contradicted, but these cases do not confirm it.",
    }[outcome]
    return Message(
        f"promise {outcome}",
        finding + " The intervals are at {level:g}% confidence. They take the {units} to be "
        "independent, new to the rule, and chosen for labelling without regard to their scores.",
        level=100 * rule.confidence_level,
        units="groups"
        if has_groups or rule.group_sizes
        else "sequences"
        if rule.n > 1
        else "cases",
    )
