import numpy as np
from pytest import approx
from scipy import stats
from statsmodels.stats.proportion import confint_proportions_2indep

from helpers import ScoreDistribution


def claims(lesson):
    about_one_image(lesson)
    about_the_subgroups(lesson)
    about_the_bounds(lesson)
    about_exercise_2(lesson)
    about_the_rates(lesson)
    about_the_worked_answers(lesson)
    about_the_envelopes(lesson)
    about_the_voices(lesson)


def about_one_image(lesson):
    matrix, errors = lesson.matrix, lesson.digit_errors
    lesson.quotes("it has 10 × 9 = {} ways to be wrong", matrix.size - len(matrix))
    with lesson.says("With these scores, ties are too rare to matter"):
        # No decision is near enough to a tie for another machine's round-off to change a count.
        assert np.diff(np.sort(lesson.scores)).min() > 1e-8
    lesson.quotes("{} nines are read as 7, but only {} sevens as 9", matrix[9, 7], matrix[7, 9])
    with (
        lesson.says("The largest counts off it are nines read as sevens, and fives read as threes"),
        lesson.says("the commonest confusion was 9 → 7"),
    ):
        mistakes = matrix - np.diag(matrix.diagonal())
        assert np.sort(mistakes, axis=None)[-2:].tolist() == [matrix[5, 3], matrix[9, 7]]
    lesson.quotes("ones are misread {}% of the time and fives {}%", *100 * errors[[1, 5]])
    with lesson.says("so report the worst class too"):
        assert errors.argmax() == 5
    with lesson.says("The two are close, because the classes are of much the same size"):
        assert lesson.micro == approx(lesson.macro, abs=0.005)
    with lesson.says("The classifier is the same, yet its micro error has fallen to a quarter"):
        assert 1 - lesson.recall == approx(lesson.macro)
        weighted = np.average(lesson.decisions != lesson.labels, weights=lesson.weights)
        assert weighted / lesson.micro == approx(0.25, abs=0.03)


def about_the_subgroups(lesson):
    ink, labels = lesson.ink, lesson.labels
    with lesson.says("A one needs less ink than an eight"):
        assert lesson.median_ink[1] < lesson.median_ink[8]
    with lesson.says("That half would hold nearly all the ones"):
        assert np.mean(ink[labels == 1] < np.median(ink)) > 0.95
    with lesson.says("Each subgroup then gets about half of every digit's images"):
        assert np.bincount(labels[lesson.light]) / lesson.sizes == approx(0.5, abs=0.002)
    wrong, light = lesson.decisions != labels, lesson.light
    tallies = wrong[light].sum(), light.sum(), wrong[~light].sum(), np.sum(~light)
    with lesson.says("hundreds of errors, so the Gaussian interval of ±1.96 standard errors will"):
        assert min(tallies) > 200
        ends = lesson.gap + np.array([-1, 1]) * lesson.half_width
        assert ends == approx(confint_proportions_2indep(*tallies, method="newcomb"), abs=2e-4)
    with lesson.says("lies well above 0: this classifier is worse on light strokes"):
        assert lesson.gap - lesson.half_width > 0.03
    with lesson.says("It would still exclude 0 if it were three times as wide"):
        assert lesson.gap > 3 * lesson.half_width


def about_the_bounds(lesson):
    fives, ns, counts, trials = lesson.fives, lesson.ns, lesson.counts, lesson.trials
    largest, total, pairwise = lesson.largest, lesson.total, lesson.pairwise
    beaten, read_as_8 = np.sum(fives[:, 8] >= fives[:, 5]), lesson.matrix[5, 8]
    lesson.quotes(
        "The score $t_8$ beats $t_5$ on {} fives, but only {} of them are read as 8",
        beaten,
        read_as_8,
    )
    lesson.quotes("Ten digits make {} pairs", np.isfinite(lesson.rates).sum() / 2)
    with lesson.says("each pair's test gives two pairwise errors"):
        for k in range(10):
            own = lesson.scores[lesson.labels == k]
            assert pairwise[k, :, 0] == approx(np.mean(own > own[:, [k]], axis=0), rel=0.01)
    with lesson.says(
        "A class's error lies between the largest of its pairwise errors and their sum"
    ):
        # All 80 counts agree with both bounds, within their noise and the 1% of "exact".
        assert stats.binom.cdf(counts, trials, 0.99 * largest).min() > 1e-4
        assert stats.binom.sf(counts - 1, trials, 1.01 * total).min() > 1e-4
    tightness = counts[5] / trials / total[5]
    with lesson.says(
        "all nine rivals add to the sum, and the union bound is about twice the counted"
    ):
        assert np.count_nonzero(pairwise[5, :, 0]) == 9 and tightness[0] == approx(0.5, abs=0.06)
    with lesson.says("the counted errors (the circles) move up to the sum"):
        assert np.all(np.diff(tightness[:4]) > 0)
    with (
        lesson.says("A single five loses most often to 3"),
        lesson.says("From $n = 5$ on, the strongest rival of 5 is 8"),
        lesson.says("raise n from 1 to 20 and watch 8 overtake 3"),
    ):
        assert np.array_equal(pairwise[5].argmax(axis=0), np.where(ns >= 5, 8, 3))
    with lesson.says(
        "At $n = 20$ the rival 8 has over three quarters of the sum, and the bounds are within a "
        "factor of 1.3"
    ):
        assert ns[-1] == 20 and total[5, -1] / largest[5, -1] < 1.3
    with lesson.says("an error that is too rare for our count"):
        assert counts[5, -1] == 0
    with (
        lesson.says(
            "Two rivals are almost tied, so even in long sequences the factor between the bounds"
            " stays near 2"
        ),
        lesson.says("digit 2, and ask why its bounds stay a factor of 2 apart"),
    ):
        assert total[2, -3:] / largest[2, -3:] == approx(2, abs=0.2)


