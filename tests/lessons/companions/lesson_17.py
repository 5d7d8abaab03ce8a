import numpy as np
from pytest import approx
from scipy import stats

from helpers import SequenceTest
from helpers.explorers.stopping import MEAN, _error_and_length


def claims(lesson):
    about_the_explorer(lesson)
    about_the_pencil_problem(lesson)
    about_the_voter(lesson)
    about_the_network(lesson)
    about_the_bias(lesson)
    about_the_promise(lesson)
    about_the_offers(lesson)


def about_the_explorer(lesson):
    alphas, under_h0 = np.transpose([_error_and_length(-3, upper) for upper in (3, 4, 5)])
    betas, under_h1 = np.transpose([_error_and_length(-upper, 3) for upper in (3, 4, 5)])
    for factor in alphas[:-1] / alphas[1:]:
        lesson.quotes("Raising it by 1 divides α by about {},", factor, rel=0.1 / 2.7)
    with lesson.says("and hardly moves β"):
        assert betas == approx(betas[0], rel=0.05)
    with lesson.says("raising the threshold by 1 adds about two observations"):
        assert np.diff(under_h1) == approx(2, abs=0.1)
    lesson.quotes("They rise by {} per observation on average", MEAN)
    with lesson.says("The cost of a smaller α falls mostly on H1"):
        assert np.all(np.diff(under_h0) < 0.3)
    savings = []
    for far in 3, 6:
        error, length = _error_and_length(-far, far)
        with lesson.says(r"α \le e^{-\text{upper}}"):
            assert error < np.exp(-far)
        savings.append(np.ceil((2 * stats.norm.isf(error)) ** 2) / length)
    with lesson.says("at −3 and 3, a test of fixed length needs about twice as many observations"):
        assert round(savings[0]) == 2
    with lesson.says("At −6 and 6 the saving is larger still"):
        assert savings[1] > 1.1 * savings[0]


def about_the_pencil_problem(lesson):
    fixed_n = np.ceil(stats.norm.isf(1e-6) ** 2)
    lesson.quotes("A test of fixed length needs $n = {}$", fixed_n)
    lesson.quotes("whose positive root is θ = {}.", np.roots([1 / 2, -1, 0]).max())
    lesson.quotes(r"$\log(10^6)/2 = {}$", np.log(1e6) / 2)
    lesson.quotes("it takes about {} observations", np.log(1e6) / 2)
    sums = np.random.default_rng(0).normal(1, 1, (10_000, 40)).cumsum(axis=1)
    length = np.mean(1 + np.argmax(np.abs(sums) >= 6.9, axis=1))
    with lesson.says("The overshoot makes that nearly 8, a third of 23"):
        assert 7.5 < length < 8 and round(fixed_n / length) == 3


def about_the_voter(lesson):
    r, voter, tripled = lesson.r, lesson.voter, lesson.voters["overconfident"]
    with lesson.says("$a_k = (r^{k+2} - 1)/(r^5 - 1)$ solves the equations"):
        assert lesson.a == approx((r ** (lesson.sums + 2) - 1) / (r**5 - 1))
    with lesson.says("We compare the formula with a simulation"):
        assert lesson.counted == approx(lesson.a[1], abs=0.005)
    with lesson.says("`sequential`, which does the same calculation"):
        assert SequenceTest(voter, -voter).sequential(0, -2, 3).alpha == approx(lesson.a[1])
    bold, true, underconfident = lesson.results.values()
    with lesson.says("The errors come out below the targets"):
        assert true.alpha <= 1e-4
    with lesson.says("its error is over 300 times the target"):
        assert bold.alpha > 300 * 1e-4
    with lesson.says("so the bound is $e^{-θ \\log(1/\\text{target})} = \\text{target}^θ$"):
        assert bold.alpha <= 1e-4 ** (1 / 3)
    lesson.quotes("the cube root of $10^{-4}$, or {}.", 1e-4 ** (1 / 3))
    with lesson.says(
        "The underconfident one is safe, but takes twice as many observations as it needs"
    ):
        assert underconfident.alpha < true.alpha
        assert underconfident.mean_n0 / true.mean_n0 == approx(2, abs=0.05)
    with lesson.says("and so do the errors of a test of fixed length with γ = 0"):
        fixed = SequenceTest(tripled, -tripled).errors(0, 11)
        assert fixed.alpha == approx(stats.binom.sf(5, 11, 0.3))
    with lesson.says(
        "voter's at one third, the true one's at 1, and the underconfident one's at 2"
    ):
        for theta, scores in zip((1 / 3, 1, 2), lesson.voters.values(), strict=True):
            assert lesson.phi(theta, scores) == approx(0, abs=1e-12)
    with lesson.says(r"$α \le (10^{-6})^{0.5} = 10^{-3}$"):
        doubled = SequenceTest(2 * lesson.true_scores, -2 * lesson.true_scores)  # θ = 0.5
        assert 1e-4 < doubled.sequential(0, -np.log(1e6), np.log(1e6)).alpha <= 1e-3


