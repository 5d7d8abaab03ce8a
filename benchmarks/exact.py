"""`exact` against resampling, and against itself on larger problems."""

import numpy as np

from benchmarks.timing import held_out_scores, report, seconds
from helpers import SequenceTest


def main() -> None:
    scores = held_out_scores()
    rng, lengths = np.random.default_rng(0), np.arange(1, 101)
    tenfold = [np.repeat(side, 10) + rng.normal(0, 0.05, 10 * len(side)) for side in scores]

    def resample() -> None:
        for n in lengths:
            for side in scores:
                for _ in range(20):  # 100,000 sequences, in chunks that stay in the cache
                    np.count_nonzero(rng.choice(side, (5000, n)).mean(axis=1) >= 0)

    def exact(n: int | np.ndarray, sides: list[np.ndarray] = scores) -> float:
        return seconds(lambda: SequenceTest(*sides).errors(0, n))

    report("resampling / exact, n = 1 to 100", seconds(resample, repeats=1), exact(lengths))
    report("exact at n = 10,000 / at n = 100", exact(10_000), exact(100))
    report("exact on ten times the scores", exact(100, tenfold), exact(100))
    hundredths = [side.round(2) for side in scores]
    report("hundredths: n = 10,000 / n = 100", exact(10_000, hundredths), exact(100, hundredths))


if __name__ == "__main__":
    main()
