import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from scipy.special import logit
from sklearn.neighbors import KNeighborsClassifier

from helpers import LabelledScores, Rule, classifier_scores, load_rule, to_log_odds
from helpers._core.results import format_bound
from helpers.scores.log_odds import LogOddsMapping
from helpers.scores.rule import GroupSizes

FULL = Rule(
    threshold=0.1 + 0.2,
    n=3,
    clip=(-1.0, 2.5),
    scale="log-odds",
    mapping=LogOddsMapping(-7.25, 9.0),
    group_sizes=GroupSizes(2, 4, 9),
    positive="bösartig",
    negative="benign",
    alpha=1e-6,
    beta=3e-4,
    conditions=("The groups are independent.",),
    columns={"label": "truth", "score": "p", "group": "patient"},
    source="scans.csv",
)


@pytest.mark.parametrize("dtype", [float, np.float32])
@pytest.mark.parametrize("n", [1, 3, 10])
def test_decisions_are_those_of_exact_decimal_arithmetic(n, dtype):
    tenths = np.random.default_rng(n).integers(11, size=(3000, n))
    means = [Fraction(int(total), 10 * n) for total in np.clip(tenths, 2, 9).sum(axis=1)]
    assert Fraction(7, 10) in means
    decided = Rule(threshold=0.7, n=n, clip=(0.2, 0.9)).decide((tenths / 10).astype(dtype))
    assert decided.tolist() == [mean >= Fraction(7, 10) for mean in means]


def test_a_threshold_just_above_a_score_does_not_take_it_for_a_tie():
    assert not Rule(threshold=np.nextafter(0.7, 1)).decide([0.7])[0]


def test_a_probability_is_decided_alike_in_any_batch():
    held_out = to_log_odds(LabelledScores([0, 0, 1, 1], [0, 0.01, 0.6, 1]))
    rule = Rule.for_scores_like(held_out, threshold=0.0, n=2)
    assert rule.rescale([0, 0.01, 0.6, 1]) == pytest.approx(held_out.scores)
    for others in [0.5, 0.5], [1e-300, 1 - 1e-15]:
        assert rule.decide([[0, 0.7], [1, 0.4], others])[:2].tolist() == [False, True]
    assert np.all(np.diff(rule.rescale([0, 1e-300, 1e-3, 0.5, 1 - 1e-12, 1])) >= 0)


@pytest.mark.parametrize("positive", [0, 1])
def test_a_fitted_classifiers_infinite_log_odds_get_the_ends_of_the_held_out_ones(positive):
    x, y = np.arange(12).reshape(-1, 1), [0, 0, 0, 0, 0, 0, 1, 0, 1, 1, 1, 1]
    model = KNeighborsClassifier(4).fit(x, y)
    cases = classifier_scores(model, x, y, positive=positive)
    log_odds = logit(model.predict_proba(x)[:, positive])
    assert np.isinf(log_odds).any()
    assert Rule.for_scores_like(cases, threshold=0).rescale(log_odds) == pytest.approx(cases.scores)


def test_groups_are_averaged_before_the_clip_and_small_ones_are_refused():
    rule = Rule(threshold=0, n=2, clip=(-1, 1), group_sizes=GroupSizes(2, 2, 2))
    assert rule.decide([[[5, -1], [-1, -1]], [[1, -5], [1, 0]]]).tolist() == [True, False]
    with pytest.raises(ValueError, match="groups of 2 or more"):
        rule.decide(np.zeros((4, 2, 1)))
    with pytest.raises(ValueError, match="Give every score"):
        FULL.decide(np.full((1, 3), 0.5))


