"""A rule applied to a file of new cases: the table of decisions, and what the command prints."""

from argparse import Namespace
from collections.abc import Iterable
from itertools import chain, count

import numpy as np
import pandas as pd

from helpers._core.inputs import whole_number
from helpers._core.messages import Argument, InputError, Message, as_command, message_of
from helpers._core.results import headed_paragraphs
from helpers.evaluation.promise_check import check_promise
from helpers.scores.new_cases import read_cases
from helpers.scores.row_decisions import decide_rows
from helpers.scores.rule import Rule
from helpers.scores.text import plain, quoted

Parts = list[tuple[str, str]]  # headings and their paragraphs


class AppliedRule:
    def __init__(self, rule: Rule, options: Namespace) -> None:
        self.rule = rule
        self.sequence_column, self.group_column = _columns_to_combine(rule, options)
        self.cases = read_cases(
            options.file,
            score=options.score,
            label=options.label,
            positive=options.positive,
            classes=(rule.negative, rule.positive),
            encoding=options.encoding,
            usual_columns=rule.columns,
            are_decisions=rule.scale == "decisions",
        )
        self.sequences = self._names_in(self.sequence_column, "sequence")
        if self.group_column is None and options.block is None and rule.group_sizes:
            self.group_column = self._rules_own_group_column()
        self.groups = self._names_in(self.group_column, "group")
        if options.block is not None:
            self.groups = self._blocks(whole_number(options.block, "--block", most=10**7))
        averaged = self.groups if rule.group_sizes else None
        self.decisions = decide_rows(rule, self.cases.scores, self.sequences, averaged)
        self.is_row_by_row = rule.n == 1 and self.sequences is None and not rule.group_sizes
        self.unit = "sequence"
        if rule.n == 1 and self.sequences is None:
            self.unit = "group" if rule.group_sizes else "case"

    def table(self) -> pd.DataFrame:
        """The input with one more column, or else one row a sequence."""
        decisions, names = (
            self.decisions,
            np.array([self.rule.negative, self.rule.positive], object),
        )
        decided = names[decisions.is_positive.astype(int)]
        added = {"decision": np.where(decisions.is_decided, decided, "undecided")}
        if self.is_row_by_row:
            table = self.cases.table_as_text
        else:
            table = self._sequence_names()
            used = decisions.count(decisions.is_used)
            counts = {"scores": np.bincount(decisions.sequence_of), "scores_used": used}
            if self.cases.labels is not None:
                truth, is_mixed = self._truth()
                counts["label"] = np.where(is_mixed, "mixed", names[truth.astype(int)])
            added = counts | added | {"reason": decisions.reasons}
        return table.assign(**{_free_name(name, table.columns): added[name] for name in added})

    def account(self) -> str:
        parts = [
            ("" if place else "Read", note) for place, note in enumerate(self._what_was_read())
        ]
        parts += [("Decided", self._counts())]
        parts += [("Note", note) for note in self.decisions.notes]
        parts += [("Caution", caution) for caution in self.decisions.cautions]
        if self.cases.labels is not None:
            parts += self._check()
        printed = headed_paragraphs((heading, as_command(text)) for heading, text in parts)
        return f"{self.rule}\n\n{printed}"

    def _heading(self, column: str) -> str | None:
        """The file's own spelling of a column's name."""
        headings = [str(name) for name in self.cases.table_as_text.columns]
        matches = [name for name in headings if plain(name) == plain(column)]
        return column if column in matches else next(iter(matches), None)

    def _names_in(self, column: str | None, role: str) -> np.ndarray | None:
        return None if column is None else self.cases.names_in(column, role)

    def _blocks(self, size: int) -> np.ndarray:
        """Numbers for blocks of rows. Blocks that are averaged must not depend on the labels."""
        rows = pd.Series(np.zeros(len(self.cases.scores)))
        streams = self.sequences if self.rule.group_sizes else self.cases.labels
        return rows.groupby(rows if streams is None else streams).cumcount().to_numpy() // size + 1

    def _rules_own_group_column(self) -> str:
        column = self.rule.columns.get("group")
        if not column or self._heading(column) is None:
            raise InputError(
                "no groups",
                "The rule was made with groups{but}. Name the column of groups with {group}. "
                "If they were blocks of consecutive rows, give their size with {block}.",
                block=Argument("block"),
                but=f", but the file has no column {quoted(column)}" if column else "",
                group=Argument("group"),
            )
        return column

    def _sequence_names(self) -> pd.DataFrame:
        """The columns that say which rows each decision is for."""
        first_rows = self.decisions.first_rows
        if self.sequences is not None and self.sequence_column:
            return pd.DataFrame({self._heading(self.sequence_column): self.sequences[first_rows]})
        kind, names = "case", np.arange(1, len(self.cases.scores) + 1)
        if self.rule.group_sizes and self.groups is not None:
            kind, names = "group", np.asarray(pd.unique(self.groups))
            if self.rule.n == 1:
                heading = self._heading(self.group_column) if self.group_column else "block"
                return pd.DataFrame({heading: names})
        starts = np.arange(0, len(names), self.rule.n)
        ends = np.minimum(starts + self.rule.n, len(names)) - 1
        return pd.DataFrame({f"first_{kind}": names[starts], f"last_{kind}": names[ends]})

    def _truth(self) -> tuple[np.ndarray, np.ndarray]:
        """Whether each sequence is positive, and whether it mixes the classes."""
        decisions = self.decisions
        rows = decisions.is_used | ~decisions.is_decided[decisions.sequence_of]
        positives = decisions.count(rows & (self.cases.labels == 1))
        return positives > 0, (positives > 0) & (positives < decisions.count(rows))

    def _what_was_read(self) -> list[str]:
        notes = [f"{_counted(len(self.cases.scores), 'score')}.", *self.cases.notes]
        for role, column in ("Sequences", self.sequence_column), ("Groups", self.group_column):
            if column is not None:
                notes.append(f"{role} are from column {quoted(self._heading(column))}.")
        return notes

    def _counts(self) -> str:
        decisions, rule = self.decisions, self.rule
        positives, decided = int(decisions.is_positive.sum()), int(decisions.is_decided.sum())
        text = (
            f"{_counted(len(decisions.reasons), self.unit)}: {positives:,} {quoted(rule.positive)} "
            f"(positive), {decided - positives:,} {quoted(rule.negative)} (negative)"
        )
        if undecided := len(decisions.reasons) - decided:
            return (
                f"{text}, {undecided:,} undecided for too few scores. The output has the reasons."
            )
        if self.is_row_by_row:
            name = _free_name("decision", self.cases.table_as_text.columns)
            if name != "decision":
                return f"{text}. The file has a column 'decision', so the new one is {name!r}."
        return f"{text}."

    def _check(self) -> Parts:
        truth, is_mixed = self._truth()
        is_decided, parts = self.decisions.is_decided, []
        if mixed := int(np.sum(is_mixed & is_decided)):
            caution = Message(
                "mixed sequences",
                "The labels mix the two classes in {mixed:,} of {decided} decided. The rule needs "
                "the scores of one decision to be all of one class, so it promises nothing for "
                "those {unit}s, and the check leaves them out.",
                mixed=mixed,
                decided=_counted(int(is_decided.sum()), self.unit),
                unit=self.unit,
            )
            parts.append(("Caution", str(caution)))
        kept = is_decided & ~is_mixed
        if not kept.any():
            return [
                *parts,
                ("Check", f"No {self.unit} of one class was decided, so none is checked."),
            ]
        try:
            groups = self._groups_of_decisions()
            check = check_promise(
                self.rule,
                truth[kept],
                self.decisions.is_positive[kept],
                None if groups is None else groups[kept],
            )
        except ValueError as error:  # the decisions stand without the check
            return [*parts, ("Check", f"Not made. {as_command(message_of(error))}")]
        return parts + check.paragraphs

    def _groups_of_decisions(self) -> np.ndarray | None:
        """Decisions that share a group are not independent."""
        groups = None if self.rule.group_sizes else self.groups
        if groups is None and self.rule.promises_a_groups_rate:
            groups = self.cases.names_in(self._rules_own_group_column())
        return None if groups is None else groups[self.decisions.first_rows]


