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
# So far we have asked only whether an image is a zero. A machine that reads forms must say *which*
# digit it sees, so it has 90 ways to be wrong instead of two. This last lesson measures such a
# reader, and then breaks its errors into two-class problems that we can already solve.
#
# **You will learn to**
#
# - read a ten-class confusion matrix, and tell a macro average from a micro average;
# - compare the errors of two subgroups, with intervals;
# - bound the error of a run of one digit, by the union bound;
# - find the pair of digits that sets the rate.
#
# **You need** lessons [01](01_confusion_matrices.ipynb), [05](05_bootstrap.ipynb),
# [10](10_error_explorer.ipynb) and [15](15_one_speaker.ipynb). **Time:** 60 minutes, and 10 more
# for "Going further".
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
# ## A reader of ten digits
#
# `RidgeClassifier` fits one linear **score** $t_j$ for each digit $j$, by least squares: it aims at
# +1 on images of that digit, and −1 on the rest. It decides on the digit with the largest score.
# It is a weak reader, but it is quick, and nothing in its training is random.


# %%
def shrink(images: np.ndarray) -> np.ndarray:
    """Average each square of 2 × 2 pixels, which leaves 196 numbers from 0 to 1."""
    rows = images[:, ::2].astype(np.int16) + images[:, 1::2]
    return (rows[:, :, ::2] + rows[:, :, 1::2]).reshape(-1, 196) / (4 * 255)


mnist = load_mnist()
reader = RidgeClassifier(copy_X=False).fit(shrink(mnist.train_images), mnist.train_labels)
scores = reader.decision_function(shrink(mnist.test_images))  # a row an image, a column a digit
labels, decisions = mnist.test_labels, scores.argmax(axis=1)
print(f"The first image is a {labels[0]}, and scores {scores[0].round(1)}")

# %% alt="A ten by ten confusion matrix. Most images lie on the diagonal. The largest counts off it are nines read as sevens, and fives read as threes." slideshow={"slide_type": "slide"}
matrix = confusion_matrix(labels, decisions)
_, ax = plt.subplots(figsize=(8, 3.8))
look = {"im_kw": {"vmax": 120, "aspect": "auto"}, "text_kw": {"size": 10}}
ConfusionMatrixDisplay(matrix).plot(ax=ax, cmap="Greys", colorbar=False, values_format="d", **look)
plt.show()

# %% [markdown]
# Rows are the truth, columns are the decision, and the diagonal is right. The errors are uneven,
# and not symmetric: 76 nines are read as 7, but only 35 sevens as 9.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## One number for ten classes
#
# Each digit has its own error: the share of its row that is off the diagonal, or 1 − recall. The
# **micro average** pools all the counts, so that every *image* has the same weight. It is the
# plain error. The **macro average** is the mean of the ten errors, so every *class* has the same.

# %%
sizes = matrix.sum(axis=1)
digit_errors = 1 - matrix.diagonal() / sizes
micro, macro = 1 - matrix.trace() / matrix.sum(), digit_errors.mean()
print(f"errors of the digits {digit_errors.round(2)}\nmicro {micro:.1%}, macro {macro:.1%}")

# %% [markdown]
# The two are close, because the classes are of much the same size. Both hide that ones are misread
# 2% of the time and fives 25%, so report the worst class too.

# %% [markdown] slideshow={"slide_type": "slide"}
# Now suppose that the forms are mostly ones. We imitate that by counting each image of a one a
# hundred times. In scikit-learn, the argument `average` chooses the average.

# %%
weights = np.where(labels == 1, 100, 1)
for average in ("micro", "macro"):
    recall = recall_score(labels, decisions, average=average, sample_weight=weights)
    print(f"{average} error on forms that are mostly ones: {1 - recall:.1%}")

# %% [markdown]
# The reader is the same, yet its micro error has fallen to a quarter. Use the micro error when the
# test set has the mix of classes that you will meet. Use the macro error when a rare class matters
# as much as a common one. It is 1 minus lesson 01's balanced accuracy.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 1: macro precision
#
# The precision of class $j$ is the share of the decisions "$j$" that are right. Return its macro
# average, for a confusion matrix of any size. Assume that each class is decided at least once.


