# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   part: errors on new data
#   part_summary: What can be promised about data that you have not yet seen.
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 14 · Does 90% mean 90%?
#
# A classifier says that an image has a 90% chance of being an odd digit. Of all the images that get
# this prediction, are nine in ten odd? We will test such predictions and correct them. Then we will
# see what the correction does to the rate at which errors vanish.
#
# **You will learn to**
#
# - judge predicted probabilities with a reliability diagram, the Brier score and the log loss;
# - recalibrate a score, and correct it when the mix of classes changes;
# - tell which recalibrations change the error exponent;
# - compare two detectors by their error exponents, and know when the comparison fails.
#
# **You need** the bootstrap of [lesson 05](05_bootstrap.ipynb), log-odds from
# [lesson 07](07_train_a_d3f.ipynb), the balanced rate of
# [lesson 11](11_training_buys_exponent.ipynb) and the effective sample size (ESS) of
# [lesson 12](12_when_to_distrust.ipynb). **Time:** 60 minutes, and 30 more for "Going further". New
# terms are in the [glossary](../docs/glossary.md).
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
# Zeros are too easy for this lesson, which needs plenty of uncertain cases. So H1 is now "the digit
# is odd", and H0 is "the digit is even". The two are about equally common.
#
# We draw 20,000 MNIST images at random, shrink each to 14 × 14 pixels, and split them three ways.
# Half are for training, and a quarter are for testing. The other quarter is the **calibration
# set**, which we will use to correct the predictions.

# %%
mnist = load_mnist()
rows = rng.permutation(len(mnist.train_labels))[:20_000]
pixels, odd = coarse_pixels(mnist.train_images[rows]), mnist.train_labels[rows] % 2
x_train, x_cal, x_test = np.split(pixels, [10_000, 15_000])
y_train, y_cal, y_test = np.split(odd, [10_000, 15_000])

# %% [markdown] slideshow={"slide_type": "slide"}
# The *linear* detector is a logistic regression. The *quadratic* detector fits a Gaussian
# distribution to the pixels of each class, and asks which of the two makes an image more likely.
#
# Each detector gives an image a **predicted probability** $p$ of being odd. Its score is the
# log-odds of that probability, $t = \log(p / (1 - p))$. The function `expit` turns $t$ into $p$,
# and `logit` turns $p$ back into $t$.

# %% tags=["approximate"]
linear = LogisticRegression(solver="newton-cholesky", tol=1e-8).fit(x_train, y_train)
quadratic = QuadraticDiscriminantAnalysis(reg_param=0.001).fit(x_train, y_train)
t_linear, t_raw = linear.decision_function(x_test), quadratic.decision_function(x_test)
chances = {"linear": expit(t_linear), "quadratic": expit(t_raw)}
for name, t in ("linear", t_linear), ("quadratic", t_raw):
    print(f"{name:9}   AUC {roc_auc_score(y_test, t):.3f}")

# %% [markdown]
# The quadratic detector ranks the images slightly better. But the AUC depends only on the order of
# the scores, so it cannot tell us whether to believe the probabilities.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Count what happened
#
# Take all the cases to which a detector gives the probability $p$. The detector is **calibrated**
# if a share $p$ of those cases are positive, and the same holds for every $p$. Hardly any image
# gets exactly 90%, so we gather the images that get between 85% and 95%.

# %% tags=["approximate"]
for name, p in chances.items():
    near = (p >= 0.85) & (p < 0.95)
    share, count = y_test[near].mean(), near.sum()
    print(f"{name:9} predicts {p[near].mean():.0%} for {count:3} images, and {share:.0%} are odd")

# %% [markdown]
# The linear detector is about right. When the quadratic one says 90%, the digit is more often even
# than odd, though we have only a few dozen such images to go by.
#
# <!-- deck: new slide -->
#
# A **reliability diagram**, or calibration curve, repeats this count in several *bins*, or ranges
# of $p$. For each bin, it plots the share of positives against the mean predicted probability. A
# calibrated detector follows the diagonal.

