"""The marks by which a cell names states of its explorer. Reading them loads no plotting."""

from typing import Any

Marks = dict[str, Any]


def state_marks(metadata: dict[str, Any]) -> Marks:
    return {mark: metadata[mark] for mark in ("stops", "states") if mark in metadata}
