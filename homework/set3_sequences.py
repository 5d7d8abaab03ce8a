# %% tags=["setup"]
# Question 1: the old radar. Its log is mostly birds.
import numpy as np
import pandas as pd
from scipy import fft, optimize, stats

PATTERNS = np.array(list("ABCDEF"))
while True:
    chances = 0.04 + 0.76 * rng.dirichlet(np.full(6, 2.0), size=2)  # a row for each class
    sizes = int(rng.integers(9000, 14_000)), int(rng.integers(1500, 2500))
    counts = np.array([rng.multinomial(*pair) for pair in zip(sizes, chances, strict=True)])
    shares = counts / counts.sum(axis=1, keepdims=True)
    ratios = np.log(shares[1] / shares[0])
    key.evidence = stats.entropy(shares[1], shares[0])
    key.evidence_reversed = stats.entropy(shares[0], shares[1])

    # Keep 40 tracks that are not near a tie, so that any good estimate of the scores agrees.
    tracks = np.array([rng.choice(6, 12, p=chances[label]) for label in rng.integers(2, size=100)])
    tracks = tracks[np.abs(ratios[tracks].mean(axis=1)) > 0.08][:40]
    means, votes = ratios[tracks].mean(axis=1), np.sign(ratios)[tracks].mean(axis=1)
    outvoted = votes * means < 0

    mistakes_fail = outvoted.any() and abs(key.evidence_reversed / key.evidence - 1) > 0.12
    if 0.15 < key.evidence < 0.7 and len(tracks) == 40 and mistakes_fail:
        break

numbers = np.arange(1, 41)
patterns = np.concatenate([np.repeat(PATTERNS, row) for row in counts])
table = pd.DataFrame({"drone": np.repeat([0, 1], sizes), "pattern": patterns})
table.iloc[rng.permutation(len(table))].to_csv("old_log.csv", index=False)
table = pd.DataFrame({"track": np.repeat(numbers, 12), "pattern": PATTERNS[tracks].ravel()})
table.to_csv("old_tracks.csv", index=False)
key.ratios, key.drone_tracks = ratios, numbers[means >= 0]

# What mistakes give.
prior = np.log(sizes[1] / sizes[0])
key.with_prior, key.reversed_ratios, key.unlogged = ratios + prior, -ratios, np.exp(ratios)
key.base_2, key.base_10 = ratios / np.log(2), ratios / np.log(10)
key.evidence_with_prior, key.evidence_base_2 = key.evidence + prior, key.evidence / np.log(2)
key.evidence_unweighted = ratios.mean()
key.voted_tracks = [numbers[votes > 0].tolist(), numbers[votes >= 0].tolist()]
key.tracks_with_prior, key.bird_tracks = numbers[means + prior >= 0], numbers[means < 0]

# Numbers as the prose quotes them.
key.prior_text, key.evidence_text = f"{-prior:.2f}", f"{key.evidence:.3f}"
key.outvoted = int(numbers[outvoted][0])


# %% tags=["setup"]
# Errors and exponents, found without `helpers`, so that they check the model answer. Each function
# is about false alarms. For misses, change the sign of the drones' scores and of γ.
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
        return np.log(np.mean(np.exp(s * (scores - gamma))))

    return -optimize.minimize_scalar(log_bound, bounds=(0, 10), method="bounded").fun


def balance(scores0: np.ndarray, scores1: np.ndarray, ratio: float = 1) -> tuple[float, float]:
    """The γ at which I0 is `ratio` times I1, and I0 there."""
    gamma = optimize.brentq(
        lambda gamma: exponent(scores0, gamma) - ratio * exponent(-scores1, -gamma),
        scores0.mean(),
        scores1.mean(),
        xtol=1e-5,
    )
    return gamma, exponent(scores0, gamma)


# %% tags=["setup"]
# Questions 2 to 4: the new radar. Its network has memorised most outliers in its training set.
def draw_echoes(size: int, label: int, outlier_share: float) -> np.ndarray:
    """Gaussian scores, except for a share of outliers that look like the other class."""
    centre = np.where(rng.random(size) < outlier_share, -1.5 * gap, gap) * (2 * label - 1)
    return (origin + unit * (centre + rng.normal(size=size))).round(2)


