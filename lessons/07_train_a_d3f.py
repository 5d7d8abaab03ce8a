# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   part: many observations
#   part_summary: How errors vanish, far below what any test set can count.
#   short_name: Train a D3F
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 07 · What is the best score to average, and can a network learn it?
#
# Part I ended on a question. One image gives an error of about 1%, so what do $n$ images give?
# Before we can answer, we need a score that is worth averaging. This lesson finds the best score
# for independent images, and trains a small network to estimate that score.
#
# **You will learn to**
#
# - build the likelihood-ratio test, see that no rule beats it, and meet the Kullback–Leibler
#   divergence;
# - explain why a network's log-odds estimate a log-likelihood ratio;
# - train that network in scikit-learn, read its scores safely, and check them.
#
# **You need** Bayes' rule and [lesson 00](00_start_here.ipynb). We recall what we use of Part I.
# **Time:** 60 minutes, and 30 more for "Going further".
# New terms are in the [glossary](../docs/glossary.md).
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from helpers import load_mnist, train_d3f
from helpers.exercises import check
from helpers.explorers.dice import dice_explorer
from helpers.explorers.score_meaning import score_explorer
from helpers.plots import use_style
from helpers.plots.dice import plot_dice, plot_rules
from helpers.plots.digits import plot_digits
from helpers.plots.roc import plot_roc
from helpers.plots.sequences import plot_scores

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The problem: which envelope?
#
# An envelope holds $n$ handwritten digits. Either **all** of them are zeros, or **none** is. We see
# every image, and must then choose between these two **hypotheses**, called H0 and H1.

# %% alt="Two rows of ten handwritten digits. The first has only zeros, and the second has no zero."
use_style()
mnist = load_mnist()
_, (top, bottom) = plt.subplots(2, figsize=(8, 2.4))
plot_digits(mnist.test_images[mnist.test_labels == 0][:10], title="H0: all zeros", ax=top)
plot_digits(mnist.test_images[mnist.test_labels != 0][:10], title="H1: no zeros", ax=bottom)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Why this problem matters
#
# Part II follows [a paper](../docs/sources.md) that starts from a worry. Neural networks now sort
# skin lesions, help to drive cars, read radar and sonar, and classify ships from satellites.
# Mistakes there are costly, yet we have no formula for how often a network errs.
#
# Detection theory, the classical mathematics of deciding from noisy signals, has such formulas, but
# they need the distribution of the data, which nobody knows for images. The paper's idea is to
# *learn* a score from examples, and then apply the theory to the score. A score is a single number,
# so its distribution is much easier to estimate. The kind of classifier that made the score does
# not matter.
#
# Our envelope stands for a sensor that takes a **sequence** of $n$ observations before it decides.
# The sensor's designer must know how many observations make errors rare enough. Yet errors that
# rare may never show up in a test set.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Zeros are now the negative class
#
# In Part I a zero was the *positive* class, the rare thing to find. In the paper, and so in Part
# II, **zeros are H0: negative, low scores, blue**. The other digits are H1: positive, high scores,
# orange.
#
# Each image $x$ gets a **score** $t(x)$. We call the mean of the $n$ scores $T$, and decide H1 when
# $T$ is at or above a **threshold** γ. There are two ways to be wrong:
#
# | | **type I error**, or false alarm | **type II error**, or miss |
# | --- | --- | --- |
# | the truth | H0: zeros | H1: other digits |
# | we decide | H1 | H0 |
# | its chance | $\alpha_n = P[T \ge \gamma \mid H_0]$ | $\beta_n = P[T < \gamma \mid H_1]$ |
# | also called | the false positive rate | the false negative rate |
#
# We write just α and β when $n$ is clear. Raising γ lowers α and raises β. So we call one score
# *better* than another if it has a smaller β at the same α. Which score is best?

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A case with a known answer
#
# Nobody knows the chance of each possible picture of a zero. So we start with dice, where we know
# everything. Face $x$ has chance $f_0(x)$ on a fair die (H0), and $f_1(x)$ on a loaded one (H1).

