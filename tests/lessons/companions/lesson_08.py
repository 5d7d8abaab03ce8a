from itertools import product

import numpy as np
from scipy import stats


def claims(lesson):
    averaging_claims(lesson)
    counting_claims(lesson)
    promise_claims(lesson)
    tail_claims(lesson)
    audit_claims(lesson)
    pencil_claims(lesson)


def averaging_claims(lesson):
    scores0 = lesson.scores0
    with lesson.says("wrong about one image in a hundred"):
        assert 0.004 < np.mean(scores0 >= 0) < 0.016
    bad_start = np.cumsum(scores0[lesson.picks])
    with lesson.says("gives the wrong answer. Ordinary zeros soon pull the mean below 0"):
        assert bad_start[0] > 0 and np.all(bad_start[3:] < 0)
    with lesson.says(r"settles near $\mu_0$ or $\mu_1$"):
        for paths, mean in zip(lesson.paths, (lesson.mu0, lesson.mu1), strict=True):
            assert np.abs(paths[:, -1] - mean).max() < 2
    skews = {}
    for n in 1, 5, 30:
        means, spread = lesson.resampled_means(scores0, n), lesson.sigma0 / np.sqrt(n)
        skews[n] = stats.skew(means)
        with lesson.says(r"The standard deviation is $\sigma / \sqrt{n}$ at *every* $n$"):
            assert abs(means.std() / spread - 1) < 0.02
        with lesson.says("About 95% of sequences have a mean within two standard deviations"):
            assert 0.94 < np.mean(np.abs(means - lesson.mu0) < 2 * spread) < 0.97
    with lesson.says("**skewed**, with a longer tail on the right"):
        assert skews[1] > 0.5
    with lesson.says("By $n = 5$ it is slight, and by $n = 30$ it is hard to see"):
        assert skews[5] < 0.6 and skews[30] < 0.25
    with lesson.says(r"You set γ exactly at $\mu_0$"), lesson.says("To $Q(0) = 1/2$"):
        assert abs(np.mean(lesson.resampled_means(scores0, 50) >= lesson.mu0) - 1 / 2) < 0.02
    with lesson.says("You go from 4 images to 100"):
        lesson.quotes(r"is divided by $\sqrt{{}} = {}$", 100 / 4, np.sqrt(100 / 4))


def counting_claims(lesson):
    test, clt, resampled = lesson.test, lesson.clt_alpha(-6, 5), lesson.resampled_alpha
    blocks, length = lesson.blocks.shape
    lesson.quotes("errors are common: $n = {}$", length)
    with lesson.says(r"γ = −6, which is close to $\mu_0$"):
        assert 0 < -6 - lesson.mu0 < lesson.sigma0 * 1.2
    lesson.quotes("{} zeros make only {} blocks", len(lesson.scores0), blocks)
    counts = np.arange(40)
    low, high = np.transpose([stats.binomtest(count, blocks).proportion_ci() for count in counts])
    with lesson.says("an exact 95% confidence interval"):
        covers = (low <= resampled) & (resampled <= high)
        assert stats.binom.pmf(counts, blocks, resampled) @ covers >= 0.95
    with lesson.says("It is wide"):
        assert lesson.high > 2 * lesson.low
    with lesson.says("the forecast is of roughly the right size"):
        assert 1 / 3 < lesson.wrong / blocks / clt < 3
    with lesson.says("the forecast is a little low, but useful"):
        assert 1 < resampled / clt < 2
    with lesson.says("The forecast is the same as ours"):
        assert np.isclose(test.errors(-6, 5, method="clt").alpha, clt, rtol=1e-9)
    with lesson.says("that hardly moves the resampled count"):
        assert abs(test.simulate(-6, 5, rng=0).alpha - resampled) < 0.005

    zeros = lesson.in_blocks.h0
    with lesson.says("we soon see no errors"):
        assert not zeros.count[2:].any()
    with lesson.says("That bound gets *worse* as $n$ grows"):
        assert zeros.high[3] > zeros.high[2] > 1e-3
    lesson.quotes("at $n = 50$ there are just {} sequences of zeros", zeros.trials[-1])
    lesson.quotes("None of {} blocks is wrong", zeros.trials[-1])
    lesson.quotes(r"$\alpha_{50}$ is below about {}, the top of the 95% interval", zeros.high[-1])


