"""Thresholds in print, with enough digits that the printed number is the computed one."""

import numpy as np
from numpy.typing import ArrayLike

_ALL_DIGITS = 17


def in_full(value: float) -> str:
    """The shortest text that reads back as the same number.

    >>> in_full(0.0), in_full(100000000.5)
    ('0', '100000000.5')
    """
    return repr(float(value)).removesuffix(".0")


def clip_in_full(clip: tuple[float, float]) -> str:
    return f"[{in_full(clip[0])}, {in_full(clip[1])}]"


def told_apart(values: ArrayLike, digits: int) -> list[str]:
    """Numbers to `digits` significant digits, or to more if their differences need more.

    >>> told_apart([0.12345, 0.5], 3), told_apart([0.99991, 0.99999], 3)
    (['0.123', '0.5'], ['0.99991', '0.99999'])
    """
    numbers = np.ravel(values).astype(float)
    allowed = np.ptp(numbers) / 100 if numbers.size else 0
    for shown in range(digits, _ALL_DIGITS):
        texts = [f"{number:.{shown}g}" for number in numbers]
        if np.all(np.abs(np.array(texts, dtype=float) - numbers) <= allowed):
            return texts
    return [in_full(number) for number in numbers]
