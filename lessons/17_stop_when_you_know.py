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
# So far we have fixed the number of images before looking at any. Yet most envelopes are obvious
# after a few. If every look costs time or money, can we stop early, and still keep the errors small?
#
# **You will learn to**
#
# - run a sequential test, and compute its errors and its mean length;
# - set its thresholds by Wald's formula, and see what miscalibrated scores do to that formula;
# - weigh the saving against its price, and make a promise that holds for new data.
#
# **You need** lessons [07](07_train_a_d3f.ipynb) (likelihood ratios),
# [09](09_large_deviations.ipynb) (φ and tilting) and [16](16_what_can_be_promised.ipynb) (the
# pessimistic twin). **Time:** 60 minutes, and 5 more for "Going further".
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
# ## Must we look at every image?
#
# An envelope holds only zeros (H0), or no zeros (H1). The customer wants a false alarm (α) and a
# miss (β) each at most once in a million. We train our network for just one epoch, so that it needs
# several looks. Here is the plan of fixed length, and the running sum for one envelope of zeros.

# %% tags=["approximate"]
mnist = load_mnist()
d3f = train_d3f(mnist, epochs=1, rng=0, progress=False)
scores0, scores1 = d3f.split_scores(mnist.test_images, mnist.test_labels)
test = SequenceTest(scores0, scores1)
fixed = test.plan(alpha=1e-6, beta=1e-6)
envelope = rng.choice(scores0, 10)
print(f"The plan looks at {fixed.n} images. Running sum: {envelope.cumsum().round(1)}")

# %% [markdown]
# Halfway through, the sum is so far below 0 that the other images could hardly bring it back.

# %% [markdown] slideshow={"slide_type": "slide"}
# A **sequential test** decides after each look whether to take another. Abraham Wald's version keeps
# the running sum $S_n = (t_1 - γ) + \dots + (t_n - γ)$, and has two thresholds, one on each side of 0.
# It decides H1 as soon as $S_n \ge \text{upper}$, and H0 as soon as $S_n \le \text{lower}$.


# %% tags=["approximate"]
def wald(scores: np.ndarray, gamma: float, lower: float, upper: float) -> tuple[int, int]:
    """The hypothesis decided, 0 or 1, and the number of looks taken."""
    total = 0.0
    for looks, score in enumerate(scores, start=1):
        total += score - gamma
        if total <= lower or total >= upper:
            return int(total >= upper), looks
    raise ValueError("The scores ran out before the test could decide.")


print("Decide H{} after {} looks.".format(*wald(envelope, gamma=0, lower=-5, upper=5)))

# %% [markdown] slideshow={"slide_type": "slide"}
# We subtract γ, a number between the two mean scores, so that the sum drifts down under H0 and up
# under H1. The number of looks is now random. We call it the test's **length**, and we judge a test
# by four numbers: α, β, and its mean length under each hypothesis.
#
# The explorer uses a weaker classifier than ours, so that the sums wander for long enough to watch.
# Its scores are independent and Gaussian, with standard deviation 1. Their mean is −0.5 under H0 and
# +0.5 under H1, and γ = 0.
#
# **Predict.** You raise the upper threshold from 3 to 4, and then to 5. Which of the four numbers
# will change most? Will each step subtract the same amount from the error, or divide it by the
# same factor?

# %% slideshow={"slide_type": "slide"} states=[{"upper": 4}, {"upper": 5}, {"lower": -1, "upper": 1}, {"lower": -6, "upper": 6}]
stopping_explorer()

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - The upper threshold controls α. Each step of 1 divides α by about 2.7, and hardly moves β. The
#   lower threshold does the same for β. We shall see why that factor is $e$.
# - The cost of a smaller α falls mostly on H1, whose sums have further to climb. They rise by 0.5 a
#   look on average, so each step of 1 adds about two looks.
# - With the thresholds at −3 and 3, a test of fixed length needs about twice as many looks for the
#   same errors. At −6 and 6 the saving is larger still.
# - Some sequences take far longer than the mean. The test spends its looks on the unclear ones.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Computing the errors: the gambler's ruin
#
# Simulation is too slow for an error of one in a million, so we need a way to compute it. Start with
# a *voter*, whose score is +1 or −1. Under H0 it gives a wrong +1 with chance $p = 0.3$, and H1 is
# the mirror image. Take γ = 0, and thresholds of −2 and 3. The sum is like the winnings of a gambler
# who bets one coin at a time, until two are lost or three are won.
#
# While the test runs, the sum is −1, 0, 1 or 2. Let $a_k$ be the chance, under H0, of ending at the
# upper threshold when the sum is now $k$. The next look moves the sum up or down. The looks are
# independent, so from there the test starts afresh:
#
# $$a_k = p\, a_{k+1} + (1 - p)\, a_{k-1}, \qquad \text{with } a_{-2} = 0 \text{ and } a_3 = 1 .$$
#
# These are four linear equations in four unknowns. The sum starts at 0, so $α = a_0$.

