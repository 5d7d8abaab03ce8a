# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 15 · What if every observation comes from one speaker?
#
# Our estimates of a sequence's error have assumed that the observations are **i.i.d.**: independent
# and identically distributed. But all the parts of one recording come from one voice, as all the
# scans in one file come from one patient. Here we use the i.i.d. assumption to forecast an error,
# and test the forecast on real sequences of speech.
#
# **You will learn to**
#
# - count errors on real sequences, with an interval that counts the independent groups;
# - explain the error floor by a random effect, and measure an intraclass correlation;
# - choose between more frames from each recording and more recordings;
# - say why a result on nine speakers does not cover a tenth.
#
# **You need** lessons [03](03_confidence_intervals.ipynb), [09](09_large_deviations.ipynb) and
# [12](12_when_to_distrust.ipynb). **Time:** 60 minutes, and 35 more for "Going further". New terms
# are in the [glossary](../docs/glossary.md).
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
from itertools import permutations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy import stats
from scipy.special import rel_entr
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers import GroupedTest, LabelledScores, SequenceTest, auc_interval, load_voices
from helpers.exercises import check
from helpers.explorers.groups import groups_explorer
from helpers.plots import style

style.use_style()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A lock that listens
#
# Nine people share an office, and a lock should open for only one of them, its owner. Someone
# speaks. The speaker is either one of the eight others (H0) or the owner (H1). A false alarm opens
# the lock for the wrong person, and the customer allows that once in a million attempts. Can we
# promise so few false alarms? We will follow this error, α, and leave the miss, β, aside.

# %% [markdown] slideshow={"slide_type": "slide"}
# Mineichi Kudo, Jun Toyama and Masaru Shimbo recorded nine men, who each said the vowels "ae" many
# times. One recording is an **utterance**. It is cut into 7 to 29 short slices of sound, called
# **frames**, 6.4 milliseconds apart. Each frame is a row of the table, in which 12 numbers, `c1` to
# `c12`, describe the sound.

# %% deck="output"
voices = load_voices()
features = [f"c{number}" for number in range(1, 13)]
train, test = voices[voices.split == "train"], voices[voices.split == "test"]
print(f"{train.utterance.nunique()} utterances to train on, {test.utterance.nunique()} to test on")
voices.head(3).round(2)

# %% [markdown] slideshow={"slide_type": "slide"}
# Here are the frames of three utterances. Each column of a picture is one frame. Each of the 12
# numbers, or *features*, is put in standard units, so that one scale of colours serves them all.

# %% alt="Three heat maps of twelve features against time, two by speaker 1 and one by speaker 2. Each is made of horizontal stripes, because a feature changes little from one frame to the next."
standardised = (voices[features] - train[features].mean()) / train[features].std()
figure, axes = plt.subplots(1, 3, sharey=True)
for ax, utterance in zip(axes, (1, 2, 31), strict=True):
    rows = voices[voices.utterance == utterance]
    values = standardised.loc[rows.index].T
    mesh = ax.pcolormesh(rows.frame, range(1, 13), values, cmap="PuOr_r", vmin=-3, vmax=3)
    ax.set(title=f"speaker {rows.speaker.iloc[0]}\nutterance {utterance}", xlabel="frame")
axes[0].set(ylabel="feature", yticks=[1, 4, 8, 12])
figure.colorbar(mesh, label="standardised value")
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# The stripes show that a frame is much like the frame before it. That dependence is this lesson's subject.
#
# Speaker 1 is the owner. We train a logistic regression to score *one frame*, with a high score for
# the owner. `class_weight="balanced"` gives the two classes equal weight, although the owner has far
# fewer frames. The test utterances were recorded on other occasions, by the same nine speakers.


# %%
def score_frames(training: pd.DataFrame, owner: int, frames: pd.DataFrame) -> np.ndarray:
    """Learn to tell the owner from the rest of `training`. Return each frame's log-odds."""
    model = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced"))
    model.fit(training[features], training.speaker == owner)
    return model.decision_function(frames[features])


test = test.assign(score=score_frames(train, 1, test))
owner, others = test[test.speaker == 1], test[test.speaker != 1]
print(f"H0: {len(others):,} frames in {others.utterance.nunique()} utterances")

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The forecast
#
# The lock averages the scores of $n$ frames, and opens if the mean is γ = 0 or more. Every utterance
# has at least seven frames, so $n$ can be as large as 7.
#
# First we do as we always have. We **pool** the test scores: we put them all in one sample, and
# forget which utterance each came from. Our *forecast* is the plug-in estimate, which is the error
# of $n$ i.i.d. draws from that sample.

# %% tags=["approximate"]
pooled = SequenceTest(others.score, owner.score)
for n in (1, 2, 4, 7):
    print(f"n = {n}   forecast α = {pooled.errors(0.0, n).alpha:.1e}")

