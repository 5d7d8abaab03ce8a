# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   short_name: The error explorer
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 10 · Which approximation can I believe?
#
# We now have two formulas for the error of a sequence, and they disagree by many powers of ten. In
# this lesson we compare both formulas with counted errors, in one picture that you can move.
#
# **You will learn to**
#
# - read the error curves of [the paper](../docs/sources.md), and say where each formula holds;
# - compute an error exactly, far below what any simulation can count;
# - test a forecast on scores that it was not fitted to.
#
# **You need** lessons [08](08_sequences_and_the_clt.ipynb) and [09](09_large_deviations.ipynb).
# **Time:** 60 minutes, and 35 more for "Going further". New terms are in the [glossary](../docs/glossary.md).
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

from helpers import Mnist, SequenceTest, load_mnist, train_d3f
from helpers.exercises import check
from helpers.explorers.errors import error_explorer
from helpers.plots import H0_COLOUR, use_style
from helpers.plots.error_curves import plot_errors_by_threshold, plot_ratios_to_exact
from helpers.plots.style import GREY

use_style()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A promise to keep
#
# A customer's envelopes hold ten digits each: all zeros (H0), or all other digits (H1). How often
# will we get an envelope of zeros wrong? That is $\alpha_{10}$, the chance under H0 that $T$, the
# mean of ten scores, reaches γ. The customer wants the number in the contract.
#
# We train the network of lesson 07, and score the held-out images.

# %% tags=["approximate"]
mnist = load_mnist()
d3f = train_d3f(mnist, epochs=30, rng=0, progress=False)
scores0, scores1 = d3f.split_scores(mnist.test_images, mnist.test_labels)
test = SequenceTest(scores0, scores1)
test

# %% [markdown] slideshow={"slide_type": "slide"}
# With γ = 0, we have three ways to answer. We can use the central limit theorem (CLT). We can use lesson 09's
# large-deviation (LDP) formula, prefactor included. Or we can resample: draw many sequences of ten from our
# sample of scores, with replacement, and count the false alarms.

# %% tags=["approximate"]
counted = test.simulate(0, 10, trials=100_000, rng=0)
print(f"CLT       {test.errors(0, 10, method='clt').alpha:.1e}")
print(f"LDP       {test.errors(0, 10, method='ldp').alpha:.1e}")
print(f"counting  {counted.h0}")

# %% [markdown]
# The two formulas are far apart, and counting cannot choose between them: it saw no error at all.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The paper's evidence
#
# The paper tests the formulas at thresholds where errors are common enough to count. Its Fig. 3 plots the errors
# against $n$, on a log scale. Our network is so seldom wrong that we must put γ fairly near a class's mean
# score: near $\mu_0 \approx -8$ for $\alpha_n$, and near $\mu_1 \approx 9$ for $\beta_n$.
#
# In the next two figures, each colour is one γ.
#
# - **Circles** are *empirical* errors, counted in 100,000 resampled sequences. Their bars are 95%
#   confidence intervals.
# - A **triangle** marks the first $n$ at which no error was counted. Its height is the upper end of the interval,
#   and is not an estimate.
# - **Dashed** lines are the CLT, and **dotted** lines are the LDP.
#
# <!-- deck: new slide -->

# %% alt="Alpha against n on a log scale for four thresholds. Higher thresholds fall faster. Far from the mean the circles follow the dotted large-deviation lines, and the dashed CLT lines fall below them." slideshow={"slide_type": "slide"}
plot_errors_by_threshold(test, [-7, -6, -5, -3.5], hypothesis=0, longest=20)
plt.show()

# %% [markdown]
# - The circles fall along nearly straight lines. The slope tends to $-I$, where $I$ is the **error
#   exponent** of lesson 09. A higher γ makes the line steeper.
# - The dotted lines start too high, and close in on the circles as $n$ grows.
# - The dashed lines are good for the γ nearest $\mu_0$. For the higher thresholds they fall too fast.
#
# <!-- deck: new slide -->

