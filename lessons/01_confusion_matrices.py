# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 01 · Which errors does it make, and what do they cost?
#
# "It is right 90% of the time" sounds like good news. In this lesson we meet a classifier that
# earns that praise without looking at its input, and learn what to ask instead.
#
# **You will learn to**
#
# - sort a classifier's decisions into four counts, and read a confusion matrix;
# - compute error, recall, specificity and precision, and compare each with a baseline;
# - predict what happens to these measures when the positive class becomes rare;
# - give each kind of error a cost, choose the cheapest threshold, and test your choice.
#
# **You need** [lesson 00](00_start_here.ipynb), and conditional probability.
# **Time:** 60 minutes, and 10 more for "Going further".
# New terms are in the [glossary](../docs/glossary.md).
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix

from helpers import confusion_counts, load_mnist
from helpers.evaluation.confusion import format_share
from helpers.exercises import check
from helpers.explorers.confusion import confusion_explorer
from helpers.plots import use_style
from helpers.plots.confusion import plot_confusion, plot_score_histograms
from helpers.plots.costs import plot_cost_curves
from helpers.plots.digits import plot_digits

use_style()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Ninety per cent for nothing
#
# Our task, through most of Part I, is to **find the zeros** among handwritten digits. The thing we
# look for is the **positive** class, with label 1. Every other digit is **negative**, with label 0.
# So the *digit* zero has the *label* 1.

# %% alt="The first twelve test digits, with label 1 under the two zeros and 0 under the others."
mnist = load_mnist()
labels = (mnist.test_labels == 0).astype(int)

plot_digits(mnist.test_images[:12], labels[:12], title="test images and their labels")
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# Here is a first classifier. It never says "zero". Its **accuracy** is the share of its decisions
# that are right.

# %%
never = np.zeros_like(labels)

print(f"{labels.sum()} of the {len(labels):,} test images are zeros")
print(f"accuracy of never saying zero: {np.mean(never == labels):.1%}")

# %% [markdown]
# This classifier is right nine times in ten, and it will never find a zero. Its accuracy tells us
# only that nine test digits in ten are not zeros.
#
# Classes of unequal size are called **imbalanced**. The share of positives is the *base rate*, or
# **prevalence**: here 9.8%. Fraud, disease and faulty parts are often far rarer than that.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A real detector
#
# Now let us **train** a classifier: let it learn from labelled images. The result is a *model*,
# which we call our detector. Our model is a **logistic regression**, which learns a weight to
# multiply each pixel by. To keep the training quick, we average each 2 × 2 square of pixels, and
# learn from 10,000 images of the **training set**. The images of the **test set** play no part in
# training: we keep them to judge the result.


# %%
def coarse_pixels(images: np.ndarray) -> np.ndarray:
    """Each image as a row of 14 × 14 = 196 numbers between 0 and 1."""
    return images.reshape(-1, 14, 2, 14, 2).mean(axis=(2, 4)).reshape(-1, 196) / 255


model = LogisticRegression(solver="newton-cholesky", tol=1e-8)
model.fit(coarse_pixels(mnist.train_images[:10_000]), mnist.train_labels[:10_000] == 0)
scores = model.decision_function(coarse_pixels(mnist.test_images))

# %% [markdown]
# The **score** $t(x)$ of an image $x$ is the weighted sum of its pixels, plus a constant. The
# higher the score, the more the image looks like a zero. Later lessons get these same scores from
# one call, `zero_detector_scores(mnist)`.

# %% [markdown] slideshow={"slide_type": "slide"}
# As in lesson 00, a score of γ or more means "positive". We start with γ = 0: the model is built so
# that a score of 0 means that "zero" and "other" are equally likely.

# %% alt="Histograms of the scores. The many other digits, in blue, lie left of the threshold at 0. The few zeros, in orange, lie right of it. The two classes overlap a little."
decisions = (scores >= 0).astype(int)
names = ("other", "zero")

