import numpy as np
import pandas as pd
from pytest import approx
from scipy import stats


def claims(lesson):
    one_test_set(lesson)
    intervals_and_power(lesson)
    explorer(lesson)
    pencil(lesson)
    challengers(lesson)
    too_good(lesson)
    two_aucs(lesson)
    learners(lesson)
    corrections(lesson)
    self_test(lesson)


def one_test_set(lesson):
    a, b, only_a, only_b = *lesson.intervals.values(), lesson.only_a, lesson.only_b
    p = lesson.mcnemar_p(only_a, only_b)
    lesson.quotes("the same {} test images", len(lesson.labels))
    lesson.quotes("it is wrong on about {}% of the images", 100 * np.mean(~lesson.right_a))
    lesson.quotes("one image gives {}% error", 100 * np.mean(~lesson.right_a))
    with lesson.says("B's lies further right, but the two overlap"):
        assert a[0] < b[0] < a[1]
    lesson.quotes("in the {} **disagreements**", only_a + only_b)
    lesson.quotes("A wins {} of them, and B wins {}", only_a, only_b)
    lesson.quotes("How often do {} tosses", only_a + only_b)
    lesson.quotes("as unevenly as {} to {}", only_a, only_b)
    lesson.quotes("{} fair tosses, centred near {}", only_a + only_b, (only_a + only_b) / 2)
    lesson.quotes("either detector wins {} or fewer, as B did", only_b)
    lesson.quotes("The {} wins that we saw", only_a)
    lesson.quotes("Our p is about {}", p)
    with lesson.says("statsmodels has the test"):
        assert lesson.mcnemar(lesson.table, exact=True).pvalue == approx(p)
    with lesson.says("reports p = 0 for a model against itself"), np.errstate(divide="ignore"):
        assert lesson.mcnemar([[99, 0], [0, 9901]], exact=False).pvalue == 0


def intervals_and_power(lesson):
    lesson.quotes(
        "between about {} and {} more errors in 1,000 images", 1000 * lesson.low, 1000 * lesson.high
    )
    with lesson.says("learnt from 10,000 images"), lesson.says("does as well with 650"):
        lesson.quotes("worth labelling {} times as many images", 10_000 / 650)

    # The interval's coverage, with our 10,000 images as the population. A resample is three counts.
    only_a, only_b = lesson.only_a, lesson.only_b
    rng, cells = np.random.default_rng(0), np.array([only_a, only_b, 10_000 - only_a - only_b])
    samples = rng.multinomial(10_000, cells / 10_000, 1000) / 10_000
    differences = rng.multinomial(10_000, samples, (1000, 1000)) @ [1, -1, 0]
    low, high = np.quantile(differences, [0.025, 0.975], axis=0)
    with lesson.says("of 0.95 aims to miss the truth 5% of the time"):
        assert 0.93 < np.mean((low <= only_a - only_b) & (high >= only_a - only_b)) < 0.97

    with (
        lesson.says("claims a difference at most 5% of the time"),
        lesson.says("type I errors stay within 5%"),
    ):
        assert max(lesson.type_i.values()) <= 0.05
    with lesson.says("a population in which the two errors are equal"):
        assert lesson.equal.sum() == 0
    with lesson.says("with 2,000 images the test misses a real difference most of the time"):
        assert lesson.power[2000] < 0.4 < 0.7 < lesson.power[10_000]


