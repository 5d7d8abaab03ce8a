# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   part: errors in the world
#   part_summary: What can be promised about data that you have not yet seen.
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 14 · Does 90% mean 90%?
#
# A classifier says that an image has a 90% chance of being an odd digit. Of all the images about
# which it says so, are nine in ten odd? We will test that, mend it, and then see what the mending
# does to the rate at which errors vanish.
#
# **You will learn to**
#
# - judge stated chances with a reliability diagram, the Brier score and the log loss;
# - recalibrate a score, and correct it when the mix of classes changes;
# - tell which recalibrations change the rate;
# - compare two detectors by their rates, and know when the comparison fails.
#
# **You need** the bootstrap of [lesson 05](05_bootstrap.ipynb), log-odds from
# [lesson 07](07_train_a_d3f.ipynb), the balanced rate of [lesson 11](11_training_buys_exponent.ipynb)
# and the ESS of [lesson 12](12_when_to_distrust.ipynb). **Time:** 60 minutes, and 15 more for
# "Going further".
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
import matplotlib.pyplot as plt
import numpy as np
from scipy.special import expit, logit
from sklearn.calibration import CalibratedClassifierCV, CalibrationDisplay
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.frozen import FrozenEstimator
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

# %% slideshow={"slide_type": "skip"}
from helpers import SequenceTest, load_mnist
from helpers.examples.zero_detector import coarse_pixels
from helpers.exercises import check
from helpers.explorers.calibration import recalibration_explorer
from helpers.plots import use_style
from helpers.sequences.rate_curves import rate_curve

use_style()
rng = np.random.default_rng(0)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Two detectors of odd digits
#
# Zeros are too easy for this lesson, which needs plenty of doubtful cases. So H1 is now "the digit
# is odd", and H0 is "it is even". The two are about equally common.
#
# We draw 20,000 MNIST images at random, shrink each to 14 × 14 pixels, and split them three ways. Half
# are for training, a quarter are for testing, and a quarter form the **calibration set**, on which
# we will mend the stated chances.

# %%
mnist = load_mnist()
rows = rng.permutation(len(mnist.train_labels))[:20_000]
pixels, odd = coarse_pixels(mnist.train_images[rows]), mnist.train_labels[rows] % 2
x_train, x_cal, x_test = np.split(pixels, [10_000, 15_000])
y_train, y_cal, y_test = np.split(odd, [10_000, 15_000])

# %% [markdown] slideshow={"slide_type": "slide"}
# The *linear* detector is a logistic regression. The *quadratic* one fits a Gaussian to the pixels
# of each class, and compares the two densities. Each gives a score $t$ that claims to be the
# log-odds of H1, $\log(p / (1 - p))$. `expit` turns $t$ into the stated chance $p$, and `logit` turns
# it back.

# %% tags=["approximate"]
linear = LogisticRegression(solver="newton-cholesky", tol=1e-8).fit(x_train, y_train)
quadratic = QuadraticDiscriminantAnalysis(reg_param=0.001).fit(x_train, y_train)
t_linear, t_raw = linear.decision_function(x_test), quadratic.decision_function(x_test)
chances = {"linear": expit(t_linear), "quadratic": expit(t_raw)}
for name, t in ("linear", t_linear), ("quadratic", t_raw):
    print(f"{name:9}   AUC {roc_auc_score(y_test, t):.3f}")

# %% [markdown]
# The quadratic detector ranks the images slightly better. But the AUC sees only the order of the
# scores, so it cannot tell us whether to believe the chances.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Count what happened
#
# A detector is **calibrated** if, for every $p$, a share $p$ of the cases to which it gives the
# chance $p$ are positive. Hardly any case gets exactly 90%, so we gather those that come near it.

# %% tags=["approximate"]
for name, p in chances.items():
    near = (p >= 0.85) & (p < 0.95)
    share, count = y_test[near].mean(), near.sum()
    print(f"{name:9} states {p[near].mean():.0%} for {count:3} images, and {share:.0%} are odd")

