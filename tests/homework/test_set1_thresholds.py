"""Set 1: sound methods earn full marks, guesses earn little, and mistakes get their hints."""

from functools import cache

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from helpers import auc_interval
from helpers.course.content import ROOT
from tests.homework.parts import (
    Parts,
    check_citations,
    check_forms,
    check_guessing,
    check_hints,
    check_refused,
    check_unrelated,
)
from tests.homework.test_sets import SEEDS

SCRIPT = ROOT / "homework" / "set1_thresholds.py"
pytestmark = [pytest.mark.ci, pytest.mark.xdist_group(SCRIPT.stem)]
each_seed = pytest.mark.parametrize("seed", SEEDS)
SCANNERS, ALLOYS = ("ultrasound", "xray"), ("aluminium", "bronze", "iron")


def vendor_gamma(parts):
    return parts.quoted(r"Set γ to (\d+\.\d+)")


def line_terms(parts):
    """The prevalence, and the cost of a miss."""
    return parts.quoted(r"vendor_gamma = (\S+),"), parts.model["miss_cost"]


def contract(parts):
    """The misses allowed, the customer's limit, and the good scanner's miss rate."""
    return (
        parts.quoted(r"\*\*misses at most (\d+)"),
        parts.quoted(r"misses under ([\d.]+)%") / 100,
        parts.quoted(r"truly misses ([\d.]+)%") / 100,
    )


def binomial(method, alpha=0.05):
    return lambda k, n: proportion_confint(k, n, alpha, method)


MISTAKEN_INTERVALS = {
    "Wald": binomial("normal"),
    ("90%", "Clopper-Pearson"): binomial("beta", 0.1),
    ("90%", "Wilson"): binomial("wilson", 0.1),
    "99%": binomial("wilson", 0.01),
    "rule of three": lambda _, n: (0, 3 / n),
    "cracks found": lambda k, n: binomial("beta")(n - k, n),
}


def judge_alloys(parts, interval):
    """The verdicts and the intervals that follow from a function of (misses, castings)."""
    gamma, limit = vendor_gamma(parts), parts.model["limit"]
    intervals = {
        alloy: interval(np.sum(scores < gamma), len(scores))
        for alloy, scores in parts.table("alloys").groupby("alloy").score
    }
    verdicts = {
        alloy: "shown" if high <= limit else "refuted" if low > limit else "open"
        for alloy, (low, high) in intervals.items()
    }
    return verdicts, intervals


def alloy_tables(parts, methods):
    """The attempts that these methods make at the intervals, and at the verdicts."""
    judged = {label: judge_alloys(parts, interval) for label, interval in methods.items()}
    intervals = {label: pair[1] for label, pair in judged.items()}
    return (
        {f"miss_intervals[{alloy}]": intervals for alloy in ALLOYS},
        {f"verdicts[{alloy}] miss_intervals": judged for alloy in ALLOYS},
    )


def bootstrap_auc(labels, scores):
    """Resampling each class is drawing the counts of its distinct scores."""
    rng, (levels, places) = np.random.default_rng(0), np.unique(scores, return_inverse=True)
    counts = [np.bincount(places[labels == label], minlength=len(levels)) for label in (0, 1)]
    sound, cracked = (rng.multinomial(c.sum(), c / c.sum(), 2000) / c.sum() for c in counts)
    return np.quantile((cracked * (sound.cumsum(1) - sound / 2)).sum(1), [0.025, 0.975])


def best_rule(parts, prevalence, miss_cost, scanners=SCANNERS, gaussian=False):
    trial, rules = parts.table("trial"), []
    for name in scanners:
        gammas = np.unique(trial[name])
        passed = [
            stats.norm.cdf(gammas, scores.mean(), scores.std())
            if gaussian
            else np.searchsorted(np.sort(scores), gammas) / len(scores)
            for _, scores in trial.groupby("cracked")[name]
        ]
        costs = (1 - prevalence) * (1 - passed[0]) + prevalence * miss_cost * passed[1]
        rules.append((1000 * costs.min(), name, gammas[costs.argmin()]))
    return dict(zip(("cost", "chosen", "gamma"), min(rules), strict=True))


