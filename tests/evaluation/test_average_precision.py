import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score

from helpers import LabelledScores, average_precision_interval
from helpers.evaluation import average_precision


def bells(rng, shift, positives, negatives):
    labels = np.repeat([1, 0], [positives, negatives])
    return LabelledScores(labels, rng.normal(shift * labels))


def truth(shift, prevalence):
    """For two Gaussians of variance 1, by the midpoint rule over recall."""
    recall = np.linspace(0, 1, 20_001)[1::2]
    fpr = stats.norm.sf(stats.norm.isf(recall) + shift)
    return np.mean(prevalence * recall / (prevalence * recall + (1 - prevalence) * fpr))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("prevalence", [None, 0.002])
def test_the_value_is_scikit_learns(seed, prevalence):
    rng = np.random.default_rng(seed)
    cases = bells(rng, rng.uniform(-1, 3), *rng.integers(1, 600, 2))
    labels, scores = cases.labels, cases.scores.round([0, 1, 9][seed % 3])
    weights = None
    if prevalence:
        weights = (np.array([1 - prevalence, prevalence]) / np.bincount(labels))[labels]
    groups = rng.integers(30, size=len(labels)) if seed % 2 else None
    cases = LabelledScores(labels, scores, groups=groups)
    found = average_precision_interval(cases, prevalence=prevalence)
    expected = average_precision_score(labels, scores, sample_weight=weights)
    assert found.value == pytest.approx(expected, rel=1e-10)
    assert 0 <= found.low < found.value < found.high <= 1


def test_constant_scores_give_the_prevalence_and_about_its_exact_interval():
    found = average_precision_interval(LabelledScores(np.arange(1000) < 200, np.zeros(1000)))
    assert found.value == pytest.approx(0.2)
    ends = stats.binomtest(200, 1000).proportion_ci()
    assert (found.low, found.high) == pytest.approx(ends, abs=0.015)


def test_perfect_separation_is_not_certainty_and_least_of_all_for_rare_positives():
    cases = bells(np.random.default_rng(0), 20, 100, 100)
    own, rare = (average_precision_interval(cases, prevalence=p) for p in (None, 0.001))
    assert own.value == own.high == 1 and 0.8 < own.low < 0.95 and not own.warnings
    # 100 clean negatives allow a false-alarm rate of 3%, which would swamp the positives.
    assert rare.low < 0.03 and rare.warnings[0].facts["more"] == 19_980 - 100


def test_few_positives_are_named_and_the_seed_fixes_the_interval():
    cases = bells(np.random.default_rng(0), 1, 1, 50)
    first, again, other = (average_precision_interval(cases, rng=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert first.warnings[0].facts["more"] == 19 and "Caution" in repr(first)


@pytest.mark.slow
def test_thinning_thresholds_and_merging_groups_hardly_move_the_ends(monkeypatch):
    plain = bells(np.random.default_rng(0), 2, 900, 4000)
    grouped = LabelledScores(plain.labels, plain.scores, groups=np.arange(4900))
    quick = [average_precision_interval(cases) for cases in (plain, grouped)]
    monkeypatch.setattr(average_precision, "MOST_THRESHOLDS", 900)
    full = average_precision_interval(plain)
    for found in quick:
        assert (found.low, found.high) == pytest.approx((full.low, full.high), abs=0.004)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shift", "positives", "prevalence"), [(1.2, 10, None), (5, 20, None), (3, 20, 0.001)]
)
def test_the_interval_covers_with_few_positives_near_1_and_reweighted(shift, positives, prevalence):
    rng, true = np.random.default_rng(0), truth(shift, prevalence or positives / (positives + 200))
    sets = [bells(rng, shift, positives, 200) for _ in range(120)]
    found = [average_precision_interval(cases, prevalence=prevalence) for cases in sets]
    assert np.mean([one.low <= true <= one.high for one in found]) >= 0.95


@pytest.mark.slow
def test_with_many_cases_the_interval_is_as_wide_as_the_estimates_vary():
    rng = np.random.default_rng(0)
    labels = rng.random((200, 4000)) < 0.25
    scores = rng.normal(1.5 * labels)
    spread = np.std(list(map(average_precision_score, labels, scores)))
    found = average_precision_interval(LabelledScores(labels[0], scores[0]))
    assert found.high - found.low == pytest.approx(2 * 1.96 * spread, rel=0.2)


@pytest.mark.slow
def test_with_groups_only_the_grouped_interval_covers():
    rng, groups, held = np.random.default_rng(0), np.arange(1200) // 20, []
    for _ in range(60):
        labels = (rng.random(60) < 0.25)[groups]
        scores = rng.normal(1.5 * labels + rng.normal(0, 0.8, 60)[groups], 0.6).round(1)
        both = [LabelledScores(labels, scores, groups=named) for named in (groups, None)]
        found = map(average_precision_interval, both)
        held.append([one.low <= truth(1.5, 0.25) <= one.high for one in found])
    grouped, plain = np.mean(held, axis=0)
    assert grouped >= 0.95 and plain < 0.7


@pytest.mark.parametrize("bad", [{"prevalence": 0}, {"confidence_level": 0.99999}])
def test_bad_input_names_its_cause(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        average_precision_interval(LabelledScores([0, 1], [0, 1]), **bad)
