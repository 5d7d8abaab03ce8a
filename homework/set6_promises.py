# %% tags=["setup"]
import numpy as np
import pandas as pd
from scipy import fft, linalg, optimize, special, stats

# A discrete distribution is a pair of arrays: its values, and their chances. PVC's scores are kept
# with their signs changed, so that for either class an error is a sum that is too high.
Distribution = tuple[np.ndarray, np.ndarray]
WALD_THRESHOLD = 9.21


def empirical(scores: np.ndarray) -> Distribution:
    return scores, np.full(len(scores), 1 / len(scores))


def clipped(distribution: Distribution, limit: float) -> Distribution:
    values, chances = distribution
    return values.clip(-limit, limit), chances


def worst_case(scores: np.ndarray, risk: float = 0.025) -> Distribution:
    """The highest distribution in lesson 16's confidence band."""
    m = len(scores)
    ranks = np.unique(np.rint(m * np.sin(np.linspace(0, np.pi / 2, 200)) ** 2).clip(1, m))
    limits = stats.beta.isf(risk / len(ranks), ranks, m - ranks + 1)
    values = np.append(np.inf, np.sort(scores)[::-1][ranks.astype(int) - 1])
    return values, np.diff(limits, prepend=0, append=1)


def mean_reaches(
    distribution: Distribution, n: int, gamma: np.ndarray | float = 0.0, step: float = 0.01
) -> np.ndarray:
    """P[T ≥ γ], by convolution, with the values rounded to `step`."""
    values, chances = distribution
    steps = np.rint(values / step).astype(int)
    on_grid = np.bincount(steps - steps.min(), chances)
    size = fft.next_fast_len(n * len(on_grid), real=True)
    tail = fft.irfft(fft.rfft(on_grid, size) ** n, size)[::-1].cumsum()[::-1]
    places = np.ceil(n * np.asarray(gamma) / step - n * steps.min()).astype(int)
    return tail[places.clip(0, size - 1)]


def shortest(classes: list[Distribution], gammas: np.ndarray, step: float) -> int:
    """The first n, up to 200, at which one of `gammas` makes both errors at most 1e-6."""
    pet, pvc = classes
    low, high = 1, 200
    while low < high:
        n = (low + high) // 2
        errors = mean_reaches(pet, n, gammas, step), mean_reaches(pvc, n, -gammas, step)
        low, high = (low, n) if np.maximum(*errors).min() <= 1e-6 else (n + 1, high)
    return low


def adjustment_coefficient(distribution: Distribution) -> float:
    values, chances = distribution
    return optimize.brentq(lambda s: special.logsumexp(s * values, b=chances), 1e-3, 30)


def walk(distribution: Distribution, lower: float, upper: float) -> tuple[float, float]:
    """The chance of the upper exit and the expected sample size, for values in hundredths.

    These solve lesson 17's equations for the gambler's ruin, with an unknown for each running sum.
    """
    values, chances = distribution
    down, up = int(np.ceil(-100 * lower)), int(np.ceil(100 * upper))
    size = down + up - 1
    steps = np.rint(100 * values).astype(int).clip(-size, size)
    moves = np.bincount(steps + size, chances, 2 * size + 1)
    stay = np.eye(1, size)[0]
    first_column, first_row = stay - moves[size:0:-1], stay - moves[size:-1]
    exits = moves[::-1].cumsum()[:size]
    right_sides = np.column_stack([exits, np.ones(size)])
    chance, expected_size = linalg.solve_toeplitz((first_column, first_row), right_sides)[down - 1]
    return chance, expected_size


def undecided_shares(distribution: Distribution) -> np.ndarray:
    """The chance that the quick mode is undecided after 0, 1, 2, ... flakes, until it is tiny."""
    values, chances = distribution
    steps = np.rint(100 * values).astype(int)
    reach, inside = np.abs(steps).max(), round(100 * WALD_THRESHOLD) - 1
    moves = np.bincount(steps + reach, chances, 2 * reach + 1)
    sums, shares = np.eye(1, 2 * inside + 1, inside)[0], [1.0]
    while shares[-1] > 0.005:
        sums = np.convolve(sums, moves)[reach:-reach]
        shares.append(sums.sum())
    return np.array(shares)


# %% tags=["setup"]
# The trial. The noise is Student's t, whose tail is heavy. The scale makes Wald's thresholds
# either unsafe or needlessly wide. The classes lie off centre, so a symmetric rule is a poor guess.
def true_error(mean: float) -> float:
    """The draft's error on a class with this mean, before the scores are scaled."""
    values = np.arange(-400, 400, 0.05)
    chances = np.diff(stats.t.cdf(values + 0.025, 4, mean), prepend=0)
    return float(mean_reaches((values, chances), key.n, step=0.05))