def _columns_to_combine(rule: Rule, options: Namespace) -> tuple[str | None, str | None]:
    """The columns of sequences and of groups."""
    if rule.n > 1 and not rule.group_sizes and options.consecutive and options.group is not None:
        raise InputError(
            "two kinds of sequence",
            "{group} averages each group's own scores, but {consecutive} takes the rows as they "
            "come, whatever their groups. Give only one of the two.",
            group=Argument("group"),
            consecutive=Argument("consecutive", True),
        )
    if rule.n == 1 or options.consecutive or options.sequence is not None:
        return options.sequence, options.group
    if options.group is not None and not rule.group_sizes:
        return options.group, None
    raise InputError(
        "no sequences",
        "The rule averages {n:,} {units} of one class for each decision. Say which belong "
        "together: give {sequence} the column that names each {whole}, or add {consecutive} to "
        "take the {units} {n:,} at a time.",
        n=rule.n,
        units="groups" if rule.group_sizes else "scores",
        whole="set of groups" if rule.group_sizes else "account or subject",
        sequence=Argument("sequence"),
        consecutive=Argument("consecutive", True),
    )


def _free_name(name: str, taken: Iterable[object]) -> str:
    names = chain([name], (f"{name}_{number}" for number in count(2)))
    used = set(map(plain, taken))
    return next(one for one in names if one not in used)


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
