"""The numbers and words under an explorer's picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape

_CELL = "padding: 0 10px; text-align: right; white-space: nowrap"
_WARNING = "border-left: 4px solid #E69F00; padding-left: 6px; margin-top: 2px"
Sentences = Mapping[str, str] | Sequence[str]


@dataclass(frozen=True, init=False)
class Readout:
    """Plain text, never markup.

    Parameters
    ----------
    lines, warnings : sentences, in the order shown. Give a dictionary to name each one.
    table : rows of cells. The first row is the header.

    >>> readout = Readout({"error": "The error is 2%."}, [["", "α"], ["exact", "0.02"]])
    >>> readout.named["error"], readout.cell("exact", "α")
    ('The error is 2%.', '0.02')
    """

    lines: Sequence[str] = ()
    table: Sequence[Sequence[str]] = ()
    warnings: Sequence[str] = ()
    named: Mapping[str, str] = field(init=False, compare=False, repr=False)

    def __init__(
        self, lines: Sentences = (), table: Sequence[Sequence[str]] = (), warnings: Sentences = ()
    ) -> None:
        named: dict[str, str] = {}
        for part, sentences in ("lines", lines), ("warnings", warnings):
            if isinstance(sentences, Mapping):
                if twice := named.keys() & sentences.keys():
                    raise ValueError(f"A line and a warning are both named {min(twice)!r}.")
                named |= sentences
                sentences = list(sentences.values())
            object.__setattr__(self, part, sentences)
        object.__setattr__(self, "table", table)
        object.__setattr__(self, "named", named)

    def cell(self, row: str, column: str) -> str:
        """The table's entry in the row that starts with `row`, under the heading `column`."""
        header, *rows = self.table
        entries = {cells[0]: dict(zip(header, cells, strict=True)) for cells in rows}
        if row not in entries or column not in header:
            raise ValueError(
                f"The table has no entry at {row!r} and {column!r}. Its rows are {list(entries)}, "
                f"and its columns {list(header)}."
            )
        return entries[row][column]

    def html(self) -> str:
        rows = "".join(_row(row, "td" if number else "th") for number, row in enumerate(self.table))
        words = [f"<div>{escape(line)}</div>" for line in self.lines]
        cautions = [f'<div style="{_WARNING}">{escape(line)}</div>' for line in self.warnings]
        # Cautions stay in view on a short screen: beside a table they come first, and where the
        # words do not fit beside it, they go above it.
        words = cautions + words if rows else words + cautions
        table = f'<table style="border-collapse: collapse">{rows}</table>' if rows else ""
        # The two classes keep MathJax away from dollar signs in a user's names.
        return (
            '<div class="explorer-readout tex2jax_ignore mathjax_ignore" role="status" '
            'style="display: flex; flex-wrap: wrap-reverse; align-items: start; gap: 4px 16px; '
            'font-size: 15px; line-height: 1.35">'
            f'{table}<div style="flex: 1 1 320px">{"".join(words)}</div></div>'
        )


def _row(cells: Sequence[str], tag: str) -> str:
    return f"<tr>{''.join(f'<{tag} style={_CELL!r}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"
