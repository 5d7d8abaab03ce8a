"""start.py, on a copy in a scratch folder, with pip replaced by a recorder."""

import importlib.util
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

from helpers.course.content import ROOT

EXTENSION = "helpers/course/lab_extension/static/keys.js"


def pretend_to_add_pip(builder, context):
    packages = next(Path(context.env_dir).rglob("site-packages"))
    (packages / "pip").mkdir()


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
        check_output=subprocess.check_output,
        PIPE=subprocess.PIPE,
        DEVNULL=subprocess.DEVNULL,
        STDOUT=subprocess.STDOUT,
        Popen=lambda command, **_: module.launches.append(command[2:]) or SimpleNamespace(wait=int),
        CalledProcessError=subprocess.CalledProcessError,
    )
    monkeypatch.setattr(module.signal, "signal", lambda *_: None)
    monkeypatch.setattr(module.venv.EnvBuilder, "_setup_pip", pretend_to_add_pip)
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


def test_an_upgrade_that_fails_offline_does_not_cost_the_environment(start):
    start.main([])
    (start.VENV / "a student's package").touch()
    (start.ROOT / "constraints.txt").write_text("numpy==9")
    working = start.subprocess.run
    start.subprocess.run = lambda command, **_: subprocess.CompletedProcess(command, 1)
    with pytest.raises(SystemExit, match="It needs the network"):
        start.main([])
    start.subprocess.run = working
    start.main([])
    assert len(start.installs) == 2 and (start.VENV / "a student's package").exists()


@pytest.mark.parametrize("change", ["upgraded", "removed", "broken"])
def test_a_changed_python_gets_a_new_environment_with_the_same_extras(start, change, capsys):
    start.main(["install", "site"])
    (start.VENV / "built for the old Python").touch()
    if change == "upgraded":
        settings = start.VENV / "pyvenv.cfg"
        settings.write_text(settings.read_text().replace("version = 3.", "version = 3.9"))
    else:
        start.PYTHON.unlink()
    if change == "broken":  # as on Windows, where .venv keeps a launcher for the missing Python
        start.PYTHON.write_text("#!/bin/sh\nexit 103")
        start.PYTHON.chmod(0o755)
    start.main([])
    start.main([])
    assert [command[-1] for command in start.installs] == [".[site]", ".[site]"]
    assert not (start.VENV / "built for the old Python").exists()
    assert "has changed or gone" in capsys.readouterr().out


def test_a_working_environments_python_is_never_written_to(start, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "python.exe is being used by another process")

    start.main([])
    monkeypatch.setattr(start.venv.EnvBuilder, "setup_python", locked)
    # Another Python may be running start.py, and must not put its own version here.
    monkeypatch.setattr(start.venv.EnvBuilder, "create_configuration", locked)
    start.main(["install", "site"])
    (start.ROOT / "constraints.txt").write_text("numpy==9")
    start.PYTHON.with_name("activate").write_text("the folder's old path")
    start.main([])
    assert len(start.installs) == 3
    assert str(start.VENV) in start.PYTHON.with_name("activate").read_text()


def test_windows_is_not_asked_to_delete_the_python_that_is_running(start, monkeypatch):
    start.main([])
    start.STAMP.write_text(start.UNFINISHED)
    before = set(start.VENV.rglob("*"))
    start.WINDOWS = True
    monkeypatch.setattr(sys, "prefix", str(start.VENV))
    with pytest.raises(SystemExit, match="deactivate"):
        start.main([])
    assert set(start.VENV.rglob("*")) == before


def test_the_course_is_found_whatever_encoding_python_reads_its_path_in(start):
    start.main([])
    pointer = start.site_packages("pip")[0].with_name("_editable_impl_vanishing_errors.pth")
    pointer.write_text("/home/José/course", "utf-8")
    start.main(["install", "site"])
    found = [start.PYTHON, "-I", "-B", "-c", "import start; print(start.ROOT)"]
    printed = subprocess.check_output(found, env=os.environ | {"LC_ALL": "C"}, text=True)
    assert printed.strip() == str(start.ROOT) and pointer.read_bytes().isascii()


def test_stray_files_force_no_install(start):
    start.main([])
    static = (start.ROOT / EXTENSION).parent
    for name in (".DS_Store", "Thumbs.db", "._keys.js", "keys.js~", "keys.js.bak", "#keys.js#"):
        (static / name).write_text("stray")
        (static.parent / name).write_text("stray")
    (static / ".#keys.js").symlink_to("an editor's lock")
    start.main([])
    assert len(start.installs) == 1


def test_each_file_of_the_extension_forces_an_install(start):
    found = ROOT.glob("helpers/course/lab_extension/**/[!.#]*.*[!~]")
    names = [path.relative_to(ROOT).as_posix() for path in found if path.name != "Thumbs.db"]
    assert EXTENSION in names
    for name in names:
        before = start.fingerprint()
        (start.ROOT / name).write_text("changed")
        assert start.fingerprint() != before, name
