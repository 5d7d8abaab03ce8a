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
# A case that trains a model cannot also test it. When you have few cases, you cannot spare enough
# for both jobs. Cross-validation solves that problem, but it brings new ways to fool yourself.
#
# **You will learn to**
#
# - give the training, validation and test sets each their own job;
# - carry out a K-fold cross-validation;
# - prevent leakage, in which information about the test cases reaches the model;
# - put a confidence interval on a cross-validated error, and say what that error estimates.
#
# **You need** lessons [01](01_confusion_matrices.ipynb) and [03](03_confidence_intervals.ipynb).
# **Time:** 60 minutes, and 45 more for "Going further".
# New terms are in the [glossary](../docs/glossary.md).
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
# We train a zero detector again, but now we own just 200 labelled images. Each is a **row** of `X`,
# made of 196 numbers, its **features**: the averaged pixels of lesson 01. We want the detector's
# true error: its error on the whole population. MNIST's 10,000 test images will stand in for the
# population. In real life you could not look at them.

# %%
mnist = load_mnist()
ours = np.random.default_rng(0).choice(60_000, size=200, replace=False)
X, y = coarse_pixels(mnist.train_images[ours]), mnist.train_labels[ours] == 0
X_population, y_population = coarse_pixels(mnist.test_images), mnist.test_labels == 0

model = LogisticRegression(C=10).fit(X, y)
training_error = 1 - model.score(X, y)
true_error = 1 - model.score(X_population, y_population)
print(f"error on its own training rows: {training_error:.1%}")
print(f"error on the population:        {true_error:.1%}")

# %% [markdown]
# The **training error** is no guide to the true error. The model was *fitted* (trained) to get
# those very rows right.

# %% [markdown] slideshow={"slide_type": "slide"}
# So we **hold out** some rows: train on 160, and test on the other 40. But which 40? Here are the
# errors for ten random choices.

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
# A **learner** is an algorithm that turns training rows into a model. It has **settings**, or
# *hyperparameters*, that training does not choose. One is our model's `C`: the larger it is, the
# closer the fit to the training rows. Choosing the settings is called **tuning**. Tuning also
# learns from data, so it needs rows of its own.
#
# | set | its job | how often you use it |
# | --- | --- | --- |
# | **training** | fit the weights | once for each setting |
# | **validation** | choose among the settings | once for each setting |
# | **test** | measure the chosen model | once, at the very end |
#
# Each setting's validation error is its true error plus random noise. Picking the lowest favours a
# setting whose noise happened to be negative, so the winner's validation error tends to be too low.
# This is the **winner's curse**. Rows that helped to make a choice cannot judge that choice.
#
# (Take care if you read [Sebag and Barbot](../docs/sources.md): they swap "validation" and "test".)

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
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
# Another setting may have a lower test error, but choosing it for that reason would bring the
# winner's curse to the test set. It is safer never to compute the other settings' test errors.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## K-fold cross-validation
#
# Divide the rows into $K$ parts, called **folds**. Then make $K$ **splits**, each testing on one
# fold (black in the figure) and training on the rest (grey). Every row is tested once, by a model
# that never saw it. If each fold is a single row, the method is called **leave-one-out**. Shuffle
# the rows first, in case they are sorted.

# %% alt="Three grids of splits against 20 rows. Five folds in order make a staircase of test blocks, shuffled folds scatter them, and leave-one-out makes a diagonal."
from sklearn.model_selection import KFold, LeaveOneOut, StratifiedKFold

shuffled = KFold(5, shuffle=True, random_state=0)
splitters = {"5 folds": KFold(5), "5 folds, shuffled": shuffled, "leave-one-out": LeaveOneOut()}
_, axes = plt.subplots(1, 3, figsize=(10, 2.2))
for ax, (title, splitter) in zip(axes, splitters.items(), strict=True):
    plot_folds(splitter.split(X[:20]), title=title, ax=ax)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# The **cross-validated error**, or CV error, is the mean of the $K$ splits' errors. <!-- deck only: In
# the code, `shuffled` is `KFold(5, shuffle=True, random_state=0)`. -->

# %%
fold_errors = []
for train, test in shuffled.split(X):
    model.fit(X[train], y[train])
    fold_errors.append(np.mean(model.predict(X[test]) != y[test]))
