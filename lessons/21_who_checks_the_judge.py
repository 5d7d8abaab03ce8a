# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   short_name: Who checks the judge
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 21 · Who checks the judge?
#
# People are slow and costly markers, so many teams let a language model mark their model's answers.
# That automatic **judge** makes mistakes too. This lesson shows how those mistakes distort a
# result, and how to allow for them.
#
# **You will learn to**
#
# - work out what wrong labels do to a measured accuracy, and to a ranking of models;
# - explain why shared mistakes make a judge too kind, and why a vote of many judges cannot cure
#   them;
# - correct a judge's figure, with an interval, from a few cases that were checked;
# - split a budget between judged and checked cases.
#
# **You need** lessons [01](01_confusion_matrices.ipynb) and [03](03_confidence_intervals.ipynb).
# **Time:** 60 minutes, and 20 more for "Going further". New terms are in the
# [glossary](../docs/glossary.md).
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter
from scipy import stats
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from statsmodels.stats.proportion import proportion_confint

# %% slideshow={"slide_type": "skip"}
from helpers import corrected_proportion, load_phrases
from helpers.exercises import check
from helpers.explorers.judges import judge_explorer
from helpers.plots import use_style
from helpers.plots.intervals import plot_intervals
from helpers.plots.style import GREEN, GREY, INK, PURPLE

use_style()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Ten thousand answers to mark
#
# A shop sorts phrases from product reviews into *pros* and *cons*. Our phrases come from Bing Liu's
# Pros and Cons data (CC BY 4.0). Each `label` is the heading under which the reviewer wrote the
# phrase, and we take it as the truth. The `judge` column is model-labelled: the language model
# google/flan-t5-base was asked whether each test phrase is "positive" (a pro) or "negative" (a
# con).

# %%
phrases = load_phrases()
train, test = phrases[phrases.split == "train"], phrases[phrases.split == "test"]
labels, verdicts = (test.label == "pro").to_numpy(), (test.judge == "pro").to_numpy()
test[["text", "label", "judge"]].head(4)

# %% [markdown] slideshow={"slide_type": "slide"}
# The shop's models are **bag-of-words** models: logistic regressions on how often each word occurs
# in a phrase. We train three, on more and more phrases. Each gives 10,000 answers, one for each test
# phrase, where `True` means "pro".

# %%
words = CountVectorizer().fit(train.text)
train_counts, test_counts = words.transform(train.text), words.transform(test.text)


def answers_after_training(rows: slice) -> np.ndarray:
    model = LogisticRegression(solver="newton-cg", tol=1e-8)
    return model.fit(train_counts[rows], train.label.iloc[rows] == "pro").predict(test_counts)


sizes = {"small": 300, "medium": 1500, "large": 10_000}
models = {name: answers_after_training(slice(size)) for name, size in sizes.items()}

# %% [markdown] slideshow={"slide_type": "slide"}
# Suppose that the shop has no test labels, and wants the medium model's accuracy. The judge
# **passes** an answer that agrees with its own verdict, and **fails** any other. The share that it
# passes is the **judged accuracy**. We give that share Wilson's interval, from lesson 03. Then we
# look at the labels, which the shop cannot do.

# %%
passed, right = models["medium"] == verdicts, models["medium"] == labels
low, high = proportion_confint(passed.sum(), len(passed), method="wilson")

print(f"judged accuracy: {passed.mean():.1%}, with a 95% interval of {low:.1%} to {high:.1%}")
print(f"true accuracy:   {right.mean():.1%}")
print(f"the judge's own verdicts are right on {np.mean(verdicts == labels):.1%} of the phrases")

# %% [markdown]
# The judge is more accurate than the model that it marks, and its interval is tight. Yet the
# interval misses the truth.

# %% [markdown] slideshow={"slide_type": "slide"}
# Was that bad luck? We treat the 10,000 phrases as the population, so that we know the truth. From
# them we draw 100 test sets of each of two sizes, with replacement. A miss is amber.<!-- deck only:  The black
# line is the true accuracy. -->

