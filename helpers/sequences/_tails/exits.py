"""A random walk, the sum of scores less γ, stops when it leaves the strip between two thresholds.

The sums are put on a grid, and their chances are carried forward one draw at a time. A lattice is
its own grid, which moves with the sums, so any γ is exact. Real scores are shared between the two
nearest points. A walk too long to follow is solved as one Toeplitz system instead.

For the chance of the upper exit, each draw y is weighted by exp(θy), where θ is the adjustment
coefficient (Lundberg's exponent), which solves mean exp(θy) = 1. That exit then becomes the usual
one, so rounding does no harm however rare the exit is. The same θ gives Wald's (1947)
approximation to a sequential test's errors, which neglects the overshoot that is computed here.

A grid can put a likely sum on the wrong side of a threshold. So unless the sums are smooth by the
time they reach one, the answer is bracketed, and a bracket that stays wide is handed to the caller.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import fft
from scipy.optimize import brentq

from helpers._core.inputs import Floats
from helpers.sequences._tails.lattice import ROUNDING, find_lattice
from helpers.sequences._tails.strip_grid import StripGrid, Totals, most_stray
from helpers.sequences._tails.strip_sums import list_sums
from helpers.sequences._tails.tail import Tail

LATTICE_RTOL, RTOL = 1e-6, 0.02
MAX_WIDTH = 4000  # standard deviations of one draw: any wider, and the system's grid is too coarse
_SYSTEM_CELLS = 8192  # a fifth of a second
_CELLS, _LUMPY_CELLS = 2048, 2**16
_CELLS_PER_TILT = 100  # an exit that is off by half a cell then changes the chance by 0.5%
_FEW_VALUES = 20  # sums of so few are lumpy, and a coarse grid would blur them across a threshold
_BUDGET, _LATTICE_BUDGET = 1e7, 2e8  # cells × draws: a fifth of a second, and a few seconds
_CELLS_PER_STEP = 25  # to the root mean square of one draw
_MOST_LATTICE_CELLS = 2**22  # a finer lattice is treated as real scores
# Following stops when the walks that are still inside could change the answer by only this share.
_LEFT_ON_LATTICE, _LEFT_ON_GRID = 1e-9, 1e-4
# A rough strip divides the cells, the budget on a grid and the budget on a lattice by these.
_ROUGH_CELLS, _ROUGH_BUDGET, _ROUGH_LATTICE_BUDGET = 3, 5, 10
# Nearly every walk ends within _FEWEST_DRAWS, plus a multiple of a typical length.
_FEWEST_DRAWS, _DIFFUSION_LENGTHS, _DRIFT_LENGTHS = 10, 4, 30
_NEGLIGIBLE = RTOL / 4  # a share of the answer that lumps in the sums may change
_NEGLIGIBLE_IN_A_RUN = RTOL / 2  # the same for a run length, whose grid uses up less of RTOL
_FINER = 8  # the cells of the second bracket, over those of the first
_SPARE = (
    1e-3  # widens a bracket, for the walks that were left unfollowed or had larger rounding errors
)


class Bracket(NamedTuple):
    """A computed `value`, and the `low` and `high` ends between which the true one lies.

    If the ends could not be brought close, it is not `settled`, and `value` is the high end.
    """

    value: float
    low: float
    high: float
    settled: bool = True


class _Solution(NamedTuple):
    totals: Totals
    accuracy: float  # relative, if no likely sum nearly ties with a threshold


def adjustment_coefficient(y: Floats, chances: Floats) -> float:
    """θ > 0 with mean exp(θy) = 1, or 0 if the sum does not drift down. Some y is positive."""
    y, top = y / y[-1], y[-1]

    def slope(theta: float) -> float:
        return float(chances @ np.expm1(theta * y)) / theta

    least, most = 1e-7 / max(1, -y[0]), 1 - math.log(chances[-1])
    return brentq(slope, least, most, rtol=1e-12, xtol=1e-300) / top if slope(least) < 0 else 0.0


@dataclass(frozen=True, eq=False)
class Strip:
    """The sums of a tail's offsets, which stop at `lower` or less, or at `upper` or more.

    The sum starts at 0 and makes at least one draw, so `lower` may be 0.
    A `rough` strip is quicker, and may be off by more than it says: it serves a search.
    """

    tail: Tail
    lower: float
    upper: float
    rough: bool = False

    def log_upper_exit(self) -> Bracket:
        """The log of the chance of leaving at the top."""
        y, chances = self._steps()
        if y[-1] <= 0:
            return Bracket(-math.inf, -math.inf, -math.inf)
        theta = adjustment_coefficient(y, chances)
        *factors, settled = self._bracket(theta, of_length=False)
        # Lundberg's inequality, which is tightest for the draws as they were before clipping.
        most = -max(theta, adjustment_coefficient(self.tail.offsets, chances)) * self.upper
        with np.errstate(divide="ignore"):
            logs = np.minimum(np.log(np.maximum(factors, 0)) - theta * self.upper, most)
        return Bracket(float(logs[0]), float(logs[1]), float(logs[2]), bool(settled))

    def mean_length(self) -> Bracket:
        """The expected sample size: the mean number of draws until the walk leaves the strip."""
        return self._bracket(theta=0.0, of_length=True)

    def smooth_run_length(self) -> Bracket | None:
        """The mean number of draws until an upper exit, if each lower exit starts the walk again.

        `lower` must be 0. It is the expected sample size over the chance of the upper exit, and
        here both come from one grid. A sum just above 0 and a fresh start have the same future,
        so lumps at the lower threshold cancel in that ratio. Lumps at the upper one do not, and
        then the answer is None, as it is if no affordable grid is fine enough.
        """
        y, chances = self._steps()
        if y[-1] <= 0:
            return None
        theta = adjustment_coefficient(y, chances)
        weights = np.exp(theta * y + np.log(chances))
        spread = self._spread(weights)
        cells = self._cells_needed(theta, min(spread, self._spread(chances)))
        if cells > _SYSTEM_CELLS:
            return None
        lumps = self._lumps(theta, weights, spread, at_lower=False)
        negligible = 2 * RTOL if self.rough else _NEGLIGIBLE_IN_A_RUN
        if lumps > negligible:  # the factor is at most 1, so the next test would fail too
            return None
        # The upper threshold lies midway between two points, so that the grid does not move it.
        step = self._width / (math.ceil(cells) + 0.5)
        sums, visits, factor = self._grid(theta, step).visits(draws=1)
        if lumps > negligible * factor:
            return None
        length = visits @ np.exp(-theta * sums)  # which takes the weighting out again
        return _around(float(length / factor * np.exp(theta * self.upper)), RTOL)

    @property
    def _width(self) -> float:
        return self.upper - self.lower

    def _steps(self) -> tuple[Floats, Floats]:
        """A draw that crosses the whole strip ends the walk, however long it is."""
        return np.clip(self.tail.offsets, -self._width, self._width), self.tail.distribution.chances

    def _spread(self, weights: Floats) -> float:
        """The root mean square of one draw."""
        return self._width * math.sqrt(weights @ (self._steps()[0] / self._width) ** 2)

    def _cells_needed(self, theta: float, spread: float) -> float:
        """For a grid that is fine beside both one draw and the tilt's scale, 1/θ."""
        width = self._width
        return max(_CELLS, _CELLS_PER_TILT * theta * width, _CELLS_PER_STEP * width / spread)

    def _grid(self, theta: float, step: float, origin: float = 0.0) -> StripGrid:
        offsets, chances = self.tail.offsets, self.tail.distribution.chances
        return StripGrid(offsets, chances, self.lower, self.upper, self._slack, theta, step, origin)

    @property
    def _slack(self) -> float:
        """How far floating-point rounding can move one draw."""
        if self.tail.distribution.lattice:
            return self.tail.slack
        longest = float(np.abs(self._steps()[0]).max())
        return min(ROUNDING * (abs(self.tail.gamma) + longest), 1e-4 * longest)

    def _bracket(self, theta: float, of_length: bool) -> Bracket:
        """One of the `Totals` of the walk whose draws are weighted by exp(θy).

        There are two methods. Following costs cells × draws. The system costs the same for any
        number of draws, but needs few cells. Either runs on the scores' own lattice if it can, and
        otherwise on a grid that approximates the scores.
        """
        y, chances = self._steps()
        weights = np.exp(theta * y + np.log(chances))
        drift, spread = weights @ y, self._spread(weights)
        if self._width > MAX_WIDTH * spread:
            raise ValueError(
                f"The thresholds are over {MAX_WIDTH:,} typical steps apart, which is past the "
                "limit. Bring them closer, relax the targets, or improve the classifier."
            )
        draws = self._draws_until_exit(drift, spread)
        exact = self._solve_on_lattice(theta, weights, draws, spread)
        totals, accuracy = exact or self._solve_on_grid(theta, weights, draws, spread)
        value = totals[of_length]
        scale = 1.0 if of_length else value
        if self.rough:
            return _around(value, RTOL)
        if exact or self._lumps(theta, weights, spread) <= _NEGLIGIBLE * scale:
            return _around(value, accuracy)

        low, high = float(of_length), math.inf if of_length else 1.0
        for least, most in self._brackets(theta, weights, draws, spread, of_length):
            low, high = max(low, least), min(high, most)
            if _around(value, RTOL).low <= low and high <= _around(value, RTOL).high:
                return _around(value, RTOL)
            if high - low <= RTOL * low:
                break
        if high - low <= 2 * RTOL * low:
            return _around(2 * low * high / (low + high) if low else 0.0, RTOL)
        return Bracket(high, low, high, settled=False)

    def _sensitivity(self, theta: float, spread: float) -> float:
        """About what share of the answer changes, for each unit that a threshold moves."""
        return theta + 1 / (spread + min(self.upper, -self.lower))

    def _lumps(self, theta: float, weights: Floats, spread: float, at_lower: bool = True) -> float:
        """About how much weight can lie in one lump of sums, by the time they reach a threshold.

        After k draws, lumps of a given wavelength have the size |φ|ᵏ, where φ is one draw's
        characteristic function. An atom keeps |φ| from 0, and scores near a lattice bring it to 1.
        """
        y, _ = self._steps()
        # The fewest draws that come near each threshold, and the most weight that ever does.
        ends = [(self.upper, y[-1], 1.0)]
        if at_lower:
            ends.append((-self.lower, -y[0], math.exp(theta * self.lower)))
        fewest = [
            (max(1, math.ceil(0.98 * end / draw)), cap) for end, draw, cap in ends if draw > 0
        ]
        step = min(_NEGLIGIBLE / self._sensitivity(theta, spread) / 2, spread / 128)
        step = max(step, (y[-1] - y[0]) / _LUMPY_CELLS)
        binned = np.bincount(np.rint((y - y[0]) / step).astype(np.int64), weights)
        # The peaks of |φ|ᵏ narrow as k grows, so the frequencies must lie closer.
        for_peaks = 8 * math.sqrt(max(draws for draws, _ in fewest)) * spread / step
        size = fft.next_fast_len(2 * len(binned) + int(min(for_peaks, 2**18)) + 8, real=True)
        frequencies = np.arange(min(math.ceil(2 * size * step / spread), size // 2), size // 2 + 1)
        sizes = np.minimum(np.abs(fft.rfft(binned, size))[frequencies], 1 - 1e-9)
        return sum(
            min(cap, float(np.average(sizes**draws / (1 - sizes), weights=1 / frequencies)))
            for draws, cap in fewest
        )

    def _brackets(
        self, theta: float, weights: Floats, draws: float, spread: float, of_length: bool
    ) -> Iterator[tuple[float, float]]:
        """Pairs of ends that each hold the answer, the cheapest first."""
        # Lowering both thresholds favours the upper exit. Parting them lengthens the walk.
        both_moves = ((1, -1), (-1, 1)) if of_length else ((1, 1), (-1, -1))
        per_cell = self._width * self._sensitivity(theta, spread) * most_stray(draws / 4)
        cells, affordable = max(_CELLS, 1.5 * per_cell / RTOL), 2 * _BUDGET / draws

        def on_grid(cells: float) -> tuple[float, float]:
            if affordable < _SYSTEM_CELLS:
                grid = self._grid(theta, self._width / _SYSTEM_CELLS)
                stray = most_stray(draws) * grid.step
                if theta * stray > 5 or stray > self._width / 2:
                    return 0.0, math.inf
                least, most = (grid.system(draws, moves) for moves in both_moves)
            else:
                origin, step = self._aligned(weights, min(cells, affordable))
                grid = self._grid(theta, step, origin)
                least, most = (grid.follow(_SPARE / 2, moves) for moves in both_moves)
            return least[of_length] * (1 - _SPARE), most[of_length] * (1 + _SPARE)

        low, high = on_grid(cells)
        yield low, high
        totals, dropped = list_sums(*self._steps(), (self.lower, self.upper), self._slack, theta)
        # A dropped walk adds at most its weight to the factor, and its further draws to the length.
        most_added = dropped * (self._longest_mean() if of_length else 1)
        yield totals[of_length], totals[of_length] + most_added
        if affordable > max(2 * cells, _SYSTEM_CELLS):
            yield on_grid(_FINER * cells)

    def _longest_mean(self) -> float:
        """A bound on the expected sample size from any start, by Wald's identities."""
        y, chances = self._steps()
        drift, reach = abs(float(chances @ y)), self._width + float(np.abs(y).max())
        # While inside, the square of the sum's distance from the start grows by this or more.
        growth = float(chances @ (y / reach) ** 2) - 2 * (drift / reach) * (self._width / reach)
        return 1 / max(drift / reach, growth)

    def _draws_until_exit(self, drift: float, spread: float) -> float:
        """Roughly how many draws it takes for nearly every walk to end. It only guides the cost."""
        # With no drift, a walk needs about (width / spread)² draws to cross the strip.
        by_diffusion = _FEWEST_DRAWS + _DIFFUSION_LENGTHS * (self._width / spread) ** 2
        drift_matters = abs(drift) / spread > spread / self._width
        if not drift_matters:
            return by_diffusion
        # The drift reaches a threshold, and outweighs the noise after (spread / drift)² draws.
        to_threshold = max(self.upper / drift, self.lower / drift)
        by_drift = _FEWEST_DRAWS + to_threshold + _DRIFT_LENGTHS * (spread / drift) ** 2
        return min(by_diffusion, by_drift)

    def _solve_on_lattice(
        self, theta: float, weights: Floats, draws: float, spread: float
    ) -> _Solution | None:
        """The exact solution, or None if the scores have no lattice or it would take too long."""
        lattice, offsets = self.tail.distribution.lattice, self.tail.offsets
        if lattice is None or (cells := self._width / lattice.step) >= _MOST_LATTICE_CELLS:
            return None
        work = draws * (cells + _CELLS)  # each draw also has a fixed cost, of about _CELLS cells

        # The system's grid stands still, so it must hold the start, 0, as well as every offset.
        fixed_lattice = find_lattice(np.union1d(offsets, [0.0]))
        if (
            work > _BUDGET
            and fixed_lattice
            and self._width / fixed_lattice.step <= 2 * _SYSTEM_CELLS
        ):
            totals = self._grid(theta, fixed_lattice.step).system(draws=1 + self._width / spread)
            return _Solution(totals, LATTICE_RTOL)

        if work < (_BUDGET / _ROUGH_LATTICE_BUDGET if self.rough else _LATTICE_BUDGET):
            likeliest = offsets[np.argmax(weights)]
            totals = self._grid(theta, lattice.step, likeliest).follow(_LEFT_ON_LATTICE)
            return _Solution(totals, LATTICE_RTOL)
        return None

    def _solve_on_grid(
        self, theta: float, weights: Floats, draws: float, spread: float
    ) -> _Solution:
        """The solution on a grid that approximates the scores."""
        width, cells, budget = self._width, self._cells_needed(theta, spread), _BUDGET
        if self.rough:
            cells, budget = cells / _ROUGH_CELLS, budget / _ROUGH_BUDGET

        if draws * cells > budget:
            step = width / min(cells, _SYSTEM_CELLS)
            totals = self._grid(theta, step).system(draws=1)
            # The grid moves a threshold by up to a step, which changes the chance by this share.
            grid_error = step * self._sensitivity(theta, spread)
            return _Solution(totals, max(RTOL, grid_error))

        origin, step = self._grid_to_follow(weights, cells, draws)
        return _Solution(self._grid(theta, step, origin).follow(_LEFT_ON_GRID), RTOL)

    def _likeliest_first(self, weights: Floats) -> np.ndarray:
        return np.argsort(-weights * (np.abs(self._steps()[0]) < self._width))

    def _grid_to_follow(self, weights: Floats, cells: float, draws: float) -> tuple[float, float]:
        """An origin and a step, for a grid with at least `cells` cells across the strip."""
        others = weights[self._likeliest_first(weights)[2:]]
        # (Σw)²/Σw² is the effective number of the other values.
        others_are_few = others.sum() ** 2 < _FEW_VALUES * (others @ others)
        if others_are_few and not self.rough:
            cells = max(cells, min(_LUMPY_CELLS, _BUDGET / draws))
        return self._aligned(weights, cells)

    def _aligned(self, weights: Floats, cells: float) -> tuple[float, float]:
        """An origin and a step that hold the two likeliest scores, so that their sums can tie."""
        likeliest = self._steps()[0][self._likeliest_first(weights)[:2]]
        step, distance = self._width / cells, float(np.ptp(likeliest))
        if distance > step:
            step = distance / math.ceil(distance / step)
        return likeliest[0], step


def _around(value: float, accuracy: float) -> Bracket:
    """The bracket of a value that is off by at most the share `accuracy` of the true one."""
    low, high = value / (1 + accuracy), value / (1 - accuracy) if accuracy < 1 else math.inf
    return Bracket(value, low, high) if accuracy <= RTOL else Bracket(high, low, high, False)
