import json
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from helpers.evaluation.auc import auc_interval, compare_auc

REFERENCE = json.loads((Path(__file__).parents[1] / "reference/validation.json").read_text("utf-8"))
METHODS = ("delong", "newcombe", "combined")


def each(section):
    return pytest.mark.parametrize("case", REFERENCE[section], ids=lambda case: case["name"])


def bells(rng, auc, positives, negatives):
    """Labels, and Gaussian scores whose true AUC is `auc`."""
    labels = np.repeat([1, 0], [positives, negatives])
    return labels, rng.normal(labels * np.sqrt(2) * stats.norm.ppf(auc))


def coverage(auc, positives, trials=1000):
    rng = np.random.default_rng(0)
    found = [auc_interval(*bells(rng, auc, positives, 3 * positives)) for _ in range(trials)]
    covered = np.mean([result.low <= auc <= result.high for result in found])
    return covered, np.mean([bool(result.warnings) for result in found])


@each("auc")
def test_interval_agrees_with_proc(case):
    result = auc_interval(case["labels"], case["scores"], confidence_level=case["level"])
    expected = [case[key] for key in ("auc", "variance", "low", "high")]
    assert [result.value, result.variance, result.low, result.high] == pytest.approx(
        expected, rel=1e-10, abs=0
    )


@each("auc_paired")
def test_comparison_agrees_with_proc(case):
    result = compare_auc(case["labels"], case["scores_a"], case["scores_b"])
    assert (result.statistic, result.pvalue) == pytest.approx((case["z"], case["p"]), rel=1e-9)


@pytest.mark.parametrize("seed", range(20))
def test_agrees_with_the_table_of_all_pairs(seed):
    rng = np.random.default_rng(seed)
    labels, scores = bells(rng, rng.uniform(0.2, 0.9), *rng.integers(2, 40, 2))
    scores = scores.round(seed % 3)
    pairs = (1 + np.sign(scores[labels == 1, None] - scores[labels == 0])) / 2
    variance = stats.sem(pairs.mean(axis=0)) ** 2 + stats.sem(pairs.mean(axis=1)) ** 2
    result = auc_interval(labels, scores)
    assert (result.value, result.variance) == pytest.approx((pairs.mean(), variance))

    order = rng.permutation(len(labels))
    stretched = auc_interval(labels[order], np.exp(scores[order]))
    mirrored = auc_interval(labels, scores, positive=0)
    assert (stretched.value, stretched.variance) == pytest.approx((result.value, variance))
    assert (mirrored.value, mirrored.variance) == pytest.approx((1 - result.value, variance))


def test_counts_of_pairs_do_not_overflow():
    labels, scores = bells(np.random.default_rng(0), 0.8, 100_000, 100_000)
    result = auc_interval(labels, scores)
    assert result.value == pytest.approx(roc_auc_score(labels, scores), rel=1e-12)
    small = auc_interval(labels[::100], scores[::100])
    assert result.variance == pytest.approx(small.variance / 100, rel=0.15)


@pytest.mark.parametrize(
    ("labels", "scores", "auc"),
    [
        ([0, 1, 0, 1], [1e-15, 4e-15, 3e-15, 2e-15], 0.75),
        ([1, 1, 0, 0], [0.1, 0.3, 0.2, 0.4], 0.25),
        ([0, 0, 1, 1], [0.0, 0.0, -0.0, -0.0], 0.5),
        ([0, 1, 0, 1], [-1e308, 1e308, 0, -5e-324], 0.75),
    ],
)
def test_only_equal_scores_tie_and_the_direction_never_flips(labels, scores, auc):
    assert auc_interval(labels, scores).value == auc
    assert compare_auc(labels, scores, [0, 1, 2, 3]).auc_a == auc


def test_words_work_once_the_positive_class_is_named():
    labels, scores = ["ham", "spam", "ham", "spam"], [1, 4, 3, 2]
    assert auc_interval(labels, scores, positive="spam").value == 0.75
    assert compare_auc(labels, scores, scores[::-1], positive="ham").difference == -0.5


@pytest.mark.parametrize(
    ("labels", "scores", "message"),
    [
        (["ham", "spam", "ham", "spam"], [1, 2, 3, 4], "'ham', 'spam'"),
        ([1, 1, 1, 1], [1, 2, 3, 4], "one class only"),
        ([0, 0, 0, 1], [1, 2, 3, 4], "positive class has one case"),
        ([0, 1, 1, 1], [1, 2, 3, 4], "negative class has one case"),
        ([0, 0, 1, 1], [1, np.nan, 3, 4], "NaN.*position 1"),
        ([0, 0, 1, 1], [1, np.inf, 3, 4], "infinite"),
        ([0, 0, 1, 1], [1, 2, 3], "differ in length: 4 against 3"),
        ([0, 0, 1, 1], np.ones((4, 2)), "shape"),
    ],
)
def test_bad_input_names_its_cause(labels, scores, message):
    with pytest.raises(ValueError, match=message):
        auc_interval(labels, scores)
    for pair in (scores, [1, 2, 3, 4]), ([1, 2, 3, 4], scores):
        with pytest.raises(ValueError, match=message):
            compare_auc(labels, *pair)


