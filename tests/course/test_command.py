"""The `vanishing-errors` command."""

import io
import os
import re
import shutil
import sys

import nbformat
import pytest

from helpers.course import health
from helpers.course.cli import main
from helpers.course.content import ROOT, lesson_scripts, notebook_of
from helpers.course.copies import copying
from helpers.course.copies.editions import exercises_in, fill_in_solutions
from helpers.course.notebooks import build, cell_inputs, read_lesson
from helpers.course.site import pages as site
from helpers.examples import mnist

FIRST, TENTH = "notebooks/00_start_here.ipynb", "notebooks/10_error_explorer.ipynb"


def run(capsys, *arguments):
    try:
        status = main([str(argument) for argument in arguments])
    except SystemExit as stop:
        status = stop.code
    return status, *capsys.readouterr()


def test_help_and_version(capsys):
    assert re.fullmatch(r"vanishing-errors \d+\.\d+\.\d+\n", run(capsys, "--version")[1])
    for arguments in (["--help"], ["lab", "--help"]):
        status, printed, _ = run(capsys, *arguments)
        assert status == 0 and "JupyterLab" in printed


@pytest.mark.parametrize(
    "arguments",
    [
        *([], ["lecture"], ["copy", "a", "b"], ["lab", "--prot=1"], ["build", "99"]),
        *(["lab", "file"], ["copy", "~course"], ["site", "~course/a"], ["reset"], ["reset", "00"]),
    ],
)
def test_a_bad_argument_gets_one_line(capsys, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    status, printed, complaint = run(capsys, *arguments)
    assert status and not printed and len(complaint.splitlines()) == 1
    assert os.listdir() == ["file"]


def test_copy_adds_what_is_missing_and_keeps_a_students_work(capsys, tmp_path):
    run(capsys, "copy", tmp_path)
    assert len(list(tmp_path.glob("notebooks/*.ipynb"))) == len(lesson_scripts())
    (tmp_path / FIRST).write_text("my work")
    (tmp_path / TENTH).unlink()
    status, printed, _ = run(capsys, "copy", tmp_path)
    assert status == 0 and FIRST in printed and TENTH not in printed
    assert (tmp_path / FIRST).read_text() == "my work"
    assert (tmp_path / TENTH).read_bytes() == (ROOT / TENTH).read_bytes()


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_an_interrupted_copy_leaves_no_half_written_file(capsys, tmp_path, monkeypatch, fault):
    def fail(descriptor):
        raise fault

    monkeypatch.setattr(copying.os, "fsync", fail)
    status, _, complaint = run(capsys, "copy", tmp_path)
    assert status and len(complaint.splitlines()) == 1
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_the_draft_of_a_killed_copy_is_swept_away(capsys, tmp_path):
    draft = tmp_path / "notebooks" / ".vanishing-errors-draft-0"
    draft.parent.mkdir()
    draft.write_text("half")
    os.utime(draft, (0, 0))
    run(capsys, "copy", tmp_path)
    assert not draft.exists()


@pytest.mark.slow
def test_check_passes_here_and_names_the_cure_for_missing_data(capsys, tmp_path, monkeypatch):
    monkeypatch.setattr(mnist, "DATA", tmp_path)
    status, printed, _ = run(capsys, "check")
    kernel, widgets, data = printed.splitlines()
    assert status == 1 and "OK" in kernel and "OK" in widgets
    assert "PROBLEM" in data and "git restore" in data


@pytest.mark.slow
def test_solutions_are_the_lessons_that_the_tests_run(capsys, tmp_path):
    run(capsys, "solutions", tmp_path)
    for script in lesson_scripts():
        written = nbformat.read(tmp_path / "notebooks" / notebook_of(script).name, 4)
        assert cell_inputs(written) == cell_inputs(fill_in_solutions(read_lesson(script)))


@pytest.mark.slow
def test_no_file_of_the_handout_holds_a_solution(capsys, tmp_path):
    run(capsys, "handout", tmp_path)
    texts = [path.read_text("utf-8") for path in tmp_path.glob("docs/*.md")]
    for path in tmp_path.glob("notebooks/*"):
        texts += [cell.source for cell in nbformat.read(path, 4).cells]
        assert "<!-- deck only:" not in path.read_text("utf-8")
    everything = "\n".join(texts)
    assert not re.search(r"<summary>(Solution|Answers)", everything)
    for script in lesson_scripts():
        for exercise in exercises_in(read_lesson(script)):
            assert exercise.solved_code.split("\n\n\ncheck")[0] not in everything
            assert exercise.blank.source in everything


def test_build_keeps_a_notebook_that_was_edited_by_itself(tmp_path):
    script = tmp_path / "lessons" / "00_start_here.py"
    for folder in ("lessons", "notebooks"):
        (tmp_path / folder).mkdir()
    shutil.copy(lesson_scripts()[0], script)
    os.utime(script, (0, 0))
    edited = (ROOT / FIRST).read_text("utf-8").replace("The map", "My map")
    notebook_of(script).write_text(edited, "utf-8")
    with pytest.raises(ValueError, match="newer than its script"):
        build(script)
    assert notebook_of(script).read_text("utf-8") == edited


@pytest.mark.parametrize("fault", ["[gone](gone.md)", "[gone](#gone)", r"$\nosuchcommand$"])
@pytest.mark.slow
def test_site_fails_on_a_broken_link_or_formula(capsys, tmp_path, monkeypatch, fault):
    monkeypatch.setattr(
        site, "site_sources", lambda _: {"index.md": f"# Title\n\n{fault}".encode()}
    )
    monkeypatch.setattr(site, "_notebooks", lambda *_: {})
    assert run(capsys, "site", tmp_path)[0] == 1


@pytest.mark.parametrize(
    ("options", "words"), [(["99"], "No lesson starts with '99'"), (["00", "--stills"], "--stills")]
)
def test_site_refuses_lessons_that_it_cannot_record(capsys, tmp_path, options, words):
    status, _, complaint = run(capsys, "site", tmp_path, *options)
    assert status == 1 and words in complaint and not any(tmp_path.iterdir())


@pytest.mark.parametrize("mine", ["helpers.py", "helpers/__init__.py", "pandas.py"])
@pytest.mark.parametrize("inside", [".", "course", "course/notebooks"])
def test_check_names_a_file_that_hides_a_package(capsys, tmp_path, monkeypatch, mine, inside):
    path = tmp_path / "course/notebooks" / mine
    path.parent.mkdir(parents=True)
    path.touch()
    (tmp_path / "course" / FIRST).touch()
    monkeypatch.chdir(tmp_path / inside)
    monkeypatch.setattr(health, "_data", str)
    status, printed, _ = run(capsys, "check")
    assert status == 1 and f"PROBLEM. {str(path).removesuffix(os.sep + '__init__.py')} " in printed


def test_the_command_prints_where_output_is_cp1252(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["copy", str(tmp_path / "γ")]) == 0
    assert rb"\u03b3" in sys.stdout.buffer.getvalue()


@pytest.mark.parametrize(
    ("environment", "words"),
    [(".venv", 'start.py" install site'), ("conda", f'"{sys.executable}" -m pip install -c ')],
)
def test_site_says_what_to_install(capsys, tmp_path, monkeypatch, environment, words):
    monkeypatch.setattr(site, "find_spec", lambda name: None)
    monkeypatch.setattr(sys, "prefix", str(ROOT / environment))
    status, _, complaint = run(capsys, "site", tmp_path)
    assert status == 1 and words in complaint


def test_site_leaves_a_folder_of_other_files_alone(capsys, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert run(capsys, "site", tmp_path)[0] == 1
    assert (tmp_path / "index.html").read_text() == "mine"
