"""Turning a table's column into labels or scores. An error names the first row at fault."""

import re
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from helpers._core.inputs import Floats, Integers
from helpers._core.messages import Argument, Message
from helpers.scores.labels import binary_labels, class_of
from helpers.scores.table import Table
from helpers.scores.text import MISSING, plain, quoted, to_number

THOUSANDS = re.compile(r"\s*[-+−]?[1-9]\d{0,2}[.,]\d{3}\s*")


def complete_cells(table: Table, column: int, what: str, allowed: object = None) -> pd.Series:
    """The column, in which no cell is empty or a word for "missing", unless that is `allowed`."""
    cells, words = table.frame.iloc[:, column], MISSING - {plain(allowed)}
    texts = () if cells.dtype.kind in "iuf" else cells.unique()
    missing = cells.isna() | cells.isin([text for text in texts if plain(text) in words])
    cure = "Fill it in, or delete the row if it is no case."
    refuse(table, column, missing.to_numpy(), f"where a {what} should be. {cure}")
    return cells


def classes_in(cells: pd.Series) -> tuple[np.ndarray, list[Any]]:
    """Each row's place among the column's distinct cells, and the class that each of those is."""
    codes, spellings = pd.factorize(cells)
    return codes, [class_of(spelling) for spelling in spellings]


def read_labels(
    table: Table, column: int, positive: Hashable | None, *, one_vs_rest: bool = False
) -> Integers:
    """As 0 and 1. They may hold one class only."""
    cells = complete_cells(table, column, "label", positive)
    if one_vs_rest:
        codes, found = classes_in(cells)
        return np.array([kind == class_of(positive) for kind in found], dtype=np.int64)[codes]
    return binary_labels(
        cells,
        positive=positive,
        name=f"labels in column {quoted(cells.name)}",
        where=lambda place: table.where(cells.index[place]),
        for_more_classes=Message(
            "one against the rest",
            "Mend any stray ones. Or, to judge one class against the rest, name it with "
            "{positive} and give {one_vs_rest}.",
            positive=Argument("positive", positive),
            one_vs_rest=Argument("one_vs_rest", True),
        ),
    )


def read_scores(table: Table, column: int) -> Floats:
    cells = table.frame.iloc[:, column]
    if cells.dtype.kind in "iuf":
        is_single = str(cells.dtype).lower().startswith(("float32", "float[pyarrow]"))
        texts, scores = [], cells.to_numpy(np.float32 if is_single else float, na_value=np.nan)
    else:
        texts = [str(cell) for cell in cells.to_numpy(object)]
        scores = np.fromiter(map(to_number, texts), float, len(texts))
    cure = "Score that case, or write its score as a plain number, with no thousands separator."
    refuse(table, column, np.isnan(scores), f"where a finite score should be. {cure}")
    cure = "If it is the log-odds of 0 or 1, save the probabilities instead."
    refuse(table, column, np.isinf(scores), f"where a finite score should be. {cure}")

    commas, points, percent = (np.array([mark in text for text in texts], bool) for mark in ",.%")
    for one, other, mixture in (
        (commas, points, "decimal commas and decimal points"),
        (percent, ~percent, "percentages and plain numbers"),
    ):
        if one.any() and other.any():
            rare, usual = sorted([one, other], key=np.count_nonzero)
            example = quoted(texts[usual.argmax()])
            refuse(
                table, column, rare, f"but other rows look like {example}. Do not mix {mixture}."
            )
    # One cell such as 0,25 shows that the mark is a decimal one. Without it, 1,250 could be either.
    european, has_whole = table.separator == ";", not np.all(commas | points)
    for marked, in_doubt in (commas, has_whole or not european), (points, has_whole and european):
        if in_doubt and all(THOUSANDS.fullmatch(texts[row]) for row in np.flatnonzero(marked)):
            complaint = (
                "whose mark could be a decimal one or separate thousands. Save the scores with no "
                "thousands separator, or with four decimals."
            )
            refuse(table, column, marked, complaint)
    return scores / 100 if percent.any() else scores


def refuse(table: Table, column: int, faulty: np.ndarray, complaint: str) -> None:
    if faulty.any():
        cells, place = table.frame.iloc[:, column], faulty.argmax()
        cell = cells.iloc[place]
        raise ValueError(
            f"{table.where(cells.index[place])} has "
            f"{'nothing' if pd.isna(cell) or not plain(cell) else quoted(cell)} in column "
            f"{quoted(cells.name)}, {complaint}"
        )
