# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 03 · How far might the measured error be from the true one?
#
# A test set is a random **sample** from a **population**: all the cases that the classifier could
# meet. Another sample would give another error. So a measured error is only half of an answer, and
# this lesson supplies the other half: its uncertainty.
#
# **You will learn to**
#
# - say what "95% confidence" promises, and check whether an interval keeps the promise;
# - compute the Wald, Wilson and Clopper-Pearson intervals, and choose among them;
# - say what a test with no errors proves, and how large a test set must be;
# - put an interval on an AUC.
#
# **You need** lessons [01](01_confusion_matrices.ipynb) and [02](02_roc_and_auc.ipynb), and the
# mean and variance of a sum.
# **Time:** 60 minutes, and 15 more for "Going further".
# New terms are in the [glossary](../docs/glossary.md).
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import optimize, stats
from statsmodels.stats.proportion import proportion_confint

from helpers import auc_interval, load_mnist
from helpers.examples.zero_detector import zero_detector_scores
from helpers.exercises import check
from helpers.explorers.coverage import coverage_explorer
from helpers.plots import intervals as plots
from helpers.plots import use_style

use_style()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A perfect score
#
# Here is our zero detector again, with its threshold at γ = 0. Suppose that you could afford to
# label only 100 test images.

# %%
mnist = load_mnist()
detector = zero_detector_scores(mnist)
wrong = (detector.scores >= 0) != detector.labels

print("errors in the first 100 images:", wrong[:100].sum())
print("errors in all 10,000 images:   ", wrong.sum())

# %% [markdown]
# On those 100 images the detector is perfect. In fact it is wrong about once in a hundred. You were
# lucky, and nothing in your test set could tell you so.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The count of errors is binomial
#
# We must keep two numbers apart.
#
# - The **true error** ε is the chance that the classifier is wrong on a new case. It is fixed, and
#   we never see it.
# - The **estimate** $\hat\varepsilon = k/n$ comes from $k$ errors in $n$ test cases. It changes
#   from one test set to the next.
#
# We assume that the test cases played no part in training, and that they are **independent and
# identically distributed**, or **i.i.d.** That means that all come from the same population, and
# that no case tells you anything about another.

# %% [markdown] slideshow={"slide_type": "slide"}
# Each test case is then like a toss of a coin that says "wrong" with probability ε. So the count
# $k$ has the **binomial** distribution:
#
# $$P(k) = \binom{n}{k}\,\varepsilon^k (1-\varepsilon)^{n-k},
# \qquad \text{mean } n\varepsilon, \qquad \text{variance } n\varepsilon(1-\varepsilon).$$
#
# The estimate is $k$ divided by $n$. Dividing by $n$ divides a mean by $n$ and a variance by $n^2$,
# so $\hat\varepsilon$ has mean ε and variance $\varepsilon(1-\varepsilon)/n$.
#
# The estimate is therefore right on average. Its standard deviation,
# $\sqrt{\varepsilon(1-\varepsilon)/n}$, is called its **standard error**.

# %% [markdown] slideshow={"slide_type": "slide"}
# Do real counts follow the binomial? We treat our 10,000 images as the population, so that for once
# we know ε. From them we draw 2,000 test sets of 100 images, with replacement.

# %% alt="Bars show how often test sets of 100 images hold 0 to 7 errors. Dots from the binomial formula sit at the tops of the bars."
true_error = wrong.mean()
counts = np.random.default_rng(0).choice(wrong, size=(2000, 100)).sum(axis=1)

plt.figure(figsize=(8, 2.6))
plt.hist(counts, bins=np.arange(9) - 0.5, density=True, color="silver", label="our test sets")
plt.plot(stats.binom.pmf(range(8), 100, true_error), "o", label="binomial formula")
plt.gca().set(xlabel="errors k in 100 images", ylabel="share of test sets")
plt.legend()
plt.show()

# %% [markdown]
# The formula fits. Over a third of the test sets call the detector perfect, and others report
# three times its true error.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The Gaussian approximation
#
# A sum of many coin tosses is nearly Gaussian: that is the **central limit theorem**. The bars
# below are three binomials. Each dashed curve is the Gaussian density
# $e^{-(k-\mu)^2/2\sigma^2} / \sqrt{2\pi\sigma^2}$ with the same mean μ and variance σ².

