# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 13 · What about my scores?
#
# Nothing in this course needed digits, or a network. It needed a score and a true class for each
# of some held-out cases. We now run the whole analysis on two other problems, and then on yours.
#
# **You will learn to**
#
# - get scores from a CSV file, or from any fitted scikit-learn classifier;
# - go from them to a confusion matrix, an AUC with its interval, and a plan;
# - say how far that plan can be trusted, and what to do when it cannot.
#
# **You need** lessons [01](01_confusion_matrices.ipynb), [02](02_roc_and_auc.ipynb) and
# [10](10_error_explorer.ipynb) to [12](12_when_to_distrust.ipynb). **Time:** 45 minutes.
#
# Here only for your own file? Run all cells, then go to [Your turn](#Your-turn).

# %% slideshow={"slide_type": "skip"}
import io
import math

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

# %% slideshow={"slide_type": "skip"}
from helpers import (
    LabelledScores,
    SequenceTest,
    auc_interval,
    classifier_scores,
    confusion_counts,
    load_scores,
    sample_scores_path,
    to_log_odds,
    trust_verdict,
)

# %% slideshow={"slide_type": "skip"}
from helpers.exercises import check
from helpers.explorers.errors import error_explorer
from helpers.explorers.upload import ScoreUpload
from helpers.plots import use_style
from helpers.plots.confusion import plot_confusion, plot_score_histograms
from helpers.plots.roc import plot_roc
from helpers.plots.verdicts import plot_true_errors

use_style()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A file of scores
#
# A mail service wants to close the accounts that send spam. Suppose that an account sends either
# honest mail (H0) or spam (H1), never both. With millions of accounts, each kind of error should
# be rarer than **one in a million**. How many of an account's messages must the filter see?
#
# We are not given the filter. We get a file of its scores on e-mails that it was not trained on.
# They are real ones, from the Spambase collection of Hopkins, Reeber, Forman and Suermondt.

# %%
path = sample_scores_path()
print(*path.read_text().splitlines()[:6], sep="\n")

# %% [markdown] slideshow={"slide_type": "slide"}
# `load_scores` finds the two columns that matter, and says what it chose. Always read that line:
# with the wrong column, everything after it is nonsense.

# %%
mail = load_scores(path)
mail

# %% [markdown]
# It copes with semicolons, decimal commas, a title and empty rows. But it never skips a faulty row.
# The cases that a classifier failed to score are often the hard ones, and to drop them flatters it.

# %%
faulty = b"Trial of May\n\nlabel;score\nyes;0,91\nno;0,12\nyes;n/a\n"
try:
    load_scores(io.BytesIO(faulty))
except ValueError as error:
    print(error)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Step 1: how good is one look?
#
# Part I comes first: the confusion matrix at one threshold, and the ROC curve for all of them.
# We will want this picture again, so we make it a function.


# %%
def show_one_look(cases: LabelledScores, threshold: float) -> None:
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.4), gridspec_kw={"wspace": 0.1})
    counts = confusion_counts(cases.labels, cases.scores >= threshold)
    plot_confusion(counts, title=f"at γ = {threshold:g}", ax=left)
    plot_roc(cases.labels, cases.scores, threshold=threshold, ax=right)
    plt.show()
    print(counts)


# %% alt="The spam filter's confusion matrix at a threshold of one half, and its ROC curve, which passes close to the top left corner." slideshow={"slide_type": "slide"}
show_one_look(mail, 0.5)
auc_interval(mail.labels, mail.scores)

# %% [markdown]
# A good filter, and the narrow interval says that this is no luck. Yet it gets about one message
# in fifteen wrong. No threshold brings that near one in a million: we need several looks.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Step 2: choose what to average
#
# The file holds probabilities $p$. Evidence adds up on another scale, the log-odds
# $\log\frac{p}{1-p}$ of [lesson 07](07_train_a_d3f.ipynb). But we meet that lesson's trap again.

# %%
with np.errstate(divide="ignore"):
    raw_log_odds = np.log(mail.scores0 / (1 - mail.scores0))
print(f"{np.sum(mail.scores0 == 0)} honest messages have p = 0, so μ0 = {raw_log_odds.mean()}")

