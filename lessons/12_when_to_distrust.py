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
# From 980 zeros we have estimated that a decision from ten images will be wrong far less than once in a million times.
# The mathematics is sound. Would you sign your name under the number? Here Parts I and II of the
# course meet: an error exponent is an estimate, and Part I taught us to question estimates.
#
# **You will learn to**
#
# - read an effective sample size, and find the few images that an estimate depends on;
# - put a bootstrap interval on an error exponent, and know when that interval fails;
# - see what training images, dependence and a shift in the data do to an estimate;
# - give a bound that holds at every $n$, and state its confidence and its conditions.
#
# **You need** lessons [03](03_confidence_intervals.ipynb), [05](05_bootstrap.ipynb),
# [09](09_large_deviations.ipynb) and [10](10_error_explorer.ipynb).
# **Time:** 60 minutes, and 30 more for "Going further". New terms are in the [glossary](../docs/glossary.md).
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
# ## The estimate
#
# A customer's envelopes hold ten images each. We use lesson 07's network, and decide on the
# mean score, with γ = 0. How often will ten zeros raise a false alarm?

# %% tags=["approximate"]
mnist = load_mnist()
d3f = train_d3f(mnist, epochs=30, rng=0, progress=False)
scores0, scores1 = d3f.split_scores(mnist.test_images, mnist.test_labels)
test = SequenceTest(scores0, scores1)
estimate = test.errors(0.0, 10)
estimate

# %% [markdown]
# This $α_{10}$ is a plug-in estimate: it is exact for **independent** draws from **these** scores. Before we
# promise it to the customer, we must assume four things: that the scores are a fair sample (not of training images), that there are
# enough of them, that the ten images are independent, and that the customer's zeros are like ours. We
# will break each assumption in turn.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Is the sample fair? Training images are too easy
#
# [The paper](../docs/sources.md) includes training images in its sample of scores. That gives an optimistic
# bias: the network looks better than it is. To see where the bias lies, compare the two upper tails.<!-- deck only:  The vertical line is γ. -->

# %% alt="Two falling curves on a log scale. They are close for ordinary scores, but the training zeros' tail ends near the threshold while the held-out tail runs far past it."
seen0 = d3f(mnist.train_images[mnist.train_labels == 0])
figures.plot_upper_tails({"held-out zeros": scores0, "training zeros": seen0}, gamma=0.0)
plt.show()

# %% deck="output" slideshow={"slide_type": "slide"} tags=["approximate"]
samples = {"held-out": scores0, "both": np.append(seen0, scores0), "training": seen0}
for name, scores in samples.items():
    one = SequenceTest(scores, scores1)
    mean, rate, alpha = one.h0.mean, one.rates(0.0).i0, one.errors(0.0, 10).alpha
    print(f"{name:9} {len(scores):5} zeros   μ0 = {mean:.1f}   I0 = {rate:.2f}   α = {alpha:.0e}")

# %% [markdown]
# <!-- deck only: Each row is the estimate from one sample of zeros, at γ = 0 and $n = 10$. -->
#
# The means are close, so nothing looks amiss. But training works hardest on the images that the network gets
# wrong, and those images *are* the upper tail. The training zeros give an $α_{10}$ over a thousand times smaller
# than the held-out ones do. Mixing the two sets only dilutes the held-out tail, so the bias remains.
#
# **The cure** is that of [lesson 04](04_cross_validation.ipynb): use only images that training never saw.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Are there enough scores? A few digits decide the estimate
#
# Recall from lesson 09 that the scores in a false alarm follow the *tilted* distribution, in which a score
# $t$ has the weight $w = e^{st}$. The tilt $s$ is chosen to move the weighted mean to γ. If the
# weights were equal, the estimate would rest on all $m = 980$ scores. If $k$ scores shared all the weight equally,
# it would rest on only $k$. The **effective sample size** (ESS) gives $m$ in the first case and $k$ in the second:
#
# $$\text{ESS} = \frac{(\sum w)^2}{\sum w^2} .$$
#
# To check, give $k$ scores the weight 1, and the rest 0. The ESS is then $k^2/k = k$.