# %% alt="Three binomials with Gaussian curves. The curve fits when 30 or 10 errors are expected. When one is expected, part of the curve lies below zero errors."
_, axes = plt.subplots(1, 3, figsize=(10, 2.4))
for ax, (n, error) in zip(axes, [(100, 0.3), (100, 0.01), (1000, 0.01)], strict=True):
    plots.plot_binomial_and_bell(n, error, ax=ax)
plt.show()

# %% [markdown]
# The middle panel is our case, and the fit is poor: the Gaussian allows a count *below zero* (the
# amber area). A good fit needs more than a large $n$. It needs many **expected errors**: the mean
# count, $n\varepsilon$.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The z table
#
# The Gaussian is convenient because one table serves every mean and variance. The table gives the
# chance of landing *outside* the range from $z$ standard deviations below the mean to $z$ above it.
# [Sebag and Barbot's slides](../docs/sources.md) print it, and we can compute it. <!-- deck only: Each
# column is one value of $z$. -->

# %%
z_values = np.array([0.67, 1.00, 1.28, 1.64, 1.96, 2.33, 2.58])
outside = 2 * stats.norm.sf(z_values)  # sf is the upper tail, 1 - cdf
pd.DataFrame([outside, 1 - outside], ["outside", "inside"], z_values).map("{:.0%}".format)

# %% [markdown]
# The chance of being inside is called the **confidence level**. So $z = 1.96$ belongs to a confidence
# level of 0.95. In code we shorten the name to `level`.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A first interval: Wald's
#
# By the table, $\hat\varepsilon$ lands within 1.96 standard errors of ε in about 95% of test sets.
# In those same test sets, a range of 1.96 standard errors on each side of $\hat\varepsilon$ must
# hold ε. The standard error depends on the unknown ε, so we use $\hat\varepsilon$ in its place.
# That gives the **Wald interval**:
#
# $$\hat\varepsilon \pm z \sqrt{\hat\varepsilon(1-\hat\varepsilon)/n}.$$


# %%
def wald(k: int, n: int, level: float = 0.95) -> np.ndarray:
    estimate, z = k / n, stats.norm.isf((1 - level) / 2)  # isf is the inverse of sf
    margin = z * np.sqrt(estimate * (1 - estimate) / n)
    return np.clip([estimate - margin, estimate + margin], 0, 1)


print("99 errors in 10,000:", wald(99, 10_000).round(4))
print(" 0 errors in    100:", wald(0, 100).round(4))

# %% [markdown]
# The first answer looks sensible. The second claims to be certain that the detector never errs.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### What 95% means
#
# A **confidence interval** is a range computed from a test set by a fixed method. The method's
# **coverage** is the share of all possible test sets whose range holds the true value. A 95%
# interval promises 95% coverage.
#
# So the *interval* is random, and ε is fixed. Your one interval either holds ε or does not, and you
# cannot tell which. The 95% says how often the method succeeds.
#
# Sebag and Barbot define a confidence interval differently, as a fixed range in which a random
# variable falls with a given chance. Such a range says where the next $\hat\varepsilon$ will fall
# when ε is known. We ask the opposite question: where is ε, when $\hat\varepsilon$ is known?
#
# Since coverage is a share of test sets, we can check it by drawing many test sets and counting.
# An interval that does not hold ε is said to *miss* (which has nothing to do with a classifier's
# misses).

# %% [markdown] slideshow={"slide_type": "slide"}
# Here are a hundred test sets of each of two sizes. The black line is ε, and amber intervals miss
# it.

# %% alt="Two panels of a hundred Wald intervals. With 5,000 images a few miss the true error. With 100 images about a third miss, each a single dot at zero."
rng = np.random.default_rng(1)
_, axes = plt.subplots(1, 2, figsize=(10, 3.2))
for ax, n in zip(axes, [5000, 100], strict=True):
    lows, highs = wald(rng.choice(wrong, size=(100, n)).sum(axis=1), n)
    plots.plot_intervals(lows, highs, true_error, name=f"Wald, n = {n:,}", ax=ax)
plt.show()

# %% [markdown]
# About five in each hundred should miss. On the right, every test set with no error gives the
# "interval" [0, 0].

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exact coverage
#
# We can also compute the coverage exactly. A test set can give only $n + 1$ counts:
# $k = 0, \dots, n$. Make the interval for each count, and add up the binomial probabilities of the
# counts whose interval holds ε.


