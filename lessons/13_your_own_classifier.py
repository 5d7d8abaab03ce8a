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
# > Average the log-odds of **12 messages**, and close the account if the average reaches γ = −0.3. Each kind of
# > error will be rarer than **one in a million**.
#
# You are asked whether to sign. We will question six suspects, each a way in which the claim could be false. A suspect is *cleared* if we can rule it out, and *caught* if we find the fault. Then you will put the same questions to [a file of your own](#Your-turn).
#
# **You will learn to**
#
# - test a claim from a file of labels and scores, and tell what the file cannot settle;
# - write a decision that says what is known, and what is assumed;
# - save a decision rule, and apply it to new scores.
#
# **You need** lessons [01](01_confusion_matrices.ipynb) to [03](03_confidence_intervals.ipynb),
# [10](10_error_explorer.ipynb) to [12](12_when_to_distrust.ipynb).
# **Time:** 60 minutes, and 35 more for "Going further". New terms are in the [glossary](../docs/glossary.md).
#
# First choose **Run ▸ Run All Cells**. The exercises and sliders need the cells above them.

# %% slideshow={"slide_type": "skip"}
import textwrap
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import expit

# %% slideshow={"slide_type": "skip"}
from helpers import (
    LabelledScores,
    SequenceTest,
    auc_interval,
    choose_threshold,
    classifier_scores,
    load_rule,
    load_scores,
    sample_scores_path,
    to_log_odds,
    trust_verdict,
)

# %% slideshow={"slide_type": "skip"}
from helpers.exercises import check
from helpers.explorers.errors import error_explorer
from helpers.explorers.investigation import investigate
from helpers.plots import use_style
from helpers.plots.verdicts import plot_block_means, plot_single_decisions, plot_true_errors

use_style()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The evidence
#
# Suppose that an account sends either honest mail (H0) or spam (H1), never both. That matters, because
# every error that we compute for an average assumes that **all $n$ observations are of one class**.
#
# We are not given the filter, only a file of its scores. The vendor is invented, but the e-mails are
# real: they come from the Spambase collection of Hopkins, Reeber, Forman and Suermondt.
#
# <!-- deck only: The file begins: -->

# %% deck="output"
path = sample_scores_path()
print(*path.read_text().splitlines()[:5], sep="\n")

# %% [markdown]
# **Predict.** Which will give the most trouble: a misread file, bad arithmetic, a lucky sample,
# outliers, dependence, or mail that is unlike ours? Write down your guess.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Suspect 1: we have misread the file
#
# If we read the wrong column, or swap the classes, all that follows is nonsense. So `load_scores` says
# which columns it chose. It refuses a file with a faulty row, and never just skips that row, because
# the cases that a classifier failed to score are often the hard ones.

# %%
mail = load_scores(path)
mail

# %% [markdown]
# Those are the right columns, and spam is positive. As a second check, judge each message alone,
# and call it spam at a probability of 0.5 or more.

# %% alt="The spam filter's confusion matrix at a threshold of one half, and its ROC curve, which passes close to the top left corner." slideshow={"slide_type": "slide"}
plot_single_decisions(mail, 0.5)
plt.show()

# %% [markdown]
# Swapped classes would put the curve below the diagonal. This is a good filter, wrong about one
# message in fifteen. **Suspect 1 is cleared.**

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Suspect 2: the arithmetic is wrong
#
# The file holds probabilities $p$, and the claim is about log-odds, $\log\frac{p}{1-p}$. Here is a
# trap from [lesson 07](07_train_a_d3f.ipynb): rounding has made some $p$ exactly 0, and such a $p$ has log-odds of
# $-\infty$. `to_log_odds` puts a finite number in their place. Then we can compute the errors for ourselves.

# %%
spam = to_log_odds(mail)
print(spam.notes[-1])
test = SequenceTest(spam.scores0, spam.scores1)
claimed = test.errors(-0.3, 12)
claimed

# %% [markdown]
# Both errors are below one in a million, as claimed. We had to choose finite log-odds for eleven scores of 0, but
# ["Going further"](#Probabilities-of-0-and-1) shows that the choice hardly matters here.

# %% [markdown] slideshow={"slide_type": "slide"}
# A colleague checks the claim with the central limit theorem (CLT), and objects that α is far over the
# target. On the digits, the CLT's forecast of α was too small, so the colleague fears that the true α is larger still.

