"""Marks, feedback and the CSV for odd notebooks, in a folder with the released settings.

An instructor's nbgrader_config.py is never rewritten, so each cure has to work with the old one.
"""

import copy
from types import SimpleNamespace

import nbformat
import pytest

from helpers.course.cli import main
from helpers.course.content import ROOT
from tests.homework.course import exported_rows, feedback_pages, hand_in, nbgrader, read

pytestmark = [pytest.mark.ci, pytest.mark.xdist_group("awkward submissions")]
NAME = "mine"
SCRIPT = """\
# %% tags=["setup"]
key.share, key.rest = 0.314159, 0.685841

# %% [markdown]
# Give `share` and `interval`.

# %%
given = 1

# %% tags=["answer"]
### BEGIN SOLUTION
share, interval = key.share, (0.1, 0.2)
### END SOLUTION

# %% points=2 tags=["test"]
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
mistakes = {"Did you give the share " "that is left?": key.rest}
require_close(as_share(share, "share"), key.share, "`share` is off.", atol=0.01, mistakes=mistakes)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
from helpers.exercises.graded import as_interval

### BEGIN HIDDEN TESTS
assert as_interval(interval, "interval") == (0.1, 0.2), "It should start at one tenth."
### END HIDDEN TESTS

# %% [markdown] points=1 tags=["written"]
# A model answer.
"""
PROSE, GIVEN, ANSWER, TEST, SECOND_TEST, WRITTEN = range(6)
RIGHT = "share, interval = 0.314, (0.1, 0.2)"
# It has the test raise an error of the kind that the page shows, with the secret in its message.
TELLTALE = """
import helpers.exercises.graded as graded
def tell(answer, right, *_, **__):
    raise graded.WrongAnswer(f"It is {right}")
graded.require_close, share, interval = tell, 0.5, (0.3, 0.4)
"""
SKIP_TESTS = """
def skip_a_test(cell, cell_index):
    if cell.metadata.nbgrader.grade:
        cell.metadata.tags = ["skip-execution"]
c.Execute.on_cell_start = skip_a_test
"""
EXPORTER = "--exporter=helpers.course.marking.ExportMarks"


def pasted(cell, source):
    return nbformat.from_dict(copy.deepcopy(cell) | {"source": source, "id": f"copy-{cell.id}"})


def submissions(folder):
    def release(answer=None):
        notebook = read(folder, "release", NAME)
        notebook.cells[ANSWER].source = answer or notebook.cells[ANSWER].source
        return notebook

    made = {
        "Lee, Ann": release(RIGHT),
        "=1+1": release("share, interval = 31.4, (0.1, 0.2)"),
        "mistaken": release("share = 0.686"),
        "telltale": release(TELLTALE),
    }
    made["skips"] = release()
    for cell in made["skips"].cells:
        cell.metadata.tags = ["skip-execution", "raises-exception"]

    made["copies"] = notebook = release("pass")
    cells = notebook.cells
    blank_written, cells[WRITTEN].source = pasted(cells[WRITTEN], cells[WRITTEN].source), "Mine."
    cells.append(blank_written)
    cells.insert(SECOND_TEST + 1, pasted(cells[SECOND_TEST], "interval = (0.1, 0.2)"))
    cells.insert(GIVEN + 1, pasted(cells[GIVEN], "share = 0.314 * given"))
    cells.insert(PROSE + 1, pasted(cells[PROSE], "My reasoning."))

    made["edits"] = notebook = release("pass")
    notebook.cells[GIVEN].source = "share = 0.314 * given"
    notebook.cells[TEST].source = "interval = (0.1, 0.2)"
    del notebook.cells[SECOND_TEST:]
    notebook.nbformat_minor = 0  # as Colab saves it
    for cell in notebook.cells:
        del cell["id"]
    return made


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    sets, folder = tmp_path_factory.mktemp("sets"), tmp_path_factory.mktemp("course")
    (sets / f"{NAME}.py").write_text(SCRIPT)
    assert main(["homework", str(folder), "--seed", "1", "--sets", str(sets)]) == 0
    config = folder / "nbgrader_config.py"
    config.write_bytes((ROOT / "tests/released/nbgrader_config.txt").read_bytes())
    nbgrader(folder, "generate_assignment", NAME)
    made = submissions(folder)
    again = dict.fromkeys(["again, dies", "again, unrun"], made["Lee, Ann"])
    for student, notebook in (made | again).items():
        hand_in(folder, student, nbformat.writes(notebook), name=NAME)
    nbgrader(folder, "autograde", NAME)

    # Two are marked again: one's kernel dies, and a setting keeps the other's tests from running.
    made["Lee, Ann"].cells[ANSWER].source = "import os; os._exit(1)"
    hand_in(folder, "again, dies", nbformat.writes(made["Lee, Ann"]), name=NAME)
    with config.open("a") as stream:
        stream.write(SKIP_TESTS)
    nbgrader(folder, "autograde", NAME, "--student=again*", "--force", status=1)
    hand_in(folder, "late", nbformat.writes(made["edits"]), name=NAME)
    nbgrader(folder, "db", "student", "add", "absent")
    nbgrader(folder, "generate_feedback", NAME)
    rows = exported_rows(folder, EXPORTER, name=NAME)
    return SimpleNamespace(rows=rows, pages=feedback_pages(folder, NAME))


def outcome(marked, student):
    return marked.rows[student]["score"], marked.rows[student]["status"]


def test_a_tag_skips_no_test(marked):
    assert outcome(marked, "skips") == ("0.0", "marked")
    assert "no answer was given" in marked.pages["skips"]


def test_a_test_that_did_not_run_earns_nothing(marked):
    assert outcome(marked, "again, unrun") == ("0.0", "marked")
    assert "this test did not run" in marked.pages["again, unrun"]


def test_what_is_typed_into_a_copied_cell_is_kept(marked):
    assert outcome(marked, "copies") == ("3.0", "partly marked")  # its written answer waits
    assert "My reasoning." in marked.pages["copies"]
    assert marked.pages["copies"].count("given = 1") == 1


def test_what_is_typed_into_a_locked_cell_is_kept_and_deleted_tests_come_back(marked):
    assert outcome(marked, "edits") == ("3.0", "marked")


def test_an_id_stays_one_field_of_text(marked):
    assert outcome(marked, "Lee, Ann") == ("3.0", "marked")
    assert outcome(marked, "'=1+1") == ("1.0", "marked")


def test_work_that_is_not_marked_has_no_score_not_even_an_earlier_one(marked):
    assert outcome(marked, "again, dies") == outcome(marked, "late") == ("", "not marked")
    assert outcome(marked, "absent") == ("", "not submitted")


def test_feedback_names_the_part_and_the_likely_mistake(marked):
    assert "`share` is off.\nDid you give the share that is left?" in marked.pages["mistaken"]
    assert "`interval` is not defined" in marked.pages["mistaken"]
    assert "`share`: this looks like a percentage" in marked.pages["=1+1"]
    assert "that is left" not in marked.pages["=1+1"]


def test_feedback_shows_no_computed_message_and_no_hidden_assert(marked):
    assert marked.pages["telltale"].count("did not pass this test") == 2
    for page in marked.pages.values():
        assert not [secret for secret in ("314159", "685841", "one tenth") if secret in page]
