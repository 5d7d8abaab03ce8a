# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 11 · How much training, and how many observations?
#
# Our customer wants both errors below one in a million. We have two things to spend: more training
# for the network, or more images for each decision. This lesson finds what each of them buys.
#
# **You will learn to**
#
# - judge a classifier by its two error exponents, over all thresholds;
# - measure how much training raises the exponents, and see when the gain stops;
# - plan a test: the smallest $n$, and its γ, that meet given targets for the errors.
#
# **You need** error exponents from [lesson 09](09_large_deviations.ipynb), and `exact` from
# [lesson 10](10_error_explorer.ipynb). **Time:** 60 minutes, and 50 more for "Going further".
# New terms are in the [glossary](../docs/glossary.md).
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

# %% slideshow={"slide_type": "skip"}
from helpers import SequenceTest, load_mnist, train_d3f
from helpers.examples.training_study import study_training
from helpers.exercises import check
from helpers.explorers.planning import plan_explorer
from helpers.explorers.rate_curves import bent_score_explorer, training_explorer
from helpers.plots import use_style
from helpers.plots.rate_curves import (
    plot_balanced_rates,
    plot_best_rates,
    plot_rate_bands,
    plot_rate_frame,
)
from helpers.sequences.rate_curves import rate_curve

use_style()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## One curve for a classifier
#
# We start with a poor network, trained for one epoch (one pass over its images) in place of thirty.
# Its errors still vanish, roughly as $α_n \approx e^{-nI_0}$ and $β_n \approx e^{-nI_1}$. $I_0$ and $I_1$ are the error
# exponents, or **rates** for short. Here they are on held-out images, as γ goes from the H0 mean $μ_0$ to the H1 mean $μ_1$.

# %% deck="output" tags=["approximate"]
mnist = load_mnist()
beginner = train_d3f(mnist, epochs=1, rng=0)
early = SequenceTest(*beginner.split_scores(mnist.test_images, mnist.test_labels))
gammas = np.linspace(early.h0.mean, early.h1.mean, 15)
rates = early.rates(gammas)
by_threshold = pd.DataFrame({"γ": gammas, "I0": rates.i0, "I1": rates.i1})
by_threshold[::2].round(2).set_index("γ").T

# %% [markdown] slideshow={"slide_type": "slide"}
# Raising γ raises $I_0$ and lowers $I_1$. To compare two networks, we cannot use the same γ for both, because their
# scores have different scales. So we leave γ out, and plot one exponent against the other.

# %% alt="One error exponent against the other. The curve falls from the vertical axis to the horizontal one, and sags towards the origin."
ax = plot_rate_frame(6, 6)
ax.plot(rates.i0, rates.i1, "o-", clip_on=False)
ax.text(0.15, rates.i1[0], "γ = μ0: only β vanishes")
ax.text(rates.i0[-1], 0.3, "γ = μ1: only α vanishes", ha="center")
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# This is the **error-exponent trade-off curve**, or **rate curve** for short. Each point is one threshold, and
# **further from the origin is better**.
#
# To sum up the curve in one number, take the point where it crosses the diagonal, so that $I_0 = I_1$. We call that common value the
# **balanced rate**, $I^*$. If you move γ either way from there, one exponent falls below $I^*$. That error vanishes more
# slowly, and at large $n$ it makes up nearly all of $α_n + β_n$. So $I^*$ is the largest exponent that the *total* error can have with this score.
#
# `rate_curve` finds the curve and its balanced rate.

# %% deck="output" tags=["approximate"]
rate_curve(early)

# %% [markdown]
# The balanced rate is a little over 1. At that γ, each further image divides both errors by about
# $e^{I^*} \approx 3$.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 1: the best total error
#
# `i0` and `i1` hold the two error exponents at a few thresholds. There may be no threshold at which the two are equal.
# Return the largest exponent that $α_n + β_n$ can have, using one of these thresholds.


# %% tags=["exercise"]
def best_total_rate(i0: np.ndarray, i1: np.ndarray) -> float:
    return ...


