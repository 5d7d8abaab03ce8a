# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 18 · What changes with ten digits?
#
# So far, every classifier has chosen between two classes. A machine that reads forms must say
# *which* of ten digits it sees, so it has 10 × 9 = 90 ways to be wrong instead of two. This
# lesson measures such a **multiclass** classifier, and then breaks its errors into two-class problems
# that we can already solve.
#
# **You will learn to**
#
# - read a ten-class confusion matrix, and tell a macro average from a micro average;
# - compare the errors of two subgroups, with an interval for the difference;
# - use the union bound to bound the error on a sequence of images of one digit;
# - find the pair of digits that sets the error exponent.
#
# **You need** lessons [01](01_confusion_matrices.ipynb), [05](05_bootstrap.ipynb),
# [10](10_error_explorer.ipynb) and [15](15_one_speaker.ipynb). **Time:** 60 minutes, and 20 more
# for "Going further". New terms are in the [glossary](../docs/glossary.md).
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import seaborn as sns
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import ConfusionMatrixDisplay, confusion_matrix, recall_score
from statsmodels.stats.proportion import proportion_confint

from helpers import ScoreDistribution, SequenceTest, load_mnist, load_voices
from helpers.exercises import check
from helpers.explorers.many_classes import rival_explorer
from helpers.plots import use_style
from helpers.plots.digits import plot_digits

use_style()
rng = np.random.default_rng(0)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A classifier of ten digits
#
# `RidgeClassifier` fits one linear **score** $t_j$ for each digit $j$. It uses least squares to
# bring $t_j$ near +1 on images of that digit, and near −1 on all other images. Then it decides on
# the digit with the largest score. This classifier is weak, but it is quick, and nothing in its
# training is random.


# %%
def shrink(images: np.ndarray) -> np.ndarray:
    """Average each square of 2 × 2 pixels, which leaves 196 numbers from 0 to 1."""
    rows = images[:, ::2].astype(np.int16) + images[:, 1::2]
    return (rows[:, :, ::2] + rows[:, :, 1::2]).reshape(-1, 196) / (4 * 255)


mnist = load_mnist()
model = RidgeClassifier(copy_X=False).fit(shrink(mnist.train_images), mnist.train_labels)
scores = model.decision_function(shrink(mnist.test_images))  # rows are images, columns are digits
labels, decisions = mnist.test_labels, scores.argmax(axis=1)
print(f"The first image is a {labels[0]}, and scores {scores[0].round(1)}")

# %% alt="A ten by ten confusion matrix. Most images lie on the diagonal. The largest counts off it are nines read as sevens, and fives read as threes." slideshow={"slide_type": "slide"}
matrix = confusion_matrix(labels, decisions)
_, ax = plt.subplots(figsize=(8, 3.8))
look = {"im_kw": {"vmax": 120, "aspect": "auto"}, "text_kw": {"size": 10}}
ConfusionMatrixDisplay(matrix).plot(ax=ax, cmap="Greys", colorbar=False, values_format="d", **look)
plt.show()

# %% [markdown]
# Each row is a true digit, and each column is a decision, so the correct decisions lie on the
# diagonal. The errors are uneven, and not symmetric: 76 nines are read as 7, but only 35 sevens as
# 9.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## One number for ten classes
#
# Each digit has its own error, which is the share of its row<!-- deck only:  of the confusion matrix -->
# that lies off the diagonal, or 1 − recall. There are two ways to average the ten errors.
#
# - The **micro average** pools all the counts, so that every *image* has the same weight. It is the
#   ordinary error, the share of all images that are misread.
# - The **macro average** is the mean of the ten errors, so that every *class* has the same weight.

# %%
sizes = matrix.sum(axis=1)
digit_errors = 1 - matrix.diagonal() / sizes
micro, macro = 1 - matrix.trace() / matrix.sum(), digit_errors.mean()
print(f"errors of the digits {digit_errors.round(2)}\nmicro {micro:.1%}, macro {macro:.1%}")

# %% [markdown]
# The two are close, because the classes are of much the same size. Neither average shows that ones
# are misread 2% of the time and fives 25%, so report the worst class too.

