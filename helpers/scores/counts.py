"""Tables in which a row stands for several cases: reading their counts, and noticing them."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from helpers._core.inputs import Floats, Integers
from helpers._core.messages import Argument, InputError, Message
from helpers.scores.cells import THOUSANDS, refuse
from helpers.scores.column_names import names_counts, names_truth
from helpers.scores.columns import Columns
from helpers.scores.limits import require_few_rows
from helpers.scores.table import SAMPLE_ROWS, Table
from helpers.scores.text import listed, quoted, to_number, words_of

_WEIGHTS = words_of("weight weights wt wgt w ipw")
_OF_WEIGHTS = words_of("sample sampling case row instance survey class importance frequency freq")
_OF_BODIES = words_of("height age bmi sex gender length width")
_NEGATIVES = words_of("neg negative negatives controls normal healthy benign")
_POSITIVES = words_of("pos positive positives cases abnormal diseased malignant")
_MOST_RATINGS = 200


def read_counts(table: Table, column: int) -> Integers:
    counts = _numbers(table.frame.iloc[:, column])
    faulty = ~_are_counts(counts)
    if table.frame.dtypes.iloc[column].kind not in "iu":
        texts = table.as_text([column]).iloc[:, 0]
        marked = np.array([bool(THOUSANDS.fullmatch(text)) for text in texts])  # 1.000 may be 1000
        faulty |= marked | texts.str.contains("%").to_numpy(bool)
    complaint = (
        "where a count should be. Write a whole number, 0 or more, with no thousands separator. "
        "Fractional weights cannot be used."
    )
    refuse(table, column, faulty, complaint)
    name = quoted(table.frame.columns[column])
    with np.errstate(over="ignore"):
        require_few_rows(counts.sum(), f"With each row repeated as column {name} says, the table")
    if not counts.any():
        raise ValueError(f"Every count in column {name} is 0, so there are no cases. Check it.")
    return counts.astype(np.int64)


def unused_counts(
    columns: Columns, used: Collection[int], outcomes: list[np.ndarray]
) -> dict[int, Message]:
    """A note for each unused column that looks like counts or weights, by its place.

    `outcomes` are the labels, the scores, and anything else that tells the rows apart.
    """
    is_tally, notes = _is_tally(outcomes), {}
    for c in columns.open:
        if c in used or not columns.is_numeric(c):
            continue
        name, words = columns.names[c], columns.words[c]
        is_weight = bool(words & _WEIGHTS) and words <= _WEIGHTS | _OF_WEIGHTS
        if not (is_tally or is_weight or names_counts(name)):
            continue
        values = _numbers(columns.table.frame.iloc[:, c])
        values = values[np.isfinite(values)]
        if not values.size or values.min() < 0 or np.all(values == 1):
            continue
        are_whole = bool(_are_counts(values).all())
        if is_weight and not is_tally:
            is_found = np.ptp(values) > 0 and not _is_a_measurement(columns, words, values)
        else:
            is_found = is_weight or names_counts(name) or (are_whole and values.max() > 1)
        if is_found:
            notes[c] = _unused_counts_note(name, are_whole)
    return notes


def refuse_wide_counts(columns: Columns) -> None:
    """A table with a row for each rating, and a column of counts for each class, has no labels."""
    rows = len(columns.table.frame)
    if rows > _MOST_RATINGS or any(map(names_truth, columns.names)):
        return
    numbers = {c: _numbers(columns.table.frame.iloc[:, c]) for c in columns.open if c > 0}
    counts = [c for c, found in numbers.items() if _are_counts(found).all() and found.max() > 1]
    pair = [c for side in (_NEGATIVES, _POSITIVES) for c in counts if columns.words[c] & side]
    could_be_labels = any(0 < columns.kinds(c) <= 2 for c in range(len(columns.names)))
    has_the_shape = len(counts) == 2 and len(columns.names) == 3 and columns.kinds(0) == rows
    if len({*pair}) == 2 or (has_the_shape and not could_be_labels):
        raise InputError(
            "wide counts",
            "Columns {columns} look like counts, one column for each class, and no column is named "
            "as the truth. Give each class its own rows, under the header label,score,count, and "
            "then give {count}. If a column does hold labels, choose it with {label}.",
            columns=listed([columns.names[c] for c in (pair if len({*pair}) == 2 else counts)]),
            count=Argument("count", "count"),
            label=Argument("label"),
        )


def _unused_counts_note(name: str, are_whole: bool) -> Message:
    template = (
        "Column {column} looks like counts, but every row is taken as one case. If a row stands "
        "for that many cases, give {count}. If not, rename or remove the column."
        if are_whole
        else "Column {column} looks like weights, but every row is taken as one case. Fractional "
        "weights cannot be used, so the results describe these rows, unweighted. Use an unweighted "
        "random sample or, if they are not weights, rename or remove the column."
    )
    facts = {"column": quoted(name), "count": Argument("count", name), "are_whole": are_whole}
    return Message("unused counts", template, **facts)


def _is_tally(outcomes: list[np.ndarray]) -> bool:
    """No row repeats another, though most scores are shared. Single cases would repeat too."""
    head = pd.DataFrame({place: values[:SAMPLE_ROWS] for place, values in enumerate(outcomes)})
    if head.duplicated().any():
        return False
    rows = pd.DataFrame(dict(enumerate(outcomes[:2])))
    if len(rows) > SAMPLE_ROWS:  # a class's rows may all come first, but seldom so many of them
        rows = rows.head(10 * SAMPLE_ROWS)
    classes_by_score = rows.drop_duplicates()[1].value_counts()
    return 2 * (classes_by_score > 1).sum() >= max(len(classes_by_score), 2)


def _is_a_measurement(columns: Columns, words: set[str], values: Floats) -> bool:
    """A plain `weight` may be a body's: it is beside other measurements, or in a narrow range."""
    if words & (_OF_WEIGHTS | {"ipw"}):
        return False
    is_narrow = values.min() > 1 and values.max() < 10 * values.min() and len({*values[:99]}) > 2
    return is_narrow or any(other & _OF_BODIES for other in columns.words)


def _numbers(cells: pd.Series) -> Floats:
    if cells.dtype.kind in "iuf":
        return cells.to_numpy(float, na_value=np.nan)
    return np.array([to_number(str(cell)) for cell in cells.to_numpy(object)])


def _are_counts(values: Floats) -> np.ndarray:
    return np.isfinite(values) & (values >= 0) & (values == np.floor(values))
