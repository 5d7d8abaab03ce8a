"""A random walk, the sum of scores less γ, runs until it leaves the strip between two thresholds.

The sums are put on a grid, and their chances are carried forward one draw at a time. A lattice is
its own grid, which moves with the sums, so any γ is exact. Real scores are shared between the two
nearest points. A walk too long to follow is solved as one Toeplitz system instead.

For the chance of the upper exit, each draw y is weighted by exp(θy), where θ is the adjustment
coefficient (Lundberg's exponent), which solves mean exp(θy) = 1. That exit then becomes the usual
one, so rounding does no harm however rare the exit is. The same θ gives Wald's (1947)
approximation to a sequential test's errors, which neglects the overshoot that is computed here.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import fft
from scipy.linalg import solve_toeplitz
from scipy.optimize import brentq

from helpers._core.inputs import Floats
from helpers.sequences._tails.lattice import find_lattice
from helpers.sequences._tails.tail import Tail

LATTICE_RTOL, RTOL = 1e-6, 0.02
MAX_WIDTH = 4000  # standard deviations of one draw: any wider, and the system's grid is too coarse
_SYSTEM_CELLS = 8192  # a fifth of a second
_CELLS, _LUMPY_CELLS = 2048, 2**16
_CELLS_PER_TILT = 100  # an exit that is off by half a cell then changes the chance by 0.5%
_FEW_VALUES = 20  # sums of so few are lumpy, and a coarse grid would blur them across a threshold
_BUDGET, _LATTICE_BUDGET = 1e7, 2e8  # cells × draws: a fifth of a second, and a few seconds
_TIE = 1e-9  # in cells
_CELLS_PER_STEP = 25  # to the root mean square of one draw
_MOST_LATTICE_CELLS = 2**22  # a finer lattice is treated as real scores
# Following stops when the walks that are still inside could change the answer by only this share.
_LEFT_ON_LATTICE, _LEFT_ON_GRID = 1e-9, 1e-4
# A rough strip divides the cells, the budget on a grid and the budget on a lattice by these.
_ROUGH_CELLS, _ROUGH_BUDGET, _ROUGH_LATTICE_BUDGET = 3, 5, 10
# Nearly every walk ends within _FEWEST_DRAWS, plus a multiple of a typical length.
_FEWEST_DRAWS, _DIFFUSION_LENGTHS, _DRIFT_LENGTHS = 10, 4, 30


class _Solution(NamedTuple):
    factor: float  # exp(θ·upper) times the chance of the upper exit
    mean_length: float  # the expected sample size, if θ = 0
    accuracy: float  # relative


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

    A `rough` strip is quicker, and may be off by more than it says: it serves a search.
    """

    tail: Tail
    lower: float
    upper: float
    rough: bool = False

    def log_upper_exit(self) -> tuple[float, float]:
        """The log of the chance of leaving at the top, and the chance's relative accuracy."""
        y, chances = self._steps()
        if y[-1] <= 0:
            return -math.inf, 0.0
        theta = adjustment_coefficient(y, chances)
        solution = self._solve(theta)
        with np.errstate(divide="ignore"):
            log_factor = float(np.log(max(solution.factor, 0)))
        return min(0.0, log_factor - theta * self.upper), solution.accuracy

    def mean_length(self) -> float:
        """The expected sample size: the mean number of draws until the walk leaves the strip."""
        return self._solve(theta=0.0).mean_length

    @property
    def _width(self) -> float:
        return self.upper - self.lower

    def _steps(self) -> tuple[Floats, Floats]:
        """A draw that crosses the whole strip ends the walk, however long it is."""
        return np.clip(self.tail.offsets, -self._width, self._width), self.tail.distribution.chances

    def _solve(self, theta: float) -> _Solution:
        """Solve the walk whose draws are weighted by exp(θy), as accurately as the budget allows.

        There are two methods. `_follow` costs cells × draws. `_system` costs the same for any
        number of draws, but needs few cells. Either runs on the scores' own lattice if it can, and
        otherwise on a grid that approximates the scores.
        """
        y, chances = self._steps()
        weights = np.exp(theta * y + np.log(chances))
        drift = weights @ y
        spread = self._width * math.sqrt(weights @ (y / self._width) ** 2)  # root mean square
        if self._width > MAX_WIDTH * spread:
            raise ValueError(
                f"The thresholds are over {MAX_WIDTH:,} typical steps apart, which is past the "
                "limit. Bring them closer, relax the targets, or improve the classifier."
            )
        draws = self._draws_until_exit(drift, spread)
        on_lattice = self._solve_on_lattice(theta, weights, draws)
        return on_lattice or self._solve_on_grid(theta, weights, draws, spread)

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

    def _solve_on_lattice(self, theta: float, weights: Floats, draws: float) -> _Solution | None:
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
            factor, length = self._system(theta, fixed_lattice.step)
            return _Solution(factor, length, accuracy=LATTICE_RTOL)

        if work < (_BUDGET / _ROUGH_LATTICE_BUDGET if self.rough else _LATTICE_BUDGET):
            likeliest = offsets[np.argmax(weights)]
            factor, length = self._follow(theta, likeliest, lattice.step, _LEFT_ON_LATTICE)
            return _Solution(factor, length, accuracy=LATTICE_RTOL)
        return None

    def _solve_on_grid(
        self, theta: float, weights: Floats, draws: float, spread: float
    ) -> _Solution:
        """The solution on a grid that is fine beside both one draw and the tilt's scale, 1/θ."""
        width = self._width
        cells = max(_CELLS, _CELLS_PER_TILT * theta * width, _CELLS_PER_STEP * width / spread)
        budget = _BUDGET
        if self.rough:
            cells, budget = cells / _ROUGH_CELLS, budget / _ROUGH_BUDGET

        if draws * cells > budget:
            step = width / min(cells, _SYSTEM_CELLS)
            factor, length = self._system(theta, step)
            # The grid moves a threshold by up to a step, which changes the chance by this share.
            grid_error = step * (theta + 1 / (spread + min(self.upper, -self.lower)))
            return _Solution(factor, length, accuracy=max(RTOL, grid_error))

        origin, step = self._grid_to_follow(weights, cells, draws)
        factor, length = self._follow(theta, origin, step, _LEFT_ON_GRID)
        return _Solution(factor, length, accuracy=RTOL)

    def _grid_to_follow(self, weights: Floats, cells: float, draws: float) -> tuple[float, float]:
        """An origin and a step, for a grid with at least `cells` cells across the strip.

        The two likeliest scores lie on the grid, so that their sums tie as they should.
        """
        y, _ = self._steps()
        likeliest_first = np.argsort(-weights * (np.abs(y) < self._width))
        others = weights[likeliest_first[2:]]
        # (Σw)²/Σw² is the effective number of the other values.
        others_are_few = others.sum() ** 2 < _FEW_VALUES * (others @ others)
        if others_are_few and not self.rough:
            cells = max(cells, min(_LUMPY_CELLS, _BUDGET / draws))

        step = self._width / cells
        distance = float(np.ptp(y[likeliest_first[:2]]))
        if distance > step:
            step = distance / math.ceil(distance / step)
        return y[likeliest_first[0]], step

    def _on_grid(self, theta: float, origin: float, step: float) -> tuple[Floats, int]:
        """The weights of origin + step × (first, first + 1, …), and `first`.

        A score between two points is shared so that its exp(θy) is kept, or at θ = 0 its value.
        """
        reach = math.ceil((self.upper - self.lower + abs(origin)) / step) + 1
        places = np.clip((self.tail.offsets - origin) / step, -reach, reach)
        places = np.where(np.abs(places - np.rint(places)) < 1e-6, np.rint(places), places)
        below, chances = np.floor(places), self.tail.distribution.chances
        share = places - below
        if theta:
            share = np.expm1(theta * step * share) / np.expm1(min(theta * step, 700))
        first, size = int(below[0]), int(below[-1] - below[0]) + 2
        cells = (below - first).astype(np.int64)
        grid = np.bincount(cells, chances * (1 - share), size)
        grid += np.bincount(cells + 1, chances * share, size)
        return grid.astype(float), first

    def _tilted(self, grid: Floats, y: Floats, theta: float) -> tuple[Floats, Floats]:
        """The weights of draws that can stay inside, and the log chance of each draw or more."""
        inside = np.abs(y) <= self.upper - self.lower
        with np.errstate(divide="ignore"):
            weights = np.exp(np.where(inside, theta * y + np.log(grid), -np.inf))
            return weights, np.log(np.append(np.cumsum(grid[::-1])[::-1], 0))

    def _follow(self, theta: float, origin: float, step: float, rtol: float) -> tuple[float, float]:
        """After k draws, `alive[j]` is the weight of the sum k × origin + step × (start + j).

        What is still alive bounds what it can add, so it is dropped once that is within `rtol`.
        """
        grid, first = self._on_grid(theta, origin, step)
        y = origin + step * (first + np.arange(len(grid)))
        weights, log_at_least = self._tilted(grid, y, theta)
        size = fft.next_fast_len(len(grid) + int((self.upper - self.lower) / step) + 2, real=True)
        spectrum = fft.rfft(weights, size)
        alive, start, draws, factor, length = np.ones(1), 0, 0, 0.0, 0.0
        while (left := alive.sum()) > rtol * max(factor, 1e-12) / max(1, draws):
            cells = start + np.arange(len(alive))
            sums, length, draws = draws * origin + step * cells, length + left, draws + 1
            low, high = self._inside(draws * origin, step)
            enough = np.clip(high - cells - first, 0, len(grid))
            factor += float(alive @ np.exp(log_at_least[enough] + theta * (self.upper - sums)))
            moved = fft.irfft(fft.rfft(alive, size) * spectrum, size)[: len(alive) + len(grid) - 1]
            alive = moved[max(0, low - start - first) : max(0, high - start - first)]
            start = max(low, start + first)
        return float(factor), float(length)

    def _system(self, theta: float, step: float) -> tuple[float, float]:
        """The expected weight of the visits to each sum inside, from (1 − P)ᵀ visits = start."""
        grid, first = self._on_grid(theta, 0.0, step)
        weights, log_at_least = self._tilted(grid, step * (first + np.arange(len(grid))), theta)
        low, high = self._inside(0.0, step)
        cells = np.arange(min(low, 0), max(high, 1))
        lags, padded = np.arange(len(cells)), np.append(weights, 0)
        down, up = (
            (lags == 0) - padded[np.clip(sign * lags - first, -1, len(grid))] for sign in (-1, 1)
        )
        visits = solve_toeplitz((up, down), 1.0 * (cells == 0))
        enough = np.clip(cells[-1] + 1 - cells - first, 0, len(grid))
        exits = np.exp(log_at_least[enough] + theta * (self.upper - step * cells))
        return float(visits @ exits), float(visits.sum())

    def _inside(self, shift: float, step: float) -> tuple[int, int]:
        """The first j for which shift + step × j is inside, and the first that is past the top."""
        tie = _TIE * (1 + (abs(shift) + self.upper - self.lower) / step / 1000)
        low = math.floor((self.lower - shift) / step + tie) + 1
        return low, math.ceil((self.upper - shift) / step - tie)
