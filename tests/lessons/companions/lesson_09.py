import numpy as np
from pytest import approx
from scipy import stats

from helpers import SequenceTest
from helpers.explorers import coin_tails


def claims(lesson):
    about_the_coin(lesson)
    about_the_bound(lesson)
    about_the_two_exponents(lesson)
    about_the_pencil_problem(lesson)
    about_the_tilt(lesson)
    about_the_network(lesson)
    about_the_formula_on_the_network(lesson)
    about_the_prefactor(lesson)
    about_the_clt(lesson)
    about_the_self_test(lesson)


def about_the_coin(lesson):
    coin, error = lesson.coin, lesson.coin_error
    with lesson.says("Explorers (all on one coin"):
        assert np.array_equal(coin, coin_tails.COIN.scores) and lesson.gamma == coin_tails.GAMMA
    lesson.quotes("one coin, p = {}, γ = {}", coin.mean(), lesson.gamma)
    with lesson.says("The coin has μ = 0.1 and σ = 0.3"):
        assert (coin.mean(), coin.std()) == approx((0.1, 0.3))
    with lesson.says("At $n = 100$ the forecast is over $10^{16}$ times too low"):
        assert error(100) / lesson.gaussian[-1] > 1e16
    with lesson.says("The last column is settling a little above 0.5"):
        assert 0.5 < lesson.rate < -np.log(error(1000)) / 1000 < 0.52
    lesson.quotes(r"{} is just where $-\log(α_n)/n$ was heading", lesson.rate)


def about_the_bound(lesson):
    with lesson.says("no $s$ pushes the bound's line below the true errors"):
        assert np.all(lesson.coin_error(lesson.flips) <= np.exp(-lesson.flips * lesson.rate))
    with lesson.says("At $s = 5$ the bound is above 1"):
        assert lesson.s_grid[-1] == 5 and lesson.exponents[-1] < 0
    lesson.quotes("The best $s$ is about {}", lesson.best_s)
    lesson.quotes("the best $s$ was {}", lesson.best_s)
    lesson.quotes("set s = {}, the same number", lesson.best_s)


def about_the_two_exponents(lesson):
    below = lesson.thresholds < 0.0999
    exponent, function = lesson.table[:, lesson.tilts >= 0].max(axis=1), lesson.table.max(axis=1)
    with lesson.says("It is *zero* for γ below the mean"):
        assert np.all(exponent[below] == 0)
    with lesson.says("It is positive on *both* sides of the mean"):
        assert np.all(function[below] > 0)
        assert function == approx(coin_tails.COIN.rate(lesson.thresholds), abs=1e-5)
    lesson.quotes("touches zero at the mean, {}", lesson.thresholds[function.argmin()])
    with lesson.says("Above the mean the two agree"):
        assert exponent[~below] == approx(function[~below])
    low = lesson.test.h0.mean - 2
    with (
        lesson.says("over all $s$ | `test.h0.rate(gamma)`"),
        lesson.says(r"over $s \ge 0$ | `test.rates(gamma)`"),
    ):
        assert lesson.test.rates(low).i0 == 0 < lesson.test.h0.rate(low)


def about_the_pencil_problem(lesson):
    with lesson.says("Another coin shows heads with chance 0.2"):
        coin = SequenceTest([0, 0, 0, 0, 1], [0, 1]).h0
    tilt = coin.tilt(0.5)
    with lesson.says("which is 0.5 when $e^s = 4$"), lesson.says(r"\log 1.6 = \log 1.25"):
        assert np.exp([tilt.s, coin.lmgf(tilt.s), tilt.rate]) == approx([4, 1.6, 1.25])
    lesson.quotes(r"= \log 1.25 = {}$", tilt.rate)
    flips = np.log(1000) / tilt.rate
    lesson.quotes(r"\log(1000) / I = {}$. So {} flips", flips, np.ceil(flips))
    with lesson.says(r"to make $α_n \le 0.001$"):
        assert stats.binom.sf(15, 31, 0.2) < 0.001
    with lesson.says("$φ'(s) = 0.1$ when $e^s = 4/9$"):
        assert np.exp(coin.tilt(0.1).s) == approx(4 / 9)


