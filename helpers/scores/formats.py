"""Tables that are not delimited text: DataFrames, JSON lines, Parquet files and workbooks."""

import io
import json
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec

import pandas as pd

from helpers._core.messages import InputError, Message, message_of
from helpers.scores.header import HeaderHints
from helpers.scores.limits import require_few_bytes, require_few_cells, require_few_rows
from helpers.scores.table import Table, filled_rows, read_table
from helpers.scores.text import quoted


def frame_table(frame: pd.DataFrame, hints: HeaderHints) -> Table:
    """The frame's columns, and after them each named level of its index."""
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    if not hints.roles_named([*map(str, levels)]):  # then an index alone does not make a case
        frame = frame[filled_rows(frame)]
    frame = frame.copy(deep=False)
    for name in levels:
        frame[name] = frame.index.get_level_values(name)
    return Table(frame, index_levels=len(levels))


def read_json_lines(text: str) -> Table:
    """Numbers stay as they are written. `pandas.read_json` would make 1.10 into 1.1."""
    decode = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str).decode
    records = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            records[number] = decode(line)
        except (ValueError, RecursionError):
            records[number] = None
        if not isinstance(records[number], dict):
            raise ValueError(
                f"Line {number} is not a whole JSON object: it is {quoted(line)}. Write one on "
                'each line, such as {"label": 1, "score": 0.9}.'
            )
    require_few_cells(len(records), len({key for record in records.values() for key in record}))
    frame = pd.DataFrame(list(records.values()), index=list(records), dtype=object)
    return Table(frame.map(_nested_as_text), "Line {}".format)


def read_parquet(content: bytearray, hints: HeaderHints) -> Table:
    _require_package("pyarrow", "Parquet")
    from pyarrow.parquet import read_metadata

    with _refusing_damage("Parquet"):
        sizes = read_metadata(io.BytesIO(content))
    require_few_rows(sizes.num_rows)
    require_few_cells(sizes.num_rows, sizes.num_columns)
    require_few_bytes(sum(sizes.row_group(g).total_byte_size for g in range(sizes.num_row_groups)))
    with _refusing_damage("Parquet"):
        # With numpy's own types, one missing id would turn all the others into rounded floats.
        frame = pd.read_parquet(io.BytesIO(content), dtype_backend="numpy_nullable")
    for name in frame.columns[frame.dtypes == "object"]:
        frame[name] = frame[name].map(str, na_action="ignore")  # lists and decimals
    return frame_table(frame, hints)


def read_sheet(content: bytearray, hints: HeaderHints) -> Table:
    """The first sheet, read as its CSV file would be, so that it too may have a title."""
    _require_package("openpyxl", ".xlsx")
    with _refusing_damage(".xlsx"), zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked_size = sum(part.file_size for part in archive.infolist())
    require_few_bytes(unpacked_size)
    # openpyxl warns of styles and other parts of a workbook that hold no cells.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        with _refusing_damage(".xlsx"):
            book = pd.ExcelFile(io.BytesIO(content), engine="openpyxl")
            first, sheets = book.book.worksheets[0], book.sheet_names
        require_few_cells((first.max_row or 0) * (first.max_column or 0), 1)
        with _refusing_damage(".xlsx"), book:
            cells = pd.read_excel(book, header=None, dtype=object, na_filter=False)
    # A cell with an error such as #DIV/0! comes as NaN, and must not pass for an empty one.
    text = cells.to_csv(header=False, index=False, lineterminator="\n", na_rep="#N/A")
    if len(sheets) == 1:
        return read_table(text.encode(), hints, separator=",")
    template = "Only the first of the workbook's {count} sheets, {sheet}, was read."
    note = Message("several sheets", template, count=len(sheets), sheet=quoted(sheets[0]))
    try:
        return replace(read_table(text.encode(), hints, separator=","), notes=(note,))
    except ValueError as error:
        template = "{cause} {note} If the table is on another, move that sheet to the front."
        raise InputError(note.kind, template, cause=message_of(error), note=note) from None


def _nested_as_text(cell: object) -> object:
    return json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | dict) else cell


def _require_package(package: str, kind: str) -> None:
    if find_spec(package) is None:
        raise InputError(
            "missing package",
            "Reading {format} files needs the package {package}. In the course's folder, run "
            '"python start.py install formats", or else "pip install {package}". Or save the '
            "table as CSV.",
            format=kind,
            package=package,
        )


@contextmanager
def _refusing_damage(kind: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each library has errors of its own
        raise ValueError(
            f"The file cannot be read as {kind}, which its name says it is: "
            f"{str(error).rstrip('.')}. Save it again, or save the table as CSV."
        ) from None
