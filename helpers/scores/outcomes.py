"""Reading a file that has no labels, and says only whether each decision was right."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from helpers.scores.column_names import roles_named
from helpers.scores.columns import Columns
from helpers.scores.counts import unused_counts
from helpers.scores.decisions import meaning_of, read_right
from helpers.scores.files import describe_columns, set_columns_aside
from helpers.scores.groups import possible_groups, read_groups, unnamed_groups_note
from helpers.scores.header import HeaderHints
from helpers.scores.sources import Source, open_table
from helpers.scores.text import WRONG, quoted, words_of

_ERRORS = WRONG | words_of("error errors err mistake mistakes")


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Whether each case was decided rightly, by a classifier and perhaps by a baseline."""

    right: NDArray[np.bool_]
    right_baseline: NDArray[np.bool_] | None
    groups: np.ndarray | None
    notes: tuple[str, ...]
    source: str
    columns: Mapping[str, str]
    possible_groups: Mapping[str, np.ndarray]


def load_outcomes(
    path: Source,
    *,
    score: str | None = None,
    baseline: str | None = None,
    group: str | None = None,
    count: str | None = None,
    encoding: str = "utf-8",
) -> Outcomes:
    """Read columns of right or wrong: 1 or 0, true or false, yes or no, or those two words.

    Parameters
    ----------
    path, group, count, encoding : as in `load_scores`.
    score, baseline : the columns of the classifier, and of another to compare it with. In a column
        whose name says "wrong" or "error", 1 stands for a wrong decision.

    >>> import pandas as pd
    >>> load_outcomes(pd.DataFrame({"correct": ["yes", "no", "yes"]})).right
    array([ True, False,  True])
    """
    hints = HeaderHints(partial(roles_named, baseline, score), needs_labels=False)
    table, source = open_table(path, encoding, hints)
    columns = Columns(table)
    repeats = set_columns_aside(columns, group=group, count=count, baseline=baseline)
    table, roles = columns.table, columns.roles
    if score is None:
        found = [c for c in columns.free if columns.holds_outcomes(c)]
        columns.set_aside(columns.only(found, "score", offer_baseline=baseline is None), "score")
    else:
        columns.set_aside(columns.named(score, "score"), "score")

    right, notes = {}, []
    for role in filter(roles.__contains__, ("score", "baseline")):
        column = roles[role]
        right[role] = read_right(table, column, marks_errors=bool(columns.words[column] & _ERRORS))
        whose = "The baseline's results" if role == "baseline" else "Results"
        meaning = meaning_of(table, column, right[role])
        notes.append(f"{whose} are from column {quoted(columns.names[column])}, where {meaning}.")
    notes += describe_columns(columns)

    groups = None if group is None else read_groups(table, roles["group"])
    doubts = {} if count else _unused_counts(columns, right)
    possible = {} if group else possible_groups(columns, [*roles.values(), *doubts])
    return Outcomes(
        right["score"][repeats],
        None if baseline is None else right["baseline"][repeats],
        None if groups is None else groups[repeats],
        (*notes, *doubts.values(), *map(unnamed_groups_note, possible)),
        source,
        columns.names_by_role,
        {name: names[repeats] for name, names in possible.items()},
    )


def _unused_counts(columns: Columns, right: dict[str, NDArray[np.bool_]]) -> Mapping[int, str]:
    other = right.get("baseline", np.zeros_like(right["score"]))
    return unused_counts(columns, columns.roles.values(), [right["score"], other])