def draw_vendors_rule() -> bool:
    """Set question 2, and say whether each of the vendor's two mistakes matters."""
    key.n, key.gamma = int(rng.integers(14, 31)), round(origin + unit * rng.uniform(0.3, 0.6), 1)
    key.alpha = alpha_of(birds, key.n, key.gamma)
    if not 1e-9 < key.alpha < 1e-4:
        return False
    if key.kept:
        key.power = int(np.ceil(np.log10(key.alpha * room)))
    else:
        key.power = int(np.floor(np.log10(key.alpha / room)))
    key.limit = float(f"1e{key.power}")
    key.clt_alpha = gaussian_alpha(birds, key.n, key.gamma)
    key.pooled_alpha = alpha_of(pooled_birds, key.n, key.gamma)
    key.pooled_clt = gaussian_alpha(pooled_birds, key.n, key.gamma)
    key.rates = exponent(birds, key.gamma), exponent(-drones, -key.gamma)
    return (
        max(key.clt_alpha, key.pooled_alpha) < key.alpha / 5
        and key.pooled_clt < key.limit / 10  # so the vendor claims to meet the contract
        and key.rates[1] > 0.03
    )


def find_even_threshold() -> bool:
    """Set question 3, and say whether its two shortcuts fail."""
    key.even_gamma, key.even_rate = balance(birds, drones)
    key.midway = birds.mean() + distance / 2
    key.gaussian_even_gamma = birds.mean() + distance * spreads[0] / spreads.sum()
    shortcuts = key.midway, key.gaussian_even_gamma
    return all(abs(gamma - key.even_gamma) > 0.012 for gamma in shortcuts)


def allowed_gammas(n: int, slack: float) -> list[float]:
    """The lowest and highest γ that meet the targets times `slack`. They cross if none does."""
    (means0, tail0), (means1, tail1) = tails(birds, n), tails(-drones, n)
    return [
        means0[np.argmax(tail0 <= slack * key.alpha_target)],
        -means1[np.argmax(tail1 <= slack * key.beta_target)],
    ]


def draw_targets() -> bool:
    """Set question 4, and say whether the approximate plans and the earlier thresholds fail."""
    key.alpha_power, key.beta_power = int(rng.integers(6, 10)), int(rng.integers(2, 6))
    targets = [float(f"1e-{power}") for power in (key.alpha_power, key.beta_power)]
    key.alpha_target, key.beta_target = targets
    key.clt_n = int(np.ceil((stats.norm.isf(targets) @ spreads / distance) ** 2))
    _, rate = balance(birds, drones, key.alpha_power / key.beta_power)
    key.chernoff_n = int(np.ceil(-np.log(key.alpha_target) / rate))

    too_few, key.fewest = 1, key.chernoff_n
    while key.fewest - too_few > 1:
        middle = (too_few + key.fewest) // 2
        lowest, highest = allowed_gammas(middle, 1)
        too_few, key.fewest = (too_few, middle) if lowest <= highest else (middle, key.fewest)
    key.plans = {n: allowed_gammas(n, 1.5) for n in range(key.fewest - 2, key.fewest + 3)}

    lowest, highest = key.plans[key.fewest]
    lengths_fail = key.clt_n < key.fewest - 2 and key.chernoff_n > key.fewest + 2
    thresholds_fail = not any(lowest <= gamma <= highest for gamma in (key.gamma, key.even_gamma))
    return lengths_fail and thresholds_fail


# The contract's limit is a power of ten, and differs from α by at least the factor `room`.
key.kept, room = bool(rng.random() < 0.5), rng.choice([4, 40])
while True:
    origin, unit, gap = rng.uniform(-2, 2), rng.uniform(1, 2), rng.uniform(0.6, 1.6)
    outlier_shares = rng.uniform(0.015, 0.06), rng.uniform(0.02, 0.12)
    birds, drones = (draw_echoes(5000, label, outlier_shares[label]) for label in (0, 1))
    trained = [draw_echoes(7000, label, 0.002) for label in (0, 1)]
    pooled_birds, pooled_drones = np.append(birds, trained[0]), np.append(drones, trained[1])
    distance, spreads = drones.mean() - birds.mean(), np.array([birds.std(), drones.std()])
    if draw_vendors_rule() and find_even_threshold() and draw_targets():
        break

table = pd.DataFrame(
    {
        "drone": np.repeat([0, 1, 0, 1], [5000, 5000, 7000, 7000]),
        "in_training": np.repeat([0, 1], [10_000, 14_000]),
        "score": np.concatenate([birds, drones, *trained]),
    }
)
table.iloc[rng.permutation(len(table))].to_csv("echoes.csv", index=False)

# What other mistakes give.
key.single_clt = gaussian_alpha(birds, 1, key.gamma)
key.chernoff = np.exp(-key.n * key.rates[0])
key.swapped_rates, key.slower_rate = key.rates[::-1], min(key.rates)
key.gaussian_rates = ((key.gamma - np.array([birds.mean(), drones.mean()])) / spreads) ** 2 / 2
key.pooled_rates = exponent(pooled_birds, key.gamma), exponent(-pooled_drones, -key.gamma)
key.gaussian_even_rate = (distance / spreads.sum()) ** 2 / 2
key.pooled_even_gamma, key.pooled_even_rate = balance(pooled_birds, pooled_drones)

