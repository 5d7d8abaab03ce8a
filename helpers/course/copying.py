"""Putting course files in a folder without ever touching what is already there."""

import os
import time
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from helpers.course.content import ROOT

_DRAFT = ".vanishing-errors-draft-"
_ABANDONED_SECONDS = 60


@dataclass
class Report:
    folder: Path
    added: list[str] = field(default_factory=list)
    different: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        lines = [f"Added {len(self.added)} files to {self.folder}."]
        if self.different:
            lines.append("Kept as they are, though they differ from this release's:")
            lines += [f"  {name}" for name in self.different]
            lines.append("To get this release's copy of one, rename yours and run this again.")
        return "\n".join(lines)


def student_files() -> dict[str, bytes]:
    """The notebooks, and the pages that they link to.

    No scripts: jupytext would pair them, and a newly added script would replace a student's cells.
    """
    notebooks = sorted((ROOT / "notebooks").glob("[0-9]*.ipynb"))
    return {f"notebooks/{path.name}": path.read_bytes() for path in notebooks} | manual_files()


def manual_files() -> dict[str, bytes]:
    paths = [path for path in (ROOT / "docs").iterdir() if path.suffix in (".md", ".png")]
    return {f"docs/{path.name}": path.read_bytes() for path in sorted(paths)}


def add_missing(files: Mapping[str, bytes], folder: Path) -> Report:
    report = Report(folder)
    for draft in folder.glob(f"*/{_DRAFT}*"):  # left by a run that was killed outright
        if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
            draft.unlink()
    for name, content in files.items():
        target = folder / name
        if not os.path.lexists(target) and _create(target, content):
            report.added.append(name)
        elif not target.is_file() or target.read_bytes() != content:
            report.different.append(name)
    return report


def _create(target: Path, content: bytes) -> bool:
    """Write beside the target, then give the whole file its name. False if another got there."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"{_DRAFT}{uuid.uuid4().hex}")
    try:
        with draft.open("xb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if os.path.lexists(target):
            return False
        draft.rename(target)
        return True
    finally:
        draft.unlink(missing_ok=True)
