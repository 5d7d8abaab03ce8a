# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   short_name: Cross-validation
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 04 · How do I test when data are few?
#
# A row that trains a model cannot also test it. With few rows, that hurts. Cross-validation gets
# round it, and brings new ways to fool yourself.
#
# **You will learn to**
#
# - give the training, validation and test sets each their own job;
# - run a K-fold cross-validation;
# - keep the test rows from helping, through related rows or through a step before the split;
# - put an interval on a cross-validated error, and say what it is an interval for.
#
# **You need** lessons [01](01_confusion_matrices.ipynb) and [03](03_confidence_intervals.ipynb).
# **Time:** 60 minutes, and 40 more for "Going further".
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from helpers import corrected_t_interval, load_mnist
from helpers.examples.clinic import draw_candidates, simulate_studies, tuning_errors
from helpers.examples.zero_detector import coarse_pixels
from helpers.exercises import check
from helpers.plots import use_style
from helpers.plots.folds import plot_estimates, plot_folds
from helpers.plots.intervals import plot_intervals

use_style()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Only 200 images
#
# We train a zero detector again, but now we own just 200 labelled images. Each is a row of `X`,
# made of 196 numbers, its **features**. We want the detector's error in the world. MNIST's 10,000
# test images will play the world. In real life you could not look at them.

# %%
mnist = load_mnist()
ours = np.random.default_rng(0).choice(60_000, size=200, replace=False)
X, y = coarse_pixels(mnist.train_images[ours]), mnist.train_labels[ours] == 0
X_world, y_world = coarse_pixels(mnist.test_images), mnist.test_labels == 0

model = LogisticRegression(C=10).fit(X, y)
training_error, world_error = 1 - model.score(X, y), 1 - model.score(X_world, y_world)
print(f"error on its own training rows: {training_error:.1%}")
print(f"error in the world:             {world_error:.1%}")

# %% [markdown]
# The **training error** is no guide. The model was fitted to get those very rows right.

# %% [markdown] slideshow={"slide_type": "slide"}
# So we **hold out** some rows: train on 160, and test on the other 40. But which 40? Here are ten
# random choices.

# %%
from sklearn.model_selection import train_test_split

held_out_errors = []
for seed in range(10):
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=40, random_state=seed)
    held_out_errors.append(1 - model.fit(X_train, y_train).score(X_test, y_test))
print(*[f"{error:.1%}" for error in held_out_errors], sep="  ")

# %% [markdown]
# The answer depends on the choice. As [lesson 03](03_confidence_intervals.ipynb) showed, 40 cases
# cannot measure a small error. A larger test set would leave too little to train on.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Three sets, three jobs
#
# It gets worse. A **learner**, the recipe that turns rows into a model, has **settings** that
# training does not choose, such as `C` above: the larger it is, the closer the fit to the training
# rows. Choosing them is called **tuning**. It is learning too, so it needs rows of its own.
#
# | set | its job | how often you use it |
# | --- | --- | --- |
# | **training** | fit the weights | once for each setting |
# | **validation** | choose among the settings | once for each setting |
# | **test** | measure the chosen model | once, at the very end |
#
# Each setting's validation error is its true error plus luck, and the winner tends to have had
# good luck. **Rows that helped to make a choice cannot judge it.**
#
# ([The slides](../docs/sources.md) swap the names "validation" and "test".)

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 1: which number do you report?
#
# A script has tried several settings. Item `i` of each array is an error of setting `i`. Return the
# one number that you may report as the error of the tuned model.


# %% tags=["exercise"]
def error_to_report(validation_errors: np.ndarray, test_errors: np.ndarray) -> float:
    return ...


check("error_to_report", error_to_report)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# One array makes the choice, with `argmin`. The other gives the number.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def error_to_report(validation_errors: np.ndarray, test_errors: np.ndarray) -> float:
#     return test_errors[validation_errors.argmin()]
# ```
#
# Another setting may have a lower test error. It is safer never to compute those.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## K-fold cross-validation
#
# Deal the rows into $K$ **folds**. Make $K$ runs, each testing on one fold (black) and training on
# the rest (grey). Every row is tested once, by a model that never saw it. With a fold for each
# row, this is called **leave-one-out**. Shuffle before you deal, in case the rows are sorted.

