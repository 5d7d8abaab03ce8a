import numpy as np
from pytest import approx, warns
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.metrics import confusion_matrix, f1_score, precision_score

from helpers.evaluation.confusion import Confusion, confusion_counts
from helpers.examples.zero_detector import zero_detector_scores


def claims(lesson):
    detector(lesson)
    baselines(lesson)
    rare_positives(lesson)
    camera(lesson)
    costs(lesson)
    ink_sensor(lesson)
    questions(lesson)


def detector(lesson):
    labels, counts = lesson.labels, lesson.counts
    lesson.quotes("with label 1 under the {} zeros", labels[:12].sum())
    with lesson.says("**prevalence**: here 9.8%"):
        assert labels.mean() == 0.098
    lesson.quotes('"It is right {}% of the time"', 100 * np.mean(lesson.never == labels))
    lesson.quotes("This classifier is right {} times in ten", 10 * np.mean(lesson.never == labels))
    with lesson.says("Later lessons get these same scores from one call"):
        assert lesson.scores == approx(zero_detector_scores(lesson.mnist).scores)
    with lesson.says("`confusion_counts` does the counting, as we did above"):
        assert (counts.tp, counts.fp, counts.fn) == (lesson.tp, lesson.fp, lesson.fn)
    with lesson.says("digits that were taken for zeros, several of them fives"):
        assert np.sum(lesson.mnist.test_labels[lesson.alarms] == 5) >= 3
    lesson.quotes("errs on one image in a {}", 1 / counts.error, rel=0.05)
    lesson.quotes("it misses one zero in {}", 1 / (1 - counts.recall), rel=0.25)
    with lesson.says("The two kinds of error are about equal in number"):
        assert counts.fp == approx(counts.fn, rel=0.15)
    with lesson.says("Here they happen to be close"):
        assert counts.precision == approx(counts.recall, abs=0.01)


def baselines(lesson):
    prevalence = lesson.labels.mean()
    blind = {name: row for name, row in lesson.rows.items() if name != "our detector"}
    errors, _, _, precisions, balanced = (
        dict(zip(blind, column, strict=True)) for column in zip(*blind.values(), strict=True)
    )
    with lesson.says("The error to beat is 9.8%, from always naming the commoner class"):
        assert min(errors.values()) == errors["never zero"] == 0.098
    with lesson.says("Our detector makes about a tenth as many errors"):
        assert round(prevalence / lesson.counts.error) == 10
    with lesson.says("Either one can be made 100% with no skill"):
        assert confusion_counts(lesson.labels, lesson.classifiers["always zero"]).recall == 1
        assert confusion_counts(lesson.labels, lesson.never).specificity == 1
    with lesson.says('never says "zero" has precision 0/0, which is **undefined**'):
        assert precisions.pop("never zero") is None
    with lesson.says("Random guessing gets about the prevalence"):
        assert list(precisions.values()) == approx([prevalence] * 3, abs=0.01)
    for value in balanced.values():
        lesson.quotes("Every baseline gets about {}%", 100 * value, rel=0.02)
    with lesson.says("warns and returns 0, unless you pass `zero_division=np.nan`"):
        with warns(UndefinedMetricWarning):
            assert precision_score(lesson.labels, lesson.never) == 0
        assert np.isnan(precision_score(lesson.labels, lesson.never, zero_division=np.nan))
    with lesson.says("**F1** = 2 TP / (2 TP + FP + FN)"):
        f1 = 2 * lesson.tp / (2 * lesson.tp + lesson.fp + lesson.fn)
        assert f1 == approx(f1_score(lesson.labels, lesson.decisions))


def rare_positives(lesson):
    explorer = lesson.confusion_explorer(lesson.labels, lesson.scores)

    def percentages(**values):
        row = explorer.set(**values).readout.row()
        return {measure: float(text.removesuffix("%")) for measure, text in row.items()}

    common, rare = percentages(prevalence=0.1), percentages(prevalence=0.001)
    with lesson.says("Prevalence does not move **recall** or **specificity**"):
        assert (common["recall"], common["specificity"]) == (rare["recall"], rare["specificity"])
    lesson.quotes("At γ = 0 it falls from {}% to {}%", common["precision"], rare["precision"])
    lesson.quotes("at a prevalence of 0.1%, then slide there ({}%)", rare["precision"])
    lesson.quotes("{} alarms in six are now false", 6 * (1 - rare["precision"] / 100))
    lesson.quotes("gets *better*, from {}% to about {}%", common["error"], rare["error"])
    with lesson.says("the **error** gets *better*, from 1%"):
        assert round(common["error"], 1) == 1
    shown = explorer.readout.numbers
    lesson.quotes('never saying "zero" now has an error of {}%', 100 * shown["baseline_error"])
    with lesson.says("our detector loses to a classifier that ignores the image"):
        assert "loses to baseline" in explorer.readout.named

    alarms, misses, zeros = shown["false_alarms"], shown["misses"], 0.001 * shown["cases"]
    lesson.quotes("0.1% zeros, the detector has {} false alarms and {} misses", alarms, misses)
    lesson.quotes(r"so it costs ${} + {}\,c$", alarms, misses)
    lesson.quotes(r"misses all {} zeros, and costs ${}\,c$", zeros, zeros)
    lesson.quotes(r"cheaper when ${} < {}\,c$", alarms, zeros - misses)
    lesson.quotes(
        "as soon as a miss costs as much as {} false alarms", alarms // (zeros - misses) + 1
    )

    strict = percentages(threshold=4.0)
    with lesson.says("At a prevalence of 0.1%, γ = 4 brings precision back to about two in three"):
        assert strict["precision"] == approx(67, abs=3)
    lesson.quotes("recall drops to about {}%", strict["recall"], rel=0.05)
    with (
        lesson.says("At the highest γ nothing is called"),
        lesson.says("14, where it is undefined"),
    ):
        assert explorer.set(threshold=14.0).readout.row()["precision"] == "undefined"
    with lesson.says("This is Bayes' rule. Let us try it on real images"):
        assert lesson.by_bayes == approx(lesson.rare.precision, abs=0.02)

    lesson.quotes("0.99, 0.99)` is about {}%", 100 * lesson.precision_at(0.001, 0.99, 0.99))
    lesson.quotes(
        "Among 1,000 people, the test finds the {} who is ill, and raises a false alarm for {}",
        0.99,
        999 * 0.01,
    )


