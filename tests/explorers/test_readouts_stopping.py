"""The stopping explorer's numbers, against the sequential test on a fine sample of the bell."""

import numpy as np
import pytest
from scipy import stats

from helpers import SequenceTest
from helpers.explorers.stopping import stopping_explorer
from tests.explorers.reading import number, shows


@pytest.mark.slow
def test_stopping_explorer():
    bell = stats.norm.ppf((np.arange(50_000) + 0.5) / 50_000)
    test, explorer = SequenceTest(bell - 0.5, bell + 0.5), stopping_explorer()
    for lower, upper in (-3, 3), (-1, 6), (-5.5, 2):
        readout = explorer.set(lower=lower, upper=upper).readout
        truth = test.sequential(0, lower, upper)
        alpha = readout.cell("H0", "error").removeprefix("α = ")
        beta = readout.cell("H1", "error").removeprefix("β = ")
        errors = [number(alpha), number(beta)]
        assert errors == pytest.approx([truth.alpha, truth.beta], rel=0.01)
        lengths = [number(readout.cell(name, "expected sample size")) for name in ("H0", "H1")]
        assert lengths == pytest.approx([truth.mean_n0, truth.mean_n1], abs=0.06)

        ns = np.arange(1, 100)
        gammas = stats.norm.isf(truth.alpha, -0.5, ns**-0.5)
        shows(readout, fixed_n=ns[stats.norm.cdf(gammas, 0.5, ns**-0.5) <= truth.beta][0])
