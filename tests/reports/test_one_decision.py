"""The report on one model, and the route from it to decisions on new cases."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import (
    average_precision_score,
    brier_score_loss,
    confusion_matrix,
    roc_auc_score,
)

from helpers import load_rule
from helpers.evaluation.estimates import IntervalEstimate
from helpers.evaluation.proportions import mean_and_interval
from helpers.reports import wording
from helpers.reports.sections import summary
from tests.course.test_command import run
from tests.reports.files import patients, payments, true_fpr

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error")]


def test_an_ordinary_file_gets_its_own_numbers_and_no_rule_for_an_average(report):
    found, (labels, scores) = report(payments()), payments().values()
    assert found.headings[:2] == ["In short", "Thresholds to choose from"]
    assert "Clip each" not in found.text and "sequence" not in found.numbers

    tn, fp, fn, tp = confusion_matrix(labels, scores >= 0.5).ravel().tolist()
    assert found.numbers["confusion"] == {"tn": tn, "fp": fp, "fn": fn, "tp": tp}
    assert f"{tn:,} true negatives {fp:,} false alarms" in found.text
    for name, count, total in ("recall", tp, tp + fn), ("precision", tp, tp + fp):
        low, high = stats.binomtest(count, total).proportion_ci()
        assert found.numbers[name] == approx({"value": count / total, "low": low, "high": high})
        assert f"(95% interval {low:.1%} to {high:.1%})" in found.printed
    for name, measure, form in (
        ("auc", roc_auc_score, "AUC of {:.3f} ("),
        ("average_precision", average_precision_score, "curve, is {:.3f} ("),
    ):
        assert found.numbers[name]["value"] == approx(value := measure(labels, scores))
        assert form.format(value) in found.text
    brier = brier_score_loss(labels, scores)
    assert f"in this file have a Brier score (a mean squared error) of {brier:.3g}" in found.text


def test_each_threshold_in_the_table_is_printed_in_full_and_does_what_its_row_says(report):
    found, (labels, scores) = report(payments(), "--prevalence", 0.001), payments().values()
    assert len(found.numbers["thresholds"]) == 6
    for row in found.numbers["thresholds"]:
        fpr, recall = (np.mean(scores[labels == k] >= row["threshold"]) for k in (0, 1))
        assert (row["fpr"]["value"], row["recall"]["value"]) == approx((fpr, recall))
        assert row["precision"]["value"] == approx(recall / (recall + 999 * fpr))
        assert fpr < row.get("max_fpr", 1) and recall > row.get("min_recall", 0)
        assert f" {row['threshold']!r} " in found.text


def test_a_saved_rule_decides_a_file_with_no_labels_and_checks_one_with_them(report, capsys):
    found = report(payments(), "--max-fpr", 0.005, "--rule", "rule.json")
    rule = load_rule("rule.json")
    assert rule.threshold == found.numbers["threshold"] == found.numbers["rule"]["threshold"]
    assert 0.003 < true_fpr(rule.threshold) <= rule.alpha == 0.005
    box = found.page.split('class="rule"')[1].split("</div>")[0]
    assert repr(rule.threshold) in box and box.count("<li>") == len(rule.conditions) > 2

    new = pd.DataFrame(payments(seed=1))
    new[["score"]].to_csv("new.csv", index=False)
    assert run(capsys, "apply", "rule.json", "new.csv", "-o", "decisions.csv")[0] == 0
    assert pd.read_csv("decisions.csv").decision.eq(new.score >= rule.threshold).all()
    new.assign(score=new.score**0.5).to_csv("shifted.csv", index=False)
    assert "broken" in run(capsys, "apply", "rule.json", "shifted.csv", "--force")[1]


def test_a_given_threshold_gets_bounds_on_both_errors(report):
    found = report(payments(), "--threshold", 0.1, "--rule", "rule.json")
    rule = load_rule("rule.json")
    assert (rule.threshold, found.numbers["threshold_origin"]) == (0.1, "given")
    assert rule.alpha == found.numbers["fpr"]["high"] > true_fpr(0.1)


def test_too_few_cases_get_a_page_and_a_number_but_no_rule(report, capsys, tmp_path):
    negatives = np.sum(payments(1000)["label"] == 0)
    found = report(payments(1000), "--max-fpr", 0.001)
    assert f"{2995 - negatives:,} more" in found.text and found.numbers["rule"] is None
    status, _, complaint = run(capsys, "report", "scores.csv", "--max-fpr=.001", "--rule", "r.json")
    assert status == 1 and f"{2995 - negatives:,} more" in complaint
    assert (tmp_path / "report.html").exists() and not (tmp_path / "r.json").exists()


def test_the_cases_that_are_asked_for_do_bring_any_rate_within_ten_points():
    cases, groups = summary._CASES_FOR_TEN_POINTS, summary._GROUPS_FOR_TEN_POINTS
    for count in range(cases + 1):
        ends = stats.binomtest(count, cases).proportion_ci()
        assert np.abs(np.subtract(ends, count / cases)).max() <= 0.1
    for share in np.linspace(0, 1, 101):
        value, *ends = mean_and_interval(np.full(groups, share), 0.95)
        assert np.abs(np.subtract(ends, value)).max() <= 0.1


def test_an_unused_column_of_alike_groups_voids_every_interval(report):
    found = report(patients(), "--max-fpr", 0.1)
    assert found.headings[0] == "Read this first" and "give --group patient." in found.printed
    assert "(95% interval" not in found.text and "The rule." not in found.text
    assert found.numbers["rule"] is found.numbers["auc"]["low"] is None

    found = report(patients(), "--max-fpr", 0.1, "--group", "patient")
    assert "(95% interval" in found.text and "A decision on one whole group" in found.headings
    assert stats.norm.sf(found.numbers["threshold"], -1, np.hypot(1, 0.6)) <= 0.1


def test_a_table_of_counts_is_named_at_the_top_and_read_on_request(report):
    table = {"label": [0] * 5 + [1] * 5, "score": [1, 2, 3, 4, 5] * 2}
    table["patients"] = [33, 6, 6, 11, 2, 3, 2, 2, 11, 33]
    found = report(table)
    assert found.numbers["findings"][0]["kind"] == "unused counts"
    assert found.text.index("--count patients") < found.text.index("AUC")
    assert "AUC of 0.893 (" in report(table, "--count", "patients").text


def test_decisions_are_not_called_probabilities(report):
    labels, scores = payments().values()
    found = report({"label": labels, "score": (scores > 0.1).astype(int)})
    assert "probabilit" not in found.text and "AUC" not in found.text
    assert found.numbers["recall"]["value"] == approx(np.mean(scores[labels == 1] > 0.1))


def test_nearly_all_and_nearly_none_are_not_rounded_away():
    shown = [wording.percent(share) for share in (0, 3e-7, 0.0123, 0.5, 0.99996, 1, np.nan)]
    assert shown == ["0%", "0.000030%", "1.2%", "50.0%", "99.9960%", "100%", "undefined"]
    assert wording.area(IntervalEstimate(0.99996, 0.9998, 1), False) == "0.99996"
