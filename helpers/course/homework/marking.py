"""Steps added to nbgrader's own.

Instructors' nbgrader_config.py files name them as `helpers.course.marking.NAME`, so both that path
and the names must keep working.
"""

import re
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.plugins import FileNameCollectorPlugin
from nbgrader.preprocessors import NbGraderPreprocessor

_HIDDEN = re.compile(
    r"^[^\n]*BEGIN HIDDEN TESTS.*?END HIDDEN TESTS[^\n]*", re.MULTILINE | re.DOTALL
)
_MEANINGS = {
    "AssertionError": "the answer did not pass this test",
    "CellTimeoutError": "this cell ran out of time",
    "KeyboardInterrupt": "this cell ran out of time",
    "NameError": "a name is not defined, perhaps that of an answer",
    "NotImplementedError": "no answer was given",
}
Step = tuple[NotebookNode, Any]


class CollectAnyName(FileNameCollectorPlugin):
    """A set has one notebook, so a student's file is that one, whatever it is now called."""

    def collect(self, submitted_file: str) -> dict[str, Any] | None:
        if {".ipynb_checkpoints", "__MACOSX"} & set(Path(submitted_file).parts):
            return None
        found = super().collect(submitted_file)
        return found and found | {"file_id": self.parent.coursedir.assignment_id}


class AcceptPastedCells(NbGraderPreprocessor):
    """A cell copied from this set or another is an ordinary cell.

    nbgrader would reject the notebook, or stop the whole batch for a wrong schema version.
    """

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Step:
        if "grade_id" in cell.metadata.get("nbgrader", {}):
            cell.metadata.nbgrader.schema_version = 3
        else:
            cell.metadata.pop("nbgrader", None)
        return cell, resources


class HideTests(NbGraderPreprocessor):
    """Take the hidden tests out of a feedback page, and every output but the kind of an error.

    A traceback quotes the test, and any cell can print what a test has passed or left behind.
    """

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Step:
        cell.source = _HIDDEN.sub("# (hidden tests)", cell.source)
        if cell.cell_type == "code":
            errors = [output for output in cell.outputs if output.output_type == "error"]
            cell.outputs = [_in_brief(error, cell.source) for error in errors[:1]]
        return cell, resources


def _in_brief(error: NotebookNode, visible: str) -> NotebookNode:
    """A message is kept only if the student can already read it, in quotes, in the cell."""
    is_quoted = error.evalue and any(f"{q}{error.evalue}{q}" in visible for q in "\"'")
    message = error.evalue if is_quoted else _MEANINGS.get(error.ename, "run the cell to see more")
    line = f"{error.ename}: {message}"
    return new_output("error", ename=error.ename, evalue=message, traceback=[line])
