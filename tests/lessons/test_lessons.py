"""What every lesson must do. What needs a kernel is in one_run.py."""

import ast
import re

import jupytext
import nbformat
import pytest
from jupytext.config import load_jupytext_configuration_file

from helpers.course.content import ROOT, lesson_scripts, notebook_of, teaching_notes
from helpers.course.copies.editions import exercises_in
from helpers.course.faults.script import faults_in
from helpers.course.listings import stale_files
from helpers.course.notebooks import WIDGET_VIEW, cell_inputs
from tests.lessons.demands import full_lessons, lesson_in
from tests.released.lists import listed_in

ENDING = ["Recap", "Test yourself", "What to read", "Next"]
each_lesson = pytest.mark.parametrize("script", lesson_scripts(), ids=lambda path: path.stem)


def cells_of_kind(notebook, kind):
    return [cell for cell in notebook.cells if cell.cell_type == kind]


@each_lesson
def test_notebook_matches_its_script(script):
    saved = nbformat.read(notebook_of(script), 4)
    assert cell_inputs(saved) == cell_inputs(lesson_in(script)), "run `vanishing-errors build`"


@pytest.mark.slow
@each_lesson
def test_build_finds_no_fault(script):
    assert faults_in(script) == []


def test_the_lists_of_lessons_are_up_to_date():
    assert list(stale_files()) == [], "run `vanishing-errors build 00`"


def test_every_released_lesson_is_held_to_the_whole_anatomy():
    assert {script.name[:2] for script in full_lessons()} >= set(listed_in("lessons.txt"))


def test_every_notebook_has_a_script():
    assert sorted((ROOT / "notebooks").glob("*.ipynb")) == [*map(notebook_of, lesson_scripts())]


@each_lesson
def test_notebook_writes_back_to_the_same_script(script):
    """jupytext forgives a notebook for being newer, as after a clone, only if this holds."""
    config = load_jupytext_configuration_file(str(ROOT / "jupytext.toml"))
    saved = nbformat.read(notebook_of(script), 4)
    assert jupytext.writes(saved, "py:percent", config=config) == script.read_text("utf-8")


@each_lesson
def test_saved_notebook_reads_without_a_kernel(script):
    for cell in cells_of_kind(nbformat.read(notebook_of(script), 4), "code"):
        assert cell.execution_count, cell.source
        if "alt" in cell.metadata or "\nplt.show()" in cell.source:
            assert any("image/png" in out.get("data", {}) for out in cell.outputs), cell.source
        for output in cell.outputs:
            assert WIDGET_VIEW not in output.get("data", {})
            assert not re.search(r"/(tmp|home|root|Users|work)/", str(output.get("text", "")))
            if "image/png" in output.get("data", {}):
                assert output.metadata.get("image/png", {}).get("alt"), f"no alt: {cell.source}"


@pytest.mark.parametrize("script", full_lessons(), ids=lambda path: path.stem)
def test_anatomy(script):
    lesson = lesson_in(script)
    opening = lesson.cells[0].source
    assert re.match(rf"# {script.name[:2]} · .+\?\n", opening), "the title is a question"
    for part in ("You will learn to", "You need", "minutes"):
        assert part in opening
    prose = "\n".join(cell.source for cell in cells_of_kind(lesson, "markdown"))
    assert "First choose **Run ▸ Run All Cells**." in opening
    assert "**Predict.**" in prose and "**Notice.**" in prose
    core, _, rest = prose.partition("\n## Going further")
    assert "(real work)" in core and "### Pencil and paper" in core
    assert re.findall(r"^## (.+)", rest or core, re.MULTILINE)[-4:] == ENDING
    assert len(exercises_in(lesson)) >= 3
    assert teaching_notes(script.stem), "write its page in docs/teaching-notes/"


@each_lesson
def test_code_cells_are_short_and_run_anywhere(script):
    for cell in cells_of_kind(lesson_in(script), "code"):
        assert "sys.path" not in cell.source
        if "train_d3f(" in cell.source:  # a slow machine would show a progress bar
            assert re.search(r"progress=False|epochs=1\b", cell.source), cell.source
        assert len([line for line in cell.source.splitlines() if line]) <= 15, cell.source


@each_lesson
def test_the_saved_exercises_are_untried(script):
    for exercise in exercises_in(nbformat.read(notebook_of(script), 4)):
        assert exercise.blank.outputs[-1].data["text/plain"].startswith("Not tried"), exercise.name


@each_lesson
def test_no_other_cell_depends_on_a_students_answer(script):
    lesson = lesson_in(script)
    for exercise in exercises_in(lesson):
        for cell in cells_of_kind(lesson, "code"):
            names = {getattr(node, "id", None) for node in ast.walk(ast.parse(cell.source))}
            assert cell is exercise.blank or exercise.name not in names, cell.source


@pytest.mark.slow
def test_nbval_compares_every_output_but_one_of_pure_round_off():
    cells = [cell for script in lesson_scripts() for cell in lesson_in(script).cells]
    (ignored,) = [cell for cell in cells if "nbval" in str(cell).lower()]
    assert "by FFT" in ignored.source
