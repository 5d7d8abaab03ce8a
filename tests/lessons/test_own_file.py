"""Lesson 13's `investigate` on awkward and bad files, and its route from a file to decisions."""

import ast
import re
import shlex
import shutil

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from helpers import LabelledScores, choose_threshold, load_rule, load_scores, sample_scores_path
from helpers.course.cli import main
from helpers.course.content import lesson_scripts
from helpers.course.notebooks import read_lesson
from helpers.explorers import investigation
from helpers.explorers.investigation import investigate
from tests.sequences.test_trust import bells

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error", "ignore:.*non-interactive")]
YES_NO = "label,score\nyes,0.9\nno,0.6\nno,0.2\nyes,0.8\nno,0.1\n"
REFUSED = "The scores were not analysed. "


def bursts():
    subjects, rows = bells(400, 2), np.repeat(np.arange(400), 5)
    scores = subjects.scores[rows] + np.random.default_rng(1).normal(0, 0.5, len(rows))
    return LabelledScores(subjects.labels[rows], scores, groups=rows)


def rows(*lines, header="label,score"):
    return "\n".join([header, *lines, ""])


def grouped(groups):
    cases = "0,-1.5", "0,-0.5", "0,0.4", "0,-2", "1,2", "1,0.1", "1,1.5", "1,3"
    return rows(*map(",".join, zip(cases, groups, strict=True)), header="label,score,who")


AWKWARD = {
    "saturated probabilities": (bells(2000, 2, lambda t: expit(20 * t).round(3)), "supported"),
    "hard decisions": (bells(4000, 2, lambda t: 1.0 * (t > 0)), "supported"),
    "points out of 1000": (bells(4000, 2, lambda t: np.round(600 + 50 * t)), "supported"),
    "six rows": (bells(6, 2), "unsupported"),
    "perfect separation": (bells(200, 20), "unsupported"),
    "wrong way round": (bells(400, -2), "no plan"),
    "all alike": (bells(40, 2, np.zeros_like), "no plan"),
    "many rows": (bells(100_000, 2), "supported"),
    "a code for missing": (bells(2000, 2, lambda t: np.append(t[:-1], -9999)), "no plan"),
    "named groups": (bursts(), "unsupported"),
}
ODD = {
    "one case in a class": (rows("0,-1", "0,-2", "0,0.5", "1,2"), {}),
    "constant probabilities": (rows("0,0.3", "0,0.3", "1,0.3", "1,0.3"), {"log_odds": True}),
    "one group in each class": (grouped("aaaabbbb"), {"group": "who"}),
    "groups of 3 and 1": (grouped("aaabcccd"), {"group": "who"}),
    "one group": (grouped("aaaaaaaa"), {"group": "who"}),
    "mixed groups": (grouped("abcdabcd"), {"group": "who"}),
    "a huge outlier": (rows("0,-1", "0,-2", "0,1e30", "1,2", "1,3", "1,-1e30"), {}),
    "decisions": (rows("no,no", "no,yes", "no,no", "yes,yes", "yes,yes"), {"log_odds": True}),
    "counts": (
        rows("0,1,33", "0,2,6", "1,1,3", "1,2,11", header="label,score,patients"),
        {"count": "patients"},
    ),
}
BAD = {
    "one class": (rows("1,0.2", "1,0.7"), {}, "class"),
    "a missing score": (f"{YES_NO}yes,n/a\n", {}, "Row 7"),
    "an empty file": ("", {}, "empty"),
    "the largest floats": (rows("0,-1", "0,1e308", "1,2", "1,-1e308"), {}, "Rescale the scores"),
    "a threshold above 1": (YES_NO, {"threshold": 1.5}, "below 1, not 1.5"),
    "a threshold of 0": (YES_NO, {"threshold": 0, "log_odds": True}, "above 0"),
    "a threshold in words": (YES_NO, {"threshold": "half"}, "threshold"),
    "a target of 0": (YES_NO, {"alpha": 0}, "alpha"),
    "a target in per cent": (YES_NO, {"beta": "1%"}, "beta"),
    "no target": (YES_NO, {"beta": None}, "beta"),
    "a misspelt option": (YES_NO, {"postive": "no"}, "no option postive="),
    "a misspelt target": (YES_NO, {"alpah": 0.1}, "no option alpah="),
    "a misspelt column": (YES_NO, {"group": "patient"}, "patient"),
}


@pytest.fixture(autouse=True)
def shown(tmp_path, monkeypatch):
    """The explorers that `investigate` displays, from a folder of the test's own."""
    explorers = []
    monkeypatch.setattr(investigation, "display", explorers.append)
    monkeypatch.chdir(tmp_path)
    yield explorers
    plt.close("all")


def draw_figures():
    assert plt.get_fignums()
    for number in plt.get_fignums():
        plt.figure(number).canvas.draw()