# %% tags=["approximate"]
weights = np.exp(test.h0.tilt(0.0).s * scores0)
ess = weights.sum() ** 2 / np.sum(weights**2)
top_five = np.sort(weights)[-5:].sum() / weights.sum()
print(f"ESS = {ess:.1f} of {len(weights)}. Five zeros hold {top_five:.0%} of the weight.")

# %% [markdown]
# **Predict.** What do those five zeros look like? If they had not been in the test set, would the
# estimated error change by a few per cent, by a factor of two, or by more? Remove them, and then move γ.

# %% slideshow={"slide_type": "slide"} states=[{"gamma": -8, "removed": 5}, {"gamma": 10, "removed": 5}] stops={"gamma": [-8, 10], "removed": [1, 2, 3, 4, 5]}
zeros = mnist.test_images[mnist.test_labels == 0]
explorers.tail_weight_explorer(zeros, scores0)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - The estimate rests on a handful of odd zeros. Remove five images of 980, and the estimated error
#   falls more than ten-thousandfold. Another test set would hold other odd zeros, or none.
# - With γ near $μ_0$, the weight is spread over hundreds of scores. As γ rises, the weight gathers on the
#   highest scores. So the smaller the error that you ask about, the fewer scores its estimate rests on.
# - With γ above the highest score, the estimated error exponent is infinite and $α = 0$. That does not
#   mean that the test is perfect. It means that **the data ran out**.
#
# This explains the caution that our results have been printing. The caution appears when the ESS is below
# 100, and we will soon see why.
#
# We removed images only to see their effect. Never remove awkward images from a real test set: they are
# your only evidence about the tail.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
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
# ### A standard error for the error exponent
#
# At the best tilt $s$, the error exponent is $sγ - φ(s)$. Our estimate of $φ(s)$ is the log of the mean of $e^{st}$. So
# the estimated exponent is $I = sγ - \log \bar w$, where $\bar w$ is the mean weight. Another sample would give another $\bar w$, and
# so another $I$. We find the standard error of $I$ in three steps.
#
# (Another sample would move $s$ too. But $s$ maximises $sγ - φ(s)$, and a function is flat at its
# maximum. A small change in $s$ hardly changes $I$, so we hold $s$ fixed.)
#
# **Step 1.** Like any mean of $m$ independent numbers, $\bar w$ has the standard error
# $\text{std}(w) / \sqrt m$.

# %% [markdown] slideshow={"slide_type": "slide"}
# **Step 2.** Over a short range, a smooth curve is nearly straight. At $\bar w$, the log has the slope $1/\bar w$, so a small
# change $d$ in $\bar w$ changes $\log \bar w$ by about $d / \bar w$. So we divide step 1's standard error by $\bar w$:
#
# $$\text{standard error of } I \approx \frac{\text{std}(w)}{\sqrt m\ \bar w} .$$
#
# In general, to find the standard error of a function of an estimate, multiply the estimate's standard
# error by the size of the function's slope. This is the **delta method**.

# %% [markdown] slideshow={"slide_type": "slide"}
# **Step 3.** We bring in the ESS. Since $\sum w = m \bar w$ and $\sum w^2 = m \cdot \text{mean}(w^2)$, the ESS is
# $m\,\bar w^2 / \text{mean}(w^2)$. A variance is the mean square minus the squared mean, so
#
# $$\frac{\text{std}(w)^2}{\bar w^2} = \frac{\text{mean}(w^2)}{\bar w^2} - 1 = \frac{m}{\text{ESS}} - 1 .$$
#
# Divide by $m$ and take the square root. The left side becomes step 2's formula, so
#
# $$\text{standard error of } I \approx \sqrt{\frac{1}{\text{ESS}} - \frac{1}{m}} .$$
#
# We check this formula with the bootstrap of lesson 05: resample the zeros, and find the error exponent
# again. We try our own γ = 0, and γ = −7, which is nearer to $μ_0$.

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
# Near $μ_0$, where most zeros carry weight, the two 95% intervals are alike. **At our own γ they are not.**
# The formula is symmetric, and the bootstrap is lopsided. A resample that leaves out the few odd zeros has
# a far higher exponent. But no resample holds a zero worse than our worst, so the exponent cannot fall as far.
#
# The delta method assumed small changes in $\bar w$, and here the changes are large. So the formula gives
# only the rough size of the uncertainty.
#
# Even a rough size is worth knowing, since the error is about $e^{-nI}$. If the exponent is lower by 0.4, the error
# at $n = 10$ is $e^4$, or about 55, times larger.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Can we trust the bootstrap?
#
# `rate_band` makes the exponent's bootstrap interval at several thresholds, and the intervals together form a
# **confidence band**. At each γ, the band should hold the true exponent 95 times in 100. To count how often
# it does, we need a simulation in which we know the truth.
#
# For standard Gaussian scores, an integral gives $φ(s) = s^2/2$. The slope of $sγ - s^2/2$ is $γ - s$, so
# the maximum is at $s = γ$, and $I(γ) = γ^2 - γ^2/2 = γ^2/2$. We draw 150 test sets of 980 scores from that
# Gaussian, and make a band from each set.