key.wald_safe = bool(rng.integers(2))
while True:
    key.m, apart = 100 * int(rng.integers(20, 91)), rng.uniform(0.95, 1.7)
    centre = apart * rng.uniform(0.14, 0.24) * rng.choice([-1, 1])
    means = np.array([centre - apart, -centre - apart])
    raw = rng.standard_t(4, (2, key.m)) + means[:, None]
    wanted_theta = rng.uniform(1.2, 2) if key.wald_safe else rng.uniform(0.35, 0.7)
    scale = adjustment_coefficient(clipped(empirical(raw[0]), 2.5)) / wanted_theta
    pet, pvc = (scale * raw).round(2)
    samples = [empirical(pet), empirical(pvc)]
    key.n = shortest(samples, np.zeros(1), scale / 20)
    key.unseen = 1 - 0.05 ** (key.n / key.m)
    is_modest = key.n < 100 and key.unseen <= 0.08 and scale <= 3.5
    if is_modest and true_error(means.max()) > 5e-6:  # the draft's claim is false
        break
trial = pd.DataFrame({"label": np.repeat([0, 1], key.m), "score": np.append(pet, 0 - pvc)})
trial.iloc[rng.permutation(2 * key.m)].to_csv("trial.csv", index=False)
worst_cases = [worst_case(pet), worst_case(pvc)]
key.true_error = f"{true_error(means.max()):.0e}"


# %% tags=["setup"]
# Question 1: the patch.
def patched_errors(classes: list[Distribution]) -> list[float]:
    return [float(mean_reaches(clipped(one, key.wide), key.n)) for one in classes]


key.wide = round(scale * rng.uniform(8, 14))
key.patched = patched_errors(worst_cases)

# What the usual mistakes give, for the hints.
key.outlier_share = 1 - 0.05 ** (1 / key.m)
key.unseen_two_sided = 1 - 0.025 ** (key.n / key.m)
key.unseen_of_both = 1 - 0.05 ** (key.n / (2 * key.m))
key.larger_plug_in = max(patched_errors(samples))  # the smaller can be lost in rounding error
key.patched_unshared = patched_errors([worst_case(pet, 0.05), worst_case(pvc, 0.05)])
key.patched_reversed = key.patched[::-1]

key.shown_unseen, key.shown_outlier_share = f"{key.unseen:.1%}", f"{key.outlier_share:.3%}"
key.shown_patched = f"{max(key.patched):.0e}"

# Question 2: the shortest guaranteed rule, among clipping intervals centred between the classes.
gammas, middle = scale * np.linspace(-0.3, 0.3, 121), scale * centre
centred = [worst_case(pet - middle), worst_case(pvc + middle)]
key.shortest = min(
    shortest([clipped(one, scale * limit) for one in centred], gammas, scale / 100)
    for limit in (1, 1.25, 1.5, 2, 2.5)
)
key.longest_for_some = int(np.ceil(1.3 * key.shortest))
key.longest_for_all = int(np.ceil(1.15 * key.shortest))

# Question 3: the quick mode.
key.limit = round(2.5 * scale, 1)
quick_pet, quick_pvc = (clipped(sample, key.limit) for sample in samples)
key.theta = adjustment_coefficient(quick_pet)
key.wald_alpha, _ = walk(quick_pet, -WALD_THRESHOLD, WALD_THRESHOLD)
undecided, wanted_share = undecided_shares(quick_pet), np.exp(rng.uniform(-3.4, -0.6))
key.deadline = int(np.argmin(np.abs(undecided - wanted_share)))
key.undecided = undecided[key.deadline]

# What the usual mistakes give, for the hints.
key.theta_unclipped = adjustment_coefficient(empirical(pet))
key.theta_of_pvc = adjustment_coefficient(quick_pvc)
clipped_pet = pet.clip(-key.limit, key.limit)
key.theta_by_clt = -2 * clipped_pet.mean() / clipped_pet.var()
key.lundberg = np.exp(-WALD_THRESHOLD * key.theta)
key.wald_beta, _ = walk(quick_pvc, -WALD_THRESHOLD, WALD_THRESHOLD)
key.undecided_before, key.undecided_after = undecided[[key.deadline - 1, key.deadline + 1]]
key.decided = 1 - key.undecided

key.shown_lundberg, key.shown_undecided = f"{key.lundberg:.1e}", f"{key.undecided:.1%}"
key.shown_wald = f"θ = {key.theta:.2f} and α = {key.wald_alpha:.1e}"
key.wald_finding = "safe, but wasteful" if key.wald_safe else "unsafe"

# Question 4: the benchmark. The worst-case distributions' adjustment coefficients give safe
# thresholds.
upper, lower = (
    WALD_THRESHOLD / adjustment_coefficient(clipped(one, key.limit)) for one in worst_cases
)
key.expected_size = (walk(quick_pet, -lower, upper)[1] + walk(quick_pvc, -upper, lower)[1]) / 2
key.shown_expected_size = f"{key.expected_size:.1f}"
key.shown_benchmark = f"−{lower:.2f} and {upper:.2f}"