def about_the_tilt(lesson):
    with lesson.says("At $s = 2.2$ the tilted coin is fair"):
        assert lesson.weights @ lesson.coin == approx(0.5, abs=1e-3)
    with lesson.says(r"D(p_s \,\|\, p) = sγ - φ(s) = I(γ)"):
        assert stats.entropy(lesson.weights, np.ones(10)) == approx(lesson.rate, abs=1e-3)

    h0, wrong = lesson.test.h0, np.sort(lesson.wrong, axis=None)
    found = np.searchsorted(wrong, h0.values, "right") / wrong.size
    with lesson.says("Lower the network's γ to −5"), lesson.says("they follow the green outline"):
        assert np.abs(found - np.cumsum(h0.tilt(-5).weights)).max() < 0.08
    with lesson.says("lies to the right of the plain one"):
        assert np.max(np.cumsum(h0.chances) - found) > 0.2


def about_the_network(lesson):
    test, rates = lesson.test, lesson.test.rates(0.0)
    lesson.quotes("draws from these {} zeros", len(lesson.scores0))
    lesson.quotes("use the same {} zeros", len(lesson.scores0))
    lesson.quotes("The φ of our {} zeros", len(lesson.scores0))
    exponent, eight_will_do = lesson.enough_images(lesson.scores0, 0.0, 8, 1e-6)
    with lesson.says("The exponent of our zeros is a little over 2"):
        assert exponent == approx(rates.i0, rel=1e-3) and 2 < exponent < 2.5
    with lesson.says("enough for $10^{-6}$"), lesson.says("eight images are enough"):
        assert eight_will_do
    with lesson.says("the three that lesson 08's CLT asked for, the answer is `False`"):
        two, three = test.errors(0.0, [2, 3], method="clt").alpha
        assert three < 1e-6 < two
        assert not lesson.enough_images(lesson.scores0, 0.0, 3, 1e-6)[1]
    with lesson.says("by about $e^{I_0}$: roughly ten"):
        assert 6 < np.exp(rates.i0) < 16
    with lesson.says("And the caution?"):
        assert "effective sample size" in str(rates)
    with lesson.says("most of its weight on a few high scores"):
        assert np.sort(lesson.tilt.weights)[-30:].sum() > 0.5


def about_the_formula_on_the_network(lesson):
    sampled = lesson.sampled.alpha
    ratio, long = lesson.ldp / sampled, lesson.ns >= 10
    with lesson.says("works out the same formula"):
        built_in = lesson.test.errors(0.0, lesson.ns, method="ldp").alpha
        assert lesson.ldp == approx(built_in, rel=1e-6, abs=0)
    lesson.quotes("over some {} orders of magnitude", np.ptp(np.log10(sampled)), rel=0.15)
    with lesson.says("From $n = 10$ on, the formula is within 10% of the simulation"):
        assert ratio[long] == approx(1, abs=0.1)
    with lesson.says("the formula was rough at small $n$"):
        assert abs(ratio[0] - 1) > 0.2
    with lesson.says("while the CLT is many powers of ten too low"):
        assert np.all(lesson.clt.alpha[long] < 1e-4 * sampled[long])


