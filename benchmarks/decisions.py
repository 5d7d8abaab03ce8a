"""`python -m benchmarks.decisions [TRIALS]`: the promises of Part IV, beside their peers.

The peers are not the course's dependencies. First run `pip install ppi-python mapie`.
"""

import sys
from functools import partial
from itertools import product

import numpy as np
from mapie.risk_control import BinaryClassificationController
from ppi_py import ppi_mean_ci
from scipy import stats
from scipy.special import expit, logit
from statsmodels.stats.proportion import proportion_confint

from benchmarks.timing import report, seconds
from helpers import (
    LabelledScores,
    SequenceTest,
    choose_threshold,
    confidence_sequence,
    corrected_proportion,
)
from tests.evaluation.test_judges import study
from tests.sequences.test_alarms import on_a_fine_grid

# The true share, the judge's sensitivity and specificity, and the number of checked cases.
JUDGES = [
    (0.8, 0.9, 0.9, 200),
    (0.95, 0.98, 0.9, 100),
    (0.99, 0.99, 0.8, 100),
    (0.5, 0.5, 0.5, 100),
]
NEGATIVES, POSITIVES, GAP, LIMIT = 2000, 200, 2.5, 0.01
STREAM, LOOK_EVERY = 10_000, 100
# The standard deviations between the classes, and the run length.
CUSUM_PLANS = [(2, 1e6), (1, 1e6), (1, 1e12), (0.5, 1e6), (0.25, 1e6)]


def judges(trials: int, rng: np.random.Generator) -> None:
    for share, *judge in JUDGES:
        held, widths = [], []
        for _ in range(trials):
            judged, truth = study(share, *judge, rng)
            checked, verdicts = ~np.isnan(truth), judged.astype(float)
            ours = corrected_proportion(judged, truth)
            peers = ppi_mean_ci(truth[checked], verdicts[checked], verdicts[~checked], alpha=0.05)
            alone = proportion_confint(truth[checked].sum(), checked.sum(), method="wilson")
            low, high = np.array([[ours.low, ours.high], np.ravel(peers), alone]).T
            held.append((low <= share) & (share <= high))
            widths.append(high - low)
        coverage, width = np.mean(held, axis=0), np.mean(widths, axis=0)
        print(
            f"judge {share, *judge}: ours covers {coverage[0]:.3f}, ppi-python {coverage[1]:.3f}; "
            f"our width is {width[0] / width[2]:.2f} of Wilson's on the checked cases"
        )


def mapies_threshold(labels: np.ndarray, scores: np.ndarray, method: str) -> float:
    controller = BinaryClassificationController(
        lambda x: np.column_stack([1 - x[:, 0], x[:, 0]]),
        "fpr",
        LIMIT,
        confidence_level=0.95,
        fwer_method=method,
    )
    found = controller.calibrate(scores[:, np.newaxis], labels).best_predict_param
    return 1.0 if found is None else float(found)


def thresholds(trials: int, rng: np.random.Generator) -> None:
    labels, chosen = np.repeat([0, 1], [NEGATIVES, POSITIVES]), []
    for _ in range(trials):
        scores = expit(rng.normal(GAP * labels))
        chosen.append(
            {
                "just within the limit": np.quantile(scores[labels == 0], 1 - LIMIT),
                "ours": choose_threshold(LabelledScores(labels, scores), max_fpr=LIMIT).threshold,
                "MAPIE, by default": mapies_threshold(labels, scores, "bonferroni_holm"),
                "MAPIE, fixed sequence": mapies_threshold(labels, scores, "fixed_sequence"),
            }
        )
    for name in chosen[0]:
        cuts = logit([trial[name] for trial in chosen])
        held, recall = np.mean(stats.norm.sf(cuts) <= LIMIT), stats.norm.sf(cuts - GAP).mean()
        print(f"threshold, {name}: holds in {held:.3f}, with a true recall of {recall:.3f}")


def peeking(trials: int, rng: np.random.Generator) -> None:
    looks = np.arange(LOOK_EVERY, STREAM + 1, LOOK_EVERY)
    for p in 0.5, 0.9, 0.999:
        missed = []
        for _ in range(trials):
            outcomes = rng.random(STREAM) < p
            ours = confidence_sequence(outcomes)
            wilson = proportion_confint(outcomes.cumsum()[looks - 1], looks, method="wilson")
            ends = (ours.low, ours.high), wilson
            missed.append([np.any((p < low) | (high < p)) for low, high in ends])
        ours_missed, wilsons = np.mean(missed, axis=0)
        print(
            f"peeking at p = {p}: ours ever misses in {ours_missed:.3f}, Wilson's in {wilsons:.3f}"
        )
    many = rng.random(1_000_000) < 0.9
    counts = many.cumsum(), np.arange(1, len(many) + 1)
    baseline = seconds(partial(proportion_confint, *counts, method="wilson"), 3)
    report(
        "a million outcomes / Wilson's", seconds(partial(confidence_sequence, many), 3), baseline
    )


def alarms(trials: int, rng: np.random.Generator) -> None:
    population, held = stats.norm.ppf((np.arange(200_000) + 0.5) / 200_000), []
    for _ in range(trials):
        test = SequenceTest(rng.normal(-1, size=2000), rng.normal(1, size=2000))
        plans = test.plan_cusum(1e6), test.guarantee((-2, 2)).plan_cusum(1e6)
        streams = population - 1, np.clip(population - 1, -2, 2)
        pairs = zip(streams, plans, strict=True)
        held.append([on_a_fine_grid(t, p.gamma, p.threshold, 200) >= 1e6 for t, p in pairs])
    plug_in, guaranteed = np.sum(held, axis=0)
    print(f"CUSUM for 1e6, of {trials}: plug-in holds in {plug_in}, guaranteed in {guaranteed}")
    for decimals, (gap, target) in product((15, 2), CUSUM_PLANS):
        test = SequenceTest(*(rng.normal(mean, size=2000).round(decimals) for mean in (0, gap)))
        taken = seconds(partial(test.plan_cusum, target), 1)
        baseline = seconds(partial(test.plan, 1 / target, 1 / target), 1)
        report(f"plan_cusum / plan: gap {gap}, {target:g}, {decimals} decimals", taken, baseline)


def main(trials: int) -> None:
    rng = np.random.default_rng(0)
    judges(trials, rng)
    thresholds(trials // 2, rng)
    peeking(trials // 2, rng)
    alarms(trials // 50, rng)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
