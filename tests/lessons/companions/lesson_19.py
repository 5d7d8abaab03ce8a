import io
from contextlib import chdir, redirect_stdout
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from pytest import approx
from scipy import stats

from helpers import LabelledScores, check_promise, choose_threshold, load_rule
from helpers.course.cli import main


def claims(lesson):
    obvious_threshold(lesson)
    margin(lesson)
    explorer(lesson)
    negatives_needed(lesson)
    precision(lesson)
    later_checks(lesson)
    commands(lesson)
    conformal(lesson)
    questions(lesson)


def true_fpr(lesson, gamma):
    return np.mean(lesson.all_negatives >= gamma)


def obvious_threshold(lesson):
    lesson.quotes("the {} phrases that the model has not seen", len(lesson.population))
    sizes = len(lesson.negatives), len(lesson.positives)
    lesson.quotes("which has $m = {}$ negatives and as many positives", max(sizes))
    with lesson.says("Half of our test set is complaints"):
        assert sizes[0] == sizes[1]
    with lesson.says("keeps the limit on the test set, and breaks it in the population"):
        assert np.sum(lesson.negatives >= lesson.obvious) == 20
        assert true_fpr(lesson, lesson.obvious) > 0.01
    with lesson.says("The obvious threshold breaks its limit about half the time"):
        assert 0.45 < np.mean(lesson.obvious_fprs > 0.01) < 0.6
    with lesson.says("It is centred near the limit of 1%, and over half of it lies beyond"):
        assert np.median(lesson.obvious_fprs) == approx(0.01, rel=0.1)
        assert np.mean(lesson.obvious_fprs > 0.01) > 0.5