# %% [markdown] slideshow={"slide_type": "slide"}
# Now suppose that most digits on the forms are ones. We imitate that by counting each image of a
# one a hundred times. In scikit-learn, the argument `average` chooses between micro and macro.

# %%
weights = np.where(labels == 1, 100, 1)
for average in ("micro", "macro"):
    recall = recall_score(labels, decisions, average=average, sample_weight=weights)
    print(f"{average} error on forms that are mostly ones: {1 - recall:.1%}")

# %% [markdown]
# The classifier is the same, yet its micro error has fallen to a quarter of what it was. The macro
# error has not moved, because no digit's own error has changed.
#
# Use the micro error when the test set has the mix of classes that you will meet. Use the macro
# error when a rare class matters as much as a common one. The macro error is 1 minus lesson 01's
# balanced accuracy.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 1: macro precision
#
# The precision of class $j$ is the share of correct decisions among the cases that are classified
# as $j$. Return the macro average of the precisions, for a confusion matrix of any size. Assume
# that each class is decided at least once.


# %% tags=["exercise"]
def macro_precision(matrix: np.ndarray) -> float:
    return ...


check("macro_precision", macro_precision)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# All the cases that are classified as $j$ are in column $j$. Which `axis` adds up a column?
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def macro_precision(matrix: np.ndarray) -> float:
#     return np.mean(matrix.diagonal() / matrix.sum(axis=0))
# ```
#
# A column holds cases of every true class, so macro precision changes with the mix of classes. The
# macro error does not, because each class's error comes from its own row.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Which images are misread?
#
# An average can also hide a **subgroup**: a part of the cases, picked out by something other than
# the class. Some people write with a fine pen, and some with a broad one. Is our classifier equally
# good for both?
#
# We measure an image's ink by the sum of its pixels. A one needs less ink than an eight, so we call
# an image *light* if it has less ink than the median *of its own digit*, and *heavy* otherwise.
# Each subgroup then gets about half of every digit's images, so the mix of digits cannot explain a
# difference in their errors.

# %% alt="Two rows of the digits 0 to 9. The light ones have thin strokes, and the heavy ones thick strokes."
ink = mnist.test_images.sum(axis=(1, 2))
median_ink = np.array([np.median(ink[labels == k]) for k in range(10)])
light = ink < median_ink[labels]
subgroups = {"light": light, "heavy": ~light}

_, axes = plt.subplots(2, figsize=(7, 2.2))
for ax, (name, chosen) in zip(axes, subgroups.items(), strict=True):
    examples = [mnist.test_images[chosen & (labels == k)][0] for k in range(10)]
    plot_digits(np.array(examples), title=name, ax=ax)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# A difference between two errors could be luck. As in lesson 06, we need an interval *for the
# difference*. An error $e$ that is counted on $m$ images has the variance $e(1 - e)/m$ (lesson 03).
# The subgroups share no images, so we treat their errors as independent, and add the two variances.
# Each subgroup has hundreds of errors, so the Gaussian interval of ±1.96 standard errors will do.

# %%
error_of, variance = {}, 0.0
for name, chosen in subgroups.items():
    error = error_of[name] = np.mean(decisions[chosen] != labels[chosen])
    variance += error * (1 - error) / chosen.sum()
    print(f"{name}: {error:.1%} of {chosen.sum():,} images are misread")
gap, half_width = error_of["light"] - error_of["heavy"], 1.96 * np.sqrt(variance)
print(f"light − heavy: {gap:.1%}, 95% interval {gap - half_width:.1%} to {gap + half_width:.1%}")

# %% [markdown] slideshow={"slide_type": "slide"}
# The interval for the difference lies well above 0: this classifier is worse on light strokes.
#
# - The interval assumes independent images. But each writer contributed many images, and
#   [lesson 15](15_one_speaker.ipynb) showed that cases with one source are alike. So the interval
#   is probably too narrow. It would still exclude 0 if it were three times as wide.
# - MNIST's files do not name the writers. Where you know the groups, resample whole groups, as
#   "Going further" does.
# - The interval shows that there is a difference, but not what causes it.
# - Choose the subgroups before you see their errors. Among many subgroups, some will differ by
#   luck, as in [lesson 06](06_comparing_classifiers.ipynb).

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A sequence of one digit
#
# As in Part II, more images should help. Suppose that an envelope holds a **sequence** of $n$
# i.i.d. images of one unknown digit. We average each of the ten scores over the sequence, which
# gives ten means $T_0, \dots, T_9$. Then we decide on the digit with the largest mean.
#
# Let us count the errors in a simulation. Each trial draws one sequence, with replacement, from the
# test images of one digit.

