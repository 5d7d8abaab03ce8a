# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   short_name: ROC and AUC
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 02 · How good is it at every threshold?
#
# One way of scoring cases (a *score*, for short) gives many classifiers, a different one for each
# threshold. In this lesson we draw them all as one curve, summarise the curve in one number, and
# see what that summary leaves out.
#
# **You will learn to**
#
# - build a ROC curve by hand, and read the area under it as a probability;
# - read the curve's slope as a likelihood ratio, and tell what a concavity fault means;
# - find the cheapest threshold on the curve with a straight line;
# - see what a ROC curve hides when positives are rare;
# - say when the larger area belongs to the worse classifier.
#
# **You need** [lesson 01](01_confusion_matrices.ipynb).
# **Time:** 60 minutes, and 45 more for "Going further".
# New terms are in the [glossary](../docs/glossary.md).
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
import matplotlib.pyplot as plt
import numpy as np
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

from helpers import LabelledScores, choose_threshold, confusion_counts, load_mnist
from helpers.evaluation.operating_points import operating_points
from helpers.examples.zero_detector import coarse_pixels, zero_detector_scores
from helpers.exercises import check
from helpers.explorers.roc import cost_explorer, ranking_explorer
from helpers.plots import use_style
from helpers.plots.costs import plot_hull, plot_lowest_costs
from helpers.plots.digits import plot_digits
from helpers.plots.roc import plot_precision_recall, plot_roc

use_style()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Thirty patients in a row
#
# We begin with an example from [Sebag and Barbot's slides](../docs/sources.md), small enough to do
# by hand. A model gives each of 30 patients a risk score. We line them up, highest score first, and
# write + for the ill and − for the well. Any threshold cuts this row in two, and **flags** (calls
# positive) the patients on its left. Let us cut after the tenth.

# %%
ranking = "+++-+-++++---+---+------------"
ill = np.array([sign == "+" for sign in ranking])
risk = np.arange(30, 0, -1)  # 30 for the first patient, down to 1 for the last

flagged = risk >= 21
print(ranking[:10], "|", ranking[10:])
print(f"TPR = {flagged[ill].sum()}/{ill.sum()},  FPR = {flagged[~ill].sum()}/{(~ill).sum()}")

# %% [markdown]
# We flag 0.8 of the positives and 0.1 of the negatives. These are lesson 01's true positive rate
# (TPR) and false positive rate (FPR). <!-- deck: skip --> (Sebag and Barbot's slide 8 labels the
# second rate "FN" by mistake.) <!-- deck: end -->

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The ROC curve
#
# Each threshold gives one **operating point**, which we plot with its FPR across and its TPR up.
# Together the points make the **ROC curve**. The name, *receiver operating characteristic*, comes
# from radar.
#
# You can draw the curve with no arithmetic. Take squared paper, 20 squares wide for the 20
# negatives and 10 high for the 10 positives. Start at the bottom left, and read the row from the
# left:
#
# - at each **+**, go one square **up**;
# - at each **−**, go one square **right**.
#
# **Predict.** Sketch the path for `+++-+-++++---+---+------------`. Where must the path end? What
# path would a perfect ranking take? And a shuffled one? Then move the slider from 0 to 30.

# %% slideshow={"slide_type": "slide"} stops={"called": [0, 30]}
ranking_explorer(ill)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - The path goes from (0, 0), where nobody is flagged, to (1, 1), where everybody is. These are the
#   baselines "never" and "always".
# - A perfect ranking has every + first. Its path goes straight up to the ideal point **(0, 1)**,
#   then right.
# - A shuffled ranking wanders along the **diagonal**, where TPR = FPR. Such a ranking flags the ill
#   no more often than the well, so it has no skill.
# - We never used the scores' values, only their **order**.
# - At the end, 178 of the 200 squares lie under the path. That share, 0.89, is the **area under the
#   curve**, or **AUC**.
#
# <!-- deck: skip -->
#
# *A correction.* Sebag and Barbot's slide 10 gives a point as (1 − TNR, FPR), where TNR, the true
# negative rate, is the specificity. Those two coordinates are the same number. The point is (FPR,
# TPR).
#
# <!-- deck: end -->

# %% [markdown] slideshow={"slide_type": "slide"}
# In code, the path is two cumulative sums: one counts the + signs so far, and the other the −
# signs. Each step to the right adds a column to the area. The column is 1/20 wide, and its height
# is the TPR at that step.

# %%
tpr = np.cumsum(ill) / ill.sum()
fpr = np.cumsum(~ill) / (~ill).sum()
area = tpr[~ill].sum() / 20

print("the tenth point:", (fpr[9].item(), tpr[9].item()))
print("squares in each column:", np.cumsum(ill)[~ill])
print(f"area {area:.2f}, and by scikit-learn {roc_auc_score(ill, risk):.2f}")

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 1: one point of the curve
#
# `labels` is an array of 0 and 1. Return the ROC point of `threshold`: first the FPR, then the TPR.


# %% tags=["exercise"]
def roc_point(labels: np.ndarray, scores: np.ndarray, threshold: float) -> tuple[float, float]:
    return ...


check("roc_point", roc_point)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `scores[labels == 0]` holds the negatives' scores. What share of them reach the threshold?
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def roc_point(labels: np.ndarray, scores: np.ndarray, threshold: float) -> tuple[float, float]:
#     called = scores >= threshold
#     return called[labels == 0].mean(), called[labels == 1].mean()
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The area is a probability
#
# On the squared paper, each horizontal strip belongs to one positive, and each column to one
# negative. So each square is a **pair** of patients, one ill and one well. A square lies under the
# path if the path took that positive's step up before that negative's step right. That happens
# exactly when the ill patient has the higher score, and we then say that the pair is **in order**.

