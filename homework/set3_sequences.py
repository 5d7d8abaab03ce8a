# %% tags=["setup"]
import numpy as np
import pandas as pd
from scipy import fft, optimize, special, stats

# The old radar. Its log is mostly birds. No track is near a tie, so any good estimate agrees.
PATTERNS = np.array(list("ABCDEF"))
while True:
    chances = 0.04 + 0.76 * rng.dirichlet(np.full(6, 2.0), size=2)
    sizes = int(rng.integers(9000, 14_000)), int(rng.integers(1500, 2500))
    counts = np.array([rng.multinomial(*pair) for pair in zip(sizes, chances, strict=True)])
    shares = counts / counts.sum(axis=1, keepdims=True)
    ratios = np.log(shares[1] / shares[0])
    key.evidence = stats.entropy(shares[1], shares[0])
    drawn = np.array([rng.choice(6, 12, p=chances[label]) for label in rng.integers(2, size=100)])
    drawn = drawn[np.abs(ratios[drawn].mean(axis=1)) > 0.08][:40]
    said = ratios[drawn].mean(axis=1) >= 0
    votes = np.sign(ratios)[drawn].mean(axis=1)
    if (
        0.15 < key.evidence < 0.7
        and len(drawn) == 40
        and np.any(votes * np.where(said, 1, -1) < 0)
        and abs(stats.entropy(shares[0], shares[1]) / key.evidence - 1) > 0.12
    ):
        break
table = pd.DataFrame(
    {
        "drone": np.repeat([0, 1], sizes),
        "pattern": np.concatenate([np.repeat(PATTERNS, row) for row in counts]),
    }
)
table.iloc[rng.permutation(len(table))].to_csv("old_log.csv", index=False)
table = pd.DataFrame({"track": np.repeat(np.arange(1, 41), 12), "pattern": PATTERNS[drawn].ravel()})
table.to_csv("old_tracks.csv", index=False)
key.ratios = dict(zip(PATTERNS.tolist(), ratios.tolist(), strict=True))
key.drone_tracks = (np.flatnonzero(said) + 1).tolist()


# %% tags=["setup"]
def echoes(size: int, label: int, outlier_share: float) -> np.ndarray:
    """Gaussian scores, except for a share of outliers that look like the other class."""
    centre = np.where(rng.random(size) < outlier_share, -1.5 * gap, gap) * (2 * label - 1)
    return (origin + unit * (centre + rng.normal(size=size))).round(2)


