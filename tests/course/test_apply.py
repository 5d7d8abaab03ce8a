"""`vanishing-errors apply`."""

import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

from helpers import Rule
from helpers.scores.log_odds import LogOddsMapping
from helpers.scores.rule import GroupSizes
from tests.course.test_command import run

pytestmark = pytest.mark.filterwarnings("error")

SINGLE = Rule(
    threshold=0.5,
    scale="probabilities",
    positive="fraud",
    negative="fair",
    alpha=0.05,
    conditions=("New payments are like the held-out ones.",),
    columns={"label": "kind", "score": "risk"},
)
MEAN = replace(SINGLE, n=3, clip=(0.1, 0.9))
BY_PATIENT = replace(SINGLE, columns={**SINGLE.columns, "group": "patient"})
GROUPS = replace(BY_PATIENT, n=2, group_sizes=GroupSizes(2, 3, 5))


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(rule, table):
    rule.save("rule.json")
    text = table if isinstance(table, str) else pd.DataFrame(table).to_csv(index=False)
    Path("new.csv").write_text(text, "utf-8", newline="")


def applied(capsys, rule, table, *options):
    write(rule, table)
    status, printed, complaint = run(capsys, "apply", "rule.json", "new.csv", "--force", *options)
    assert status == 0, complaint
    with open("decisions.csv", encoding="utf-8", newline="") as stream:
        return " ".join(printed.split()), list(csv.reader(stream))


def refused(capsys, *arguments):
    status, _, complaint = run(capsys, "apply", *arguments)
    assert status != 0 and complaint.count("\n") == 1
    return complaint


def test_cells_are_kept_as_written_and_the_decision_is_added(capsys):
    table = 'id,other_score,risk,note\n007,9,0.50,NA\n123456789012345678,1,4e-1,"a, ""b"""\n\n'
    printed, rows = applied(capsys, SINGLE, table)
    assert rows == [
        ["id", "other_score", "risk", "note", "decision"],
        ["007", "9", "0.50", "NA", "fraud"],
        ["123456789012345678", "1", "4e-1", 'a, "b"', "fair"],
    ]
    assert SINGLE.procedure in printed and SINGLE.conditions[0] in printed
    assert "2 cases: 1 'fraud' (positive), 1 'fair' (negative)." in printed
    assert "Check" not in printed


def test_users_text_stays_text_and_their_own_decision_column_is_kept(capsys):
    table = {"risk": [0.9, 0.1, 0.2], "=A1": ["=1+1", "-2.5", "@b"], "Decision": ["+a", "-", "x"]}
    printed, rows = applied(capsys, replace(SINGLE, positive="=bad"), table)
    assert rows == [
        ["risk", "'=A1", "Decision", "decision_2"],
        ["0.9", "'=1+1", "'+a", "'=bad"],
        ["0.1", "-2.5", "'-", "fair"],
        ["0.2", "'@b", "x", "fair"],
    ]
    assert "'decision_2'" in printed


def test_nothing_is_overwritten_unasked_and_the_inputs_never_are(capsys):
    write(SINGLE, {"risk": [0.2]})
    Path("decisions.csv").write_text("mine")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "--force" in refused(capsys, "rule.json", "new.csv")
    for name in "new.csv", "./rule.json", ".", "out.xlsx", "missing/out.csv":
        refused(capsys, "rule.json", "new.csv", "-o", name, "--force")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("rule", "table", "options", "cause"),
    [
        (SINGLE, {"risk": [12, 80]}, [], "for probabilities"),
        (replace(SINGLE, scale="log-odds"), {"risk": np.linspace(0, 1, 40)}, [], "for log-odds"),
        (SINGLE, "id,risk\na,0.2\nb,\n", [], "Row 3"),
        (SINGLE, {"risk": [0.2]}, ["--score", "p"], "--score"),
        (MEAN, {"risk": [0.2]}, [], "--consecutive"),
        (MEAN, {"risk": [0.2]}, ["--sequence", "who"], "--sequence"),
        (MEAN, {"risk": [0.2]}, ["--sequence", "risk", "--consecutive"], "not allowed"),
        (GROUPS, {"risk": [0.2], "patient": ["a"]}, ["--group", "patient"], "set of groups"),
        (MEAN, {"risk": [0.2], "a": 1}, ["--group", "a", "--consecutive"], "only one of the two"),
        (GROUPS, {"risk": [0.2]}, ["--consecutive"], "no column 'patient'"),
    ],
)
def test_what_cannot_be_decided_gets_one_line_and_no_file(rule, table, options, cause, capsys):
    write(rule, table)
    assert cause in refused(capsys, "rule.json", "new.csv", *options)
    assert not Path("decisions.csv").exists()