# %% [markdown] slideshow={"slide_type": "slide"}
# In matrix form they say `a = moves @ a + exits`. Row $k$ of `moves` holds the chances of stepping
# from $k$ to each of the four sums, and `exits` holds the chance of reaching the top in one step.

# %%
p, sums = 0.3, np.arange(-1, 3)
moves = p * np.eye(4, k=1) + (1 - p) * np.eye(4, k=-1)  # just above and just below the diagonal
exits = p * (sums == 2)
a = np.linalg.solve(np.eye(4) - moves, exits)
print(f"{moves}\nFrom the sums {sums}, the chances of a false alarm are {a.round(4)}")

# %% [markdown] slideshow={"slide_type": "slide"}
# This problem also has a classical formula. With $r = (1 - p)/p$, you can check that
# $a_k = (r^{k+2} - 1)/(r^5 - 1)$ solves the equations. We compare it with a count, and with
# `sequential`, which does the same calculation for any scores, on a fine grid of sums if need be.

# %%
voter = np.repeat([-1, 1], [700, 300])
r = (1 - p) / p
counted = np.mean([wald(votes, 0, -2, 3)[0] for votes in rng.choice(voter, (20_000, 80))])
print(f"α by the formula {(r**2 - 1) / (r**5 - 1):.4f}, and counted {counted:.4f}")
SequenceTest(voter, -voter).sequential(gamma=0, lower=-2, upper=3)

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 1: the mean length
#
# Let $m_k$ be the mean number of looks still to come when the sum is $k$. Write its equation, and
# return $m_0$ for a voter that gives +1 with chance `p`. The thresholds are any whole numbers on
# either side of 0.


# %% tags=["exercise"]
def mean_looks(p: float, lower: int, upper: int) -> float:
    return ...


check("mean_looks", mean_looks)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# You take one look for certain, and then start afresh: $m_k = 1 + p\, m_{k+1} + (1 - p)\, m_{k-1}$.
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
#     looks = np.linalg.solve(np.eye(size) - moves, np.ones(size))
#     return looks[sums == 0][0]
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Wald's thresholds
#
# Where should the thresholds go? Suppose that the score is a **true log-likelihood ratio**,
# $t = \log(f_1(x)/f_0(x))$, where $f_0$ and $f_1$ are the chances of the observation under H0 and H1.
# Take γ = 0. Chances of independent looks multiply, so for a whole sequence
#
# $$e^{S_n} = \frac{\text{its chance under H1}}{\text{its chance under H0}} .$$
#
# List every sequence that ends at the upper threshold, each cut off where the test stops. All have
# $S_n \ge \text{upper}$, so each one's chance under H0 is at most $e^{-\text{upper}}$ times its chance
# under H1. Now add over the list. The chances under H0 add up to α, and those under H1 to at most 1:
#
# $$α \le e^{-\text{upper}}, \qquad \text{and in the same way} \qquad β \le e^{\text{lower}} .$$

# %% [markdown] slideshow={"slide_type": "slide"}
# So for targets α and β it is enough to take **Wald's thresholds**,
#
# $$\text{upper} = \log(1/α), \qquad \text{lower} = -\log(1/β) .$$
#
# They are the same for every problem, and they already allow for checking the sum after every look.
# The explorer's scores are true log-likelihood ratios, which explains its factor of $e$. The errors
# come out below the targets mainly because the last step **overshoots**: it lands past the threshold.
#
# Our voter's +1 has chance 0.7 under H1 and 0.3 under H0, so its true score is $\log(7/3)$. In the
# same way, that of its −1 is $-\log(7/3)$.

