# %% tags=["setup"]
# Errors and exponents, found without `helpers`, so that they check the model answer. Each function
# of one class is about false alarms. For misses, change the sign of H1's scores and of γ.
import numpy as np
import pandas as pd
from scipy import fft, optimize, special, stats
from sklearn.metrics import roc_auc_score

TARGET = 1e-6


def log_uniform(low: float, high: float) -> float:
    return np.exp(rng.uniform(np.log(low), np.log(high)))


def rate_and_ess(scores: np.ndarray, gamma: float) -> tuple[float, float]:
    found = optimize.minimize_scalar(
        lambda s: np.log(np.mean(np.exp(s * (scores - gamma)))),
        bounds=(0, 10 / scores.std()),
        method="bounded",
    )
    weights = special.softmax(found.x * scores)
    return -found.fun, 1 / np.sum(weights**2)


def balanced_rate(scores: np.ndarray, labels: np.ndarray) -> float:
    t0, t1 = scores[labels == 0], scores[labels == 1]
    gamma = optimize.brentq(
        lambda g: rate_and_ess(t0, g)[0] - rate_and_ess(-t1, -g)[0],
        t0.mean(),
        t1.mean(),
        xtol=1e-4,
    )
    return rate_and_ess(t0, gamma)[0]


def gaussian_rate(scores: np.ndarray, labels: np.ndarray) -> float:
    t0, t1 = scores[labels == 0], scores[labels == 1]
    return ((t1.mean() - t0.mean()) / (t0.std() + t1.std())) ** 2 / 2


def gaussian_chance(scores: np.ndarray, n: int, gamma: float) -> float:
    return stats.norm.sf(gamma, scores.mean(), scores.std() / np.sqrt(n))


def chance_at_least(scores: np.ndarray, n: int, means: np.ndarray | float) -> np.ndarray:
    """P[T ≥ each mean], by convolution. The scores are whole hundredths."""
    steps = np.rint(100 * scores).astype(int)
    die = np.bincount(steps - steps.min()) / len(steps)
    size = fft.next_fast_len(n * len(die), real=True)
    tail = fft.irfft(fft.rfft(die, size) ** n, size)[::-1].cumsum()[::-1]
    places = np.ceil(100 * n * np.asarray(means) - n * steps.min() - 1e-6).astype(int)
    return tail[places.clip(0, size - 1)]


# %% tags=["setup"]
# Question 1: four networks, of which each way of judging picks another.
key.best, key.favourite, key.top_auc, weak = rng.permutation(list("ABCD")).tolist()
while True:
    labels, seen = rng.integers(2, size=8000), rng.random(8000) < 0.6
    apart, shared = rng.uniform(1.0, 1.5), rng.normal(size=8000)
    outliers = ~seen & (rng.random(8000) < 0.02)
    separations = {
        key.best: np.where(seen, 1.1, 1.0),
        key.favourite: np.where(seen, 2.2, 0.85),  # it has memorised its training grains
        key.top_auc: np.where(outliers, -5.0, 1.9),
        weak: np.where(seen, 0.8, 0.75),
    }
    networks = {}
    for name in "ABCD":
        noise = 0.6 * shared + 0.8 * rng.normal(size=8000)
        signal = (2 * labels - 1) * apart * separations[name]
        networks[name] = (rng.uniform(1, 3) * (signal + noise)).round(2)

    held_out = pd.DataFrame(networks)[~seen]
    rates = held_out.apply(balanced_rate, raw=True, labels=labels[~seen])
    gaussian_rates = held_out.apply(gaussian_rate, raw=True, labels=labels[~seen])
    aucs = pd.Series({name: roc_auc_score(labels[~seen], held_out[name]) for name in "ABCD"})
    leaky_rates = pd.Series({name: balanced_rate(networks[name], labels) for name in "ABCD"})
    if (
        rates[key.best] > 1.2 * rates.drop(key.best).max()
        and aucs.idxmax() == gaussian_rates.idxmax() == key.top_auc
        and leaky_rates[key.favourite] > 1.2 * leaky_rates[key.best]
    ):
        break

# The log also lists 3,000 grains that were never scored.
numbers = rng.choice(np.arange(100_000, 1_000_000), 11_000, replace=False)
grains = pd.DataFrame({"grain": numbers[:8000], "label": labels} | networks)
grains.to_csv("networks.csv", index=False)
logged = np.sort(np.append(numbers[:8000][seen], numbers[8000:]))
pd.DataFrame({"grain": logged}).to_csv("training_log.csv", index=False)
key.rates, key.best_rate = rates.tolist(), rates[key.best]
key.leaky_rates, key.gaussian_rates = leaky_rates.tolist(), gaussian_rates.tolist()
key.optimistic_rate = f"{leaky_rates[key.favourite]:.2f}"


