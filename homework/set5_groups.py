# %% tags=["setup"]
from types import SimpleNamespace

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy import optimize, special, stats
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression


def rate_and_tilt(scores: np.ndarray, gamma: float) -> tuple[float, float]:
    """The error exponent of P[T ≥ γ], and the tilt that gives it."""
    found = optimize.minimize_scalar(
        lambda s: special.logsumexp(s * (scores - gamma) / scores.std()),
        bounds=(0, 20),
        method="bounded",
    )
    return np.log(len(scores)) - found.fun, found.x / scores.std()


def balanced_rate(scores: np.ndarray, labels: np.ndarray) -> float:
    t0, t1 = scores[labels == 0], scores[labels == 1]
    gamma = optimize.brentq(
        lambda g: rate_and_tilt(t0, g)[0] - rate_and_tilt(-t1, -g)[0],
        t0.mean(),
        t1.mean(),
        xtol=1e-4,
    )
    return rate_and_tilt(t0, gamma)[0]


def false_alarms(scores: np.ndarray, n: int) -> float:
    """The saddlepoint approximation to P[T ≥ 0], for independent draws."""
    rate, tilt = rate_and_tilt(scores, 0)
    w = np.sqrt(2 * n * rate)
    u = tilt * np.sqrt(n * special.softmax(tilt * scores) @ scores**2)
    return stats.norm.sf(w + np.log(u / w) / w)


# %% tags=["setup"]
# Questions 1 to 3: the bench and the fleet.
def draw_detector() -> SimpleNamespace:
    """A recording's evidence is Gaussian, but a few pumps sound like the other kind."""
    overconfident = key.verdict == "too high"
    return SimpleNamespace(
        apart=rng.uniform(0.7, 1.9),
        misleading=np.exp(rng.uniform(np.log(0.008), np.log(0.06))),
        power=rng.uniform(2.3, 2.8),
        evidence_at_90=rng.uniform(0.25, 0.7) if overconfident else rng.uniform(1.3, 2.4),
    )