@pytest.mark.parametrize(("cases", "level"), AWKWARD.values(), ids=AWKWARD)
def test_awkward_scores_get_a_whole_analysis(capsys, monkeypatch, shown, cases, level):
    table, options = pd.DataFrame({"label": cases.labels, "score": cases.scores}), {}
    if cases.groups is not None:
        table["who"], options["group"] = cases.groups, "who"
    table.to_csv("a$_$b.csv", index=False)
    explored, explorer = [], investigation.error_explorer
    monkeypatch.setattr(
        investigation,
        "error_explorer",
        lambda test, **how: explored.append(test) or explorer(test, **how),
    )
    verdict = investigate("a$_$b.csv", alpha=1e-4, beta=1e-2, **options)
    said = capsys.readouterr().out
    assert verdict.level == level and str(verdict) in said and "On a$_$b.csv" in said
    assert "95% interval" in said and len(shown) == 1
    units = len(cases.scores) if cases.groups is None else len(set(cases.groups))
    assert explored[0].h0.scores.size + explored[0].h1.scores.size == units
    draw_figures()


@pytest.mark.parametrize(("text", "options"), ODD.values(), ids=ODD)
def test_odd_files_get_an_analysis(capsys, tmp_path, text, options):
    (tmp_path / "odd.csv").write_text(text)
    verdict = investigate("odd.csv", alpha=1e-4, beta=1e-2, **options)
    assert str(verdict) in capsys.readouterr().out and verdict.level != "supported"
    draw_figures()


@pytest.mark.parametrize(("text", "options", "cause"), BAD.values(), ids=BAD)
def test_bad_input_gets_one_line(capsys, tmp_path, shown, text, options, cause):
    (tmp_path / "bad.csv").write_text(text)
    assert investigate("bad.csv", **options) is None
    said = capsys.readouterr().out
    assert said.startswith(REFUSED) and cause in said[len(REFUSED) :] and said.count("\n") == 1
    assert not plt.get_fignums() and not shown


def test_a_missing_file_gets_one_line(capsys):
    assert investigate("absent.csv") is None
    said = capsys.readouterr().out
    assert "absent.csv" in said and said.count("\n") == 1


def test_each_call_shows_its_own_file_as_it_is_now(capsys, tmp_path, monkeypatch):
    def output(name, text, **options):
        plt.close("all")
        (tmp_path / name).write_text(text)
        investigate(name, alpha=0.1, beta=0.1, **options)
        assert (tmp_path / name).read_text() == text
        return capsys.readouterr().out

    monkeypatch.setattr(investigation, "_show_explorer", lambda cases, verdict: None)
    assert "On one.csv, with 5 scores: 3 positive" in output("one.csv", YES_NO, positive="no")
    said = output("two.csv", YES_NO)
    assert "On two.csv, with 5 scores: 2 positive" in said and "one.csv" not in said
    assert "log-odds" not in said
    assert "with 6 scores" in output("two.csv", f"{YES_NO}yes,0.7\n", threshold=0.75, log_odds=True)
    assert plt.figure(1).axes[0].get_title().endswith("γ = 1.1")  # log(0.75 / 0.25)


def test_the_explorer_opens_on_the_plan(shown):
    plan = investigate(sample_scores_path(), alpha=1e-6, beta=1e-6).plan
    assert (shown[0].values["gamma"], shown[0].values["n"]) == (plan.gamma, plan.n)


def run(command):
    assert main(shlex.split(command)[1:]) == 0


def test_the_lessons_commands_give_the_lessons_rule_and_decisions(tmp_path):
    cells = read_lesson(lesson_scripts(("13",))[0]).cells
    (terminal,) = (cell.source for cell in cells if "vanishing-errors apply" in cell.source)
    report, apply = re.findall(r"^vanishing-errors .*", terminal, re.MULTILINE)
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    own_file = shutil.copy(sample_scores_path(), tmp_path / "my_scores.csv")
    lesson = {}
    for source in code:
        if isinstance(ast.parse(source).body[0], ast.Import | ast.ImportFrom):
            exec(source.replace("use_style()", ""), lesson)
    lesson |= {"sample_scores_path": lambda: own_file, "mail": load_scores(own_file)}
    for name in "my_verdict", "rule_to_deploy", "new_accounts":
        exec(next(source for source in code if source.startswith(f"{name} = ")), lesson)
    assert list(tmp_path.iterdir()) == [own_file]

    run(report)
    assert load_rule("rule.json") == lesson["my_verdict"].rule == lesson["loaded"]
    accounts, column = np.array(lesson["new_accounts"]), lesson["loaded"].columns["score"]
    new = {"account": np.repeat(["a", "b"], accounts.shape[1]), column: accounts.ravel()}
    pd.DataFrame(new).to_csv("new.csv", index=False)
    run(apply)
    decided = pd.read_csv("decisions.csv")["decision"] == lesson["loaded"].positive
    assert decided.tolist() == lesson["loaded"].decide(accounts).tolist() == [False, True]

    run(report.replace("--alpha 1e-4 --beta 1e-2", "--max-fpr 0.01 --force"))
    assert load_rule("rule.json") == choose_threshold(lesson["mail"], max_fpr=0.01)
