# %% tags=["setup"]
import numpy as np
import pandas as pd
from scipy import stats

SCANNERS, ALLOYS = ["ultrasound", "xray"], ["aluminium", "bronze", "iron"]
LEVEL_Z = stats.norm.isf(0.025)


def share_flagged(scores: np.ndarray, gammas: np.ndarray) -> np.ndarray:
    return 1 - np.searchsorted(np.sort(scores), gammas) / len(scores)


def priced(fpr: np.ndarray, tpr: np.ndarray, prevalence: float, miss_cost: float) -> np.ndarray:
    return 1000 * ((1 - prevalence) * fpr + prevalence * miss_cost * (1 - tpr))


def draw_scanner(auc: float, spread: float) -> dict:
    """Gaussian scores on an arbitrary scale. Cracks' scores are `spread` times as wide."""
    origin, unit = rng.uniform(60, 400), rng.uniform(4, 12)
    gap = stats.norm.ppf(auc) * np.hypot(1, spread)
    laws = stats.norm(origin, unit), stats.norm(origin + gap * unit, spread * unit)
    sound, cracked = laws[0].rvs(n_sound, rng).round(1), laws[1].rvs(n_cracked, rng).round(1)
    gammas = np.arange(np.floor(origin - 3 * unit) * 10, (origin + 7 * unit) * 10) / 10
    rates = share_flagged(sound, gammas), share_flagged(cracked, gammas)
    return {
        "sound": sound,
        "cracked": cracked,
        "gammas": gammas,
        "rates": rates,
        "cost": priced(*rates, key.prevalence, key.miss_cost),
        "true_cost": priced(*(law.sf(gammas) for law in laws), key.prevalence, key.miss_cost),
        "auc": stats.mannwhitneyu(cracked, sound).statistic / n_sound / n_cracked,
    }


def near_cheapest(scanner: dict) -> list[float]:
    """The span of thresholds within 6% of the cheapest, in the trial or in truth."""
    near = [scanner[name] <= 1.06 * scanner[name].min() for name in ("cost", "true_cost")]
    gammas = scanner["gammas"][near[0] | near[1]]
    return [round(gammas[0] - 0.1, 2), round(gammas[-1] + 0.1, 2)]


# The vendor's favourite has the larger AUC. The other scanner is better at the obvious cracks.
favourite_wins = rng.random() < 0.5
key.favourite, key.other = map(str, rng.permutation(SCANNERS))
while True:
    n_sound, n_cracked = int(rng.integers(3000, 4000)), int(rng.integers(1200, 1800))
    key.prevalence = int(rng.integers(5, 41)) / 1000
    key.miss_cost = int(rng.integers(5, 200 if favourite_wins else 20))
    auc = rng.uniform(0.88, 0.97)
    favourite = draw_scanner(auc, rng.uniform(0.6, 0.9))
    other = draw_scanner(auc - rng.uniform(0.025, 0.06), rng.uniform(2, 3))
    winner, loser = (favourite, other) if favourite_wins else (other, favourite)
    fpr, tpr = favourite["rates"]
    at = np.argmin(n_sound * fpr + n_cracked * (1 - tpr))  # the vendor counts errors in the trial
    key.vendor_gamma, key.gamma_span = float(favourite["gammas"][at]), near_cheapest(winner)
    blind_costs = priced(np.array([0, 1]), np.array([0, 1]), key.prevalence, key.miss_cost)
    unweighted = n_sound * winner["rates"][0] + key.miss_cost * n_cracked * (1 - winner["rates"][1])
    slips = key.vendor_gamma, winner["gammas"][unweighted.argmin()]
    if (
        favourite["auc"] > other["auc"] + 0.02
        and all(loser[name].min() > 1.25 * winner[name].min() for name in ("cost", "true_cost"))
        and winner["cost"].min() < 0.7 * blind_costs.min()
        and not any(key.gamma_span[0] - 0.5 < slip < key.gamma_span[1] + 0.5 for slip in slips)
    ):
        break

