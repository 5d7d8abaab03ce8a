"""Each explorer's numbers, against a closed form, an enumeration or another library."""

import importlib
import inspect
import pkgutil
import re
from decimal import Decimal
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import optimize, special, stats
from sklearn import metrics
from sklearn.model_selection import LeaveOneGroupOut, cross_val_score
from sklearn.neighbors import NearestCentroid

import helpers.explorers
from helpers import LabelledScores, SequenceTest
from helpers.examples.clinic import simulate_studies
from helpers.examples.training_study import TrainingStudy
from helpers.explorers import (
    bells,
    bootstrap,
    central_limit,
    coin_tails,
    confusion,
    coverage,
    dice,
    errors,
    folds,
    planning,
    rate_curves,
    roc,
    score_meaning,
    tail_risks,
    useless_models,
)
from helpers.explorers.toolkit.base import Explorer
from helpers.sequences.rate_curves import rate_curve

NUMBER = re.compile(r"(?<![\w.])[-+]?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?")
RNG = np.random.default_rng(0)
LABELS = np.arange(200) % 4 == 0
SCORES = RNG.normal(3 * LABELS - 1.5, 1.5)
IMAGES = RNG.integers(0, 256, (200, 28, 28), dtype=np.uint8)


def numbers(text):
    return [float(one.replace(",", "")) for one in NUMBER.findall(str(text))]


def says(text, *expected):
    """The numbers in `text` are these, to the last digit shown. None passes over one."""
    shown = [Decimal(one.replace(",", "")) for one in NUMBER.findall(str(text))]
    for one, value in zip(shown, expected, strict=True):
        if value is not None:
            assert abs(float(one) - value) <= 0.51 * 10.0 ** one.as_tuple().exponent, (text, value)


def coin(heads, low=0.0, high=1.0):
    return np.where(np.arange(100) < heads, high, low)


def divergence(q, p):
    """A coin's rate function."""
    return stats.entropy([q, 1 - q], [p, 1 - p])


def chernoff_information(p, q):
    found = optimize.minimize_scalar(lambda s: np.log(np.sum(p**s * q ** (1 - s))), bounds=(0, 1))
    return -found.fun


class Pixels:
    """Stands in for a network, with a score that a test can work out."""

    null_digit = 0

    def __call__(self, images):
        return np.where(images[:, 14, 14] > 200, 1.0, -3.0)

    def split_scores(self, images, digits):
        return self(images)[digits == 0], self(images)[digits != 0]


def test_every_explorer_has_a_test():
    modules = pkgutil.iter_modules(helpers.explorers.__path__, "helpers.explorers.")
    makers = {
        name
        for module in modules
        for name, one in vars(importlib.import_module(module.name)).items()
        if inspect.isfunction(one)
        and not name.startswith("_")
        and (name.endswith("_explorer") or one.__annotations__.get("return") is Explorer)
    }
    assert len(makers) >= 24
    tests = {}
    for path in Path(__file__).parent.glob("test_readouts*.py"):
        tests |= vars(importlib.import_module(f"{__package__}.{path.stem}"))
    for name in makers:
        assert f"test_{name}" in tests, f"{name} needs a test of its readout"
        source = inspect.getsource(tests[f"test_{name}"])
        assert f"{name}(" in source and ".readout" in source


def test_a_number_that_is_wrong_in_its_last_digit_is_noticed():
    says("H0: 1,200 and 1.5e-3", 1200, 0.00154)
    with pytest.raises(AssertionError):
        says("1.5e-3", 0.00156)


@pytest.mark.slow
def test_bell_explorer():
    lines = bells.bell_explorer().set(threshold=0.3, n=4).readout.lines
    says(lines, special.erfc(2.6 / 2**0.5) / 2, special.erfc(1.4 / 2**0.5) / 2)


