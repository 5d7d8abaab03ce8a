"""Small data for the explorers, and closed forms to hold their numbers against."""

import numpy as np
from scipy import optimize, stats

RNG = np.random.default_rng(0)
LABELS = np.arange(200) % 4 == 0
SCORES = RNG.normal(3 * LABELS - 1.5, 1.5)
IMAGES = RNG.integers(0, 256, (200, 28, 28), dtype=np.uint8)


def coin(heads, low=0.0, high=1.0):
    return np.where(np.arange(100) < heads, high, low)


def divergence(q, p):
    """A coin's rate function."""
    return stats.entropy([q, 1 - q], [p, 1 - p])


def chernoff_information(p, q):
    found = optimize.minimize_scalar(lambda s: np.log(np.sum(p**s * q ** (1 - s))), bounds=(0, 1))
    return -found.fun


class Pixels:
    """Stands in for a network, with a score that a test can work out."""

    null_digit = 0

    def __call__(self, images):
        return np.where(images[:, 14, 14] > 200, 1.0, -3.0)

    def split_scores(self, images, digits):
        return self(images)[digits == 0], self(images)[digits != 0]
