"""An author follows the first section of docs/writing-lessons.md, in a copy of the repository."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from helpers.course.content import ROOT

pytestmark = pytest.mark.ci
COPIED = ("helpers", "lessons", "notebooks", "docs", "tests")
# The copy borrows this environment. `python -m` finds the copy's own `helpers` first.
PROGRAMS = {
    "vanishing-errors": [sys.executable, "-m", "helpers.course"],
    "pytest": [sys.executable, "-m", "pytest", "-n0"],
}


def steps_of_the_manual():
    """The commands of the section, and the two texts of its one edit, in order."""
    section = (ROOT / "docs/writing-lessons.md").read_text("utf-8").split("\n## ")[1]
    for step in re.finditer(r"(?s)```sh\n(.*?)```|replace `([^`]+)` with `([^`]+)`", section):
        if step[1]:
            yield from (shlex.split(line, comments=True) for line in step[1].strip().splitlines())
        else:
            yield ["replace", step[2], step[3]]


def run(clone, program, *arguments):
    environment = os.environ | {"PYTHONPATH": str(clone), "CI": ""}
    command = [*PROGRAMS[program], *arguments]
    return subprocess.run(command, cwd=clone, env=environment, capture_output=True, text=True)


def test_the_manuals_steps_give_a_tested_lesson_on_the_site_in_slides_and_in_a_handout(tmp_path):
    for folder in COPIED:
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for file in [*ROOT.glob("*.toml"), ROOT / "conftest.py", ROOT / "README.md"]:
        shutil.copy(file, tmp_path)

    printed = {}
    for program, *arguments in steps_of_the_manual():
        if program == "cp":
            script = shutil.copy(*(tmp_path / name for name in arguments))
        elif program == "replace":
            script.write_text(script.read_text("utf-8").replace(*arguments), "utf-8")
        else:
            done = run(tmp_path, program, *arguments)
            assert done.returncode == 0, done.stdout + done.stderr
            printed[program] = done.stdout

    def read(pattern):
        (path,) = tmp_path.glob(pattern)
        return path.read_text("utf-8")

    name = script.stem
    assert int(re.search(r"(\d+) passed", printed["pytest"])[1]) >= 10
    page, handout = read(f"site/notebooks/{name}.html"), read(f"handout/notebooks/{name}.ipynb")
    assert "<math" in page and 'alt="A histogram' in page and "Solution" in page
    assert 'alt="A histogram' in read(f"site/slides/{name}.html")
    assert "cases=CASES" in handout and "Hint" in handout and "Solution" not in handout
    for listing in ("README.md", "lessons/00_*.py", "site/index.html", "site/notebooks/00_*.html"):
        assert name in read(listing)

    # The course's other tests still pass, and a wrong solution or a false claim would not.
    others = ["tests/lessons/test_lessons.py", "tests/exercises/test_keys.py"]
    done = run(tmp_path, "pytest", *others, "-k", "00_ or test_every or test_the_lists")
    assert done.returncode == 0, done.stdout
    notebook = tmp_path / f"notebooks/{name}.ipynb"
    notebook.write_text(notebook.read_text("utf-8").replace("np.sqrt(p", "(p"), "utf-8")
    companion = tmp_path / f"tests/lessons/companions/lesson_{name[:2]}.py"
    companion.write_text("def claims(lesson):\n    lesson.says('what it never says')\n")
    report = run(tmp_path, "pytest", notebook).stdout
    assert "2 failed" in report and "Take its square root" in report and "never says" in report
