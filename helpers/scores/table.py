"""The first step of `load_scores`: pandas makes a table from a file's text.

The first rows show the separator, the header and the decimal mark. pandas then reads the rest, and
turns a column into numbers if every cell is plainly one. Any other column stays text. Rows are
numbered as a spreadsheet shows them: from 1, counting the title and the empty rows.
"""

import io
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from helpers.scores.header import HEADER_ROWS, HeaderHints, find_header, letters
from helpers.scores.limits import require_few_cells
from helpers.scores.text import is_number, plain, quoted, to_number

SAMPLE_ROWS = 1000
_MARKS = "\t;|,"  # a comma may also be a decimal mark, so it loses a tie
# 1,250 and 1.250 could be thousands, but no number of this form could.
_SURE_DECIMAL = r"\s*-?(0{0}\d+|\d+{0}(\d\d?|\d{{4,}})|\d{{4,}}{0}\d+)([eE][-+]?\d+)?\s*"
_QUOTE_CURE = 'Remove the stray quotation mark ("), or close it.'
# Only from version 3.1 does pandas read a number to its last digit unasked.
_OLD_PANDAS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)


@dataclass(frozen=True, eq=False)
class Table:
    """`where` turns an entry of the frame's index into words such as "Row 12".

    `reread` reads a text file again, with the given columns as text. The last `index_levels`
    columns were a DataFrame's index.
    """

    frame: pd.DataFrame
    where: Callable[[Any], str] = "The row at index {!r}".format
    separator: str = ","
    has_header: bool = True
    reread: Callable[[list[int]], pd.DataFrame] | None = None
    index_levels: int = 0
    notes: tuple[str, ...] = ()

    def as_text(self, columns: list[int] | None = None) -> pd.DataFrame:
        """Some columns, or all, as they are written. An empty cell is ""."""
        places = list(range(self.frame.shape[1])) if columns is None else columns
        cells = self.frame.iloc[:, places]
        if self.reread and any(dtype.kind != "O" for dtype in cells.dtypes):
            cells = self.reread(places).loc[cells.index, places].set_axis(cells.columns, axis=1)
        texts = {
            place: np.where(column.isna(), "", column.astype(str).to_numpy(object))
            for place, (_, column) in enumerate(cells.items())
        }
        return pd.DataFrame(texts, cells.index, dtype=object).set_axis(cells.columns, axis=1)


def read_table(content: bytes, hints: HeaderHints, separator: str | None = None) -> Table:
    """`content` is UTF-8, with \\n for line ends."""
    lines = [line.decode() for line in content.split(b"\n", SAMPLE_ROWS)[:SAMPLE_ROWS]]
    filled = [line for line in lines if line.strip()][: 2 * HEADER_ROWS]
    if separator is None:
        separator = ";" if _is_one_column_of_decimal_commas(filled, hints) else _separator(filled)
    width = max(len(_split(line, separator)) for line in lines)
    line_count = content.count(b"\n") + (not content.endswith(b"\n"))
    require_few_cells(line_count, width)
    # A spare column shows a row with too many cells, which pandas does not always refuse.
    read = partial(_read, content, separator, width + 1)
    sample = read(nrows=SAMPLE_ROWS, dtype=object).fillna("")
    rows = {row: cells for row, *texts in sample.itertuples() if (cells := _trimmed(texts))}
    header, names = find_header(rows, hints, separator)
    forms = [re.compile(_SURE_DECIMAL.format(mark)) for mark in ("[.]", ",")]
    points, commas = (sample.loc[header + 1 :].map(form.fullmatch).notna().any() for form in forms)
    decimal, sure = (",", commas) if separator != "," and commas.any() else (".", points)
    frame = read(header, decimal=decimal)
    # Read as text what pandas took in parts of two kinds, and what may hold thousands.
    may_group = separator == ";" or decimal == ","
    if doubtful := [
        column
        for column, dtype in frame.loc[:, frame.notna().any()].dtypes.items()
        if dtype == "object" or (dtype.kind == "f" and may_group and not sure[column])
    ]:
        frame = read(header, decimal=decimal, dtype=dict.fromkeys(doubtful, object))
    where, table = partial(_where, read), frame.iloc[:, : len(names)]
    if header + len(frame) < line_count:
        _refuse_swallowed_rows(table, separator, where)
    if (overfull := filled_rows(frame.iloc[:, len(names) :])).any():
        raise _too_long(where(frame.index[overfull.argmax()]))
    return Table(
        table.set_axis(names, axis=1),
        where,
        separator,
        has_header=names != letters(len(names)),
        reread=lambda columns: read(header, dtype=dict.fromkeys(columns, object)),
    )