check("best_total_rate", best_total_rate)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# For large $n$, is $e^{-n} + e^{-3n}$ more like its first term or its second? `np.minimum` compares
# two arrays place by place.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def best_total_rate(i0: np.ndarray, i1: np.ndarray) -> float:
#     return np.minimum(i0, i1).max()
# ```
#
# At each threshold, the total error has the smaller of the two exponents. So we choose the threshold at which that
# smaller exponent is largest.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What training buys
#
# Training should push a network's rate curve outwards. [The paper](../docs/sources.md) tests this in
# the bottom panel of its Fig. 3, and so shall we.
#
# One training run could be lucky, so we train four networks, from four random seeds. Each network is trained once, and we record its scores
# after 1, 3, 10, 20 and 30 epochs. <!-- deck: skip -->This is the lesson's one slow cell.<!-- deck: end -->
#
# **Predict.** Will 30 epochs give three times the balanced rate that 10 epochs give?

# %% deck="skip" tags=["approximate"]
study = study_training(mnist, epochs=[1, 3, 10, 20, 30], seeds=range(4), n_jobs=1)
study

# %% [markdown] slideshow={"slide_type": "slide"}
# The figure has one rate curve for each length of training. At each $I_0$, the curve gives the mean of $I_1$ over the four seeds, and its
# shaded band is ±1 standard deviation.

# %% alt="Five rate curves with narrow bands. They move outwards from 1 to 3 to 10 epochs. Those for 20 and 30 epochs nearly coincide."
_, ax = plt.subplots(figsize=(8, 4.4))
plot_rate_bands(study, "held-out", limit=5, ax=ax)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck only: Training moves the curve outwards, but the curves for 20 and 30 epochs nearly coincide. -->
#
# <!-- deck: new slide -->
#
# **Notice.**
#
# - **Training raises the error exponents**, as the paper says. From 1 epoch to 20, $I^*$ nearly
#   doubles. Doubling an exponent roughly *squares* the error, since $e^{-2nI} = (e^{-nI})^2$.
#   So $10^{-3}$ becomes $10^{-6}$, at the same $n$.
# - **Then the gain levels off.** The curves for 20 and 30 epochs nearly coincide. The paper expects such a
#   saturation.
# - A shaded band shows only how much the result varies between training runs. All four networks are judged on the same
#   test images, so the band does not show how much the result would change with *other* test images.

# %% [markdown] slideshow={"slide_type": "slide"}
# What if we judge the networks on their own training images? Early in training, $I^*$ is about the same as on held-out
# images. At 30 epochs it is over 40% higher. That extra is overfitting: the network has partly memorised those images, and
# will not do so well on new ones. **Estimate error exponents from held-out scores.**

# %% alt="The balanced rate against epochs. On held-out images it levels off near 2.5. On training images it keeps climbing, to about 4."
plot_balanced_rates(study)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Why the curves stop
#
# Here are the rate curves from held-out and from training images, on wider axes. In the paper, γ goes
# all the way from $μ_0$ to $μ_1$, so each curve reaches both axes. Our curves for the later epochs stop short of that.

# %% alt="Rate curves from held-out and from training images, side by side. They agree at 1 epoch. The training curves go on moving outwards, far past the held-out ones, and get shorter." slideshow={"slide_type": "slide"}
_, (left, right) = plt.subplots(1, 2, figsize=(10, 3.6), sharey=True)
plot_rate_bands(study, "held-out", ax=left).get_legend().remove()
plot_rate_bands(study, "training", ax=right)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# The explorer shows why the curves stop short. It draws histograms of one network's scores, with the counts on a log scale so that single
# images can be seen. Triangles mark the worst score of each class: the largest H0 score, and the smallest H1 score.
#
# **Predict.** As training goes on, $μ_0$ and $μ_1$ move apart. Must that raise the balanced rate? Which scores
# decide the rate: the typical ones, or the outliers that lie among the other class's scores?