# %% deck="output"
print(f"By the CLT, α = {test.errors(-0.3, 12, 'clt').alpha:.1e}")

# %% [markdown]
# **Predict.** At small $n$, errors are common enough to count. Will the counts side with the CLT, or
# with the exact curve? Compare them at $n = 5$, and then raise $n$ to 12.

# %% slideshow={"slide_type": "slide"} states=[{"gamma": -0.3, "n": 12}]
error_explorer(test, gamma=-0.3, n=5, floor=1e-12)

# %% [markdown] slideshow={"slide_type": "slide"}
# **Notice.**
#
# - The counted α follows the exact curve, and so does the large-deviations approximation (LDP).
# - This time the CLT's α is too *high*, by more than ten times at $n = 12$. Some honest messages score
#   very low, which inflates the standard deviation $σ_0$. A Gaussian is symmetric, so it puts that extra
#   spread on the high side too. The CLT can err either way.
# - At γ = −0.3, both exact errors first fall below one in a million at $n = 12$.
#
# **Suspect 2 is cleared.** The claim is true as a *plug-in estimate*: that is, for independent draws
# from the scores in this file. The counted sequences were drawn in just that way, so they check the
# arithmetic and nothing else.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Suspect 3: the file was lucky
#
# Another file would give other error exponents. By [lesson 12](12_when_to_distrust.ipynb), an exponent $I$
# that is estimated from $m$ scores has a standard error of about
# $\text{SE} = \sqrt{1/\text{ESS} - 1/m}$, where ESS is the effective sample size.
#
# The error is about $e^{-nI}$. If the true exponent is two standard errors lower than our estimate, then
# the error is about $e^{-n(I - 2\,\text{SE})} = e^{-nI} \cdot e^{2n\,\text{SE}}$. So we multiply each
# estimated error by the factor $e^{2n\,\text{SE}}$, and see whether it still meets the target.

# %% deck="output" slideshow={"slide_type": "slide"}
ess = np.array([claimed.ess0, claimed.ess1])
standard_errors = np.sqrt(1 / ess - 1 / np.bincount(spam.labels))
print(f"ESS: {ess[0]:.0f} for honest mail, and {ess[1]:.0f} for spam")
for n in (12, 13, 14):
    errors = test.errors(-0.3, n)
    alpha, beta = np.exp(n * 2 * standard_errors) * [errors.alpha, errors.beta]
    print(f"n = {n}: α may be {alpha:.1e}, and β may be {beta:.1e}")

# %% [markdown]
# **Suspect 3 is not cleared**: if the file was lucky, the errors of 12 messages could be over the target.
# But the cure is cheap. We average a few more messages than the estimate asks for. A **margin** of two more messages brings both errors under the target again.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Suspect 4: outliers that the file lacks
#
# A margin allows for luck among scores like those that we have seen. It does not allow for outliers
# that are too rare to appear in the file.
#
# ### Pencil and paper
#
# A typical honest message scores −4 in log-odds. Suppose that one in 5,000 triggers a bug in the filter, and scores 60.
#
# 1. What is the mean of one such message and eleven typical ones? So about how large is α?
# 2. How rare must the bug be for the claim to stand?
# 3. If $m$ messages show no bug, the bug's chance is below about $3/m$, at 95% confidence. That is
#    lesson 03's rule of three. How many honest messages would clear this suspect? We have 1,770.

# %% [markdown] tags=["answers"]
# <details><summary>Worked answer</summary>
#
# 1. $(60 - 44)/12 = 1.33$, well above γ. So nearly every account that triggers the bug is closed.
#    Each of an account's 12 messages has a chance of 1/5000 to trigger it, so α is about $12/5000$, or 0.24%.
# 2. If the bug's chance is $q$, then α is about $12q$. We need $12q \le 10^{-6}$, so
#    $q$ must be below one in 12 million.
# 3. $3/m \le 1/12{,}000{,}000$ takes 36 million messages. Our 1,770 show only that $q$ is below one in 590.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# **Our file cannot clear suspect 4.** But we can make outliers harmless, by clipping each score as in lesson 12.
#
# `trust_verdict` finds a **rule** that meets our targets. A rule has three parts: a range to clip the
# scores to, a number $n$ of scores to average, and a threshold. The rule comes with upper bounds on α and β. They hold even for the worst
# distribution of scores that could plausibly have given our file, so they allow for a lucky file as well as for outliers.
# ([Lesson 16](16_what_can_be_promised.ipynb) shows how.)
#
# The vendor averages log-odds, but our rule may average any score. So we simply give `trust_verdict` the probabilities
# as the file has them.
#
# <!-- deck: new slide -->
#
# The rule comes with "95% confidence". This means that if all the conditions printed under *Assumed* are true,
# then at most one file in twenty gives a rule whose bounds are false.

