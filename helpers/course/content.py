"""Where the lessons are, in a clone and in an installed package."""

import re
from pathlib import Path

_PACKAGED = Path(__file__).parent / "material"
IN_CLONE = not _PACKAGED.is_dir()
ROOT = Path(__file__).parents[2] if IN_CLONE else _PACKAGED
HOMEWORK_RECORD = "homework-record.json"  # in an nbgrader course: its seed, and what was written
TEACHING_NOTES = "docs/teaching-notes"
DECK_ONLY = re.compile(r"<!-- deck only:(?=\s) ?(.*?) ?-->", re.DOTALL)  # in a lesson's Markdown
RUN_ALL_FIRST = (
    r"First choose \*\*Run ▸ Run All Cells\*\*.*"  # a line of each lesson, for JupyterLab
)


def lesson_scripts(prefixes: tuple[str, ...] = (), root: Path = ROOT) -> list[Path]:
    """The lessons in order: all, or those whose names start with one of `prefixes`."""
    scripts = sorted((root / "lessons").glob("[0-9]*.py"))
    for prefix in prefixes:
        if not any(script.name.startswith(prefix) for script in scripts):
            raise ValueError(f"No lesson starts with {prefix!r}. Give its number, such as 07.")
    return [script for script in scripts if script.name.startswith(prefixes or "")]


def notebook_of(script: Path) -> Path:
    return script.parents[1] / "notebooks" / f"{script.stem}.ipynb"


def teaching_notes(lesson: str) -> str:
    """A lesson's page of teaching notes, as Markdown with no title. A lesson need not have one."""
    page = ROOT / TEACHING_NOTES / f"{lesson[:2]}.md"
    return page.read_text("utf-8").partition("\n")[2] if page.exists() else ""
