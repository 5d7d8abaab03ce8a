# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   short_name: Sequences and the CLT
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 08 · What does averaging do?
#
# Our network is wrong about one image in a hundred. Suppose that we need one error in a *million*,
# and may see several images before we decide. How many images do we need? The central limit theorem
# offers an answer in one line. We shall work out that answer, and then test it.
#
# **You will learn to**
#
# - follow the mean score of a sequence as it settles;
# - forecast its two errors with the central limit theorem (CLT);
# - count those errors, in disjoint blocks and by resampling;
# - see where the forecast fails, and why a histogram hides it.
#
# **You need** [lesson 07](07_train_a_d3f.ipynb), and the mean and variance of a sum.
# **Time:** 60 minutes.
# New terms are in the [glossary](../docs/glossary.md).
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
import matplotlib.pyplot as plt
import numpy as np
from scipy import stats

from helpers import SequenceTest, load_mnist, train_d3f
from helpers.exercises import check
from helpers.explorers.central_limit import averaging_explorer, gaussian_tail_explorer
from helpers.plots import H0_COLOUR, H1_COLOUR, use_style
from helpers.plots.digits import plot_digits
from helpers.plots.sequences import plot_counts_and_clt, plot_means_and_bell, plot_paths

use_style()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## One sequence at a time
#
# An envelope holds a **sequence** of $n$ images: only zeros (H0, blue) or only other digits (H1,
# orange). We call the mean of their scores $T$, and decide H1 when $T \ge \gamma$. We train lesson
# 07's D3F again, and score the held-out images.

# %% tags=["approximate"]
mnist = load_mnist()
d3f = train_d3f(mnist, epochs=30, rng=0, progress=False)
scores0, scores1 = d3f.split_scores(mnist.test_images, mnist.test_labels)
mu0, sigma0 = scores0.mean(), scores0.std()
mu1, sigma1 = scores1.mean(), scores1.std()
print(f"H0: {len(scores0):5,} scores, mean μ0 = {mu0:5.2f}, standard deviation σ0 = {sigma0:.2f}")
print(f"H1: {len(scores1):5,} scores, mean μ1 = {mu1:5.2f}, standard deviation σ1 = {sigma1:.2f}")

# %% [markdown]
# These scores are our **sample** from the **population** of all the digits that anyone might write.
# [The paper](../docs/sources.md) calls such a sample, used to forecast the errors, a
# **characterization set**. The paper's own set includes training images. We leave those out, and
# lesson 11 will show why.

# %% [markdown] slideshow={"slide_type": "slide"}
# Here is a sequence of zeros with a bad start: we have put the highest-scoring zero first. Under
# each image is its score, and under that the mean so far.

# %% alt="Eight zeros, with their scores and running means. The first score is positive, but the mean soon turns negative and stays so."
images0 = mnist.test_images[mnist.test_labels == 0]
picks = [scores0.argmax(), *range(7)]
captions = [
    f"t = {scores0[pick]:.1f}\nT = {scores0[picks[:n]].mean():.1f}"
    for n, pick in enumerate(picks, start=1)
]
plot_digits(images0[picks], captions, ax=plt.subplots(figsize=(9, 1.8))[1])
plt.show()

# %% [markdown]
# With γ = 0, the first image alone gives the wrong answer. Ordinary zeros soon pull the mean below
# 0.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 1: the path of a mean
#
# Return an array that holds the mean $T$ of the first score, of the first two, of the first three,
# and so on. Try to do it without a loop.


# %% tags=["exercise"]
def path_of_means(scores: np.ndarray) -> np.ndarray:
    return ...


check("path_of_means", path_of_means)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `np.cumsum` gives the running sums. How many scores are in each sum?
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def path_of_means(scores: np.ndarray) -> np.ndarray:
#     return np.cumsum(scores) / np.arange(1, len(scores) + 1)
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# Now we draw sequences at random: three under each hypothesis, of 30 images each. Every image is
# drawn separately, from the same set of images, so the scores in a sequence are **independent and
# identically distributed (i.i.d.)**. This whole lesson assumes that they are. Under H1 we draw from
# all the other digits, so one sequence mixes different digits.