@pytest.mark.slow
def test_confusion_explorer():
    found = confusion.confusion_explorer(LABELS, SCORES).set(threshold=0.5, prevalence=0.2).readout
    weights = np.where(LABELS, 200_000 / 50, 800_000 / 150)
    (tn, fp), (fn, tp) = metrics.confusion_matrix(LABELS, SCORES >= 0.5, sample_weight=weights)
    says(found.lines, 1e6, fp, fn, 20)
    says(found.table[1], (fp + fn) / 1e4, tp / 2000, tn / 8000, 100 * tp / (tp + fp))


@pytest.mark.slow
def test_ranking_explorer():
    ranked = LABELS[np.argsort(-SCORES)][30:60]
    explorer, ill, well = roc.ranking_explorer(ranked), ranked.sum(), (~ranked).sum()
    tp, area = ranked[:12].sum(), metrics.roc_auc_score(ranked, -np.arange(30))
    says(
        explorer.set(called=12).readout.lines[0], tp, ill, tp / ill, 12 - tp, well, (12 - tp) / well
    )
    says(explorer.set(called=30).readout.lines[1], area * ill * well, ill * well, area)


@pytest.mark.slow
def test_cost_explorer():
    scores = SCORES.round()

    def bill(gamma):
        _, fp, fn, _ = metrics.confusion_matrix(LABELS, scores >= gamma).ravel()
        return gamma, fp, 5, fn, fp + 5 * fn

    here, cheapest = roc.cost_explorer(LABELS, scores).set(threshold=3, c=5).readout.lines
    says(here, *bill(3), 150 / (5 * 50))
    says(cheapest, *min(map(bill, np.unique(scores)), key=lambda one: one[-1]))


@pytest.mark.slow
def test_coverage_explorer():
    explorer = coverage.coverage_explorer().set(true_error=0.05, n=50, method="Wilson", seed=2)
    ends = np.array([stats.binomtest(k, 50).proportion_ci(method="wilson") for k in range(51)])
    holds, binomial = (ends[:, 0] <= 0.05) & (ends[:, 1] >= 0.05), stats.binom(50, 0.05)
    drawn = binomial.ppf(np.random.default_rng(2).random(100)).astype(int)
    exact, width = binomial.pmf(range(51)) @ holds, np.diff(ends[drawn]).mean()
    misses, none = np.sum(~holds[drawn]), np.sum(drawn == 0)
    says(explorer.readout.lines, misses, 100, 100 * exact, 100 * width, 2.5, none)


@pytest.mark.slow
def test_fold_explorer(monkeypatch):
    monkeypatch.setattr(folds, "DATA_SETS", 4)
    found = folds.fold_explorer().set(folds=5, dependence=0.4, deal=folds.BY_PATIENT).readout
    studies, truths, estimates = simulate_studies(4, dependence=0.4, rng=0), [], []
    for scans in studies.scans:
        model, splits = NearestCentroid().fit(scans, studies.labels), LeaveOneGroupOut()
        right = cross_val_score(
            model, scans, studies.labels, groups=studies.patients % 5, cv=splits
        )
        estimates.append(100 - 100 * right.mean())
        # The true centres are ±1/√30 in every feature, and the noise has variance 1.
        way, middle = np.diff(model.centroids_, axis=0)[0], model.centroids_.mean(axis=0)
        margins = [side * way @ (side / 30**0.5 - middle) for side in (-1, 1)]
        truths.append(100 * stats.norm.sf(margins / np.linalg.norm(way)).mean())
    truth, mean = np.mean(truths), np.mean(estimates)
    says(found.lines, truth, mean, mean - truth, np.std(estimates))


