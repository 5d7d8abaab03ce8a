# %% tags=["setup"]
import numpy as np
import pandas as pd
from scipy import stats

# Each sack has a random effect, which its beans share. The price was set after the grading.
sacks, each = 1600, 6
features = ["length", "width", "mass", "density", "red", "green", "gloss", "crease"]
robusta = rng.random(sacks) < rng.uniform(0.3, 0.45)
apart, shared = rng.uniform(1.9, 2.5), rng.uniform(0.3, 0.5)
direction = rng.normal(size=len(features))
direction /= np.linalg.norm(direction)
own = apart * np.outer(robusta - 0.5, direction) + rng.normal(0, np.sqrt(shared), (sacks, 8))
units = np.repeat(own, each, axis=0) + rng.normal(0, np.sqrt(1 - shared), (sacks * each, 8))
sizes = np.array([9.5, 6.8, 150, 1.15, 120, 135, 30, 0.9])
beans = pd.DataFrame(sizes * (1 + 0.08 * units), columns=features).round(3)
beans.insert(0, "sack", np.repeat(np.arange(1, sacks + 1), each))
beans["price"] = np.repeat(rng.normal(np.where(robusta, 190, 290), 18).round(), each).astype(int)
beans["robusta"] = np.repeat(robusta, each).astype(int)
beans.to_csv("beans.csv", index=False)

key.shared, key.share = f"{shared:.0%}", f"{robusta.mean():.0%}"
odds = 9 * (0.02 / 0.98) * np.mean(~robusta) / np.mean(robusta)
key.moved = f"{odds / (1 + odds):.0%}"
key.auc = f"{stats.norm.cdf(apart / np.sqrt(2)):.3f}"
key.error = f"{stats.norm.sf(apart / 2):.1%}"
key.floor = f"{stats.norm.sf(apart / 2 / np.sqrt(shared)):.1%}"
deviation = np.sqrt(shared + (1 - shared) / each)  # of a sack's mean, along the best direction
key.sacks = int(np.ceil((2 * stats.norm.isf(1e-4) * deviation / apart) ** 2))

# %% [markdown]
# # Final project · Would you put your name to it?
#
# **You need** lessons 01 to 16, without "Going further". **Time:** about ten hours.
# **Marks:** 50, all for written answers.
#
# Until now you have tested other people's claims. This time, make one. Choose a classifier, find out how
# good it is, and defend a rule for using it. The marks are for the evaluation, and not for the classifier.
# "These data cannot support the claim" earns full marks, if you show why.
#
# ## Choose a problem
#
# Your problem needs two classes, and a classifier that gives each case a score. You may train the
# classifier yourself, or use someone else's. Aim for at least 300 held-out cases of each class, or
# 300 groups if cases come in groups. Choose a decision that could rest on several observations,
# such as several samples from one delivery. Use only data that you are allowed to hand in, and none
# that identifies a person.
#
# **If you have no problem of your own**, use `beans.csv`, which can earn the same marks. Its data
# are simulated. An importer buys coffee by the shipload, and a load is all arabica (H0) or all
# robusta (H1). The importer wants to tell which before paying, and can open several sacks. The file
# has six beans from each of 1,600 sacks, and no two sacks are from the same load.
#
# | column | holds |
# | --- | --- |
# | `sack` | the sack's number |
# | `length`, `width`, `mass`, `density` | the bean's size and weight, from the importer's scanner |
# | `red`, `green`, `gloss`, `crease` | the bean's appearance, from the same scanner |
# | `price` | what the importer paid for the sack in the end, in pounds |
# | `robusta` | 1 if a laboratory found the sack to be robusta, and 0 for arabica |
#
# ## What to do
#
# 1. Write part 1, your claim, **before** you look at any held-out score.
# 2. Save your held-out scores as `scores.csv`, with one row for each case, in the order in which
#    they came. Name the columns `label` and `score`, and add `group` if cases share a source.
# 3. In a terminal, in this notebook's folder, make the report. Put in your own targets for α and β:
#    the report gives a rule and a verdict only when it has `--alpha` or `--beta`. Leave out
#    `--group` if you have no groups. Add `--force` when you make the report again.
#
#    ```text
#    vanishing-errors report scores.csv -o report.html --alpha 1e-4 --beta 1e-4 --group group
#    ```
#
# 4. Work through parts 2 to 7. Each written answer has at most 250 words. Put the code that gives
#    an answer's numbers in the cell above that answer, and add cells if you need them.
#
# ## What to hand in
#
# Hand in this notebook under its present name, with `scores.csv`, `report.html`, and any other file
# that the notebook reads. The notebook will be run again for marking, so it must run from the top
# in about a minute, with the course's packages and no network. If your scores take longer than that
# to make, hand in the script that made them, and start here from `scores.csv`. Where you need no
# code, delete `raise NotImplementedError()`. Credit any data, model or code that is not yours. Last
# of all, choose **Kernel ▸ Restart Kernel and Run All Cells**.

