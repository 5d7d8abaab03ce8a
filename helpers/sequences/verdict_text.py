"""The wording of a verdict. Its level and its rule are decided in trust.py."""

from typing import TYPE_CHECKING

from scipy.special import expit, log_expit

from helpers._core.messages import Argument, Message
from helpers._core.results import format_bound, format_probability
from helpers.scores.labelled import LabelledScores
from helpers.scores.rule import Rule
from helpers.sequences.groups import GroupErrors, GroupEstimate
from helpers.sequences.observations import Observations
from helpers.sequences.planning import Plan
from helpers.sequences.printing import in_full

if TYPE_CHECKING:
    from helpers.sequences.trust import TrustVerdict

Parts = list[tuple[str, str]]

_MEANINGS_WITH_A_RULE = {
    "supported": "Use the rule, on its conditions. The plug-in estimate is not a promise.",
    "rough": "Use the rule, on its conditions. The plug-in estimate is only a first guess.",
    "unsupported": "Do not use the plug-in estimate. Use the rule, on its conditions.",
    "no plan": "There is no plug-in estimate. Use the rule, on its conditions.",
}
_MEANINGS_WITHOUT = {
    "supported": "The plug-in estimate is not a promise.",
    "rough": "There is no rule, and the plug-in estimate is only a first guess.",
    "unsupported": "There is no rule. Do not use the plug-in estimate.",
    "no plan": "There is no rule, and no plug-in estimate.",
}
_UNCHECKED = (
    "Dependence could not be looked for, so use the rule only if you know that the cases are "
    "independent. Do not rely on any plug-in estimate."
)
ESTIMATE_SPOILT = Message(
    "outliers spoil the estimate",
    "There is no plug-in estimate, because a few extreme scores outweigh all the others in an "
    "average that is not clipped.",
)
MEANS_NOT_APART = Message(
    "means not apart",
    "There is no plug-in estimate, because in this sample the positives' mean score is little or "
    "no higher than the negatives'.",
)


def conditions(
    observations: Observations, n: int | None, could_check_order: bool
) -> tuple[str, ...]:
    """When a promise about the mean of n observations holds. With no rule, n is None."""
    sizes = observations.group_sizes
    unit = "groups" if sizes else "cases"
    independent = (
        f"The {unit} are independent of one another, both in the held-out data and within one "
        "decision."
    )
    if not could_check_order:
        independent += " The order of the held-out rows did not allow this to be checked."
    sentences = [
        f"All the {unit} in one decision are known to be of one class, though not of which. A "
        "mixture of the two classes has no promise.",
        independent,
        "The scores were held out: they played no part in training or tuning the classifier.",
        f"New {unit} come from the same population as the held-out ones.",
    ]
    if sizes:
        had = f"{sizes.median:,} each"
        if sizes.smallest < sizes.largest:
            had = f"from {sizes.smallest:,} to {sizes.largest:,}, with a median of {sizes.median:,}"
        large = (
            f"New groups have as many scores as the rule was made from: {had}. Smaller groups "
            "have noisier means, and can err far more often than promised."
        )
        if observations.cut_to:
            large += (
                " One class had larger groups than the other, so no more than "
                f"{observations.cut_to:,} scores of any group were used."
            )
        sentences.append(large)
    if sizes and n != 1:
        sentences.append(
            "Each decision uses that many different groups. The promise says nothing about a "
            "single group, such as one patient."
        )
    return tuple(sentences)


def mixed_groups(count: int) -> Message:
    return Message(
        "mixed groups",
        "Both classes occur within {count:,} of the groups. A rule on groups' means would have to "
        "split each such group by its true labels, which nobody knows for new cases. Decide on one "
        "case at a time instead: give {max_fpr} for a threshold that limits false alarms and "
        "allows for the groups (in Python, that is an argument of choose_threshold).",
        count=count,
        max_fpr=Argument("max_fpr"),
    )


def no_rule(cause: Message) -> Message:
    """The cause's own kind and facts are kept, so that a program can read them."""
    return Message(cause.kind, f"None. {cause.template}", **cause.facts)


def subject_of(cases: LabelledScores) -> str:
    counts = repr(cases).split("\n")[0]
    return f"{cases.source}, with {counts}" if cases.source else counts


