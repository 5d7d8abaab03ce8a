"""Names for the notes and warnings of a sequence test's results, when a readout shows them."""

from collections.abc import Iterable, Sequence

from helpers._core.messages import Message
from helpers.sequences._tails.tail import SampleTail, Tail
from helpers.sequences.cautions import SIDES, data_warnings, rate_notes


def under(name: str, sentences: Iterable[str]) -> list[Message]:
    return [Message(name, "{sentence}", sentence=sentence) for sentence in sentences]


def tail_warnings(tails: Sequence[SampleTail]) -> list[Message]:
    """The warnings of a result, from H0's tail and, if it is given, H1's."""
    warnings = []
    for tail, side in zip(tails, SIDES, strict=False):
        trouble = "few scores" if tail.effective_sample_size else "data ran out"
        warnings += under(f"{trouble} for {side.error}", data_warnings(tail, side))
    return warnings


def exact_notes(notes: Iterable[str], tails: Sequence[Tail]) -> list[Message]:
    """The notes of exact errors, each of which is about a rate of 0 or about accuracy."""
    names = {
        note: f"{side.error} does not vanish"
        for tail, side in zip(tails, SIDES, strict=True)
        for note in rate_notes(tail, side)
    }
    return [one for note in notes for one in under(names.get(note, "accuracy of exact"), [note])]