# %% alt="Beta against n on a log scale for four thresholds. Higher thresholds fall more slowly. For the highest, the circles lie on the dashed CLT line, and the dotted line is above them." slideshow={"slide_type": "slide"}
plot_errors_by_threshold(test, [4, 5, 6, 8], hypothesis=1, longest=20)
plt.show()

# %% [markdown]
# For $\beta_n$, a higher γ makes the line *flatter*. As on a ROC curve, raising γ helps one error and harms the other.
#
# The paper finds that the LDP fits best. But look at γ = 8: the CLT is closer at every $n$ drawn. That γ is near $\mu_1$, so $I$ is small.
# Unless the scores are Gaussian, **the LDP wins once $nI$ is large**. For our scores, $nI = 5$ is enough.
# The error is about $e^{-nI}$, so a large $nI$ means a rare error.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Computing the error exactly
#
# The customer's error lies far below the last circle, so counting cannot tell us which formula is right there.
# We need another way to check them.
#
# Think about what resampling estimates. It draws from the **empirical distribution**, which gives each score in
# our sample the same chance. So it estimates one definite number: the chance that $n$ independent draws from that
# distribution have a mean of γ or more. That number is the **plug-in estimate** of $\alpha_n$, and we can
# calculate it with no simulation at all.

# %% [markdown] slideshow={"slide_type": "slide"}
# Start by rounding the H0 scores to whole numbers, so that one score is like a roll of a many-sided die.
# What is the chance that two rolls add up to a given total? Multiply the two chances for each pair of faces with
# that total, and add up the products. Doing this for every total is called **convolution**.
#
# Convolve the result with the die again for each further roll. At γ = 0, a false alarm is a total of 0 or more.
# We try 50 rolls, to show how small a chance this method can reach.

# %% tags=["approximate"]
rounded = np.round(scores0).astype(int)
faces = np.arange(rounded.min(), rounded.max() + 1)
die = np.bincount(rounded - rounded.min()) / len(rounded)

n = 50
chances = np.array([1.0])  # a sum of no rolls is 0, for certain
for _ in range(n):
    chances = np.convolve(chances, die)
totals = n * faces[0] + np.arange(len(chances))
by_convolution = chances[totals >= 0].sum()
print(f"α at n = {n} and γ = 0, for the rounded scores: {by_convolution:.4e}")

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 1: the other tail
#
# Under H1, a score is 0, 1, 2, … with the given `chances`. Return $\beta_n$, the chance that the
# mean of $n$ scores is below γ, by convolution.


# %% tags=["exercise"]
def tail_by_convolution(chances: np.ndarray, n: int, gamma: float) -> float:
    return ...


check("tail_by_convolution", tail_by_convolution)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# After the loop, entry `j` of the array is the chance that the sum is `j`. Which sums are misses?
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def tail_by_convolution(chances: np.ndarray, n: int, gamma: float) -> float:
#     total = np.array([1.0])
#     for _ in range(n):
#         total = np.convolve(total, chances)
#     return total[np.arange(len(total)) / n < gamma].sum()
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# Under H0, a score is −2 with chance 0.9, and 1 with chance 0.1. Take $n = 3$ and γ = 0.
#
# 1. Find $\alpha_3$ exactly.
# 2. Find the CLT's $z = \sqrt{n}\,(γ - \mu_0)/\sigma_0$. Given that $Q(3.27) \approx 0.00054$, how far off is the CLT?
# 3. What is $\alpha_3$ at γ = 1.5? Would you promise that value, if the chances came from a sample?

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# 1. Two high scores and a low one make a sum of 0, and a tie goes to H1. So a false alarm needs two or three high scores:
#    $3 × 0.1^2 × 0.9 + 0.1^3 = 0.028$.
# 2. $\mu_0 = -1.7$. The two scores are 3 apart, so $\sigma_0 = 3\sqrt{0.9 × 0.1} = 0.9$, and $z = 1.7\sqrt{3} / 0.9 = 3.27$. The
#    CLT says 0.00054, which is about 50 times too low.
# 3. It is 0, since no mean can pass the largest score. Do not promise an error of 0: a larger sample might
#    contain a larger score.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The method `exact`
#
# `errors(method="exact")` does the convolution for any scores, and you need not round them. The method's answer is within 1% of the
# plug-in estimate, however small the estimate is. ("Going further" shows how.) Back to the customer:

