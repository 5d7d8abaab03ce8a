"""`python -m benchmarks.plans`: guarantees, stopping and the verdict, beside a plain plan."""

from functools import partial

import numpy as np

from benchmarks.timing import report, seconds
from helpers import LabelledScores, SequenceTest, trust_verdict

TARGET = 1e-6


def bells(m: int) -> LabelledScores:
    labels = np.arange(2 * m) % 2
    return LabelledScores(labels, np.random.default_rng(0).normal(2 * labels - 1))


def plan(cases: LabelledScores, method: str = "exact") -> object:
    test = SequenceTest(cases.scores0, cases.scores1)
    if method == "sequential":
        return test.plan_sequential(TARGET, TARGET)
    return test.plan(TARGET, TARGET, method=method)


def main() -> None:
    judge = partial(trust_verdict, alpha=TARGET, beta=TARGET)
    few, many = bells(2000), bells(1_000_000)
    plain = seconds(partial(plan, few), 3)
    for method in ("guaranteed", "sequential"):
        report(
            f"2,000 a class: {method} plan / plain", seconds(partial(plan, few, method), 3), plain
        )
    verdict, plain = (seconds(partial(work, many), 1) for work in (judge, plan))
    report("a million a class: verdict / plain plan", verdict, plain)


if __name__ == "__main__":
    main()
