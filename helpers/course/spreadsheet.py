"""A table as CSV text in which a spreadsheet finds no formula."""

import pandas as pd

from helpers.scores.text import is_number

_FORMULA_SIGNS = ("=", "+", "-", "@")


def as_csv(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    columns = [
        cells if cells.dtype.kind in "iuf" else _as_text(cells) for _, cells in table.items()
    ]
    headings = _as_text(table.columns.to_series()).tolist()
    # With this line end, a cell that holds either of its two characters is put in quotes.
    return pd.concat(columns, axis=1).to_csv(index=False, header=headings, lineterminator="\r\n")


def _as_text(cells: pd.Series) -> pd.Series:
    texts = map(str, cells.fillna("").to_numpy(object))
    return pd.Series(
        [
            f"'{text}" if text.lstrip().startswith(_FORMULA_SIGNS) and not is_number(text) else text
            for text in texts
        ],
        index=cells.index,
        dtype=object,
    )
