"""Faults in the marks on a cell's `# %%` line, and in the comments that speak to the deck."""

import re
from collections.abc import Iterator
from typing import Any

from jupytext.cell_metadata import text_to_metadata

from helpers.course.content import DECK_ONLY
from helpers.course.faults.fault import Fault
from helpers.course.site.deck_marks import END, NEW_SLIDE, NOTES_FOR, SKIP

TAGS = ("answers", "approximate", "exercise", "hint", "nbval-ignore-output", "solution")
_FORMS = {
    "alt": 'alt="What the figure shows."',
    "deck": 'deck="skip", "notes", "output" or "code"',
    "slideshow": 'slideshow={"slide_type": "slide"}, or "skip"',
    "states": 'states=[{"n": 5, "scale": "log"}]',
    "stops": 'stops={"n": [5, 12]}',
    "tags": 'tags=["exercise"]',
}
_DECK_COMMENT = re.compile(r"<!--\s*deck\b.*?(-->|\Z)", re.DOTALL | re.IGNORECASE)
_NOTES_COMMENT = re.compile(r"<!--\s*(notes|deck)\b.*?(-->|\Z)", re.DOTALL | re.IGNORECASE)
_LINE_OPENING = re.compile(r"[\s>]*([-*+]\s+|\d+[.)]\s+)?")


def mark_faults(cell_line: str) -> Iterator[str]:
    kind, marks = text_to_metadata(cell_line.partition("%%")[2].strip(), allow_title=True)
    if kind not in ("", "[markdown]"):
        yield f"{kind} is no kind of cell. Write `# %%` or `# %% [markdown]`, and then the marks."
    if unread := marks.pop("incorrectly_encoded_metadata", None):
        yield f"Cannot read {unread}. A mark is name=value, with its value in JSON."
    for name, value in marks.items():
        if name not in _FORMS:
            yield f"There is no mark {name}. The marks are {', '.join(_FORMS)}."
        elif not _is_well_formed(name, value):
            yield f"Write this mark as {_FORMS[name]}."
        elif name == "tags":
            for tag in set(value) - set(TAGS):
                yield f"There is no tag {tag}. The tags are {', '.join(TAGS)}."
        elif name == "deck":
            if value in (("output", "code") if kind else ("notes",)):
                yield f'The mark deck="{value}" belongs on a {"code" if kind else "Markdown"} cell.'
        elif name != "slideshow" and kind:
            yield f"The mark {name} belongs on a code cell."
    written = sorted(marks.keys() & _FORMS, key=lambda name: cell_line.rfind(f" {name}="))
    if written != sorted(written):
        yield f"Put the marks in the order {', '.join(sorted(written))}."


def comment_faults(markdown: str, first_line: int) -> Iterator[Fault]:
    """The faults in one Markdown cell's comments for the deck."""
    skipping_from = 0
    for found in _DECK_COMMENT.finditer(markdown):
        comment, line = found[0], first_line + markdown.count("\n", 0, found.start())
        before = markdown[: found.start()].rpartition("\n")[2]
        after = markdown[found.end() :].partition("\n")[0]
        if comment not in (SKIP, END, NEW_SLIDE) and not DECK_ONLY.fullmatch(comment):
            yield Fault(line, f"Write {SKIP}, {END}, {NEW_SLIDE} or <!-- deck only: text -->.")
        elif _LINE_OPENING.fullmatch(before) and after.strip():
            yield Fault(line, "Markdown is not read after a comment that opens a line. Rewrap it.")
        if comment == END and not skipping_from:
            yield Fault(line, f"This ends nothing. Put {SKIP} before it, in the same cell.")
        elif comment != END and skipping_from:
            yield Fault(line, f"This is in skipped text. Put {END} before it.")
        if comment in (SKIP, END):
            skipping_from = line if comment == SKIP else 0
    if skipping_from:
        yield Fault(skipping_from, f"End the skipped text with {END}, in the same cell.")


def notes_faults(notes: str, headings: list[str]) -> Iterator[Fault]:
    """`headings` are those that the lesson's deck shows."""
    for found in _NOTES_COMMENT.finditer(notes):
        line, named = 1 + notes.count("\n", 0, found.start()), NOTES_FOR.fullmatch(found[0])
        if not named:
            yield Fault(line, "Write <!-- notes for: A heading of the lesson -->.")
        elif " ".join(named[1].split()) not in headings:
            yield Fault(line, f"The deck has no such heading. It has: {' | '.join(headings)}")
        elif not notes[: found.start()].rpartition("\n")[2].strip():
            yield Fault(line, "Put this comment after the note's last word, on the same line.")


def _is_well_formed(name: str, value: Any) -> bool:
    if name == "deck":
        return value in ("skip", "notes", "output", "code")
    if name == "alt":
        return isinstance(value, str) and bool(value.strip())
    if name == "slideshow":
        return value in ({"slide_type": "slide"}, {"slide_type": "skip"})
    if name == "stops":
        return isinstance(value, dict) and all(isinstance(one, list) for one in value.values())
    item = dict if name == "states" else str
    return isinstance(value, list) and all(isinstance(one, item) for one in value)
