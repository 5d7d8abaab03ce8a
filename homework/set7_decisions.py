# %% tags=["setup"]
import numpy as np
import pandas as pd
from scipy import stats

from helpers import SequenceTest

Z = stats.norm.ppf(0.975)

# %% tags=["setup"]
# Question 1: the survey. Its size makes the exact margin and Wilson's agree, so that either
# method passes.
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

# A threshold flags at most k sound stretches if it is above the score at place k here.
falling = np.sort(sound)[::-1]
key.unsafe, key.wasteful = falling[key.allowed], falling[key.allowed - 3]

# What the usual mistakes give, for the hints.
key.plain_allowed = round(key.m * key.max_fpr)
key.no_margin = falling[key.plain_allowed + 1], falling[key.plain_allowed - 2]
key.at_90, key.at_975, key.at_99 = (
    (falling[k + 1], falling[k - 2]) for k in false_alarms.ppf([0.1, 0.025, 0.01]).astype(int) - 1
)
key.needed_for_none = np.log(0.05) / np.log(1 - key.tight_fpr)
key.needed_on_average = key.tight_k / key.tight_fpr
key.needed_for_fewer = stats.nbinom.ppf(0.95, key.tight_k, key.tight_fpr) + key.tight_k
key.needed_two_sided = stats.nbinom.ppf(0.975, key.tight_k + 1, key.tight_fpr) + key.tight_k + 1
key.recall = np.mean(holed >= key.vendor_gamma)
key.survey_precision = survey.pothole[survey.score >= key.vendor_gamma].mean()
key.shown_survey_precision = f"{key.survey_precision:.0%}"

