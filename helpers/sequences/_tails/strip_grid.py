"""A random walk between two thresholds, with its draws put on a grid and weighted by exp(θy).

A draw between two points is shared between them, which is rounding at random. The grid's sum then
differs from the true sum. Moving the thresholds by the largest likely difference, first one way
and then the other, gives a lower and an upper limit on the answer.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import fft
from scipy.linalg import solve_toeplitz

from helpers._core.inputs import Floats
from helpers.sequences._tails.lattice import ROUNDING

# By Hoeffding's inequality, k roundings pass this × √k cells with a chance under 1e-5.
_STRAY = 2.5
_FURTHEST_STRAY = 256  # cells: enough for 10,000 draws, and no longer walk is followed
_FEW_POINTS = 12  # adding so many shifted copies of the sums is quicker than their FFT
Moves = tuple[int, int]  # which way the lower and the upper threshold move: −1, 0 or 1


class Totals(NamedTuple):
    factor: float  # exp(θ·upper) times the chance of the upper exit
    length: float  # the expected sample size, if θ = 0


def most_stray(draws: float) -> float:
    """How many cells the grid's sum can be from the true sum after so many draws."""
    return min(draws, _STRAY * math.sqrt(draws))


def _convolution(weights: Floats, most_cells: int) -> Callable[[Floats], Floats]:
    """A function that adds one draw, with these `weights`, to sums of at most `most_cells`."""
    points = np.flatnonzero(weights)
    if len(points) <= _FEW_POINTS:

        def by_shifts(sums: Floats) -> Floats:
            moved = np.zeros(len(sums) + len(weights) - 1)
            for point in points:
                moved[point : point + len(sums)] += weights[point] * sums
            return moved

        return by_shifts

    size = fft.next_fast_len(len(weights) + most_cells, real=True)
    spectrum = fft.rfft(weights, size)

    def by_fft(sums: Floats) -> Floats:
        return fft.irfft(fft.rfft(sums, size) * spectrum, size)[: len(sums) + len(weights) - 1]

    return by_fft