print(np.round(fold_errors, 3), f"mean {np.mean(fold_errors):.1%}")

# %% [markdown] slideshow={"slide_type": "slide"}
# scikit-learn has that loop in one call. It returns each split's accuracy, so we subtract from 1.

# %%
from sklearn.model_selection import cross_val_score

print(np.round(1 - cross_val_score(model, X, y, cv=shuffled), 3))

# %% [markdown]
# We now throw the five models away, and train the one that we keep on all 200 rows. So
# cross-validation measures how well the *learner* does with about this much data. It does not
# measure one particular model.
#
# **Five or ten folds are a good default.** With fewer, each model trains on far fewer rows than the
# one that we keep, so the CV error tends to be too high. `StratifiedKFold` divides each class
# separately, so that a rare class is spread evenly over the folds. Such folds are called
# **stratified**.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Leakage
#
# Cross-validation rests on one assumption: in each split, the model knows no more about the test
# rows than it will know about future cases. Anything that breaks this assumption is called
# **leakage**.
#
# To see leakage at work, we simulate a clinic.
#
# - A data set has 80 scans: four from each of 20 patients, of whom half are ill.
# - A scan has 30 Gaussian features, each a little higher on average in the ill.
# - The learner finds each class's mean scan, and gives a new scan the class of the nearer mean, by
#   straight-line distance between their features.
#
# Each data set gives a different model. In a simulation we can compute each model's true error, on
# *new* patients. The average of those errors over data sets is the **learner's true error**, also
# called its *expected error*. (That is a rate, unlike lesson 03's count of expected errors.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Leak 1: related rows
#
# Two scans of one patient tend to be alike. A scan is its class's mean plus random noise. In the
# explorer, the **dependence** is the correlation between the noise in two scans of one
# patient. At 0 the scans are independent, and at 1 they are copies.
#
# The explorer cross-validates many data sets, and prints the **bias**: the mean CV error (its
# "mean estimate") minus the learner's true error. A CV error that is too low on average has an
# **optimistic bias**, and one that is too high has a pessimistic bias.
#
# **Predict.**
#
# 1. As the dependence grows, does the true error rise or fall? And the CV error?
# 2. Will more folds rescue us?
# 3. What if we assign whole patients to the folds, and not single scans?

# %% slideshow={"slide_type": "slide"} states=[{"dependence": 0}, {"dependence": 0, "folds": 2}, {"dependence": 0, "folds": 80}, {"folds": 80}, {"deal": "whole patients", "folds": 80}, {"deal": "whole patients"}]
from helpers.explorers.folds import fold_explorer

fold_explorer()

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - At dependence 0, the estimates scatter around the true error. With $K = 2$ they are
#   pessimistic, because each model trains on only half of the scans.
# - As the dependence grows, the true error **rises**: four similar scans teach less than four
#   different ones.
# - Yet the estimate **falls**. The amber scans are training scans from a patient who also has a
#   scan in the test fold. They pull their class's mean towards that patient, so the test scan is
#   easier to classify than a new patient's scan would be.
# - More folds make that worse. With leave-one-out, the patient's other three scans are always in
#   the training set.

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: skip -->
#
# Now switch the explorer from *single scans* to *whole patients*.
#
# <!-- deck: end -->
#
# <!-- deck only: When the explorer assigns *whole patients* to the folds: -->
#
# - No patient is on both sides of a split, so the amber scans disappear, and so does the optimistic
#   bias.
# - The estimates also spread more widely from one data set to the next. That uncertainty is real.
#   Four similar scans tell us little more than one does, so 80 scans measure the error less
#   precisely than 80 independent cases would.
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
# These errors are far below 50%, which no classifier can truly beat here. Before you go on: which
# line is at fault?

# %% [markdown] slideshow={"slide_type": "slide"}
# `SelectKBest` saw *all* the labels, including those of the rows that later served as test rows.
# Among 2,000 features, it found 20 that fit those labels by chance. So the test rows had already
# helped to build the model.
#
# The cure is to put every step that learns from data *inside* the cross-validation loop. A
# **pipeline** does that. It joins the steps into one learner, so that each split fits them all
# afresh on its own training rows.

# %%
pipeline = make_pipeline(SelectKBest(k=20), LogisticRegression())
leak_free = [1 - cross_val_score(pipeline, noise, labels, cv=folds).mean() for noise in noise_sets]
print(np.round(leak_free, 2), f"mean {np.mean(leak_free):.0%}")