# %% [markdown]
# ## How it is marked
#
# | criterion | marks | full marks | half marks | no marks |
# | --- | --- | --- | --- | --- |
# | 1 · The claim | 4 | The decision, H0 and H1, and one observation are defined. Both targets and the largest number of observations allowed follow from costs. | The targets are stated, but with no reasons. | There is no claim that could prove false. |
# | 2 · Held-out scores | 8 | The scores are held out from all training and tuning, by group if there are groups. You looked for leaks, and give the source and the counts. | The scores are held out, but groups or leaks go unexamined. | Training or tuning cases are scored, or a leak is left in. |
# | 3 · One observation | 8 | Both errors and the AUC have intervals that suit the data. A paired comparison with a simple baseline is interpreted correctly. | The intervals or the comparison are sound, but not both. | There are only bare numbers. |
# | 4 · What a score means | 6 | Calibration is checked on held-out cases, with counts. You say what the real mix of classes does to the chances, and whether the rule depends on them. | Calibration is checked, but no conclusion is drawn. | Scores are treated as chances, with no check. |
# | 5 · The rule | 8 | The report's rule is stated in full, or its refusal is explained. You check one of its numbers by another method, and distinguish its guarantee from its estimate. | The report is interpreted correctly, but not checked. | There is no report, or an estimate is passed off as a promise. |
# | 6 · Trying to break it | 10 | Sampling error, outliers, dependence and distribution shift are each weighed. At least two get an experiment, with a number and a conclusion. | One gets an experiment, and the others are discussed. | There is only a list of things that might go wrong. |
# | 7 · The decision | 6 | A plain verdict on part 1's claim follows from the evidence. It gives the confidence, the assumptions, and what to collect next. | The verdict follows, but its conditions are missing. | There is no verdict, or it goes beyond the evidence. |
#
# Work that falls between two columns gets a mark between them. One mistake costs marks only once.

# %%
import numpy as np
import pandas as pd

pd.read_csv("beans.csv").head(8)  # pass over this if you have a problem of your own

# %% [markdown]
# ## 1 · The claim (4 marks)
#
# Who has to decide what? Say what H0 and H1 are, and what one observation is. Set targets for α
# (the chance of a false alarm) and β (the chance of a miss). Give the largest number of
# observations that one decision can afford. Give your reasons.

# %% [markdown] points=4 tags=["written"]
# **Model answer, for the beans.** The importer must accept or refuse a load. H0 is arabica, and H1
# is robusta. One observation is the mean score of six beans from one sack. Either mistake costs
# about £100,000, and the importer will accept an expected loss of £10 a load, so α and β must each
# be at most $10^{-4}$. There is time to open 25 sacks.
#
# **Marking guide.** One mark for each. Invented costs are fine, if the targets follow from them.
#
# - The decision, and which class is H1.
# - What one observation is.
# - Both targets, with a reason.
# - A limit on the number of observations.

# %% [markdown]
# ## 2 · Held-out scores (8 marks)
#
# Where do the data and the classifier come from? Show how you kept the scored cases away from training and
# tuning, and how you looked for leaks. Count the cases, and any groups, in each class.

# %% tags=["answer"]
### BEGIN SOLUTION
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

beans = pd.read_csv("beans.csv")
train, held_out = beans[beans.sack <= 600], beans[beans.sack > 600]
measured = beans.columns.drop(["sack", "price", "robusta"])
classifier = make_pipeline(StandardScaler(), LogisticRegression())
classifier.fit(train[measured], train.robusta)
scores = pd.DataFrame({"label": held_out.robusta, "group": held_out.sack})
scores["score"] = classifier.decision_function(held_out[measured])
scores.to_csv("scores.csv", index=False)
scores.groupby("label").group.agg(["size", "nunique"])
### END SOLUTION

# %% [markdown] points=8 tags=["written"]
# **Model answer, for the beans.** A logistic regression, with its scaler, was fitted on 600 sacks,
# and nothing was tuned. The fitted classifier scored the 6,000 beans of the other 1,000 sacks.
# Beans of one sack are alike, so no sack is on both sides. `price` is left out: it is settled after
# the laboratory's finding, and is not known when the decision is made.
#
# **The truth.** `price` is a leak, and alone gives an AUC of nearly 1. With no leak, the best possible AUC
# for one bean is {{key.auc}}. Be suspicious of a result more than 0.02 above that.
#
# **Marking guide.** Two marks for each. Give none of the eight if the scored cases were trained or
# tuned on, or a leak is left in. Then mark the later parts as if the scores had been properly held
# out.
#
# - The source, the classifier and the counts are given.
# - The code keeps held-out cases from every fitted step, scaling and tuning included. For someone else's
#   classifier, the student has asked what it was trained on.
# - Groups are kept whole, or there is a good argument that there are none.
# - Leaks were sought: copies of a case, and columns that are not known at the time of the decision.