def explorer(lesson):
    shown = lesson.useless_models_explorer()
    opening = shown.values["contest"]
    lesson.quotes("With {} models and {} test cases", shown.values["models"], shown.values["n"])

    def contests(models, n):
        """The readout's numbers, with a row for each contest."""
        numbers = {
            k: shown.set(models=models, n=n, contest=k).readout.numbers for k in range(1, 21)
        }
        return pd.DataFrame.from_dict(numbers, orient="index")

    usual, small, large = contests(100, 100), contests(1000, 20), contests(1000, 1000)
    first, lucky = usual.loc[opening], usual.index[usual.pass_bonferroni > 0]
    shown.widget.close()

    with lesson.says("The best of 100 models usually gets about 62% right"):
        assert abs(100 * first.accuracy - 62) <= 2 and abs(100 * usual.accuracy.mean() - 62) < 1.5
    with lesson.says("a p-value that would look fine in a report"):
        assert first.pass_alone > 0 == first.pass_bonferroni
    lesson.quotes(
        "On {} new cases it falls back to about {}%",
        first.new_cases,
        100 * first.new_accuracy,
        rel=0.03,
    )
    lesson.quotes("the winner's score on {} new cases", first.new_cases)
    with lesson.says("the winner changes, and always falls back"):
        assert (pd.concat([usual, small, large]).new_accuracy - 0.5).abs().max() < 0.02
    with lesson.says("About one model in twenty reaches the dotted line"):
        assert 3.5 < usual.pass_alone.mean() < 6
    lesson.quotes(
        "$n = 20$, the best of 1,000 models scores about {}%",
        100 * small.accuracy.mean(),
        rel=0.029,
    )
    with lesson.says("brings the winner nearer to 50%, but its p-value stays about as small"):
        assert large.accuracy.mean() < 0.57
        assert 1 / 3 < small.pvalue.median() / large.pvalue.median() < 3
    with lesson.says("is seldom reached"):
        assert len(lucky) / len(usual) <= 0.15
    with lesson.says("rare, not impossible: set the explorer to contest 9"):
        assert 9 in lucky
    lesson.quotes("At the opening M and n, contests {} and {} do", *lucky)
    lesson.quotes(
        "had $p = {}$, which is adjusted to {}", first.pvalue, first.models * first.pvalue
    )
    with lesson.says("The first winner that the explorer showed had $p = 0.006$"):
        assert f"{first.pvalue:.2g}" == "0.006"


def pencil(lesson):
    with lesson.says("1,000 test cases a baseline makes 30 errors, and your model makes 22"):
        cases, baseline, yours = 1000, 30, 22
    with lesson.says("On 21 cases both are wrong"):
        both = 21
    lesson.quotes(
        "wrong on {} cases, only the baseline is wrong on {}, only yours on {}, and neither on {}",
        both,
        baseline - both,
        yours - both,
        cases - baseline - yours + both,
    )
    tosses = baseline + yours - 2 * both
    p, ways = stats.binomtest(yours - both, tosses).pvalue, 2**tosses
    lesson.quotes("$2^{{}} = {}$ ways to share out {} disagreements", tosses, ways, tosses)
    lesson.quotes(
        "In {} of these ways the baseline wins no disagreement, and in {} ways it wins exactly one",
        *ways * stats.binom.pmf([0, 1], tosses, 0.5),
    )
    lesson.quotes("$p = 2 × {}/{} ≈ {}$", p * ways / 2, ways, p)
    lesson.quotes("is $5 × {}/{} ≈ {}$", p * ways, ways, 5 * p)


def challengers(lesson):
    lesson.quotes("She tries {} values", len(lesson.tuned))
    adjusted, replace = lesson.judge_contest(
        lesson.labels, lesson.scores_b >= 0, lesson.tuned, 0.05
    )
    lesson.quotes("Her best setting has $p ≈ {}$", adjusted / len(lesson.tuned))
    lesson.quotes("an adjusted p-value of about {}", adjusted)
    lesson.quotes(r"gives her best setting $p \approx {}$", adjusted / len(lesson.tuned))
    lesson.quotes(
        "she tried {} settings, so the adjusted p-value is about {}", len(lesson.tuned), adjusted
    )
    with (
        lesson.says("so she may not announce an improvement"),
        lesson.says("She may not announce that tuning helped"),
    ):
        assert not replace
    with lesson.says("Tuning may well have helped"):
        assert np.sum(lesson.tuned != lesson.labels, axis=1).min() < np.sum(~lesson.right_b)


