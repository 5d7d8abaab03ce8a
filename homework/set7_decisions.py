# %% tags=["setup"]
import numpy as np
import pandas as pd
from scipy import stats

from helpers import SequenceTest

Z = stats.norm.ppf(0.975)

# The survey. Its size makes the exact margin and Wilson's agree, so that either method passes.
key.max_fpr = float(rng.choice([0.02, 0.03, 0.04]))
while True:
    key.m = 50 * int(rng.integers(80, 161))
    false_alarms = stats.binom(key.m, key.max_fpr)
    key.allowed = int(false_alarms.ppf(0.05)) - 1
    if key.allowed == int(false_alarms.mean() - stats.norm.ppf(0.95) * false_alarms.std()):
        break
centre, spread = rng.uniform(-6, -1), rng.uniform(0.8, 2)
sound = (centre + spread * rng.logistic(0, 0.55, key.m)).round(6)
holed = (centre + spread * rng.normal(rng.uniform(2.4, 3.2), 1.2, 900)).round(6)
survey = pd.DataFrame({"pothole": np.repeat([0, 1], [key.m, 900]), "score": [*sound, *holed]})
survey.iloc[rng.permutation(len(survey))].to_csv("survey.csv", index=False)

key.vendor_gamma = round(centre + spread * rng.uniform(1.4, 2), 2)
key.per_thousand = int(rng.integers(4, 41))
prevalence = key.per_thousand / 1000
found = prevalence * np.mean(holed >= key.vendor_gamma)
key.precision = found / (found + (1 - prevalence) * np.mean(sound >= key.vendor_gamma))
key.tight_fpr, key.tight_k = int(rng.integers(10, 41)) / 10_000, int(rng.integers(3, 13))
key.negatives_needed = int(stats.nbinom.ppf(0.95, key.tight_k + 1, key.tight_fpr)) + key.tight_k + 1

# Five smaller models. Each kind has a disagreement, a difference in half-widths of its interval
# above the margin's line, and a verdict. The first two kinds are always present: one is not
# significantly worse, and would pass with a 90% interval, and the other is significantly worse.
kinds = [
    ((0.14, 0.18), (0.91, 0.92), "undecided"),
    ((0.04, 0.05), (1.4, 1.7), "non-inferior"),
    ((0.06, 0.12), (1.4, 3.0), "non-inferior"),
    ((0.06, 0.12), (-0.6, 0.6), "undecided"),
    ((0.08, 0.12), (-2.0, -1.4), "inferior"),
]
right_old = rng.random(4000) < rng.uniform(0.85, 0.88)
models, key.verdicts = pd.DataFrame({"old": right_old}), []
for name, kind in zip("ABCDE", rng.permutation([0, 1, *rng.choice([2, 3, 4], 3)]), strict=True):
    disagreement, above = (rng.uniform(*ends) for ends in kinds[kind][:2])
    net_wins = round(4000 * (above * Z * np.sqrt(disagreement / 4000) - 0.02))
    wins = round((4000 * disagreement + net_wins) / 2)
    right = right_old.copy()
    right[rng.choice(np.flatnonzero(~right_old), wins, replace=False)] = True
    right[rng.choice(np.flatnonzero(right_old), wins - net_wins, replace=False)] = False
    models[name] = right
    key.verdicts.append(kinds[kind][2])
models.astype(int).to_csv("models.csv", index=False)
gains = models.A.astype(int) - models.old
key.difference, key.difference_width = gains.mean(), 2 * Z * gains.sem()
key.shown_verdicts = ", ".join(
    f"{name} is {verdict}" for name, verdict in zip("ABCDE", key.verdicts, strict=True)
)
key.disagreement, key.loss = int(rng.integers(6, 19)) / 100, int(rng.integers(3, 13)) / 1000
key.labels_needed = (
    (Z + stats.norm.ppf(0.9)) ** 2 * (key.disagreement - key.loss**2) / (0.02 - key.loss) ** 2
)

