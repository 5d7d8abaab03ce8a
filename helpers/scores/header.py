"""Finding a file's header among its first rows, below any title.

A case that was taken for the title or the header would be lost in silence. So a row above the
cases that looks like one of them is refused, by its number.
"""

from collections.abc import Callable
from itertools import zip_longest
from string import ascii_uppercase
from typing import NamedTuple

from helpers._core.messages import Argument, InputError
from helpers.scores.text import MISSING, is_number, plain, quoted

HEADER_ROWS = 100  # the header is sought among so many filled rows
_BOTH_ROLES = 2  # the labels and the scores
Cells = list[str]
Rows = dict[int, Cells]  # the filled rows, by their numbers in a spreadsheet


class HeaderHints(NamedTuple):
    """`roles_named` says how many of the two columns, labels and scores, a row would name."""

    roles_named: Callable[[Cells], int]
    needs_labels: bool = True

    @property
    def each_row(self) -> str:
        return "a label and a score" if self.needs_labels else "a score"


class _Evidence(NamedTuple):
    """Why a row may be the header. The first field counts for more than the second."""

    roles_named: int
    is_words_above_numbers: bool


def find_header(rows: Rows, hints: HeaderHints, separator: str) -> tuple[int, list[str]]:
    """The number of the last row above the cases, and the columns' names.

    A file with no header gets the names A, B, C and so on.
    """
    if not rows:
        raise ValueError(f"The file is empty. It needs {hints.each_row} in each row.")
    roles_named = hints.roles_named
    if not hints.needs_labels and (found := _header_of_one_column(rows, roles_named)):
        return found
    candidates = _rows_of_several_cells(rows)
    above = max((row for row in rows if row < candidates[0]), default=0)
    if not hints.needs_labels and len(rows.get(above, [])) == 2:
        candidates.insert(0, above)  # pandas' header for an index and one column, as in ,score
    row_below = dict(zip(rows, list(rows.values())[1:], strict=False))
    evidence = {
        row: _evidence_for(rows[row], row_below.get(row, []), roles_named) for row in candidates
    }
    best = max(candidates, key=evidence.__getitem__)  # the first, where there is no evidence
    cases = [cells for row, cells in rows.items() if row > best]
    if not cases:
        raise ValueError(f"There are no rows under the header in row {best}. Add the scores.")

    classes = _classes_by_column(cases)
    names_both = evidence[best].roles_named == _BOTH_ROLES
    has_header = names_both or (any(evidence[best]) and not _holds_a_class(rows[best], classes))
    if has_header:
        _refuse_lost_cases(
            [row for row in candidates if row < best and _holds_a_class(rows[row], classes)]
        )
        return best, _names_in_header(rows[best], cases, separator)

    _refuse_lost_cases(
        [
            row
            for row, cells in rows.items()
            if row < best and (_holds_a_class(cells, classes) or any(map(is_number, cells)))
        ]
    )
    _refuse_numbered_columns(best, rows[best])
    return best - 1, letters(max(len(rows[best]), min(map(len, cases))))


def letters(count: int) -> list[str]:
    """Names for columns that have none: A to Z as in a spreadsheet, and then 27, 28 and so on."""
    return [*ascii_uppercase, *map(str, range(27, count + 1))][:count]


def _header_of_one_column(
    rows: Rows, roles_named: Callable[[Cells], int]
) -> tuple[int, list[str]] | None:
    """None if there are more columns. Only a header that names the scores may have a title."""
    first_number = min((row for row in rows if is_number(rows[row][-1])), default=max(rows) + 1)
    named = [row for row in rows if row < first_number and roles_named(rows[row])]
    top = max(named, default=min(rows))
    if any(len(cells) > 1 for row, cells in rows.items() if row >= top):
        return None
    name, below = rows[top][0], {plain(cells[0]) for row, cells in rows.items() if row > top}
    if named or not (is_number(name) or plain(name) in MISSING | below | {"inf", "-inf"}):
        return top, [name]
    if name == "0" and not all(cell.isdigit() for cell in below):
        raise ValueError(
            f"Row {top} could be a score of 0, or the name that pandas gives to a column with "
            "none. Add a header, such as score, in its place or above it."
        )
    return top - 1, letters(1)


def _rows_of_several_cells(rows: Rows) -> list[int]:
    """A title usually fills one cell, and a header at least two."""
    found = [row for row in list(rows)[:HEADER_ROWS] if sum(map(bool, rows[row])) > 1]
    if not found:
        raise InputError(
            "no column found",
            "The file has only one column: row {row} is {cell}. It needs labels and scores, "
            "separated by commas, semicolons, tabs or spaces.",
            role="label",
            row=min(rows),
            cell=quoted(rows[min(rows)][-1]),
        )
    return found


def _evidence_for(cells: Cells, below: Cells, roles_named: Callable[[Cells], int]) -> _Evidence:
    named = roles_named(cells)
    if any(map(is_number, cells)):  # then it is a case, unless it names both columns
        return _Evidence(named if named == _BOTH_ROLES else 0, False)
    return _Evidence(named, any(map(is_number, below)))


def _classes_by_column(cases: list[Cells]) -> list[set[str]]:
    """Each column's values if it has at most two, as labels do, and otherwise none."""
    columns = [set(map(plain, cells)) - {""} for cells in zip_longest(*cases, fillvalue="")]
    return [values if len(values) <= 2 else set() for values in columns]


def _holds_a_class(cells: Cells, classes: list[set[str]]) -> bool:
    return any(plain(cell) in values for cell, values in zip(cells, classes, strict=False))


def _refuse_lost_cases(rows: list[int]) -> None:
    if rows:
        raise ValueError(f"Row {rows[0]} looks like a case, but is cut short or above the header.")


def _refuse_numbered_columns(row: int, cells: Cells) -> None:
    """pandas writes the header 0,1 for columns with no names, and that could be a case too."""
    filled = [cell for cell in cells if cell]
    if filled == [str(number) for number in range(len(filled))]:
        raise InputError(
            "numbered columns",
            "Row {row} could be numbered columns, or a case in a file with no header. Add a header "
            "such as label,score, or give both {label} and {score}.",
            row=row,
            label=Argument("label"),
            score=Argument("score"),
        )


def _names_in_header(header: Cells, cases: list[Cells], separator: str) -> list[str]:
    if separator == " " and header[0] == "#":  # numpy's mark for a header
        header = header[1:]
    return ["", *header] if _has_row_names(header, cases, separator) else header


def _has_row_names(header: Cells, cases: list[Cells], separator: str) -> bool:
    """R's write.table starts each row with a name of its own, and the header with nothing."""
    firsts = [cells[0] for cells in cases]
    could_be_decimal_commas = separator == "," and not any("." in "".join(row) for row in cases)
    return (
        max(map(len, cases)) == len(header) + 1
        and len(set(firsts)) == len(firsts)
        and all(first.isdigit() or not is_number(first) for first in firsts)
        and not could_be_decimal_commas
    )
