"""Each finding in a world that has its fault, and in worlds that only resemble one."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from helpers import LabelledScores, diagnose, trust_verdict
from helpers._core.messages import Message, as_command
from helpers.sequences import symptoms
from helpers.sequences.row_order import autocorrelation_time, looks_sorted
from tests.sequences.worlds import INDEPENDENT, Autoregressive, Independent, UnnamedSubjects

ROWS = np.arange(4000)


def drawn(world=INDEPENDENT["Gaussian"], seed=0):
    return world.cases(2000, np.random.default_rng(seed))


def judge(cases):
    return trust_verdict(cases, alpha=0.01, beta=0.01)


def kinds(cases):
    return [finding.kind for finding in diagnose(cases).findings]


ORDERS = {
    "wholly": np.argsort,
    "by the rounded score": lambda scores: np.argsort(scores.round(1), stable=True),
    "but for a few rows": lambda scores: np.r_[np.argsort(scores[:-60]), ROWS[-60:]],
    "in chunks of 10": lambda scores: np.lexsort((scores, ROWS // 10)),
    "in chunks of 500": lambda scores: np.lexsort((-scores, ROWS // 500)),
}


@pytest.mark.parametrize("order", ORDERS.values(), ids=ORDERS)
def test_sorting_dependent_rows_gives_a_rule_that_is_never_supported(order):
    cases = drawn(Autoregressive(0.5))
    rows = order(cases.scores)
    verdict = judge(LabelledScores(cases.labels[rows], cases.scores[rows]))
    assert verdict.rule and verdict.level != "supported" and not verdict.could_check_order
    assert verdict.reasons[0].kind == "order unknown"
    assert any("checked" in condition for condition in verdict.rule.conditions)


def test_rows_with_no_order_are_never_supported():
    assert judge(drawn()).level == "supported"
    assert judge(replace(drawn(), has_order=False)).level == "rough"


@pytest.mark.parametrize("odd_rows", [[], [1800], [1999], [2199]])
def test_nearly_tied_scores_are_not_called_sorted(odd_rows):
    labels = ROWS // 2000
    scores = np.where(np.isin(ROWS, odd_rows), 1 - labels, labels)
    cases = LabelledScores(labels[1800:2200], scores[1800:2200])
    assert not cases.is_sorted and diagnose(cases).could_check_order


@pytest.mark.parametrize("rho", [0, 0.9, 0.99])
def test_a_dependent_stream_is_not_taken_for_a_sorted_one(rho):
    rng = np.random.default_rng(0)
    assert not any(looks_sorted(Autoregressive(rho).draw(500, rng)) for _ in range(100))


@pytest.mark.parametrize("rho", [0, 0.5, 0.9])
def test_the_autocorrelation_time_is_that_of_an_ar1(rho):
    scores = Autoregressive(rho).draw(100_000, np.random.default_rng(0))
    assert autocorrelation_time(scores) == pytest.approx((1 + rho) / (1 - rho), rel=0.15)


def test_an_unused_column_of_groups_is_tried():
    alike, unrelated = (judge(drawn(UnnamedSubjects(shared))) for shared in (0.1, 0))
    assert alike.rule is alike.vote is None and alike.rows_depend
    assert "--group speaker" in as_command(alike.why_no_guarantee)
    assert unrelated.level == "supported" and unrelated.reasons[0].kind == "groups tried"


def test_unused_counts_come_first_and_leave_no_rule():
    cases = replace(drawn(), notes=(Message("unused counts", "Counts were not used."),))
    for one in cases, replace(cases, scores=-cases.scores):
        verdict = judge(one)
        assert verdict.reasons[0].kind == verdict.parts()[0][1].kind == "unused counts"
        assert verdict.level != "supported" and verdict.rule is None and verdict.rows_depend


def test_swapped_classes_are_headed_as_such():
    verdict = judge(replace(drawn(), scores=-drawn().scores))
    assert verdict.parts()[0][1].kind == "classes swapped" and "mprove" not in str(verdict)


@pytest.mark.parametrize("rows", [slice(0, 600, 100), slice(2000, 2048, 8), slice(1500, 2048, 100)])
@pytest.mark.parametrize("size", [2050, 4000])
def test_six_codes_for_missing_are_called_outliers_and_nothing_else(rows, size):
    cases = drawn()
    cases.scores[rows] = -9999
    cases = LabelledScores(cases.labels[:size], cases.scores[:size])
    assert kinds(cases) == ["outlier"]
    verdict = judge(cases)
    assert verdict.reasons[0].facts["count"] == 6
    assert not any(words in str(verdict) for words in ("mprove", "alike", "wrong way"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("law", "fewest", "most"),
    [
        (stats.expon(-2), 0, 1),
        (stats.laplace(-1), 0, 1),
        (stats.gamma(0.5, -1), 0, 2),
        (stats.gamma(3, -4), 0, 1),
        (stats.t(4, -1), 30, 100),
        (stats.t(2, -1), 90, 100),
    ],
)
def test_only_a_tail_slower_than_an_exponential_is_called_heavy(law, fewest, most):
    samples = [drawn(Independent(law), seed) for seed in range(100)]
    found = [{one.kind for one in symptoms.heavy_tails(c.scores0, c.scores1)} for c in samples]
    assert fewest <= sum("heavy tail" in one for one in found) <= most
