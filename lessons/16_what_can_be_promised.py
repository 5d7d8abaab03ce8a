# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   short_name: What can be promised?
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 16 · What can be promised?
#
# A plan is exact for the scores at hand, but a customer cares about the scores to come. This lesson
# builds a promise about those, which holds whatever the shape of their distribution.
#
# **You will learn to**
#
# - state the condition under which errors vanish exponentially, and say why no sample can show it;
# - clip scores, and bound the errors of their mean with a *pessimistic twin*;
# - make a guaranteed plan, and say what it costs and what it still assumes.
#
# **You need** lessons [03](03_confidence_intervals.ipynb), [09](09_large_deviations.ipynb),
# [10](10_error_explorer.ipynb) and [12](12_when_to_distrust.ipynb). **Time:** 60 minutes, and
# 5 more for "Going further".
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

from helpers import SequenceTest, load_mnist, train_d3f, vote_bound
from helpers.exercises import check
from helpers.explorers.guarantees import twin_explorer
from helpers.plots import use_style
from helpers.plots.style import AMBER, GREEN, GREY, H0_COLOUR, INK, PURPLE

use_style()
rng = np.random.default_rng(0)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## One wild score
#
# We invent a sensor, so that we know the truth about it. Under H0 its scores are Gaussian, with
# mean −1 and standard deviation 1. But once in 10,000 readings it glitches, and the score is 100.
# H1's scores are the mirror image, around +1 with glitches at −100.


# %%
class World:
    def __init__(self, ordinary: rv_frozen, glitch_chance: float = 0.0) -> None:
        self.ordinary, self.glitch_chance = ordinary, glitch_chance

    def draw(self, size: int | tuple) -> np.ndarray:  # new H0 scores
        scores = self.ordinary.rvs(size, random_state=rng)
        return np.where(rng.random(size) < self.glitch_chance, 100.0, scores)

    def above(self, x: np.ndarray) -> np.ndarray:  # the true chance that an H0 score is above x
        return (1 - self.glitch_chance) * self.ordinary.sf(x) + self.glitch_chance * (x < 100)


# %% [markdown] slideshow={"slide_type": "slide"}
# An engineer, who knows nothing of the glitch, collects $m = 2000$ held-out scores of each class and
# plans for errors of one in a million. This plan takes the scores **at face value**: it treats
# them as if they were the whole distribution.

# %%
sensor = World(stats.norm(loc=-1), glitch_chance=1e-4)
m, target = 2000, 1e-6
scores0, scores1 = sensor.draw(m), -sensor.draw(m)
test = SequenceTest(scores0, scores1)
hopeful = test.plan(alpha=target, beta=target)
print(f"H0: {test.h0}\nH1: {test.h1}\n{hopeful}")

# %% [markdown] slideshow={"slide_type": "slide"}
# Like most test sets of this size, ours holds no glitch. Now we put the plan to work.

# %%
sequences = sensor.draw((100_000, hopeful.n))
alarms = sequences.mean(axis=1) >= hopeful.gamma
glitched = sequences.max(axis=1) == 100
print(f"{alarms.sum()} false alarms in {len(alarms):,} sequences: α is about {alarms.mean():.0e}")
print(f"{np.sum(alarms & glitched)} of them hold a glitch")

# %% [markdown]
# The error is over a thousand times the target. The scores were held out, independent and from the
# right source, so the fault lies with the scores that we have not seen. One score of 100 outweighs
# a few dozen scores near −1, and so decides its sequence alone.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The condition in Cramér's theorem
#
# Lesson 09 found the rate from the LMGF, $φ(s) = \log \mathrm{E}[e^{st}]$, under one condition.
#
# **Cramér's theorem.** Let the scores be independent draws from one distribution, with mean
# $μ_0 < γ$, and let them be able to exceed γ. **If $φ(s)$ is finite for some $s > 0$**, then
#
# $$α_n = e^{-nI + o(n)}, \qquad I = \max_{s \ge 0}\, [sγ - φ(s)] > 0 .$$
#
# The term $o(n)$, read "little o of $n$", is something that goes to 0 when divided by $n$. It holds
# the log of lesson 09's prefactor. So the theorem gives the slope of $\log α_n$ in the long run,
# and not the error at any one $n$. For $β_n$, H1's φ must be finite for some $s < 0$.
#
# The condition says that the chance of a score above $x$ falls at least exponentially with $x$.
# A tail for which φ is infinite at every $s > 0$ is called **heavy**, and its rate is 0.
# An example is Student's t with 4 degrees of freedom, whose tail falls only as $1/x^4$.

