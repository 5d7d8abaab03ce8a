from dataclasses import replace

import numpy as np
from pytest import approx
from scipy import stats
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import (
    KFold,
    LeaveOneOut,
    PredefinedSplit,
    StratifiedKFold,
    cross_val_score,
)

from helpers.evaluation.resampled_t import corrected_t_interval
from helpers.examples.clinic import simulate_studies
from helpers.explorers import folds


def claims(lesson):
    holding_out(lesson)
    k_folds(lesson)
    explorer(lesson)
    leaks(lesson)
    intervals(lesson)
    pencil(lesson)
    our_images(lesson)
    real_work(lesson)
    bias_and_variance(lesson)
    unstable_learner(lesson)
    tuning(lesson)


def holding_out(lesson):
    lesson.quotes("we own just {} labelled images", len(lesson.X))
    lesson.quotes("made of {} numbers", lesson.X.shape[1])
    with lesson.says("The **training error** is no guide"):
        assert lesson.training_error == 0 and lesson.true_error > 0.01
    lesson.quotes("train on {}, and test on the other {}", len(lesson.y_train), len(lesson.y_test))
    with lesson.says("The answer depends on the choice"):
        assert np.ptp(lesson.held_out_errors) > 2 * lesson.true_error


def k_folds(lesson):
    def tested(splitter):
        return [test.tolist() for _, test in splitter.split(lesson.X)]

    def error_of_commoner_class(splitter):
        right = cross_val_score(DummyClassifier(), np.zeros((80, 1)), [0, 1] * 40, cv=splitter)
        return 1 - right.mean()

    with lesson.says("Shuffle the rows first"):
        assert tested(lesson.shuffled) == tested(KFold(5, shuffle=True, random_state=0))
        assert tested(lesson.shuffled) != tested(KFold(5, shuffle=True, random_state=1))
    with lesson.says("scikit-learn has that loop in one call"):
        by_library = 1 - cross_val_score(lesson.model, lesson.X, lesson.y, cv=lesson.shuffled)
        assert lesson.fold_errors == approx(by_library)
    lesson.quotes("Only {} of our images are zeros", lesson.y.sum())
    with lesson.says("A fold with no zeros has no recall"):
        assert min(lesson.zeros_in_folds["KFold"]) == 0
    with lesson.says("a rare class is spread evenly"):
        assert np.ptp(lesson.zeros_in_folds["StratifiedKFold"]) <= 1
    with lesson.says("100%, though its true error is 50%"):
        assert error_of_commoner_class(LeaveOneOut()) == 1
    with lesson.says("Stratified folds give 50%"):
        assert error_of_commoner_class(StratifiedKFold(10)) == 0.5


def explorer(lesson):
    _, scans, features = lesson.studies.scans.shape
    patients = len(set(lesson.studies.patients))
    lesson.quotes("has {} scans: {} from each of {} patients", scans, scans / patients, patients)
    lesson.quotes("A scan has {} Gaussian features", features)

    truths, estimates = folds._simulate()
    by_scan, by_patient = folds.BY_SCAN, folds.BY_PATIENT
    means = {design: found.mean() for design, found in estimates.items()}
    with lesson.says("At dependence 0, the estimates scatter around the true error"):
        assert means[0, 10, by_scan] == approx(truths[0], abs=0.01)
    with lesson.says("they are pessimistic, because each model trains on only half"):
        assert means[0, 2, by_scan] > truths[0] + 0.02
    with lesson.says("move K from 2 to 80, to see the bias go and the spread stay"):
        assert means[0, 80, by_scan] == approx(truths[0], abs=0.01)
        assert estimates[0, 80, by_scan].std() > 0.75 * estimates[0, 2, by_scan].std()
    with lesson.says("As the dependence grows, the true error **rises**"):
        assert np.all(np.diff(list(truths.values())) > 0)
    with lesson.says("Yet the estimate **falls**"):
        assert np.all(np.diff([means[dependence, 5, by_scan] for dependence in truths]) < 0)
    with lesson.says("More folds make that worse"):
        assert means[0.6, 2, by_scan] > means[0.6, 5, by_scan] > means[0.6, 80, by_scan]
    with lesson.says("the amber scans disappear, and so does the optimistic bias"):
        assert means[0.6, 5, by_patient] >= truths[0.6]
    with lesson.says("The estimates also spread more widely"):
        assert estimates[0.6, 5, by_patient].std() > 1.3 * estimates[0.6, 5, by_scan].std()