# %% deck="skip"
rng = np.random.default_rng(0)
images1 = mnist.test_images[mnist.test_labels != 0]
paths, pictures = [], []
for scores, images in (scores0, images0), (scores1, images1):
    drawn = rng.integers(len(scores), size=(3, 30))  # one row for each sequence
    paths.append(np.transpose([scores[drawn[:, :n]].mean(axis=1) for n in range(1, 31)]))
    pictures.append(images[drawn])

# %% [markdown]
# <!-- deck: new slide -->
#
# Here is our version of the paper's Fig. 1. Each row of digits is one sequence, and has the same
# marker as its path.

# %% alt="Six paths of the mean score against n, with their digits above and below. Three settle at a positive mean, and three at a negative one." slideshow={"slide_type": "slide"}
plot_paths(paths, pictures, [mu0, mu1])
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# Each path wanders at first, and then settles near $\mu_0$ or $\mu_1$, the mean score under its
# hypothesis. That is the **law of large numbers**. <!-- deck: new slide --> The law tells us where
# to put the threshold:
#
# - With γ strictly *between* $\mu_0$ and $\mu_1$, every path ends up on the correct side of γ. Both
#   errors, $\alpha_n$ (under H0) and $\beta_n$ (under H1), tend to 0 as $n$ grows.
# - With γ below $\mu_0$, the paths of zeros settle above γ, on the wrong side. More images then
#   make $\alpha_n$ tend to 1. In the same way, $\beta_n$ tends to 1 if γ is above $\mu_1$.
#
# The paper's paths settle near −15 and 20, which are not our values. The two means depend on the
# trained network, and so change with the seed and the length of training. From here on we hold our
# network fixed, so that only the images are random.
#
# The law says *that* the errors vanish. To learn *how fast*, we need to know how much $T$ varies.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Many sequences
#
# Let one score have mean $\mu$ and standard deviation $\sigma$. The variances of independent scores
# add, so a sum of $n$ scores has variance $n\sigma^2$, and standard deviation $\sqrt{n}\,\sigma$.
# Dividing by $n$, their mean $T$ has standard deviation $\sigma / \sqrt{n}$.
#
# To check this, we **resample**: we draw a sequence from our sample, with replacement. Each such
# sequence is one **trial** of a simulation.


# %% tags=["approximate"]
def resampled_means(scores: np.ndarray, n: int, trials: int = 100_000) -> np.ndarray:
    return np.random.default_rng(0).choice(scores, size=(trials, n)).mean(axis=1)


for n in (1, 4, 16, 64):
    sd = resampled_means(scores0, n).std()
    print(f"n = {n:2}   SD of T {sd:.3f}   σ0/√n {sigma0 / np.sqrt(n):.3f}")

# %% [markdown]
# With four times as many images, the standard deviation (SD) of $T$ is halved.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The central limit theorem
#
# We now know the mean and standard deviation of $T$. The **central limit theorem** gives the shape
# of its distribution. First put $T$ in **standard units**: subtract its mean, and divide by its
# standard deviation. The result is also called a *z-score*:
#
# $$z = \frac{T - \mu}{\sigma / \sqrt{n}}.$$
#
# As $n$ grows, the distribution of $z$ tends to the standard Gaussian, with mean 0 and variance 1.
# The scores' own distribution may have any shape. The scores need only be i.i.d., with a finite
# variance.
#
# So under H0, $T$ should be nearly Gaussian with mean $\mu_0$ and variance $\sigma_0^2 / n$, and
# likewise under H1. The paper's Fig. 2 checks this at $n = 1$, 5 and 50. Here is ours.

# %% alt="Three panels, for n of 1, 5 and 50. In each, a blue and an orange histogram lie close under dashed Gaussian curves. They narrow as n grows." slideshow={"slide_type": "slide"}
_, axes = plt.subplots(1, 3, figsize=(10, 3), sharex=True)
for ax, n in zip(axes, (1, 5, 50), strict=True):
    plot_means_and_bell(resampled_means(scores0, n), mu0, sigma0 / np.sqrt(n), H0_COLOUR, ax=ax)
    plot_means_and_bell(resampled_means(scores1, n), mu1, sigma1 / np.sqrt(n), H1_COLOUR, ax=ax)
    ax.set(title=f"n = {n}", xlabel="mean score T", xlim=(-18, 22))
axes[0].set_ylabel("density")
plt.show()

# %% [markdown]
# The dashed curves were not fitted to the histograms. Each uses just two numbers, μ and σ.

