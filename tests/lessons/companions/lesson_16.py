import numpy as np
from pytest import approx
from scipy import stats

from helpers import SequenceTest
from helpers.explorers.guarantees import twin_explorer
from tests.sequences.worlds import Independent


def claims(lesson):
    about_outliers(lesson)
    about_heavy_tails(lesson)
    about_the_worst_case(lesson)
    about_the_explorer(lesson)
    about_many_draws(lesson)
    about_the_cost(lesson)
    about_the_assumptions(lesson)


def about_outliers(lesson):
    plug_in, counted = lesson.plug_in, lesson.alarms.mean()
    lesson.quotes("once in {} readings it glitches", 1 / lesson.sensor.glitch_chance)
    lesson.quotes("collects $m = {}$ held-out scores", len(lesson.scores0))
    with lesson.says("Like most test sets of this size, ours holds no glitch"):
        assert lesson.scores0.max() < 100 and lesson.scores1.min() > -100
        assert (1 - lesson.sensor.glitch_chance) ** (2 * lesson.m) > 0.5
    with lesson.says("The error is over a thousand times the target"):
        assert counted > 1000 * lesson.target
    with lesson.says("That agrees with our count"):
        computed = lesson.alpha_of(lesson.sensor.above, plug_in.gamma, plug_in.n)
        assert computed == approx(counted, rel=0.1)
    lesson.quotes(
        "For $m = 2000$ and $n = 23$ the chance is about {}%", 100 * lesson.unseen_risk(2000, 23)
    )


def about_heavy_tails(lesson):
    alpha_of, ns, curves = lesson.alpha_of, lesson.ns, lesson.curves
    with lesson.says("the Gaussian's error falls along a straight line"):
        assert curves["Gaussian"][:7] == approx(stats.norm.sf(np.sqrt(ns[:7])), rel=0.1)
    one_outlier = ns * stats.t.sf(ns, 4)
    ratios = curves["heavy"][-3:] / one_outlier[-3:]
    with lesson.says(r"α_n \approx n\, P[t > n(γ - μ_0)]"):
        assert np.all(np.diff(ratios) < 0) and 1 < ratios[-1] < 1.5
    power = -np.log(one_outlier[-1] / one_outlier[-2]) / np.log(ns[-1] / ns[-2])
    lesson.quotes("so $α_n$ falls only as $1/n^{}$", power)
    lesson.quotes("whose tail falls only as $1/x^{}$", power + 1)
    with lesson.says("until $n$ nears 100, a longer sequence only offers more chances of a glitch"):
        assert np.all(np.diff(curves["sensor"][4:]) > 0)
    with lesson.says("its error does vanish exponentially in the end"):
        assert alpha_of(lesson.sensor.above, 0, 120) < curves["sensor"][-1]
    gains = {
        name: alpha_of(population.above, 0, lesson.n)
        / alpha_of(population.above, 0, lesson.n, lesson.clip)
        for name, population in lesson.populations.items()
    }
    with lesson.says("Clipping costs the Gaussian little, and rescues the other two"):
        assert 0.5 < gains["Gaussian"] < 1 and gains["heavy"] > 50 and gains["sensor"] > 1e5
    lesson.quotes("at $n = 100$ one error is a {} times the other", 100**3)


def about_the_worst_case(lesson):
    worst, plan = lesson.sure.h0, lesson.plan
    clipped = np.clip(lesson.values, *lesson.clip)
    with lesson.says("`test.guarantee(clip)` builds this worst-case distribution"):
        expected = [lesson.chances[clipped == value].sum() for value in worst.values]
        assert worst.chances == approx(expected)
    with lesson.says("We choose $u$ to make this binomial chance equal to a small `risk`"):
        assert stats.binom.cdf(lesson.r - 1, lesson.m, lesson.u) == approx(lesson.risk)
    with lesson.says("give each a risk of $0.025/K$"):
        risks = stats.binom.cdf(lesson.ranks - 1, lesson.m, lesson.limits)
        assert risks == approx(0.025 / len(lesson.ranks))
    lesson.quotes("Here we clip to $[{}, {}]$", *lesson.clip)
    lesson.quotes("The bound on α at $n = {}$", lesson.n)
    with lesson.says("matches ours to a few per cent"):
        assert lesson.sure.errors(0.0, lesson.n).alpha == approx(lesson.bound, rel=0.04)
    with lesson.says("the worst case's curve is **nowhere below** the population's"):
        assert np.all(lesson.worst_above(lesson.x) >= lesson.sensor.above(lesson.x))
    limits = np.array([0.2, 0.7])
    lesson.quotes("has chances {}, {} and {} at 2, 1 and −1", *np.diff([0, *limits, 1]))
    with lesson.says("so its mean is 0.6"):
        assert lesson.twin_mean(np.array([1, -1]), limits, -2, 2) == approx(0.6)
    truths = Independent(stats.norm(-1), 1e-4).errors(plan.gamma, plan.n, plan.clip)
    with lesson.says("has now given a true one"):
        assert max(truths) < lesson.target
        ours = lesson.alpha_of(lesson.sensor.above, plan.gamma, plan.n, plan.clip)
        assert ours == approx(truths[0], rel=0.02)
    with lesson.says("about half as long again"):
        assert 1.35 < plan.n / lesson.plug_in.n < 1.65


