"""The groups explorer's numbers, against binomial tails."""

import numpy as np
import pytest
from helpers.explorers.writers import writers_explorer
from scipy import stats

from helpers import GroupedTest, LabelledScores
from helpers.explorers.groups import groups_explorer
from tests.explorers.reading import shows


@pytest.mark.slow
def test_the_released_explorer_of_writers():
    # Two writers in 20 open on four scores of +1. Every other H0 score is −1.
    scores0 = np.full((20, 8), -1.0)
    scores0[:2, :4] = 1
    scores = np.append(scores0, np.ones(16))
    writers = np.repeat(np.arange(22), 8)
    grouped = GroupedTest(LabelledScores(writers >= 20, scores, groups=writers))
    explorer = writers_explorer(grouped)
    for from_each, in_all in (1, 8), (2, 16), (4, 24):
        readout = explorer.set(from_each=from_each, in_all=in_all).readout
        panel = in_all // from_each
        alpha = stats.binom.sf(panel // 2 - 1, panel, 0.1)
        forecast = stats.binom.sf(in_all // 2 - 1, in_all, 0.05)
        shows(readout, "error", groups=panel, from_each=from_each, alpha=alpha, forecast=forecast)
        shows(readout, "past_gamma", wrong=2, held_out=20)
        # The tilt gives half of its weight to the 2 writers, and half to the 18.
        shows(readout, "small_ess", ess=1 / (0.25 / 2 + 0.25 / 18))
    # Over eight scores their mean is just γ, so every writer asked must be one of them.
    readout = explorer.set(from_each=8, in_all=24).readout
    shows(readout, "error", groups=3, from_each=8, alpha=0.1**3, forecast=None)
    assert "data ran out" in writers_explorer(grouped, gamma=0.5).readout.named["ran_out"]


def one_group_in_ten_errs():
    groups = np.repeat(np.arange(12), 6)
    scores = np.where((groups == 4) | (groups >= 10), 1.0, -1.0)
    return GroupedTest(LabelledScores(groups >= 10, scores, groups=groups))


@pytest.mark.slow
def test_groups_explorer():
    """Only more groups help when a group's scores are all alike."""
    explorer = groups_explorer(one_group_in_ten_errs(), group="patient", observation="scan")
    for from_each, in_all in (6, 6), (3, 6), (2, 12), (1, 18):
        readout = explorer.set(from_each=from_each, in_all=in_all).readout
        patients = in_all // from_each
        alpha, forecast = (stats.binom.sf((n - 1) // 2, n, 0.1) for n in (patients, in_all))
        shows(
            readout, "error", groups=patients, from_each=from_each, alpha=alpha, forecast=forecast
        )
        assert readout.named["error"].startswith(f"Patients: {patients}. Scans from each")


def test_a_total_that_whole_groups_cannot_make_is_refused():
    with pytest.raises(ValueError, match="multiples of every number in from_each"):
        groups_explorer(one_group_in_ten_errs(), in_all=(6, 8))
