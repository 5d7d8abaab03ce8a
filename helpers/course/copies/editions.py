"""The instructor's and the hand-out's copies of a lesson, made from its tagged cells."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from helpers._compat.old_lessons import current_name
from helpers._core.saving import save_text
from helpers.course.content import (
    DECK_ONLY,
    HOMEWORK_RECORD,
    ROOT,
    TEACHING_NOTES,
    lesson_scripts,
    notebook_of,
)
from helpers.course.copies.copying import manual_files
from helpers.course.copies.links import linked_notebooks, without_links
from helpers.course.notebooks import read_lesson

_CHECK = re.compile(r'^check\(\s*"(\w+)",\s*\w+(?:,\s*cases=(?s:.+))?,?\s*\)$', re.MULTILINE)
_CODE_BLOCK = re.compile(r"^```python\n(.*?)^```\n?", re.MULTILINE | re.DOTALL)
_SECRET_TAGS = {"solution", "answers"}
_HANDOUT_MARK = ".vanishing-errors-handout"  # lists the notebooks released, or is empty for all
_FOR_INSTRUCTORS = ("docs/teaching.md", TEACHING_NOTES, "docs/homework.md")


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
    for cell in notebook.cells:  # words for the deck alone may give an exercise's result
        cell.source = DECK_ONLY.sub("", cell.source)
    return notebook


def course_files() -> dict[str, bytes]:
    """The notebooks, and the pages that they link to. A clone may have lost a notebook."""
    files = manual_files()
    for script in lesson_scripts():
        path = notebook_of(script)
        files[f"notebooks/{path.name}"] = (
            path.read_bytes() if path.exists() else nbformat.writes(read_lesson(script)).encode()
        )
    return files


def solved_files(folder: Path) -> dict[str, bytes]:
    """The course with its solutions filled in, which never go into a hand-out."""
    if _is_handout(folder):
        raise ValueError(f"{folder} is a hand-out. Choose another folder for the solutions.")
    return _edited(course_files(), fill_in_solutions)


def release(lessons: Sequence[str], folder: Path) -> None:
    """Mark `folder` as a hand-out, with these lessons besides those it has. None means all."""
    for number in lessons:
        if len(lesson_scripts((number,))) > 1:
            raise ValueError(f"Several lessons start with {number!r}. Give both digits, as in 07.")
    if found := _tagged(folder.rglob("*.ipynb"), *_SECRET_TAGS):
        raise ValueError(f"{min(found)} holds solutions. Choose a new folder for the hand-out.")
    for record in folder.rglob(HOMEWORK_RECORD):
        raise ValueError(f"{record.parent} holds homework's answers. Choose a new folder.")
    mark, names = folder / _HANDOUT_MARK, _released(folder)
    if lessons and (names or not mark.exists()):
        names |= {notebook_of(script).name for script in lesson_scripts(tuple(lessons))}
    else:
        names = set()
    if not mark.exists() or names != _released(folder):
        # Saved whole or not at all, since an empty mark would release every lesson.
        save_text(mark, "".join(f"{name}\n" for name in sorted(names)))


def released_files(folder: Path) -> dict[str, bytes]:
    """The course as `folder` should have it: a hand-out gets only the lessons released to it."""
    names = _released(folder)
    files = {
        name: content
        for name, content in course_files().items()
        if not (names and name.endswith(".ipynb")) or Path(name).name in names
    }
    return for_folder(files, folder)


def for_folder(files: dict[str, bytes], folder: Path) -> dict[str, bytes]:
    """`files`, or for a hand-out, `files` with no solutions, instructor's pages or dead links."""
    return _handed_out(files, _released(folder) or None) if _is_handout(folder) else files


def update_links(files: dict[str, bytes], folder: Path) -> list[str]:
    """Replace each file of a hand-out that differs from `files` only in its links to lessons.

    It must be, byte for byte, what a hand-out of other lessons would have, and so nobody's work.
    """
    if not (folder / _HANDOUT_MARK).exists():
        return []
    updated, originals = [], course_files()
    for name, wanted in files.items():
        path = folder / name
        if path.is_symlink() or not path.is_file():
            continue
        linked = linked_notebooks(found := path.read_bytes())
        if linked == linked_notebooks(wanted):
            continue
        if found == _handed_out({name: originals[name]}, linked)[name]:
            save_text(path, wanted.decode())
            updated.append(name)
    return updated


def _handed_out(files: dict[str, bytes], lessons: set[str] | None) -> dict[str, bytes]:
    """`files` as students get them, with links to these notebooks only. None means to all."""

    def is_absent(name: str) -> bool:
        folder, _, file = name.partition("/")
        is_withheld = folder == "notebooks" and lessons is not None and file not in lessons
        return is_withheld or name.startswith(_FOR_INSTRUCTORS)

    def edit(notebook: NotebookNode) -> NotebookNode:
        for cell in remove_solutions(notebook).cells:
            if cell.cell_type == "markdown":
                cell.source = without_links(cell.source, "notebooks/lesson.ipynb", is_absent)
        return notebook

    kept = {name: files[name] for name in files if not name.startswith(_FOR_INSTRUCTORS)}
    return _edited(kept, edit) | {
        name: without_links(content.decode(), name, is_absent).encode()
        for name, content in kept.items()
        if name.endswith(".md")
    }


def left_for_instructors(folder: Path) -> list[Path]:
    """The instructor's pages in `folder`, which an earlier copy may have put there."""
    return [folder / name for name in _FOR_INSTRUCTORS if (folder / name).exists()]


def _released(folder: Path) -> set[str]:
    mark = folder / _HANDOUT_MARK
    listed = mark.read_text("utf-8").splitlines() if os.path.lexists(mark) else []
    return {current_name(name) for name in listed}


def _is_handout(folder: Path) -> bool:
    """The first release left no mark, so its hand-outs are known by hints with no solutions."""
    paths = [*folder.glob("*.ipynb"), *folder.glob("notebooks/*.ipynb")]
    solved = _tagged(paths, "solution")
    bare = _tagged(paths, "hint") - solved
    if solved:  # then a hint pasted into a student's own notebook does not count
        bare &= {folder / "notebooks" / notebook_of(script).name for script in lesson_scripts()}
    return (folder / _HANDOUT_MARK).exists() or (bool(bare) and not folder.samefile(ROOT))


def _tagged(paths: Iterable[Path], *tags: str) -> set[Path]:
    """The notebooks with one of `tags` on a cell. Read as text, since one may be damaged."""
    pattern = re.compile(rf'"tags":\s*\[[^]]*"({"|".join(tags)})"'.encode())
    return {path for path in paths if path.is_file() and pattern.search(path.read_bytes())}


def _edited(files: dict[str, bytes], edit: Callable[[NotebookNode], object]) -> dict[str, bytes]:
    return files | {
        name: nbformat.writes(edit(nbformat.reads(content.decode(), 4))).encode()
        for name, content in files.items()
        if name.endswith(".ipynb")
    }