# %%
ns, trials = np.array([1, 2, 3, 5, 7, 10, 15, 20]), 50_000
counts = np.zeros((10, len(ns)), dtype=int)
for k in range(10):
    own = scores[labels == k]
    totals = np.zeros((trials, 10))  # the largest total is also the largest mean
    for n in range(1, ns.max() + 1):
        totals += rng.choice(own, trials)  # one more image for every sequence
        if n in ns:
            counts[k, ns == n] = np.sum(totals.argmax(axis=1) != k)
print(f"Misread sequences of fives, in {trials:,}, at n = {ns.tolist()}:\n{counts[5].tolist()}")

# %% [markdown]
# The errors soon become too rare to count. We need to compute them.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### One rival at a time
#
# Let the true digit be $k$, and call each other digit $j$ a **rival**. On one image, the rival's
# **lead** is the difference of the two scores, $d = t_j - t_k$, which is usually negative. Over a
# sequence, the mean of the leads is $T_j - T_k$. So the chance that the rival's mean reaches the
# true digit's is
#
# $$α_n(k \to j) = P[T_j \ge T_k \mid k] = P[\text{the mean of } n \text{ leads} \ge 0 \mid k].$$
#
# This chance is called a **pairwise error**. It is the α of a two-class test from Part II, in which
# digit $k$ is H0, digit $j$ is H1, the score is $d$, and γ = 0. The same test's β is the opposite
# mistake, $j \to k$. (A tie would count for H1. With these scores, ties are too rare to matter.)

# %%
lead = scores[:, 8] - scores[:, 5]
five_or_eight = SequenceTest(lead[labels == 5], lead[labels == 8]).errors(0.0, 3)
print(f"One image: 8 beats 5 on {np.mean(lead[labels == 5] >= 0):.1%} of the fives.")
print(f"Three images: 5 → 8 has chance {five_or_eight.alpha:.1%}, 8 → 5 {five_or_eight.beta:.1%}.")

# %% [markdown] slideshow={"slide_type": "slide"}
# A pairwise error is not a cell of the confusion matrix. The score $t_8$ beats $t_5$ on 59 fives, but
# only 36 of them are read as 8, because on the rest of those fives a third digit scores higher
# still.
#
# Ten digits make 45 pairs, and each pair's test gives two pairwise errors. We also keep their error
# exponents, or rates, for later.

# %%
pairwise = np.zeros((10, 10, len(ns)))  # true digit, rival, length of the sequence
rates = np.full((10, 10), np.inf)
for k, j in combinations(range(10), 2):
    lead = scores[:, j] - scores[:, k]
    test = SequenceTest(lead[labels == k], lead[labels == j])
    errors, exponents = test.errors(0.0, ns), test.rates(0.0)
    pairwise[k, j], pairwise[j, k] = errors.alpha, errors.beta
    rates[k, j], rates[j, k] = exponents.i0, exponents.i1

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The union bound
#
# A sequence of the digit $k$ is misread when *at least one* of the nine rivals beats $k$. Call the
# chance of that $ε_n(k)$. Any one rival's win is enough for an error, so $ε_n(k)$ is at least the
# largest pairwise error. The sum of the pairwise errors counts a misread sequence once for each
# rival that beats $k$, and so at least once. Therefore
#
# $$\max_{j \ne k}\, α_n(k \to j) \;\le\; ε_n(k) \;\le\; \sum_{j \ne k} α_n(k \to j).$$
#
# The second inequality is the **union bound**. It holds even if the rivals' wins are dependent, as
# they are here: a badly written five loses to several rivals at once. We check both bounds against
# our count.