@pytest.mark.parametrize("level", [0, 1, 95, np.nan])
def test_level_must_be_a_probability(level):
    with pytest.raises(ValueError, match="confidence_level"):
        auc_interval([0, 0, 1, 1], [1, 3, 2, 4], confidence_level=level)


@pytest.mark.parametrize(
    ("scores", "why"), [([1, 2, 3, 4], "do not overlap"), ([7, 7, 7, 7], "All scores are equal")]
)
def test_zero_variance_comes_with_a_caution(scores, why):
    result = auc_interval([0, 0, 1, 1], scores)
    assert result.low == result.high
    assert why in repr(result)


def test_a_sure_difference_with_no_variance_comes_with_a_caution():
    result = compare_auc([0, 0, 1, 1], [7, 7, 7, 7], [1, 2, 3, 4])
    assert (result.difference, result.statistic) == (-0.5, -np.inf)
    assert "means nothing" in repr(result)


def test_against_constant_scores_the_comparison_is_the_interval_shifted():
    labels, scores = bells(np.random.default_rng(0), 0.7, 50, 80)
    alone = auc_interval(labels, scores, confidence_level=0.9)
    paired = compare_auc(labels, scores, np.zeros(130), confidence_level=0.9)
    assert (paired.low, paired.high) == pytest.approx((alone.low - 0.5, alone.high - 0.5))


@pytest.mark.slow
def test_interval_covers_as_promised():
    covered, cautioned = coverage(auc=0.8, positives=100)
    assert covered == pytest.approx(0.95, abs=0.02)
    assert cautioned == 0


@pytest.mark.slow
@pytest.mark.parametrize(("auc", "positives"), [(0.9, 10), (0.99, 50)])
def test_where_the_interval_covers_too_little_it_says_so(auc, positives):
    covered, cautioned = coverage(auc, positives, trials=500)
    assert covered < 0.92
    assert cautioned == 1


@pytest.mark.slow
def test_equally_good_correlated_classifiers_differ_one_time_in_twenty():
    rng = np.random.default_rng(0)
    pvalues = []
    for _ in range(1000):
        labels, shared = bells(rng, 0.8, 60, 120)
        pvalues.append(compare_auc(labels, *rng.normal(shared, 0.5, (2, 180))).pvalue)
    assert np.mean(np.array(pvalues) < 0.05) == pytest.approx(0.05, abs=0.02)


def test_groups_of_one_case_give_delongs_variance():
    rng, labels = np.random.default_rng(0), np.arange(80) % 3 == 0
    a, b = rng.normal(labels, 1, (2, 80))
    for call in (partial(auc_interval, labels, a), partial(compare_auc, labels, a, b)):
        assert call(groups=range(80)).variance == pytest.approx(call().variance, rel=1e-12)


def test_grouped_variance_is_obuchowskis_from_every_pair():
    rng = np.random.default_rng(0)
    labels, scores, groups = (
        rng.integers(2, size=60),
        rng.integers(6, size=60),
        rng.integers(15, size=60),
    )
    wins = (1 + np.sign(np.subtract.outer(scores[labels == 1], scores[labels == 0]))) / 2
    x, y = (
        np.array([np.sum(placed[groups[labels == k] == g] - wins.mean()) for g in set(groups)])
        / len(placed)
        for k, placed in ((1, wins.mean(axis=1)), (0, wins.mean(axis=0)))
    )
    i10, i01, both = len(set(groups[labels == 1])), len(set(groups[labels == 0])), len(x)
    expected = i10 / (i10 - 1) * x @ x + i01 / (i01 - 1) * y @ y + 2 * both / (both - 1) * x @ y
    assert auc_interval(labels, scores, groups=groups).variance == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize("sizes", [[50] * 20, [3, 5, 10, 20, 100] * 4], ids=["equal", "unequal"])
