"""Programs and saved notebooks written against a release keep working."""

import importlib
import inspect
import pickle
import re
import tomllib
from operator import attrgetter
from pathlib import Path

import pytest
from packaging.version import Version

from helpers.course.content import ROOT
from helpers.exercises import check
from tests.released.lists import SOLUTIONS, listed_in

LINES, MODULES = listed_in("names.txt"), listed_in("modules.txt")
ENTRY = re.compile(r"([\w.]+):([\w.]+)(?:\((.*)\))?((?: @ [\w.]+)*)")


def find(module, name):
    return attrgetter(name)(importlib.import_module(module))


def assert_old_calls_bind(function, parameters):
    signature, renamed = inspect.signature(function), getattr(function, "old_keywords", {})
    before, _, after = parameters.partition("*")
    ordered, named = (re.findall(r"(\w+)(=?)", part) for part in (before, after))
    today = [(renamed.get(name, name), default) for name, default in ordered + named]
    assert list(signature.parameters)[: len(ordered)] == [name for name, _ in today[: len(ordered)]]
    signature.bind(*ordered, **dict(today[len(ordered) :]))
    signature.bind(**dict(today))
    signature.bind(**{name: None for name, default in today if not default})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("line", LINES, ids=lambda line: re.split("[( ]", line)[0])
def test_a_released_name_imports_from_its_old_paths_and_takes_its_old_arguments(line):
    home, name, parameters, others = ENTRY.fullmatch(line).groups()
    found = find(home, name)
    for module in others.split(" @ ")[1:]:
        assert find(module, name) is found
    if parameters is not None:
        assert_old_calls_bind(found, parameters)
    if inspect.isclass(found):  # a pickle names a class by the module that defined it
        assert pickle.loads(f"c{home}\n{name}\n.".encode()) is found


@pytest.mark.parametrize(
    "changed", [lambda b, a=0: 0, lambda a, b: 0, lambda a, *, b=0: 0, lambda a, b=0, *, c: 0]
)
def test_a_changed_signature_is_noticed(changed):
    with pytest.raises((AssertionError, TypeError)):
        assert_old_calls_bind(changed, "a, b=")


@pytest.mark.slow
@pytest.mark.parametrize("release", SOLUTIONS)
def test_every_released_solution_still_passes_its_check(release):
    for name, code in SOLUTIONS[release].items():
        variables = {}
        exec(code, variables)
        assert (verdict := check(name, variables[name])), f"{name}: {verdict}"


@pytest.mark.parametrize("path", MODULES)
def test_a_released_module_imports_and_is_no_second_copy(path):
    module = importlib.import_module(path)
    assert module is importlib.import_module(module.__name__)
    assert module.__name__ == module.__spec__.name
    file = Path(module.__file__).with_suffix("").as_posix().removesuffix("/__init__")
    assert file.endswith(module.__name__.replace(".", "/"))


@pytest.mark.parametrize(
    ("package", "module", "name"),
    [("helpers", "auc", "auc_interval"), ("helpers.explorers", "base", "Explorer")],
)
def test_old_modules_are_still_attributes_of_their_package(package, module, name, monkeypatch):
    package = importlib.import_module(package)
    monkeypatch.delitem(vars(package), module, raising=False)
    assert callable(getattr(getattr(package, module), name))
    assert not hasattr(package, "no_such_module")


def test_the_version_is_not_that_of_an_earlier_release():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert Version(project["version"]) > max(map(Version, listed_in("versions.txt")))