# The true α. Given its number of outliers, a track's mean is Gaussian.
outliers = np.arange(key.n + 1)
centres = origin + unit * gap * (2.5 * outliers / key.n - 1)
beyond = stats.norm.sf(key.gamma, centres, unit / np.sqrt(key.n))
key.true_alpha = f"{stats.binom.pmf(outliers, key.n, outlier_shares[0]) @ beyond:.1e}"

# Numbers as the prose quotes them.
key.limit_text, key.kept_text = f"$10^{{{key.power}}}$", "within" if key.kept else "over"
key.promised, key.clt_text = f"{key.pooled_clt:.1e}", f"{key.clt_alpha:.1e}"
key.alpha_text, key.chernoff_text = f"{key.alpha:.1e}", f"{key.chernoff:.1e}"
key.outlier_share, key.midway_text = f"{outlier_shares[0]:.1%}", f"{key.midway:.3f}"
key.gaussian_rates_text = "{:.3f} and {:.3f}".format(*key.gaussian_rates)
key.alpha_target_text = f"$10^{{-{key.alpha_power}}}$"
key.beta_target_text = f"$10^{{-{key.beta_power}}}$"
key.plan_gamma = round(np.mean(allowed_gammas(key.fewest, 1)), 2)

# %% tags=["setup"]
# Question 5: three airfields, at one or two of which the forecast fails.
FIELDS = ["coast", "forest", "moor"]
STORIES = {
    "same": "the birds were like the vendor's",
    "outliers": "outliers were commoner",
    "correlated": "single scores were like the vendor's, but neighbouring echoes were correlated",
}


def draw_airfield(kind: str) -> tuple[np.ndarray, int, float]:
    """Scores that clearly fit the forecast or clearly do not, their alarms, and those forecast."""
    while True:
        size = 4 * int(rng.integers(1200, 3000))
        scores = draw_echoes(size, 0, outlier_shares[0] * (3 if kind == "outliers" else 1))
        if kind == "correlated":  # the same scores, in the order of a moving average's ranks
            drift = np.convolve(rng.normal(size=size + 3), np.ones(4), "valid")
            scores = np.sort(scores)[drift.argsort().argsort()]
        count = int(np.sum(scores.reshape(-1, 4).mean(axis=1) >= key.field_gamma))
        expected = key.field_alpha * size / 4
        z_score = (count - expected) / np.sqrt(expected)
        # A count that fits the forecast must not be close enough to stand in for it.
        fits = abs(z_score) < 1 and abs(count / expected - 1) > 0.11
        if fits if kind == "same" else z_score > 5:
            return scores, count, expected


kinds = rng.permutation(["same", "correlated", rng.choice(["same", "outliers"])]).tolist()
means, chances = tails(birds, 4)
wanted = np.exp(rng.uniform(np.log(0.004), np.log(0.035)))
hundredths = round(means[np.argmax(chances < wanted)], 2)
key.field_gamma = round(hundredths + 0.001, 3)  # no mean of four scores can tie with it
key.field_alpha = alpha_of(birds, 4, key.field_gamma)

key.counts, key.echo_counts, key.window_counts, tables, truths = [], [], [], [], []
for field, kind in zip(FIELDS, kinds, strict=True):
    scores, count, expected = draw_airfield(kind)
    sliding_means = np.convolve(scores, np.ones(4), "valid") / 4
    key.counts.append(count)
    key.echo_counts.append(np.sum(scores >= key.field_gamma))
    key.window_counts.append(np.sum(sliding_means >= key.field_gamma))
    tables.append(pd.DataFrame({"airfield": field, "score": scores}))
    truths.append(
        f"At `{field}`, {STORIES[kind]}: {count} false alarms, for {expected:.0f} forecast."
    )
pd.concat(tables).to_csv("airfields.csv", index=False)
key.failing = [field for field, kind in zip(FIELDS, kinds, strict=True) if kind != "same"]

# What mistakes give.
key.field_clt = gaussian_alpha(birds, 4, key.field_gamma)
key.field_single = np.mean(birds >= key.field_gamma)
key.field_pooled = alpha_of(pooled_birds, 4, key.field_gamma)
key.field_chernoff = np.exp(-4 * exponent(birds, key.field_gamma))

# Numbers as the prose quotes them.
key.field_alpha_text, key.field_clt_text = f"{key.field_alpha:.4f}", f"{key.field_clt:.4f}"
key.field_truths = " ".join(truths)