# %% [markdown]
# The file was rounded to six decimals. A random forest does the same harm whenever all its trees
# agree. One infinite score would outweigh any number of others, so it must be made finite.
# `to_log_odds` puts such a score just past the most extreme of the rest, and tells you.

# %%
spam = to_log_odds(mail)
spam

# %% alt="Histograms of both classes. As probabilities they pile up at 0 and at 1. As log-odds they form two overlapping humps." slideshow={"slide_type": "slide"}
_, axes = plt.subplots(1, 2, figsize=(10, 3.2))
for ax, cases, scale in zip(axes, (mail, spam), ("probability", "log-odds"), strict=True):
    plot_score_histograms(cases.labels, cases.scores, ("honest", "spam"), ax=ax)
    ax.set_xlabel(scale)
plt.show()

# %% [markdown]
# The messages keep their order, so the ROC curve and the AUC do not change. Averages do change.
# Both scales give a valid test, and we will see which gives the shorter one.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 1: log-odds that stay finite
#
# If you know how a file was rounded, you can choose the limit yourself. Move every probability
# into the range from `floor` to `1 - floor`, and return the log-odds.


# %% tags=["exercise"]
def clipped_log_odds(probabilities: np.ndarray, floor: float) -> np.ndarray:
    return ...


check("clipped_log_odds", clipped_log_odds)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `np.clip(values, low, high)` treats both ends at once.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def clipped_log_odds(probabilities: np.ndarray, floor: float) -> np.ndarray:
#     p = np.clip(probabilities, floor, 1 - floor)
#     return np.log(p / (1 - p))
# ```
#
# The floor matters when a clipped score is on the *wrong* side, such as spam with $p = 0$: it is
# then the worst case in the tail. Plan with two floors, and see whether $n$ moves.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Step 3: how fast do the errors vanish?
#
# The two classes' scores are all that the explorer of [lesson 10](10_error_explorer.ipynb) needs.

# %%
test = SequenceTest(spam.scores0, spam.scores1)
test

# %% [markdown]
# **Predict.** How many messages bring both errors below one in a million: 5, 12 or 50?
#
# On the digits, the CLT was far too hopeful. Now look back at the blue histogram of log-odds. Its
# long tail points *away* from the threshold. Will the CLT's α be too low again, or too high?

# %% slideshow={"slide_type": "slide"}
explorer = error_explorer(test, gamma=-0.3, n=5, floor=1e-12)
explorer

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - At γ = −0.3, both exact errors first fall below one in a million at $n = 12$.
# - There the CLT's α is too *high*, by more than ten times. The very safe messages, far to the
#   left, inflate σ0, and a bell curve spreads that to both sides. Which way the CLT errs depends on
#   your scores, so do not count on either.
# - LDP stays close to exact, as it did on the digits.
# - Move γ up to 2. A caution appears: few honest messages score that high, so few scores carry α.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Step 4: a plan
#
# `plan`, from [lesson 11](11_training_buys_exponent.ipynb), does that search over γ and $n$ for us.

# %%
plan = test.plan(alpha=1e-6, beta=1e-6)
plan

# %%
plan_on_probabilities = SequenceTest(mail.scores0, mail.scores1).plan(alpha=1e-6, beta=1e-6)
print(f"Averaging the probabilities instead takes n = {plan_on_probabilities.n}.")

# %% [markdown]
# Log-odds win, but narrowly.

# %% [markdown] slideshow={"slide_type": "slide"}
# They do not always win. Suppose that the filter had been sure and wrong just three times. We can
# stage that, by marking as spam three of the messages with $p = 0$.

# %%
staged = mail.labels.copy()
staged[np.flatnonzero(mail.scores == 0)[:3]] = 1
staged_plans = {}
for scale, scores in ("probabilities", mail.scores), ("log-odds", spam.scores):
    staged_test = SequenceTest(scores[staged == 0], scores[staged == 1])
    staged_plans[scale] = staged_test.plan(alpha=1e-6, beta=1e-6)
    print(f"{scale}: n = {staged_plans[scale].n}")

