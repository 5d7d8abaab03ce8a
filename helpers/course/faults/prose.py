"""Faults in Markdown: whatever would stop the site, or show differently in JupyterLab."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from posixpath import normpath
from typing import Any
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from mdit_py_plugins.myst_role import myst_role_plugin
from pygments.lexers import get_lexer_by_name
from pygments.token import Error
from pygments.util import ClassNotFound

from helpers.course.content import lesson_scripts
from helpers.course.faults.fault import Fault

_MARKDOWN = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, double_inline=True)
_MARKDOWN.use(myst_role_plugin).use(myst_block_plugin)
_MARKDOWN.use(footnote_plugin, inline=False, move_to_end=False)
_DEEPEST_ANCHOR = "h3"  # myst_heading_anchors, in the site's conf.py
_NOT_PORTABLE = {
    "hr": "A horizontal rule can stop the site. Use a heading, or a new slide.",
    "footnote_reference_open": "JupyterLab has no footnotes. Put the remark in the text.",
    "myst_role": "The site reads {name}`text` as a Sphinx role. Put a space before the backtick.",
    "myst_target": "The site reads (name)= as a label. Link to a heading instead.",
    "myst_line_comment": "The site hides a line that starts with %. Rewrap the paragraph.",
    "math_block_label": "JupyterLab does not number equations. Remove the label.",
}


def prose_faults(text: str, page: str, root: Path) -> Iterator[Fault]:
    """`page` is the place of this text in the course, such as notebooks/00_start_here.ipynb."""
    references: dict[str, Any] = {}
    tokens = _MARKDOWN.parse(text, references)
    yield from _heading_faults(tokens)
    for line, token in _with_lines(tokens, text):
        if token.type in _NOT_PORTABLE:
            yield Fault(line, _NOT_PORTABLE[token.type])
        elif token.type == "fence":
            yield from _listing_faults(line, token)
        elif token.type.startswith("math_") and not _can_typeset(token):
            yield Fault(line, f"The site cannot typeset ${token.content.strip()}$. Simplify it.")
        elif token.type in ("link_open", "image"):
            target = unquote(str(token.attrs.get("href", token.attrs.get("src"))))
            if reason := _why_dead(target, page, text, root):
                yield Fault(line, f"The link to {target} is dead: {reason}.")
    for twice in references.get("duplicate_refs", []):
        yield Fault(twice["map"][0] + 1, f"The link [{twice['label']}] is defined twice.")


def script_prose(script: str) -> str:
    """A script's Markdown, with every other line left blank so that line numbers hold."""
    lines, in_prose = [], False
    for line in script.split("\n"):
        if opens_cell := line.startswith("# %%"):
            in_prose = "[markdown]" in line
        lines.append(re.sub("^# ?", "", line) if in_prose and not opens_cell else "")
    return "\n".join(lines)


def _with_lines(tokens: list[Token], text: str) -> Iterator[tuple[int, Token]]:
    """Every token, with those inside paragraphs, and the line on which it starts."""
    lines, line = text.split("\n"), 1
    for token in tokens:
        line = token.map[0] + 1 if token.map else line
        yield line, token
        last = token.map[1] if token.map else line
        for child in token.children or []:
            # The parser gives lines only for blocks, so look for the child's own text.
            words = unquote(str(child.attrs.get("href", child.content))).split("\n")[0]
            line = next((k for k in range(line, last + 1) if words in lines[k - 1]), line)
            yield line, child


def _heading_faults(tokens: list[Token]) -> Iterator[Fault]:
    above = 0
    for token in tokens:
        if token.type != "heading_open" or not token.map:
            continue
        level, line = int(token.tag[1]), token.map[0] + 1
        if token.level:
            yield Fault(line, "A heading cannot stand in a list or a quotation. Use bold type.")
            continue
        if level > above + 1:
            jump = f"from {'#' * above} to {'#' * level}" if above else "past the title"
            yield Fault(line, f"This heading jumps {jump}. Use {'#' * (above + 1)}.")
        elif level == 1 and above:
            yield Fault(line, "Only the title has a single #. Use ##.")
        above = level
    if not above:
        yield Fault(1, "There is no title. Begin with a # heading.")


def _listing_faults(line: int, fence: Token) -> Iterator[Fault]:
    if fence.map and fence.map[1] - fence.map[0] < len(fence.content.splitlines()) + 2:
        yield Fault(line, f"This code block is never closed. End it with {fence.markup}.")
    elif fence.info.strip():
        language = fence.info.split()[0]
        try:
            pieces = get_lexer_by_name(language).get_tokens(fence.content)
        except ClassNotFound:
            yield Fault(line, f"The site knows no language {language}. Use python, sh or text.")
            return
        if any(kind is Error for kind, _ in pieces):
            yield Fault(line, f"This block is not valid {language}. Mend it, or mark it as text.")


def _can_typeset(formula: Token) -> bool:
    if not find_spec("latex2mathml"):  # it comes with the site's packages
        return True
    from helpers.course.site.mathml import typeset

    try:
        typeset(formula.content, inline=formula.type == "math_inline")
    except Exception:  # latex2mathml's errors share no other base class
        return False
    return True


def _why_dead(target: str, page: str, text: str, root: Path) -> str:
    """Empty if the link works, on the site and in a student's copy. The web is not tried."""
    if urlsplit(target).scheme in ("http", "https", "mailto"):
        return ""
    file, _, anchor = target.partition("#")
    place = normpath(f"{page}/../{file}") if file else page
    lessons = {f"notebooks/{path.stem}.ipynb": path for path in lesson_scripts(root=root)}
    if place in lessons:
        text = script_prose(lessons[place].read_text("utf-8"))
    elif not re.fullmatch(r"docs/(teaching-notes/)?[^/]+\.(md|png)", place):
        same_number = [Path(name).name for name in lessons if name[:13] == place[:13]]
        if same_number:
            return f"that lesson is {same_number[0]}"
        return "link to a lesson as NN_name.ipynb, or to the manual as ../docs/page.md"
    elif not (root / place).is_file():
        return f"there is no {place}"
    elif anchor:
        text = (root / place).read_text("utf-8", errors="replace")
    anchors = _anchors(text, in_notebook=place in lessons)
    if anchor and anchor not in anchors:
        return f"the headings that a link can reach there are #{', #'.join(anchors)}"
    return ""


@cache  # a lesson links to the glossary many times
def _anchors(text: str, in_notebook: bool) -> tuple[str, ...]:
    """JupyterLab keeps a heading's capitals and punctuation, and the site drops both."""
    tokens, anchors = _MARKDOWN.parse(text), []
    for opening, heading in zip(tokens, tokens[1:], strict=False):
        if opening.type == "heading_open" and opening.tag <= _DEEPEST_ANCHOR:
            words = [c.content for c in heading.children or [] if c.type in ("text", "code_inline")]
            in_jupyterlab = "".join(words).replace(" ", "-")
            on_site = re.sub(r"[^\w-]", "", in_jupyterlab.lower())
            if not in_notebook:
                anchors.append(on_site)
            elif in_jupyterlab.lower() == on_site:
                anchors.append(in_jupyterlab)
    return tuple(anchors)