# %% tags=["exercise"]
def macro_precision(matrix: np.ndarray) -> float:
    return ...


check("macro_precision", macro_precision)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# All the decisions "$j$" stand in column $j$. Which `axis` adds up a column?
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
# A column mixes the classes, so macro precision changes with their mix. The macro error does not.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Which images are misread?
#
# An average can also hide a **subgroup**: a part of the cases, picked out by something other than
# the class. Some people write with a fine pen, and some with a broad one. Does the reader serve both?
#
# We measure an image's ink by the sum of its pixels. A one needs less ink than an eight, so we
# call an image *light* if it has less ink than the median *of its own digit*, and *heavy* otherwise.
# Both subgroups then have the same mix of digits, which could otherwise explain a gap.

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
# A gap between two errors could be luck, so we give each error Wilson's interval, from lesson 03.

# %%
intervals = {}
for name, chosen in subgroups.items():
    wrong = decisions[chosen] != labels[chosen]
    low, high = intervals[name] = proportion_confint(wrong.sum(), len(wrong), method="wilson")
    print(
        f"{name}: {wrong.mean():.1%} of {len(wrong):,} images, 95% interval {low:.1%} to {high:.1%}"
    )

# %% [markdown] slideshow={"slide_type": "slide"}
# The two intervals are far apart: this reader serves light strokes worse.
#
# - Wilson's interval assumes independent images. But one person wrote many of these, and
#   [lesson 15](15_one_speaker.ipynb) showed that cases with one source are alike. So the intervals
#   are probably too narrow. They would still be apart if they were twice as wide.
# - MNIST's files do not name the writers. Where you know the groups, resample those, as "Going
#   further" does.
# - The intervals show that there is a gap, but not what causes it.
# - Choose the subgroups before you look. Among many, some will differ by luck, as in
#   [lesson 06](06_comparing_classifiers.ipynb).

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A run of one digit
#
# As in Part II, more images should help. Suppose that an envelope holds a **run**: $n$ independent
# images of one unknown digit. We average each digit's score over the run, which gives ten means
# $T_0, \dots, T_9$, and decide on the largest. Let us count the errors, for runs drawn with
# replacement from the test images.

# %%
ns, runs = np.array([1, 2, 3, 5, 7, 10, 15, 20]), 50_000
counts = np.zeros((10, len(ns)), dtype=int)
for k in range(10):
    own = scores[labels == k]
    totals = np.zeros((runs, 10))  # the largest total is also the largest mean
    for n in range(1, ns.max() + 1):
        totals += rng.choice(own, runs)  # one more image for every run
        if n in ns:
            counts[k, ns == n] = np.sum(totals.argmax(axis=1) != k)
print(f"Wrong runs of fives, in {runs:,}, at n = {ns.tolist()}:\n{counts[5].tolist()}")

# %% [markdown]
# The errors soon become too rare to count. We need to compute them.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### One rival at a time
#
# Let the true digit be $k$, and call each other digit $j$ a **rival**. On one image, the rival's
# **lead** is $d = t_j - t_k$, which is usually negative. A difference of means is the mean of the
# differences, so the chance that the rival catches up over the run is
#
# $$α_n(k \to j) = P[T_j \ge T_k \mid k] = P[\text{the mean of } n \text{ leads} \ge 0 \mid k].$$
#
# This **pairwise error** is a false alarm of Part II, with $d$ as the score and γ = 0. Digit $k$ is
# H0 and digit $j$ is H1, so the same test's miss is the opposite mistake, $j \to k$. (A tie would
# count for H1. With these scores, ties are too rare to matter.)

# %%
lead = scores[:, 8] - scores[:, 5]
five_or_eight = SequenceTest(lead[labels == 5], lead[labels == 8]).errors(0.0, 3)
print(f"One image: 8 beats 5 on {np.mean(lead[labels == 5] >= 0):.1%} of the fives.")
print(f"Three images: 5 → 8 has chance {five_or_eight.alpha:.1%}, 8 → 5 {five_or_eight.beta:.1%}.")

