"""Every exercise's check, against right answers, known mistakes, near misses and mutants."""

import ast
from itertools import takewhile

import numpy as np
import pytest

from helpers.course.copies.editions import exercises_in
from helpers.exercises import Case, check
from helpers.exercises.case import CASES_FOLDER
from helpers.exercises.checking import all_exercises
from helpers.exercises.wording import as_likelihood
from tests.exercises.key import keys_of
from tests.exercises.mutants import mutants, passes
from tests.lessons.demands import full_lessons, lesson_in
from tests.released.lists import SOLUTIONS

pytestmark = pytest.mark.slow
each_lesson = pytest.mark.parametrize("script", full_lessons(), ids=lambda path: path.stem)


def imports_before(lesson, blank):
    cells = takewhile(lambda cell: cell is not blank, lesson.cells)
    code = ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))
    code.body = [node for node in code.body if isinstance(node, ast.Import | ast.ImportFrom)]
    return ast.unparse(code)


def run(code):
    variables = {}
    exec(code, variables)
    return variables


def without_rng(arguments):
    return tuple(value for value in arguments if not isinstance(value, np.random.Generator))


def opening_for(name, why):
    """A mistake that gives one answer in every case is too weak a match to be named."""
    answers = {str(case.mistakes[why]) for case in all_exercises()[name]}
    return "Not yet. Wrong in" if len(answers) == 1 else f"Not yet. {as_likelihood(why)} Wrong in"


@each_lesson
def test_stored_cases_are_the_keys_own(script):
    keys = keys_of(script.stem)
    assert set(keys) == {exercise.name for exercise in exercises_in(lesson_in(script))}
    for name, key in keys.items():
        assert len(key.calls) >= 6 and len(key.right) >= 3, name
        assert key.mistakes and len(key.near_misses) >= 5, name
        assert (CASES_FOLDER / f"{name}.json").stat().st_size <= 60_000, name
        stale = f"{name}: run `python -m tests.exercises.write_cases {script.name[:2]}`"
        for case, call in zip(all_exercises()[name], key.calls, strict=True):
            assert (case.rtol, case.atol) == (key.rtol, key.atol), stale
            assert list(case.mistakes) == list(key.mistakes), stale
            closely = Case((), None, rtol=1e-9)
            assert closely.matches(without_rng(call), without_rng(case.arguments)), stale


@pytest.mark.ci
@each_lesson
def test_right_answers_pass_and_wrong_ones_get_only_their_own_diagnosis(script):
    faults = []
    for name, key in keys_of(script.stem).items():
        trials = [(f"right[{k}]", one, "Correct.") for k, one in enumerate(key.right)]
        trials += [(why, one, opening_for(name, why)) for why, one in key.mistakes.items()]
        trials += [
            (f"near_misses[{k}]", one, "Not yet. Wrong in") for k, one in enumerate(key.near_misses)
        ]
        for label, function, opening in trials:
            if not repr(verdict := check(name, function)).startswith(opening):
                faults.append(f"{name}, {label}: {verdict}")
    assert not faults, "\n".join(faults)


@each_lesson
def test_the_blank_is_untried_and_the_solution_right(script):
    lesson = lesson_in(script)
    for exercise in exercises_in(lesson):
        imports, name = imports_before(lesson, exercise.blank), exercise.name
        for code, status in [(exercise.blank.source, "untried"), (exercise.solved_code, "correct")]:
            verdict = check(name, run(f"{imports}\n{code}")[name])
            assert verdict.status == status, verdict


@pytest.mark.ci
@each_lesson
def test_no_slip_in_the_solution_passes(script):
    lesson, survivors, harmless = lesson_in(script), {}, {}
    for exercise in exercises_in(lesson):
        name, cases = exercise.name, all_exercises()[exercise.name]
        variables = run(imports_before(lesson, exercise.blank))
        slips = mutants(exercise.solved_code, name, variables, cases[0].arguments)
        survivors[name] = {slip for slip, one in slips if all(passes(one, case) for case in cases)}
        harmless[name] = set(keys_of(script.stem)[name].harmless)
    unexplained = [
        f"{name}: {slip}" for name in survivors for slip in survivors[name] - harmless[name]
    ]
    assert not unexplained, "\n".join(unexplained)


def test_every_check_belongs_to_one_exercise():
    used = [found.name for path in full_lessons() for found in exercises_in(lesson_in(path))]
    released = {name for solutions in SOLUTIONS.values() for name in solutions}
    # A released exercise keeps its check for students' saved copies, even when no lesson has it.
    assert sorted([*used, *(released - set(used))]) == sorted(all_exercises())
