from itertools import product

import numpy as np
from scipy import stats
from scipy.special import expit

from helpers.examples.dice import DiceTest
from helpers.explorers.dice import ALLOWED_ALPHA, ROLLS


def claims(lesson):
    dice_claims(lesson)
    divergence_claims(lesson)
    learning_claims(lesson)
    sensor_claims(lesson)
    training_claims(lesson)
    error_claims(lesson)
    bin_claims(lesson)
    tail_claims(lesson)


def dice_claims(lesson):
    fair, loaded, t = lesson.fair, lesson.loaded, lesson.log_ratio

    def beta(scores, n, alpha=ALLOWED_ALPHA):
        return np.interp(alpha, *DiceTest(fair, loaded, n).errors(scores))

    rules = np.array(list(product([0, 1], repeat=6)))
    lesson.quotes("only $2^6 = {}$ rules", len(rules))
    lesson.quotes("The two errors of all {} rules", len(rules))
    with lesson.says("no rule lies below it"):
        assert np.all(1 - rules @ loaded >= beta(t, 1, rules @ fair) - 1e-12)
    with lesson.says("the single two cancels most of their evidence"):
        assert 0.5 < -t[1] / (3 * t[5]) < 1
    alphas = np.geomspace(1e-3, 1, 50)
    with lesson.says("No rival's curve ever dips below that of $t$, at any $n$"):
        for n, rival in product(ROLLS, [lesson.faces, lesson.faces == 6, t >= 0, np.exp(t)]):
            assert np.all(beta(rival, n, alphas) >= beta(t, n, alphas) - 1e-12)
    with (
        lesson.says("At $n = 1$ the ratio with no log is exactly as good"),
        lesson.says("at n = 1, where the curves coincide"),
    ):
        assert np.allclose(beta(np.exp(t), 1, alphas), beta(t, 1, alphas))
    with lesson.says("At $n = 20$ that rival misses several times as many"):
        assert 3 < beta(np.exp(t), 20) / beta(t, 20) < 10
    with lesson.says("A vote ignores the sizes altogether, and so misses more loaded dice"):
        assert beta(t >= 0, 20) > 3 * beta(t, 20)


def divergence_claims(lesson):
    fair, loaded, t = lesson.fair, lesson.loaded, lesson.log_ratio
    divergences = stats.entropy(loaded, fair), stats.entropy(fair, loaded)
    with lesson.says(r"under H0 the expected value of $t$ is $-D(f_0 \,\|\, f_1)$"):
        assert np.allclose([loaded @ t, -fair @ t], divergences)
    with lesson.says("between two different distributions is always positive"):
        assert min(divergences) > 0
    with lesson.says("The two means differ in size"):
        assert abs(np.subtract(*divergences)) > 0.1

    with lesson.says("shows heads with chance 0.8"):
        even, biased = np.array([0.5, 0.5]), np.array([0.8, 0.2])
    head, tail = np.log(biased / even)
    lesson.quotes("Take log 1.6 = {} and log 0.4 = {}", head, tail)
    lesson.quotes(r"$\log (0.8/0.5) = {}$, and a tail $\log (0.2/0.5) = {}$", head, tail)
    # The worked answer calculates with the rounded logs.
    lesson.quotes("$T = 0.6 × {} - 0.4 × {} ≈ {}$", head, -tail, 0.6 * 0.47 - 0.4 * 0.92)
    with lesson.says("and we decide H0"):
        assert 0.6 * head + 0.4 * tail < 0
    with lesson.says("a tail weighs about twice as much"):
        assert round(-tail / head) == 2
    lesson.quotes("$0.8 × {} - 0.2 × {} ≈ {} =", head, -tail, stats.entropy(biased, even))
    lesson.quotes("$0.5 × {} - 0.5 × {} ≈ {} =", head, -tail, -stats.entropy(even, biased))


def learning_claims(lesson):
    t = lesson.log_ratio
    with lesson.says("With equal classes the network finds $t$"):
        assert np.abs(lesson.balanced - t).max() < 0.3
    with lesson.says(r"every score is too high by about $\log 9"):
        assert np.abs(lesson.unbalanced - t - np.log(9)).max() < 0.3
    lesson.quotes(r"$\log 9 \approx {}$", np.log(9))
    with lesson.says('even a three counts as evidence for "loaded"'):
        assert t[2] < 0 < lesson.unbalanced[2]


def sensor_claims(lesson):
    training = lesson.ink, lesson.ink_is_h1

    def errors(n):
        alarms = lesson.open_envelopes(*training, lesson.of_zeros[:, :n])
        hits = lesson.open_envelopes(*training, lesson.of_others[:, :n])
        return np.array([alarms.mean(), 1 - hits.mean()])

    lesson.quotes("We have {} labelled readings", len(lesson.ink))
    lesson.quotes("envelopes of {} test images", lesson.of_zeros.shape[1])
    with lesson.says("this sensor is wrong nearly one time in four"):
        assert 0.2 < errors(1).mean() < 0.26
    with lesson.says("On envelopes of 20, both errors are below 1%"):
        assert errors(20).max() < 0.01
    model = lesson.LogisticRegression().fit(*training)
    with lesson.says("over 99% of the envelopes of zeros are called H1"):
        assert np.mean(model.decision_function(lesson.of_zeros.mean(axis=1)) >= 0) > 0.99


