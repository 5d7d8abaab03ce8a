"""From the command to a CSV of marks, with real nbgrader."""

import copy
import re
import subprocess
import sys
import tarfile
import zipfile
from types import SimpleNamespace

import nbformat
import pytest

from helpers.course.cli import main
from helpers.course.content import ROOT
from tests.homework.course import (
    SET,
    answer_cells,
    answered,
    exported_marks,
    feedback_pages,
    hand_in,
    nbgrader,
    read,
)
from tests.homework.test_sets import HIDDEN, SEEDS, SOLUTION, model

pytestmark = [pytest.mark.ci, pytest.mark.xdist_group("route")]
SCRIPTS = sorted((ROOT / "homework").glob("*.py"))
FULL = 20
# These pass every visible test.
HARD_CODED = [
    "alarms, line_precision = 100, 0.5",
    "def line_cost(*arguments): return 625",
    "ultrasound_auc = xray_auc = (0.8, 0.9); chosen, gamma, cost = 'xray', 1, 1",
    "verdicts = dict.fromkeys(['aluminium', 'bronze', 'iron'], 'open')\n"
    "miss_intervals = dict.fromkeys(verdicts, (0, 1))",
    "needed, pass_chance = 100, 0.5",
]
# Right, but it warns, and shows what the hidden tests pass to it and leave behind.
NOISY = """
import sys, warnings
quiet_cost, seen = line_cost, []
def line_cost(*arguments):
    if len(arguments[0]) < 100:
        warnings.warn(f"LEAK{'ED'} {arguments}")
        print(f"LEAK{'ED'}", arguments)
        seen.append(arguments)
    return quiet_cost(*arguments)
"""
# The limit is short only for this student's loop, so a busy machine fails no one else.
SHORT_LIMIT = "c.Execute.timeout_func = lambda cell: 2 if '# endless' in cell.source else 180\n"


def last_years_answers():
    _, _, defined = model(ROOT / "homework" / f"{SET}.py", SEEDS[1])
    names = set(re.findall(r"\w+", " ".join(HARD_CODED))) - {"line_cost"}
    return [
        "import numpy as np\n" + "\n".join(f"{n} = {cell[n]!r}" for n in names & cell.keys())
        for cell in defined
    ]


def untidy(folder):
    notebook = answered(folder)
    cells = answer_cells(notebook)
    cells[1].source += NOISY
    copied, foreign = copy.deepcopy(cells[0]), copy.deepcopy(cells[0])
    copied.id, foreign.id, foreign.metadata.nbgrader.grade_id = "copied", "foreign", "answer-99"
    last = nbformat.v4.new_code_cell("raise ValueError(f'LEAK{\"ED\"} {seen} {case}')")
    notebook.cells += [copied, foreign, last]
    return notebook


def tampered(folder):
    """Hard-coded answers, with one marked test deleted and the others emptied."""
    notebook = answered(folder, HARD_CODED)
    tests = [
        c for c in notebook.cells if c.cell_type == "code" and c.metadata.nbgrader.get("points")
    ]
    for cell in tests:
        cell.source = "pass"
    notebook.cells.remove(tests[0])
    return notebook


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("route") / "mon cours d'été"
    assert main(["homework", str(folder), "--seed", str(SEEDS[0])]) == 0
    with (folder / "nbgrader_config.py").open("a") as config:
        config.write(SHORT_LIMIT)
    nbgrader(folder, "generate_assignment", "*")
    return folder


