"""What the benchmarks share."""

import timeit
from collections.abc import Callable, Iterable

import numpy as np
import psutil

from helpers import load_mnist, train_d3f


def seconds(work: Callable[[], object], repeats: int = 7) -> float:
    return min(timeit.repeat(work, number=1, repeat=repeats))


def memory_of(processes: Iterable[psutil.Process]) -> float:
    """Megabytes. Where the system can tell, a library that several share is counted once."""
    usages = [process.memory_full_info() for process in processes]
    return sum(getattr(usage, "pss", usage.rss) for usage in usages) / 1e6


def report(what: str, numerator: float, denominator: float) -> None:
    times = f"{1000 * numerator:,.0f} ms / {1000 * denominator:,.0f} ms"
    print(f"{what:48}{numerator / denominator:7.1f}×   ({times})", flush=True)


def held_out_scores() -> list[np.ndarray]:
    mnist = load_mnist()
    return [*train_d3f(mnist).split_scores(mnist.test_images, mnist.test_labels)]
