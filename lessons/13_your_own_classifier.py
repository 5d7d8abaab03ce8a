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
# A mail service wants to close the accounts that send spam. A vendor offers it a filter, with a claim:
#
# > Average the log-odds of **12 messages**, and close the account at γ = −0.3 or more. Each kind of
# > error will be rarer than **one in a million**.
#
# You are asked whether to sign. We will question six suspects, each a way in which the claim could
# be false, and decide. Then you will put the same questions to [a file of your own](#Your-turn).
#
# **You will learn to**
#
# - test a claim from nothing but a file of labels and scores;
# - tell what the file can settle from what it cannot;
# - write a decision that says what is known, and what is assumed.
#
# **You need** lessons [01](01_confusion_matrices.ipynb) to [03](03_confidence_intervals.ipynb),
# [10](10_error_explorer.ipynb) to [12](12_when_to_distrust.ipynb).
# **Time:** 60 minutes, and 25 more for "Going further".
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
import textwrap
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from scipy.special import logit

# %% slideshow={"slide_type": "skip"}
from helpers import (
    GroupedTest,
    LabelledScores,
    SequenceTest,
    TrustVerdict,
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
from helpers.plots import H0_COLOUR, H1_COLOUR, use_style
from helpers.plots.confusion import plot_confusion
from helpers.plots.roc import plot_roc
from helpers.plots.verdicts import plot_true_errors

use_style()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The evidence
#
# Suppose that an account sends either honest mail (H0) or spam (H1), never both. We are not given the
# filter, only a file of its scores. The vendor is invented, but the e-mails are real: they come from
# the Spambase collection of Hopkins, Reeber, Forman and Suermondt.

# %%
path = sample_scores_path()
print(*path.read_text().splitlines()[:5], sep="\n")

# %% [markdown]
# **Predict.** Which will give the most trouble: a misread file, bad arithmetic, luck, wild scores,
# dependence, or mail unlike ours? Write down your guess.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Suspect 1: we have misread the file
#
# With the wrong column, or the classes swapped, all that follows is nonsense. `load_scores` says
# what it chose. It refuses a file with a faulty row, and never just skips the row: the cases that a
# classifier failed to score are often the hard ones.

# %%
mail = load_scores(path)
mail

# %% [markdown]
# Those are the right columns, and spam is positive. As a second check, judge each message alone,
# and call it spam at a probability of 0.5 or more.


# %% slideshow={"slide_type": "skip"}
def show_one_look(cases: LabelledScores, threshold: float) -> None:
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.4), gridspec_kw={"wspace": 0.1})
    counts = confusion_counts(cases.labels, cases.scores >= threshold)
    plot_confusion(counts, title=f"at γ = {threshold:.3g}", ax=left)
    plot_roc(cases.labels, cases.scores, threshold=threshold, ax=right)
    figure.suptitle(cases.source, parse_math=False)


# %% alt="The spam filter's confusion matrix at a threshold of one half, and its ROC curve, which passes close to the top left corner." slideshow={"slide_type": "slide"}
show_one_look(mail, 0.5)
plt.show()

# %% [markdown]
# Swapped classes would put the curve below the diagonal. This is a good filter, wrong about one
# message in fifteen. **Suspect 1 is cleared.**

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Suspect 2: the arithmetic is wrong
#
# The file holds probabilities $p$, and the claim is about log-odds, $\log\frac{p}{1-p}$. Here is a
# trap from [lesson 07](07_train_a_d3f.ipynb): rounding has made some $p$ exactly 0, whose log-odds are
# $-\infty$. `to_log_odds` makes them finite. Then we can work out the errors for ourselves.

# %%
spam = to_log_odds(mail)
print(spam.notes[-1])
test = SequenceTest(spam.scores0, spam.scores1)
claimed = test.errors(-0.3, 12)
claimed

# %% [markdown]
# Both are below one in a million, as claimed. But we chose where to put those eleven scores.

# %% [markdown] slideshow={"slide_type": "slide"}
# Does the result hang on our choice? To find out, make other choices.

# %%
for lowest in (-7, -30, -100):
    moved = SequenceTest(np.where(mail.scores0 == 0, lowest, spam.scores0), spam.scores1)
    print(f"With p = 0 put at {lowest:4}, α = {moved.errors(-0.3, 12).alpha:.2e}")

