import numpy as np
import pytest
from scipy import stats

from helpers import SequenceTest
from tests.explorers.error_panels import drawn

DECADE = np.log(10)


def gap(test, gamma, n, method, side=0):
    return test.errors(gamma, n, method).logs[side] - test.errors(gamma, n).logs[side]


def claims(lesson):
    about_the_promise(lesson)
    about_figure_3(lesson)
    about_the_three_samples(lesson)
    about_the_opening_picture(lesson)
    about_the_sliders(lesson)
    about_the_menus(lesson)
    about_other_writers(lesson)
    about_exercise_2(lesson)
    about_the_fft(lesson)
    about_the_saddlepoint(lesson)


def about_the_promise(lesson):
    test, counted = lesson.test, lesson.counted.h0
    with lesson.says("The LDP was close, and the CLT was far too optimistic"):
        assert gap(test, 0, 10, "clt") < -3 * DECADE and abs(gap(test, 0, 10, "ldp")) < 0.1
    with lesson.says("counting cannot choose between them: it saw no error at all"):
        assert counted.count == 0 and counted.high > 1e3 * test.errors(0, 10).alpha

    pencil = SequenceTest([-2] * 9 + [1], [1])
    exact, clt = (pencil.errors(0, 3, method).alpha for method in ("exact", "clt"))
    with lesson.says(
        r"$\mu_0 = -1.7$. The two scores are 3 apart, so $\sigma_0 = 3\sqrt{0.9 × 0.1} = 0.9$"
    ):
        assert (pencil.h0.mean, pencil.h0.std) == pytest.approx((-1.7, 0.9))
    with lesson.says("$3 × 0.1^2 × 0.9 + 0.1^3 = 0.028$"):
        assert exact == pytest.approx(0.028)
    with lesson.says("It is 0, since no mean can pass the largest score"):
        assert pencil.errors(1.5, 3).alpha == 0
    z = stats.norm.isf(clt)
    lesson.quotes(r"$z = 1.7\sqrt{3} / 0.9 = {}$", z)
    lesson.quotes(r"$Q({}) \approx {}$", z, stats.norm.sf(3.27))
    lesson.quotes(
        "CLT says {}, which is about {} times too low", stats.norm.sf(3.27), round(exact / clt, -1)
    )


def about_figure_3(lesson):
    test, n = lesson.test, np.arange(1, 21)
    lesson.quotes(r"near $\mu_0 \approx {}$", test.h0.mean)
    lesson.quotes(r"near $\mu_1 \approx {}$", test.h1.mean, rel=0.08)
    for side, gammas in enumerate([(-7, -6, -5, -3.5), (8, 6, 5, 4)]):
        rates = [(test.h0, test.h1)[side].rate(gamma) for gamma in gammas]
        with (
            lesson.says("A higher γ makes the line steeper"),
            lesson.says("makes the line *flatter*"),
        ):
            assert np.all(np.diff(rates) > 0)
        for gamma, rate in zip(gammas, rates, strict=True):
            clt, ldp = (gap(test, gamma, n, method, side) for method in ("clt", "ldp"))
            with lesson.says("where errors are common enough to count"):
                assert test.errors(gamma, 6).logs[side] > -4 * DECADE
            with lesson.says("The dotted lines start too high, and close in on the circles"):
                assert not ldp[0] < 0.2 and 0 < ldp[-1] < ldp[2]
            with lesson.says(
                "**the LDP wins once $nI$ is large**. For our scores, $nI = 5$ is enough"
            ):
                assert np.all((abs(ldp) < abs(clt))[n * rate >= 5])
    with lesson.says(r"The dashed lines are good for the γ nearest $\mu_0$"):
        assert abs(gap(test, -7, n, "clt")).max() < 0.35
    with lesson.says("For the higher thresholds they fall too fast"):
        assert all(gap(test, gamma, 20, "clt") < -1 for gamma in (-6, -5, -3.5))
    with lesson.says("look at γ = 8: the CLT is closer at every $n$ drawn"):
        assert not np.any(abs(gap(test, 8, n, "ldp", 1)) <= abs(gap(test, 8, n, "clt", 1)))


def about_the_three_samples(lesson):
    test, pool, weak = lesson.test, lesson.pool, lesson.weak
    sizes = len(lesson.seen), len(lesson.unseen)
    lesson.quotes("a random {} of the training images, and hold out the other {}", *sizes)
    lesson.quotes("{} held-out zeros, in place of {}", len(weak.h0.scores), len(test.h0.scores))
    lesson.quotes("we keep one in {}", len(lesson.others) / len(weak.h1.scores))
    lesson.quotes("which gives {} zeros", len(pool.h0.scores))
    with lesson.says("to the range of our first network's"):
        assert abs(weak.h0.mean - test.h0.mean) < 1.5 and abs(weak.h1.mean - test.h1.mean) < 2.5


