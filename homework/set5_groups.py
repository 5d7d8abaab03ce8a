# %% tags=["setup"]
import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy import optimize, special, stats
from sklearn.isotonic import IsotonicRegression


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
while True:
    apart, misleading, power = rng.uniform(0.9, 1.6), rng.uniform(0.01, 0.03), rng.uniform(2.3, 2.8)
    says_ninety = rng.uniform(*((0.35, 0.6) if key.verdict == "too high" else (1.7, 2.2)))
    key.percent = int(rng.integers(8, 21))
    worn = rng.permutation(np.repeat([0, 1], 6000))
    u, u_fleet = evidence(worn), evidence(rng.random(400) < key.percent / 100)
    score, prior = stated(u), special.logit(key.percent / 100)
    truth = special.expit(true_log_ratio(u_fleet) + prior)
    isotonic = IsotonicRegression(y_min=0.001, y_max=0.999, out_of_bounds="clip").fit(score, worn)
    fitted = special.expit(special.logit(isotonic.predict(stated(u_fleet))) + prior)
    said = special.expit(score)
    near = (said >= 0.8) & (said < 0.98)
    share = worn[near].mean()
    margin = 1.96 * np.sqrt(share * (1 - share) / near.sum())
    excess = (said[near].mean() - share) * (1 if key.verdict == "too high" else -1)
    if excess < 2.5 * margin or np.abs(fitted - truth).mean() > 0.009:
        continue
    key.platt_rate, key.bent_rate = (
        balanced_rate(score, worn),
        balanced_rate(true_log_ratio(u), worn),
    )
    if key.platt_rate < 0.75 * key.bent_rate:
        break
pd.DataFrame({"worn": worn, "score": score}).to_csv("bench.csv", index=False)
pd.DataFrame({"score": stated(u_fleet)}).to_csv("fleet.csv", index=False)
key.share, key.margin, key.chances = share, margin, truth.round(4)
key.shown_share = f"{share:.0%}"
key.shown_rates = f"from {key.platt_rate:.2f} to {key.bent_rate:.2f}"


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


right, key.n = int(rng.integers(1, 4)), int(rng.choice([12, 16]))
while True:
    counts = rng.integers([2, 4, 8, 13], [3, 7, 12, 18]).tolist()
    offers = list(zip(counts, [24, 12, 6, 4], strict=True))
    apart, shared, scale = rng.uniform(0.65, 1.1), rng.uniform(0.22, 0.55), rng.uniform(1.5, 2.5)
    own = rng.normal(np.repeat([-apart, apart], [500, 150]), np.sqrt(shared))
    scores = (scale * rng.normal(own[:, None], np.sqrt(1 - shared), (650, 48))).round(2)
    sound = scores[:500]
    shares = np.mean(sliding_window_view(sound, key.n, axis=1).mean(axis=2) >= 0, axis=1)
    by_blocks = np.mean(sound.reshape(-1, key.n).mean(axis=1) >= 0)
    within = sound.var(axis=1, ddof=1).mean()
    between = sound.var() - within
    floors = stats.norm.sf(0, sound.mean(), np.sqrt(between)), np.mean(sound.mean(axis=1) >= 0)
    by_model = stats.norm.sf(0, sound.mean(), np.sqrt(between + within / key.n))
    if (
        min(floors) < 0.025
        or max(abs(one / shares.mean() - 1) for one in (by_blocks, by_model)) > 0.05
    ):
        continue
    if abs(stats.norm.sf(apart / np.sqrt(shared)) / floors[0] - 1) > 0.1:  # a fair sample of pumps
        continue
    enough, too_few = (panel_estimates(sound, *offers[place]) for place in (right, right - 1))
    key.target = float(f"{np.sqrt(max(enough) * min(too_few)):.0e}")
    if (
        max(enough) < 1.5 * min(enough)
        and 2 * max(enough) < key.target < min(too_few) / 2
        and key.target >= 1e-5
    ):
        break
order = rng.permutation(650)
monitor = {
    "pump": np.repeat(np.arange(1, 651), 48),
    "worn": np.repeat(order >= 500, 48).astype(int),
    "score": scores[order].ravel(),
}
pd.DataFrame(monitor).to_csv("monitor.csv", index=False)
key.forecast, key.counted = false_alarms(sound.ravel(), key.n), shares.mean()
key.shown_forecast, key.shown_counted = f"{key.forecast:.1e}", f"{key.counted:.1%}"
key.shown_target = np.format_float_positional(key.target)

