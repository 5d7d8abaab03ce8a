"""A proportion from an automatic judge's verdicts, corrected by a few that were checked.

The cases are split by the judge's verdict, and the checked ones show what share of each part is
truly positive. This is post-stratification, and it is prediction-powered inference (Angelopoulos
and others, 2023) for a judge that says yes or no. The interval combines Wilson's intervals for the
two shares by the method of variance estimates recovery (MOVER; Zou and Donner, 2008). Unlike the
usual normal interval, it does not collapse when the checked cases of one part all agree.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri
from statsmodels.stats.proportion import proportion_confint

from helpers._core.inputs import flat, open_probability, unmasked, zeros_and_ones
from helpers._core.messages import Message
from helpers._core.results import with_remarks
from helpers.evaluation.estimates import IntervalEstimate

_UNKNOWN = IntervalEstimate(0.5, 0.0, 1.0)


@dataclass(frozen=True)
class CorrectedProportion(IntervalEstimate):
    """The corrected proportion with its interval. `judged` is the judge's own, uncorrected one.

    >>> corrected_proportion([1, 1, 1, 0], [1, 0, None, 0]).judged
    0.75
    """

    judged: float
    cases: int
    checked: int
    confidence_level: float
    warnings: tuple[Message, ...]

    def __str__(self) -> str:
        lines = (
            f"Corrected proportion {super().__str__()}, with a {100 * self.confidence_level:g}% "
            f"interval. The judge alone says {self.judged:.3g}.\n"
            f"The interval is approximate. It needs the {self.cases:,} cases to be independent, "
            f"and the {self.checked:,} checked\nones to be drawn at random, from all cases or "
            "within each of the judge's verdicts."
        )
        return with_remarks(lines, self.warnings)


def corrected_proportion(
    judged: ArrayLike, truth: ArrayLike, *, confidence_level: float = 0.95
) -> CorrectedProportion:
    """The true share of ones in the population, from a judge's verdicts and a few checked ones.

    The judge may be biased in any way. The checked cases must be a random choice, of all cases or
    within each verdict. They must not be the ones that looked hard, or be chosen by true class.

    Parameters
    ----------
    judged : the judge's verdict on every case, as 1 or 0.
    truth : the true answer, as 1 or 0, where a case was checked. It is NaN where nobody checked.
    confidence_level : the share of studies whose interval should hold the true proportion.

    Returns
    -------
    An estimate, with `.value`, `.low` and `.high`.

    >>> judged = np.repeat([1, 0], [8000, 2000])
    >>> truth = np.full(10_000, np.nan)
    >>> truth[:160], truth[-40:] = [1] * 152 + [0] * 8, [1] * 10 + [0] * 30
    >>> round(corrected_proportion(judged, truth).value, 3)  # 0.8 × 0.95 + 0.2 × 0.25
    0.81
    """
    level = open_probability(confidence_level, "confidence_level")
    passes = zeros_and_ones(judged, "judged")
    is_checked, answers = _checked_answers(truth, len(passes))
    q = float(passes.mean())

    passed, failed = answers[passes[is_checked]], answers[~passes[is_checked]]
    a, b, judges = _wilson([passed, failed, passes], level)
    warnings = [
        _unchecked_part(verdict, weight)
        for verdict, weight, part in [(True, q, passed), (False, 1 - q, failed)]
        if weight and not part.size
    ]

    value = q * a.value + (1 - q) * b.value
    # The judge's own share is an estimate too. Where it is 0 or 1, new cases may still differ.
    from_q = ndtri((1 + level) / 2) * (a.value - b.value) * math.sqrt(q * (1 - q) / len(passes))
    if q in (0, 1):
        from_q = judges.high - judges.low
    down = math.hypot(q * (a.value - a.low), (1 - q) * (b.value - b.low), from_q)
    up = math.hypot(q * (a.high - a.value), (1 - q) * (b.high - b.value), from_q)
    return CorrectedProportion(
        value=value,
        low=max(0.0, value - down),
        high=min(1.0, value + up),
        judged=q,
        cases=len(passes),
        checked=len(answers),
        confidence_level=level,
        warnings=tuple(warnings),
    )


def _checked_answers(truth: ArrayLike, cases: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which cases were checked, and the answers for those."""
    given = flat(np.asarray(unmasked(truth, "truth")), "truth")
    if len(given) != cases:
        raise ValueError(
            f"judged and truth differ in length: {cases:,} against {len(given):,}. Give truth one "
            "value for every case, with NaN where nobody checked."
        )
    is_checked = ~pd.isna(given)
    if not is_checked.any():
        raise ValueError(
            "No case was checked, so the judge's mistakes are unknown. Check some cases that are "
            "drawn at random, and give their true answers in truth."
        )
    return is_checked, zeros_and_ones(given[is_checked], "truth")


def _wilson(samples: list[NDArray[np.bool_]], level: float) -> list[IntervalEstimate]:
    """Each sample's share of ones, with Wilson's interval. An empty one may hold any share."""
    ones = np.array([sample.sum() for sample in samples])
    sizes = np.array([max(sample.size, 1) for sample in samples])
    lows, highs = proportion_confint(ones, sizes, 1 - level, "wilson")
    return [
        IntervalEstimate(float(share), float(low), float(high)) if sample.size else _UNKNOWN
        for sample, share, low, high in zip(samples, ones / sizes, lows, highs, strict=True)
    ]


def _unchecked_part(verdict: bool, weight: float) -> Message:
    return Message(
        "unchecked verdict",
        "No checked case has the verdict {verdict}, which {percent:.3g}% of all cases have. The "
        "interval allows for any truth among those. To narrow it, check a random few of them.",
        verdict=int(verdict),
        percent=100 * weight,
    )