# %% [markdown]
# ## 3 · One observation (8 marks)
#
# How good is a single score? Give both errors, at a threshold that you did not choose from these scores,
# and the AUC, each with a 95% interval. Is the classifier better than a simple baseline on the same cases?

# %% tags=["answer"]
### BEGIN SOLUTION
from helpers import GroupedTest, auc_interval, compare_auc, load_scores

cases = load_scores("scores.csv", group="group")
grouped = GroupedTest(cases)
print(grouped.errors(0.0, 1))
print(auc_interval(cases.labels, cases.scores, groups=cases.groups))

links = train[measured].corrwith(train.robusta)
single = links.abs().idxmax()
baseline = np.sign(links[single]) * held_out[single]
print(compare_auc(cases.labels, cases.scores, baseline, groups=cases.groups))
### END SOLUTION

# %% [markdown] points=8 tags=["written"]
# **Model answer, for the beans.** The threshold of 0 is the classifier's own. That threshold gives
# fewer false alarms than misses, since robusta is the rarer class. The AUC is near {{key.auc}}. All
# three intervals treat sacks as the independent units. Treating beans as independent would make the
# intervals too narrow. The baseline is the best single measurement, chosen on the training sacks.
# The paired interval for the difference in AUC lies above 0, so the other measurements do add
# something.
#
# **The truth.** With the two errors made equal, the best possible score has {{key.error}} of each.
#
# **Marking guide.** Two marks for each.
#
# - Both errors are given with intervals, at a threshold that was chosen elsewhere.
# - The AUC is given with an interval.
# - The intervals suit the data: groups are the independent units, and no normal approximation rests
#   on a handful of errors.
# - The comparison is paired, and interpreted correctly. An interval that contains 0 does not show
#   that the two classifiers are equally good.

# %% [markdown]
# ## 4 · What a score means (6 marks)
#
# Can a score be read as a chance, or be turned into one? What happens at the mix of classes that the
# classifier will really meet? Would your rule suffer if the chances were wrong?

# %% tags=["answer"]
### BEGIN SOLUTION
from scipy.special import expit, logit

said = expit(scores.score)
bins = scores.assign(said=said).groupby(pd.cut(said, np.linspace(0, 1, 6)), observed=True)
print(bins.agg(said=("said", "mean"), found=("label", "mean"), sacks=("group", "nunique")))
moved = expit(logit(0.9) - logit(train.robusta.mean()) + logit(0.02))
print(f"If 2% of loads are robusta, a stated 90% means {moved:.0%}.")
### END SOLUTION

# %% [markdown] points=6 tags=["written"]
# **Model answer, for the beans.** In each of five bins, the stated chance is close to the share of
# robusta, and every bin draws on hundreds of sacks. That holds for this file's mix, about
# {{key.share}} robusta. If only 2% of loads are, a stated 90% means about {{key.moved}}. The
# guarantee needs no calibration, and α and β do not depend on the mix. But a poorly chosen monotone
# transformation of the score would make the rule need more sacks.
#
# **Marking guide.** Two marks for each.
#
# - A reliability diagram or table, with counts, on cases that no recalibration was fitted to.
# - The chances, or the precision, are worked out for a stated real mix of classes.
# - Says that the guarantee holds without calibration, though a monotone transformation of the score
#   can change the error exponent.

# %% [markdown]
# ## 5 · The rule (8 marks)
#
# State the rule in `report.html` so that someone else could follow it, with its bounds and the
# report's verdict. Why does the rule differ from the plan that the plug-in estimate suggests? Check
# one of the report's numbers by another method. If the report gives no rule, explain why, and find
# what would have to change.

# %% tags=["answer"]
### BEGIN SOLUTION
from helpers import trust_verdict

verdict = trust_verdict(cases, alpha=1e-4, beta=1e-4)  # what the report prints
print(verdict)

by_sack, plan, rng = grouped.across(), verdict.plan, np.random.default_rng(0)
loads = rng.choice(by_sack.h0.scores, (1_000_000, plan.n)).mean(axis=1)
print(f"Estimated α {plan.alpha:.1e}, and {np.sum(loads >= plan.gamma)} false alarms in a million")
### END SOLUTION

