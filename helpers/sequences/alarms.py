"""Page's (1954) CUSUM, which raises an alarm soon after a stream changes from H0 to H1.

Its statistic is W ← max(0, W + t − γ), and it raises an alarm at W ≥ h. That is Wald's sequential
test with its lower threshold at 0, begun again after each lower exit. So the mean number of scores
until an alarm is that test's expected sample size, divided by its chance of the upper exit.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.optimize import brentq

from helpers._core.inputs import finite_number
from helpers._core.messages import InputError, Message
from helpers._core.results import Readable, with_remarks
from helpers.sequences._tails.exits import RTOL, Bracket, Strip, adjustment_coefficient
from helpers.sequences._tails.tail import error_tail, sample_error_tail
from helpers.sequences.cautions import SMALL_ESS
from helpers.sequences.distribution import DiscreteDistribution
from helpers.sequences.plan_search import short_decimal
from helpers.sequences.printed_bounds import rounded_down, rounded_up
from helpers.sequences.printing import clip_in_full, in_full
from helpers.sequences.stopping import Pair, Samples, walk_sample_size

LONGEST_RUN = 1e100
_GAMMAS_TRIED = 21
_AS_QUICK = 1.03  # a γ whose delay is within this factor of the least counts as no slower
_OVERSHOOTS = 1.166  # past both thresholds together, in standard deviations of one score
_ROOM = 1 + 2 * RTOL  # a plan aims this far above its target, for the tolerance of the computation


@dataclass(frozen=True, eq=False)
class Cusum(Readable):
    """Keep W ← max(0, W + t − `gamma`) from W = 0, and raise an alarm at W ≥ `threshold`.

    `mean_run_length` is the mean number of H0 scores until a false alarm. `mean_delay` is the mean
    number of H1 scores until an alarm, from W = 0, which is the slowest start. Both need i.i.d.
    scores. With a `clip`, scores are clipped first, and the two numbers are bounds for new data.

    >>> alarm = SequenceTest([0, 0, 1], [0, 1, 1]).cusum(gamma=0.5, threshold=1)
    >>> round(alarm.mean_run_length, 3), round(alarm.mean_delay, 3)
    (12.0, 3.75)
    """

    gamma: float
    threshold: float
    mean_run_length: float
    mean_delay: float
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    clip: tuple[float, float] | None = None

    def __str__(self) -> str:
        run, delay = f"{self.mean_run_length:.3g}", f"{self.mean_delay:.3g}"
        if self.clip:
            run = f"at least {rounded_down(self.mean_run_length)}"
            delay = f"at most {rounded_up(self.mean_delay)}"
        lines = (
            f"CUSUM: keep W = max(0, W + t − γ), with γ = {in_full(self.gamma)}. Raise an alarm at "
            f"W ≥ {in_full(self.threshold)}.\n"
            f"H0: mean run length to a false alarm {run}\n"
            f"H1: mean delay {delay}"
        )
        return with_remarks(lines, self.warnings, self.notes)


def plug_in_cusum(scores: Samples, gamma: float, threshold: float) -> Cusum:
    """The run length and delay if the two samples were the populations."""
    gamma, threshold = _checked(scores, gamma, threshold, "mean score")
    run, delay = (_wait(one, gamma, threshold) for one in scores)
    ess = walk_sample_size(sample_error_tail(scores[0], gamma, 0))
    return Cusum(
        gamma=gamma,
        threshold=threshold,
        mean_run_length=run.value if run.settled else run.low,
        mean_delay=delay.value if delay.settled else delay.high,
        notes=(_PLUG_IN, *_unsettled(run, delay)),
        warnings=tuple(_few_scores(ess)),
    )


def bounded_cusum(
    worst: Pair, gamma: float, threshold: float, clip: tuple[float, float], confidence_level: float
) -> Cusum:
    """Bounds from the `worst` distributions, since a higher score never delays an alarm."""
    gamma, threshold = _checked(worst, gamma, threshold, "worst-case mean")
    run, delay = (_wait(one, gamma, threshold) for one in worst)
    note = (
        f"Scores are clipped to {clip_in_full(clip)}. Both bounds hold with "
        f"{100 * confidence_level:g}% confidence, for i.i.d. scores like the held-out ones."
    )
    return Cusum(gamma, threshold, run.low, delay.high, (note,), clip=clip)


def cusum_settings(scores: Pair, mean_run_length: float) -> tuple[float, float]:
    """A γ and a threshold that reach the run length, with about the least delay.

    H0's mean must be below H1's.
    """
    target = finite_number(mean_run_length, "mean_run_length")
    if not 1 < target <= LONGEST_RUN:
        raise ValueError(
            f"mean_run_length must be above 1, and at most {LONGEST_RUN:g}, not {target:g}."
        )
    h0, h1 = scores
    if h0.largest < h1.smallest:  # the classes do not overlap, so one score raises the alarm
        gamma = short_decimal(h0.largest, h1.smallest)
        return gamma, short_decimal(0, h1.smallest - gamma)
    if h0.std == 0:  # H0 never raises the sum, however small the threshold
        return h0.largest, short_decimal(0, h1.values[h1.values > h0.largest][0] - h0.largest)
    gamma = _quickest_gamma(h0, h1, target)
    return gamma, _lowest_threshold(h0, gamma, target)


def _wait(
    scores: DiscreteDistribution, gamma: float, threshold: float, *, rough: bool = False
) -> Bracket:
    """The mean number of scores until an alarm."""
    walk = Strip(error_tail(scores, gamma, 0), 0.0, threshold, rough)
    if smooth := walk.smooth_run_length():
        return smooth
    log_exit = walk.log_upper_exit()
    if log_exit.high == -math.inf:
        return Bracket(math.inf, math.inf, math.inf, True)
    length = walk.mean_length()
    pairs = (length.value, log_exit.value), (length.low, log_exit.high), (length.high, log_exit.low)
    with np.errstate(over="ignore"):
        value, low, high = (float(draws * np.exp(-log)) for draws, log in pairs)
    return Bracket(max(value, 1.0), max(low, 1.0), high, length.settled and log_exit.settled)


def _checked(scores: Pair, gamma: float, threshold: float, mean: str) -> tuple[float, float]:
    gamma = error_tail(scores[0], finite_number(gamma, "gamma"), 0).gamma
    threshold = finite_number(threshold, "threshold")
    if threshold <= 0:
        raise ValueError(f"W starts at 0, so the threshold must be above 0, not {threshold:g}.")
    h0, h1 = scores
    never_rises = h0.largest <= gamma
    if not ((h0.mean < gamma or never_rises) and gamma < h1.mean):
        drift = "H1, so a change would be slow to show"
        if gamma < h1.mean:
            drift = "H0, so false alarms would be frequent"
        raise InputError(
            "wrong drift",
            "At γ = {gamma}, the sum drifts the wrong way under {drift}. γ must lie above H0's "
            "{mean}, {mean0:.6g}, and below H1's, {mean1:.6g}.",
            gamma=in_full(gamma),
            drift=drift,
            mean=mean,
            mean0=h0.mean,
            mean1=h1.mean,
        )
    return gamma, threshold


def _adjustment_coefficient(h0: DiscreteDistribution, gamma: float) -> float:
    return adjustment_coefficient(error_tail(h0, gamma, 0).offsets, h0.chances)


def _quickest_gamma(h0: DiscreteDistribution, h1: DiscreteDistribution, target: float) -> float:
    """By Siegmund's (1985) approximation to both waits, which is good enough to choose among γ."""

    def rough_delay(gamma: float) -> float:
        theta, fall, rise = _adjustment_coefficient(h0, gamma), gamma - h0.mean, h1.mean - gamma
        if theta == 0:
            return math.inf
        # The run length is about exp(θb) / (θ × fall), where b is the threshold plus overshoots.
        reach = math.log1p(target * theta * fall) / theta
        threshold = max(reach - _OVERSHOOTS * h0.std, 0)
        distance = threshold + _OVERSHOOTS * h1.std
        # W cannot fall below 0, which saves it up to this much of the distance.
        spared = h1.variance / (2 * rise)
        spared *= -math.expm1(-distance / spared) if spared else 0
        return max((distance - spared) / rise, 1)

    edges = np.linspace(h0.mean, min(h1.mean, h0.largest), _GAMMAS_TRIED + 1)
    delays = {gamma: rough_delay(gamma) for gamma in map(short_decimal, edges[:-1], edges[1:])}
    # Many γ are about as quick. A central one rests least on either class's last few scores.
    quick = [gamma for gamma in delays if delays[gamma] <= _AS_QUICK * min(delays.values())]
    return min(quick, key=lambda gamma: abs(2 * gamma - h0.mean - h1.mean))


