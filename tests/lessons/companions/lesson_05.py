import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import f1_score, roc_auc_score

from helpers.evaluation.out_of_bag import OutOfBagErrors


def claims(lesson):
    resampling(lesson)
    explorer(lesson)
    promise(lesson)
    no_errors(lesson)
    pencil(lesson)
    patients(lesson)
    skewness(lesson)
    out_of_bag(lesson)
    contest(lesson)
    little_bootstraps(lesson)


def resampling(lesson):
    estimate = f1_score(lesson.labels, lesson.decisions)
    truth = f1_score(lesson.all_labels, lesson.all_decisions)
    with lesson.says("2 TP / (2 TP + FP + FN)"):
        assert lesson.f1(lesson.labels, lesson.decisions) == approx(estimate)
    with lesson.says("We are a little off"), lesson.says("the resamples lies to the left"):
        assert 0.01 < truth - estimate < 0.03
    with lesson.says("That is close to the answer from fresh test sets"):
        assert np.std(lesson.resampled) == approx(np.std(lesson.fresh), rel=0.25)
    lesson.quotes(", which was {}", np.std(lesson.fresh))
    with lesson.says("resamples gather around *our estimate*"):
        assert np.mean(lesson.resampled) == approx(estimate, abs=0.003)
    with lesson.says("fresh test sets around *the true F1*"):
        assert np.mean(lesson.fresh) == approx(truth, abs=0.003)
    with lesson.says("The interval holds the true F1"):
        assert lesson.f1_interval[0] < truth < lesson.f1_interval[1]
    lesson.quotes(", which is {}", truth)

    rng, picks = np.random.default_rng(0), (1000, 250)
    whole, quarter = (rng.choice(lesson.labels, (1000, size)).mean(axis=1).std() for size in picks)
    with (
        lesson.says("resamples of $n/4$ rows"),
        lesson.says("It is about twice as wide as it should be"),
    ):
        assert quarter / whole == approx(2, abs=0.2)


def explorer(lesson):
    shown = lesson.bootstrap_explorer(lesson.population)

    def test_sets(n, resamples):
        return pd.DataFrame(
            shown.set(n=n, resamples=resamples, test_set=k).readout.numbers for k in range(1, 21)
        )

    opening = test_sets(1000, 1000)
    width = opening["width"].mean()
    with lesson.says("They do not narrow the interval"):
        assert test_sets(1000, 5000)["width"].mean() == approx(width, rel=0.03)
    with lesson.says("five times the images give a little under half the width"):
        assert 0.4 < test_sets(5000, 1000)["width"].mean() / width < 0.5
    with lesson.says("Most intervals cover the true F1"):
        assert opening["true_f1"].between(opening["low"], opening["high"]).sum() >= 16

    flawless = shown.set(n=200, test_set=6).readout
    with (
        lesson.says("Set $n = 200$ and step through them again. Test set 6 holds no error"),
        lesson.says("Set n = 200 and choose test set 6: it has no error"),
    ):
        assert flawless.numbers["errors"] == 0 and "no error" in flawless.named
    with lesson.says("its interval shrinks to the single point 1"):
        assert flawless.numbers["low"] == flawless.numbers["high"] == 1
    with (
        lesson.says("Test set 9 is so unlucky that its interval reaches below 0.7"),
        lesson.says("Test set 9 is the unlucky one"),
    ):
        assert 0.6 <= shown.set(n=200, test_set=9).readout.numbers["low"] < 0.7
    shown.set(n=1000, test_set=1)  # its controls are moved next, and B moves nothing without errors


def promise(lesson):
    small, middle, large = (row for _, row in lesson.promise.iterrows())
    errors = "errors in a test set"
    lesson.quotes("With about {} errors in a test set", large[errors], rel=0.03)
    with lesson.says("the coverage is close to 95%"):
        assert 0.935 < large["covers"] < 0.965
    with lesson.says("With 10 errors it falls a little short"):
        assert middle[errors] == approx(10, rel=0.03) and 0.91 < middle["covers"] < 0.945
    lesson.quotes("With 2 errors, about one interval in {} misses", 1 / (1 - small["covers"]))
    with lesson.says("With 2 errors, about"), lesson.says("nearly every miss is optimistic"):
        assert small[errors] == approx(2, rel=0.03) and small["too high"] > 9 * small["too low"]
    with lesson.says("Here it moves both ends a little down"):
        moves = np.subtract(lesson.f1_intervals["BCa"], lesson.f1_intervals["percentile"])
        assert np.all((moves > -0.015) & (moves < 0))


