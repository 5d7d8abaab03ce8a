"""A rule that holds for new data, a plan at face value, and what the scores say against them."""

import math
import textwrap
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import expit

from helpers._core.inputs import finite_number
from helpers._core.messages import kind_of, message_of
from helpers._core.results import Readable, format_probability
from helpers.scores.labelled import LabelledScores, labelled_scores
from helpers.sequences import symptoms
from helpers.sequences.cautions import SIDES, SMALL_ESS
from helpers.sequences.groups import GroupedTest
from helpers.sequences.plan_search import Targets
from helpers.sequences.planning import MAX_N, GuaranteedPlan, Plan, checked_targets
from helpers.sequences.results import Errors
from helpers.sequences.sequence import SequenceTest
from helpers.sequences.votes import VoteBound, vote_bound

Level = Literal["supported", "rough", "unsupported", "no plan"]
# Below this, a nominal 95% band on the rate can miss one time in three, or more.
TINY_ESS = 20
STANDARD_ERRORS = 2
LARGE_FACTOR = 100
_LENGTHS_TRIED = 50
# What each level means with a guaranteed rule, and without one.
_MEANINGS: dict[Level, tuple[str, str]] = {
    "supported": ("supported. Use the rule. The estimate is no promise.", ""),
    "rough": (
        "rough. The rule holds, but the estimate is a first guess.",
        "rough. Take the estimate as a first guess, and collect more scores.",
    ),
    "unsupported": (
        "unsupported at face value. Use only what is guaranteed above.",
        "unsupported. Do not rely on the estimate.",
    ),
    "no plan": ("no plan at face value. Use the rule.", "no plan."),
}
_POSITIVE_HINT = "If high scores stand for the other class, name that class as positive."
_IN_ORDER = (
    "None: every guarantee needs independent observations, and the rows are not. If they come in "
    "bursts, name the column of groups. Shuffling would only hide this, unless you know that "
    "independent cases were sorted by some other column."
)


