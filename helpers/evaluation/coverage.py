"""How often an interval for a proportion holds the true value."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from helpers._core.inputs import Floats, finite_array, one_of, whole_number

MAX_CASES = 100_000
_STATSMODELS_NAMES = {"Wald": "normal", "Wilson": "wilson", "Clopper-Pearson": "beta"}
INTERVAL_METHODS = tuple(_STATSMODELS_NAMES)
LEVEL = 0.95


@dataclass(frozen=True, eq=False)
class IntervalTable:
    """`lows[k]` and `highs[k]` are the ends of the interval after k errors."""

    lows: Floats
    highs: Floats

    def coverage(self, true_errors: ArrayLike) -> Floats:
        """The exact chance that the interval holds each true error."""
        errors = finite_array(true_errors, "true_errors")
        if np.any((errors < 0) | (errors > 1)):
            raise ValueError("true_errors must be proportions, from 0 to 1: write 5% as 0.05.")
        # Both ends rise with k, so the counts whose interval holds a value are consecutive.
        first = np.searchsorted(self.highs, errors, side="left")
        last = np.searchsorted(self.lows, errors, side="right") - 1
        n = len(self.lows) - 1
        return stats.binom.cdf(last, n, errors) - stats.binom.cdf(first - 1, n, errors)


def interval_table(n: int, method: str) -> IntervalTable:
    """Every 95% interval that a test set of n cases can give."""
    n = whole_number(n, "n", most=MAX_CASES)
    name = _STATSMODELS_NAMES[one_of(method, "method", INTERVAL_METHODS)]
    lows, highs = proportion_confint(np.arange(n + 1), n, 1 - LEVEL, name)
    lows[0], highs[n] = 0, 1  # Wilson's formula reaches them only to within round-off
    return IntervalTable(lows, highs)