# %% slideshow={"slide_type": "slide"}
verdict = trust_verdict(mail, alpha=1e-6, beta=1e-6)
rule = verdict.rule
print(f"Verdict: {verdict.level}\n{rule}")

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# The rule takes 18 messages. Let us try it on a population that we know completely: our file's scores,
# with the bug added to about one honest message in 5,000.<!-- deck: skip --> `expit` turns log-odds back into probabilities.<!-- deck: end --><!-- deck only:  Here is the larger of α and β in that population: -->

# %% deck="skip"
log_odds = np.append(np.tile(spam.scores0, 3), 60.0), spam.scores1  # honest mail, and spam
probabilities = expit(log_odds[0]), expit(log_odds[1])


def true_error(population: tuple, gamma: float, n: int, clip: tuple = (-np.inf, np.inf)) -> float:
    """The larger of α and β in a population, given as its H0 scores and its H1 scores."""
    scores0, scores1 = (np.clip(scores, *clip) for scores in population)
    errors = SequenceTest(scores0, scores1).errors(gamma, n)
    return max(errors.alpha, errors.beta)


# %% deck="output" slideshow={"slide_type": "slide"}
print(f"the claim, 12 messages:     {true_error(log_odds, -0.3, 12):.0e}")
print(f"with a margin, 14 messages: {true_error(log_odds, -0.3, 14):.0e}")
print(f"the rule, 18 messages:      {true_error(probabilities, rule.gamma, rule.n, rule.clip):.0e}")

# %% [markdown]
# The claim misses its target over a thousandfold, and the margin is no help. The rule meets the target,
# although it was made from a file with no bug. The verdict "supported" is about this rule. It says
# nothing in favour of a plug-in estimate such as the vendor's.
#
# It is tempting to sign now, for 18 messages. But two suspects are left, and both are among the
# rule's conditions.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Suspect 5: the messages are not independent
#
# `trust_verdict` looks for neighbouring rows that are alike, and found none. But look again at the
# column that we did not use. `message` is each e-mail's place in the collection, and its values are in
# no order. **The file has been shuffled.** We can undo the shuffle by sorting on that column.

# %%
order = np.argsort(pd.read_csv(path)["message"].to_numpy())
unshuffled = LabelledScores(spam.labels[order], spam.scores[order])

# %% [markdown]
# We cut the honest messages into **blocks** of 12 consecutive scores, and plot each block's mean log-odds.
# If the scores are independent, a block's mean has the standard error $σ_0/\sqrt{12}$. About 95% of the means
# then lie within two standard errors of the overall mean $μ_0$, and they show no pattern.
#
# **Predict.** The scores are the same in both orders. Can their two plots differ in any way that matters?

# %% alt="Means of blocks of 12 honest messages, with a grey band for independence. In the file's order they scatter evenly, nearly all inside it. In the collection's order the last sixth lie high, many above the band." slideshow={"slide_type": "slide"}
_, (left, right) = plt.subplots(1, 2, figsize=(10, 3.2), sharey=True)
plot_block_means(spam.scores0, 12, title="in the file's order", ax=left)
plot_block_means(unshuffled.scores0, 12, title="in the collection's order", ax=right)
plt.show()

# %% [markdown]
# <!-- deck only: About 95% of the means would lie in the grey band, if the scores were independent. -->
#
# **Notice.** In the collection's order, the last few hundred honest messages lean towards spam. But eyes
# find patterns in anything. Could a shuffle look like this by chance?

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 1 (real work): could the order be chance?
#
# If scores are i.i.d. (independent draws from one distribution), every order of them is equally likely.
# Their real order should then look like any shuffle of them.
#
# 1. Cut the scores into blocks of `n`, in order, and drop any scores that are left over at the end.
#    Find the variance of the blocks' means.
# 2. Do the same for 1,000 shuffles of the scores that you kept.
# 3. Return two things: the share of shuffles whose variance is at least as large as the real one, and
#    whether that share is below 1%. If it is, you reject the hypothesis that the scores are i.i.d.
#
# Then try blocks of 12 on `spam.scores0`, `unshuffled.scores0` and `unshuffled.scores1`.


