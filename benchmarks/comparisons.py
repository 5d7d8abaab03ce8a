"""`python -m benchmarks.comparisons [SAMPLES]`: two models, in worlds whose truth is known."""

import math
import sys
from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy import stats
from sklearn.metrics import roc_auc_score

from benchmarks.timing import report, seconds
from helpers import compare_auc, compare_models, compare_outcomes
from tests.evaluation.paired_worlds import GROUPED, HIDDEN_FAILURES, TwoModels

AUC_WORLDS = {
    "300 + 300 cases, .90 and .88": TwoModels(300, 300, 0.9, 0.88),
    "5 + 5 cases, .90 and .80": TwoModels(5, 5, 0.9, 0.8),
    "10 + 200 cases, .99 and .95": TwoModels(10, 200, 0.99, 0.95),
    "30 + 300 cases, .999 and .99": TwoModels(30, 300, 0.999, 0.99),
    "100 + 500 cases, .99 and .97": TwoModels(100, 500, 0.99, 0.97),
    "20 + 20 groups, .90 and .88": TwoModels(20, 20, 0.9, 0.88, members=10),
    "5 + 5 groups, .99 and .95": TwoModels(5, 5, 0.99, 0.95, members=10, shared=0.7),
    "50 + 300 cases, 3% fail wholly": TwoModels(50, 300, correlation=0.98, failures=0.03),
}


def grouped_coverage(samples: int) -> None:
    print("Groups: coverage of plain Student's t, coverage of ours, ratio of median widths")
    for name, world in (GROUPED | {"30 groups, 5% fail wholly, all vary": HIDDEN_FAILURES}).items():
        rng, rows = np.random.default_rng(0), []
        for _ in range(samples):
            new, old, groups = world.outcomes(rng)
            ours = compare_outcomes(new, old, groups=groups).measures["accuracy"].difference
            sums = np.bincount(groups, new.astype(int) - old - ours.value)
            plain = stats.t.isf(0.025, len(sums) - 1) * stats.sem(sums) * len(sums) / len(new)
            rows.append([ours.value - plain, ours.value + plain, ours.low, ours.high])
        print_coverage(name, rows, world.difference)


def auc_coverage(samples: int) -> None:
    print("AUC: coverage of DeLong's interval, coverage of ours, ratio of median widths")
    for name, world in AUC_WORLDS.items():
        rng, rows = np.random.default_rng(0), []
        for _ in range(samples):
            cases = world.cases(rng)
            plain = compare_auc(
                cases.labels, cases.scores, cases.baseline.scores, groups=cases.groups
            )
            ours = compare_models(cases, thresholds=(1, 1)).measures["auc"].difference
            rows.append([plain.low, plain.high, ours.low, ours.high])
        print_coverage(name, rows, world.auc_difference)


def print_coverage(name: str, rows: list[list[float]], truth: float) -> None:
    lows, highs = np.transpose(rows)[::2], np.transpose(rows)[1::2]
    plain, ours = np.mean((lows <= truth) & (truth <= highs), axis=1)
    widths = np.median(highs - lows, axis=1)
    ratio = widths[1] / widths[0] if widths[0] else math.inf
    print(f"  {name:46}{plain:7.1%}{ours:7.1%}{ratio:7.2f}", flush=True)


def outcomes(name: str, world: Any, samples: int, thresholds: Any, **options: Any) -> None:
    """With no thresholds, both are chosen on the sample, for 2% of false alarms."""
    rng, counts = np.random.default_rng(0), Counter[str]()
    for _ in range(samples):
        cases = world.cases(rng)
        cuts = thresholds or [np.quantile(model.scores0, 0.98) for model in (cases, cases.baseline)]
        counts[compare_models(cases, thresholds=(cuts[0], cuts[1]), **options).outcome] += 1
    shares = (counts[each] / samples for each in ("better", "no worse", "worse", "undecided"))
    print(f"  {name:46}" + "".join(f"{share:7.1%}" for share in shares), flush=True)


def overall_outcomes(samples: int) -> None:
    print("The overall outcome: better, no worse, worse, undecided")
    equal, grouped = TwoModels(1000, 1000), TwoModels(20, 20, members=20)
    same = equal.thresholds()
    outcomes("equal", equal, samples, same)
    outcomes("equal, margin .05", equal, samples, same, margin=0.05)
    outcomes("equal, 20 + 20 groups, margin .1", grouped, samples, same, margin=0.1)
    for held in ((), ("fpr",)):
        name = f"equal, thresholds chosen, held {held}"
        outcomes(name, equal, samples, None, margin=0.1, held_equal=held)
    more_alarms = equal.thresholds(0.15, 0.1)
    outcomes("false alarms worse by the margin, .05", equal, samples, more_alarms, margin=0.05)
    for name, world in (("", equal), (", groups", grouped)):
        less_recall = world.thresholds_for_recall(0.6, 0.7)
        outcomes(f"recall worse by the margin, .1{name}", world, samples, less_recall, margin=0.1)
    lower = replace(equal, new=0.88)
    same_recall = lower.thresholds_for_recall(0.02, 0.02)
    outcomes("AUC worse by the margin, .02", lower, samples, same_recall, margin=0.02)
    outcomes("only the threshold moved", TwoModels(100, 2000), samples, more_alarms)
    outcomes("AUC .93 and .90, margin .05", replace(equal, new=0.93), samples, same, margin=0.05)
    outcomes("AUC .87 and .90", replace(equal, new=0.87), samples, same)


def planned_power(samples: int) -> None:
    print("Power at the median size that 51 pilot samples of equal models ask for")
    for name, world, margin in (
        ("auc", TwoModels(200, 200), 0.015),
        ("recall", TwoModels(200, 200), 0.04),
        ("auc", TwoModels(15, 15, members=10), 0.02),
        ("recall", TwoModels(15, 15, members=10), 0.06),
    ):
        rng = np.random.default_rng(0)
        pilots = [world.compared(rng, margin).measures[name] for _ in range(51)]
        needed = int(np.median([each.needed for each in pilots if each.needed]))
        a_class = needed // 2 if name == "auc" else needed
        larger = replace(world, positives=a_class, negatives=a_class)
        found = [larger.compared(rng, margin).measures[name].outcome for _ in range(samples)]
        power = np.isin(found, ["no worse", "better"]).mean()
        print(f"  {f'{name}, margin {margin}, {needed:,} {pilots[0].unit}':46}{power:7.1%}")


def speed() -> None:
    for name, world in {
        "a million cases": TwoModels(500_000, 500_000),
        "a million cases in groups": TwoModels(10_000, 10_000, members=50),
    }.items():
        cases = world.cases(np.random.default_rng(0))
        ours = seconds(partial(compare_models, cases), 2)
        one_auc = seconds(partial(roc_auc_score, cases.labels, cases.scores), 2)
        report(f"{name} / roc_auc_score", ours, one_auc)


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 1000
    print(f"{count:,} samples of each world.")
    grouped_coverage(count)
    auc_coverage(count)
    overall_outcomes(count)
    planned_power(count // 4)
    speed()