# %%
true_scores = np.log(7 / 3) * voter
far = np.log(1 / 1e-4)
honest = SequenceTest(true_scores, -true_scores)
result = honest.sequential(gamma=0, lower=-far, upper=far)
print(f"Thresholds ±{far:.1f} for 1e-4: α = {result.alpha:.1e}, mean length {result.mean_n0:.1f}")
print(f"A test of fixed length needs n = {honest.plan(alpha=1e-4, beta=1e-4).n}")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## When the scores are miscalibrated
#
# A network's score is only an estimate of the log-likelihood ratio, and it may be *miscalibrated*
# ([lesson 14](14_calibration.ipynb)): the odds that it claims may be wrong. Multiply the voter's
# scores by 3 to make it overconfident, or by 0.5 to make it timid. Its AUC stays the same, and so do
# the errors of a test of fixed length with γ = 0. What happens at Wald's thresholds for $10^{-4}$?

# %%
voters = {"overconfident": 3 * true_scores, "true": true_scores, "timid": 0.5 * true_scores}
results = {name: SequenceTest(t, -t).sequential(0, -far, far) for name, t in voters.items()}
for name, result in results.items():
    print(f"{name:13}   α = {result.alpha:.1e}   mean length {result.mean_n0:.1f}")

# %% [markdown]
# The overconfident voter reaches a threshold on too little evidence, and its error is over 300 times
# the target. The timid one is safe, but takes twice as many looks as it needs.

# %% [markdown] slideshow={"slide_type": "slide"}
# We can repair the argument. It needed $f_0\, e^{t}$ to be a set of chances that add up to 1, as
# $f_1$ does. So look for a number $θ > 0$ (theta) at which $f_0\, e^{θ(t - γ)}$ adds up to 1. With
# lesson 09's $φ(s) = \log \mathrm{E}[e^{st}]$ for the H0 scores, that is
#
# $$\mathrm{E}\left[e^{θ(t - γ)} \mid H_0\right] = 1, \qquad \text{or} \qquad φ(θ) = θγ .$$
#
# Those chances are H0 tilted by θ, and we call θ the **exit tilt**. Let them take the place of H1.
# Then $θ(t - γ)$ *is* a true log-likelihood ratio, of the tilted world against H0. At a false alarm
# its sum is at least θ × upper, so the same argument gives
#
# $$α \le e^{-θ \cdot \text{upper}} .$$
#
# For bounded scores, θ exists whenever γ is above their mean and some of them are above γ. A heavy
# tail makes φ infinite, and then there is no such θ. The bound on β has a θ of its own: use the H1
# scores, change the signs of the scores and of γ, and put |lower| for upper.

# %% [markdown] slideshow={"slide_type": "slide"}
# At γ = 0, the exit tilt is where φ comes back up to 0. `brentq(f, low, high)` finds where `f` is 0.


# %% alt="Three convex curves start at zero, dip, and cross zero again: the overconfident voter's at one third, the true one's at 1, and the timid one's at 2."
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
# A true log-likelihood ratio has θ = 1, because $f_0\, e^t = f_1$. Other scores need not, and θ = 1
# alone does not prove a score true. Wald's thresholds for a target α really promise $α^θ$. For the overconfident voter that is
# the cube root of $10^{-4}$, or 0.046. What about our network?

# %% tags=["approximate"]
theta0, theta1 = (brentq(phi, 0.01, 10, args=(scores,)) for scores in (scores0, -scores1))
by_wald = test.sequential(gamma=0, lower=-np.log(1e6), upper=np.log(1e6))
print(f"θ = {theta0:.1f} for α, and {theta1:.1f} for β. With Wald's thresholds for 1e-6:")
print(f"α = {by_wald.alpha:.0e}, β = {by_wald.beta:.0e}")
print(f"mean lengths {by_wald.mean_n0:.1f} and {by_wald.mean_n1:.1f}")

# %% [markdown]
# Both θs are above 1, so after one epoch it is timid. On these scores the errors are far below the
# targets, and we pay for that in looks. Another network may be overconfident.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 2: a threshold that needs no calibration
#
# Return the upper threshold at which the bound $e^{-θ \cdot \text{upper}}$ equals `alpha`, for
# these H0 scores and this γ. You may assume that θ is between 0.01 and 10.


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
# $φ(s) = -s + s^2/2$. Take γ = 0. Find θ, and a safe upper threshold for $α = 10^{-6}$. Ignoring the
# overshoot, what is the mean length under H1? A test of fixed length needs $n = 23$ for both errors
# to be that small.

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# The equation $φ(θ) = θγ$ is $-θ + θ^2/2 = 0$, whose positive root is θ = 2. So the upper threshold
# is $\log(10^6)/2 = 6.9$.
#
# Under H1 the sum rises by 1 a look on average. With the lower threshold as far away, it almost never
# ends there, so it takes about 7 looks. The overshoot makes that nearly 8, a third of 23.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The saving, and its price
#
# `plan_sequential` chooses γ, and starts from the thresholds of exercise 2. The bound ignores the
# overshoot, so the planner then draws each threshold in until the computed error just meets its target.

