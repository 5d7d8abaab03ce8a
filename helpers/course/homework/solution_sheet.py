"""A set's worked solutions, on this year's data, for students to read after the deadline."""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbconvert import HTMLExporter
from nbformat import NotebookNode

from helpers.course.homework.marking_folder import digests, read_record, scripts_in
from helpers.course.homework.problem_sets import set_files

_SOLUTION_MARKERS = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)
_PREFACE = (
    "**Worked solutions.** Each question is followed by a model answer, run on your data. "
    "Other sound methods earn the same marks."
)


def write_sheet(folder: Path, name: str, sets: Path | None, *, force: bool) -> Iterator[str]:
    """Write the sheet from the set as it stands in `folder`, and say what was done."""
    record = read_record(folder)
    if name not in record["sets"]:
        raise ValueError(f"{folder} has no set {name}. It has: {', '.join(record['sets'])}.")
    page = folder / "solution-sheets" / f"{name}.html"
    if page.exists() and not force:
        raise ValueError(f"{page} exists. Add --force to replace it.")

    seed, source = int(record["seed"]), folder / "source" / name
    script = next((script for script in scripts_in(sets) if script.stem == name), None)
    if script is None:
        raise ValueError(f"There is no script {name}.py. Give its folder with --sets.")
    worked: dict[str, list[NotebookNode]] = {}
    if digests(set_files(script, seed)) == record["sets"][name]:
        worked = _worked_cells(script, seed)
    else:
        yield f"{script} has changed since this course was written, so its explanations may not"
        yield "fit your students' data. The sheet has the model answers without them."

    notebook = _sheet_of(nbformat.read(source / f"{name}.ipynb", 4), worked)
    _run(notebook, source)
    html, _ = HTMLExporter().from_notebook_node(notebook, {"metadata": {"name": name}})
    page.parent.mkdir(exist_ok=True)
    page.write_text(html, "utf-8")
    yield f"Wrote {page}. It gives every answer, so release it only after the deadline."


def _worked_cells(script: Path, seed: int) -> dict[str, list[NotebookNode]]:
    """The cells tagged "worked", by the ID of the set's cell that they follow."""
    text = set_files(script, seed, worked=True)[f"{script.stem}.ipynb"].decode()
    worked, after = defaultdict(list), ""
    for cell in nbformat.reads(text, 4).cells:
        if "nbgrader" in cell.metadata:
            after = cell.metadata.nbgrader.grade_id
        else:
            worked[after].append(cell)
    return worked


def _sheet_of(notebook: NotebookNode, worked: dict[str, list[NotebookNode]]) -> NotebookNode:
    cells = [nbformat.v4.new_markdown_cell(_PREFACE), *worked.get("", [])]
    for cell in notebook.cells:
        role = cell.metadata.get("nbgrader", {})
        is_test = role.get("grade") and not role.get("solution")
        if not is_test:
            cell.source = _SOLUTION_MARKERS.sub("", cell.source).rstrip()
            cells.append(cell)
        cells += worked.get(role.get("grade_id"), [])
    notebook.cells = cells
    return notebook


def _run(notebook: NotebookNode, source: Path) -> None:
    """Run on a copy of the data, since whatever is written into `source` goes to students."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        shutil.copytree(source, scratch, dirs_exist_ok=True)
        try:
            NotebookClient(notebook, resources={"metadata": {"path": scratch}}).execute()
        except CellExecutionError as error:
            raise ValueError(f"A model answer in {source} fails.\n{error}") from None
    for cell in notebook.cells:
        if cell.cell_type == "code":  # a warning would show the instructor's paths
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
