"""What a lesson says of its deck, by marks on its cells and by comments in its Markdown."""

import re

from nbformat import NotebookNode

from helpers.course.content import DECK_ONLY
from helpers.course.copies.editions import has_tag

SKIP, END, NEW_SLIDE = "<!-- deck: skip -->", "<!-- deck: end -->", "<!-- deck: new slide -->"
NOTES_FOR = re.compile(r"<!-- notes for:\s(.*?)\s-->", re.DOTALL)
_SKIPPED = re.compile(f"{SKIP}.*?{END}", re.DOTALL)


def for_deck(markdown: str) -> str:
    """The text as the deck has it. A rule stands for a forced new slide."""
    text = DECK_ONLY.sub(r"\1", _SKIPPED.sub("", markdown))
    return text.replace(NEW_SLIDE, "\n\n***\n\n")


def slide_type(cell: NotebookNode) -> str | None:
    return cell.metadata.get("slideshow", {}).get("slide_type")


def shown_of(cell: NotebookNode) -> str | None:
    """The cell's `deck` mark, or what its other marks imply."""
    if "deck" in cell.metadata:
        return str(cell.metadata.deck)
    in_exercise = any(has_tag(cell, tag) for tag in ("exercise", "hint", "solution"))
    if in_exercise or slide_type(cell) == "skip":
        return "skip"
    draws = any("image/png" in output.get("data", {}) for output in cell.get("outputs", []))
    return "output" if draws else None
