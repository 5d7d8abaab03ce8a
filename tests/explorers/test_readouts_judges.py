"""The judge explorer's numbers, against the variances of the three estimates."""

import numpy as np
import pytest

from helpers.explorers.judges import judge_explorer
from tests.explorers.reading import shows


@pytest.mark.slow
@pytest.mark.parametrize(
    ("accuracy", "sensitivity", "specificity"), [(0.8, 0.9, 0.9), (0.6, 0.95, 0.5), (0.7, 0.7, 0.3)]
)
def test_judge_explorer(accuracy, sensitivity, specificity):
    state = {"accuracy": accuracy, "sensitivity": sensitivity, "specificity": specificity}
    readout = judge_explorer().set(checked=800, **state).readout
    # Rows are wrong and right answers. Columns are failed and passed ones.
    given_truth = np.array([[specificity, 1 - specificity], [1 - sensitivity, sensitivity]])
    joint = np.array([[1 - accuracy], [accuracy]]) * given_truth
    verdicts = joint.sum(axis=0)
    shows(readout, "bias", judged=verdicts[1], accuracy=accuracy)

    total, within = accuracy * (1 - accuracy), np.sum(joint.prod(axis=0) / verdicts)
    variances = {
        "judge": verdicts.prod() / 10_000,
        "checked": total / 800,
        "corrected": within / 800 + (total - within) / 10_000,
    }
    for method, variance in variances.items():
        width = 100 * 2 * 1.96 * variance**0.5
        assert readout.numbers[f"{method}_width"] == pytest.approx(width, rel=0.04)
    assert readout.numbers["checked_misses"] <= 3
    assert readout.numbers["corrected_misses"] <= 3


@pytest.mark.slow
def test_the_judge_alone_misses_unless_its_mistakes_cancel():
    explorer = judge_explorer()
    assert explorer.readout.numbers["judge_misses"] == 20
    cancelling = explorer.set(sensitivity=0.95, specificity=0.8).readout
    assert cancelling.numbers["judge_misses"] <= 3