def test_files_that_are_missing_swapped_or_newer_get_one_line(capsys):
    write(SINGLE, {"risk": [0.2]})
    assert "absent.csv" in refused(capsys, "rule.json", "absent.csv")
    assert "absent.json" in refused(capsys, "absent.json", "new.csv")
    assert "not a rule file" in refused(capsys, "new.csv", "rule.json")
    rule = Path("rule.json")
    rule.write_text(rule.read_text().replace('"format_version": 1', '"format_version": 2'))
    assert "newer" in refused(capsys, "rule.json", "new.csv")


@pytest.mark.parametrize("option", ["--sequence", "--group"])
def test_each_sequences_first_n_scores_decide(option, capsys):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"account": rng.integers(60, size=240), "risk": rng.random(240)})
    printed, rows = applied(capsys, MEAN, table, option, "account")
    expected, unused = [["account", "scores", "scores_used", "decision", "reason"]], 0
    for account, risks in table.groupby("account", sort=False).risk:
        ending = ["0", "undecided", f"only {len(risks)} of the 3 scores that the rule needs"]
        if len(risks) >= 3:
            ending = ["3", "fraud" if risks.head(3).clip(0.1, 0.9).mean() >= 0.5 else "fair", ""]
            unused += len(risks) - 3
        expected.append([str(account), str(len(risks)), *ending])
    assert rows == expected and {row[3] for row in rows[1:]} == {"fraud", "fair", "undecided"}
    assert f"Scores left unused: {unused}." in printed and "Caution" not in printed


def test_consecutive_rows_are_taken_n_at_a_time(capsys):
    _, rows = applied(capsys, MEAN, {"risk": [1, 0.6, 0, 0, 0.4, 0.9, 1]}, "--consecutive")
    assert rows[0][:2] == ["first_case", "last_case"]
    assert [(*row[:2], row[4]) for row in rows[1:]] == [
        *(("1", "3", "fraud"), ("4", "6", "fair"), ("7", "7", "undecided"))
    ]


