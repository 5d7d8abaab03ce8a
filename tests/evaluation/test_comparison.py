import pickle
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from helpers import (
    LabelledScores,
    compare_auc,
    compare_models,
    compare_outcomes,
    paired_sample_size,
)
from helpers._core.messages import as_command
from tests.evaluation.paired_worlds import TwoModels, outcomes_of


def cases_of(labels, new, old, groups=None):
    return LabelledScores(labels, new, groups=groups, baseline=LabelledScores(labels, old))


def decisions(positives, negatives):
    """Each class as (only the new is right, only the old is right, all its cases)."""
    new, old = np.hstack([outcomes_of(*positives), 1 - outcomes_of(*negatives)])
    return cases_of(np.repeat([1, 0], [positives[2], negatives[2]]), new, old)


def kinds(comparison):
    return [warning.kind for warning in comparison.warnings]


def test_the_measures_are_those_of_other_routes():
    cases = TwoModels(2000, 3000, 0.9, 0.85).cases(np.random.default_rng(0))
    found = compare_models(cases, thresholds=(1, 1.2)).measures
    assert list(found) == ["auc", "recall", "fpr"]
    for side, model, cut in (("new", cases, 1), ("old", cases.baseline, 1.2)):
        rates = [np.mean(part >= cut) for part in (model.scores1, model.scores0)]
        expected = [roc_auc_score(model.labels, model.scores), *rates]
        assert [getattr(each, side) for each in found.values()] == pytest.approx(expected)
    for each in found.values():
        assert each.difference.value == pytest.approx(each.new - each.old)
        assert each.difference.low < each.difference.value < each.difference.high
    assert [each.outcome for each in found.values()] == ["better", "better", "worse"]


