"""Every problem set, for several seeds. Its cells run here, which is quicker than nbgrader."""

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


def mark(script, seed, answers=None):
    """The share of automatic marks, the failures, and what each answer cell defined.

    `answers` stands in for the model's code, with a dictionary of variables for each answer cell.
    """
    variables, earned, total, failures, defined = {}, 0, 0, [], []
    quiet = contextlib.redirect_stdout(io.StringIO())
    with TemporaryDirectory() as folder, contextlib.chdir(folder), quiet:
        for name, content in files_of(script, seed).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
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
    plt.close("all")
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
    assert any("assert" in HIDDEN.sub("", cell.source) for cell in tests)
    for cell in tests:
        assert bool(HIDDEN.search(cell.source)) == bool(cell.metadata.nbgrader.points), cell.source
    assert all(SOLUTION.search(cell.source) for cell in cells if is_answer(cell))
