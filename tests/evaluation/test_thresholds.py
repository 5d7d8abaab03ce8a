import math

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from helpers import LabelledScores, choose_threshold, load_rule, rule_at_threshold, to_log_odds
from helpers._core.messages import InputError
from helpers.evaluation.short_decimals import at_or_just_below, just_above


def cases_of(negatives, positives, **more):
    labels = np.repeat([0, 1], [len(negatives), len(positives)])
    return LabelledScores(labels, np.concatenate([negatives, positives]), **more)


def decisions(false_alarms, negatives, found, positives):
    return cases_of(np.arange(negatives) < false_alarms, np.arange(positives) < found)


def refusal(cases, **limits):
    with pytest.raises(InputError) as caught:
        choose_threshold(cases, **limits)
    return caught.value


@pytest.mark.parametrize(
    ("m", "alpha", "k", "chance"),
    [(299, 0.01, 0, 0.0495), (2000, 0.01, 12, 0.038), (39_880, 0.005, 176, 0.0498)],
)
def test_the_reference_table_and_its_mirror_image(m, alpha, k, chance):
    scores = np.random.default_rng(0).normal(size=m)
    rule = choose_threshold(cases_of(scores, [9.0]), max_fpr=alpha)
    assert rule.decide(scores).sum() == k
    assert stats.beta.sf(alpha, k + 1, m - k) == pytest.approx(chance, rel=0.015)
    assert (rule.n, rule.alpha, rule.beta) == (1, alpha, None)
    mirrored = choose_threshold(cases_of([-9.0], scores), min_recall=1 - alpha)
    assert (~mirrored.decide(scores)).sum() == k
    assert (mirrored.alpha, mirrored.beta) == (None, alpha)


@pytest.mark.parametrize("size", [1, 3], ids=["cases", "groups"])
@pytest.mark.parametrize(("limit", "needed"), [(0.01, 299), (0.001, 2995)])
def test_too_few_says_exactly_how_many_more(limit, needed, size):
    def cases(units, flip):
        scores = np.r_[np.arange(units * size), 1e6]
        groups = np.arange(len(scores)) // size if size > 1 else None
        return LabelledScores((scores == 1e6) != flip, -scores if flip else scores, groups=groups)

    for flip, aim in (False, {"max_fpr": limit}), (True, {"min_recall": 1 - limit}):
        for units in 100, needed - 1:
            error = refusal(cases(units, flip), **aim)
            assert (error.kind, error.facts["needed"]) == ("too few", needed)
            assert error.facts["more"] == needed - units
            assert ("groups" in str(error)) == (size > 1) and ("positive" in str(error)) == flip
        enough = cases(needed, flip)
        assert np.array_equal(choose_threshold(enough, **aim).decide(enough.scores), enough.labels)


def test_two_limits_share_the_risk():
    scores = np.arange(2000.0)
    rule = choose_threshold(cases_of(scores, scores + 2000), max_fpr=0.01, min_recall=0.9)
    allowed = np.flatnonzero(stats.binom.cdf(range(99), 2000, 0.01) <= 0.025).max()
    assert rule.decide(scores).sum() == allowed < 12
    assert (rule.alpha, rule.beta, rule.confidence_level) == (0.01, 0.1, 0.95)
    error = refusal(decisions(0, 300, 30, 30), max_fpr=0.01, min_recall=0.9)
    assert error.facts["more"] == (368 - 300) + (36 - 30)
    assert "68 more" in str(error) and " 6 more" in str(error)


@pytest.mark.parametrize(
    "aim", [{"max_fpr": 0.01}, {"min_recall": 0.9}, {"max_fpr": 0.01, "min_recall": 0.9}]
)
def test_decisions_are_kept_or_refused_with_the_number_that_would_do(aim):
    assert choose_threshold(decisions(1, 1000, 990, 1000), **aim).threshold == 1
    assert refusal(decisions(20, 1000, 800, 1000), **aim).kind == "no threshold"
    error = refusal(decisions(8, 1000, 910, 1000), **aim)
    assert error.kind == "too few"
    growth = error.facts["needed"] / (error.facts["needed"] - error.facts["more"])
    larger = math.ceil(1.1 * growth)
    assert choose_threshold(decisions(*larger * np.array([8, 1000, 910, 1000])), **aim).n == 1
    smaller = math.floor(0.8 * growth)
    assert refusal(decisions(*smaller * np.array([8, 1000, 910, 1000])), **aim).kind == "too few"


@pytest.mark.parametrize(
    ("low", "high", "above_low", "below_high"),
    [
        (0.4995, 0.5002, 0.5, 0.5),
        (0.93217, 0.93481, 0.933, 0.934),
        (0.0, 1.0, 1.0, 1.0),
        (0.0, 0.037, 0.01, 0.03),
        (-0.25, 0.0, -0.2, 0.0),
        (3.0, 4.0, 4.0, 4.0),
        (1e8, 1e8 + 0.5, 100000000.1, 1e8 + 0.5),
        (1 - 2**-53, 1.0, 1.0, 1.0),
        (0.3, 0.1 + 0.2, 0.1 + 0.2, 0.1 + 0.2),
    ],
)
def test_a_threshold_is_a_short_decimal_in_the_gap(low, high, above_low, below_high):
    low, high = np.float64([low, high])
    assert (just_above(low, high), at_or_just_below(high, low)) == (above_low, below_high)