def record(detector: SimpleNamespace, worn: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pump's score, which is a power of its evidence, and its true log-likelihood ratio."""
    apart, misleading = detector.apart, detector.misleading
    sounds_worn = worn != (rng.random(len(worn)) < misleading)
    evidence = rng.normal(np.where(sounds_worn, apart, -apart))
    size = special.logit(0.9) * np.abs(evidence / detector.evidence_at_90) ** detector.power
    true_chance = misleading + (1 - 2 * misleading) * special.expit(2 * apart * evidence)
    return (np.sign(evidence) * size).round(4), special.logit(true_chance)


def count_in_range(score: np.ndarray, worn: np.ndarray) -> bool:
    """Answer question 1, and say whether the count leaves the finding in no doubt."""
    said = special.expit(score)
    near = (said >= key.says_from / 100) & (said < key.says_below / 100)
    key.near, key.near_worn = near.sum(), worn[near].sum()
    if min(key.near_worn, key.near - key.near_worn) < 40:  # lesson 03's intervals would differ
        return False
    key.share, key.mean_stated = worn[near].mean(), said[near].mean()
    key.margin = 1.96 * np.sqrt(key.share * (1 - key.share) / key.near)
    direction = 1 if key.verdict == "too high" else -1
    return direction * (key.mean_stated - key.share) > 2.5 * key.margin


def predict_fleet(detector: SimpleNamespace, score: np.ndarray, worn: np.ndarray) -> bool:
    """Answer question 2, and say whether only a fitted curve comes near the true chances."""
    key.percent = int(rng.integers(8, 26))
    key.fleet, true_log_ratio = record(detector, rng.random(400) < key.percent / 100)
    isotonic = IsotonicRegression(y_min=0.001, y_max=0.999, out_of_bounds="clip").fit(score, worn)
    platt = LogisticRegression().fit(score[:, None], worn)

    def shifted(log_odds: np.ndarray) -> np.ndarray:
        return special.expit(log_odds + special.logit(key.percent / 100)).round(4)

    def distance(chances: np.ndarray) -> float:
        return np.abs(chances - key.chances).mean()

    key.chances, key.as_stated = shifted(true_log_ratio), shifted(key.fleet)
    key.unshifted = isotonic.predict(key.fleet).round(4)
    key.by_platt = shifted(platt.decision_function(key.fleet[:, None]))
    key.shown_platt_off = f"{distance(key.by_platt):.3f}"
    curve_fits = distance(shifted(special.logit(key.unshifted))) <= 0.008
    return curve_fits and min(distance(key.by_platt), distance(key.as_stated)) > 0.033


key.verdict = str(rng.choice(["too high", "too low"]))
key.says = int(rng.choice([70, 75, 80, 85, 90]))
key.says_from, key.says_below = key.says - 8, key.says + 8
while True:
    detector, worn = draw_detector(), rng.permutation(np.repeat([0, 1], 6000))
    score, true_log_ratio = record(detector, worn)
    if count_in_range(score, worn) and predict_fleet(detector, score, worn):
        key.platt_rate = balanced_rate(score, worn)
        key.best_rate = balanced_rate(true_log_ratio, worn)
        if key.platt_rate < 0.75 * key.best_rate:
            break
pd.DataFrame({"worn": worn, "score": score}).to_csv("bench.csv", index=False)
pd.DataFrame({"score": key.fleet}).to_csv("fleet.csv", index=False)

# What the usual mistakes give, for the hints.
key.healthy_share = 1 - key.share
key.width_at_90, key.width_at_99 = 2 * key.margin * stats.norm.isf([0.05, 0.005]) / 1.96
key.width_of_all = 2 * key.margin * np.sqrt(key.near / len(score))
t0, t1 = score[worn == 0], score[worn == 1]
key.clt_rate = ((t1.mean() - t0.mean()) / (t1.std() + t0.std())) ** 2 / 2

# What the prose quotes.
key.shown_share, key.shown_margin = f"{key.share:.1%}", f"{key.margin:.1%}"
key.shown_stated = f"{key.mean_stated:.1%}"
key.shown_rates = f"from {key.platt_rate:.2f} to about {key.best_rate:.2f}"
key.power, key.misleading = f"{detector.power:.1f}", f"{detector.misleading:.1%}"


# %% tags=["setup"]
# Questions 4 and 5: the monitor. Each pump has its own mean, and 48 recordings with independent
# noise. In an array of scores, each row is a pump.
def gaussian_alpha(mean: float, between: float, within: float, n: float) -> float:
    """α for the mean of n scores of one pump, from the variances between and within pumps."""
    return special.ndtr(mean / np.sqrt(between + within / n))


def variances(scores: np.ndarray) -> tuple[float, float]:
    """Between pumps, and within a pump."""
    within = scores.var(axis=1, ddof=1).mean()
    return scores.var() - within, within


def wrong_shares(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each healthy pump's share of false alarms: among all windows, and among disjoint ones."""
    wrong = sliding_window_view(scores, key.n, axis=1).mean(axis=2) >= 0
    return wrong.mean(axis=1), wrong[:, :: key.n].mean(axis=1)


def lot_alphas(scores: np.ndarray, pumps: int, k: int) -> list[float]:
    """α from each pump's first k scores, from all its blocks of k, and from a Gaussian model."""
    between, within = variances(scores)
    return [
        false_alarms(scores[:, :k].mean(axis=1), pumps),
        false_alarms(scores.reshape(-1, k).mean(axis=1), pumps),
        gaussian_alpha(scores.mean(), between / pumps, within / pumps, k),
    ]


def stands_apart(alpha: float, forecast: float, floor: float) -> bool:
    """Whether the real α is far from both the vendor's forecast and the floor."""
    return floor > 0.015 and alpha > max(4 * forecast, 1.25 * floor)


def draw_offers(population: SimpleNamespace, right_row: int) -> bool:
    """Draw the offers, and say whether `right_row` is truly far better than the row before it."""
    counts = rng.integers([2, 4, 7, 10], [4, 7, 10, 13]).tolist()
    key.offers = list(zip(counts, [24, 12, 6, 4], strict=True))
    key.offer = key.offers[right_row]
    too_few, enough = (
        gaussian_alpha(population.mean, population.between / pumps, population.within / pumps, k)
        for pumps, k in key.offers[right_row - 1 : right_row + 1]
    )
    return 2e-7 < enough < too_few / 15


def draw_population(floor_over_alpha: float) -> SimpleNamespace:
    """The healthy pumps' mean, and the two parts of a variance of 1. It chooses `key.n` too."""
    while True:
        key.n = [3, 4, 6, 8, 12][rng.integers(5)]
        mean, between = -rng.uniform(0.45, 1.8), rng.uniform(0.15, 0.7)
        alpha = gaussian_alpha(mean, between, 1 - between, key.n)
        floor = gaussian_alpha(mean, between, 0, 1)
        forecast = gaussian_alpha(mean, 0, 1, key.n)
        is_as_wanted = abs(floor / alpha - floor_over_alpha) < 0.02
        is_kept = rng.random() * floor < 0.025  # the later checks favour a high floor
        if is_as_wanted and is_kept and stands_apart(alpha, forecast, floor):
            return SimpleNamespace(mean=mean, between=between, within=1 - between, floor=floor)


def estimate_errors(scores: np.ndarray) -> bool:
    """Find the floor, α and the forecast, and say whether sound methods agree on each."""
    between, within = variances(scores)
    floors = gaussian_alpha(scores.mean(), between, 0, 1), np.mean(scores.mean(axis=1) >= 0)
    key.floor = np.sqrt(np.prod(floors))
    if max(floors) > 1.15 * min(floors):
        return False
    by_windows, by_blocks = wrong_shares(scores)
    key.counted = by_windows.mean()
    by_model = gaussian_alpha(scores.mean(), between, within, key.n)
    if not np.allclose([by_blocks.mean(), by_model], key.counted, rtol=0.05):
        return False
    key.forecast = false_alarms(scores.ravel(), key.n)
    by_clt = gaussian_alpha(scores.mean(), 0, scores.var(), key.n)
    forecasts_agree = abs(by_clt / key.forecast - 1) < 0.1
    return forecasts_agree and stands_apart(key.counted, key.forecast, key.floor)


def choose_target(scores: np.ndarray, right_row: int) -> bool:
    """Draw the target for a lot, and say whether sound methods all choose `right_row`."""
    enough, too_few = lot_alphas(scores, *key.offer), lot_alphas(scores, *key.offers[right_row - 1])
    if max(enough) > 1.5 * min(enough) or min(enough) < 1e-7:
        return False
    low, high = 2 * max(enough), min(too_few) / 2
    # The target lies anywhere between the two offers, so that it says little about either's α.
    key.target = float(f"{low * (high / low) ** rng.random():.0e}")
    return low < key.target < high


def draw_scores(population: SimpleNamespace, mean: float, pumps: int) -> np.ndarray:
    """The pumps' own means are evenly spaced quantiles, so that sound estimates soon agree."""
    quantiles = special.ndtri((rng.permutation(pumps)[:, None] + 0.5) / pumps)
    own_means = mean + np.sqrt(population.between) * quantiles
    return (scale * rng.normal(own_means, np.sqrt(population.within), (pumps, 48))).round(2)


def interval_widths(scores: np.ndarray, risk: float) -> list[float]:
    """Over pumps: the normal interval on windows and on blocks, and Hoeffding's."""
    z = stats.norm.isf(risk / 2)
    normal = [2 * z * shares.std() / np.sqrt(500) for shares in wrong_shares(scores)]
    p = np.linspace(1e-4, 0.9, 9000)
    divergence = special.rel_entr(key.counted, p) + special.rel_entr(1 - key.counted, 1 - p)
    return [*normal, np.ptp(p[500 * divergence <= np.log(2 / risk)])]


def draw_healthy_pumps(right_row: int) -> tuple[SimpleNamespace, np.ndarray]:
    """A population, and scores from it for which every question has a clear answer."""
    while True:
        # The floor's share of α varies, so that α does not give the floor away. A share that
        # proves hard to reach is given up.
        floor_over_alpha = np.exp(rng.uniform(np.log(0.42), np.log(0.78)))
        for _ in range(60):
            population = draw_population(floor_over_alpha)
            if not draw_offers(population, right_row):
                continue
            scores = draw_scores(population, population.mean, 500)
            if estimate_errors(scores) and choose_target(scores, right_row):
                return population, scores


scale = rng.uniform(1.5, 2.5)
population, healthy_scores = draw_healthy_pumps(right_row=int(rng.integers(1, 4)))
scores = np.vstack([healthy_scores, draw_scores(population, -population.mean, 150)])
order = rng.permutation(650)
monitor = {
    "pump": np.repeat(np.arange(1, 651), 48),
    "worn": np.repeat(order >= 500, 48).astype(int),
    "score": scores[order].ravel(),
}
pd.DataFrame(monitor).to_csv("monitor.csv", index=False)

between, within = variances(healthy_scores)
key.pump_share = between / (between + within)
key.widths = interval_widths(healthy_scores, 0.05)
key.offer_alphas = {offer: lot_alphas(healthy_scores, *offer)[0] for offer in key.offers}
estimates = lot_alphas(healthy_scores, *key.offer)
key.offer_alphas[key.offer] = np.sqrt(min(estimates) * max(estimates))  # all three then pass

# What the usual mistakes give, for the hints.
key.single = np.mean(healthy_scores >= 0)
key.counted_at_48 = np.mean(healthy_scores.mean(axis=1) >= 0)
key.ever = np.mean(wrong_shares(healthy_scores)[0] > 0)
key.widths_at_90 = interval_widths(healthy_scores, 0.1)
key.widths_at_99 = interval_widths(healthy_scores, 0.01)
rows = 500 * np.array([48 / key.n, 49 - key.n, 48])  # blocks, windows and recordings
key.widths_of_rows = 2 * 1.96 * np.sqrt(key.counted * (1 - key.counted) / rows)
key.share_of_sds, key.within_share = np.sqrt(key.pump_share), 1 - key.pump_share
key.variance_ratio = between / within
key.pooled_alphas, key.alphas_of_48 = {}, {}
for pumps, k in key.offers:
    key.pooled_alphas[pumps, k] = false_alarms(healthy_scores.ravel(), pumps * k)
    key.alphas_of_48[pumps, k] = false_alarms(healthy_scores.mean(axis=1), pumps)

# What the prose quotes.
key.table = "\n".join(f"| {pumps} | {k} | £{pumps * (60 + k)} |" for pumps, k in key.offers)
key.pumps, key.recordings = key.offer
key.shown_forecast, key.shown_counted = f"{key.forecast:.1e}", f"{key.counted:.1%}"
key.shown_target = np.format_float_positional(key.target)
key.shown_within, key.shown_between = f"{within:.2f}", f"{between:.2f}"
key.shown_pump_share = f"{key.pump_share:.2f}"
key.shown_floor = f"{gaussian_alpha(healthy_scores.mean(), between, 0, 1):.1%}"
key.true_floor, key.true_shared = f"{population.floor:.1%}", f"{population.between:.0%}"
lot_variances = population.between / key.pumps, population.within / key.pumps
key.true_offer = f"{gaussian_alpha(population.mean, *lot_variances, key.recordings):.1e}"

# %% [markdown]
# # Set 5 · Will listening for longer help?
#
# **You need** lessons 14 and 15, without "Going further". **Time:** about two hours.
# **Marks:** 25, of which 5 are for a written answer.
#
# A water company wants to find worn pumps by their noise. A pump is healthy (H0, `worn` is 0) or worn
# (H1, `worn` is 1). A detector gives each short recording a score. Its vendor makes two claims:
#
# > The score is the log-odds of wear, so the chances that it implies are calibrated. And you can
# > make false alarms as rare as you please: just average more recordings of the pump.
#
# Work from the top. Put each answer in the variable that the question names, in place of
# `raise NotImplementedError()`. Any sound method will do, unless a question names its methods. You
# may use `helpers`, and add cells.
#
# Give shares and chances as numbers from 0 to 1. A tolerance in per cent is relative: "to within
# 10%" of 0.2 means from 0.18 to 0.22. The checks that you can see test only an answer's form. Before
# you hand in, choose **Kernel ▸ Restart Kernel and Run All Cells**.

# %%
import numpy as np
import pandas as pd

bench = pd.read_csv("bench.csv")
fleet = pd.read_csv("fleet.csv")
monitor = pd.read_csv("monitor.csv")
bench.head()

# %% [markdown]
# ## 1 · Does {{key.says}}% mean {{key.says}}%? (3 marks)
#
# `bench` has one recording from each of 12,000 pumps, half of them worn. The detector was not
# trained on any of them. A score $t$ states a chance of wear of $1 / (1 + e^{-t})$. Take the
# recordings whose stated chance is at least {{key.says_from}}%, and below {{key.says_below}}%.
#
# - **2 marks.** Put a 95% confidence interval for the share of such pumps that are worn in
#   `worn_interval`, as `(low, high)`. Any of lesson 03's intervals will do. Its width must be right
#   to within 10%, and its midpoint to within a quarter of the margin of error (the half-width).
# - **1 mark.** Are the stated chances in that range `"too high"`, `"too low"` or `"about right"`? Put
#   your finding in `stated_chances`. It earns its mark only if your interval's midpoint is right to
#   within half of the margin of error.

# %% tags=["answer"]
### BEGIN SOLUTION
from scipy import stats
from scipy.special import expit, logit

said = expit(bench.score)
near = (said >= key.says_from / 100) & (said < key.says_below / 100)
worn_interval = tuple(stats.binomtest(bench.worn[near].sum(), near.sum()).proportion_ci())
if said[near].mean() > worn_interval[1]:
    stated_chances = "too high"
elif said[near].mean() < worn_interval[0]:
    stated_chances = "too low"
else:
    stated_chances = "about right"
### END SOLUTION

# %% points=0 tags=["test"]
from helpers.exercises.graded import as_interval, as_text, require

as_interval(worn_interval, "worn_interval", shares=True)
require(
    as_text(stated_chances, "stated_chances") in ("too high", "too low", "about right"),
    '`stated_chances`: give "too high", "too low" or "about right".',
)

# %% points=2 tags=["test"]
# Marked: `worn_interval`.
from helpers.exercises.graded import as_interval, require_close

### BEGIN HIDDEN TESTS
_low, _high = as_interval(worn_interval, "worn_interval", shares=True)
require_close(
    (_low + _high) / 2,
    key.share,
    "`worn_interval`: its midpoint is off by more than a quarter of the margin of error.",
    atol=key.margin / 4,
    mistakes={
        "Is it the mean stated chance? Count the pumps that are worn (lesson 14).": key.mean_stated,
        "Is it the share that are healthy, and not the share that are worn?": key.healthy_share,
    },
)
require_close(
    _high - _low,
    2 * key.margin,
    "`worn_interval`: its width is not within 10%.",
    rtol=0.1,
    mistakes={
        "Is it a 90% interval? A 95% interval leaves 2.5% on each side (lesson 03).": key.width_at_90,
        "Is it a 99% interval? A 95% interval leaves 2.5% on each side (lesson 03).": key.width_at_99,
        "Did you divide by the size of the whole bench? Only the recordings in the range "
        "count (lesson 14).": key.width_of_all,
    },
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `stated_chances`, with a `worn_interval` whose midpoint is about right.
from helpers.exercises.graded import as_interval, as_text, require, require_close

### BEGIN HIDDEN TESTS
require_close(
    sum(as_interval(worn_interval, "worn_interval", shares=True)) / 2,
    key.share,
    "`stated_chances` earns its mark only if the midpoint of `worn_interval` is about right.",
    atol=key.margin / 2,
)
require(
    as_text(stated_chances, "stated_chances") == key.verdict,
    "`stated_chances` is not right. Compare the mean stated chance with your interval (lesson 14).",
)
### END HIDDEN TESTS

# %% [markdown] tags=["worked"]
# **Worked solution.** Calibrated chances match what happens, so we count. The range holds
# {{key.near}} recordings, and {{key.near_worn}} of those pumps are worn, which is {{key.shown_share}}.
# Each recording is from a different pump, so a binomial interval applies. Its margin of error is
# about {{key.shown_margin}}. The sample size is the number of recordings in the range, and not the
# 12,000 on the bench.
#
# The mean stated chance in the range is {{key.shown_stated}}. That lies well outside the interval,
# so sampling noise does not explain the gap: the stated chances are {{key.verdict}}.

# %% tags=["worked"]
print(f"share worn: {worn_interval[0]:.3f} to {worn_interval[1]:.3f}")
print(f"mean stated chance: {said[near].mean():.3f}, which is {stated_chances}")

# %% [markdown]
# ## 2 · What are the chances in the fleet? (4 marks)
#
# `fleet` has one score from each of 400 pumps in service, with no labels. Of pumps in service,
# {{key.percent}}% are worn. Worn pumps sound just as they did on the bench, and so do healthy ones.
# Only the mix of the classes has changed, which is called label shift.
#
# Give the engineers a calibrated chance of wear for each pump. Put the 400 chances in `chances`, in
# the order of the rows.
#
# We know the true chances, and we mark yours by their mean absolute difference from the true ones.
# So check any curve that you fit before you rely on it.
#
# - **2 marks** if that difference is at most 0.03.
# - **2 more marks** if it is at most 0.018.

# %% tags=["answer"]
### BEGIN SOLUTION
from sklearn.isotonic import IsotonicRegression


def isotonic_fit(rows: pd.DataFrame) -> IsotonicRegression:
    isotonic = IsotonicRegression(y_min=0.001, y_max=0.999, out_of_bounds="clip")
    return isotonic.fit(rows.score, rows.worn)


# A reliability diagram shows that Platt's straight line does not fit these scores.
on_the_bench = isotonic_fit(bench).predict(fleet.score)
chances = expit(logit(on_the_bench) - logit(bench.worn.mean()) + logit(key.percent / 100))
### END SOLUTION

# %% points=0 tags=["test"]
from helpers.exercises.graded import as_numbers

_chances = as_numbers(chances, "chances", 400, shares=True)

# %% points=2 tags=["test"]
# Marked: `chances`, to within 0.03.
from helpers.exercises.graded import as_numbers, require

### BEGIN HIDDEN TESTS
_chances = as_numbers(chances, "chances", 400, shares=True)
_mistakes = {
    "Are these the chances for the bench, where half of the pumps are worn? Correct them for "
    "label shift (lesson 14).": key.unshifted,
    "Did you use Platt scaling? Check its fit in a reliability diagram (lesson 14).": key.by_platt,
    "Did you take the scores as log-odds? Recalibrate them first (lesson 14).": key.as_stated,
}
_gaps = {hint: abs(_chances - mistaken).mean() for hint, mistaken in _mistakes.items()}
_nearest = min(_gaps, key=_gaps.get)
require(
    abs(_chances - key.chances).mean() <= 0.03,
    "`chances` are more than 0.03 from the true chances, on average.",
    {_nearest: _gaps[_nearest] < 0.02},
)
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: `chances` for accuracy, to within 0.018.
from helpers.exercises.graded import as_numbers, require

### BEGIN HIDDEN TESTS
_distance = abs(as_numbers(chances, "chances", 400, shares=True) - key.chances).mean()
require(
    _distance <= 0.018,
    "`chances` are more than 0.018 from the true chances, on average.",
    {
        "They are near. Is your curve too coarse, or fitted to too few pumps? Check it in a "
        "reliability diagram (lesson 14).": _distance <= 0.03,
    },
)
### END HIDDEN TESTS

# %% [markdown] tags=["worked"]
# **Worked solution.** There are two steps. First recalibrate: fit a curve on the bench that turns a
# score into the share of worn pumps among those with that score. Isotonic regression can follow any
# increasing curve, and 12,000 labels are plenty for it. Platt scaling is tempting, but the true
# log-odds are far from a straight line in this score. Even after the second step, Platt's chances
# are off by {{key.shown_platt_off}} on average.
#
# Then correct for label shift. The fitted chances are for the bench, where half of the pumps are
# worn, but only {{key.percent}}% of the fleet's are. Convert each chance to log-odds, subtract the
# logit of 50%, add the logit of {{key.percent}}%, and convert back. As a check, the mean of the
# corrected chances should be near {{key.percent}}%.

# %% tags=["worked"]
print(f"mean chance: {on_the_bench.mean():.3f} before the correction, {chances.mean():.3f} after")

# %% [markdown]
# ## 3 · What does recalibration gain? (3 marks)
#
# Suppose for now that we can average the scores of independent recordings, all healthy or all worn.
# The team hopes that Platt scaling will make the errors of that mean fall faster as recordings are
# added. The balanced rate measures that speed: it is the error exponent at the threshold where both
# errors have the same exponent. From `bench`, estimate:
#
# - **1.5 marks.** `platt_rate`, the balanced rate of the log-odds that Platt scaling gives, to
#   within 3%.
# - **1.5 marks.** `best_rate`, the highest balanced rate that any monotone (increasing)
#   transformation of the score can give, to within 10%.

# %% tags=["answer"]
### BEGIN SOLUTION
from helpers import SequenceTest
from helpers.sequences.rate_curves import rate_curve


def balanced(scores: np.ndarray) -> float:
    return rate_curve(SequenceTest(scores[bench.worn == 0], scores[bench.worn == 1])).balanced_rate


platt_rate = balanced(bench.score.to_numpy())  # a linear map leaves the balanced rate as it is

# The best transformation gives the log-odds of wear given the score. To estimate it without
# optimistic bias, each half of the bench is transformed by a curve fitted to the other half.
first, second = bench[:6000], bench[6000:]
recalibrated = np.append(
    isotonic_fit(second).predict(first.score), isotonic_fit(first).predict(second.score)
)
best_rate = balanced(logit(recalibrated))
### END SOLUTION

# %% points=0 tags=["test"]
from helpers.exercises.graded import as_number, require

require(
    min(as_number(platt_rate, "platt_rate"), as_number(best_rate, "best_rate")) > 0,
    "`platt_rate` and `best_rate`: give each rate as a positive number.",
)

# %% points=1.5 tags=["test"]
# Marked: `platt_rate`.
from helpers.exercises.graded import as_number, require

### BEGIN HIDDEN TESTS
_rate = as_number(platt_rate, "platt_rate")
require(
    abs(_rate / key.platt_rate - 1) <= 0.03,
    "`platt_rate` is not within 3%.",
    {
        "Did you use only each class's mean and variance? That rate is right only for Gaussian "
        "scores (lesson 09).": abs(_rate / key.clt_rate - 1) <= 0.03,
        "Did you transform the scores by a curve? Platt's log-odds are a straight line in the "
        "score (lesson 14).": abs(_rate / key.best_rate - 1) <= 0.1,
    },
)
### END HIDDEN TESTS

# %% points=1.5 tags=["test"]
# Marked: `best_rate`.
from helpers.exercises.graded import as_number, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_number(best_rate, "best_rate"),
    key.best_rate,
    "`best_rate` is not within 10%.",
    rtol=0.1,
    mistakes={
        "Is it the rate of the raw scores? A monotone transformation keeps the order of single "
        "scores, but not of their means (lesson 14).": key.platt_rate,
    },
)
### END HIDDEN TESTS

# %% [markdown] tags=["worked"]
# **Worked solution.** Platt's log-odds are $at + b$. Their mean is the raw mean, scaled and shifted,
# so moving γ to match gives the same decisions. The rate after Platt scaling is therefore the rate
# of the raw scores, and nothing needs to be fitted.
#
# It is tempting to say the same of every monotone transformation, since none changes the ROC curve.
# But a curve changes the order of *means*. Here a few pumps have huge scores on the wrong side, and
# one such outlier outweighs many good scores. The best thing to average is the log-odds of wear
# given the score, which isotonic regression estimates. That shrinks the outliers, and raises the
# rate {{key.shown_rates}}.

# %% tags=["worked"]
print(f"balanced rate: {platt_rate:.3f} after Platt scaling, {best_rate:.3f} after the curve")

# %% [markdown]
# ## 4 · How often will a healthy pump be pulled out? (5 marks)
#
# The vendor now brings a second detector, and the rest of this set is about that detector.
# `monitor` has its scores on 650 more pumps, drawn independently, with 48 recordings of each in the
# order in which they were made.
#
# The proposed rule averages **{{key.n}} recordings in a row from one pump**, and pulls the pump out
# for repair if the mean is at or above γ = 0.
#
# - **1.5 marks.** The vendor pools all the healthy pumps' scores, and works out α for {{key.n}}
#   independent draws from the pool. Put that figure in `forecast`, to within 15%.
# - **2 marks.** Estimate the α that the rule will really have on a new healthy pump, using all 48
#   recordings of each healthy pump in `monitor`. Put your estimate in `alpha`, to within 7%.
# - **1.5 marks.** Put a 95% confidence interval for that α in `alpha_interval`, as `(low, high)`.
#   Use lesson 15's form of Hoeffding's interval, a bootstrap with at least 5,000 resamples, or a
#   normal interval. The width must be within 7% of what one of those methods gives
#   when it is rightly applied, and the midpoint within 0.012 of the right estimate.

# %% tags=["answer"]
### BEGIN SOLUTION
from helpers import GroupedTest, LabelledScores

grouped = GroupedTest(LabelledScores(monitor.worn, monitor.score, groups=monitor.pump))
forecast = grouped.pooled.errors(0.0, key.n).alpha
counted = grouped.errors(0.0, key.n).h0
alpha, alpha_interval = counted.value, (counted.low, counted.high)
### END SOLUTION

# %% points=0 tags=["test"]
from helpers.exercises.graded import as_interval, as_share

as_share(forecast, "forecast")
as_share(alpha, "alpha")
_low, _high = as_interval(alpha_interval, "alpha_interval", shares=True)

# %% points=1.5 tags=["test"]
# Marked: `forecast`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(forecast, "forecast"),
    key.forecast,
    "`forecast` is not within 15%.",
    rtol=0.15,
    mistakes={
        "Did you average recordings of one pump? The vendor draws each score afresh from the "
        "pool (lesson 15).": key.counted,
        "Is it the error of a single recording? The rule averages several (lesson 15).": key.single,
    },
)
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: `alpha`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(alpha, "alpha"),
    key.counted,
    "`alpha` is not within 7%.",
    rtol=0.07,
    mistakes={
        "Did you pool the scores? Recordings of one pump are not independent, so count windows "
        "within each pump (lesson 15).": key.forecast,
        "Did you average all 48 recordings of each pump? The rule averages fewer, so count "
        "windows of its length (lesson 15).": key.counted_at_48,
        "Is it the share of pumps that ever err? Average each pump's share of wrong windows "
        "(lesson 15).": key.ever,
        "Is it the error of a single recording? The rule averages several (lesson 15).": key.single,
    },
)
### END HIDDEN TESTS

