# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 17 · Why not stop when you know?
#
# So far we have fixed the number of images before seeing any. Yet most envelopes are obvious after a
# few. If every observation costs time or money, can we stop early, and still keep the errors small?
#
# **You will learn to**
#
# - carry out a sequential test, and compute its errors and its expected sample size;
# - set its thresholds by Wald's formula, and see what miscalibrated scores do to that formula;
# - weigh the saving against its price, and make a promise that holds for new data.
#
# **You need** lessons [07](07_train_a_d3f.ipynb) (likelihood ratios),
# [09](09_large_deviations.ipynb) (φ and tilting) and [16](16_what_can_be_promised.ipynb) (the
# worst-case distribution). **Time:** 65 minutes, and 15 more for "Going further". New terms are in
# the [glossary](../docs/glossary.md).
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
import matplotlib.pyplot as plt
import numpy as np
import seaborn as sns
from scipy.optimize import brentq

from helpers import SequenceTest, load_mnist, train_d3f
from helpers.exercises import check
from helpers.explorers.stopping import stopping_explorer
from helpers.plots import use_style
from helpers.plots.style import H0_COLOUR, H1_COLOUR, THRESHOLD_STYLE

use_style()
rng = np.random.default_rng(0)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Must we examine every image?
#
# An envelope holds only zeros (H0), or no zeros (H1). The customer wants a false alarm (α) and a
# miss (β) each at most once in a million. We train our network for just one epoch, so that one image
# is not enough. Here is the plan of fixed length, and the running sum of the scores for one envelope of zeros.

# %% tags=["approximate"]
mnist = load_mnist()
d3f = train_d3f(mnist, epochs=1, rng=0, progress=False)
scores0, scores1 = d3f.split_scores(mnist.test_images, mnist.test_labels)
test = SequenceTest(scores0, scores1)
fixed = test.plan(alpha=1e-6, beta=1e-6)
envelope = rng.choice(scores0, 10)
print(f"The plan takes {fixed.n} images. Running sum: {envelope.cumsum().round(1)}")

# %% [markdown]
# Halfway through, the sum is so far below 0 that the other images could hardly bring it back.

# %% [markdown] slideshow={"slide_type": "slide"}
# A **sequential test** decides after each observation whether to take another. Abraham Wald's version
# subtracts our old threshold γ from each score, and keeps the running sum,
# $S_n = (t_1 - γ) + \dots + (t_n - γ)$. The sum has two thresholds of its own, one on each side of 0.
# The test decides H1 as soon as $S_n \ge \text{upper}$, and H0 as soon as $S_n \le \text{lower}$.


# %% tags=["approximate"]
def wald(scores: np.ndarray, gamma: float, lower: float, upper: float) -> tuple[int, int]:
    """The hypothesis decided, 0 or 1, and the number of observations taken."""
    total = 0.0
    for n, score in enumerate(scores, start=1):
        total += score - gamma
        if total <= lower or total >= upper:
            return int(total >= upper), n
    raise ValueError("The scores ran out before the test could decide.")


print("Decide H{} after {} observations.".format(*wald(envelope, gamma=0, lower=-5, upper=5)))

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# A sum of i.i.d. steps, such as $S_n$, is called a **random walk**. We subtract γ, a number between the
# mean scores of the two classes, so that the walk drifts down under H0 and up under H1.
#
# The number of observations that the test takes is now random, and its mean is called the **expected
# sample size**. We judge a test by four numbers: α, β, and the expected sample size under each hypothesis.
#
# The explorer uses a weaker classifier than ours, so that the sums wander for long enough to watch.
# Its scores are independent and Gaussian, with standard deviation 1. Their mean is −0.5 under H0 and
# +0.5 under H1, and γ = 0.
#
# **Predict.** You raise the upper threshold from 3 to 4, and then to 5. Which of the four numbers
# will change most? Will each rise subtract the same amount from the error, or divide the error by the
# same factor?