# %% tags=["setup"]
# Question 2: five smaller models. A kind of model has a range for its disagreement with the old
# one, a range for how far its difference lies above the margin's line, in half-widths of its
# interval, and a verdict. The first two kinds are always present.
kinds = [
    ((0.14, 0.18), (0.91, 0.92), "undecided"),  # not significantly worse, and passes at 90%
    ((0.04, 0.05), (1.15, 1.22), "non-inferior"),  # significantly worse, and fails at 99%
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

# What the usual mistakes give, for the hints.
each_gain = models[list("ABCDE")].astype(int).sub(models.old, axis=0)
paired = each_gain.sem()
unpaired = np.hypot(models[list("ABCDE")].sem(), models.old.sem())


def verdicts_at(reach: pd.Series, line: float = -0.02) -> list[str]:
    above = (each_gain.mean() - line) / reach
    return np.select([above > 1, above < -1], ["non-inferior", "inferior"], "undecided").tolist()


key.width_at_90, key.width_at_99 = key.difference_width * stats.norm.isf([0.05, 0.005]) / Z
key.unpaired_width = 2 * Z * unpaired["A"]
key.verdicts_90, key.verdicts_99 = verdicts_at(1.645 * paired), verdicts_at(2.576 * paired)
key.verdicts_unpaired, key.verdicts_at_0 = verdicts_at(Z * unpaired), verdicts_at(Z * paired, 0)
key.by_significance = ["inferior" if v == "inferior" else "non-inferior" for v in key.verdicts_at_0]
key.by_estimate = np.where(each_gain.mean() > -0.02, "non-inferior", "inferior")
key.labels_power_80, key.labels_one_sided = (
    key.labels_needed * (z / (Z + stats.norm.ppf(0.9))) ** 2 for z in (Z + 0.842, 1.645 + 1.282)
)
key.labels_no_loss = key.labels_needed * (1 - key.loss / 0.02) ** 2
key.labels_gain = key.labels_needed * ((0.02 - key.loss) / (0.02 + key.loss)) ** 2
key.shown_room = f"{0.02 - key.loss:.3f}"

# %% tags=["setup"]
# Question 3. The judge is lenient. Its rejections are checked more often than its approvals, so
# the checked reports' own share is biased too, in the other direction.
key.true_share = round(rng.uniform(0.55, 0.78), 3)
real = rng.random(30_000) < key.true_share
approved = rng.random(30_000) < np.where(real, rng.uniform(0.93, 0.96), rng.uniform(0.42, 0.75))
inspected = np.full(30_000, np.nan)
# With equal numbers of visits, taking them as one random sample would give nearly the right width.
for verdict, visits in (True, 350), (False, 650):
    visited = rng.choice(np.flatnonzero(approved == verdict), visits, replace=False)
    inspected[visited] = real[visited]
reports = pd.DataFrame({"judge": approved.astype(int), "inspector": inspected})
reports.to_csv("reports.csv", index=False, float_format="%.0f")
q, (b, a) = approved.mean(), reports.groupby("judge").inspector.mean()
key.real_share = q * a + (1 - q) * b
variance = q**2 * a * (1 - a) / 350 + (1 - q) ** 2 * b * (1 - b) / 650
key.real_width = 2 * Z * np.sqrt(variance + (a - b) ** 2 * q * (1 - q) / 30_000)
key.specificity = (1 - q) * (1 - b) / (1 - key.real_share)
key.shown_judged, key.shown_real = f"{q:.1%}", f"{key.real_share:.1%}"
key.shown_real_margin = f"{key.real_width / 2:.1%}"
key.shown_a, key.shown_b = f"{a:.1%}", f"{b:.1%}"

# What the usual mistakes give, for the hints.
key.judged_share, key.visited_share = q, reports.inspector.mean()
key.width_of_all, key.width_of_visits = (
    2 * Z * np.sqrt(key.real_share * (1 - key.real_share) / size) for size in (30_000, 1000)
)
key.visited_specificity = 1 - reports.judge[reports.inspector == 0].mean()
key.rightly_rejected = 1 - b
key.sensitivity, key.wrongly_approved = q * a / key.real_share, 1 - key.specificity
key.real_width_at_90, key.real_width_at_99 = key.real_width * stats.norm.isf([0.05, 0.005]) / Z

# %% tags=["setup"]
# Question 4. The dashboard's chance of a miss, exactly: carry forward the streams that have had
# none. `unmissed[k]` is the chance of k right outcomes so far, and no miss.
key.target, key.peeks = int(rng.integers(80, 91)) / 100, round(np.exp(rng.uniform(1.6, 4.8)))
unmissed = np.ones(1)
for n in 50 * np.arange(1, key.peeks + 1):
    unmissed = np.convolve(unmissed, stats.binom.pmf(np.arange(51), 50, key.target))
    distance = np.abs(np.arange(n + 1) - n * key.target)
    unmissed[distance > Z * np.sqrt(n * key.target * (1 - key.target))] = 0
key.peeking_risk = 1 - unmissed.sum()
key.shown_peeking_risk = f"{key.peeking_risk:.0%}"
key.independent_looks, key.summed_looks = 1 - 0.95**key.peeks, 0.05 * key.peeks

# The pilot is drawn again until a 90% sequence, and Wilson's intervals, would stop clearly sooner,
# and a 99% sequence clearly later.
counts = np.arange(1, 6001)
while True:
    key.pilot_accuracy = round(key.target + rng.choice([-1, 1]) * rng.uniform(0.025, 0.05), 3)
    outcomes = (rng.random(6000) < key.pilot_accuracy).astype(int)
    evidence = -np.log(counts + 1) - stats.binom.logpmf(outcomes.cumsum(), counts, key.target)
    key.stop_at, key.stop_90, key.stop_99 = (
        int(np.argmax(evidence >= np.log(odds))) + 1 for odds in (20, 10, 100)
    )
    distance = np.abs(outcomes.cumsum() - counts * key.target)
    misses = distance > Z * np.sqrt(counts * key.target * (1 - key.target))
    key.stop_wilson, key.stop_dashboard = (
        np.argmax(misses) + 1,
        50 * (np.argmax(misses[49::50]) + 1),
    )
    sooner = max(key.stop_90, key.stop_dashboard) < 0.95 * key.stop_at
    if key.stop_at > 200 and sooner and key.stop_99 > 1.05 * key.stop_at:
        break
pd.DataFrame({"right": outcomes}).to_csv("pilot.csv", index=False)

# %% tags=["setup"]
# Question 5: the lens. Each trip has a random effect, which its six frames share.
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

# What the usual mistakes give, for the hints.
frames = SequenceTest(*(blur[dirty == state].ravel() for state in (0, 1)))
by_frame = frames.cusum(key.lens_gamma, key.lens_h)
key.frame_run_length, key.frame_delay = by_frame.mean_run_length, by_frame.mean_delay
key.drift_delay = key.lens_h / (blur[dirty == 1].mean() - key.lens_gamma)
key.delay_less_one = key.delay - 1
key.shown_drift_delay = f"{key.drift_delay:.2f}"

# %% [markdown]
# # Set 7 · Should the council trust its pothole detector?
#
# **You need** lessons 19 to 22, without "Going further". **Time:** about two hours.
# **Marks:** 25, of which 20 are automatic and 5 are for a written answer.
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
survey.groupby("pothole").score.describe()

# %% [markdown]
# ## 1 · Which threshold can the council use? (4 marks)
#
# `survey` has held-out scores of independent stretches, {{key.m}} of them sound. Its `pothole` column
# is the truth. The surveyors sought out potholes, so these are far commoner here than on the roads.
#
# - **(2 marks)** The false positive rate on new stretches must be at most **{{key.max_fpr}}**, with
#   95% confidence, whatever the distribution of the scores. Put a threshold that keeps this promise
#   in `threshold`. Do not waste recall. If the lowest threshold that keeps the promise flags $k$
#   of the survey's sound stretches, then yours must flag $k$, $k - 1$ or $k - 2$.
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
from helpers.exercises.graded import as_number, as_share, require

as_number(threshold, "threshold")
require(as_number(negatives_needed, "negatives_needed") >= 1, "`negatives_needed`: give a count.")
_ = as_share(road_precision, "road_precision")

# %% points=2 tags=["test"]
# Marked: `threshold`.
from helpers.exercises.graded import as_number, require

### BEGIN HIDDEN TESTS
_threshold = as_number(threshold, "threshold")
_plain, _at_90, _at_975, _at_99 = (
    low < _threshold <= high for low, high in (key.no_margin, key.at_90, key.at_975, key.at_99)
)
require(
    _threshold > key.unsafe,
    "`threshold` does not keep the limit with 95% confidence.",
    hints={
        "Did you just meet the limit on the survey? That fails on new roads about half the time. "
        "See lesson 19.": _plain,
        "Did you use 90% confidence, or let the threshold flag one stretch too many? A score "
        "equal to the threshold is flagged. See lesson 19.": _at_90 or _threshold == key.unsafe,
    },
)
require(
    _threshold <= key.wasteful,
    "`threshold` keeps the limit, but wastes recall.",
    hints={
        "Did you use a two-sided interval, or 99% confidence? The promise is one-sided, at 95%. "
        "See lesson 19.": _at_975 or _at_99,
    },
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `negatives_needed`.
from helpers.exercises.graded import as_number, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_number(negatives_needed, "negatives_needed"),
    key.negatives_needed,
    "`negatives_needed` is not within 2% of the smallest survey that will do.",
    rtol=0.02,
    mistakes={
        "This is the size for a threshold that flags no sound stretch. Did you use the rule of "
        "three? See lesson 19.": key.needed_for_none,
        "Did you divide the count by the limit? That leaves no margin for 95% confidence. See "
        "lesson 19.": key.needed_on_average,
        "This is the size if one stretch fewer may be flagged. Does your binomial tail include "
        "the count itself? See lesson 19.": key.needed_for_fewer,
        "Did you use a two-sided interval? The promise is one-sided. "
        "See lesson 19.": key.needed_two_sided,
    },
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `road_precision`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(road_precision, "road_precision"),
    key.precision,
    "`road_precision` is not within 2% of the precision on the roads.",
    rtol=0.02,
    mistakes={
        "This is the precision in the survey. Did you allow for the prevalence on the roads? See "
        "lesson 19.": key.survey_precision,
        "Is this the recall, and not the precision? See lessons 01 and 19.": key.recall,
    },
)
### END HIDDEN TESTS

# %% tags=["worked"]
print(f"threshold: {threshold:.4f}, negatives_needed: {negatives_needed}")
print(f"TPR: {tpr:.4f}, FPR: {fpr:.4f}, road_precision: {road_precision:.4f}")

# %% [markdown] tags=["worked"]
# **Worked solution.** Suppose that a threshold's true false positive rate were just at the limit.
# The number of the {{key.m}} sound stretches that it flags would be binomial, with a mean of
# {{key.plain_allowed}}. The largest count $k$ with $P[\text{count} \le k] \le 0.05$ is
# {{key.allowed}}. So put the threshold just above the highest sound score that remains after the
# top {{key.allowed}}. Flagging {{key.plain_allowed}} would meet the limit on the survey, but break
# it on new roads about half the time.
#
# The second part uses the same inequality, with $k$ = {{key.tight_k}} fixed: raise the survey's
# size until the inequality holds. For the precision, take the true and false positive rates from
# the survey, and weight them by the roads' prevalence π:
# $π\,\text{TPR} / (π\,\text{TPR} + (1 - π)\,\text{FPR})$. The survey's own precision,
# {{key.shown_survey_precision}}, is far too high, because the surveyors sought out potholes.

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
from helpers.exercises.graded import as_interval, as_list, as_number, require

_low, _high = as_interval(difference_interval, "difference_interval")
require(
    max(-_low, _high) < 0.5,
    "`difference_interval`: this looks like a percentage. Give shares: 2 points is 0.02.",
)
_verdicts = as_list(verdicts, "verdicts")
require(
    len(_verdicts) == 5 and set(_verdicts) <= {"non-inferior", "inferior", "undecided"},
    '`verdicts`: give a list of five, each "non-inferior", "inferior" or "undecided".',
)
require(as_number(labels_needed, "labels_needed") >= 1, "`labels_needed`: give a count.")

# %% points=2 tags=["test"]
# Marked: `difference_interval`.
from helpers.exercises.graded import as_interval, require, require_close

### BEGIN HIDDEN TESTS
_low, _high = as_interval(difference_interval, "difference_interval")
require(
    max(-_low, _high) < 0.5,
    "`difference_interval`: this looks like a percentage. Give shares: 2 points is 0.02.",
)
require_close(
    (_low + _high) / 2,
    key.difference,
    "`difference_interval`: its midpoint is not within 0.001 of the difference in accuracy.",
    atol=0.001,
    mistakes={
        "Did you subtract the other way round, or compare errors? Take A's accuracy minus the old "
        "model's. See lesson 20.": -key.difference,
    },
)
require_close(
    _high - _low,
    key.difference_width,
    "`difference_interval`: its width is not within 8% of the right width.",
    rtol=0.08,
    mistakes={
        "This is the width of an unpaired interval. Both models saw the same stretches. See "
        "lesson 20.": key.unpaired_width,
        "Is it a 90% interval? A two-sided 95% interval leaves 2.5% at each end. "
        "See lesson 03.": key.width_at_90,
        "Is it a 99% interval, or adjusted for five models? See lesson 20.": key.width_at_99,
    },
)
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: `verdicts`.
from helpers.exercises.graded import as_list, require

### BEGIN HIDDEN TESTS
_verdicts = as_list(verdicts, "verdicts")
_mistakes = {
    "Did you compare the intervals with 0, and not with the margin? "
    "See lesson 20.": key.verdicts_at_0,
    "Did you pass every model that is not significantly worse? That compares with 0, and not with "
    "the margin. See lesson 20.": key.by_significance,
    "Did you judge by each estimate alone, without its interval? See lesson 20.": key.by_estimate,
    "90% intervals give these verdicts. Are yours two-sided, at 95%? "
    "See lesson 20.": key.verdicts_90,
    "99% intervals give these verdicts. Did you adjust for five models? "
    "See lesson 20.": key.verdicts_99,
    "Unpaired intervals give these verdicts. Did you pair the models by stretch? "
    "See lesson 20.": key.verdicts_unpaired,
}
require(
    _verdicts == key.verdicts,
    "`verdicts`: at least one of the five is not right.",
    hints={hint: _verdicts == mistaken for hint, mistaken in _mistakes.items()},
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `labels_needed`.
from helpers.exercises.graded import as_number, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_number(labels_needed, "labels_needed"),
    key.labels_needed,
    "`labels_needed` is not within 6% of the number that gives the power.",
    rtol=0.06,
    mistakes={
        "This is the number for a power of 80%. Did you leave the power at its default? See "
        "lesson 20.": key.labels_power_80,
        "Did you plan for a 90% interval? The test uses a two-sided 95% interval. "
        "See lesson 20.": key.labels_one_sided,
        "Did you take the models to be equally accurate? The loss uses up part of the margin. See "
        "lesson 20.": key.labels_no_loss,
        "Did you enter the loss as a gain? The new model is the less accurate. "
        "See lesson 20.": key.labels_gain,
    },
)
### END HIDDEN TESTS

# %% tags=["worked"]
for name, one, verdict in zip("ABCDE", differences, verdicts, strict=True):
    print(f"{name}: {one.low:+.4f} to {one.high:+.4f}, {verdict}")
print("labels_needed:", labels_needed)

# %% [markdown] tags=["worked"]
# **Worked solution.** Both models saw the same stretches, so work with each stretch's difference,
# which is 1, 0 or −1. Its mean, give or take 1.96 standard errors, is the paired Wald interval.
# Tango's interval, which `paired_difference` gives, is nearly the same here. An unpaired interval
# ignores how often the models agree, and is too wide.
#
# Compare each interval with −0.02, and not with 0. A model is non-inferior if its whole interval is
# above that line, inferior if the whole is below, and otherwise undecided. So
# {{key.shown_verdicts}}. To plan next year's test, note that the assumed loss leaves only
# {{key.shown_room}} of the margin. That distance must be 1.96 + 1.28 standard errors, for the
# interval and for the power. The variance of one stretch's difference is nearly the disagreement,
# so $n$ is about (1.96 + 1.28)² × {{key.disagreement}} / {{key.shown_room}}².

# %% [markdown]
# ## 3 · How many of the reports are real? (4 marks)
#
# In another city, the detector has made 30,000 independent reports of potholes. The vendor had a
# large image model judge each report's photograph, and advertises that "{{key.shown_judged}} of our
# reports are real". In `reports`, `judge` is 1 where that judge saw a pothole.
#
# An inspector then visited **350 reports that the judge approved, and 650 that it rejected**, each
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
from helpers.exercises.graded import as_interval, as_share

as_share(real_share, "real_share")
as_interval(real_interval, "real_interval", shares=True)
_ = as_share(judge_specificity, "judge_specificity")

# %% points=1 tags=["test"]
# Marked: `real_share`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(real_share, "real_share"),
    key.real_share,
    "`real_share` is not within 0.003 of the corrected estimate.",
    atol=0.003,
    mistakes={
        "This is the judge's own figure. Did you correct it with the inspector's visits? See "
        "lesson 21.": key.judged_share,
        "This is the share among the visits, which over-represent rejected reports. Did you "
        "weight each verdict by its share of all reports? See lesson 21.": key.visited_share,
    },
)
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: `real_interval`.
from helpers.exercises.graded import as_interval, require_close

