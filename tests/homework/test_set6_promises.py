"""Set 6: sound methods earn full marks, guesses earn little, and mistakes get their hints."""

from functools import cache

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import brentq

from helpers import SequenceTest
from helpers.course.content import ROOT
from tests.homework.parts import Parts, check_forms, check_guessing, check_hints, check_unrelated
from tests.homework.test_sets import SEEDS

SCRIPT = ROOT / "homework" / "set6_promises.py"
pytestmark = [pytest.mark.ci, pytest.mark.xdist_group(SCRIPT.stem)]
each_seed = pytest.mark.parametrize("seed", SEEDS)
RULE = "rule_n rule_clip rule_gamma"
WALD = 0, -9.21, 9.21


@pytest.fixture(autouse=True, scope="module")
def _answers_have_the_whole_rule():
    """Question 2's parts are named after `rule_n`, but they read two more answers."""
    for parts in (Parts(SCRIPT, seed) for seed in SEEDS):
        parts.answers |= {name: parts.model[name] for name in RULE.split()}


def adjustment_coefficient(values, chances=None):
    return brentq(lambda s: np.average(np.exp(s * values), weights=chances) - 1, 0.01, 10)


def thresholds(theta0, theta1):
    return 0, -np.log(1e4) / theta1, np.log(1e4) / theta0


def lead_of(parts, true, rival):
    flakes = parts.table("flakes")
    return (flakes[rival] - flakes[true])[flakes.plastic == true].round(2)


def misread(parts):
    """The flakes that are misread, with a column for what each is read as."""
    flakes = parts.table("flakes")
    read_as = flakes.drop(columns="plastic").idxmax(axis=1)
    return flakes.assign(read_as=read_as)[read_as != flakes.plastic]


def flakes_averaged(parts):
    return int(parts.quoted(r"\*\*(\d+) independent flakes"))


def simulated_size(scores, stopping_rule, rng):
    gamma, lower, upper = stopping_rule
    sums, flakes = np.zeros(20_000), 0
    while len(sums):
        flakes += len(sums)
        sums += rng.choice(scores, len(sums)) - gamma
        sums = sums[(lower < sums) & (sums < upper)]
    return flakes / 20_000


@each_seed
def test_other_sound_methods_earn_full_marks(seed):
    parts = Parts(SCRIPT, seed)
    ours, rng = parts.model, np.random.default_rng(1)
    test, clipped = ours["test"], (ours["clipped0"], ours["clipped1"])
    medians = np.median(ours["scores0"]), np.median(ours["scores1"])
    by_hand = test.guarantee(medians).plan(1e-6, 1e-6)
    worst = test.guarantee(ours["clip"])
    benchmark = thresholds(
        adjustment_coefficient(worst.h0.values, worst.h0.chances),
        adjustment_coefficient(-worst.h1.values, worst.h1.chances),
    )
    sums = rng.choice(clipped[0], ours["sums"].shape).cumsum(axis=1)
    lead = lead_of(parts, *ours["closest_pair"])
    assert not parts.failures(
        unseen_risk=ours["patched"].n * 3 / len(ours["scores0"]),
        rule_clip=by_hand.clip,
        rule_n=by_hand.n,
        rule_gamma=by_hand.gamma,
        undecided=np.mean(np.abs(sums).max(axis=1) < 9.21),
        stopping_rule=benchmark,
        mean_flakes=np.mean([simulated_size(scores, benchmark, rng) for scores in clipped]),
        closest_rate=-np.log(np.exp(np.outer(np.linspace(0, 3, 301), lead)).mean(axis=1).min()),
        worst_error=SequenceTest(lead, -lead)
        .errors(0, flakes_averaged(parts), "saddlepoint")
        .alpha,
    )


@cache
def mistakes(seed):
    parts = Parts(SCRIPT, seed)
    ours = parts.model
    test, patched, promise = ours["test"], ours["patched"], ours["promise"]
    pet, pvc, m = ours["clipped0"], ours["clipped1"], len(ours["scores0"])

    def plug_in(clip):
        return SequenceTest(ours["scores0"].clip(*clip), ours["scores1"].clip(*clip))

    estimates = plug_in(patched.clip).errors(0.0, patched.n)
    unshared = test.guarantee(patched.clip, confidence_level=0.9).errors(0.0, patched.n)
    fixed = plug_in(ours["rule_clip"]).plan(1e-6, 1e-6)
    by_sample = thresholds(ours["theta"], adjustment_coefficient(-pvc))
    inside = np.abs(ours["sums"]) < 9.21
    one_more = ours["sums"][:, -1] + np.random.default_rng(1).choice(pet, len(inside))
    commonest = misread(parts).value_counts(["plastic", "read_as"]).idxmax()
    lead = lead_of(parts, *ours["closest_pair"])
    return {
        "unseen_risk": {
            "one flake": ours["outlier_share"],
            "two-sided": 1 - (1 - stats.binomtest(0, m).proportion_ci().high) ** patched.n,
            "PVC flakes too": patched.n * 3 / (2 * m),
        },
        "patched_bounds": {
            "plug-in": (estimates.alpha, estimates.beta),
            "each band": (unshared.alpha, unshared.beta),
            "wrong way round": ours["patched_bounds"][::-1],
        },
        RULE: {
            "plug-in": (fixed.n, ours["rule_clip"], fixed.gamma),
            "search": (2 * ours["rule_n"], ours["rule_clip"], ours["rule_gamma"]),
        },
        "theta": {
            "vendor's word": 1,
            "unclipped": adjustment_coefficient(ours["scores0"]),
            "PVC": adjustment_coefficient(-pvc),
            "Gaussian": -2 * pet.mean() / pet.var(),
        },
        "quick_alpha": {
            "bound from θ": np.exp(-9.21 * ours["theta"]),
            "Is it β": plug_in(ours["clip"]).sequential(*WALD).beta,
        },
        "undecided": {
            "one flake early": inside[:, :-1].all(axis=1).mean(),
            "too many": np.mean(inside.all(axis=1) & (np.abs(one_more) < 9.21)),
            "are decided": 1 - ours["undecided"],
        },
        "stopping_rule": {
            "plug-in": by_sample,
            "near to 0": (promise.gamma, 2 * promise.lower, 2 * promise.upper),
        },
        "mean_flakes": {"PET bales alone": promise.mean_n0, "PVC bales alone": promise.mean_n1},
        "closest_rate": {
            "commonest": ours["pair_rates"][commonest],
            "Gaussian": lead.mean() ** 2 / (2 * lead.var()),
        },
        "closest_pair closest_rate": {
            "only if": (commonest, ours["pair_rates"][commonest]),
            "true plastic and then": (ours["closest_pair"][::-1], ours["closest_rate"]),
        },
        "worst_error": {
            "mean over the five": np.mean(list(ours["union_bounds"].values())),
            "exponent alone": np.exp(-flakes_averaged(parts) * ours["closest_rate"]),
            "single flakes": misread(parts).plastic.value_counts().max() / 1500,
        },
    }


