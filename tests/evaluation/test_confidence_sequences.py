import numpy as np
import pytest
from pytest import approx
from scipy import stats

from helpers import confidence_sequence


@pytest.mark.parametrize(("n", "ends"), [(100, (0.7717, 0.9712)), (1000, (0.8616, 0.9312))])
def test_the_reference_values(n, ends):
    found = confidence_sequence(np.arange(n) % 10 > 0)
    assert (found.low[-1], found.high[-1]) == approx(ends, abs=5e-5)


@pytest.mark.parametrize("level", [0.5, 0.95, 1 - 1e-9])
@pytest.mark.parametrize("p", [0, 0.002, 0.5, 0.97, 1])
def test_each_end_is_where_the_binomial_chance_is_delta_over_n_plus_one(p, level):
    outcomes = np.random.default_rng(0).random(3000) < p
    found, k, n = confidence_sequence(outcomes, confidence_level=level), outcomes.cumsum(), 1
    n += np.arange(3000)
    assert np.all(found.low[k == 0] == 0) and np.all(found.high[k == n] == 1)
    for end, inner in (found.low, k > 0), (found.high, k < n):
        inner &= end < 1 - 1e-9  # nearer to 1, a float is too coarse to check the chance by
        chances = stats.binom.pmf(k[inner], n[inner], end[inner])
        assert chances == approx((1 - level) / (n[inner] + 1), rel=1e-5)
    assert np.all(found.low <= found.value) and np.all(found.value <= found.high)


@pytest.mark.slow
@pytest.mark.parametrize("p", [0.01, 0.5, 0.9])
def test_the_exact_chance_of_ever_missing_is_below_delta(p):
    """Follows the chances of all paths that have not yet missed, by their number of ones."""
    size = 300
    holds = np.zeros((size + 1, size + 1), bool)
    for k in range(size + 1):  # k ones and then zeros, which gives every n from k on
        found = confidence_sequence(np.arange(size) < k)
        holds[1:, k] = (found.low <= p) & (p <= found.high)
    surviving = np.array([1.0])
    for n in range(1, size + 1):
        surviving = np.convolve(surviving, [1 - p, p]) * holds[n, : n + 1]
    assert 0.95 <= surviving.sum() < 0.999


@pytest.mark.parametrize(
    ("outcomes", "cause"),
    [
        ([1, np.nan, 0], "missing value.*position 1"),
        ([1, None], "missing value"),
        ([0.3, 1], "only 0 and 1"),
        (["yes", "no"], "only 0 and 1"),
        ([], "empty"),
        ([[0, 1], [1, 0]], "flat list"),
        (np.zeros(10_000_001, bool), "past the limit"),
    ],
)
def test_bad_outcomes_name_their_cause(outcomes, cause):
    with pytest.raises(ValueError, match=cause):
        confidence_sequence(outcomes)