# The judge is lenient. Its rejections are checked more often than its approvals, so the checked
# reports' own share is biased too, in the other direction.
key.true_share = round(rng.uniform(0.55, 0.78), 3)
real = rng.random(30_000) < key.true_share
approved = rng.random(30_000) < np.where(real, rng.uniform(0.93, 0.96), rng.uniform(0.42, 0.75))
inspected = np.full(30_000, np.nan)
for verdict in (True, False):
    visited = rng.choice(np.flatnonzero(approved == verdict), 500, replace=False)
    inspected[visited] = real[visited]
reports = pd.DataFrame({"judge": approved.astype(int), "inspector": inspected})
reports.to_csv("reports.csv", index=False, float_format="%.0f")
q, (b, a) = approved.mean(), reports.groupby("judge").inspector.mean()
key.real_share = q * a + (1 - q) * b
variance = (q**2 * a * (1 - a) + (1 - q) ** 2 * b * (1 - b)) / 500
key.real_width = 2 * Z * np.sqrt(variance + (a - b) ** 2 * q * (1 - q) / 30_000)
key.specificity = (1 - q) * (1 - b) / (1 - key.real_share)
key.shown_judged, key.shown_real = f"{q:.1%}", f"{key.real_share:.1%}"
key.shown_real_margin = f"{key.real_width / 2:.1%}"

# The dashboard's chance of a miss, exactly: carry forward the streams that have had none.
key.target, key.peeks = int(rng.integers(80, 91)) / 100, round(np.exp(rng.uniform(1.6, 4.8)))
unmissed = np.ones(1)
for n in 50 * np.arange(1, key.peeks + 1):
    unmissed = np.convolve(unmissed, stats.binom.pmf(np.arange(51), 50, key.target))
    distance = np.abs(np.arange(n + 1) - n * key.target)
    unmissed[distance > Z * np.sqrt(n * key.target * (1 - key.target))] = 0
key.peeking_risk = 1 - unmissed.sum()
key.shown_peeking_risk = f"{key.peeking_risk:.0%}"

# The pilot is drawn again until a 90% sequence, and Wilson's intervals, would stop clearly sooner.
counts = np.arange(1, 6001)
while True:
    key.pilot_accuracy = round(key.target + rng.choice([-1, 1]) * rng.uniform(0.025, 0.05), 3)
    outcomes = (rng.random(6000) < key.pilot_accuracy).astype(int)
    evidence = -np.log(counts + 1) - stats.binom.logpmf(outcomes.cumsum(), counts, key.target)
    key.stop_at, at_90 = (int(np.argmax(evidence >= np.log(odds))) + 1 for odds in (20, 10))
    distance = np.abs(outcomes.cumsum() - counts * key.target)
    misses = distance > Z * np.sqrt(counts * key.target * (1 - key.target))
    by_wilson = 50 * (np.argmax(misses[49::50]) + 1)
    if key.stop_at > 200 and max(at_90, by_wilson) < 0.95 * key.stop_at:
        break
pd.DataFrame({"right": outcomes}).to_csv("pilot.csv", index=False)

# The lens. Each trip has a random effect, which its six frames share.
level, scale, apart = rng.uniform(10, 40), rng.uniform(1, 3), rng.uniform(2.2, 2.8)
dirty = rng.permutation(np.repeat([0, 1], [2000, 600]))
effects = apart * dirty + rng.normal(0, 0.9, 2600)
blur = (level + scale * (effects[:, None] + rng.normal(0, 1, (2600, 6)))).round(1)
lens = {"trip": np.arange(1, 2601).repeat(6), "dirty": dirty.repeat(6), "blur": blur.ravel()}
pd.DataFrame(lens).to_csv("lens.csv", index=False)
trips = SequenceTest(*(blur.mean(axis=1)[dirty == state] for state in (0, 1)))
key.lens_gamma = round(level + scale * rng.uniform(0.4, 0.7), 1)
key.lens_h = round(scale * rng.uniform(2, 5), 1)
vendors = trips.cusum(key.lens_gamma, key.lens_h)
key.run_length, key.delay = vendors.mean_run_length, vendors.mean_delay
key.clip = round(level - scale * 0.5, 1), round(level + scale * (apart + 0.5), 1)
key.wanted_run = 10_000 * int(rng.integers(2, 21))
best = trips.guarantee(key.clip).plan_cusum(key.wanted_run)
key.longest_delay = round(1.1 * best.mean_delay, 1)

