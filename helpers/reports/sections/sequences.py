"""The rule for an average of several scores, which --alpha or --beta asks for."""

from dataclasses import replace
from functools import partial
from typing import Any

from helpers._core.results import format_bound
from helpers.plots.report import plot_promise
from helpers.reports.analysis import Analysis
from helpers.reports.blocks import Block, Chart, Charts, Headed, RuleBox, Section, Text
from helpers.sequences.observations import observations_for_a_rule
from helpers.sequences.trust import TrustVerdict
from helpers.sequences.verdict_text import parts_around_the_rule

_ERRORS = ("The chance of a false alarm", "The chance of a miss")


def sequence_section(
    analysis: Analysis, verdict: TrustVerdict, alpha: float, beta: float, said: list[str]
) -> Section:
    """`said` are the findings at the top of the page, which are not repeated here."""
    targets = (
        f"You asked that the chance of a false alarm (α) be at most {format_bound(alpha)}, and the "
        f"chance of a miss (β) at most {format_bound(beta)}. H0 is the negative class, and H1 the "
        "positive."
    )
    reasons = tuple(why for why in verdict.reasons if why not in said)
    before, after = parts_around_the_rule(replace(verdict, reasons=reasons))
    box = [RuleBox(verdict.rule)] if verdict.rule else []
    blocks: list[Block] = [Text(targets), Headed(before), *box, Headed(after)]
    if verdict.guarantee or verdict.plan:
        blocks += _error_curves(analysis, verdict)
    numbers = {"sequence": {"alpha": alpha, "beta": beta} | _numbers(verdict)}
    return Section("A rule for several scores", blocks, numbers, is_printed=True)


def _error_curves(analysis: Analysis, verdict: TrustVerdict) -> list[Block]:
    test = observations_for_a_rule(analysis.cases, is_in_order=verdict.could_check_order).test
    charts = [
        Chart(
            f"{error} against the number of observations averaged, on a log scale.",
            partial(plot_promise, test, verdict, hypothesis),
        )
        for hypothesis, error in enumerate(_ERRORS)
    ]
    caption = "Only the rule's curve is a promise." if verdict.rule else "No curve is a promise."
    return [Charts(charts, caption)]


def _numbers(verdict: TrustVerdict) -> dict[str, Any]:
    plan, vote, estimate = verdict.plan, verdict.vote, None
    if plan:
        estimate = {"n": plan.n, "threshold": plan.gamma, "alpha": plan.alpha, "beta": plan.beta}
    return {
        "level": verdict.level,
        "reasons": verdict.reasons,
        "why_no_rule": None if verdict.rule else verdict.why_no_guarantee,
        "plug_in_estimate": estimate,
        "n_with_margin": verdict.n_with_margin,
        "vote": {"n": vote.n, "threshold": verdict.vote_gamma} if vote else None,
    }