# %% [markdown]
# The linear detector is about right. When the quadratic one says 90%, the digit is more often even
# than odd, though we have only a few dozen such images to go by.
#
# A **reliability diagram** repeats this count in each of several *bins*, or ranges of $p$. It plots
# the share of positives against the mean stated chance. A calibrated detector follows the diagonal.

# %% alt="The linear detector follows the diagonal. The quadratic one lies far below it in the upper bins, and nearly all its chances fall in the two end bins." slideshow={"slide_type": "slide"}
_, (left, right) = plt.subplots(1, 2, figsize=(10, 3.6))
for name, p in chances.items():
    CalibrationDisplay.from_predictions(y_test, p, n_bins=10, name=name, ax=left)
    right.hist(p, bins=10, range=(0, 1), histtype="step", linewidth=2, log=True)
left.set(xlabel="stated chance", ylabel="share that are odd")
left.legend(loc="upper left")
right.set(xlabel="stated chance", ylabel="images in the bin")
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# Always read the diagram beside the counts. Each point is a proportion, and with 16 images in its
# bin its standard error can be $\sqrt{0.5 \times 0.5 / 16} = 0.125$. That explains the zigzag in the
# quadratic detector's curve. It does not explain a whole run of points far below the diagonal.
#
# The counts also show that this detector puts nearly every image in an end bin. Let us look there.

# %% tags=["approximate"]
sure = chances["quadratic"] > 0.999
print(f"{sure.sum():,} images are given over 99.9%, and {y_test[sure].mean():.1%} are odd")

# %% [markdown]
# It promises less than one mistake in a thousand, and makes about eighty. A detector whose chances
# are too near 0 and 1 is **overconfident**. Here the cause is that pixels are far from Gaussian.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Two losses that need no bins
#
# Calibration is not all that we want. A detector that gives every image 50% is calibrated here, and
# useless. These two losses reward chances that are both true and decisive. With the label $y$ as 0
# or 1, and lower as better:
#
# - the **Brier score** is the mean of $(p - y)^2$;
# - the **log loss**, lesson 07's cross-entropy, is the mean of $-\log$ (the chance given to the true class).
#
# Both are **proper**: the expected loss is lowest when you state the true chance.

# %% tags=["approximate"]
p = chances["linear"]
given_to_truth = np.where(y_test == 1, p, 1 - p)
print(f"Brier {np.mean((p - y_test) ** 2):.3f}, log loss {-np.log(given_to_truth).mean():.3f}")


# %% slideshow={"slide_type": "slide"} tags=["approximate"]
def print_losses(labels: np.ndarray, stated: dict[str, np.ndarray]) -> None:
    for name, p in stated.items():
        print(f"{name:10} Brier {brier_score_loss(labels, p):.3f}   log {log_loss(labels, p):.2f}")


print_losses(y_test, chances | {"always 50%": np.full(len(y_test), 0.5)})

# %% [markdown]
# By the Brier score the quadratic detector is a little worse than the linear one. By the log loss it
# is worse than knowing nothing. One confident mistake adds at most 1 to the Brier score's sum, but
# can add any amount to the log loss's. (`log_loss` caps it at about 36, to keep it finite.)
#
# A loss mixes calibration with the skill of telling the classes apart. So a lower loss does not
# prove better calibration, and you still need the diagram.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# A case is positive with chance $q$, and you state $p$. Show that your expected Brier score is
# $(p - q)^2 + q(1 - q)$. Which $p$ is best? Then find the expected value of the loss $|p - y|$ at
# $q = 0.7$. Is that loss proper?

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# With chance $q$ the label is 1, and you lose $(1 - p)^2$. Otherwise you lose $p^2$. So you expect
#
# $$q(1 - p)^2 + (1 - q)p^2 = p^2 - 2pq + q = (p - q)^2 + q(1 - q).$$
#
# Only the first term depends on $p$, and it is 0 at $p = q$. The Brier score is proper.
#
# The other loss has the mean $0.7(1 - p) + 0.3p = 0.7 - 0.4p$. Stating the true chance costs 0.42,
# while stating $p = 1$ costs only 0.3. It rewards overconfidence, and so is not proper.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recalibration
#
# The quadratic detector ranks well, so we keep it, and learn what its scores really mean. To
# **recalibrate** is to fit a rising curve from the score to the share of positives.
#
# - **Platt scaling** takes the log-odds to be a straight line, $at + b$. That is a logistic
#   regression with the score as its only input.
# - **Isotonic regression** finds the staircase, never falling, with the lowest Brier score. It can
#   take any rising shape, and so it needs more data. Its end steps are often exactly 0 and 1, which
#   no sample can justify, so we hold it between 0.001 and 0.999.

