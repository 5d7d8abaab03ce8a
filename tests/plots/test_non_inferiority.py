"""The figures on non-inferiority draw the numbers that they are given."""

import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from helpers.plots.non_inferiority import plot_acceptance, plot_against_margin, plot_reported_gains
from helpers.plots.style import GREEN, GREY


def test_each_rule_has_a_curve_beside_the_promise():
    shares = {"one": [0.3, 0.1], "other": [0.0, 0.02]}
    ax = plot_acceptance([10, 100], shares, promise=0.025, ax=Figure().subplots())
    assert [list(line.get_ydata()) for line in ax.lines] == [*shares.values(), [0.025, 0.025]]


def test_only_an_interval_wholly_above_the_margin_is_green():
    intervals = {"within": (-0.005, -0.001), "touching": (-0.01, 0.02), "beyond": (-0.03, -0.02)}
    (bars,) = plot_against_margin(intervals, 0.01, ax=Figure().subplots()).collections
    assert [to_hex(colour).upper() for colour in bars.get_colors()] == [GREEN, GREY, GREY]
    assert bars.get_segments()[1][:, 0] == pytest.approx([-1, 2])


def test_reported_gains_are_a_share_of_all_the_teams():
    gains, reported = [0, 0.01, 0.01, 0.02], [False, False, True, True]
    ax = plot_reported_gains(gains, reported, truth=0.005, ax=Figure().subplots())
    heights = [[bar.get_height() for bar in bars] for bars in ax.containers]
    assert heights == [[0.25, 0.5, 0.25], [0, 0.25, 0.25]]
