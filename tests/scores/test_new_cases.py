"""New cases need no labels, and no other column is ever taken for them."""

import pytest

from helpers.scores.new_cases import read_cases
from tests.scores.reading import load, notes_of

USUAL = {"label": "is_spam", "score": "p", "baseline": "old_score"}


def read(text, **options):
    return load(text, read_cases, **options)


@pytest.mark.parametrize(
    "text",
    [
        "0.25\n0.5\n",
        "risk\n0.25\n0.5\n",
        "risk of spam\n0,25\n0,5\n",
        "Results, May\n\nscore\n0.25\n0.5\n",
        ",p\n0,0.25\n1,0.5\n",
        "smokes,score\n0,0.25\n1,0.5\n",
        "class,target,p\n0,1,0.25\n1,0,0.5\n",
        "is_spam,p\n,0.25\n,0.5\n",
        "credit_score,p\n700,0.25\n650,0.5\n",
        "a,0.25\nb,0.5\n",
    ],
)
def test_a_file_with_no_labels(text):
    cases = read(text, usual_columns=USUAL)
    assert cases.scores.tolist() == [0.25, 0.5] and cases.labels is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("NA\n0.5\n", "Row 1 has 'NA'"),
        ("score\noops\n0.5\n", "Row 2 has 'oops'"),
        ("0\n0.25\n0.5\n", "Row 1 could be a score of 0"),
        ("id,old_score\n7,0.25\n9,0.5\n", "No column is plainly the scores"),
        ("is_spam,p\nham,0.25\njunk,0.5\n", "Row 3 has 'junk' .* 'ham' and 'spam'"),
        ("is_spam,p\nham,0.25\n,0.5\n", "Row 3 has nothing"),
        ("id,age\n7,31\n9,52\n", "No column is plainly the scores"),
        ("correct\n1\n0\n", "says whether decisions were right"),
        ("patient\n17\n23\n", "No column is plainly the scores"),
        ("old_score\n0.25\n0.5\n", "No column is plainly the scores"),
        ("score\n", "empty"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(ValueError, match=message):
        read(text, usual_columns=USUAL, classes=("ham", "spam"))


@pytest.mark.parametrize(
    ("labels", "classes", "expected"),
    [
        (("ham", "Ham"), ("ham", "spam"), [0, 0]),
        (("spam", "ham"), ("ham", "spam"), [1, 0]),
        (("owl", "cat"), ("not cat", "cat"), [0, 1]),
        (("not spam", "spam"), ("not spam", "spam"), [0, 1]),
        (("1", "1"), None, [1, 1]),
    ],
)
def test_labels_are_read_by_the_rules_classes(labels, classes, expected):
    text = "is_spam,p\n{},0.25\n{},0.5\n".format(*labels)
    assert read(text, usual_columns=USUAL, classes=classes).labels.tolist() == expected


def test_every_cell_is_kept_as_it_is_written():
    cases = read("id,who,score,flag\n123456789012345678,007,0.50,TRUE\n\n,7,1e-3,false\n")
    cells = [["123456789012345678", "007", "0.50", "TRUE"], ["", "7", "1e-3", "false"]]
    assert cases.table_as_text.to_numpy().tolist() == cells
    assert cases.names_in("who").tolist() == ["007", "7"]


def test_a_gap_in_one_column_is_noted():
    assert notes_of(read("score\n0.25\n\n0.5\n"), "empty rows")[0].facts["empty"] == 1


def test_numbers_name_classes_only_for_a_rule_that_was_made_on_decisions():
    text, classes = "pred\n1\n2\n", ("2", "1")
    assert read(text, classes=classes).scores.tolist() == [1, 2]
    assert read(text, classes=classes, are_decisions=True).scores.tolist() == [1, 0]


def test_decisions_among_many_classes_and_scores_in_their_place():
    options = {"classes": ("not 3", "3"), "are_decisions": True}
    assert read("pred\n7\n3\n1\n", **options).scores.tolist() == [0, 1, 0]
    with pytest.raises(ValueError, match="Row 2 .* made on decisions"):
        read("pred\n0.7\n0.3\n", **options)