# %% tags=["approximate"]
for method in ["clt", "ldp", "exact"]:
    print(f"{method:6} {test.errors(0, 10, method=method).alpha:.1e}")

# %% [markdown]
# The LDP was close, and the CLT was far too optimistic. But take care with the word "exact". It means **exact for
# independent draws from this sample of scores**. Another sample of images would give another answer.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Everything in one picture
#
# To compare the formulas with the counts at γ = 0, we want more errors and more held-out zeros. So we train a
# **weak network**, briefly, on a random 12,000 of the training images, and hold out the other 48,000.

# %% deck="skip"
images, digits = mnist.train_images, mnist.train_labels
seen, unseen = np.split(np.random.default_rng(0).permutation(len(images)), [12_000])
split = Mnist(images[seen], digits[seen], images[unseen], digits[unseen])
weak_d3f = train_d3f(split, epochs=7, rng=0, progress=False)
zeros, others = (3 * t - 1 for t in weak_d3f.split_scores(images[unseen], digits[unseen]))

# %% [markdown]
# We also rescale the weak network's scores to the range of our first network's, so that one slider suits both.
# Each score $t$ becomes $3t - 1$. Comparing the mean of $3t - 1$ with $3γ - 1$ gives the same decision as comparing the mean of $t$ with γ. From here on, γ is on the new scale.

# %% [markdown] slideshow={"slide_type": "slide"}
# The weak network has 4,706 held-out zeros, in place of 980. Of the other digits, which are plentiful, we keep one in four.
#
# The paper has another way to get more scores. It puts the training and the test images together,
# which gives 6,903 zeros. We prepare that **pool** too, for our first network. In the explorer's menu, "paper's network"
# is our first network on its held-out images, and "paper's pool" is the same network on the pool.

# %% deck="skip"
weak = SequenceTest(zeros, others[::4])
train0, train1 = d3f.split_scores(mnist.train_images, mnist.train_labels)
pool = SequenceTest(np.concatenate([train0, scores0]), np.concatenate([train1, scores1]))
tests = {"weak network": weak, "paper's network": test, "paper's pool": pool}

# %% [markdown] slideshow={"slide_type": "slide"}
# The explorer has four panels. On the left are the distributions of $T$ under H0 and H1, and below them the two
# rate functions. The two dots at your γ mark the error exponents.
#
# On the right are $\alpha_n$ and $\beta_n$ against $n$. Each circle is counted in a million resampled sequences.
# The filled point and the table are for your $n$.
#
# **Predict.**
#
# 1. You raise $n$. Does the CLT close in on the circles, or fall further from them?
# 2. You slide γ down to $\mu_0$, and beyond. What happens to $\alpha_n$?
# 3. You switch from the paper's network to its pool. Do the errors look larger, or smaller?

