"""Trying a student's function on an exercise's cases."""

import copy
import dis
import importlib
import os
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from html import escape
from pathlib import Path
from typing import Any, Literal

import numpy as np

from helpers.exercises.case import CASES_FOLDER, Case, read_cases
from helpers.exercises.wording import as_likelihood, line_of_error, report, size

Status = Literal["untried", "correct", "mistake", "wrong"]
Cases = Sequence[Case] | str | os.PathLike[str]
_HOW_TO_START = "Run all cells once. Then replace the ... with your code, and run this cell."
_STEPS_OF_A_BLANK = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}
_LOOKS: dict[Status, tuple[str, str]] = {
    "untried": ("Not tried yet.", "#808080"),
    "correct": ("Correct.", "#009E73"),
    "mistake": ("Not yet.", "#E69F00"),
    "wrong": ("Not yet.", "#E69F00"),
}


@dataclass(frozen=True, repr=False)
class Verdict:
    """`mistake` is a wrong answer that matches a known mistake, and `wrong` is any other.

    `arguments` are those of the call that went wrong.
    """

    status: Status
    message: str
    arguments: tuple[Any, ...] = field(default=(), compare=False)

    def __bool__(self) -> bool:
        return self.status == "correct"

    def __repr__(self) -> str:
        return f"{_LOOKS[self.status][0]} {self.message}"

    def _repr_html_(self) -> str:
        heading, colour = _LOOKS[self.status]
        return (
            f'<div style="border-left: 5px solid {colour}; padding: 4px 10px">'
            f"<b>{heading}</b> {escape(self.message)}</div>"
        )


@cache
def all_exercises() -> dict[str, Sequence[Case]]:
    """The stored cases, and the `EXERCISES` of any module that an instructor puts beside this."""
    found: dict[str, Sequence[Case]] = {}
    for module in pkgutil.iter_modules([str(CASES_FOLDER.parent)]):
        listed = getattr(importlib.import_module(f"{__package__}.{module.name}"), "EXERCISES", {})
        if twice := found.keys() & listed.keys():
            raise ValueError(f"Two exercises share a name: {sorted(twice)}. Rename the newer one.")
        found |= listed
    return found | {path.stem: read_cases(path) for path in CASES_FOLDER.glob("*.json")}


def check(name: str, function: Callable[..., Any], cases: Cases | None = None) -> Verdict:
    """Say whether `function` solves the exercise. No answer, right or wrong, stops the notebook.

    For an exercise of your own, give `cases`: a list of `Case`, or the path of a cases file.
    """
    cases = _cases_of(name, cases)
    if not callable(function):
        return Verdict("wrong", f"Pass the function itself, without calling it: {name}.")
    tried = [(case, case.answer_of(function)) for case in cases]
    failed = [(case, answer) for case, answer in tried if not case.matches(answer, case.expected)]
    if not failed:
        return Verdict("correct", f"{name} gives the right answer in every case tried.")
    if all(_is_blank(answer) for _, answer in tried):
        if _has_code(function):
            return Verdict("wrong", f"{name} still returns `...`. Put your result after `return`.")
        return Verdict("untried", _HOW_TO_START)
    if all(answer is None for _, answer in tried):
        return Verdict("wrong", f"{name} returns nothing. Is its `return` missing?")
    case, answer = min(failed, key=lambda failure: size(failure[0].arguments))
    message = f"Wrong in {len(failed)} of {len(tried)} cases: {report(name, case, answer)}"
    if isinstance(answer, BaseException):
        message += line_of_error(answer, function)
    if any(part is ... for part in _parts(answer)):
        message += " The answer is unfinished: replace each `...` that is left."
    arguments = copy.deepcopy(case.arguments)
    if diagnosis := _diagnosis(tried, [case for case, _ in failed]):
        return Verdict("mistake", f"{as_likelihood(diagnosis)} {message}", arguments)
    return Verdict("wrong", message, arguments)


def _cases_of(name: str, cases: Cases | None) -> Sequence[Case]:
    if cases is None:
        if name not in all_exercises():
            raise ValueError(
                f"There is no exercise {name!r}. Keep the name that the lesson gave, or give "
                "cases= for an exercise of your own."
            )
        return all_exercises()[name]
    if isinstance(cases, str | os.PathLike):
        path = Path(cases).absolute()
        try:
            cases = read_cases(path)
        except OSError as error:
            raise ValueError(f"Cannot read the cases in {path}: {error.strerror}.") from None
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ValueError(f"{path} is not a cases file: {error!r}.") from None
    listed = list(cases) if isinstance(cases, Sequence) else []
    found = [case for case in listed if isinstance(case, Case)]
    if not found or len(found) < len(listed):
        raise ValueError("cases must be a list of one or more Case, or the path of a cases file.")
    if not all(isinstance(case.arguments, tuple | list) for case in found):
        raise ValueError("A Case's arguments are a tuple. For one argument, write (x,).")
    return found


def _parts(answer: Any) -> tuple[Any, ...]:
    return tuple(answer) if isinstance(answer, tuple | list) and answer else (answer,)


def _is_blank(answer: Any) -> bool:
    return all(part is ... for part in _parts(answer))


def _has_code(function: Callable[..., Any]) -> bool:
    """Whether the function does anything more than return a constant."""
    steps = dis.get_instructions(function.__code__) if hasattr(function, "__code__") else []
    return any(step.opname not in _STEPS_OF_A_BLANK for step in steps)


def _diagnosis(tried: list[tuple[Case, Any]], failed: list[Case]) -> str | None:
    """A mistake that explains every failure, and that no other answer contradicts."""
    for diagnosis in failed[0].mistakes:
        listed = [(case, answer) for case, answer in tried if diagnosis in case.mistakes]
        if (
            all(diagnosis in case.mistakes for case in failed)
            and all(case.matches(answer, case.mistakes[diagnosis]) for case, answer in listed)
            and not _is_constant([case.mistakes[diagnosis] for case, _ in listed])
        ):
            return diagnosis
    return None


def _is_constant(answers: list[Any]) -> bool:
    """Many different mistakes give 0, or NaN, or a TypeError, whatever the arguments are."""
    return len(answers) > 1 and len({repr(_without_repeats(answer)) for answer in answers}) == 1


def _without_repeats(answer: Any) -> Any:
    """An array or a list that is filled with one value counts as that value."""
    if isinstance(answer, tuple):
        return tuple(map(_without_repeats, answer))
    if isinstance(answer, np.ndarray | np.generic):
        answer = answer.tolist()
    if isinstance(answer, list):
        items = list(map(_without_repeats, answer))
        return items[0] if len(set(map(repr, items))) == 1 else items
    return float(answer) + 0.0 if isinstance(answer, int | float) else answer
