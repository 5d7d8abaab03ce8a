import numpy as np
from pytest import approx
from scipy import stats

from helpers import SequenceTest, vote_bound
from helpers.sequences.symptoms import dependence_in_order


def alpha(scores0, n=10):
    return SequenceTest(scores0, [1.0]).errors(0.0, n).alpha


def claims(lesson):
    lesson.quotes("From {} zeros we have estimated", len(lesson.scores0))
    lesson.quotes("would rest on all $m = {}$ scores", len(lesson.scores0))
    lesson.quotes("Our own {} zeros", len(lesson.scores0))
    with lesson.says("ten images will be wrong far less than once in a million times"):
        assert lesson.estimate.alpha < 1e-10
    about_the_sample(lesson)
    about_the_error_bar(lesson)
    about_the_coverage(lesson)
    about_dependence(lesson)
    about_shift(lesson)
    about_outliers(lesson)
    about_the_vote(lesson)
    about_the_verdict(lesson)


def about_the_sample(lesson):
    held_out, seen, estimated = lesson.scores0, lesson.seen0, lesson.estimate.alpha
    with lesson.says("The means are close"):
        assert seen.mean() == approx(held_out.mean(), abs=0.5)
    with lesson.says("over a thousand times smaller than the held-out ones do"):
        assert alpha(seen) < estimated / 1e3
    with lesson.says("Mixing the two sets only dilutes"):
        assert alpha(seen) < alpha(lesson.samples["both"]) < estimated
    with lesson.says("of 980, and the estimated error falls more than ten-thousandfold"):
        assert alpha(np.sort(held_out)[:-5]) < estimated / 1e4
    with lesson.says("Our own estimate has an ESS far below 100"):
        assert lesson.ess == approx(lesson.estimate.ess0) and lesson.ess < 40
    with lesson.says("rests on a handful of odd zeros"):
        assert lesson.top_five > 0.3
    sizes = lesson.test.rates([-7, -4, 0, 4]).ess0
    with lesson.says("spread over hundreds of scores. As γ rises, the weight gathers"):
        assert sizes[0] > 200 and np.all(np.diff(sizes) < 0)
    with lesson.says("The caution appears when the ESS is below 100"):
        for size, is_cautioned in (99, True), (101, False):
            # Just above the mean, the weights are all but equal, so the ESS is the sample's size.
            errors = SequenceTest(np.linspace(-1, 1, size), [9.0]).errors(0.01, 10)
            assert any(said.kind == "few scores for α" for said in errors.warnings) == is_cautioned


def about_the_error_bar(lesson):
    found, weights = lesson.test.rates([-7.0, 0.0]), lesson.weights
    errors = np.sqrt(1 / found.ess0 - 1 / 980)
    with lesson.says(r"\approx \sqrt{\frac{1}{\text{ESS}} - \frac{1}{m}}"):
        assert errors[1] == approx(weights.std() / np.sqrt(980) / weights.mean())
    below, above = found.i0 - lesson.lows, lesson.highs - found.i0
    with lesson.says("where most zeros carry weight, the two 95% intervals are alike"):
        assert found.ess0[0] > 980 / 2
        assert [below[0], above[0]] == approx([1.96 * errors[0]] * 2, rel=0.3)
    with lesson.says("The formula is symmetric, and the bootstrap is lopsided"):
        assert above[1] > 1.5 * below[1] and above[1] > 1.3 * 1.96 * errors[1]
    lesson.quotes("At an ESS of {} the bootstrap is lopsided", found.ess0[1], rel=0.1)
    with lesson.says("the formula gives only the rough size"):
        assert 0.7 < (above[1] + below[1]) / 2 / (1.96 * errors[1]) < 1.8
    without_the_worst = ~np.isin(lesson.resamples, np.sort(lesson.scores0)[-2:]).any(axis=1)
    with lesson.says("leaves out the few odd zeros has a far higher exponent"):
        assert lesson.rates[without_the_worst, 1].mean() > found.i0[1] + errors[1]
    lesson.quotes("lower by 0.4, the error at $n = 10$ is $e^{}$, or about {},", 4, np.exp(4))

    rng = np.random.default_rng(0)
    small, large = (
        lesson.rehearse_test_set(lesson.scores0, m, 0.0, 10, rng) for m in (980, 10_000)
    )
    with lesson.says("Of sets of 980 zeros, about a quarter are too optimistic"):
        assert 0.15 < small[0] < 0.35
    with lesson.says("finds 980 zeros too few"):
        assert not small[1]
    with lesson.says("Sets of 10,000 are hardly ever too optimistic"):
        assert large[0] < 0.03 and large[1]
    with lesson.says(
        "ESS of 17 among 980 scores, the factor is about 100 at $n = 10$, "
        "and $10^{20}$ at $n = 100$"
    ):
        assert [round(np.log10(lesson.doubt_factor(17, 980, n))) for n in (10, 100)] == [2, 20]
    widths = lesson.band.high - lesson.band.low
    with lesson.says("The band widens as the ESS falls"), lesson.says("the band has no top"):
        assert widths[5] < widths[15] < widths[25] < widths[-1] == np.inf


