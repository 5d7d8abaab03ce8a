"""The lists of dependencies agree with one another."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from jupyter_client.manager import run_kernel
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from helpers.course.content import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
LINES = (ROOT / "constraints.txt").read_text("utf-8").splitlines()
PINS = [line for line in LINES if not line.startswith("#")]
INLINE = "module://matplotlib_inline.backend_inline"
PLATFORMS = [
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
]


def name_and_version(pin):
    name, version = re.fullmatch(r"([\w.-]+)==([\w.]+)(?:; [\w .\"<>=!]+)?", pin).groups()
    return canonicalize_name(name), version


def test_the_conda_route_lists_the_same_dependencies():
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_text("utf-8"))["dependencies"]
    listed = {re.sub("-(base|core)>", ">", entry) for entry in [*conda, *pip["pip"]]}
    besides = {f"python{PROJECT['requires-python']}", "pip", "-e .", "nbval>=0.11", "pytest-xdist"}
    assert listed == {*PROJECT["dependencies"], *besides}


def test_constraints_are_plain_versions_that_meet_every_requirement():
    pins = [*map(name_and_version, PINS)]
    for group in (PROJECT["dependencies"], *PROJECT["optional-dependencies"].values()):
        for wanted in map(Requirement, group):
            if wanted.name != PROJECT["name"]:
                versions = [pin[1] for pin in pins if pin[0] == canonicalize_name(wanted.name)]
                assert versions and all(version in wanted.specifier for version in versions)


@pytest.mark.slow
def test_moving_a_slider_leaves_a_running_cell_its_figure():
    """JupyterLab 4.4 to 4.6 sends a slider's moves to a subshell, if the kernel has those."""
    with run_kernel(kernel_name="python3", env=os.environ | {"MPLBACKEND": INLINE}) as kernel:
        setup = "import time, ipywidgets, matplotlib.pyplot as plt; slider = ipywidgets.IntSlider()"
        reply = kernel.execute_interactive(setup, user_expressions={"id": "slider.model_id"})
        slider = reply["content"]["user_expressions"]["id"]["data"]["text/plain"].strip("'")
        update = {"method": "update", "state": {"value": 1}, "buffer_paths": []}
        move = kernel.session.msg("comm_msg", {"comm_id": slider, "data": update})
        features = kernel.kernel_info(reply=True)["content"].get("supported_features", [])
        if "kernel subshells" in features:
            kernel.control_channel.send(kernel.session.msg("create_subshell_request", {}))
            move["header"]["subshell_id"] = kernel.get_control_msg()["content"]["subshell_id"]
        shown = []

        def watch(message):
            if message["content"].get("name") == "stdout":
                kernel.shell_channel.send(move)
            shown.append(message["msg_type"])

        cell = "plt.plot([0, 1]); print('plotting', flush=True); time.sleep(3)"
        kernel.execute_interactive(cell, output_hook=watch, timeout=120)
        after = kernel.execute_interactive("assert slider.value == 1")
    assert after["content"]["status"] == "ok", "the move never reached the slider"
    assert "display_data" in shown


def test_the_kernels_that_lose_a_figure_are_excluded():
    (kernel,) = (
        one for one in map(Requirement, PROJECT["dependencies"]) if one.name == "ipykernel"
    )
    assert not [*kernel.specifier.filter(["7.0.0", "7.0.1", "7.1.0", "7.2.0", "7.3.0"])]


def test_every_requirement_has_a_lower_bound_to_test():
    for group in (PROJECT["dependencies"], *PROJECT["optional-dependencies"].values()):
        for wanted in group:
            assert ">=" in wanted or wanted.startswith(PROJECT["name"]), wanted


def test_the_licence_covers_each_data_set():
    licences = {"Attribution 4.0": "CC-BY-4.0", "Attribution-ShareAlike 3.0": "CC-BY-SA-3.0"}
    shipped = {path for pattern in PROJECT["license-files"] for path in ROOT.glob(pattern)}
    for folder in filter(Path.is_dir, ROOT.glob("helpers/data/[!._]*")):
        notice = " ".join((folder / "NOTICE.md").read_text("utf-8").split())
        named = re.search(r"Licence: Creative Commons (\S+ \d\.\d)", notice)[1]
        assert folder / "NOTICE.md" in shipped and licences[named] in PROJECT["license"].split()


@pytest.mark.ci
@pytest.mark.parametrize("python", ["3.11.2", "3.12", "3.13", "3.14"])
@pytest.mark.parametrize("platform", PLATFORMS)
def test_the_pins_resolve_from_wheels_and_leave_nothing_unpinned(platform, python):
    command = (
        "uv pip compile pyproject.toml -c constraints.txt --all-extras --only-binary :all: "
        "--no-python-downloads "  # uv would fetch that Python, which wheels do not need
        f"--no-header --no-annotate --python-platform {platform} --python-version {python}"
    )
    done = subprocess.run(
        [sys.executable, "-m", *command.split()], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    resolved = set(map(name_and_version, done.stdout.splitlines()))
    assert "numpy" in dict(resolved) and resolved <= set(map(name_and_version, PINS))
