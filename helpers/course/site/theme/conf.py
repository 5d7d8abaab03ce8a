"""Sphinx's settings."""

from typing import Any

from docutils import nodes
from sphinx.util import logging

from helpers.course.site.mathml import typeset

project = html_title = "Vanishing Errors"
copyright = "The Vanishing Errors contributors. Text CC BY 4.0, code MIT"
extensions = ["myst_parser", "sphinx.ext.githubpages"]
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["course.css", "pages.css"]
html_js_files = ["explorer.js", "pages.js"]
html_math_renderer = "mathml"
html_copy_source = False
html_show_search_summary = False  # it fetches each page, which fails in a folder with no server


def _typeset(writer: Any, node: nodes.Element) -> None:
    try:
        writer.body.append(typeset(node.astext(), inline=isinstance(node, nodes.math)))
    except ValueError as error:
        logging.getLogger(__name__).warning(str(error), location=node)
    raise nodes.SkipNode


def setup(app: Any) -> None:
    app.add_html_math_renderer("mathml", (_typeset, None), (_typeset, None))