ax = plot_score_histograms(labels, scores, names, threshold=0)
ax.set_title(f"accuracy {np.mean(decisions == labels):.1%}")
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The four counts
#
# The threshold cuts each class's histogram in two, so there are four kinds of decision. The second
# word of each name is **what the classifier said**. The first word is **whether that was true**.
#
# | | it said "other" | it said "zero" |
# | --- | --- | --- |
# | **another digit** | true negative, TN | false positive, FP: a *false alarm* |
# | **a zero** | false negative, FN: a *miss* | true positive, TP |
#
# Statisticians call a false positive a **type I error**, and a false negative a **type II error**.

# %%
tp = np.sum((labels == 1) & (decisions == 1))
fp = np.sum((labels == 0) & (decisions == 1))
fn = np.sum((labels == 1) & (decisions == 0))
tn = np.sum((labels == 0) & (decisions == 0))
n = tp + fp + fn + tn

print(f"TP {tp}   FP {fp}   FN {fn}   TN {tn:,}   n {n:,}")

# %% [markdown] slideshow={"slide_type": "slide"}
# The counts do not say *why* the detector fails, so always look at some errors. Here are the worst
# of each kind, with their scores. Would you have made the same ones?

# %% alt="Two rows of ten digits. Above, digits that were taken for zeros, several of them fives. Below, narrow, slanted or untidy zeros that were missed."
rising = np.argsort(scores)
alarms = rising[labels[rising] == 0][::-1][:10]  # the other digits that score highest
misses = rising[labels[rising] == 1][:10]  # the zeros that score lowest

_, (top, bottom) = plt.subplots(2, figsize=(9, 3.2))
plot_digits(mnist.test_images[alarms], scores[alarms].round(1), title="false alarms", ax=top)
plot_digits(mnist.test_images[misses], scores[misses].round(1), title="misses", ax=bottom)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The confusion matrix
#
# The table of the four counts is the **confusion matrix**. scikit-learn computes it with the truth
# in rows and the negative class first.

# %%
confusion_matrix(labels, decisions, labels=[0, 1])

# %% [markdown]
# The argument `labels=[0, 1]` fixes the order of the classes. It also keeps the matrix 2 × 2 when
# the data happen to contain only one class.
#
# Part I follows [Sebag and Barbot's slides](../docs/sources.md). Like many medical texts, those
# slides put the *decisions* in rows and the *positive* class first. So **read the axes before you
# read the numbers**.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 1: read the matrix
#
# `matrix` is a 2 × 2 array from scikit-learn's `confusion_matrix`. Return its four counts in the
# order TP, FP, FN, TN.


# %% tags=["exercise"]
def read_matrix(matrix: np.ndarray) -> tuple[int, int, int, int]:
    return ...


check("read_matrix", read_matrix)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `matrix[i, j]` counts the cases whose truth is `i` and whose decision is `j`. A false positive
# has truth 0 and decision 1.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def read_matrix(matrix: np.ndarray) -> tuple[int, int, int, int]:
#     (tn, fp), (fn, tp) = matrix
#     return tp, fp, fn, tn
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Four questions, four measures
#
# Each measure is a share, or proportion. To understand one, ask: **a share of what?**
#
# | measure | its question | formula |
# | --- | --- | --- |
# | **error** | Of all the images, what share does it get wrong? | (FP + FN) / n |
# | **recall** | Of the zeros, what share does it find? | TP / (TP + FN) |
# | **specificity** | Of the other digits, what share does it call "other"? | TN / (TN + FP) |
# | **precision** | Of the images it calls zero, what share are zeros? | TP / (TP + FP) |
#
# These measures have other names too. The error is the *error rate*, or 1 − accuracy. Recall is
# *sensitivity*, or the **true positive rate** (TPR). Precision is the **positive predictive value**
# (PPV).
#
# One minus specificity, FP / (TN + FP), is the **false positive rate** (FPR). The **false-alarm
# rate** is another name for the same number.

# %% slideshow={"slide_type": "slide"}
print(f"error        {(fp + fn) / n:6.2%}")
print(f"recall       {tp / (tp + fn):6.2%}")
print(f"specificity  {tn / (tn + fp):6.2%}")
print(f"precision    {tp / (tp + fp):6.2%}")

