"""Recording an explorer, so that `explorer.js` can move it with no kernel.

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

from helpers.course.in_kernel.marks import Marks
from helpers.course.in_kernel.states import needed_states, recorded_controls
from helpers.course.in_kernel.thinning import grids, limits
from helpers.explorers.toolkit.base import Explorer
from helpers.explorers.toolkit.controls import labelled_stops
from helpers.explorers.toolkit.lifetime import on_page
from helpers.explorers.toolkit.vector import svg_document

_OUTLINE = re.compile(r' d="[^"]*"| [xy]="[^"]*"')
_SPARE_DIGITS = re.compile(r"(?<=\.\d)\d+")
_recorded: set[Explorer] = set()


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