# %% slideshow={"slide_type": "slide"} tags=["exercise"]
def order_on_trial(scores: np.ndarray, n: int, rng: np.random.Generator) -> tuple[float, bool]:
    return ...


check("order_on_trial", order_on_trial)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `scores.reshape(-1, n)` puts one block in each row. `rng.permutation(scores)` gives a shuffled copy.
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
# This is a **permutation test**, and the share is its p-value. In the collection's order, the means of the
# honest blocks have twice the variance that independence allows, and no shuffle comes near. The file's
# order passes the test, which shows only that the file was shuffled. The spam passes too, even in the collection's order, but a test
# that finds no dependence does not prove independence.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# <!-- deck only: To see whether an order could be chance, a **permutation test** compares the variance of the blocks' means with its values in many shuffles. In the collection's order, the means of the honest blocks have twice the variance that independence allows, and no shuffle comes near. (Exercise 1 in the notebook makes this test.) -->
#
# `trust_verdict` makes a test of the same kind. We ask it again, with the probabilities in the
# collection's order.<!-- deck: skip --> The verdict lists its `reasons`, and we print the one about dependence.<!-- deck: end -->
# We also try our rule on the last 300 honest messages alone.

# %% deck="output"
in_order = LabelledScores(mail.labels[order], mail.scores[order])
second_verdict = trust_verdict(in_order, alpha=1e-6, beta=1e-6)
print(f"Verdict: {second_verdict.level}. Rule: {second_verdict.rule}.")
for reason in second_verdict.reasons:
    if reason.kind == "dependence in order":
        print(textwrap.fill(reason, 96))
late = SequenceTest(np.clip(in_order.scores0[-300:], *rule.clip), mail.scores1)
print(f"On mail like the last 300, the rule's α is {late.errors(rule.gamma, rule.n).alpha:.0e}.")

# %% [markdown] slideshow={"slide_type": "slide"}
# The verdict finds dependence.<!-- deck: skip --> (We come to its option `group=` under "Your file".)<!-- deck: end -->
# On the last 300 messages, the rule's α is over the target. We picked those 300 messages after seeing the picture, so the number is a
# warning and not a fair estimate.
#
# We do not know what neighbouring messages share: perhaps a mailbox, or a date. But there are different
# kinds of honest mail, such as work and personal, and an account may well send just one kind. Its messages are then not independent draws
# from the whole file.
#
# **Suspect 5 is caught.** The rule's promise needs independence, so the verdict now gives no rule.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Suspect 6: this is not the mail that we will meet
#
# No calculation on the file can test this suspect. We must ask where the file came from.
#
# - **Were the scores held out?** Yes. The filter was trained on other messages of the collection, and
#   exact copies were removed first.
# - **Is the mail like ours?** No. It dates from the 1990s, and spammers adapt. The honest messages are
#   the collectors' own work and personal mail. Their notes warn that the name "George" and the
#   telephone code 650 mark a message as honest. Such clues say nothing about our customers' mail.
#
# This is the distribution shift of lesson 12. **Suspect 6 is caught**, and we caught it by reading
# the collection's notes.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The decision
#
# | suspect | evidence | finding |
# | --- | --- | --- |
# | 1 a misread file | the columns, and the ROC curve | cleared |
# | 2 bad arithmetic | exact errors, checked by counting | cleared |
# | 3 luck | the error exponents' standard errors | cured by 14 messages |
# | 4 outliers | this file is too small to rule them out | made harmless by 18 clipped scores |
# | 5 dependence | blocks in the collection's order | **caught** |
# | 6 other mail | the collection's notes | **caught** |

