# %% tags=["setup"]
import numpy as np
import pandas as pd
from scipy import fft, linalg, optimize, special, stats

# A discrete distribution, or die, is a pair of arrays: its values, and their chances.
Die = tuple[np.ndarray, np.ndarray]


def die_of(scores: np.ndarray) -> Die:
    return scores, np.full(len(scores), 1 / len(scores))


def clipped(die: Die, limit: float) -> Die:
    return die[0].clip(-limit, limit), die[1]


def worst_case(scores: np.ndarray) -> Die:
    m = len(scores)
    ranks = np.unique(np.rint(m * np.sin(np.linspace(0, np.pi / 2, 200)) ** 2).clip(1, m))
    limits = stats.beta.isf(0.025 / len(ranks), ranks, m - ranks + 1)
    faces = np.append(np.inf, np.sort(scores)[::-1][ranks.astype(int) - 1])
    return faces, np.diff(limits, prepend=0, append=1)


def mean_reaches(
    die: Die, n: int, gamma: np.ndarray | float = 0.0, step: float = 0.01
) -> np.ndarray:
    """P[T ≥ γ], by convolution, with the faces rounded to `step`."""
    faces = np.rint(die[0] / step).astype(int)
    chances = np.bincount(faces - faces.min(), die[1])
    size = fft.next_fast_len(n * len(chances), real=True)
    tail = fft.irfft(fft.rfft(chances, size) ** n, size)[::-1].cumsum()[::-1]
    places = np.ceil(n * np.asarray(gamma) / step - n * faces.min()).astype(int)
    return tail[places.clip(0, size - 1)]


def shortest(dice: list[Die], gammas: np.ndarray, step: float) -> int:
    """The first n, up to 200, with both errors at most 1e-6. H1's die is given mirrored."""
    low, high = 1, 200
    while low < high:
        n = (low + high) // 2
        errors = mean_reaches(dice[0], n, gammas, step), mean_reaches(dice[1], n, -gammas, step)
        low, high = (low, n) if np.maximum(*errors).min() <= 1e-6 else (n + 1, high)
    return low


def adjustment_coefficient(die: Die) -> float:
    return optimize.brentq(lambda s: special.logsumexp(s * die[0], b=die[1]), 1e-3, 30)


def walk(die: Die, lower: float, upper: float) -> tuple[float, float]:
    """The chance of the upper exit and the expected sample size, for values in hundredths."""
    down, up = int(np.ceil(-100 * lower)), int(np.ceil(100 * upper))
    size = down + up - 1
    chances = np.bincount(
        np.rint(100 * die[0]).astype(int).clip(-size, size) + size, die[1], 2 * size + 1
    )
    stay = np.eye(1, size)[0]
    system = stay - chances[size:0:-1], stay - chances[size:-1]
    exits = chances[::-1].cumsum()[:size]
    found = linalg.solve_toeplitz(system, np.column_stack([exits, np.ones(size)]))
    return found[down - 1, 0], found[down - 1, 1]


# The trial. The noise is Student's t, whose tail is heavy. The scale makes Wald's thresholds
# either unsafe or needlessly wide.
key.wald_safe = bool(rng.integers(2))
while True:
    key.m, apart = 100 * int(rng.integers(20, 61)), rng.uniform(0.85, 1.5)
    raw = rng.standard_t(4, (2, key.m)) - apart
    wanted = rng.uniform(1.25, 1.7) if key.wald_safe else rng.uniform(0.35, 0.65)
    scale = adjustment_coefficient(clipped(die_of(raw[0]), 2.5)) / wanted
    t0, mirrored = (scale * raw).round(2)
    key.n = shortest([die_of(t0), die_of(mirrored)], np.zeros(1), scale / 20)
    edges = np.arange(-400, 400, 0.05)
    population = edges[1:] - 0.025, np.diff(stats.t.cdf(edges + 0.025, 4, -apart))
    true_alpha = float(mean_reaches((population[0] + 0.025, population[1]), key.n, step=0.05))
    if key.n < 90 and true_alpha > 5e-6:
        break
