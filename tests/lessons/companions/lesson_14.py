import numpy as np
from pytest import approx
from scipy.special import expit, logit
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

from helpers import SequenceTest
from helpers.sequences.rate_curves import rate_curve


def balanced(labels, scores):
    return rate_curve(SequenceTest(scores[labels == 0], scores[labels == 1])).balanced_rate


def gaps(labels, chances, bins=10):
    return np.subtract(*calibration_curve(labels, chances, n_bins=bins))


def claims(lesson):
    about_the_chances(lesson)
    about_the_losses(lesson)
    about_recalibration(lesson)
    about_the_prior(lesson)
    about_transformations(lesson)
    about_the_best_transformation(lesson)
    about_the_gain(lesson)
    about_the_comparison(lesson)
    about_the_coverage(lesson)


def about_the_chances(lesson):
    y, linear, quadratic = lesson.y_test, *lesson.chances.values()
    with lesson.says("The two are about equally common"):
        assert y.mean() == approx(0.5, abs=0.02) and lesson.y_cal.mean() == approx(0.5, abs=0.02)
    with lesson.says("The quadratic detector ranks the images slightly better"):
        assert 0 < roc_auc_score(y, lesson.t_raw) - roc_auc_score(y, lesson.t_linear) < 0.01
    near_linear, near_quadratic = (y[(p >= 0.85) & (p < 0.95)] for p in (linear, quadratic))
    with lesson.says("The linear detector is about right"):
        assert near_linear.mean() == approx(0.9, abs=0.04)
    with lesson.says("says 90%, the digit is more often even than odd"):
        assert near_quadratic.mean() < 0.5
    with lesson.says("only a few dozen such images"):
        assert 24 <= len(near_quadratic) < 50
    with lesson.says("The linear detector follows the diagonal"):
        assert np.abs(gaps(y, linear)).max() < 0.12
    with lesson.says("several neighbouring points far below the diagonal"):
        assert gaps(y, quadratic)[6:9].max() < -0.25
    lesson.quotes(r"\sqrt{0.5 \times 0.5 / 16} = {}$", np.sqrt(0.5 * 0.5 / 16))
    with lesson.says("puts nearly every image in an end bin"):
        assert np.mean((quadratic < 0.1) | (quadratic > 0.9)) > 0.95
    mistakes = 1000 * (1 - y[lesson.sure].mean())
    lesson.quotes("one mistake in a thousand, and makes about {}", mistakes, rel=0.1)


def about_the_losses(lesson):
    y, linear, quadratic = lesson.y_test, *lesson.chances.values()
    with lesson.says("By the Brier score the quadratic detector is a little worse"):
        assert 1 < brier_score_loss(y, quadratic) / brier_score_loss(y, linear) < 1.25
    with lesson.says("had the worst Brier score in our table"):
        assert brier_score_loss(y, quadratic) < 0.25
    with lesson.says("By the log loss it is worse than always predicting 50%"):
        assert log_loss(y, quadratic) > np.log(2)
    lesson.quotes("caps it at about {},", log_loss([0], [1.0], labels=[0, 1]))

    labels, stated = np.repeat([1, 0], [7, 3]), np.linspace(0, 1, 11)[:, None]
    with lesson.says("your expected Brier score is $(p - q)^2 + q(1 - q)$"):
        brier = np.mean((stated - labels) ** 2, axis=1)
        assert brier == approx((stated[:, 0] - 0.7) ** 2 + 0.7 * 0.3)
    distance = np.mean(abs(stated - labels), axis=1)
    with lesson.says("0.7(1 - p) + 0.3p = 0.7 - 0.4p"):
        assert distance == approx(0.7 - 0.4 * stated[:, 0])
    lesson.quotes(
        "probability costs {}, while predicting $p = 1$ costs only {}", *distance[[7, 10]]
    )