# %% alt="The linear detector follows the diagonal. The quadratic one lies far below it in the upper bins, and nearly all its predictions fall in the two end bins." slideshow={"slide_type": "slide"}
_, (left, right) = plt.subplots(1, 2, figsize=(10, 3.6))
for name, p in chances.items():
    CalibrationDisplay.from_predictions(y_test, p, n_bins=10, name=name, ax=left)
    right.hist(p, bins=10, range=(0, 1), histtype="step", linewidth=2, log=True)
left.set(xlabel="predicted probability", ylabel="share that are odd")
left.legend(loc="upper left")
right.set(xlabel="predicted probability", ylabel="images in the bin")
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# Always read the diagram beside the counts, because each point is a proportion from a sample. With
# 16 images in a bin, the point's standard error can be $\sqrt{0.5 \times 0.5 / 16} = 0.125$. Such
# noise explains the zigzag in the quadratic detector's curve. It does not explain several
# neighbouring points far below the diagonal.
#
# The quadratic detector also puts nearly every image in an end bin. Let us look there.

# %% deck="output" tags=["approximate"]
sure = chances["quadratic"] > 0.999
print(f"{sure.sum():,} images are given over 99.9%, and {y_test[sure].mean():.1%} are odd")

# %% [markdown]
# On these images the detector promises less than one mistake in a thousand, and makes about eighty
# in a thousand. A detector whose probabilities are too near 0 and 1 is **overconfident**. This one
# assumes that pixels are Gaussian, and they are far from that. So ordinary images can look almost
# impossible to it, and get extreme odds.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Two losses that need no bins
#
# Calibration is not all that we want. A detector that gives every image 50% is calibrated here, but
# useless. We want probabilities that are calibrated and also near 0 or 1. Two losses reward both
# qualities, and for each a lower value is better. Write the label $y$ as 0 or 1.
#
# - The **Brier score** is the mean of $(p - y)^2$. Despite its name, it is a loss.
# - The **log loss**, which is lesson 07's cross-entropy, is the mean of $-\log p$ for a positive
#   case and $-\log(1 - p)$ for a negative one.
#
# Both losses are **proper**: the expected loss is lowest when you predict the true probability.

# %% tags=["approximate"]
p = chances["linear"]
given_to_truth = np.where(y_test == 1, p, 1 - p)
print(f"Brier {np.mean((p - y_test) ** 2):.3f}, log loss {-np.log(given_to_truth).mean():.3f}")


# %% slideshow={"slide_type": "slide"} tags=["approximate"]
def print_losses(labels: np.ndarray, predictions: dict[str, np.ndarray]) -> None:
    for name, p in predictions.items():
        print(f"{name:10} Brier {brier_score_loss(labels, p):.3f}   log {log_loss(labels, p):.2f}")


print_losses(y_test, chances | {"always 50%": np.full(len(y_test), 0.5)})

# %% [markdown]
# By the Brier score the quadratic detector is a little worse than the linear one. By the log loss
# it is worse than always predicting 50%. The losses differ in how they treat a confident mistake.
# Such a mistake has a squared error of at most 1, but its log loss has no upper limit. (`log_loss`
# caps it at about 36, to keep it finite.)
#
# Each loss measures two things at once: calibration, and how well the detector separates the
# classes. So a lower loss does not prove better calibration, and you still need the diagram.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# A case is positive with probability $q$, and you predict $p$. Show that your expected Brier score
# is $(p - q)^2 + q(1 - q)$. Which $p$ is best? Then find the expected value of the loss $|p - y|$
# at $q = 0.7$. Is that loss proper?

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# With probability $q$ the label is 1, and you lose $(1 - p)^2$. Otherwise you lose $p^2$. So your
# expected loss is
#
# $$q(1 - p)^2 + (1 - q)p^2 = p^2 - 2pq + q = (p - q)^2 + q(1 - q).$$
#
# Only the first term depends on $p$, and that term is 0 at $p = q$. So the Brier score is proper.
#
# The other loss has the expected value $0.7(1 - p) + 0.3p = 0.7 - 0.4p$. Predicting the true
# probability costs 0.42, while predicting $p = 1$ costs only 0.3. This loss rewards overconfidence,
# so it is not proper.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recalibration
#
# The quadratic detector ranks well, so we keep it, and learn what its raw scores really mean. To
# **recalibrate** is to fit a curve that turns a score into the share of positives among cases with
# that score. There are two usual methods.
#
# - **Platt scaling** takes the new log-odds to be a straight line in the score, $at + b$. That is a
#   logistic regression with the score as its only input.
# - **Isotonic regression** fits a staircase: of all curves from score to probability that never fall,
#   it finds the one with the lowest Brier score. It is more flexible than a line, and so it needs
#   more data. Its first and last steps are often exactly 0 and 1. No sample can justify such
#   certainty, so we keep the steps between 0.001 and 0.999.

