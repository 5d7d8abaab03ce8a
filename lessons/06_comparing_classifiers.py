# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   short_name: Comparing classifiers
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 06 · Is mine better than yours?
#
# Two classifiers seldom get quite the same result on a test set, so one of them wins. This lesson
# asks whether the winner would win again on new data.
#
# **You will learn to**
#
# - compare two classifiers on one test set, case by case, with McNemar's test;
# - read a p-value, and know what it does not say;
# - allow for having tried many models;
# - find the mistake behind a result that is too good to believe.
#
# **You need** lessons [03](03_confidence_intervals.ipynb) to [05](05_bootstrap.ipynb).
# **Time:** 60 minutes, and 55 more for "Going further".
# New terms are in the [glossary](../docs/glossary.md).
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats
from sklearn.linear_model import LogisticRegression
from statsmodels.stats.proportion import proportion_confint

from helpers import auc_interval, compare_auc, corrected_t_test, five_by_two_t_test, load_mnist
from helpers.examples.zero_detector import coarse_pixels, zero_detector_scores
from helpers.exercises import check
from helpers.explorers.useless_models import useless_models_explorer
from helpers.plots import use_style

# %% slideshow={"slide_type": "skip"}
from helpers.plots.comparisons import (
    plot_coin_tosses,
    plot_error_intervals,
    plot_false_alarms,
    plot_p_value_bars,
)

use_style()
mnist = load_mnist()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Two detectors, one test set
#
# Our zero detector, **A**, learnt from 10,000 images. A colleague says that labels are expensive,
# and that her detector **B** does as well with 650. We give both the same 10,000 test images.


# %%
def rival_scores(images: int, C: float = 1) -> np.ndarray:
    model = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-8)
    model.fit(coarse_pixels(mnist.train_images[:images]), mnist.train_labels[:images] == 0)
    return model.decision_function(test_pixels)


test_pixels, labels = coarse_pixels(mnist.test_images), mnist.test_labels == 0
scores_a, scores_b = zero_detector_scores(mnist).scores, rival_scores(650)
right_a, right_b = (scores_a >= 0) == labels, (scores_b >= 0) == labels
print(f"A makes {np.sum(~right_a)} errors, and B makes {np.sum(~right_b)}")

# %% alt="The 95% intervals for the errors of A and B. B's lies further right, but the two overlap." slideshow={"slide_type": "slide"}
intervals = {
    "A": proportion_confint(np.sum(~right_a), 10_000, method="wilson"),
    "B": proportion_confint(np.sum(~right_b), 10_000, method="wilson"),
}
plot_error_intervals(intervals, ax=plt.subplots(figsize=(8, 2))[1])
plt.show()

# %% [markdown]
# "The intervals overlap," she says, "so the difference may be luck." But each interval is wide
# because a test set may happen to be easy or hard, and *both detectors got the same test set*. A
# hard one raises both errors, so that luck largely cancels in their difference. A **paired**
# comparison makes use of this, by comparing the detectors case by case.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## McNemar's test
#
# On each image, A is right or wrong, and so is B. That makes four combinations, and we count the
# images of each in a table of four cells.

# %%
table = pd.crosstab(right_a, right_b, rownames=["A is right"], colnames=["B is right"])
only_a, only_b = np.sum(right_a & ~right_b), np.sum(right_b & ~right_a)
table

# %% [markdown]
# An image on which both are right, or both wrong, does not tell us which detector is better. All
# the evidence is in the 97 **disagreements** (also called *discordant pairs*). A wins 63 of them,
# and B wins 34.

# %% [markdown] slideshow={"slide_type": "slide"}
# Suppose that the two true errors are equal. This is the **null hypothesis**: the explanation that
# we try to rule out. Then "only A is right" and "only B is right" are equally likely, so with
# independent images each disagreement is a toss of a fair coin. How often do 97 tosses split at
# least as unevenly as 63 to 34, either way round?

# %% alt="The binomial distribution of 97 fair tosses, centred near 48. The 63 wins that we saw lie far out in the right tail."
plot_coin_tosses(only_a, only_b)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# The chance of so uneven a split is the **p-value**: the chance of a result at least as extreme as
# ours, *if the null hypothesis is true*. The tosses are that uneven when either detector wins 34 or
# fewer, as B did. So p is the chance that A wins so few, plus the equal chance that B does. This is
# **McNemar's test**.


# %%
def mcnemar_p(only_a: int, only_b: int) -> float:
    one_tail = stats.binom.cdf(min(only_a, only_b), only_a + only_b, 0.5)
    return min(1.0, 2 * one_tail)  # with equal counts, the two tails overlap


