"""Set 2: sound methods earn full marks, guesses earn little, and mistakes get their hints."""

from functools import cache

import pandas as pd
import pytest
from scipy import stats
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import GroupKFold, KFold, RepeatedStratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint

from helpers import corrected_t_interval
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

SCRIPT = ROOT / "homework" / "set2_leaks.py"
pytestmark = [pytest.mark.ci, pytest.mark.xdist_group(SCRIPT.stem)]
each_seed = pytest.mark.parametrize("seed", SEEDS)
RESTS_ON = {
    "good_enough": "sensor_error",
    "beats_guessing": "oil_interval",
    "buy": "f1_interval",
    "replace": "honest_p",
}


def around(centre, margin):
    return centre - margin, centre + margin


def sensor_limit(parts):
    return parts.quoted(r"company's limit of (\d+)%") / 100


def sensor_error(parts, dropped, by_pump=True):
    archive = parts.table("archive")
    X = archive.drop(columns=["pump", "worn", *dropped]).to_numpy()
    cv = GroupKFold(10, shuffle=True, random_state=1) if by_pump else KFold(10)
    recipe = make_pipeline(StandardScaler(), KNeighborsClassifier(5, algorithm="brute"))
    splits = cv.split(X, groups=archive.pump if by_pump else None)
    return 1 - cross_val_score(recipe, X, archive.worn.values, cv=splits).mean()


def best_predictors(parts):
    archive = parts.table("archive")
    return list(archive.filter(like="sensor").corrwith(archive.worn).abs().nlargest(2).index)


@cache
def laboratorys_errors(seed):
    oil = Parts(SCRIPT, seed).table("oil")
    twenty = SelectKBest(k=20).fit_transform(oil.drop(columns="worn").to_numpy(float), oil.worn)
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=5, random_state=0)
    return 1 - cross_val_score(NearestCentroid(), twenty, oil.worn.values, cv=folds)


def corrected(errors, level=0.95):
    return corrected_t_interval(errors, n_train=9, n_test=1, confidence_level=level)


def vendors_f1(parts):
    """The F1 score, and the margin that the vendor prints."""
    low, high = parts.quoted(r"> (0\.\d+) to"), parts.quoted(r"> 0\.\d+ to (0\.\d+)")
    return (low + high) / 2, (high - low) / 2


def f1_interval(parts, method="percentile", level=0.95):
    hours = parts.table("hours")
    pumps = hours.assign(tp=hours.cavitating * hours.alarm).groupby("pump").sum()

    def f1(tp, positives, alarms, axis):
        return 2 * tp.sum(axis) / (positives + alarms).sum(axis)

    columns = pumps.tp.values, pumps.cavitating.values, pumps.alarm.values
    options = {"confidence_level": level, "method": method, "rng": 1}
    result = stats.bootstrap(columns, f1, paired=True, n_resamples=2000, **options)
    return result.confidence_interval


def adjusted_p(parts, **options):
    ours = parts.model
    cells = pd.crosstab(ours["right"][ours["winner"]], ours["right"].current)
    return ours["entries"].shape[1] * mcnemar(cells, **options).pvalue


def unpaired_p(parts):
    pair = parts.model["right"][["current", parts.model["winner"]]]
    return stats.fisher_exact([pair.sum(), (~pair).sum()]).pvalue


@cache
def mistakes(seed):
    """These are wrong at every seed."""
    parts = Parts(SCRIPT, seed)
    ours, leaked = parts.model, laboratorys_errors(seed)
    errors, error, pumps = ours["split_errors"], ours["oil_error"], parts.quoted(r"of (\d+) pumps,")
    oil_margin = stats.t.isf(0.025, 49) * stats.sem(leaked)
    f1, f1_margin = vendors_f1(parts)
    return {
        "leaks": {"predict best": best_predictors(parts)},
        "sensor_error": {
            "both sides": sensor_error(parts, ours["leaks"], by_pump=False),
            "stay in": sensor_error(parts, []),
            "accuracy": 1 - ours["sensor_error"],
        },
        "oil_error": {"all the rows": leaked.mean()},
        "oil_interval": {
            **{("width", times): around(error, times * oil_margin) for times in (1, 2, 3)},
            "independent": stats.t.interval(0.95, 49, error, stats.sem(errors)),
            "all the rows": corrected(leaked),
            ("90%", "corrected"): corrected(errors, 0.9),
            ("90%", "binomial"): proportion_confint(error * pumps, pumps, 0.1, "wilson"),
            "99%": corrected(errors, 0.99),
        },
        "f1_interval": {
            "hours count as independent": around(f1, f1_margin),
            **{("width", times): around(f1, times * f1_margin) for times in (2, 3)},
            "90%": f1_interval(parts, level=0.9),
            "99%": f1_interval(parts, level=0.99),
        },
        "winner": {"most errors": ours["entries"].sum().idxmin()},
        "honest_p": {
            "before any correction": ours["paired_p"],
            "one-sided": ours["honest_p"] / 2,
            "unpaired": min(1, ours["entries"].shape[1] * unpaired_p(parts)),
        },
    }