# %% tags=["setup"]
# Question 5: five plastics. A pair is (true plastic, rival).
PLASTICS = ["HDPE", "LDPE", "PET", "PP", "PS"]
PAIRS = [(k, j) for k in range(5) for j in range(5) if j != k]


def draw_flakes(common: tuple[int, int], closest: tuple[int, int]) -> np.ndarray:
    """Scores by plastic, column and flake.

    The rival of `common` often wins by a little. That of `closest` seldom wins, but by a lot.
    """
    leads = rng.normal(-rng.uniform(2, 2.8, (5, 5, 1)), 1, (5, 5, 1500))
    leads[common] = rng.normal(-0.75, 0.6, 1500)
    outliers = rng.random(1500) < rng.uniform(0.015, 0.09)
    leads[closest] = rng.normal(np.where(outliers, rng.uniform(2.5, 7), -2.6), 0.8)
    leads[range(5), range(5)] = 0
    return (leads + rng.normal(2, 1, (5, 1, 1500))).round(2)


def error_exponent(leads: np.ndarray) -> float:
    lowest = optimize.minimize_scalar(
        lambda s: special.logsumexp(s * leads), bounds=(0, 20), method="bounded"
    )
    return np.log(len(leads)) - lowest.fun


while True:
    common, closest = (PAIRS[place] for place in rng.choice(20, 2, replace=False))
    table = draw_flakes(common, closest)
    leads = {(k, j): table[k, j] - table[k, k] for k, j in PAIRS}
    rates = {pair: error_exponent(leads[pair]) for pair in PAIRS}
    confusions = {(k, j): np.sum(table[k].argmax(axis=0) == j) for k, j in PAIRS}
    next_rate = min(rates[pair] for pair in PAIRS if pair != closest)
    key.flakes_averaged = int(rng.integers(16, 31))
    key.chernoff = np.exp(-key.flakes_averaged * rates[closest])
    is_clear = max(confusions, key=confusions.get) == common and next_rate > 1.3 * rates[closest]
    if is_clear and key.chernoff < 0.02:  # the plant's limit can then lie far above the error
        break
flakes = pd.DataFrame(table.transpose(0, 2, 1).reshape(-1, 5), columns=PLASTICS)
flakes.insert(0, "plastic", np.repeat(PLASTICS, 1500))
flakes.iloc[rng.permutation(7500)].to_csv("flakes.csv", index=False)

key.closest, key.closest_rate = tuple(PLASTICS[k] for k in closest), rates[closest]
errors = np.zeros((5, 5))
for pair in PAIRS:
    errors[pair] = mean_reaches(empirical(leads[pair]), key.flakes_averaged)
key.largest_pairwise, key.union_bound = errors.max(), errors.sum(axis=1).max()

key.sorter_passes = bool(rng.integers(2))
room = np.exp(rng.uniform(1.2, 4.6))  # so that the limit says little about the error
allowed = min(key.union_bound * room, 0.1) if key.sorter_passes else key.largest_pairwise / room
key.allowed = float(f"{allowed:.0e}")

# What the usual mistakes give, for the hints.
key.common_rate = rates[common]
key.rate_by_clt = leads[closest].mean() ** 2 / (2 * leads[closest].var())
key.mean_error = errors.sum(axis=1).mean()
key.single_error = max(np.mean(table[k].argmax(axis=0) != k) for k in range(5))

key.shown_allowed = np.format_float_positional(key.allowed)
key.shown_worst = f"{key.union_bound:.1e}"
key.sorter_finding = "meets" if key.sorter_passes else "does not meet"
key.shown_closest, key.shown_common = (
    f"{PLASTICS[k]} read as {PLASTICS[j]}" for k, j in (closest, common)
)

# %% [markdown]
# # Set 6 · What can go in the contract?
#
# **You need** lessons 16 to 18, without "Going further". **Time:** about two hours.
# **Marks:** 25, of which 5 are for a written answer.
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
# `raise NotImplementedError()`. Any sound method will do, unless a question names its method. You
# may use `helpers`, and add cells.
#
# Give shares and chances as numbers from 0 to 1. A tolerance in per cent is relative: "to within
# 10%" of 0.2 means from 0.18 to 0.22. The checks that you can see test only an answer's form. Before
# you hand in, choose **Kernel ▸ Restart Kernel and Run All Cells**.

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
# - **2 marks.** Find a one-sided 95% upper confidence limit on the share of PET flakes that are such
#   outliers. If they were that common, what would be the chance that a PET bale's {{key.n}} flakes
#   include one? The contract's α would be at least that chance. Put it in `unseen_risk`, to within 5%.
#
# The vendor offers a patch: clip each score to [−{{key.wide}}, {{key.wide}}], and keep the same
# number of flakes and the same γ. "That changes hardly any score, and now no flake can be an
# extreme outlier."
#
# - **2 marks.** What can be guaranteed for the patched rule on new bales? Use lesson 16's method, with
#   its ranks: take the worst-case distribution in each class's confidence band, with 95% confidence
#   that both bands hold. Put the bounds in `patched_bounds`, as `(alpha, beta)`, each to within 10%.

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
from helpers.exercises.graded import as_numbers, as_share

