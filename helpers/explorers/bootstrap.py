"""The bootstrap distribution of F1, beside the sampling distribution that it imitates."""

import numpy as np

from helpers._core.inputs import Floats, Integers, finite_number
from helpers._core.messages import Message
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import slider, stops
from helpers.explorers.toolkit.readout import Readout
from helpers.plots.pen import fill_steps
from helpers.plots.style import GREEN, INK
from helpers.scores.labelled import LabelledScores

SIZES = (200, 500, 1_000, 2_000, 5_000, 10_000)
RESAMPLES = (20, 50, 100, 200, 500, 1_000, 2_000, 5_000)
TEST_SETS, FRESH_SETS = 20, 20_000
_ENDS = (0.025, 0.975)
_RESAMPLED = {"color": GREEN, "alpha": 0.6, "linewidth": 0}
_FRESH = {"color": INK, "fill": False, "linewidth": 1.5}


def bootstrap_explorer(world: LabelledScores, *, threshold: float | None = None) -> Explorer:
    """Test sets are drawn with replacement from the population `world`.

    A score of `threshold` or more is called positive. The default is 0, or 0.5 for probabilities.
    If that leaves all the scores on one side, the default is midway between the classes' medians.
    """
    gamma = world.natural_threshold if threshold is None else finite_number(threshold, "threshold")
    cells = 2 * world.labels + (world.scores >= gamma)
    shares = np.bincount(cells, minlength=4) / len(cells)
    truth = float(_f1(shares))
    fresh = {n: _f1(np.random.default_rng(0).multinomial(n, shares, FRESH_SETS)) for n in SIZES}
    drawn = {n: [_test_set(cells, n, seed + 1) for seed in range(TEST_SETS)] for n in SIZES}
    resampled = np.array([values for sets in drawn.values() for _, values in sets])
    left, right = _limits(resampled, fresh[SIZES[0]])
    margin = 0.015 * (right - left)

    figure = new_figure(3.3)
    ax = figure.subplots()
    ax.set(xlim=(left - margin, right + margin), ylim=(0, 1.3), yticks=[])
    ax.set(xlabel=f"F1 at γ = {gamma:.6g}", ylabel="how often\n(scaled to the peak)")
    ax.fill_between([], [], color=GREEN, alpha=0.6, label="resamples of one test set")
    ax.plot([], [], "o-", color=GREEN, label="its F1 and 95% interval")
    ax.plot([], [], color=INK, linewidth=1.5, label="fresh test sets")
    ax.axvline(truth, color=INK, linestyle="--", linewidth=1.5, label="true F1")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=4, columnspacing=1)

    def draw(n: int, resamples: int, test_set: int) -> Readout:
        counts, values = drawn[n][test_set - 1]
        values = values[:resamples]
        estimate, (low, high) = float(_f1(counts)), np.quantile(values, _ENDS)

        bins = np.clip(2.5 * (right - left) / max(fresh[n].std(), 1e-9), 20, 300)
        edges = np.linspace(left, right, round(bins))
        for sample, style in (values, _RESAMPLED), (fresh[n], _FRESH):
            heights = np.histogram(sample, edges)[0]
            fill_steps(edges, heights / max(heights.max(), 1), 0, ax, **style)
        ax.plot([low, high], [1.15, 1.15], "|-", color=GREEN, linewidth=3, markersize=14)
        ax.plot(estimate, 1.15, "o", color=GREEN, markersize=8)

        errors = counts[1] + counts[2]
        lines = [
            Message(
                "test set",
                "Errors in this test set: {errors}. Its F1 = {f1:.3f}.",
                errors=errors,
                f1=estimate,
            ),
            Message(
                "interval",
                "The interval [{low:.3f}, {high:.3f}] is {width:.3f} wide, and {verdict} the "
                "true F1 of {true_f1:.3f}.",
                low=low,
                high=high,
                width=high - low,
                verdict="covers" if low <= truth <= high else "misses",
                true_f1=truth,
            ),
        ]
        for side, edge, arrow, strays in (
            ("below", left, "<", values < left),
            ("above", right, ">", values > right),
        ):
            if strays.any():
                ax.plot(edge, 0.15, arrow, color=GREEN, markersize=9)
                words = "Resamples beyond the axis, marked by the arrow: {strays_" + side + "}."
                lines.append(Message(f"strays {side}", words, **{f"strays_{side}": strays.sum()}))
        return Readout(lines, warnings=_cautions(counts[3], errors, resamples))

    return Explorer(
        figure,
        draw,
        alt="A histogram of F1 over resamples of one test set, with its interval above it. An "
        "outline of similar width shows F1 over fresh test sets, centred on the true value.",
        n=stops("test images n", 1_000, SIZES),
        resamples=stops("resamples B", 1_000, RESAMPLES),
        test_set=slider("test set number", 1, 1, TEST_SETS),
    )


def _test_set(cells: Integers, n: int, seed: int) -> tuple[Integers, Floats]:
    """Its four counts, and F1 on its resamples. A larger n adds images to the same test set."""
    rng = np.random.default_rng(seed)
    counts = np.bincount(rng.choice(cells, max(SIZES))[:n], minlength=4)
    # F1 depends on the four counts alone, so drawing those is the same as drawing rows.
    return counts, _f1(rng.multinomial(n, counts / n, max(RESAMPLES)))


def _limits(resampled: Floats, fresh: Floats) -> tuple[float, float]:
    """Room for every interval that the controls can ask for, and its tails, in twentieths.

    Room for the very last resample would squeeze every other picture into a corner.
    """
    reached = [np.quantile(resampled[:, :count], [0.01, 0.99], axis=1) for count in RESAMPLES]
    shown = np.append(reached, np.quantile(fresh, [0.0005, 0.9995]))
    left, right = np.clip(np.floor(20 * np.array([shown.min(), shown.max()])) + [0, 1], 0, 20) / 20
    return min(left, 0.95), right


def _f1(counts: Floats | Integers) -> Floats:
    """From TN, FP, FN and TP along the last axis. 0/0 counts as 0, as in scikit-learn."""
    _, fp, fn, tp = counts.T
    return 2 * tp / np.maximum(2 * tp + fp + fn, 1e-300)


def _cautions(found: int, errors: int, resamples: int) -> dict[str, str]:
    useless = "the bootstrap does not apply."
    if found == 0:
        return {"no true positive": f"With no true positive to draw, F1 is always 0: {useless}"}
    if errors == 0:
        return {"no error": f"With no error to draw, every resample is perfect: {useless}"}
    cautions = {}
    if errors < 5:
        cautions["few errors"] = (
            "So few errors represent the population poorly. Distrust this interval."
        )
    if resamples < 200:
        cautions["few resamples"] = (
            "Each end of the interval rests on the outermost few resamples. Raise B."
        )
    return cautions
