"""Columns that hold decisions in place of scores, or that say whether a decision was right."""

from collections.abc import Collection, Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers._core.inputs import Floats
from helpers.scores.cells import classes_in, complete_cells, refuse
from helpers.scores.labels import class_of
from helpers.scores.table import SAMPLE_ROWS, Table
from helpers.scores.text import RIGHT, WRONG, quoted

_MOST_NUMBERS = 100  # a column with more distinct numbers holds scores


def read_decisions(
    table: Table, column: int, known: Collection[Any], positive: Hashable, *, numbers_too: bool
) -> Floats | None:
    """1 where the column decides "positive" and 0 elsewhere, or None if it holds scores.

    It may name the `known` classes, as `class_of` gives them, or say true or false, or yes or no.
    Numbers are taken for the names of classes only with `numbers_too`.
    """
    head = table.frame.iloc[:SAMPLE_ROWS, column].dropna().unique()
    kinds = {class_of(cell) for cell in head}
    words = {kind for cell in head if _is_word(cell, kind := class_of(cell))}
    if not words and not (numbers_too and len(kinds) <= _MOST_NUMBERS and kinds <= {*known}):
        return None
    if words and not words & {*known, 0, 1}:
        return None
    codes, found = classes_in(table.frame.iloc[:, column])
    if not words and not {*found} <= {*known}:
        return None
    complete_cells(table, column, "decision", positive)
    if len(known) == 2:
        is_yes_or_no = kinds <= {0, 1} and not kinds <= {*known}
    else:
        is_yes_or_no = {*found} <= {0, 1}
    allowed, wanted = ({0, 1}, 1) if is_yes_or_no else ({*known}, class_of(positive))
    if is_yes_or_no or len(known) == 2:  # against the rest, any other name is a negative
        strays = np.array([kind not in allowed for kind in found])[codes]
        refuse(table, column, strays, "which is neither class. Write decisions as the labels are.")
    return np.array([kind == wanted for kind in found], dtype=float)[codes]


def read_right(table: Table, column: int, *, marks_errors: bool) -> NDArray[np.bool_]:
    """True where a decision was right. With `marks_errors`, 1 or true stands for a wrong one."""
    codes, found = classes_in(complete_cells(table, column, "result"))
    meanings: dict[Any, bool] = {1: not marks_errors, 0: marks_errors}
    meanings |= dict.fromkeys(RIGHT, True) | dict.fromkeys(WRONG, False)
    refuse(
        table,
        column,
        np.array([kind not in meanings for kind in found])[codes],
        "which does not say right or wrong. Write 1 or 0, true or false, or right or wrong. "
        "Scores need a column of labels beside them.",
    )
    return np.array([meanings[kind] for kind in found])[codes]


def meaning_of(table: Table, column: int, right: NDArray[np.bool_]) -> str:
    """How a right-or-wrong column was read, as in "'yes' means right"."""
    row = int(right.argmax())
    cell = quoted(str(table.frame.iloc[row, column]))
    return f"{cell} means {'right' if right[row] else 'wrong'}"


def _is_word(cell: object, kind: object) -> bool:
    """`class_of` gives a float for a number that is written as text, and an int for yes or no."""
    return pd.api.types.is_bool(cell) or (isinstance(cell, str) and not isinstance(kind, float))