# %% deck="output"
largest, total = pairwise.max(axis=1), pairwise.sum(axis=1)
for i, n in enumerate(ns[:4]):
    counted = counts[5, i] / trials
    print(f"{n} fives: largest {largest[5, i]:.3f}, counted {counted:.3f}, sum {total[5, i]:.3f}")

# %% [markdown]
# <!-- deck: new slide -->
#
# <!-- deck only: The explorer shows each rival's share of the sum. Beside that, it draws the two bounds
# and the counted error against $n$. -->
#
# **Predict.** A single five loses most often to 3. Will 3 still be the strongest rival in a
# sequence of twenty? And will the two bounds move apart or together as $n$ grows?

# %% slideshow={"slide_type": "slide"} states=[{"digit": 2, "n": 20}] stops={"digit": [2], "n": [1, 5, 20]}
rival_explorer(ns, pairwise, counts, trials)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - At $n = 1$ all nine rivals add to the sum, and the union bound is about twice the counted error.
#   In longer sequences two rivals seldom win together, so the counted errors (the circles) move up to
#   the sum. A circle can lie just outside a bound, because a small count is noisy.
# - From $n = 5$ on, the strongest rival of 5 is 8. One image's error depends only on how *often* a
#   lead is positive. A mean of several leads also depends on how *large* the leads are, so a rival
#   that wins less often can become the strongest.
# - At $n = 20$ the rival 8 has over three quarters of the sum, and the bounds are within a
#   factor of 1.3. So the bounds give us, quite precisely, an error that is too rare for our count.
# - Move to the digit 2. Two rivals are almost tied, so even in long sequences the factor between the
#   bounds stays near 2.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2 (real work): are ten fives enough?
#
# `own` has a row of scores for each image of one `digit`, and a column for each class. Return the
# lower and the upper bound on the error of a sequence of `n` images, and a verdict. The verdict is
# `"pass"` if the bounds show that the error is at most `target`, `"fail"` if they show that the
# error is above `target`, and `"unsure"` otherwise. A tie counts for the rival.
#
# A customer allows an error of 1 in 5,000 on sequences of ten fives. Do the heavy fives meet that
# target? Do the light ones? Their rows are `scores[(labels == 5) & ~light]` and
# `scores[(labels == 5) & light]`.


# %% tags=["exercise"]
def judge_runs(own: np.ndarray, digit: int, n: int, target: float) -> tuple[float, float, str]:
    return ..., ..., ...


check("judge_runs", judge_runs)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Loop over the rivals' columns. α depends only on H0's scores, so the second argument of
# `SequenceTest(lead, lead)` merely fills a place. Which bound can show a pass, and which a failure?
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def judge_runs(own: np.ndarray, digit: int, n: int, target: float) -> tuple[float, float, str]:
#     leads = [own[:, j] - own[:, digit] for j in range(own.shape[1]) if j != digit]
#     errors = [SequenceTest(lead, lead).errors(0.0, n).alpha for lead in leads]
#     lower, upper = max(errors), sum(errors)
#     if upper <= target:
#         return lower, upper, "pass"
#     return lower, upper, "fail" if lower > target else "unsure"
# ```
#
# The heavy fives' upper bound is below $2 \times 10^{-4}$, so they pass. The light fives' lower
# bound is above it, so they fail. But these bounds are plug-in estimates: they hold for draws from
# our sample of images. Each answer rests on under 500 fives and is near the target. So do not promise
# the target even for heavy fives, and ask for longer sequences.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The closest pair sets the rate
#
# Each pairwise error falls like $e^{-nI(k \to j)}$, where $I(k \to j)$ is its **error exponent**,
# or rate. As in lesson 09, such a fall needs a negative mean lead, and a finite log moment
# generating function (LMGF). For large $n$, the largest pairwise error is the one with the smallest
# rate.
#
# A sum of nine terms is at most nine times its largest term, so our two bounds give
#
# $$\max_j α_n(k \to j) \;\le\; ε_n(k) \;\le\; 9 \max_j α_n(k \to j).$$
#
# The rate of an error is the limit of $-\frac{1}{n}\log(\text{error})$. Write $M_n$ for the largest
# pairwise error, and apply $-\frac{1}{n}\log$ to all three parts. The minus sign reverses the
# inequalities:
#
# $$-\frac{\log M_n}{n} \;\ge\; -\frac{\log ε_n(k)}{n} \;\ge\; -\frac{\log M_n}{n} - \frac{\log 9}{n}.$$

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# <!-- deck only: With $M_n$ for the largest pairwise error, we have -->
#
# <!-- deck only: $$-\frac{\log M_n}{n} \;\ge\; -\frac{\log ε_n(k)}{n} \;\ge\; -\frac{\log M_n}{n} - \frac{\log 9}{n}.$$ -->
#
# As $n$ grows, $\log(9)/n$ tends to 0. So both ends tend to the rate of $M_n$, which is the
# smallest pairwise rate, and the middle must tend to the same limit. The rate of digit $k$ is
# therefore
#
# $$I(k) = \min_{j \ne k} I(k \to j).$$
#
# The same argument applies to an average of the ten digits' errors, with any fixed, positive
# weights. For the micro and the macro average alike, the rate is the smallest of all 90 pairwise
# rates. The true digit and the rival that have this rate are the **closest pair**.