def leaks(lesson):
    with lesson.says("These errors are far below 50%"):
        assert max(lesson.leaky) < 0.3
    with lesson.says("That is 50%, apart from the chance variation in 100 rows"):
        assert np.mean(lesson.leak_free) == approx(0.5, abs=0.04)
    with lesson.says("With the copies mixed, the detector looks flawless"):
        assert lesson.mixed == 0 and lesson.grouped > 0.01
    with lesson.says("On the population it is about as good as before"):
        assert lesson.on_population == approx(lesson.true_error, abs=0.003)


def intervals(lesson):
    lesson.quotes(
        "At $J = 10$, the multiplier is {}, not {}", stats.t.isf(0.025, 9), stats.norm.isf(0.025)
    )
    lesson.quotes("With ten repeats $J = {}$", lesson.errors.shape[1])
    with lesson.says("the naive interval becomes about a third as wide, with no new data at all"):
        once, ten_times = (lesson.fold_intervals(lesson.errors[:, :J], 0) for J in (10, 100))
        assert np.ptp(ten_times, 0).mean() / np.ptp(once, 0).mean() == approx(1 / 3, abs=0.07)
    train, test = next(lesson.repeated.split(lesson.studies.labels, lesson.studies.labels))
    lesson.quotes("A split tests on {} rows and trains on {}", len(test), len(train))
    first, second, *_ = (rows for rows, _ in KFold(10).split(range(80)))
    shared = len(np.intersect1d(first, second)) / len(first)
    lesson.quotes("any two splits share {} ninths of their training rows", 9 * shared)
    with lesson.says("About half of the short naive intervals miss the true error"):
        assert 0.4 <= covers(lesson, lesson.errors[:100], 0, lesson.truth) <= 0.6
    with lesson.says("Only a few of the corrected ones do"):
        assert covers(lesson, lesson.errors[:100], 8 / 72, lesson.truth) > 0.9

    naive, corrected = lesson.coverage["naive"], lesson.coverage["corrected"]
    with lesson.says(
        "a little too narrow with one repeat, and misses about half of the time with ten"
    ):
        assert 0.88 < naive[1] < 0.94 and 0.4 < naive[10] < 0.6
    with lesson.says("The corrected one stays near 95% here"):
        assert corrected.between(0.93, 0.985).all()


def pencil(lesson):
    def standard_error(J, ratio=0):
        return 12 * np.sqrt(1 / J + ratio)

    lesson.quotes("standard deviation of 12 percentage points, so $v = {}$", 12**2)
    lesson.quotes("The ratio is 10/90 = 1/{}", 90 / 10)
    lesson.quotes(r"Naive, $12\sqrt{1/10} = {}$", standard_error(10))
    lesson.quotes(r"Corrected, $12\sqrt{1/10 + 1/9} = {}$", standard_error(10, 1 / 9))
    lesson.quotes(r"Naive, $12\sqrt{1/100} = {}$", standard_error(100))
    lesson.quotes(r"Corrected, $12\sqrt{1/100 + 1/9} = {}$", standard_error(100, 1 / 9))
    with lesson.says("the corrected one to $12/3 = 4$"):
        assert standard_error(np.inf, 1 / 9) == approx(4)
    with lesson.says(r"A test set of 100 gives $\sqrt{20 \times 80/100} = 4$ too"):
        assert stats.binom.std(100, 0.2) == approx(4)


def our_images(lesson):
    with lesson.says("`corrected_t_interval` computes the corrected interval for one data set"):
        worked = np.array([[0.02, 0.04, 0, 0.06, 0.03]])
        by_helper = corrected_t_interval(worked[0], n_train=80, n_test=20)
        ends = np.ravel(lesson.fold_intervals(worked, 20 / 80))
        assert ends == approx([by_helper.low, by_helper.high])
    with lesson.says("it is higher than our first five folds gave"):
        assert lesson.answer.value > np.mean(lesson.fold_errors) + 0.005
    lesson.quotes(", [{}, {}],", lesson.answer.low, lesson.answer.high)
    with lesson.says("the interval holds the learner's true error"):
        assert lesson.answer.low < np.mean(lesson.others) < lesson.answer.high
    lesson.quotes("by the mean of the {} other models", len(lesson.others))
    with lesson.says("it rests on a handful of errors"):
        assert 200 * lesson.answer.value < 8
    with lesson.says("the worst makes about twice the errors of the best"):
        assert 1.7 < max(lesson.others) / min(lesson.others) < 2.6


def covers(lesson, errors, ratio, truth):
    lows, highs = lesson.fold_intervals(errors, ratio)
    return np.mean((lows <= truth) & (truth <= highs))