# %% slideshow={"slide_type": "slide"} states=[{"upper": 4}, {"upper": 5}, {"lower": -1, "upper": 1}, {"lower": -6, "upper": 6}]
stopping_explorer()

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - The upper threshold controls α. Raising it by 1 divides α by about 2.7, and hardly moves β. The
#   lower threshold does the same for β. We shall see why that factor is $e$.
# - The cost of a smaller α falls mostly on H1, whose sums have further to climb. They rise by 0.5 per
#   observation on average, so raising the threshold by 1 adds about two observations.
# - With the thresholds at −3 and 3, a test of fixed length needs about twice as many observations for
#   the same errors. At −6 and 6 the saving is larger still.
# - Some sequences take far longer than the mean. The test spends its observations on the unclear ones.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Computing the errors: the gambler's ruin
#
# Simulation is too slow for an error of one in a million, so we need a way to compute the error. Start
# with a *voter*, whose score is +1 or −1. Under H0 it gives a wrong +1 with chance $p = 0.3$, and H1 is
# the mirror image. Take γ = 0, and thresholds of −2 and 3. The sum is like the winnings of a gambler
# who bets one coin at a time, and stops when two coins down or three coins up.
#
# Until the test stops, the sum is −1, 0, 1 or 2. Let $a_k$ be the chance, under H0, of ending at the
# upper threshold when the sum is now $k$. The next score moves the sum to $k + 1$ with chance $p$, and
# otherwise to $k - 1$. The scores are independent, so what happens after that depends only on the new sum:
#
# $$a_k = p\, a_{k+1} + (1 - p)\, a_{k-1}, \qquad \text{with } a_{-2} = 0 \text{ and } a_3 = 1 .$$
#
# These are four linear equations in four unknowns. The sum starts at 0, so $α = a_0$.

# %% [markdown] slideshow={"slide_type": "slide"}
# In matrix form the equations say `a = moves @ a + exits`. In `moves`, the row is the present sum,
# the column is the next sum, and the entry is the chance of that step. The vector `exits` holds the
# chances of reaching the upper threshold in one step. Taking `moves @ a` to the left gives
# `(identity - moves) @ a = exits`, which we solve.

# %%
p, sums = 0.3, np.arange(-1, 3)
moves = p * np.eye(4, k=1) + (1 - p) * np.eye(4, k=-1)  # just above and just below the diagonal
exits = p * (sums == 2)
a = np.linalg.solve(np.eye(4) - moves, exits)
print(f"{moves}\nFrom the sums {sums}, the chances of a false alarm are {a.round(4)}")

# %% [markdown] slideshow={"slide_type": "slide"}
# This problem also has a classical formula. With $r = (1 - p)/p$, you can check that
# $a_k = (r^{k+2} - 1)/(r^5 - 1)$ solves the equations. We compare the formula with a simulation, and with
# `sequential`, which does the same calculation for any scores, rounding the sums to a fine grid if need be.

# %%
voter = np.repeat([-1, 1], [700, 300])
r = (1 - p) / p
counted = np.mean([wald(votes, 0, -2, 3)[0] for votes in rng.choice(voter, (20_000, 80))])
print(f"α by the formula {(r**2 - 1) / (r**5 - 1):.4f}, and counted {counted:.4f}")
SequenceTest(voter, -voter).sequential(gamma=0, lower=-2, upper=3)

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 1: the expected sample size
#
# Let $m_k$ be the mean number of observations still to come when the sum is $k$. Write an equation for
# $m_k$, like the one for $a_k$. Then return $m_0$, for a voter that gives +1 with chance `p`. The
# thresholds are any whole numbers on either side of 0.


# %% tags=["exercise"]
def mean_looks(p: float, lower: int, upper: int) -> float:
    return ...