# %% slideshow={"slide_type": "slide"} stops={"epochs": [1, 3, 10, 20, 30]}
training_explorer(study)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - From 20 to 30 epochs the means still move apart, yet the held-out curve hardly moves. Late
#   training mostly *rescales* the held-out scores, outliers included. Rescaling gains nothing: if you double every
#   score and double γ, every decision stays the same.
# - Most outliers among the training images move back towards their own class, because training corrects the network on those
#   very images. That is what lifts the curve for the training images.
# - Once γ is above the largest H0 score in the sample, no mean of those scores can reach γ. The estimate of $α_n$ is then 0,
#   and the estimate of $I_0$ is infinite. The same happens to $I_1$ when γ is below the smallest H1 score. The data have
#   run out, so we stop drawing the curve there.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Planning a test
#
# Back to the customer, who wants $α \le 10^{-6}$ and $β \le 10^{-6}$. More training would gain
# little, so we take a 30-epoch network, and ask how many images each decision needs. A **plan** is the smallest $n$ at
# which some γ meets both targets, together with that γ.
#
# The balanced rate gives a first answer. At the γ where $I_0 = I_1$, Chernoff's bound keeps both errors below
# $e^{-nI^*}$. We want $e^{-nI^*} \le \text{target}$. Take logs, and solve for $n$. For draws from our sample of scores, it is *enough* to take
#
# $$n \ge \frac{\log(1 / \text{target})}{I^*}.$$

# %% deck="output" tags=["approximate"]
test = study.test(epochs=30, seed=0)
enough = np.log(1 / 1e-6) / rate_curve(test).balanced_rate
print(f"n ≥ {enough:.1f} is enough")

# %% [markdown] slideshow={"slide_type": "slide"}
# ### By the CLT
#
# The usual recipe treats $T$ as Gaussian. Under H0, $T$ has mean $μ_0$ and standard deviation $σ_0/\sqrt n$.
# Here α and β stand for the two targets. To meet α, γ must lie at least $z_0$ of those standard deviations above $μ_0$, where $z_0$ solves
# $Q(z_0) = α$. ($Q$ is the Gaussian tail area<!-- deck: skip -->, and `stats.norm.isf` is its inverse<!-- deck: end -->.)
#
# In the same way, to meet the target β, γ must lie at least $z_1$ standard deviations below $μ_1$, where $Q(z_1) = β$. Together:
#
# $$μ_0 + z_0 \frac{σ_0}{\sqrt n} \;\le\; γ \;\le\; μ_1 - z_1 \frac{σ_1}{\sqrt n}.$$

# %% [markdown] slideshow={"slide_type": "slide"}
# As $n$ grows, the lower limit on γ falls and the upper limit rises. The CLT's plan is the first $n$ at which there is room
# for γ between the two limits.

# %% deck="output" tags=["approximate"]
z = stats.norm.isf(1e-6)
for n in 1, 2, 3, 4:
    low, high = test.h0.mean + z * test.h0.std / n**0.5, test.h1.mean - z * test.h1.std / n**0.5
    print(f"n = {n}: {low:5.1f} ≤ γ ≤ {high:5.1f}", "has room" if low <= high else "no room")

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exactly
#
# The CLT asks for about half as many images as Chernoff's bound did. To see what is really needed, we try many
# pairs of γ and $n$ with `exact`, the default method of `errors`. At each $n$ we take the larger of the two errors,
# and keep the γ that makes it smallest.

# %% deck="output" tags=["approximate"]
ns = np.arange(1, 8)
tried = [test.errors(gamma, ns) for gamma in np.linspace(-2, 2, 21)]
larger_error = np.min([np.maximum(one.alpha, one.beta) for one in tried], axis=0)
for n, error in zip(ns, larger_error, strict=True):
    print(f"n = {n}: {error:.1e}", "meets the target" if error <= 1e-6 else "")

# %% [markdown] slideshow={"slide_type": "slide"}
# `plan` searches for $n$ and γ without a list of thresholds to try, and returns a γ well inside the range that works. It also
# gives the effective sample size behind each error, and warns when that is small.