def about_the_network(lesson):
    plan, n, by_wald = lesson.plan, lesson.fixed.n, lesson.by_wald
    with lesson.says("Halfway through, the sum is so far below 0"):
        assert lesson.envelope[:5].sum() < -5
    with lesson.says("Both estimates of θ are above 1"):
        assert min(lesson.theta0, lesson.theta1) > 1.2
    with lesson.says("the estimated errors are far below the targets"):
        assert max(by_wald.alpha, by_wald.beta) < 1e-8
    with (
        lesson.says(
            "**about a third** of the observations of the fixed plan, for the same targets"
        ),
        lesson.says("saved about two observations in three"),
    ):
        assert max(plan.alpha, plan.beta) <= 1e-6
        assert (plan.mean_n0 + plan.mean_n1) / 2 / n == approx(1 / 3, abs=0.06)
    lesson.quotes("An expected sample size of {} means that {} images", plan.mean_n0, n, rel=0.2)
    with lesson.says("Most envelopes are decided in two to four observations"):
        for sizes, mean in zip(lesson.lengths.values(), (plan.mean_n0, plan.mean_n1), strict=True):
            assert sizes.mean() == approx(mean, rel=0.02)
            assert np.mean((sizes >= 2) & (sizes <= 4)) > 0.5
    outlasting = max(np.mean(sizes > n) for sizes in lesson.lengths.values())
    with lesson.says("Fewer than one envelope in a thousand outlasts the fixed plan"):
        assert outlasting < 1e-3
    with lesson.says("still far more than one in a million"):
        assert outlasting > 3e-5
    sequential, fixed = (one.warnings[0].facts["ess0"] for one in (plan, lesson.fixed))
    with lesson.says("α rests on a handful of scores. That is fewer than a fixed plan's"):
        assert plan.warnings[0].kind == "few scores for α" and sequential < min(12, fixed)


def about_the_bias(lesson):
    sigma, thetas, alphas = lesson.sigma, lesson.thetas, lesson.true_alphas
    lesson.quotes("We draw {} scores, as many as our test set has zeros", len(lesson.scores0))
    lesson.quotes("With σ = {}, a single score", sigma)
    lesson.quotes("wrong side of 0 with chance {}%", 100 * stats.norm.sf(sigma / 2))
    with lesson.says("so its θ is 1. It is a true log-likelihood ratio"):
        t = lesson.samples[0]
        h0, h1 = (stats.norm(sign * sigma**2 / 2, sigma) for sign in (-1, 1))
        assert h1.logpdf(t) - h0.logpdf(t) == approx(t)
    lesson.quotes("too high in about {} samples in ten", 10 * np.mean(thetas > 1))
    lesson.quotes("and its median is {}.", np.median(thetas))
    with lesson.says("Calibrated scores can therefore give estimates like our network's"):
        assert np.mean(thetas > max(lesson.theta0, lesson.theta1)) > 0.05
    with lesson.says("Our θ for α depends on only a handful of the highest H0 scores"):
        weights = np.exp(lesson.theta0 * lesson.scores0)
        assert weights.sum() ** 2 / np.sum(weights**2) < 12
    with lesson.says("misses that target in about four samples in five"):
        assert np.mean(alphas > 1e-6) == approx(0.8, abs=0.04)
    with lesson.says("The mean weight estimates α"):
        sums = np.random.default_rng(2).normal(-(sigma**2) / 2, sigma, (200_000, 6)).cumsum(axis=1)
        stops = np.argmax((sums >= 1) | (sums <= -np.log(1e6)), axis=1)
        counted = np.mean(sums[np.arange(len(sums)), stops] >= 1)
        assert lesson.gaussian_alpha(1) == approx(counted, rel=0.25)
    with lesson.says("With the true θ the target is met"):
        assert lesson.gaussian_alpha(np.log(1e6)) < 1e-6
    with lesson.says("the median α is over ten times the target"):
        assert np.median(alphas) > 1e-5
    plan = lesson.plan
    with lesson.says("for as long as the computed error stays within its target"):
        closer = lesson.test.sequential(plan.gamma, plan.lower, plan.upper - 0.03)
        assert plan.alpha <= 1e-6 and closer.alpha > 0.95e-6


