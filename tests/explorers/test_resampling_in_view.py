"""At every value of their controls, the explorers of resampling keep their results in view."""

from itertools import product

import numpy as np
import pytest

from helpers import LabelledScores, load_mnist
from helpers.examples.zero_detector import zero_detector_scores
from helpers.explorers import bootstrap, folds

pytestmark = pytest.mark.slow


def gaussian_population(share, gap):
    labels = (np.arange(2000) < 2000 * share).astype(int)
    return LabelledScores(labels, np.random.default_rng(0).normal(gap * (labels - 0.5)))


POPULATIONS = {
    "the lesson's": lambda: zero_detector_scores(load_mnist()),
    "weak, with rare positives": lambda: gaussian_population(0.03, 1),
}


@pytest.mark.parametrize("population", POPULATIONS)
def test_every_bootstrap_interval_is_in_view_and_outliers_are_counted(population, monkeypatch):
    explorer = bootstrap.bootstrap_explorer(POPULATIONS[population]())
    (ax,), marks, counted = explorer.figure.axes, [], []
    left, right = ax.get_xlim()
    histogram = np.histogram

    def counting(values, edges):
        assert left < edges[0] and edges[-1] < right
        found = histogram(values, edges)
        counted.append(found[0].sum())
        return found

    # Nothing is painted, since there are 960 states.
    monkeypatch.setattr(ax, "plot", lambda x, *_, **style: marks.extend(np.ravel(x)))
    monkeypatch.setattr(bootstrap, "fill_steps", lambda *_, **style: None)
    monkeypatch.setattr(np, "histogram", counting)
    for n, resamples, test_set in product(bootstrap.SIZES, bootstrap.RESAMPLES, range(1, 21)):
        del marks[:], counted[:]
        numbers = explorer.draw(n=n, resamples=resamples, test_set=test_set).numbers
        assert len(marks) >= 3 and left < min(marks) and max(marks) < right
        strays = numbers.get("strays_below", 0) + numbers.get("strays_above", 0)
        assert counted[0] + strays == resamples and strays <= max(0.02 * resamples, 2)
        assert counted[1] >= 0.999 * bootstrap.FRESH_SETS


def test_every_cross_validated_error_is_in_view():
    left, right = folds.fold_explorer().figure.axes[1].get_xlim()
    estimates = np.array(list(folds._simulate()[1].values()))
    half_a_bin = 1 / folds.ROWS
    assert left <= estimates.min() - half_a_bin / 2 and estimates.max() + half_a_bin / 2 <= right