# %% points=1.5 tags=["test"]
# Marked: `alpha_interval`.
from helpers.exercises.graded import as_interval, require, require_close

### BEGIN HIDDEN TESTS
_low, _high = as_interval(alpha_interval, "alpha_interval", shares=True)
require_close(
    (_low + _high) / 2,
    key.counted,
    "`alpha_interval`: its midpoint is not within 0.012 of the right estimate.",
    atol=0.012,
    mistakes={"Is it an interval around the vendor's forecast (lesson 15)?": key.forecast},
)


def _is_about(widths: list[float]) -> bool:
    return any(abs((_high - _low) / width - 1) <= 0.07 for width in widths)


_of_rows, _at_90, _at_99 = map(_is_about, (key.widths_of_rows, key.widths_at_90, key.widths_at_99))
require(
    _is_about(key.widths),
    "`alpha_interval`: its width is not within 7% of what any of the named methods gives.",
    {
        "Did you take windows or recordings as independent? The independent units are the pumps "
        "(lesson 15).": _of_rows,
        "Is it a 90% interval? A 95% interval leaves 2.5% on each side (lesson 03).": _at_90,
        "Is it a 99% interval? A 95% interval leaves 2.5% on each side (lesson 03).": _at_99,
    },
)
### END HIDDEN TESTS

