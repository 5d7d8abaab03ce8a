"""Checks that run inside a lesson's kernel, after its last cell."""

import gc
import importlib
import itertools
import re
import warnings
from types import SimpleNamespace

import ipywidgets

from helpers.course.in_kernel.states import needed_states, recorded_controls, stated_walks
from helpers.course.in_kernel.thinning import grids
from helpers.explorers.toolkit.base import Explorer
from helpers.explorers.toolkit.lifetime import on_page
from tests.lessons.prose import prose_of
from tests.lessons.walks import follow

MARKS = {}


def companion(lesson_name):
    return importlib.import_module(f"tests.lessons.companions.lesson_{lesson_name[:2]}")


def live_explorers():
    return [thing for thing in gc.get_objects() if type(thing) is Explorer]


def stations(control):
    """Both ends of a slider, and every value of anything else."""
    if isinstance(control, ipywidgets.Checkbox):
        return [False, True]
    if not hasattr(control, "options"):
        return [control.min, control.max]
    values = [option[1] if isinstance(option, tuple) else option for option in control.options]
    return [values[0], values[-1]] if isinstance(control, ipywidgets.SelectionSlider) else values


def shown(explorer):
    return bytes(explorer._view.value), explorer.readout.html()


def move_every_control(explorer):
    def limits():
        return [(ax.get_xlim(), ax.get_ylim()) for ax in explorer.figure.axes]

    def look():
        assert limits() == limits_at_first, f"axes moved at {explorer.values}"
        assert explorer.readout.lines or explorer.readout.table, f"no text at {explorer.values}"
        assert not re.search(r"\bnan\b", explorer.readout.html()), f"NaN at {explorer.values}"
        return shown(explorer)

    opening, first_sight, limits_at_first = explorer.values, shown(explorer), limits()
    for name, control in explorer.controls.items():
        seen = set()
        for value in stations(control):
            control.value = value
            assert explorer.values == opening | {name: value}, f"{name} moves another control"
            seen.add(look())
        assert len(seen) > 1, f"{name} changes nothing"
        control.value = opening[name]
    sliders = {
        name: stations(control)
        for name, control in explorer.controls.items()
        if "Slider" in type(control).__name__
    }
    for corner in itertools.product(*sliders.values()):
        explorer.set(**dict(zip(sliders, corner, strict=True)))
        look()
    assert shown(explorer.set(**opening)) == first_sight, "the same values give another picture"


def hold_claims(lesson_name, variables):
    prose = prose_of(lesson_name)
    tools = {"says": prose.says, "quotes": prose.quotes}
    companion(lesson_name).claims(SimpleNamespace(**variables | tools))


def move_every_explorer(required=True):
    explorers = live_explorers()
    assert explorers or not required, "the lesson has no explorer"
    with warnings.catch_warnings(action="error"):
        for explorer in explorers:
            others = [other for other in explorers if other is not explorer]
            before = [shown(other) for other in others]
            move_every_control(explorer)
            assert [shown(other) for other in others] == before


def note_explorers(marks):
    """Runs after a lesson's cell, and notes what that cell asks of the explorer that it showed."""
    new = [one for one in on_page() if isinstance(one, Explorer) and one not in MARKS]
    assert len(new) == 1 or not (new or marks), "stops and states belong on an explorer's own cell"
    for explorer in new:
        controls = list(recorded_controls(explorer).values())
        recorded = grids(controls, needed_states(explorer, marks))
        MARKS[explorer] = controls, recorded, stated_walks(explorer, marks)


def follow_each_walk_on_the_site(required=True):
    assert MARKS or not required, "the lesson has no explorer"
    for controls, recorded, walks in MARKS.values():
        for walk in walks:
            follow(controls, recorded, walk)
