"""Thresholds that are easy to read and to type, and that lie between two neighbouring scores.

Scores count as the decimals that they print as, which is how `Rule.decide` takes a float32.
"""

from decimal import ROUND_FLOOR, Context, Decimal

import numpy as np

from helpers._core.inputs import as_doubles

_DIGITS = range(1, 18)  # 17 significant digits tell any two doubles apart


def just_above(score: np.floating, next_score: np.floating) -> float:
    """A short decimal that is strictly above `score`, and no higher than `next_score`."""
    start, most = _written(score), float(as_doubles(next_score))
    for digits in _DIGITS:
        # No decimal is the next after 0, so there the next score gives the order of magnitude.
        step_from_zero = Decimal(1).scaleb(_written(next_score).adjusted())
        candidate = float(Context(prec=digits).next_plus(start) if start else step_from_zero)
        # In the score's own precision too, since other programs may compare in that.
        if candidate <= most and type(score)(candidate) > score:
            return candidate + 0.0  # never −0.0
    return most


def at_or_just_below(score: np.floating, previous_score: np.floating) -> float:
    """A short decimal that is no higher than `score`, and strictly above `previous_score`."""
    start, least = _written(score), float(as_doubles(previous_score))
    for digits in _DIGITS:
        candidate = float(Context(prec=digits, rounding=ROUND_FLOOR).plus(start))
        if candidate > least and type(score)(candidate) > previous_score:
            return candidate + 0.0
    return float(start)


def _written(score: np.floating) -> Decimal:
    return Decimal(repr(float(as_doubles(score))))
