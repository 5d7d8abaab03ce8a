# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   part: four decisions that every team meets
#   part_summary: How to set a threshold, and to replace, judge and watch a model.
#   short_name: A threshold to ship
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 19 · Which threshold can you ship?
#
# Part IV is about four decisions that every team meets, and its first three lessons need only
# Part I. The first decision is where to put the threshold, when you must keep a limit on false
# alarms.
#
# **You will learn to**
#
# - choose a threshold that keeps its limit on new cases, and say what that costs in recall;
# - work out how many negatives a limit needs;
# - find the precision at the *prevalence of use*: the share of positives where the model will work;
# - save a rule, and check its promise later.
#
# **You need** lessons [01](01_confusion_matrices.ipynb), [02](02_roc_and_auc.ipynb) and
# [03](03_confidence_intervals.ipynb). **Time:** 60 minutes, and 15 more for "Going further".
# New terms are in the [glossary](../docs/glossary.md).
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.pipeline import make_pipeline
from statsmodels.stats.proportion import proportion_confint

# %% slideshow={"slide_type": "skip"}
from helpers import (
    LabelledScores,
    check_promise,
    choose_threshold,
    load_mnist,
    load_phrases,
    load_rule,
    operating_point,
)
from helpers.exercises import check
from helpers.explorers.threshold_margin import threshold_margin_explorer
from helpers.plots import use_style
from helpers.plots.thresholds import plot_true_fprs

use_style()
rng = np.random.default_rng(0)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A detector of complaints
#
# A shop wants to find the complaints among its customers' comments, and answer each with an apology
# and a voucher. To apologise for praise is costly and silly. So the shop sets a limit: **at most 1%
# of the praise may be flagged.** Within that limit, it wants as many complaints as it can get.
#
# Our comments are real phrases from product reviews, from Bing Liu's *Pros and Cons* data
# (CC BY 4.0). The labels are the reviewers' own: each wrote the phrase under the heading "pro" or
# "con". We seek the cons, so a con is **positive**, and the limit is on the false positive rate
# (FPR).

# %%
phrases = load_phrases()
train = phrases.loc[phrases.split == "train", ["label", "text"]]
population = phrases.loc[phrases.split == "test", ["label", "text"]]
print(population.label.value_counts().to_dict())

# %% [markdown] slideshow={"slide_type": "slide"}
# A **bag-of-words** model counts how often each word occurs in a phrase, and ignores the words'
# order. We give those counts to a logistic regression, as lesson 01 gave it pixels. A high score
# suggests a con.

# %%
model = make_pipeline(CountVectorizer(), LogisticRegression(solver="newton-cg", tol=1e-8))
model.fit(train.text, train.label == "con")
population["score"] = model.decision_function(population.text)
population.head(4).round(1)

# %% [markdown] slideshow={"slide_type": "slide"}
# As in lesson 03, we treat the 10,000 phrases that the model has not seen as the **population**,
# and draw test sets from them with replacement. So for once we can know a threshold's **true** FPR
# and recall. The true FPR is the share of all the pros that the threshold flags, and the true
# recall is the share of all the cons.

# %%
all_negatives = population.score[population.label == "pro"].to_numpy()
all_positives = population.score[population.label == "con"].to_numpy()


def share_flagged(scores: np.ndarray, gamma: np.ndarray) -> np.ndarray:
    """The share of the scores that are γ or more, for one γ or for many."""
    return 1 - np.searchsorted(np.sort(scores), gamma) / len(scores)


test = population.groupby("label").sample(2000, replace=True, random_state=2)
negatives = test.score[test.label == "pro"].to_numpy()
positives = test.score[test.label == "con"].to_numpy()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The obvious threshold
#
# The shop sees only <!-- deck: skip -->`test`<!-- deck: end --><!-- deck only: one test set -->, which has
# $m = 2000$ negatives and as many positives. Since 1% of 2,000 is 20, the obvious plan is to allow $k = 20$ false alarms. Sort the negatives' scores, and put the
# threshold γ just above the 21st highest.
#
# A score that is picked by its place in the sorted sample is called an **order statistic**. We go
# just *above* this one because a score equal to γ is flagged.


