"""Set 5: sound methods earn full marks, guesses earn little, and mistakes get their hints."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy import stats
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import QuantileTransformer, SplineTransformer
from statsmodels.stats.proportion import proportion_confint

from helpers import SequenceTest
from helpers.course.content import ROOT
from helpers.sequences.rate_curves import rate_curve
from tests.homework.parts import (
    A_FIFTH_OF_THE_MARKS,
    Parts,
    check_forms,
    check_guessing,
    check_hints,
    check_unrelated,
    entries,
)
from tests.homework.test_sets import SEEDS

SCRIPT = ROOT / "homework" / "set5_groups.py"
pytestmark = [pytest.mark.ci, pytest.mark.xdist_group(SCRIPT.stem)]
each_seed = pytest.mark.parametrize("seed", SEEDS)


def prevalence(parts):
    return parts.quoted(r"(\d+)% are worn") / 100


def in_the_fleet(parts, log_odds):
    return expit(log_odds + logit(prevalence(parts)))


def window_length(parts):
    return int(parts.quoted(r"(\d+) recordings in a row"))


def healthy_scores(parts):
    """A row for each healthy pump."""
    return parts.model["healthy"].score.to_numpy().reshape(500, 48)


def wrong_windows(parts):
    windows = sliding_window_view(healthy_scores(parts), window_length(parts), axis=1)
    return windows.mean(axis=2) >= 0


def counted_in_range(parts):
    """How many of question 1's pumps are worn, and how many there are."""
    worn = parts.table("bench").worn[parts.model["near"]]
    return worn.sum(), len(worn)


def first_offer(parts):
    return int(parts.quoted(r"\| (\d+) \| 24 \|")), 24


def balanced(scores, worn):
    return rate_curve(SequenceTest(scores[worn == 0], scores[worn == 1])).balanced_rate


def around(middle, margin):
    return middle - margin, middle + margin


@each_seed
def test_other_sound_methods_earn_full_marks(seed):
    parts = Parts(SCRIPT, seed)
    ours, bench, fleet = parts.model, parts.table("bench"), parts.table("fleet")
    scores, n, rng = healthy_scores(parts), window_length(parts), np.random.default_rng(0)
    shares, means = wrong_windows(parts).mean(axis=1), scores.mean(axis=1)
    (pumps, k), between, within = ours["offer"], ours["between"], ours["within"]

    spline = make_pipeline(
        QuantileTransformer(subsample=None), SplineTransformer(8), LogisticRegression(C=100)
    )
    spline.fit(bench[["score"]], bench.worn)
    assert not parts.failures(
        worn_interval=proportion_confint(*counted_in_range(parts), method="wilson"),
        chances=in_the_fleet(parts, spline.decision_function(fleet)),
        best_rate=balanced(spline.decision_function(bench[["score"]]), bench.worn),
        forecast=stats.norm.sf(0, scores.mean(), scores.std() / np.sqrt(n)),
        alpha=stats.norm.sf(0, scores.mean(), np.sqrt(between + within / n)),
        alpha_interval=np.quantile(rng.choice(shares, (5000, 500)).mean(axis=1), [0.025, 0.975]),
        pump_share=means.var() / scores.var(),
        floor=np.mean(means >= 0),
        offer_alpha=stats.norm.sf(0, means.mean(), np.sqrt((between + within / k) / pumps)),
    )

    stairs, by_blocks = ours["isotonic_fit"](bench), wrong_windows(parts)[:, ::n].mean(axis=1)
    all_blocks = SequenceTest(scores.reshape(-1, k).mean(axis=1), [1.0])
    assert not parts.failures(
        worn_interval=proportion_confint(*counted_in_range(parts), method="normal"),
        chances=in_the_fleet(parts, logit(ours["isotonic_fit"](bench[::2]).predict(fleet.score))),
        best_rate=balanced(logit(stairs.predict(bench.score)), bench.worn),
        alpha=by_blocks.mean(),
        alpha_interval=around(by_blocks.mean(), 1.96 * stats.sem(by_blocks)),
        offer_alpha=all_blocks.errors(0.0, pumps, "saddlepoint").alpha,
    )


