"""For the tests of graded homework: read an answer in any usual form, and say what is wrong.

A visible test and a hidden one read an answer with the same `as_` function, so they accept the
same forms. Every failure is a `WrongAnswer`, whose lines reach the student's feedback page.
"""

import math
from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

LOOKS_LIKE_A_PERCENTAGE = "It looks like a percentage. Give a share from 0 to 1: 12% is 0.12."


class WrongAnswer(AssertionError):
    """An answer failed a test. The first line says which part, and any others give hints."""


class Form(StrEnum):
    """What a student is told when an answer is not in the form that was asked for."""

    NUMBER = "give one finite number, such as 2.5."
    WHOLE_NUMBER = "give a whole number, such as 25."
    SHARE = "give a share or a probability from 0 to 1, and not a count or a logarithm."
    NOT_A_PERCENTAGE = "this looks like a percentage. Give a share from 0 to 1: 12% is 0.12."
    NUMBERS = "give finite numbers in a flat list or array, as many as the question asks for."
    INTERVAL = "give an interval as two finite numbers, (low, high), with the lower end first."
    DECISION = "give True or False."
    TEXT = 'give one string, such as "name".'
    LIST = 'give a list, such as ["first", "second"].'
    DICTIONARY = 'give a dictionary, such as {"first": 1, "second": 2}.'

    def asked_of(self, name: str) -> str:
        return f"`{name}`: {self}"


def require(condition: Any, message: str, hints: Mapping[str, Any] | None = None) -> None:
    """Fail the test with `message`, unless `condition` is true.

    Parameters
    ----------
    condition : bool
        Whether this part of the answer is right.
    message : str
        Which part failed. The feedback page shows it, so it must give no value away.
    hints : dict, optional
        For each likely mistake, its text, and whether the answer looks like that mistake.

    Examples
    --------
    >>> error = 0.1
    >>> require(error < 0.2, "`error` is not right.", {"Is it the accuracy?": error > 0.5})
    """
    if not condition:
        likely = [hint for hint, applies in (hints or {}).items() if applies]
        raise WrongAnswer("\n".join([message, *likely]))


def require_close(
    answer: Any,
    right: Any,
    message: str,
    *,
    atol: float = 0,
    rtol: float = 0,
    factor: float = 1,
    mistakes: Mapping[str, Any] | None = None,
) -> None:
    """Fail the test with `message`, unless the answer is within a tolerance of the right value.

    Parameters
    ----------
    answer, right : float or array of floats
        With arrays, every number must be close.
    message : str
        Which part failed. The feedback page shows it, so it must give no value away.
    atol, rtol : float
        The answer may be off by `atol + rtol * abs(right)`.
    factor : float
        Or it may lie between `right / factor` and `right * factor`, as suits a tiny probability.
    mistakes : dict, optional
        For each likely mistake, its text, and the value that it gives. A wrong answer that is
        close to that value gets the text as a hint. A percentage need not be listed.

    Examples
    --------
    >>> require_close(0.101, 0.1, "`error` is off.", atol=0.005, mistakes={"Accuracy?": 0.9})
    """
    given = np.asarray(answer, float)

    def is_close(value: NDArray[np.float64], target: Any) -> bool:
        target = np.asarray(target, float)
        if value.shape != target.shape:
            return False
        ends = target / factor, target * factor
        within_factor = (np.minimum(*ends) <= value) & (value <= np.maximum(*ends))
        return bool(np.all(within_factor | np.isclose(value, target, rtol=rtol, atol=atol)))

    hints = {hint: is_close(given, value) for hint, value in (mistakes or {}).items()}
    if np.all(np.abs(right) <= 1) and not any(hints.values()):
        # An absolute tolerance could let a hundredth of any small answer pass as right.
        hundredth = given / 100
        about_right = hundredth.shape == np.shape(right) and np.allclose(hundredth, right, 0.5, 0)
        hints[LOOKS_LIKE_A_PERCENTAGE] = about_right and is_close(hundredth, right)
    require(is_close(given, right), message, hints)


def as_number(answer: Any, name: str) -> float:
    """One finite number, also from an array or a Series of one, or from an estimate's `.value`.

    >>> as_number(np.array([2.5]), "cost")
    2.5
    """
    return float(_numbers(getattr(answer, "value", answer), name, 1, Form.NUMBER)[0])


def as_whole_number(answer: Any, name: str) -> int:
    """A whole number, which may be written as a float.

    >>> as_whole_number(np.ceil(24.2), "n")
    25
    """
    number = float(_numbers(answer, name, 1, Form.WHOLE_NUMBER)[0])
    require(number.is_integer(), Form.WHOLE_NUMBER.asked_of(name))
    return int(number)


