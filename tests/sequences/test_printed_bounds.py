import math
from decimal import Decimal

import numpy as np

from helpers import SequenceTest, vote_bound
from helpers.sequences.printed_bounds import at_most_and_at_least, format_log_bound


def test_a_printed_bound_is_never_lower_and_at_most_one_per_cent_higher():
    for log_bound in -np.random.default_rng(0).lognormal(2, 2.5, 500):
        excess = float(Decimal(format_log_bound(log_bound)).ln()) - log_bound
        assert -1e-9 < excess < 0.01


def test_round_bounds_stay_as_they_are():
    logs = [0.0, math.log(0.05), math.log(1e-6), -math.inf]
    assert list(map(format_log_bound, logs)) == ["1", "0.05", "1.00e-6", "0"]


def test_two_bounds_are_rounded_outwards_and_keep_their_gap():
    assert at_most_and_at_least(-0.8258, 0.7779) == ("-0.825", "0.777")
    assert at_most_and_at_least(1000.11, 1000.39) == ("1000.2", "1000.3")


def test_results_print_their_bounds_rounded_up():
    test, ns = SequenceTest([0] * 99, [1] * 99), np.arange(1, 16)
    guarantee = test.guarantee((0, 1))
    for bounds in guarantee.errors(0.5, ns), vote_bound(test, 0.5, ns):
        table = np.loadtxt(str(bounds).splitlines()[2:17])
        assert np.all(np.exp(bounds.logs) <= table[:, 1:].T)
    for far in range(1, 6):
        result = guarantee.sequential(0.5, -far, far)
        assert float(str(result).split("α ≤ ")[1].split(",")[0]) >= result.alpha


def test_a_worst_case_distribution_is_not_called_a_sample():
    worst = SequenceTest([0] * 99, [1] * 99).guarantee((0, 1)).h0
    assert repr(worst).startswith("A distribution on 2 values from 0 to 1")
