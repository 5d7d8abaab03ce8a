# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   short_name: When to distrust the answer
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 12 · What could make all this wrong?
#
# From 980 zeros we have promised that ten images will err far less than once in a million times.
# The mathematics is sound. Would you sign your name under the number? Here the two halves of the
# course meet: a rate is an estimate, and Part I taught us to question estimates.
#
# **You will learn to**
#
# - read an effective sample size, and find the images that carry a tail;
# - put a bootstrap band on a rate, and know when the band itself fails;
# - see what training images, dependence and a shift in the data do to a prediction;
# - give a bound that holds at every $n$, and state its confidence and its conditions.
#
# **You need** lessons [03](03_confidence_intervals.ipynb), [05](05_bootstrap.ipynb),
# [09](09_large_deviations.ipynb) and [10](10_error_explorer.ipynb).
# **Time:** 60 minutes, and 30 more for "Going further".
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
import textwrap

import matplotlib.pyplot as plt
import numpy as np
from scipy import stats

from helpers import (
    LabelledScores,
    ScoreDistribution,
    SequenceTest,
    load_mnist,
    rate_band,
    train_d3f,
    trust_verdict,
    vote_bound,
)

# %% slideshow={"slide_type": "skip"}
from helpers.exercises import check
from helpers.explorers import tail_risks as explorers
from helpers.plots import tail_risks as figures
from helpers.plots import use_style

use_style()
rng = np.random.default_rng(0)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The promise
#
# A customer's envelopes hold ten images each. We use lesson 07's network, and decide on the
# mean score, with γ = 0. How often will ten zeros raise a false alarm?

# %% tags=["approximate"]
mnist = load_mnist()
d3f = train_d3f(mnist, epochs=30, rng=0, progress=False)
scores0, scores1 = d3f.split_scores(mnist.test_images, mnist.test_labels)
test = SequenceTest(scores0, scores1)
promise = test.errors(0.0, 10)
promise

# %% [markdown]
# This $α_{10}$ is exact for **independent** draws from **these** scores. To promise it is to assume
# that the scores are a fair sample, that there are enough of them, that the ten images are
# independent, and that the customer's zeros are like ours. We will break each assumption in turn.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Is the sample fair? Training images flatter
#
# [The paper](../docs/sources.md) lets training images into its sample of scores. They flatter the
# network, but where does the flattery hide? Compare the two upper tails.

# %% alt="Two falling curves on a log scale. They are close for ordinary scores, but the training zeros' tail ends near the threshold while the held-out tail runs far past it."
seen0 = d3f(mnist.train_images[mnist.train_labels == 0])
figures.plot_upper_tails({"held-out zeros": scores0, "training zeros": seen0}, gamma=0.0)
plt.show()

# %% slideshow={"slide_type": "slide"} tags=["approximate"]
pools = {"held-out": scores0, "both": np.append(seen0, scores0), "training": seen0}
for name, scores in pools.items():
    pool = SequenceTest(scores, scores1)
    mean, rate, alpha = pool.h0.mean, pool.rates(0.0).i0, pool.errors(0.0, 10).alpha
    print(f"{name:9} {len(scores):5} zeros   μ0 = {mean:.1f}   I0 = {rate:.2f}   α = {alpha:.0e}")

# %% [markdown]
# The means are close, so nothing looks amiss. But training works hardest on the images that it gets
# wrong, and those *are* the tail. The training zeros promise an $α_{10}$ over a thousand times smaller
# than the held-out ones do. Mixing the two only dilutes the honest tail.
#
# **The cure** is that of [lesson 04](04_cross_validation.ipynb): use scores that training never saw.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Are there enough? A few digits carry the tail
#
# Recall from lesson 09 that errors are made of *tilted* scores, with weights $w = e^{st}$. If the
# weights were equal, all $m = 980$ scores would count. If $k$ scores shared all the weight equally,
# only $k$ would. The **effective sample size** gives $m$ in the first case and $k$ in the second:
#
# $$\text{ESS} = \frac{(\sum w)^2}{\sum w^2} .$$

