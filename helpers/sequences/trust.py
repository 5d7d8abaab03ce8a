"""A rule that holds for new data, a plug-in estimate, and what the scores say against them."""

import math
from dataclasses import dataclass, replace

import numpy as np

from helpers._core.inputs import finite_number
from helpers._core.messages import InputError, Message
from helpers._core.results import Readable, headed_paragraphs
from helpers.scores.labelled import LabelledScores
from helpers.scores.rule import Rule
from helpers.sequences import verdict_text
from helpers.sequences.diagnosis import VOIDING_KINDS, Diagnosis, diagnose, require_both_classes
from helpers.sequences.groups import GroupErrors
from helpers.sequences.guarantee import best_clip, timely_plan
from helpers.sequences.more_data import why_no_rule
from helpers.sequences.observations import (
    count_mixed_groups,
    observations_for_a_rule,
    one_group_errors,
)
from helpers.sequences.plan_search import Targets
from helpers.sequences.planning import MAX_N, GuaranteedPlan, Plan, checked_targets
from helpers.sequences.plug_in import LARGE_FACTOR, TINY_ESS, Level, PlugIn, plug_in_estimate
from helpers.sequences.sequence import SequenceTest
from helpers.sequences.votes import VoteBound, vote_bound

__all__ = ["LARGE_FACTOR", "TINY_ESS", "Level", "TrustVerdict", "trust_verdict"]

# The kinds of finding that make the level "unsupported", and those that make it "rough" at best.
_UNSUPPORTED = (*VOIDING_KINDS, "classes swapped", "outlier", "heavy tail", "dependence in groups")
_ROUGH = ("order unknown", "unnamed groups", "scores of the predicted class", "long tail")


@dataclass(frozen=True, eq=False)
class TrustVerdict(Readable):
    """`rule` is the rule to use, which holds for new data. `guarantee` is the plan behind it.

    `plan` is the plug-in estimate, and `reasons` explains `level`. `n_with_margin` still meets the
    targets at the plan's γ if both rates are two standard errors lower than they seem. `vote` is
    the shortest vote that is guaranteed to. Each may be None, and `why_no_guarantee` says why there
    is no rule. All of them hold only on the `conditions`.

    If `counts_groups`, one observation is one group's mean in all of them, and `one_group` has the
    errors of a decision on one whole group. If `rows_depend`, the rows are not the independent
    units, and nothing is guaranteed.

    >>> trust_verdict(LabelledScores([0, 1], [-1, 1]), alpha=0.01, beta=0.01).level
    'unsupported'
    """

    level: Level
    reasons: tuple[str, ...]
    plan: Plan | None
    n_with_margin: int | None
    vote: VoteBound | None
    vote_gamma: float
    guarantee: GuaranteedPlan | None = None
    why_no_guarantee: str = "None."
    subject: str = "the scores"
    scale: str = "the scores' own scale"
    counts_groups: bool = False
    rows_depend: bool = False
    rule: Rule | None = None
    one_group: GroupErrors | None = None
    conditions: tuple[str, ...] = ()
    could_check_order: bool = True

    def parts(self) -> list[tuple[str, str]]:
        """The verdict as headings and paragraphs. An empty heading continues the one before.

        Returns
        -------
        A list of pairs: a heading, and its paragraph.

        >>> verdict = trust_verdict(LabelledScores([0, 1], [-1, 1]), alpha=0.01, beta=0.01)
        >>> verdict.parts()[0][0]
        'Rule'
        """
        return verdict_text.verdict_parts(self)

    def __str__(self) -> str:
        return f"On {self.subject}\n{headed_paragraphs(self.parts())}"


