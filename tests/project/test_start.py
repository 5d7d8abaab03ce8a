"""start.py, on a copy in a scratch folder, with pip replaced by a recorder."""

import importlib.util
import shutil
import subprocess
import tomllib
from types import SimpleNamespace

import pytest

from helpers.course.content import ROOT

EXTENSION = "helpers/course/lab_extension/static/keys.js"


@pytest.fixture
def start(tmp_path, monkeypatch):
    for name in ("start.py", "pyproject.toml", "constraints.txt", EXTENSION):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    spec = importlib.util.spec_from_file_location("start", tmp_path / "start.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.installs, module.launches = [], []
    module.subprocess = SimpleNamespace(
        run=lambda command, **_: (
            module.installs.append(command) or subprocess.CompletedProcess(command, 0)
        ),
        PIPE=subprocess.PIPE,
        Popen=lambda command, **_: module.launches.append(command[2:]) or SimpleNamespace(wait=int),
        CalledProcessError=subprocess.CalledProcessError,
    )
    monkeypatch.setattr(module.signal, "signal", lambda *_: None)
    monkeypatch.setattr(module.venv.EnvBuilder, "_setup_pip", lambda *_: None)
    return module


def test_a_second_start_installs_nothing_and_arguments_pass_through(start):
    start.main(["--port", "9000"])
    start.main(["--port", "9000"])
    assert [command[-1] for command in start.installs] == ["."] and start.PYTHON.exists()
    for arguments in (["test", "-k", "exact"], [], ["test"]):
        start.main(arguments)
    assert [command[-1] for command in start.installs] == [".", ".[dev]"]
    assert start.launches[1:3] == [
        ["helpers.course", "lab", str(start.ROOT), "--", "--port", "9000"],
        ["pytest", "-k", "exact"],
    ]


def test_install_adds_only_what_is_missing_and_opens_nothing(start):
    for extras in ([], ["site"], ["homework"], ["site", "homework"], [], ["dev"], ["site"]):
        assert start.main(["install", *extras]) == 0
    assert start.launches == []
    start.main(["test", "--version"])
    assert start.launches == [["pytest", "--version"]]
    asked = [command[-1] for command in start.installs]
    assert asked == [".", ".[site]", ".[homework,site]", ".[dev,homework,site]"]


def test_install_offers_the_projects_extras_and_refuses_others(start):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert set(start.EXTRAS) == set(project["optional-dependencies"])
    with pytest.raises(SystemExit, match=r"install \[site\] \[homework\] \[formats\] \[dev\]"):
        start.main(["install", "slides"])
    assert not start.VENV.exists()


@pytest.mark.parametrize("never_kept", [False, True])
def test_modules_are_compiled_at_once_only_if_python_will_not_keep_them(start, never_kept):
    start.sys = SimpleNamespace(version_info=(3, 11), dont_write_bytecode=never_kept)
    start.main([])
    assert ("--no-compile" in start.installs[0]) != never_kept


def test_new_versions_are_installed_over_what_is_there(start):
    start.main([])
    (start.VENV / "a student's package").touch()
    (start.ROOT / "constraints.txt").write_text("numpy==9")
    start.main([])
    assert len(start.installs) == 2 and (start.VENV / "a student's package").exists()


@pytest.mark.parametrize("installed", [None, [], ["install", "site"]])
def test_a_failed_install_says_why_and_leaves_a_working_course_working(start, installed):
    if installed is not None:
        start.main(installed)
    working = start.subprocess.run
    start.subprocess.run = lambda command, **_: subprocess.CompletedProcess(
        command, 1, stderr=b"ERROR: No matching distribution found for ruff"
    )
    with pytest.raises(SystemExit, match="No matching distribution found for ruff"):
        start.main(["test"])
    start.subprocess.run = working
    start.main([])
    assert len(start.installs) == 1


def test_an_interrupted_install_starts_afresh(start):
    def interrupted(*_, **__):
        (start.VENV / "half a package").touch()
        raise KeyboardInterrupt

    working, start.subprocess.run = start.subprocess.run, interrupted
    with pytest.raises(SystemExit, match="Run the same command again"):
        start.main([])
    assert start.launches == []
    start.subprocess.run = working
    start.main([])
    assert len(start.installs) == 1 and not (start.VENV / "half a package").exists()