# %% tags=["approximate"]
weights = np.exp(test.h0.tilt(0.0).s * scores0)
ess = weights.sum() ** 2 / np.sum(weights**2)
top_five = np.sort(weights)[-5:].sum() / weights.sum()
print(f"ESS = {ess:.1f} of {len(weights)}. Five zeros hold {top_five:.0%} of the weight.")

# %% [markdown]
# **Predict.** What do those five zeros look like? Had they not been in the test set, would the
# promised error change by a few per cent, by a factor of two, or by more? Remove them, and then move γ.

# %% slideshow={"slide_type": "slide"} states=[{"gamma": -8, "removed": 5}, {"gamma": 10, "removed": 5}] stops={"gamma": [-8, 10], "removed": [1, 2, 3, 4, 5]}
zeros = mnist.test_images[mnist.test_labels == 0]
explorers.tail_weight_explorer(zeros, scores0)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - The promise rests on a handful of odd zeros. Remove five images of 980, and the promised error
#   falls more than ten-thousandfold. Another test set would hold other odd zeros, or none.
# - Near $μ_0$ the weight is spread over hundreds of scores. As γ rises, it gathers on the highest.
#   The smaller the error you ask about, the fewer data answer you.
# - Past the highest score, the estimated rate is infinite and $α = 0$. That is no triumph: **the data ran out**.
#
# This is the caution that our results have been printing. It appears when the ESS is below 100, and
# we will soon see why. And never remove awkward test images in earnest: they are the evidence.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 1: the effective sample size
#
# Return the ESS of the scores under the tilt $s$. Make it work even when $e^{st}$ would overflow.


# %% tags=["exercise"]
def tilt_ess(scores: np.ndarray, s: float) -> float:
    return ...


check("tilt_ess", tilt_ess)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Dividing every weight by the same number leaves the ESS unchanged. Divide by the largest, *before*
# you call `np.exp`.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def tilt_ess(scores: np.ndarray, s: float) -> float:
#     weights = np.exp(s * scores - np.max(s * scores))
#     return weights.sum() ** 2 / np.sum(weights**2)
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### An error bar on the rate
#
# The rate is $I = sγ - \log \bar w$, where $\bar w$ is the mean weight. Another sample would give
# another $\bar w$. (It would move $s$ too. But $s$ is at the top of a hill, where a small step
# hardly changes the height, so we hold it fixed.)
#
# **Step 1.** Like any mean of $m$ independent numbers, $\bar w$ has the standard error
# $\text{std}(w) / \sqrt m$.

# %% [markdown] slideshow={"slide_type": "slide"}
# **Step 2.** Close up, a smooth curve is a straight line. The log has the slope $1/\bar w$, so a small
# change $d$ in $\bar w$ changes $\log \bar w$ by about $d / \bar w$. The standard error is scaled likewise:
#
# $$\text{standard error of } I \approx \frac{\text{std}(w)}{\sqrt m\ \bar w} .$$
#
# To carry a standard error through a function, multiply it by the size of the slope. This is the
# **delta method**.

# %% [markdown] slideshow={"slide_type": "slide"}
# **Step 3.** A variance is the mean square less the squared mean, and the ESS is
# $m\,\bar w^2 / \text{mean}(w^2)$. So $\text{std}(w)^2 / \bar w^2 = m/\text{ESS} - 1$. Divide by $m$, and take the root:
#
# $$\text{standard error of } I \approx \sqrt{\frac{1}{\text{ESS}} - \frac{1}{m}} .$$
#
# We check it by the bootstrap of lesson 05: resample the zeros, and find the rate again. We try our
# own γ, and one nearer to $μ_0$.