def margin(lesson):
    with lesson.says("The trials fall a little below the formula, and not only by chance"):
        reach = (len(lesson.all_negatives) // 100 + 1) / len(lesson.all_negatives)
        for k in 20, 16, 13, 12, 8:
            gammas = lesson.threshold_allowing(k, lesson.trials)
            broken = np.mean(lesson.share_flagged(lesson.all_negatives, gammas) > 0.01)
            formula = stats.binom.cdf(k, 2000, 0.01)
            assert formula - 0.03 < broken < formula
            assert stats.binom.cdf(k, 2000, reach) < formula
    with lesson.says("it holds for any model and any shape of scores"):
        for scores in stats.cauchy(), stats.expon():
            gammas = lesson.threshold_allowing(3, scores.rvs((4000, 100), random_state=0))
            broken = np.mean(scores.sf(gammas) > 0.05)
            assert broken == approx(stats.binom.cdf(3, 100, 0.05), abs=0.025)
    with lesson.says("Ties can only lower the chance of breaking the limit"):
        for scores in stats.poisson(2), stats.randint(0, 20), stats.randint(0, 50):
            gammas = lesson.threshold_allowing(3, scores.rvs((4000, 100), random_state=0) * 1.0)
            assert np.mean(scores.sf(gammas) > 0.0501) < stats.binom.cdf(3, 100, 0.05)
    k = lesson.false_alarms_allowed(2000, 0.01)
    lesson.quotes("we may flag only {} of the 2,000 negatives, which is {}%", k, k / 20)
    with lesson.says("Only a thin tail lies beyond the limit"):
        assert 0 < np.mean(lesson.safe_fprs > 0.01) < 0.05
    with lesson.says("It finds the same order statistic"):
        flagged = lesson.rule.decide(lesson.test.score)
        assert np.array_equal(flagged, lesson.test.score >= lesson.safe)
    with lesson.says("finds more complaints, but it does so by breaking the limit"):
        assert np.sum(lesson.positives >= lesson.obvious) > np.sum(lesson.positives >= lesson.safe)
        assert true_fpr(lesson, lesson.safe) <= 0.01 < true_fpr(lesson, lesson.obvious)
    gamma = lesson.threshold_for_recall(lesson.positives, 0.9, 0.05)
    lesson.quotes("must flag about {}% of the praise", 100 * true_fpr(lesson, gamma))
    with lesson.says("Give it `min_recall=` to promise a recall instead"):
        cases = LabelledScores(lesson.test.label, lesson.test.score, positive="con")
        flagged = choose_threshold(cases, min_recall=0.9).decide(cases.scores)
        assert np.array_equal(flagged, cases.scores >= gamma)


def explorer(lesson):
    shown = lesson.threshold_margin_explorer(lesson.all_negatives, lesson.all_positives)
    huge = shown.set(m=50_000).readout.numbers
    formula = stats.binom.cdf(500, 50_000, 0.01)
    lesson.quotes("the formula's chance of breaking the limit is {}%", 100 * formula)
    lesson.quotes("The explorer shows {}%", 100 * huge["chance"])
    lesson.quotes("could have a recall of {}% within the limit", 100 * huge["best"])
    shown.set(margin="95% confidence")
    lesson.quotes(
        "2,000 negatives give about {}%. With 300 the recall is about {}%, and with 50,000 it is "
        "about {}%",
        *(100 * shown.set(m=m).readout.numbers["recall"] for m in (2000, 300, 50_000)),
    )
    with lesson.says("then to 200, where no threshold is left"):
        assert "too few" in shown.set(m=200).readout.named
    with lesson.says("For a limit of 0.1%, 2,000 negatives give no threshold at all"):
        assert "too few" in shown.set(m=2000, max_fpr=0.001).readout.named


def negatives_needed(lesson):
    least = lesson.negatives_to_label(0, 0.001, 0.05)
    with lesson.says("you need at least about $3/\\alpha$ negatives"):
        assert least == approx(3 / 0.001, rel=0.01)
    lesson.quotes("That takes {} negatives, and positives do not help", least)
    needed = lesson.negatives_to_label(10, 0.001, 0.05)
    lesson.quotes("It takes {} negatives, which is over {} times", needed, needed // least)
    with lesson.says('cannot see that "not bad" is praise, and one of these pros is really a'):
        top = " ".join(lesson.population.query("label == 'pro'").nlargest(5, "score").text)
        assert "not bad" in top and "The only negative side" in top
    lesson.quotes("or {}%, although the test set shows no false alarm", 100 * 0.99**100)
    lesson.quotes("so the limit is about {}%", 100 * (1 - 0.05**0.01))
    with lesson.says("below 1% *on average over test sets*, and yet above 1% for over a third"):
        assert stats.beta.mean(1, 100) == approx(1 / 101) and stats.beta.sf(0.01, 1, 100) > 1 / 3


def precision(lesson):
    tpr, fpr = lesson.tpr, lesson.fpr
    lesson.quotes("The test set's own precision is {}%", 100 * tpr / (tpr + fpr))
    lesson.quotes("about one voucher in {} would go to praise", 1 + 0.02 * tpr / (0.98 * fpr))
    lesson.quotes("rest on just {} false alarms", fpr * len(lesson.negatives))
    with lesson.says("The recall is known well, and the precision poorly"):
        recall, share = lesson.point.recall, lesson.point.precision
        assert share.high - share.low > 4 * (recall.high - recall.low)
    with lesson.says("even reaches past 1%. That does not contradict our promise"):
        assert lesson.point.fpr.low < 0.01 < lesson.point.fpr.high
    loose, tight = (
        lesson.launch_decision(lesson.negatives, lesson.positives, limit, 0.02, 0.55)
        for limit in (0.01, 0.005)
    )
    lesson.quotes(
        "a precision of only {}%, so it must wait. With 0.5% it can promise {}%, and launch. The "
        "recall that it can promise falls from {}% to {}%",
        *(100 * share for share in (loose[1], tight[1], loose[0], tight[0])),
    )
    with lesson.says("so it must wait"):
        assert (loose[2], tight[2]) == ("wait", "launch")
    k = lesson.false_alarms_allowed(2000, 0.005, 0.0125)
    found = np.sum(lesson.positives >= lesson.threshold_allowing(k, lesson.negatives))
    recall = stats.binomtest(found, 2000).proportion_ci(0.975).low
    lowest = 0.02 * recall / (0.02 * recall + 0.98 * 0.005)
    lesson.quotes("still gives a precision of {}%, so the shop can launch", 100 * lowest)
    with lesson.says("The chance that either bound fails is at most 2.5% + 2.5% = 5%"):
        rng, failures = np.random.default_rng(0), 0
        for _ in range(300):
            negatives, positives = rng.normal([[0], [2]], size=(2, 300))
            lowest_recall = lesson.launch_decision(negatives, positives, 0.05, 0.02, 0.5)[0]
            k = lesson.false_alarms_allowed(300, 0.05, 0.025)
            fpr, tpr = stats.norm.sf(lesson.threshold_allowing(k, negatives), [0, 2])
            failures += fpr > 0.05 or tpr < lowest_recall
        assert failures <= stats.binom.isf(0.01, 300, 0.05)


def later_checks(lesson):
    with lesson.says("Nothing has changed in this population, and yet the check cannot confirm"):
        assert lesson.shipped == lesson.rule and true_fpr(lesson, lesson.rule.threshold) < 0.01
        assert lesson.first_check.outcome == "not contradicted"
    sizes = np.arange(1000, 20_000)
    expected = sizes * true_fpr(lesson, lesson.rule.threshold)
    confirms = stats.beta.ppf(0.975, expected + 1, sizes - expected) <= 0.01
    lesson.quotes("to confirm: here, about {} negatives", sizes[confirms][0], rel=0.1)
    with lesson.says("this month's rate happens to lie almost on the limit"):
        praise = lesson.month.score[lesson.month.label == "pro"]
        assert 0.009 < lesson.rule.decide(praise).mean() < 0.01
    with lesson.says("A margin cannot protect you against a change in the negatives"):
        assert lesson.second_check.outcome == "broken"


def commands(lesson):
    report = "report test.csv --positive con --max-fpr 0.01 --prevalence 0.02 --rule rule.json"
    apply = "apply rule.json month.csv -o decisions.csv"
    with TemporaryDirectory() as folder, chdir(folder), redirect_stdout(io.StringIO()) as printed:
        lesson.test[["label", "score"]].to_csv("test.csv", index=False)
        lesson.month[["label", "score"]].to_csv("month.csv", index=False)
        with lesson.says(
            "vanishing-errors report test.csv --positive con --max-fpr 0.01 --prevalence 0.02 "
            "--rule rule.json vanishing-errors apply rule.json month.csv -o decisions.csv"
        ):
            assert main(report.split()) == 0 and main(apply.split()) == 0
            assert load_rule("rule.json").threshold == lesson.rule.threshold
            assert len(pd.read_csv("decisions.csv")) == len(lesson.month)
    with lesson.says("checks the promise if they have labels"):
        assert "not contradicted" in " ".join(printed.getvalue().split())


def conformal(lesson):
    marginal, confident = lesson.conformal.to_dict("records")
    with lesson.says("Take the largest $k$ that makes the fraction α or less"):
        assert (marginal["k"] + 1) / 501 <= 0.05 < (marginal["k"] + 2) / 501
    lesson.quotes("the mean coverage is {}%", marginal["mean coverage, %"])
    with lesson.says("nearly half of its thresholds cover less"):
        assert 42 < marginal["trials below 95%, %"] < 50
    with lesson.says("At least a share $1 - \\delta$ of calibration sets"):
        assert confident["trials below 95%, %"] < 5
    with lesson.says("The price of confidence is more digits in each prediction set"):
        assert confident["digits in a set"] > marginal["digits in a set"]
    with lesson.says("The easy digits make up for the hard ones, which fall well below 95%"):
        assert lesson.covered.mean() == approx(0.95, abs=2e-4)
        assert lesson.by_digit.min() < 0.92 and lesson.by_digit.max() > 0.98


def questions(lesson):
    lesson.quotes("in 100 have a chance of {}%", 100 * stats.binom.sf(1, 100, 0.01))
    with lesson.says("26%. The promise is not contradicted"):
        outcome = check_promise(lesson.rule, [False] * 100, np.arange(100) < 2).outcome
        assert outcome == "not contradicted"
    with lesson.says("your choice favours the thresholds that break the limit"):
        k = lesson.false_alarms_allowed(200, 0.05)
        scores = np.random.default_rng(0).normal(size=(200, 20, 200))
        lowest = lesson.threshold_allowing(k, scores).min(axis=1)
        assert np.mean(stats.norm.sf(lowest) > 0.05) > 0.25