def camera(lesson):
    faulty, good = 10_000 // 50, 10_000 - 10_000 // 50
    tp, fp = round(0.9 * faulty), round(0.05 * good)
    counts = Confusion(tp=tp, fp=fp, fn=faulty - tp, tn=good - fp)
    lesson.quotes("There are {} faulty parts and {} good ones", faulty, good)
    lesson.quotes("TP = {}, FN = {}, FP = {} and TN = {}", tp, counts.fn, fp, counts.tn)
    lesson.quotes("The error is {}/{} = {}%", fp + counts.fn, counts.n, 100 * counts.error)
    lesson.quotes("the precision is {}/{} = {}%", tp, tp + fp, 100 * counts.precision)
    lesson.quotes("makes only {} errors, an error of {}%", faulty, 100 * faulty / counts.n)
    upgrades = lesson.precision_at(0.02, 1, 0.95), lesson.precision_at(0.02, 0.9, 0.975)
    lesson.quotes("Perfect recall gives {}/{} = {}%", faulty, faulty + fp, 100 * upgrades[0])
    lesson.quotes("Half the false alarms gives {}/{} = {}%", tp, tp + fp / 2, 100 * upgrades[1])
    with lesson.says("Which gives the higher precision?"):
        assert upgrades == approx((faulty / (faulty + fp), tp / (tp + fp / 2)))


def costs(lesson):
    def cost_at(gamma, c):
        return lesson.cost(lesson.scores >= gamma, c)

    with lesson.says(r"\text{cost} = \text{FP} + c \cdot \text{FN}"):
        counted = confusion_counts(lesson.labels, lesson.scores >= -2)
        assert cost_at(-2, 10) == counted.fp + 10 * counted.fn
    best = [lesson.thresholds[np.argmin(lesson.costs[c])] for c in lesson.miss_costs]
    with lesson.says("The more a miss costs, the lower the best threshold"):
        assert best == sorted(best, reverse=True)
    with lesson.says("The formula −log c lands within 1 of each cheapest γ"):
        assert best == approx(-np.log(lesson.miss_costs), abs=0.75)
    with lesson.says("costs at most about a quarter more"):
        for c in lesson.miss_costs:
            assert cost_at(-np.log(c), c) < 1.3 * min(lesson.costs[c])
    with lesson.says("At $c = 100$, staying at γ = 0 costs over five times as much as the formula"):
        assert cost_at(0, 100) > 5 * cost_at(-np.log(100), 100)


def ink_sensor(lesson):
    labels, ink, thresholds = lesson.labels, lesson.mnist.test_images.mean(axis=(1, 2)), range(100)
    always = np.sum(labels[1::2] == 0)
    _, cost, is_worth_having = lesson.fair_trial(labels, ink, thresholds, 10)
    lesson.quotes("At $c = 10$ the sensor costs {}, against {}", cost, always)
    with lesson.says('"always", the better baseline: use it'):
        assert is_worth_having and always < 10 * labels[1::2].sum()

    gamma, cost, is_worth_having = lesson.fair_trial(labels, ink, thresholds, 1000)
    choosing, judging = (confusion_counts(labels[k::2], ink[k::2] >= gamma) for k in (0, 1))
    with lesson.says("At $c = 1000$ the sensor beats both baselines on the half that chose"):
        assert choosing.fn == 0 and choosing.tn > 0
    with lesson.says("sits just under the lowest score of any zero in that half"):
        assert gamma == int(ink[::2][labels[::2] == 1].min())
    lesson.quotes("the cost there is {}, against {}", cost, always)
    with lesson.says("do not use the sensor"), lesson.says("and loses on the other"):
        assert not is_worth_having
    with lesson.says("A decision that turns on one image"):
        assert judging.fn == 1 and judging.fp < always


def questions(lesson):
    lesson.quotes('Never saying "fraud" is {}% accurate', 100 * (1 - 1 / 500))
    cells = [90, 10, 5, 895]
    matrix = confusion_matrix([0, 0, 1, 1], [0, 1, 0, 1], sample_weight=cells)
    with lesson.says("`[[90, 10], [5, 895]]`"):
        assert matrix.ravel().tolist() == cells
    tp, _, fn, _ = lesson.read_matrix(matrix)
    lesson.quotes("{}/{} = {}% in scikit-learn's layout", tp, tp + fn, 100 * tp / (tp + fn))
    tp, fn = matrix[:, 0]
    lesson.quotes("{}/{} = {}% in the other", tp, tp + fn, 100 * tp / (tp + fn))
    lesson.quotes("γ = log 20 ≈ {}", -np.log(1 / 20))
