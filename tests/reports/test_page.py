"""The report's page: the rule for an average, awkward files, and what the command refuses."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers import load_rule, load_scores, sample_scores_path, trust_verdict
from tests import browser
from tests.course.test_command import run
from tests.reports.files import patients, payments, two_models
from tests.sequences.worlds import INDEPENDENT

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error")]


def test_targets_put_the_verdict_first_on_a_page_that_stands_alone(report):
    found = report(sample_scores_path(), "--alpha", "1e-4", "--beta", ".01", "--rule", "rule.json")
    verdict = trust_verdict(load_scores(sample_scores_path()), alpha=1e-4, beta=0.01)
    assert load_rule("rule.json") == verdict.rule
    for _, paragraph in verdict.parts():
        assert paragraph in found.text and paragraph in found.printed
    assert found.headings[0] == "A rule for several scores"
    assert found.page.count('src="data:image/png') == found.page.count("<img") == 5
    assert not re.search("<script|<link|https?://", found.page)


def test_the_released_function_still_makes_a_page():
    from helpers.course.report import report_page

    verdict = trust_verdict(cases := load_scores(sample_scores_path()), alpha=1e-4, beta=0.01)
    assert f"Take {verdict.rule.n} scores" in report_page(cases, verdict, 1e-4, 0.01)


def test_groups_are_counted_if_named_and_void_the_rule_if_not(report):
    text = report(patients(), "--group", "patient", "--alpha", 1e-3).text
    assert text.index("One group") < text.index("Clip each group's mean") < text.index("Estimate")
    assert "about 10 scores each" in text and "says nothing about a single group" in text
    text = report(patients(), "--alpha", 1e-3).text
    assert "Clip each" not in text and "(95% interval" not in text
    assert "No curve is a promise" in text
    found = report(patients(mixed=True), "--group", "patient", "--alpha", 1e-3)
    assert found.numbers["rule"] is None and "Thresholds to choose from" in found.headings


def test_a_users_names_stay_text(report):
    name, cases = "<b>$x_$.csv", INDEPENDENT["Gaussian"].cases(50, np.random.default_rng(0))
    labels = np.where(cases.labels, "<script>{0}", "a&b")
    pd.DataFrame({"<i>": labels, "$\\frac$": cases.scores, "<u>": 1}).to_csv(name)
    options = "--label=<i>", "--score=$\\frac$", "--positive=<script>{0}", "--threshold=0"
    found = report(name, *options, "--alpha=.01")
    assert not re.search("<(i|u|script)>|<b>\\$", found.page)
    assert name in found.text and "'<script>{0}'" in found.text


@pytest.mark.parametrize("options", [(), ("--alpha", 1e-6), ("--max-fpr", 0.01)])
@pytest.mark.parametrize(
    ("scores0", "scores1", "words"),
    [
        ([0.2], [0.7], "109 more positive cases"),
        ([5, 5], [5, 5], "do not show that it is better than guessing"),
        ([*range(300, 330)], [*range(30)], "wrong way round"),
        ([*range(500, 600)], [*[-9999] * 3, *range(560, 660)], "Outlier"),
        ([0] * 40, [1] * 40, "finds 100% of the positive cases"),
    ],
)
def test_awkward_scores_get_a_page(report, scores0, scores1, words, options):
    labels = [0] * len(scores0) + [1] * len(scores1)
    assert words in report({"label": labels, "score": scores0 + scores1}, *options).text


@pytest.mark.parametrize("groups", ["aaabcccd", "aabbcccc", "aaaabbbb", "abcdefgh", "aaaaaaaa"])
def test_a_few_uneven_groups_get_a_page(report, groups):
    file = {"label": [0] * 4 + [1] * 4, "score": [1, -2, 0, -1, 3, -1, 2, 1], "g": list(groups)}
    found = report(file, "--group", "g", "--alpha", 0.01)
    assert "more groups" in found.text and found.numbers["rule"] is None


def test_a_failed_write_leaves_the_last_report_whole(capsys, monkeypatch, tmp_path):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    Path("report.html").write_text("the last one")
    monkeypatch.setattr("os.fsync", full_disk)
    status, _, complaint = run(capsys, "report", sample_scores_path(), "--force")
    assert status == 1 and "report.html: No space left" in complaint
    assert [path.read_text() for path in tmp_path.iterdir()] == ["the last one"]


@pytest.mark.ci
@pytest.mark.filterwarnings("default")
@pytest.mark.parametrize(
    ("file", "options"),
    [
        (payments(), ("--max-fpr", 0.005)),
        (two_models(2, 2), ("--score", "new", "--baseline", "old")),
        (patients(), ("--group", "patient", "--alpha", 1e-3)),
    ],
)
def test_the_page_fits_a_phone(report, file, options):
    with browser.browser_page() as page:
        page.set_viewport_size({"width": 375, "height": 700})
        page.set_content(report(file, *options).page)
        boxes = page.locator("html, .table")
        assert set(boxes.evaluate_all("all => all.map(b => b.scrollWidth - b.clientWidth)")) == {0}
        # Labels are 12 points high, in a chart that is 4.3 inches wide.
        widths = page.locator("img").evaluate_all("all => all.map(one => one.width)")
        assert min(widths) * 12 / (4.3 * 72) >= 12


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
        (["huge.csv"], "past the limit"),
        (["pets.csv", "--json", "mine.html"], "exists. Give --json"),
        (["pets.csv", "--rule", "pets.csv", "--force"], "is the file of scores"),
        (["pets.csv", "--rule", "a.json", "--json", "a.json"], "is the file for the rule"),
        (["pets.csv", "--max-fpr", "5"], "--max-fpr must lie strictly between 0 and 1"),
        (["pets.csv", "--max-fpr", ".1", "--threshold", "1"], "only one or the other"),
        (["pets.csv", "--margin", ".01"], "Give --baseline too"),
        (["pets.csv", "--rule", "r", "--alpha", ".1", "--max-fpr", ".1"], "you ask for two"),
    ],
)
def test_a_fault_gets_one_line_and_nothing_is_overwritten(capsys, tmp_path, arguments, words):
    files = {"pets.csv": "label,score\ncat,1\ndog,2\n", "mine.html": "mine"}
    files["huge.csv"] = "label,score\n0,-1e308\n1,1e308\n"
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    status, _, complaint = run(capsys, "report", *arguments)
    assert status == 1 and re.search(words, complaint) and len(complaint.splitlines()) == 1
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files
