"""How a failed case is put into words, so that what differs is in view."""

import inspect
import linecache
import textwrap
import traceback
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from helpers.exercises.case import Case

LONGEST_QUOTE = 40  # items. Anything longer is described by its shape, and never cut short
LONGEST_TEXT = 300  # characters, for an answer that is not made of numbers


def report(name: str, case: Case, answer: Any) -> str:
    call = f"{name}({', '.join(_quote(argument, digits=15) for argument in case.arguments)})"
    verb = "raises" if isinstance(answer, BaseException) else "gives"
    text = f"{call} {verb} {_quote(answer)}, but should give {_quote(case.expected)}."
    if place := case.first_difference(answer, case.expected):
        text += _differing_item(answer, case.expected, place)
    if any(size(argument) > LONGEST_QUOTE for argument in case.arguments):
        text += f' To try this call yourself: {name}(*check("{name}", {name}).arguments).'
    return text


def as_likelihood(diagnosis: str) -> str:
    """The check sees answers and not code, so a diagnosis is never certain."""
    return f"Your answers match those of a common mistake, so this hint may apply: “{diagnosis}”"


def line_of_error(error: BaseException, function: Callable[..., Any]) -> str:
    """The last line of the student's own code that ran, or "" if none did."""
    own_globals = getattr(inspect.unwrap(function), "__globals__", None)
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals is own_globals or frame.f_globals.get("__name__") == "__main__":
            place = f" The error came from line {number} of your code, in {frame.f_code.co_name}"
            line = linecache.getline(frame.f_code.co_filename, number).strip()
            return f"{place}: `{line}`" if line else f"{place}."
    return ""


def size(value: Any) -> int:
    if isinstance(value, list | tuple):
        return sum(map(size, value))
    return value.size if isinstance(value, np.ndarray) else 1


def _differing_item(given: Any, wanted: Any, place: tuple[int, ...]) -> str:
    for step in place:
        # Each is taken apart in the way in which `Case` compared them.
        items_of = list if isinstance(wanted, tuple) else np.asarray
        given, wanted = items_of(given)[step], items_of(wanted)[step]
    index = "".join(f"[{step}]" for step in place)
    return f" Item {index} is {_quote(given)}, and should be {_quote(wanted)}."


def _quote(value: Any, digits: int = 8) -> str:
    try:
        return _text_of(value, digits)
    except Exception:  # an answer can be any object, even one that cannot be printed
        return f"<{type(value).__name__}>"


def _text_of(value: Any, digits: int) -> str:
    if isinstance(value, Iterator):
        return f"<{type(value).__name__}, whose items are not yet in a list>"
    if hasattr(value, "columns"):
        return f"<{type(value).__name__} of shape {value.shape}>"
    if isinstance(value, np.random.Generator):
        return "rng"
    if hasattr(value, "__array__"):
        value = np.asarray(value)
        if value.size > LONGEST_QUOTE:
            return f"<array of shape {value.shape}>"
        value = value.tolist()
    if isinstance(value, list | tuple):
        if len(value) > LONGEST_QUOTE:
            return f"<{type(value).__name__} of {len(value)} items>"
        inside = ", ".join(_text_of(item, digits) for item in value)
        if isinstance(value, list):
            return f"[{inside}]"
        return f"({inside},)" if len(value) == 1 else f"({inside})"
    if isinstance(value, float):
        return f"{value:.{digits}g}"
    if value is ...:
        return "..."
    if isinstance(value, str | BaseException):
        return repr(value)
    return textwrap.shorten(getattr(value, "__name__", str(value)), LONGEST_TEXT)
