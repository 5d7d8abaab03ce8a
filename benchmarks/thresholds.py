"""`python -m benchmarks.thresholds [trials]`: how often the promises about one decision hold.

Each world's truth is known. The last table gives speed, against scikit-learn's bare estimate.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import stats
from sklearn.metrics import average_precision_score

from benchmarks.timing import seconds
from helpers import (
    LabelledScores,
    auc_interval,
    average_precision_interval,
    choose_threshold,
    operating_point,
)
from helpers._core.inputs import Floats
from helpers._core.messages import InputError
from helpers._core.results import text_table

RARE = 0.001
_GRID = np.linspace(0, 1, 100_001)[1::2]


@dataclass(frozen=True)
class World:
    """Two distributions of scores, and how a test set is drawn from them.

    Half of a score's latent variance belongs to its group, so each class's rates in a random
    group are those of its distribution. `mixed` groups hold both classes.
    """

    negatives: int
    positives: int
    h1: Any
    h0: Any = stats.norm()  # noqa: RUF009
    group_sizes: tuple[int, ...] = ()
    mixed: bool = False

    @property
    def prevalence(self) -> float:
        return self.positives / (self.negatives + self.positives)

    def draw(self, rng: np.random.Generator) -> LabelledScores:
        """The counts are of groups, if there are any. They vary from one test set to the next."""
        units = self.negatives + self.positives
        sizes = rng.choice(self.group_sizes or (1,), units)
        groups = np.repeat(np.arange(units), sizes)
        labels = np.zeros(len(groups), bool)
        while len(np.unique(groups[labels])) < 2:  # the AUC's interval needs two
            chances = rng.random(len(groups)) if self.mixed else rng.random(units)[groups]
            labels = chances < self.prevalence
        latent = rng.normal(size=units)[groups] + rng.normal(size=len(groups))
        ranks = stats.norm.cdf(latent / np.sqrt(2))
        scores = np.where(labels, self.h1.ppf(ranks), self.h0.ppf(ranks))
        return LabelledScores(labels, scores, groups=groups if self.group_sizes else None)

    def rates(self, threshold: Any) -> tuple[Any, Any]:
        """The false-alarm rate and the recall. A score that equals the threshold is positive."""
        below = np.nextafter(threshold, -np.inf)
        return self.h0.sf(below), self.h1.sf(below)

    def precision(self, threshold: Any, prevalence: float) -> Any:
        fpr, recall = self.rates(threshold)
        return prevalence * recall / (prevalence * recall + (1 - prevalence) * fpr)

    def average_precision(self, prevalence: float) -> float:
        return float(self.precision(self.h1.ppf(_GRID), prevalence).mean())

    def auc(self) -> float:
        positives = self.h1.ppf(_GRID)
        return float(1 - (self.h0.sf(positives) + self.rates(positives)[0]).mean() / 2)


UNEQUAL = (1, 2, 3, 5, 10, 60)
WORLDS = {
    "1% positive": World(4950, 50, stats.norm(2.5)),
    "balanced, 1,000 each": World(1000, 1000, stats.norm(1.5)),
    "10 positives, AUC .8": World(200, 10, stats.norm(1.19)),
    "10 positives, AUC .99": World(200, 10, stats.norm(3.29)),
    "nearly separate": World(200, 50, stats.norm(5)),
    "useless": World(500, 25, stats.norm()),
    "rare class more spread": World(2000, 25, stats.norm(4, 3)),
    "heavy tails": World(1000, 100, stats.t(2, 5), stats.t(2)),
    "five ratings": World(500, 60, stats.binom(4, 0.8), stats.binom(4, 0.2)),
    "equal groups": World(100, 40, stats.norm(2), group_sizes=(20,)),
    "unequal groups": World(100, 40, stats.norm(2), group_sizes=UNEQUAL),
    "few groups, AUC .99": World(20, 10, stats.norm(3.29), group_sizes=(20,)),
    "groups, useless": World(200, 20, stats.norm(), group_sizes=(5,)),
    "groups, more spread": World(200, 25, stats.norm(4, 3), group_sizes=(5,)),
    "groups of both classes": World(80, 20, stats.norm(2), group_sizes=UNEQUAL, mixed=True),
}


def holds(estimate: Any, truth: float) -> bool:
    return bool(estimate.low <= truth <= estimate.high)


def threshold_trial(world: World) -> Callable[[LabelledScores], dict[str, bool]]:
    threshold = float(world.h0.isf(0.02))
    fpr, recall = world.rates(threshold)

    def keeps(cases: LabelledScores, **limits: float) -> bool:
        try:
            rule = choose_threshold(cases, **limits)
        except InputError:
            return True  # a refusal breaks no promise
        fpr, recall = world.rates(rule.threshold)
        return bool(fpr <= limits.get("max_fpr", 1) and recall >= limits.get("min_recall", 0))

    def trial(cases: LabelledScores) -> dict[str, bool]:
        own, rare = (operating_point(cases, threshold, prevalence=p) for p in (None, RARE))
        return {
            "max_fpr": keeps(cases, max_fpr=0.05),
            "min_recall": keeps(cases, min_recall=0.7),
            "both": keeps(cases, max_fpr=0.2, min_recall=0.6),
            "fpr": holds(own.fpr, fpr),
            "recall": holds(own.recall, recall),
            "precision": holds(own.precision, world.precision(threshold, world.prevalence)),
            f"at {RARE}": holds(rare.precision, world.precision(threshold, RARE)),
        }

    return trial


def area_trial(world: World) -> Callable[[LabelledScores], dict[str, float]]:
    auc, truths = world.auc(), [world.average_precision(p) for p in (world.prevalence, RARE)]

    def trial(cases: LabelledScores) -> dict[str, float]:
        own, rare = (average_precision_interval(cases, prevalence=p) for p in (None, RARE))
        interval = partial(auc_interval, cases.labels, cases.scores, groups=cases.groups)
        newcombe = interval(method="newcombe")
        return {
            "AP": holds(own, truths[0]),
            "its width": own.high - own.low,
            f"AP at {RARE}": holds(rare, truths[1]),
            "DeLong": holds(interval(), auc),
            "Newcombe": holds(newcombe, auc),
            "or warns": holds(newcombe, auc) or bool(newcombe.warnings),
            "combined": holds(interval(method="combined"), auc),
        }

    return trial


def study(make_trial: Callable[[World], Any], trials: int) -> str:
    rows = []
    for name, world in WORLDS.items():
        rng, trial = np.random.default_rng(0), make_trial(world)
        results = [trial(world.draw(rng)) for _ in range(trials)]
        means: Floats = np.mean([list(result.values()) for result in results], axis=0)
        rows.append([name, *(f"{mean:.3f}" for mean in means)])
    return text_table([["world", *results[0]], *rows])


def speeds() -> str:
    rng, table = np.random.default_rng(0), [["rows", "groups", "function", "seconds", "ratio"]]
    for rows, size in (20_000, 1), (20_000, 10), (1_000_000, 1), (1_000_000, 10):
        labels = rng.random(rows) < 0.1
        groups = np.arange(rows) // size if size > 1 else None
        cases = LabelledScores(labels, rng.normal(2 * labels), groups=groups)
        bare = seconds(partial(average_precision_score, labels, cases.scores), 2)
        for work in (
            partial(average_precision_interval, cases),
            partial(operating_point, cases, 1.0),
            partial(choose_threshold, cases, max_fpr=0.01),
        ):
            taken, kind = seconds(work, 2), "no" if groups is None else "yes"
            table.append(
                [f"{rows:,}", kind, work.func.__name__, f"{taken:.3f}", f"{taken / bare:.1f}"]
            )
    return text_table(table)


def main() -> None:
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    print(f"The share of {trials:,} test sets in which each 95% promise held")
    for make_trial in threshold_trial, area_trial:
        print(study(make_trial, trials), end="\n\n", flush=True)
    print(speeds())


if __name__ == "__main__":
    main()