check("mean_looks", mean_looks)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# You take one observation for certain, and then go on from the new sum:
# $m_k = 1 + p\, m_{k+1} + (1 - p)\, m_{k-1}$.
# At either threshold $m$ is 0. So `moves` is built as before, and only `exits` changes.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def mean_looks(p: float, lower: int, upper: int) -> float:
#     sums = np.arange(lower + 1, upper)
#     size = len(sums)
#     moves = p * np.eye(size, k=1) + (1 - p) * np.eye(size, k=-1)
#     to_come = np.linalg.solve(np.eye(size) - moves, np.ones(size))
#     return to_come[sums == 0][0]
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Wald's thresholds
#
# Where should the thresholds go? Suppose that the score of an observation $x$ is a **true log-likelihood
# ratio**, $t = \log(f_1(x)/f_0(x))$, where $f_0(x)$ and $f_1(x)$ are the chances of $x$ under H0 and H1.
# Take γ = 0. The chances of independent observations multiply, so for a whole sequence
#
# $$e^{S_n} = \frac{f_1(x_1)}{f_0(x_1)} \cdots \frac{f_1(x_n)}{f_0(x_n)} = \frac{\text{the sequence's chance under H1}}{\text{the sequence's chance under H0}} .$$
#
# List every sequence that ends at the upper threshold, each cut off where the test stops. All of them
# have $S_n \ge \text{upper}$, so for each one
#
# $$\text{its chance under H0} \;\le\; e^{-\text{upper}} \times \text{its chance under H1} .$$

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# <!-- deck only: $$\text{a listed sequence's chance under H0} \;\le\; e^{-\text{upper}} \times \text{its chance under H1}$$ -->
#
# Now add this inequality over the list. On the left we get the chance that the test decides H1 when H0
# is true, which is α. On the right, the chances under H1 add up to at most 1. So
#
# $$α \le e^{-\text{upper}}, \qquad \text{and in the same way} \qquad β \le e^{\text{lower}} .$$
#
# For targets α and β it is therefore enough to take **Wald's thresholds**,
#
# $$\text{upper} = \log(1/α), \qquad \text{lower} = -\log(1/β) .$$
#
# <!-- deck: new slide -->
#
# Wald's thresholds are the same for every problem. Each check of the sum is another chance to err, but
# our list held sequences of every length, so the bound counts all those chances. The explorer's
# scores are true log-likelihood ratios, so raising its upper threshold by 1 divides the bound on α
# by $e$. The errors come out below the targets mainly because the last step **overshoots**: it
# lands past the threshold.

# %% [markdown] slideshow={"slide_type": "slide"}
# Let us try the thresholds. Our voter's +1 has chance 0.7 under H1 and 0.3 under H0, so the true log-likelihood
# ratio of a +1 is $\log(7/3)$. In the same way, that of a −1 is $-\log(7/3)$.

# %% deck="output"
true_scores = np.log(7 / 3) * voter
far = np.log(1 / 1e-4)
calibrated = SequenceTest(true_scores, -true_scores)
result = calibrated.sequential(gamma=0, lower=-far, upper=far)
print(f"Thresholds ±{far:.1f} for 1e-4: α = {result.alpha:.1e}")
print(f"The expected sample size is {result.mean_n0:.1f}")
print(f"A test of fixed length needs n = {calibrated.plan(alpha=1e-4, beta=1e-4).n}")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## When the scores are miscalibrated
#
# A network's score is only an estimate of the log-likelihood ratio, and it may be *miscalibrated*
# ([lesson 14](14_calibration.ipynb)): the odds that it claims may be wrong. Multiply the voter's scores
# by 3 to make it overconfident, or by 0.5 to make it underconfident. Its AUC stays the same, and so do
# the errors of a test of fixed length with γ = 0. What happens at Wald's thresholds for $10^{-4}$?

# %% deck="output"
voters = {
    "overconfident": 3 * true_scores,
    "true": true_scores,
    "underconfident": 0.5 * true_scores,
}
results = {name: SequenceTest(t, -t).sequential(0, -far, far) for name, t in voters.items()}
for name, result in results.items():
    print(f"{name:14}   α = {result.alpha:.1e}   expected sample size {result.mean_n0:.1f}")

# %% [markdown]
# The overconfident voter reaches a threshold on too little evidence, and its error is over 300 times
# the target. The underconfident one is safe, but takes twice as many observations as it needs.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Repairing the bound
#
# For a true log-likelihood ratio, $f_0(x)\, e^{t} = f_1(x)$. Wald's argument needed just one fact
# about the numbers $f_0(x)\, e^{t}$: they add up to 1 over all $x$, so the right side added up to
# at most 1. For a miscalibrated score they need not add up to 1.
#
# But we can rescale the score until they do. We look for a number $θ > 0$ (theta) for which the numbers
#
# $$g(x) = f_0(x)\, e^{θ(t - γ)}$$
#
# add up to 1. Their total is a mean under H0, so we need $\mathrm{E}[e^{θ(t - γ)}] = 1$. Take logs, and
# recall lesson 09's $φ(s) = \log \mathrm{E}[e^{st}]$ for the H0 scores. The condition becomes
#
# $$φ(θ) - θγ = 0 .$$
#
# Its positive solution θ is called the **adjustment coefficient**, or Lundberg's exponent.