# %% [markdown]
# The detector errs on one image in a hundred, yet it misses one zero in twenty. The two kinds of
# error are about equal in number, but the misses come from a much smaller class, so they are a much
# larger share of it.
#
# Recall and precision have the same numerator, and are easily confused. They are conditional
# probabilities that point in opposite directions:
#
# $$\text{recall} = P(\text{says zero} \mid \text{is a zero}), \qquad
#   \text{precision} = P(\text{is a zero} \mid \text{says zero}).$$
#
# Here they happen to be close. We will soon see that they can be very different.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Compared with what?
#
# A number means little until you know what a classifier with no skill would get. Such a classifier
# is called a **baseline**. Here are four, none of which looks at the image. We add one more
# measure: **balanced accuracy**, the mean of recall and specificity. <!-- deck: skip --> The
# course's `confusion_counts` does the counting, as we did above. <!-- deck: end -->

# %% deck="skip"
rng = np.random.default_rng(0)
classifiers = {
    "never zero": never,
    "always zero": np.ones_like(labels),
    "fair coin": rng.random(n) < 0.5,
    "zero one time in ten": rng.random(n) < 0.1,
    "our detector": decisions,
}

# %% deck="output" slideshow={"slide_type": "slide"}
rows = {}
for name, answers in classifiers.items():
    found = confusion_counts(labels, answers)
    balanced = (found.recall + found.specificity) / 2
    rows[name] = [found.error, found.recall, found.specificity, found.precision, balanced]

columns = ["error", "recall", "specificity", "precision", "balanced accuracy"]
pd.DataFrame(rows, columns, dtype=object).T.map(format_share)

# %% [markdown] slideshow={"slide_type": "slide"}
# Read the table one column at a time:
#
# - **Error.** The error to beat is 9.8%, from always naming the commoner class, and not 50%. Our
#   detector makes about a tenth as many errors.
# - **Recall and specificity.** Either one can be made 100% with no skill, by always giving the same
#   answer. Never report one alone.
# - **Precision.** Random guessing gets about the prevalence, since the images that it calls "zero"
#   are a random sample of all the images.
# - **Balanced accuracy.** Every baseline gets about 50%. A baseline that says "zero" with chance
#   $g$ has recall $g$ and specificity $1 - g$, whose mean is one half.

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck only: ### When precision is undefined -->
#
# <!-- deck: skip -->
#
# One cell of the table holds no number. <!-- deck: end --> A classifier that never says "zero" has
# precision 0/0, which is **undefined**. That is different from 0%, which would mean that the
# classifier raised alarms and all were false. Take care: scikit-learn's `precision_score` warns and
# returns 0, unless you pass `zero_division=np.nan`.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2: recall and precision
#
# `labels` and `decisions` are arrays of 0 and 1. Return the recall, then the precision. Where one
# of them is undefined, return `np.nan` in its place.


# %% tags=["exercise"]
def recall_and_precision(labels: np.ndarray, decisions: np.ndarray) -> tuple[float, float]:
    return ...


check("recall_and_precision", recall_and_precision)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Both have TP as their numerator. TP + FN is the number of 1s among the labels, and TP + FP the
# number of 1s among the decisions. `a / b if b else np.nan` avoids dividing by 0.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def recall_and_precision(labels: np.ndarray, decisions: np.ndarray) -> tuple[float, float]:
#     tp = np.sum((labels == 1) & (decisions == 1))
#     positives, called = labels.sum(), decisions.sum()
#     return tp / positives if positives else np.nan, tp / called if called else np.nan
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## When positives are rare
#
# Suppose that we use the detector in a place where zeros are much rarer. Handwriting is the same
# there, so each class keeps its distribution of scores, and only the prevalence changes. This kind
# of change is called **label shift** (or *prior shift*).
#
# The explorer imagines a million images, and you choose the share of them that are zeros. The
# histograms' vertical axis is logarithmic, so that a rare class stays visible. The histograms'
# darker parts are the errors.
#
# **Predict.**
#
# 1. You lower the prevalence from 10% to 0.1%. Which of the four measures change, and which way?
# 2. At 0.1%, the detector says "zero". What is the chance that the image is a zero? Write down a
#    number.
# 3. You raise the threshold. Which measures rise?

