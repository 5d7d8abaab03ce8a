"""Try other answers on a problem set, one marked part at a time.

A part is a test cell that carries marks. Its first line names the answer that it marks:

    # Marked: `alpha`.                  is the part "alpha"
    # Marked: `verdicts` for iron.      is the part "verdicts[iron]"

A set's test file lists what a student might hand in as a table, {names: {label: values}}:

    {
        "alpha": {"central limit": 2e-7, "Chernoff": 3e-4},
        "contract_met alpha": {"a blind yes": (True, 1e-6)},
    }

The first name is the part that is marked. Any others are answers on which that part rests, and
then there is a value for each name. Every answer that is not named is the model's.
"""

import ast
import contextlib
import io
import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from helpers.course.content import ROOT
from helpers.course.notebooks import read_lesson
from helpers.exercises.graded import WrongAnswer
from tests.homework.test_sets import SEEDS, cells_of, files_of, model

MARKED = re.compile(r"# Marked: `(?P<answer>\w+)`(?: for (?P<entry>\w+)[.,])?")
CITED = re.compile(r"[Ll]esson (\d\d), (?:'(.+?)'(?!\w)|\"(.+?)\")")
A_FIFTH_OF_THE_MARKS = 4


def answer_in(part):
    return part.partition("[")[0]


@cache
def literals_in(source):
    nodes = ast.walk(ast.parse(source))
    return {node.value for node in nodes if isinstance(node, ast.Constant)}


@cache
class Parts:
    """One set at one seed. Each test runs alone, with nothing defined but the marked answers.

    `model` has every variable of the model answer, and `answers` has those that are marked.
    `hidden` and `points` have each part's code and marks. `visible` has the tests with no marks.
    """

    def __init__(self, script, seed):
        cells = cells_of(script, seed)
        self.files = files_of(script, seed)
        self.text = " ".join(" ".join(cell.source for cell in cells).split())
        self.model = {name: one for cell in model(script, seed)[2] for name, one in cell.items()}
        self.visible, self.hidden, self.points = [], {}, {}
        for cell in cells:
            role = cell.metadata.nbgrader
            if cell.cell_type == "code" and role.grade and role.points:
                answer, entry = MARKED.match(cell.source).groups()
                part = f"{answer}[{entry}]" if entry else answer
                assert part not in self.hidden, f"Two cells mark {part}."
                self.hidden[part], self.points[part] = cell.source, role.points
            elif cell.cell_type == "code" and role.grade:
                self.visible.append(cell.source)
        self.answers = {name: self.model[name] for name in map(answer_in, self.hidden)}

    def table(self, name):
        """The data file NAME.csv."""
        return pd.read_csv(io.BytesIO(self.files[f"{name}.csv"]))

    def quoted(self, pattern):
        """The number that the pattern's group finds in the set, read as one long line."""
        return float(re.search(pattern, self.text)[1].strip("()"))

    def feedback(self, source, changes):
        """The lines that one test gives a student: none if it passes.

        A change to `...` leaves that answer out.
        """
        variables = {name: one for name, one in (self.answers | changes).items() if one is not ...}
        with TemporaryDirectory() as folder, contextlib.chdir(folder):
            for name in filter(source.__contains__, self.files):
                Path(name).write_bytes(self.files[name])
            try:
                exec(source, variables)
            except WrongAnswer as error:
                return str(error).splitlines()
            except NameError as error:
                if changes.get(error.name) is not ...:
                    raise
                return [f"`{error.name}` is not defined."]
        return []

    def failures(self, **changes):
        """The lines that all the tests give, visible and hidden."""
        tests = [*self.visible, *self.hidden.values()]
        return [line for source in tests for line in self.feedback(source, changes)]

    def lost(self, **changes):
        """The parts that earn no marks."""
        return {part for part, source in self.hidden.items() if self.feedback(source, changes)}

    def attempt(self, names, values):
        """The lines that one entry of a table gets."""
        names = names.split()
        values = values if len(names) > 1 else [values]
        changes = dict(zip(map(answer_in, names), values, strict=True))
        return self.feedback(self.hidden[names[0]], changes)


def entries(table):
    """Each attempt in a table, as (names, label, values)."""
    return [(names, *attempt) for names, attempts in table.items() for attempt in attempts.items()]