def tails(scores: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Each value that the mean of n draws can take, and the chance of that or more."""
    steps = np.round(100 * (scores - scores.min())).astype(int)
    size = n * steps.max() + 1
    padded = fft.next_fast_len(size, real=True)
    chances = fft.irfft(fft.rfft(np.bincount(steps) / len(steps), padded) ** n, padded)[:size]
    return scores.min() + np.arange(size) / (100 * n), np.cumsum(chances[::-1])[::-1]


def alpha_of(scores: np.ndarray, n: int, gamma: float) -> float:
    means, chances = tails(scores, n)
    return chances[np.searchsorted(means, gamma - 1e-9)]


def gaussian_alpha(scores: np.ndarray, n: int, gamma: float) -> float:
    return stats.norm.sf(gamma, scores.mean(), scores.std() / np.sqrt(n))


def exponent(scores: np.ndarray, gamma: float) -> float:
    def log_bound(s: float) -> float:
        return special.logsumexp(s * (scores - gamma)) - np.log(len(scores))

    return -optimize.minimize_scalar(log_bound, bounds=(0, 10), method="bounded").fun


def allowed_gammas(n: int, slack: float) -> list[float]:
    """The lowest and highest γ that meet the targets times `slack`. They cross if none does."""
    (means0, tail0), (means1, tail1) = tails(birds, n), tails(-drones, n)
    return [
        means0[np.argmax(tail0 <= slack * key.alpha_target)],
        -means1[np.argmax(tail1 <= slack * key.beta_target)],
    ]


# The new radar. The network has memorised most of the outliers in its own training set.
key.kept = bool(rng.random() < 0.5)
while True:
    origin, unit, gap = rng.uniform(-2, 2), rng.uniform(1, 2), rng.uniform(0.8, 1.4)
    outlier_shares = rng.uniform(0.02, 0.06), rng.uniform(0.02, 0.1)
    birds, drones = (echoes(5000, label, outlier_shares[label]) for label in (0, 1))
    trained = [echoes(7000, label, 0.002) for label in (0, 1)]
    key.n, key.gamma = int(rng.integers(14, 31)), round(origin + unit * rng.uniform(0.2, 0.5), 1)
    pooled = np.r_[birds, trained[0]]
    key.alpha, key.clt_alpha = (f(birds, key.n, key.gamma) for f in (alpha_of, gaussian_alpha))
    if not 1e-9 < key.alpha < 1e-4:
        continue
    power = int(np.ceil(np.log10(4 * key.alpha)) if key.kept else np.log10(key.alpha / 4) // 1)
    promised = gaussian_alpha(pooled, key.n, key.gamma)
    key.rates = exponent(birds, key.gamma), exponent(-drones, -key.gamma)
    if (
        max(key.clt_alpha, alpha_of(pooled, key.n, key.gamma)) < key.alpha / 5
        and promised < 10.0**power / 10
        and key.rates[1] > 0.03
    ):
        break
table = pd.DataFrame(
    {
        "drone": np.repeat([0, 1, 0, 1], [5000, 5000, 7000, 7000]),
        "in_training": np.repeat([0, 1], [10_000, 14_000]),
        "score": np.concatenate([birds, drones, *trained]),
    }
)
table.iloc[rng.permutation(len(table))].to_csv("echoes.csv", index=False)
key.limit, key.limit_text = float(f"1e{power}"), f"$10^{{{power}}}$"
key.promised, key.alpha_text, key.clt_text = (
    f"{p:.1e}" for p in (promised, key.alpha, key.clt_alpha)
)
key.kept_text = "within" if key.kept else "over"
key.outlier_share = f"{outlier_shares[0]:.1%}"
many = np.arange(key.n + 1)  # the number of outliers in a track
centres = origin + unit * gap * (2.5 * many / key.n - 1)
beyond = stats.norm.sf(key.gamma, centres, unit / np.sqrt(key.n))
key.true_alpha = f"{stats.binom.pmf(many, key.n, outlier_shares[0]) @ beyond:.1e}"

# Where the two exponents meet.
key.even_gamma = optimize.brentq(
    lambda gamma: exponent(birds, gamma) - exponent(-drones, -gamma), birds.mean(), drones.mean()
)
key.even_rate, key.gamma_room = exponent(birds, key.even_gamma), 0.04 * unit

# The shortest plan. A plan passes if it is at most 10% longer, and within 1.5 times each target.
powers = int(rng.integers(6, 10)), int(rng.integers(3, 6))
key.alpha_target, key.beta_target = (float(f"1e-{power}") for power in powers)
key.alpha_target_text, key.beta_target_text = (f"$10^{{-{power}}}$" for power in powers)
short, key.fewest = 1, 128
while key.fewest - short > 1:
    middle = (short + key.fewest) // 2
    low, high = allowed_gammas(middle, 1)
    short, key.fewest = (short, middle) if low <= high else (middle, key.fewest)
key.plan_gamma = round(np.mean(allowed_gammas(key.fewest, 1)), 2)
lengths = range(int(0.9 * key.fewest), int(np.ceil(1.1 * key.fewest)) + 1)
key.plans = {n: allowed_gammas(n, 1.5) for n in lengths}

# %% tags=["setup"]
# Three airfields. At "correlated", scores have the usual distribution, but neighbours are alike.
FIELDS = ["coast", "forest", "moor"]
STORIES = {
    "same": "the birds were like the vendor's",
    "outliers": "outliers were commoner",
    "correlated": "single scores were like the vendor's, but neighbouring echoes were correlated",
}
kinds = rng.permutation(["same", "correlated", rng.choice(["same", "outliers"])]).tolist()
means, chances = tails(birds, 4)
key.field_gamma = round(means[np.argmax(chances < rng.uniform(0.01, 0.04))], 2) + 0.001
key.field_gamma = round(key.field_gamma, 3)  # no mean of four scores can tie with it
key.field_alpha = alpha_of(birds, 4, key.field_gamma)
key.counts, key.failing, parts, truths = {}, [], [], []
for field, kind in zip(FIELDS, kinds, strict=True):
    while True:
        size = 4 * int(rng.integers(1200, 2000))
        scores = echoes(size, 0, outlier_shares[0] * (3 if kind == "outliers" else 1))
        if kind == "correlated":
            drift = np.convolve(rng.normal(size=size + 3), np.ones(4), "valid")
            scores = np.sort(scores)[drift.argsort().argsort()]
        count = int(np.sum(scores.reshape(-1, 4).mean(axis=1) >= key.field_gamma))
        expected = key.field_alpha * size / 4
        surprise = (count - expected) / np.sqrt(expected)
        if abs(surprise) < 0.7 if kind == "same" else surprise > 5:
            break
    key.counts[field] = count
    key.failing += [field] * (kind != "same")
    parts.append(pd.DataFrame({"airfield": field, "score": scores}))
    truths.append(
        f"At `{field}`, {STORIES[kind]}: {count} false alarms, for {expected:.0f} forecast."
    )
pd.concat(parts).to_csv("airfields.csv", index=False)
key.field_truths = " ".join(truths)

# %% [markdown]
# # Set 3 · Bird or drone: how many echoes are enough?
#
# **You need** lessons 07 to 10, without "Going further". **Time:** about two hours.
# **Marks:** 25, of which 20 are automatic and 5 are for a written answer.
#
# Work from the top. Put each answer in the cell that asks for it, under exactly the name given,
# in place of the line `raise NotImplementedError()`. You may add cells, and use `helpers` and any
# of the course's packages. Give chances as numbers from 0 to 1, and do not round them. The checks that
# you can see earn no marks, and passing them does not show that you are right. Before you hand in,
# restart the kernel and run all cells.
#
# ## The problem
#
# An airport's radar follows everything that flies near the runway. A **track** is a sequence of
# echoes from one object: a bird (H0) or a drone (H1). Each echo gets a score. The radar takes $T$,
# the mean of $n$ scores, and says "drone" when $T \ge \gamma$. Write $\alpha_n$ for the chance that
# a bird is called a drone (a false alarm, or type I error), and $\beta_n$ for the chance that a
# drone is called a bird (a miss, or type II error). A false alarm closes the runway, and there are
# a great many birds. So $\alpha_n$ must be tiny.
#
# Until question 5, assume that the echoes of a track are independent and identically distributed
# (i.i.d.) draws from their class. All logarithms are natural logarithms.
#
# ## 1 · The old radar (5 marks)
#
# The old radar reports only a pattern for each echo, from A to F. Its operators say "drone" when
# most of a track's patterns look suspicious. You can do better. `old_log.csv` has echoes whose
# source is known, most of them birds: `drone` is 1 for a drone. `old_tracks.csv` has 40 tracks to
# decide.
#
# - `pattern_scores`: a dictionary from each letter to your estimate of its log-likelihood ratio.
#   And `evidence`: the value that $T$, the mean of those scores, approaches on a very long track of
#   a drone. (3 marks)
# - `drone_tracks`: a list of the numbers of the tracks that the likelihood-ratio test calls drones,
#   at γ = 0. (2 marks)

# %%
import numpy as np
import pandas as pd

old_log, old_tracks = pd.read_csv("old_log.csv"), pd.read_csv("old_tracks.csv")
print(old_log.head(), old_tracks.head(), sep="\n\n")

# %% tags=["answer"]
### BEGIN SOLUTION
shares = pd.crosstab(old_log.pattern, old_log.drone, normalize="columns")
pattern_scores = np.log(shares[1] / shares[0]).to_dict()
evidence = old_log.pattern[old_log.drone == 1].map(pattern_scores).mean()
track_means = old_tracks.pattern.map(pattern_scores).groupby(old_tracks.track).mean()
drone_tracks = list(track_means.index[track_means >= 0])
### END SOLUTION

# %% points=0 tags=["test"]
assert set(dict(pattern_scores)) == set("ABCDEF"), "Give a score for each letter, from A to F."
assert abs(float(evidence)) < 100, "`evidence` is a single finite number."
assert set(drone_tracks) <= set(range(1, 41)), "`drone_tracks` lists track numbers, from 1 to 40."

# %% points=3 tags=["test"]
# Marked together: the six scores, and the limit of their mean on a drone's track.
### BEGIN HIDDEN TESTS
assert all(abs(pattern_scores[letter] - ratio) < 0.07 for letter, ratio in key.ratios.items())
assert abs(evidence / key.evidence - 1) < 0.06
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: the tracks that are called drones.
### BEGIN HIDDEN TESTS
assert sorted(drone_tracks) == key.drone_tracks
### END HIDDEN TESTS

# %% [markdown]
# ## 2 · The vendor's promise (4 marks)
#
# A vendor offers a new radar, in which a neural network scores each echo. The airport's contract
# allows a chance of at most {{key.limit_text}} that a bird's track raises an alarm. The vendor writes:
#
# > We average $n$ = {{key.n}} echoes, with γ = {{key.gamma}}. Means of so many scores are Gaussian,
# > so the chance of a false alarm is {{key.promised}}. Our simulation of a thousand birds' tracks
# > bears this out.
#
# `echoes.csv` has all the vendor's scores. `in_training` is 1 if the echo helped to train the network.
# Here is the vendor's calculation, and its picture.

# %%
import matplotlib.pyplot as plt
from scipy import stats

from helpers.plots import H0_COLOUR, use_style

use_style()
echoes = pd.read_csv("echoes.csv")
vendor_n, vendor_gamma = key.n, key.gamma

vendor_scores = echoes.score[echoes.drone == 0].to_numpy()
gaussian = stats.norm(vendor_scores.mean(), vendor_scores.std() / np.sqrt(vendor_n))
print(f"The vendor's chance of a false alarm: {gaussian.sf(vendor_gamma):.1e}")

simulated = np.random.default_rng(0).choice(vendor_scores, (1000, vendor_n)).mean(axis=1)
along = np.linspace(gaussian.ppf(1e-5), vendor_gamma, 200)
_, ax = plt.subplots(figsize=(7, 3))
ax.hist(simulated, 25, density=True, color=H0_COLOUR, alpha=0.6, label="1,000 birds' tracks")
ax.plot(along, gaussian.pdf(along), "k--", label="Gaussian")
ax.axvline(vendor_gamma, color="black", label="γ")
ax.set(xlabel="mean score T", ylabel="density")
ax.legend(loc="center right", bbox_to_anchor=(0.93, 0.6))
plt.show()

# %% [markdown]
# The vendor has made two mistakes: one in the choice of scores, and one in the mathematics. Correct
# the mistakes one at a time, keeping the vendor's $n$ and γ.
#
# - `clt_alpha`: the vendor's own formula, applied only to the scores that are representative of new
#   birds;
# - `alpha`: the chance of a false alarm for i.i.d. draws from those scores (their empirical
#   distribution). Use a method that is accurate this far into the tail. Your answer must be right
#   to within a factor of 1.5;
# - `contract_met`: `True` if `alpha` is within the contract's limit, or else `False`.

# %% tags=["answer"]
### BEGIN SOLUTION
from helpers import SequenceTest

held_out = echoes[echoes.in_training == 0]
scores0, scores1 = (held_out.score[held_out.drone == label].to_numpy() for label in (0, 1))
test = SequenceTest(scores0, scores1)
clt_alpha = test.errors(vendor_gamma, vendor_n, method="clt").alpha
alpha = test.errors(vendor_gamma, vendor_n, method="exact").alpha
contract_met = alpha <= key.limit
### END SOLUTION

# %% points=0 tags=["test"]
assert 0 < clt_alpha < 1 and 0 < alpha < 1, "Give chances above 0, and not their logarithms."
assert contract_met in (True, False), "`contract_met` is True or False."

# %% points=4 tags=["test"]
# Marked together: both chances, and the decision.
### BEGIN HIDDEN TESTS
assert 1 / 1.5 < clt_alpha / key.clt_alpha < 1.5
assert 1 / 1.5 < alpha / key.alpha < 1.5
assert contract_met == key.kept
### END HIDDEN TESTS

# %% [markdown]
# ## 3 · What about the drones? (3 marks)
#
# The vendor says nothing of misses. From here on, use only the echoes that the network was not trained
# on. The airport asks how fast each error would fall if the radar listened for longer.
#
# - `exponents`: the error exponents $(I_0, I_1)$ of false alarms and of misses, at the vendor's γ.
#   (1 mark)
# - `even_gamma`: the threshold that makes the smaller of the two exponents as large as possible, to
#   within 0.02. And `even_exponent`: the smaller exponent at that threshold. (2 marks)
#
# Give exponents to within 3%.

# %% tags=["answer"]
### BEGIN SOLUTION
rates = test.rates(vendor_gamma)
exponents = rates.i0, rates.i1
gammas = np.arange(scores0.mean() + 0.1, scores1.mean() - 0.1, 0.01)
rates = test.rates(gammas)
slower = np.minimum(rates.i0, rates.i1)
even_gamma, even_exponent = gammas[slower.argmax()], slower.max()
### END SOLUTION

# %% points=0 tags=["test"]
assert len(exponents) == 2 and min(exponents) >= 0, "Give (I0, I1). Neither is negative."
assert abs(float(even_gamma)) < 100 and even_exponent >= 0, "Give one threshold and one exponent."

# %% points=1 tags=["test"]
# Marked: both exponents at the vendor's threshold.
### BEGIN HIDDEN TESTS
assert all(abs(found / rate - 1) < 0.04 for found, rate in zip(exponents, key.rates, strict=True))
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked together: the threshold, and its exponent.
### BEGIN HIDDEN TESTS
assert abs(even_gamma - key.even_gamma) < key.gamma_room
assert abs(even_exponent / key.even_rate - 1) < 0.06
### END HIDDEN TESTS

# %% [markdown]
# ## 4 · A rule of your own (4 marks)
#
# The airport rewrites the contract. It now wants $\alpha_n$ at most {{key.alpha_target_text}} **and**
# $\beta_n$ at most {{key.beta_target_text}}. Every echo takes time, in which a drone comes nearer.
#
# Find the rule with the fewest echoes that meets both targets, for i.i.d. draws from the held-out
# scores. Put its number of echoes in `plan_n`, and its threshold in `plan_gamma`. Your rule may use
# up to 10% more echoes than the fewest possible. An upper bound such as Chernoff's is too loose to
# get that close. Do not round the threshold.

# %% tags=["answer"]
### BEGIN SOLUTION
plan = test.plan(alpha=key.alpha_target, beta=key.beta_target)
plan_n, plan_gamma = plan.n, plan.gamma
### END SOLUTION

# %% points=0 tags=["test"]
assert plan_n == int(plan_n) > 0, "`plan_n` is a whole number of echoes."
assert abs(float(plan_gamma)) < 100, "`plan_gamma` is a threshold for the mean, not for the sum."

# %% points=4 tags=["test"]
# Marked together: the rule is short, and meets both targets.
### BEGIN HIDDEN TESTS
passing = key.plans
assert plan_n in passing
assert passing[plan_n][0] <= plan_gamma <= passing[plan_n][1]
### END HIDDEN TESTS

# %% [markdown]
# ## 5 · Out of doors (4 marks)
#
# Errors as rare as those cannot be counted in any practical experiment. But the same scores also
# make forecasts that *can* be tested. So the radar is taken to three airfields, and given a rule
# that makes errors often: $n = 4$ and γ = {{key.field_gamma}}.
#
# `airfields.csv` has **birds only**, in the order in which the echoes came. At each airfield, the first
# four echoes are one bird's track, the next four are the next bird's, and so on.
#
# - `forecast`: $\alpha_4$ from the vendor's held-out scores, to within 10%. Choose a method that is good
#   at so small an $n$;
# - `false_alarms`: a dictionary from each airfield's name to the number of its tracks that raise an alarm;
# - `failing`: a list of the airfields where the forecast lies outside a 95% confidence interval for
#   the chance of a false alarm there.
#
# Then find out *why* the forecast fails where it does. You will need that for question 6.

# %%
airfields = pd.read_csv("airfields.csv")
field_gamma = key.field_gamma
airfields.groupby("airfield").size()

# %% tags=["answer"]
### BEGIN SOLUTION
forecast = test.errors(field_gamma, 4, method="exact").alpha
false_alarms, failing = {}, []
for name, scores in airfields.groupby("airfield").score:
    tracks = scores.to_numpy().reshape(-1, 4)
    false_alarms[name] = int(np.sum(tracks.mean(axis=1) >= field_gamma))
    low, high = stats.binomtest(false_alarms[name], len(tracks)).proportion_ci()
    if not low <= forecast <= high:
        failing.append(name)
    alike = np.corrcoef(tracks[:, :-1].ravel(), tracks[:, 1:].ravel())[0, 1]
    print(f"{name}: mean {scores.mean():.2f}, spread {scores.std():.2f}, correlation {alike:.2f}")
### END SOLUTION

# %% points=0 tags=["test"]
assert 0 < forecast < 1, "`forecast` is a chance, not a count."
assert set(dict(false_alarms)) == {"coast", "forest", "moor"}, "Give a count for each airfield."
assert set(failing) <= {"coast", "forest", "moor"}, "`failing` is a list of airfields' names."

# %% points=4 tags=["test"]
# Marked together: the forecast, the three counts, and where it fails.
### BEGIN HIDDEN TESTS
assert abs(forecast / key.field_alpha - 1) < 0.15
assert all(abs(false_alarms[name] - count) <= 1 for name, count in key.counts.items())
assert sorted(failing) == key.failing
### END HIDDEN TESTS

# %% [markdown]
# ## 6 · Would you sign? (5 marks)
#
# Write to the airport's head of safety, in at most 250 words. Explain the vendor's two mistakes, and
# why its picture and its simulation could not reveal them. Say what went wrong at each airfield where
# the forecast failed, with your evidence. Then say what your rule of question 4 does and does not
# promise, and what you would ask for before signing.

# %% [markdown] points=5 tags=["written"]
# **Model answer.** The vendor included the echoes that trained the network, on which the network is
# seldom badly wrong. Leaving those echoes out takes the forecast from {{key.promised}} to
# {{key.clt_text}}. The vendor also took the mean to be Gaussian. That approximation is good near
# the centre of the distribution, but false alarms come from outliers: a few birds' echoes that
# score like drones. Allowing for the outliers gives {{key.alpha_text}}, which is {{key.kept_text}}
# the first contract's limit. No false alarms in a thousand tracks shows only that their chance is
# below about 3 in 1,000, and a histogram hides the tail.
#
# My rule averages {{key.fewest}} echoes, with γ near {{key.plan_gamma}}. It meets both targets for
# independent draws from the vendor's held-out scores, and promises no more. Out of doors, I
# compared each airfield's single scores with the vendor's, and found the correlation between each
# score and the next. {{key.field_truths}} Where neighbours are alike, a track holds less evidence
# than its length suggests.
#
# Even where the forecast held, we tested only a chance of a few in a hundred, and saw no drones. I
# would not sign yet. I would ask for whole tracks of both kinds from our own airport, test their
# independence, and plan again from them.
#
# **The truth.** A share of {{key.outlier_share}} of birds' echoes were outliers, which scored like
# drones. Among the training echoes only 0.2% did. For independent echoes, the vendor's rule has a
# true α of {{key.true_alpha}}.
#
# **Marking guide.** One mark for each, judged on the student's own numbers:
#
# 1. scores of training echoes give an optimistic bias;
# 2. the Gaussian approximation fails in the far tail, which neither a histogram nor a count of 0
#    can show;
# 3. the right cause at each failing airfield, with evidence, such as a correlation or a shuffle;
# 4. the plan holds only for i.i.d. draws from the empirical distribution of the held-out scores;
# 5. a decision that follows from the evidence, and a useful request.