def _lowest_threshold(h0: DiscreteDistribution, gamma: float, target: float) -> float:
    """About the lowest threshold, in three digits, whose run length surely reaches the target."""
    theta = _adjustment_coefficient(h0, gamma)
    if theta == 0:
        raise ValueError(
            "The two classes' mean scores are too close to plan an alarm. Improve the classifier."
        )
    # The run length is at least exp(θh) (Lorden, 1971), so this threshold is always enough.
    enough = math.log(_ROOM * target) / theta
    unit = 10.0 ** (math.floor(math.log10(enough)) - 2)
    most = math.ceil(enough / unit)

    def threshold(units: int) -> float:
        return float(f"{units * unit:.4g}")

    @cache
    def log_surplus(units: int) -> float:
        run = _wait(h0, gamma, threshold(units), rough=True).value
        return math.log(min(run, LONGEST_RUN**2) / (_ROOM * target))

    units = 1
    if log_surplus(1) < 0:
        units = most
        if log_surplus(most) > 0:
            units = math.ceil(brentq(lambda x: log_surplus(round(x)), 1, most, xtol=1))
    stride = 1
    while units < most and _wait(h0, gamma, threshold(units)).low < target:
        units, stride = min(units + stride, most), 2 * stride
    return threshold(units)


_PLUG_IN = "These are plug-in estimates, for i.i.d. scores. Dependence can ruin the run length."


def _unsettled(run: Bracket, delay: Bracket) -> list[str]:
    return [
        f"The {name} could not be computed to within {RTOL:.0%}. It lies between {wait.low:.3g} "
        f"and {wait.high:.3g}, and the worse end is shown. Moving the threshold a little may help."
        for name, wait in (("run length", run), ("delay", delay))
        if not wait.settled
    ]


def _few_scores(ess: float) -> Sequence[Message]:
    if not ess:
        template = (
            "The data ran out: no H0 score is above γ. The run length is infinite for these scores "
            "only, not for new ones."
        )
        return [Message("data ran out", template)]
    if ess < SMALL_ESS:
        template = (
            "The run length rests on few H0 scores (effective sample size {ess:.3g}): on new data "
            "it may be far shorter."
        )
        return [Message("few scores", template, ess=ess)]
    return []