# %% [markdown] slideshow={"slide_type": "slide"}
# With this θ, $g$ is a distribution: in lesson 09's words, it is H0 tilted by θ. Now repeat Wald's
# argument, with $g$ in the place of $f_1$.
#
# 1. By the definition of $g$, $\log(g(x)/f_0(x)) = θ(t - γ)$. So the rescaled score *is* a true
#    log-likelihood ratio, of $g$ against H0.
# 2. The rescaled scores of a sequence add up to $θ S_n$, which at a false alarm is at least
#    $θ \cdot \text{upper}$.
# 3. So each such sequence has a chance under H0 of at most $e^{-θ \cdot \text{upper}}$ times its chance
#    under $g$. Adding over those sequences gives
#
# $$α \le e^{-θ \cdot \text{upper}} .$$

# %% [markdown] slideshow={"slide_type": "slide"}
# Textbooks reach the same bound through $e^{θ S_n}$. Each observation multiplies this quantity by a
# factor whose mean under H0 is 1. So whatever has happened so far, its expected next value is its
# present value, like a gambler's fortune in a fair game. Such a process is called a **martingale**.
#
# Does θ always exist? For bounded scores it does, whenever γ is above their mean and some of them are
# above γ. A heavy tail makes φ infinite, and then there is no such θ.
#
# The bound on β has a θ of its own. To find that one, change the signs of the H1 scores and of γ, and
# solve the same equation. Then $β \le e^{-θ \cdot |\text{lower}|}$.

# %% [markdown] slideshow={"slide_type": "slide"}
# Each voter's φ starts at 0 and dips. At γ = 0, θ is the tilt at which φ comes back up to 0.<!-- deck: skip -->
# `brentq(f, low, high)` finds where `f` is 0.<!-- deck: end -->


# %% alt="Three convex curves start at zero, dip, and cross zero again: the overconfident voter's at one third, the true one's at 1, and the underconfident one's at 2."
def phi(s: float, scores: np.ndarray) -> float:
    return np.log(np.mean(np.exp(s * scores)))


tilts = np.linspace(0, 2.3, 200)
for (name, scores), dashes in zip(voters.items(), ["--", "-", "-."], strict=True):
    theta = brentq(phi, 0.01, 10, args=(scores,))
    plt.plot(tilts, [phi(s, scores) for s in tilts], dashes, label=f"{name}: θ = {theta:.2f}")
plt.axhline(0, **THRESHOLD_STYLE)
plt.gca().set(xlabel="tilt s", ylabel="φ(s)", ylim=(-0.1, 0.1))
plt.legend(loc="center left", bbox_to_anchor=(1, 0.5))
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# A true log-likelihood ratio has θ = 1, because $f_0\, e^t = f_1$ adds up to 1. Other scores can have
# any θ, and θ = 1 alone does not prove that a score is calibrated.
#
# Wald's upper threshold is $\log(1/\text{target})$, so the bound is
# $e^{-θ \log(1/\text{target})} = \text{target}^θ$. For the overconfident voter that is the cube root
# of $10^{-4}$, or 0.046.

# %% [markdown] slideshow={"slide_type": "slide"}
# What about our network? We do not know its population of scores, so we put the test set in the
# population's place. That gives plug-in estimates of θ and of the errors.

# %% deck="output" tags=["approximate"]
theta0, theta1 = (brentq(phi, 0.01, 10, args=(scores,)) for scores in (scores0, -scores1))
by_wald = test.sequential(gamma=0, lower=-np.log(1e6), upper=np.log(1e6))
print(f"Estimated θ = {theta0:.1f} for α, and {theta1:.1f} for β. With Wald's thresholds for 1e-6:")
print(f"α = {by_wald.alpha:.0e}, β = {by_wald.beta:.0e}")
print(f"expected sample sizes {by_wald.mean_n0:.1f} and {by_wald.mean_n1:.1f}")