# %% [markdown]
# # Set 7 · Should the council trust its pothole detector?
#
# **You need** the cores of lessons 19 to 22. **Time:** about two hours. **Marks:** 25, of which 20 are
# automatic and 5 are for a written answer.
#
# A city council has put cameras on its bin lorries. A detector scores each stretch of road, and
# flags the stretch if its score is at or above a threshold. A stretch with a pothole is **positive**,
# and a sound stretch is negative. Every false alarm sends a repair crew out for nothing. The council
# asks you to check what the detector's vendor says. All the data are simulated.
#
# Work from the top. Put each answer in the variable that the question names, in place of
# `raise NotImplementedError()`. Any sound method will do, and you may use `helpers` and add cells.
# Each part has its own marks. Give a share as a number from 0 to 1, and not as a percentage. A pair
# or a list may be a tuple, a list, an array or a Series. "Within 2%" means within 2% of the right
# answer, and "within 0.01" means at most 0.01 away from it.
#
# The checks that you can see test only an answer's form. Before you hand in, choose
# **Kernel ▸ Restart Kernel and Run All Cells**.

# %%
import numpy as np
import pandas as pd

survey = pd.read_csv("survey.csv")
models = pd.read_csv("models.csv")
reports = pd.read_csv("reports.csv")
pilot = pd.read_csv("pilot.csv")
lens = pd.read_csv("lens.csv")


# The visible checks and the marking both read your answers with these two functions.
def as_numbers(answer: object, count: int, form: str) -> list[float]:
    try:
        return np.asarray(answer, dtype=float).reshape(count).tolist()
    except (TypeError, ValueError):
        raise AssertionError(f"Give {form}.") from None


def as_number(answer: object, name: str) -> float:
    return as_numbers(answer, 1, f"{name} as one number")[0]


survey.groupby("pothole").score.describe()

# %% [markdown]
# ## 1 · Which threshold can the council use? (4 marks)
#
# `survey` has held-out scores of independent stretches, {{key.m}} of them sound. Its `pothole` column
# is the truth. The surveyors sought out potholes, so these are far commoner here than on the roads.
#
# - **(2 marks)** The false positive rate on new stretches must be at most **{{key.max_fpr}}**, with
#   95% confidence, whatever the distribution of the scores. Put a threshold that keeps this promise
#   in `threshold`. Do not waste recall: your threshold may flag at most two fewer of the survey's
#   sound stretches than the lowest such threshold does.
# - **(1 mark)** On main roads, the limit will be **{{key.tight_fpr}}**. The council wants a new survey
#   in which a threshold may flag **{{key.tight_k}} sound stretches**, and still keep that limit with
#   95% confidence. Put the smallest number of sound stretches that it needs in `negatives_needed`,
#   to within 2%.
# - **(1 mark)** The vendor's own threshold is **{{key.vendor_gamma}}**, and was fixed before the
#   survey. On the roads, **{{key.per_thousand}} stretches in 1,000** have a pothole. Estimate that
#   threshold's precision on the roads. Put it in `road_precision`, to within 2%.

# %% tags=["answer"]
### BEGIN SOLUTION
from scipy import stats

negatives, positives = (survey.score[survey.pothole == k].to_numpy() for k in (0, 1))
m = len(negatives)
allowed = np.sum(stats.binom.cdf(np.arange(m), m, key.max_fpr) <= 0.05) - 1
threshold = np.nextafter(np.sort(negatives)[-(allowed + 1)], np.inf)

