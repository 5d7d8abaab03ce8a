"""The search for the smallest n at which some γ meets both targets.

Errors need not fall as n grows, so every smaller n has to be ruled out. But at a fixed n, α falls
and β rises with γ, so the γ that work form an interval. The search keeps a bracket around that
interval for each n. One call of `exact` at one γ narrows the brackets of many n, and an n is ruled
out when its bracket closes. Brent's method, as in `scipy.optimize.brentq`, chooses each γ to try.
"""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtri, ndtri_exp

from helpers._core.inputs import Floats, Integers
from helpers._core.results import Numbers
from helpers.sequences._tails.exact import DEFAULT_RTOL, exact
from helpers.sequences._tails.lattice import ROUNDING
from helpers.sequences._tails.tail import Tail, error_tail
from helpers.sequences.distribution import DiscreteDistribution, ScoreDistribution

Targets = tuple[float, float]

_ROUGH_RTOL = 0.3  # a quick first pass: most n miss a target by far more than this
TIE = 1e-12  # an error equal to its target meets it, whichever way its log was rounded
_CERTAIN = 40.0  # standard deviations: Q(40) is below the smallest float, and so any target
_SKETCH_SIZE = 4096  # fine enough to bring the sketch's n within a few per cent of the answer
_GRID_POINTS = 600  # steps of 2% from 1 to 100,000
_NEAR_THE_LIMIT = 1.25  # a CLT plan further past the limit than this is not worth trying every n
# A bracket is closed below this width, in units of the distance between the classes. Off a lattice
# it is divided by n: narrower ranges of γ change the errors by less than `exact` can resolve.
_NARROWEST, _NARROWEST_COUNTED = 1e-4, 1e-12
_OFF_ROUND = math.pi / 1000  # any small irrational share of that distance
_LONG_SEARCH = 1000  # observations
_MOST_REMEMBERED = 1000  # the errors at more n than this take longer to store than to recompute
_ALPHA, _BETA = 0, 1  # the two sides: H0's error, and H1's
_STOP = 0.0  # Brent's method takes this value for a root, and so ends its search


class OffLattice(ScoreDistribution):
    """Scores taken as any real numbers. On a fine lattice, that makes `exact` far quicker."""

    lattice = None

    @cached_property
    def negated(self) -> ScoreDistribution:
        return OffLattice(-self.scores)


