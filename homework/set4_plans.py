# %% tags=["setup"]
import numpy as np
import pandas as pd
from scipy import fft, optimize, special, stats
from sklearn.metrics import roc_auc_score

TARGET = 1e-6


def rate_and_tilt(scores: np.ndarray, gamma: float) -> tuple[float, float]:
    found = optimize.minimize_scalar(
        lambda s: special.logsumexp(s * (scores - gamma)),
        bounds=(0, 20 / scores.std()),
        method="bounded",
    )
    return np.log(len(scores)) - found.fun, found.x


def balanced_rate(scores: np.ndarray, labels: np.ndarray) -> float:
    t0, t1 = scores[labels == 0], scores[labels == 1]
    gamma = optimize.brentq(
        lambda g: rate_and_tilt(t0, g)[0] - rate_and_tilt(-t1, -g)[0],
        t0.mean(),
        t1.mean(),
        xtol=1e-4,
    )
    return rate_and_tilt(t0, gamma)[0]


def chance_at_least(scores: np.ndarray, n: int, means: np.ndarray | float) -> np.ndarray:
    """P[T ≥ each mean], by convolution. The scores are whole hundredths."""
    steps = np.rint(100 * scores).astype(int)
    die = np.bincount(steps - steps.min()) / len(steps)
    size = fft.next_fast_len(n * len(die), real=True)
    tail = fft.irfft(fft.rfft(die, size) ** n, size)[::-1].cumsum()[::-1]
    places = np.ceil(100 * n * np.asarray(means) - n * steps.min() - 1e-6).astype(int)
    return tail[places.clip(0, size - 1)]


# Four networks: the best, one that memorises, one with the top AUC and outliers, and a weak one.
while True:
    labels, seen = rng.integers(2, size=8000), rng.random(8000) < 0.6
    apart, shared = rng.uniform(1.0, 1.5), rng.normal(size=8000)
    outliers = ~seen & (rng.random(8000) < 0.025)
    means = [
        apart * np.where(seen, 1.1, 1.0),
        apart * np.where(seen, 2.2, 0.85),
        apart * np.where(outliers, -4.0, 1.6),
        apart * np.where(seen, 0.8, 0.75),
    ]
    names, networks = rng.permutation(list("ABCD")).tolist(), {}
    for name, mean in zip(names, means, strict=True):
        noise = 0.6 * shared + 0.8 * rng.normal(size=8000)
        networks[name] = (rng.uniform(1, 3) * ((2 * labels - 1) * mean + noise)).round(2)
    held_out = {k: balanced_rate(t[~seen], labels[~seen]) for k, t in networks.items()}
    aucs = {k: roc_auc_score(labels[~seen], t[~seen]) for k, t in networks.items()}
    optimistic_rate = balanced_rate(networks[names[1]], labels)
    if (
        held_out[names[0]] > 1.2 * max(held_out[name] for name in names[1:])
        and max(aucs, key=aucs.get) == names[2]
        and optimistic_rate > 1.2 * balanced_rate(networks[names[0]], labels)
    ):
        break
ids = rng.choice(np.arange(100_000, 1_000_000), 11_000, replace=False)
grains = pd.DataFrame({"grain": ids[:8000], "label": labels} | dict(sorted(networks.items())))
grains.to_csv("networks.csv", index=False)
learnt = np.sort(np.append(ids[:8000][seen], ids[8000:]))
pd.DataFrame({"grain": learnt}).to_csv("training_log.csv", index=False)
key.best, key.favourite, key.top_auc = names[:3]
key.rates = dict(sorted(held_out.items()))
key.optimistic_rate = f"{optimistic_rate:.2f}"

# The trial. Each class's noise is a gamma variable, whose long tail points at the other class.
while True:
    shape, apart, scale = rng.uniform(5, 9), rng.uniform(0.8, 1.35), rng.uniform(1.5, 3)
    unit, offset = scale / np.sqrt(shape), scale * rng.uniform(-0.2, 0.2)
    population0 = stats.gamma(shape, offset - scale * apart - shape * unit, unit)
    t0 = population0.rvs(4000, random_state=rng).round(2)
    noise = rng.uniform(0.85, 1.2) * unit * (rng.gamma(shape, size=4000) - shape)
    t1 = (offset + scale * apart - noise).round(2)
    spread, gap = t0.std() + t1.std(), t1.mean() - t0.mean()
    n = int(np.ceil((stats.norm.isf(TARGET) * spread / gap) ** 2))
    gamma = round(t0.mean() + gap * t0.std() / spread, 2)
    rate, tilt = rate_and_tilt(t0, gamma)
    weights = np.exp(tilt * t0)
    ess = weights.sum() ** 2 / np.sum(weights**2)
    alpha, beta = float(chance_at_least(t0, n, gamma)), float(chance_at_least(-t1, n, 1e-6 - gamma))
    if 250 < ess < 1400 and min(alpha, beta) > 5 * TARGET:
        break