def no_errors(lesson):
    with lesson.says("The bootstrap claims certainty"):
        assert tuple(lesson.flawless.confidence_interval) == (0, 0)
    with lesson.says("the true error may be one in four"):
        assert lesson.proportion_confint(0, 12, method="beta")[1] == approx(0.264648, abs=1e-6)
    with (
        lesson.says("when all the resamples are alike, it cannot be computed"),
        pytest.warns((stats.DegenerateDataWarning, RuntimeWarning)),
    ):
        assert np.isnan(stats.bootstrap((np.zeros(12),), np.mean, rng=0).confidence_interval.low)


def pencil(lesson):
    resample = stats.binom(10, 0.1)
    lesson.quotes("0.9^{10-k}$ gives {}, {}, {} and {}", *resample.pmf(range(4)))
    lesson.quotes("The cumulative probabilities are {}, {}, {} and {}", *resample.cdf(range(4)))
    low, high = resample.ppf([0.025, 0.975])
    with lesson.says("They pass 0.025 at no errors, and 0.975 at three"):
        assert (low, high) == (0, 3)
    lesson.quotes("The interval is [{}, {}]", low / 10, high / 10)
    at_most_one = stats.binom.cdf(1, 10, 1 / 3)
    lesson.quotes(r"$(2/3)^{10} + 10\,(1/3)(2/3)^9 = {}$", at_most_one)
    with lesson.says("give [0, 0] or [0, 0.3], and both miss 1/3. So the coverage is below 90%"):
        assert high / 10 < 1 / 3 and 1 - at_most_one < 0.9


def patient_coverage(count):
    """Of resampling scans, and of resampling patients, in the lesson's simulated population."""
    rng, covered = np.random.default_rng(0), []
    for _ in range(500):
        scans = rng.integers(5, 26, size=count)
        errors = rng.binomial(scans, rng.beta(0.3, 2.7, size=count))
        drawn = rng.integers(count, size=(500, count))
        by_scan = rng.binomial(scans.sum(), errors.sum() / scans.sum(), 500) / scans.sum()
        by_patient = errors[drawn].sum(axis=1) / scans[drawn].sum(axis=1)
        lows, highs = np.quantile([by_scan, by_patient], [0.025, 0.975], axis=1)
        covered.append((lows <= 0.1) & (highs >= 0.1))
    return np.mean(covered, axis=0)


def patients(lesson):
    lesson.quotes("than others, and the true error is {}%", 100 * stats.beta.mean(0.3, 2.7))
    by_scan, rng = lesson.by_scan.confidence_interval, np.random.default_rng(0)
    with lesson.says("at most 9%. This interval says yes"):
        assert by_scan.high < 0.09
    low, high, is_shown = lesson.patient_bootstrap(
        lesson.scan_wrong, lesson.scan_patients, 0.95, 0.09, rng
    )
    lesson.quotes("0.95, 0.09, rng)` gives about [{}, {}]", low, high, rel=0.028)
    with lesson.says("That is about twice as wide"):
        assert (high - low) / np.ptp(by_scan) == approx(2, abs=0.25)
    with lesson.says("the answer is no: the data do not show an error of 9% or less"):
        assert not is_shown
    with lesson.says("whole patients gives an interval about twice as wide, and says no"):
        assert (high - low) / np.ptp(by_scan) == approx(2, abs=0.25) and not is_shown
    with lesson.says("about 6 times in 10, and resampling patients about 9 in 10"):
        assert patient_coverage(60) == approx([0.6, 0.9], abs=0.04)
    with lesson.says("With only 20, expect the interval to be too narrow still"):
        assert patient_coverage(20)[1] < 0.92


def skewness(lesson):
    lesson.quotes("lies between ${}$ and ${}$", *lesson.z)
    with lesson.says("That is the interval that scipy gave us"):
        assert np.quantile(lesson.values, lesson.cuts) == approx(lesson.f1_intervals["BCa"])
    with lesson.says(
        "Their $d_i$ are large and negative, and outweigh the rest when cubed, so $a < 0$"
    ):
        errors = lesson.labels != lesson.decisions
        assert lesson.a < 0 and lesson.d[errors].max() < -5 * np.abs(lesson.d[~errors]).max()
    with lesson.says("We compute the AUC from ranks"):
        area = lesson.auc(lesson.scores[~lesson.labels], lesson.scores[lesson.labels])
        assert area == approx(roc_auc_score(lesson.labels, lesson.scores))
        assert lesson.auc(np.array([1.0, 2.0]), np.array([2.0, 3.0])) == 0.875  # a tie counts half
        assert lesson.auc(np.array([1e-15, 3e-15]), np.array([4e-15, 2e-15])) == 0.75
    with lesson.says("BCa reaches further down than the other two"):
        assert min(lesson.auc_intervals, key=lambda name: lesson.auc_intervals[name][0]) == "BCa"

    with lesson.says("Gaussian scores whose true AUC is 0.9"):
        assert stats.norm.cdf(lesson.gap / np.sqrt(2)) == approx(0.9)
    percentile, bca = lesson.coverage.loc["percentile"], lesson.coverage.loc["BCa"]
    with lesson.says("With so few cases, both fall a little short"):
        assert percentile["covers"] < bca["covers"] < 0.95
    with lesson.says("Most of the percentile interval's misses are optimistic"):
        assert percentile["too high"] > 3 * percentile["too low"]
    with lesson.says("BCa about halves those"):
        assert 0.35 < bca["too high"] / percentile["too high"] < 0.65


