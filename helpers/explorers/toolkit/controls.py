"""The controls that explorers use, and the values at which they stop."""

import math
from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.ticker import MaxNLocator

from helpers._core.inputs import Floats

_OURS = "explorer-control"


def _look(label: str, width: str = "auto") -> dict[str, Any]:
    return {
        "description": label,
        "_dom_classes": [_OURS],
        "style": {"description_width": "initial"},
        "layout": {"width": width, "margin": "2px 20px 2px 0"},
    }


def _stops_look(label: str) -> dict[str, Any]:
    """The slider's own readout would let a number be typed in, show it, and then ignore it."""
    look = _look(label, "310px")
    look["layout"]["margin"] = "2px 8px 2px 0"
    return look | {"readout": False}


def with_value(control: widgets.ValueWidget) -> widgets.Widget:
    """A slider through stops gets a label beside it, which shows the kernel's own value."""
    if not isinstance(control, widgets.SelectionSlider) or control.readout:
        return control
    label = widgets.Label(layout={"min_width": "88px"})

    def show_value(_: object = None) -> None:
        # ipywidgets leaves `control.label` unset when a slider opens on its first stop.
        label.value = control._options_labels[control.index]

    show_value()
    control.observe(show_value, "index")
    return widgets.HBox([control, label])


def is_slider(control: widgets.ValueWidget) -> bool:
    return isinstance(control, widgets.IntSlider | widgets.FloatSlider | widgets.SelectionSlider)


def labelled_stops(control: widgets.ValueWidget) -> list[tuple[str, Any]]:
    """Every value of a slider, a menu or a switch, after its label. Other widgets have none."""
    if isinstance(control, widgets.IntSlider | widgets.FloatSlider):
        grid = np.arange(control.min, control.max + control.step / 1000, control.step)
        grid = grid.astype(type(control.min)).round(9 - math.floor(math.log10(control.step))) + 0
        form = control.readout_format if is_ours(control) else "g"
        return [(format(value, form), value) for value in grid.tolist()]
    if isinstance(control, widgets.SelectionSlider | widgets.Dropdown):
        return list(zip(control._options_labels, control._options_values, strict=True))
    return [("off", False), ("on", True)] if isinstance(control, widgets.Checkbox) else []


def is_ours(control: widgets.ValueWidget) -> bool:
    """Made here, for one explorer. A widget of the user's own may be in use elsewhere."""
    return _OURS in control._dom_classes


def slider(
    label: str, value: float, low: float, high: float, step: float = 1, *, form: str = ".2f"
) -> widgets.ValueWidget:
    """Evenly spaced numbers: whole ones if all four numbers are `int`. `form` is a d3 format."""
    if not low <= value <= high:
        raise ValueError(f"{label} must open at a number from {low} to {high}, not {value}.")
    whole = all(isinstance(number, int) for number in (value, low, high, step))
    kind = widgets.IntSlider if whole else widgets.FloatSlider
    return kind(
        value=value,
        min=low,
        max=high,
        step=step,
        readout_format="d" if whole else form,
        **_look(label, "390px"),
    )


def stops(
    label: str, value: Any, options: Iterable[Any], *, show: Callable[[Any], str] = "{:,g}".format
) -> widgets.ValueWidget:
    """A slider through chosen values, such as 10, 20, 50, 100."""
    labelled = [(show(option), option) for option in options]
    return widgets.SelectionSlider(options=labelled, value=value, **_stops_look(label))


class OpenSlider(widgets.SelectionSlider):
    """Falling stops, which gain any value between their ends that is set from code."""

    def __init__(self, label: str, value: float, options: list[float], show: Callable) -> None:
        self._show = show
        labelled = [(show(option), option) for option in options]
        super().__init__(options=labelled, value=value, **_stops_look(label))

    def add(self, value: float) -> None:
        values = sorted({*self._options_values, value}, reverse=True)
        self.options = [(self._show(one), one) for one in values]


def threshold(value: float, grid: Floats) -> widgets.ValueWidget:
    """A slider through `grid`, which opens as near to `value` as it can."""
    opening = grid[np.abs(grid - value).argmin()]
    return stops("threshold γ", opening, grid.tolist(), show="{:.12g}".format)


def choice(label: str, options: Iterable[str]) -> widgets.ValueWidget:
    """One of a few words, starting on the first."""
    return widgets.Dropdown(options=list(options), **_look(label))


def switch(label: str, value: bool = True) -> widgets.ValueWidget:
    return widgets.Checkbox(value=value, indent=False, **_look(label))


def round_steps(low: float, high: float, most: int) -> Floats:
    """Up to about `most` round numbers, evenly spaced, that reach from `low` to `high`."""
    margin = 0 if high - low > 1e-9 * abs(high) else 1e-8 * abs(high) or 1
    ticks = MaxNLocator(most, steps=[1, 2, 2.5, 5, 10]).tick_values(low - margin, high + margin)
    return np.round(ticks, 3 - math.floor(math.log10(ticks[1] - ticks[0]))) + 0.0


def fitted_threshold(low: float, high: float, *, usual: tuple[float, float]) -> widgets.ValueWidget:
    """A slider from about `low` to `high`, which opens in the middle.

    A network's scores differ a little between machines, and a lesson's sliders must not. So if
    each end of `usual` is right to a third of its span, it is used: in halves, opening at 0.
    """
    if np.abs(np.subtract(usual, (low, high))).max() <= np.ptp(usual) / 3:
        return threshold(0, np.arange(usual[0], usual[1] + 0.25, 0.5))
    return threshold((low + high) / 2, round_steps(low, high, 40))


def nearest_stop(control: widgets.ValueWidget, value: Any, name: str) -> Any:
    """The value that `control` takes for `value`. Left to itself, it would clamp in silence."""
    options = [option for _, option in labelled_stops(control)]
    if not options:
        return value
    if isinstance(value, np.ndarray | np.generic) and value.ndim == 0:
        value = value.item()
    if not is_slider(control) or not all(isinstance(o, Real) for o in options):
        if isinstance(value, np.ndarray) or value not in options:
            raise ValueError(f"{name} must be one of {options}, not {value!r}.")
        return options[options.index(value)]
    low, high = min(options), max(options)
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and low - 1e-12 * abs(low) <= value <= high + 1e-12 * abs(high)):
        raise ValueError(f"{name} must be a number from {low:.12g} to {high:.12g}, not {value!r}.")
    if isinstance(control, OpenSlider):
        return float(value)
    # Among stops such as 1e-3, 1e-6 and 1e-9, near means near by ratio.
    gaps = np.abs(np.diff(options))
    scale = math.log if low > 0 and gaps.size and gaps.max() > 10 * gaps.min() else float
    return min(options, key=lambda option: abs(scale(option) - scale(value)))