# %% alt="Two panels of a hundred intervals for the judged accuracy. With 200 phrases most hold the true accuracy. With 10,000 phrases all lie below it."
rng = np.random.default_rng(0)
_, axes = plt.subplots(1, 2, figsize=(10, 2.6), sharey=True)
for ax, size in zip(axes, [200, 10_000], strict=True):
    ends = proportion_confint(rng.choice(passed, (100, size)).sum(axis=1), size, method="wilson")
    plot_intervals(*ends, right.mean(), name=f"{size:,} judged", ax=ax).set_ylabel("accuracy")
plt.show()

# %% [markdown]
# More cases make the coverage *worse*. The intervals close in on the share that the judge passes.
# Its gap from the true accuracy is a **bias**, which no number of judged cases removes.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What wrong labels do
#
# The judge is a classifier of answers, and a right answer is its positive class. So it has the two
# measures of lesson 01:
#
# - its **sensitivity** Se, or recall: the share of right answers that it passes;
# - its **specificity** Sp: the share of wrong answers that it fails.
#
# Write θ (theta) for the model's true accuracy, and $q$ for the judged accuracy. An answer can pass
# in two ways. It is right and the judge sees that, or it is wrong and the judge misses that:
#
# $$q = \theta\,\text{Se} + (1-\theta)(1-\text{Sp}).$$
#
# While Se and Sp stay the same, this is a straight line in θ, with slope Se + Sp − 1. The same
# formula holds for any wrong test labels, whether a model or a tired person made them.

# %% [markdown] slideshow={"slide_type": "slide"}
# Take the simplest case. The judge's verdict is wrong on a share $e$ of the phrases, *independently*
# of whether the model is wrong. With only two possible answers, a wrong verdict always fails a
# right answer or passes a wrong one. So Se = Sp = $1 - e$, and
#
# $$q = \theta(1-e) + (1-\theta)\,e = e + (1-2e)\,\theta.$$
#
# Every accuracy is pulled towards one half, and a perfect model scores only $1 - e$. Every gap
# between two models shrinks by the factor $1 - 2e$, but their order is kept while $e$ is below one
# half.<!-- deck: new slide --> Here is that forecast<!-- deck only:  for independent mistakes -->,
# beside what the real judge does.


# %% deck="output" slideshow={"slide_type": "slide"}
def marks_from(judge: np.ndarray) -> pd.DataFrame:
    e, rows = np.mean(judge != labels), {}
    for name, answers in models.items():
        passed, right = answers == judge, answers == labels
        forecast = e + (1 - 2 * e) * right.mean()
        se, sp = passed[right].mean(), 1 - passed[~right].mean()
        rows[name] = [right.mean(), forecast, passed.mean(), se, sp]
    return pd.DataFrame(rows, ["true", "if independent", "judged", "Se", "Sp"]).T


marks_from(verdicts).map("{:.1%}".format)

# %% [markdown]
# This judge marks all three models too low, and keeps their order. But each judged accuracy is
# above the forecast, and the specificity falls as the model improves. We will soon see why.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 1: undo the judge
#
# If you knew Se and Sp, you could solve $q = \theta\,\text{Se} + (1-\theta)(1-\text{Sp})$ for θ.
# The result is the **Rogan-Gladen estimate**. Return it, clipped to the range from 0 to 1.
#
# Then try it on the large model's judged accuracy: first with that model's own Se and Sp from the
# table, and then with the small model's.


# %% tags=["exercise"]
def rogan_gladen(judged: float, sensitivity: float, specificity: float) -> float:
    return ...


