"""Recording a lesson's explorers, so that `explorer.js` can move them with no kernel.

A recording holds each distinct piece of SVG, and each readout, once. A state lists the numbers of
its readout and its pieces. The file is a script, since a page opened from a folder may load
scripts and not data, and it is compressed inside, since such a page has no server to do that.
"""

import base64
import gzip
import itertools
import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import nbformat
from nbformat import NotebookNode

from helpers.course.content import teaching_notes
from helpers.course.notebooks import execute, freeze_outputs, read_lesson
from helpers.course.site.thinning import Control, grids, limits
from helpers.explorers.toolkit.base import Explorer
from helpers.explorers.toolkit.controls import is_slider, labelled_stops, nearest_stop
from helpers.explorers.toolkit.lifetime import on_page
from helpers.explorers.toolkit.vector import svg_document

_OUTLINE = re.compile(r' d="[^"]*"| [xy]="[^"]*"')
_SPARE_DIGITS = re.compile(r"(?<=\.\d)\d+")
_recorded: set[Explorer] = set()


def recording(explorer: Explorer, prose: str) -> dict[str, Any]:
    """`prose` is what the lesson says of the explorer: the stops that it names are kept."""
    values, controls = {}, []
    for name, widget in explorer.controls.items():
        if stops := labelled_stops(widget):
            labels, values[name] = zip(*stops, strict=True)
            kind = "switch" if isinstance(widget, widgets.Checkbox) else "menu"
            opening = values[name].index(nearest_stop(widget, widget.value, name))
            kind = "slider" if is_slider(widget) else kind
            controls.append(Control(widget.description, kind, labels, opening))
    numbers: dict[str, int] = {}

    def state(places: tuple[int, ...]) -> list[int]:
        chosen = {name: values[name][place] for name, place in zip(values, places, strict=True)}
        pieces, readout = explorer.sketch(**explorer.values | chosen)
        texts = [readout.html(), *map(_shortened, pieces)]
        return [numbers.setdefault(text, len(numbers)) for text in texts]

    recorded = grids(controls, prose)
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


def write_new_explorer(prose: str, path: str) -> None:
    """Runs in a lesson's kernel after each cell, and records the explorer that it showed."""
    new = [one for one in on_page() - _recorded if isinstance(one, Explorer)]
    if len(new) > 1:
        raise ValueError("The site can record one explorer from a cell. Split the cell above.")
    for explorer in new:
        _recorded.add(explorer)
        text = json.dumps(recording(explorer, prose), ensure_ascii=False, separators=(",", ":"))
        packed = base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode()
        Path(path).write_bytes(f'document.currentScript.recording = "{packed}"\n'.encode())


def record_lesson(script: Path, folder: Path) -> NotebookNode:
    """Run a lesson, and write its recordings into `folder`. Their cells get a `recording` mark."""
    lesson = read_lesson(script)
    cells, lesson.cells = lesson.cells, []
    notes = teaching_notes(script.stem)
    for place, cell in enumerate(cells):
        lesson.cells.append(cell)
        if cell.cell_type == "code":
            prose = "\n".join([*_prose_around(cells, place), notes[notes.find("\nExplorer") :]])
            cell.metadata.recording = name = f"{script.stem}_{place}.js"
            call = f"write_new_explorer({prose!r}, {str(folder / name)!r})"
            source = f"from {__name__} import write_new_explorer\n{call}"
            lesson.cells.append(nbformat.v4.new_code_cell(source))
    freeze_outputs(execute(lesson))
    lesson.cells = cells
    return lesson


def _prose_around(cells: list[NotebookNode], place: int) -> list[str]:
    """The last Predict before a cell, and the first Notice after it."""
    before = [cell.source for cell in cells[:place] if "**Predict.**" in cell.source]
    after = [cell.source for cell in cells[place:] if "**Notice.**" in cell.source]
    return before[-1:] + after[:1]
