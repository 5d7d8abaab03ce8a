"""`vanishing-errors report`."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import brier_score_loss, roc_auc_score

from helpers import load_scores, sample_scores_path, trust_verdict
from tests.course.test_command import run
from tests.sequences.worlds import INDEPENDENT, Subjects

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error")]


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def report(capsys, *arguments):
    status, printed, complaint = run(capsys, "report", *arguments, "-o", "page.html")
    assert status == 0, complaint
    with open("page.html", encoding="utf-8") as stream:
        page = stream.read()
    return printed, page, html.unescape(re.sub("<[^>]*>", " ", page))


def test_the_page_stands_alone_and_its_numbers_are_the_files(capsys):
    printed, page, text = report(capsys, sample_scores_path(), "--alpha", "1e-4", "--beta", ".01")
    cases = load_scores(sample_scores_path())
    verdict = trust_verdict(cases, alpha=1e-4, beta=0.01)
    assert str(verdict) in printed and verdict.parts()[0][1] in text
    assert re.findall("<h2>(.*?)</h2>", page) == [
        *("The rule to use", "What was read", "One score", "Calibration", "Many scores"),
        "What was assumed",
    ]
    assert page.count('src="data:image/png') == page.count("<img") == 3
    assert not re.search("<script|<link|https?://", page)
    assert f"AUC {roc_auc_score(cases.labels, cases.scores):.4f}" in text
    assert f"Brier score is {brier_score_loss(cases.labels, cases.scores):.3g}" in text
    wrong, m = np.sum(cases.scores0 >= 0.5), len(cases.scores0)
    assert (
        f"α: {wrong / m:.2%}, 95% interval [{stats.beta.ppf(0.025, wrong, m - wrong + 1):.2%}"
        in text
    )


def test_groups_are_counted_if_named_and_void_the_intervals_if_not(capsys):
    cases = Subjects(0.3).cases(1000, np.random.default_rng(0))
    table = {"subject": cases.groups, "label": cases.labels, "score": cases.scores}
    pd.DataFrame(table).to_csv("bursts.csv")
    text = report(capsys, "bursts.csv", "--group", "subject")[2]
    assert "Clip each group's mean" in text and "from one group" in text and "95% interval" in text
    text = report(capsys, "bursts.csv", "--force")[2]
    assert (
        "Clip each" not in text and "95% interval" not in text and "No curve is a promise" in text
    )


def test_a_users_names_stay_text(capsys):
    name, cases = "<b>$x_$.csv", INDEPENDENT["Gaussian"].cases(50, np.random.default_rng(0))
    labels = np.where(cases.labels, "<script>", "a&b")
    pd.DataFrame({"<i>": labels, "$\\frac$": cases.scores, "<u>": 1}).to_csv(name)
    _, page, text = report(capsys, name, "--label=<i>", "--score=$\\frac$", "--positive=<script>")
    assert not re.search("<(b|i|u|script)>", page) and name in text and "'<script>'" in text


@pytest.mark.parametrize(
    ("scores0", "scores1", "words"),
    [
        ([0.2], [0.7], "Nothing can be guaranteed"),
        ([5, 5], [5, 5], "Both classes have the mean"),
        ([3, 4, 5], [0, 1, 2], "wrong way round"),
        ([*range(500, 600)], [-9999, *range(560, 660)], "Stray score"),
        ([0] * 40, [1] * 40, "Newcombe"),
    ],
)
def test_awkward_scores_get_a_page(capsys, scores0, scores1, words):
    labels = [0] * len(scores0) + [1] * len(scores1)
    pd.DataFrame({"label": labels, "score": scores0 + scores1}).to_csv("scores.csv")
    assert words in report(capsys, "scores.csv")[2]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["pets.csv", "--positive", "dog", "-o", "mine.html"], "exists.*--force"),
        (["pets.csv", "--positive", "dog", "-o", "./pets.csv", "--force"], "is the file of scores"),
        (["pets.csv"], "as in --positive dog"),
        (["pets.csv", "--score", "x"], "Give --score one of"),
        (["pets.csv", "--positive", "dog", "--alpha", "5"], "between 0 and 1"),
        (["pets.csv", "--positive", "dog", "-o", "no/page.html"], "cannot use no"),
        (["absent.csv"], "Cannot read"),
    ],
)
def test_a_fault_gets_one_line_and_nothing_is_overwritten(capsys, tmp_path, arguments, words):
    files = {"pets.csv": "label,score\ncat,1\ndog,2\n", "mine.html": "mine"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    status, _, complaint = run(capsys, "report", *arguments)
    assert status == 1 and re.search(words, complaint) and len(complaint.splitlines()) == 1
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files
