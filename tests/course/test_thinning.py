import math
import operator

import numpy as np
import pytest

from helpers.course.in_kernel.states import needed_states, stated_walks
from helpers.course.in_kernel.thinning import MOST_STATES, Control, grids, limits, route
from helpers.explorers.bells import bell_explorer
from tests.lessons.walks import follow


def slider(labels, opening=0, label="x"):
    return Control(label, "slider", [*map(str, labels)], opening)


def states(recorded):
    return sum(math.prod(map(len, grid)) for grid in recorded)


def test_few_states_are_all_kept_and_nothing_is_said():
    controls = [slider(range(7)), Control("m", "menu", "abc", 1), slider(range(5))]
    recorded = grids(controls)
    assert states(recorded) == 7 * 3 * 5 and limits(controls, recorded) == ""
    assert recorded[0][1] == [1]


def test_a_stop_that_the_lesson_names_is_kept():
    assert 13 in grids([slider(range(50))], [(13,)], most=3)[0][0]
    assert 13 not in grids([slider(range(50))], most=3)[0][0]


def test_a_named_state_is_kept_however_many_menus_it_changes():
    controls = [slider(range(90)), *[Control("m", "menu", "abcd", 0)] * 5]
    state = (37, 1, 2, 3, 1, 2)

    def is_kept(recorded):
        return any(all(map(operator.contains, grid, state)) for grid in recorded)

    recorded = grids(controls, [state])
    assert is_kept(recorded) and not is_kept(grids(controls))
    assert all(37 in grid[0] for grid in recorded)  # so no menu moves the slider


def test_marks_name_stops_by_value_or_by_label():
    marks = {"stops": {"n": [3]}, "states": [{"n": 25, "threshold": "-1.90"}, {"threshold": 0.3}]}
    explorer = bell_explorer()
    assert stated_walks(explorer, marks) == [[(20, 2)], [(1, 24), (23, 0)]]
    assert needed_states(explorer, marks) == [(20, 2), (1, 0), (1, 24), (23, 24), (23, 0)]


def test_a_route_moves_one_control_at_a_time_and_passes_each_option_of_a_menu():
    controls = [slider(range(9), 4), Control("m", "menu", "abc", 0)]
    assert route(controls, [(8, 2), (8, 2), (0, 1)]) == [(8, 0), (8, 1), (8, 2), (0, 2), (0, 1)]


@pytest.mark.parametrize("seed", range(10))
def test_no_step_of_any_stated_walk_moves_another_control(seed):
    rng = np.random.default_rng(seed)
    controls = [slider(range(60), 7), *[Control("m", "menu", "abcd", 1)] * 4, slider(range(30))]
    walk = [tuple(int(rng.integers(len(one.labels))) for one in controls) for _ in range(4)]
    follow(controls, grids(controls, route(controls, walk)), walk)
    with pytest.raises(AssertionError, match="moves another control"):
        follow(controls, grids(controls, walk), walk)  # without the states on the way


def test_a_walk_to_a_stop_that_was_left_out_fails():
    controls = [slider(range(50))]
    with pytest.raises(AssertionError, match="cannot be reached"):
        follow(controls, grids(controls, most=3), [(13,)])


@pytest.mark.parametrize(
    ("stops", "cause"), [({"threshold": [0.35]}, "no stop at 0.35"), ({"m": [1]}, "No control")]
)
def test_a_mark_that_names_no_stop_is_refused(stops, cause):
    with pytest.raises(ValueError, match=cause):
        needed_states(bell_explorer(), {"stops": stops})


@pytest.mark.parametrize("seed", range(20))
def test_any_explorer_is_thinned_to_its_budget_and_the_page_says_so(seed):
    rng = np.random.default_rng(seed)
    sliders = [slider(range(n), rng.integers(n), f"s{n}") for n in rng.integers(40, 90, 2)]
    others = [Control("m", "menu", "abcd"[:n], 0) for n in rng.integers(2, 5, rng.integers(7))]
    recorded = grids(controls := sliders + others)
    assert 0.9 * MOST_STATES < states(recorded) <= MOST_STATES
    for grid in recorded:
        for one, stops in zip(sliders, grid, strict=False):
            assert {0, one.opening, len(one.labels) - 1} <= set(stops)
    for place, menu in enumerate(others, 2):
        assert {grid[place][0] for grid in recorded} == set(range(len(menu.labels)))
    said = limits(controls, recorded)
    assert "Fewer stops" in said
    assert ("At most" in said) == (len(recorded) < math.prod(len(m.labels) for m in others))