# %% slideshow={"slide_type": "slide"} states=[{"n": 12}, {"gamma": -7, "n": 12}, {"gamma": -12, "n": 12}, {"n": 12}, {"floor": "1e-20", "n": 12}, {"floor": "1e-20", "n": 12, "sampling": "importance sampling"}, {"floor": "1e-20", "n": 12, "sampling": "disjoint blocks"}, {"floor": "1e-20", "n": 12}, {"floor": "1e-20", "n": 12, "scores": "paper's network"}, {"floor": "1e-20", "gamma": 10, "n": 12, "scores": "paper's network"}, {"floor": "1e-20", "n": 12, "scores": "paper's network"}, {"floor": "1e-20", "n": 12, "scores": "paper's pool"}, {}, {"clt": false, "ldp": false}, {}, {"n": 12}, {"floor": "1e-20", "n": 12}, {"floor": "1e-20", "n": 12, "sampling": "importance sampling"}, {"floor": "1e-20", "gamma": -7, "n": 12, "sampling": "importance sampling"}, {"floor": "1e-20", "gamma": -12, "n": 12, "sampling": "importance sampling"}, {"floor": "1e-20", "n": 12, "sampling": "importance sampling"}, {"floor": "1e-20", "n": 12, "sampling": "importance sampling", "scores": "paper's network"}, {"floor": "1e-20", "n": 12, "sampling": "importance sampling", "scores": "paper's pool"}]
explorer = error_explorer(tests, gamma=0, n=6, longest=15, trials=1_000_000)
explorer

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.** As the explorer opens, each panel on the right has six or more circles. The circles follow the LDP and `exact`. The CLT falls below
# them in both panels, although its dashed Gaussian curves on the left look like a good fit.
#
# 1. **Raise $n$ to 12.** The CLT has the wrong slope, so with each further image it is off by a larger factor.
# 2. **Move γ.** As one error exponent rises, that error's line gets steeper, and the other error's line gets
#    flatter. At the γ where the rate functions cross, both errors vanish equally fast.
# 3. **Put γ at −7**, just above $\mu_0$. Now $nI$ is small, and the CLT is the better formula for
#    $\alpha_n$. The LDP is too high, because its prefactor divides by a small tilt. Where it is far too high, the table says "does not apply".
# 4. **Put γ at −12**, below $\mu_0$. The blue dot leaves its curve in the lower left panel, and stays at 0. The *rate function* is positive on
#    both sides of the mean, but the *error exponent* is 0 here, and $\alpha_n$ climbs towards 1.

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice**, with γ back at 0, what the menus do.
#
# 5. **Set "down to" at 1e-20.** Counting reaches only the top third of the picture. Now choose **importance sampling**. This
#    method draws from the tilted distribution of lesson 09, in which errors are common, and weights each error to
#    undo the tilt. Its circles go on along the exact line.
# 6. **Choose disjoint blocks.** This method cuts the sample into sequences that do not overlap, so each image is used once. The longer the
#    sequences, the fewer there are. Fewer sequences give a wider interval, so the triangles, which are upper bounds, rise.

# %% [markdown] slideshow={"slide_type": "slide"}
# Choose **resampled** again. The menu of scores shows two traps.
#
# 7. **The paper's network** errs so seldom that even resampling gives few circles. A caution says that
#    its estimate depends on only a few high scores. At γ = 10, no H0 score in the sample reaches the threshold, so
#    `exact` gives an $\alpha_n$ of 0. That shows only that the sample has run out. A new zero could still score higher.
# 8. **The paper's pool**, at γ = 0, makes $\alpha_n$ look smaller. Yet the network is the same. The network
#    was trained on most of the pool's zeros, so the estimate has an optimistic bias. Use held-out scores.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Does the forecast hold for other writers?
#
# So far, the formulas and the counts have used the same sample of scores. Their agreement shows that the
# *mathematics* is right. It cannot show that the sample is typical of new digits.
#
# To test that, we turn to MNIST's test set, which other people wrote. We make the forecasts from the weak network's
# scores on the 48,000 held-out images. Then we score the test set, and shuffle its scores so that each sequence mixes
# writers. We cut the scores into blocks of $n$, and count the blocks that are decided wrongly.
#
# <!-- deck: new slide -->

# %% deck="skip"
on_test_set = weak_d3f.split_scores(mnist.test_images, mnist.test_labels)
new_zeros, new_others = (3 * t - 1 for t in on_test_set)
lengths = np.array([1, 2, 3, 4])
found = SequenceTest(new_zeros, new_others).simulate(0, lengths, rng=0, method="blocks")

# %% deck="skip" slideshow={"slide_type": "slide"}
audit = {}
for side, (error, counts) in enumerate({"α": found.h0, "β": found.h1}.items()):
    rows = {"sequences": counts.trials, "errors counted": counts.count}
    for method in ["exact", "LDP", "CLT"]:
        forecast = np.exp(weak.errors(0, lengths, method.lower()).logs[side])
        rows[f"{method} expects"] = counts.trials * forecast
    audit[error] = pd.DataFrame(rows, index=pd.Index(lengths, name="n"))

# %% deck="output" slideshow={"slide_type": "slide"} tags=["approximate"]
pd.concat(audit).round(1)

