from itertools import product

import numpy as np
from pytest import approx
from scipy import stats
from scipy.special import boxcox

from helpers import SequenceTest
from helpers.explorers.planning import TARGETS
from helpers.sequences.rate_curves import mean_and_spread, rate_curve


def claims(lesson):
    first_curve(lesson)
    training(lesson)
    inside_one_network(lesson)
    planning(lesson)
    pencil_problem(lesson)
    bills(lesson)
    dice(lesson)
    transformed_scores(lesson)
    votes(lesson)
    self_test(lesson)


def first_curve(lesson):
    rate = rate_curve(lesson.early).balanced_rate
    with lesson.says("The balanced rate is a little over 1"):
        assert 1 < rate < 1.25
    lesson.quotes(r"$e^{I^*} \approx {}$", np.exp(rate))
    on_the_curve = np.array([lesson.rates.i0, lesson.rates.i1]).T
    with lesson.says("The curve falls from the vertical axis to the horizontal one"):
        assert np.isfinite(on_the_curve).all()
    gaps = lesson.magnified - on_the_curve[:, :, None]
    with lesson.says("for n = 3, 10 and 100 close in on the rate curve from above"):
        assert (gaps > 0).all() and (np.diff(gaps, axis=2) < 0).all()
        assert gaps[:, :, -1].max() < 0.06


def training(lesson):
    lesson.quotes("record its scores after {}, {}, {}, {} and {} epochs", *lesson.study.epochs)
    rates = lesson.study.balanced_rates().groupby("epochs").mean()
    held_out, seen = rates["held-out"], rates["training"]
    with (
        lesson.says("Training raises the error exponents"),
        lesson.says("outwards from 1 to 3 to 10 epochs"),
    ):
        assert held_out[1] < held_out[3] < held_out[10] < held_out[20]
    with lesson.says("From 1 epoch to 20, $I^*$ nearly doubles"):
        assert 1.7 < held_out[20] / held_out[1] < 2.2
    lesson.quotes("$10^{-3}$ becomes ${}$", 1e-3**2)
    (at_20, spread_20), (at_30, spread_30) = (
        mean_and_spread(lesson.study.curves(epochs), [1, 2, 3, 4]) for epochs in (20, 30)
    )
    with lesson.says("The curves for 20 and 30 epochs nearly coincide"):
        assert (abs(at_30 - at_20) < spread_20 + spread_30).all()
        assert at_30 == approx(at_20, rel=0.08)
    with (
        lesson.says("Early in training, $I^*$ is about the same as on held-out"),
        lesson.says("They agree at 1 epoch"),
    ):
        assert seen[1] == approx(held_out[1], rel=0.05)
    with lesson.says("On training images it keeps climbing"):
        assert seen[30] > 1.15 * seen[20] > 1.15**2 * seen[10]
    with lesson.says("At 30 epochs it is over 40% higher"):
        assert 1.4 < seen[30] / held_out[30] < 1.75
    lesson.quotes("it levels off near {}", held_out[30], rel=0.1)
    lesson.quotes("keeps climbing, to about {}", seen[30])


def inside_one_network(lesson):
    def reach(images, epochs):
        """The gap between the means, and the overlap of the outliers, averaged over seeds."""
        tests = [lesson.study.test(epochs, seed, images) for seed in lesson.study.seeds]
        gaps = [(t.h1.mean - t.h0.mean, t.h0.largest - t.h1.smallest) for t in tests]
        return np.mean(gaps, axis=0)

    with lesson.says("From 20 to 30 epochs the means still move"), lesson.says("outliers included"):
        assert (reach("held-out", 30) > 1.08 * reach("held-out", 20)).all()
    with lesson.says("Most outliers among the training images move back"):
        assert reach("training", 30)[1] < reach("training", 20)[1]
    with lesson.says("Our curves for the later epochs stop short"):
        assert lesson.test.h1.smallest > lesson.test.h0.mean


