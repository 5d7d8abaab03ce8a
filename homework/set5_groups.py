# %% tags=["setup"]
import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy import optimize, special, stats
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression


def rate_and_tilt(scores: np.ndarray, gamma: float) -> tuple[float, float]:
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


# The bench. A recording's evidence is Gaussian, but a few pumps sound like the other kind.
# The detector raises that evidence to a power, keeping its sign, and rescales it.
def evidence(labels: np.ndarray) -> np.ndarray:
    return rng.normal(apart * np.where(labels != (rng.random(len(labels)) < misleading), 1, -1))


def stated(u: np.ndarray) -> np.ndarray:
    return (special.logit(0.9) * np.sign(u) * np.abs(u / says_ninety) ** power).round(4)


def true_log_ratio(u: np.ndarray) -> np.ndarray:
    return special.logit(misleading + (1 - 2 * misleading) * special.expit(2 * apart * u))


key.verdict = str(rng.choice(["too high", "too low"]))
key.says = int(rng.choice([70, 75, 80, 85, 90]))
key.says_from, key.says_below = key.says - 8, key.says + 8
while True:
    apart, power = rng.uniform(0.7, 1.9), rng.uniform(2.3, 2.8)
    misleading = np.exp(rng.uniform(np.log(0.008), np.log(0.06)))
    says_ninety = rng.uniform(*((0.25, 0.7) if key.verdict == "too high" else (1.3, 2.4)))
    key.percent = int(rng.integers(8, 26))
    worn = rng.permutation(np.repeat([0, 1], 6000))
    u, u_fleet = evidence(worn), evidence(rng.random(400) < key.percent / 100)
    score, in_fleet, prior = stated(u), stated(u_fleet), special.logit(key.percent / 100)
    said = special.expit(score)
    near = (said >= key.says_from / 100) & (said < key.says_below / 100)
    share = worn[near].mean()
    margin = 1.96 * np.sqrt(share * (1 - share) / near.sum())
    excess = (said[near].mean() - share) * (1 if key.verdict == "too high" else -1)
    if excess < 2.5 * margin or np.sum(worn[near] == 0) < 40:
        continue
    truth = special.expit(true_log_ratio(u_fleet) + prior)
    isotonic = IsotonicRegression(y_min=0.001, y_max=0.999, out_of_bounds="clip").fit(score, worn)
    unshifted = isotonic.predict(in_fleet)
    by_platt = LogisticRegression().fit(score[:, None], worn).decision_function(in_fleet[:, None])
    fitted, by_platt, as_stated = special.expit(
        np.array([special.logit(unshifted), by_platt, in_fleet]) + prior
    )
    off = np.abs(np.array([fitted, by_platt, as_stated]) - truth).mean(axis=1)
    if off[0] > 0.008 or off[1:].min() < 0.033:  # only a fitted curve will do
        continue
    key.platt_rate, key.bent_rate = (
        balanced_rate(score, worn),
        balanced_rate(true_log_ratio(u), worn),
    )
    if key.platt_rate < 0.75 * key.bent_rate:
        break
pd.DataFrame({"worn": worn, "score": score}).to_csv("bench.csv", index=False)
pd.DataFrame({"score": in_fleet}).to_csv("fleet.csv", index=False)
key.share, key.margin, key.mean_stated = share, margin, said[near].mean()
key.width_at_90, key.width_at_99 = 2 * margin * stats.norm.isf([0.05, 0.005]) / 1.96
key.width_of_all = 2 * margin * np.sqrt(near.mean())
key.chances, key.unshifted, key.by_platt, key.as_stated = np.round(
    [truth, unshifted, by_platt, as_stated], 4
)
key.clt_rate = (
    (score[worn == 1].mean() - score[worn == 0].mean())
    / (score[worn == 1].std() + score[worn == 0].std())
) ** 2 / 2
key.near, key.near_worn = near.sum(), worn[near].sum()
key.shown_share, key.shown_margin = f"{share:.1%}", f"{margin:.1%}"
key.shown_stated, key.shown_platt_off = f"{key.mean_stated:.1%}", f"{off[1]:.3f}"
key.shown_rates = f"from {key.platt_rate:.2f} to about {key.bent_rate:.2f}"


