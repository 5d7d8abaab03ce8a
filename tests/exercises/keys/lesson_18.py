import math
from collections import Counter
from fractions import Fraction
from itertools import count, product

import numpy as np
from scipy.optimize import brentq
from scipy.special import logsumexp
from scipy.stats import norm
from sklearn.metrics import precision_score

from helpers import SequenceTest
from tests.exercises.key import Key


def by_sklearn(matrix, average="macro"):
    truths, decisions = (
        np.repeat(side.ravel(), matrix.ravel()) for side in np.indices(matrix.shape)
    )
    return precision_score(truths, decisions, average=average)


def precisions(matrix):
    return np.array([column[j] / sum(column) for j, column in enumerate(matrix.T)])


def tail_by_tally(leads, n, wins=lambda total: total >= 0):
    totals = Counter({0: 1})
    for _ in range(n):
        before, totals = totals, Counter()
        for (total, ways), lead in product(before.items(), leads):
            totals[total + lead] += ways
    return Fraction(sum(ways for total, ways in totals.items() if wins(total)), len(leads) ** n)


def verdict_of(lower, upper, target):
    return {0: "pass", 1: "unsure", 2: "fail"}[int(lower > target) + int(upper > target)]


def judge(
    tail=tail_by_tally,
    leads=lambda own, digit: np.delete(own, digit, axis=1).T - own[:, digit],
    bounds=lambda errors: (max(errors), sum(errors)),
    verdict=verdict_of,
):
    def judge_runs(own, digit, n, target):
        lower, upper = bounds([tail(lead, n) for lead in leads(own, digit)])
        return lower, upper, verdict(lower, upper, target)

    return judge_runs


def shortest_with(bound):
    return lambda rates, target: next(n for n in count(1) if bound(rates, n) <= target)


def real_length(rates, target):
    return brentq(lambda n: logsumexp(-n * rates) - math.log(target), 0, 1e5)


def length_from_a_table(rates, target):
    return np.sum(np.exp(-np.outer(np.arange(2000), rates)).sum(axis=1) > target)


# Class 1 is true. Rival 0 leads by 1 on one image, and rival 2 on two others. Else they trail by 2.
THREE = np.array([[3.0, 2, 0], [-1, 1, 2], [1, 3, 4], [0, 2, 0], [2, 4, 2]])
FOUR = np.array([[1.0, 1, 1, 0], [0, 0, 3, 2], [0, 0, 0, 3], [1, 0, 0, 3], [-1, 0, 1, 2]])
TIED = np.array([[1.0, 0, 2, -1], [3, 1, 2, 0], [0, 2, 1, -2], [0, 0, 3, 1], [1, -1, 1, 0]])