# %% [markdown]
# That is 50%, apart from the chance variation in 100 rows. Scaling each feature by its standard
# deviation, filling in missing values and tuning all learn from data, so they belong inside the
# loop too.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## An interval from the folds
#
# Back to the clinic, with independent scans. We have $J$ error rates, one from each split (so far,
# $J = K$). Their sample variance is $v$: the sum of their squared distances from their mean,
# divided by $J - 1$ (in numpy, `var(ddof=1)`). If the errors were independent, their mean would
# have a variance of about $v/J$. That gives the **naive interval**,
#
# $$\text{mean} \pm t \sqrt{v/J}.$$
#
# The multiplier $t$ (not the score $t(x)$ of earlier lessons) does the job of lesson 03's $z$, but
# is larger because $v$ is itself only an estimate. It comes from **Student's t distribution**, a
# bell curve with heavier tails than the Gaussian. One number sets its shape: the *degrees of
# freedom*, here $J - 1$. The smaller that number, the heavier the tails. At $J = 10$, the
# multiplier is 2.26, not 1.96.

# %% [markdown] slideshow={"slide_type": "slide"}
# But the splits' errors are **not independent**. With ten folds, any two splits share eight ninths
# of their training rows, and the test rows of each are training rows of the other. If a data set
# happens to be easy, all $J$ errors are low together. The variance $v$ measures only how they
# differ from each other, so $v$ leaves out the luck that they all share.

# %% [markdown] slideshow={"slide_type": "slide"}
# It is tempting to **repeat** the cross-validation with new shuffles. With ten repeats $J = 100$,
# and the naive interval becomes about a third as wide, with no new data at all.
#
# <!-- deck: new slide -->
#
# Nadeau and Bengio proposed a correction for the overlap between splits. Their **corrected
# interval** is
#
# $$\text{mean} \pm t \sqrt{\left(\frac{1}{J} + \frac{n_\text{test}}{n_\text{train}}\right) v},$$
#
# where $n_\text{test}$ and $n_\text{train}$ are the numbers of test and training rows in one split.
# Repeats shrink the term $1/J$, but never the ratio $n_\text{test}/n_\text{train}$. One function
# can give both intervals, since a `ratio` of 0 gives the naive one.


# %%
def fold_intervals(errors: np.ndarray, ratio: float) -> tuple[np.ndarray, np.ndarray]:
    """95% intervals, from a row of J errors for each data set."""
    J = errors.shape[1]
    margin = stats.t.isf(0.025, J - 1) * np.sqrt((1 / J + ratio) * errors.var(axis=1, ddof=1))
    return errors.mean(axis=1) - margin, errors.mean(axis=1) + margin


# %% [markdown] slideshow={"slide_type": "slide"}
# We make ten repeats of ten folds on each of 1,000 data sets. A split tests on 8 rows and trains on
# 72. The picture shows the first hundred intervals, around the learner's true error.

# %% deck="skip"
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
# <!-- deck: new slide -->
#
# Here is the coverage: the share of all 1,000 intervals that hold the learner's true error. It
# should be 95%.

# %% deck="output"
coverage = pd.DataFrame(index=pd.Index([1, 3, 10], name="repeats"))
for name, ratio in ratios.items():
    ends = [fold_intervals(errors[:, : 10 * repeats], ratio) for repeats in coverage.index]
    coverage[name] = [np.mean((lows <= truth) & (truth <= highs)) for lows, highs in ends]
coverage.map("{:.0%}".format)

# %% [markdown]
# The naive interval is a little too narrow with one repeat, and misses about half of the time with
# ten. The corrected one stays near 95% here, but it is only an approximation. It can fall short
# when there are few errors, or when the learner is **unstable**, so that changing one row can give
# a very different model. And it does nothing about leakage.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# Ten folds of 100 rows give a CV error of 20%. The splits' errors have a standard deviation of 12
# percentage points, so $v = 144$.
#
# <!-- deck only: The naive interval is $\text{mean} \pm t \sqrt{v/J}$. The corrected one has
# $1/J + n_\text{test}/n_\text{train}$ in place of $1/J$. -->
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
#    $\sqrt{20 \times 80/100} = 4$ too. Shuffling cannot add information to the 100 rows.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Back to our 200 images
#
# `corrected_t_interval` computes the corrected interval for one data set. We give it ten repeats of
# ten folds on our 200 images.