# %% alt="A ten by ten table of pairwise rates. The darkest cell, with the smallest rate, is true digit 5 against rival 8." slideshow={"slide_type": "slide"}
_, ax = plt.subplots(figsize=(8, 3.6))
look = {"cmap": "Greens_r", "vmax": 3, "cbar": False, "annot_kws": {"size": 10}}
sns.heatmap(rates, mask=np.isinf(rates), annot=True, fmt=".2f", ax=ax, **look)
ax.tick_params(labelrotation=0)
ax.set(xlabel="rival", ylabel="true digit")
plt.show()

# %% [markdown]
# On these scores the closest pair is 5 → 8, at 0.63<!-- deck only:  in this table of rates -->,
# although the commonest confusion was 9 → 7.
# To raise the classifier's rate, you must raise that pair's rate. But every cell is an estimate:
# with other people's handwriting 5 → 3 could be closest, and the largest rates rest on a handful of
# images.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 3: how long a sequence?
#
# Chernoff's bound says that $α_n(k \to j) \le e^{-nI(k \to j)}$ at every $n$. Combine it with the
# union bound. Given the positive `rates` of one digit's rivals, return the smallest $n$ for which
# the combined bound is `target` or less.


# %% tags=["exercise"]
def images_for_all_rivals(rates: np.ndarray, target: float) -> int:
    return ...


check("images_for_all_rivals", images_for_all_rivals)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# The bound is the sum of $e^{-nI}$ over the rivals. Start at $n = 1$, and count upwards.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def images_for_all_rivals(rates: np.ndarray, target: float) -> int:
#     n = 1
#     while np.exp(-n * rates).sum() > target:
#         n += 1
#     return n
# ```
#
# For a target of $10^{-6}$, `rates[5]` asks for 23 fives, while `rates[1]` asks for 6 ones.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# <!-- deck only: Chernoff's bound says that a pairwise error with the rate $I$ is at most $e^{-nI}$. -->
#
# A class has two rivals. Their leads are Gaussian, with means −1 and −3, and standard deviations 1
# and 4. A Gaussian lead with mean μ and standard deviation σ has the rate $μ^2/(2σ^2)$. Which rival
# is closest? Find the shortest sequence for which Chernoff's bound and the union bound together
# give at most $10^{-6}$.

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# The rates are $1/2$ and $9/32$. So the second rival is closest: its mean is further from 0, but
# its leads vary much more.
#
# The bound is $e^{-n/2} + e^{-9n/32}$. The second term alone needs
# $n \ge \log(10^6) \times 32/9 = 49.1$. At $n = 50$ that term is $7.8 \times 10^{-7}$, and the
# first term adds only $e^{-25}$, about $10^{-11}$. So the answer is 50.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What is in the envelope?
#
# [The paper](../docs/sources.md) behind Part II tests "zero" (H0) against "not zero" (H1), and
# draws a *fresh* digit for each H1 image: 3, 7, 1, 5, and so on. In the mean, the high scores of
# easy digits then make up for the low scores of hard ones. A sequence of one digit, such as 5, 5,
# 5, 5, gets no such help.
#
# To compare the two kinds of sequence, we need one score for "not zero". We take the largest of
# $t_1, \dots, t_9$, and subtract $t_0$. Then we find the chance of a miss, β, at γ = 0.