# %% [markdown] tags=["worked"]
# **Worked solution.** The vendor's forecast is the plug-in estimate for {{key.n}} independent draws
# from the pooled scores, which is {{key.shown_forecast}}. But the rule takes all its recordings from
# one pump, and they share that pump's own mean. So we count. For each healthy pump, find the share of
# its windows of {{key.n}} recordings whose mean is 0 or more. Then average the 500 shares, which
# gives {{key.shown_counted}}.
#
# The interval must count the independent units, and those are the 500 pumps. Hoeffding's interval
# for the mean of their shares is valid, and so is the cluster bootstrap, which resamples whole
# pumps and is narrower. A binomial interval over all the windows is too narrow, because the windows
# of one pump tend to be right or wrong together.

# %% tags=["worked"]
print(f"forecast {forecast:.2g}, counted {alpha:.3f}")
print(f"Hoeffding's interval: {alpha_interval[0]:.3f} to {alpha_interval[1]:.3f}")

# %% [markdown]
# ## 5 · What would be enough? (5 marks)
#
# "Then listen for longer," says the vendor. Among the healthy pumps of `monitor`:
#
# - **1 mark.** What share of the scores' variance is due to differences between the pumps' own
#   means? This share is the intraclass correlation. Put it in `pump_share`, to within 0.025.
# - **1.5 marks.** What value would α approach as the number of recordings of one pump grew without
#   limit? Put an estimate of this error floor in `floor`, to within 10%.
#
# The company also buys second-hand pumps in lots. A lot is all healthy or all worn, and its pumps
# are like independent draws from those of that kind in `monitor`. The company can test several
# pumps of a lot, average all their scores, and refuse the lot if the mean is at or above γ = 0. A
# workshop makes four offers:
#
# | pumps tested | recordings of each | price |
# | --- | --- | --- |
# {{key.table}}
#
# Which is the cheapest offer whose α is at most **{{key.shown_target}}**? Use estimates: no guarantee
# is asked for. Put that offer in `offer`, as `(pumps, recordings)`, and its α in `offer_alpha`.
#
# - **1 mark** if `offer_alpha` is the α of the offer that you name, to within a factor of 1.4. To be
#   sure of that, use the first recordings of each pump, as lesson 15 does.
# - **1.5 marks** for the right offer, but only if `offer_alpha` is right to within a factor of 1.5.

