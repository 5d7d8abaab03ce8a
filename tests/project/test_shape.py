"""Imports point down the tree, never up."""

import ast
import subprocess
import sys
from importlib.util import resolve_name

import pytest

from helpers._compat.old_paths import MOVED
from helpers.course.content import ROOT, lesson_scripts

PACKAGE = ROOT / "helpers"
# From the bottom up. Each row may import its own folders and libraries, and those of earlier rows.
LAYERS = [
    ["helpers._compat.old_paths", "helpers._compat.old_keywords", "helpers._compat.old_members"],
    ["helpers._compat.old_lessons"],
    ["helpers._core", "helpers.data"],
    ["helpers.scores"],
    ["helpers.evaluation"],
    ["helpers.sequences"],
    ["helpers.examples"],
    ["helpers.plots", "matplotlib", "seaborn"],
    ["helpers.explorers", "ipywidgets"],
    ["helpers.reports"],
    ["helpers.course", "helpers.exercises"],
    ["helpers._compat"],  # the rest of it forwards to any folder, and no folder needs it
]
HEIGHTS = {name: height for height, names in enumerate(LAYERS) for name in names}
ENGINE = "helpers.sequences._tails"


def imports_in(source, package):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def within(name, package):
    return f"{name}.".startswith(f"{package}.")


def faults(source, package):
    folder = ".".join(package.split(".")[:2])
    for name in imports_in(source, package):
        heights = [height for top, height in HEIGHTS.items() if within(name, top)]
        if heights and heights[0] > HEIGHTS[folder]:
            yield f"{name} is above {folder}"
        if not heights and within(name, "helpers"):
            yield f"{name} is the public list or an old path"
        if any(within(name, old) for old in MOVED):
            yield f"{name} has moved"
        if within(name, ENGINE) and folder != "helpers.sequences":
            yield f"{name} is private"


def test_imports_point_down_in_every_folder():
    assert {path.name for path in PACKAGE.glob("*.py")} == {"__init__.py"}
    for path in PACKAGE.glob("*/**/*.py"):
        package = ".".join(path.parent.relative_to(ROOT).parts)
        assert list(faults(path.read_text("utf-8"), package)) == [], path


@pytest.mark.parametrize(
    ("source", "package"),
    [
        ("from helpers import plots", "helpers.scores"),
        ("def f():\n    import os, matplotlib.pyplot", ENGINE),
        ("from ..evaluation.auc import auc_interval", "helpers.scores"),
        ("from helpers import SequenceTest", "helpers.scores"),
        ("from helpers._compat.upload import ScoreUpload", "helpers.explorers"),
        ("from helpers.sequences._tails.exact import exact", "helpers.plots"),
    ],
)
def test_a_wrong_import_is_noticed(source, package):
    assert list(faults(source, package))


def test_lessons_use_neither_old_paths_nor_private_ones():
    for script in lesson_scripts():
        for name in imports_in(script.read_text("utf-8"), None):
            assert "._" not in name and not any(within(name, old) for old in MOVED), script


@pytest.mark.slow
def test_what_runs_in_a_lessons_kernel_loads_no_nbformat():
    modules = [f"helpers.course.in_kernel.{name}" for name in ("probe", "recorder")]
    modules.append("tests.lessons.in_kernel")
    probe = f"import sys, {', '.join(modules)}; print('nbformat' in sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", probe], cwd=ROOT, text=True)
    assert printed.strip() == "False"


@pytest.mark.slow
def test_importing_helpers_loads_no_plotting():
    probe = "import sys, helpers; print({'matplotlib', 'ipywidgets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "set()"
