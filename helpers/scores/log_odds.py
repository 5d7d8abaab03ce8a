"""A fixed way to give every probability finite log-odds."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from helpers._core.inputs import Floats


@dataclass(frozen=True)
class LogOddsMapping:
    """Log-odds, kept from `low` to `high`, so that probabilities of 0 and 1 get finite ones.

    The two ends are chosen once, from the held-out scores. A rule keeps them, so that it decides
    a score in the same way whatever other scores come with it.

    `takes_probabilities` is False where the scores were log-odds already, some perhaps infinite.
    """

    low: float
    high: float
    takes_probabilities: bool = True

    @classmethod
    def around(cls, log_odds: Floats, *, takes_probabilities: bool = True) -> "LogOddsMapping":
        """Ends at half the odds of the lowest finite score, and twice those of the highest."""
        finite = log_odds[np.isfinite(log_odds)]
        low, high = finite.min(initial=0) - math.log(2), finite.max(initial=0) + math.log(2)
        return cls(float(low), float(high), takes_probabilities)

    def __call__(self, scores: Floats) -> Floats:
        return np.clip(logit(scores) if self.takes_probabilities else scores, self.low, self.high)