# %% [markdown] slideshow={"slide_type": "slide"}
# Each "expects" column is a number of errors: one method's forecast of α or β, times the number of sequences. Compare it with the errors counted.
#
# - **The forecast carries over, roughly.** Wherever we counted 20 errors or more, `exact` is within a
#   third of the count, and from $n = 2$ so is the LDP. The CLT expects too few.
# - **We can check only short sequences.** From $n = 2$ there are almost no false alarms to count, and by
#   $n = 4$ almost no misses. For longer sequences we must trust the mathematics, and hope that our sample is typical.

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# How much does the forecast change from one sample to another? We split the held-out zeros into two random halves,
# five times. Here is the exact $\alpha_{10}$ of each half.

# %% deck="output" tags=["approximate"]
by_half = []
for seed in range(5):
    halves = np.array_split(np.random.default_rng(seed).permutation(zeros), 2)
    one, other = (SequenceTest(half, weak.h1.scores).errors(0, 10).alpha for half in halves)
    by_half.append((one, other))
    print(f"one half {one:.1e}, the other {other:.1e}")

# %% [markdown]
# The halves may be within a factor of 2, or differ several times over. Compared with such differences, the few per cent between the LDP and
# `exact` hardly matter. [Lesson 12](12_when_to_distrust.ipynb) measures this uncertainty.
#
# Remember, too, that our sequences mix writers. In [lesson 15](15_one_speaker.ipynb) a whole sequence comes from one
# person's voice, so its scores are not independent, and the forecast fails.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2 (real work): test a forecast on new scores
#
# `old` and `new` are two arrays of H0 scores. Forecast $\alpha_n$ from `old` alone, by `method`, which
# is `"clt"`, `"ldp"` or `"exact"`. Cut `new`, in the order given, into blocks of `n` scores, and
# drop what is left over at the end. Count the false alarms.
#
# Return three things: how many false alarms the forecast expects, how many you counted, and whether
# the forecast **survives** the test. It survives if its $\alpha_n$ lies inside the 95% Clopper-Pearson interval for
# the share of blocks that were false alarms.
#
# Then try `zeros` and a shuffle of `new_zeros`, with $n = 2$ and γ = 0. Which methods survive? A miss is a mean
# below 0. Change the sign of every score, and that mean is above 0, like a false alarm.
# So test the misses too, with `-others` and a shuffle of `-new_others`.


# %% tags=["exercise"]
def try_forecast(old: np.ndarray, new: np.ndarray, n: int, gamma: float, method: str) -> tuple:
    return ..., ..., ...


check("try_forecast", try_forecast)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# α does not depend on the H1 scores, so `SequenceTest(old, old)` will do. `reshape(-1, n)` makes one
# row for each block. `stats.binomtest(count, trials).proportion_ci()` has a `low` and a `high`.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def try_forecast(old: np.ndarray, new: np.ndarray, n: int, gamma: float, method: str) -> tuple:
#     forecast = SequenceTest(old, old).errors(gamma, n, method).alpha
#     trials = len(new) // n
#     means = new[: trials * n].reshape(-1, n).mean(axis=1)
#     count = int(np.sum(means >= gamma))
#     interval = stats.binomtest(count, trials).proportion_ci()
#     return trials * forecast, count, interval.low <= forecast <= interval.high
# ```
#
# On the zeros, all three methods survive most shuffles. That proves little: the count is so small that
# the interval is wide enough for almost any forecast.
#
# There are many more misses, so their test has more power to reject a wrong forecast. `exact` survives about two shuffles in three, and the
# CLT hardly any. The LDP survives nearly all shuffles, by luck: its forecast is a little high, and the test set happens
# to have more misses than `exact` expects.
#
# Even a sound method can fail more than 5% of the time. The interval allows for chance variation in the count.
# But the forecast also comes from a sample, and the two sets of writers differ. So one failure is weak evidence.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# <!-- deck: skip -->
#
# ### Exercise 3: read the error exponent off a curve
#
# For large $n$, $\log\alpha_n \approx \text{constant} - nI$. Given some lengths and the natural
# logs of their errors, return an estimate of $I$, from the straight line that fits them best.
#
# <!-- deck: end -->


