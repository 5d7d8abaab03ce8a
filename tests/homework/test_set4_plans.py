"""Set 4: sound methods earn full marks, guesses earn little, and mistakes get their hints."""

from functools import cache

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score
from statsmodels.stats.proportion import proportion_confint

from helpers import SequenceTest, rate_band
from helpers.course.content import ROOT
from helpers.sequences.rate_curves import rate_curve
from tests.homework.parts import (
    Parts,
    check_citations,
    check_forms,
    check_guessing,
    check_hints,
    check_unrelated,
)
from tests.homework.test_sets import SEEDS

SCRIPT = ROOT / "homework" / "set4_plans.py"
pytestmark = [pytest.mark.ci, pytest.mark.xdist_group(SCRIPT.stem)]
each_seed = pytest.mark.parametrize("seed", SEEDS)


def claim(parts):
    return parts.quoted(r"\*\*γ = (\S+)\*\*"), int(parts.quoted(r"\*\*(\d+) grains"))


def dust(parts):
    return 1 / parts.quoted(r"1 - 1 / (\d+)")


def shortest_vote(chance):
    return next(n for n in range(1, 9999, 2) if stats.binom.sf(n // 2, n, chance) <= 1e-6)


def next_odd(number):
    return np.ceil(number) // 2 * 2 + 1


def wrong_votes(test):
    return sorted([np.sum(test.h0.scores >= 0), np.sum(test.h1.scores < 0)], reverse=True)


def upper_limit(count, level=0.95, method="beta"):
    return proportion_confint(count, 4000, 1 - level, method)[1]


def ldp_plan(parts):
    """A search on a grid of thresholds, with the paper's formula."""
    lengths, plans = np.arange(1, 400), []
    for gamma in round(parts.model["plan_gamma"], 2) + np.arange(-0.02, 0.02, 0.002):
        errors = parts.model["test"].errors(gamma, lengths, method="ldp")
        plans.append((lengths[np.maximum(errors.alpha, errors.beta) <= 1e-6][0], gamma))
    return dict(zip(("plan_n", "plan_gamma"), min(plans), strict=True))


def each_network(rows):
    return {
        name: SequenceTest(rows[name][rows.label == 0], rows[name][rows.label == 1])
        for name in "ABCD"
    }


@cache
def mistakes(seed):
    parts = Parts(SCRIPT, seed)
    ours, (gamma, n), mills = parts.model, claim(parts), parts.table("mills")
    test, new, ess = ours["test"], ours["new"], ours["ess"]
    leaky = {
        name: rate_curve(one).balanced_rate
        for name, one in each_network(parts.table("networks")).items()
    }
    gaussian = {
        name: ((one.h1.mean - one.h0.mean) / (one.h0.std + one.h1.std)) ** 2 / 2
        for name, one in each_network(new).items()
    }
    clt, rates, (wrong, fewer) = test.errors(gamma, n, "clt"), test.rates(gamma), wrong_votes(test)
    error, sides = np.sqrt(1 / ess - 1 / 4000), np.array([-1, 1])
    curve = rate_curve(test)
    even_gamma, even_rate = curve.balanced_gamma, curve.balanced_rate
    chernoff_n = np.ceil(np.log(1e6) / even_rate)
    shifted = SequenceTest(mills[ours["shifted"]], test.h1.scores)
    lag_one = mills[ours["dependent"]].autocorr()
    return {
        "rates": {"training": leaky, "Gaussian": gaussian},
        "best": {
            "training": max(leaky, key=leaky.get),
            "AUC": max("ABCD", key=lambda name: roc_auc_score(new.label, new[name])),
            "variances": max(gaussian, key=gaussian.get),
        },
        "alpha": {
            "central limit": clt.alpha,
            "Chernoff": np.exp(-n * rates.i0),
            "swap": ours["beta"],
        },
        "beta": {
            "central limit": clt.beta,
            "Chernoff": np.exp(-n * rates.i1),
            "swap": ours["alpha"],
        },
        "plan_n": {"central limit": n, "Chernoff": chernoff_n},
        "plan_gamma": {"sum": ours["plan_n"] * ours["plan_gamma"], "vendor's": gamma},
        "plan_gamma plan_n": {"only if": (gamma, n), "`plan_n`": (even_gamma, chernoff_n)},
        "ess": {"number of durum": 4000, "common wheat": rates.ess1},
        "rate_interval": {
            "90%": rates.i0 + 1.645 * error * sides,
            "99%": rates.i0 + 2.576 * error * sides,
            "one standard error": rates.i0 + error * sides,
            "leave the ESS out": rates.i0 + 1.96 / np.sqrt(4000) * sides,
            "without subtracting": rates.i0 + 1.96 / np.sqrt(ess) * sides,
            "Gaussian": ((gamma - test.h0.mean) / test.h0.std) ** 2 / 2 + 1.96 * error * sides,
        },
        "dusty_alpha": {
            "speck alone": n * dust(parts),
            "leave the dust out": ours["alpha"],
            "one grain only": ours["alpha"] + dust(parts),
        },
        "wrong_vote": {
            "share of wrong votes": wrong / 4000,
            "5% chance": upper_limit(wrong, 0.9),
            "99%": upper_limit(wrong, 0.99),
            "smaller": upper_limit(fewer),
        },
        "votes": {"share of wrong votes": shortest_vote(wrong / 4000)},
        "shifted_alpha": {
            "central limit": shifted.errors(gamma, n, "clt").alpha,
            "Chernoff": np.exp(-n * shifted.rates(gamma).i0),
            "trial's scores": ours["alpha"],
        },
        "inflation": {
            "standard deviations": np.sqrt(ours["inflation"]),
            "one score": ours["inflation"] / 10,
            "long run": (1 + lag_one) / (1 - lag_one),
            "next neighbours": 1 + 1.8 * lag_one,
            "shuffle": 1,
        },
    }


def shortcuts(seed):
    parts = Parts(SCRIPT, seed)
    ours, (gamma, n) = parts.model, claim(parts)
    advertised, chance = parts.quoted(r"balanced rate of ([\d.]+)"), ours["wrong_vote"]
    chances = {guess: guess for guess in (1e-6, 5e-6, 1e-5, 2e-5, 1e-4)}
    longer = {factor: round(factor * n) for factor in (1.1, 1.2, 1.3, 1.4, 1.5, 2)}
    return {
        "rates": {"advertised": dict.fromkeys("ABCD", advertised)},
        "best rates": {
            share: ("A", dict.fromkeys("ABCD", share * advertised)) for share in (0.5, 0.75, 1)
        },
        "alpha": chances,
        "beta": chances,
        "plan_n": longer | {f"{more} more": n + more for more in (5, 10, 15)},
        "plan_gamma plan_n": {factor: (gamma, length) for factor, length in longer.items()},
        "ess": {guess: guess for guess in (2000, 2500, 3000)},
        "rate_interval": {"widest": (0, 1), "typical": (0.1, 0.15)},
        "dusty_alpha": {factor: factor * n * dust(parts) for factor in (1.3, 1.5, 2, 3)},
        "wrong_vote": {guess: guess for guess in (0.2, 0.25, 0.3)},
        "votes wrong_vote": {guess: (shortest_vote(guess), guess) for guess in (0.2, 0.25, 0.3)},
        "votes": {
            "Hoeffding": next_odd(np.log(1e6) / (2 * (0.5 - chance) ** 2)),
            "Gaussian": next_odd(4.753**2 * chance * (1 - chance) / (0.5 - chance) ** 2),
        },
        "shifted shifted_alpha": {"typical": ("north", 1e-3)},
        "shifted_alpha": {factor: factor * ours["alpha"] for factor in (10, 30, 100, 300)},
        "dependent inflation": {"typical": ("north", 4)},
        "inflation": {guess: guess for guess in (2, 3, 4, 5, 10)},
    }


@each_seed
def test_other_sound_methods_earn_full_marks(seed):
    parts = Parts(SCRIPT, seed)
    ours, mills, (gamma, n) = parts.model, parts.table("mills"), claim(parts)
    test, sticky = ours["test"], mills[ours["dependent"]]
    band = rate_band(test.h0.scores, [gamma], n_resamples=2000, rng=0)
    wilson = upper_limit(wrong_votes(test)[0], method="wilson")
    shifted = SequenceTest(mills[ours["shifted"]], test.h1.scores)
    assert not parts.failures(
        alpha=test.errors(gamma, n, "ldp").alpha,
        beta=test.simulate(gamma, n, trials=20_000, method="importance", rng=0).beta,
        plan_n=ours["plan_n"] + 1,
        rate_interval=(band.low[0], band.high[0]),
        dusty_alpha=n * dust(parts) + ours["alpha"],
        wrong_vote=wilson,
        votes=shortest_vote(wilson),
        shifted_alpha=shifted.errors(gamma, n, "saddlepoint").alpha,
        inflation=1 + 2 * sum((1 - lag / 10) * sticky.autocorr(lag) for lag in range(1, 10)),
    )
    wald = upper_limit(wrong_votes(test)[0], method="normal")
    assert not parts.failures(
        beta=test.errors(gamma, n, "ldp").beta,
        **ldp_plan(parts),
        wrong_vote=wald,
        votes=shortest_vote(wald),
        shifted_alpha=shifted.simulate(gamma, n, trials=5000, method="importance", rng=0).alpha,
    )


def test_shortcuts_and_mistakes_earn_under_a_fifth():
    check_guessing(SCRIPT, mistakes, shortcuts)


@each_seed
def test_the_usual_mistakes_get_their_own_hints(seed):
    check_hints(Parts(SCRIPT, seed), mistakes(seed))


def test_unrelated_wrong_answers_get_no_hint():
    check_unrelated(
        Parts(SCRIPT, SEEDS[0]),
        rates=dict.fromkeys("ABCD", 7),
        alpha=0.9,
        beta=0.9,
        plan_n=700,
        plan_gamma=700,
        ess=7,
        rate_interval=(6, 7),
        dusty_alpha=0.9,
        wrong_vote=0.9,
        votes=7,
        shifted_alpha=1e-15,
        inflation=700,
    )


@each_seed
def test_a_small_slip_in_the_limit_is_not_punished_twice(seed):
    parts = Parts(SCRIPT, seed)
    limit = parts.model["wrong_vote"] + 0.0049
    assert parts.attempt("wrong_vote", limit)
    assert not parts.attempt("votes wrong_vote", (shortest_vote(limit), limit))


def test_wrong_mills_cost_only_their_own_marks():
    parts = Parts(SCRIPT, SEEDS[0])
    lines = parts.failures(shifted=parts.model["dependent"], dependent=parts.model["shifted"])
    assert [line.split("`")[1] for line in lines] == ["shifted", "dependent"]


def test_any_usual_form_is_read_and_a_percentage_is_named():
    shares = ["alpha", "beta", "dusty_alpha", "wrong_vote", "shifted_alpha"]
    check_forms(Parts(SCRIPT, SEEDS[0]), shares)


@pytest.mark.parametrize("name", ["best", "shifted", "dependent"])
def test_the_decisions_differ_among_seeds(name):
    assert len({Parts(SCRIPT, seed).answers[name] for seed in SEEDS}) > 1


def test_the_cited_sections_exist():
    check_citations(SCRIPT)
