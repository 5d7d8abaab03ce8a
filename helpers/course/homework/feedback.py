"""What a student's feedback page may say of each failure."""

import ast
import re
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import NbGraderPreprocessor

from helpers.course.homework.submissions import NOT_RUN, Step
from helpers.exercises.graded import LOOKS_LIKE_A_PERCENTAGE, Form, WrongAnswer

_HIDDEN = re.compile(
    r"^[^\n]*BEGIN HIDDEN TESTS.*?END HIDDEN TESTS[^\n]*", re.MULTILINE | re.DOTALL
)
_UNDEFINED = re.compile(r"name '(\w+)' is not defined")
_MEANINGS = {
    "AssertionError": "the answer did not pass this test",
    WrongAnswer.__name__: "the answer did not pass this test",
    "CellTimeoutError": "this cell ran out of time",
    "KeyboardInterrupt": "this cell ran out of time",
    "NameError": "a name is not defined, perhaps that of an answer",
    "NotImplementedError": "no answer was given",
    NOT_RUN: "this test did not run, so it earns nothing",
}


class HideTests(NbGraderPreprocessor):
    """Take the hidden tests out of a feedback page, and every output but an error's explanation.

    A traceback quotes the test, and any cell can print what a test has passed or left behind.
    """

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Step:
        whole, cell.source = cell.source, _HIDDEN.sub("# (hidden tests)", cell.source)
        if cell.cell_type == "code":
            errors = [output for output in cell.outputs if output.output_type == "error"]
            cell.outputs = [_in_brief(error, cell.source, whole) for error in errors[:1]]
        return cell, resources


def _in_brief(error: NotebookNode, visible: str, whole: str) -> NotebookNode:
    message = _safe_message(error, visible, whole)
    message = message or _MEANINGS.get(error.ename, "run the cell to see more")
    lines = f"{error.ename}: {message}".splitlines()
    return new_output("error", ename=error.ename, evalue=message, traceback=lines)


def _safe_message(error: NotebookNode, visible: str, whole: str) -> str:
    """Only words written in the cell are kept, since a computed message could hold a value."""
    if error.ename == WrongAnswer.__name__:
        written = _strings_in(whole)
        about_form = {form.asked_of(name) for form in Form for name in written}
        allowed = written | about_form | {LOOKS_LIKE_A_PERCENTAGE}
        return "\n".join(line for line in error.evalue.splitlines() if line in allowed)
    undefined = _UNDEFINED.fullmatch(error.evalue)
    if error.ename == "NameError" and undefined and re.search(rf"\b{undefined[1]}\b", whole):
        return f"`{undefined[1]}` is not defined. Does an earlier cell fail, or use another name?"
    return error.evalue if error.evalue in _strings_in(visible) else ""


def _strings_in(source: str) -> set[str]:
    """Each line of each string that is written out in the code."""
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):
        return set()
    values = [node.value for node in nodes if isinstance(node, ast.Constant)]
    return {line for value in values if isinstance(value, str) for line in value.splitlines()}