@cache
def mistakes(seed):
    parts = Parts(SCRIPT, seed)
    ours, bench, fleet = parts.model, parts.table("bench"), parts.table("fleet")
    worn, in_range = counted_in_range(parts)
    platt = LogisticRegression().fit(bench[["score"]], bench.worn)
    by_class = bench.groupby("worn").score
    scores, wrong, n = healthy_scores(parts), wrong_windows(parts), window_length(parts)
    shares, single = wrong.mean(axis=1), np.mean(scores >= 0)
    blocks, (pumps, k) = wrong[:, ::n], ours["offer"]
    between, within, grouped = ours["between"], ours["within"], ours["grouped"]
    stated = ours["said"][ours["near"]]
    return {
        "worn_interval": {
            "mean stated chance": around(stated.mean(), 1.96 * stated.sem()),
            "healthy": proportion_confint(in_range - worn, in_range),
            "90%": proportion_confint(worn, in_range, 0.1),
            "99%": proportion_confint(worn, in_range, 0.01),
            "whole bench": proportion_confint(worn / in_range * len(bench), len(bench)),
        },
        "chances": {
            "label shift": ours["on_the_bench"],
            "Platt": in_the_fleet(parts, platt.decision_function(fleet)),
            "as log-odds": in_the_fleet(parts, fleet.score),
        },
        "platt_rate": {
            "Gaussian": (np.ptp(by_class.mean()) / by_class.std().sum()) ** 2 / 2,
            "by a curve": balanced(logit(ours["recalibrated"]), bench.worn),
        },
        "best_rate": {"raw scores": ours["platt_rate"]},
        "forecast": {"one pump": ours["alpha"], "single recording": single},
        "alpha": {
            "pool": ours["forecast"],
            "all 48": np.mean(scores.mean(axis=1) >= 0),
            "ever err": np.mean(shares > 0),
            "single recording": single,
        },
        "alpha_interval": {
            "forecast": around(ours["forecast"], ours["forecast"] / 2),
            ("as independent", "windows"): proportion_confint(wrong.sum(), wrong.size),
            ("as independent", "blocks"): proportion_confint(blocks.sum(), blocks.size),
            "90%": around(shares.mean(), 1.645 * stats.sem(shares)),
            "99%": around(shares.mean(), 2.576 * stats.sem(shares)),
        },
        "pump_share": {
            "standard deviations": np.sqrt(between) / scores.std(),
            "not between": within / scores.var(),
        }
        # A ratio above 1 is refused as no share at all, by the visible test.
        | ({"not by the total": between / within} if between < within else {}),
        "floor": {
            "as independent": grouped.pooled.errors(0.0, 1000, "clt").alpha,
            "question 4": ours["alpha"],
            "single scores": stats.norm.sf(0, scores.mean(), scores.std()),
        },
        "offer_alpha": {
            "as independent": grouped.pooled.errors(0.0, pumps * k, "saddlepoint").alpha,
            "all 48": grouped.across(48).errors(0.0, pumps, "saddlepoint").alpha,
        },
    }


