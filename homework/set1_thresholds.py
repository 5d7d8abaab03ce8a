# %% tags=["setup"]
# Questions 1 and 3: the trial of the two scanners.
import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from helpers import auc_interval

SCANNERS, ALLOYS = ["ultrasound", "xray"], ["aluminium", "bronze", "iron"]


def share_flagged(scores: np.ndarray, gammas: np.ndarray) -> np.ndarray:
    return 1 - np.searchsorted(np.sort(scores), gammas) / len(scores)


def priced(fpr: np.ndarray, tpr: np.ndarray, prevalence: float, miss_cost: float) -> np.ndarray:
    return 1000 * ((1 - prevalence) * fpr + prevalence * miss_cost * (1 - tpr))


class Scanner:
    """Gaussian scores on an arbitrary scale. Cracks' scores are `spread` times as wide."""

    def __init__(self, auc: float, spread: float) -> None:
        origin, unit = rng.uniform(60, 400), rng.uniform(4, 12)
        gap = stats.norm.ppf(auc) * np.hypot(1, spread)
        populations = (origin, unit), (origin + gap * unit, spread * unit)
        self.sound = rng.normal(*populations[0], n_sound).round(1)
        self.cracked = rng.normal(*populations[1], n_cracked).round(1)
        self.auc = 1 - share_flagged(self.sound, self.cracked).mean()

        # Thresholds lie between the scores, so that only question 2 marks how ties are treated.
        tenths = np.arange(np.floor(origin - 3 * unit) * 10, (origin + 7 * unit) * 10)
        self.gammas = (tenths + 0.5) / 10
        self.fpr = share_flagged(self.sound, self.gammas)
        self.tpr = share_flagged(self.cracked, self.gammas)

        # Each threshold's cost: from the trial's counts, from fitted Gaussians, and in truth.
        self.cost = priced(self.fpr, self.tpr, key.prevalence, key.miss_cost)
        fits = [(scores.mean(), scores.std()) for scores in (self.sound, self.cracked)]
        self.fitted_cost = self.cost_for_gaussians(*fits)
        self.true_cost = self.cost_for_gaussians(*populations)

    def cost_for_gaussians(self, sound: tuple, cracked: tuple) -> np.ndarray:
        fpr, tpr = stats.norm.sf(self.gammas, *sound), stats.norm.sf(self.gammas, *cracked)
        return priced(fpr, tpr, key.prevalence, key.miss_cost)

    def cheapest(self, prevalence: float, miss_cost: float) -> tuple[float, float]:
        """The best threshold on these terms, and its cost."""
        costs = priced(self.fpr, self.tpr, prevalence, miss_cost)
        return self.gammas[costs.argmin()], costs.min()

    def best_span(self, prevalence: float, miss_cost: float) -> list[float]:
        """The range of thresholds that tie for the lowest cost, when every score is tried."""
        gammas = np.union1d(self.sound, self.cracked)
        fpr, tpr = share_flagged(self.sound, gammas), share_flagged(self.cracked, gammas)
        costs = priced(fpr, tpr, prevalence, miss_cost)
        first, last = np.flatnonzero(np.isclose(costs, costs.min()))[[0, -1]]
        return [gammas[max(first - 1, 0)], gammas[last]]


# The vendor's favourite has the larger AUC. The other scanner is better at the obvious cracks.
favourite_wins = rng.random() < 0.5
key.favourite, key.other = map(str, rng.permutation(SCANNERS))
n_sound = int(rng.integers(2500, 4000))
n_cracked = int(np.exp(rng.uniform(np.log(400), np.log(2400))))
trial_share = n_cracked / (n_sound + n_cracked)

# Draw until one scanner clearly wins, sound methods find it, and the usual mistakes do not.
while True:
    key.prevalence = int(rng.integers(15, 46)) / 1000
    key.miss_cost = int(rng.integers(4, 200 if favourite_wins else 16))
    auc = rng.uniform(0.86, 0.97)
    favourite = Scanner(auc, spread=rng.uniform(0.6, 0.9))
    other = Scanner(auc - rng.uniform(0.025, 0.06), spread=rng.uniform(2, 3))
    winner, loser = (favourite, other) if favourite_wins else (other, favourite)

    key.cost = winner.cost.min()
    lowest, highest = winner.gammas[winner.cost <= 1.05 * key.cost][[0, -1]]
    blind_cost = 1000 * min(key.prevalence * key.miss_cost, 1 - key.prevalence)  # flag none, or all

    # The vendor's rule makes the fewest errors in the trial. Each mistake gives (γ, cost) pairs.
    vendors = priced(favourite.fpr, favourite.tpr, trial_share, 1).argmin()
    key.vendor_gamma = float(favourite.gammas[vendors])
    by_vendor = [(key.vendor_gamma, favourite.cost[vendors])]
    by_loser = [loser.cheapest(key.prevalence, key.miss_cost)]
    by_trial_share = [one.cheapest(trial_share, key.miss_cost) for one in (winner, loser)]
    by_equal_costs = [one.cheapest(key.prevalence, 1) for one in (winner, loser)]
    by_youden = [one.cheapest(0.5, 1) for one in (winner, loser)]

    winner_is_clear = (
        loser.cost.min() > 1.25 * key.cost
        and loser.true_cost.min() > 1.25 * winner.true_cost.min()
        and key.cost < 0.7 * blind_cost
    )
    fitted_gaussians_pass = (
        lowest <= winner.gammas[winner.fitted_cost.argmin()] <= highest
        and abs(winner.fitted_cost.min() / key.cost - 1) < 0.07
    )
    mistakes_fail = not any(
        lowest - 0.5 < gamma < highest + 0.5 or abs(cost / key.cost - 1) < 0.12
        for gamma, cost in by_vendor + by_loser + by_trial_share + by_equal_costs + by_youden
    )
    aucs_differ = favourite.auc > other.auc + 0.02
    if aucs_differ and winner_is_clear and fitted_gaussians_pass and mistakes_fail:
        break