trial = pd.DataFrame({"label": np.repeat([0, 1], key.m), "score": np.append(t0, 0 - mirrored)})
trial.iloc[rng.permutation(2 * key.m)].to_csv("trial.csv", index=False)
key.true_alpha, key.unseen = f"{true_alpha:.0e}", 1 - 0.05 ** (key.n / key.m)
key.shown_unseen = f"{key.unseen:.1%}"

worst_cases = [worst_case(t0), worst_case(mirrored)]
key.wide, key.limit = round(scale * rng.uniform(8, 14)), round(2.5 * scale, 1)
key.patched = [float(mean_reaches(clipped(one, key.wide), key.n)) for one in worst_cases]
key.shown_patched = f"{max(key.patched):.0e}"
gammas = scale * np.linspace(-0.3, 0.3, 121)
key.shortest = min(
    shortest([clipped(one, scale * limit) for one in worst_cases], gammas, scale / 100)
    for limit in (1, 1.25, 1.5, 2, 2.5)
)

dice, far = [clipped(die_of(t), key.limit) for t in (t0, mirrored)], 9.21
key.theta, key.wald_alpha = adjustment_coefficient(dice[0]), walk(dice[0], -far, far)[0]
key.shown_wald = f"θ = {key.theta:.2f} and α = {key.wald_alpha:.0e}"
key.wald_finding = "safe, but wasteful" if key.wald_safe else "unsafe"

# The share of PET bales that are still undecided after each flake.
steps = np.rint(100 * dice[0][0]).astype(int)
reach = np.abs(steps).max()
moves, sums, undecided = (
    np.bincount(steps + reach, dice[0][1], 2 * reach + 1),
    np.eye(1, 1841, 920)[0],
    [],
)
while not undecided or undecided[-1] > 0.02:
    sums = np.convolve(sums, moves)[reach : reach + 1841]
    undecided.append(sums.sum())
place = int(np.argmin(np.abs(np.log(np.array(undecided) / np.exp(rng.uniform(-3.2, -0.9))))))
key.deadline, key.undecided = place + 1, undecided[place]

# The worst-case distributions' adjustment coefficients give safe thresholds. A valid method needs
# no more flakes than these thresholds do.
upper, lower = (far / adjustment_coefficient(clipped(one, key.limit)) for one in worst_cases)
key.expected_size = (walk(dice[0], -lower, upper)[1] + walk(dice[1], -upper, lower)[1]) / 2
key.shown_expected_size = f"{key.expected_size:.0f}"

# Five plastics. One rival often wins by a little, and another seldom wins, but by a lot.
plastics = ["HDPE", "LDPE", "PET", "PP", "PS"]
pairs = [(k, j) for k in range(5) for j in range(5) if j != k]
key.sorter_passes = bool(rng.integers(2))
while True:
    common, closest = (pairs[place] for place in rng.choice(20, 2, replace=False))
    leads = rng.normal(-rng.uniform(2, 2.8, (5, 5, 1)), 1, (5, 5, 1500))
    leads[common] = rng.normal(-0.75, 0.6, 1500)
    outliers = rng.random(1500) < rng.uniform(0.025, 0.07)
    leads[closest] = rng.normal(np.where(outliers, rng.uniform(2.5, 7), -2.6), 0.8)
    leads[range(5), range(5)] = 0
    table = (leads + rng.normal(2, 1, (5, 1, 1500))).round(2)  # plastic, column, flake
    leads = table - table[range(5), range(5)][:, None]
    rates = {
        pair: np.log(1500)
        - optimize.minimize_scalar(
            lambda s, lead=leads[pair]: special.logsumexp(s * lead),
            bounds=(0, 20),
            method="bounded",
        ).fun
        for pair in pairs
    }
    confusions = {(k, j): np.sum(table[k].argmax(axis=0) == j) for k, j in pairs}
    if max(confusions, key=confusions.get) == common and all(
        rates[pair] > 1.3 * rates[closest] for pair in pairs if pair != closest
    ):
        break