### BEGIN HIDDEN TESTS
_low, _high = as_interval(real_interval, "real_interval", shares=True)
# A wrong level moves the midpoint a little, so the width is tried before a near miss is refused.
require_close(
    (_low + _high) / 2,
    key.real_share,
    "`real_interval`: its midpoint is not within 0.005 of the corrected estimate.",
    atol=0.01,
    mistakes={
        "This is the judge's own figure. Did you correct it with the inspector's visits? See "
        "lesson 21.": key.judged_share,
        "This is the share among the visits, which over-represent rejected reports. Did you "
        "weight each verdict by its share of all reports? See lesson 21.": key.visited_share,
    },
)
require_close(
    _high - _low,
    key.real_width,
    "`real_interval`: its width is not within 8% of the right width.",
    rtol=0.08,
    mistakes={
        "Did you count all 30,000 reports as checked? Most of the uncertainty comes from the "
        "visits. See lesson 21.": key.width_of_all,
        "Did you treat the visits as one random sample of 1,000? Each verdict has its own sample "
        "and weight. See lesson 21.": key.width_of_visits,
        "Is it a 90% interval? A two-sided 95% interval leaves 2.5% at each end. "
        "See lesson 03.": key.real_width_at_90,
        "Is it a 99% interval? See lesson 03.": key.real_width_at_99,
    },
)
require_close(
    (_low + _high) / 2,
    key.real_share,
    "`real_interval`: its midpoint is not within 0.005 of the corrected estimate.",
    atol=0.005,
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `judge_specificity`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(judge_specificity, "judge_specificity"),
    key.specificity,
    "`judge_specificity` is not within 0.01 of the share of false reports that the judge rejects.",
    atol=0.01,
    mistakes={
        "This is the specificity among the visits, which over-represent rejected reports. Did you "
        "weight each verdict? See lesson 21.": key.visited_specificity,
        "Is this the share of rejected reports that are false? Specificity is the share of false "
        "reports that are rejected. See lesson 21.": key.rightly_rejected,
        "Is this the sensitivity, which is about the real reports? See lesson 21.": key.sensitivity,
        "Is this the share of false reports that the judge approves? "
        "See lesson 21.": key.wrongly_approved,
    },
)
### END HIDDEN TESTS

