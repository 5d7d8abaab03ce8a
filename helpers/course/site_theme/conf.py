"""Sphinx's settings. Mathematics becomes MathML, so a page needs no script and no network."""

import re
from typing import Any

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.util import logging

project = html_title = "Vanishing Errors"
copyright = "The Vanishing Errors contributors. Text CC BY 4.0, code MIT"
extensions = ["myst_parser"]
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["course.css"]
html_math_renderer = "mathml"
html_copy_source = False


def _typeset(writer: Any, node: nodes.Element) -> None:
    mathml = convert(node.astext(), display="inline" if isinstance(node, nodes.math) else "block")
    if ">\\" in mathml:  # how latex2mathml passes on a command that it does not know
        logging.getLogger(__name__).warning(f"Cannot typeset {node.astext()}", location=node)
    spaced = r'<mo lspace="0.17em" rspace="0.17em">\1</mo>'
    writer.body.append(re.sub("<mi>(log|exp)</mi>", spaced, mathml))
    raise nodes.SkipNode


def setup(app: Any) -> None:
    app.add_html_math_renderer("mathml", (_typeset, None), (_typeset, None))