# %% [markdown]
# # Set 3 · Bird or drone: how many echoes are enough?
#
# **You need** lessons 07 to 10, without "Going further". **Time:** about two hours.
# **Marks:** 25, of which 20 are automatic and 5 are for a written answer.
#
# Work from the top. Put each answer in the cell that asks for it, under exactly the name given, in
# place of the line `raise NotImplementedError()`. You may add cells, and use `helpers` and any of
# the course's packages. Each part has its own marks. Give chances as numbers from 0 to 1, and do
# not round them. "Within 3%" means within 3% of the right answer, and "within 0.01" means at most
# 0.01 away from it. A list may also be a tuple, an array or a Series, and a dictionary may be a
# Series.
#
# The checks that you can see test only an answer's form, and earn no marks. Before you hand in,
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
# - **(2 marks)** `pattern_scores`: a dictionary from each letter to your estimate of its
#   log-likelihood ratio, drone over bird. All six must be right to within 0.05.
# - **(1 mark)** `evidence`: the value that $T$, the mean of those scores, approaches on a very long
#   track of a drone, to within 3%.
# - **(2 marks)** `drone_tracks`: a list of the numbers of the tracks that the likelihood-ratio test
#   calls drones, at γ = 0. The whole list must be right, in any order.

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
from helpers.exercises.graded import as_dictionary, as_list, as_number, require

_scores = as_dictionary(pattern_scores, "pattern_scores")
require(set(_scores) == set("ABCDEF"), "`pattern_scores`: give a score for each letter, A to F.")
_scores = [as_number(_scores[letter], "pattern_scores") for letter in "ABCDEF"]
as_number(evidence, "evidence")
require(
    set(as_list(drone_tracks, "drone_tracks")) <= set(range(1, 41)),
    "`drone_tracks`: give a list of track numbers, from 1 to 40.",
)

# %% points=2 tags=["test"]
# Marked: `pattern_scores`.
from helpers.exercises.graded import as_dictionary, as_number, require, require_close

### BEGIN HIDDEN TESTS
_scores = as_dictionary(pattern_scores, "pattern_scores")
require(set(_scores) == set("ABCDEF"), "`pattern_scores`: give a score for each letter, A to F.")
_scores = [as_number(_scores[letter], "pattern_scores") for letter in "ABCDEF"]
require_close(
    _scores,
    key.ratios,
    "`pattern_scores`: at least one score is not within 0.05 of its log-likelihood ratio.",
    atol=0.05,
    mistakes={
        "This is what you get if the log's share of drones stays in the scores. Did you compare "
        "counts, and not shares within each class? See lesson 07, 'Learning the ratio from "
        "examples'.": key.with_prior,
        "Is the ratio upside down? The drone's chance goes on top. See lesson 07, 'A case with a "
        "known answer'.": key.reversed_ratios,
        "These look like the likelihood ratios themselves. Did you take their logarithms? See "
        "lesson 07, 'Many rolls'.": key.unlogged,
        "Did you take logarithms to base 2? Use natural logarithms, as lesson 07 does.": key.base_2,
        "Did you take logarithms to base 10? "
        "Use natural logarithms, as lesson 07 does.": key.base_10,
    },
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `evidence`.
from helpers.exercises.graded import as_number, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_number(evidence, "evidence"),
    key.evidence,
    "`evidence` is not within 3% of the limit of the mean score on a drone's track.",
    rtol=0.03,
    mistakes={
        "This looks like the divergence in the other direction. Did you weight the scores by a "
        "bird's chances? See lesson 07, 'The Kullback–Leibler divergence'.": key.evidence_reversed,
        "This looks like the plain mean of the six scores. Did you weight each by how often a "
        "drone gives it? "
        "See lesson 07, 'The Kullback–Leibler divergence'.": key.evidence_unweighted,
        "This is what you get if the log's share of drones stays in the scores. Did you compare "
        "counts, and not shares within each class? See lesson 07, 'Learning the ratio from "
        "examples'.": key.evidence_with_prior,
        "Did you take logarithms to base 2? "
        "Use natural logarithms, as lesson 07 does.": key.evidence_base_2,
    },
)
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: `drone_tracks`.
from helpers.exercises.graded import as_list, require

### BEGIN HIDDEN TESTS
_tracks = set(as_list(drone_tracks, "drone_tracks"))
_by_vote = _tracks in map(set, key.voted_tracks)
_with_prior, _birds = _tracks == set(key.tracks_with_prior), _tracks == set(key.bird_tracks)
require(
    _tracks == set(key.drone_tracks),
    "`drone_tracks` is not the list that the likelihood-ratio test gives.",
    hints={
        "This is what the operators' majority vote gives. Did you average the scores themselves? "
        "See lesson 07, 'Many rolls'.": _by_vote,
        "This is what you get if the log's share of drones stays in the scores. Did you compare "
        "counts, and not shares within each class? See lesson 07, 'Learning the ratio from "
        "examples'.": _with_prior,
        "Did you list the birds, or turn the ratio upside down? See lesson 07, 'A case with a "
        "known answer'.": _birds,
    },
)
### END HIDDEN TESTS

