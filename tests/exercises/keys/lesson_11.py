import math
from itertools import count

import numpy as np
from scipy import stats

from helpers import SequenceTest
from helpers.sequences.rate_curves import rate_curve
from tests.exercises.key import Key
from tests.exercises.keys.lesson_08 import floats


def tally(lowest, counts):
    return np.repeat(lowest + np.arange(len(counts)), counts)


def votes(wrong_in_ten):
    return tally(0, [10 - wrong_in_ten, wrong_in_ten]), tally(0, [wrong_in_ten, 10 - wrong_in_ten])


# One network's scores of some held-out images, after 1, 3 and 10 epochs, rounded to whole numbers.
NETWORK = (
    (tally(-4, [6, 109, 201, 132, 32, 5, 2, 2, 1]), tally(-1, [15, 49, 62, 89, 118, 137, 32])),
    (
        tally(-7, [5, 28, 97, 111, 117, 74, 42, 9, 2, 2, 2, 0, 1]),
        tally(-2, [1, 2, 11, 27, 54, 62, 109, 132, 62, 29, 9, 1, 3]),
    ),
    (
        tally(-10, [4, 12, 58, 105, 89, 91, 63, 44, 12, 5, 2, 2, 0, 1, 1, 0, 1]),
        tally(-2, [2, 0, 0, 6, 12, 17, 42, 66, 93, 103, 67, 38, 25, 14, 7, 3, 4, 0, 2, 1]),
    ),
)


def length_by_convolution(scores0, scores1, target):
    low, high = min(scores0.min(), scores1.min()), max(scores0.max(), scores1.max())
    one0, one1 = (
        np.bincount(x - low, minlength=high - low + 1) / x.size for x in (scores0, scores1)
    )
    sums0, sums1 = [1.0], [1.0]
    for n in count(1):
        sums0, sums1 = np.convolve(sums0, one0), np.convolve(sums1, one1)
        alphas, betas = sums0[::-1].cumsum()[::-1][1:], sums1.cumsum()[:-1]
        if np.maximum(alphas, betas).min() <= target:
            return n


def planned(method="exact", alpha_share=1, beta=None):
    def length(scores0, scores1, target):
        test = SequenceTest(scores0, scores1)
        return test.plan(alpha_share * target, beta or target, method=method).n

    return length


def length_by_bound(scores0, scores1, target):
    return math.ceil(-math.log(target) / rate_curve(SequenceTest(scores0, scores1)).balanced_rate)


def trainer(length=length_by_convolution, bill=lambda e, price, n: e + price * n, pick=min):
    def cheapest_training(snapshots, epochs, price, target):
        options = [(e, length(*pair, target)) for e, pair in zip(epochs, snapshots, strict=True)]
        return pick(options, key=lambda option: bill(option[0], price, option[1]))

    return cheapest_training


def place_of_cheapest(snapshots, epochs, price, target):
    best, n = trainer()(snapshots, epochs, price, target)
    return epochs.index(best), n


def root_of_n(means, stds, alpha, beta):
    return stats.norm.isf([alpha, beta]) @ stds / (means[1] - means[0])


def rounded(finish):
    return lambda *given: finish(root_of_n(*given))


def first_with_room(means, stds, alpha, beta):
    for n in count(1):
        gamma = stats.norm.isf(alpha, means[0], stds[0] / n**0.5)
        if stats.norm.cdf(gamma, means[1], stds[1] / n**0.5) <= beta:
            return n


def table_reader(works=lambda a, b: (a & b).any(axis=1), meets=np.less_equal, row=0, first=1):
    return lambda alphas, betas, alpha, beta: (
        np.flatnonzero(works(meets(alphas, alpha), meets(betas, beta)))[row] + first
    )


ALPHAS = np.array([[0.4, 0.3], [0.3, 0.08], [0.2, 0.04], [0.1, 0.02], [0.12, 0.01]])
BETAS = np.array([[0.3, 0.5], [0.09, 0.4], [0.05, 0.3], [0.02, 0.2], [0.01, 0.15]])

