"""The second step of `load_scores`: choosing the columns of labels and of scores.

Names decide first. What a column holds decides only where nothing else could be meant: otherwise
the error names the candidates. Columns are given by their places, since names may repeat.
"""

from collections.abc import Callable, Collection
from typing import Any

import numpy as np
import pandas as pd

from helpers._core.inputs import Floats, Integers
from helpers._core.messages import Argument, InputError, Message
from helpers.scores.column_names import (
    ANSWER,
    CHANCE,
    FILLERS,
    INDEX,
    NEVER_GUESSED,
    SCORE,
    names_counts,
    names_scores,
    names_truth,
)
from helpers.scores.labels import class_of
from helpers.scores.table import SAMPLE_ROWS, Table
from helpers.scores.text import RIGHT, WRONG, is_number, listed, plain, quoted, to_number, words_of

_ROLES = ("label", "score", "baseline", "group", "count")


class Columns:
    """A table's columns, as their names and first rows show them."""

    def __init__(self, table: Table) -> None:
        self.table, self.names = table, [str(name) for name in table.frame.columns]
        self.words = [words_of(name) for name in self.names]
        head = table.frame.head(SAMPLE_ROWS)
        self.cells = [[*filter(None, map(plain, cells.dropna()))] for _, cells in head.items()]
        self.roles: dict[str, int] = {}
        self._own = len(self.names) - table.index_levels
        # Empty columns, those that only number the rows, and an index, are never guessed.
        self.open = [c for c in range(self._own) if not self._is_index(c)]

    @property
    def free(self) -> list[int]:
        return [c for c in range(len(self.names)) if c not in self.roles.values()]

    @property
    def names_by_role(self) -> dict[str, str]:
        return {role: self.names[self.roles[role]] for role in _ROLES if role in self.roles}

    def set_aside(self, column: int, role: str) -> int:
        """Give a column its role, so that it is no candidate for another."""
        for other, taken in self.roles.items():
            if taken == column:
                raise InputError(
                    "one column twice",
                    "{one} and {other} both name {column}. Give each a column of its own.",
                    one=Argument(other),
                    other=Argument(role),
                    column=quoted(self.names[column]),
                )
        self.roles[role] = column
        self.open = [c for c in self.open if c != column]
        return column

    def choose(self, label: str | None, score: str | None) -> tuple[int, int]:
        """Set aside the columns of labels and of scores."""
        labels = [] if label is None else [self.set_aside(self.named(label, "label"), "label")]
        scores = [] if score is None else [self.set_aside(self.named(score, "score"), "score")]
        labels = labels or self._free_and(names_truth)
        scores = scores or self._free_and(names_scores)
        others = [c for c in self.open if c not in labels + scores]
        truth = self.only(labels, "label") if labels else self._unnamed_truth(others, scores)
        others = [c for c in others if c != truth]
        if score is None and len(scores) == 1:
            scores += [c for c in self._numeric(others) if self._rivals(c, scores[0], truth)]
        scores = scores or self.unnamed_scores(others, truth)
        column = self.only(scores, "score", offer_baseline="baseline" not in self.roles)
        self.roles |= {"label": truth, "score": column}
        return truth, column

    def unnamed_scores(self, among: list[int], truth: int | None = None) -> list[int]:
        """The columns of numbers or, if there are none, of decisions in words."""
        among = [c for c in among if c in self.open]
        classes = set() if truth is None else self._classes(truth)
        decisions = [
            c
            for c in among
            if self.words[c] & ANSWER or self.holds_outcomes(c) or self._classes(c) <= classes
        ]
        return self._numeric(among) or decisions or [c for c in among if self.is_numeric(c)]

    def holds_outcomes(self, column: int, truth: int | None = None) -> bool:
        """Whether a column says right or wrong. Where the labels use such words, it does not."""
        found, said = self._classes(column), self.words[column] & (RIGHT | WRONG)
        of_labels = set() if truth is None else self._classes(truth) | self.words[truth]
        if found and found <= RIGHT | WRONG:
            return not found & of_labels
        is_named = bool(said - of_labels) and not self.words[column] & CHANCE
        return is_named and bool(found) and found <= {0, 1}

    def may_name_classes(self, column: int, *, among_many: bool) -> bool:
        """Whether numbers in this column could be the predicted classes' names."""
        if names_scores(self.names[column]):
            return False
        return bool(self.words[column] & ANSWER) or not among_many

    def check_meaning(
        self, truth: int, column: int, labels: Integers, scores: Floats, *, chosen: bool
    ) -> list[str]:
        """Refuse the negative or the predicted class's probability, and return any doubts left.

        `chosen` says that the user named the column of scores.
        """
        name, words = quoted(self.names[column]), self.words[column]
        rows = [labels.argmin(), labels.argmax()]
        negative, positive = classes = [*map(class_of, self.table.frame.iloc[rows, truth])]
        said = {*map(class_of, words)}
        negatives = {negative, "neg", "negative", *self._classes(truth)}
        if not chosen and positive not in said and said & negatives:
            raise InputError(
                "scores of the negative class",
                "Column {column} is named for the negative class. Choose the positive class's "
                "column with {score}, or name this one there if its high scores do mean positive.",
                column=name,
                score=Argument("score"),
            )
        whole = 1 if scores.max() <= 1 else 100
        if scores.min() < whole / 2 or scores.max() > whole or np.all(scores == 1):
            return []
        others = [c for c in self.open if c not in (truth, column) and self.kinds(c) <= 2]
        answers = [c for c in others if self.words[c] & ANSWER]
        if not (answers or chosen):
            answers = [c for c in others if {*map(class_of, self.cells[c])} == {*classes}]
        if any(self._is_cut_from(c, column) for c in answers):
            return []
        doubt = Message(
            "scores of the predicted class",
            "Column {column} is never below one half, so it may be the probability of the "
            "predicted class, not of the positive class. If so, convert it: keep p where the "
            "prediction is positive, and take 1 − p elsewhere.",
            column=name,
        )
        if answers or (not chosen and words & words_of("confidence conf max top winning")):
            raise InputError(
                doubt.kind,
                "{doubt} If not, give only these two columns, and {score}.",
                doubt=doubt,
                score=Argument("score", self.names[column]),
            )
        return [doubt] if whole == 1 else []

    def matching(self, name: str | None) -> list[int]:
        """The columns of this name. Case and stray spaces count only if they tell two apart."""
        if name is None:
            return []
        found = [c for c, other in enumerate(self.names) if other == str(name).strip()]
        return found or [c for c, other in enumerate(self.names) if plain(other) == plain(name)]

    def named(self, name: str, role: str) -> int:
        if not (found := self.matching(name)):
            raise InputError(
                "no such column",
                "There is no column {column}. Give {role} one of {columns}.",
                column=quoted(name),
                role=Argument(role),
                columns=listed(self.names),
            )
        return self.only(found, role)

    def only(self, columns: Collection[int], role: str, *, offer_baseline: bool = False) -> int:
        names = [self.names[c] for c in sorted(columns)]
        if not names:
            raise InputError(
                "no column found",
                "No column is plainly the {role}s. Give {argument} one of {columns}.",
                argument=Argument(role),
                role=role,
                columns=listed(self.names),
            )
        if len(names) > 1:
            cure = "Choose one with {argument}." if len(set(names)) > 1 else "Rename all but one."
            if offer_baseline and len(set(names)) > 1:
                cure += " To compare two models, give {argument} with {baseline}."
                has_whole = any(all(map(str.isdigit, self.cells[c])) for c in columns)
                if has_whole and "count" not in self.roles:
                    cure += " If one says how many cases a row stands for, give {count}."
            raise InputError(
                "several columns found",
                "The {role}s could be in any of the columns {columns}. " + cure,
                argument=Argument(role),
                baseline=Argument("baseline"),
                count=Argument("count"),
                role=role,
                columns=listed(names),
            )
        return min(columns)

    def _unnamed_truth(self, others: list[int], scores: list[int]) -> int:
        """A feature or a prediction can have two values too, so there must be no sign of either."""
        answers = [c for c in others if self.words[c] & ANSWER]
        # Over all rows, since a file that is sorted by class may show only one in its first.
        others = [c for c in others if c in answers or self.table.frame.iloc[:, c].nunique() > 1]
        possible = [c for c in others if c not in answers]
        if len(possible) > 1:
            # Labels with a slip or two in them must not lose to some other column of two values.
            most = max(2, min(4, len(self.table.frame) / 2))
            possible = [c for c in possible if self.kinds(c) <= most]
        # Beside right and wrong, which need no labels, any other column is a feature.
        models = [*scores, *answers, *self.roles.values()]
        if scores and all(self.kinds(c) <= 2 for c in scores):  # these may be right and wrong too
            possible = [c for c in possible if self.kinds(c) <= 2]
        if len(possible) == 1 and not any(map(self.holds_outcomes, models)):
            words, rest = self.words[possible[0]], [c for c in others if c != possible[0]]
            features = [c for c in rest if c in answers or self.is_numeric(c) or self._repeats(c)]
            is_alone = len(features) <= (0 if scores else 1) and not words & NEVER_GUESSED
            if is_alone or any((words - FILLERS) & self.words[c] for c in scores):
                return possible[0]  # the second, as `is_spam` beside `spam_probability`
        raise InputError(
            "no column found",
            "No column is named as the truth. If the labels are in one of {columns}, choose it "
            "with {argument}.",
            argument=Argument("label"),
            role="label",
            columns=listed([self.names[c] for c in possible] or self.names),
        )

    def _free_and(self, is_named: Callable[[str], bool]) -> list[int]:
        """A DataFrame's own columns come before its index."""
        found = [c for c in self.free if is_named(self.names[c])]
        return [c for c in found if c < self._own] or found

    def _numeric(self, among: list[int]) -> list[int]:
        return [c for c in among if self.is_numeric(c) and not names_counts(self.names[c])]

    def _classes(self, column: int) -> set[Any]:
        return {*map(class_of, {*self.cells[column]})}

    def _rivals(self, other: int, named: int, truth: int) -> bool:
        """Whether `other` could be the scores, although it is `named` that has the name for it."""
        if self.words[other] & ANSWER and self.kinds(other) > 2:
            return True
        totals = self._numbers(other) + self._numbers(named)
        if any(np.allclose(totals, whole, rtol=0.02) for whole in (1, 100)):
            return True  # each is one class's probability
        # `credit_score` may be a feature, unlike `y_score`, or `spam_score` beside `is_spam`.
        words = self.words[named]
        if words & CHANCE or words <= SCORE | ANSWER | FILLERS | self.words[truth]:
            return False
        if self.words[other] & ANSWER:
            return not self._is_cut_from(other, named)
        return self.kinds(other) > 2

    def _is_cut_from(self, answers: int, scores: int) -> bool:
        """Whether a threshold on one column gives the two values of the other."""
        decisions = self.table.frame.iloc[:SAMPLE_ROWS, answers].map(class_of).to_numpy(object)
        ends = self._numbers(scores).groupby(decisions, sort=False).agg(["min", "max"])
        lower, *upper = sorted(ends.itertuples(index=False))
        return len(upper) == 1 and lower.max <= upper[0].min

    def _numbers(self, column: int) -> pd.Series:
        cells = self.table.frame.iloc[:SAMPLE_ROWS, column]
        return pd.Series([to_number(str(cell)) for cell in cells])

    def kinds(self, column: int) -> int:
        return len(set(self.cells[column]))

    def _repeats(self, column: int) -> bool:
        """Words that repeat are a feature. Those that do not are the cases' names or texts."""
        return self.table.has_header and 2 * self.kinds(column) <= len(self.cells[column])

    def is_numeric(self, column: int) -> bool:
        return 2 * sum(map(is_number, self.cells[column])) > len(self.cells[column])

    def _is_index(self, column: int) -> bool:
        """pandas and R leave the name of an index empty."""
        words, cells = self.words[column], self.cells[column]
        counts_rows = len(cells) > 2 and np.all(np.diff([*map(to_number, cells)]) == 1)
        return bool(not words or not cells or words & INDEX or counts_rows)
