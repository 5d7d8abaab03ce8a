import json
from itertools import permutations
from pathlib import Path

import numpy as np
from pytest import approx
from scipy import stats
from sklearn.metrics import balanced_accuracy_score, precision_recall_curve, roc_auc_score

from helpers.evaluation.operating_points import operating_points


def claims(lesson):
    patients(lesson)
    ties(lesson)
    hull(lesson)
    concavity_faults(lesson)
    radiologist(lesson)
    costs(lesson)
    imbalance(lesson)
    crossing_curves(lesson)
    limit_on_new_cases(lesson)
    hands_warning(lesson)
    stability(lesson)
    ranker(lesson)
    lesson.quotes("A million cases can make {} billion pairs", (10**6 / 2) ** 2 / 10**9)
    with lesson.says("AUC of the ranking `+-+--`"), lesson.says("5/6: the first + beats three"):
        assert roc_auc_score([1, 0, 1, 0, 0], [5, 4, 3, 2, 1]) == approx(5 / 6)
    lesson.quotes("Equal scores give {}", roc_auc_score([1, 0, 1, 0, 0], [1] * 5))
    lesson.quotes("100 / (20 × 1) = {}", (101 - 1) / 20)


def patients(lesson):
    reference = json.loads((Path(__file__).parents[2] / "reference/validation.json").read_bytes())
    slides = next(case for case in reference["auc"] if case["name"] == "slides_ranking")
    with lesson.says("We begin with an example from [Sebag and Barbot's slides]"):
        assert lesson.ill.tolist() == slides["labels"] and lesson.area == approx(slides["auc"])
    with lesson.says("We flag 0.8 of the positives and 0.1 of the negatives"):
        assert (lesson.fpr[9], lesson.tpr[9]) == (0.1, 0.8)
    positives, negatives = lesson.in_order.shape
    lesson.quotes("{} squares wide for the {} negatives", negatives, negatives)
    lesson.quotes("{} high for the {} positives", positives, positives)
    shown = lesson.ranking_explorer(lesson.ill).set(called=30).readout.numbers
    lesson.quotes("{} of the {} squares lie under the path", shown["squares"], shown["pairs"])
    lesson.quotes("That share, {}, is the", lesson.area)
    rng = np.random.default_rng(0)
    shuffled = [roc_auc_score(lesson.ill, rng.permutation(lesson.risk)) for _ in range(100)]
    perfect = roc_auc_score(lesson.ill, lesson.ill)
    lesson.quotes("{} for a perfect ranking and about {} for", perfect, np.mean(shuffled))
    with lesson.says("each square is a **pair** of patients"):
        assert lesson.in_order.sum() == shown["squares"]


def ties(lesson):
    labels, blank = lesson.labels, lesson.hole == 255
    with lesson.says("Nearly every zero has a perfectly blank centre"):
        assert blank[labels == 1].mean() > 0.95
    with lesson.says("a quarter of the other digits"):
        assert blank[labels == 0].mean() == approx(0.25, abs=0.02)
    with lesson.says("A tied pair earns **half credit**"):
        assert lesson.wins + lesson.ties / 2 == approx(roc_auc_score(labels, lesson.hole))
    plain, tiny, stretched, decided, _ = (
        roc_auc_score(labels, version) for version in lesson.versions.values()
    )
    with lesson.says("and so keeps the AUC. A transformation that creates ties can change the AUC"):
        assert plain == tiny == stretched > decided
    with lesson.says("what comes back is only their balanced accuracy"):
        assert decided == approx(balanced_accuracy_score(labels, lesson.detector.scores >= 0))


def hull(lesson):
    points = operating_points(lesson.ill, lesson.risk)
    front = points.pareto_front()
    lesson.quotes("{} operating points, only {} are on it", len(points.thresholds), len(front))
    a, b, c, *_ = front
    with lesson.says("Point B, at (0.05, 0.4), lies under the hull"):
        assert (points.fpr[b], points.tpr[b]) == (0.05, 0.4) and b not in points.hull()
    with lesson.says("choose between the thresholds of A and C"):
        assert points.thresholds[[a, c]].tolist() == [28, 21]
    with lesson.says("The randomised rule has the same FPR as B, and finds more of the ill"):
        mixed = lesson.mixed[:, ~lesson.ill].mean(), lesson.mixed[:, lesson.ill].mean()
        assert mixed == approx((0.05, 0.55), abs=0.005)