# %% slideshow={"slide_type": "slide"}
def threshold_allowing(k: int, negatives: np.ndarray) -> np.ndarray:
    """The lowest γ that flags at most k negatives. Each row of a table gets its own γ."""
    order_statistic = np.sort(negatives)[..., -(k + 1)]  # to numpy, ... means "in every row"
    return np.nextafter(order_statistic, np.inf)  # the next number that a computer can hold


obvious = threshold_allowing(20, negatives)
print(f"γ = {obvious:.2f}: FPR {share_flagged(negatives, obvious):.2%} on the test set")
print(f"true FPR {share_flagged(all_negatives, obvious):.2%}")

# %% [markdown] slideshow={"slide_type": "slide"}
# That threshold keeps the limit on the test set, and breaks it in the population.<!-- deck: new slide -->
# Were we unlucky? Let us repeat the whole procedure in 2,000 **trials**, each with a test set of its own.

# %% alt="A histogram of the true false positive rates of 2,000 thresholds. It is centred near the limit of 1%, and over half of it lies beyond the limit."
trials = rng.choice(all_negatives, size=(2000, 2000))  # a row for each test set
obvious_fprs = share_flagged(all_negatives, threshold_allowing(20, trials))
plot_true_fprs(obvious_fprs, 0.01, name="k = 20")
plt.show()

# %% [markdown]
# The obvious threshold breaks its limit about half the time, as [lesson 02](02_roc_and_auc.ipynb)
# warned with Gaussian scores. It aims at the limit itself, so it lands on either side.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## How likely is a threshold to break its limit?
#
# Call the limit α. We need a **margin**, some room to spare: we allow fewer than 20 false alarms,
# which raises the threshold. To choose $k$, we need the chance of breaking the limit. That chance
# seems to depend on the unknown distribution of the scores, but it does not.
#
# Let $c$ be the score that cuts off the top share α of the *population's* negatives. (Here $c$ is
# not a cost.) We do not know $c$, but we can reason about it in three steps.
#
# 1. A threshold below $c$ flags more than a share α. Ours sits just above the test set's $(k+1)$-th
#    highest negative, so it breaks the limit when that negative lies below $c$.
# 2. That happens exactly when $k$ or fewer of the test set's negatives reach $c$.
# 3. Each of the $m$ negatives reaches $c$ with chance α, independently of the others. So the number
#    that do is binomial, like the count of errors in lesson 03.
#
# $$P(\text{true FPR} > \alpha) = P(\text{Binomial}(m, \alpha) \le k).$$

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# <!-- deck only: $$P(\text{true FPR} > \alpha) = P(\text{Binomial}(m, \alpha) \le k).$$ -->
#
# The unknown $c$ has dropped out. So the formula is **distribution-free**: it holds for any model
# and any shape of scores. Here it is beside our trials, for several choices of $k$.

# %% deck="output"
print(" k   formula   trials")
for k in [20, 16, 13, 12, 8]:
    fprs = share_flagged(all_negatives, threshold_allowing(k, trials))
    print(f"{k:2}   {stats.binom.cdf(k, 2000, 0.01):7.1%}   {np.mean(fprs > 0.01):6.1%}")

# %% [markdown]
# The trials fall a little below the formula, and not only by chance. Our population has finitely
# many scores, so no $c$ cuts off exactly 1%. The three steps still hold if $c$ is the highest score
# that *more* than 1% of the negatives reach. Each negative then reaches $c$ with a chance above α,
# so a count of $k$ or fewer is less likely.

# %% [markdown] slideshow={"slide_type": "slide"}
# The same happens whenever scores can tie, as two draws of one phrase do. Ties can only lower the
# chance of breaking the limit, so with ties read the formula's "=" as "≤".

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A threshold with a margin
#
# Choose the **risk** δ that you accept of breaking the limit, say 5%. Then take the largest $k$
# whose chance of breaking the limit is δ or less. The limit now holds with confidence $1 - \delta$,
# provided that the negatives are held out, independent, and like the new ones. Statisticians call
# such an order statistic a one-sided **tolerance limit**.