# %% [markdown] slideshow={"slide_type": "slide"}
# A pairwise error is not a cell of the confusion matrix. The 8 beats the 5 on 59 fives, but only 36
# of them are read as 8, because on the others a third digit scores higher still.
#
# Ten digits make 45 pairs, and each test gives two pairwise errors. We keep their rates too.

# %%
pairwise = np.zeros((10, 10, len(ns)))  # true digit, rival, length of the run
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
# A run of $k$ is misread when *at least one* of its nine rivals beats it. Call that chance
# $ε_n(k)$. It is at least the chance for any single rival. And it is at most the sum over the
# rivals, since the sum counts every wrong run once for each rival that beats $k$ in it:
#
# $$\max_{j \ne k}\, α_n(k \to j) \;\le\; ε_n(k) \;\le\; \sum_{j \ne k} α_n(k \to j).$$
#
# The right half is the **union bound**. It does not need the rivals to be independent of each
# other, and they are not: a badly written five loses to several at once. We check it by counting.

# %%
largest, total = pairwise.max(axis=1), pairwise.sum(axis=1)
for i, n in enumerate(ns[:4]):
    counted = counts[5, i] / runs
    print(f"{n} fives: largest {largest[5, i]:.3f}, counted {counted:.3f}, sum {total[5, i]:.3f}")

# %% [markdown]
# **Predict.** A single five loses most often to 3. Will 3 still be the strongest rival in a run of
# twenty? And will the two bounds move apart or together as $n$ grows?

# %% slideshow={"slide_type": "slide"} states=[{"digit": 2, "n": 20}] stops={"digit": [2], "n": [1, 5, 20]}
rival_explorer(ns, pairwise, counts, runs)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - At $n = 1$ all nine rivals have a share, and the union bound is about twice the counted error.
#   In longer runs two rivals seldom win together, so the circles move up to the sum. A circle can
#   stray past a bound, because a small count is noisy.
# - From $n = 5$ on, the strongest rival of 5 is 8. The confusion matrix counts how *often* single
#   images lose, while a run also depends on *how far* they lose or win.
# - At $n = 20$ that rival has over three quarters of the sum, and the bounds are within a factor
#   of 1.3. We have pinned down an error that is too rare for our count.
# - Move to the digit 2. Two rivals are almost tied, so even in long runs the factor stays near 2.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 2 (real work): are ten fives enough?
#
# `own` has a row of scores for each image of one `digit`, and a column for each class. Return the
# lower and the upper bound on the error of a run of `n`, and a verdict. That is `"pass"` if the
# bounds show that the error is at most `target`, `"fail"` if they show that it is above, and
# `"unsure"` otherwise. A tie counts for the rival.
#
# A customer allows an error of 1 in 5,000 on runs of ten fives. Do the heavy fives meet that? Do
# the light ones? Their rows are `scores[(labels == 5) & ~light]` and `scores[(labels == 5) & light]`.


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
# The heavy fives' upper bound is below $2 \times 10^{-4}$, so they pass. The light fives' lower bound is
# above it, so they fail. That holds for draws from these images. Each answer rests on under 500
# fives and is near the limit, so do not promise it even for heavy fives: ask for longer runs.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The closest pair sets the rate
#
# Each pairwise error falls like $e^{-nI(k \to j)}$, with the rate of lesson 09, provided that the
# mean lead is negative and the lead's LMGF is finite. For large $n$, the largest error is the one
# with the smallest rate. A sum of nine terms is at most nine times its largest, so
#
# $$\max_j α_n(k \to j) \;\le\; ε_n(k) \;\le\; 9 \max_j α_n(k \to j).$$
#
# Take $-\frac{1}{n}\log$ of all three. The 9 becomes $\log(9)/n$, which tends to 0, so both ends
# have the same limit. The rate of digit $k$ is therefore
#
# $$I(k) = \min_{j \ne k} I(k \to j).$$
#
# The same argument applies to an average of the ten digits' errors, with any fixed, positive
# weights. Micro or macro, its rate is the smallest of all 90. The true digit and the rival that
# have this rate are the **closest pair**.

