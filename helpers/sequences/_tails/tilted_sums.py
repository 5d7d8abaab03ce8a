"""The factor that Chernoff's bound leaves out: E[exp(−sY); Y in the tail].

Y is a sum of n tilted offsets, with mean 0, so its transform is the n-th power of theirs. By
Parseval's identity, the factor is the inner product of that power with the transform of the
*payoff*, exp(−sY) in the tail and 0 outside it. On a lattice this is a finite sum. Elsewhere the
payoff's jump at 0 is smoothed by a Gaussian, whose standard deviation is the *blur*, so that high
frequencies can be dropped. The *gap* is the payoff less its blurred form.

The tilt is Cramér's (1938) change of measure. Bahadur and Ranga Rao (1960) give the factor's form
for large n, and this module computes it at each n.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import fft
from scipy.special import ndtr
from scipy.stats.sampling import DiscreteAliasUrn

from helpers._core.inputs import Floats, Integers
from helpers.sequences._tails.spectra import characteristic_function, powers, reach
from helpers.sequences._tails.tail import first_partners, reaches_zero

MAX_GRID = 2**23  # about a second, and some hundreds of megabytes
_SLOW_GRID = 2**16  # in blurs to a period: the next grid would cost more than pairing does
# What wraps round a grid has a chance of exp(−36) ≈ 2e-16 on a lattice, and otherwise 1e-7.
_LOG_ODDS_ON_LATTICE, _LOG_ODDS_ON_THE_LINE = 36, 16
_NEGLIGIBLE_POWER = 1e-7  # the accuracy of the non-uniform FFT
_NEGLIGIBLE_WEIGHT = 1e-22  # below rounding error, even in 100,000 draws
# A smooth density has a relative bound of about 1.25 × blur × (s + 1/σ), so this blur just passes.
_FIRST_BLUR = 0.6
_BLUR_SHRINKAGE = 4  # each grid's blur is this many times narrower than the last one's
_POINTS_PER_BLUR = 4  # the most grid points to the width of one blur
_LEAST_ALLOWANCE = 1e-12  # keeps the number of trials finite where a factor comes out as 0
_SIGMAS = 4  # standard errors: a simulation misses its bound about once in 16,000 times
_MAX_DRAWS, _DRAWS_AT_ONCE = 10**8, 10**6  # a few seconds for one n; 8 MB an array
_DRAWS_PER_BLUR = 32  # the draws that cost as much as each blur's width of the next grid
# A batch of halves sorts within the cache. Four give a steady variance, and about 20 reach 1%.
_BATCH, _FEWEST_BATCHES, _MOST_BATCHES = 2**13, 4, 400
_PAIRING_DRAWS = 300_000  # plain draws that take as long as pairing does for one n
_SHORT = 10  # longer sequences come many to a band, so they wait to share the draws of pairing


@dataclass(frozen=True, eq=False)
class TiltedSum:
    """Sorted offsets `y` with tilted `weights`, a tilt `s` ≥ 0, and the rule for ties."""

    y: Floats
    weights: Floats
    s: float
    inclusive: bool
    slack: float

    def window(self, n: int, log_odds: float) -> tuple[float, float]:
        """The stretch above 0 that counts, and a period long enough that nothing wraps into it."""
        matters = (self.weights > _NEGLIGIBLE_WEIGHT) | (self.y > 0)
        matters[np.searchsorted(self.y, 0) - 1] = True
        below, above = reach(self.y[matters], self.weights[matters], n, log_odds)
        stretch = min(above, log_odds / self.s) if self.s > 0 else above
        return stretch, max(stretch + below, above)

    def payoff(self, totals: Floats, n: int | Integers) -> Floats:
        return reaches_zero(totals, n * self.slack, self.inclusive) * self._decay(totals)

    def paired_payoffs(self, firsts: Floats, seconds: Floats, n: int) -> Floats:
        """For each of `firsts`, the mean payoff of its sums with the sorted `seconds`."""
        log_sums = np.append(np.logaddexp.accumulate(-self.s * seconds[::-1])[::-1], -np.inf)
        partners = first_partners(firsts, seconds, n * self.slack, self.inclusive)
        return np.exp(log_sums[partners] - self.s * firsts) / len(seconds)

    def blurred_payoff(self, totals: Floats, blur: float) -> Floats:
        return ndtr(totals / blur) * self._decay(np.maximum(totals, -10 * blur), floor=-np.inf)

    def blur_bound(self, totals: Floats, blur: float) -> Floats:
        """An upper bound on the size of the gap, from Q(x) ≤ exp(−x²/2)/2."""
        near = np.clip(totals, -40 * blur, 40 * blur)
        return np.exp(-self.s * near - (near / blur) ** 2 / 2) / 2

    def _decay(self, totals: Floats, floor: float = 0) -> Floats:
        return np.exp(-self.s * np.maximum(totals, floor))


@dataclass(frozen=True)
class Allowance:
    """The error allowed in a factor, so that the tail and its complement are within `rtol`."""

    rtol: float
    rate: float

    def of(self, factors: Floats, ns: Integers) -> Floats:
        complement = np.exp(np.minimum(ns * self.rate, 1)) - factors
        return self.rtol / (1 + self.rtol) * np.minimum(factors, complement)


def on_lattice(tilted: TiltedSum, ns: Integers, longest: int, largest: int) -> Floats | None:
    """The factor at each rising n ≤ `longest`, for offsets a whole number of steps apart.

    It is right to rounding error. None if that needs a grid of more than `largest` points.
    """
    stretch, period = tilted.window(longest, _LOG_ODDS_ON_LATTICE)
    if period > largest:
        return None
    terms = math.floor(stretch) + 2
    size = fft.next_fast_len(math.ceil(period) + 4, real=True)
    origin = tilted.y[np.argmax(tilted.weights)]
    indices = np.rint(tilted.y - origin).astype(np.int64)
    spectrum = fft.rfft(np.bincount(indices % size, tilted.weights, size))
    kernel = fft.rfft(np.exp(-tilted.s * np.arange(terms)), size).conj() / size
    kernel[1 : (size + 1) // 2] *= 2  # the negative frequencies
    columns = np.stack([kernel, np.arange(len(kernel))])
    edge = -ns * origin
    slack = ns * tilted.slack
    first = np.ceil(edge - slack) if tilted.inclusive else np.floor(edge + slack) + 1
    sums = [
        (power * weight) @ np.exp(2j * np.pi / size * (frequency.real * start % size))
        for start, (power, (weight, frequency)) in zip(
            first % size, powers(spectrum, columns, ns, 1e-17), strict=True
        )
    ]
    return np.real(sums) * np.exp(-tilted.s * (first - edge))


def on_the_line(
    tilted: TiltedSum, ns: Integers, band: tuple[int, int], allowance: Allowance
) -> tuple[Floats, Floats]:
    """The factor at each rising n in `band`, for any offsets, and a bound on its error.

    Each round has three steps, and each step passes on the n whose bounds are still too wide:

    1. Compute the blurred payoff's mean by Fourier transform. The gap's size bounds the error.
    2. If grids have become slow, simulate in pairs those n that plain simulation would serve badly.
    3. Simulate the gap, for those n where that costs less than the next grid would.

    The next round narrows the blur. No blur resolves a tie, which is why steps 2 and 3 are needed.
    Both are importance sampling from the tilted scores (Owen 2013, chapter 9), and step 3 uses the
    blurred payoff as a control variate. A simulated factor's bound is four standard errors.
    """
    stretch, period = tilted.window(band[1], _LOG_ODDS_ON_THE_LINE)
    std_of_shortest_sum = math.sqrt(band[0] * (tilted.weights @ tilted.y**2))
    tolerance = allowance.rtol / (1 + allowance.rtol)
    finest_blur = _POINTS_PER_BLUR * period / MAX_GRID
    blur = max(finest_blur, _FIRST_BLUR * tolerance / (tilted.s + 1 / std_of_shortest_sum))

    found = _Factors(tilted, ns, allowance)
    # Pairing is tried once for each n, and only if a plain simulation could reach the tolerance.
    may_pair = ns * (_SIGMAS / tolerance) ** 2 <= _MAX_DRAWS
    draws_per_trial = np.minimum(ns, len(tilted.y))
    todo = np.arange(len(ns))  # the places in `ns` that are not yet accurate enough
    while todo.size:
        # Step 1: the Fourier transform.
        found.compute_blurred(todo, blur, stretch, period)
        todo = found.too_rough(todo)

        # What would it cost to simulate the gap? Each of these arrays has an entry for every n.
        is_last_grid = blur == finest_blur
        budget = _MAX_DRAWS if is_last_grid else _DRAWS_PER_BLUR * period / blur
        needed_trials, affordable_trials = found.trials_needed(), budget // draws_per_trial
        simulate_now = (needed_trials <= affordable_trials) | is_last_grid
        pairing_is_cheaper = may_pair & (needed_trials * draws_per_trial > _PAIRING_DRAWS)

        # Step 2: simulation in pairs.
        to_pair = todo[pairing_is_cheaper[todo]]
        if period / blur > _SLOW_GRID and to_pair.size:
            may_pair[to_pair] = False
            found.simulate_in_pairs(to_pair)
            todo = found.too_rough(todo)
        elif band[0] > _SHORT:
            simulate_now &= ~pairing_is_cheaper  # these wait for a later round's pairing

        # Step 3: simulation of the gap. Its result is final, even if the budget fell short.
        for place in todo[simulate_now[todo]]:
            trials = int(min(needed_trials[place], affordable_trials[place]))
            found.simulate_gap(place, blur, trials)

        todo = todo[~simulate_now[todo]]
        blur = max(finest_blur, blur / _BLUR_SHRINKAGE)
    return found.factors, found.bounds


class _Factors:
    """The best `factors` so far at each of `ns`, and `bounds` on their errors."""

    def __init__(self, tilted: TiltedSum, ns: Integers, allowance: Allowance) -> None:
        self.tilted, self.ns, self.allowance = tilted, ns, allowance
        self.factors, self.bounds = np.empty(len(ns)), np.empty(len(ns))

    def too_rough(self, places: Integers) -> Integers:
        """Those of `places` whose bounds exceed the allowance."""
        allowed = self.allowance.of(self.factors, self.ns)
        return places[self.bounds[places] > allowed[places]]

    def compute_blurred(self, places: Integers, blur: float, stretch: float, period: float) -> None:
        factors, bounds = _blurred(self.tilted, self.ns[places], blur, stretch, period)
        self.factors[places], self.bounds[places] = factors, bounds

    def trials_needed(self) -> Floats:
        """For each n, how many simulated gaps would bring its bound within the allowance."""
        allowed = np.maximum(self.allowance.of(self.factors, self.ns), _LEAST_ALLOWANCE)
        return np.ceil(_SIGMAS**2 * self._gap_variances() / allowed**2)

    def simulate_in_pairs(self, places: Integers) -> None:
        for place, factor, bound in _sampled_in_pairs(self.tilted, self.ns, places, self.allowance):
            self.factors[place], self.bounds[place] = factor, bound

    def simulate_gap(self, place: int, blur: float, trials: int) -> None:
        """Add the simulated gap to a blurred factor, if so many trials would narrow its bound."""
        bound = _SIGMAS * math.sqrt(self._gap_variances()[place] / trials)
        if bound < self.bounds[place]:
            self.factors[place] += _sampled_gap(self.tilted, int(self.ns[place]), blur, trials)
            self.bounds[place] = bound

    def _gap_variances(self) -> Floats:
        """The gap is at most 1/2 in size, so its variance is at most half its mean size's bound."""
        return self.bounds / 2