# %%
def false_alarms_allowed(m: int, max_fpr: float, risk: float = 0.05) -> int:
    """The largest k that is safe enough, or -1 if not even k = 0 is."""
    chances = stats.binom.cdf(np.arange(m), m, max_fpr)  # for k = 0, 1, 2, ...
    return np.sum(chances <= risk) - 1


k = false_alarms_allowed(2000, 0.01)
safe = threshold_allowing(k, negatives)
print(f"k = {k}, γ = {safe:.2f}, true FPR {share_flagged(all_negatives, safe):.2%}")

# %% [markdown]
# To promise 1%, we may flag only 12 of the 2,000 negatives, which is 0.6%.

# %% [markdown] slideshow={"slide_type": "slide"}
# Here are the same trials again, with the margin.

# %% alt="The histogram of true false positive rates has moved to the left. Only a thin tail lies beyond the limit of 1%."
safe_fprs = share_flagged(all_negatives, threshold_allowing(12, trials))
plot_true_fprs(safe_fprs, 0.01, name="k = 12")
plt.show()

# %% [markdown]
# The promise has two percentages. The limit is that your threshold flags at most **1%** of *new
# negatives*. And at least **95%** of *test sets* give a threshold that keeps that limit. You cannot
# tell whether your test set is one of those.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The price in recall
#
# A higher threshold also misses more complaints. The explorer chooses a threshold from each of a
# hundred test sets, and shows each threshold's true FPR and true recall.
#
# **Predict.**
#
# 1. With no margin, will 50,000 negatives make the obvious threshold safe?
# 2. With 2,000 negatives, how much recall does 95% confidence cost? And with 300, or 50,000?
# 3. Can 2,000 negatives support a limit of 0.1%, with 95% confidence?

# %% slideshow={"slide_type": "slide"} states=[{"m": 50000}, {}, {"margin": "95% confidence"}, {"m": 300, "margin": "95% confidence"}, {"m": 50000, "margin": "95% confidence"}, {"margin": "95% confidence"}, {"margin": "95% confidence", "max_fpr": 0.001}, {"m": 3000, "margin": "95% confidence", "max_fpr": 0.001}, {}, {"m": 50000}, {}, {"margin": "95% confidence"}, {"m": 300, "margin": "95% confidence"}, {"m": 200, "margin": "95% confidence"}, {"margin": "95% confidence"}, {"margin": "95% confidence", "seed": 2}]
threshold_margin_explorer(all_negatives, all_positives)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - With no margin, more negatives bring the thresholds closer to the limit, but on both sides of
#   it. The breaches only get smaller. Even with 50,000, the formula's chance of breaking the limit
#   is 51%. The explorer shows 43%, but only because our population is finite, so that scores tie.
# - Someone who knew the population could have a recall of 68% within the limit. With 95%
#   confidence, 2,000 negatives give about 56%. With 300 the recall is about 37%, and with 50,000 it
#   is about 66%.
# - So the margin is the price of not knowing the population, and **labelling more negatives buys
#   recall**, with no change to the model.
# - For a limit of 0.1%, 2,000 negatives give no threshold at all. The next section says why.

# %% [markdown] slideshow={"slide_type": "slide"}
# The shop cannot see the true recall, but it can estimate the price. The test set's positives
# played no part in choosing either threshold, so Clopper-Pearson's interval from lesson 03 applies
# to them as usual.

# %%
for name, gamma in [("obvious", obvious), ("with a margin", safe)]:
    found = np.sum(positives >= gamma)
    low, high = proportion_confint(found, len(positives), method="beta")
    truth = share_flagged(all_positives, gamma)
    print(f"{name:>13}: recall {low:.1%} to {high:.1%}, and in truth {truth:.1%}")

