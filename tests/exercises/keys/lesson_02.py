from fractions import Fraction
from itertools import product

import numpy as np
from scipy import stats
from sklearn.metrics import confusion_matrix, hinge_loss, roc_auc_score, roc_curve

from tests.exercises.key import Key


def ranked(signs, scores=None):
    labels = np.array([int(sign == "+") for sign in signs])
    return labels, np.array(range(len(signs), 0, -1) if scores is None else scores, dtype=float)


def point(labels, scores, threshold):
    return tuple(confusion_matrix(labels, scores >= threshold, normalize="true")[:, 1])


def counts(labels, scores, threshold):
    return confusion_matrix(labels, scores >= threshold)[:, 1]


def point_on_thinned_curve(labels, scores, threshold):
    fpr, tpr, thresholds = roc_curve(labels, scores)
    last = np.flatnonzero(thresholds >= threshold)[-1]
    return fpr[last], tpr[last]


def point_in_fractions(labels, scores, threshold):
    parts = zip(counts(labels, scores, threshold), np.bincount(labels), strict=True)
    return tuple(Fraction(int(called), int(size)) for called, size in parts)


def by_pairs(credit):
    return lambda labels, scores: np.mean(credit(scores[labels == 1, None], scores[labels == 0]))


def by_ranks(offset=lambda n: n * (n + 1) / 2, method="average"):
    def area_under_roc(labels, scores):
        u = stats.rankdata(scores, method) @ labels - offset(labels.sum())
        return u / np.bincount(labels).prod()

    return area_under_roc


def area_in_fractions(labels, scores):
    pairs = list(product(scores[labels == 1].tolist(), scores[labels == 0].tolist()))
    return Fraction(sum((a > b) + (a >= b) for a, b in pairs), 2 * len(pairs))


def cheapest(fpr, tpr, prevalence, c):
    slope = (1 - prevalence) / (c * prevalence)
    return np.argmax(tpr - slope * fpr)


def mean_costs(fpr, tpr, prevalence, c):
    return np.array([1 - prevalence, c * prevalence]) @ [fpr, 1 - tpr]


def hinge(loss=lambda gaps: (1 - gaps).clip(0), summary=np.mean):
    return lambda positives, negatives: summary(loss(np.subtract.outer(positives, negatives)))


def hinge_by_library(positives, negatives):
    gaps = np.subtract.outer(positives, negatives).ravel()
    return hinge_loss(np.repeat([1, -1], len(gaps)), np.r_[gaps, -gaps])


def best_tpr(labels, scores, limit, within=np.less_equal):
    fpr, tpr, _ = roc_curve(labels, scores, drop_intermediate=False)
    return tpr[within(fpr, limit)].max(initial=0)


def chooser(measure=best_tpr, pick=np.argmax):
    def choose_within_limit(labels, candidates, limit):
        found = [measure(labels, scores, limit) for scores in candidates]
        return found, pick(found)

    return choose_within_limit


def above_first_refused(labels, scores, limit):
    negatives = [*np.sort(scores[labels == 0])[::-1], -np.inf]
    refused = negatives[int(limit * np.sum(labels == 0))]
    return Fraction(int(np.sum(scores[labels == 1] > refused)), int(labels.sum()))


def on_curve(read, drop_intermediate=False):
    def measure(labels, scores, limit):
        fpr, tpr, _ = roc_curve(labels, scores, drop_intermediate=drop_intermediate)
        return read(fpr, tpr, limit)

    return chooser(measure)


def splitting_ties(labels, scores, limit):
    return best_tpr(labels, stats.rankdata(scores, "ordinal"), limit)


def contest(signs, limit, *candidates):
    return ranked(signs)[0], [np.array(scores, dtype=float) for scores in candidates], limit


def crossing(seed, limit):
    rng, labels = np.random.default_rng(seed), np.tile([0, 0, 1], 16)
    shapes = (1.5, 0.3), (1.2, 2.5), (0.8, 1)
    drawn = [rng.normal(mean * labels, np.where(labels, spread, 1)) for mean, spread in shapes]
    return labels, [scores.round(1) for scores in drawn], limit


NINE = ranked("++-+--+--")
CURVE = np.array([0, 0.02, 0.1, 0.3, 0.6, 1]), np.array([0, 0.4, 0.7, 0.93, 0.99, 1])

