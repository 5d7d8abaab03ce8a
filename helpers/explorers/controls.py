"""The four kinds of control that explorers use."""

from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets as widgets


def _look(label: str, width: str = "auto") -> dict[str, Any]:
    return {
        "description": label,
        "style": {"description_width": "initial"},
        "layout": {"width": width, "margin": "2px 20px 2px 0"},
    }


def slider(
    label: str, value: float, low: float, high: float, step: float = 1, *, form: str = ".2f"
) -> widgets.ValueWidget:
    """Evenly spaced numbers: whole ones if all four numbers are `int`. `form` is a d3 format."""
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
    return widgets.SelectionSlider(options=labelled, value=value, **_look(label, "390px"))


def choice(label: str, options: Iterable[str]) -> widgets.ValueWidget:
    """One of a few words, starting on the first."""
    return widgets.Dropdown(options=list(options), **_look(label))


def switch(label: str, value: bool = True) -> widgets.ValueWidget:
    return widgets.Checkbox(value=value, indent=False, **_look(label))
