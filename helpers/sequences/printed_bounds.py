"""Bounds as text, rounded outwards so that each printed number is still a bound."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

import numpy as np

from helpers._core.results import ErrorPair, Numbers, format_bound, format_probability, text_table


def format_log_bound(log_bound: float) -> str:
    """`format_bound` from a natural log, for a bound that may be too small for a float."""
    if not math.isfinite(log_bound):
        return format_probability(log_bound)
    exponent, fraction = divmod(log_bound / math.log(10), 1)
    mantissa = float(format_bound(10**fraction))
    return format_probability(math.log(mantissa) + exponent * math.log(10))


def bounds_table(n: Numbers, bounds: ErrorPair) -> str:
    columns = zip(*map(np.ravel, (n, *bounds.logs)), strict=True)
    rows = [[f"{length:,}", *map(format_log_bound, logs)] for length, *logs in columns]
    return text_table([["n", "α at most", "β at most"], *rows])


def rounded_up(number: float, digits: int = 3) -> str:
    return _rounded(number, digits, ROUND_CEILING)


def rounded_down(number: float, digits: int = 3) -> str:
    return _rounded(number, digits, ROUND_FLOOR)


def at_most_and_at_least(most: float, least: float) -> tuple[str, str]:
    """An upper and a lower bound, with enough digits to show any gap between them."""
    for digits in range(3, 18):
        texts = rounded_up(most, digits), rounded_down(least, digits)
        if most >= least or float(texts[0]) < float(texts[1]):
            break
    return texts


def _rounded(number: float, digits: int, rounding: str) -> str:
    rounded = Context(prec=digits, rounding=rounding).plus(Decimal(str(number)))
    return f"{float(rounded):.{digits}g}"
