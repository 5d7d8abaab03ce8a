"""The course installed as a student without a clone gets it."""

import os
import subprocess
import sys
import venv

import pytest

from helpers.course.content import ROOT, lesson_scripts
from tests import browser

pytestmark = pytest.mark.ci


def run(*command):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def files_under(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def test_lesson_10_runs_from_a_wheel_under_a_base_url(tmp_path, monkeypatch):
    home = tmp_path / "environment"
    programs = home / ("Scripts" if os.name == "nt" else "bin")
    run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
    venv.create(home)
    wheel = next(tmp_path.glob("*.whl"))
    # uv, for its speed. start.py and the next test try pip.
    run(
        sys.executable,
        "-m",
        "uv",
        "pip",
        "install",
        "--python",
        home,
        "-c",
        ROOT / "constraints.txt",
        wheel,
    )

    shared = home / "share/jupyter"
    assert (shared / "labextensions/vanishing-errors/static/keys.js").exists()
    assert not (shared / "lab/settings").exists(), "settings would replace an administrator's"

    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path / "bytecode"))
    installed, folder = files_under(home), tmp_path / "mon cours d'été"
    command = [str(programs / "vanishing-errors")]
    run(*command, "copy", folder)
    lesson = folder / "notebooks/10_error_explorer.ipynb"
    lesson.write_text("my work")
    run(*command, "reset", "10", folder)
    assert (folder / "old-copies/10_error_explorer-1.ipynb").read_text() == "my work"
    with (
        browser.running_lab(folder, tmp_path / "jupyter", command, "/class/") as lab,
        browser.browser_page() as page,
    ):
        browser.open_notebook(page, lab, "notebooks/10_error_explorer.ipynb")
        browser.run_lesson_10(page)
        first_slide = next(browser.each_slide(page))
        assert first_slide["top"] >= 0 and first_slide["bottom"] <= 720
    assert files_under(home) == installed, "an installation may be read-only"


def test_a_git_url_carries_the_lessons_and_the_data(tmp_path):
    source = f"git+{ROOT.as_uri()}"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", tmp_path, source)
    for pattern in ("lessons/[0-9]*.py", "notebooks/*.ipynb"):
        assert len(list(tmp_path.glob(f"helpers/course/material/{pattern}"))) == len(
            lesson_scripts()
        )
    assert len(list(tmp_path.glob("helpers/data/mnist/*.gz"))) == 4
    assert (tmp_path / "helpers/data/voices/voices.csv.gz").exists()