# %% tags=["approximate"]
plan = test.plan_sequential(alpha=1e-6, beta=1e-6)
plan

# %% [markdown]
# On average that takes **about a third** of the looks of the fixed plan, for the same errors. We
# shall return to the cautions. First, a mean does not say how long one envelope may take.

# %% alt="Most envelopes are decided in two to four looks, well short of the fixed plan. On a log scale, the shares of longer tests fall along a line that runs past the fixed length." slideshow={"slide_type": "slide"}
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
ax.set(yscale="log", xlabel="looks", ylabel="share of envelopes", xticks=range(2, 19, 2))
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# The price is a **random length**, with no upper limit. Fewer than one envelope in a thousand
# outlasts the fixed plan, but that is still far more than one in a million.
#
# Our α and β assume that another image is always to be had. If an envelope runs out and you force a
# decision, you are using another test, whose errors may be larger. You can instead report
# "undecided", and pass the envelope to a person. That adds no wrong decision, but it adds work.
#
# A sequential test suits you if you pay for the total of many decisions. If every decision has the
# same hard deadline, the fixed plan may serve you better.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A promise for new data
#
# The plan's errors are right for draws from the scores at hand. Its caution says that α rests on a
# handful of them, fewer than in a fixed plan. A fixed test errs when its sum merely fails to drift
# down. Here the sum must climb, which takes a steeper tilt, and that weights the highest scores more.
#
# Lesson 16 has the cure. *Clip* the scores: replace any score outside a range by the nearer end of
# the range. Then compute with the *pessimistic twin*, a distribution built from the held-out scores
# that, with 95% confidence, lies higher than the real one under H0, and lower under H1.
#
# Why does that cover a sequential test? Take a sequence that ends in a false alarm, and raise some of
# its scores. Its sum is now at least as high after every look. So it still avoids the lower
# threshold, and reaches the upper one no later. Higher scores can only add false alarms, so the
# twin's α bounds the real one, at every γ and pair of thresholds at once. The same goes for β.

# %% slideshow={"slide_type": "slide"} tags=["approximate"]
clip = (-2, 2)
sure = test.guarantee(clip, confidence_level=0.95)
promise = sure.plan_sequential(alpha=1e-6, beta=1e-6)
print(f"At this clip, a guaranteed plan of fixed length needs n = {sure.plan(1e-6, 1e-6).n}")
promise

# %% [markdown]
# The promise costs one or two more looks on average, and still needs fewer than half of those of the
# guaranteed fixed plan. To have it, you must clip every new score before you add it to the sum. Only
# the errors are guaranteed: the mean lengths are estimates. And MNIST's test images share writers
# (lesson 12), so for a real contract you would hold out one image from each writer.

# %% [markdown] slideshow={"slide_type": "slide"}
# Let us try the bound in a world whose truth we know. Its H0 scores are whole numbers in a bell
# around −2, and H1 is the mirror image. We hold the whole population, so we can compute the true α
# of a test on its clipped scores.

# %%
values = np.arange(-12, 13)
counts = 20_000 * np.exp(-(((values + 2) / 1.5) ** 2) / 2)
world = np.repeat(values, counts.round().astype(int)).clip(*clip)
rule = {"gamma": 0, "lower": -6, "upper": 6}
true_alpha = SequenceTest(world, -world).sequential(**rule).alpha
print(f"The true α is {true_alpha:.1e}")

# %% [markdown] slideshow={"slide_type": "slide"}
# Now pretend that we have only 1,000 held-out scores of each class. We compute α from them *at face
# value*, as if they were the population, and then with the guarantee. We do so 20 times.

# %%
draws, estimates, bounds = np.random.default_rng(0), [], []
for _ in range(20):
    held_out = SequenceTest(draws.choice(world, 1000), -draws.choice(world, 1000))
    estimates.append(held_out.sequential(**rule).alpha)
    bounds.append(held_out.guarantee(clip).sequential(**rule).alpha)