# The monitor. Each pump has its own mean, and 48 recordings with independent noise.
def panel_estimates(sound: np.ndarray, pumps: int, k: int) -> list[float]:
    """α from each pump's first k scores, from all its blocks of k, and from a Gaussian model."""
    within = sound.var(axis=1, ddof=1).mean()
    deviation = np.sqrt((sound.var() - within + within / k) / pumps)
    return [
        false_alarms(sound[:, :k].mean(axis=1), pumps),
        false_alarms(sound.reshape(-1, k).mean(axis=1), pumps),
        stats.norm.sf(0, sound.mean(), deviation),
    ]


def gaussian_alpha(mean: float, between: float, within: float, n: float) -> float:
    return special.ndtr(mean / np.sqrt(between + within / n))


def tells_apart(forecast: float, floor: float, alpha: float) -> bool:
    """Whether the real α is far from both the vendor's forecast and the floor."""
    return floor > 0.015 and alpha > max(4 * forecast, 1.25 * floor)


right = int(rng.integers(1, 4))
while True:
    key.n, scale = int(rng.choice([4, 6, 8, 12])), rng.uniform(1.5, 2.5)
    apart, shared = rng.uniform(0.45, 1.5), rng.uniform(0.12, 0.6)
    true_floor, true_alpha = (
        gaussian_alpha(-apart, shared, 1 - shared, n) for n in (np.inf, key.n)
    )
    if not tells_apart(gaussian_alpha(-apart, 0, 1, key.n), true_floor, true_alpha):
        continue
    if rng.random() > 0.025 / true_floor:  # the tests below favour a high floor, so even that out
        continue
    own = rng.normal(-apart, np.sqrt(shared), (500, 1))
    if abs(np.mean(own >= 0) / true_floor - 1) > 0.1:  # a fair sample of pumps
        continue
    sound = (scale * rng.normal(own, np.sqrt(1 - shared), (500, 48))).round(2)
    within = sound.var(axis=1, ddof=1).mean()
    between = sound.var() - within
    floors = gaussian_alpha(sound.mean(), between, 0, 1), np.mean(sound.mean(axis=1) >= 0)
    if max(floors) > 1.12 * min(floors):  # sound methods must agree, here and below
        continue
    shares = np.mean(sliding_window_view(sound, key.n, axis=1).mean(axis=2) >= 0, axis=1)
    by_blocks = np.mean(sound.reshape(500, -1, key.n).mean(axis=2) >= 0, axis=1)
    by_model = gaussian_alpha(sound.mean(), between, within, key.n)
    key.counted, key.floor = shares.mean(), np.sqrt(np.prod(floors))
    if not np.allclose([by_blocks.mean(), by_model], key.counted, rtol=0.05):
        continue
    counts = rng.integers([2, 5, 9, 14], [4, 8, 13, 19]).tolist()
    offers = list(zip(counts, [24, 12, 6, 4], strict=True))
    enough, too_few = (panel_estimates(sound, *offers[place]) for place in (right, right - 1))
    if max(enough) > 1.5 * min(enough) or min(enough) < 1e-7:
        continue
    # The target lies anywhere between the two offers, so that it says little about either's α.
    key.target = float(f"{max(enough) * (min(too_few) / max(enough)) ** rng.random():.0e}")
    if not 2 * max(enough) < key.target < min(too_few) / 2:
        continue
    key.forecast = false_alarms(sound.ravel(), key.n)
    if (
        tells_apart(key.forecast, key.floor, key.counted)
        and abs(gaussian_alpha(sound.mean(), 0, sound.var(), key.n) / key.forecast - 1) < 0.1
    ):
        break
own = rng.normal(apart, np.sqrt(shared), (150, 1))
scores = np.vstack([sound, (scale * rng.normal(own, np.sqrt(1 - shared), (150, 48))).round(2)])
order = rng.permutation(650)
monitor = {
    "pump": np.repeat(np.arange(1, 651), 48),
    "worn": np.repeat(order >= 500, 48).astype(int),
    "score": scores[order].ravel(),
}
pd.DataFrame(monitor).to_csv("monitor.csv", index=False)
key.single, key.ever = np.mean(sound >= 0), np.mean(shares > 0)
key.shown_forecast, key.shown_counted = f"{key.forecast:.1e}", f"{key.counted:.1%}"
key.shown_target = np.format_float_positional(key.target)


def widths_at(risk: float) -> list[float]:
    """Over pumps: the normal interval on windows and on blocks, Clopper-Pearson, and Hoeffding."""
    normal = [
        2 * stats.norm.isf(risk / 2) * one.std() / np.sqrt(500) for one in (shares, by_blocks)
    ]
    wrong, p = shares.sum(), np.linspace(1e-4, 0.9, 9000)
    low = stats.beta.ppf(risk / 2, wrong, 501 - wrong)
    high = stats.beta.isf(risk / 2, wrong + 1, 500 - wrong)
    divergence = special.rel_entr(key.counted, p) + special.rel_entr(1 - key.counted, 1 - p)
    return [*normal, high - low, np.ptp(p[500 * divergence <= np.log(2 / risk)])]


