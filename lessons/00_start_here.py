# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   part: one observation
#   part_summary: How to measure a classifier, and how far to trust the measurement.
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 00 · How good is my classifier, and how sure can I be?
#
# A classifier gets 99 of 100 test cases right. Is that good? Would it do as well tomorrow? And if
# it could look at each case ten times before it answered, how rare could its errors become? This
# course answers these questions, with pictures that you can move.
#
# **You will learn to**
#
# - run a lesson, and check that your installation works;
# - use an explorer, and get an exercise checked;
# - find your way through the course.
#
# **You need** one course in probability, and a little Python with numpy. **Time:** 25 minutes.
# New terms are in the [glossary](../docs/glossary.md).
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Does everything work?
#
# <!-- deck only: Open this lesson's notebook, and choose **Run ▸ Run All Cells**. -->
#
# Under the next cell you should see three lines that say OK. If a line reports a problem, it also
# tells you what to do. To run one cell again, click it and press **Shift+Enter**.

# %%
from helpers.course.health import check_installation

health = check_installation()
health

# %% [markdown] slideshow={"slide_type": "slide"}
# Each lesson is saved with its results showing, so you can read one without running it. But Python
# knows nothing of a lesson's variables until its cells have run, so **run all cells each time you
# open a lesson**. If you forget, you will see a `NameError`, and running all cells cures it. Each
# lesson runs by itself, and needs no network.

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck only: ## The data -->
#
# Here is the data that we will use most: handwritten digits from the MNIST collection. A
# classifier learns from some of them, the *training set*, and is judged on others, the *test set*.

# %% alt="Ten handwritten digits in a row, each with its true value below it."
import matplotlib.pyplot as plt
import numpy as np

from helpers import load_mnist
from helpers.exercises import check
from helpers.plots import use_style
from helpers.plots.digits import plot_digits

use_style()
mnist = load_mnist()
plot_digits(mnist.train_images[:10], mnist.train_labels[:10])
plt.show()
# %% [markdown] slideshow={"slide_type": "slide"}
# ## A first explorer
#
# A **classifier** sorts **cases**, such as patients or images, into classes. Here there are two
# classes, called *positive* and *negative*. The classifier gives each case a **score**: the higher
# the score, the more the case looks positive. To decide, we compare the score with a **threshold**
# γ (gamma). A score of γ or more means "positive".
#
# An **explorer** is a figure with sliders. In our first one, negative cases score around −1 and
# positive cases around +1. Each class's scores follow a Gaussian distribution, or bell curve. The
# two curves overlap, so we make two kinds of error: some negative cases are called positive, and
# some positive cases are called negative.
#
# An **observation** is one look at a case, such as one photograph of it. The second slider lets the
# classifier score $n$ independent observations of the same case, and decide on the average score.
#
# **Predict.** Can any threshold make both kinds of error rare when $n = 1$? What will a larger $n$
# do? Make your guess before you touch a slider: you will remember the answer better, above all if
# it surprises you.

# %% slideshow={"slide_type": "slide"} states=[{"n": 25, "threshold": 0}]
from helpers.explorers.bells import bell_explorer

bell_explorer()

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - At $n = 1$ and γ = 0, about one case in six is wrong. Moving γ makes one kind of error rarer,
#   and the other more common. Part I of the course is about measuring this trade-off.
# - Raising $n$ makes both curves narrower, because an average varies less than a single score. So
#   both errors shrink at once. At $n = 25$ and γ = 0, each is less than one in a million. Part II
#   asks how fast the errors vanish, and Part III asks what we can promise about new data.
# - Blue is always the negative class, and orange the positive one.
#
# Once you have clicked a slider, the arrow keys move it one step at a time.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## How exercises work
#
# <!-- deck only: The exercises are in each lesson's notebook. Here is the first one.
#
# ```python
# def decide(scores: np.ndarray, threshold: float) -> np.ndarray:
#     return ...
#
# check("decide", decide)
# ```
#
# - Replace the `...` so that `decide` says whether each score counts as positive.
# - Press **Shift+Enter**. `check` tries your function on several cases, and answers at once.
# - If you are stuck, open the hint under the exercise.
#
# Each lesson has one "real work" exercise, in which you use data to make a practical decision. -->
#
# <!-- deck: skip -->
#
# ### Exercise 1: decide
#
# Replace the `...` so that `decide` returns, for each score in an array, whether it counts as
# positive. Then press Shift+Enter. `check` tries your function on several cases, and answers at
# once. Try a wrong answer too, such as `scores > threshold`, to see what `check` says.
#
# <!-- deck: end -->