# %% alt="Bars for the chance of each face. The fair die's are level. The loaded die shows a six half the time, and hardly ever a two."
fair = np.full(6, 1 / 6)
loaded = np.array([0.22, 0.01, 0.08, 0.04, 0.15, 0.50])
plot_dice(fair, loaded)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# You see one roll. On which faces should you say "loaded"?
#
# <!-- deck: new slide -->
#
# Start with an empty list of faces to call "loaded", so that α = 0 and β = 1. Adding face $x$ to the
# list has a cost: α rises by $f_0(x)$. It also has a benefit: β falls by $f_1(x)$. Like a careful
# shopper, take first the faces with the most benefit for their cost. They have the highest
# **likelihood ratio** $f_1(x) / f_0(x)$. Our score will be the **log-likelihood ratio**,
#
# $$t(x) = \log \frac{f_1(x)}{f_0(x)}.$$
#
# A positive $t$ is evidence for H1, and a negative $t$ for H0. All our logs are natural logs.
#
# <!-- deck only: Here are the ratio and $t$ for each face: -->

# %% deck="output"
faces = np.arange(1, 7)
log_ratio = np.log(loaded / fair)
pd.DataFrame([loaded / fair, log_ratio], index=["ratio", "t"], columns=faces).round(2)

# %% [markdown] slideshow={"slide_type": "slide"}
# Is the ratio really the best way to choose? A rule is a list of faces, and each face is either on
# the list or off it. So there are only $2^6 = 64$ rules, and we can plot α and β for them all.

# %% alt="The two errors of all 64 rules as dots. A line through the thresholds on t runs along the lower left edge, with no dot below it."
plot_rules(fair, loaded, log_ratio)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# The line joins the rules that put a threshold on $t$, and no rule lies below it. That is the
# **Neyman–Pearson lemma**, and it holds for any $f_0$ and $f_1$: no rule with the same α has a
# smaller β than a threshold on the likelihood ratio. (Each corner of the line is one rule. To reach
# a point between two corners, choose between their rules at random.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Many rolls
#
# The lemma holds for a whole sequence $x_1, \dots, x_n$ too. If the rolls are independent, the
# chance of the sequence is the product of the rolls' chances. The log of a product is a sum of
# logs, so the sequence's log-likelihood ratio is
#
# $$\log \frac{f_1(x_1) \cdots f_1(x_n)}{f_0(x_1) \cdots f_0(x_n)} = \sum_{i=1}^n t(x_i) = nT.$$
#
# A threshold on $nT$ is also a threshold on $T$. So for independent rolls, the best of all tests is
# a simple one: **score each roll, average the scores, and compare the mean with γ.** This is the
# **likelihood-ratio test**.

# %%
rolls = np.array([6, 1, 6, 5, 2, 6])
roll_scores = log_ratio[rolls - 1]
print(f"scores {roll_scores.round(2)}, so T = {roll_scores.mean():.2f}")

# %% [markdown]
# Three sixes look suspicious, but the single two cancels most of their evidence.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The Kullback–Leibler divergence
#
# Over many rolls, the mean $T$ settles at the expected value of $t$. Under H1, face $x$ has chance
# $f_1(x)$, so that expected value is
#
# $$D(f_1 \,\|\, f_0) = \sum_x f_1(x) \log \frac{f_1(x)}{f_0(x)}.$$
#
# This is the **Kullback–Leibler divergence** of $f_1$ from $f_0$. It is the average evidence that
# one observation gives for the true hypothesis. Inside $D$'s brackets, the true distribution comes
# first.

# %% [markdown] slideshow={"slide_type": "slide"}
# Under H0, face $x$ has chance $f_0(x)$. Turning a ratio upside down changes the sign of its log,
# so
#
# $$\sum_x f_0(x) \log \frac{f_1(x)}{f_0(x)} = -\sum_x f_0(x) \log \frac{f_0(x)}{f_1(x)}.$$
#
# In other words, under H0 the expected value of $t$ is $-D(f_0 \,\|\, f_1)$.

# %% deck="output" slideshow={"slide_type": "slide"}
print(f"mean of t, loaded die: {loaded @ log_ratio:5.2f}")
print(f"mean of t, fair die:   {fair @ log_ratio:5.2f}")

# %% [markdown]
# These are $D(f_1 \,\|\, f_0)$ and $-D(f_0 \,\|\, f_1)$. The two means differ in size, so swapping
# $f_0$ and $f_1$ changes $D$. Unlike a distance, a divergence is not symmetric.