# %% [markdown] slideshow={"slide_type": "slide"}
# > **Do not sign.** The claim holds for independent draws from this file, but has not been shown for
# > accounts. Ask for scores on our own recent mail, with each message's account. Count the errors
# > account by account, and let a person review each closure until then.
#
# We have not proved the claim false. We have found that the evidence is not enough to show it true.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Your turn
#
# <!-- deck only: Do this in the lesson's notebook. -->
#
# 1. **Write down your claim first:** the targets for α and β, and how many observations you can afford
#    for one decision.
# 2. Save one held-out case a row, under a header such as `label,score`. **Do not shuffle or sort the
#    rows.** If cases share a patient, a writer or an account, add a column for that.
# 3. Put the file in the notebook's folder. In JupyterLab, open that folder in the file browser on the
#    left, and drag the file in, or use the **Upload Files** arrow above it.
# 4. Name the file and your targets in the cell under "Your file", and choose **Run ▸ Run All Cells**.
#
# With no file to hand, keep the sample, and test this claim: 5 messages give α ≤ 0.0001 and β ≤ 0.01.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Your file
#
# `investigate` repeats our steps on any file. In its cell <!-- deck: skip -->below<!-- deck: end --><!-- deck only: in the notebook -->, put your file's name in place of
# `sample_scores_path()`. Set your targets, and add any options:
#
# ```python
# my_verdict = investigate("my_scores.csv", alpha=1e-4, beta=1e-2, positive="ill", group="patient")
# ```
#
# | option | when you need it |
# | --- | --- |
# | `label=`, `score=`, `positive=` | the columns, or the positive class, are not obvious |
# | `group=` | rows belong together. One observation is then one group's mean, and $n$ counts groups |
# | `threshold=` | you judge a single case at some threshold other than 0, or 0.5 for probabilities |
# | `log_odds=True` | you want to turn probabilities into log-odds before you average them |

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# <!-- deck: skip -->
#
# Each time you run the cell, it reads the file afresh and replaces the whole analysis. For a second
# file, write a new call in a new cell, with that file's own options.
#
# <!-- deck: end -->
#
# `investigate` prints the whole verdict. *Rule* and *Promise* are what you can rely on, if everything under
# *Assumed* is true. *Estimate* is the plug-in plan of lesson 11, and the explorer opens on that plan.
# *Margin* is suspect 3's cure. *Why* gives the reasons for the verdict.
# If the result looks odd, see [Reading a verdict](#Reading-a-verdict).
#
# <!-- deck only: The notebook has a form with one row for each of the six suspects. Fill it in from this output. Then decide: sign for the rule, sign for looser targets, or ask for other data? -->

# %% alt="The analysis of the chosen file: its errors against n, its confusion matrix and ROC curve, and the means of blocks of its rows." slideshow={"slide_type": "skip"}
my_verdict = investigate(sample_scores_path(), alpha=1e-4, beta=1e-2)

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Your decision
#
# Double-click this cell, and fill it in. **File:** … **Claim:** …
#
# | suspect | where to look | your finding |
# | --- | --- | --- |
# | 1 a misread file | *What was read*, and the ROC curve | … |
# | 2 bad arithmetic | *Estimate*, and the explorer, which are both plug-in estimates | … |
# | 3 luck | *Margin*, if any, and the effective sample sizes | … |
# | 4 outliers | *Rule*, or *Vote* (lesson 12's vote test) if one is offered: can you afford its $n$? | … |
# | 5 dependence | *Why*, the blocks' means, and how the rows were ordered | … |
# | 6 other cases | not in the file: how was it made? | … |
#
# **Decision:** sign for the rule, sign for looser targets, or ask for other data? Say what you assume. The
# analysis sees only the file: in the shuffled sample it still finds no dependence.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Deploy the rule
#
# Suppose that a file has passed all six questions. Its rule must now leave the notebook, and decide on
# new cases. We practise on the sample, although we would not sign for it.
#
# `save` writes the rule to a small text file, with its promise and its conditions. `load_rule` reads it
# back, in any program. `save` replaces a file of the same name, so here we use a temporary folder.

# %%
rule_to_deploy = trust_verdict(mail, alpha=1e-4, beta=1e-2).rule
with TemporaryDirectory() as folder:
    rule_to_deploy.save(Path(folder) / "rule.json")
    loaded = load_rule(Path(folder) / "rule.json")
print(textwrap.fill(loaded.procedure, 96))

# %% [markdown] deck="skip"
# To keep your own file's rule, if it has one, call `my_verdict.rule.save("my_rule.json")`.

# %% [markdown] slideshow={"slide_type": "slide"}
# `decide` takes new scores on the scale that the file had, and needs no labels. Each row holds the
# 7 scores of one decision, and `True` means positive. Here are two accounts that we made up.

# %%
new_accounts = [
    [0.02, 0.00, 0.31, 1.00, 0.08, 0.15, 0.01],
    [0.97, 0.88, 0.12, 1.00, 0.93, 0.64, 0.99],
]
loaded.decide(new_accounts)