sizes = np.arange(1, 30_000)
negatives_needed = sizes[stats.binom.cdf(key.tight_k, sizes, key.tight_fpr) <= 0.05][0]

prevalence = key.per_thousand / 1000
tpr, fpr = np.mean(positives >= key.vendor_gamma), np.mean(negatives >= key.vendor_gamma)
road_precision = prevalence * tpr / (prevalence * tpr + (1 - prevalence) * fpr)
### END SOLUTION

# %% points=0 tags=["test"]
assert np.isfinite(as_number(threshold, "threshold")), "threshold is a finite score."
assert as_number(negatives_needed, "negatives_needed") >= 1, "negatives_needed is a count."
assert 0 < as_number(road_precision, "road_precision") < 1, "road_precision is a share, below 1."

# %% points=2 tags=["test"]
# Marked: the threshold keeps its promise, and wastes no recall.
### BEGIN HIDDEN TESTS
rows = pd.read_csv("survey.csv")
flagged = np.sum(rows.score[rows.pothole == 0] >= as_number(threshold, "threshold"))
assert flagged <= key.allowed, "The threshold's margin is too small for 95% confidence."
assert flagged >= key.allowed - 2, "The threshold is safe, but wastes recall."
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: the number of sound stretches to survey.
### BEGIN HIDDEN TESTS
assert abs(as_number(negatives_needed, "negatives_needed") / key.negatives_needed - 1) <= 0.02
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: the precision on the roads.
### BEGIN HIDDEN TESTS
assert abs(as_number(road_precision, "road_precision") / key.precision - 1) <= 0.02
### END HIDDEN TESTS

# %% [markdown]
# ## 2 · Is a smaller model good enough? (5 marks)
#
# The vendor offers five smaller models, A to E, which would run on a cheaper camera. `models` has a
# row for each of 4,000 independent stretches, with 1 where a model was right. The model in use is
# `old`. Before the test, the council set a non-inferiority margin of **0.02** in accuracy.
#
# - **(2 marks)** Put a two-sided 95% interval for A's accuracy minus the old model's in
#   `difference_interval`, as `(low, high)`. Its midpoint must be right to within 0.001, and its
#   width to within 8%.
# - **(2 marks)** Judge each model by its own 95% interval, with no adjustment for there being five.
#   Put the verdicts in `verdicts`, as a list in the order A to E. Each verdict is `"non-inferior"`,
#   `"inferior"` or `"undecided"`. All five must be right.
# - **(1 mark)** Next year's model will face the same test. Assume that it disagrees with the old
#   model on a share **{{key.disagreement}}** of the stretches, and that its true accuracy is lower by
#   **{{key.loss}}**. How many labelled stretches give a power of **90%**? Put that number in
#   `labels_needed`, to within 6%.

# %% tags=["answer"]
### BEGIN SOLUTION
from helpers import paired_difference, paired_sample_size

differences = [paired_difference(models[name], models.old) for name in "ABCDE"]
difference_interval = differences[0].low, differences[0].high
verdicts = [
    "non-inferior" if one.low > -0.02 else "inferior" if one.high < -0.02 else "undecided"
    for one in differences
]
labels_needed = paired_sample_size(0.02, key.disagreement, power=0.9, difference=-key.loss)
### END SOLUTION

# %% points=0 tags=["test"]
low, high = as_numbers(difference_interval, 2, "difference_interval as (low, high)")
assert -0.2 < low < high < 0.2, "Give difference_interval as (low, high), in shares, not points."
assert np.shape(verdicts) == (5,), "Give verdicts as a list of five, in the order A to E."
assert set(verdicts) <= {"non-inferior", "inferior", "undecided"}, (
    'Each verdict is "non-inferior", "inferior" or "undecided".'
)
assert as_number(labels_needed, "labels_needed") >= 1, "labels_needed is a count."