scanners = {key.favourite: favourite, key.other: other}
table = pd.DataFrame({"cracked": np.repeat([0, 1], [n_sound, n_cracked])})
for name in SCANNERS:
    table[name] = np.r_[scanners[name]["sound"], scanners[name]["cracked"]]
table.iloc[rng.permutation(len(table))].to_csv("trial.csv", index=False)

fpr, tpr = fpr[at], tpr[at]
key.castings, key.per_thousand = f"{len(table):,}", round(1000 * key.prevalence)
key.trial_precision = f"{n_cracked * tpr / (n_cracked * tpr + n_sound * fpr):.0%}"
key.alarms = 1000 * (key.prevalence * tpr + (1 - key.prevalence) * fpr)
key.precision = 1000 * key.prevalence * tpr / key.alarms
key.precision_text = f"{key.precision:.0%}"
key.winner = key.favourite if favourite_wins else key.other
key.cost_span = sorted(winner[name].min() for name in ("cost", "true_cost"))
key.best_gamma = float(winner["gammas"][winner["cost"].argmin()])
key.best_cost, key.loser_cost = round(winner["cost"].min()), round(loser["cost"].min())
key.true_best_cost, key.true_loser_cost = (round(s["true_cost"].min()) for s in (winner, loser))
key.vendor_cost, key.blind_cost = round(favourite["cost"][at]), round(blind_costs.min())

# Each AUC, and DeLong's margin for it.
key.aucs = {}
for name, scanner in scanners.items():
    ranks = stats.rankdata(np.r_[scanner["sound"], scanner["cracked"]])
    among_cracked = (ranks[:n_sound] - stats.rankdata(scanner["sound"])) / n_cracked
    among_sound = (ranks[n_sound:] - stats.rankdata(scanner["cracked"])) / n_sound
    margin = LEVEL_Z * np.sqrt(among_cracked.var() / n_sound + among_sound.var() / n_cracked)
    key.aucs[name] = (scanner["auc"], margin)