# %% [markdown]
# The first account stays open, although one of its messages scored 1. The second is closed.
#
# Remember that all the scores in a row must be of one class, though you do not know which. The rule
# promises nothing about an account that mixes honest mail with spam.

# %% [markdown] slideshow={"slide_type": "slide"}
# A rule that was made from log-odds also takes the file's probabilities, and converts them itself.
# For probabilities of 0 and 1, the rule always uses the finite log-odds that they had in the held-out file.

# %%
log_odds_rule = trust_verdict(spam, alpha=1e-4, beta=1e-2).rule
log_odds_rule.rescale([0.0, 0.5, 1.0]).round(1)

# %% [markdown]
# So do not call `to_log_odds` on new scores. That function places 0 and 1 just beyond the other scores
# that it is given, so the same message could get a different score in tomorrow's batch.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### One case at a time
#
# Most people cannot average: they must decide on each message, payment or patient alone. Then the rule
# is just a threshold. `choose_threshold` finds one that keeps the chance of a false alarm at or below `max_fpr`
# on new cases, with 95% confidence. You save and apply this rule in the same way.

# %%
one_message_rule = choose_threshold(mail, max_fpr=0.01)
print(one_message_rule.procedure, one_message_rule.promise, sep="\n")
one_message_rule.decide([0.02, 0.64, 0.99])

# %% [markdown]
# In a terminal, `vanishing-errors report my_scores.csv` writes a page about such single decisions, with
# a table of thresholds to choose from.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The same route in a terminal
#
# Two commands make a rule and apply it, with no notebook:
#
# ```sh
# vanishing-errors report my_scores.csv --alpha 1e-4 --beta 1e-2 --rule rule.json
# vanishing-errors apply rule.json new.csv --sequence account -o decisions.csv
# ```
#
# `report` writes a page for a reviewer, and saves the same rule as `investigate` gives for that file and
# those targets. `apply` reads new scores, averages those of each `account`, and writes one decision for
# each account. Neither command replaces a file unless you add `--force`.
#
# To decide on one case at a time, put `--max-fpr 0.01` in place of the two targets, and leave out
# `--sequence account`. The manual has more on [the report](../docs/report.md) and on [rules](../docs/rules.md).

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Going further
#
# ### Reading a verdict
#
# A verdict's *level* is one of the four in the table. It says how much trouble was found with the plug-in estimate.
# Even "supported" does not make that estimate a promise. At any level, a rule that is given
# holds on its conditions. The *factor* is suspect 3's $e^{2n\,\text{SE}}$, by which an estimated
# error may be off. A *finding* is a sign of trouble in the scores, and is either mild or grave.
#
# | verdict | when | what to do |
# | --- | --- | --- |
# | supported | There is a rule, and nothing was found against the scores. Each ESS is 100 or more, and neither factor is over 100. | Use the rule. |
# | rough | Each ESS is 20 or more, but one of the conditions for "supported" fails. Any finding is a mild one. | Use the rule, if there is one, and read *Why*. |
# | unsupported | An ESS is below 20, or no margin is large enough, or there is a grave finding. | Read *Why*. Use only the rule, if there is one. |
# | no plan | There is no plug-in estimate, as when the classes' means are too close, or the wrong way round. | Read *Why*. There may still be a rule. |

# %% [markdown] slideshow={"slide_type": "slide"}
# <!-- deck: new slide -->
#
# Which findings are grave, and which are mild?
#
# - The **grave** findings are dependence, swapped classes, an outlier and a
#   heavy tail. An *outlier* lies far from both classes. A *heavy tail* thins out more slowly than an
#   exponential distribution's tail does. It is also grave if an unused column seems to say how many cases each row stands for.
# - The **mild** findings include rows that are sorted by score, in which dependence cannot be looked
#   for, and a *long tail*, which reaches further than a Gaussian's but is not shown to be heavy.

# %% [markdown] slideshow={"slide_type": "slide"}
# If the results on your own file look odd:
#
# | you see | it may mean | do this |
# | --- | --- | --- |
# | "the wrong way round", and no rule | high scores stand for the other class | set `positive=` to that class |
# | an AUC of 1, and "the data ran out" | the classes do not overlap *in this sample* | look for a [leak](04_cross_validation.ipynb), and trust only the rule |
# | "Dependence", and no rule | neighbouring rows are alike | name the groups with `group=`, or use the `block=` that it suggests |
# | "Outlier" | a glitch, or a code for a missing value | look at that case |
# | an empty column in the matrix | the threshold is outside your scores | change `threshold=` |
# | curves that zigzag | the scores take few values | read the exact curve at each $n$ |
# | an $n$ in the thousands | the classes' scores are much alike | improve the classifier first |

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Probabilities of 0 and 1
#
# Under suspect 2, `to_log_odds` chose finite log-odds for the probabilities that were exactly 0. Does
# the vendor's α depend on that choice? To find out, we make other choices.

