"""The explorers of scores and their means, against independent values."""

from itertools import product

import numpy as np
import pytest
from scipy import special, stats
from sklearn import metrics

from helpers.explorers import (
    central_limit,
    dice,
    score_meaning,
)
from tests.explorers.known_scores import IMAGES, Pixels, coin
from tests.explorers.reading import cells_show, number, shows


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
    shows(found, alpha=0.05, best_beta=best, rival_beta=rival, factor=rival / best)


@pytest.mark.slow
def test_score_explorer():
    digits, high = np.arange(200) % 5, IMAGES[:, 14, 14] > 200
    found = score_meaning.score_explorer(Pixels(), IMAGES, digits).set(score=1).readout
    count0, count1 = high[digits == 0].sum(), high[digits != 0].sum()
    shows(found, "counts", low=0, high=2, count0=count0, size0=40, count1=count1, size1=160)
    shows(found, "ratio", measured=np.log(count1 / count0 / 4), claimed=1)


@pytest.mark.slow
def test_averaging_explorer():
    found = central_limit.averaging_explorer(coin(30), coin(50, 0, 8)).set(n=20).readout
    for name, p, size in ("H0", 0.3, 1), ("H1", 0.5, 8):
        heads = stats.binom(20, p)
        spread, near = size * heads.std() / 20, np.abs(np.arange(21) - 20 * p) < 2 * heads.std()
        cells_show(found.row(name), {"σ/√n": spread, "Gaussian": special.erf(2**0.5)})
        assert number(found.cell(name, "SD of T")) == pytest.approx(spread, rel=0.012, abs=0.004)
        share = number(found.cell(name, "share with |z| < 2"))
        assert share == pytest.approx(heads.pmf(range(21)) @ near, rel=0.012)


@pytest.mark.slow
def test_gaussian_tail_explorer(monkeypatch):
    monkeypatch.setattr(central_limit, "TAIL_TRIALS", 100_000)
    found = central_limit.gaussian_tail_explorer(coin(25, -8, 0)).set(n=10, gamma=-4).readout
    for name, z, heads in ("at a fixed z", 3, 7), ("α, at γ", 2 / 1.2**0.5, 5):
        chance, clt = stats.binom.sf(heads - 1, 10, 0.25), special.erfc(z / 2**0.5) / 2
        count = number(found.cell(name, "sequences"))
        assert count == pytest.approx(1e5 * chance, abs=3 * np.sqrt(1e5 * chance))
        expected = {"z": z, "counted chance": count / 1e5, "CLT": clt}
        cells_show(found.row(name), expected | {"counted / CLT": count / 1e5 / clt})
