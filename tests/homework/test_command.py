"""`vanishing-errors homework`, and the faults in a set's script."""

import contextlib
import re
import sqlite3

import pytest

from helpers.course.content import ROOT
from helpers.course.homework import marking_folder as homework
from helpers.course.homework.problem_sets import set_files
from tests.course.test_command import run
from tests.course.test_students_work import files_in

SEED = "31415926535897932384"
SCRIPT = """\
# %% tags=["setup"]
key.n = int(rng.integers(10**9))
open("n.txt", "w").close()

# %% [markdown]
# Double {{key.n}}.

# %% tags=["answer"]
### BEGIN SOLUTION
twice = 2 * key.n
### END SOLUTION

# %% points=2 tags=["test"]
### BEGIN HIDDEN TESTS
assert twice == 2 * key.n
### END HIDDEN TESTS

# %% [markdown] points=1 tags=["written"]
# A model answer.
"""
NOTEBOOK = "course/source/mine/mine.ipynb"


@pytest.fixture
def script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(homework, "find_spec", lambda name: True)
    (tmp_path / "sets").mkdir()
    (tmp_path / "sets/mine.py").write_text(SCRIPT)
    return tmp_path / "sets/mine.py"


@pytest.fixture
def write(capsys, script):
    def write(folder="course", seed=SEED, sets="sets"):
        status, *said = run(capsys, "homework", folder, f"--seed={seed}", "--sets", sets)
        return status, "".join(said)

    return write


def put(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("key.n = int", "key.m = int", "gives no key.n"),
        ("{{key.n}}", "{{key.other}}", "gives no key.other"),
        ("int(rng.integers(10**9))", "1 / 0", "setup of .* failed: ZeroDivisionError"),
        ("int(rng.integers(10**9))", "(", "setup of .* failed: SyntaxError"),
        ("int(rng.integers(10**9))", "rng", "not made of numbers"),
        ("int(rng.integers(10**9))", "float('nan')", "not made of numbers"),
        ("points=2 ", "", "needs its marks"),
        ("points=2", "points=-1", "needs its marks"),
        ("points=2", 'points="2"', "needs its marks"),
        ('"written"', '"writen"', "with points needs the tag"),
        ('"answer"', '"anwser"', 'needs the tag "answer"'),
        ('"test"', '"tests"', 'needs the tag "test"'),
        ('"written"', '"test"', "belongs on a code cell"),
        ("### END SOLUTION", "", "in pairs"),
        ("### BEGIN HIDDEN TESTS", "", "in pairs"),
        (SCRIPT, "print(1)", "nothing to mark"),
        ("Double", "Doubl\xe9", "cannot be read"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_in_a_script_is_named_and_nothing_is_written(write, script, old, new, cause):
    script.write_text(SCRIPT.replace(old, new), "latin-1")
    status, said = write()
    assert status == 1 and re.search(cause, said) and str(script) in said
    assert len(said.splitlines()) == 1 and not script.parents[1].joinpath("course").exists()


def test_a_negative_value_keeps_its_meaning(script):
    script.write_text(SCRIPT.replace("int(rng.integers(10**9))", "-3"))
    assert b"twice = 2 * (-3)" in set_files(script, 1)["mine.ipynb"]


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        *(({"seed": seed}, "whole number") for seed in ("", "-1", "1.5", "autumn", "9" * 101)),
        ({"sets": "nowhere"}, "is not a folder"),
        ({"sets": "."}, "has no .py scripts"),
        ({"folder": "sets"}, "Choose a new folder"),
        ({"folder": "sets/mine.py"}, "Choose a new folder"),
    ],
)
def test_a_bad_argument_gets_its_cure(write, tmp_path, arguments, cure):
    before = files_in(tmp_path)
    status, said = write(**arguments)
    assert status == 1 and cure in said and files_in(tmp_path) == before


def test_it_says_what_it_lacks(capsys, write, script, monkeypatch):
    assert "--seed needs" in run(capsys, "homework", "course")[2]
    monkeypatch.setattr(homework, "IN_CLONE", False)
    assert "in a clone" in run(capsys, "homework", "course", "--seed", SEED)[2]
    assert write()[0] == 0
    assert "so small a seed" in write("small", 2026)[1]
    monkeypatch.setattr(homework, "find_spec", lambda name: None)
    assert "-m pip install nbgrader" in write()[1]
    script.rename(script.with_name("set (1).py"))
    assert "Rename" in write()[1]


