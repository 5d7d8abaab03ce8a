"""An explorer or an upload lives while a variable holds it, or a cell shows it, and no longer.

Two things would keep it for ever. ipywidgets holds every open widget, with its callbacks, so
those hold their owner weakly. IPython holds every cell's result, so a stale one is taken out.
"""

import weakref
from collections.abc import Callable, Collection, Iterator
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython

# By cell id. Where a front end sends none, nothing tells of a second run, so all stay under None.
_on_page: dict[str | None, set["Shown"]] = {}
_LOOKS = ("layout", "style")  # each is a widget of its own


class Shown:
    """The owner of a box of widgets, which close when it goes. Those in `spare` stay open."""

    def __init__(self, box: widgets.Box, spare: Collection[widgets.Widget] = ()) -> None:
        self._box = box
        for part in _parts(box, spare):
            weakref.finalize(self, part.close).atexit = False

    @property
    def widget(self) -> widgets.Box:
        """The cell that asks for this is taken to show it, until that cell is run again."""
        if hasattr(shell := get_ipython(), "kernel"):
            shell.events.register("pre_run_cell", _forget_stale)
            _on_page.setdefault(_request().get("cellId"), set()).add(self)
        return self._box


def on_page() -> set[Shown]:
    return set().union(*_on_page.values())


def watch(control: widgets.ValueWidget, method: Callable[[Any], None]) -> None:
    """Call `method` at each change of value, without keeping its object alive."""
    weak = weakref.WeakMethod(method)
    control.observe(lambda change: (alive := weak()) and alive(change), "value")


def _parts(widget: widgets.Widget, spare: Collection[widgets.Widget]) -> Iterator[widgets.Widget]:
    if isinstance(widget, widgets.Widget) and widget not in spare:
        for part in *getattr(widget, "children", ()), *map(widget.trait_values().get, _LOOKS):
            yield from _parts(part, spare)
        yield widget


def _request() -> dict[str, Any]:
    return get_ipython().get_parent().get("metadata", {})


def _forget_stale(info: object) -> None:
    """Let go of what was shown only by the cell about to run, or by cells since deleted."""
    request, shell = _request(), get_ipython()
    cells = filter(None, [request.get("cellId"), *request.get("deletedCells", ())])
    stale = {one for cell in cells for one in _on_page.pop(cell, ())} - on_page()

    def stale_in(names: dict[Any, Any]) -> dict[Any, Shown]:
        return {k: one for k, one in names.items() if isinstance(one, Shown) and one in stale}

    shell.drop_by_id(stale_in(shell.user_ns_hidden))  # IPython's own names, such as _ and _7
    for number in stale_in(results := shell.history_manager.output_hist):  # Out
        del results[number]
    for name in stale_in(vars(shell.displayhook)):  # its copies of _, __ and ___
        setattr(shell.displayhook, name, "")