# %% [markdown]
# For seven frames the forecast is $3 \times 10^{-9}$, far below the target. **Predict.** If all seven
# come from one utterance, will the error be about the same, ten times as large, or a thousand times
# and more?

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The count
#
# A **window** is $n$ consecutive frames of one utterance. An utterance of ten frames holds four
# windows of seven, which start at its first, second, third and fourth frame. We count in three steps:
#
# 1. Find the mean score of every window.
# 2. For each utterance, find the share of its windows that raise a false alarm. If any do, the
#    utterance "ever errs".
# 3. Average those shares. The result estimates $α_n$ for a new utterance by one of these speakers.

# %% tags=["approximate"]
by_utterance = [scores.to_numpy() for _, scores in others.groupby("utterance").score]


def share_wrong(scores: np.ndarray, n: int) -> float:
    windows = sliding_window_view(scores, n)  # one row for each window
    return np.mean(windows.mean(axis=1) >= 0)


for n in (1, 2, 4, 7):
    shares = np.array([share_wrong(scores, n) for scores in by_utterance])
    print(f"n = {n}   counted α = {shares.mean():.1e}   {np.sum(shares > 0):2} utterances ever err")

# %% [markdown] slideshow={"slide_type": "slide"}
# At $n = 1$ the count agrees with the forecast. At $n = 7$ the count is $6 \times 10^{-3}$, about two
# million times the forecast. Could that be bad luck? We need an interval.
#
# The windows of one utterance overlap and sound alike, so they are not independent. A set of cases
# with a common source is called a **group**, or a cluster. Here a group is an utterance. We assume
# that separate utterances by these speakers are independent, and return to the speakers later. So
# we have $G = 339$ independent values, the shares, and each lies between 0 and 1.
#
# **Hoeffding's inequality** gives a confidence interval for the mean of any independent values
# between 0 and 1, as "Going further" shows. The interval's width depends on the number of groups, and
# not on the number of frames.

# %% [markdown] slideshow={"slide_type": "slide"}
# `GroupedTest` makes the same count for any groups, with Hoeffding's interval, and for β too. It takes
# each group's scores in the order of the rows, which here is the order of time.

# %% tags=["approximate"]
grouped = GroupedTest(LabelledScores(test.speaker == 1, test.score, groups=test.utterance))
grouped.errors(0.0, [1, 7])

# %% [markdown]
# The interval for α at $n = 7$ is wide, and yet both the forecast and the target lie far below it.
# Bad luck is not the explanation.

# %% deck="skip" slideshow={"slide_type": "slide"}
ns = np.arange(1, 13)
forecast, counted = pooled.errors(0.0, ns).alpha, grouped.errors(0.0, ns).h0
circles = style.METHOD_STYLES["empirical"]

# %% alt="On a log scale the pooled forecast falls along a straight line. The counted error starts at the same point, but levels off at a few in a thousand, and its band leaves the forecast behind."
plt.fill_between(ns, counted.low, counted.high, color=style.SKY, alpha=0.3, label="95% intervals")
plt.plot(ns, counted.value, color=style.H0_COLOUR, label="counted within utterances", **circles)
plt.plot(ns, forecast, color=style.H0_COLOUR, label="forecast from the pooled scores")
plt.gca().set(yscale="log", xlabel="frames averaged, n", ylabel="false alarms, $α_n$")
plt.minorticks_off()
plt.legend()
plt.show()

# %% [markdown]
# The forecast falls exponentially, while the count levels off. Beyond $n = 7$, the count uses only the
# utterances that are long enough.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Why does the error stop falling?
#
# On the left are the scores of five H0 utterances, frame by frame. We chose those with the lowest and
# the highest mean, and three between. On the right is what the forecast assumed: five sequences of
# i.i.d. draws from the pooled scores.

# %% alt="Two panels of scores against time. On the left, each real utterance drifts around a level of its own, and the highest lies around the threshold. On the right, i.i.d. draws jump up and down around one common level." slideshow={"slide_type": "slide"}
rng = np.random.default_rng(0)
ranked = sorted(by_utterance, key=np.mean)
_, (left, right) = plt.subplots(1, 2, sharex=True, sharey=True)
for rank in (0, 40, 169, 300, 338):
    frame = np.arange(1, len(ranked[rank]) + 1)
    left.plot(frame, ranked[rank], marker=".")
    right.plot(frame, rng.choice(others.score, len(frame)), marker=".")
for ax, title in (left, "real utterances"), (right, "i.i.d. draws"):
    ax.axhline(0, **style.THRESHOLD_STYLE)
    ax.set(title=title, xlabel="frame")