# %% tags=["exercise"]
def decide(scores: np.ndarray, threshold: float) -> np.ndarray:
    return ...


check("decide", decide)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Comparing an array with a number gives an array of `True` and `False`, which count as 1 and 0.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def decide(scores: np.ndarray, threshold: float) -> np.ndarray:
#     return scores >= threshold
# ```
#
# A score equal to the threshold counts as positive, everywhere in this course.
#
# </details>

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2: count the errors
#
# `labels` holds each case's true class, and `decisions` holds the classifier's answers. Both use 1
# for positive and 0 for negative. Return the share of the decisions that are wrong.


# %% tags=["exercise"]
def share_wrong(labels: np.ndarray, decisions: np.ndarray) -> float:
    return ...


check("share_wrong", share_wrong)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# The mean of an array of `True` and `False` is the share that is `True`.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def share_wrong(labels: np.ndarray, decisions: np.ndarray) -> float:
#     return np.mean(labels != decisions)
# ```
#
# </details>

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 3: average several observations
#
# Now `scores` holds $n$ scores of one and the same case. Return a single decision from their
# average, as the explorer did.


# %% tags=["exercise"]
def decide_on_average(scores: np.ndarray, threshold: float) -> bool:
    return ...


check("decide_on_average", decide_on_average)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Average first. Then apply the rule of exercise 1.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def decide_on_average(scores: np.ndarray, threshold: float) -> bool:
#     return scores.mean() >= threshold
# ```
#
# </details>

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 4 (real work): how many observations would you buy?
#
# Each lesson has one "real work" exercise, in which you use data to make a practical decision.
#
# A factory photographs each part several times, and every photograph costs money. Each photograph
# gets a score. The array `scores` has a row for each part, and a column for each of its
# photographs. `labels` is 1 for the faulty parts. With $n$ observations, a part is called faulty
# if the average of its first $n$ scores is 0 or more.
#
# Return the smallest $n$ at which the share of wrong decisions is at most `target`. Try each $n$ up
# to the number of columns. If none is enough, return 0, which tells the factory to buy a better
# camera.


# %% tags=["exercise"]
def looks_to_buy(labels: np.ndarray, scores: np.ndarray, target: float) -> int:
    return ...


check("looks_to_buy", looks_to_buy)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Loop over $n$ from 1 to `scores.shape[1]`. `scores[:, :n].mean(axis=1)` is each part's average.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def looks_to_buy(labels: np.ndarray, scores: np.ndarray, target: float) -> int:
#     for n in range(1, scores.shape[1] + 1):
#         decisions = scores[:, :n].mean(axis=1) >= 0
#         if np.mean(decisions != labels) <= target:
#             return n
#     return 0
# ```
#
# Would you stake the factory on that $n$? There are two reasons to hesitate. That $n$ met the
# target on a small sample of parts, perhaps by luck. And a small sample cannot show that an error
# is as rare as one in a million. The rest of the course deals with both problems.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# A decision from one observation is wrong with chance 0.1. You make three independent observations,
# decide on each, and follow the majority. What is the chance that you are wrong? What would the
# chance be if the three observations were copies of one photograph?

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# The majority is wrong if two or three of the decisions are wrong. There are three ways to choose
# the one that is right, so exactly two are wrong with chance $3 × 0.1^2 × 0.9 = 0.027$, and all
# three with chance $0.001$. That makes 0.028.
#
# Three copies are all right or all wrong together, so the chance stays at 0.1. Another observation
# helps only if it brings new information.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The map
#
# <!-- written by build -->
#
# **Part I: one observation.** How to measure a classifier, and how far to trust the measurement.
#
# | lesson | its question |
# | --- | --- |
# | [01 Confusion matrices](01_confusion_matrices.ipynb) | Which errors does it make, and what do they cost? |
# | [02 ROC and AUC](02_roc_and_auc.ipynb) | How good is it at every threshold? |
# | [03 Confidence intervals](03_confidence_intervals.ipynb) | How far might the measured error be from the true one? |
# | [04 Cross-validation](04_cross_validation.ipynb) | How do I test when data are few? |
# | [05 The bootstrap](05_bootstrap.ipynb) | How do I get an interval with no formula? |
# | [06 Comparing classifiers](06_comparing_classifiers.ipynb) | Is mine better than yours? |