# %% [markdown]
# It hardly moves. All eleven are honest messages, far on the safe side, and errors are made by the
# scores on the other side. Had one been spam, our choice would have mattered a great deal.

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
# On a file of your own, try two floors, and see whether the errors move.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# A colleague checks the claim with the central limit theorem, and objects that α is far over the
# target. On the digits, the CLT was too hopeful, so this sounds bad.

# %%
print(f"By the CLT, α = {test.errors(-0.3, 12, 'clt').alpha:.1e}")

# %% [markdown]
# **Predict.** At small $n$, errors are common enough to count. Will the counts side with the CLT, or
# with the exact curve? Look, and then raise $n$ to 12.

# %% slideshow={"slide_type": "slide"} states=[{"gamma": -0.3, "n": 12}]
error_explorer(test, gamma=-0.3, n=5, floor=1e-12)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - The counted α follows the exact curve, and so does the LDP.
# - This time the CLT's α is too *high*, by more than ten times at $n = 12$. Some very safe messages
#   inflate σ0, and a bell curve spreads that to both sides. The CLT can err either way.
# - At γ = −0.3, both exact errors first fall below one in a million at $n = 12$.
#
# **Suspect 2 is cleared.** The claim is true *at face value*: for independent draws from the scores in
# this file. The counts were drawn in just that way, so they check the arithmetic and nothing else.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Suspect 3: the file was lucky
#
# Another file would give other rates. By [lesson 12](12_when_to_distrust.ipynb), a rate from $m$ scores
# has a standard error of about $\sqrt{1/\text{ESS} - 1/m}$, which $n$ multiplies in the exponent. How
# large are the errors, if each rate is two standard errors lower than it seems?

# %% slideshow={"slide_type": "slide"}
ess = np.array([claimed.ess0, claimed.ess1])
standard_errors = np.sqrt(1 / ess - 1 / np.bincount(spam.labels))
print(f"ESS: {ess[0]:.0f} honest messages and {ess[1]:.0f} of spam")
for n in (12, 13, 14):
    errors = test.errors(-0.3, n)
    alpha, beta = np.exp(n * 2 * standard_errors) * [errors.alpha, errors.beta]
    print(f"n = {n}: α may be {alpha:.1e}, and β may be {beta:.1e}")

# %% [markdown]
# **Suspect 3 is not cleared**, since luck could put 12 messages over the target. But the cure is
# cheap: a **margin** of two more.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Suspect 4: wild scores that the file lacks
#
# A margin allows for luck among scores like those that we have seen. What of the others?
#
# ### Pencil and paper
#
# A typical honest message scores −4. Suppose that one in 5,000 trips a bug, and scores 60.
#
# 1. What is the mean of one such message and eleven typical ones? So about how large is α?
# 2. How rare must the bug be for the claim to stand?
# 3. If $m$ messages show no bug, its chance is below about $3/m$, at 95% confidence. That is lesson 03's
#    rule of three. How many honest messages would clear this suspect? We have 1,770.

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# 1. $(60 - 44)/12 = 1.33$, well above γ. So nearly every account that meets the bug is closed, and
#    α is about $12/5000$, or 0.24%.
# 2. If the bug's chance is $q$, we need $12q \le 10^{-6}$, so $q$ must be below one in 12 million.
# 3. $3/m \le 1/12{,}000{,}000$ takes 36 million messages. Our 1,770 show only that $q$ is below one in 590.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# **Our file cannot clear suspect 4.** But we can disarm it, by clipping each score as in lesson 12.
#
# `trust_verdict` finds a **rule** that meets our targets: a clip, a length and a threshold. It allows
# for the worst scores that the file leaves plausible, so it covers luck as well.
# ([Lesson 16](16_what_can_be_promised.ipynb) builds it.) Its **estimate** is lesson 11's plan, at face value.
#
# Its "95% confidence" has a condition. If everything under *Assumed* is true, then at most one file in twenty
# gives a rule whose bounds are false.

# %% slideshow={"slide_type": "slide"}
verdict = trust_verdict(spam, alpha=1e-6, beta=1e-6)
verdict

# %% [markdown] slideshow={"slide_type": "slide"}
# The rule takes 17 messages. Let us try it in a world that we know: our file's scores, and the bug,
# in about one honest message in 5,000.

# %%
world0, world1 = np.append(np.tile(spam.scores0, 3), 60.0), spam.scores1


