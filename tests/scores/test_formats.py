"""JSON lines, Parquet files, workbooks and archives read like the CSV file of the same table."""

import gzip
import zipfile

import numpy as np
import pandas as pd
import pytest

from helpers.scores import formats, limits
from helpers.scores.files import load_scores
from tests.scores.reading import load, notes_of

FRAME = pd.DataFrame({"label": [0, 1, 0, 1], "score": [-1.25, 0.5, 0.125, 3.0]})
WRITERS = {
    "jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "NDJSON.gz": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "parquet": lambda path: FRAME.assign(x=[[1], [2], [], [3]]).set_index("label").to_parquet(path),
    "xlsx": FRAME.to_excel,
}


def is_the_frame(cases):
    return np.array_equal([cases.labels, cases.scores], FRAME.T)


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_format_is_read_held_to_the_limits_and_named_when_damaged(tmp_path, monkeypatch, suffix):
    WRITERS[suffix](path := tmp_path / f"scores.v1.{suffix}")
    assert is_the_frame(load_scores(path))
    for limit in ("MAX_ROWS", "MAX_BYTES", "MAX_CELLS"):
        with monkeypatch.context() as patch, pytest.raises(ValueError, match="past the limit"):
            patch.setattr(limits, limit, 3)
            load_scores(path)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(ValueError, match="annot (be )?read|Line 4 is not a whole JSON object"):
        load_scores(path)


def test_json_lines_keep_every_digit_and_name_the_line_at_fault():
    scores = [0.1 + 0.2, 5e-324, 1 - 2**-53, 1.7e12]
    lines = [f'{{"y": {i % 2}, "score": {s!r}, "x": {{"a": [1]}}}}\n' for i, s in enumerate(scores)]
    assert load("\n".join(lines), name="a.jsonl").scores.tolist() == scores
    with pytest.raises(ValueError, match="Line 6 has nothing in column 'score'"):
        load("".join(lines) + '\n{"y": 1, "score": null}', name="a.jsonl")


def test_a_sheet_may_have_a_title_and_gaps_and_its_rows_keep_their_numbers(tmp_path):
    def saved(last):
        rows = [["Results; May", ""], ["", ""], ["label", "score"], [0, -1.25], ["", ""], [1, 0.5]]
        with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
            sheet = pd.DataFrame([*rows, [0, 0.125], [1, last]])
            sheet.to_excel(book, header=False, index=False, startrow=2, startcol=1)
            FRAME.to_excel(book, sheet_name="other")
        return path

    cases = load_scores(saved(3))
    assert is_the_frame(cases) and notes_of(cases, "several sheets")
    with pytest.raises(ValueError, match="Row 10 has '#N/A'"):
        load_scores(saved("#DIV/0!"))


@pytest.mark.parametrize(("name", "package"), [("a.parquet", "pyarrow"), ("a.xlsx", "openpyxl")])
def test_a_missing_package_is_named(monkeypatch, name, package):
    monkeypatch.setattr(formats, "find_spec", lambda _: None)
    with pytest.raises(ValueError, match=f"{package}.*start.py install formats"):
        load(b"", name=name)


def test_a_zip_as_macos_makes_it(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "Archive.zip", "w") as archive:
        for name in ("run/", "run/.DS_Store", "__MACOSX/", "__MACOSX/run/._a.jsonl"):
            archive.writestr(name, "")
        archive.writestr("run/a.jsonl", FRAME.to_json(orient="records", lines=True))
    assert is_the_frame(load_scores(path))
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("run/b.csv", "")
    with pytest.raises(ValueError, match="one file.*'run/a.jsonl', 'run/b.csv'"):
        load_scores(path)


def test_json_lines_that_the_caller_unpacks(tmp_path):
    WRITERS["jsonl"](path := tmp_path / "a.jsonl.gz")
    with gzip.open(path) as stream:
        assert is_the_frame(load_scores(stream))


def test_a_table_behind_a_cover_sheet_is_pointed_to(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        pd.DataFrame({"Results": []}).to_excel(book, sheet_name="Cover", index=False)
        FRAME.to_excel(book, sheet_name="Scores")
    with pytest.raises(ValueError, match="'Cover', was read.*move that sheet"):
        load_scores(path)