def promise_claims(lesson):
    test, scores0, counted, forecast = lesson.test, lesson.scores0, lesson.counted, lesson.forecast
    with lesson.says("a handful of images should meet our target"):
        assert lesson.enough <= 5
    for found, promised in (counted.alpha, forecast.alpha), (counted.beta, forecast.beta):
        with lesson.says("divides both errors by roughly ten or twenty"):
            assert 6 < np.sqrt(found[0] / found[2]) < 25
        with lesson.says("too low from the start, and the gap *widens*"):
            gaps = found[:3] / promised[:3]
            assert 1 < gaps[0] < gaps[1] < gaps[2]
    at_four, at_six = test.errors(0, 4), test.errors(0, 6)
    with lesson.says("five or six images for our target"):
        assert at_four.alpha > 1e-6 > max(at_six.alpha, at_six.beta)
    with lesson.says("would miss its target by far"):
        assert lesson.found > 1e-5 and lesson.found > 100 * lesson.promised

    odd_ones = np.sum(scores0[lesson.failures] >= 0, axis=1)
    with lesson.says("four resampled sequences"), lesson.says("sequences hold two of them"):
        assert len(odd_ones) >= 4 and np.mean(odd_ones >= 2) > 0.5
    with lesson.says("a score above 5 is rarer than one in 100,000"):
        assert stats.norm.sf(5, lesson.mu0, lesson.sigma0) < 1e-5
    with lesson.says("We have some among just"):
        assert np.sum(scores0 > 5) >= 2
    lesson.quotes("among just {} zeros", len(scores0))
    with lesson.says("they cause nearly all the errors"):
        assert np.mean(scores0[lesson.failures].max(axis=1) > 5) > 0.8


def tail_claims(lesson):
    test, steps = lesson.test, [1, 2, 3, 4, 5, 7, 10]

    def excess(gamma, n):
        return test.errors(gamma, n).alpha / test.errors(gamma, n, method="clt").alpha

    def at_z_of_three(n):
        return excess(lesson.mu0 + 3 * lesson.sigma0 / np.sqrt(n), n)

    with lesson.says("At $z = 3$ the count is several times the forecast when $n = 1$"):
        assert 3 < at_z_of_three(1) < 10
    with lesson.says("about twice the forecast when $n = 50$"):
        assert 1.5 < at_z_of_three(50) < 2.5
    with lesson.says("at γ = −4 the forecast gets *worse*"), lesson.says("the ratio at γ rises"):
        assert np.all(np.diff(excess(-4, steps)) > 0)
    with lesson.says("γ = −4 and step n from 1 to 10"), lesson.says("the ratio at a fixed z falls"):
        assert at_z_of_three(1) > at_z_of_three(5) > at_z_of_three(10)
    with lesson.says("By $n = 20$ the vertical line for that γ is past the last circle"):
        assert test.errors(-4, 20).alpha < 1e-6


def audit_claims(lesson):
    rng = np.random.default_rng(0)
    with lesson.says("at γ = −6 about one sequence in twelve is wrong, and the forecast passes"):
        common, passes = lesson.audit_clt(lesson.scores0, -6, 3, rng)
        assert passes and 1 / 16 < common < 1 / 9
    with lesson.says("At γ = −3 a few in a thousand are wrong, and the forecast fails"):
        rare, passes = lesson.audit_clt(lesson.scores0, -3, 3, rng)
        assert not passes and 0.002 < rare < 0.007


def pencil_claims(lesson):
    with lesson.says("−2 with chance 0.9, and 8 with chance 0.1. Take $n = 4$ and γ = 5"):
        scores, n, gamma = np.repeat([-2, 8], [9, 1]), 4, 5
    mean, std = scores.mean(), scores.std()
    z = np.sqrt(n) * (gamma - mean) / std
    lesson.quotes("$Q(2)$, $Q(3)$ and $Q(4)$ are {}, {} and {}", *stats.norm.sf([2, 3, 4]))
    lesson.quotes(r"$\mu_0 = {} + {} = {}$", -2 * 0.9, 8 * 0.1, mean)
    lesson.quotes(r"$0.9 × 1^2 + 0.1 × 9^2 = {}$, and $\sigma_0 = {}$", std**2, std)
    lesson.quotes(r"$z = \sqrt{4} × (5 + {}) / {} = {}$", -mean, std, z)
    lesson.quotes("The two scores lie {} and {} away", mean + 2, 8 - mean)
    lesson.quotes("$Q(4) = {}$", stats.norm.sf(z))
    lesson.quotes(
        "must reach {}. Two 8s give {}, and three give {}", n * gamma, 2 * 8 - 2 * 2, 3 * 8 - 2
    )
    truth = np.mean([sum(four) >= n * gamma for four in product(scores, repeat=n)])
    lesson.quotes(r"$\alpha_4 = 4 × 0.1^3 × 0.9 + 0.1^4 = {}$", truth)
    with lesson.says("over a hundred times the forecast"):
        assert truth > 100 * stats.norm.sf(z)
