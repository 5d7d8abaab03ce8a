"""The faults that can be found in a lesson's script without running it."""

import ast
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

import jupytext
import nbformat
from jupytext.config import load_jupytext_configuration_file
from nbformat import NotebookNode

from helpers.course.catalogue import HEADER_FIELDS, TITLE
from helpers.course.content import DECK_ONLY, ROOT, TEACHING_NOTES, lesson_scripts, notebook_of
from helpers.course.copies.editions import exercises_in, has_tag
from helpers.course.faults.fault import Fault, cell_lines, located
from helpers.course.faults.marks import comment_faults, mark_faults, notes_faults
from helpers.course.faults.prose import prose_faults, script_prose
from helpers.course.listings import GENERATED
from helpers.course.notebooks import read_lesson
from helpers.course.site.deck_marks import for_deck, shown_of
from helpers.course.site.speaker_notes import headings_in

_COPY_HEADER = "Copy the header of lessons/template.py."


def faults_in(script: Path) -> list[str]:
    """Every fault of a lesson and of its teaching notes, as `file:line: what to do`."""
    root = script.parents[1]
    found = located(script, _script_faults(script))
    notes = f"{TEACHING_NOTES}/{script.name[:2]}.md"
    if (root / notes).exists():
        text = (root / notes).read_text("utf-8")
        # A faulty script may not be readable, and then its headings are unknown.
        misplaced = [] if found else notes_faults(text, _deck_headings(read_lesson(script)))
        found += located(root / notes, [*prose_faults(text, notes, root), *misplaced])
    return found


def _deck_headings(lesson: NotebookNode) -> list[str]:
    shown = [cell for cell in lesson.cells if cell.cell_type == "markdown" and not shown_of(cell)]
    return [heading for cell in shown for heading in headings_in(for_deck(cell.source))]


def _script_faults(script: Path) -> list[Fault]:
    try:
        text = script.read_text("utf-8")
    except UnicodeDecodeError as error:
        return [Fault(error.object[: error.start].count(b"\n") + 1, "Save the script as UTF-8.")]
    lines, starts = text.split("\n"), cell_lines(text)
    marks = [Fault(start, fault) for start in starts for fault in mark_faults(lines[start - 1])]
    # A dead link in a list of lessons is not the author's to mend: `build` rewrites the list.
    prose = GENERATED.sub(lambda found: "\n" * found[0].count("\n"), script_prose(text))
    prose = DECK_ONLY.sub(r"\1", prose)  # its links and formulas must work too
    page = f"notebooks/{notebook_of(script).name}"
    faults = [*_name_faults(script), *marks, *prose_faults(prose, page, script.parents[1])]
    try:
        lesson = read_lesson(script)
    except Exception as error:  # from YAML, nbformat or jupytext, which share no other base class
        cause = " ".join(str(error).split())
        return faults if marks else [*faults, Fault(1, f"Cannot read the header: {cause}")]
    faults += _header_faults(lesson, lines)
    if not starts or len(starts) != len(lesson.cells):
        return [*faults, Fault(1, "After the header, begin each cell with a `# %%` line.")]
    faults += _title_faults(lesson.cells[0], script.name[:2], starts[0] + 1)
    for place, start in enumerate(starts):
        faults += _cell_faults(lesson.cells, place, start)
    named = {fault.line for fault in faults}
    return faults + [fault for fault in _round_trip_faults(lesson, text) if fault.line not in named]


def _name_faults(script: Path) -> Iterator[Fault]:
    if not re.fullmatch(r"\d\d_\w+", script.stem, re.ASCII):
        yield Fault(1, "Name the file NN_name.py: two digits, then words joined by underscores.")
    for other in lesson_scripts(root=script.parents[1]):
        if other != script and other.name[:2] == script.name[:2]:
            yield Fault(1, f"{other.name} has the same number. Give each lesson its own.")