# %% tags=["approximate"]
t_cal = quadratic.decision_function(x_cal)
platt = LogisticRegression().fit(t_cal[:, None], y_cal)
isotonic = IsotonicRegression(y_min=0.001, y_max=0.999, out_of_bounds="clip").fit(t_cal, y_cal)
print(f"Platt's line: a = {platt.coef_.item():.3f}, b = {platt.intercept_.item():.2f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# Platt's line divides every score by about fifteen. Both curves were fitted on the calibration set,
# and we judge them on the test set. Three sets are needed, for two reasons:
#
# - A detector tends to be right more often on its training images than on new ones. A curve fitted
#   there would learn too much confidence.
# - On the cases that it was fitted to, each step of the staircase *is* the share of positives, apart
#   from our two limits. Its diagram there looks perfect, however bad it is on new cases.

# %% tags=["approximate"]
mended = {"Platt": platt.predict_proba(t_raw[:, None])[:, 1], "isotonic": isotonic.predict(t_raw)}
print_losses(y_test, chances | mended)

# %% alt="Left: Platt's straight line, and the isotonic staircase, which is steeper near zero and flat far from it. Right: Platt's reliability curve winds around the diagonal, and the isotonic one stays closer." slideshow={"slide_type": "slide"}
_, (left, right) = plt.subplots(1, 2, figsize=(10, 3.3))
grid = np.linspace(-200, 200, 801)
left.plot(grid, platt.decision_function(grid[:, None]), grid, logit(isotonic.predict(grid)))
left.set(xlabel="raw score t", ylabel="new log-odds")
for name, p in mended.items():
    CalibrationDisplay.from_predictions(y_test, p, n_bins=10, name=name, ax=right)
right.set(xlabel="stated chance", ylabel="share that are odd")
right.legend(loc="upper left")
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# Both methods remove most of the log loss, and the staircase now beats the linear detector on both
# losses. Its shape shows why Platt's line does less well. Near 0, a change in the raw score means a
# great deal. Far from 0 it means little: a score of 100 is hardly better evidence than one of 50.
# No straight line can say both.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 1 (real work): which method, with few labels?
#
# Labels cost money. Fit both methods, with the settings above, to the first `m` cases. Return their
# log losses on the *remaining* cases, Platt's first.
#
# Then try your function in a new cell on `t_cal` and `y_cal`, with `m` = 50 and 2,500. Which method
# would you choose with each budget? Shuffle the cases and try again before you decide.


# %% tags=["exercise"]
def recalibration_losses(scores: np.ndarray, labels: np.ndarray, m: int) -> tuple[float, float]:
    return ..., ...


check("recalibration_losses", recalibration_losses)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `LogisticRegression` wants a column, `scores[:m, None]`, and its chances of H1 are column 1 of
# `predict_proba`. `IsotonicRegression` takes a flat array, and its `predict` gives chances.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def recalibration_losses(scores: np.ndarray, labels: np.ndarray, m: int) -> tuple[float, float]:
#     line = LogisticRegression().fit(scores[:m, None], labels[:m])
#     stairs = IsotonicRegression(y_min=0.001, y_max=0.999, out_of_bounds="clip")
#     stairs.fit(scores[:m], labels[:m])
#     by_line = line.predict_proba(scores[m:, None])[:, 1]
#     return log_loss(labels[m:], by_line), log_loss(labels[m:], stairs.predict(scores[m:]))
# ```
#
# With 2,500 labels, choose isotonic regression: it wins shuffle after shuffle. With 50, the winner
# changes with the shuffle, so there is no clear choice. Fifty labels are too few to show the staircase
# what shape to take, and it loses its advantage.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## When the mix of classes changes
#
# Our chances are calibrated for a world in which half of the digits are odd. Suppose that only one
# in ten is, where the detector is used. By Bayes' rule (lesson 07), the log-odds are the
# log-likelihood ratio plus the log-odds of the **prior** π, the share of positives. So we take out
# the old prior, and put in the new:
#
# $$\text{new log-odds} = \text{old log-odds} - \text{logit}(π_\text{old}) + \text{logit}(π_\text{new}).$$
#
# This needs **each class to look as it did before**, with only their shares changed. We make such a
# world by keeping every even test image and one in nine of the odd ones.

# %%
kept = (y_test == 0) | (np.cumsum(y_test) % 9 == 0)
as_fitted = mended["isotonic"][kept]
corrected = expit(logit(as_fitted) - logit(y_cal.mean()) + logit(0.1))

# %% alt="With one odd digit in ten, the chances as fitted lie far below the diagonal. The corrected ones lie much nearer." slideshow={"slide_type": "slide"}
_, ax = plt.subplots(figsize=(8, 3.2))
for name, p in ("as fitted", as_fitted), ("corrected", corrected):
    CalibrationDisplay.from_predictions(y_test[kept], p, n_bins=5, name=name, ax=ax)
ax.set(xlabel="stated chance", ylabel="share that are odd")
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# The odds have fallen ninefold, so a stated 90% now means 50%. The correction needed the new prior,
# but no new labelled images. The corrected curve's middle bins hold few images, so those points are
# rough.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 2: a new prior, for any chances
#
# `chances` are calibrated where a share `old` of the cases are positive. Return those for a share
# `new`. Other people's detectors may state exactly 0 or 1, and those must stay as they are.


# %% tags=["exercise"]
def move_prior(chances: np.ndarray, old: float, new: float) -> np.ndarray:
    return ...


check("move_prior", move_prior)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Use the formula above. Or multiply $p$ by `new / old`, do the like for $1 - p$, and scale the two
# so that they add up to 1.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def move_prior(chances: np.ndarray, old: float, new: float) -> np.ndarray:
#     positive = chances * new / old
#     negative = (1 - chances) * (1 - new) / (1 - old)
#     return positive / (positive + negative)
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What does recalibration do to the rate?
#
# Now we average the scores of $n$ independent images, all odd or all even. Shifting or rescaling a
# score leaves lesson 11's balanced rate $I^*$ alone, since γ can move with it. But a **bend**, any
# rising curve other than a straight line, can change it. Our raw score is a bad one, so a bend may help.
#
# The explorer makes new log-odds from the quadratic detector's scores. It raises the size of each
# score to a power $k$, keeping its sign. Then it rescales them all, so that their median size is
# the *typical size* that you choose. It opens close to the raw scores. To choose the sliders is to
# fit a curve, so we give it the calibration set. Its log loss has no cap.
#
# **Predict.** Which of the two sliders can change the log loss? Which can change the AUC, and which
# the rate? Will the best $k$ be above 1 or below it?

# %% slideshow={"slide_type": "slide"} states=[{"size": 3}, {"power": 0.5, "size": 3}, {"power": 0.1, "size": 3}]
recalibration_explorer(y_cal, t_cal)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - Lower the typical size from 40 to 3, much as Platt scaling does. The log loss falls to a fraction
#   of what it was, and the rate stays put. The threshold γ has undone the rescaling.
# - Now lower $k$ to 0.5. The rate rises by over a third. A few raw scores are huge and on the wrong
#   side, and one of them can outweigh many good scores in a mean. The bend pulls them in.
# - Go on to $k = 0.1$, and the rate falls again. All scores now have nearly the same size, so the
#   mean is nearly a vote, and ignores how sure each score is.
# - The AUC never moves, since the order of the scores never changes.
#
# Which bend is best? By lesson 07, the best thing to add up is the log-likelihood ratio of whatever
# we observe, which here is the score. Calibrated log-odds are that ratio plus a constant. So **no
# function of a score has a higher rate than its truly calibrated log-odds.** A fitted curve only
# estimates them, so we check ours on the test set.

# %% slideshow={"slide_type": "slide"} tags=["approximate"]
scores = {
    "linear": t_linear,
    "quadratic, raw": t_raw,
    "Platt log-odds": platt.decision_function(t_raw[:, None]),
    "isotonic log-odds": logit(mended["isotonic"]),
}
rates = {}
for name, t in scores.items():
    test = SequenceTest(t[y_test == 0], t[y_test == 1])
    curve = rate_curve(test)
    rates[name], at = curve.balanced_rate, test.rates(curve.balanced_gamma)
    auc, ess = roc_auc_score(y_test, t), min(at.ess0, at.ess1)
    print(f"{name:17}   AUC {auc:.3f}   I* = {rates[name]:.2f}   smaller ESS {ess:.0f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# - The raw quadratic score has a higher AUC than the linear one, and a much lower rate. Lesson 11's
#   rule, $n = \log(10^6) / I^*$, asks for about 34 images against 20, for errors of one in a million.
# - Platt's log-odds are a straight line, so they have exactly the raw rate. A change of prior is a
#   shift, and would not change it either.
# - The staircase nearly doubles the rate, with no new training of the detector. Its AUC moves very
#   slightly, because scores on one step become ties.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Is one rate really higher?
#
# The recalibrated detector now seems to beat the linear one, but both rates are estimates. Both come
# from the same images, and an image that misleads one detector often misleads the other. So we use a
# **paired bootstrap**: resample the *images* within each class, score both detectors on the same
# resample, and keep the difference of their rates.

# %% [markdown]
# That needs thousands of rates, and `rate_curve` is too slow. The function below finds the balanced
# rate of every resample at once, by trying a grid of tilts. You need not follow its last two lines
# now: "Going further" derives them.
#
# A resample only changes how often each image counts. So we store it as a row of *shares*, one for
# each image, and the mean of $e^{st}$ inside φ becomes a matrix product.


# %% slideshow={"slide_type": "slide"}
def draw_shares(m: int, resamples: int) -> np.ndarray:
    return rng.multinomial(m, np.full(m, 1 / m), size=resamples) / m


def resampled_rates(t0: np.ndarray, t1: np.ndarray, shares: list[np.ndarray]) -> np.ndarray:
    """The balanced rate of each resample. `shares` holds one table for each class."""
    s = (t1.mean() - t0.mean()) / (t0.var() + t1.var()) * np.geomspace(1 / 4, 4, 21)
    phi0 = np.log(shares[0] @ np.exp(np.outer(t0, s)))[:, :, None]
    phi1 = np.log(shares[1] @ np.exp(np.outer(t1, -s)))[:, None, :]
    weight = s / (s[:, None] + s)  # s1 / (s0 + s1), for every pair of tilts
    return -np.min(weight * (phi0 - phi1) + phi1, axis=(1, 2))


# %% [markdown] slideshow={"slide_type": "slide"}
# Giving every detector the same `shares` is what makes the bootstrap paired. To see what that is
# worth, we also break the pairs, by reversing the order of one detector's resamples.

# %% tags=["approximate"]
shares = [draw_shares(np.sum(y_test == label), 1000) for label in (0, 1)]
boot = {name: resampled_rates(t[y_test == 0], t[y_test == 1], shares) for name, t in scores.items()}
for name in "quadratic, raw", "isotonic log-odds":
    print(f"{name} − linear: {rates[name] - rates['linear']:+.2f}")
    for kind, other in ("paired", boot["linear"]), ("unpaired", boot["linear"][::-1]):
        low, high = np.quantile(boot[name] - other, [0.025, 0.975])
        print(f"   {kind:8} 95% interval [{low:+.2f}, {high:+.2f}]")

# %% [markdown]
# The raw quadratic score is clearly worse than the linear one. Recalibrated, it is probably a little
# better: the paired interval only just clears 0, and the wider, unpaired one does not. These
# intervals cover the luck of the test images only, and not that of training or recalibrating.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Does 95% mean 95%?
#
# We should ask of our interval what we asked of the detectors. Take a world where a detector's
# scores are Gaussian around $-d$ and $+d$, with variance 1, so that its true rate is $d^2/2$. Two
# such detectors, A and B, share part of their noise. Each test set has 500 cases of each class.


# %%
def one_comparison(d_a: float, d_b: float, shares: list[np.ndarray]) -> tuple[float, ...]:
    """From a fresh test set: the interval for A's rate less B's, and the ESS of A."""
    noise = rng.multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], size=(2, 500))
    sides = np.array([[-1], [1]])
    a, b = noise[..., 0] + d_a * sides, noise[..., 1] + d_b * sides
    leads = resampled_rates(*a, shares) - resampled_rates(*b, shares)
    return *np.quantile(leads, [0.025, 0.975]), SequenceTest(*a).h0.effective_sample_size(0)


