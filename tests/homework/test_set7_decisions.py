"""Set 7: other sound methods earn full marks, and guesses and the usual mistakes lose theirs."""

import io
import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from helpers import (
    LabelledScores,
    SequenceTest,
    choose_threshold,
    confidence_sequence,
    corrected_proportion,
    paired_difference,
    paired_sample_size,
)
from helpers.course.content import ROOT
from tests.homework.test_sets import SEEDS, cells_of, files_of, mark, model

SCRIPT = ROOT / "homework" / "set7_decisions.py"
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group(SCRIPT.stem)]
each_seed = pytest.mark.parametrize("seed", SEEDS)
MARKS = {
    "threshold": 2,
    "negatives_needed": 1,
    "road_precision": 1,
    "difference_interval": 2,
    "verdicts": 2,
    "labels_needed": 1,
    "real_share": 1,
    "real_interval": 2,
    "judge_specificity": 1,
    "peeking_risk": 1,
    "stop_at": 2,
    "run_length": 1,
    "delay": 1,
    "alarm_rule": 2,
}


def answers(seed):
    return {name: value for cell in model(SCRIPT, seed)[2] for name, value in cell.items()}


def marked(seed, **changes):
    """The marks out of 20, and the failures, when `changes` replace some of the model's answers."""
    share, failures, _ = mark(SCRIPT, seed, [cell | changes for cell in model(SCRIPT, seed)[2]])
    return round(20 * share), failures


def table(seed, name):
    return pd.read_csv(io.BytesIO(files_of(SCRIPT, seed)[f"{name}.csv"]))


@cache
def prose(seed):
    return " ".join(" ".join(cell.source for cell in cells_of(SCRIPT, seed)).split())


def stated(seed, before):
    """The number that the question prints in bold after these words."""
    return float(re.search(re.escape(before) + r" \*\*([\d.]+)", prose(seed))[1])


def survey_threshold(seed, level):
    survey = table(seed, "survey")
    cases, limit = LabelledScores(survey.pothole, survey.score), stated(seed, "must be at most")
    return choose_threshold(cases, max_fpr=limit, confidence_level=level).threshold


def verdict(low, high, line=-0.02):
    return "non-inferior" if low > line else "inferior" if high < line else "undecided"


def ends(estimate):
    return estimate.low, estimate.high


def first_exclusion(low, high, target):
    return np.argmax((low > target) | (high < target)) + 1


def simulated_wait(scores, rule, rng):
    sums, trips = np.zeros(5000), 0
    while len(sums):
        trips += len(sums)
        sums = np.maximum(0, sums + rng.choice(scores, len(sums)) - rule.gamma)
        sums = sums[sums < rule.threshold]
    return trips / 5000


@each_seed
def test_other_sound_methods_earn_full_marks(seed):
    ours, rng = answers(seed), np.random.default_rng(0)
    models, reports = table(seed, "models"), table(seed, "reports")
    gains = [models[name] - models.old for name in "ABCDE"]
    wald = [stats.norm.interval(0.95, gain.mean(), gain.sem()) for gain in gains]
    disagreement, loss = stated(seed, "on a share"), stated(seed, "is lower by")

    q = rng.binomial(len(reports), reports.judge.mean(), 10_000) / len(reports)
    b, a = (rng.binomial(500, p, 10_000) / 500 for p in reports.groupby("judge").inspector.mean())
    resampled = q * a + (1 - q) * b

    poisson_mean = stats.gamma.ppf(0.95, stated(seed, "may flag") + 1)
    clean, dirty = (ours["means"][state].to_numpy() for state in (0, 1))
    gamma, h = ours["alarm_rule"]
    assert marked(
        seed,
        threshold=survey_threshold(seed, 0.95),
        negatives_needed=poisson_mean / stated(seed, "the limit will be"),
        difference_interval=wald[0],
        verdicts=[verdict(*interval) for interval in wald],
        labels_needed=(1.96 + 1.28) ** 2 * disagreement / (0.02 - loss) ** 2,
        real_share=resampled.mean(),
        real_interval=np.quantile(resampled, [0.025, 0.975]),
        judge_specificity=np.mean((1 - q) * (1 - b) / (1 - resampled)),
        run_length=simulated_wait(clean, ours["vendors"], rng),
        delay=simulated_wait(dirty, ours["vendors"], rng),
        alarm_rule=(gamma, 1.03 * h),
    ) == (20, [])


