"""Turning a problem set's script, and a seed, into the files that nbgrader takes as its source."""

import ast
import contextlib
import difflib
import itertools
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

import nbformat
import numpy as np
from nbformat import NotebookNode

from helpers.course.copies.editions import has_tag
from helpers.course.notebooks import read_lesson

# What each tag means to nbgrader. Any other cell is there to be read or run, and is locked.
_ROLES = {
    "answer": {"solution": True, "grade": False, "locked": False},
    "written": {"solution": True, "grade": True, "locked": False},
    "test": {"solution": False, "grade": True, "locked": True},
}
_GIVEN = {"solution": False, "grade": False, "locked": True}
_KINDS = {"answer": "code", "written": "markdown", "test": "code"}
_REGIONS = {"SOLUTION": ("answer", "written"), "HIDDEN TESTS": ("test",)}
_IN_CODE, _IN_PROSE = re.compile(r"\bkey\.(\w+)"), re.compile(r"\{\{key\.(\w+)\}\}")
_KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def set_files(script: Path, seed: int, *, worked: bool = False) -> dict[str, bytes]:
    """The notebook and its data. With `worked`, it has the cells of the solution sheet too.

    The `setup` cells make the data, and are left out. They run in an empty folder with `rng`,
    seeded for this set, and `key`, on which they put the values that the other cells quote: as
    `key.name` in code, and `{{key.name}}` in prose.
    """
    try:
        notebook = read_lesson(script)
    except (ValueError, nbformat.ValidationError) as error:
        raise ValueError(f"{script} cannot be read as a jupytext script: {error}") from None
    # No ID counts the worked cells, so that adding one leaves a released set as it is.
    for_sheet = [cell for cell in notebook.cells if has_tag(cell, "worked")]
    for_set = [cell for cell in notebook.cells if not has_tag(cell, "worked")]
    for number, cell in enumerate(for_set + for_sheet):
        cell.id = f"cell-{number}"
    key = SimpleNamespace()
    variables = {"rng": np.random.default_rng([seed, *script.stem.encode()]), "key": key}
    setup = [cell.source for cell in notebook.cells if has_tag(cell, "setup")]
    notebook.cells = [cell for cell in notebook.cells if not has_tag(cell, "setup")]
    if not any(has_tag(cell, tag) for cell in notebook.cells for tag in ("test", "written")):
        raise ValueError(f'{script} has nothing to mark. Tag a cell "test" or "written".')
    with TemporaryDirectory() as folder, contextlib.chdir(folder):
        try:
            exec(compile("\n".join(setup), f"the setup of {script.name}", "exec"), variables)
        except Exception as error:
            raise ValueError(f"The setup of {script} failed: {error!r}") from error
        made = sorted(path for path in Path().rglob("*") if path.is_file())
        files = {path.as_posix(): path.read_bytes() for path in made}
    numbers = itertools.count(1)
    for cell in notebook.cells:
        try:
            cell.source = _filled_in(cell, vars(key))
            if has_tag(cell, "worked"):
                cell.metadata = NotebookNode()
            else:
                cell.metadata = NotebookNode(nbgrader=_role(cell, next(numbers)))
        except ValueError as error:
            raise ValueError(f"{script}, in the cell {cell.source[:50]!r}: {error}") from None
    notebook.cells = [cell for cell in notebook.cells if worked or "nbgrader" in cell.metadata]
    notebook.metadata = NotebookNode(kernelspec=_KERNEL)
    return files | {f"{script.stem}.ipynb": nbformat.writes(notebook).encode()}


def _filled_in(cell: NotebookNode, values: dict[str, Any]) -> str:
    is_code = cell.cell_type == "code"

    def value(found: re.Match[str]) -> str:
        if found[1] not in values:
            raise ValueError(f"the setup gives no key.{found[1]}.")
        return _literal(values[found[1]]) if is_code else str(values[found[1]])

    return (_IN_CODE if is_code else _IN_PROSE).sub(value, cell.source)


def _literal(value: Any) -> str:
    with np.printoptions(legacy="1.25"):  # 0.5, and not np.float64(0.5)
        text = repr(value.tolist() if isinstance(value, np.ndarray) else value)
    try:
        ast.literal_eval(text)
    except (ValueError, SyntaxError):
        raise ValueError(f"{text[:40]} is not made of numbers, strings and lists.") from None
    return f"({text})" if text.startswith("-") else text


def _role(cell: NotebookNode, number: int) -> dict[str, Any]:
    tag = next((tag for tag in _ROLES if has_tag(cell, tag)), "given")
    _check_form(cell, tag)
    mistyped = [other for other in cell.metadata.get("tags", []) if _looks_like_worked(other)]
    if mistyped:  # an explanation would be released with the questions
        raise ValueError(f'the tag "{mistyped[0]}" is unknown. Did you mean "worked"?')
    role: dict[str, Any] = {"grade_id": f"{tag}-{number}", "schema_version": 3, "task": False}
    role |= _ROLES.get(tag, _GIVEN)
    if role["grade"]:
        role["points"] = cell.metadata.get("points")
        if not isinstance(role["points"], int | float) or role["points"] < 0:
            raise ValueError(f'a "{tag}" cell needs its marks, such as points=2.')
    elif "points" in cell.metadata:  # with its tag mistyped, a model answer would be released
        raise ValueError('a cell with points needs the tag "test" or "written".')
    return role


def _looks_like_worked(tag: str) -> bool:
    return bool(difflib.get_close_matches(tag.lower(), ["worked"]))


def _check_form(cell: NotebookNode, tag: str) -> None:
    if _KINDS.get(tag, cell.cell_type) != cell.cell_type:
        raise ValueError(f'the tag "{tag}" belongs on a {_KINDS[tag]} cell.')
    for region, tags in _REGIONS.items():
        marks = re.findall(f"(BEGIN|END) {region}", cell.source)
        if marks and tag not in tags:
            raise ValueError(f'a cell with BEGIN {region} needs the tag "{tags[0]}".')
        if marks != ["BEGIN", "END"] * (len(marks) // 2):
            raise ValueError(f"BEGIN {region} and END {region} must come in pairs.")