# %% points=2 tags=["test"]
# Marked: the interval for the difference.
### BEGIN HIDDEN TESTS
low, high = as_numbers(difference_interval, 2, "difference_interval as (low, high)")
assert abs((low + high) / 2 - key.difference) <= 0.001, "Is it A's accuracy minus the old model's?"
assert abs((high - low) / key.difference_width - 1) <= 0.08, "Is the interval paired, and 95%?"
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: the five verdicts.
### BEGIN HIDDEN TESTS
assert list(verdicts) == key.verdicts, "Compare each 95% interval with the margin, and not with 0."
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: the number of labels to buy.
### BEGIN HIDDEN TESTS
assert abs(as_number(labels_needed, "labels_needed") / key.labels_needed - 1) <= 0.06
### END HIDDEN TESTS

# %% [markdown]
# ## 3 · How many of the reports are real? (4 marks)
#
# In another city, the detector has made 30,000 independent reports of potholes. The vendor had a
# large image model judge each report's photograph, and advertises that "{{key.shown_judged}} of our
# reports are real". In `reports`, `judge` is 1 where that judge saw a pothole.
#
# An inspector then visited **500 reports that the judge approved, and 500 that it rejected**, each
# chosen at random. `inspector` is 1 where the pothole was real, 0 where it was not, and NaN where
# nobody went. Take the inspector's findings as the truth.
#
# - **(1 mark)** Estimate the share of the detector's reports that are real. Put it in `real_share`,
#   to within 0.003.
# - **(2 marks)** Put a two-sided 95% interval for that share in `real_interval`, as `(low, high)`.
#   Its midpoint must be within 0.005 of the right estimate, and its width right to within 8%.
# - **(1 mark)** Estimate the judge's specificity: the share of all the false reports that it
#   rejects. Put it in `judge_specificity`, to within 0.01.

# %% tags=["answer"]
### BEGIN SOLUTION
from helpers import corrected_proportion

corrected = corrected_proportion(reports.judge, reports.inspector)
real_share, real_interval = corrected.value, (corrected.low, corrected.high)

# The visits over-represent the rejected reports, so weight by that verdict's share of all reports.
rejected = reports[reports.judge == 0]
false_and_rejected = len(rejected) / len(reports) * (1 - rejected.inspector.mean())
judge_specificity = false_and_rejected / (1 - real_share)
### END SOLUTION

# %% points=0 tags=["test"]
assert 0 < as_number(real_share, "real_share") < 1, "real_share is a share, below 1."
low, high = as_numbers(real_interval, 2, "real_interval as (low, high)")
assert 0 <= low < high <= 1, "Give real_interval as (low, high), in shares from 0 to 1."
assert 0 < as_number(judge_specificity, "judge_specificity") < 1, (
    "judge_specificity is a share, below 1."
)

# %% points=1 tags=["test"]
# Marked: the share of reports that are real.
### BEGIN HIDDEN TESTS
assert abs(as_number(real_share, "real_share") - key.real_share) <= 0.003
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: the interval for that share.
### BEGIN HIDDEN TESTS
low, high = as_numbers(real_interval, 2, "real_interval as (low, high)")
assert abs((low + high) / 2 - key.real_share) <= 0.005, "Weight each verdict by its share of all."
assert abs((high - low) / key.real_width - 1) <= 0.08, "Is it 95%, with the visits' uncertainty?"
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: the judge's specificity.
### BEGIN HIDDEN TESTS
assert abs(as_number(judge_specificity, "judge_specificity") - key.specificity) <= 0.01
### END HIDDEN TESTS

# %% [markdown]
# ## 4 · When may the pilot stop? (3 marks)
#
# The contract names an accuracy of **{{key.target}}**. In a pilot study, the detector's decisions on
# random stretches are checked one by one. `pilot` has the outcomes in order, with 1 for a right
# decision. The council wants to stop as soon as it knows on which side of that figure the truth lies.
#
# - **(1 mark)** The vendor's dashboard shows Wilson's 95% interval from all the outcomes so far.
#   The vendor would look **after every 50 outcomes, {{key.peeks}} times in all**, and stop if the
#   interval excludes {{key.target}}. If the accuracy were exactly {{key.target}}, what would be the
#   chance of stopping? Put it in `peeking_risk`, to within 0.01. If you simulate, use at least
#   40,000 streams.
# - **(2 marks)** Use lesson 22's 95% confidence sequence instead, with its uniform mixture, and look
#   after every outcome in `pilot`. After how many outcomes does it first exclude {{key.target}}? Put
#   that number in `stop_at`, to within 1%.

