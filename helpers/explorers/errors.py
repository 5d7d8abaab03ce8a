"""The headline explorer: γ and n against every way of getting α_n and β_n."""

import math
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator

from helpers.error_survey import BLOCKS, IMPORTANCE, RESAMPLED, ErrorSurvey
from helpers.explorers.base import Explorer, new_figure
from helpers.explorers.controls import choice, slider, stops, switch
from helpers.explorers.readout import Readout
from helpers.inputs import Floats, finite_number, open_probability, whole_number
from helpers.plots.error_curves import (
    ERROR_NAMES,
    method_key,
    plot_error_curve,
    plot_estimates,
    set_error_axes,
)
from helpers.plots.pen import Pen
from helpers.plots.style import (
    HYPOTHESIS_COLOURS,
    INK,
    METHOD_NAMES,
    METHOD_STYLES,
    THRESHOLD_STYLE,
)
from helpers.results import format_gap, format_probability
from helpers.sequence import SequenceTest
from helpers.sequence_results import Errors, Estimate

_CURVES = ("clt", "ldp", "exact")


def error_explorer(
    tests: SequenceTest | Mapping[str, SequenceTest],
    *,
    gamma: float | None = None,
    n: int = 5,
    longest: int = 30,
    floor: float = 1e-20,
) -> Explorer:
    """Explore one test, or several by name. n runs to `longest`, and errors down to `floor`."""
    named = {"": tests} if isinstance(tests, SequenceTest) else dict(tests)
    if not named:
        raise ValueError("There is no test to explore. Give a SequenceTest, or a dict of them.")
    longest = whole_number(longest, "longest", least=2, most=500)
    first = next(iter(named.values()))
    gammas = _thresholds(list(named.values()))
    wanted = (first.h0.mean + first.h1.mean) / 2 if gamma is None else gamma
    opening = gammas[np.argmin(np.abs(gammas - finite_number(wanted, "gamma")))]
    surveys = {name: ErrorSurvey(test, longest, gammas[::2]) for name, test in named.items()}
    figure = new_figure(3.6)
    axes = _backdrop(figure, list(surveys.values()), gammas, longest, floor)
    pens = {name: Pen(ax) for name, ax in axes.items()}
    error_pens = [pens[name] for name in ERROR_NAMES]

    def draw(gamma: float, n: int, sampling: str, scores: str = "", **on: bool) -> Readout:
        survey = surveys[scores or next(iter(surveys))]
        for pen in pens.values():
            pen.clear()
        _plot_distributions(survey, gamma, n, sampling, on["clt"], pens["T"])
        _plot_rates(survey, gamma, pens["I"])
        _plot_curves(survey, gamma, n, [method for method in _CURVES if on[method]], error_pens)
        empirical = None
        if on["empirical"]:
            points = survey.empirical(gamma, survey.sampled_lengths, sampling)
            for estimate, colour, pen in zip(points, HYPOTHESIS_COLOURS, error_pens, strict=True):
                plot_estimates(survey.sampled_lengths, estimate, colour, pen)
            empirical = survey.empirical(gamma, np.array([n]), sampling)
        return _readout(survey.test, gamma, n, on, empirical)

    controls = {
        "gamma": stops("threshold γ", opening, gammas.tolist(), show="{:.8g}".format),
        "n": slider("length n", min(whole_number(n, "n", most=500), longest), 1, longest),
    }
    if len(named) > 1:
        controls["scores"] = choice("scores", named)
    controls["sampling"] = choice("sequences", [RESAMPLED, BLOCKS, IMPORTANCE])
    controls |= {method: switch(METHOD_NAMES[method]) for method in ("empirical", *_CURVES)}
    alt = (
        "Four panels: the distributions of T with the threshold, the two rate functions, and each "
        "error against n on a log scale, by counting, the CLT, large deviations and exactly."
    )
    return Explorer(figure, draw, alt=alt, **controls)


def _thresholds(tests: list[SequenceTest]) -> Floats:
    """Round numbers from a little below the lower mean to a little above the higher."""
    sides = [side for test in tests for side in (test.h0, test.h1)]
    low, high = min(side.mean - side.std for side in sides), max(s.mean + s.std for s in sides)
    margin = (high - low) / 50 or abs(high) or 1
    ticks = MaxNLocator(140, steps=[1, 2, 2.5, 5, 10]).tick_values(low - margin, high + margin)
    return np.round(ticks, 3 - math.floor(math.log10(ticks[1] - ticks[0]))) + 0.0


