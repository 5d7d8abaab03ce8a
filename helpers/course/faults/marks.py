"""Faults in the marks on a cell's `# %%` line."""

from collections.abc import Iterator
from typing import Any

from jupytext.cell_metadata import text_to_metadata

TAGS = ("answers", "approximate", "exercise", "hint", "nbval-ignore-output", "solution")
_FORMS = {
    "alt": 'alt="What the figure shows."',
    "slideshow": 'slideshow={"slide_type": "slide"}, or "skip"',
    "states": 'states=[{"n": 5, "scale": "log"}]',
    "stops": 'stops={"n": [5, 12]}',
    "tags": 'tags=["exercise"]',
}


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
        elif name != "slideshow" and kind:
            yield f"The mark {name} belongs on a code cell."
    written = sorted(marks.keys() & _FORMS, key=lambda name: cell_line.rfind(f" {name}="))
    if written != sorted(written):
        yield f"Put the marks in the order {', '.join(sorted(written))}."


def _is_well_formed(name: str, value: Any) -> bool:
    if name == "alt":
        return isinstance(value, str) and bool(value.strip())
    if name == "slideshow":
        return value in ({"slide_type": "slide"}, {"slide_type": "skip"})
    if name == "stops":
        return isinstance(value, dict) and all(isinstance(one, list) for one in value.values())
    item = dict if name == "states" else str
    return isinstance(value, list) and all(isinstance(one, item) for one in value)