KEYS = {
    "macro_precision": Key(
        calls=[
            (np.array(matrix),)
            for matrix in [
                [[80, 15, 5], [0, 4, 1], [0, 1, 9]],
                [[9, 3], [1, 1]],
                [[1, 1, 0, 0], [0, 3, 0, 0], [0, 0, 2, 4], [1, 0, 0, 1]],
                [[7, 0], [0, 2]],
                [[0, 2, 1], [3, 5, 0], [1, 1, 6]],
                [[0, 4], [5, 0]],
                [[50, 1, 0], [9, 2, 0], [8, 0, 1]],
            ]
        ],
        right=[
            by_sklearn,
            lambda matrix: np.trace(matrix / matrix.sum(axis=0)) / len(matrix),
            lambda matrix: sum(
                Fraction(column[j], sum(column) * len(column))
                for j, column in enumerate(matrix.T.tolist())
            ),
        ],
        mistakes={
            "That is the macro recall. Precision divides by a column's sum.": (
                lambda matrix: by_sklearn(matrix.T)
            ),
            "That is the micro average. Find each class's precision first.": (
                lambda matrix: by_sklearn(matrix, "micro")
            ),
            "That weights each class by its size. Give each the same weight.": (
                lambda matrix: by_sklearn(matrix, "weighted")
            ),
            "Divide the sum of the precisions by the number of classes.": (
                lambda matrix: precisions(matrix).sum()
            ),
            "Those are the classes' precisions. Return their mean.": precisions,
        },
        near_misses=[
            lambda matrix: 1 - by_sklearn(matrix),
            lambda matrix: np.median(precisions(matrix)),
            lambda matrix: precisions(matrix)[1],
            lambda matrix: precisions(matrix).sum() / 10,
            lambda matrix: precisions(matrix)[matrix.diagonal() > 0].mean(),
            lambda matrix: np.mean(matrix / matrix.sum(axis=0)),
            lambda matrix: np.mean(matrix.diagonal() / matrix.sum()),
        ],
    ),
    "judge_runs": Key(
        calls=[
            (THREE, 1, 2, 0.25),
            (THREE, 1, 2, 0.18),
            (THREE[:, [1, 2, 0]], 0, 5, 0.05),
            (THREE, 1, 40, 1e-3),
            (FOUR, 3, 3, 0.2),
            (FOUR, 3, 6, 0.01),
            (TIED, 2, 4, 0.3),
            (TIED[:, [2, 3]], 0, 2, 1e-6),
        ],
        right=[
            judge(),
            judge(tail=lambda lead, n: SequenceTest(lead, [1.0]).errors(0.0, n).alpha),
            lambda *given: list(
                judge(tail=lambda lead, n: 1 - SequenceTest(lead, lead).errors(0.0, n).beta)(*given)
            ),
        ],
        mistakes={
            "Leave out the true digit: only the other digits are rivals.": judge(
                leads=lambda own, digit: own.T - own[:, digit]
            ),
            "The lead is the rival's score minus the true digit's.": judge(
                leads=lambda own, digit: own[:, digit] - np.delete(own, digit, axis=1).T
            ),
            "The lower bound is the largest pairwise error, not the smallest.": judge(
                bounds=lambda errors: (min(errors), sum(errors))
            ),
            "Those are the bounds for one image. Use n.": judge(
                tail=lambda lead, n: np.mean(lead >= 0)
            ),
            "A tie counts for the rival.": judge(
                tail=lambda lead, n: tail_by_tally(lead, n, lambda total: total > 0)
            ),
            "Only the upper bound can show a pass.": judge(
                verdict=lambda lower, upper, target: verdict_of(lower, lower, target)
            ),
            "Only the lower bound can show a failure.": judge(
                verdict=lambda lower, upper, target: verdict_of(upper, upper, target)
            ),
            "Return the lower bound first.": judge(
                bounds=lambda errors: (sum(errors), max(errors))
            ),
        },
        near_misses=[
            judge(tail=lambda lead, n: np.mean(lead >= 0) ** n),
            judge(tail=lambda lead, n: norm.sf(0, lead.mean(), lead.std() / n**0.5)),
            judge(bounds=lambda errors: (max(errors), len(errors) * max(errors))),
            judge(bounds=lambda errors: (max(errors), 1 - math.prod(1 - one for one in errors))),
            judge(bounds=lambda errors: (sum(errors) / len(errors), sum(errors))),
            judge(leads=lambda own, digit: np.delete(own, digit, axis=1).T),
            judge(leads=lambda own, digit: [np.delete(own, digit, 1).max(1) - own[:, digit]]),
            judge(verdict=lambda lower, upper, target: verdict_of(lower, upper, 2e-4)),
        ],
        rtol=0.02,
        # A computed bound never equals a target.
        harmless=["upper <= target -> upper < target", "lower > target -> lower >= target"],
    ),
    "images_for_all_rivals": Key(
        calls=[
            (np.array(rates), target)
            for rates, target in [
                ([0.5, 0.5, 0.6, 2.0], 1e-3),
                ([3.0, 0.01], 1e-6),
                ([1.0] * 9, 1e-2),
                ([5.0, 6.0], 0.1),
                ([0.7], 1e-6),
                ([0.12, 0.1, 0.9, 0.11], 0.05),
                ([2.0, 0.3, 0.32], 1e-12),
            ]
        ],
        right=[
            lambda rates, target: math.ceil(real_length(rates, target)),
            length_from_a_table,
            shortest_with(lambda rates, n: sum(math.exp(-rate) ** n for rate in rates)),
        ],
        mistakes={
            "That allows for the closest rival only. Add up all the rivals' terms.": shortest_with(
                lambda rates, n: math.exp(-n * rates.min())
            ),
            "That is safe but wasteful: it treats every rival as the closest.": shortest_with(
                lambda rates, n: len(rates) * math.exp(-n * rates.min())
            ),
            "Add up the rivals' bounds exp(−nI), and not their rates.": shortest_with(
                lambda rates, n: math.exp(-n * rates.sum())
            ),
            "That is the last n that fails. Return the first that works.": (
                lambda rates, target: math.floor(real_length(rates, target))
            ),
            "Round up to a whole number of images.": real_length,
        },
        near_misses=[
            shortest_with(lambda rates, n: np.exp(-n * rates).mean()),
            shortest_with(lambda rates, n: math.exp(-n * rates.mean())),
            shortest_with(lambda rates, n: math.exp(-n * rates.max())),
            shortest_with(lambda rates, n: np.sum(10.0 ** (-n * rates))),
            lambda rates, target: round(real_length(rates, target)),
            lambda rates, target: length_from_a_table(rates, target) + 1,
            lambda rates, target: max(2, length_from_a_table(rates, target)),
            lambda rates, target: length_from_a_table(rates, 1e-6),
        ],
        rtol=1e-9,
        # A computed bound never equals a target.
        harmless=["np.exp(-n * rates).sum() > target -> np.exp(-n * rates).sum() >= target"],
    ),
}
