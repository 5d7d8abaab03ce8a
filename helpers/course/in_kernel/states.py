"""An explorer's controls, and the states of them that a lesson's cell names in its marks."""

import math
from numbers import Real
from typing import Any

import ipywidgets as widgets

from helpers.course.in_kernel.marks import Marks
from helpers.course.in_kernel.thinning import Control, State, route
from helpers.explorers.toolkit.base import Explorer
from helpers.explorers.toolkit.controls import is_slider, labelled_stops, nearest_stop


def recorded_controls(explorer: Explorer) -> dict[str, Control]:
    """The explorer's sliders, menus and switches, by the names that `draw` knows them by."""
    controls = {}
    for name, widget in explorer.controls.items():
        if stops := labelled_stops(widget):
            labels, values = zip(*stops, strict=True)
            kind = "switch" if isinstance(widget, widgets.Checkbox) else "menu"
            kind = "slider" if is_slider(widget) else kind
            opening = values.index(nearest_stop(widget, widget.value, name))
            controls[name] = Control(widget.description, kind, labels, opening)
    return controls


def stated_walks(explorer: Explorer, marks: Marks) -> list[list[State]]:
    """The walks that a cell's `stops` and `states` marks describe, each from the opening state.

    `stops={"n": [5, 12]}` names values of one control, and each is a walk of one step.
    `states=[{"n": 5}, {"n": 5, "scale": "log"}]` is one walk, through those states in order.
    In each state, a control that is not named is as it opened.
    """
    controls = recorded_controls(explorer)

    def state(wanted: dict[str, Any]) -> State:
        if unknown := wanted.keys() - controls.keys():
            raise ValueError(f"No control {sorted(unknown)}. Choose from {list(controls)}.")
        stops = {name: _stop_at(explorer, name, value) for name, value in wanted.items()}
        return tuple(stops.get(name, one.opening) for name, one in controls.items())

    singly = [[{name: one}] for name, values in marks.get("stops", {}).items() for one in values]
    return [[*map(state, walk)] for walk in [*singly, marks.get("states", [])] if walk]


def needed_states(explorer: Explorer, marks: Marks) -> list[State]:
    """The states that a cell's marks name, and those on the way to them."""
    controls = list(recorded_controls(explorer).values())
    return [state for walk in stated_walks(explorer, marks) for state in route(controls, walk)]


def _stop_at(explorer: Explorer, name: str, wanted: Any) -> int:
    """The place of a value or a label among a control's stops."""
    stops = labelled_stops(explorer.controls[name])
    for place, (label, value) in enumerate(stops):
        are_numbers = isinstance(value, Real) and isinstance(wanted, Real)
        if wanted in (label, value) or (are_numbers and math.isclose(value, wanted)):
            return place
    labels = ", ".join(label for label, _ in stops)
    raise ValueError(f"The control {name} has no stop at {wanted!r}. Its stops are {labels}.")
