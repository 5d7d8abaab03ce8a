"""Running a lesson afresh, to record its explorers for the site."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from helpers.course.in_kernel import recorder
from helpers.course.in_kernel.marks import state_marks
from helpers.course.notebooks import execute, freeze_outputs, read_lesson


def record_lesson(script: Path, folder: Path) -> NotebookNode:
    """Run a lesson, and write its recordings into `folder`. Their cells get a `recording` mark."""
    lesson = read_lesson(script)
    cells, lesson.cells = lesson.cells, []
    for place, cell in enumerate(cells):
        lesson.cells.append(cell)
        if cell.cell_type == "code":
            marks = state_marks(cell.metadata)
            cell.metadata.recording = name = f"{script.stem}_{place}.js"
            call = f"write_new_explorer({marks!r}, {str(folder / name)!r})"
            source = f"from {recorder.__name__} import write_new_explorer\n{call}"
            lesson.cells.append(nbformat.v4.new_code_cell(source))
    freeze_outputs(execute(lesson))
    lesson.cells = cells
    return lesson
