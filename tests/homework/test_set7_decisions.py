"""Set 7: sound methods earn full marks, guesses earn little, and mistakes get their hints."""

import re
from functools import cache

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from helpers import (
    LabelledScores,
    SequenceTest,
    choose_threshold,
    confidence_sequence,
    corrected_proportion,
    paired_sample_size,
)
from helpers.course.content import ROOT
from tests.homework.parts import Parts, check_forms, check_guessing, check_hints, check_unrelated
from tests.homework.test_sets import SEEDS

SCRIPT = ROOT / "homework" / "set7_decisions.py"
pytestmark = [pytest.mark.ci, pytest.mark.xdist_group(SCRIPT.stem)]
each_seed = pytest.mark.parametrize("seed", SEEDS)


def stated(parts, before):
    """The number that the question prints in bold after these words."""
    return parts.quoted(re.escape(before) + r" \*\*(-?[\d.]+)")


def survey_threshold(parts, level):
    survey = parts.table("survey")
    cases, limit = LabelledScores(survey.pothole, survey.score), stated(parts, "must be at most")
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
    parts = Parts(SCRIPT, seed)
    ours, rng = parts.model, np.random.default_rng(0)
    models, reports = parts.table("models"), parts.table("reports")
    gains = [models[name] - models.old for name in "ABCDE"]
    wald = [stats.norm.interval(0.95, gain.mean(), gain.sem()) for gain in gains]
    disagreement, loss = stated(parts, "on a share"), stated(parts, "is lower by")

    q = rng.binomial(len(reports), reports.judge.mean(), 10_000) / len(reports)
    visits = reports.groupby("judge").inspector.agg(["count", "mean"]).itertuples(index=False)
    b, a = (rng.binomial(count, share, 10_000) / count for count, share in visits)
    resampled = q * a + (1 - q) * b

    poisson_mean = stats.gamma.ppf(0.95, stated(parts, "may flag") + 1)
    clean, dirty = (ours["means"][state].to_numpy() for state in (0, 1))
    gamma, h = ours["alarm_rule"]
    assert not parts.failures(
        threshold=survey_threshold(parts, 0.95),
        negatives_needed=poisson_mean / stated(parts, "the limit will be"),
        difference_interval=wald[0],
        verdicts=[verdict(*interval) for interval in wald],
        labels_needed=(1.96 + 1.28) ** 2 * disagreement / (0.02 - loss) ** 2,
        real_share=resampled.mean(),
        real_interval=np.quantile(resampled, [0.025, 0.975]),
        judge_specificity=np.mean((1 - q) * (1 - b) / (1 - resampled)),
        run_length=simulated_wait(clean, ours["vendors"], rng),
        delay=simulated_wait(dirty, ours["vendors"], rng),
        alarm_rule=(gamma, 1.03 * h),
    )