# %% tags=["worked"]
print(pd.Series(pattern_scores).round(3).to_string())
print(f"evidence: {evidence:.3f}")
print("drone_tracks:", *drone_tracks)

# %% [markdown] tags=["worked"]
# **Why.** A pattern's likelihood ratio is its chance for a drone over its chance for a
# bird. So turn the counts into shares *within each class*, divide, and take the logarithm. Dividing
# the raw counts is tempting, but the log is mostly birds: that would lower every score by
# {{key.prior_text}}, and make drones look like birds.
#
# By the law of large numbers, $T$ approaches the mean score of a drone's echoes. That mean weights
# each score by a drone's chance of giving it. It is the Kullback–Leibler divergence of lesson 07,
# here {{key.evidence_text}}. To decide a track, average its twelve scores and compare the mean with
# γ = 0. A majority vote treats weak and strong evidence alike, and so disagrees with this test on track
# {{key.outvoted}}, for example.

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
# - **(1 mark)** `clt_alpha`: the vendor's own formula, applied only to the scores that are
#   representative of new birds, to within 10%.
# - **(2 marks)** `alpha`: the chance of a false alarm for i.i.d. draws from those scores (their
#   empirical distribution), to within a factor of 1.3. Use a method that is accurate this far into
#   the tail.
# - **(1 mark)** `contract_met`: `True` if `alpha` is within the contract's limit, or else `False`.
#   This earns its mark only if your `alpha` is right to within a factor of 2.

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
from helpers.exercises.graded import as_decision, as_share

as_share(clt_alpha, "clt_alpha")
as_share(alpha, "alpha")
_ = as_decision(contract_met, "contract_met")

# %% points=1 tags=["test"]
# Marked: `clt_alpha`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(clt_alpha, "clt_alpha"),
    key.clt_alpha,
    "`clt_alpha` is not within 10% of the Gaussian forecast for new birds.",
    rtol=0.1,
    mistakes={
        "This is what you get if the training echoes stay in. Their scores are optimistically "
        "biased. See lesson 07, 'A D3F for digits'.": key.pooled_clt,
        "This looks like the forecast for one echo. Did you divide the standard deviation by the "
        "square root of n? See lesson 08, 'The central limit theorem'.": key.single_clt,
    },
)
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: `alpha`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(alpha, "alpha"),
    key.alpha,
    "`alpha` is not within a factor of 1.3 of the chance of a false alarm.",
    factor=1.3,
    mistakes={
        "This is what you get from the central limit theorem, which fails this far into the tail. "
        "See lesson 10, 'Computing the error exactly'.": key.clt_alpha,
        "This is what you get if the training echoes stay in. Their scores are optimistically "
        "biased. See lesson 07, 'A D3F for digits'.": key.pooled_alpha,
        "This looks like Chernoff's bound, exp(-n I), which lacks the prefactor. See lesson 09, "
        "'The paper's formula'.": key.chernoff,
        "Did you count false alarms in a simulation? A count of 0 does not show that their chance "
        "is 0. See lesson 10, 'Computing the error exactly'.": 0,
    },
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `contract_met`, with an `alpha` that is about right.
from helpers.exercises.graded import as_decision, as_share, require, require_close

### BEGIN HIDDEN TESTS
_met = as_decision(contract_met, "contract_met")
require_close(
    as_share(alpha, "alpha"),
    key.alpha,
    "`contract_met` earns its mark only if `alpha` is right to within a factor of 2.",
    factor=2,
)
require(
    _met == key.kept,
    "`contract_met` does not follow from `alpha`. Did you compare `alpha`, and not a Gaussian "
    "forecast, with the limit?",
)
### END HIDDEN TESTS

# %% tags=["worked"]
print(f"clt_alpha: {clt_alpha:.2e}, alpha: {alpha:.2e}, contract_met: {contract_met}")

# %% [markdown] tags=["worked"]
# **Why.** First keep only the birds with `in_training == 0`. The network has memorised
# its training echoes, so few of those are outliers, and new birds will not be like them. The
# vendor's formula then gives {{key.clt_text}}, in place of {{key.promised}}.
#
# Next drop the Gaussian. The central limit theorem describes the centre of the distribution of $T$,
# whereas a false alarm needs several outliers in one track. Convolving the empirical distribution
# {{key.n}} times (lesson 10) gives {{key.alpha_text}}, which is {{key.kept_text}} the limit of
# {{key.limit_text}}. Lesson 09's formula with its prefactor, or importance sampling, would also do.
# Chernoff's bound alone gives {{key.chernoff_text}}, which is too high, and a plain simulation sees
# too few false alarms to count.

