"""Worlds whose true errors are known. In each, H1's scores are H0's mirrored around 0."""

from dataclasses import dataclass

import numpy as np
from scipy import fft, signal, stats

from helpers import LabelledScores

GLITCH_CHANCE, GLITCH = 3e-4, 100.0
BURST = 10


def labelled(draw, m, rng, **options):
    return LabelledScores(np.repeat([0, 1], m), np.r_[draw(m, rng), -draw(m, rng)], **options)


@dataclass
class Independent:
    """H0's scores follow `law`, but for a chance `glitches` of being GLITCH."""

    law: object
    glitches: float = 0.0

    def draw(self, m, rng):
        return np.where(
            rng.random(m) < self.glitches, GLITCH, self.law.rvs(size=m, random_state=rng)
        )

    def cases(self, m, rng):
        return labelled(self.draw, m, rng)

    def cdf(self, x):
        return (1 - self.glitches) * self.law.cdf(x) + self.glitches * (x >= GLITCH)

    def errors(self, gamma, n, clip=None):
        """α and β of the clipped mean, by a plain FFT of the law on a fine grid."""
        far = min(3 * n, 2 * GLITCH)  # a score further out decides a sequence alone, or is too rare
        (low, high), cells = clip or (-far, far), 2000 if clip else 8000
        return [
            self._tail(gamma, n, low, high, cells, ties=True),
            self._tail(-gamma, n, -high, -low, cells, ties=False),
        ]

    def _tail(self, gamma, n, low, high, cells, ties):
        points, step = np.linspace(low, high, cells + 1, retstep=True)
        chances = np.diff(self.cdf(points[:-1] + step / 2), prepend=0, append=1)
        size = fft.next_fast_len(n * cells + 1, real=True)
        sums = fft.irfft(fft.rfft(chances, size) ** n, size)[: n * cells + 1]
        excess = n * (low - gamma) / step + np.arange(len(sums))
        return float(sums[excess > (-1e-6 if ties else 1e-6)].sum())


class Coin(Independent):
    """Scores of ±1. A clip moves both values, and the count of wrong ones stays binomial."""

    def errors(self, gamma, n, clip=None):
        low, high = np.clip([-1, 1], *clip or (-1, 1))
        needed = np.ceil(n * (gamma - low) / (high - low) - 1e-9)
        wrong = self.law.pmf(1)
        return [stats.binom.sf(needed - 1, n, wrong), stats.binom.cdf(needed - 1, n, 1 - wrong)]


@dataclass
class Subjects:
    """Bursts of N(∓1, 1) scores, with the share `shared` of their variance from the subject."""

    shared: float

    def draw(self, m, rng):
        own = np.repeat(rng.normal(-1, self.shared**0.5, m // BURST), BURST)
        return rng.normal(own, (1 - self.shared) ** 0.5)

    def cases(self, m, rng):
        return labelled(self.draw, m, rng, groups=np.arange(2 * m) // BURST)

    def spread(self, n):
        return np.sqrt(self.shared + (1 - self.shared) / n)

    def errors(self, gamma, n, clip=None):
        """With n counting subjects."""
        return Independent(stats.norm(-1, self.spread(BURST))).errors(gamma, n, clip)


@dataclass
class Autoregressive:
    """N(∓1, 1) scores in time, with the correlation `rho` between neighbours."""

    rho: float

    def draw(self, m, rng):
        noise = rng.normal(size=m) * np.r_[1, np.full(m - 1, np.sqrt(1 - self.rho**2))]
        return signal.lfilter([1], [1, -self.rho], noise) - 1

    def cases(self, m, rng):
        return labelled(self.draw, m, rng)

    def spread(self, n):
        return np.sqrt(np.mean(self.rho ** np.abs(np.subtract.outer(range(n), range(n)))))

    def errors(self, gamma, n, clip=None):
        """By importance sampling, to about 2%: the whole sequence is moved onto γ."""
        low, high = clip or (-np.inf, np.inf)
        covariance = self.rho ** np.abs(np.subtract.outer(range(n), range(n)))
        noise = np.random.default_rng(0).normal(size=(20_000, n)) @ np.linalg.cholesky(covariance).T
        found = []
        for edge, ends in (gamma, (low, high)), (-gamma, (-high, -low)):
            shift = np.full(n, edge + 1)
            weights = np.exp(-(noise + shift / 2) @ np.linalg.solve(covariance, shift))
            found.append(np.mean(weights * (np.clip(noise + edge, *ends).mean(axis=1) >= edge)))
        return found


@dataclass
class Reordered:
    """A world whose file is sorted by score."""

    world: object

    def cases(self, m, rng):
        cases = self.world.cases(m, rng)
        rows = np.argsort(cases.scores)
        return LabelledScores(cases.labels[rows], cases.scores[rows])

    def errors(self, gamma, n, clip=None):
        return self.world.errors(gamma, n, clip)


class UnnamedSubjects(Subjects):
    """Shuffled rows, with the subjects in a column that nobody named as groups."""

    def cases(self, m, rng):
        named, rows = super().cases(m, rng), rng.permutation(2 * m)
        unused = {"speaker": named.groups[rows]}
        return LabelledScores(named.labels[rows], named.scores[rows], possible_groups=unused)

    def errors(self, gamma, n, clip=None):
        """With n counting one subject's scores. The clip is left out."""
        return [stats.norm.sf((1 + edge) / self.spread(n)) for edge in (gamma, -gamma)]


INDEPENDENT = {
    "Gaussian": Independent(stats.norm(-1)),
    "Student's t(4)": Independent(stats.t(4, -1)),
    "glitchy": Independent(stats.norm(-1), GLITCH_CHANCE),
    "lattice": Coin(stats.rv_discrete(values=([-1, 1], [0.84, 0.16]))),
}
