"""Does this installation work? Each check gives one line, and a cure if it fails."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path

from helpers._core.results import Readable
from helpers.course.content import ROOT

_REINSTALL = "In a clone, delete .venv and run `python start.py`. Elsewhere, run"
_IMPORTED = "helpers ipywidgets matplotlib numpy pandas scipy seaborn sklearn statsmodels tqdm"


@dataclass(frozen=True)
class Health(Readable):
    lines: tuple[str, ...]
    ok: bool

    def __str__(self) -> str:
        return "\n".join(self.lines)


def check_installation() -> Health:
    checks: dict[str, Callable[[], str]] = {"Kernel": _kernel, "Widgets": _widgets, "Data": _data}
    lines, ok = [], True
    for name, run in checks.items():
        try:
            lines.append(f"{name}: OK, {run()}.")
        except ValueError as problem:
            lines.append(f"{name}: PROBLEM. {problem}")
            ok = False
    return Health(tuple(lines), ok)


def _refuse_namesakes() -> None:
    """A kernel imports from its notebook's folder before it looks among the installed packages."""
    patterns = ("*.ipynb", "notebooks/*.ipynb", "*/notebooks/*.ipynb")
    folders = {path.parent for pattern in patterns for path in Path.cwd().glob(pattern)}
    for folder in sorted((folders | {ROOT / "notebooks"}) - {ROOT}):
        for name in _IMPORTED.split():
            spec = PathFinder.find_spec(name, [str(folder)])
            if spec and spec.origin:  # a folder with no __init__.py hides nothing
                found = folder / name if spec.submodule_search_locations else spec.origin
                raise ValueError(
                    f"{found} is imported in place of the course's `{name}` by the notebooks "
                    "beside it. Give it another name, then restart the kernel."
                )


def _kernel() -> str:
    _refuse_namesakes()
    try:
        import nbformat

        from helpers.course.notebooks import execute

        cell = nbformat.v4.new_code_cell("import helpers.explorers.toolkit.base, statsmodels")
        execute(nbformat.v4.new_notebook(cells=[cell]))
    except Exception as error:  # a kernel can fail in many ways, and the cure is the same
        cause = (str(error).strip() or repr(error)).splitlines()[-1]
        raise ValueError(
            f"The python3 kernel cannot run the course ({cause}). {_REINSTALL} "
            "`python -m ipykernel install --sys-prefix` with the Python that has the course."
        ) from None
    return "it starts and imports the course"


def _widgets() -> str:
    from jupyter_core.paths import jupyter_path

    manifests = [
        Path(folder, "@jupyter-widgets", "jupyterlab-manager", "package.json")
        for folder in jupyter_path("labextensions")
    ]
    found = next((path for path in manifests if path.is_file()), None)
    # Version 5 of the extension is the one that goes with ipywidgets 8.
    if not found or int(json.loads(found.read_bytes())["version"].split(".")[0]) < 5:
        raise ValueError(
            f"JupyterLab's extension for sliders is missing or old. {_REINSTALL} "
            "`pip install --force-reinstall jupyterlab_widgets`. Then restart JupyterLab."
        )
    return "JupyterLab has the extension for sliders"


def _data() -> str:
    from helpers.examples.mnist import load_mnist

    mnist = load_mnist()
    return f"{len(mnist.train_images) + len(mnist.test_images):,} MNIST images"