@pytest.mark.parametrize(
    ("rule", "scores", "cause"),
    [
        (Rule(threshold=0, n=3), [1, 2, 3], r"shape \(cases, 3\)"),
        (Rule(threshold=0, n=2), [[1, 2], [3]], "differ in length"),
        (Rule(threshold=0), [[1, 2]], r"shape \(cases,\)"),
        (Rule(threshold=0), [1, np.nan], "must be finite"),
        (Rule(threshold=0), ["high"], "real numbers"),
        (Rule(threshold=0.5, scale="probabilities"), [12, 80], "for probabilities"),
        (Rule(threshold=0.5, scale="decisions"), [0, 0.7], "0 or 1"),
    ],
)
def test_scores_that_the_rule_is_not_for_are_refused(rule, scores, cause):
    with pytest.raises(ValueError, match=cause):
        rule.decide(scores)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"n": 2.5}, "whole number"),
        ({"clip": (0, np.inf)}, "clip must be finite"),
        ({"clip": (0, 1, 2)}, r"\(low, high\)"),
        ({"alpha": 5}, "alpha must be a probability"),
        ({"beta": np.nan}, "beta must be a probability"),
        ({"confidence_level": 95}, "between 0 and 1"),
        ({"conditions": "One sentence."}, "list of sentences"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(fields, cause):
    with pytest.raises(ValueError, match=cause):
        Rule(threshold=0, **fields)


def test_a_rule_made_of_lists_and_numpys_numbers_comes_back_the_same(tmp_path):
    rule = Rule(
        threshold=np.float32(0.1),
        n=np.int64(2),
        clip=[0, 1],
        mapping=LogOddsMapping(-5, 5),
        group_sizes=GroupSizes(*np.array([1, 2, 3])),
        positive=1,
        conditions=["One sentence."],
    )
    rule.save(path := tmp_path / "rule.json")
    assert load_rule(path) == rule and rule.threshold == 0.1


def test_a_groups_mean_that_only_rounding_keeps_below_the_threshold_is_a_tie():
    assert np.mean([0.7] * 3) < 0.7
    assert Rule(threshold=0.7, group_sizes=GroupSizes(3, 3, 3)).decide([[[0.7] * 3]])[0]


def test_the_printed_rule_has_the_computed_numbers():
    rule = Rule(threshold=100000000.5, n=2, clip=(0.9999991, 0.9999999), alpha=1.2341e-7)
    text = " ".join(str(rule).split())
    assert all(part in text for part in ("100000000.5", "[0.9999991, 0.9999999]", "1.24e-7"))
    assert [*map(format_bound, [1 - 0.95, 0.005, 1e-6, 0.99991])] == ["0.05", "0.005", "1e-6", "1"]


@pytest.mark.parametrize("rule", [FULL, Rule(threshold=-3)])
def test_a_saved_rule_comes_back_the_same_however_its_json_is_laid_out(rule, tmp_path):
    rule.save(path := tmp_path / "rule.json")
    assert load_rule(path) == rule
    relaid = json.dumps(json.loads(path.read_bytes()), sort_keys=True, ensure_ascii=False)
    path.write_text(relaid.replace(".0,", ",").replace(".0}", "}"), "utf-8-sig")
    assert load_rule(path) == rule


def test_a_file_of_format_version_1_is_read():
    assert load_rule(Path(__file__).parents[1] / "released/rule-version-1.json") == FULL


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format_version": 1', '"format_version": 2', "Install a newer"),
        ('"format_version": 1', '"format_version": "one"', "no format version"),
        ('"n": 3', '"n": 4', "has changed"),
        ('"n": 3', '"n": 3.5', "right kind"),
        ('"n": 3,', "", "has no 'n'"),
        ("0.30000000000000004", "NaN", "right kind"),
        ("0.30000000000000004", "[]", "right kind"),
        ("1e-06", "1e-09", "has changed"),
        ("vanishing-errors rule", "other", "does not say"),
        ('"checksum"', "", "not valid JSON"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(old, new, cause, tmp_path):
    FULL.save(path := tmp_path / "rule.json")
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(ValueError, match=cause):
        load_rule(path)


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    FULL.save(path := tmp_path / "rule.json")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match="rule.json"):
        Rule(threshold=0).save(path)
    assert load_rule(path) == FULL and list(tmp_path.iterdir()) == [path]