# %% [markdown]
# A divergence between two different distributions is always positive, as "Going further" proves. So
# $T$ settles above 0 under H1, and below 0 under H0. With enough rolls, the threshold γ = 0 tells
# any two different dice apart. In lessons 09 and 11, divergences will tell us how fast the errors
# fall.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# A coin is either fair (H0), or shows heads with chance 0.8 (H1). Take log 1.6 = 0.47 and
# log 0.4 = −0.92.
#
# 1. Ten tosses give six heads. Find $T$. What do you decide at γ = 0?
# 2. Where does $T$ settle under each hypothesis? Write both answers as divergences.

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# 1. A head scores $\log (0.8/0.5) = 0.47$, and a tail $\log (0.2/0.5) = -0.92$. So
#    $T = 0.6 × 0.47 - 0.4 × 0.92 ≈ -0.09$, and we decide H0. Heads are in the majority, but a tail
#    weighs about twice as much.
# 2. Under H1, at $0.8 × 0.47 - 0.2 × 0.92 ≈ 0.19 = D(f_1 \,\|\, f_0)$. Under H0, at
#    $0.5 × 0.47 - 0.5 × 0.92 ≈ -0.22 = -D(f_0 \,\|\, f_1)$.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Can another score beat it?
#
# We could average some other score: the face itself, or 1 for a six and 0 otherwise, or a *vote*,
# which is 1 if $t \ge 0$ and 0 otherwise. The explorer compares $t$ with such rivals, starting with
# the face itself. It computes the errors exactly. Each curve shows β against α as the threshold
# moves, with both axes on a log scale. A lower curve is better.
#
# **Predict.** One rival is the ratio $f_1 / f_0$ with no log. It puts the six faces in the same
# order as $t$ does. Is it as good as $t$ for one roll? And for the mean of twenty rolls?

# %% slideshow={"slide_type": "slide"} states=[{"n": 1, "rival": "the ratio, with no log"}, {"n": 20, "rival": "the ratio, with no log"}, {"n": 20, "rival": "a vote: 1 if t \u2265 0, else 0"}]
dice_explorer(fair, loaded)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - No rival's curve ever dips below that of $t$, at any $n$.
# - At $n = 1$ the ratio with no log is exactly as good as $t$. With one observation, only the
#   *order* of the scores matters.
# - At $n = 20$ that rival misses several times as many loaded dice. Once we average, the *sizes* of
#   the scores matter too. A two is strong evidence for the fair die. Yet no ratio can go below 0,
#   so a two's ratio is only a little less than a four's. A two's *log*-ratio is far below a four's,
#   and pulls a mean down much further.
# - A vote ignores the sizes altogether, and so misses more loaded dice.
#
# So we want more than a score that ranks well. We want the log-likelihood ratio itself.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Learning the ratio from examples
#
# For digits we have no $f_0$ and $f_1$, only labelled examples. A classifier trained on these
# examples gives $p_1(x)$, its estimate of the chance that $x$ came from H1. Write
# $p_0(x) = 1 - p_1(x)$.
#
# Training minimises a *loss*, a penalty for bad answers. The **cross-entropy** loss of one example
# is $-\log p_1$ if its true class is H1, and $-\log p_0$ if its true class is H0. Suppose that a
# share $q$ of the examples that look like $x$ are H1, so $q = P[H_1 \mid x]$. Their mean loss is
#
# $$-q \log p_1 - (1 - q) \log (1 - p_1).$$
#
# Its derivative with respect to $p_1$ is $-q / p_1 + (1 - q) / (1 - p_1)$, which is 0 when
# $p_1 = q$. That is where the loss is smallest. So training pushes $p_1(x)$ towards the true chance
# $P[H_1 \mid x]$.

# %% [markdown] slideshow={"slide_type": "slide"}
# Bayes' rule links $P[H_1 \mid x]$ to the likelihood ratio. It says that
# $P[H_1 \mid x] = f_1(x)\,P[H_1] / P[x]$, and likewise for H0. Divide the equation for H1 by that
# for H0, and $P[x]$ cancels:
#
# $$\frac{P[H_1 \mid x]}{P[H_0 \mid x]} = \frac{f_1(x)}{f_0(x)} × \frac{P[H_1]}{P[H_0]}.$$
#
# Now put the classifier's estimates on the left, and take logs:
#
# $$\underbrace{\log \frac{p_1(x)}{p_0(x)}}_{\text{log-odds}} \approx
# \underbrace{\log \frac{f_1(x)}{f_0(x)}}_{\text{what we want}} +
# \underbrace{\log \frac{P[H_1]}{P[H_0]}}_{\text{log of the prior odds}}.$$
#
# The *prior* chances $P[H_1]$ and $P[H_0]$ are the classes' shares of the training set. **With
# equally many examples of each class, the last term is 0, and the log-odds estimate the
# log-likelihood ratio.**

# %% [markdown] slideshow={"slide_type": "slide"}
# Let us learn $t$ for the dice, where we know the right answer. `MLPClassifier` is scikit-learn's
# neural network: a flexible formula, whose weights are set by training. The network sees rolls and
# their labels, but never $f_0$ or $f_1$.


