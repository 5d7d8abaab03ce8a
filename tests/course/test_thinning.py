import math

import numpy as np
import pytest

from helpers.course.site.thinning import MOST_STATES, Control, grids, limits


def slider(labels, opening=0, label="x"):
    return Control(label, "slider", [*map(str, labels)], opening)


def states(recorded):
    return sum(math.prod(map(len, grid)) for grid in recorded)


def test_few_states_are_all_kept_and_nothing_is_said():
    controls = [slider(range(7)), Control("m", "menu", "abc", 1), slider(range(5))]
    recorded = grids(controls, "")
    assert states(recorded) == 7 * 3 * 5 and limits(controls, recorded) == ""
    assert recorded[0][1] == [1]


@pytest.mark.parametrize(
    ("prose", "label"),
    [
        ("Set γ = −3.5.", "-3.50"),
        ("at $n = 1{,}000$", "1,000"),
        ("a prevalence of 0.1%", "0.1%"),
        ("a target of $10^{-9}$", "1e-9"),
        ("a target of 1e-9", "10⁻⁹"),
    ],
)
def test_a_stop_that_the_lesson_names_is_kept(prose, label):
    labels = ["other"] * 50
    labels[13] = label
    assert 13 in grids([slider(labels)], prose, most=3)[0][0]
    assert 13 not in grids([slider(labels)], "H0 and lesson 77", most=3)[0][0]


@pytest.mark.parametrize("seed", range(20))
def test_any_explorer_is_thinned_to_its_budget_and_the_page_says_so(seed):
    rng = np.random.default_rng(seed)
    sliders = [slider(range(n), rng.integers(n), f"s{n}") for n in rng.integers(40, 90, 2)]
    others = [Control("m", "menu", "abcd"[:n], 0) for n in rng.integers(2, 5, rng.integers(7))]
    recorded = grids(controls := sliders + others, "")
    assert 0.9 * MOST_STATES < states(recorded) <= MOST_STATES
    for grid in recorded:
        for one, stops in zip(sliders, grid, strict=False):
            assert {0, one.opening, len(one.labels) - 1} <= set(stops)
    for place, menu in enumerate(others, 2):
        assert {grid[place][0] for grid in recorded} == set(range(len(menu.labels)))
    said = limits(controls, recorded)
    assert "Fewer stops" in said
    assert ("At most" in said) == (len(recorded) < math.prod(len(m.labels) for m in others))