# %% [markdown]
# Both estimates of θ are above 1, and the estimated errors are far below the targets. It is tempting to
# conclude that the network is underconfident, and that we can bring the thresholds closer to 0.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Can we trust a sample's θ?
#
# **Predict.** We draw 980 scores, as many as our test set has zeros, from a population whose θ is
# exactly 1. Will the estimate of θ be above 1 in about half of such samples?
#
# A Gaussian H0 score with standard deviation σ and mean $-σ^2/2$ has $φ(s) = σ^2 s(s - 1)/2$, so its θ
# is 1. It is a true log-likelihood ratio. With σ = 4.65, a single score is on the wrong side of 0 with
# chance 1%.
#
# <!-- deck: new slide -->
#
# <!-- deck only: We estimate θ from each of many such samples: -->

# %% deck="output"
sigma = 4.65
samples = np.random.default_rng(0).normal(-(sigma**2) / 2, sigma, (1000, 980))
thetas = np.array([brentq(phi, 0.01, 50, args=(sample,)) for sample in samples])
print(f"The true θ is 1. The estimate is above 1 in {np.mean(thetas > 1):.0%} of 1,000 samples.")
print(
    "Its median is {:.1f}, and 90% lie between {:.1f} and {:.1f}.".format(
        *np.percentile(thetas, [50, 5, 95])
    )
)

# %% [markdown] slideshow={"slide_type": "slide"}
# The estimate is **biased upwards**. It is too high in about nine samples in ten, and its median is 1.6.
#
# The reason is that the mean of $e^{θt}$ depends mostly on rare, very high scores. A typical sample
# contains none of the highest ones, so its φ is too low, and comes back up to 0 at too large a tilt.
# That tilt is our estimate of θ.
#
# Calibrated scores can therefore give estimates like our network's, so those estimates do not show that
# the network is underconfident. Our θ for α depends on only a handful of the highest H0 scores.
#
# The bias is in the dangerous direction. The bound $α \le e^{-θ \cdot \text{upper}}$ is true for the
# *population's* θ. An estimate that is too high gives a threshold that is too low. In this simulation,
# a threshold set from the sample's θ for $α = 10^{-6}$ misses that target in about four samples in
# five, as "Going further" shows.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2: a threshold from the adjustment coefficient
#
# Treat `scores0` as the whole population of H0 scores. Find its θ for this γ, and return the upper
# threshold at which the bound $e^{-θ \cdot \text{upper}}$ equals `alpha`. You may assume that θ is
# between 0.01 and 10.
#
# The threshold is safe only for draws from these very scores, as when they list a voter's whole
# distribution. If they are a sample, it is a plug-in estimate, and promises nothing about new data.


# %% tags=["exercise"]
def safe_upper(scores0: np.ndarray, gamma: float, alpha: float) -> float:
    return ...


check("safe_upper", safe_upper)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Use `brentq` to find where the mean of $e^{s(t - γ)}$, less 1, is 0. It is also 0 at $s = 0$, so
# keep that out of the search. Then take logs of the bound.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def safe_upper(scores0: np.ndarray, gamma: float, alpha: float) -> float:
#     theta = brentq(lambda s: np.mean(np.exp(s * (scores0 - gamma))) - 1, 0.01, 10)
#     return np.log(1 / alpha) / theta
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# Scores are Gaussian with variance 1, and with mean −1 under H0 and +1 under H1. So under H0,
# $φ(s) = -s + s^2/2$. Take γ = 0. Find θ, and an upper threshold that ensures $α \le 10^{-6}$. Ignoring
# the overshoot, what is the expected sample size under H1? For comparison, a test of fixed length needs
# $n = 23$ for both errors to be that small.

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# The equation $φ(θ) = θγ$ is $-θ + θ^2/2 = 0$, whose positive root is θ = 2. So the upper threshold
# is $\log(10^6)/2 = 6.9$.
#
# Under H1 the sum rises by 1 per observation on average. If the lower threshold is −6.9, the sum almost
# never ends there. To climb to 6.9 it takes about 7 observations.
# The overshoot makes that nearly 8, a third of 23.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The saving, and its price
#
# `plan_sequential` chooses γ, and starts from the thresholds <!-- deck: skip -->of exercise 2<!-- deck: end --><!-- deck only: at which the bounds with θ equal the targets -->. Those thresholds ignore
# the overshoot, so the method then moves each threshold towards 0 for as long as the computed error
# stays within its target. Like the fixed plan, this plan treats the test set as the population, so
# its errors are plug-in estimates.