# %% tags=["approximate"]
plan = test.plan(alpha=1e-6, beta=1e-6)
plan

# %% [markdown]
# With the CLT's plan, the customer would get an α that is tens or hundreds of times too large.

# %% tags=["approximate"]
by_clt = test.plan(alpha=1e-6, beta=1e-6, method="clt")
delivered = test.errors(by_clt.gamma, by_clt.n)
print(f"n = {by_clt.n}, γ = {by_clt.gamma}: α = {delivered.alpha:.1e}, β = {delivered.beta:.1e}")

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Choose your own targets
#
# The explorer makes both plans, and draws the errors against $n$ at each plan's γ. A dot marks the
# exact plan. A cross marks the exact errors at the $n$ and γ that the CLT chose. The grey bar is the target, so a mark
# above the bar has missed the target.
#
# **Predict.** Both targets go from $10^{-6}$ to $10^{-12}$, a million times smaller. What happens to
# $n$? Does the CLT's plan get better or worse? And if only the target for α is strict, which way does γ move?

# %% slideshow={"slide_type": "slide"} states=[{"alpha": 1e-12, "beta": 1e-12}, {"alpha": 1e-12, "beta": 0.01}] stops={"alpha": [1e-12]}
plan_explorer(test)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - Errors a million times smaller cost only about twice the images: $n$ grows in proportion to
#   $\log(1/\text{target})$.
# - The CLT's plan tends to get worse as the targets get stricter. At $10^{-12}$ it misses by a
#   factor of thousands or more. The CLT uses only means and variances, but the tail depends on the outliers.
# - A strict target for α and a loose one for β push γ up, towards $μ_1$. That moves us along the rate curve, to a larger $I_0$ and a smaller $I_1$.
# - Every plan here comes with a caution. `exact` gives a plug-in estimate, which is exact only for our sample, and
#   that estimate depends on a few outliers. [Lesson 12](12_when_to_distrust.ipynb) shows how far off it can be.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# A Gaussian score has the rate function $(γ - μ)^2 / (2σ^2)$: take that as given.
# Under H0 the mean is −1 and the standard deviation 1, so $I_0(γ) = (γ + 1)^2 / 2$.
# Under H1 the mean is 3 and the standard deviation 3, so $I_1(γ) = (3 - γ)^2 / 18$.
#
# 1. Find the balanced γ, between the two means, and the balanced rate.
# 2. By Chernoff's bound, how many observations hold both errors to $10^{-6}$? Use $\log 10 = 2.3$.
# 3. A colleague puts γ midway between the means. How many does the same bound ask for now?

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# 1. Set the two exponents equal, and take square roots: $γ + 1 = (3 - γ) / 3$. So γ = 0, and $I^* = 1/2$.
# 2. We need $n \ge \log(10^6) / I^*$. That is $6 × 2.3 / 0.5 = 27.6$, so 28.
# 3. At γ = 1, $I_0 = 2$ but $I_1 = 2/9$. Both errors must meet the target, so the smaller exponent decides: $13.8 × 9/2 = 62.1$, so 63.
#    The balanced γ of 0 does better: it lies nearer the mean of H0, the class with the smaller spread.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Training or images?
#
# We can now weigh the cost of more training against the cost of more images. <!-- deck: skip -->`snapshots` holds one network's held-out scores at five stages.<!-- deck: end -->
#
# <!-- deck only: Here is one network's balanced rate on held-out images, at five stages of training: -->

