import math
from itertools import count

import numpy as np
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from tests.exercises.key import Key


def at_most(k, m, p):
    return sum(math.comb(m, j) * p**j * (1 - p) ** (m - j) for j in range(k + 1))


def allowed(m, limit, risk):
    return next(k for k in count() if at_most(k, m, limit) > risk) - 1


def by_quantile(m, limit, risk):
    return int(stats.binom.ppf(risk, m, limit)) - 1


def by_beta(m, limit, risk):
    return max(k for k in range(m) if stats.beta.isf(risk, k + 1, m - k) <= limit)


def no_margin(m, limit, risk):
    return int(round(m * limit, 9))


def for_recall(misses=allowed, shift=0, order=sorted):
    def threshold_for_recall(positives, min_recall, risk):
        return order(positives)[misses(len(positives), 1 - min_recall, risk) + shift]

    return threshold_for_recall


def shuffled(m, step=1.0, start=0.0):
    return start + step * np.random.default_rng(m).permutation(m)


def fewest(k, max_fpr, risk):
    return next(m for m in count(k + 1) if at_most(k, m, max_fpr) <= risk)


def exact_low(found, n, level=0.95):
    return stats.binomtest(found, n).proportion_ci(level).low


def launcher(alarms=allowed, risk=0.025, low=exact_low, finds=np.greater, measured=False):
    def launch_decision(negatives, positives, max_fpr, prevalence, min_precision):
        score = sorted(negatives, reverse=True)[alarms(len(negatives), max_fpr, risk)]
        recall = low(int(finds(positives, score).sum()), len(positives))
        fpr = np.mean(negatives > score) if measured else max_fpr
        precision = 1 / (1 + (1 / prevalence - 1) * fpr / recall)
        return recall, precision, "wait" if precision < min_precision else "launch"

    return launch_decision


def shop(m, positives, start, *demands):
    """Scores are whole numbers, so positives tie with negatives."""
    return shuffled(m), shuffled(positives, start=start), *demands