# %% alt="Three grids of runs against 20 rows. Five folds in order make a staircase of test blocks, shuffled folds scatter them, and leave-one-out makes a diagonal."
from sklearn.model_selection import KFold, LeaveOneOut, StratifiedKFold

shuffled = KFold(5, shuffle=True, random_state=0)
splitters = {"5 folds": KFold(5), "5 folds, shuffled": shuffled, "leave-one-out": LeaveOneOut()}
_, axes = plt.subplots(1, 3, figsize=(10, 2.2))
for ax, (title, splitter) in zip(axes, splitters.items(), strict=True):
    plot_folds(splitter.split(X[:20]), title=title, ax=ax)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# The **cross-validated error**, or CV error, is the mean of the $K$ runs' errors.

# %%
fold_errors = []
for train, test in shuffled.split(X):
    model.fit(X[train], y[train])
    fold_errors.append(np.mean(model.predict(X[test]) != y[test]))
print(np.round(fold_errors, 3), f"mean {np.mean(fold_errors):.1%}")

# %% [markdown] slideshow={"slide_type": "slide"}
# scikit-learn has that loop in one call. It returns the share that is *right*.

# %%
from sklearn.model_selection import cross_val_score

print(np.round(1 - cross_val_score(model, X, y, cv=shuffled), 3))

# %% [markdown]
# We now throw the five models away, and train the one that we keep on all 200 rows.
# Cross-validation measured the *recipe*, not one model.
#
# **Five or ten folds are a good default.** With fewer, each run trains on few rows, and the CV error
# tends to be too high. `StratifiedKFold` deals each class separately, so that a rare class is spread
# evenly over these **stratified** folds.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## When the test rows help
#
# Cross-validation rests on one thing: in each run, the test rows are as new to the model as the
# world will be. Anything that breaks this is called **leakage**.
#
# To see it at work, we simulate a clinic.
#
# - A data set has 80 scans: four from each of 20 patients, of whom half are ill.
# - A scan has 30 Gaussian features, each a little higher on average in the ill.
# - The learner finds each class's mean scan, and gives a new scan the class of the nearer mean.
#
# Each data set gives a different model, and here we know each one's error on *new* patients. The
# average of those errors is the **recipe's true error**.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Leak 1: related rows
#
# Two scans of one patient tend to be alike. The explorer's **dependence** is the correlation
# between their noise. At 0 they are independent, and at 1 they are copies. The **bias** that it prints
# is the mean CV error minus the true error.
#
# **Predict.**
#
# 1. As the dependence grows, does the true error rise or fall? And the CV error?
# 2. Will more folds rescue us?
# 3. What if we deal whole patients into the folds, and not single scans?

# %% slideshow={"slide_type": "slide"} states=[{"dependence": 0}, {"dependence": 0, "folds": 2}, {"dependence": 0, "folds": 80}, {"folds": 80}, {"deal": "whole patients", "folds": 80}, {"deal": "whole patients"}]
from helpers.explorers.folds import fold_explorer

fold_explorer()

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - At dependence 0, the estimates scatter around the truth. Two folds are pessimistic.
# - As the dependence grows, the true error **rises**: four similar scans teach less than four
#   different ones. Yet the estimate **falls**. The model has trained on the amber scans, which come
#   from the test scans' patients, so it recognises the patient and not the illness.
# - More folds make that worse. Leave-one-out trains on all three of a test scan's siblings.
# - Dealing whole patients removes the amber, and the optimism with it. The spread is now wider,
#   and rightly so: we have nearer 20 cases than 80.
#
# **Split by whatever will be new when the model is used:** the patient, the writer, the hospital.
# Rows that belong together are called a **group**.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Leak 2: learning before splitting
#
# Take 100 rows of 2,000 random numbers, with labels that have nothing to do with them. The true
# error of any classifier is 50%. We keep the 20 features that differ most between the classes, and
# then cross-validate. To rule out a fluke, we do it on five data sets.

# %%
noise_sets = np.random.default_rng(0).normal(size=(5, 100, 2000))
labels = np.repeat([0, 1], 50)
folds = StratifiedKFold(5, shuffle=True, random_state=0)

leaky = []
for noise in noise_sets:
    selected = SelectKBest(k=20).fit_transform(noise, labels)
    leaky.append(1 - cross_val_score(LogisticRegression(), selected, labels, cv=folds).mean())