as_share(unseen_risk, "unseen_risk")
_bounds = as_numbers(patched_bounds, "patched_bounds", 2, shares=True)

# %% points=2 tags=["test"]
# Marked: `unseen_risk`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(unseen_risk, "unseen_risk"),
    key.unseen,
    "`unseen_risk` is not within 5%.",
    rtol=0.05,
    mistakes={
        "Is it the limit for one flake? Any of a bale's flakes can be the outlier (lesson 16).": key.outlier_share,
        "Did you use a two-sided interval? A one-sided limit has all 5% on one side (lesson 16).": key.unseen_two_sided,
        "Did you count the PVC flakes too? Only PET flakes tell us about PET (lesson 16).": key.unseen_of_both,
    },
)
### END HIDDEN TESTS

# %% points=2 tags=["test"]
# Marked: `patched_bounds`.
from helpers.exercises.graded import as_numbers, require, require_close

### BEGIN HIDDEN TESTS
_bounds = as_numbers(patched_bounds, "patched_bounds", 2, shares=True)
_like_plug_in = abs(max(_bounds) / key.larger_plug_in - 1) <= 0.1
require(
    not _like_plug_in,
    "`patched_bounds` are not both within 10%.",
    {
        "Are these plug-in estimates? A guarantee uses the worst-case distributions "
        "(lesson 16).": _like_plug_in,
    },
)
require_close(
    _bounds,
    key.patched,
    "`patched_bounds` are not both within 10%.",
    rtol=0.1,
    mistakes={
        "Did you give each band 95% confidence? The two bands share the 5% risk (lesson 16).": key.patched_unshared,
        "Are the bounds the wrong way round? α, the error on PET bales, comes first.": key.patched_reversed,
    },
)
### END HIDDEN TESTS

# %% [markdown] tags=["worked"]
# **Worked solution.** If a share ε of PET flakes are outliers, a trial of $m$ flakes has none with
# chance $(1 - ε)^m$. Set that chance to 5%, with $m$ = {{key.m}}, and ε is
# {{key.shown_outlier_share}}. That is the limit for one flake. A bale is refused if any of its $n$ =
# {{key.n}} flakes is an outlier, which has the chance $1 - (1 - ε)^n$, or {{key.shown_unseen}}. So a
# trial with no outlier is far from showing one in a million.
#
# Clipping limits what one outlier can do, but the trial still cannot say how common the highest
# scores are. The worst-case distribution puts all the probability that the band allows above the
# trial's highest score at the top of the clipping interval. The patch's interval is so wide that a
# few such flakes decide a bale, and the larger bound is {{key.shown_patched}}. The plug-in estimate
# misses this, since it allows no score that the trial did not contain.

# %% tags=["worked"]
print(f"unseen risk {unseen_risk:.4f}")
print(f"patched rule: α ≤ {patched.alpha:.2e}, β ≤ {patched.beta:.2e}")

# %% [markdown]
# ## 2 · Which rule would you sign? (3 marks)
#
# Write a rule of your own, for which the worst-case distributions guarantee that both errors are at
# most $10^{-6}$, at 95% confidence. Put the rule's clipping interval in `rule_clip`, as
# `(low, high)`, its number of flakes in `rule_n`, and its threshold in `rule_gamma`. To allow for
# rounding, we accept bounds of up to $1.1 \times 10^{-6}$.
#
# Flakes cost time, so we compare your rule with the shortest guaranteed rule, rounding up to whole
# flakes.
#
# - **1.5 marks** if your rule is guaranteed, and uses at most 30% more flakes than the shortest.
# - **1.5 more marks** if it is guaranteed, and uses at most 15% more.

# %% tags=["answer"]
### BEGIN SOLUTION
rule = test.plan(alpha=1e-6, beta=1e-6, method="guaranteed")
rule_clip, rule_n, rule_gamma = rule.clip, rule.n, rule.gamma
### END SOLUTION

# %% points=0 tags=["test"]
from helpers.exercises.graded import as_interval, as_number, as_whole_number, require

_clip, _gamma = as_interval(rule_clip, "rule_clip"), as_number(rule_gamma, "rule_gamma")
_n = as_whole_number(rule_n, "rule_n")
require(_clip[0] < _gamma < _clip[1], "`rule_gamma`: give a threshold inside `rule_clip`.")
require(_n > 0, "`rule_n`: give a number of flakes, from 1 up.")

# %% points=1.5 tags=["test"]
# Marked: `rule_n`, of a guaranteed rule that is at most 30% longer than the shortest.
import pandas as pd