@cache
def mistakes(seed):
    parts = Parts(SCRIPT, seed)
    ours, target = parts.model, stated(parts, "an accuracy of")
    survey, models, reports, lens, pilot = map(
        parts.table, ("survey", "models", "reports", "lens", "pilot")
    )
    tight, flagged = stated(parts, "the limit will be"), stated(parts, "may flag")
    disagreement, loss = stated(parts, "on a share"), stated(parts, "is lower by")
    gains = [models[name] - models.old for name in "ABCDE"]
    at_90, at_95, at_99 = (
        [stats.norm.interval(level, gain.mean(), gain.sem()) for gain in gains]
        for level in (0.9, 0.95, 0.99)
    )
    unpaired = [
        stats.norm.interval(0.95, gain.mean(), np.hypot(models[name].sem(), models.old.sem()))
        for name, gain in zip("ABCDE", gains, strict=True)
    ]
    judged, visited, share = reports.judge, reports.inspector, ours["real_share"]
    low, high = proportion_confint(pilot.right.cumsum(), pilot.index + 1, method="wilson")
    peeks = parts.quoted(r"(\d+) times in all")
    vendors, (gamma, h) = ours["vendors"], ours["alarm_rule"]
    frames = SequenceTest(lens.blur[lens.dirty == 0], lens.blur[lens.dirty == 1])
    by_frame = frames.cusum(vendors.gamma, vendors.threshold)
    plug_in = ours["by_trip"].plan_cusum(stated(parts, "run length of at least"))

    def stop_at(level):
        return first_exclusion(
            *ends(confidence_sequence(pilot.right, confidence_level=level)), target
        )

    return {
        "threshold": {
            "just meet": np.quantile(ours["negatives"], 1 - stated(parts, "must be at most")),
            "90%": survey_threshold(parts, 0.9),
            "two-sided": survey_threshold(parts, 0.975),
            "99%": survey_threshold(parts, 0.99),
        },
        "negatives_needed": {
            "rule of three": 3 / tight,
            "divide": flagged / tight,
            "one stretch fewer": stats.gamma.ppf(0.95, flagged) / tight,
            "two-sided": stats.gamma.ppf(0.975, flagged + 1) / tight,
        },
        "road_precision": {
            "prevalence": 1 / (1 + ours["fpr"] / ours["tpr"] * (1 / survey.pothole.mean() - 1)),
            "recall": ours["tpr"],
        },
        "difference_interval": {
            "unpaired": unpaired[0],
            "90%": at_90[0],
            "99%": at_99[0],
            "other way round": -np.flip(at_95[0]),
        },
        "verdicts": {
            "with 0": ["inferior" if high < 0 else "non-inferior" for _, high in at_95],
            "not with the margin": [verdict(*interval, line=0) for interval in at_95],
            "estimate alone": [
                "non-inferior" if gain.mean() > -0.02 else "inferior" for gain in gains
            ],
            "90%": [verdict(*interval) for interval in at_90],
            "99%": [verdict(*interval) for interval in at_99],
            "Unpaired": [verdict(*interval) for interval in unpaired],
        },
        "labels_needed": {
            "80%": paired_sample_size(0.02, disagreement, difference=-loss),
            "90%": paired_sample_size(
                0.02, disagreement, 0.9, difference=-loss, confidence_level=0.9
            ),
            "equally accurate": paired_sample_size(0.02, disagreement, 0.9),
            "as a gain": paired_sample_size(0.02, disagreement, 0.9, difference=loss),
        },
        "real_share": {"judge's own": judged.mean(), "among the visits": visited.mean()},
        "real_interval": {
            "judge's own": proportion_confint(judged.sum(), len(judged)),
            "among the visits": proportion_confint(visited.sum(), 1000),
            "all 30,000": proportion_confint(share * 30_000, 30_000),
            "one random sample": proportion_confint(share * 1000, 1000),
            "90%": corrected_proportion(judged, visited, confidence_level=0.9),
            "99%": corrected_proportion(judged, visited, confidence_level=0.99),
        },
        "judge_specificity": {
            "among the visits": 1 - judged[visited == 0].mean(),
            "rejected reports that are false": 1 - visited[judged == 0].mean(),
            "sensitivity": judged.mean() * visited[judged == 1].mean() / share,
            "approves": 1 - ours["judge_specificity"],
        },
        "peeking_risk": {
            "single look": 0.05,
            "independent": 1 - 0.95**peeks,
            "never stopping": 1 - ours["peeking_risk"],
        },
        "stop_at": {
            "Wilson": first_exclusion(low, high, target),
            "dashboard": 50 * first_exclusion(low[49::50], high[49::50], target),
            "90%": stop_at(0.9),
            "99%": stop_at(0.99),
        },
        "run_length": {
            "single frames": by_frame.mean_run_length,
            "count frames": 6 * ours["run_length"],
            "the delay": ours["delay"],
        },
        "delay run_length": {"single frames": (by_frame.mean_delay, by_frame.mean_run_length)},
        "delay": {
            "overshoot": vendors.threshold / (ours["means"][1].mean() - vendors.gamma),
            "leave out": ours["delay"] - 1,
        },
        "alarm_rule": {
            "plug-in": (plug_in.gamma, plug_in.threshold),
            "higher": (gamma, 1.5 * h),
            "`alarm_rule`": (h, gamma),
        },
    }


def shortcuts(seed):
    parts = Parts(SCRIPT, seed)
    vendors, advertised = parts.model["vendors"], parts.table("reports").judge.mean()
    return {
        "threshold": {
            "typical": -0.8,
            "the vendor's": stated(parts, "own threshold is"),
            "top": 99,
        },
        "negatives_needed": {"typical": 5000},
        "road_precision": {"typical": 0.25},
        "difference_interval": {"typical": (-0.02, 0), "widest": (-0.4, 0.4)},
        "verdicts": {word: [word] * 5 for word in ("undecided", "non-inferior", "inferior")},
        "labels_needed": {"typical": 8000, "as before": 4000},
        "real_share": {"typical": 0.67, "scaled": 0.8 * advertised},
        "real_interval": {"typical": (0.635, 0.705), "widest": (0, 1)},
        "judge_specificity": {guess: guess for guess in (0.3, 0.4, 0.5)},
        "peeking_risk": {guess: guess for guess in (0.2, 0.25, 0.3)},
        "stop_at": {guess: guess for guess in (500, 1000)},
        "run_length": {guess: guess for guess in (100, 300)},
        "delay run_length": {(d, r): (d, r) for d in (2, 2.5, 3) for r in (100, 300)},
        "alarm_rule": {k: (vendors.gamma, k * vendors.threshold) for k in (1, 2, 3, 5)},
    }


def test_shortcuts_and_mistakes_earn_under_a_fifth():
    check_guessing(SCRIPT, mistakes, shortcuts)


@each_seed
def test_the_usual_mistakes_get_their_own_hints(seed):
    check_hints(Parts(SCRIPT, seed), mistakes(seed))


def test_unrelated_wrong_answers_get_no_hint():
    check_unrelated(
        Parts(SCRIPT, SEEDS[0]),
        threshold=700,
        negatives_needed=7,
        road_precision=0.001,
        difference_interval=(0.3, 0.4),
        verdicts=["inferior"] * 5,
        labels_needed=7,
        real_share=0.1,
        real_interval=(0.1, 0.2),
        judge_specificity=0.01,
        peeking_risk=0.01,
        stop_at=5999,
        run_length=1e9,
        delay=700,
        alarm_rule=(700, 700),
    )


def test_any_usual_form_is_read_and_a_percentage_is_named():
    parts = Parts(SCRIPT, SEEDS[0])
    shares = ["road_precision", "real_share", "judge_specificity", "peeking_risk"]
    check_forms(parts, [*shares, "difference_interval", "real_interval"])
    result = parts.model["corrected"]
    assert not parts.failures(real_share=result, real_interval=result)