def test_bootstrap_explorer():
    explorer = bootstrap.bootstrap_explorer(LabelledScores(LABELS.astype(int), SCORES))
    first, second = explorer.set(n=2000, resamples=5000, test_set=3).readout.lines
    rows = np.random.default_rng(3).choice(200, 10_000)[:2000]
    labels, called = LABELS[rows], SCORES[rows] >= 0
    f1, truth = metrics.f1_score(labels, called), metrics.f1_score(LABELS, SCORES >= 0)
    says(first, np.sum(labels != called), f1)
    # By the delta method, with m the cases that are positive or called so.
    jaccard, m = metrics.jaccard_score(labels, called), np.sum(labels | called)
    reach = 1.96 * 2 / (1 + jaccard) ** 2 * np.sqrt(jaccard * (1 - jaccard) / m)
    assert numbers(second) == pytest.approx([f1 - reach, f1 + reach, 2 * reach, truth], abs=0.002)
    assert ("covers" in second) == (abs(f1 - truth) < reach)


@pytest.mark.slow
def test_useless_models_explorer():
    found = useless_models.useless_models_explorer().set(models=200, n=50, contest=4).readout
    rng = np.random.default_rng(4)
    right, again = rng.binomial(50, 0.5, 1000)[:200], rng.binomial(10_000, 0.5, 1000)
    p = np.array([special.comb(50, range(k, 51)).sum() / 2**50 for k in right])
    says(found.lines[0], 2 * right.max(), p.min(), 10_000, again[right.argmax()] / 100)
    says(found.lines[1], 200, np.sum(p <= 0.05), 0.05, np.sum(200 * p <= 0.05), 0.05, 200)


@pytest.mark.slow
def test_dice_explorer():
    loaded, rolls = np.array([0.22, 0.01, 0.08, 0.04, 0.15, 0.5]), [*product(range(6), repeat=3)]
    found = dice.dice_explorer(np.full(6, 1 / 6), loaded).set(n=3, rival="the face itself").readout
    chances = loaded[rolls].prod(axis=1)

    def beta(scores):
        weights = np.r_[np.ones(216), chances]
        fpr, tpr, _ = metrics.roc_curve(np.arange(432) >= 216, [*scores] * 2, sample_weight=weights)
        return 1 - np.interp(0.05, fpr, tpr)

    best, rival = beta(chances.round(12)), beta(np.sum(rolls, axis=1))
    says(found.lines, 5, best, rival, rival / best)


@pytest.mark.slow
def test_score_explorer():
    digits, high = np.arange(200) % 5, IMAGES[:, 14, 14] > 200
    lines = score_meaning.score_explorer(Pixels(), IMAGES, digits).set(score=1).readout.lines
    count0, count1 = high[digits == 0].sum(), high[digits != 0].sum()
    says(lines[1:], 0, 2, count0, 40, count1, 160, np.log(count1 / count0 / 4), 1)


@pytest.mark.slow
def test_averaging_explorer():
    table = central_limit.averaging_explorer(coin(30), coin(50, 0, 8)).set(n=20).readout.table
    for row, p, size in zip(table[1:], (0.3, 0.5), (1, 8), strict=True):
        heads = stats.binom(20, p)
        spread, near = size * heads.std() / 20, np.abs(np.arange(21) - 20 * p) < 2 * heads.std()
        says(row[2::2], spread, 100 * special.erf(2**0.5))
        expected = [spread, 100 * heads.pmf(range(21)) @ near]
        assert numbers(row[1::2]) == pytest.approx(expected, rel=0.012, abs=0.004)


@pytest.mark.slow
def test_gaussian_tail_explorer(monkeypatch):
    monkeypatch.setattr(central_limit, "TAIL_TRIALS", 100_000)
    table = central_limit.gaussian_tail_explorer(coin(25, -8, 0)).set(n=10, gamma=-4).readout.table
    for row, z, heads in zip(table[1:], (3, 2 / 1.2**0.5), (7, 5), strict=True):
        chance, clt = stats.binom.sf(heads - 1, 10, 0.25), special.erfc(z / 2**0.5) / 2
        (count,) = numbers(row[2])
        assert count == pytest.approx(1e5 * chance, abs=3 * np.sqrt(1e5 * chance))
        says(row[1:], z, count, count / 1e5, clt, count / 1e5 / clt)


