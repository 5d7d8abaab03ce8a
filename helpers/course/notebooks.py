"""Turning a lesson's script into its notebook, with outputs."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jupytext
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from helpers.course.content import notebook_of
from helpers.course.copies.copying import set_aside
from helpers.course.faults.fault import cell_lines, located, refuse
from helpers.course.faults.run import renumber, run_faults, with_probes

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_INLINE = "module://matplotlib_inline.backend_inline"


def read_lesson(script: Path) -> NotebookNode:
    notebook = jupytext.read(script)
    # A notebook never carries its pairing, so that what a student opens is a plain notebook.
    notebook.metadata.pop("jupytext", None)
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
    return notebook


def cell_inputs(notebook: NotebookNode) -> list[tuple[Any, ...]]:
    """All that an author writes."""
    marks = ("tags", "slideshow", "alt", "deck", "stops", "states")
    return [(c.cell_type, c.source, *map(c.metadata.get, marks)) for c in notebook.cells]


def execute(notebook: NotebookNode) -> NotebookNode:
    """Run all cells in a fresh kernel and an empty folder. A warning counts as a failure."""
    # Windows cannot delete a folder that a dying kernel is still in.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        client = NotebookClient(
            notebook,
            kernel_name="python3",
            timeout=900,
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            extra_arguments=["--IPKernelApp.log_level=ERROR"],
            resources={"metadata": {"path": folder}},
        )
        try:
            # Another backend, chosen in the author's shell, would leave out every figure.
            client.execute(env=os.environ | {"MPLBACKEND": _INLINE})
        except CellExecutionError as error:
            raise ValueError(str(error)) from None
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise ValueError(f"This cell wrote to stderr:\n{cell.source}\n\n{output.text}")
    return notebook


def freeze_outputs(notebook: dict[str, Any]) -> None:
    """Keep each widget's picture or text. Its live view is an error once the kernel is gone."""
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            data.pop(WIDGET_VIEW, None)
            if "image/png" in data and "alt" in cell["metadata"]:
                output["metadata"].setdefault("image/png", {})["alt"] = cell["metadata"]["alt"]


def keep_pictures_on_save(model: dict[str, Any], **_: Any) -> None:
    """A Jupyter pre-save hook, so that a student's saved explorer reopens as its picture."""
    if model["type"] != "notebook":
        return
    for cell in model.get("content", {}).get("cells", []):
        for output in cell.get("outputs", []):
            if "readout" in output.get("metadata", {}):
                output["data"].pop(WIDGET_VIEW, None)


def build(script: Path) -> Path:
    """Run a lesson and write its notebook."""
    notebook, target = read_lesson(script), notebook_of(script)
    old = nbformat.read(target, 4) if target.exists() else notebook
    differs = cell_inputs(old) != cell_inputs(notebook)
    if differs and target.stat().st_mtime > script.stat().st_mtime:
        raise ValueError(
            f"{target} is newer than its script and differs from it. Keep its changes with "
            f'`jupytext --to py:percent -o "{script}" "{target}"`, or delete it, then build again.'
        )
    read_at = script.stat()
    _run_or_refuse(notebook, script)
    freeze_outputs(notebook)
    notebook.metadata.pop("language_info", None)
    target.parent.mkdir(exist_ok=True)
    if differs and "language_info" in old.metadata:  # JupyterLab saved it, so it is someone's work
        set_aside(target)
    nbformat.write(notebook, target)
    # The script may have been edited during the run, and must then count as the newer file.
    os.utime(target, ns=(read_at.st_atime_ns, read_at.st_mtime_ns))
    return target


def _run_or_refuse(notebook: NotebookNode, script: Path) -> None:
    """Fill in the notebook's outputs, or name the script's line for each cell that went wrong."""
    starts, probed = cell_lines(script.read_text("utf-8")), with_probes(notebook)
    try:
        execute(probed)
    except DeadKernelError:
        started = [
            start
            for start, cell in zip(starts, notebook.cells, strict=False)
            if cell.get("execution_count")
        ]
        refuse([f"{script}:{max(started, default=1)}: The kernel died in this cell or the next."])
    except ValueError:
        refuse(located(script, run_faults(probed, starts)))
        raise
    refuse(located(script, run_faults(probed, starts)))
    renumber(notebook)
