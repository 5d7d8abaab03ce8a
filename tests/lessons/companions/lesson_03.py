import json
from pathlib import Path

import numpy as np
from pytest import approx
from scipy import stats

from helpers import auc_interval
from helpers.evaluation.coverage import interval_table
from helpers.explorers.coverage import SIZES
from helpers.plots.intervals import TRUE_ERRORS

REFERENCE = json.loads((Path(__file__).parents[2] / "reference/validation.json").read_bytes())


def claims(lesson):
    counts_of_errors(lesson)
    formulas(lesson)
    wald_coverage(lesson)
    explorer(lesson)
    no_errors(lesson)
    planning(lesson)
    contract(lesson)
    area(lesson)
    questions(lesson)
    with lesson.says("it described the old scanner"):
        assert lesson.moved_error > 2 * lesson.wilson(99, 10_000)[1]


def counts_of_errors(lesson):
    with lesson.says("On those 100 images the detector is perfect"):
        assert lesson.wrong[:100].sum() == 0
    with lesson.says("it is wrong about once in a hundred"):
        assert lesson.wrong.sum() == 99
    with lesson.says(
        "Over a third of the test sets call the detector perfect, and others report three times"
    ):
        assert np.mean(lesson.counts == 0) > 1 / 3 and lesson.counts.max() >= 3
    lesson.quotes("The curve fits when {} or {} errors are expected", 100 * 0.3, 1000 * 0.01)
    with lesson.says("print it, and we can compute it"):
        assert np.round(100 * lesson.outside).tolist() == [50, 32, 20, 10, 5, 2, 1]
    z = stats.norm.isf(0.025)
    lesson.quotes("$z = {}$ belongs to a confidence level of 0.95", z)
    lesson.quotes("within {} standard errors of ε in about 95% of test sets", z)
    lesson.quotes("At 95%, $z^2$ is nearly {}", z**2)
    positives = lesson.detector.labels.sum()
    lesson.quotes("For the detector's recall, $n$ is {} and not {}", positives, len(lesson.wrong))


def match_the_reference(formula, method):
    return all(
        formula(case["k"], case["n"], case["level"])
        == approx([case["low"], case["high"]], rel=1e-7, abs=1e-11)
        for case in REFERENCE["binomial"]
        if case["method"] == method
    )


def formulas(lesson):
    with lesson.says("compute the Wald, Wilson and Clopper-Pearson intervals"):
        methods = {case["method"] for case in REFERENCE["binomial"]}
        assert methods == {"wald", "wilson", "clopper-pearson"}
        assert match_the_reference(lesson.wald, "wald")
        assert match_the_reference(lesson.wilson, "wilson")
        assert match_the_reference(lesson.clopper_pearson, "clopper-pearson")
        assert lesson.clopper_pearson(0, 12) == approx([0, 0.264648], abs=1e-6)
    with lesson.says("With many errors, Wilson's interval nearly agrees with Wald's"):
        assert lesson.wilson(99, 10_000) == approx(lesson.wald(99, 10_000), rel=0.03)
    with lesson.says(
        "the true error could be over 3%. So it holds the detector's true error of 1%"
    ):
        assert lesson.wilson(0, 100)[1] > 0.03 > lesson.true_error
    with lesson.says(r"(n + z^2)\,\varepsilon^2 - (2k + z^2)\,\varepsilon + k^2/n = 0"):
        z = stats.norm.isf(0.025)
        roots = np.roots([100 + z**2, -(2 * 3 + z**2), 3**2 / 100])
        assert np.sort(roots) == approx(lesson.wilson(3, 100))
    low, high = lesson.clopper_pearson(3, 100)
    tails = stats.binom.sf(2, 100, low), stats.binom.cdf(3, 100, high)
    lesson.quotes("3 or more errors have a chance of {}%", 100 * tails[0])
    with lesson.says("At the upper end, 3 or fewer have"):
        assert tails[1] == approx(tails[0])