# %% tags=["worked"]
print(f"real_share: {real_share:.4f}, judge_specificity: {judge_specificity:.4f}")
print(f"real_interval: {real_interval[0]:.4f} to {real_interval[1]:.4f}")

# %% [markdown] tags=["worked"]
# **Worked solution.** The judge approved a share $q$ = {{key.shown_judged}} of the reports. The
# inspector found a pothole at $a$ = {{key.shown_a}} of the approved reports, and at $b$ =
# {{key.shown_b}} of the rejected ones. So the real share is $qa + (1 - q)b$ = {{key.shown_real}}.
# The judge's own figure keeps the judge's bias. The plain mean of the visits is biased too, since
# most of the visits went to the few rejected reports.
#
# Nearly all the variance comes from the two samples of visits: it is about
# $q^2 a(1 - a)/350 + (1 - q)^2 b(1 - b)/650$. Going 1.96 standard errors each way gives a margin of
# {{key.shown_real_margin}}. For the specificity, a share $(1 - q)(1 - b)$ of all reports are both
# false and rejected. Divide that by the share that are false, which is 1 minus the real share.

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
#   chance that at least one of those intervals excludes it? Put that chance in `peeking_risk`, to
#   within 0.01. This part does not use `pilot`. If you simulate, use at least 40,000 streams.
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
from helpers.exercises.graded import as_number, as_share, require

