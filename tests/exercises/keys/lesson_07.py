import math

import numpy as np
from scipy import stats
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers import load_mnist
from tests.exercises.key import Key

MARGIN = 1.0  # every envelope's T is this far from 0, so that the luck of training never decides
MNIST = load_mnist()
INK = MNIST.test_images.reshape(-1, 2, 14, 2, 14).sum(axis=(2, 4), dtype=int).reshape(-1, 4) // 196
POOLS = INK[MNIST.test_labels == 0], INK[MNIST.test_labels != 0]


def arrays(*calls):
    return [
        tuple(np.array(one, float) if isinstance(one, list) else one for one in call)
        for call in calls
    ]


def gaussian_log_ratio(X, is_h1, readings):
    """A score in closed form, which picks the same envelopes on every machine."""
    pools = X[~is_h1], X[is_h1]
    spread = sum(np.cov(pool.T) for pool in pools) / 2
    f0, f1 = (stats.multivariate_normal(pool.mean(axis=0), spread) for pool in pools)
    return f1.logpdf(readings) - f0.logpdf(readings)


def sensor(seed, count0, count1, n):
    """Real readings to train on, and envelopes in which a shift, or a vote, would mislead."""
    rng = np.random.default_rng(seed)
    pools = [rng.permutation(pool) for pool in POOLS]
    order = rng.permutation(count0 + count1)
    X = np.concatenate([pools[0][:count0], pools[1][:count1]])[order]
    is_h1 = order >= count0
    envelopes = np.concatenate([rng.choice(pool[500:], (3000, n)) for pool in pools])
    scores = gaussian_log_ratio(X, is_h1, envelopes)
    clear = np.abs(scores.mean(axis=1)) > MARGIN
    envelopes, scores = envelopes[clear], scores[clear]
    T, median = scores.mean(axis=1), np.median(scores, axis=1)
    picks = [
        np.flatnonzero(side)[np.argmin(key[side])]
        for side in (T < 0, T > 0)
        for key in (np.abs(T), median * np.sign(T), -np.abs(T))
    ]
    return X, is_h1, envelopes[rng.permutation(picks)]


def opener(
    model=LogisticRegression,
    shift=lambda is_h1, n: logit(is_h1.mean()),
    decide=lambda scores: scores.mean() >= 0,
):
    def open_envelopes(X, is_h1, envelopes):
        score = model().fit(X, is_h1).decision_function
        return [decide(score(one) - shift(is_h1, len(one))) for one in envelopes]

    return open_envelopes


def no_shift(is_h1, n):
    return 0


def by_balancing(X, is_h1, envelopes, seed=0):
    rng, classes = np.random.default_rng(seed), [np.flatnonzero(is_h1 == k) for k in (0, 1)]
    rows = np.concatenate([rng.permutation(one)[: min(map(len, classes))] for one in classes])
    return opener()(X[rows], is_h1[rows], envelopes)


def by_probabilities(X, is_h1, envelopes):
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, is_h1)
    sums = np.array([model.predict_log_proba(one).sum(axis=0) for one in envelopes])
    evidence = sums - envelopes.shape[1] * np.log(np.bincount(is_h1))
    return evidence.argmax(axis=1)


def in_bin(
    inside=lambda t, low, high: (low <= t) & (t < high),
    size=np.mean,
    compare=lambda share0, share1: np.log(share1 / share0),
):
    return lambda scores0, scores1, low, high: compare(
        size(inside(scores0, low, high)), size(inside(scores1, low, high))
    )


def by_updating(scores, prior):
    for score in scores:
        prior = prior * math.exp(score) / (prior * math.exp(score) + 1 - prior)
    return prior