# %% [markdown]
# The obvious threshold finds more complaints, but it does so by breaking the limit.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 1: promise a recall
#
# A hospital has the opposite worry: it must find at least a share `min_recall` of the positives.
# Turn the argument round. From the positives' scores, return the highest γ that keeps this promise
# with confidence `1 - risk`. A score of γ or more is flagged. There will be enough positives.
#
# Then try it on `positives`, for a recall of 0.9 with a risk of 0.05. What is its true FPR?


# %% tags=["exercise"]
def threshold_for_recall(positives: np.ndarray, min_recall: float, risk: float) -> float:
    return ...


check("threshold_for_recall", threshold_for_recall)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# The errors are now misses, and their limit is `1 - min_recall`. Find how many misses $k$ you may
# allow. Which is the highest γ that leaves only $k$ positives below it?
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def threshold_for_recall(positives: np.ndarray, min_recall: float, risk: float) -> float:
#     m = len(positives)
#     k = np.sum(stats.binom.cdf(np.arange(m), m, 1 - min_recall) <= risk) - 1
#     return np.sort(positives)[k]
# ```
#
# The threshold is the $(k+1)$-th *lowest* positive. This time γ is the order statistic itself,
# since a positive whose score equals γ is flagged. To promise a recall of 90%, our model must flag
# about 5% of the praise.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## How many negatives does a limit need?
#
# The most cautious choice is $k = 0$: a threshold just above the highest negative. It breaks the
# limit when none of the $m$ negatives is in the population's top share α, which has the chance
# $(1-\alpha)^m$. So we need $(1-\alpha)^m \le \delta$. Take logarithms, and divide by
# $\log(1-\alpha)$, which is negative and so reverses the inequality. For a small α, this natural
# logarithm is about $-\alpha$:
#
# $$m \ge \frac{\log \delta}{\log(1-\alpha)} \approx \frac{3}{\alpha} \quad\text{for } \delta = 5\%.$$

# %% deck="output"
for limit in [0.05, 0.01, 0.001, 0.0001]:
    print(f"limit {limit:5.2%}: {np.ceil(np.log(0.05) / np.log(1 - limit)):6,.0f} negatives")

# %% [markdown]
# This is lesson 03's rule of three. Only negatives count, so more positives do not help.

# %% [markdown] slideshow={"slide_type": "slide"}
# Try to have more negatives than that minimum<!-- deck only:  of about $3/\alpha$ -->.
# It allows only $k = 0$, so a single odd negative sets your threshold. Here are the pros that our model scores highest.

# %% deck="output"
for phrase in population[population.label == "pro"].nlargest(5, "score").itertuples():
    print(f"{phrase.score:.1f}  {phrase.text}")

# %% [markdown]
# A bag of words cannot see that "not bad" is praise, and one of these pros is really a complaint.
# With $k = 0$, the threshold must clear every such phrase in the test set. That is why 300 negatives
# gave so little recall. Do not delete the awkward cases: the new cases will have them too.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2: how many negatives to label?
#
# You would like to be allowed $k$ false alarms in the test set, so that the few oddest negatives do
# not set the threshold. Return the smallest number of negatives $m$ for which allowing $k$ keeps
# the limit `max_fpr` with confidence `1 - risk`.
#
# Then try $k = 10$, with a limit of 0.001 and a risk of 0.05.


# %% tags=["exercise"]
def negatives_to_label(k: int, max_fpr: float, risk: float) -> int:
    return ...


