import math
from fractions import Fraction
from itertools import count
from statistics import NormalDist

import numpy as np
from scipy import optimize, special, stats
from statsmodels.stats.proportion import proportion_confint

from tests.exercises.key import Key

ROUND_UP = "Round up: one case fewer does not reach the goal."
NOT_ROUNDED = "That is the formula's value. Round it up to a whole number."


def z_of(level):
    return -NormalDist().inv_cdf((1 - level) / 2)


def flattery(flatters=np.less, extra=0):
    def chance_of_flattery(highs, true_error):
        n, error = len(highs) - 1 + extra, Fraction(true_error)
        counts = np.flatnonzero(flatters(highs, true_error)).tolist()
        return sum(math.comb(n, k) * error**k * (1 - error) ** (n - k) for k in counts)

    return chance_of_flattery


def one_minus_the_rest(highs, true_error):
    return 1 - stats.binom.pmf(range(len(highs)), len(highs) - 1, true_error) @ (
        highs >= true_error
    )


def outcomes(tp, fn, fp, tn):
    return np.repeat([1, 1, 0, 0], [tp, fn, fp, tn]), np.repeat([1, 0, 1, 0], [tp, fn, fp, tn])


def wilson(k, n, level=0.95):
    return tuple(stats.binomtest(k, n).proportion_ci(level, "wilson"))


def exact(k, n, level=0.95):
    return tuple(stats.binomtest(k, n).proportion_ci(level))


def for_recall(interval):
    return lambda labels, decisions: interval(labels @ decisions, labels.sum())


def roots_with_rounded_z(k, n):
    return np.sort(np.roots([n + 1.96**2, -2 * k - 1.96**2, k**2 / n]))


def run_length(error, level):
    return math.log1p(-level) / math.log1p(-error)


def images(recall, margin, prevalence, z=1.96):
    return (z / margin) ** 2 * (recall - recall**2) / prevalence


def images_by_search(recall, margin, prevalence):
    variance = recall * (1 - recall) / prevalence
    return next(n for n in count(1) if 1.96 * math.sqrt(variance / n) <= margin)


def by_ends(recall, fpr, min_recall, max_fpr, passes=all, fails=any):
    good = np.array([np.greater_equal(recall, min_recall), np.less_equal(fpr, max_fpr)])
    if passes(good.all(axis=1)):
        return "accept"
    return "reject" if fails(~good.any(axis=1)) else "undecided"


def inspector(interval=exact, decide=by_ends, calls=np.greater_equal):
    def sign_off(labels, scores, gamma, min_recall, max_fpr):
        called = calls(scores, gamma)
        ends = [interval(called[labels == k].sum(), np.sum(labels == k)) for k in (1, 0)]
        return *ends, decide(*ends, min_recall, max_fpr)

    return sign_off


def by_beta(k, n):
    return np.nan_to_num(stats.beta.ppf(0.025, k, n - k + 1)), np.nan_to_num(
        stats.beta.isf(0.025, k + 1, n - k), nan=1
    )


def by_root_finding(k, n):
    low = optimize.brentq(lambda p: stats.binom.sf(k - 1, n, p) - 0.025, 0, 1) if k else 0
    high = optimize.brentq(lambda p: stats.binom.cdf(k, n, p) - 0.025, 0, 1) if k < n else 1
    return np.array([low, high])


def contract(counts, gamma, min_recall, max_fpr):
    """Every other positive decision is a tie with γ."""
    labels, decisions = outcomes(*counts)
    scores = gamma + np.where(decisions, np.arange(len(labels)) % 2, -1.0)
    order = np.random.default_rng(0).permutation(len(labels))
    return labels[order], scores[order], gamma, min_recall, max_fpr


