"""Moving controls from code, and the values at which an explorer opens."""

import ipywidgets
import numpy as np
import pytest

from helpers import SequenceTest
from helpers.explorers.errors import error_explorer
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import choice, slider, stops, switch, with_value
from helpers.explorers.toolkit.readout import Readout

COINS = SequenceTest([0, 0, 0, 1], [0, 1, 1, 1])


@pytest.fixture(scope="module")
def explorer():
    return Explorer(
        new_figure(0.5),
        lambda **values: Readout([repr(values)]),
        alt="Nothing.",
        n=slider("n", 10, 2, 40, 2),
        s=slider("s", 0.0, -0.3, 0.7, 0.1),
        gamma=stops("γ", 0, [-4, -2, 0, 2]),
        target=stops("α", 1e-3, [1e-3, 1e-6, 1e-9]),
        method=choice("method", ["a", "b"]),
        exact=switch("exact"),
        own=ipywidgets.IntSlider(max=5),
    )


@pytest.mark.parametrize(
    ("name", "value", "stop"),
    [
        ("gamma", -2.1, -2),
        ("gamma", np.float32(1.5), 2),
        ("n", 12.9, 12),
        ("n", np.array(40), 40),
        ("s", 0.33, 0.3),
        ("s", 7 * 0.1, 0.7),
        ("s", 0.01, 0.0),
        ("target", 1e-7, 1e-6),
        ("method", np.str_("b"), "b"),
        ("exact", np.False_, False),
    ],
)
def test_a_value_in_range_goes_to_the_nearest_stop_and_is_drawn_there(explorer, name, value, stop):
    assert repr(explorer.set(**{name: value}).values[name]) == repr(stop)
    assert explorer.readout.lines == [repr(explorer.values)]


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        *(
            ("n", bad, "from 2 to 40")
            for bad in (1000, 1, "4", None, True, [4], np.nan, 4j, 10**400)
        ),
        ("s", 0.71, "from -0.3 to 0.7"),
        ("gamma", -np.inf, "from -4 to 2"),
        ("target", 0, "from 1e-09 to 0.001"),
        ("own", 6, "from 0 to 5"),
        ("method", "c", "one of .'a', 'b'."),
        ("method", np.array(["a", "b"]), "one of .'a', 'b'."),
        ("exact", "no", "one of .False, True."),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_value_is_told_the_range_and_moves_nothing(explorer, name, value, words):
    explorer.set(n=10, s=0)
    before = explorer.values, explorer.readout
    with pytest.raises(ValueError, match=f"{name} must be .*{words}"):
        explorer.set(**{"n": 4, "s": 0.5} | {name: value})
    assert (explorer.values, explorer.readout) == before


def test_a_slider_cannot_open_outside_its_range():
    with pytest.raises(ValueError, match="from 1 to 5"):
        slider("n", 9, 1, 5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "gamma", "n"),
    [({"n": 50}, 0.5, 50), ({"longest": 3}, 0.5, 3), ({"gamma": 7}, 7, 5), ({"gamma": -3}, -3, 5)],
)
def test_the_error_explorer_stretches_to_open_where_it_is_asked(arguments, gamma, n):
    values = error_explorer(COINS, **arguments).values
    assert (values["gamma"], values["n"]) == (gamma, n)


@pytest.mark.parametrize("opening", [1000, 2000, 5000])
def test_a_slider_shows_its_value_on_whichever_stop_it_opens(opening):
    control = stops("n", opening, [1000, 2000, 5000])
    shown = with_value(control).children[1]
    assert shown.value == f"{opening:,}"
    for control.value in (5000, 1000):
        assert shown.value == f"{control.value:,}"
