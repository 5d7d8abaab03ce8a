"""The second step of `load_scores`: choosing the columns of labels and of scores.

Names decide first. What a column holds decides only where nothing else could be meant: otherwise
the error names the candidates. Columns are given by their places, since names may repeat.
"""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from helpers._core.inputs import Floats, Integers
from helpers._core.messages import Argument, InputError, Message
from helpers.scores.labels import class_of
from helpers.scores.table import SAMPLE_ROWS, Table
from helpers.scores.text import is_number, listed, plain, quoted, to_number


def _words(name: object) -> set[str]:
    """Those of `y_true`, `predProb` or `prob0`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))
    return set(re.findall(r"[^\W\d_]+|\d+", spaced.casefold()))


_TRUTH = _words("label labels class target targets truth true actual y outcome gold gt groundtruth")
_TRUTH |= _words("ytrue observed")
_CHANCE = _words("prob probs proba probability probabilities logit logits logodds llr")
_SCORE = _CHANCE | _words("score scores yscore odds")
_ANSWER = _words("pred preds predict predicted prediction predictions ypred hat yhat decision")
_ANSWER |= _words("correct guess")
_INDEX = _words("unnamed index idx id row rownames")
_FILLERS = _words("y is ground test val value model log function positive pos 1")
_GROUPS = _words("group subject patient writer speaker user account burst session video cluster")
_NEVER_GUESSED = _words("sex gender male female fold split")


def _names_truth(name: str) -> bool:
    """True of `y_true` and `True label`, but not of `predicted_label` or `class_weight`."""
    return bool(_words(name) & _TRUTH) and _words(name) <= _TRUTH | _words(
        "is ground test val value"
    )


def _names_scores(name: str) -> bool:
    return bool(_words(name) & _SCORE) or _words(name) >= {"decision", "function"}


def roles_named(label: str | None, score: str | None, cells: list[str]) -> int:
    """How many of the two columns these cells would name, if they were the header."""
    return sum(
        any(map(names, cells)) if given is None else plain(given) in map(plain, cells)
        for given, names in ((label, _names_truth), (score, _names_scores))
    )


class Columns:
    """A table's columns, as their names and first rows show them."""

    def __init__(self, table: Table) -> None:
        self.table, self.names = table, [str(name) for name in table.frame.columns]
        self.words = [_words(name) for name in self.names]
        head = table.frame.head(SAMPLE_ROWS)
        self.cells = [[*filter(None, map(plain, cells.dropna()))] for _, cells in head.items()]
        self._taken: list[int] = []
        # Empty columns, and those that only number the rows, are never candidates.
        self.open = [c for c in range(len(self.names)) if not self._is_index(c)]

    def set_aside(self, group: str) -> int:
        """The column of groups, which is then no candidate for anything else."""
        self._taken = [self._named(group, "group")]
        self.open = [c for c in self.open if c not in self._taken]
        return self._taken[0]

    def choose(self, label: str | None, score: str | None) -> tuple[int, int]:
        labels = [] if label is None else [self._named(label, "label")]
        scores = [] if score is None else [self._named(score, "score")]
        if labels and labels == scores:
            raise InputError(
                "one column twice",
                "{label} and {score} both name {column}. Give two columns.",
                label=Argument("label"),
                score=Argument("score"),
                column=quoted(label),
            )
        if set(self._taken) & {*labels, *scores}:
            raise InputError(
                "one column twice",
                "{group} names the labels or the scores. Give a column of its own.",
                group=Argument("group"),
            )
        free = [c for c in range(len(self.names)) if c not in labels + scores + self._taken]
        labels = labels or [c for c in free if _names_truth(self.names[c])]
        scores = scores or [c for c in free if _names_scores(self.names[c])]
        others = [c for c in self.open if c not in labels + scores]
        truth = self._only(labels, "label") if labels else self._unnamed_truth(others, scores)
        others = [c for c in others if c != truth and self._is_numeric(c)]
        if score is None and len(scores) == 1:
            scores += [c for c in others if self._rivals(c, scores[0], truth)]
        return truth, self._only(scores or others, "score")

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
        if not chosen and positive not in said and said & {negative, "neg", "negative"}:
            raise InputError(
                "scores of the negative class",
                "Column {column} is named for the negative class. Choose the positive class's "
                "column with {score}, or name this one there if its high scores do mean positive.",
                column=name,
                score=Argument("score"),
            )
        whole = 1 if scores.max() <= 1 else 100
        if scores.min() < whole / 2 or scores.max() > whole:
            return []
        others = [c for c in self.open if c not in (truth, column) and self._kinds(c) <= 2]
        answers = [c for c in others if self.words[c] & _ANSWER]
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
        if answers or (not chosen and words & _words("confidence conf max top winning")):
            raise InputError(
                doubt.kind,
                "{doubt} If not, give only these two columns, and {score}.",
                doubt=doubt,
                score=Argument("score", self.names[column]),
            )
        return [doubt] if whole == 1 else []

    def unnamed_groups(self, used: Collection[int | None]) -> list[str]:
        """A note on the first unused column whose name and repeats suggest groups."""
        for c, name in enumerate(self.names):
            is_candidate = c not in used and self.words[c] & _GROUPS
            if is_candidate and self.table.frame.iloc[:, c].dropna().duplicated().any():
                return [
                    Message(
                        "unnamed groups",
                        "Column {column} looks like groups, but every row is taken as independent. "
                        "If a group's cases may be alike, give {group}.",
                        column=quoted(name),
                        group=Argument("group", name),
                    )
                ]
        return []

    def _named(self, name: str, role: str) -> int:
        found = [c for c, other in enumerate(self.names) if other == str(name).strip()]
        found = found or [c for c, other in enumerate(self.names) if plain(other) == plain(name)]
        if not found:
            raise InputError(
                "no such column",
                "There is no column {column}. Give {role} one of {columns}.",
                column=quoted(name),
                role=Argument(role),
                columns=listed(self.names),
            )
        return self._only(found, role)

    def _only(self, columns: Collection[int], role: str) -> int:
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
            raise InputError(
                "several columns found",
                "The {role}s could be in any of the columns {columns}. " + cure,
                argument=Argument(role),
                role=role,
                columns=listed(names),
            )
        return min(columns)

    def _unnamed_truth(self, others: list[int], scores: list[int]) -> int:
        """A feature or a prediction can have two values too, so there must be no sign of either."""
        answers = [c for c in others if self.words[c] & _ANSWER]
        # Over all rows, since a file that is sorted by class may show only one in its first.
        others = [c for c in others if c in answers or self.table.frame.iloc[:, c].nunique() > 1]
        possible = [c for c in others if c not in answers]
        if len(possible) > 1:
            # Labels with a slip or two in them must not lose to some other column of two values.
            most = max(2, min(4, len(self.table.frame) / 2))
            possible = [c for c in possible if self._kinds(c) <= most]
        if len(possible) == 1:
            words, rest = self.words[possible[0]], [c for c in others if c != possible[0]]
            features = [c for c in rest if c in answers or self._is_numeric(c) or self._repeats(c)]
            is_alone = len(features) <= (0 if scores else 1) and not words & _NEVER_GUESSED
            if is_alone or any((words - _FILLERS) & self.words[c] for c in scores):
                return possible[0]  # the second, as `is_spam` beside `spam_probability`
        raise InputError(
            "no column found",
            "No column is named as the truth. If the labels are in one of {columns}, choose it "
            "with {argument}.",
            argument=Argument("label"),
            role="label",
            columns=listed([self.names[c] for c in possible] or self.names),
        )

    def _rivals(self, other: int, named: int, truth: int) -> bool:
        """Whether `other` could be the scores, although it is `named` that has the name for it."""
        if self.words[other] & _ANSWER and self._kinds(other) > 2:
            return True
        totals = self._numbers(other) + self._numbers(named)
        if any(np.allclose(totals, whole, rtol=0.02) for whole in (1, 100)):
            return True  # each is one class's probability
        # `credit_score` may be a feature, unlike `y_score`, or `spam_score` beside `is_spam`.
        words = self.words[named]
        if words & _CHANCE or words <= _SCORE | _ANSWER | _FILLERS | self.words[truth]:
            return False
        if self.words[other] & _ANSWER:
            return not self._is_cut_from(other, named)
        return self._kinds(other) > 2

    def _is_cut_from(self, answers: int, scores: int) -> bool:
        """Whether a threshold on one column gives the two values of the other."""
        decisions = self.table.frame.iloc[:SAMPLE_ROWS, answers].map(class_of).to_numpy(object)
        ends = self._numbers(scores).groupby(decisions, sort=False).agg(["min", "max"])
        lower, *upper = sorted(ends.itertuples(index=False))
        return len(upper) == 1 and lower.max <= upper[0].min

    def _numbers(self, column: int) -> pd.Series:
        cells = self.table.frame.iloc[:SAMPLE_ROWS, column]
        return pd.Series([to_number(str(cell)) for cell in cells])

    def _kinds(self, column: int) -> int:
        return len(set(self.cells[column]))

    def _repeats(self, column: int) -> bool:
        """Words that repeat are a feature. Those that do not are the cases' names or texts."""
        return self.table.has_header and 2 * self._kinds(column) <= len(self.cells[column])

    def _is_numeric(self, column: int) -> bool:
        return 2 * sum(map(is_number, self.cells[column])) > len(self.cells[column])

    def _is_index(self, column: int) -> bool:
        """pandas and R leave the name of an index empty."""
        words, cells = self.words[column], self.cells[column]
        counts_rows = len(cells) > 2 and np.all(np.diff([*map(to_number, cells)]) == 1)
        return bool(not words or not cells or words & _INDEX or counts_rows)