def about_the_coverage(lesson):
    lesson.quotes("We draw {} test sets of 980 scores", len(lesson.bands))
    ess = np.median([band.ess for band in lesson.bands], axis=0)
    coverage = lesson.held.mean(axis=0)
    with lesson.says("coverage is close to 95% with an ESS in the hundreds"):
        assert ess[1] > 200 and coverage[:2] == approx(0.95, abs=0.02)
    with lesson.says("At an ESS near 100 it is slipping"):
        assert 80 < ess[2] < 150 and coverage[2] < coverage[1]
    with lesson.says("Near 10, about one band in five fails"):
        assert 8 < ess[4] < 13 and coverage[4] == approx(0.8, abs=0.04)
    with lesson.says("at 3 nearly half do"):
        assert round(ess[5]) == 3 and 0.5 < coverage[5] < 0.6
    optimistic = np.sum([b.low > lesson.true_rate(lesson.gammas) for b in lesson.bands], axis=0)
    with lesson.says("At small ESS nearly every band that fails is **too optimistic**"):
        assert np.all(optimistic[3:] > 0.85 * np.sum(~lesson.held, axis=0)[3:])


def about_dependence(lesson):
    estimated, once = lesson.estimate.alpha, alpha(lesson.scores0, 1)
    sticky = lesson.counts[0.5][-1] / lesson.trials
    fresh = 1 + stats.binom.mean(9, 0.5)
    lesson.quotes("ρ = 0.5, ten frames hold {} or {} different", np.floor(fresh), np.ceil(fresh))
    with lesson.says("far above that of five independent ones"):
        assert sticky > 20 * alpha(lesson.scores0, 5)
    with lesson.says("over a hundred thousand times our estimate"):
        assert sticky > 1e5 * estimated
    with lesson.says("falls by about nine orders of magnitude in ten frames"):
        assert 8 < np.log10(once / estimated) < 10.5
    with lesson.says("With repeats it falls by about two at most"):
        assert once / sticky < 150
    for stay, counts in lesson.counts.items():
        with lesson.says("Each frame alone has just the same distribution as before"):
            assert counts[0] / lesson.trials == approx(once, rel=0.1)
        with lesson.says(r"α_n \ge α_1\, ρ^{\,n-1}"):
            assert np.all(counts[1:] / lesson.trials > once * stay ** np.arange(1, 10))
    lesson.quotes("At ρ = 0.5 that is {}.", -np.log(0.5))
    lesson.quotes(
        "From 1% to one in a million takes at least {} frames at ρ = 0.9",
        lesson.fewest_sticky_frames(0.01, 0.9, 1e-6),
    )


