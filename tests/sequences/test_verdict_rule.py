"""The verdict's rule, used as its reader would use it, on new cases from a known population."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit

from helpers import LabelledScores, load_scores, to_log_odds, trust_verdict
from tests.sequences.worlds import INDEPENDENT, Autoregressive, Subjects

TARGET, TRIALS = 0.01, 20_000


def judge(cases):
    return trust_verdict(cases, alpha=TARGET, beta=TARGET)


def assert_keeps_its_promise(rule, negatives, positives):
    for wrong, bound in (rule.decide(negatives), rule.alpha), (~rule.decide(positives), rule.beta):
        assert bound <= TARGET
        assert stats.binom.sf(wrong.sum() - 1, len(wrong), bound) > 0.001


@pytest.mark.parametrize("convert", [lambda cases: cases, to_log_odds])
def test_saturated_probabilities_are_decided_as_promised_in_any_batch(convert):
    rng = np.random.default_rng(0)

    def draw(mean, shape):
        return expit(rng.normal(mean, 5, shape)).round(2)

    cases = LabelledScores(np.repeat([0, 1], 1000), np.r_[draw(-4, 1000), draw(4, 1000)])
    rule = judge(convert(cases)).rule
    negatives, positives = draw(-4, (TRIALS, rule.n)), draw(4, (TRIALS, rule.n))
    assert np.any(negatives == 1) and np.any(positives == 0)
    assert_keeps_its_promise(rule, negatives, positives)
    alone = [rule.decide(row[np.newaxis])[0] for row in negatives[:500]]
    with_extremes = np.vstack(
        [negatives[:500], np.full(rule.n, 1e-300), np.full(rule.n, 1 - 1e-15)]
    )
    assert alone == rule.decide(with_extremes)[:500].tolist()
    assert "of one class" in rule.conditions[0]


@pytest.mark.slow
@pytest.mark.parametrize("sizes", [(20, 20), (50, 4), (4, 50)])
def test_a_rule_on_groups_holds_for_both_classes_at_the_size_that_it_states(sizes):
    rng = np.random.default_rng(0)

    def draw(label, shape):
        return rng.normal(label - 0.5, 0.3, (*shape[:-1], 1)) + rng.normal(0, 1.5, shape)

    scores = np.concatenate([draw(label, (400, sizes[label])).ravel() for label in (0, 1)])
    groups = np.repeat(np.arange(800), np.repeat(sizes, 400))
    verdict = judge(LabelledScores(groups >= 400, scores, groups=groups))
    rule, size = verdict.rule, min(sizes)
    assert rule.group_sizes == (size, size, size) and "single group" in rule.conditions[-1]
    assert_keeps_its_promise(rule, *(draw(label, (TRIALS, rule.n, size)) for label in (0, 1)))
    with pytest.raises(ValueError, match="noisier"):
        rule.decide(draw(0, (1, rule.n, size - 1)))


def test_with_groups_the_error_of_one_group_leads_and_covers_the_truth():
    world = Subjects(0.3)
    verdict = judge(world.cases(2000, np.random.default_rng(0)))
    assert [heading for heading, _ in verdict.parts()][:4] == [
        "One group",
        "Rule",
        "Promise",
        "Assumed",
    ]
    for error in verdict.one_group.h0, verdict.one_group.h1:
        assert error.low < stats.norm.sf(1 / world.spread(10)) < error.high
        exact = stats.binomtest(error.erring, 200).proportion_ci()
        assert (error.low, error.high) == pytest.approx(exact)


def test_groups_that_hold_both_classes_are_not_split_by_their_labels():
    cases = INDEPENDENT["Gaussian"].cases(1000, np.random.default_rng(0))
    verdict = judge(LabelledScores(cases.labels, cases.scores, groups=np.arange(2000) % 200))
    assert verdict.rule is verdict.vote is verdict.plan is verdict.one_group is None
    assert verdict.why_no_guarantee.kind == "mixed groups" and "max_fpr" in str(verdict)


@pytest.mark.parametrize("groups", ["aaabccdd", "aaaabbcc", "aaaabbbb"])
def test_very_few_groups_get_a_number_of_further_groups(groups):
    verdict = judge(
        LabelledScores([0] * 4 + [1] * 4, [0, 1, 2, 1, 2, 3, 4, 3], groups=list(groups))
    )
    facts = verdict.why_no_guarantee.facts
    assert facts["unit"] == "groups" and facts["more"] == 2 * facts["needed"] - len(set(groups))


@pytest.mark.slow
def test_the_further_cases_that_are_asked_for_mostly_give_a_rule():
    rng, gave_one = np.random.default_rng(0), []

    def draw(size):
        labels = np.repeat([0, 1], size)
        return LabelledScores(labels, rng.normal(0.7 * labels))

    for _ in range(10):
        if not (verdict := judge(draw(40))).rule:
            gave_one.append(judge(draw(verdict.why_no_guarantee.facts["needed"])).rule is not None)
    assert len(gave_one) >= 5 and np.mean(gave_one) >= 0.8


@pytest.mark.slow
@pytest.mark.parametrize("rho", [0.3, 0.8, 0.95])
def test_the_advice_on_blocks_leads_to_a_rule_that_holds_on_the_stream(rho):
    world, rng = Autoregressive(rho), np.random.default_rng(0)

    def draw(rows):  # with a mean so near 0 that one block does not decide
        return world.draw(rows, rng) + 0.45

    table = pd.DataFrame(
        {"label": np.repeat([0, 1], 20_000), "score": np.r_[draw(20_000), -draw(20_000)]}
    )
    refusal = judge(load_scores(table))
    assert refusal.rule is None
    length = refusal.why_no_guarantee.facts["block"].value
    rule = judge(load_scores(table, block=length)).rule
    shape = 1500, rule.n, length
    negatives = draw(np.prod(shape)).reshape(shape)
    assert rule.n > 1
    assert_keeps_its_promise(rule, negatives, -negatives)