key.flakes_averaged = int(rng.integers(12, 23))
errors = np.zeros((5, 5))
for pair in pairs:
    errors[pair] = mean_reaches(die_of(leads[pair]), key.flakes_averaged)
key.worst = errors.max(), errors.sum(axis=1).max()
allowed = key.worst[1] * 4 if key.sorter_passes else key.worst[0] / 4
key.allowed = float(f"{allowed:.0e}")
key.shown_allowed = np.format_float_positional(key.allowed)
key.closest, key.closest_rate = tuple(plastics[k] for k in closest), rates[closest]
key.shown_closest, key.shown_common = (
    f"{plastics[k]} read as {plastics[j]}" for k, j in (closest, common)
)
flakes = pd.DataFrame(table.transpose(0, 2, 1).reshape(-1, 5), columns=plastics)
flakes.insert(0, "plastic", np.repeat(plastics, 1500))
flakes.iloc[rng.permutation(7500)].to_csv("flakes.csv", index=False)

# %% [markdown]
# # Set 6 · What can go in the contract?
#
# **You need** the cores of lessons 16, 17 and 18. **Time:** about two hours. **Marks:** 25, of which 5
# are for a written answer.
#
# A recycling plant buys bales of shredded plastic. A bale is all PET, which the plant wants (H0, label
# 0), or all PVC, which ruins the melt (H1, label 1). A scanner scores flakes that are drawn from the
# bale independently, and a high score points to PVC. Its vendor has drafted a contract:
#
# > Average the scores of **{{key.n}} flakes**, and refuse the bale at γ = 0 or more. Each kind of error
# > will be at most **one in a million**.
#
# `trial` has held-out scores of {{key.m}} independent flakes of each kind. The claim is true by the
# plug-in estimate, which treats the empirical distribution of those scores as the true
# distribution. But a contract is about the bales to come.
#
# Work from the top. Put each answer in the variable that the question names, in place of
# `raise NotImplementedError()`. Any sound method will do, and you may use `helpers` and add cells.
# The checks that you can see test only an answer's form. Before you hand in, choose
# **Kernel ▸ Restart Kernel and Run All Cells**.

# %%
import numpy as np
import pandas as pd

trial = pd.read_csv("trial.csv")
flakes = pd.read_csv("flakes.csv")
trial.groupby("label").score.describe()

# %% [markdown]
# ## 1 · What does the trial leave open? (4 marks)
#
# Suppose that some PET flakes score so high that one of them is enough to have a bale refused. The
# trial contained no such outlier.
#
# - Find a one-sided 95% upper confidence limit on the share of PET flakes that are such outliers.
#   If they were that common, what would the contract's α be? Put that α in `unseen_risk`, to within
#   8%.
#
# The vendor offers a patch: clip each score to [−{{key.wide}}, {{key.wide}}], and keep the same
# number of flakes and the same γ. "That changes hardly any score, and now no flake can be an
# extreme outlier."
#
# - What can be guaranteed for the patched rule on new bales? Use lesson 16's method: take the
#   worst-case distribution in each class's confidence band, with 95% confidence that both bands
#   hold. Put the bounds in `patched_bounds`, as `(alpha, beta)`.

# %% tags=["answer"]
### BEGIN SOLUTION
from helpers import SequenceTest

scores0, scores1 = (trial.score[trial.label == k].to_numpy() for k in (0, 1))
outlier_share = 1 - 0.05 ** (1 / len(scores0))
unseen_risk = 1 - (1 - outlier_share) ** key.n

test = SequenceTest(scores0, scores1)
patched = test.guarantee((-key.wide, key.wide)).errors(0.0, key.n)
patched_bounds = patched.alpha, patched.beta
### END SOLUTION

# %% points=0 tags=["test"]
assert 0 < unseen_risk < 1, "unseen_risk is a chance."
assert len(patched_bounds) == 2, "Give (alpha, beta)."
assert all(0 < bound <= 1 for bound in patched_bounds), (
    "The bounds are chances, and not their logs."
)