# %% deck="output"
for lowest in (-7, -30, -100):
    moved = SequenceTest(np.where(mail.scores0 == 0, lowest, spam.scores0), spam.scores1)
    print(f"With p = 0 put at {lowest:4}, α = {moved.errors(-0.3, 12).alpha:.2e}")

# %% [markdown]
# The error hardly moves. All eleven scores of 0 belong to honest messages, far below the threshold, whereas false alarms
# are caused by the honest messages that score high. Had one been spam, its very low score could have caused a miss, and our choice
# would have mattered a great deal.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 2: log-odds that stay finite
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

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 3: a margin
#
# A plan that averages `n` scores expects an error of about $e^{-nI}$, where $I$ is the error exponent,
# `rate`. Suppose that the true exponent is two standard errors lower, but still above 0. Return the
# smallest whole number of scores that brings the error down to $e^{-nI}$ again.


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
# If $I$ were smaller than $2\,\text{SE}$, no length would do: the scores would not show that the
# error vanishes at all.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Eight more files
#
# Our file's rule met its target in the population with the bug. Was that luck?
#
# **Predict.** We draw eight held-out files of log-odds from that population, with 100 to 1,500 scores in
# each class, and ask for a verdict on each file. When the verdict is "supported", will the plug-in
# estimate's plan really meet the target? Will the rule?

# %% deck="skip" slideshow={"slide_type": "slide"}
rng, verdicts, records = np.random.default_rng(0), [], []
for size in (100, 100, 400, 400, 1500, 1500, 1500, 1500):
    drawn = np.append(rng.choice(log_odds[0], size), rng.choice(log_odds[1], size))
    judged = trust_verdict(LabelledScores(np.repeat([0, 1], size), drawn), alpha=1e-6, beta=1e-6)
    of_estimate = true_error(log_odds, judged.plan.gamma, judged.plan.n)
    of_rule = true_error(log_odds, judged.rule.gamma, judged.rule.n, judged.rule.clip)
    verdicts.append(judged)
    records.append((judged.level, of_estimate, of_rule))
trials = pd.DataFrame(records, columns=["verdict", "the estimate", "the rule"])

# %% alt="The true errors of eight estimates and eight rules, on a log scale, grouped by verdict. Most estimates are over a thousand times the target, the supported ones included. Every rule is below the target." slideshow={"slide_type": "slide"}
plot_true_errors(trials, target=1e-6).legend(loc=(0.77, 0.64), frameon=True)
plt.show()

# %% [markdown]
# **Notice.** Most files hold no score of 60<!-- deck only: , the bug's score -->. The plans from their estimates miss the target over a thousandfold,
# even when "supported", and a margin does not mend that. If a file does hold a score of 60, the verdict names that outlier.
# All eight rules meet the target. (A triangle marks an error too small for the axis.) Eight files are too few
# to check the 95% confidence, so lesson 16 draws many more.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### When the file names its accounts
#
# We simulate such a file. Each of 300 accounts sends one message four times, with small changes that
# move its score a little. When it is given the groups, `trust_verdict` takes each group's mean as one observation.

# %%
accounts = np.repeat(rng.choice(len(spam.scores), 300, replace=False), 4)
labels, scores = spam.labels[accounts], spam.scores[accounts] + rng.normal(size=len(accounts))
by_account = trust_verdict(LabelledScores(labels, scores, groups=accounts), alpha=1e-6, beta=1e-6)
print(textwrap.fill(by_account.rule.procedure, 96))

# %% [markdown]
# There is a rule, but it counts *groups*, which must all be of one class. That would serve to judge a sender
# who has many independent accounts. The rule promises nothing about a single account, whose further copies
# of one message add little evidence. [Lesson 15](15_one_speaker.ipynb) measures how much one group can tell you.

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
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
# Independent scores give about 1, and $n$ copies of one score give $n$. If the ratio is well above 1, a
# plan that counts messages as independent does not hold. A ratio near 1 does not prove independence: a few
# unusual accounts can cause most of the errors and barely move the variance.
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
print(auc_interval(tumours.labels, tumours.scores, method="combined"))