# %% deck="output"
not_zero = scores[:, 1:].max(axis=1) - scores[:, 0]
envelopes = {"fresh digits": labels != 0} | {f"only {k}s": labels == k for k in range(1, 10)}
misses = {}
for name, chosen in envelopes.items():
    misses[name] = SequenceTest(not_zero[labels == 0], not_zero[chosen]).errors(0.0, 10).beta
for name in sorted(misses, key=misses.get, reverse=True)[:6]:
    print(f"{name:12}  β at n = 10: {misses[name]:.0e}")

# %% [markdown] slideshow={"slide_type": "slide"}
# On these scores, ten fives are missed hundreds of times as often as ten fresh digits.
#
# Suppose that one of the digits 1 to 9 is picked at random, and the envelope is filled with images
# of that digit. Then β is an average of the nine digits' values of β. As before, an average of
# errors has the smallest of their rates. So **the hardest digit sets the rate**, however easy the
# others are.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# ### A sequence from one source
#
# So far we have drawn each image of a sequence independently. What if a whole sequence has one
# source? Lesson 15's voices can tell us. The classes are now the nine speakers, and a sequence is
# the first seven frames of one utterance. Linear discriminant analysis, which fits a Gaussian to
# each class, gives each frame a score for each speaker.

# %% deck="output"
voices = load_voices()
train, frames = voices[voices.split == "train"], voices[voices.split == "test"]
listener = LinearDiscriminantAnalysis().fit(train.loc[:, "c1":"c12"], train.speaker)
frame_scores = listener.decision_function(frames.loc[:, "c1":"c12"])
speakers = frames.speaker.to_numpy() - 1  # speaker 1 has column 0

utterances = frames.groupby("utterance").indices.values()  # the rows of each utterance
misheard = [frame_scores[r[:7]].mean(axis=0).argmax() != speakers[r[0]] for r in utterances]
print(f"{sum(misheard)} of {len(misheard)} utterances are assigned to the wrong speaker")

# %% [markdown] slideshow={"slide_type": "slide"}
# What does the union bound allow, for seven independent frames of one speaker?

# %% deck="output"
union_bounds = np.zeros(9)
for k, j in combinations(range(9), 2):
    lead = frame_scores[:, j] - frame_scores[:, k]
    errors = SequenceTest(lead[speakers == k], lead[speakers == j]).errors(0.0, 7)
    union_bounds[[k, j]] += errors.alpha, errors.beta
print(f"independent frames: the hardest speaker's union bound is about {union_bounds.max():.0e}")

# %% [markdown]
# We counted an error of 8%, which is hundreds of times the bound. The union bound itself is still
# true. But the pairwise errors that we added up were for independent frames, and the frames of one
# utterance are not independent.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### An interval that counts groups
#
# How wrong can an interval be, if it assumes independent cases and they come in groups? The voices
# name their groups, so we can find out. We estimate the error on single frames, with two intervals.
# Wilson's interval (lesson 03) treats the frames as independent. The **cluster bootstrap** draws
# *utterances* with replacement, each with all of its frames.


# %%
def cluster_interval(tally: np.ndarray, resamples: int = 2000) -> np.ndarray:
    drawn = rng.integers(len(tally), size=(resamples, len(tally)))
    wrong, cases = tally[drawn, 0].sum(axis=1), tally[drawn, 1].sum(axis=1)
    return np.quantile(wrong / cases, [0.025, 0.975])


def wilson_interval(tally: np.ndarray) -> np.ndarray:
    return np.array(proportion_confint(*tally.sum(axis=0), method="wilson"))


wrong_frames = frame_scores.argmax(axis=1) != speakers
tally = np.array([(wrong_frames[r].sum(), len(r)) for r in utterances])  # errors, frames
print(f"Wilson {wilson_interval(tally).round(3)}, cluster {cluster_interval(tally).round(3)}")