def about_the_opening_picture(lesson):
    """The explorer opens where counts, the CLT and the LDP can be compared."""
    explorer, rates = lesson.explorer, lesson.weak.rates(0)
    with lesson.says("we want more errors and more held-out zeros"):
        assert explorer.readout.named.keys() == {"exponents", "false alarms", "misses"}
        assert not explorer.readout.warnings and min(rates.ess0, rates.ess1) > 200
    for side, least_parting in (0, 2), (1, 0.5):
        panel = drawn(explorer, side)
        points = panel["counted"]
        with lesson.says("each panel on the right has six or more circles"):
            assert len(points) >= 6 and min(points.values()) > -8 and len(panel["none seen"]) <= 1
        with lesson.says("The filled point and the table are for your $n$"):
            assert list(panel["chosen"]) == [explorer.values["n"]]
        with lesson.says("The circles follow the LDP and `exact`"):
            for method in "exact", "LDP":
                assert all(abs(panel[method][n] - points[n]) < 0.25 for n in range(2, 7))
        with lesson.says("The CLT falls below them in both panels"):
            assert all(points[n] > panel["CLT"][n] for n in range(1, 8))
            assert max(points[n] - panel["CLT"][n] for n in (6, 7)) > least_parting - 0.1


def about_the_sliders(lesson):
    weak, n = lesson.weak, np.arange(1, 16)
    with lesson.says("with each further image it is off by a larger factor"):
        assert all(np.all(np.diff(gap(weak, 0, n, "clt", side)) < 0) for side in (0, 1))
    with lesson.says(r"**Put γ at −7**, just above $\mu_0$. Now $nI$ is small"):
        assert -8.5 < weak.h0.mean < -7.2 and 15 * weak.rates(-7).i0 < 1
    with lesson.says("the CLT is the better formula"), lesson.says("γ to −7, where the CLT wins"):
        assert not np.any(gap(weak, -7, n, "ldp") <= abs(gap(weak, -7, n, "clt")))
    with lesson.says(r"**Put γ at −12**, below $\mu_0$. The blue dot leaves its curve"):
        assert lesson.explorer.controls["gamma"].options[0][1] <= -12
        assert weak.h0.rate(-12) > 0.5 and weak.rates(-12).i0 == 0
    with lesson.says(r"$\alpha_n$ climbs towards 1"):
        assert weak.errors(-12, 15).alpha > 0.95


def about_the_menus(lesson):
    explorer, opening = lesson.explorer, lesson.explorer.values
    with lesson.says('**Set "down to" at 1e-20.** Counting reaches only the top third'):
        assert min(drawn(explorer.set(floor="1e-20"), 0)["counted"].values()) > -20 / 3
    with lesson.says("its circles go on along the exact line"):
        deep = drawn(explorer.set(sampling="importance sampling"), 0)
        assert deep["counted"][15] < -9 and abs(deep["counted"][15] - deep["exact"][15]) < 0.25
    with lesson.says("the triangles, which are upper bounds, rise"):
        bounds = list(drawn(explorer.set(sampling="disjoint blocks"), 0)["none seen"].values())
        assert len(bounds) > 6 and np.all(np.diff(bounds) > 0)
    explorer.set(**opening | {"scores": "paper's network"})
    with lesson.says("errs so seldom that even resampling gives few circles"):
        assert len(drawn(explorer, 0)["counted"]) <= 6
    with lesson.says("A caution says that its estimate depends on only a few high scores"):
        assert "few H0" in explorer.readout.named["few scores for α"]
    with lesson.says("At γ = 10, no H0 score in the sample reaches the threshold"):
        readout = explorer.set(gamma=10).readout
        assert "ran out" in readout.named["data ran out for α"]
        assert readout.cell("exact", "α") == "0"
    explorer.set(**opening)
    with lesson.says(r"**The paper's pool**, at γ = 0, makes $\alpha_n$ look smaller"):
        assert lesson.pool.errors(0, 6).alpha < lesson.test.errors(0, 6).alpha / 5


