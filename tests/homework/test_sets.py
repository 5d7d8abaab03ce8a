"""Every problem set, for several seeds. Its cells run here, which is quicker than nbgrader."""

import ast
import contextlib
import copy
import io
import os
import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib.pyplot as plt
import nbformat
import pytest

from helpers.course.content import ROOT
from helpers.course.homework.problem_sets import set_files

pytestmark = pytest.mark.slow
SEEDS = [987_654_321 + k for k in range(int(os.environ.get("HOMEWORK_SEEDS", 3)))]
each_set = pytest.mark.parametrize(
    "script",
    [
        pytest.param(path, id=path.stem, marks=pytest.mark.xdist_group(path.stem))
        for path in sorted((ROOT / "homework").glob("set*.py"))
    ],
)
HIDDEN = re.compile(r"### BEGIN HIDDEN TESTS.*?### END HIDDEN TESTS", re.DOTALL)
SOLUTION = re.compile(r"### BEGIN SOLUTION.*?### END SOLUTION", re.DOTALL)
files_of = cache(set_files)


def cells_of(script, seed):
    return nbformat.reads(files_of(script, seed)[f"{script.stem}.ipynb"].decode(), 4).cells


def is_answer(cell):
    return cell.cell_type == "code" and cell.metadata.nbgrader.solution


@contextlib.contextmanager
def quietly_beside(files):
    """Run code in a new folder that holds these files, and discard its output."""
    quiet = contextlib.redirect_stdout(io.StringIO())
    with TemporaryDirectory() as folder, contextlib.chdir(folder), quiet:
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
        yield
    plt.close("all")


def mark(script, seed, answers=None):
    """The share of automatic marks, the failures, and what each answer cell defined.

    `answers` stands in for the model's code, with a dictionary of variables for each answer cell.
    """
    variables, earned, total, failures, defined = {}, 0, 0, [], []
    with quietly_beside(files_of(script, seed)):
        for cell in [cell for cell in cells_of(script, seed) if cell.cell_type == "code"]:
            points, before = cell.metadata.nbgrader.get("points", 0), dict(variables)
            try:
                if answers is not None and is_answer(cell):
                    variables |= answers[len(defined)]
                else:
                    exec(cell.source.replace("plt.show()", "pass"), variables)
                earned += points
            except Exception as error:
                failures.append(f"{error!r} in:\n{cell.source[:300]}")
            total += points
            if is_answer(cell):
                defined.append({k: v for k, v in variables.items() if v is not before.get(k, ...)})
    return earned / total, failures, defined


model = cache(mark)


@each_set
@pytest.mark.parametrize("seed", SEEDS)
def test_the_model_answer_earns_every_automatic_mark(script, seed):
    share, failures, _ = model(script, seed)
    assert not failures, "\n\n".join(failures)
    assert share == 1


@each_set
def test_a_blank_earns_nothing(script):
    assert mark(script, SEEDS[0], [{} for _ in model(script, SEEDS[0])[2]])[0] == 0


@each_set
def test_last_years_numbers_earn_next_to_nothing(script):
    shares = []
    for last_year, seed in zip(SEEDS, SEEDS[1:] + SEEDS[:1], strict=True):
        numbers = [
            {name: value for name, value in cell.items() if not callable(value)}
            for cell in model(script, last_year)[2]
        ]
        shares.append(mark(script, seed, [copy.copy(cell) for cell in numbers])[0])
    assert sum(shares) / len(shares) <= 0.1, shares


@each_set
def test_a_seed_gives_the_same_set_again_and_is_nowhere_in_it(script):
    files = files_of(script, SEEDS[0])
    assert files == set_files(script, SEEDS[0]) != files_of(script, SEEDS[1])
    assert not any(str(SEEDS[0]).encode() in content for content in files.values())
    assert sum(map(len, files.values())) < 2_000_000


@each_set
def test_anatomy(script):
    cells = cells_of(script, SEEDS[0])
    graded = [cell for cell in cells if cell.metadata.nbgrader.grade]
    tests = [cell for cell in graded if cell.cell_type == "code"]
    assert any(cell.cell_type == "markdown" and len(cell.source) > 200 for cell in graded)
    assert sum(cell.metadata.nbgrader.points for cell in tests) == 20
    assert sum(cell.metadata.nbgrader.points for cell in graded) == 25
    assert any("require" in cell.source for cell in tests if not HIDDEN.search(cell.source))
    for cell in tests:
        assert bool(HIDDEN.search(cell.source)) == bool(cell.metadata.nbgrader.points), cell.source
    assert all(SOLUTION.search(cell.source) for cell in cells if is_answer(cell))


@each_set
def test_every_hidden_test_explains_itself_in_words_that_the_feedback_page_shows(script):
    """The page hides the message of a plain `assert`, and any message that is computed."""
    hidden = [cell.source for cell in cells_of(script, SEEDS[0]) if HIDDEN.search(cell.source)]
    for source in hidden:
        nodes = list(ast.walk(ast.parse(source)))
        assert not any(isinstance(node, ast.Assert) for node in nodes), source
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        places = {"require": 1, "require_close": 2}
        messages = [
            call.args[places[name]] for call in calls if (name := ast.unparse(call.func)) in places
        ]
        assert messages and all(isinstance(one, ast.Constant) for one in messages), source


@each_set
def test_the_solution_sheet_runs_and_explains_every_answer(script):
    files = set_files(script, SEEDS[0], worked=True)
    cells = nbformat.reads(files[f"{script.stem}.ipynb"].decode(), 4).cells
    variables, unexplained = {}, []
    with quietly_beside(files):
        for cell in cells:
            is_worked = "nbgrader" not in cell.metadata
            if cell.cell_type == "code":
                exec(cell.source.replace("plt.show()", "pass"), variables)
            if is_worked and cell.cell_type == "markdown":
                unexplained.clear()
            elif not is_worked and is_answer(cell):
                assert not unexplained, unexplained
                unexplained.append(cell.source)
    assert not unexplained