check("rogan_gladen", rogan_gladen)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# The line starts at 1 − Sp when θ = 0. Subtract that from $q$, divide by the slope, and use `np.clip`.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def rogan_gladen(judged: float, sensitivity: float, specificity: float) -> float:
#     slope = sensitivity + specificity - 1
#     return np.clip((judged - (1 - specificity)) / slope, 0, 1)
# ```
#
# With the large model's own Se and Sp, you get its true accuracy back: about 93%. With the small
# model's, you get about 94%. Se and Sp describe a judge *and* a model together, so you cannot
# measure them once and use them for every model.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Shared mistakes
#
# The forecast assumed independent mistakes. But a phrase that misleads one reader often misleads
# another. Here are some on which the model and the judge are both wrong.

# %% deck="output"
judge_wrong = verdicts != labels
print(f"the judge is wrong on {judge_wrong[right].mean():.1%} of the model's right answers,")
print(f"and on {judge_wrong[~right].mean():.1%} of its wrong ones")
test.loc[judge_wrong & ~right, ["text", "label", "judge"]].head(4)

# %% [markdown]
# The judge errs about four times as often where the model errs. A better model is left with only
# the hardest phrases to get wrong, which is why the judge's specificity fell.

# %% [markdown] slideshow={"slide_type": "slide"}
# With only two possible answers, a model and a judge that are both wrong must agree, so the wrong
# answer passes. Write $s$ for the share of phrases on which both are wrong. The judge's other
# mistakes, a share $e - s$, each fail a right answer. So start from θ, add the wrong answers that
# pass, and subtract the right answers that fail:
#
# $$q = \theta + s - (e - s) = \theta + 2s - e.$$
#
# The more of its mistakes are shared, the kinder the judge. Once over half are shared, it marks the
# model *above* the truth. Even an independent judge shares a tenth of its mistakes by chance, since
# the model is wrong on a tenth of the phrases. Our language model shares a third. That is over a
# tenth, so it marks above the forecast, and under half, so it marks below the
# truth.<!-- deck: new slide --> Now try a close relative as the judge: a bag-of-words model trained
# on the medium model's phrases and 500 more.

# %% deck="output" slideshow={"slide_type": "slide"}
relative = answers_after_training(slice(2000))
marks_from(relative).map("{:.1%}".format)

# %% [markdown]
# The relative gives the medium model 97.0%, where the truth is 89.6%. It also puts the medium model
# above the large one, so **the ranking is wrong**. When the large model mends a mistake that the
# judge still makes, the large model loses a mark.
#
# A judged accuracy measures agreement with the judge. So beware of a judge that shares its training
# data or its design with one of the models, and of a model that was tuned to please the judge.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Would a panel do better?
#
# Let an odd number of judges vote. If each errs independently with chance $e$, the number of wrong
# votes is binomial, and the majority's error falls fast. We try a panel of 25 bag-of-words judges.
# Each is trained on 400 phrases of its own, so no two share any training data.

