"""A changed sentence, or a changed number, fails the claim that is tied to it."""

import pytest

from tests.lessons.prose import (
    COMPANIONS,
    Prose,
    prose_of,
    tied_words,
    untied_assertions,
    untied_sentences,
)

each_companion = pytest.mark.parametrize(
    "companion", sorted(COMPANIONS.glob("lesson_*.py")), ids=lambda path: f"{path.stem[-2:]}_"
)


@each_companion
def test_the_lesson_still_says_what_its_claims_are_tied_to(companion):
    prose, gone = prose_of(companion.stem[-2:]), []
    for words in tied_words(companion.read_text("utf-8")):
        try:
            prose.find(words)
        except AssertionError:
            gone.append(words)
    assert not gone, "\n".join(gone)


@each_companion
def test_every_claim_is_tied_to_a_sentence(companion):
    assert untied_assertions(companion.read_text("utf-8")) == []


@pytest.mark.parametrize(
    ("written", "right", "wrong"),
    [
        ("15", 15.49, 15.51),
        ("−0.25", -0.254, 0.25),
        ("1{,}200", 1200, 1201),
        ("5,205", 5205, 205),
        ("3e-9", 3.4e-9, 3.6e-9),
        ("3.1 × 10^{-9}", 3.14e-9, 3.2e-9),
        ("10^{-6}", 1.2e-6, 1e-5),
        ("sixteen", 16, 6),
    ],
)
def test_a_quoted_number_is_right_to_its_last_digit(written, right, wrong):
    prose = Prose(f"The error\nis {written}. So it goes.")
    prose.quotes("the error is {}", right)
    with pytest.raises(AssertionError, match="but it is"):
        prose.quotes("the error is {}", wrong)


def test_a_rough_number_has_the_tolerance_that_it_is_given():
    Prose("about a hundred").quotes("about a {}", 109, rel=0.1)
    with pytest.raises(AssertionError, match="but it is"):
        Prose("about a hundred").quotes("about a {}", 111, rel=0.1)


@pytest.mark.parametrize("words", ["it covers 90%", "5% of", "it covers 9", "n = 1", "25 times"])
def test_other_words_are_not_found(words):
    with pytest.raises(AssertionError, match="no longer says"):
        Prose("It covers 95% of them at n = 1.5, and 0.25 times more.").says(words)


def test_loose_assertions_and_numbers_are_listed():
    source = "with lesson.says('is 25'):\n    assert 1\nwith other():\n    assert 2"
    assert untied_assertions(source) == [4]
    prose = Prose("H0 is 25. See lesson 03. It costs 7 more.")
    assert untied_sentences(prose, source) == ["It costs 7 more."]