check("negatives_to_label", negatives_to_label)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# The chance `stats.binom.cdf(k, m, max_fpr)` falls as $m$ grows. Raise $m$ until that chance is
# `risk` or less.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def negatives_to_label(k: int, max_fpr: float, risk: float) -> int:
#     m = k
#     while stats.binom.cdf(k, m, max_fpr) > risk:
#         m += 1
#     return m
# ```
#
# It takes 16,959 negatives, which is over five times the minimum.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# You have 100 negatives, and put the threshold just above the highest. No scores tie. Use
# $(1-\alpha)^m \approx e^{-m\alpha}$.
#
# 1. What is the chance that the true FPR is above 1%?
# 2. Which limit can you promise with 95% confidence?
# 3. Before you draw any of them, what is the chance that one new negative will outscore all 100?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. $0.99^{100} \approx e^{-1}$, or 37%, although the test set shows no false alarm at all.
# 2. We need $e^{-100\alpha} = 0.05 \approx e^{-3}$, so the limit is about 3%.
# 3. Each of the 101 negatives is equally likely to be the highest, so the chance is 1/101. The FPR
#    is thus below 1% *on average over test sets*, and yet above 1% for over a third of them.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A rule, with its conditions
#
# From now on, let `choose_threshold` do the work. It finds the same order statistic, and picks a
# short decimal between that score and the next. It returns a `Rule`: the threshold together with
# its promise. Give it `min_recall=` to promise a recall instead. A printed rule writes α for the
# true FPR itself, and not for the limit on it.

# %%
rule = choose_threshold(LabelledScores(test.label, test.score, positive="con"), max_fpr=0.01)
print(rule)

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# Our binomial formula for the chance of breaking the limit needs each of these conditions.
#
# - **Held out.** A model scores its training cases too well, so they are not like new cases. The
#   same goes for cases that helped you to choose the model.
# - **Fixed beforehand.** Choose the limit α and the risk δ before you see these scores.
# - **Independent.** Ten comments from one customer are not ten tosses of a coin. If cases come in
#   groups, give `LabelledScores` their `groups=`. The limit then applies to the FPR averaged over
#   customers. Each customer counts equally, however many comments they write.
# - **Alike.** New negatives must come from the same population, and be scored by the same model.
#   If you train again, choose the threshold again.
#
# The argument never used the positives, or their share of the cases. So the limit survives a change
# of prevalence. Precision does not.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Precision at the prevalence of use
#
# The shop will ask how many of its vouchers go to real complaints. That share is the precision.
# Half of our test set is complaints, but suppose that only 2% of the shop's comments are. Lesson 01
# gave the precision at any prevalence $p$, where TPR is the recall:
#
# $$\text{precision} = \frac{p \cdot \text{TPR}}{p \cdot \text{TPR} + (1-p) \cdot \text{FPR}}.$$

# %% deck="output"
tpr, fpr = rule.decide(positives).mean(), rule.decide(negatives).mean()
for p in [0.5, 0.02, 0.002]:
    print(f"prevalence {p:5.1%}: precision {p * tpr / (p * tpr + (1 - p) * fpr):.0%}")

# %% [markdown]
# The test set's own precision is 99%. In the shop, about one voucher in three would go to praise.

# %% [markdown] slideshow={"slide_type": "slide"}
# Those estimates<!-- deck only:  of precision --> rest on just 12 false alarms. We placed the
# threshold to allow exactly 12 in this test set, so the count is not a fair measurement of the FPR.
# We therefore keep our threshold, and measure it on a fresh test set. `operating_point` adds the
# intervals.

# %%
fresh = population.groupby("label").sample(2000, replace=True, random_state=100)
fresh_cases = LabelledScores(fresh.label, fresh.score, positive="con")
point = operating_point(fresh_cases, rule.threshold, prevalence=0.02)
print(point)

# %% [markdown]
# The recall is known well, and the precision poorly. When positives are rare, precision depends on
# a small FPR, which few false alarms measure only roughly. The interval for the FPR, or false-alarm
# rate, even reaches past 1%. That does not contradict our promise: this sample is too small to
# confirm it.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 3 (real work): can the shop launch?
#
# The shop will launch only if it can be 95% confident that its precision is at least
# `min_precision`. It has one test set. You will need an upper bound on the FPR and a lower bound on
# the recall. Either bound could fail, so give each a risk of 2.5%.
#
# 1. From the negatives, choose the threshold that keeps `max_fpr` with a risk of 0.025.
# 2. From the positives, find the lower end of Clopper-Pearson's two-sided 95% interval for that
#    threshold's recall.
# 3. Find the lowest precision that these two bounds allow, at the given `prevalence`.
#
# Return the lowest recall, the lowest precision, and `"launch"` or `"wait"`. There will be enough
# negatives. Then try it on `negatives` and `positives`, with a prevalence of 0.02 and a
# `min_precision` of 0.55. Should the shop keep its limit of 0.01, or tighten it to 0.005?