# %% [markdown] slideshow={"slide_type": "slide"}
# To see this we need true errors that are too small to count. As in lesson 10, we round the score
# to a fine die, and convolve $n$ rolls. The fast Fourier transform (`fft`) does that in one step. The
# die runs from `low` to `high`, and a score beyond an end is moved to that end. For the plain mean we
# put the ends so far out that this hardly matters.


# %%
def alpha_of(above: Callable, gamma: float, n: int, ends: tuple | None = None) -> float:
    low, high = ends or (-100 - 2 * n, 100 + 2 * n)
    faces, step = np.linspace(low, high, 4001, retstep=True)
    die = -np.diff(above(faces[:-1] + step / 2), prepend=1, append=0)
    size = fft.next_fast_len(4000 * n + 1, real=True)
    chances = fft.irfft(fft.rfft(die, size) ** n, size)
    return chances[n * low + step * np.arange(size) >= n * gamma].sum()


print(f"the plan's true α is {alpha_of(sensor.above, hopeful.gamma, hopeful.n):.1e}")

# %% [markdown] slideshow={"slide_type": "slide"}
# That agrees with our count. Now we compare three worlds, each with $μ_0$ near −1, at γ = 0.

# %% alt="On a log scale the Gaussian's error falls along a straight line. The heavy tail's error bends and flattens. The sensor's follows the Gaussian at first, and then rises slowly."
worlds = {"Gaussian": World(stats.norm(-1)), "heavy": World(stats.t(4, -1)), "sensor": sensor}
ns = np.array([1, 5, 10, 15, 20, 30, 42, 60, 80])
curves = {name: [alpha_of(world.above, 0, n) for n in ns] for name, world in worlds.items()}
ax = sns.lineplot(pd.DataFrame(curves, index=ns), palette=[INK, PURPLE, AMBER])
ax.set(yscale="log", ylim=(1e-10, 1), xlabel="n", ylabel="true α")
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# - A Gaussian error needs all $n$ scores to be a little high. Its chance falls exponentially.
# - With a heavy tail there is a cheaper way. The other scores are ordinary, and one score of about
#   $n(γ - μ_0)$ carries the sum. Any of the $n$ can be that one, so for large $n$,
#   $α_n \approx n\, P[t > n(γ - μ_0)]$. Here that falls only as $1/n^3$.
# - The sensor meets the condition, so its error does vanish exponentially in the end. But until $n$
#   nears 100, a longer sequence only offers more chances of a glitch.
#
# ### No sample can show that the condition holds
#
# A sample's φ is the log of a mean of $m$ finite numbers, so it is always finite. A sample can
# hint at a heavy tail, but it cannot rule one out. Take any world, and replace its scores by wild
# ones with a small chance ε. With chance $(1 - ε)^m$ no score in the test set is replaced, and then
# nothing that we compute can tell the two worlds apart.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 1: what may be hiding?
#
# None of `m` scores was wild. Find the ε at which that would happen to just 5% of test sets: we
# cannot rule out any smaller one. At that ε, return the chance that a new sequence of `n` scores
# holds at least one wild score.


# %% tags=["exercise"]
def unseen_risk(m: int, n: int) -> float:
    return ...


check("unseen_risk", unseen_risk)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Solve $(1 - ε)^m = 0.05$. A sequence has no wild score with chance $(1 - ε)^n$.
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
# For $m = 2000$ and $n = 23$ it is about 3%. If one wild score can decide a sequence, these data
# cannot promise a smaller error than that.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Clipping
#
# We cannot check the condition, but we can make it true. To **clip** a score to $[a, b]$ is to
# raise it to $a$ if it is lower, and to lower it to $b$ if it is higher. We clip each score, and
# then take the mean. A clipped score is bounded, so its φ is finite at every $s$, in every world.

