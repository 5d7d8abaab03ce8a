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
# In [lesson 08](08_sequences_and_the_clt.ipynb) the Gaussian fitted the middle of the mean score $T$,
# and was wrong by orders of magnitude in the tail, where errors happen. Counting is no cure: nobody
# can wait for an error of $10^{-20}$. This lesson builds the right tool.
#
# **You will learn to**
#
# - bound an error with the log-moment generating function (LMGF);
# - find the *rate* at which errors vanish, for a coin and for a network;
# - tilt a distribution until a rare error is common;
# - forecast a tiny error with the formula of [the paper](../docs/sources.md).
#
# **You need** lesson 08, and the derivatives of exp and log.
# **Time:** 60 minutes, and 60 more for "Going further".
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
# Take the crudest classifier: its score $t$ is 0 or 1. Under H0 it gives a wrong 1 one time in
# ten, like a coin that seldom shows heads. We average $n$ scores into $T$, and decide H1 when
# $T \ge γ = 0.5$. How likely is a false alarm, $α_n = P[T \ge γ \mid H_0]$?
#
# We write the coin as ten equally likely scores, so that the same code will serve for a network.
# The number of heads is binomial, which gives us the truth to check every step against.

# %%
coin = np.array([0, 0, 0, 0, 0, 0, 0, 0, 0, 1])
gamma = 0.5


def coin_error(n: np.ndarray | int) -> np.ndarray:
    heads_needed = np.ceil(n * gamma)
    return stats.binom.sf(heads_needed - 1, n, coin.mean())  # sf(k) is P[more than k]


# %% alt="On a log scale the coin's true error falls along a straight line. The CLT's curve falls much faster." slideshow={"slide_type": "slide"}
flips = np.arange(2, 101, 2)
gaussian = stats.norm.sf(np.sqrt(flips) * (gamma - coin.mean()) / coin.std())
figures.plot_decay(flips, {"true": coin_error(flips), "CLT": gaussian})
plt.show()

# %% [markdown]
# We plot only even $n$, at which $nγ$ is a whole number of heads. The truth is nearly a straight
# line. The CLT has the wrong slope, so more flips make it *worse*.
# At $n = 100$ it is over $10^{16}$ times too low.

# %% [markdown] slideshow={"slide_type": "slide"}
# A straight line on a log scale means that $α_n$ falls like $e^{-nI}$, for some number $I$ that we
# call the **rate**. To see it, take $-\log(α_n)/n$. Logs are natural.

# %%
for n in (10, 100, 1000):
    error = coin_error(n)
    print(f"n = {n:4}   error {error:9.2e}   −log(error)/n = {-np.log(error) / n:.3f}")

# %% [markdown]
# It is settling a little above 0.5. We want that number *without* the binomial formula,
# since a network's scores have none.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Chernoff's bound
#
# The mean and the variance hardly notice rare, high scores. So we use a magnifying glass:
# $e^{st}$, which for $s > 0$ blows up the high scores and shrinks the low ones. Average it, take
# the log, and you have the **log-moment generating function**, or LMGF:
#
# $$φ(s) = \log \mathrm{E}\left[e^{st}\right].$$


# %%
def lmgf(scores: np.ndarray, s: float) -> float:
    return np.log(np.mean(np.exp(s * scores)))


