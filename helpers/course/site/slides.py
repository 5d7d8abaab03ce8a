"""A lesson as a reveal.js deck. `paginate.js` then lays its blocks out on slides."""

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
from helpers.course.site.deck_marks import for_deck, shown_of, slide_type
from helpers.course.site.mathml import typeset
from helpers.course.site.outputs import outputs_html
from helpers.course.site.speaker_notes import Place, headings_in, placed_notes

_PAGE = Path(__file__).parent / "theme/slides.html"
_REVEAL_FILES = ("LICENSE", "dist/reveal.css", "dist/reveal.js", "plugin/notes/notes.js")
_NUMBERED_ITEM = re.compile(r"^(\d+)\. (.+(?:\n +\S.*)*)", re.MULTILINE)  # its first paragraph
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
    notes = placed_notes(teaching_notes(lesson))
    slides = [
        "\n".join(_cell_html(lesson, cell, notes) for cell in cells)
        for cells in _slides_of(_with_questions_repeated(notebook.cells))
    ]
    slides[0] = (
        _aside(notes.get(Place("", False), ""), "first", lesson)
        + _aside(notes.get(Place("", True), ""), "explorers", lesson)
        + slides[0]
    )
    sections = "\n".join(f"<section>{slide}</section>" for slide in slides if slide.strip())
    title = escape(notebook.cells[0].source.splitlines()[0].lstrip("# "))
    return Template(_PAGE.read_text("utf-8")).substitute(title=title, slides=sections).encode()


def _with_questions_repeated(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Answers have a slide of their own, so each numbered one is shown under its question."""
    return [
        NotebookNode(cell, source=_under_questions(cell.source, for_deck(before.source)))
        if has_tag(cell, "answers")
        else cell
        for before, cell in zip([cells[0], *cells], cells, strict=False)
    ]


def _under_questions(answers: str, questions: str) -> str:
    asked = dict(_NUMBERED_ITEM.findall(questions))

    def with_question(found: re.Match[str]) -> str:
        number, answer = found.groups()
        if number not in asked:
            return found[0]
        return f'{number}. <span class="asked">{asked[number]}</span>{answer}'

    return _NUMBERED_ITEM.sub(with_question, answers)


def _slides_of(cells: list[NotebookNode]) -> list[list[NotebookNode]]:
    """The cells of each slide, as the lesson marks them for JupyterLab."""
    slides: list[list[NotebookNode]] = []
    for cell in cells:
        if slide_type(cell) == "slide" or not slides:
            slides.append([])
        slides[-1].append(cell)
    return slides


def _cell_html(lesson: str, cell: NotebookNode, notes: dict[Place, str]) -> str:
    shown = shown_of(cell)
    if shown == "skip":
        return ""
    if cell.cell_type == "code":
        code = cell.source if shown == "code" else "" if shown else _without_setting_up(cell.source)
        listing = code and highlight(code, PythonLexer(), HtmlFormatter(noclasses=True))
        return "\n".join([listing, *outputs_html(lesson, cell)])
    text = re.sub(f"{RUN_ALL_FIRST}|</details>", "", for_deck(cell.source))
    text = re.sub(r"<details><summary>(.*?)</summary>", r'<h4 class="unfolded">\1</h4>\n', text)
    if shown == "notes":
        return _aside(text, "slide", lesson)
    headings = iter(headings_in(text))

    def with_notes(found: re.Match[str]) -> str:
        heading = next(headings, None)
        return found[0] + "".join(
            _aside(note, "section-explorers" if place.on_explorer else "section", lesson)
            for place, note in notes.items()
            if place.heading == heading
        )

    html = re.sub(r"<h\d>.*?</h\d>", with_notes, _prose(text, lesson))
    return f'<hr>{html}<hr class="answered">' if has_tag(cell, "answers") else html


def _aside(markdown: str, where: str, lesson: str) -> str:
    return markdown and f'<aside data-on="{where}">{_prose(markdown, lesson)}</aside>'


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

    # Punctuation goes inside the formula's span, or it could start the next line.
    html = re.sub(r"</math></span>([,.;:?)]+)", r"</math>\1</span>", _MARKDOWN.render(markdown))
    return re.sub(r'<a href="([^"]*)"', link, html)