def about_exercise_2(lesson):
    is_light = lesson.light[lesson.labels == 5]
    heavy, light = (lesson.judge_runs(lesson.fives[s], 5, 10, 2e-4) for s in (~is_light, is_light))
    with lesson.says(r"The heavy fives' upper bound is below $2 \times 10^{-4}$, so they pass"):
        assert heavy[2] == "pass" and heavy[1] < 2e-4
    with lesson.says("The light fives' lower bound is above it, so they fail"):
        assert light[2] == "fail" and light[0] > 2e-4
    with lesson.says("Each answer rests on under 500 fives and is near the target"):
        assert np.bincount(is_light).max() < 500 and heavy[1] > 5e-5 and light[0] < 8e-4


def about_the_rates(lesson):
    rates = lesson.rates
    lesson.quotes("the rate is the smallest of all {}", np.isfinite(rates).sum())
    lesson.quotes("the closest pair is 5 → 8, at {}", rates[5, 8])
    with (
        lesson.says("with the smallest rate, is true digit 5 against rival 8"),
        lesson.says("with other people's handwriting 5 → 3 could be closest"),
    ):
        assert np.sort(rates, axis=None)[:2].tolist() == [rates[5, 8], rates[5, 3]]
        assert round(rates[5, 3], 2) == 0.71
    lesson.quotes(
        "target of $10^{-6}$, `rates[5]` asks for {} fives, while `rates[1]` asks for {} ones",
        *(lesson.images_for_all_rivals(rates[k], 1e-6) for k in (5, 1)),
    )
    with lesson.says(r"$α_n(k \to j) \le e^{-nI(k \to j)}$ at every $n$"):
        assert np.all(lesson.pairwise <= np.exp(-rates[..., None] * lesson.ns))
    with lesson.says("the largest rates rest on a handful of images"):
        ones = lesson.scores[lesson.labels == 1]
        assert rates[1, 0] == rates[np.isfinite(rates)].max()
        assert ScoreDistribution(ones[:, 0] - ones[:, 1]).effective_sample_size(0.0) < 10
    with (
        lesson.says("That is too often to rule 3 out"),
        lesson.says("the closest pair is 5 → 8, with 5 → 3 too near to tell apart"),
    ):
        assert 0.1 < np.mean(lesson.three_is_closer) < 0.5


def about_the_worked_answers(lesson):
    rates = np.array([-1, -3]) ** 2 / (2 * np.array([1, 4]) ** 2)
    with lesson.says("The rates are $1/2$ and $9/32$"), lesson.says("$e^{-n/2} + e^{-9n/32}$"):
        assert rates.tolist() == [1 / 2, 9 / 32]
    lesson.quotes(r"$n \ge \log(10^6) \times 32/9 = {}$", np.log(1e6) / rates[1])
    lesson.quotes("At $n = 50$ that term is ${}$", np.exp(-50 * rates[1]))
    lesson.quotes("only $e^{-25}$, about ${}$", np.exp(-50 * rates[0]))
    lesson.quotes("So the answer is {}", lesson.images_for_all_rivals(rates, 1e-6))

    sizes, errors = [980, 10, 10], [0, 1, 1]
    lesson.quotes("The micro error is {}%", 100 * np.average(errors, weights=sizes))
    lesson.quotes("so the macro error is {}/3", 3 * np.mean(errors))


def about_the_envelopes(lesson):
    misses = lesson.misses
    with lesson.says("ten fives are missed hundreds of times as often as ten fresh digits"):
        assert max(misses, key=misses.get) == "only 5s"
        assert 200 < misses["only 5s"] / misses["fresh digits"] < 1000


def about_the_voices(lesson):
    misheard, tally, bound = lesson.misheard, lesson.tally, lesson.union_bounds.max()
    with lesson.says("a sequence is the first seven frames of one utterance"):
        assert min(map(len, lesson.utterances)) >= 7
        assert lesson.frames.groupby("utterance").frame.is_monotonic_increasing.all()
    lesson.quotes("We counted an error of {}%", 100 * np.mean(misheard))
    with lesson.says("which is hundreds of times the bound"):
        lowest = stats.binomtest(int(sum(misheard)), len(misheard)).proportion_ci().low
        assert 200 < np.mean(misheard) / bound < 1000 and lowest > 100 * bound
    widening = np.ptp(lesson.cluster_interval(tally)) / np.ptp(lesson.wilson_interval(tally))
    lesson.quotes("interval is about {} times as wide", widening, rel=0.1)
    lesson.quotes("Let our {} utterances be the population", len(tally))
    lesson.quotes("Draw {} of them with replacement", lesson.samples.shape[1])
    with lesson.says("Wilson's interval is far too narrow"):
        assert lesson.coverage["Wilson"] < 0.75
    with lesson.says("The cluster bootstrap's coverage comes close to 95%"):
        assert 0.9 < lesson.coverage["cluster"] < 0.96