# %%
def wald_coverage(n: int, true_error: float) -> float:
    k = np.arange(n + 1)
    lows, highs = wald(k, n)
    holds = (lows <= true_error) & (true_error <= highs)
    return stats.binom.pmf(k[holds], n, true_error).sum()


for n in [31, 100, 1000, 10_000]:
    print(f"ε = 1%, n = {n:6,}: coverage {wald_coverage(n, 0.01):.0%}")

# %% [markdown]
# Sebag and Barbot, like many authors, allow this interval once $n > 30$. At a 1% error and
# $n = 31$, its "95%" is really 27%. The better the classifier, the larger the test set that Wald
# needs.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 1: which way does it miss?
#
# An interval that lies wholly *below* ε is **optimistic**: it makes the classifier look better than
# it is. `highs[k]` is the interval's upper end after $k$ errors, for $k = 0, \dots, n$. Return the
# chance of an optimistic interval.
#
# Then try your function on `wald(np.arange(101), 100)[1]` with ε = 0.01. A 95% interval should miss
# on this side about 2.5% of the time, or less.


# %% tags=["exercise"]
def chance_of_flattery(highs: np.ndarray, true_error: float) -> float:
    return ...


check("chance_of_flattery", chance_of_flattery)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Follow `wald_coverage`, but pick the counts whose upper end is below ε. You can get $n$ from the
# length of `highs`.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def chance_of_flattery(highs: np.ndarray, true_error: float) -> float:
#     k = np.flatnonzero(highs < true_error)
#     return stats.binom.pmf(k, len(highs) - 1, true_error).sum()
# ```
#
# Wald gives 37%: nearly all of its misses are optimistic. A test set with few errors lowers the
# estimate. It also lowers the estimated standard error, so the interval is narrowest just when it
# is too low.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Two better intervals
#
# Wald's interval takes its standard error from the estimate, which may be far off. A better plan is
# to try each candidate value of ε in turn, and ask: *if this were the true error, would my count be
# a surprise?* The interval is the set of candidates under which the count is no surprise.
#
# **Wilson's interval** judges surprise with the Gaussian, using the *candidate's* standard error.
# It keeps every ε that is within $z$ such standard errors of the estimate:
#
# $$|\hat\varepsilon - \varepsilon| \le z\sqrt{\varepsilon(1-\varepsilon)/n}.$$

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck only: ### Wilson's interval
#
# We keep every ε with $|\hat\varepsilon - \varepsilon| \le z\sqrt{\varepsilon(1-\varepsilon)/n}$. -->
#
# At the interval's two ends, the two sides are equal. Square them, put in $\hat\varepsilon = k/n$,
# and multiply by $n$. That leaves a quadratic equation in ε:
#
# $$(n + z^2)\,\varepsilon^2 - (2k + z^2)\,\varepsilon + k^2/n = 0.$$
#
# The usual formula for a quadratic's roots gives the two ends:
#
# $$\frac{k + z^2/2 \;\pm\; z\sqrt{k(n-k)/n + z^2/4}}{n + z^2}.$$
#
# At 95%, $z^2$ is nearly 4. So the centre is about $(k + 2)/(n + 4)$, as if we had seen two more
# errors and two more right answers. The term $z^2/4$ under the root keeps the width above 0, even
# when $k = 0$.


# %% slideshow={"slide_type": "slide"}
def wilson(k: int, n: int, level: float = 0.95) -> np.ndarray:
    z = stats.norm.isf((1 - level) / 2)
    centre = k + z**2 / 2
    margin = z * np.sqrt(k * (n - k) / n + z**2 / 4)
    return np.array([centre - margin, centre + margin]) / (n + z**2)


print("99 errors in 10,000:", wilson(99, 10_000).round(4))
print(" 0 errors in    100:", wilson(0, 100).round(4))

# %% [markdown]
# With many errors, Wilson's interval nearly agrees with Wald's. With no errors, Wilson's interval
# admits that the true error could be over 3%. So it holds the detector's true error of 1%.

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck only: ### The Clopper-Pearson interval -->
#
# The **Clopper-Pearson interval** judges surprise with the binomial itself, and needs no
# approximation. Its lower end is the ε under which $k$ *or more* errors have a chance of just 2.5%.
# Its upper end is the ε under which $k$ *or fewer* errors have that chance. We find each end with
# `brentq`, which searches for the point where a function crosses 0.


