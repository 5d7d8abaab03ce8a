"""What each lesson says of itself: its number, short name and question, and the part it opens."""

import re
from dataclasses import dataclass
from pathlib import Path

import jupytext
from yaml import YAMLError

from helpers.course.content import ROOT, lesson_scripts, notebook_of

HEADER_FIELDS = ("kernelspec", "part", "part_summary", "short_name")  # as in jupytext.toml
TITLE = re.compile(r"# (\d\d) · (.+\?)$", re.MULTILINE)
_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")


@dataclass(frozen=True)
class Lesson:
    script: Path
    short_name: str
    question: str

    @property
    def number(self) -> str:
        return self.script.name[:2]

    def link(self, folder: str = "") -> str:
        return f"[{self.number} {self.short_name}]({folder}{notebook_of(self.script).name})"


@dataclass(frozen=True)
class Part:
    title: str
    summary: str
    lessons: list[Lesson]


def course_parts(root: Path = ROOT) -> list[Part]:
    """The lessons that have been built. A part runs from the lesson that opens it to the next."""
    parts: list[Part] = []
    for script in lesson_scripts(root=root):
        if not notebook_of(script).exists():
            continue
        header, question = _opening(script)
        if "part" in header or not parts:
            tens, units = divmod(len(parts) + 1, 10)
            title = f"Part {'X' * tens}{_UNITS[units]}: {header.get('part', 'the lessons')}"
            parts.append(Part(title, header.get("part_summary", ""), []))
        from_file_name = script.stem[3:].replace("_", " ").capitalize()
        parts[-1].lessons.append(Lesson(script, header.get("short_name", from_file_name), question))
    return parts


def _opening(script: Path) -> tuple[dict[str, str], str]:
    """The header's fields, and the title's question. A fault further down does not matter here."""
    header, _, cells = script.read_text("utf-8").partition("# %%")
    try:
        fields = jupytext.reads(header, "py:percent").metadata
    except YAMLError:
        raise ValueError(
            f"The header of {script} cannot be read. `build {script.name[:2]}` says why."
        ) from None
    title = TITLE.search(cells)
    return fields, title[2] if title else ""
