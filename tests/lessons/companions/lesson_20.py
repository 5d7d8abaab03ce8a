import numpy as np
from pytest import approx
from scipy import optimize, stats

from helpers import paired_difference, paired_sample_size
from helpers.explorers.non_inferiority import chances_of_accepting


def claims(lesson):
    tiny_model(lesson)
    intervals(lesson)
    explorer(lesson)
    planning(lesson)
    small_model(lesson)
    winners_curse(lesson)
    going_further(lesson)


def tiny_model(lesson):
    lesson.quotes(
        "We have {} phrases for training, and {} for testing", len(lesson.train), len(lesson.test)
    )
    with lesson.says("The tiny model is not significantly worse"):
        assert lesson.p_value > 0.05
    lesson.quotes("The tiny model loses {} **points**", -100 * lesson.tiny_difference)
    with lesson.says("The tiny model makes about a quarter more errors"):
        assert np.sum(~lesson.right_tiny) / np.sum(~lesson.right_old) == approx(1.25, abs=0.02)
    naive = dict(zip(lesson.sizes, lesson.naive, strict=True))
    with lesson.says("more than half the time. With 100 labels it nearly always does"):
        assert naive[500] > 0.5 and naive[100] > 0.95
    with lesson.says("from nearly all at 100 cases to almost none at 3,000"):
        assert np.all(np.diff(lesson.naive) < 0) and naive[3000] < 0.01


def intervals(lesson):
    with lesson.says("leave room for a drop of more than twice the margin"):
        assert lesson.wald_low(lesson.wins, lesson.losses, 500) < -2 * lesson.margin
    with lesson.says("the interval is the single point 0"):
        assert lesson.wald_low(0, 0, 100) == 0
    wald, tango = lesson.type_i["Wald"], lesson.type_i["Tango"]
    with lesson.says("accepts this new model in over a third of the test sets"):
        assert wald[0] == approx(0.99**100, abs=0.01)
    with lesson.says("starts above a third, and stays above the promised 2.5%"):
        assert wald[0] > 1 / 3 and min(wald) > 0.025
    with lesson.says("stays below 2.5% at every size"):
        assert max(tango) < 0.025
    with lesson.says("can go a little over its promise"):
        assert 0.025 < accepted(n=200, difference=-0.01)[0] < 0.03
    with lesson.says("then passes about 2.5% of the time at most"):
        for disagreement in 0.01, 0.02, 0.1, 0.5:
            for n in 30, 100, 381, 1000, 3000:
                assert accepted(disagreement=disagreement, n=n, difference=-0.01)[0] < 0.03
    agreeing = paired_difference(lesson.agreeing, lesson.agreeing)
    for end in -agreeing.low, agreeing.high:
        lesson.quotes("Tango's interval reaches {} points to each side", 100 * end)
    fewest = next(n for n in range(300, 500) if lesson.tango_low(0, 0, n) > -0.01)
    lesson.quotes("it takes {} cases to show non-inferiority with a margin of one point", fewest)


def accepted(margin=0.01, disagreement=0.04, n=3000, difference=0.0):
    return np.ravel(chances_of_accepting(margin, disagreement, n, np.array([difference])))


def explorer(lesson):
    lesson.quotes("an equally good model passes only {}% of the time", 100 * accepted(n=500)[0])
    lesson.quotes("are narrower, and the power is {}%", 100 * accepted()[0])
    lesson.quotes("The power falls to {}%", 100 * accepted(margin=0.005)[0])
    usual, halved = paired_sample_size(0.01, 0.04), paired_sample_size(0.005, 0.04)
    with lesson.says("the labels needed rise about fourfold"):
        assert halved / usual == approx(4, abs=0.2)
    with lesson.says("The labels needed roughly double"):
        assert paired_sample_size(0.01, 0.08) / usual == approx(2, abs=0.1)
    with lesson.says("costs about as many labels as halving the margin did"):
        assert paired_sample_size(0.01, 0.04, difference=-0.005) == approx(halved, rel=0.02)
    few, many = (accepted(n=n, difference=-0.01) for n in (100, 10_000))
    lesson.quotes("falls from {}% at $n$ = 100", 100 * few[1])
    with lesson.says("to almost 0 at 10,000"):
        assert many[1] < 0.005
    with lesson.says("for the non-inferiority test, stays near or below 2.5% there"):
        assert all(accepted(n=n, difference=-0.01)[0] < 0.027 for n in [*lesson.sizes, 10_000])