scanners = {key.favourite: favourite, key.other: other}
trial = pd.DataFrame({"cracked": np.repeat([0, 1], [n_sound, n_cracked])})
for name in SCANNERS:
    trial[name] = np.append(scanners[name].sound, scanners[name].cracked)
trial.iloc[rng.permutation(len(trial))].to_csv("trial.csv", index=False)

# Question 1's answers, and what mistakes give.
fpr, key.tpr = favourite.fpr[vendors], favourite.tpr[vendors]
key.true_alarms = 1000 * key.prevalence * key.tpr
key.false_alarms = 1000 * (1 - key.prevalence) * fpr
key.alarms = key.true_alarms + key.false_alarms
key.precision = key.true_alarms / key.alarms
key.trial_alarms = 1000 * (trial_share * key.tpr + (1 - trial_share) * fpr)
key.precision_in_trial = 1000 * trial_share * key.tpr / key.trial_alarms
key.alarms_if_all_sound = key.true_alarms + 1000 * fpr
key.precision_if_all_sound = key.true_alarms / key.alarms_if_all_sound

# Question 3's answers, and what mistakes give.
key.winner = key.favourite if favourite_wins else key.other
key.gamma_span = [round(lowest - 0.06, 2), round(highest + 0.06, 2)]
key.mistaken_gammas = {
    "vendor": [[key.vendor_gamma, key.vendor_gamma]],
    "loser": [loser.best_span(key.prevalence, key.miss_cost)],
    "trial's mix": [one.best_span(trial_share, key.miss_cost) for one in (winner, loser)],
    "equal costs": [one.best_span(key.prevalence, 1) for one in (winner, loser)],
    "equal rates": [one.best_span(0.5, 1) for one in (winner, loser)],
}
key.cost_by_trial_share = min(cost for _, cost in by_trial_share)
key.cost_by_equal_costs = min(cost for _, cost in by_equal_costs)
key.cost_of_loser = loser.cost.min()


def auc_facts(scores: pd.Series) -> tuple:
    """The AUC, DeLong's margin, the helper's other intervals, and two mistaken margins."""
    delong, *others = (
        auc_interval(trial.cracked, scores, method=method)
        for method in ("delong", "newcombe", "combined")
    )
    margin = (delong.high - delong.low) / 2
    other_ends = [(interval.low, interval.high) for interval in others]
    pairs_and_rows = np.array([n_sound * n_cracked, len(trial)])
    by_pairs, by_rows = 1.96 * np.sqrt(delong.value * (1 - delong.value) / pairs_and_rows)
    return delong.value, margin, other_ends, by_pairs, by_rows


key.ultrasound_facts, key.xray_facts = auc_facts(trial.ultrasound), auc_facts(trial.xray)
key.ultrasound_value, key.xray_value = key.ultrasound_facts[0], key.xray_facts[0]

# Numbers as the prose quotes them.
key.castings, key.share_text = f"{len(trial):,}", f"{trial_share:.1%}"
key.per_thousand = round(1000 * key.prevalence)
key.sound_per_thousand = 1000 - key.per_thousand
key.tpr_text, key.fpr_text = f"{key.tpr:.1%}", f"{fpr:.1%}"
key.true_text, key.false_text = f"{key.true_alarms:.1f}", f"{key.false_alarms:.1f}"
key.trial_precision, key.precision_text = f"{key.precision_in_trial:.0%}", f"{key.precision:.0%}"
key.best_gamma = round(winner.gammas[winner.cost.argmin()] + 0.05, 1)
key.best_cost, key.true_best_cost = round(key.cost), round(winner.true_cost.min())
key.loser_cost, key.true_loser_cost = round(loser.cost.min()), round(loser.true_cost.min())
key.vendor_cost, key.blind_cost = round(favourite.cost[vendors]), round(blind_cost)