@cache
def mistaken_rules(seed):
    parts = Parts(SCRIPT, seed)
    ours, trial, (prevalence, miss_cost) = parts.model, parts.table("trial"), line_terms(parts)
    favourite, gamma = ours["flagged"].name, vendor_gamma(parts)
    cost = ours["line_cost"](ours["labels"], trial[favourite].values, gamma, prevalence, miss_cost)
    return {
        "vendor's": {"chosen": favourite, "gamma": gamma, "cost": cost},
        "trial's own mix": best_rule(parts, trial.cracked.mean(), miss_cost),
        "costs the same": best_rule(parts, prevalence, 1),
        "count equally": best_rule(parts, 0.5, 1),
        "both scanners": best_rule(parts, prevalence, miss_cost, {*SCANNERS} - {ours["chosen"]}),
    }


def auc_mistakes(labels, scores):
    auc, pairs = auc_interval(labels, scores).value, labels.sum() * (1 - labels).sum()
    return {
        "90%": auc_interval(labels, scores, 0.9),
        "99%": auc_interval(labels, scores, 0.99),
        "every pair": proportion_confint(auc * pairs, pairs),
        "swapped": auc_interval(1 - labels, scores),
    }


@cache
def mistakes(seed):
    """These are wrong at every seed."""
    parts = Parts(SCRIPT, seed)
    ours, trial, rules = parts.model, parts.table("trial"), mistaken_rules(seed)
    cracked, flagged, right_cost = trial.cracked == 1, ours["flagged"], ours["line_cost"]
    (allowed, strict, good), sizes = contract(parts), np.arange(1, 3000)
    on_the_limit, if_good = stats.binom(sizes, strict), stats.binom(ours["needed"], good)
    by_gaussian = stats.norm.cdf(allowed, on_the_limit.mean(), on_the_limit.std())
    alloy_intervals, _ = alloy_tables(parts, MISTAKEN_INTERVALS)
    return alloy_intervals | {
        "alarms": {
            "trial's own mix": 1000 * flagged.mean(),
            "cracked castings alone": ours["true_alarms"],
            "sound castings alone": ours["false_alarms"],
        },
        "line_precision": {
            "in the trial": cracked[flagged].mean(),
            "recall": flagged[cracked].mean(),
        },
        "line_cost": {
            "> for >=": lambda y, t, gamma, *terms: right_cost(y, t, gamma + 1e-9, *terms),
            "own mix": lambda y, t, gamma, _, cost: right_cost(y, t, gamma, y.mean(), cost),
            "one casting": lambda *arguments: right_cost(*arguments) / 1000,
        },
        "ultrasound_auc": auc_mistakes(trial.cracked, trial.ultrasound),
        "xray_auc": auc_mistakes(trial.cracked, trial.xray),
        "gamma": {hint: rule["gamma"] for hint, rule in rules.items()},
        "cost": {
            hint: rules[hint]["cost"]
            for hint in ("trial's own mix", "costs the same", "both scanners")
        },
        "needed": {
            "two-sided": sizes[on_the_limit.cdf(allowed) <= 0.025][0],
            "fewer misses": sizes[on_the_limit.cdf(allowed - 1) <= 0.05][0],
            "Gaussian": sizes[by_gaussian <= 0.05][0],
        },
        "pass_chance": {"exactly": if_good.pmf(allowed), "fewer misses": if_good.cdf(allowed - 1)},
    }


def auc_shortcuts(labels, scores):
    auc = auc_interval(labels, scores).value
    return {
        "widest": (0, 1),
        "a share of the rows": proportion_confint(auc * len(labels), len(labels)),
        **{margin: (auc - margin, auc + margin) for margin in (0.005, 0.01, 0.02)},
    }