def _header_faults(lesson: NotebookNode, lines: list[str]) -> Iterator[Fault]:
    kernel = lesson.metadata.get("kernelspec")
    if not isinstance(kernel, dict) or kernel.get("name") != "python3":
        yield Fault(1, f"There is no header that names the kernel python3. {_COPY_HEADER}")
    for field, value in lesson.metadata.items():
        line = next((k for k, text in enumerate(lines, 1) if f" {field}:" in text), 1)
        if field not in HEADER_FIELDS:
            yield Fault(line, f"A header has no {field}, only {', '.join(HEADER_FIELDS)}.")
        elif field != "kernelspec" and not re.fullmatch(r"[^][\n]+", _text_or_nothing(value)):
            yield Fault(line, f"Give {field} one line of words, with no square brackets.")


def _text_or_nothing(value: object) -> str:
    return value if isinstance(value, str) else ""


def _title_faults(first: NotebookNode, number: str, line: int) -> Iterator[Fault]:
    title = TITLE.match(first.source) if first.cell_type == "markdown" else None
    if not title or title[1] != number:
        yield Fault(line, f"Begin with a Markdown cell and its title: `# # {number} · A question?`")
    elif "](" in title[2]:
        yield Fault(line, "A title is copied to other pages, so it cannot hold a link.")


def _cell_faults(cells: list[NotebookNode], place: int, start: int) -> Iterator[Fault]:
    cell = cells[place]
    if cell.cell_type == "code":
        try:
            ast.parse(cell.source)
        except SyntaxError as error:
            advice = "A cell is plain Python, with no % or ! commands."
            yield Fault(start + (error.lineno or 1), f"SyntaxError: {error.msg}. {advice}")
            return
    else:
        yield from comment_faults(cell.source, start + 1)
    if has_tag(cell, "exercise"):
        yield from (Fault(start, fault) for fault in _exercise_faults(cells[place : place + 3]))
    for tag, before in ("hint", "exercise"), ("solution", "hint"):
        if has_tag(cell, tag) and not (
            cell.cell_type == "markdown" and has_tag(cells[place - 1], before)
        ):
            yield Fault(start, f"A {tag} is a Markdown cell, straight after the {before} cell.")


def _exercise_faults(cells: list[NotebookNode]) -> Iterator[str]:
    try:
        (exercise,) = exercises_in(NotebookNode(cells=cells))
        blank, solved = ast.parse(exercise.blank.source), ast.parse(exercise.solved_code)
    except ValueError:
        yield (
            'An exercise ends on check("name", name), and is followed by a hint cell and a '
            "solution cell with a python block."
        )
        return
    except SyntaxError as error:
        yield f"This exercise's solution is not valid Python: {error.msg}."
        return
    for part, code in ("blank", blank), ("solution", solved):
        if exercise.name not in [getattr(node, "name", None) for node in code.body]:
            yield f"The exercise's {part} must define {exercise.name}, which check names."
    if not all(isinstance(node, ast.FunctionDef) for node in blank.body[:-1]):
        yield "The solution replaces this whole cell. Move imports and cases to an earlier one."


def _round_trip_faults(lesson: NotebookNode, text: str) -> Iterator[Fault]:
    """A paired notebook rewrites its script on saving, so the script must be as jupytext has it."""
    config = load_jupytext_configuration_file(str(ROOT / "jupytext.toml"))
    saved = nbformat.from_dict(nbformat.v4.reads(nbformat.v4.writes(lesson)))
    wanted = jupytext.writes(saved, "py:percent", config=config).split("\n")
    changes = SequenceMatcher(None, text.split("\n"), wanted, autojunk=False).get_opcodes()
    for kind, start, _, first, last in changes:
        if kind == "delete":
            yield Fault(start + 1, "jupytext would not write this line back here. Remove it.")
        elif kind != "equal":
            lines = "".join(f"\n    {line or '(a blank line)'}" for line in wanted[first:last])
            yield Fault(start + 1, f"jupytext would write this back differently. Write:{lines}")