def _blurred(
    tilted: TiltedSum, ns: Integers, blur: float, stretch: float, period: float
) -> tuple[Floats, Floats]:
    """The means of `blurred_payoff` and `blur_bound`, whose transforms are known."""
    # A Gaussian is below 1e-10 past 7 blurs, and its transform below 1e-4 past 4.5/blur.
    stretch, period = stretch + 7 * blur, period + 21 * blur
    count = math.ceil(4.5 / blur * period / (2 * np.pi))
    spectrum = characteristic_function(tilted.y, tilted.weights, period, count)
    frequencies = np.flatnonzero(np.abs(spectrum) > _NEGLIGIBLE_POWER ** (1 / ns[0]))
    z = tilted.s - 2j * np.pi / period * frequencies
    gaussian = np.exp((blur * z) ** 2 / 2) * (2 / period)
    gaussian[0] /= 2  # all other frequencies stand for their negatives too
    box = np.divide(-np.expm1(-z * stretch), z, out=np.full(len(z), stretch + 0j), where=z != 0)
    kernels = np.stack([gaussian * box, gaussian * blur * math.sqrt(np.pi / 2)])
    sums = [k @ power for power, k in powers(spectrum[frequencies], kernels, ns, _NEGLIGIBLE_POWER)]
    factors, bounds = np.real(sums).T

    # The likeliest sequence, one score n times, may sit on the edge, so its gap is added exactly.
    top = np.argmax(tilted.weights)
    chance, totals = tilted.weights[top] ** ns, ns * tilted.y[top]
    factors += chance * (tilted.payoff(totals, ns) - tilted.blurred_payoff(totals, blur))
    return factors, np.abs(bounds - chance * tilted.blur_bound(totals, blur))