@each_seed
def test_the_usual_mistakes_earn_nothing(seed):
    ours, target = answers(seed), stated(seed, "an accuracy of")
    survey, models, reports, lens = (
        table(seed, name) for name in ("survey", "models", "reports", "lens")
    )
    right = table(seed, "pilot").right.cumsum()
    wilson = proportion_confint(right, np.arange(1, len(right) + 1), method="wilson")
    frames = SequenceTest(lens.blur[lens.dirty == 0], lens.blur[lens.dirty == 1])
    vendors, judged = ours["vendors"], reports.judge
    unpaired = np.hypot(models.A.sem(), models.old.sem())
    plug_in = ours["by_trip"].plan_cusum(stated(seed, "run length of at least"))
    mistakes = {
        "threshold": np.quantile(ours["negatives"], 1 - stated(seed, "must be at most")),
        "negatives_needed": 3 / stated(seed, "the limit will be"),
        "road_precision": 1 / (1 + ours["fpr"] / ours["tpr"] * (1 / survey.pothole.mean() - 1)),
        "difference_interval": stats.norm.interval(0.95, ours["differences"][0].value, unpaired),
        "verdicts": ["inferior" if d.high < 0 else "non-inferior" for d in ours["differences"]],
        "labels_needed": paired_sample_size(0.02, stated(seed, "on a share"), 0.9),
        "real_share": judged.mean(),
        "real_interval": proportion_confint(judged.sum(), len(judged), method="wilson"),
        "judge_specificity": 1 - judged[reports.inspector == 0].mean(),
        "peeking_risk": 0.05,
        "stop_at": first_exclusion(*wilson, target),
        "run_length": frames.cusum(vendors.gamma, vendors.threshold).mean_run_length,
        "delay": vendors.threshold / (ours["means"][1].mean() - vendors.gamma),
        "alarm_rule": (plug_in.gamma, plug_in.threshold),
    }
    assert marked(seed, **mistakes)[0] == 0


@each_seed
def test_ninety_percent_confidence_loses_those_parts_alone(seed):
    models, reports, at_90 = (
        table(seed, "models"),
        table(seed, "reports"),
        {"confidence_level": 0.9},
    )
    intervals = [ends(paired_difference(models[name], models.old, **at_90)) for name in "ABCDE"]
    sequence = confidence_sequence(table(seed, "pilot").right, **at_90)
    disagreement, loss = stated(seed, "on a share"), stated(seed, "is lower by")
    mistakes = {
        "threshold": survey_threshold(seed, 0.9),
        "difference_interval": intervals[0],
        "verdicts": [verdict(*interval) for interval in intervals],
        "labels_needed": paired_sample_size(0.02, disagreement, 0.9, difference=-loss, **at_90),
        "real_interval": ends(corrected_proportion(reports.judge, reports.inspector, **at_90)),
        "stop_at": first_exclusion(*ends(sequence), stated(seed, "an accuracy of")),
    }
    assert marked(seed, **mistakes)[0] == 20 - sum(MARKS[name] for name in mistakes)


@each_seed
def test_wasteful_rules_and_the_visits_own_share_lose_their_marks(seed):
    gamma, h = answers(seed)["alarm_rule"]
    mistakes = {
        "threshold": survey_threshold(seed, 0.99),
        "real_share": table(seed, "reports").inspector.mean(),
        "alarm_rule": (gamma, 1.5 * h),
    }
    assert marked(seed, **mistakes)[0] == 20 - sum(MARKS[name] for name in mistakes)


def test_typical_answers_earn_under_a_tenth():
    guesses = {
        "threshold": -0.8,
        "negatives_needed": 5000,
        "road_precision": 0.25,
        "difference_interval": (-0.02, 0.0),
        "verdicts": ["undecided"] * 5,
        "labels_needed": 8000,
        "real_share": 0.67,
        "real_interval": (0.635, 0.705),
        "judge_specificity": 0.4,
        "peeking_risk": 0.26,
        "stop_at": 1000,
        "run_length": 300,
        "delay": 2.5,
        "alarm_rule": (27, 8),
    }
    assert np.mean([marked(seed, **guesses)[0] for seed in SEEDS]) < 2


@pytest.mark.parametrize(
    "form",
    [
        lambda answer: np.asarray(answer).tolist(),
        np.asarray,
        lambda answer: pd.Series(answer).rename(lambda place: f"row {place}"),
    ],
    ids=["plain", "numpy", "series"],
)
def test_visible_and_hidden_tests_accept_the_same_forms(form):
    ours = answers(SEEDS[0])
    assert marked(SEEDS[0], **{name: form(ours[name]) for name in MARKS}) == (20, [])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"real_interval": {"low": 0.6, "high": 0.7}}, "Give real_interval as (low, high)"),
        ({"real_share": 66.0}, "real_share is a share"),
        ({"verdicts": dict.fromkeys("ABCDE", "undecided")}, "a list of five"),
    ],
)
def test_a_visible_test_names_the_form_that_it_wants(change, message):
    assert message in marked(SEEDS[0], **change)[1][0]