def about_other_writers(lesson):
    new = SequenceTest(lesson.new_zeros, lesson.new_others)
    shuffles = [new.simulate(0, lesson.lengths, rng=seed, method="blocks") for seed in range(40)]
    mean_counts = np.mean([(one.h0.count, one.h1.count) for one in shuffles], axis=0)
    for (error, rows), mean_count in zip(lesson.audit.items(), mean_counts, strict=True):
        counted = rows["errors counted"]
        with lesson.says("Wherever we counted 20 errors or more, `exact` is within a third"):
            many = counted >= 20
            assert many.sum() == {"α": 1, "β": 2}[error]
            assert np.all(abs(rows["exact expects"] / counted - 1)[many] < 1 / 3)
        with lesson.says("from $n = 2$ so is the LDP"):
            assert np.all(abs(rows["LDP expects"] / counted - 1)[many].loc[2:] < 1 / 3)
        with lesson.says("The CLT expects too few"):
            assert np.all((rows["CLT expects"] < 0.8 * counted)[counted >= 8])
        # Smaller counts are noisy, so they are compared on average over the shuffles.
        with lesson.says("The forecast carries over, roughly"):
            enough = mean_count >= 8
            assert np.all(abs(np.log(rows["exact expects"] / mean_count))[enough] < 0.4)
            assert np.all(abs(np.log(rows["LDP expects"] / mean_count))[enough].loc[2:] < 0.5)
    with lesson.says("From $n = 2$ there are almost no false alarms to count"):
        assert lesson.audit["α"]["errors counted"].loc[2:].max() <= 2
    with lesson.says("by $n = 4$ almost no misses"):
        assert lesson.audit["β"]["errors counted"].loc[4] <= 2
    with lesson.says("The halves may be within a factor of 2, or differ several times over"):
        ratios = np.max(lesson.by_half, axis=1) / np.min(lesson.by_half, axis=1)
        assert ratios.min() < 2 and ratios.max() > 3
    with lesson.says("the few per cent between the LDP and `exact`"):
        assert 0 < gap(lesson.weak, 0, 10, "ldp") < 0.07


def survival_rates(old, new):
    """For exact, the LDP and the CLT, the share of shuffles that the forecast survives."""
    old, new = SequenceTest(old, [0]), SequenceTest(new, [0])
    counts = [new.simulate(0, 2, rng=seed, method="blocks").h0 for seed in range(100)]
    forecasts = [old.errors(0, 2, method).alpha for method in ("exact", "ldp", "clt")]
    return np.mean(
        [[c.low <= forecast <= c.high for forecast in forecasts] for c in counts], axis=0
    )


def about_exercise_2(lesson):
    with lesson.says("On the zeros, all three methods survive most shuffles"):
        assert survival_rates(lesson.zeros, lesson.new_zeros).min() > 0.6
    exact, ldp, clt = survival_rates(-lesson.others, -lesson.new_others)
    with lesson.says("`exact` survives about two shuffles in three, and the CLT hardly any"):
        assert exact == pytest.approx(2 / 3, abs=0.08) and clt < 0.1
    with lesson.says(
        "The LDP survives nearly all shuffles, by luck: its forecast is a little high"
    ):
        assert ldp > 0.9 and gap(lesson.weak, 0, 2, "ldp", 1) > 0
    with lesson.says("the test set happens to have more misses than `exact` expects"):
        misses = lesson.audit["β"].loc[:3]
        assert np.all(misses["errors counted"] > misses["exact expects"])
    with lesson.says("Even a sound method can fail more than 5% of the time"):
        assert exact < 0.95


def about_the_fft(lesson):
    truth, deep, sampled = lesson.by_convolution, lesson.deep, lesson.sampled.h0
    with (
        lesson.says("The FFT's answer is nonsense"),
        lesson.says("our tail is far smaller than that"),
    ):
        assert truth < 1e-30 and abs(lesson.by_fft) > 1e6 * truth
    with lesson.says("rounding errors are about $10^{-16}$ of the *largest* chance"):
        noise = abs(lesson.sum_by_fft(lesson.die, 50) - lesson.chances)[lesson.totals >= 0]
        assert 1e-18 < np.median(noise) / lesson.chances.max() < 1e-14
    with lesson.says("The tilted FFT, drawn from γ = 0 upwards, is accurate in the tail"):
        assert lesson.by_tilted_fft == pytest.approx(truth, rel=1e-6, abs=0)
    with lesson.says("It is within 1% of the plug-in estimate, and [far closer]"):
        assert lesson.rounded_test.errors(0, 50).alpha == pytest.approx(truth, rel=1e-6, abs=0)
    with lesson.says("The exact value lies inside the simulation's 99.9% interval"):
        assert sampled.log_low < deep.log_alpha < sampled.log_high < -50 * DECADE
    with lesson.says("Below about $10^{-323}$, the computer rounds `alpha` to 0"):
        assert np.exp(-323 * DECADE) > 0 and np.exp(-324 * DECADE) == 0


def about_the_saddlepoint(lesson):
    test, later = lesson.test, np.arange(10, 31)
    saddlepoint, ldp, clt = (gap(test, 0, later, one) for one in ("saddlepoint", "ldp", "clt"))
    with lesson.says("It lands even nearer to `exact` than the LDP does"):
        by_method = test.errors(0, 10, "saddlepoint").alpha
        assert lesson.by_saddlepoint == pytest.approx(by_method, rel=1e-6, abs=0)
        assert abs(saddlepoint[0]) < abs(ldp[0])
    with lesson.says("the LDP and the saddlepoint both settle, the saddlepoint sooner"):
        assert np.all(abs(saddlepoint) < abs(ldp)) and np.all(abs(ldp) < 0.1)
    with lesson.says("The CLT only gets worse"):
        assert np.all(np.diff(clt) < 0)
