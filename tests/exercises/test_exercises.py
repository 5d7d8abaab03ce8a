import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from helpers.exercises import Case, check, checking


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda labels, decisions: None, "returns nothing"),
        (lambda labels, decisions: 1 / 0, "ZeroDivisionError"),
        (lambda labels: 0.4, "TypeError"),
        (lambda labels, decisions: 0.4, "gives 0.4, but should give 0.66666667"),
        (lambda labels, decisions: "0.4", "gives '0.4'"),
        (lambda labels, decisions: labels != decisions, "gives [True, True, False], but should"),
        (0.4, "without calling it"),
    ],
)
def test_a_wrong_answer_is_explained_and_never_raised(attempt, words):
    verdict = check("share_wrong", attempt)
    assert not verdict and words in repr(verdict)


def test_an_attempt_cannot_spoil_the_next():
    check("share_wrong", lambda labels, decisions: labels.fill(7))
    assert check("share_wrong", lambda labels, decisions: np.mean(labels != decisions))


def test_an_answer_stays_text():
    assert "<i>" not in check("share_wrong", lambda *_: "<i>x</i>")._repr_html_()


@pytest.fixture
def check_on(monkeypatch):
    def check_on(cases, function):
        monkeypatch.setattr(checking, "all_exercises", lambda: {"f": cases})
        return check("f", function)

    return check_on


@pytest.mark.parametrize(
    ("right", "answer", "passes"),
    [
        (0.0, 2e-16, True),
        (0.0, 1e-9, False),
        (1e-30, 0.0, False),
        (1e-30, 2e-30, False),
        (0.25, Fraction(1, 4), True),
        (0.25, Decimal("0.25"), True),
        (0.25, 0.25 + 1j, False),
        (0.25, 10**400, False),
        (np.nan, None, False),
        (np.inf, float("inf"), True),
        ((0.5, 0.25), [Fraction(1, 2), Fraction(1, 4)], True),
        ((0.5, 0.25), pd.Series([0.5, 0.25], index=["a", "b"]), True),
        ((0.5, 0.25), pd.Series([0.5, 0.5], index=["a", "b"]), False),
        ((0, 1), {0: "a", 1: "b"}, False),
        ((0, 1), "01", False),
        ((0, 1), (0, 1, 2), False),
        ((0, 1), (0, [1, [2]]), False),
        (("keep", 3), (np.str_("keep"), 3.0), True),
        (("keep", 3), ("drop", 3), False),
        ("keep", 1, False),
        ([1, 2], [[1, 2]], False),
    ],
)
def test_an_answer_is_judged_by_its_value(check_on, right, answer, passes):
    assert bool(check_on([Case((), right)], lambda: answer)) == passes


def test_each_part_may_have_its_own_tolerance(check_on):
    cases = [Case((), (1.0, 100), rtol=(0.2, 0))]
    assert check_on(cases, lambda: (1.1, 100)) and not check_on(cases, lambda: (1.0, 101))


def test_a_mistake_is_named_only_when_it_explains_every_case(check_on):
    cases = [Case((x,), x * x, {"You doubled it.": 2 * x}) for x in (2, 3, 4)]
    assert check_on(cases, lambda x: 2 * x).status == "mistake"
    assert check_on(cases, lambda x: x + 3).status == "wrong"
    assert check_on(cases, lambda x: 6 if x == 3 else x * x).status == "wrong"


@pytest.mark.parametrize(
    ("case", "answer", "words"),
    [
        (Case((), (3,)), 3, "gives 3, but should give (3,)"),
        (Case((np.arange(14),), 1), 0, "11, 12, 13])"),
        (Case((1 + 1e-9,), 1), 0, "f(1.000000001)"),
        (Case((), np.zeros(500)), np.eye(500)[321], "Item [321] is 1, and should be 0"),
        (Case((), np.zeros(500)), np.zeros(499), "shape (499,)>, but should give <array of"),
        (Case((), (1, [2, 3])), (1, [2, 4]), "Item [1][1] is 4, and should be 3"),
    ],
)
def test_the_report_shows_what_differs(check_on, case, answer, words):
    assert words in check_on([case], lambda *_: answer).message


