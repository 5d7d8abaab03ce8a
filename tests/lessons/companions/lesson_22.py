import numpy as np
from pytest import approx
from scipy import integrate, special, stats
from statsmodels.stats.proportion import proportion_confint

from helpers import SequenceTest, confidence_sequence
from helpers.explorers.alarms import BEFORE, MEAN, mean_wait, stream
from tests.exercises.keys.lesson_22 import by_the_lowest_sum, by_the_root


def claims(lesson):
    about_peeking(lesson)
    about_the_late_change(lesson)
    about_the_explorer(lesson)
    about_the_exponent(lesson)
    about_the_voices(lesson)
    about_the_newcomer(lesson)
    about_going_further(lesson)
    about_the_self_test(lesson)


def first_alarms(steps, h):
    """For each row, the number of steps until its first alarm, or infinity."""
    sums = np.pad(steps.cumsum(axis=1), ((0, 0), (1, 0)))
    reached = sums - np.minimum.accumulate(sums, axis=1) >= h
    return np.where(reached.any(axis=1), reached.argmax(axis=1), np.inf)


def about_peeking(lesson):
    lesson.quotes("We simulate {} streams of {} cases", len(lesson.right), lesson.peeks[-1])
    with lesson.says("Each interval alone misses about 5% of the time"):
        assert lesson.wilson_misses.mean(axis=0) == approx(0.05, abs=0.02)
    with lesson.says("over a third of the streams have one"):
        assert 1 / 3 < lesson.wilson_misses.any(axis=1).mean() < 0.4
    with lesson.says(r"\frac{1}{(n + 1) \binom{n}{k}} ."):
        area, _ = integrate.quad(lambda q: q**7 * (1 - q) ** 3, 0, 1)
        assert np.exp(lesson.log_evidence(7, 10, 0.4)) == approx(area / (0.4**7 * 0.6**3))
    with lesson.says("`confidence_sequence` finds it for every $n$"):
        found = confidence_sequence([1] * 90 + [0] * 10)
        assert lesson.kept[[0, -1]] == approx([found.low[-1], found.high[-1]], abs=1e-4)
    with lesson.says("The confidence sequence stays far within its 5%"):
        assert lesson.sequence_misses.any(axis=1).mean() < 0.02
    chances = np.ones(1)  # of each k, with no miss so far
    for n in range(1, 2001):
        chances = np.convolve(chances, [0.1, 0.9])
        chances *= lesson.log_evidence(np.arange(n + 1), n, 0.9) < np.log(20)
    lesson.quotes("the curve would reach about {}%", 100 * (1 - chances.sum()))
    with lesson.says("most misses come and go before our first peek"):
        right = (np.random.default_rng(0).random((4000, 99)) < 0.9).cumsum(axis=1)
        early = lesson.log_evidence(right, np.arange(1, 100), 0.9) >= np.log(20)
        assert np.mean(early.any(axis=1) & ~early[:, -1]) > 0.6 * (1 - chances.sum())
    ratios = []
    for n in 100, 10_000:
        found = confidence_sequence(np.arange(n) % 10 > 0)
        low, high = proportion_confint(0.9 * n, n, method="wilson")
        ratios.append((found.high[-1] - found.low[-1]) / (high - low))
    lesson.quotes("At $n = 100$ it is {} times as wide", ratios[0])
    lesson.quotes("at $n = 10{,}000$ it is {} times as wide", ratios[1])


def about_the_late_change(lesson):
    wait = lesson.noticed - lesson.change
    lesson.quotes("we wait for about a {} cases", wait, rel=0.35)
    with lesson.says("Nor does the interval contain the new accuracy"):
        assert lesson.intervals.low[lesson.change :].min() > 0.8
    with lesson.says("the later the change comes, the longer we wait"):
        new, waits = np.arange(1, 5000), []
        for old in 1000, 10_000, 100_000:
            evidence = lesson.log_evidence(np.rint(0.9 * old + 0.8 * new), old + new, 0.9)
            waits.append(np.sum(evidence < np.log(20)))
        assert 2 * waits[0] < waits[1] < waits[2] / 2
    with lesson.says("CUSUM noticed the change far sooner"):
        assert 0 < lesson.alarm - lesson.change < wait / 2


