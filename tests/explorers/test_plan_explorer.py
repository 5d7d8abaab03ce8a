"""The planning explorer on tests other than the lesson's."""

import numpy as np
import pytest

from helpers import SequenceTest
from helpers.explorers.planning import plan_explorer
from tests.lessons.in_kernel import move_every_control


@pytest.mark.slow
def test_it_shows_the_plans_of_the_test():
    test = SequenceTest(np.arange(1000) < 300, np.arange(1000) < 700)
    explorer = plan_explorer(test, targets=[1e-30, 0.1])
    move_every_control(explorer)
    readout = explorer.set(alpha=0.1, beta=1e-30).readout
    for row, method in (readout.row("CLT"), "clt"), (readout.row("exact"), "exact"):
        plan = test.plan(0.1, 1e-30, method=method)
        assert (int(row["n"]), float(row["γ"])) == (plan.n, plan.gamma)
        beta = test.errors(plan.gamma, plan.n).beta
        assert float(row["exact β"]) == pytest.approx(beta, 0.01, abs=0)


@pytest.mark.parametrize(
    ("scores1", "name", "words"),
    [
        ([5, 6], "unsafe plan", "Not a safe plan"),
        ([5, 6], "data ran out for α", "The data ran out"),
        ([0, 1, 1, 1], "few scores for α", "rests on few"),
        ([-1, 0], "refusal", "wrong way round"),
        ([1e-4, 1], "refusal", "No n up to the limit"),
    ],
)
@pytest.mark.slow
def test_it_says_what_is_wrong_in_words(scores1, name, words):
    explorer = plan_explorer(SequenceTest([0, 1], scores1), targets=[0.01, 0.001])
    assert words in explorer.readout.named[name]


def test_a_target_must_be_a_probability():
    with pytest.raises(ValueError, match="between 0 and 1"):
        plan_explorer(SequenceTest([0, 1], [1, 2]), targets=[0.1, 0])


@pytest.mark.slow
def test_it_stops_at_every_power_of_ten_and_takes_any_target_between():
    test = SequenceTest(np.arange(10) < 1, np.arange(10) < 9)
    explorer = plan_explorer(test)
    assert "1e-4" in dict(explorer.controls["alpha"].options)
    row = explorer.set(alpha=3e-5, beta=1e-4).readout.row("exact")
    assert explorer.values == {"alpha": 3e-5, "beta": 1e-4}
    assert explorer.controls["alpha"].label == "3e-5" and int(row["n"]) == test.plan(3e-5, 1e-4).n
    with pytest.raises(ValueError, match="from 1e-12 to 0.01"):
        explorer.set(alpha=0.5)


@pytest.mark.slow
@pytest.mark.parametrize("scores1", [[5, 6], [0, 1, 1, 1]])
def test_it_keeps_every_warning_of_the_exact_plan(scores1):
    test = SequenceTest([0, 1], scores1)
    readout = plan_explorer(test, targets=[0.01, 0.001]).set(alpha=0.01, beta=0.01).readout
    assert readout.warnings == list(test.plan(0.01, 0.01).warnings) != []