def verdict_parts(verdict: "TrustVerdict") -> Parts:
    before, after = parts_around_the_rule(verdict)
    if not (rule := verdict.rule or _rule_of_old_verdict(verdict)):
        return before + after
    assumed = _under("Assumed", verdict.conditions)
    return [*before, ("Rule", rule.procedure), ("Promise", rule.promise), *assumed, *after]


def parts_around_the_rule(verdict: "TrustVerdict") -> tuple[Parts, Parts]:
    """All that comes before the rule and its conditions, and all that comes after."""
    rule, plan = verdict.rule or _rule_of_old_verdict(verdict), verdict.plan
    unit = "groups" if verdict.counts_groups else "observations"
    before = [("One group", one_group_text(verdict.one_group))] if verdict.one_group else []
    assumed = _under("Assumed", verdict.conditions)
    parts = [] if rule else [("Rule", verdict.why_no_guarantee)]
    if verdict.vote and not (rule and rule.n <= verdict.vote.n):
        vote = (
            f"A majority vote of {verdict.vote.n:,} {unit} of one class meets the targets, with "
            f"95% confidence. Each votes positive at {in_full(verdict.vote_gamma)} or more, and a "
            "tied vote is positive."
        )
        parts.append(("Vote", vote))
    if plan:
        parts.append(("Estimate", _estimate(plan, unit)))
    if verdict.n_with_margin:
        margin = (
            f"With n = {verdict.n_with_margin:,}, the estimate would also allow for two standard "
            "errors in each error exponent. That is not a promise either."
        )
        parts.append(("Margin", margin))
    if not (rule or verdict.rows_depend) and (plan or verdict.vote):
        parts += assumed
    if shown := rule or plan:
        parts.append(("Scale", _scale(verdict.scale, shown.gamma)))

    meaning = (_MEANINGS_WITH_A_RULE if rule else _MEANINGS_WITHOUT)[verdict.level]
    if rule and not verdict.could_check_order:
        meaning = _UNCHECKED
    parts.append(("Verdict", f"{verdict.level}. {meaning}"))
    not_yet_said = [why for why in verdict.reasons if rule or why not in verdict.why_no_guarantee]
    return before, parts + _under("Why", tuple(not_yet_said))


def _rule_of_old_verdict(verdict: "TrustVerdict") -> Rule | None:
    """A verdict that a program built or stored with only `guarantee` still prints its rule."""
    if (plan := verdict.guarantee) is None:
        return None
    return Rule(threshold=plan.gamma, n=plan.n, clip=plan.clip, alpha=plan.alpha, beta=plan.beta)


def _under(heading: str, paragraphs: tuple[str, ...]) -> Parts:
    return [("" if place else heading, text) for place, text in enumerate(paragraphs)]


def one_group_text(errors: GroupErrors) -> str:
    def counted(error: GroupEstimate, name: str) -> str:
        interval = f"95% interval {error.low:.3g} to {format_bound(error.high)}"
        return f"{error.erring:,} of {error.groups:,} {name} groups ({error.value:.3g}, {interval})"

    return (
        f"Call one group positive if the mean of all its scores is {in_full(errors.gamma)} or "
        f"more. That is wrong for {counted(errors.h0, 'negative')}, and for "
        f"{counted(errors.h1, 'positive')}. These errors are the floor at that threshold for a "
        "group of this size, since every score is used. A larger group would average away more "
        "noise, but never what all of its scores share."
    )


def _estimate(plan: Plan, unit: str) -> str:
    alpha, beta = map(format_probability, plan.logs)
    return (
        "The plug-in estimate treats this sample as the whole population. By that estimate, the "
        f"mean of n = {plan.n:,} {unit}, with no clip and a threshold of {plan.gamma!r}, has "
        f"α = {alpha} and β = {beta}. That holds only if new scores are never more extreme than "
        "these, which no sample can show."
    )


def _scale(scale: str, gamma: float) -> str:
    text = f"Thresholds and any clip are in {scale}."
    if scale != "log-odds":
        return text
    probability = format_probability(log_expit(gamma))
    if expit(gamma) > 0.99:  # three digits would soon round it to 1
        probability = f"1 − {format_probability(log_expit(-gamma))}"
    return f"{text} The threshold {gamma!r} is a probability of about {probability}."