order = rng.permutation(8000)
trial = pd.DataFrame({"label": np.repeat([0, 1], 4000), "score": np.append(t0, t1)})
trial.iloc[order].to_csv("trial.csv", index=False)
key.n, key.gamma, key.alpha, key.beta, key.ess = n, gamma, alpha, beta, ess
key.rate, key.margin = rate, 1.96 * weights.std() / weights.mean() / np.sqrt(4000)
key.shown_errors = f"α = {alpha:.1e} and β = {beta:.1e}"
key.true_alpha = (
    f"{stats.gamma.sf(n * (gamma - population0.support()[0]), n * shape, scale=unit):.1e}"
)

gammas = np.linspace(t0.mean(), t1.mean(), 2001)
for length in range(n, 200):
    errors = chance_at_least(t0, length, gammas), chance_at_least(-t1, length, -gammas)
    if np.maximum(*errors).min() <= TARGET:
        key.shortest = length
        break

key.dust = 1000 * int(np.exp(rng.uniform(np.log(8), np.log(90))))
key.dusty_alpha = 1 - (1 - 1 / key.dust) ** n * (1 - alpha)
key.shown_dusty = f"{key.dusty_alpha:.1e}"
wrong = max(np.sum(t0 >= 0), np.sum(t1 < 0))
key.wrong_vote = stats.beta.ppf(0.975, wrong + 1, 4000 - wrong)
odd = np.arange(1, 999, 2)
key.fewest_votes, key.votes, key.most_votes = (
    int(odd[np.argmax(stats.binom.sf(odd // 2, odd, key.wrong_vote + slack) <= TARGET)])
    for slack in (-0.003, 0, 0.003)
)

# Four mills. One camera reads high, and at another a grain often sticks, and is scored again.
key.shifted, key.dependent, *others = rng.permutation(["north", "south", "east", "west"]).tolist()
while True:
    mills = {name: population0.rvs(6000, random_state=rng) for name in (key.shifted, key.dependent)}
    mills |= {name: population0.rvs(6000, random_state=rng) for name in others}
    shift, stay = scale * rng.uniform(0.15, 0.3), rng.uniform(0.35, 0.8)
    mills[key.shifted] += shift
    latest = np.maximum.accumulate(np.where(rng.random(6000) < stay, 0, np.arange(6000)))
    mills[key.dependent] = mills[key.dependent][latest] + rng.normal(0, 0.05 * scale, 6000)
    logs = pd.DataFrame(dict(sorted(mills.items()))).round(2)
    sticky = logs[key.dependent]
    key.inflation = 10 * sticky.rolling(10).mean().var() / sticky.var()
    by_blocks = 10 * sticky.to_numpy().reshape(-1, 10).mean(axis=1).var() / sticky.var()
    if (
        (logs.drop(columns=key.shifted).mean() - t0.mean()).abs().max() < 0.035 * scale
        and abs(by_blocks / key.inflation - 1) < 0.04
        and abs(sticky.var() / t0.var() - 1) < 0.04
    ):
        break
logs.to_csv("mills.csv", index=False)
key.shifted_alpha = float(chance_at_least(logs[key.shifted].to_numpy(), n, gamma))
key.shift, key.stay = f"{shift:.2f}", f"{stay:.0%}"

# %% [markdown]
# # Set 4 · How many grains must the camera see?
#
# **You need** the cores of lessons 11, 12 and 13. **Time:** about two hours. **Marks:** 25, of which
# 5 are for a written answer.
#
# A pasta maker buys wheat by the lorry. A load is all durum wheat, as ordered (H0, label 0), or all
# common wheat (H1, label 1). A camera scores single grains, and a high score points to common wheat.
# The camera's vendor makes a claim:
#
# > Average the scores of **{{key.n}} grains**, and turn the lorry away at **γ = {{key.gamma}}** or
# > more. Each kind of error will be rarer than **one in a million**.
#
# You are asked whether to sign.
#
# Work from the top. Put each answer in the variable that the question names, in place of
# `raise NotImplementedError()`. Any sound method will do, and you may use `helpers` and add cells.
# The checks that you can see test only an answer's form. Before you hand in, choose
# **Kernel ▸ Restart Kernel and Run All Cells**.

# %%
import numpy as np
import pandas as pd

networks = pd.read_csv("networks.csv")
training_log = pd.read_csv("training_log.csv")
trial = pd.read_csv("trial.csv")
mills = pd.read_csv("mills.csv")
networks.head()

# %% [markdown]
# ## 1 · Which network? (4 marks)
#
# The vendor began with four networks, A to D. `networks` has their scores on 8,000 numbered grains,
# and `training_log` lists the grains that were used to train them. The vendor's favourite is
# {{key.favourite}}, "with a balanced rate of {{key.optimistic_rate}}".
#
# The balanced rate is the error exponent at the threshold where false alarms and misses have the
# same exponent. Estimate the balanced rate that each network will have on **new** grains. Put the
# four rates in a dictionary `rates`, such as `{"A": 0.1, "B": 0.2, "C": 0.3, "D": 0.4}`, right to
# within 4%. In `best`, put the letter of the network whose total error falls fastest as more scores
# are averaged.

# %% tags=["answer"]
### BEGIN SOLUTION
from helpers import SequenceTest
from helpers.sequences.rate_curves import rate_curve

new = networks[~networks.grain.isin(training_log.grain)]
rates = {
    name: rate_curve(
        SequenceTest(new[name][new.label == 0], new[name][new.label == 1])
    ).balanced_rate
    for name in "ABCD"
}
best = max(rates, key=rates.get)
### END SOLUTION

# %% points=0 tags=["test"]
assert sorted(rates) == list("ABCD"), "rates needs the keys A, B, C and D."
assert all(0 < rate < np.inf for rate in rates.values()), "Each rate is a positive number."
assert best in list("ABCD"), 'best is one capital letter, such as "A".'

# %% points=2 tags=["test"]
# Marked: the four rates.
### BEGIN HIDDEN TESTS
assert all(abs(rates[name] / right - 1) < 0.04 for name, right in key.rates.items())
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: the choice, together with that network's rate.
### BEGIN HIDDEN TESTS
assert best == key.best and abs(rates[best] / key.rates[best] - 1) < 0.04
### END HIDDEN TESTS

# %% [markdown]
# ## 2 · Is the arithmetic right? (5 marks)
#
# The camera on sale has a later network, which is none of those four. The claim is about this later
# network, and so is the rest of the set. `trial` has its scores on 4,000 grains of each kind, all
# held out and drawn independently. In this question, give plug-in estimates: treat each class's
# empirical distribution as if it were the true distribution.
#
# - For the vendor's plan, put the chance of refusing a durum load in `alpha`, and the chance of
#   accepting a common load in `beta`, each right to within 25%.
# - Find the plan with the fewest grains for which both errors are at most $10^{-6}$. Put its number
#   of grains in `plan_n`, and its threshold in `plan_gamma`. One grain too many will be forgiven.

# %% tags=["answer"]
### BEGIN SOLUTION
test = SequenceTest(trial.score[trial.label == 0], trial.score[trial.label == 1])
claimed = test.errors(key.gamma, key.n)
alpha, beta = claimed.alpha, claimed.beta
plan = test.plan(alpha=1e-6, beta=1e-6)
plan_n, plan_gamma = plan.n, plan.gamma
### END SOLUTION

# %% points=0 tags=["test"]
assert 0 < alpha < 1 and 0 < beta < 1, "alpha and beta are chances, and not their logs."
assert plan_n == int(plan_n) > 0, "plan_n is a whole number of grains."
assert np.isfinite(plan_gamma), "plan_gamma is a threshold on the mean score."

# %% points=2 tags=["test"]
# Marked: both errors of the vendor's plan.
### BEGIN HIDDEN TESTS
assert abs(alpha / key.alpha - 1) < 0.25 and abs(beta / key.beta - 1) < 0.25
### END HIDDEN TESTS

# %% points=3 tags=["test"]
# Marked: your plan meets both targets by the plug-in estimate, with no more grains than it needs.
### BEGIN HIDDEN TESTS
import pandas as pd

from helpers import SequenceTest

assert abs(plan_n - key.shortest) <= 1
rows = pd.read_csv("trial.csv")
given = SequenceTest(rows.score[rows.label == 0], rows.score[rows.label == 1])
found = given.errors(float(plan_gamma), int(plan_n))
assert max(found.alpha, found.beta) < 1.25e-6
### END HIDDEN TESTS

# %% [markdown]
# ## 3 · Was the trial lucky? (3 marks)
#
# Another 4,000 grains of durum would have given a different estimate of α. Stay with the vendor's
# γ = {{key.gamma}}.
#
# - The estimate of the false alarms' error exponent, $I_0$, gives most of its weight to the highest
#   durum scores. Put the effective sample size (ESS) of that estimate in `ess`.
# - Put a 95% confidence interval for $I_0$ in `rate_interval`, as `(low, high)`. If you resample, do so
#   at least 1,000 times.
#
# For your written answer, work out what α would be if $I_0$ were at the low end of your interval.

# %% tags=["answer"]
### BEGIN SOLUTION
at_gamma = test.rates(key.gamma)
ess = at_gamma.ess0
margin = 1.96 * np.sqrt(1 / ess - 1 / 4000)
rate_interval = at_gamma.i0 - margin, at_gamma.i0 + margin
### END SOLUTION

# %% points=0 tags=["test"]
assert 1 <= ess <= 4000, "ess lies between 1 and the number of durum grains."
assert len(rate_interval) == 2 and 0 < rate_interval[0] < rate_interval[1], "Give (low, high)."

# %% points=1 tags=["test"]
# Marked: the effective sample size, to within 3%.
### BEGIN HIDDEN TESTS
assert abs(ess / key.ess - 1) < 0.03
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: the interval's centre, and its width.
### BEGIN HIDDEN TESTS
low, high = rate_interval
assert abs((low + high) / 2 - key.rate) < 0.3 * key.margin
assert abs((high - low) / 2 / key.margin - 1) < 0.15
### END HIDDEN TESTS

# %% [markdown]
# ## 4 · What about the dust? (4 marks)
#
# The camera's manual admits that, for one grain in {{key.dust}}, a speck of dust gives a score of
# +1,000. Dust strikes each grain independently of the others. None of the trial's grains was
# struck.
#
# - Allowing for the dust, what is the α of the vendor's plan? Put it in `dusty_alpha`, to within 10%.
#
# The team suggests a vote instead. Each grain that scores 0 or more votes for H1, and the majority
# wins. That threshold was fixed before the trial. The team wants both errors to be at most
# $10^{-6}$ on **new** grains, with 95% confidence that both limits hold together. So allow each
# class's confidence limit a 2.5% chance of being wrong.
#
# - For each class, find an upper confidence limit on the chance of a wrong vote. Put the larger of the
#   two in `wrong_vote`.
# - Put the smallest **odd** number of grains that gives the guarantee in `votes`.

# %% tags=["answer"]
### BEGIN SOLUTION
from scipy import stats

clean = (1 - 1 / key.dust) ** key.n
dusty_alpha = (1 - clean) + clean * alpha  # one speck outweighs all the other grains

mistakes = ((trial.score >= 0) != trial.label).groupby(trial.label).sum()
wrong_vote = max(stats.binomtest(k, 4000).proportion_ci().high for k in mistakes)
votes = 1
while stats.binom.sf(votes // 2, votes, wrong_vote) > 1e-6:
    votes += 2
### END SOLUTION

# %% points=0 tags=["test"]
assert 0 < dusty_alpha < 1, "dusty_alpha is a chance."
assert 0 < wrong_vote < 0.5, "wrong_vote is the chance that one grain votes wrongly."
assert votes > 0 and votes % 2 == 1, "votes is an odd number."

# %% points=1 tags=["test"]
# Marked: the false alarms with dust.
### BEGIN HIDDEN TESTS
assert abs(dusty_alpha / key.dusty_alpha - 1) < 0.1
### END HIDDEN TESTS

# %% points=3 tags=["test"]
# Marked: the limit on a wrong vote, together with the number of votes.
### BEGIN HIDDEN TESTS
assert abs(wrong_vote - key.wrong_vote) < 0.003
assert key.fewest_votes <= votes <= key.most_votes
### END HIDDEN TESTS

# %% [markdown]
# ## 5 · Are the mills like the trial? (4 marks)
#
# The camera has been tried at four mills. Each column of `mills` holds one mill's scores on 6,000
# grains of **durum**, in the order in which they were taken. Two mills are like the trial. At a
# third mill, the scores have a different distribution. At the fourth, the scores are not
# independent.
#
# - Put the name of the mill with a different distribution in `shifted`. In `shifted_alpha`, put the
#   α of the vendor's plan for independent draws from that mill's scores, to within 25%. Leave the
#   dust aside.
# - Put the name of the mill with dependent scores in `dependent`. For that mill, find the variance
#   of the mean of **10** consecutive scores. Divide it by the variance of the mean of 10
#   independent draws from the same mill's scores. Put that ratio in `inflation`, to within 12%.

# %% tags=["answer"]
### BEGIN SOLUTION
shifted = (mills.mean() - test.h0.mean).abs().idxmax()
shifted_alpha = SequenceTest(mills[shifted], test.h1.scores).errors(key.gamma, key.n).alpha

factors = mills.groupby(mills.index // 10).mean().var() / (mills.var() / 10)
dependent, inflation = factors.idxmax(), factors.max()
### END SOLUTION

# %% points=0 tags=["test"]
assert {shifted, dependent} <= {"north", "south", "east", "west"}, "Give the columns' names."
assert 0 < shifted_alpha < 1, "shifted_alpha is a chance."
assert inflation > 1, "inflation is a ratio of variances, with the larger on top."

# %% points=2 tags=["test"]
# Marked: the mill with another distribution, together with its α.
### BEGIN HIDDEN TESTS
assert shifted == key.shifted and abs(shifted_alpha / key.shifted_alpha - 1) < 0.25
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: the mill with dependent scores, together with the factor.
### BEGIN HIDDEN TESTS
assert dependent == key.dependent and abs(inflation / key.inflation - 1) < 0.12
### END HIDDEN TESTS

# %% [markdown]
# ## 6 · Would you sign? (5 marks)
#
# Write to the pasta maker, in at most 200 words. Say whether the claim stands, and why. Say which
# rule you would use, at which mills you would use it, and what the rule promises. End with what you
# have had to assume. Quote your own numbers.

# %% [markdown] points=5 tags=["written"]
# **Model answer.** Do not sign. Even on the trial's own scores, the plan has {{key.shown_errors}}.
# The plan is what the central limit theorem would suggest, but each class's scores have a long tail
# towards the other class. By the plug-in estimate we need {{key.shortest}} grains. We need more to
# allow for sampling error, since α is roughly $e^{-nI_0}$, so that any error in the exponent is
# multiplied by $n$. No such margin protects against the dust, which alone takes α to about
# {{key.shown_dusty}}.
#
# Use a majority vote of {{key.votes}} grains at a threshold of 0, in which a speck has only one
# vote. With 95% confidence, both errors are then at most one in a million. That promise assumes
# independent grains like the trial's. So the promise does not hold at the {{key.shifted}} mill,
# which needs its camera reset or a trial of its own, nor at the {{key.dependent}} mill, where the
# grains must be sampled afresh. The other two show no fault, but we have seen only durum there, so
# their β is unchecked.
#
# **The truth.** With no dust, the vendor's plan has α = {{key.true_alpha}} in the population from
# which the trial was drawn. The {{key.shifted}} camera adds {{key.shift}} to each score. At the
# {{key.dependent}} mill, {{key.stay}} of the scores come from scoring the previous grain again. In
# question 1, {{key.favourite}} had memorised its training grains, {{key.top_auc}} had the best
# held-out AUC but extreme outliers, and {{key.best}} had the best rate.
#
# **Marking guide.** One mark for each. Do not punish a wrong number a second time.
#
# 1. Refuses the claim, and quotes the plug-in estimates of its errors.
# 2. Distinguishes sampling error, which a safety margin covers, from unseen outliers, which it does
#    not cover.
# 3. States a complete rule that is robust to the dust (a vote, or a clipped mean), with its
#    confidence level.
# 4. Withholds the promise at both faulty mills, and says which assumption fails at each.
# 5. Names something that the files cannot settle, such as β at the mills, or next year's harvest.