@pytest.mark.slow
def test_lmgf_explorer():
    explorer = coin_tails.lmgf_explorer()
    for shape, total in [
        ("coin", 0.9 + 0.1 * np.exp(1.5)),
        ("mirrored coin", 0.9 * np.exp(0.3) + 0.1 * np.exp(-1.2)),
        ("bell", np.exp(0.25125)),
    ]:
        lines = explorer.set(s=1.5, shape=shape).readout.lines
        says(lines, total, 1.5, np.log(total), 0.25125, 0.1, 0.3)


@pytest.mark.slow
def test_chernoff_explorer():
    lines = coin_tails.chernoff_explorer().set(s=1.5, n=12).readout.lines
    total = 0.9 + 0.1 * np.exp(1.5)
    exponent, left = 0.75 - np.log(total), 100 * stats.binom.cdf(5, 12, 1 - 0.9 / total)
    says(lines, exponent, 12, np.exp(-12 * exponent), special.betainc(6, 7, 0.1), left, 100 - left)


@pytest.mark.slow
def test_legendre_explorer():
    explorer = coin_tails.legendre_explorer()
    for gamma in 0.04, 0.7:
        found, s = explorer.set(gamma=gamma).readout, special.logit(gamma) - special.logit(0.1)
        says(found.lines, s, gamma, divergence(gamma, 0.1))
        assert bool(found.warnings) == (s < 0)
    says(explorer.set(gamma=1).readout.lines, np.log(10), 10)


@pytest.mark.slow
def test_tilt_explorer():
    lines = coin_tails.tilt_explorer().set(s=2, n=20).readout.lines
    tilted = special.expit(2 + special.logit(0.1))
    says(lines, tilted, *special.betainc(10, 11, [0.1, tilted]))


@pytest.mark.slow
def test_error_explorer():
    test = SequenceTest(coin(20), coin(70))
    found = errors.error_explorer(test, gamma=0.44, n=10, longest=10).readout
    rows = {row[0]: row for row in found.table}
    alpha, beta = stats.binom.sf(4, 10, 0.2), stats.binom.cdf(4, 10, 0.7)
    clt = stats.norm.sf([0.24 / 0.016**0.5, 0.26 / 0.021**0.5])
    says(found.lines[0], 0.44, divergence(0.44, 0.2), divergence(0.44, 0.7))
    says(rows["exact"], alpha, beta)
    says(rows["CLT"], clt[0], 100 * (clt[0] / alpha - 1), clt[1], 100 * (clt[1] / beta - 1))
    counted = [numbers(cell)[0] for cell in rows["empirical"][1::2]]
    assert counted == pytest.approx([alpha, beta], rel=0.1)
    # Bahadur and Rao's formula.
    for cell, p in zip(rows["LDP"][1::2], (0.2, 0.7), strict=True):
        s = abs(special.logit(0.44) - special.logit(p))
        says(cell, np.exp(-10 * divergence(0.44, p)) / (s * np.sqrt(20 * np.pi * 0.44 * 0.56)))


@pytest.mark.slow
def test_plan_explorer():
    explorer = planning.plan_explorer(SequenceTest(coin(20), coin(70)), [0.01, 0.001])
    _, clt, exact = explorer.set(alpha=0.001, beta=0.01).readout.table

    def both(n, heads):
        return stats.binom.sf(heads - 1, n, 0.2), stats.binom.cdf(heads - 1, n, 0.7)

    def is_enough(n):
        alphas, betas = both(n, np.arange(n + 1))
        return np.any((alphas <= 0.001) & (betas <= 0.01))

    by_clt = np.ceil((stats.norm.isf([0.001, 0.01]) @ np.sqrt([0.16, 0.21]) / 0.5) ** 2)
    for row, n in (clt, by_clt), (exact, next(filter(is_enough, range(1, 99)))):
        alpha, beta = both(n, np.ceil(n * float(row[2]) - 1e-9))
        says(row, n, None, alpha, beta)
        if row is clt:
            says(explorer.readout.lines, max(alpha / 0.001, beta / 0.01))
    assert alpha <= 0.001 and beta <= 0.01