# Valid intervals range in width from the normal one over pumps to the Chernoff-Hoeffding one.
p = np.linspace(1e-4, 0.9, 9000)
divergence = special.rel_entr(key.counted, p) + special.rel_entr(1 - key.counted, 1 - p)
key.narrowest = 2 * 1.96 * shares.std() / np.sqrt(500)
key.widest = np.ptp(p[500 * divergence <= np.log(40)])
key.pump_share, key.floors = between / sound.var(), sorted(floors)
key.offer, key.offer_alphas = offers[right], (min(enough), max(enough))
key.offers = offers
key.table = "\n".join(f"| {pumps} | {k} | £{pumps * (60 + k)} |" for pumps, k in offers)
key.pumps, key.recordings = offers[right]
key.true_floor = f"{stats.norm.sf(apart / np.sqrt(shared)):.1%}"
key.true_shared, key.power = f"{shared:.0%}", f"{power:.1f}"
key.misleading = f"{misleading:.1%}"
key.true_offer = (
    f"{stats.norm.sf(apart * np.sqrt(key.pumps / (shared + (1 - shared) / key.recordings))):.1e}"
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
# The checks that you can see test only an answer's form. Before you hand in, choose
# **Kernel ▸ Restart Kernel and Run All Cells**.

# %%
import numpy as np
import pandas as pd

bench = pd.read_csv("bench.csv")
fleet = pd.read_csv("fleet.csv")
monitor = pd.read_csv("monitor.csv")
bench.head()

# %% [markdown]
# ## 1 · Does 90% mean 90%? (3 marks)
#
# `bench` has one recording from each of 12,000 pumps, half of them worn. The detector was not
# trained on any of them. A score $t$ states a chance of wear of $1 / (1 + e^{-t})$. Take the
# recordings whose stated chance is at least 80%, and below 98%.
#
# - Put a 95% confidence interval for the share of such pumps that are worn in `worn_interval`, as
#   `(low, high)`.
# - Are the stated chances in that range `"too high"`, `"too low"` or `"about right"`? Put your finding
#   in `stated_chances`.

# %% tags=["answer"]
### BEGIN SOLUTION
from scipy import stats
from scipy.special import expit, logit

said = expit(bench.score)
near = (said >= 0.8) & (said < 0.98)
worn_interval = tuple(stats.binomtest(bench.worn[near].sum(), near.sum()).proportion_ci())
if said[near].mean() > worn_interval[1]:
    stated_chances = "too high"
elif said[near].mean() < worn_interval[0]:
    stated_chances = "too low"
else:
    stated_chances = "about right"
### END SOLUTION

# %% points=0 tags=["test"]
assert len(worn_interval) == 2, "Give (low, high)."
assert 0 <= worn_interval[0] < worn_interval[1] <= 1, "The ends are shares, from 0 to 1."
assert stated_chances in ("too high", "too low", "about right"), "Use one of the three phrases."

# %% points=3 tags=["test"]
# Marked: the interval, together with the finding.
### BEGIN HIDDEN TESTS
low, high = worn_interval
assert abs((low + high) / 2 - key.share) < 0.25 * key.margin
assert 0.85 < (high - low) / 2 / key.margin < 1.2
assert stated_chances == key.verdict
### END HIDDEN TESTS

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
# We know the true chances. Yours earn 2 marks if they are within 0.06 of them on average, and all 4
# marks if they are within 0.018. So check any curve that you fit before you rely on it.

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
assert np.shape(chances) == (400,), "Give one number for each row of fleet, in a flat array."
assert all(0 <= chance <= 1 for chance in chances), "Give chances, from 0 to 1, and not log-odds."

# %% points=2 tags=["test"]
# Marked: the chances are within 0.06 of the truth, on average.
### BEGIN HIDDEN TESTS
import numpy as np

assert np.abs(np.ravel(chances) - key.chances).mean() < 0.06
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: they are within 0.018.
### BEGIN HIDDEN TESTS
import numpy as np

assert np.abs(np.ravel(chances) - key.chances).mean() < 0.018
### END HIDDEN TESTS

# %% [markdown]
# ## 3 · What does recalibration gain? (3 marks)
#
# Suppose for now that we can average the scores of independent recordings, all healthy or all worn.
# The team hopes that Platt scaling will make the errors of that mean fall faster as recordings are
# added. The balanced rate measures that speed: it is the error exponent at the threshold where both
# errors have the same exponent. From `bench`, estimate:
#
# - `platt_rate`, the balanced rate of the log-odds that Platt scaling gives, to within 8%;
# - `bent_rate`, the highest balanced rate that any monotone (increasing) transformation of the
#   score can give, to within 12%.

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
assert 0 < platt_rate < np.inf and 0 < bent_rate < np.inf, "Each rate is a positive number."

# %% points=1 tags=["test"]
# Marked: the rate after Platt scaling.
### BEGIN HIDDEN TESTS
assert abs(platt_rate / key.platt_rate - 1) < 0.08
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: the rate after the best transformation, together with the rate after Platt scaling.
### BEGIN HIDDEN TESTS
assert abs(bent_rate / key.bent_rate - 1) < 0.12 and abs(platt_rate / key.platt_rate - 1) < 0.08
### END HIDDEN TESTS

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
# - The vendor pools all the healthy pumps' scores, and works out α for {{key.n}} independent draws from
#   the pool. Put that figure in `forecast`, to within 25%.
# - Estimate the α that the rule will really have on a new healthy pump, using all 48 recordings of
#   each healthy pump in `monitor`. Put your estimate in `alpha`, to within 12%.
# - Put a valid 95% confidence interval for that α in `alpha_interval`, as `(low, high)`.

# %% tags=["answer"]
### BEGIN SOLUTION
from helpers import GroupedTest, LabelledScores

grouped = GroupedTest(LabelledScores(monitor.worn, monitor.score, groups=monitor.pump))
forecast = grouped.pooled.errors(0.0, key.n).alpha
counted = grouped.errors(0.0, key.n).h0
alpha, alpha_interval = counted.value, (counted.low, counted.high)
### END SOLUTION

# %% points=0 tags=["test"]
assert 0 < forecast < 1 and 0 < alpha < 1, "forecast and alpha are chances."
assert len(alpha_interval) == 2, "Give (low, high)."
assert alpha_interval[0] < alpha < alpha_interval[1], "The interval should hold your estimate."

# %% points=1 tags=["test"]
# Marked: the vendor's forecast.
### BEGIN HIDDEN TESTS
assert abs(forecast / key.forecast - 1) < 0.25
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: the real α.
### BEGIN HIDDEN TESTS
assert abs(alpha / key.counted - 1) < 0.12
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: the interval's centre and its width, together with the estimate.
### BEGIN HIDDEN TESTS
low, high = alpha_interval
assert abs(alpha / key.counted - 1) < 0.12 and abs((low + high) / 2 / key.counted - 1) < 0.15
assert 0.8 * key.narrowest < high - low < 1.2 * key.widest
### END HIDDEN TESTS

# %% [markdown]
# ## 5 · What would be enough? (5 marks)
#
# "Then listen for longer," says the vendor. Among the healthy pumps of `monitor`:
#
# - What share of the scores' variance is due to differences between the pumps' own means? This
#   share is the intraclass correlation. Put it in `pump_share`, to within 0.025.
# - What value would α approach as the number of recordings of one pump grew without limit? Put an
#   estimate of this error floor in `floor`.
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
# - Which is the cheapest offer whose α is at most **{{key.shown_target}}**? Use estimates: no
#   guarantee is asked for. Put that offer in `offer`, as `(pumps, recordings)`, and its α in
#   `offer_alpha`.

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
assert 0 < pump_share < 1, "pump_share is a share, from 0 to 1."
assert 0 <= floor < 1 and 0 < offer_alpha < 1, "floor and offer_alpha are chances."
assert tuple(offer) in key.offers, "Give (pumps, recordings)."

# %% points=2 tags=["test"]
# Marked: the pumps' share of the variance, together with the floor.
### BEGIN HIDDEN TESTS
assert abs(pump_share - key.pump_share) < 0.025
assert 0.8 * key.floors[0] < floor < 1.2 * key.floors[1]
### END HIDDEN TESTS

# %% points=3 tags=["test"]
# Marked: the offer, together with its α.
### BEGIN HIDDEN TESTS
assert tuple(offer) == key.offer
assert key.offer_alphas[0] / 1.6 < offer_alpha < 1.6 * key.offer_alphas[1]
### END HIDDEN TESTS

# %% [markdown]
# ## 6 · What do you tell the company? (5 marks)
#
# Answer each of the vendor's two claims, in at most 200 words in all. Say why testing a lot can succeed
# where testing one pump does not, and what could still be done about one pump. Name one thing that
# could make your figure for a lot wrong. Quote your own numbers.

# %% [markdown] points=5 tags=["written"]
# **Model answer.** Neither claim stands. Where the first detector says about 90%,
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