# %% tags=["approximate"]
plan = test.plan_sequential(alpha=1e-6, beta=1e-6)
plan

# %% [markdown]
# On average this plan takes **about a third** of the observations of the fixed plan, for the same
# targets. Here α is well below its target, because an error that depends on a few scores changes in
# jumps as the threshold moves. We shall return to the cautions. First, how long may one envelope
# take?

# %% alt="Most envelopes are decided in two to four observations, well short of the fixed plan. On a log scale, the fractions of longer tests fall along a line that runs past the fixed length." slideshow={"slide_type": "slide"}
lengths = {}
for name, scores in ("H0", scores0), ("H1", scores1):
    envelopes = rng.choice(scores, (30_000, 50))
    lengths[name] = np.array(
        [wald(one, plan.gamma, plan.lower, plan.upper)[1] for one in envelopes]
    )
bars = {"discrete": True, "multiple": "dodge", "shrink": 0.8, "common_norm": False}
ax = sns.histplot(lengths, stat="proportion", palette=[H0_COLOUR, H1_COLOUR], **bars)
ax.axvline(fixed.n + 0.5, **THRESHOLD_STYLE)
ax.text(fixed.n + 0.7, 0.02, "longer than\nthe fixed plan")
ax.set(yscale="log", xlabel="observations", ylabel="fraction of envelopes", xticks=range(2, 19, 2))
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# The price is a **random sample size**, with no upper limit. Fewer than one envelope in a thousand
# outlasts the fixed plan, but that is still far more than one in a million.
#
# Our α and β assume that another image is always available. If an envelope has no more images and you
# force a decision, you are using a different test, whose errors may be larger. You can instead report
# "undecided", and pass the envelope to a person. That adds no wrong decision, but it adds work.
#
# A sequential test suits you if what matters is the total cost of many decisions. If every decision has
# the same hard deadline, the fixed plan may serve you better.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A promise for new data
#
# The plan's errors are right for draws from our test set, but may be far off for new data. Its caution
# says that α rests on a handful of scores. That is fewer than a fixed plan's α rests on.
#
# Why fewer? A fixed test raises a false alarm when the sum merely fails to drift down. Here the sum
# must climb all the way to the upper threshold. The tilt that makes such a climb typical
# (lesson 09) is θ, which is larger than the fixed test's tilt. A larger tilt puts more of the weight on the
# few highest scores. Those are the scores that a sample represents worst.
#
# Lesson 16 has the cure. First *clip* the scores: replace any score outside a range by the nearer end of
# the range. Then compute the errors from the *worst-case distribution* in a confidence band. With 95%
# confidence, H0's worst case tends to give higher scores than H0's population, and H1's worst case
# lower scores than H1's.

# %% [markdown] slideshow={"slide_type": "slide"}
# Lesson 16's argument covers any *monotone* rule: one in which raising a score never changes a decision
# for H1 into one for H0. Is Wald's test monotone?
#
# Take a sequence that ends in a false alarm, and raise some of its scores. The new sum is at least as
# high as the old one after every observation. So the new sum still avoids the lower threshold, and it
# reaches the upper one no later. The decision is still H1, so the test is monotone.
#
# The worst case's α therefore bounds the true α, at every γ and pair of thresholds at once. The same
# goes for β. But not every stopping rule is monotone. "Stop when two scores in a row are close, and decide
# by their sign" is not, and the band promises nothing about such a rule.

# %% slideshow={"slide_type": "slide"} tags=["approximate"]
clip = (-2, 2)
sure = test.guarantee(clip, confidence_level=0.95)
promise = sure.plan_sequential(alpha=1e-6, beta=1e-6)
print(f"At this clip, a guaranteed plan of fixed length needs n = {sure.plan(1e-6, 1e-6).n}")
promise

# %% [markdown]
# The promise costs one or two more observations on average, and still needs fewer than half as many as
# the guaranteed fixed plan. It holds only if you clip every new score before you add it to the sum.