as_share(peeking_risk, "peeking_risk")
require(1 <= as_number(stop_at, "stop_at") <= 6000, "`stop_at`: give a count, from 1 to 6,000.")

# %% points=1 tags=["test"]
# Marked: `peeking_risk`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(peeking_risk, "peeking_risk"),
    key.peeking_risk,
    "`peeking_risk` is not within 0.01 of the chance that the dashboard stops.",
    atol=0.01,
    mistakes={
        "Is this the risk of a single look? Each look is another chance to stop. "
        "See lesson 22.": 0.05,
        "Did you treat the looks as independent? Each look includes all the earlier outcomes. See "
        "lesson 22.": key.independent_looks,
        "Did you add up the risks of the looks? That gives only an upper bound. "
        "See lesson 22.": key.summed_looks,
        "Is this the chance of never stopping? See lesson 22.": 1 - key.peeking_risk,
    },
)
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: `stop_at`.
from helpers.exercises.graded import as_number, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_number(stop_at, "stop_at"),
    key.stop_at,
    "`stop_at` is not within 1% of the point at which the confidence sequence first excludes the "
    "target.",
    rtol=0.01,
    mistakes={
        "Did you use Wilson's interval after every outcome? It does not allow for peeking. See "
        "lesson 22.": key.stop_wilson,
        "This is where the vendor's dashboard stops. Did you use the confidence sequence? See "
        "lesson 22.": key.stop_dashboard,
        "Is it a 90% sequence? At 95%, the likelihood ratio must reach 20. "
        "See lesson 22.": key.stop_90,
        "Is it a 99% sequence? At 95%, the likelihood ratio must reach 20. "
        "See lesson 22.": key.stop_99,
    },
)
### END HIDDEN TESTS