# %% [markdown]
# A probability can only be so wrong. Log-odds have no such limit, so three cases among thousands
# lengthen their plan, and leave the other as it was. With your own scores, try both scales.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Step 5: how far can we trust it?
#
# We have just promised one in a million, from fewer than 3,000 messages. Recall from
# [lesson 12](12_when_to_distrust.ipynb) that a rate from $m$ scores has a standard error of about
# $\sqrt{1/\text{ESS} - 1/m}$, and that $n$ multiplies it in the exponent. We round 1.96 to 2.

# %%
rate = test.rates(plan.gamma).i0
standard_error = math.sqrt(1 / plan.ess0 - 1 / len(spam.scores0))
factor = math.exp(plan.n * 2 * standard_error)
print(f"I0 = {rate:.2f} ± {2 * standard_error:.2f}, so α may be off by a factor of {factor:.1f}")

# %% [markdown]
# That sounds bad, but it is cheap to cure. Errors fall exponentially, so a few more messages buy
# the factor back. We plan as if the rate were two standard errors lower than it seems, and call
# the extra length a **margin**.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 2: a margin
#
# A plan of length `n` counts on the exponent `n * rate`. Return the smallest whole length that
# reaches this exponent even if the rate is two standard errors lower.


# %% tags=["exercise"]
def length_with_margin(n: int, rate: float, standard_error: float) -> int:
    return ...


check("length_with_margin", length_with_margin)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Solve $n' \, (I - 2\,\text{SE}) \ge n \, I$ for $n'$. `math.ceil` rounds up.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def length_with_margin(n: int, rate: float, standard_error: float) -> int:
#     return math.ceil(n * rate / (rate - 2 * standard_error))
# ```
#
# If the rate is below two standard errors, no length will do: the scores do not show that the
# error vanishes at all.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The verdict
#
# `trust_verdict` makes the plan, does this sum for both errors, and adds lesson 12's vote.

# %%
verdict = trust_verdict(spam, alpha=1e-6, beta=1e-6)
verdict

# %% [markdown]
# So there are three answers: 12 messages at face value, 14 with a margin, and 24 with a guarantee.
# Each step up asks you to take less on trust.

# %% [markdown] slideshow={"slide_type": "slide"}
# The verdict is a rule of thumb. It goes by the smaller of the two effective sample sizes.
#
# | verdict | when | what to do |
# | --- | --- | --- |
# | supported | ESS is 100 or more, and no error is in doubt by over 100 times | use the margin |
# | rough | ESS is from 20 to 100, or the doubt is larger | use the margin for now, and score more cases |
# | unsupported | ESS is below 20, the data ran out, or no margin is enough | use the vote, or score more cases |
# | no plan | the classes are the wrong way round, or too much alike | mend the labels, or the classifier |
#
# A rule of thumb deserves a test. Let our file be the whole world, so that we *know* the true
# errors of any plan. Then we hand out small samples of that world, and judge the plans they give.
#
# **Predict.** Each plan meets the targets on its own sample. How many will meet them in the world?


# %% slideshow={"slide_type": "slide"}
def true_error(gamma: float, n: int | None) -> float:
    """The larger of α and β in the whole world, or NaN if no length was offered."""
    errors = test.errors(gamma, n) if n else None
    return max(errors.alpha, errors.beta) if errors else np.nan


rng, records = np.random.default_rng(0), []
for size in np.repeat([200, 700, 3000], 10):
    rows = rng.integers(len(spam.scores), size=size)
    sample = LabelledScores(spam.labels[rows], spam.scores[rows])
    said = trust_verdict(sample, alpha=1e-6, beta=1e-6)
    truth = [true_error(said.plan.gamma, n) for n in (said.plan.n, said.n_with_margin)]
    records.append((said.level, *truth))
trials = pd.DataFrame(records, columns=["verdict", "at face value", "with the margin"])

# %% alt="The true error of 30 plans, on a log scale, grouped by verdict. Unsupported plans scatter far above the target, rough ones less, supported ones least. With the margin, nearly all are below it." slideshow={"slide_type": "slide"}
plot_true_errors(trials, target=1e-6)
plt.show()

