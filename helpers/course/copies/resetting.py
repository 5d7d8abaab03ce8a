"""A clean copy of a lesson, in place of one that a student has changed."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from helpers._compat.old_lessons import earlier_names
from helpers.course.content import ROOT, lesson_scripts, notebook_of
from helpers.course.copies.copying import add_missing, set_aside
from helpers.course.copies.editions import for_folder
from helpers.course.notebooks import cell_inputs, read_lesson


def reset(lesson: str, folder: Path) -> Iterator[str]:
    """Replace the lesson in `folder`, keep the old copy, and say what was done."""
    if not (folder / "notebooks").is_dir():
        raise ValueError(f"{folder} has no notebooks/. Give the course's folder: reset NN DIR.")
    files = _clean_files(lesson, with_script=folder.samefile(ROOT))
    for name, content in for_folder(files, folder).items():
        for earlier in earlier_names(name):
            if os.path.lexists(folder / earlier):
                yield f"This lesson was once {earlier}, which is now {set_aside(folder / earlier)}."
        target = folder / name
        if os.path.lexists(target) and not (target.is_file() and target.read_bytes() == content):
            yield f"Your copy is now {set_aside(target)}."
        add_missing({name: content}, folder)
        yield f"{name} is a clean copy."


def _clean_files(lesson: str, with_script: bool) -> dict[str, bytes]:
    """In a clone the student works on the course's own files, so take those of the last commit."""
    with TemporaryDirectory() as scratch:
        root = ROOT
        if (ROOT / ".git").exists():
            if not shutil.which("git"):  # a graphical client may keep its git to itself
                raise ValueError("In a clone, reset needs git. Install it, or put it on the PATH.")
            root = Path(scratch)
            if subprocess.run(["git", "clone", "--quiet", ROOT, root]).returncode:
                raise ValueError("git cannot read the course's last commit, for the reason above.")
        script, *others = lesson_scripts((lesson,), root)
        if others:
            raise ValueError(f"Several lessons start with {lesson!r}. Give both digits, as in 07.")
        path, written = notebook_of(script), read_lesson(script)
        # A student may have committed their answers, or have the course from a ZIP file.
        try:
            untouched = cell_inputs(nbformat.read(path, 4)) == cell_inputs(written)
        except (FileNotFoundError, ValueError):
            untouched = False
        content = path.read_bytes() if untouched else nbformat.writes(written).encode()
        scripts = {f"lessons/{script.name}": script.read_bytes()} if with_script else {}
        return scripts | {f"notebooks/{path.name}": content}
