# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 09 · How rare is a rare error?
#
# In [lesson 08](08_sequences_and_the_clt.ipynb), the central limit theorem (CLT) described the middle of the
# distribution of the mean score $T$ well. But it was wrong by many powers of ten in the tail, where errors
# happen. Nor can we simply count errors: nobody can wait for an event whose chance is $10^{-20}$. This lesson
# builds the right tool, the theory of **large deviations**.
#
# **You will learn to**
#
# - bound an error probability with the log-moment generating function (LMGF);
# - find the *error exponent*, which says how fast errors vanish, for a coin and for a network;
# - reweight, or *tilt*, a distribution until a rare error becomes common;
# - forecast a tiny error with the formula of [the paper](../docs/sources.md).
#
# **You need** lesson 08, and the derivatives of exp and log.
# **Time:** 60 minutes, and 70 more for "Going further". New terms are in the [glossary](../docs/glossary.md).
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
import matplotlib.pyplot as plt
import numpy as np
from scipy import stats
from scipy.special import logsumexp  # noqa: F401 (for the exercises)

from helpers import SequenceTest, load_mnist, train_d3f
from helpers.exercises import check
from helpers.explorers import coin_tails
from helpers.plots import large_deviations as figures
from helpers.plots import use_style

use_style()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A coin, where we know the answer
#
# Take the crudest classifier, whose score $t$ is 0 or 1. Under H0 it wrongly gives a 1 one time in
# ten, like a coin that seldom shows heads: each score is a flip, and a 1 is a head. We average $n$
# scores into $T$, and decide H1 when $T \ge γ = 0.5$. How likely is a false alarm,
# $α_n = P[T \ge γ \mid H_0]$?
#
# We write the coin as a list of nine 0s and one 1, from which each flip picks at random, so that
# the same code will serve for a network. The number of heads has a binomial distribution. That
# gives us the true $α_n$, against which we can check every step.

# %%
coin = np.array([0, 0, 0, 0, 0, 0, 0, 0, 0, 1])
gamma = 0.5


def coin_error(n: np.ndarray | int) -> np.ndarray:
    heads_needed = np.ceil(n * gamma)
    return stats.binom.sf(heads_needed - 1, n, coin.mean())  # sf(k) is P[more than k]


# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# We plot only even $n$, at which $nγ$ is a whole number of heads.

# %% alt="On a log scale the coin's true error falls along a straight line. The CLT's curve falls much faster."
flips = np.arange(2, 101, 2)
gaussian = stats.norm.sf(np.sqrt(flips) * (gamma - coin.mean()) / coin.std())
figures.plot_decay(flips, {"true": coin_error(flips), "CLT": gaussian})
plt.show()

# %% [markdown]
# The true errors lie nearly on a straight line. The CLT's curve has the wrong slope, so more flips
# make its forecast *worse*. At $n = 100$ the forecast is over $10^{16}$ times too low.

# %% [markdown] slideshow={"slide_type": "slide"}
# A straight line on a log scale means that $\log α_n \approx -nI$, for some positive number $I$. In other words,
# $α_n$ falls like $e^{-nI}$. The number $I$ is called the **error exponent**. To estimate it, solve for $I$:
# it is about $-\log(α_n)/n$. All our logs are natural logs.

# %%
for n in (10, 100, 1000):
    error = coin_error(n)
    print(f"n = {n:4}   error {error:9.2e}   −log(error)/n = {-np.log(error) / n:.3f}")

# %% [markdown]
# The last column is settling a little above 0.5. We want to find its limit *without* the binomial formula,
# since there is no such formula for a network's scores.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Chernoff's bound
#
# False alarms come from rare, high scores, and the mean and the variance do not tell us enough
# about those. We need a summary that gives high scores more weight. So pick a number $s > 0$, and
# turn each score $t$ into $e^{st}$. That magnifies the high scores and shrinks the low ones. Take
# the expectation (the mean, written E), and then the log:
#
# $$φ(s) = \log \mathrm{E}\left[e^{st}\right].$$
#
# The function φ (phi) is the **log-moment generating function**, or LMGF. Many books call it the
# **cumulant generating function**.


# %%
def lmgf(scores: np.ndarray, s: float) -> float:
    return np.log(np.mean(np.exp(s * scores)))