from helpers import SequenceTest
from helpers.exercises.graded import as_interval, as_number, as_whole_number, require

### BEGIN HIDDEN TESTS
_clip, _gamma = as_interval(rule_clip, "rule_clip"), as_number(rule_gamma, "rule_gamma")
_n = as_whole_number(rule_n, "rule_n")
require(_clip[0] < _gamma < _clip[1], "`rule_gamma`: give a threshold inside `rule_clip`.")
require(_n > 0, "`rule_n`: give a number of flakes, from 1 up.")
require(
    _n <= key.longest_for_some,
    "`rule_n` is more than 30% above the shortest guaranteed rule's. Did you search among "
    "clipping intervals and thresholds (lesson 16)?",
)
_trial = pd.read_csv("trial.csv")
_scores = [_trial.score[_trial.label == label] for label in (0, 1)]
_bounds = SequenceTest(*_scores).guarantee(_clip).errors(_gamma, _n)
if max(_bounds.alpha, _bounds.beta) > 1.1e-6:
    _estimates = SequenceTest(*(one.clip(*_clip) for one in _scores)).errors(_gamma, _n)
    _met_by_plug_in = max(_estimates.alpha, _estimates.beta) <= 1.1e-6
    require(
        False,
        "`rule_n`: the worst-case distributions do not guarantee both errors for your rule.",
        {
            "Did you plan by plug-in estimates? Your rule meets the targets on the trial's own "
            "scores, but that is no guarantee (lesson 16).": _met_by_plug_in,
        },
    )
### END HIDDEN TESTS

# %% points=1.5 tags=["test"]
# Marked: `rule_n` for speed, of a guaranteed rule that is at most 15% longer than the shortest.
import pandas as pd

from helpers import SequenceTest
from helpers.exercises.graded import as_interval, as_number, as_whole_number, require

### BEGIN HIDDEN TESTS
_clip, _gamma = as_interval(rule_clip, "rule_clip"), as_number(rule_gamma, "rule_gamma")
_n = as_whole_number(rule_n, "rule_n")
require(_clip[0] < _gamma < _clip[1], "`rule_gamma`: give a threshold inside `rule_clip`.")
require(_n > 0, "`rule_n`: give a number of flakes, from 1 up.")
require(
    _n <= key.longest_for_all,
    "`rule_n` is more than 15% above the shortest guaranteed rule's. Did you search among "
    "clipping intervals and thresholds (lesson 16)?",
)
_trial = pd.read_csv("trial.csv")
_scores = [_trial.score[_trial.label == label] for label in (0, 1)]
_bounds = SequenceTest(*_scores).guarantee(_clip).errors(_gamma, _n)
require(
    max(_bounds.alpha, _bounds.beta) <= 1.1e-6,
    "`rule_n`: the worst-case distributions do not guarantee both errors for your rule.",
)
### END HIDDEN TESTS

# %% [markdown] tags=["worked"]
# **Worked solution.** If both confidence bands hold, the bounds are true for every clipping interval,
# threshold and number of flakes at once. So we may try many rules, and keep the shortest whose bounds
# meet the targets. `plan(method="guaranteed")` makes that search. The shortest rule has about
# {{key.shortest}} flakes.
#
# A wide clipping interval lets a few unseen outliers decide a bale, and a very narrow one throws
# evidence away. The two classes do not lie equally far from 0, so keeping γ = 0 wastes flakes too. A
# plan made from the trial's clipped scores themselves is shorter, but it allows nothing for an
# unlucky trial, and so guarantees nothing.

# %% tags=["worked"]
print(rule)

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
# - **1.5 marks.** The adjustment coefficient is the positive θ at which $e^{θt}$ averages 1 over the
#   scores $t$. Put the adjustment coefficient of these scores in `theta`, to within 2%.
# - **1.5 marks.** Put the quick mode's α itself, and not a bound on it, in `quick_alpha`, to within
#   20%.
# - **Half a mark.** Set `quick_is_safe` to `True` if that α meets the target, and to `False` if not.
#   This counts only if `quick_alpha` is right to within a factor of 1.5.
# - **1.5 marks.** The belt moves on after **{{key.deadline}} flakes**, and a bale that is still
#   undecided goes to a person. What share of PET bales will that be? Put it in `undecided`, to within
#   8%. If you simulate, use at least 100,000 bales.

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
from helpers.exercises.graded import as_decision, as_number, as_share, require

as_share(quick_alpha, "quick_alpha")
as_decision(quick_is_safe, "quick_is_safe")
as_share(undecided, "undecided")
require(as_number(theta, "theta") > 0.001, "`theta`: give the positive root, and not the one at 0.")