# %% tags=["worked"]
print(f"peeking_risk: {peeking_risk:.3f}, stop_at: {stop_at}")

# %% [markdown] tags=["worked"]
# **Worked solution.** Simulate many pilots whose accuracy is exactly {{key.target}}. In each,
# compute Wilson's interval at all {{key.peeks}} looks, and note whether *any* of them excludes the
# truth. About {{key.shown_peeking_risk}} of pilots stop. That is more than one look's 5%, but less
# than independent looks would give, because each look reuses the earlier outcomes.
#
# The confidence sequence excludes $p$ = {{key.target}} once the likelihood ratio
# $M_n(p) = 1 / ((n + 1)\,P[\text{Binomial}(n, p) = k])$ reaches 20, where $k$ of the first $n$
# decisions are right. By Ville's inequality, the true accuracy has at most a 5% chance of ever
# being excluded. Here that takes {{key.stop_at}} outcomes. The dashboard would have stopped at
# {{key.stop_dashboard}}, but without that promise.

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
# - **(1 mark)** Put the mean delay with a dirty lens in `delay`, to within 3%. It earns its mark
#   only if `run_length` is right to within a factor of 1.5.
#
# The council has many lorries, and wants a promise about new trips. It will clip each trip's mean
# blur to the interval {{key.clip}}.
#
# - **(2 marks)** Choose a CUSUM for which the worst-case distributions guarantee, at 95% confidence,
#   a mean run length of at least **{{key.wanted_run}} trips**, and a mean delay of at most
#   **{{key.longest_delay}} trips**. Put it in `alarm_rule`, as `(gamma, h)`. The marking
#   computes both bounds with `SequenceTest.guarantee`, and lets each miss its limit by 2%, for
#   rounding.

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
from helpers.exercises.graded import as_number, as_numbers, require