# %% tags=["setup"]
# Question 2: cases for the student's function, and what mistakes give on them.
def draw_case(size: int) -> tuple:
    """The function's arguments. A score ties with the threshold in each class."""
    labels = rng.permutation(np.arange(size) < size // 3).astype(int)
    scores, gamma = rng.integers(0, 7, size) + 2 * labels, int(rng.integers(3, 6))
    scores[[labels.argmin(), labels.argmax()]] = gamma
    prevalence, miss_cost = int(rng.integers(1, 30)) / 100, int(rng.integers(2, 50))
    return labels.tolist(), scores.tolist(), gamma, prevalence, miss_cost


def cost_of(case: tuple, *, ties_pass: bool = False, trials_mix: bool = False) -> float:
    labels, scores, gamma, prevalence, miss_cost = map(np.array, case)
    if ties_pass:
        gamma = gamma + 0.5
    if trials_mix:
        prevalence = labels.mean()
    fpr, tpr = (share_flagged(scores[labels == label], gamma) for label in (0, 1))
    return priced(fpr, tpr, prevalence, miss_cost)


key.cases = [draw_case(size) for size in (30, 41, 57)]
key.costs = [cost_of(case) for case in key.cases]
key.costs_if_strict = [cost_of(case, ties_pass=True) for case in key.cases]
key.costs_in_trial = [cost_of(case, trials_mix=True) for case in key.cases]
key.costs_of_one = [cost / 1000 for cost in key.costs]


# %% tags=["setup"]
# Question 4: three alloys, of which one has a flawless record on a handful of castings.
def valid_intervals(k: int, n: int, level: float = 0.95) -> np.ndarray:
    """Clopper-Pearson, Wilson, Jeffreys, Agresti-Coull and Wilson corrected: a row each."""
    methods = "beta", "wilson", "jeffreys", "agresti_coull"
    ends = [proportion_confint(k, n, 1 - level, method) for method in methods]
    return np.array([*ends, stats.binomtest(k, n).proportion_ci(level, "wilsoncc")])


def mistaken_intervals(k: int, n: int) -> dict[str, np.ndarray]:
    return {
        "Wald": np.array([proportion_confint(k, n)]),
        "level": np.vstack([valid_intervals(k, n, level)[:2] for level in (0.9, 0.99)]),
        "rule of three": np.array([[0, 3 / n]]),
        "cracks found": valid_intervals(n - k, n)[:2],
    }


def verdict_of(ends: np.ndarray) -> str | None:
    """The verdict, if every valid interval gives it with room to spare."""
    lows, highs = ends.T
    if highs.max() < 0.85 * limit:
        return "shown"
    if lows.min() > 1.15 * limit:
        return "refuted"
    if lows.max() < 0.85 * limit and highs.min() > 1.15 * limit:
        return "open"
    return None


def draw_alloy(verdict: str, flawless: bool) -> tuple[np.ndarray, float]:
    """Scores that give this verdict, on which no mistake passes, and their true miss rate."""
    while True:
        n = int(rng.integers(7, 26) if flawless else rng.integers(90, 400))
        miss_rate = limit * rng.uniform(0.2, 3)
        scores = (key.vendor_gamma + 7 * rng.normal(stats.norm.isf(miss_rate), size=n)).round(1)
        misses = int(np.sum(scores < key.vendor_gamma))
        if flawless != (misses == 0) or verdict_of(valid_intervals(misses, n)) != verdict:
            continue
        mistaken = np.vstack(list(mistaken_intervals(misses, n).values()))
        distances = np.abs(mistaken[:, None] - valid_intervals(misses, n)).max(axis=2)
        if distances.min() > 0.0015:
            return scores, miss_rate


key.limit_percent = int(rng.integers(6, 11))
limit = key.limit_percent / 100
key.flawless = str(rng.choice(ALLOYS))
tables, truths, verdicts = [], [], []
for alloy in ALLOYS:
    flawless = alloy == key.flawless
    verdict = "open" if flawless else rng.choice(["shown", "refuted", "open"], p=[0.4, 0.4, 0.2])
    scores, miss_rate = draw_alloy(verdict, flawless)
    misses, n = int(np.sum(scores < key.vendor_gamma)), len(scores)
    mistaken = {name: ends.tolist() for name, ends in mistaken_intervals(misses, n).items()}
    setattr(key, f"{alloy}_valid", valid_intervals(misses, n))
    setattr(key, f"{alloy}_mistaken", mistaken)
    setattr(key, f"{alloy}_verdict", str(verdict))
    tables.append(pd.DataFrame({"alloy": alloy, "score": scores}))
    truths.append(f"{alloy} {misses} of {n}, {verdict} (the true rate was {miss_rate:.1%})")
    verdicts.append(f"{verdict} for {alloy}")
    if flawless:
        key.flawless_count, key.flawless_high = n, f"{valid_intervals(0, n)[0, 1]:.0%}"
        key.flawless_chance = f"{(1 - limit) ** n:.0%}"
alloys = pd.concat(tables)
alloys.iloc[rng.permutation(len(alloys))].to_csv("alloys.csv", index=False)
key.alloy_truths, key.alloy_verdicts = "; ".join(truths), "{}, {} and {}".format(*verdicts)

# %% tags=["setup"]
# Question 5: the fewest castings at which a scanner on the limit passes at most one time in twenty.
key.strict_percent, key.allowed = int(rng.integers(15, 50)) / 10, int(rng.integers(1, 7))
key.good_percent = round(key.strict_percent * rng.uniform(0.3, 0.7), 1)
key.strict, key.good = round(key.strict_percent / 100, 3), round(key.good_percent / 100, 3)
sizes = np.arange(1, 2000)
misses = stats.binom(sizes, key.strict)


def fewest_castings(chances_of_passing: np.ndarray, at_most: float = 0.05) -> int:
    return int(sizes[chances_of_passing <= at_most][0])


key.needed = fewest_castings(misses.cdf(key.allowed))
key.pass_chance = stats.binom.cdf(key.allowed, key.needed, key.good)

# What mistakes give.
key.needed_two_sided = fewest_castings(misses.cdf(key.allowed), at_most=0.025)
key.needed_if_fewer = fewest_castings(misses.cdf(key.allowed - 1))
key.needed_by_gaussian = fewest_castings(stats.norm.cdf(key.allowed, misses.mean(), misses.std()))
key.needed_by_poisson = fewest_castings(stats.poisson.cdf(key.allowed, misses.mean()))

# Numbers as the prose quotes them.
key.pass_text = f"{key.pass_chance:.0%}"
key.chance_at = f"{stats.binom.cdf(key.allowed, key.needed, key.strict):.3%}"
key.chance_before = f"{stats.binom.cdf(key.allowed, key.needed - 1, key.strict):.3%}"

# %% [markdown]
# # Set 1 · Which scanner should the foundry buy?
#
# **You need** lessons 01 to 03, without "Going further". **Time:** about two hours.
# **Marks:** 25, of which 20 are automatic and 5 are for a written answer.
#
# Work from the top. Put each answer in the cell that asks for it, under exactly the name given, in
# place of the line `raise NotImplementedError()`. You may add cells, and use `helpers` and any of
# the course's packages. Give shares as numbers from 0 to 1, and do not round them. The checks that
# you can see earn no marks, and passing them does not show that you are right. Before you hand in,
# restart the kernel and run all cells.
#
# Each part has its own marks, and says how close you must be. "To within 10%" means a tenth of the
# right value. An interval's *centre* is halfway between its ends, and its *margin* is half its
# width.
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
# - `alarms`: how many castings will be flagged, on average, in every 1,000 (1.5 marks);
# - `line_precision`: the share of those flagged castings that will be cracked. This is the
#   precision, or positive predictive value, on the production line (1.5 marks).
#
# Work from the trial's counts, and give each answer to within 1%.

# %% tags=["answer"]
### BEGIN SOLUTION
flagged = trial[key.favourite] >= vendor_gamma
true_alarms = 1000 * prevalence * flagged[trial.cracked == 1].mean()
false_alarms = 1000 * (1 - prevalence) * flagged[trial.cracked == 0].mean()
alarms = true_alarms + false_alarms
line_precision = true_alarms / alarms
### END SOLUTION

# %% points=0 tags=["test"]
from helpers.exercises.graded import as_number, as_share, require

require(
    as_number(alarms, "alarms") >= 1,
    "`alarms`: give a number of castings in every 1,000, and not a share.",
)
_ = as_share(line_precision, "line_precision")

# %% points=1.5 tags=["test"]
# Marked: `alarms`.
from helpers.exercises.graded import as_number, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_number(alarms, "alarms"),
    key.alarms,
    "`alarms` is not right.",
    rtol=0.01,
    mistakes={
        "This is what you get from the trial's own mix of castings. Did you use the line's "
        "prevalence? See lesson 01, 'When positives are rare'.": key.trial_alarms,
        "This is what you get from the cracked castings alone. "
        "Did you add the false alarms?": key.true_alarms,
        "This is what you get from the sound castings alone. "
        "Did you add the true alarms?": key.false_alarms,
        "This is what you get if all 1,000 castings can raise a false alarm. Only the sound ones "
        "can.": key.alarms_if_all_sound,
        "This looks like a share. Did you multiply by 1,000?": key.alarms / 1000,
    },
)
### END HIDDEN TESTS