# %% tags=["setup"]
# Questions 2 and 3: the trial. Each class's noise is a gamma variable, whose long tail points at
# the other class. The vendor's plan comes from the central limit theorem.
def allowed_gammas(length: int, limit: float) -> list[float]:
    """The lowest and highest γ that keep both errors within `limit`. They cross if none does."""
    # Each lies between two values that the mean can take, so that nothing ties with it.
    steps = np.arange(int(100 * length * t0.mean()), int(100 * length * t1.mean())) + 0.5
    gammas = steps / (100 * length)
    lowest = gammas[chance_at_least(t0, length, gammas) <= limit].min(initial=gammas[-1])
    highest = gammas[chance_at_least(-t1, length, -gammas) <= limit].max(initial=gammas[0])
    return [lowest - 0.005 / length, highest + 0.005 / length]


def find_interval() -> bool:
    """Set question 3, and say whether the delta method is reliable and the mistakes fail."""
    key.rate, key.ess = rate_and_ess(t0, gamma)
    key.rate1, key.ess1 = rate_and_ess(-t1, -gamma)
    key.width = 2 * 1.96 * np.sqrt(1 / key.ess - 1 / 4000)
    key.width_of_all, key.width_of_ess = 2 * 1.96 / np.sqrt([4000, key.ess])
    return (
        key.ess > 1000
        and abs(key.ess1 / key.ess - 1) > 0.03
        and abs(key.width_of_all / key.width - 1) > 0.11
    )


def find_errors() -> bool:
    """Find the vendor's errors, and say whether they are over the target by about `excess`."""
    exponents = n * np.array([key.rate, key.rate1])
    roughly = np.exp(-exponents) / np.sqrt(4 * np.pi * exponents)  # far quicker than convolution
    if not 0.75 < stats.gmean(roughly) / (excess * TARGET) < 1.3:
        return False
    key.alpha = float(chance_at_least(t0, n, gamma))
    key.beta = float(chance_at_least(-t1, n, 1e-6 - gamma))  # a tie is not a miss
    smaller, larger = sorted([key.alpha / TARGET, key.beta / TARGET])
    return smaller > 1.5 and larger > 3.5 * smaller


def find_plan() -> bool:
    """Find the shortest plan, and say whether it needs a threshold other than the vendor's."""
    too_few, key.shortest = n, 2 * n
    while key.shortest - too_few > 1:
        middle = (too_few + key.shortest) // 2
        is_enough = np.less(*allowed_gammas(middle, TARGET))
        too_few, key.shortest = (too_few, middle) if is_enough else (middle, key.shortest)
    lengths = range(key.shortest - 2, key.shortest + 3)
    key.plans = {length: allowed_gammas(length, 1.25 * TARGET) for length in lengths}
    vendors_gamma_passes = any(lowest < gamma <= highest for lowest, highest in key.plans.values())
    return n not in key.plans and not vendors_gamma_passes


# The excess varies widely and n is large, so that a multiple of the vendor's n is seldom the answer.
excess = log_uniform(3.5, 20)
while True:
    shape0, shape1 = log_uniform(1, 15), log_uniform(0.5, 15)
    apart, scale = rng.uniform(0.4, 0.7), rng.uniform(0.8, 1.4)
    unit, offset = scale / np.sqrt(shape0), scale * rng.uniform(-0.1, 0.1)
    floor = offset - scale * apart - shape0 * unit  # the lowest score that durum can have
    durum = stats.gamma(shape0, floor, unit)
    t0 = durum.rvs(4000, random_state=rng).round(2)
    noise = rng.uniform(0.85, 1.2) * (rng.gamma(shape1, size=4000) - shape1) / np.sqrt(shape1)
    t1 = (offset + scale * (apart - noise)).round(2)

    spread, gap = t0.std() + t1.std(), t1.mean() - t0.mean()
    n = int(np.ceil((stats.norm.isf(TARGET) * spread / gap) ** 2))
    gamma = round(t0.mean() + gap * t0.std() / spread, 2)
    if find_interval() and find_errors() and find_plan():
        break

trial = pd.DataFrame({"label": np.repeat([0, 1], 4000), "score": np.append(t0, t1)})
trial.iloc[rng.permutation(8000)].to_csv("trial.csv", index=False)
key.n, key.gamma = n, gamma

# What other mistakes give.
key.clt_alpha, key.clt_beta = gaussian_chance(t0, n, gamma), gaussian_chance(-t1, n, -gamma)
key.chernoff_alpha, key.chernoff_beta = np.exp(-n * key.rate), np.exp(-n * key.rate1)
key.chernoff_n = int(np.ceil(-np.log(TARGET) / balanced_rate(*trial[["score", "label"]].values.T)))
key.gaussian_rate = (gamma - t0.mean()) ** 2 / (2 * t0.var())
key.width_90, key.width_99 = key.width * 1.645 / 1.96, key.width * 2.576 / 1.96