# %%
def clopper_pearson(k: int, n: int, level: float = 0.95) -> np.ndarray:
    tail = (1 - level) / 2
    low = optimize.brentq(lambda e: stats.binom.sf(k - 1, n, e) - tail, 0, 1) if k > 0 else 0
    high = optimize.brentq(lambda e: stats.binom.cdf(k, n, e) - tail, 0, 1) if k < n else 1
    return np.array([low, high])


print("3 errors in 100:", clopper_pearson(3, 100).round(4))

# %% [markdown] slideshow={"slide_type": "slide"}
# Here is the binomial at each of the two ends<!-- deck only: , for 3 errors in 100 -->. Under any ε
# below the interval, 3 errors are surprisingly many. Under any ε above it, they are surprisingly
# few.

# %% alt="Two binomials. At the lower end of the interval, 3 or more errors have a chance of 2.5%. At the upper end, 3 or fewer have the same chance."
_, axes = plt.subplots(1, 2, figsize=(10, 3.2))
for ax, end in zip(axes, clopper_pearson(3, 100), strict=True):
    plots.plot_binomial_tail(3, 100, end, ax=ax)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck only: ### All three intervals in one call -->
#
# From now on, let statsmodels do the work. Its third argument is 1 minus the confidence level.
# Always name the method, because the default is Wald's.

# %%
for name, method in [("Wald", "normal"), ("Wilson", "wilson"), ("Clopper-Pearson", "beta")]:
    low, high = proportion_confint(3, 100, 1 - 0.95, method=method)
    print(f"{name:>15}: {low:.2%} to {high:.2%}")

# %% [markdown]
# <!-- deck: new slide -->
#
# ### Watch them miss
#
# The explorer draws a hundred test sets, and shows the interval from each. Beside them is a curve
# of the exact coverage against the true error.
#
# **Predict.**
#
# 1. At ε = 2%, how large must $n$ be before Wald's coverage reaches 90%? And at ε = 0.2%?
# 2. Does a larger $n$ always raise the coverage?
# 3. Which interval never falls below 95%, and what does it pay for that?

# %% slideshow={"slide_type": "slide"} states=[{"n": 200}, {"n": 200, "true_error": 0.002}, {"n": 2000, "true_error": 0.002}, {"n": 50, "true_error": 0.05}, {"true_error": 0.05}, {"method": "Clopper-Pearson", "true_error": 0.05}, {"method": "Clopper-Pearson", "seed": 2, "true_error": 0.05}, {}, {"n": 31, "true_error": 0.01}, {"n": 1000, "true_error": 0.01}, {"true_error": 0.01}, {"method": "Wilson", "true_error": 0.01}, {"method": "Clopper-Pearson", "true_error": 0.01}, {"method": "Clopper-Pearson", "seed": 2, "true_error": 0.01}] stops={"n": [20, 500], "true_error": [0.005, 0.03, 0.1, 0.15, 0.2]}
coverage_explorer()

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - At ε = 2%, the first size on the slider at which Wald covers 90% is $n = 200$. At ε = 0.2%, it
#   is $n = 2{,}000$. Both have $n\varepsilon = 4$ expected errors. So an error ten times rarer
#   needs ten times the cases.
# - So Wald's coverage depends mainly on $n\varepsilon$. A larger $n$ gives the same coverage at a
#   smaller ε, so the curve slides to the left. To stay near 95%, and not just reach 90%, Wald needs
#   a few tens of expected errors.
# - The curve is jagged, because counts are whole numbers: the coverage jumps whenever one count's
#   interval starts or stops holding ε. So more data can lower the coverage. At ε = 5%, Wald covers
#   92% with $n = 50$, but only 88% with $n = 100$.
# - Clopper-Pearson never falls below 95%. It pays with wider intervals.
# - Moving the slider *other test sets* changes the number of misses, but not the exact coverage.

# %% [markdown] slideshow={"slide_type": "slide"}
# Here are the three curves at $n = 100$.

# %% alt="Coverage against true error at n = 100. Wald falls far below 95% at small errors, Wilson zigzags around 95%, and Clopper-Pearson stays above it."
_, axes = plt.subplots(1, 3, figsize=(10, 3), sharey=True)
for ax, method in zip(axes, ["Wald", "Wilson", "Clopper-Pearson"], strict=True):
    plots.plot_coverage(100, method, ax=ax)
plt.show()

# %% [markdown]
# Wilson swings around 95%, with its deepest dip where less than one error is expected. **Use
# Wilson for everyday reports, and Clopper-Pearson when you must give a guarantee.**

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2: an interval for recall
#
# These intervals fit any proportion: a count out of $n$ i.i.d. cases. Return Wilson's 95% interval
# for the recall, as `(low, high)`. Both arrays hold 0 or 1.


# %% tags=["exercise"]
def recall_interval(labels: np.ndarray, decisions: np.ndarray) -> tuple[float, float]:
    return ...


check("recall_interval", recall_interval)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Recall is TP / (TP + FN). Give `proportion_confint` that numerator and denominator.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def recall_interval(labels: np.ndarray, decisions: np.ndarray) -> tuple[float, float]:
#     found = decisions[labels == 1]
#     return proportion_confint(found.sum(), len(found), method="wilson")
# ```
#
# Only the positive cases count. For the detector's recall, $n$ is 980 and not 10,000.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## When you see no errors
#
# The chance of no errors in $n$ cases is $(1-\varepsilon)^n$. For a small ε,
# $1 - \varepsilon \approx e^{-\varepsilon}$, so that chance is about $e^{-n\varepsilon}$. It falls
# to 5% when $n\varepsilon = -\log 0.05 \approx 3$. Under any larger ε, seeing no errors would be a
# surprise.
#
# This is the **rule of three**: after no errors in $n$ cases, you may claim $\varepsilon < 3/n$
# with 95% confidence. The exact bound is the ε that solves $(1-\varepsilon)^n = 0.05$.

# %% deck="output"
print("     n      3/n   exact bound   Clopper-Pearson, upper")
for n in [12, 100, 1000]:
    bound = 1 - 0.05 ** (1 / n)
    print(f"{n:6} {3 / n:8.2%} {bound:13.2%} {clopper_pearson(0, n)[1]:24.2%}")

# %% [markdown] slideshow={"slide_type": "slide"}
# The bound is **one-sided**: it limits ε only from above, so the whole 5% chance of a miss is on
# that side. Clopper-Pearson's two-sided interval allows only 2.5% on each side, so its upper end is
# higher. Decide which of the two you want before you see the data, and say which you used.
#
# Either way, a flawless demonstration on 12 cases leaves room for one error in five.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# A classifier makes no errors in 50 cases. Take $z = 2$.
#
# <!-- deck only: Wilson's formula for $k$ errors in $n$ cases is
#
# $$\frac{k + z^2/2 \;\pm\; z\sqrt{k(n-k)/n + z^2/4}}{n + z^2}.$$
#  -->
#
# 1. Put $k = 0$ into Wilson's formula. Show that the interval goes from 0 to $z^2/(n + z^2)$, and
#    work that out. What do Wald and the rule of three say?
# 2. Suppose that the true error is 2%. How likely was a test set with no errors? What does that
#    tell you about Wald's coverage?

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# 1. With $k = 0$, the numerator is $z^2/2 \pm z\sqrt{z^2/4}$, which is 0 or $z^2$. So the ends are
#    0 and $z^2/(n + z^2)$ = 4/54 = 7.4%. Wald says [0, 0]. The rule of three says below 3/50 = 6%,
#    which is lower than Wilson's upper end because the rule is one-sided.
# 2. $0.98^{50} \approx e^{-1}$, a little over a third. Each such test set gives Wald's [0, 0],
#    which misses 2%. So its coverage is below two thirds.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## How large must a test set be?
#
# The **margin of error** $h$ is half of an interval's width. For Wald's interval,
# $h = z\sqrt{\varepsilon(1-\varepsilon)/n}$. Guess ε, choose the margin that you can live with, and
# solve for $n$:
#
# $$n = z^2\,\varepsilon(1-\varepsilon)/h^2.$$
#
# Half the margin costs four times the cases. Let us ask for a margin of one fifth of the error.

# %% deck="output"
for error in [0.1, 0.01, 0.001]:
    n = round(1.96**2 * error * (1 - error) / (error / 5) ** 2)
    k = round(n * error)
    low, high = wilson(k, n)
    print(f"ε = {error:5.1%}: n = {n:6,}, about {k} errors, Wilson {low:.3%} to {high:.3%}")

# %% [markdown]
# The count of errors hardly changes. With $h = \varepsilon/5$, the formula gives
# $n\varepsilon = 25z^2(1-\varepsilon)$. So for any small ε, **it takes about 100 errors to know the
# true error to within a fifth of itself.** With that many, Wald is good enough for planning, as
# Wilson's ends confirm.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 3 (real work): sign off a detector
#
# A contract asks for a recall of at least `min_recall` and a false positive rate of at most
# `max_fpr`, at the threshold `gamma`. Find Clopper-Pearson's two-sided 95% interval for each. Return
# the recall's `(low, high)`, the false positive rate's `(low, high)`, and a decision:
#
# - `"accept"` if both intervals lie wholly on the allowed side of their limits;
# - `"reject"` if either lies wholly on the forbidden side;
# - `"undecided"` otherwise.
#
# Then try it on `detector.labels` and `detector.scores`, with γ = 0 and limits of 0.9 and 0.01. Use
# the first 1,000 images, and then all of them.


# %% slideshow={"slide_type": "slide"} tags=["exercise"]
def sign_off(
    labels: np.ndarray, scores: np.ndarray, gamma: float, min_recall: float, max_fpr: float
) -> tuple[tuple[float, float], tuple[float, float], str]:
    return ...


check("sign_off", sign_off)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Each measure counts the scores of γ or more within one class, so each has its own $n$. To accept,
# look at the worse end of each interval. To reject, look at the better end.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def sign_off(
#     labels: np.ndarray, scores: np.ndarray, gamma: float, min_recall: float, max_fpr: float
# ) -> tuple[tuple[float, float], tuple[float, float], str]:
#     found, alarms = scores[labels == 1] >= gamma, scores[labels == 0] >= gamma
#     recall = proportion_confint(found.sum(), len(found), method="beta")
#     fpr = proportion_confint(alarms.sum(), len(alarms), method="beta")
#     if recall[0] >= min_recall and fpr[1] <= max_fpr:
#         return recall, fpr, "accept"
#     if recall[1] < min_recall or fpr[0] > max_fpr:
#         return recall, fpr, "reject"
#     return recall, fpr, "undecided"
# ```
#
# On 1,000 images both estimates meet the contract, yet the answer is "undecided": the intervals are
# too wide. On all 10,000 it is "accept".
#
# A detector that breaks the contract is accepted at most 2.5% of the time. Suppose that its true
# recall is below the limit. To be accepted, it needs a recall interval that lies wholly above the
# true recall, and Clopper-Pearson allows that a chance of at most 2.5%. The same argument holds for
# the false positive rate.
#
# That promise is for one test, with γ and the number of cases fixed beforehand. Testing again until
# you like the answer breaks it.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## An interval for the AUC
#
# The AUC is a proportion too: the share of positive-negative pairs that are in the right order,
# a tie counting half. Here is the ranking of [lesson 02](02_roc_and_auc.ipynb), with its 200 pairs.

# %%
labels = np.array([sign == "+" for sign in "+++-+-++++---+---+------------"])
scores = np.arange(30, 0, -1)

gaps = scores[labels, None] - scores[~labels]  # a row per positive, a column per negative
wins = (gaps > 0) + 0.5 * (gaps == 0)
print(f"AUC {wins.mean():.2f}; Wilson on the pairs:", wilson(wins.sum(), wins.size).round(3))

# %% [markdown]
# That interval is **wrong**, because the pairs are not independent. We have 30 independent cases,
# not 200. Each positive takes part in 20 pairs, so one badly scored positive spoils many pairs at
# once.

# %% [markdown] slideshow={"slide_type": "slide"}
# **DeLong's method** works with the cases, which are independent. Pair one case with every case of
# the other class. Its **placement** is the share of those pairs that are in the right order. The
# AUC is the mean of the positives' placements, and also the mean of the negatives'.
#
# The variance of a mean of $N$ independent values is one value's variance divided by $N$. The AUC
# varies both with the positives drawn and with the negatives drawn. Those two draws are
# independent, so their variances add: one for each class's mean placement. With $N_+$ positives and
# $N_-$ negatives,
#
# $$\operatorname{var}(\text{AUC}) \approx \frac{\text{variance of the positives' placements}}{N_+} +
# \frac{\text{variance of the negatives' placements}}{N_-}.$$
#
# <!-- deck: new slide -->
#
# <!-- deck only: Here is DeLong's interval for the ranking of lesson 02. -->

# %% slideshow={"slide_type": "slide"}
of_positives, of_negatives = wins.mean(axis=1), wins.mean(axis=0)
variance = of_positives.var(ddof=1) / 10 + of_negatives.var(ddof=1) / 20  # sample variances
margin = 1.96 * np.sqrt(variance)

print("the positives' placements:", of_positives)
print(f"interval: {wins.mean() - margin:.3f} to {wins.mean() + margin:.3f}")

# %% [markdown]
# This is more than twice as wide as Wilson's interval on the pairs. No AUC exceeds 1, so we cut the
# upper end to 1.

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# `auc_interval` computes DeLong's interval by sorting, so it needs no table of pairs. Here are its
# results for the ranking, for the detector's 10,000 images, and for the lucky first 100.

# %%
print(auc_interval(labels, scores), end="\n\n")
print(auc_interval(detector.labels, detector.scores), end="\n\n")
print(auc_interval(detector.labels[:100], detector.scores[:100]))

# %% [markdown]
# The last interval has no width, like Wald's after no errors. DeLong's has the same form as Wald's,
# an estimate ± $z$ estimated standard errors, and fails in the same way. "Going further" explains
# `method="combined"`, the cure that the cautions advise.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What no interval allows for
#
# A confidence interval allows for one thing only: the chance variation among i.i.d. samples from
# one population. Suppose that the population changes, because tomorrow's scanner puts each digit
# two pixels further to the right.

# %%
moved = zero_detector_scores(replace(mnist, test_images=np.roll(mnist.test_images, 2, axis=2)))
moved_error = np.mean((moved.scores >= 0) != moved.labels)

print("today's interval: {:.1%} to {:.1%}".format(*wilson(wrong.sum(), len(wrong))))
print(f"tomorrow's error: {moved_error:.1%}")

# %% [markdown]
# The interval was not at fault: it described the old scanner. Nor does an interval allow for test
# cases that depend on each other, or that helped you to choose the model. The next lesson meets
# both problems.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# <!-- deck: skip -->
#
# Here are three more exercises, on the formulas that you will use when you plan a test. After them,
# we check the coverage of DeLong's interval.
#
# ### Exercise 4: read the table backwards
#
# Return the $z$ that belongs to a confidence level, such as 0.95.
#
# <!-- deck: end -->


# %% tags=["exercise"]
def z_for_level(level: float) -> float:
    return ...


check("z_for_level", z_for_level)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `stats.norm.isf(p)` is the point with probability `p` above it. How much lies above $z$?
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def z_for_level(level: float) -> float:
#     return stats.norm.isf((1 - level) / 2)
# ```
#
# </details>

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 5: earn a claim
#
# You want to claim, one-sidedly and at a given confidence level, that the error is below
# `claimed_error`. Return the smallest $n$ for which $n$ cases with no errors would justify the
# claim.


# %% tags=["exercise"]
def clean_run_length(claimed_error: float, level: float) -> int:
    return ...


check("clean_run_length", clean_run_length)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# You need $(1-\varepsilon)^n$ to be at most `1 - level`. Take logarithms, and round with `np.ceil`.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def clean_run_length(claimed_error: float, level: float) -> int:
#     return int(np.ceil(np.log(1 - level) / np.log(1 - claimed_error)))
# ```
#
# "Below one in a million" takes three million flawless cases. Part II is about errors too rare
# to count in this way.
#
# </details>

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 6: plan a test of recall
#
# You expect a certain `recall`, and want to measure it to ± `margin` at 95%. A share `prevalence`
# of all images is positive. Return how many images to collect, rounded up. Use Wald's formula, with
# $z = 1.96$.


# %% tags=["exercise"]
def images_for_recall(recall: float, margin: float, prevalence: float) -> int:
    return ...


check("images_for_recall", images_for_recall)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# The formula gives the number of *positives*. How many images hold that many, on average?
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def images_for_recall(recall: float, margin: float, prevalence: float) -> int:
#     positives = 1.96**2 * recall * (1 - recall) / margin**2
#     return int(np.ceil(positives / prevalence))
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The coverage of DeLong's interval
#
# We need a simulation whose true AUC we know. Take Gaussian scores with variance 1, and make the
# positives' mean higher by $d$. A positive's score minus a negative's is then Gaussian, with mean
# $d$ and variance $1 + 1 = 2$. The AUC is the chance that this gap is above 0, which is the chance
# that a standard Gaussian is below $d/\sqrt 2$.
#
# One case in ten is positive, as with zeros. Each coverage below comes from 500 simulated test
# sets.


# %% deck="output"
def delong_coverage(true_auc: float, positives: int) -> float:
    labels = np.repeat([1, 0], [positives, 9 * positives])
    noise = np.random.default_rng(0).normal(size=(500, len(labels)))
    d = np.sqrt(2) * stats.norm.ppf(true_auc)
    found = [auc_interval(labels, scores) for scores in d * labels + noise]
    return np.mean([interval.low <= true_auc <= interval.high for interval in found])


coverage = {auc: {p: delong_coverage(auc, p) for p in [10, 30, 200]} for auc in [0.8, 0.99]}
pd.DataFrame(coverage).rename_axis(index="positives", columns="true AUC").map("{:.0%}".format)

# %% [markdown] slideshow={"slide_type": "slide"}
# With few cases in the *smaller* class, DeLong's interval falls short of 95%, and far short when
# the AUC is near 1. That is why the detector's own interval came with a caution.
#
# <!-- deck: new slide -->
#
# **Newcombe's interval** does for the AUC what Wilson's did for an error: it judges each candidate
# AUC by a standard error worked out for that candidate. But it assumes that the scores of the two
# classes are equally spread, and its coverage falls short when the rare class's scores are spread
# more widely.
#
# So the caution advises `method="combined"`. That is the smallest interval that contains both
# Newcombe's interval and a more careful form of DeLong's. Pass `method="combined"` to
# `auc_interval`<!-- deck: skip --> in the code above<!-- deck: end -->: at both of the simulated
# AUCs, the coverage reaches 95% even with ten positives.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - On i.i.d. cases that played no part in making the classifier, the count of errors is binomial.
#   Report $k$ and $n$, not only $k/n$.
# - The interval is random and the true error is fixed. Coverage is how often the interval holds the
#   true error, and you can compute or simulate it.
#
# | you have | use |
# | --- | --- |
# | an error, a recall or a precision | Wilson, with the right $n$ |
# | a guarantee to give | Clopper-Pearson |
# | no errors in $n$ cases | $\varepsilon < 3/n$, one-sided at 95% |
# | a test to plan | Wald's formula: about 100 errors for a margin of a fifth |
# | an AUC | DeLong, but combined with Newcombe if a class is small or the AUC is near 1 |

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. Your 95% interval is 2% to 5%. Will 95% of future test sets show an error in that range?
# 2. A report gives "error 0.2% ± 0.4%" from 500 cases. What went wrong?
# 3. A model passes 60 tests out of 60. What can you claim?
# 4. Your margin is ± 2 points with 1,000 cases. How many cases give ± 0.5?
# 5. A test set has a million cases, 12 of them positive. Is the AUC known precisely?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. No. The promise is that 95% of such intervals hold the *true* error. A future estimate has
#    noise of its own.
# 2. An error of 0.2% in 500 cases is just one mistake. That is too few for Wald's interval, which
#    here reaches below 0. Wilson gives 0.04% to 1.1%.
# 3. An error below about 3/60 = 5%, with 95% confidence, on cases from the same population.
# 4. 16,000. A quarter of the margin takes 16 times the cases.
# 5. No. In DeLong's formula, the variance of the positives' placements is divided by only 12. More
#    negatives do not shrink that term.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Brown, Cai and DasGupta (2001), *Interval estimation for a binomial proportion*. The saw-toothed
#   coverage of Wald's interval, and what to use in its place.
# - Hanley and Lippman-Hand (1983), *If nothing goes wrong, is everything all right?* The rule of
#   three, in a few pages written for doctors.
# - DeLong, DeLong and Clarke-Pearson (1988), *Comparing the areas under two or more correlated
#   receiver operating characteristic curves*. Where the AUC's variance comes from.
#
# The [bibliography](../docs/bibliography.md) has the full references.

# %% [markdown]
# ## Next
#
# We had 10,000 images to spare for testing. With 200 in all, every image kept for testing is one
# fewer to train on. [Lesson 04](04_cross_validation.ipynb) uses each image for both jobs.