# %% points=1.5 tags=["test"]
# Marked: `line_precision`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(line_precision, "line_precision"),
    key.precision,
    "`line_precision` is not right.",
    rtol=0.01,
    mistakes={
        "This looks like the precision in the trial, where cracks are common. See lesson 01, 'Why "
        "precision falls'.": key.precision_in_trial,
        "This looks like the recall. Did you divide by the cracks, and not by the alarms? See "
        "lesson 01, 'Four questions, four measures'.": key.tpr,
        "This is what you get if all 1,000 castings can raise a false alarm. Only the sound ones "
        "can.": key.precision_if_all_sound,
    },
)
### END HIDDEN TESTS

# %% tags=["worked"]
print(f"{alarms:.1f} alarms in 1,000 castings, with a precision of {line_precision:.3f}")

# %% [markdown] tags=["worked"]
# **Why.** Two rates carry over from the trial to the production line, because each is measured
# within one class. The rule flags {{key.tpr_text}} of cracked castings, and {{key.fpr_text}} of
# sound ones. Now apply them to 1,000 castings from the line. The {{key.per_thousand}} cracked ones
# raise {{key.true_text}} true alarms, and the {{key.sound_per_thousand}} sound ones raise
# {{key.false_text}} false alarms. `alarms` is the sum, and the precision is the true alarms' share
# of that sum: {{key.precision_text}}.
#
# It is tempting to count the flagged rows of `trial.csv`, which gives the vendor's
# {{key.trial_precision}}. But {{key.share_text}} of those castings are cracked, far more than on
# the line, and precision depends on that share. See lesson 01, "When positives are rare".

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
# The check below has one case. Work it out on paper first. Your function earns the 3 marks if it is
# right, to within 0.1%, on other cases. In those, some scores equal `gamma`.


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

from helpers.exercises.graded import as_number, require_close

_cost = line_cost(np.array([0, 0, 0, 0, 1, 1]), np.array([1, 2, 3, 6, 4, 7]), 5, 0.1, 8)
require_close(
    as_number(_cost, "line_cost"),
    625,
    "`line_cost`: expect 225 false alarms at 1 each and 50 misses at 8 each, which is 625.",
    rtol=0.001,
)

# %% points=3 tags=["test"]
# Marked: `line_cost`.
import numpy as np

from helpers.exercises.graded import as_number, require_close

### BEGIN HIDDEN TESTS
_costs = [line_cost(np.array(_case[0]), np.array(_case[1]), *_case[2:]) for _case in key.cases]
require_close(
    [as_number(_cost, "line_cost") for _cost in _costs],
    key.costs,
    "`line_cost` is not right on other cases.",
    rtol=0.001,
    mistakes={
        "This is what you get if a score equal to `gamma` is not flagged. "
        "Did you write > for >=?": key.costs_if_strict,
        "This is what you get from the trial's own mix of the classes. Did you weight each class's "
        "error rate by its share of the line? "
        "See lesson 01, 'What does an error cost?'": key.costs_in_trial,
        "This looks like the cost of one casting. Did you multiply by 1,000?": key.costs_of_one,
    },
)
### END HIDDEN TESTS

# %% tags=["worked"]
line_cost(np.array([0, 0, 0, 0, 1, 1]), np.array([1, 2, 3, 6, 4, 7]), 5, 0.1, 8)