def about_recalibration(lesson):
    y, platt, stairs = lesson.y_test, *lesson.recalibrated.values()
    lesson.quotes("divides every score by about {}", 1 / lesson.platt.coef_.item(), rel=1 / 15)
    with lesson.says("Both methods remove most of the quadratic detector's log loss"):
        assert max(log_loss(y, stairs), log_loss(y, platt)) < (
            log_loss(y, lesson.chances["quadratic"]) / 4
        )
    with lesson.says("Platt's line does less well"):
        assert log_loss(y, stairs) < log_loss(y, platt)
    with lesson.says("the staircase now beats the linear detector on both losses"):
        for loss in brier_score_loss, log_loss:
            assert loss(y, stairs) < loss(y, lesson.chances["linear"])
    with lesson.says("the isotonic one stays closer"):
        assert np.abs(gaps(y, stairs)).mean() < np.abs(gaps(y, platt)).mean()
    with lesson.says("diagram there looks perfect"):
        assert np.abs(gaps(lesson.y_cal, lesson.isotonic.predict(lesson.t_cal))).max() < 0.002
    at_0, at_50, at_100 = logit(lesson.isotonic.predict([0, 50, 100]))
    with lesson.says("a score of 100 is hardly better evidence than one of 50"):
        assert at_100 - at_50 < (at_50 - at_0) / 10
    with lesson.says("Its staircase is ours without the two limits"):
        assert lesson.p_joined == approx(stairs, abs=0.01)

    orders = np.random.default_rng(0).permuted(np.tile(np.arange(5000), (20, 1)), axis=1)

    def platt_wins(m, order):
        return np.less(*lesson.recalibration_losses(lesson.t_cal[order], lesson.y_cal[order], m))

    with lesson.says("With 2,500 labels, choose isotonic regression: it wins shuffle after"):
        assert not any(platt_wins(2500, order) for order in orders[:5])
    with (
        lesson.says("With 50, the winner changes with the shuffle"),
        lesson.says("50 labels give no clear winner"),
    ):
        assert 0.2 < np.mean([platt_wins(50, order) for order in orders]) < 0.8


def about_the_prior(lesson):
    rare = lesson.y_test[lesson.kept]
    with lesson.says(
        "With one odd digit in ten, the probabilities as fitted lie far below the diagonal"
    ):
        assert rare.mean() == approx(0.1, abs=0.005)
        assert gaps(rare, lesson.as_fitted, 5)[1:4].max() < -0.2
    before, after = (np.abs(gaps(rare, p, 5)) for p in (lesson.as_fitted, lesson.corrected))
    with lesson.says("The corrected ones lie much nearer"):
        assert np.all(after < before / 2)
    with lesson.says("middle bins hold few images"):
        assert np.histogram(lesson.corrected, 5, (0, 1))[0][2:4].max() < 100
    in_ten, in_a_hundred = lesson.move_prior(0.9, 0.5, np.array([0.1, 0.01]))
    with lesson.says("a predicted 90% now means 50%"):
        assert in_ten == approx(0.5)
    with lesson.says(r"$9 \times 1/99 = 1/11$, so the probability is $1/12$"):
        assert in_a_hundred == approx(1 / 12)
    lesson.quotes("$1/12$, or about {}%", 100 * in_a_hundred)


def about_transformations(lesson):
    y, t, rates = lesson.y_cal, lesson.t_cal, lesson.rates
    typical = np.median(np.abs(t))
    lesson.quotes("Lower the typical size from {} to 3", typical, rel=0.2)
    with lesson.says("The log loss falls to a fraction of what it was"):
        assert log_loss(y, expit(3 * t / typical)) < log_loss(y, expit(40 * t / typical)) / 4
    raw, root, vote = (balanced(y, np.sign(t) * np.abs(t) ** k) for k in (1, 0.5, 0.1))
    lesson.quotes(
        "about {} on the calibration set, and about {} on the test set",
        raw,
        rates["quadratic, raw"],
    )
    with lesson.says("lower $k$ to 0.5. The rate rises by over a third"):
        assert root > 4 / 3 * raw
    with lesson.says("Go on to $k = 0.1$, and the rate falls again"):
        assert vote < 0.9 * root
    with lesson.says("A few raw scores are huge and on the wrong side"):
        assert np.sum((np.abs(t) > 3 * typical) & ((t > 0) != y)) in range(2, 50)

    needed = [np.log(1e6) / rates[name] for name in ("quadratic, raw", "linear")]
    with lesson.says("asks for about 34 images against 20"):
        assert needed == approx([34, 20], abs=0.6)
    with lesson.says("they have exactly the raw rate"):
        assert rates["Platt log-odds"] == approx(rates["quadratic, raw"])
    with lesson.says(
        "0 and 9 have a higher mean than 4 and 4, but their square roots, 0 and 3, have a"
    ):
        pairs = np.array([[0, 9], [4, 4]])
        assert pairs.mean(axis=1).argmax() == 0 and np.sqrt(pairs).mean(axis=1).argmax() == 1
    aucs = [
        roc_auc_score(lesson.y_test, t) for t in (lesson.t_raw, lesson.recalibrated["isotonic"])
    ]
    with lesson.says("Its AUC moves very slightly"):
        assert 0 < abs(aucs[0] - aucs[1]) < 0.001


def about_the_best_transformation(lesson):
    """A score with four values, which the two classes take with these frequencies."""
    counts0, counts1 = np.array([50, 25, 20, 5]), np.array([2, 28, 20, 50])
    labels = np.repeat([0, 1], 100)
    values = np.repeat(np.tile(np.arange(4), 2), np.append(counts0, counts1))
    best = balanced(labels, np.log(counts1 / counts0)[values])
    with lesson.says("no function of the score has a higher rate than the log-odds of H1 given"):
        # The Chernoff information is the limit for any test of these scores.
        s = np.linspace(0, 1, 1001)[:, None]
        sums = np.sum(counts0 ** (1 - s) * counts1**s, axis=1) / 100
        assert best == approx(-np.log(sums.min()), rel=1e-4)
    with lesson.says("A calibrated curve can lose information"):
        merged = values // 2
        calibrated = np.bincount(merged, labels) / np.bincount(merged)
        assert balanced(labels, logit(calibrated)[merged]) < best / 2


