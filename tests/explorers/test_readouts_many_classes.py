"""The rival explorer's numbers, against binomial tails."""

import numpy as np
import pytest
from scipy import stats

from helpers.explorers.many_classes import rival_explorer
from tests.explorers.reading import shows


@pytest.mark.slow
def test_rival_explorer():
    ns = np.array([1, 3])
    chances = np.array([[0, 0.1, 0.2], [0.3, 0, 0.1], [0, 0, 0]])
    pairwise = stats.binom.sf(ns // 2, ns, chances[..., None])
    explorer = rival_explorer(ns, pairwise, np.array([[290, 130], [380, 9], [0, 0]]), 1000)
    # A majority of three has chance 3p² − 2p³: 0.028, 0.104 and 0.216 for p = 0.1, 0.2 and 0.3.
    found = explorer.set(digit=0, n=3).readout
    shows(found, "bounds", rival=2, low=0.104, high=0.132, factor=132 / 104)
    shows(found, "counted", wrong_runs=130, runs=1000, error=0.13)
    found = explorer.set(digit=1).readout
    shows(found, rival=0, low=0.216, high=0.244, factor=244 / 216, wrong_runs=9, runs=1000)
    found = explorer.set(digit=2).readout
    assert found.named["data ran out"] in found.warnings
