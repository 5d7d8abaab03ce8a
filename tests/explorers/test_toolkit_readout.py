"""A Readout is read by name, and still takes plain lists."""

import copy
import math

import pytest

from helpers._core.messages import Message
from helpers.explorers.toolkit.readout import Formatted, Readout, probability

TABLE = [["", "α", "gap", "β", "gap"], ["CLT", "1", "2", "3", "4"], ["exact", "5", "", "6", ""]]
ERROR = Message(
    "error", "{who}: {wrong:,} wrong, or {error:.0%}.", who="Ann", wrong=1200, error=0.024, spare=1
)


def test_plain_lists_are_kept_as_given_and_have_no_names():
    readout = Readout(["It is 3."], TABLE, ["Mind."])
    assert (readout.lines, readout.table, readout.warnings) == (["It is 3."], TABLE, ["Mind."])
    assert readout.named == readout.numbers == readout.printed == {}


def test_names_change_nothing_that_is_shown():
    named = Readout([ERROR], TABLE, {"few": "Mind."})
    plain = Readout(["Ann: 1,200 wrong, or 2%."], TABLE, ["Mind."])
    assert named == plain and named.html() == plain.html()
    assert named.named == {"error": "Ann: 1,200 wrong, or 2%.", "few": "Mind."}


@pytest.mark.parametrize("lines", [[ERROR], {"another name": ERROR}])
def test_the_numbers_are_those_that_a_sentence_quotes(lines):
    assert Readout(lines).numbers == {"wrong": 1200, "error": 0.024}
    assert Readout(warnings=lines).printed == {"wrong": "1,200", "error": "2%"}


def test_a_number_can_bring_its_own_text():
    tiny = probability(-400 * math.log(10))
    line = Message(
        "tail",
        "{p} at {rate}, {rate2:.1f}",
        p=tiny,
        rate=Formatted(math.inf, "∞"),
        rate2=Formatted(2, "two"),
    )
    readout = copy.deepcopy(Readout([line]))
    assert readout.lines == ["1.00e-400 at ∞, 2.0"]
    assert readout.numbers == {"p": 0, "rate": math.inf, "rate2": 2}
    assert readout.printed == {"p": "1.00e-400", "rate": "∞", "rate2": "2.0"}


def test_messages_of_one_kind_are_numbered():
    first, second, third = (Message("note", words) for words in ("A.", "B.", "C."))
    named = Readout([first, second], warnings=[third]).named
    assert named == {"note": "A.", "note 2": "B.", "note 3": "C."}


def test_one_name_cannot_mean_two_things():
    with pytest.raises(ValueError, match="both named 'error'"):
        Readout([ERROR], warnings={"error": "Mind."})
    assert Readout([ERROR, Message("again", "{wrong}", wrong=1200)]).numbers["wrong"] == 1200
    with pytest.raises(ValueError, match="named 'wrong'"):
        dict(Readout([ERROR, Message("again", "{wrong}", wrong=7)]).numbers)


def test_a_table_is_read_by_row_and_heading():
    readout = Readout(table=TABLE)
    assert readout.cell("exact", "β") == "6"
    assert readout.row("CLT") == {"": "CLT", "α": "1", "α gap": "2", "β": "3", "β gap": "4"}
    assert Readout(table=[["error", "recall"], ["1%", "9%"]]).row() == {
        "error": "1%",
        "recall": "9%",
    }


@pytest.mark.parametrize(
    ("table", "row", "column", "words"),
    [
        (TABLE, "LDP", "α", "no single row named 'LDP'.*CLT"),
        (TABLE, None, "α", "no single row.*CLT"),
        (TABLE, "CLT", "gap", "no column 'gap'.*α gap"),
        ([*TABLE, TABLE[1]], "CLT", "α", "no single row named 'CLT'"),
        ([], "CLT", "α", "no single row"),
    ],
)
def test_a_missing_or_ambiguous_cell_is_refused(table, row, column, words):
    with pytest.raises(ValueError, match=words):
        Readout(table=table).cell(row, column)


def test_a_readout_stays_text():
    assert "<b>" not in Readout(["<b>x</b>"], [["<b>x</b>"]], ["<b>x</b>"]).html()
    assert "<b>" not in Readout([Message("name", "{name}", name="<b>{x}</b>")]).html()
