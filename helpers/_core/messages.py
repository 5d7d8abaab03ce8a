"""Findings and errors that carry their kind and their numbers, as well as a sentence.

Code decides by `kind` and `facts`, and never by the words, so that a sentence can be reworded
freely. The sentence is made from the facts, in Python's spelling or in the command's.
"""

import shlex
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class Argument:
    """An argument that a message mentions: `group='patient'`, or `--group patient` in a shell."""

    name: str
    value: object = None

    def __str__(self) -> str:
        return f"{self.name}={'' if self.value is None else repr(self.value)}"

    def as_option(self) -> str:
        option = f"--{self.name.replace('_', '-')}"
        if self.value is None or self.value is True:
            return option
        value = shlex.quote(str(self.value))
        # argparse would take a value such as -x for another option.
        return f"{option}{'=' if value.startswith('-') else ' '}{value}"


class Message(str):
    """A sentence, with what it is about. It is a `str`, since notes and reasons always were.

    Parameters
    ----------
    kind : what was found, in a few fixed words, such as "unnamed groups".
    template : the sentence, with a `str.format` field for each fact that it quotes. A user's own
        text goes in as a fact, so that any braces in it stay text.
    facts : numbers, names, `Argument`s and other messages.

    >>> note = Message("unnamed groups", "Give {cure}.", cure=Argument("group", "patient"))
    >>> note.kind, str(note), as_command(note)
    ('unnamed groups', "Give group='patient'.", 'Give --group patient.')
    """

    kind: str
    template: str
    facts: dict[str, Any]

    def __new__(cls, kind: str, template: str, /, **facts: Any) -> Self:
        message = super().__new__(cls, template.format(**facts))
        message.kind, message.template, message.facts = kind, template, facts
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str, str], dict[str, Any]]:
        return (self.kind, self.template), self.facts


class InputError(ValueError):
    """A ValueError with a `Message`, which takes the same arguments."""

    def __init__(self, kind: str, template: str, /, **facts: Any) -> None:
        self.message = Message(kind, template, **facts)
        self.kind, self.facts = kind, facts
        super().__init__(self.message)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt_error, (self.message,)


def _rebuilt_error(message: Message) -> InputError:
    """Unpickles an error, as when joblib brings one back from another process."""
    return InputError(message.kind, message.template, **message.facts)


def message_of(error: ValueError) -> str:
    return error.message if isinstance(error, InputError) else str(error)


def kind_of(sentence: str) -> str | None:
    """None for a plain string, such as a note that a user wrote."""
    return sentence.kind if isinstance(sentence, Message) else None


def as_command(sentence: str) -> str:
    """The sentence, with each argument spelt as an option of the command."""
    if not isinstance(sentence, Message):
        return sentence
    facts = dict(sentence.facts)
    for name, fact in facts.items():
        if isinstance(fact, Argument):
            facts[name] = fact.as_option()
        elif isinstance(fact, Message):
            facts[name] = as_command(fact)
    return sentence.template.format(**facts)