def about_the_gain(lesson):
    names = "quadratic, raw", "quadratic, clipped", "isotonic log-odds"
    kept, left_out = (
        np.array([rates[name] for name in names]) for rates in (lesson.rates, lesson.rates_without)
    )
    typical = np.median(np.abs(lesson.t_cal))
    lesson.quotes("We take {} because it is about the median absolute score", typical, rel=0.05)
    lesson.quotes("raises the rate from {} to {}", kept[0], kept[2])
    lesson.quotes("Clipping alone reaches {}", kept[1])
    with lesson.says("most of the gain comes from limiting"), lesson.says("gave most of the gain"):
        for raw, clipped, isotonic in kept, left_out:
            assert 0.7 < (clipped - raw) / (isotonic - raw) < 1
    lesson.quotes("one image in {}, the raw rate is {}", len(lesson.y_test), left_out[0])
    with lesson.says("the other two rates hardly move"):
        assert left_out[1:] == approx(kept[1:], abs=0.015)
    gains = (100 * (rates[2] / rates[0] - 1) for rates in (kept, left_out))
    lesson.quotes(
        "raises the raw rate by about {}% if we keep the image, and about {}% if we leave it out",
        *gains,
        rel=0.05,
    )


def about_the_comparison(lesson):
    y, boot = lesson.y_test, lesson.boot
    for name in "linear", "quadratic, raw", "isotonic log-odds":
        t = lesson.scores[name]
        classes = t[y == 0], t[y == 1]
        equal = [np.full((1, len(one)), 1 / len(one)) for one in classes]
        on_the_grid = lesson.resampled_rates(*classes, equal)[0]
        with lesson.says("only fall short of $I^*$, and on our test scores it falls short by less"):
            assert on_the_grid / lesson.rates[name] <= 1 + 1e-9
        with lesson.says("it falls short by less than 1%"):
            assert on_the_grid / lesson.rates[name] > 0.99
        counts = [np.rint(table[0] * table.shape[1]).astype(int) for table in lesson.shares]
        resample = SequenceTest(*map(np.repeat, classes, counts))
        with lesson.says("finds the balanced rate of every resample at once"):
            assert boot[name][0] == approx(rate_curve(resample).balanced_rate, rel=0.01)
        test = SequenceTest(*classes)
        at = test.rates(rate_curve(test).balanced_gamma)
        with lesson.says("Ours are in the hundreds"):
            assert 200 < min(at.ess0, at.ess1) < 1000

    linear, raw, stairs = boot["linear"], boot["quadratic, raw"], boot["isotonic log-odds"]
    paired, unpaired = (np.quantile(stairs - b, [0.025, 0.975]) for b in (linear, linear[::-1]))
    with lesson.says("paired interval only just excludes 0, and the wider, unpaired one does not"):
        assert unpaired[0] < 0 < paired[0] < 0.02 and np.ptp(paired) < np.ptp(unpaired)
    with lesson.says("The raw quadratic score is clearly worse than the linear one"):
        assert np.quantile(raw - linear, 0.975) < -0.05
    low, high = lesson.images_saved(linear, stairs, 1e-6)
    with lesson.says("the whole interval lies between 0 and 3 images"):
        assert 0 < low < high < 3
    with lesson.says("With raw scores the change would cost images"):
        assert lesson.images_saved(linear, raw, 1e-6)[1] < 0


def about_the_coverage(lesson):
    shares, too_high, too_low, ess = np.transpose([*lesson.coverage.values()])
    large, alike, unlike = range(3)
    lesson.quotes(
        "A true 95% would give {} of 200, give or take {} or so",
        200 * 0.95,
        2 * np.sqrt(200 * 0.95 * 0.05),
    )
    lesson.quotes("With an ESS near {}, the coverage", ess[large], rel=0.1)
    with lesson.says("the coverage is close to what was promised"):
        assert shares[large] == approx(0.95, abs=0.03)
    lesson.quotes("With an ESS near {}, a test set often lacks", ess[alike], rel=0.15)
    with lesson.says("both estimates are too high, and the two biases partly cancel"):
        assert shares[unlike] + 0.05 < shares[alike] < 0.95
    with lesson.says("About one interval in five misses"):
        assert shares[unlike] == approx(0.8, abs=0.05)
    with lesson.says("nearly every miss **favours the detector with the small ESS**"):
        assert too_high[unlike] > 10 * too_low[unlike]