# %% [markdown]
# **Notice.** At face value, most plans miss the target: a plan takes the shortest test that its
# sample allows, luck included. The verdict tells you by *how much* it may miss. Where a margin is
# offered, it nearly always meets the target. But it is no guarantee.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What the scores cannot tell you
#
# The verdict's last line lists three things that it takes on trust. For our mail service:
#
# - **Held out?** Yes. The filter was trained on other messages, and copies were removed first.
# - **Independent?** Doubtful. A spammer sends much the same text again and again, and twelve copies
#   of one message are one look, not twelve.
# - **Like new cases?** No. This mail is from the 1990s, and spammers adapt to filters.
#
# So "supported" means that there are *enough* scores, not that they are the *right* ones.
#
# Independence you can check, once you have some real sequences, such as $n$ messages from each of
# many honest accounts. If their scores are independent, the accounts' means have variance
# $\sigma_0^2/n$, as in [lesson 08](08_sequences_and_the_clt.ipynb).

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 3: are the looks independent?
#
# Each row of `sequences` holds the $n$ scores of one account, and all are of one class. Return the
# variance of the rows' means, divided by what independence predicts. Use `np.var` for both.


# %% tags=["exercise"]
def variance_inflation(sequences: np.ndarray) -> float:
    return ...


check("variance_inflation", variance_inflation)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `np.var(sequences)` is the variance of one score, and `sequences.shape[1]` is $n$.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def variance_inflation(sequences: np.ndarray) -> float:
#     n = sequences.shape[1]
#     return np.var(sequences.mean(axis=1)) / (np.var(sequences) / n)
# ```
#
# Independent scores give about 1, and $n$ copies of one score give $n$. Well above 1, the plan is
# void. Near 1 is no proof: a few odd accounts can rule the tail and barely move the variance.
#
# </details>

# %% slideshow={"slide_type": "skip"}
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A fitted classifier
#
# With a scikit-learn model you need no file. `classifier_scores` takes its `decision_function`, or
# else the log-odds of its probabilities. Here are the breast tumours of
# [lesson 06](06_comparing_classifiers.ipynb), with 30% held out.

# %%
features, is_benign = load_breast_cancer(return_X_y=True)
diagnoses = np.where(is_benign, "benign", "malignant")
x_train, x_test, y_train, y_test = train_test_split(
    features, diagnoses, test_size=0.3, stratify=diagnoses, random_state=0
)
model = make_pipeline(StandardScaler(), LogisticRegression()).fit(x_train, y_train)
tumours = classifier_scores(model, x_test, y_test, positive="malignant")
tumours

# %% [markdown]
# **Predict.** This model's AUC will beat the spam filter's. Will its verdict be better too?

# %% slideshow={"slide_type": "slide"}
tumour_verdict = trust_verdict(tumours, alpha=1e-6, beta=1e-6)
print(auc_interval(tumours.labels, tumours.scores), tumour_verdict, sep="\n\n")

# %% [markdown]
# **Notice.** A higher AUC, a shorter plan, and a worse verdict. A tail is made from the scores near
# and past the threshold, and 171 cases supply only a handful. The AUC cannot make up for that.
# The vote still stands, *if* its looks are independent. Samples from one tumour would not be.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Your turn
#
# Save one held-out case a row, with its true class and its score, under a header such as
# `label,score`. Upload the file, or type its path. It is read by the Python that runs this notebook.

# %%
upload = ScoreUpload()
upload

# %% [markdown]
# Then click the next cell, and choose **Run ▸ Run Selected Cell and All Below**. Do not run the
# cell above again: that makes a new, empty button. Until you choose a file, you get the sample.

# %% [markdown] slideshow={"slide_type": "slide"}
# The next cell holds every choice that is yours. Set the targets from what each error costs you.

# %%
mine = upload.cases  # or classifier_scores(...), or load_scores("my_scores.csv")
if mine.could_be_probabilities:  # delete these two lines to average them as they are
    mine = to_log_odds(mine)
my_threshold = 0.0  # for one look: choose it before you see the results
my_alpha, my_beta = 1e-4, 1e-2
mine