def about_the_explorer(lesson):
    def waits(gamma, h):
        return mean_wait(-MEAN - gamma, h), mean_wait(MEAN - gamma, h)

    runs, delays = np.transpose([waits(0, h) for h in (4, 5, 6)])
    for factor, step in zip(runs[1:] / runs[:-1], np.diff(delays), strict=True):
        lesson.quotes("the mean run length by about {},", factor, rel=0.03)
        lesson.quotes("*adds* {} to the mean delay", step)
    lesson.quotes("from {} to {} to {}. It only", *runs)
    lesson.quotes("i.i.d. scores have a mean run length of {}.", runs[1])
    with lesson.says("The false alarm in this stream is gone at $h = 5$"):
        counts = [np.sum(lesson.cusum(stream()[:BEFORE], 0, h) >= h) for h in (4, 5)]
        assert counts == [1, 0]
    with lesson.says("A higher γ also lengthens both waits"):
        assert np.all(np.greater(waits(0.3, 4), waits(0, 4)))
    run, delay = waits(0.3, 3)
    lesson.quotes("the mean run length is {} and the mean delay is {}.", run, delay)
    with lesson.says("With γ = 0 and $h = 5$, both numbers are better"):
        assert runs[1] > run and delays[1] < delay
    with lesson.says("false alarms come all the time"):
        assert waits(-0.6, 4)[0] < 25
    with lesson.says("the change is slow to show"):
        assert waits(0.6, 4)[1] > 4 * delays[0]


def about_the_exponent(lesson):
    with lesson.says("The counted and computed values agree, apart from sampling error"):
        expected = 400_000 / lesson.rule.mean_run_length
        assert abs(400_000 / lesson.counted - expected) < 3 * expected**0.5
    with lesson.says("The mean run lengths are several times the bound $e^h$"):
        for h in 2, 4, 6:
            assert 4 < mean_wait(-MEAN, h) / np.exp(h) < 8
        assert lesson.rule.mean_run_length == approx(mean_wait(-MEAN, 6), rel=0.03)
    gamma, h = by_the_root(0.1, 0.2, 1e6)
    lesson.quotes("a million cases, γ = {} and $h = {}$", gamma, h)
    lesson.quotes("which is {}% of its length", 100 * gamma)
    lesson.quotes("about {} errors more than its allowance", h)
    lesson.quotes("to 20%, with γ = {}.", gamma)
    divergence = special.rel_entr([0.2, 0.8], [0.1, 0.9]).sum()
    with lesson.says("tens of times rarer than this bound, but they fall with the same exponent"):
        if_right, if_wrong = np.log(0.8 / 0.9), np.log(0.2 / 0.1)
        ratios = SequenceTest(*(np.repeat([if_right, if_wrong], [10 - k, k]) for k in (1, 2)))
        rarer = [ratios.cusum(0, np.log(run)).mean_run_length / run for run in (1e6, 1e9)]
        assert 20 < rarer[0] < 100 and rarer[1] == approx(rarer[0], rel=0.1)
    lesson.quotes(r"\log(0.8/0.9) = {}$", divergence)
    lesson.quotes(r"\log(1000)/D = {}$ cases", np.log(1000) / divergence)
    errors = np.random.default_rng(0).random((1000, 1200)) < 0.2
    lesson.quotes(r"\log(10^6)/D = {}$ cases", np.log(1e6) / divergence)
    lesson.quotes(r"\log(10^6)/D = {}$ cases", first_alarms(errors - gamma, h).mean(), rel=0.08)