# %% points=1.5 tags=["test"]
# Marked: `theta`.
from helpers.exercises.graded import as_number, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_number(theta, "theta"),
    key.theta,
    "`theta` is not within 2%.",
    rtol=0.02,
    mistakes={
        "Did you take the vendor's word? Solve for θ on the scores (lesson 17).": 1,
        "Did you leave the scores unclipped? The quick mode adds clipped scores.": key.theta_unclipped,
        "Did you use the PVC scores? Each error has a θ of its own (lesson 17).": key.theta_of_pvc,
        "Did you use only the mean and the variance? That θ is right only for Gaussian scores "
        "(lesson 17).": key.theta_by_clt,
    },
)
### END HIDDEN TESTS

# %% points=1.5 tags=["test"]
# Marked: `quick_alpha`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(quick_alpha, "quick_alpha"),
    key.wald_alpha,
    "`quick_alpha` is not within 20%.",
    rtol=0.2,
    mistakes={
        "Is it the bound from θ? The sum overshoots the threshold, so compute α itself (lesson 17).": key.lundberg,
        "Is it β? α is the chance that a PET bale is refused (lesson 17).": key.wald_beta,
    },
)
### END HIDDEN TESTS

# %% points=0.5 tags=["test"]
# Marked: `quick_is_safe`, with a `quick_alpha` that is about right.
from helpers.exercises.graded import as_decision, as_share, require, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(quick_alpha, "quick_alpha"),
    key.wald_alpha,
    "`quick_is_safe` counts only if `quick_alpha` is right to within a factor of 1.5.",
    factor=1.5,
)
require(
    as_decision(quick_is_safe, "quick_is_safe") == key.wald_safe,
    "`quick_is_safe` is not right. Compare your α with the target.",
)
### END HIDDEN TESTS

# %% points=1.5 tags=["test"]
# Marked: `undecided`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_share(undecided, "undecided"),
    key.undecided,
    "`undecided` is not within 8%.",
    rtol=0.08,
    mistakes={
        "Did you stop one flake early? The last flake can still decide a bale (lesson 17).": key.undecided_before,
        "Did you allow one flake too many? Count the flakes in each sum (lesson 17).": key.undecided_after,
        "Is it the share of bales that are decided, and not of those that are left?": key.decided,
    },
)
### END HIDDEN TESTS

# %% [markdown] tags=["worked"]
# **Worked solution.** Wald's thresholds rest on the bound $α \le e^{-θ \cdot 9.21}$, which is $10^{-4}$
# only if θ = 1, as it is for log-likelihood ratios. So we solve for θ on the clipped PET scores, with
# `brentq`. The bound is then {{key.shown_lundberg}}. The real α is lower, because the sum jumps past
# the threshold and does not land on it. `sequential` computes α from the random walk itself. We find
# {{key.shown_wald}}, so for PET bales the quick mode is {{key.wald_finding}}.
#
# To find the undecided share, simulate bales of {{key.deadline}} clipped PET scores, and take each
# bale's running sum. A bale is undecided only if *every* one of its sums lies between the thresholds.
# It is not enough to look at the last sum, which may have crossed a threshold and come back. The
# share is {{key.shown_undecided}}.

# %% tags=["worked"]
print(f"θ = {theta:.3f}, α = {quick_alpha:.2e}, safe: {quick_is_safe}, undecided: {undecided:.3f}")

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
# - **2 marks.** Put your rule in `stopping_rule`, as `(gamma, lower, upper)`. Each flake adds its
#   clipped score minus γ to the running sum. To allow for rounding, we accept bounds of up to
#   $1.1 \times 10^{-4}$.
# - **1 mark.** Estimate your rule's expected sample size: the mean number of flakes that it takes, if
#   PET and PVC bales are equally common. Put that in `mean_flakes`, to within 2%. If you simulate, use
#   at least 20,000 bales of each kind. Your rule need not be guaranteed for this mark, but it must
#   take between half and twice as many flakes as the benchmark.

# %% tags=["answer"]
### BEGIN SOLUTION
promise = test.guarantee(clip).plan_sequential(alpha=1e-4, beta=1e-4)
stopping_rule = promise.gamma, promise.lower, promise.upper
mean_flakes = (promise.mean_n0 + promise.mean_n1) / 2
### END SOLUTION

# %% points=0 tags=["test"]
from helpers.exercises.graded import as_number, as_numbers, require

_gamma, _lower, _upper = as_numbers(stopping_rule, "stopping_rule", 3)
require(_lower < 0 < _upper, "`stopping_rule`: give (gamma, lower, upper), with lower < 0 < upper.")
require(
    as_number(mean_flakes, "mean_flakes") >= 1, "`mean_flakes`: every bale takes a flake or more."
)

# %% points=2 tags=["test"]
# Marked: `stopping_rule`.
import pandas as pd

from helpers import SequenceTest
from helpers.exercises.graded import as_numbers, require

