import pickle
import shlex

import pytest

from helpers._core.messages import Argument, InputError, Message, as_command, kind_of, message_of


@pytest.mark.parametrize("name", ["patient", "a {b} c", "it's; rm x", "score="])
def test_a_users_text_stays_text_in_python_and_in_a_shell(name):
    note = Message("advice", "{name}: {cure}", name=name, cure=Argument("group", name))
    assert note == f"{name}: group={name!r}"
    assert shlex.split(as_command(note).removeprefix(f"{name}: ")) == ["--group", name]


def test_a_message_inside_another_is_spelt_for_the_command_too():
    inner = Message("cure", "Give {argument}.", argument=Argument("max_fpr", 0.01))
    assert as_command(Message("fault", "No. {cure}", cure=inner)) == "No. Give --max-fpr 0.01."
    assert Argument("positive", "-").as_option() == "--positive=-"


def test_an_error_keeps_its_kind_and_numbers_through_a_pickle():
    error = pickle.loads(pickle.dumps(InputError("too few", "{cases:,} cases.", cases=1200)))
    assert isinstance(error, ValueError) and str(error) == "1,200 cases."
    assert (kind_of(message_of(error)), error.facts) == ("too few", {"cases": 1200})
    assert kind_of(message_of(ValueError("too few"))) is None