# %% tags=["approximate"]
t_cal = quadratic.decision_function(x_cal)
platt = LogisticRegression().fit(t_cal[:, None], y_cal)
isotonic = IsotonicRegression(y_min=0.001, y_max=0.999, out_of_bounds="clip").fit(t_cal, y_cal)
print(f"Platt's line: a = {platt.coef_.item():.3f}, b = {platt.intercept_.item():.2f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# Platt's line divides every score by about fifteen. We fitted both curves on the calibration set,
# and we judge them on the test set. Why three separate sets?
#
# - We cannot recalibrate on the training set. A detector tends to be right more often on its
#   training images than on new ones, so a curve fitted there would be overconfident.
# - We cannot judge on the calibration set. Each step's probability *is* the share of positives
#   among that set's cases on the step, unless we moved the step to 0.001 or 0.999. So the
#   staircase's reliability diagram there looks perfect, however badly the staircase does on new
#   cases.
#
# <!-- deck: new slide -->
#
# <!-- deck only: Here are the losses on the test set. Both methods remove most of the quadratic detector's log loss, and the staircase now beats the linear detector on both losses. -->

# %% deck="output" tags=["approximate"]
by_platt = platt.predict_proba(t_raw[:, None])[:, 1]
recalibrated = {"Platt": by_platt, "isotonic": isotonic.predict(t_raw)}
print_losses(y_test, chances | recalibrated)

# %% alt="Left: Platt's straight line, and the isotonic staircase, which is steeper near zero and flat far from it. Right: Platt's reliability curve winds around the diagonal, and the isotonic one stays closer." slideshow={"slide_type": "slide"}
_, (left, right) = plt.subplots(1, 2, figsize=(10, 3.3))
grid = np.linspace(-200, 200, 801)
left.plot(grid, platt.decision_function(grid[:, None]), grid, logit(isotonic.predict(grid)))
left.set(xlabel="raw score t", ylabel="new log-odds")
for name, p in recalibrated.items():
    CalibrationDisplay.from_predictions(y_test, p, n_bins=10, name=name, ax=right)
right.set(xlabel="predicted probability", ylabel="share that are odd")
right.legend(loc="upper left")
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: skip -->
#
# Both methods remove most of the quadratic detector's log loss, and the staircase now beats the
# linear detector on both losses.
#
# <!-- deck: end -->
#
# The staircase's shape shows why Platt's line does less well. Near 0 the staircase is steep: a
# small change in the raw score changes the probability a great deal. Far from 0 it is nearly flat:
# a score of 100 is hardly better evidence than one of 50. A straight line has only one slope, so it
# cannot fit both parts.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 1 (real work): which method, with few labels?
#
# Labels cost money, so a calibration set is often small. Fit both methods, with the settings above,
# to the first `m` cases. Return their log losses on the *remaining* cases, with Platt's loss first.
#
# Then try your function in a new cell on `t_cal` and `y_cal`, with `m` = 50 and with `m` = 2,500.
# Which method would you choose with each budget? Shuffle the cases and try again before you decide.


# %% tags=["exercise"]
def recalibration_losses(scores: np.ndarray, labels: np.ndarray, m: int) -> tuple[float, float]:
    return ..., ...


check("recalibration_losses", recalibration_losses)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `LogisticRegression` wants a column, `scores[:m, None]`, and its probabilities of H1 are column 1
# of `predict_proba`. `IsotonicRegression` takes a flat array, and its `predict` gives
# probabilities.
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
# changes with the shuffle, so there is no clear choice. Fifty labels are too few to estimate the
# staircase's shape, so its flexibility is no longer an advantage.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## When the mix of classes changes
#
# Our probabilities are calibrated for a population in which half of the digits are odd. Suppose
# that the detector is used where only one digit in ten is odd, but **each class looks as it did
# before**. Such a change is called **label shift**, or prior shift.
#
# The **prior** π is the share of positives. By Bayes' rule (lesson 07),
#
# $$\text{log-odds of H1} = \text{log-likelihood ratio} + \text{logit}(π).$$
#
# The likelihood ratio depends only on how each class looks, so label shift leaves it alone. We only
# have to subtract the old prior's term, and add the new one's:
#
# $$\text{new log-odds} = \text{old log-odds} - \text{logit}(π_\text{old}) + \text{logit}(π_\text{new}).$$

# %% [markdown] slideshow={"slide_type": "slide"}
# We imitate label shift by keeping every even test image, and one in nine of the odd ones. Then we
# correct the probabilities from isotonic regression, and draw the reliability diagram before and
# after the correction.

# %%
kept = (y_test == 0) | (np.cumsum(y_test) % 9 == 0)
as_fitted = recalibrated["isotonic"][kept]
corrected = expit(logit(as_fitted) - logit(y_cal.mean()) + logit(0.1))

# %% alt="With one odd digit in ten, the probabilities as fitted lie far below the diagonal. The corrected ones lie much nearer." slideshow={"slide_type": "slide"}
_, ax = plt.subplots(figsize=(8, 3.2))
for name, p in ("as fitted", as_fitted), ("corrected", corrected):
    CalibrationDisplay.from_predictions(y_test[kept], p, n_bins=5, name=name, ax=ax)
ax.set(xlabel="predicted probability", ylabel="share that are odd")
ax.legend(loc="upper left")
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# The prior odds have fallen from 1 to 1/9, so every image's odds are divided by 9. A prediction of
# 90% has odds of 9, which become odds of 1. So a predicted 90% now means 50%.
#
# Lesson 01 met the same effect: precision, or **positive predictive value**, falls when positives
# become rarer.
#
# The correction needed the new prior, but no new labelled images. The corrected curve's middle bins
# hold few images, so those points are noisy.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2: correct for label shift
#
# The probabilities in `chances` are calibrated for a population in which a share `old` of the cases
# are positive. Return the probabilities for a population with the share `new`. Other people's
# detectors may predict exactly 0 or 1, and those predictions must stay as they are.


# %% tags=["exercise"]
def move_prior(chances: np.ndarray, old: float, new: float) -> np.ndarray:
    return ...


check("move_prior", move_prior)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Use the formula above. Or multiply $p$ by `new / old`, multiply $1 - p$ by
# `(1 - new) / (1 - old)`, and scale the two results so that they add up to 1.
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
# Now we average the scores of $n$ i.i.d. images, which are all odd or all even. At the threshold γ
# where the two errors have the same **error exponent**, both fall roughly like $e^{-nI^*}$. This
# exponent $I^*$ is lesson 11's balanced rate, and we will call it "the rate".
#
# If we add a constant to every score, or multiply by a positive one, the mean is shifted or scaled in
# the same way. We can move γ to match, so the decisions and the rate stay as they were.
#
# Any other **monotone transformation**, or increasing function of the score, keeps the order of
# single scores. But it can change the order of their *means*, and so it can change the rate. For
# example, the scores 0 and 9 have a higher mean than 4 and 4, but their square roots, 0 and 3, have a
# lower mean than 2 and 2.

# %% [markdown] slideshow={"slide_type": "slide"}
# The explorer makes new log-odds from the quadratic detector's scores, in two steps.
#
# 1. It raises the absolute value of each score to a power $k$, and keeps the score's sign.
# 2. It multiplies all the results by one factor, so that their median absolute value is the
#    *typical size* that you choose.
#
# With $k = 1$ and the opening typical size, the new log-odds are close to the raw scores. Moving
# the sliders fits a curve, so we use the calibration set, and save the test set for judging. Unlike
# `log_loss`, the explorer puts no cap on the loss of one image.
#
# **Predict.** Which of the two sliders can change the log loss? Which can change the AUC, and which
# the rate? Will the best $k$ be above 1 or below it?

# %% slideshow={"slide_type": "slide"} states=[{"size": 3}, {"power": 0.5, "size": 3}, {"power": 0.1, "size": 3}]
recalibration_explorer(y_cal, t_cal)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - Lower the typical size from 40 to 3, much as Platt scaling does. The log loss falls to a
#   fraction of what it was. The rate does not change, because γ is rescaled with the scores.
# - Now lower $k$ to 0.5. The rate rises by over a third. A few raw scores are huge and on the wrong
#   side, and one such outlier can outweigh many good scores in a mean. The square root shrinks the
#   largest scores most.
# - Go on to $k = 0.1$, and the rate falls again. All scores now have nearly the same size, so their
#   mean does little more than count their signs. Strong evidence counts no more than weak.
# - The AUC never moves, since the order of the scores never changes.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Which transformation is best?
#
# A transformation sees only the score $t$, and not the image. So treat $t$ itself as the
# observation. Let $f_0$ and $f_1$ be its densities under H0 and H1. By lesson 07, the best thing to
# add up is the observation's log-likelihood ratio. By Bayes' rule,
#
# $$\log\frac{P(\text{H1} \mid t)}{P(\text{H0} \mid t)} = \log\frac{f_1(t)}{f_0(t)} + \text{logit}(π).$$
#
# The left side is the log-odds of H1 given the score. It differs from the score's log-likelihood
# ratio only by a constant, which γ can absorb. So **no function of the score has a higher rate than
# the log-odds of H1 given the score.**
#
# Being calibrated is not enough for that. "Always 50%" is calibrated, and its rate is 0. A
# calibrated curve can lose information, by giving two scores the same probability although one is
# stronger evidence than the other.

# %% [markdown] slideshow={"slide_type": "slide"}
# Recalibration tries to estimate the log-odds of H1 given the score. A fitted curve may fall short
# of the best rate, for two reasons:
#
# - **Its shape is restricted.** Platt scaling can only fit a line. Isotonic regression can never
#   fall, even where a more extreme score is weaker evidence.
# - **It is fitted to a sample.** Its errors are largest at extreme scores, where there are few
#   cases, and the rate is sensitive to just those scores.
#
# So we measure the rates on the test set. For comparison we also try **clipping** (lesson 12),
# which needs no labels. We move every raw score that lies beyond ±40 to the nearer of those limits.
# We take 40 because it is about the median absolute score in the calibration set.

# %% deck="output" slideshow={"slide_type": "slide"} tags=["approximate"]
scores = {
    "linear": t_linear,
    "quadratic, raw": t_raw,
    "quadratic, clipped": np.clip(t_raw, -40, 40),
    "Platt log-odds": platt.decision_function(t_raw[:, None]),
    "isotonic log-odds": logit(recalibrated["isotonic"]),
}
rates = {}
for name, t in scores.items():
    test = SequenceTest(t[y_test == 0], t[y_test == 1])
    curve = rate_curve(test)
    rates[name], at = curve.balanced_rate, test.rates(curve.balanced_gamma)
    auc, ess = roc_auc_score(y_test, t), min(at.ess0, at.ess1)
    print(f"{name:18}   AUC {auc:.3f}   I* = {rates[name]:.2f}   smaller ESS {ess:.0f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# - The raw quadratic score has a higher AUC than the linear one, and a much lower rate. For errors of
#   one in a million, lesson 11's rule $n = \log(10^6) / I^*$ asks for about 34 images against 20.
# - Platt's log-odds are a straight line in the score, so they have exactly the raw rate. A correction
#   for label shift adds a constant, and would not change the rate either.
# - Isotonic regression raises the rate from 0.41 to 0.75, with no new training of the detector. Its
#   AUC moves very slightly, because scores on one step become ties.
# - Clipping alone reaches 0.71. So most of the gain comes from limiting the extreme scores, and
#   little from making the probabilities calibrated.

# %% [markdown] slideshow={"slide_type": "slide"}
# How much of the gain depends on a single outlier? We leave out the one test image whose raw score is
# furthest on the wrong side, and estimate the rates again.

# %% deck="output" tags=["approximate"]
worst = np.argmax(np.where(y_test == 1, -t_raw, t_raw))
print(f"The image has the label {y_test[worst]}, and a raw score of {t_raw[worst]:.0f}.")
y_rest, rates_without = np.delete(y_test, worst), {}
for name in "quadratic, raw", "quadratic, clipped", "isotonic log-odds":
    t = np.delete(scores[name], worst)
    rates_without[name] = rate_curve(SequenceTest(t[y_rest == 0], t[y_rest == 1])).balanced_rate
    print(f"{name:18}   I* = {rates[name]:.2f} with it, {rates_without[name]:.2f} without it")

# %% [markdown]
# Without that one image in 5,000, the raw rate is 0.56, while the other two rates hardly move. So
# isotonic regression raises the raw rate by about 85% if we keep the image, and about 35% if we
# leave it out. The gain remains, but its size is very uncertain. The image is real, so we keep it:
# new data will have outliers too.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Is one rate really higher?
#
# The recalibrated detector now seems to beat the linear one, but both rates are estimates. We need
# an interval for their difference. Both estimates come from the same images, and an image that
# misleads one detector often misleads the other. So we use a **paired bootstrap**: resample the
# *images* within each class, find both detectors' rates on the same resample, and keep the
# difference.

# %% [markdown] deck="skip"
# That needs thousands of rates, and `rate_curve` is too slow. The function `resampled_rates`,
# below, finds the balanced rate of every resample at once, by trying a grid of tilts $s$. You need
# not follow its last two lines now: "Going further" derives them.
#
# A resample only changes how often each image counts. So we store a resample as a row of `shares`,
# each image's share of the $m$ draws: an image that is drawn twice has the share $2/m$. The rate
# needs lesson 09's $φ(s)$, the log of the mean of $e^{st}$. That mean is the sum of share × $e^{st}$
# over the images, so one matrix product gives it for all the resamples.


# %% deck="skip" slideshow={"slide_type": "slide"}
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
# Giving every detector the same <!-- deck: skip -->`shares`<!-- deck: end --><!-- deck only: resamples --> is what makes the bootstrap paired. To see how much
# pairing helps, we also break the pairs, by reversing the order of one detector's rates. Each
# difference then compares two different resamples.<!-- deck only:  Here are two differences in rate, with their intervals: -->

# %% deck="output" tags=["approximate"]
shares = [draw_shares(np.sum(y_test == label), 1000) for label in (0, 1)]
boot = {name: resampled_rates(t[y_test == 0], t[y_test == 1], shares) for name, t in scores.items()}
for name in "quadratic, raw", "isotonic log-odds":
    print(f"{name} − linear: {rates[name] - rates['linear']:+.2f}")
    for kind, other in ("paired", boot["linear"]), ("unpaired", boot["linear"][::-1]):
        low, high = np.quantile(boot[name] - other, [0.025, 0.975])
        print(f"   {kind:8} 95% interval [{low:+.2f}, {high:+.2f}]")

# %% [markdown]
# The raw quadratic score is clearly worse than the linear one. After isotonic regression it is
# probably a little better: the paired interval only just excludes 0, and the wider, unpaired one
# does not. These intervals allow for the random choice of test images, but not for that of the
# training and calibration sets.

# %% [markdown] slideshow={"slide_type": "slide"}
# The paired bootstrap has a weakness. When a detector's ESS is small, its rate depends on a few rare
# scores on the wrong side. A test set often lacks such scores, and then so does every resample. The
# rate comes out too high, and the interval is **optimistically biased** in favour of that detector.
# "Going further" shows this in a simulation.
#
# So report the smallest ESS beside the interval, and distrust the interval if that ESS is below
# 100.
#
# Ours are in the hundreds. That is reassuring, but it is no proof, since an ESS is computed from
# the sample and cannot reveal scores that the sample lacks. The raw quadratic score, with its huge
# outliers, is the one most at risk: its rate was about 0.5 on the calibration set, and about 0.4 on
# the test set.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 3: is the change worth making?
#
# The two arrays hold the old and the new detector's rates, on the same resamples. Assume that a
# detector needs $\log(1 / \text{target}) / I^*$ images, and do not round that number. Return the
# 95% percentile interval for the number of images that the new detector saves.
#
# A customer uses the linear detector, with a target error of $10^{-6}$. A change of detector is
# worth its cost only if it saves at least four images for each decision. Try your function on the
# arrays in `boot`. What do you advise?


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
# so the saving is probably real, but too small to be worth the change. With raw scores the change
# would cost images.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# ### Recalibration in one line
#
# `CalibratedClassifierCV` joins a detector and its fitted curve into one classifier.
# `FrozenEstimator` stops it from training the detector again. Use `method="sigmoid"` for Platt
# scaling. With `method="isotonic"`, its staircase is ours without the two limits. So clip its
# probabilities before you take their log-odds, which would be infinite at 0 and 1.

# %% tags=["approximate"]
joined = CalibratedClassifierCV(FrozenEstimator(quadratic), method="isotonic").fit(x_cal, y_cal)
p_joined = joined.predict_proba(x_test)[:, 1].clip(0.001, 0.999)
print_losses(y_test, {"one line": p_joined, "ours": recalibrated["isotonic"]})

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 4: the diagram in one number
#
# Cut the range from 0 to 1 into `bins` equal bins. A probability of exactly 1 belongs in the last
# bin. In each bin that holds any cases, find the distance between the share of positives and the
# mean predicted probability. Return the mean of these distances, weighted by the number of cases in
# each bin.


# %% tags=["exercise"]
def calibration_gap(labels: np.ndarray, chances: np.ndarray, bins: int) -> float:
    return ...


check("calibration_gap", calibration_gap)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `(chances * bins).astype(int)` numbers the bins from 0, but gives a probability of 1 a bin of its
# own. `np.minimum` corrects that, and `np.unique` lists the bins that are in use.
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
# This number is the **expected calibration error** (ECE). It depends on the choice of bins, and
# sampling noise keeps it above 0 even for a calibrated detector.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Does 95% mean 95%?
#
# A confidence level is a predicted probability too, so we should test it. We simulate a detector
# whose scores are Gaussian with variance 1, and with mean $-d$ under H0 and $+d$ under H1. At γ =
# 0, lesson 09's Gaussian rate $(γ - μ)^2/(2σ^2)$ is $d^2/2$ for both errors, so we know the true
# rate.
#
# We compare two such detectors, A and B, whose scores on the same case are correlated. Each trial
# draws a fresh test set, with 500 cases of each class.<!-- deck only:  From it we make the paired bootstrap's 95% interval for A's rate minus B's. -->


# %% deck="skip"
def one_comparison(d_a: float, d_b: float, shares: list[np.ndarray]) -> tuple[float, ...]:
    """From a fresh test set: the interval for A's rate minus B's, and the ESS of A."""
    noise = rng.multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], size=(2, 500))
    sides = np.array([[-1], [1]])
    a, b = noise[..., 0] + d_a * sides, noise[..., 1] + d_b * sides
    gaps = resampled_rates(*a, shares) - resampled_rates(*b, shares)
    return *np.quantile(gaps, [0.025, 0.975]), SequenceTest(*a).h0.effective_sample_size(0)


