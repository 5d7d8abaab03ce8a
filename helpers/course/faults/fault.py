"""A fault, where a script's cells begin, and how faults are reported."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

_CELL_LINE = re.compile(r"\s*#\s*%%(\s|$)")


class Fault(NamedTuple):
    line: int
    message: str


def cell_lines(text: str) -> list[int]:
    """The number of each `# %%` line. A cell's source begins on the line after."""
    return [number for number, line in enumerate(text.split("\n"), 1) if _CELL_LINE.match(line)]


def located(path: Path, faults: Iterable[Fault]) -> list[str]:
    """In the form that editors and terminals turn into a link."""
    return [f"{path}:{line}: {message}" for line, message in sorted(set(faults))]


def refuse(lines: list[str]) -> None:
    if lines:
        count = "1 fault" if len(lines) == 1 else f"{len(lines)} faults"
        raise ValueError("\n".join([f"{count} to mend. See docs/writing-lessons.md.", *lines]))
