"""`vanishing-errors sheet`, and the worked cells that only it shows."""

import pytest

from helpers.course.homework.problem_sets import set_files
from tests.course.test_command import run
from tests.course.test_students_work import files_in
from tests.homework.course import page_text
from tests.homework.test_command import NOTEBOOK, SCRIPT, SEED

WORKED = """\
# %% [markdown] tags=["worked"]
# Add {{key.n}} to itself.

# %% tags=["worked"]
open("note.txt", "w").close()
print("The answer is", twice)

"""
WRITTEN = "# %% [markdown] points=1"
EXPLAINED = SCRIPT.replace(WRITTEN, WORKED + WRITTEN)


@pytest.fixture
def script(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sets").mkdir()
    (tmp_path / "sets/mine.py").write_text(EXPLAINED)
    assert run(capsys, "homework", "course", "--seed", SEED, "--sets", "sets")[0] == 0
    return tmp_path / "sets/mine.py"


@pytest.fixture
def sheet(capsys, script):
    def sheet(*arguments):
        arguments = arguments or ("course", "mine", "--sets", "sets")
        status, *said = run(capsys, "sheet", *arguments)
        return status, "".join(said)

    return sheet


def test_worked_cells_leave_the_set_exactly_as_it_was(script):
    explained = set_files(script, 1)
    script.write_text(SCRIPT)
    assert explained == set_files(script, 1)


@pytest.mark.parametrize("tag", ["Worked", "workd", "works"])
def test_a_mistyped_tag_does_not_release_an_explanation(script, tag):
    script.write_text(EXPLAINED.replace('"worked"', f'"{tag}"'))
    with pytest.raises(ValueError, match='Did you mean "worked"'):
        set_files(script, 1)


@pytest.mark.slow
def test_the_sheet_has_this_years_answers_and_the_instructors_edits_but_no_test(sheet, tmp_path):
    source = tmp_path / NOTEBOOK
    n = int(source.read_text().split("Double ")[1].split(".")[0])
    source.write_text(source.read_text().replace("A model answer.", "A better answer."))
    before = files_in(tmp_path / "course/source")
    assert sheet()[0] == 0
    page = page_text(tmp_path / "course/solution-sheets/mine.html")
    in_order = [f"Double {n}", f"Add {n} to itself", f"The answer is {2 * n}", "A better answer."]
    assert sorted(in_order, key=page.index) == in_order
    assert not [word for word in ("assert twice", "BEGIN SOLUTION", SEED) if word in page]
    assert files_in(tmp_path / "course/source") == before
    assert "Add --force" in sheet()[1]


@pytest.mark.slow
def test_the_explanations_of_a_changed_set_are_left_out(sheet, script, tmp_path):
    script.write_text(EXPLAINED.replace("10**9", "10**8"))
    status, said = sheet()
    page = page_text(tmp_path / "course/solution-sheets/mine.html")
    assert status == 0 and "has changed" in said
    assert "twice = 2 *" in page and "to itself" not in page


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        (["course", "other"], "It has: mine."),
        (["sets", "mine"], "Give a folder that `homework` wrote."),
        (["course", "mine"], "Give its folder with --sets."),
    ],
)
def test_a_bad_argument_gets_its_cure(sheet, arguments, cure):
    status, said = sheet(*arguments)
    assert status == 1 and cure in said
