"""The McNemar and p-adjustment code that lesson 06 shows, against R's answers."""

import ast
import json

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar

from helpers.course.content import ROOT
from helpers.course.copies.editions import fill_in_solutions
from helpers.course.notebooks import read_lesson

REFERENCE = json.loads((ROOT / "tests/reference/validation.json").read_text("utf-8"))
EXACT = [case for case in REFERENCE["mcnemar"] if case["method"] == "exact"]
HOLM = [case for case in REFERENCE["adjust"] if case["method"] == "holm"]
METHODS = {"bonferroni": "bonferroni", "holm": "holm", "bh": "fdr_bh"}


@pytest.fixture(scope="module")
def shown():
    """The functions that the lesson and its solutions define, without running the rest."""
    lesson = fill_in_solutions(read_lesson(ROOT / "lessons/06_comparing_classifiers.py"))
    code = ast.parse("\n".join(cell.source for cell in lesson.cells if cell.cell_type == "code"))
    code.body = [node for node in code.body if isinstance(node, ast.FunctionDef)]
    functions = {"np": np, "stats": stats}
    exec(f"from __future__ import annotations\n{ast.unparse(code)}", functions)
    return functions


@pytest.mark.parametrize("case", EXACT)
def test_mcnemar(shown, case):
    only_a, only_b = case["only_a_right"], case["only_b_right"]
    expected = pytest.approx(case["p"], rel=1e-9, abs=0)
    cells = [only_a, only_b, 5, 3]
    a, b = np.repeat([1, 0, 1, 0], cells), np.repeat([0, 1, 1, 0], cells)
    assert shown["mcnemar_p"](only_a, only_b) == expected
    assert shown["paired_p_value"](np.ones_like(a), a, b) == expected
    assert mcnemar([[3, only_b], [only_a, 5]], exact=True).pvalue == expected


def test_models_that_never_disagree_have_p_of_1(shown):
    labels, decisions = np.array([0, 1, 1]), np.array([0, 1, 0])
    assert shown["mcnemar_p"](0, 0) == shown["paired_p_value"](labels, decisions, decisions) == 1


def test_mcnemar_never_raises_more_false_alarms_than_its_level(shown):
    for total in range(40):
        alarms = [k for k in range(total + 1) if shown["mcnemar_p"](k, total - k) <= 0.05]
        assert stats.binom.pmf(alarms, total, 0.5).sum() <= 0.05


@pytest.mark.parametrize("case", REFERENCE["adjust"])
def test_adjusted_p_values(shown, case):
    adjusted = shown["adjust"](np.array(case["p"]), METHODS[case["method"]])
    assert adjusted == pytest.approx(case["adjusted"], rel=1e-12, abs=0)


@pytest.mark.parametrize("case", HOLM)
@pytest.mark.parametrize("level", [0.025, 0.055, 0.2])
def test_holm_discoveries(shown, case, level):
    expected = np.sum(np.array(case["adjusted"]) <= level)
    assert shown["count_holm_discoveries"](np.array(case["p"]), level) == expected


def test_corrections_are_ordered_and_benjamini_hochberg_is_scipys(shown):
    for p in np.random.default_rng(0).random((50, 12)).round(1) ** 4:
        bonferroni, holm, bh = (shown["adjust"](p, method) for method in METHODS.values())
        assert np.all(np.diff([p, bh, holm, bonferroni], axis=0) >= -1e-15)
        assert bh == pytest.approx(stats.false_discovery_control(p))


@pytest.mark.parametrize("method", METHODS.values())
@pytest.mark.parametrize("bad", [np.nan, -0.1, 1.5])
def test_a_bad_p_value_is_refused(shown, method, bad):
    with pytest.raises(ValueError, match="NaN, or outside 0 to 1"):
        shown["adjust"](np.array([0.01, bad]), method)


@pytest.mark.parametrize("p", [[0.05, 0.1], [0.1]])
def test_a_p_value_at_its_bar_passes(shown, p):
    assert shown["count_holm_discoveries"](np.array(p), 0.1) == len(p)
    assert np.all(shown["adjust"](np.array(p), "holm") <= 0.1)
