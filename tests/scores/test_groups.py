"""No two groups merge, in any format, and a column that looks like groups is noticed."""

import io

import numpy as np
import pandas as pd
import pytest

from helpers._core.messages import InputError
from helpers.scores.files import load_scores
from tests.scores.reading import load, notes_of

NAMES = {
    "18 digits": [str(10**17 + i) for i in range(4)],
    "25 digits": [str(10**24 + i) for i in range(4)],
    "versions": ["1.1", "1.10", "1.2", "1.20"],
    "zeros": ["007", "7", "07", "70"],
    "countries": ["NA", "DE", "FR", "ZA"],
    "exponents": ["1e3", "1000", "10e2", "2e3"],
}


def written(names, form):
    rows = [(name, label, 0.25 + label) for name in names for label in (0, 1)]
    if form == "xlsx":
        frame = pd.DataFrame(rows, columns=["patient", "label", "score"])
        frame.to_excel(stream := io.BytesIO(), index=False)
        return stream.getvalue()
    if form == "csv":
        return "patient,label,score\n" + "".join("{},{},{}\n".format(*row) for row in rows) + "\n"
    mark = "" if names[0][0] == "1" else '"'
    line = '{{"patient": {m}{}{m}, "label": {}, "score": {}}}\n'
    return "".join(line.format(*row, m=mark) for row in rows) + "\n"


@pytest.mark.parametrize("form", ["csv", "jsonl", "xlsx"])
@pytest.mark.parametrize("names", NAMES.values(), ids=NAMES)
def test_names_stay_apart_whether_or_not_the_column_is_named(names, form):
    content, expected = written(names, form), np.repeat(names, 2).tolist()
    named = load(content, name=f"a.{form}", group="patient")
    assert [*map(str, named.groups)] == expected
    assert load(content, name=f"a.{form}").possible_groups["patient"].tolist() == expected


def test_an_accent_is_the_same_however_it_is_encoded():
    assert len({*load("who,y,score\nZo\u00eb,0,1\nZoe\u0308,1,2\n", group="who").groups}) == 1


def test_numbers_stay_numbers():
    cases = load("who,label,score\n10,0,1\n9,1,2\n\n10,1,3\n", group="who")
    assert (cases.groups > 9).tolist() == [True, False, True]


def test_among_numbers_na_is_a_missing_group():
    with pytest.raises(ValueError, match="Row 3 has 'NA' in column 'who'"):
        load("who,label,score\n10,0,1\nNA,1,2\n", group="who")


def test_every_column_that_looks_like_groups_is_kept_and_no_other():
    rows = np.arange(40)
    frame = pd.DataFrame({"label": rows % 2, "score": rows / 40, "id": rows, "fold": rows % 5})
    frame = frame.assign(speakers=rows // 4, patient_id=rows // 2, storeID=rows // 8)
    frame = frame.assign(origin=[f"S{row // 4:03}" for row in rows], patient_age=rows // 2 + 20)
    assert (
        "tag_ids" not in load_scores(frame.assign(tag_ids=[[row] for row in rows])).possible_groups
    )
    cases = load(frame.to_csv())
    assert [*cases.possible_groups] == ["speakers", "patient_id", "storeID", "origin"]
    assert len(notes_of(cases, "unnamed groups")) == 4


def test_rows_with_no_name_are_not_one_possible_group():
    cases = load("user,label,score\na,0,1\na,1,2\n,0,3\n,1,4\n")
    assert pd.factorize(cases.possible_groups["user"])[0].tolist() == [0, 0, 1, 2]


@pytest.mark.parametrize("index", [["who"], ["label"], ["score"], ["who", "label", "score"]])
def test_a_data_frames_index_is_seen_and_its_single_precision_kept(index):
    frame = pd.DataFrame({"who": [*"aab"], "label": [0, 1, 1], "score": np.float32([0.1, 0.7, 1])})
    cases = load_scores(frame.set_index(index), group="who")
    assert cases.scores.dtype == np.float32 and np.array_equal(cases.scores, frame.score)
    assert (cases.labels.tolist(), cases.groups.tolist()) == ([0, 1, 1], [*"aab"])


def test_an_index_is_no_rival_to_the_columns():
    frame = pd.DataFrame({"age": [31, 70, 45], "sick": [0, 1, 1], "risk": [0.1, 0.7, 0.9]})
    assert load_scores(frame.set_index("age")).columns == {"label": "sick", "score": "risk"}


STREAM = pd.DataFrame({"label": [0, 1, 0, 0, 1, 0, 0, 1, 1], "score": np.arange(9.0)})


def test_blocks_lie_within_a_class_and_the_remainder_joins_the_last():
    cases = load_scores(STREAM, block=2)
    assert cases.groups.tolist() == [0, 2, 0, 1, 2, 1, 1, 3, 3]
    assert notes_of(cases, "blocks")[0].facts["left_over"] == 1


def test_a_class_shorter_than_a_block_says_how_many_more():
    with pytest.raises(InputError) as caught:
        load_scores(STREAM, block=5)
    assert (caught.value.kind, caught.value.facts["more"]) == ("too few", 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"block": 2, "group": "score"}, "not both"),
        ({"block": 2, "count": "score"}, "not both"),
        ({"block": 0}, "whole number"),
        ({"block": 2.5}, "whole number"),
    ],
)
def test_a_bad_block_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        load_scores(STREAM, **options)