# %% tags=["answer"]
### BEGIN SOLUTION
healthy = monitor[monitor.worn == 0]
within = healthy.groupby("pump").score.var().mean()
between = healthy.score.var() - within
pump_share = between / (between + within)
floor = stats.norm.sf(0, healthy.score.mean(), np.sqrt(between))  # the pumps' means look Gaussian

for offer in key.offers:
    offer_alpha = grouped.across(per_group=offer[1]).errors(0.0, offer[0]).alpha
    if offer_alpha <= key.target:
        break
### END SOLUTION

# %% points=0 tags=["test"]
from helpers.exercises.graded import as_numbers, as_share, require

as_share(pump_share, "pump_share")
as_share(floor, "floor")
as_share(offer_alpha, "offer_alpha")
require(
    tuple(as_numbers(offer, "offer", 2)) in key.offers,
    "`offer`: give a row of the table, as (pumps, recordings).",
)

# %% points=1 tags=["test"]
# Marked: `pump_share`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(pump_share, "pump_share"),
    key.pump_share,
    "`pump_share` is not within 0.025.",
    atol=0.025,
    mistakes={
        "Did you divide standard deviations? The share is of the variance "
        "(lesson 15).": key.share_of_sds,
        "Is it the share of the variance within pumps, and not between them "
        "(lesson 15)?": key.within_share,
        "Did you divide by the variance within pumps, and not by the total "
        "(lesson 15)?": key.variance_ratio,
    },
)
### END HIDDEN TESTS