def wald_coverage(lesson):
    with lesson.says("With 100 images about a third miss, each a single dot at zero"):
        assert 0.25 < np.mean(lesson.highs == 0) < 0.45
    with lesson.says("With 5,000 images a few miss the true error"):
        assert 0.93 < lesson.wald_coverage(5000, lesson.true_error) < 0.97
    with lesson.says("Wald falls far below 95% at small errors"):
        assert lesson.wald_coverage(100, 0.005) < 0.5
    covered = lesson.wald_coverage(31, 0.01)
    lesson.quotes('At a 1% error and $n = 31$, its "95%" is really {}%', 100 * covered)
    lesson.quotes("Wald intervals will miss (about {})", 100 * (1 - covered))
    optimistic = lesson.chance_of_flattery(lesson.wald(np.arange(101), 100)[1], 0.01)
    lesson.quotes("Wald gives {}%", 100 * optimistic)
    with lesson.says("nearly all of its misses are optimistic"):
        assert 1 - lesson.wald_coverage(100, 0.01) < 0.37


def explorer(lesson):
    wald = lesson.wald_coverage
    with lesson.says("an error ten times rarer needs ten times the cases"):
        assert wald(100, 0.02) < 0.9 < wald(200, 0.02)
        assert wald(1000, 0.002) < 0.9 < wald(2000, 0.002)
    with lesson.says("To stay near 95%, and not just reach 90%, Wald needs a few tens"):
        assert interval_table(5000, "Wald").coverage(TRUE_ERRORS[TRUE_ERRORS > 0.006]).min() > 0.93
    first, second = (next(n for n in SIZES if wald(n, error) >= 0.9) for error in (0.02, 0.002))
    lesson.quotes("Wald covers 90% is $n = {}$. At ε = 0.2%, it is $n = {}$", first, second)
    for expected in first * 0.02, second * 0.002:
        lesson.quotes(r"Both have $n\varepsilon = {}$ expected errors", expected)
    with lesson.says("So more data can lower the coverage"):
        assert wald(100, 0.05) < wald(50, 0.05)
    lesson.quotes(
        "At ε = 5%, Wald covers {}% with $n = 50$, but only {}% with $n = 100$",
        100 * wald(50, 0.05),
        100 * wald(100, 0.05),
    )

    wilson, exact = interval_table(100, "Wilson"), interval_table(100, "Clopper-Pearson")
    with lesson.says("Clopper-Pearson never falls below 95%. It pays with wider intervals"):
        assert exact.coverage(TRUE_ERRORS).min() >= 0.95
        assert np.mean(exact.highs - exact.lows) > np.mean(wilson.highs - wilson.lows)
    coverage = wilson.coverage(TRUE_ERRORS)
    with lesson.says("Wilson swings around 95%"):
        assert coverage.mean() == approx(0.95, abs=0.01)
    with lesson.says("its deepest dip where less than one error is expected"):
        assert 100 * TRUE_ERRORS[coverage.argmin()] < 1


def no_errors(lesson):
    lesson.quotes(r"-\log 0.05 \approx {}$", -np.log(0.05))
    with lesson.says(r"you may claim $\varepsilon < 3/n$ with 95% confidence"):
        errors = np.geomspace(1e-4, 0.9, 200)
        for n in 12, 100, 1000:  # the rule is wrong only after no errors with ε above 3/n
            assert np.all((1 - errors[errors >= 3 / n]) ** n <= 0.05)
    with lesson.says("on 12 cases leaves room for one error in five"):
        assert 1 - 0.05 ** (1 / 12) > 1 / 5
    with lesson.says('"Below one in a million" takes three million flawless cases'):
        assert lesson.clean_run_length(1e-6, 0.95) == approx(3e6, rel=0.01)

    ends = lesson.wilson(0, 50, 1 - 2 * stats.norm.sf(2))
    with lesson.says("the ends are 0 and $z^2/(n + z^2)$ = 4/54"):
        assert ends == approx([0, 4 / 54])
    lesson.quotes("4/54 = {}%", 100 * ends[1])
    lesson.quotes("The rule of three says below 3/50 = {}%", 100 * 3 / 50)
    with lesson.says(r"$0.98^{50} \approx e^{-1}$, a little over a third"):
        assert 1 / 3 < 0.98**50 < 0.37
    with lesson.says("misses 2%. So its coverage is below two thirds"):
        assert lesson.wald_coverage(50, 0.02) < 2 / 3


def planning(lesson):
    lesson.quotes("it takes about {} errors to know the true error", lesson.k, rel=0.05)
    lesson.quotes("about {} errors for a margin of a fifth", lesson.k, rel=0.05)
    with lesson.says("Wald is good enough for planning, as Wilson's ends confirm"):
        assert (lesson.low, lesson.high) == approx((0.0008, 0.0012), rel=0.03)


