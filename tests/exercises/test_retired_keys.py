"""The checks of exercises that no lesson has, but that students' saved copies still call."""

import pytest

from helpers.exercises import check
from helpers.exercises.checking import all_exercises
from tests.exercises.key import keys_of, retired_keys_of
from tests.exercises.test_keys import opening_for
from tests.lessons.demands import full_lessons
from tests.released.lists import SOLUTIONS

pytestmark = pytest.mark.slow


def retired_keys():
    """Each lesson's key module lists its own, as `RETIRED_KEYS`."""
    found = {}
    for script in full_lessons():
        found |= retired_keys_of(script.stem)
    return found


def test_every_released_exercise_has_a_key():
    current = {name for script in full_lessons() for name in keys_of(script.stem)}
    released = {name for solutions in SOLUTIONS.values() for name in solutions}
    assert released - current == set(retired_keys())


def test_right_answers_pass_and_wrong_ones_get_their_own_diagnosis():
    for name, key in retired_keys().items():
        assert len(all_exercises()[name]) == len(key.calls), name
        for function in key.right:
            assert check(name, function).status == "correct", name
        for why, function in key.mistakes.items():
            assert repr(check(name, function)).startswith(opening_for(name, why)), name
        for function in key.near_misses:
            assert repr(check(name, function)).startswith("Not yet. Wrong in"), name