# %% [markdown] slideshow={"slide_type": "slide"}
# Only the errors are guaranteed: the expected sample sizes are plug-in estimates. And MNIST's test images
# share writers (lesson 12), so for a real contract you would hold out one image from each writer.
#
# Now for a decision. A second customer asks for both errors to be at most $10^{-4}$ on new data.
# Four pairs of thresholds are on offer, all for our network's clipped scores and γ = 0. The first is
# Wald's.<!-- deck only:  Which would you sign for? Exercise 3 in the notebook works it out. -->

# %%
offers = [(-9.2, 9.2), (-4.0, 4.0), (-2.5, 5.5), (-5.0, 5.5)]

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 3 (real work): which offer would you sign?
#
# Of the offers whose α and β are both guaranteed to be at most `target`, with 95% confidence, return
# the `(lower, upper)` with the smallest expected sample size. H0 and H1 are equally common, γ = 0,
# and at least one offer is safe. When the check passes, call
# `best_offer(scores0, scores1, clip, offers, 1e-4)` in a new cell. Why does each of the others lose?


# %% tags=["exercise"]
def best_offer(
    scores0: np.ndarray, scores1: np.ndarray, clip: tuple, offers: list, target: float
) -> tuple[float, float]:
    return ...


check("best_offer", best_offer)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# A guarantee has a `sequential(gamma, lower, upper)` too. Its result has `alpha`, `beta`, `lower`,
# `upper`, and the expected sample sizes `mean_n0` and `mean_n1`.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def best_offer(
#     scores0: np.ndarray, scores1: np.ndarray, clip: tuple, offers: list, target: float
# ) -> tuple[float, float]:
#     sure = SequenceTest(scores0, scores1).guarantee(clip)
#     results = [sure.sequential(0, lower, upper) for lower, upper in offers]
#     safe = [one for one in results if max(one.alpha, one.beta) <= target]
#     best = min(safe, key=lambda one: one.mean_n0 + one.mean_n1)
#     return best.lower, best.upper
# ```
#
# Sign (−5, 5.5), at about four observations. Wald's pair is safe here, but takes about six or seven.
# The pair (−4, 4) meets the target by the plug-in estimates, but its α cannot be guaranteed, and neither
# can the β of (−2.5, 5.5). Choosing among the offers costs no confidence, since the same two bands
# cover them all.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# ### How often does a threshold from the sample's θ fail?
#
# Each of our simulated samples gives an upper threshold of $\log(10^6)/θ$, with its own estimate of θ.
# We want the true α at that threshold, with Wald's lower threshold. False alarms are too rare to count,
# so we use importance sampling. The scores are true log-likelihood ratios, so a sequence's chance under
# H0 is $e^{-S_n}$ times its chance under H1. We simulate under H1, and give each sequence that ends at
# the upper threshold the weight $e^{-S_n}$. The mean weight estimates α.


# %% deck="output" slideshow={"slide_type": "slide"}
walks = np.random.default_rng(1).normal(sigma**2 / 2, sigma, (10_000, 12)).cumsum(axis=1)


def gaussian_alpha(upper: float) -> float:
    stopped = (walks >= upper) | (walks <= -np.log(1e6))
    last_sums = walks[np.arange(len(walks)), stopped.argmax(axis=1)]
    return np.mean(np.exp(-last_sums) * (last_sums >= upper))


true_alphas = np.array([gaussian_alpha(np.log(1e6) / theta) for theta in thetas])
print(f"With the true θ of 1, α = {gaussian_alpha(np.log(1e6)):.0e}")
print(f"With a sample's θ, α is above 1e-6 for {np.mean(true_alphas > 1e-6):.0%} of the samples")
print(f"The median α is {np.median(true_alphas):.0e}")

# %% [markdown]
# With the true θ the target is met. With a sample's θ, the median α is over ten times the target.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Does the guarantee hold?
#
# Let us try the guarantee on a population that we know. Its H0 scores are whole numbers in a bell
# shape around −2, and H1 is the mirror image. We hold the whole population, so we can compute the true
# α of a test on its clipped scores.<!-- deck only:  We take γ = 0, and thresholds of −6 and 6. -->

# %% deck="output"
values = np.arange(-12, 13)
counts = 20_000 * np.exp(-(((values + 2) / 1.5) ** 2) / 2)
population = np.repeat(values, counts.round().astype(int)).clip(*clip)
rule = {"gamma": 0, "lower": -6, "upper": 6}
true_alpha = SequenceTest(population, -population).sequential(**rule).alpha
print(f"The true α is {true_alpha:.1e}")

