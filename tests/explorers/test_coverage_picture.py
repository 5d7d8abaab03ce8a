"""Nothing that the coverage explorer draws is cut off, wherever its controls stand."""

from itertools import product

import numpy as np
import pytest

from helpers.evaluation.coverage import INTERVAL_METHODS, interval_table
from helpers.explorers.coverage import ERRORS, SIZES, coverage_explorer
from helpers.plots.intervals import TRUE_ERRORS

pytestmark = pytest.mark.slow


def within(limits, values):
    return limits[0] <= np.min(values) and np.max(values) <= limits[1]


def test_axes_hold_every_interval_and_coverage_that_any_test_set_can_give():
    left, right = coverage_explorer().figure.axes
    assert within(left.get_ylim(), ERRORS) and within(right.get_xlim(), ERRORS)
    for n, method in product(SIZES, INTERVAL_METHODS):
        table = interval_table(n, method)
        assert within(left.get_ylim(), [table.lows, table.highs]), (n, method)
        assert within(right.get_ylim(), table.coverage([*ERRORS, *TRUE_ERRORS])), (n, method)


def test_the_tallest_intervals_are_drawn_whole():
    explorer = coverage_explorer()
    left = explorer.figure.axes[0]
    for method, seed in product(INTERVAL_METHODS, range(1, 21)):
        explorer.draw(true_error=max(ERRORS), n=min(SIZES), method=method, seed=seed)
    points = np.concatenate([line.get_xydata() for line in left.lines])
    x, y = points[~np.isnan(points[:, 1])].T
    assert y.max() > 0.9
    assert within(left.get_xlim(), x) and within(left.get_ylim(), y)
