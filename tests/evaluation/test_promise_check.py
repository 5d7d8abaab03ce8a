import math

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from helpers import LabelledScores, Rule, check_promise

RULE = Rule(threshold=0, alpha=0.05, beta=0.2, positive="fraud", negative="fair")
GROUPED = Rule(threshold=0, alpha=0.1, columns={"group": "patient"})


def checked(false_alarms, negatives, misses=0, positives=0, rule=RULE):
    wrong = np.r_[np.arange(negatives) < false_alarms, np.arange(positives) < misses]
    labels = np.arange(negatives + positives) >= negatives
    return check_promise(rule, labels, labels ^ wrong)


def test_the_intervals_are_clopper_and_pearsons():
    check = checked(3, 400, 30, 90)
    for error, errors, cases in (check.alpha, 3, 400), (check.beta, 30, 90):
        assert (error.errors, error.cases) == (errors, cases)
        expected = proportion_confint(errors, cases, method="beta")
        assert (error.rate.low, error.rate.high) == pytest.approx(expected)
    assert (check.alpha.outcome, check.beta.outcome) == ("confirmed", "broken")
    assert check.outcome == "broken" and "30 in 90 positive cases" in str(check)


@pytest.mark.parametrize("cases", [7, 80])
def test_each_outcome_is_that_of_a_one_sided_binomial_test_at_half_the_risk(cases):
    for errors in range(min(cases, 14) + 1):
        outcome = checked(errors, cases).alpha.outcome
        assert (outcome == "broken") == (stats.binom.sf(errors - 1, cases, 0.05) < 0.025)
        assert (outcome == "confirmed") == (stats.binom.cdf(errors, cases, 0.05) <= 0.025)


@pytest.mark.parametrize(("errors", "cases"), [(0, 1), (0, 40), (3, 100), (7, 100)])
def test_the_cases_that_it_asks_for_are_just_enough(errors, cases):
    more = checked(errors, cases).alpha.more
    assert checked(errors, cases + more).alpha.outcome == "confirmed"
    assert checked(errors, cases + more - 1).alpha.outcome == "not contradicted"


def test_at_the_rate_so_far_it_asks_for_more():
    facts = checked(3, 100).alpha.explanation.facts
    total = 100 + facts["likely"]
    assert facts["likely"] > facts["more"]
    assert checked(math.floor(0.03 * total), total).alpha.outcome == "confirmed"
    assert checked(math.ceil(0.03 * total), total).alpha.outcome == "not contradicted"


def test_a_class_with_no_cases_is_not_confirmed():
    check = checked(0, 1000)
    assert (check.alpha.outcome, check.outcome) == ("confirmed", "not contradicted")
    assert check.beta.more == math.ceil(math.log(0.025) / math.log(0.8))


@pytest.mark.parametrize("bound", [0.0, 1e-300])
def test_a_bound_that_counting_cannot_reach_says_so(bound):
    rule = Rule(threshold=0, alpha=bound)
    assert checked(0, 50, rule=rule).alpha.more is None
    assert checked(1, 50, rule=rule).outcome == "broken"


@pytest.mark.slow
@pytest.mark.parametrize(("factor", "least", "most"), [(1, 0, 0.07), (2, 0.95, 1)])
def test_a_true_promise_is_rarely_called_broken_and_a_broken_one_is_caught(factor, least, most):
    rng = np.random.default_rng(0)
    counts = zip(rng.binomial(600, 0.05 * factor, 400), rng.binomial(150, 0.2, 400), strict=True)
    checks = [checked(alarms, 600, misses, 150) for alarms, misses in counts]
    assert least <= np.mean([check.outcome == "broken" for check in checks]) <= most
    assert np.mean([check.alpha.outcome == "confirmed" for check in checks]) <= 0.04


def share_broken(rule, mean_rate, *, with_groups=True):
    """Patients of unequal sizes, of whom a few make nearly all the errors."""
    rng, broken = np.random.default_rng(1), []
    for _ in range(200):
        groups = np.repeat(np.arange(80), rng.integers(5, 40, 80))
        rates = rng.beta(0.3 * mean_rate, 0.3 * (1 - mean_rate), 80)
        wrong = rng.random(len(groups)) < rates[groups]
        check = check_promise(rule, 0 * groups, wrong, groups if with_groups else None)
        broken.append(check.outcome == "broken")
    return np.mean(broken)


@pytest.mark.slow
@pytest.mark.parametrize("rule", [GROUPED, Rule(threshold=0, alpha=0.1)])
def test_groups_keep_a_true_promise_from_being_called_broken(rule):
    assert share_broken(Rule(threshold=0, alpha=0.1), 0.1, with_groups=False) > 0.2
    assert share_broken(rule, 0.1) <= 0.025
    assert share_broken(rule, 0.4) > 0.95


def test_each_group_counts_once_only_if_the_rule_was_made_with_groups():
    groups = np.r_[np.zeros(900), np.arange(1, 101)]
    arguments = np.zeros(1000), groups == 0, groups
    assert check_promise(GROUPED, *arguments).alpha.rate.value == pytest.approx(1 / 101)
    assert check_promise(RULE, *arguments).alpha.rate.value == pytest.approx(0.9)


def test_groups_with_no_error_have_hoeffdings_limit():
    check = check_promise(GROUPED, np.zeros(40), np.zeros(40), np.arange(40) // 4).alpha
    assert check.rate.high == pytest.approx(1 - 0.025 ** (1 / 10))
    assert (check.more, check.unit) == (math.ceil(math.log(0.025) / math.log(0.9)) - 10, "groups")


def test_a_rule_from_grouped_arrays_needs_groups_too():
    cases = LabelledScores([0, 1], [0.1, 0.9], groups=["a", "b"])
    with pytest.raises(ValueError, match="without the groups"):
        check_promise(Rule.for_scores_like(cases, threshold=0.5, alpha=0.1), [0], [0])


def test_classes_may_be_named_as_the_rule_names_them():
    check = check_promise(RULE, ["Fraud", "fair ", "fair"], ["fair", "fraud", "fair"])
    assert (check.alpha.errors, check.alpha.cases, check.beta.errors) == (1, 2, 1)
    zero_is_positive = Rule(threshold=0, beta=0.1, positive="0", negative="1")
    assert check_promise(zero_is_positive, [0, 0, 1], [True, False, False]).beta.errors == 1


@pytest.mark.parametrize(
    ("rule", "labels", "decisions", "cause"),
    [
        (Rule(threshold=0), [0], [0], "promises nothing"),
        (RULE, ["fair", "spam"], [0, 1], "'spam'"),
        (RULE, [0, 1], [0.2, 0.9], "decisions hold 0.2"),
        (RULE, [0, 1], [0], "differ in length"),
        (RULE, [0, None], [0, 1], "missing"),
    ],
)
def test_bad_input_is_refused(rule, labels, decisions, cause):
    with pytest.raises(ValueError, match=cause):
        check_promise(rule, labels, decisions)
