"""The explorers' base, and the error explorer on awkward scores."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from helpers import SequenceTest
from helpers._core.results import format_probability
from helpers.explorers.errors import error_explorer
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import slider, stops
from helpers.explorers.toolkit.readout import Readout
from helpers.sequences.sampled_means import SampledMeans
from helpers.sequences.sequence import error_tails
from tests.lessons.in_kernel import move_every_control, shown

RNG = np.random.default_rng(0)
AWKWARD = {
    "votes": ([0] * 9 + [1], [0, 1, 1, 1]),
    "constant": ([2.0], [2.0]),
    "wrong way round": (RNG.normal(1, 1, 40), RNG.normal(-1, 1, 40)),
    "tiny scale": (RNG.normal(0, 1e-12, 40), RNG.normal(2e-12, 1e-12, 40)),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.slow
def test_every_state_of_the_error_explorer_draws(kind):
    explorer = error_explorer(SequenceTest(*AWKWARD[kind]))
    for sampling in explorer.controls["sampling"].options:
        for _, gamma in explorer.controls["gamma"].options[::25]:
            explorer.set(gamma=gamma, sampling=sampling)
            assert "nan" not in explorer.readout.html()


@pytest.mark.slow
def test_the_table_and_the_curves_are_the_engines_numbers(held_out_scores):
    test = SequenceTest(*held_out_scores)
    explorer, other = error_explorer(test), error_explorer(test)
    untouched = shown(other)
    readout = explorer.set(gamma=-3.0, n=7).readout
    for name, method in [("CLT", "clt"), ("LDP", "ldp"), ("exact", "exact")]:
        errors = test.errors(-3, 7, method)
        assert readout.cell(name, "α") == format_probability(errors.log_alpha)
        assert readout.cell(name, "β") == format_probability(errors.log_beta)
    alpha_axes = next(ax for ax in explorer.figure.axes if "α" in ax.get_title())
    lengths, heights = max(alpha_axes.lines, key=lambda line: line.get_linewidth()).get_data()
    assert 1e-8**-heights == pytest.approx(test.errors(-3, lengths).alpha, rel=0.05, abs=0)
    assert explorer.set(gamma=10.0).readout.named["data ran out for α"] in explorer.readout.html()
    assert shown(other) == untouched


def test_remembered_sequences_count_ties_for_h1():
    test = SequenceTest([0.1, 0.2, 0.3], [0.1, 0.2, 0.3])
    for tail, expected in zip(error_tails(test, 0.2), (17 / 27, 10 / 27), strict=True):
        counts, trials = SampledMeans(tail.distribution, 3, 20_000, 0).count(tail, np.array([3]))
        assert counts / trials == pytest.approx(expected, abs=0.015)


def little_explorer(draw):
    figure = new_figure()
    figure.subplots()
    return Explorer(figure, draw, alt="A line.", n=slider("n", 1, 0, 2))


def test_an_error_in_a_move_is_raised_and_shown():
    explorer = little_explorer(lambda n: Readout([str(1 / n)]))
    with pytest.raises(ZeroDivisionError):
        move_every_control(explorer)
    assert "out of date" in explorer.readout.html()


def test_a_control_that_does_nothing_fails_the_control_test():
    with pytest.raises(AssertionError, match="changes nothing"):
        move_every_control(little_explorer(lambda n: Readout(["the same"])))


def dot_explorer(readout=lambda x: Readout([str(x)])):
    figure = new_figure()
    ax = figure.subplots()

    def draw(x):
        ax.plot(x, 0.5, "o", color="red", markersize=20)
        ax.text(x, 0.2, "<b> & </svg>")
        return readout(x)

    return Explorer(figure, draw, alt="A dot.", x=stops("x", 0.25, [0.25, 0.5, 0.75]))


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)), dtype=int)


def test_the_live_picture_is_vector_art_with_every_definition_that_it_uses():
    root = ElementTree.fromstring(bytes(dot_explorer().set(x=0.5)._view.value))
    values = [value for element in root.iter() for value in element.attrib.values()]
    used = {value.strip("url(#)") for value in values if value.startswith(("#", "url(#"))}
    assert used and used <= {element.get("id", "").strip("url(#)") for element in root.iter()}
    assert not root.findall(".//{*}image")


def test_the_png_picture_follows_the_controls():
    explorer = dot_explorer()
    picture, (ax,) = explorer.picture, explorer.figure.axes
    for x in (0.75, 0.25):
        explorer.set(x=x)
        _, columns = np.nonzero((pixels(picture.value) == (255, 0, 0)).all(axis=2))
        box = ax.get_position()
        assert columns.mean() == pytest.approx(1000 * (box.x0 + x * box.width), abs=2)


def test_a_still_picture_keeps_the_table_and_the_caution():
    def below_the_figure(cell="1", warnings=()):
        explorer = dot_explorer(lambda x: Readout(table=[["α"], [cell]], warnings=warnings))
        return pixels(explorer.still())[26 + 360 :]

    assert (below_the_figure("1") != below_the_figure("7")).any()
    amber = [(below_the_figure(warnings=w) == (230, 159, 0)).all(axis=2) for w in ([], ["Mind."])]
    assert not amber[0].any() and amber[1].any()


def test_a_slider_through_stops_shows_the_kernels_value_and_no_box_to_type_in():
    explorer = dot_explorer().set(x=0.75)
    control, label = explorer.widget.children[0].children[0].children
    assert not control.readout and label.value == "0.75"