# %% points=2 tags=["test"]
# Marked: the risk that the trial cannot rule out.
### BEGIN HIDDEN TESTS
assert abs(unseen_risk / key.unseen - 1) < 0.08
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: both bounds, to within a factor of 1.5.
### BEGIN HIDDEN TESTS
for bound, right in zip(patched_bounds, key.patched, strict=True):
    assert right / 1.5 < bound < 1.5 * right
### END HIDDEN TESTS

# %% [markdown]
# ## 2 · Which rule would you sign? (3 marks)
#
# Write a rule of your own, for which the worst-case distributions guarantee that both errors are at
# most $10^{-6}$, at 95% confidence. Put the rule's clipping interval in `rule_clip`, as
# `(low, high)`, its number of flakes in `rule_n`, and its threshold in `rule_gamma`. Flakes cost
# time, so your rule may use at most 15% more flakes than the shortest such rule.

# %% tags=["answer"]
### BEGIN SOLUTION
rule = test.plan(alpha=1e-6, beta=1e-6, method="guaranteed")
rule_clip, rule_n, rule_gamma = rule.clip, rule.n, rule.gamma
### END SOLUTION

# %% points=0 tags=["test"]
assert len(rule_clip) == 2 and np.isfinite(rule_clip).all(), "Give a finite clip, as (low, high)."
assert rule_clip[0] < rule_gamma < rule_clip[1], "The threshold must lie inside the clip."
assert rule_n == int(rule_n) > 0, "rule_n is a whole number of flakes."

# %% points=3 tags=["test"]
# Marked: the rule is guaranteed, and short enough.
### BEGIN HIDDEN TESTS
import pandas as pd

from helpers import SequenceTest

assert rule_n <= 1.15 * key.shortest + 1
rows = pd.read_csv("trial.csv")
given = SequenceTest(rows.score[rows.label == 0], rows.score[rows.label == 1])
found = given.guarantee(rule_clip).errors(float(rule_gamma), int(rule_n))
assert max(found.alpha, found.beta) < 1.5e-6
### END HIDDEN TESTS

# %% [markdown]
# ## 3 · Is the quick mode safe? (5 marks)
#
# For cheaper bales, errors of $10^{-4}$ will do, and the scanner has a quick mode. In that mode,
# the scanner clips each score to [−{{key.limit}}, {{key.limit}}], and keeps a running sum, with
# γ = 0. It refuses the bale once the sum is 9.21 or more, and accepts it once the sum is −9.21 or
# less. "Our scores are log-likelihood ratios," says the vendor, "so Wald's thresholds give you
# $10^{-4}$."
#
# Give plug-in estimates, from the empirical distribution of the trial's **clipped** PET scores.
#
# - The adjustment coefficient is the positive θ at which $e^{θt}$ averages 1 over the scores $t$.
#   Put the adjustment coefficient of these scores in `theta`, to within 3%, and the quick mode's α
#   in `quick_alpha`, to within 25%. Set `quick_is_safe` to `True` if that α meets the target, and
#   to `False` if not.
# - The belt moves on after **{{key.deadline}} flakes**, and a bale that is still undecided goes to a
#   person. What share of PET bales will that be? Put it in `undecided`, to within 10%. If you simulate,
#   use at least 50,000 bales.

# %% tags=["answer"]
### BEGIN SOLUTION
from scipy.optimize import brentq

clip = -key.limit, key.limit
clipped0, clipped1 = scores0.clip(*clip), scores1.clip(*clip)
theta = brentq(lambda s: np.mean(np.exp(s * clipped0)) - 1, 0.01, 10)
quick_alpha = SequenceTest(clipped0, clipped1).sequential(0, -9.21, 9.21).alpha
quick_is_safe = quick_alpha <= 1e-4

sums = np.random.default_rng(0).choice(clipped0, (100_000, key.deadline)).cumsum(axis=1)
undecided = np.mean(np.all(np.abs(sums) < 9.21, axis=1))
### END SOLUTION

# %% points=0 tags=["test"]
assert theta > 0.001, "The adjustment coefficient is the positive root, and not the root at 0."
assert 0 < quick_alpha < 1 and 0 < undecided < 1, "quick_alpha and undecided are chances."
assert quick_is_safe in (True, False), "quick_is_safe is True or False."