# %% [markdown] tags=["worked"]
# **Why.** Take the error rates from the trial, one class at a time, and the mix of the classes from
# the line. In the case above, one of four sound castings is flagged, and one of two cracks is
# missed. With a prevalence of 0.1, the line has 900 sound castings and 100 cracked ones. So we
# expect 225 false alarms and 50 misses, which cost 225 + 50 × 8 = 625.
#
# Adding up the trial's own errors would price a line that is as full of cracks as the trial is.
# Watch the ties too: a score equal to γ is flagged, so a false alarm has `>=` and a miss has `<`.

# %% [markdown]
# ## 3 · Choose the rule (6 marks)
#
# First check the vendor's reason. How large is each AUC, and how well does the trial measure it?
#
# - `ultrasound_auc` and `xray_auc`: a 95% confidence interval `(low, high)` for each AUC (1.5 marks
#   each). Its centre must be within 0.002 of the AUC, and its margin within 9% of DeLong's. A
#   bootstrap needs at least 2,000 resamples for that. Any method of `auc_interval` is accepted
#   too, if each end is within 0.0001 of the one that it gives.
#
# The foundry's accounts say that a missed crack costs as much as **{{key.miss_cost}} false
# alarms**. Find the rule that will cost least on the foundry's production line.
#
# - `gamma`: the rule's threshold. Any threshold will do whose cost, estimated from the trial, is
#   within 5% of the lowest (1 mark);
# - `cost`: your estimate of that lowest cost for 1,000 castings, to within 10% (1 mark);
# - `chosen`: the rule's scanner, `"ultrasound"` or `"xray"` (1 mark, if `gamma` or `cost` is right
#   too).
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
from helpers.exercises.graded import as_interval, as_number, as_text, require

as_interval(ultrasound_auc, "ultrasound_auc", shares=True)
as_interval(xray_auc, "xray_auc", shares=True)
as_number(gamma, "gamma")
as_number(cost, "cost")
require(
    as_text(chosen, "chosen") in ("ultrasound", "xray"), '`chosen`: give "ultrasound" or "xray".'
)

# %% points=1.5 tags=["test"]
# Marked: `ultrasound_auc`.
from helpers.exercises.graded import as_interval, require_close

### BEGIN HIDDEN TESTS
_low, _high = as_interval(ultrasound_auc, "ultrasound_auc", shares=True)
_auc, _margin, _other_methods, _by_pairs, _by_rows = key.ultrasound_facts
_swapped, _at_90, _at_99 = 1 - _auc, 0.84 * _margin, 1.31 * _margin
if all(max(abs(_low - _a), abs(_high - _b)) > 0.0001 for _a, _b in _other_methods):
    require_close(
        (_low + _high) / 2,
        _auc,
        "`ultrasound_auc` is not centred on the AUC.",
        atol=0.002,
        mistakes={
            "This is what you get if the classes are swapped. Are the cracked castings your "
            "positives?": _swapped,
            "This looks like the other scanner's AUC.": key.xray_value,
        },
    )
    require_close(
        (_high - _low) / 2,
        _margin,
        "`ultrasound_auc` has the right centre, but not the right width.",
        rtol=0.09,
        mistakes={
            "This is about the width of a 90% interval. Did you leave 2.5% in each tail?": _at_90,
            "This is about the width of a 99% interval. Did you ask for 95%?": _at_99,
            "This is what you get if every pair of castings counts as an independent case. See "
            "lesson 03, 'An interval for the AUC'.": _by_pairs,
            "This is what you get if the AUC is treated as a share of the castings. See lesson 03, "
            "'An interval for the AUC'.": _by_rows,
        },
    )
### END HIDDEN TESTS

# %% points=1.5 tags=["test"]
# Marked: `xray_auc`.
from helpers.exercises.graded import as_interval, require_close

### BEGIN HIDDEN TESTS
_low, _high = as_interval(xray_auc, "xray_auc", shares=True)
_auc, _margin, _other_methods, _by_pairs, _by_rows = key.xray_facts
_swapped, _at_90, _at_99 = 1 - _auc, 0.84 * _margin, 1.31 * _margin
if all(max(abs(_low - _a), abs(_high - _b)) > 0.0001 for _a, _b in _other_methods):
    require_close(
        (_low + _high) / 2,
        _auc,
        "`xray_auc` is not centred on the AUC.",
        atol=0.002,
        mistakes={
            "This is what you get if the classes are swapped. Are the cracked castings your "
            "positives?": _swapped,
            "This looks like the other scanner's AUC.": key.ultrasound_value,
        },
    )
    require_close(
        (_high - _low) / 2,
        _margin,
        "`xray_auc` has the right centre, but not the right width.",
        rtol=0.09,
        mistakes={
            "This is about the width of a 90% interval. Did you leave 2.5% in each tail?": _at_90,
            "This is about the width of a 99% interval. Did you ask for 95%?": _at_99,
            "This is what you get if every pair of castings counts as an independent case. See "
            "lesson 03, 'An interval for the AUC'.": _by_pairs,
            "This is what you get if the AUC is treated as a share of the castings. See lesson 03, "
            "'An interval for the AUC'.": _by_rows,
        },
    )
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `gamma`.
from helpers.exercises.graded import as_number, require

