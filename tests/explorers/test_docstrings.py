"""The examples in the docstrings of the public explorers run."""

import doctest
import inspect
import re

import pytest

from helpers.explorers.errors import error_explorer
from helpers.explorers.planning import plan_explorer
from helpers.explorers.toolkit.base import Explorer
from helpers.explorers.toolkit.readout import Readout


@pytest.mark.slow
@pytest.mark.parametrize(
    "thing", [Explorer.set, Explorer.still, error_explorer, plan_explorer, Readout]
)
def test_its_example_runs_and_its_parameters_are_described(thing):
    (example,) = doctest.DocTestFinder(recurse=False).find(thing)
    failed, tried = doctest.DocTestRunner(verbose=False).run(example)
    assert tried and not failed
    entries = re.findall(r"^([\w*, ]+) : ", inspect.getdoc(thing), re.MULTILINE)
    described = set(re.findall(r"\w+", " ".join(entries)))
    assert inspect.signature(thing).parameters.keys() - {"self"} <= described