# %% tags=["answer"]
### BEGIN SOLUTION
from statsmodels.stats.proportion import proportion_confint

from helpers import confidence_sequence

draws, right_so_far, stopped = np.random.default_rng(0), 0, False
for peek in range(1, key.peeks + 1):
    right_so_far += draws.binomial(50, key.target, 40_000)
    lows, highs = proportion_confint(np.arange(50 * peek + 1), 50 * peek, method="wilson")
    stopped |= ((lows > key.target) | (highs < key.target))[right_so_far]
peeking_risk = stopped.mean()

sequence = confidence_sequence(pilot.right)
stop_at = np.argmax((sequence.low > key.target) | (sequence.high < key.target)) + 1
### END SOLUTION

# %% points=0 tags=["test"]
assert 0 < as_number(peeking_risk, "peeking_risk") < 1, "peeking_risk is a chance, below 1."
assert 1 <= as_number(stop_at, "stop_at") <= 6000, "stop_at is a number of the pilot's outcomes."

# %% points=1 tags=["test"]
# Marked: the dashboard's chance of stopping for nothing.
### BEGIN HIDDEN TESTS
assert abs(as_number(peeking_risk, "peeking_risk") - key.peeking_risk) <= 0.01
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: when the confidence sequence stops.
### BEGIN HIDDEN TESTS
assert abs(as_number(stop_at, "stop_at") / key.stop_at - 1) <= 0.01
### END HIDDEN TESTS

# %% [markdown]
# ## 5 · Has the lens got dirty? (4 marks)
#
# A dirty lens hides potholes, so the camera measures the blur of six frames on each trip. `lens` has
# held-out trips with a clean lens (H0, `dirty` is 0) and with a dirty one (H1). Trips are
# independent, but the frames of one trip share its weather. After each trip, a CUSUM takes that
# trip's **mean blur** $t$, sets $W \leftarrow \max(0, W + t - γ)$, and raises an alarm if $W \ge h$.
#
# The vendor has set **γ = {{key.lens_gamma}}** and **h = {{key.lens_h}}**, with no clipping. Give
# plug-in estimates of its two waiting times, in trips, from $W = 0$. If you simulate, wait for at
# least 5,000 alarms.
#
# - **(1 mark)** Put the mean run length to a false alarm in `run_length`, to within 10%.
# - **(1 mark)** Put the mean delay with a dirty lens in `delay`, to within 3%.
#
# The council has many lorries, and wants a promise about new trips. It will clip each trip's mean
# blur to the interval {{key.clip}}.
#
# - **(2 marks)** Choose a CUSUM for which the worst-case distributions guarantee, at 95% confidence,
#   a mean run length of at least **{{key.wanted_run}} trips**, and a mean delay of at most
#   **{{key.longest_delay}} trips**. Put it in `alarm_rule`, as `(gamma, h)`. The marking computes both
#   bounds with `SequenceTest.guarantee`, and lets each miss its limit by 2%, for rounding.

# %% tags=["answer"]
### BEGIN SOLUTION
from helpers import SequenceTest

means = lens.groupby(["dirty", "trip"]).blur.mean()
by_trip = SequenceTest(means[0], means[1])
vendors = by_trip.cusum(key.lens_gamma, key.lens_h)
run_length, delay = vendors.mean_run_length, vendors.mean_delay

promise = by_trip.guarantee(key.clip).plan_cusum(mean_run_length=key.wanted_run)
alarm_rule = promise.gamma, promise.threshold
### END SOLUTION