def test_groups_are_averaged_on_the_rules_scale(capsys):
    rng = np.random.default_rng(1)
    rule = replace(GROUPS, threshold=0, scale="log-odds", mapping=LogOddsMapping(-3, 3))
    patients = np.repeat(np.arange(80), rng.integers(3, 6, 80))
    table = pd.DataFrame({"patient": patients, "risk": rng.random(len(patients))})
    table = table.assign(ward=patients // 2, visit=patients % 2).sample(frac=1, random_state=0)
    means = logit(table.risk).clip(-3, 3).groupby(table.patient).mean().to_numpy()
    expected = np.where(means.reshape(-1, 2).mean(axis=1) >= 0, "fraud", "fair")
    for options in [], ["--group", "visit"]:
        printed, rows = applied(capsys, rule, table, "--sequence", "ward", *options)
        assert {int(row[0]): row[3] for row in rows[1:]} == dict(enumerate(expected))
        assert "Caution" not in printed


def test_too_small_a_group_is_undecided_and_smallish_ones_get_a_caution(capsys):
    table = {"patient": list("aabbcdd"), "risk": [0.9] * 7}
    printed, rows = applied(capsys, GROUPS, table, "--consecutive")
    assert rows[1:] == [
        ["a", "b", "4", "4", "fraud", ""],
        ["c", "d", "3", "0", "undecided", "a group has only 1 of the 2 scores that the rule needs"],
    ]
    assert "typically have 2 scores" in printed
    _, rows = applied(capsys, replace(GROUPS, n=1), table)
    assert [(row[0], row[3]) for row in rows] == [
        *(("patient", "decision"), ("a", "fraud"), ("b", "fraud")),
        *(("c", "undecided"), ("d", "fraud")),
    ]


def test_blocks_of_rows_serve_as_groups(capsys):
    rule = replace(GROUPS, columns={"score": "risk", "group": ""})
    table = {"risk": [0.9] * 6 + [0.1] * 8, "line": list("ab") * 7}
    _, rows = applied(capsys, rule, table, "--block", 3, "--consecutive")
    assert [(*row[:2], row[4]) for row in rows[1:]] == [
        *(("1", "2", "fraud"), ("3", "4", "fair"), ("5", "5", "undecided"))
    ]
    _, rows = applied(capsys, rule, table, "--block", 3, "--sequence", "line")
    assert [row[:3] for row in rows[1:]] == [["a", "7", "6"], ["b", "7", "6"]]
    assert "from 5 groups" in applied(capsys, BY_PATIENT, table | {"kind": "fair"}, "--block", 3)[0]


def test_a_rule_on_decisions_reads_them_by_their_names(capsys):
    rule = replace(MEAN, scale="decisions", clip=None)
    _, rows = applied(capsys, rule, {"risk": ["fraud", "fair", "fraud"]}, "--consecutive")
    assert rows[1][4] == "fraud"


def test_sorted_rows_and_a_doubtful_scale_get_cautions(capsys):
    table = {"risk": np.linspace(0, 1, 60), "account": np.arange(60) % 5}
    for options in ["--consecutive"], ["--sequence", "account"]:
        assert "sorted by score" in applied(capsys, MEAN, table, *options)[0]
    assert "Caution" not in applied(capsys, SINGLE, table)[0]
    assert "another scale" in applied(capsys, Rule(threshold=50), table, "--score", "risk")[0]


@pytest.mark.parametrize(
    ("alarms", "outcome"), [(2, "is confirmed"), (10, "is not contradicted"), (25, "is broken")]
)
def test_labels_are_checked_against_the_promise(alarms, outcome, capsys):
    table = {"kind": "fair", "risk": np.where(np.arange(200) < alarms, 0.8, 0.1)}
    printed, _ = applied(capsys, SINGLE, table)
    assert f"The promise {outcome}" in printed and f"{alarms} in 200 negative cases" in printed


def test_labels_may_name_the_classes_otherwise(capsys):
    table = {"checked": ["bad", "good", "good"], "risk": [0.9, 0.9, 0.1]}
    printed, rows = applied(capsys, SINGLE, table, "--label", "checked", "--positive", "bad")
    assert "1 in 2 negative cases" in printed and rows[1][-1] == "fraud"


def test_a_threshold_made_with_groups_is_checked_by_group_or_not_at_all(capsys):
    patients = np.r_[np.zeros(50, int), np.arange(1, 41)]
    table = pd.DataFrame({"kind": "fair", "patient": patients, "risk": 0.1 + 0.8 * (patients == 0)})
    printed, rows = applied(capsys, BY_PATIENT, table)
    assert "from 41 groups" in printed and "is not contradicted" in printed and len(rows) == 91
    printed, rows = applied(capsys, BY_PATIENT, table.drop(columns="patient"))
    assert "Not made" in printed and "--group" in printed and len(rows) == 91


def test_sequences_that_mix_classes_are_counted_and_left_out_of_the_check(capsys):
    table = {"kind": ["fair"] * 5 + ["fraud"], "risk": [0.9] * 6}
    printed, rows = applied(capsys, MEAN, table, "--consecutive")
    assert "in 1 of 2 sequences" in printed and "1 in 1 negative sequence" in printed
    assert [row[4] for row in rows] == ["label", "fair", "mixed"]