@pytest.mark.slow
def test_bent_score_explorer():
    p, q = np.array([0.5, 0.3, 0.2]), np.array([0.1, 0.3, 0.6])
    test = SequenceTest(*(np.repeat(np.log(q / p), (10 * one).astype(int)) for one in (p, q)))
    lines = rate_curves.bent_score_explorer(test).set(k=2).readout.lines

    def rate(gamma, chances):
        offsets = (q / p) ** 2 - gamma
        return -optimize.minimize_scalar(lambda s: special.logsumexp(s * offsets, b=chances)).fun

    balanced = rate(optimize.brentq(lambda g: rate(g, p) - rate(g, q), 2.2, 5.6), p)
    says(lines, balanced, chernoff_information(p, q), chernoff_information(p, q) / balanced)


@pytest.mark.slow
def test_training_explorer():
    heads = {(1, "held-out"): 40, (1, "training"): 30, (2, "held-out"): 20, (2, "training"): 5}
    snapshots = {}
    for ((epochs, images), count), seed in product(heads.items(), (3, 7)):
        scores = coin(count + seed, -2, 3), coin(80, -2, 3)
        snapshots[epochs, seed, images] = scores, rate_curve(SequenceTest(*scores))
    explorer = rate_curves.training_explorer(TrainingStudy((1, 2), (3, 7), snapshots))
    for row, p in zip(explorer.set(epochs=1, seed=7).readout.table[1:], (0.47, 0.37), strict=True):
        balanced = chernoff_information(np.array([p, 1 - p]), np.array([0.8, 0.2]))
        says(row, 5 * p - 2, 2, 3, -2, balanced)


@pytest.mark.slow
def test_tail_weight_explorer():
    explorer = tail_risks.tail_weight_explorer(IMAGES[:100], coin(12, -9, 6))
    found = explorer.set(gamma=0, removed=2).readout
    p, ess = 10 / 98, 1 / (0.6**2 / 10 + 0.4**2 / 88)
    says(found.lines, ess, 98, divergence(0.6, p), stats.binom.sf(5, 10, p), 10)


@pytest.mark.slow
def test_band_coverage_explorer():
    gammas = np.array([1.0, 2.0])
    bands = [
        SimpleNamespace(gamma=gammas, low=low, high=low + 1, ess=gammas * ess, confidence_level=0.9)
        for ess, low in enumerate(np.outer([0.5, 3.2, 3.5, 3.9, 4.1, 4.2, 5, 3.1], [0.2, 1]), 1)
    ]
    bands[-1].ess = gammas * 100
    found = tail_risks.band_coverage_explorer(bands, np.square).set(gamma=2).readout
    says(found.lines, 4, 9, 8, 50, 3, 1)


def test_shift_explorer():
    table = tail_risks.shift_explorer(Pixels(), IMAGES).set(right=2, down=-1).readout.table
    for row, pixels in zip(table[1:], (IMAGES[:, 14, 14], IMAGES[:, 15, 12]), strict=True):
        p = np.mean(pixels > 200)
        says(row, 4 * p - 3, divergence(0.75, p), p, stats.binom.sf(7, 10, p))


@pytest.mark.slow
def test_vote_explorer():
    test = SequenceTest(coin(3, -8, 8), coin(90, -8, 8))
    lines = tail_risks.vote_explorer(test).set(m=30, gamma=-2).readout.lines
    chance = stats.binomtest(3, 30).proportion_ci().high
    says(lines, 3, 30, chance, divergence(0.5, chance), divergence(6 / 16, 0.1))
