"""The commands among files that are not theirs: other sites, broken links and stray files."""

import errno
import os
import tempfile
from types import SimpleNamespace

import pytest

from helpers.course.copies import copying, resetting
from helpers.course.output_files import free_path
from helpers.course.site import pages
from tests.course.test_command import FIRST, run
from tests.course.test_students_work import OLD, files_in

SPHINX_INFO = "# Sphinx build info version 1\nconfig: 0\ntags: 0\n"
OUR_FRONT_PAGE = '<link href="_static/course.css?v=1"><a href="notebooks/00_start_here.html">'


def write(files, folder):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.fixture
def is_built(capsys, monkeypatch):
    """Whether `site` starts work in a folder. It is interrupted at once."""

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(pages, "_notebooks", interrupt)
    return lambda folder: "interrupted" in run(capsys, "site", folder, "--stills")[2]


@pytest.mark.parametrize(
    "files",
    [
        {".buildinfo": SPHINX_INFO, "index.html": "my thesis"},
        {".buildinfo": SPHINX_INFO, "contents.html": "my thesis"},
        {".buildinfo": "", "index.html": '<link href="_static/course.css">'},
        {"slides/00_start_here.html": "a deck that I edited"},
        {".DS_Store": "", ".profile": "mine"},
    ],
)
def test_site_leaves_someone_elses_site_alone(is_built, tmp_path, files):
    write(files, tmp_path)
    before = files_in(tmp_path)
    assert not is_built(tmp_path) and files_in(tmp_path) == before


@pytest.mark.parametrize(
    "files",
    [
        pytest.param({}, id="empty"),
        pytest.param({".DS_Store": "", "Thumbs.db": "", "._site": ""}, id="only browsed"),
        pytest.param(
            {".buildinfo": SPHINX_INFO, "index.html": OUR_FRONT_PAGE, "CNAME": ""}, id="released"
        ),
        pytest.param({".buildinfo": "", "recordings/a.js": ""}, id="released, interrupted"),
        pytest.param(
            {"recordings/a.js": "", "slides/00_start_here.html": ""}, id="released, killed"
        ),
    ],
)
def test_site_builds_in_its_own_folder_and_again_after_an_interruption(is_built, tmp_path, files):
    write(files, tmp_path)
    assert is_built(tmp_path)
    write({"index.html": "half a page"}, tmp_path)
    assert is_built(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("obstacle", ["broken link", "folder"])
def test_reset_sets_aside_whatever_has_the_lessons_name(capsys, tmp_path, obstacle):
    lesson = tmp_path / FIRST
    lesson.parent.mkdir()
    lesson.mkdir() if obstacle == "folder" else lesson.symlink_to(tmp_path / "gone.ipynb")
    assert run(capsys, "reset", "00", tmp_path)[0] == 0
    assert b"nbformat" in lesson.read_bytes() and not lesson.is_symlink()
    assert os.path.lexists(tmp_path / OLD) and not (tmp_path / "gone.ipynb").exists()


def test_reset_says_that_it_needs_git(capsys, tmp_path, monkeypatch):
    write({".git/HEAD": "", FIRST: "my work"}, tmp_path)
    monkeypatch.setattr(resetting, "ROOT", tmp_path)
    monkeypatch.setenv("PATH", "")
    assert "needs git" in run(capsys, "reset", "00", tmp_path)[2]
    assert (tmp_path / FIRST).read_text() == "my work"


@pytest.mark.parametrize("link", ["course", "course/docs", f"course/{FIRST}"])
def test_copy_names_a_broken_link_and_writes_nothing_through_it(capsys, tmp_path, link):
    (tmp_path / link).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / link).symlink_to(tmp_path / "gone")
    _, printed, complaint = run(capsys, "copy", tmp_path / "course")
    assert "a broken link" in printed + complaint and not (tmp_path / "gone").exists()


@pytest.mark.parametrize("command", ["copy", "handout"])
def test_a_handout_whose_mark_is_a_broken_link_gets_no_lesson(capsys, tmp_path, command):
    (tmp_path / ".vanishing-errors-handout").symlink_to(tmp_path / "gone")
    assert run(capsys, command, tmp_path)[0] == 1 and not files_in(tmp_path)


@pytest.mark.parametrize(
    ("target", "force", "words"), [("gone/a.csv", True, "broken link"), ("out", False, "exists")]
)
def test_an_output_that_is_a_broken_link_is_refused_at_once(tmp_path, target, force, words):
    (tmp_path / "out").symlink_to(target)
    with pytest.raises(ValueError, match=words):
        free_path(str(tmp_path / "out"), "-o", {"the scores": "scores.csv"}, force=force)


def test_stray_files_are_not_pages_of_the_manual(tmp_path, monkeypatch):
    strays = ["docs/._api.md", "docs/api.md~", "docs/.DS_Store", "docs/teaching-notes/._00.md"]
    write(dict.fromkeys(["docs/api.md", *strays], ""), tmp_path)
    (tmp_path / "docs/.#api.md").symlink_to("an editor's lock")
    monkeypatch.setattr(copying, "ROOT", tmp_path)
    assert list(copying.manual_files()) == ["docs/api.md"]


@pytest.mark.parametrize("command", ["copy", "lab", "solutions", "handout", "site"])
def test_a_folder_without_write_rights_is_tried_once(capsys, tmp_path, monkeypatch, command):
    """On Windows os.access ignores rights, so tempfile takes a refusal for a name in use."""
    tries, real_open = [], os.open

    def refuse(path, *arguments, **options):
        if not str(path).startswith(str(tmp_path)):
            return real_open(path, *arguments, **options)
        tries.append(path)
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(os, "open", refuse)
    monkeypatch.setattr(tempfile, "_os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    status, _, complaint = run(capsys, command, tmp_path)
    assert status == 1 and "Permission denied" in complaint and len(tries) == 1