left.set_ylabel("score (the line is γ)")
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# Each real utterance has a level of its own, and all of its frames stay near that level. <!-- deck: new slide -->So we
# write a frame's score $t$ as the sum of three parts:
#
# $$t = μ_0 + b + e .$$
#
# - $μ_0$ is the mean of all H0 scores.
# - $b$ is the utterance's **random effect**. It is drawn once for each utterance, and is shared by all
#   of its frames. It has mean 0 and a standard deviation $σ_b$ (*between* utterances). We call
#   $μ_0 + b$ the utterance's own mean.
# - $e$ is the frame's noise. It has mean 0 and a standard deviation $σ_w$ (*within* an utterance). The
#   model takes the noises to be independent of each other, and of $b$.

# %% [markdown] slideshow={"slide_type": "slide"}
# The variances of independent parts add, so the pooled scores have the variance $σ_b^2 + σ_w^2$. The
# variance inside an utterance estimates $σ_w^2$, and subtracting that from the pooled variance gives
# $σ_b^2$.
#
# Two frames of one utterance have only $b$ in common, so their covariance is $σ_b^2$. Dividing by a
# frame's variance gives their correlation, the **intraclass correlation**, where "class" is an old
# word for a group. We call it ρ (not lesson 12's chance of a repeat):
#
# $$ρ = \frac{σ_b^2}{σ_b^2 + σ_w^2} .$$

