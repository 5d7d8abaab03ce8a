"""Names for the notes and warnings of a sequence test's results, when a readout shows them."""

from collections.abc import Iterable, Sequence

from helpers._core.messages import Message, kind_of
from helpers.sequences.cautions import SIDES, SampleTail, data_warnings


def under(name: str, sentences: Iterable[str]) -> list[Message]:
    return [Message(name, "{sentence}", sentence=sentence) for sentence in sentences]


def tail_warnings(tails: Sequence[SampleTail]) -> list[Message]:
    """The warnings of a result, from H0's tail and, if it is given, H1's."""
    pairs = zip(tails, SIDES, strict=False)
    return [warning for tail, side in pairs for warning in data_warnings(tail, side)]


def exact_notes(notes: Iterable[str]) -> list[str]:
    """The notes of exact errors. Those that have no name of their own are about accuracy."""
    return [note if kind_of(note) else under("accuracy of exact", [note])[0] for note in notes]