# %% [markdown]
# ## 3 · What about the drones? (3 marks)
#
# The vendor says nothing of misses. From here on, use only the echoes that the network was not trained
# on. The airport asks how fast each error would fall if the radar listened for longer.
#
# - **(1 mark)** `exponents`: the error exponents $(I_0, I_1)$ of false alarms and of misses, at the
#   vendor's γ, each to within 3%.
# - **(1 mark)** `even_gamma`: the threshold that makes the smaller of the two exponents as large as
#   possible, to within 0.01.
# - **(1 mark)** `even_exponent`: the smaller exponent at that best threshold, to within 1%.
#
# If you search a grid of thresholds, end with steps of 0.002 or less.

# %% tags=["answer"]
### BEGIN SOLUTION
from scipy.optimize import brentq

rates = test.rates(vendor_gamma)
exponents = rates.i0, rates.i1


def difference(gamma: float) -> float:
    at_gamma = test.rates(gamma)
    return at_gamma.i0 - at_gamma.i1


even_gamma = brentq(difference, scores0.mean(), scores1.mean())
even_exponent = test.rates(even_gamma).i0
### END SOLUTION

# %% points=0 tags=["test"]
from helpers.exercises.graded import as_number, as_numbers, require

require(
    min(as_numbers(exponents, "exponents", 2)) >= 0, "`exponents`: neither I0 nor I1 is negative."
)
as_number(even_gamma, "even_gamma")
_ = as_number(even_exponent, "even_exponent")

# %% points=1 tags=["test"]
# Marked: `exponents`.
from helpers.exercises.graded import as_numbers, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_numbers(exponents, "exponents", 2),
    key.rates,
    "`exponents`: at least one is not within 3% of the error exponent at the vendor's threshold.",
    rtol=0.03,
    mistakes={
        "This is what you get if the scores are taken to be Gaussian. Use the rate function of the "
        "scores themselves. See lesson 09, 'The rate function'.": key.gaussian_rates,
        "This is what you get if the training echoes stay in. Their scores are optimistically "
        "biased. See lesson 07, 'A D3F for digits'.": key.pooled_rates,
        "Are they in the wrong order? I0, for false alarms, comes first.": key.swapped_rates,
    },
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `even_gamma`.
from helpers.exercises.graded import as_number, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_number(even_gamma, "even_gamma"),
    key.even_gamma,
    "`even_gamma` is not within 0.01 of the threshold at which the smaller exponent is largest.",
    atol=0.01,
    mistakes={
        "Did you go midway between the two means? The classes have different tails. See lesson 09, "
        "'The rate function'.": key.midway,
        "This is what you get if the scores are taken to be Gaussian. Use the rate function of the "
        "scores themselves. See lesson 09, 'The rate function'.": key.gaussian_even_gamma,
        "This is what you get if the training echoes stay in. Their scores are optimistically "
        "biased. See lesson 07, 'A D3F for digits'.": key.pooled_even_gamma,
    },
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `even_exponent`.
from helpers.exercises.graded import as_number, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_number(even_exponent, "even_exponent"),
    key.even_rate,
    "`even_exponent` is not within 1% of the largest value of the smaller exponent.",
    rtol=0.01,
    mistakes={
        "This is what you get if the scores are taken to be Gaussian. Use the rate function of the "
        "scores themselves. See lesson 09, 'The rate function'.": key.gaussian_even_rate,
        "This is what you get if the training echoes stay in. Their scores are optimistically "
        "biased. See lesson 07, 'A D3F for digits'.": key.pooled_even_rate,
        "Is this the smaller exponent at the vendor's threshold, "
        "and not at the best one?": key.slower_rate,
    },
)
### END HIDDEN TESTS

# %% tags=["worked"]
print(f"exponents: {exponents[0]:.3f} and {exponents[1]:.3f}")
print(f"even_gamma: {even_gamma:.3f}, even_exponent: {even_exponent:.4f}")

# %% [markdown] tags=["worked"]
# **Why.** Each exponent is the rate function of lesson 09 at γ: the largest value of
# $sγ - φ(s)$, where $φ(s)$ is the log of the mean of $e^{st}$ over one class's held-out scores. Use
# the birds for $I_0$, and the drones for $I_1$. The Gaussian formula $(γ - μ)^2 / 2σ^2$ knows
# nothing of outliers, and would give {{key.gaussian_rates_text}}.
#
# As γ moves from the birds' mean to the drones' mean, $I_0$ rises and $I_1$ falls. So the smaller
# of the two is largest where they are equal, and we solve $I_0 - I_1 = 0$. The point midway between
# the means, {{key.midway_text}}, is sure to be that solution only if the two classes mirror each
# other.

