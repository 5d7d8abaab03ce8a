from fractions import Fraction

import numpy as np
from sklearn.metrics import confusion_matrix, precision_score, recall_score

from tests.exercises.key import Key

UNDEFINED = "A ratio of 0/0 is undefined, which is neither 0 nor 1: return np.nan for it."
TIE = "A score equal to the threshold counts as positive: use >=."
SWAPPED_COSTS = "c is the cost of a miss, not of a false alarm."


def bits(text):
    return np.array([int(bit) for bit in text])


def in_order(*places):
    return lambda matrix: tuple(matrix.ravel()[list(places)])


def shares(formula, empty=np.nan):
    """`formula` gives two (top, bottom) pairs from TP, FP, FN and TN."""

    def recall_and_precision(labels, decisions):
        tn, fp, fn, tp = confusion_matrix(labels, decisions, labels=[0, 1]).ravel().tolist()
        return tuple(top / bottom if bottom else empty for top, bottom in formula(tp, fp, fn, tn))

    return recall_and_precision


def usual(tp, fp, fn, tn):
    return (tp, tp + fn), (tp, tp + fp)


def unguarded(labels, decisions):
    tp = int(labels @ decisions)
    return tp / int(labels.sum()), tp / int(decisions.sum())


def by_odds(prevalence, recall, specificity):
    odds_against = (1 / prevalence - 1) * (1 - specificity) / recall
    return 1 / (1 + odds_against)


def in_fractions(*given):
    prevalence, recall, specificity = map(Fraction, given)
    cleared = prevalence * (1 - recall) + (1 - prevalence) * specificity
    return prevalence * recall / (1 - cleared)


def bill(labels, scores, gamma, c, calls=np.greater_equal):
    prices = np.array([[0, 1], [c, 0]])
    return prices[labels, calls(scores, gamma).astype(int)].sum()


def bills(labels, scores, thresholds, c, **options):
    return np.array([bill(labels, scores, gamma, c, **options) for gamma in thresholds])


def cheapest(labels, scores, thresholds, c, **options):
    return thresholds[bills(labels, scores, thresholds, c, **options).argmin()]


def cheapest_by_gain(labels, scores, thresholds, c):
    return thresholds[np.argmax((scores >= thresholds[:, None]) @ np.where(labels, c, -1))]


def cheapest_by_rates(labels, scores, thresholds, c):
    negatives, positives = scores[labels == 0], scores[labels == 1]
    return min(thresholds, key=lambda g: np.mean(negatives >= g) + c * np.mean(positives < g))


def trial(choose=np.s_[::2], judge=np.s_[1::2], beats=np.less, baseline=min, **options):
    def fair_trial(labels, scores, thresholds, c):
        gamma = cheapest(labels[choose], scores[choose], thresholds, c, **options)
        cost = bill(labels[judge], scores[judge], gamma, c, **options)
        never, always = bills(labels[judge], scores[judge], [np.inf, -np.inf], c)
        return gamma, cost, beats(cost, baseline(never, always))

    return fair_trial


def trial_by_loops(labels, scores, thresholds, c):
    def cost(gamma, first):
        cases = list(zip(labels, scores, strict=True))[first::2]
        return sum(c * (score < gamma) if label else int(score >= gamma) for label, score in cases)

    gamma = sorted(thresholds, key=lambda gamma: cost(gamma, 0))[0]
    return [gamma, cost(gamma, 1), int(cost(gamma, 1) < min(cost(1e9, 1), cost(-1e9, 1)))]


def trial_by_gain(labels, scores, thresholds, c):
    gamma = cheapest_by_gain(labels[::2], scores[::2], thresholds, c)
    worth, called = np.where(labels[1::2], c, -1), scores[1::2] >= gamma
    cost = c * labels[1::2].sum() - worth[called].sum()
    return gamma, cost, worth[called].sum() > 0 > worth[~called].sum()


def sensor(seed, count, prevalence, signal, c):
    rng = np.random.default_rng(seed)
    labels = (rng.random(count) < prevalence).astype(int)
    return labels, np.round(rng.normal(signal * labels, 2)), np.arange(-4.0, 7), c


RANKED = bits("00100101"), np.arange(1.5, 9), np.array([3.0, 6, 8, 9])