# %% [markdown]
# **Predict.** A larger $d$ makes a better detector, with a smaller ESS. Will the intervals still
# hold the true difference? If they miss, will they favour A or B?

# %% deck="output" slideshow={"slide_type": "slide"}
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
# - With an ESS near 20, a test set often lacks a detector's rare bad scores, so the estimated rate
#   is too high (lesson 12). When the detectors are alike, both estimates are too high, and the two
#   biases partly cancel in the difference.
# - When only A has a small ESS, nothing cancels. About one interval in five misses, and nearly
#   every miss **favours the detector with the small ESS**. More resamples cannot cure that, because
#   they all come from the same test set.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The balanced rate from a pair of tilts
#
# Take a tilt $s_0$ for H0 and a tilt $-s_1$ for H1, with $s_0$ and $s_1$ positive. By Chernoff's
# bound, the exponent of α is at least $s_0γ - φ_0(s_0)$, and that of β is at least
# $-s_1γ - φ_1(-s_1)$. These are straight lines in γ, one rising and one falling. They are equal at
# $γ = (φ_0(s_0) - φ_1(-s_1))/(s_0 + s_1)$. Put that γ into either line, and you get the height
#
# $$-\frac{s_1\, φ_0(s_0) + s_0\, φ_1(-s_1)}{s_0 + s_1}.$$
#
# At that γ both exponents are at least this height, so the height is a lower bound on $I^*$. The
# best pair of tilts gives $I^*$ itself.
#
# `resampled_rates`<!-- deck only: , which gave our bootstrap its rates, --> finds the tilt that Gaussian scores would need. It tries pairs of tilts from a
# quarter of that tilt to four times it, and keeps the greatest height. Its answer can only fall
# short of $I^*$, and on our test scores it falls short by less than 1%. On other scores, check it
# against `rate_curve`.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Predicted probabilities are **calibrated** if they match the shares of positives. Read a
#   reliability diagram with its counts. The Brier score and the log loss judge calibration and
#   separation together.
# - Train, recalibrate and test on three separate sets, drawn from the population where the detector
#   will work. Platt scaling fits a line. Isotonic regression is more flexible, and needs more
#   labels.
# - Under label shift, each class looks as it did before, and the log-odds move by a known constant.