def out_of_bag(lesson):
    lesson.quotes(r"\approx e^{-1} = {}$", np.exp(-1))
    lesson.quotes("a bag holds about {}% of the rows", 100 * lesson.share_in_bag, rel=0.0047)
    lesson.quotes("saw only about {}% of the rows", 100 * (1 - np.exp(-1)))
    lesson.quotes("A data set has {} independent scans", len(lesson.X))
    with lesson.says("The training error is too low"):
        assert lesson.training_error < lesson.true_error
    with lesson.says("`out_of_bag_errors` does all of this"):
        helper = lesson.out_of_bag_errors(lesson.model, lesson.X, lesson.y, n_resamples=50, rng=0)
        assert helper.point632_plus == approx(lesson.point632_plus)
    on_noise = OutOfBagErrors(training=0, out_of_bag=0.5, no_information=0.5)
    with lesson.says(r"$0.368 \times 0 + 0.632 \times 0.5 = 0.316$"):
        assert on_noise.point632 == approx(0.316)
    with lesson.says("$R$ and $w$ are near 1: the training error is ignored"):
        assert on_noise.point632_plus == approx(0.5)


def contest(lesson):
    for splits in lesson.bags, lesson.folds:
        lesson.quotes("Each method gets {} fits: {} bags", len(splits), len(lesson.bags))
    lesson.quotes("disagrees with half of them, and $g = {}$", lesson.y.mean())
    quality = pd.DataFrame(lesson.quality)
    bias, rms = (quality.xs(part, axis=1, level=1) for part in ("bias", "RMS"))
    with lesson.says("**Cross-validation has little bias** with all three learners"):
        assert bias.loc["cross-validation"].abs().max() < 1.5
    with lesson.says("**Out-of-bag is pessimistic**, most of all for the nearest mean"):
        assert bias.loc["out-of-bag"].min() > 0.5
        assert bias.loc["out-of-bag"].idxmax() == "nearest mean"
    with lesson.says("it has the lowest RMS for the other two"):
        assert rms.idxmin().tolist() == [".632", "out-of-bag", "out-of-bag"]
    share = rms.loc[".632+"] / rms.loc["cross-validation"]
    lesson.quotes("a lower RMS than cross-validation for {} learners", np.sum(share < 1))
    with lesson.says('It gains a little for the nearest mean, and a lot for "best feature"'):
        assert 0.8 < share["nearest mean"] < 0.95 and share["best feature"] < 0.6
    with lesson.says("For the nearest neighbour, .632+ loses"):
        assert share["nearest neighbour"] > 1.05
    memoriser = bias["nearest neighbour"]
    with lesson.says("For the nearest neighbour, .632 lies far too low"):
        assert memoriser[".632"] < -10
    lesson.quotes("most of .632's optimistic bias, but about {} points remain", -memoriser[".632+"])


def little_bootstraps(lesson):
    width = lesson.wilson[1] - lesson.wilson[0]
    with lesson.says("Each interval has the right *width*"):
        assert np.allclose(np.diff(lesson.ends), width, rtol=0.3)
    with lesson.says("its *position* comes from only $b$ rows, and is far off"):
        assert np.ptp(lesson.own) > 3 * width
    with lesson.says("Its interval agrees with Wilson's"):
        assert np.allclose(
            (lesson.little.low, lesson.little.high), lesson.wilson, atol=0.05 * width
        )
    with lesson.says("That is close to the promised 95%"):
        assert 0.92 <= np.mean(lesson.covered) <= 0.98

    plain, little = lesson.cost.to_numpy().T
    lesson.quotes("every resample holds about {} distinct ones", round(plain[-1], -3))
    with lesson.says("Ten times the data cost the plain bootstrap ten times the work"):
        assert np.allclose(plain[1:] / plain[:-1], 10, rtol=0.02)
    with lesson.says(r"They cost the little bootstraps only $10^{0.7} \approx 5$ times"):
        assert np.allclose(little[1:] / little[:-1], 5, rtol=0.02)
    lesson.quotes("as many resamples as a plain bootstrap with $B = {}$", 10 * 100)
    with lesson.says("the ratio doubles at each step: from about 10 to about 40"):
        assert np.allclose(plain / little, [10, 20, 40], rtol=0.02)