as_number(run_length, "run_length")
as_number(delay, "delay")
_gamma, _h = as_numbers(alarm_rule, "alarm_rule", 2)
require(_h > 0, "`alarm_rule`: give (gamma, h), with h above 0.")

# %% points=1 tags=["test"]
# Marked: `run_length`.
from helpers.exercises.graded import as_number, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_number(run_length, "run_length"),
    key.run_length,
    "`run_length` is not within 10% of the mean number of trips to a false alarm.",
    rtol=0.1,
    mistakes={
        "This is what single frames give. Did you average each trip's six frames first? See "
        "lesson 22.": key.frame_run_length,
        "Did you count frames, and not trips? See lesson 22.": 6 * key.run_length,
        "Is this the delay? A false alarm comes with a clean lens. See lesson 22.": key.delay,
    },
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `delay`, with a `run_length` that is about right.
from helpers.exercises.graded import as_number, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_number(delay, "delay"),
    key.delay,
    "`delay` is not within 3% of the mean number of trips to an alarm with a dirty lens.",
    rtol=0.03,
    mistakes={
        "This is what single frames give. Did you average each trip's six frames first? See "
        "lesson 22.": key.frame_delay,
        "Did you divide h by the mean step? That ignores the overshoot beyond h. "
        "See lesson 22.": key.drift_delay,
        "Did you leave out the trip that raises the alarm? It counts too. "
        "See lesson 22.": key.delay_less_one,
    },
)
# Single frames give nearly the right delay, so only the run length shows that mistake.
require_close(
    as_number(run_length, "run_length"),
    key.run_length,
    "`delay` earns its mark only if `run_length` is right to within a factor of 1.5.",
    factor=1.5,
    mistakes={"Did you use single frames, and not each trip's mean?": key.frame_run_length},
)
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: `alarm_rule`.
from pandas import read_csv as _read_csv

