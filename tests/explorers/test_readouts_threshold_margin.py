"""The threshold explorer's numbers, against closed forms and test sets that are drawn in full."""

import numpy as np
import pytest
from scipy import stats

from helpers.explorers.threshold_margin import threshold_margin_explorer
from tests.explorers.reading import shows

# Evenly spaced scores. A threshold with a false positive rate of f has a recall of 1/2 + f.
NEGATIVES = np.arange(100_000)
POSITIVES = NEGATIVES + 50_000


@pytest.mark.slow
@pytest.mark.parametrize(
    ("m", "margin", "k"),
    [(2000, "none", 20), (2000, "95% confidence", 12), (300, "95% confidence", 0)],
)
def test_threshold_margin_explorer(m, margin, k):
    explorer = threshold_margin_explorer(NEGATIVES, POSITIVES).set(m=m, margin=margin)
    explorer.draw(**explorer.values)  # which leaves the moving artists on the axes
    lines = explorer.figure.axes[0].lines
    (crosses,) = [line.get_ydata() for line in lines if line.get_marker() == "x"]
    (dots,) = [line.get_ydata() for line in lines if line.get_marker() == "."]
    assert np.all(crosses > 0.01) and np.all(dots <= 0.01)
    true_fpr = stats.beta(k + 1, m - k)
    assert stats.kstest(np.r_[crosses, dots], true_fpr.cdf).pvalue > 0.01
    shows(
        explorer.readout,
        k=k,
        broken=len(crosses),
        test_sets=100,
        chance=true_fpr.sf(1001 / 100_000),  # the least rate above 1% that this population has
        recall=0.5 + np.r_[crosses, dots].mean(),
        best=0.51,
    )


@pytest.mark.slow
def test_the_exact_chance_allows_for_ties():
    negatives = np.repeat([0, 1, 2], [985, 8, 7])
    explorer = threshold_margin_explorer(negatives, [1, 2]).set(m=200)
    third_highest = np.sort(np.random.default_rng(0).choice(negatives, (10_000, 200)))[:, -3]
    chance = explorer.readout.numbers["chance"]
    assert chance == pytest.approx(np.mean(third_highest == 0), abs=0.015)


@pytest.mark.slow
def test_too_few_negatives_get_no_threshold():
    explorer = threshold_margin_explorer(NEGATIVES, POSITIVES).set(m=200, margin="95% confidence")
    shows(explorer.readout, "too few", m=200, needed=299)
    assert not explorer.readout.lines


def test_a_class_with_no_scores_is_refused():
    with pytest.raises(ValueError, match="positives"):
        threshold_margin_explorer([1.0], [])