# %% [markdown] slideshow={"slide_type": "slide"}
# The explorer draws these histograms of $T$ at any $n$. The shape of a narrow histogram is hard to
# judge, so the right panel shows H0 in standard units, where the Gaussian is the same at every $n$.
#
# **Predict.** The scores of single zeros are **skewed**, with a longer tail on the right. How large
# must $n$ be before you can no longer see the skew in $T$: 5, 30, or more than 50?

# %% slideshow={"slide_type": "slide"} stops={"n": [1, 5, 30, 50]}
averaging_explorer(scores0, scores1)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - The centres never move. Averaging separates the two distributions only by narrowing them.
# - The standard deviation is $\sigma / \sqrt{n}$ at *every* $n$. That formula needs i.i.d. scores,
#   but not Gaussian ones.
# - The skew fades quickly. By $n = 5$ it is slight, and by $n = 30$ it is hard to see.
# - About 95% of sequences have a mean within two standard deviations, $2\sigma / \sqrt{n}$, of
#   $\mu$. A Gaussian $T$ would give about the same share.
#
# To the eye, the CLT fits very well. Let us use it.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A forecast of the errors
#
# Write $Q(z)$ for the chance that a standard Gaussian is $z$ or more. In scipy it is
# `stats.norm.sf`. Under H0, we make an error when $T \ge \gamma$. In standard units, that means
# $z \ge (\gamma - \mu_0) / (\sigma_0 / \sqrt{n})$. Treating $z$ as Gaussian gives the **normal
# approximation** ("normal" is another word for Gaussian):
#
# $$\alpha_n = P[T \ge \gamma \mid H_0] \approx Q\left(\sqrt{n}\, \frac{\gamma - \mu_0}{\sigma_0}\right).$$


# %% tags=["approximate"]
def clt_alpha(gamma: float, n: int) -> float:
    return stats.norm.sf(np.sqrt(n) * (gamma - mu0) / sigma0)


enough = next(n for n in range(1, 100) if clt_alpha(0, n) < 1e-6)
print(f"At γ = 0, the CLT promises α = {clt_alpha(0, enough):.1e} with only n = {enough} images.")

# %% [markdown]
# So a handful of images should meet our target of one in a million. Keep that promise in mind.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2: the other error
#
# Write the CLT's forecast of $\beta_n = P[T < \gamma \mid H_1]$. It should work for tiny errors too,
# and for any γ.


# %% tags=["exercise"]
def clt_beta(mu1: float, sigma1: float, gamma: float, n: int) -> float:
    return ...


check("clt_beta", clt_beta)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# How many standard deviations of $T$ is γ *below* $\mu_1$? A Gaussian is symmetric, so the chance
# of $-z$ or less is $Q(z)$.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def clt_beta(mu1: float, sigma1: float, gamma: float, n: int) -> float:
#     return stats.norm.sf(np.sqrt(n) * (mu1 - gamma) / sigma1)
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Counting the errors
#
# To test a forecast, we make sequences and count the wrong decisions. Start with a case where
# errors are common: $n = 5$, and γ = −6, which is close to $\mu_0$.
#
# There are two ways to make the sequences. The first is to shuffle the zeros and deal them into
# **disjoint blocks** of $n$, so that each zero is used only once.

# %% tags=["approximate"]
blocks = np.random.default_rng(0).permutation(scores0).reshape(-1, 5)
wrong = int(np.sum(blocks.mean(axis=1) >= -6))
low, high = stats.binomtest(wrong, len(blocks)).proportion_ci()
print(f"CLT:    {clt_alpha(-6, 5):.3f}")
print(f"blocks: {wrong / len(blocks):.3f}, from {wrong} of {len(blocks)}  [{low:.3f}, {high:.3f}]")

# %% [markdown]
# The brackets hold an exact 95% confidence interval for $\alpha_5$ (Clopper-Pearson's, from
# [lesson 03](03_confidence_intervals.ipynb)). It is wide, since 980 zeros make only 196 blocks. So
# far we can say only that the forecast is of roughly the right size.

# %% [markdown] slideshow={"slide_type": "slide"}
# The second way is to resample, which gives as many sequences as we like.

# %% tags=["approximate"]
resampled_alpha = np.mean(resampled_means(scores0, 5) >= -6)
print(f"resampled: {resampled_alpha:.3f}, from 100,000 sequences")

