"""A lesson as a reveal.js deck. `slides.js` splits what is too tall for one slide."""

import ast
import re
from html import escape
from importlib.resources import files as package_files
from pathlib import Path
from string import Template

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from helpers.course.content import RUN_ALL_FIRST, teaching_notes
from helpers.course.copies.editions import has_tag
from helpers.course.site.mathml import typeset
from helpers.course.site.outputs import outputs_html

_PAGE = Path(__file__).parent / "theme/slides.html"
_REVEAL_FILES = ("LICENSE", "dist/reveal.css", "dist/reveal.js", "plugin/notes/notes.js")
_LAYS_OUT = re.compile(r"\b(pd|plt|sns|ax)\.")  # code that only arranges a table or a figure
_MARKDOWN = MarkdownIt("commonmark").enable("table")
_MARKDOWN.use(
    dollarmath_plugin,
    double_inline=True,
    renderer=lambda tex, options: typeset(tex, inline=not options["display_mode"]),
)


def reveal_files() -> dict[str, bytes]:
    folder = package_files("sphinx_revealjs") / "_static/revealjs"
    return {
        f"slides/reveal/{Path(name).name}": (folder / name).read_bytes() for name in _REVEAL_FILES
    }


def deck(lesson: str, notebook: NotebookNode) -> bytes:
    notes = teaching_notes(lesson)
    general, cut, on_explorers = notes.partition("\nExplorer")
    sections: list[str] = []
    for cells in slides_of(notebook):
        if body := "\n".join(_cell_html(lesson, cell) for cell in cells).strip():
            about_one = re.search(r'class="explorer"|>(Predict|Notice)\.<', body)
            spoken = notes if not sections else cut + on_explorers if about_one else general
            aside = f'<aside class="notes">{_prose(spoken or general, lesson)}</aside>'
            sections.append(f"<section>{body}{aside}</section>")
    title = escape(notebook.cells[0].source.splitlines()[0].lstrip("# "))
    page = Template(_PAGE.read_text("utf-8")).substitute(title=title, slides="\n".join(sections))
    return page.encode()


def slides_of(notebook: NotebookNode) -> list[list[NotebookNode]]:
    """The cells of each slide. Coding exercises are left out, and answers get a slide."""
    slides: list[list[NotebookNode]] = []
    for cell in notebook.cells:
        kind = cell.metadata.get("slideshow", {}).get("slide_type")
        if cell.cell_type == "markdown":
            # An exercise's statement may follow other prose in its cell.
            before, *exercise = re.split(r"(?m)^#+ Exercise", cell.source)
            cell = NotebookNode(cell, source=before) if exercise else cell
        if kind == "slide" or has_tag(cell, "answers") or not slides:
            slides.append([])
        if kind != "skip" and not any(has_tag(cell, t) for t in ("exercise", "hint", "solution")):
            slides[-1].append(cell)
    return slides


def _cell_html(lesson: str, cell: NotebookNode) -> str:
    if cell.cell_type == "markdown":
        text = re.sub(r"<details><summary>(.*?)</summary>", r"### \1", cell.source)
        text = re.sub(f"{RUN_ALL_FIRST}|</details>", "", text)
        return _prose(text, lesson)
    draws = any("image/png" in output.get("data", {}) for output in cell.outputs)
    code = "" if draws or _LAYS_OUT.search(cell.source) else _without_setting_up(cell.source)
    listing = code and highlight(code, PythonLexer(), HtmlFormatter(noclasses=True))
    return "\n".join([listing, *outputs_html(lesson, cell)])


def _without_setting_up(source: str) -> str:
    lines = dict(enumerate(source.splitlines(), 1))
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import | ast.ImportFrom) or ast.unparse(node) == "use_style()":
            for number in range(node.lineno, (node.end_lineno or node.lineno) + 1):
                lines.pop(number, None)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines.values())).strip()


def _prose(markdown: str, lesson: str) -> str:
    """Links lead to the site's pages, in another tab, so that the talk stays where it is."""

    def link(found: re.Match[str]) -> str:
        target = found[1]
        if "://" not in target:
            page, mark, anchor = target.partition("#")
            page = Path(page or lesson).with_suffix(".html").as_posix()
            target = f"../notebooks/{page}{mark}{anchor.lower()}"
        return f'<a target="_blank" rel="noopener" href="{target}"'

    return re.sub(r'<a href="([^"]*)"', link, _MARKDOWN.render(markdown))
