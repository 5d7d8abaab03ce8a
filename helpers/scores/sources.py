"""Making a table from a path, an open file or a DataFrame. A file's name says what it holds."""

import io
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO, BinaryIO, TypeAlias

import pandas as pd
from pandas.io.common import get_handle, infer_compression

from helpers._core.messages import Argument, InputError, Message
from helpers.scores.formats import frame_table, read_json_lines, read_parquet, read_sheet
from helpers.scores.header import HeaderHints
from helpers.scores.limits import require_few_bytes, require_few_rows
from helpers.scores.table import SAMPLE_ROWS, Table, filled_rows, read_table
from helpers.scores.text import listed

Source: TypeAlias = str | os.PathLike[str] | BinaryIO | pd.DataFrame
_PACKED = {".gz", ".bz2", ".xz", ".zip", ".zst", ".tar"}
_SAVE_AS = Message(
    "how to save",
    'In a spreadsheet, choose Save As and then "CSV UTF-8". Or name its encoding, such as '
    "{windows} or {wide}. A compressed file needs a name that ends in .gz, .bz2, .xz or .zip, "
    "and a workbook or a Parquet file one that ends in .xlsx or .parquet.",
    windows=Argument("encoding", "cp1252"),
    wide=Argument("encoding", "utf-16"),
)


def open_table(path: Source, encoding: str, hints: HeaderHints) -> tuple[Table, str]:
    """The table without its empty rows, and what to call its source."""
    if isinstance(path, pd.DataFrame):
        table, source = frame_table(path, hints), "a DataFrame"
    else:
        table = _read_file(path, encoding, hints)
        source = Path(str(getattr(path, "name", path if isinstance(path, str) else ""))).name
    table = replace(table, frame=table.frame[filled_rows(table.frame)])
    if table.frame.empty:
        raise ValueError(f"The table is empty. It needs {hints.each_row} in each row.")
    require_few_rows(len(table.frame))
    return table, source


def _read_file(path: str | os.PathLike[str] | BinaryIO, encoding: str, hints: HeaderHints) -> Table:
    content, name = _read_bytes(path)
    suffixes = [suffix for suffix in Path(name.lower()).suffixes if suffix not in _PACKED]
    match suffixes[-1:]:
        case [".parquet" | ".pq"]:
            return read_parquet(content, hints)
        case [".xlsx" | ".xlsm"]:
            return read_sheet(content, hints)
        case [".jsonl" | ".ndjson"]:
            return read_json_lines(_as_text(content, encoding))
    utf8 = _as_text(content, encoding).encode()
    del content  # a large file need not be held twice while pandas reads it
    return read_table(utf8, hints)


def _as_text(content: bytearray, encoding: str) -> str:
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read()
    except LookupError:
        complaint = "There is no text encoding {encoding!r}. {cure}"
        raise InputError("unknown encoding", complaint, encoding=encoding, cure=_SAVE_AS) from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:  # pandas would cut a cell short there
        complaint = "The file is not {encoding} text. {cure}"
        raise InputError("wrong encoding", complaint, encoding=encoding.upper(), cure=_SAVE_AS)
    require_few_rows(text.count("\n") - SAMPLE_ROWS)  # at once, with room for a title
    return text.removeprefix("\ufeff")


def _read_bytes(path: str | os.PathLike[str] | BinaryIO) -> tuple[bytearray, str]:
    """The unpacked content, and the name whose suffix gives its format."""
    if isinstance(path, str | os.PathLike):
        name, may_be_packed = os.path.abspath(os.path.expanduser(path)), True
    elif isinstance(path, io.RawIOBase | io.BufferedIOBase):
        # What gzip.open returns has the packed file's name too, but is unpacked already.
        may_be_packed = isinstance(path, io.BytesIO | io.BufferedReader | io.FileIO)
        name = str(getattr(path, "name", "the file"))
    else:
        kind = type(path).__name__
        raise ValueError(f'Give a path, a file opened with "rb" or a DataFrame, not a {kind}.')
    packing = infer_compression(name, "infer") if may_be_packed else None
    content = bytearray()
    try:
        with (
            nullcontext(path) if isinstance(path, io.IOBase) else open(name, "rb") as stream,
            _unpacked(stream, packing) as (unpacked, inner_name),
        ):
            while part := unpacked.read(2**24):
                content += part
                require_few_bytes(len(content))
    except Exception as error:  # each kind of archive has errors of its own
        require_few_bytes(len(content))
        cause = getattr(error, "strerror", None) or error
        raise ValueError(f"Cannot read {name}: {cause}. Give the path of a CSV file.") from None
    return content, inner_name if Path(inner_name).suffix else name


@contextmanager
def _unpacked(stream: IO[bytes], packing: str | None) -> Iterator[tuple[IO[bytes], str]]:
    """The file inside, and its own name if a ZIP gives one."""
    if packing != "zip":
        with get_handle(stream, "rb", compression=packing, is_text=False) as unpacked:
            yield unpacked.handle, ""
        return
    with zipfile.ZipFile(stream) as archive:
        names = [name for name in archive.namelist() if _is_users_file(name)]
        if len(names) != 1:
            raise ValueError(f"a ZIP must hold one file, but this holds {listed(names) or 'none'}")
        with archive.open(names[0]) as member:
            yield member, names[0]


def _is_users_file(name: str) -> bool:
    """Not a folder, nor what macOS adds to an archive."""
    path = PurePosixPath(name)
    is_added = "__MACOSX" in path.parts or path.name == ".DS_Store" or path.name.startswith("._")
    return not (name.endswith("/") or is_added)
