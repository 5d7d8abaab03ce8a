"""Reading labels and scores from a table, as people and programs save them."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from helpers._core.inputs import Floats, Integers
from helpers._core.messages import Argument, InputError, Message
from helpers.scores.cells import classes_in, read_labels, read_scores
from helpers.scores.column_names import roles_named
from helpers.scores.columns import Columns
from helpers.scores.counts import read_counts, refuse_wide_counts, unused_counts
from helpers.scores.decisions import meaning_of, read_decisions, read_right
from helpers.scores.groups import blocks, possible_groups, read_groups, unnamed_groups_note
from helpers.scores.header import HeaderHints
from helpers.scores.labelled import LabelledScores, are_zero_or_one
from helpers.scores.labels import class_names, the_rest
from helpers.scores.sources import Source, open_table
from helpers.scores.table import Table
from helpers.scores.text import WRONG, listed, quoted


def sample_scores_path() -> Path:
    """A spam filter's scores on held-out e-mails. The NOTICE.md beside the file gives the credit.

    >>> sample_scores_path().name
    'spam_scores.csv'
    """
    return Path(__file__).parents[1] / "data" / "spam" / "spam_scores.csv"


def load_scores(
    path: Source,
    *,
    label: str | None = None,
    score: str | None = None,
    positive: Hashable | None = None,
    group: str | None = None,
    encoding: str = "utf-8",
    count: str | None = None,
    baseline: str | None = None,
    one_vs_rest: bool = False,
    block: int | None = None,
) -> LabelledScores:
    """Read a table with one case a row. Print the result to see which columns were used.

    Only empty rows and a title are passed over: any other row is read, or named in a ValueError.

    Parameters
    ----------
    path : a text, JSON lines, Parquet or .xlsx file, which may be compressed; such a file opened
        with "rb"; or a DataFrame.
    label, score : the columns' names, where they are not obvious. With no header: "A", "B", …
        The scores may be decisions, or say whether each decision was right.
    positive : the positive class, unless the labels are 0/1, -1/1, true/false or yes/no.
    group : the column that names each case's writer, patient or burst, if there is one.
    encoding : that of the file's text.
    count : the column that says how many cases each row stands for.
    baseline : the column of another classifier's scores, to compare with.
    one_vs_rest : whether every class but `positive` is negative, in a file with more than two.
    block : makes groups of this many consecutive rows within each class, for a stream with no
        column of groups. Rows left over join the last block of their class.

    >>> load_scores(sample_scores_path()).scores1.size
    1175
    """
    _check_arguments(positive, group, count, one_vs_rest, block)
    table, source = open_table(path, encoding, HeaderHints(partial(roles_named, label, score)))
    columns = Columns(table)
    if label is None:
        refuse_wide_counts(columns)
    repeats = set_columns_aside(columns, group=group, count=count, baseline=baseline)
    truth, column = columns.choose(label, score)
    table, roles = columns.table, columns.roles

    try:
        labels, classes = _both_classes(table, truth, positive, one_vs_rest)
    except ValueError:
        if columns.is_numeric(column):  # a repeated header is better named by its score
            read_scores(table, column)
        raise
    read = partial(_scores_or_decisions, columns, labels, classes, one_vs_rest)
    scores, remarks = read(column, chosen=score is not None)
    old_scores = None
    if baseline is not None:
        old_scores, old_remarks = read(roles["baseline"], chosen=True)
        remarks += old_remarks
    groups = None if group is None else read_groups(table, roles["group"])

    outcomes = [values for values in (labels, scores, old_scores, groups) if values is not None]
    counts = {} if count is not None else unused_counts(columns, roles.values(), outcomes)
    possible = {} if group is not None else possible_groups(columns, [*roles.values(), *counts])
    if block is not None:
        groups, note = blocks(labels, block, classes)
        remarks.insert(0, note)
    notes = (
        *_describe_labels_and_scores(columns, classes, scores, old_scores),
        *describe_columns(columns),
        *remarks,
        *counts.values(),
        *map(unnamed_groups_note, possible),
    )
    names = columns.names_by_role
    cases = LabelledScores(
        labels[repeats],
        scores[repeats],
        notes,
        groups=None if groups is None else groups[repeats],
        source=source,
        classes=classes,
        columns=names,
        possible_groups={name: values[repeats] for name, values in possible.items()},
        has_order=count is None,
    )
    if old_scores is None:
        return cases
    old_names = {role: name for role, name in names.items() if role != "baseline"}
    old_names["score"] = names["baseline"]
    old = replace(cases, scores=old_scores[repeats], notes=(), columns=old_names)
    return replace(cases, baseline=old)


def set_columns_aside(
    columns: Columns, *, group: str | None, count: str | None, baseline: str | None
) -> Integers | slice:
    """Also drops the rows whose count is 0, and returns the index that repeats the others."""
    table = columns.table
    repeats: Integers | slice = slice(None)
    if count is not None:
        counts = read_counts(table, columns.named(count, "count"))
        columns.table = replace(table, frame=table.frame[counts > 0])
        repeats = np.repeat(np.arange(np.count_nonzero(counts)), counts[counts > 0])
    for role, name in {"group": group, "count": count, "baseline": baseline}.items():
        if name is not None:
            columns.set_aside(columns.named(name, role), role)
    return repeats


def describe_columns(columns: Columns) -> list[str]:
    """Notes on the groups, the counts, and what was not read."""
    names, notes = columns.names_by_role, []
    if "group" in names:
        notes.append(f"Groups are from column {quoted(names['group'])}.")
    if "count" in names:
        notes.append(f"Each row stands for as many cases as column {quoted(names['count'])} says.")
    if unused := [columns.names[place] for place in columns.free if columns.names[place]]:
        notes.append(f"Columns not used: {listed(unused)}.")
    return [*notes, *columns.table.notes]


def _check_arguments(
    positive: object, group: str | None, count: str | None, one_vs_rest: bool, block: int | None
) -> None:
    if one_vs_rest and (positive is None or np.ndim(positive)):  # type: ignore[arg-type]
        raise InputError(
            "no positive class",
            "{one_vs_rest} needs the one class that stands against the rest. Give {positive}.",
            one_vs_rest=Argument("one_vs_rest", True),
            positive=Argument("positive"),
        )
    for name, value, reason in (
        ("group", group, "each says what the groups are"),
        ("count", count, "a table of counts does not keep the cases' order"),
    ):
        if block is not None and value is not None:
            raise InputError(
                "arguments exclude each other",
                "Give {block} or {other}, but not both: {reason}.",
                block=Argument("block"),
                other=Argument(name),
                reason=reason,
            )


def _both_classes(
    table: Table, column: int, positive: Hashable | None, one_vs_rest: bool
) -> tuple[Integers, tuple[str, str]]:
    """The labels as 0 and 1, and the names of those two classes."""
    labels = read_labels(table, column, positive, one_vs_rest=one_vs_rest)
    cells = table.frame.iloc[:, column]
    name = f"labels in column {quoted(cells.name)}"
    if one_vs_rest and not labels.any():
        raise InputError(
            "unknown positive class",
            "{positive} is not among the {name}. Choose from {classes}.",
            name=name,
            classes=listed(cells.unique().tolist()),
            positive=Argument("positive", positive),
        )
    if np.ptp(labels) == 0:
        raise ValueError(f"The {name} hold only one class, {quoted(cells.iloc[0])}. Add the other.")
    negative, named = class_names(cells, labels)
    return labels, (the_rest(named) if one_vs_rest else negative, named)


def _scores_or_decisions(
    columns: Columns,
    labels: Integers,
    classes: tuple[str, str],
    one_vs_rest: bool,
    column: int,
    *,
    chosen: bool,
) -> tuple[Floats, list[str]]:
    """A classifier's column as numbers, and any remarks on it. `chosen`: the user named it."""
    table, truth, name = columns.table, columns.roles["label"], quoted(columns.names[column])
    known = {*classes_in(table.frame.iloc[:, truth])[1]}
    if columns.holds_outcomes(column, truth):
        if len(known) > 2:
            raise ValueError(
                f"Column {name} says right or wrong. With more than two classes, that does not "
                "show which class a wrong decision chose. Give the predicted classes instead."
            )
        right = read_right(table, column, marks_errors=bool(columns.words[column] & WRONG))
        note = Message(
            "right or wrong",
            "Column {column} says whether each decision was right ({meaning}), so the decisions "
            "were worked out from it and the labels.",
            column=name,
            meaning=meaning_of(table, column, right),
        )
        return np.where(right, labels, 1 - labels).astype(float), [note]
    numbers_too = columns.may_name_classes(column, among_many=one_vs_rest)
    scores = read_decisions(table, column, known, classes[1], numbers_too=numbers_too)
    if scores is None:
        scores = read_scores(table, column)
    return scores, columns.check_meaning(truth, column, labels, scores, chosen=chosen)


def _describe_labels_and_scores(
    columns: Columns, classes: tuple[str, str], scores: Floats, old_scores: Floats | None
) -> list[str]:
    names = {role: quoted(name) for role, name in columns.names_by_role.items()}
    rest = " and every other class is negative" if classes[0] == the_rest(classes[1]) else ""
    notes = [
        f"Labels are from column {names['label']}, where {quoted(classes[1])} is positive{rest}. "
        f"{'Decisions' if are_zero_or_one(scores) else 'Scores'} are from column {names['score']}."
    ]
    if old_scores is not None:
        kind = "decisions" if are_zero_or_one(old_scores) else "scores"
        notes.append(f"The baseline's {kind} are from column {names['baseline']}.")
    return notes
