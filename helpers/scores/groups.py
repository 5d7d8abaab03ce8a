"""Groups of cases that may be alike: from a column of names, or as blocks of rows."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from helpers._core.inputs import Integers, whole_number
from helpers._core.messages import Argument, InputError, Message
from helpers.scores.cells import refuse
from helpers.scores.columns import Columns
from helpers.scores.limits import MAX_ROWS
from helpers.scores.table import Table
from helpers.scores.text import MISSING, is_number, plain, quoted, word_list, words_of

_GROUPS = words_of("group subject patient writer speaker user account burst session video cluster")
_GROUPS |= words_of("participant person customer client author household family site hospital")
_GROUPS |= words_of("device recording batch")
_IDS = words_of("id uid uuid guid pid mrn identifier")
_SUFFIXES = words_of("name no nr num number code key idx index")
_CODE = re.compile(r"[^\W\d]+[-_ ]?\d+|\d{9,}|[\da-f-]{16,}")  # S012, a long number, or a hash
_FEWEST_CODES = 5
_COULD_BE_NAMES = {"na", "nan", "null"}  # Namibia, and two people


def read_names(table: Table, column: int) -> np.ndarray:
    """Each row's group, as text. Case and stray spaces do not count, since they are slips."""
    codes, names = _names(table.as_text([column]).iloc[:, 0])
    cure = "Fill it in, or delete the row if it is no case."
    refuse(table, column, codes < 0, f"where a group should be. {cure}")
    return names[codes]


def read_groups(table: Table, column: int) -> np.ndarray:
    """As `read_names`, but a column of numbers stays one if that merges no two names."""
    cells = table.frame.iloc[:, column]
    if cells.dtype.kind in "iuf" and table.reread is None and cells.notna().all():
        return cells.to_numpy()
    texts = read_names(table, column)
    if pd.api.types.is_string_dtype(cells) and table.reread is None:
        return texts
    codes, names = pd.factorize(texts)
    numbers = pd.to_numeric(pd.Series(names), errors="coerce")
    is_exact = numbers.dtype.kind in "iu" or (numbers.abs() < 2**53).all()
    return numbers.to_numpy()[codes] if is_exact and numbers.is_unique else texts


def possible_groups(columns: Columns, used: Collection[int]) -> dict[str, np.ndarray]:
    """The unused columns that look like groups. A row with no name is a group of its own."""
    table = columns.table
    places = [c for c in range(len(columns.names)) if c not in used and _may_group(columns, c)]
    found = {}
    for place, (_, texts) in zip(places, table.as_text(places).items(), strict=True):
        codes, names = _names(texts)
        named = codes >= 0
        if np.bincount(codes[named]).max(initial=0) > 1:
            groups = names[codes]
            groups[~named] = [f"(no name {row})" for row in np.flatnonzero(~named)]
            found[columns.names[place]] = groups
    return found


def names_groups(name: str) -> bool:
    """True of `patients`, `Patient No` and `store_id`, but not of `patient_age`."""
    return bool(_last_word(name) & (_GROUPS | _IDS))


def unnamed_groups_note(name: str) -> Message:
    return Message(
        "unnamed groups",
        "Column {column} looks like groups, but every row is taken as independent. "
        "If a group's cases may be alike, give {group}.",
        column=quoted(name),
        group=Argument("group", name),
    )


def blocks(labels: Integers, size: int, classes: tuple[str, str]) -> tuple[Integers, Message]:
    """Groups of `size` consecutive rows of one class. Rows left over join the class's last."""
    size = whole_number(size, "block", most=MAX_ROWS)
    groups, made, left_over = np.empty_like(labels), 0, 0
    for mark, name in enumerate(classes):
        rows = np.flatnonzero(labels == mark)
        count, remainder = divmod(len(rows), size)
        if not count:
            raise InputError(
                "too few",
                "Class {name} has {rows:,} rows, so one block of {needed:,} would take {more:,} "
                "more. Add them, or give a smaller {block}.",
                name=quoted(name),
                rows=len(rows),
                needed=size,
                more=size - len(rows),
                block=Argument("block"),
            )
        groups[rows] = made + np.minimum(np.arange(len(rows)) // size, count - 1)
        made, left_over = made + count, left_over + remainder
    template = "Groups are {blocks:,} blocks of {size:,} consecutive rows within each class."
    if left_over:
        template += " Rows left over ({left_over:,}) joined the last block of their class."
    return groups, Message("blocks", template, blocks=made, size=size, left_over=left_over)


def _names(texts: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Each row's place among the distinct names, or -1 if it has none, and those names."""
    codes, spellings = pd.factorize(texts.to_numpy(object))
    merged, keys = pd.factorize(np.array([*map(plain, spellings)], dtype=object))
    firsts = np.unique(merged, return_index=True)[1]
    names = np.array([spelling.strip() for spelling in spellings[firsts]], dtype=object)
    # Among numbers, NA is R's word for a missing one.
    are_numbers = all(is_number(key) or key in MISSING for key in keys)
    missing = pd.Index(keys).isin(MISSING if are_numbers else MISSING - _COULD_BE_NAMES)
    return np.where(missing[merged], -1, merged)[codes], names


def _last_word(name: str) -> set[str]:
    """The noun that a name ends on, in each form that it could have as a singular."""
    words = [word for word in word_list(name) if word not in _SUFFIXES and not word.isdigit()]
    last = words[-1] if words else ""
    return {last.removesuffix(ending) for ending in ("", "s", "es", "id")}


def _may_group(columns: Columns, column: int) -> bool:
    """Whether a column repeats, and has a name for groups or holds codes such as S012."""
    sample = set(columns.cells[column])
    are_codes = len(sample) >= _FEWEST_CODES and all(map(_CODE.fullmatch, sample))
    if not (names_groups(columns.names[column]) or are_codes):
        return False
    cells = columns.table.frame.iloc[:, column].dropna()
    distinct = (cells.map(str) if cells.dtype == "object" else cells).nunique()  # lists too
    if _last_word(columns.names[column]) & _GROUPS:  # one patient alone is a group too
        return distinct < len(cells) or len(sample) < len(columns.cells[column])
    return 1 < distinct < len(cells)
