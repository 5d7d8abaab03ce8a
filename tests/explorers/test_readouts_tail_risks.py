"""The explorers of a tail's risks, against independent values."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from helpers import SequenceTest
from helpers.explorers import (
    tail_risks,
)
from tests.explorers.known_scores import IMAGES, Pixels, coin, divergence
from tests.explorers.reading import cells_show, shows


@pytest.mark.slow
def test_tail_weight_explorer():
    explorer = tail_risks.tail_weight_explorer(IMAGES[:100], coin(12, -9, 6))
    found = explorer.set(gamma=0, removed=2).readout
    p, ess = 10 / 98, 1 / (0.6**2 / 10 + 0.4**2 / 88)
    alpha = stats.binom.sf(5, 10, p)
    shows(found, ess=ess, ess0=ess, scores=98, i0=divergence(0.6, p), alpha=alpha, n=10)


@pytest.mark.slow
def test_band_coverage_explorer():
    gammas = np.array([1.0, 2.0])
    bands = [
        SimpleNamespace(gamma=gammas, low=low, high=low + 1, ess=gammas * ess, confidence_level=0.9)
        for ess, low in enumerate(np.outer([0.5, 3.2, 3.5, 3.9, 4.1, 4.2, 5, 3.1], [0.2, 1]), 1)
    ]
    bands[-1].ess = gammas * 100
    found = tail_risks.band_coverage_explorer(bands, np.square).set(gamma=2).readout
    shows(found, true_rate=4, ess=9, bands=8, coverage=0.5, too_hopeful=3, too_gloomy=1)


def test_shift_explorer():
    found = tail_risks.shift_explorer(Pixels(), IMAGES).set(right=2, down=-1).readout
    for name, pixels in ("as tested", IMAGES[:, 14, 14]), ("shifted", IMAGES[:, 15, 12]):
        p = np.mean(pixels > 200)
        cells_show(found.row(name), {"μ0": 4 * p - 3, "I0": divergence(0.75, p)})
        cells_show(found.row(name), {"α at n = 1": p, "α at n = 10": stats.binom.sf(7, 10, p)})


@pytest.mark.slow
def test_vote_explorer():
    test = SequenceTest(coin(3, -8, 8), coin(90, -8, 8))
    found = tail_risks.vote_explorer(test).set(m=30, gamma=-2).readout
    chance = stats.binomtest(3, 30).proportion_ci().high
    shows(
        found, "vote", wrong_votes=3, m=30, highest_chance=chance, vote_rate=divergence(0.5, chance)
    )
    shows(found, "mean", mean_rate=divergence(6 / 16, 0.1))
