"""The explorers of errors, plans and rate curves, against independent values."""

from itertools import product

import numpy as np
import pytest
from scipy import optimize, special, stats

from helpers import SequenceTest
from helpers.examples.training_study import TrainingStudy
from helpers.explorers import (
    errors,
    planning,
    rate_curves,
)
from helpers.sequences.rate_curves import rate_curve
from tests.explorers.known_scores import chernoff_information, coin, divergence
from tests.explorers.reading import cells_show, is_shown, number, shows


@pytest.mark.slow
def test_error_explorer():
    test = SequenceTest(coin(20), coin(70))
    found = errors.error_explorer(test, gamma=0.44, n=10, longest=10).readout
    alpha, beta = stats.binom.sf(4, 10, 0.2), stats.binom.cdf(4, 10, 0.7)
    clt = stats.norm.sf([0.24 / 0.016**0.5, 0.26 / 0.021**0.5])
    shows(found, "exponents", gamma=0.44, i0=divergence(0.44, 0.2), i1=divergence(0.44, 0.7))
    for error, exact, gaussian in zip("αβ", (alpha, beta), clt, strict=True):
        gap = f"{error} against exact"
        assert is_shown(found.cell("exact", error), exact) and not found.cell("exact", gap)
        cells_show(found.row("CLT"), {error: gaussian, gap: gaussian / exact - 1})
    counted = [number(found.cell("empirical", error)) for error in "αβ"]
    assert counted == pytest.approx([alpha, beta], rel=0.1)
    # Bahadur and Rao's formula.
    for error, p in ("α", 0.2), ("β", 0.7):
        s = abs(special.logit(0.44) - special.logit(p))
        ldp = np.exp(-10 * divergence(0.44, p)) / (s * np.sqrt(20 * np.pi * 0.44 * 0.56))
        cells_show(found.row("LDP"), {error: ldp})


@pytest.mark.slow
def test_plan_explorer():
    explorer = planning.plan_explorer(SequenceTest(coin(20), coin(70)), [0.01, 0.001])
    found = explorer.set(alpha=0.001, beta=0.01).readout

    def both(n, heads):
        return stats.binom.sf(heads - 1, n, 0.2), stats.binom.cdf(heads - 1, n, 0.7)

    def is_enough(n):
        alphas, betas = both(n, np.arange(n + 1))
        return np.any((alphas <= 0.001) & (betas <= 0.01))

    by_clt = np.ceil((stats.norm.isf([0.001, 0.01]) @ np.sqrt([0.16, 0.21]) / 0.5) ** 2)
    for plan, n in ("CLT", by_clt), ("exact", next(filter(is_enough, range(1, 99)))):
        alpha, beta = both(n, np.ceil(n * float(found.cell(plan, "γ")) - 1e-9))
        cells_show(found.row(plan), {"n": n, "exact α": alpha, "exact β": beta})
        if plan == "CLT":
            shows(found, factor=max(alpha / 0.001, beta / 0.01), ess0=None, ess1=None)
    assert alpha <= 0.001 and beta <= 0.01


@pytest.mark.slow
def test_bent_score_explorer():
    p, q = np.array([0.5, 0.3, 0.2]), np.array([0.1, 0.3, 0.6])
    test = SequenceTest(*(np.repeat(np.log(q / p), (10 * one).astype(int)) for one in (p, q)))
    found = rate_curves.bent_score_explorer(test).set(k=2).readout

    def rate(gamma, chances):
        offsets = (q / p) ** 2 - gamma
        return -optimize.minimize_scalar(lambda s: special.logsumexp(s * offsets, b=chances)).fun

    balanced = rate(optimize.brentq(lambda g: rate(g, p) - rate(g, q), 2.2, 5.6), p)
    limit = chernoff_information(p, q)
    shows(found, balanced_rate=balanced, chernoff=limit, factor=limit / balanced)


@pytest.mark.slow
def test_training_explorer():
    heads = {(1, "held-out"): 40, (1, "training"): 30, (2, "held-out"): 20, (2, "training"): 5}
    snapshots = {}
    for ((epochs, images), count), seed in product(heads.items(), (3, 7)):
        scores = coin(count + seed, -2, 3), coin(80, -2, 3)
        snapshots[epochs, seed, images] = scores, rate_curve(SequenceTest(*scores))
    explorer = rate_curves.training_explorer(TrainingStudy((1, 2), (3, 7), snapshots))
    found = explorer.set(epochs=1, seed=7).readout
    for images, p in ("held-out", 0.47), ("training", 0.37):
        balanced = chernoff_information(np.array([p, 1 - p]), np.array([0.8, 0.2]))
        cells_show(found.row(images), {"μ0": 5 * p - 2, "μ1": 2, "balanced rate": balanced})
        cells_show(found.row(images), {"largest H0 score": 3, "smallest H1 score": -2})