def shortcuts(seed):
    """Guesses, and slips that are sometimes too small to matter."""
    parts = Parts(SCRIPT, seed)
    ours, trial, rules = parts.model, parts.table("trial"), mistaken_rules(seed)
    (allowed, strict, good), sizes = contract(parts), np.arange(1, 3000)
    if_all_sound = ours["true_alarms"] + 1000 * ours["flagged"][trial.cracked == 0].mean()
    blind = {"widest": lambda *_: (0, 1), "up to the limit": lambda *_: (0, ours["limit"])}
    alloy_intervals, _ = alloy_tables(parts, blind)
    _, alloy_verdicts = alloy_tables(parts, blind | MISTAKEN_INTERVALS)
    return {
        "alarms": {"all sound": if_all_sound, **{guess: guess for guess in (50, 100, 150)}},
        "line_precision": {
            "all sound": ours["true_alarms"] / if_all_sound,
            **{guess: guess for guess in (0.1, 0.25, 0.5)},
        },
        "line_cost": {"the visible case": lambda *_: 625},
        "ultrasound_auc": auc_shortcuts(trial.cracked, trial.ultrasound),
        "xray_auc": auc_shortcuts(trial.cracked, trial.xray),
        "gamma": {"typical": 200},
        "cost": {
            **{label: rules[label]["cost"] for label in ("vendor's", "count equally")},
            **{guess: guess for guess in (100, 200, 500)},
        },
        "chosen gamma cost": {
            **{label: (one["chosen"], one["gamma"], one["cost"]) for label, one in rules.items()},
            **{guess: (ours["chosen"], 200, guess) for guess in (100, 200, 500)},
        },
        **alloy_intervals,
        **alloy_verdicts,
        "needed": {
            "Poisson": sizes[stats.poisson.cdf(allowed, sizes * strict) <= 0.05][0],
            "rule of three": np.ceil(3 / strict),
            **{guess: guess for guess in (100, 200, 300)},
        },
        "pass_chance": {
            "failing": stats.binom.sf(allowed, ours["needed"], good),
            **{guess: guess for guess in (0.05, 0.5, 0.8, 0.95)},
        },
        "pass_chance needed": {"a sure pass": (1, 1)},
    }


@each_seed
def test_other_sound_methods_earn_full_marks(seed):
    parts = Parts(SCRIPT, seed)
    for method in "wilson", "jeffreys", "agresti_coull":
        verdicts, intervals = judge_alloys(parts, binomial(method))
        assert not parts.failures(verdicts=verdicts, miss_intervals=intervals), method
    trial = parts.table("trial")
    for name in SCANNERS:
        data = trial.cracked.values, trial[name].values
        found = [auc_interval(*data, method=method) for method in ("newcombe", "combined")]
        for interval in *found, bootstrap_auc(*data):
            assert not parts.failures(**{f"{name}_auc": interval})
    assert not parts.failures(**best_rule(parts, *line_terms(parts), gaussian=True))


def test_shortcuts_and_mistakes_earn_under_a_fifth():
    check_guessing(SCRIPT, mistakes, shortcuts)


@each_seed
def test_the_usual_mistakes_lose_their_part_and_get_their_hint(seed):
    check_refused(Parts(SCRIPT, seed), mistakes(seed))
    check_hints(Parts(SCRIPT, seed), mistakes(seed))


def test_unrelated_wrong_answers_get_no_hint():
    check_unrelated(
        Parts(SCRIPT, SEEDS[0]),
        alarms=999,
        line_precision=0.001,
        line_cost=lambda *_: 625,
        ultrasound_auc=(0.5, 0.6),
        xray_auc=(0.5, 0.6),
        gamma=1,
        cost=9999,
        miss_intervals=dict.fromkeys(ALLOYS, (0.4, 0.6)),
        needed=5000,
        pass_chance=0.9999,
    )


@each_seed
def test_a_wrong_part_costs_only_its_own_marks(seed):
    parts = Parts(SCRIPT, seed)
    ours, (allowed, _, good) = parts.model, contract(parts)
    verdict = "open" if ours["verdicts"]["iron"] == "shown" else "shown"
    needed = ours["needed"] + 20
    for part, changes in {
        "alarms": {"alarms": ...},
        "line_precision": {"line_precision": ...},
        "chosen": {"chosen": ({*SCANNERS} - {ours["chosen"]}).pop()},
        "gamma": {"gamma": ...},
        "cost": {"cost": "unsure"},
        "verdicts[iron]": {"verdicts": ours["verdicts"] | {"iron": verdict}},
        "needed": {"needed": needed, "pass_chance": stats.binom.cdf(allowed, needed, good)},
    }.items():
        assert parts.lost(**changes) == {part}


def test_any_usual_form_is_read_and_a_percentage_is_named():
    shares = ["line_precision", "ultrasound_auc", "xray_auc", "pass_chance"]
    check_forms(Parts(SCRIPT, SEEDS[0]), shares)


def test_the_decisions_differ_among_seeds():
    found = [Parts(SCRIPT, seed).model for seed in (2, 4)]
    assert {one["chosen"] for one in found} == set(SCANNERS)
    assert {one["flagged"].name == one["chosen"] for one in found} == {True, False}
    assert len({tuple(one["verdicts"].values()) for one in found}) > 1


def test_the_cited_sections_exist():
    check_citations(SCRIPT)