# %% deck="output"
wrong_votes = np.array([answers_after_training(slice(k, None, 25)) != labels for k in range(25)])
panel_sizes = np.arange(1, 26, 2)
panel_errors = np.array([np.mean(wrong_votes[:k].mean(axis=0) > 0.5) for k in panel_sizes])
if_independent = stats.binom.sf(panel_sizes // 2, panel_sizes, wrong_votes.mean())
print(f"error of an average judge: {wrong_votes.mean():.1%}; of all 25: {panel_errors[-1]:.1%}")

# %% alt="The majority's error against the number of judges. For independent judges it falls almost to zero by nine judges. For our panel it levels off above 10%." slideshow={"slide_type": "slide"}
_, ax = plt.subplots(figsize=(8, 3))
ax.plot(panel_sizes, panel_errors, "o-", color=INK, label="our panel")
ax.plot(panel_sizes, if_independent, "--", color=PURPLE, label="if independent")
ax.set(xlabel="judges", ylabel="error of the majority")
ax.set(xticks=panel_sizes, yticks=[0, 0.05, 0.1, 0.15])
ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
ax.legend()
plt.show()

# %% [markdown]
# The first few judges help, and then the error levels off.

# %% [markdown] slideshow={"slide_type": "slide"}
# The judges were trained apart, but they all read the same phrase, and all ignore the order of its
# words. So each phrase has its own chance $p$ of misleading a judge of this kind. In a large panel,
# the share of wrong votes on that phrase comes close to $p$.
#
# - Where $p$ is below one half, a large panel is almost surely right.
# - Where $p$ is above one half, a large panel is almost surely *wrong*.
#
# So the panel's error tends to the share of phrases whose $p$ is above one half. That limit is the
# **error floor**, and adding more judges of the same kind cannot remove it. We need labels of a
# different kind.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The correction
#
# Return to the language model, and pay a person to **check** a few answers, by finding their true
# labels. We have $N$ = 10,000 judged answers, and we check $n$ = 200 of them, chosen *at random*.
#
# <!-- deck only: The rows say whether the judge passed an answer, and the columns whether it is right. -->

# %% deck="output"
checked = np.random.default_rng(0).choice(len(passed), 200, replace=False)
pd.crosstab(passed[checked], right[checked], rownames=["passed"], colnames=["right"])

# %% [markdown]
# We could drop the judge, and use these 200 alone. That estimate has no bias, but it is noisy, and
# it wastes what the judge knows.

# %% [markdown] slideshow={"slide_type": "slide"}
# Split all the answers into two groups, or **strata**: the passed and the failed. The judge tells us
# their shares, $q$ and $1 - q$, very precisely. The checked answers tell us the share $a$ of passed
# answers that are right, and the share $b$ of failed answers that are right. Then
#
# $$\hat\theta = q\,a + (1-q)\,b.$$
#
# This is **post-stratification**. It is also a form of **prediction-powered inference**, as "Going
# further" shows. It never assumes that the judge is good, or that its mistakes are independent.
#
# <!-- deck only: Our 200 checks give this estimate: -->

# %% deck="output"
q = passed.mean()
a, b = right[checked][passed[checked]].mean(), right[checked][~passed[checked]].mean()
print(f"{q:.3f} × {a:.3f} + {1 - q:.3f} × {b:.3f} = {q * a + (1 - q) * b:.3f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The corrected interval
#
# The estimate has three sources of noise: $a$, $b$ and $q$. Each is a proportion, with the variance
# of lesson 03. About $nq$ checked answers give $a$, and its weight is $q$. So $a$ contributes
# $q^2 \cdot a(1-a)/(nq)$, and $b$ does likewise. A change in $q$ moves the estimate by $a - b$
# times as much. Together,
#
# $$\operatorname{var}(\hat\theta) \approx \frac{q\,a(1-a) + (1-q)\,b(1-b)}{n}
# + \frac{(a-b)^2\,q(1-q)}{N}.$$
#
# A good judge has $a$ near 1 and $b$ near 0, which makes the first term small.
#
# <!-- deck only: Here is our estimate, plus or minus 1.96 standard errors: -->

# %% deck="output"
variance = (q * a * (1 - a) + (1 - q) * b * (1 - b)) / 200 + (a - b) ** 2 * q * (1 - q) / 10_000
print(f"{q * a + (1 - q) * b:.3f} ± {1.96 * np.sqrt(variance):.3f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# That interval<!-- deck only: , of ± 1.96 standard errors, --> has the fault of Wald's. If every
# checked answer that passed is right, then $a = 1$, and the formula sees no uncertainty in $a$.
# `corrected_proportion` gives the same estimate, but builds its interval from Wilson's intervals
# for $a$ and $b$. It takes two arrays. The first says whether the judge *passed* each answer. The
# second says whether each answer is *right*, with NaN ("not a number") wherever nobody checked.

# %%
truth = np.full(len(passed), np.nan)
truth[checked] = right[checked]
print(corrected_proportion(passed, truth))

# %% [markdown]
# This interval holds the true accuracy. But one success says little about coverage.

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# So we repeat the whole study 1,000 times. Each trial draws 10,000 answers from our population. They
# come in random order, so the first 200 are a random choice to check.
#
# <!-- deck only: *Coverage* is the share of trials whose interval holds the true accuracy. -->


# %% deck="skip"
def one_study(passed: np.ndarray, rng: np.random.Generator) -> list[tuple[float, float]]:
    drawn = rng.integers(len(passed), size=10_000)
    truth = np.where(np.arange(10_000) < 200, right[drawn], np.nan)
    corrected = corrected_proportion(passed[drawn], truth)
    judge_alone = proportion_confint(passed[drawn].sum(), 10_000, method="wilson")
    checked_alone = proportion_confint(np.nansum(truth), 200, method="wilson")
    return [judge_alone, checked_alone, (corrected.low, corrected.high)]


# %% deck="output" slideshow={"slide_type": "slide"}
rng, results = np.random.default_rng(1), {}
for name, judge in {"language model": verdicts, "relative": relative}.items():
    lows, highs = np.array([one_study(models["medium"] == judge, rng) for _ in range(1000)]).T
    results[name, "coverage"] = np.mean((lows <= right.mean()) & (right.mean() <= highs), axis=1)
    results[name, "mean width"] = np.mean(highs - lows, axis=1)
studies = pd.DataFrame(results, ["judge alone", "checked alone", "corrected"])
studies.map("{:.1%}".format)

# %% [markdown]
# The corrected interval covers about 95% of the time with *either* judge. With the language model
# it is about a quarter narrower than the interval from the checked answers alone. With the relative
# it is hardly narrower. So with a few hundred random checks, a poor judge costs you width, and not
# coverage. But with few checks and an accuracy near 1, hardly any wrong answers get checked, and
# coverage can fall a few points short.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Checking each stratum separately
#
# You may also fix how many passed answers to check, and how many failed ones, and draw each lot at
# random. That is **stratified sampling**. The estimate is still $q\,a + (1-q)\,b$. If you checked
# $n_a$ passed answers, then $a$ contributes $q^2\,a(1-a)/n_a$ to the variance, and $b$ does
# likewise. `corrected_proportion` counts the checks in each stratum, so it needs no change.
#
# Taken together, such checks are not typical of all the answers. So to get any other rate from
# them, weight each stratum by its share. For example, a share $(1-q)(1-b)$ of all the answers are
# both failed and wrong, and a share $1 - \theta$ are wrong. So the judge's specificity is
#
# $$\text{Sp} = \frac{(1-q)(1-b)}{1-\theta}.$$

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Try other judges
#
# The explorer simulates studies of 10,000 judged answers. Its widths are in **points**: one point is
# 0.01 of accuracy.
#
# **Predict.** A model's accuracy is 80%, and the judge has Se = Sp = 90%.
#
# 1. What does the judge report?
# 2. Lower the specificity to 10%. Does the corrected interval start to miss?
# 3. Can an imperfect judge report the right accuracy?

# %% slideshow={"slide_type": "slide"} states=[{"specificity": 0.1}, {"sensitivity": 0.99, "specificity": 0.99}, {"sensitivity": 0.95, "specificity": 0.8}, {"accuracy": 0.6, "sensitivity": 0.95, "specificity": 0.8}, {}, {"checked": 800}]
judge_explorer()

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - The judge reports 74%, and all of its own intervals miss.
# - At a specificity of 10%, the line is flat: the judge passes 90% of the answers, right or wrong.
#   Nearly all the corrected intervals still hold the truth, and they are as wide as those of the
#   checked cases alone.
# - With Se = Sp = 99%, the corrected intervals are less than half as wide as those.
# - With Se = 95% and Sp = 80%, the judge reports exactly 80%, because its two kinds of mistake
#   cancel. Move the true accuracy to 60%, and it reports 65%. A judge that gave the right total for
#   one model may not do so for the next.
# - From the opening settings, check 800 cases in place of 200. The corrected width roughly halves.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2 (real work): audit a model
#
# A contract asks for an accuracy of at least `target`. You have a model's `answers` and a judge's
# `verdicts` for every phrase. `checked` holds the positions of a random few, and `labels` holds the
# true labels of those few only. Return the corrected 95% interval's `low` and `high`, and a decision:
# `"accept"` if `low` reaches the target, `"reject"` if `high` is below it, or else `"undecided"`.
#
# Then audit the medium model against a target of 0.95, with `relative` as the judge, our `checked`,
# and `labels[checked]`. What would that judge alone have decided?


# %% slideshow={"slide_type": "slide"} tags=["exercise"]
def audit_with_judge(
    answers: np.ndarray,
    verdicts: np.ndarray,
    checked: np.ndarray,
    labels: np.ndarray,
    target: float,
) -> tuple[float, float, str]:
    return ...


check("audit_with_judge", audit_with_judge)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `corrected_proportion` needs to know whether each answer *passed*, and whether each checked answer
# is *right*. Start the truth as all NaN. The result has `.low` and `.high`.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def audit_with_judge(
#     answers: np.ndarray,
#     verdicts: np.ndarray,
#     checked: np.ndarray,
#     labels: np.ndarray,
#     target: float,
# ) -> tuple[float, float, str]:
#     truth = np.full(len(answers), np.nan)
#     truth[checked] = answers[checked] == labels
#     result = corrected_proportion(answers == verdicts, truth)
#     if result.low >= target:
#         return result.low, result.high, "accept"
#     if result.high < target:
#         return result.low, result.high, "reject"
#     return result.low, result.high, "undecided"
# ```
#
# The relative alone would accept the model, since its whole interval lies above 95%. The corrected
# interval is 84.9% to 93.1%, and the decision is "reject". Fix the number of checked cases beforehand:
# checking more until you like the answer breaks the interval's promise.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## How to split a budget
#
# Count a right answer as 1 and a wrong one as 0. That number has variance $\theta(1-\theta)$. By
# the **law of total variance**, this is the variance within the strata plus the variance between
# them:
#
# $$\theta(1-\theta) = \big[q\,a(1-a) + (1-q)\,b(1-b)\big] + (a-b)^2\,q(1-q).$$
#
# Call the second part's share of the total $R^2$. It is the squared correlation between "passed"
# and "right": 0 for a useless judge, and 1 for a perfect one.

# %% [markdown] slideshow={"slide_type": "slide"}
# Our formula for the variance of the corrected estimate had those same two parts. It divided the
# first by the number $n$ of checked cases, and the second by the number $N$ of judged ones. So
#
# $$\operatorname{var}(\hat\theta) \approx \theta(1-\theta)\left(\frac{1-R^2}{n} + \frac{R^2}{N}\right).$$
#
# Judged cases shrink only the second term. So even with endless judging, $n$ checks with a judge
# are at best as precise as $n/(1-R^2)$ checks without one. In this section, the checks are a random
# sample of all the answers. Stratified sampling can do better.

# %% deck="output"
r_squared = np.corrcoef(passed, right)[0, 1] ** 2
print(f"R² = {r_squared:.2f}, so 200 checked cases are worth at most {200 / (1 - r_squared):.0f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# Suppose that you have £300. A check costs £1, and a verdict costs 1p. We try every split, and
# compute its margin of error: 1.96 standard errors.

# %% deck="skip"
n = np.arange(30, 298)
N = (300 - n) / 0.01
spread = 1.96 * right.std()  # right.std() is the square root of θ(1 − θ)
margins = spread * np.sqrt((1 - r_squared) / n + r_squared / N)

# %% alt="The margin of error against the number of checked cases, for a fixed budget. It is least when most of the money goes on checks, and is then below the margin with no judge." slideshow={"slide_type": "slide"}
_, ax = plt.subplots(figsize=(8, 2.6))
ax.plot(n, 100 * margins, color=GREEN, label="the rest is spent on the judge")
ax.axhline(100 * spread / np.sqrt(300), color=GREY, linestyle="--", label="300 checks, no judge")
ax.set(xlabel="checked cases n", ylabel="margin (points)")
ax.legend()
plt.show()

# %% deck="output" slideshow={"slide_type": "slide"}
best = margins.argmin()
print(f"check {n[best]} and judge {N[best]:,.0f}, for a margin of {margins[best]:.1%}")

# %% [markdown]
# About 91% of the money goes on checks, although the judge is a hundred times cheaper. In practice,
# estimate $R^2$ from a small first study. Always compare the best split with using no judge, which
# wins if the judge is poor or costly. "Going further" has a formula for the best split.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Pencil and paper
#
# A judge passes 80% of 10,000 answers. You check a random 200. Of the 160 that it passed, 152 are
# right. Of the 40 that it failed, 10 are right.
#
# 1. What is the corrected accuracy?
# 2. A colleague checks only failed answers, mends the judge's mistakes there, and trusts every pass.
#    What accuracy does she report?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. Here $a$ = 0.95 and $b$ = 0.25, so the estimate is 0.8 × 0.95 + 0.2 × 0.25 = 81%.
# 2. She takes $a$ to be 1, and reports 0.8 + 0.2 × 0.25 = 85%. Her checks can only raise the mark,
#    because the shared mistakes are all among the answers that passed.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# <!-- deck: skip -->
#
# ### Exercise 3: prediction-powered inference
#
# <!-- deck: end -->
#
# <!-- deck only: ### Prediction-powered inference -->
#
# Here is another way to see the correction. Start from the accuracy $\bar y$ of the checked answers.
# The judge passes a share $q_n$ of those, and a share $q$ of all the answers. If $q_n$ is below $q$,
# the checked answers were probably an unlucky draw, so adjust upwards, with a weight λ (lambda):
#
# $$\hat\theta = \bar y + \lambda\,(q - q_n).$$
#
# <!-- deck only: The adjustment is 0 on average, so a weight that is chosen beforehand brings no bias. A weight of 0
# ignores the judge. The weight $a - b$ gives exactly the post-stratified estimate. -->
#
# <!-- deck: skip -->
#
# Return this estimate. `passed` covers all the answers, `checked` holds positions, and `right` covers
# the checked answers only. Then try `passed`, `checked` and `right[checked]`, with the weight `a - b`.
#
# <!-- deck: end -->


# %% slideshow={"slide_type": "slide"} tags=["exercise"]
def prediction_powered(
    passed: np.ndarray, checked: np.ndarray, right: np.ndarray, weight: float
) -> float:
    return ...


check("prediction_powered", prediction_powered)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# You need three means. $q_n$ is the mean of `passed[checked]`.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def prediction_powered(
#     passed: np.ndarray, checked: np.ndarray, right: np.ndarray, weight: float
# ) -> float:
#     return right.mean() + weight * (passed.mean() - passed[checked].mean())
# ```
#
# The adjustment is 0 on average, so a weight that is chosen beforehand brings no bias. A weight of
# 0 ignores the judge. A weight of 1 is the original prediction-powered estimate: the judged
# accuracy, minus the judge's bias on the checked answers. The weight $a - b$ gives exactly the
# post-stratified estimate, since $\bar y = b + (a-b)\,q_n$. That weight comes from the checks, so
# it may bring a slight bias, which fades as $n$ grows. The formula also works for a judge that
# gives marks out of ten.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### A formula for the best split
#
# At the best split of a budget, one more pound lowers the variance equally, whichever way you spend
# it. Write $c_n$ for the cost of a check, and $c_N$ for that of a verdict. A pound buys $1/c_n$
# checks or $1/c_N$ verdicts, and the derivative of $1/n$ is $-1/n^2$. So the two gains are equal
# when $(1-R^2)/(c_n n^2) = R^2/(c_N N^2)$. That is,
#
# $$\frac{N}{n} = \sqrt{\frac{R^2}{1-R^2}\cdot\frac{c_n}{c_N}}.$$

# %% deck="output"
ratio = np.sqrt(r_squared / (1 - r_squared) * 1 / 0.01)
print(f"formula: judge {ratio:.1f} cases for each one checked")
print(f"search:  judge {N[best] / n[best]:.1f} cases for each one checked")

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Can the checks mend a ranking?
#
# The relative put the medium model above the large one. One true label checks both models' answers,
# so we can correct both from the same checked phrases. How often is their order then right?<!-- deck only:  We
# repeat the study many times, for each number of checks: -->


# %% deck="output"
def large_wins(n: int, rng: np.random.Generator) -> bool:
    is_checked = rng.permutation(10_000) < n
    medium, large = (
        corrected_proportion(answers == relative, np.where(is_checked, answers == labels, np.nan))
        for answers in (models["medium"], models["large"])
    )
    return large.value > medium.value


rng = np.random.default_rng(2)
in_order = {n: np.mean([large_wins(n, rng) for _ in range(200)]) for n in [50, 200, 800]}
print(*(f"{n} checked: right order in {share:.0%}" for n, share in in_order.items()), sep="\n")

# %% [markdown] slideshow={"slide_type": "slide"}
# The correction removes the judge's preference, but it leaves noise, so a few checks can still give
# the wrong order. To compare two models, spend your checks on the phrases where their answers
# *differ*. As [lesson 06](06_comparing_classifiers.ipynb) showed, only those phrases bear on which
# model is better, and you can find them with no judge and no labels. Check a random sample of them,
# and count each model's wins. Do not give those checks to `corrected_proportion`, since they are
# not a random choice within its strata.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - A judge reports $\theta\,\text{Se} + (1-\theta)(1-\text{Sp})$. Judging more cases does not
#   reduce its bias.
# - With two classes, independent mistakes pull an accuracy towards one half. Shared mistakes raise
#   it, can reverse a ranking, and give a panel of similar judges an error floor.
# - Check some cases, and report $q\,a + (1-q)\,b$ with its interval. That works for any judge that
#   passes or fails answers, even answers in free text. Correct each model separately.
# - The judge may be biased in any way. But the cases must be i.i.d. from the population of use, and
#   the checked ones a random choice, of a size fixed beforehand, from all cases or within each
#   stratum. Neither the model nor the judge may have been tuned on them. The checks are taken as
#   the truth, so their own mistakes remain.
# - The interval's 95% is approximate. It can fall short with few checks and an accuracy near 1.
# - A judge multiplies the worth of a random sample of checks by at most $1/(1-R^2)$.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. A judge marks a million answers, and reports 91.2% ± 0.06%. What is that an interval for?
# 2. Test labels are wrong on 10% of cases, independently of the model. What does a perfect model score?
# 3. A judge agrees with people on 95% of answers. Can its figure be five points off?
# 4. Three copies of one language model agree on every verdict. Does that show that they are right?
# 5. To save time, you check the 200 answers that look hardest. Does the correction still hold?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. The share of answers that this judge passes. It says nothing of the judge's bias.
# 2. A perfect model scores 90%. A higher score needs mistakes that are shared with the labels.
# 3. Yes, if all of its mistakes go the same way, as when it passes wrong answers and fails no right one.
# 4. No. Similar judges agree on their shared mistakes too.
# 5. No. Hard answers are not typical of their strata, so $a$ and $b$ would be biased.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Angelopoulos, Bates, Fannjiang, Jordan and Zrnic (2023), *Prediction-powered inference*. The
#   correction, for means and much else.
# - Rogan and Gladen (1978), *Estimating prevalence from the results of a screening test*. The same
#   problem in medicine.
# - Zheng and others (2023), *Judging LLM-as-a-judge with MT-Bench and Chatbot Arena*. The biases of
#   language models as judges.
#
# The [bibliography](../docs/bibliography.md) has the full references.

# %% [markdown]
# ## Next
#
# So far we have fixed the number of cases, and then looked once. A model in use sends new results
# every day. [Lesson 22](22_watching_a_model.ipynb) shows how to keep watching, and when to raise an alarm.