def about_the_voices(lesson):
    frames, count = len(lesson.spoken), len(lesson.means0)
    lesson.quotes("about {} minutes of speech", 100_000 * 0.0064 / 60)
    middle = (lesson.others.score.mean() + lesson.owner.score.mean()) / 2
    lesson.quotes("γ = {}, about midway between the two mean scores", middle)
    with lesson.says("By the plug-in estimate, that is enough"):
        assert 100_000 < lesson.by_frame.mean_run_length < 200_000
    (caution,) = lesson.by_frame.warnings
    lesson.quotes("rests mostly on about {} high scores", caution.facts["ess"], rel=0.1)
    lesson.quotes("the others' {} utterances,", count)
    lesson.quotes("utterances, about {} frames, to the recorder", frames, rel=0.05)
    with lesson.says("With the frames shuffled, W stays below the threshold"):
        assert lesson.false_alarms["shuffled frames"] == 0
    alarms = lesson.false_alarms["as spoken"]
    with lesson.says("W reaches the threshold over a dozen times"):
        assert alarms > 12
    lesson.quotes("between false alarms, and got about {}.", frames / alarms, rel=0.2)
    lesson.quotes("An utterance has about {} frames", frames / count)
    lesson.quotes("a mean run length of {} utterances", 100_000 * count / frames, rel=0.01)
    with lesson.says("The plan has put γ above the highest of our few H0 utterance means"):
        plan = lesson.by_utterance.plan_cusum(6600)
        assert plan.gamma > lesson.means0.max() and plan.mean_run_length == np.inf
    delay = lesson.promise.mean_delay
    lesson.quotes("the mean delay is about {} utterances", delay)
    lesson.quotes("or some {} frames", delay * len(lesson.owner) / len(lesson.means1), rel=0.2)
    lesson.quotes("the first plan claimed {} frames", lesson.by_frame.mean_delay)
    with lesson.says("There was no false alarm"):
        assert lesson.trace[:count].max() < 0.6 * lesson.promise.threshold
    with lesson.says("reaches it within a few utterances of the owner"):
        assert 0 < lesson.woken - count <= 4
    lesson.quotes("above about ${}/3 = {}$", count, count / 3)
    lesson.quotes("we would need about {} utterances", -np.log(0.05) * 6600, rel=0.02)


def about_the_newcomer(lesson):
    rule, newcomer = lesson.second_promise, lesson.newcomer

    def alarms(part, h=rule.threshold):
        given = part.score.to_numpy(), part.utterance.to_numpy()
        return by_the_lowest_sum(*given, lesson.clip, rule.gamma, h)

    with lesson.says("The seven known speakers raise no alarm"):
        assert lesson.known.speaker.nunique() == 7 and alarms(lesson.known) == 0
    with lesson.says("The newcomer raises one every few utterances"):
        assert 2 < newcomer.utterance.nunique() / alarms(newcomer) < 8
    with lesson.says("this voice's mean score is above γ"):
        assert newcomer.groupby("utterance").score.mean().clip(*lesson.clip).mean() > rule.gamma
    with lesson.says("A higher $h$ would only space out these alarms"):
        assert alarms(newcomer, 2 * rule.threshold) >= alarms(newcomer) / 3


def about_going_further(lesson):
    plug_in, bounds = (np.array(one) / lesson.true_run_length for one in lesson.found.values())
    with lesson.says("promises too much about half of the time"):
        assert 0.35 <= np.mean(plug_in > 1) <= 0.7
    with lesson.says("sometimes by a factor of ten or more"):
        assert plug_in.max() >= 10
    with lesson.says("here it failed for none. It lies far below the truth"):
        assert bounds.max() < 1 and np.median(bounds) < 0.1
    noise = stats.norm.rvs(size=400_000, random_state=1)
    for index in range(1, len(noise)):
        noise[index] = 0.3 * noise[index - 1] + 0.91**0.5 * noise[index]
    frequency = np.mean(lesson.cusum(noise - MEAN, 0, 5) >= 5)
    lesson.quotes("false alarms about {} times as frequent", frequency * mean_wait(-MEAN, 5))


def about_the_self_test(lesson):
    waits = first_alarms(np.random.default_rng(0).normal(-MEAN, 1, (2000, 931)), 5)
    lesson.quotes("within 100 days is about one in {}.", 1 / np.mean(waits <= 93), rel=0.25)
    with lesson.says("is more often below its mean than above it"):
        assert np.mean(waits < 931) > 0.55
    lesson.quotes("About once in {} days", 1000 / 50)
    lesson.quotes(r"Add about $\log 50 = {}$", np.log(50))
    with lesson.says("to each $h$"):
        assert mean_wait(-MEAN, 5 + np.log(50)) / mean_wait(-MEAN, 5) == approx(50, rel=0.05)
    with lesson.says("the delay is far longer than you planned"):
        gamma, h = by_the_root(0.1, 0.2, 1e6)
        errors = np.random.default_rng(0).random((200, 3000)) < 0.13
        assert np.median(first_alarms(errors - gamma, h)) > 2000