@dataclass(frozen=True, eq=False)
class StripGrid:
    """Draws from the sorted `offsets`, on the points origin + step × j.

    Floating-point rounding can move one draw by `slack`. A sum that only such rounding keeps from
    a threshold has reached the threshold.
    """

    offsets: Floats
    chances: Floats
    lower: float
    upper: float
    slack: float
    theta: float
    step: float
    origin: float = 0.0

    def follow(self, rtol: float, moves: Moves = (0, 0)) -> Totals:
        """Carry the sums forward a draw at a time, until what is left is within `rtol`.

        After k draws, `alive[j]` is the weight of the sum k × origin + step × (start + j). Of
        that, `exact[j]` came by draws that lie on the grid, and so meets unmoved thresholds.
        """
        width = self.upper - self.lower
        furthest = _FURTHEST_STRAY * self.step if any(moves) else 0.0
        reach = width + 2 * furthest
        grid, exact_grid, first = self._shares(reach)
        weights, log_at_least = self._tilted(grid, first, reach)
        exact_weights, log_exact_at_least = self._tilted(exact_grid, first, reach)
        most_cells = int(reach / self.step) + 4
        moved, exact_moved = (_convolution(one, most_cells) for one in (weights, exact_weights))

        def leaving(sums: Floats, log_chances: Floats, high: int) -> float:
            too_low = max(0, high - first - len(grid) - start)  # to leave by any one draw
            sums, cells = sums[too_low:], start + np.arange(too_low, len(sums))
            below = self.upper - (draws - 1) * self.origin - self.step * cells
            enough = np.maximum(high - cells - first, 0)
            return float(sums @ np.exp(log_chances[enough] + self.theta * below))

        alive: Floats = np.ones(1)
        exact: Floats = np.ones(1 if any(moves) else 0)
        start, draws, factor, length = 0, 0, 0.0, 0.0
        while (left := alive.sum()) > rtol * max(factor, 1e-12) / max(1, draws):
            length, draws = length + left, draws + 1
            stray = min(most_stray(draws) * self.step, furthest)
            low, high = self._inside(draws, draws * self.origin, moves, stray)
            factor += leaving(alive, log_at_least, high)
            alive = moved(alive)
            if exact.sum() > rtol * left:
                true_low, true_high = self._inside(draws, draws * self.origin)
                factor += leaving(exact, log_exact_at_least, true_high)
                factor -= leaving(exact, log_exact_at_least, high)
                exact = exact_moved(exact)
                cells = start + first + np.arange(len(alive))
                alive = (alive - exact) * ((low <= cells) & (cells < high))
                exact *= (true_low <= cells) & (cells < true_high)
                alive += exact
                low, high = min(low, true_low), max(high, true_high)
            else:
                exact = np.zeros(0)
            kept = slice(max(0, low - start - first), max(0, high - start - first))
            alive, exact, start = alive[kept], exact[kept], max(low, start + first)
        return Totals(float(factor), float(length))

    def system(self, draws: float, moves: Moves = (0, 0)) -> Totals:
        """Solve for all draws at once. The thresholds allow for the rounding of so many `draws`."""
        _, visits, factor = self.visits(draws, moves)
        return Totals(factor, float(visits.sum()))

    def visits(self, draws: float, moves: Moves = (0, 0)) -> tuple[Floats, Floats, float]:
        """The sums inside, the weight of the visits to each, and the `factor` of `Totals`.

        The visits solve (1 − P)ᵀ visits = first draw. The origin must be 0.
        """
        stray = most_stray(draws) * self.step
        reach = self.upper - self.lower + (2 * stray if any(moves) else 0)
        grid, _, first = self._shares(reach)
        weights, log_at_least = self._tilted(grid, first, reach)
        low, high = self._inside(draws, 0.0, moves, stray)
        cells, padded = np.arange(low, high), np.append(weights, 0)

        def weight_of(jumps: np.ndarray) -> Floats:
            return padded[np.clip(jumps - first, -1, len(grid))]

        visits = np.zeros(0)
        if cells.size:
            lags = cells - low
            up, down = ((lags == 0) - weight_of(sign * lags) for sign in (1, -1))
            visits = solve_toeplitz((up, down), weight_of(cells))
        cells, visits = np.append(cells, 0), np.append(visits, 1)  # the start is a visit too
        enough = np.clip(high - cells - first, 0, len(grid))
        exits = np.exp(log_at_least[enough] + self.theta * (self.upper - self.step * cells))
        return self.step * cells, visits, float(visits @ exits)

    def _shares(self, reach: float) -> tuple[Floats, Floats, int]:
        """The chances of the points from `first` on, the part that needed no rounding, and `first`.

        A score between two points is shared so that its exp(θy) is kept, or at θ = 0 its value.
        """
        most = math.ceil((reach + abs(self.origin)) / self.step) + 1
        places = np.clip((self.offsets - self.origin) / self.step, -most, most)
        near = self.slack / self.step + ROUNDING * np.abs(places)
        is_exact = np.abs(places - np.rint(places)) <= near
        places = np.where(is_exact, np.rint(places), places)
        below = np.floor(places)
        share = places - below
        if tilt := self.theta * self.step:
            share = np.expm1(tilt * share) / np.expm1(min(tilt, 700))
        first, size = int(below[0]), int(below[-1] - below[0]) + 2
        cells = (below - first).astype(np.int64)
        grid = np.bincount(cells, self.chances * (1 - share), size)
        grid += np.bincount(cells + 1, self.chances * share, size)
        exact = np.bincount(cells, self.chances * is_exact, size)
        return grid.astype(float), exact.astype(float), first

    def _tilted(self, grid: Floats, first: int, reach: float) -> tuple[Floats, Floats]:
        """The weights of draws that can stay inside, and the log chance of each draw or more."""
        y = self.origin + self.step * (first + np.arange(len(grid)))
        with np.errstate(divide="ignore"):
            log_weights = np.where(np.abs(y) <= reach, self.theta * y + np.log(grid), -np.inf)
            return np.exp(log_weights), np.log(np.append(np.cumsum(grid[::-1])[::-1], 0))

    def _inside(
        self, draws: float, shift: float, moves: Moves = (0, 0), stray: float = 0.0
    ) -> tuple[int, int]:
        """The first j for which shift + step × j is inside, and the first that is past the top."""
        tie = draws * self.slack + ROUNDING * (abs(shift) + self.upper - self.lower)
        tie = min(tie, self.step / 4)
        lower, upper = self.lower + moves[0] * stray + tie, self.upper + moves[1] * stray - tie
        return math.floor((lower - shift) / self.step) + 1, math.ceil((upper - shift) / self.step)