def trust_verdict(
    cases: LabelledScores,
    *,
    alpha: float,
    beta: float,
    gamma: float | None = None,
    diagnosis: Diagnosis | None = None,
) -> TrustVerdict:
    """A rule that meets the targets on new data, and how far to believe the plug-in estimate.

    Parameters
    ----------
    cases : held-out scores and their labels, in the order in which they came, with any groups.
    alpha, beta : the largest errors allowed, under H0 and under H1.
    gamma : the threshold of `.vote` and `.one_group`, which must be chosen without these scores.
        It is 0.5 for probabilities and 0 for other scores, unless given. If that default lies
        outside the scores, `.one_group` takes the point midway between the classes' medians.
    diagnosis : what `diagnose(cases)` returned, to save computing it again.

    Returns
    -------
    A `TrustVerdict`, whose `rule` can decide on new scores and be saved.

    >>> from helpers import load_scores, sample_scores_path
    >>> verdict = trust_verdict(load_scores(sample_scores_path()), alpha=1e-6, beta=1e-6)
    >>> verdict.rule.n, verdict.plan.n
    (18, 13)
    """
    require_both_classes(cases)
    targets = checked_targets(alpha, beta)
    vote_gamma = cases.usual_threshold if gamma is None else finite_number(gamma, "gamma")
    diagnosis = diagnosis or diagnose(cases)
    verdict = TrustVerdict(
        level="no plan",
        reasons=diagnosis.findings,
        plan=None,
        n_with_margin=None,
        vote=None,
        vote_gamma=vote_gamma,
        subject=verdict_text.subject_of(cases),
        scale=cases.scale_name,
        counts_groups=cases.groups is not None,
        rows_depend=diagnosis.voids_intervals,
        could_check_order=diagnosis.could_check_order,
    )
    obstacles = diagnosis.of_kind(*VOIDING_KINDS, "classes swapped")
    if mixed := count_mixed_groups(cases):
        causes = [*obstacles, verdict_text.mixed_groups(mixed)]
        return replace(
            verdict,
            why_no_guarantee=verdict_text.no_rule(causes[0]),
            reasons=tuple(dict.fromkeys([*causes, *diagnosis.findings])),
        )
    if verdict.counts_groups and not obstacles:
        threshold = cases.natural_threshold if gamma is None else vote_gamma
        verdict = replace(verdict, one_group=one_group_errors(cases, threshold))

    observations = observations_for_a_rule(cases, is_in_order=diagnosis.could_check_order)
    test = observations.test
    guarantee = None if obstacles else _guarantee(test, targets)
    n = guarantee.n if guarantee else None
    conditions = verdict_text.conditions(observations, n, verdict.could_check_order)
    if guarantee:
        rule = Rule.for_scores_like(
            cases,
            threshold=float(guarantee.gamma),
            n=guarantee.n,
            clip=guarantee.clip,
            group_sizes=observations.group_sizes,
            alpha=float(guarantee.alpha),
            beta=float(guarantee.beta),
            confidence_level=guarantee.confidence_level,
            conditions=conditions,
        )
        verdict = replace(verdict, guarantee=guarantee, rule=rule, why_no_guarantee="")
    else:
        unit = "groups" if verdict.counts_groups else "cases"
        cause = obstacles[0] if obstacles else why_no_rule(test, targets, unit)
        verdict = replace(verdict, why_no_guarantee=verdict_text.no_rule(cause))

    estimate = _in_view_of_findings(plug_in_estimate(test, targets), diagnosis, bool(guarantee))
    return replace(
        verdict,
        level=estimate.level,
        reasons=(*diagnosis.findings, *estimate.reasons),
        plan=estimate.plan,
        n_with_margin=estimate.n_with_margin,
        vote=None if obstacles else _shortest_vote(test, vote_gamma, targets),
        conditions=conditions,
    )


def _guarantee(test: SequenceTest, targets: Targets) -> GuaranteedPlan | None:
    clip = best_clip((test.h0, test.h1), targets, confidence_level=0.95)
    try:
        return timely_plan(test.guarantee(clip), targets)
    except InputError:
        return None


def _in_view_of_findings(estimate: PlugIn, diagnosis: Diagnosis, has_rule: bool) -> PlugIn:
    """Lower the estimate's level for what was found, or put its refusal down to the true cause."""
    if estimate.plan is None:
        return replace(estimate, reasons=_why_no_estimate(estimate.reasons[0], diagnosis, has_rule))
    if diagnosis.of_kind(*_UNSUPPORTED):
        return replace(estimate, level="unsupported", n_with_margin=None)
    if estimate.level == "supported" and (not has_rule or diagnosis.of_kind(*_ROUGH)):
        return replace(estimate, level="rough")
    return estimate


def _why_no_estimate(refusal: Message, diagnosis: Diagnosis, has_rule: bool) -> tuple[Message, ...]:
    if diagnosis.of_kind("classes swapped", "unused counts"):
        return ()  # the finding is the reason
    if has_rule or diagnosis.of_kind("outlier", "heavy tail"):
        return (verdict_text.ESTIMATE_SPOILT,)
    if refusal.kind in ("classes swapped", "no n is enough"):
        # The means may be this close, or in this order, by chance.
        return (verdict_text.MEANS_NOT_APART,)
    return (refusal,)


def _shortest_vote(test: SequenceTest, gamma: float, targets: Targets) -> VoteBound | None:
    one = vote_bound(test, gamma, 1)
    if not (one.i0 and one.i1):
        return None
    log_alpha, log_beta = np.log(targets)
    enough = max(-log_alpha / one.i0, -log_beta / one.i1)  # by Chernoff's bound
    bounds = vote_bound(test, gamma, np.arange(1, min(math.ceil(enough), MAX_N) + 1))
    meets = (bounds.log_alpha <= log_alpha) & (bounds.log_beta <= log_beta)
    return vote_bound(test, gamma, bounds.n[meets.argmax()]) if meets.any() else None
