# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   short_name: Watching a model
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 22 · Is the model still working?
#
# A test set is judged once, but a model in use is watched every day. Each glance is another chance to
# be misled by noise. How can we watch all the time, seldom raise a false alarm, and still notice a change soon?
#
# **You will learn to**
#
# - say why peeking breaks a confidence interval, and build an interval that allows peeking;
# - detect a change with CUSUM, and trade the time between false alarms against the delay;
# - see dependent observations ruin an alarm, mend it, and say what the mended alarm still assumes.
#
# **You need** lessons [03](03_confidence_intervals.ipynb) (intervals), [15](15_one_speaker.ipynb) (the
# voices), [16](16_what_can_be_promised.ipynb) (guarantees) and [17](17_stop_when_you_know.ipynb) (Wald's
# test). **Time:** 60 minutes, and 15 more for "Going further". New terms are in the
# [glossary](../docs/glossary.md).
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import signal, stats
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.stats.proportion import proportion_confint

from helpers import SequenceTest, confidence_sequence, load_voices
from helpers.exercises import check
from helpers.explorers.alarms import cusum_explorer
from helpers.plots import use_style
from helpers.plots.style import GREEN, H0_COLOUR, H1_COLOUR, INK, PURPLE, THRESHOLD_STYLE

use_style()
rng = np.random.default_rng(0)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Peeking
#
# A model was shipped with an accuracy of 90%. Its answers are checked as they come, which gives a
# **stream** of outcomes: 1 for a right answer, and 0 for a wrong one. After every 100 cases, a dashboard
# shows Wilson's 95% interval from all the cases so far. If the interval excludes 90%, someone is called in.
#
# We simulate 4,000 streams of 10,000 cases each, in which the accuracy really is 90% throughout.
#
# **Predict.** In what share of the streams is someone called in for nothing: 5%, 10%, or over 30%?

# %% deck="skip"
accuracy, peeks = 0.9, np.arange(100, 10_001, 100)
right = rng.binomial(100, accuracy, (4000, len(peeks))).cumsum(axis=1)  # one row for each stream
low, high = proportion_confint(right, peeks, method="wilson")
wilson_misses = (accuracy < low) | (accuracy > high)

# %% deck="output" slideshow={"slide_type": "slide"}
print(f"The last interval misses the truth in {wilson_misses[:, -1].mean():.0%} of the streams")
print(f"At least one interval misses it in {wilson_misses.any(axis=1).mean():.0%} of the streams")

# %% [markdown]
# Each interval alone misses about 5% of the time, as promised for one sample size fixed in advance.
# But we act on the *first* interval that misses the truth, and over a third of the streams have
# one. Checking a result again and again as the data arrive is called **peeking**. Stopping when we
# like what we see is called **optional stopping**. If we peeked for ever, every stream would sooner
# or later have a miss.
#
# We want intervals that hold *all together*: in 95% of streams, none of them ever misses the truth. Such
# intervals are called a **confidence sequence**, and are said to be *anytime-valid*.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## An interval that allows peeking
#
# Wald's test of lesson 17 checks its sum after every observation, and keeps its promise. To copy it, we
# need a likelihood ratio. Suppose that $k$ of the first $n$ answers are right. If the accuracy is $p$,
# that sequence of outcomes has the chance $p^k (1 - p)^{n-k}$.
#
# A likelihood ratio compares two hypotheses. One is that the accuracy is $p$. The second should name
# another accuracy $q$, but we do not know which. So we use a
# **mixture**: it draws $q$ uniformly between 0 and 1, and then draws all the outcomes with that $q$.
# Under the mixture, the sequence's chance is the average of $q^k (1 - q)^{n-k}$, which is a known integral:
#
# $$\int_0^1 q^k (1 - q)^{n-k}\, dq = \frac{1}{(n + 1) \binom{n}{k}} .$$

# %% [markdown] slideshow={"slide_type": "slide"}
# Divide the mixture's chance by the chance under $p$. This likelihood ratio measures the evidence against $p$:
#
# $$M_n(p) = \frac{1}{(n + 1) \binom{n}{k}\, p^k (1 - p)^{n-k}} = \frac{1}{(n + 1)\, P[\text{Binomial}(n, p) = k]} .$$


# %%
def log_evidence(k: np.ndarray, n: np.ndarray, p: np.ndarray) -> np.ndarray:
    return -np.log(n + 1) - stats.binom.logpmf(k, n, p)  # log M, since M itself can overflow


