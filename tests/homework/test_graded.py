"""Answers are read in every usual form, and a failure names its part and its likely cause."""

from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers.exercises import graded
from helpers.exercises.graded import Form, WrongAnswer, require, require_close

ESTIMATE = SimpleNamespace(value=0.25, low=0.25, high=0.5)


def failure(function, *arguments, **options):
    with pytest.raises(WrongAnswer) as caught:
        function(*arguments, **options)
    return str(caught.value).splitlines()


@pytest.mark.parametrize(
    "answer",
    [
        (0.25, 0.5),
        [np.float32(0.25), Fraction(1, 2)],
        np.array([[0.25], [0.5]]),
        (np.array([0.25]), np.array(0.5)),
        pd.Series([0, 1]).quantile([0.25, 0.5]),
        pd.Series({"high": 0.5, "low": 0.25}),
        pd.DataFrame({"lower": [0.25], "upper": [0.5]}),
        {"low": 0.25, "high": 0.5}.values(),
        ESTIMATE,
        type(stats.binomtest(1, 2).proportion_ci())(0.25, 0.5),
    ],
)
def test_an_interval_is_read_from_any_container(answer):
    assert graded.as_interval(answer, "x", shares=True) == (0.25, 0.5)


@pytest.mark.parametrize(
    "answer", [0.25, np.array(0.25), [0.25], pd.Series({"a": 0.25}), Fraction(1, 4), ESTIMATE]
)
def test_a_number_is_read_from_any_container(answer):
    assert graded.as_number(answer, "x") == graded.as_share(answer, "x") == 0.25


@pytest.mark.parametrize(
    ("read", "answer", "form"),
    [
        (graded.as_number, None, Form.NUMBER),
        (graded.as_number, ..., Form.NUMBER),
        (graded.as_number, "0.25", Form.NUMBER),
        (graded.as_number, np.nan, Form.NUMBER),
        (graded.as_number, np.mean, Form.NUMBER),
        (graded.as_number, [1, 2], Form.NUMBER),
        (graded.as_whole_number, 2.5, Form.WHOLE_NUMBER),
        (graded.as_share, 12.5, Form.NOT_A_PERCENTAGE),
        (graded.as_share, "12%", Form.NOT_A_PERCENTAGE),
        (graded.as_share, -6, Form.SHARE),
        (graded.as_share, 250, Form.SHARE),
        (graded.as_interval, (0.5, 0.25), Form.INTERVAL),
        (graded.as_interval, {0.25, 0.5}, Form.INTERVAL),
        (graded.as_interval, (0.25, (0.1, 0.5)), Form.INTERVAL),
        (graded.as_interval, (np.zeros((2, 2)), np.zeros((2, 3))), Form.INTERVAL),
        (graded.as_interval, 0.25, Form.INTERVAL),
        (graded.as_decision, "False", Form.DECISION),
        (graded.as_decision, 0.5, Form.DECISION),
        (graded.as_text, 3, Form.TEXT),
        (graded.as_text, ["a", "b"], Form.TEXT),
        (graded.as_list, "ab", Form.LIST),
        (graded.as_list, [["a"], ["b"]], Form.LIST),
        (graded.as_dictionary, [1, 2], Form.DICTIONARY),
    ],
)
def test_another_form_is_told_which_is_wanted(read, answer, form):
    assert failure(read, answer, "x") == [f"`x`: {form}"]


def test_an_interval_in_percentages_is_told_so_and_a_normal_one_may_pass_zero():
    assert "percentage" in failure(graded.as_interval, (10, 14), "x", shares=True)[0]
    assert graded.as_interval((-0.01, 0.05), "x", shares=True) == (-0.01, 0.05)


def test_only_the_hints_that_apply_are_given():
    assert failure(require, False, "Wrong.", {"This.": True, "That.": False}) == ["Wrong.", "This."]
    mistakes = {"The accuracy.": 0.9, "The miss rate.": 0.3}
    lines = failure(require_close, 0.902, 0.1, "Wrong.", atol=0.005, mistakes=mistakes)
    assert lines == ["Wrong.", "The accuracy."]


@pytest.mark.parametrize(
    ("tolerance", "inside", "outside"),
    [
        ({"atol": 1e-7}, [0.91e-6, 1.09e-6], [0.89e-6, 1.11e-6]),
        ({"rtol": 0.2}, [0.81e-6, 1.19e-6], [0.79e-6, 1.21e-6]),
        ({"factor": 2}, [0.51e-6, 1.99e-6], [0, 0.49e-6, 2.01e-6]),
    ],
)
def test_each_tolerance_ends_where_it_says(tolerance, inside, outside):
    for answer in inside:
        require_close(answer, 1e-6, "Wrong.", **tolerance)
    for answer in outside:
        assert failure(require_close, answer, 1e-6, "Wrong.", **tolerance) == ["Wrong."]


def test_a_percentage_below_one_is_recognised_by_its_value():
    lines = failure(require_close, 0.4, 0.004, "Wrong.", rtol=0.05)
    assert lines == ["Wrong.", graded.LOOKS_LIKE_A_PERCENTAGE]
    assert failure(require_close, 0.05, 0.004, "Wrong.", atol=0.01) == ["Wrong."]


def test_a_text_or_a_decision_may_come_from_np_where():
    assert graded.as_text(np.where(True, "xray", "ultrasound"), "chosen") == "xray"
    assert graded.as_decision(np.where(False, True, False), "buy") is False