def test_a_second_call_adds_sets_and_keeps_everything_else(write, script, tmp_path):
    write()
    kept = NOTEBOOK, "course/homework/nbgrader_config.py", "course/submitted/a/mine/mine.ipynb"
    for name in kept:
        put(tmp_path / name, "mine")
    script.with_name("next.py").write_text(SCRIPT)
    status, said = write()
    assert status == 0 and "kept your edits" in said and "next: written" in said
    assert all((tmp_path / name).read_text() == "mine" for name in kept)
    with_seed = [path.name for path, text in files_in(tmp_path).items() if SEED.encode() in text]
    assert with_seed == ["homework-record.json"]


def test_settings_that_export_unmarked_work_as_0_are_told_the_cure(write, tmp_path):
    assert "ExportMarks" not in write()[1]
    released = (ROOT / "tests/released/nbgrader_config.txt").read_text()
    put(tmp_path / "course/nbgrader_config.py", released)
    assert write()[1].splitlines()[1] in homework._CONFIG.read_text().splitlines()


def test_the_gradebook_is_read_on_a_network_share(write, script, tmp_path, monkeypatch):
    write()
    with contextlib.closing(sqlite3.connect("course/gradebook.db")) as book:
        book.executescript("CREATE TABLE assignment AS SELECT 'other' AS name")
    # On Windows, this is the URI of a file on a share.
    monkeypatch.setattr(type(tmp_path), "as_uri", lambda path: f"file://server/share{path}")
    script.write_text(SCRIPT.replace("Double", "Twice"))
    assert "mine: updated" in write()[1]


def test_seeds_never_mix(write, tmp_path):
    write()
    before = files_in(tmp_path)
    status, said = write(seed=7)
    assert status == 1 and "another seed" in said and files_in(tmp_path) == before
    put(tmp_path / "course/homework-record.json", "[]")
    assert "is damaged" in write()[1]


def test_a_draft_follows_its_script(write, script, tmp_path):
    write()
    script.write_text(SCRIPT.replace("Double", "Twice").replace("n.txt", "m.txt"))
    assert "mine: updated" in write()[1] and "Twice" in (tmp_path / NOTEBOOK).read_text()
    assert [path.name for path in tmp_path.rglob("*.txt")] == ["m.txt"]


@pytest.mark.parametrize(
    ("sign", "cause"),
    [
        ("course/release/mine/mine.ipynb", "students may already have it"),
        ("course/submitted/a/mine/mine.ipynb", "students may already have it"),
        ("a row in the gradebook", "students may already have it"),
        ("course/gradebook.db", "cannot be read"),
        (NOTEBOOK, "you have edited"),
    ],
)
def test_a_set_in_use_is_not_changed(write, script, tmp_path, sign, cause):
    write()
    if "/" in sign:
        put(tmp_path / sign, "someone's work")
    else:
        with contextlib.closing(sqlite3.connect("course/gradebook.db")) as book:
            book.executescript("CREATE TABLE assignment AS SELECT 'mine' AS name")
    script.write_text(SCRIPT.replace("Double", "Twice"))
    before = files_in(tmp_path)
    status, said = write()
    assert status == 1 and cause in said and files_in(tmp_path) == before
    script.with_name("next.py").write_text(SCRIPT)
    assert "next: written" in write()[1]


def test_homework_and_a_handout_never_share_a_folder(capsys, write):
    write()
    assert "homework's answers" in run(capsys, "handout", ".", "00")[2]
    run(capsys, "handout", "students", "00")
    assert "Choose a new folder" in write("students")[1]


def test_the_manuals_set_and_exercise_work(write, script):
    page = (ROOT / "docs/homework.md").read_text("utf-8")
    own_set, exercise = re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    script.write_text(own_set, "utf-8")
    assert write()[0] == 0
    given, call = exercise.replace("return ...", "return tp / (tp + fn)").strip().rsplit("\n", 1)
    exec(given, variables := {})
    assert eval(call, variables)
