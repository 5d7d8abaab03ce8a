"""The numbers and words under an explorer's picture."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from numbers import Real
from string import Formatter
from typing import Any, Self

from helpers._core.messages import Message
from helpers._core.results import format_probability

_CELL = "padding: 0 10px; text-align: right; white-space: nowrap"
_WARNING = "border-left: 4px solid #E69F00; padding-left: 6px; margin-top: 2px"
Sentences = Mapping[str, str] | Sequence[str]


class Formatted(float):
    """A number that brings its own text to a sentence, where no format field can spell it."""

    text: str

    def __new__(cls, value: float, text: str = "") -> Self:
        number = super().__new__(cls, value)
        number.text = text
        return number

    def __format__(self, spec: str) -> str:
        return super().__format__(spec) if spec else self.text


def probability(log_value: float) -> Formatted:
    """From its natural log, so that a sentence can show 1e-400."""
    return Formatted(math.exp(log_value), format_probability(log_value))


@dataclass(frozen=True, init=False)
class Readout:
    """Plain text, never markup. Read it by name, so that it can be reworded and reordered.

    Parameters
    ----------
    lines, warnings : sentences, in the order shown. A `Message` is named by its kind, and its
        numbers by their fields. A second message of one kind is "kind 2". In a dictionary, the
        keys are the names. A plain string in a list has no name.
    table : rows of cells. The first row is the header.

    Attributes
    ----------
    named : each line and warning that is shown, by name.
    numbers : the numbers that those sentences are formatted from, by name, and not rounded.
    printed : the same numbers, as the sentences show them.

    >>> line = Message("error", "{wrong} wrong, or {error:.0%}.", wrong=7, error=0.0175)
    >>> readout = Readout([line], [["", "α"], ["exact", "0.02"]], {"few": "Few errors."})
    >>> readout.named["error"], "few" in readout.named
    ('7 wrong, or 2%.', True)
    >>> readout.numbers["error"], readout.printed["error"]
    (0.0175, '2%')
    >>> readout.cell("exact", "α"), readout.row()["α"]
    ('0.02', '0.02')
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
            else:
                for message in (one for one in sentences if isinstance(one, Message)):
                    named[_unused(message.kind, named)] = message
            object.__setattr__(self, part, sentences)
        object.__setattr__(self, "table", table)
        object.__setattr__(self, "named", named)

    @property
    def numbers(self) -> dict[str, Any]:
        return _by_name([(name, number) for name, number, _ in self._fields()])

    @property
    def printed(self) -> dict[str, str]:
        return _by_name([(name, text) for name, _, text in self._fields()])

    def _fields(self) -> Iterator[tuple[str, Real, str]]:
        for sentence in self.named.values():
            if isinstance(sentence, Message):
                for _, name, spec, _ in Formatter().parse(sentence.template):
                    if name and isinstance(number := sentence.facts.get(name), Real):
                        yield name, number, format(number, spec or "")

    def row(self, name: str | None = None) -> dict[str, str]:
        """By heading, the cells of the row that starts with `name`, or of the table's only row.

        A heading that occurs twice goes by the one to its left as well: "α against exact".
        """
        header, *rows = self.table or [[]]
        found = [cells for cells in rows if name in (None, cells[0])]
        if len(found) != 1:
            wanted = "single row" if name is None else f"single row named {name!r}"
            raise ValueError(f"The table has no {wanted}. Choose from {[one[0] for one in rows]}.")
        headings = [
            f"{left} {heading}" if header.count(heading) > 1 else heading
            for left, heading in zip(["", *header], header, strict=False)
        ]
        return dict(zip(headings, found[0], strict=True))

    def cell(self, row: str, column: str) -> str:
        """The table's entry in the row that starts with `row`, under the heading `column`."""
        cells = self.row(row)
        if column not in cells:
            raise ValueError(f"The table has no column {column!r}. Choose from {list(cells)}.")
        return cells[column]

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


def _unused(kind: str, named: Mapping[str, str]) -> str:
    name, count = kind, 1
    while name in named:
        count += 1
        name = f"{kind} {count}"
    return name


def _by_name(pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if found.setdefault(name, value) is not value and found[name] != value:
            raise ValueError(f"Two different numbers are named {name!r}. Rename one of them.")
    return found


def _row(cells: Sequence[str], tag: str) -> str:
    return f"<tr>{''.join(f'<{tag} style={_CELL!r}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"