# Numbers as the prose quotes them. A sum of gamma variables is one too, which gives the true α.
key.shown_errors = f"α = {key.alpha:.1e} and β = {key.beta:.1e}"
key.shown_clt = f"{key.clt_alpha:.1e} and {key.clt_beta:.1e}"
key.shown_growth = f"{np.exp(n * key.width / 2):.1f}"
key.true_alpha = f"{stats.gamma.sf(n * (gamma - floor), n * shape0, scale=unit):.1e}"


# %% tags=["setup"]
# Question 4: the dust, and the vote.
def upper_limit(wrong_votes: int, chance_too_low: float) -> float:
    """Clopper and Pearson's."""
    return stats.beta.isf(chance_too_low, wrong_votes + 1, 4000 - wrong_votes)


def fewest_votes(chance: float) -> int:
    odd = np.arange(1, 9999, 2)
    return int(odd[stats.binom.sf(odd // 2, odd, chance) <= TARGET][0])


# Both causes of a false alarm matter: together they give 1.25 to 4 times what the dust alone does.
chance_for_a_load = key.alpha / (log_uniform(1.25, 4) - 1)
key.dust = int(float(f"{n / chance_for_a_load:.2g}"))
key.dust_alone = 1 - (1 - 1 / key.dust) ** n
key.dusty_alpha = key.dust_alone + (1 - key.dust_alone) * key.alpha
wrong_in_better_class, key.wrong = sorted([int(np.sum(t0 >= 0)), int(np.sum(t1 < 0))])
key.wrong_vote = upper_limit(key.wrong, 0.025)
key.votes = fewest_votes(key.wrong_vote)

# What mistakes give.
key.one_speck = key.alpha + 1 / key.dust
key.vote_95, key.vote_995 = upper_limit(key.wrong, 0.05), upper_limit(key.wrong, 0.005)
key.other_vote = upper_limit(wrong_in_better_class, 0.025)
key.seen_vote = key.wrong / 4000
key.seen_votes = fewest_votes(key.seen_vote)

# Numbers as the prose quotes them.
key.shown_dust, key.shown_dust_alone = f"{key.dust:,}", f"{key.dust_alone:.1e}"
key.shown_dusty = f"{key.dusty_alpha:.1e}"

# %% tags=["setup"]
# Question 5: four mills. One camera reads high. At another a grain often sticks, and is scored again.
MILLS = ["east", "north", "south", "west"]
key.shifted, key.dependent = rng.choice(MILLS, 2, replace=False).tolist()
shift, stay = scale * rng.uniform(0.12, 0.25), rng.uniform(0.4, 0.9)
while True:
    mills = pd.DataFrame({name: durum.rvs(6000, random_state=rng) for name in MILLS})
    mills[key.shifted] += shift
    in_view = np.maximum.accumulate(np.where(rng.random(6000) < stay, 0, np.arange(6000)))
    mills[key.dependent] = mills[key.dependent].values[in_view] + rng.normal(0, 0.05 * scale, 6000)
    mills = mills.round(2)

    sticky = mills[key.dependent]
    key.inflation = 10 * sticky.rolling(10).mean().var() / sticky.var()
    by_blocks = 10 * sticky.to_numpy().reshape(-1, 10).mean(axis=1).var() / sticky.var()
    one_is_shifted = (mills.drop(columns=key.shifted).mean() - t0.mean()).abs().max() < shift / 3
    # Blocks or a sliding window, and this mill's variance or the trial's, must all pass.
    methods_agree = max(abs(by_blocks / key.inflation - 1), abs(sticky.var() / t0.var() - 1)) < 0.04
    if one_is_shifted and methods_agree:
        break

mills.to_csv("mills.csv", index=False)
shifted_scores = mills[key.shifted].to_numpy()
key.shifted_alpha = float(chance_at_least(shifted_scores, n, gamma))

# What mistakes give.
key.shifted_clt = gaussian_chance(shifted_scores, n, gamma)
key.shifted_chernoff = np.exp(-n * rate_and_ess(shifted_scores, gamma)[0])
lag_one = sticky.autocorr()
key.long_inflation, key.neighbours_inflation = (1 + lag_one) / (1 - lag_one), 1 + 1.8 * lag_one
key.root_inflation, key.tenth_inflation = np.sqrt(key.inflation), key.inflation / 10

# Numbers as the prose quotes them.
key.shift, key.stay = f"{shift:.2f}", f"{stay:.0%}"

# %% [markdown]
# # Set 4 · How many grains must the camera see?
#
# **You need** lessons 11 to 13, without "Going further". **Time:** about two hours.
# **Marks:** 25, of which 20 are automatic and 5 are for a written answer.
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
# Each part has its own marks. Give a chance as a number from 0 to 1, and not as a percentage.
# "Within 4%" means within 4% of the right answer, and "within 0.01" means at most 0.01 away from
# it. A pair may be a tuple, a list, an array or a Series, and a dictionary may be a Series.
#
# The checks that you can see test only an answer's form. Before you hand in, choose **Kernel ▸
# Restart Kernel and Run All Cells**.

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
# same exponent.
#
# - **(2.5 marks)** Estimate the balanced rate that each network will have on **new** grains. Put
#   the four rates in a dictionary `rates`, such as `{"A": 0.1, "B": 0.2, "C": 0.3, "D": 0.4}`. All
#   four must be right to within 4%.
# - **(1.5 marks)** In `best`, put the letter of the network whose total error falls fastest as more
#   scores are averaged. This earns its marks only if your rate for that network is right to within
#   6%.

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
from helpers.exercises.graded import as_dictionary, as_number, as_text, require

_rates = as_dictionary(rates, "rates")
require(set(_rates) == set("ABCD"), "`rates`: give a rate for each of A, B, C and D.")
_rates = {name: as_number(_rates[name], "rates") for name in "ABCD"}
require(as_text(best, "best") in _rates, '`best`: give one capital letter, such as "A".')

# %% points=2.5 tags=["test"]
# Marked: `rates`.
from helpers.exercises.graded import as_dictionary, as_number, require, require_close

### BEGIN HIDDEN TESTS
_rates = as_dictionary(rates, "rates")
require(set(_rates) == set("ABCD"), "`rates`: give a rate for each of A, B, C and D.")
_rates = {name: as_number(_rates[name], "rates") for name in "ABCD"}
require_close(
    list(_rates.values()),
    key.rates,
    "`rates`: at least one is not within 4% of that network's balanced rate on new grains.",
    rtol=0.04,
    mistakes={
        "This is what you get if the training grains stay in. Their scores are optimistically "
        "biased. "
        "See lesson 12, 'Is the sample fair? Training images are too easy'.": key.leaky_rates,
        "This is what you get if the scores are taken to be Gaussian. Use the rate curve of the "
        "scores themselves. See lesson 11, 'One curve for a classifier'.": key.gaussian_rates,
    },
)
### END HIDDEN TESTS

# %% points=1.5 tags=["test"]
# Marked: `best`, with a rate for that network that is about right.
from helpers.exercises.graded import as_dictionary, as_number, as_text, require, require_close

### BEGIN HIDDEN TESTS
_rates = as_dictionary(rates, "rates")
require(set(_rates) == set("ABCD"), "`rates`: give a rate for each of A, B, C and D.")
_rates = {name: as_number(_rates[name], "rates") for name in "ABCD"}
_best = as_text(best, "best")
require(
    _best == key.best,
    "`best` is not the network whose total error falls fastest.",
    hints={
        "Did you judge the networks with their training grains left in? See lesson 12, 'Is the "
        "sample fair? Training images are too easy'.": _best == key.favourite,
        "Did you choose by the AUC, or by means and variances? Those say little about a long tail. "
        "See lesson 11, 'One curve for a classifier'.": _best == key.top_auc,
    },
)
require_close(
    _rates[_best],
    key.best_rate,
    "`best` earns its marks only if your rate for that network is right to within 6%.",
    rtol=0.06,
)
### END HIDDEN TESTS

# %% tags=["worked"]
print(pd.Series(rates).round(3).to_string())
print("best:", best)

# %% [markdown] tags=["worked"]
# **Why.** First drop every grain that is in `training_log`. For each network, find the
# γ at which $I_0 = I_1$ on the grains that remain. The total error falls at the pace of the smaller
# exponent, so the network with the highest balanced rate wins, and that is {{key.best}}.
#
# Two other networks are tempting. The vendor's {{key.favourite}} reaches {{key.optimistic_rate}}
# only because it has memorised its training grains. And {{key.top_auc}} has the best held-out AUC,
# but a few of its scores lie far on the wrong side. The AUC sees only the order of the scores,
# whereas one such outlier can outweigh several good scores in a mean.

# %% [markdown]
# ## 2 · Is the arithmetic right? (5 marks)
#
# The camera on sale has a later network, which is none of those four. The claim is about this later
# network, and so is the rest of the set. `trial` has its scores on 4,000 grains of each kind, all
# held out and drawn independently. In this question, give plug-in estimates: treat each class's
# empirical distribution as if it were the true distribution.
#
# - **(1 mark)** For the vendor's plan, put the chance of refusing a durum load in `alpha`, to
#   within 15%.
# - **(1 mark)** Put that plan's chance of accepting a common load in `beta`, to within 15%.
# - **(1 mark)** Find the plan with the fewest grains for which both errors are at most $10^{-6}$.
#   Put its number of grains in `plan_n`, to within 1.
# - **(2 marks)** Put its threshold in `plan_gamma`, and do not round it. This earns its marks if
#   `plan_n` is within 2 of the fewest, and each of your plan's errors is at most
#   $1.25 \times 10^{-6}$.

# %% tags=["answer"]
### BEGIN SOLUTION
test = SequenceTest(trial.score[trial.label == 0], trial.score[trial.label == 1])
claimed = test.errors(key.gamma, key.n)
alpha, beta = claimed.alpha, claimed.beta
plan = test.plan(alpha=1e-6, beta=1e-6)
plan_n, plan_gamma = plan.n, plan.gamma
### END SOLUTION

# %% points=0 tags=["test"]
from helpers.exercises.graded import as_number, as_share, as_whole_number, require

as_share(alpha, "alpha")
as_share(beta, "beta")
require(as_whole_number(plan_n, "plan_n") > 0, "`plan_n`: give a number of grains, from 1 up.")
_ = as_number(plan_gamma, "plan_gamma")

# %% points=1 tags=["test"]
# Marked: `alpha`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(alpha, "alpha"),
    key.alpha,
    "`alpha` is not within 15% of the chance of refusing a durum load.",
    rtol=0.15,
    mistakes={
        "This is what you get from the central limit theorem, which fails this far into the tail. "
        "See lesson 11, 'Planning a test'.": key.clt_alpha,
        "This is what you get from Chernoff's bound, exp(-n I), which lacks the prefactor. See "
        "lesson 11, 'Planning a test'.": key.chernoff_alpha,
        "Did you swap the two errors? Durum is H0, so refusing it is the false alarm.": key.beta,
    },
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `beta`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(beta, "beta"),
    key.beta,
    "`beta` is not within 15% of the chance of accepting a common load.",
    rtol=0.15,
    mistakes={
        "This is what you get from the central limit theorem, which fails this far into the tail. "
        "See lesson 11, 'Planning a test'.": key.clt_beta,
        "This is what you get from Chernoff's bound, exp(-n I), which lacks the prefactor. See "
        "lesson 11, 'Planning a test'.": key.chernoff_beta,
        "Did you swap the two errors? Durum is H0, so refusing it is the false alarm.": key.alpha,
    },
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `plan_n`.
from helpers.exercises.graded import as_whole_number, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_whole_number(plan_n, "plan_n"),
    key.shortest,
    "`plan_n` is not within 1 of the fewest grains that meet both targets.",
    atol=1,
    mistakes={
        "This is what you get from the central limit theorem, which fails this far into the tail. "
        "See lesson 11, 'Planning a test'.": key.n,
        "This is what you get from Chernoff's bound, exp(-n I), which lacks the prefactor. See "
        "lesson 11, 'Planning a test'.": key.chernoff_n,
    },
)
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: `plan_gamma`, with a `plan_n` that is about right.
from helpers.exercises.graded import as_number, as_whole_number, require

### BEGIN HIDDEN TESTS
_n, _gamma = as_whole_number(plan_n, "plan_n"), as_number(plan_gamma, "plan_gamma")
_passing = key.plans
require(_n in _passing, "`plan_gamma` earns its marks only if `plan_n` is within 2 of the fewest.")
_lowest, _highest = _passing[_n]
_is_for_a_sum = _lowest < _gamma / _n <= _highest
require(
    _lowest < _gamma <= _highest,
    "`plan_gamma`: with your `plan_n`, an error is over 1.25 in a million. Compute both errors of "
    "your plan, as in lesson 11.",
    hints={
        "Is this a threshold for the sum of the scores, and not for their mean?": _is_for_a_sum,
        "Did you keep the vendor's threshold? Search over the threshold as well as n. See lesson "
        "11, 'Planning a test'.": abs(_gamma - key.gamma) < 0.005,
    },
)
### END HIDDEN TESTS

# %% tags=["worked"]
print(f"alpha: {alpha:.2e}, beta: {beta:.2e}, plan_n: {plan_n}, plan_gamma: {plan_gamma:.4f}")

# %% [markdown] tags=["worked"]
# **Why.** Convolve each class's empirical distribution {{key.n}} times, and add up the
# chances on the wrong side of γ. That gives {{key.shown_errors}}. The central limit theorem gives
# {{key.shown_clt}}, which is where the claim comes from. It fails because each class has a long
# tail towards the other, and a mean and a variance do not describe that tail.
#
# To plan, try each $n$ in turn. The target for α sets a lowest γ, and the target for β sets a
# highest. The first $n$ that leaves room between the two is {{key.shortest}}. The two tails differ,
# so the threshold must be found again, and not copied from the vendor. Chernoff's bound would ask
# for {{key.chernoff_n}} grains, which is safe but wasteful.

# %% [markdown]
# ## 3 · Was the trial lucky? (3 marks)
#
# Another 4,000 grains of durum would have given a different estimate of α. Stay with the vendor's
# γ = {{key.gamma}}.
#
# - **(1 mark)** The estimate of the false alarms' error exponent, $I_0$, gives most weight to the
#   highest durum scores. Put the effective sample size (ESS) of that estimate in `ess`, to within
#   2%.
# - **(2 marks)** Put a two-sided 95% confidence interval for $I_0$ in `rate_interval`, as
#   `(low, high)`. Its midpoint must be within 0.01 of the estimate of $I_0$, and its width within
#   10% of the width that the delta method gives. A bootstrap will also do, with at least 2,000
#   resamples.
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
from helpers.exercises.graded import as_interval, as_number, require

require(1 <= as_number(ess, "ess") <= 4000, "`ess`: give a number of grains, from 1 to 4,000.")
_ = as_interval(rate_interval, "rate_interval")

# %% points=1 tags=["test"]
# Marked: `ess`.
from helpers.exercises.graded import as_number, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_number(ess, "ess"),
    key.ess,
    "`ess` is not within 2% of the effective sample size.",
    rtol=0.02,
    mistakes={
        "Is this the number of durum grains? Their weights are unequal. See lesson 12, 'Are there "
        "enough scores? A few digits decide the estimate'.": 4000,
        "Is this the ESS of the common wheat's scores? I0 depends on durum alone.": key.ess1,
    },
)
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: `rate_interval`.
from helpers.exercises.graded import as_interval, require_close

### BEGIN HIDDEN TESTS
_low, _high = as_interval(rate_interval, "rate_interval")
require_close(
    (_low + _high) / 2,
    key.rate,
    "`rate_interval`: its midpoint is not within 0.01 of the estimate of I0.",
    atol=0.01,
    mistakes={
        "This looks like the exponent of Gaussian scores. Use the rate function of the scores "
        "themselves.": key.gaussian_rate,
    },
)
require_close(
    _high - _low,
    key.width,
    "`rate_interval`: its width is not within 10% of the right width.",
    rtol=0.1,
    mistakes={
        "Is it a 90% interval? A 95% interval leaves 2.5% at each end.": key.width_90,
        "Is it a 99% interval?": key.width_99,
        "Did you leave the ESS out, and take 1/m as the variance? See lesson 12, 'A standard error "
        "for the error exponent'.": key.width_of_all,
        "Did you take 1/ESS as the variance, without subtracting 1/m? See lesson 12, 'A standard "
        "error for the error exponent'.": key.width_of_ess,
        "Did you go one standard error each way? A 95% interval goes 1.96. See lesson 12, 'A "
        "standard error for the error exponent'.": key.width / 1.96,
    },
)
### END HIDDEN TESTS

# %% tags=["worked"]
print(f"ess: {ess:.0f}, rate_interval: {rate_interval[0]:.3f} to {rate_interval[1]:.3f}")

# %% [markdown] tags=["worked"]
# **Why.** Find the tilt $s$ that gives $I_0$ at the vendor's γ, and give each durum
# score $t$ the weight $w = e^{st}$. The ESS is $(\sum w)^2 / \sum w^2$. It is less than the $m$ =
# 4,000 grains, because the high scores count for more. By lesson 12's delta method, the standard
# error of $I_0$ is $\sqrt{1/\text{ESS} - 1/m}$, and the interval goes 1.96 standard errors each
# way.
#
# The interval looks narrow, but α is roughly $e^{-nI_0}$, so an error in $I_0$ is multiplied by
# $n$. At the interval's low end, α would be about {{key.shown_growth}} times the plug-in estimate.

# %% [markdown]
# ## 4 · What about the dust? (4 marks)
#
# The camera's manual admits that, for one grain in {{key.shown_dust}}, a speck of dust gives a score of
# +1,000. Dust strikes each grain independently of the others. None of the trial's grains was
# struck.
#
# - **(1 mark)** Allowing for the dust, what is the α of the vendor's plan, from all causes? Put it
#   in `dusty_alpha`, to within 10%.
#
# The team suggests a vote instead. Each grain that scores 0 or more votes for H1, and the majority
# wins. That threshold was fixed before the trial. The team wants both errors to be at most
# $10^{-6}$ on **new** grains, with 95% confidence that both limits hold together. So allow each
# class's confidence limit a 2.5% chance of being wrong.
#
# - **(2 marks)** For each class, find an upper confidence limit on the chance of a wrong vote. Put
#   the larger of the two limits in `wrong_vote`. It must be within 0.001 of the Clopper–Pearson
#   limit.
# - **(1 mark)** Put the smallest **odd** number of grains that gives the guarantee in `votes`. It
#   must be exactly right for your own `wrong_vote`, and earns its mark only if that limit is right
#   to within 0.005.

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
from helpers.exercises.graded import as_share, as_whole_number, require

as_share(dusty_alpha, "dusty_alpha")
as_share(wrong_vote, "wrong_vote")
require(as_whole_number(votes, "votes") % 2 == 1, "`votes`: give an odd number of grains.")

# %% points=1 tags=["test"]
# Marked: `dusty_alpha`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(dusty_alpha, "dusty_alpha"),
    key.dusty_alpha,
    "`dusty_alpha` is not within 10% of the chance of a false alarm with dust.",
    rtol=0.1,
    mistakes={
        "This looks like the chance of a speck alone. Did you add the false alarms of loads with "
        "no speck? See lesson 13, 'Suspect 4: outliers that the file lacks'.": key.dust_alone,
        "Did you leave the dust out? "
        "See lesson 13, 'Suspect 4: outliers that the file lacks'.": key.alpha,
        "Did you allow for dust on one grain only? "
        "A speck on any of the n grains raises an alarm.": key.one_speck,
    },
)
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: `wrong_vote`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(wrong_vote, "wrong_vote"),
    key.wrong_vote,
    "`wrong_vote` is not within 0.001 of the larger upper confidence limit.",
    atol=0.001,
    mistakes={
        "This looks like the share of wrong votes in the trial. Did you take its upper confidence "
        "limit? See lesson 12, 'Let the images vote'.": key.seen_vote,
        "Did you allow this limit a 5% chance of being wrong? The two classes share the 5%. See "
        "lesson 12, 'Let the images vote'.": key.vote_95,
        "Is this the end of a 99% interval? The end of a two-sided 95% interval allows 2.5%. See "
        "lesson 12, 'Let the images vote'.": key.vote_995,
        "Is this the smaller of the two classes' limits? The guarantee must cover the worse class. "
        "See lesson 12, 'Let the images vote'.": key.other_vote,
    },
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `votes`, for your own `wrong_vote`, if that is about right.
from scipy.stats import binom as _binom

