"""The bag of little bootstraps (Kleiner, Talwalkar, Sarkar and Jordan, 2014)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpers._core.inputs import (
    Seed,
    complete,
    finite_array,
    finite_number,
    open_probability,
    whole_number,
)
from helpers._core.results import Readable

MOST_SUBSETS, MOST_RESAMPLES = 1_000, 100_000
Columns = list[NDArray[Any]]


@dataclass(frozen=True)
class BagInterval(Readable):
    """What `bag_of_little_bootstraps` returns: an estimate and its confidence interval.

    `flat_subsets` counts the subsets in which every resample gave the same value.

    >>> from sklearn.metrics import accuracy_score
    >>> bag_of_little_bootstraps(([1] * 50, [1] * 50), accuracy_score, n_subsets=1).flat_subsets
    1
    """

    value: float
    low: float
    high: float
    confidence_level: float
    subset_size: int
    flat_subsets: int

    def __str__(self) -> str:
        text = (
            f"{self.value:#.4g}, {100 * self.confidence_level:g}% interval "
            f"[{self.low:#.4g}, {self.high:#.4g}], from subsets of {self.subset_size:,} rows"
        )
        if self.flat_subsets:
            text += (
                f"\nThe statistic never varied in {self.flat_subsets} subset(s), so the interval "
                "may be too narrow. Raise the exponent, or for a proportion use Clopper-Pearson."
            )
        return text


def bag_of_little_bootstraps(
    data: tuple[ArrayLike, ...],
    statistic: Callable[..., Any],
    *,
    n_subsets: int = 10,
    n_resamples: int = 100,
    exponent: float = 0.7,
    confidence_level: float = 0.95,
    rng: Seed = None,
) -> BagInterval:
    """An interval for a statistic of n independent rows, from subsets of n**exponent of them.

    Parameters
    ----------
    data : a tuple of arrays with one entry a row, such as `(labels, scores)`.
    statistic : called as `statistic(*arrays, sample_weight=counts)`, as scikit-learn's metrics
        are. It must treat a weight of k as k copies of the row.
    n_subsets, n_resamples : how many subsets are drawn, and how often each is resampled.
    exponent : from 0.5 to 1. A larger exponent makes larger subsets.
    confidence_level, rng : the interval's confidence level, and a seed or a Generator.

    >>> from sklearn.metrics import accuracy_score
    >>> truth, answers = np.ones(1000), np.arange(1000) % 5 > 0
    >>> interval = bag_of_little_bootstraps((truth, answers), accuracy_score, n_subsets=2, rng=0)
    >>> interval.value, round(interval.high - interval.low, 2)
    (0.8, 0.05)
    """
    n_subsets = whole_number(n_subsets, "n_subsets", most=MOST_SUBSETS)
    n_resamples = whole_number(n_resamples, "n_resamples", least=2, most=MOST_RESAMPLES)
    level = open_probability(confidence_level, "confidence_level")
    exponent = finite_number(exponent, "exponent")
    if not 0.5 <= exponent <= 1:
        raise ValueError(f"exponent must lie from 0.5 to 1, not {exponent:g}. 0.7 is usual.")
    # With fewer, the outermost resample would stand in for a quantile that lies beyond it.
    if n_resamples < (fewest := round(2 / (1 - level))):
        raise ValueError(f"A level of {level:g} needs n_resamples of at least {fewest:,}.")
    columns = _columns(data)
    n = len(columns[0])
    size = max(2, round(n**exponent))
    generator = np.random.default_rng(rng)

    lists = [column.ravel() if column.shape == (n, 1) else column for column in columns]
    try:
        value, columns = _evaluate(statistic, lists, np.ones(n), "the whole data"), lists
    except (ValueError, IndexError):  # the statistic may want its one column as a table of features
        value = _evaluate(statistic, columns, np.ones(n), "the whole data")
    where = f"a subset of {size:,} rows (if it lacks a rare class, raise the exponent)"
    chances, tails = np.full(size, 1 / size), [(1 - level) / 2, (1 + level) / 2]
    offsets, flat_subsets = [], 0
    for _ in range(n_subsets):
        rows = generator.choice(n, size, replace=False)
        subset = [column[rows] for column in columns]
        own = _evaluate(statistic, subset, np.full(size, n / size), where)
        values = [
            _evaluate(statistic, subset, generator.multinomial(n, chances), where)
            for _ in range(n_resamples)
        ]
        flat = bool(np.allclose(values, own, rtol=1e-13, atol=0))
        flat_subsets += flat
        # numpy's default quantiles of 100 values lie too far in, and averaging keeps that bias.
        ends = np.quantile(values, tails, method="normal_unbiased")
        # A subset's own estimate is far noisier than the interval is wide: only offsets carry over.
        offsets.append(np.zeros(2) if flat else ends - own)
    low, high = value + np.mean(offsets, axis=0)
    return BagInterval(value, float(low), float(high), level, size, flat_subsets)


def _columns(data: tuple[ArrayLike, ...]) -> Columns:
    if not isinstance(data, tuple) or not data or any(np.ndim(part) == 0 for part in data):
        raise ValueError("data must be a tuple of arrays, such as (errors,) or (labels, scores).")
    columns = [np.asarray(part) for part in data]
    lengths = [len(column) for column in columns]
    if len(set(lengths)) > 1:
        raise ValueError(
            f"The arrays in data have unequal lengths {lengths}. Give one entry a row."
        )
    if lengths[0] < 2:
        raise ValueError(f"data has {lengths[0]} row(s). Resampling needs at least 2.")
    for place, part in enumerate(data):
        complete(part, f"data[{place}]")
        if columns[place].dtype.kind == "f":
            finite_array(part, f"data[{place}]")
    return columns


def _evaluate(
    statistic: Callable[..., Any], columns: Columns, weights: NDArray[Any], where: str
) -> float:
    value = statistic(*columns, sample_weight=weights)
    if np.ndim(value) or not np.isfinite(value):
        raise ValueError(f"The statistic must give one finite number, but gave {value} on {where}.")
    return float(value)