def test_arguments_too_long_to_quote_can_be_had(check_on):
    cases = [Case((np.arange(100),), 1)]
    verdict = check_on(cases, lambda values: 0)
    assert 'f(*check("f", f).arguments)' in verdict.message
    verdict.arguments[0].fill(0)
    assert cases[0].arguments[0].sum() == 4950


def test_a_diagnosis_is_worded_as_a_likelihood(check_on):
    cases = [Case((x,), x * x, {"You doubled it.": 2 * x}) for x in (3, 4)]
    assert check_on(cases, lambda x: 2 * x).message.startswith(
        "Your answers match those of a common mistake, so this hint may apply: “You doubled it.”"
    )


@pytest.mark.parametrize(
    "attempt", [lambda n: 0, lambda n: np.nan, lambda n: (0, 1), np.zeros, lambda n: [1] * n]
)
def test_a_constant_answer_gets_no_diagnosis(check_on, attempt):
    cases = [Case((n,), 7, {"A guess.": attempt(n)}) for n in (2, 3)]
    assert check_on(cases, attempt).status == "wrong"


def test_zero_is_not_told_that_it_compares_row_numbers():
    assert check("share_seen_before", lambda *_: 0).message.startswith("Wrong in")


class Unprintable:
    def __repr__(self):
        raise RuntimeError

    def __array__(self, *_, **__):
        raise RuntimeError


def list_that_holds_itself():
    items = [1]
    items.append(items)
    return items


ODD_ANSWERS = {
    "values": lambda: {"b": 1, "a": 0}.values(),
    "items": lambda: {"b": 1, "a": 0}.items(),
    "set": lambda: {0, 1},
    "frozenset": lambda: frozenset({0, 1}),
    "bytes": lambda: bytes([0, 1]),
    "generator": lambda: (x for x in (1, 0)),
    "range": lambda: range(1, 3),
    "Series": lambda: pd.Series([1, 0], index=[5, 6]),
    "DataFrame": lambda: pd.DataFrame([[5, 6], [7, 8]]),
    "missing": lambda: (pd.NA, pd.NaT),
    "ragged": lambda: [[1], [2, 3]],
    "empty": lambda: (),
    "nested values": lambda: (0, {"b": 1, "a": 0}.values()),
    "class": lambda: np.ndarray,
    "huge": lambda: 10**5000,
    "unprintable": Unprintable,
    "unprintable part": lambda: (0, Unprintable()),
    "endless": list_that_holds_itself,
    "exit": sys.exit,
}


@pytest.mark.parametrize("kind", ODD_ANSWERS)
def test_no_odd_answer_raises_or_passes(check_on, kind):
    for right in (0.5, "keep", (0, 1), (0, (0, 1)), (0, [0, 1]), np.arange(2), np.eye(2)):
        verdict = check_on([Case((), right)], ODD_ANSWERS[kind])
        assert verdict.status == "wrong" and "should give" in verdict._repr_html_()


def test_values_in_the_wrong_order_are_shown(check_on):
    verdict = check_on([Case((), (0, 1))], ODD_ANSWERS["values"])
    assert "Item [0] is 1, and should be 0" in verdict.message


def with_its_return_left_blank(x):
    x += 1
    return ..., ...


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda x: (..., ...), "Not tried yet. Run all cells once."),
        (lambda x: (x, ...), "gives (1, ...), but should give (1, 2)"),
        (lambda x: (x, 2 * x) if x == 1 else ..., "The answer is unfinished"),
        (with_its_return_left_blank, "Not yet. f still returns `...`"),
    ],
)
def test_only_an_untouched_blank_is_untried(check_on, attempt, words):
    assert words in repr(check_on([Case((x,), (x, 2 * x)) for x in (1, 2)], attempt))


def test_an_exception_is_traced_to_the_students_own_line(check_on):
    def inner(x):
        return np.linspace(0, 1, -x)

    message = check_on([Case((1,), 1)], lambda x: inner(x) + 1).message
    number = inner.__code__.co_firstlineno + 1
    assert f"line {number} of your code, in inner: `return np.linspace(0, 1, -x)`" in message
    assert "your code" not in check_on([Case((1,), 1)], lambda: 1).message