def contract(lesson):
    labels, scores = lesson.detector.labels, lesson.detector.scores
    with lesson.says("On 1,000 images both estimates meet the contract"):
        called = scores[:1000] >= 0
        assert called[labels[:1000] == 1].mean() > 0.9 and called[labels[:1000] == 0].mean() < 0.01
    with lesson.says('yet the answer is "undecided"'), lesson.says("thousand images leave it"):
        assert lesson.sign_off(labels[:1000], scores[:1000], 0, 0.9, 0.01)[2] == "undecided"
    with lesson.says('On all 10,000 it is "accept"'):
        assert lesson.sign_off(labels, scores, 0, 0.9, 0.01)[2] == "accept"

    # The hardest detectors to refuse: just over one limit, and flawless on the other measure.
    labels, place = np.repeat([1, 0], 100), np.arange(100)

    def decide(*scores):
        return lesson.sign_off(labels, np.concatenate(scores), 1, 0.9, 0.1)[2]

    by_misses = [decide(place >= k, place < 0) == "accept" for k in range(101)]
    by_alarms = [decide(place >= 0, place < k) == "accept" for k in range(101)]
    with lesson.says("breaks the contract is accepted at most 2.5% of the time"):
        for accepted in by_misses, by_alarms:
            assert 0.02 < stats.binom.pmf(range(101), 100, 0.1001) @ accepted <= 0.025


def area(lesson):
    ranking = next(case for case in REFERENCE["auc"] if case["name"] == "slides_ranking")
    with lesson.says("Here is the ranking of [lesson 02]"):
        assert lesson.labels.tolist() == ranking["labels"]
        assert lesson.wins.mean() == approx(ranking["auc"])
    lesson.quotes("with its {} pairs", lesson.wins.size)
    lesson.quotes("We have {} independent cases, not {}", len(lesson.labels), lesson.wins.size)
    with lesson.says("their variances add: one for each class's mean placement"):
        assert lesson.variance == approx(ranking["variance"])
    with lesson.says("This is more than twice as wide"):
        assert 2 * lesson.margin > 2 * np.ptp(lesson.wilson(178, 200))

    labels, scores = lesson.detector.labels, lesson.detector.scores
    with lesson.says("The last interval has no width"):
        assert lesson.auc_interval(labels[:100], scores[:100]).variance == 0
    with lesson.says("the detector's own interval came with a caution"):
        assert "near 1" in str(lesson.auc_interval(labels, scores))
    with lesson.says("*smaller* class, DeLong's interval falls short of 95%"):
        assert lesson.coverage[0.8][10] < 0.92 < lesson.coverage[0.8][200]
        assert lesson.coverage[0.8][30] > 0.9
    with lesson.says("far short when the AUC is near 1"):
        assert lesson.coverage[0.99][30] < 0.85 < lesson.coverage[0.99][200]

    labels = np.arange(100) < 10
    with lesson.says(
        "at both of the simulated AUCs, the coverage reaches 95% even with ten positives"
    ):
        for auc, sets in (0.99, 200), (0.8, 1000):
            means = 2**0.5 * stats.norm.ppf(auc) * labels
            draws = np.random.default_rng(0).normal(means, 1, (sets, 100))
            found = [auc_interval(labels, scores, method="combined") for scores in draws]
            assert np.mean([one.low <= auc <= one.high for one in found]) >= 0.95
    with lesson.says("falls short when the rare class's scores are spread more widely"):
        auc = stats.norm.cdf(4 / 10**0.5)
        draws = np.random.default_rng(0).normal(4 * labels, 1 + 2 * labels, (300, 100))
        found = [auc_interval(labels, scores, method="newcombe") for scores in draws]
        assert np.mean([one.low <= auc <= one.high for one in found]) < 0.92
    with lesson.says('the caution advises `method="combined"`'):
        detector = lesson.detector
        assert 'method="combined"' in str(auc_interval(detector.labels, detector.scores))


def questions(lesson):
    margin = lesson.wald(1, 500)[1] - 1 / 500
    lesson.quotes('"error {}% ± {}%" from 500 cases', 100 / 500, 100 * margin)
    lesson.quotes("Wilson gives {}% to {}%", *100 * lesson.wilson(1, 500))
    lesson.quotes("An error below about 3/60 = {}%", 100 * 3 / 60)
    times = (2 / 0.5) ** 2
    lesson.quotes("{}. A quarter of the margin takes {} times the cases", 1000 * times, times)