def as_share(answer: Any, name: str) -> float:
    """A number from 0 to 1. A percentage is told that it is one.

    >>> as_share(0.12, "error")
    0.12
    """
    number = as_number(answer, name)
    _require_shares([number], name)
    return number


def as_numbers(answer: Any, name: str, count: int, *, shares: bool = False) -> NDArray[np.float64]:
    """`count` finite numbers as a flat array, from a list, an array, a Series or one column.

    >>> as_numbers(pd.Series({"alpha": 0.1, "beta": 0.2}), "errors", 2, shares=True)
    array([0.1, 0.2])
    """
    numbers = _numbers(answer, name, count, Form.NUMBERS)
    if shares:
        _require_shares(numbers, name)
    return numbers


def as_interval(answer: Any, name: str, *, shares: bool = False) -> tuple[float, float]:
    """(low, high), from two numbers in any container, or from a result with `.low` and `.high`.

    With `shares`, an interval in percentages is told so. An end may lie a little outside 0 to 1,
    as that of a normal interval can.

    >>> as_interval(pd.Series([0.1, 0.3], index=[0.025, 0.975]), "error_interval")
    (0.1, 0.3)
    """
    if hasattr(answer, "low") and hasattr(answer, "high"):
        answer = answer.low, answer.high
    low, high = map(float, _numbers(answer, name, 2, Form.INTERVAL))
    require(low <= high, Form.INTERVAL.asked_of(name))
    if shares:
        _require_shares([(low + high) / 2], name)
    return low, high


def as_decision(answer: Any, name: str) -> bool:
    """True or False, also as numpy gives it, or as 1 or 0.

    >>> as_decision(np.float64(0.1) < 0.2, "good_enough")
    True
    """
    number = _numbers(answer, name, 1, Form.DECISION)[0]
    require(number in (0, 1), Form.DECISION.asked_of(name))
    return bool(number)


def as_text(answer: Any, name: str) -> str:
    """One string without the spaces around it, also from a list or a Series of one.

    >>> as_text(["xray "], "chosen")
    'xray'
    """
    if isinstance(answer, np.ndarray):  # np.where gives one with no dimensions
        answer = answer.ravel()
    items = list(answer) if _is_collection(answer) else [answer]
    require(len(items) == 1 and isinstance(items[0], str), Form.TEXT.asked_of(name))
    return str(items[0]).strip()


def as_list(answer: Any, name: str) -> list[Any]:
    """Single numbers or strings as a list, from a tuple, a set, an array, a Series or an Index.

    >>> as_list(pd.Index(["coast", "moor"]), "failing")
    ['coast', 'moor']
    """
    require(_is_collection(answer), Form.LIST.asked_of(name))
    items = list(answer)
    require(all(map(np.isscalar, items)), Form.LIST.asked_of(name))
    return [item.item() if isinstance(item, np.generic) else item for item in items]


def as_dictionary(answer: Any, name: str) -> dict[Any, Any]:
    """A dictionary, also from a Series.

    >>> as_dictionary(pd.Series({"coast": 3, "moor": 0}), "false_alarms")
    {'coast': 3, 'moor': 0}
    """
    require(isinstance(answer, Mapping | pd.Series), Form.DICTIONARY.asked_of(name))
    return dict(answer.items())


def _is_collection(answer: Any) -> bool:
    if isinstance(answer, np.ndarray):
        return answer.ndim > 0
    return pd.api.types.is_list_like(answer) and not isinstance(answer, Mapping | pd.DataFrame)


def _numbers(answer: Any, name: str, count: int, form: Form) -> NDArray[np.float64]:
    try:
        items = np.ravel(np.asarray(_in_order(answer), object))
    except ValueError:  # arrays of different shapes
        raise WrongAnswer(form.asked_of(name)) from None
    texts = [item for item in items if isinstance(item, str)]
    require(not any("%" in text for text in texts), Form.NOT_A_PERCENTAGE.asked_of(name))
    try:
        numbers = items.astype(float)
    except (TypeError, ValueError):
        raise WrongAnswer(form.asked_of(name)) from None
    is_usable = not texts and len(numbers) == count and all(map(math.isfinite, numbers))
    require(is_usable, form.asked_of(name))
    return numbers


def _in_order(answer: Any) -> Any:
    """A list in place of what numpy would not look inside, such as a dictionary's `.values()`."""
    has_an_order = _is_collection(answer) and not isinstance(answer, set | frozenset)
    return [np.squeeze(np.asarray(item, object))[()] for item in answer] if has_an_order else answer


def _require_shares(numbers: Iterable[float], name: str) -> None:
    values = np.fromiter(numbers, float)
    require(values.min() >= 0 and values.max() <= 100, Form.SHARE.asked_of(name))
    require(values.max() <= 1, Form.NOT_A_PERCENTAGE.asked_of(name))