# %% tags=["exercise"]
def rate_from_curve(n: np.ndarray, log_alpha: np.ndarray) -> float:
    return ...


check("rate_from_curve", rate_from_curve)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `np.polyfit(x, y, 1)` returns the slope and the intercept of the best straight line.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def rate_from_curve(n: np.ndarray, log_alpha: np.ndarray) -> float:
#     slope, intercept = np.polyfit(n, log_alpha, 1)
#     return -slope
# ```
#
# The log of the prefactor changes only slowly with $n$, so it affects the intercept much more than the slope.
# The simpler estimate, $-\log\alpha_n / n$, would count the whole prefactor as part of $I$.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### A faster convolution, and where it fails
#
# How does `exact` work? Real scores need a far finer grid than the whole numbers of our die, and then
# convolving $n$ times is slow.
#
# The fast Fourier transform (FFT) is the usual cure. All you need to know is that the FFT turns
# convolution into multiplication. So we transform the die's chances, raise the result to the power $n$, and transform back.


# %% tags=["nbval-ignore-output"]
def sum_by_fft(die: np.ndarray, n: int) -> np.ndarray:
    size = n * (len(die) - 1) + 1
    return np.fft.irfft(np.fft.rfft(die, size) ** n, size)


by_fft = sum_by_fft(die, n)[totals >= 0].sum()
print(f"by convolution {by_convolution:.4e}, by FFT {by_fft:.4e}")

# %% [markdown]
# The FFT's answer is nonsense, and may even be negative. The FFT's rounding errors are about $10^{-16}$ of the
# *largest* chance, and our tail is far smaller than that.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Tilt first
#
# Lesson 09 showed how to make a rare event typical. Reweight the scores by $e^{st}$, with $s$ chosen so that their
# mean is γ. The totals just above $n\gamma$ are then among the most likely, so rounding errors do them no harm.
#
# Afterwards, undo the tilt. Let $Y = n(T - \gamma)$ be the overshoot. As in lesson 09, a sequence's real chance is its
# tilted chance times $e^{-nI} e^{-sY}$. Adding over the false alarms gives
#
# $$\alpha_n = e^{-nI} \sum_{y \ge 0} e^{-sy}\, P_\text{tilted}[Y = y].$$
#
# Importance sampling estimates this sum by simulation. Here we calculate every term.

# %% tags=["approximate"]
rounded_test = SequenceTest(rounded, np.round(scores1))
tilt = rounded_test.h0.tilt(0)
tilted_die = die * np.exp(tilt.s * faces)
tilted = sum_by_fft(tilted_die / tilted_die.sum(), n)
undone = np.exp(-n * tilt.rate - tilt.s * totals[totals >= 0]) * tilted[totals >= 0]
by_tilted_fft = undone.sum()
print(f"by convolution {by_convolution:.4e}, by tilted FFT {by_tilted_fft:.4e}")

# %% alt="Chances of each value of T on a log scale. The plain FFT levels off at a floor of rounding noise. The convolution keeps falling, and the tilted FFT's dots lie on it far below that floor." slideshow={"slide_type": "slide"}
fig, ax = plt.subplots()
ax.semilogy(totals / n, np.abs(sum_by_fft(die, n)), color=GREY, label="plain FFT")
ax.semilogy(totals / n, chances, color=H0_COLOUR, label="convolution")
ax.semilogy(np.arange(0, 2 * n, 10) / n, undone[: 2 * n : 10], "ko", label="tilted FFT")
ax.set(xlim=(-12, 3), ylim=(1e-80, 1), xlabel="T, the mean of 50 rounded scores", ylabel="chance")
ax.set_yticks(10.0 ** np.arange(-80, 1, 16))
ax.legend(loc="lower left")
plt.show()

# %% [markdown]
# The plain FFT follows the true curve down to its floor of rounding noise, and stays there. The
# tilted FFT, drawn from γ = 0 upwards, is accurate in the tail that we need.