### BEGIN HIDDEN TESTS
_gamma, _lower, _upper = as_numbers(stopping_rule, "stopping_rule", 3)
require(_lower < 0 < _upper, "`stopping_rule`: give (gamma, lower, upper), with lower < 0 < upper.")
_trial = pd.read_csv("trial.csv")
_scores = [_trial.score[_trial.label == label] for label in (0, 1)]
_guarantee = SequenceTest(*_scores).guarantee((-key.limit, key.limit))
_found = _guarantee.sequential(_gamma, _lower, _upper)
_length = (_found.mean_n0 + _found.mean_n1) / 2
if max(_found.alpha, _found.beta) > 1.1e-4:
    _clipped = SequenceTest(*(one.clip(*_guarantee.clip) for one in _scores))
    _estimates = _clipped.sequential(_gamma, _lower, _upper)
    _met_by_plug_in = max(_estimates.alpha, _estimates.beta) <= 1.1e-4
    require(
        False,
        "`stopping_rule`: the worst-case distributions do not guarantee both errors.",
        {
            "Did you plan by plug-in estimates? Your rule meets the targets on the trial's own "
            "scores, but that is no guarantee (lesson 17).": _met_by_plug_in,
        },
    )
require(
    _length <= 1.1 * key.expected_size,
    "`stopping_rule` is guaranteed, but takes over 10% more flakes than the benchmark. Are "
    "both thresholds as near to 0 as the guarantee allows (lesson 17)?",
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `mean_flakes`, for your own `stopping_rule`.
import pandas as pd

from helpers import SequenceTest
from helpers.exercises.graded import as_number, as_numbers, require, require_close

### BEGIN HIDDEN TESTS
_gamma, _lower, _upper = as_numbers(stopping_rule, "stopping_rule", 3)
require(_lower < 0 < _upper, "`stopping_rule`: give (gamma, lower, upper), with lower < 0 < upper.")
_trial = pd.read_csv("trial.csv")
_scores = [_trial.score[_trial.label == label] for label in (0, 1)]
_guarantee = SequenceTest(*_scores).guarantee((-key.limit, key.limit))
_found = _guarantee.sequential(_gamma, _lower, _upper)
_length = (_found.mean_n0 + _found.mean_n1) / 2
require(
    0.5 <= _length / key.expected_size <= 2,
    "`mean_flakes` counts only if your rule takes between half and twice the benchmark's flakes.",
)
require_close(
    as_number(mean_flakes, "mean_flakes"),
    _length,
    "`mean_flakes` is not within 2% of your rule's expected sample size.",
    rtol=0.02,
    mistakes={
        "Is it for PET bales alone? Average over the two kinds of bale (lesson 17).": _found.mean_n0,
        "Is it for PVC bales alone? Average over the two kinds of bale (lesson 17).": _found.mean_n1,
    },
)
### END HIDDEN TESTS

# %% [markdown] tags=["worked"]
# **Worked solution.** Raising a score can never turn a refusal into an acceptance, so the sequential
# rule is monotone, and the worst-case distributions bound its errors. For the benchmark, find the
# adjustment coefficient of each worst-case distribution, after changing the signs of the PVC scores.
# Divide 9.21 by PET's coefficient for the upper threshold, and by PVC's for the lower. That gives
# {{key.shown_benchmark}}, and {{key.shown_expected_size}} flakes on average. Coefficients from the
# trial's own scores would be higher, and their thresholds too close for a guarantee.
#
# `plan_sequential` does better than the benchmark, because it computes the errors instead of
# bounding them by θ, and also chooses γ. The expected sample size is a plug-in estimate. It differs
# between PET and PVC bales, so we average the two.

# %% tags=["worked"]
print(f"{promise}\nexpected sample size over both kinds of bale: {mean_flakes:.2f}")

# %% [markdown]
# ## 5 · Which plastic is the weak point? (5 marks)
#
# A second machine sorts bales among five plastics. The machine gives each flake five scores, one
# for each plastic. It averages each of the five scores over
# **{{key.flakes_averaged}} independent flakes** of the bale, and picks the plastic with the largest
# mean. In `flakes`, the column `plastic` is the truth, and the other five columns are held-out
# scores. Give plug-in estimates from those scores.
#
# A confusion is one plastic being mistaken for a particular rival. The vendor will improve the machine
# on one confusion, and proposes the one that is commonest on single flakes. Which confusion determines
# the error exponent for bales, and so how fast the errors fall as flakes are added?
#
# - **2 marks.** Put that confusion's error exponent in `closest_rate`, to within 2%.
# - **1 mark.** Put the confusion in `closest_pair`, as `(true plastic, rival)`. This counts only if
#   `closest_rate` is right to within 10%.
#
# The plant asks that, for **every** plastic, at most a share **{{key.shown_allowed}}** of its bales be
# missorted.
#
# - **1.5 marks.** Put the largest of the five plastics' error rates in `worst_error`, to within 25%.
#   The union bound is close enough.
# - **Half a mark.** Set `sorter_passes` to `True` if the machine meets the plant's limit, and to `False`
#   if not. This counts only if `worst_error` is right to within a factor of 1.5.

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
from helpers.exercises.graded import as_decision, as_list, as_number, as_share, require

as_share(worst_error, "worst_error")
as_decision(sorter_passes, "sorter_passes")
require(as_number(closest_rate, "closest_rate") > 0, "`closest_rate`: give a positive number.")
_pair = as_list(closest_pair, "closest_pair")
require(
    len(_pair) == 2 and set(_pair) <= {"HDPE", "LDPE", "PET", "PP", "PS"},
    '`closest_pair`: give the names of two columns, such as ("PP", "PS").',
)

# %% points=2 tags=["test"]
# Marked: `closest_rate`.
from helpers.exercises.graded import as_number, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_number(closest_rate, "closest_rate"),
    key.closest_rate,
    "`closest_rate` is not within 2%.",
    rtol=0.02,
    mistakes={
        "Is it the exponent of the commonest confusion? Find the smallest of all the pairs' "
        "exponents (lesson 18).": key.common_rate,
        "Did you use only the mean and the variance of the lead? That exponent is right only "
        "for Gaussian leads (lesson 09).": key.rate_by_clt,
    },
)
### END HIDDEN TESTS

