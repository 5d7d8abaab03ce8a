"""What the order of a class's rows shows: that they were sorted, or how far dependence goes."""

import math

import numpy as np
from scipy import fft, stats

from helpers._core.inputs import Floats
from helpers.sequences.symptoms import FEWEST, dependence_in_order, normal_scores

_NEARLY_SORTED = 0.95  # of the rank correlation with the row's number that sorting would give
_MOSTLY_ONE_WAY = 0.7  # of the steps between rows; sorted chunks of four rows have 0.75
_BEYOND_CHANCE = 4  # standard errors
# Blocks of five autocorrelation times leave neighbouring blocks of an AR(1) correlated by 0.05.
_TIMES_IN_A_BLOCK = 5


def looks_sorted(scores: Floats) -> bool:
    """Whether the rows were sorted by score: wholly, nearly, or within groups or chunks."""
    if len(scores) < FEWEST or not np.ptp(scores):
        return False
    steps = np.sign(np.diff(scores))
    rises, falls = int(np.sum(steps > 0)), int(np.sum(steps < 0))
    is_one_way = max(rises, falls) >= _MOSTLY_ONE_WAY * (rises + falls)
    if is_one_way and abs(rises - falls) > _BEYOND_CHANCE * math.sqrt(rises + falls):
        return True
    ranks, rows = stats.rankdata(scores), np.arange(len(scores))
    seen, most = (abs(np.corrcoef(one, rows)[0, 1]) for one in (ranks, np.sort(ranks)))
    return bool(seen >= _NEARLY_SORTED * most and seen * math.sqrt(len(rows)) > _BEYOND_CHANCE)


def autocorrelation_time(scores: Floats) -> float:
    """How many rows are worth one independent row, by Geyer's (1992) initial positive sequence."""
    z, size = normal_scores(scores), len(scores)
    padded = fft.next_fast_len(2 * size, real=True)
    correlations = fft.irfft(np.abs(fft.rfft(z, padded)) ** 2, padded)[: size - size % 2] / size
    pairs = correlations.reshape(-1, 2).sum(axis=1)
    positive = pairs[np.logical_and.accumulate(pairs > 0)]
    return max(1.0, 2 * float(positive.sum()) - 1)


def block_length(scores: Floats) -> int:
    """A number of consecutive rows whose means are as good as independent."""
    time = autocorrelation_time(scores)
    # Neighbouring blocks are correlated by about time / (4·length). In a long file, the second
    # length keeps that below the standard error of a correlation between blocks.
    length = math.ceil(max(_TIMES_IN_A_BLOCK * time, (time * len(scores) ** 0.5 / 4) ** (2 / 3)))
    while dependence_in_order(_block_means(scores, length), hypothesis=""):
        length *= 2
    return length


def _block_means(scores: Floats, length: int) -> Floats:
    return scores[: len(scores) // length * length].reshape(-1, length).mean(axis=1)
