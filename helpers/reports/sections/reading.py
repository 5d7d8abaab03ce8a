"""Which columns of the file were used, so that a misread file is noticed."""

from collections.abc import Sequence
from typing import Any

from helpers._core.messages import kind_of
from helpers.reports.blocks import Section, Text


def reading_section(
    counts: str, notes: Sequence[str], findings: Sequence[str], numbers: dict[str, Any]
) -> Section:
    """A note that is among the `findings` stands at the top already, and is not repeated."""
    raised = {kind_of(finding) for finding in findings} - {None}
    blocks = [Text(f"{counts}."), *(Text(note) for note in notes if kind_of(note) not in raised)]
    return Section("What was read", blocks, {"file": numbers}, is_printed=True)