# %% slideshow={"slide_type": "slide"} tags=["approximate"]
resamples = rng.choice(scores0, (400, len(scores0)))
rates = np.array([ScoreDistribution(again).rate([-7.0, 0.0]) for again in resamples])
lows, highs = np.quantile(rates, [0.025, 0.975], axis=0, method="nearest")
for gamma, low, high in zip((-7.0, 0.0), lows, highs, strict=True):
    found = test.rates(gamma)
    reach = 1.96 * np.sqrt(1 / found.ess0 - 1 / len(scores0))
    print(f"γ = {gamma:2.0f}   ESS = {found.ess0:3.0f}   I0 = {found.i0:.2f}   ", end="")
    print(f"formula ±{reach:.2f}   bootstrap −{found.i0 - low:.2f} to +{high - found.i0:.2f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# Near $μ_0$, where most zeros count, the two 95% intervals are alike. **At our own γ they are not.**
# The formula is symmetric, and the bootstrap is lopsided. A resample that leaves out the few odd zeros has
# a far higher rate, while no resample holds a zero worse than our worst. The changes in $\bar w$
# are no longer small, and the formula gives only the rough size of the doubt.
#
# Even that size matters, since the error is about $e^{-nI}$. If the rate is lower by 0.4, the error
# at $n = 10$ is $e^4$, or about 55, times larger.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Can we trust the bootstrap?
#
# `rate_band` makes that interval at several thresholds at once, which gives a **band**. At each γ it
# should hold the truth 95 times in 100. To count that, we need a world whose truth we know.
# For standard Gaussian scores an integral gives $φ(s) = s^2/2$. So $sγ - φ(s)$ peaks at $s = γ$, and
# $I(γ) = γ^2/2$. We draw 150 test sets of 980 scores from that world, and make a band from each.

# %%
gammas = np.array([0.5, 1.0, 1.5, 2.0, 2.5, 3.0])
bands = [rate_band(rng.normal(size=980), gammas, n_resamples=200, rng=rng) for _ in range(150)]


def true_rate(gamma: np.ndarray) -> np.ndarray:
    return gamma**2 / 2


held = np.array([(b.low <= true_rate(gammas)) & (true_rate(gammas) <= b.high) for b in bands])
print(f"At γ = {gammas[0]}, {held[:, 0].sum()} of {len(bands)} bands hold the true rate.")

# %% [markdown]
# **Predict.** As γ rises the bands widen. Will that keep the coverage up? When a band misses, will
# its rates be too high (hopeful) or too low (gloomy)? The explorer divides each band by the true
# rate, so a band that holds the truth crosses 1.

# %% slideshow={"slide_type": "slide"} stops={"gamma": [0.5, 1, 1.5, 2.5, 3]}
explorers.band_coverage_explorer(bands, true_rate)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - In this Gaussian world, coverage is close to 95% with an ESS in the hundreds. At an ESS near 100
#   it is slipping. Near 10, about one band in five misses, and at 3 nearly half do. Hence the caution.
# - At small ESS nearly every miss is **too hopeful**. A sample that lacks the rare high scores
#   overstates the rate, and no resample can contain a score that the sample lacks.
# - The ESS comes from the same sample, so it cannot see those scores either. A small ESS is a
#   warning, but **an ESS in the hundreds is no proof**. A Gaussian has no *wild* scores, far beyond
#   all the rest. A world that has them, too rarely to show in 980, gives a large ESS and a false promise.
#
# Our promise has an ESS of a few tens at most, so even its band may be too kind.
#
# **What helps** is more held-out data, or a γ nearer the mean. Wild scores need another defence,
# which we come to below.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 2 (real work): how large a test set?
#
# Before you pay for a test set of `m` scores, rehearse it. Let the H0 scores in `world` be the whole
# truth, with the rate `ScoreDistribution(world).rate(gamma)`. γ is well above their mean.
#
# 1. Draw 200 test sets of `m` scores from `world`, with replacement, and find each one's rate.
# 2. A set **flatters** if its $e^{-nI}$ is more than ten times smaller than the world's.
# 3. Return the share of sets that flatter, and whether it is 10% or less. If so, `m` will do.
#
# Then try it on `scores0`, with γ = 0 and $n = 10$. Will 980 zeros do? Will 10,000?


# %% slideshow={"slide_type": "slide"} tags=["exercise"]
def rehearse_test_set(
    world: np.ndarray, m: int, gamma: float, n: int, rng: np.random.Generator
) -> tuple[float, bool]:
    return ...


check("rehearse_test_set", rehearse_test_set)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `rng.choice(world, m)` draws one set. Take logs: it flatters if $n$ times the excess of its rate
# is above `np.log(10)`. A set with no score as high as γ has an infinite rate, and flatters too.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def rehearse_test_set(
#     world: np.ndarray, m: int, gamma: float, n: int, rng: np.random.Generator
# ) -> tuple[float, bool]:
#     truth = ScoreDistribution(world).rate(gamma)
#     flattered = []
#     for _ in range(200):
#         rate = ScoreDistribution(rng.choice(world, m)).rate(gamma)
#         flattered.append(n * (rate - truth) > np.log(10))
#     share = np.mean(flattered)
#     return share, share <= 0.1
# ```
#
# Of sets of 980 zeros, about a quarter flatter, so ours is too small to quote $α_{10}$ within a factor of
# ten. Sets of 10,000 hardly ever do. Take that as a first guess, and a hopeful one: this world has no
# zero worse than our worst, and the real one surely has.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Are they independent?
#
# Ten frames of a video are not ten fresh looks. Here is a simple model: with chance ρ (rho) a frame
# repeats the one before, and otherwise it shows a new zero. Each frame alone has just the same
# distribution as ever, so **a histogram or a confusion matrix cannot tell the difference**. To see
# it, you need the order of the frames, or a record of which belong together.


# %%
def count_sticky_errors(stay: float, n: int, trials: int) -> np.ndarray:
    """The number of false alarms after 1, 2, … n frames."""
    frames = rng.choice(scores0, (trials, n))
    for i in range(1, n):
        repeats = rng.random(trials) < stay
        frames[repeats, i] = frames[repeats, i - 1]
    return np.sum(frames.cumsum(axis=1) >= 0, axis=0)  # at γ = 0, T has the sign of the sum


# %% alt="With independent frames the error falls by about nine orders of magnitude in ten frames. With repeats it falls by about two at most." slideshow={"slide_type": "slide"}
trials = 300_000
counts = {stay: count_sticky_errors(stay, 10, trials) for stay in (0.9, 0.5)}
figures.plot_sticky_errors(test.errors(0.0, np.arange(1, 11)), counts, trials)
plt.show()

# %% [markdown]
# At ρ = 0.5, ten frames hold five or six different zeros on average. Yet the error is far above
# that of five independent ones, and over a hundred thousand times the promise.

# %% [markdown] slideshow={"slide_type": "slide"}
# Why so bad? A rare event happens in the least unlikely way, and there is now a cheap one: draw one
# bad zero, and repeat it $n - 1$ times. So
#
# $$α_n \ge α_1\, ρ^{\,n-1},$$
#
# and the rate is at most $-\log ρ$, however good the network, so long as it ever errs. At ρ = 0.5
# that is 0.69. At ρ = 1 the error never falls at all.
#
# Ten digits by one writer are dependent too, though none repeats. If one writer in a thousand makes
# zeros whose mean score is above γ, then $α_n$ levels off near a thousandth.
#
# **The cure** is to count as one observation whatever is really drawn afresh (the writer, the
# video, the patient), and to test on whole real sequences, as [lesson 15](15_one_speaker.ipynb) does.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Will tomorrow's images be like today's?
#
# Every MNIST digit was centred in its frame. The customer's scanner may be a little off. A change
# between the data that you tested on and the data that you meet is called **distribution shift**.

# %% tags=["approximate"]
nudged = SequenceTest(d3f(np.roll(zeros, 1, axis=2)), scores1)  # one pixel to the right
for name, world in ("as tested", test), ("nudged", nudged):
    once, ten_times = world.errors(0.0, [1, 10]).alpha
    print(f"{name:9}   α at n = 1: {once:.1%}   at n = 10: {ten_times:.0e}")

# %% [markdown] slideshow={"slide_type": "slide"}
# A shift of one pixel is hard to see, and multiplies the single-image error by just a few. It
# multiplies the promised error by more than a hundred. Averaging removes noise, never a bias that all
# the images share, and no ESS or band on the old scores could have warned us.
#
# **What helps** is to test on data from where the classifier will work, and to keep watching the
# histogram of its scores there.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What can be guaranteed?
#
# Suppose that the sample is fair, the images independent and the world steady. One worry is left:
# the scores that we have not seen. A plain mean has no defence against them, since one wild score
# can outweigh nine others. But we can **clip** each score first: move any score above 10 down to
# 10, and any below −10 up to −10. We add one wild score to the 980, and then clip.

# %% tags=["approximate"]
wild = np.append(scores0, 100.0)
worlds = {"as tested": scores0, "one score of 100": wild, "that, clipped": np.clip(wild, -10, 10)}
for name, scores in worlds.items():
    alpha = SequenceTest(scores, scores1).errors(0.0, 10).alpha
    print(f"{name:16}   α at n = 10: {alpha:.0e}   scores ≥ γ: {np.sum(scores >= 0)}")

# %% [markdown]
# Clipping undoes most of the harm, and [lesson 16](16_what_can_be_promised.ipynb) builds a guarantee
# on it. But see the last column: clipped or not, a wild score adds just one to the *count* past γ.
# Our own guarantee will rest on that count.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# Suppose that one zero in 1,000 scores so high that it outweighs any nine others.
#
# 1. What is the chance that 980 independent zeros include none of these?
# 2. How large is $α_{10}$, at the least?
# 3. If your test set holds none, will its ESS or its band warn you?

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# 1. Each zero is ordinary with chance 0.999, and $0.999^{980} \approx e^{-0.98}$, or about 38%.
# 2. One such zero among the ten makes a false alarm. So $α_{10} \ge 1 - 0.999^{10} \approx 10/1000$,
#    or about 1%.
# 3. No. Both are made from the scores in hand, which are just like those of a world with no wild
#    zeros. More than one tester in three would see no sign of an error of 1%.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Let the images vote
#
# In the **vote test**, each image with $t \ge γ$ casts one vote for H1, and H1 wins with half of
# the votes or more. However wild a score is, it has one vote.
#
# A vote is the coin of lesson 09. All that we need to know is its chance $p$ of being wrong, and
# the Clopper–Pearson interval of lesson 03 bounds that. The vote's error grows with $p$, so the
# binomial tail at the interval's upper end bounds the error.

# %% tags=["approximate"]
wrong = int(np.sum(scores0 >= 0))
p_high = stats.binomtest(wrong, len(scores0)).proportion_ci(0.95, method="exact").high
guarantee = stats.binom.sf(4, 10, p_high)  # five or more wrong votes in ten
print(f"{wrong} of {len(scores0)} votes are wrong, so p ≤ {p_high:.4f} and α ≤ {guarantee:.1e}")

# %% [markdown] slideshow={"slide_type": "slide"}
# With a fair sample, independent images and no shift, this fails only if the true $p$ is above its
# bound, as it is for at most 2.5% of test sets.
# It is the same $p$ at every $n$, so **one interval covers every $n$ at once**.
# A bound of the same kind on $β_n$ risks another 2.5%, which leaves 95% confidence in both.
#
# Read the small print.
#
# - The bound is for the vote, not for the mean. To have it, you must vote.
# - Choose γ **before** you look at the held-out scores.
# - It answers only "are there enough?". Training images, dependence and shift break it, just as they
#   break the mean. Our own 980 zeros include several by each writer, so even this bound has not
#   earned its 95%.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# ### The band on our own rate
#
# Each γ gets its own interval, so the 95% is not for the whole curve at once. The band widens as the
# ESS falls, and has no top once many resamples hold no score above γ.

# %% alt="The estimated rate rises with the threshold. Its band is narrow near the mean and opens upwards where the effective sample size is below 100."
band = rate_band(scores0, np.linspace(test.h0.mean, test.h0.largest - 0.2, 50), rng=0)
figures.plot_rate_band(band)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 3: from the exponent to the error
#
# The error is about $e^{-nI}$. By what factor does it grow, if the true rate is 1.96 standard errors
# below the estimate? Use the delta method's standard error.


# %% tags=["exercise"]
def doubt_factor(ess: float, m: int, n: int) -> float:
    return ...


check("doubt_factor", doubt_factor)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Divide $e^{-n(I - d)}$ by $e^{-nI}$. The rate itself drops out.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def doubt_factor(ess: float, m: int, n: int) -> float:
#     return np.exp(n * 1.96 * np.sqrt(1 / ess - 1 / m))
# ```
#
# With an ESS of 17 among 980 scores, the factor is about 100 at $n = 10$, and $10^{20}$ at
# $n = 100$. Quote a rate with its interval and its ESS, not an error with three digits.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 4: how many frames, at the very least?
#
# Frames repeat with chance ρ, which is `stay`. Return the smallest whole $n$ at which
# $α_1 ρ^{n-1}$ is down to the `target`, which is below `alpha1`. No shorter video can meet the target.


# %% tags=["exercise"]
def fewest_sticky_frames(alpha1: float, stay: float, target: float) -> int:
    return ...


check("fewest_sticky_frames", fewest_sticky_frames)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Take logs, solve for $n - 1$, and round up with `np.ceil`.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def fewest_sticky_frames(alpha1: float, stay: float, target: float) -> int:
#     return 1 + int(np.ceil(np.log(target / alpha1) / np.log(stay)))
# ```
#
# From 1% to one in a million takes at least 89 frames at ρ = 0.9.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### A larger shift
#
# **Predict.** How many pixels, of 28, will it take before ten looks are *worse* than one?

# %% slideshow={"slide_type": "slide"} stops={"right": [1, 3]}
explorers.shift_explorer(d3f, zeros)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.** At three pixels to the right, $μ_0$ has crossed γ. The error no longer falls: more looks
# only make the wrong answer more certain.
#
# ### What the vote costs
#
# `vote_bound` gives the vote's bounds on both errors, at any lengths.

# %% tags=["approximate"]
bound = vote_bound(test, 0.0, [1, 5, 10, 11, 21, 101])
bound

# %% [markdown] slideshow={"slide_type": "slide"}
# The guaranteed rate is lower than the mean's estimated one. We pay for throwing away the sizes of
# the scores, and for allowing for bad luck. Here, if the small print holds, 21 votes guarantee
# less error than ten averaged scores promised. (An odd $n$ avoids ties.)
#
# **Predict.** With only 30 held-out zeros, will the mean's estimate look better or worse than with
# 980? And the vote's guarantee?

# %% slideshow={"slide_type": "slide"} stops={"m": [30]}
explorers.vote_explorer(test)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - With few zeros the estimate looks *perfect*, because the data ran out. The guarantee grows
#   weaker, as an honest statement should when it knows less.
# - With no wrong vote at all, the bound is still not 0. More held-out zeros would lower it.
# - The green line speaks of the vote, not of the mean. To have this guarantee, you must vote.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 5: a guarantee of your own
#
# Bound the vote's other error. Of `m` held-out H1 cases, `wrong` scored below γ. Return the guaranteed
# bound on $β_n$ for a vote of any `n`, from the 95% Clopper–Pearson interval.


# %% tags=["exercise"]
def vote_guarantee(wrong: int, m: int, n: int) -> float:
    return ...


check("vote_guarantee", vote_guarantee)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# A tie goes to H1, so how many wrong votes make a miss? `stats.binom.sf(k, n, p)` is the chance of *more than* `k`.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def vote_guarantee(wrong: int, m: int, n: int) -> float:
#     p_high = stats.binomtest(wrong, m).proportion_ci(0.95, method="exact").high
#     return stats.binom.sf(n // 2, n, p_high)
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### A verdict on our scores
#
# `trust_verdict` takes held-out scores and targets for α and β. It reads the ESS, and looks for
# outliers and for neighbouring rows that are alike. If it can, it gives a guaranteed rule for the
# clipped mean. We hand it the test set in its own order.

# %% tags=["approximate"]
cases = LabelledScores(mnist.test_labels != 0, d3f(mnist.test_images))
verdict = trust_verdict(cases, alpha=1e-6, beta=1e-6)
print(f"Verdict: {verdict.level}. Guaranteed rule: {verdict.rule}.")
print(textwrap.fill(verdict.reasons[0], 96))

# %% [markdown]
# It refuses, and it has a reason: MNIST's test set holds several zeros by each writer, often in
# neighbouring rows. Our 980 zeros are not 980 independent draws, as the band and the vote's bound
# both supposed. So neither has earned its 95% here, and we should be counting writers.
# Our copy of MNIST does not name them. The other advice, blocks of rows, suits a stream such as a
# video. It would not join one writer's zeros where they lie far apart in the file.
#
# Shuffling the rows would hide this sign and leave the dependence. A check that finds nothing
# proves nothing.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# Before you quote a tiny error, ask four questions.
#
# | question | if not | can the scores warn you? | what to do |
# | --- | --- | --- | --- |
# | Are they held out? | the tail is too thin | no | keep training images out |
# | Are there enough? | the rate, and even its band, may be too hopeful | by a small ESS or a wild score | get more data, and clip or vote |
# | Are they independent? | the rate can collapse | by their order, or their groups | count writers, not images |
# | Are new data like them? | the error may grow with $n$ | no | test where it will be used |
#
# In our examples each failure made the promise look *better* than the truth, and $n$ multiplies any
# mistake in the rate. The scores can warn you, but cannot clear you, even with an ESS in the hundreds.
#
# The vote's bound holds at every $n$, with 95% confidence, whatever the tails. It needs a γ chosen
# beforehand, and a yes to the first, third and fourth questions.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. A report says "α = 0 at $n = 5$, computed exactly". What has probably happened?
# 2. The ESS is 8. Will ten times as many bootstrap resamples mend the band? Will importance
#    sampling?
# 3. None of 100 held-out cases votes wrongly. Can you guarantee anything about a vote of 11?
# 4. An error $ε$ has a standard error of 10% of itself. What is the standard error of $\log ε$?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. The data ran out: no H0 score reached γ. Perhaps they were training scores, too.
# 2. Neither. Both draw from the same scores, and the trouble is the scores that are not there.
# 3. Yes, for independent cases like those to come. The 95% interval ends at $p = 0.036$, and six or
#    more wrong votes in 11 then have a chance below one in a million.
# 4. About 0.1, by the delta method: the standard error $0.1\,ε$, times the slope $1/ε$.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Owen (2013), *Monte Carlo Theory, Methods and Examples*, chapter 9: the effective sample size, and
#   what it can miss.
# - Wasserman (2004), *All of Statistics*: the delta method, and the limit theorems behind it.
# - Quiñonero-Candela, Sugiyama, Schwaighofer and Lawrence, editors (2009), *Dataset Shift in Machine
#   Learning*: the ways in which new data differ from test data.
#
# The full entries are in the [bibliography](../docs/bibliography.md).

# %% [markdown]
# ## Next
#
# [Lesson 13](13_your_own_classifier.ipynb) puts these questions to a vendor's claim, and then to a
# classifier of your own. Part III then takes up what we left open: dependent scores in
# [lesson 15](15_one_speaker.ipynb), and wild scores in [lesson 16](16_what_can_be_promised.ipynb).
