"""An instructor's exercise, with its cases outside the package."""

import json

import pytest
from nbformat import v4

from helpers.course.copies.editions import exercises_in
from helpers.exercises import Case, check

CASES = [Case((3,), 6, {"That is the square.": 9}), Case((5,), 10, {"That is the square.": 25})]


@pytest.mark.parametrize("form", ["list", "path", "text"])
def test_own_cases_give_every_verdict(tmp_path, form):
    path = tmp_path / "double.json"
    rows = [{"arguments": [x], "right": 2 * x, "mistaken": [x * x]} for x in (3, 5)]
    stored = {"rtol": 1e-4, "atol": 0, "diagnoses": ["That is the square."], "cases": rows}
    path.write_text(json.dumps(stored))
    cases = {"list": CASES, "path": path, "text": str(path)}[form]
    answers = lambda x: 2 * x, lambda x: x * x, lambda x: x, lambda x: ...
    verdicts = [check("double", answer, cases=cases).status for answer in answers]
    assert verdicts == ["correct", "mistake", "wrong", "untried"]


@pytest.mark.parametrize(
    ("cases", "cause"),
    [
        (None, "give cases="),
        ([], "one or more Case"),
        (CASES[0], "one or more Case"),
        ([((3,), 6)], "one or more Case"),
        ([Case(3, 6)], r"write \(x,\)"),
        ("no-such-file.json", "Cannot read"),
        (__file__, "not a cases file"),
    ],
)
def test_bad_cases_are_named(cases, cause):
    with pytest.raises(ValueError, match=cause):
        check("double", abs, cases=cases)


@pytest.mark.parametrize(
    "call",
    [
        'check("double", double)',
        'check("double", double, cases="double.json")',
        'check("double", double, cases=[Case((3,), 6)])',
        'check(\n    "double",\n    double,\n    cases=[\n        Case((3,), 6),\n    ],\n)',
    ],
)
def test_the_solved_lesson_keeps_the_whole_call(call):
    cells = [
        v4.new_code_cell(f"def double(x):\n    return ...\n\n\n{call}"),
        v4.new_markdown_cell("A hint."),
        v4.new_markdown_cell("```python\ndef double(x):\n    return 2 * x\n```"),
    ]
    for cell, tag in zip(cells, ("exercise", "hint", "solution"), strict=True):
        cell.metadata.tags = [tag]
    (exercise,) = exercises_in(v4.new_notebook(cells=cells))
    assert exercise.name == "double" and exercise.solved_code.endswith(f"2 * x\n\n\n{call}")
