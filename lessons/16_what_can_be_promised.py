# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   short_name: Guarantees
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 16 · What can be promised?
#
# A plan chooses $n$ and γ to meet a target error. Its errors are exact for the sample of scores that
# we hold, but a customer cares about the scores to come. This lesson builds a promise about those new
# scores, whatever the shape of their distribution.
#
# **You will learn to**
#
# - state the condition under which errors vanish exponentially, and say why no sample can show it;
# - clip scores, and bound the errors of their mean with the *worst-case distribution* in a confidence band;
# - make a guaranteed plan, and say what it costs and what it still assumes.
#
# **You need** lessons [03](03_confidence_intervals.ipynb), [09](09_large_deviations.ipynb),
# [10](10_error_explorer.ipynb) and [12](12_when_to_distrust.ipynb). **Time:** 60 minutes, and
# 15 more for "Going further". New terms are in the [glossary](../docs/glossary.md).
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from scipy import fft, stats
from scipy.stats.distributions import rv_frozen
from statsmodels.stats.proportion import proportion_confint

from helpers import SequenceTest, load_mnist, train_d3f, vote_bound
from helpers.exercises import check
from helpers.explorers.guarantees import twin_explorer
from helpers.plots import use_style
from helpers.plots.style import AMBER, GREEN, GREY, H0_COLOUR, INK, PURPLE

use_style()
rng = np.random.default_rng(0)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## One outlier
#
# We simulate a sensor, so that we know its true distribution, the *population*. Under H0 its scores
# are Gaussian, with mean −1 and standard deviation 1. But once in 10,000 readings it glitches, and
# the score is an outlier of 100. H1's scores are the mirror image, around +1 with glitches at −100.


# %% deck="skip"
class Population:
    def __init__(self, ordinary: rv_frozen, glitch_chance: float = 0.0) -> None:
        self.ordinary, self.glitch_chance = ordinary, glitch_chance

    def draw(self, size: int | tuple) -> np.ndarray:  # new H0 scores
        scores = self.ordinary.rvs(size, random_state=rng)
        return np.where(rng.random(size) < self.glitch_chance, 100.0, scores)

    def above(self, x: np.ndarray) -> np.ndarray:  # the true chance that an H0 score is above x
        return (1 - self.glitch_chance) * self.ordinary.sf(x) + self.glitch_chance * (x < 100)


# %% [markdown] slideshow={"slide_type": "slide"}
# An engineer, who knows nothing of the glitch, collects $m = 2000$ held-out scores of each class and
# plans for errors of one in a million. The plan's errors are **plug-in estimates**: they are computed
# as if this test set were the whole population.

# %% deck="output"
sensor = Population(stats.norm(loc=-1), glitch_chance=1e-4)
m, target = 2000, 1e-6
scores0, scores1 = sensor.draw(m), -sensor.draw(m)
test = SequenceTest(scores0, scores1)
plug_in = test.plan(alpha=target, beta=target)
print(f"H0: {test.h0}\nH1: {test.h1}\n{plug_in}")

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# Like most test sets of this size, ours holds no glitch. Now we try the plan on new H0 scores.

# %% deck="output"
sequences = sensor.draw((100_000, plug_in.n))
alarms = sequences.mean(axis=1) >= plug_in.gamma
glitched = sequences.max(axis=1) == 100
print(f"{alarms.sum()} false alarms in {len(alarms):,} sequences: α is about {alarms.mean():.0e}")
print(f"{np.sum(alarms & glitched)} of them hold a glitch")

# %% [markdown]
# The error is over a thousand times the target. The test set was held out, independent and from the
# right population, so the fault lies with the scores that it happened not to contain. One score of
# 100 outweighs a few dozen scores near −1, so a single glitch is enough to cause a false alarm.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The condition in Cramér's theorem
#
# Lesson 09 found the error exponent $I$ from the log moment generating function of a score $t$,
# $φ(s) = \log \mathrm{E}[e^{st}]$. That result has a condition, which we now state in full.
#
# **Cramér's theorem.** Let the scores be i.i.d. (independent draws from one distribution), with mean
# $μ_0 < γ$, and with some chance of exceeding γ. **If $φ(s)$ is finite for some $s > 0$**, then
#
# $$α_n = e^{-nI + o(n)}, \qquad I = \max_{s \ge 0}\, [sγ - φ(s)] > 0 .$$
#
# The term $o(n)$, read "little o of $n$", stands for any quantity that goes to 0 when divided by $n$.
# Here it includes the log of lesson 09's prefactor. So the theorem gives the slope of $\log α_n$ for
# large $n$, and not the error at any one $n$. For $β_n$, H1's φ must be finite for some $s < 0$.

