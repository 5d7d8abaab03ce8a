"""Two models in one file, decisions in place of scores, and one class against the rest."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logit

from helpers._core.messages import InputError, as_command
from helpers.scores.classifiers import to_log_odds
from helpers.scores.labelled import LabelledScores
from helpers.scores.outcomes import load_outcomes
from tests.scores.reading import load, notes_of

TWO = "who,label,new_score,old_score\na,0,.1,.3\na,1,.8,.6\nb,0,.4,.7\nb,1,.9,.2\n"


def test_a_baseline_follows_its_cases():
    cases = load(TWO, baseline="old_score", group="who")
    assert cases.scores.tolist() == [0.1, 0.8, 0.4, 0.9]
    assert cases.baseline.scores.tolist() == [0.3, 0.6, 0.7, 0.2]
    assert cases.baseline.groups.tolist() == [*"aabb"]
    changed = replace(cases, groups=None, labels=1 - cases.labels).baseline
    assert changed.groups is None and changed.labels.tolist() == [1, 0, 1, 0]
    assert np.allclose(to_log_odds(cases).baseline.scores, logit(cases.baseline.scores))


def test_a_baseline_is_coarsened_on_its_own_scale():
    labels, scores = np.arange(30_000) % 2, np.linspace(-9, 9, 30_000)
    old = LabelledScores(labels, scores / 1000)
    coarse = LabelledScores(labels, scores, baseline=old).coarsened()
    assert len(np.unique(coarse.scores)) == len(np.unique(coarse.baseline.scores)) == 1801


def test_two_score_columns_offer_a_comparison_but_one_column_twice_is_refused():
    with pytest.raises(InputError) as caught:
        load(TWO)
    assert "--score with --baseline" in as_command(caught.value.message)
    with pytest.raises(ValueError, match="both name 'old_score'"):
        load(TWO, score="old_score", baseline="old_score")


def decided(name, classes, cells):
    pairs = zip([0, 1, 0, 1], cells.split(), strict=True)
    return f"label,{name}\n" + "".join(f"{classes[y]},{cell}\n" for y, cell in pairs)


@pytest.mark.parametrize(
    ("name", "classes", "cells"),
    [
        ("score", "01", "0 1 1 0"),
        ("pred", "01", "False True True False"),
        ("pred", "10", "1 0 0 1"),
        ("pred", "21", "2 1 1 2"),
        ("pred", ["-1", "1"], "-1 1 1 -1"),
        ("pred", ["ham", "spam"], "ham Spam spam ham"),
        ("model", ["ham", "spam"], "ham spam spam ham"),
        ("pred", ["ham", "spam"], "no yes yes no"),
        ("pred", ["ham", "spam"], "0 1 1 0"),
        ("pred", ["wrong", "right"], "wrong right right wrong"),
        ("pred_right", ["left", "right"], "0 1 1 0"),
        ("is_correct", "01", "1 1 0 0"),
        ("wrong", "01", "false false true true"),
        ("model", ["ham", "spam"], "right Right wrong wrong"),
    ],
)
def test_decisions_however_they_are_written(name, classes, cells):
    cases = load(decided(name, classes, cells), positive=classes[1])
    assert (cases.labels.tolist(), cases.scores.tolist()) == ([0, 1, 0, 1], [0, 1, 1, 0])
    assert cases.are_decisions and (cases.scale_name, cases.usual_threshold) == ("decisions", 0.5)
    assert "robabilit" not in repr(cases) + repr(to_log_odds(cases))
    assert bool(notes_of(cases, "right or wrong")) == (
        name in {"is_correct", "wrong"} or "R" in cells
    )


@pytest.mark.parametrize("cell", ["spma", "NA", "0.3"])
def test_a_decision_that_is_neither_class_is_named(cell):
    with pytest.raises(ValueError, match=f"Row 4 has '{cell}' in column 'pred'"):
        load(decided("pred", ["ham", "spam"], f"ham spam {cell} ham"), positive="spam")


OUTCOMES = "smokes,new_correct,old_error,n\n0,1,0,3\n1,1,1,2\n1,0,0,0\n0,0,1,1\n"


def test_right_or_wrong_with_no_labels_is_left_to_load_outcomes():
    options = {"score": "new_correct", "baseline": "old_error", "count": "n"}
    with pytest.raises(InputError) as caught:
        load(OUTCOMES, **options)
    assert (caught.value.kind, caught.value.facts["role"]) == ("no column found", "label")
    found = load(OUTCOMES, load_outcomes, group="smokes", **options)
    assert found.right.tolist() == [1, 1, 1, 1, 1, 0]
    assert found.right_baseline.tolist() == [1, 1, 1, 0, 0, 0]
    assert found.groups.tolist() == [0, 0, 0, 1, 1, 0]
    assert notes_of(load(OUTCOMES, load_outcomes), "unused counts")


def test_scores_are_not_outcomes():
    with pytest.raises(ValueError, match="Row 2 .* need a column of labels"):
        load("new,old\n.3,.2\n.6,.9\n", load_outcomes, score="new", baseline="old")


PETS = "label,prob_cat,pred,correct\ncat,.9,cat,1\ndog,.2,cat,0\nfox,.1,dog,0\nCat,.4,fox,0\n"


def test_one_class_against_the_rest_is_offered_and_read():
    with pytest.raises(InputError) as caught:
        load(PETS, positive="cat", score="prob_cat")
    assert "--positive cat and give --one-vs-rest" in as_command(caught.value.message)
    cases = load(PETS, positive="cat", one_vs_rest=True, score="prob_cat", baseline="pred")
    assert cases.labels.tolist() == [1, 0, 0, 1] and cases.classes == ("not cat", "cat")
    assert cases.baseline.scores.tolist() == [1, 1, 0, 0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Give positive="),
        ({"positive": "owl", "score": "prob_cat"}, "not among"),
        ({"positive": "cat", "score": "correct"}, "predicted classes instead"),
        ({"positive": "fox", "baseline": "pred"}, "named for the negative class"),
    ],
)
def test_what_one_against_the_rest_refuses(options, message):
    with pytest.raises(ValueError, match=message):
        load(PETS, one_vs_rest=True, **options)
