import math
from fractions import Fraction

import numpy as np
from scipy import special, stats
from scipy.optimize import brentq
from statsmodels.stats.proportion import proportion_confint

from helpers import confidence_sequence
from tests.exercises.key import Key


def exact_evidence(k, n, p):
    p = Fraction(str(p))
    return 1 / ((n + 1) * math.comb(n, k) * p**k * (1 - p) ** (n - k))


def reaches(k, n, p, delta):
    return exact_evidence(k, n, p) >= 1 / delta


def stopper(excluded=reaches, answer=lambda k, n, p: (n, k > n * p)):
    def first_exclusion(outcomes, target, delta):
        for n in range(1, len(outcomes) + 1):
            k = int(sum(outcomes[:n]))
            if excluded(k, n, target, delta):
                return answer(k, n, target)
        return None

    return first_exclusion


def by_the_intervals(outcomes, target, delta):
    found = confidence_sequence(outcomes, confidence_level=1 - delta)
    (outside,) = np.nonzero((found.low > target) | (found.high < target))
    return (outside[0] + 1, found.low[outside[0]] > target) if len(outside) else None


def by_the_beta_function(k, n, p, delta):
    return special.beta(k + 1, n - k + 1) * delta >= p**k * (1 - p) ** (n - k)


def outside_wilson(k, n, p, delta):
    low, high = proportion_confint(k, n, delta, method="wilson")
    return not low <= p <= high


def repeating(pattern, times):
    return np.tile([int(digit) for digit in pattern], times)


def by_the_root(p0, p1, run_length):
    """γ makes the two steps proportional to the log ratios, and θ is the adjustment coefficient."""
    wrong, right = math.log(p1 / p0), math.log((1 - p1) / (1 - p0))
    gamma = brentq(lambda g: (1 - g) * right + g * wrong, 0, 1)
    theta = brentq(lambda s: math.log(1 - p0 + p0 * math.exp(s)) - s * gamma, 1e-3, 50)
    return gamma, math.log(run_length) / theta


def log_odds_ratio(p0, p1):
    return special.logit(p1) - special.logit(p0)


def designer(
    gamma=lambda p0, p1: math.log((1 - p0) / (1 - p1)) / log_odds_ratio(p0, p1),
    h=lambda run_length, theta: math.log(run_length) / theta,
    theta=log_odds_ratio,
):
    return lambda p0, p1, run_length: (gamma(p0, p1), h(run_length, theta(p0, p1)))


def clipped_means(scores, utterance, clip):
    return np.clip([scores[utterance == one].mean() for one in np.unique(utterance)], *clip)


def by_the_lowest_sum(scores, utterance, clip, gamma, h):
    """W is the height of the plain sum above its lowest point so far."""
    steps, alarms = clipped_means(scores, utterance, clip) - gamma, 0
    while True:
        sums = np.append(0, np.cumsum(steps))
        (reached,) = np.nonzero(sums - np.minimum.accumulate(sums) >= h)
        if not len(reached):
            return alarms
        steps, alarms = steps[reached[0] :], alarms + 1


def counter(observe=clipped_means, floor=0, restart=lambda total, h: 0, sounds=np.greater_equal):
    def alarms_by_utterance(scores, utterance, clip, gamma, h):
        total, alarms = 0, 0
        for one in observe(scores, utterance, clip):
            total = max(floor, total + one - gamma)
            if sounds(total, h):
                total, alarms = restart(total, h), alarms + 1
        return alarms

    return alarms_by_utterance


def summarised(summary):
    return lambda scores, utterance, clip: np.clip(
        [summary(scores[utterance == one]) for one in np.unique(utterance)], *clip
    )


def recording(seed, level):
    rng = np.random.default_rng(seed)
    utterance = np.repeat(np.arange(60), rng.integers(2, 6, 60))
    scores = rng.normal(level, 2, 60)[utterance] + rng.normal(0, 2, len(utterance))
    return scores.round(2), utterance + 10