# %% slideshow={"slide_type": "slide"}
gammas = np.array([0.5, 1.0, 1.5, 2.0, 2.5, 3.0])
bands = [rate_band(rng.normal(size=980), gammas, n_resamples=200, rng=rng) for _ in range(150)]


def true_rate(gamma: np.ndarray) -> np.ndarray:
    return gamma**2 / 2


held = np.array([(b.low <= true_rate(gammas)) & (true_rate(gammas) <= b.high) for b in bands])
print(f"At γ = {gammas[0]}, {held[:, 0].sum()} of {len(bands)} bands hold the true exponent.")

# %% [markdown]
# **Predict.** As γ rises, the bands widen. Will that keep their coverage at 95%? When a band fails to hold the truth, will
# its exponents be too high (optimistic) or too low (pessimistic)? The explorer divides each band by the true
# exponent, so a band that holds the truth crosses 1.

# %% slideshow={"slide_type": "slide"} stops={"gamma": [0.5, 1, 1.5, 2.5, 3]}
explorers.band_coverage_explorer(bands, true_rate)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - For these Gaussian scores, coverage is close to 95% with an ESS in the hundreds. At an ESS near 100
#   it is slipping. At an ESS near 10, about one band in five fails to hold the truth, and at 3 nearly half do. That is why our results
#   print a caution below 100.
# - At small ESS nearly every band that fails is **too optimistic**. A sample that lacks the rare high scores
#   overestimates the exponent, and no resample can contain a score that the sample lacks.
# - The ESS comes from the same sample, so it cannot reveal those missing scores either. A small ESS is a
#   warning, but **an ESS in the hundreds is no proof**. A Gaussian has no *outliers*. Here we mean scores far
#   beyond all the rest, further out than even our odd zeros. Suppose that a population has outliers, but too rarely to show in 980 scores. Its
#   sample can then have a large ESS, and still give an estimate of α that is far too small.
#
# Our own estimate has an ESS far below 100, so even its band may be too optimistic.
#
# **What helps** is more held-out data, or a γ nearer the mean. Outliers need another defence,
# which we come to later.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2 (real work): how large a test set?
#
# Before you pay for a test set of `m` scores, simulate one. Treat the H0 scores in `world` as the whole
# population, so that the true error exponent is `ScoreDistribution(world).rate(gamma)`. γ is well above their mean.
#
# 1. Draw 200 test sets of `m` scores from `world`, with replacement, and find each set's exponent $I$.
# 2. Call a set *too optimistic* if its estimated error, $e^{-nI}$, is more than ten times smaller than
#    the population's.
# 3. Return two things: the share of sets that are too optimistic, and whether that share is 10% or
#    less. If it is, `m` scores are enough.
#
# Then try your function on `scores0`, with γ = 0 and $n = 10$. Are 980 zeros enough? Are 10,000?


# %% slideshow={"slide_type": "slide"} tags=["exercise"]
def rehearse_test_set(
    world: np.ndarray, m: int, gamma: float, n: int, rng: np.random.Generator
) -> tuple[float, bool]:
    return ...