# %% [markdown] slideshow={"slide_type": "slide"}
# What does the condition ask? The mean of $e^{st}$ is finite only if high scores become rare quickly
# enough to make up for the growth of $e^{st}$. So the chance of a score above $x$ must fall at least
# exponentially with $x$.
#
# A tail that falls more slowly makes φ infinite at every $s > 0$, and is called a **heavy tail**.
# Its error exponent is 0: the error still shrinks as $n$ grows, but more slowly than any exponential.
# An example is the bell-shaped distribution called "Student's t with 4 degrees of freedom", whose
# tail falls only as $1/x^4$.

# %% [markdown] slideshow={"slide_type": "slide"}
# To see the difference we need true errors that are too small to count, so we compute them as in
# lesson 10. We round the score to 4,001 values, like the faces of a die, and find the distribution of
# the sum of $n$ rolls by convolution.<!-- deck: skip --> The fast Fourier transform (`fft`) does that in one step. A score
# beyond the `ends` of the die is moved to the nearer end. By default the ends are too far out to matter.<!-- deck: end --><!-- deck only:  First we try this on the engineer's plan: -->


# %% deck="output"
def alpha_of(above: Callable, gamma: float, n: int, ends: tuple | None = None) -> float:
    low, high = ends or (-100 - 2 * n, 100 + 2 * n)
    faces, step = np.linspace(low, high, 4001, retstep=True)
    die = -np.diff(above(faces[:-1] + step / 2), prepend=1, append=0)
    size = fft.next_fast_len(4000 * n + 1, real=True)
    chances = fft.irfft(fft.rfft(die, size) ** n, size)
    return chances[n * low + step * np.arange(size) >= n * gamma].sum()


print(f"the plan's true α is {alpha_of(sensor.above, plug_in.gamma, plug_in.n):.1e}")

# %% [markdown] slideshow={"slide_type": "slide"}
# That agrees with our count. <!-- deck: new slide -->Now we compare three populations, each with $μ_0$ near −1, at γ = 0.<!-- deck only:  The Gaussian's error falls exponentially, the heavy tail's falls ever more slowly, and the sensor's soon rises. -->

# %% alt="On a log scale the Gaussian's error falls along a straight line. The heavy tail's error bends and flattens. The sensor's follows the Gaussian at first, and then rises slowly."
populations = {
    "Gaussian": Population(stats.norm(-1)),
    "heavy": Population(stats.t(4, -1)),
    "sensor": sensor,
}
ns = np.array([1, 5, 10, 15, 20, 30, 42, 60, 80])
curves = {
    name: [alpha_of(population.above, 0, n) for n in ns] for name, population in populations.items()
}
ax = sns.lineplot(pd.DataFrame(curves, index=ns), palette=[INK, PURPLE, AMBER])
ax.set(yscale="log", ylim=(1e-10, 1), xlabel="n", ylabel="true α")
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# <!-- deck only: Why do the three populations' errors differ so much? -->
#
# - With Gaussian scores, a false alarm typically comes from all $n$ scores being a little high. The
#   chance of that falls exponentially with $n$.
# - With a heavy tail, a false alarm is more likely to come from one outlier. The other scores add up
#   to about $nμ_0$, and the sum must reach $nγ$, so the outlier must be about $n(γ - μ_0)$. Any of the
#   $n$ scores can be the outlier, so for large $n$, $α_n \approx n\, P[t > n(γ - μ_0)]$. Our tail
#   makes that chance $P$ fall as $1/n^4$, so $α_n$ falls only as $1/n^3$.
# - The sensor meets the condition, so its error does vanish exponentially in the end. But one glitch
#   of 100 outweighs nearly 100 scores of −1. So until $n$ nears 100, a longer sequence only offers
#   more chances of a glitch.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### No sample can show that the condition holds
#
# The φ of a sample is the log of a mean of $m$ finite numbers, so it is always finite, even if the φ
# of the population is not. A sample can hint at a heavy tail, but it cannot rule one out.
#
# To see why, take any population. Make a second one from it, in which each score is replaced by an
# outlier with a small chance ε. A test set of $m$ scores from the second population contains no
# outlier with chance $(1 - ε)^m$. Such a test set looks exactly like one from the first population,
# so nothing that we compute from it can tell the two apart.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 1: what may be hiding?
#
# A test set of `m` scores contains no outlier. Find the ε at which just 5% of test sets would contain
# none. That ε is a 95% upper confidence limit: the test set rules out larger values, but not smaller
# ones. At that ε, return the chance that a new sequence of `n` scores holds at least one outlier.


