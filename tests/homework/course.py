"""Playing the instructor and the students of an nbgrader course."""

import csv
import html
import os
import re
import subprocess
import sys
import sysconfig

import nbformat

SET = "set1_thresholds"


def nbgrader(folder, *arguments, status=0):
    """Run the command in `folder`, and return its log."""
    command = [sys.executable, "-m", "nbgrader", *arguments]
    # As in an activated environment: nbgrader looks for alembic on the PATH.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    env = os.environ | {"PATH": path}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def read(folder, stage, name=SET):
    return nbformat.read(folder / stage / name / f"{name}.ipynb", 4)


def answer_cells(notebook):
    return [c for c in notebook.cells if c.cell_type == "code" and c.metadata.nbgrader.solution]


def answered(folder, answers=None):
    """The released notebook, with the code of each answer cell: by default the model's."""
    notebook = read(folder, "release")
    answers = answers or [cell.source for cell in answer_cells(read(folder, "source"))]
    for cell, code in zip(answer_cells(notebook), answers, strict=True):
        cell.source = code
    return notebook


def hand_in(folder, student, text, file=None, name=SET):
    path = folder / "submitted" / student / name / f"{file or name}.ipynb"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def exported_rows(folder, *options, name=SET):
    nbgrader(folder, "export", *options)
    with (folder / "grades.csv").open(encoding="utf-8", newline="") as stream:
        return {
            row["student_id"]: row for row in csv.DictReader(stream) if row["assignment"] == name
        }


def exported_marks(folder):
    """Each student's score, or None where the CSV gives none."""
    rows = exported_rows(folder)
    return {student: float(row["score"]) if row["score"] else None for student, row in rows.items()}


def page_text(path):
    return html.unescape(re.sub(r"<[^>]*>", "", path.read_text("utf-8")))


def feedback_pages(folder, name=SET):
    paths = folder.glob(f"feedback/*/{name}/{name}.html")
    return {path.parents[1].name: page_text(path) for path in paths}
