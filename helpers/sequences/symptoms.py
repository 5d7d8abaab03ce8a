"""What scores can show against a plan: dependence, a heavy tail, and a stray value.

Each function gives messages, and none if it sees nothing. Seeing nothing proves nothing.
"""

import numpy as np
import pandas as pd
from scipy import fft, special, stats

from helpers._core.inputs import Floats, Integers
from helpers._core.messages import Message
from helpers.scores.labelled import LabelledScores
from helpers.sequences.cautions import SIDES

FALSE_ALARM = 0.001  # of each test for dependence, in each class
FEWEST = 20
_FEWEST_FOR_A_TAIL = 200
_LAGS = 64
_SUSPECT_Z = 3.0  # an order that is no stranger than this needs no shuffling to judge it
_SHUFFLED_SCORES = 2e7  # about two seconds
# The 99.75th percentile lies this many times as far from the median as the 90th does. That is 2.2
# for a Gaussian, 2.7 for a logistic, and 3.7 for Student's t(4).
_HEAVY = 3.0
_STRAY = 2  # widths of the range that holds the middle 90% of both classes


def _normal_scores(scores: Floats) -> Floats:
    """Ranks on a Gaussian's scale, so that no outlier rules a test."""
    z = special.ndtri(stats.rankdata(scores) / (len(scores) + 1))
    return (z - z.mean()) / z.std()


def dependence_in_groups(scores: Floats, groups: Integers, hypothesis: str) -> list[Message]:
    """The analysis of variance, on ranks."""
    count, size = len(set(groups)), len(scores)
    if count == size or not np.ptp(scores):
        return []
    z = pd.Series(_normal_scores(scores)).groupby(groups)
    between = float(z.size() @ z.mean() ** 2) / (count - 1)
    within = max(size - between * (count - 1), 1e-9) / (size - count)
    if stats.f.sf(between / within, count - 1, size - count) > FALSE_ALARM:
        return []
    typical = (size - (z.size() ** 2).sum() / size) / (count - 1)
    share = (between - within) / (between + (typical - 1) * within)
    return [
        Message(
            "dependence in groups",
            "Dependence: a group's {hypothesis} scores share about {share:.0%} of their variance. "
            "More scores from one group soon stop helping.",
            hypothesis=hypothesis,
            share=float(share),
        )
    ]


def dependence_in_order(scores: Floats, hypothesis: str, unit: str = "scores") -> list[Message]:
    """Correlations between rows up to 64 apart, alone and summed, against shuffled rows."""
    if len(scores) < FEWEST or not np.ptp(scores):
        return []
    z, size = _normal_scores(scores), len(scores)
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
    # With too many rows for enough shuffles, the correlations are Gaussian enough to set a bar.
    bar = 0 if shuffles == 1 / FALSE_ALARM else stats.norm.isf(FALSE_ALARM / (3 * len(lags)))
    if seen < bar or any(strangeness(rng.permutation(z)) >= seen for _ in range(shuffles)):
        return []
    return [
        Message(
            "dependence in order",
            "Dependence: {hypothesis} {unit} that are near one another in the rows are correlated "
            "(by {correlation:.2f} for neighbours).",
            hypothesis=hypothesis,
            unit=unit,
            correlation=float(np.mean(z[1:] * z[:-1])),
        )
    ]


def heavy_tails(scores0: Floats, scores1: Floats) -> list[Message]:
    """A tail far longer than a bell's, which reaches past most of the other class."""
    found = []
    for own, other, side in (scores0, scores1, SIDES[0]), (-scores1, -scores0, SIDES[1]):
        middle, shoulder = np.quantile(own, [0.5, 0.9])
        top = np.sort(own)[-max(3, len(own) // 200) :]
        # The median leaves one stray score to its own message.
        is_long = np.median(top) - middle > _HEAVY * (shoulder - middle) > 0
        if len(own) >= _FEWEST_FOR_A_TAIL and is_long and top[-1] > np.quantile(other, 0.9):
            found.append(
                Message(
                    "heavy tail",
                    "Heavy tail: the {end} {hypothesis} scores lie much further out than a bell "
                    "curve's would. Wilder ones are likely, and one can outweigh a sequence.",
                    end=side.last,
                    hypothesis=side.hypothesis,
                )
            )
    return found


def stray_scores(cases: LabelledScores) -> list[Message]:
    """Scores far from both classes, as a glitch or a code for "missing" is."""
    parts = [np.sort(part) for part in (cases.scores0, cases.scores1) if len(part) > 4]
    low = min((part[max(1, len(part) // 20)] for part in parts), default=0)
    high = max((part[-1 - max(1, len(part) // 20)] for part in parts), default=0)
    gaps = np.maximum(low - cases.scores, cases.scores - high)
    if high == low or not (strays := int(np.sum(gaps > _STRAY * (high - low)))):
        return []
    worst = int(gaps.argmax())
    others = " It is the furthest of {count:,}." if strays > 1 else ""
    return [
        Message(
            "outlier",
            "Stray score: case {case:,}, of H{label}, scores {score:.6g}, while most lie from "
            "{low:.3g} to {high:.3g}." + others + " Is it a glitch, or a code for a missing value?",
            case=worst + 1,
            label=int(cases.labels[worst]),
            score=float(cases.scores[worst]),
            low=float(low),
            high=float(high),
            count=strays,
        )
    ]