# %% [markdown] slideshow={"slide_type": "slide"}
# **Part II: many observations.** How errors vanish, far below what any test set can count.
#
# | lesson | its question |
# | --- | --- |
# | [07 Train a D3F](07_train_a_d3f.ipynb) | What is the best score to average, and can a network learn it? |
# | [08 Sequences and the CLT](08_sequences_and_the_clt.ipynb) | What does averaging do? |
# | [09 Large deviations](09_large_deviations.ipynb) | How rare is a rare error? |
# | [10 The error explorer](10_error_explorer.ipynb) | Which approximation can I believe? |
# | [11 Training buys exponent](11_training_buys_exponent.ipynb) | How much training, and how many observations? |
# | [12 When to distrust the answer](12_when_to_distrust.ipynb) | What could make all this wrong? |
# | [13 Your own classifier](13_your_own_classifier.ipynb) | What about my scores? |

# %% [markdown] slideshow={"slide_type": "slide"}
# **Part III: errors on new data.** What can be promised about data that you have not yet seen.
#
# | lesson | its question |
# | --- | --- |
# | [14 Calibration](14_calibration.ipynb) | Does 90% mean 90%? |
# | [15 One speaker](15_one_speaker.ipynb) | What if every observation comes from one speaker? |
# | [16 Guarantees](16_what_can_be_promised.ipynb) | What can be promised? |
# | [17 Stop when you know](17_stop_when_you_know.ipynb) | Why not stop when you know? |
# | [18 Ten digits](18_ten_digits.ipynb) | What changes with ten digits? |

# %% [markdown] slideshow={"slide_type": "slide"}
# **Part IV: four decisions that every team meets.** How to set a threshold, and to replace, judge and watch a model.
#
# | lesson | its question |
# | --- | --- |
# | [19 A threshold to ship](19_a_threshold_to_ship.ipynb) | Which threshold can you ship? |
# | [20 Good enough](20_good_enough.ipynb) | Is the new model good enough? |
# | [21 Who checks the judge](21_who_checks_the_judge.ipynb) | Who checks the judge? |
# | [22 Watching a model](22_watching_a_model.ipynb) | Is the model still working? |
#
# <!-- end of what build writes -->
#
# Each lesson explains the new words in its title. In a hurry? Lessons 07 to 10 are the shortest
# way to the main result. To put a classifier to use, take Parts I and IV. If you came with a question
# about your own data,
# [Which method do I need?](../docs/which-method.md) leads to the lesson and the function.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - A score and a threshold make a decision. Moving the threshold trades one kind of error for the
#   other.
# - Averaging the scores of several independent observations can make both kinds rarer.
# - Make a prediction before you move a slider, and let `check` judge your code before you open a
#   solution.
#
# The [glossary](../docs/glossary.md) lists every term and symbol. If something does not work, see
# [troubleshooting](../docs/troubleshooting.md).

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. You raise the threshold. Which error becomes rarer?
# 2. An explorer shows a picture but no sliders. What do you do?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. Calling a negative case positive. In exchange, more positive cases are missed.
# 2. Run all cells. A saved notebook shows a still picture until its cells have run.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - James, Witten, Hastie and Tibshirani (2021), *An Introduction to Statistical Learning*: a gentle
#   first book on classifiers.
# - Raschka (2018), *Model evaluation, model selection, and algorithm selection in machine learning*:
#   a tutorial to read beside Part I.
# - Blitzstein and Hwang (2019), *Introduction to Probability*, if your probability is rusty.
#
# The [bibliography](../docs/bibliography.md) lists these three. It also lists the two texts that
# the course grew from: a lecture by Sebag and Barbot (2013), and "the paper", as the lessons call
# it, by Braca and others (2023).

# %% [markdown]
# ## Next
#
# A model that never says "zero" is right about nine digits in ten.
# [Lesson 01](01_confusion_matrices.ipynb) shows why such a model is useless, and what to measure
# instead.