def test_with_shared_subjects_only_the_grouped_interval_and_test_keep_their_word(sizes):
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(40), sizes * 2)
    labels, truth, held = groups >= 20, stats.norm.cdf(1.5 / 2**0.5), []
    for _ in range(300):
        a, b = rng.normal(1.5 * labels + rng.normal(0, 0.3**0.5, (2, 40))[:, groups], 0.7**0.5)
        plain, grouped = (auc_interval(labels, a, groups=one) for one in (None, groups))
        same = compare_auc(labels, a, b, groups=groups).pvalue > 0.05
        held.append([plain.low < truth < plain.high, grouped.low < truth < grouped.high, same])
    plain, grouped, same = np.mean(held, axis=0)
    assert plain < 0.6 and 0.92 <= grouped <= 0.985 and 0.92 <= same <= 0.99


@pytest.mark.slow
def test_with_ten_positives_near_1_only_delongs_interval_fails_and_its_warning_says_so():
    rng, labels, held, warned = np.random.default_rng(0), np.arange(210) < 10, [], []
    for _ in range(300):
        scores = rng.normal(2**0.5 * stats.norm.ppf(0.99) * labels)
        found = [auc_interval(labels, scores, method=method) for method in METHODS]
        held.append([one.low <= 0.99 <= one.high for one in found])
        warned.append(bool(found[1].warnings))
        assert 'method="combined"' in repr(found[0])
    delong, newcombe, combined = np.mean(held, axis=0)
    assert delong < 0.8 and 0.95 <= newcombe < 0.995 and combined >= 0.95
    assert np.mean(warned) < 0.05


@pytest.mark.slow
@pytest.mark.parametrize("copies", [1, 2], ids=["cases", "groups"])
def test_where_the_rare_class_is_more_spread_combined_covers_and_newcombe_warns(copies):
    rng, labels, held, kinds = np.random.default_rng(0), np.arange(2025) < 25, [], []
    truth, cases = stats.norm.cdf(4 / 10**0.5), np.arange(2025).repeat(copies)
    interval = partial(auc_interval, labels[cases], groups=cases if copies > 1 else None)
    for _ in range(600):
        scores = rng.normal(4 * labels, 1 + 2 * labels)[cases]
        newcombe, combined = (interval(scores, method=method) for method in METHODS[1:])
        held.append([one.low <= truth <= one.high for one in (newcombe, combined)])
        kinds += [warning.kind for warning in newcombe.warnings]
        assert combined.low <= newcombe.low and newcombe.high <= combined.high
    newcombe, combined = np.mean(held, axis=0)
    assert newcombe < 0.86 and combined >= 0.92
    assert kinds.count("rare class more spread") > 0.85 * 600


@pytest.mark.parametrize("sign", [1, -1])
def test_with_perfect_separation_the_combined_interval_is_newcombes_with_a_caution(sign):
    labels, scores = np.arange(100) >= 90, sign * np.arange(100)
    newcombe, combined = (auc_interval(labels, scores, method=method) for method in METHODS[1:])
    assert (combined.low, combined.high) == (newcombe.low, newcombe.high)
    assert combined.high - combined.low > 0.05
    # A kind of positive as common as this is missing from one sample of ten in twenty.
    assert (1 - combined.warnings[0].facts["percent"] / 100) ** 10 == pytest.approx(0.05)


def test_with_many_cases_the_combined_interval_is_hardly_wider_than_delongs():
    labels, scores = bells(np.random.default_rng(0), 0.8, 2000, 2000)
    delong, _, combined = (auc_interval(labels, scores, method=method) for method in METHODS)
    assert (combined.low, combined.high) == pytest.approx((delong.low, delong.high), abs=0.001)


@pytest.mark.parametrize("scores", [[1, 2, 3, 4, 5], [1, 4, 2, 3, 5], [5, 4, 3, 2, 1], [1] * 5])
def test_newcombes_interval_keeps_every_auc_that_the_estimate_is_near(scores):
    found = auc_interval([0, 0, 0, 1, 1], scores, 0.9, method="newcombe")
    theta = np.linspace(0, 1, 100_001)
    variance = (
        theta * (1 - theta) * (1 + 1.5 * ((1 - theta) / (2 - theta) + theta / (1 + theta))) / 6
    )
    kept = theta[np.abs(found.value - theta) <= 1.644854 * np.sqrt(variance)]
    assert (found.low, found.high) == pytest.approx((kept[0], kept[-1]), abs=2e-5)


def test_too_few_groups_are_named():
    labels, scores = [0, 0, 0, 0, 1, 1, 1, 1], [1, 5, 2, 3, 4, 6, 0, 7]
    assert "2 negative groups" in repr(auc_interval(labels, scores, groups=list("aabbccdd")))
    with pytest.raises(ValueError, match="positive class has one group only"):
        auc_interval(labels, scores, groups=list("aabbcccc"))
