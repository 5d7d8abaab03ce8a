"""Writing problem sets into a course for nbgrader, without touching anyone's work."""

import contextlib
import hashlib
import json
import re
import secrets
import sqlite3
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from helpers.course.content import HOMEWORK_RECORD, IN_CLONE, ROOT
from helpers.course.copies.copying import add_missing
from helpers.course.homework.problem_sets import set_files
from helpers.course.installing import install_command

_CONFIG = Path(__file__).with_name("nbgrader_config.txt")
_EXPORTER = "ExportMarks"
_GUESSABLE = 10**12


def write_course(folder: Path, seed_text: str | None, sets: Path | None = None) -> Iterator[str]:
    """Add the sets to `folder`, and say what was done. A set that is refused stops no other."""
    scripts, seed = scripts_in(sets), _seed_from(seed_text)
    if not find_spec("nbgrader"):
        install = install_command("homework", ["nbgrader"], IN_CLONE)
        raise ValueError(f"homework needs nbgrader. Run: {install}")
    record = _record_of(folder, seed, scripts[0].parent)
    made = {script.stem: set_files(script, seed) for script in scripts}

    folder.mkdir(parents=True, exist_ok=True)
    _save(record, folder)
    add_missing({"nbgrader_config.py": _CONFIG.read_bytes()}, folder)
    if _EXPORTER.encode() not in (folder / "nbgrader_config.py").read_bytes():
        yield "So that an unmarked submission is not exported as 0, add this to nbgrader_config.py:"
        yield f'c.ExportApp.plugin_class = "helpers.course.marking.{_EXPORTER}"'
    refusals = []
    for name, files in made.items():
        try:
            yield f"{name}: {_write_set(name, files, folder, record)}"
        except ValueError as refusal:
            refusals.append(f"{name} has changed, and is left as it was: {refusal}")
    if seed < _GUESSABLE:
        yield f"Students could find so small a seed by trying. For a class, {_seed_advice()}"
    if refusals:
        raise ValueError("\n".join(refusals))
    yield f"Next, activate this Python environment, go to {folder}, and run:"
    yield f"nbgrader generate_assignment {scripts[0].stem}"


def scripts_in(sets: Path | None) -> list[Path]:
    if sets is None and not IN_CLONE:
        raise ValueError(
            "An installed copy has no problem sets. Run homework in a clone of the repository, "
            "or give a folder of your own with --sets."
        )
    sets = (sets or ROOT / "homework").absolute()
    scripts = sorted(sets.glob("[!._]*.py"))
    if not scripts:
        cause = "has no .py scripts" if sets.is_dir() else "is not a folder"
        raise ValueError(f"{sets} {cause}. Give --sets a folder of problem sets.")
    for script in scripts:
        if not re.fullmatch(r"\w[\w-]*", script.stem):  # nbgrader makes patterns of it
            raise ValueError(f"Rename {script}, with only letters, digits, _ and -.")
    return scripts


def _seed_from(text: str | None) -> int:
    if not re.fullmatch(r"[0-9]{1,100}", text or ""):
        raise ValueError(f"--seed needs a whole number, in at most 100 digits: {_seed_advice()}")
    return int(text or "")


def _seed_advice() -> str:
    return f"choose a large one, such as {10**19 + secrets.randbelow(9 * 10**19)}, and tell no one."


def _record_of(folder: Path, seed: int, sets: Path) -> dict[str, Any]:
    """The seed, and a digest of each file as it was written."""
    path = folder / HOMEWORK_RECORD
    if not path.exists():
        others = [other for other in folder.glob("[!.]*") if not other.samefile(sets)]
        if others or folder.is_file():
            raise ValueError(f"{folder} is in use, and not by this command. Choose a new folder.")
        return {"seed": str(seed), "sets": {}}
    record = read_record(folder)
    if record["seed"] != str(seed):
        raise ValueError(
            f"This course has another seed, which is in {path}. Use that, or a new folder."
        )
    return record


def read_record(folder: Path) -> dict[str, Any]:
    path = folder / HOMEWORK_RECORD
    if not path.exists():
        raise ValueError(f"{folder} has no {HOMEWORK_RECORD}. Give a folder that `homework` wrote.")
    try:
        record = json.loads(path.read_bytes())
        return record | {"seed": str(int(record["seed"])), "sets": dict(record["sets"])}
    except (ValueError, LookupError, TypeError):
        raise ValueError(f"{path} is damaged. Restore it, or choose a new folder.") from None


def _save(record: dict[str, Any], folder: Path) -> None:
    draft = folder / f".{HOMEWORK_RECORD}"
    draft.write_text(json.dumps(record, indent=1), "utf-8")
    draft.replace(folder / HOMEWORK_RECORD)


def _write_set(name: str, files: dict[str, bytes], folder: Path, record: dict[str, Any]) -> str:
    source = folder / "source" / name
    old, new = record["sets"].get(name, {}), digests(files)
    present = [file for file in old | new if (source / file).exists()]
    edited = [file for file in present if _digest((source / file).read_bytes()) != old.get(file)]
    if new != old:
        if (old or present) and _may_be_out(name, folder):
            raise ValueError(
                f"students may already have it. To mend it, edit the notebook in {source}. If no "
                f"one has it, delete release/{name} and run `nbgrader db assignment remove {name}`."
            )
        if edited:
            raise ValueError(f"you have edited {source / edited[0]}. Move that file away first.")
        for file in present:
            (source / file).unlink()
        record["sets"][name] = new
        _save(record, folder)
    add_missing(files, source)
    if edited:
        return f"kept your edits to {', '.join(edited)}."
    return "up to date." if new == old else "updated." if old else "written."


def digests(files: dict[str, bytes]) -> dict[str, str]:
    return {name: _digest(content) for name, content in files.items()}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _may_be_out(name: str, folder: Path) -> bool:
    """Whether nbgrader has made the students' version, wherever that has gone since."""
    if (folder / "release" / name).exists() or any(folder.glob(f"submitted/*/{name}")):
        return True
    gradebook = folder.absolute() / "gradebook.db"
    if not gradebook.exists():
        return False
    try:
        # By its path: SQLite refuses a URI with a host in it, which a network share's has.
        with contextlib.closing(sqlite3.connect(gradebook)) as book:
            book.execute("PRAGMA query_only = ON")
            return bool(book.execute("SELECT 1 FROM assignment WHERE name = ?", [name]).fetchall())
    except sqlite3.Error as error:
        raise ValueError(f"{gradebook} cannot be read ({error}).") from None