def concavity_faults(lesson):
    labels, row, ratio = lesson.labels, lesson.row, lesson.ratio
    lesson.quotes("the likelihood ratio peaks at {} inked pixels", ratio.argmax())
    lesson.quotes("inks about {} pixels", ratio.argmax())
    with lesson.says("Ten or more inked pixels are evidence *against* a zero"):
        assert ratio[10:].max() < 1
    before, after = roc_auc_score(labels, row), roc_auc_score(labels, ratio[row])
    lesson.quotes("lifts the AUC from {} to {}", before, after)

    # Where the ratios were counted they are the true ones.
    is_zero, counts = lesson.mnist.train_labels == 0, lesson.train_row
    repaired, original = operating_points(is_zero, ratio[counts]), operating_points(is_zero, counts)
    with lesson.says("ranking by the true likelihood ratio gives a concave curve"):
        assert np.diff(repaired.tpr) / np.diff(repaired.fpr) == approx(np.unique(ratio)[::-1])
    with lesson.says("no other ranking based on the same measurements has a higher curve"):
        assert np.all(np.interp(original.fpr, repaired.fpr, repaired.tpr) >= original.tpr - 1e-12)
    with lesson.says(r"flag a case when its likelihood ratio reaches** $N_- / (c\,N_+)$"):
        for c in 5, 10, 20:
            slope = repaired.negatives / (c * repaired.positives)
            assert repaired.costs(c).argmin() == repaired.index_of(slope)


def radiologist(lesson):
    labels = np.repeat([1, 0], [20, 80])
    ill, well = {4: 10, 3: 2, 2: 6, 1: 2}, {4: 8, 3: 16, 2: 8, 1: 48}
    lesson.quotes("| ill, 20 in all | {} | {} | {} | {} |", *ill.values())
    lesson.quotes("| well, 80 in all | {} | {} | {} | {} |", *well.values())
    grades = np.repeat([*ill, *well], [*ill.values(), *well.values()])
    points = operating_points(labels, grades)
    with lesson.says("(10/20) / (8/80) = 5. The others have 1/2, 3 and 1/6"):
        assert np.diff(points.tpr) / np.diff(points.fpr) == approx([5, 1 / 2, 3, 1 / 6])
    with lesson.says("from (0, 0) through (0.1, 0.5), (0.3, 0.6) and (0.4, 0.9) to (1, 1)"):
        assert points.fpr == approx([0, 0.1, 0.3, 0.4, 1])
        assert points.tpr == approx([0, 0.5, 0.6, 0.9, 1])
    (fault,) = set(range(5)) - set(points.hull())
    lesson.quotes("It steepens again at ({}, {})", points.fpr[fault], points.tpr[fault])

    areas = {
        order: roc_auc_score(labels, [-order.index(grade) for grade in grades])
        for order in permutations(ill)
    }
    best = max(areas, key=areas.get)
    lesson.quotes("The order {}, {}, {}, {}.", *best)
    lesson.quotes("so {} × {} = {} such pairs", ill[2], well[3], ill[2] * well[3])
    lesson.quotes("so {} × {} = {} were", ill[3], well[2], ill[3] * well[2])
    gain, pairs = areas[best] - areas[4, 3, 2, 1], points.positives * points.negatives
    lesson.quotes("The gain is {} of the {} pairs, or {}", gain * pairs, pairs, gain)


