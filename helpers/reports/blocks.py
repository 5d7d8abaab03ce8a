"""What a report is made of. The same blocks become the page and the terminal's text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from helpers.scores.rule import Rule


class Text(NamedTuple):
    sentences: str


class Caution(NamedTuple):
    """Something that the reader must not miss."""

    sentences: str


class RuleBox(NamedTuple):
    """A rule, which is never shown without its promise and its conditions."""

    rule: Rule


class Headed(NamedTuple):
    """Paragraphs with headings. An empty heading continues the one before."""

    parts: Sequence[tuple[str, str]]


class Cell(NamedTuple):
    """A table's entry, with smaller words under it, such as an interval."""

    text: str
    detail: str = ""
    is_bold: bool = False


class Table(NamedTuple):
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]


class Chart(NamedTuple):
    """`draw` is called with `ax=`. Each is a picture of its own, so that a phone can stack them."""

    alt: str
    draw: Callable[..., object]


class Charts(NamedTuple):
    charts: Sequence[Chart]
    caption: str = ""


Block = Text | Caution | RuleBox | Headed | Table | Charts


@dataclass(frozen=True)
class Section:
    """`numbers` go into the JSON file. A section that `is_printed` goes to the terminal too."""

    title: str
    blocks: Sequence[Block]
    numbers: dict[str, Any] = field(default_factory=dict)
    is_printed: bool = False


@dataclass(frozen=True)
class Report:
    """`rule` is the one that the page leads with. Without one, `why_no_rule` gives the reason."""

    source: str
    sections: Sequence[Section]
    rule: Rule | None = None
    why_no_rule: str = ""

    @property
    def title(self) -> str:
        return f"How good is the classifier behind {self.source or 'these scores'}?"
