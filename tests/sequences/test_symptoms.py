"""The verdict in awkward worlds: what it names, what it voids, and what it leaves alone."""

import numpy as np
import pandas as pd
import pytest

from helpers import LabelledScores, load_scores, sample_scores_path, to_log_odds, trust_verdict
from helpers.sequences import symptoms
from tests.sequences.worlds import INDEPENDENT, Autoregressive, Subjects

GAUSSIAN = INDEPENDENT["Gaussian"]


def judge(cases):
    verdict = trust_verdict(cases, alpha=1e-6, beta=1e-6)
    return verdict, " ".join(repr(verdict).split())


def drawn(world, seed=0):
    return world.cases(2000, np.random.default_rng(seed))


def rows_of(cases, rows):
    groups = None if cases.groups is None else cases.groups[rows]
    return LabelledScores(cases.labels[rows], cases.scores[rows], groups=groups)


def test_the_rule_leads_and_the_file_and_the_scale_are_named():
    verdict, text = judge(to_log_odds(load_scores(sample_scores_path())))
    rule = verdict.guarantee
    assert text.startswith("On spam_scores.csv") and text.index("Rule") < text.index("Estimate")
    assert verdict.rule.procedure in text and verdict.rule.promise in text
    assert (verdict.rule.clip, verdict.rule.n, verdict.rule.gamma) == (
        rule.clip,
        rule.n,
        rule.gamma,
    )
    assert f"{rule.gamma} is a probability of about {1 / (1 + np.exp(-rule.gamma)):.3}" in text
    assert verdict.level == "supported" and "only if" in text


def test_log_odds_between_0_and_1_are_not_taken_for_probabilities():
    cases = to_log_odds(LabelledScores([0, 1], [0.55, 0.7]))
    assert cases.usual_threshold == 0 and "in log-odds" in judge(cases)[1]
    with pytest.raises(ValueError, match="log-odds already"):
        to_log_odds(cases)


@pytest.mark.parametrize("order", [np.array, np.random.default_rng(0).permutation])
def test_with_shared_subjects_every_promise_counts_groups_and_holds(order):
    world = Subjects(0.3)
    verdict, text = judge(rows_of(drawn(world), order(np.arange(4000))))
    rule = verdict.guarantee
    assert verdict.level == "unsupported" and verdict.counts_groups and not verdict.n_with_margin
    assert f"Take {rule.n} groups" in text and f"n = {verdict.plan.n} groups" in text
    assert 25 <= int(text.split("share about ")[1][:2]) <= 35
    assert max(world.errors(rule.gamma, rule.n, rule.clip)) <= 1e-6
    assert verdict.vote.p0 > 1 - 0.025 ** (1 / 200)  # what 200 groups allow, not 2,000 scores


def test_a_column_of_groups_that_nobody_named_is_pointed_out():
    table = pd.DataFrame({"patient_id": [1, 1, 2, 3], "label": [0, 0, 1, 1], "score": [1, 2, 3, 4]})
    assert "give group='patient_id'" in judge(load_scores(table))[1]
    assert "group=" not in judge(load_scores(table.assign(patient_id=[1, 2, 3, 4])))[1]


def interleaved(rng):
    """Seven subjects take turns, so neighbours are unrelated."""
    own = np.repeat(rng.normal(0, 0.6, (30, 7)), 10, axis=0).ravel()[:2000]
    return rng.normal(own)


@pytest.mark.slow
@pytest.mark.parametrize(
    "scores0",
    [
        lambda rng: Subjects(0.3).draw(2000, rng),
        lambda rng: Autoregressive(0.15).draw(2000, rng),
        lambda rng: np.sign(Autoregressive(0.5).draw(2000, rng)),
        lambda rng: rng.normal(np.linspace(-1.4, -0.6, 2000)),
        lambda rng: np.repeat(rng.normal(-1, 1, 1000), 2),
        lambda rng: interleaved(rng) - 1,
    ],
    ids=["bursts", "AR(1)", "votes in time", "drift", "copies", "turns"],
)
def test_dependence_in_the_order_of_the_rows_voids_every_guarantee(scores0):
    rng = np.random.default_rng(0)
    scores = np.r_[scores0(rng), rng.normal(1, 1, 2000)]
    verdict, text = judge(LabelledScores(np.repeat([0, 1], 2000), scores))
    assert (verdict.level, verdict.guarantee, verdict.vote) == ("unsupported", None, None)
    assert "Dependence: H0" in text and "Dependence: H1" not in text and "95%" not in text


@pytest.mark.slow
def test_groups_that_drift_are_not_independent_either():
    cases = drawn(Autoregressive(0.98))
    verdict, text = judge(LabelledScores(cases.labels, cases.scores, groups=np.arange(4000) // 5))
    assert verdict.guarantee is None and "groups that are near one another" in text


@pytest.mark.slow
@pytest.mark.parametrize(
    "key",
    [
        lambda c: c.scores,
        lambda c: -c.scores,
        lambda c: c.labels * 99 + c.scores,
        lambda c: c.labels,
    ],
)
def test_a_sorted_file_gets_the_same_rule(key):
    cases = drawn(GAUSSIAN)
    before, after = (
        judge(one)[0] for one in (cases, rows_of(cases, key(cases).argsort(stable=True)))
    )
    assert repr(after.guarantee) == repr(before.guarantee)
    assert (
        (after.level == "supported")
        == after.could_check_order
        == (after.reasons[0].kind != "order unknown")
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "draw",
    [lambda rng: rng.normal(size=300), lambda rng: 1.0 * (rng.random(300) < 0.02)],
    ids=["Gaussian", "rare ones"],
)
def test_independent_scores_are_hardly_ever_called_dependent(draw):
    rng, groups = np.random.default_rng(0), np.arange(300) // 5
    samples = [draw(rng) for _ in range(200)]
    assert sum(bool(symptoms.dependence_in_order(one, "H0")) for one in samples) <= 1
    assert sum(bool(symptoms.dependence_in_groups(one, groups, "H0")) for one in samples) <= 3


@pytest.mark.parametrize(
    ("name", "fewest", "most"), [("Gaussian", 0, 0), ("Student's t(4)", 95, 100)]
)
def test_a_long_or_heavy_tail_is_named_and_a_bell_is_not(name, fewest, most):
    samples = [drawn(INDEPENDENT[name], seed) for seed in range(100)]
    assert fewest <= sum(bool(symptoms.heavy_tails(c.scores0, c.scores1)) for c in samples) <= most


def test_a_heavy_tail_is_not_supported_but_its_rule_holds():
    world = INDEPENDENT["Student's t(4)"]
    verdict, text = judge(drawn(world))
    rule = verdict.guarantee
    assert verdict.level == "unsupported" and " tail: the " in text and not verdict.n_with_margin
    assert max(world.errors(rule.gamma, rule.n, rule.clip)) <= 1e-6


@pytest.mark.slow
@pytest.mark.parametrize(("row", "value"), [(3000, -9999), (5, 9999), (5, -9999), (5, 50)])
def test_an_outlier_is_named_and_the_classes_are_not_called_reversed(row, value):
    cases = drawn(GAUSSIAN)
    cases.scores[row] = value
    verdict, text = judge(cases)
    assert f"Outlier: case {row + 1:,}, of H{row // 2000}, scores {value}," in text
    assert "wrong way" not in text and "positive=" not in text and " tail: " not in text
    assert verdict.level != "supported" and verdict.guarantee.n < 40
