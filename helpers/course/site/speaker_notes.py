"""A lesson's teaching notes, divided among the places in its deck where they help."""

from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from helpers.course.site.deck_marks import NOTES_FOR

_MARKDOWN = MarkdownIt("commonmark")


class Place(NamedTuple):
    heading: str  # empty if the note names none
    on_explorer: bool


def headings_in(markdown: str) -> list[str]:
    """Each heading, as its author wrote it."""
    blocks = SyntaxTreeNode(_MARKDOWN.parse(markdown)).children
    return [block.children[0].content for block in blocks if block.type == "heading"]


def placed_notes(notes: str) -> dict[Place, str]:
    """The Markdown for each place. An item takes with it the line that opens its list."""
    placed: dict[Place, list[str]] = {}
    on_explorer = False
    for opening, note in _notes_in(notes):
        on_explorer = on_explorer or (opening or note).startswith("Explorer")
        named = NOTES_FOR.findall(note) or NOTES_FOR.findall(opening) or [""]
        for heading in named:
            texts = placed.setdefault(Place(" ".join(heading.split()), on_explorer), [])
            texts += [text for text in (opening, note) if text not in texts]
    return {place: NOTES_FOR.sub("", "\n\n".join(texts)) for place, texts in placed.items()}


def _notes_in(notes: str) -> Iterator[tuple[str, str]]:
    """Each paragraph or item, after the paragraph that opens its list, if there is one."""
    lines = notes.split("\n")

    def source(node: SyntaxTreeNode) -> str:
        return "\n".join(lines[slice(*node.map or (0, 0))]).strip()

    def opens_list(node: SyntaxTreeNode | None) -> bool:
        after = node and node.type == "paragraph" and node.next_sibling
        return bool(after and after.type.endswith("_list"))

    for block in SyntaxTreeNode(_MARKDOWN.parse(notes)).children:
        if block.type.endswith("_list"):
            before = block.previous_sibling
            opening = source(before) if before and opens_list(before) else ""
            yield from ((opening, source(item)) for item in block.children)
        elif not opens_list(block):
            yield "", source(block)