@dataclass(frozen=True, eq=False)
class TrustVerdict(Readable):
    """`guarantee` is the rule to use: a plan for the clipped mean that holds for new data.

    `plan` takes the scores at face value, and `reasons` explains `level`. `n_with_margin` still
    meets the targets at the plan's γ if both rates are two standard errors lower than they seem.
    `vote` is the shortest vote that is guaranteed to. Each may be None. If `counts_groups`, one
    observation is one group's mean in all of them. If `rows_depend`, nothing is guaranteed.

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

    def parts(self) -> list[tuple[str, str]]:
        """The verdict as headings and paragraphs. An empty heading continues the one before.

        Returns
        -------
        A list of pairs: a heading, and its paragraph.

        >>> verdict = trust_verdict(LabelledScores([0, 1], [-1, 1]), alpha=0.01, beta=0.01)
        >>> verdict.parts()[0][0]
        'Rule'
        """
        unit = "groups" if self.counts_groups else "observations"
        one = "group's mean" if self.counts_groups else "score"
        parts = [("Rule", self.why_no_guarantee)]
        if (rule := self.guarantee) and rule.clip:
            alpha, beta = map(format_probability, rule.logs)
            parts[0] = "Rule", (
                f"Clip each {one} to [{rule.clip[0]!r}, {rule.clip[1]!r}], average n = {rule.n:,} "
                f"{unit}, and decide H1 at γ = {rule.gamma!r} or more. Then α ≤ {alpha} and "
                f"β ≤ {beta} on new cases, at 95% confidence, whatever the tails."
            )  # fmt: skip
        if self.vote and not (rule and rule.n <= self.vote.n):
            vote = f"A majority vote of n = {self.vote.n:,} {unit} at γ = {self.vote_gamma:.8g}"
            parts.append(("Vote", f"{vote} meets the targets, at 95% confidence."))
        if plan := self.plan:
            alpha, beta = map(format_probability, plan.logs)
            estimate = (
                f"At face value, n = {plan.n:,} {unit} and γ = {plan.gamma!r}, with no clip, give "
                f"α = {alpha} and β = {beta}. That holds only if new cases are never wilder than "
                "these, which no sample can show."
            )
            parts.append(("Estimate", estimate))
        if self.n_with_margin:
            margin = f"n = {self.n_with_margin:,} allows for two standard errors in each rate"
            parts.append(("Margin", f"{margin}, on the same condition."))
        if shown := rule or plan:
            scale = f"γ and any clip are in {self.scale}."
            if self.scale == "log-odds":
                scale += f" γ = {shown.gamma!r} is a probability of {expit(shown.gamma):.3g}."
            parts.append(("Scale", scale))
        parts.append(("Verdict", _MEANINGS[self.level][rule is None]))
        parts += [("" if place else "Why", reason) for place, reason in enumerate(self.reasons)]
        if plan or rule or self.vote:
            assumed = (
                f"that the scores are held out, that the {unit} here and in a sequence are "
                f"independent, and that new {'groups' if self.counts_groups else 'cases'} will be "
                f"like these{', in size too' if self.counts_groups else ''}."
            )
            parts.append(("Assumed", assumed))
        return parts

    def __str__(self) -> str:
        paragraphs = (
            textwrap.fill(text, 96, initial_indent=f"{name:11}", subsequent_indent=" " * 11)
            for name, text in self.parts()
        )
        return "\n".join([f"On {self.subject}", *paragraphs])


def trust_verdict(
    cases: LabelledScores, *, alpha: float, beta: float, gamma: float | None = None
) -> TrustVerdict:
    """A rule that meets the targets on new data, and how far to believe a plan at face value.

    Parameters
    ----------
    cases : held-out scores and their labels, in the order in which they came, with any groups.
    alpha, beta : the largest errors allowed, under H0 and under H1.
    gamma : the threshold of each vote in `.vote`, which must be chosen without these scores.
        It is 0.5 for probabilities and 0 for other scores, unless given.

    >>> from helpers import load_scores, sample_scores_path
    >>> verdict = trust_verdict(load_scores(sample_scores_path()), alpha=1e-6, beta=1e-6)
    >>> verdict.guarantee.n, verdict.plan.n
    (18, 13)
    """
    if not isinstance(cases, LabelledScores):
        raise ValueError(
            "Give what load_scores or classifier_scores returns, or LabelledScores(labels, "
            f"scores), not a {type(cases).__name__}."
        )
    labelled_scores(cases.labels, cases.scores)  # for its check that both classes are there
    targets = checked_targets(alpha, beta)
    gamma = cases.usual_threshold if gamma is None else finite_number(gamma, "gamma")
    test, in_groups, in_order = _observations(cases)
    guarantee, why_not = (None, _IN_ORDER) if in_order else _guarantee(test, targets)
    vote = None if in_order else _shortest_vote(test, gamma, targets)
    wild = []
    if not cases.could_be_probabilities:  # which are clipped already
        wild = symptoms.stray_scores(cases) + symptoms.heavy_tails(test.h0.scores, test.h1.scores)
    level, reasons, plan, n_with_margin = _at_face_value(test, targets)
    if plan and (in_groups or in_order or wild):
        level, n_with_margin = "unsupported", None
    elif level == "supported" and not guarantee:
        level = "rough"
    unnamed_groups = [note for note in cases.notes if kind_of(note) == "unnamed groups"]
    reasons = [*in_groups, *in_order, *unnamed_groups, *wild, *reasons]
    if cases.is_sorted and np.ptp(cases.scores0) and len(cases.scores) > symptoms.FEWEST:
        reasons.append("The rows are sorted by score, so their order cannot show dependence.")
    counts = repr(cases).split("\n")[0]
    subject = f"{cases.source}, with {counts}" if cases.source else counts
    scale = "probabilities" if cases.could_be_probabilities else "the scores' own scale"
    return TrustVerdict(
        level=level,
        reasons=tuple(reasons),
        plan=plan,
        n_with_margin=n_with_margin,
        vote=vote,
        vote_gamma=gamma,
        guarantee=guarantee,
        why_no_guarantee=why_not,
        subject=subject,
        scale=cases.scale or scale,
        counts_groups=cases.groups is not None,
        rows_depend=bool(in_order),
    )


def _observations(cases: LabelledScores) -> tuple[SequenceTest, list[str], list[str]]:
    """The test on scores or on groups' means, and any dependence within groups and between rows."""
    in_groups: list[str] = []
    in_order: list[str] = []
    if cases.groups is None:
        test, unit = SequenceTest(cases.scores0, cases.scores1), "scores"
    else:
        test, unit = GroupedTest(cases).across(), "groups"
    for k, observed in enumerate((test.h0, test.h1)):
        if cases.groups is not None:
            codes = pd.factorize(cases.groups[cases.labels == k])[0]
            scores = cases.scores[cases.labels == k]
            in_groups += symptoms.dependence_in_groups(scores, codes, f"H{k}")
        if not cases.is_sorted:
            in_order += symptoms.dependence_in_order(observed.scores, f"H{k}", unit)
    return test, in_groups, in_order