# %% [markdown]
# **Predict.** A larger $d$ makes a better detector, with a smaller ESS. Will the intervals
# still hold the truth? If they miss, will they flatter A or B?

# %% slideshow={"slide_type": "slide"}
small_shares, coverage = [draw_shares(500, 250), draw_shares(500, 250)], {}
for d_a, d_b in (1.0, 0.9), (2.0, 1.8), (2.0, 1.0):
    low, high, ess = np.transpose([one_comparison(d_a, d_b, small_shares) for _ in range(200)])
    truth = (d_a**2 - d_b**2) / 2
    over, under = np.sum(low > truth), np.sum(high < truth)
    coverage[d_a, d_b] = 1 - (over + under) / 200, over, under, np.median(ess)
    print(
        f"d = {d_a} and {d_b}, ESS of A {np.median(ess):3.0f}: {200 - over - under} of 200 hold"
        f" the truth, {over:2} are too high, {under} too low"
    )

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.** A true 95% would give 190 of 200, give or take 6 or so.
#
# - With an ESS near 200, the coverage is close to what was promised.
# - With an ESS near 20, a test set often lacks a detector's rare bad scores, and its rate comes out
#   too high (lesson 12). When the detectors are alike, both are flattered, and this partly cancels.
# - When only A has a small ESS, nothing cancels. About one interval in five misses, and nearly every
#   miss **flatters the detector with the small ESS**. More resamples cannot mend that.
#
# So report the smallest ESS beside the interval, and distrust the interval if that is below 100.
# Ours are in the hundreds. That is reassuring but no proof, since an ESS cannot see a kind of score
# that the sample lacks. The raw quadratic score, with its huge strays, is the one most at risk: its
# rate was about 0.5 on the calibration set, and about 0.4 on the test set.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 3: is the change worth making?
#
# The arrays hold two detectors' rates on the same resamples. Take each detector to need
# $\log(1 / \text{target}) / I^*$ images, without rounding. Return the 95% percentile interval for the
# number of images that the new detector saves.
#
# A customer uses the linear detector, with a target of $10^{-6}$. Changing pays only if it saves at
# least four images for each decision. Try your function on the arrays in `boot`. What do you advise?