# Cases for the function. Scores tie with the threshold in both classes.
key.cases = []
for size in (30, 41, 57):
    labels = rng.permutation(np.arange(size) < size // 3).astype(int)
    scores, gamma = rng.integers(0, 7, size) + 2 * labels, int(rng.integers(3, 6))
    scores[[labels.argmin(), labels.argmax()]] = gamma
    terms = int(rng.integers(1, 30)) / 100, int(rng.integers(2, 50))
    rates = (share_flagged(scores[labels == label], gamma) for label in (0, 1))
    key.cases.append((labels.tolist(), scores.tolist(), gamma, *terms, priced(*rates, *terms)))


# %% tags=["setup"]
def valid_intervals(k: int, n: int) -> np.ndarray:
    """Clopper-Pearson, Wilson, Wilson corrected, Jeffreys and Agresti-Coull: a row each."""
    methods = "exact", "wilson", "wilsoncc"
    ends = [tuple(stats.binomtest(k, n).proportion_ci(method=method)) for method in methods]
    ends.append(stats.beta.interval(0.95, k + 0.5, n - k + 0.5))
    centre = (k + LEVEL_Z**2 / 2) / (n + LEVEL_Z**2)
    margin = LEVEL_Z * np.sqrt(centre * (1 - centre) / (n + LEVEL_Z**2))
    return np.array([*ends, (centre - margin, centre + margin)])


def verdict_of(ends: np.ndarray, limit: float) -> str | None:
    """The verdict, if every valid interval gives it with room to spare."""
    if ends[:, 1].max() < 0.85 * limit:
        return "shown"
    if ends[:, 0].min() > 1.15 * limit:
        return "refuted"
    return "open" if ends[:, 0].max() < 0.85 * limit < 1.15 * limit < ends[:, 1].min() else None


# One alloy has a flawless record on a handful of castings.
key.limit_percent = int(rng.integers(6, 11))
limit = key.limit_percent / 100
key.flawless = str(rng.choice(ALLOYS))
key.ends, key.verdicts, parts, truths = {}, {}, [], []
for alloy in ALLOYS:
    few = alloy == key.flawless
    wanted = "open" if few else str(rng.choice(["shown", "refuted", "open"], p=[0.4, 0.4, 0.2]))
    while True:
        n = int(rng.integers(9, 20) if few else rng.integers(90, 400))
        miss_rate = limit * rng.uniform(0.2, 3)
        scores = (key.vendor_gamma + 7 * rng.normal(stats.norm.isf(miss_rate), size=n)).round(1)
        misses = int(np.sum(scores < key.vendor_gamma))
        if few != (misses == 0):
            continue
        ends = valid_intervals(misses, n)
        if verdict_of(ends, limit) == wanted:
            break
    key.ends[alloy] = np.c_[ends.min(axis=0) - 0.003, ends.max(axis=0) + 0.003].tolist()
    key.verdicts[alloy] = wanted
    parts.append(pd.DataFrame({"alloy": alloy, "score": scores}))
    truths.append(f"{alloy} {misses} of {n}, {wanted} (the true rate was {miss_rate:.1%})")
table = pd.concat(parts)
table.iloc[rng.permutation(len(table))].to_csv("alloys.csv", index=False)
key.alloy_truths = "; ".join(truths)

# The fewest castings at which a scanner on the limit passes at most one time in twenty.
key.strict_percent, key.allowed = int(rng.integers(15, 50)) / 10, int(rng.integers(1, 7))
key.good_percent = round(key.strict_percent * rng.uniform(0.3, 0.7), 1)
key.strict, key.good = round(key.strict_percent / 100, 3), round(key.good_percent / 100, 3)
sizes = np.arange(1, 2000)
key.needed = int(sizes[stats.binom.cdf(key.allowed, sizes, key.strict) <= 0.05][0])
key.pass_chance = stats.binom.cdf(key.allowed, key.needed, key.good)

# %% [markdown]
# # Set 1 · Which scanner should the foundry buy?
#
# **You need** lessons 01 to 03, without "Going further". **Time:** about two hours.
# **Marks:** 25, of which 20 are automatic and 5 are for a written answer.
#
# Work from the top. Put each answer in the cell that asks for it, under exactly the name given,
# in place of the line `raise NotImplementedError()`. You may add cells, and use `helpers` and any
# of the course's packages. Give shares as numbers from 0 to 1, and do not round them. The checks that
# you can see earn no marks, and passing them does not show that you are right. Before you hand in,
# restart the kernel and run all cells.
#
# ## The offer
#
# A foundry makes steel castings, of which **{{key.per_thousand}} in 1,000** have a hidden crack. A
# vendor offers two scanners, `ultrasound` and `xray`, at the same price. Each gives a casting a
# score, on a scale of its own, and **flags** it if the score is at or above a threshold γ.
#
# The vendor has tried both scanners on {{key.castings}} of the foundry's steel castings, and then
# cut each casting open. To have enough cracks to study, the vendor took many of the castings from
# the scrap heap. You may assume that the trial's cracked castings are typical of all cracked ones,
# and likewise its sound castings. The vendor writes:
#
# > We recommend `{{key.favourite}}`, which has the larger AUC. Set γ to {{key.vendor_gamma}}, where it
# > makes the fewest errors. Then {{key.trial_precision}} of the castings that it flags are cracked.
#
# The foundry asks you to check this before it signs. In `trial.csv`, `cracked` is 1 for a crack.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from helpers.plots import H0_COLOUR, H1_COLOUR, use_style

use_style()
trial = pd.read_csv("trial.csv")
prevalence, vendor_gamma = key.prevalence, key.vendor_gamma

_, axes = plt.subplots(1, 2, figsize=(10, 3), sharey=True)
for ax, scanner in zip(axes, ["ultrasound", "xray"], strict=True):
    bins = np.histogram_bin_edges(trial[scanner], 50)
    for label, name, colour in (0, "sound", H0_COLOUR), (1, "cracked", H1_COLOUR):
        ax.hist(trial[scanner][trial.cracked == label], bins, color=colour, alpha=0.6, label=name)
    ax.set_xlabel(f"{scanner} score")
axes[0].set_ylabel("castings in the trial")
axes[0].legend()
plt.show()

# %% [markdown]
# ## 1 · The first week (3 marks)
#
# Suppose that the foundry does as the vendor says, and scans everything that it makes. Estimate:
#
# - `alarms`: how many castings will be flagged, on average, in every 1,000;
# - `line_precision`: the share of those flagged castings that will be cracked. This is the
#   precision, or positive predictive value, on the production line.

# %% tags=["answer"]
### BEGIN SOLUTION
flagged = trial[key.favourite] >= vendor_gamma
true_alarms = 1000 * prevalence * flagged[trial.cracked == 1].mean()
false_alarms = 1000 * (1 - prevalence) * flagged[trial.cracked == 0].mean()
alarms = true_alarms + false_alarms
line_precision = true_alarms / alarms
### END SOLUTION

# %% points=0 tags=["test"]
assert 1 <= alarms <= 1000, "`alarms` is a number of castings in every 1,000."
assert 0 <= line_precision <= 1, "`line_precision` is a share, from 0 to 1."

# %% points=3 tags=["test"]
# Marked: the alarms and the precision, each to within 4% of the right value.
### BEGIN HIDDEN TESTS
assert abs(alarms / key.alarms - 1) < 0.04
assert abs(line_precision / key.precision - 1) < 0.04
### END HIDDEN TESTS

# %% [markdown]
# ## 2 · A price for any rule (3 marks)
#
# A false alarm (a false positive) wastes one inspection: call that a cost of 1. A missed crack
# costs `miss_cost`. Right decisions cost nothing.
#
# Write the function `line_cost`. Its `labels` (0 or 1, with both present) and `scores` are numpy
# arrays from a trial, which may have any mix of the classes. Return the expected cost of using the
# threshold `gamma` on **1,000 castings from a production line**, where the share of cracked
# castings is `prevalence`.
#
# The check below has one case. Work it out on paper first. Your function is marked on other cases.


# %% tags=["answer"]
def line_cost(
    labels: np.ndarray, scores: np.ndarray, gamma: float, prevalence: float, miss_cost: float
) -> float:
    ### BEGIN SOLUTION
    false_alarm_rate = np.mean(scores[labels == 0] >= gamma)
    miss_rate = np.mean(scores[labels == 1] < gamma)
    return 1000 * ((1 - prevalence) * false_alarm_rate + prevalence * miss_cost * miss_rate)
    ### END SOLUTION


# %% points=0 tags=["test"]
import numpy as np

worked = line_cost(np.array([0, 0, 0, 0, 1, 1]), np.array([1, 2, 3, 6, 4, 7]), 5, 0.1, 8)
assert abs(worked - 625) < 1e-6, "Expect 225 false alarms at 1 each and 50 misses at 8 each: 625."

# %% points=3 tags=["test"]
# Marked: the function, on other trials, thresholds, prevalences and costs.
### BEGIN HIDDEN TESTS
import numpy as np

for case in key.cases:
    assert abs(line_cost(np.array(case[0]), np.array(case[1]), *case[2:5]) / case[5] - 1) < 1e-3
### END HIDDEN TESTS

# %% [markdown]
# ## 3 · Choose the rule (6 marks)
#
# First check the vendor's reason. Is the gap between the two AUCs larger than sampling error could
# explain? Give a 95% confidence interval for each AUC, as `(low, high)`, in `ultrasound_auc` and
# `xray_auc`. (2 marks)
#
# The foundry's accounts say that a missed crack costs as much as
# **{{key.miss_cost}} false alarms**. Find the rule that will cost least on the foundry's production
# line. (4 marks)
#
# - `chosen`: the scanner, `"ultrasound"` or `"xray"`;
# - `gamma`: that scanner's threshold. Any threshold whose cost is near the lowest will do;
# - `cost`: your estimate of that rule's cost for 1,000 castings.
#
# Draw the two ROC curves as well. They earn no marks, but will help you with question 6.

# %% tags=["answer"]
miss_cost = key.miss_cost
### BEGIN SOLUTION
from helpers import auc_interval

intervals = [auc_interval(trial.cracked, trial[name]) for name in ("ultrasound", "xray")]
ultrasound_auc, xray_auc = [(interval.low, interval.high) for interval in intervals]

labels, rules = trial.cracked.to_numpy(), []
for name in "ultrasound", "xray":
    scores = trial[name].to_numpy()
    for threshold in np.unique(scores):
        rules.append((line_cost(labels, scores, threshold, prevalence, miss_cost), name, threshold))
cost, chosen, gamma = min(rules)
### END SOLUTION

# %% points=0 tags=["test"]
for low, high in ultrasound_auc, xray_auc:
    assert 0 <= low < high <= 1, "Give each AUC's interval as (low, high)."
assert chosen in ("ultrasound", "xray"), '`chosen` is "ultrasound" or "xray".'
assert float(gamma) > 0 and float(cost) > 0, "`gamma` and `cost` are single positive numbers."

# %% points=2 tags=["test"]
# Marked: the centre and the width of both intervals.
### BEGIN HIDDEN TESTS
for (low, high), name in (ultrasound_auc, "ultrasound"), (xray_auc, "xray"):
    true_centre, true_margin = key.aucs[name]
    assert abs((low + high) / 2 - true_centre) < 0.001 + 0.25 * true_margin
    assert 0.65 < (high - low) / 2 / true_margin < 1.7
### END HIDDEN TESTS

# %% points=4 tags=["test"]
# Marked together: the scanner, its threshold and its cost.
### BEGIN HIDDEN TESTS
assert chosen == key.winner
assert key.gamma_span[0] <= gamma <= key.gamma_span[1]
assert 0.93 * key.cost_span[0] <= cost <= 1.12 * key.cost_span[1]
### END HIDDEN TESTS

# %% [markdown]
# ## 4 · Other metals (5 marks)
#
# The foundry may soon cast three other alloys. The vendor has a promise for them too:
#
# > At γ = {{key.vendor_gamma}}, `{{key.favourite}}` misses at most {{key.limit_percent}}% of cracks
# > in each of these alloys. In {{key.flawless}} it has never missed a crack.
#
# `alloys.csv` has the vendor's evidence: that scanner's scores for new castings,
# **all of them cracked**. Judge the promise for each alloy by itself. Give two dictionaries, with
# the alloys' names as keys.
#
# - `miss_intervals`: a two-sided 95% confidence interval `(low, high)` for the share of cracks
#   missed. Use a method that is reliable on these data. (2 marks)
# - `verdicts`: `"shown"` if your interval shows that the promise holds, `"refuted"` if it shows
#   that the promise fails, and otherwise `"open"`. (3 marks, if the intervals are right too)

# %%
alloys = pd.read_csv("alloys.csv")
alloys.head()

# %% tags=["answer"]
### BEGIN SOLUTION
from statsmodels.stats.proportion import proportion_confint

limit, miss_intervals, verdicts = key.limit_percent / 100, {}, {}
for alloy, scores in alloys.groupby("alloy").score:
    low, high = proportion_confint(np.sum(scores < vendor_gamma), len(scores), method="beta")
    miss_intervals[alloy] = low, high
    verdicts[alloy] = "shown" if high <= limit else "refuted" if low > limit else "open"
### END SOLUTION

# %% points=0 tags=["test"]
assert set(miss_intervals) == set(verdicts) == {"aluminium", "bronze", "iron"}, (
    "Give each dictionary one key for each alloy."
)
assert all(low <= high <= 1 for low, high in miss_intervals.values()), (
    "Give (low, high), as shares."
)
assert set(verdicts.values()) <= {"shown", "refuted", "open"}, 'Use "shown", "refuted" or "open".'

# %% points=2 tags=["test"]
# Marked: both ends of the three intervals.
### BEGIN HIDDEN TESTS
for alloy, spans in key.ends.items():
    assert all(a <= end <= b for end, (a, b) in zip(miss_intervals[alloy], spans, strict=True))
### END HIDDEN TESTS

# %% points=3 tags=["test"]
# Marked together: the three verdicts, and the upper ends behind them.
### BEGIN HIDDEN TESTS
assert dict(verdicts) == key.verdicts
for alloy, (_, span) in key.ends.items():
    assert span[0] <= miss_intervals[alloy][1] <= span[1]
### END HIDDEN TESTS

# %% [markdown]
# ## 5 · A test for the contract (3 marks)
#
# A customer who builds railway wagons wants proof that a scanner misses under
# {{key.strict_percent}}% of cracks. The foundry will scan some new cracked castings, and the
# scanner passes if it **misses at most {{key.allowed}}** of them. Cracked castings are expensive to
# find, so the test should use as few as it can.
#
# - `needed`: the fewest castings for which a pass is proof, at 95% confidence. That is, a scanner
#   that misses {{key.strict_percent}}% of cracks, or more, must have a chance of at most 5% of
#   passing. The customer wants a guarantee, so use no approximation.
# - `pass_chance`: the vendor fears that a good scanner could fail by bad luck. With `needed`
#   castings, what is the chance that a scanner which truly misses {{key.good_percent}}% passes?

# %% tags=["answer"]
### BEGIN SOLUTION
from scipy import stats

needed = key.allowed + 1
while stats.beta.ppf(0.95, key.allowed + 1, needed - key.allowed) > key.strict:
    needed += 1  # until Clopper-Pearson's one-sided bound is under the limit
pass_chance = stats.binom.pmf(np.arange(key.allowed + 1), needed, key.good).sum()
### END SOLUTION

# %% points=0 tags=["test"]
assert needed == int(needed) > 0, "`needed` is a whole number of castings."
assert 0 <= pass_chance <= 1, "`pass_chance` is a chance, from 0 to 1."

# %% points=3 tags=["test"]
# Marked together: the number of castings, and the chance of a pass.
### BEGIN HIDDEN TESTS
assert abs(needed - key.needed) <= max(1, 0.02 * key.needed)
assert abs(pass_chance - key.pass_chance) < 0.02
### END HIDDEN TESTS

# %% [markdown]
# ## 6 · Your advice (5 marks)
#
# Write to the foundry's manager, who knows no statistics, in at most 200 words. Say which rule to
# use on steel, and how much it saves compared with the vendor's rule. Explain why neither the
# vendor's {{key.trial_precision}} nor the larger AUC settles the matter. Say what may be believed
# about the other alloys, and give one reason why your own cost may prove too low.

# %% [markdown] points=5 tags=["written"]
# **Model answer.** Use `{{key.winner}}`, with a threshold near {{key.best_gamma}}. For 1,000
# castings this rule should cost about as much as {{key.best_cost}} inspections. The vendor's rule
# costs {{key.vendor_cost}}, and the other scanner at its best threshold costs {{key.loser_cost}}.
# Flagging every casting or none, whichever is cheaper, costs {{key.blind_cost}}.
#
# The vendor's trial was full of cracks. On our line they are rare, so only {{key.precision_text}}
# of the alarms would be real, and not {{key.trial_precision}}. The vendor's favourite does have the
# larger AUC. But the AUC summarises all thresholds, and we shall use only one. The two ROC curves
# cross, so our costs and our share of cracks decide which scanner is better.
#
# A clean record on a handful of {{key.flawless}} castings proves little. I chose the threshold and
# estimated its cost on the same castings. That makes the estimate a little optimistic, so we should
# check the cost on new castings.
#
# **The truth.** The scores were Gaussian. At their best thresholds, `{{key.winner}}` truly costs
# {{key.true_best_cost}} and the other scanner {{key.true_loser_cost}}. The misses were: {{key.alloy_truths}}.
#
# **Marking guide.** One mark for each, judged on the student's own numbers:
#
# 1. a scanner and a threshold, with their cost compared with that of the vendor's rule;
# 2. precision depends on the prevalence, which is higher in the trial than on the production line;
# 3. the AUC summarises all thresholds, but the ROC curves cross, and the costs decide which point
#    on them matters;
# 4. a verdict for each alloy, in which "open" means that the data show neither that the promise
#    holds nor that it fails;
# 5. a real weakness: optimistic bias from choosing a threshold and estimating its cost on the same
#    data, sampling error, an uncertain prevalence or cost, or a line that changes.