print(np.round(leaky, 2), f"mean {np.mean(leaky):.0%}")

# %% [markdown]
# That is far better than is possible. Before you read on, find the line that is at fault.

# %% [markdown] slideshow={"slide_type": "slide"}
# The selection saw *all* the labels, those of the future test rows too. Among 2,000 features, it
# found 20 that happen to fit them.
#
# The cure is to put every step that learns from data *inside* the loop. A **pipeline** does that:
# it joins the steps into one model, and each run fits them all afresh on its training rows.

# %%
pipeline = make_pipeline(SelectKBest(k=20), LogisticRegression())
honest = [1 - cross_val_score(pipeline, noise, labels, cv=folds).mean() for noise in noise_sets]
print(np.round(honest, 2), f"mean {np.mean(honest):.0%}")

# %% [markdown]
# That is 50%, give or take the luck of 100 rows. Scaling, filling in missing values and tuning
# all learn from data, so they belong inside the loop too.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## An interval from the folds
#
# Back to the clinic, with independent scans. We have $J$ errors, one from each run, with sample
# variance $v$ (numpy's `ddof=1`). Treating them as independent gives the **naive interval**,
#
# $$\text{mean} \pm t \sqrt{v/J}.$$
#
# This $t$ is lesson 03's $z$, enlarged because $v$ is itself an estimate. It comes
# from **Student's t distribution**, a bell whose tails are wider the fewer its *degrees of freedom*,
# here $J - 1$. At $J = 10$ it is 2.26, not 1.96.
#
# But the runs are **not independent**. With ten folds, any two share eight ninths of their training
# rows, and each one's test rows train the other. A lucky data set is lucky in every run, and the
# spread between the runs cannot show that.

# %% [markdown] slideshow={"slide_type": "slide"}
# It is tempting to **repeat** the cross-validation with new shuffles. Ten repeats make
# $J = 100$, and the interval a third as wide, with no new data at all.
#
# Nadeau and Bengio proposed a correction for the overlap. Their **corrected interval** is
#
# $$\text{mean} \pm t \sqrt{\left(\frac{1}{J} + \frac{n_\text{test}}{n_\text{train}}\right) v},$$
#
# where $n_\text{test}$ and $n_\text{train}$ are the sizes in one run. Repeats shrink the first
# term, but never the second. We write both intervals at once: a `ratio` of 0 is the naive one.


# %%
def fold_intervals(errors: np.ndarray, ratio: float) -> tuple[np.ndarray, np.ndarray]:
    """95% intervals, from a row of J errors for each data set."""
    J = errors.shape[1]
    margin = stats.t.isf(0.025, J - 1) * np.sqrt((1 / J + ratio) * errors.var(axis=1, ddof=1))
    return errors.mean(axis=1) - margin, errors.mean(axis=1) + margin


# %% [markdown] slideshow={"slide_type": "slide"}
# We run ten repeats of ten folds on each of 1,000 data sets. A run tests on 8 rows and trains on
# 72. The picture shows the first hundred intervals, around the recipe's true error.

# %%
from sklearn.model_selection import RepeatedStratifiedKFold

studies = simulate_studies(1000, rng=0)
truth = studies.true_errors().mean()
repeated = RepeatedStratifiedKFold(n_splits=10, n_repeats=10, random_state=0)
errors, ratios = studies.fold_errors(repeated), {"naive": 0, "corrected": 8 / 72}

# %% alt="Two panels of a hundred intervals. About half of the short naive intervals miss the true error. Only a few of the corrected ones do." slideshow={"slide_type": "slide"}
_, axes = plt.subplots(1, 2, figsize=(10, 3.2), sharey=True)
for ax, (name, ratio) in zip(axes, ratios.items(), strict=True):
    plot_intervals(*fold_intervals(errors[:100], ratio), truth, name=name, xlabel="data set", ax=ax)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# And here is how often all 1,000 cover the recipe's true error. The confidence level is 95%.

# %%
coverage = pd.DataFrame(index=pd.Index([1, 3, 10], name="repeats"))
for name, ratio in ratios.items():
    ends = [fold_intervals(errors[:, : 10 * repeats], ratio) for repeats in coverage.index]
    coverage[name] = [np.mean((lows <= truth) & (truth <= highs)) for lows, highs in ends]