from helpers.exercises.graded import as_share, as_whole_number, require, require_close

### BEGIN HIDDEN TESTS
_chance, _votes = as_share(wrong_vote, "wrong_vote"), as_whole_number(votes, "votes")
require_close(
    _chance,
    key.wrong_vote,
    "`votes` earns its mark only if `wrong_vote` is right to within 0.005.",
    atol=0.005,
)
_fewest = next(n for n in range(1, 9999, 2) if _binom.sf(n // 2, n, _chance) <= 1e-6)
require(
    _votes in (_fewest, key.votes),
    "`votes` is not the smallest odd number for which the binomial chance of a wrong majority "
    "meets the target.",
    hints={
        "This is what the share of wrong votes in the trial gives. Did you use its upper limit? "
        "See lesson 12, 'Let the images vote'.": _votes == key.seen_votes,
    },
)
### END HIDDEN TESTS

# %% tags=["worked"]
print(f"dusty_alpha: {dusty_alpha:.2e}, wrong_vote: {wrong_vote:.4f}, votes: {votes}")

# %% [markdown] tags=["worked"]
# **Why.** One score of 1,000 lifts the mean over γ, whatever the other grains say. So a
# durum load is refused if any of its {{key.n}} grains has a speck, which has the chance
# {{key.shown_dust_alone}}. A load with no speck can still be refused, with question 2's α. Together
# these give {{key.shown_dusty}}. No interval from the trial could have warned of this, since the
# trial had no speck.
#
# In the worse class, {{key.wrong}} of the 4,000 grains vote wrongly. The upper end of a two-sided
# 95% Clopper–Pearson interval is too low with a chance of at most 2.5%, as asked. Take that end as
# the chance of a wrong vote. The number of wrong votes is binomial, and {{key.votes}} is the first
# odd number of grains for which a wrong majority has a chance of at most $10^{-6}$. The trial's own
# share would ask for {{key.seen_votes}}, but the true chance exceeds that share about half the
# time.

# %% [markdown]
# ## 5 · Are the mills like the trial? (4 marks)
#
# The camera has been tried at four mills. Each column of `mills` holds one mill's scores on 6,000
# grains of **durum**, in the order in which they were taken. Two mills are like the trial. At a
# third mill, the scores have a different distribution. At the fourth, the scores are not
# independent.
#
# - **(0.5 marks)** Put the name of the mill with a different distribution in `shifted`. This earns
#   its marks only if `shifted_alpha` is right to within a factor of 2.
# - **(1.5 marks)** In `shifted_alpha`, put the α of the vendor's plan for independent draws from
#   that mill's scores, to within 15%. Give the plug-in estimate, and leave the dust aside. This α
#   may be too large for a formula that is made for rare errors.
# - **(0.5 marks)** Put the name of the mill with dependent scores in `dependent`. This earns its
#   marks only if `inflation` is right to within 20%.
# - **(1.5 marks)** For that mill, find the variance of the mean of **10** consecutive scores.
#   Divide it by the variance of the mean of 10 independent draws from the same mill's scores. Put
#   that ratio in `inflation`, to within 8%.

# %% tags=["answer"]
### BEGIN SOLUTION
shifted = (mills.mean() - test.h0.mean).abs().idxmax()
shifted_alpha = SequenceTest(mills[shifted], test.h1.scores).errors(key.gamma, key.n).alpha

factors = mills.groupby(mills.index // 10).mean().var() / (mills.var() / 10)
dependent, inflation = factors.idxmax(), factors.max()
### END SOLUTION

# %% points=0 tags=["test"]
from helpers.exercises.graded import as_number, as_share, as_text, require

_mills = {"north", "south", "east", "west"}
require(as_text(shifted, "shifted") in _mills, "`shifted`: give the name of a column of `mills`.")
require(
    as_text(dependent, "dependent") in _mills, "`dependent`: give the name of a column of `mills`."
)
as_share(shifted_alpha, "shifted_alpha")
_ = as_number(inflation, "inflation")

# %% points=0.5 tags=["test"]
# Marked: `shifted`, with a `shifted_alpha` that is about right.
from helpers.exercises.graded import as_share, as_text, require, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(shifted_alpha, "shifted_alpha"),
    key.shifted_alpha,
    "`shifted` earns its marks only if `shifted_alpha` is right to within a factor of 2.",
    factor=2,
)
require(
    as_text(shifted, "shifted") == key.shifted,
    "`shifted` is not right. Compare each mill's scores with the trial's durum, as in lesson 13.",
)
### END HIDDEN TESTS

# %% points=1.5 tags=["test"]
# Marked: `shifted_alpha`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(shifted_alpha, "shifted_alpha"),
    key.shifted_alpha,
    "`shifted_alpha` is not within 15% of the chance of a false alarm at the mill that differs.",
    rtol=0.15,
    mistakes={
        "This is what you get from the central limit theorem, which fails this far into the tail. "
        "See lesson 11, 'Planning a test'.": key.shifted_clt,
        "This is what you get from Chernoff's bound, exp(-n I), which lacks the prefactor. See "
        "lesson 11, 'Planning a test'.": key.shifted_chernoff,
        "Did you use the trial's scores, or a mill that is like the trial?": key.alpha,
    },
)
### END HIDDEN TESTS

# %% points=0.5 tags=["test"]
# Marked: `dependent`, with an `inflation` that is about right.
from helpers.exercises.graded import as_number, as_text, require, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_number(inflation, "inflation"),
    key.inflation,
    "`dependent` earns its marks only if `inflation` is right to within 20%.",
    rtol=0.2,
)
require(
    as_text(dependent, "dependent") == key.dependent,
    "`dependent` is not right. Look at each mill's scores in their order, as in lesson 13.",
)
### END HIDDEN TESTS