# %%
our_errors = 1 - cross_val_score(model, X, y, cv=repeated)
answer = corrected_t_interval(our_errors, n_train=180, n_test=20)
print(f"from our 200 images: {answer}")

# %% [markdown]
# The mean is the CV error, and it is higher than our first five folds gave. The interval is wide,
# since it rests on a handful of errors. It is an interval for the *learner's* true error: to
# measure one trained model, you need a test set.

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck only: ### A colleague's result -->
#
# Now a job for you. A colleague has one data set from the clinic, with dependent scans. They keep
# five features, train `NearestCentroid` (our learner that picks the nearer class mean), and report
# a fine result.
#
# <!-- deck only: Can you find two leaks in their code? You will remove them in the notebook's
# exercise 2. -->

# %%
from sklearn.neighbors import NearestCentroid

clinic = simulate_studies(1, dependence=0.6, rng=4)
clinic_X, clinic_y, clinic_patients = clinic.scans[0], clinic.labels, clinic.patients
selected = SelectKBest(k=5).fit_transform(clinic_X, clinic_y)
reported = 1 - cross_val_score(NearestCentroid(), selected, clinic_y, cv=folds).mean()
print(f"their CV error: {reported:.0%}")

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2 (real work): is the learner good enough?
#
# Your colleague's code has both leaks. Cross-validate the same two steps, `SelectKBest(k=5)` and
# `NearestCentroid()`, with neither leak, in five folds. `patients` holds each row's patient
# number, and patient `p` goes to fold `p % 5`.
#
# Return the CV error, the upper end of its corrected 95% interval, and whether that end is at
# most `limit`. Then try the clinic's data: are they enough to establish that the true error is at
# most 0.3?


# %% tags=["exercise"]
def judge_recipe(X: np.ndarray, y: np.ndarray, patients: np.ndarray, limit: float) -> tuple:
    return ...


check("judge_recipe", judge_recipe)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Join the two steps with `make_pipeline`. In each split, `test = patients % 5 == fold` marks the test
# rows, and `~test` the training rows. Give the five errors to `corrected_t_interval`, with
# `n_train=4, n_test=1`, since only the ratio matters. Its result has `.value` and `.high`.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def judge_recipe(X: np.ndarray, y: np.ndarray, patients: np.ndarray, limit: float) -> tuple:
#     learner = make_pipeline(SelectKBest(k=5), NearestCentroid())
#     errors = []
#     for fold in range(5):
#         test = patients % 5 == fold
#         learner.fit(X[~test], y[~test])
#         errors.append(np.mean(learner.predict(X[test]) != y[test]))
#     interval = corrected_t_interval(errors, n_train=4, n_test=1)
#     return interval.value, interval.high, interval.high <= limit
# ```
#
# `judge_recipe(clinic_X, clinic_y, clinic_patients, 0.3)` gives a CV error of 31% and an upper end
# of 60%. The answer is no: twenty patients do not even show that the learner beats a coin, whose
# error is 50%.
#
# Pass `np.arange(80)` as the patients, which treats each scan as a separate patient, and you get a
# CV error of 16%, an upper end of 27% and a yes. That yes is wrong. The learner's true error is
# about 36%.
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
# <!-- deck: new slide -->
#
# An estimate can be off in two ways. Its bias is how far its mean is from the true error. Its
# **variance** measures how much it changes between data sets. The table shows the variance's square
# root, the standard deviation. <!-- deck only: Both columns are in percentage points. -->

# %% deck="output"
gaps = 100 * (pd.DataFrame(estimates) - truth)  # in percentage points
quality = pd.DataFrame({"bias": gaps.mean(), "standard deviation": gaps.std()})
quality.round(1)