KEYS = {
    "open_envelopes": Key(
        calls=[
            sensor(0, 80, 420, 5),
            sensor(1, 400, 80, 5),
            sensor(2, 150, 150, 3),
            sensor(6, 70, 430, 7),
            sensor(4, 100, 300, 3),
            sensor(5, 300, 100, 5),
        ],
        right=[
            lambda X, is_h1, envelopes: gaussian_log_ratio(X, is_h1, envelopes).mean(axis=1) >= 0,
            opener(),
            opener(lambda: LogisticRegression(class_weight="balanced"), no_shift),
            by_balancing,
            by_probabilities,
        ],
        mistakes={
            "The prior is still in the scores. Subtract the log of the prior odds.": opener(
                shift=no_shift
            ),
            "That doubles the shift. Subtract log(H1 rows / H0 rows).": opener(
                shift=lambda is_h1, n: -logit(is_h1.mean())
            ),
            "The prior odds are not always 9 to 1. Count them in is_h1.": opener(
                shift=lambda is_h1, n: np.log(9)
            ),
            "That is a vote, or a median. Take the mean of the scores, and decide once.": opener(
                decide=lambda scores: np.median(scores) >= 0
            ),
            "True stands for H1, which has the high scores.": opener(
                decide=lambda scores: scores.mean() < 0
            ),
        },
        near_misses=[
            opener(decide=lambda scores: scores[0] >= 0),
            opener(decide=lambda scores: scores.max() >= 0),
            opener(decide=lambda scores: scores.min() >= 0),
            opener(decide=lambda scores: expit(scores).mean() >= 0),
            opener(decide=lambda scores: scores.mean()),
            opener(shift=lambda is_h1, n: is_h1.sum() / (~is_h1).sum()),
        ],
        harmless=[
            "scores.mean() >= 0 -> scores.mean() > 0",
        ],
    ),
    "mean_log_ratio": Key(
        calls=arrays(
            ([0.5, 0.25, 0.25], [0.25, 0.5, 1.0]),
            ([0.5], [0.1]),
            ([0.2, 0.4], [0.4, 0.2]),
            ([0.5, 0.5, 0.5, 0.5], [0.8, 0.2, 0.2, 0.8]),
            ([0.1, 0.6, 0.3], [1e-20, 0.9, 0.3]),
            ([0.2] * 2000, [0.1] * 2000),
        ),
        right=[
            lambda f0, f1: (math.fsum(map(math.log, f1)) - math.fsum(map(math.log, f0))) / len(f0),
            lambda f0, f1: np.log(stats.gmean(f1) / stats.gmean(f0)),
            lambda f0, f1: -np.average(np.log2(f0 / f1)) * math.log(2),
        ],
        mistakes={
            "The ratio is upside down: H1's chance goes on top.": lambda f0, f1: np.mean(
                np.log(f0 / f1)
            ),
            "That is the sum. T is the mean.": lambda f0, f1: np.sum(np.log(f1 / f0)),
            "Take the log of each ratio first, and average afterwards.": lambda f0, f1: np.log(
                np.mean(f1 / f0)
            ),
            "That is the mean of the ratios. Average their logs.": lambda f0, f1: np.mean(f1 / f0),
            "Use the natural log, np.log.": lambda f0, f1: np.mean(np.log10(f1 / f0)),
            "A product of many chances rounds to 0. Add logs instead.": lambda f0, f1: (
                np.log(f1.prod() / f0.prod()) / len(f0)
            ),
        },
        near_misses=[
            lambda f0, f1: np.log(f1.mean() / f0.mean()),
            lambda f0, f1: np.sum(f1 * np.log(f1 / f0)),
            lambda f0, f1: np.mean(np.log(f1) / np.log(f0)),
            lambda f0, f1: abs(np.mean(np.log(f1 / f0))),
            lambda f0, f1: np.mean(np.log(f1 / f0 + 1e-9)),
            lambda f0, f1: np.log(np.prod(f1 / f0)) / len(f0),
        ],
    ),
    "remove_prior": Key(
        calls=arrays(
            ([0, 3], 100, 900),
            ([-1, 2], 50, 50),
            ([1.5, -4, 0.5], 300, 100),
            ([2], 2, 5),
            ([-7, -0.5, 30, 1], 5923, 54_077),
            ([0, 0], 1000, 1),
        ),
        right=[
            lambda z, count0, count1: z - logit(count1 / (count0 + count1)),
            lambda z, count0, count1: [one + math.log(count0) - math.log(count1) for one in z],
            lambda z, count0, count1: np.log(np.exp(z) * count0 / count1),
        ],
        mistakes={
            "That doubles the shift. Many H1 examples push log-odds up, so subtract.": (
                lambda z, count0, count1: z + np.log(count1 / count0)
            ),
            "The prior odds are count1 / count0, not H1's share of all.": (
                lambda z, count0, count1: z - np.log(count1 / (count0 + count1))
            ),
            "Log-odds shift by the log of the prior odds.": lambda z, count0, count1: (
                z - count1 / count0
            ),
        },
        near_misses=[
            lambda z, count0, count1: z - np.log(9),
            lambda z, count0, count1: z - abs(np.log(count1 / count0)),
            lambda z, count0, count1: z - np.log(count1) / np.log(count0),
            lambda z, count0, count1: z * count0 / count1,
            lambda z, count0, count1: z - z.mean(),
            lambda z, count0, count1: z - np.log(count1 / count0) / len(z),
        ],
    ),
    "measured_log_ratio": Key(
        calls=arrays(
            ([-3, 0.5], [0.2, 0.4, 0.9, 3, 4, 5, 6, 7], 0.0, 1.0),
            ([1, 2, -5, -6], [1.5, 9], 1.0, 2.0),
            ([1.5, 0, -1], [1, 1, 2, 4], 1.0, 2.0),
            ([-4, -3, -2.5, -8, 1], [-3, 2, 5], -4.0, -2.0),
            ([0, -7], [0.5, -0.5, 3, 8], -1.0, 1.0),
            ([5.5, -2, -3, -4, -9], [5, 6, 7, 12, 1, 6], 5.0, 8.0),
        ),
        right=[
            lambda scores0, scores1, low, high: math.log(
                sum(low <= t < high for t in scores1)
                * len(scores0)
                / (sum(low <= t < high for t in scores0) * len(scores1))
            ),
            in_bin(inside=lambda t, low, high: np.digitize(t, [low, high]) == 1),
            in_bin(
                inside=lambda t, low, high: (t < high) ^ (t < low),
                compare=lambda share0, share1: np.log(share1) - np.log(share0),
            ),
        ],
        mistakes={
            "Compare shares, not counts: the two classes differ in size.": in_bin(size=np.sum),
            "The ratio is upside down: H1's share goes on top.": in_bin(
                compare=lambda share0, share1: np.log(share0 / share1)
            ),
            "That is the ratio. Take its log.": in_bin(
                compare=lambda share0, share1: share1 / share0
            ),
            "The bin includes low, but not high.": in_bin(
                inside=lambda t, low, high: (low <= t) & (t <= high)
            ),
        },
        near_misses=[
            in_bin(inside=lambda t, low, high: (low < t) & (t < high)),
            in_bin(inside=lambda t, low, high: (low < t) & (t <= high)),
            in_bin(inside=lambda t, low, high: low <= t),
            in_bin(inside=lambda t, low, high: t < high),
            in_bin(compare=lambda share0, share1: np.log(share1) / np.log(share0)),
            lambda scores0, scores1, low, high: (low + high) / 2,
        ],
    ),
    "chance_of_h1": Key(
        calls=arrays(
            ([1, 2, 0], 0.1),
            ([-2, 2], 0.3),
            ([-1.5], 0.5),
            ([-3, 0.5, -1, -2], 0.9),
            ([4, 3, -0.5], 0.001),
            ([-8, -9], 0.6),
        ),
        right=[
            by_updating,
            lambda scores, prior: 1 / (1 + (1 - prior) / prior / np.exp(scores).prod()),
            lambda scores, prior: stats.logistic.cdf(len(scores) * scores.mean() + logit(prior)),
        ],
        mistakes={
            "Log-ratios add: use the sum of the scores, not their mean.": lambda scores, prior: (
                expit(scores.mean() + logit(prior))
            ),
            "That leaves out the prior. Add the log of the prior odds.": lambda scores, prior: (
                expit(scores.sum())
            ),
            "The prior odds are prior / (1 − prior), not the prior itself.": lambda scores, prior: (
                expit(scores.sum() + np.log(prior))
            ),
            "Those are the log-odds. Turn them into a chance.": lambda scores, prior: (
                scores.sum() + logit(prior)
            ),
            "The prior counts once, not once for each image.": lambda scores, prior: expit(
                np.sum(scores + logit(prior))
            ),
        },
        near_misses=[
            lambda scores, prior: expit(scores.sum() - logit(prior)),
            lambda scores, prior: expit(scores.sum() + prior),
            lambda scores, prior: prior * expit(scores.sum()),
            lambda scores, prior: np.exp(scores.sum() + logit(prior)),
            lambda scores, prior: 1 - by_updating(scores, prior),
            lambda scores, prior: by_updating(scores[-1:], prior),
        ],
    ),
}
