"""A rule's decisions on a file's rows, which are first put into groups and sequences.

An observation is one score, or one group's mean. A sequence is the observations of one decision.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers._core.inputs import Floats, Integers
from helpers._core.messages import Argument, InputError, Message
from helpers.scores.rule import Rule

# With this many, chance alone almost never keeps scores from 0 to 1, or puts them in order.
_TELLING_COUNT = 30


@dataclass(frozen=True, eq=False)
class RowDecisions:
    """One entry for each sequence, in the order of their first rows, unless it is said otherwise.

    Attributes
    ----------
    is_positive : the decision, which is False where there is none.
    reasons : why there is no decision, or "" if there is one.
    sequence_of, is_used : for each row, its sequence, and whether its score counted in a decision.
    notes, cautions : what was left out, and what may void the promise.
    """

    is_positive: NDArray[np.bool_]
    reasons: NDArray[np.object_]
    sequence_of: Integers
    is_used: NDArray[np.bool_]
    notes: tuple[Message, ...]
    cautions: tuple[Message, ...]

    @property
    def is_decided(self) -> NDArray[np.bool_]:
        return self.reasons == ""

    @property
    def first_rows(self) -> Integers:
        return np.unique(self.sequence_of, return_index=True)[1]

    def count(self, rows: NDArray[np.bool_]) -> Integers:
        """How many of the marked rows each sequence has."""
        return np.bincount(self.sequence_of[rows], minlength=len(self.reasons))


def decide_rows(
    rule: Rule, scores: Floats, sequences: np.ndarray | None, groups: np.ndarray | None
) -> RowDecisions:
    """With no `sequences`, observations are taken n at a time, in the order of the rows.

    `groups` are for a rule that counts groups. A name that recurs in another sequence, as "visit 1"
    does for each patient, is another group there.
    """
    values, cautions = rule.rescale(scores), _scale_cautions(rule, scores)
    named = None if sequences is None else pd.factorize(sequences)[0]
    observation_of = np.arange(len(values))
    if groups is not None:
        codes = pd.factorize(groups)[0]
        observation_of = codes if named is None else pd.factorize(named * len(values) + codes)[0]
        values = pd.Series(values).groupby(observation_of).mean().to_numpy()
    sizes = np.bincount(observation_of)
    sequence = np.arange(len(values)) // rule.n
    if named is not None:
        sequence[observation_of] = named
    is_early = pd.Series(sequence).groupby(sequence).cumcount().to_numpy() < rule.n

    reasons = _reasons(rule, sequence, np.where(is_early, sizes, np.inf))
    is_decided = reasons == ""
    is_used = is_early & is_decided[sequence]
    order = np.argsort(sequence, kind="stable")
    is_positive = np.zeros(len(reasons), bool)
    if is_decided.any():
        used = values[order[is_used[order]]].reshape(-1, rule.n)
        is_positive[is_decided] = rule.decide_on_observations(used)
        cautions += _size_cautions(rule, sizes[is_used])
    # The order matters only where it chooses which observations are averaged.
    if named is None and rule.n > 1:
        cautions += _order_cautions(np.diff(values))
    elif not is_early.all():
        cautions += _order_cautions(np.diff(values[order])[np.diff(sequence[order]) == 0])
    notes = _unused_notes(rule, int(sizes[~is_early & is_decided[sequence]].sum()))
    return RowDecisions(
        is_positive, reasons, sequence[observation_of], is_used[observation_of], notes, cautions
    )


def _reasons(rule: Rule, sequence: np.ndarray, sizes: Floats) -> NDArray[np.object_]:
    """`sizes` are the observations' numbers of scores, and infinite for any past the first n."""
    lengths = np.bincount(sequence)
    reasons = np.full(len(lengths), "", object)
    if rule.group_sizes:
        least = rule.group_sizes.smallest
        smallest = pd.Series(sizes).groupby(sequence).min().to_numpy()
        for size in np.unique(smallest[smallest < least]):
            reason = f"a group has only {size:.0f} of the {least} scores that the rule needs"
            reasons[smallest == size] = reason
    unit = "groups" if rule.group_sizes else "scores"
    for length in np.unique(lengths[lengths < rule.n]):
        reasons[lengths == length] = f"only {length} of the {rule.n} {unit} that the rule needs"
    return reasons


def _unused_notes(rule: Rule, unused: int) -> tuple[Message, ...]:
    note = Message(
        "unused scores",
        "The promise is for exactly {n:,}, so only each sequence's first {n:,} {units} counted. "
        "Scores left unused: {unused:,}.",
        n=rule.n,
        units="groups" if rule.group_sizes else "scores",
        unused=unused,
    )
    return (note,) if unused else ()


def _scale_cautions(rule: Rule, scores: Floats) -> tuple[Message, ...]:
    """`Rule.rescale` refuses other scores for a rule on probabilities. This is the reverse."""
    if rule.takes_probabilities or scores.min() < 0 or scores.max() > 1:
        return ()
    is_telling = len(np.unique(scores)) >= _TELLING_COUNT
    if is_telling and rule.scale == "log-odds":
        raise InputError(
            "wrong scale",
            "The rule is for log-odds, but every score is from 0 to 1, as probabilities are. Save "
            "log(p / (1 − p)) in a column, and name it with {score}.",
            score=Argument("score"),
        )
    caution = Message(
        "doubtful scale",
        "Every score is from 0 to 1, but the rule was not made for probabilities. If these scores "
        "are on another scale than the held-out ones were, the decisions are wrong.",
    )
    is_out_of_reach = not 0 < rule.threshold <= 1
    return (caution,) if is_telling or is_out_of_reach else ()


def _size_cautions(rule: Rule, sizes: np.ndarray) -> tuple[Message, ...]:
    if not rule.group_sizes or np.median(sizes) >= rule.group_sizes.median:
        return ()
    caution = Message(
        "small groups",
        "These groups typically have {typical:g} scores, but those that the rule was made on had "
        "{median:,}. The mean of fewer scores is noisier, so there may be more errors than "
        "promised. Collect {median:,} scores a group, or make a rule from groups of this size.",
        typical=float(np.median(sizes)),
        median=rule.group_sizes.median,
    )
    return (caution,)


def _order_cautions(steps: Floats) -> tuple[Message, ...]:
    if np.count_nonzero(steps) < _TELLING_COUNT or steps.min() < 0 < steps.max():
        return ()
    caution = Message(
        "sorted rows",
        "The rows are sorted by score, so the scores that were averaged are no fair sample, and "
        "the promise does not hold. Put the rows in the order in which the cases came.",
    )
    return (caution,)
