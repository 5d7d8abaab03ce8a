"""Choosing which of an explorer's states to record, when all of them would be too many."""

import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

MOST_STATES = 2000  # for one explorer, unless its lesson names more stops than that allows
MOST_GRIDS = 48
_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)?")


@dataclass(frozen=True)
class Control:
    """A control's stops are known by their place in `labels`."""

    label: str
    kind: str  # slider, menu or switch
    labels: Sequence[str]
    opening: int


def grids(
    controls: Sequence[Control], prose: str, most: int = MOST_STATES
) -> list[list[list[int]]]:
    """Grids of states, each a list of stops for every control, recorded in all combinations.

    A grid has one setting of the menus and switches. Every grid keeps each slider's ends, its
    opening stop, and the stops that `prose` names.
    """
    named = _numbers(re.sub(r"(?m)^\d+\. ", "", prose))  # a list's numbers name no stop
    needed = [
        {0, one.opening, len(one.labels) - 1}
        | {place for place, label in enumerate(one.labels) if _numbers(label) & named}
        for one in controls
    ]
    found: list[list[list[int]]] = []
    changes = _settings(controls)
    # The opening grid may take half of the states. Each later one takes its share of those left.
    for place, setting in enumerate(sorted(changes, key=changes.__getitem__)):
        share = most / (len(changes) - place if place else min(2, len(changes)))
        kept = [{*stops} if at is None else {at} for at, stops in zip(setting, needed, strict=True)]
        found.append(_filled(controls, kept, share))
        most -= math.prod(map(len, found[-1]))
    return found


def limits(controls: Sequence[Control], recorded: list[list[list[int]]]) -> str:
    """What the page must say of the states that were left out."""
    thinned = [
        one.label
        for place, one in enumerate(controls)
        if one.kind == "slider" and any(len(grid[place]) < len(one.labels) for grid in recorded)
    ]
    words = [f"Fewer stops than in JupyterLab: {', '.join(thinned)}."] if thinned else []
    if len(recorded) < math.prod(len(one.labels) for one in controls if one.kind != "slider"):
        changes = max(_settings(controls).values())
        words.append(f"At most {changes} of the menus and switches can be changed at once.")
    return " ".join(words)


def _numbers(text: str) -> set[float]:
    """The numbers in prose or a label, with powers of ten in TeX or in raised digits."""
    text = re.sub(r"10([⁻⁰¹²³⁴-⁹]+)", r"10^\1", text)
    text = text.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", "{}"))
    text = text.replace("10^", "1e")
    return {float(number.replace(",", "")) for number in _NUMBER.findall(text)}


def _settings(controls: Sequence[Control]) -> dict[tuple[int | None, ...], int]:
    """Settings of the menus and switches, with how many each changes. A slider's place has None."""
    choices = [[None] if one.kind == "slider" else range(len(one.labels)) for one in controls]
    changes = {
        setting: sum(
            at not in (None, one.opening) for at, one in zip(setting, controls, strict=True)
        )
        for setting in itertools.product(*choices)
    }
    counts = sorted(changes.values())
    too_many = max(2, counts[MOST_GRIDS]) if len(counts) > MOST_GRIDS else math.inf
    return {setting: count for setting, count in changes.items() if count < too_many}


def _filled(controls: Sequence[Control], kept: list[set[int]], most: float) -> list[list[int]]:
    """Halve the widest gap of the slider that has the fewest stops, while there is room."""
    while roomy := [
        stops
        for stops, one in zip(kept, controls, strict=True)
        if one.kind == "slider"
        and len(stops) < len(one.labels)
        and math.prod(map(len, kept)) * (1 + 1 / len(stops)) <= most
    ]:
        stops = min(roomy, key=len)
        low, high = max(itertools.pairwise(sorted(stops)), key=lambda gap: gap[1] - gap[0])
        stops.add((low + high) // 2)
    return [sorted(stops) for stops in kept]