KEYS = {
    "roc_point": Key(
        calls=[
            (*NINE, 5.5),
            (*NINE, 7.0),
            (*NINE, 10.0),
            (*ranked("-+-", [0.5, 0.2, 0.1]), 0.2),
            (*ranked("+-++-", [-1, -3, 2, -2, -1]), -1.0),
            (*ranked("+-", [1, 2]), 0.0),
            (*ranked("+-", [1, 2]), 1.5),
            (*ranked("--++", [3, 4, 1, 5]), 2.5),
            (*ranked("++++---"), 5.0),  # on a straight segment, where roc_curve drops points
        ],
        right=[
            point,
            point_in_fractions,
            lambda labels, scores, threshold: [
                1 - np.mean(scores[labels == label] < threshold) for label in (0, 1)
            ],
        ],
        mistakes={
            "The false positive rate comes first: it goes across.": (
                lambda *given: point(*given)[::-1]
            ),
            "Divide each count by the size of its own class, not by all cases.": (
                lambda *given: tuple(counts(*given) / len(given[0]))
            ),
            "The first number is the specificity. The false positive rate is 1 minus that.": (
                lambda *given: (1 - point(*given)[0], point(*given)[1])
            ),
            "roc_curve leaves out some thresholds. Count the scores that reach this one.": (
                point_on_thinned_curve
            ),
            "Those are counts. Divide each by the size of its class.": (
                lambda *given: tuple(counts(*given))
            ),
            "A score equal to the threshold counts as positive: use >=.": (
                lambda labels, scores, threshold: point(labels, scores, threshold + 1e-9)
            ),
        },
        near_misses=[
            lambda labels, scores, threshold: point(labels, -scores, -threshold),
            lambda labels, scores, threshold: point(labels, abs(scores), threshold),
            lambda labels, scores, threshold: point(labels, np.sort(scores)[::-1], threshold),
            lambda *given: counts(*given) / counts(*given).sum(),
            lambda *given: counts(*given) / given[0].sum(),
            lambda *given: (point(*given)[0], 1 - point(*given)[1]),
        ],
    ),
    "area_under_roc": Key(
        calls=[
            NINE,
            ranked("--+++", [1, 2, 2, 2, 3]),
            ranked("-+-+", [1e-15, 4e-15, 3e-15, 2e-15]),
            ranked("++--", [0.1, 0.3, 0.2, 0.4]),
            ranked("+--", [7, 7, 7]),
            ranked("-+-", [-3, -1, -2]),
            ranked("+-+-+--", [0, 0, -1, 2, 5, -1, -4]),
            ranked("-+", [2, 1]),
            ranked("-+-+", 100 + np.array([1, 4, 3, 2]) / 2**20),
        ],
        right=[
            roc_auc_score,
            by_ranks(),
            area_in_fractions,
            by_pairs(lambda a, b: (np.sign(a - b) + 1) / 2),
        ],
        mistakes={
            "That is the share of pairs out of order. High scores mean positive.": (
                lambda labels, scores: roc_auc_score(labels, -scores)
            ),
            "That counts the pairs in order. Divide by the number of pairs.": (
                lambda labels, scores: roc_auc_score(labels, scores) * np.bincount(labels).prod()
            ),
            "Take N₊(N₊ + 1)/2 off the sum of the ranks.": by_ranks(lambda n: 0),
            "A tied pair earns half credit, not none.": by_pairs(np.greater),
            "A tied pair earns half credit, not full credit.": by_pairs(np.greater_equal),
            "Tied scores must share the mean of their ranks.": by_ranks(method="ordinal"),
            "Tiny gaps are not ties: do not round the scores.": (
                lambda labels, scores: roc_auc_score(labels, scores.round(9))
            ),
            "Tiny gaps are not ties: compare with ==, not np.isclose.": by_pairs(
                lambda a, b: (a > b) + np.isclose(a, b) / 2
            ),
            "Do not flip a backwards ranking: its AUC is below 0.5.": (
                lambda *given: 0.5 + abs(roc_auc_score(*given) - 0.5)
            ),
        },
        near_misses=[
            by_ranks(lambda n: n * (n - 1) / 2),
            by_ranks(lambda n: n**2 / 2),
            by_ranks(method="dense"),
            by_ranks(method="min"),
            lambda labels, scores: roc_auc_score(labels, scores.astype(np.float32)),
            lambda labels, scores: roc_auc_score(labels, stats.logistic.cdf(scores)),
            by_pairs(lambda a, b: abs(a) > abs(b)),
            lambda labels, scores: roc_auc_score(labels, scores >= scores.mean()),
        ],
    ),
    "choose_within_limit": Key(
        calls=[
            contest("+-", 0.0, [1, 2], [2, 1]),
            contest("++--", 0.5, [4, 1, 3, 2], [4, 2, 3, 1]),
            contest("--++", 0.25, [2, 1, 2, 2], [3, 2, 1, 4]),
            contest("+-+-", 0.1, [4, 3, 2, 1], [1, 2, 4, 3]),
            contest("+--", 1.0, [-3, -1, -2], [0, 0, 0]),
            # Tied scores put the best point on a straight segment, where roc_curve drops it.
            contest("+-+-+-", 0.7, [3, 3, 2, 2, 1, 1]),
            contest("+-+-+-+-", 0.75, [3, 4, 3, 2, 1, 2, 1, 2], [4, 4, 3, 3, 2, 2, 1, 1]),
            crossing(0, 0.05),
            crossing(1, 0.25),
            crossing(2, 0.4),
        ],
        right=[
            chooser(),
            chooser(above_first_refused, pick=lambda found: found.index(max(found))),
            on_curve(lambda fpr, tpr, limit: tpr[np.searchsorted(fpr, limit, side="right") - 1]),
        ],
        mistakes={
            "An FPR equal to the limit is allowed.": chooser(
                lambda *given: best_tpr(*given, within=np.less)
            ),
            "Do not interpolate between points: that needs a randomised rule.": on_curve(
                lambda fpr, tpr, limit: np.interp(limit, fpr, tpr)
            ),
            "No threshold can separate tied scores: they are flagged together.": chooser(
                splitting_ties
            ),
            "That skips thresholds. If you use roc_curve, pass drop_intermediate=False.": on_curve(
                lambda fpr, tpr, limit: tpr[fpr <= limit].max(), drop_intermediate=True
            ),
            "If several scores tie, choose the first.": chooser(
                pick=lambda found: np.flatnonzero(found == np.max(found))[-1]
            ),
        },
        near_misses=[
            chooser(lambda labels, scores, limit: roc_auc_score(labels, scores)),
            chooser(pick=np.argmin),
            chooser(pick=lambda found: np.argmax(found) + 1),
            on_curve(lambda fpr, tpr, limit: tpr[abs(fpr - limit).argmin()]),
            on_curve(lambda fpr, tpr, limit: tpr[fpr >= limit][0]),
            lambda labels, candidates, limit: chooser()(labels, candidates[:2], limit),
        ],
        harmless=["np.unique(scores) -> scores"],
    ),
    "cheapest_point": Key(
        calls=[
            (*CURVE, 0.1, 1.0),
            (*CURVE, 0.1, 5.0),
            (*CURVE, 0.5, 100.0),
            (*CURVE, 0.01, 2.0),
            (*CURVE, 0.8, 0.5),
            (*CURVE, 0.6, 5.0),
            (np.array([0, 0.4, 0.5, 1]), np.array([0, 0.3, 0.9, 1]), 0.5, 1.0),
            (np.array([0, 0, 0.5, 1]), np.array([0, 0.6, 0.8, 1]), 0.3, 2.0),
        ],
        right=[
            cheapest,
            lambda *given: np.argsort(1000 * mean_costs(*given))[0],
            lambda *given: min(range(len(given[0])), key=mean_costs(*given).__getitem__),
        ],
        mistakes={
            "Weight each rate by its class's share.": (
                lambda fpr, tpr, prevalence, c: cheapest(fpr, tpr, 0.5, c)
            ),
            "The negatives' share, 1 − prevalence, goes with the false positive rate.": (
                lambda fpr, tpr, prevalence, c: cheapest(fpr, tpr, 1 - prevalence, c)
            ),
            "That is the lowest cost. Return its position, with np.argmin.": (
                lambda *given: mean_costs(*given).min()
            ),
            "Multiply the misses by c.": lambda *given: cheapest(*given[:3], 1),
            "c is the cost of a miss, not of a false alarm.": (
                lambda *given: cheapest(*given[:3], 1 / given[3])
            ),
        },
        near_misses=[
            lambda fpr, tpr, prevalence, c: np.hypot(fpr, 1 - tpr).argmin(),
            lambda fpr, tpr, prevalence, c: np.argmax(tpr - fpr),
            lambda fpr, tpr, prevalence, c: np.argmin(fpr + c * prevalence * (1 - tpr)),
            lambda fpr, tpr, prevalence, c: cheapest(fpr, 1 - tpr, prevalence, c),
            lambda *given: mean_costs(*given).argmax(),
            lambda *given: cheapest(*given) + 1,
        ],
    ),
    "pairwise_hinge": Key(
        calls=[
            (np.array(positives, dtype=float), np.array(negatives, dtype=float))
            for positives, negatives in [
                ([3, 0.5], [0, 1]),
                ([2, 0, -1], [0, -3]),
                ([7], [7, 7]),
                ([4, 5], [1, 2]),
                ([-2], [1.5]),
                ([0.25, 1], [0.5, -4, 3]),
            ]
        ],
        right=[
            hinge_by_library,
            hinge(lambda gaps: 1 - np.minimum(gaps, 1)),
            lambda positives, negatives: (
                sum(max(0, 1 - Fraction(a) + Fraction(b)) for a in positives for b in negatives)
                / (len(positives) * len(negatives))
            ),
        ],
        mistakes={
            "A gap above 1 has loss 0, never less: take the maximum with 0.": hinge(
                lambda gaps: 1 - gaps
            ),
            "That is the sum. Take the mean over the pairs.": hinge(summary=np.sum),
            "Pair every positive with every negative, not only the first with the first.": (
                lambda positives, negatives: np.maximum(0, 1 - positives + negatives).mean()
            ),
            "The gap is the positive's score minus the negative's.": hinge(
                lambda gaps: (1 + gaps).clip(0)
            ),
            "Ask for a gap of 1: the loss is max(0, 1 − gap).": hinge(lambda gaps: (-gaps).clip(0)),
        },
        near_misses=[
            hinge(lambda gaps: gaps < 1),
            hinge(lambda gaps: abs(1 - gaps)),
            hinge(lambda gaps: (1 - gaps).clip(0, 1)),
            hinge(lambda gaps: (1 - gaps).clip(0) ** 2),
            hinge(lambda gaps: max(0, 1 - gaps.mean())),
            hinge(summary=lambda losses: losses.sum() / sum(losses.shape)),
        ],
    ),
}
