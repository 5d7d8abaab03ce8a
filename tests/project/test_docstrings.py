"""Shift-Tab on any public method shows its parameters, its result, and an example that runs."""

import doctest
import inspect
import re

import numpy as np
import pytest

import helpers
from helpers._compat import old_members


def public_methods(cls):
    """Those that this package wrote, inherited or not, unless they only serve old programs."""
    for name, method in inspect.getmembers(cls, inspect.isroutine):
        is_callable_by_users = not name.startswith("_") and callable(method)
        module = getattr(method, "__module__", None) or ""
        if (
            is_callable_by_users
            and module.startswith("helpers.")
            and module != old_members.__name__
        ):
            yield name, method


CLASSES = [name for name in helpers.__all__ if inspect.isclass(getattr(helpers, name))]
METHODS = {
    f"{cls}.{name}": method
    for cls in CLASSES
    for name, method in public_methods(getattr(helpers, cls))
}


def section(text, title):
    """The paragraph under an underlined title, or "" if there is none."""
    found = re.search(rf"^{title}\n-+\n((?:(?!>>>).+\n?)+)", text, re.MULTILINE)
    return found[1] if found else ""


def lacks(method):
    text = inspect.getdoc(method) or ""
    names = re.findall(r"^([\w, ]+) : \S", section(text, "Parameters"), re.MULTILINE)
    described = set(re.findall(r"\w+", " ".join(names)))
    examples = doctest.DocTestParser().get_examples(text)
    has = {
        "parameters": described == set(inspect.signature(method).parameters) - {"self"},
        "result": bool(section(text, "Returns")),
        "example": any(f".{method.__name__}(" in example.source for example in examples),
    }
    return [part for part, is_there in has.items() if not is_there]


def test_plain_inherited_and_class_methods_are_all_found():
    assert {"SequenceTest.plan", "ScoreDistribution.tilt", "Estimate.from_counts"} <= set(METHODS)


def test_a_bare_docstring_is_noticed():
    def double(self, number):
        """Twice the number."""

    assert lacks(double) == ["parameters", "result", "example"]


@pytest.mark.parametrize("name", METHODS)
def test_a_public_method_has_parameters_a_result_and_an_example(name):
    assert lacks(METHODS[name]) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", METHODS)
def test_a_public_methods_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, variables = inspect.getdoc(METHODS[name]) or "", vars(helpers) | {"np": np}
    example = doctest.DocTestParser().get_doctest(text, variables, name, None, None)
    failed, tried = doctest.DocTestRunner(verbose=False).run(example)
    assert tried and not failed
