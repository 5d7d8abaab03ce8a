"""Set 3: sound methods earn full marks, guesses earn little, and mistakes get their hints."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats
from sklearn.linear_model import LogisticRegression

from helpers import SequenceTest
from helpers.course.content import ROOT
from tests.homework.parts import (
    Parts,
    check_citations,
    check_forms,
    check_guessing,
    check_hints,
    check_unrelated,
)
from tests.homework.test_sets import SEEDS

SCRIPT = ROOT / "homework" / "set3_sequences.py"
pytestmark = [pytest.mark.ci, pytest.mark.xdist_group(SCRIPT.stem)]
each_seed = pytest.mark.parametrize("seed", SEEDS)


def vendor_rule(parts):
    return parts.quoted(r"with γ = (\S+)\."), int(parts.quoted(r"average \$n\$ = (\d+)"))


def targets(parts):
    return parts.quoted(r"plan\(alpha=(\S+),"), parts.quoted(r", beta=(\S+)\)")


def old_radar(parts, scores):
    log, tracks = parts.table("old_log"), parts.table("old_tracks")
    means = tracks.pattern.map(scores).groupby(tracks.track).mean()
    return {
        "pattern_scores": scores,
        "evidence": log.pattern[log.drone == 1].map(scores).mean(),
        "drone_tracks": means.index[means >= 0],
    }


def ldp_plan(parts):
    """A search on a grid of thresholds, with the paper's formula."""
    found, (alpha, beta), plans = parts.model, targets(parts), []
    lengths = np.arange(1, 400)
    for gamma in round(found["plan_gamma"], 2) + np.arange(-0.035, 0.04, 0.005):
        errors = found["test"].errors(gamma, lengths, method="ldp")
        plans.append((lengths[(errors.alpha <= alpha) & (errors.beta <= beta)][0], gamma))
    return dict(zip(("plan_n", "plan_gamma"), min(plans), strict=True))


def even(test, ratio=1):
    """The γ at which I0 is `ratio` times I1, and I0 there."""
    gamma = optimize.brentq(
        lambda gamma: test.rates(gamma).i0 - ratio * test.rates(gamma).i1,
        test.h0.mean,
        test.h1.mean,
        xtol=1e-4,
    )
    return gamma, test.rates(gamma).i0


@cache
def mistakes(seed):
    parts = Parts(SCRIPT, seed)
    ours, (gamma, n), (alpha, beta) = parts.model, vendor_rule(parts), targets(parts)
    test, field_gamma = ours["test"], parts.quoted(r"field_gamma = (\S+)")
    pooled = SequenceTest(*(scores for _, scores in parts.table("echoes").groupby("drone").score))
    log, scores = parts.table("old_log"), pd.Series(ours["pattern_scores"])
    counts = pd.crosstab(log.pattern, log.drone)
    with_prior = old_radar(parts, np.log(counts[1] / counts[0]))
    means = np.array([test.h0.mean, test.h1.mean])
    spreads = np.array([test.h0.std, test.h1.std])
    z = np.ptp(means) / spreads.sum()
    pooled_gamma, pooled_exponent = even(pooled)
    clt = test.plan(alpha, beta, method="clt")
    chernoff_gamma, chernoff_rate = even(test, np.log(alpha) / np.log(beta))
    chernoff_n = np.ceil(-np.log(alpha) / chernoff_rate)
    fields = dict(list(parts.table("airfields").groupby("airfield").score))

    def alarms(n):
        return {name: np.sum(t.rolling(n).mean() >= field_gamma) for name, t in fields.items()}

    return {
        "pattern_scores": {
            "share of drones": with_prior["pattern_scores"],
            "upside down": -scores,
            "ratios themselves": np.exp(scores),
            "base 2": scores / np.log(2),
            "base 10": scores / np.log(10),
        },
        "evidence": {
            "share of drones": with_prior["evidence"],
            "other direction": stats.entropy(counts[0], counts[1]),
            "plain mean": scores.mean(),
            "base 2": ours["evidence"] / np.log(2),
        },
        "drone_tracks": {
            "share of drones": with_prior["drone_tracks"],
            "majority vote": old_radar(parts, np.sign(scores))["drone_tracks"],
            "upside down": old_radar(parts, -scores)["drone_tracks"],
        },
        "clt_alpha": {
            "training": pooled.errors(gamma, n, "clt").alpha,
            "one echo": test.errors(gamma, 1, "clt").alpha,
        },
        "alpha": {
            "central limit": ours["clt_alpha"],
            "training": pooled.errors(gamma, n).alpha,
            "Chernoff": np.exp(-n * ours["exponents"][0]),
            "simulation": 0,
        },
        "exponents": {
            "Gaussian": ((gamma - means) / spreads) ** 2 / 2,
            "training": (pooled.rates(gamma).i0, pooled.rates(gamma).i1),
            "wrong order": ours["exponents"][::-1],
        },
        "even_gamma": {
            "midway": means.mean(),
            "Gaussian": means[0] + z * spreads[0],
            "training": pooled_gamma,
        },
        "even_exponent": {
            "Gaussian": z**2 / 2,
            "training": pooled_exponent,
            "vendor's threshold": min(ours["exponents"]),
        },
        "plan_n": {"central limit": clt.n, "Chernoff": chernoff_n},
        "plan_gamma": {
            "sum": ours["plan_n"] * ours["plan_gamma"],
            "question 3": ours["even_gamma"],
        },
        "plan_gamma plan_n": {
            "only if": (clt.gamma, clt.n),
            "`plan_n`": (chernoff_gamma, chernoff_n),
        },
        "forecast": {
            "central limit": test.errors(field_gamma, 4, "clt").alpha,
            "training": pooled.errors(field_gamma, 4).alpha,
            "one echo": test.errors(field_gamma, 1).alpha,
            "Chernoff": np.exp(-4 * test.rates(field_gamma).i0),
        },
        "false_alarms": {"single echoes": alarms(1), "sliding window": alarms(4)},
    }