for p in (0.7, 0.8, 0.9):
    print(f"After 90 right answers in 100, M({p}) = {np.exp(log_evidence(90, 100, p)):,.2f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# Now let $p$ be the true accuracy, and choose a small risk δ (delta), such as 0.05. How likely is
# $M_n(p)$ ever to reach $1/δ$? We repeat Wald's argument.
#
# 1. List every sequence in which $M_n(p)$ reaches $1/δ$, each cut off where that first happens.
# 2. For each one, its chance under $p$ is at most δ times its chance under the mixture.
# 3. No stream can start with two listed sequences, so their chances under the mixture add up to at most 1.
#    Adding step 2 over the list gives
#
# $$P[M_n(p) \ge 1/δ \text{ for some } n] \le δ .$$
#
# This is **Ville's inequality**. It holds for any martingale (lesson 17) that starts at 1 and is never
# negative. $M_n(p)$ qualifies: each outcome multiplies it by a likelihood ratio, whose mean under $p$ is 1.
# Think of a gambler's fortune in a fair game. With δ = 0.05, the inequality gives that
# fortune at most one chance in 20 of ever growing from 1 to 20.

# %% [markdown] slideshow={"slide_type": "slide"}
# After each case, our interval is **every $p$ for which $M_n(p) < 1/δ$**. It misses the true accuracy only
# if $M_n(p)$ reaches $1/δ$ at the true $p$. By Ville's inequality, the chance that this ever happens is at
# most δ. We find the interval by trying many values of $p$. `confidence_sequence` finds it for every $n$.

# %%
candidates = np.linspace(0.0001, 0.9999, 9999)
kept = candidates[log_evidence(90, 100, candidates) < np.log(1 / 0.05)]
print(f"By hand: [{kept.min():.3f}, {kept.max():.3f}]")
print("Wilson:  [{:.3f}, {:.3f}]".format(*proportion_confint(90, 100, method="wilson")))
confidence_sequence([1] * 90 + [0] * 10)

# %% [markdown] slideshow={"slide_type": "slide"}
# We try the new intervals on the same 4,000 streams, and count the streams that have had a miss so far.

# %% alt="The share of streams with a miss so far, against the number of cases. For Wilson's intervals it climbs past a third. For the confidence sequence it stays below the line at 5%."
sequence_misses = log_evidence(right, peeks, accuracy) >= np.log(1 / 0.05)
for misses, colour, dashes, name in [
    (wilson_misses, PURPLE, "--", "Wilson's intervals"),
    (sequence_misses, GREEN, "-", "confidence sequence"),
]:
    so_far = misses.cumsum(axis=1) > 0
    plt.plot(peeks, 100 * so_far.mean(axis=0), dashes, color=colour, label=name)
plt.axhline(5, label="5%", **THRESHOLD_STYLE)
plt.gca().set(xlabel="cases", ylabel="streams with a miss so far (%)", ylim=(0, 40))
plt.legend(loc="center right")
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# The confidence sequence stays far within its 5%. One reason is that most misses come and go before
# our first peek, at case 100. If we peeked after every case, the curve would reach about 3%.
# Ville's inequality keeps it at 5% or below for ever.
#
# The price is a wider interval. At $n = 100$ it is 1.7 times as wide as Wilson's, and at $n = 10{,}000$
# it is 2.0 times as wide. So if you can fix $n$ in advance and judge only once, use Wilson's interval.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 1: stop as soon as you know
#
# A new model is on trial, and you will stop once the confidence sequence, with the risk `delta`, excludes
# the accuracy `target`. Return the number of cases taken, and whether the model is *above* the target.
# If the outcomes run out first, return `None`.


# %% tags=["exercise"]
def first_exclusion(outcomes: np.ndarray, target: float, delta: float) -> tuple[int, bool] | None:
    return ...


check("first_exclusion", first_exclusion)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# You do not need the interval's ends. The target is excluded when $M_n(\text{target}) \ge 1/δ$.
# `np.cumsum` gives $k$ for every $n$. The interval always contains $k/n$, so $k/n$ tells you the side.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def first_exclusion(outcomes: np.ndarray, target: float, delta: float) -> tuple[int, bool] | None:
#     for n, k in enumerate(np.cumsum(outcomes), start=1):
#         if -np.log(n + 1) - stats.binom.logpmf(k, n, target) >= np.log(1 / delta):
#             return n, k / n > target
#     return None
# ```
#
# Whatever the true accuracy is, the chance of stopping on the wrong side of the target is at most δ.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A change that comes late
#
# The confidence sequence assumes that the accuracy never changes. Suppose that it is 90% for 10,000 cases,
# and then falls to 80%, because the inputs have changed. That moment is called a **change point**.

# %% alt="The confidence sequence narrows around 90%. After the true accuracy drops to 80%, the interval sinks only slowly, and never contains the new accuracy." slideshow={"slide_type": "slide"}
change = 10_000
truth = np.repeat([0.9, 0.8], [change, 4000])
outcomes, cases = rng.binomial(1, truth), np.arange(1, len(truth) + 1)
intervals = confidence_sequence(outcomes)
plt.fill_between(
    cases, intervals.low, intervals.high, color=GREEN, alpha=0.4, label="confidence sequence"
)
plt.plot(cases, truth, color=INK, label="true accuracy")
plt.gca().set(xlabel="cases", ylabel="accuracy", ylim=(0.78, 0.96))
plt.legend(loc="lower left", bbox_to_anchor=(0.1, 0))
plt.show()

# %% deck="output" slideshow={"slide_type": "slide"}
noticed = cases[intervals.high < 0.9][0]
print(f"The interval first lies below 90% after {noticed - change:,} cases at the new accuracy")

# %% [markdown]
# The error has doubled, and yet we wait for about a thousand cases before the interval excludes 90%. The
# many old cases outweigh the new ones, so the later the change comes, the longer we wait. Nor does the
# interval contain the new accuracy. To detect a change, we need a summary that forgets old cases.
#
# Let H0 be the state before the change, and H1 the state after it. Give each observation a score $t$ that
# tends to be higher under H1. As in lesson 17, subtract a γ that lies between the two mean scores, $μ_0$
# and $μ_1$. The running sum of $t - γ$ then drifts down before the change, and up after it.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## CUSUM: Wald's test, begun again
#
# Wald's test stops at a lower threshold to decide H0, or at an upper one to decide H1. But after deciding
# H0, we must go on watching, and a negative sum would delay a later alarm. So the lower threshold is 0:
# whenever the sum falls that far, we begin a new test from 0. We raise an alarm at the upper threshold,
# now called $h$.
#
# Call the sum $W$. It starts at 0, and each score $t$ updates it (read the arrow as "becomes"):
#
# $$W \leftarrow \max(0,\; W + t - γ), \qquad \text{with an alarm when } W \ge h .$$
#
# This is Page's **CUSUM**, short for cumulative sum. After an alarm, we start again from $W = 0$.


# %%
def cusum(scores: np.ndarray, gamma: float, h: float) -> np.ndarray:
    """W after each score."""
    sums, total = [], 0.0
    for score in scores:
        total = max(0.0, total + score - gamma)
        sums.append(total)
        if total >= h:
            total = 0.0
    return np.array(sums)


# %% [markdown] slideshow={"slide_type": "slide"}
# For our stream, we score each outcome by its log-likelihood ratio, of an accuracy of 80% against 90%.
# We take γ = 0 and $h = \log 10^6$, for a reason that we shall soon see.

# %% alt="The sum W keeps falling back to zero for ten thousand cases, far below the threshold. After the change it climbs steeply to the threshold."
log_ratios = np.where(outcomes == 1, np.log(0.8 / 0.9), np.log(0.2 / 0.1))
h = np.log(1e6)
sums = cusum(log_ratios, 0, h)
alarm = cases[sums >= h][0]
plt.plot(cases[:change], sums[:change], color=H0_COLOUR, linewidth=1, label="before the change")
plt.plot(cases[change:alarm], sums[change:alarm], color=H1_COLOUR, label="after the change")
plt.axhline(h, label="h", **THRESHOLD_STYLE)
plt.gca().set(xlabel="cases", ylabel="W", title=f"An alarm {alarm - change} cases after the change")
plt.legend(loc="upper left", bbox_to_anchor=(0, 0.92))
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# CUSUM noticed the change far sooner<!-- deck only:  than the confidence sequence did -->.<!-- deck: new slide -->
# But <!-- deck: skip -->it<!-- deck: end --><!-- deck only: CUSUM --> makes a different promise. It
# begins new tests without end, so sooner or later one of them raises a false alarm. We therefore judge it by two waiting times:
#
# - The **mean run length** is the mean number of observations until a false alarm, if there is no change.
#   Books call it the *average run length* (ARL). We want it long.
# - The **mean delay** is the mean number of observations from the change until the alarm. We want it
#   short. We take $W = 0$ at the change, which is the slowest case, since $W$ then has furthest to climb.
#
# The explorer has lesson 17's Gaussian scores, with standard deviation 1. Their mean changes from −0.5 to
# +0.5.<!-- deck: skip --> Drag "observations seen" to watch the stream arrive.<!-- deck: end -->
#
# **Predict.** You raise $h$ from 4 to 5, and then to 6. Does each step add to the mean run length, or
# multiply it? And the mean delay? What will a higher γ do?

# %% slideshow={"slide_type": "slide"} states=[{"seen": 20}, {"seen": 240}, {}, {"h": 5}, {"h": 6}, {"gamma": 0.3, "h": 3}, {"h": 5}, {}, {"gamma": -0.6}, {"gamma": 0.6}]
cusum_explorer()

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - Each step of 1 in $h$ *multiplies* the mean run length by about 2.8, from 335 to 931 to 2,553. It only
#   *adds* 2 to the mean delay. The false alarm in this stream is gone at $h = 5$.
# - A higher γ also lengthens both waits, but raising $h$ is the better bargain. With γ = 0.3 and $h = 3$, the
#   mean run length is 590 and the mean delay is 10.7. With γ = 0 and $h = 5$, both numbers are better:
#   false alarms are rarer, and the delay is slightly shorter.
# - Put $h$ back at 4. At γ = −0.6 the sum drifts up even under H0, and false alarms come all the time. At
#   γ = 0.6 it drifts down even under H1, and the change is slow to show.
# - One stream's delay can be far from the mean delay.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The error exponent, once more
#
# Why does $h$ multiply one wait, and only add to the other? Take i.i.d. scores, and start with H0.
#
# One test lasts from $W = 0$ until $W$ returns to 0 or reaches $h$. Each test ends in a false alarm with some
# chance α, independently of the others. So on average a false alarm takes $1/α$ tests, and the mean run
# length is $1/α$ times the expected sample size of one test.
#
# Lesson 17 showed that $α \le e^{-θh}$. Here θ is the adjustment coefficient: the positive number for which
# $e^{θ(t - γ)}$ has mean 1 under H0. So $1/α \ge e^{θh}$. Every test takes at least one observation, so
#
# $$\text{mean run length} = \frac{\text{expected sample size of one test}}{α} \;\ge\; e^{θh} .$$
#
# Under H1, the sum climbs by $μ_1 - γ$ per observation on average. So for a large $h$,
#
# $$\text{mean delay} \approx \frac{h}{μ_1 - γ} .$$

# %% [markdown] slideshow={"slide_type": "slide"}
# For a mean run length of at least $L$, it is therefore enough to take $h = \log(L)/θ$. Then
#
# $$\text{mean delay} \approx \frac{\log L}{θ\,(μ_1 - γ)} .$$
#
# For a true log-likelihood ratio and γ = 0, θ is 1. So our $h = \log 10^6$ gave a mean run length
# of at least a million cases.

# %% [markdown] slideshow={"slide_type": "slide"}
# Write $f_0(x)$ and $f_1(x)$ for the chance of an outcome $x$, before and after the change. The
# log-likelihood ratio's mean under H1, our $μ_1$, is called the **Kullback-Leibler divergence**:
#
# $$D = \sum_x f_1(x) \log \frac{f_1(x)}{f_0(x)} .$$
#
# So the mean delay is about $\log(L)/D$. Solving for $1/L$ gives
#
# $$\text{false alarms per observation} \le 1/L \approx e^{-D \times \text{mean delay}} .$$
#
# False alarms can be tens of times rarer than this bound, but they fall with the same exponent. So
# they vanish exponentially in the number of observations that we are willing to wait.

# %% [markdown] slideshow={"slide_type": "slide"}
# Could another rule beat CUSUM? A rule's delay may depend on when the change comes, and on the
# scores before it. So judge each rule by its longest mean delay over all of these. Lorden proved
# that, as $L$ grows, no rule then has a better exponent than $D$. So for i.i.d. observations, CUSUM
# on the true log-likelihood ratio has the best exponent there is. On any other score CUSUM still
# works, but it may be slower.
#
# If you have read [lesson 11](11_training_buys_exponent.ipynb), you have met this exponent as
# Stein's limit. In a test of fixed length, $D$ is the best exponent that false alarms can have
# while the chance of failing to detect H1 is held fixed.

# %% [markdown] slideshow={"slide_type": "slide"}
# `SequenceTest.cusum` computes both waits from two samples of scores, by lesson 17's equations. Our
# samples are 2,000 quantiles of each Gaussian, so the results differ slightly from the explorer's. As a
# check, we divide a long simulated H0 stream's length by its number of false alarms.

# %%
bell = stats.norm.ppf((np.arange(2000) + 0.5) / 2000)
gaussian = SequenceTest(bell - 0.5, bell + 0.5)
for height in (2, 4, 6):
    rule = gaussian.cusum(gamma=0, threshold=height)
    counted = 400_000 / np.sum(cusum(rng.normal(-0.5, 1, 400_000), 0, height) >= height)
    run_lengths = f"{rule.mean_run_length:5,.0f} (counted {counted:5,.0f})"
    print(f"h = {height}   mean run length {run_lengths}   mean delay {rule.mean_delay:4.1f}")

# %% [markdown]
# The counted and computed values agree, apart from sampling error, which is largest at $h = 6$, where
# alarms are fewest. The mean run lengths are several times the bound $e^h$ (here θ = 1), which ignores
# the overshoot and the tests' sample sizes.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2: an alarm on errors
#
# A dashboard can add up only plain scores: $t = 1$ for an error, and $t = 0$ for a right answer. The chance
# of an error is `p0` now, and you want to detect a rise to `p1`. You would like to use a CUSUM of
# log-likelihood ratios, with γ = 0 and a threshold of `np.log(run_length)`. Return the γ and $h$ with which
# a CUSUM of the plain scores raises the very same alarms.


# %% tags=["exercise"]
def alarm_on_errors(p0: float, p1: float, run_length: float) -> tuple[float, float]:
    return ..., ...


check("alarm_on_errors", alarm_on_errors)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Write down the log-likelihood ratio of an error, and that of a right answer. Find θ and γ for which
# they are $θ(1 - γ)$ and $θ(0 - γ)$. Dividing every step by θ divides $W$ by θ too.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def alarm_on_errors(p0: float, p1: float, run_length: float) -> tuple[float, float]:
#     if_wrong, if_right = np.log(p1 / p0), np.log((1 - p1) / (1 - p0))
#     theta = if_wrong - if_right
#     return -if_right / theta, np.log(run_length) / theta
# ```
#
# For a rise from 10% to 20% and a run length of a million cases, γ = 0.145 and $h = 17.0$. The alarm
# sounds once some stretch of cases has about 17 errors more than its allowance, which is 14.5% of its
# length.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# A model's error doubles from 10% to 20%, as in our stream. Find the Kullback-Leibler divergence
# $D$, and the approximate mean delay at $h = \log 10^6$. Your colleagues want false alarms to be a
# thousand times rarer still. What does that cost?

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# Under H1 an error has the chance 0.2, so $D = 0.2 \log(0.2/0.1) + 0.8 \log(0.8/0.9) = 0.0444$. The mean
# delay is about $\log(10^6)/D = 311$ cases.
#
# A factor of a thousand adds $\log 1000$ to $h$, and so adds $\log(1000)/D = 156$ cases to the mean delay.
# The wait is only half as long again.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A change of speaker
#
# CUSUM can watch any score, including a classifier's own, which needs no new labels. Take lesson 15's
# voices. A recorder should sleep while the eight others talk (H0), and wake when its owner, speaker 1,
# begins (H1). The alarm is what wakes it. We score each frame as we did in that lesson.

# %%
voices = load_voices()
features = [f"c{number}" for number in range(1, 13)]
train, test = voices[voices.split == "train"], voices[voices.split == "test"]


def scored(training: pd.DataFrame, owner: int) -> pd.DataFrame:
    """The test frames, with their log-odds of being the owner's."""
    model = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced"))
    model.fit(training[features], training.speaker == owner)
    return test.assign(score=model.decision_function(test[features]))


# %% [markdown] slideshow={"slide_type": "slide"}
# We allow one false alarm in 100,000 frames, which is about 11 minutes of speech. Our plan is γ = −2,
# about midway between the two mean scores, and $h = 11$. By the plug-in estimate, that is enough.

# %% tags=["approximate"]
frames = scored(train, owner=1)
owner, others = frames[frames.speaker == 1], frames[frames.speaker != 1]
by_frame = SequenceTest(others.score, owner.score).cusum(gamma=-2, threshold=11)
by_frame

# %% [markdown]
# The caution says that the estimate rests mostly on about 20 high scores, which matters for new
# frames.
#
# **Predict.** We play the others' 339 utterances, about 5,000 frames, to the recorder. The estimate
# was made from these very frames, so the caution does not apply. How many false alarms will there
# be?

# %% [markdown] slideshow={"slide_type": "slide"}
# We play the utterances in a random order, each with its frames in the order in which they were spoken.
# For comparison, we also shuffle all the frames, which imitates the i.i.d. scores that the plan assumed.

# %% deck="skip"
utterances = [scores.to_numpy() for _, scores in others.groupby("utterance").score]
order = np.random.default_rng(0).permutation(len(utterances))
spoken = np.concatenate([utterances[index] for index in order])
streams = {"shuffled frames": np.random.default_rng(0).permutation(spoken), "as spoken": spoken}

# %% alt="Two traces of W over the same five thousand H0 frames. With the frames shuffled, W stays below the threshold. With the frames as spoken, W reaches the threshold over a dozen times." slideshow={"slide_type": "slide"}
_, axes = plt.subplots(2, 1, sharex=True, sharey=True)
false_alarms = {}
for ax, (name, scores) in zip(axes, streams.items(), strict=True):
    trace = cusum(scores, by_frame.gamma, by_frame.threshold)
    false_alarms[name] = np.sum(trace >= by_frame.threshold)
    ax.plot(trace, color=H0_COLOUR, linewidth=1)
    ax.axhline(by_frame.threshold, **THRESHOLD_STYLE)
    ax.set(title=f"{name}: {false_alarms[name]} false alarms", ylabel="W")
axes[1].set_xlabel("frames")
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# We planned for 100,000 frames between false alarms, and got about 300. The cause is lesson 15's random
# effect. Each utterance has a level of its own. If that level is above γ, then $W$ drifts *up* for as long
# as the utterance lasts, and a few frames are enough for an alarm.
#
# ### Mending the alarm
#
# Treat each independent group as one observation: the mean score of a whole utterance. An utterance has
# about 15 frames, so our target of 100,000 frames becomes, roughly, a mean run length of 6,600 utterances.
# `plan_cusum` chooses a γ and an $h$ that reach a given mean run length, with about the least delay.

# %% deck="output" tags=["approximate"]
means0, means1 = (part.groupby("utterance").score.mean() for part in (others, owner))
by_utterance = SequenceTest(means0, means1)
print(f"{len(means0)} utterances under H0, and {len(means1)} under H1")

# %% slideshow={"slide_type": "slide"} tags=["approximate"]
by_utterance.plan_cusum(mean_run_length=6600)

# %% [markdown]
# An infinite run length is too good to be true, and the caution says why. The plan has put γ above the
# highest of our few H0 utterance means, but some new utterance will score higher.
#
# Lesson 16's guarantee allows for the scores that we have not seen. It needs a monotone rule, and CUSUM is
# one. Raising a score never lowers $W$ before the first alarm, so that alarm comes no later.
#
# With 95% confidence, H0's worst-case distribution tends to give higher scores than H0's
# population, and so raises false alarms at least as soon. Its mean run length is then a lower bound
# on the true one. H1's worst case delays alarms, and so gives an upper bound on the mean delay. As
# in lesson 16, we must clip the scores.

# %% slideshow={"slide_type": "slide"} tags=["approximate"]
clip = (-2, 2)
promise = by_utterance.guarantee(clip).plan_cusum(mean_run_length=6600)
promise

# %% [markdown]
# The bound on the mean delay is about four utterances, or some 60 frames, where the first plan claimed two
# frames. That is the price of counting only independent evidence, and of having so few
# utterances.<!-- deck: new slide --> We play the same utterances again, and then let the owner speak.<!-- deck only:  The
# mended alarm takes one observation for each utterance. -->

# %% alt="W for one observation per utterance. It stays far below the threshold for all the utterances of the others, and reaches it within a few utterances of the owner." slideshow={"slide_type": "slide"}
meeting = np.concatenate([means0.to_numpy()[order], means1]).clip(*clip)
trace = cusum(meeting, promise.gamma, promise.threshold)
woken, spoken_by_others = np.argmax(trace >= promise.threshold) + 1, len(means0)
counts = np.arange(1, woken + 1)
plt.plot(counts[:spoken_by_others], trace[:spoken_by_others], color=H0_COLOUR, label="the others")
plt.plot(
    counts[spoken_by_others:], trace[spoken_by_others:woken], "o-", color=H1_COLOUR, label="owner"
)
plt.axhline(promise.threshold, label="h", **THRESHOLD_STYLE)
title = f"An alarm {woken - spoken_by_others} utterances after the change"
plt.gca().set(xlabel="utterances", ylabel="W", title=title)
plt.legend(loc="center left", bbox_to_anchor=(0, 0.42))
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# ### How much has this confirmed?
#
# There was no false alarm, but that shows very little. By lesson 03's rule of three, no alarm in 339
# utterances suggests only a chance below 3/339 per utterance, or a mean run length above about
# $339/3 = 113$. To confirm 6,600 by counting, we would need about 20,000 utterances with no alarm.
# They would have to be new ones, too: these
# 339 made the plan, and playing them again in other orders adds no new evidence.
#
# So the promise rests on the worst-case argument, and on that argument's assumptions:
#
# - The utterances are i.i.d., both the held-out ones and those to come. In effect, each is spoken by
#   someone drawn afresh from these eight. In a real meeting one person says several in a row, and speakers
#   have random effects too. The guarantee does not cover that.
# - The new utterances come from the same population. What if a new colleague joins?

# %% [markdown] slideshow={"slide_type": "slide"}
# We imitate a new colleague as lesson 15 did, at speaker 2's recorder. Speaker 4 is left out of both the
# training and the plan.<!-- deck only:  Here is the guarantee for the seven known speakers: -->

# %% deck="output" tags=["approximate"]
second = scored(train[train.speaker != 4], owner=2)
known, newcomer = second[~second.speaker.isin([2, 4])], second[second.speaker == 4]
held_out = [part.groupby("utterance").score.mean() for part in (known, second[second.speaker == 2])]
second_promise = SequenceTest(*held_out).guarantee(clip).plan_cusum(mean_run_length=6600)
second_promise

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck only: Exercise 3, in the notebook, plays the known speakers and the newcomer to this
# recorder. Would you install it in an office that has visitors? -->
#
# <!-- deck: new slide -->
#
# <!-- deck only: ### What the newcomer does -->
#
# <!-- deck only: The seven known speakers raise no alarm. The newcomer raises one every few utterances,
# because this voice's mean score is above γ. So do not install the recorder where there are visitors. -->
#
# <!-- deck only: The guarantee was not wrong: it was about the seven speakers' population. You need a
# better score, and held-out utterances from many more people. -->
#
# <!-- deck: skip -->
#
# ### Exercise 3 (real work): would you install it?
#
# `scores` has a score for each frame, and `utterance` has the number of each frame's utterance. The numbers
# rise with time. Average each utterance's scores, clip the means, and return the number of alarms that
# CUSUM raises. Start again from 0 after each alarm.
#
# Then try `known.score, known.utterance` and `newcomer.score, newcomer.utterance`, with `clip` and the
# `gamma` and `threshold` of `second_promise`. Would you install this recorder in an office that has
# visitors? Was the guarantee wrong?
#
# <!-- deck: end -->


# %% tags=["exercise"]
def alarms_by_utterance(
    scores: np.ndarray, utterance: np.ndarray, clip: tuple, gamma: float, h: float
) -> int:
    return ...


check("alarms_by_utterance", alarms_by_utterance)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `pd.Series(scores).groupby(utterance).mean()` gives the means in order. Clip after you average, as the
# plan did. You may call our `cusum`, or write the loop again.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def alarms_by_utterance(
#     scores: np.ndarray, utterance: np.ndarray, clip: tuple, gamma: float, h: float
# ) -> int:
#     low, high = clip
#     total, alarms = 0, 0
#     for mean in pd.Series(scores).groupby(utterance).mean().clip(low, high):
#         total = max(0, total + mean - gamma)
#         if total >= h:
#             total, alarms = 0, alarms + 1
#     return alarms
# ```
#
# The seven known speakers raise no alarm. The newcomer raises one every few utterances, because this
# voice's mean score is above γ. So do not install the recorder where there are visitors. The guarantee was
# not wrong: it was about the seven speakers' population. A higher $h$ would only space out these alarms a
# little. You need a better score, and held-out utterances from many more people.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# ### Testing the mended alarm where the truth is known
#
# The voices are too few to confirm the guarantee, but a simulation can test it. We make populations of
# utterance means, roughly like speaker 2's, in whole numbers so that they are quick to compute with.
# We hold each whole population, so we can compute the true mean run length of one rule.

# %% deck="output"
draws = np.random.default_rng(0)
population0 = draws.normal(-5.5, 3, 200_000).round().clip(*clip)
population1 = draws.normal(3.5, 2, 200_000).round().clip(*clip)
settings = {"gamma": -1, "threshold": 7}
true_run_length = SequenceTest(population0, population1).cusum(**settings).mean_run_length
print(f"The true mean run length is {true_run_length:.2g}")

# %% [markdown] slideshow={"slide_type": "slide"}
# Now pretend that we hold only 339 and 31 utterances, and do so 40 times, with new ones each time.<!-- deck only:  Each
# method gives this range of mean run lengths: -->

# %% deck="output"
found = {"plug-in": [], "guaranteed": []}
for _ in range(40):
    sample = SequenceTest(draws.choice(population0, 339), draws.choice(population1, 31))
    found["plug-in"].append(sample.cusum(**settings).mean_run_length)
    found["guaranteed"].append(sample.guarantee(clip).cusum(**settings).mean_run_length)
for name, lengths in found.items():
    too_long = np.sum(np.array(lengths) > true_run_length)
    print(f"{name:10}  {min(lengths):.0e} to {max(lengths):.0e}, above the truth {too_long} times")

# %% [markdown]
# The plug-in estimate promises too much about half of the time, and sometimes by a factor of ten or more.
# The bound may fail for up to 5% of held-out sets, and here it failed for none. It lies far below the truth.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Dependence that fades
#
# A stream need not have groups to be dependent. In lesson 15's AR(1) model, each score's noise is a
# fraction of the noise before it, plus something new. We keep the explorer's mean and variance, and take
# γ = 0 and $h = 5$, for which i.i.d. scores have a mean run length of 931.

# %%
for correlation in (0.0, 0.3, 0.5):
    new = np.sqrt(1 - correlation**2) * draws.normal(size=400_000)
    noise = signal.lfilter([1], [1, -correlation], new)  # correlation × the last noise + new
    gap = len(noise) / np.sum(cusum(noise - 0.5, 0, 5) >= 5)
    print(f"correlation {correlation}   one false alarm in {gap:.0f} scores")

# %% [markdown]
# A correlation of only 0.3 makes false alarms about five times as frequent. You can average each
# block of consecutive scores into one observation. Make a block much longer than the distance over
# which scores stay correlated. But neighbouring blocks are never quite independent. So count the
# alarms on a long stretch of real H0 data, in its real order, before you trust any mean run length.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# An ordinary interval is for one sample size, fixed in advance. To peek at a proportion that does not
# change, use a confidence sequence. To detect a change, use CUSUM.
#
# | statement | what it needs |
# | --- | --- |
# | `confidence_sequence` never misses, in at least 95% of streams | i.i.d. outcomes of 0 and 1, with one fixed chance |
# | mean run length $\ge e^{θh}$ | i.i.d. scores, and the θ of the H0 *population* |
# | mean delay $\approx h/(μ_1 - γ)$ | i.i.d. scores, a lasting change to a mean $μ_1 > γ$, and a large $h$ |
# | `test.cusum`, `test.plan_cusum` | i.i.d. scores, and a population just like the sample: these are plug-in estimates |
# | `test.guarantee(clip).plan_cusum` | i.i.d. held-out and new scores from one population, and new scores clipped; it has 95% confidence |
#
# Dependence can shorten the run length hundreds of times over. Treat each independent group as one observation.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. You label cases until a 95% interval lies above your target, and then report that interval. Which
#    kind of interval may you use?
# 2. An alarm has a mean run length of 1,000 days. Are you safe from false alarms for the first 100 days?
# 3. You watch 50 models, each with such an alarm. How often is there a false alarm? With θ = 1, how must
#    you change $h$ to have just one false alarm in 1,000 days, among all 50 models?
# 4. You planned for the error to rise from 10% to 20%, with γ = 0.145. It rises to 13%. What happens?<!-- deck only:  (An
#    error scores 1, and a right answer 0.) -->
# 5. A model's scores look just as they always did. Does that show that its accuracy has not changed?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. A confidence sequence. Your sample size depended on the outcomes, which Wilson's interval does not allow.
# 2. No. Each day has roughly the same chance of a false alarm, one in 1,000. So the chance of a false
#    alarm within 100 days is about one in ten.
# 3. About once in 20 days. Each mean run length must become 50 times as long, and it grows as $e^h$.
#    Add about $\log 50 = 3.9$ to each $h$.
# 4. The new mean is still below γ, so $W$ still drifts down. Alarms become more frequent, but the delay is
#    far longer than you planned. Plan for the smallest change that matters.
# 5. No. The true labels can change while the inputs, and so the scores, stay alike. Only newly checked
#    cases can show that.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Robbins (1970), "Statistical methods related to the law of the iterated logarithm", builds confidence
#   sequences from mixtures.
# - Ramdas, Grünwald, Vovk and Shafer (2023), "Game-theoretic statistics and safe anytime-valid inference",
#   is a survey that starts from Ville's inequality.
# - Page (1954), "Continuous inspection schemes", introduces CUSUM.
# - Lorden (1971), "Procedures for reacting to a change in distribution", proves that, on the true
#   log-likelihood ratio of i.i.d. observations, its delay is the least possible as the run length
#   grows.
#
# The [bibliography](../docs/bibliography.md) has the full references.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Next
#
# This is the end of the course. When you say how good your own classifier is, **report**:
#
# - how many held-out cases you have, of each class, from how many independent sources, and who labelled them;
# - the confusion matrix and its decision rule, with intervals, the worst class and the subgroups;
# - the AUC with its interval, and the calibration if the scores are to be read as probabilities;
# - for sequences and alarms, the rule and its errors or waits, and whether these are estimates or guarantees;
# - what you fixed before you saw the data: the threshold, the margin and the sample size;
# - what you assumed about independence, about the tails, and about future data being like yours;
# - how you will notice when those assumptions stop being true.

# %% [markdown] slideshow={"slide_type": "slide"}
# When you meet a new question, [Which method do I need?](../docs/which-method.md) leads from the question
# to the method, and to its lesson.
#
# For a file of two-class scores, as in [lesson 13](13_your_own_classifier.ipynb), this command writes a
# one-page report. Add `--group` and a column's name if the cases come in groups.
#
# ```sh
# vanishing-errors report FILE -o page.html
# ```
#
# Every function of the course also works in your own scripts, after `import helpers`.