def shortcuts(seed):
    parts = Parts(SCRIPT, seed)
    ours, scores = parts.model, parts.table("fleet").score
    says, target = parts.quoted(r"Does (\d+)% mean") / 100, parts.quoted(r"at most \*\*([\d.]+)")
    rows = [(int(parts.quoted(rf"\| (\d+) \| {k} \|")), k) for k in (24, 12, 6, 4)]
    intervals = {shift: around(says + shift, 0.03) for shift in (-0.2, -0.1, 0, 0.1)}
    chances = {
        "the prior": np.full(400, prevalence(parts)),
        "zeros": np.zeros(400),
        "as stated": expit(scores),
        "by sign": scores > 0,
        "halved": in_the_fleet(parts, scores / 2),
    }
    offers = {
        (row, share): (offer, share * target)
        for row, offer in enumerate(rows)
        for share in (0.03, 0.1, 0.3, 1)
    }
    return {
        "worn_interval": intervals | {"widest": (0, 1)},
        "stated_chances worn_interval": {
            (finding, shift): (finding, interval)
            for finding in ("too high", "too low")
            for shift, interval in intervals.items()
        },
        "chances": chances,
        "chances[accuracy]": chances | mistakes(seed)["chances"],
        "platt_rate": {guess: guess for guess in (0.1, 0.15, 0.2, 0.3)},
        "best_rate": {guess: guess for guess in (0.3, 0.4, 0.5, 0.7)}
        | {f"{by} times Platt's": by * ours["platt_rate"] for by in (1.5, 1.8, 2)},
        "forecast": {guess: guess for guess in (1e-4, 1e-3, 0.01)},
        "alpha": {guess: guess for guess in (0.04, 0.05, 0.07, 0.1)},
        "alpha_interval": {f"± {by}": around(ours["alpha"], by) for by in (0.01, 0.02, 0.03)}
        | {"typical": (0.04, 0.08), "widest": (0, 1)},
        "pump_share": {guess: guess for guess in (0.2, 0.3, 0.4, 0.5)},
        "floor": {guess: guess for guess in (0.02, 0.03, 0.05)}
        | {f"{by} of α": by * ours["alpha"] for by in (0.5, 0.6, 0.7)},
        "offer offer_alpha": offers,
        "offer_alpha offer": {label: answers[::-1] for label, answers in offers.items()}
        | {guess: (guess, rows[0]) for guess in (0.001, 0.005, 0.01)},
    }


def test_the_best_attempts_on_other_seeds_earn_under_a_fifth_on_a_new_one():
    """The best of many guesses on a few seeds is merely the luckiest, so cross-validate it."""
    passes = pd.Series(
        {
            (names.split()[0], f"{names}: {label}", seed): not parts.attempt(names, values)
            for seed in SEEDS
            for parts in [Parts(SCRIPT, seed)]
            for names, label, values in entries(mistakes(seed)) + entries(shortcuts(seed))
        }
    ).unstack(fill_value=False)
    points, marks = pd.Series(Parts(SCRIPT, SEEDS[0]).points), []
    for seed in SEEDS:
        chosen = passes.drop(columns=seed).mean(axis=1).groupby(level=0).idxmax()
        marks.append(passes[seed][chosen.tolist()].droplevel(1) @ points)
    assert np.mean(marks) < A_FIFTH_OF_THE_MARKS, marks


@pytest.mark.skipif(len(SEEDS) < 20, reason="needs HOMEWORK_SEEDS=20")
def test_shortcuts_and_mistakes_earn_under_a_fifth():
    check_guessing(SCRIPT, mistakes, shortcuts)


@each_seed
def test_the_usual_mistakes_get_their_own_hints(seed):
    check_hints(Parts(SCRIPT, seed), mistakes(seed))


def test_unrelated_wrong_answers_get_no_hint():
    check_unrelated(
        Parts(SCRIPT, SEEDS[0]),
        worn_interval=(0, 0.001),
        chances=np.ones(400),
        platt_rate=7,
        best_rate=7,
        forecast=0.99,
        alpha=0.99,
        alpha_interval=(0.8, 0.9),
        pump_share=0.001,
        floor=0.99,
        offer_alpha=0.99,
    )


def test_a_wrong_decision_costs_only_its_own_marks():
    parts = Parts(SCRIPT, SEEDS[0])
    pumps, k = first_offer(parts)
    its_alpha = parts.model["grouped"].across(k).errors(0.0, pumps).alpha
    lost = parts.lost(stated_chances="about right", offer=(pumps, k), offer_alpha=its_alpha)
    assert lost == {"stated_chances", "offer"}


def test_any_usual_form_is_read_and_a_percentage_is_named():
    shares = ["worn_interval", "chances", "forecast", "alpha", "alpha_interval", "pump_share"]
    check_forms(Parts(SCRIPT, SEEDS[0]), [*shares, "floor", "offer_alpha"])


def test_the_decisions_differ_among_seeds():
    for name in "stated_chances", "offer":
        assert len({Parts(SCRIPT, seed).answers[name] for seed in SEEDS}) > 1, name