print(f"p = {mcnemar_p(only_a, only_b):.4f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# Before we see the data, we choose a **significance level**, usually 0.05. A result is
# **significant** if p is at or below that level. When there is no real difference, this rule claims
# a difference at most 5% of the time. Such a false claim is the test's false alarm, or **type I
# error**.
#
# Our p is about 0.004, so we conclude that A is better, although the intervals overlap.

# %% [markdown]
# <!-- deck: new slide -->
#
# statsmodels has the test. Its function takes the whole table of four cells.

# %%
from statsmodels.stats.contingency_tables import mcnemar

print(f"A against B:      p = {mcnemar(table, exact=True).pvalue:.4f}")
print(f"A against itself: p = {mcnemar([[99, 0], [0, 9901]], exact=True).pvalue:.4f}")

# %% [markdown]
# Two models that never disagree give no evidence of a difference, so p is 1. Keep `exact=True`.
# Without it, statsmodels 0.15 uses an approximation that reports p = 0 for a model against itself.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 1: from decisions to a p-value
#
# `labels` holds the true classes, and `a` and `b` hold the two models' decisions, all as 0 or 1.
# Return McNemar's exact p-value. Write the calculation yourself, without calling `mcnemar_p`.


# %% tags=["exercise"]
def paired_p_value(labels: np.ndarray, a: np.ndarray, b: np.ndarray) -> float:
    return ...


check("paired_p_value", paired_p_value)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Only A is right where `(a == labels) & (b != labels)`. What do you return if they never disagree?
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def paired_p_value(labels: np.ndarray, a: np.ndarray, b: np.ndarray) -> float:
#     only_a = np.sum((a == labels) & (b != labels))
#     only_b = np.sum((b == labels) & (a != labels))
#     return min(1.0, 2 * stats.binom.cdf(min(only_a, only_b), only_a + only_b, 0.5))
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What a p-value does not say
#
# **A p-value is not the chance that the two errors are equal.** We *assumed* that they are equal in
# order to compute it.
#
# **A p-value does not say how much better A is.** For that, give a confidence interval for the
# difference. Give each image a number: 1 if only B is wrong, −1 if only A is wrong, and 0
# otherwise. The mean of these numbers is B's error minus A's. Bootstrapping them keeps each image's
# two results together.

# %% slideshow={"slide_type": "slide"}
extra_errors = right_a.astype(int) - right_b
result = stats.bootstrap(
    (extra_errors,), np.mean, n_resamples=1000, method="percentile", batch=100, rng=0
)
low, high = result.confidence_interval
print(f"B's error is higher by {extra_errors.mean():.2%}, 95% interval [{low:.2%}, {high:.2%}]")

# %% [markdown]
# That is between about one and five more errors in 1,000 images. Whether avoiding them is worth
# labelling fifteen times as many images is a question of cost, which no test can answer.

# %% [markdown] slideshow={"slide_type": "slide"}
# Intervals and tests are closely linked. An interval at a **confidence level** of 0.95 aims to miss
# the truth 5% of the time. If the true difference is 0, then to miss the truth is to leave out 0.
# So "call the difference real if its interval leaves out 0" is a test, with a significance level of
# 1 − 0.95 = 0.05.
#
# Our interval leaves out 0, and so agrees with McNemar's test. But the two are computed
# differently, so they do not always agree. Always use the interval *for the difference*, and not
# the overlap of two separate intervals.
#
# An interval for the difference can also show that a cheaper model is *good enough*. Choose
# beforehand a *margin*, the most extra error that you would accept. Then check that the whole
# interval for the extra error lies below that margin. This is a **non-inferiority test**.
# [Lesson 20](20_good_enough.ipynb) teaches it, and
# [the report on two models](../docs/report.md#two-models) makes the test on your own scores.

# %% [markdown] slideshow={"slide_type": "slide"}
# **A large p does not show that the two errors are equal.** A test can miss a real difference,
# which is a **type II error**. The chance that the test finds the difference is its **power**.
#
# We can measure power by simulation. Treat our 10,000 images as the population, so that A is truly
# better. In each trial, draw a test set of $n$ images from that population, and apply McNemar's
# test. To count type I errors too, we also draw from a population in which the two errors are
# equal.


# %% deck="output" slideshow={"slide_type": "slide"}
def significant(d: np.ndarray) -> bool:
    return mcnemar_p(np.sum(d == 1), np.sum(d == -1)) <= 0.05


equal = np.append(extra_errors, -extra_errors)  # each image twice, once with A and B swapped
rng, power, type_i = np.random.default_rng(0), {}, {}
for n in (500, 2000, 10_000):
    power[n] = np.mean([significant(rng.choice(extra_errors, n)) for _ in range(500)])
    type_i[n] = np.mean([significant(rng.choice(equal, n)) for _ in range(500)])
    print(f"n = {n:>6,}: power {power[n]:.0%}, type I errors {type_i[n]:.0%}")

# %% [markdown]
# As promised, type I errors stay within 5%. But with 2,000 images the test misses a real difference
# most of the time. So "not significant" means only "we cannot tell".

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Many tests on one data set
#
# Where there is nothing to find, a correct test still makes a type I error up to one time in
# twenty. So if you test enough ideas on the same data, one of them will look true.
# [Sebag and Barbot](../docs/sources.md) warn of this problem of **multiple comparisons**.
#
# Let us hold a contest between $M$ useless models. Each model tosses a coin for each of $n$ test
# cases, so its true accuracy is 50%. We test each model against guessing: its p-value is the chance
# that a coin scores at least as well. This test is *one-sided* (it counts one tail), since only a
# high accuracy would impress us. Then we announce the winner.
#
# **Predict.** With 100 models and 100 test cases, what accuracy will the winner have? How many
# models will be "significant" at 0.05? And what accuracy will the winner have on new cases?

# %% slideshow={"slide_type": "slide"} states=[{"models": 1}, {"models": 1000}, {"models": 1000, "n": 20}, {"models": 1000, "n": 1000}, {}, {"contest": 9}, {"contest": 16}]
useless_models_explorer()

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - Each dot is a model, and the staircase is the best accuracy so far. The best of 100 models
#   usually gets about 62% right, with a p-value that would look fine in a report. On 10,000 new
#   cases it falls back to about 50%. This is the **winner's curse**: the winner was chosen for its
#   luck, and luck does not repeat. Draw other contests with the slider: the winner changes, and
#   always falls back.
# - About one model in twenty reaches the dotted line, the cut-off for p ≤ 0.05. So more models give
#   more "significant" results.
# - At $n = 20$, the best of 1,000 models scores about 85%. A larger test set brings the winner
#   nearer to 50%, but its p-value stays about as small.
# - The dashed line rises with $M$, and is seldom reached. We shall explain that line shortly.
#
# Every setting, feature set and random seed that you try on the test set counts as one of the $M$
# models, whether or not you report it.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2: a lucky winner
#
# There are `models` independent models, and each tosses a coin for each of `n` cases. Return the
# chance that at least one model is correct on `right` or more of the cases.


# %% tags=["exercise"]
def chance_of_a_lucky_winner(right: int, n: int, models: int) -> float:
    return ...


check("chance_of_a_lucky_winner", chance_of_a_lucky_winner)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# First find the chance that *all* the models fall short. A model falls short if it is correct on
# `right - 1` cases or fewer.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def chance_of_a_lucky_winner(right: int, n: int, models: int) -> float:
#     return 1 - stats.binom.cdf(right - 1, n, 0.5) ** models
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Bonferroni's correction
#
# Give each of the $M$ tests the stricter significance level $0.05 / M$. The chance that *at least
# one* test makes a type I error is at most the sum of their separate chances, whether or not the
# tests are independent. That sum is at most $M × 0.05 / M = 0.05$. This is **Bonferroni's
# correction**, the explorer's dashed line. It makes a type I error rare, not impossible: set the
# explorer to contest 9, with $M$ and $n$ back at 100, and a useless model reaches that line.
#
# Since $p \le 0.05 / M$ means the same as $Mp \le 0.05$, we can instead multiply each p-value by
# $M$, and compare the result with 0.05. Capped at 1, that result is the **adjusted p-value**. The
# first winner that the explorer showed had $p = 0.006$, which is adjusted to 0.6.
#
# The correction costs power, because a real difference must pass the stricter test too. Nor does it
# remove the optimistic bias from the winner's *accuracy*. For that, use a fresh test set.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# On 1,000 test cases a baseline makes 30 errors, and your model makes 22. On 21 cases both are wrong.
#
# 1. Fill in the four cells, and find McNemar's p-value. Is it significant at 0.05?
# 2. Yours was the best of five models that you tried on these cases. Is it still significant?

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# 1. Both are wrong on 21 cases, only the baseline is wrong on 9, only yours on 1, and neither
#    on 969. There are $2^{10} = 1024$ ways to share out ten disagreements, all equally likely
#    under the null hypothesis. In 1 of these ways the baseline wins no disagreement, and in
#    10 ways it wins exactly one. That makes 11. Doubling for the other tail,
#    $p = 2 × 11/1024 ≈ 0.021$. That is significant.
# 2. No. The adjusted p-value is $5 × 22/1024 ≈ 0.11$. The data are the same, but a good result is
#    less surprising when it is the best of five.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Ten challengers
#
# Your colleague tunes B. She tries ten values of scikit-learn's setting `C`, which controls how
# large the weights may grow, and counts each model's errors on the test images.

# %%
settings = [0.1, 0.2, 0.5, 2, 5, 10, 20, 50, 100, 200]  # B itself has C = 1
tuned = np.array([rival_scores(650, C) >= 0 for C in settings])
print("errors of B:", np.sum(~right_b))
print("errors of the ten:", np.sum(tuned != labels, axis=1))

# %% [markdown]
# She wants to announce that tuning helped. May she?
#
# <!-- deck only: Exercise 3, in the notebook, asks you to judge her contest. -->
#
# <!-- deck: new slide -->
#
# <!-- deck only:
# She may not announce that tuning helped. Against B, McNemar's test gives her best setting
# $p \approx 0.04$. But she tried ten settings, so the adjusted p-value is about 0.4.
#
# Tuning may well have helped: Bonferroni's correction is stricter than it need be for models as
# alike as these. If she had chosen the setting on a validation set, she would have made only one
# test on the test set, and needed no adjustment.
# -->

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 3 (real work): judge a contest
#
# `champion` holds the current model's decisions, and each row of `challengers` holds another
# model's. Like `labels`, they are 0 or 1. Pick the challenger with the fewest errors (there is no
# tie). Test that challenger against the champion with McNemar's test. Then adjust the p-value for
# the number of challengers, with Bonferroni's correction.
#
# Return the adjusted p-value, and whether to replace the champion: `True` only if that challenger
# makes fewer errors *and* the adjusted p-value is at or below `significance`. Then try your
# function on `labels, scores_b >= 0, tuned, 0.05`.


# %% tags=["exercise"]
def judge_contest(
    labels: np.ndarray, champion: np.ndarray, challengers: np.ndarray, significance: float
) -> tuple[float, bool]:
    return ...


check("judge_contest", judge_contest)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `np.sum(challengers != labels, axis=1)` counts each row's errors. You may call `mcnemar_p`. A small
# p-value says that two models differ, and not which is better.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def judge_contest(
#     labels: np.ndarray, champion: np.ndarray, challengers: np.ndarray, significance: float
# ) -> tuple[float, bool]:
#     best = challengers[np.argmin(np.sum(challengers != labels, axis=1))]
#     wins = np.sum((best == labels) & (champion != labels))
#     losses = np.sum((best != labels) & (champion == labels))
#     p = 2 * stats.binom.cdf(min(wins, losses), wins + losses, 0.5)
#     adjusted = min(1.0, len(challengers) * p)
#     return adjusted, wins > losses and adjusted <= significance
# ```
#
# Her best setting has $p ≈ 0.04$, but an adjusted p-value of about 0.4, so she may not announce an
# improvement. Tuning may well have helped: Bonferroni's correction is stricter than it need be for
# models as alike as these. If she had chosen the setting on a validation set, she would have made
# only one test on the test set, and needed no adjustment.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Too good to believe
#
# Your colleague has one more try. She exports 3,000 images to a table, reads it back, and
# cross-validates a decision tree: a learner that asks a few yes-or-no questions about single columns.

# %% slideshow={"slide_type": "skip"}
# Her export. Read it after you have made your guess below.
order = np.argsort(mnist.train_labels[:3000], kind="stable")
her_table = (
    pd.DataFrame(coarse_pixels(mnist.train_images[order])).add_prefix("pixel ").reset_index()
)
her_labels = mnist.train_labels[order] == 0

# %%
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

tree = DecisionTreeClassifier(max_depth=6, random_state=0)
folds = StratifiedKFold(3, shuffle=True, random_state=0)
her_errors = np.sum(cross_val_predict(tree, her_table, her_labels, cv=folds) != her_labels)
print(f"errors in {len(her_table):,} images: {her_errors}")

# %% [markdown]
# Our detector errs about once in 100 images. Hers is at least ten times better, which is far more
# than luck could explain. Do you believe her result? What would you check first?

# %% [markdown] slideshow={"slide_type": "slide"}
# Ask the tree which columns it uses.

# %%
importance = pd.Series(tree.fit(her_table, her_labels).feature_importances_, her_table.columns)
print("columns used:", importance.index[importance > 0].tolist())
pixels_only = her_table.drop(columns="index")
decisions = cross_val_predict(tree, pixels_only, her_labels, cv=folds)
errors_without_leak = np.sum(decisions != her_labels)
print(f"error without that column: {errors_without_leak / 3000:.0%}")

# %% [markdown]
# The tree never looks at a pixel. The export sorted the images by digit and added the row number as
# a column, so a low row number means a zero. Without this leak, the tree is worse than our
# detector.
#
# A significance test guards against *luck*, but not against a *mistake*, which can give a tiny
# p-value. When a result surprises you, look for a feature that gives the label away, for test rows
# among the training rows, and for a test set that was used to choose the model.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A checklist for Part I
#
# Sebag and Barbot close with a checklist. Ask these questions of any result, starting with your own.
#
# | ask | lesson |
# | --- | --- |
# | Does the measure reflect what each error costs? | [01](01_confusion_matrices.ipynb), [02](02_roc_and_auc.ipynb) |
# | Does it allow for a rare class? | [01](01_confusion_matrices.ipynb), [02](02_roc_and_auc.ipynb) |
# | Are the rows independent, or split by group? | [04](04_cross_validation.ipynb) |
# | Is there a confidence interval? | [03](03_confidence_intervals.ipynb), [05](05_bootstrap.ipynb) |
# | Does it beat a simple baseline, in a paired test? | [01](01_confusion_matrices.ipynb), 06 |
# | Was the final test set kept out of every choice? How many things were tried? | [04](04_cross_validation.ipynb), 06 |
# | Does it look too good? Then do not believe it yet. | 06 |

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# Three topics, which can be read in any order:
#
# - comparing two AUCs;
# - comparing two learners by cross-validation;
# - two corrections that cost less power than Bonferroni's.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Comparing AUCs: DeLong's paired test
#
# Your colleague comes back with a third detector, **C** (no relation to the setting `C`). It is
# made like B, but from 1,000 images.

# %% deck="output"
scores_c = rival_scores(1000)
right_c = (scores_c >= 0) == labels
p_of_errors = mcnemar_p(np.sum(right_a & ~right_c), np.sum(right_c & ~right_a))
print(f"C makes {np.sum(~right_c)} errors. Against A, p = {p_of_errors:.2f}")

# %% [markdown]
# At this threshold we cannot tell A and C apart. Do they *rank* the images equally well? Recall the
# *placements* of [lesson 03](03_confidence_intervals.ipynb). A positive's placement is the share of
# negatives that it outscores, and a negative's is the share of positives that outscore it. The AUC
# is the mean placement in either class, and its variance comes from the placements' variances.
#
# To pair the comparison, take each case's placement under A minus its placement under C. The mean
# of these differences, in either class, is the difference in AUC. To estimate the variance of that
# mean, divide the differences' variance in each class by the size of the class, and add the two
# results.


# %% slideshow={"slide_type": "slide"}
def placements(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    positives, negatives = scores[labels, None], scores[~labels]
    wins = (positives > negatives) + 0.5 * (positives == negatives)
    return wins.mean(axis=1), wins.mean(axis=0)


of_a, of_c = placements(scores_a), placements(scores_c)
gaps = of_a[0] - of_c[0], of_a[1] - of_c[1]  # of the positives, and of the negatives
paired_se = np.sqrt(sum(gap.var(ddof=1) / len(gap) for gap in gaps))
z = gaps[0].mean() / paired_se
print(f"z = {z:.2f}, p = {2 * stats.norm.sf(abs(z)):.4f}")

# %% [markdown]
# $z$ is the difference in AUC, counted in standard errors. Under the null hypothesis, and with
# many cases of each class, it is close to a standard Gaussian, whose two tails give the p-value.

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# `compare_auc` makes DeLong's test by sorting, which is faster than comparing every pair. For
# contrast, we also ignore the pairing, and add the two AUCs' variances as if they came from separate
# test sets.

# %%
paired = compare_auc(labels, scores_a, scores_c)
unpaired_se = np.sqrt(sum(auc_interval(labels, s).variance for s in (scores_a, scores_c)))
unpaired_p = 2 * stats.norm.sf(abs(paired.difference) / unpaired_se)
print(f"paired:   standard error {np.sqrt(paired.variance):.5f}, p = {paired.pvalue:.4f}")
print(f"unpaired: standard error {unpaired_se:.5f}, p = {unpaired_p:.4f}")

# %% [markdown]
# The paired test finds that A ranks better, and the unpaired one misses the difference. McNemar's
# test and DeLong's do not contradict each other: the first asks about one threshold, and the second
# about the whole ranking. Choose your question before you see the answers.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Comparing learners
#
# So far we have compared two *trained models*. To ask which *learner* (method of training) is
# better, we must vary the training rows too. So we cross-validate both learners on the same splits.
# Ours are logistic regression and a vote of the five nearest neighbours, on 569 breast tumours.

# %%
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import RepeatedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

tumours = load_breast_cancer(return_X_y=True)
logistic = make_pipeline(StandardScaler(), LogisticRegression(solver="newton-cholesky", tol=1e-8))
neighbours = make_pipeline(StandardScaler(), KNeighborsClassifier())

# %% [markdown] slideshow={"slide_type": "slide"}
# On each split we take one learner's accuracy minus the other's. Five folds, repeated ten times,
# give $J = 50$ differences. Call their mean $\bar d$, and their sample variance $v$. If the
# differences were independent, the standard error of $\bar d$ would be $\sqrt{v/J}$. The textbook
# paired **t test** assumes that they are, and computes $t = \bar d / \sqrt{v/J}$.
#
# Its p-value comes from Student's t distribution, a bell curve whose tails are heavier than the
# Gaussian's because $v$ is only an estimate. The distribution has one parameter, the **degrees of
# freedom**, which here is $J - 1$. The larger that number, the closer the curve is to the Gaussian.


# %% deck="output" slideshow={"slide_type": "slide"}
def accuracy_differences(splits: RepeatedKFold) -> np.ndarray:
    first, second = (
        cross_val_score(model, *tumours, cv=splits) for model in (logistic, neighbours)
    )
    return first - second


fifty_splits = RepeatedKFold(n_splits=5, n_repeats=10, random_state=0)
d = accuracy_differences(fifty_splits)
naive = stats.ttest_1samp(d, 0)
print(f"logistic is ahead by {d.mean():.1%}: t = {naive.statistic:.2f}, p = {naive.pvalue:.0e}")

# %% [markdown] slideshow={"slide_type": "slide"}
# That looks decisive. But the 50 splits are not independent, because they share rows. So
# $\sqrt{v/J}$ is too small. [Lesson 04](04_cross_validation.ipynb) allowed for this by adding
# $n_\text{test} / n_\text{train}$ to $1/J$, where $n_\text{test}$ and $n_\text{train}$ count the
# test and training rows of one split. That gives the **corrected resampled t test**:
#
# $$t = \frac{\bar d}{\sqrt{\left(\frac{1}{J} + \frac{n_\text{test}}{n_\text{train}}\right)
# v}}, \qquad \text{with } J - 1 \text{ degrees of freedom.}$$

# %%
t = d.mean() / np.sqrt((1 / 50 + 1 / 4) * d.var(ddof=1))
print(f"by hand: t = {t:.2f}, p = {2 * stats.t.sf(abs(t), df=49):.3f}")
print("helper: ", corrected_t_test(d, n_train=4, n_test=1))  # only their ratio matters

# %% [markdown]
# With the same 50 numbers, the difference is no longer significant. The added term is only a rough
# allowance for the shared rows, so we shall check it by simulation.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The 5×2cv test
#
# Dietterich's **5×2cv test** deals with the shared rows in another way. Split the rows into two
# halves. Train both learners on the first half, and test them on the second. Then swap the halves.
# Repeat all this five times, with a new random split each time.
#
# Repeat $i$ gives two differences in accuracy, $d_{i1}$ and $d_{i2}$, whose training sets share no
# row. Under the null hypothesis each difference has mean 0. Each also has some unknown variance
# $\sigma^2$.
#
# The plan is to divide one difference by an estimate of its standard deviation $\sigma$. We build
# that estimate in three steps.

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck only: To estimate $\sigma$ from each repeat's two differences in accuracy: -->
#
# 1. Treat $d_{i1}$ and $d_{i2}$ as independent, and subtract one from the other. Their expected
#    values are equal, so $d_{i1} - d_{i2}$ has mean 0. This holds even if one learner really is
#    better, since its lead is in both terms and cancels. The variances of independent terms add,
#    even when we subtract the terms, so $d_{i1} - d_{i2}$ has variance
#    $\sigma^2 + \sigma^2 = 2\sigma^2$.
# 2. When a quantity has mean 0, its variance is the expected value of its square. So
#    $(d_{i1} - d_{i2})^2$ has expected value $2\sigma^2$, and $\frac12 (d_{i1} - d_{i2})^2$ is an
#    estimate of $\sigma^2$.
# 3. One such estimate is very noisy. So we average the five of them, and take the square root:
#
# $$\hat\sigma = \sqrt{\frac15 \sum_{i=1}^{5} \frac12 (d_{i1} - d_{i2})^2}.$$

# %% [markdown] slideshow={"slide_type": "slide"}
# The test statistic is the very first difference, divided by this estimate of $\sigma$:
#
# $$t = \frac{d_{11}}{\hat\sigma}.$$
#
# Why use only one difference in the numerator? Because $\sigma$ is the standard deviation of *one*
# difference. The mean of all ten would vary less, but its standard deviation depends on
# correlations that we do not know.
#
# For the p-value, take six independent Gaussians with mean 0 and equal variance. Divide the first
# by the root of the mean square of the other five. By definition, the result has Student's t
# distribution with 5 degrees of freedom. Our $t$ has that form: the first is $d_{11}$, and the
# others are the five $(d_{i1} - d_{i2}) / \sqrt{2}$.
#
# But our six values come from the same rows, so they are not truly independent. Nor are they
# exactly Gaussian. So this test, too, is an approximation.

# %% [markdown] slideshow={"slide_type": "slide"}
# Here is the 5×2cv test on the tumours, with four different seeds for the random splits.

# %%
by_seed = {}
for seed in range(4):
    ten_splits = RepeatedKFold(n_splits=2, n_repeats=5, random_state=seed)
    by_seed[seed] = five_by_two_t_test(accuracy_differences(ten_splits).reshape(5, 2))
    print(f"seed {seed}: {by_seed[seed]}")

# %% [markdown]
# The conclusion changes with the seed, because the numerator comes from a single split, and the
# denominator from only five repeats. So choose the seed before you see any result.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 4: the 5×2cv statistic
#
# `d` has a row for each of the five repeats, and a column for each of a repeat's two differences.
# Return $t$. Its numerator really is the very first difference alone.


# %% tags=["exercise"]
def five_by_two_statistic(d: np.ndarray) -> float:
    return ...


check("five_by_two_statistic", five_by_two_statistic)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Start from `d[:, 0] - d[:, 1]`. Square these five values, halve them, and take the mean.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def five_by_two_statistic(d: np.ndarray) -> float:
#     return d[0, 0] / np.sqrt(np.mean((d[:, 0] - d[:, 1]) ** 2 / 2))
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Testing the tests
#
# Which test should we believe? We simulate data for which the null hypothesis is true. There are
# two equally useful features. One learner sees only the first feature, and the other sees only the
# second. Each puts its threshold midway between the class means. So the learners are equally good,
# and any "significant" difference between them is a type I error.


# %% deck="skip"
def null_differences(X: np.ndarray, y: np.ndarray, splits: list) -> np.ndarray:
    differences = []
    for train, test in splits:
        midway = (X[train][y[train]].mean(axis=0) + X[train][~y[train]].mean(axis=0)) / 2
        first, second = np.mean((X[test] >= midway) == y[test, None], axis=0)
        differences.append(first - second)
    return np.array(differences)


# %% [markdown] slideshow={"slide_type": "slide"}
# We apply all three tests to 300 simulated data sets, of 100 rows each.

# %% deck="skip"
fifty, ten = list(fifty_splits.split(range(100))), list(ten_splits.split(range(100)))
rng, found = np.random.default_rng(0), []
for _ in range(300):
    y = rng.random(100) < 0.5
    X = rng.normal(size=(100, 2)) + y[:, None]
    many, few = null_differences(X, y, fifty), null_differences(X, y, ten).reshape(5, 2)
    tests = (
        stats.ttest_1samp(many, 0),
        corrected_t_test(many, n_train=4, n_test=1),
        five_by_two_t_test(few),
    )
    found.append([test.pvalue for test in tests])
null_p = pd.DataFrame(found, columns=["textbook t", "corrected t", "5×2cv"])

# %% alt="Three bars of type I error rates. The textbook t test makes such an error on about half of the data sets. The corrected t and 5x2cv tests stay below the promised 5%." slideshow={"slide_type": "slide"}
plot_false_alarms(null_p, level=0.05, ax=plt.subplots(figsize=(8, 2.6))[1])
plt.show()

# %% [markdown]
# The textbook test "finds" a difference about half the time, and more repeats would make that
# worse, by shrinking $\sqrt{v/J}$ with no new data. The other two keep their promise in this
# simulation, though they may not on all data. Prefer the corrected t test if you have time to train
# 50 models for each learner. The 5×2cv test needs only ten models, but it trains on half the rows,
# and depends heavily on one split.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Holm and Benjamini-Hochberg
#
# These two methods have more power than Bonferroni's correction. Sort the $M$ p-values, smallest
# first. Each method sets a cut-off, or *critical value*, for the $i$-th smallest, and a p-value
# **passes** if it is at or below its cut-off. The results that a method calls significant are its
# **discoveries**. At a significance level of 0.05:
#
# | method | $i$-th cut-off | discoveries |
# | --- | --- | --- |
# | **Bonferroni** | $0.05 / M$ | all that pass |
# | **Holm** | $0.05 / (M - i + 1)$ | all before the *first* that fails |
# | **Benjamini-Hochberg** | $0.05 × i/M$ | all up to and including the *last* that passes |

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# A discovery is *false* if its null hypothesis is true. Bonferroni's correction promises that the
# chance of *any* false discovery, the **family-wise error rate**, is at most 0.05.
#
# Holm's method keeps the same promise. Its cut-off for the smallest p-value is $0.05 / M$, like
# Bonferroni's. If that p-value passes, only $M - 1$ tests remain, so the next cut-off is
# $0.05 / (M - 1)$, and so on.
#
# The Benjamini-Hochberg method promises less. In one contest, some share of the discoveries are
# false (call the share 0 if there are no discoveries). The *expected* value of that share, over
# many contests, is the **false discovery rate**. The method keeps this rate at or below 0.05. In
# your one contest, the share may be far higher.

# %% [markdown] slideshow={"slide_type": "slide"}
# Here is a contest of 50 models on 200 cases. This time 15 have some skill, with a true accuracy of
# 60%. In the figure, each line shows one method's cut-offs.

# %% alt="Fifty sorted p-values on a log scale, with four lines of cut-offs. Bonferroni's and Holm's are lowest, Benjamini-Hochberg's rises with the rank, and the uncorrected cut-off is highest."
skilled = np.arange(50) < 15
right = np.random.default_rng(0).binomial(200, np.where(skilled, 0.6, 0.5), size=(1000, 50))
contests = stats.binom.sf(right - 1, 200, 0.5)  # 1,000 contests; we draw the first
plot_p_value_bars(contests[0], skilled, level=0.05)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# Instead of lowering the cut-offs, software usually raises the p-values, as we did when we
# multiplied them by $M$. For any method, a test's adjusted p-value is the smallest significance
# level at which that test would be a discovery. Compare the adjusted p-value with 0.05 as usual.


# %%
def adjust(p: np.ndarray, method: str) -> np.ndarray:
    if not np.all((p >= 0) & (p <= 1)):
        raise ValueError("A p-value is NaN, or outside 0 to 1. Mend the test that gave it.")
    M, i, ranked = len(p), np.arange(1, len(p) + 1), np.sort(p)
    adjusted = {
        "bonferroni": ranked * M,
        "holm": np.maximum.accumulate(ranked * (M - i + 1)),  # a failure blocks all later ones
        "fdr_bh": np.minimum.accumulate((ranked * M / i)[::-1])[::-1],  # a pass admits all before
    }[method]
    return np.minimum(1, adjusted)[np.searchsorted(ranked, p)]  # back in the order given


# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# statsmodels' `multipletests` knows the methods by the same names, and agrees with us.

# %%
from statsmodels.stats.multitest import multipletests

p, methods = np.array([0.001, 0.012, 0.02, 0.035, 0.3]), ("bonferroni", "holm", "fdr_bh")
for method in methods:
    agrees = np.allclose(adjust(p, method), multipletests(p, method=method)[1])
    print(f"{method:>10}: {adjust(p, method).round(3)}   same as statsmodels: {agrees}")

# %% [markdown]
# Of these five tests, Bonferroni calls one significant, Holm two and Benjamini-Hochberg four. Check
# your p-values for NaN before you call `multipletests`. It gives no warning, and with `fdr_bh` one
# NaN turns every result into NaN.

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# Do the methods keep their promises? We know which models have skill, so we can count the false
# discoveries in all 1,000 contests.

# %% deck="skip"
summary = {}
for method in ("none", *methods):
    accepted = np.array([p if method == "none" else adjust(p, method) for p in contests]) <= 0.05
    false = accepted[:, ~skilled].sum(axis=1)
    false_share = false / np.maximum(1, accepted.sum(axis=1))
    summary[method] = {
        "any false discovery": np.mean(false > 0),
        "mean false share": false_share.mean(),
        "worst false share": false_share.max(),
        "skilled models found": accepted[:, skilled].mean(),
    }

# %% deck="output" slideshow={"slide_type": "slide"}
pd.DataFrame(summary).T.round(3)

# %% [markdown]
# - With no correction, most contests hold a false discovery.
# - Bonferroni and Holm keep the chance of any false discovery below 5%, at the cost of missing most
#   of the skilled models. Holm finds all that Bonferroni does, and sometimes more. Use Holm's
#   method when every claim must be right.
# - Benjamini-Hochberg finds many more, and keeps the *mean* false share below 5%. Yet in its worst
#   contest the share is several times that. Use this method to draw up a short list of models to
#   test again. Its promise holds for independent tests, and for some kinds of test whose p-values
#   tend to rise and fall together. The other two methods need no such condition.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 5: Holm, step by step
#
# Return the number of Holm's discoveries. Go through the p-values from the smallest up, with the
# cut-offs $\text{level} / (M - i + 1)$, where `level` is the significance level. A p-value at or
# below its cut-off passes.


# %% tags=["exercise"]
def count_holm_discoveries(p: np.ndarray, level: float) -> int:
    return ...


check("count_holm_discoveries", count_holm_discoveries)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `enumerate(np.sort(p))` counts from 0, so its count is the number of p-values that have passed so
# far. Return that count as soon as a p-value is above its cut-off.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def count_holm_discoveries(p: np.ndarray, level: float) -> int:
#     for passed, value in enumerate(np.sort(p)):
#         if value > level / (len(p) - passed):
#             return passed
#     return len(p)
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Compare two models case by case. Overlapping intervals do not show that the models are alike.
# - McNemar's test treats their disagreements as tosses of a fair coin. It needs independent cases.
# - A p-value is the chance of a result at least as extreme as yours, *if* there is no real
#   difference. A result is significant if p is at or below the significance level, chosen
#   beforehand.
# - A small p does not say that the difference is large, so give an interval too. A large p does not
#   say that there is no difference, since the test may have little power.
# - If you tried $M$ things on the test set, multiply p by $M$, or test the winner on fresh data.
# - No significance test guards against leakage.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. On a million cases, two models disagree five times, and yours wins all five. Is that
#    significant at 0.05?
# 2. "p = 0.03, so there is a 3% chance that the models are equally good." What is wrong?
# 3. On 500 cases, a cheap model and an expensive one give p = 0.4. "So the cheap one is as good." Is it?
# 4. You try 20 random seeds, and the best beats the baseline with p = 0.01. What do you report?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. No: $p = 2 \times (1/2)^5 = 0.0625$. Only the disagreements count.
# 2. The statement reverses the condition. The p-value says that *if* the models are equally good,
#    then a difference at least this large has a chance of 3%.
# 3. We cannot tell. With so few cases the test may have little power. Look at the interval for the
#    difference, and ask whether you could accept its worse end.
# 4. Report that you tried 20, and that the adjusted p-value is 0.2. Better still, test that seed's
#    model on fresh data.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Dietterich (1998), *Approximate statistical tests for comparing supervised classification learning
#   algorithms*. It counts the type I errors of five tests, and McNemar's is among those that do well.
# - Nadeau and Bengio (2003), *Inference for the generalization error*: why splits that share their
#   rows need a corrected test.
# - Benjamini and Hochberg (1995), *Controlling the false discovery rate*: what to promise when
#   Bonferroni costs too much.
#
# The [bibliography](../docs/bibliography.md) has the full entries.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Next
#
# We have measured our detector with care: it is wrong on about 1% of the images. So far each
# decision has had one image to go on. But a camera takes many frames, and a sensor many readings.
# Suppose that you get $n$ images, all zeros or all other digits, and must decide once. Will the
# error fall as $1/\sqrt{n}$, as $1/n$, or faster? And how could you measure an error too rare for
# any test set to show?
#
# [Lesson 07](07_train_a_d3f.ipynb) opens Part II with that question:
# **one image gives 1% error, so what do $n$ images give?**