# %% slideshow={"slide_type": "slide"} states=[{"prevalence": 0.001}, {"prevalence": 0.001, "threshold": 4}, {"prevalence": 0.001, "threshold": 14}]
confusion_explorer(labels, scores, names)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - Prevalence does not move **recall** or **specificity**. Each is computed inside one class, in
#   one row of the matrix, and label shift leaves each class's scores as they were.
# - **Precision** uses both rows. At γ = 0 it falls from 95% to 15% as the prevalence falls to 0.1%:
#   five alarms in six are now false. Only a small share of the other digits raise an alarm, but
#   that is enough to outnumber all the zeros.
# - Meanwhile the **error** gets *better*, from 1% to about 0.5%. Yet never saying "zero" now has an
#   error of 0.1%. Judged by error, our detector loses to a classifier that ignores the image.
# - Raising γ trades recall for specificity. At a prevalence of 0.1%, γ = 4 brings precision back to
#   about two in three, but recall drops to about 60%.
# - At the highest γ nothing is called positive. We have rebuilt "never zero", and precision is
#   undefined.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Why precision falls
#
# Call the prevalence $p$. A share $p$ of all cases are positive, and the detector finds a share TPR
# of those. So a share $p \cdot \text{TPR}$ of all cases are true alarms. In the same way, a share
# $(1 - p) \cdot \text{FPR}$ are false alarms. Precision is the true alarms divided by all the
# alarms:
#
# $$\text{precision} = \frac{p \cdot \text{TPR}}{p \cdot \text{TPR} + (1 - p) \cdot \text{FPR}}.$$
#
# This is Bayes' rule. Let us try it on real images: keep all the other digits, but only 90 zeros.

# %%
kept = np.concatenate([np.flatnonzero(labels == 0), np.flatnonzero(labels == 1)[:90]])
rare = confusion_counts(labels[kept], decisions[kept])

p, tpr, fpr = labels[kept].mean(), tp / (tp + fn), fp / (fp + tn)
by_bayes = p * tpr / (p * tpr + (1 - p) * fpr)
print(f"prevalence {p:.1%}: precision {by_bayes:.0%} by the formula, {rare.precision:.0%} counted")

# %% [markdown]
# So a precision holds only for the prevalence at which it was measured. If a test set was built to
# have equal classes, its precision says little about a population in which positives are rare.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# An inspector's camera finds 90% of faulty parts, and raises a false alarm on 5% of good ones. One
# part in 50 is faulty.
#
# 1. Write out the four counts that you expect among 10,000 parts.
# 2. Find the error and the precision. Does the camera make fewer errors than passing every part?
# 3. You can buy one upgrade: a recall of 100%, or half as many false alarms. Which gives the higher
#    precision?

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# 1. There are 200 faulty parts and 9,800 good ones. So TP = 180, FN = 20, FP = 490 and TN = 9,310.
# 2. The error is 510/10,000 = 5.1%, and the precision is 180/670 = 27%. Passing every part makes
#    only 200 errors, an error of 2%.
# 3. Perfect recall gives 200/690 = 29%. Half the false alarms gives 180/425 = 42%. When positives
#    are rare, most alarms come from the large negative class, so reducing those alarms helps more.
#
# Whether the camera is worth having depends on what each error costs, which is our next topic.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What does an error cost?
#
# Was the detector really worse than "never zero", when zeros were rare? That depends on how bad a
# miss is. The error counts a miss and a false alarm as equally bad, which they seldom are. In
# medicine, a false alarm may cost a second test, while a miss may cost a life.
#
# So let a false alarm cost 1, and a miss cost $c$:
#
# $$\text{cost} = \text{FP} + c \cdot \text{FN}.$$
#
# With $c = 1$ the cost is the number of errors. No data set can tell you $c$. You must ask the
# people whom the decisions affect.
#
# In the explorer, at γ = 0 and 0.1% zeros, the detector has 5,205 false alarms and 53 misses, so it
# costs $5205 + 53\,c$. "Never zero" misses all 1,000 zeros, and costs $1000\,c$. Subtract $53\,c$
# from both costs, which leaves 5,205 and $947\,c$: the detector is cheaper when $5205 < 947\,c$. So
# it wins as soon as a miss costs as much as six false alarms.

