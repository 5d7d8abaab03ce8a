"""Fourier transforms of a tilted distribution, and the window that its sums stay in."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import fft
from scipy.special import logsumexp

from helpers.inputs import Floats, Integers

Complexes = NDArray[np.complex128]
_SPREAD = 7  # grid points on each side of a score: the transform is then good to about 1e-7


def reach(y: Floats, weights: Floats, n: int, log_odds: float) -> tuple[float, float]:
    """How far below and above 0 a sum of up to n draws goes, but for a chance exp(−log_odds).

    Chernoff's bound, on a coarse copy of the distribution that has its mean and more spread.
    """
    points = np.linspace(y[0], y[-1], 513)
    place = (y - y[0]) / (points[1] - points[0])
    left = np.minimum(place.astype(int), 511)
    share = np.clip(place - left, 0, 1) * weights
    coarse = np.bincount(left, weights - share, 513) + np.bincount(left + 1, share, 513)
    points, log_coarse = points[coarse > 0], np.log(coarse[coarse > 0])
    gaussian_slope = math.sqrt(2 * log_odds / (n * (np.exp(log_coarse) @ points**2)))
    slopes = gaussian_slope * np.geomspace(1e-3, 2, 20)
    exponents = np.array([-1, 1])[:, None, None] * np.outer(slopes, points) + log_coarse
    below, above = ((n * logsumexp(exponents, axis=2) + log_odds) / slopes).min(axis=1)
    return min(below, -n * y[0]), min(above, n * y[-1])


def characteristic_function(y: Floats, weights: Floats, period: float, count: int) -> Complexes:
    """Σ weight × exp(−iωy) at ω = 2πk/period for k < count.

    Binning would add an error to each of the n draws. Spreading each score as a Gaussian adds a
    blur that is known, and is divided out again: a non-uniform FFT.
    """
    size = fft.next_fast_len(max(4 * count, 64), real=True)
    place = y * (size / period)
    nearest = np.rint(place)
    remainder, nearest_index = place - nearest, nearest.astype(np.int64)
    variance = _SPREAD / (1.5 * np.pi)
    grid = np.zeros(size)
    for shift in range(-_SPREAD, _SPREAD + 1):
        spread = weights * np.exp((remainder - shift) ** 2 / (-2 * variance))
        np.add.at(grid, (nearest_index + shift) % size, spread)
    angles = np.arange(count) * (2 * np.pi / size)
    spectrum = fft.rfft(grid)[:count] * np.exp(variance * angles**2 / 2)
    return spectrum * (weights.sum() / spectrum[0].real)


def powers(
    spectrum: Complexes, ns: Integers, negligible: float
) -> Iterator[tuple[Integers | slice, Complexes]]:
    """For each rising n, the frequencies at which spectrum**n still matters, and its values."""
    size = np.abs(spectrum)
    alive: Integers | slice = slice(None)
    base, power = spectrum, np.ones_like(spectrum)
    done, pruned_at = 0, 0
    for n in ns.tolist():
        if n > 1.3 * pruned_at:
            keep = np.flatnonzero(size > negligible ** (1 / n))
            if keep.size < size.size:
                alive = keep if isinstance(alive, slice) else alive[keep]
                size, base, power = size[keep], base[keep], power[keep]
            pruned_at = n
        power *= base if n == done + 1 else base ** (n - done)
        done = n
        yield alive, power