def planning(lesson):
    test, plan = lesson.test, lesson.plan
    with lesson.says("The CLT can ask for far too few"), lesson.says("it is *enough* to take"):
        assert lesson.by_clt.n < plan.n <= np.ceil(lesson.enough)
    with lesson.says("The CLT asks for about half as many images as Chernoff's bound did"):
        assert 0.4 < lesson.by_clt.n / lesson.enough < 0.65
    with lesson.says("`plan` searches for $n$ and γ without a list of thresholds to try"):
        assert plan.n == lesson.ns[lesson.larger_error <= 1e-6][0]
    with lesson.says("an α that is tens or hundreds of times too large"):
        assert 10e-6 < lesson.delivered.alpha < 1000e-6

    plans = {
        targets: test.plan(*targets) for targets in product(TARGETS[:2] + TARGETS[4::3], repeat=2)
    }
    with lesson.says("a million times smaller cost only about twice the images"):
        assert 1.7 < plans[1e-12, 1e-12].n / plan.n < 2.4
    by_clt = test.plan(1e-12, 1e-12, method="clt")
    with lesson.says("At $10^{-12}$ it misses by a factor of thousands or more"):
        assert test.errors(by_clt.gamma, by_clt.n).alpha > 2000e-12
    with lesson.says("A strict target for α and a loose one for β push γ up"):
        assert plans[1e-12, 1e-2].gamma > plan.gamma + 1
    with lesson.says("Every plan here comes with a caution"):
        assert all(one.warnings for one in plans.values())
    lesson.quotes("about a {} held-out zeros", test.h0.scores.size, rel=0.1)


def pencil_problem(lesson):
    gammas = np.linspace(-1, 3, 401)
    with lesson.says("$I_0(γ) = (γ + 1)^2 / 2$"), lesson.says("$I_1(γ) = (3 - γ)^2 / 18$"):
        i0, i1 = (gammas + 1) ** 2 / 2, (3 - gammas) ** 2 / 18
    slower, midway = np.minimum(i0, i1), len(gammas) // 2
    with lesson.says("So γ = 0, and $I^* = 1/2$"):
        assert (gammas[slower.argmax()], slower.max()) == approx((0, 1 / 2))
    with lesson.says("At γ = 1, $I_0 = 2$ but $I_1 = 2/9$"):
        assert (gammas[midway], i0[midway], i1[midway]) == approx((1, 2, 2 / 9))
    lesson.quotes(r"Use $\log 10 = {}$", np.log(10))
    best, worse = slower.max(), slower[midway]
    lesson.quotes("$6 × 2.3 / 0.5 = {}$, so {}", 6 * 2.3 / best, np.ceil(np.log(1e6) / best))
    lesson.quotes(
        "${} × 9/2 = {}$, so {}", np.log(1e6), 6 * 2.3 / worse, np.ceil(np.log(1e6) / worse)
    )
    with lesson.says("hold both errors to $10^{-6}$"):
        assert stats.norm.sf(0, -1, 28**-0.5) < 1e-6 and stats.norm.cdf(0, 3, 3 * 28**-0.5) < 1e-6


def bills(lesson):
    with lesson.says("with a target of $10^{-12}$, at £0.10 an image and at £3"):
        (cheap_epochs, cheap_n), (dear_epochs, dear_n) = (
            lesson.cheapest_training(lesson.snapshots, lesson.study.epochs, price, 1e-12)
            for price in (0.1, 3)
        )
    lesson.quotes("At £0.10 an image, stop after {} epoch", cheap_epochs)
    with lesson.says("use a couple of dozen images"):
        assert 20 <= cheap_n <= 27
    lesson.quotes("At £3, train for {}", dear_epochs)
    with lesson.says("and use half as many"):
        assert 0.42 < dear_n / cheap_n < 0.58
    longest = lesson.test.plan(1e-12, 1e-12).n
    with lesson.says("The next twenty epochs save one or two images at most"):
        assert 0 <= dear_n - longest <= 2
    with lesson.says("It will tend to ask for too few images"):
        assert lesson.study.test(30, 0, "training").plan(1e-12, 1e-12).n < longest


