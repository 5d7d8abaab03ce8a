# %% tags=["setup"]
import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.model_selection import RepeatedStratifiedKFold

# The archive. A pump's recordings are much alike, and two columns leak the label.
columns = np.array([f"sensor_{number:02}" for number in range(1, 15)])
leaky = rng.choice(len(columns), 2, replace=False)
honest = np.setdiff1d(np.arange(len(columns)), leaky)
signs = rng.choice([-1, 1], len(columns))
origins, units = rng.uniform(40, 90, len(columns)), rng.uniform(2, 6, len(columns))
wear, trace = np.zeros(len(columns)), np.zeros(len(columns))
wear[honest] = rng.permutation(0.75 ** np.arange(len(honest)))
wear *= rng.uniform(1.2, 3) / np.linalg.norm(wear)
trace[leaky] = 7, 1.5


def recordings(count: int, each: int, shift: np.ndarray) -> tuple[np.ndarray, ...]:
    worn = rng.permutation(count) % 2
    own = rng.normal(size=(count, len(columns))) + np.outer(worn, signs * shift)
    pumps = rng.permutation(np.repeat(np.arange(count), each))
    readings = own[pumps] + 0.3 * rng.normal(size=(len(pumps), len(columns)))
    return pumps, worn[pumps], (origins + units * readings).round(1)


pumps, worn, readings = recordings(600, 4, wear + trace)
table = pd.DataFrame(
    {"pump": pumps + 1, "worn": worn} | dict(zip(columns, readings.T, strict=True))
)
table.to_csv("archive.csv", index=False)
pd.DataFrame(recordings(500, 1, wear)[2], columns=columns).to_csv("in_service.csv", index=False)
key.leaks = sorted(columns[leaky].tolist())
key.strong_leak, key.weak_leak = columns[leaky].tolist()


def neighbours_error(distances: np.ndarray, labels: np.ndarray) -> float:
    nearest = np.argpartition(distances, 5, axis=1)[:, :5]
    return np.mean((worn[nearest].sum(axis=1) >= 3) != labels)


clean = readings[:, honest] / readings[:, honest].std(axis=0)
distances, errors = cdist(clean, clean), []
for count in 5, 5, 10, 10, 600:
    fold = (rng.permutation(600) % count)[pumps]
    errors.append(neighbours_error(np.where(fold[:, None] == fold, np.inf, distances), worn))
key.pump_error = np.mean(errors)
key.pump_error_text = f"{key.pump_error:.0%}"
_, new_worn, new = recordings(4000, 1, wear)
new = new[:, honest] / readings[:, honest].std(axis=0)
key.true_pump_error = f"{neighbours_error(cdist(new, clean), new_worn):.0%}"
key.good_enough = bool(rng.random() < 0.5)
room = rng.uniform(0.055, 0.075) if not key.good_enough else -rng.uniform(0.055, 0.12)
key.pump_limit = round(100 * (key.pump_error - room))
key.pump_verdict = "meets" if key.good_enough else "misses"


# %% tags=["setup"]
def strongest_peaks(peaks: np.ndarray, worn: np.ndarray) -> np.ndarray:
    centred = peaks - peaks.mean(axis=0)
    return np.argsort(-np.abs(worn @ centred) / centred.std(axis=0))[:20]


def split_errors(peaks: np.ndarray, worn: np.ndarray, leak: bool) -> np.ndarray:
    errors, kept = [], strongest_peaks(peaks, worn)
    for train, test in RepeatedStratifiedKFold(n_splits=10, n_repeats=5, random_state=0).split(
        peaks, worn
    ):
        few = peaks[:, kept if leak else strongest_peaks(peaks[train], worn[train])]
        centres = [few[train][worn[train] == label].mean(axis=0) for label in (0, 1)]
        errors.append(np.mean(cdist(few[test], centres).argmin(axis=1) != worn[test]))
    return np.array(errors)


