"""The lists of lessons in the README, the manual and the lessons, which `build` keeps true."""

import os
import re
from itertools import pairwise, zip_longest
from pathlib import Path

import nbformat

from helpers.course.catalogue import Lesson, Part, course_parts
from helpers.course.content import ROOT, TEACHING_NOTES, lesson_scripts, notebook_of
from helpers.course.notebooks import cell_inputs, read_lesson

START, END = "<!-- written by build -->", "<!-- end of what build writes -->"
GENERATED = re.compile(f"{START}.*?{END}", re.DOTALL)
_NEW_SLIDE = '\n\n# %% [markdown] slideshow={"slide_type": "slide"}\n'
_WAY_ON = re.compile(rf"#\n# {START}\n#\n# The next lesson is .*\n#\n# {END}\n")


def stale_files(root: Path = ROOT) -> dict[Path, str]:
    """Each file whose list is out of date, with the text that it should have."""
    parts = course_parts(root)
    lessons = {lesson.script: lesson for part in parts for lesson in part.lessons}
    scripts = lesson_scripts(root=root)
    lists = {
        root / "README.md": f"\n\n{_table(parts)}\n\n",
        root / "docs/teaching.md": f"\n\n{_notes([*lessons.values()], root)}\n\n",
        scripts[0]: f"\n#\n{_map(parts)}\n#\n# ",
    }
    present = {path: path.read_text("utf-8") for path in [*lists, *lessons]}
    wanted = dict(present)
    following = {script: lessons.get(after) for script, after in pairwise(scripts)}
    for script in lessons:
        wanted[script] = _with_way_on(wanted[script], following.get(script))
    for path, listing in lists.items():
        if not (old := GENERATED.search(wanted[path])):
            raise ValueError(f"{path} has lost its list of lessons. Put back {START} and {END}.")
        wanted[path] = wanted[path].replace(old[0], f"{START}{listing}{END}")
    return {path: text for path, text in wanted.items() if text != present[path]}


def refresh_lists(root: Path = ROOT) -> list[Path]:
    """Rewrite the lists that are out of date, and return their files."""
    stale = stale_files(root)
    for path, text in stale.items():
        if path.suffix == ".py":
            _rewrite_prose(path, text)
        else:
            path.write_text(text, "utf-8", newline="\n")
    return list(stale)


def _listed(part: Part) -> list[Lesson]:
    """Lesson 00 holds the map, and the README introduces it apart from the table."""
    return [lesson for lesson in part.lessons if lesson.number != "00"]


def _row(*cells: str) -> str:
    return f"| {' | '.join(cell.replace('|', '&#124;') for cell in cells)} |"


def _table(parts: list[Part]) -> str:
    columns = [[lesson.link("notebooks/") for lesson in _listed(part)] for part in parts]
    heading = [[part.title for part in parts], ["---"] * len(parts)]
    return "\n".join(_row(*row) for row in [*heading, *zip_longest(*columns, fillvalue="")])


def _notes(lessons: list[Lesson], root: Path) -> str:
    return "\n".join(
        f"- [{lesson.number} {lesson.short_name}](teaching-notes/{lesson.number}.md)"
        for lesson in lessons
        if (root / TEACHING_NOTES / f"{lesson.number}.md").exists()
    )


def _map(parts: list[Part]) -> str:
    """One slide for each part, as lines of a script."""
    slides = []
    for part in parts:
        lines = [f"**{part.title}.** {part.summary}", "", _row("lesson", "its question")]
        lines += [_row("---", "---"), *(_row(one.link(), one.question) for one in _listed(part))]
        slides.append("\n".join(f"# {line}".rstrip() for line in lines))
    return _NEW_SLIDE.join(slides)


def _with_way_on(text: str, following: Lesson | None) -> str:
    """A last cell of prose gets a link to the following lesson, unless its author wrote one."""
    text = _WAY_ON.sub("", text)
    last_cell = text.rpartition("\n# %%")[2]
    if not following or not last_cell.startswith(" [markdown]") or "tags=" in last_cell:
        return text
    if f"]({following.number}_" in last_cell:
        return text
    return f"{text}#\n# {START}\n#\n# The next lesson is {following.link()}.\n#\n# {END}\n"


def _rewrite_prose(script: Path, text: str) -> None:
    """Change only Markdown, in a script and its notebook, so that the saved outputs still hold."""
    target, before = notebook_of(script), script.stat()
    saved = nbformat.read(target, 4) if target.exists() else nbformat.v4.new_notebook()
    in_step = cell_inputs(saved) == cell_inputs(read_lesson(script))
    script.write_text(text, "utf-8", newline="\n")
    if not in_step:  # one of the two holds unbuilt work, and their times tell `build` which
        os.utime(script, ns=(before.st_atime_ns, before.st_mtime_ns))
        return
    code = (cell for cell in saved.cells if cell.cell_type == "code")
    fresh = read_lesson(script).cells
    saved.cells = [
        nbformat.NotebookNode(next(code), id=cell.id) if cell.cell_type == "code" else cell
        for cell in fresh
    ]
    nbformat.write(saved, target)
    written = script.stat()
    os.utime(target, ns=(written.st_atime_ns, written.st_mtime_ns))
