"""The project's files agree with one another."""

import ast
import re
import subprocess
import sys
import tomllib

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from helpers.course.content import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
PAGES_WITH_EXAMPLES = ["api.md", "your-own-scores.md"]


def test_the_conda_route_lists_the_same_dependencies():
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_text("utf-8"))["dependencies"]
    listed = {entry.replace("-base>", ">") for entry in [*conda, *pip["pip"]]}
    besides = {f"python{PROJECT['requires-python']}", "pip", "-e .", "nbval>=0.11"}
    assert listed == {*PROJECT["dependencies"], *besides}


def test_constraints_are_plain_versions_that_meet_every_requirement():
    lines = (ROOT / "constraints.txt").read_text("utf-8").splitlines()
    pins = [re.fullmatch(r"([\w.-]+)==([\w.]+)", line) for line in lines if line[0] != "#"]
    assert all(pins)
    versions = {canonicalize_name(pin[1]): pin[2] for pin in pins}
    for group in (PROJECT["dependencies"], *PROJECT["optional-dependencies"].values()):
        for wanted in map(Requirement, group):
            if wanted.name != PROJECT["name"]:
                assert versions[canonicalize_name(wanted.name)] in wanted.specifier


def test_importing_helpers_loads_no_plotting():
    probe = "import sys, helpers; print({'matplotlib', 'ipywidgets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "set()"


def test_imports_point_one_way():
    above_plots = ("helpers.explorers", "ipywidgets")
    above_numerics = ("helpers.plots", "matplotlib", "seaborn", *above_plots)
    layers = {"*.py": above_numerics, "tails/*.py": above_numerics, "plots/*.py": above_plots}
    for pattern, forbidden in layers.items():
        for path in (ROOT / "helpers").glob(pattern):
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    assert not ast.unparse(node).split()[1].startswith(forbidden), path


@pytest.mark.parametrize("page", PAGES_WITH_EXAMPLES)
def test_the_manuals_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, variables = (ROOT / "docs" / page).read_text("utf-8"), {}
    examples = re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert examples
    for example in examples:
        exec(example, variables)