def shortcuts(seed):
    parts = Parts(SCRIPT, seed)
    ours, (gamma, n) = parts.model, vendor_rule(parts)
    limit, promised = parts.quoted(r"alpha <= (\S+)"), parts.quoted(r"false alarm is (\S+)\. ")
    tracks = parts.table("airfields").groupby("airfield").size() / 4
    scaled = {f"{factor} limits": factor * limit for factor in (0.01, 0.1, 0.5, 1, 2, 10, 100)}
    return {
        "pattern_scores": {"zeros": dict.fromkeys("ABCDEF", 0)},
        "evidence": {guess: guess for guess in (0.2, 0.3, 0.5)},
        "drone_tracks": {"all": range(1, 41)},
        "clt_alpha": {factor: min(1, factor * promised) for factor in (10, 100, 1000)},
        "alpha": scaled | {guess: guess for guess in (1e-6, 1e-5, 5e-5)},
        "contract_met alpha": {
            (label, met): (met, guess) for label, guess in scaled.items() for met in (True, False)
        },
        "even_gamma": {"zero": 0, "the vendor's": gamma},
        "even_exponent": {
            "typical": 0.3,
            "mean": np.mean(ours["exponents"]),
            "geometric mean": stats.gmean(ours["exponents"]),
        },
        "plan_n": {"typical": 40, "twice": 2 * n, "thrice": 3 * n},
        "plan_gamma plan_n": {"the vendor's γ": (gamma, ours["plan_n"]), "twice": (gamma, 2 * n)},
        "forecast": {
            "lowest share": (pd.Series(ours["false_alarms"]) / tracks).min(),
            **{guess: guess for guess in (0.005, 0.01, 0.02)},
        },
        "failing false_alarms forecast": {
            "typical": (["coast"], dict.fromkeys(tracks.index, 30), 0.01)
        },
        "failing": {"all": tracks.index, "none": []},
    }


@each_seed
def test_other_sound_methods_earn_full_marks(seed):
    parts = Parts(SCRIPT, seed)
    test, rule, log = parts.model["test"], vendor_rule(parts), parts.table("old_log")
    field_gamma = parts.quoted(r"field_gamma = (\S+)")
    fit = LogisticRegression(class_weight="balanced")
    fit.fit(pd.get_dummies(log.pattern).values, log.drone)
    scores = dict(zip("ABCDEF", fit.decision_function(np.eye(6)), strict=True))
    grid = round(parts.model["even_gamma"], 2) + np.arange(-0.02, 0.02, 0.002)
    slower = np.minimum(test.rates(grid).i0, test.rates(grid).i1)
    assert not parts.failures(
        alpha=test.errors(*rule, method="ldp").alpha,
        forecast=test.errors(field_gamma, 4, method="saddlepoint").alpha,
        even_gamma=grid[slower.argmax()],
        even_exponent=slower.max(),
        **ldp_plan(parts),
        **old_radar(parts, scores),
    )
    assert not parts.failures(
        alpha=test.simulate(*rule, trials=10_000, method="importance", rng=0).alpha,
        forecast=test.simulate(field_gamma, 4, trials=400_000, rng=0).alpha,
    )


def test_shortcuts_and_mistakes_earn_under_a_fifth():
    check_guessing(SCRIPT, mistakes, shortcuts)


@each_seed
def test_the_usual_mistakes_get_their_own_hints(seed):
    check_hints(Parts(SCRIPT, seed), mistakes(seed))


def test_unrelated_wrong_answers_get_no_hint():
    check_unrelated(
        Parts(SCRIPT, SEEDS[0]),
        pattern_scores=dict.fromkeys("ABCDEF", 7),
        evidence=7,
        drone_tracks=[7],
        clt_alpha=0.9,
        alpha=0.9,
        exponents=(7, 7),
        even_gamma=700,
        even_exponent=7,
        plan_n=700,
        plan_gamma=700,
        forecast=0.99,
        false_alarms={"coast": 0, "forest": 0, "moor": 0},
        failing=[],
    )


def test_a_wrong_decision_costs_only_its_own_mark():
    parts = Parts(SCRIPT, SEEDS[0])
    lines = parts.failures(contract_met=not parts.model["contract_met"], failing=[])
    assert [line.split("`")[1] for line in lines] == ["contract_met", "failing"]


def test_any_usual_form_is_read_and_a_percentage_is_named():
    check_forms(Parts(SCRIPT, SEEDS[0]), shares=["clt_alpha", "alpha", "forecast"])


def test_the_decisions_differ_among_seeds():
    for name in "drone_tracks", "contract_met", "plan_n", "failing":
        assert len({str(Parts(SCRIPT, seed).answers[name]) for seed in SEEDS}) > 1, name


def test_the_cited_sections_exist():
    check_citations(SCRIPT)