def planning(lesson):
    z_power = stats.norm.ppf(0.8)
    lesson.quotes("80% of a Gaussian lies above {} standard deviations", -z_power)
    plain = (1.96 + z_power) ** 2 * 0.04 / 0.01**2
    lesson.quotes("the formula gives about {} labels", plain)
    with lesson.says("no number of labels gives 80% power for a model that truly loses the margin"):
        assert all(accepted(n=n, difference=-0.018)[0] < 0.025 for n in (500, 4700, 10_000))
    with lesson.says("When disagreements are rarer, it can ask for a third more"):
        assert paired_sample_size(0.01, 0.012) / (plain * 0.012 / 0.04) == approx(4 / 3, abs=0.05)
    with lesson.says("Here it asks for a few more labels"):
        assert plain < lesson.needed < 1.05 * plain
        assert lesson.power == approx(0.8, abs=0.015)
    with lesson.says("ψ is the share of cases on which their answers differ"):
        assert lesson.test.label.nunique() == 2
    size = paired_sample_size(0.02, 0.1)
    lesson.quotes("which is {} labels", size, rel=0.01)
    lesson.quotes(
        "So you need about {} labels", paired_sample_size(0.02, 0.1, difference=-0.01), rel=0.02
    )
    lesson.quotes("you must label about {} cases", 50 * size, rel=0.01)


def small_model(lesson):
    pilot = lesson.pilot_result
    lesson.quotes("which it estimates at {} points", -100 * pilot.value)
    lesson.quotes("a significant drop of {} points for the small model", -100 * pilot.value)
    with lesson.says("holds values on both sides of the margin"):
        assert pilot.low < -0.01 < pilot.high < 0
    small, old = lesson.right_small, lesson.right_old
    n, low, decision = lesson.replacement_study(small, old, 500, 0.01, -0.005)
    lesson.quotes("The plan asks for {} labels, and the lower end is {} points", n, 100 * low)
    with lesson.says("The small model is non-inferior, so ship it"):
        assert decision == "non-inferior"
    n, _, decision = lesson.replacement_study(small, old, 500, 0.01, 0)
    lesson.quotes("buys only {} labels", n)
    with lesson.says("ends undecided"):
        assert decision == "undecided"
    lesson.quotes("the drop is only {} points", 100 * (old.mean() - small.mean()))
    tiny_500, tiny_all, small_500, small_all = lesson.results.values()
    with lesson.says("both models' intervals cross the margin's line"):
        assert all(low < -0.01 < high for low, high in (tiny_500, small_500))
    with lesson.says("wholly beyond the margin, and the small model's lies between"):
        assert tiny_all[1] < -0.01 < small_all[0] and small_all[1] < 0
    with lesson.says("refused the small one, which is good enough"):
        assert lesson.significantly_fewer(np.sum((small > old)[:500]), np.sum((small < old)[:500]))


def winners_curse(lesson):
    with lesson.says("the estimates are centred on the truth"):
        assert lesson.gains.mean() == approx(0.005, abs=0.0002)
    lesson.quotes("the standard error is {} points", 100 * lesson.gains.std())
    with lesson.says("only a team that overestimates the gain can report it"):
        assert lesson.gains[lesson.reported].min() > 0.005
    with lesson.says("the reported gains average over four times the truth"):
        assert 4 < lesson.curse[500][1] < 5
    with lesson.says("At a power near 80%, they are only about a tenth too large"):
        assert lesson.curse[13_000] == approx((0.8, 1.1), abs=0.03)


def going_further(lesson):
    b, c, ends = lesson.wins, lesson.losses, lesson.interval
    found = [lesson.tango_statistic(b, c, 500, end) for end in (ends.low, ends.high)]
    lesson.quotes("at which the statistic is {} and {}", *found)
    with lesson.says("takes the value that makes the observed counts most probable"):
        d = -0.01
        q = optimize.brentq(
            lambda q: b / (q + d) + c / q - 2 * (500 - b - c) / (1 - 2 * q - d), 0.0101, 0.4
        )
        expected = ((b - c) / 500 - d) / np.sqrt((2 * q + d * (1 - d)) / 500)
        assert lesson.tango_statistic(b, c, 500, d) == approx(expected)
    with lesson.says(r"the statistic becomes $(b - c)/\sqrt{b + c}$"):
        assert lesson.tango_statistic(b, c, 500, 0) == approx((b - c) / np.sqrt(b + c))
    with lesson.says("the type I error is several times the promised 2.5%"):
        assert lesson.passes[:, -1].mean() == approx(0.025, abs=0.005)
        assert lesson.passes.any(axis=1).mean() > 0.1
