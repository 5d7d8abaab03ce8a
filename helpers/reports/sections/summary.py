"""A few plain sentences: how good the classifier is, and how sure that is."""

from helpers._core.messages import Argument, Message
from helpers.evaluation.estimates import IntervalEstimate
from helpers.reports.analysis import NOT_INDEPENDENT, Analysis
from helpers.reports.blocks import Block, Caution, RuleBox, Section, Text
from helpers.reports.wording import area, counted, limit_percent, percent, with_interval
from helpers.scores.text import quoted

_ORIGINS = {
    "given": "At your threshold of {threshold!r}",
    "chosen": "At the rule's threshold of {threshold!r}",
    "usual": "At the usual threshold of {threshold!r}",
    "midway": "At a threshold of {threshold!r}, which is midway between the classes' medians",
}
_OWN_PREVALENCE = Message(
    "own prevalence",
    "Precision depends on the share of positives. If that share will differ in use, give it with "
    "{prevalence}.",
    prevalence=Argument("prevalence"),
)
_GROWTH_TO_HALVE = 4  # an interval's width falls as one over the square root of the sample's size
# With so many, a 95% interval reaches at most 0.1 from its estimate, whatever the rate.
_CASES_FOR_TEN_POINTS, _GROUPS_FOR_TEN_POINTS = 110, 185


def summary_section(analysis: Analysis) -> Section:
    decision, point = analysis.decision, analysis.point
    blocks: list[Block] = []
    if not analysis.cases.are_decisions:
        blocks.append(Text(_ranking(analysis)))
    if analysis.request.asks_for_a_threshold:
        blocks.append(RuleBox(decision.rule) if decision.rule else Caution(decision.refusal))
    blocks.append(Text(_at_the_threshold(analysis)))
    if analysis.request.prevalence is None and point.counts.tp + point.counts.fp:
        blocks.append(Text(_OWN_PREVALENCE))
    if analysis.has_intervals:
        blocks.append(Text(_how_sure(analysis)))
        blocks += [Caution(one) for one in point.warnings if one.kind != "no alarms"]
    elif not analysis.request.asks_for_a_threshold:
        blocks.append(Text(NOT_INDEPENDENT))
    numbers = {
        "threshold": decision.threshold,
        "threshold_origin": decision.origin,
        "prevalence": point.prevalence,
        "fpr": analysis.numbers_of(point.fpr),
        "recall": analysis.numbers_of(point.recall),
        "precision": analysis.numbers_of(point.precision),
        "threshold_refusal": decision.refusal or None,
    }
    title = "One score at a time" if analysis.request.targets else "In short"
    if analysis.cases.baseline:
        title = "The new model by itself"
    return Section(title, blocks, numbers, is_printed=True)


def _ranking(analysis: Analysis) -> str:
    auc, (negative, positive) = analysis.auc, map(quoted, analysis.cases.classes)
    sentences = (
        f"Take one positive case ({positive}) and one negative case ({negative}) at random. The "
        f"classifier scores the positive one higher {percent(auc.value)} of the time, counting "
        f"ties as half. That is an AUC of {area(auc, analysis.has_intervals)}, where guessing "
        "gets 0.5."
    )
    if analysis.has_intervals and auc.low <= 0.5 <= auc.high:
        sentences += " These cases do not show that it is better than guessing."
    return sentences


def _at_the_threshold(analysis: Analysis) -> str:
    decision, point = analysis.decision, analysis.point
    opening = _ORIGINS[decision.origin].format(threshold=decision.threshold)
    if analysis.cases.are_decisions:
        opening = "With the decisions in the file"
    # A threshold that was chosen on a class has its promise there, in place of an interval.
    alpha = beta = None
    if decision.origin == "chosen" and decision.rule:
        alpha, beta = decision.rule.alpha, decision.rule.beta

    def qualified(estimate: IntervalEstimate, promise: str = "") -> str:
        return (
            f" (promised: {promise})"
            if promise
            else with_interval(estimate, analysis.has_intervals)
        )

    recall = qualified(point.recall, f"at least {limit_percent(1 - beta)}" if beta else "")
    fpr = qualified(point.fpr, f"at most {limit_percent(alpha)}" if alpha else "")
    sentences = (
        f"{opening}, the classifier finds {percent(point.recall.value)} of the positive "
        f"cases{recall}. This is its recall. It raises a false alarm on "
        f"{percent(point.fpr.value)} of the negative cases{fpr}."
    )
    if not point.counts.tp + point.counts.fp:
        return f"{sentences} No score reaches the threshold, so its precision is undefined."
    where = "as in this file" if analysis.request.prevalence is None else "as you said they will be"
    return (
        f"{sentences} If {percent(point.prevalence)} of cases are positive, {where}, then "
        f"{percent(point.precision.value)} of its alarms are right{qualified(point.precision)}. "
        "This is its precision."
    )


def _how_sure(analysis: Analysis) -> str:
    """What the numbers rest on, and how much more of the scarcer class would make them surer."""
    negatives, positives = analysis.units
    scarce, fewest = ("positive", positives) if positives <= negatives else ("negative", negatives)
    measure = "recall" if scarce == "positive" else "false alarms"
    if analysis.cases.groups is None:
        basis = f"{counted(positives, 'positive case')} and {counted(negatives, 'negative case')}"
        unit, whose, enough = f"{scarce} cases", "", _CASES_FOR_TEN_POINTS
    else:
        basis = f"{counted(positives, 'group')} with positive cases and {negatives:,} with negative"
        unit, enough = f"groups with {scarce} cases", _GROUPS_FOR_TEN_POINTS
        whose = (
            " Recall and false alarms are those of one case from a random new group, so each group "
            "counts once. Any one group may do much worse."
        )
    if _GROWTH_TO_HALVE * fewest < enough:
        cure = (
            f"That is very few. To be sure of {measure} to within 10 percentage points, add "
            f"{enough - fewest:,} more {unit}."
        )
    else:
        more = (_GROWTH_TO_HALVE - 1) * fewest
        cure = f"To halve the interval for {measure} would take about {more:,} more {unit}."
    return f"These numbers rest on {basis}. {cure}{whose}"
