"""Saving a file so that a failure leaves the old one whole."""

import os
import uuid
from pathlib import Path


def save_text(path: str | os.PathLike[str], text: str) -> None:
    """Write a draft beside `path`, and only then give it that name."""
    target = Path(os.path.realpath(os.path.expanduser(path)))  # a link keeps pointing to the file
    if target.exists() and not (target.is_file() or target.is_dir()):
        target.write_text(text, "utf-8", errors="replace")  # a device or a pipe has no old text
        return
    draft = _draft_in(target.parent)
    try:
        with draft.open("x", encoding="utf-8", errors="replace", newline="") as stream:
            stream.write(text)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:  # the user knows nothing of the draft, so name their own file
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        if draft.exists():
            draft.chmod(0o600)  # Windows will not delete a read-only file
            draft.unlink()


def try_writing(folder: Path) -> None:
    """Raise OSError if `folder` takes no new file. On Windows, tempfile would retry for hours."""
    trial = _draft_in(folder)
    trial.touch(exist_ok=False)
    trial.unlink()


def _draft_in(folder: Path) -> Path:
    return folder / f".draft-{uuid.uuid4().hex}"