### BEGIN HIDDEN TESTS
_gamma = as_number(gamma, "gamma")
_lowest, _highest = key.gamma_span
_like = {
    _mistake: any(_first - 0.2 < _gamma < _last + 0.2 for _first, _last in _spans)
    for _mistake, _spans in key.mistaken_gammas.items()
}
require(
    _lowest <= _gamma <= _highest,
    "`gamma` is not the threshold of a rule whose cost is near the lowest.",
    hints={
        "This looks like the vendor's threshold, which makes the fewest errors in the trial. Did "
        "you price the errors?": _like["vendor"],
        "This is what you get from the trial's own mix of castings. Did you use the line's "
        "prevalence? See lesson 01, 'What does an error cost?'": _like["trial's mix"],
        "This is what you get if a miss costs the same as a false alarm. "
        "Did you use `miss_cost`?": _like["equal costs"],
        "This is what you get if both error rates count equally. Did you weight them by prevalence "
        "and cost? See lesson 02, 'Lines of equal cost'.": _like["equal rates"],
        "Did you search the thresholds of both scanners? "
        "See lesson 02, 'Does the larger AUC win?'": _like["loser"],
    },
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `cost`.
from helpers.exercises.graded import as_number, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_number(cost, "cost"),
    key.cost,
    "`cost` is not right.",
    rtol=0.1,
    mistakes={
        "This is what you get from the trial's own mix of castings. Did you use the line's "
        "prevalence? See lesson 01, 'What does an error cost?'": key.cost_by_trial_share,
        "This is what you get if a miss costs the same as a false alarm. "
        "Did you use `miss_cost`?": key.cost_by_equal_costs,
        "Did you search the thresholds of both scanners? "
        "See lesson 02, 'Does the larger AUC win?'": key.cost_of_loser,
        "This looks like the cost of one casting. Did you multiply by 1,000?": key.cost / 1000,
    },
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `chosen`.
from contextlib import suppress

from helpers.exercises.graded import WrongAnswer, as_number, as_text, require

### BEGIN HIDDEN TESTS
_chosen, _supported = as_text(chosen, "chosen"), False
_lowest, _highest = key.gamma_span
with suppress(NameError, WrongAnswer):  # either number is enough, so the other may be missing
    _supported |= _lowest <= as_number(gamma, "gamma") <= _highest
with suppress(NameError, WrongAnswer):
    _supported |= abs(as_number(cost, "cost") - key.cost) <= 0.1 * key.cost
require(_supported, "`chosen` earns its mark only with a right `gamma` or `cost`.")
require(_chosen == key.winner, "`chosen` is not the scanner that your numbers belong to.")
### END HIDDEN TESTS

# %% tags=["worked"]
from sklearn.metrics import roc_curve

_, ax = plt.subplots(figsize=(5, 4))
for name, interval, style in zip(["ultrasound", "xray"], intervals, ["-", "--"], strict=True):
    print(f"{name}: {interval}")
    ax.plot(*roc_curve(trial.cracked, trial[name])[:2], style, label=name)
print(f"The cheapest rule is {chosen} at {gamma}, which costs {cost:.1f}.")
rates = (trial[chosen] >= gamma).groupby(trial.cracked).mean()
ax.plot(*rates, "ko", label="the cheapest rule")
ax.set(xlabel="false positive rate", ylabel="true positive rate")
ax.legend()
plt.show()

# %% [markdown] tags=["worked"]
# **Why.** DeLong's interval treats the castings as the independent cases. The AUC is a share of
# *pairs*, but each casting is in hundreds of pairs or more, so a binomial interval on the pairs is
# far too narrow.
#
# The vendor is right that `{{key.favourite}}` has the larger AUC. But the two ROC curves cross, and
# the foundry will use only one point of one curve. So price every threshold of **both** scanners
# with `line_cost`, and keep the cheapest. That is `{{key.winner}}` near {{key.best_gamma}}, at a
# cost of {{key.best_cost}}. The other scanner's best is {{key.loser_cost}}. The vendor's rule costs
# {{key.vendor_cost}}: it counts a miss and a false alarm alike, in a trial that is full of cracks.
# See lesson 02, "Does the larger AUC win?"

# %% [markdown]
# ## 4 · Other metals (4.5 marks)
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
#   missed. For all three alloys, use a method that is reliable even with few misses or none. Any
#   standard one will do, with each end to within 0.001 (1 mark for each alloy);
# - `verdicts`: `"shown"` if your interval shows that the promise holds, `"refuted"` if it shows
#   that the promise fails, and otherwise `"open"` (0.5 marks for each alloy, if its interval is
#   right too).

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
from helpers.exercises.graded import as_dictionary, as_interval, as_text, require

_intervals = as_dictionary(miss_intervals, "miss_intervals")
_verdicts = as_dictionary(verdicts, "verdicts")
for _alloy in "aluminium", "bronze", "iron":
    require(
        _alloy in _intervals and _alloy in _verdicts,
        'Give each dictionary the keys "aluminium", "bronze" and "iron".',
    )
    as_interval(_intervals[_alloy], "miss_intervals", shares=True)
    require(
        as_text(_verdicts[_alloy], "verdicts") in ("shown", "refuted", "open"),
        '`verdicts`: give "shown", "refuted" or "open" for each alloy.',
    )

# %% points=1 tags=["test"]
# Marked: `miss_intervals` for aluminium.
from helpers.exercises.graded import as_dictionary, as_interval, require

### BEGIN HIDDEN TESTS
_given = as_dictionary(miss_intervals, "miss_intervals").get("aluminium")
_low, _high = as_interval(_given, "miss_intervals", shares=True)
_like = {
    _name: any(max(abs(max(_low, 0) - _a), abs(_high - _b)) <= 0.001 for _a, _b in _ends)
    for _name, _ends in (key.aluminium_mistaken | {"valid": key.aluminium_valid}).items()
}
require(
    _like["valid"],
    "`miss_intervals` is not right for aluminium.",
    hints={
        "This looks like Wald's interval, which fails when errors are few. See lesson 03, 'Two "
        "better intervals'.": _like["Wald"],
        "This looks like a 90% or a 99% interval. Did you leave 2.5% in each tail?": _like["level"],
        "This looks like the rule of three, which is one-sided. See lesson 03, 'When you see no "
        "errors'.": _like["rule of three"],
        "This looks like an interval for the share of cracks found. Did you count the scores below "
        "the threshold?": _like["cracks found"],
    },
)
### END HIDDEN TESTS

# %% points=0.5 tags=["test"]
# Marked: `verdicts` for aluminium.
from helpers.exercises.graded import as_dictionary, as_interval, as_text, require

### BEGIN HIDDEN TESTS
_verdict = as_text(as_dictionary(verdicts, "verdicts").get("aluminium"), "verdicts")
_given = as_dictionary(miss_intervals, "miss_intervals").get("aluminium")
_low, _high = as_interval(_given, "miss_intervals", shares=True)
require(
    any(max(abs(max(_low, 0) - _a), abs(_high - _b)) <= 0.001 for _a, _b in key.aluminium_valid),
    "`verdicts` earns its marks for aluminium only with a right interval.",
)
require(
    _verdict == key.aluminium_verdict,
    "`verdicts` does not follow from your interval for aluminium. Did you compare both ends with "
    "the limit? See lesson 03, exercise 3.",
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `miss_intervals` for bronze.
from helpers.exercises.graded import as_dictionary, as_interval, require

### BEGIN HIDDEN TESTS
_given = as_dictionary(miss_intervals, "miss_intervals").get("bronze")
_low, _high = as_interval(_given, "miss_intervals", shares=True)
_like = {
    _name: any(max(abs(max(_low, 0) - _a), abs(_high - _b)) <= 0.001 for _a, _b in _ends)
    for _name, _ends in (key.bronze_mistaken | {"valid": key.bronze_valid}).items()
}
require(
    _like["valid"],
    "`miss_intervals` is not right for bronze.",
    hints={
        "This looks like Wald's interval, which fails when errors are few. See lesson 03, 'Two "
        "better intervals'.": _like["Wald"],
        "This looks like a 90% or a 99% interval. Did you leave 2.5% in each tail?": _like["level"],
        "This looks like the rule of three, which is one-sided. See lesson 03, 'When you see no "
        "errors'.": _like["rule of three"],
        "This looks like an interval for the share of cracks found. Did you count the scores below "
        "the threshold?": _like["cracks found"],
    },
)
### END HIDDEN TESTS

# %% points=0.5 tags=["test"]
# Marked: `verdicts` for bronze.
from helpers.exercises.graded import as_dictionary, as_interval, as_text, require

### BEGIN HIDDEN TESTS
_verdict = as_text(as_dictionary(verdicts, "verdicts").get("bronze"), "verdicts")
_given = as_dictionary(miss_intervals, "miss_intervals").get("bronze")
_low, _high = as_interval(_given, "miss_intervals", shares=True)
require(
    any(max(abs(max(_low, 0) - _a), abs(_high - _b)) <= 0.001 for _a, _b in key.bronze_valid),
    "`verdicts` earns its marks for bronze only with a right interval.",
)
require(
    _verdict == key.bronze_verdict,
    "`verdicts` does not follow from your interval for bronze. Did you compare both ends with the "
    "limit? See lesson 03, exercise 3.",
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `miss_intervals` for iron.
from helpers.exercises.graded import as_dictionary, as_interval, require

### BEGIN HIDDEN TESTS
_given = as_dictionary(miss_intervals, "miss_intervals").get("iron")
_low, _high = as_interval(_given, "miss_intervals", shares=True)
_like = {
    _name: any(max(abs(max(_low, 0) - _a), abs(_high - _b)) <= 0.001 for _a, _b in _ends)
    for _name, _ends in (key.iron_mistaken | {"valid": key.iron_valid}).items()
}
require(
    _like["valid"],
    "`miss_intervals` is not right for iron.",
    hints={
        "This looks like Wald's interval, which fails when errors are few. See lesson 03, 'Two "
        "better intervals'.": _like["Wald"],
        "This looks like a 90% or a 99% interval. Did you leave 2.5% in each tail?": _like["level"],
        "This looks like the rule of three, which is one-sided. See lesson 03, 'When you see no "
        "errors'.": _like["rule of three"],
        "This looks like an interval for the share of cracks found. Did you count the scores below "
        "the threshold?": _like["cracks found"],
    },
)
### END HIDDEN TESTS

# %% points=0.5 tags=["test"]
# Marked: `verdicts` for iron.
from helpers.exercises.graded import as_dictionary, as_interval, as_text, require

### BEGIN HIDDEN TESTS
_verdict = as_text(as_dictionary(verdicts, "verdicts").get("iron"), "verdicts")
_given = as_dictionary(miss_intervals, "miss_intervals").get("iron")
_low, _high = as_interval(_given, "miss_intervals", shares=True)
require(
    any(max(abs(max(_low, 0) - _a), abs(_high - _b)) <= 0.001 for _a, _b in key.iron_valid),
    "`verdicts` earns its marks for iron only with a right interval.",
)
require(
    _verdict == key.iron_verdict,
    "`verdicts` does not follow from your interval for iron. Did you compare both ends with the "
    "limit? See lesson 03, exercise 3.",
)
### END HIDDEN TESTS

# %% tags=["worked"]
for alloy, scores in alloys.groupby("alloy").score:
    (low, high), misses = miss_intervals[alloy], np.sum(scores < vendor_gamma)
    print(f"{alloy}: {misses} of {len(scores)} missed, [{low:.3f}, {high:.3f}], {verdicts[alloy]}")

# %% [markdown] tags=["worked"]
# **Why.** Every casting here is cracked, so each score below {{key.vendor_gamma}} is a miss, and an
# alloy's count of misses is binomial. These are Clopper-Pearson's intervals; Wilson's give the same
# verdicts. The promise is shown if the whole interval lies at or below {{key.limit_percent}}%, and
# refuted if the whole interval lies above. Otherwise the data leave it open.
#
# The clean record in {{key.flawless}} is the trap. Wald's interval has no width after no misses, so
# it seems to prove the promise. But there were only {{key.flawless_count}} castings. A scanner that
# misses {{key.limit_percent}}% of cracks has a chance of {{key.flawless_chance}} of such a record,
# and the interval reaches up to {{key.flawless_high}}. See lesson 03, "When you see no errors".

# %% [markdown]
# ## 5 · A test for the contract (3.5 marks)
#
# A customer who builds railway wagons wants proof that a scanner misses under
# {{key.strict_percent}}% of cracks. The foundry will scan some new cracked castings, and the
# scanner passes if it **misses at most {{key.allowed}}** of them. Cracked castings are expensive to
# find, so the test should use as few as it can.
#
# - `needed`: the fewest castings for which a pass is proof, at 95% confidence. That is, a scanner
#   that misses {{key.strict_percent}}% of cracks, or more, must have a chance of at most 5% of
#   passing. The customer wants a guarantee, so use no approximation. You may be out by one casting
#   (2 marks).
# - `pass_chance`: the vendor fears that a good scanner could fail by bad luck. With `needed`
#   castings, what is the chance that a scanner which truly misses {{key.good_percent}}% passes?
#   Give it to within 0.002 (1.5 marks). If your `needed` is wrong, but within 40% of the right
#   number, the chance that follows from it earns these marks.

# %% tags=["answer"]
### BEGIN SOLUTION
from scipy import stats

needed = key.allowed + 1
while stats.beta.ppf(0.95, key.allowed + 1, needed - key.allowed) > key.strict:
    needed += 1  # until Clopper-Pearson's one-sided bound is under the limit
pass_chance = stats.binom.pmf(np.arange(key.allowed + 1), needed, key.good).sum()
### END SOLUTION

# %% points=0 tags=["test"]
from helpers.exercises.graded import as_share, as_whole_number, require

require(as_whole_number(needed, "needed") > 0, "`needed`: give a number of castings.")
_ = as_share(pass_chance, "pass_chance")

# %% points=2 tags=["test"]
# Marked: `needed`.
from helpers.exercises.graded import as_whole_number, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_whole_number(needed, "needed"),
    key.needed,
    "`needed` is not right.",
    atol=1,
    mistakes={
        "This is what you get from a two-sided interval. Did you put the whole 5% on one side? See "
        "lesson 03, 'When you see no errors'.": key.needed_two_sided,
        "This is what you get if a pass needs fewer misses than the number allowed. Did you "
        "include that number?": key.needed_if_fewer,
        "This is what you get from the Gaussian approximation. Did you use the binomial? See "
        "lesson 03, 'The count of errors is binomial'.": key.needed_by_gaussian,
        "This is what you get from the Poisson approximation. Did you use the binomial? See lesson "
        "03, 'The count of errors is binomial'.": key.needed_by_poisson,
    },
)
### END HIDDEN TESTS

# %% points=1.5 tags=["test"]
# Marked: `pass_chance`.
from contextlib import suppress

from scipy.stats import binom

from helpers.exercises.graded import WrongAnswer, as_share, as_whole_number, require_close

### BEGIN HIDDEN TESTS
_chance, _n = as_share(pass_chance, "pass_chance"), key.needed
with suppress(NameError, WrongAnswer):  # a wrong `needed` has lost its marks already
    _own = as_whole_number(needed, "needed")
    if abs(_own - _n) <= 0.4 * _n and abs(_chance - key.pass_chance) > 0.002:
        _n = _own
_misses = binom(_n, key.good)
_exactly, _fewer = _misses.pmf(key.allowed), _misses.cdf(key.allowed - 1)
require_close(
    _chance,
    _misses.cdf(key.allowed),
    "`pass_chance` is not right.",
    atol=0.002,
    mistakes={
        "This looks like the chance of failing.": _misses.sf(key.allowed),
        "This is what you get from exactly the number of misses allowed. Did you add the smaller "
        "counts?": _exactly,
        "This is what you get if a pass needs fewer misses than the number allowed. Did you "
        "include that number?": _fewer,
    },
)
### END HIDDEN TESTS

# %% tags=["worked"]
print(f"{needed} castings, with which the good scanner passes with chance {pass_chance:.3f}")

# %% [markdown] tags=["worked"]
# **Why.** Of the scanners that break the limit, the one most likely to pass misses exactly
# {{key.strict_percent}}% of cracks. With n castings, it passes with chance
# `stats.binom.cdf({{key.allowed}}, n, {{key.strict}})`. Raise n until that chance is at most 5%. It
# is {{key.chance_at}} with {{key.needed}} castings, and {{key.chance_before}} with one fewer. The
# code above finds the same n from Clopper-Pearson's one-sided bound. A two-sided interval leaves
# only 2.5% on this side, and would ask for {{key.needed_two_sided}} castings. The Gaussian
# approximation is poor with so few misses, and gives {{key.needed_by_gaussian}}.
#
# The same binomial sum, at a miss rate of {{key.good_percent}}%, gives the good scanner's chance of
# passing: {{key.pass_text}}. This is the test's power. To raise it, the contract would have to
# allow more misses, on more castings.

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
# The vendor's promise is {{key.alloy_verdicts}}. "Open" means that we need more castings to tell.
# A clean record on a handful of {{key.flawless}} castings proves little.
#
# I chose the threshold and estimated its cost on the same castings. That makes the estimate a
# little optimistic, so we should check the cost on new castings.
#
# **The truth.** The scores were Gaussian. At their best thresholds, `{{key.winner}}` truly costs
# {{key.true_best_cost}} and the other scanner {{key.true_loser_cost}}. The misses were:
# {{key.alloy_truths}}.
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