# %% [markdown] slideshow={"slide_type": "slide"}
# The method `exact` is this tilted FFT, on a fine grid. It is within 1% of the plug-in estimate, and [far closer](../docs/methods.md) for evenly spaced
# scores such as votes. `exact` needs checking too, so we compare it with importance sampling, deep in
# the tail.

# %% tags=["approximate"]
deep = test.errors(0, 100, method="exact")
sampled = test.simulate(0, 100, trials=20_000, rng=0, method="importance", confidence_level=0.999)
print(f"exact                {deep.alpha:.2e}")
print(f"importance sampling  {sampled.alpha:.2e}  [{sampled.h0.low:.2e}, {sampled.h0.high:.2e}]")

# %% [markdown]
# The exact value lies inside the simulation's 99.9% interval.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### One more formula: the saddlepoint
#
# The LDP's prefactor divides by the tilt $s$, so the LDP fails as γ nears the mean. That is just where the CLT
# is at its best. The **saddlepoint approximation** works in both places. We sketch it in three steps.
#
# **1. Use the CLT only at the centre.** To find the density of $T$ at any value $x$, tilt the scores until their mean is
# $x$. The tilted $T$ is nearly Gaussian, with mean $x$ and variance $φ''(s)/n$. So its density at $x$ is the peak
# height of that Gaussian. That height is the square root in the formula below. Undoing the tilt multiplies the height by $e^{-nI(x)}$:
#
# $$\text{density of } T \text{ at } x \approx e^{-nI(x)} \sqrt{\frac{n}{2\pi φ''(s)}}.$$
#
# Each $x$ has its own $s$. (The name comes from another derivation, in which $s$ is a saddle point of a
# function on the complex plane.)

# %% [markdown] slideshow={"slide_type": "slide"}
# **2. Change the variable**, so that the exponential looks like a Gaussian's. For $x$ above the mean, put
# $w = \sqrt{2nI(x)}$. Then $e^{-nI(x)} = e^{-w^2/2}$.
#
# The density of $w$ is the density of $T$ times $dx/dw$, so we need that derivative. The slope of $I(x) = sx - φ(s)$
# is $s$. (The best $s$ changes with $x$ too, but at a maximum a small change in $s$ hardly changes $sx - φ(s)$.) So differentiating
# $w^2/2 = nI(x)$ gives $w\,dw = ns\,dx$, or $dx/dw = w/(ns)$.
#
# Write $g(w) = e^{-w^2/2}/\sqrt{2\pi}$ for the standard Gaussian density. Then
#
# $$\text{density of } w \approx g(w) \sqrt{\frac{n}{φ''(s)}}\; \frac{w}{ns} = g(w)\,\frac{w}{u},
#   \qquad \text{where } u = s\sqrt{n\,φ''(s)}.$$

# %% [markdown] slideshow={"slide_type": "slide"}
# **3. Turn the extra factor $w/u$ into a shift.** Shifting a Gaussian density by a small $c$ gives
# $g(w + c) = g(w)\,e^{-wc}\,e^{-c^2/2} \approx g(w)\,e^{-wc}$. That matches the density of $w$ if $e^{-wc} = w/u$,
# which means $c = \log(u/w)/w$.
#
# This $c$ changes only slowly with $w$, so $w + c$ is nearly a standard Gaussian variable. The chance that $T$ reaches γ is
# then a Gaussian tail area. With $w$ and $u$ taken at $x = \gamma$,
#
# $$\alpha_n \approx Q\!\left(w + \frac{1}{w}\log\frac{u}{w}\right).$$
#
# For Gaussian scores $u = w$, so the shift is 0, and this is the CLT's formula.

# %% [markdown] slideshow={"slide_type": "slide"}
# Try the saddlepoint formula on the customer's question. It lands even nearer to `exact` than the LDP does.

# %% tags=["approximate"]
tilt = test.h0.tilt(0)
w, u = np.sqrt(2 * 10 * tilt.rate), tilt.s * tilt.std * np.sqrt(10)
by_saddlepoint = stats.norm.sf(w + np.log(u / w) / w)
print(f"by hand      {by_saddlepoint:.3e}")
for method in ["saddlepoint", "exact", "ldp", "clt"]:
    print(f"{method:12} {test.errors(0, 10, method=method).alpha:.3e}")