# %% alt="A ten by ten table of pairwise rates. The darkest cell, with the smallest rate, is true digit 5 against rival 8." slideshow={"slide_type": "slide"}
_, ax = plt.subplots(figsize=(8, 3.6))
look = {"cmap": "Greens_r", "vmax": 3, "cbar": False, "annot_kws": {"size": 10}}
sns.heatmap(rates, mask=np.isinf(rates), annot=True, fmt=".2f", ax=ax, **look)
ax.tick_params(labelrotation=0)
ax.set(xlabel="rival", ylabel="true digit")
plt.show()

# %% [markdown]
# On these scores the closest pair is 5 → 8, at 0.63, although the commonest confusion was 9 → 7.
# Only improving that pair can raise the reader's rate. But every cell is an estimate: other
# writers could put 5 → 3 first, and the largest rates rest on a handful of images.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 3: how long a run?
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
# A class has two rivals. Their leads are Gaussian, with means −1 and −3, and standard deviations 1
# and 4. A Gaussian lead has the rate $μ^2/(2σ^2)$. Which rival is closest? Find the shortest run for
# which Chernoff's bound and the union bound together give at most $10^{-6}$.

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# The rates are $1/2$ and $9/32$. So the second rival is closest, although its mean is further from 0.
#
# The bound is $e^{-n/2} + e^{-9n/32}$. The second term alone needs
# $n \ge \log(10^6) \times 32/9 = 49.1$. At $n = 50$ it is $7.8 \times 10^{-7}$, and the first term adds
# only $e^{-25}$, about $10^{-11}$. So the answer is 50.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What is in the envelope?
#
# [The paper](../docs/sources.md) tests "zero" against "not zero", and draws a *fresh* digit for
# each H1 image: 3, 7, 1, 5, and so on. Easy digits then make up for hard ones. A run of one digit,
# such as 5, 5, 5, 5, is another problem. To compare the two, we score an image by its best other
# digit's lead over 0, and find the miss at γ = 0.

# %%
not_zero = scores[:, 1:].max(axis=1) - scores[:, 0]
envelopes = {"fresh digits": labels != 0} | {f"only {k}s": labels == k for k in range(1, 10)}
misses = {}
for name, chosen in envelopes.items():
    misses[name] = SequenceTest(not_zero[labels == 0], not_zero[chosen]).errors(0.0, 10).beta
for name in sorted(misses, key=misses.get, reverse=True)[:6]:
    print(f"{name:12}  β at n = 10: {misses[name]:.0e}")

# %% [markdown] slideshow={"slide_type": "slide"}
# On these scores, ten fives are missed hundreds of times as often as ten fresh digits. If the
# envelope holds a run of a digit that was picked at random, its miss is an average of the nine
# runs' misses. Once again the smallest rate wins, so **the hardest digit decides**.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### A run from one source
#
# Our runs draw each image independently. What if a whole run has one source? Lesson 15's voices can
# tell us. The classes are now the nine speakers, and a run is the first seven frames of one utterance.
# Linear discriminant analysis gives each frame a score for each speaker.

# %%
voices = load_voices()
train, frames = voices[voices.split == "train"], voices[voices.split == "test"]
listener = LinearDiscriminantAnalysis().fit(train.loc[:, "c1":"c12"], train.speaker)
frame_scores = listener.decision_function(frames.loc[:, "c1":"c12"])
speakers = frames.speaker.to_numpy() - 1  # speaker 1 has column 0

utterances = frames.groupby("utterance").indices.values()  # the rows of each utterance
misheard = [frame_scores[r[:7]].mean(axis=0).argmax() != speakers[r[0]] for r in utterances]
print(f"one utterance a run: {sum(misheard)} of {len(misheard)} runs name the wrong speaker")

# %% [markdown] slideshow={"slide_type": "slide"}
# What does the union bound allow, for seven independent frames of one speaker?

# %%
union_bounds = np.zeros(9)
for k, j in combinations(range(9), 2):
    lead = frame_scores[:, j] - frame_scores[:, k]
    errors = SequenceTest(lead[speakers == k], lead[speakers == j]).errors(0.0, 7)
    union_bounds[[k, j]] += errors.alpha, errors.beta
print(f"independent frames: an error of at most {union_bounds.max():.0e}, for the hardest speaker")

