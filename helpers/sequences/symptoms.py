"""What scores can show against a plan: dependence, swapped classes, a long tail, an outlier.

Each function gives messages, and none if it sees nothing. Seeing nothing proves nothing.
"""

import math

import numpy as np
import pandas as pd
from scipy import fft, special, stats

from helpers._core.inputs import Floats, Integers
from helpers._core.messages import Argument, Message
from helpers.scores.labelled import LabelledScores
from helpers.scores.text import quoted
from helpers.sequences.cautions import SIDES
from helpers.sequences.printing import told_apart

FALSE_ALARM = 0.001  # of each test for dependence, in each class
FEWEST = 20
_FEWEST_FOR_A_TAIL = 200
_LAGS = 64
_SUSPECT_Z = 3.0  # an order that is no stranger than this needs no shuffling to judge it
_SHUFFLED_SCORES = 2e7  # about two seconds
_MANY_ROWS = 5000
_SMALL_KURTOSIS = 0.002  # of a correlation between shuffled rows
# The 99.75th percentile lies this many times as far from the median as the 90th does. That is 2.2
# for a Gaussian, 2.7 for a logistic, 3.3 for an exponential and 3.7 for Student's t(4).
_LONG = 3.0
# An exponential tail has one scale throughout. That of the top 1%, over that of the next 9%, is 1.1
# for a gamma of shape 1/2, and 1.6 for Student's t(4).
_LIGHT_RATIO, _HEAVY_RATIO, _HEAVY_P_VALUE = 1.1, 1.5, 0.005
_STRAY = 2  # widths of the range that holds the middle 90% of both classes
_CODE = 10  # widths of the range of all the other scores
_SWAPPED_P_VALUE = 0.01


def normal_scores(scores: Floats) -> Floats:
    """Ranks on a Gaussian's scale, so that no outlier rules a test."""
    z = special.ndtri(stats.rankdata(scores) / (len(scores) + 1))
    return (z - z.mean()) / z.std()


def dependence_in_groups(scores: Floats, groups: Integers, hypothesis: str) -> list[Message]:
    """The analysis of variance, on ranks."""
    count, size = len(np.unique(groups)), len(scores)
    if not 1 < count < size or not np.ptp(scores):
        return []
    z = pd.Series(normal_scores(scores)).groupby(groups)
    between = float(z.size() @ z.mean() ** 2) / (count - 1)
    within = max(size - between * (count - 1), 1e-9) / (size - count)
    if stats.f.sf(between / within, count - 1, size - count) > FALSE_ALARM:
        return []
    typical = (size - (z.size() ** 2).sum() / size) / (count - 1)
    share = (between - within) / (between + (typical - 1) * within)
    return [
        Message(
            "dependence in groups",
            "Dependence: a group's {hypothesis} scores share about {share:.0%} of their variance "
            "(the intraclass correlation). More scores from one group soon stop helping, so count "
            "groups, not scores.",
            hypothesis=hypothesis,
            share=float(share),
        )
    ]