print(f"φ(2) = {lmgf(coin, 2):.3f}, and by hand {np.log(0.9 + 0.1 * np.exp(2)):.3f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# Now to the bound. A chance is the mean of a step: 1 if $T \ge γ$, else 0. For any $s \ge 0$, the curve
# $e^{ns(T - γ)}$ is never below that step. So its mean is at least $α_n$.
#
# Why that curve? Since $nT = t_1 + \dots + t_n$, it has one factor $e^{st}$ for each score. The scores are
# **independent**, so the mean of the product is the product of the means, each of them $e^{φ(s)}$:
#
# $$α_n \le \mathrm{E}\left[e^{ns(T-γ)}\right]
#   = e^{-nsγ}\, \mathrm{E}\left[e^{st_1}\right] \cdots \mathrm{E}\left[e^{st_n}\right]
#   = e^{-n\,[sγ - φ(s)]} .$$
#
# This is **Chernoff's bound**. It is no approximation: it holds at every $n$, and for every
# $s \ge 0$. We are free to choose the $s$ that makes it smallest.
#
# **Predict.** A larger $s$ makes the curve steeper, so that it hugs 0 on the left of the step. Is a
# larger $s$ always better? Will the best $s$ depend on $n$?

# %% slideshow={"slide_type": "slide"} states=[{"n": 40, "s": 2.2}] stops={"s": [2.2, 5]}
coin_tails.chernoff_explorer()

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - In the right panel, no $s$ pushes the bound's line below the true errors.
# - A small $s$ overpays on the left of the step, where nearly all the chance is. A large $s$
#   overpays on the right, where the curve is huge. At $s = 5$ the bound is above 1.
# - The best $s$ is about 2.2, whatever $n$ is. There the line runs almost **parallel** to the
#   truth. A mere bound seems to have found the true slope.
#
# Let the computer turn the slider:

# %%
s_grid = np.linspace(0, 5, 5001)
exponents = np.array([s * gamma - lmgf(coin, s) for s in s_grid])
best_s, rate = s_grid[exponents.argmax()], exponents.max()
print(f"best s = {best_s:.3f}, exponent {rate:.3f}, factor per flip {np.exp(-rate):.3f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The rate
#
# 0.511 is just where $-\log(α_n)/n$ was heading. That is no accident.
#
# **Cramér's theorem.** Let the scores be independent draws from one distribution, with mean below γ,
# and able to exceed γ. **If $φ(s)$ is finite for some $s > 0$**, then
#
# $$α_n = e^{-nI + o(n)}, \qquad I = \max_{s \ge 0}\, \left[sγ - φ(s)\right] > 0 .$$
#
# The term $o(n)$, read "little o of $n$", is something that goes to 0 when divided by $n$. So the
# theorem gives the slope in the long run, and not the error at any one $n$. The paper calls this the
# **large deviation principle** (LDP), in its eq. (6).

# %% [markdown] slideshow={"slide_type": "slide"}
# The theorem's condition says that the chance of a score above $x$ falls at least exponentially with $x$.
# Any bounded score meets it. With a heavier tail, one wild score can decide a whole sequence, and errors
# fall more slowly than any exponential. [Lesson 16](16_what_can_be_promised.ipynb) shows that
# happening, and what to do about it.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The rate function
#
# Now let γ vary, and allow negative $s$ too. This gives the **rate function**, the paper's eq. (7):
#
# $$I(γ) = \max_{\text{all } s}\, \left[sγ - φ(s)\right].$$
#
# This recipe is called the **Legendre transform** of φ. At a maximum the derivative is zero, so the
# best $s$ solves $φ'(s) = γ$. When γ is below the mean, that $s$ is negative.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Two things to keep apart
#
# The **rate function** maximises over all $s$. It is positive on *both* sides of the mean, since it
# is rare for $T$ to stray either way.
#
# The **error exponent** of $α_n$ maximises over $s \ge 0$ only, as Chernoff's bound requires. It is
# *zero* for γ below the mean. There $T \ge γ$ is the usual outcome, and false alarms do not vanish at all.
#
# Above the mean the two agree, and we just say "the rate". For the miss $β_n$ everything is mirrored:
# use the H1 scores, and $s \le 0$.

# %%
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
# 1. For γ = 0.5, solve $φ'(s) = γ$, and find the rate.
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
# ## Tilting: make the rare thing common
#
# Why should a bound have the true slope? And what *is* $s$? Multiply each score's chance $p(t)$ by
# $e^{st}$. The products add up to $e^{φ(s)}$. Divide by that, and they are chances again:
#
# $$p_s(t) = p(t)\, e^{st - φ(s)} .$$
#
# This is the **tilted** distribution, and $s$ is the **tilt**. Differentiate
# $φ(s) = \log \sum_t p(t)\,e^{st}$, and you get $φ'(s) = \sum_t t\, p_s(t)$: **the slope of φ is the
# tilted mean**. Differentiate again, and $φ''(s)$ is the tilted variance.
#
# **Predict.** For our first coin the best $s$ was 2.2, where $φ'(s) = γ$. What coin does that tilt
# make? How often will the mean of its flips reach γ?

# %% slideshow={"slide_type": "slide"} states=[{"n": 100, "s": 2.2}] stops={"s": [2.2]}
coin_tails.tilt_explorer()

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - At $s = 2.2$ the tilted coin is fair, and $T$ is centred on the threshold. **The best $s$ is
#   the tilt that makes the error typical.**
# - Now raise $n$. The real coin's error plunges, while the tilted coin's stays near a half.
# - Yet a sequence with $T = γ$ is just $e^{-nI}$ times as likely with the real coin as with the
#   tilted. That is why the bound has the true slope.
#
# Here are the chances of our ten scores, under that tilt.

# %%
weights = np.exp(best_s * coin)
weights /= weights.sum()
print(f"weights {weights.round(3)}")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The paper's formula
#
# Chernoff's bound has the right slope, but lies too high. By how much? Under the tilt, γ is the
# *middle* of $T$, where the CLT works. Use it there, undo the tilt, and you get the paper's eq. (8).
# "Going further" has the steps. We call it the **LDP formula**:
#
# $$α_n \approx ζ_n\, e^{-nI}, \qquad ζ_n = \frac{1}{|s| \sqrt{2πn\,φ''(s)}} .$$
#
# - The **prefactor** $ζ_n$ (zeta) shrinks only as $1/\sqrt{n}$, so it fits inside Cramér's $o(n)$.
# - For $β_n$, the H1 scores are tilted *down* to γ, so $s < 0$: hence $|s|$.
# - When γ is near the mean, $s$ is almost 0, and the formula blows up.
# - It needs *smooth* scores, with no fixed step between values. For a coin it is off by a factor.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## From a coin to a network
#
# Nobody knows the distribution of a network's scores. The paper's move is to replace each
# expectation by a mean over the scores at hand, lesson 08's characterization set. Our `lmgf`
# already does so. We only swap the ten scores of the coin for those of the held-out zeros.

# %% tags=["approximate"]
mnist = load_mnist()
d3f = train_d3f(mnist, epochs=30, rng=0, progress=False)
scores0, scores1 = d3f.split_scores(mnist.test_images, mnist.test_labels)
print(f"{len(scores0)} zeros, with mean {scores0.mean():.2f} and φ(0.5) = {lmgf(scores0, 0.5):.2f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 1 (real work): are so many images enough?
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
# `False` means "not shown", since the true error is below the bound. And `True` speaks for draws from
# these 980 zeros, not yet for all the zeros that anyone might write.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# `SequenceTest` needs no grid. Its `h0.tilt` solves $φ'(s) = γ$ for the H0 scores, and the "tilted std"
# is $\sqrt{φ''(s)}$. Its `rates` gives both error exponents, $I_0$ for $α_n$ and $I_1$ for $β_n$.
# Here they are at γ = 0.

# %% tags=["approximate"]
test = SequenceTest(scores0, scores1)
tilt = test.h0.tilt(0.0)
print(tilt)
test.rates(0.0)

# %% [markdown]
# Each further image divides $α_n$ by about $e^{I_0}$: roughly ten. And the caution? The tilt puts
# most of its weight on a few high scores, about as many as the *effective sample size* (ESS). Other
# zeros might give quite another rate, as [lesson 12](12_when_to_distrust.ipynb) will show.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Does the formula work?
#
# To check it we need errors far too rare to count. So we draw *tilted* sequences, in which errors are
# common, and weight each to undo the tilt. This is **importance sampling**.

# %% tags=["approximate"]
ns = np.array([1, 2, 5, 10, 15, 20, 25, 30])
ldp = np.exp(-ns * tilt.rate) / (tilt.s * np.sqrt(2 * np.pi * ns * tilt.std**2))
sampled = test.simulate(0.0, ns, trials=100_000, rng=0, method="importance")
print(f"n             {ns}\nLDP / sampled {np.round(ldp / sampled.alpha, 2)}")

# %% [markdown]
# `test.errors(0.0, ns, method="ldp")` works out the same formula.

# %% alt="The LDP formula passes through the importance-sampling points over some thirty orders of magnitude. Chernoff's bound runs just above, and the CLT falls far below." slideshow={"slide_type": "slide"}
clt = test.errors(0.0, ns, method="clt")
curves = {"Chernoff's bound": np.exp(-ns * tilt.rate), "LDP": ldp, "CLT": clt.alpha}
figures.plot_decay(ns, curves | {"importance sampling": sampled.alpha})
plt.ylim(1e-36, 1)
plt.show()

# %% [markdown]
# From $n = 10$ on, the formula is within 10% of the simulation, while the CLT is lost. Both the
# formula and the simulation use the same 980 zeros: we have checked the mathematics, not the sample.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# The first three sections complete the story of the LDP formula. The rest look more closely at φ and the rate.
#
# ### Where the prefactor comes from
#
# We can study errors with the tilted coin, where they are common, and then undo the tilt. For one
# flip, the real chance is the tilted one times $e^{-st + φ(s)}$. For a sequence of $n$ flips the
# factors multiply. With the best $s$, for which $φ(s) = sγ - I$,
#
# $$\frac{\text{real chance}}{\text{tilted chance}} = e^{-n\,[sT - φ(s)]} = e^{-nI}\, e^{-sY},
#   \qquad Y = n(T - γ).$$
#
# $Y$ is the **overshoot**: how far the sum of the scores lands past the threshold. The errors are
# the sequences with $Y \ge 0$.

# %% [markdown] slideshow={"slide_type": "slide"}
# Add up over those sequences:
#
# $$α_n = e^{-nI} \times \mathrm{E}_{\text{tilted}}\left[e^{-sY} \text{ if } Y \ge 0,
#   \text{ else } 0\right].$$
#
# This is an equality. The first factor is Chernoff's bound, and holds all the rarity. The second is
# the prefactor: a mean over common events, which we can approximate or simulate.
#
# Approximate first. Under the tilt, γ is the *middle* of $T$, and in the middle the CLT works.
# So $Y$ is nearly Gaussian, with mean 0 and variance $nφ''(s)$. The prefactor is the blue area in the
# next picture.

# %% alt="A wide bell centred on zero. Only a thin sliver just right of zero is shaded." slideshow={"slide_type": "slide"}
figures.plot_overshoot(s=0.5, spread=20)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# The discount $e^{-sY}$ dies out before the bell has begun to fall. So
# the area is the bell's height, $1/\sqrt{2πnφ''(s)}$, times $\int_0^\infty e^{-sy}\,dy = 1/s$. That is
# the prefactor:
#
# $$ζ_n = \frac{1}{s \sqrt{2πn\,φ''(s)}} .$$
#
# The blue sliver must be thin beside the bell: $s\sqrt{nφ''(s)}$ well above 1. That is why the formula
# fails near the mean. And we integrated over $Y$, as if it could take any value. A coin's cannot, and
# we shall see what that costs.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Importance sampling by hand
#
# Now simulate. Draw sequences from the tilted coin, average the discount $e^{-sY}$ to get the
# prefactor, and multiply by $e^{-nI}$. For comparison we draw as many from the real coin.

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
# would meet less than once in $10^{23}$.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Smooth scores and lattices
#
# We try the LDP formula on the coin, and on a smooth score whose answer is also known: a waiting time,
# exponential with mean 1. That has $φ(s) = -\log(1 - s)$. At γ = 2 the tilt is $s = 1/2$, with
# $φ'' = 4$ and $I = 1 - \log 2$. The tilted coin is fair, so its variance is $1/4$.

# %%
lengths = np.array([10, 100, 1000])
for name, s, variance, exponent, truth in [
    ("waiting time", 0.5, 4, 1 - np.log(2), stats.erlang.sf(2 * lengths, lengths)),
    ("coin", best_s, 0.25, rate, coin_error(lengths)),
]:
    formula = np.exp(-lengths * exponent) / (s * np.sqrt(2 * np.pi * lengths * variance))
    print(f"{name:12}  formula / truth at n = {lengths}: {np.round(formula / truth, 2)}")

# %% [markdown]
# For the smooth score the ratio goes to 1. For the coin it sticks near 0.4. Its $Y$ moves in whole
# steps, so the integral $1/s$ should be the sum $1 + e^{-s} + e^{-2s} + \dots$, which is 2.5 times
# larger. Scores on such a **lattice** (votes, counts) keep the rate, but need another prefactor.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 2: the formula, in logs
#
# Not far below $10^{-308}$, a computer rounds an error to 0. Return the natural *log* of the LDP
# formula. `variance` is $φ''(s)$. Make it work for $β_n$ too.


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
# The CLT's forecast is $Q(z)$, the area under the bell beyond $z = \sqrt{n}\,(γ - μ)/σ$. A small
# step $h$ past a large $z$, the bell's height is $e^{-(z + h)^2/2}/\sqrt{2π}$, which is nearly
# $e^{-z^2/2}\, e^{-zh}/\sqrt{2π}$. The integral of $e^{-zh}$ over $h \ge 0$ is $1/z$. So
#
# $$Q(z) \approx \frac{e^{-z^2/2}}{z\sqrt{2π}}, \qquad \text{where } \frac{z^2}{2} = n\,\frac{(γ - μ)^2}{2σ^2}.$$
#
# The denominator grows only as $\sqrt{n}$, so the exponential sets the slope: **the CLT's exponent**
# is $(γ - μ)^2 / 2σ^2$. The coin has μ = 0.1 and σ = 0.3. At γ = 0.5 that gives 0.889 in place of
# 0.511, and $n$ multiplies the difference.

# %% [markdown] slideshow={"slide_type": "slide"}
# The explorer sets that exponent beside the rate function. On its left is the Legendre transform as
# a picture: $sγ$ is a line through the origin, and $I(γ)$ is the most that it rises above φ.
#
# **Predict.** What is $I(γ)$ when γ is the coin's mean, 0.1? Below the mean? And above 1?

# %% slideshow={"slide_type": "slide"} stops={"gamma": [0.04, 0.1, 1, 1.1]}
coin_tails.legendre_explorer()

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - The two green bars are the same length. The gap is widest where φ runs parallel to the line.
# - At γ = 0.1 the line only touches φ, and $I = 0$. Below 0.1 a gap opens again, at *negative* $s$.
# - The CLT's exponent is right near the mean, for *small* deviations, and wrong further out.
# - At γ = 1 every flip must be heads. That has chance $0.1^n$, so $I = \log 10$. Above 1 the error is
#   impossible, and $I$ is infinite.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### What φ sees
#
# **Predict.** What is $φ(0)$? The explorer offers our coin, its mirror image and a bell. All have
# the same mean and the same variance, so the CLT cannot tell them apart. Can φ?

# %% slideshow={"slide_type": "slide"} states=[{"s": 3, "shape": "mirrored coin"}, {"s": 3, "shape": "bell"}] stops={"s": [0, 3]}
coin_tails.lmgf_explorer()

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - $φ(0) = 0$ always, since chances add up to 1. And φ always bends upwards: it is *convex*.
# - At $s = 0$ its slope is the mean μ, and its second derivative is the variance $σ^2$. (Hence
#   "moment generating".) So near 0, all three follow the parabola $μs + σ^2 s^2/2$.
# - For the bell, φ *is* that parabola. To use the CLT is to pretend that this holds for every score.
# - At $s = 3$ the coin's rare 1 gives most of the sum, and φ is above the parabola. The mirrored
#   coin has its rare score on the low side, and its φ is below. **Away from 0, φ sees the tail.**

# %% [markdown] slideshow={"slide_type": "slide"}
# The parabola's Legendre transform is $(γ - μ)^2 / 2σ^2$, the CLT's exponent. Here it is, dashed,
# for the network. At γ = 0 the solid blue curve is far below it, because a few odd zeros score higher than a
# Gaussian allows. That is why lesson 08's forecast failed.

# %% alt="Two rate functions, each zero at its own mean and rising towards the other. Towards the middle, both lie below the CLT's dashed parabolas."
figures.plot_rates_and_parabolas(test)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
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
# ### The rate is a divergence
#
# [Lesson 07](07_train_a_d3f.ipynb) met the **Kullback–Leibler divergence**,
# $D(q \,\|\, p) = \sum_t q(t) \log\frac{q(t)}{p(t)}$: the mean log-likelihood ratio of $q$ to $p$,
# when the draws come from $q$.
#
# Take for $q$ the best tilt $p_s$. Its log-ratio to $p$ is $st - φ(s)$, and its mean score is γ. So
#
# $$D(p_s \,\|\, p) = sγ - φ(s) = I(γ).$$
#
# The rate is the price, for each draw, of passing as the tilted distribution. A $p$-coin tilted to
# mean γ is a γ-coin, so its rate is $γ \log\frac{γ}{p} + (1 - γ) \log\frac{1 - γ}{1 - p}$.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 4: the rate of any coin
#
# A coin with chance $p$ of heads has $φ(s) = \log(1 - p + p e^s)$. Solve $φ'(s) = γ$ on paper, and
# return $I(γ)$, for $p < γ < 1$. Does it agree with the divergence?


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
# Put $s$ in, and $1 - p + p e^s$ becomes $(1 - p) / (1 - γ)$. Gather the logs, and you have the
# divergence.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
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
# With weights that add up to 1, the mean of any `x` is `weights @ x`. A variance is a mean too.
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
# The tilt is more than a trick. It describes *how* errors happen. Lower the network's γ to −5, so
# that plain resampling meets some, and look at the scores inside the sequences that went wrong.

# %% alt="The scores found in wrongly decided sequences follow the tilted histogram, which lies to the right of the plain one and has a much heavier tail."
sequences = np.random.default_rng(0).choice(scores0, (500_000, 10))
wrong = sequences[sequences.mean(axis=1) >= -5]
figures.plot_scores_in_errors(test.h0, -5, wrong)
plt.show()

# %% [markdown]
# The circles know nothing of tilting, yet they follow the green outline. When a rare thing happens,
# it happens in the least unlikely way. Under Cramér's condition, and for long sequences, that way is
# usually the tilt.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# | idea | formula | in code |
# | --- | --- | --- |
# | the LMGF sees the tail | $φ(s) = \log \mathrm{E}[e^{st}]$ | `test.h0.lmgf(s)` |
# | rate function | $\max\,[sγ - φ(s)]$ over all $s$ | `test.h0.rate(gamma)` |
# | error exponent $I$ of $α_n$ | the same, over $s \ge 0$ | `test.rates(gamma)` |
# | Chernoff's bound, at every $n$ | $α_n \le e^{-nI}$ | |
# | the tilt makes the error typical | weights $\propto e^{st}$, with $φ'(s) = γ$ | `test.h0.tilt(gamma)` |
# | the LDP formula | $α_n \approx ζ_n e^{-nI}$ | `errors(…, method="ldp")` |
#
# All of this needs independent scores. Errors fall exponentially if γ is above the mean, and φ is
# finite for some $s > 0$. The LDP formula also needs smooth scores, and a γ not too near the mean.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. The rate is 0.5. About how many more observations make the error a thousand times smaller?
# 2. Where did Chernoff's bound use independence?
# 3. You double every score, and γ too. What happens to $s$ and to $I$?
# 4. At some γ below $μ_0$, the rate function is 0.3. A colleague concludes that $α_n \le e^{-0.3n}$.
#    What do you say?
# 5. The φ of our 980 zeros is finite. Does that show that all zeros meet Cramér's condition?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. $\log(1000)/0.5$, which is about 14.
# 2. In writing the mean of a product as the product of the means.
# 3. The decisions are the same, so $I$ is too. The tilt $s$ is halved.
# 4. That 0.3 comes from a negative $s$, and is the rate of $T$ falling *below* γ. The error exponent
#    is 0, and $α_n$ tends to 1.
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
# We have tried one threshold, and the formula was rough at small $n$.
# [Lesson 10](10_error_explorer.ipynb) puts γ and $n$ on sliders, and judges every approximation
# against an exact answer.