# %% points=1.5 tags=["test"]
# Marked: `floor`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    round(as_share(floor, "floor"), 6),  # so that a tiny floor gets the hint for 0
    key.floor,
    "`floor` is not within 10%.",
    rtol=0.1,
    mistakes={
        "Did you take the recordings as independent? Averaging does not remove a pump's random "
        "effect (lesson 15).": 0,
        "Is it question 4's α? In the limit, only each pump's own mean is left (lesson 15).": key.counted,
        "Did you use the spread of single scores? In the limit, only each pump's own mean is "
        "left (lesson 15).": key.single,
    },
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `offer_alpha`, for the offer that you name.
from helpers.exercises.graded import as_numbers, as_share, require, require_close

### BEGIN HIDDEN TESTS
_offer = tuple(as_numbers(offer, "offer", 2))
require(_offer in key.offers, "`offer`: give a row of the table, as (pumps, recordings).")
require_close(
    as_share(offer_alpha, "offer_alpha"),
    key.offer_alphas[_offer],
    "`offer_alpha` is not within a factor of 1.4 of the α of the offer that you name.",
    factor=1.4,
    mistakes={
        "Did you take all the recordings as independent? One observation is one pump's mean "
        "(lesson 15).": key.pooled_alphas[_offer],
        "Did you average all 48 recordings of each pump? The offer has fewer "
        "(lesson 15).": key.alphas_of_48[_offer],
    },
)
### END HIDDEN TESTS

