"""A number that was estimated from a sample, with its confidence interval."""

from dataclasses import dataclass

from helpers._core.results import Readable


@dataclass(frozen=True)
class IntervalEstimate(Readable):
    """An estimate, and the two ends of its confidence interval.

    >>> IntervalEstimate(0.25, 0.125, 0.5)
    0.25 [0.125, 0.5]
    """

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        # A narrow interval gets as many digits as it takes to tell its ends from the value.
        numbers = (self.value, self.low, self.high)
        for digits in range(3, 18):
            value, low, high = shown = [f"{number:.{digits}g}" for number in numbers]
            if len(set(shown)) >= len(set(map(str, numbers))):
                break
        return f"{value} [{low}, {high}]"
