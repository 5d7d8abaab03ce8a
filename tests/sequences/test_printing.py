"""A printed threshold or clip is the computed one."""

import numpy as np
import pytest

from helpers import (
    GroupedTest,
    LabelledScores,
    SequenceTest,
    rate_band,
    to_log_odds,
    trust_verdict,
    vote_bound,
)
from helpers.sequences.printing import in_full


def test_a_number_in_full_reads_back_as_itself():
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=200) * 10.0 ** rng.integers(-20, 20, 200)
    assert [float(in_full(number)) for number in numbers] == numbers.tolist()


@pytest.mark.parametrize(
    ("low", "gamma", "high"), [(1e8, 100000000.5, 1e8 + 1), (0.9999997, 0.9999998, 0.9999999)]
)
def test_every_result_prints_its_own_threshold(low, gamma, high):
    scores0, scores1 = [low] * 45 + [high] * 5, [low] * 5 + [high] * 45
    test = SequenceTest(scores0, scores1)
    grouped = GroupedTest(LabelledScores([0] * 50 + [1] * 50, scores0 + scores1, groups=range(100)))
    guarantee = test.guarantee((low, high))
    for result in (
        test.errors(gamma, 3),
        test.rates(gamma),
        test.simulate(gamma, 3, trials=10, rng=0),
        rate_band(scores0, [gamma], rng=0),
        vote_bound(test, gamma, 3),
        grouped.errors(gamma, 1),
        guarantee.errors(gamma, 3),
    ):
        assert repr(gamma) in str(result), type(result)
    clip = str(guarantee).split("[")[1].split("]")[0]
    assert [float(end) for end in clip.split(",")] == [low, high]


def test_a_high_threshold_is_not_called_a_probability_of_1():
    labels = np.arange(400) % 2
    odds = np.exp(np.random.default_rng(0).normal(12 + 3 * labels))
    cases = to_log_odds(LabelledScores(labels, odds / (1 + odds)))
    verdict = trust_verdict(cases, alpha=0.01, beta=0.01)
    printed = float(dict(verdict.parts())["Scale"].split("1 − ")[1].rstrip("."))
    assert printed == pytest.approx(1 / (1 + np.exp(verdict.rule.gamma)), rel=0.01)