# The oil holds either nothing, or a faint sign of wear in thirty peaks.
key.oil_works = bool(rng.random() < 0.5)
while True:
    worn, peaks = rng.permutation(160) % 2, rng.normal(size=(160, 1200))
    if key.oil_works:
        peaks[:, rng.choice(1200, 30, replace=False)] += rng.uniform(0.33, 0.48) * worn[:, None]
    peaks = (50 + 10 * peaks).round().astype(int)
    errors, leaked = split_errors(peaks, worn, False), split_errors(peaks, worn, True).mean()
    key.oil_error, spread = errors.mean(), stats.t.isf(0.025, 49) * errors.std(ddof=1)
    binomial = 1.96 * np.sqrt(key.oil_error * (1 - key.oil_error) / 160)
    margins = sorted([binomial, spread * np.sqrt(1 / 50 + 1 / 9)])
    key.oil_margins = [0.85 * margins[0], 1.15 * margins[1]]
    tops = key.oil_error + np.array(key.oil_margins)
    if (
        (tops[1] < 0.46 if key.oil_works else tops[0] > 0.53 and key.oil_error < 0.55)
        and key.oil_error > leaked + 0.06
        and spread * np.sqrt(1 / 50) < 0.8 * key.oil_margins[0]
    ):
        break
table = pd.DataFrame(peaks, columns=[f"peak_{number}" for number in range(1, 1201)])
table.insert(0, "worn", worn)
table.to_csv("oil.csv", index=False)
key.oil_error_text, key.oil_leaked = f"{key.oil_error:.0%}", f"{leaked:.0%}"
key.oil_truth = "a faint sign of wear in 30 peaks" if key.oil_works else "nothing but noise"
key.oil_verdict = "does" if key.oil_works else "does not"


# %% tags=["setup"]
def listen(count: int, skill: float) -> pd.DataFrame:
    """Each pump has its own share of bad hours, and is easy or hard to hear."""
    pump = np.repeat(np.arange(count), rng.integers(15, 70, count))
    cavitating = rng.random(len(pump)) < rng.beta(2, 4, count)[pump]
    clarity = skill + 1.2 * rng.normal(size=count)[pump]
    alarm = np.where(cavitating, clarity, -clarity - 0.5) + rng.normal(size=len(pump)) > 0
    return pd.DataFrame({"pump": pump + 1, "cavitating": cavitating, "alarm": alarm}).astype(int)


def f1_and_error(hours: pd.DataFrame, units: np.ndarray) -> tuple[float, float]:
    """F1 is a ratio of two sums over independent units: its standard error by the delta method."""
    top = np.bincount(units, 2 * hours.cavitating * hours.alarm)
    bottom = np.bincount(units, hours.cavitating + hours.alarm)
    f1 = top.sum() / bottom.sum()
    return f1, np.linalg.norm(top - f1 * bottom) / bottom.sum()


key.f1_shown = bool(rng.random() < 0.5)
while True:
    skill = rng.uniform(0.3, 1.9)
    hours = listen(int(rng.integers(140, 200)), skill)
    key.f1, key.f1_error = f1_and_error(hours, hours.pump)
    by_rows = f1_and_error(hours, np.arange(len(hours)))[1]
    key.f1_limit = round(key.f1 - key.f1_error * (3.3 if key.f1_shown else 1), 2)
    room = (key.f1 - key.f1_limit) / key.f1_error
    if by_rows < 0.4 * key.f1_error and (room > 3 if key.f1_shown else 0.85 < room < 1.2):
        break
hours.to_csv("hours.csv", index=False)
key.hours, key.f1_text = f"{len(hours):,}", f"{key.f1:.2f}"
key.vendor_interval = f"{key.f1 - 1.96 * by_rows:.3f} to {key.f1 + 1.96 * by_rows:.3f}"
key.f1_interval = f"{key.f1 - 1.96 * key.f1_error:.2f} to {key.f1 + 1.96 * key.f1_error:.2f}"
key.f1_verdict = "shown" if key.f1_shown else "not shown"
population = listen(10_000, skill)
key.true_f1 = f"{f1_and_error(population, population.pump)[0]:.2f}"