def about_shift(lesson):
    shifted = lesson.shifted.h0.scores
    with lesson.says("multiplies the single-image error by just a few"):
        assert 1 < alpha(shifted, 1) / alpha(lesson.scores0, 1) < 5
    with lesson.says("multiplies the error of ten images by more than a hundred"):
        assert alpha(shifted) > 100 * lesson.estimate.alpha
    far = lesson.d3f(np.roll(lesson.zeros, 3, axis=2))
    with lesson.says("At three pixels to the right, $μ_0$ has crossed γ"):
        assert far.mean() > 0
    with lesson.says("more observations only make the wrong answer more certain"):
        assert alpha(far) > alpha(far, 1)


def about_outliers(lesson):
    estimated, with_outlier, clipped = map(alpha, lesson.versions.values())
    with lesson.says("one outlier can outweigh nine other scores"):
        assert with_outlier > 1e6 * estimated
    with lesson.says("Clipping undoes most of the harm"):
        assert clipped < with_outlier / 1e5
    lesson.quotes(
        r"$0.999^{980} \approx e^{{}}$, or about {}%", 980 * np.log(0.999), 100 * 0.999**980
    )
    at_least = 1 - 0.999**10
    lesson.quotes(r"0.999^{10} \approx {}/1000$, or about {}%", 1000 * at_least, 100 * at_least)

    bell = stats.norm.ppf((np.arange(980) + 0.5) / 980)  # a sample that lacks the outlier
    seen = SequenceTest(bell, [9.0]).errors(1.0, 30)
    population = SequenceTest(np.append(bell, 100.0), [9.0]).errors(1.0, 30)
    with lesson.says("a large ESS, and still give an estimate of α that is far too small"):
        assert seen.ess0 > 200 and population.alpha > 1e4 * seen.alpha


def about_the_vote(lesson):
    bound, estimated = lesson.bound, lesson.estimate.alpha
    with lesson.says("`vote_bound` gives the vote's bounds"):
        assert bound.alpha[bound.n == 10] == approx(lesson.guarantee)
    with lesson.says("guaranteed error exponent is lower than the mean's estimated one"):
        assert bound.i0 < lesson.test.rates(0.0).i0
    with lesson.says("21 votes guarantee less error than we estimated for ten averaged scores"):
        assert bound.alpha[bound.n == 21] < estimated
    few = SequenceTest(lesson.scores0[:30], lesson.scores1)
    with lesson.says("With only 30 held-out zeros"), lesson.says("the estimate looks *perfect*"):
        assert few.errors(0.0, 10).alpha == 0
    with lesson.says("The guarantee grows weaker"):
        assert 0 < vote_bound(few, 0.0, 1).i0 < bound.i0
    lesson.quotes("The 95% interval ends at $p = {}$", stats.binomtest(0, 100).proportion_ci().high)
    with lesson.says("six or more wrong votes in 11 then have a chance below one in a million"):
        assert lesson.vote_guarantee(0, 100, 11) < 1e-6
    wrong = np.arange(60)
    tops = np.array([stats.binomtest(k, 980).proportion_ci(0.95, "exact").high for k in wrong])
    with lesson.says("That happens for at most 2.5% of test sets"):
        for truth in np.linspace(0.001, 0.05, 200):
            assert stats.binom.pmf(wrong[tops < truth], 980, truth).sum() <= 0.025
    lesson.quotes(
        r"About {}, by the delta method: the standard error $0.1\,ε$",
        np.log(stats.norm.ppf(np.linspace(0.001, 0.999, 999), 1, 0.1)).std(),
    )


def about_the_verdict(lesson):
    verdict = lesson.verdict
    with lesson.says("The verdict gives no rule, because it has found dependence"):
        assert verdict.level == "unsupported" and verdict.rule is verdict.vote is None
    with lesson.says("The verdict finds that neighbouring MNIST zeros are alike"):
        reason = verdict.reasons[0]
        assert (reason.kind, reason.facts["hypothesis"]) == ("dependence in order", "H0")
    with lesson.says("The verdict's other advice, blocks of rows"):
        assert reason.facts["block"].value > 1
    with lesson.says("Shuffling the rows would hide the correlation between neighbours"):
        assert not dependence_in_order(np.random.default_rng(0).permutation(lesson.scores0), "H0")