def true_error(gamma: float, n: int, clip: tuple[float, float] = (-np.inf, np.inf)) -> float:
    """The larger of α and β in the whole world."""
    errors = SequenceTest(np.clip(world0, *clip), np.clip(world1, *clip)).errors(gamma, n)
    return max(errors.alpha, errors.beta)


# %% slideshow={"slide_type": "slide"}
rule = verdict.guarantee
print(f"the claim, 12 messages:     {true_error(-0.3, 12):.0e}")
print(f"with a margin, 14 messages: {true_error(-0.3, 14):.0e}")
print(f"the rule, 17 clipped:       {true_error(rule.gamma, rule.n, rule.clip):.0e}")

# %% [markdown]
# The claim misses its target over a thousandfold, and the margin is no help. The rule meets it,
# although it was made from a file with no bug. So "supported" vouches for the rule only.
#
# It is tempting to sign now, for 17 messages. But two suspects are left, both under *Assumed*.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Suspect 5: the messages are not independent
#
# The verdict looks for neighbouring rows that are alike, and found none. But look again at the
# column that we did not use. `message` is each e-mail's place in the collection, and it jumps about.
# **The file has been shuffled.** We can undo that.

# %%
order = np.argsort(pd.read_csv(path)["message"].to_numpy())
unshuffled = LabelledScores(spam.labels[order], spam.scores[order])

# %% [markdown]
# We cut the honest messages into runs of 12, and plot each run's mean. If scores are independent,
# about 95% of the means lie within $2σ_0/\sqrt{12}$ of $μ_0$, with no pattern.
#
# **Predict.** The scores are the same in both orders. Can the two pictures differ in any way that matters?


