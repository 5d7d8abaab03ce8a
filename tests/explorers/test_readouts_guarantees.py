"""The worst-case explorer's numbers, against closed forms and plain convolution."""

import numpy as np
import pytest
from scipy import signal, stats

from helpers.explorers.guarantees import SEEDS, sensor_scores, twin_explorer
from tests.explorers.reading import number, shows


def above(x):
    return 0.9999 * stats.norm.sf(x, -1) + 1e-4 * (x < 100)


def alpha_by_convolution(tail, clip, n=30):
    edges = np.linspace(-clip, clip, 2002)
    die = total = -np.diff(tail((edges[1:] + edges[:-1]) / 2), prepend=1, append=0)
    for _ in range(n - 1):
        total = signal.fftconvolve(total, die)
    return total[len(total) // 2 :].sum() - total[len(total) // 2] / 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("m", "clip", "test_set", "holds"),
    [(2000, 5.0, 1, True), (100, 1.0, 3, True), (2000, 2.0, 6, False)],
)
def test_twin_explorer(m, clip, test_set, holds):
    readout = twin_explorer().set(m=m, clip=clip, test_set=test_set).readout
    ranks = np.unique(np.rint(m * np.sin(np.linspace(0, np.pi / 2, 200)) ** 2).clip(1, m))
    ranked = np.sort(sensor_scores(SEEDS[test_set - 1])[:m])[m - ranks.astype(int)]
    risk = 0.025 / len(ranks)
    limits = stats.beta.isf(risk, ranks, m - ranks + 1)
    truth = alpha_by_convolution(above, clip)
    shows(readout, beyond_highest=1 - risk ** (1 / m), n=30, bound=None, truth=truth)
    bound = alpha_by_convolution(lambda x: np.r_[limits, 1][(ranked > x[:, None]).sum(1)], clip)
    assert number(readout.printed["bound"]) == pytest.approx(bound, rel=0.06)
    assert np.all(above(ranked) <= limits) == holds == (not readout.warnings)
    assert ("band holds" if holds else "band fails") in readout.named


@pytest.mark.slow
def test_a_circle_marks_the_population_where_the_band_fails():
    explorer = twin_explorer()

    def circles(test_set):
        lines = explorer.set(test_set=test_set).figure.axes[0].lines
        return [
            line.get_xydata() for line in lines if line.get_visible() and line.get_marker() == "o"
        ]

    (points,) = circles(6)
    assert len(points) and points[:, 1] == pytest.approx(above(points[:, 0]))
    assert not circles(1)