# %% tags=["exercise"]
def unseen_risk(m: int, n: int) -> float:
    return ...


check("unseen_risk", unseen_risk)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Solve $(1 - ε)^m = 0.05$. A sequence has no outlier with chance $(1 - ε)^n$.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def unseen_risk(m: int, n: int) -> float:
#     epsilon = 1 - 0.05 ** (1 / m)
#     return 1 - (1 - epsilon) ** n
# ```
#
# For $m = 2000$ and $n = 23$ the chance is about 3%. If one outlier can decide a sequence, these
# data cannot promise a smaller error than that.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Clipping
#
# We cannot check the condition, but we can make it true. To **clip** (or *winsorise*) a score to
# $[a, b]$ is to raise it to $a$ if it is lower, and to lower it to $b$ if it is higher. We clip each
# score, and then take the mean. A clipped score is bounded, so its φ is finite at every $s$, whatever
# the population.<!-- deck only:  Here we clip to $[-2, 2]$. -->

# %% deck="output"
clip, n = (-2, 2), 35
alarms_left = np.sum(np.clip(sequences, *clip).mean(axis=1) >= plug_in.gamma)
print(f"False alarms in the same {len(sequences):,} sequences, clipped: {alarms_left}")
for name, population in populations.items():
    plain, clipped = alpha_of(population.above, 0, n), alpha_of(population.above, 0, n, clip)
    print(f"{name:8}   true α at n = {n}: plain mean {plain:.0e}, clipped mean {clipped:.0e}")

# %% [markdown]
# Clipping costs the Gaussian little, and rescues the other two. But we computed these errors from the
# true distributions. The engineer has only a test set, which may by chance hold too few high scores.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The worst-case distribution
#
# In four steps, we will build a distribution from the test set that, with 95% confidence, raises at
# least as many false alarms as the population does. Its α is then an upper bound on the true α.
#
# ### Step 1: a confidence limit at one score
#
# Sort the $m$ scores of H0 from highest to lowest. A score picked by its place in this order is called
# an **order statistic**, and its place is its **rank**: the score of rank $r$ is the $r$-th highest.
#
# What fraction of the *population* lies above the score of rank $r$? In the test set, $r - 1$ of the
# $m$ scores do, so the fraction is probably near $r/m$. But the true fraction may be larger, and we
# want an upper confidence limit for it.

# %% [markdown] slideshow={"slide_type": "slide"}
# Try a limit $u$, such as 1%, and put a mark at the value that has exactly the fraction $u$ of the
# population above it. Then reason as follows.
#
# 1. The limit fails if more than $u$ of the population lies above our score of rank $r$. That is
#    the same as saying that our score lies below the mark.
# 2. The $r$-th highest score lies below the mark only if at most $r - 1$ scores lie above the mark.
# 3. Each of the $m$ scores lies above the mark with chance $u$, independently. So the number that do
#    is binomial, whatever the shape of the population:
#
# $$P[\text{the limit fails}] \le P[\text{Binomial}(m, u) \le r - 1] .$$

# %% [markdown] slideshow={"slide_type": "slide"}
# We choose $u$ to make <!-- deck: skip -->this binomial chance<!-- deck: end --><!-- deck only: $P[\text{Binomial}(m, u) \le r - 1]$ --> equal to a small `risk`, and call the result $u_r$.
# Lesson 03 made the same choice: $u_r$ is the upper **Clopper-Pearson limit** for $r - 1$ errors in
# $m$ cases. `proportion_confint` splits its risk between two ends, so we pass it twice our risk.

