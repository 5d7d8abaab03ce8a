import math
import os
import subprocess
import sys
from decimal import Decimal

import pytest

from helpers._core.results import format_gap


@pytest.mark.slow
def test_a_script_prints_a_result_where_output_is_cp1252():
    script = "import helpers; print(helpers.SequenceTest([0, 1], [1, 2]).errors(1, 2), 'é→')"
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment)
    assert b"Errors at gamma = 1" in printed and b"\xe9\\u2192" in printed


@pytest.mark.parametrize(
    ("factor", "text"),
    [(2.5, "2.5"), (999.7, "1,000"), (3600, "3,600"), (3.6e7, "3.6e7"), (9.99e8, "1.0e9")],
)
def test_a_gap_is_written_as_a_factor(factor, text):
    assert format_gap(math.log(factor) - 50, -50) == f"{text}× too high"
    assert format_gap(-50, math.log(factor) - 50) == f"{text}× too low"


def test_every_factor_is_right_to_two_digits_even_past_overflow():
    for step in range(500):
        gap = 0.7 * 1.02**step
        written = Decimal(format_gap(0, -gap).split("×")[0].replace(",", ""))
        assert abs(float(written.ln()) - gap) < 0.05
