"""Newcombe's (2006) score interval for the AUC.

Like Wilson's interval, it judges each candidate by the candidate's own standard error, so it keeps
a width where the classes do not overlap. The standard error comes from a model in which the two
classes are equally spread.
"""

import math

from scipy import stats
from scipy.optimize import brentq


def model_variance(auc: float, sizes: list[float]) -> float:
    """The variance of an estimate of this true AUC, from two classes of these sizes."""
    shared = (sum(sizes) / 2 - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc))
    return auc * (1 - auc) * (1 + shared) / (sizes[0] * sizes[1])


def score_interval(auc: float, sizes: list[float], level: float) -> tuple[float, float]:
    """Every θ from which `auc` is at most z of θ's own standard errors."""
    z = stats.norm.isf((1 - level) / 2)

    def excess(theta: float) -> float:
        return abs(auc - theta) - z * math.sqrt(model_variance(theta, sizes))

    # At an AUC of 0 or 1 the excess is 0 there too, so the search starts just inside.
    inside = min(max(auc, 1e-15), 1 - 1e-15)
    low, high = (end if auc == end else brentq(excess, inside, end, xtol=1e-15) for end in (0, 1))
    return float(low), float(high)
