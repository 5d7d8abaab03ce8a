"""A table of counts is its rows repeated, and is never taken for single cases in silence."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from helpers._core.messages import InputError, as_command
from helpers.scores.files import load_scores
from tests.scores.reading import load, notes_of

NEGATIVES, POSITIVES = [33, 6, 6, 11, 2], [3, 2, 2, 11, 33]


def ratings(name):
    columns = {"label": [0] * 5 + [1] * 5, "score": [1, 2, 3, 4, 5] * 2}
    return pd.DataFrame(columns | {name: NEGATIVES + POSITIVES})


def test_the_ratings_table_has_its_published_auc():
    text = ratings("patients").rename(columns={"score": "rating"}).to_csv(index=False)
    cases = load(text, count="patients")
    assert round(roc_auc_score(cases.labels, cases.scores), 3) == 0.893
    assert not cases.has_order and cases.columns["count"] == "patients"
    assert not notes_of(cases, "unused counts")


@pytest.mark.parametrize("seed", range(5))
def test_counts_are_the_same_as_repeating_each_row(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(30, 2)), columns=["new", "old"])
    frame = frame.assign(y=np.arange(30) % 2, who=rng.integers(5, size=30))
    frame["k"] = rng.integers(4, size=30)
    options = {"score": "new", "baseline": "old", "group": "who"}
    cases, rows = load(frame.to_csv(), count="k", **options), frame.loc[frame.index.repeat(frame.k)]
    found = [cases.labels, cases.scores, cases.baseline.scores, cases.groups]
    assert np.array_equal(found, rows[["y", "new", "old", "who"]].T)


@pytest.mark.parametrize("cell", ["-1", "2.5", "", "many", "inf", "1.000", '"1,000"', "5%"])
def test_a_bad_count_is_named(cell):
    with pytest.raises(ValueError, match="Row 3 .* where a count should be"):
        load(f"label,score,n\n0,1,4\n1,2,{cell}\n", count="n")


@pytest.mark.parametrize(
    ("counts", "message"),
    [((0, 0), "Every count"), ((0, 3), "only one class"), ((2**62, 2**62), "limit of 10,000,000")],
)
def test_counts_that_leave_too_little_or_too_much(counts, message):
    with pytest.raises(ValueError, match=message):
        load("label,score,n\n0,1,{}\n1,2,{}\n".format(*counts), count="n")


@pytest.mark.parametrize("name", ["count", "n", "patients", "Anzahl", "weight", "frequency"])
def test_unused_counts_are_noticed_whatever_their_name(name):
    cases = load_scores(ratings(name))
    (note,) = notes_of(cases, "unused counts")
    assert f"--count {name}" in as_command(note) and not cases.possible_groups


def test_counts_that_rival_the_scores_are_offered_as_counts():
    with pytest.raises(InputError, match="give count="):
        load_scores(ratings("patients").rename(columns={"score": "rating"}))


def single_cases(**columns):
    rng = np.random.default_rng(0)
    return pd.DataFrame({"label": np.arange(60) % 2, "score": rng.random(60).round(2), **columns})


@pytest.mark.parametrize("name", ["sample_weight", "weight", "w"])
def test_fractional_weights_are_noticed_and_cannot_be_used(name):
    cases = load_scores(single_cases(**{name: np.linspace(0.2, 3, 60)}))
    (note,) = notes_of(cases, "unused counts")
    assert "cannot be used" in note and not note.facts["are_whole"]


@pytest.mark.parametrize(
    "columns",
    [
        {"weight": np.linspace(50, 110, 60)},
        {"weight": np.arange(60) * 2 + 3, "height": np.linspace(50, 190, 60)},
        {"birth_weight": np.linspace(0.9, 4, 60)},
        {"word_count": np.arange(60) * 7 % 50},
        {"n_visits": np.arange(60) % 7},
        {"count": 1},
        {"sample_weight": 0.5},
    ],
    ids=lambda columns: " ".join(columns),
)
def test_a_feature_is_not_taken_for_counts(columns):
    assert not notes_of(load_scores(single_cases(**columns)), "unused counts")


@pytest.mark.parametrize("header", ["rating,negatives,positives", "Stufe,gesund,krank"])
def test_a_wide_table_of_counts_is_named(header):
    rows = [f"{r},{n},{p}" for r, n, p in zip(range(1, 6), NEGATIVES, POSITIVES, strict=True)]
    with pytest.raises(InputError, match="one column for each class") as caught:
        load("\n".join([header, *rows]))
    assert caught.value.kind == "wide counts"