KEYS = {
    "first_exclusion": Key(
        calls=[
            (repeating("1", 90), 0.9, 0.05),
            (repeating("1101", 50), 0.9, 0.05),
            (repeating("1111111110", 12), 0.9, 0.05),
            (repeating("1111011111", 12), 0.7, 0.01),
            (repeating("001", 40), 0.6, 0.2),
            (repeating("01001", 30), 0.2, 0.1),
            (np.repeat([0, 1], [4, 60]), 0.8, 0.05),
            (repeating("0", 5), 0.99, 0.05),
            (repeating("1", 8), 0.25, 0.125),
        ],
        right=[stopper(), by_the_intervals, stopper(by_the_beta_function)],
        mistakes={
            "That peeks at Wilson's interval, which is for one fixed n.": stopper(outside_wilson),
            "Return the number of cases, which is one more than the index.": stopper(
                answer=lambda k, n, p: (n - 1, k > n * p)
            ),
            "The evidence has a factor of n + 1 in its denominator.": stopper(
                lambda k, n, p, delta: stats.binom.pmf(k, n, p) <= delta
            ),
            "Ville's inequality covers both sides at once, so do not halve δ.": stopper(
                lambda k, n, p, delta: reaches(k, n, p, delta / 2)
            ),
            "Return True if the model is above the target.": stopper(
                answer=lambda k, n, p: (n, k < n * p)
            ),
        },
        near_misses=[
            stopper(lambda k, n, p, delta: reaches(k, n, p, 0.05)),
            stopper(lambda k, n, p, delta: reaches(k, n, 1 - p, delta)),
            stopper(lambda k, n, p, delta: k > n * p and reaches(k, n, p, delta)),
            stopper(answer=lambda k, n, p: (n, 2 * k > n)),
            stopper(answer=lambda k, n, p: (k, k > n * p)),
        ],
        # k/n is never an excluded target, and only round-off decides a tie between the two logs.
        harmless=[
            "k / n > target -> k / n >= target",
            "-np.log(n + 1) - stats.binom.logpmf(k, n, target) >= np.log(1 / delta) -> "
            "-np.log(n + 1) - stats.binom.logpmf(k, n, target) > np.log(1 / delta)",
        ],
    ),
    "alarm_on_errors": Key(
        calls=[
            (0.1, 0.2, 1e6),
            (0.01, 0.05, 1e4),
            (0.3, 0.4, 500),
            (0.5, 0.9, 1e9),
            (0.002, 0.004, 1e5),
            (0.2, 0.7, 30),
        ],
        right=[by_the_root, designer(), lambda *given: list(designer()(*given))],
        mistakes={
            "That h is for log-likelihood ratios. Divide it by θ, as you did the steps.": designer(
                theta=lambda p0, p1: 1
            ),
            "The likelihood ratio's γ is not midway between p0 and p1.": designer(
                gamma=lambda p0, p1: (p0 + p1) / 2
            ),
            "γ is subtracted from each score, so it is positive.": designer(
                gamma=lambda p0, p1: -by_the_root(p0, p1, 2)[0]
            ),
            "Use the natural log of the run length.": designer(
                h=lambda run_length, theta: math.log10(run_length) / theta
            ),
            "Return γ first, and then h.": lambda *given: designer()(*given)[::-1],
        },
        near_misses=[
            designer(gamma=lambda p0, p1: p0),
            designer(gamma=lambda p0, p1: math.sqrt(p0 * p1)),
            designer(theta=lambda p0, p1: math.log(p1 / p0)),
            designer(h=lambda run_length, theta: math.log(run_length) * theta),
            designer(h=lambda run_length, theta: run_length / theta),
        ],
    ),
    "alarms_by_utterance": Key(
        calls=[
            (*recording(0, 1), (-2, 2), -0.9, 6.3),
            (*recording(1, -1), (-2, 2), -0.5, 3.1),
            (*recording(2, 0), (-1, 3), 0.7, 2.2),
            (*recording(3, -6), (-2, 2), -1.0, 5.2),
            (*recording(4, 2), (-4, 1), 0.1, 1.7),
            (*recording(5, -1), (-3, 3), 0.2, 1.3),
            (np.array([1.0, 3, 2, 2, 0, 4, 2, 2]), np.repeat([1, 2, 3, 4], 2), (-2, 2), 1.0, 2.0),
            (np.array([1.0, 2, -3, -1]), np.repeat([1, 2], 2), (-2, 2), 0.0, 2.0),
        ],
        right=[by_the_lowest_sum, counter(), lambda *given: float(counter()(*given))],
        mistakes={
            "That takes each frame as an observation. Average each utterance first.": counter(
                lambda scores, utterance, clip: scores.clip(*clip)
            ),
            "Clip the means: the promise is for clipped scores.": counter(
                lambda scores, utterance, clip: clipped_means(scores, utterance, (-99, 99))
            ),
            "Clip each utterance's mean, and not its frames.": counter(
                lambda scores, utterance, clip: clipped_means(scores.clip(*clip), utterance, clip)
            ),
            "W never goes below 0.": counter(floor=-np.inf),
            "Start again from 0 after each alarm.": counter(restart=lambda total, h: total),
            "A sum that equals h raises an alarm too.": counter(sounds=np.greater),
        },
        near_misses=[
            counter(summarised(np.sum)),
            counter(summarised(np.median)),
            counter(summarised(np.max)),
            counter(restart=lambda total, h: total - h),
            lambda scores, utterance, clip, gamma, h: counter()(scores, utterance, clip, 0, h),
        ],
    ),
}
