"""Reading labels and scores from a table, as people and programs save them."""

import io
import os
from collections.abc import Hashable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

import pandas as pd
from pandas.io.common import get_handle, infer_compression

from helpers._core.messages import Argument, InputError, Message
from helpers.scores.cells import read_groups, read_labels, read_scores
from helpers.scores.columns import Columns, roles_named
from helpers.scores.labelled import LabelledScores
from helpers.scores.labels import class_names
from helpers.scores.table import SAMPLE_ROWS, Table, filled_rows, read_table
from helpers.scores.text import listed, quoted

MAX_ROWS = 10_000_000
MAX_BYTES = 1_000_000_000
_SAVE_AS = Message(
    "how to save",
    'In a spreadsheet, choose Save As and then "CSV UTF-8". Or name its encoding, such as '
    "{windows} or {wide}. A compressed file needs a name that ends in .gz, .bz2, .xz or .zip.",
    windows=Argument("encoding", "cp1252"),
    wide=Argument("encoding", "utf-16"),
)


def sample_scores_path() -> Path:
    """A spam filter's scores on held-out e-mails. The NOTICE.md beside the file gives the credit.

    >>> sample_scores_path().name
    'spam_scores.csv'
    """
    return Path(__file__).parents[1] / "data" / "spam" / "spam_scores.csv"


def load_scores(
    path: str | os.PathLike[str] | BinaryIO | pd.DataFrame,
    *,
    label: str | None = None,
    score: str | None = None,
    positive: Hashable | None = None,
    group: str | None = None,
    encoding: str = "utf-8",
) -> LabelledScores:
    """Read a table with one case a row. Print the result to see which columns were used.

    Only empty rows and a title are passed over: any other row is read, or named in a ValueError.

    Parameters
    ----------
    path : a text file, which may be compressed; a file opened with "rb"; or a DataFrame.
    label, score : the columns' names, where they are not obvious. With no header: "A", "B", …
    positive : the positive class, unless the labels are 0/1, -1/1, true/false or yes/no.
    group : the column that names each case's writer, patient or burst, if there is one.
    encoding : that of the file's text.

    >>> load_scores(sample_scores_path()).scores1.size
    1175
    """
    if isinstance(path, pd.DataFrame):
        table, source = Table(path), "a DataFrame"
    else:
        table = read_table(_as_utf8(path, encoding), partial(roles_named, label, score))
        source = Path(str(getattr(path, "name", path if isinstance(path, str) else ""))).name
    table = replace(table, frame=table.frame[filled_rows(table.frame)])
    if table.frame.empty:
        raise ValueError("The table is empty. It needs a label and a score in each row.")
    _require_few_enough(len(table.frame))
    columns = Columns(table)
    grouping = None if group is None else columns.set_aside(group)
    truth, column = columns.choose(label, score)
    scores, labels = read_scores(table, column), read_labels(table, truth, positive)
    doubts = columns.check_meaning(truth, column, labels, scores, chosen=score is not None)

    names, classes = columns.names, class_names(table.frame.iloc[:, truth], labels)
    notes = [
        f"Labels are from column {quoted(names[truth])}, where {quoted(classes[1])} is positive. "
        f"Scores are from column {quoted(names[column])}."
    ]
    groups, used = None, (truth, column, grouping)
    if grouping is not None:
        groups = read_groups(table, grouping)
        notes.append(f"Groups are from column {quoted(names[grouping])}.")
    else:
        doubts += columns.unnamed_groups(used)
    if unused := [name for place, name in enumerate(names) if name and place not in used]:
        notes.append(f"Columns not used: {listed(unused)}.")
    roles = {"label": truth, "score": column, "group": grouping}
    return LabelledScores(
        labels,
        scores,
        (*notes, *doubts),
        groups=groups,
        source=source,
        classes=classes,
        columns={role: names[place] for role, place in roles.items() if place is not None},
    )


def _require_few_enough(rows: int) -> None:
    if rows > MAX_ROWS:
        raise ValueError(f"The table is past the limit of {MAX_ROWS:,} rows. Use a random sample.")


def _as_utf8(path: str | os.PathLike[str] | BinaryIO, encoding: str) -> bytes:
    try:
        text = io.TextIOWrapper(io.BytesIO(_read_bytes(path)), encoding).read()
    except LookupError:
        complaint = "There is no text encoding {encoding!r}. {cure}"
        raise InputError("unknown encoding", complaint, encoding=encoding, cure=_SAVE_AS) from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:  # pandas would cut a cell short there
        complaint = "The file is not {encoding} text. {cure}"
        raise InputError("wrong encoding", complaint, encoding=encoding.upper(), cure=_SAVE_AS)
    _require_few_enough(text.count("\n") - SAMPLE_ROWS)  # at once, with room for a title
    return text.removeprefix("\ufeff").encode()


def _read_bytes(path: str | os.PathLike[str] | BinaryIO) -> bytearray:
    if isinstance(path, str | os.PathLike):
        name = os.path.abspath(os.path.expanduser(path))
    elif isinstance(path, io.RawIOBase | io.BufferedIOBase):
        # What gzip.open returns has the packed file's name too, but is unpacked already.
        is_raw = isinstance(path, io.BytesIO | io.BufferedReader | io.FileIO)
        name = str(getattr(path, "name", "the file")) if is_raw else "the file"
    else:
        kind = type(path).__name__
        raise ValueError(f'Give a path, a file opened with "rb" or a DataFrame, not a {kind}.')
    packing = infer_compression(name, "infer")
    try:
        with (
            nullcontext(path) if isinstance(path, io.IOBase) else open(name, "rb") as stream,
            get_handle(stream, "rb", compression=packing, is_text=False) as unpacked,
        ):
            content = bytearray()
            while len(content) <= MAX_BYTES and (part := unpacked.handle.read(2**24)):
                content += part
    except Exception as error:  # each kind of archive has errors of its own
        cause = getattr(error, "strerror", None) or error
        raise ValueError(f"Cannot read {name}: {cause}. Give the path of a CSV file.") from None
    if len(content) > MAX_BYTES:
        raise ValueError(
            f"The file is past the limit of {MAX_BYTES / 1e9:g} GB. Keep only the labels and the "
            "scores, or a random sample of the rows."
        )
    return content
