import numpy as np
from pytest import approx
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from helpers import corrected_proportion


def claims(lesson):
    the_judge_misses(lesson)
    wrong_labels(lesson)
    shared_mistakes(lesson)
    panel(lesson)
    correction(lesson)
    explorer(lesson)
    audit(lesson)
    budget(lesson)
    going_further(lesson)
    questions(lesson)


def the_judge_misses(lesson):
    accuracy = lesson.right.mean()
    lesson.quotes("Each gives {} answers", len(lesson.models["small"]))
    with lesson.says("The judge is more accurate than the model that it marks"):
        assert 1 - lesson.judge_wrong.mean() > accuracy
    with lesson.says("its interval is tight. Yet the interval misses the truth"):
        assert lesson.high - lesson.low < 0.015 and lesson.high < accuracy
    with lesson.says("With 10,000 phrases all lie below it"):
        assert lesson.ends[1].max() < accuracy
    with lesson.says("With 200 phrases most hold the true accuracy"):
        lows, highs = proportion_confint(np.arange(201), 200, method="wilson")
        holds = (lows <= accuracy) & (accuracy <= highs)
        assert 0.7 < stats.binom.pmf(range(201), 200, lesson.q) @ holds < 0.9


def wrong_labels(lesson):
    marks = lesson.marks_from(lesson.verdicts)
    true, judged = marks["true"], marks.judged
    with lesson.says(r"q = \theta\,\text{Se} + (1-\theta)(1-\text{Sp})"):
        assert np.allclose(judged, true * marks.Se + (1 - true) * (1 - marks.Sp))
    with lesson.says("marks all three models too low, and keeps their order"):
        assert (judged < true).all()
        assert judged.is_monotonic_increasing and true.is_monotonic_increasing
    with lesson.says("each judged accuracy is above the forecast, and the specificity falls"):
        assert (judged > marks["if independent"]).all() and marks.Sp.is_monotonic_decreasing
    own, borrowed = (
        lesson.rogan_gladen(judged["large"], marks.Se[name], marks.Sp[name])
        for name in ("large", "small")
    )
    with lesson.says("you get its true accuracy back"):
        assert own == approx(true["large"])
        assert (own, borrowed) == approx((0.930, 0.940), abs=0.0005)  # finer than the prose
    lesson.quotes(
        "back: about {}%. With the small model's, you get about {}%", 100 * own, 100 * borrowed
    )


def shared_mistakes(lesson):
    wrong, right = lesson.judge_wrong, lesson.right
    ratio = wrong[~right].mean() / wrong[right].mean()
    lesson.quotes("errs about {} times as often where the model errs", ratio)
    shared = np.mean(wrong & ~right)
    with lesson.says(r"= \theta + 2s - e"):
        assert lesson.q == approx(right.mean() + 2 * shared - wrong.mean())
    with lesson.says("shares a tenth of its mistakes by chance"):
        unrelated = np.random.default_rng(0).permutation(wrong)
        assert np.mean(~right[unrelated]) == approx(0.1, abs=0.03)
    with lesson.says("the model is wrong on a tenth of the phrases"):
        assert np.mean(~right) == approx(0.1, abs=0.01)
    with lesson.says("Our language model shares a third"):
        assert shared / wrong.mean() == approx(1 / 3, abs=0.02)
    marks = 100 * lesson.marks_from(lesson.relative)
    lesson.quotes(
        "gives the medium model {}%, where the truth is {}%",
        *marks.loc["medium", ["judged", "true"]],
    )
    with lesson.says("It also puts the medium model above the large one"):
        assert marks.judged.idxmax() == "medium" and marks["true"].idxmax() == "large"


def panel(lesson):
    errors = lesson.panel_errors
    lesson.quotes("Each is trained on {} phrases of its own", len(lesson.train) / 25)
    with lesson.says("it falls almost to zero by nine judges"):
        assert lesson.if_independent[lesson.panel_sizes == 9] < 0.005
    with lesson.says("For our panel it levels off above 10%"):
        assert errors.min() > 0.1
    with lesson.says("The first few judges help, and then the error levels off"):
        assert errors[0] - errors[3] > 0.02 and np.ptp(errors[3:]) < 0.005


def correction(lesson):
    result = corrected_proportion(lesson.passed, lesson.truth)
    with lesson.says("`corrected_proportion` gives the same estimate"):
        assert result.value == approx(lesson.q * lesson.a + (1 - lesson.q) * lesson.b)
    with lesson.says("This interval holds the true accuracy"):
        assert result.low < lesson.right.mean() < result.high
    with lesson.says("covers about 95% of the time with *either* judge"):
        coverage = lesson.studies.xs("coverage", axis=1, level=1)
        assert coverage.loc["corrected"].between(0.935, 0.97).all()
    widths = lesson.studies.xs("mean width", axis=1, level=1)
    saving = 1 - widths.loc["corrected"] / widths.loc["checked alone"]
    with lesson.says("is about a quarter narrower"):
        assert saving["language model"] == approx(0.25, abs=0.02)
    with lesson.says("With the relative it is hardly narrower"):
        assert 0 < saving["relative"] < 0.08
    with lesson.says(r"\text{Sp} = \frac{(1-q)(1-b)}{1-\theta}"):
        b = lesson.right[~lesson.passed].mean()
        specificity = (1 - lesson.q) * (1 - b) / (1 - lesson.right.mean())
        assert specificity == approx(np.mean(~lesson.passed[~lesson.right]))
    with lesson.says("It can fall short with few checks and an accuracy near 1"):
        # This judge passes everything, so only the count of wrong answers among 50 checks varies.
        passed, place = np.ones(10_000), np.arange(10_000)
        found = [
            corrected_proportion(passed, np.where(place < 50, place >= k, np.nan))
            for k in range(51)
        ]
        holds = [one.low <= 0.99 <= one.high for one in found]
        assert stats.binom.pmf(range(51), 50, 0.01) @ holds < 0.93


