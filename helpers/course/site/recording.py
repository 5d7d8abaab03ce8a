"""Recording a lesson's explorers, so that `explorer.js` can move them with no kernel.

A recording holds each distinct piece of SVG, and each readout, once. A state lists the numbers of
its readout and its pieces. The file is a script, since a page opened from a folder may load
scripts and not data, and it is compressed inside, since such a page has no server to do that.
"""

import base64
import gzip
import itertools
import json
import math
import re
from dataclasses import asdict
from numbers import Real
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import nbformat
from nbformat import NotebookNode

from helpers.course.notebooks import execute, freeze_outputs, read_lesson
from helpers.course.site.thinning import Control, State, grids, limits, route
from helpers.explorers.toolkit.base import Explorer
from helpers.explorers.toolkit.controls import is_slider, labelled_stops, nearest_stop
from helpers.explorers.toolkit.lifetime import on_page
from helpers.explorers.toolkit.vector import svg_document

_OUTLINE = re.compile(r' d="[^"]*"| [xy]="[^"]*"')
_SPARE_DIGITS = re.compile(r"(?<=\.\d)\d+")
_recorded: set[Explorer] = set()
Marks = dict[str, Any]


def state_marks(cell: NotebookNode) -> Marks:
    return {mark: cell.metadata[mark] for mark in ("stops", "states") if mark in cell.metadata}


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


def recording(explorer: Explorer, marks: Marks) -> dict[str, Any]:
    """`marks` are those of the explorer's cell, which name the states that must be kept."""
    by_name = recorded_controls(explorer)
    controls = list(by_name.values())
    values = {
        name: [value for _, value in labelled_stops(explorer.controls[name])] for name in by_name
    }
    numbers: dict[str, int] = {}

    def state(places: tuple[int, ...]) -> list[int]:
        chosen = {name: values[name][place] for name, place in zip(values, places, strict=True)}
        pieces, readout = explorer.sketch(**explorer.values | chosen)
        texts = [readout.html(), *map(_shortened, pieces)]
        return [numbers.setdefault(text, len(numbers)) for text in texts]

    recorded = grids(controls, needed_states(explorer, marks))
    return {
        "backdrop": svg_document(explorer.figure, [explorer.backdrop]),
        "controls": [*map(asdict, controls)],
        "limits": limits(controls, recorded),
        "grids": [
            {"stops": stops, "states": [*map(state, itertools.product(*stops))]}
            for stops in recorded
        ],
        "texts": [*numbers],
    }


def _shortened(piece: str) -> str:
    """A tenth of a point is fine enough, except in a marker, which is only a few points wide."""
    if piece.startswith("<defs>") and len(piece) < 1000:
        return piece
    return _OUTLINE.sub(lambda found: _SPARE_DIGITS.sub("", found[0]), piece)


def write_new_explorer(marks: Marks, path: str) -> None:
    """Runs in a lesson's kernel after each cell, and records the explorer that it showed."""
    new = [one for one in on_page() - _recorded if isinstance(one, Explorer)]
    if len(new) > 1:
        raise ValueError("The site can record one explorer from a cell. Split the cell above.")
    for explorer in new:
        _recorded.add(explorer)
        text = json.dumps(recording(explorer, marks), ensure_ascii=False, separators=(",", ":"))
        packed = base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode()
        Path(path).write_bytes(f'document.currentScript.recording = "{packed}"\n'.encode())


def record_lesson(script: Path, folder: Path) -> NotebookNode:
    """Run a lesson, and write its recordings into `folder`. Their cells get a `recording` mark."""
    lesson = read_lesson(script)
    cells, lesson.cells = lesson.cells, []
    for place, cell in enumerate(cells):
        lesson.cells.append(cell)
        if cell.cell_type == "code":
            marks = state_marks(cell)
            cell.metadata.recording = name = f"{script.stem}_{place}.js"
            call = f"write_new_explorer({marks!r}, {str(folder / name)!r})"
            source = f"from {__name__} import write_new_explorer\n{call}"
            lesson.cells.append(nbformat.v4.new_code_cell(source))
    freeze_outputs(execute(lesson))
    lesson.cells = cells
    return lesson