coverage.map("{:.0%}".format)

# %% [markdown]
# The naive interval is a little too narrow with one repeat, and a coin toss with ten. The corrected
# one stays near its promise here. It is only an approximation. It can fall short with few errors,
# or if one row can *tip* the learner into a very different model. And it cures no leak.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# Ten folds of 100 rows give a CV error of 20%. The runs' errors have a standard deviation of 12
# percentage points, so $v = 144$.
#
# 1. Find the naive standard error (the square root in the formula), and the corrected one.
# 2. You repeat until $J = 100$, and $v$ stays the same. Find both again.
# 3. Where does each end up after endless repeats? Compare with the standard error of a 20% error
#    on a test set of 100 rows.

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# The ratio is 10/90 = 1/9. In percentage points:
#
# 1. Naive, $12\sqrt{1/10} = 3.8$. Corrected, $12\sqrt{1/10 + 1/9} = 5.5$.
# 2. Naive, $12\sqrt{1/100} = 1.2$. Corrected, $12\sqrt{1/100 + 1/9} = 4.2$.
# 3. The naive one falls to 0, and the corrected one to $12/3 = 4$. A test set of 100 gives
#    $\sqrt{20 \times 80/100} = 4$ too. However you shuffle them, 100 rows are only 100 rows.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Back to our 200 images
#
# `corrected_t_interval` does this for one data set. Its interval is for the *recipe's* true
# error. So to check it, we train on many other sets of 200 images, and average their errors in
# the world.

# %%
our_errors = 1 - cross_val_score(model, X, y, cv=repeated)
answer = corrected_t_interval(our_errors, n_train=180, n_test=20)

others = []
for rows in np.random.default_rng(1).integers(60_000, size=(30, 200)):
    model.fit(coarse_pixels(mnist.train_images[rows]), mnist.train_labels[rows] == 0)
    others.append(1 - model.score(X_world, y_world))
