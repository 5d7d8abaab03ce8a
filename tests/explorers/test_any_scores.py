"""Axes and sliders follow the scores that they are given."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.special import expit
from sklearn.metrics import f1_score

from helpers import LabelledScores, SequenceTest
from helpers.explorers import central_limit, tail_risks
from helpers.explorers.bootstrap import bootstrap_explorer
from helpers.explorers.confusion import confusion_explorer
from helpers.explorers.roc import cost_explorer
from helpers.explorers.score_meaning import score_explorer
from helpers.plots.costs import plot_lowest_costs
from helpers.plots.large_deviations import plot_rates_and_parabolas
from tests.explorers.known_scores import (
    IMAGES,
    LABELS,
    SCORES,
    Pixels,
)
from tests.explorers.reading import cells_show, number
from tests.lessons.in_kernel import stations

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error")]
KINDS = {
    "probabilities": expit(SCORES),
    "points": (500 + 60 * SCORES).round(),
    "weak": SCORES - 2.7 * LABELS + 1.5,
    "tiny": 1e-9 * SCORES,
    "votes": (SCORES > 0) * 1.0,
}
each_kind = pytest.mark.parametrize("kind", KINDS)


def fills(limits, values):
    return (
        limits[0] <= min(values) <= max(values) <= limits[1] and np.ptp(values) > np.ptp(limits) / 2
    )


@pytest.mark.slow
@each_kind
def test_the_confusion_explorer_shows_every_score_and_slides_past_them_all(kind):
    explorer = confusion_explorer(LABELS, KINDS[kind])
    assert fills(explorer.figure.axes[0].get_xlim(), KINDS[kind])
    assert all(0.3 < number(explorer.readout.row()[one]) < 1 for one in ("recall", "specificity"))
    for end, recall in zip(stations(explorer.controls["threshold"]), (1, 0), strict=True):
        measures = explorer.set(threshold=end).readout.row()
        cells_show(measures, {"recall": recall, "specificity": 1 - recall})


@pytest.mark.slow
@each_kind
def test_the_bootstrap_explorer_divides_the_scores_and_keeps_its_intervals_in_view(kind):
    scores = KINDS[kind]
    explorer = bootstrap_explorer(LabelledScores(LABELS.astype(int), scores)).set(n=200)
    midway = (np.median(scores[LABELS]) + np.median(scores[~LABELS])) / 2
    gamma = {"probabilities": 0.5, "votes": 0.5, "points": midway}.get(kind, 0)
    left, right = explorer.figure.axes[0].get_xlim()
    for test_set in range(1, 21, 4):
        printed = explorer.set(test_set=test_set).readout.printed
        assert left < number(printed["low"]) < number(printed["high"]) < right
    assert number(printed["true_f1"]) == round(f1_score(LABELS, scores >= gamma), 3)


def test_the_bootstrap_explorer_takes_a_threshold_and_says_when_nothing_is_found():
    world = LabelledScores((np.arange(2000) < 1).astype(int), -np.arange(2000))
    found = bootstrap_explorer(world, threshold=0).set(n=200).readout
    assert found.named["no true positive"] in found.warnings and "nan" not in found.html()


@pytest.mark.slow
@each_kind
def test_the_cost_explorer_can_reach_the_threshold_that_it_calls_cheapest(kind):
    explorer = cost_explorer(LABELS, KINDS[kind])
    explorer.set(threshold=stations(explorer.controls["threshold"])[1], c=5)
    cheapest = number(explorer.readout.printed["best_gamma"])
    assert "none cheaper" in explorer.set(threshold=cheapest).readout.named


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["probabilities", "points"])
def test_a_threshold_on_the_tail_opens_among_the_scores(kind, monkeypatch):
    monkeypatch.setattr(central_limit, "TAIL_TRIALS", 1000)
    scores0, scores1 = KINDS[kind][~LABELS], KINDS[kind][LABELS]
    for explorer in (
        central_limit.gaussian_tail_explorer(scores0),
        tail_risks.tail_weight_explorer(IMAGES[:150], scores0),
        tail_risks.vote_explorer(SequenceTest(scores0, scores1)),
    ):
        assert scores0.mean() < explorer.values["gamma"] <= scores0.max()
        assert np.ptp(stations(explorer.controls["gamma"])) < 2 * np.ptp(scores0)


@pytest.mark.slow
def test_another_networks_scores_are_in_view():
    class Loud(Pixels):
        def __call__(self, images):
            return 30 * super().__call__(images)

    window = score_explorer(Loud(), IMAGES, np.arange(200) % 5)
    assert stations(window.controls["score"]) == [-90, 30]
    assert fills(window.figure.axes[0].get_xlim(), [-90, 30])
    assert fills(tail_risks.shift_explorer(Loud(), IMAGES).figure.axes[1].get_xlim(), [-90, 30])


def test_a_weak_classifiers_rates_fill_their_axes():
    test = SequenceTest(KINDS["weak"][~LABELS], KINDS["weak"][LABELS])
    ax = plot_rates_and_parabolas(test, ax=Figure().subplots())
    assert fills(ax.get_ylim(), np.abs([*ax.lines[0].get_ydata(), *ax.lines[2].get_ydata()]))


def test_no_curve_is_dropped_for_want_of_a_style():
    assert len(plot_lowest_costs(LABELS, KINDS, ax=Figure().subplots()).lines) == len(KINDS)