# %%
clip, n = (-2, 2), 35
alarms_left = np.sum(np.clip(sequences, *clip).mean(axis=1) >= hopeful.gamma)
print(f"False alarms in the same {len(sequences):,} sequences, clipped: {alarms_left}")
for name, world in worlds.items():
    plain, clipped = alpha_of(world.above, 0, n), alpha_of(world.above, 0, n, clip)
    print(f"{name:8}   true α at n = {n}: plain mean {plain:.0e}, clipped mean {clipped:.0e}")

# %% [markdown]
# Clipping costs the Gaussian little, and rescues the other two. But we computed these errors from
# the truth. The engineer has only a test set, which may by luck hold too few high scores.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The pessimistic twin
#
# We will build a distribution that is, with stated confidence, *worse* than the world.
#
# ### Step 1: a limit at one rank
#
# Sort the H0 scores downwards, and take the one of **rank** $r$, the $r$-th highest. What share of
# the world lies above it? About $r/m$, but it may be more. It is more than $u$ only if fewer than
# $r$ of our $m$ scores fell in the top share $u$ of the world. That is a binomial chance, whatever
# the world's shape. We choose the limit $u_r$ that makes this chance a small `risk`. As for the
# Clopper–Pearson interval of lesson 03, a Beta distribution gives the answer.