# %% [markdown]
# Now we can see that the forecast is a little low, but useful. The two ways of counting answer
# different questions:
#
# | | disjoint blocks | resampling |
# | --- | --- | --- |
# | number of sequences, from $m$ scores | $m / n$, rounded down | any number |
# | what it estimates | the error on the population | the error on draws from our sample |
# | weakness | there are few blocks | it never draws a score more extreme than those in our sample |
#
# Resampling is a fair check of the CLT, since the forecast's $\mu_0$ and $\sigma_0$ come from the
# same sample.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 3: count in blocks
#
# `scores0` holds scores under H0. Cut them into blocks of `n`, in the order given, and drop any
# that are left over. Return the number of blocks that are decided wrongly, and the number of
# blocks.


# %% tags=["exercise"]
def wrong_blocks(scores0: np.ndarray, gamma: float, n: int) -> tuple[int, int]:
    return ...


check("wrong_blocks", wrong_blocks)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# There are `len(scores0) // n` blocks. Slice off the rest before you reshape.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def wrong_blocks(scores0: np.ndarray, gamma: float, n: int) -> tuple[int, int]:
#     count = len(scores0) // n
#     means = scores0[: count * n].reshape(count, n).mean(axis=1)
#     return np.sum(means >= gamma), count
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The same, from `SequenceTest`
#
# We have now done by hand what `SequenceTest` does for any classifier's scores. Use `errors` to
# forecast, and `simulate` to count. Both take γ and $n$, and give `.alpha` and `.beta`.

# %% tags=["approximate"]
test = SequenceTest(scores0, scores1)
print(test)
print(f"CLT:       {test.errors(-6, 5, method='clt').alpha:.3f}")
print(f"blocks:    {test.simulate(-6, 5, method='blocks', rng=0).alpha:.3f}")
print(f"resampled: {test.simulate(-6, 5, method='resample', rng=0).alpha:.3f}")

# %% [markdown]
# The forecast is the same as ours. The two counts differ from ours because they use other random
# draws. That hardly moves the resampled count. But with so few blocks, another shuffle can give
# quite a different answer.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Testing the promise
#
# Back to γ = 0, where errors are rare. Can blocks confirm one in a million?

# %% tags=["approximate"]
in_blocks = test.simulate(0, [1, 3, 10, 50], method="blocks", rng=0)
in_blocks

# %% [markdown]
# No. As $n$ grows we soon see no errors, but a count of 0 does not mean a chance of 0. It gives
# only an upper bound on the chance. That bound gets *worse* as $n$ grows, because there are fewer
# blocks: at $n = 50$ there are just 19 sequences of zeros. The smallest share above 0 that we can
# count is one wrong block out of all the blocks. The paper counts in blocks, which is why its
# *empirical* (counted) errors stop near $10^{-4}$.

# %% [markdown] slideshow={"slide_type": "slide"}
# So we resample, with a million trials at each $n$. On a **log scale**, each factor of ten takes
# the same height. In the figure, circles are counted errors, with 95% intervals. A triangle is
# the upper bound from a count of 0.

# %% alt="Both errors against n on a log scale. Counted errors fall along a straight line. The CLT's dashed line falls faster, far faster for alpha."
lengths = np.arange(1, 7)
counted = test.simulate(0, lengths, trials=1_000_000, rng=0)
forecast = test.errors(0, lengths, method="clt")
_, (left, right) = plt.subplots(1, 2, figsize=(10, 3.4))
plot_counts_and_clt(counted, forecast, hypothesis=0, ax=left)
plot_counts_and_clt(counted, forecast, hypothesis=1, ax=right)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# The good news is that averaging works. Each extra image divides both errors by roughly ten or
# twenty. That is an *exponential* fall, far faster than the $1 / \sqrt{n}$ of the standard
# deviation. Soon even a million trials hold no error, but if the trend goes on, we need five or six
# images for our target of one in a million.
#
# The bad news is the CLT's dashed line. It is too low from the start, and the gap *widens* as $n$
# grows. <!-- deck: new slide --> Here is how the CLT's promise compares with the count.

# %% deck="output" tags=["approximate"]
promised, found = forecast.alpha[enough - 1], counted.alpha[enough - 1]
print(f"n = {enough}: the CLT promised α = {promised:.1e}, and we count {found:.1e}.")
print(f"That is {found / promised:,.0f} times as many errors.")