def _guarantee(test: SequenceTest, targets: Targets) -> tuple[GuaranteedPlan | None, str]:
    try:
        return test.plan(*targets, method="guaranteed"), ""
    except ValueError as refusal:
        return None, f"None. {refusal}"


def _at_face_value(
    test: SequenceTest, targets: Targets
) -> tuple[Level, list[str], Plan | None, int | None]:
    """The plan, its margin, and its level as far as the effective sample sizes decide it."""
    try:
        plan = test.plan(*targets)
    except ValueError as error:
        refusal = message_of(error)
        hints = [_POSITIVE_HINT] if kind_of(refusal) == "classes swapped" else []
        return "no plan", [refusal, *hints], None, None
    sizes = zip((plan.ess0, plan.ess1), (test.h0.scores.size, test.h1.scores.size), strict=True)
    doubts = np.array([_doubt_in_rate(ess, size) for ess, size in sizes])
    at_gamma = test.rates(plan.gamma)
    rates = np.array([at_gamma.i0, at_gamma.i1])
    reasons = [_reason(plan, side, doubts[side]) for side in (0, 1)]
    fewest = min(plan.ess0, plan.ess1)
    if fewest < TINY_ESS:
        return "unsupported", reasons, plan, None
    n_with_margin = _n_with_margin(test, plan, rates, doubts)
    if n_with_margin is None:
        reasons.append(
            "A rate is so near 0, for its standard error, that no margin covers it: these scores "
            "do not show that both errors vanish."
        )
        return "unsupported", reasons, plan, None
    is_rough = fewest < SMALL_ESS or plan.n * doubts.max() > math.log(LARGE_FACTOR)
    return "rough" if is_rough else "supported", reasons, plan, n_with_margin


def _doubt_in_rate(ess: float, size: int) -> float:
    return STANDARD_ERRORS * math.sqrt(max(1 / ess - 1 / size, 0)) if ess else math.inf


def _reason(plan: Plan, side: int, doubt: float) -> str:
    words, ess = SIDES[side], (plan.ess0, plan.ess1)[side]
    if ess == 0:
        return (
            f"The data ran out: no {words.hypothesis} score is {words.past} γ, so {words.error} "
            "is 0 only for want of data."
        )
    basis = f"The estimate's {words.error} has an effective sample size of {ess:,.0f}"
    if ess < TINY_ESS:
        return f"{basis}: too few to say how far off it is."
    exponent, most = plan.n * doubt, math.log(1000)
    factor = math.exp(min(exponent, most))
    shown = f"{factor:.1f}" if factor < 10 else f"{factor:,.0f}"
    or_more = " or more" if ess < SMALL_ESS or exponent > most else ""
    return f"{basis}, and may be off by a factor of {shown}{or_more}."


def _n_with_margin(
    test: SequenceTest, plan: Plan, rates: np.ndarray, doubts: np.ndarray
) -> int | None:
    log_targets = np.log([plan.target_alpha, plan.target_beta])

    def excess(errors: Plan | Errors) -> np.ndarray:
        return [errors.log_alpha, errors.log_beta] + errors.n * doubts - log_targets

    n, over = plan.n, excess(plan)
    for _ in range(_LENGTHS_TRIED):
        if np.all(over <= 0):
            return n
        if np.any(rates <= doubts):
            break
        # Each further score takes about the lowered rate off the log of an error.
        n += max(1, math.floor(np.max(over / (rates - doubts))))
        if n > MAX_N:
            break
        over = excess(test.errors(plan.gamma, n))
    return None


def _shortest_vote(test: SequenceTest, gamma: float, targets: Targets) -> VoteBound | None:
    one = vote_bound(test, gamma, 1)
    if not (one.i0 and one.i1):
        return None
    log_alpha, log_beta = np.log(targets)
    enough = max(-log_alpha / one.i0, -log_beta / one.i1)  # by Chernoff's bound
    bounds = vote_bound(test, gamma, np.arange(1, min(math.ceil(enough), MAX_N) + 1))
    meets = (bounds.log_alpha <= log_alpha) & (bounds.log_beta <= log_beta)
    return vote_bound(test, gamma, bounds.n[meets.argmax()]) if meets.any() else None