from helpers import SequenceTest as _SequenceTest
from helpers.exercises.graded import as_numbers, require

### BEGIN HIDDEN TESTS
_gamma, _h = as_numbers(alarm_rule, "alarm_rule", 2)
require(_h > 0, "`alarm_rule`: give (gamma, h), with h above 0.")
_means = _read_csv("lens.csv").groupby(["dirty", "trip"]).blur.mean()
_guarantee = _SequenceTest(_means[0], _means[1]).guarantee(key.clip)
_low, _high = _guarantee.h0.mean, _guarantee.h1.mean
require(
    _low < _gamma < _high,
    "`alarm_rule`: gamma must lie between the two classes' worst-case means. See lesson 22.",
    hints={
        "Are they in the wrong order? Give (gamma, h).": _low < _h < _high,
        "Did you plan with the plug-in estimate? The worst-case means are closer together than "
        "the held-out trips' means.": _means[0].mean() < _gamma < _means[1].mean(),
    },
)
_worst = _guarantee.cusum(_gamma, _h)
require(
    _worst.mean_run_length >= 0.98 * key.wanted_run,
    "`alarm_rule`: the worst-case distribution does not guarantee the mean run length. Did you "
    "plan with the plug-in estimate, or with single frames? See lesson 22.",
)
require(
    _worst.mean_delay <= 1.02 * key.longest_delay,
    "`alarm_rule`: the run length is guaranteed, but the delay is not. Is h higher than it need "
    "be, or gamma far from the best? See lesson 22.",
)
### END HIDDEN TESTS

# %% tags=["worked"]
print(f"run_length: {run_length:.0f}, delay: {delay:.2f}")
print(f"alarm_rule: γ = {promise.gamma:.3f} and h = {promise.threshold:.3f}")
print(f"It guarantees a mean run length of at least {promise.mean_run_length:.0f} trips,")
print(f"and a mean delay of at most {promise.mean_delay:.2f}.")

# %% [markdown] tags=["worked"]
# **Worked solution.** The trips are independent and the frames are not, so first reduce each trip
# to its mean blur. Run the CUSUM on draws from the clean trips for the run length, and from the
# dirty trips for the delay. The method `cusum` computes both, and a simulation would agree.
# Dividing $h$ by the mean step gives {{key.shown_drift_delay}}, which is too short a delay, because
# the last step overshoots $h$.
#
# A plug-in estimate is no promise, since the held-out trips may have been lucky. So clip the means,
# and plan on the worst-case distributions that `guarantee` gives. For each γ, find the smallest $h$
# that guarantees {{key.wanted_run}} trips. Then keep the γ with the shortest guaranteed delay. The
# method `plan_cusum` makes this search.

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