KEYS = {
    "threshold_for_recall": Key(
        calls=[
            (shuffled(60), 0.8, 0.05),
            (shuffled(30, 0.5, -4), 0.9, 0.05),
            (shuffled(100, 0.1, 1), 0.9, 0.2),
            (shuffled(20, 2, -50), 0.5, 0.1),
            (shuffled(80) // 2 + 1, 0.7, 0.01),
            (shuffled(12, 1, 3), 0.6, 0.3),
        ],
        right=[for_recall(), for_recall(by_quantile), for_recall(by_beta)],
        mistakes={
            "That just meets the recall on these positives. Leave a margin.": for_recall(no_margin),
            "That allows one miss too many. Its chance is already above the risk.": for_recall(
                shift=1
            ),
            "That is one place too low. A positive that ties with γ is found.": for_recall(
                shift=-1
            ),
            "Misses are the lowest positives, so count from the bottom.": for_recall(
                order=lambda scores: sorted(scores, reverse=True)
            ),
            "The limit on misses is 1 − min_recall.": for_recall(
                lambda m, limit, risk: allowed(m, 1 - limit, risk)
            ),
        },
        near_misses=[
            for_recall(order=list),
            for_recall(shift=2),
            for_recall(lambda m, limit, risk: allowed(m, limit, 0.05)),
            for_recall(lambda m, limit, risk: allowed(m, limit, 1 - risk)),
            lambda positives, min_recall, risk: positives.min(),
        ],
        atol=1e-9,
        # A chance is never exactly the risk.
        harmless=[
            "stats.binom.cdf(np.arange(m), m, 1 - min_recall) <= risk -> "
            "stats.binom.cdf(np.arange(m), m, 1 - min_recall) < risk"
        ],
    ),
    "negatives_to_label": Key(
        calls=[
            (0, 0.01, 0.05),
            (1, 0.05, 0.05),
            (3, 0.1, 0.01),
            (10, 0.02, 0.1),
            (5, 0.3, 0.2),
            (0, 0.9, 0.2),
            (2, 0.95, 0.3),
        ],
        right=[
            fewest,
            lambda k, max_fpr, risk: k + 1 + stats.nbinom.ppf(1 - risk, k + 1, max_fpr),
            lambda k, max_fpr, risk: next(
                m for m in count(k + 1) if stats.beta.isf(risk, k + 1, m - k) <= max_fpr
            ),
        ],
        mistakes={
            "That is one too few: its chance is still above the risk.": (
                lambda *given: fewest(*given) - 1
            ),
            "That is the minimum for k = 0. Allowing more false alarms takes more negatives.": (
                lambda k, max_fpr, risk: fewest(0, max_fpr, risk)
            ),
            "This promise is one-sided, so do not halve the risk.": (
                lambda k, max_fpr, risk: fewest(k, max_fpr, risk / 2)
            ),
            "The limit breaks with k or fewer, not with exactly k: use cdf, not pmf.": (
                lambda k, max_fpr, risk: next(
                    m for m in count(k) if stats.binom.pmf(k, m, max_fpr) <= risk
                )
            ),
        },
        near_misses=[
            lambda *given: fewest(*given) + 1,
            lambda k, max_fpr, risk: fewest(k + 1, max_fpr, risk),
            lambda k, max_fpr, risk: fewest(k, max_fpr, 0.05),
            lambda k, max_fpr, risk: (k + 1) * fewest(0, max_fpr, risk),
            lambda k, max_fpr, risk: math.ceil((k + 3) / max_fpr),
        ],
        rtol=1e-9,
        # A chance is never exactly the risk.
        harmless=[
            "stats.binom.cdf(k, m, max_fpr) > risk -> stats.binom.cdf(k, m, max_fpr) >= risk"
        ],
    ),
    "launch_decision": Key(
        calls=[
            shop(100, 40, 85, 0.1, 0.2, 0.5),
            shop(100, 40, 85, 0.1, 0.05, 0.5),
            shop(40, 30, 25, 0.1, 0.5, 0.7),
            shop(60, 20, 45, 0.3, 0.3, 0.45),
            shop(150, 60, 140, 0.05, 0.02, 0.2),
            shop(80, 10, 90, 0.2, 0.1, 0.3),
        ],
        right=[
            launcher(),
            launcher(by_quantile),
            launcher(by_beta, low=lambda found, n: stats.beta.ppf(0.025, found, n - found + 1)),
        ],
        mistakes={
            "Two bounds share the risk, so the threshold gets 0.025.": launcher(risk=0.05),
            "That threshold just meets the limit. Leave a margin.": launcher(no_margin),
            "γ is just above the order statistic, so a positive that ties with it is missed.": (
                launcher(finds=np.greater_equal)
            ),
            "That is the measured recall. Use the lower end of its interval.": launcher(
                low=lambda found, n: found / n
            ),
            "That is Wald's interval, the default. Ask for method='beta'.": launcher(
                low=lambda found, n: proportion_confint(found, n)[0]
            ),
            "The true FPR may be as high as max_fpr. Use that, not the measured FPR.": launcher(
                measured=True
            ),
        },
        near_misses=[
            launcher(risk=0.2),
            launcher(low=lambda found, n: exact_low(found, n, 0.9)),
            launcher(low=lambda found, n: proportion_confint(found, n, method="beta")[1]),
            lambda *given: (*launcher()(*given)[:2], "launch"),
            lambda *given: launcher()(*given[:3], 0.5, given[4]),
        ],
        # Neither number is ever exactly on its limit.
        harmless=[
            "precision >= min_precision -> precision > min_precision",
            "stats.binom.cdf(np.arange(m), m, max_fpr) <= 0.025 -> "
            "stats.binom.cdf(np.arange(m), m, max_fpr) < 0.025",
        ],
    ),
}
