"""Reading new cases for a rule to decide. Their file may have no labels."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from helpers._core.inputs import Floats, Integers
from helpers._core.messages import Argument, Message
from helpers.scores.cells import classes_in, complete_cells, read_labels, read_scores, refuse
from helpers.scores.column_names import names_scores, names_truth, roles_named
from helpers.scores.columns import Columns
from helpers.scores.decisions import read_decisions
from helpers.scores.groups import names_groups, read_names
from helpers.scores.header import HeaderHints
from helpers.scores.labels import class_of, the_rest
from helpers.scores.sources import Source, open_table
from helpers.scores.table import Table
from helpers.scores.text import RIGHT, WRONG, plain, quoted, words_of

_SURELY_TRUTH = words_of("label labels truth true ytrue actual gold gt groundtruth")


@dataclass(frozen=True, eq=False)
class NewCases:
    """A file's scores, its labels as 0 and 1 if it has any, and its columns by their roles."""

    scores: Floats
    labels: Integers | None
    columns: Mapping[str, str]
    notes: tuple[str, ...]
    source: str
    _found: Columns = field(repr=False)

    @cached_property
    def table_as_text(self) -> pd.DataFrame:
        """Every cell as it is written, with one row for each score. An empty cell is ""."""
        return self._found.table.as_text().reset_index(drop=True)

    @property
    def has_header(self) -> bool:
        return self._found.table.has_header

    def names_in(self, column: str, role: str = "group") -> np.ndarray:
        """A column's names as text, merged as groups are. An error asks for the argument `role`."""
        return read_names(self._found.table, self._found.named(column, role))


def read_cases(
    path: Source,
    *,
    score: str | None = None,
    label: str | None = None,
    positive: Hashable | None = None,
    encoding: str = "utf-8",
    usual_columns: Mapping[str, str] | None = None,
    classes: tuple[str, str] | None = None,
    are_decisions: bool = False,
) -> NewCases:
    """Read a table as `load_scores` does, but take labels only from a column named for them.

    `usual_columns` are a rule's own, which are preferred where the file has them. `classes` are
    its negative and positive class, and a label that is neither is refused. `are_decisions` says
    that the rule was made on decisions, so that a number may be the name of a class.
    """
    usual = dict(usual_columns or {})
    hints = HeaderHints(partial(_roles_named, label, score, usual), needs_labels=False)
    table, source = open_table(path, encoding, hints)
    columns = Columns(table)
    truth = _label_column(columns, label, score, usual)
    if truth is not None:
        columns.set_aside(truth, "label")
    column = _score_column(columns, score, usual)

    if classes is not None and positive is not None and class_of(positive) != class_of(classes[1]):
        classes = None  # this file has other names for the classes
    positive = positive if classes is None else classes[1]
    one_vs_rest = classes is not None and classes[0] == the_rest(classes[1])
    known = {*map(class_of, classes or ())}
    if columns.holds_outcomes(column) and not known & (columns.words[column] | RIGHT | WRONG):
        raise ValueError(
            f"Column {quoted(columns.names[column])} says whether decisions were right, which a "
            "rule cannot decide on. Give the classifier's own scores or decisions."
        )
    if one_vs_rest and are_decisions:  # any other name is a negative, but a fraction is a score
        found = classes_in(table.frame.iloc[:, column])[1]
        known |= {kind for kind in found if not isinstance(kind, float) or kind.is_integer()}
    scores = _scores(table, column, known, positive, are_decisions)

    names = {"score": columns.names[column]}
    notes = [f"Scores are from column {quoted(names['score'])}.", *table.notes]
    if score is None and _lacks_usual_scores(columns, usual):
        template = "The file lacks the rule's column {usual}. Check that {column} stands for it."
        facts = {"usual": quoted(usual["score"]), "column": quoted(names["score"])}
        notes.append(Message("another column of scores", template, **facts))
    labels = None
    if truth is not None and (label is not None or _is_filled_in(table, truth)):
        if classes is not None and not one_vs_rest:
            _refuse_other_classes(table, truth, classes)
        labels = read_labels(table, truth, positive, one_vs_rest=one_vs_rest)
        names["label"] = columns.names[truth]
        notes.insert(1, f"Labels are from column {quoted(names['label'])}.")
    elif len(columns.names) > 1:
        template = "No labels were read. If the file has some, name their column with {label}."
        notes.append(Message("no labels", template, label=Argument("label")))
    return NewCases(scores, labels, names, (*notes, *_gaps(table)), source, columns)