# %% tags=["setup"]
# The contest. Either every model is as good as the current one, or just one is better.
key.replace, key.entries = bool(rng.random() < 0.5), int(rng.integers(14, 27))
while True:
    worn, skill = rng.integers(2, size=1500), np.full(key.entries + 1, 1.5)
    better = int(rng.integers(1, key.entries + 1))
    skill[better] += 0.2 * key.replace
    right = skill + rng.normal(size=(1500, 1)) + 0.7 * rng.normal(size=(1500, len(skill))) > 0
    best, second = 1 + np.argsort(-right[:, 1:].sum(axis=0))[:2]
    wins = np.sum(right[:, 1:] & ~right[:, :1], axis=0)
    losses = np.sum(~right[:, 1:] & right[:, :1], axis=0)
    p_values = 2 * stats.binom.cdf(np.minimum(wins, losses), wins + losses, 0.5)
    p, won, lost = p_values[best - 1], wins[best - 1], losses[best - 1]
    adjusted = key.entries * p
    if (
        (1e-4 < adjusted < 0.015 and best == better if key.replace else 0.15 < adjusted < 0.6)
        and won > lost
        and p == p_values.min()
        and right[:, best].sum() > right[:, second].sum()
    ):
        break
names = ["current", *(f"model_{number:02}" for number in range(1, key.entries + 1))]
table = pd.DataFrame(np.where(right, worn[:, None], 1 - worn[:, None]), columns=names)
table.insert(0, "worn", worn)
table.to_csv("contest.csv", index=False)

# McNemar's p-value: exact, and by chi-squared with and without the continuity correction.
variants = np.array(
    [p, *stats.chi2.sf(np.array([won - lost, won - lost - 1]) ** 2 / (won + lost), 1)]
)
key.p_span = [0.9 * np.min(1 - (1 - variants) ** key.entries), 1.1 * key.entries * variants.max()]
key.best, key.raw_p, key.adjusted_p = names[best], f"{p:.2g}", f"{adjusted:.2g}"
key.contest_truth = "truly better" if key.replace else "no better than the current one"
key.contest_verdict = "Adopt it" if key.replace else "Keep the current model"

# %% [markdown]
# # Set 2 · Which of these results would you believe?
#
# **You need** lessons 04 to 06, without "Going further". **Time:** about two hours.
# **Marks:** 25, of which 20 are automatic and 5 are for a written answer.
#
# Work from the top. Put each answer in the cell that asks for it, under exactly the name given,
# in place of the line `raise NotImplementedError()`. You may add cells, and use `helpers` and any
# of the course's packages. Give shares as numbers from 0 to 1, and do not round them. The checks that
# you can see earn no marks, and passing them does not show that you are right. Before you hand in,
# restart the kernel and run all cells.
#
# ## Four pieces of good news
#
# A water company runs thousands of pumps. The only way to be sure that a pump is worn is to take
# the pump out of service and open it. So the company pays for classifiers, and four reports of
# success have come in. You are to audit those reports. A flawed argument can still have a true
# conclusion, so finding the flaw is not enough: you must also redo the evaluation correctly.
#
# ## 1 · The sensor team's columns (3 marks)
#
# > We recorded 600 pumps, four times each, and then opened them. Our pipeline finds the five
# > recordings that are most like a given one, and predicts their majority label. Its
# > cross-validated error is close to zero.
#
# Here is their work. In every file, `worn` is 1 for a worn pump.

# %%
import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

archive, in_service = pd.read_csv("archive.csv"), pd.read_csv("in_service.csv")
sensors = list(in_service.columns)
recipe = make_pipeline(StandardScaler(), KNeighborsClassifier(5))
accuracies = cross_val_score(recipe, archive[sensors], archive.worn, cv=KFold(5))
print(f"The sensor team's error: {1 - accuracies.mean():.2%}")
archive.head()