# %% [markdown] slideshow={"slide_type": "slide"}
# Does the saddlepoint formula do as well at other lengths? Divide each formula by the exact value, so that 1 is perfect.

# %% alt="Each formula's alpha divided by the exact one, against n. On the left the CLT's ratio falls through many powers of ten. On the right the LDP and saddlepoint ratios settle on 1, the saddlepoint sooner."
fig, (wide, close) = plt.subplots(1, 2, figsize=(9.5, 3.2))
plot_ratios_to_exact(test, 0, ["clt", "ldp"], ax=wide).set(yscale="log", title="the whole view")
plot_ratios_to_exact(test, 0, ["ldp", "saddlepoint"], ax=close).set(
    ylim=(0.8, 1.4), title="close up"
)
plt.show()

# %% [markdown]
# The curves are ragged at the smallest $n$, where the error depends on a few single high scores. Then the LDP and the
# saddlepoint both settle, the saddlepoint sooner. The CLT only gets worse.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 4: how far off?
#
# Given the natural logs of an estimate and of the truth, return by how many powers of ten the
# estimate is off: −3 if it is a thousand times too small. It must work for long sequences, whose
# errors are too small to store as ordinary numbers.


# %% tags=["exercise"]
def powers_of_ten_off(log_estimate: float, log_truth: float) -> float:
    return ...


check("powers_of_ten_off", powers_of_ten_off)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# The log of a ratio is a difference of logs, and $\log_{10} x = \log x / \log 10$.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def powers_of_ten_off(log_estimate: float, log_truth: float) -> float:
#     return (log_estimate - log_truth) / np.log(10)
# ```
#
# This is why results carry `log_alpha` and `log_beta`. Below about $10^{-323}$, the computer rounds `alpha` to 0.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# | method | when to believe it | when it fails |
# | --- | --- | --- |
# | counting | while it sees errors | below about 1 / trials |
# | CLT | for γ close to the mean | in the tail, and more so as $n$ grows, unless the scores are Gaussian |
# | LDP | once $nI$ is large | near the mean, at the smallest $n$, and for evenly spaced scores, which need another prefactor |
# | exact | at every γ and $n$ | when the sample is not typical of new data |
#
# - All four methods assume i.i.d. scores, and give plug-in estimates, which describe our sample. That sample must be held out.
# - Resampling tests a formula's mathematics. Only new scores test its forecast, and only at lengths where they
#   produce enough errors to count.
# - The error exponent of $\alpha_n$ is the rate function for γ above $\mu_0$, and 0 below it.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. `exact` says that $\alpha_n = 0$. What do you know about γ, and what about new digits?
# 2. γ is just above $\mu_0$, and $n$ is 5. Would you use the CLT or the LDP, and why?
# 3. `exact` agrees with a count among a billion resampled sequences. What does that show, and what
#    does it not?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. γ is above every H0 score in the sample. A new zero may still score higher, so the true $\alpha_n$ need not be 0.
# 2. The CLT. $nI$ is small, so the error is not rare. The tilt $s$ is almost 0 there, and the LDP's
#    prefactor divides by $s$.
# 3. That the arithmetic is right for these scores. Both methods use the same sample, so their agreement says
#    nothing about whether that sample is typical of new digits.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - **The paper**, by Braca and others (2023), section 4: its own Fig. 3, and where its counts run out.
# - **Goutis and Casella (1999)**, *Explaining the saddlepoint approximation*: a short way in to the
#   formula that joins the CLT and the LDP.
# - **Butler (2007)**, *Saddlepoint Approximations with Applications*: the textbook, for when you need more.
#
# The [bibliography](../docs/bibliography.md) has the full entries.

# %% [markdown]
# ## Next
#
# These error exponents belong to one trained network. [Lesson 11](11_training_buys_exponent.ipynb) asks how much
# further training raises them, and how many images a given promise needs.