# %% [markdown] slideshow={"slide_type": "slide"}
# Back on our test set, let us find the cost of every threshold, for four values of $c$.


# %% deck="skip"
def cost(answers: np.ndarray, c: float) -> float:
    false_alarms = np.sum((labels == 0) & (answers == 1))
    misses = np.sum((labels == 1) & (answers == 0))
    return false_alarms + c * misses


thresholds = np.arange(-80, 61) / 10
miss_costs = [0.1, 1, 10, 100]
costs = {c: [cost(scores >= gamma, c) for gamma in thresholds] for c in miss_costs}

# %% alt="Four valley-shaped curves of cost against threshold. As the cost of a miss grows from 0.1 to 100, the bottom of the valley moves to the left." slideshow={"slide_type": "slide"}
plot_cost_curves(thresholds, costs)
plt.show()

# %% [markdown]
# Dots mark the cheapest thresholds. The more a miss costs, the lower the best threshold: we accept
# more false alarms to avoid one miss.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The threshold that theory gives
#
# Suppose that, given its pixels, an image is a zero with probability $q$. Saying "zero" is wrong
# with probability $1 - q$ and then costs 1, so its expected cost is $1 - q$. Saying "other" is
# wrong with probability $q$ and then costs $c$, so its expected cost is $c\,q$. We should say
# "zero" when that is the cheaper answer: when $1 - q \le c\,q$. Divide both sides by $c\,(1 - q)$,
# and take logarithms:
#
# $$1 - q \le c\,q \quad\Longleftrightarrow\quad \frac{q}{1 - q} \ge \frac{1}{c}
#   \quad\Longleftrightarrow\quad \log\frac{q}{1 - q} \ge -\log c.$$
#
# The left side of the last inequality is the **log-odds** (our logarithms are natural). A logistic
# regression's score is its estimate of these log-odds. So the best threshold should be near
#
# $$\gamma = -\log c.$$
#
# The usual γ = 0, which is what `model.predict` uses, therefore assumes that $c = 1$: that a miss
# and a false alarm cost the same.
#
# <!-- deck: new slide -->
#
# <!-- deck only: On our test set, we compare the cheapest γ that we found with the formula's γ. -->

