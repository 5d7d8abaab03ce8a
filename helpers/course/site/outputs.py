"""A cell's outputs as HTML, for the site's pages and its slides."""

import base64
import io
from html import escape

from nbformat import NotebookNode
from PIL import Image

from helpers.course.copies.editions import has_tag
from helpers.explorers.toolkit.still import CAPTION_HEIGHT, png


def picture_files(lesson: str, notebook: NotebookNode) -> dict[str, bytes]:
    return {
        _picture_name(lesson, cell, place): png(_picture(output))
        for cell in notebook.cells
        for place, output in enumerate(cell.get("outputs", []))
        if "image/png" in output.get("data", {})
    }


def outputs_html(lesson: str, cell: NotebookNode) -> list[str]:
    """One element for each output, for a page one folder deep."""
    elements = []
    for place, output in enumerate([] if has_tag(cell, "exercise") else cell.outputs):
        data = output.get("data", {})
        if "image/png" in data:
            elements.append(_figure(_picture_name(lesson, cell, place), cell, output))
        elif "text/html" in data:
            elements.append(f'<div class="output">{data["text/html"]}</div>')
        else:
            text = output.get("text") or data.get("text/plain", "")
            elements.append(f'<div class="output"><pre>{escape(text.rstrip())}</pre></div>')
    return elements


def _picture_name(lesson: str, cell: NotebookNode, place: int) -> str:
    return f"pictures/{lesson}_{cell.id}_{place}.png"


def _picture(output: NotebookNode) -> Image.Image:
    """Without an explorer's painted caption and readout, which a page sets as text."""
    image = Image.open(io.BytesIO(base64.b64decode(output.data["image/png"])))
    if height := output.metadata.get("figure_height"):
        return image.crop((0, CAPTION_HEIGHT, image.width, CAPTION_HEIGHT + height))
    return image


def _figure(name: str, cell: NotebookNode, output: NotebookNode) -> str:
    marks, image = output.metadata, _picture(output)
    alt = escape(marks.get("image/png", {}).get("alt", ""))
    tag = f'<img alt="{alt}" src="../{name}" width="{image.width}" height="{image.height}">'
    if "figure_height" not in marks:
        return f'<div class="picture">{tag}</div>'
    script = cell.metadata.get("recording")
    source = f' data-recording="../recordings/{script}"' if script else ""
    return (
        f'<div class="explorer"{source}>'
        f'<div class="explorer-controls">A still picture, at {escape(marks.settings)}.</div>'
        f'<div class="picture">{tag}</div><div class="output">{marks.readout}</div></div>'
    )
