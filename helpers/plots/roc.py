"""ROC and precision-recall curves. Several calls on one `ax` compare several classifiers."""

from collections.abc import Hashable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike
from sklearn.metrics import auc, precision_recall_curve, roc_curve

from helpers._core.inputs import finite_number
from helpers.plots.style import DASHES, GREY, SERIES_COLOURS, axes_or_new, legend_of_names
from helpers.scores.labelled import labelled_scores

UNIT_LIMITS = (-0.02, 1.02)
POINT_STYLE: dict[str, Any] = {"marker": "o", "markersize": 9, "linestyle": "none", "zorder": 4}
_SQUARE = (4.6, 3.4)
_CURVE = "classifier"


def plot_roc_frame(ax: Axes | None = None) -> Axes:
    """Empty ROC axes, with the diagonal of random guessing."""
    ax = axes_or_new(ax, _SQUARE)
    ax.plot([0, 1], [0, 1], ":", color=GREY, linewidth=1.3)
    ax.set(xlim=UNIT_LIMITS, ylim=UNIT_LIMITS)
    ax.set(xlabel="false positive rate", ylabel="true positive rate")
    return ax


def plot_roc(
    labels: ArrayLike,
    scores: ArrayLike,
    *,
    name: str = "",
    threshold: float | None = None,
    positive: Hashable | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The ROC curve, with its AUC in the legend and a dot where `threshold` puts it."""
    cases = labelled_scores(labels, scores, positive=positive)
    if ax is None or not _curves(ax):
        ax = plot_roc_frame(ax)
    fpr, tpr, _ = roc_curve(cases.labels, cases.scores)
    area = auc(fpr, tpr)
    caption = f"AUC {area:.{4 if area > 0.99 else 3}f}"
    curve = _add_curve(ax, fpr, tpr, f"{name}: {caption}" if name else caption, "lower right")
    if threshold is not None:
        gamma = finite_number(threshold, "threshold")
        point = [(part >= gamma).mean() for part in (cases.scores0, cases.scores1)]
        ax.plot(*point, color=curve.get_color(), **POINT_STYLE)
    return ax


def plot_precision_recall(
    labels: ArrayLike,
    scores: ArrayLike,
    *,
    name: str = "",
    positive: Hashable | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Precision against recall, at every threshold that calls something positive."""
    cases = labelled_scores(labels, scores, positive=positive)
    ax = axes_or_new(ax, _SQUARE)
    precision, recall, _ = precision_recall_curve(cases.labels, cases.scores)
    # scikit-learn ends on precision 1 at recall 0, where precision is in fact undefined.
    precision[-1] = precision[-2]
    _add_curve(ax, recall, precision, name, "lower left").set_drawstyle("steps-post")
    ax.set(xlim=UNIT_LIMITS, ylim=UNIT_LIMITS, xlabel="recall", ylabel="precision")
    return ax


def _curves(ax: Axes) -> list[Line2D]:
    return [line for line in ax.lines if line.get_gid() == _CURVE]


def _add_curve(ax: Axes, x: ArrayLike, y: ArrayLike, caption: str, corner: str) -> Line2D:
    drawn = len(_curves(ax))
    colour, dashes = SERIES_COLOURS[drawn % len(SERIES_COLOURS)], DASHES[drawn % len(DASHES)]
    (curve,) = ax.plot(x, y, color=colour, linestyle=dashes, gid=_CURVE)
    curve.set_label(caption)
    if named := [line for line in _curves(ax) if line.get_label()]:
        legend_of_names(ax, named, [str(line.get_label()) for line in named], corner)
    return curve