def costs(lesson):
    points = operating_points(lesson.labels, lesson.sides)
    slope = points.negatives / points.positives
    best = {c: points.costs(c).argmin() for c in (1, 10, 100)}
    lesson.quotes("with about {} negatives to each positive", slope)
    lesson.quotes("At $c = 1$ the line is steep, with slope {}", slope)
    lesson.quotes("The best point, at γ = {},", points.thresholds[best[1]])
    for_each_cost = points.thresholds[list(best.values())]
    lesson.quotes("At c = 1, move γ to {}.", for_each_cost[0])
    lesson.quotes("Raise c to 10, and then move γ back to {}.", for_each_cost[1])
    lesson.quotes("Raise c to 100, and then move γ to {},", for_each_cost[2])
    with lesson.says("finds fewer than half of the zeros"):
        assert points.tpr[best[1]] < 0.5
    with lesson.says("near the corner at γ = 11, costs over twice as much"):
        nearest = points.thresholds[np.hypot(points.fpr, 1 - points.tpr).argmin()]
        assert abs(nearest - 11) <= 1
        assert points.costs(1)[points.index_of(11)] > 2 * points.costs(1).min()
    opening = lesson.cost_explorer(lesson.labels, lesson.sides).values["threshold"]
    lesson.quotes("opens on the point that looks best (γ = {})", opening)
    lesson.quotes(
        "At $c = 10$ the slope is about {}, and γ = {} is the cheapest",
        slope / 10,
        points.thresholds[best[10]],
    )
    with lesson.says("At $c = 100$ the line is nearly flat, and the best point is (1, 1)"):
        assert points.thresholds[best[100]] == 0
        assert points.fpr[best[100]] == points.tpr[best[100]] == 1


def imbalance(lesson):
    with lesson.says("The three ROC curves are identical"):
        areas = [roc_auc_score(*cases) for cases in lesson.test_sets.values()]
        assert areas == approx([areas[0]] * 3, rel=1e-12)
    with lesson.says("finding 90% of the zeros means that most alarms are false"):
        precision, recall, _ = precision_recall_curve(*lesson.test_sets["0.1% zeros"])
        assert precision[recall >= 0.9].max() < 0.5


def crossing_curves(lesson):
    labels, hole, sides = lesson.labels, lesson.lowest["hole"], lesson.lowest["sides"]
    with lesson.says("`hole` has the larger AUC"):
        assert roc_auc_score(labels, lesson.hole) > roc_auc_score(labels, lesson.sides)
    with lesson.says("When a miss costs 30, `hole` costs less than half as much as `sides`"):
        assert hole[30] < sides[30] / 2
    with lesson.says("When a miss costs 1 or 3, `sides` wins"):
        assert sides[1] < hole[1] and sides[3] < hole[3]
    lesson.quotes("At $c = 1$, the best that `hole` can do is {} errors", hole[1])

    rivals = [lesson.hole, lesson.sides]
    (by_hole, by_sides), chosen = lesson.choose_within_limit(labels, rivals, 0.05)
    lesson.quotes("Within 5%, `sides` finds {}% of the zeros", 100 * by_sides)
    with lesson.says("`hole`, with the larger AUC, finds none"):
        assert by_hole == 0 and chosen == 1
    (by_hole, by_sides), chosen = lesson.choose_within_limit(labels, rivals, 0.3)
    with lesson.says("Within 30%, choose `hole`"):
        assert chosen == 0
    lesson.quotes("which finds {}% against {}%", 100 * by_hole, 100 * by_sides)


def limit_on_new_cases(lesson):
    just_within, with_margin = map(np.array, lesson.chosen.values())
    lowest_safe = stats.norm.isf(0.05)
    broken = np.mean(just_within < lowest_safe)
    lesson.quotes("breaks the limit in about {}% of the trials", 100 * broken, rel=0.1)
    with lesson.says("breaks the limit on new cases about half of the time"):
        # For any continuous scores, the threshold lies between the negatives of rank k and k + 1,
        # counted from the top. The true FPR at rank k has a Beta distribution.
        for n, k in (200, 10), (1000, 50), (9020, 451):
            ranks = np.array([k, k + 1])
            assert stats.beta.sf(k / n, ranks, n + 1 - ranks) == approx(0.5, abs=0.09)
    with (
        lesson.says("within the limit for at least 95% of samples"),
        lesson.says("that happens in fewer than 5% of them"),
    ):
        assert np.mean(with_margin < lowest_safe) < 0.05
    found = (100 * stats.norm.sf(gammas, loc=2).mean() for gammas in (just_within, with_margin))
    lesson.quotes("the mean TPR falls from {}% to {}%", *found)
    with lesson.says("choose_threshold(LabelledScores(labels, detector.scores), max_fpr=0.05)"):
        cases = lesson.LabelledScores(lesson.labels, lesson.detector.scores)
        rule = lesson.choose_threshold(cases, max_fpr=0.05)
        assert 0 < rule.decide(cases.scores0).mean() < 0.05


