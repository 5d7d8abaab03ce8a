"""What the tests of the readers share."""

import io

from helpers._core.messages import kind_of
from helpers.scores.files import load_scores


def load(text, reader=load_scores, name=None, **options):
    stream = io.BytesIO(text.encode() if isinstance(text, str) else text)
    if name:
        stream.name = name
    return reader(stream, **options)


def notes_of(cases, kind):
    return [note for note in cases.notes if kind_of(note) == kind]