# %% [markdown] slideshow={"slide_type": "slide"}
# Now pretend that we have only 1,000 held-out scores of each class. From them we compute the plug-in
# estimate of α, and the guaranteed bound. We do so 20 times, with new held-out scores each time.

# %% deck="output"
draws, estimates, bounds = np.random.default_rng(0), [], []
for _ in range(20):
    held_out = SequenceTest(draws.choice(population, 1000), -draws.choice(population, 1000))
    estimates.append(held_out.sequential(**rule).alpha)
    bounds.append(held_out.guarantee(clip).sequential(**rule).alpha)
for name, alphas in ("plug-in", estimates), ("guaranteed", bounds):
    too_low = np.sum(np.array(alphas) < true_alpha)
    print(f"{name:10}  {min(alphas):.0e} to {max(alphas):.0e}, below the truth {too_low} times")

# %% [markdown]
# The plug-in estimate is too low about half of the time. The bound may fail for up to 5% of held-out
# sets, and here it failed for none of the 20. It pays for that by lying well above the truth.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Can any test be shorter?
#
# Wald and Wolfowitz proved that with i.i.d. observations and a true log-likelihood ratio, this test
# cannot be beaten. No test whose two errors are as small has a smaller expected sample size, under
# either hypothesis. Books call this test the **sequential probability ratio test** (SPRT).
#
# They often give the thresholds as $\log((1 - β)/α)$ and $\log(β/(1 - α))$. Those are approximations,
# and for small errors they are almost the same as ours.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# Add up $t - γ$, and stop at the first threshold reached. On our scores that saved about two observations
# in three, at the price of a random sample size.
#
# | statement | what it needs |
# | --- | --- |
# | all of those below | i.i.d. observations, and no forced decision |
# | $α \le e^{-\text{upper}}$ and $β \le e^{\text{lower}}$ | a true log-likelihood ratio, and γ = 0 |
# | $α \le e^{-θ \cdot \text{upper}}$ | a $θ > 0$ with $φ(θ) = θγ$ for the H0 *population*; a sample's θ tends to be too high |
# | `test.sequential`, `test.plan_sequential` | a population just like the sample: these are plug-in estimates |
# | `test.guarantee(clip).plan_sequential` | i.i.d. held-out scores from the same population, and new scores clipped; it has 95% confidence |
#
# Observations that share a writer or a speaker are not independent ([lesson 15](15_one_speaker.ipynb)),
# and then none of this holds.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. You want fewer misses. Which threshold do you move, and under which hypothesis does the test get
#    much longer?
# 2. A network's population of H0 scores has θ = 0.5. You use Wald's thresholds for $10^{-6}$. What can
#    you say about α?
# 3. Someone applies a fixed test with α = 5% after every observation, and stops at its first alarm. Is α
#    still 5%? Why does Wald's test not have this trouble?
# 4. An envelope mixes zeros with other digits, so that its mean score is γ. How long does the test take?
# 5. A test set gives θ = 2. May you halve Wald's upper threshold?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. Move the lower one further down. The test gets longer under H0, whose sums have further to fall.
# 2. Only that $α \le (10^{-6})^{0.5} = 10^{-3}$.
# 3. No. Every observation is another chance of a false alarm, so α is larger. Wald's bound adds up over
#    sequences of every length, so it has counted all those chances already.
# 4. The sum has no drift, and wanders until chance takes it to a threshold. The expected sample size
#    can be far above both planned ones, which apply only to H0 and H1.
# 5. Not on that evidence. A sample's θ is biased upwards, and the population's may be 1 or less. For
#    thresholds that hold on new data, use the guarantee.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Wald (1945), "Sequential tests of statistical hypotheses", sets out the test, its thresholds and
#   its expected sample size.
# - Wald and Wolfowitz (1948), "Optimum character of the sequential probability ratio test", prove
#   that with a true log-likelihood ratio it cannot be beaten.
#
# The [bibliography](../docs/bibliography.md) has the full references.

# %% [markdown]
# ## Next
#
# Every decision so far has been between two hypotheses. [Lesson 18](18_ten_digits.ipynb) ends
# Part III with all ten digits.