# %% tags=["exercise"]
def images_saved(
    rates_old: np.ndarray, rates_new: np.ndarray, target: float
) -> tuple[float, float]:
    return ..., ...


check("images_saved", images_saved)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Find the saving in each resample first, and take the quantiles last.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def images_saved(rates_old: np.ndarray, rates_new: np.ndarray, target: float) -> tuple[float, float]:
#     saved = np.log(1 / target) * (1 / rates_old - 1 / rates_new)
#     low, high = np.quantile(saved, [0.025, 0.975])
#     return low, high
# ```
#
# Keep the linear detector. With isotonic log-odds the whole interval lies between 0 and 3 images,
# so the gain is probably real, and too small to pay. With raw scores the change would cost images.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# ### Recalibration in one line
#
# `CalibratedClassifierCV` packs a detector and its curve into one classifier. `FrozenEstimator` keeps
# it from training the detector again. Use `method="sigmoid"` for Platt scaling. Its staircase is
# ours without the two limits, so clip its chances before you take their log-odds.

# %% tags=["approximate"]
packed = CalibratedClassifierCV(FrozenEstimator(quadratic), method="isotonic").fit(x_cal, y_cal)
p_packed = packed.predict_proba(x_test)[:, 1].clip(0.001, 0.999)
print_losses(y_test, {"packed": p_packed, "ours": mended["isotonic"]})

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 4: the diagram in one number
#
# Cut the range from 0 to 1 into `bins` equal bins, with a chance of 1 in the last. In each bin that
# holds any cases, find the distance between the share of positives and the mean stated chance.
# Return the mean of these distances, weighted by the number of cases in each bin.