key.widths, key.widths_at_90, key.widths_at_99 = map(widths_at, (0.05, 0.1, 0.01))
rows = 500 * np.array([48 / key.n, 49 - key.n, 48])  # blocks, windows and recordings
key.widths_of_rows = 2 * 1.96 * np.sqrt(key.counted * (1 - key.counted) / rows)
key.pump_share, key.share_of_sds = between / sound.var(), np.sqrt(between / sound.var())
key.within_share, key.variance_ratio = within / sound.var(), between / within
key.offers, key.offer = offers, offers[right]
key.offer_alphas = {offer: panel_estimates(sound, *offer)[0] for offer in offers}
key.offer_alphas[key.offer] = np.sqrt(min(enough) * max(enough))
key.pooled_alphas = {(pumps, k): false_alarms(sound.ravel(), pumps * k) for pumps, k in offers}
key.alphas_of_48 = {offer: false_alarms(sound.mean(axis=1), offer[0]) for offer in offers}
key.table = "\n".join(f"| {pumps} | {k} | £{pumps * (60 + k)} |" for pumps, k in offers)
key.pumps, key.recordings = key.offer
key.shown_within, key.shown_between = f"{within:.2f}", f"{between:.2f}"
key.shown_pump_share, key.shown_floor = f"{key.pump_share:.2f}", f"{floors[0]:.1%}"
key.true_floor, key.true_shared = f"{true_floor:.1%}", f"{shared:.0%}"
key.power, key.misleading = f"{power:.1f}", f"{misleading:.1%}"
key.true_offer = (
    f"{gaussian_alpha(-apart * np.sqrt(key.pumps), shared, 1 - shared, key.recordings):.1e}"
)

# %% [markdown]
# # Set 5 · Will listening for longer help?
#
# **You need** the cores of lessons 14 and 15. **Time:** about two hours. **Marks:** 25, of which 5 are
# for a written answer.
#
# A water company wants to find worn pumps by their noise. A pump is healthy (H0, `worn` is 0) or worn
# (H1, `worn` is 1). A detector gives each short recording a score. Its vendor makes two claims:
#
# > The score is the log-odds of wear, so the chances that it implies are calibrated. And you can
# > make false alarms as rare as you please: just average more recordings of the pump.
#
# Work from the top. Put each answer in the variable that the question names, in place of
# `raise NotImplementedError()`. Any sound method will do, and you may use `helpers` and add cells.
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
# Marked: the interval's midpoint and its width.
from helpers.exercises.graded import as_interval, require_close