def explorer(lesson):
    shown = lesson.judge_explorer()
    opening = {"accuracy": 0.8, "sensitivity": 0.9, "specificity": 0.9, "checked": 200}

    def at(**state):
        return shown.set(**opening | state).readout.numbers

    def relative_width(facts):
        return facts["corrected_width"] / facts["checked_width"]

    first, useless = at(), at(specificity=0.1)
    lesson.quotes("The judge reports {}%, and", 100 * first["judged"])
    with lesson.says("all of its own intervals miss"):
        assert first["judge_misses"] == first["studies"]
    lesson.quotes("the judge passes {}% of the answers, right or", 100 * useless["judged"])
    with lesson.says(
        "Nearly all the corrected intervals still hold the truth, and they are as wide"
    ):
        assert useless["corrected_misses"] <= 2
        assert relative_width(useless) == approx(1, abs=0.03)
    with lesson.says("With Se = Sp = 99%, the corrected intervals are less than half as wide"):
        assert relative_width(at(sensitivity=0.99, specificity=0.99)) < 0.5
    lucky = [at(sensitivity=0.95, specificity=0.8, accuracy=one) for one in (0.8, 0.6)]
    lesson.quotes("the judge reports exactly {}%", 100 * lucky[0]["judged"])
    lesson.quotes("to 60%, and it reports {}%", 100 * lucky[1]["judged"])
    with lesson.says("The corrected width roughly halves"):
        narrower = at(checked=800)["corrected_width"]
        assert narrower == approx(first["corrected_width"] / 2, rel=0.05)


def audit(lesson):
    answers, checked = lesson.models["medium"], lesson.checked
    with lesson.says("its whole interval lies above 95%"):
        assert (
            proportion_confint(sum(answers == lesson.relative), 10_000, method="wilson")[0] > 0.95
        )
    low, high, decision = lesson.audit_with_judge(
        answers, lesson.relative, checked, lesson.labels[checked], 0.95
    )
    lesson.quotes("The corrected interval is {}% to {}%", 100 * low, 100 * high)
    with lesson.says('the decision is "reject"'):
        assert decision == "reject"


def budget(lesson):
    passed, right, q = lesson.passed, lesson.right, lesson.q
    a, b = right[passed].mean(), right[~passed].mean()
    within, between = q * a * (1 - a) + (1 - q) * b * (1 - b), (a - b) ** 2 * q * (1 - q)
    with lesson.says("the variance within the strata plus the variance between them"):
        assert within + between == approx(right.var())
    with lesson.says("It is the squared correlation"):
        assert between / right.var() == approx(lesson.r_squared)
    with lesson.says("Stratified sampling can do better"):
        spreads = q * np.sqrt(a * (1 - a)), (1 - q) * np.sqrt(b * (1 - b))
        assert sum(spreads) ** 2 < 0.95 * within  # with checks in proportion to these spreads
    n, judged = lesson.n[lesson.best], lesson.N[lesson.best]
    with lesson.says("At the best split of a budget, one more pound lowers the variance equally"):
        assert judged / n == approx(lesson.ratio, rel=0.03)
    lesson.quotes("About {}% of the money goes on checks", 100 * n / 300)
    with lesson.says("is then below the margin with no judge"):
        assert lesson.margins.min() < lesson.spread / 300**0.5


def going_further(lesson):
    passed, checked = lesson.passed, lesson.checked
    with lesson.says("gives exactly the post-stratified estimate"):
        weight = lesson.a - lesson.b
        estimate = lesson.prediction_powered(passed, checked, lesson.right[checked], weight)
        assert estimate == approx(corrected_proportion(passed, lesson.truth).value)
    with lesson.says("a few checks can still give the wrong order"):
        assert 0.5 < lesson.in_order[50] < 0.9 < lesson.in_order[200] < lesson.in_order[800]


def questions(lesson):
    passed = np.repeat([1, 0], [8000, 2000])
    truth = np.full(10_000, np.nan)
    truth[:160], truth[-40:] = np.arange(160) < 152, np.arange(40) < 10
    lesson.quotes("0.8 × 0.95 + 0.2 × 0.25 = {}%", 100 * corrected_proportion(passed, truth).value)
    truth[:8000] = 1
    lesson.quotes("reports 0.8 + 0.2 × 0.25 = {}%", 100 * corrected_proportion(passed, truth).value)
    lesson.quotes("reports 91.2% ± {}%", 100 * 1.96 * np.sqrt(0.912 * 0.088 / 1e6))