AWKWARD = {
    "ties": lambda z: z.round(1),
    "float32": lambda z: expit(z).astype(np.float32),
    "neighbouring float32s": lambda z: (0.7 + 2e-7 * z).astype(np.float32),
    "neighbouring doubles": lambda z: 1e8 + 1e-7 * z,
    "probabilities of 0 and 1": lambda z: np.clip(z / 4, 0, 1),
    "saturated float32s": lambda z: expit(6 * z).astype(np.float32),
    "tiny": lambda z: expit(40 * z - 400),
    "huge": lambda z: np.sinh(50 * z),
}


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("seed", range(3))
def test_the_saved_and_printed_rule_parts_the_scores_at_the_order_statistic(name, seed, tmp_path):
    labels = np.arange(4000) % 2
    scores = AWKWARD[name](np.random.default_rng(seed).normal(3.0 * labels))
    plain = LabelledScores(labels, scores)
    negative, positive = np.sort(plain.scores0)[-13], np.sort(plain.scores1)[12]
    expected = {"max_fpr": scores > negative, "min_recall": scores >= positive}
    for cases in [plain, to_log_odds(plain)] if plain.could_be_probabilities else [plain]:
        for aim, limit in ("max_fpr", 0.01), ("min_recall", 0.99):
            choose_threshold(cases, **{aim: limit}).save(tmp_path / "rule.json")
            rule = load_rule(tmp_path / "rule.json")
            assert f" {rule.threshold!r} or more" in rule.procedure
            for given in scores, scores.astype(str).astype(float):
                assert np.array_equal(rule.decide(given), expected[aim])


def test_false_alarms_at_a_probability_of_one_cannot_be_cut_off():
    cases = cases_of(np.linspace(0, 1.1, 1000).clip(0, 1), np.ones(50))
    for scaled in cases, to_log_odds(cases):
        assert refusal(scaled, max_fpr=0.01).kind == "no threshold"


def test_with_groups_the_threshold_is_the_lowest_whose_upper_limit_holds():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(200), rng.choice([1, 4, 30], 200))
    labels = rng.random(len(groups)) < 0.2
    scores = rng.normal(3 * labels + rng.normal(size=200)[groups])
    rule = choose_threshold(LabelledScores(labels, scores, groups=groups), max_fpr=0.1)

    def chernoff_bound(threshold):
        held = [scores[~labels & (groups == one)] for one in np.unique(groups[~labels])]
        mean = np.mean([np.mean(part >= threshold) for part in held])
        return math.exp(-len(held) * stats.entropy([mean, 1 - mean], [0.1, 0.9]))

    next_negative = scores[~labels & (scores < rule.threshold)].max()
    assert chernoff_bound(rule.threshold) <= 0.05 < chernoff_bound(next_negative)
    assert rule.group_sizes is None and "random new group" in " ".join(rule.conditions)


@pytest.mark.slow
@pytest.mark.parametrize("world", [stats.norm(), stats.cauchy(), stats.poisson(30)])
def test_the_limit_holds_on_new_cases_where_the_usual_recipe_often_breaks_it(world):
    rng, broken = np.random.default_rng(0), []
    for _ in range(600):
        negatives = world.rvs(500, random_state=rng)
        ours = choose_threshold(cases_of(negatives, [1e9]), max_fpr=0.05).threshold
        broken.append(world.sf(np.array([ours, np.quantile(negatives, 0.95)]) - 1e-9) > 0.05)
    ours, usual = np.mean(broken, axis=0)
    assert ours < 0.06 and usual > 0.4


@pytest.mark.slow
def test_with_unequal_groups_only_the_grouped_limit_holds():
    rng, broken = np.random.default_rng(0), []
    for _ in range(300):
        groups = np.repeat(np.arange(100), rng.choice([1, 3, 100], 100))
        labels = rng.random(len(groups)) < 0.3
        scores = rng.normal(3 * labels + rng.normal(size=100)[groups], 0.2)
        both = [LabelledScores(labels, scores, groups=named) for named in (groups, None)]
        thresholds = [choose_threshold(cases, min_recall=0.9).threshold for cases in both]
        broken.append(stats.norm.sf(thresholds, 3, math.hypot(1, 0.2)) < 0.9)
    grouped, plain = np.mean(broken, axis=0)
    assert grouped <= 0.05 and plain > 0.25


def test_a_fixed_thresholds_bounds_take_half_of_the_risk_each():
    rule = rule_at_threshold(decisions(4, 500, 90, 100), 0.5)
    tails = stats.binom.cdf([4, 10], [500, 100], [rule.alpha, rule.beta])
    assert tails == pytest.approx([0.025, 0.025])
    assert rule.threshold == 0.5 and rule.conditions[0].kind == "fixed threshold"


def test_the_conditions_say_what_is_not_promised():
    cases = decisions(0, 500, 100, 100)
    assert "about recall" in choose_threshold(cases, max_fpr=0.1).conditions[-1]
    assert "about false alarms" in choose_threshold(cases, min_recall=0.5).conditions[-1]


@pytest.mark.parametrize(
    ("aim", "message"),
    [
        ({}, "give max_fpr=, or min_recall="),
        ({"max_fpr": 0}, "max_fpr must lie"),
        ({"min_recall": 95}, "min_recall must lie"),
        ({"max_fpr": 1e-320}, "more than the 500"),
        ({"max_fpr": 0.1, "confidence_level": 1}, "confidence_level"),
    ],
)
def test_bad_input_names_its_cause(aim, message):
    with pytest.raises(ValueError, match=message):
        choose_threshold(decisions(0, 500, 100, 100), **aim)


def test_one_positive_does_not_show_that_more_cases_would_be_useless():
    cases = LabelledScores([0] * 500 + [1], [*range(500), 400])
    with pytest.raises(ValueError, match="29 more") as refusal:
        choose_threshold(cases, max_fpr=0.01)
    assert refusal.value.kind == "too few"
