"""The examples in the manual and in the docstrings run."""

import doctest
import inspect
import pkgutil
import re
from operator import attrgetter

import numpy as np
import pytest

import helpers
from helpers.course.content import ROOT
from tests.lessons.demands import full_lessons
from tests.writers_folder import needs_writers

PAGES_WITH_EXAMPLES = ["api.md", "your-own-scores.md"]
PUBLIC_NAMES = [
    pytest.param(name, marks=needs_writers if name == "load_writers" else ())
    for name in helpers.__all__
]


@pytest.mark.slow
@pytest.mark.parametrize("name", PUBLIC_NAMES)
def test_a_public_name_has_an_example_that_runs_and_names_its_parameters(name):
    thing = getattr(helpers, name)
    text = inspect.getdoc(thing)
    (example,) = doctest.DocTestFinder(recurse=False).find(thing, globs=vars(helpers) | {"np": np})
    failed, tried = doctest.DocTestRunner(verbose=False).run(example)
    assert tried and not failed
    if inspect.isfunction(thing) or name in ("LabelledScores", "SequenceTest"):
        described = re.findall(r"\w+", " ".join(re.findall(r"^([\w, ]+) : ", text, re.MULTILINE)))
        assert sorted(described) == sorted(inspect.signature(thing).parameters)


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES_WITH_EXAMPLES)
def test_the_manuals_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, variables = (ROOT / "docs" / page).read_text("utf-8"), {}
    examples = re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert examples
    for example in examples:
        exec(example, variables)


def test_the_guide_to_methods_names_calls_that_exist_and_every_lesson():
    guide = (ROOT / "docs/which-method.md").read_text("utf-8")
    rows = [line for line in guide.splitlines() if line.startswith("| ")]
    calls = {call for row in rows for call in re.findall(r"(?<!\[)`([\w.]+)`", row)}
    assert len(calls) > 20
    for call in calls:
        is_ours = call.split(".")[0] in helpers.__all__
        assert callable(attrgetter(call)(helpers) if is_ours else pkgutil.resolve_name(call)), call
    lessons = {script.name[:2] for script in full_lessons()} - {"00"}
    assert lessons <= set(re.findall(r"\[(\d\d)\]", "".join(rows)))