# %% slideshow={"slide_type": "slide"} tags=["exercise"]
def launch_decision(
    negatives: np.ndarray,
    positives: np.ndarray,
    max_fpr: float,
    prevalence: float,
    min_precision: float,
) -> tuple[float, float, str]:
    return ...


check("launch_decision", launch_decision)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Count the positives that lie strictly above the order statistic, and use `proportion_confint` with
# `method="beta"`. Precision is lowest when the recall is at its lower end and the FPR is at its
# limit.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def launch_decision(
#     negatives: np.ndarray,
#     positives: np.ndarray,
#     max_fpr: float,
#     prevalence: float,
#     min_precision: float,
# ) -> tuple[float, float, str]:
#     m = len(negatives)
#     k = np.sum(stats.binom.cdf(np.arange(m), m, max_fpr) <= 0.025) - 1
#     found = np.sum(positives > np.sort(negatives)[-(k + 1)])
#     recall = proportion_confint(found, len(positives), method="beta")[0]
#     precision = prevalence * recall / (prevalence * recall + (1 - prevalence) * max_fpr)
#     return recall, precision, "launch" if precision >= min_precision else "wait"
# ```
#
# With a limit of 1%, the shop can promise a precision of only 53%, so it must wait. With 0.5% it can
# promise 57%, and launch. The recall that it can promise falls from 55% to 33% with that tighter
# limit.
#
# The chance that either bound fails is at most 2.5% + 2.5% = 5%, if the prevalence is right. That
# is for one limit, fixed beforehand. We tried two, so our risk may be as much as 10%. To try two at
# 95% confidence, halve each risk again. The tighter limit then still gives a precision of 57%, so
# the shop can launch.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Ship it, and check it later
#
# A threshold that is copied by hand gets rounded, and loses its conditions. So save the whole rule,
# as a small JSON file. The program that serves the model loads the file, and calls
# `decide`.<!-- deck: skip --> We use a temporary folder, to leave yours tidy.<!-- deck: end -->
#
# <!-- deck only: Here it decides on a complaint and on some praise. `True` means flagged. -->

# %%
with TemporaryDirectory() as folder:
    rule.save(Path(folder) / "rule.json")
    shipped = load_rule(Path(folder) / "rule.json")

comments = ["Poor battery life, slow and too heavy", "Light, fast and easy to use"]
print(shipped.decide(model.decision_function(comments)))

# %% [markdown] slideshow={"slide_type": "slide"}
# A month later, label a random sample of the new comments. `check_promise` puts Clopper-Pearson's
# interval on their FPR. The promise is **confirmed** if the interval lies within the limit,
# **broken** if it lies wholly above the limit, and otherwise **not contradicted**.

# %%
month = population.sample(2000, replace=True, random_state=101)
first_check = check_promise(shipped, month.label, shipped.decide(month.score))
print(first_check)

# %% [markdown]
# Nothing has changed in this population, and yet the check cannot confirm the promise. A true FPR
# that is close to its limit takes many labels to confirm: here, about 5,000 negatives give an even
# chance. The check asks for far more, because this month's rate happens to lie almost on the limit.

# %% [markdown] slideshow={"slide_type": "slide"}
# Now let the population change. Suppose that the shop's form starts to ask "Any problems?", so that
# more praise reads like "no problems". We simulate that by drawing the pros with "no" or "not" ten
# times as often.

# %% deck="output"
negated = population.text.str.contains(r"\b(?:no|not)\b", case=False)
weights = np.where(negated & (population.label == "pro"), 10, 1)
later = population.iloc[rng.choice(len(population), 2000, p=weights / weights.sum())]
second_check = check_promise(shipped, later.label, shipped.decide(later.score))
print(second_check)