class Search:
    """At each n, only a γ above `low[n]` can meet α's target, and only one up to `high[n]` β's."""

    def __init__(
        self, h0: DiscreteDistribution, h1: DiscreteDistribution, targets: Targets, limit: int
    ) -> None:
        self.h0, self.h1, self.targets, self.limit = h0, h1, targets, limit
        self.low, self.high = np.full(limit + 1, h0.smallest), np.full(limit + 1, h1.largest)
        self.n, self.gamma = limit + 1, math.nan  # the best so far
        self._known: dict[tuple[int, float, int], float] = {}

    def run(self, rough_n: float, rough_gamma: float) -> tuple[int, float] | None:
        """The smallest n and a γ for it, or None. The rough values only speed the search."""
        # Start off a round γ such as 0.5, where many means tie and `exact` is slowest.
        gamma = rough_gamma + self._distance * _OFF_ROUND
        # A class with one value has an error that jumps at that value, and no γ does better than
        # one at the jump. A long search would spend most of its time in finding that out.
        if rough_n > _LONG_SEARCH and len(self.h1.values) == 1:
            gamma = self.h1.largest
        elif rough_n > _LONG_SEARCH and len(self.h0.values) == 1:
            gamma = self.h0.largest + self._distance * _NARROWEST / (2 * self.limit)
        self._find_n(rough_n, gamma, first=1)
        return (self.n, self._central_gamma()) if self.n <= self.limit else None

    def _find_n(self, rough_n: float, gamma: float, first: int) -> None:
        """Set `n` and `gamma` to the smallest test from `first` up, if there is one."""
        h0, h1 = self.h0, self.h1
        is_large = max(len(h0.values), len(h1.values)) > 8 * _SKETCH_SIZE
        if is_large and isinstance(h0, ScoreDistribution) and isinstance(h1, ScoreDistribution):
            # Rounding H0 down and H1 up lowers both errors, so the sketch's n is a lower bound.
            sketch = Search(_sketch(h0, up=False), _sketch(h1, up=True), self.targets, self.limit)
            sketch._find_n(rough_n, gamma, first)
            first, gamma = sketch.n, sketch.gamma
            if first > self.limit:
                return
            self._settle(np.arange(first, min(first + first // 20, self.limit) + 1), gamma)

        # Steps of 2% find an n that works. Then all that they skipped below it are tried.
        grid = np.unique(np.geomspace(1, self.limit, _GRID_POINTS).round().astype(np.int64))
        decades = np.ceil(np.log10(np.maximum(grid, 2)))
        for decade in np.unique(decades):
            self._settle(grid[(decades == decade) & (grid >= first)], gamma)
        if self.n <= self.limit:
            self._settle(np.arange(first, self.n), self.gamma)
        elif rough_n < _NEAR_THE_LIMIT * self.limit:
            self._settle(np.arange(first, self.limit + 1), gamma)

    def _open(self, ns: Integers) -> Integers:
        """Those of `ns` below the best so far whose brackets are still open."""
        low, high = self.low[ns], self.high[ns]
        counted = (ns <= 2) | bool(self.h0.lattice and self.h1.lattice)
        narrowest = self._distance * np.where(counted, _NARROWEST_COUNTED, _NARROWEST / ns)
        return ns[(ns < self.n) & (high - low > narrowest + 8 * ROUNDING * np.abs(low))]

    @cached_property
    def _distance(self) -> float:
        """How far apart the classes are, in a way that an outlier does not stretch."""
        quartiles = [h.values[len(h.values) * k // 4] for h in (self.h0, self.h1) for k in (1, 2)]
        return min(self.h1.mean - self.h0.mean, float(np.ptp(quartiles)) or math.inf)

    def _settle(self, ns: Integers, gamma: float) -> None:
        """Rule out each of `ns`, or find a γ that works at it or at a smaller one."""
        if (todo := self._open(ns)).size:
            self._try_roughly(gamma, todo)
        while (todo := self._open(ns)).size:
            self._settle_one(int(todo[len(todo) // 2]), todo, gamma)

    def _settle_one(self, n: int, others: Integers, first_gamma: float) -> None:
        """Seek the γ that balances the errors at n, until one works or the bracket closes.

        Each γ that is tried also narrows the brackets of `others`, which include n.
        """

        def imbalance(gamma: float) -> float:
            """Positive if α misses its target by more than β does, so that γ should rise."""
            self._try(gamma, self._open(others))
            is_settled = not self._open(np.array([n])).size
            if is_settled:
                return _STOP
            return self._excess(_ALPHA, gamma, n) - self._excess(_BETA, gamma, n)

        _seek_root(imbalance, low=float(self.low[n]), high=float(self.high[n]), first=first_gamma)
        if n != self.n:
            self.high[n] = self.low[n]  # n is not the best, so close its bracket

    def _try(self, gamma: float, ns: Integers) -> None:
        """Narrow the brackets of the rising `ns` by the errors at γ, and note an n that works."""
        misses = []
        for side in (_ALPHA, _BETA):
            log_errors, _ = exact(self._tail(side, gamma), ns, DEFAULT_RTOL)
            misses.append(self._misses_target(side, log_errors))
            if len(ns) < _MOST_REMEMBERED:
                for n, log_error in zip(ns.tolist(), log_errors, strict=True):
                    self._known[side, gamma, n] = log_error
        self._narrow(gamma, too_low_for=ns[misses[_ALPHA]], too_high_for=ns[misses[_BETA]])

        working = ns[~misses[_ALPHA] & ~misses[_BETA]]
        if working.size and working[0] < self.n:
            self.n, self.gamma = int(working[0]), gamma

    def _try_roughly(self, gamma: float, ns: Integers) -> None:
        """Narrow the brackets of those `ns` at which even rough errors clearly miss a target."""
        misses = []
        for side in (_ALPHA, _BETA):
            log_errors, accuracies = exact(self._tail(side, gamma), ns, _ROUGH_RTOL)
            lowest_log_errors = log_errors - np.log1p(2 * accuracies)
            misses.append(self._misses_target(side, lowest_log_errors))
        self._narrow(gamma, too_low_for=ns[misses[_ALPHA]], too_high_for=ns[misses[_BETA]])

    def _narrow(self, gamma: float, too_low_for: Integers, too_high_for: Integers) -> None:
        """Move the brackets' ends up to γ where α missed its target, and down to γ where β did.

        On a lattice an error only changes at a possible mean, so an end moves on to the next one.
        """
        above = _next_mean(self.h0, gamma, too_low_for)
        self.low[too_low_for] = np.maximum(self.low[too_low_for], above)
        below = _next_mean(self.h1, gamma, too_high_for, back=1)
        self.high[too_high_for] = np.minimum(self.high[too_high_for], below)

    def _tail(self, side: int, gamma: float) -> Tail:
        return error_tail((self.h0, self.h1)[side], gamma, side)

    def _misses_target(self, side: int, log_errors: Numbers) -> Numbers:
        return log_errors > math.log(self.targets[side]) + TIE

    def _log_error(self, side: int, gamma: float, n: int) -> float:
        if (side, gamma, n) not in self._known:
            log_errors, _ = exact(self._tail(side, gamma), np.array([n]), DEFAULT_RTOL)
            self._known[side, gamma, n] = log_errors[0]
        return self._known[side, gamma, n]

    def _excess(self, side: int, gamma: float, n: int) -> float:
        """How far an error is above its target: positive if it misses, negative if not, never 0.

        Both are turned into standard normal quantiles. By the central limit theorem the excess is
        then nearly linear in γ, so that Brent's method needs few steps.
        """
        log_error = self._log_error(side, gamma, n)
        error_quantile = np.clip(ndtri_exp(log_error), -_CERTAIN, _CERTAIN)
        distance = abs(error_quantile - ndtri(self.targets[side])) + TIE
        return float(distance if self._misses_target(side, log_error) else -distance)

    def _central_gamma(self) -> float:
        """A short decimal near the middle of the range of γ that works at the best n.

        α's target sets the lower edge of that range, and β's target the upper edge. Each edge lies
        between a γ that is known to work and one that is known to fail.
        """
        n = self.n
        works = {_ALPHA: self.gamma, _BETA: self.gamma}
        fails = {_ALPHA: float(self.low[n]), _BETA: float(self.high[n])}

        def probe(side: int, gamma: float) -> float:
            """Record whether γ meets one side's target, and return that side's excess."""
            excess = self._excess(side, gamma, n)
            if excess > 0:
                fails[side] = gamma
            else:
                works[side] = gamma
            # The middle needs each edge only to within half of the range known to work.
            is_near_enough = abs(fails[side] - works[side]) <= (works[_BETA] - works[_ALPHA]) / 2
            return _STOP if is_near_enough else excess

        # β's excess rises with γ, so it is negated to make a falling function.
        _seek_root(
            lambda gamma: probe(_ALPHA, gamma), low=fails[_ALPHA], high=self.gamma, first=self.gamma
        )
        _seek_root(
            lambda gamma: -probe(_BETA, gamma), low=self.gamma, high=fails[_BETA], first=self.gamma
        )

        middle = short_decimal(works[_ALPHA], works[_BETA])
        middle_works = max(self._excess(side, middle, n) for side in (_ALPHA, _BETA)) < 0
        return middle if middle_works else self.gamma


def _seek_root(falling: Callable[[float], float], low: float, high: float, first: float) -> None:
    """Call a falling function at `first`, and then at the points that Brent's method chooses.

    The root is not returned: the function records what it learns, and returns `_STOP` when it
    knows enough. It is taken to be positive at `low` and negative at `high`, without a call.
    """
    known = {low: _CERTAIN, high: -_CERTAIN}
    if low <= first <= high:
        known[first] = falling(first)
        low, high = (first, high) if known[first] > 0 else (low, first)

    def value(gamma: float) -> float:
        return known[gamma] if gamma in known else falling(gamma)

    if low < high:
        # With no absolute tolerance, the search goes on until `_STOP` or the limit of precision.
        brentq(value, low, high, xtol=1e-300, maxiter=2000, disp=False)


def _next_mean(scores: DiscreteDistribution, gamma: float, ns: Integers, back: int = 0) -> Floats:
    """On a lattice, the first mean of n scores from γ up, or the one `back` steps before it."""
    if (lattice := scores.lattice) is None:
        return np.full(len(ns), gamma)
    steps = np.ceil(ns * (lattice.position(gamma) - lattice.slack)) - back
    means = lattice.origin + lattice.step * steps / ns
    return np.minimum(means, gamma) if back else np.maximum(means, gamma)


def _sketch(scores: ScoreDistribution, *, up: bool) -> ScoreDistribution:
    """Every score moved up, or down, to the nearest of a few thousand of them."""
    values = scores.values
    even = np.searchsorted(values, np.linspace(values[0], values[-1], _SKETCH_SIZE))
    ranked = np.linspace(0, len(values) - 1, _SKETCH_SIZE).astype(int)
    kept = values[np.union1d(even, ranked)]
    places = np.searchsorted(kept, values) if up else np.searchsorted(kept, values, "right") - 1
    return OffLattice(np.repeat(kept[places], scores.counts))


def short_decimal(low: float, high: float) -> float:
    """A number in the middle fifth of a range, with as few digits as can be."""
    middle = (low + high) / 2
    candidates = (0.0, *(float(f"{middle:.{digits}e}") for digits in range(17)))
    return next(number for number in candidates if abs(number - middle) <= abs(high - low) / 10)