# %% [markdown]
# ## 4 · A rule of your own (4 marks)
#
# The airport rewrites the contract. It now wants $\alpha_n$ at most {{key.alpha_target_text}} **and**
# $\beta_n$ at most {{key.beta_target_text}}. Every echo takes time, in which a drone comes nearer.
#
# Find the rule with the fewest echoes that meets both targets, for i.i.d. draws from the held-out
# scores. An upper bound such as Chernoff's is too loose for this.
#
# - **(2 marks)** `plan_n`: its number of echoes, to within 1.
# - **(2 marks)** `plan_gamma`: its threshold for the mean score. Do not round it. This earns its
#   marks if `plan_n` is within 2 of the fewest, and your rule's errors are each at most 1.5 times
#   their target.

# %% tags=["answer"]
### BEGIN SOLUTION
plan = test.plan(alpha=key.alpha_target, beta=key.beta_target)
plan_n, plan_gamma = plan.n, plan.gamma
### END SOLUTION

# %% points=0 tags=["test"]
from helpers.exercises.graded import as_number, as_whole_number, require

require(as_whole_number(plan_n, "plan_n") > 0, "`plan_n`: give a number of echoes, from 1 up.")
_ = as_number(plan_gamma, "plan_gamma")

# %% points=2 tags=["test"]
# Marked: `plan_n`.
from helpers.exercises.graded import as_whole_number, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_whole_number(plan_n, "plan_n"),
    key.fewest,
    "`plan_n` is not within 1 of the fewest echoes that meet both targets.",
    atol=1,
    mistakes={
        "This is what you get from the central limit theorem, which fails this far into the tail. "
        "See lesson 10, 'Computing the error exactly'.": key.clt_n,
        "This is what you get from Chernoff's bound, exp(-n I), which lacks the prefactor. See "
        "lesson 09, 'The paper's formula'.": key.chernoff_n,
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
_is_for_a_sum = _lowest <= _gamma / _n <= _highest
require(
    _lowest <= _gamma <= _highest,
    "`plan_gamma`: with your `plan_n`, an error is over 1.5 times its target. Compute both errors "
    "of your rule, as in lesson 10.",
    hints={
        "Is this a threshold for the sum of the scores, and not for their mean?": _is_for_a_sum,
        "Did you keep the threshold of question 3? That suits equal targets, and these are "
        "unequal.": abs(_gamma - key.even_gamma) <= 0.01,
    },
)
### END HIDDEN TESTS

# %% tags=["worked"]
reached = test.errors(plan_gamma, plan_n)
print(f"plan_n: {plan_n}, plan_gamma: {plan_gamma:.4f}")
print(f"Its errors are α = {reached.alpha:.1e} and β = {reached.beta:.1e}.")

# %% [markdown] tags=["worked"]
# **Why.** Fix $n$. Raising γ lowers $α_n$ and raises $β_n$, so the target for $α_n$
# sets a lowest γ, and the target for $β_n$ sets a highest. The plan is the first $n$ at which the
# lowest is no higher than the highest. With exact errors, that is $n$ = {{key.fewest}}, with γ near
# {{key.plan_gamma}}. The method `plan` makes this search.
#
# The central limit theorem asks for {{key.clt_n}} echoes, but it underestimates the far tails: no
# rule so short meets both targets. Chernoff's bound asks for {{key.chernoff_n}}, which is safe but
# wastes time. Question 3's threshold makes both errors fall equally fast, which is not what unequal
# targets need.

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
# - **(1.5 marks)** `forecast`: $\alpha_4$ from the vendor's held-out scores, to within 10%. Choose
#   a method that is good at so small an $n$. If you simulate, use at least 400,000 tracks.
# - **(1.5 marks)** `false_alarms`: a dictionary from each airfield's name to the number of its
#   tracks that raise an alarm. Each count must be right to within 1.
# - **(1 mark)** `failing`: a list of the airfields where the forecast lies outside a 95% confidence
#   interval for the chance of a false alarm there. This earns its mark only if your counts earn
#   theirs, and `forecast` is right to within 25%.
#
# Then find out *why* the forecast fails where it does. Are the single scores distributed like the
# vendor's? Is each score independent of the one before? You will need the answers for question 6.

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
from helpers.exercises.graded import as_dictionary, as_list, as_share, as_whole_number, require

as_share(forecast, "forecast")
_counts = as_dictionary(false_alarms, "false_alarms")
_fields = ["coast", "forest", "moor"]
require(set(_counts) == set(_fields), "`false_alarms`: give a count for coast, forest and moor.")
_counts = [as_whole_number(_counts[field], "false_alarms") for field in _fields]
require(
    set(as_list(failing, "failing")) <= set(_fields), "`failing`: give a list of airfields' names."
)

# %% points=1.5 tags=["test"]
# Marked: `forecast`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(forecast, "forecast"),
    key.field_alpha,
    "`forecast` is not within 10% of the chance that four held-out scores raise a false alarm.",
    rtol=0.1,
    mistakes={
        "This is what the central limit theorem gives, and four scores are too few for it. See "
        "lesson 10, 'Computing the error exactly'.": key.field_clt,
        "This is what you get if the training echoes stay in. Their scores are optimistically "
        "biased. See lesson 07, 'A D3F for digits'.": key.field_pooled,
        "Is this the chance for one echo, and not for the mean of four?": key.field_single,
        "This looks like Chernoff's bound, exp(-n I), which lacks the prefactor. See lesson 09, "
        "'The paper's formula'.": key.field_chernoff,
    },
)
### END HIDDEN TESTS

