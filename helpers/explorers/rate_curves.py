"""What moves a rate curve: the shape of the score, and training."""

from typing import Any

import numpy as np
from scipy.special import boxcox

from helpers._core.inputs import Floats
from helpers._core.messages import Message
from helpers.examples.training_study import IMAGES, TrainingStudy
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import slider, stops
from helpers.explorers.toolkit.readout import Readout
from helpers.plots.pen import fill_steps
from helpers.plots.rate_curves import IMAGE_STYLES, plot_rate_curve, plot_rate_frame
from helpers.plots.style import GREEN, GREY, H0_COLOUR, H1_COLOUR, key
from helpers.sequences.rate_curves import RateCurve, rate_curve
from helpers.sequences.sequence import SequenceTest

_BEST_STYLE: dict[str, Any] = {"color": GREY, "linewidth": 6, "alpha": 0.4}
_CURVATURES = np.arange(-8, 9) / 4


def bent_score_explorer(test: SequenceTest) -> Explorer:
    """A monotone transformation of the few distinct log-likelihood ratios t that `test` holds."""

    def transformed(scores: Floats, k: float) -> Floats:
        return boxcox(np.exp(scores), k)

    curves = {
        k: rate_curve(SequenceTest(transformed(test.h0.scores, k), transformed(test.h1.scores, k)))
        for k in _CURVATURES
    }
    best, values = curves[0], np.union1d(test.h0.values, test.h1.values)
    t = np.linspace(values[0], values[-1], 100)

    def roc(k: float) -> list[list[float]]:
        thresholds = np.append(transformed(values, k), np.inf)
        scores = (transformed(h.scores, k) for h in (test.h0, test.h1))
        return [[float(np.mean(one >= gamma)) for gamma in thresholds] for one in scores]

    def height(k: float, at: Floats) -> Floats:
        low, high = transformed(values[[0, -1]], k)
        return (transformed(at, k) - low) / (high - low)

    figure = new_figure(3.4)
    shape_ax, roc_ax, rate_ax = figure.subplots(1, 3)
    shape_ax.plot(t, height(0, t), **_BEST_STYLE)
    shape_ax.set(title="The score", xlabel="log-likelihood ratio t", yticks=[0, 1])
    shape_ax.set_yticklabels(["lowest", "highest"])
    roc_ax.plot(*roc(0), label="t itself", **_BEST_STYLE)
    roc_ax.plot([], [], color=GREEN, label="transformed")
    roc_ax.set(title="ROC curve of one roll", xlabel="α", ylabel="1 − β")
    roc_ax.legend(loc="lower right")
    plot_rate_frame(1.1 * best.i0[-1], 1.1 * best.i1[0], ax=rate_ax).set_title("Rate curve")
    plot_rate_curve(best, marker="none", ax=rate_ax, **_BEST_STYLE)

    def draw(k: float) -> Readout:
        shape_ax.plot(t, height(k, t), color=GREEN)
        shape_ax.plot(values, height(k, values), "o", color=GREEN)
        roc_ax.plot(*roc(k), "o-", color=GREEN)
        plot_rate_curve(curves[k], color=GREEN, ax=rate_ax)
        rate, limit = curves[k].balanced_rate, best.balanced_rate
        rates = Message(
            "rates",
            "Balanced rate: {balanced_rate:.3f}. Chernoff information: {chernoff:.3f}.",
            balanced_rate=rate,
            chernoff=limit,
        )
        if not k:
            return Readout([rates, Message("not bent", "This score is t itself.")])
        cost = "For very small errors, this score needs {factor:.2f} times as many rolls as t."
        return Readout([rates, Message("cost", cost, factor=limit / rate)])

    return Explorer(
        figure,
        draw,
        alt="A monotone transformation of the log-likelihood ratio has the same ROC curve, but a "
        "lower rate curve.",
        k=slider(
            "curvature k", 1.0, _CURVATURES[0], _CURVATURES[-1], _CURVATURES[1] - _CURVATURES[0]
        ),
    )


def training_explorer(study: TrainingStudy) -> Explorer:
    """One network's scores and rate curves, on held-out and on training images."""
    tests = (study.test(study.epochs[-1], seed) for seed in study.seeds)
    ends = [(test.h0.smallest, test.h1.largest) for test in tests]
    edges = np.linspace(np.min(ends), np.max(ends), 81)

    figure = new_figure(3.6)
    axes = figure.subplot_mosaic([[images, "rates"] for images in IMAGES], width_ratios=[3, 2])
    for images in IMAGES:
        axes[images].set(xlim=edges[[0, -1]], yscale="log", ylim=(0.5, 2e4), ylabel="images")
        axes[images].set_title(f"{images.capitalize()} images", loc="left")
        axes[images].axvline(0, color=GREY, linewidth=1)
        axes[images].minorticks_off()
    axes["training"].set_xlabel("score t")
    axes["held-out"].tick_params(labelbottom=False)
    for place, name, colour in (0.02, "H0", H0_COLOUR), (0.92, "H1", H1_COLOUR):
        axes["held-out"].text(place, 0.8, name, color=colour, transform=axes["held-out"].transAxes)
    plot_rate_frame(9, 9.5, ax=axes["rates"]).legend(
        handles=key(IMAGE_STYLES), loc="upper right", frameon=True, edgecolor="white", framealpha=1
    )

    def draw(epochs: int, seed: int) -> Readout:
        table = [["images", "μ0", "μ1", "largest H0 score", "smallest H1 score", "balanced rate"]]
        for images in IMAGES:
            test = study.test(epochs, seed, images)
            curve = study.curves(epochs, images)[study.seeds.index(seed)]
            for h, colour, alpha in (test.h1, H1_COLOUR, 0.5), (test.h0, H0_COLOUR, 0.7):
                counts = np.maximum(np.histogram(h.scores, edges)[0], 0.1)
                fill_steps(edges, counts, 0.1, axes[images], color=colour, alpha=alpha, lw=0)
            for worst, colour in (test.h1.smallest, H1_COLOUR), (test.h0.largest, H0_COLOUR):
                axes[images].plot(worst, 5000, "v", color=colour, markersize=9)
            plot_rate_curve(curve, ax=axes["rates"], **IMAGE_STYLES[images])
            numbers = test.h0.mean, test.h1.mean, test.h0.largest, test.h1.smallest
            table.append([images, *(f"{number:.1f}" for number in numbers), _balance(curve)])
        return Readout(table=table)

    return Explorer(
        figure,
        draw,
        alt="Histograms of one network's scores, and its rate curves. The classes overlap less on "
        "training images than on held-out ones, and the training curve lies higher.",
        epochs=stops("epochs", study.epochs[-1], study.epochs),
        seed=stops("seed", study.seeds[0], study.seeds, show=str),
    )


def _balance(curve: RateCurve) -> str:
    return "the data ran out" if np.isnan(curve.balanced_rate) else f"{curve.balanced_rate:.2f}"