# %% [markdown] slideshow={"slide_type": "slide"}
# - **Cross-validation's estimates spread half as widely as one split's.** They rest on all 80
#   rows, not 16.
# - **A small $K$ is pessimistic.** With two folds each model trains on half of the rows, and is
#   worse than the one that we keep. By ten folds, that bias has nearly gone.
# - **No $K$ removes the spread.** It stays near 5 points, because we have only 80 rows. A test
#   set of 80 would have a standard error of $\sqrt{0.2 \times 0.8/80}$, or 4.5 points.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Leave-one-out's variance
#
# Sebag and Barbot say that leave-one-out has low bias and high variance. Yet so far it has spread
# no more than ten folds. That is because our learner is **stable**: changing one row hardly changes
# its model.
#
# So we try an unstable learner. `best_feature` finds the single feature in which the classes differ
# most, and uses that feature alone. One row can change which feature wins. We measure this
# learner's true error on fresh scans.

# %% deck="skip" slideshow={"slide_type": "slide"}
from helpers.examples.learners import best_feature

few, fresh = simulate_studies(300, rng=2), simulate_studies(300, rng=3)
unstable_truth = np.mean(best_feature(few.scans, few.labels, fresh.scans) != fresh.labels)
kinds = {"5 folds": StratifiedKFold(5), "10 folds": StratifiedKFold(10)}
unstable = pd.DataFrame()
for name, splitter in (kinds | {"leave-one-out": LeaveOneOut()}).items():
    splits = splitter.split(few.labels, few.labels)
    mistakes = [few.mistakes(best_feature, train, test) for train, test in splits]
    unstable[name] = np.hstack(mistakes).mean(axis=1)

# %% alt="Estimates of the error of an unstable learner. All three centre on the true error, but leave-one-out spreads far more widely than five or ten folds." slideshow={"slide_type": "slide"}
plot_estimates(dict(unstable), unstable_truth, ax=plt.subplots(figsize=(8, 2.2))[1])
plt.show()

# %% deck="output"
(100 * unstable.std()).round(1).to_frame("standard deviation, in points")

# %% [markdown] slideshow={"slide_type": "slide"}
# Now leave-one-out spreads nearly twice as widely as five folds. Its 80 training sets are almost
# the same, so an accident of the data set affects all the splits alike, and does not average out.
#
# - Suppose that one feature is clearly ahead by chance. Every split picks it, and tests it on the
#   rows that put it ahead. So the estimate is too low.
# - Suppose that two features are nearly tied. Leaving out a row that favours one of them makes the
#   other win, and the other is worse on that very row. So the estimate is too high.
#
# <!-- deck: new slide -->
#
# So leave-one-out does have a high variance for some learners. It is also slow, since it fits a
# model for each row.
#
# The corrected interval suffers too: for `best_feature`, with ten repeats of ten folds, it covers
# only about 85 to 90% of the time.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 3: make a split
#
# `fold_of_row[i]` is the fold that row `i` belongs to. Return `(train, test)` for the split that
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
# ### One learner, many models
#
# Does the interval from our 200 images<!-- deck only: , [0.010, 0.061], --> hold the learner's true
# error? To find out, we train models on 30 other sets of 200 images, and measure each on the
# population.

# %% deck="output"
others = []
for rows in np.random.default_rng(1).integers(60_000, size=(30, 200)):
    model.fit(coarse_pixels(mnist.train_images[rows]), mnist.train_labels[rows] == 0)
    others.append(1 - model.score(X_population, y_population))
print(f"30 other models: mean {np.mean(others):.3f}, from {min(others):.3f} to {max(others):.3f}")

# %% [markdown]
# The interval holds the learner's true error, which we estimate by the mean of the 30 other models.
#
# The models differ: the worst makes about twice the errors of the best. The interval does not say
# where *our* model stands among them.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### What stratifying does
#
# Only 24 of our images are zeros. A fold with no zeros has no recall and no AUC. We count the zeros
# in each of ten folds, first without stratifying and then with it.

# %% deck="output"
zeros_in_folds = {}
for kind in [KFold, StratifiedKFold]:
    splits = kind(10, shuffle=True, random_state=0).split(X, y)
    zeros_in_folds[kind.__name__] = [y[test].sum() for _, test in splits]
pd.DataFrame(zeros_in_folds, index=range(1, 11)).rename_axis("zeros in fold").T

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Copies are related rows too
#
# A common trick, called *data augmentation*, is to enlarge a small data set with noisy copies of
# each image. `GroupKFold` assigns whole groups to folds, and so keeps an image's copies together.

# %%
from sklearn.model_selection import GroupKFold

original = np.repeat(np.arange(200), 4)
X_copies = X[original] + np.random.default_rng(0).normal(0, 0.05, size=(800, 196))
y_copies, by_group = y[original], GroupKFold(5, shuffle=True, random_state=0)

