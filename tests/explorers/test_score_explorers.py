"""The numbers under the explorers of single scores and of their means."""

import numpy as np
import pytest
from scipy import stats

from helpers.explorers.central_limit import averaging_explorer, gaussian_tail_explorer
from helpers.explorers.score_meaning import score_explorer
from tests.explorers.reading import number, shows


@pytest.mark.slow
def test_score_window_counts_each_hypothesis(mnist, d3f, held_out_scores):
    explorer = score_explorer(d3f, mnist.test_images, mnist.test_labels).set(score=-2)
    count0, count1 = (np.histogram(pool, [-3, -1])[0].item() for pool in held_out_scores)
    found = explorer.readout
    shows(found, "counts", low=-3, high=-1, count0=count0, size0=980, count1=count1, size1=9020)
    shows(found, "ratio", measured=np.log(count1 / count0 * 980 / 9020), claimed=-2)
    assert explorer.set(score=20).readout.named["no ratio"] in explorer.readout.warnings


@pytest.mark.slow
def test_score_window_needs_both_hypotheses(mnist, d3f):
    zeros = mnist.test_images[mnist.test_labels == 0]
    with pytest.raises(ValueError, match="each hypothesis"):
        score_explorer(d3f, zeros, np.zeros(len(zeros)))


@pytest.mark.slow
def test_means_of_coin_flips_have_the_binomial_spread():
    found = averaging_explorer([-3, -1], [0, 8]).set(n=25).readout
    h0, h1 = found.row("H0"), found.row("H1")
    assert h0["SD of T"] == h0["σ/√n"] == "0.20"
    assert (float(h1["SD of T"]), h1["σ/√n"]) == (pytest.approx(0.8, abs=0.011), "0.80")
    within_two = stats.binom.pmf(range(8, 18), 25, 0.5).sum()
    assert number(h0["share with |z| < 2"]) == pytest.approx(within_two, abs=0.004)


@pytest.mark.slow
def test_tail_of_coin_flips_is_binomial_with_ties_counted():
    explorer = gaussian_tail_explorer([-8, -8, -8, 0]).set(n=10, gamma=-4)
    row = explorer.readout.row("α, at γ")
    expected_z = 2 / np.sqrt(12 / 10)
    assert float(row["z"]) == pytest.approx(expected_z, abs=0.05)
    assert float(row["counted chance"]) == pytest.approx(stats.binom.sf(4, 10, 0.25), rel=0.02)
    assert float(row["CLT"]) == pytest.approx(stats.norm.sf(expected_z), rel=0.01)

    beyond_every_score = explorer.set(n=50, gamma=2).readout
    row = beyond_every_score.row("α, at γ")
    assert (row["sequences"], row["counted chance"]) == ("0", "below 3.69e-6")
    assert beyond_every_score.lines == [beyond_every_score.named["out of view"]]


def test_equal_scores_have_no_gaussian():
    with pytest.raises(ValueError, match="scores0 are all equal"):
        gaussian_tail_explorer([1, 1])
    with pytest.raises(ValueError, match="scores1 are all equal"):
        averaging_explorer([0, 1], [2, 2])