# %% tags=["exercise"]
def calibration_gap(labels: np.ndarray, chances: np.ndarray, bins: int) -> float:
    return ...


check("calibration_gap", calibration_gap)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `(chances * bins).astype(int)` numbers the bins from 0, but gives a chance of 1 a bin of its own.
# `np.minimum` mends that, and `np.unique` lists the bins that are in use.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def calibration_gap(labels: np.ndarray, chances: np.ndarray, bins: int) -> float:
#     which = np.minimum((chances * bins).astype(int), bins - 1)
#     gaps = [abs(np.sum(labels[which == b] - chances[which == b])) for b in np.unique(which)]
#     return np.sum(gaps) / len(labels)
# ```
#
# This is known as the *expected calibration error*. It depends on the bins, and the luck of the
# sample keeps it above 0 even for a calibrated detector.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The balanced rate from a pair of tilts
#
# Take a tilt $s_0$ for H0 and a tilt $-s_1$ for H1, with $s_0$ and $s_1$ positive. Chernoff's
# exponents, $s_0γ - φ_0(s_0)$ and $-s_1γ - φ_1(-s_1)$, are straight lines in γ, one rising and one
# falling. Set them equal, and you find that they cross at the height
#
# $$-\frac{s_1\, φ_0(s_0) + s_0\, φ_1(-s_1)}{s_0 + s_1}.$$
#
# At that γ both rates are at least so high, and the best pair of tilts gives $I^*$ itself.
# `resampled_rates` tries tilts from a quarter to four times the one that Gaussian scores would need.
# It can only fall short of $I^*$, and on our test scores it does so by less than 1%. On other scores,
# check it against `rate_curve`.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Chances are **calibrated** if they match the shares of positives. Read a reliability diagram with
#   its counts. The Brier score and the log loss judge calibration and skill together.
# - Train, recalibrate and test on three separate sets, drawn from the world where the detector will
#   work. Platt scaling fits a line. Isotonic regression can bend, which pays if labels are plentiful.
# - A new prior shifts the log-odds by a known amount, if each class looks as it did before.
# - A shift or a positive rescaling changes neither the AUC nor the rate. A strictly rising bend keeps
#   the AUC and can change the rate. Truly calibrated log-odds have the best rate that a score allows.
# - Compare two rates with a paired bootstrap. Its 95% is approximate, and needs independent test
#   cases and an ESS in the hundreds for both detectors. Rare wild scores can still defeat it.
# - Every rate here assumes that the images in a sequence are independent.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. Detector A has a lower Brier score than B. Must A be better calibrated?
# 2. A detector is calibrated where half of the cases are positive. It says 90%, in a place where one
#    case in a hundred is. What is the chance?
# 3. After Platt scaling, a colleague averages the *chances* and finds that the rate has changed. How?
# 4. A's rate beats B's by 0.8, with a paired interval of [0.5, 1.3]. A's ESS is 9, and B's is 400. What
#    do you report?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. No. A may only separate the classes better. "Always 50%" was calibrated, and had the worst Brier
#    score in our table.
# 2. The odds are $9 \times 1/99 = 1/11$, so the chance is $1/12$, or about 8%.
# 3. Platt's log-odds are a straight line in the score, but `expit` is a bend.
# 4. That the interval cannot be trusted, and probably flatters A. Score more cases.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Niculescu-Mizil and Caruana (2005), "Predicting good probabilities with supervised learning",
#   compare Platt scaling with isotonic regression, on many kinds of classifier.
# - Guo, Pleiss, Sun and Weinberger (2017), "On calibration of modern neural networks", show that
#   large networks are often overconfident, and that one rescaling mends much of it.
#
# The [bibliography](../docs/bibliography.md) has the full references.

# %% [markdown]
# ## Next
#
# We drew the images of each sequence independently. Real sequences often come from one source, as the
# frames of a recording come from one speaker. [Lesson 15](15_one_speaker.ipynb) counts what that does to
# the errors.