print(f"from our 200 images: {answer}")
print(f"30 other models: mean {np.mean(others):.3f}, from {min(others):.3f} to {max(others):.3f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# New folds gave a higher CV error than before, but the interval holds the recipe's error, the mean of
# the 30. It is wide, since it rests on a handful of errors.
#
# The models differ: the worst makes about twice the errors of the best. The interval does not say
# where *ours* stands among them. To measure one trained model, you need a test set.

# %% [markdown] slideshow={"slide_type": "slide"}
# Now a job for you. A colleague has one data set from the clinic, with dependent scans. They keep
# five features, train `NearestCentroid`, the nearer-mean learner, and report a fine result.

# %%
from sklearn.neighbors import NearestCentroid

clinic = simulate_studies(1, dependence=0.6, rng=4)
clinic_X, clinic_y, clinic_patients = clinic.scans[0], clinic.labels, clinic.patients
selected = SelectKBest(k=5).fit_transform(clinic_X, clinic_y)
reported = 1 - cross_val_score(NearestCentroid(), selected, clinic_y, cv=folds).mean()
print(f"their CV error: {reported:.0%}")

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 2 (real work): is the recipe good enough?
#
# Your colleague has both leaks. Cross-validate the same recipe with neither, in five folds.
# `patients` holds each row's patient number, and patient `p` goes to fold `p % 5`.
#
# Return the CV error, the upper end of its corrected 95% interval, and whether that end is at
# most `limit`. Then try the clinic's data: do they show an error of at most 0.3?


# %% tags=["exercise"]
def judge_recipe(X: np.ndarray, y: np.ndarray, patients: np.ndarray, limit: float) -> tuple:
    return ...


check("judge_recipe", judge_recipe)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Join the two steps with `make_pipeline`. In each run, `test = patients % 5 == fold` marks the test
# rows, and `~test` the training rows. Give the five errors to `corrected_t_interval`, with
# `n_train=4, n_test=1`, since only the ratio matters. Its result has `.value` and `.high`.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def judge_recipe(X: np.ndarray, y: np.ndarray, patients: np.ndarray, limit: float) -> tuple:
#     recipe = make_pipeline(SelectKBest(k=5), NearestCentroid())
#     errors = []
#     for fold in range(5):
#         test = patients % 5 == fold
#         recipe.fit(X[~test], y[~test])
#         errors.append(np.mean(recipe.predict(X[test]) != y[test]))
#     interval = corrected_t_interval(errors, n_train=4, n_test=1)
#     return interval.value, interval.high, interval.high <= limit
# ```
#
# `judge_recipe(clinic_X, clinic_y, clinic_patients, 0.3)` gives a CV error of 31% and an upper end
# of 60%. The answer is no: twenty patients do not even show that the recipe beats a coin.
#
# Pass `np.arange(80)` as the patients, which deals single scans, and you get 16%, 27% and a yes.
# That yes is wrong. The recipe's true error is about 36%.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# Later lessons need none of these parts.
#
# ### How many folds?
#
# We try several kinds of split on the clinic's 1,000 data sets, whose scans are independent.

# %% alt="Estimates against the true error. One split of 16 rows spreads twice as widely as cross-validation. Two folds lie too high. Five, ten and leave-one-out are alike." slideshow={"slide_type": "slide"}
estimates = {"one split, 64 + 16": studies.fold_errors(StratifiedKFold(5))[:, 0]}
for K in [2, 5, 10]:
    estimates[f"{K} folds"] = studies.fold_errors(StratifiedKFold(K)).mean(axis=1)
estimates["leave-one-out"] = studies.fold_errors(LeaveOneOut()).mean(axis=1)

plot_estimates(estimates, truth)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# An estimate can be off in two ways. Its bias is how far its mean is from the truth. Its
# **variance** is how much it changes between data sets. We show that as a standard deviation.

# %%
gaps = 100 * (pd.DataFrame(estimates) - truth)  # in percentage points
quality = pd.DataFrame({"bias": gaps.mean(), "standard deviation": gaps.std()})
quality.round(1)

# %% [markdown] slideshow={"slide_type": "slide"}
# - **Cross-validation halves the spread of one split.** It tests all 80 rows, not 16.
# - **A small $K$ is pessimistic.** With two folds each model trains on half of the rows, and is
#   worse than the one that we keep. By ten folds, that bias has nearly gone.
# - **No $K$ removes the spread.** It stays near 5 points, because 80 rows are only 80 rows. A test
#   set of 80 would have a standard error of $\sqrt{0.2 \times 0.8/80}$, or 4.5 points.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Leave-one-out's variance
#
# The slides say that leave-one-out has low bias and high variance. Yet here it spreads no more than
# ten folds do. That is because our learner is **stable**: one row hardly changes its model.
#
# So we try a learner that one row can tip. `best_feature` finds the single feature in which the
# classes differ most, and uses that alone. Its true error comes from fresh scans.

# %% slideshow={"slide_type": "slide"}
from helpers.examples.learners import best_feature

few, fresh = simulate_studies(300, rng=2), simulate_studies(300, rng=3)
tipped_truth = np.mean(best_feature(few.scans, few.labels, fresh.scans) != fresh.labels)
kinds = {"5 folds": StratifiedKFold(5), "10 folds": StratifiedKFold(10)}
tipped = pd.DataFrame()
for name, splitter in (kinds | {"leave-one-out": LeaveOneOut()}).items():
    runs = [few.mistakes(best_feature, *run) for run in splitter.split(few.labels, few.labels)]
    tipped[name] = np.hstack(runs).mean(axis=1)

# %% alt="Estimates of the error of an unstable learner. All three centre on the true error, but leave-one-out spreads far more widely than five or ten folds." slideshow={"slide_type": "slide"}
plot_estimates(dict(tipped), tipped_truth, ax=plt.subplots(figsize=(8, 2.2))[1])
plt.show()

# %%
(100 * tipped.std()).round(1).to_frame("standard deviation, in points")

# %% [markdown] slideshow={"slide_type": "slide"}
# Now leave-one-out spreads nearly twice as widely as five folds. Its 80 training sets are almost
# the same, so its runs share their luck. If one feature leads by chance, every run picks it, and
# tests it on the rows that made it lead: the estimate is low. If two are nearly tied, leaving out
# a row that favours one tips the choice to the other, which suits that row worse: the estimate is
# high.
#
# So the slides' warning holds for some learners. And leave-one-out always costs a fit for each row.
# The corrected interval suffers too: for this learner, with ten repeats of ten folds, it covers
# only about 85 to 90% of the time.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 3: make a split
#
# `fold_of_row[i]` is the fold that row `i` was dealt to. Return `(train, test)` for the run that
# tests on `fold`, as two arrays of row numbers in rising order.


# %% tags=["exercise"]
def rows_of_run(fold_of_row: np.ndarray, fold: int) -> tuple[np.ndarray, np.ndarray]:
    return ...


check("rows_of_run", rows_of_run)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `np.flatnonzero(condition)` lists the positions where a condition is true.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def rows_of_run(fold_of_row: np.ndarray, fold: int) -> tuple[np.ndarray, np.ndarray]:
#     return np.flatnonzero(fold_of_row != fold), np.flatnonzero(fold_of_row == fold)
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### What stratifying does
#
# Only 24 of our images are zeros. A fold that has none has no recall and no AUC. We count the zeros
# in ten folds, dealt blindly and then class by class.

# %%
zeros_in_folds = {}
for kind in [KFold, StratifiedKFold]:
    splits = kind(10, shuffle=True, random_state=0).split(X, y)
    zeros_in_folds[kind.__name__] = [y[test].sum() for _, test in splits]
pd.DataFrame(zeros_in_folds, index=range(1, 11)).rename_axis("zeros in fold").T

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Copies are related rows too
#
# A common trick is to enlarge a small data set with noisy copies of each image. `GroupKFold` deals
# whole groups, and so keeps an image's copies in one fold.

# %%
from sklearn.model_selection import GroupKFold

original = np.repeat(np.arange(200), 4)
X_copies = X[original] + np.random.default_rng(0).normal(0, 0.05, size=(800, 196))
y_copies, by_group = y[original], GroupKFold(5, shuffle=True, random_state=0)

mixed = 1 - cross_val_score(model, X_copies, y_copies, cv=shuffled).mean()
grouped = 1 - cross_val_score(model, X_copies, y_copies, cv=by_group, groups=original).mean()
in_world = 1 - model.fit(X_copies, y_copies).score(X_world, y_world)
print(f"copies mixed {mixed:.1%}, copies kept together {grouped:.1%}, world {in_world:.1%}")

# %% [markdown]
# With the copies mixed, the detector looks flawless. In the world it is about as good as before.
#
# Rows that are close in time are related too. If it is the future that will be new, train on the
# past and test on what follows, as scikit-learn's `TimeSeriesSplit` does.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 4: audit a split
#
# `groups[i]` is the patient of row `i`, and `train` and `test` hold row numbers. Return the share
# of the test rows whose patient also appears in training. An honest split gives 0.


# %% tags=["exercise"]
def share_seen_before(groups: np.ndarray, train: np.ndarray, test: np.ndarray) -> float:
    return ...


check("share_seen_before", share_seen_before)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `np.isin(a, b)` says, for each item of `a`, whether it occurs in `b`.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def share_seen_before(groups: np.ndarray, train: np.ndarray, test: np.ndarray) -> float:
#     return np.isin(groups[test], groups[train]).mean()
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 5: centre without a leak
#
# To centre a feature is to subtract its mean. Both arrays have a row for each case and a column
# for each feature. Return the test rows, centred as a pipeline would centre them.


# %% tags=["exercise"]
def centre_without_leak(X_train: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    return ...


check("centre_without_leak", centre_without_leak)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# A mean is something learnt. Which rows may we learn from?
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def centre_without_leak(X_train: np.ndarray, X_test: np.ndarray) -> np.ndarray:
#     return X_test - X_train.mean(axis=0)
# ```
#
# A leaked mean usually does little harm, since it uses no labels. But the rule costs nothing.
#
# A pipeline cannot cure a feature that gives the answer away, such as "was treated" in a model that
# predicts illness. Only knowing your data can.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Tuning by cross-validation
#
# Cross-validation can stand in for the validation set: compute each setting's CV error, and keep
# the best. `GridSearchCV` does so, and then trains the winner on all the rows that it was given.

# %%
from sklearn.model_selection import GridSearchCV

search = GridSearchCV(LogisticRegression(), {"C": [0.01, 0.1, 1, 10]}, cv=folds)
search.fit(X, y)
print("CV errors:", np.round(1 - search.cv_results_["mean_test_score"], 3))
print("winner:", search.best_params_)

# %% [markdown]
# That is a good way to choose. But these rows made the choice, so we may not report the winner's
# CV error.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Nested cross-validation
#
# Here is how tuning goes inside the loop. An **outer** loop holds out a fold.
# An **inner** cross-validation tunes on the other rows alone. The held-out fold tests the result.

# %%
outer_errors = []
for train, test in folds.split(X, y):
    search.fit(X[train], y[train])  # the inner loop never sees X[test]
    outer_errors.append(1 - search.score(X[test], y[test]))
    print(f"chose {search.best_params_}, error {outer_errors[-1]:.1%}")
print(f"nested CV error: {np.mean(outer_errors):.1%}")

# %% [markdown]
# In one call, that is `cross_val_score(search, X, y, cv=folds)`. The runs may choose different
# settings. That is fine: we are measuring the recipe "tune, then train".

# %% [markdown] slideshow={"slide_type": "slide"}
# With four settings and one data set, any optimism is lost in the noise. So back to the clinic,
# with 20 settings. Each uses its own random 10 of the 30 features, so all are about equally good.

# %% alt="The winner's cross-validated error lies far below its true error. The nested estimate is centred on the true error."
tuned = tuning_errors(simulate_studies(500, rng=1), draw_candidates(20, rng=0))
tuned_truth = tuned.pop("winner's true error").mean()

plot_estimates(tuned, tuned_truth, ax=plt.subplots(figsize=(8, 2.2))[1])
plt.show()

# %% [markdown]
# The winner's CV error is about 8 points too low. The nested estimate is right on average, to about
# a point. It does not make the model better: it only tells you how good the recipe is.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 6: the corrected standard error
#
# `errors` holds every run's error from a $K$-fold cross-validation, which may have been repeated.
# Return the corrected standard error, without the helper.


# %% tags=["exercise"]
def corrected_standard_error(errors: np.ndarray, K: int) -> float:
    return ...


check("corrected_standard_error", corrected_standard_error)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# You do not need the number of rows. How many folds does one run test on, and train on?
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def corrected_standard_error(errors: np.ndarray, K: int) -> float:
#     return np.sqrt((1 / len(errors) + 1 / (K - 1)) * errors.var(ddof=1))
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Training fits, validation chooses, and the test set judges, once.
# - Cross-validation tests every row. Five or ten stratified folds are a good default.
# - It measures a recipe, and so does its interval. Train the model that you keep on all the rows.
# - It needs test rows that are as new to the model as the world will be.
#
# | the danger | the cure |
# | --- | --- |
# | related rows on both sides of a split | deal whole groups |
# | a step that learns before the split | put it in a pipeline |
# | reporting the winner's CV error | tune inside the loop, or keep a fresh test set |
# | treating the runs as independent | the corrected interval, which is approximate |

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. You have 10,000 frames from 25 videos, and shuffled folds give an error of 0.1%. What next?
# 2. You try 50 settings, and the best has a CV error of 8%. What may you say of its true error?
# 3. A learner always answers with the commoner class of its training rows. You have 40 rows of
#    each class. What is its leave-one-out error?
# 4. Will 1,000 repeats of a cross-validation give you the true error to three digits?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. Distrust it: neighbouring frames are near copies. Deal whole videos into the folds.
# 2. That it is probably higher. The winner of 50 has had luck, and only other rows can say how much.
# 3. 100%, though its true error is 50%. Leaving a row out always makes the *other* class the
#    commoner. This is a learner that one row can tip. Stratified folds give 50%.
# 4. No. Repeats average away the luck of the shuffle. The luck of the data set stays.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Hastie, Tibshirani and Friedman (2009), *The Elements of Statistical Learning*. Its chapter on
#   assessing models covers cross-validation, with the wrong and the right way to select features.
# - Nadeau and Bengio (2003), "Inference for the generalization error". Where the correction comes
#   from, and what it assumes.
# - Bates, Hastie and Tibshirani (2024), "Cross-validation: what does it estimate and how well does
#   it do it?" Why it measures the recipe, and not your model.
#
# The [bibliography](../docs/bibliography.md) has the full entries.

# %% [markdown]
# ## Next
#
# Each of our intervals needed a formula of its own. [Lesson 05](05_bootstrap.ipynb) gets one for
# almost any measure, by drawing new data sets from the one that you have.