def _roles_named(
    label: str | None, score: str | None, usual: Mapping[str, str], cells: list[str]
) -> int:
    as_usual = roles_named(label or usual.get("label"), score or usual.get("score"), cells)
    return max(as_usual, roles_named(label, score, cells))


def _label_column(
    columns: Columns, label: str | None, score: str | None, usual: Mapping[str, str]
) -> int | None:
    if label is not None:
        return columns.named(label, "label")
    if not columns.table.has_header:  # the rule's column A may be anything in this file
        return None
    found = columns.matching(usual.get("label"))
    if not found:
        found = [c for c, name in enumerate(columns.names) if names_truth(name)]
        if "label" in usual:  # then `class` or `target` may well be a feature
            found = [c for c in found if columns.words[c] & _SURELY_TRUTH]
    found = [c for c in found if c not in columns.matching(score or usual.get("score"))]
    return columns.only(found, "label") if found else None


def _score_column(columns: Columns, score: str | None, usual: Mapping[str, str]) -> int:
    if score is not None:
        return columns.set_aside(columns.named(score, "score"), "score")
    if found := columns.matching(usual.get("score")):
        return columns.set_aside(columns.only(found, "score"), "score")
    # Another model's scores, or the groups, must not stand in for a column that is missing.
    others = [c for name in usual.values() for c in columns.matching(name)]
    free = [c for c in columns.free if c not in others or not columns.table.has_header]
    named = [c for c in free if names_scores(columns.names[c])]
    free = [c for c in free if not names_groups(columns.names[c])]
    if len(free) == len(columns.names) == 1:
        return free[0]
    if _lacks_usual_scores(columns, usual):  # then a column with no such name may be a feature
        return columns.only(named, "score")
    return columns.only(named or columns.unnamed_scores(free), "score")


def _lacks_usual_scores(columns: Columns, usual: Mapping[str, str]) -> bool:
    return "score" in usual and columns.table.has_header and not columns.matching(usual["score"])


def _scores(
    table: Table, column: int, known: set[Any], positive: Hashable, are_decisions: bool
) -> Floats:
    scores = read_decisions(table, column, known, positive, numbers_too=are_decisions)
    if scores is None:
        scores = read_scores(table, column)
    if are_decisions:
        complaint = "but the rule was made on decisions. Give decisions, or make a rule on scores."
        refuse(table, column, (scores != 0) & (scores != 1), complaint)
    return scores


def _is_filled_in(table: Table, column: int) -> bool:
    """A column of labels may be there, but not filled in yet."""
    return any(map(plain, table.frame.iloc[:, column].dropna().unique()))


def _refuse_other_classes(table: Table, column: int, classes: tuple[str, str]) -> None:
    cells = complete_cells(table, column, "label", classes[1])
    codes, found = classes_in(cells)
    strays = np.array([kind not in {*map(class_of, classes)} for kind in found])[codes]
    negative, positive = map(quoted, classes)
    complaint = f"but the rule's classes are {negative} and {positive}. Use those two names."
    refuse(table, column, strays, complaint)


def _gaps(table: Table) -> list[Message]:
    """In a file of one column, a missing score looks like an empty row."""
    if table.frame.shape[1] > 1 or table.reread is None:
        return []
    rows = table.frame.index
    if not (empty := int(rows[-1] - rows[0] + 1 - len(rows))):
        return []
    template = "Empty rows between the scores ({empty:,}) were passed over, and get no decision."
    return [Message("empty rows", template, empty=empty)]