# %% tags=["approximate"]
within = others.groupby("utterance").score.var().mean()
between = others.score.var() - within
rho = between / (between + within)
print(f"μ0 = {others.score.mean():.1f}   σ_b = {between**0.5:.1f}   σ_w = {within**0.5:.1f}")
print(f"intraclass correlation ρ = {rho:.2f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# Now average $n$ frames of one utterance. There are $n$ noises, which tend to cancel: their mean has
# the variance $σ_w^2/n$. But there is only one $b$, and averaging leaves it as it is. So the variance of
# the mean score $T$ is
#
# $$σ_b^2 + \frac{σ_w^2}{n}, \qquad \text{where the forecast assumed} \quad \frac{σ_b^2 + σ_w^2}{n} .$$
#
# Divide the first by the second. The ratio is called the **design effect**:
#
# $$\frac{n σ_b^2 + σ_w^2}{σ_b^2 + σ_w^2} = nρ + (1 - ρ) = 1 + (n - 1)ρ .$$
#
# With our $ρ = 0.74$, seven frames have a design effect of 5.4. Their mean is as variable as the mean
# of only $7/5.4 = 1.3$ independent frames.

# %% [markdown] slideshow={"slide_type": "slide"}
# As $n$ grows, the noise averages away, so $T$ tends to the utterance's own mean, $μ_0 + b$, and
# not to $μ_0$. With enough frames, an utterance whose own mean is below γ is always judged rightly,
# and one whose own mean is above γ is always judged wrongly:
#
# $$α_n \to \text{the share of utterances whose own mean is above } γ .$$
#
# That limit is the **error floor**. If the floor is above 0, the error does not vanish, and its
# error exponent is 0.
#
# The pooled scores could not have warned us. If we shuffled the same scores among the utterances,
# the random effects would disappear. Yet the pooled sample would be the same, and so would its ROC
# curve and its forecast.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 1: a model with a floor
#
# Suppose that $b$ and $e$ are Gaussian, so that $T$ is too. Return $α_n$ for $n$ scores of one new group.
# `mean` is $μ_0$, and `sd_between` and `sd_within` are $σ_b$ and $σ_w$.
#
# Then try your function with our estimates, at $n = 7$ and at a huge $n$. Is the model consistent
# with the count and its interval?


# %% tags=["exercise"]
def group_alpha(mean: float, sd_between: float, sd_within: float, gamma: float, n: int) -> float:
    return ...


check("group_alpha", group_alpha)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `stats.norm.sf(gamma, mean, sd)` is the chance of γ or more. Add the variances, then take the root.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def group_alpha(mean: float, sd_between: float, sd_within: float, gamma: float, n: int) -> float:
#     return stats.norm.sf(gamma, mean, np.sqrt(sd_between**2 + sd_within**2 / n))
# ```
#
# The model gives $α_7 = 6.5 \times 10^{-3}$, which lies inside the count's interval. So the count
# is consistent with the model, although so wide an interval cannot prove the model right. At a huge
# $n$ only $σ_b$ is left, and the model's floor is $5.5 \times 10^{-3}$.
#
# That floor is an extrapolation, since no utterance is so long. The model also simplifies: in the
# picture of real utterances the noise drifts, so it is not independent from frame to frame. "Going
# further" takes up such drift.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## More utterances help
#
# More frames cannot remove an utterance's random effect. But different utterances have different
# random effects, which tend to cancel in a mean. So let the lock ask for several utterances, and
# let *one observation* be one utterance's mean of $k$ frames. If the utterances are i.i.d., all of
# Part II applies again, with $n$ counting utterances.
#
# For now we draw each utterance afresh from all 339, whoever said it. Here are six frames, taken as
# two from each of three utterances.

# %% tags=["approximate"]
means_of_two = [scores[:2].mean() for scores in by_utterance]
by_hand = SequenceTest(means_of_two, [1.0])  # α needs no H1 scores, so [1.0] fills their place
print(f"by hand    α = {by_hand.errors(0.0, 3).alpha:.1e}")
print(f"by across  α = {grouped.across(per_group=2).errors(0.0, 3).alpha:.1e}")

# %% [markdown]
# `grouped.across(per_group=k)` builds that `SequenceTest` from the mean of each group's first $k$
# scores. It leaves out any group with fewer than $k$.
#
# <!-- deck: new slide -->
#
# **Predict.** You may use six frames. An utterance's mean of three is less noisy than a single frame.
# Does that make two utterances with three frames each better than six utterances with one each?

# %% slideshow={"slide_type": "slide"} states=[{"from_each": 3}, {"from_each": 2}, {"from_each": 1}, {"from_each": 1, "in_all": 12}, {"from_each": 1, "in_all": 18}]
groups_explorer(grouped, group="utterance", observation="frame")

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - With all six frames from one utterance, the error is near 1%. Take three frames from each
#   utterance, then two, then one. The number of frames is the same, and the error falls by over four
#   orders of magnitude.
# - More frames from each utterance hardly narrow the explorer's histogram. Most of its spread comes
#   from the random effects.
# - Raise the slider "frames in all". The error falls by a further factor with each added utterance.
# - One frame from each utterance is the case that the pooled forecast describes. Our curve for that
#   case still differs from the forecast, because the curve uses only each utterance's first frame,
#   and first frames are more spread out.
# - The effective sample size (ESS) now counts utterances, and it is tiny. These errors are
#   estimates, and lesson 12 showed that estimates with a small ESS tend to be too low.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# Let $σ_b^2 = 1$ and $σ_w^2 = 2$. Find the variance of the mean of eight scores from one group, and
# of two scores from each of four groups. How many independent scores would give each variance? What
# is the most that one group can be worth, in that sense?

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# One group's mean of eight has the variance $1 + 2/8 = 1.25$. A group's mean of two has
# $1 + 2/2 = 2$, and the mean of four independent groups has a quarter of that, 0.5.
#
# A single score has the variance $1 + 2 = 3$, so $n$ independent scores give $3/n$. Our two samples
# of eight are therefore worth $3/1.25 = 2.4$ and $3/0.5 = 6$ independent scores.
#
# However large one group is, the variance stays above $σ_b^2 = 1$. So one group is never worth
# more than 3 independent scores, which is $1/ρ$.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## These speakers, and a tenth
#
# The explorer drew each utterance from any of the eight speakers. At a real lock, *one* person says
# them all, and that person has a random effect too. Frames are grouped in utterances, and utterances
# are grouped in speakers. So we look at each speaker alone, with one observation being the mean of an
# utterance's first seven frames.


# %% deck="output" tags=["approximate"]
def utterance_means(frames: pd.DataFrame) -> pd.Series:
    return frames[frames.frame <= 7].groupby("utterance").score.mean()


for speaker, frames in others.groupby("speaker"):
    means = utterance_means(frames)
    print(
        f"speaker {speaker}   mean {means.mean():5.1f}   {sum(means >= 0)} of {len(means)} reach γ"
    )

# %% [markdown] slideshow={"slide_type": "slide"}
# The argument for the floor now applies to speakers. As one speaker says more utterances, the mean
# of their scores tends to that speaker's own mean. All eight speakers' means lie well below γ, and
# **that is why more utterances help with these speakers**. <!-- deck: new slide -->The estimated error falls most slowly
# for speaker 9, whose mean is the nearest to γ.

# %% deck="output" tags=["approximate"]
ninth_speaker = SequenceTest(utterance_means(others[others.speaker == 9]), [1.0])  # H1 is unused
for n in (1, 3, 6):
    alone, mixed = ninth_speaker.errors(0.0, n).alpha, grouped.across(7).errors(0.0, n).alpha
    print(f"n = {n} utterances   α = {alone:.0e} for speaker 9, {mixed:.0e} for mixed speakers")

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# Now a visitor comes: a tenth speaker, whom the classifier has never heard. Is the visitor's own
# mean below γ too? For that question the groups are speakers, and we have only $G = 8$.
#
# Suppose that a share $p$ of all visitors have their own mean above γ, so that the floor is $p$. A
# random sample of $G$ visitors includes none of them with the chance $(1 - p)^G$. A 95% interval
# risks 0.025 at each end, so it rules $p$ out only if that chance is below 0.025. The chance falls
# as $p$ rises, and $(1 - 0.37)^8$ is about 0.025. So eight random visitors, all with means below γ,
# would show only that the floor is below 37%. More utterances from the same eight cannot lower that
# limit.
#
# <!-- deck: new slide -->
#
# Our eight speakers are not even a random sample, because the classifier was *trained* to give them low
# scores. We can imitate a visitor by leaving one speaker out of the training, as in lesson 04. We
# do so for each of the 72 pairs of an owner and a visitor (nine owners, with eight visitors each),
# and find the visitor's mean score on the test frames.

# %% deck="output" slideshow={"slide_type": "slide"} tags=["approximate"]
found = []
for lock_owner, visitor in permutations(range(1, 10), 2):
    frames = test[test.speaker == visitor]
    heard = score_frames(train, lock_owner, frames).mean()
    unheard = score_frames(train[train.speaker != visitor], lock_owner, frames).mean()
    found.append({"owner": lock_owner, "visitor": visitor, "heard": heard, "unheard": unheard})
visits = pd.DataFrame(found)
print(f"The mean is above γ for {sum(visits.heard > 0)} pairs if the visitor was in the training,")
print(f"and for {sum(visits.unheard > 0)} pairs if not.")

# %% alt="A scatter plot of each visitor's mean score when left out of the training, against the mean when included. Most points lie above the diagonal, and over a dozen lie above the threshold." slideshow={"slide_type": "slide"}
plt.scatter(visits.heard, visits.unheard, color=style.H0_COLOUR, s=20, label="owner and visitor")
plt.axline((0, 0), slope=1, color=style.GREY, linestyle=":", label="no change")
plt.axhline(0, label="γ", **style.THRESHOLD_STYLE)
plt.axvline(0, **style.THRESHOLD_STYLE)
plt.gca().set(xlabel="visitor's mean score, if heard in training", ylabel="mean score, if unheard")
plt.legend(loc="lower right", bbox_to_anchor=(0.88, 0))
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# An unheard voice usually scores higher, and in about one pair in five its mean is above γ. Much
# depends on the owner: in about half of the pairs above γ, the owner is speaker 8. Speaker 1's lock
# happens to keep out every visitor, but speaker 2's lock opens for an unheard speaker 4. What do more
# utterances do then?
#
# <!-- deck: new slide -->
#
# <!-- deck only: Here are the false alarms of speaker 2's lock, when an unheard speaker 4 says $n$ utterances: -->

# %% deck="output" tags=["approximate"]
fourth = test[test.speaker == 4]
fourth = fourth.assign(score=score_frames(train[train.speaker != 4], 2, fourth))
intruder = SequenceTest(utterance_means(fourth), [1.0])  # H1 is unused
for n in (1, 3, 6):
    print(f"n = {n} utterances   α = {intruder.errors(0.0, n).alpha:.2f}")

# %% [markdown]
# The error *rises* towards 1, because averaging brings $T$ nearer to this visitor's own mean, which
# is above γ. Against such a visitor, only a better score or a higher γ helps. To measure how common
# such visitors are, we need more speakers: our 72 pairs share nine voices, so they are not
# independent.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2 (real work): is a vote of eleven enough?
#
# For a guarantee, let utterances vote, as images did in lesson 12. All the `scores` come from H0.
#
# 1. Leave out the groups with fewer than `k` scores. Each remaining group votes wrongly if the mean
#    of its first `k` scores is 0 or more.
# 2. Find the upper end of the 95% Clopper–Pearson interval for the chance of a wrong vote.
# 3. With that chance, return the probability that over half of `votes` independent votes are wrong.
#    The number `votes` is odd.
#
# Try your function with `k = 7` and eleven votes, first on the scores and utterances of `others`,
# and then on speaker 9's alone. (`.to_numpy()` turns a column into an array.) The customer asks
# whether eleven utterances keep each colleague's false alarms below one in a million. What do you
# answer?


# %% tags=["exercise"]
def group_vote_bound(scores: np.ndarray, groups: np.ndarray, k: int, votes: int) -> float:
    return ...


check("group_vote_bound", group_vote_bound)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `scores[groups == g]` are the scores of group `g`, in order. The interval's upper end is
# `stats.binomtest(wrong, voters).proportion_ci().high`. End with `stats.binom.sf`.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def group_vote_bound(scores: np.ndarray, groups: np.ndarray, k: int, votes: int) -> float:
#     each = [scores[groups == group] for group in np.unique(groups)]
#     wrong = [own[:k].mean() >= 0 for own in each if len(own) >= k]
#     p_high = stats.binomtest(int(np.sum(wrong)), len(wrong)).proportion_ci().high
#     return stats.binom.sf(votes // 2, votes, p_high)
# ```
#
# Answer that these data cannot promise it. On all the utterances the bound is $3 \times 10^{-7}$, but
# that bound is for votes drawn independently from the mixture of eight speakers. At the lock one person
# casts every vote, and for speaker 9 the bound is as high as 0.02. Record more of each colleague, or
# ask for more votes. Either bound needs independent utterances, and a γ and `k` chosen beforehand.
# Neither says anything about a visitor.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# ### Where the count's interval comes from
#
# Write $a$ for the mean of our $G$ shares of wrong windows, and suppose that the true error is $p$.
# If each share were 0 or 1, like the toss of a coin, Chernoff's bound (lesson 09) would apply. For
# $a$ above $p$, it says that a mean of $a$ or more has a chance of at most $e^{-GI}$, where
#
# $$I = a \log\frac{a}{p} + (1 - a) \log\frac{1 - a}{1 - p} .$$
#
# For $a$ below $p$, the same bound holds for a mean of $a$ or less. Hoeffding proved that both
# bounds hold for any independent values between 0 and 1.

# %% [markdown] slideshow={"slide_type": "slide"}
# So we try many values of $p$, and reject each one for which the bound<!-- deck only:  $e^{-GI}$ --> is below 2.5%. We reject the
# true $p$ with a chance of at most 2.5% on each side. The values that we keep therefore make a 95%
# confidence interval, the one that `GroupedTest` gave.

# %% tags=["approximate"]
a, p = shares.mean(), np.geomspace(1e-9, 0.5, 100_000)  # the shares at n = 7
rate = rel_entr(a, p) + rel_entr(1 - a, 1 - p)  # rel_entr(a, p) is a·log(a/p)
kept = p[np.exp(-len(shares) * rate) >= 0.025]
print(f"α at n = 7 lies between {kept.min():.1e} and {kept.max():.1e}")

# %% [markdown] slideshow={"slide_type": "slide"}
# ### What can 339 utterances show?
#
# The errors at $n = 7$ come from just eight utterances. Suppose that we had been luckier, and had
# recorded none like them. What could we have reported?

# %% deck="output" tags=["approximate"]
window_means = others.groupby("utterance").score.rolling(7).mean()
erring = window_means[window_means >= 0].index.unique("utterance")
rest = test[~test.utterance.isin(erring)]
lucky = GroupedTest(LabelledScores(rest.speaker == 1, rest.score, groups=rest.utterance))
print(f"α at n = 7: {lucky.errors(0.0, 7).h0}")

# %% [markdown]
# With <!-- deck only: a counted error of  -->$a = 0$, the exponent is $I = -\log(1 - p)$, and so the bound $e^{-GI}$ is $(1 - p)^G$. That
# is the chance that none of $G$ utterances errs, if a share $p$ of all utterances do. This chance
# is close to $e^{-Gp}$, which is down to 2.5% at $p = 3.7/G$. So **331 utterances without an error
# show only that α is below about 1%**, however many frames each of them has.

# %% [markdown] slideshow={"slide_type": "slide"}
# A few hundred groups can refute one in a million, as ours did, but they cannot confirm it.
#
# <!-- deck: new slide -->
#
# Does the interval keep its promise? We try it on data simulated from the Gaussian model <!-- deck: skip -->of exercise 1<!-- deck: end --><!-- deck only: with a random effect -->,
# where we know the true error. These scores have variance 1, and an intraclass correlation of 0.3.


# %% deck="skip"
def simulate_groups(mean: float, groups: int, size: int) -> LabelledScores:
    """Each class has `groups` groups of `size` scores. H0's mean is −mean, and H1's is +mean."""
    own_means = rng.normal(np.repeat([-mean, mean], groups), np.sqrt(0.3))
    group = np.repeat(np.arange(2 * groups), size)
    return LabelledScores(group >= groups, rng.normal(own_means[group], np.sqrt(0.7)), groups=group)


# %% deck="output" slideshow={"slide_type": "slide"}
truth = stats.norm.sf(0, -1.5, np.sqrt(0.3 + 0.7 / 7))
trials = [GroupedTest(simulate_groups(1.5, 339, 15)).errors(0.0, 7).h0 for _ in range(100)]
held = sum(trial.low <= truth <= trial.high for trial in trials)
print(f"The true α is {truth:.4f}. {held} of {len(trials)} intervals hold it.")

# %% [markdown]
# The promise is *at least* 95%. The interval does better, because Hoeffding's bound must hold for
# every distribution of the shares. For the same reason, the interval is wider than this simulation
# needs.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 3: how many groups would it take?
#
# Suppose that no group errs. Return the smallest whole $G$ for which the interval's upper end is
# `target` or less. At a `confidence_level` of 0.95, each side of the interval gets 0.025.


# %% tags=["exercise"]
def groups_needed(target: float, confidence_level: float) -> int:
    return ...


check("groups_needed", groups_needed)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Solve $(1 - \text{target})^G \le (1 - \text{confidence level})/2$ by taking logs, and round up.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def groups_needed(target: float, confidence_level: float) -> int:
#     return int(np.ceil(np.log((1 - confidence_level) / 2) / np.log(1 - target)))
# ```
#
# To confirm one in a million by counting takes about 3.7 million utterances, none of which errs.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The same floor in handwriting
#
# MNIST has groups too. Chhavi Yadav and Léon Bottou traced each image to its writer, and published the
# result as QMNIST. Train lesson 07's network on 150 of the 539 training writers, and test it on the
# rest. For eight zeros the pooled forecast is below $10^{-6}$. Counted on eight zeros by *one
# writer*, the error is about $3 \times 10^{-3}$. One writer, for example, puts a stroke through
# every zero.
#
# <!-- deck only: The lesson's notebook has the code that reproduces this. -->
#
# <!-- deck: skip -->
#
# To reproduce this, copy these lines into a cell. `load_writers` downloads the authors' labels the
# first time, which is why the lesson does not run them.
#
# ```python
# import numpy as np
# from helpers import GroupedTest, LabelledScores, Mnist, load_mnist, load_writers, train_d3f
#
# mnist, table = load_mnist(), load_writers()
# images, digits = mnist.train_images, mnist.train_labels
# chosen = np.random.default_rng(0).choice(table.writer.unique(), 150, replace=False)
# seen = table.writer.isin(chosen).to_numpy()
# d3f = train_d3f(Mnist(images[seen], digits[seen], images[~seen], digits[~seen]), epochs=30, rng=0)
# rows = table.assign(digit=digits, score=d3f(images))[~seen].sort_values(["writer", "place"])
# by_writer = GroupedTest(LabelledScores(rows.digit != 0, rows.score, groups=rows.writer))
# print(by_writer.pooled.errors(0.0, 8), by_writer.errors(0.0, 8), sep="\n")
# ```
#
# <!-- deck: end -->

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The cluster bootstrap
#
# The bootstrap of lesson 05 resamples independent cases. With groups, it must resample *whole groups*,
# and is then called the **cluster bootstrap**. Each utterance is summed up by its share of wrong
# windows, so we resample the shares.

# %% tags=["approximate"]
resampled = rng.choice(shares, size=(2000, len(shares))).mean(axis=1)
low, high = np.quantile(resampled, [0.025, 0.975])
print(f"cluster bootstrap: α at n = 7 lies between {low:.1e} and {high:.1e}")

# %% [markdown]
# This interval is narrower than Hoeffding's, but its 95% is only approximate, and fails when few groups
# err. If no group errs, every resample gives 0, and the interval claims that α is exactly 0.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Dependence that fades
#
# Dependence need not make a floor. In our next model there is no random effect. Each frame's noise
# is $r = 0.8$ times the previous frame's noise, plus some fresh noise. So frames that are $j$ apart
# have the correlation $r^j$. The model is called **AR(1)**, or autoregressive of order 1. We
# simulate 400 long recordings of each class, with mean scores of −1 and +1.

# %%
r, each, length = 0.8, 400, 120
noise = rng.normal(size=(2 * each, length))
for i in range(1, length):
    noise[:, i] = r * noise[:, i - 1] + np.sqrt(1 - r**2) * noise[:, i]  # the variance stays 1
recording = np.repeat(np.arange(2 * each), length)
frame_scores = np.where(recording >= each, 1, -1) + noise.ravel()
fading = GroupedTest(LabelledScores(recording >= each, frame_scores, groups=recording))

# %% [markdown] slideshow={"slide_type": "slide"}
# The variance of a sum is the sum of the covariances of all pairs of its terms. One frame has the
# covariance 1 with itself, $r$ with each of its two neighbours, $r^2$ with each of the next two,
# and so on. These add up to $1 + 2r + 2r^2 + \dots = (1 + r)/(1 - r) = 9$. So at large $n$, the
# sum's variance is about $9n$, and the mean's is about $9/n$ in place of $1/n$. The design effect
# levels off at 9, whereas with a random effect it grows without limit.<!-- deck only:  We compare the counted α with that of $n/9$ independent frames, and of $n$: -->

# %% deck="output"
for n in (10, 20, 40):
    independent, ninth = stats.norm.sf(np.sqrt([n, n / 9]))
    count = fading.errors(0.0, n).alpha
    print(f"n = {n}   counted {count:.3f}   n/9 frames {ninth:.3f}   n frames {independent:.0e}")

# %% [markdown]
# The error keeps falling, roughly as if there were $n/9$ independent frames: the error exponent is
# a ninth of the i.i.d. one. That factor belongs to this Gaussian model, but counting windows needs
# no model. Real speech has both kinds of dependence, and utterances as short as ours cannot fully
# separate a slow drift from a random effect.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The AUC's interval, with groups
#
# DeLong's interval (lesson 03) takes its variance from *placements*: for each case, the share of the
# other class that it is ranked correctly against. Cases of one group have similar placements, so we
# average them within each group first. Here each class has 20 groups of 50 scores.

# %%
cases = simulate_groups(0.5, 20, 50)
in_order = cases.scores1[:, None] > cases.scores0
placements = [in_order.mean(axis=side).reshape(20, 50).mean(axis=1) for side in (0, 1)]
by_hand = np.sqrt(sum(part.var(ddof=1) / 20 for part in placements))
with_groups = auc_interval(cases.labels, cases.scores, groups=cases.groups)
print(f"standard error {by_hand:.4f} by hand, {np.sqrt(with_groups.variance):.4f} by the helper")
print(f"with groups: {with_groups}\nwithout:     {auc_interval(cases.labels, cases.scores)}")

# %% [markdown] slideshow={"slide_type": "slide"}
# The helper also allows for there being few groups: in place of 1.96, it takes a larger number from
# Student's t distribution. And it finds an interval for the AUC's log-odds, and converts the ends
# back, which keeps them between 0 and 1.
#
# <!-- deck: new slide -->
#
# Which interval is right, with groups or without? In this simulation, an H1 score minus an H0 score
# is Gaussian with mean 1 and variance 2. The true AUC is the chance that this is positive.

# %% deck="output"
true_auc = stats.norm.sf(0, 1, np.sqrt(2))
samples, coverage = [simulate_groups(0.5, 20, 50) for _ in range(200)], {}
for name, use in ("without groups", False), ("with groups", True):
    found = [auc_interval(w.labels, w.scores, groups=w.groups if use else None) for w in samples]
    coverage[name] = np.mean([one.low <= true_auc <= one.high for one in found])
    print(f"{name:14}  {coverage[name]:.0%} of the 95% intervals hold the true AUC")

# %% [markdown]
# Without groups, the interval treats 40 groups as 2,000 independent cases, and misses more often
# than not. With groups, its coverage is close to 95%, within the sampling noise of 200 trials.
# `compare_auc` takes `groups=` too.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# | the sequence comes from | its error | in code |
# | --- | --- | --- |
# | a new group for each score | falls exponentially | `SequenceTest`, on the pooled scores |
# | one group | tends to the share of groups whose own mean is past γ | `grouped.errors(gamma, n)` |
# | $n$ i.i.d. groups, with $k$ scores each | falls exponentially in $n$ | `grouped.across(k)` |
#
# - A random effect multiplies the variance of a group's mean by the design effect, $1 + (n - 1)ρ$.
# - The group is whatever will be new in use: an utterance for these speakers, a speaker for a visitor.
#   Hold out whole groups, and keep each group's scores in the order in which they came.
# - The interval needs independent groups, drawn from the population that you will meet, and a γ and
#   an $n$ chosen beforehand. It speaks only for groups that have $n$ scores.
# - If none of $G$ groups errs, you can rule out only those true errors $p$ for which $(1 - p)^G$ is
#   below 0.025.
# - An exponential fall needs a γ between the two classes' means, and tails that are not heavy (lesson
#   16). Errors from `across` are estimates, so read their ESS. For a guarantee, let the groups vote.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. Why do the forecast and the count agree at $n = 1$?
# 2. A lab tests 20 healthy people, with 50,000 readings each. It sees no false alarm, and claims one
#    in a million for a new person. What has it shown?
# 3. Would shuffling the order of each utterance's frames remove the floor?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. A single frame has no other frame to depend on. The small difference is there because the count
#    weighs utterances equally, and the forecast weighs frames equally.
# 2. That the error is below about 17%, since $(1 - 0.17)^{20}$ is about 0.025. The lab has 20 groups.
# 3. No. An utterance's own mean does not depend on the order.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Kudo, Toyama and Shimbo (1999), "Multidimensional curve classification using passing-through
#   regions", is the source of the voices.
# - Yadav and Bottou (2019), "Cold case: the lost MNIST digits", tell how they traced each image to
#   its writer.
# - Roberts and others (2017), "Cross-validation strategies for data with temporal, spatial,
#   hierarchical, or phylogenetic structure", on how to hold out cases that depend on each other.
# - Obuchowski (1997), "Nonparametric analysis of clustered ROC curve data", finds the AUC's variance
#   when cases come in groups.
#
# The [bibliography](../docs/bibliography.md) has the full references.

# %% [markdown]
# ## Next
#
# So far we have built a guarantee only for a vote. [Lesson 16](16_what_can_be_promised.ipynb) builds
# one for the mean of independent scores.
