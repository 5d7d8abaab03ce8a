# %% tags=["setup"]
# Questions 1 and 2: the archive. A pump's recordings are much alike, and two columns leak the label.
import numpy as np
import pandas as pd
from scipy import stats
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from statsmodels.stats.proportion import proportion_confint


def log_uniform(low: float, high: float) -> float:
    return np.exp(rng.uniform(np.log(low), np.log(high)))


# Each of the four reports' conclusions is true in about half of the years.
key.good_enough, key.oil_works, key.f1_shown, key.replace = (rng.random(4) < 0.5).tolist()

columns = np.array([f"sensor_{number:02}" for number in range(1, 15)])
leaky = [0, 1]
while sorted(leaky) == [0, 1]:  # the first two columns are the likeliest blind guess
    leaky = rng.choice(len(columns), 2, replace=False).tolist()
honest = np.setdiff1d(np.arange(len(columns)), leaky)
signs = rng.choice([-1, 1], len(columns))
origins, units = rng.uniform(40, 90, len(columns)), rng.uniform(2, 6, len(columns))

# How far each column moves in a worn pump: by real wear, and by the workshop's overwriting.
wear, overwritten = np.zeros(len(columns)), np.zeros(len(columns))
overwritten[leaky] = 7, 0.9


def recordings(count: int, each: int, shift: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each row's pump, label and readings, for `count` pumps that are recorded `each` times."""
    worn = rng.permutation(count) % 2
    own = rng.normal(size=(count, len(columns))) + np.outer(worn, signs * shift)
    pumps = rng.permutation(np.repeat(np.arange(count), each))
    readings = own[pumps] + 0.3 * rng.normal(size=(len(pumps), len(columns)))
    return pumps, worn[pumps], (origins + units * readings).round(1)


def neighbours_error(dropped: list[int], groups: np.ndarray) -> float:
    """The pipeline's error without those columns, averaged over ten shuffles of ten folds."""
    kept = np.delete(readings / readings.std(axis=0), dropped, axis=1)
    # One search serves every split: a row's voters are the first five of these outside its fold.
    nearest = NearestNeighbors(n_neighbors=20, algorithm="brute").fit(kept).kneighbors()[1]
    errors = []
    for _ in range(10):
        fold = (rng.permutation(groups.max() + 1) % 10)[groups]
        in_training = fold[nearest] != fold[:, None]
        votes = worn[nearest] * in_training * (in_training.cumsum(axis=1) <= 5)
        errors.append(np.mean((votes.sum(axis=1) >= 3) != worn))
    return np.mean(errors)


percentages = np.arange(3, 41)
while True:
    wear[honest] = log_uniform(1, 4) * rng.permutation(0.5 ** np.arange(len(honest)))
    pumps, worn, readings = recordings(600, 4, wear + overwritten)
    in_service = recordings(500, 1, wear)[2]
    moved = np.abs(readings.mean(axis=0) - in_service.mean(axis=0)) / units
    predictive = np.argsort(-np.abs(np.corrcoef(worn, readings.T)[0, 1:]))[:2]
    key.pump_error = neighbours_error(leaky, pumps)
    key.row_error = neighbours_error(leaky, np.arange(len(pumps)))
    room = percentages / 100 - key.pump_error
    clear_limits = percentages[room > 0.04 if key.good_enough else room < -0.04]

    leaks_stand_out = moved[leaky].min() > 2 * moved[honest].max()
    mistakes_fail = (
        leaky[1] not in predictive  # an honest column predicts better than the weaker leak
        and key.pump_error > key.row_error + 0.04
        and abs(key.pump_error - 0.2) > 0.03  # the likeliest blind guess
    )
    if leaks_stand_out and mistakes_fail and len(clear_limits):
        break
key.pump_limit = int(rng.choice(clear_limits))  # any of them, so that it says little of the error

table = pd.DataFrame(
    {"pump": pumps + 1, "worn": worn} | dict(zip(columns, readings.T, strict=True))
)
table.to_csv("archive.csv", index=False)
pd.DataFrame(in_service, columns=columns).to_csv("in_service.csv", index=False)

# The answers, and what mistakes give.
key.leaks, key.predictive = sorted(columns[leaky].tolist()), sorted(columns[predictive].tolist())
key.strong_leak, key.weak_leak = columns[leaky].tolist()
key.best_honest = next(str(columns[place]) for place in predictive if place in honest)
key.leaky_error = neighbours_error([], pumps)
# For a student who found only the stronger leak: the error without each other column.
key.errors_without = {
    tuple(sorted(columns[[leaky[0], other]].tolist())): neighbours_error([leaky[0], other], pumps)
    for other in honest
}

# Numbers as the prose quotes them, and the true error on new pumps.
key.pump_error_text, key.row_error_text = f"{key.pump_error:.0%}", f"{key.row_error:.0%}"
_, new_worn, new = recordings(4000, 1, wear)
scale = readings[:, honest].std(axis=0)
fitted = KNeighborsClassifier(5, algorithm="brute").fit(readings[:, honest] / scale, worn)
key.true_pump_error = f"{1 - fitted.score(new[:, honest] / scale, new_worn):.0%}"
key.pump_verdict = "meets" if key.good_enough else "misses"


# %% tags=["setup"]
# Question 3: the oil holds either nothing, or a faint sign of wear in thirty peaks.
def split_errors(peaks: np.ndarray, worn: np.ndarray) -> np.ndarray:
    """The 50 splits' errors, with peaks chosen in each training set, and then on all the rows.

    These are the errors of scikit-learn's pipeline, found fast enough to try many data sets.
    """
    splits = RepeatedStratifiedKFold(n_splits=10, n_repeats=5, random_state=0).split(peaks, worn)
    tests = [test for _, test in splits]
    rows = np.ones((51, len(worn)))  # the 50 training sets, and then the whole table
    for row, test in zip(rows, tests, strict=False):
        row[test] = 0
    sound, bad = ((rows * (worn == y)) @ peaks / (rows @ (worn == y))[:, None] for y in (0, 1))
    # Every training set is half worn, so this ranks the peaks as SelectKBest does.
    variances = rows @ peaks**2 / rows.sum(axis=1)[:, None] - ((sound + bad) / 2) ** 2
    strongest = np.argsort(-((bad - sound) ** 2) / variances)[:, :20]
    errors = np.empty((2, 50))
    for j, test in enumerate(tests):
        for way, kept in enumerate(strongest[[j, -1]]):
            scores = (peaks[test][:, kept] - (sound + bad)[j, kept] / 2) @ (bad - sound)[j, kept]
            errors[way, j] = np.mean((scores > 0) != worn[test])
    return errors


key.samples = 20 * round(log_uniform(4, 14))
key.n_train, key.n_test = 9 * key.samples // 10, key.samples // 10
while True:
    worn, peaks = rng.permutation(key.samples) % 2, rng.normal(size=(key.samples, 1200))
    if key.oil_works:
        sign = rng.uniform(4, 6.5) / np.sqrt(key.samples)
        peaks[:, rng.choice(1200, 30, replace=False)] += sign * worn[:, None]
    peaks = (50 + 10 * peaks).round().astype(int)
    errors, leaked = split_errors(peaks.astype(float), worn)
    key.oil_error, key.leaked_error = errors.mean(), leaked.mean()
    key.naive_margin, lab_margin = (stats.t.isf(0.025, 49) * stats.sem(e) for e in (errors, leaked))
    # The corrected interval's margin, and those of binomial intervals on the pumps.
    key.oil_margins = [key.naive_margin * np.sqrt(1 + 50 / 9)] + [
        np.ptp(proportion_confint(key.oil_error * key.samples, key.samples, method=method)) / 2
        for method in ("wilson", "normal", "beta")
    ]
    # The margins at 90% and 99%, and the laboratory's margin doubled and tripled.
    mistaken = [*np.outer([0.837, 1.32], key.oil_margins).flat, 2 * lab_margin, 3 * lab_margin]

    upper_ends = key.oil_error + np.array(key.oil_margins)
    if key.oil_works:
        decision_is_clear = upper_ends.max() < 0.46
    else:
        decision_is_clear = upper_ends.min() > 0.53 and key.oil_error < 0.55
    leak_matters = key.leaked_error < min(key.oil_error - 0.06, 0.35 - lab_margin)
    mistakes_fail = np.abs(np.divide.outer(mistaken, key.oil_margins) - 1).min() > 0.05
    accuracy_fails = abs(key.oil_error - 0.5) > 0.02
    if decision_is_clear and leak_matters and mistakes_fail and accuracy_fails:
        break

table = pd.DataFrame(peaks, columns=[f"peak_{number}" for number in range(1, 1201)])
table.insert(0, "worn", worn)
table.to_csv("oil.csv", index=False)

# Numbers as the prose quotes them.
key.oil_error_text, key.oil_leaked = f"{key.oil_error:.0%}", f"{key.leaked_error:.0%}"
key.naive_text, key.corrected_text = f"{key.naive_margin:.3f}", f"{key.oil_margins[0]:.3f}"
key.oil_truth = "a faint sign of wear in 30 peaks" if key.oil_works else "nothing but noise"
key.oil_verdict = "does" if key.oil_works else "does not"


# %% tags=["setup"]
# Question 4: the alarm, tried for many hours on each of a sample of pumps.
def listen(count: int, length: float, skill: float, spread: float) -> pd.DataFrame:
    """Each pump has its own share of bad hours, and is easy or hard to hear."""
    pump = np.repeat(np.arange(count), (length * rng.uniform(0.4, 1.6, count)).astype(int))
    cavitating = rng.random(len(pump)) < rng.beta(2, 4, count)[pump]
    clarity = skill + spread * rng.normal(size=count)[pump]
    alarm = np.where(cavitating, clarity, -clarity - 0.5) + rng.normal(size=len(pump)) > 0
    return pd.DataFrame({"pump": pump + 1, "cavitating": cavitating, "alarm": alarm}).astype(int)


def f1_and_margin(hours: pd.DataFrame, units: np.ndarray) -> tuple[float, float]:
    """F1 is a ratio of two sums over independent units: its 95% margin by the delta method."""
    top = np.bincount(units, 2 * hours.cavitating * hours.alarm)
    bottom = np.bincount(units, hours.cavitating + hours.alarm)
    f1 = top.sum() / bottom.sum()
    return f1, 1.96 * np.linalg.norm(top - f1 * bottom) / bottom.sum()


# Both the right margin and its ratio to the vendor's vary widely, so that neither can be guessed.
while True:
    key.pumps, length = round(log_uniform(70, 500)), log_uniform(20, 300)
    skill, spread = rng.uniform(0.3, 1.9), rng.uniform(0.6, 1.6)
    if key.pumps * length > 25_000:  # keep the file small
        continue
    hours = listen(key.pumps, length, skill, spread)
    key.f1, key.f1_margin = f1_and_margin(hours, hours.pump)
    key.row_margin = f1_and_margin(hours, np.arange(len(hours)))[1]
    room = rng.uniform(1.5, 3) if key.f1_shown else rng.uniform(0.2, 0.7)
    key.f1_limit = round(key.f1 - room * key.f1_margin, 2)
    gap, ratio = key.f1 - key.f1_limit, key.f1_margin / key.row_margin

    decision_is_clear = gap > 1.4 * key.f1_margin if key.f1_shown else gap < 0.7 * key.f1_margin
    vendor_clears_the_limit = gap > 1.1 * key.row_margin
    multiples_fail = ratio > 1.6 and all(abs(times / ratio - 1) > 0.12 for times in (2, 3))
    if decision_is_clear and vendor_clears_the_limit and multiples_fail:
        break
hours.to_csv("hours.csv", index=False)

# Numbers as the prose quotes them, and the true F1.
key.hours, key.f1_text = f"{len(hours):,}", f"{key.f1:.2f}"
key.vendor_interval = f"{key.f1 - key.row_margin:.3f} to {key.f1 + key.row_margin:.3f}"
key.f1_interval = f"{key.f1 - key.f1_margin:.2f} to {key.f1 + key.f1_margin:.2f}"
key.f1_verdict, key.ratio_text = "shown" if key.f1_shown else "not shown", f"{ratio:.1f}"
population = listen(10_000, 40, skill, spread)
key.true_f1 = f"{f1_and_margin(population, population.pump)[0]:.2f}"

# %% tags=["setup"]
# Question 5: the contest. Either every model is as good as the current one, or just one is better.
key.entries = int(rng.integers(14, 27))
target = log_uniform(1e-4, 0.02) if key.replace else log_uniform(0.12, 0.65)
while True:
    # Column 0 is the current model. A pump that is hard for one model is hard for all.
    worn, skill = rng.integers(2, size=1500), np.full(key.entries + 1, 1.5)
    better = int(rng.integers(1, key.entries + 1))
    skill[better] += rng.uniform(0.15, 0.3) * key.replace
    right = skill + rng.normal(size=(1500, 1)) + 0.7 * rng.normal(size=(1500, len(skill))) > 0
    best, second = 1 + np.argsort(-right[:, 1:].sum(axis=0))[:2]
    wins = np.sum(right[:, 1:] & ~right[:, :1], axis=0)
    losses = np.sum(~right[:, 1:] & right[:, :1], axis=0)
    p_values = 2 * stats.binom.cdf(np.minimum(wins, losses), wins + losses, 0.5)
    p, won, lost = p_values[best - 1], wins[best - 1], losses[best - 1]
    adjusted = key.entries * p
    # McNemar's p-value: exact, mid-p, and by chi-squared with and without the continuity correction.
    mid_p = p - stats.binom.pmf(lost, won + lost, 0.5)
    chi_squared = stats.chi2.sf(np.array([won - lost - 1, won - lost]) ** 2 / (won + lost), 1)
    key.p_values = key.entries * np.array([p, mid_p, *chi_squared])

    winner_is_clear = right[:, best].sum() > right[:, second].sum() and p == p_values.min()
    organisers_are_right = won > lost and p < 0.05  # before any correction
    decision_is_true = best == better or not key.replace
    # Neither a one-sided test nor naming the first entry may pass.
    shortcuts_fail = key.p_values.max() / 2 < 0.88 * key.p_values.min() and best != 1
    conditions = winner_is_clear, organisers_are_right, decision_is_true, shortcuts_fail
    if target / 1.4 < adjusted < 1.4 * target and all(conditions):
        break

names = ["current", *(f"model_{number:02}" for number in range(1, key.entries + 1))]
table = pd.DataFrame(np.where(right, worn[:, None], 1 - worn[:, None]), columns=names)
table.insert(0, "worn", worn)
table.to_csv("contest.csv", index=False)

# What mistakes give, and numbers as the prose quotes them.
counts = [[column.sum(), np.sum(~column)] for column in right.T[[0, best]]]
unpaired = stats.fisher_exact(counts), stats.chi2_contingency(counts, correction=False)
key.unpaired = [min(1, key.entries * test.pvalue) for test in unpaired]
key.best, key.raw_p, key.adjusted_p = names[best], f"{p:.2g}", f"{adjusted:.2g}"
key.most_errors = [names[1 + i] for i in np.flatnonzero(wins - losses == min(wins - losses))]
key.won, key.lost = int(won), int(lost)
key.contest_truth = "truly better" if key.replace else "no better than the current one"
key.contest_verdict = "Adopt it" if key.replace else "Keep the current model"

# %% [markdown]
# # Set 2 · Which of these results would you believe?
#
# **You need** lessons 04 to 06, without "Going further". **Time:** about two hours.
# **Marks:** 25, of which 20 are automatic and 5 are for a written answer.
#
# Work from the top. Put each answer in the cell that asks for it, under exactly the name given, in
# place of the line `raise NotImplementedError()`. You may add cells, and use `helpers` and any of
# the course's packages. Give shares as numbers from 0 to 1, and do not round them. The checks that
# you can see earn no marks, and passing them does not show that you are right. Before you hand in,
# restart the kernel and run all cells.
#
# Each part has its own marks, and says how close you must be. "To within 10%" means a tenth of the
# right value. An interval's *centre* is halfway between its ends, and its *margin* is half its
# width.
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
# measures wear. The 3 marks need both names, since one could be a lucky guess.

# %% tags=["answer"]
### BEGIN SOLUTION
# A column with no leak looks the same whether or not the pumps have been opened.
moved = (archive[sensors].mean() - in_service.mean()) / in_service.std()
leaks = list(moved.abs().nlargest(2).index)
### END SOLUTION

# %% points=0 tags=["test"]
from helpers.exercises.graded import as_list, require

_names = as_list(leaks, "leaks")
require(
    len(set(_names)) == len(_names) == 2
    and all(str(_name).startswith("sensor_") for _name in _names),
    "`leaks`: give a list of two columns' whole names.",
)

# %% points=3 tags=["test"]
# Marked: `leaks`.
from helpers.exercises.graded import as_list, require

### BEGIN HIDDEN TESTS
_names = sorted(map(str, as_list(leaks, "leaks")))
require(
    _names == key.leaks,
    "`leaks` does not name the two overwritten columns.",
    hints={
        "This is what you get from the columns that predict best. Did you compare `archive` with "
        "`in_service`? See lesson 06, 'Too good to believe'.": _names == key.predictive,
    },
)
### END HIDDEN TESTS

# %% tags=["worked"]
moved.abs().sort_values(ascending=False).round(2).head(5).to_frame("shift of the mean")

# %% [markdown] tags=["worked"]
# **Why.** The two tables hold the same kind of pump, with the same share worn. So an honest column
# has the same distribution in both, however well it measures wear. An overwritten column differs,
# because only the archive's pumps have been opened. The table gives the largest shifts of a
# column's mean, in standard deviations. `{{key.strong_leak}}` and `{{key.weak_leak}}` stand out,
# and the rest is sampling error.
#
# It is tempting to pick the two columns that predict `worn` best. That accuses
# `{{key.best_honest}}`, which really measures wear, and lets `{{key.weak_leak}}` through.

# %% [markdown]
# ## 2 · The sensor team's error (4 marks)
#
# The company would use the pipeline on single recordings from pumps that are not in the archive.
# Keep the pipeline, `recipe`, as it is, and give it all twelve columns that do not leak. Use ten
# folds or more.
#
# - `sensor_error`: an estimate of the pipeline's error rate on such pumps, free of any leak. It
#   must be within 0.025 of the average over many shuffles of the folds (3 marks);
# - `good_enough`: `True` if that estimate is at most the company's limit of {{key.pump_limit}}%, or
#   else `False` (1 mark, if `sensor_error` is right too).
#
# One overwritten column gives the label away more than the other does. If your `leaks` names only
# that one rightly, the error for your own twelve columns still earns these marks.

# %% tags=["answer"]
### BEGIN SOLUTION
from sklearn.model_selection import GroupKFold

honest = archive[sensors].drop(columns=leaks)
by_pump = cross_val_score(recipe, honest, archive.worn, groups=archive.pump, cv=GroupKFold(10))
sensor_error = 1 - by_pump.mean()
good_enough = sensor_error <= key.pump_limit / 100
### END SOLUTION

# %% points=0 tags=["test"]
from helpers.exercises.graded import as_decision, as_share, require

as_decision(good_enough, "good_enough")
require(
    as_share(sensor_error, "sensor_error") <= 0.6,
    "`sensor_error`: give the share that is wrong, and not the share that is right.",
)

# %% points=3 tags=["test"]
# Marked: `sensor_error`.
from contextlib import suppress

from helpers.exercises.graded import WrongAnswer, as_list, as_share, require_close

### BEGIN HIDDEN TESTS
_error, _right = as_share(sensor_error, "sensor_error"), key.pump_error
if abs(_error - _right) > 0.025:
    with suppress(NameError, WrongAnswer):  # a wrong `leaks` has lost its marks already
        _right = key.errors_without.get(tuple(sorted(map(str, as_list(leaks, "leaks")))), _right)
require_close(
    _error,
    _right,
    "`sensor_error` is not right.",
    atol=0.025,
    mistakes={
        "This is what you get if one pump's recordings fall on both sides of a split. See lesson "
        "04, 'Leak 1: related rows'.": key.row_error,
        "This is what you get if the overwritten columns stay in. "
        "Did you drop them?": key.leaky_error,
        "This looks like the accuracy. Did you subtract it from 1?": 1 - _right,
    },
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `good_enough`.
from contextlib import suppress

from helpers.exercises.graded import WrongAnswer, as_decision, as_list, as_share, require

### BEGIN HIDDEN TESTS
_error, _right = as_share(sensor_error, "sensor_error"), key.pump_error
if abs(_error - _right) > 0.025:
    with suppress(NameError, WrongAnswer):  # a wrong `leaks` has lost its marks already
        _right = key.errors_without.get(tuple(sorted(map(str, as_list(leaks, "leaks")))), _right)
require(
    abs(_error - _right) <= 0.025, "`good_enough` earns its mark only with a right `sensor_error`."
)
require(
    as_decision(good_enough, "good_enough") == (_error <= key.pump_limit / 100),
    "`good_enough` does not follow from your estimate. Did you compare it with the limit, both as "
    "shares?",
)
### END HIDDEN TESTS

# %% tags=["worked"]
print(f"error on new pumps: {sensor_error:.3f}, good enough: {good_enough}")

# %% [markdown] tags=["worked"]
# **Why.** Dropping the two columns mends only one leak. Each pump has four recordings, which are
# much alike. If the rows are split at random, a test recording's nearest neighbours are usually
# recordings of the same pump, with the same label. That gives an error of about
# {{key.row_error_text}}, which measures how well the pipeline recognises pumps that it has seen.
#
# The company will use it on new pumps, so the split must keep each pump's recordings together.
# `GroupKFold` does that, and gives about {{key.pump_error_text}}, which {{key.pump_verdict}} the
# limit of {{key.pump_limit}}%. See lesson 04, "Leak 1: related rows".

# %% [markdown]
# ## 3 · The laboratory (5 marks)
#
# > We took one sample of oil from each of {{key.samples}} pumps, half of them worn, and measured
# > 1,200 peaks in its spectrum. Twenty peaks are enough to detect wear. We repeated 10-fold
# > cross-validation five times, which gives 50 estimates. So our confidence interval is narrow, and
# > it lies far below the 50% error of guessing.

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
# - `oil_error`: the cross-validated error rate of the laboratory's pipeline, to within 0.003 (2
#   marks);
# - `oil_interval`: a 95% confidence interval `(low, high)` for the pipeline's true error rate. Its
#   centre must be within 0.03 of the cross-validated error, and its margin within 3% of that of an
#   interval from lesson 03 or 04 which suits these data (2 marks);
# - `beats_guessing`: `True` if that interval shows the pipeline to be better than guessing, or else
#   `False` (1 mark, if `oil_interval` is right too).

# %% tags=["answer"]
### BEGIN SOLUTION
from helpers import corrected_t_interval

both_steps = make_pipeline(SelectKBest(k=20), NearestCentroid())
split_errors = 1 - cross_val_score(both_steps, peaks, oil_worn, cv=folds)
corrected = corrected_t_interval(split_errors, n_train=key.n_train, n_test=key.n_test)
oil_error, oil_interval = split_errors.mean(), (corrected.low, corrected.high)
beats_guessing = corrected.high < 0.5
### END SOLUTION

# %% points=0 tags=["test"]
from helpers.exercises.graded import as_decision, as_interval, as_share

as_share(oil_error, "oil_error")
as_interval(oil_interval, "oil_interval", shares=True)
_ = as_decision(beats_guessing, "beats_guessing")

# %% points=2 tags=["test"]
# Marked: `oil_error`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(oil_error, "oil_error"),
    key.oil_error,
    "`oil_error` is not right.",
    atol=0.003,
    mistakes={
        "This is what you get if the peaks are chosen on all the rows. Is the selection inside the "
        "pipeline? See lesson 04, 'Leak 2: learning before splitting'.": key.leaked_error,
        "This looks like the accuracy. Did you subtract it from 1?": 1 - key.oil_error,
    },
)
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: `oil_interval`.
from helpers.exercises.graded import as_interval, require, require_close

### BEGIN HIDDEN TESTS
_low, _high = as_interval(oil_interval, "oil_interval", shares=True)
_centre, _margin = (_low + _high) / 2, (_high - _low) / 2
_ratios = [_margin / _valid for _valid in key.oil_margins]
_is_valid = any(abs(_ratio - 1) <= 0.03 for _ratio in _ratios)
_at_90 = any(abs(_ratio - 0.837) <= 0.02 for _ratio in _ratios)
_at_99 = any(abs(_ratio - 1.32) <= 0.03 for _ratio in _ratios)
_is_naive = abs(_margin / key.naive_margin - 1) <= 0.05
require_close(
    _centre,
    key.oil_error,
    "`oil_interval` is not centred on the cross-validated error.",
    atol=0.03,
    mistakes={
        "This is what you get if the peaks are chosen on all the rows. Is the selection inside the "
        "pipeline? See lesson 04, 'Leak 2: learning before splitting'.": key.leaked_error,
        "This looks like the accuracy. Did you subtract it from 1?": 1 - key.oil_error,
    },
)
require(
    _is_valid,
    "`oil_interval` has the right centre, but not the right width.",
    hints={
        "This is what you get if the 50 splits count as independent. See lesson 04, 'An interval "
        "from the folds'.": _is_naive,
        "This is about the width of a 90% interval. Did you leave 2.5% in each tail?": _at_90,
        "This is about the width of a 99% interval. Did you ask for 95%?": _at_99,
    },
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `beats_guessing`.
from helpers.exercises.graded import as_decision, as_interval, require

### BEGIN HIDDEN TESTS
_low, _high = as_interval(oil_interval, "oil_interval", shares=True)
_centre, _margin = (_low + _high) / 2, (_high - _low) / 2
_is_valid = any(abs(_margin / _valid - 1) <= 0.03 for _valid in key.oil_margins)
require(
    _is_valid and abs(_centre - key.oil_error) <= 0.03,
    "`beats_guessing` earns its mark only with a right `oil_interval`.",
)
require(
    as_decision(beats_guessing, "beats_guessing") == key.oil_works,
    "`beats_guessing` does not follow from your interval. Did you compare its upper end with the "
    "error of guessing?",
)
### END HIDDEN TESTS

# %% tags=["worked"]
print(f"{corrected}, beats guessing: {beats_guessing}")

# %% [markdown] tags=["worked"]
# **Why.** The laboratory chose its 20 peaks with every pump's label, the test pumps' included.
# Among 1,200 peaks, some fit those labels by luck, and they fit in the test folds too. Inside a
# pipeline, `SelectKBest` chooses afresh from each training set. That takes the error from
# {{key.oil_leaked}} to {{key.oil_error_text}}.
#
# The second flaw is the interval. The 50 splits reuse the same {{key.samples}} pumps, so their
# errors are not independent. Treating them as independent gives a margin of {{key.naive_text}}. The
# corrected interval replaces 1/50 by 1/50 + 1/9 under the square root, since a split tests on one
# row for every nine that it trains on. Its margin is {{key.corrected_text}}, and it
# {{key.oil_verdict}} rule out an error of 0.5. A binomial interval on {{key.samples}} cases is a
# rougher answer, which also earns the marks. See lesson 04, "An interval from the folds".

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
# - `f1_interval`: a valid two-sided 95% confidence interval `(low, high)` for that F1 score. Its
#   centre must be within 0.015 of the F1, and its margin within 9% of the right one. If you
#   resample, do so at least 2,000 times, on numpy arrays so that it is quick (3 marks);
# - `buy`: `True` if your interval shows that the condition is met, or else `False` (1 mark, if
#   `f1_interval` is right too).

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
from helpers.exercises.graded import as_decision, as_interval

as_interval(f1_interval, "f1_interval", shares=True)
_ = as_decision(buy, "buy")

# %% points=3 tags=["test"]
# Marked: `f1_interval`.
from helpers.exercises.graded import as_interval, require_close

### BEGIN HIDDEN TESTS
_low, _high = as_interval(f1_interval, "f1_interval", shares=True)
_centre, _margin = (_low + _high) / 2, (_high - _low) / 2
require_close(
    _centre,
    key.f1,
    "`f1_interval` is not centred on the F1 score of all the hours together.",
    atol=0.015,
)
require_close(
    _margin,
    key.f1_margin,
    "`f1_interval` has the right centre, but not the right width.",
    rtol=0.09,
    mistakes={
        "This is what you get if the hours count as independent. Did you resample whole pumps? See "
        "lesson 05, 'The rows are not independent'.": key.row_margin,
        "This is about the width of a 90% interval. Did you leave 2.5% in each tail?": 0.84
        * key.f1_margin,
        "This is about the width of a 99% interval. Did you ask for 95%?": 1.31 * key.f1_margin,
    },
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `buy`.
from helpers.exercises.graded import as_decision, as_interval, require

### BEGIN HIDDEN TESTS
_low, _high = as_interval(f1_interval, "f1_interval", shares=True)
_centre, _margin = (_low + _high) / 2, (_high - _low) / 2
require(
    abs(_centre - key.f1) <= 0.015 and abs(_margin / key.f1_margin - 1) <= 0.09,
    "`buy` earns its mark only with a right `f1_interval`.",
)
require(
    as_decision(buy, "buy") == key.f1_shown,
    "`buy` does not follow from your interval. Did you compare its lower end with the limit?",
)
### END HIDDEN TESTS

# %% tags=["worked"]
print(f"F1 from {f1_interval[0]:.3f} to {f1_interval[1]:.3f}, buy: {buy}")

# %% [markdown] tags=["worked"]
# **Why.** The vendor treated {{key.hours}} hours as independent cases. But they come from only
# {{key.pumps}} pumps, and some pumps are much easier to hear than others. Another trial would pick
# other *pumps*, so the bootstrap must do the same: draw {{key.pumps}} pumps with replacement, pool
# all their hours, and compute one F1. The middle 95% of those values is the interval.
#
# It is {{key.ratio_text}} times as wide as the vendor's. No fixed factor would have mended the
# vendor's interval, since the factor depends on how many hours a pump has, and on how alike they
# are. The condition needs the *lower end* to reach {{key.f1_limit}}, so it is {{key.f1_verdict}}.
# See lesson 05, "The rows are not independent".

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
# - `winner`: the name of that entry's column (1 mark);
# - `honest_p`: a two-sided p-value for the difference in error rate between the winner and
#   `current`, with a Bonferroni correction for the way in which the winner was picked. Give it to
#   within 10%. The test may be exact, or use the chi-squared approximation (2 marks);
# - `replace`: `True` if the winner is shown to be better, at a significance level of 0.05, or else
#   `False` (1 mark, if `honest_p` is right too).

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
from helpers.exercises.graded import as_decision, as_share, as_text, require

as_share(honest_p, "honest_p")
as_decision(replace, "replace")
require(
    as_text(winner, "winner").startswith("model_"),
    "`winner`: give the whole name of an entry's column.",
)

# %% points=1 tags=["test"]
# Marked: `winner`.
from helpers.exercises.graded import as_text, require

### BEGIN HIDDEN TESTS
_name = as_text(winner, "winner")
require(
    _name == key.best,
    "`winner` is not the entry with the fewest errors.",
    hints={
        "This looks like the entry with the most errors. "
        "Did you mix up right and wrong decisions?": _name in key.most_errors,
    },
)
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: `honest_p`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
_p, _valid = as_share(honest_p, "honest_p"), key.p_values


def _nearest(values: list[float]) -> float:
    """The value from the form of the test that comes nearest to the answer."""
    return min(values, key=lambda value: abs(value - _p))


if all(abs(_p / _value - 1) > 0.1 for _value in _valid):
    _uncorrected = _nearest([_value / key.entries for _value in _valid])
    _one_sided = _nearest([_value / 2 for _value in _valid])
    _unpaired = _nearest(key.unpaired)
    require_close(
        _p,
        _valid[0],
        "`honest_p` is not right.",
        rtol=0.1,
        mistakes={
            "This looks like the p-value before any correction. Did you multiply it by the number "
            "of entries? See lesson 06, 'Many tests on one data set'.": _uncorrected,
            "This is what you get from a one-sided test. Did you count both tails?": _one_sided,
            "This is what you get from an unpaired test. Did you compare the two models pump by "
            "pump? See lesson 06, 'Two detectors, one test set'.": _unpaired,
        },
    )
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `replace`.
from helpers.exercises.graded import as_decision, as_share, require

### BEGIN HIDDEN TESTS
_p = as_share(honest_p, "honest_p")
require(
    any(abs(_p / _value - 1) <= 0.1 for _value in key.p_values),
    "`replace` earns its mark only with a right `honest_p`.",
)
require(
    as_decision(replace, "replace") == key.replace,
    "`replace` does not follow from your p-value. Did you compare the corrected one with the "
    "significance level?",
)
### END HIDDEN TESTS

# %% tags=["worked"]
print(f"{winner}: p = {paired_p:.2g}, corrected to {honest_p:.2g}, replace: {replace}")

# %% [markdown] tags=["worked"]
# **Why.** Both models were tested on the same pumps, so only the pumps on which they disagree tell
# them apart. `{{key.best}}` alone is right on {{key.won}} pumps, and the current model alone on
# {{key.lost}}. McNemar's test asks how often a fair coin would split so unevenly, in either
# direction, and gives p = {{key.raw_p}}. An unpaired test ignores that both models find the same
# pumps hard, and so loses power.
#
# That p-value would be fair for an entry named in advance. But the organisers picked the best of
# {{key.entries}}, and each entry had its own chance to be lucky. Bonferroni's correction multiplies
# the p-value by {{key.entries}}, which gives {{key.adjusted_p}}. Compare that with 0.05.
# {{key.contest_verdict}}. See lesson 06, "Many tests on one data set".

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
# {{key.oil_error_text}}. The 50 splits reuse the same {{key.samples}} pumps, so the interval was
# too narrow as well. A corrected interval {{key.oil_verdict}} rule out guessing.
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