# %%
r, risk = 10, 0.025
_, u = proportion_confint(r - 1, m, 2 * risk, method="beta")  # its name for Clopper-Pearson
print(f"r/m = {r / m}, limit u = {u:.4f}, P[at most r − 1] = {stats.binom.cdf(r - 1, m, u):.3f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Step 2: limits at many ranks
#
# We want 95% confidence for both classes together, so each class may risk 2.5%. We take $K$ ranks, and
# give each a risk of $0.025/K$ (Bonferroni's correction). The chance that *any* limit fails is at most
# the sum of the $K$ risks, which is 0.025. Together the limits form a **confidence band**, and we say
# that the band *holds* if none of them fails. Any ranks will do, if they are chosen without seeing the
# scores. We take more of them near the highest and lowest scores, where moving by a single rank makes
# the most difference.<!-- deck only:  The table shows the first three. -->

# %% deck="output"
spread_out = m * np.sin(np.linspace(0, np.pi / 2, 200)) ** 2
ranks = np.unique(np.rint(spread_out).clip(1, m)).astype(int)
_, limits = proportion_confint(ranks - 1, m, 2 * 0.025 / len(ranks), method="beta")
ranked = np.sort(scores0)[::-1][ranks - 1]
pd.DataFrame({"rank": ranks, "score": ranked.round(2), "limit": limits.round(4)}).head(3)

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Step 3: put the probability as high as the band allows
#
# High scores cause false alarms. So of all the distributions that respect the limits, the worst is the
# one whose scores are highest. We build it from the top down.
#
# 1. A fraction $u_1$ of the population may lie above our highest score, and we have no idea how far
#    above. So we put probability $u_1$ at $+∞$.
# 2. A fraction $u_2$ may lie above our second score. We have placed $u_1$ already, which leaves
#    $u_2 - u_1$. The first limit allows nothing more *above* the highest score, so we put $u_2 - u_1$
#    exactly *on* the highest score.
# 3. In the same way, $u_3 - u_2$ goes on the second score. We go on down our $K$ chosen ranks, and
#    each score gets the limit at the next rank, minus the limit at its own rank.
# 4. The score of the last rank takes the probability that is left, so that the total is 1.

# %% [markdown] slideshow={"slide_type": "slide"}
# The result is the **worst-case distribution** in the band. We will draw its **survival function**,
# which is the chance of a score above $x$, as a function of $x$.<!-- deck only:  The code builds it from the `ranked` scores and their `limits`, and prints its highest values, with their chances. -->

# %%
values = np.append(np.inf, ranked)
chances = np.diff(limits, prepend=0, append=1)


def worst_above(x: np.ndarray) -> np.ndarray:
    return (values > x[:, None]) @ chances


print(f"values  {values[:4].round(2)}\nchances {chances[:4].round(4)}")

# %% alt="Three falling curves on a log scale. The test set's ends at its highest score, and the population's levels off at one in ten thousand. The worst case's staircase lies above both, and levels off higher." slideshow={"slide_type": "slide"}
x = np.linspace(-3, 5, 1000)
plt.semilogy(x, worst_above(x), color=GREEN, label="worst case")
plt.semilogy(x, sensor.above(x), color=INK, label="population")
plt.semilogy(x, (scores0 > x[:, None]).mean(axis=1), "--", color=H0_COLOUR, label="test set")
plt.gca().set(xlabel="x", ylabel="P[score > x]", ylim=(3e-5, 1.5))
plt.legend()
plt.show()

# %% [markdown]
# The population's flat stretch on the right is its glitches. The test set shows none, but the worst
# case allows for them. If the band holds, the worst case's curve is **nowhere below** the population's.

# %% [markdown] slideshow={"slide_type": "slide"}
# Why <!-- deck: skip -->is that true<!-- deck: end --><!-- deck only: does the worst case's curve stay on or above the population's --> between the ranked scores, where we set no limit? Take an $x$ between two
# neighbouring ranked scores. The population's curve never rises, so at $x$ it is no higher than at the
# lower of the two scores. At that lower score, the curve is at most the score's limit, because the
# band holds. And that limit is exactly the height of the worst case's staircase at $x$.
#
# One survival function that is nowhere below another shows **stochastic dominance**: the first
# distribution *dominates* the second. For every $x$, the first is at least as likely to give a
# score above $x$. That is a statement about one score, and we need one about the mean of $n$ scores.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Step 4: the worst case raises at least as many false alarms
#
# Here is one way to draw a score from any distribution. Pick a height between 0 and 1, uniformly, and
# read off the $x$ at which the survival function falls to that height. That $x$ is your score. It
# exceeds a given value exactly when your height is below the curve at that value. If the curve
# there is at $p$, this has chance $p$. So your scores have the survival function that you started
# from.
#
# Now use the *same* height to draw one score from the population and one from the worst case. Drawing
# two variables from the same random number is called a **coupling**. The worst case's curve is never
# lower, so it falls to that height at the same $x$ or further to the right. So its score is never the
# lower of the pair.

# %% [markdown] slideshow={"slide_type": "slide"}
# Draw $n$ such pairs, independently. In each pair the worst case's score is at least the population's.
# That stays true after clipping, so it is true of the two means as well. Whenever the population's
# mean reaches γ and raises a false alarm, the worst case's mean does too. So
#
# $$α_n \text{ of the population} \;\le\; α_n \text{ of the worst case}.$$
#
# We built the worst-case distribution ourselves, so we can compute the right-hand side.

# %% deck="output"
bound = alpha_of(worst_above, 0, n, clip)
true_alpha = alpha_of(sensor.above, 0, n, clip)
print(f"α at n = {n}, clipped: worst case {bound:.1e}, population {true_alpha:.1e}")

# %% [markdown] slideshow={"slide_type": "slide"}
# `test.guarantee(clip)` builds this worst-case distribution for H0. For H1, where low scores cause the
# errors, it builds the mirror image, with the unseen scores at $-∞$. It also allows for rounding in
# its own arithmetic, so that its results are still upper bounds.

# %%
sure = test.guarantee(clip)
by_hand = np.clip(values, *clip) @ chances
print(f"The worst case's clipped mean: {by_hand:.4f} by hand, {sure.h0.mean:.4f} by guarantee")
sure.errors(0.0, [10, 20, n, 50])

# %% [markdown]
# The bound on α at $n = 35$ matches <!-- deck: skip -->ours<!-- deck: end --><!-- deck only: the one that we computed by hand --> to a few per cent. Read it as you would a confidence interval:
# **for at least 95% of test sets, all such bounds are true**. The 5% is the risk that our one test set
# was unlucky. The bound itself limits a different chance, that of an error in each later sequence.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2: the mean of the worst case
#
# The bound on $α_n$ vanishes as $n$ grows only if γ is above the clipped mean of the worst-case
# distribution. Our code calls that distribution the population's "twin". Write `twin_mean` to return
# its clipped mean, given the `ranked` scores (highest first), their `limits`, and the clip from `low`
# to `high`. Before you code, work out a small case by hand: the scores 1 and −1, with limits 0.2 and
# 0.7, clipped to $[-2, 2]$.


# %% tags=["exercise"]
def twin_mean(ranked: np.ndarray, limits: np.ndarray, low: float, high: float) -> float:
    return ...


check("twin_mean", twin_mean)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# The worst-case distribution has one value more than there are ranks. Where does the clip move that value?
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def twin_mean(ranked: np.ndarray, limits: np.ndarray, low: float, high: float) -> float:
#     values = np.clip(np.append(np.inf, ranked), low, high)
#     return values @ np.diff(limits, prepend=0, append=1)
# ```
#
# In the small case, the distribution has chances 0.2, 0.5 and 0.3 at 2, 1 and −1, so its mean is 0.6.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Choosing after seeing the scores
#
# **Predict.** The explorer draws new test sets from the sensor. A wider clip throws away less of
# each score. Will it give a better bound? Can more held-out scores make up for a poor clip?

# %% states=[{"clip": 10}, {"clip": 0.5}, {"clip": 2}, {"clip": 2, "m": 30}, {"clip": 2, "m": 30000}, {"clip": 2}, {"clip": 2, "test_set": 6}]
twin_explorer()

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - Widen the clip to ±10, and the bound gets far worse. The worst case puts its unseen scores at the top
#   of the clip, where a few of them cause a false alarm. With no clip, one would be enough.
# - Narrow it to ±0.5, and nearly every score is at one end or the other, as in lesson 12's vote. The
#   true α gets worse too. At $m = 2000$ the best bound is in between, near ±2.
# - More scores bring the worst case closer to the population, at any clip. With $m = 30$, the two are
#   far apart.
# - We picked test set 6 for its bad luck: at $m = 2000$ its band just fails, at the place that is
#   circled. The engineer, who cannot see the black curve, would not know. The bound happens to stay
#   above the true α even so.
# - Moving the clip **never changes whether the band holds**.

# %% [markdown] slideshow={"slide_type": "slide"}
# The band does not depend on the clip, and that matters. Lesson 12 made us fix γ before seeing the scores,
# since each γ had its own interval, and the best of many intervals is likely to be a lucky one.
#
# Here only one event is left to chance: that the bands of both classes hold. We built the bands without
# using $n$, γ or the clip, and step 4 works for any choice of those three. So if the bands hold, **all
# the bounds are true at once**, including the one that we like best.
#
# Step 4 does need the rule to be **monotone**: raising a score must never change a decision for H1 into
# one for H0. Comparing a clipped mean with γ is monotone. A rule such as "discard any score above 3" is
# not, and the band promises nothing about that rule.

# %% [markdown] slideshow={"slide_type": "slide"}
# So we may search among $n$, γ and the clip as much as we please. `plan(method="guaranteed")` tries many
# clips, takes a good one, and finds the smallest $n$ for that clip.

# %% deck="output"
plan = test.plan(alpha=target, beta=target, method="guaranteed")
print(f"{plan}\nThe true α is {alpha_of(sensor.above, plan.gamma, plan.n, plan.clip):.1e}")

# %% [markdown]
# The same test set that gave a false promise has now given a true one. The price is a sequence about
# half as long again.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# Scores are clipped to $[-b, b]$, γ = 0, and the worst-case distribution has chance $u_1$ at $+∞$.
# Show that its $α_n$ is at least $u_1^{n/2}$ for even $n$.
# With $u_1 = 0.01$, can this rule guarantee $10^{-6}$ at $n = 4$,
# if the classifier is good enough?

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# The clip moves $+∞$ to $b$. So with chance at least $u_1^{n/2}$, the first half of the scores are
# all $b$. The others are at least $-b$, so the mean is at least 0, which is a false alarm.
#
# At $n = 4$ the bound is therefore at least $0.01^2 = 10^{-4}$. We used nothing about the
# classifier, so the answer is no, however good it is. This rule needs a longer sequence, or more
# held-out scores, which make $u_1$ smaller.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What the guarantee still assumes
#
# Step 1 needed the held-out scores to be **independent** draws from the **same population** as the new
# ones. Step 4 needed the new scores to be independent too. We break each assumption in turn, on new H0
# scores with no glitches. To make the scores dependent, we give each sequence a random offset of its
# own, which makes up 30% of a score's variance. To change the population, we shift every score up by 0.5.

# %% deck="output"
draws = np.random.default_rng(1)
noise = draws.normal(size=(50_000, plan.n))
shared = np.sqrt(0.3) * draws.normal(size=(50_000, 1)) + np.sqrt(0.7) * noise
broken = {"dependent": -1 + shared, "shifted": -0.5 + noise}
for name, new in broken.items():
    counted = np.mean(np.clip(new, *plan.clip).mean(axis=1) >= plan.gamma)
    print(f"{name:9}   promised α ≤ {target:.0e}, counted {counted:.0e}")

# %% [markdown]
# The guarantee protects against an unlucky sample and an unseen tail, and against nothing else. If
# scores come in groups, as in [lesson 15](15_one_speaker.ipynb), treat each group as one observation.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Choosing a network
#
# A customer's envelopes hold 12 images, and both errors must be at most one in a million. We have two
# networks, and would rather ship the cheaper. By the plug-in estimates, either will do.

# %% deck="output" tags=["approximate"]
mnist, networks = load_mnist(), []
clips = [(-1, 1), (-2, 2), (-4, 4)]
for epochs in (1, 4):
    d3f = train_d3f(mnist, epochs=epochs, rng=0, progress=False)
    networks.append(d3f.split_scores(mnist.test_images, mnist.test_labels))
    length = SequenceTest(*networks[-1]).plan(target, target).n
    print(f"epochs: {epochs}   n of the plug-in plan: {length}")

# %% [markdown]
# Each network has its own scores, and so its own bands, which can fail separately. Choosing a network is
# therefore *not* free, as choosing a clip was. To keep 95% confidence, the networks must share the 5% risk.<!-- deck only:  Exercise 3 in the notebook makes the choice. -->

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 3 (real work): which network would you sign for?
#
# `networks` lists pairs `(scores0, scores1)`, cheapest first. Share the 5% risk equally among them.
# For each network and each of the `clips`, take the larger of the guaranteed α and β, for `n` images
# and γ = 0. A network's bound is the lowest of those.
#
# Return the list of the networks' bounds, and the index of the first that is at most `target`, or
# `None` if none is. Then try `networks` and `clips`, for this customer. What must the contract say?


# %% tags=["exercise"]
def network_to_ship(networks: list, clips: list, n: int, target: float) -> tuple[list, int | None]:
    return ..., ...


check("network_to_ship", network_to_ship)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `test.guarantee(clip, confidence_level=...).errors(0.0, n)` has an `alpha` and a `beta`. With two
# networks each may risk 2.5%, which is a confidence level of 0.975. Must the clips share the risk
# too?
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def network_to_ship(networks: list, clips: list, n: int, target: float) -> tuple[list, int | None]:
#     confidence, bounds = 1 - 0.05 / len(networks), []
#     for scores0, scores1 in networks:
#         test = SequenceTest(scores0, scores1)
#         found = [test.guarantee(clip, confidence_level=confidence).errors(0.0, n) for clip in clips]
#         bounds.append(min(max(one.alpha, one.beta) for one in found))
#     safe = [index for index, bound in enumerate(bounds) if bound <= target]
#     return bounds, safe[0] if safe else None
# ```
#
# Ship the second network. The cheap one may be good enough, but these scores cannot show that. The
# contract gives the best clip, $n$, γ and the 95%. It also says that the images must be independent,
# and from the test set's population. Twelve digits by one writer are not independent. MNIST's test
# images share writers too, so the 95% is only approximate here. For a real contract,
# test on one image from each writer.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# ### Does it hold for 95% of test sets?
#
# One success does not test a claim of 95%. Every bound follows from the event that both bands hold, so
# we draw many test sets, and count how often that event happens. (H1 is H0's mirror image, so its band
# is checked just as a second H0 band would be.)

# %% deck="output"
held = {}
for name, population in populations.items():
    drawn = np.sort(population.draw((400, 2, m)))[:, :, m - ranks]  # test set, class, rank
    held[name] = np.all(population.above(drawn) <= limits, axis=(1, 2))
    print(f"{name:8}   both bands hold for {held[name].sum()} of {len(drawn)} test sets")

# %% [markdown]
# The fraction is above 95%, and about the same for every population. It exceeds 95% because
# neighbouring limits tend to fail together, so adding up their risks overstates the chance that any
# of them fails.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### What does the guarantee cost?
#
# We take the Gaussian population, for which the plug-in estimate is about right, and plan from more and
# more held-out scores. We compare three plans: the plug-in plan, the guaranteed plan for the clipped
# mean, and lesson 12's guaranteed vote, with γ = 0 fixed beforehand.

# %% deck="skip"
pool0, pool1 = populations["Gaussian"].draw(20_000), -populations["Gaussian"].draw(20_000)
costs = pd.DataFrame(columns=["plug-in", "guaranteed mean", "guaranteed vote"], dtype=int)
for size in (300, 1000, 4000, 20_000):
    some = SequenceTest(pool0[:size], pool1[:size])
    means = [some.plan(target, target, method=method).n for method in ("exact", "guaranteed")]
    votes = vote_bound(some, 0.0, np.arange(1, 300))
    costs.loc[size] = [*means, votes.n[np.maximum(votes.alpha, votes.beta) <= target].min()]

# %% alt="The planned n against the number of held-out scores. The plug-in plan stays near 23. The guaranteed mean falls towards it, and the guaranteed vote levels off higher." slideshow={"slide_type": "slide"}
ax = sns.lineplot(costs, markers=True, palette=[GREY, GREEN, PURPLE])
ax.set(xscale="log", ylim=(0, None), xlabel="held-out scores of each class, m", ylabel="planned n")
plt.show()

# %% [markdown]
# Someone who knew this population would need $n = 23$. With 300 scores the guarantee needs at least twice
# that, and with 20,000 only a few more than 23. So a large test set, collected once, shortens every later test.

# %% [markdown] slideshow={"slide_type": "slide"}
# The vote stays above 35<!-- deck only:  observations --> however many scores we have, because it uses only the side of γ on which each
# score falls. With few scores it can rival the mean, since the vote needs one confidence limit for each
# class, while the mean must divide its risk over a whole band.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The whole procedure, on new test sets
#
# So far we have counted only how often the bands hold. Here we test the whole procedure, search
# included, on the two difficult populations. Planning is slow, so we draw just two test sets from each.
# H1 is H0's mirror image, so β is the α of the mirrored rule.

# %% deck="skip"
rows = []
for name in ["heavy", "sensor"] * 2:
    population = populations[name]
    again = SequenceTest(population.draw(m), -population.draw(m))
    for label, method in ("plug-in", "exact"), ("guaranteed", "guaranteed"):
        rule = again.plan(target, target, method=method)
        mirrored = rule.clip and (-rule.clip[1], -rule.clip[0])  # None if there is no clip
        alpha = alpha_of(population.above, rule.gamma, rule.n, rule.clip)
        beta = alpha_of(population.above, -rule.gamma, rule.n, mirrored)
        rows.append({"population": name, "plan": label, "n": rule.n, "error": max(alpha, beta)})

# %% deck="output" slideshow={"slide_type": "slide"}
plans = pd.DataFrame(rows)
for (name, label), some in plans.groupby(["population", "plan"]):
    errors = "  ".join(f"{error:.0e}" for error in some.error)
    print(f"{name:6}  {label:10}   larger true error: {errors}   n: {some.n.tolist()}")

# %% [markdown]
# Here every plug-in plan misses the target, and every guaranteed plan meets it with room to
# spare. Four test sets cannot confirm 95%<!-- deck: skip -->, so draw more (raise the 2 in the loop) if you have a few minutes<!-- deck: end -->.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - For i.i.d. scores and $γ > μ_0$, $α_n = e^{-nI + o(n)}$ with $I > 0$ **if φ is finite for some
#   $s > 0$**. No sample can show that this condition holds, but clipping makes it hold.
# - Clopper-Pearson limits at many order statistics form a confidence band. The worst-case distribution
#   puts its probability as far towards the other class as the band allows.
# - If both bands hold, the errors of the worst cases bound the true errors at every $n$, γ and clip at
#   once. The argument covers monotone rules only.
# - `plan(method="guaranteed")` searches among those bounds. More held-out scores tend to shorten the plan.

# %% [markdown] slideshow={"slide_type": "slide"}
# The promise holds for at least 95% of test sets, whatever the distribution, provided that:
#
# 1. the scores are held out: they played no part in training the classifier, or in choosing it
#    (unless the risk was shared among the candidates), and $m$ did not depend on them;
# 2. the held-out scores are independent of each other, and so are the observations in a sequence;
# 3. new data come from the same population as the test set;
# 4. the rule in use is the one that was planned: clip each score, average $n$ of them, and compare with γ.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. A million held-out scores look perfectly Gaussian. Does Cramér's condition hold?
# 2. Two errors are $e^{-n/2}$ and $n^3 e^{-n/2}$. Do they have the same error exponent?
# 3. You try 50 clips on the same scores, and keep the best bound. What is your confidence?
# 4. You add held-out scores one at a time, and stop once the guaranteed $n$ is 30. Is that covered?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. We cannot tell. A heavy tail with a chance of one in a billion would almost surely not show.
# 2. Yes. The factor $n^3$ is $e^{3 \log n}$, and $3 \log n$ is $o(n)$. Yet at $n = 100$ one error is a
#    million times the other.
# 3. Still 95%. All 50 bounds follow from the same event.
# 4. No. Each $m$ has its own bands, and you would tend to stop at a lucky one.
#    Fix $m$ first, or share the risk.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Nair, Wierman and Zwart (2022), *The Fundamentals of Heavy Tails*, on sums that one large term dominates.
# - Bahadur and Savage (1956), "The nonexistence of certain statistical procedures in nonparametric
#   problems", on why nothing useful can be promised about a mean without some limit on the tails.
# - Phan, Thomas and Learned-Miller (2021), "Towards practical mean bounds for small samples", on
#   guaranteed bounds for the mean of bounded scores.
#
# The [bibliography](../docs/bibliography.md) has the full references.

# %% [markdown]
# ## Next
#
# Our plans take all $n$ observations, even when the first few settle the question.
# [Lesson 17](17_stop_when_you_know.ipynb) stops as soon as the evidence is enough.
