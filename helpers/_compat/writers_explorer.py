"""The explorer that saved copies of the lesson "One writer" call."""

from helpers.explorers.groups import groups_explorer
from helpers.explorers.toolkit.base import Explorer
from helpers.sequences.groups import GroupedTest


def writers_explorer(grouped: GroupedTest, gamma: float = 0.0) -> Explorer:
    """α for the mean of several writers' means. In each class, two writers need eight scores."""
    return groups_explorer(
        grouped,
        gamma,
        group="writer",
        observation="zero",
        from_each=(1, 2, 4, 8),
        in_all=(8, 16, 24),
    )