# %%
def learn_log_odds(fair_rolls: int, loaded_rolls: int) -> np.ndarray:
    rng = np.random.default_rng(0)
    seen = np.append(rng.choice(6, fair_rolls, p=fair), rng.choice(6, loaded_rolls, p=loaded))
    is_loaded = np.repeat([False, True], [fair_rolls, loaded_rolls])
    codes = np.eye(6)  # a face is coded as five 0s and one 1
    network = MLPClassifier((8,), solver="lbfgs", random_state=0)  # quick on a tiny problem
    network.fit(codes[seen], is_loaded)
    p0, p1 = network.predict_proba(codes).T
    return np.log(p1) - np.log(p0)


# %% [markdown] slideshow={"slide_type": "slide"}
# We train twice: on equal classes, and with nine loaded rolls to each fair one. <!-- deck only: Each column is a face. -->

# %% deck="output" tags=["approximate"]
balanced = learn_log_odds(20_000, 20_000)
unbalanced = learn_log_odds(4_000, 36_000)
names = ["true t", "learnt from 1 : 1", "learnt from 1 : 9"]
pd.DataFrame([log_ratio, balanced, unbalanced], index=names, columns=faces).round(1)

# %% [markdown]
# With equal classes the network finds $t$, apart from small sampling errors. With unequal classes,
# every score is too high by about $\log 9 \approx 2.2$, the log of the prior odds. Now even a three
# counts as evidence for "loaded", though it is likelier on the fair die. Averaging cannot cure
# that, because a shift in every score shifts their mean $T$ by the same amount.
#
# The paper calls a score that is learnt in this way a **data-driven decision function**, or **D3F**.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### A crude sensor
#
# Now train a D3F yourself, for a sensor that cannot see a digit's shape. Each reading is just four
# numbers: the mean ink in each quarter of the image. We have 2,000 labelled readings, in MNIST's
# own mix of classes, and envelopes of 20 test images each.


# %% deck="output" slideshow={"slide_type": "slide"}
def read_ink(images: np.ndarray) -> np.ndarray:
    return images.reshape(-1, 2, 14, 2, 14).mean(axis=(2, 4)).reshape(-1, 4)


ink, ink_is_h1 = read_ink(mnist.train_images[:2000]), mnist.train_labels[:2000] != 0
test_ink, rng = read_ink(mnist.test_images), np.random.default_rng(0)
of_zeros = rng.choice(test_ink[mnist.test_labels == 0], size=(1000, 20))
of_others = rng.choice(test_ink[mnist.test_labels != 0], size=(1000, 20))
guesses = LogisticRegression().fit(ink, ink_is_h1).predict(of_zeros[0])
print(f"with no correction, a classifier calls {guesses.sum()} of the first envelope's 20 zeros H1")

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck only:
# The classes differ in size, which shifts the log-odds as it did for the dice. Exercise 1, in the
# notebook, asks you to undo that shift, which is *correcting for the prior*, and then to open the
# envelopes.
# -->
#
# <!-- deck: skip -->
#
# ### Exercise 1 (real work): train a D3F, and open the envelopes
#
# Train `LogisticRegression()` on the rows of `X`, with the Boolean labels `is_h1`. Like the
# network, it minimises cross-entropy, and its `decision_function` gives the log-odds. The classes
# may differ in size, which shifts the log-odds as it did for the dice. Undo that shift to get your
# scores: this is *correcting for the prior*.
#
# `envelopes[k]` has a row of readings for each image in envelope $k$. Return one decision for each
# envelope: `True` if its mean score $T$ is at least 0.
#
# Then try your function on `ink, ink_is_h1, of_zeros`, and on `of_others`. What are α and β?
#
# <!-- deck: end -->


# %% tags=["exercise"]
def open_envelopes(X: np.ndarray, is_h1: np.ndarray, envelopes: np.ndarray) -> np.ndarray:
    return ...