# %% [markdown]
# We counted an error of 8%, which is hundreds of times the bound. The union bound is
# still true. What fails is the pairwise errors that we put into it, which assumed independence.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# ### An interval that counts groups
#
# How far can Wilson's interval be out, when cases come in groups? The voices name their groups, so we
# can compare it with a **cluster bootstrap**: draw *utterances* with replacement, each with all of its
# frames, and find the error on single frames again.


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
# The cluster bootstrap's interval is about 2.5 times as wide. Which of the two is right? Let our 370
# utterances be the population, so that the true error is known. Draw 50 of them with replacement, as a
# new study, many times over.

# %%
studies = rng.choice(tally, (400, 50))
truth, coverage = wrong_frames.mean(), {}
for name, interval in {"Wilson": wilson_interval, "cluster": cluster_interval}.items():
    low, high = np.transpose([interval(study) for study in studies])
    coverage[name] = np.mean((low <= truth) & (truth <= high))
    print(f"The 95% {name} interval holds the truth in {coverage[name]:.0%} of the studies.")

# %% [markdown]
# Counting frames gives far too much confidence. Counting utterances comes close to 95%, though a
# percentile bootstrap of a few dozen groups tends to fall a little short. It speaks only for new
# utterances by these nine speakers.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Is 5 → 8 really the closest pair?
#
# A rate is an estimate, as [lesson 12](12_when_to_distrust.ipynb) showed. We bootstrap the fives,
# and compare two rivals.

# %%
fives, three_is_closer = scores[labels == 5], []
for _ in range(200):
    own = rng.choice(fives, len(fives))
    three, eight = (ScoreDistribution(own[:, j] - own[:, 5]).rate(0.0) for j in (3, 8))
    three_is_closer.append(three < eight)
print(f"3 is closer than 8 in {np.mean(three_is_closer):.0%} of the resamples.")

# %% [markdown]
# That is too often to rule 3 out, even though this bootstrap takes the images to be independent.
# This test set cannot tell the two apart. Report the few closest pairs, and work on all of them.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - The micro error weights images equally, and moves with the mix of classes. The macro error
#   weights classes equally. Both can hide a bad class or a badly served subgroup.
# - An interval must count the independent units. If cases come in groups, those are the groups.
# - Decide a run on its largest mean score. Each pairwise error is a two-class tail of a lead.
# - A class's error lies between the largest of its pairwise errors and their sum, always.
# - The closest pair sets the rate, if the images are independent draws from one class, every mean
#   lead is negative, and the leads' LMGFs are finite.
# - Our pairwise errors are exact only for draws from our sample of scores. For new data they are
#   estimates, which need enough held-out scores and no shift. They are not guarantees.
# - Fresh digits, a run of one digit and a run from one source are three different problems.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. Three classes have 980, 10 and 10 test cases. A classifier always names the first. What are its
#    micro and macro errors?
# 2. When is the union bound an equality?
# 3. You halve every pairwise error of a reader, at every $n$. What happens to its rate?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. The micro error is 2%. The classes' errors are 0, 1 and 1, so the macro error is 2/3.
# 2. When no two rivals can beat the true class in the same run.
# 3. Nothing. A constant factor adds $\log(2)/n$ to $-\log(ε_n)/n$, and that tends to 0.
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
# This is the end of the course. When you say how good your own classifier is, **report**:
#
# - how many held-out cases you have, of each class, and from how many independent sources;
# - the confusion matrix and its decision rule, with intervals, the worst class and the subgroups;
# - the AUC with its interval, and the calibration if the scores are to be read as probabilities;
# - for sequences, the rule and its errors, and whether these are estimates or guarantees;
# - what you assumed about independence, the tails, and tomorrow's data.

# %% [markdown] slideshow={"slide_type": "slide"}
# For a file of two-class scores, as in [lesson 13](13_your_own_classifier.ipynb), this command
# writes a one-page report. Add `--group` and a column's name if the cases come in groups. With
# more classes, make a file of leads for each close pair, and name the rival with `--positive`.
#
# ```sh
# vanishing-errors report FILE -o page.html
# ```
#
# Every function of the course also works in your own scripts, after `import helpers`.
