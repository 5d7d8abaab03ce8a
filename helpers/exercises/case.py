"""One call of an exercise's function, its right answer, and the files that store them.

Cases hold values and no working code, so that reading them gives no solution away.
"""

import builtins
import copy
import json
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

CASES_FOLDER = Path(__file__).parent / "cases"
ROUND_OFF = 1e-12  # counts as 0 where 0 is the answer. A true answer of 1e-30 still has to be met
Tolerance = float | tuple[float, ...]


@dataclass(frozen=True)
class Case:
    """`mistakes` maps a diagnosis to the answer that the mistake gives on these arguments.

    An answer is a number, a string, an array, or a tuple of them, and a mistake's may be an
    exception type. A tuple of tolerances has one for each part of a tuple answer.
    """

    arguments: tuple[Any, ...]
    expected: Any
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    rtol: Tolerance = 1e-4
    atol: Tolerance = 0.0

    def answer_of(self, function: Callable[..., Any]) -> Any:
        """What `function` returns for a copy of the arguments, or the exception that it raises."""
        try:
            # An overflow shows in the answer, where a diagnosis explains it better than a warning.
            with warnings.catch_warnings(action="ignore"):
                return function(*copy.deepcopy(self.arguments))
        except (Exception, SystemExit) as error:
            return error

    def matches(self, answer: Any, target: Any) -> bool:
        return self.first_difference(answer, target) is None

    def first_difference(self, answer: Any, target: Any) -> tuple[int, ...] | None:
        """The index of the first item that differs: () if the two differ in form, None if alike."""
        if isinstance(target, type):
            return None if isinstance(answer, target) else ()
        if target is None:
            return None if answer is None else ()
        try:
            if isinstance(target, tuple):
                return self._difference_in_parts(answer, target)
            agree = self._items_agree(np.asarray(answer), np.asarray(target))
        except Exception:  # an answer can be any object, and so can fail in any way
            return ()
        return None if agree.all() else tuple(np.argwhere(~agree)[0].tolist())

    def _difference_in_parts(self, answer: Any, target: tuple[Any, ...]) -> tuple[int, ...] | None:
        # A loop over one of these gives letters, keys or column names, or has no fixed order.
        unsuitable = isinstance(answer, str | bytes | set | frozenset | Mapping)
        if unsuitable or hasattr(answer, "columns") or len(answer) != len(target):
            return ()
        rtols, atols = (np.resize(tolerance, len(target)) for tolerance in (self.rtol, self.atol))
        for place, (given, wanted) in enumerate(zip(answer, target, strict=True)):
            part = Case((), wanted, rtol=rtols[place], atol=atols[place])
            if (inside := part.first_difference(given, wanted)) is not None:
                return (place, *inside)
        return None

    def _items_agree(self, given: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        if given.shape != wanted.shape:
            return np.array(False)
        if "U" in (given.dtype.kind, wanted.dtype.kind):
            return np.asarray(given == wanted)
        # Adding 0 fails on None, which the cast alone would turn into NaN.
        given, wanted = np.asarray(given + 0, dtype=complex), wanted.astype(float)
        atol = np.maximum(np.min(self.atol), ROUND_OFF * (wanted == 0))
        return np.asarray(np.isclose(given, wanted, np.min(self.rtol), atol, equal_nan=True))


def read_cases(path: Path) -> list[Case]:
    """The file has the diagnoses and tolerances once, and then each case's values."""
    stored = json.loads(path.read_bytes(), object_hook=_revive)
    return [
        Case(
            tuple(case["arguments"]),
            case["right"],
            dict(zip(stored["diagnoses"], case["mistaken"], strict=True)),
            stored["rtol"],
            stored["atol"],
        )
        for case in stored["cases"]
    ]


def _revive(value: dict[str, Any]) -> Any:
    match value:
        case {"array": items, "dtype": dtype}:
            return np.array(items, dtype)
        case {"tuple": items}:
            return tuple(items)
        case {"seed": seed}:
            return np.random.default_rng(seed)
        case {"raises": name}:
            return getattr(builtins, name)
    return value
