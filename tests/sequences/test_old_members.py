"""What released programs could do with tests, plans and guarantees still works."""

import math

import pytest

from helpers import SequenceTest

COINS = SequenceTest([0] * 90 + [1] * 10, [0] * 10 + [1] * 90)


def test_tails_still_answers_but_is_not_offered():
    rates = [tail.rate for tail in COINS.tails(gamma=0.5)]
    assert rates == pytest.approx([math.log(5 / 3)] * 2)
    assert "tails" not in dir(COINS) and "rates" in dir(COINS)