# %% [markdown]
# A system built on that forecast would miss its target by far. Yet the histograms looked right, and
# the CLT is a theorem. What went wrong?

# %% [markdown] slideshow={"slide_type": "slide"}
# First, look at the sequences that cause the errors. Here are four resampled sequences of three
# zeros whose mean score reached γ = 0.

# %% alt="Four groups of three zeros with their scores. Every group has one or two oddly written zeros with high scores."
drawn = np.random.default_rng(0).integers(len(scores0), size=(1_000_000, 3))
failures = drawn[scores0[drawn].mean(axis=1) >= 0]
_, axes = plt.subplots(1, 4, figsize=(10, 1.5), gridspec_kw={"wspace": 0.15})
for ax, failure in zip(axes, failures, strict=False):
    plot_digits(images0[failure], scores0[failure].round(1), ax=ax)
plt.show()

# %% [markdown]
# The high-scoring zeros are lesson 07's confident mistakes, and most of the wrongly decided
# sequences hold two of them. A Gaussian with our $\mu_0$ and $\sigma_0$ says that a score above 5
# is rarer than one in 100,000. Yet we have some among just 980 zeros. These **outliers** are too
# few to show in a histogram, but they cause nearly all the errors.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Where the Gaussian fails
#
# The next explorer puts $T$ in standard units under H0. For each value $z$ on the horizontal axis,
# it shows the chance that $T$ lies at least $z$ standard deviations above its mean. Each circle is
# the share of a million resampled sequences that reach $z$. The circles stop where fewer than five
# sequences reach $z$. If $T$ were exactly Gaussian, the circles would sit on the dashed curve
# $Q(z)$. The vertical line is γ in standard units, so $\alpha_n$ is the height at which the circles
# cross that line.
#
# **Predict.** The CLT says that the circles must move towards the curve as $n$ grows. Set γ to −4,
# and raise $n$. Will the forecast of $\alpha_n$ get better? Watch the vertical line too.

# %% slideshow={"slide_type": "slide"} states=[{"gamma": -4, "n": 1}, {"gamma": -4, "n": 3}, {"gamma": -4, "n": 10}, {"gamma": -4, "n": 20}, {"gamma": -4, "n": 50}]
gaussian_tail_explorer(scores0)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - At a *fixed* $z$, the forecast improves, as the theorem says. At $z = 3$ the count is several
#   times the forecast when $n = 1$, but only about twice the forecast when $n = 50$.
# - But γ does not stay at a fixed $z$. It sits at $z = \sqrt{n}\,(\gamma - \mu_0) / \sigma_0$,
#   which moves further into the tail as $n$ grows. The Gaussian fits worse there, so at γ = −4 the
#   forecast gets *worse*.
# - By $n = 20$ the vertical line for that γ is past the last circle: the error is too rare to
#   count.

# %% [markdown] slideshow={"slide_type": "slide"}
# The CLT describes **small deviations** of $T$ from its mean: distances of a few times
# $\sigma / \sqrt{n}$, which shrink as $n$ grows. (So the paper calls the normal approximation the
# "small deviations" forecast.) But an error needs $T$ to move all the way from $\mu_0$ to γ, a
# distance that does not shrink. That is a **large deviation**.
#
# About a large deviation, the CLT says only that the *difference* between the error and its
# forecast tends to 0. This tells us little, since both of them tend to 0 anyway. For example,
# $10^{-4}$ and $10^{-8}$ differ by too little for any histogram to show, yet one is ten thousand
# times the other. We care about that *ratio*, and the CLT sets no limit on it.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 4 (real work): audit a forecast
#
# A colleague has forecast $\alpha_n$ with the CLT, from the mean and standard deviation of `scores0`.
# May the forecast go in the report? Resample at least 100,000 sequences of `n` scores with `rng`, and
# count.
#
# Return two things: the share of sequences that are decided wrongly, and `True` if the forecast is
# between half and twice that share, or else `False`. Then try our zeros, with $n = 3$, at γ = −6 and
# at γ = −3.


# %% tags=["exercise"]
def audit_clt(scores0: np.ndarray, gamma: float, n: int, rng: np.random.Generator) -> tuple:
    return ..., ...