def shortcuts(seed):
    parts = Parts(SCRIPT, seed)
    ours, allowed = parts.model, parts.quoted(r"at most a share \*\*([\d.]+)")
    n, clip, wide = int(ours["patched"].n), np.array(ours["clip"]), ours["patched"].clip
    rules = {f"{by} drafts": (round(by * n), clip / 2, 0) for by in (0.5, 0.75, 1, 1.5)}
    rules |= {"the quick mode's clip": (n, clip, 0), "the patch": (n, wide, 0)}
    alphas = {guess: guess for guess in (1e-7, 1e-6, 1e-4, 1e-3, 0.01)}
    errors = {by: min(1, by * allowed) for by in (0.03, 0.1, 0.3, 1, 3, 10)}
    errors |= {f"typical {guess}": guess for guess in (0.001, 0.003, 0.01)}
    return {
        "unseen_risk": {guess: guess for guess in (0.01, 0.02, 0.03, 0.05)},
        "patched_bounds": {guess: (guess, guess) for guess in (1e-6, 1e-4, 1e-3)},
        RULE: rules,
        RULE.replace("rule_n", "rule_n[speed]"): rules,
        "theta": {guess: guess for guess in (0.5, 1.5, 2)},
        "quick_alpha": alphas,
        "quick_is_safe quick_alpha": {
            label: (guess <= 1e-4, guess) for label, guess in alphas.items()
        },
        "undecided": {guess: guess for guess in (0.05, 0.1, 0.2, 0.5)},
        "stopping_rule": {"Wald's": WALD}
        | {f"{by} clips": (0, *(by * clip)) for by in (2, 2.5, 3)},
        "mean_flakes stopping_rule": {guess: (guess, WALD) for guess in (5, 10)},
        "closest_rate": {guess: guess for guess in (0.2, 0.3, 0.5)},
        "closest_pair closest_rate": {"typical": (("HDPE", "LDPE"), 0.3)},
        "worst_error": errors,
        "sorter_passes worst_error": {
            label: (guess <= allowed, guess) for label, guess in errors.items()
        },
    }


def test_shortcuts_and_mistakes_earn_under_a_fifth():
    check_guessing(SCRIPT, mistakes, shortcuts)


@each_seed
def test_the_usual_mistakes_get_their_own_hints(seed):
    check_hints(Parts(SCRIPT, seed), mistakes(seed))


def test_unrelated_wrong_answers_get_no_hint():
    check_unrelated(
        Parts(SCRIPT, SEEDS[0]),
        unseen_risk=0.7,
        patched_bounds=(0.7, 0.7),
        rule_n=1,
        theta=70,
        quick_alpha=0.9,
        undecided=1e-5,
        stopping_rule=(0, -0.1, 0.1),
        mean_flakes=70_000,
        closest_rate=7,
        worst_error=0.99,
    )


def test_a_wrong_decision_costs_only_its_own_marks():
    parts = Parts(SCRIPT, SEEDS[0])
    wrong = {name: not parts.model[name] for name in ("quick_is_safe", "sorter_passes")}
    wrong["closest_pair"] = parts.model["closest_pair"][::-1]
    assert parts.lost(**wrong) == set(wrong)


def test_a_guaranteed_rule_that_is_a_little_long_earns_half():
    parts = Parts(SCRIPT, SEEDS[0])
    shortest = parts.quoted(r"_n <= (\d+), \"`rule_n` is more than 15%") / 1.15
    assert parts.lost(rule_n=round(1.25 * shortest)) == {"rule_n[speed]"}


def test_any_usual_form_is_read_and_a_percentage_is_named():
    shares = ["unseen_risk", "patched_bounds", "quick_alpha", "undecided", "worst_error"]
    check_forms(Parts(SCRIPT, SEEDS[0]), shares)


def test_the_decisions_differ_among_seeds():
    for name in "quick_is_safe", "closest_pair", "sorter_passes":
        assert len({Parts(SCRIPT, seed).answers[name] for seed in SEEDS}) > 1, name
