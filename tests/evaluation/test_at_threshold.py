import math

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import precision_score

from helpers import LabelledScores, Rule, operating_point
from helpers._core.messages import as_command


def table(tp, fn, fp, tn):
    counts = [tp, fn, fp, tn]
    return LabelledScores(np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts))


def kinds(messages):
    return [message.kind for message in messages]


def test_each_measure_has_the_exact_binomial_interval():
    point = operating_point(table(30, 10, 20, 940), 1, confidence_level=0.9)
    expected = (point.fpr, 20, 960), (point.recall, 30, 40), (point.precision, 30, 50)
    for found, count, total in expected:
        ends = stats.binomtest(count, total).proportion_ci(0.9)
        assert (found.value, found.low, found.high) == pytest.approx((count / total, *ends))
    assert point.prevalence == 0.04 and point.counts.tn == 940 and not point.warnings
    assert "--prevalence" in as_command(point.notes[0])


def test_precision_at_a_prevalence_is_that_of_reweighted_cases():
    cases = table(30, 10, 20, 940)
    weights = np.where(cases.labels, 0.001 / 40, 0.999 / 960)
    expected = precision_score(cases.labels, cases.scores, sample_weight=weights)
    assert operating_point(cases, 1, prevalence=0.001).precision.value == pytest.approx(expected)


@pytest.mark.parametrize("prevalence", [None, 0.01])
@pytest.mark.parametrize("groups", [None, np.arange(200) // 5, np.arange(200) // 100])
def test_zero_counts_leave_precision_uncertain(prevalence, groups):
    def point(*counts):
        cases = table(*counts)
        cases = LabelledScores(cases.labels, cases.scores, groups=groups)
        return operating_point(cases, 1, prevalence=prevalence)

    silent, clean, wrong = point(0, 100, 0, 100), point(50, 50, 0, 100), point(0, 100, 5, 95)
    assert math.isnan(silent.precision.value) and "undefined" in str(silent)
    assert (silent.precision.low, silent.precision.high) == (0, 1)
    assert 0 < clean.precision.low < clean.precision.value == clean.precision.high == 1
    assert 0 == wrong.precision.low == wrong.precision.value < wrong.precision.high
    assert (kinds(silent.warnings), kinds(clean.warnings)) == (["no alarms"], ["no false alarms"])


@pytest.mark.parametrize(
    "threshold", [0.7, 0.699999988, 0.70000001, 0.1, 0.100000001, 1e300, -1e300]
)
def test_single_precision_scores_are_counted_as_a_rule_decides_them(threshold):
    scores = np.float32([0.1, 0.7, 0.70000005, 0.6999999])
    counts = operating_point(LabelledScores([0, 1, 1, 0], scores), threshold).counts
    assert counts.tp + counts.fp == Rule(threshold=threshold).decide(scores).sum()


def test_with_groups_every_measure_is_that_of_an_average_group():
    # One large negative group raises every false alarm. Half of the positive groups are found.
    groups = np.r_[np.zeros(1000), 1:100, 100:120]
    labels, alarms = groups >= 100, (groups == 0) | (groups >= 110)
    point = operating_point(LabelledScores(labels, alarms, groups=groups), 1)
    found = point.fpr.value, point.recall.value, point.prevalence, point.precision.value
    assert found == pytest.approx((1 / 100, 10 / 20, 20 / 120, 10 / 11))
    assert point.counts.fp == 1000 and kinds(point.warnings) == ["large groups differ"]
    assert "random new group" in str(point)


def test_an_estimated_prevalence_widens_the_interval_of_precision():
    groups = np.arange(2000) // 4
    labels = groups < 50
    cases = LabelledScores(labels, np.random.default_rng(0).normal(labels), groups=groups)
    own, known = (operating_point(cases, 0, prevalence=p).precision for p in (None, 0.1))
    assert own.value == pytest.approx(known.value)
    assert own.low < known.low and known.high < own.high


@pytest.mark.slow
@pytest.mark.parametrize("mixed", [False, True])
def test_with_unequal_groups_the_intervals_cover_and_those_that_ignore_groups_do_not(mixed):
    rng, held = np.random.default_rng(0), []
    fpr, recall = stats.norm.sf(1.5, [0, 2], 2**0.5)
    truths = fpr, recall, 0.3 * recall / (0.3 * recall + 0.7 * fpr)
    for _ in range(150):
        groups = np.repeat(np.arange(60), rng.choice([1, 3, 10, 100], 60))
        labels = (rng.random(len(groups)) if mixed else rng.random(60)[groups]) < 0.3
        scores = rng.normal(2 * labels + rng.normal(size=60)[groups])
        for named in groups, None:
            point = operating_point(LabelledScores(labels, scores, groups=named), 1.5)
            found = point.fpr, point.recall, point.precision
            held.append([one.low <= t <= one.high for one, t in zip(found, truths, strict=True)])
    assert np.mean(held[::2], axis=0).min() >= 0.95 and np.mean(held[1::2]) < 0.7


@pytest.mark.parametrize(
    ("cases", "arguments", "message"),
    [
        (table(1, 1, 1, 1), {"threshold": np.nan}, "threshold must be a finite"),
        (table(1, 1, 1, 1), {"threshold": 1, "prevalence": 5}, "prevalence must lie"),
        (table(1, 1, 1, 1), {"threshold": 1, "confidence_level": 95}, "confidence_level"),
        (table(1, 1, 0, 0), {"threshold": 1}, "no negative cases"),
        ([0.2, 0.7], {"threshold": 1}, "LabelledScores"),
    ],
)
def test_bad_input_names_its_cause(cases, arguments, message):
    with pytest.raises(ValueError, match=message):
        operating_point(cases, **arguments)