def best_attempts(script, *tables):
    """For each part, the attempt that passes on most seeds, that share, and its mean marks.

    Each of `tables` is a function that makes a table for a seed.
    """
    rows = [
        (names.split()[0], f"{names}: {label}", not Parts(script, seed).attempt(names, values))
        for seed in SEEDS
        for table in tables
        for names, label, values in entries(table(seed))
    ]
    tried = pd.DataFrame(rows, columns=["part", "attempt", "share"])
    shares = tried.groupby(["part", "attempt"], as_index=False).share.mean()
    best = shares.loc[shares.groupby("part").share.idxmax()].set_index("part")
    return best.assign(marks=best.share * pd.Series(Parts(script, SEEDS[0]).points))


def check_guessing(script, *tables):
    """The best attempts at all the parts together earn little. `pytest -s` shows them."""
    best = best_attempts(script, *tables)
    report = f"{best.to_string()}\n{script.stem}: {best.marks.sum():.2f} marks, {len(SEEDS)} seeds"
    print(report)
    assert set(best.index) == set(Parts(script, SEEDS[0]).points), "A part has no attempt."
    assert best.marks.sum() < A_FIFTH_OF_THE_MARKS and best.share.max() <= 0.5, report


def check_refused(parts, table):
    """Every attempt in the table loses its part."""
    for names, label, values in entries(table):
        assert parts.attempt(names, values), (names, label)


def check_hints(parts, mistakes):
    """A mistake that loses its part gets its hint, in words that the feedback page may show.

    Its label is a piece of the hint, or a tuple that starts with one if mistakes share a hint.
    A mistake may happen to give the right answer. Where none may, call `check_refused` too.
    """
    for names, label, values in entries(mistakes):
        part = names.split()[0]
        piece = label[0] if isinstance(label, tuple) else label
        literals = literals_in(parts.hidden[part])
        if lines := parts.attempt(names, values):
            assert lines[0].startswith(f"`{answer_in(part)}`") and set(lines) <= literals, lines
            assert any(piece in line for line in lines), (names, label, lines)


def check_unrelated(parts, **wrong):
    """An answer that is like no known mistake fails in one line, with no hint."""
    for name, value in wrong.items():
        marked_in = [part for part in parts.hidden if answer_in(part) == name]
        assert marked_in, f"No part marks {name}."
        for part in marked_in:
            assert len(parts.attempt(part, value)) == 1, (part, parts.attempt(part, value))


def check_forms(parts, shares):
    """A Series, a list or an array passes, and the visible tests ask for what the hidden ones do.

    Each answer named in `shares` is told so when it is given as a percentage.
    """

    def as_series(answer):
        series = pd.Series(answer)
        return series if isinstance(answer, dict) else series.rename(lambda row: f"row {row}")

    def as_plain(answer):
        return answer if isinstance(answer, dict) else np.asarray(answer).tolist()

    def as_array(answer):
        return answer if isinstance(answer, dict) else np.asarray(answer)

    values = {name: answer for name, answer in parts.answers.items() if not callable(answer)}
    for form in as_series, as_plain, as_array:
        lines = parts.failures(**{name: form(answer) for name, answer in values.items()})
        assert not lines, (form.__name__, lines)
    for part in [part for part in parts.hidden if answer_in(part) in values]:
        name = answer_in(part)
        visible = [line for test in parts.visible for line in parts.feedback(test, {name: None})]
        hidden = parts.attempt(part, None)
        assert visible == hidden and visible[0].startswith(f"`{name}`: give"), (visible, hidden)
    for name in shares:
        lines = parts.attempt(name, 100 * np.asarray(values[name]))
        assert "percentage" in lines[-1] and len(lines) <= 2, lines


def check_citations(script):
    """Each section that is cited as in `lesson 03, 'Two better intervals'` is in that lesson."""
    texts = []
    for cell in read_lesson(script).cells:
        is_prose = cell.cell_type == "markdown"
        texts += [" ".join(cell.source.split())] if is_prose else literals_in(cell.source)
    cited = {found for text in texts for found in CITED.findall(str(text))}
    assert cited, "The set cites no section."
    for number, in_hint, in_prose in cited:
        (lesson,) = (ROOT / "lessons").glob(f"{number}_*.py")
        headings = re.findall(r"^# #+ (.*)", lesson.read_text(encoding="utf-8"), re.MULTILINE)
        assert (in_hint or in_prose) in headings, (number, in_hint or in_prose)
