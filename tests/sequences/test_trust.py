"""The verdict in worlds whose errors are known."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from helpers import LabelledScores, SequenceTest
from helpers.sequences.trust import trust_verdict


def bells(rows, gap, through=lambda scores: scores, seed=0):
    labels = np.arange(rows) % 2
    return LabelledScores(labels, through(np.random.default_rng(seed).normal(gap * (labels - 0.5))))


def judge(cases, **options):
    return trust_verdict(cases, **{"alpha": 1e-4, "beta": 1e-4} | options)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cases", "level", "words"),
    [
        (bells(4000, 2), "supported", "Margin"),
        (bells(300, 2), "rough", "or more"),
        (bells(40, 2), "unsupported", "too few"),
        (bells(4000, 20), "unsupported", "The data ran out"),
        (bells(2000, 0.05), "unsupported", "so near 0"),
        (bells(400, -2), "no plan", "wrong way round"),
        (bells(400, 2, np.zeros_like), "no plan", "improve the classifier"),
    ],
)
def test_level_and_its_reason(cases, level, words):
    verdict = judge(cases)
    assert verdict.level == level
    assert words in " ".join(repr(verdict).split())
    assert (verdict.n_with_margin is not None) == (level in ("supported", "rough"))


@pytest.mark.slow
def test_margin_mostly_meets_the_true_errors_where_the_plan_often_does_not():
    def meets(gamma, n):
        return stats.norm.sf((1 - abs(gamma)) * np.sqrt(n)) <= 1e-4

    verdicts = [judge(bells(600, 2, seed=seed)) for seed in range(20)]
    assert sum(meets(v.plan.gamma, v.plan.n) for v in verdicts) <= 12
    assert sum(meets(v.plan.gamma, v.n_with_margin) for v in verdicts) >= 17


@pytest.mark.parametrize("seed", range(5))
def test_margin_meets_the_targets_on_a_lattice_too(seed):
    cases = bells(1000, 2, np.sign, seed)
    verdict = judge(cases)
    errors = SequenceTest(cases.scores0, cases.scores1).errors(
        verdict.plan.gamma, verdict.n_with_margin
    )
    assert verdict.n_with_margin > verdict.plan.n and max(errors.alpha, errors.beta) < 1e-4


@pytest.mark.parametrize(("through", "gamma"), [(np.array, 0), (expit, 0.5)])
def test_vote_is_the_shortest_that_the_binomial_bounds_allow(through, gamma):
    cases = bells(500, 2, through)
    wrong = np.sum(cases.scores0 >= gamma), np.sum(cases.scores1 < gamma)
    p0, p1 = (stats.binomtest(int(count), 250).proportion_ci().high for count in wrong)
    shortest = next(
        n
        for n in range(1, 500)
        if stats.binom.sf(np.ceil(n / 2) - 1, n, p0) <= 1e-4
        and stats.binom.sf(n // 2, n, p1) <= 0.01
    )
    vote = judge(cases, beta=0.01).vote
    assert (vote.n, vote.gamma) == (shortest, gamma)


@pytest.mark.slow
def test_scores_on_their_own_scale_need_their_own_threshold_for_a_vote():
    cases = bells(500, 2, lambda scores: 600 + 50 * scores)
    assert judge(cases).vote is None and 500 < judge(cases).guarantee.gamma < 700
    assert judge(cases, gamma=600).vote.n == judge(bells(500, 2)).vote.n


@pytest.mark.parametrize(
    ("cases", "options", "message"),
    [
        (bells(9, 2), {"alpha": 0}, "alpha must lie"),
        (bells(9, 2), {"gamma": np.nan}, "gamma must be"),
        (LabelledScores([1, 1], [0.2, 0.3]), {}, "one class only"),
        ("scores.csv", {}, "what load_scores"),
    ],
)
def test_bad_input_is_refused_and_not_called_no_plan(cases, options, message):
    with pytest.raises(ValueError, match=message):
        judge(cases, **options)


def test_coarsening_leaves_few_scores_alone_and_barely_moves_the_errors_of_many():
    few, many = bells(1000, 2), bells(60_000, 2)
    assert few.coarsened() is few
    coarse = many.coarsened()
    assert np.unique(coarse.scores).size < 10_000 and "rounded" in repr(coarse)
    before, after = (SequenceTest(c.scores0, c.scores1).errors(0.1, 20) for c in (many, coarse))
    assert (after.alpha, after.beta) == pytest.approx((before.alpha, before.beta), rel=0.03)
