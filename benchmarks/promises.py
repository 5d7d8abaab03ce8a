"""`python -m benchmarks.promises [SAMPLES]`: the verdict, in worlds whose errors are known."""

import sys
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from helpers import auc_interval, diagnose, trust_verdict
from tests.sequences.worlds import (
    INDEPENDENT,
    Autoregressive,
    Independent,
    Reordered,
    Subjects,
    UnnamedSubjects,
)

SCORES, TARGET = 2000, 1e-6
WORLDS = INDEPENDENT | {
    "exponential": Independent(stats.expon(-2)),
    "Laplace": Independent(stats.laplace(-1)),
    "shared subject, 30%": Subjects(0.3),
    "AR(1), 0.3": Autoregressive(0.3),
    "AR(1), 0.05": Autoregressive(0.05),
    "AR(1), 0.3, sorted by score": Reordered(Autoregressive(0.3)),
    "unused column of subjects": UnnamedSubjects(0.3),
}


def true_auc(world: Any) -> float:
    """From two million independent pairs, which is right to 2e-4."""
    source = world if isinstance(world, Independent) else INDEPENDENT["Gaussian"]
    negatives, mirrored = source.draw(4_000_000, np.random.default_rng(0)).reshape(2, -1)
    return float(np.mean(1 + np.sign(-mirrored - negatives)) / 2)


def one_sample(world: Any, auc: float, seed: int) -> dict[str, Any]:
    cases = world.cases(SCORES, np.random.default_rng(seed))
    diagnosis = diagnose(cases)
    verdict = trust_verdict(cases, alpha=TARGET, beta=TARGET, diagnosis=diagnosis)
    rule, plan = verdict.rule, verdict.plan
    interval = auc_interval(cases.labels, cases.scores, groups=cases.groups, method="combined")
    return {
        "supported": verdict.level == "supported",
        "findings": sorted({finding.kind for finding in diagnosis.findings}),
        "rules": rule is not None,
        "rule's n": rule.n if rule else np.nan,
        "rule's error": max(world.errors(rule.gamma, rule.n, rule.clip)) if rule else np.nan,
        "estimate's n": plan.n if plan else np.nan,
        "estimate's error": max(world.errors(plan.gamma, plan.n)) if plan else np.nan,
        "AUC held": interval.low <= auc <= interval.high,
    }


def main(samples: int) -> None:
    print(f"{samples} samples of {SCORES:,} scores a class. Lengths and errors are medians.")
    for name, world in WORLDS.items():
        auc = true_auc(world)
        trials = pd.DataFrame([one_sample(world, auc, seed) for seed in range(samples)])
        cells = [
            f"{column} {trials[column].sum()}" for column in ("supported", "rules", "AUC held")
        ]
        for kind in ("rule", "estimate"):
            n, errors = trials[f"{kind}'s n"].dropna(), trials[f"{kind}'s error"].dropna()
            if len(n):
                missed = np.sum(errors > TARGET)
                spread = f"error {errors.median():.0e}, at most {errors.max():.0e}"
                cells.append(f"{kind}: n {n.median():g}, {spread}, {missed} miss")
        found = Counter(kind for kinds in trials["findings"] for kind in kinds)
        cells += [f"{kind} {count}" for kind, count in found.most_common()]
        print(f"{name}: {' | '.join(cells)}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
