"""Each lesson runs once, under nbval, and that one kernel serves all the tests that need one.

After the notebook's own cells come its solutions, the claims of its prose, and its controls.
"""

from collections import defaultdict
from functools import partial
from itertools import groupby

import nbformat
import pytest
from nbval.plugin import IPyNbCell

from helpers.course.copies.editions import exercises_in, has_tag
from helpers.course.in_kernel.marks import state_marks
from tests.lessons.demands import is_full_lesson
from tests.lessons.prose import companion_of
from tests.lessons.tolerance import agrees

_TOOLS = "from tests.lessons import in_kernel as _in_kernel\n_in_kernel"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    extended = []
    for parent, group in groupby(items, lambda item: item.parent):
        cells = list(group)
        if isinstance(cells[0], IPyNbCell) and parent.path.parent == config.rootpath / "notebooks":
            cells = [item for cell in cells for item in (cell, *_note_of_explorer(parent, cell))]
            cells += [_silent_cell(parent, *step) for step in _further_steps(parent)]
            for item in cells:
                item.compare_outputs = partial(_compare, item)
                if config.pluginmanager.has_plugin("xdist"):
                    item.add_marker(pytest.mark.xdist_group(parent.path.stem))
        extended += cells
    items[:] = extended


def _note_of_explorer(lesson, item):
    marks = state_marks(item.cell.metadata)
    if marks or any("readout" in output.get("metadata", {}) for output in item.cell.outputs):
        name = f"the marks of cell {item.cell_num}"
        yield _silent_cell(lesson, name, f"{_TOOLS}.note_explorers({marks!r})")


def _further_steps(lesson):
    for exercise in exercises_in(lesson.nb):
        code, _, arguments = exercise.solved_code.rpartition("\ncheck(")
        verdict = f"_verdict = check({arguments}\nassert _verdict, _verdict"
        yield f"solution of {exercise.name}", f"{code}\n{verdict}"
    name = lesson.path.stem
    is_full = is_full_lesson(name)
    yield "each walk works on the site", f"{_TOOLS}.follow_each_walk_on_the_site({is_full})"
    if is_full or companion_of(name).exists():
        yield "the prose holds", f"{_TOOLS}.hold_claims({name!r}, globals())"
    yield "every control moves", f"{_TOOLS}.move_every_explorer({is_full})"


def _silent_cell(lesson, name, source):
    """It counts as saved with no output, so that even a warning fails it."""
    cell = nbformat.v4.new_code_cell(source, execution_count=1)
    options = defaultdict(bool, check=True)
    return IPyNbCell.from_parent(lesson, name=name, cell_num=0, cell=cell, options=options)


def _compare(item, fresh, saved):
    """nbval's own comparison, with two additions: explorers' readouts, and a tolerance."""
    for new, old in zip(fresh, saved, strict=False):
        if "readout" in old.get("metadata", {}):
            new["data"]["readout"] = new["metadata"].get("readout", "")
            old["data"]["readout"] = old["metadata"]["readout"]
        texts, saved_texts = new.get("data", new), old.get("data", old)
        for kind in {"text", "text/plain", "text/html", "readout"} & {*texts} & {*saved_texts}:
            is_loose = kind == "readout" or has_tag(item.cell, "approximate")
            if is_loose and agrees(texts[kind], saved_texts[kind]):
                texts[kind] = saved_texts[kind]
    return IPyNbCell.compare_outputs(item, fresh, saved)