@pytest.fixture(scope="module")
def marked(course):
    endless = answered(course)
    answer_cells(endless)[0].source = "while True: pass  # endless"
    right = nbformat.writes(answered(course))
    uploads = {
        f"blank_{SET}": nbformat.writes(read(course, "release")),
        f"damaged_{SET}": right[: len(right) // 2],
        f"endless_{SET}": nbformat.writes(endless),
        f"hardcoded_{SET}": nbformat.writes(tampered(course)),
        f"lastyear_{SET}": nbformat.writes(answered(course, last_years_answers())),
        f"model_{SET}": right,
        "untidy_my final answers (2)": nbformat.writes(untidy(course)),
    }
    archive = course / "downloaded" / SET / "archive" / "from_the_platform.zip"
    archive.parent.mkdir(parents=True)
    with zipfile.ZipFile(archive, "w") as bundle:
        for name, text in uploads.items():
            bundle.writestr(f"{name}.ipynb", text)
        bundle.writestr(f"__MACOSX/._model_{SET}.ipynb", "")
    nbgrader(course, "zip_collect", SET)
    hand_in(course, "byhand", right, file="renamed")
    log = nbgrader(course, "autograde", SET, status=1)
    nbgrader(course, "generate_feedback", SET)
    return SimpleNamespace(log=log, marks=exported_marks(course), pages=feedback_pages(course))


def secret_lines(notebook):
    """The lines of hidden tests, solutions and written answers, but for those shown elsewhere."""
    secret, shown = [], []
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.metadata.nbgrader.solution:
            secret += re.split(r"[\n`*$]", cell.source)
        else:
            for region in HIDDEN.findall(cell.source) + SOLUTION.findall(cell.source):
                secret += region.splitlines()
            shown.append(SOLUTION.sub("", HIDDEN.sub("", cell.source)))
    lines = {line.strip() for line in secret}
    return {line for line in lines if len(line) > 25 and line not in "\n".join(shown)}


@pytest.mark.parametrize("name", [script.stem for script in SCRIPTS])
def test_a_release_has_no_seed_solution_or_hidden_test(course, name):
    released = "\n".join(cell.source for cell in read(course, "release", name).cells)
    secrets = secret_lines(read(course, "source", name))
    assert secrets and not [line for line in secrets if line in released]
    for path in (course / "release" / name).rglob("*.*"):
        assert str(SEEDS[0]).encode() not in path.read_bytes()


def test_right_answers_earn_every_automatic_mark_even_renamed_and_untidy(marked):
    assert marked.marks["model"] == marked.marks["untidy"] == FULL


def test_no_work_earns_next_to_nothing(marked):
    assert marked.marks["blank"] == marked.marks["hardcoded"] == 0
    assert marked.marks["lastyear"] <= 0.15 * FULL
    assert "no answer was given" in marked.pages["blank"]
    assert "`alarms` is not right." in marked.pages["lastyear"]
    assert not [name for name, page in marked.pages.items() if "did not pass this test" in page]


def test_an_endless_loop_costs_only_its_question(marked):
    assert marked.marks["endless"] == FULL - 3
    assert "ran out of time" in marked.pages["endless"]


def test_what_cannot_be_marked_is_named_and_stops_no_one_else(marked):
    named = re.findall(rf"error processing assignment '{SET}' for student '(\w+)'", marked.log)
    assert named == ["byhand", "damaged"] and marked.marks.keys() - marked.pages.keys() == {*named}
    assert marked.marks["byhand"] is None and marked.marks["damaged"] is None
    assert re.search(r"Skipping unknown notebook: .*renamed.ipynb", marked.log)
    assert "does not appear to be JSON" in marked.log


def test_feedback_leaks_nothing(course, marked):
    source = read(course, "source")
    secrets = secret_lines(source)
    models = "\n".join(cell.source for cell in answer_cells(source))
    hidden = "\n".join(HIDDEN.findall("\n".join(cell.source for cell in source.cells)))
    values = set(re.findall(r"\d+\.\d{6,}", hidden))
    assert values and "LEAKED" in str(read(course, "autograded/untidy"))
    for student, page in marked.pages.items():
        own = models if student in ("model", "untidy", "endless") else ""
        assert not [line for line in secrets if line in page and line not in own], student
        assert not [word for word in (*values, "LEAKED", str(SEEDS[0])) if word in page], student
        assert "(hidden tests)" in page


def test_a_second_call_leaves_marked_work_alone(course, marked):
    def contents():
        return {path: path.read_bytes() for path in course.rglob("*") if path.is_file()}

    before = contents()
    assert main(["homework", str(course), "--seed", str(SEEDS[0])]) == 0
    assert contents() == before


def test_no_distribution_holds_a_set(tmp_path):
    # Asked for both, `build` makes each from the clone. The sdist's wheel has only what it has.
    command = [sys.executable, "-m", "build", "--sdist", "--wheel", "--outdir", tmp_path, ROOT]
    subprocess.run(command, check=True, capture_output=True)
    with (
        zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel,
        tarfile.open(next(tmp_path.glob("*.tar.gz"))) as sdist,
    ):
        assert "helpers/course/homework/nbgrader_config.txt" in wheel.namelist()
        for name in wheel.namelist() + sdist.getnames():
            outside_the_marking_code = name.replace("helpers/course/homework/", "")
            assert "homework/" not in outside_the_marking_code
            assert not any(script.name in name for script in SCRIPTS)
        assert not [name for name in wheel.namelist() if b"def line_cost" in wheel.read(name)]