# %% [markdown]
# A margin cannot protect you against a change in the negatives. Choose a new threshold from recent
# cases.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### From the command line
#
# Two commands do all of this for a CSV file with a column of labels and a column of scores.
#
# ```sh
# vanishing-errors report test.csv --positive con --max-fpr 0.01 --prevalence 0.02 --rule rule.json
# vanishing-errors apply rule.json month.csv -o decisions.csv
# ```
#
# `report` writes [a page about the classifier](../docs/report.md), and saves the rule. `apply`
# [decides on new cases](../docs/rules.md), and checks the promise if they have labels.
#
# Choose the cases to label at random. If you label only those that were flagged, every negative that
# you see is a false alarm. And a check's 95% is for one check: if you check every day, chance alone
# may sooner or later call a true promise broken. [Lesson 22](22_watching_a_model.ipynb) shows how to keep watch.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# ### Conformal prediction sets
#
# The same argument works with many classes. A classifier of the ten digits gives each image ten
# scores, one for each digit, and usually answers with the digit that scores highest. Let it answer
# instead with a **prediction set**: every digit whose score is γ or more.
#
# The set **covers** an image if it holds the true digit. That happens exactly when the *true digit's
# score* is γ or more. So to cover 95% of images is to have a recall of 95% on the true digits'
# scores, and exercise 1<!-- deck only:  in the notebook --> found that threshold: the $(k+1)$-th
# lowest of $m$ held-out scores.

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# This method is called **split conformal prediction**, and the held-out cases are its **calibration
# set**. They only set γ, and do not make the scores calibrated in lesson 01's sense. In this
# section, *coverage* is the share of images that are covered, and α is the limit on the share that
# are not.

# %% [markdown] slideshow={"slide_type": "slide"}
# We train a quick linear classifier on every second row and column of pixels. The 10,000 test images
# are our population.

# %% deck="output"
mnist = load_mnist()
train_pixels = mnist.train_images[:10_000, ::2, ::2].reshape(10_000, -1) / 255
test_pixels = mnist.test_images[:, ::2, ::2].reshape(10_000, -1) / 255
reader = RidgeClassifier().fit(train_pixels, mnist.train_labels[:10_000])

digits = mnist.test_labels
digit_scores = reader.decision_function(test_pixels)  # rows are images, columns are digits
true_scores = digit_scores[np.arange(10_000), digits]
print(f"the highest score is right for {np.mean(digit_scores.argmax(axis=1) == digits):.0%}")

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Two different promises
#
# Conformal prediction usually chooses $k$ by the symmetry argument that answered question 3 of the
# pencil problem. Sort the $m$ calibration scores together with one new image's score. If nothing
# ties, the new score is equally likely to take each of the $m + 1$ places. If the new score takes
# one of the lowest $k + 1$ places, then it is below γ, and the prediction set misses the true
# digit. So
#
# $$P(\text{miss}) = \frac{k+1}{m+1},$$
#
# and ties can only lower this. Take the largest $k$ that makes the fraction α or less.

# %% [markdown] slideshow={"slide_type": "slide"}
# - The usual $k$ gives **marginal coverage** (*marginal* means averaged, and has nothing to do
#   with our margin). The chance is over the new image *and the calibration set*. So coverage is at
#   least $1 - \alpha$ on average over calibration sets, and yours may fall short.
# - The binomial's $k$ gives **coverage with confidence**, also called *training-conditional* or
#   *PAC* (probably approximately correct) coverage. At least a share $1 - \delta$ of calibration
#   sets give a threshold that covers at least $1 - \alpha$ of new images.

# %% [markdown] slideshow={"slide_type": "slide"}
# We try both<!-- deck only:  choices of $k$ --> on 2,000 calibration sets of 500 images, with α
# and δ both 5%.