# %% points=1.5 tags=["test"]
# Marked: `offer`, with an `offer_alpha` that is about right.
from helpers.exercises.graded import as_numbers, as_share, require, require_close

### BEGIN HIDDEN TESTS
_offer = tuple(as_numbers(offer, "offer", 2))
require(_offer in key.offers, "`offer`: give a row of the table, as (pumps, recordings).")
require_close(
    as_share(offer_alpha, "offer_alpha"),
    key.offer_alphas[_offer],
    "`offer` earns its marks only if `offer_alpha` is right to within a factor of 1.5.",
    factor=1.5,
)
require(
    _offer == key.offer,
    "`offer` is not the cheapest that meets the target. Estimate each offer's α (lesson 15).",
)
### END HIDDEN TESTS

# %% [markdown] tags=["worked"]
# **Worked solution.** The variance within a pump is {{key.shown_within}} on average. Subtracting that
# from the variance of all the healthy scores leaves {{key.shown_between}} between pumps, so the
# intraclass correlation is {{key.shown_pump_share}}. More recordings average away only the variance
# within a pump. In the limit, a healthy pump is pulled out whenever its own mean is above γ. A
# Gaussian with the variance between pumps puts that chance at {{key.shown_floor}}. Counting the pumps
# whose mean of 48 scores is above γ gives about the same.
#
# In a lot, the pumps are independent. So let one observation be one pump's mean over the offer's
# number of recordings, and let $n$ be the number of pumps. Go down the table until α meets the
# target, which first happens at {{key.pumps}} pumps. It is tempting to multiply pumps by recordings,
# and to use the pooled scores. That repeats the vendor's mistake, and makes every offer look far
# better than it is.

