"""Putting course files in a folder without ever touching what is already there."""

import os
import time
import uuid
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from helpers.course.content import ROOT, TEACHING_NOTES

_DRAFT = ".vanishing-errors-draft-"
_ABANDONED_SECONDS = 60


def manual_files() -> dict[str, bytes]:
    """The pages and their pictures. A hidden namesake, such as macOS's ._api.md, is no page."""
    found = [*ROOT.glob("docs/[!.]*"), *ROOT.glob(f"{TEACHING_NOTES}/[!.]*")]
    paths = [path for path in found if path.suffix in (".md", ".png")]
    return {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in sorted(paths)}


def add_missing(files: Mapping[str, bytes], folder: Path) -> str:
    """Write the files that `folder` lacks, and report on those that differ."""
    added, different = 0, []
    # Drafts are left by a run that was killed outright.
    for draft in *folder.glob(f"*/{_DRAFT}*"), *folder.glob(f"{TEACHING_NOTES}/{_DRAFT}*"):
        if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
            draft.unlink()
    for name, content in files.items():
        target = folder / name
        if not os.path.lexists(target) and _create(target, content):
            added += 1
        elif _is_broken_link(target):
            different.append(f"\n  {name} (a broken link)")
        elif not target.is_file() or target.read_bytes() != content:
            different.append(f"\n  {name}")
    report = f"Added {added} files to {folder}."
    if different:
        report += f"\nKept as they are, though they differ from this release's:{''.join(different)}"
        report += f'\nFor a clean copy of lesson NN: vanishing-errors reset NN "{folder}"'
    return report


def set_aside(path: Path) -> Path:
    """Move a lesson's file to old-copies/, beside its own folder, under a number not yet used."""
    shelf = path.parents[1] / "old-copies"
    make_folder(shelf)
    names = (shelf / f"{path.stem}-{number}{path.suffix}" for number in count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))


def make_folder(folder: Path) -> None:
    """Make `folder` if it is missing, or name what stands in its way."""
    for path in (folder, *folder.parents):
        if _is_broken_link(path):
            raise ValueError(
                f"cannot write to {folder}: {path.name} is a broken link, to {path.readlink()}. "
                "Mend the link, or delete it."
            )
        if path.is_file():
            raise ValueError(
                f"cannot write to {folder}: {path.name} is a file. "
                "Rename it, or choose another folder."
            )
    folder.mkdir(parents=True, exist_ok=True)


def _is_broken_link(path: Path) -> bool:
    return path.is_symlink() and not path.exists()


def _draft_in(folder: Path) -> Path:
    return folder / f"{_DRAFT}{uuid.uuid4().hex}"


def _create(target: Path, content: bytes) -> bool:
    """Write beside the target, then give the whole file its name. False if another got there."""
    make_folder(target.parent)
    draft = _draft_in(target.parent)
    try:
        with draft.open("xb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if os.path.lexists(target):
            return False
        draft.rename(target)
        return True
    except FileExistsError:  # Windows renames nothing over a file
        return False
    except OSError as error:  # the user knows nothing of the draft, so name their own file
        raise OSError(error.errno, error.strerror, str(target)) from None
    finally:
        draft.unlink(missing_ok=True)
