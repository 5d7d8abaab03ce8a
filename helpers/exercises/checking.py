"""Trying a student's function on known cases.

Cases hold values and no working code, so that reading them gives no solution away.
"""

import copy
import importlib
import pkgutil
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from html import escape
from pathlib import Path
from typing import Any, Literal

import numpy as np

Status = Literal["untried", "correct", "mistake", "wrong"]
_LOOKS: dict[Status, tuple[str, str]] = {
    "untried": ("Not tried yet.", "#808080"),
    "correct": ("Correct.", "#009E73"),
    "mistake": ("Not yet.", "#E69F00"),
    "wrong": ("Not yet.", "#E69F00"),
}


@dataclass(frozen=True)
class Case:
    """One call and its right answer. `mistakes` maps a diagnosis to the answer that shows it.

    An answer is a number, an array or a tuple of them. In `mistakes` it may be an exception type.
    """

    arguments: tuple[Any, ...]
    expected: Any
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    rtol: float = 1e-4
    atol: float = 0.0

    def matches(self, answer: Any, target: Any) -> bool:
        if isinstance(target, type):
            return isinstance(answer, target)
        try:
            if isinstance(target, tuple):
                return len(answer) == len(target) and all(map(self.matches, answer, target))
            given, wanted = np.asarray(answer), np.asarray(target, dtype=float)
            return given.shape == wanted.shape and bool(
                np.allclose(given, wanted, self.rtol, self.atol, equal_nan=True)
            )
        except (TypeError, ValueError):
            return False


@dataclass(frozen=True, repr=False)
class Verdict:
    """`mistake` is a wrong answer that the check recognised, and `wrong` is any other."""

    status: Status
    message: str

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
    """The `EXERCISES` of every module beside this one."""
    found: dict[str, Sequence[Case]] = {}
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        listed = getattr(importlib.import_module(f"{__package__}.{module.name}"), "EXERCISES", {})
        if twice := found.keys() & listed.keys():
            raise ValueError(f"Two exercises share a name: {sorted(twice)}. Rename the newer one.")
        found |= listed
    return found


def check(name: str, function: Callable[..., Any]) -> Verdict:
    """Say whether `function` solves the exercise. No answer, right or wrong, stops the notebook."""
    if name not in all_exercises():
        raise ValueError(f"There is no exercise {name!r}. Keep the name that the lesson gave.")
    if not callable(function):
        return Verdict("wrong", f"Pass the function itself, without calling it: {name}.")
    cases = all_exercises()[name]
    failures = [verdict for case in cases if not (verdict := _try(name, function, case))]
    if not failures:
        return Verdict("correct", f"{name} gives the right answer in every case tried.")
    return min(failures, key=lambda verdict: ("mistake", "wrong", "untried").index(verdict.status))


def _try(name: str, function: Callable[..., Any], case: Case) -> Verdict:
    try:
        # An overflow shows in the answer, where the diagnosis explains it better than a warning.
        with warnings.catch_warnings(action="ignore"):
            answer = function(*copy.deepcopy(case.arguments))
    except Exception as error:
        answer = error
    if answer is ... or (isinstance(answer, tuple) and any(part is ... for part in answer)):
        return Verdict("untried", "Replace the ... with your code, and run this cell again.")
    if answer is None:
        return Verdict("wrong", f"{name} returns nothing. Is its `return` missing?")
    if case.matches(answer, case.expected):
        return Verdict("correct", "")
    call = f"{name}({', '.join(map(_brief, case.arguments))})"
    outcome = f"raises {answer!r}" if isinstance(answer, Exception) else f"gives {_brief(answer)}"
    report = f"{call} {outcome}, but should give {_brief(case.expected)}."
    for diagnosis, symptom in case.mistakes.items():
        if case.matches(answer, symptom):
            return Verdict("mistake", f"{diagnosis} {report}")
    return Verdict("wrong", report)


def _brief(value: Any) -> str:
    if isinstance(value, np.random.Generator):
        return "rng"
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        inside = ", ".join([*map(_brief, value[:10]), *["…"] * (len(value) > 10)])
        return f"[{inside}]" if isinstance(value, list) else f"({inside})"
    if isinstance(value, float | np.floating):
        return f"{value:.6g}"
    return repr(value) if isinstance(value, str) else getattr(value, "__name__", str(value))