def about_the_prefactor(lesson):
    error, s = lesson.coin_error(100), lesson.best_s
    with lesson.says("have measured, to within a few per cent"):
        assert np.exp(-100 * lesson.rate) * lesson.prefactor / error == approx(1, abs=0.05)
    with lesson.says("would meet less than once in $10^{23}$"):
        assert error < 1e-23 and not np.any(lesson.real >= 0.5)

    tilts = np.linspace(0, 0.999, 1000)
    exponents = 2 * tilts + np.log(1 - tilts)
    best = tilts[exponents.argmax()]
    with lesson.says(r"At γ = 2 the tilt is $s = 1/2$, with $φ'' = 4$ and $I = 1 - \log 2$"):
        assert (best, (1 - best) ** -2, exponents.max()) == approx((1 / 2, 4, 1 - np.log(2)))
    with lesson.says("The tilted coin is fair, so its variance is $1/4$"):
        assert coin_tails.COIN.tilt(0.5).std ** 2 == approx(1 / 4)
    with lesson.says("For the continuous score the ratio goes to 1"):
        waiting = np.exp(lesson.log_ldp_error(1000, 1 - np.log(2), 0.5, 4))
        assert waiting / stats.gamma.sf(2000, 1000) == approx(1, abs=0.005)
    with lesson.says("For the coin it sticks near 0.4"):
        assert lesson.formula[1:] / lesson.truth[1:] == approx(0.4, abs=0.02)
    lesson.quotes("which is {} times larger", s / (1 - np.exp(-s)))
    lesson.quotes("Not far below $10^{{}}$, a computer rounds", np.log10(np.finfo(float).tiny))
    with lesson.says("`np.exp(40 * 30)` is too large for a computer"):
        assert np.log(np.finfo(float).max) < 40 * 30


def about_the_clt(lesson):
    coin, test, rates = lesson.coin, lesson.test, lesson.test.rates(0.0)
    with lesson.says(r"Q(z) \approx \frac{e^{-z^2/2}}{z\sqrt{2π}}"):
        assert stats.norm.pdf(10) / 10 == approx(stats.norm.sf(10), rel=0.02)
    exponent = (0.5 - coin.mean()) ** 2 / (2 * coin.var())
    lesson.quotes("At γ = 0.5 that gives {} in place of {}", exponent, lesson.rate)
    with lesson.says("the exponential sets the slope"):
        slope = -stats.norm.logsf(np.sqrt(1e5) * 0.4 / 0.3) / 1e5
        assert slope == approx(exponent, abs=5e-4)

    rate = coin_tails.COIN.rate
    with lesson.says("At γ = 0.1 the line only touches φ, and $I = 0$"):
        assert rate(0.1) == approx(0, abs=1e-12)
    with lesson.says("Below 0.1 a gap opens again, at *negative* $s$"):
        assert rate(0.04) > 0 > coin_tails.COIN.tilt(0.04).s
    with lesson.says(r"chance $0.1^n$, so $I = \log 10$"), lesson.says("$I$ is infinite"):
        assert rate(1) == approx(np.log(10)) and rate(1.02) == np.inf

    parabola = 3 * coin.mean() + 9 * coin.var() / 2
    with lesson.says("At $s = 3$ the coin's rare 1 gives most of the sum"):
        assert np.exp(3) > np.exp(3 * coin).sum() / 2
    with lesson.says("φ is above the parabola"), lesson.says("and its φ is below"):
        assert lesson.lmgf(0.2 - coin, 3) < parabola < lesson.lmgf(coin, 3)
    with lesson.says("At γ = 0 the solid blue curve is far below the dashed one"):
        assert test.h0.mean**2 / (2 * test.h0.variance) > 1.3 * rates.i0
    with lesson.says("both lie below the CLT's dashed parabolas"):
        assert test.h1.mean**2 / (2 * test.h1.variance) > rates.i1


def about_the_self_test(lesson):
    lesson.quotes(r"$\log(1000)/0.5$, which is about {}", np.log(1000) / 0.5)
    doubled = SequenceTest(2 * lesson.scores0, 2 * lesson.scores1).h0.tilt(0.0)
    with lesson.says("so $I$ is too. The tilt $s$ is halved"):
        assert (doubled.s, doubled.rate) == approx((lesson.tilt.s / 2, lesson.tilt.rate))