# %% [markdown]
# The usual interval warns that it tends to be too narrow. The `"combined"` interval is just wide enough to hold two others: Newcombe's interval
# (lesson 03), and an adjusted form of the usual interval. With few cases or an AUC near 1, the combined interval covers the truth
# more often, so `investigate` and the report use it.
#
# **Predict.** This AUC is higher than the spam filter's. Will the verdict be better too?

# %% deck="output" slideshow={"slide_type": "slide"}
tumour_verdict = trust_verdict(tumours, alpha=1e-6, beta=1e-6)
for name, judged in ("spam", verdict), ("tumours", tumour_verdict):
    print(f"{name:8} {judged.level:12} estimate: n = {judged.plan.n:2}   rule: n = {judged.rule.n}")

# %% [markdown]
# <!-- deck only: Each row has a verdict, and the $n$ that its plug-in estimate and its rule need for errors of one in a million. -->
#
# **Notice.** The plug-in plan needs fewer observations for tumours than for spam. But the rule needs more, because 171 cases
# say little about a tail. And a rule needs independent observations, which one tumour would not give.
# For tumours, you would decide on one case at a time.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### A page to hand on
#
# To investigate a fitted model, save its scores as a file:
#
# ```python
# pd.DataFrame({"label": tumours.labels, "score": tumours.scores}).to_csv("tumours.csv", index=False)
# ```
#
# In a terminal, one command then writes a page on that file, with a threshold that limits false alarms:
#
# ```sh
# vanishing-errors report tumours.csv -o page.html --max-fpr 0.05
# ```
#
# The command takes `--label`, `--score`, `--positive` and `--group` too.
# [Your own scores](../docs/your-own-scores.md) has the details.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Begin with a claim, and list the ways in which it could be false. End with a decision.
# - A file can settle what was read, and the arithmetic. The errors that result are plug-in estimates.
#   A high AUC, a large ESS and a margin do not turn them into a promise.
# - The clipped rule allows for a lucky file and for outliers, with 95% confidence. It needs scores that are
#   held out, independent and like the new ones, and all $n$ scores of a decision must be of one class.
# - A file can reveal dependence, but cannot prove any of those conditions. Shuffling hides dependence,
#   and does not remove it. Ask how the file was made.
# - A saved rule keeps its scale, its promise and its conditions. For one case at a time, use `choose_threshold`.
#
# When you report a result, give the counts of cases, the confusion matrix and its threshold, the AUC
# with its interval, the rule with its confidence, and what you assumed.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test yourself
#
# 1. A colleague's file has no score in 2% of its rows. Why not just drop them?
# 2. You turn probabilities into log-odds. Which of these can change: the AUC, the error exponents,
#    the plan?
# 3. On 40 test cases your classes do not overlap, and the plan says $n = 1$ with no errors. What do
#    you report?
# 4. The verdict is "supported", but you scored the training set. Can the verdict tell?
# 5. The vendor shuffles the file again, and the verdict is "supported" once more. May you sign now?

# %% [markdown] tags=["answers"]
# <details><summary>Answers</summary>
#
# 1. They may be the hard cases, which cause most of the errors. Find out why they have no score,
#    and what the system will do with such a case in use.
# 2. The error exponents and the plan, which depend on averages. The AUC depends only on the order of
#    the scores, and a monotone transformation keeps that order.
# 3. That the data ran out. No errors in so few cases still allows an error of several per cent
#    ([lesson 03](03_confidence_intervals.ipynb)). Give the verdict's rule, if any, and score more cases.
# 4. No. The verdict sees only numbers, and training scores look like those of a better classifier.
# 5. No. A shuffle changes the file, and not the way in which an account's messages arrive.
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What to read
#
# - Kapoor and Narayanan (2023), *Leakage and the reproducibility crisis in machine-learning-based
#   science*: published claims that failed for reasons like our six.
# - Mitchell and others (2019), *Model cards for model reporting*: what to ask a vendor for, and what
#   to hand on with a classifier of your own.
#
# The full entries are in the [bibliography](../docs/bibliography.md).

# %% [markdown]
# ## Next
#
# Part III asks whether errors vanish on new data, as they do on a sample's own scores. We averaged the
# filter's probabilities without asking whether they were right as probabilities.
# [Lesson 14](14_calibration.ipynb) begins there: does 90% mean 90%?
