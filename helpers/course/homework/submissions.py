"""Collecting students' notebooks, and making each ready for nbgrader to run."""

from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from nbgrader.api import Gradebook, Notebook, SourceCell
from nbgrader.plugins import FileNameCollectorPlugin
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import compute_checksum, is_grade, is_solution

NOT_RUN = "TestNotRun"
_NEW_CELL = {"code": new_code_cell, "markdown": new_markdown_cell}
Step = tuple[NotebookNode, Any]


class CollectAnyName(FileNameCollectorPlugin):
    """A set has one notebook, so a student's file is that one, whatever it is now called."""

    def collect(self, submitted_file: str) -> dict[str, Any] | None:
        if {".ipynb_checkpoints", "__MACOSX"} & set(Path(submitted_file).parts):
            return None
        found = super().collect(submitted_file)
        return found and found | {"file_id": self.parent.coursedir.assignment_id}


class AcceptPastedCells(NbGraderPreprocessor):
    """Keep all that a student typed, and nothing of the student's metadata.

    This runs after nbgrader has dropped repeated cell IDs and restored the locked cells. A cell
    copied from this set or another becomes an ordinary cell: nbgrader would reject the notebook,
    or stop the whole batch for a wrong schema version.
    """

    def preprocess(self, nb: NotebookNode, resources: Any) -> Step:
        file, names = resources["metadata"], resources["nbgrader"]
        submitted = nbformat.read(Path(file["path"], f"{file['name']}.ipynb"), 4)
        _keep_typed_text(nb.cells, submitted.cells)
        with Gradebook(names["db_url"]) as gradebook:
            source = gradebook.find_notebook(names["notebook"], names["assignment"])
            _restore_roles(nb.cells, source)
            # If this attempt fails, the marks of an earlier one must not stand in for it.
            attempt = gradebook.find_submission_notebook(
                names["notebook"], names["assignment"], names["student"]
            )
            for grade in attempt.grades:
                grade.auto_score = None
            gradebook.db.commit()
        nb.metadata = NotebookNode(kernelspec=nb.metadata.get("kernelspec", {}))
        return super().preprocess(nb, resources)

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Step:
        # Other metadata could change what runs: nbclient skips a cell tagged "skip-execution".
        role = NotebookNode(cell.metadata.get("nbgrader", {}), schema_version=3)
        cell.metadata = NotebookNode(nbgrader=role) if "grade_id" in role else NotebookNode()
        if cell.cell_type == "code" and is_grade(cell) and not is_solution(cell):
            # nbgrader gives full marks to a test with no output. Running it clears this error.
            cell.outputs = [new_output("error", ename=NOT_RUN, evalue="", traceback=[NOT_RUN])]
        return cell, resources


def _id_of(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def _is_edited(cell: NotebookNode) -> bool:
    return compute_checksum(cell) != cell.metadata.nbgrader.get("checksum")


def _lines_of(cell: NotebookNode) -> set[str]:
    return {line.strip() for line in cell.source.splitlines()} - {""}


def _keep_typed_text(cells: list[NotebookNode], submitted: list[NotebookNode]) -> None:
    """Undo the harm of nbgrader's rule that, of the cells with one ID, the last is the real one."""
    for real in [cell for cell in cells if _id_of(cell)]:
        *earlier, last = [cell for cell in submitted if _id_of(cell) == _id_of(real)] or [real]
        if is_solution(real):
            answers = [cell.source for cell in earlier if _is_edited(cell)]
            if answers and not _is_edited(last):  # an empty copy would count as "No response"
                written = next(cell for cell in cells if cell.source == answers[-1])
                written.metadata, real.metadata = real.metadata, NotebookNode()
        elif last is not real and _is_edited(last) and last.source != real.source:
            typed = _NEW_CELL.get(last.cell_type, new_markdown_cell)(last.source)
            place = next(place for place, cell in enumerate(cells) if cell is real)
            if is_grade(real):
                cells.insert(place, typed)  # an answer must come before its test
            elif earlier or _lines_of(real) <= _lines_of(typed):
                cells[place] = typed  # the given code must not run twice
            else:
                cells.insert(place + 1, typed)


def _restore_roles(cells: list[NotebookNode], source: Notebook) -> None:
    """Take each cell's role from the gradebook, and put any deleted marked cell at the end."""
    points = {cell.name: cell.max_score for cell in source.grade_cells}
    answers = {cell.name for cell in source.solution_cells}
    present = {_id_of(cell): cell for cell in cells}
    for original in source.source_cells:
        name = original.name
        if name in points and name not in present:
            present[name] = _put_back(original)
            cells.append(present[name])
        if name in present:
            role = present[name].metadata.nbgrader
            role.update(grade=name in points, solution=name in answers, locked=original.locked)
            if name in points:
                role["points"] = points[name]


def _put_back(original: SourceCell) -> NotebookNode:
    role = {
        "grade_id": original.name,
        "cell_type": original.cell_type,
        "checksum": original.checksum,
    }
    metadata = nbformat.from_dict({"nbgrader": role})
    return _NEW_CELL[original.cell_type](original.source, metadata=metadata)