### BEGIN HIDDEN TESTS
_low, _high = as_interval(worn_interval, "worn_interval", shares=True)
require_close(
    (_low + _high) / 2,
    key.share,
    "The midpoint of `worn_interval` is not close enough.",
    atol=key.margin / 4,
    mistakes={
        "Is it the mean stated chance? Count the pumps that are worn (lesson 14).": key.mean_stated,
        "Is it the share that are healthy? Count the pumps that are worn (lesson 14).": 1
        - key.share,
    },
)
require_close(
    _high - _low,
    2 * key.margin,
    "The width of `worn_interval` is not close enough.",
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
# Marked: the finding, if the interval's midpoint is about right.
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
# Marked: the chances are within 0.03 of the truth, on average.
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
require(
    abs(_chances - key.chances).mean() <= 0.03,
    "`chances` are more than 0.03 from the true chances, on average.",
    {min(_gaps, key=_gaps.get): min(_gaps.values()) < 0.02},
)
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: they are within 0.018.
from helpers.exercises.graded import as_numbers, require

### BEGIN HIDDEN TESTS
require(
    abs(as_numbers(chances, "chances", 400, shares=True) - key.chances).mean() <= 0.018,
    "`chances` are more than 0.018 from the true chances, on average. Lesson 14 shows how to "
    "check a fitted curve.",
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
# - **1.5 marks.** `bent_rate`, the highest balanced rate that any monotone (increasing)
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
bent_rate = balanced(logit(recalibrated))
### END SOLUTION

# %% points=0 tags=["test"]
from helpers.exercises.graded import as_number, require

require(
    min(as_number(platt_rate, "platt_rate"), as_number(bent_rate, "bent_rate")) > 0,
    "`platt_rate` and `bent_rate`: give each rate as a positive number.",
)

# %% points=1.5 tags=["test"]
# Marked: the rate after Platt scaling.
from helpers.exercises.graded import as_number, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_number(platt_rate, "platt_rate"),
    key.platt_rate,
    "`platt_rate` is not within 3%.",
    rtol=0.03,
    mistakes={
        "Did you use only each class's mean and variance? That rate is right only for Gaussian "
        "scores (lesson 09).": key.clt_rate,
        "Did you transform the scores by a curve? Platt's log-odds are a straight line in the "
        "score (lesson 14).": key.bent_rate,
    },
)
### END HIDDEN TESTS

# %% points=1.5 tags=["test"]
# Marked: the rate after the best transformation.
from helpers.exercises.graded import as_number, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_number(bent_rate, "bent_rate"),
    key.bent_rate,
    "`bent_rate` is not within 10%.",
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
print(f"balanced rate: {platt_rate:.3f} after Platt scaling, {bent_rate:.3f} after the curve")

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
# - **1.5 marks.** Put a valid 95% confidence interval for that α in `alpha_interval`, as
#   `(low, high)`. Use Hoeffding's interval, a bootstrap with at least 5,000 resamples, or a normal
#   or Clopper-Pearson interval. The width must be within 7% of what one of those methods gives when
#   it is rightly applied, and the midpoint within 0.012 of the right estimate.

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
# Marked: the vendor's forecast.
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
# Marked: the real α.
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
        "windows of its length (lesson 15).": key.floor,
        "Is it the share of pumps that ever err? Average each pump's share of wrong windows "
        "(lesson 15).": key.ever,
        "Is it the error of a single recording? The rule averages several (lesson 15).": key.single,
    },
)
### END HIDDEN TESTS

# %% points=1.5 tags=["test"]
# Marked: the interval's midpoint and its width.
from helpers.exercises.graded import as_interval, require, require_close

### BEGIN HIDDEN TESTS
_low, _high = as_interval(alpha_interval, "alpha_interval", shares=True)
require_close(
    (_low + _high) / 2,
    key.counted,
    "The midpoint of `alpha_interval` is not within 0.012 of the right estimate.",
    atol=0.012,
)


def _is_about(widths: list[float]) -> bool:
    return any(abs((_high - _low) / width - 1) <= 0.07 for width in widths)


require(
    _is_about(key.widths),
    "The width of `alpha_interval` is not within 7% of a valid method's.",
    {
        "Did you take windows or recordings as independent? The independent units are the pumps "
        "(lesson 15).": _is_about(key.widths_of_rows),
        "Is it a 90% interval? A 95% interval leaves 2.5% on each side (lesson 03).": _is_about(
            key.widths_at_90
        ),
        "Is it a 99% interval? A 95% interval leaves 2.5% on each side (lesson 03).": _is_about(
            key.widths_at_99
        ),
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
# - **1.5 marks** for the right offer, but only if `offer_alpha` is right to within a factor of 2.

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
# Marked: the intraclass correlation.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(pump_share, "pump_share"),
    key.pump_share,
    "`pump_share` is not within 0.025.",
    atol=0.025,
    mistakes={
        "Did you divide standard deviations? The share is of the variance (lesson 15).": key.share_of_sds,
        "Is it the share of the variance within pumps, and not between them (lesson 15)?": key.within_share,
        "Did you divide by the variance within pumps, and not by the total (lesson 15)?": key.variance_ratio,
    },
)
### END HIDDEN TESTS

# %% points=1.5 tags=["test"]
# Marked: the error floor.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(floor, "floor"),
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
# Marked: the α of the offer that you name.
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
        "Did you average all 48 recordings of each pump? The offer has fewer (lesson 15).": key.alphas_of_48[
            _offer
        ],
    },
)
### END HIDDEN TESTS

# %% points=1.5 tags=["test"]
# Marked: the offer, if its α is about right.
from helpers.exercises.graded import as_numbers, as_share, require, require_close

### BEGIN HIDDEN TESTS
_offer = tuple(as_numbers(offer, "offer", 2))
require(_offer in key.offers, "`offer`: give a row of the table, as (pumps, recordings).")
require_close(
    as_share(offer_alpha, "offer_alpha"),
    key.offer_alphas[_offer],
    "`offer` earns its marks only if `offer_alpha` is right to within a factor of 2.",
    factor=2,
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
# {{key.shown_share}} of the bench's pumps are worn, so those chances are {{key.verdict}}. The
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