def too_good(lesson):
    ours, images = np.mean(~lesson.right_a), len(lesson.her_table)
    lesson.quotes("She exports {} images", images)
    lesson.quotes("errs about once in {} images", 1 / ours, rel=0.1)
    with lesson.says("Hers is at least ten times better"):
        assert lesson.her_errors / images <= ours / 10
    with lesson.says("The tree never looks at a pixel"):
        assert lesson.importance["index"] == 1
    with lesson.says("Without this leak, the tree is worse than our detector"):
        assert lesson.errors_without_leak / images > 2 * ours


def two_aucs(lesson):
    with lesson.says("At this threshold we cannot tell A and C apart"):
        assert lesson.p_of_errors > 0.05
    with lesson.says("`compare_auc` makes DeLong's test by sorting"):
        assert lesson.paired.statistic == approx(lesson.z)
    with lesson.says(
        "The paired test finds that A ranks better, and the unpaired one misses the difference"
    ):
        assert lesson.z > 0 and lesson.paired.pvalue < 0.05 < lesson.unpaired_p


def learners(lesson):
    lesson.quotes("on {} breast tumours", len(lesson.tumours[1]))
    lesson.quotes("give $J = {}$ differences", len(lesson.d))
    lesson.quotes("the {} splits are not independent", len(lesson.d))
    corrected = lesson.corrected_t_test(lesson.d, n_train=4, n_test=1)
    with lesson.says("gives the **corrected resampled t test**"):
        assert corrected.statistic == approx(lesson.t)
    with lesson.says("That looks decisive"):
        assert lesson.naive.pvalue < 0.001
    with lesson.says("With the same 50 numbers, the difference is no longer significant"):
        assert corrected.pvalue > 0.1
    with lesson.says("The conclusion changes with the seed"):
        assert {test.pvalue <= 0.05 for test in lesson.by_seed.values()} == {True, False}
    lesson.quotes("to {} simulated data sets, of {} rows", len(lesson.null_p), len(lesson.y))
    alarms = (lesson.null_p <= 0.05).mean()
    with lesson.says("a difference about half the time"), lesson.says("on about half of the data"):
        assert 0.43 < alarms["textbook t"] < 0.57
    with lesson.says("The other two keep their promise"), lesson.says("below the promised 5%"):
        assert alarms[["corrected t", "5×2cv"]].max() <= 0.05


def corrections(lesson):
    lesson.quotes("a contest of {} models", len(lesson.skilled))
    lesson.quotes("This time {} have some skill", lesson.skilled.sum())
    lesson.quotes("the false discoveries in all {} contests", len(lesson.contests))
    lesson.quotes(
        "Bonferroni calls {} significant, Holm {} and Benjamini-Hochberg {}",
        *(np.sum(lesson.adjust(lesson.p, name) <= 0.05) for name in lesson.methods),
    )
    with lesson.says("one NaN turns every result into NaN"):
        assert np.isnan(lesson.multipletests([0.01, np.nan], method="fdr_bh")[1]).all()
    none, bonferroni, holm, bh = (lesson.summary[name] for name in ("none", *lesson.methods))
    found = "skilled models found"
    with lesson.says("With no correction, most contests hold a false discovery"):
        assert none["any false discovery"] > 0.5
    with lesson.says("Bonferroni and Holm keep the chance of any false discovery below 5%"):
        assert bonferroni["any false discovery"] <= holm["any false discovery"] < 0.05
    with lesson.says("missing most of the skilled models"), lesson.says("and sometimes more"):
        assert bonferroni[found] < holm[found] < 0.5
    with lesson.says("finds many more, and keeps the *mean* false share below 5%"):
        assert bh[found] > 1.5 * holm[found] and bh["mean false share"] < 0.05
    with lesson.says("in its worst contest the share is several times that"):
        assert bh["worst false share"] > 0.15


def self_test(lesson):
    lesson.quotes(r"$p = 2 \times (1/2)^5 = {}$", lesson.mcnemar_p(5, 0))
    with lesson.says("You try 20 random seeds"), lesson.says("beats the baseline with p = 0.01"):
        lesson.quotes("tried {}, and that the adjusted p-value is {}", 20, 20 * 0.01)