# %% [markdown]
# A threshold of 0 on log-odds is a probability of one half. If your scores have a scale of their
# own, such as points out of 1,000, put in the threshold that you use in practice.

# %% slideshow={"slide_type": "slide"}
my_verdict = trust_verdict(mine, alpha=my_alpha, beta=my_beta, gamma=my_threshold)
my_verdict

# %% alt="The confusion matrix and the ROC curve of your own scores." slideshow={"slide_type": "slide"}
show_one_look(mine, my_threshold)
auc_interval(mine.labels, mine.scores)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Predict.** The explorer opens near your plan. Which way must γ move to put more scores behind α?
# What will that cost?

# %%
quick = mine.coarsened()  # rounds a very large file a little, so that the sliders keep up
my_test = SequenceTest(quick.scores0, quick.scores1)
gamma, n = (my_verdict.plan.gamma, my_verdict.plan.n) if my_verdict.plan else (None, 5)
longest = min(max(2 * n, 30), 500)

# %% slideshow={"slide_type": "slide"}
error_explorer(my_test, gamma=gamma, n=min(n, longest), longest=longest, floor=1e-12)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.** Lowering γ towards μ0 puts more scores behind α, and any caution about it goes. But α
# then falls more slowly. And if your results look odd:
#
# | you see | it means | do this |
# | --- | --- | --- |
# | an AUC below 0.5, and no plan | high scores stand for the other class | set `positive=` to that class |
# | an AUC of 1, and "the data ran out" | the classes do not overlap *in this sample* | look for a [leak](04_cross_validation.ipynb), then use the vote |
# | an empty column in the matrix | the threshold is outside your scores | change `my_threshold` |
# | curves that zigzag | the scores take few values | believe exact, and check each $n$ |
# | a plan of thousands | the classes are much alike | improve the classifier first |

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Any classifier will do: all we need is held-out scores and their true classes.
# - Check what was read, and which class is positive. Beware of probabilities of exactly 0 or 1.
# - Measure one look first, with an interval. Then plan how many looks you need.
# - A plan at face value is hopeful. Add a margin, or use the vote for a guarantee.
# - A high AUC does not make a plan safe. Enough scores near the threshold do.
# - No file can show that its scores are held out, independent and like tomorrow's. That is your part.
#
# When you report a result, give the counts of cases, the confusion matrix and its threshold, the AUC
# with its interval, the plan with its effective sample sizes, and what you assumed.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. A colleague's file has no score in 2% of its rows. Why not just drop them?
# 2. You turn probabilities into log-odds. Which of these can change: the AUC, the rates, the plan?
# 3. On 40 test cases your classes do not overlap, and the plan says $n = 1$ with no errors. What do
#    you report?
# 4. The verdict is "supported", but you scored the training set. Can the verdict tell?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. They may be the hard cases, and a tail is made of hard cases. Find out why they have no score,
#    and what the system will do with such a case in use.
# 2. The rates and the plan. The AUC depends only on the order of the scores.
# 3. That the data ran out. No errors in so few cases still allows an error of several per cent
#    ([lesson 03](03_confidence_intervals.ipynb)). Give the vote's guarantee, and score more cases.
# 4. No. It sees only numbers, and training scores look like those of a better classifier.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Next
#
# This is the end of the course. You can now say how good a classifier is, and how sure you are.
# Here are four ways to go on.
#
# - **Compare.** Score the same cases with a second model. Is its AUC really higher
#   ([lesson 06](06_comparing_classifiers.ipynb))? Does it need fewer looks?
# - **Stop early.** We fixed $n$ beforehand, but most sequences are clear long before their end.
#   Wald's *sequential probability ratio test* adds up log-odds, and stops as soon as it is sure.
# - **Go deeper.** The extended version of [the paper](../docs/sources.md), arXiv 2207.10939, goes
#   beyond independent observations. For the theory, read chapter 11 of Cover and Thomas's *Elements
#   of Information Theory*, then Dembo and Zeitouni's *Large Deviations Techniques and Applications*.
# - **Use it.** Every function here also works in your own scripts: `import helpers`.