# %% deck="output"
calibration = np.sort(rng.choice(true_scores, size=(2000, 500)))
allowed = {"marginal": int(0.05 * 501) - 1, "with confidence": false_alarms_allowed(500, 0.05)}
conformal = pd.DataFrame(index=list(allowed))
for name, misses in allowed.items():
    gammas = calibration[:, misses]
    coverage = share_flagged(true_scores, gammas)
    conformal.loc[name, "k"] = misses
    conformal.loc[name, "mean coverage, %"] = 100 * coverage.mean()
    conformal.loc[name, "trials below 95%, %"] = 100 * np.mean(coverage < 0.95)
    conformal.loc[name, "digits in a set"] = 10 * share_flagged(digit_scores.ravel(), gammas).mean()
conformal.astype({"k": int}).round(1)

# %% [markdown]
# The marginal method keeps its promise: the mean coverage is 95%. But nearly half of its thresholds
# cover less, just as our obvious threshold broke its limit. The price of confidence is more digits
# in each prediction set. If you calibrate once and ship the result, it is your own threshold's
# coverage that matters.

# %% [markdown] slideshow={"slide_type": "slide"}
# Neither promise is about any one image, or any one digit. Here is the coverage of each digit, for
# the threshold that covers 95% of the whole population.

# %% deck="output"
covered = true_scores >= np.quantile(true_scores, 0.05)
by_digit = pd.Series(covered).groupby(digits).mean()
by_digit.to_frame("coverage").T.map("{:.0%}".format)

# %% [markdown]
# The easy digits make up for the hard ones, which fall well below 95%. For a promise about each
# digit, give each digit a threshold of its own, from its own calibration images.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - A threshold that just meets a limit on a test set breaks it on new cases about half the time.
# - Take the largest $k$ with $P(\text{Binomial}(m, \alpha) \le k) \le \delta$, and put γ just above
#   the $(k+1)$-th highest of $m$ negatives. Then the true FPR is at most α, with confidence
#   $1 - \delta$, for any distribution of scores.
# - That holds if the negatives are held out and independent, if α and δ were fixed beforehand, and
#   if new negatives come from the same population and are scored by the same model.
# - At 95% confidence you need at least about $3/\alpha$ negatives. The margin costs recall, and more
#   negatives win it back.
# - Report precision at the prevalence of use. The formula assumes that each class keeps its
#   distribution of scores.
# - Save the rule with its conditions, and check it on new cases that were chosen at random. "Not
#   contradicted" is not "confirmed".

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. A colleague reads the threshold for an FPR of 1% off the ROC curve of a huge test set. Does it
#    keep that limit?
# 2. You have 500 negatives and a million positives. Can you promise an FPR of 0.1%, with 95%
#    confidence?
# 3. Complaints become ten times as common, and nothing else changes. What happens to the rule's FPR,
#    recall and precision?
# 4. A rule promises 1%. It flags 2 of the next 100 negatives. Is the promise broken?
# 5. You choose a threshold for each of twenty models on one test set, and ship the model with the
#    best recall. Does its promise hold with 95% confidence?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. Only about half the time. With a huge test set, though, any breach is likely to be small.
# 2. No. That takes 2,995 negatives, and positives do not help.
# 3. The FPR and the recall stay the same, since each is a share of one class. Precision rises.
# 4. That does not show it. With a true FPR of 1%, two or more false alarms in 100 have a chance of
#    26%. The promise is not contradicted.
# 5. No. A threshold that is too low by luck has a better recall, so your choice favours the
#    thresholds that break the limit. Choose the model first, and then its threshold on fresh
#    negatives. Or give each model a twentieth of the risk.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Tong, Feng and Li (2018), *Neyman-Pearson classification algorithms and NP receiver operating
#   characteristics*. This lesson's threshold, for any classifier.
# - Angelopoulos and Bates (2023), *Conformal prediction: a gentle introduction*. Prediction sets,
#   with code, and how their coverage varies with the calibration set.
# - Vovk (2012), *Conditional validity of inductive conformal predictors*. Coverage with confidence,
#   and coverage for each class.
#
# The [bibliography](../docs/bibliography.md) has the full references.

# %% [markdown]
# ## Next
#
# The rule is in use, and someone proposes a new model. [Lesson 20](20_good_enough.ipynb) asks how to
# show that the new model is good enough, and how many labels that takes.
