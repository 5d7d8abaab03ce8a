"""The plug-in plan, which treats the sample as the population, and how far off it may be."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from helpers._core.messages import InputError, Message
from helpers.sequences.cautions import SIDES, SMALL_ESS
from helpers.sequences.plan_search import Targets
from helpers.sequences.planning import MAX_N, Plan
from helpers.sequences.results import Errors
from helpers.sequences.sequence import SequenceTest

Level = Literal["supported", "rough", "unsupported", "no plan"]
# Below this, a nominal 95% band on the rate can miss one time in three, or more.
TINY_ESS = 20
STANDARD_ERRORS = 2
LARGE_FACTOR = 100
_LENGTHS_TRIED = 50
_SLOW_TO_PLAN = 2000  # observations: a longer plan can take seconds to find from a tiny class


@dataclass(frozen=True)
class PlugIn:
    """`level` is as high as the effective sample sizes allow. With no plan, `reasons` says why."""

    level: Level
    reasons: tuple[Message, ...]
    plan: Plan | None = None
    n_with_margin: int | None = None


def plug_in_estimate(test: SequenceTest, targets: Targets) -> PlugIn:
    try:
        _require_worth_planning(test, targets)
        plan = test.plan(*targets)
    except InputError as refusal:
        return PlugIn("no plan", (refusal.message,))
    sizes = zip((plan.ess0, plan.ess1), (test.h0.scores.size, test.h1.scores.size), strict=True)
    uncertainties = np.array([_uncertainty_of_rate(ess, size) for ess, size in sizes])
    at_gamma = test.rates(plan.gamma)
    rates = np.array([at_gamma.i0, at_gamma.i1])
    reasons = tuple(_precision(plan, side, uncertainties[side]) for side in (0, 1))
    fewest = min(plan.ess0, plan.ess1)
    if fewest < TINY_ESS:
        return PlugIn("unsupported", reasons, plan)
    n_with_margin = _n_with_margin(test, plan, rates, uncertainties)
    if n_with_margin is None:
        no_margin = Message(
            "no margin",
            "An error exponent is so near 0, for its standard error, that these scores do not show "
            "that both errors vanish as n grows.",
        )
        return PlugIn("unsupported", (*reasons, no_margin), plan)
    is_rough = fewest < SMALL_ESS or plan.n * uncertainties.max() > math.log(LARGE_FACTOR)
    return PlugIn("rough" if is_rough else "supported", reasons, plan, n_with_margin)


def _require_worth_planning(test: SequenceTest, targets: Targets) -> None:
    fewest = min(test.h0.scores.size, test.h1.scores.size)
    if fewest < TINY_ESS and (n := test.plan(*targets, method="clt").n) > _SLOW_TO_PLAN:
        raise InputError(
            "too few to estimate",
            "There is no plug-in estimate. It would average about {n:,} observations, and a class "
            "of {fewest:,} says nothing about so long a sequence.",
            n=n,
            fewest=fewest,
        )


def _uncertainty_of_rate(ess: float, size: int) -> float:
    return STANDARD_ERRORS * math.sqrt(max(1 / ess - 1 / size, 0)) if ess else math.inf


def _precision(plan: Plan, side: int, uncertainty: float) -> Message:
    words, ess = SIDES[side], (plan.ess0, plan.ess1)[side]
    if ess == 0:
        return Message(
            "data ran out",
            "The data ran out: no {hypothesis} score is {past} the estimate's threshold, so its "
            "{error} is 0 only for want of data.",
            hypothesis=words.hypothesis,
            past=words.past,
            error=words.error,
        )
    basis = "The plug-in estimate of {error} has an effective sample size of {ess:,.0f}"
    facts = {"error": words.error, "ess": ess}
    if ess < TINY_ESS:
        return Message("tiny ESS", basis + ": too few scores to say how far off it is.", **facts)
    exponent, most = plan.n * uncertainty, math.log(1000)
    factor = math.exp(min(exponent, most))
    shown = "{factor:.1f}" if factor < 10 else "{factor:,.0f}"
    or_more = " or more" if ess < SMALL_ESS or exponent > most else ""
    template = f"{basis}, and may be off by a factor of {shown}{or_more}."
    return Message("uncertainty", template, factor=factor, **facts)


def _n_with_margin(
    test: SequenceTest, plan: Plan, rates: np.ndarray, uncertainties: np.ndarray
) -> int | None:
    log_targets = np.log([plan.target_alpha, plan.target_beta])

    def excess(errors: Plan | Errors) -> np.ndarray:
        return [errors.log_alpha, errors.log_beta] + errors.n * uncertainties - log_targets

    n, over = plan.n, excess(plan)
    for _ in range(_LENGTHS_TRIED):
        if np.all(over <= 0):
            return n
        if np.any(rates <= uncertainties):
            break
        # Each further score takes about the lowered rate off the log of an error.
        n += max(1, math.floor(np.max(over / (rates - uncertainties))))
        if n > MAX_N:
            break
        over = excess(test.errors(plan.gamma, n))
    return None