# %% [markdown]
# A fitter tells you that the workshop's software overwrites **two** of the sensor columns when a pump
# is opened and found worn. Nobody remembers which two.
#
# `in_service` holds one recording from each of 500 other pumps, which have not been opened. They
# are pumps of the same kind, and about as many of them are worn. Put the names of the two
# overwritten columns in the list `leaks`. Take care: a column may predict well because it really
# measures wear.

# %% tags=["answer"]
### BEGIN SOLUTION
# A column with no leak looks the same whether or not the pumps have been opened.
moved = (archive[sensors].mean() - in_service.mean()) / in_service.std()
leaks = list(moved.abs().nlargest(2).index)
### END SOLUTION

# %% points=0 tags=["test"]
assert len(set(leaks)) == 2, "`leaks` is a list of two names."
assert all(str(name).startswith("sensor_") for name in leaks), "Give the columns' whole names."

# %% points=3 tags=["test"]
# Marked: the two columns.
### BEGIN HIDDEN TESTS
assert sorted(leaks) == key.leaks
### END HIDDEN TESTS

# %% [markdown]
# ## 2 · The sensor team's error (4 marks)
#
# The company would use the pipeline on single recordings from pumps that are not in the archive.
# Keep the pipeline, `recipe`, as it is, and give it all twelve columns that do not leak. Use five
# folds or more.
#
# - `sensor_error`: an estimate of the pipeline's error rate on such pumps, free of any leak;
# - `good_enough`: `True` if that estimate is at most the company's limit of {{key.pump_limit}}%, or
#   else `False`.

# %% tags=["answer"]
### BEGIN SOLUTION
from sklearn.model_selection import GroupKFold

honest = archive[sensors].drop(columns=leaks)
by_pump = cross_val_score(recipe, honest, archive.worn, groups=archive.pump, cv=GroupKFold(10))
sensor_error = 1 - by_pump.mean()
good_enough = sensor_error <= key.pump_limit / 100
### END SOLUTION

# %% points=0 tags=["test"]
assert 0 <= sensor_error <= 0.6, "`sensor_error` is the share that is wrong, not the share right."
assert good_enough in (True, False), "`good_enough` is True or False."

# %% points=4 tags=["test"]
# Marked together: the error, with room for other folds, and the decision.
### BEGIN HIDDEN TESTS
assert abs(sensor_error - key.pump_error) < 0.035
assert good_enough == key.good_enough
### END HIDDEN TESTS

# %% [markdown]
# ## 3 · The laboratory (5 marks)
#
# > We took one sample of oil from each of 160 pumps, half of them worn, and measured 1,200 peaks in
# > its spectrum. Twenty peaks are enough to detect wear. We repeated 10-fold cross-validation five
# > times, which gives 50 estimates. So our confidence interval is narrow, and it lies far below the
# > 50% error of guessing.

# %%
from scipy import stats
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.neighbors import NearestCentroid

oil = pd.read_csv("oil.csv")
peaks, oil_worn = oil.drop(columns="worn").to_numpy(float), oil.worn.to_numpy()
folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=5, random_state=0)

twenty = SelectKBest(k=20).fit_transform(peaks, oil_worn)
lab_errors = 1 - cross_val_score(NearestCentroid(), twenty, oil_worn, cv=folds)
lab_margin = stats.t.isf(0.025, len(lab_errors) - 1) * stats.sem(lab_errors)
print(f"The laboratory's error: {lab_errors.mean():.1%} ± {lab_margin:.1%}")

# %% [markdown]
# Redo the evaluation correctly. Keep the laboratory's two steps (selecting peaks, then
# classifying), with their settings, and add no others. **Use the laboratory's `folds`**, so that
# any change is due to your repair and not to another shuffle.
#
# - `oil_error`: the cross-validated error rate of the laboratory's pipeline. (2 marks)
# - `oil_interval`: a 95% confidence interval `(low, high)` for the pipeline's true error rate, and
#   `beats_guessing`: `True` if that interval shows the pipeline to be better than guessing, or else
#   `False`. (3 marks)

