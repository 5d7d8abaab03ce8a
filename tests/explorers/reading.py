"""Holds what a readout shows against expected numbers, by name."""

from decimal import Decimal

from helpers.explorers.toolkit.readout import Readout


def _as_decimal(text):
    plain = text.replace(",", "")
    return Decimal(plain[:-1]).scaleb(-2) if plain.endswith("%") else Decimal(plain)


def number(text):
    """The value of a text that is one number, such as "1,200" or "2.5%"."""
    return float(_as_decimal(text))


def is_shown(text, value):
    """Whether `text` is `value`, to the last digit shown."""
    return abs(number(text) - value) <= 0.51 * 10.0 ** _as_decimal(text).as_tuple().exponent


def cells_show(cells, expected):
    for name, value in expected.items():
        assert is_shown(cells[name], value), f"{name} is shown as {cells[name]}, but is {value}"


def shows(readout, sentence=None, /, **expected):
    """These are all the numbers of the named sentence, or else of the readout. None skips one."""
    part = readout if sentence is None else Readout([readout.named[sentence]])
    assert part.printed.keys() == expected.keys()
    cells_show(part.printed, {name: one for name, one in expected.items() if one is not None})
