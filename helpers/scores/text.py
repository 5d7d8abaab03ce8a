"""Text as people write it: telling numbers from words, and quoting it in a message."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

_NUMBER = re.compile(r"\s*[-+−]?(\d+([.,]\d*)*|[.,]\d+)([eE][-+−]?\d+)?\s*%?\s*")
_LONGEST_QUOTE, _MOST_LISTED = 40, 12
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?"}
RIGHT, WRONG = {"right", "correct"}, {"wrong", "incorrect"}


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def to_number(cell: str) -> float:
    """With either decimal mark, and without a per cent sign. NaN if it is no number."""
    try:
        number = float(cell.replace(",", ".").replace("−", "-").rstrip().removesuffix("%"))
    except ValueError:
        return np.nan
    return np.nan if "_" in cell else number  # Python alone reads 1_0 as ten


def plain(text: object) -> str:
    """Text without its case and its stray spaces, and with one spelling of each accent."""
    return unicodedata.normalize("NFC", " ".join(str(text).split()).casefold())


def word_list(name: object) -> list[str]:
    """The words of `y_true`, `predProb` or `prob0`, in order."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


def words_of(name: object) -> set[str]:
    return set(word_list(name))


def quoted(value: object) -> str:
    """A user's value, cut short enough for a message."""
    if not isinstance(value, str):
        return str(value)
    words = str(value).strip()
    return repr(words if len(words) <= _LONGEST_QUOTE else f"{words[:_LONGEST_QUOTE]}…")


def listed(values: Sequence[object]) -> str:
    shown = ", ".join(map(quoted, values[:_MOST_LISTED]))
    return f"{shown}, …" if len(values) > _MOST_LISTED else shown