# %% deck="output" tags=["approximate"]
stages = [study.test(epochs, seed=0) for epochs in study.epochs]
snapshots = [(stage.h0.scores, stage.h1.scores) for stage in stages]
for epochs, stage in zip(study.epochs, stages, strict=True):
    print(f"after epoch {epochs:2}: balanced rate {rate_curve(stage).balanced_rate:.2f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck only:
# A higher rate needs fewer images, but late epochs add little to the rate. If images are
# cheap, it can pay to stop training early and use more of them. Exercise 2, in the notebook, puts
# prices on epochs and images, and asks you for the smallest bill.
# -->
#
# <!-- deck: skip -->
#
# ### Exercise 2 (real work): how long would you train?
#
# `snapshots[k]` is the pair `(scores0, scores1)` after `epochs[k]` epochs. An epoch costs £1. Each of the $n$ images
# in a decision adds `price` pounds to the cost of the whole job. So the bill is `epochs[k] + price * n`.
#
# For each snapshot, make the exact plan that holds both errors to `target`. Return the number of
# epochs with the smallest bill, and that plan's $n$. No two bills are equal. Then try our
# `snapshots` and `study.epochs`, with a target of $10^{-12}$, at £0.10 an image and at £3.
#
# <!-- deck: end -->


# %% tags=["exercise"]
def cheapest_training(snapshots: list, epochs: list, price: float, target: float) -> tuple:
    return ..., ...


check("cheapest_training", cheapest_training)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Make a `SequenceTest` from each pair. Its `plan` takes two targets, and the result has an `.n`.
# `np.argmin` finds the place of the smallest bill.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def cheapest_training(snapshots: list, epochs: list, price: float, target: float) -> tuple:
#     lengths = []
#     for scores0, scores1 in snapshots:
#         plan = SequenceTest(scores0, scores1).plan(alpha=target, beta=target)
#         lengths.append(plan.n)
#     bills = np.array(epochs) + price * np.array(lengths)
#     cheapest = np.argmin(bills)
#     return epochs[cheapest], lengths[cheapest]
# ```
#
# At £0.10 an image, stop after one epoch, and use a couple of dozen images. At £3, train for ten epochs, and use
# half as many images. The next twenty epochs save one or two images at most. So the best network is not
# always the best buy.
#
# We have now made a choice with the held-out scores, so the winner's plan may have a small optimistic bias.
# This is the winner's curse. Before you quote that plan, make it again on fresh images.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# How good can a rate curve be? We relate the rate curve to the ROC curve, find the best possible rate curve, and see
# how much a learnt score loses. Then we look more closely at plans.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The ROC curve of a long sequence
#
# The ROC curve of [lesson 02](02_roc_and_auc.ipynb) also has one point for each threshold. It plots
# $1 - β$ against α. For a mean of many scores, that plot shows us little. Both errors are tiny, so the
# interesting part of the curve is squeezed into the top left corner.
#
# So we magnify that corner. In place of each error, we plot $-\log(\text{error}) / n$. By the
# definition of an error exponent, these two numbers tend to $I_0$ and $I_1$ as $n$ grows.

# %% alt="Magnified ROC curves for n = 3, 10 and 100 close in on the rate curve from above." slideshow={"slide_type": "slide"}
ax = plot_rate_frame(6, 6)
ax.plot(rates.i0, rates.i1, linewidth=5, label="rate curve")
errors = [early.errors(gamma, [3, 10, 100]) for gamma in gammas]
magnified = np.array([[-e.log_alpha / e.n, -e.log_beta / e.n] for e in errors])
for n, (x, y) in zip([3, 10, 100], magnified.T, strict=True):
    ax.plot(x, y, linewidth=1.5, label=f"ROC at n = {n}")
ax.legend(loc="upper right", frameon=True, framealpha=1)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The best possible curve
#
# The magnified ROC curves close in on the rate curve. (They come from above, since Chernoff's bound
# keeps each error below $e^{-nI}$, and so keeps $-\log(\text{error}) / n$ above $I$.) So the score with the best ROC at every $n$ has the best rate
# curve too. By [lesson 07](07_train_a_d3f.ipynb), that is the log-likelihood ratio
# $t = \log(f_1 / f_0)$, where $f_0$ and $f_1$ are an observation's chances under H0 and H1.
#
# Nobody knows that ratio for digits, so we go back to lesson 07's two dice, one fair and one loaded. If we repeat each face's score in
# proportion to its chance, the empirical distribution of our list *is* the true distribution.

# %%
per_hundred = np.array([22, 1, 8, 4, 15, 50])
fair, loaded = np.full(6, 1 / 6), per_hundred / 100
log_ratio = np.log(loaded / fair)
dice = SequenceTest(log_ratio, np.repeat(log_ratio, per_hundred))
dice

# %% [markdown] slideshow={"slide_type": "slide"}
# No network, however long it trains, can tell these dice apart faster than the log-likelihood ratio. Three points on
# its curve have names, and we take them in turn.

# %% alt="The rate curve of the dice. Its two ends are marked as Stein's limits, and its balanced point as the Chernoff information."
best = rate_curve(dice)
plot_best_rates(best)
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Chernoff information and Stein's limit
#
# Let $φ_0$ and $φ_1$ be the score's LMGFs under H0 and H1. For the log-likelihood ratio, $e^{st} = (f_1 / f_0)^s$,
# and that ties the two LMGFs together. Write each as a sum
# over the faces $x$. Under H0 a face has chance $f_0$, and under H1 it has chance $f_1$:
#
# $$φ_0(s) = \log \sum_x f_0 \left(\frac{f_1}{f_0}\right)^{s} = \log \sum_x f_0^{1-s} f_1^{s},$$
#
# $$φ_1(s) = \log \sum_x f_1 \left(\frac{f_1}{f_0}\right)^{s} = \log \sum_x f_0^{-s} f_1^{s+1}.$$
#
# The second sum is the first, with $s + 1$ in place of $s$. So $φ_1(s) = φ_0(s + 1)$.

# %% [markdown] slideshow={"slide_type": "slide"}
# The link between the LMGFs ties the two rate functions together too. Put $u = s + 1$. A maximum over all $s$ is then a
# maximum over all $u$, and $sγ = uγ - γ$:
#
# $$I_1(γ) = \max_s\,[sγ - φ_0(s + 1)] = \max_u\,[uγ - φ_0(u)] - γ = I_0(γ) - γ .$$
#
# So $I_0 = I_1$ at γ = 0, where both equal $\max_u\,[-φ_0(u)]$. This number is the **Chernoff
# information**. It is the best balanced rate that any test can have, and it depends only on $f_0$ and $f_1$.

# %% [markdown] slideshow={"slide_type": "slide"}
# To make $-φ_0(u)$ largest, we find where $φ_0$ is lowest. Chances add up to 1, so $φ_0(0) = \log \sum_x f_0 = 0$ and $φ_0(1) = \log \sum_x f_1 = 0$.
# An LMGF is convex, so $φ_0$ is lowest somewhere between $u = 0$ and $u = 1$, and we need only search there.

# %%
u = np.linspace(0, 1, 1001)[:, None]
chernoff = np.max(-np.log(np.sum(fair ** (1 - u) * loaded**u, axis=1)))
print(f"Chernoff information: {chernoff:.3f}")
print(best)

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# Now for the ends of the curve. Suppose that α need not vanish: 5% will do, at every $n$. An error of 5% is not far out
# in the tail, so we can use the CLT. Since $Q(1.64)$ is about 5%, γ need only be about $1.64\,σ_0/\sqrt n$ above $μ_0$.
#
# As $n$ grows, that γ moves down to $μ_0$. So the exponent of β tends to $I_1(μ_0)$, at the end of the rate curve.
# We found that $I_1(γ) = I_0(γ) - γ$, and a rate function is 0 at its own mean. So the exponent is $I_1(μ_0) = I_0(μ_0) - μ_0 = -μ_0$.
#
# This is **Stein's limit**, and the result is known as the Chernoff-Stein lemma. The limit is the same for any fixed α between 0 and 1.

# %% [markdown] slideshow={"slide_type": "slide"}
# Stein's limit is a quantity that you have met before. $μ_0$ is the mean of $\log(f_1/f_0)$ under H0, and changing the
# sign of a log turns its fraction upside down:
#
# $$-μ_0 = \sum_x f_0(x) \log\frac{f_0(x)}{f_1(x)} = D(f_0 \,\|\, f_1).$$
#
# This is lesson 07's **Kullback–Leibler divergence**.
#
# At the other end of the curve, β is held fixed. There the exponent of α is $μ_1 = D(f_1 \,\|\, f_0)$, and the two
# divergences differ.

# %% [markdown] slideshow={"slide_type": "slide"}
# How soon does $-\log(β_n)/n$ get near Stein's limit? We hold α near 5%, and raise $n$.

# %%
for n in 10, 100, 1000, 10_000:
    gamma = dice.h0.mean + stats.norm.isf(0.05) * dice.h0.std / np.sqrt(n)
    stein = dice.errors(gamma, n)
    print(f"n = {n:>6}:  α = {stein.alpha:.2f},  -log(β)/n = {-stein.log_beta / n:.2f}")
print(f"Stein's limit: {-dice.h0.mean:.2f}")

# %% [markdown]
# The limit is over four times the Chernoff information, so letting α stay at 5% makes β vanish much faster.
# But we approach the limit slowly.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 3: Stein's limit from the chances
#
# `f0` and `f1` hold the chance of each face under H0 and H1. None is 0. Return the best error exponent of β
# when α is held fixed.


# %% tags=["exercise"]
def stein_limit(f0: np.ndarray, f1: np.ndarray) -> float:
    return ...


check("stein_limit", stein_limit)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# It is $-μ_0$, and $μ_0$ is the mean of $\log(f_1 / f_0)$ when the faces come from H0.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def stein_limit(f0: np.ndarray, f1: np.ndarray) -> float:
#     return np.sum(f0 * np.log(f0 / f1))
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The same ROC curve, another rate curve
#
# A learnt score is never exactly the log-likelihood ratio $t$. To see what that costs, we replace $t$ by
# $(e^{kt} - 1) / k$. This is a **monotone transformation**: a larger $t$ always gives a larger score, so the six faces
# stay in the same order at every $k$.
#
# As $k$ tends to 0, the new score tends to $t$ itself. At $k = 1$ the new score is the likelihood ratio $f_1/f_0$, less 1.
#
# **Predict.** As $k$ moves, what happens to the ROC curve of one roll? And to the rate curve? Is
# there a $k$ that beats the Chernoff information?

# %% slideshow={"slide_type": "slide"} stops={"k": [-2, 0, 2]}
bent_score_explorer(dice)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - The ROC curve of one roll never moves, and so neither does its AUC. Both depend only on the order of the scores.
# - The rate curve sinks when $k$ moves either way from 0. Nothing rises above the grey curve, which is the rate curve of $t$.
# - At $k = -2$ we need about twice as many rolls, with the very same AUC.
#
# So to choose a classifier whose scores you will average, compare rate curves. Only a nonlinear
# transformation of the scores can change a rate curve. Doubling every score, or adding 5 to it, leaves the curve alone, because doing the same to γ
# gives the same decisions.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 4: the CLT's plan, with no loop
#
# The CLT's plan needs room for γ between $μ_0 + z_0 σ_0 / \sqrt n$ and $μ_1 - z_1 σ_1 / \sqrt n$,
# where $Q(z_0) = α$ and $Q(z_1) = β$.
#
# Solve for $n$, and return the smallest whole $n$ that has room. `means` is
# $(μ_0, μ_1)$, `stds` is $(σ_0, σ_1)$, and both targets are below one half.


# %% tags=["exercise"]
def clt_plan_size(means: tuple, stds: tuple, alpha: float, beta: float) -> int:
    return ...


check("clt_plan_size", clt_plan_size)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Leave γ out, and gather the two terms in $1/\sqrt n$ on one side. `stats.norm.isf` inverts $Q$, and
# `np.ceil` rounds up.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def clt_plan_size(means: tuple, stds: tuple, alpha: float, beta: float) -> int:
#     room = stats.norm.isf(alpha) * stds[0] + stats.norm.isf(beta) * stds[1]
#     return int(np.ceil((room / (means[1] - means[0])) ** 2))
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### One more observation can be worse
#
# It is natural to think that any $n$ above the plan's will do as well. Take scores that are votes, 0
# or 1, each right 70% of the time. We want both errors to be at most 10%, and at each $n$ we try
# every number of votes as the threshold.

# %%
votes = SequenceTest([0] * 7 + [1] * 3, [0] * 3 + [1] * 7)
print("The plan has n =", votes.plan(alpha=0.1, beta=0.1).n)
for n in 8, 9, 10, 11:
    options = [votes.errors(needed / n, n) for needed in range(n + 1)]
    lowest = min(max(option.alpha, option.beta) for option in options)
    print(f"n = {n:>2}: the larger error is at best {lowest:.3f}")

# %% [markdown]
# Nine votes meet the targets, and ten do not: a tie of five against five must go to one side. So if
# you use a different $n$ from the plan's, check its errors with `errors`.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 5: a plan from a table
#
# `alphas` and `betas` are tables of errors. Their rows are $n = 1, 2, \dots$, and each column is one
# γ. Return the smallest $n$ at which some γ meets both targets. There always is one.


# %% tags=["exercise"]
def plan_from_table(alphas: np.ndarray, betas: np.ndarray, alpha: float, beta: float) -> int:
    return ...


check("plan_from_table", plan_from_table)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Combine the two comparisons with `&` before you use `.any(axis=1)`. `np.argmax` finds the first
# `True`.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def plan_from_table(alphas: np.ndarray, betas: np.ndarray, alpha: float, beta: float) -> int:
#     works = ((alphas <= alpha) & (betas <= beta)).any(axis=1)
#     return int(np.argmax(works)) + 1
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - The **rate curve** plots $I_1$ against $I_0$, with one point for each threshold. Its **balanced
#   rate** $I^*$ is the largest error exponent that the total error can have.
# - Training raises the exponents, until the gain levels off. Estimates from training images hide that levelling off.
# - $n \ge \log(1 / \text{target}) / I^*$ is enough, and `plan` finds the smallest $n$. The CLT can ask
#   for far too few observations.
# - A weaker classifier with more observations can be the better buy.
# - All of this is for independent draws from our sample of scores. For new images, a plan is a plug-in
#   estimate, and not yet a promise.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. A classifier has a balanced rate of 0.5. About how many observations bring both errors to
#    $10^{-9}$?
# 2. You multiply every score by 10, so that $μ_1 - μ_0$ is ten times as large. What happens to the
#    plan?
# 3. A colleague plans the test on the scores of the training images. Which way will the plan be wrong?
# 4. The seeds agree closely on the balanced rate. Is the rate on new images then known precisely?
# 5. No H0 score in your sample is as high as any H1 score. What will `plan` answer for errors of $10^{-30}$?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. $\log(10^9) / 0.5 \approx 41.4$, so 42 are enough. The exact plan usually asks for somewhat fewer.
# 2. The same $n$, and ten times the γ. Every decision is as it was.
# 3. It will tend to ask for too few images. The longer the network was trained, the larger that shortfall tends to be.
# 4. No. The networks share one test set, so their agreement does not show how much another test set would differ.
# 5. $n = 1$, with errors of 0, under the heading "Not a safe plan". The data have run out: some
#    thousands of scores cannot show that a single observation is so reliable.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - The paper, section 4. Compare the bottom panel of its Fig. 3 with our rate curves.
# - Cover and Thomas (2006), *Elements of Information Theory*, chapter 11. It proves that no test beats
#   Chernoff information or Stein's limit.
#
# The [bibliography](../docs/bibliography.md) has the full entries.

# %% [markdown]
# ## Next
#
# We have planned for one error in a million, on the strength of about a thousand held-out zeros.
# [Lesson 12](12_when_to_distrust.ipynb) asks when such a plan fails, and what we can guarantee.