# %% tags=["answer"]
### BEGIN SOLUTION
from helpers import corrected_t_interval

both_steps = make_pipeline(SelectKBest(k=20), NearestCentroid())
split_errors = 1 - cross_val_score(both_steps, peaks, oil_worn, cv=folds)
corrected = corrected_t_interval(split_errors, n_train=144, n_test=16)
oil_error, oil_interval = split_errors.mean(), (corrected.low, corrected.high)
beats_guessing = corrected.high < 0.5
### END SOLUTION

# %% points=0 tags=["test"]
assert 0 <= oil_interval[0] < oil_error < oil_interval[1] <= 1, "Give (low, high) around the error."
assert beats_guessing in (True, False), "`beats_guessing` is True or False."

# %% points=2 tags=["test"]
# Marked: the error, on the laboratory's folds.
### BEGIN HIDDEN TESTS
assert abs(oil_error - key.oil_error) < 0.006
### END HIDDEN TESTS

# %% points=3 tags=["test"]
# Marked together: the interval's centre and width, and the decision.
### BEGIN HIDDEN TESTS
assert abs((oil_interval[0] + oil_interval[1]) / 2 - key.oil_error) < 0.012
assert key.oil_margins[0] <= (oil_interval[1] - oil_interval[0]) / 2 <= key.oil_margins[1]
assert beats_guessing == key.oil_works
### END HIDDEN TESTS

# %% [markdown]
# ## 4 · The vendor's alarm (4 marks)
#
# A vendor sells a microphone that listens for *cavitation*: bubbles that eat a pump from inside.
# The company will buy this alarm for all its pumps if the alarm's F1 score, over all the hours of
# all those pumps, is shown to be at least {{key.f1_limit}}. The vendor tried the alarm on pumps
# picked at random, none of which had been used in its training.
#
# > Over {{key.hours}} hours our alarm has an F1 of {{key.f1_text}}. The 95% interval is from
# > {{key.vendor_interval}}. Please send your order.
#
# `hours.csv` has a row for each hour. The positive class is `cavitating`.
#
# - `f1_interval`: a valid two-sided 95% confidence interval `(low, high)` for that F1 score. If you
#   resample, do so at least 2,000 times;
# - `buy`: `True` if your interval shows that the condition is met, or else `False`.

# %%
hours = pd.read_csv("hours.csv")
hours.head()

# %% tags=["answer"]
### BEGIN SOLUTION
# F1 = 2 TP / (positives + alarms), so three counts for each pump are enough.
# This is a cluster bootstrap: it resamples whole pumps.
counts = hours.assign(tp=hours.cavitating * hours.alarm).groupby("pump").sum()
drawn = np.random.default_rng(0).integers(len(counts), size=(4000, len(counts)))
tp, positives, alarms = counts[["tp", "cavitating", "alarm"]].to_numpy()[drawn].sum(axis=1).T
f1_interval = tuple(np.quantile(2 * tp / (positives + alarms), [0.025, 0.975]))
buy = f1_interval[0] >= key.f1_limit
### END SOLUTION

# %% points=0 tags=["test"]
assert 0 <= f1_interval[0] < f1_interval[1] <= 1, "Give `f1_interval` as (low, high)."
assert buy in (True, False), "`buy` is True or False."

# %% points=4 tags=["test"]
# Marked together: both ends of the interval, and the decision.
### BEGIN HIDDEN TESTS
assert abs((f1_interval[0] - key.f1) / key.f1_error + 1.96) < 0.7
assert abs((f1_interval[1] - key.f1) / key.f1_error - 1.96) < 0.7
assert buy == key.f1_shown
### END HIDDEN TESTS

# %% [markdown]
# ## 5 · The contest (4 marks)
#
# The company already has a model of wear, and held a contest to find a better one. The organisers
# write:
#
# > We tested every entry on the same 1,500 new pumps. The one with the fewest errors beats the
# > current model, and the difference is significant. That entry should replace the current model.
#
# `contest.csv` has a row for each pump, with the truth and every model's decision.
#
# - `winner`: the name of that entry's column;
# - `honest_p`: a two-sided p-value for the difference in error rate between the winner and
#   `current`, with a Bonferroni correction for the way in which the winner was picked;
# - `replace`: `True` if the winner is shown to be better, at a significance level of 0.05, or else
#   `False`.