def hands_warning(lesson):
    q = 10 / (10 + 90)
    lesson.quotes("90 negatives breaks even at $q = {}$, or $c = {}$", q, (1 - q) / q)
    with lesson.says(r"\frac{a \cdot \text{FP} + b \cdot \text{FN} + a\,b}{a + b}"):
        points = operating_points(lesson.labels, lesson.sides)
        fp, tp = points.fp[points.hull()], points.tp[points.hull()]
        a, b = np.diff(tp), np.diff(fp)
        searched = [np.min(q * points.fp + (1 - q) * (980 - points.tp)) for q in a / (a + b)]
        assert searched == approx((a * fp[:-1] + b * (980 - tp[1:]) + a * b) / (a + b))
    hole, sides = lesson.hand_weights(lesson.hole), lesson.hand_weights(lesson.sides)
    with lesson.says("judges `hole` mostly at costs where a miss is worth over 100 false alarms"):
        assert hole[1][hole[0] < 1 / 101].sum() > 0.5
    with lesson.says("It never judges `sides` at such costs"):
        assert sides[0].min() > 1 / 101
    own_costs = lesson.mean_cost(lesson.hole, *hole), lesson.mean_cost(lesson.sides, *sides)
    with lesson.says("its own weights is what its AUC gives, apart from small concavity faults"):
        for scores, cost in zip((lesson.hole, lesson.sides), own_costs, strict=True):
            points = operating_points(lesson.labels, scores)
            area = np.trapezoid(points.tpr[points.hull()], points.fpr[points.hull()])
            assert cost == approx(2 * 980 * 9020 / 10_000 * (1 - area))
            assert area == approx(roc_auc_score(lesson.labels, scores), abs=0.001)
    lesson.quotes(
        "comparing {} with {}, the two scores' costs under their own weights, and `hole` wins",
        *own_costs,
    )
    with lesson.says("Use the weights of `hole` for both, and `sides` wins"):
        assert lesson.mean_cost(lesson.sides, *hole) < min(own_costs) - 0.5
    with lesson.says("Use those of `sides`, and `hole` wins"):
        assert lesson.mean_cost(lesson.hole, *sides) < min(own_costs) - 0.5


def stability(lesson):
    lesson.quotes("4 times the cases would give {} times the pairs", 4**2)
    lesson.quotes("Here $d = {}$", 2 * stats.norm.isf(lesson.trials[800][1].mean()))
    with lesson.says("both standard deviations only halve"):
        spreads = np.std(list(lesson.trials.values()), axis=2)
        assert spreads[:-1] / spreads[1:] == approx(2, abs=0.15)
    with lesson.says("The AUC is right a little more often"):
        assert all(0 < by_auc - by_error < 0.06 for by_auc, by_error in lesson.picks.values())
    # The cases that a measure needs go as its variance, over the square of the gap in its mean.
    ours = np.array(lesson.trials[200])
    rival = np.array(lesson.many_test_sets(1.2, 200, np.random.default_rng(1)))
    halves = np.array([1.5, 1.2]) / 2
    gaps = np.ptp([stats.norm.cdf(halves * np.sqrt(2)), stats.norm.sf(halves)], axis=1)
    for_auc, for_error = (ours.var(axis=1) + rival.var(axis=1)) / gaps**2
    lesson.quotes("the error needs about {} times the cases", for_error / for_auc, rel=0.1)


def ranker(lesson):
    pairs = len(lesson.zeros) * len(lesson.others)
    lesson.quotes("The training images make about {} million pairs", pairs / 1e6)
    with lesson.says("Having seen about one pair in a thousand"):
        assert round(pairs / 10_000, -3) == 1000
    with lesson.says("ranks almost as well as our detector"):
        detector = roc_auc_score(lesson.labels, lesson.detector.scores)
        assert detector - 0.002 < lesson.progress[10_000] < detector
    lesson.quotes('The ranker of "Going further" has AUC {}', lesson.progress[10_000])
    with lesson.says('The ranker makes more errors than never saying "zero"'):
        assert lesson.ranker_at_zero.error > lesson.labels.mean()