check("rehearse_test_set", rehearse_test_set)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `rng.choice(world, m)` draws one set. The ratio of the two errors is $e^{n(I_\text{set} - I_\text{true})}$, so a set is
# too optimistic if $n(I_\text{set} - I_\text{true})$ is above `np.log(10)`. A set with no score as high as γ has an
# infinite exponent, and is too optimistic as well.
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
#     too_optimistic = []
#     for _ in range(200):
#         rate = ScoreDistribution(rng.choice(world, m)).rate(gamma)
#         too_optimistic.append(n * (rate - truth) > np.log(10))
#     share = np.mean(too_optimistic)
#     return share, share <= 0.1
# ```
#
# Of sets of 980 zeros, about a quarter are too optimistic: they underestimate $α_{10}$ more than tenfold.
# Our own test set has that size, so we cannot trust its estimate to within a factor of ten. Sets of 10,000
# are hardly ever too optimistic.
#
# Take 10,000 as a first guess that may be too low. The simulated population has no zero worse than the
# worst in our test set, and the real population surely has worse ones.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Are the observations independent?
#
# Ten frames of a video are not ten independent observations. Here is a simple model: with chance ρ (rho<!-- deck: skip -->, or
# `stay` in the code<!-- deck: end -->) a frame repeats the one before, and otherwise it shows a new zero. Each frame alone has just the same
# distribution as before, so **a histogram or a confusion matrix cannot reveal the repeats**. To see
# them, you need the order of the frames, or a record of which frames belong together.


# %% deck="skip"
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
# <!-- deck only: The circles are false alarms counted in simulated videos. -->
#
# At ρ = 0.5, ten frames hold five or six different zeros on average. Yet the error is far above
# that of five independent ones, and over a hundred thousand times our estimate.

# %% [markdown] slideshow={"slide_type": "slide"}
# Why is it so bad? With ten independent frames, a false alarm needs several odd zeros to turn up together. Now
# one is enough. Suppose that the first frame scores γ or more, which has chance $α_1$, and that the other $n - 1$
# frames all repeat it, each with chance ρ. That is only one way to a false alarm, so
#
# $$α_n \ge α_1\, ρ^{\,n-1} .$$
#
# This lower bound falls like $ρ^n = e^{-n(-\log ρ)}$, and $α_n$ cannot fall faster. So the error exponent is at most $-\log ρ$,
# however good the network is, unless it never errs. At ρ = 0.5 that is 0.69. At ρ = 1 the error never falls at all.
#
# Ten digits by one writer are dependent too, though none repeats. Suppose that one writer in a thousand makes
# zeros whose mean score is above γ. Averaging more of that writer's zeros cannot help, so $α_n$ levels off near a thousandth.
#
# **The cure** is to count each independent unit (the writer, the video, the patient) as one observation,
# and to test on whole real sequences, as [lesson 15](15_one_speaker.ipynb) does.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Will tomorrow's images be like today's?
#
# Every MNIST digit was centred in its frame. The customer's scanner may be a little off. A change
# between the data that you tested on and the data that you meet is called **distribution shift**.

# %% tags=["approximate"]
shifted = SequenceTest(d3f(np.roll(zeros, 1, axis=2)), scores1)  # one pixel to the right
for name, one in ("as tested", test), ("shifted", shifted):
    once, ten_times = one.errors(0.0, [1, 10]).alpha
    print(f"{name:9}   α at n = 1: {once:.1%}   at n = 10: {ten_times:.0e}")

# %% [markdown] slideshow={"slide_type": "slide"}
# A shift of one pixel is hard to see, and multiplies the single-image error by just a few. But the same shift
# multiplies the error of ten images by more than a hundred. Averaging removes noise, but it cannot remove a bias
# that all the images share. No ESS or band on the old scores could have warned us.
#
# **What helps** is to test on data from the place where the classifier will work, and to keep watching the
# histogram of its scores there.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What can be guaranteed?
#
# Suppose that the sample is fair, the images are independent, and there is no shift. One worry is left:
# the scores that we have not seen. A plain mean has no defence against them, since one outlier
# can outweigh nine other scores. But we can **clip** each score first: move any score above 10 down to
# 10, and any below −10 up to −10. Statisticians call this **winsorising**, especially when the limits are
# percentiles of the sample. We add one outlier to the 980 scores, and then clip.

# %% deck="output" tags=["approximate"]
with_outlier = np.append(scores0, 100.0)
versions = {"as tested": scores0, "one score of 100": with_outlier}
versions["that, clipped"] = np.clip(with_outlier, -10, 10)
for name, scores in versions.items():
    alpha = SequenceTest(scores, scores1).errors(0.0, 10).alpha
    print(f"{name:16}   α at n = 10: {alpha:.0e}   scores ≥ γ: {np.sum(scores >= 0)}")