def real_work(lesson):
    with lesson.says("and report a fine result"):
        assert lesson.reported < 0.2
    X, y = lesson.clinic_X, lesson.clinic_y
    error, high, is_shown = lesson.judge_recipe(X, y, lesson.clinic_patients, 0.3)
    lesson.quotes("gives a CV error of {}% and an upper end of {}%", 100 * error, 100 * high)
    with lesson.says("The answer is no: twenty patients do not even show that the learner beats"):
        assert not is_shown and high > 0.5
    error, high, is_shown = lesson.judge_recipe(X, y, np.arange(80), 0.3)
    lesson.quotes("you get a CV error of {}%, an upper end of {}%", 100 * error, 100 * high)
    with lesson.says("and a yes. That yes is wrong"):
        assert is_shown

    many = simulate_studies(1000, dependence=0.6, rng=1)
    gaps = stats.ttest_ind(many.scans[:, :40], many.scans[:, 40:], axis=1).statistic
    kept = np.argsort(-np.abs(gaps))[:, None, :5]
    five = replace(many, scans=np.take_along_axis(many.scans, kept, axis=2))
    lesson.quotes("true error is about {}%", 100 * five.true_errors().mean(), rel=1 / 36)
    # The exercise's kind of interval keeps its promise when whole patients are assigned to folds.
    with lesson.says("the upper end of its corrected 95% interval"):
        errors = many.fold_errors(PredefinedSplit(many.patients % 5))
        assert covers(lesson, errors, 1 / 4, many.true_errors().mean()) > 0.94


def bias_and_variance(lesson):
    bias, spread = lesson.quality["bias"], lesson.quality["standard deviation"]
    with lesson.says("Cross-validation's estimates spread half as widely as one split's"):
        assert spread["one split, 64 + 16"] / spread["5 folds"] == approx(2, abs=0.2)
    lesson.quotes("One split of {} rows spreads twice as widely", 80 / 5)
    lesson.quotes("They rest on all 80 rows, not {}", 80 / 5)
    with lesson.says("A small $K$ is pessimistic"):
        assert bias["2 folds"] > bias["5 folds"] > bias["10 folds"] and bias["2 folds"] > 2
    with lesson.says("By ten folds, that bias has nearly gone"):
        assert bias[["10 folds", "leave-one-out"]].abs().max() < 0.5
    for kind in "5 folds", "10 folds", "leave-one-out":
        lesson.quotes("It stays near {} points", spread[kind])
    lesson.quotes(
        r"$\sqrt{{} \times {}/80}$, or {} points",
        lesson.truth,
        1 - lesson.truth,
        100 * stats.binom.std(80, 0.2) / 80,
    )
    with lesson.says("so far it has spread no more than ten folds"):
        assert spread["leave-one-out"] <= spread["10 folds"]


def unstable_learner(lesson):
    spread, few, truth = lesson.unstable.std(), lesson.few, lesson.unstable_truth
    with lesson.says("leave-one-out spreads nearly twice as widely as five folds"):
        assert 1.65 < spread["leave-one-out"] / spread["5 folds"] < 2
    with lesson.says("spreads far more widely than five or ten folds"):
        assert spread["leave-one-out"] > 1.4 * spread["10 folds"]
    with lesson.says("All three centre on the true error"):
        assert np.allclose(lesson.unstable.mean(), truth, atol=0.015)

    gaps = np.sort(np.abs(few.scans[:, 40:].mean(axis=1) - few.scans[:, :40].mean(axis=1)))
    lead, estimates = gaps[:, -1] - gaps[:, -2], lesson.unstable["leave-one-out"]
    with lesson.says("the rows that put it ahead. So the estimate is too low"):
        assert estimates[lead > 0.1].mean() < truth - 0.07
    with lesson.says("worse on that very row. So the estimate is too high"):
        assert estimates[lead < 0.02].mean() > truth + 0.1

    splits = lesson.repeated.split(few.labels, few.labels)
    errors = np.transpose(
        [few.mistakes(lesson.best_feature, *split).mean(axis=1) for split in splits]
    )
    with lesson.says("it covers only about 85 to 90% of the time"):
        assert 0.84 < covers(lesson, errors, 1 / 9, truth) < 0.91


def tuning(lesson):
    with lesson.says("In one call, that is `cross_val_score(search, X, y, cv=folds)`"):
        in_one_call = 1 - cross_val_score(lesson.search, lesson.X, lesson.y, cv=lesson.folds)
        assert lesson.outer_errors == approx(in_one_call)
    optimism = lesson.tuned_truth - lesson.tuned["winner's CV error"].mean()
    lesson.quotes("The winner's CV error is about {} percentage points too low", 100 * optimism)
    with lesson.says("The nested estimate is right on average, to about a point"):
        assert lesson.tuned["nested CV error"].mean() == approx(lesson.tuned_truth, abs=0.01)