check("audit_clt", audit_clt)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `rng.choice(scores0, size=(100_000, n))` has one sequence in each row. For the forecast, do as
# `clt_alpha` does, but take the mean and standard deviation from the argument `scores0`.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def audit_clt(scores0: np.ndarray, gamma: float, n: int, rng: np.random.Generator) -> tuple:
#     sequences = rng.choice(scores0, size=(100_000, n))
#     counted = np.mean(sequences.mean(axis=1) >= gamma)
#     z = np.sqrt(n) * (gamma - scores0.mean()) / scores0.std()
#     forecast = stats.norm.sf(z)
#     return counted, counted / 2 <= forecast <= 2 * counted
# ```
#
# With our zeros, at γ = −6 about one sequence in twelve is wrong, and the forecast passes. At γ =
# −3 a few in a thousand are wrong, and the forecast fails. So a forecast that has passed at one
# threshold may still fail at another. Check it at the threshold that you will use.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# Under H0 a score is −2 with chance 0.9, and 8 with chance 0.1. Take $n = 4$ and γ = 5.
#
# 1. Find $\mu_0$ and $\sigma_0$, and put γ in standard units.
# 2. What does the CLT forecast for $\alpha_4$? $Q(2)$, $Q(3)$ and $Q(4)$ are 0.023, 0.0013 and 0.000032.
# 3. How many 8s does an error need? Find the true $\alpha_4$.

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# 1. $\mu_0 = -1.8 + 0.8 = -1$. The two scores lie 1 and 9 away from this mean, so the variance is
#    $0.9 × 1^2 + 0.1 × 9^2 = 9$, and $\sigma_0 = 3$. Then $z = \sqrt{4} × (5 + 1) / 3 = 4$.
# 2. $Q(4) = 0.000032$.
# 3. For a mean of 5, the sum of the four scores must reach 20. Two 8s give 12, and three give 22.
#    So an error needs three 8s, with the −2 in any of four places, or else four 8s. Then
#    $\alpha_4 = 4 × 0.1^3 × 0.9 + 0.1^4 = 0.0037$, over a hundred times the forecast.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - If the scores are i.i.d., their mean $T$ settles at $\mu_0$ or $\mu_1$, with standard deviation
#   $\sigma / \sqrt{n}$. Any γ strictly between the two means makes both errors vanish.
# - The CLT forecasts $\alpha_n \approx Q(\sqrt{n}\,(\gamma - \mu_0) / \sigma_0)$. This normal
#   approximation is a rough guide where errors are common.
# - Disjoint blocks estimate the error on the population, but there are few of them. Resampling can
#   measure smaller errors, but only for draws from our sample. A count of 0 gives only an upper
#   bound.
# - Rare errors depend on the tail of the scores, which a mean and a variance do not describe. There
#   the CLT can be wrong by orders of magnitude, and more images can make that worse.
# - Judge a small chance on a log scale.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. You go from 4 images to 100. What happens to the mean of $T$, and to its standard deviation?
# 2. You set γ exactly at $\mu_0$. What does $\alpha_n$ tend to?
# 3. None of 19 blocks is wrong. A colleague reports $\alpha_{50} = 0$. What would you report?
# 4. Another colleague says: "$n$ is over 30, so the Gaussian is safe." Safe for what?
# 5. Does the CLT always make a rare error look too small?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. The mean stays where it is. The standard deviation is divided by $\sqrt{25} = 5$.
# 2. To $Q(0) = 1/2$. Here γ stays at $z = 0$, so the CLT does apply.
# 3. That $\alpha_{50}$ is below about 0.18, the top of the 95% interval. This count says no more.
# 4. For the middle of the distribution, within two or so standard deviations, unless the scores are
#    very skewed. Far out in the tail, the forecast may be wrong by a large factor at any $n$.
# 5. No. It does here, since our scores have longer tails than a Gaussian. But if no zero could ever
#    score as high as γ, then $\alpha_n$ would be 0, and the forecast would be too large.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Blitzstein and Hwang (2019), *Introduction to Probability*, for the law of large numbers and the central
#   limit theorem, from the start.
# - Hesterberg (2015), *What teachers should know about the bootstrap*, for how slowly the means of skewed
#   data become Gaussian, even when $n$ is well over 30.
#
# The [bibliography](../docs/bibliography.md) has the full entries.

# %% [markdown]
# ## Next
#
# On the log scale, the counted errors fell along a straight line. If we knew its slope, we could
# extend the line far below anything that we can count. [Lesson 09](09_large_deviations.ipynb) finds
# that slope.
