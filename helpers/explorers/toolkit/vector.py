"""Artists as pieces of SVG, which are sharp on any screen, and can be recorded for the site."""

import io
import re
from collections.abc import Iterable

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure

SVG_DPI = 72  # the renderer counts in points, so the figure must too
_IMAGE_DPI = 200
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
_DEFINITIONS = re.compile(r"(<defs>.*?</defs>)", re.DOTALL)
_NUMBERED_IMAGE = re.compile(r' id="image\w+"')


class _Renderer(RendererSVG):
    """Leaves out the numbered groups, so that the same shape is always the same text."""

    def open_group(self, s: str, gid: str | None = None) -> None:
        pass

    def close_group(self, s: str) -> None:
        pass


def svg_pieces(figure: Figure, artists: Iterable[Artist], *, salt: str) -> list[str]:
    """One piece for each artist, and for each set of markers, glyphs or clip paths that they use.

    The names of definitions depend only on their content and on `salt`.
    """
    stream, pieces = io.StringIO(), []

    def written() -> str:
        text = stream.getvalue()
        stream.seek(0)
        stream.truncate()
        return text

    with mpl.rc_context({"svg.hashsalt": salt, "svg.fonttype": "path", "svg.image_inline": True}):
        width, height = figure.get_size_inches() * SVG_DPI
        renderer = _Renderer(width, height, stream, image_dpi=_IMAGE_DPI, metadata=_NO_METADATA)
        written()
        for artist in artists:
            artist.draw(renderer)
            pieces += _DEFINITIONS.split(written())
        renderer.finalize()
    pieces += _DEFINITIONS.findall(written())
    return [" ".join(_NUMBERED_IMAGE.sub("", piece).split()) for piece in pieces if piece.strip()]


def svg_document(figure: Figure, pieces: Iterable[str]) -> str:
    """A whole picture, of 100 CSS pixels to the figure's inch."""
    width, height = figure.get_size_inches()
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{100 * width:g}" height="{100 * height:g}" stroke-linejoin="round" '
        f'viewBox="0 0 {SVG_DPI * width:g} {SVG_DPI * height:g}">{"".join(pieces)}</svg>'
    )
