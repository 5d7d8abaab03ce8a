"""A report as one self-contained page, to hand to a reviewer."""

import base64
import io
import re
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from matplotlib import rc_context
from matplotlib.figure import Figure

from helpers._core.messages import as_command
from helpers.plots.style import use_style
from helpers.reports.blocks import Chart, Report

# On a phone a chart of this size is about 340 pixels wide, and its labels are 13 pixels high.
_CHART_INCHES, _CHART_DPI = (4.3, 3.7), 170
# A browser may break a line at any hyphen, which would split 1e-6, -0.3 and --max-fpr.
_UNBREAKABLE = re.compile(r"(\[[-+\d.e]+, [-+\d.e]+\]|--[a-z-]+|-?\d[\d,.]*e[-+]?\d+|-\d[\d,.]*)")


def page_of(report: Report) -> str:
    pages = Environment(
        loader=PackageLoader("helpers.reports", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"prose": _prose, "picture": _picture, "kind": lambda one: type(one).__name__}
    with rc_context():
        use_style()
        template = pages.get_template("template.html")
        return template.render(report=report, version=version("vanishing-errors"))


def _prose(sentences: str) -> Markup:
    """Escaped text in the command's spelling, in which no number or option breaks across lines."""
    pieces = _UNBREAKABLE.split(as_command(sentences))  # every second piece is a match
    return Markup("").join(
        Markup('<span class="whole">{}</span>').format(piece) if place % 2 else escape(piece)
        for place, piece in enumerate(pieces)
    )


def _picture(chart: Chart) -> str:
    figure, stream = Figure(figsize=_CHART_INCHES), io.BytesIO()
    ax = figure.subplots()
    chart.draw(ax=ax)
    if legend := ax.get_legend():  # above the axes, where it can cover no curve
        legend.set_loc("lower left")
        legend.set_bbox_to_anchor((0, 1))
        legend.borderaxespad = 0
    figure.savefig(stream, format="png", dpi=_CHART_DPI)
    return f"data:image/png;base64,{base64.b64encode(stream.getvalue()).decode()}"
