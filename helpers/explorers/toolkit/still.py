"""The picture that a saved notebook keeps: the figure, with its caption and readout painted on."""

import io
import textwrap

from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont, ImageOps

from helpers.explorers.toolkit.readout import Readout
from helpers.plots.style import AMBER, INK

CAPTION_HEIGHT = 26  # pixels above the figure
_LINE, _MARGIN, _GAP = 20, 8, 20
_LETTER = 8  # a generous mean width, for wrapping


def png(image: Image.Image, compress_level: int = 6) -> bytes:
    stream = io.BytesIO()
    image.save(stream, "png", compress_level=compress_level)
    return stream.getvalue()


def captioned(frame: Image.Image, caption: str, readout: Readout) -> Image.Image:
    font = ImageFont.truetype(font_manager.findfont("DejaVu Sans"), 14)
    room = (frame.width - 4 * _MARGIN) // _LETTER
    words = [(line, False) for text in readout.lines for line in textwrap.wrap(text, room)]
    words += [(line, True) for text in readout.warnings for line in textwrap.wrap(text, room)]
    below = _LINE * (len(readout.table) + len(words)) + _MARGIN
    image = ImageOps.expand(frame, (0, CAPTION_HEIGHT, 0, below), fill="white")
    pen, top = ImageDraw.Draw(image), CAPTION_HEIGHT + frame.height
    pen.text((_MARGIN, 4), caption, fill="#555555", font=font.font_variant(size=13))
    right = _MARGIN - _GAP
    for column in range(max(map(len, readout.table), default=0)):
        cells = {k: row[column] for k, row in enumerate(readout.table) if column < len(row)}
        right += _GAP + round(max(map(font.getlength, cells.values())))
        for row, cell in cells.items():
            pen.text((right, top + _LINE * row), cell, fill=INK, font=font, anchor="ra")
    for row, (line, is_warning) in enumerate(words, len(readout.table)):
        y = top + _LINE * row
        if is_warning:
            pen.rectangle((_MARGIN, y, _MARGIN + 3, y + _LINE), fill=AMBER)
        pen.text((2 * _MARGIN + 2 if is_warning else _MARGIN, y), line, fill=INK, font=font)
    return image