def training_claims(lesson):
    others, zeros = len(lesson.others), len(lesson.zeros)
    shift = np.log(others / zeros)
    lesson.quotes("about {} other digits to each zero", others / zeros)
    lesson.quotes("You train on all {} images", others + zeros)
    lesson.quotes(r"rises by about $\log ({} / {}) \approx {}$", others, zeros, shift)
    lesson.quotes("about γ = {} undoes the shift", shift)
    lesson.quotes(r"a row of $28 \times 28 = {}$ numbers", lesson.pixels.shape[1])
    lesson.quotes("*hidden layer* of {} **ReLU** units", lesson.hidden.shape[1])
    with lesson.says("Most zeros now switch every unit off"):
        assert lesson.all_off.mean() > 0.5
    with lesson.says("Without centring, many images may get the very same score"):
        assert np.mean(lesson.hidden.max(axis=1) == 0) < 0.02
    with lesson.says("$p_1$ rounds to exactly 1"):
        assert np.isinf(lesson.naive_scores).any()
    with lesson.says("So $z$ is the score that we want"):
        assert np.isfinite(lesson.scores).all()
        assert np.allclose(expit(lesson.scores), lesson.p1, atol=1e-5)
    with lesson.says("`train_d3f` takes these four steps for us"):
        assert np.array_equal(lesson.rows, lesson.d3f.training_rows)
        # Another seed would move the scores by about 1.
        assert np.abs(lesson.d3f(lesson.mnist.test_images) - lesson.scores).mean() < 0.2


def error_claims(lesson):
    scores0, scores1 = lesson.scores0, lesson.scores1
    with (
        lesson.says("Both errors are near 1%"),
        lesson.says("At γ = 0, both errors were near 1%"),
        lesson.says("about 1% false positives and 99% true positives"),
        lesson.says("our D3F errs about once in a hundred"),
    ):
        assert 0.004 < np.mean(scores0 >= 0) < 0.016
        assert 0.004 < np.mean(scores1 < 0) < 0.016
    with lesson.says("No threshold makes both errors much smaller"):
        assert min(max(np.mean(scores0 >= g), np.mean(scores1 < g)) for g in scores0) > 0.004
    with lesson.says("these few confident mistakes"):
        assert scores0.max() > 5 and scores1.min() < -5
    lesson.quotes("a score of 5 claims odds of about {} to 1", np.exp(5), rel=0.03)
    lesson.quotes("$e^5$ is about {}", np.exp(5), rel=0.03)
    sequences = np.random.default_rng(0).choice(scores0, (1_000_000, 4))
    with lesson.says("images like these will usually be in it"):
        assert np.mean(sequences[sequences.mean(axis=1) >= 0].max(axis=1) > 2) > 0.7


def bin_claims(lesson):
    pools = lesson.scores0, lesson.scores1
    sizes = np.array([len(pool) for pool in pools])

    def counts(score):
        """How many zeros, and how many other digits, lie in the explorer's bin."""
        return np.array([np.sum((score - 1 <= pool) & (pool < score + 1)) for pool in pools])

    lesson.quotes(r"$e^2 \approx {}$ times likelier", np.exp(2))
    lesson.quotes("The first share should be about {} times the second", np.exp(2))
    with lesson.says("Near 0, most images are *not* zeros"):
        assert counts(0)[1] > 3 * counts(0)[0]
    lesson.quotes("the test set has {} times as many other digits", sizes[1] / sizes[0])
    with lesson.says("From −3 to 3, the measured log-ratio roughly follows the score"):
        for score in range(-3, 4):
            share0, share1 = counts(score) / sizes
            assert abs(np.log(share1 / share0) - score) < 1.5
    with lesson.says("Above 0 it rests on a handful of zeros"):
        assert counts(1)[0] < 10
    with lesson.says("Stop at 6, where the network is overconfident"):
        share0, share1 = counts(6) / sizes
        assert share0 > 2 * np.exp(-6) * share1
    with (
        lesson.says("Far from a score of 0, one class has no images in the bin"),
        lesson.says("15, where its claim cannot be"),
    ):
        assert counts(15)[0] == counts(-12)[1] == 0
    with lesson.says("A score of 15 claims odds of millions to one"):
        assert 2e6 < np.exp(15) < 1e7
    lesson.quotes("and {} zeros cannot check that", sizes[0])


def tail_claims(lesson):
    expected, counted = lesson.expected, lesson.counted
    with lesson.says("At $c = 0$ the count is close to the expected number"):
        assert 0.6 < counted[0] / expected[0] < 1.5
    with lesson.says("At $c = 5$ we expect less than one zero, and count several times as many"):
        assert expected[5] < 1 and 3 * expected[5] < counted[5] < 10
    with lesson.says("luck alone would seldom give so many"):
        assert stats.poisson.sf(counted[5] - 1, expected[5]) < 0.1

    # The dice's t is the true ratio, so their faces that favour H1 can test the sum.
    tail = lesson.log_ratio >= 0
    with lesson.says("That mean is the share of the zeros that we should expect in the tail"):
        assert np.isclose(lesson.loaded @ (tail * np.exp(-lesson.log_ratio)), lesson.fair @ tail)