def dependence_in_order(scores: Floats, hypothesis: str, unit: str = "scores") -> list[Message]:
    """Correlations between rows up to 64 apart, alone and summed, against shuffled rows."""
    if len(scores) < FEWEST or not np.ptp(scores):
        return []
    z, size = normal_scores(scores), len(scores)
    lags = np.arange(1, min(_LAGS, size // 4) + 1)
    padded = fft.next_fast_len(size + _LAGS, real=True)

    def strangeness(row: Floats) -> float:
        products = fft.irfft(np.abs(fft.rfft(row, padded)) ** 2, padded)[lags] / np.sqrt(
            size - lags
        )
        return float(max(np.abs(products).max(), (products.cumsum() / np.sqrt(lags)).max()))

    if (seen := strangeness(z)) < _SUSPECT_Z:
        return []
    shuffles, rng = int(min(1 / FALSE_ALARM, _SHUFFLED_SCORES / size)), np.random.default_rng(0)
    if size > _MANY_ROWS and np.mean(z**4) ** 2 / size < _SMALL_KURTOSIS:
        shuffles = 0
    # With too many rows for enough shuffles, the correlations are Gaussian enough to set a bar.
    bar = 0 if shuffles == 1 / FALSE_ALARM else stats.norm.isf(FALSE_ALARM / (3 * len(lags)))
    if seen < bar or any(strangeness(rng.permutation(z)) >= seen for _ in range(shuffles)):
        return []
    return [
        Message(
            "dependence in order",
            "Dependence: {hypothesis} {unit} that are near one another in the rows are correlated "
            "(by {correlation:.2f} for neighbours). Every guarantee needs independence.",
            hypothesis=hypothesis,
            unit=unit,
            correlation=float(np.mean(z[1:] * z[:-1])),
        )
    ]


def swapped_classes(scores0: Floats, scores1: Floats, names: tuple[str, str]) -> list[Message]:
    """An AUC that is significantly below one half, by the Mann-Whitney test."""
    if not np.ptp(np.concatenate([scores0, scores1])):
        return []
    test = stats.mannwhitneyu(scores1, scores0, alternative="less", method="asymptotic")
    if test.pvalue > _SWAPPED_P_VALUE:
        return []
    return [
        Message(
            "classes swapped",
            "The classes seem to be the wrong way round: the positive class, {name}, has the lower "
            "scores (AUC {auc:.3f}). If high scores stand for the other class, give {positive}. "
            "If low scores stand for the positive class, negate the scores.",
            name=quoted(names[1]),
            auc=float(test.statistic) / len(scores0) / len(scores1),
            positive=Argument("positive", names[0]),
        )
    ]


def heavy_tails(scores0: Floats, scores1: Floats) -> list[Message]:
    """A tail far longer than a Gaussian's, which reaches past most of the other class.

    It is a "heavy tail" if it is shown to fall more slowly than an exponential, and else a "long
    tail".
    """
    codes = _codes_for_missing(np.concatenate([scores0, scores1]))
    scores0, scores1 = (scores[~np.isin(scores, codes)] for scores in (scores0, scores1))
    found = []
    for own, other, side in (scores0, scores1, SIDES[0]), (-scores1, -scores0, SIDES[1]):
        if len(own) < _FEWEST_FOR_A_TAIL or not len(other):
            continue
        falling = np.sort(own)[::-1]
        middle, shoulder = np.quantile(own, [0.5, 0.9])
        # The median leaves a single outlier to its own message.
        far_out = np.median(falling[: max(3, len(own) // 200)])
        is_long = far_out - middle > _LONG * (shoulder - middle) > 0
        if not is_long or falling[0] <= np.quantile(other, 0.9):
            continue
        kind, opening = "long tail", "Long tail: {scores} lie further out than a Gaussian's would."
        if _is_slower_than_exponential(falling):
            kind = "heavy tail"
            opening = "Heavy tail: {scores} thin out more slowly than an exponential tail would."
        advice = (
            " New data may hold more extreme ones, and one of those can outweigh a whole sequence. "
            "Clip scores before you average them."
        )
        scores = f"the {side.last} {side.hypothesis} scores"
        found.append(Message(kind, opening + advice, scores=scores, hypothesis=side.hypothesis))
    return found


def _is_slower_than_exponential(falling: Floats) -> bool:
    """In an exponential tail, the gaps between scores, times their ranks, are i.i.d. exponential.

    So the ratio of two of their means has an F distribution (Rényi 1953).
    """
    top, tail = max(5, len(falling) // 100), len(falling) // 10
    gaps = -np.diff(falling[: tail + 1]) * np.arange(1, tail + 1)
    outer, inner = gaps[:top].mean(), gaps[top:].mean()
    by_chance = _LIGHT_RATIO * stats.f.isf(_HEAVY_P_VALUE, 2 * top, 2 * (tail - top))
    return bool(outer > max(_HEAVY_RATIO, by_chance) * inner > 0)


def _codes_for_missing(scores: Floats) -> list[float]:
    """The lowest or highest value, if it stands far from all the others, as −9999 does."""
    values, counts = np.unique(scores, return_counts=True)
    if len(values) < 5:
        return []
    width = values[-2] - values[1]
    return [
        float(values[end])
        for end, next_in in ((0, 1), (-1, -2))
        if abs(values[end] - values[next_in]) > _CODE * width and counts[end] < len(scores) / 4
    ]


def stray_scores(cases: LabelledScores) -> list[Message]:
    """Outliers: scores far from both classes, as a glitch or a code for "missing" is."""
    is_plain = ~np.isin(cases.scores, _codes_for_missing(cases.scores))
    classes = (cases.scores[is_plain & (cases.labels == label)] for label in (0, 1))
    parts = [np.sort(part) for part in classes if len(part) > 4]
    low = min((part[max(1, len(part) // 20)] for part in parts), default=0)
    high = max((part[-1 - max(1, len(part) // 20)] for part in parts), default=0)
    if high == low:
        return []
    gaps = np.maximum(low - cases.scores, cases.scores - high)
    allowed = max(_STRAY * (high - low), *map(_exponential_reach, parts))
    if not (outliers := int(np.sum(gaps > allowed))):
        return []
    worst = int(gaps.argmax())
    others = " It is the furthest of {count:,} outliers." if outliers > 1 else ""
    return [
        Message(
            "outlier",
            "Outlier: case {case:,}, of H{label}, scores {shown[0]}, while most lie from "
            "{shown[1]} to {shown[2]}." + others + " Look for a glitch, or a code for a missing "
            "value. Correct or remove such rows only if new cases will be treated likewise.",
            case=worst + 1,
            label=int(cases.labels[worst]),
            score=float(cases.scores[worst]),
            low=float(low),
            high=float(high),
            shown=(told_apart([cases.scores[worst], low], 6)[0], *told_apart([low, high], 3)),
            count=outliers,
        )
    ]


def _exponential_reach(scores: Floats) -> float:
    """How far past its 5th or 95th percentile an exponential tail reaches in 1 sample of 1,000."""
    lowest, lower, upper, highest = np.quantile(scores, [0.05, 0.25, 0.75, 0.95])
    scale = max(lower - lowest, highest - upper) / math.log(5)
    return float(scale * math.log(0.05 * len(scores) / FALSE_ALARM))