# %% points=3 tags=["test"]
# Marked: the adjustment coefficient and α, together with the finding.
### BEGIN HIDDEN TESTS
assert abs(theta / key.theta - 1) < 0.03 and abs(quick_alpha / key.wald_alpha - 1) < 0.25
assert quick_is_safe == key.wald_safe
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: the share of bales that go to a person.
### BEGIN HIDDEN TESTS
assert abs(undecided / key.undecided - 1) < 0.1
### END HIDDEN TESTS

# %% [markdown]
# ## 4 · Can a quick mode be promised? (3 marks)
#
# Keep the quick mode's clipping interval, and suppose that the belt can wait. Choose a sequential
# rule for which the worst-case distributions guarantee that both errors are at most $10^{-4}$ on
# new bales, at 95% confidence.
#
# Your rule should not waste flakes. The benchmark is the rule with γ = 0 whose thresholds come from
# the adjustment coefficients of the two worst-case distributions. On average, your rule may take at
# most 10% more flakes than the benchmark.
#
# - Put your rule in `stopping_rule`, as `(gamma, lower, upper)`. Each flake adds its clipped score
#   minus γ to the running sum.
# - Estimate your rule's expected sample size: the mean number of flakes that it takes, if PET and
#   PVC bales are equally common. Put that in `mean_flakes`, to within 3%.

# %% tags=["answer"]
### BEGIN SOLUTION
promise = test.guarantee(clip).plan_sequential(alpha=1e-4, beta=1e-4)
stopping_rule = promise.gamma, promise.lower, promise.upper
mean_flakes = (promise.mean_n0 + promise.mean_n1) / 2
### END SOLUTION

# %% points=0 tags=["test"]
assert len(stopping_rule) == 3, "Give (gamma, lower, upper)."
assert stopping_rule[1] < 0 < stopping_rule[2], "One threshold lies on each side of 0."
assert mean_flakes >= 1, "Every bale takes at least one flake."

# %% points=3 tags=["test"]
# Marked: the rule is guaranteed and not wasteful, together with its expected sample size.
### BEGIN HIDDEN TESTS
import pandas as pd

from helpers import SequenceTest

rows = pd.read_csv("trial.csv")
given = SequenceTest(rows.score[rows.label == 0], rows.score[rows.label == 1])
found = given.guarantee((-key.limit, key.limit)).sequential(*stopping_rule)
length = (found.mean_n0 + found.mean_n1) / 2
assert max(found.alpha, found.beta) < 1.25e-4
assert length < 1.1 * key.expected_size and abs(mean_flakes / length - 1) < 0.03
### END HIDDEN TESTS

# %% [markdown]
# ## 5 · Which plastic is the weak point? (5 marks)
#
# A second machine sorts bales among five plastics. The machine gives each flake five scores, one
# for each plastic. It averages each of the five scores over **{{key.flakes_averaged}} independent flakes** of
# the bale, and picks the plastic with the largest mean. In `flakes`, the column `plastic` is the
# truth, and the other five hold held-out scores. Give plug-in estimates from those scores.
#
# - A confusion is one plastic being mistaken for a particular rival. The vendor will improve the
#   machine on one confusion, and proposes the one that is commonest on single flakes. Which
#   confusion determines the error exponent for bales, and so how fast the errors fall as flakes are
#   added? Put that confusion in `closest_pair`, as `(true plastic, rival)`, and its error exponent
#   in `closest_rate`, to within 4%.
# - The plant asks that, for **every** plastic, at most a share **{{key.shown_allowed}}** of its
#   bales be missorted. Put the largest of the five plastics' error rates in `worst_error`. An upper
#   bound will do, if it is within 25%. Set `sorter_passes` to `True` if the machine meets the
#   plant's limit, and to `False` if not.

# %% tags=["answer"]
### BEGIN SOLUTION
from itertools import permutations