def about_the_promise(lesson):
    plan, promise, population, clip = lesson.plan, lesson.promise, lesson.population, lesson.clip
    mean = (promise.mean_n0 + promise.mean_n1) / 2
    with lesson.says("The promise costs one or two more observations on average"):
        assert max(promise.alpha, promise.beta) <= 1e-6
        assert 0.7 < mean - (plan.mean_n0 + plan.mean_n1) / 2 < 2.3
    with lesson.says("fewer than half as many as the guaranteed fixed plan"):
        assert max(promise.mean_n0, promise.mean_n1) < lesson.sure.plan(1e-6, 1e-6).n / 2
    lesson.quotes("We take γ = {}, and thresholds of {} and {}.", *lesson.rule.values())
    lesson.quotes("We do so {} times", len(lesson.bounds))
    with lesson.says("failed for none of the 20. It pays for that by lying well above the truth"):
        assert min(lesson.bounds) >= 3 * lesson.true_alpha
    with lesson.says("too low about half of the time"):
        assert 7 <= np.sum(np.array(lesson.estimates) < lesson.true_alpha) <= 13

    rng, held, cuts = np.random.default_rng(1), [], np.arange(*clip) + 0.5
    truth = np.mean(population[:, None] > cuts, axis=0)
    for _ in range(60):
        sure = SequenceTest(rng.choice(population, 1000), -rng.choice(population, 1000)).guarantee(
            clip
        )
        worst = sure.h0, sure.h1.negated
        held.append(all(np.all(t.chances @ (t.values[:, None] > cuts) >= truth) for t in worst))
    with (
        lesson.says(
            "With 95% confidence, H0's worst case tends to give higher scores than H0's population"
        ),
        lesson.says("The bound may fail for up to 5% of held-out sets"),
    ):
        assert np.mean(held) >= 0.95


def about_the_offers(lesson):
    walds, even, shallow, best = (lesson.sure.sequential(0, *offer) for offer in lesson.offers)
    with lesson.says("The first is Wald's"):
        assert walds.upper == round(np.log(1e4), 1)
    with lesson.says("Sign (−5, 5.5), at about four observations"):
        assert (best.lower, best.upper) == (-5, 5.5) and max(best.alpha, best.beta) <= 1e-4
        assert (best.mean_n0, best.mean_n1) == approx((4, 4), abs=0.5)
    with lesson.says("Wald's pair is safe here, but takes about six or seven"):
        assert max(walds.alpha, walds.beta) <= 1e-4
        assert (walds.mean_n0, walds.mean_n1) == approx((6.5, 6.5), abs=0.8)
    clipped = SequenceTest(lesson.scores0.clip(*lesson.clip), lesson.scores1.clip(*lesson.clip))
    plug_in = clipped.sequential(0, even.lower, even.upper)
    with lesson.says(
        "(−4, 4) meets the target by the plug-in estimates, but its α cannot be guaranteed"
    ):
        assert (even.lower, even.upper) == (-4, 4)
        assert max(plug_in.alpha, plug_in.beta) <= 1e-4 < even.alpha
    with lesson.says("neither can the β of (−2.5, 5.5)"):
        assert (shallow.lower, shallow.upper) == (-2.5, 5.5) and shallow.beta > 1e-4