# %% points=1.5 tags=["test"]
# Marked: `false_alarms`.
from helpers.exercises.graded import as_dictionary, as_whole_number, require, require_close

### BEGIN HIDDEN TESTS
_counts = as_dictionary(false_alarms, "false_alarms")
_fields = ["coast", "forest", "moor"]
require(set(_counts) == set(_fields), "`false_alarms`: give a count for coast, forest and moor.")
_counts = [as_whole_number(_counts[field], "false_alarms") for field in _fields]
require_close(
    _counts,
    key.counts,
    "`false_alarms`: at least one count is off by more than 1.",
    atol=1,
    mistakes={
        "Did you count single echoes, and not the means of tracks? See lesson 08, 'Counting the "
        "errors'.": key.echo_counts,
        "Did you use a sliding window? Each echo belongs to one track only. See lesson 08, "
        "'Counting the errors'.": key.window_counts,
    },
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `failing`, with the counts and a `forecast` that is about right.
from helpers.exercises.graded import (
    as_dictionary,
    as_list,
    as_share,
    as_whole_number,
    require,
    require_close,
)

### BEGIN HIDDEN TESTS
_counts = as_dictionary(false_alarms, "false_alarms")
_fields = ["coast", "forest", "moor"]
require(set(_counts) == set(_fields), "`false_alarms`: give a count for coast, forest and moor.")
_counts = [as_whole_number(_counts[field], "false_alarms") for field in _fields]
require_close(
    as_share(forecast, "forecast"),
    key.field_alpha,
    "`failing` earns its mark only if `forecast` is right to within 25%.",
    rtol=0.25,
)
require_close(
    _counts,
    key.counts,
    "`failing` earns its mark only if the counts in `false_alarms` are right.",
    atol=1,
)
require(
    set(as_list(failing, "failing")) == set(key.failing),
    "`failing` is not right. At each airfield, put an interval round the share of tracks with an "
    "alarm, and see whether it holds the forecast, as in lesson 10.",
)
### END HIDDEN TESTS

# %% tags=["worked"]
print(f"forecast: {forecast:.4f}, failing: {failing}")
for name, size in airfields.groupby("airfield").size().items():
    low, high = stats.binomtest(false_alarms[name], size // 4).proportion_ci()
    print(f"{name}: {false_alarms[name]} of {size // 4} tracks, interval {low:.4f} to {high:.4f}")

# %% [markdown] tags=["worked"]
# **Why.** Convolving the held-out birds' scores four times gives a forecast of
# {{key.field_alpha_text}}. The Gaussian gives {{key.field_clt_text}}, and cannot be trusted with
# four scores that include outliers. At each airfield, cut the echoes into separate blocks of four,
# and count the blocks whose mean reaches γ. A sliding window would mix two birds, and count the
# same outlier several times.
#
# No count will match the forecast exactly, so put a binomial interval round each share, with the
# number of *tracks* as its sample size. Where the interval misses the forecast, ask which
# assumption broke. A different mean or spread shows another distribution, and a correlation between
# neighbours shows dependence. {{key.field_truths}}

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
# Even where the forecast held, we tested only a chance of {{key.field_alpha_text}}, and saw no
# drones. I would not sign yet. I would ask for whole tracks of both kinds from our own airport,
# test their independence, and plan again from them.
#
# **The truth.** A share of {{key.outlier_share}} of birds' echoes were outliers, which scored like
# drones. Among the training echoes only 0.2% were. For independent echoes, the vendor's rule has a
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