pair_rates, union_bounds = {}, dict.fromkeys(flakes.columns[1:], 0.0)
for true, rival in permutations(flakes.columns[1:], 2):
    lead = (flakes[rival] - flakes[true]).round(2)
    pair = SequenceTest(lead[flakes.plastic == true], lead[flakes.plastic == rival])
    pair_rates[true, rival] = pair.rates(0.0).i0
    union_bounds[true] += pair.errors(0.0, key.flakes_averaged).alpha
closest_pair = min(pair_rates, key=pair_rates.get)
closest_rate = pair_rates[closest_pair]
worst_error = max(union_bounds.values())  # one rival dominates the sum, so the bound is tight
sorter_passes = worst_error <= key.allowed
### END SOLUTION

# %% points=0 tags=["test"]
assert len(closest_pair) == 2, 'Give two names, such as ("PP", "PS").'
assert set(closest_pair) <= {"HDPE", "LDPE", "PET", "PP", "PS"}, "Use the columns' names."
assert closest_rate > 0 and 0 < worst_error < 1, "Give a positive rate, and a chance."
assert sorter_passes in (True, False), "sorter_passes is True or False."

# %% points=3 tags=["test"]
# Marked: the pair, together with its rate.
### BEGIN HIDDEN TESTS
assert tuple(closest_pair) == key.closest and abs(closest_rate / key.closest_rate - 1) < 0.04
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: the worst error, together with the finding.
### BEGIN HIDDEN TESTS
assert 0.75 * key.worst[0] < worst_error < 1.25 * key.worst[1]
assert sorter_passes == key.sorter_passes
### END HIDDEN TESTS

# %% [markdown]
# ## 6 · Redraft the contract (5 marks)
#
# In at most 200 words, say why neither the draft nor its patch can be signed, and write the clause
# that you would put in their place. The plant's lawyer has two questions, so answer those too. What
# does "95% confidence" mean here? And does that confidence still hold, given that you chose your
# rule after seeing the trial? End with your advice on the quick mode. Quote your own numbers.

# %% [markdown] points=5 tags=["written"]
# **Model answer.** One outlier can decide an unclipped mean. The trial cannot rule out outliers
# that are common enough to make α {{key.shown_unseen}}. The patch's clipping interval is so wide
# that a few outliers still decide a bale, so the patch guarantees only errors of at most
# {{key.shown_patched}}.
#
# The clause should give question 2's clipping interval, number of flakes (about {{key.shortest}})
# and γ, and go on: "Each error is at most one in a million, at 95% confidence, provided that the
# flakes are drawn independently, and are like those of the trial."
#
# The 95% is about the trial: at most one trial in twenty gives bounds that are false. The 95% is
# not the chance of getting a bale right. Choosing the rule after seeing the trial does no harm. If
# both confidence bands contain the true distributions, then the bounds are true for every clipping
# interval, number of flakes and threshold at once.
#
# By the plug-in estimate, the quick mode has {{key.shown_wald}}. Log-likelihood ratios would have
# θ = 1, so these scores do not behave like them, and the quick mode is {{key.wald_finding}}. Use
# question 4's thresholds, which take about {{key.shown_expected_size}} flakes on average, or fewer. Some
# bales take far longer. Pass those to a person, since forcing a decision voids the promise.
#
# **The truth.** The scores had Student's t noise with 4 degrees of freedom, whose tail is heavy.
# The draft's true α was {{key.true_alpha}}. In question 5 the commonest confusion was
# {{key.shown_common}}, but the error exponent was set by {{key.shown_closest}}. That confusion is
# rarer on single flakes, but when it happens the rival's score leads by far more.
#
# **Marking guide.** One mark for each. Do not punish a wrong number a second time.
#
# 1. Refuses both draft and patch because of unseen scores, with a number for each.
# 2. Gives a complete clause: clipping interval, number of flakes, γ, bounds, and both conditions.
# 3. Says that the 5% is the chance of a misleading trial, and not of a wrong decision on a bale.
# 4. Says that the same confidence bands cover every rule, so that the rule may be chosen
#    afterwards.
# 5. Judges the quick mode by θ or α, and says what becomes of an undecided bale.