# %% points=0 tags=["test"]
assert as_number(run_length, "run_length") >= 1, "run_length is a mean number of trips."
assert as_number(delay, "delay") >= 1, "delay is a mean number of trips."
assert as_numbers(alarm_rule, 2, "alarm_rule as (gamma, h)")[1] > 0, "h must be above 0."

# %% points=1 tags=["test"]
# Marked: the vendor's mean run length.
### BEGIN HIDDEN TESTS
assert abs(as_number(run_length, "run_length") / key.run_length - 1) <= 0.1
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: the vendor's mean delay.
### BEGIN HIDDEN TESTS
assert abs(as_number(delay, "delay") / key.delay - 1) <= 0.03
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: your alarm keeps both promises.
### BEGIN HIDDEN TESTS
from helpers import SequenceTest

rows = pd.read_csv("lens.csv").groupby(["dirty", "trip"]).blur.mean()
settings = as_numbers(alarm_rule, 2, "alarm_rule as (gamma, h)")
found = SequenceTest(rows[0], rows[1]).guarantee(key.clip).cusum(*settings)
assert found.mean_run_length >= 0.98 * key.wanted_run, "The run length is not guaranteed."
assert found.mean_delay <= 1.02 * key.longest_delay, "The alarm is too slow."
### END HIDDEN TESTS

# %% [markdown]
# ## 6 · Advise the council (5 marks)
#
# The vendor makes five claims. Answer each in two or three sentences, for a councillor who has not
# taken this course. Quote your own numbers, and use at most 300 words in all.
#
# 1. "Just take the threshold that meets your limit on the survey. A margin is a waste."
# 2. "Any small model that is not significantly worse than the old one can replace it."
# 3. "Our judge saw 30,000 reports, and your inspector only 1,000, so trust the judge's figure."
# 4. "Every interval on our dashboard is a 95% interval, so stop whenever one looks decisive."
# 5. "Your lens alarm is guaranteed, so it will keep its promise in any weather, on any camera."

# %% [markdown] points=5 tags=["written"]
# **Model answer.**
#
# 1. That threshold would break the limit on new roads about half the time. Mine flags only
#    {{key.allowed}} of the {{key.m}} sound stretches. At least 95 surveys in 100 would then give a
#    threshold that keeps the limit, if new roads are like those surveyed.
# 2. "Not significantly worse" may mean only that the test was too small. A model must show that it
#    loses less than our margin of two points. By that test, {{key.shown_verdicts}}. I would confirm
#    the chosen model on new stretches, since we tried five.
# 3. The judge approves many false reports, and more photographs do not remove that bias. Corrected by
#    the random visits, its {{key.shown_judged}} becomes {{key.shown_real}}, give or take
#    {{key.shown_real_margin}}.
# 4. Each look is another chance to be misled. With the accuracy exactly on target, the dashboard
#    would stop {{key.shown_peeking_risk}} of pilots, and not 5%. A confidence sequence allows any
#    number of looks, and it settled the question after {{key.stop_at}} outcomes.
# 5. The promise of {{key.wanted_run}} trips between false alarms is an average, at 95% confidence. It
#    needs independent trips that are like the held-out ones. A week of fog or a new camera would
#    break those conditions, so we should keep counting the false alarms.
#
# **The truth.** A share {{key.true_share}} of the detector's reports were real, and the pilot's
# accuracy was {{key.pilot_accuracy}}.
#
# **Marking guide.** One mark for each. Do not punish a wrong number a second time.
#
# 1. Says that the vendor's threshold fails about half the time, and that the 95% is about surveys.
# 2. Says that a lack of evidence of a loss is not evidence of no loss, and judges by the margin.
# 3. Says that more judged cases leave the bias, and gives the corrected share with its interval.
# 4. Gives the risk of peeking, and a cure: a confidence sequence, or one look that is fixed beforehand.
# 5. Names both conditions: independent trips, and the same population as the held-out trips.