# %% [markdown] slideshow={"slide_type": "slide"}
# - Adding a constant, or multiplying by a positive one, changes neither the AUC nor the rate. Any
#   other strictly increasing transformation keeps the AUC, but can change the rate.
# - Of all functions of a score, the log-odds of H1 given the score have the best rate. Calibration
#   alone does not ensure that rate, so measure it. For our detector, clipping gave most of the
#   gain.
# - Compare two rates with a paired bootstrap. Its 95% is approximate, and needs independent test
#   cases and an ESS in the hundreds for both detectors. Rare outliers can still defeat it.
# - Every rate here assumes that the images in a sequence are i.i.d.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. Detector A has a lower Brier score than B. Must A be better calibrated?
# 2. A detector is calibrated where half of the cases are positive. You use it where one case in a
#    hundred is positive, and it predicts 90% for a case. What is the true probability?
# 3. After Platt scaling, a colleague averages the *probabilities* and finds that the rate has
#    changed. How can that be?
# 4. A's rate beats B's by 0.8, with a paired interval of [0.5, 1.3]. A's ESS is 9, and B's is 400. What
#    do you report?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. No. A may only separate the classes better. "Always 50%" was calibrated, and had the worst Brier
#    score in our table.
# 2. Assume label shift. The prior odds fall from 1 to 1/99, so multiply the odds of 9 by 1/99. The
#    result is $9 \times 1/99 = 1/11$, so the probability is $1/12$, or about 8%.
# 3. Platt's log-odds are a straight line in the score, but `expit`, which turns them into
#    probabilities, is not a straight line.
# 4. Report that the interval cannot be trusted, and is probably biased in A's favour. Score more
#    cases.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Niculescu-Mizil and Caruana (2005), "Predicting good probabilities with supervised learning",
#   compare Platt scaling with isotonic regression, on many kinds of classifier.
# - Guo, Pleiss, Sun and Weinberger (2017), "On calibration of modern neural networks", show that
#   large networks are often overconfident, and that one rescaling corrects much of that.
#
# The [bibliography](../docs/bibliography.md) has the full references.

# %% [markdown]
# ## Next
#
# We drew the images of each sequence independently. Real sequences often come from one source, as the
# frames of a recording come from one speaker. [Lesson 15](15_one_speaker.ipynb) counts what that does to
# the errors.
