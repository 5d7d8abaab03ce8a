"""Turning Markdown links into plain text, where a hand-out lacks the file that they lead to."""

import re
from collections.abc import Callable
from posixpath import normpath

_CODE = r"(?P<ticks>`+).+?(?P=ticks)"
_TEXT = r"\[(?P<text>(?:[^][]|\[[^][]*\])+)\]"
_INLINE = r"\(\s*<?(?P<target>[^\s)>]+)[^)]*\)"
_REFERENCE = r"\[(?P<label>[^][]*)\]"
_LINK = re.compile(f"{_CODE}|{_TEXT}(?:{_INLINE}|{_REFERENCE})?", re.DOTALL)
_DEFINITION = re.compile(r"^\[([^][]+)\]: +<?([^\s>]+).*\n?", re.MULTILINE)
_TO_NOTEBOOK = re.compile(rb"\](?:\(|: +)<?(?:[\w.]+/)*([\w-]+\.ipynb)")


def without_links(markdown: str, page: str, is_absent: Callable[[str], bool]) -> str:
    """`page`, and the path that `is_absent` is given, are relative to the course's folder."""

    def is_dead(target: str | None) -> bool:
        file = (target or "").partition("#")[0]
        return bool(file) and is_absent(normpath(f"{page}/../{file}"))

    def plain(link: re.Match[str]) -> str:
        if not link["text"]:  # code, which only looks like a link
            return link[0]
        target = link["target"] or defined.get((link["label"] or link["text"]).lower())
        if target is None:  # plain brackets, as from [0, 1) to (0, 1], may have a link inside
            return link[0][0] + _LINK.sub(plain, link[0][1:])
        return link["text"] if is_dead(target) else link[0]

    defined = {label.lower(): target for label, target in _DEFINITION.findall(markdown)}
    markdown = _DEFINITION.sub(lambda line: "" if is_dead(line[2]) else line[0], markdown)
    return _LINK.sub(plain, markdown)


def linked_notebooks(content: bytes) -> set[str]:
    """The notebooks that a page or a notebook links to. Read as text, since it may be damaged."""
    return {name.decode() for name in _TO_NOTEBOOK.findall(content)}