# %%
r, risk = 10, 0.025
u = stats.beta.isf(risk, r, m - r + 1)
print(f"r/m = {r / m}, limit u = {u:.4f}, P[fewer than r] = {stats.binom.cdf(r - 1, m, u):.3f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Step 2: limits at many ranks
#
# We want 95% confidence in all, so each class may risk 2.5%. We take $K$ ranks, and give each a
# risk of $0.025/K$. The chance that *any* limit fails is at most the sum of their risks, which is
# 0.025. Together the limits are called a **band**. Any ranks will do, if they are chosen without
# looking at the scores. Ours crowd at the two ends, where one rank more matters most.

# %%
spread_out = m * np.sin(np.linspace(0, np.pi / 2, 200)) ** 2
ranks = np.unique(np.rint(spread_out).clip(1, m)).astype(int)
limits = stats.beta.isf(0.025 / len(ranks), ranks, m - ranks + 1)
ranked = np.sort(scores0)[::-1][ranks - 1]
pd.DataFrame({"rank": ranks, "score": ranked.round(2), "limit": limits.round(4)}).head(3)

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Step 3: put every chance as high as the band allows
#
# A share $u_1$ of the world may lie above our highest score, and we have no idea how far above. So
# we put it at $+∞$. Up to $u_2$ may lie above the second score. We have placed $u_1$ of that, and
# the other $u_2 - u_1$ goes as high as it can without breaking the first limit: *on* the highest
# score. So it goes on, down to the last rank's score, which takes what is left. This distribution
# is the **pessimistic twin**.

# %%
values = np.append(np.inf, ranked)
chances = np.diff(limits, prepend=0, append=1)


def twin_above(x: np.ndarray) -> np.ndarray:
    return (values > x[:, None]) @ chances


print(f"values  {values[:4].round(2)}\nchances {chances[:4].round(4)}")

# %% alt="Three falling curves on a log scale. The test set's ends at its highest score, and the world's levels off at one in ten thousand. The twin's staircase lies above both, and levels off higher." slideshow={"slide_type": "slide"}
x = np.linspace(-3, 5, 1000)
plt.semilogy(x, twin_above(x), color=GREEN, label="twin")
plt.semilogy(x, sensor.above(x), color=INK, label="world")
plt.semilogy(x, (scores0 > x[:, None]).mean(axis=1), "--", color=H0_COLOUR, label="test set")
plt.gca().set(xlabel="x", ylabel="P[score > x]", ylim=(3e-5, 1.5))
plt.legend()
plt.show()

# %% [markdown]
# The test set knows nothing of the glitches, which are the world's flat stretch on the right. The
# twin allows for them. Between two ranked scores, the world's curve is at most the lower score's limit,
# which is the twin's height there. So when the band holds, the twin is **nowhere below** the world.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Step 4: the twin errs more than the world
#
# One way to draw a score is to pick a height between 0 and 1, uniformly, and read off the $x$ at
# which the curve falls to that height. Use the same height for both curves. The twin's curve is
# never lower, so its score is never lower. That stays true after clipping, and after averaging $n$
# independent pairs. So whenever the world raises a false alarm, the twin does too:
#
# $$α_n \text{ of the world} \;\le\; α_n \text{ of the twin}.$$
#
# We know the twin completely, so we can compute its error.

# %%
bound = alpha_of(twin_above, 0, n, clip)
print(f"n = {n}, clipped: twin {bound:.1e}, world {alpha_of(sensor.above, 0, n, clip):.1e}")

# %% [markdown] slideshow={"slide_type": "slide"}
# `test.guarantee(clip)` builds this twin, and its mirror image for H1, whose unseen scores go to
# $-∞$. It also allows for its own rounding, so that its bounds err on the safe side.

# %%
sure = test.guarantee(clip)
print(f"Twin's clipped mean: ours {np.clip(values, *clip) @ chances:.4f}, its {sure.h0.mean:.4f}")
sure.errors(0.0, [10, 20, n, 50])

# %% [markdown]
# The bound on α at $n = 35$ matches ours to a few per cent. Read it as you would a confidence interval: **for at least
# 95% of test sets, all such bounds are true**. The 5% is the risk of an unlucky test set, which is
# drawn once. What is bounded is the chance of an error in each later sequence.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 2: the twin's mean
#
# The bound on $α_n$ vanishes only if γ is above the twin's clipped mean. Return that mean, given the
# `ranked` scores (highest first), their `limits`, and the clip from `low` to `high`. Before you
# code, work out the scores 1 and −1, with limits 0.2 and 0.7, clipped to $[-2, 2]$.


# %% tags=["exercise"]
def twin_mean(ranked: np.ndarray, limits: np.ndarray, low: float, high: float) -> float:
    return ...


check("twin_mean", twin_mean)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# The twin has one value more than there are ranks. Where does the clip move it?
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
# The small twin has chances 0.2, 0.5 and 0.3 at 2, 1 and −1, so its mean is 0.6.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Choosing after looking
#
# **Predict.** The explorer draws new test sets from the sensor. A wider clip throws away less of
# each score. Will it give a better bound? Can more held-out scores make up for a poor clip?

# %% states=[{"clip": 10}, {"clip": 0.5}, {"clip": 2}, {"clip": 2, "m": 30}, {"clip": 2, "m": 30000}, {"clip": 2, "m": 2000, "test_set": 6}]
twin_explorer()

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - Widen the clip to ±10, and the bound gets far worse. The twin's unseen scores sit at the top of
#   the clip, where a few of them decide a sequence. With no clip, one would be enough.
# - Narrow it to ±0.5, and nearly every score is at one end or the other, as in lesson 12's vote. The
#   truth gets worse too. At $m = 2000$ the best bound is in between, near ±2.
# - More scores bring the twin closer to the world, at any clip. With 30, it is far off.
# - We picked test set 6 for its bad luck: at $m = 2000$ its band just fails. The engineer, who cannot
#   see the black curve, would not know. The bound happens to stay above the truth even so.
# - Moving the clip **never changes whether the band holds**.

# %% [markdown] slideshow={"slide_type": "slide"}
# That last point matters. Lesson 12 made us fix γ before looking, since each γ had its own interval,
# and the best of many intervals is likely to be a lucky one.
#
# Here only one event is left to chance: that both bands hold. We built them with no mention of $n$, γ
# or the clip, and step 4 works for any choice of the three. So if the bands hold, **all the bounds
# are true at once**, including the one that we like best. We may search as much as we please.
# `method="guaranteed"` tries many clips, takes a good one, and finds its smallest $n$.

# %%
plan = test.plan(alpha=target, beta=target, method="guaranteed")
print(f"{plan}\nThe true α is {alpha_of(sensor.above, plan.gamma, plan.n, plan.clip):.1e}")

# %% [markdown]
# The scores that gave a false plan have now given a true one, about half as long again.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Does it hold on many draws?
#
# One success does not test a claim of 95%. Everything rests on one event, so we count how often it
# happens. (H1 is H0's mirror image, so its band is checked just as a second H0 band would be.)

# %%
held = {}
for name, world in worlds.items():
    drawn = np.sort(world.draw((400, 2, m)))[:, :, m - ranks]  # test set, class, rank
    held[name] = np.all(world.above(drawn) <= limits, axis=(1, 2))
    print(f"{name:8}   both bands hold for {held[name].sum()} of {len(drawn)} test sets")

# %% [markdown]
# The share is above 95%, and about the same in every world. It is above because neighbouring limits
# tend to fail together, so adding up their risks overstates the total.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What does certainty cost?
#
# We take the Gaussian world, where face value is about right, and plan from more and more held-out
# scores. Beside the two plans stands lesson 12's guaranteed vote, with γ = 0 fixed beforehand.

# %%
pool0, pool1 = worlds["Gaussian"].draw(20_000), -worlds["Gaussian"].draw(20_000)
costs = pd.DataFrame(columns=["face value", "guaranteed mean", "guaranteed vote"], dtype=int)
for size in (300, 1000, 4000, 20_000):
    some = SequenceTest(pool0[:size], pool1[:size])
    means = [some.plan(target, target, method=method).n for method in ("exact", "guaranteed")]
    votes = vote_bound(some, 0.0, np.arange(1, 300))
    costs.loc[size] = [*means, votes.n[np.maximum(votes.alpha, votes.beta) <= target].min()]

# %% alt="The planned n against the number of held-out scores. Face value stays near 23. The guaranteed mean falls towards it, and the guaranteed vote levels off higher." slideshow={"slide_type": "slide"}
ax = sns.lineplot(costs, markers=True, palette=[GREY, GREEN, PURPLE])
ax.set(xscale="log", ylim=(0, None), xlabel="held-out scores of each class, m", ylabel="planned n")
plt.show()

# %% [markdown]
# Someone who knew this world would need $n = 23$. With 300 scores the guarantee needs at least twice
# that, and with 20,000 only a few more than 23. The vote stays above 35, because it throws away the
# sizes of the scores however many we have. With few scores it can rival the mean, since it pays for
# one limit and not for a whole band. Held-out scores are collected once, and shorten every later test.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# Scores are clipped to $[-b, b]$, γ = 0, and the twin has chance $u_1$ at $+∞$. Show that its $α_n$
# is at least $u_1^{n/2}$ for even $n$. With $u_1 = 0.01$, can this rule guarantee $10^{-6}$ at $n = 4$,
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
# Step 1 needed held-out scores that are **independent** draws from the **same source** as the new
# ones. Step 4 needed the new scores to be independent too. We break each on new H0 scores, leaving
# out the glitches. First each sequence gets a random offset of its own, which makes up 30% of a
# score's variance. Then, instead, all the scores drift up by 0.5.

# %%
noise = rng.normal(size=(50_000, plan.n))
shared = np.sqrt(0.3) * rng.normal(size=(50_000, 1)) + np.sqrt(0.7) * noise
broken = {"dependent": -1 + shared, "shifted": -0.5 + noise}
for name, new in broken.items():
    counted = np.mean(np.clip(new, *plan.clip).mean(axis=1) >= plan.gamma)
    print(f"{name:9}   promised α ≤ {target:.0e}, counted {counted:.0e}")

# %% [markdown]
# The guarantee protects against an unlucky sample and an unseen tail, and against nothing else. If
# scores come in groups, as in [lesson 15](15_one_speaker.ipynb), count one observation for each group.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Choosing a network
#
# A customer's envelopes hold 12 images, and both errors must be at most one in a million. We have two
# networks, and would rather ship the cheaper. At face value, either will do.

# %% tags=["approximate"]
mnist, networks = load_mnist(), []
clips = [(-1, 1), (-2, 2), (-4, 4)]
for epochs in (1, 4):
    d3f = train_d3f(mnist, epochs=epochs, rng=0, progress=False)
    networks.append(d3f.split_scores(mnist.test_images, mnist.test_labels))
    length = SequenceTest(*networks[-1]).plan(target, target).n
    print(f"epochs: {epochs}   n at face value: {length}")

# %% [markdown]
# Each network has its own bands, so choosing a network is *not* covered by the one event. To keep 95%
# confidence in all, the networks must share the 5% risk.

# %% [markdown] slideshow={"slide_type": "slide"}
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
# networks each may risk 2.5%, which is a confidence level of 0.975. Must the clips share it too?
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
# Ship the second network. The cheap one may be good enough, but these scores cannot show it. The
# contract gives the best clip, $n$, γ and the 95%. It also says that the images must be independent,
# and like the test set's. Twelve digits by one writer are not independent. MNIST's test images share
# writers too, so the 95% is only approximate here: for a real contract, test on one image a writer.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# ### The whole procedure, on new test sets
#
# We counted bands, since everything follows from them. Here is the whole procedure, search included,
# in the two hard worlds. Plans are slow, so we draw just two test sets from each. H1 is H0's
# mirror image, so β is the α of the mirrored rule.

# %%
rows = []
for name in ["heavy", "sensor"] * 2:
    world = worlds[name]
    again = SequenceTest(world.draw(m), -world.draw(m))
    for label, method in ("face value", "exact"), ("guaranteed", "guaranteed"):
        rule = again.plan(target, target, method=method)
        mirrored = rule.clip and (-rule.clip[1], -rule.clip[0])  # None if there is no clip
        alpha = alpha_of(world.above, rule.gamma, rule.n, rule.clip)
        beta = alpha_of(world.above, -rule.gamma, rule.n, mirrored)
        rows.append({"world": name, "plan": label, "n": rule.n, "error": max(alpha, beta)})

# %% slideshow={"slide_type": "slide"}
plans = pd.DataFrame(rows)
for (name, label), some in plans.groupby(["world", "plan"]):
    errors = "  ".join(f"{error:.0e}" for error in some.error)
    print(f"{name:6}  {label}   larger true error: {errors}   n: {some.n.tolist()}")

# %% [markdown]
# Here every plan at face value misses the target, and every guaranteed plan meets it with room to
# spare. Four test sets cannot confirm 95%, so raise the 2 if you have a few minutes.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - For independent scores and $γ > μ_0$, $α_n = e^{-nI + o(n)}$ with $I > 0$ **if φ is finite for some
#   $s > 0$**. No sample can show that, and clipping makes it true.
# - The pessimistic twin puts every chance as far on the wrong side as its band allows. If both
#   bands hold, the twins' errors bound the world's at every $n$, γ and clip at once.
# - `plan(method="guaranteed")` searches among those bounds. More held-out scores make it shorter.
#
# The promise holds for at least 95% of test sets, whatever the distribution, provided that:
#
# 1. the scores are held out: they played no part in training the classifier, or in choosing it
#    (unless the risk was shared among the candidates), and $m$ did not depend on them;
# 2. they are independent of each other, and so are the observations in a sequence;
# 3. new data come from the same source as the test set;
# 4. the rule in use is the one that was planned: clip each score, average $n$, and compare with γ.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. A million held-out scores look perfectly Gaussian. Does Cramér's condition hold?
# 2. Two errors are $e^{-n/2}$ and $n^3 e^{-n/2}$. Do they have the same rate?
# 3. You try 50 clips on the same scores, and keep the best bound. What is your confidence?
# 4. You add held-out scores one at a time, and stop once the guaranteed $n$ is 30. Is that covered?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. We cannot tell. A heavy tail with a chance of one in a billion would almost surely not show.
# 2. Yes. The factor $n^3$ is $e^{3 \log n}$, and $3 \log n$ is $o(n)$. Yet at $n = 100$ one error is a
#    million times the other.
# 3. Still 95%. All 50 bounds follow from the same event.
# 4. No. Each $m$ has its own bands, and you stop at a lucky one. Fix $m$ first, or share the risk.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Nair, Wierman and Zwart (2022), *The Fundamentals of Heavy Tails*, on sums that one term carries.
# - Bahadur and Savage (1956), "The nonexistence of certain statistical procedures in nonparametric
#   problems", on why nothing useful can be promised about a mean without some limit on the tails.
# - Phan, Thomas and Learned-Miller (2021), "Towards practical mean bounds for small samples", on
#   guaranteed bounds for the mean of bounded scores.
#
# The [bibliography](../docs/bibliography.md) has the full references.

# %% [markdown]
# ## Next
#
# Our plans take all $n$ observations, even when the first few leave no doubt.
# [Lesson 17](17_stop_when_you_know.ipynb) stops as soon as the evidence is enough.