@pytest.mark.parametrize("groups", [None, np.arange(4000) // 5, np.arange(4000) % 500])
def test_on_many_cases_the_aucs_interval_is_delongs(groups):
    cases = replace(TwoModels(2000, 2000, 0.85, 0.8).cases(np.random.default_rng(0)), groups=groups)
    found = compare_models(cases).measures["auc"].difference
    plain = compare_auc(cases.labels, cases.scores, cases.baseline.scores, groups=groups)
    assert found.low <= plain.low and plain.high <= found.high
    assert found.high - found.low < 1.03 * (plain.high - plain.low)


@pytest.mark.parametrize(
    ("table", "margin", "outcome", "words"),
    [
        ((60, 20, 1000), None, "better", "is better"),
        ((20, 60, 1000), None, "worse", "is worse"),
        ((20, 60, 1000), 0.01, "worse", "more than the margin of 0.01"),
        ((20, 60, 1000), 0.03, "undecided", "real loss, which may or may not exceed"),
        ((20, 60, 1000), 0.1, "no worse", "real loss, but within the margin"),
        ((20, 20, 1000), 0.02, "no worse", "within the margin"),
        ((22, 20, 1000), None, "undecided", "margin=0.01"),
    ],
)
def test_each_outcome_in_both_directions(table, margin, outcome, words):
    overall = compare_outcomes(*outcomes_of(*table), margin=margin)
    rates = compare_models(decisions(table, table), margin=margin).measures
    assert overall.outcome == outcome and list(rates) == ["recall", "fpr", "accuracy"]
    for each in (overall.measures["accuracy"], rates["recall"], rates["fpr"]):
        assert each.outcome == outcome and words in each.explanation
        assert (each.more is not None) == (outcome == "undecided")
    assert rates["fpr"].difference.high == -rates["recall"].difference.low


def test_fewer_false_alarms_are_called_lower():
    found = compare_models(decisions((0, 0, 100), (60, 20, 1000))).measures["fpr"]
    assert (found.new, found.old) == (0.02, 0.06) and "better: lower by" in found.explanation


@pytest.mark.parametrize(
    ("positives", "negatives", "margin", "outcome", "kind"),
    [
        ((90, 10, 1000), (10, 90, 1000), None, "undecided", "trade-off"),
        ((90, 10, 1000), (10, 90, 1000), 0.02, "undecided", "trade-off"),
        ((90, 10, 1000), (10, 90, 1000), 0.2, "no worse", "no worse"),
        ((90, 10, 1000), (10, 10, 1000), None, "undecided", "undecided"),
        ((90, 10, 1000), (10, 10, 1000), 0.02, "better", "better"),
        ((3, 1, 50), (10, 90, 1000), None, "undecided", "undecided"),
        ((1, 3, 50), (10, 90, 1000), None, "worse", "worse"),
        # McNemar's z is 2.1, which is significant alone, but not as one of three.
        ((61, 40, 1000), (50, 50, 1000), 0.05, "no worse", "no worse"),
        ((40, 61, 1000), (50, 50, 1000), None, "undecided", "undecided"),
    ],
)
def test_the_overall_outcome(positives, negatives, margin, outcome, kind):
    found = compare_models(decisions(positives, negatives), margin=margin)
    assert (found.outcome, found.summary.kind) == (outcome, kind)


def test_the_cases_that_would_decide_are_nams():
    found = compare_models(decisions((6, 4, 200), (25, 25, 1000)), margin=0.01)
    recall, fpr = found.measures["recall"], found.measures["fpr"]
    needed = paired_sample_size(0.01, 0.05, difference=0.01)
    assert (recall.needed, recall.more, recall.unit) == (needed, needed - 200, "positives")
    assert (fpr.needed, fpr.more, fpr.unit) == (4020, 3020, "negatives")
    assert fpr.explanation.facts["more"] == 3020 and "80% power" in fpr.explanation
    assert found.summary.facts["more"] == recall.more


def test_a_seeming_loss_asks_for_the_cases_that_would_show_it():
    found = compare_outcomes(*outcomes_of(4, 6, 200)).measures["accuracy"]
    assert found.needed == paired_sample_size(0, 0.05, difference=0.01)
    assert "is worse, with 80% power" in found.explanation


@pytest.mark.parametrize(
    ("table", "margin", "kind"),
    [((5, 5, 100), None, "no difference"), ((4, 7, 100), 0.03, "on the margin")],
)
def test_where_no_number_would_decide(table, margin, kind):
    found = compare_outcomes(*outcomes_of(*table), margin=margin).measures["accuracy"]
    assert (found.outcome, found.more, found.explanation.kind) == ("undecided", None, kind)
    assert ("--margin 0.01" in as_command(found.explanation)) == (margin is None)


@pytest.mark.parametrize("margin", [None, 0.01, 0.9])
@pytest.mark.parametrize("in_groups", [False, True])
def test_a_class_of_one_is_undecided_with_a_number(margin, in_groups):
    cases = TwoModels(1, 50, members=5 if in_groups else 1).cases(np.random.default_rng(0))
    found = compare_models(cases, margin=margin)
    for name in ("auc", "recall"):
        assert found.measures[name].outcome == "undecided"
        assert found.measures[name].more == (9 if in_groups else 29)
    assert found.summary.facts["more"] == found.measures["recall"].more


@pytest.mark.parametrize("old", [np.arange(20.0), np.full(20, 3.0)])
def test_no_variance_is_not_certainty(old):
    auc = compare_models(cases_of(np.arange(20) // 10, np.arange(20.0), old)).measures["auc"]
    assert auc.difference.value - auc.difference.low > 0.25


def test_a_float32_score_meets_the_threshold_that_it_prints_as():
    scores = np.float32([0.1, 0.1, 0.7, 0.7])
    found = compare_models(cases_of([0, 0, 1, 1], scores, scores), thresholds=(0.7, 0.700000001))
    assert (found.measures["recall"].new, found.measures["recall"].old) == (1, 0)


def test_a_rate_that_is_held_equal_is_left_out_but_not_hidden():
    cases = TwoModels(2000, 2000, 0.95, 0.9).cases(np.random.default_rng(0))
    assert compare_models(cases, thresholds=(1, 1.3)).summary.kind == "trade-off"
    found = compare_models(cases, thresholds=(1, 1.3), held_equal=("fpr",))
    assert found.outcome == "better" and "not held equal" in kinds(found)


def test_a_margin_above_the_false_alarm_rate_gets_a_caution():
    cases = decisions((0, 0, 2000), (2, 8, 2000))
    assert kinds(compare_models(cases, margin=0.01)) == ["wide margin"]


def test_few_groups_state_what_they_cannot_rule_out():
    def compared(groups):
        new, old = np.arange(100 * groups) % 100 != [[0], [1]]
        new[0] = True
        return compare_outcomes(new, old, groups=np.arange(len(new)) // 100, margin=0.05)

    assert compared(30).outcome == "no worse" and not compared(80).warnings
    (caution,) = compared(30).warnings
    assert caution.facts["more"] == 42  # 0.95 ** 72 is just below 2.5%


@pytest.mark.slow
def test_any_small_sample_prints_and_pickles():
    rng = np.random.default_rng(0)
    for _ in range(60):
        n = rng.integers(2, 14)
        labels = np.r_[0, 1, rng.integers(2, size=n - 2)]
        new, old = rng.integers(rng.integers(1, 6), size=(2, n))
        cases = cases_of(labels, new, old, [None, rng.integers(4, size=n)][rng.integers(2)])
        held = [(), ("fpr",), ("recall",)][rng.integers(3)]
        found = compare_models(cases, margin=rng.choice([0, 0.1, 0.5]), held_equal=held)
        assert repr(pickle.loads(pickle.dumps(found))) == str(found) and "nan" not in str(found)
        for each in found.measures.values():
            assert -1 <= each.difference.low <= each.difference.value <= each.difference.high <= 1
            assert each.more is None or each.more > 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "world",
    [
        TwoModels(5, 5, 0.9, 0.8),
        TwoModels(10, 200, 0.99, 0.95),
        TwoModels(100, 500, 0.99, 0.97),
        TwoModels(5, 5, 0.99, 0.95, members=10, shared=0.7),
    ],
)
def test_the_aucs_interval_covers_where_delongs_does_not(world):
    rng = np.random.default_rng(1)
    found = [world.compared(rng).measures["auc"].difference for _ in range(200)]
    assert np.mean([each.low <= world.auc_difference <= each.high for each in found]) >= 0.95


@pytest.mark.slow
@pytest.mark.parametrize("world", [TwoModels(300, 300), TwoModels(20, 20, members=10)])
def test_wrong_overall_outcomes_are_rare(world):
    rng, less_recall = np.random.default_rng(1), world.thresholds_for_recall(0.6, 0.7)
    equal = Counter(world.compared(rng, 0.15).outcome for _ in range(300))
    assert equal["better"] + equal["worse"] <= 15 and equal["no worse"] > 200
    lower = Counter(world.compared(rng, 0.1, less_recall).outcome for _ in range(300))
    assert lower["better"] + lower["no worse"] <= 15


@pytest.mark.slow
@pytest.mark.parametrize(("held", "other"), [("fpr", "recall"), ("recall", "fpr")])
def test_thresholds_chosen_on_the_sample_do_not_tell_equal_models_apart(held, other):
    rng, wrong = np.random.default_rng(1), 0
    for _ in range(200):
        cases = TwoModels(1000, 1000).cases(rng)
        cuts = [
            np.quantile(model.scores0, 0.98) if held == "fpr" else np.quantile(model.scores1, 0.02)
            for model in (cases, cases.baseline)
        ]
        found = compare_models(cases, thresholds=cuts, held_equal=(held,))
        wrong += found.measures[other].outcome != "undecided"
    assert wrong <= 14


@pytest.mark.slow
@pytest.mark.parametrize("members", [1, 5])
def test_the_size_asked_for_the_auc_has_about_its_power(members):
    rng, world = (
        np.random.default_rng(1),
        TwoModels(200 // members, 200 // members, members=members),
    )
    pilots = [world.compared(rng, 0.02).measures["auc"] for _ in range(200)]
    typical = [each for each in pilots if each.needed and abs(each.difference.value) < 0.003]
    a_class = int(np.median([each.needed for each in typical])) // 2
    larger = replace(world, positives=a_class, negatives=a_class)
    found = [larger.compared(rng, 0.02).measures["auc"].outcome for _ in range(200)]
    assert 0.7 <= np.isin(found, ["no worse", "better"]).mean() <= 0.93


@pytest.mark.parametrize(
    ("changes", "options", "words"),
    [
        ({"baseline": None}, {}, "no old model"),
        ({"labels": [1, 1, 1, 1]}, {}, "one class only"),
        ({}, {"thresholds": 0.5}, "two numbers"),
        ({}, {"thresholds": (0.5, np.nan)}, "finite"),
        ({}, {"margin": 5}, "percentage point"),
        ({}, {"held_equal": ("auc",)}, "Choose from fpr, recall"),
        ({}, {"held_equal": ("fpr", "recall")}, "only one rate"),
    ],
)
def test_bad_input_is_named(changes, options, words):
    cases = replace(cases_of([0, 0, 1, 1], [1, 2, 3, 4], [1, 3, 2, 4]), **changes)
    with pytest.raises(ValueError, match=words):
        compare_models(cases, **options)