for name, alphas in ("at face value", estimates), ("guaranteed", bounds):
    too_low = np.sum(np.array(alphas) < true_alpha)
    print(f"{name:13}  {min(alphas):.0e} to {max(alphas):.0e}, below the truth {too_low} times")

# %% [markdown] slideshow={"slide_type": "slide"}
# The estimate at face value is too hopeful about half of the time. The bound may fail for up to 5% of
# held-out sets, and here it failed for none of the 20. It pays for that by lying well above the truth.
#
# Now for a decision. A second customer asks for both errors to be at most $10^{-4}$ on new data.
# Four pairs of thresholds are on offer, all for our network's clipped scores and γ = 0. The first is
# Wald's.

# %%
offers = [(-9.2, 9.2), (-4.0, 4.0), (-2.5, 5.5), (-5.0, 5.5)]

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 3 (real work): which offer would you sign?
#
# Of the offers whose α and β are both guaranteed to be at most `target`, with 95% confidence, return
# the `(lower, upper)` that takes the fewest looks on average. H0 and H1 are equally common, γ = 0,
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
# A guarantee has a `sequential(gamma, lower, upper)` too. Its result has `alpha`, `beta`, `mean_n0`,
# `mean_n1`, `lower` and `upper`.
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
# Sign (−5, 5.5), at about four looks. Wald's pair is safe here, but takes about six or seven. The pair
# (−4, 4) meets the target at face value, but its α cannot be guaranteed, and neither can the β of
# (−2.5, 5.5). Choosing among offers costs no confidence, since one twin covers them all.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# ### Can any test be shorter?
#
# Wald and Wolfowitz proved that with independent looks and a true log-likelihood ratio, this test
# cannot be beaten. No test whose two errors are as small has a shorter mean length, under either
# hypothesis. Books call it the *sequential probability ratio test* (SPRT).
#
# They often give the thresholds as $\log((1 - β)/α)$ and $\log(β/(1 - α))$. Those are approximations,
# and for small errors they are almost the same as ours.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# Add up $t - γ$, and stop at the first threshold reached. On our scores that saved about two looks
# in three, at the price of a random length.
#
# | statement | what it needs |
# | --- | --- |
# | all of those below | independent looks from one unchanging source, and no forced decision |
# | $α \le e^{-\text{upper}}$ and $β \le e^{\text{lower}}$ | a true log-likelihood ratio, and γ = 0 |
# | $α \le e^{-θ \cdot \text{upper}}$ | a $θ > 0$ with $φ(θ) = θγ$, for the real H0 scores |
# | `test.sequential`, `test.plan_sequential` | new scores distributed just like those at hand |
# | `test.guarantee(clip).plan_sequential` | independent held-out scores from that source, and new scores clipped; it has 95% confidence |
#
# Looks that share a writer or a speaker are not independent ([lesson 15](15_one_speaker.ipynb)), and then
# none of this holds.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. You want fewer misses. Which threshold do you move, and under which hypothesis does the test get
#    much longer?
# 2. A network has θ = 0.5. You use Wald's thresholds for $10^{-6}$. What can you say about α?
# 3. Someone applies a fixed test with α = 5% after every look, and stops at its first alarm. Is α
#    still 5%? Why does Wald's test not have this trouble?
# 4. An envelope mixes zeros with other digits, so that its mean score is γ. What happens to the length?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. Move the lower one further down. The test gets longer under H0, whose sums have further to fall.
# 2. Only that $α \le (10^{-6})^{0.5} = 10^{-3}$.
# 3. No. Every look is another chance of a false alarm, so α is larger. Wald's bound adds up over
#    sequences of every length, so it has counted all those chances already.
# 4. The sum has no drift, and wanders until chance takes it to a threshold. The mean length can be
#    far above both planned ones, which speak only of H0 and H1.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Wald (1945), "Sequential tests of statistical hypotheses", sets out the test, its thresholds and
#   its mean length.
# - Wald and Wolfowitz (1948), "Optimum character of the sequential probability ratio test", prove
#   that with a true log-likelihood ratio it cannot be beaten.
#
# The [bibliography](../docs/bibliography.md) has the full references.

# %% [markdown]
# ## Next
#
# Every decision so far has been between two hypotheses. [Lesson 18](18_ten_digits.ipynb) ends the
# course with all ten digits.