print(f"φ(2) = {lmgf(coin, 2):.3f}, and by hand {np.log(0.9 + 0.1 * np.exp(2)):.3f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# We can turn φ into an upper bound on $α_n$, in two steps.
#
# **Step 1: replace the event $T \ge γ$ by a smooth curve.** Define a step function of $T$, which is
# 1 if $T \ge γ$ and 0 otherwise. The expectation of that step function is the chance that
# $T \ge γ$, which is $α_n$.
#
# Now compare the step function with the curve $e^{ns(T - γ)}$, for any $s \ge 0$.
#
# - Where $T \ge γ$, the step function is 1. There $ns(T - γ)$ is at least 0, so the curve is at
#   least 1.
# - Where $T < γ$, the step function is 0, and the curve is still positive.
#
# The curve is never below the step function, so its expectation is at least as large:
#
# $$α_n \le \mathrm{E}\left[e^{ns(T-γ)}\right].$$

# %% [markdown] slideshow={"slide_type": "slide"}
# **Step 2: split the curve into one factor for each score.** Since $nT = t_1 + \dots + t_n$, the curve equals
# $e^{-nsγ}\, e^{st_1} \cdots e^{st_n}$. The scores are independent and identically distributed (i.i.d.).
# Independence makes the expectation of the product equal to the product of the expectations. And each of
# those $n$ expectations is $e^{φ(s)}$, by the definition of φ:
#
# $$α_n \le e^{-nsγ}\, \mathrm{E}\left[e^{st_1}\right] \cdots \mathrm{E}\left[e^{st_n}\right]
#   = e^{-nsγ}\, e^{nφ(s)} = e^{-n\,[sγ - φ(s)]} .$$
#
# This is **Chernoff's bound**. It is not an approximation: it holds at every $n$, and for every
# $s \ge 0$. So we are free to choose the $s$ that makes the bound smallest.
#
# **Predict.** A larger $s$ makes the curve steeper, so that the curve stays nearer to 0 on the left of the step.
# Is a larger $s$ always better? Will the best $s$ depend on $n$?

# %% slideshow={"slide_type": "slide"} states=[{"n": 40, "s": 2.2}] stops={"s": [2.2, 5]}
coin_tails.chernoff_explorer()

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - In the right panel, no $s$ pushes the bound's line below the true errors.
# - With a small $s$, the curve is too high on the left of the step, where $T$ nearly always falls. With
#   a large $s$, the curve is huge on the right of the step. At $s = 5$ the bound is above 1.
# - The best $s$ is about 2.2, whatever $n$ is. With that $s$, the bound's line is almost **parallel**
#   to the true errors. The bound seems to have found the true slope.

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# The bound is smallest when $sγ - φ(s)$ is largest. Let the computer search for that $s$. It also
# prints $e^{-[sγ - φ(s)]}$, the factor by which each further flip multiplies the bound.

# %%
s_grid = np.linspace(0, 5, 5001)
exponents = np.array([s * gamma - lmgf(coin, s) for s in s_grid])
best_s, rate = s_grid[exponents.argmax()], exponents.max()
print(f"best s = {best_s:.3f}, exponent {rate:.3f}, factor per flip {np.exp(-rate):.3f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The error exponent
#
# The largest value of $sγ - φ(s)$ is 0.511, and 0.511 is just where $-\log(α_n)/n$ was heading. That is no accident.
#
# **Cramér's theorem.** Let the scores be i.i.d., with a mean below γ and some chance of exceeding γ.
# **If $φ(s)$ is finite for some $s > 0$**, then
#
# $$α_n = e^{-nI + o(n)}, \qquad I = \max_{s \ge 0}\, \left[sγ - φ(s)\right] > 0 .$$
#
# The term $o(n)$, read "little o of $n$", stands for a quantity that grows more slowly than $n$, so that
# $o(n)/n$ tends to 0. Take logs and divide by $-n$, and the theorem says that $-\log(α_n)/n$ tends to $I$.
#
# So the theorem gives the slope of $\log α_n$ for large $n$. It does not give the error at any one $n$.
# The paper calls this result the **large deviation principle** (LDP), in its eq. (6).

# %% [markdown] slideshow={"slide_type": "slide"}
# The condition that φ is finite for some $s > 0$ is called **Cramér's condition**. It says that the chance of
# a score above $x$ falls at least exponentially as $x$ grows. Any bounded score meets the condition.
#
# A distribution that breaks the condition is said to have a **heavy tail**. Then a single outlier can carry the
# mean of a whole sequence past γ, and errors fall more slowly than any exponential.
# [Lesson 16](16_what_can_be_promised.ipynb) shows that happening, and what to do about it.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The rate function
#
# So far γ has been fixed. Now let γ vary, and allow negative $s$ too. The result is a function of γ, called
# the **rate function**. It is the paper's eq. (7):
#
# $$I(γ) = \max_{\text{all } s}\, \left[sγ - φ(s)\right].$$
#
# This way of making one function from another is called the **Legendre transform**.
#
# To find the maximum, differentiate $sγ - φ(s)$ with respect to $s$, which gives $γ - φ'(s)$. At the maximum
# that derivative is zero, so the best $s$ solves $φ'(s) = γ$.
#
# We shall soon see that $φ'(s)$ rises with $s$, and that $φ'(0)$ is the mean score. So the best $s$ is positive when γ
# is above the mean, and negative when γ is below the mean.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Two things to keep apart
#
# The **rate function** is the maximum over all $s$. It is positive on *both* sides of the mean, because $T$ is
# unlikely to land far from the mean in either direction.
#
# The **error exponent** of $α_n$ is the maximum over $s \ge 0$ only, as Chernoff's bound requires. It is
# *zero* for γ below the mean. For such a γ, $T \ge γ$ is the usual outcome, so false alarms do not vanish at all.
#
# Above the mean the two agree, and either is often called just the **rate**.
#
# The chance of a miss, $β_n$, is the chance under H1 that $T$ falls *below* γ. So its error exponent uses
# the LMGF of the H1 scores, and the maximum over $s \le 0$.
#
# <!-- deck: new slide -->
#
# <!-- deck only:
# For our coin, the rate function and the error exponent of $α_n$ agree above the mean. Below the mean, the
# rate function rises again, but the error exponent stays at 0.
# -->

# %% deck="skip"
thresholds, tilts = np.linspace(0.005, 0.25, 50), np.linspace(-4, 4, 801)
table = np.outer(thresholds, tilts) - [lmgf(coin, s) for s in tilts]  # sγ − φ(s), a row per γ

# %% alt="The rate function is a valley that touches zero at the mean, 0.1. The error exponent follows it on the right, and stays at zero on the left." slideshow={"slide_type": "slide"}
_, ax = plt.subplots(figsize=(7, 3))
ax.plot(thresholds, table[:, tilts >= 0].max(axis=1), lw=8, alpha=0.3, label="error exponent")
ax.plot(thresholds, table.max(axis=1), color="black", label="rate function")
ax.set(xlabel="threshold γ (the coin's mean is 0.1)", ylabel="largest sγ − φ(s)")
ax.legend(loc="upper center")
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# Another coin shows heads with chance 0.2, so $φ(s) = \log(0.8 + 0.2\,e^s)$.
#
# 1. For γ = 0.5, solve $φ'(s) = γ$, and find the error exponent.
# 2. How many flips does Chernoff's bound ask for, to make $α_n \le 0.001$?
# 3. For γ = 0.1, is the $s$ that solves $φ'(s) = γ$ positive or negative? What is the error exponent?

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# 1. $φ'(s) = 0.2\,e^s / (0.8 + 0.2\,e^s)$, which is 0.5 when $e^s = 4$. So
#    $I = 0.5 \log 4 - \log 1.6 = \log 1.25 = 0.223$.
# 2. We need $e^{-nI} \le 0.001$, or $n \ge \log(1000) / I = 30.96$. So 31 flips.
# 3. $φ'(s) = 0.1$ when $e^s = 4/9$, so $s$ is negative. The rate function is positive there, but the
#    error exponent is 0: γ is below the mean, and $α_n$ tends to 1.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Tilting: make the rare event common
#
# Why should a mere bound fall with the same slope as the true errors? And what does $s$ mean? To
# find out, we build a new distribution. Multiply each score's chance $p(t)$ by $e^{st}$. The
# products add up to $\mathrm{E}[e^{st}] = e^{φ(s)}$. Divide each product by that total, and the
# results add up to 1, so they are chances again:
#
# $$p_s(t) = p(t)\, e^{st - φ(s)} .$$
#
# This reweighting is called **exponential tilting**. We call $p_s$ the **tilted distribution**, and $s$ the
# **tilt**. A positive tilt makes high scores more likely, and a tilt of 0 changes nothing.

# %% [markdown] slideshow={"slide_type": "slide"}
# What is the mean of the tilted distribution? Differentiate $φ(s) = \log \sum_t p(t)\,e^{st}$ by the chain rule:
#
# $$φ'(s) = \frac{\sum_t t\, p(t)\, e^{st}}{\sum_t p(t)\, e^{st}} = \sum_t t\, p(t)\, e^{st - φ(s)} = \sum_t t\, p_s(t).$$
#
# So **the slope of φ is the tilted mean**. Now differentiate again. The derivative of $p_s(t)$ with
# respect to $s$ is $[t - φ'(s)]\,p_s(t)$, so $φ''(s) = \sum_t t^2 p_s(t) - φ'(s)^2$. That is the
# mean square minus the squared mean: the tilted variance. A variance is never negative, and that is
# why $φ'(s)$ rises with $s$.
#
# **Predict.** For our first coin the best $s$ was 2.2, where $φ'(s) = γ$. With that tilt, what is the chance of
# heads? How often will the mean of the tilted coin's flips reach γ?

# %% slideshow={"slide_type": "slide"} states=[{"n": 100, "s": 2.2}] stops={"s": [2.2]}
coin_tails.tilt_explorer()

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - At $s = 2.2$ the tilted coin is fair, and $T$ is centred on the threshold. **The best $s$ is
#   the tilt that makes the error typical.**
# - As $n$ grows, the chance that $T \ge γ$ plunges for the real coin, but stays near a half for the tilted coin.
# - Solve the definition of $p_s$ for the real chance: $p(t) = p_s(t)\,e^{-st + φ(s)}$. A sequence
#   has one such factor for each flip. If $T = γ$, the scores add up to $nγ$, so the factors
#   multiply to $e^{-n[sγ - φ(s)]} = e^{-nI}$. Most errors have $T$ near γ. So errors that are
#   common with the tilted coin are about $e^{-nI}$ times as likely with the real coin. That is why
#   the bound has the true slope.

# %% [markdown] slideshow={"slide_type": "slide"}
# Here are the tilted chances, or *weights*, of the ten scores in our list. The single 1 now has
# half of the weight.

# %%
weights = np.exp(best_s * coin)
weights /= weights.sum()
print(f"weights {weights.round(3)}")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The paper's formula
#
# Chernoff's bound has the right slope, but lies too high. By how much? Under the tilt, γ is in the *middle* of
# the distribution of $T$, where the CLT works well. Applying the CLT there, and then undoing the tilt, gives the
# paper's eq. (8). ("Going further" has the steps.)
#
# $$α_n \approx ζ_n\, e^{-nI}, \qquad ζ_n = \frac{1}{|s| \sqrt{2πn\,φ''(s)}} .$$
#
# Here $s$ is the best tilt, which solves $φ'(s) = γ$. The factor $ζ_n$ (zeta) is called the **prefactor**.
#
# Textbooks call this the **Bahadur-Rao approximation**. Our figures and code call it the **LDP formula**, since
# it adds a prefactor to the large deviation principle.

# %% [markdown] slideshow={"slide_type": "slide"}
# Four things are worth knowing about the LDP formula.
#
# - It agrees with Cramér's theorem. The prefactor shrinks only as $1/\sqrt{n}$, so its log grows much more slowly
#   than $n$, and is part of the term $o(n)$.
# - It serves for $β_n$ too. The mean of the H1 scores is above γ, and must be tilted *down* to γ,
#   so $s$ is negative. That is why the formula has $|s|$.
# - It fails when γ is near the mean. There $s$ is almost 0, and dividing by $s$ makes the prefactor huge.
# - It needs *continuous* scores, which can take any value in a range, unlike a coin's 0 and 1. For
#   a coin, the formula is off by a factor that does not go away as $n$ grows.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## From a coin to a network
#
# Nobody knows the true distribution of a network's scores. We have only a sample of them, which lesson 08 called
# the characterization set. So the paper replaces each expectation by a mean over that sample. In other words, it
# uses the empirical distribution in place of the true one, which makes the result a **plug-in estimate**.
#
# Our function `lmgf` already takes a mean over a list of scores. We only swap the coin's ten scores for the
# scores of the held-out zeros.

# %% tags=["approximate"]
mnist = load_mnist()
d3f = train_d3f(mnist, epochs=30, rng=0, progress=False)
scores0, scores1 = d3f.split_scores(mnist.test_images, mnist.test_labels)
print(f"{len(scores0)} zeros, with mean {scores0.mean():.2f} and φ(0.5) = {lmgf(scores0, 0.5):.2f}")

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 1 (real work): are $n$ images enough?
#
# A customer can afford `n` images for each decision, and wants $α_n \le$ `target`. Find the error
# exponent of `scores0` at `gamma`, to within 1%. The best $s$ is never above 5, and γ may lie on
# either side of the mean.
#
# Return the exponent, and `True` if Chernoff's bound is at most the target, or else `False`.
# Then try our zeros, at γ = 0. Are eight images enough for $10^{-6}$? Are three?


# %% tags=["exercise"]
def enough_images(scores0: np.ndarray, gamma: float, n: int, target: float) -> tuple[float, bool]:
    return ..., ...


check("enough_images", enough_images)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Do as we did for the coin: try $s$ from 0 to 5, in steps of 0.01 or less, and keep the largest
# $sγ - φ(s)$. The bound is $e^{-n × \text{exponent}}$.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def enough_images(scores0: np.ndarray, gamma: float, n: int, target: float) -> tuple[float, bool]:
#     exponent = 0.0
#     for s in np.linspace(0, 5, 501):
#         phi = np.log(np.mean(np.exp(s * scores0)))
#         exponent = max(exponent, s * gamma - phi)
#     return exponent, np.exp(-n * exponent) <= target
# ```
#
# The exponent of our zeros is a little over 2, and eight images are enough. For the three that
# lesson 08's CLT asked for, the answer is `False`.
#
# `False` means only that the bound cannot show the images to be enough. The true error is below the bound, and
# might still meet the target. And `True` holds for draws from these 980 zeros. It is not yet a promise about all
# the zeros that anyone might write.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# `SequenceTest` finds the best $s$ without a grid. `test.h0.tilt(gamma)` solves $φ'(s) = γ$ for the H0 scores, and
# reports the tilted standard deviation, $\sqrt{φ''(s)}$. `test.rates(gamma)` gives both error exponents: $I_0$ for
# $α_n$, and $I_1$ for $β_n$. Here they are at γ = 0.

# %% tags=["approximate"]
test = SequenceTest(scores0, scores1)
tilt = test.h0.tilt(0.0)
print(tilt)
test.rates(0.0)

# %% [markdown]
# Each further image divides $α_n$ by about $e^{I_0}$: roughly ten.
#
# And the caution? The tilt puts most of its weight on a few high scores, so the estimate of $I_0$ depends mainly
# on those few. The **effective sample size** (ESS) says roughly how many of the scores carry that
# weight: `ESS0` for H0, and `ESS1` for H1. Another sample of zeros might give quite a different
# exponent, as [lesson 12](12_when_to_distrust.ipynb) will show.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# The first four sections test the LDP formula, and derive it. The rest look more closely at φ and the rate function.
#
# ### Does the formula work?
#
# To check the formula, we must measure errors that are far too rare to count. So we draw sequences from the *tilted*
# distribution, in which errors are common. Then we undo the tilt: each wrongly decided sequence is
# counted with a weight, which is its real chance divided by its tilted chance. This is **importance
# sampling**.

# %% tags=["approximate"]
ns = np.array([1, 2, 5, 10, 15, 20, 25, 30])
ldp = np.exp(-ns * tilt.rate) / (tilt.s * np.sqrt(2 * np.pi * ns * tilt.std**2))
sampled = test.simulate(0.0, ns, trials=100_000, rng=0, method="importance")
print("n            ", *(f"{length:5}" for length in ns))
print("LDP / sampled", *(f"{ratio:5.2f}" for ratio in ldp / sampled.alpha))

# %% [markdown]
# `test.errors(0.0, ns, method="ldp")` works out the same formula.

# %% alt="The LDP formula passes through the importance-sampling points over some thirty orders of magnitude. Chernoff's bound runs just above, and the CLT falls far below." slideshow={"slide_type": "slide"}
clt = test.errors(0.0, ns, method="clt")
curves = {"Chernoff's bound": np.exp(-ns * tilt.rate), "LDP": ldp, "CLT": clt.alpha}
figures.plot_decay(ns, curves | {"importance sampling": sampled.alpha})
plt.ylim(1e-36, 1)
plt.show()

# %% [markdown]
# From $n = 10$ on, the formula is within 10% of the simulation, while the CLT is many powers of ten too low. But the
# formula and the simulation use the same 980 zeros. We have checked the mathematics, and not whether that sample is typical.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Where the prefactor comes from
#
# We can study errors with the tilted coin, for which they are common, and then undo the tilt. For one
# flip, the real chance is the tilted chance times $e^{-st + φ(s)}$. For a sequence of $n$ flips these
# factors multiply, and the scores add up to $nT$. At the best $s$ we have $I = sγ - φ(s)$, so we can replace $φ(s)$ by $sγ - I$:
#
# $$\frac{\text{real chance}}{\text{tilted chance}} = e^{-nsT + nφ(s)} = e^{-nsT + nsγ - nI} = e^{-nI}\, e^{-sY},
#   \qquad Y = n(T - γ).$$
#
# $Y$ is the **overshoot**: how far the sum of the scores, $nT$, lands past $nγ$. The false alarms are
# the sequences with $Y \ge 0$.

# %% [markdown] slideshow={"slide_type": "slide"}
# To get $α_n$, add up the real chances of the false alarms. Each is a tilted chance times $e^{-nI} e^{-sY}$, so
#
# $$α_n = e^{-nI} \times \mathrm{E}_{\text{tilted}}\left[e^{-sY} \text{ if } Y \ge 0,
#   \text{ else } 0\right].$$
#
# Nothing has been approximated yet. The first factor is Chernoff's bound, and is the reason why $α_n$ is tiny. The second
# factor is the prefactor. It is an expectation over common events, so we can approximate it or simulate it.
#
# <!-- deck: new slide -->
#
# We approximate the prefactor first. Under the tilt, each score has mean γ and variance $φ''(s)$. $Y$ is the sum of $n$ such
# scores, less $nγ$. By the CLT, $Y$ is nearly Gaussian, with mean 0 and variance $nφ''(s)$.
#
# The prefactor is the area under that Gaussian density times $e^{-sY}$, to the right of 0. It is the blue area in the
# picture.

# %% alt="A wide Gaussian density centred on zero. Only a narrow strip just right of zero is shaded." slideshow={"slide_type": "slide"}
figures.plot_overshoot(s=0.5, spread=20)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# The weight $e^{-sY}$ falls to almost 0 before the Gaussian density has begun to fall. So over the blue area we
# can treat the density as constant, at its peak height of $1/\sqrt{2πnφ''(s)}$. The area is that height times
# $\int_0^\infty e^{-sy}\,dy = 1/s$, which gives the prefactor:
#
# $$ζ_n = \frac{1}{s \sqrt{2πn\,φ''(s)}} .$$
#
# The prefactor's formula rests on two assumptions.
#
# - The blue area, whose width is about $1/s$, is much narrower than the Gaussian, whose standard
#   deviation is $\sqrt{nφ''(s)}$. That needs $s\sqrt{nφ''(s)}$ to be well above 1. Near the mean
#   $s$ is almost 0, and so the formula fails.
# - $Y$ can take any value, so that we may integrate over it. A coin's $Y$ cannot, and we shall see what that costs.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Importance sampling by hand
#
# Now we simulate the prefactor. Draw sequences from the tilted coin. Give each false alarm the weight $e^{-sY}$, and
# every other sequence the weight 0. The mean weight estimates the prefactor, and multiplying by $e^{-nI}$
# gives $α_n$. For comparison, we draw as many sequences from the real coin.

# %%
rng = np.random.default_rng(0)
n, trials = 100, 10_000
real = rng.choice(coin, (trials, n)).mean(axis=1)
tilted = rng.choice(coin, (trials, n), p=weights).mean(axis=1)

overshoot = n * (tilted - gamma)
prefactor = np.sum(np.exp(-best_s * overshoot[overshoot >= 0])) / trials
print(f"errors seen: {np.sum(real >= gamma)} real, {np.sum(tilted >= gamma):,} tilted")
print(f"estimate {np.exp(-n * rate) * prefactor:.2e}, truth {coin_error(n):.2e}")

# %% [markdown]
# Ten thousand sequences have measured, to within a few per cent, an error that plain simulation
# would meet less than once in $10^{23}$ trials.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Continuous scores and lattices
#
# We try the LDP formula on the coin, and on a continuous score whose true error is also known. That score is a waiting
# time, with an exponential distribution of mean 1. Its LMGF is $φ(s) = -\log(1 - s)$, so $φ'(s) = 1/(1 - s)$. At γ = 2
# the tilt is $s = 1/2$, with $φ'' = 4$ and $I = 1 - \log 2$. For the coin, we already have $s$ and
# $I$, and need only $φ''$. The tilted coin is fair, so its variance is $1/4$.

# %% deck="output"
lengths = np.array([10, 100, 1000])
for name, s, variance, exponent, truth in [
    ("waiting time", 0.5, 4, 1 - np.log(2), stats.erlang.sf(2 * lengths, lengths)),
    ("coin", best_s, 0.25, rate, coin_error(lengths)),
]:
    formula = np.exp(-lengths * exponent) / (s * np.sqrt(2 * np.pi * lengths * variance))
    print(f"{name:12}  formula / truth at n = {lengths}: {np.round(formula / truth, 2)}")

# %% [markdown]
# For the continuous score the ratio goes to 1. For the coin it sticks near 0.4. The coin's $Y$ is a
# whole number, so we should have replaced the integral, $1/s$, by the sum
# $1 + e^{-s} + e^{-2s} + \dots$, which is 2.5 times larger. Evenly spaced values, such as votes or
# counts, are said to lie on a **lattice**. The error exponent is still right for them, but they
# need another prefactor.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2: the formula, in logs
#
# Not far below $10^{-308}$, a computer rounds a probability to 0. So return the natural *log* of the LDP
# formula. `rate` is $I$, and `variance` is $φ''(s)$. Make your function work for $β_n$ too, where $s$ is negative.


# %% tags=["exercise"]
def log_ldp_error(n: int, rate: float, s: float, variance: float) -> float:
    return ...


check("log_ldp_error", log_ldp_error)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# The log of $e^{-nI}$ is $-nI$. Subtract the log of the prefactor's denominator.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def log_ldp_error(n: int, rate: float, s: float, variance: float) -> float:
#     return -n * rate - np.log(abs(s) * np.sqrt(2 * np.pi * n * variance))
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Why the CLT has the wrong slope
#
# Let one score have mean μ and standard deviation σ. The CLT's forecast of $α_n$ is $Q(z)$, the area under the
# standard Gaussian density beyond $z = \sqrt{n}\,(γ - μ)/σ$. How fast does that area shrink as $n$ grows?
#
# At a distance $h$ past $z$, the density is
#
# $$\frac{e^{-(z + h)^2/2}}{\sqrt{2π}} = \frac{e^{-z^2/2}}{\sqrt{2π}}\; e^{-zh}\; e^{-h^2/2}.$$
#
# When $z$ is large, the factor $e^{-zh}$ falls so quickly that only small $h$ matter. For those $h$, the last factor
# is nearly 1, and we can drop it.

# %% [markdown] slideshow={"slide_type": "slide"}
# To get the area, integrate the density over $h \ge 0$. The integral of $e^{-zh}$ is $1/z$, so
#
# $$Q(z) \approx \frac{e^{-z^2/2}}{z\sqrt{2π}}, \qquad \text{where } \frac{z^2}{2} = n\,\frac{(γ - μ)^2}{2σ^2}.$$
#
# The denominator grows only as $\sqrt{n}$, so the exponential sets the slope. The CLT's forecast therefore falls like
# $e^{-nI}$, but with $(γ - μ)^2 / (2σ^2)$ in place of $I$. We call that number **the CLT's exponent**.
#
# The coin has μ = 0.1 and σ = 0.3. At γ = 0.5 that gives 0.889 in place of 0.511. The difference is multiplied by
# $n$ inside the exponential, so the forecast gets worse with every flip.

# %% [markdown] slideshow={"slide_type": "slide"}
# The explorer's right panel compares the CLT's exponent with the rate function. Its left panel is a picture of the
# Legendre transform. As a function of $s$, $sγ$ is a line through the origin, with slope γ. $I(γ)$ is the
# widest gap by which that line rises above the curve $φ(s)$.
#
# **Predict.** What is $I(γ)$ when γ is the coin's mean, 0.1? Below the mean? And above 1?

# %% slideshow={"slide_type": "slide"} stops={"gamma": [0.04, 0.1, 1, 1.1]}
coin_tails.legendre_explorer()

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - The two green bars are the same length. The gap is widest where φ is parallel to the line.
# - At γ = 0.1 the line only touches φ, and $I = 0$. Below 0.1 a gap opens again, at *negative* $s$.
# - The CLT's exponent is right near the mean, for *small* deviations, and wrong further out.
# - At γ = 1 every flip must be heads. That has chance $0.1^n$, so $I = \log 10$. Above 1 the error is
#   impossible, and $I$ is infinite.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### What φ tells us about the tail
#
# The next explorer offers three scores: our coin, its mirror image (the same scores, reflected
# about their mean), and a Gaussian ("bell"). All three have the same mean and the same variance, so
# the CLT cannot tell them apart.
#
# **Predict.** What is $φ(0)$? Can φ tell the three scores apart?

# %% slideshow={"slide_type": "slide"} states=[{"s": 3, "shape": "mirrored coin"}, {"s": 3, "shape": "bell"}] stops={"s": [0, 3]}
coin_tails.lmgf_explorer()

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - $φ(0) = 0$ always, since $e^0 = 1$ and $\log 1 = 0$. And the slope of φ never falls: φ is **convex**.
# - At $s = 0$ there is no tilt, so $φ'(0)$ is the mean μ, and $φ''(0)$ is the variance $σ^2$. (The derivatives of φ at 0
#   are called *cumulants*.) So near 0, all three LMGFs follow the same parabola, $μs + σ^2 s^2/2$.
# - For the Gaussian, φ *is* that parabola, at every $s$. Using the CLT amounts to using the parabola in place of φ.
# - At $s = 3$ the coin's rare 1 gives most of the sum $\sum_t p(t)\,e^{st}$, and φ is above the
#   parabola. The mirrored coin has its rare score on the low side, and its φ is below. **Away from
#   0, φ depends on the tail.**

# %% [markdown] slideshow={"slide_type": "slide"}
# The parabola's Legendre transform is $(γ - μ)^2 / (2σ^2)$, the CLT's exponent. The figure
# shows that exponent for the network, as a dashed curve beside each rate function. At γ = 0 the
# solid blue curve is far below the dashed one, because a few unusual zeros score higher than a
# Gaussian allows. That is why lesson 08's forecast failed.

# %% alt="Two rate functions, each zero at its own mean and rising towards the other. Towards the middle, both lie below the CLT's dashed parabolas."
figures.plot_rates_and_parabolas(test)
plt.show()

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 3: an LMGF that does not overflow
#
# A network's score can be 30, and `np.exp(40 * 30)` is too large for a computer. Write φ again
# with `logsumexp(x)`, which gives $\log \sum_i e^{x_i}$ without forming any huge number.


# %% tags=["exercise"]
def safe_lmgf(scores: np.ndarray, s: float) -> float:
    return ...


check("safe_lmgf", safe_lmgf)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# A mean is a sum divided by the number of scores. What does a log do to a division?
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def safe_lmgf(scores: np.ndarray, s: float) -> float:
#     return logsumexp(s * scores) - np.log(len(scores))
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The rate function is a divergence
#
# [Lesson 07](07_train_a_d3f.ipynb) introduced the **Kullback–Leibler divergence**, which measures how much a
# distribution $q$ differs from a distribution $p$. It is the mean of the log-likelihood ratio, when the draws come from $q$:
#
# $$D(q \,\|\, p) = \sum_t q(t) \log\frac{q(t)}{p(t)}.$$
#
# Let $p$ be the distribution of the scores, and let $q$ be $p_s$, the tilted distribution whose mean is γ.
# We defined $p_s(t) = p(t)\,e^{st - φ(s)}$. Divide by $p(t)$ and take logs, and the log-likelihood ratio is $st - φ(s)$. So
#
# $$D(p_s \,\|\, p) = \sum_t p_s(t)\,[st - φ(s)] = s \sum_t t\,p_s(t) - φ(s) \sum_t p_s(t).$$

# %% [markdown] slideshow={"slide_type": "slide"}
# The first sum is the tilted mean, which is γ. The second sum is 1, because chances add up to 1. So
#
# $$D(p_s \,\|\, p) = sγ - φ(s) = I(γ).$$
#
# <!-- deck: new slide -->
#
# Why is the rate a divergence? For $T$ to reach γ, the $n$ draws from $p$ must, as a rule, look like a sample from $p_s$.
# The chance of that is about $e^{-nD}$. The more $p_s$ differs from $p$, the faster the chance falls.
#
# For a coin, write $p$ for the chance of heads. A tilted coin is still a coin, and its mean is its chance of heads.
# So the coin tilted to mean γ shows heads with chance γ, and tails with chance $1 - γ$. The
# divergence has one term for heads, and one for tails:
#
# $$I(γ) = γ \log\frac{γ}{p} + (1 - γ) \log\frac{1 - γ}{1 - p}.$$

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 4: the rate function of any coin
#
# A coin with chance $p$ of heads has $φ(s) = \log(1 - p + p e^s)$. Solve $φ'(s) = γ$ on paper, and
# return $I(γ)$, for $p < γ < 1$. Does your answer agree with the divergence?


# %% tags=["exercise"]
def coin_rate(p: float, gamma: float) -> float:
    return ...


check("coin_rate", coin_rate)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# $φ'(s) = p e^s / (1 - p + p e^s)$. It equals γ when $e^s = γ(1 - p) / (p(1 - γ))$.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def coin_rate(p: float, gamma: float) -> float:
#     s = np.log(gamma * (1 - p) / (p * (1 - gamma)))
#     return s * gamma - np.log(1 - p + p * np.exp(s))
# ```
#
# With this $s$, the sum $1 - p + p e^s$ simplifies to $(1 - p) / (1 - γ)$. Also,
# $s = \log\frac{γ}{p} - \log\frac{1 - γ}{1 - p}$. So
#
# $$sγ - φ(s) = γ \log\frac{γ}{p} - γ \log\frac{1 - γ}{1 - p} + \log\frac{1 - γ}{1 - p}.$$
#
# Combine the last two terms, and you have the divergence.
#
# </details>

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 5: the tilted mean and variance
#
# Return the mean and the variance of the scores under the tilt $s$. They are $φ'(s)$ and $φ''(s)$,
# found without differentiating anything.


# %% tags=["exercise"]
def tilted_moments(scores: np.ndarray, s: float) -> tuple[float, float]:
    return ..., ...


check("tilted_moments", tilted_moments)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# With weights that add up to 1, the mean of any `x` is `weights @ x`. The variance is the mean of the
# squared distances from the mean.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def tilted_moments(scores: np.ndarray, s: float) -> tuple[float, float]:
#     weights = np.exp(s * scores - logsumexp(s * scores))
#     mean = weights @ scores
#     return mean, weights @ (scores - mean) ** 2
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### What does an error look like?
#
# The tilted distribution also describes *how* errors happen. We lower the network's γ to −5, so
# that plain resampling produces some false alarms. Then we look at the scores inside the sequences that went wrong.

# %% alt="The scores found in wrongly decided sequences follow the tilted histogram, which lies to the right of the plain one and has a much heavier tail."
sequences = np.random.default_rng(0).choice(scores0, (500_000, 10))
wrong = sequences[sequences.mean(axis=1) >= -5]
figures.plot_scores_in_errors(test.h0, -5, wrong)
plt.show()

# %% [markdown]
# The circles were counted without any tilting, yet they follow the green outline, which is the tilted distribution.
# Under Cramér's condition, this is how a long sequence usually goes wrong: its scores look like a sample from the tilted distribution.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# | idea | formula | in code |
# | --- | --- | --- |
# | the LMGF | $φ(s) = \log \mathrm{E}[e^{st}]$ | `test.h0.lmgf(s)` |
# | rate function | $\max\,[sγ - φ(s)]$ over all $s$ | `test.h0.rate(gamma)` |
# | error exponent $I$ of $α_n$ | the same, over $s \ge 0$ | `test.rates(gamma)` |
# | Chernoff's bound, at every $n$ | $α_n \le e^{-nI}$ | |
# | the tilt makes the error typical | weights $\propto e^{st}$, $φ'(s) = γ$ | `test.h0.tilt(gamma)` |
# | the LDP (Bahadur-Rao) formula | $α_n \approx ζ_n e^{-nI}$ | `errors(…, method="ldp")` |
#
# All of this needs i.i.d. scores. Errors fall exponentially if γ is above the mean, and φ is
# finite for some $s > 0$. The LDP formula also needs continuous scores, and a γ not too near the mean.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. The error exponent is 0.5. About how many more observations make the error a thousand times smaller?
# 2. Where did Chernoff's bound use independence?
# 3. You double every score, and γ too. What happens to $s$ and to $I$?
# 4. At some γ below $μ_0$, the rate function is 0.3. A colleague concludes that $α_n \le e^{-0.3n}$.
#    What do you say?
# 5. The φ of our 980 zeros is finite. Does that show that the scores of the whole population of
#    zeros meet Cramér's condition?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. Each further observation divides the error by about $e^{0.5}$. So we need $\log(1000)/0.5$, which is about 14.
# 2. In writing the expectation of a product as the product of the expectations.
# 3. The decisions are the same, so $I$ is too. The tilt $s$ is halved, which leaves each product $st$ as it was.
# 4. That 0.3 comes from a negative $s$, and describes the chance that $T$ falls *below* γ. The error exponent
#    of $α_n$ is 0, and $α_n$ tends to 1.
# 5. No. Any sample has a largest score, so its φ is finite, whatever tail it was drawn from.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - The paper, section 3. You now have all that it uses.
# - Touchette, *A basic introduction to large deviations*: more examples, and simulation.
# - Dembo and Zeitouni (1998), *Large Deviations Techniques and Applications*, for the proof of Cramér's theorem.
#
# The [bibliography](../docs/bibliography.md) has the full entries.

# %% [markdown]
# ## Next
#
# We have tried only one threshold, and in "Going further" the formula was rough at small $n$.
# [Lesson 10](10_error_explorer.ipynb) puts γ and $n$ on sliders, and judges every approximation
# against an exact answer.