KEYS = {
    "read_matrix": Key(
        calls=[
            (np.array(matrix),)
            for matrix in [
                [[50, 3], [7, 20]],
                [[12, 0], [0, 0]],
                [[1, 9], [4, 6]],
                [[0, 5], [2, 0]],
                [[90, 10], [5, 895]],
                [[8, 1], [3, 2]],
            ]
        ],
        right=[
            in_order(3, 1, 2, 0),
            lambda matrix: matrix[::-1, ::-1].T.ravel(),
            lambda matrix: [int(matrix[i][j]) for j in (1, 0) for i in (1, 0)],
        ],
        mistakes={
            "That reads TP from the top left. In scikit-learn's layout, TN comes first.": in_order(
                0, 1, 2, 3
            ),
            "FP and FN are swapped. Rows are the truth, so FP is in row 0.": in_order(3, 2, 1, 0),
            "Row 0 holds the cases that are truly negative: TN, then FP.": in_order(0, 2, 1, 3),
        },
        near_misses=[
            in_order(3, 1, 0, 2),
            in_order(3, 0, 1, 2),
            in_order(3, 1, 2),
            lambda matrix: (20, 3, 7, 50),
            lambda matrix: np.sort(matrix.ravel())[[2, 0, 1, 3]],
            lambda matrix: in_order(3, 1, 2, 0)(matrix / matrix.sum()),
        ],
    ),
    "recall_and_precision": Key(
        calls=[
            (bits(labels), bits(decisions))
            for labels, decisions in [
                ("11110000", "11001000"),
                ("100", "000"),
                ("000", "010"),
                ("00", "00"),
                ("10", "01"),
                ("0101", "1111"),
                ("1110111", "0100000"),
                ("0011100", "1101011"),
            ]
        ],
        right=[
            lambda *given: tuple(
                measure(*given, zero_division=np.nan) for measure in (recall_score, precision_score)
            ),
            lambda labels, decisions: [
                decisions[labels == 1].mean(),
                labels[decisions == 1].mean(),
            ],
            lambda labels, decisions: labels @ decisions / np.sum([labels, decisions], axis=1),
            shares(usual),
        ],
        mistakes={
            "Recall and precision are swapped. Recall divides TP by TP + FN.": shares(
                lambda *counts: usual(*counts)[::-1]
            ),
            "The second is specificity. Precision divides TP by TP + FP.": shares(
                lambda tp, fp, fn, tn: [(tp, tp + fn), (tn, tn + fp)]
            ),
            "Neither measure is a share of all the cases.": shares(
                lambda *counts: [(counts[0], sum(counts))] * 2
            ),
            f"That gives 0 for 0/0. {UNDEFINED}": shares(usual, empty=0),
            f"That gives 1 for 0/0. {UNDEFINED}": shares(usual, empty=1),
            f"That divides by 0. {UNDEFINED}": unguarded,
        },
        near_misses=[
            shares(usual, empty=None),
            shares(lambda tp, fp, fn, tn: [(tp, tp + fn), (fp, tp + fp)]),
            shares(lambda tp, fp, fn, tn: [(tp, tp + tn), (tp, tp + fp)]),
            shares(lambda *counts: usual(*counts) if counts[0] else [(0, 0)] * 2),
            shares(lambda tp, fp, fn, tn: [(tp + tn, tp + fn), (tp + tn, tp + fp)]),
            lambda *given: np.round(shares(usual)(*given), 2),
        ],
    ),
    "precision_at": Key(
        calls=[
            (0.1, 0.8, 0.9),
            (0.001, 0.99, 0.99),
            (0.3, 0.6, 0.4),
            (0.5, 0.7, 0.95),
            (0.9, 0.2, 0.5),
            (0.02, 1.0, 0.8),
            (0.05, 0.5, 1.0),
        ],
        right=[
            by_odds,
            in_fractions,
            lambda p, r, s: 1000 * p * r / (1000 * p * r + (1000 - 1000 * p) * (1 - s)),
        ],
        mistakes={
            "False alarms come from 1 − specificity, not from specificity.": (
                lambda p, r, s: by_odds(p, r, 1 - s)
            ),
            "Weight each class by its share: that answer holds at a prevalence of 50%.": (
                lambda p, r, s: by_odds(0.5, r, s)
            ),
            "Only the negatives, a share 1 − prevalence, can raise false alarms.": (
                lambda p, r, s: p * r / (p * r + 1 - s)
            ),
            "That is the share of true alarms. Divide it by the share of all alarms.": (
                lambda p, r, s: p * r
            ),
        },
        near_misses=[
            lambda p, r, s: by_odds(p, s, r),
            lambda p, r, s: by_odds(p, r, r),
            lambda p, r, s: by_odds(1 - p, r, s),
            lambda p, r, s: by_odds(p, 1, s),
            lambda p, r, s: p * r + (1 - p) * s,
            lambda p, r, s: 100 * by_odds(p, r, s),
        ],
    ),
    # One threshold alone is cheapest in each case, since the exercise says nothing of equal costs.
    "cheapest_threshold": Key(
        calls=[
            (*RANKED, 5.0),
            (*RANKED, 1.5),
            (*RANKED, 0.25),
            (bits("0011"), np.arange(1.0, 5), np.arange(1.0, 5), 1.0),
            (bits("1010"), np.array([-1.0, -3, 2, 0]), np.array([1.0, -4, -1, 3]), 3.0),
            (bits("010"), np.array([2.0, 1, 3]), np.array([0.0, 2.5, 4]), 0.5),
            (bits("1101"), np.array([1.0, 2, 3, 4]), np.array([0.5, 1.5, 3.5]), 0.75),
            (bits("100001"), np.arange(6.0), np.array([0.0, 5]), 3.0),
            # Costs of 1.5 and 1, in both orders, which rounding down would make equal.
            (bits("10"), np.array([1.0, 2]), np.array([3.0, 0]), 1.5),
            (bits("10"), np.array([1.0, 2]), np.array([0.0, 3]), 1.5),
        ],
        right=[
            cheapest,
            cheapest_by_gain,
            lambda labels, scores, thresholds, c: cheapest(labels, scores, thresholds[::-1], c),
        ],
        mistakes={
            "Multiply the misses by c. A miss is a positive that scores below γ.": (
                lambda *given: cheapest(*given[:3], 1)
            ),
            SWAPPED_COSTS: lambda *given: cheapest(*given[:3], 1 / given[3]),
            "Return the threshold itself, not its position.": lambda *given: bills(*given).argmin(),
            "That is the most expensive threshold. We want the cheapest.": (
                lambda *given: given[2][bills(*given).argmax()]
            ),
            "Return the threshold, not its cost.": lambda *given: bills(*given).min(),
            TIE: lambda *given: cheapest(*given, calls=np.greater),
            "FP and FN are counts, not shares of their classes.": cheapest_by_rates,
        },
        near_misses=[
            lambda labels, scores, thresholds, c: -np.log(c),
            lambda *given: given[2][bills(*given).astype(int).argmin()],
            lambda labels, scores, thresholds, c: cheapest(labels, scores, scores, c),
            lambda labels, scores, thresholds, c: cheapest(labels, scores, thresholds[:-1], c),
            lambda labels, scores, thresholds, c: cheapest(labels, scores, thresholds[1:], c),
            lambda labels, scores, thresholds, c: cheapest(labels, scores, thresholds, c**2),
            lambda labels, scores, thresholds, c: cheapest(labels, np.sort(scores), thresholds, c),
        ],
    ),
    "fair_trial": Key(
        calls=[
            (bits("0011"), np.array([1.0, 2, 3, 4]), np.array([2.0, 3, 4]), 2.0),
            (bits("0011"), np.array([1.0, 0, 3, 2]), np.array([1.0, 3]), 5.0),
            (bits("0011"), np.array([1.0, 2, 3, 3]), np.array([1.0, 3, 4]), 1.0),
            (bits("001100"), np.array([1.0, 4, 3, 2, 0, 1]), np.array([2.0, 5]), 0.5),
            (bits("000011"), np.array([1.0, 3, 0, 3, 3, 1]), np.array([0.0, 2]), 0.25),
            (bits("001111"), np.array([1.0, 3, 3, 1, 3, 3]), np.array([0.0, 2]), 3.0),
            sensor(0, 60, 0.2, 4, 3.0),
            sensor(1, 61, 0.3, 1, 20.0),
            sensor(2, 80, 0.7, 3, 0.5),
            sensor(3, 80, 0.15, 1, 2.0),
            sensor(4, 50, 0.5, 3, 1.0),
        ],
        right=[trial(), trial_by_loops, trial_by_gain],
        mistakes={
            "That judges on the cases that chose the threshold. Judge on the others.": trial(
                judge=np.s_[::2]
            ),
            "That chooses on all the cases. The judging half must play no part.": trial(
                choose=np.s_[:]
            ),
            "The halves are swapped. Choose on [::2], and judge on [1::2].": trial(
                choose=np.s_[1::2], judge=np.s_[::2]
            ),
            "The score must beat the cheaper of the two baselines.": trial(baseline=max),
            'Compare with "always positive" too.': trial(baseline=lambda never, always: never),
            "A score that only equals a baseline is not worth using.": trial(beats=np.less_equal),
            TIE: trial(calls=np.greater),
        },
        near_misses=[
            trial(choose=np.s_[:], judge=np.s_[:]),
            trial(judge=np.s_[:]),
            trial(baseline=lambda never, always: always),
            trial(baseline=lambda never, always: 2 * min(never, always)),
            lambda *given: trial()(*given[:3], 1 / given[3]),
            lambda labels, scores, thresholds, c: trial()(labels, scores, thresholds[::-1], c),
        ],
    ),
}