# %% slideshow={"slide_type": "skip"}
def show_runs(named: dict[str, np.ndarray], colours: tuple[str, str]) -> None:
    _, axes = plt.subplots(1, 2, figsize=(10, 3.2), sharey=True)
    for ax, (title, scores), colour in zip(axes, named.items(), colours, strict=True):
        n = min(len(scores), max(12, len(scores) // 150))  # longer runs for a large file
        ax.plot(scores[: len(scores) // n * n].reshape(-1, n).mean(axis=1), "o", ms=4, color=colour)
        reach = 2 * scores.std() / np.sqrt(n)
        ax.axhspan(scores.mean() - reach, scores.mean() + reach, color="grey", alpha=0.2)
        ax.set_title(title, parse_math=False)
        ax.set_xlabel(f"run of {n} scores")
    axes[0].set_ylabel("mean score")


# %% alt="Means of runs of 12 honest messages, with a grey band for independence. In the file's order they scatter evenly, nearly all inside it. In the collection's order the last sixth lie high, many above the band." slideshow={"slide_type": "slide"}
orders = {"in the file's order": spam.scores0, "in the collection's order": unshuffled.scores0}
show_runs(orders, (H0_COLOUR, H0_COLOUR))
plt.show()

# %% [markdown]
# **Notice.** In their own order, the last few hundred honest messages lean towards spam. But eyes
# find patterns in anything. Could a shuffle look like this by chance?

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 2 (real work): is the order innocent?
#
# If scores are independent draws from one distribution, their own order is just one more shuffle.
#
# 1. Drop the last few scores, if they do not fill a run of `n`. Cut the rest into runs, in order, and
#    find the variance of the runs' means.
# 2. Do the same for 1,000 shuffles of those scores.
# 3. Return the share of shuffles whose variance is at least as large. Return with it whether that
#    share is below 1%. If so, you reject independence.
#
# Then try runs of 12 on `spam.scores0`, `unshuffled.scores0` and `unshuffled.scores1`.


# %% slideshow={"slide_type": "slide"} tags=["exercise"]
def order_on_trial(scores: np.ndarray, n: int, rng: np.random.Generator) -> tuple[float, bool]:
    return ...


check("order_on_trial", order_on_trial)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `scores.reshape(-1, n)` puts one run in each row. `rng.permutation(scores)` gives a shuffled copy.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def order_on_trial(scores: np.ndarray, n: int, rng: np.random.Generator) -> tuple[float, bool]:
#     kept = scores[: len(scores) // n * n]
#
#     def spread(row: np.ndarray) -> float:
#         return np.var(row.reshape(-1, n).mean(axis=1))
#
#     shuffled = np.array([spread(rng.permutation(kept)) for _ in range(1000)])
#     share = np.mean(shuffled >= spread(kept))
#     return share, share < 0.01
# ```
#
# This is a **permutation test**, and the share is its p-value. In the collection's order, the honest
# runs' means have twice the variance that independence allows, and no shuffle comes near. The file's
# order passes, which shows only that it was shuffled. The spam passes too, which proves nothing.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# `trust_verdict` runs a test of the same kind. We ask again, with the same scores in their own order.
# We also try the rule on the last 300 honest messages alone.

# %%
second_verdict = trust_verdict(unshuffled, alpha=1e-6, beta=1e-6)
print(f"Verdict: {second_verdict.level}. Rule: {second_verdict.guarantee}.")
print(second_verdict.reasons[0])
late = SequenceTest(np.clip(unshuffled.scores0[-300:], *rule.clip), spam.scores1)
print(f"On mail like the last 300, the rule's α is {late.errors(rule.gamma, rule.n).alpha:.0e}.")

# %% [markdown] slideshow={"slide_type": "slide"}
# That is over the target, though we picked the stretch by eye, so it is only a sign. We do not know
# what neighbours share: perhaps a mailbox, or a date. But honest mail comes in kinds, and an account
# may well send just one kind. Its messages are then no fresh draws from the whole file.
# **Suspect 5 is caught**, and takes the guarantee with it.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Suspect 6: this is not the mail that we will meet
#
# No calculation on the file can question this suspect. We must ask where the file came from.
#
# - **Were the scores held out?** Yes. The filter was trained on other messages of the collection, and
#   exact copies were removed first.
# - **Is the mail like ours?** No. It dates from the 1990s, and spammers adapt. The honest messages are
#   the collectors' own work and personal mail. Their notes warn that the name "George" and the
#   telephone code 650 mark a message as honest. Our customers are not George.
#
# **Suspect 6 is caught**, by reading.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The decision
#
# | suspect | evidence | finding |
# | --- | --- | --- |
# | 1 a misread file | the columns, and the ROC curve | cleared |
# | 2 bad arithmetic | exact errors, checked by counting | cleared |
# | 3 luck | the rates' standard errors | cured by 14 messages |
# | 4 wild scores | none that this file could give | disarmed by 17, clipped |
# | 5 dependence | runs in the collection's order | **caught** |
# | 6 other mail | the collection's notes | **caught** |

# %% [markdown] slideshow={"slide_type": "slide"}
# > **Do not sign.** The claim holds for independent draws from this file, but has not been shown for
# > accounts. Ask for scores on our own recent mail, with each message's account. Count the errors
# > account by account, and let a person review each closure until then.
#
# We have not proved the claim false. We have found that the evidence does not reach it.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Your turn
#
# 1. **Write down your claim first:** the targets for α and β, and how many looks you can afford.
# 2. Save one held-out case a row, under a header such as `label,score`. **Do not shuffle or sort the
#    rows.** If cases share a patient, a writer or an account, add a column for that.
# 3. Put the file in this notebook's folder. In JupyterLab, open that folder in the file browser on the
#    left, and drag the file in, or use the **Upload Files** arrow above it.
# 4. Name the file and your targets in the cell under "Your file", and choose **Run ▸ Run All Cells**.
#
# With no file to hand, keep the sample, and test this claim: 5 messages give α ≤ 0.0001 and β ≤ 0.01.

# %% [markdown] slideshow={"slide_type": "skip"}
# The next four cells gather our steps into one function, `investigate`. You need not change them.


# %% slideshow={"slide_type": "skip"}
def print_findings(cases: LabelledScores, verdict: TrustVerdict) -> None:
    print(f"WHAT WAS READ from {cases.source}\n{cases}")
    if not verdict.rows_depend:  # the interval needs independence too
        auc = auc_interval(cases.labels, cases.scores, groups=cases.groups)
        if auc.warnings:
            auc = auc_interval(cases.labels, cases.scores, groups=cases.groups, method="newcombe")
        print(auc)
    print(f"\nTHE VERDICT\n{verdict}")


# %% slideshow={"slide_type": "skip"}
def show_errors(cases: LabelledScores, verdict: TrustVerdict) -> None:
    quick = cases.coarsened()  # rounds a very large file a little, so that the sliders keep up
    test = SequenceTest(quick.scores0, quick.scores1)
    if cases.groups is not None:
        test = GroupedTest(quick).across()
    gamma, n = (verdict.plan.gamma, verdict.plan.n) if verdict.plan else (None, 5)
    longest = min(max(2 * n, 30), 500)
    display(error_explorer(test, gamma=gamma, n=min(n, longest), longest=longest, floor=1e-12))


# %% slideshow={"slide_type": "skip"}
def examine(
    cases: LabelledScores, alpha: float, beta: float, threshold: float | None, log_odds: bool
) -> None:
    threshold = cases.usual_threshold if threshold is None else threshold
    if log_odds and cases.could_be_probabilities:
        cases, threshold = to_log_odds(cases), logit(threshold)
    verdict = trust_verdict(cases, alpha=alpha, beta=beta, gamma=threshold)
    print_findings(cases, verdict)
    show_errors(cases, verdict)
    show_one_look(cases, threshold)
    runs = {f"H0 in {cases.source}": cases.scores0, f"H1 in {cases.source}": cases.scores1}
    show_runs(runs, (H0_COLOUR, H1_COLOUR))


# %% slideshow={"slide_type": "skip"}
def investigate(
    file: str | Path,
    alpha: float,
    beta: float,
    threshold: float | None = None,
    log_odds: bool = True,
    **columns: str,
) -> None:
    try:
        cases = load_scores(file, **columns)
    except ValueError as refusal:
        print(f"{file} was not loaded. {refusal}")
    else:
        examine(cases, alpha, beta, threshold, log_odds)


# %% [markdown] slideshow={"slide_type": "slide"}
# ### Your file
#
# In the next cell, put your file's name in place of `sample_scores_path()`. Set your targets, and add any options:
#
# ```python
# investigate("my_scores.csv", alpha=1e-4, beta=1e-2, positive="ill", group="patient")
# ```
#
# | option | when you need it |
# | --- | --- |
# | `label=`, `score=`, `positive=` | the columns, or the positive class, are not obvious |
# | `group=` | rows belong together. One observation is then one group's mean, and $n$ counts groups |
# | `threshold=` | one look is not judged at 0, or at a probability of 0.5. Give it on the file's scale |
# | `log_odds=False` | you want to average probabilities as they are |

# %% [markdown] slideshow={"slide_type": "slide"}
# Each run reads the file afresh, and replaces the whole analysis. Save the notebook, and it is there
# tomorrow. For a second file, write a new call in a new cell, with that file's own options.
# If the result looks odd, see [Reading a verdict](#Reading-a-verdict).

# %% alt="The analysis of the chosen file: its errors against n, its confusion matrix and ROC curve, and the means of runs of its rows." slideshow={"slide_type": "skip"}
investigate(sample_scores_path(), alpha=1e-4, beta=1e-2)

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Your decision
#
# Double-click this cell, and fill it in. **File:** … **Claim:** …
#
# | suspect | where to look | your finding |
# | --- | --- | --- |
# | 1 a misread file | *What was read*, and the ROC curve | … |
# | 2 bad arithmetic | *Estimate*, and the explorer, both at face value | … |
# | 3 luck | *Margin*, if any, and the effective sample sizes | … |
# | 4 wild scores | *Rule*, or *Vote* if one is offered: can you afford its $n$? | … |
# | 5 dependence | *Why*, the runs, and how the rows were ordered | … |
# | 6 other cases | not in the file: how was it made? | … |
#
# **Decision:** sign for the rule, sign for looser targets, or ask for other data? Say what you assume. The
# output sees only the file: in the shuffled sample it still finds no dependence.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# ### Reading a verdict
#
# | verdict | when | what to do |
# | --- | --- | --- |
# | supported | there is a rule, each ESS is 100 or more, and no doubt is over 100 times | use the rule |
# | rough | an ESS is from 20 to 100, the doubt is larger, or there is no rule | use the rule, if any, and score more cases |
# | unsupported | an ESS is below 20, no margin is enough, or the scores show dependence, a heavy tail or a stray score | read *Why*, and use only the rule, if any |
# | no plan | the classes' means are the wrong way round, or too close | read *Why*, and check the labels |
#
# The *doubt* is suspect 3's factor. A *heavy tail* reaches much further than a bell curve's, and a
# *stray score* lies far from both classes.

# %% [markdown] slideshow={"slide_type": "slide"}
# If the results on your own file look odd:
#
# | you see | it may mean | do this |
# | --- | --- | --- |
# | an AUC below 0.5, and no plan | high scores stand for the other class | set `positive=` to that class |
# | an AUC of 1, and "the data ran out" | the classes do not overlap *in this sample* | look for a [leak](04_cross_validation.ipynb), then use only the rule |
# | "Dependence", and no rule | the rows come in bursts | name the column of groups |
# | "Stray score" | a glitch, or a code for a missing value | look at that case |
# | an empty column in the matrix | the threshold is outside your scores | change `threshold=` |
# | curves that zigzag | the scores take few values | read the exact curve at each $n$ |
# | a plan of thousands | the classes are much alike | improve the classifier first |

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 3: a margin
#
# A plan of length `n` counts on the exponent `n * rate`. Return the smallest whole length that
# reaches this exponent even if the rate is two standard errors lower. It is still above 0 then.


# %% tags=["exercise"]
def length_with_margin(n: int, rate: float, standard_error: float) -> int:
    return ...


check("length_with_margin", length_with_margin)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Solve $n' \, (I - 2\,\text{SE}) \ge n \, I$ for $n'$. `np.ceil` rounds up.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def length_with_margin(n: int, rate: float, standard_error: float) -> int:
#     return int(np.ceil(n * rate / (rate - 2 * standard_error)))
# ```
#
# If the rate were below two standard errors, no length would do: the scores would not show that the
# error vanishes at all.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Eight more files
#
# Our file's rule held in the world with the bug. Was that luck?
#
# **Predict.** We draw eight held-out files from that world, of 100 to 1,500 scores a class, and ask
# for a verdict on each. Will the estimates meet the target, if they are "supported"? Will the rules?

# %% slideshow={"slide_type": "slide"}
rng, verdicts, records = np.random.default_rng(0), [], []
for size in (100, 100, 400, 400, 1500, 1500, 1500, 1500):
    drawn = np.append(rng.choice(world0, size), rng.choice(world1, size))
    said = trust_verdict(LabelledScores(np.repeat([0, 1], size), drawn), alpha=1e-6, beta=1e-6)
    plan, sure = said.plan, said.guarantee
    truth = true_error(plan.gamma, plan.n), true_error(sure.gamma, sure.n, sure.clip)
    verdicts.append(said)
    records.append((said.level, *truth))
trials = pd.DataFrame(records, columns=["verdict", "the estimate", "the rule"])

# %% alt="The true errors of eight estimates and eight rules, on a log scale, grouped by verdict. Most estimates are over a thousand times the target, the supported ones included. Every rule is below the target." slideshow={"slide_type": "slide"}
plot_true_errors(trials, target=1e-6).legend(loc=(0.77, 0.64), frameon=True)
plt.show()

# %% [markdown]
# **Notice.** Most files hold no score of 60. Their estimates miss the target over a thousandfold,
# even when "supported", and a margin does not mend that. If a file does hold one, the verdict names it.
# All eight rules meet the target. (Triangles lie below the chart.) Eight files are too few to check
# the 95%, so lesson 16 draws many more.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### When the file names its accounts
#
# We stage such a file. Each of 300 accounts sends one message four times, with small changes that
# move its score a little. Told of the groups, the verdict takes each one's mean as an observation.

# %%
accounts = np.repeat(rng.choice(len(spam.scores), 300, replace=False), 4)
labels, scores = spam.labels[accounts], spam.scores[accounts] + rng.normal(size=len(accounts))
by_account = trust_verdict(LabelledScores(labels, scores, groups=accounts), alpha=1e-6, beta=1e-6)
print(textwrap.fill(dict(by_account.parts())["Rule"], 96))

# %% [markdown]
# There is a rule, but it counts *groups*, all of one class. That would serve to judge a sender
# whose many accounts are independent. It promises nothing about one account, whose further copies
# add little evidence. [Lesson 15](15_one_speaker.ipynb) measures how far one group can take you.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise 4: how alike are an account's messages?
#
# Each row of `sequences` holds the $n$ scores of one account, and all are of one class. If scores
# are independent, the rows' means have variance $\sigma^2/n$. Return the variance of the rows' means,
# divided by what independence predicts. Use `np.var` for both.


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
# Independent scores give about 1, and $n$ copies of one score give $n$. Well above 1, a plan that
# counts messages is void. Near 1 is no proof: a few odd accounts can rule the tail and barely move the variance.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### A fitted classifier
#
# With a scikit-learn model you need no file. `classifier_scores` takes its `decision_function`, or
# else the log-odds of its probabilities. Here are the breast tumours of
# [lesson 06](06_comparing_classifiers.ipynb), with 30% held out.

# %% slideshow={"slide_type": "skip"}
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

# %%
features, is_benign = load_breast_cancer(return_X_y=True)
diagnoses = np.where(is_benign, "benign", "malignant")
x_train, x_test, y_train, y_test = train_test_split(
    features, diagnoses, test_size=0.3, stratify=diagnoses, random_state=0
)
model = make_pipeline(StandardScaler(), LogisticRegression()).fit(x_train, y_train)
tumours = classifier_scores(model, x_test, y_test, positive="malignant")
tumours

# %% slideshow={"slide_type": "slide"}
print(auc_interval(tumours.labels, tumours.scores))
print(auc_interval(tumours.labels, tumours.scores, method="newcombe"))

# %% [markdown]
# The usual interval warns that it tends to be too narrow. Newcombe's holds up better with few cases
# or an AUC near 1, so we report that one.
#
# **Predict.** This AUC is higher than the spam filter's. Will the verdict be better too?

# %% slideshow={"slide_type": "slide"}
tumour_verdict = trust_verdict(tumours, alpha=1e-6, beta=1e-6)
tumour_verdict

# %% [markdown]
# **Notice.** The estimate takes fewer looks than the spam filter's, but the rule takes more: 171 cases
# say little about a tail. Rule and vote both need independent looks, which one tumour would not give.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### A page to hand on
#
# To investigate a fitted model, save its scores as a file:
#
# ```python
# pd.DataFrame({"label": tumours.labels, "score": tumours.scores}).to_csv("tumours.csv", index=False)
# ```
#
# In a terminal, one command writes a one-page report on such a file, with its verdict:
#
# ```sh
# vanishing-errors report tumours.csv -o page.html --alpha 1e-4 --beta 1e-2
# ```
#
# It takes `--label`, `--score`, `--positive` and `--group` too. [Your own scores](../docs/your-own-scores.md)
# has the details.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Begin with a claim that could be false, and list the ways. End with a decision.
# - A file can settle what was read, and the arithmetic. That gives the errors at face value, which
#   are an estimate. A high AUC, a large ESS and a margin do not make it safe.
# - The clipped rule covers luck and wild scores, at 95% confidence. It needs scores that are held out,
#   independent and like tomorrow's. "Supported" vouches for the rule only, on those terms.
# - A file can betray dependence, but cannot prove any of those three terms. Shuffling hides dependence,
#   and does not remove it. Ask how the file was made.
#
# When you report a result, give the counts of cases, the confusion matrix and its threshold, the AUC
# with its interval, the rule with its confidence, and what you assumed.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. A colleague's file has no score in 2% of its rows. Why not just drop them?
# 2. You turn probabilities into log-odds. Which of these can change: the AUC, the rates, the plan?
# 3. On 40 test cases your classes do not overlap, and the plan says $n = 1$ with no errors. What do
#    you report?
# 4. The verdict is "supported", but you scored the training set. Can the verdict tell?
# 5. The vendor shuffles the file again, and the verdict is "supported" once more. May you sign now?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. They may be the hard cases, and a tail is made of hard cases. Find out why they have no score,
#    and what the system will do with such a case in use.
# 2. The rates and the plan. The AUC depends only on the order of the scores.
# 3. That the data ran out. No errors in so few cases still allows an error of several per cent
#    ([lesson 03](03_confidence_intervals.ipynb)). Give the verdict's rule, if any, and score more cases.
# 4. No. It sees only numbers, and training scores look like those of a better classifier.
# 5. No. A shuffle changes the file, and not the way in which an account's messages arrive.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Kapoor and Narayanan (2023), *Leakage and the reproducibility crisis in machine-learning-based
#   science*: published claims that fell to suspects like ours.
# - Mitchell and others (2019), *Model cards for model reporting*: what to ask a vendor for, and what
#   to hand on with a classifier of your own.
#
# The full entries are in the [bibliography](../docs/bibliography.md).

# %% [markdown]
# ## Next
#
# Part III asks whether errors vanish in the world, as they do on the scores at hand. We turned the
# filter's probabilities into log-odds without asking whether they were right.
# [Lesson 14](14_calibration.ipynb) begins there: does 90% mean 90%?
