"""Choosing which of an explorer's states to record, when all of them would be too many."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

MOST_STATES = 2000  # for one explorer, unless its lesson names more stops than that allows
MOST_GRIDS = 48


@dataclass(frozen=True)
class Control:
    """A control's stops are known by their place in `labels`."""

    label: str
    kind: str  # slider, menu or switch
    labels: Sequence[str]
    opening: int


State = tuple[int, ...]  # a stop for every control
Grid = list[list[int]]  # some stops for every control, which are recorded in all combinations
Setting = tuple[int | None, ...]  # a stop for every menu and switch, and None for every slider


def route(controls: Sequence[Control], walk: Sequence[State]) -> list[State]:
    """The states that a reader passes, from the opening state to each state of `walk` in turn.

    Controls move one at a time, in their order on the page. A menu passes each option on its way,
    as it does under the arrow keys. A slider needs no stops on its way: it stays within one grid.
    """
    now = [one.opening for one in controls]
    passed = []
    for state in walk:
        for place, (one, stop) in enumerate(zip(controls, state, strict=True)):
            while gap := stop - now[place]:
                now[place] += gap if one.kind == "slider" else gap // abs(gap)
                passed.append(tuple(now))
    return passed


def grids(
    controls: Sequence[Control], needed: Sequence[State] = (), most: int = MOST_STATES
) -> list[Grid]:
    """The states to record, as one grid for each setting of the menus and switches.

    Every grid keeps each slider's ends, its opening stop, and its stop in each `needed` state. So
    a reader who has moved a slider to such a stop can change a menu, and the slider stays there.
    """
    always = [
        {0, one.opening, len(one.labels) - 1, *(state[place] for state in needed)}
        for place, one in enumerate(controls)
    ]
    settings = _usual_settings(controls) | {_setting_of(controls, state) for state in needed}
    ordered = sorted(settings, key=lambda setting: (_changes(controls, setting), setting))
    found: list[Grid] = []
    # The opening grid may take half of the states. Each later one takes its share of those left.
    for place, setting in enumerate(ordered):
        share = most / (len(ordered) - place if place else min(2, len(ordered)))
        kept = [{*stops} if at is None else {at} for at, stops in zip(setting, always, strict=True)]
        found.append(_filled(controls, kept, share))
        most -= math.prod(map(len, found[-1]))
    return found


def limits(controls: Sequence[Control], recorded: list[Grid]) -> str:
    """What the page must say of the states that were left out."""
    thinned = [
        one.label
        for place, one in enumerate(controls)
        if one.kind == "slider" and any(len(grid[place]) < len(one.labels) for grid in recorded)
    ]
    words = [f"Fewer stops than in JupyterLab: {', '.join(thinned)}."] if thinned else []
    if len(recorded) < math.prod(len(one.labels) for one in controls if one.kind != "slider"):
        changes = max(_changes(controls, setting) for setting in _usual_settings(controls))
        words.append(
            f"At most {changes} of the menus and switches can be changed at once, except as the "
            "lesson describes."
        )
    return " ".join(words)


def _setting_of(controls: Sequence[Control], state: State) -> Setting:
    pairs = zip(controls, state, strict=True)
    return tuple(None if one.kind == "slider" else stop for one, stop in pairs)


def _changes(controls: Sequence[Control], setting: Setting) -> int:
    """How many menus and switches are not as they opened."""
    return sum(at not in (None, one.opening) for at, one in zip(setting, controls, strict=True))


def _usual_settings(controls: Sequence[Control]) -> set[Setting]:
    """All settings of the menus and switches or, if they are too many, those with few changes."""
    choices = [[None] if one.kind == "slider" else range(len(one.labels)) for one in controls]
    changes = {setting: _changes(controls, setting) for setting in itertools.product(*choices)}
    counts = sorted(changes.values())
    too_many = max(2, counts[MOST_GRIDS]) if len(counts) > MOST_GRIDS else math.inf
    return {setting for setting, count in changes.items() if count < too_many}


def _filled(controls: Sequence[Control], kept: list[set[int]], most: float) -> Grid:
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