# %% [markdown] points=8 tags=["written"]
# **Model answer, for the beans.** Take n sacks from the load, where n is given in the report. In
# each sack, average the log-odds of six beans, and clip that mean as the report says. Average the n
# clipped means, and refuse the load if the result is at or above the report's γ. Both errors are
# then at most $10^{-4}$, at 95% confidence. That guarantee needs independent sacks that are all of
# one kind, and says nothing about a single sack. The plug-in estimate needs fewer sacks, but
# assumes that no sack is more extreme than those seen. A million resampled loads agree with the
# estimated α, which checks the arithmetic and nothing else. The verdict is "unsupported", which
# refers to the plug-in estimate: beans of one sack depend on each other, and few sacks lie near γ.
# The guaranteed rule treats sacks as the independent units and allows for the small sample, so its
# guarantee still holds.
#
# **The truth.** Someone who knew the true distributions would need {{key.sacks}} sacks. A guarantee
# from 1,000 sacks takes about twice as many. A rule that counts beans has ignored the groups.
#
# **Marking guide.** Two marks for each. Open `report.html`, and see that it agrees with the answer.
#
# - The report was made from `scores.csv`, with part 1's targets, and with any groups named.
# - The rule is complete: the score's scale, the clipping interval, n and what it counts, γ, the
#   bounds and their conditions. Or the report's refusal is explained, with the data or the targets
#   that would allow a rule.
# - The guarantee is distinguished from the estimate, and the verdict's reasons are understood.
# - One number is checked by another method, and the student says what the check shows.

# %% [markdown]
# ## 6 · Trying to break it (10 marks)
#
# Weigh four threats to your rule: sampling error (a lucky test set), outliers, dependence, and
# distribution shift. Test at least two of these threats by experiment, and say what each experiment
# shows. If you have no rule, test the plug-in estimate in the same way.

# %% tags=["answer"]
### BEGIN SOLUTION
from helpers import SequenceTest

rule, means0, means1 = verdict.rule, by_sack.h0.scores, by_sack.h1.scores
print(grouped.errors(0.0, [1, 3, 6]))  # more beans from one sack
simulations = {"as tested": means0, "one outlier": np.append(means0, 100), "drift of 1": means0 + 1}
for name, means in simulations.items():
    plain = SequenceTest(means, means1).errors(plan.gamma, plan.n).alpha
    clipped = SequenceTest(means.clip(*rule.clip), means1).errors(rule.gamma, rule.n).alpha
    print(f"{name:13}   α of the estimate's plan {plain:.0e}, and of the rule {clipped:.0e}")
### END SOLUTION

# %% [markdown] points=10 tags=["written"]
# **Model answer, for the beans.** *Sampling error:* the estimate has a small effective sample size,
# but the guarantee's confidence band allows for that. *Outliers:* one sack at 100 takes the plain
# mean's α to about 1%, while the clipped rule still meets its target. *Dependence:* six beans of
# one sack err far more often than six independent ones would, so the rule counts sacks. But sacks
# of one load may share a farm. With one sack from each load, the file cannot show such dependence,
# which is the most serious threat. *Shift:* a drift of 1 in the score multiplies the rule's α many
# times over, so the scanner needs regular checks.
#
# **The truth.** The sack accounts for {{key.shared}} of the variance within a class. With equal
# errors, the best score has an error floor of {{key.floor}}, however many beans are taken from one
# sack. The noise is Gaussian, with no outliers or drift.
#
# **Marking guide.**
#
# - One mark for each of the four threats that is weighed for this problem, and not in general terms.
# - Three marks for each of two experiments: it could have hurt the rule, it gives a number, and the
#   conclusion follows from that number.

# %% [markdown]
# ## 7 · The decision (6 marks)
#
# Write to the person who must decide, who has not taken this course. Does the claim of part 1 stand? Say
# what they should do, what is promised, what is assumed, and which data you would collect next.

# %% [markdown] points=6 tags=["written"]
# **Model answer, for the beans.** Use the rule for a trial period, and keep the laboratory for now.
# The rule needs fewer than the 25 sacks that you can open. It wrongly refuses at most one arabica
# load in 10,000, and wrongly accepts at most one robusta load in 10,000. Our way of finding such
# limits misleads in at most one study in twenty. The limits assume that the scanner and the coffee
# stay as they are, and that two sacks of one load are no more alike than two sacks of that kind
# from different loads. We could not test that. So next, scan several sacks from each of a few
# hundred loads.
#
# **Marking guide.** Two marks for each. "Do not use it" is as good a verdict as any, if it follows.
#
# - A plain verdict on the claim as first made, including its limit on the number of observations.
#   Any change of target is declared.
# - The promise, its confidence and its assumptions are right, and a layperson could follow them.
# - The next data to collect address the most serious threat of part 6.