# %% deck="output" slideshow={"slide_type": "slide"}
print("    c   cheapest γ   its cost   −log c   its cost   cost at γ = 0")
for c in miss_costs:
    best, theory = thresholds[np.argmin(costs[c])], np.log(1 / c)
    at_best, at_theory, at_zero = (cost(scores >= gamma, c) for gamma in (best, theory, 0))
    print(f"{c:5} {best:12.1f} {at_best:10.0f} {theory:8.1f} {at_theory:10.0f} {at_zero:15.0f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# The formula −log c lands within 1 of each cheapest γ, and costs at most about a quarter more. At
# $c = 100$, staying at γ = 0 costs over five times as much as the formula's threshold. We gained
# that with no new training, only by moving the threshold. <!-- deck: new slide --> Two cautions:
#
# - The formula needs **calibrated** scores. Read as log-odds, each score claims a probability $q$.
#   The scores are calibrated if, of the cases with that score, a share $q$ really are positive.
#   They must be calibrated at the prevalence where you will use the classifier. If they are not,
#   search over thresholds as we did.
# - Our search used the test labels, so it favoured a threshold that was lucky on these very images.
#   Its lowest cost therefore has an **optimistic bias**: it tends to be lower than the cost on new
#   images. In real work, choose on one set of cases and report on another, as you will in
#   exercise 4<!-- deck only: , in the notebook -->.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 3: the cheapest threshold
#
# Return the one among `thresholds` that gives the lowest cost FP + c·FN. Count the errors from the
# arguments: the function `cost` above knows only our test set.


# %% tags=["exercise"]
def cheapest_threshold(
    labels: np.ndarray, scores: np.ndarray, thresholds: np.ndarray, c: float
) -> float:
    return ...


check("cheapest_threshold", cheapest_threshold)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# At a threshold `gamma`, FP is `np.sum(scores[labels == 0] >= gamma)`. Make a list of the costs.
# `np.argmin` gives the position of the lowest.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def cheapest_threshold(
#     labels: np.ndarray, scores: np.ndarray, thresholds: np.ndarray, c: float
# ) -> float:
#     negatives, positives = scores[labels == 0], scores[labels == 1]
#     costs = [np.sum(negatives >= gamma) + c * np.sum(positives < gamma) for gamma in thresholds]
#     return thresholds[np.argmin(costs)]
# ```
#
# </details>

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 4 (real work): is a cheap sensor worth having?
#
# A sensor measures only how much ink an image has, and uses that amount as its score. Write a fair
# test of whether a score is worth using.
#
# 1. **Choose** on the cases at even positions, `[::2]`. Take the one among `thresholds` with the
#    lowest cost FP + c·FN, and the first if several tie.
# 2. **Judge** on the cases at odd positions, `[1::2]`. Find the cost of that threshold there.
# 3. **Decide.** Use the score only if it costs less there than both "never positive" and "always
#    positive".
#
# Return the threshold, its cost from step 2, and `True` or `False`. Then try your function on
# `labels`, the ink `mnist.test_images.mean(axis=(1, 2))` and the thresholds `np.arange(100)`, with
# $c$ = 10 and 1,000.


# %% slideshow={"slide_type": "slide"} tags=["exercise"]
def fair_trial(
    labels: np.ndarray, scores: np.ndarray, thresholds: np.ndarray, c: float
) -> tuple[float, float, bool]:
    return ...


check("fair_trial", fair_trial)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Step 1 is exercise 3, on half of the cases. In step 3, "never" misses every positive, and "always"
# raises a false alarm on every negative. Count both in the judging half.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def fair_trial(
#     labels: np.ndarray, scores: np.ndarray, thresholds: np.ndarray, c: float
# ) -> tuple[float, float, bool]:
#     def price(truth: np.ndarray, values: np.ndarray, gamma: float) -> float:
#         return np.sum(values[truth == 0] >= gamma) + c * np.sum(values[truth == 1] < gamma)
#
#     gamma = min(thresholds, key=lambda gamma: price(labels[::2], scores[::2], gamma))
#     truth, values = labels[1::2], scores[1::2]
#     judged = price(truth, values, gamma)
#     never, always = c * np.sum(truth == 1), np.sum(truth == 0)
#     return gamma, judged, judged < min(never, always)
# ```
#
# At $c = 10$ the sensor costs 2,755, against 4,471 for "always", the better baseline: use it.
#
# At $c = 1000$ the sensor beats both baselines on the half that chose its threshold. But that
# threshold sits just under the lowest score of any zero in that half. The other half has a zero
# with still less ink, which the sensor misses, and the cost there is 5,134, against 4,471: do not
# use the sensor. A decision that turns on one image is fragile.
# [Lesson 03](03_confidence_intervals.ipynb) shows how uncertain a rate is when it rests on so few
# errors.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# ### Sebag and Barbot's layout
#
# <!-- deck: skip -->
#
# Sebag and Barbot name the four cells of their confusion matrix, row by row, $a$ = TP, $b$ = FP,
# $c$ = FN and $d$ = TN. (This $c$ has nothing to do with the cost of a miss.)
#
# *A correction.* Their slide 7 calls $b/(b+d)$ the specificity, and also the false negative rate.
# That ratio is neither: it is FP / (FP + TN), the false positive rate. Specificity is $d/(b+d)$.
#
# <!-- deck: end -->

# %% [markdown] slideshow={"slide_type": "slide"}
# Neither scikit-learn's layout nor Sebag and Barbot's is wrong. But the top left corner is TN in
# one and TP in the other. Colour shows the true class, and errors are darker.

# %% alt="The same four counts in two layouts. TP and TN change corners, while FP and FN stay in place."
counts = confusion_counts(labels, decisions)  # the four counts, as we computed them above

_, (left, right) = plt.subplots(1, 2, figsize=(8.5, 3.3))
plot_confusion(counts, names, title="scikit-learn", ax=left)
plot_confusion(counts, names, layout="slides", title="Sebag and Barbot", ax=right)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The F1 score
#
# You will also meet **F1** = 2 TP / (2 TP + FP + FN), the *harmonic mean* of precision and recall:
# 1/F1 is the mean of 1/precision and 1/recall. F1 is high only when both of them are high. It does
# not depend on TN.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 5: a screening test
#
# A test for a disease has a known recall and specificity. Return the chance that a person who tests
# positive has the disease: the positive predictive value. Then try it: 99% recall, 99% specificity,
# and one person in 1,000 ill.


# %% tags=["exercise"]
def precision_at(prevalence: float, recall: float, specificity: float) -> float:
    return ...


check("precision_at", precision_at)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Work out the share of all people who are ill and test positive, then the share who are well and
# test positive. The second needs the false positive rate, which you are not given directly.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def precision_at(prevalence: float, recall: float, specificity: float) -> float:
#     true_alarms = prevalence * recall
#     false_alarms = (1 - prevalence) * (1 - specificity)
#     return true_alarms / (true_alarms + false_alarms)
# ```
#
# `precision_at(0.001, 0.99, 0.99)` is about 9%. Among 1,000 people, the test finds the one who is
# ill, and raises a false alarm for ten who are well.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Every decision is a TP, FP, FN or TN. Report all four counts: each measure follows from them.
# - Layouts of the confusion matrix differ. Read the axes.
# - Compare every number with a baseline. With imbalanced classes, a small error may take no skill.
# - When a miss costs $c$ false alarms, minimise FP + c·FN. For calibrated log-odds, use γ = −log c.
#   If you search for γ, judge the result on cases that the search did not use.
#
# | measure | a share of | changes under label shift? | with no skill |
# | --- | --- | --- | --- |
# | error | all cases | yes | at best, the rarer class's share |
# | recall | the positives | no | 1 − specificity |
# | specificity | the negatives | no | 1 − recall |
# | precision | the cases called positive | yes | the prevalence |

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. A fraud detector is 99.5% accurate. One payment in 500 is a fraud. Are you impressed?
# 2. A report prints the matrix `[[90, 10], [5, 895]]` with no axes. What is the recall, if the
#    report follows scikit-learn? And if the matrix has the decisions in rows and the positive class
#    first?
# 3. A test moves from a specialist clinic to the general public, where the disease is rarer but
#    looks the same. What happens to its recall, and to its precision?
# 4. In a spam filter, spam is positive. Losing a real message is as bad as letting 20 spams
#    through. What is $c$, and should γ be above or below 0?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. Not yet. Never saying "fraud" is 99.8% accurate. The detector may still be useful, if it finds
#    frauds and a miss is expensive. Ask for the four counts.
# 2. 895/900 = 99.4% in scikit-learn's layout. 90/95 = 94.7% in the other.
# 3. This is label shift. Recall stays the same, and precision falls.
# 4. A lost message is a false positive, and a spam that gets through is a miss. A miss costs a
#    twentieth of a false alarm, so $c = 1/20$. For calibrated log-odds, γ = log 20 ≈ 3, well
#    above 0.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Fawcett (2006), *An introduction to ROC analysis*. Its first pages set out the four counts and
#   their measures, and the rest prepares you for the next lesson.
# - Elkan (2001), *The foundations of cost-sensitive learning*. It finds the cheapest threshold when
#   all four outcomes have a cost, and shows how a change of prevalence moves that threshold.
# - Japkowicz and Shah (2011), *Evaluating Learning Algorithms: A Classification Perspective*. It
#   covers Part I of this course, at the length of a book.
#
# The [bibliography](../docs/bibliography.md) has the full references.

# %% [markdown]
# ## Next
#
# A confusion matrix describes one threshold, and the right threshold depends on costs that we may
# not know yet. [Lesson 02](02_roc_and_auc.ipynb) draws every threshold in one picture.