# %%
contest = pd.read_csv("contest.csv")
contest.head()

# %% tags=["answer"]
### BEGIN SOLUTION
from statsmodels.stats.contingency_tables import mcnemar

right = contest.drop(columns="worn").eq(contest.worn, axis=0)
entries = right.drop(columns="current")
winner = entries.sum().idxmax()
paired_p = mcnemar(pd.crosstab(right[winner], right.current), exact=True).pvalue
honest_p = min(1, entries.shape[1] * paired_p)
replace = honest_p <= 0.05 and right[winner].sum() > right.current.sum()
### END SOLUTION

# %% points=0 tags=["test"]
assert str(winner).startswith("model_"), "`winner` is the whole name of an entry's column."
assert 0 <= honest_p <= 1, "`honest_p` is a chance, from 0 to 1."
assert replace in (True, False), "`replace` is True or False."

# %% points=4 tags=["test"]
# Marked together: the winner, its adjusted p-value and the decision.
### BEGIN HIDDEN TESTS
assert winner == key.best
assert key.p_span[0] <= honest_p <= key.p_span[1]
assert replace == key.replace
### END HIDDEN TESTS

# %% [markdown]
# ## 6 · Your audit (5 marks)
#
# Write to the company's chief engineer, in at most 250 words. For each of the four reports, say
# what was wrong with the argument, why that makes the result look better than it is, and what can
# be believed now. Then take one claim that you would most like to settle, and say what new data
# would settle it.

# %% [markdown] points=5 tags=["written"]
# **Model answer.** *Sensors.* `{{key.strong_leak}}` and `{{key.weak_leak}}` were written after the
# answer was known, which cannot happen in service. Also, recordings of one pump were on both sides
# of the split, so the pipeline had only to recognise the pump. With both kinds of leak removed, its
# error is about {{key.pump_error_text}}, which {{key.pump_verdict}} the limit.
#
# *Oil.* The peaks were chosen with the test rows' labels, and among 1,200 some fit by luck.
# Choosing the peaks from each training fold alone takes the error from {{key.oil_leaked}} to
# {{key.oil_error_text}}. The 50 splits reuse the same 160 pumps, so the interval was too narrow as
# well. A corrected interval {{key.oil_verdict}} rule out guessing.
#
# *Alarm.* The hours of one pump are alike, so we have far fewer independent cases than rows.
# Resampling whole pumps (a cluster bootstrap) gives an interval of about {{key.f1_interval}}: an F1
# of {{key.f1_limit}} is {{key.f1_verdict}}.
#
# *Contest.* The best of {{key.entries}} entries has usually been lucky: this is the winner's curse.
# The Bonferroni correction takes the p-value from {{key.raw_p}} to {{key.adjusted_p}}.
# {{key.contest_verdict}}. To measure `{{key.best}}` fairly, I would test it alone against the
# current model, on new pumps, with the number of pumps fixed beforehand.
#
# **The truth.** The sensor model errs on {{key.true_pump_error}} of new pumps. The oil held
# {{key.oil_truth}}. The alarm's F1 is {{key.true_f1}}. The contest's winner was {{key.contest_truth}}.
#
# **Marking guide.** One mark for each, judged on the student's own numbers:
#
# 1. both of the sensor team's leaks (the overwritten columns, and one pump on both sides of a
#    split), and why each gives an optimistic bias;
# 2. the peaks were selected before the split, and repeating cross-validation adds no data;
# 3. pumps, and not hours, are the independent cases;
# 4. the winner was picked and tested on the same cases;
# 5. new data that would settle a claim: new pumps, kept out of every choice. Withhold this mark if
#    "not shown" is anywhere taken to mean "shown to be false".