# %% tags=["worked"]
print(f"intraclass correlation {pump_share:.3f}, floor {floor:.3f}")
for pumps, recordings in key.offers:
    estimate = grouped.across(per_group=recordings).errors(0.0, pumps).alpha
    print(f"{pumps:2} pumps, {recordings:2} recordings of each: α = {estimate:.1e}")

# %% [markdown]
# ## 6 · What do you tell the company? (5 marks)
#
# Answer each of the vendor's two claims, in at most 200 words in all. Say why testing a lot can succeed
# where testing one pump does not, and what could still be done about one pump. Name one thing that
# could make your figure for a lot wrong. Quote your own numbers.

# %% [markdown] points=5 tags=["written"]
# **Model answer.** Neither claim stands. Where the first detector says about {{key.says}}%,
# {{key.shown_share}} of those pumps are worn, so those chances are {{key.verdict}}. The
# chances need recalibration by a fitted curve, and then a correction for the fleet's
# {{key.percent}}% of worn pumps. The curve also raises the balanced rate {{key.shown_rates}}, which
# Platt's straight line cannot do.
#
# The vendor forecasts α = {{key.shown_forecast}} for {{key.n}} recordings, but we count
# {{key.shown_counted}}. Each pump has a sound of its own, a random effect that all its recordings
# share. Averaging only reveals the pump's own mean, and some healthy pumps have a mean above γ. So
# α falls to a floor. For one pump, only a better score or a higher γ can lower the floor, and a
# higher γ misses more worn pumps.
#
# In a lot, each further pump is an independent draw, so the error falls with no floor. Buy the test
# of {{key.pumps}} pumps. That test's α is an estimate from 500 pumps. The estimate would be too low
# if a lot's pumps share something, such as a make or an age.
#
# **The truth.** The first detector raised its evidence to the power {{key.power}}, and
# {{key.misleading}} of pumps sounded like the other kind. With the second detector, the pump's own
# mean accounted for {{key.true_shared}} of the variance, the floor was {{key.true_floor}}, and the
# right offer had α = {{key.true_offer}}.
#
# **Marking guide.** One mark for each. Do not punish a wrong number a second time.
#
# 1. Refuses the first claim on the evidence, and asks for both a recalibration and the new prior.
# 2. Compares the count with the forecast, and explains the gap by the random effect that one pump's
#    recordings share.
# 3. Explains the floor, and gives a remedy for one pump that is not more recordings.
# 4. Says that pumps are the independent units, and recommends an offer on that ground.
# 5. Names a real threat to the lot's figure: shared origins, other kinds of pump, or a small
#    effective sample size.