# %% points=1 tags=["test"]
# Marked: `closest_pair`, with a `closest_rate` that is about right.
from helpers.exercises.graded import as_list, as_number, require, require_close

### BEGIN HIDDEN TESTS
require_close(
    as_number(closest_rate, "closest_rate"),
    key.closest_rate,
    "`closest_pair` counts only if `closest_rate` is right to within 10%.",
    rtol=0.1,
)
_pair = tuple(as_list(closest_pair, "closest_pair"))
require(
    _pair == key.closest,
    "`closest_pair` is not right. Name the true plastic and then the rival, for the pair with "
    "the smallest exponent (lesson 18).",
)
### END HIDDEN TESTS

# %% points=1.5 tags=["test"]
# Marked: `worst_error`.
from helpers.exercises.graded import as_share, require_close

### BEGIN HIDDEN TESTS
_error = as_share(worst_error, "worst_error")
require_close(
    _error,
    min(max(_error, key.largest_pairwise), key.union_bound),  # the truth lies between these
    "`worst_error` is not within 25%.",
    rtol=0.25,
    mistakes={
        "Is it the mean over the five plastics? The limit is for every plastic (lesson 18).": key.mean_error,
        "Did you use the exponent alone? That leaves out the prefactor (lesson 09).": key.chernoff,
        "Is it the error on single flakes? The machine averages a bale's scores (lesson 18).": key.single_error,
    },
)
### END HIDDEN TESTS

# %% points=0.5 tags=["test"]
# Marked: `sorter_passes`, with a `worst_error` that is about right.
from helpers.exercises.graded import as_decision, as_share, require, require_close

### BEGIN HIDDEN TESTS
_error = as_share(worst_error, "worst_error")
require_close(
    _error,
    min(max(_error, key.largest_pairwise), key.union_bound),
    "`sorter_passes` counts only if `worst_error` is right to within a factor of 1.5.",
    factor=1.5,
)
require(
    as_decision(sorter_passes, "sorter_passes") == key.sorter_passes,
    "`sorter_passes` is not right. Compare your largest error rate with the plant's limit.",
)
### END HIDDEN TESTS

# %% [markdown] tags=["worked"]
# **Worked solution.** Take one true plastic and one rival at a time. The rival's lead on a flake is its
# score minus the true plastic's. The rival beats the true plastic on a bale if the mean lead reaches 0,
# which is a two-class test with γ = 0. Of the 20 such error exponents, the smallest sets the machine's:
# {{key.shown_closest}}. The commonest confusion on single flakes is {{key.shown_common}}. But that rival
# wins only by a little, so averaging soon removes its wins. A rare, large lead can decide a whole bale.
#
# A bale is missorted if any of the four rivals wins. So a plastic's error rate is at least its largest
# pairwise error, and at most the sum of the four, which is the union bound. The largest such sum is
# {{key.shown_worst}}, so the machine {{key.sorter_finding}} the limit. The mean over the five plastics
# would hide the weak one. And $e^{-nI}$ alone is too high, since it leaves out the prefactor.

# %% tags=["worked"]
print(f"closest pair {closest_pair}, exponent {closest_rate:.3f}")
for plastic, bound in union_bounds.items():
    print(f"{plastic:4}  error rate at most {bound:.1e}")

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
# θ = 1, so these scores do not behave like them. For PET bales the quick mode is
# {{key.wald_finding}}. Use question 4's thresholds, which take about
# {{key.shown_expected_size}} flakes on average, or fewer. Some bales take far longer. Pass those to a
# person, since forcing a decision voids the promise.
#
# **The truth.** The scores had Student's t noise with 4 degrees of freedom, whose tail is heavy.
# The larger of the draft's true errors was {{key.true_error}}. In question 5 the commonest confusion was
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