def shortcuts(seed):
    """Guesses, and slips that are sometimes too small to matter."""
    parts = Parts(SCRIPT, seed)
    ours, limit, (f1, f1_margin) = parts.model, sensor_limit(parts), vendors_f1(parts)
    return {
        "leaks": {"the first two": ["sensor_01", "sensor_02"]},
        "sensor_error": {
            **{f"limit {by:+}": max(0, limit + by) for by in (-0.1, -0.05, 0, 0.05, 0.1)},
            **{guess: guess for guess in (0.1, 0.15, 0.2, 0.25, 0.3)},
        },
        "oil_error": {
            "twice the printed": 2 * laboratorys_errors(seed).mean(),
            "accuracy": 1 - ours["oil_error"],
            **{guess: guess for guess in (0.25, 0.4, 0.5)},
        },
        "oil_interval": {
            "widest": (0, 1),
            "accuracy": corrected(1 - ours["split_errors"]),
            **{margin: around(ours["oil_error"], margin) for margin in (0.05, 0.1)},
        },
        "f1_interval": {
            "widest": (0, 1),
            "down to the limit": around(f1, f1 - parts.quoted(r"at least (0\.\d+)")),
            **{margin: around(f1, margin) for margin in (0.02, 0.05)},
            **{f"{times} × printed": around(f1, times * f1_margin) for times in (4, 5)},
        },
        "winner": {"the first": "model_01"},
        "honest_p": {
            "unpaired, with no correction": unpaired_p(parts),
            **{guess: guess for guess in (0.001, 0.01, 0.05, 0.2, 0.5, 1)},
        },
    }


def lucky_decisions(seed):
    """Every mistake and shortcut again, with a decision that is guessed rightly."""
    ours, tables = Parts(SCRIPT, seed).model, (mistakes(seed), shortcuts(seed))
    return {
        f"{decision} {number}": {
            label: (ours[decision], value) for one in tables for label, value in one[number].items()
        }
        for decision, number in RESTS_ON.items()
    }


@each_seed
def test_other_sound_methods_earn_full_marks(seed):
    parts = Parts(SCRIPT, seed)
    archive, in_service = parts.table("archive"), parts.table("in_service")
    distances = {name: stats.ks_2samp(archive[name], in_service[name])[0] for name in in_service}
    leaks, pumps = sorted(distances, key=distances.get)[-2:], len(parts.table("oil"))
    assert not parts.failures(leaks=leaks, sensor_error=sensor_error(parts, leaks))
    errors = round(pumps * parts.model["oil_error"])
    for binomial, bootstrap, correction in ("wilson", "BCa", True), ("beta", "basic", False):
        assert not parts.failures(
            oil_interval=proportion_confint(errors, pumps, method=binomial),
            f1_interval=f1_interval(parts, bootstrap),
            honest_p=adjusted_p(parts, exact=False, correction=correction),
        )


def test_shortcuts_and_mistakes_earn_under_a_fifth():
    check_guessing(SCRIPT, mistakes, shortcuts, lucky_decisions)


@each_seed
def test_the_usual_mistakes_lose_their_part_and_get_their_hint(seed):
    """They include a tripled margin and a 90% interval, in questions 3 and 4."""
    check_refused(Parts(SCRIPT, seed), mistakes(seed))
    check_hints(Parts(SCRIPT, seed), mistakes(seed))


@each_seed
def test_a_blind_fifth_is_never_the_sensors_error(seed):
    for decision in True, False:
        lost = Parts(SCRIPT, seed).lost(sensor_error=0.2, good_enough=decision)
        assert lost == {"sensor_error", "good_enough"}


@each_seed
def test_a_number_earns_its_marks_alone_and_a_decision_does_not(seed):
    parts = Parts(SCRIPT, seed)
    for decision, number in RESTS_ON.items():
        assert parts.lost(**{decision: not parts.model[decision]}) == {decision}
        wrong = {number: (0, 1) if "interval" in number else 0}
        assert parts.lost(**wrong) == {number, decision}
        # Nor may the feedback say whether a guess was right.
        said_to_yes = parts.failures(**wrong, **{decision: True})
        assert said_to_yes == parts.failures(**wrong, **{decision: False})


@each_seed
def test_missing_the_weaker_leak_costs_only_question_1(seed):
    parts = Parts(SCRIPT, seed)
    leaks = best_predictors(parts)
    error = sensor_error(parts, leaks)
    lost = parts.lost(leaks=leaks, sensor_error=error, good_enough=error <= sensor_limit(parts))
    assert lost == parts.lost(leaks=...) == {"leaks"}


def test_unrelated_wrong_answers_get_no_hint():
    check_unrelated(
        Parts(SCRIPT, SEEDS[0]),
        leaks=["sensor_98", "sensor_99"],
        sensor_error=0.5,
        oil_error=0.99,
        oil_interval=(0.98, 1),
        f1_interval=(0.1, 0.2),
        winner="model_99",
        honest_p=1e-12,
    )


@each_seed
def test_any_usual_form_is_read_and_a_percentage_is_named(seed):
    check_forms(Parts(SCRIPT, seed), [*RESTS_ON.values(), "oil_error"])


def test_the_decisions_differ_among_seeds():
    for name in RESTS_ON:
        assert len({Parts(SCRIPT, seed).answers[name] for seed in SEEDS}) == 2, name


def test_the_cited_sections_exist():
    check_citations(SCRIPT)