def about_the_explorer(lesson):
    explorer = twin_explorer()

    def numbers(**values):
        return explorer.set(**values).readout.numbers

    narrow, middle, wide = (numbers(clip=clip) for clip in (0.5, 2.0, 10.0))
    with lesson.says("Widen the clip to ±10, and the bound gets far worse"):
        assert wide["bound"] > 100 * middle["bound"]
    with lesson.says("Narrow it to ±0.5"), lesson.says("The true α gets worse too"):
        assert narrow["bound"] > middle["bound"] and narrow["truth"] > middle["truth"]
    with lesson.says("At $m = 2000$ the best bound is in between, near ±2"):
        assert middle["bound"] < min(numbers(clip=clip)["bound"] for clip in (1.0, 3.0))
    with lesson.says("With $m = 30$, the two are far apart"):
        assert numbers(clip=2.0, m=30)["bound"] > 1000 * middle["bound"]
    with lesson.says("More scores bring the worst case closer to the population"):
        assert numbers(m=30_000)["bound"] < middle["bound"]
    unlucky = numbers(m=2000, test_set=6)
    with lesson.says("test set 6 for its bad luck: at $m = 2000$ its band just fails"):
        assert "band fails" in explorer.readout.named
    with lesson.says("The bound happens to stay above the true α even so"):
        assert unlucky["bound"] > unlucky["truth"]
    with lesson.says("Moving the clip **never changes whether the band holds**"):
        for test_set, outcome in (6, "band fails"), (1, "band holds"):
            for clip in 0.5, 10.0:
                assert outcome in explorer.set(test_set=test_set, clip=clip).readout.named


def about_many_draws(lesson):
    shares = [held.mean() for held in lesson.held.values()]
    with lesson.says("The fraction is above 95%, and about the same for every population"):
        assert min(shares) > 0.97 and np.ptp(shares) < 0.02
    errors = lesson.plans.groupby("plan").error
    with lesson.says("Four test sets cannot confirm 95%"):
        assert errors.size().tolist() == [4, 4]
    with lesson.says("every plug-in plan misses the target"):
        assert errors.min()["plug-in"] > lesson.target
    with lesson.says("every guaranteed plan meets it with room to spare"):
        assert lesson.target > 5 * errors.max()["guaranteed"]


def about_the_cost(lesson):
    plug_in, mean, vote = lesson.costs.to_numpy().T
    lesson.quotes("knew this population would need $n = {}$", np.ceil(stats.norm.isf(1e-6) ** 2))
    with lesson.says("The plug-in plan stays near 23"):
        assert plug_in == approx(23, abs=4)
    with lesson.says("With 300 scores the guarantee needs at least twice that"):
        assert lesson.costs.index[0] == 300 and mean[0] >= 46
    with lesson.says("with 20,000 only a few more than 23"):
        assert lesson.costs.index[-1] == 20_000 and 23 < mean[-1] <= 28
    with lesson.says("The guaranteed mean falls towards it"):
        assert np.all(np.diff(mean) < 0)
    with lesson.says("The vote stays above 35"):
        assert np.all(vote > 35) and vote[-1] > mean[-1]
    with lesson.says("With few scores it can rival the mean"):
        assert vote[0] < 1.2 * mean[0]

    # The problem for pencil and paper, on the best classifier that the clip allows.
    perfect = SequenceTest([-1] * 870, [1] * 870).guarantee((-1, 1))
    with lesson.says("At $n = 4$ the bound is therefore at least $0.01^2 = 10^{-4}$"):
        assert perfect.h0.chances[-1] == approx(0.01, rel=0.05)
        assert perfect.errors(0.0, 4).alpha >= 1e-4


def about_the_assumptions(lesson):
    plan = lesson.plan
    share = lesson.shared.mean(axis=1).var() - 0.7 / plan.n
    lesson.quotes("makes up {}% of a score's variance", 100 * share, rel=0.03)
    with lesson.says("an unlucky sample and an unseen tail, and against nothing else"):
        for new in lesson.broken.values():
            assert np.mean(np.clip(new, *plan.clip).mean(axis=1) >= plan.gamma) > 1e-3
    with (
        lesson.says("envelopes hold 12 images"),
        lesson.says("By the plug-in estimates, either will do"),
    ):
        assert all(SequenceTest(*pair).plan(1e-6, 1e-6).n <= 12 for pair in lesson.networks)
    with lesson.says("Ship the second network"):
        assert lesson.network_to_ship(lesson.networks, lesson.clips, 12, 1e-6)[1] == 1
