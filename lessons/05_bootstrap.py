# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   short_name: The bootstrap
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 05 · How do I get an interval with no formula?
#
# An error has Wilson's interval, and an AUC has DeLong's. The next measure that you need may have
# no such formula. The **bootstrap** replaces the formula with a simulation.
#
# **You will learn to**
#
# - resample a test set, and read off a confidence interval for almost any measure;
# - tell the effect of more test cases from the effect of more resamples;
# - recognise when the bootstrap fails, and resample whole groups when the cases are related.
#
# **You need** lessons [01](01_confusion_matrices.ipynb) to [04](04_cross_validation.ipynb).
# **Time:** 60 minutes, and 60 more for "Going further".
# New terms are in the [glossary](../docs/glossary.md).
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from helpers import OutOfBagErrors, auc_interval, load_mnist, out_of_bag_errors
from helpers.examples.zero_detector import zero_detector_scores
from helpers.exercises import check
from helpers.explorers.bootstrap import bootstrap_explorer
from helpers.plots import use_style

# %% slideshow={"slide_type": "skip"}
from helpers.plots.bootstrap import (
    plot_estimates_against_truth,
    plot_little_intervals,
    plot_resamples_and_intervals,
    plot_world_and_bootstrap,
)
from helpers.plots.digits import plot_digits

use_style()
mnist = load_mnist()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A number with no interval
#
# You have 1,000 test images for our zero detector. You are asked for its F1, which
# [lesson 01](01_confusion_matrices.ipynb) defined as 2 TP / (2 TP + FP + FN).
#
# F1 is not a count out of a fixed number of i.i.d. cases, so the binomial intervals of
# [lesson 03](03_confidence_intervals.ipynb) do not apply to it directly. How sure can you be of
# your F1?


# %%
def f1(labels: np.ndarray, decisions: np.ndarray) -> float:
    true_positives, errors = np.sum(labels & decisions), np.sum(labels != decisions)
    return 2 * true_positives / (2 * true_positives + errors)


# %% [markdown] slideshow={"slide_type": "slide"}
# To judge a method, we must know the right answer. So MNIST's 10,000 test images are again our
# **population**, and their F1 is the true F1. Our test set is a **sample** of 1,000 of them, drawn
# at random with replacement.