# %%
in_order = risk[ill][:, None] > risk[~ill][None, :]  # a 10 × 20 table of all pairs
print(f"{in_order.sum()} of {in_order.size} pairs are in order: {in_order.mean():.2f}")

# %% [markdown]
# **The AUC is the chance that a random positive outscores a random negative.** It is 1 for a
# perfect ranking and about 0.5 for a shuffled one. The AUC is not the share of decisions that are
# right: we have not yet chosen a threshold, so we have made no decision.
#
# An AUC well below 0.5 means that the ranking is backwards. Before you reverse the ranking, look
# for the cause: often the labels were swapped, or a minus sign was lost.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Back to the zeros
#
# Our detector from lesson 01 is so good that its curve is hard to see. So let us add two crude
# rivals. What sets the average zero apart?

# %% alt="The average zero is a wide ring with a blank centre. The average of the other digits is narrow, and darkest in the centre."
mnist = load_mnist()
detector = zero_detector_scores(mnist)
images, labels = mnist.test_images, detector.labels

averages = np.array([images[labels == 1].mean(axis=0), images[labels == 0].mean(axis=0)])
plot_digits(averages, ["average zero", "average other"], ax=plt.subplots(figsize=(4, 2))[1])
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# The average zero has a **hole** in the middle, and ink far out at the **sides**. Each of these
# features gives a score, with no training. `hole` says how blank the centre pixel is, from 0
# to 255. `sides` counts the inked pixels in two strips, at the far left and the far right of the
# middle rows.

# %%
hole = 255 - images[:, 14, 14]

inked = images[:, 10:20] > 127
sides = inked[:, :, :8].sum(axis=(1, 2)) + inked[:, :, 21:].sum(axis=(1, 2))

# %% [markdown] slideshow={"slide_type": "slide"}
# The three scores have quite different units. Their curves can still share one picture, since a ROC
# curve depends only on the order of the scores. <!-- deck: skip --> `plot_roc` draws the points
# that scikit-learn's `roc_curve` computes. <!-- deck: end -->

# %% alt="Three ROC curves. The detector's hugs the top left corner. The curve of hole starts with a long straight segment, and crosses the rounder curve of sides."
_, ax = plt.subplots(figsize=(6.5, 3.6))
for name, scores in {"hole": hole, "sides": sides, "detector": detector.scores}.items():
    plot_roc(labels, scores, name=name, ax=ax)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Ties
#
# Why does the curve of `hole` start with a long straight segment? Nearly every zero has a perfectly
# blank centre, and so does a quarter of the other digits. All these images **tie** at the top
# score, and no threshold can separate them. On squared paper, the tied pairs fill a rectangle. The
# path crosses it straight from corner to corner, so half of the rectangle lies under the path. A
# tied pair earns **half credit**:
#
# $$\text{AUC} = P\big(t(x_+) > t(x_-)\big) + \tfrac12\,P\big(t(x_+) = t(x_-)\big),$$
#
# where $t$ is the score, $x_+$ is a random positive and $x_-$ a random negative. Sebag and Barbot
# leave out the second term, which can be large:

# %%
of_zeros, of_others = hole[labels == 1][:, None], hole[labels == 0][None, :]
wins, ties = np.mean(of_zeros > of_others), np.mean(of_zeros == of_others)

