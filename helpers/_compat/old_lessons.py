"""The lessons that a release had under another name, which students' folders may still use."""

from pathlib import PurePosixPath

RENAMED_LESSONS = {"15_one_writer": "15_one_speaker"}


def current_name(file: str) -> str:
    """Today's name for a lesson's notebook or script. Any other name is returned as it is."""
    stem, dot, suffix = file.partition(".")
    return f"{RENAMED_LESSONS.get(stem, stem)}{dot}{suffix}"


def earlier_names(file: str) -> list[str]:
    """The paths that a lesson's notebook or script had in earlier releases."""
    path = PurePosixPath(file)
    return [str(path.with_stem(old)) for old, new in RENAMED_LESSONS.items() if new == path.stem]