def _sampled_gap(tilted: TiltedSum, n: int, blur: float, trials: int) -> float:
    """The mean gap by simulation, less that of the likeliest sequence, which `_blurred` adds."""
    cost = min(n, len(tilted.y))
    rng, top, total = np.random.default_rng(n), np.argmax(tilted.weights), 0.0
    for start in range(0, trials, at_once := max(1, _DRAWS_AT_ONCE // cost)):
        rows = min(at_once, trials - start)
        if cost < n:
            counts = rng.multinomial(n, tilted.weights, rows)
            totals = counts[counts[:, top] < n] @ tilted.y
        else:
            draws = rng.choice(len(tilted.y), (rows, n), p=tilted.weights)
            totals = tilted.y[draws[(draws != top).any(axis=1)]].sum(axis=1)
        total += float(np.sum(tilted.payoff(totals, n) - tilted.blurred_payoff(totals, blur)))
    return total / trials


def _sampled_in_pairs(
    tilted: TiltedSum, ns: Integers, todo: Integers, allowance: Allowance
) -> Iterator[tuple[int, float, float]]:
    """The place, factor and error bound of each of `ns[todo]` that comes within the allowance.

    Each simulated first half of a sequence is paired with every second half, so that thousands of
    times more sums meet the edge. The same halves, as they grow, serve every n.
    """
    urn, means = DiscreteAliasUrn(tilted.weights), np.zeros(len(ns))
    variances = np.full(len(ns), 4 / _BATCH**2)  # two payoffs of 1 a half, for what goes unseen
    for batch in range(1, _MOST_BATCHES + 1):
        rng, halves, drawn = np.random.default_rng(batch), np.zeros((2, _BATCH)), 0
        for place, n in zip(todo, ns[todo], strict=True):
            for draw in range(drawn, n):
                halves[draw % 2] += tilted.y[urn.rvs(_BATCH, random_state=rng)]
            firsts, seconds = np.sort(halves)
            payoffs, drawn = tilted.paired_payoffs(firsts, seconds, n), n
            means[place] += payoffs.mean()
            # A U-statistic: each half adds a variance, and the first, being longer, the larger.
            variances[place] += 2 * payoffs.var() / _BATCH
        factors, bounds = means / batch, _SIGMAS * np.sqrt(variances) / batch
        done = (batch >= _FEWEST_BATCHES) & (bounds < allowance.of(factors, ns))[todo]
        yield from zip(todo[done], factors[todo[done]], bounds[todo[done]], strict=True)
        if not (todo := todo[~done]).size:
            return