check("open_envelopes", open_envelopes)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Fit once, and then loop over the envelopes. The prior odds are the number of H1 rows over the number
# of H0 rows. Subtract their log from every score.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def open_envelopes(X: np.ndarray, is_h1: np.ndarray, envelopes: np.ndarray) -> np.ndarray:
#     model = LogisticRegression().fit(X, is_h1)
#     log_prior_odds = np.log(np.sum(is_h1) / np.sum(~is_h1))
#     decisions = []
#     for envelope in envelopes:
#         scores = model.decision_function(envelope) - log_prior_odds
#         decisions.append(scores.mean() >= 0)
#     return np.array(decisions)
# ```
#
# On one image this sensor is wrong nearly one time in four. On envelopes of 20, both errors are
# below 1%. If you do not correct for the prior, over 99% of the envelopes of zeros are called H1.
# Their mean score then settles above 0, so more images only make the mistake more likely. Balancing
# the classes, as we do next, is another cure.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A D3F for digits
#
# **Step 1: balance the classes.** MNIST has about nine other digits to each zero, the same mix that
# shifted the dice's scores. We keep every training zero, and draw as many other digits at random.

# %%
zeros = np.flatnonzero(mnist.train_labels == 0)
others = np.flatnonzero(mnist.train_labels != 0)
chosen = np.random.default_rng(0).choice(others, len(zeros), replace=False)
rows = np.concatenate([zeros, chosen])
is_h1 = mnist.train_labels[rows] != 0
print(f"{len(zeros):,} zeros, and {len(chosen):,} of the {len(others):,} other digits")

# %% [markdown] slideshow={"slide_type": "slide"}
# **Step 2: scale and centre the pixels.** Each image becomes a row of $28 \times 28 = 784$ numbers
# from 0 to 1. From each pixel we then subtract its mean over the training images.

# %%
pixels = mnist.train_images[rows].reshape(-1, 784).astype(np.float32) / 255
pixel_means = pixels.mean(axis=0)
pixels -= pixel_means
test_pixels = mnist.test_images.reshape(-1, 784).astype(np.float32) / 255 - pixel_means
pixels.shape, test_pixels.shape

# %% [markdown]
# The test images are **held out**: training never uses them, not even to compute the pixels' means.
# So the errors on them are a fair estimate of the errors on new digits. Without centring, many
# images may get the very same score, as "Going further" shows.

# %% [markdown] slideshow={"slide_type": "slide"}
# **Step 3: train.** The paper's network has one *hidden layer* of 8 **ReLU** units. Each unit takes
# a weighted sum of the pixels, and replaces a negative sum by 0. The output is a weighted sum of
# the 8 results. An algorithm called **Adam** changes the weights in small steps, to lower the
# cross-entropy. One pass over the training images is an **epoch**.

# %% alt="The cross-entropy on the training images falls steeply for a few epochs, and then slowly."
shuffler = np.random.RandomState(0)  # a plain seed would shuffle every epoch the same way
network = MLPClassifier((8,), activation="relu", solver="adam", random_state=shuffler)
for _ in range(30):
    network.partial_fit(pixels, is_h1, classes=[False, True])  # one epoch
plt.figure(figsize=(8, 2.6))
plt.plot(range(1, 31), network.loss_curve_, "o-")
plt.gca().set(xlabel="epoch", ylabel="cross-entropy")
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# **Step 4: read off the log-odds.** For the dice we took the logs of `predict_proba`. We try that here.

# %% tags=["approximate"]
p0, p1 = network.predict_proba(test_pixels).T
with np.errstate(divide="ignore"):
    naive_scores = np.log(p1) - np.log(p0)
print(f"{np.isinf(naive_scores).sum()} infinite scores, and their mean is {naive_scores.mean()}")

# %% [markdown] slideshow={"slide_type": "slide"}
# The network is so sure of some images that $p_1$ rounds to exactly 1, and $p_0$ to 0, whose log is
# $-\infty$. One infinite score would decide a whole sequence, whatever the other images showed.
#
# The cure is to stop one step earlier. Call the weighted sum of the 8 units' results $z$. The
# network's last step turns $z$ into a chance, with the **sigmoid** function
# $p_1 = 1 / (1 + e^{-z})$. Then $p_0 = 1 - p_1 = e^{-z} / (1 + e^{-z})$, so $p_1 / p_0 = e^z$ and
# $z = \log (p_1 / p_0)$. So $z$ is the score that we want, before any rounding to 0 or 1.

# %% [markdown] slideshow={"slide_type": "slide"}
# Here is the whole network, up to $z$, in two lines. scipy's `expit` is the sigmoid.

# %% tags=["approximate"]
hidden = np.maximum(test_pixels @ network.coefs_[0] + network.intercepts_[0], 0)
scores = (hidden @ network.coefs_[1] + network.intercepts_[1]).ravel()

print(f"scores from {scores.min():.1f} to {scores.max():.1f}")
print("their sigmoid is predict_proba:", np.allclose(expit(scores), p1, atol=1e-5))

# %% [markdown]
# From now on `train_d3f` takes these four steps for us. It returns a function, which turns raw
# images into their scores $t(x)$.

