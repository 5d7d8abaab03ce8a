"""The explorers of a coin's tail, against independent values."""

import numpy as np
import pytest
from scipy import special, stats

from helpers.explorers import (
    coin_tails,
)
from tests.explorers.known_scores import divergence
from tests.explorers.reading import shows


@pytest.mark.slow
def test_lmgf_explorer():
    explorer = coin_tails.lmgf_explorer()
    for shape, total in [
        ("coin", 0.9 + 0.1 * np.exp(1.5)),
        ("mirrored coin", 0.9 * np.exp(0.3) + 0.1 * np.exp(-1.2)),
        ("bell", np.exp(0.25125)),
    ]:
        found = explorer.set(s=1.5, shape=shape).readout
        shows(found, total=total, s=1.5, lmgf=np.log(total), parabola=0.25125, mean=0.1, std=0.3)


@pytest.mark.slow
def test_chernoff_explorer():
    found = coin_tails.chernoff_explorer().set(s=1.5, n=12).readout
    total = 0.9 + 0.1 * np.exp(1.5)
    exponent, left = 0.75 - np.log(total), stats.binom.cdf(5, 12, 1 - 0.9 / total)
    bound, truth = np.exp(-12 * exponent), special.betainc(6, 7, 0.1)
    shows(found, "bound", exponent=exponent, n=12, bound=bound, true_error=truth)
    shows(found, "shares", left_share=left, right_share=1 - left)


@pytest.mark.slow
def test_legendre_explorer():
    explorer = coin_tails.legendre_explorer()
    for gamma in 0.04, 0.7:
        found, s = explorer.set(gamma=gamma).readout, special.logit(gamma) - special.logit(0.1)
        shows(found, s=s, slope=gamma, rate=divergence(gamma, 0.1))
        assert bool(found.warnings) == ("lower tail" in found.named) == (s < 0)
    shows(explorer.set(gamma=1).readout, rate=np.log(10))
    assert "= log 10" in explorer.readout.named["all heads"]


@pytest.mark.slow
def test_tilt_explorer():
    found = coin_tails.tilt_explorer().set(s=2, n=20).readout
    tilted = special.expit(2 + special.logit(0.1))
    real_tail, tilted_tail = special.betainc(10, 11, [0.1, tilted])
    shows(found, heads=tilted, real_tail=real_tail, tilted_tail=tilted_tail)