# %% [markdown] slideshow={"slide_type": "slide"}
# The cluster bootstrap's interval is about 2.5 times as wide<!-- deck only:  as Wilson's -->.
# Which of the two is right? Let our 370 utterances be the population, so that the true error is known. In each trial of a simulation,
# we draw 50 of them with replacement, and compute both intervals from that sample.

# %% deck="output"
samples = rng.choice(tally, (400, 50))
truth, coverage = wrong_frames.mean(), {}
for name, interval in {"Wilson": wilson_interval, "cluster": cluster_interval}.items():
    low, high = np.transpose([interval(sample) for sample in samples])
    coverage[name] = np.mean((low <= truth) & (truth <= high))
    print(f"The 95% {name} interval holds the truth in {coverage[name]:.0%} of the trials.")

# %% [markdown]
# Wilson's interval is far too narrow. The cluster bootstrap's coverage comes close to 95%, though a
# percentile bootstrap of a few dozen groups tends to fall a little short. Its interval applies only
# to new utterances by these nine speakers.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Is 5 → 8 really the closest pair?
#
# A rate is an estimate, as [lesson 12](12_when_to_distrust.ipynb) showed. We resample the fives,
# and compare the rates of the rivals 3 and 8 on each resample.

# %%
fives, three_is_closer = scores[labels == 5], []
for _ in range(200):
    own = rng.choice(fives, len(fives))
    three, eight = (ScoreDistribution(own[:, j] - own[:, 5]).rate(0.0) for j in (3, 8))
    three_is_closer.append(three < eight)
print(f"3 is closer than 8 in {np.mean(three_is_closer):.0%} of the resamples.")

# %% [markdown]
# That is too often to rule 3 out, even though this bootstrap takes the images to be independent.
# This test set cannot tell which rival is closer. So report the few closest pairs, and work on all
# of them.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - The micro error weights images equally, and changes with the mix of classes. The macro error
#   weights classes equally. Both can hide a class or a subgroup with a high error.
# - Compare two subgroups by an interval for the difference. If cases come in groups, the interval
#   must count the groups.
# - Decide a sequence by its largest mean score. Each pairwise error is the α of a two-class test.
# - A class's error lies between the largest of its pairwise errors and their sum, always.
# - The closest pair sets the rate, if the images are i.i.d. draws from one class, every mean lead
#   is negative, and the leads' LMGFs are finite.
# - Our pairwise errors are plug-in estimates, and not guarantees. To apply to new data, they need
#   enough held-out scores, and no distribution shift.
# - Say how your sequences arise. Fresh digits, one digit and one source give very different errors.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. Three classes have 980, 10 and 10 test cases. A classifier always names the first. What are its
#    micro and macro errors?
# 2. When is the union bound an equality?
# 3. You halve every pairwise error of a classifier, at every $n$. What happens to its rate?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. The micro error is 2%. The classes' errors are 0, 1 and 1, so the macro error is 2/3.
# 2. When no two rivals can beat the true class in the same sequence.
# 3. Nothing. Halving an error $ε_n$ adds $\log(2)/n$ to $-\log(ε_n)/n$, and that addition tends to
#    0.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Sokolova and Lapalme (2009), "A systematic analysis of performance measures for classification
#   tasks", on macro and micro averages.
# - Mitchell and others (2019), "Model cards for model reporting", on reporting results subgroup by
#   subgroup.
# - Cover and Thomas (2006), *Elements of Information Theory*, chapter 11, for the theory of rates.
#
# The [bibliography](../docs/bibliography.md) has the full references.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Next
#
# To run `vanishing-errors report` on many classes, make one file for each close pair. Keep the
# cases of those two classes, use the rival's lead as the score, and name the rival with `--positive`.
# For one class against all the others, add `--one-vs-rest`.
#
# This ends Part III. Part IV returns to one case at a time, and to four decisions that every team
# meets. [Lesson 19](19_a_threshold_to_ship.ipynb) begins with the commonest: which threshold can you ship?
