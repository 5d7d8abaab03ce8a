"""The faults that show only when a lesson runs."""

import re
from collections.abc import Iterator

import nbformat
from nbformat import NotebookNode

from helpers.course.faults.fault import Fault
from helpers.course.in_kernel.marks import state_marks

_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def with_probes(lesson: NotebookNode) -> NotebookNode:
    """The lesson's own cells, each code cell followed by one that tries what the site will do."""
    cells = []
    for cell in lesson.cells:
        cells.append(cell)
        if cell.cell_type == "code":
            marks = state_marks(cell.metadata)
            probe = f"from helpers.course.in_kernel.probe import probe as _probe\n_probe({marks!r})"
            cells.append(nbformat.v4.new_code_cell(probe))
    return NotebookNode(lesson, cells=cells)


def run_faults(probed: NotebookNode, starts: list[int]) -> Iterator[Fault]:
    """`probed` has run as far as it could, and `starts` are the lines of the lesson's own cells."""
    cells = iter(probed.cells)
    for start, cell in zip(starts, cells, strict=False):
        if cell.cell_type == "code":
            for output in cell.outputs:
                yield from _output_faults(output, cell, start)
            for output in next(cells).outputs:
                yield Fault(start, output.get("text", output.get("evalue", "")).strip())


def renumber(lesson: NotebookNode) -> None:
    """Number the cells as if no probe had run between them."""
    code = [cell for cell in lesson.cells if cell.get("execution_count")]
    for count, cell in enumerate(code, 1):
        for counted in cell, *cell.outputs:
            if "execution_count" in counted:
                counted.execution_count = count


def _output_faults(output: NotebookNode, cell: NotebookNode, start: int) -> Iterator[Fault]:
    if output.output_type == "error":
        trace = _COLOUR.sub("", "\n".join(output.traceback)).strip()
        within = re.search(r"Cell In\[\d+\], line (\d+)", trace)
        line = start + int(within[1]) if within else start
        yield Fault(line, f"This raised {output.ename}: {output.evalue}\n{trace}")
    elif output.get("name") == "stderr":
        yield Fault(start, f"This cell warned, or wrote to stderr:\n{output.text.rstrip()}")
    elif "image/png" in output.get("data", {}):
        explorers_own = output.metadata.get("image/png", {}).get("alt")
        if not (explorers_own or cell.metadata.get("alt")):
            yield Fault(start, 'This cell draws a figure. Describe it here, with alt="…".')