def _backdrop(
    figure: Figure, surveys: list[ErrorSurvey], gammas: Floats, longest: int, floor: float
) -> dict[str, Axes]:
    axes = figure.subplot_mosaic([["T", *ERROR_NAMES], ["I", *ERROR_NAMES]])
    axes["T"].set(xlim=gammas[[0, -1]], ylim=(0, 1.3), yticks=[], title="distributions of T")
    axes["T"].tick_params(labelbottom=False)
    rates = np.concatenate([[1e-3], *(np.r_[s.rates.i0, s.rates.i1] for s in surveys)])
    top = 1.1 * rates[np.isfinite(rates)].max()
    axes["I"].set(xlim=gammas[[0, -1]], ylim=(0, top), xlabel="γ", ylabel="rate I")
    titles = "$α_n$: H0 taken for H1", "$β_n$: H1 taken for H0"
    for name, title, colour in zip(ERROR_NAMES, titles, HYPOTHESIS_COLOURS, strict=True):
        set_error_axes(axes[name], longest, open_probability(floor, "floor"))
        axes[name].set_title(title, color=colour)
    figure.legend(handles=method_key(["empirical", *_CURVES]), loc="outside lower right", ncols=5)
    return axes


def _plot_distributions(
    survey: ErrorSurvey, gamma: float, n: int, sampling: str, gaussians: bool, pen: Pen
) -> None:
    """Each is scaled to the same height, so that the axis can hold still as n grows."""
    sides, z = (survey.test.h0, survey.test.h1), np.linspace(-4.5, 4.5, 61)
    left, right = pen.ax.get_xlim()
    for side, means, colour in zip(
        sides, survey.means(n, sampling), HYPOTHESIS_COLOURS, strict=True
    ):
        spread = max(side.std / math.sqrt(n), (right - left) / 1000)
        edges = side.mean + spread * z[::2]
        counts = np.diff(np.searchsorted(means, edges))
        heights = np.r_[0, np.repeat(counts / max(1, counts.max()), 2), 0]
        outline = np.column_stack([np.repeat(edges, 2), heights])
        pen.ax.add_artist(Polygon(outline, color=colour, alpha=0.4, linewidth=0))
        if gaussians:
            style = METHOD_STYLES["clt"] | {"color": colour, "linewidth": 1.4}
            pen.plot(side.mean + spread * z, np.exp(-(z**2) / 2), **style)
    _upright(gamma, pen)


def _plot_rates(survey: ErrorSurvey, gamma: float, pen: Pen) -> None:
    curves, here = survey.rates, [tail.rate for tail in survey.tails(gamma)]
    for rates, rate, colour in zip((curves.i0, curves.i1), here, HYPOTHESIS_COLOURS, strict=True):
        pen.plot(curves.gamma, rates, color=colour)
        pen.plot(gamma, rate, marker="o", color=colour)
    _upright(gamma, pen)


def _plot_curves(
    survey: ErrorSurvey, gamma: float, n: int, methods: list[str], pens: list[Pen]
) -> None:
    for side, (colour, pen) in enumerate(zip(HYPOTHESIS_COLOURS, pens, strict=True)):
        for method in methods:
            logs = _logs(survey.curve(gamma, method))[side]
            # LDP lies on top of exact, where dots of the same colour would be lost.
            plot_error_curve(survey.lengths, logs, method, INK if method == "ldp" else colour, pen)
        _upright(n, pen)


def _upright(x: float, pen: Pen) -> None:
    pen.plot([x, x], pen.ax.get_ylim(), **THRESHOLD_STYLE)


def _logs(errors: Errors) -> tuple[float, float]:
    return errors.log_alpha, errors.log_beta


def _readout(
    test: SequenceTest, gamma: float, n: int, on: dict[str, bool], counted: list[Estimate] | None
) -> Readout:
    exact = test.errors(gamma, n)
    results = {m: exact if m == "exact" else test.errors(gamma, n, m) for m in _CURVES if on[m]}
    table = [[f"n = {n}", "α", "against exact", "β", "against exact"]]
    for method, errors in results.items():
        row = [METHOD_NAMES[method]]
        for log_value, log_exact in zip(_logs(errors), _logs(exact), strict=True):
            gap = "" if method == "exact" else format_gap(log_value, log_exact)
            row += [format_probability(log_value), gap]
        table.append(row)
    if counted:
        row = ["empirical"]
        for estimate, log_exact in zip(counted, _logs(exact), strict=True):
            gap = format_gap(estimate.log_value[0], log_exact) if estimate.count[0] else ""
            row += [estimate.in_words(with_counts=False)[0], gap]
        table.append(row)
    i0, i1 = (f"{tail.rate:.3g}".replace("inf", "∞") for tail in test.tails(gamma))
    notes = dict.fromkeys(note for errors in (exact, *results.values()) for note in errors.notes)
    return Readout(
        [f"Rates at γ = {gamma:.8g}: I0 = {i0}, I1 = {i1}.", *notes], table, exact.warnings
    )
