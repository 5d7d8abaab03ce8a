"""The instructor's and the hand-out's copies of a lesson, made from its tagged cells."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from helpers._compat.old_lessons import current_name
from helpers.course.content import (
    HOMEWORK_RECORD,
    ROOT,
    TEACHING_NOTES,
    lesson_scripts,
    notebook_of,
)
from helpers.course.copies.copying import manual_files
from helpers.course.notebooks import read_lesson

_CHECK = re.compile(r'^check\(\s*"(\w+)",\s*\w+(?:,\s*cases=(?s:.+))?,?\s*\)$', re.MULTILINE)
_CODE_BLOCK = re.compile(r"^```python\n(.*?)^```\n?", re.MULTILINE | re.DOTALL)
_SECRET_TAGS = {"solution", "answers"}
_HANDOUT_MARK = ".vanishing-errors-handout"  # lists the notebooks released, or is empty for all
_FOR_INSTRUCTORS = ("docs/teaching.md", TEACHING_NOTES, "docs/homework.md")
_LINK_FOR_INSTRUCTORS = re.compile(rb"\[([^][]+)\]\((?:teaching|homework)\.md[^)]*\)")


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
        mark.write_text("".join(f"{name}\n" for name in sorted(names)), "utf-8")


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
    """`files`, without solutions or the instructor's pages if `folder` is a hand-out."""
    if not _is_handout(folder):
        return files
    return {
        name: _LINK_FOR_INSTRUCTORS.sub(rb"\1", content) if name.endswith(".md") else content
        for name, content in _edited(files, remove_solutions).items()
        if not name.startswith(_FOR_INSTRUCTORS)
    }


def left_for_instructors(folder: Path) -> list[Path]:
    """The instructor's pages in `folder`, which an earlier copy may have put there."""
    return [folder / name for name in _FOR_INSTRUCTORS if (folder / name).exists()]


def _released(folder: Path) -> set[str]:
    mark = folder / _HANDOUT_MARK
    listed = mark.read_text("utf-8").splitlines() if mark.exists() else []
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
