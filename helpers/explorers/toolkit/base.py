"""What every explorer shares: one lasting figure, redrawn only where it moves."""

import base64
import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from html import escape
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from helpers.explorers.toolkit.controls import (
    OpenSlider,
    is_ours,
    is_slider,
    nearest_stop,
    with_value,
)
from helpers.explorers.toolkit.lifetime import Shown, watch
from helpers.explorers.toolkit.readout import Readout
from helpers.explorers.toolkit.still import captioned, png
from helpers.explorers.toolkit.vector import SVG_DPI, svg_document, svg_pieces

# In pixels. The picture shrinks on a short screen, so that the whole explorer is in view.
_TOOLBARS_AND_CONTROLS, _TEXT_ROW, _SHORTEST_PICTURE = 205, 21, 230
# If a move makes the readout longer, the picture shrinks further to make room for it.
_TOOLBARS, _SHORTEST_EXPLORER, _SQUEEZED_PICTURE = 130, 500, 140


def new_figure(height: float = 3.6) -> Figure:
    """A figure that pyplot does not know, and so never shows twice. Up to 3.9 fits a slide."""
    return Figure(figsize=(10, height), dpi=100, layout="constrained")


class Explorer(Shown):
    """Controls, a picture and a readout.

    What is on `figure` now is painted once, as the backdrop, and its axes hold still. At each
    move `draw` gets the controls' values by name, plots on the same axes and returns the readout.
    What it added is painted over the backdrop, then removed. An artist with `animated=True` is
    kept instead, for `draw` to change: `helpers.plots.pen.Pen` does that for lines.
    """

    def __init__(
        self,
        figure: Figure,
        draw: Callable[..., Readout],
        *,
        alt: str,
        **controls: widgets.ValueWidget,
    ) -> None:
        self.figure, self.draw, self.alt, self.controls = figure, draw, alt, controls
        self.readout = Readout()
        self._setting = False
        self._paint_backdrop()
        self._view = widgets.Image(
            format="svg+xml",
            layout={
                "max_width": "100%",
                "min_height": f"{_SQUEEZED_PICTURE}px",
                "align_self": "flex-start",
                "object_fit": "contain",
                "object_position": "left",
            },
        )
        self._text = widgets.HTML(layout={"flex": "none"})
        panel = widgets.HBox(
            [*map(with_value, controls.values())], layout={"flex_flow": "row wrap", "flex": "none"}
        )
        # ipywidgets.Image has no alternative text, and a tooltip on it breaks its view.
        spoken = widgets.HTML(
            f'<div role="img" aria-label="{escape(alt)}" style="height: 1px"></div>',
            layout={"margin": "0"},
        )
        box = widgets.VBox([panel, spoken, self._view, self._text]).add_class("explorer")
        box.layout.max_height = f"max({_SHORTEST_EXPLORER}px, 100vh - {_TOOLBARS}px)"
        super().__init__(box, spare=[one for one in controls.values() if not is_ours(one)])
        self._redraw()
        text_rows = len(self.readout.table) + len(self.readout.lines) + 1  # one for a caution
        others = _TOOLBARS_AND_CONTROLS + _TEXT_ROW * text_rows
        self._view.layout.max_height = f"max({_SHORTEST_PICTURE}px, 100vh - {others}px)"
        # Parsing a label's mathematics leaves cycles that hold this call's frames, and so would
        # hold this explorer long after its last use. Earlier explorers' figures go now, too.
        gc.collect()
        # The browser sends a slider's next value only when the kernel has answered the last,
        # so drawing right in the callback is what keeps a drag from queueing stale frames.
        for control in controls.values():
            watch(control, self._moved)

    @property
    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def set(self, **values: Any) -> "Explorer":
        """Move controls from code, and redraw once.

        Parameters
        ----------
        **values : a value for each control to move, by its name in `controls`. A slider goes to
            its nearest stop. An unknown name, or a value out of range or of the wrong kind,
            raises a ValueError, and nothing moves.

        Returns
        -------
        This explorer, whose `values` and `readout` are those of the new picture.

        >>> from helpers.explorers.bells import bell_explorer
        >>> explorer = bell_explorer().set(threshold=0.0, n=4)
        >>> explorer.values["n"], explorer.readout.printed["false_alarm"]
        (4, '0.0228')
        """
        if unknown := values.keys() - self.controls.keys():
            raise ValueError(f"No control {sorted(unknown)}. Choose from {list(self.controls)}.")
        values = {name: nearest_stop(self.controls[name], values[name], name) for name in values}
        self._setting = True
        try:
            for name, value in values.items():
                if isinstance(control := self.controls[name], OpenSlider):
                    control.add(value)
                control.value = value
        finally:
            self._setting = False
            self._redraw()
        return self

    def sketch(self, **values: Any) -> tuple[list[str], Readout]:
        """What lies over `backdrop` at these values, as pieces of SVG. No control moves."""
        with self._moving_artists(values) as (artists, readout):
            return svg_pieces(self.figure, artists, salt="moving"), readout

    def still(self) -> bytes:
        r"""The picture and its readout, with a line that says where the sliders stand.

        Returns
        -------
        The bytes of a PNG file, as a saved notebook keeps it. `picture.value` is the figure alone.

        >>> from helpers.explorers.bells import bell_explorer
        >>> bell_explorer().set(n=4).still()[:4]
        b'\x89PNG'
        """
        caption = f"A still picture. To move it, choose Run > Run All Cells.   {self._settings()}"
        return png(captioned(self._bitmap(), caption, self.readout))

    @cached_property
    def picture(self) -> widgets.Image:
        """The figure alone, as a PNG that follows the controls."""
        return widgets.Image(value=png(self._bitmap()), format="png")

    def _settings(self) -> str:
        return ", ".join(
            f"{control.description} = {getattr(control, 'label', None) or f'{control.value:.4g}'}"
            for control in self.controls.values()
            if is_slider(control)
        )

    def _paint_backdrop(self) -> None:
        self._canvas = FigureCanvasAgg(self.figure)
        self._canvas.draw()
        self.figure.set_layout_engine("none")
        for ax in self.figure.axes:
            ax.set_autoscale_on(False)
        self._bitmap_dpi = self.figure.dpi
        self._bitmap_backdrop = self._canvas.copy_from_bbox(self.figure.bbox)
        self.figure.dpi = SVG_DPI
        self.backdrop = "".join(svg_pieces(self.figure, [self.figure], salt="backdrop"))
        self._lasting = set(self._artists())

    def _artists(self) -> list[Artist]:
        return [artist for ax in self.figure.axes for artist in ax.get_children()]

    @contextmanager
    def _moving_artists(self, values: dict[str, Any]) -> Iterator[tuple[list[Artist], Readout]]:
        try:
            readout = self.draw(**values)
            moving = [a for a in self._artists() if a.get_animated() or a not in self._lasting]
            yield sorted(moving, key=Artist.get_zorder), readout
        finally:
            for artist in self._artists():
                if artist not in self._lasting and not artist.get_animated():
                    artist.remove()
            for ax in self.figure.axes:
                ax.containers.clear()

    def _moved(self, change: object) -> None:
        if not self._setting:
            self._redraw()

    def _redraw(self) -> None:
        try:
            pieces, self.readout = self.sketch(**self.values)
            self._view.value = svg_document(self.figure, [self.backdrop, *pieces]).encode()
            if "picture" in vars(self):
                self.picture.value = png(self._bitmap(), compress_level=1)
        except Exception as error:
            # JupyterLab hides a callback's error in its log, and the old picture would mislead.
            stale = f"The picture is out of date: {error!r}"
            self.readout = Readout(warnings={"out of date": stale})
            raise
        finally:
            self._text.value = self.readout.html()

    def _bitmap(self) -> Image.Image:
        self.figure.dpi = self._bitmap_dpi
        try:
            with self._moving_artists(self.values) as (artists, _):
                self._canvas.restore_region(self._bitmap_backdrop)
                for artist in artists:
                    self.figure.draw_artist(artist)
            return Image.fromarray(np.asarray(self._canvas.buffer_rgba())).convert("RGB")
        finally:
            self.figure.dpi = SVG_DPI

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        bundle = self.widget._repr_mimebundle_(**options)
        bundle["image/png"] = base64.b64encode(self.still()).decode()
        bundle["text/plain"] = "An explorer. Run all cells to see it and move its sliders."
        return bundle, {
            "image/png": {"alt": self.alt},
            "readout": self.readout.html(),
            "settings": self._settings(),
            "figure_height": int(self.figure.get_figheight() * self._bitmap_dpi),
        }