mixed = 1 - cross_val_score(model, X_copies, y_copies, cv=shuffled).mean()
grouped = 1 - cross_val_score(model, X_copies, y_copies, cv=by_group, groups=original).mean()
on_population = 1 - model.fit(X_copies, y_copies).score(X_population, y_population)
print(f"CV error with copies mixed {mixed:.1%}, with copies kept together {grouped:.1%}")
print(f"error on the population {on_population:.1%}")

# %% [markdown]
# With the copies mixed, the detector looks flawless. On the population it is about as good as
# before.
#
# Rows that are close in time are related too. If the model will be used on future data, train on
# the past and test on what follows, as scikit-learn's `TimeSeriesSplit` does.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 4: audit a split
#
# `groups[i]` is the patient of row `i`, and `train` and `test` hold row numbers. Return the share
# of the test rows whose patient also appears in training. A split with no leak gives 0.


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

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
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
# A mean is learnt from data. Which rows may we learn from?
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
# A leaked mean usually does little harm, since it uses no labels. But avoiding the leak costs
# nothing.
#
# A pipeline cannot cure a feature that gives the answer away, such as "was treated" in a model that
# predicts illness. To find that kind of leak, you must know how your data were collected.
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
# That is a good way to choose a setting. But these rows made the choice, so the winner's curse
# applies, and we may not report the winner's CV error.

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
# In one call, that is `cross_val_score(search, X, y, cv=folds)`. The outer splits may choose
# different settings. That is fine: the learner that we are measuring is the whole procedure "tune,
# then train".

# %% [markdown] slideshow={"slide_type": "slide"}
# With four settings and one data set, the winner's curse is too small to see in the noise. So we
# return to the clinic, with 20 settings. Each setting uses its own random 10 of the 30 features, so
# all are about equally good.

# %% alt="The winner's cross-validated error lies far below its true error. The nested estimate is centred on the true error."
tuned = tuning_errors(simulate_studies(500, rng=1), draw_candidates(20, rng=0))
tuned_truth = tuned.pop("winner's true error").mean()

plot_estimates(tuned, tuned_truth, ax=plt.subplots(figsize=(8, 2.2))[1])
plt.show()

# %% [markdown]
# The winner's CV error is about 8 percentage points too low: that is the winner's curse. The
# nested estimate is right on average, to about a point. Nesting does not make the model better. It
# only tells you how good the tuned learner is.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 6: the corrected standard error
#
# `errors` holds every split's error from a $K$-fold cross-validation, which may have been repeated.
# Return the corrected standard error, without the helper.


# %% tags=["exercise"]
def corrected_standard_error(errors: np.ndarray, K: int) -> float:
    return ...


check("corrected_standard_error", corrected_standard_error)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# You do not need the number of rows. How many folds does one split test on, and train on?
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
# - The training set fits the model, the validation set chooses its settings, and the test set
#   measures it, once.
# - Cross-validation tests every row. Five or ten stratified folds are a good default.
# - The CV error and its interval describe a learner, not one model. Train the model that you keep
#   on all the rows.
# - The model must know no more about the test rows than about future cases.
#
# | the danger | the cure |
# | --- | --- |
# | related rows on both sides of a split | keep each group in one fold |
# | a step that learns before the split | put it in a pipeline |
# | reporting the winner's CV error | tune inside the loop, or keep a fresh test set |
# | treating the splits as independent | the corrected interval, which is approximate |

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
# 1. Distrust the result: neighbouring frames are near copies. Assign whole videos to the folds.
# 2. Its true error is probably higher, by the winner's curse. Only other rows can say by how much.
# 3. 100%, though its true error is 50%. Leaving a row out always makes the *other* class the
#    commoner, so this learner is unstable. Stratified folds give 50%.
# 4. No. Repeats average away the randomness of the shuffle. But every repeat uses the same rows, so
#    the uncertainty from having only one data set stays.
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
#   it do it?" Why it measures the learner, and not your model.
#
# The [bibliography](../docs/bibliography.md) has the full entries.

# %% [markdown]
# ## Next
#
# Each of our intervals needed a formula of its own. [Lesson 05](05_bootstrap.ipynb) gets an
# interval for almost any measure, by drawing new data sets from the one that you have.