# %% tags=["approximate"]
d3f = train_d3f(mnist, epochs=30, rng=0, progress=False)
print(d3f)
print(f"mean distance from our own scores: {np.abs(d3f(mnist.test_images) - scores).mean():.3f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## How good is it on one image?
#
# At $n = 1$ we decide from a single score. With γ = 0, we pick the hypothesis that the network
# finds likelier.

# %% alt="Two histograms of held-out scores. Zeros lie well below 0 and other digits well above, with thin tails that cross." tags=["approximate"]
scores0, scores1 = scores[mnist.test_labels == 0], scores[mnist.test_labels != 0]
print(f"α: {np.sum(scores0 >= 0)} of {len(scores0):,} zeros, or {np.mean(scores0 >= 0):.2%}")
print(f"β: {np.sum(scores1 < 0)} of {len(scores1):,} others, or {np.mean(scores1 < 0):.2%}")
plot_scores(scores0, scores1, gamma=0)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# Both errors are near 1%. Which images does the network get wrong? Here are its worst mistakes of
# each kind, with their scores.

# %% alt="Two rows of digits with their scores: the six zeros that score highest, and the six other digits that score lowest."
images0 = mnist.test_images[mnist.test_labels == 0]
images1 = mnist.test_images[mnist.test_labels != 0]
worst0, worst1 = np.argsort(-scores0)[:6], np.argsort(scores1)[:6]
_, (left, right) = plt.subplots(1, 2, figsize=(10, 1.7), gridspec_kw={"wspace": 0.15})
plot_digits(images0[worst0], scores0[worst0].round(1), title="zeros that score highest", ax=left)
plot_digits(images1[worst1], scores1[worst1].round(1), title="others that score lowest", ax=right)
plt.show()

# %% [markdown]
# Some are scrawls, and some you would read at a glance. Look at the sizes of the scores. Since
# $e^5$ is about 150, a score of 5 claims odds of about 150 to 1, here for the wrong answer.
# Remember these few confident mistakes. When a long sequence is decided wrongly at this threshold,
# images like these will usually be in it.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Is it really a log-likelihood ratio?
#
# We cannot look up the true log-likelihood ratio of an image. But we can test what the scores
# claim. A score of $t(x) = 2$ claims that $x$ is $e^2 \approx 7$ times likelier under H1 than under
# H0. The same claim is made for *every* image that scores 2. So take the share of all H1 images
# that score near 2, and the share of all zeros that do. The first share should be about 7 times the
# second.

# %% [markdown] slideshow={"slide_type": "slide"}
# The explorer shades one **bin**, a short range of scores, and shows the held-out digits that score
# nearest to its middle. In that bin, the *measured log-ratio* is the log of H1's share divided by
# H0's share. The histograms are on a log scale, so the larger the measured log-ratio, the further
# H1's histogram lies above H0's.
#
# **Predict.** The network claims that a score of 0 is no evidence either way. Among the test images
# that score near 0, will about half be zeros?

# %% slideshow={"slide_type": "slide"} stops={"score": [-3, 0, 3, 6, 15]}
score_explorer(d3f, mnist.test_images, mnist.test_labels)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - Near 0, most images are *not* zeros. The bin holds a similar **share** of each class, but the
#   test set has nine times as many other digits as zeros. A likelihood ratio compares shares, and
#   so takes no account of the prior.
# - From −3 to 3, the measured log-ratio roughly follows the score. Above 0 it rests on a handful of
#   zeros, so it is only a rough check.
# - Far from a score of 0, one class has no images in the bin. A score of 15 claims odds of millions
#   to one, and 980 zeros cannot check that.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The tail that matters
#
# A bin of high scores holds too few zeros, so we count a whole tail instead: all the zeros that
# score $c$ or more. How many *should* there be?
#
# If $t$ is the true log-likelihood ratio, then $e^{t(x)} = f_1(x) / f_0(x)$, and so
# $f_0(x) = e^{-t(x)} f_1(x)$. Add this up over the images in the tail:
#
# $$P[t \ge c \mid H_0] = \sum_{x:\, t(x) \ge c} f_0(x) = \sum_{x:\, t(x) \ge c} e^{-t(x)} f_1(x).$$
#
# The last sum is an expected value under H1, so we can estimate it from our many H1 images. Give
# each of them the value $e^{-t}$ if it is in the tail, and 0 otherwise, and take the mean. That
# mean is the share of the zeros that we should expect in the tail.
#
# <!-- deck: new slide -->

# %% deck="output" slideshow={"slide_type": "slide"} tags=["approximate"]
expected, counted = {}, {}
for c in (0, 3, 5):
    expected[c] = len(scores0) * np.mean((scores1 >= c) * np.exp(-scores1))
    counted[c] = np.sum(scores0 >= c)
    print(f"zeros that score {c} or more: {expected[c]:.1f} expected, {counted[c]} counted")

# %% [markdown]
# At $c = 0$ the count is close to the expected number. At $c = 5$ we expect less than one zero, and
# count several times as many. A handful of images cannot measure that factor well, but luck alone
# would seldom give so many. **In this tail the network is overconfident**: its confident mistakes
# are commoner than its own scores imply.
#
# The zeros' upper tail is the worst place to be wrong. Lesson 09 shows that this very tail sets how
# fast $\alpha_n$ falls with $n$.
#
# So the D3F is close to the log-likelihood ratio for scores near 0, is too high in the zeros' upper
# tail, and cannot be checked beyond that. Our forecasts of the errors will therefore never assume
# that $t$ is the true log-likelihood ratio. They will use the scores that the network really gives.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# ### Why we centre the pixels
#
# To see what centring prevents, add the pixels' means back, and train for a few epochs from the
# same seed. A ReLU unit is *off* for an image if its weighted sum is 0 or less, so that it outputs
# 0.

# %% tags=["approximate"]
uncentred = MLPClassifier((8,), random_state=np.random.RandomState(0))
for _ in range(3):
    uncentred.partial_fit(pixels + pixel_means, is_h1, classes=[False, True])
raw_zeros = mnist.test_images[mnist.test_labels == 0].reshape(-1, 784) / 255
all_off = np.all(raw_zeros @ uncentred.coefs_[0] + uncentred.intercepts_[0] <= 0, axis=1)
print(f"all 8 units are off for {all_off.mean():.0%} of the test zeros")

# %% [markdown]
# Most zeros now switch every unit off, and so they all get the same score. This can happen when no
# input is negative, as with uncentred pixels. It happens for some seeds and not for others. The
# decisions may still be right. But the score no longer says how strong the evidence is, and the
# dice showed that this matters once we average.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Why a divergence is never negative
#
# The proof uses the fact that $\log u \le u - 1$ for every
# $u > 0$, with $u = f_0(x) / f_1(x)$:
#
# $$-D(f_1 \,\|\, f_0) = \sum_x f_1(x) \log \frac{f_0(x)}{f_1(x)} \le \sum_x f_1(x) \left(\frac{f_0(x)}{f_1(x)} - 1\right) = \sum_x f_0(x) - \sum_x f_1(x).$$
#
# Each distribution's chances add up to 1, so the right side is 0. Hence $-D \le 0$, or $D \ge 0$.
# $D$ is exactly 0 only if $u = 1$ for every $x$, which means that the distributions are the
# same.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Other thresholds
#
# At γ = 0, both errors were near 1%. The **ROC curve** ([lesson 02](02_roc_and_auc.ipynb)) shows
# every other threshold too, as $1 - \beta$ against α. The area under the curve, the AUC, is 1 for a
# perfect score. Our curve stays very close to the top left corner, so we zoom in. The dot is γ = 0.

# %% alt="The top left corner of the ROC curve. It turns near a dot at about 1% false positives and 99% true positives."
ax = plot_roc(mnist.test_labels != 0, scores, threshold=0)
ax.set(xlim=(-0.002, 0.05), ylim=(0.95, 1.002), xlabel="α", ylabel="1 − β")
plt.show()

# %% [markdown]
# No threshold makes both errors much smaller. To do that, we shall need more images.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2: score a sequence
#
# `chances0[i]` is the chance of observation $i$ under H0, and `chances1[i]` its chance under H1.
# Return $T$. Your function should work on thousands of observations too.


# %% tags=["exercise"]
def mean_log_ratio(chances0: np.ndarray, chances1: np.ndarray) -> float:
    return ...


check("mean_log_ratio", mean_log_ratio)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Divide the chances, then take logs, and then average.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def mean_log_ratio(chances0: np.ndarray, chances1: np.ndarray) -> float:
#     return np.mean(np.log(chances1 / chances0))
# ```
#
# Multiplying the chances first fails on a long sequence: both products round to 0.
#
# </details>

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 3: take the prior out
#
# Somebody trained a network on `count0` examples of H0 and `count1` of H1. Turn its `log_odds`
# into estimates of the log-likelihood ratio.


# %% tags=["exercise"]
def remove_prior(log_odds: np.ndarray, count0: int, count1: int) -> np.ndarray:
    return ...


check("remove_prior", remove_prior)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Solve Bayes' rule, in "Learning the ratio from examples", for "what we want". The prior odds
# are a ratio of the two counts.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def remove_prior(log_odds: np.ndarray, count0: int, count1: int) -> np.ndarray:
#     return log_odds - np.log(count1 / count0)
# ```
#
# </details>

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 4: measure the ratio
#
# Do what the score explorer does. Find the share of `scores1` that lie in the bin `low <= t <
# high`, and the share of `scores0` that do. Divide the first share by the second, and return the
# log.


# %% tags=["exercise"]
def measured_log_ratio(scores0: np.ndarray, scores1: np.ndarray, low: float, high: float) -> float:
    return ...


check("measured_log_ratio", measured_log_ratio)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `(low <= scores) & (scores < high)` is `True` for the scores in the bin. The mean of that array is
# their share.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def measured_log_ratio(scores0: np.ndarray, scores1: np.ndarray, low: float, high: float) -> float:
#     share0 = np.mean((low <= scores0) & (scores0 < high))
#     share1 = np.mean((low <= scores1) & (scores1 < high))
#     return np.log(share1 / share0)
# ```
#
# </details>

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 5: how sure is the decision?
#
# Before you open an envelope, its chance of being H1 is `prior`. Its independent images then get
# these `scores`. Assume that they are true log-likelihood ratios, and return the new chance of H1,
# the *posterior*.


# %% tags=["exercise"]
def chance_of_h1(scores: np.ndarray, prior: float) -> float:
    return ...


check("chance_of_h1", chance_of_h1)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Use Bayes' rule for log-odds, with the log-likelihood ratio of the whole sequence. `expit` turns
# log-odds into a chance.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def chance_of_h1(scores: np.ndarray, prior: float) -> float:
#     return expit(scores.sum() + np.log(prior / (1 - prior)))
# ```
#
# The log of the prior odds is added once, but each of the $n$ images adds its own score. So enough
# images outweigh any prior except 0 or 1.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Zeros are now H0. We decide H1 when the mean score $T$ is at least γ. The chance of a type I
#   error is $\alpha_n$, and that of a type II error is $\beta_n$.
# - For independent observations, the best score to average is the log-likelihood ratio
#   $t = \log (f_1 / f_0)$.
# - Its expected value is the Kullback–Leibler divergence $D(f_1 \,\|\, f_0)$ under H1, and
#   $-D(f_0 \,\|\, f_1)$ under H0.
# - A classifier trained on cross-entropy, with balanced classes, has log-odds that estimate $t$.
#   Such a learnt score is a D3F.
# - Take the log-odds from before the sigmoid, never from rounded probabilities.
# - On one held-out image, our D3F errs about once in a hundred. It is only an estimate of the
#   log-likelihood ratio, and is overconfident about the zeros that it gets most wrong.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. The network calls a zero "not a zero". Does that count towards α or β?
# 2. $t$ and $t^3$ have the same ROC curve on single images. Are they equally good for sequences?
# 3. You train on all 60,000 images without balancing, and keep γ = 0. Which error grows? Which γ
#    would undo the change?
# 4. An envelope holds ten photocopies of one image. Which step of our argument fails?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. Towards α: the truth is H0, and we decided H1. In Part I the same mistake was a miss.
# 2. No. Cubing keeps the order but changes the sizes, and a mean depends on the sizes. If $t$ is
#    the true log-likelihood ratio, no other score does better.
# 3. Every score rises by about $\log (54{,}077 / 5{,}923) \approx 2.2$, so α grows and β shrinks.
#    A threshold of about γ = 2.2 undoes the shift.
# 4. Independence. The chances no longer multiply, and ten copies tell us no more than one.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - The paper: Braca and others (2023), *Large Deviations for Classification Performance Analysis of
#   Machine Learning Systems*. Read its motives and its problem now. The rest can wait for lesson 09.
# - Nielsen (2015), *Neural Networks and Deep Learning*, builds a small network for MNIST by hand.
# - Cover and Thomas (2006), *Elements of Information Theory*, has the Kullback–Leibler divergence,
#   under the name of relative entropy, and a short proof of the Neyman–Pearson lemma.
#
# The [bibliography](../docs/bibliography.md) has the full entries.

# %% [markdown]
# ## Next
#
# We have a score worth averaging. [Lesson 08](08_sequences_and_the_clt.ipynb) averages it, and
# makes a first forecast of how fast the errors fall.
