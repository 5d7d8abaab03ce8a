"""The non-inferiority explorer's numbers, against a sum over every possible test set."""

import numpy as np
import pytest
from scipy import stats

from helpers import paired_difference, paired_sample_size
from helpers.evaluation.paired import TangoDifference
from helpers.explorers.non_inferiority import non_inferiority_explorer
from tests.explorers.reading import shows


def by_enumeration(margin, disagreement, n, difference):
    chances = [(disagreement + difference) / 2, (disagreement - difference) / 2, 1 - disagreement]
    tested = naive = 0
    for wins, losses in np.ndindex(25, 25):
        counts = [wins, losses, n - wins - losses]
        if (chance := stats.multinomial.pmf(counts, n, chances)) > 1e-8:
            interval = paired_difference(*np.repeat([[1, 0, 1], [0, 1, 1]], counts, axis=1))
            worse = wins < losses and stats.binomtest(wins, wins + losses).pvalue <= 0.05
            tested += chance * (interval.low > -margin)
            naive += chance * (not worse)
    return {"tested": tested, "naive": naive}


@pytest.mark.slow
def test_non_inferiority_explorer():
    explorer = non_inferiority_explorer()
    for margin, disagreement, n, difference in [
        (0.015, 0.02, 500, 0.0),
        (0.01, 0.04, 200, -0.01),
        (0.005, 0.02, 200, 0.02),
        (0, 0.08, 100, 0.01),
    ]:
        state = {"margin": margin, "disagreement": disagreement, "n": n, "difference": difference}
        readout = explorer.set(**state).readout
        shows(readout, "accepted", green=None, test_sets=20, **by_enumeration(**state))
        assert ("type I error" in readout.named) == (difference <= -margin)
        if difference > -margin:
            needed = paired_sample_size(margin, disagreement, difference=difference)
            shows(readout, "labels", power=0.8, needed=needed)


@pytest.mark.slow
@pytest.mark.parametrize(("difference", "green"), [(-0.02, 0), (0.02, 20)])
def test_a_large_test_set_always_decides_a_clear_case(difference, green):
    readout = non_inferiority_explorer().set(n=10_000, difference=difference).readout
    assert readout.numbers["green"] == green


@pytest.mark.parametrize("boundary", [-0.2, -0.01, 0, 0.05])
def test_is_above_agrees_with_the_lower_end(boundary):
    for wins, losses in np.ndindex(13, 13):
        difference = TangoDifference(wins / 24, losses / 24, 24)
        assert difference.is_above(boundary, 0.9) == (difference.interval(0.9).low > boundary)
