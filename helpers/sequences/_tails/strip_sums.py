"""A random walk between two thresholds, computed by listing its possible sums.

No grid is used, so a sum that nearly ties with a threshold stays on the correct side of it.
"""

import numpy as np

from helpers._core.inputs import Floats
from helpers.sequences._tails.lattice import ROUNDING
from helpers.sequences._tails.strip_grid import Totals

_BUDGET, _MOST_AT_ONCE = 6e6, 200_000  # sums formed in all, and in one draw
_FIXED_COST = 1000  # of one draw, in sums
_LEFT = 1e-7


def list_sums(
    y: Floats, chances: Floats, thresholds: tuple[float, float], slack: float, theta: float
) -> tuple[Totals, float]:
    """The totals of the walks that were followed, and the weight of those that were dropped.

    The draws `y` are weighted by exp(θy). Where the sums are too many, those of least weight
    are dropped.
    """
    lower, upper = thresholds
    rounding = slack + ROUNDING * (upper - lower) / 2
    weights = np.exp(theta * y + np.log(chances))
    most = max(1, _MOST_AT_ONCE // len(y))
    sums, alive = np.zeros(1), np.ones(1)
    draws, work, factor, length, dropped = 0, 0, 0.0, 0.0, 0.0
    while work < _BUDGET and (left := alive.sum()) > max(_LEFT * factor, dropped / 10, 1e-18):
        draws, length = draws + 1, length + left
        sums, alive = np.add.outer(y, sums).ravel(), np.outer(weights, alive).ravel()
        work += len(sums) + _FIXED_COST
        top = sums >= upper - draws * rounding
        factor += float(alive[top] @ np.exp(theta * (upper - sums[top])))
        inside = np.flatnonzero(~top & (sums > lower + draws * rounding))
        inside = inside[np.argsort(sums[inside], kind="stable")]
        # The same draws in another order give the same sum, but for rounding.
        firsts = np.flatnonzero(np.diff(sums[inside], prepend=-np.inf) > rounding / 2)
        sums, alive = sums[inside[firsts]], np.add.reduceat(alive[inside], firsts)
        kept = alive > 1e-4 * _LEFT * left
        if len(alive) > most:
            kept &= alive > np.partition(alive, -most - 1)[-most - 1]
        dropped += alive[~kept].sum()
        sums, alive = sums[kept], alive[kept]
    return Totals(float(factor), float(length)), float(dropped + alive.sum())