# %% [markdown]
# Clipping undoes most of the harm, and [lesson 16](16_what_can_be_promised.ipynb) builds a guarantee
# on it. Now read the last column. Clipped or not, an outlier adds just one to the *count* of scores at or
# above γ. This lesson's guarantee will rest on that count.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# Suppose that one zero in 1,000 scores so high that it outweighs any nine others.
#
# 1. What is the chance that 980 independent zeros include none of these?
# 2. What is the smallest that $α_{10}$ can be?
# 3. If your test set holds none, will its ESS or its band warn you?

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# 1. Each zero is ordinary with chance 0.999, and $0.999^{980} \approx e^{-0.98}$, or about 38%.
# 2. One such zero among the ten makes a false alarm. So $α_{10} \ge 1 - 0.999^{10} \approx 10/1000$,
#    or about 1%.
# 3. No. The ESS and the band are computed from your sample, which looks just like a sample from a
#    population with no outliers. So more than one tester in three would see no sign of an error of 1%.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Let the images vote
#
# In the **vote test**, each image with a score $t \ge γ$ casts one vote for H1, and H1 wins if it gets half of
# the votes or more. However extreme a score is, it has only one vote.
#
# Each vote is a coin toss, as in lesson 09, so the number of wrong votes is binomial. All that we need to
# know is the chance $p$ that one vote is wrong. The Clopper–Pearson interval of lesson 03 gives an upper
# bound on $p$. The vote test's error grows with $p$. So if we compute the error with that largest $p$, we get an upper bound on the error.

# %% tags=["approximate"]
wrong = int(np.sum(scores0 >= 0))
p_high = stats.binomtest(wrong, len(scores0)).proportion_ci(0.95, method="exact").high
guarantee = stats.binom.sf(4, 10, p_high)  # five or more wrong votes in ten
print(f"{wrong} of {len(scores0)} votes are wrong")
print(f"the upper bound on p is about {p_high:.3f}, and that on α about {guarantee:.1e}")

# %% [markdown] slideshow={"slide_type": "slide"}
# With a fair sample, independent images and no shift, the bound on $α_n$ fails only if the true $p$ is above
# the interval. That happens for at most 2.5% of test sets, since a 95% interval allows 2.5% at each end.
# The same $p$ serves every $n$, so **one interval gives a bound for every $n$ at once**.
# A bound of the same kind on $β_n$ has another 2.5% chance to fail, so we have 95% confidence in both bounds together.
#
# The guarantee has conditions.
#
# - The bound is for the vote, not for the mean. To have the guarantee, you must decide by voting.
# - Choose γ **before** you look at the held-out scores.
# - The bound allows only for the luck of a limited sample. Training images, dependence and shift break it, just as they
#   break the estimate for the mean. Our own 980 zeros include several by each writer, so they are not independent. We cannot claim 95%
#   confidence even for this bound.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# ### The band on our own error exponent
#
# Each γ gets its own interval, so the 95% applies to one γ at a time, and not to the whole curve at once.
# The band widens as the ESS falls. A resample with no score above γ has an infinite exponent, so once many resamples are like that, the band has no top.

# %% alt="The estimated error exponent rises with the threshold. Its band is narrow near the mean and opens upwards where the effective sample size is below 100."
band = rate_band(scores0, np.linspace(test.h0.mean, test.h0.largest - 0.2, 50), rng=0)
figures.plot_rate_band(band)
plt.show()

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 3: from the exponent to the error
#
# The error is about $e^{-nI}$. By what factor does it grow, if the true exponent is 1.96 standard
# errors below the estimate? Use the delta method's standard error.


# %% tags=["exercise"]
def doubt_factor(ess: float, m: int, n: int) -> float:
    return ...


check("doubt_factor", doubt_factor)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# If the exponent is lower by $d$, divide $e^{-n(I - d)}$ by $e^{-nI}$. The exponent $I$ itself cancels.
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
# $n = 100$. So report an error exponent with its interval and its ESS. An error quoted to three significant figures
# would suggest a precision that you do not have.
#
# </details>

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 4: how many frames, at the very least?
#
# Frames repeat with chance ρ, which is `stay`. Return the smallest whole $n$ at which
# $α_1 ρ^{n-1}$ is at or below `target`. The target is below `alpha1`, which is $α_1$.
# No shorter video can meet the target.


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
# **Predict.** By how many pixels, of 28, must we shift the zeros before ten observations are *worse* than one?

