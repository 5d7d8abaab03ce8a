"""A hundred intervals from a hundred test sets, beside the exact coverage."""

import numpy as np
from scipy import stats

from helpers._core.messages import Message
from helpers.evaluation.coverage import INTERVAL_METHODS, interval_table
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import choice, slider, stops
from helpers.explorers.toolkit.readout import Readout
from helpers.plots.intervals import TRUE_ERRORS, draw_coverage, draw_intervals, frame_coverage
from helpers.plots.style import INK

SIZES = (12, 20, 31, 50, 100, 200, 500, 1000, 2000, 5000)
ERRORS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.15, 0.2, 0.3)
TEST_SETS = 100
FEW_ERRORS = 10


def coverage_explorer() -> Explorer:
    tables = {(n, method): interval_table(n, method) for n in SIZES for method in INTERVAL_METHODS}
    figure = new_figure(3.3)
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))
    left.set_yscale("function", functions=(np.cbrt, lambda y: y**3))
    left.set(xlim=(0, TEST_SETS + 1), ylim=(0, 1), title="95% intervals, and the true error")
    left.set(xlabel="test set", ylabel="error (stretched scale)")
    left.set_yticks([0, 0.01, 0.05, 0.2, 0.5, 1], ["0", "1%", "5%", "20%", "50%", "100%"])
    frame_coverage(right)
    right.set_title("exact coverage at this n")

    def draw(true_error: float, n: int, method: str, seed: int) -> Readout:
        # Each test set keeps its quantile as the sliders move, so the picture changes smoothly.
        quantiles = np.random.default_rng(seed).random(TEST_SETS)
        counts = np.searchsorted(stats.binom.cdf(np.arange(n), n, true_error), quantiles)
        table = tables[n, method]
        missed = draw_intervals(left, table.lows[counts], table.highs[counts], true_error)
        coverage = float(table.coverage(true_error))
        draw_coverage(right, table.coverage(TRUE_ERRORS), method)
        right.plot(true_error, coverage, "o", color=INK, markersize=9, mfc="white", clip_on=False)
        width = np.mean(table.highs[counts] - table.lows[counts])
        lines = [
            Message(
                "coverage",
                "Misses (amber): {misses} of {test_sets}. Exact coverage: {coverage:.1%}. "
                "Mean width: {width_in_points:.2f} percentage points.",
                misses=missed,
                test_sets=TEST_SETS,
                coverage=coverage,
                width_in_points=100 * width,
            ),
            Message(
                "errors",
                "Errors expected in a test set, nε: {expected_errors:g}. "
                "Test sets with no error: {sets_with_no_error}.",
                expected_errors=n * true_error,
                sets_with_no_error=np.sum(counts == 0),
            ),
        ]
        if method == "Wald" and n * true_error < FEW_ERRORS:
            few = "Too few errors are expected for Wald's interval."
            return Readout(lines, warnings={"few errors": few})
        return Readout(lines)

    return Explorer(
        figure,
        draw,
        alt="Left: a hundred intervals, many of which miss the line of the true error. "
        "Right: the exact coverage, a saw-toothed curve far below 95% at small errors.",
        true_error=stops("true error ε", 0.02, ERRORS, show=lambda error: f"{100 * error:g}%"),
        n=stops("test cases n", 100, SIZES),
        method=choice("interval", INTERVAL_METHODS),
        seed=slider("other test sets", 1, 1, 20),
    )