print(f"wins {wins:.3f}, ties {ties:.3f}, wins + ties/2 = {wins + ties / 2:.3f}")
print(f"scikit-learn: {roc_auc_score(labels, hole):.3f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# Only scores that are *equal* tie: the tiniest gap still puts one above the other. A **monotone
# transformation** (a strictly increasing function, such as exp) keeps the order, and so keeps the
# AUC. A transformation that creates ties can change the AUC.

# %%
versions = {
    "scores": detector.scores,
    "scores / 10¹⁵": detector.scores / 1e15,
    "exp(scores)": np.exp(detector.scores),
    "decisions at γ = 0": detector.scores >= 0,
    "−scores": -detector.scores,
}
for name, version in versions.items():
    print(f"{name:20} AUC {roc_auc_score(labels, version):.4f}")

# %% [markdown]
# The fourth line is a common slip: passing `model.predict(...)` to `roc_auc_score`. Decisions of 0
# and 1 have lost the ranking, and what comes back is only their balanced accuracy.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2: your own AUC
#
# Compute the AUC without `roc_auc_score`. `labels` is an array of 0 and 1.
# The check tries ties, tiny gaps and a backwards ranking.


# %% tags=["exercise"]
def area_under_roc(labels: np.ndarray, scores: np.ndarray) -> float:
    return ...


check("area_under_roc", area_under_roc)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Make a table of all pairs, with a row for each positive and a column for each negative.
# `[:, None]` turns an array into a column. What does each pair earn?
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def area_under_roc(labels: np.ndarray, scores: np.ndarray) -> float:
#     positives, negatives = scores[labels == 1][:, None], scores[labels == 0]
#     return np.mean(positives > negatives) + np.mean(positives == negatives) / 2
# ```
#
# With one class only there is no pair, and so no AUC.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Which point should we use?
#
# We want a high TPR and a low FPR. A point is **dominated** if another point is better in one rate
# and no worse in the other. The points that are not dominated form the **Pareto front**. Of our
# patients' 31 operating points, only five are on it.

# %% alt="The patients' staircase of ROC points. Its five upper left corners, A to E, are the Pareto front. The convex hull joins A, C, D and E, and passes above B."
plot_hull(ill, risk)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# The figure names those five points A to E. The **convex hull** is the path that a string would
# follow if you pulled it tight over the curve. Point B, at (0.05, 0.4), lies under the hull. No
# single threshold beats B, but a **randomised rule** does. For each patient, toss a fair coin to
# choose between the thresholds of A and C. Each threshold is used half of the time, so on average
# both rates land halfway between those of A and C.
#
# <!-- deck: new slide -->
#
# <!-- deck only: Let us simulate the rule that tosses a coin between points A and C. -->

# %%
rng = np.random.default_rng(0)
tossed = rng.choice([28, 21], size=(10_000, 30))  # A flags risk ≥ 28, and C flags risk ≥ 21
mixed = risk >= tossed

print(f"FPR {mixed[:, ~ill].mean():.2f}, TPR {mixed[:, ill].mean():.2f}")

# %% [markdown]
# The randomised rule has the same FPR as B, and finds more of the ill. A biased coin can reach any
# other point between two corners of the hull. So, on these data, only points on the hull are worth
# having, and costs will choose among them. But first, why does a curve ever dip under its hull?

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The slope is a likelihood ratio
#
# Lower the threshold past one value $s$ of the score. The path goes up by the share of positives
# whose score is $s$, and right by the share of negatives whose score is $s$. A slope is the
# distance up divided by the distance across, so on this segment
#
# $$\text{slope} = \frac{P(\text{score} = s \mid \text{positive})}{P(\text{score} = s \mid \text{negative})}.$$
#
# This is the **likelihood ratio** of $s$. A ratio of 3 says that $s$ is three times as common among
# positives as among negatives. The steeper the segment, the stronger the evidence for "positive".

# %% [markdown] slideshow={"slide_type": "slide"}
# If higher scores always have higher likelihood ratios, the path takes its steepest segment first,
# and then only gets flatter. Such a curve is **concave**. It is its own convex hull (the word
# *convex* describes the region under the curve). A dent, where the path gets steeper again, is
# called a **concavity fault**. It means that a lower score is better evidence for "positive" than
# a higher one.
#
# A concavity fault can be repaired. Swap the two score values in the ranking, so that the steeper
# segment comes first. After both segments the path reaches the same point as before, but it is
# higher on the way. Keep swapping until no fault is left, and you have sorted the values by their
# likelihood ratios.

# %% [markdown] slideshow={"slide_type": "slide"}
# So **ranking by the true likelihood ratio gives a concave curve, and no other ranking based on
# the same measurements has a higher curve at any point**. That is the **Neyman-Pearson lemma**,
# and the reason why Part II trains a model (a *neural network*) to estimate this ratio.
#
# Take care with small faults, such as those in our 30 patients' curve. The curve of a finite test
# set has them by chance, even when the true curve, which endless cases would give, is concave. So
# repair a score on one set of cases, and judge it on another, as we do under "Going further".

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# A radiologist grades 100 scans from 4, the most suspicious, down to 1.
#
# | grade | 4 | 3 | 2 | 1 |
# | --- | --- | --- | --- | --- |
# | ill, 20 in all | 10 | 2 | 6 | 2 |
# | well, 80 in all | 8 | 16 | 8 | 48 |
#
# 1. Find each grade's likelihood ratio, and sketch the ROC curve. Where is the concavity fault?
# 2. Put the grades in a better order. How much AUC does that gain on these scans?

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# 1. Grade 4 has the ratio (10/20) / (8/80) = 5. The others have 1/2, 3 and 1/6. These are the
#    slopes of the path from (0, 0) through (0.1, 0.5), (0.3, 0.6) and (0.4, 0.9) to (1, 1). It
#    steepens again at (0.3, 0.6): that is the concavity fault.
# 2. The order 4, 2, 3, 1. Only pairs with one scan of grade 2 and one of grade 3 change. Now the 6
#    ill of grade 2 outrank the 16 well of grade 3, so 6 × 16 = 96 such pairs are in order. Before,
#    the 2 ill of grade 3 outranked the 8 well of grade 2, so 2 × 8 = 16 were. The gain is 80 of
#    the 1,600 pairs, or 0.05. On new scans the gain may vanish: we chose the order by looking at
#    these.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Lines of equal cost
#
# In lesson 01 a false alarm cost 1 and a miss cost $c$. With $N_+$ positives and $N_-$ negatives,
# there are $N_- \cdot \text{FPR}$ false alarms and $N_+ (1 - \text{TPR})$ misses. So
#
# $$\text{cost} = \text{FP} + c \cdot \text{FN} = N_- \cdot \text{FPR} + c\,N_+ (1 - \text{TPR}).$$
#
# Which points have the same cost? Hold the cost fixed and solve for TPR:
#
# $$\text{TPR} = 1 - \frac{\text{cost}}{c\,N_+} + \frac{N_-}{c\,N_+} \cdot \text{FPR}.$$
#
# This is a straight line with slope $N_- / (c\,N_+)$, called a **line of equal cost** (or *iso-cost
# line*). A lower cost gives a parallel line, nearer the top left corner.
#
# <!-- deck: skip -->
#
# Sebag and Barbot's slide 11 takes the line's direction from $c$ alone. That works when the axes
# show the counts FP and TP, for then the slope is $1/c$. When they show rates, the sizes of the
# classes matter too.
#
# <!-- deck: end -->

# %% [markdown] slideshow={"slide_type": "slide"}
# **Predict.** The explorer shows the score `sides`, with about nine negatives to each positive. It
# draws the line of equal cost through the point of your threshold γ.
#
# 1. You move γ until the cost is as low as it can be. How does the line then meet the hull?
# 2. You raise $c$, the cost of a miss. Does the best point move up the curve, or down?

# %% slideshow={"slide_type": "slide"} states=[{"threshold": 30}, {"c": 10, "threshold": 30}, {"c": 10, "threshold": 11}, {"c": 100, "threshold": 11}, {"c": 100, "threshold": 0}]
cost_explorer(labels, sides)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - Points on the shaded side of the line cost less. While any operating point lies there, you can
#   do better. At the best threshold, the line just **touches the hull**.
# - At $c = 1$ the line is steep, with slope 9.2. The best point, at γ = 30, finds fewer than half of
#   the zeros. The point that *looks* best, near the corner at γ = 11, costs over twice as much.
# - At $c = 10$ the slope is about 1, and γ = 11 is the cheapest.
# - At $c = 100$ the line is nearly flat, and the best point is (1, 1): call everything a zero. At
#   that cost of a miss, this score is no better than a baseline.
# - The curve never moved, because it shows what the score *can* do. Costs and prevalence set the
#   line's slope, and so decide what we *should* do.

# %% [markdown] slideshow={"slide_type": "slide"}
# We now have two slopes: the curve's slope is the likelihood ratio, and the line's slope is
# $N_- / (c\,N_+)$. Comparing them tells us which cases to flag.
#
# Take the cases with one value $s$ of the score, and write $P(s \mid \dots)$ for
# $P(\text{score} = s \mid \dots)$. Flagging these cases adds false alarms, which cost
# $N_- \, P(s \mid \text{negative})$. It also prevents misses, which saves
# $c\,N_+ \, P(s \mid \text{positive})$. The saving is at least the added cost when
#
# $$\frac{P(s \mid \text{positive})}{P(s \mid \text{negative})} \ge \frac{N_-}{c\,N_+}.$$
#
# On a ROC plot, we follow a concave curve for as long as it is steeper than the line. So the
# cheapest rule is to **flag a case when its likelihood ratio reaches** $N_- / (c\,N_+)$.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What the curve cannot see
#
# TPR and FPR are each computed inside one class. So a ROC curve is **insensitive to imbalance**, as
# Sebag and Barbot say. The same curve holds at another prevalence, provided that each class keeps
# its distribution of scores. For the same reason, a ROC curve cannot warn us when precision
# collapses.
#
# A **precision-recall curve** can. It plots precision against recall, for every threshold. Its
# summary is the **average precision**: use each positive's score in turn as the threshold, and
# average the precisions. Let us make zeros rarer, by counting each other digit 10 or 100 times.

# %% deck="output"
test_sets = {}
for copies in 1, 10, 100:
    repeats = np.where(labels == 1, 1, copies)
    truth, scores = np.repeat(labels, repeats), np.repeat(detector.scores, repeats)
    test_sets[f"{truth.mean():.1%} zeros"] = truth, scores
    auc, average = roc_auc_score(truth, scores), average_precision_score(truth, scores)
    print(f"prevalence {truth.mean():.1%}: AUC {auc:.4f}, average precision {average:.2f}")

# %% alt="Left: the three ROC curves coincide. Right: the precision-recall curves sink as zeros become rarer." slideshow={"slide_type": "slide"}
_, (left, right) = plt.subplots(1, 2, figsize=(10, 3.4))
for name, (truth, scores) in test_sets.items():
    plot_roc(truth, scores, name=name, ax=left)
    plot_precision_recall(truth, scores, name=name, ax=right)
plt.show()

# %% [markdown]
# The three ROC curves are identical. But at the lowest prevalence, finding 90% of the zeros means
# that most alarms are false. When positives are rare, show both curves, and state the prevalence.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Does the larger AUC win?
#
# If one score's curve lies above another's everywhere, its lowest cost is at most the other's,
# whatever the costs and the prevalence. But the curves of `hole` and `sides` **cross**. `hole` has
# the larger AUC. Let us compare their costs, with each score at its own best threshold.

# %% alt="Left: the ROC curves of hole and sides cross. Right: their lowest costs cross too. Sides is cheaper when a miss costs little, and hole when it costs much."
rivals = {"hole": hole, "sides": sides}

_, (left, right) = plt.subplots(1, 2, figsize=(10, 3.4))
for name, scores in rivals.items():
    plot_roc(labels, scores, name=name, ax=left)
plot_lowest_costs(labels, rivals, ax=right)
plt.show()

# %% deck="output" slideshow={"slide_type": "slide"}
lowest = {}
for name, scores in rivals.items():
    fp_rates, tp_rates, _ = roc_curve(labels, scores)
    fp, fn = fp_rates * np.sum(labels == 0), (1 - tp_rates) * np.sum(labels == 1)
    lowest[name] = {c: round(np.min(fp + c * fn)) for c in (1, 3, 10, 30)}
    print(
        f"{name:6} AUC {roc_auc_score(labels, scores):.3f}   lowest cost at each c:", lowest[name]
    )

# %% [markdown] slideshow={"slide_type": "slide"}
# When a miss costs 30, `hole` costs less than half as much as `sides`. When a miss costs 1 or 3,
# `sides` wins, despite its smaller AUC. At $c = 1$, the best that `hole` can do is 980 errors, by
# never saying "zero".
#
# The AUC averages over the whole curve, but you will use only one point of the curve. So:
#
# - If you know the costs, even roughly, compare **costs** over that range, as we just did.
# - If there is a limit, such as an FPR of 1% at most, compare the **TPR within that limit**.
# - If the job is to **rank**, or you cannot yet choose a threshold, the AUC is a fair summary. Look
#   at the curves too.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 3 (real work): choose a score under a limit
#
# People check every alarm, and they can cope with an FPR of `limit` at most. `candidates` is a list
# of arrays: several scores for the same cases.
#
# For each score, try every threshold, and find the highest TPR whose FPR is within the limit. Do
# not use randomised rules. Flagging nobody is always allowed. Return the list of these TPRs, and
# the position of the score that you choose: the one with the highest TPR, or the first if several
# tie.
#
# Then try it on `labels` and `[hole, sides]`, with limits of 0.05 and 0.3.


# %% slideshow={"slide_type": "slide"} tags=["exercise"]
def choose_within_limit(
    labels: np.ndarray, candidates: list[np.ndarray], limit: float
) -> tuple[list[float], int]:
    return ...


check("choose_within_limit", choose_within_limit)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Only the values in `np.unique(scores)` need trying as thresholds. Exercise 1 gives each one's
# point. Start from a TPR of 0, in case none of them is within the limit. If you use `roc_curve`,
# pass `drop_intermediate=False`: by default it leaves out points that you may need.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def choose_within_limit(
#     labels: np.ndarray, candidates: list[np.ndarray], limit: float
# ) -> tuple[list[float], int]:
#     found = []
#     for scores in candidates:
#         best = 0.0
#         for gamma in np.unique(scores):
#             called = scores >= gamma
#             if called[labels == 0].mean() <= limit:
#                 best = max(best, called[labels == 1].mean())
#         found.append(best)
#     return found, np.argmax(found)
# ```
#
# Within 5%, `sides` finds 55% of the zeros. `hole`, with the larger AUC, finds none: even its top
# score flags a quarter of the other digits. Within 30%, choose `hole`, which finds 98% against 81%.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Will the limit hold on new cases?
#
# The TPR within a limit is a way to compare scores. **Do not use its threshold to promise a
# limit.** The FPR that you measure on a sample is only an estimate of the true FPR, which is the
# rate on new cases. The estimate is too low about as often as it is too high. When it is too low,
# the true FPR may be over the limit. So when scores seldom tie, a threshold that just meets the
# limit on your sample **breaks the limit on new cases about half of the time**.

# %% [markdown] slideshow={"slide_type": "slide"}
# The cure is to leave a margin. This call chooses a stricter threshold, whose true FPR is within
# the limit for at least 95% of samples:
#
# ```python
# from helpers import LabelledScores, choose_threshold
#
# rule = choose_threshold(LabelledScores(labels, detector.scores), max_fpr=0.05)
# ```
#
# A *sample* here is the whole set of cases that you give to the call. The promise needs these cases
# to be independent, and from the same distribution as the new ones. The sample must have played no
# part in training or choosing the score. "Going further" tests the promise, and
# [Choosing a threshold](../docs/report.md#choosing-a-threshold) shows how to use it on your own
# data.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# These parts can be read in any order: a limit that holds on new cases, the repair of a real score,
# a quick way to the AUC, <!-- deck: skip --> an exercise on costs, <!-- deck: end --> two of Sebag
# and Barbot's claims put to the test, and a model that is trained to rank.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Keeping a limit on new cases
#
# How often does a threshold that just meets a limit break it on new cases? A simulation can tell
# us, because in a simulation we know the true distributions.
#
# Let the negatives' scores be Gaussian with mean 0, and the positives' with mean 2, both with
# standard deviation 1. The true FPR of a threshold γ is then the Gaussian's area above γ, which is
# `stats.norm.sf(gamma)`.
#
# <!-- deck: new slide -->
#
# In each **trial**, or repeat of the simulation, we draw 1,000 cases of each class, and choose a
# threshold for a limit of 5% in two ways:
#
# - the lowest score whose FPR on this sample is within the
#   limit<!-- deck: skip -->, as in exercise 3<!-- deck: end -->;
# - the threshold of `choose_threshold`, which leaves a margin.

# %% deck="output" slideshow={"slide_type": "slide"}
rng = np.random.default_rng(0)
truth = np.repeat([0, 1], 1000)
chosen = {"just within the limit": [], "choose_threshold": []}
for _ in range(1000):
    scores = rng.normal(2 * truth)
    sample_fpr, _, gammas = roc_curve(truth, scores, drop_intermediate=False)
    chosen["just within the limit"].append(gammas[sample_fpr <= 0.05].min())
    rule = choose_threshold(LabelledScores(truth, scores), max_fpr=0.05)
    chosen["choose_threshold"].append(rule.threshold)

for name, gammas in chosen.items():
    true_fpr, true_tpr = stats.norm.sf(gammas), stats.norm.sf(gammas, loc=2)
    broken = np.mean(true_fpr > 0.05)
    print(f"{name:22} breaks the limit in {broken:3.0%} of trials, mean TPR {true_tpr.mean():.0%}")

# %% [markdown] slideshow={"slide_type": "slide"}
# The threshold that is just within the limit on the sample breaks the limit in about 50% of the
# trials. With `choose_threshold`, that happens in fewer than 5% of them.
#
# The margin has a cost: the mean TPR falls from 64% to 59%. A larger sample needs a smaller margin.
# [Lesson 03](03_confidence_intervals.ipynb) explains how far a measured rate may be from the true
# one.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Repairing a concavity fault
#
# Here is a third crude score: the number of inked pixels in the middle row, with any count above 15
# taken as 15. We estimate each count's likelihood ratio on the *training* images, and judge the
# result on the test images.

# %% deck="skip"
row = (images[:, 14] > 127).sum(axis=1).clip(max=15)
train_row = (mnist.train_images[:, 14] > 127).sum(axis=1).clip(max=15)

among_zeros = np.bincount(train_row[mnist.train_labels == 0])
among_others = np.bincount(train_row[mnist.train_labels != 0])
ratio = (among_zeros / among_zeros.sum()) / (among_others / among_others.sum())

# %% alt="Left: the likelihood ratio peaks at six inked pixels, and is small for few or many. Right: the ROC curve of the count starts below the diagonal and then steepens. That of its ratio is higher, and has no such concavity fault." slideshow={"slide_type": "slide"}
_, (left, right) = plt.subplots(1, 2, figsize=(10, 3.2))
left.bar(range(16), ratio, color="silver")
left.set(xlabel="inked pixels in the middle row", ylabel="likelihood ratio", xticks=range(0, 16, 3))
plot_roc(labels, row, name="count", ax=right)
plot_roc(labels, ratio[row], name="its ratio", ax=right)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# A zero's ring crosses the middle row twice, and inks about six pixels there. Ten or more inked
# pixels are evidence *against* a zero, yet the count ranks those images first. That is the cause
# of the concavity fault.
#
# Scoring each test image by its count's likelihood ratio lifts the AUC from 0.57 to 0.73. We
# measured nothing new about the images: we only put the counts in a better order.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The AUC from ranks
#
# A million cases can make 250 billion pairs. Sorting is quicker. Give the lowest score rank 1, the
# next rank 2, and so on, and let tied scores share the mean of their ranks.
#
# If the $N_+$ positives had the lowest scores of all, no pair would be in order, and the positives'
# ranks would add up to $1 + 2 + \dots + N_+ = N_+(N_+ + 1)/2$. Each time a positive moves above a
# negative, one more pair is in order, and the sum of the positives' ranks grows by one. A tie adds
# a half. So the number of pairs in order, with half credit for ties, is
#
# $$U = (\text{sum of the positives' ranks}) - \frac{N_+(N_+ + 1)}{2}, \qquad
#   \text{AUC} = \frac{U}{N_+ N_-}.$$
#
# This $U$ is the statistic of the **Mann-Whitney test**, also known as Wilcoxon's rank-sum test.
#
# <!-- deck only: Here is $U$ for our 30 patients. -->

# %%
print("from ranks:", stats.rankdata(risk)[ill].sum() - 10 * 11 / 2)
print("from scipy:", stats.mannwhitneyu(risk[ill], risk[~ill]).statistic)

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 4: choose a point for another hospital
#
# `fpr` and `tpr` hold a curve's points. You will use the classifier where the share of positives is
# `prevalence` and a miss costs `c`. Return the position, in the arrays, of the cheapest point.


# %% tags=["exercise"]
def cheapest_point(fpr: np.ndarray, tpr: np.ndarray, prevalence: float, c: float) -> int:
    return ...


check("cheapest_point", cheapest_point)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Divide the cost by the number of cases. Then $N_+$ becomes `prevalence`, and $N_-$ becomes
# `1 - prevalence`.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def cheapest_point(fpr: np.ndarray, tpr: np.ndarray, prevalence: float, c: float) -> int:
#     return np.argmin((1 - prevalence) * fpr + c * prevalence * (1 - tpr))
# ```
#
# Making positives rarer steepens the line of equal cost, just as making misses cheaper does.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Hand's warning
#
# Sebag and Barbot say of choosing a classifier by its AUC: "Don't ever do this!" They cite
# David Hand (2009).
#
# You might defend the AUC like this: "I do not know what a miss will cost, so I want an average
# over all the costs that I could face." Hand showed that the AUC does correspond to such a weighted
# average. His objection is to the weights. We will find them in three steps.
#
# **Step 1: put the costs on one scale.** Only the ratio of the two costs affects the best
# threshold, so let them add up to 1. A false alarm costs $q$ and a miss costs $1 - q$, which means
# that $c = (1 - q)/q$. A small $q$ stands for an expensive miss. (Here $q$ is a cost, not lesson
# 01's probability.)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Step 2: find the cost at which each segment breaks even.** Take one straight segment of the
# hull. It stands for a range of scores, which holds, say, $a$ positives and $b$ negatives. Flagging
# these cases adds $b$ false alarms, which cost $q\,b$. It also prevents $a$ misses, which saves
# $(1 - q)\,a$. The two amounts are equal when
#
# $$q\,b = (1 - q)\,a, \qquad \text{that is, when} \quad q = \frac{a}{a + b}.$$
#
# For example, a segment with 10 positives and 90 negatives breaks even at $q = 0.1$, or $c = 9$.
#
# At this $q$, flagging the steeper segments before this one lowers the cost, and flagging the
# flatter ones after it raises the cost. So a cheapest threshold lies at the start of this segment.
# Write FP for the negatives before the segment, and FN for the positives after it. The segment's
# own $a$ positives are missed too, so
#
# $$\text{lowest cost} = q \cdot \text{FP} + (1 - q)(\text{FN} + a)
#   = \frac{a \cdot \text{FP} + b \cdot \text{FN} + a\,b}{a + b}.$$

# %% [markdown] slideshow={"slide_type": "slide"}
# **Step 3: average over the segments.** Give each segment's $q$ the weight $(a + b)/N$, the
# segment's share of all $N$ cases. Weight times lowest cost is then
# $(a \cdot \text{FP} + b \cdot \text{FN} + a\,b)/N$, and each term in the brackets counts pairs:
#
# - $a \cdot \text{FP}$ counts the pairs out of order whose positive is in this segment;
# - $b \cdot \text{FN}$ counts the pairs out of order whose negative is in this segment;
# - $a\,b$ counts the pairs within the segment, which the hull treats as ties.
#
# Adding over the segments counts each pair out of order twice, and each tie once. That is twice the
# number of squares *above* the hull, out of $N_+ N_-$ squares in all. This gives Hand's result:
#
# $$\text{weighted mean of the lowest costs} = \frac{2 N_+ N_-}{N}\,(1 - \text{area under the hull}).$$
#
# For a concave curve, that area is the AUC. Let us look at the weights of `hole` and `sides`, and
# then check the result on both scores.
#
# <!-- deck: new slide -->
#
# <!-- deck only: Each row shows how one score's AUC shares its weight among the costs $c$ of a
# miss. -->


# %% deck="output" slideshow={"slide_type": "slide"}
def hand_weights(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The break-even cost q of each segment of the hull, and the segment's weight."""
    points = operating_points(labels, scores)  # FP and TP at every threshold
    fp, tp = np.diff(points.fp[points.hull()]), np.diff(points.tp[points.hull()])
    return tp / (fp + tp), (fp + tp) / len(labels)


print("weight on      c < 10   10 to 100   c > 100")
for name, scores in rivals.items():
    q, weights = hand_weights(scores)
    over_100, between, under_10 = np.histogram(q, [0, 1 / 101, 1 / 11, 1], weights=weights)[0]
    print(f"{name:12} {under_10:8.0%} {between:11.0%} {over_100:9.0%}")

# %% [markdown] slideshow={"slide_type": "slide"}
# The weights come from the *classifier*. The AUC judges `hole` mostly at costs where a miss is
# worth over 100 false alarms. It never judges `sides` at such costs.
#
# So the two AUCs average over different costs. <!-- deck: new slide --> To see whether the
# weights matter, let us find the mean cost of both scores under each set of weights.


# %% deck="output" slideshow={"slide_type": "slide"}
def mean_cost(scores: np.ndarray, q: np.ndarray, weights: np.ndarray) -> float:
    points = operating_points(labels, scores)
    costs = np.outer(q, points.fp) + np.outer(1 - q, points.positives - points.tp)
    return weights @ costs.min(axis=1)  # each q gets its own best threshold


for owner in rivals:
    q, weights = hand_weights(rivals[owner])
    measured = {name: round(mean_cost(scores, q, weights)) for name, scores in rivals.items()}
    from_auc = 2 * 980 * 9020 / 10_000 * (1 - roc_auc_score(labels, rivals[owner]))
    print(f"weights of {owner:5}: {measured}   {owner} from its AUC: {from_auc:.0f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# Each score's mean cost under its own weights is what its AUC gives, apart from small concavity
# faults. So comparing the AUCs is comparing 243 with 268, the two scores' costs under their own
# weights, and `hole` wins. But those two numbers use different weights.
#
# Use the weights of `hole` for both, and `sides` wins. Use those of `sides`, and `hole` wins. **The
# cost of a miss belongs to the problem, so the weights should not change with the classifier.**
# Hand's remedy, the *H measure*, fixes one set of weights for all.

# %% [markdown] slideshow={"slide_type": "slide"}
# Not everyone agrees with "Don't ever do this!" Hand's argument supposes that each cost gets its
# best threshold. Flach, Hernández-Orallo and Ferri (2011) choose thresholds in another way, and
# then the AUC corresponds to a mean cost with the same weights for every classifier. And the AUC's
# first meaning, the chance that a pair is in order, involves no costs at all.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Is the AUC more stable than the error?
#
# Sebag and Barbot call the AUC more stable than the error, since $n$ cases give of the order
# of $n^2$ pairs.
#
# Here is what that argument would predict. The standard deviation of a mean of $k$ independent
# values is proportional to $1/\sqrt{k}$. The error is a mean over cases, so 4 times the cases halve
# its standard deviation. The AUC is a mean over pairs, and 4 times the cases would give 16 times
# the pairs. If the pairs were independent, the AUC's standard deviation would fall to a quarter.

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# Let us test that in a simulation. Half of the cases are positive. Scores are Gaussian with
# variance 1, and the two classes' means are a distance $d$ apart. We measure the error at the best
# threshold, which is halfway between the means. <!-- deck only: Here $d = 1.5$. -->


# %% deck="skip"
def many_test_sets(d: float, n: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The AUC and the error on each of 2,000 test sets of n cases."""
    positives = rng.normal(d / 2, size=(2000, n // 2))
    negatives = rng.normal(-d / 2, size=(2000, n // 2))
    aucs = stats.mannwhitneyu(positives, negatives, axis=1).statistic / (n // 2) ** 2
    return aucs, (np.sum(positives < 0, axis=1) + np.sum(negatives >= 0, axis=1)) / n


# %% deck="output" slideshow={"slide_type": "slide"}
rng = np.random.default_rng(0)
trials = {n: many_test_sets(1.5, n, rng) for n in (50, 200, 800)}

print("    n     pairs   standard deviation: of the AUC   of the error")
for n, (aucs, errors) in trials.items():
    print(f"{n:5} {(n // 2) ** 2:9,} {aucs.std():32.3f} {errors.std():14.3f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# With 4 times the cases, both standard deviations only halve. Each case appears in many pairs, so
# the pairs are far from independent. **The AUC's variance falls as $1/n$, just as the error's
# does.**
#
# Nor do these columns say which measure is more stable, because the two measures have different
# scales. <!-- deck: new slide --> A fair question is how often each measure picks the better of two
# classifiers.
#
# So we add a weaker rival, with $d = 1.2$ against our 1.5, whose scores are drawn independently of
# ours. We count how often each measure prefers our classifier, with half credit for a tie.

# %% deck="output" slideshow={"slide_type": "slide"}
picks = {}
for n, (aucs, errors) in trials.items():
    rival_aucs, rival_errors = many_test_sets(1.2, n, rng)
    leads = np.array([aucs - rival_aucs, rival_errors - errors])
    picks[n] = np.mean((leads > 0) + (leads == 0) / 2, axis=1)
    print(f"n = {n:3}: right by the AUC {picks[n][0]:.1%}, by the error {picks[n][1]:.1%}")

# %% [markdown]
# The AUC is right a little more often, because it uses every score's place in the order, while the
# error uses only the side of the threshold on which the score falls. A further calculation, not
# shown here, finds that the error needs about 1.5 times the cases to do as well. That is a constant
# factor. With $n^2$ independent pairs, the factor would keep growing with $n$.
#
# These two classifiers' ROC curves do not cross. When curves do cross, the AUC may consistently
# pick the classifier that is worse for your costs.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Learning to rank
#
# If ranking is the job, why not train for it? Take a linear score $t(x) = w \cdot x$, with one
# weight in $w$ for each pixel. Training improves $w$ in small steps, guided by the *gradient*: how
# fast the result changes with each weight. But a small change of $w$ seldom changes any order, so
# the AUC's gradient is 0 almost everywhere. In its place we minimise a **surrogate loss**: a
# measure of bad ranking that does respond to small changes. For a positive $x_+$ and a negative
# $x_-$, the **hinge loss** asks for a gap of at least 1:
#
# $$\text{gap} = t(x_+) - t(x_-), \qquad \text{loss} = \max(0,\ 1 - \text{gap}).$$

# %% [markdown] slideshow={"slide_type": "slide"}
# A pair that is out of order or tied has a loss of 1 or more. So the mean loss is at least the
# share of such pairs, which is at least 1 − AUC. Pushing the loss towards 0 therefore pushes the
# AUC towards 1. If we add a *penalty* to the loss, a term that grows with the size of the weights,
# this method is the **ranking SVM** (support vector machine).

# %% deck="skip"
pixels, is_zero = coarse_pixels(mnist.train_images[:10_000]), mnist.train_labels[:10_000] == 0
zeros, others, test_pixels = pixels[is_zero], pixels[~is_zero], coarse_pixels(images)
print(f"{len(zeros):,} zeros × {len(others):,} others = {len(zeros) * len(others):,} pairs")

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck only: The training images make about 9 million pairs of a zero and another digit. -->
#
# We need not visit every pair. Draw one pair at random. Its gap is $w \cdot (x_+ - x_-)$, so adding
# a small multiple of $x_+ - x_-$ to $w$ widens the gap. We do that whenever the gap is below 1.
# This is **stochastic gradient descent**. We leave out the penalty.

# %%
rng = np.random.default_rng(0)
w, progress = np.zeros(196), {}
for step in range(1, 10_001):
    difference = rng.choice(zeros) - rng.choice(others)
    if w @ difference < 1:
        w += 0.01 * difference
    if step in (1, 10, 100, 1_000, 10_000):
        progress[step] = roc_auc_score(labels, test_pixels @ w)
        print(f"pairs seen {step:6,}: test AUC {progress[step]:.3f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# Having seen about one pair in a thousand, our short loop ranks almost as well as our detector.
# Now let us use the ranker to decide, at the usual γ = 0.

# %%
ranker_at_zero = confusion_counts(labels, test_pixels @ w >= 0)
ranker_at_zero

# %% [markdown]
# The ranker makes more errors than never saying "zero"! Adding a constant to every score changes no
# gap, so the training had no reason to put the boundary between the classes at 0. **A high AUC
# describes the order of the scores, and says nothing about your threshold.** Nor does a high AUC
# mean that the scores are calibrated. A ranker needs its threshold chosen afterwards, by a search
# like that of lesson 01.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 5: the loss that we minimised
#
# Given the scores of the positives and of the negatives, return the mean hinge loss over **all**
# pairs of one positive and one negative.


# %% tags=["exercise"]
def pairwise_hinge(positives: np.ndarray, negatives: np.ndarray) -> float:
    return ...


check("pairwise_hinge", pairwise_hinge)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `positives[:, None] - negatives[None, :]` is the table of all gaps. `np.maximum(0, table)` works
# on each entry.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def pairwise_hinge(positives: np.ndarray, negatives: np.ndarray) -> float:
#     gaps = positives[:, None] - negatives[None, :]
#     return np.maximum(0, 1 - gaps).mean()
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - A ROC curve shows (FPR, TPR) at every threshold. It depends only on the order of the scores.
# - The AUC is the chance that a positive outscores a negative, with half credit for a tie.
# - The curve's slope is the likelihood ratio. Ranking by the true ratio makes the curve concave. A
#   concavity fault that is more than chance means that the scores are in the wrong order.
# - The cheapest threshold is where a line of slope $N_- / (c\,N_+)$ touches the curve's hull.
# - If each class keeps its distribution of scores, the ROC curve and the AUC do not change with
#   prevalence. Precision and cost do.
# - When curves cross, the classifier with the larger AUC can cost more. Compare classifiers at the
#   costs, or within the limit, that you will face.
# - A threshold that just meets a limit on a sample often breaks it on new cases. `choose_threshold`
#   leaves a margin, which [lesson 19](19_a_threshold_to_ship.ipynb) explains.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. What is the AUC of the ranking `+-+--`? And of a model that gives every case the same score?
# 2. A colleague says: "The AUC is 0.95, so it is right 95% of the time." What do you answer?
# 3. One case in 101 is positive, and a miss costs 20. What is the slope of the lines of equal cost?
# 4. You add 5 to every score. Which can change: the ROC curve, the AUC, the confusion matrix at γ = 0?
# 5. A has the larger AUC, but B has the larger TPR at every FPR below 5%. You can afford an FPR of
#    1%. Which do you choose?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. 5/6: the first + beats three negatives, and the second beats two. Equal scores give 0.5, since
#    every pair is a tie.
# 2. The classifier puts 95% of the positive-negative pairs in order. How often its decisions are
#    right depends on the threshold and the prevalence.
# 3. There are 100 negatives to each positive, so the slope is 100 / (20 × 1) = 5.
# 4. Only the confusion matrix. You are at another point of the same curve.
# 5. Choose B. The extra area of A lies at false positive rates that you cannot afford.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Fawcett (2006), *An introduction to ROC analysis*. A patient tour of curves, hulls and lines of
#   equal cost.
# - Hand (2009), *Measuring classifier performance: a coherent alternative to the area under the ROC
#   curve*. The case against choosing by the AUC.
# - Flach, Hernández-Orallo and Ferri (2011), *A coherent interpretation of AUC as a measure of
#   aggregated classification performance*. The reply.
#
# The [bibliography](../docs/bibliography.md) has the full references.

# %% [markdown]
# ## Next
#
# Another test set would give another curve, and another value for every number in these two
# lessons. [Lesson 03](03_confidence_intervals.ipynb) asks how far these numbers may be from their
# true values.
