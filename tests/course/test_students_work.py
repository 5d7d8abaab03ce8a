"""A student's work is never lost, and a hand-out never gains a solution."""

import re
import shutil
import subprocess

import nbformat
import pytest

from helpers.course import content, notebooks
from helpers.course.copies import editions, resetting
from helpers.course.copies.editions import has_tag
from helpers.course.notebooks import cell_inputs
from tests.course.test_command import FIRST, TENTH, run

SCRIPT, OLD = "lessons/00_start_here.py", "old-copies/00_start_here-1.ipynb"
pytestmark = pytest.mark.slow


def git(folder, *arguments):
    author = ["-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]
    return subprocess.check_output(["git", "-C", folder, *author, *arguments], text=True)


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def with_solutions(folder):
    return [
        path.name
        for path in folder.rglob("*.ipynb")
        if any(
            has_tag(c, "solution") or has_tag(c, "answers") for c in nbformat.read(path, 4).cells
        )
    ]


def answer(path):
    path.write_text(path.read_text("utf-8").replace("return ...", "return 42"), "utf-8")
    return path.read_bytes()


@pytest.fixture
def clone(tmp_path, monkeypatch):
    for name in (FIRST, SCRIPT, ".gitignore"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(content.ROOT / name, tmp_path / name)
    for command in ("init -q", "add .", "commit -qm course"):
        git(tmp_path, *command.split())
    monkeypatch.setattr(resetting, "ROOT", tmp_path)
    monkeypatch.setattr(editions, "ROOT", tmp_path)
    return tmp_path


def test_reset_keeps_every_old_copy_and_lets_git_pull_again(capsys, clone):
    mine, script = answer(clone / FIRST), answer(clone / SCRIPT)
    status, printed, _ = run(capsys, "reset", "00", clone)
    assert status == 0 and str(clone / OLD) in printed and git(clone, "status", "-s") == ""
    (clone / FIRST).write_text("damaged")
    run(capsys, "reset", "00", clone)
    run(capsys, "reset", "00", clone)
    assert sorted(files_in(clone / "old-copies").values()) == sorted([mine, script, b"damaged"])


@pytest.mark.parametrize("state", ["committed", "from a ZIP file", "renamed"])
def test_reset_finds_a_clean_copy(capsys, clone, state):
    clean = cell_inputs(nbformat.read(clone / FIRST, 4))
    mine = answer(clone / FIRST)
    if state == "committed":
        git(clone, "commit", "-qam", "answers")
    elif state == "renamed":
        (clone / FIRST).rename(clone / "notebooks/mine.ipynb")
        (clone / SCRIPT).rename(clone / "lessons/mine.py")
    else:
        (clone / ".git").rename(clone / "no-git")
    assert run(capsys, "reset", "00", clone)[0] == 0
    assert cell_inputs(nbformat.read(clone / FIRST, 4)) == clean
    assert mine in files_in(clone).values()


def test_build_keeps_an_older_notebook_that_jupyterlab_saved(clone, monkeypatch):
    saved = nbformat.read(clone / FIRST, 4)
    saved.metadata.language_info = {"name": "python"}
    nbformat.write(saved, clone / FIRST)
    mine = answer(clone / FIRST)
    (clone / SCRIPT).touch()
    monkeypatch.setattr(notebooks, "execute", lambda notebook: notebook)
    notebooks.build(clone / SCRIPT)
    assert (clone / OLD).read_bytes() == mine


@pytest.mark.parametrize("left", ["the mark", "one lesson", "one renamed lesson"])
def test_a_handout_gains_no_solution(capsys, tmp_path, left):
    run(capsys, "handout", tmp_path)
    if left != "the mark":  # as the first release wrote it
        (tmp_path / ".vanishing-errors-handout").unlink()
    for path in tmp_path.glob("notebooks/*"):
        if left == "the mark" or path != tmp_path / FIRST:
            path.unlink()
    if left == "one renamed lesson":
        (tmp_path / FIRST).rename(tmp_path / "notebooks/mine.ipynb")
    assert run(capsys, "solutions", tmp_path)[0] == 1
    assert run(capsys, "copy", tmp_path)[0] == 0 and (tmp_path / TENTH).exists()
    mine = answer(tmp_path / FIRST)
    assert run(capsys, "reset", "00", tmp_path)[0] == 0
    assert (tmp_path / OLD).read_bytes() == mine != (tmp_path / FIRST).read_bytes()
    assert with_solutions(tmp_path) == []


@pytest.mark.parametrize("command", ["copy", "solutions"])
def test_handout_refuses_a_folder_with_solutions(capsys, tmp_path, command):
    run(capsys, command, tmp_path)
    (tmp_path / TENTH).unlink()
    before = files_in(tmp_path)
    status, _, complaint = run(capsys, "handout", tmp_path)
    assert status == 1 and "holds solutions" in complaint and files_in(tmp_path) == before


def test_a_handout_grows_week_by_week(capsys, tmp_path):
    def lessons_after(*arguments):
        assert run(capsys, *arguments)[0] == 0
        return sorted(path.name[:2] for path in tmp_path.glob("notebooks/*"))

    assert lessons_after("handout", tmp_path, "00", "01") == ["00", "01"]
    mine = answer(tmp_path / FIRST)
    assert lessons_after("handout", tmp_path, "10") == ["00", "01", "10"]
    next(tmp_path.glob("notebooks/01*")).unlink()
    assert lessons_after("copy", tmp_path) == ["00", "01", "10"]
    everything = lessons_after("handout", tmp_path)
    (tmp_path / TENTH).unlink()
    assert lessons_after("handout", tmp_path, "00") == everything
    assert len(everything) == len(content.lesson_scripts())
    assert (tmp_path / FIRST).read_bytes() == mine and with_solutions(tmp_path) == []


@pytest.mark.parametrize("arguments", [["out", "99"], ["out", "1"], ["01", "02"]])
def test_a_handout_refuses_a_doubtful_number(capsys, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    assert run(capsys, "handout", *arguments)[0] == 1 and not files_in(tmp_path)


@pytest.mark.parametrize("command", [["handout"], ["copy"], ["lab"], ["reset", "00"]])
def test_a_handout_gets_nothing_of_the_instructors(capsys, tmp_path, monkeypatch, command):
    monkeypatch.setattr("helpers.course.lab.open_jupyterlab", lambda *_: None)
    run(capsys, "handout", tmp_path, "00")
    assert run(capsys, *command, tmp_path)[0] == 0
    for path, text in files_in(tmp_path).items():
        assert path.name not in ("teaching.md", "teaching-notes", "homework.md")
        assert path.suffix != ".py" and path.parent.name != "teaching-notes"
        assert b"HIDDEN TESTS" not in text and b"Misconceptions to expect" not in text
        assert not re.search(rb"\]\([./a-z]*(teaching|homework)\.md", text), path


def test_handout_points_out_teaching_notes_from_an_earlier_release(capsys, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/teaching.md").touch()
    assert "Delete" in run(capsys, "handout", tmp_path, "00")[1]


RENAMED, EARLIER = "notebooks/15_one_speaker.ipynb", "notebooks/15_one_writer.ipynb"


@pytest.mark.parametrize("command", [["copy"], ["handout", "00"]], ids=["copy", "handout"])
def test_a_mark_with_a_lessons_earlier_name_still_releases_it(capsys, tmp_path, command):
    (tmp_path / ".vanishing-errors-handout").write_text(
        "00_start_here.ipynb\n15_one_writer.ipynb\n"
    )
    (tmp_path / "notebooks").mkdir()
    (tmp_path / EARLIER).write_text("my answers")
    assert run(capsys, command[0], tmp_path, *command[1:])[0] == 0
    assert set(tmp_path.glob("notebooks/*")) == {tmp_path / n for n in (FIRST, RENAMED, EARLIER)}
    assert (tmp_path / EARLIER).read_text() == "my answers"
    assert '"solution"' not in (tmp_path / RENAMED).read_text("utf-8")


def test_reset_keeps_a_copy_with_the_lessons_earlier_name(capsys, tmp_path):
    (tmp_path / "notebooks").mkdir()
    notes = "notebooks/15_my_notes.ipynb"
    for name in EARLIER, RENAMED, notes:
        (tmp_path / name).write_text(name)
    status, printed, _ = run(capsys, "reset", "15", tmp_path)
    kept = tmp_path / "old-copies/15_one_writer-1.ipynb"
    assert status == 0 and str(kept) in printed and kept.read_text() == EARLIER
    assert (tmp_path / "old-copies/15_one_speaker-1.ipynb").read_text() == RENAMED
    assert set(tmp_path.glob("notebooks/*")) == {tmp_path / RENAMED, tmp_path / notes}
    assert nbformat.read(tmp_path / RENAMED, 4).cells[0].source.startswith("# 15")