KEYS = {
    "best_total_rate": Key(
        calls=[
            (floats(0, 0.5, 1.5, 4), floats(5, 2, 0.8, 0)),
            (floats(0.1, 1.2, 3), floats(2.5, 1.4, 0.3)),
            (floats(0.2, 1, 2), floats(3, 1, 0.5)),
            (floats(0.6, 3), floats(0.9, 0.7)),
            (floats(0.1, 0.2, 0.3), floats(6, 5, 4)),
            (floats(2, 3, 4, 5, 6), floats(1.5, 1, 0.5, 0.2, 0)),
            (floats(2), floats(3)),
        ],
        right=[
            lambda i0, i1: max(map(min, i0, i1)),
            lambda i0, i1: np.sort([i0, i1], axis=0)[0].max(),
            lambda i0, i1: np.max(i0 + i1 - abs(i0 - i1)) / 2,
        ],
        mistakes={
            "A sum of errors follows the slower error, which has the smaller exponent.": (
                lambda i0, i1: np.maximum(i0, i1).min()
            ),
            "Adding errors does not add their exponents. The sum has the smaller exponent.": (
                lambda i0, i1: np.max(i0 + i1)
            ),
            "Both exponents must come from the same threshold.": lambda i0, i1: min(
                max(i0), max(i1)
            ),
            "That is the worst threshold. We want the best one.": lambda i0, i1: min(*i0, *i1),
            "That is the rate at each threshold. Return the best of them.": np.minimum,
        },
        near_misses=[
            lambda i0, i1: np.minimum(i0, i1)[np.argmin(abs(i0 - i1))],
            lambda i0, i1: i0[np.minimum(i0, i1).argmax()],
            lambda i0, i1: np.minimum(i0, i1).argmax(),
            lambda i0, i1: np.minimum(i0, i1).mean(),
            lambda i0, i1: np.sqrt(i0 * i1).max(),
            lambda i0, i1: np.maximum(i0, i1).max(),
        ],
    ),
    "cheapest_training": Key(
        calls=[
            ([votes(3), votes(1)], [2, 20], 1.0, 0.05),
            ([votes(3), votes(1)], [2, 20], 2.0, 0.05),
            ([votes(3), votes(1), votes(2)], [1, 5, 6], 0.5, 0.002),
            (NETWORK, [1, 3, 10], 0.1, 1e-6),
            (NETWORK, [1, 3, 10], 1.3, 1e-9),
            (NETWORK, [1, 3, 10], 20.0, 1e-9),
        ],
        right=[
            trainer(),
            trainer(planned()),
            lambda *given: np.array(trainer(bill=lambda e, price, n: e / price + n)(*given), float),
        ],
        mistakes={
            "Those are the CLT's plans. Use the exact ones.": trainer(planned("clt")),
            "That n is enough by Chernoff's bound, but the exact plan can be shorter.": trainer(
                length_by_bound
            ),
            "That needs the fewest images, but training is on the bill too.": trainer(
                bill=lambda e, price, n: n
            ),
            "Each image costs `price`, and not £1.": trainer(bill=lambda e, price, n: e + n),
            "Return the number of epochs, not its place in the list.": place_of_cheapest,
        },
        near_misses=[
            trainer(pick=max),
            trainer(bill=lambda e, price, n: e),
            trainer(bill=lambda e, price, n: e * price + n),
            trainer(bill=lambda e, price, n: e * price * n),
            trainer(planned(beta=0.05)),
            trainer(lambda scores0, scores1, target: length_by_convolution(scores0, scores1, 1e-6)),
        ],
    ),
    "stein_limit": Key(
        calls=[
            (floats(0.7, 0.2, 0.1), floats(0.2, 0.3, 0.5)),
            (floats(0.5, 0.5), floats(0.1, 0.9)),
            (floats(0.1, 0.9), floats(0.5, 0.5)),
            (floats(0.3, 0.7), floats(0.3, 0.7)),
            (floats(0.4, 0.3, 0.2, 0.1), floats(0.1, 0.3, 0.5, 0.1)),
            (floats(0.98, 0.01, 0.01), floats(0.001, 0.5, 0.499)),
        ],
        right=[
            stats.entropy,
            lambda f0, f1: -np.average(np.log(f1) - np.log(f0), weights=f0),
            lambda f0, f1: math.log(math.prod((p / q) ** p for p, q in zip(f0, f1, strict=True))),
        ],
        mistakes={
            "That is μ1, the best exponent of α. For β, weight the faces by f0.": (
                lambda f0, f1: stats.entropy(f1, f0)
            ),
            "That is μ0. The exponent is −μ0.": lambda f0, f1: -stats.entropy(f0, f1),
            "Use natural logarithms.": lambda f0, f1: stats.entropy(f0, f1, base=2),
            "The faces are not equally likely: weight each by its chance under H0.": (
                lambda f0, f1: np.mean(np.log(f0 / f1))
            ),
        },
        near_misses=[
            lambda f0, f1: np.mean(f0 * np.log(f0 / f1)),
            lambda f0, f1: f0 @ abs(np.log(f0 / f1)),
            lambda f0, f1: -f0 @ np.log(f1),
            lambda f0, f1: (f0 - f1) @ np.log(f0 / f1),
            lambda f0, f1: -np.log(np.sqrt(f0 * f1).sum()),
            lambda f0, f1: max(stats.entropy(f0, f1), stats.entropy(f1, f0)),
        ],
    ),
    "clt_plan_size": Key(
        calls=[
            ((0.0, 1.0), (1.0, 2.0), 1e-3, 0.05),
            ((-2.0, 1.0), (3.0, 0.5), 1e-6, 0.01),
            ((-8.0, 9.5), (2.6, 3.6), 1e-6, 1e-6),
            ((-5.0, 5.0), (1.0, 1.0), 0.1, 0.2),
            ((2.0, 2.5), (0.7, 1.5), 0.3, 1e-4),
            ((-3.0, -1.0), (4.0, 2.0), 1e-9, 0.4),
        ],
        right=[
            first_with_room,
            rounded(lambda root: -(-(root**2) // 1)),
            rounded(lambda root: int(root * root) + 1),
        ],
        mistakes={
            "That is √n, rounded up. Square it before you round.": rounded(np.ceil),
            "Square first, and round afterwards.": rounded(lambda root: np.ceil(root) ** 2),
            "Round up to a whole number of observations.": rounded(np.square),
            "Round up: one observation fewer leaves no room for γ.": rounded(
                lambda root: round(root**2)
            ),
            "That is rounded down, which leaves no room for γ.": rounded(lambda root: int(root**2)),
            "α goes with σ0, and β with σ1.": lambda means, stds, alpha, beta: first_with_room(
                means, stds, beta, alpha
            ),
            "Each error is one tail, so do not halve the targets.": (
                lambda means, stds, alpha, beta: first_with_room(means, stds, alpha / 2, beta / 2)
            ),
        },
        near_misses=[
            rounded(lambda root: np.ceil(root**2) + 1),
            lambda means, stds, *targets: first_with_room(means, np.square(stds), *targets),
            lambda means, stds, *targets: first_with_room(means, [np.mean(stds)] * 2, *targets),
            lambda means, stds, *targets: first_with_room(means, stds, *[min(targets)] * 2),
            lambda means, *rest: first_with_room((0, abs(means[0]) + abs(means[1])), *rest),
        ],
    ),
    "plan_from_table": Key(
        calls=[
            (ALPHAS, BETAS, 0.1, 0.1),
            (ALPHAS, BETAS, 0.05, 0.35),
            (ALPHAS, BETAS, 0.5, 0.35),
            (ALPHAS, BETAS, 0.35, 0.09),
            (ALPHAS, BETAS, 0.015, 0.18),
            (ALPHAS[:3, :1], BETAS[:3, 1:], 0.35, 0.35),
            (
                np.array([[0.5, 0.3, 0.1], [0.3, 0.1, 0.02]]),
                np.array([[0.1, 0.25, 0.6], [0.03, 0.1, 0.4]]),
                0.2,
                0.2,
            ),
        ],
        right=[
            lambda alphas, betas, alpha, beta: min(
                row + 1
                for row, column in np.ndindex(alphas.shape)
                if alphas[row, column] <= alpha and betas[row, column] <= beta
            ),
            table_reader(),
            lambda alphas, betas, alpha, beta: (
                np.argwhere(np.maximum(alphas - alpha, betas - beta) <= 0)[0, 0] + 1.0
            ),
        ],
        mistakes={
            "One and the same γ must meet both targets.": table_reader(
                lambda a, b: a.any(axis=1) & b.any(axis=1)
            ),
            "That is the row's index. The first row is n = 1.": table_reader(first=0),
            "That is the largest n that works. Return the smallest.": table_reader(row=-1),
            "Both targets must be met, not just one.": table_reader(
                lambda a, b: (a | b).any(axis=1)
            ),
        },
        near_misses=[
            table_reader(meets=np.less),
            table_reader(lambda a, b: (a & b).all(axis=1)),
            table_reader(lambda a, b: (a & b).any(axis=0)),
            table_reader(lambda a, b: (a & b).ravel()),
            table_reader(lambda a, b: a.any(axis=1)),
            lambda alphas, betas, alpha, beta: table_reader()(alphas, betas, beta, alpha),
        ],
    ),
}