# %% slideshow={"slide_type": "slide"} stops={"right": [1, 3]}
explorers.shift_explorer(d3f, zeros)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.** At three pixels to the right, $μ_0$ has crossed γ. The error no longer falls: more observations
# only make the wrong answer more certain.
#
# <!-- deck: new slide -->
#
# ### What the vote costs
#
# `vote_bound` gives the vote's bounds on both errors, at any lengths.

# %% tags=["approximate"]
bound = vote_bound(test, 0.0, [1, 5, 10, 11, 21, 101])
bound

# %% [markdown] slideshow={"slide_type": "slide"}
# The vote's guaranteed error exponent is lower than the mean's estimated one. There are two reasons: a vote
# ignores how far each score is from γ, and a guarantee must allow for a lucky sample. We can make up for
# the lower exponent with more images. Here, if the guarantee's conditions hold, 21 votes guarantee
# less error than we estimated for ten averaged scores<!-- deck: skip -->: compare the table with this lesson's first output<!-- deck: end -->. (An odd $n$ avoids ties.)
#
# <!-- deck: new slide -->
#
# **Predict.** With only 30 held-out zeros, will the mean's estimate look better or worse than with
# 980? And the vote's guarantee?

# %% slideshow={"slide_type": "slide"} stops={"m": [30]}
explorers.vote_explorer(test)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - With few zeros the estimate looks *perfect*, because the data ran out. The guarantee grows
#   weaker, as it should when it rests on less evidence.
# - With no wrong vote at all, the bound is still not 0. More held-out zeros would lower it.
# - The explorer's green line is a bound for the vote only. It guarantees nothing about the mean.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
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
# outliers and for neighbouring rows of the data that score alike. If it can, it gives a *rule*: a range to clip to, an $n$
# and a γ, with guaranteed bounds on the errors. We hand it the test set in its own order.

# %% tags=["approximate"]
cases = LabelledScores(mnist.test_labels != 0, d3f(mnist.test_images))
verdict = trust_verdict(cases, alpha=1e-6, beta=1e-6)
print(f"Verdict: {verdict.level}. Guaranteed rule: {verdict.rule}.")
print(textwrap.fill(verdict.reasons[0], 96))

# %% [markdown] slideshow={"slide_type": "slide"}
# The verdict gives no rule, because it has found dependence. MNIST's test set holds several zeros by each
# writer, often in neighbouring rows. Our 980 zeros are not 980 independent draws, as the band and the vote's bound
# both supposed. So we cannot claim 95% confidence for either, and we should be counting writers.
#
# Our copy of MNIST does not name the writers. The verdict's other advice, blocks of rows, suits a stream such as a
# video. But one writer's zeros may lie far apart in the file, and would then fall in different blocks.
#
# Shuffling the rows would hide the correlation between neighbours, and leave the dependence. So a check that finds no dependence
# does not prove that there is none.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# Before you quote a tiny error, ask four questions.
#
# | question | if not | can the scores warn you? | what to do |
# | --- | --- | --- | --- |
# | Are the scores held out? | the sample has too few extreme scores | no | keep training images out |
# | Are there enough? | the error exponent, and even its band, may be too optimistic | by a small ESS or an outlier | get more data, and clip or vote |
# | Are they independent? | the error exponent can fall to 0 | by their order, or their groups | count writers, not images |
# | Are new data like them? | the error may grow with $n$ | no | test where it will be used |
#
# In our examples, each failure made the estimate look *better* than the truth. And since the error is about
# $e^{-nI}$, a small mistake in $I$ becomes a large factor in the error. The scores can warn you of a failure,
# but they cannot prove that there is none, even with an ESS in the hundreds.
#
# The vote's bound holds at every $n$, with 95% confidence, whatever the tails are like. It needs a γ that was
# chosen beforehand, and scores that are held out, independent and like the new data.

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
# 2. Neither. Both methods draw from the same sample, and the trouble is the scores that the sample lacks.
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
# [lesson 15](15_one_speaker.ipynb), and outliers in [lesson 16](16_what_can_be_promised.ipynb).
