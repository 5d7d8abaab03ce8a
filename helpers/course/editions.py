"""The instructor's and the hand-out's copies of a lesson, made from its tagged cells."""

import re
from dataclasses import dataclass

import nbformat
from nbformat import NotebookNode

from helpers.course.content import lesson_scripts, notebook_of
from helpers.course.copying import manual_files

_CHECK = re.compile(r'^check\("(\w+)", \w+\)$', re.MULTILINE)
_CODE_BLOCK = re.compile(r"^```python\n(.*?)^```\n?", re.MULTILINE | re.DOTALL)
_SECRET_TAGS = {"solution", "answers"}


@dataclass(frozen=True)
class Exercise:
    name: str
    blank: NotebookNode
    solution: NotebookNode
    solved_code: str


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def exercises_in(notebook: NotebookNode) -> list[Exercise]:
    """Each cell tagged `exercise`, which a `hint` cell and a `solution` cell must follow."""
    found = []
    for place, blank in enumerate(notebook.cells):
        if not has_tag(blank, "exercise"):
            continue
        after = notebook.cells[place + 1 : place + 3]
        call = _CHECK.search(blank.source)
        tagged = len(after) == 2 and all(map(has_tag, after, ("hint", "solution")))
        code = _CODE_BLOCK.search(after[1].source) if tagged else None
        if not (call and code):
            raise ValueError(
                'An exercise ends on check("name", function), and is followed by a hint cell and '
                f"a solution cell with a python block. This one is not: {blank.source!r}"
            )
        found.append(Exercise(call[1], blank, after[1], f"{code[1]}\n\n{call[0]}"))
    return found


def fill_in_solutions(notebook: NotebookNode) -> NotebookNode:
    for exercise in exercises_in(notebook):
        exercise.blank.update(source=exercise.solved_code, outputs=[], execution_count=None)
        exercise.solution.source = exercise.solution.source.replace("<details>", "<details open>")
    return notebook


def remove_solutions(notebook: NotebookNode) -> NotebookNode:
    notebook.cells = [
        cell for cell in notebook.cells if _SECRET_TAGS.isdisjoint(cell.metadata.get("tags", []))
    ]
    return notebook


def edition_files(*, solved: bool) -> dict[str, bytes]:
    """Every notebook, solved or with its solutions removed, and the pages that they link to."""
    edit = fill_in_solutions if solved else remove_solutions
    return manual_files() | {
        f"notebooks/{path.name}": nbformat.writes(edit(nbformat.read(path, 4))).encode()
        for path in map(notebook_of, lesson_scripts())
    }
