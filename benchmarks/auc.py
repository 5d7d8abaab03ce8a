"""`python -m benchmarks.auc`: DeLong's interval and test, against the bare AUC of scikit-learn."""

import time
import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.metrics import roc_auc_score

from helpers.auc import auc_interval, compare_auc
from helpers.results import text_table

ROWS = 1_000_000
REPEATS = 3


def cpu_seconds(call: Callable[[], object]) -> float:
    return min(timeit.repeat(call, timer=time.process_time, number=1, repeat=REPEATS))


def main() -> None:
    rng = np.random.default_rng(0)
    labels = (rng.random(ROWS) < 0.1).astype(int)
    pair = rng.normal(labels, size=(2, ROWS))
    table = [["scores", "function", "CPU seconds", "ratio"]]
    for kind, (a, b) in {"distinct": pair, "heavily tied": pair.round(1)}.items():
        seconds = {
            "roc_auc_score": cpu_seconds(partial(roc_auc_score, labels, a)),
            "auc_interval": cpu_seconds(partial(auc_interval, labels, a)),
            "compare_auc": cpu_seconds(partial(compare_auc, labels, a, b)),
        }
        for name, taken in seconds.items():
            table.append([kind, name, f"{taken:.3f}", f"{taken / seconds['roc_auc_score']:.2f}"])
    print(f"{ROWS:,} rows, best of {REPEATS}\n{text_table(table)}")


if __name__ == "__main__":
    main()