def filled_rows(frame: pd.DataFrame) -> np.ndarray:
    """Which rows hold more than spaces."""
    filled = frame.select_dtypes("number").notna().any(axis=1).to_numpy(bool, copy=True)
    for _, cells in frame.select_dtypes(exclude="number").items():
        left = cells[~filled]
        filled[~filled] = left.notna().to_numpy() & left.astype(object).map(plain).ne("").to_numpy()
    return filled


def _read(content: bytes, separator: str, width: int, skip: int = 0, **more: Any) -> pd.DataFrame:
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                io.BytesIO(content),
                sep=r"\s+" if separator == " " else separator,
                names=range(width),
                index_col=False,
                skiprows=skip,
                skip_blank_lines=False,
                skipinitialspace=True,
                keep_default_na=False,
                na_values=[""],
                **more | ({"float_precision": "round_trip"} if _OLD_PANDAS else {}),
            )
    except pd.errors.ParserError as error:
        where = partial(_where, partial(_read, content, separator, width))
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise _too_long(where(int(line[1]))) from None
        if row := re.search(r"starting at row (\d+)", str(error)):  # which counts from 0
            raise ValueError(f"{where(int(row[1]) + 1)} never ends. {_QUOTE_CURE}") from None
        raise
    return frame.set_axis(range(skip + 1, skip + 1 + len(frame)))


def _where(read: Callable[..., pd.DataFrame], row: int) -> str:
    """A line break inside a cell puts an editor's count ahead of a spreadsheet's."""
    above = read(nrows=row - 1, dtype=object).to_numpy().flat if row > 1 else ()
    line = row + sum(cell.count("\n") for cell in above if isinstance(cell, str))
    return f"Row {row}" if line == row else f"Row {row} (line {line} in a text editor)"


def _too_long(row: str) -> ValueError:
    return ValueError(
        f"{row} has more cells than the table has columns. Name every column, and put quotes round "
        "a cell that holds the separator. With decimal commas, separate the columns by semicolons."
    )


def _refuse_swallowed_rows(frame: pd.DataFrame, separator: str, where: Callable) -> None:
    """Two stray quotation marks make one cell of all the rows between them."""
    numeric = [place for place, dtype in enumerate(frame.dtypes) if dtype.kind in "if"]
    for row, *cells in frame.itertuples():
        lines = separator.join(map(str, cells)).split("\n")
        cases = [
            line
            for line in (lines if len(lines) > 1 else ())
            if len(parts := line.split(separator)) >= len(cells)
            and any(is_number(parts[place]) for place in numeric or range(len(cells)))
        ]
        if len(cases) > 1:
            raise ValueError(
                f"{where(row)} has a cell that swallows the line {quoted(cases[1])}. {_QUOTE_CURE}"
            )


def _split(line: str, separator: str) -> list[str]:
    """A rough split, in which a quoted cell counts as one number or one word."""
    cell = rf'(?<![^ {_MARKS}])"((?:[^"]|"")*)"'
    bare = re.sub(cell, lambda found: "0" if is_number(found[1]) else "x", line)
    return bare.split(None if separator == " " else separator)


def _is_one_column_of_decimal_commas(lines: list[str], hints: HeaderHints) -> bool:
    """Under a header with no comma, 0,25 is one number and not two cells."""
    if hints.needs_labels or len(lines) < 2 or "," in lines[0] or is_number(lines[0]):
        return False
    return not np.isnan([to_number(line) for line in lines[1:]]).any()


def _separator(lines: list[str]) -> str:
    """The one that sets the most numbers free."""

    def fit(separator: str) -> tuple[int, int, int]:
        split = [cells for line in lines if len(cells := _split(line, separator)) > 1]
        numbers = [sum(map(is_number, cells)) for cells in split]
        return sum(numbers), len(split), sum(map(bool, numbers))

    mark = max(_MARKS, key=fit)
    # Titles and notes hold spaces too, so spaces must suit twice as many lines as any mark.
    return " " if fit(" ")[2] > 2 * fit(mark)[2] else mark


def _trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells
