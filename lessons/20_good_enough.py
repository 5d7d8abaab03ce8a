# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   short_name: Good enough
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 20 · Is the new model good enough?
#
# A new model is often meant to be cheaper or faster than the old one, rather than more accurate.
# Before it replaces the old model, you must show that it loses little. This lesson shows how.
#
# **You will learn to**
#
# - explain why "not significantly worse" does not mean "no worse";
# - choose a margin, and test non-inferiority with an interval for the paired difference;
# - work out how many labels to buy, before you buy them;
# - see why a study that is too small exaggerates the wins that it finds.
#
# **You need** lessons [03](03_confidence_intervals.ipynb) and [06](06_comparing_classifiers.ipynb).
# **Time:** 60 minutes, and 20 more for "Going further".
# New terms are in the [glossary](../docs/glossary.md).
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

# %% slideshow={"slide_type": "skip"}
from helpers import load_phrases, paired_difference, paired_sample_size
from helpers.exercises import check
from helpers.explorers.non_inferiority import non_inferiority_explorer
from helpers.plots import use_style
from helpers.plots.non_inferiority import plot_acceptance, plot_against_margin, plot_reported_gains

use_style()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A cheaper model
#
# A shop sorts phrases from product reviews into *pros* and *cons*. Our phrases come from Bing Liu's
# Pros and Cons data (CC BY 4.0). The labels are the reviewers' own: each reviewer wrote the phrase
# under one of those two headings. We have 10,000 phrases for training, and 10,000 for testing.

# %% deck="output"
phrases = load_phrases()
train, test = phrases[phrases.split == "train"], phrases[phrases.split == "test"]
train[["text", "label"]].head(4)

# %% [markdown] slideshow={"slide_type": "slide"}
# The shop uses a **bag-of-words** model: a logistic regression on how often each word occurs in the
# phrase. The **old** model knows every word of the training set. A colleague offers a **tiny** one,
# which keeps only the words that occur in 40 or more training phrases, and so needs less memory.


# %%
def train_and_mark(min_phrases: int) -> np.ndarray:
    words = CountVectorizer(min_df=min_phrases)
    model = make_pipeline(words, LogisticRegression(solver="newton-cg", tol=1e-8))
    model.fit(train.text, train.label)
    print(f"trained a model that knows {len(words.vocabulary_):,} words")
    return model.predict(test.text) == test.label.to_numpy()  # right or wrong, for each phrase


right_old, right_tiny = train_and_mark(1), train_and_mark(40)

# %% [markdown] slideshow={"slide_type": "slide"}
# Labels usually cost money, so suppose that we have bought only the first 500 test labels. As in
# lesson 06, we count the **disagreements**: the new model's *wins*, where it alone is right, and
# its *losses*, where the old model alone is right. McNemar's test asks whether they split like
# tosses of a fair coin.

# %%
new, old = right_tiny[:500], right_old[:500]
wins, losses = np.sum(new & ~old), np.sum(old & ~new)
p_value = stats.binomtest(wins, wins + losses).pvalue
print(f"accuracy: old {old.mean():.1%}, tiny {new.mean():.1%}")
print(f"{wins} wins and {losses} losses: McNemar's p = {p_value:.2f}")

# %% [markdown]
# "The tiny model is not significantly worse," says the colleague, "so let us ship it." Would you?

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Not significantly worse
#
# We can check her reasoning, because we do have all the labels. Treat the 10,000 test phrases as
# the population, so that we know the truth. Two numbers describe a pair of models:
#
# - the **difference** δ (delta): the new model's true accuracy minus the old one's (not lesson 19's
#   risk);
# - the **disagreement** ψ (psi): the share of all cases that are disagreements (wins or losses).

# %% deck="output"
tiny_difference = right_tiny.mean() - right_old.mean()
tiny_disagreement = np.mean(right_tiny != right_old)
print(
    f"old accuracy {right_old.mean():.1%}, δ = {tiny_difference:.1%}, ψ = {tiny_disagreement:.1%}"
)

# %% [markdown]
# The tiny model loses 1.8 **points** (percentage points) of accuracy. That sounds small, but the
# old model's own error is small too. The tiny model makes about a quarter more errors than the old
# model, and McNemar's test did not notice. Were we just unlucky?

# %% [markdown] slideshow={"slide_type": "slide"}
# To find out<!-- deck only:  whether we were unlucky -->, we simulate many test sets. The chances
# of a win and of a loss add up to ψ, and they differ by δ. So a case is a win with chance (ψ + δ)/2, and a loss with chance (ψ − δ)/2.
# Otherwise the two models agree.


# %% deck="skip"
def simulate(n: int, difference: float, disagreement: float) -> np.ndarray:
    """The wins and the losses in each of 20,000 test sets of n cases."""
    chances = [(disagreement + difference) / 2, (disagreement - difference) / 2, 1 - disagreement]
    return np.random.default_rng(n).multinomial(n, chances, size=20_000).T[:2]


def significantly_fewer(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """Whether McNemar's p is at most 0.05, with `these` as the smaller count."""
    return 2 * stats.binom.cdf(these, these + those, 0.5) <= 0.05


# %% [markdown] slideshow={"slide_type": "slide"}
# How often does the rule "ship it unless it is significantly worse" accept the tiny model?

# %% alt="The share of test sets that accept the tiny model falls as the test set grows, from nearly all at 100 cases to almost none at 3,000."
sizes, naive = [100, 200, 300, 500, 1000, 2000, 3000], []
for n in sizes:
    naive.append(np.mean(~significantly_fewer(*simulate(n, tiny_difference, tiny_disagreement))))
plot_acceptance(sizes, {"not significantly worse": naive}, ax=plt.subplots(figsize=(8, 2.6))[1])
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# With 500 labels, the rule "ship it unless it is significantly worse" accepts the tiny model more
# than half the time. With 100 labels it nearly always does. **The less evidence you collect, the
# more easily a bad model passes.**
#
# <!-- deck: new slide -->
#
# The fault is in the question. McNemar's null hypothesis says that the two models are equally good,
# and a test keeps its null hypothesis until the data rule it out. So the new model is accepted
# whenever there are too few data to tell.
#
# We want the opposite: the old model should stay until the data show that the new one is good
# enough.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Margins and non-inferiority
#
# No test set can show that δ is exactly 0, because an interval for δ always has some width. So we
# must say how large a drop in accuracy we would accept. That is the **non-inferiority margin**, $m$
# (not lesson 19's margin, or its $m$). The new model is **non-inferior** if $\delta > -m$.
#
# The margin comes from costs, and not from statistics. Suppose that the memory saved is worth one
# more error in every 100 phrases. Then $m = 0.01$, or one point. Choose the margin *before* you see
# the results, since afterwards you could always find one that lets the model pass.
#
# <!-- deck only: People often say "no worse" for non-inferior. That always means "no worse by more than the
# margin", so report the margin too. -->
#
# <!-- deck: new slide -->
#
# A **non-inferiority test** takes "the new model loses $m$ or more" as its null hypothesis. To make
# the test, compute a 95% interval for δ, and **accept the new model only if the interval's lower
# end is above $-m$.**

# %% [markdown] slideshow={"slide_type": "slide"}
# A type I error is now to accept a model that loses $m$ or more. Such a model's δ is at or below
# $-m$, and we accept only when the whole interval is above $-m$. So the interval must have missed
# the truth, by lying above it. A 95% interval aims to miss on each side 2.5% of the time, so this
# test's significance level is 2.5%.

# %% [markdown] slideshow={"slide_type": "slide"}
# Here are five intervals that a study might give. McNemar's test asks, roughly, whether the
# interval holds 0. The non-inferiority test asks whether it lies wholly to the right of $-m$.

# %% alt="Five intervals against lines at 0 and at minus the margin. A, B and C lie right of the margin's line, and C is also wholly below 0. D is wide and crosses both lines. E lies left of both."
margin = 0.01
examples = {
    "A: better": (0.002, 0.014),
    "B: non-inferior": (-0.006, 0.006),
    "C: non-inferior, with a real loss": (-0.008, -0.002),
    "D: undecided": (-0.026, 0.012),
    "E: inferior": (-0.024, -0.013),
}
plot_against_margin(examples, margin, ax=plt.subplots(figsize=(8, 2.4))[1])
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck only: <div> -->
#
# The two questions can have different answers:
#
# - Interval D holds 0, so the new model is *not significantly worse*. But the interval also holds
#   drops in accuracy far beyond the margin. The study is **undecided**, and the old model stays.
# - Interval C lies wholly below 0, so the new model *is significantly worse*. But the whole
#   interval is within the margin. The drop is real, and small enough to accept.
#
# An interval that lies wholly below $-m$, as E does, shows that the new model is **inferior**.
#
# <!-- deck only: </div> -->
#
# <!-- deck: skip -->
#
# People often say "no worse" for non-inferior. That always means "no worse by more than the
# margin", so report the margin too.
#
# <!-- deck: end -->

# %% [markdown] slideshow={"slide_type": "slide"}
# ## An interval for the paired difference
#
# Give each case a number $D$: 1 for a win, −1 for a loss, and 0 if the models agree. The expected
# value of $D$ is δ. Its square $D^2$ is 1 on a disagreement and 0 otherwise, so the expected value
# of $D^2$ is ψ. A variance is the expected square minus the square of the expected value:
#
# $$\operatorname{Var}(D) = \psi - \delta^2.$$
#
# The mean of $n$ independent cases has $1/n$ of that variance. We do not know δ and ψ, so we put in
# their estimates, $\hat\delta = (\text{wins} - \text{losses})/n$ and
# $\hat\psi = (\text{wins} + \text{losses})/n$. As in lesson 03, the **Wald interval** is the
# estimate plus or minus $z$ standard errors, with $z = 1.96$ for 95%:
#
# $$\hat\delta \pm z \sqrt{\frac{\hat\psi - \hat\delta^2}{n}}.$$
#
# The two accuracies do not appear. The width depends mainly on how often the models *disagree*.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 1: the paired Wald interval
#
# `right_new` and `right_old` hold `True` where each model was right. Return the Wald interval for δ,
# as `(low, high)`. `level` is the confidence level, such as 0.95.


# %% tags=["exercise"]
def paired_wald(right_new: np.ndarray, right_old: np.ndarray, level: float) -> tuple[float, float]:
    return ...


check("paired_wald", paired_wald)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `right_new.astype(int) - right_old` gives each case's $D$. For $z$, leave half of `1 - level` in
# each tail: `stats.norm.ppf((1 + level) / 2)`.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def paired_wald(right_new: np.ndarray, right_old: np.ndarray, level: float) -> tuple[float, float]:
#     difference = right_new.mean() - right_old.mean()
#     disagreement = np.mean(right_new != right_old)
#     standard_error = np.sqrt((disagreement - difference**2) / len(right_new))
#     z = stats.norm.ppf((1 + level) / 2)
#     return difference - z * standard_error, difference + z * standard_error
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Where Wald's interval fails
#
# The test needs only the interval's lower end. Here it is from the counts, first for our 500
# labels, and then for two models that happen to agree on every one of 100 cases.


# %%
def wald_low(wins: int, losses: int, n: int) -> float:
    difference, disagreement = (wins - losses) / n, (wins + losses) / n
    return difference - 1.96 * np.sqrt((disagreement - difference**2) / n)


print(f"our 500 labels:          lower end {wald_low(wins, losses, 500):.1%}")
print(f"no disagreement in 100:  lower end {wald_low(0, 0, 100):.1%}")

# %% [markdown]
# Our 500 labels leave room for a drop of more than twice the margin, so the tiny model is not
# accepted. But with no disagreement, the interval is the single point 0, and passes any margin.

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck only: ### Tango's interval -->
#
# Lesson 03 met the same fault: with no errors, Wald's interval for an error has no width. Wilson's
# cure was to try each candidate value for the truth, and to use the standard error that *this
# value* implies. **Tango's interval** does the same for δ. It keeps every candidate value of δ that
# is within $z$ such standard errors of $\hat\delta$.
#
# Take the candidate value δ = −0.01. A model that loses one point must disagree with the old one on
# at least 1% of the cases. So ψ is at least 0.01, and the standard error is above 0, even if we saw
# no disagreement. "Going further" has the formula, and `paired_difference` computes the interval.
# It prints the estimate and then the two ends, as proportions: −0.01 is one point lost.

# %%
agreeing = np.ones(100, dtype=bool)
print("our 500 labels:        ", paired_difference(new, old))
print("no disagreement in 100:", paired_difference(agreeing, agreeing))

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# Does each interval keep its promise of 2.5%? We try an awkward pair of models. The new one copies
# the old one, except on 1% of the cases, where it turns a right answer into a wrong one. So δ =
# −0.01 and ψ = 0.01. It loses exactly the margin, and so every acceptance is a type I error.


# %% deck="skip"
def tango_low(wins: int, losses: int, n: int) -> float:
    outcomes = np.repeat([[1, 0, 1], [0, 1, 1]], [wins, losses, n - wins - losses], axis=1)
    return paired_difference(*outcomes).low


def share_accepted(lower_end: Callable, n: int, difference: float, disagreement: float) -> float:
    # Many test sets have the same counts, so we compute each interval only once.
    counts = pd.DataFrame(simulate(n, difference, disagreement).T).value_counts(normalize=True)
    return sum(share for pair, share in counts.items() if lower_end(*pair, n) > -margin)


# %% alt="Type I errors against the size of the test set. Wald's interval starts above a third, and stays above the promised 2.5%. Tango's stays below the promise." slideshow={"slide_type": "slide"}
type_i = {
    "Wald": [share_accepted(wald_low, n, -margin, 0.01) for n in sizes],
    "Tango": [share_accepted(tango_low, n, -margin, 0.01) for n in sizes],
}
plot_acceptance(sizes, type_i, promise=0.025, ax=plt.subplots(figsize=(8, 2.8))[1])
plt.show()

# %% [markdown]
# With 100 cases, Wald's interval accepts this new model in over a third of the test sets. Here
# Tango's stays below 2.5% at every size. Tango's interval is an approximation too, and elsewhere
# can go a little over its promise, but it is the one to use.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Power, and how many labels to buy
#
# A non-inferiority test seldom accepts a bad model. But with too few labels, it seldom accepts a
# good one either. Its **power** is the chance that it accepts a model that really is non-inferior.
# That chance depends on how far the true δ lies above $-m$, so a power is always for one assumed δ.
#
# The explorer simulates two models whose truth you set. On the left are Tango's intervals from 20
# test sets. On the right is the exact chance of accepting the new model at each true difference,
# both by the non-inferiority test and by the rule "not significantly worse".
#
# **Predict.** Two models are *equally good*, and disagree on 4% of the cases. With 500 labels and a
# margin of one point, how often will the new one be shown non-inferior? If you halve the margin,
# how many times as many labels will you need?

# %% slideshow={"slide_type": "slide"} states=[{"n": 3000}, {"margin": 0.005, "n": 3000}, {"n": 3000}, {"disagreement": 0.08, "n": 3000}, {"n": 3000}, {"difference": -0.005, "n": 3000}, {"difference": -0.01, "n": 3000}, {"difference": -0.01, "n": 100}, {"difference": -0.01, "n": 10000}, {"difference": -0.01, "margin": 0, "n": 10000}]
non_inferiority_explorer()

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - With 500 labels, an equally good model passes only 18% of the time. At $n$ = 3,000 the intervals
#   are narrower, and the power is 77%.
# - Stay at 3,000, and halve the margin. The power falls to 27%, and the labels needed rise about
#   fourfold.
# - Put the margin back, and double the disagreement. The labels needed roughly double. Models that
#   are alike are cheap to compare.
# - Put the disagreement back, and set the true difference to −0.5 points. The model is still good
#   enough, but it is only half as far from the margin. That costs about as many labels as halving
#   the margin did.
# - Set the true difference to −1 point, on the margin, and move $n$. The green curve, for the
#   non-inferiority test, stays near or below 2.5% there. The dashed curve is for "not significantly
#   worse". At that same difference, its height falls from 99% at $n$ = 100 to almost 0 at 10,000:
#   that rule's answer depends on your budget, and takes no account of your margin.

# %% [markdown] slideshow={"slide_type": "slide"}
# A formula explains what you saw. Write $s = \sqrt{(\psi - \delta^2)/n}$ for the standard error.
#
# 1. The new model passes when $\hat\delta$ is more than $1.96\,s$ above $-m$.
# 2. The estimate $\hat\delta$ is roughly Gaussian around δ. So in 80% of test sets it is above
#    $\delta - 0.84\,s$, since 80% of a Gaussian lies above −0.84 standard deviations.
# 3. For a power of 80%, we therefore need $\delta - 0.84\,s = -m + 1.96\,s$. That is,
#    $\delta + m = (1.96 + 0.84)\,s$.
#
# Square both sides, put in $s^2$, and solve for $n$. For any power, write $z_\text{power}$ in place
# of 0.84:
#
# $$n = \frac{(1.96 + z_\text{power})^2\,(\psi - \delta^2)}{(\delta + m)^2}.$$
#
# So $n$ grows in proportion to the disagreement. It also grows as one over the *square* of
# $\delta + m$, the distance between the truth and the margin. The formula needs $\delta > -m$: no
# number of labels gives 80% power for a model that truly loses the margin or more.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2: labels to buy
#
# Return the formula's $n$, rounded up to a whole number. `difference` is the δ that you assume.
# Use 1.96 as written, and compute $z_\text{power}$ from `power`.


# %% tags=["exercise"]
def labels_for_margin(margin: float, disagreement: float, difference: float, power: float) -> int:
    return ...


check("labels_for_margin", labels_for_margin)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `stats.norm.ppf(0.8)` is 0.84. Only one tail matters for the power, so nothing is halved.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def labels_for_margin(margin: float, disagreement: float, difference: float, power: float) -> int:
#     z_sum = 1.96 + stats.norm.ppf(power)
#     variance = disagreement - difference**2
#     return int(np.ceil(z_sum**2 * variance / (difference + margin) ** 2))
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# For equally good models with ψ = 0.04 and $m$ = 0.01, the formula gives about 3,140 labels.
# `paired_sample_size` uses Nam's formula, which comes from the same argument, but with Tango's
# standard error in the test. Here it asks for a few more labels. When disagreements are rarer, it
# can ask for a third more. We check its answer by simulation.

# %%
needed = paired_sample_size(margin=0.01, disagreement=0.04, power=0.8)
power = share_accepted(tango_low, needed, difference=0, disagreement=0.04)
print(f"with {needed:,} labels, {power:.0%} of the test sets show non-inferiority")

# %% [markdown] slideshow={"slide_type": "slide"}
# A plan needs ψ and δ before you have the labels. Estimate ψ from a small first study, a **pilot**.
# With two classes the pilot needs no labels. When the two models give different answers, one must
# be right and the other wrong. So ψ is the share of cases on which their answers differ.
#
# You must *assume* δ. A cheaper model usually loses a little, so δ = 0 is hopeful, and a pilot is
# too small to measure so slight a drop. Plan for the largest drop at which you would still like the
# new model to pass, such as half the margin. A wrong guess changes the power, but does not spoil
# the test's significance level.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# Two models disagree on 10% of the cases. Your margin is two points, and you want a power of 80%.
#
# 1. How many labels do you need if the models are equally good? Take $(1.96 + 0.84)^2 ≈ 8$.
# 2. How many do you need if the new model truly loses one point?
# 3. Now let the margin be two points of *recall*. One case in 50 is positive, and the models
#    disagree on 10% of the positive cases. How many random cases must you label, if the models are
#    equally good?

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# 1. $n ≈ 8 × 0.1 / 0.02^2$, which is 2,000 labels.
# 2. The distance $\delta + m$ halves, and $\delta^2$ is negligible. So you need about 8,000 labels.
# 3. Recall is the accuracy on the positive cases, so $n$ counts only those. To find 2,000 positives,
#    you must label about 100,000 cases.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### A second new model
#
# The colleague returns with a **small** model, which keeps the words that occur in 10 or more
# training phrases. We use our 500 labels as a pilot.

# %%
right_small = train_and_mark(10)
pilot_result = paired_difference(right_small[:500], right_old[:500])
print(f"pilot: {pilot_result}, with ψ = {np.mean(right_small[:500] != right_old[:500]):.1%}")

# %% [markdown]
# The pilot finds a significant drop, which it estimates at 1.2 points. Its interval lies wholly
# below 0, but holds values on both sides of the margin, so the question is undecided. We need a
# planned study, on new cases.<!-- deck only:  Exercise 3, in the notebook, plans and runs it. -->

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 3 (real work): plan a study, and decide
#
# 1. Estimate the disagreement from the first `pilot` cases.
# 2. Get $n$ from `paired_sample_size`, for a power of 80% at the assumed `difference`.
# 3. Apply `paired_difference` to the $n$ cases that *follow* the pilot. There will be enough.
#
# Return `(n, low, decision)`, where `low` is the interval's lower end. The decision is
# `"non-inferior"` if the interval lies wholly above `-margin`, `"inferior"` if it lies wholly below,
# and otherwise `"undecided"`.
#
# Then run the study on `right_small` and `right_old`, with a pilot of 500 and a margin of 0.01.
# Assume a difference of −0.005, which is half the margin. Would you ship the small model? What
# would have happened if you had assumed a difference of 0?


# %% slideshow={"slide_type": "slide"} tags=["exercise"]
def replacement_study(
    right_new: np.ndarray, right_old: np.ndarray, pilot: int, margin: float, difference: float
) -> tuple[int, float, str]:
    return ...


check("replacement_study", replacement_study)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Pass `difference=difference` by name. The study's cases are `[pilot : pilot + n]`, and the result
# of `paired_difference` has `.low` and `.high`.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def replacement_study(
#     right_new: np.ndarray, right_old: np.ndarray, pilot: int, margin: float, difference: float
# ) -> tuple[int, float, str]:
#     disagreement = np.mean(right_new[:pilot] != right_old[:pilot])
#     n = paired_sample_size(margin, disagreement, difference=difference)
#     study = slice(pilot, pilot + n)
#     result = paired_difference(right_new[study], right_old[study])
#     if result.low > -margin:
#         return n, result.low, "non-inferior"
#     return n, result.low, "inferior" if result.high < -margin else "undecided"
# ```
#
# The plan asks for 4,445 labels, and the lower end is −0.76 points. The small model is
# non-inferior, so ship it. The hopeful plan, with a difference of 0, buys only 1,236 labels and
# ends undecided. In real work you get one plan, so make it a cautious one.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# Here are both new models on the 500 labels, and on all 10,000. For this figure, we treat the
# 10,000 as a large sample of all reviews, so that they too have an interval.

# %% alt="Four intervals. On 500 labels, both models' intervals cross the margin's line. On 10,000, the tiny model's lies wholly beyond the margin, and the small model's lies between the margin and 0."
results = {}
for name, right in ("tiny", right_tiny), ("small", right_small):
    for n in (500, 10_000):
        result = paired_difference(right[:n], right_old[:n])
        results[f"{name}, {n:,} labels"] = (result.low, result.high)
plot_against_margin(results, margin, ax=plt.subplots(figsize=(8, 2.2))[1])
plt.show()

# %% [markdown]
# On 500 labels, "ship it unless it is significantly worse" would have shipped the tiny model, which
# is inferior, and refused the small one, which is good enough.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The winner's curse
#
# The pilot found a significant drop of 1.2 points for the small model. On all 10,000 phrases, the
# drop is only 0.4 points. Such exaggeration is typical of a significant result from a small study,
# and it affects gains as much as drops.
#
# Suppose that a new model truly *gains* half a point, with ψ = 0.04. Many teams test it, on 500
# cases each. A team reports its gain only if McNemar's test calls that gain significant.


# %% deck="skip"
def measured_gains(n: int) -> tuple[np.ndarray, np.ndarray]:
    """Every team's estimate, and whether the team reports it."""
    wins, losses = simulate(n, difference=0.005, disagreement=0.04)
    return (wins - losses) / n, significantly_fewer(losses, wins)


# %% alt="A histogram of all the teams' estimates, centred on the true gain. The significant gains fill only its far right tail, at several times the truth." slideshow={"slide_type": "slide"}
gains, reported = measured_gains(500)
plot_reported_gains(gains, reported, truth=0.005, ax=plt.subplots(figsize=(8, 2.8))[1])
plt.show()

# %% [markdown]
# Taken together, the estimates are centred on the truth. But the standard error is 0.9 points, and
# a significant estimate must be about two standard errors above 0, which is far above the true
# gain. So only a team that overestimates the gain can report it.

# %% [markdown] slideshow={"slide_type": "slide"}
# The **exaggeration ratio** is the mean of the reported gains, divided by the true gain. *Power*
# here is McNemar's: the share of teams that find a significant gain.

# %% deck="output"
curse = {}
for n in (500, 2000, 5000, 13_000):
    estimates, significant = measured_gains(n)
    curse[n] = significant.mean(), estimates[significant].mean() / 0.005
    print(f"n = {n:>6,}: power {curse[n][0]:>3.0%}, exaggeration ratio {curse[n][1]:.1f}")

# %% [markdown]
# With 500 cases, the reported gains average over four times the truth. At a power near 80%, they
# are only about a tenth too large. This is lesson 06's **winner's curse** again. There we selected the
# best of many models. Here there is one model, and we select the significant results.
#
# So do not plan a study around a small pilot's significant gain, because an exaggerated δ makes the
# formula's $n$ too small. Plan for the smallest gain that would matter: give that gain to
# `paired_sample_size` as `difference`, with `margin=0`, since the interval must now lie above 0.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## On your own models
#
# Save a table with a row for each test case: its label, and both models' scores. Then run:
#
# ```sh
# vanishing-errors report scores.csv --score new --baseline old --margin 0.01
# ```
#
# [The report on two models](../docs/report.md#two-models) compares their AUC, recall and false
# alarms, and applies the margin to each. It says "better", "no worse", "worse" or "undecided", and
# where it is undecided, it estimates how many cases would decide. To compare accuracy, as we did,
# give it two columns of 0 (wrong) and 1 (right), and no labels.
#
# Separate measures matter when positives are rare. If one case in 200 is positive, then a
# model that never finds a positive loses at most half a point of accuracy, which is within our
# margin. Put the margin on the measure that you care about.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# ### Tango's test in plain code
#
# Suppose that the true difference is the candidate value $d$. If a loss has chance $q$, then a win
# has chance $q + d$. Their sum is $\psi = 2q + d$. The variance of one case's $D$ is then
# $\psi - d^2 = 2q + d - d^2 = 2q + d(1 - d)$.
#
# We still need $q$. Tango takes the value that makes the observed counts most probable. With $b$
# wins and $c$ losses, their probability is proportional to
# $(q + d)^b\, q^c\, (1 - 2q - d)^{n - b - c}$. Set the derivative of its logarithm to 0:
#
# $$\frac{b}{q + d} + \frac{c}{q} - \frac{2(n - b - c)}{1 - 2q - d} = 0.$$
#
# Clearing the fractions leaves a quadratic equation, and $q$ is its larger root:
#
# $$2n\,q^2 + \big((2n - b + c)\,d - b - c\big)\,q - c\,d\,(1 - d) = 0.$$

# %% [markdown] slideshow={"slide_type": "slide"}
# With that $q$, the candidate's standard error is $\sqrt{(2q + d(1 - d))/n}$. Tango's statistic
# is $\hat\delta - d$, divided by that standard error. The interval's ends are the candidates at
# which the statistic is 1.96 and −1.96.


# %%
def tango_statistic(b: int, c: int, n: int, d: float) -> float:
    linear, constant = (2 * n - b + c) * d - b - c, -c * d * (1 - d)
    q = (np.sqrt(linear**2 - 8 * n * constant) - linear) / (4 * n)
    return ((b - c) / n - d) / np.sqrt((2 * q + d * (1 - d)) / n)


interval = paired_difference(new, old)
for d in (interval.low, -margin, interval.high):
    print(f"candidate {d:+.4f}: statistic {tango_statistic(wins, losses, 500, d):+.2f}")

# %% [markdown]
# At $d = 0$ the root is $q = (b + c)/2n$, and the statistic becomes $(b - c)/\sqrt{b + c}$. That is
# the Gaussian approximation to McNemar's test, so Tango's test is McNemar's with a margin added.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Buying labels until the model passes
#
# After an undecided study, it is tempting to buy a few more labels and test again. We try that on a
# model that loses exactly the margin: up to 20 batches of 250 labels, with a test after each batch.

# %%
chances = [0.015, 0.025, 0.96]  # a win, a loss, and agreement
batches = np.random.default_rng(0).multinomial(250, chances, size=(10_000, 20))
wins_so_far, losses_so_far, _ = np.moveaxis(batches.cumsum(axis=1), -1, 0)
passes = tango_statistic(wins_so_far, losses_so_far, 250 * np.arange(1, 21), -margin) > 1.96
print(f"accepted by one test, at the end: {passes[:, -1].mean():.1%}")
print(f"accepted by any of the 20 tests:  {passes.any(axis=1).mean():.1%}")

# %% [markdown]
# Each test is another chance to be lucky, so the type I error is several times the promised 2.5%.
# Fix $n$ beforehand, and test once. [Lesson 22](22_watching_a_model.ipynb) builds an interval
# that you may check as often as you like.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Three more cautions
#
# **Small drops add up.** Version 2 is within a point of version 1, and version 3 is within a point
# of version 2. After five such replacements, you may have lost nearly five points. So compare each
# new model with one fixed reference model too.
#
# **Cases may come in groups.** If one reviewer wrote many of the phrases, then those phrases may not
# be independent, and the interval may be too narrow. Name each case's group, with
# `paired_difference(right_new, right_old, groups=reviewers)`. `paired_sample_size` counts
# independent cases, so with groups you will usually need more than it says.
#
# **Many new models are many tests.** If you try ten cheap models on one test set and ship whichever
# passes, then you have had ten chances of a type I error. Choose the model on other data, or apply
# Bonferroni's correction from lesson 06, with `confidence_level=1 - 0.05 / 10`.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - "Not significantly worse" does not show "no worse". With few labels, a bad model passes that rule.
# - Choose a margin $m$ from your costs. Accept the new model only if the 95% interval for the paired
#   difference lies wholly above $-m$. A model that loses $m$ or more then passes about 2.5% of the
#   time at most.
# - That promise needs independent cases from the population of use, with correct labels, which
#   played no part in training or choosing the model. Fix the margin, the measure and $n$
#   beforehand, and test one new model once.
# - Wald's interval fails when disagreements are few. Use Tango's, which is approximate but far safer.
# - If $\delta > -m$, the labels needed grow with the disagreement, and as $1/(\delta + m)^2$. The
#   planned power holds only if your guesses of ψ and δ are right. For recall, $n$ counts positive
#   cases.
# - When power is low, a significant difference is likely to be exaggerated.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. The margin is one point, and the interval for new − old is [−3, +2] points. What do you conclude?
# 2. With the same margin, the interval is [−0.7, −0.2] points. What do you conclude?
# 3. Two models agree on all of 100 test cases. Is the new one within a point of the old one?
# 4. A plan asks for 3,000 labels. Your manager then halves the margin. How many do you need, if the
#    models are equally good?
# 5. A study of 300 cases reports a significant gain of four points. What do you expect on new data?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. The study is undecided. The new model may lose three points, so the old model stays.
# 2. The new model is non-inferior. Its drop is real, but smaller than the drop that you agreed to
#    accept.
# 3. We cannot tell. Tango's interval reaches 3.7 points to each side of 0. Even with no
#    disagreement, it takes 381 cases to show non-inferiority with a margin of one point.
# 4. About four times as many, or 12,000.
# 5. Probably a smaller gain. So small a study has little power for modest gains, and calls one
#    significant only when luck has inflated it.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Altman and Bland (1995), *Absence of evidence is not evidence of absence*: one page on the mistake
#   with which this lesson began.
# - Tango (1998), *Equivalence test and confidence interval for the difference in proportions for the
#   paired-sample design*: the interval. Nam (1997) gives the sample size.
# - Gelman and Carlin (2014), *Beyond power calculations*: the exaggeration ratio.
# - Card and others (2020), *With little power comes great responsibility*: many test sets for language
#   tasks are too small for the gains that are claimed on them.
#
# The [bibliography](../docs/bibliography.md) has the full entries.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Next
#
# A margin of one point took thousands of labels. It is tempting to let a language model supply them,
# at almost no cost. But that model makes mistakes too, and our intervals assumed that every label
# is right. [Lesson 21](21_who_checks_the_judge.ipynb) asks: **who checks the judge?**