# %% points=1.5 tags=["test"]
# Marked: `inflation`.
from helpers.exercises.graded import as_number, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_number(inflation, "inflation"),
    key.inflation,
    "`inflation` is not within 8% of the ratio of the two variances.",
    rtol=0.08,
    mistakes={
        "Is this a ratio of standard deviations, and not of variances?": key.root_inflation,
        "Did you divide by the variance of one score? "
        "That of a mean of 10 is a tenth as large.": key.tenth_inflation,
        "This is what (1 + r) / (1 - r) gives, which holds only for a long run of scores. Try "
        "blocks of 10. "
        "See lesson 13, 'Suspect 5: the messages are not independent'.": key.long_inflation,
        "Did you allow only for the correlation of next neighbours? Try blocks of 10. See lesson "
        "13, 'Suspect 5: the messages are not independent'.": key.neighbours_inflation,
        "Did you shuffle the scores, or use a mill whose scores are independent? See lesson 13, "
        "'Suspect 5: the messages are not independent'.": 1,
    },
)
### END HIDDEN TESTS

# %% tags=["worked"]
print(pd.DataFrame({"mean": mills.mean(), "ratio of variances": factors}).round(2))
print(f"The trial's durum has the mean {test.h0.mean:.2f}.")
print(f"shifted: {shifted}, shifted_alpha: {shifted_alpha:.2e}")
print(f"dependent: {dependent}, inflation: {inflation:.2f}")

# %% [markdown] tags=["worked"]
# **Why.** A shift shows in the distribution of single scores. The mean at the
# {{key.shifted}} mill stands apart from the trial's, since that camera adds {{key.shift}} to each
# score. Repeat question 2's calculation with that mill's scores as H0. A small shift multiplies α
# many times, because it lowers the exponent, which is multiplied by $n$.
#
# Dependence does not show in a histogram, so keep the order. Cut each column into blocks of 10, and
# compare the variance of the blocks' means with a tenth of the variance of single scores. The ratio
# is near 1 for independent scores. It is far higher at the {{key.dependent}} mill, where
# {{key.stay}} of the scores come from scoring the previous grain again.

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
# allow for sampling error: at the low end of the interval for $I_0$, α is about
# {{key.shown_growth}} times its estimate. No such margin protects against the dust, which takes α
# to about {{key.shown_dusty}}.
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