KEYS = {
    "z_for_level": Key(
        calls=[(0.95,), (0.5,), (0.999,), (0.9,), (0.6827,), (0.2,)],
        right=[
            z_of,
            lambda level: math.sqrt(2) * special.erfinv(level),
            lambda level: stats.norm.interval(level)[1],
            lambda level: math.sqrt(stats.chi2.ppf(level, 1)),
        ],
        mistakes={
            "That leaves all of 1 − level in one tail. Each tail gets half.": stats.norm.ppf,
            "That is the lower end, −z. Return the upper one.": lambda level: -z_of(level),
            "The confidence level is the chance of being inside, not outside.": (
                lambda level: z_of(1 - level)
            ),
        },
        near_misses=[
            lambda level: 1.96,
            lambda level: round(z_of(level), 2),
            lambda level: 2 * stats.norm.ppf(level),
            lambda level: stats.norm.sf((1 - level) / 2),
            lambda level: stats.t.isf((1 - level) / 2, 100),
            stats.norm.isf,
        ],
    ),
    "chance_of_flattery": Key(
        calls=[
            (np.array([0.0, 0.3, 0.9, 1.0]), 0.4),
            (np.array([0.2, 0.5, 1.0]), 0.5),
            (np.array([0.8, 1.0]), 0.1),
            (np.array([0.5, 0.7, 0.9, 1.0]), 0.3),
            (np.array([0.0, 0.55, 0.83, 1.0, 1.0, 1.0]), 0.05),
            (np.array([0.49, 0.7, 0.85, 0.95, 1.0]), 0.9),
            (np.array([0.0, 1.0]), 0.25),
        ],
        right=[
            flattery(),
            one_minus_the_rest,
            lambda highs, true_error: flattery()(highs, true_error) + 2e-16,
            lambda highs, true_error: stats.binom.cdf(
                np.searchsorted(highs, true_error) - 1, len(highs) - 1, true_error
            ),
        ],
        mistakes={
            "That is the chance that the upper end reaches ε. Return 1 minus that.": flattery(
                np.greater_equal
            ),
            "Counts are not equally likely. Weight each by its binomial probability.": (
                lambda highs, true_error: np.mean(highs < true_error)
            ),
            "There are n + 1 counts, from 0 to n, so n is len(highs) - 1.": flattery(extra=1),
            "An interval that ends exactly on ε holds it: use <.": flattery(np.less_equal),
        },
        near_misses=[
            flattery(np.greater),
            flattery(lambda highs, true_error: highs == 0),
            flattery(lambda highs, true_error: np.linspace(0, 1, len(highs)) < true_error),
            lambda highs, true_error: (1 - true_error) ** (len(highs) - 1),
            lambda highs, true_error: flattery()(highs, true_error) / 2,
            lambda highs, true_error: max(flattery()(highs, true_error), 1e-6),
        ],
    ),
    "recall_interval": Key(
        calls=[
            outcomes(8, 2, 4, 26),
            outcomes(0, 3, 0, 1),
            outcomes(4, 0, 1, 2),
            outcomes(1, 1, 2, 0),
            outcomes(2, 5, 0, 3),
            tuple(part[::-1] for part in outcomes(45, 5, 9, 11)),
        ],
        right=[
            for_recall(wilson),
            for_recall(roots_with_rounded_z),
            for_recall(lambda k, n: [1 - end for end in wilson(n - k, n)[::-1]]),
        ],
        mistakes={
            "Recall is a share of the positive cases, so n is TP + FN, not every case.": (
                lambda labels, decisions: wilson(labels @ decisions, len(labels))
            ),
            "That is the interval for precision. Recall's n is TP + FN.": (
                lambda labels, decisions: proportion_confint(
                    labels @ decisions, decisions.sum(), method="wilson"
                )
            ),
            "That is Wald's interval, the default. Ask for method='wilson'.": for_recall(
                proportion_confint
            ),
            "That is Clopper-Pearson's interval. Ask for method='wilson'.": for_recall(exact),
        },
        near_misses=[
            for_recall(lambda k, n: wilson(k, n, 0.9)),
            for_recall(lambda k, n: wilson(k, n, 0.05)),
            for_recall(lambda k, n: wilson(n - k, n)),
            for_recall(lambda k, n: wilson(k, n)[::-1]),
            for_recall(lambda k, n: proportion_confint(k, n, method="agresti_coull")),
            lambda labels, decisions: wilson(np.sum(labels == decisions), len(labels)),
        ],
        atol=1e-9,
    ),
    "sign_off": Key(
        calls=[
            contract((2, 0, 0, 3), 0.0, 0.9, 0.1),
            contract((0, 4, 1, 2), 1.0, 0.8, 0.5),
            contract((5, 0, 0, 6), -2.0, 0.4, 0.5),
            contract((3, 1, 5, 0), 0.5, 0.5, 0.2),
            contract((38, 2, 1, 99), 2.0, 0.8, 0.06),
            contract((38, 2, 3, 97), 0.0, 0.8, 0.05),
            contract((36, 4, 1, 99), 3.0, 0.85, 0.1),
            contract((30, 10, 1, 99), -1.0, 0.8, 0.1),
            contract((38, 2, 8, 92), 0.0, 0.8, 0.05),
            contract((39, 1, 20, 80), 1.5, 0.8, 0.1),
            contract((20, 20, 0, 100), 0.0, 0.7, 0.05),
        ],
        right=[inspector(), inspector(by_beta), inspector(by_root_finding)],
        mistakes={
            "Those are Wald's intervals, the default. Ask for method='beta'.": inspector(
                proportion_confint
            ),
            "Those are Wilson's intervals. A guarantee needs method='beta'.": inspector(wilson),
            "A score equal to γ counts as positive: use >=.": inspector(calls=np.greater),
            "To accept, both measures must pass.": inspector(
                decide=lambda *given: by_ends(*given, passes=any)
            ),
            "One measure that clearly fails is enough to reject.": inspector(
                decide=lambda *given: by_ends(*given, fails=all)
            ),
            "If an interval holds its limit, failure is not shown: say 'undecided'.": inspector(
                decide=lambda *given: by_ends(*given).replace("undecided", "reject")
            ),
        },
        near_misses=[
            inspector(lambda k, n: exact(k, n, 0.9)),
            inspector(lambda k, n: exact(n - k, n)),
            inspector(decide=lambda recall, fpr, *limits: by_ends(recall, [0, 0], *limits)),
            inspector(decide=lambda recall, fpr, *limits: by_ends([1, 1], fpr, *limits)),
            inspector(decide=lambda recall, fpr, *limits: by_ends(recall, fpr[:1] * 2, *limits)),
            inspector(decide=lambda recall, fpr, *limits: by_ends(recall[1:] * 2, fpr, *limits)),
            inspector(decide=lambda *given: by_ends(*given).replace("undecided", "accept")),
        ],
        # An interval's end is never exactly on a limit.
        harmless=[
            "recall[0] >= min_recall -> recall[0] > min_recall",
            "fpr[1] <= max_fpr -> fpr[1] < max_fpr",
            "recall[1] < min_recall -> recall[1] <= min_recall",
            "fpr[0] > max_fpr -> fpr[0] >= max_fpr",
        ],
    ),
    "clean_run_length": Key(
        calls=[(0.01, 0.95), (0.2, 0.99), (0.001, 0.9), (0.05, 0.95), (0.5, 0.8), (0.9, 0.5)],
        right=[
            lambda error, level: next(n for n in count(1) if (1 - error) ** n <= 1 - level),
            lambda error, level: stats.geom.ppf(level, error),
            lambda error, level: math.floor(run_length(error, level)) + 1,
        ],
        mistakes={
            ROUND_UP: lambda *given: int(run_length(*given)),
            "Round up, not to the nearest whole number.": lambda *given: round(run_length(*given)),
            NOT_ROUNDED: run_length,
            "That is the rule of three, an approximation. Solve the inequality itself.": (
                lambda error, level: math.ceil(3 / error)
            ),
            "This claim is one-sided, so do not halve 1 − level.": (
                lambda error, level: math.ceil(run_length(error, (1 + level) / 2))
            ),
            "The chance of no errors must fall to 1 minus the confidence level.": (
                lambda error, level: math.ceil(run_length(error, 1 - level))
            ),
        },
        near_misses=[
            lambda error, level: math.ceil(run_length(error, 0.95)),
            lambda error, level: math.ceil(run_length(error, level)) + 1,
            lambda error, level: math.ceil(run_length(1 - error, level)),
            lambda error, level: math.ceil(-math.log(1 - level) / error),
            lambda error, level: math.ceil(level / error),
        ],
        rtol=1e-9,
    ),
    # In each case the answer is the same if z is 1.959964, or the positives are rounded up first.
    "images_for_recall": Key(
        calls=[
            (0.95, 0.05, 0.1),
            (0.8, 0.02, 0.5),
            (0.8, 0.05, 0.2),
            (0.6, 0.05, 0.25),
            (0.9, 0.1, 0.8),
            (0.8, 0.03, 0.4),
            (0.95, 0.01, 0.5),
        ],
        right=[
            images_by_search,
            lambda *given: np.ceil(images(*given, z=z_of(0.95))),
            lambda recall, margin, prevalence: math.ceil(
                math.ceil(images(recall, margin, 1)) / prevalence
            ),
        ],
        mistakes={
            ROUND_UP: lambda *given: int(images(*given)),
            "Round up, not to the nearest whole number.": lambda *given: round(images(*given)),
            NOT_ROUNDED: images,
            "That is the number of positives. Only some of the images are positive.": (
                lambda recall, margin, prevalence: math.ceil(images(recall, margin, 1))
            ),
            "Divide by the prevalence: rare positives need more images, not fewer.": (
                lambda recall, margin, prevalence: math.ceil(images(recall, margin, 1 / prevalence))
            ),
            "The margin is squared: half the margin takes four times the images.": (
                lambda recall, margin, prevalence: math.ceil(
                    images(recall, margin**0.5, prevalence)
                )
            ),
        },
        near_misses=[
            lambda *given: math.ceil(images(*given, z=2)),
            lambda *given: math.ceil(images(*given, z=1.96**0.5)),
            lambda *given: math.ceil(images(*given)) + 1,
            lambda recall, margin, prevalence: math.ceil(images(0.5, margin, prevalence)),
            lambda recall, margin, prevalence: math.ceil(images(recall, margin / 2, prevalence)),
            lambda recall, margin, prevalence: math.ceil(images(recall, margin, 1 - prevalence)),
        ],
        rtol=1e-9,
    ),
}