# %%
population = zero_detector_scores(mnist)
all_labels, all_decisions = population.labels == 1, population.scores >= 0
rng, n = np.random.default_rng(2), 1000
ours = rng.integers(10_000, size=n)
labels, scores, decisions = all_labels[ours], population.scores[ours], all_decisions[ours]
print(f"F1 on our test set:   {f1(labels, decisions):.3f}")
print(f"F1 on the population: {f1(all_labels, all_decisions):.3f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# We are a little off, because our sample is random. How far off is a sample likely to be? If test
# sets were free, we would draw thousands and watch F1 vary. The distribution of those values is the
# **sampling distribution** of F1. Its standard deviation is the standard error, as in lesson 03.

# %%
fresh = []
for _ in range(2000):
    rows = rng.integers(10_000, size=n)
    fresh.append(f1(all_labels[rows], all_decisions[rows]))
print(f"standard error, from 2,000 fresh test sets: {np.std(fresh):.3f}")

# %% [markdown]
# Outside this lesson you have one test set, and you cannot draw more from the population.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Resampling
#
# Your sample is the best picture of the population that you have. Its **empirical distribution**
# gives each of its $n$ rows the same probability, $1/n$.
#
# The **plug-in principle** says: where you need the unknown population, use the empirical
# distribution in its place. You have done so already. Our F1 is a **plug-in estimate**: the formula
# for the true F1, applied to the sample's rows in place of the population's.
#
# The bootstrap applies the same principle to the standard error. We cannot draw new test sets from
# the population, so we draw them from the empirical distribution: pick $n$ of the $n$ rows at
# random, *with replacement*. Such a test set is a **resample**. Some rows come twice or more, and
# others not at all.

# %% alt="Three rows of ten digits. The first is a small test set. The other two are resamples of it, in which some digits repeat and others are missing." slideshow={"slide_type": "slide"}
_, axes = plt.subplots(3, figsize=(6.5, 3.4))
plot_digits(mnist.test_images[:10], [f"#{row}" for row in range(10)], title="ten rows", ax=axes[0])
for ax in axes[1:]:
    rows = np.sort(rng.integers(10, size=10))
    plot_digits(mnist.test_images[rows], [f"#{row}" for row in rows], title="a resample", ax=ax)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck only: A test set of ten rows, and two resamples of it. Some rows repeat, and others are
# missing. -->
#
# <!-- deck: new slide -->
#
# The bootstrap is the loop that drew fresh test sets, with our sample in place of the population.
# We draw $B$ resamples, and compute F1 on each. The detector is not trained again.

# %%
B = 2000
resampled = []
for _ in range(B):
    rows = rng.integers(n, size=n)
    resampled.append(f1(labels[rows], decisions[rows]))
print(f"standard error, from 2,000 resamples: {np.std(resampled):.3f}")

# %% [markdown]
# That is close to the answer from fresh test sets<!-- deck only: , which was 0.016 -->, and we
# needed no new image. Two details matter. A resample has $n$ rows, like the test set, because the
# standard error depends on $n$. And the *same* `rows` pick the labels and the decisions, so that
# each label stays with its own decision.

# %% alt="Two histograms of F1 with a similar width. That of the resamples lies to the left of that of fresh test sets." slideshow={"slide_type": "slide"}
plot_world_and_bootstrap(fresh, resampled, "F1")
plt.show()

# %% [markdown]
# The resampled values form the **bootstrap distribution**. It is about as wide as the sampling
# distribution, but the centres differ: resamples gather around *our estimate*, and fresh test sets
# around *the true F1*. So the bootstrap tells you how far off you may be, but it does not bring you
# closer.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The percentile interval
#
# Cut off the lowest 2.5% and the highest 2.5% of the resampled values. The range that is left is
# the 95% **percentile interval**. Its ends are the 0.025 and 0.975 **quantiles**: the values that
# have those shares of the resamples below them.

# %%
f1_interval = np.quantile(resampled, [0.025, 0.975])
print(f"95% interval for F1: {f1_interval.round(3)}")

# %% [markdown]
# The interval holds the true F1<!-- deck only: , which is 0.949 -->. Why should it?
# If the estimate usually falls within some distance
# of the true value, then the true value usually lies within that distance of the estimate. The
# resamples show how large that distance is, because they scatter around the estimate much as
# estimates scatter around the true value. That argument is rough, so we shall soon check the
# coverage.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 1: a percentile interval
#
# `values` holds a measure on each resample. Return the two ends of the percentile interval. The
# argument `level` is its confidence level, such as 0.9. Use numpy's default kind of quantile.


# %% tags=["exercise"]
def percentile_interval(values: np.ndarray, level: float) -> tuple[float, float]:
    return ...


check("percentile_interval", percentile_interval)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# The share `1 - level` is left outside, half of it on each side. `np.quantile` takes shares, and
# `np.percentile` takes percentages.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def percentile_interval(values: np.ndarray, level: float) -> tuple[float, float]:
#     tail = (1 - level) / 2
#     return np.quantile(values, tail), np.quantile(values, 1 - tail)
# ```
#
# </details>

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2: bootstrap the recall
#
# `labels` and `decisions` hold `True` and `False`. Each line of `resamples` holds the row numbers
# of one resample. Return a list with the recall on each resample. Every resample holds a positive.


# %% tags=["exercise"]
def resampled_recalls(labels: np.ndarray, decisions: np.ndarray, resamples: np.ndarray) -> list:
    return ...


check("resampled_recalls", resampled_recalls)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Loop with `for rows in resamples`. Recall is TP / (TP + FN), and both the numerator and the
# denominator change from one resample to the next.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def resampled_recalls(labels: np.ndarray, decisions: np.ndarray, resamples: np.ndarray) -> list:
#     return [np.sum(labels[rows] & decisions[rows]) / np.sum(labels[rows]) for rows in resamples]
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### More images, or more resamples?
#
# The explorer draws a test set of $n$ images and resamples it $B$ times. Its third slider swaps
# the test set for another.
#
# **Predict.**
#
# 1. You raise $B$ from 1,000 to 5,000. What happens to the width of the interval?
# 2. You put $B$ back, and raise $n$ from 1,000 to 5,000 instead. What happens now?
# 3. A small test set happens to hold no error. What do its resamples look like?

# %% slideshow={"slide_type": "slide"} states=[{"resamples": 5000}, {}, {"n": 5000}, {"n": 200}, {"n": 200, "test_set": 6}, {"n": 200, "test_set": 9}]
bootstrap_explorer(population)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - More resamples make the histogram smoother and the interval's ends steadier. They do not narrow
#   the interval, because they add no information about the population. A few thousand are usually
#   enough.
# - More images do narrow the interval. Its width falls in proportion to $1/\sqrt{n}$, so five times
#   the images give a little under half the width.
# - Step through the test sets. The green bootstrap distribution moves with each test set, while the
#   black sampling distribution stays put. Most intervals cover the true F1.
# - Set $n = 200$ and step through them again. Test set 6 holds no error, and its interval shrinks
#   to the single point 1. Test set 9 is so unlucky that its interval reaches below 0.7.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Does it keep its promise?
#
# A confidence level of 95% is a promise about **coverage**. We know the true F1, so we can test the
# promise. We draw 1,000 test sets of each of three sizes, resample every one 1,000 times, and see
# where its interval falls.
#
# <!-- deck: skip -->
#
# That is a million resamples for each size, so we take a short cut. F1 depends only on the four
# counts of the confusion matrix. Each row that we draw is a TP, FP, FN or TN, with chances equal to
# their shares of the set that we draw from. So the four counts follow the *multinomial*
# distribution, which extends the binomial to more than two outcomes. `rng.multinomial` draws the
# counts without drawing the rows.
#
# <!-- deck: end -->


# %% deck="skip"
def interval_from_counts(counts: np.ndarray) -> np.ndarray:
    _, fp, fn, tp = rng.multinomial(counts.sum(), counts / counts.sum(), size=1000).T
    return np.quantile(2 * tp / (2 * tp + fp + fn), [0.025, 0.975])


# %% deck="skip" slideshow={"slide_type": "slide"}
shares = np.bincount(2 * all_labels + all_decisions) / 10_000  # TN, FP, FN, TP
rng, true_f1 = np.random.default_rng(0), f1(all_labels, all_decisions)
promise = pd.DataFrame(columns=["errors in a test set", "covers", "too high", "too low"])
for size in (200, 1000, 5000):
    test_sets = rng.multinomial(size, shares, size=1000)
    lows, highs = np.transpose([interval_from_counts(counts) for counts in test_sets])
    above, below = np.mean(lows > true_f1), np.mean(highs < true_f1)
    promise.loc[f"n = {size:,}"] = size * shares[1:3].sum(), 1 - above - below, above, below

# %% deck="output" slideshow={"slide_type": "slide"}
promise.round(2)

# %% [markdown]
# The first column is the average number of errors. With about 50 errors in a test set, the coverage
# is close to 95%. With 10 errors it falls a little short. With 2 errors, about one interval in
# seven misses, and nearly every miss is optimistic: the whole interval lies above the true F1. A
# test set that happens to hold few errors gives too high an F1. Its resamples also vary too little,
# so its interval is both too high and too narrow.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### In one call
#
# `scipy.stats.bootstrap` takes a tuple of arrays, and a **statistic**: the function that computes
# our measure. `paired=True` keeps each row together.

# %%
f1_intervals = {}
for method in ("percentile", "BCa"):
    f1_result = stats.bootstrap(
        (labels, decisions), f1, paired=True, n_resamples=B, method=method, rng=0
    )
    f1_intervals[method] = f1_result.confidence_interval
pd.DataFrame(f1_intervals, index=["low", "high"]).T.round(3)

# %% [markdown]
# **BCa** is scipy's default method. It uses the same resamples, but not the 0.025 and 0.975
# quantiles. It chooses other quantiles, to allow for a bootstrap distribution that is skewed
# (lopsided), or not centred on our estimate. Here it moves both ends a little down, which makes the
# interval less optimistic. "Going further" shows how.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Two ways to fail
#
# ### The sample holds too few errors
#
# A resample can hold only rows that are in the sample. So if a classifier makes no error in 12
# cases, it makes none in any resample either.

# %%
flawless = stats.bootstrap((np.zeros(12),), np.mean, method="percentile", rng=0)
print("bootstrap:      ", np.round(flawless.confidence_interval, 3))
print("Clopper-Pearson:", np.round(proportion_confint(0, 12, method="beta"), 3))

# %% [markdown]
# The bootstrap claims certainty, while the true error may be one in four. BCa is no cure: when all
# the resamples are alike, it cannot be computed. What matters is the number of *errors* seen, not
# the number of rows. If you have only a handful of errors, do not bootstrap F1. Report the error
# rate instead, with Clopper-Pearson's interval.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# A test set has ten rows, of which one is an error.
#
# 1. What is the distribution of the number of errors in a resample? Find the chances of 0, 1, 2
#    and 3.
# 2. With endless resamples, what is the 95% percentile interval for the error?
# 3. Suppose that the true error is 1/3. How often does a test set of ten hold at most one error?
#    What does that say about the coverage?

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# 1. Each of ten draws picks the misjudged row with chance 0.1, so the number of errors $k$ is
#    binomial: $\binom{10}{k}\,0.1^k\,0.9^{10-k}$ gives 0.349, 0.387, 0.194 and 0.057.
# 2. The cumulative probabilities are 0.349, 0.736, 0.930 and 0.987. They pass 0.025 at no errors,
#    and 0.975 at three. The interval is [0, 0.3].
# 3. $(2/3)^{10} + 10\,(1/3)(2/3)^9 = 0.104$. Those test sets give [0, 0] or [0, 0.3], and both miss
#    1/3. So the coverage is below 90%, whatever the other test sets do.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The rows are not independent
#
# Drawing single rows assumes that the rows are i.i.d. If you sampled patients, and then took
# several scans of each, you must imitate that: **resample whole patients**, each with all their
# scans. This is the **cluster bootstrap**. A *cluster* is what lesson 04 called a group.
#
# Here is such a test set. Some patients are far harder than others, and the true error is 10%.

# %% deck="output"
rng = np.random.default_rng(17)
scan_patients = np.repeat(np.arange(60), rng.integers(5, 26, size=60))
chance_of_error = rng.beta(0.3, 2.7, size=60)  # each patient's own, with a mean of 0.1
scan_wrong = rng.random(len(scan_patients)) < chance_of_error[scan_patients]
by_scan = stats.bootstrap((scan_wrong,), np.mean, n_resamples=B, method="percentile", rng=0)
print(f"{scan_wrong.sum()} errors in {len(scan_wrong)} scans of 60 patients")
print("resampling single scans:", np.round(by_scan.confidence_interval, 3))

# %% [markdown]
# A hospital will buy the classifier if its error is shown to be at most 9%. This interval says yes,
# which is wrong, since the true error is 10%.
#
# <!-- deck only: Resampling whole patients gives an interval about twice as wide, and says no. You
# will compute it in the notebook's exercise 3. -->

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 3 (real work): resample the patients
#
# `wrong[i]` says whether scan `i` was misjudged, and `patients[i]` is its patient, numbered from 0.
# With `rng`, draw 2,000 resamples of whole patients. On each, find the share of its *scans* that
# are wrong. Return the two ends of the percentile interval at `confidence_level`, and whether the
# upper end is at most `limit`. Then advise the hospital, at 95%, from `scan_wrong` and `scan_patients`.


# %% tags=["exercise"]
def patient_bootstrap(
    wrong: np.ndarray, patients: np.ndarray, confidence_level: float, limit: float, rng: Generator
) -> tuple[float, float, bool]:
    return ...


check("patient_bootstrap", patient_bootstrap)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `np.bincount(patients)` counts each patient's scans, and `np.bincount(patients, weights=wrong)`
# their errors. A resample draws as many patients as there are, with replacement. A patient who is
# drawn twice counts twice, in the errors and in the scans.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def patient_bootstrap(
#     wrong: np.ndarray, patients: np.ndarray, confidence_level: float, limit: float, rng: Generator
# ) -> tuple[float, float, bool]:
#     scans, errors = np.bincount(patients), np.bincount(patients, weights=wrong)
#     values = []
#     for _ in range(2000):
#         drawn = rng.integers(len(scans), size=len(scans))
#         values.append(errors[drawn].sum() / scans[drawn].sum())
#     tail = (1 - confidence_level) / 2
#     low, high = np.quantile(values, [tail, 1 - tail])
#     return low, high, high <= limit
# ```
#
# `patient_bootstrap(scan_wrong, scan_patients, 0.95, 0.09, rng)` gives about [0.034, 0.107]. That is
# about twice as wide, and the answer is no: the data do not show an error of 9% or less.
#
# We chose a test set whose error is lower than usual, but such test sets are not rare. Over many
# test sets from this simulation, resampling scans covers the true error about 6 times in 10, and
# resampling patients about 9 in 10. That is still short of 95%. A few hard patients make most of
# the errors, so a sample of 60 patients often holds too few of them.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# Here are three topics of about 20 minutes each: how BCa works, the bootstrap as a rival to
# cross-validation, and the bootstrap on a million rows. Each stands alone, and later lessons need
# none of them.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### BCa, step by step
#
# Call the true value $\theta$. The percentile interval has exactly its promised coverage if the
# estimate is $\theta$ plus Gaussian noise, with mean 0 and the same standard deviation at every
# $\theta$. This need not hold for the measure itself. It is enough that it holds on *some* scale:
# that is, after some increasing, or **monotone**, transformation, such as a logarithm. We need not
# know the transformation. It keeps the resamples in the same order, so the same ones fall in each
# tail.

# %% [markdown] slideshow={"slide_type": "slide"}
# BCa, for *bias-corrected and accelerated*, assumes less. On some scale, with $Z$ a standard
# Gaussian,
#
# $$\text{estimate} = \theta + (1 + a\theta)(Z - z_0).$$
#
# The **bias correction** $z_0$ shifts the noise. The factor $1 + a\theta$ is the standard error, so
# the **acceleration** $a$ says how fast the standard error changes with $\theta$. We are free to
# shift and stretch the scale, so we put our own estimate at 0, and make the standard error 1 at
# $\theta = 0$.

# %% [markdown] slideshow={"slide_type": "slide"}
# **Step 1: solve for the true value.** Our estimate is 0, so $0 = \theta + (1 + a\theta)(Z - z_0)$.
# Collect the terms in $\theta$, and divide:
#
# $$\theta = \frac{z_0 - Z}{1 - a(z_0 - Z)}.$$
#
# In 95% of test sets, $-Z$ lies between $-1.96$ and $1.96$. Put each of these two limits, which we
# call $z$, in place of $-Z$. That gives the two ends of the interval:
#
# $$\theta_\text{end} = \frac{z_0 + z}{1 - a(z_0 + z)}.$$

# %% [markdown] slideshow={"slide_type": "slide"}
# **Step 2: find those ends among the resamples.** The ends are on a scale that we do not know, so
# we ask what share of the resamples lies below each.
#
# Resamples are drawn from the empirical distribution, whose true value is our estimate, 0. Put
# $\theta = 0$ into BCa's assumption, and a resampled value is $Z - z_0$. That is below an end when
# $Z < z_0 + \theta_\text{end}$. Write $\Phi(x)$ for the chance that $Z < x$. Then the share below
# the end is
#
# $$\Phi(z_0 + \theta_\text{end}).$$
#
# A monotone transformation does not change that share. So we can take these two quantiles of the
# resampled values on their original scale. If $z_0 = a = 0$, the shares are 2.5% and 97.5%, and we
# have the percentile interval again.

# %% [markdown] slideshow={"slide_type": "slide"}
# **Step 3: estimate $z_0$.** A resampled value $Z - z_0$ is below our estimate, 0, with chance
# $\Phi(z_0)$. So find the share of resamples below the estimate, counting ties as half, and apply
# the inverse of $\Phi$.

# %% [markdown] slideshow={"slide_type": "slide"}
# **Step 4: estimate $a$.** Leave out each row in turn, and compute the statistic on the rest. This
# is called the **jackknife**. It gives $n$ values. Let $d_i$ be their mean minus the value found
# when row $i$ is left out. Efron showed that $a$ is about a sixth of the estimate's *skewness*, a
# measure of lopsidedness that the $d_i$ can estimate. We take this step on trust:
#
# $$a = \frac{\sum d_i^3}{6\,(\sum d_i^2)^{3/2}}.$$
#
# For F1, a few rows are errors, and leaving one out raises F1 a lot. Their $d_i$ are large and
# negative, and outweigh the rest when cubed, so $a < 0$. A negative $a$ means that the standard
# error, $1 + a\theta$, shrinks as the true F1 rises.
#
# <!-- deck: new slide -->
#
# <!-- deck only: Here are the four steps in code, for the F1 of our test set. -->

# %% slideshow={"slide_type": "slide"}
values, estimate = f1_result.bootstrap_distribution, f1(labels, decisions)
z0 = stats.norm.ppf(np.mean(values < estimate) + np.mean(values == estimate) / 2)
left_out = np.array([f1(np.delete(labels, i), np.delete(decisions, i)) for i in range(n)])
d = left_out.mean() - left_out
a = np.sum(d**3) / (6 * np.sum(d**2) ** 1.5)
z = stats.norm.ppf([0.025, 0.975])
cuts = stats.norm.cdf(z0 + (z0 + z) / (1 - a * (z0 + z)))
print(f"z0 = {z0:.3f}, a = {a:.3f}, quantiles at {cuts[0]:.1%} and {cuts[1]:.1%}")
print("BCa interval:", np.quantile(values, cuts).round(3))

# %% [markdown]
# That is the interval that scipy gave us.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Does BCa help? An interval for the AUC
#
# <!-- deck: skip -->
#
# We compute the AUC from ranks, as in [lesson 02](02_roc_and_auc.ipynb). With an `axis` argument,
# scipy can pass all the resamples in one call.
#
# <!-- deck: end -->


# %% deck="skip"
def auc(negatives: np.ndarray, positives: np.ndarray, axis: int = -1) -> np.ndarray:
    n0, n1 = negatives.shape[axis], positives.shape[axis]
    ranks = stats.rankdata(np.concatenate([positives, negatives], axis), axis=axis)
    return (ranks[..., :n1].sum(axis) - n1 * (n1 + 1) / 2) / (n0 * n1)


# %% [markdown]
# We give scipy the two classes as separate arrays, and it resamples each class by itself. This
# **stratified** bootstrap keeps the class sizes, so no resample is left without a positive case.

# %% alt="A histogram of resampled AUCs with a long tail to the left. Above it, the BCa interval reaches further left than the percentile and DeLong intervals." slideshow={"slide_type": "slide"}
delong = auc_interval(labels, scores)
auc_intervals = {"DeLong": (delong.low, delong.high)}
for method in ("percentile", "BCa"):
    result = stats.bootstrap(
        (scores[~labels], scores[labels]), auc, n_resamples=B, method=method, rng=0
    )
    auc_intervals[method] = result.confidence_interval
plot_resamples_and_intervals(result.bootstrap_distribution, auc_intervals, "AUC")
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# The bootstrap distribution is skewed to the left, and BCa reaches further down than the other two
# intervals. <!-- deck: new slide --> Only coverage can tell us whether BCa is better. We draw 300
# small test sets of Gaussian scores whose true AUC is 0.9, and note where each interval falls.

# %% deck="skip"
rng, gap = np.random.default_rng(0), np.sqrt(2) * stats.norm.ppf(0.9)
found = []
for seed in range(300):
    classes = rng.normal(0, 1, size=60), rng.normal(gap, 1, size=20)
    result = stats.bootstrap(classes, auc, n_resamples=500, method="BCa", rng=seed)
    percentile = np.quantile(result.bootstrap_distribution, [0.025, 0.975])
    for method, (low, high) in {
        "percentile": percentile,
        "BCa": result.confidence_interval,
    }.items():
        found.append((method, "too high" if low > 0.9 else "too low" if high < 0.9 else "covers"))

# %% deck="output" slideshow={"slide_type": "slide"}
outcomes = pd.DataFrame(found, columns=["method", "interval"])
coverage = pd.crosstab(outcomes["method"], outcomes["interval"], normalize="index")
coverage.round(2)

# %% [markdown]
# Both methods promise 95%, with 2.5% of misses on each side. With so few cases, both fall a little
# short. Most of the percentile interval's misses are optimistic, and BCa about halves those. So BCa
# helps here, but it gives no guarantee.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### No test set at all: out-of-bag
#
# So far we have kept one trained classifier, and resampled its test set.
# [Sebag and Barbot](../docs/sources.md) use resampling for another job, that of cross-validation:
# **train** on a resample, called the *bag*, and **test** on the rows that the resample left out.
# Those rows are **out of bag**.
#
# How many rows are out of bag? One draw misses a given row with chance $1 - 1/n$. All $n$ draws
# miss it with chance $(1 - 1/n)^n \approx e^{-1} = 0.368$. The other rows are drawn at least once,
# so a bag holds about 63.2% of the rows.

# %%
bag = rng.integers(100_000, size=100_000)
share_in_bag = len(np.unique(bag)) / 100_000
print(f"share of the rows in one bag: {share_in_bag:.3f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# Testing on the out-of-bag rows is useful when data are few, so we return to lesson 04's clinic. A
# data set has 80 independent scans, and the learner gives a new scan the class of the nearer mean.
# We start with one data set.

# %% deck="output"
from sklearn.neighbors import NearestCentroid

from helpers.examples.clinic import simulate_studies

studies, model = simulate_studies(300, rng=0), NearestCentroid()
X, y = studies.scans[0], studies.labels
training_error, true_error = 1 - model.fit(X, y).score(X, y), studies.true_errors()[0]
print(f"training error {training_error:.3f}, true error {true_error:.3f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# For each row, we count how often it was out of bag, and how often it was then misjudged. The
# second count divided by the first is that row's own error. The **out-of-bag error** is the mean of
# the rows' own errors. A row that was never out of bag has not been tested, and is left out.

# %%
rng, times_out, times_wrong = np.random.default_rng(0), np.zeros(80), np.zeros(80)
for _ in range(50):
    bag = rng.integers(80, size=80)
    out = np.setdiff1d(np.arange(80), bag)
    times_out[out] += 1
    times_wrong[out] += model.fit(X[bag], y[bag]).predict(X[out]) != y[out]
tested = times_out > 0
out_of_bag_error = np.mean(times_wrong[tested] / times_out[tested])
print(f"out-of-bag error {out_of_bag_error:.3f}")

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 4: the out-of-bag average
#
# `wrong` and `out` are tables, with a line for each resample, and a column for each row of the
# data. `wrong` says whether that resample's model misjudged the row, and `out` whether the row was
# out of bag. Return the out-of-bag error.


# %% tags=["exercise"]
def out_of_bag_average(wrong: np.ndarray, out: np.ndarray) -> float:
    return ...


check("out_of_bag_average", out_of_bag_average)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# A mistake counts only where `wrong & out`. Sum down the columns with `axis=0`, and drop the
# columns that were never out before you divide.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def out_of_bag_average(wrong: np.ndarray, out: np.ndarray) -> float:
#     times_out, times_wrong = out.sum(axis=0), (wrong & out).sum(axis=0)
#     tested = times_out > 0
#     return np.mean(times_wrong[tested] / times_out[tested])
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The .632 estimate
#
# The training error is too low. The out-of-bag (oob) error tends to be too high, because each model
# saw only about 63% of the rows, and fewer rows make a worse model. Efron's **.632
# estimate** is a weighted mean of the two, in the hope that their biases cancel:
#
# $$\hat\varepsilon_{.632} = 0.368\,\hat\varepsilon_\text{train} + 0.632\,\hat\varepsilon_\text{oob}.$$

# %% [markdown]
# The weights are a rule of thumb, and they fail for a learner that memorises its training rows. The
# **nearest-neighbour classifier** is one. It copies the label of the closest training row, so its
# training error is 0. If the labels are coin tosses, its true error and its out-of-bag error are
# about one half. Yet the formula says $0.368 \times 0 + 0.632 \times 0.5 = 0.316$, which claims
# skill where there is none.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The repair: .632+
#
# A learner **overfits** when it does better on its training rows than on new ones. The **.632+**
# estimate measures the overfitting, and trusts the training error less when there is more of it.
#
# The **no-information error** $g$ is the error that the model's decisions would have if the labels
# were shuffled. The **relative overfitting** $R$ places the out-of-bag error on a scale from the
# training error ($R = 0$) to $g$ ($R = 1$). Then $R$ sets the weight $w$ of the out-of-bag error:
#
# $$R = \frac{\hat\varepsilon_\text{oob} - \hat\varepsilon_\text{train}}{g - \hat\varepsilon_\text{train}},
# \qquad w = \frac{0.632}{1 - 0.368\,R}, \qquad
# \hat\varepsilon_{.632+} = (1 - w)\,\hat\varepsilon_\text{train} + w\,\hat\varepsilon_\text{oob}.$$
#
# With no overfitting, $R = 0$ and $w = 0.632$, so we have the .632 estimate again. For the nearest
# neighbour on random labels, $R$ and $w$ are near 1: the training error is ignored.

# %% [markdown] slideshow={"slide_type": "slide"}
# To find $g$, pair every label with every decision, and take the share of pairs that disagree.
# `out_of_bag_errors` does all of this for any scikit-learn classifier. It also keeps $R$ between 0
# and 1, by Efron and Tibshirani's rule.

# %%
g = np.mean(y[:, None] != model.fit(X, y).predict(X))
R = (out_of_bag_error - training_error) / (g - training_error)
w = 0.632 / (1 - 0.368 * R)
point632_plus = (1 - w) * training_error + w * out_of_bag_error
print(f"g = {g:.2f}, R = {R:.2f}, w = {w:.2f}, .632+ estimate {point632_plus:.3f}\n")
print(out_of_bag_errors(model, X, y, n_resamples=50, rng=0))

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Is it better than cross-validation?
#
# One data set cannot say, so we compare the methods on 300. Each method gets 50 fits: 50 bags,
# against five repeats of ten folds. <!-- deck: skip --> Either way we have a list of splits into
# training and test rows, so one function can find the mean of the rows' own errors for both.
# `studies.mistakes` trains and tests on all the data sets at once. <!-- deck: end -->

# %% deck="skip"
from sklearn.model_selection import RepeatedStratifiedKFold

rows = np.arange(80)
bags = [(bag, np.setdiff1d(rows, bag)) for bag in rng.integers(80, size=(50, 80))]
folds = list(RepeatedStratifiedKFold(n_splits=10, n_repeats=5, random_state=0).split(X, y))


# %% deck="skip" slideshow={"slide_type": "slide"}
def mean_error(learner: Callable, splits: list) -> np.ndarray:
    times_out, times_wrong = np.zeros(80), np.zeros((300, 80))
    for train, test in splits:
        times_out[test] += 1
        times_wrong[:, test] += studies.mistakes(learner, train, test)
    return np.mean(times_wrong / times_out, axis=1)


# %% [markdown]
# We try three learners: the nearest mean, the nearest neighbour, and "best feature", which is the
# nearest mean on the best single feature. We measure each model's true error on fresh scans. Half
# of the labels are "ill", so any decision disagrees with half of them, and $g = 0.5$.
#
# <!-- deck: new slide -->

# %% deck="skip" slideshow={"slide_type": "slide"}
from helpers.examples.learners import best_feature, nearest_mean, nearest_neighbour

fresh_scans, contests = simulate_studies(300, rng=1).scans, {}
for learner in (nearest_mean, best_feature, nearest_neighbour):
    pairs = zip(mean_error(learner, [(rows, rows)]), mean_error(learner, bags), strict=True)
    mixes = [OutOfBagErrors(training, out_of_bag, 0.5) for training, out_of_bag in pairs]
    table = pd.DataFrame(
        [(mix.out_of_bag, mix.point632, mix.point632_plus) for mix in mixes],
        columns=["out-of-bag", ".632", ".632+"],
    )
    table["cross-validation"] = mean_error(learner, folds)
    table["true"] = np.mean(learner(studies.scans, y, fresh_scans) != y)
    contests[learner.__name__.replace("_", " ")] = table

# %% alt="Three panels of estimates around the true error. Cross-validation is centred on it in each. For the nearest neighbour, .632 lies far too low, and .632+ a little too low." slideshow={"slide_type": "slide"}
_, axes = plt.subplots(1, 3, figsize=(11, 3.2), sharex=True, sharey=True)
for ax, (name, table) in zip(axes, contests.items(), strict=True):
    plot_estimates_against_truth(table, name, ax=ax).set_xlabel("error")
plt.show()

# %% [markdown]
# Each green dot is one data set's estimate, and the black dot is their mean. The rows of dots are
# not confidence intervals.

# %% [markdown] slideshow={"slide_type": "slide"}
# For each data set, take the gap between the estimate and the model's true error. The **bias** is
# the mean of these gaps. Their root mean square, **RMS**, counts bias and scatter together: square
# the gaps, average them, and take the square root. Both are in percentage points.

# %% deck="output"
quality = {}
for name, table in contests.items():
    gaps = 100 * table.drop(columns="true").sub(table["true"], axis=0)
    quality[name, "bias"], quality[name, "RMS"] = gaps.mean(), np.sqrt((gaps**2).mean())
pd.DataFrame(quality).round(1)

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# No method wins every time:
#
# - **Cross-validation has little bias** with all three learners.
# - **Out-of-bag is pessimistic**, most of all for the nearest mean. Yet it has the lowest RMS for
#   the other two.
# - **.632+ has a lower RMS than cross-validation for two learners.** It gains a little for the
#   nearest mean, and a lot for "best feature", an unstable learner. It chooses different features
#   in different bags, so averaging over them steadies the estimate.
# - **For the nearest neighbour, .632+ loses.** It removes most of .632's optimistic bias, but about
#   3 points remain.
#
# So keep cross-validation as your default: its bias is small, and lesson 04 gave it an interval.
# With few rows and a learner that does not memorise, .632+ is a useful second opinion. These
# results come from one simulated population, and your data may behave differently.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Too many rows: the bag of little bootstraps
#
# With a million rows, every resample holds about 632,000 distinct ones, and we want a thousand
# resamples. Could we bootstrap a small subset instead? The subset's interval would be too wide,
# since fewer rows give a larger standard error.
#
# But a resample is only a list of **counts**, saying how often each row was drawn. The counts can
# add up to $n$ even when the distinct rows are few. The **bag of little bootstraps** uses this
# idea. (Here "bag" is only part of the method's name, and nothing is trained.)
#
# 1. Pick a subset of $b = n^{0.7}$ distinct rows.
# 2. Draw $n$ times from the subset, keeping only the $b$ counts, and compute the statistic with the
#    counts as weights. Do that about 100 times, and take the percentile interval.
# 3. Repeat for about 10 subsets, and combine their intervals.

# %% [markdown] slideshow={"slide_type": "slide"}
# We take a measure whose answer we can check: the error of the model that never says "zero", on
# 100,000 cases from our population. `rng.multinomial` gives the counts without making the $n$ draws.

# %%
rng, many = np.random.default_rng(0), 100_000
mistakes = rng.choice(all_labels, many)  # this model is wrong on every zero
b = round(many**0.7)
own, ends = np.zeros(10), np.zeros((10, 2))
for i in range(10):
    subset = rng.choice(mistakes, b, replace=False)
    counts = rng.multinomial(many, np.full(b, 1 / b), size=100)
    own[i], ends[i] = subset.mean(), np.quantile(counts @ subset / many, [0.025, 0.975])
print(f"a resample is {b:,} counts, {counts[0, :5]} and so on, that add up to {counts[0].sum():,}")

# %% alt="On the left, ten short intervals scattered far above and below the estimate from all the rows. On the right, the same intervals moved onto that estimate, where they agree." slideshow={"slide_type": "slide"}
plot_little_intervals(own, ends, mistakes.mean())
plt.show()

# %% [markdown]
# Each interval has the right *width*, because its resamples have $n$ rows. But its *position* comes
# from only $b$ rows, and is far off. So keep only the **offsets**: each end minus the estimate from
# that subset alone. Average the lower offsets over the subsets, and then the upper ones. Add each
# average to the estimate from all the rows.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 5: combine the subsets
#
# Subset `i` has its own estimate `own[i]`, and the interval from `lows[i]` to `highs[i]`.
# `estimate` comes from all the rows. Return the two ends of the combined interval.


# %% tags=["exercise"]
def combine_subsets(own: np.ndarray, lows: np.ndarray, highs: np.ndarray, estimate: float) -> tuple:
    return ...


check("combine_subsets", combine_subsets)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `lows - own` holds the offsets of the lower ends. They are negative.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def combine_subsets(own: np.ndarray, lows: np.ndarray, highs: np.ndarray, estimate: float) -> tuple:
#     return estimate + np.mean(lows - own), estimate + np.mean(highs - own)
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# `bag_of_little_bootstraps` does all three steps. It takes any statistic with a `sample_weight`
# argument, as most of scikit-learn's metrics have. Its interval agrees with Wilson's.

# %%
from helpers import bag_of_little_bootstraps


def weighted_error(wrong: np.ndarray, sample_weight: np.ndarray) -> float:
    return wrong @ sample_weight / sample_weight.sum()


little = bag_of_little_bootstraps((mistakes,), weighted_error, rng=0)
wilson = proportion_confint(mistakes.sum(), many, method="wilson")
print(f"{little}\nWilson: [{wilson[0]:#.4g}, {wilson[1]:#.4g}]")

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Check the coverage
#
# <!-- deck only: Does the bag of little bootstraps keep its promise of 95%? -->
#
# We draw 200 test sets of 3,000 cases, and count the intervals that hold the true error. To save
# time, each test set gets only two subsets, each resampled 50 times.

# %% deck="output"
rng, covered = np.random.default_rng(0), []
for _ in range(200):
    test_set = rng.choice(all_labels, 3000)
    interval = bag_of_little_bootstraps(
        (test_set,), weighted_error, n_subsets=2, n_resamples=50, rng=rng
    )
    covered.append(interval.low <= all_labels.mean() <= interval.high)
print(f"{sum(covered)} of 200 intervals cover the true error")

# %% [markdown]
# That is close to the promised 95%. The warning about few errors applies to each *subset*, which
# must hold a fair number of errors. If errors are rare, make the subsets larger with `exponent=0.8`
# or more.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### What does it cost?
#
# The work in one resample is the number of distinct rows that the statistic must read. We count
# them for both methods, as the data grow tenfold and tenfold again.

# %% deck="output"
work = {}
for size in (10_000, 100_000, 1_000_000):
    b = round(size**0.7)
    plain_counts = np.bincount(rng.integers(size, size=size))
    little_counts = rng.multinomial(size, np.full(b, 1 / b))
    work[f"n = {size:,}"] = np.count_nonzero(plain_counts), np.count_nonzero(little_counts)
cost = pd.DataFrame(work, index=["plain bootstrap", "little bootstrap"]).T
cost.assign(ratio=(cost["plain bootstrap"] / cost["little bootstrap"]).round(1))

# %% [markdown] slideshow={"slide_type": "slide"}
# Ten times the data cost the plain bootstrap ten times the work. They cost the little bootstraps
# only $10^{0.7} \approx 5$ times, so in the last column the ratio doubles at each step: from about
# 10 to about 40. Ten subsets, each resampled 100 times, make as many resamples as a plain bootstrap
# with $B = 1{,}000$, so the total work has the same ratio. The little bootstraps also read all the
# rows once, for the estimate itself.
#
# The saving in time can be smaller than the saving in rows, because drawing a count takes longer
# than drawing a row. The method gains most when the statistic is costly, or when the data do not
# fit in one machine's memory, since each subset can go to another machine.
#
# <!-- deck: skip -->
#
# To time both methods on your machine, open a terminal in a clone of the course, and run
# `.venv/bin/python -m benchmarks.bootstrap`. On Windows, that Python is `.venv\Scripts\python`.
#
# <!-- deck: end -->

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# The bootstrap draws resamples from your sample, just as your sample was drawn from the population.
# That is the plug-in principle.
#
# - Draw $n$ of the $n$ rows with replacement, compute the measure, and repeat. The middle 95% of
#   the values is the percentile interval.
# - The number of rows $n$ sets the interval's width. The number of resamples $B$ only steadies its
#   ends.
# - The confidence level is approximate. With few errors, the intervals that miss tend to be
#   optimistic.
#
# | the bootstrap needs | if you lack that |
# | --- | --- |
# | a test set drawn from the population that you care about | no resampling can help |
# | a few dozen errors | expect optimism. With only a handful, use Clopper-Pearson on the error |
# | independent rows | use the cluster bootstrap, with many groups |

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. What would you see if you drew $n$ of the $n$ rows *without* replacement?
# 2. Your interval is too wide. A colleague suggests a million resamples. Will that help?
# 3. To save time, you draw resamples of $n/4$ rows. What happens to the interval?
# 4. Your 5,000 test images come from 20 patients. What do you resample?
# 5. You have a million test cases, and two errors. Is the bootstrap safe?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. The same rows in another order, so the same value every time, and an interval of no width.
# 2. No. Only more test cases narrow it.
# 3. It is about twice as wide as it should be. It shows the uncertainty of a test set a quarter the
#    size of yours.
# 4. Patients, each with all their images. With only 20, expect the interval to be too narrow still.
# 5. No. The bootstrap has only two errors to draw from, however many other rows there are.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Hesterberg (2015), "What teachers should know about the bootstrap". When it works, and why the
#   percentile interval falls short in small samples.
# - Efron and Tibshirani (1993), *An Introduction to the Bootstrap*. The textbook: it builds up from
#   the standard error to BCa.
# - Kleiner, Talwalkar, Sarkar and Jordan (2014), "A scalable bootstrap for massive data". What to do
#   when the rows are too many to resample.
#
# The [bibliography](../docs/bibliography.md) has the full entries.

# %% [markdown]
# ## Next
#
# You can now put an interval on almost any measure. If two classifiers' intervals overlap, are they
# equally good? [Lesson 06](06_comparing_classifiers.ipynb) shows why that is the wrong way to ask.