def dice(lesson):
    best, limit = lesson.best, -lesson.dice.h0.mean
    with lesson.says("its balanced point as the Chernoff information"):
        assert best.balanced_rate == approx(lesson.chernoff, rel=1e-5)
    with lesson.says("- γ = I_0(γ) - γ"):
        assert best.i1 == approx(best.i0 - best.gamma)
    with lesson.says("$φ_1(s) = φ_0(s + 1)$"):
        tilts = np.linspace(-2, 2, 9)
        assert lesson.dice.h1.lmgf(tilts) == approx(lesson.dice.h0.lmgf(tilts + 1))
    lesson.quotes(r"about ${}\,σ_0/\sqrt n$ above", stats.norm.isf(0.05))
    with (
        lesson.says("the exponent is $I_1(μ_0) = I_0(μ_0) - μ_0 = -μ_0$"),
        lesson.says(r"= D(f_0 \,\|\, f_1)"),
    ):
        assert (best.i1[0], limit) == approx([stats.entropy(lesson.fair, lesson.loaded)] * 2)
    with lesson.says(r"$μ_1 = D(f_1 \,\|\, f_0)$, and the two divergences differ"):
        assert best.i0[-1] == approx(stats.entropy(lesson.loaded, lesson.fair)) != limit
    lesson.quotes("We hold α near {}%", 100 * lesson.stein.alpha)
    with lesson.says(
        "over four times the Chernoff information, so letting α stay at 5% makes β vanish much "
        "faster. But we approach the limit slowly"
    ):
        assert limit > 4 * lesson.chernoff
        assert 0.9 * limit < -lesson.stein.log_beta / lesson.stein.n < limit


def transformed_scores(lesson):
    bent = {}
    for k in np.arange(-8, 9) / 4:
        scores = boxcox(lesson.loaded / lesson.fair, k)
        bent[k] = rate_curve(SequenceTest(scores, np.repeat(scores, lesson.per_hundred)))
        with lesson.says("Nothing rises above the grey curve"):
            assert not (bent[k].i1 > lesson.best.i1_at(bent[k].i0) + 1e-3).any()
    rates = np.array([curve.balanced_rate for curve in bent.values()])
    with lesson.says("The rate curve sinks when $k$ moves either way from 0"):
        assert (np.diff(rates[:9]) > 0).all() and (np.diff(rates[8:]) < 0).all()
    with lesson.says("At $k = -2$ we need about twice as many rolls"):
        assert round(lesson.chernoff / bent[-2].balanced_rate) == 2
    h0, h1 = lesson.dice.h0.scores, lesson.dice.h1.scores
    with lesson.says("doubling every score, or adding 5 to it"), lesson.says("the curve alone"):
        for moved in SequenceTest(2 * h0, 2 * h1), SequenceTest(h0 + 5, h1 + 5):
            assert rate_curve(moved).balanced_rate == approx(lesson.best.balanced_rate)


def votes(lesson):
    lesson.quotes("{} votes meet the targets", lesson.votes.plan(0.1, 0.1).n)
    with (
        lesson.says("each right 70% of the time. We want both errors to be at most 10%"),
        lesson.says("Nine votes meet the targets, and ten do not"),
    ):
        assert stats.binom.sf(4, 9, 0.3) <= 0.1 < stats.binom.sf(4, 10, 0.3)


def self_test(lesson):
    enough = np.log(1e9) / 0.5
    lesson.quotes(r"$\log(10^9) / 0.5 \approx {}$, so {} are enough", enough, np.ceil(enough))
    plan, scaled = lesson.plan, SequenceTest(10 * lesson.test.h0.scores, 10 * lesson.test.h1.scores)
    with (
        lesson.says("You multiply every score by 10"),
        lesson.says("same $n$, and ten times the γ"),
    ):
        assert scaled.plan(1e-6, 1e-6).n == plan.n
        assert scaled.errors(10 * plan.gamma, plan.n).alpha == approx(plan.alpha, rel=1e-3)
    separable = SequenceTest([0, 1], [2, 3]).plan(1e-30, 1e-30)
    with lesson.says('$n = 1$, with errors of 0, under the heading "Not a safe plan"'):
        assert (separable.n, separable.alpha, separable.beta) == (1, 0, 0)
        assert str(separable).startswith("Not a safe plan")
