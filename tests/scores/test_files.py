"""Files as people save them read like the clean one. A fault names the row that they see."""

import csv
import gzip
import io

import numpy as np
import pandas as pd
import pytest

from helpers.scores import limits
from helpers.scores import table as table_module
from helpers.scores.files import load_scores, sample_scores_path

LABELS, SCORES = [0, 1, 0, 1], [-1.25, 0.5, 0.125, 3.0]
CLEAN = "label,score\n0,-1.25\n1,0.5\n0,0.125\n1,3\n"
GERMAN = "label;score\n0;-1,25\n1;0,5\n0;0,125\n1;3\n"


def load(text, **options):
    return load_scores(io.BytesIO(text.encode() if isinstance(text, str) else text), **options)


def table(header, row, no="0", yes="1"):
    cases = enumerate(zip(LABELS, SCORES, strict=True), 1)
    return "\n".join([header, *(row.format(i=i, y=(no, yes)[y], t=t) for i, (y, t) in cases)])


SAME_AS_CLEAN = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "quoted decimal commas": 'label,score\n0,"-1,25"\n1,"0,5"\n0,"0,125"\n1,3\n',
    "byte-order mark": f"\ufeff{CLEAN}",
    "byte-order mark, then a quote": '\ufeff"label"' + CLEAN.removeprefix("label"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "case and spaces": table(" LABEL ,\xa0Score ", " {y} , {t}\xa0"),
    "spaces, then quotes": table('"label", "score"', '"{y}", "{t}"'),
    "empty rows": "\n\n" + CLEAN.replace("\n", "\n\n,\n  \n"),
    "title": f"Results\n\n{CLEAN}",
    "padded title": f"Results,\n,\n{CLEAN}",
    "title that looks like a header": f"Scores, by class\n{CLEAN}",
    "title wider than the table": f"Run 3, seed 7, May 4, 2024\nthreshold,0.5\n{CLEAN}",
    "title with commas over semicolons": f"Run 3, 2024, 7\n{GERMAN}",
    "title over unknown names": "Trial, second run\n" + table("sick,risk", "{y},{t}"),
    "title of two lines": f'"Results\nof May"\n{CLEAN}',
    "Excel's sep line": f"sep=;\n{GERMAN}",
    "numpy's header": table("# label,score", "{y},{t:.18e}", "0.000e+00", "1.000e+00"),
    "pandas index": table(",label,score", "{i},{y},{t}"),
    "pandas index twice": table(",Unnamed: 0,sick,risk", "{i},{i}{i},{y},{t}"),
    "R write.csv": table('"","label","score"', '"{i}",{y},{t}', "FALSE", "TRUE"),
    "R write.table": table('"label"\t"score"', '"{i}"\t{y}\t{t}'),
    "further columns": table("id,score,note,label,fold", '{i},{t},"a, b; c",{y},1'),
    "predictions beside": table("y_pred,y_true,y_prob", "1,{y},{t}"),
    "a label that the score names": table("age,is_ill,ill_score", "{i}7,{y},{t}"),
    "a feature beside a plain score": table("label,age,y_score", "{y},{i}0,{t}"),
    "a model's score and its decisions": table("label,svm_score,pred", "{y},{t},{y}"),
    "file names and unknown labels": table("file,is_cat,score", "a{i}.png,{y},{t}"),
    "no header": CLEAN.split("\n", 1)[1],
    "no header, scores first": table("", "{t};{y}", "no", "yes").replace(".", ","),
    "no header, under a title": table("Results", "{y}\t{t}"),
    "no header, with an index": table("", "{i},{y},{t}", "false", "true"),
    "no header, with names of trials": table("", "anna trial{i} {t} {y}"),
    "spaces": CLEAN.replace(",", " "),
    "aligned with spaces": table("  label   score ", " {y:>6} {t:7} "),
    "spaces, under a title with a comma": "Run 3, 2024\n" + CLEAN.replace(",", " "),
    "spaces, with row names": table('"label" "score"', '"{i}" {y} {t}'),
    "spaces in notes": table("label,score,note", "{y},{t},calls 1 2 3 4 5"),
    "numpy's savetxt": table("# label score", "{y} {t:.18e}", "0.0e+00", "1.0e+00"),
    "numpy's savetxt, with no header": table("", "{y} {t:.18e}", "0.0e+00", "1.0e+00"),
    "a counter and unknown names": table("patient,sick,risk", "{i},{y},{t}"),
    "line break in a note": table("label,score,note", '{y},{t},"one\ntwo"'),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators under the header": table("score,label", "{t},{y},"),
    "typeset minus": table("label,score", "{y},{t}", "-1", "+1").replace("-", "−"),
    "true and false": table("label,score", "{y},{t}", "False", "TRUE"),
    "yes and no in any case": "label,score\nNo,-1.25\nYES,.5\nno,1.25e-1\nYes,+3\n",
    "percentages": "label,score\n0,-125%\n1,50 %\n0,12.5%\n1,300%\n",
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_reads_like_the_clean_file(text):
    loaded = load(text)
    assert loaded.labels.tolist() == LABELS
    assert loaded.scores.tolist() == SCORES


FAULTS = {
    "missing score": (f"{CLEAN}1,\n", "Row 6 has nothing in column 'score'"),
    "short row": (f"{CLEAN}1\n", "Row 6 has nothing in column 'score'"),
    "word for a score": (f"{CLEAN}1,high\n0,low\n", "Row 6 has 'high' in column 'score'"),
    "NaN": (f"{CLEAN}1,NaN\n", "Row 6 has 'NaN'"),
    "infinity": (f"{CLEAN}1,-inf\n", "Row 6 .* save the probabilities"),
    "underscore": (f"{CLEAN}1,1_0\n", "Row 6 has '1_0'"),
    "missing label": (f"{CLEAN},2\n", "Row 6 has nothing in column 'label'"),
    "NA for a label": ("label,score\n1,2\nNA,3\n", "Row 3 has 'NA'"),
    "only a note": ("label,score,note\n0,1,\n,,lost\n1,2,\n", "Row 3 has nothing"),
    "third class comes first": (CLEAN.replace("\n", "\n2,7\n", 1), "Row 2 has '2' .* third class"),
    "footer": (f"{CLEAN}\nmean,0.6\n", "Row 7 has 'mean'"),
    "header again": (CLEAN + CLEAN, "Row 6 has 'score'"),
    "title and gaps count": ("Title\n\nlabel,score\n\n0,1\n\n1,x\n", "Row 7 has 'x'"),
    "line break in a cell": ('label,score,n\n0,1,"a\nb"\n1,x,\n', r"Row 3 \(line 4 in a text"),
    "bare decimal commas": ("score,label\n0,0,1\n1,1,0\n", "Row 2 has more cells"),
    "one long row": (f"{CLEAN}1,0,5\n", "Row 6 has more cells"),
    "long row past the sample": (CLEAN + "0,1\n" * 2000 + "1,2,3,4,5\n", "Row 2006 has more"),
    "open quote": (f'{CLEAN}1,"2\n0,3\n', "Row 6 never ends"),
    "ditto marks": ('label,score,n\n0,1,a\n1,2,"\n0,3,"\n1,4,b\n', "Row 3 .* swallows"),
    "mixed marks": (f"{GERMAN}0;1.234\n", "Row 6 has '1.234' .* Do not mix"),
    "mixed percentages": (f"{CLEAN}0,5%\n", "Row 6 has '5%' .* Do not mix"),
    "thousands or decimals": ('label,score\n0,987\n1,"1,234"\n', "Row 3 .* thousands"),
    "German thousands": ("label;score\n0;987\n1;1.234\n", "Row 3 .* thousands"),
    "no header, and two possible labels": ("1,0\n0,1\n1,1\n0,0\n", "'A', 'B'.*label="),
    "no header, and no first score": ("yes,\nno,0.5\nyes,0.7\n", "Row 1 looks like a case"),
    "no header, and no first label": (",0.2\nno,0.5\nyes,0.7\n", "Row 1 looks like a case"),
    "thousands past the sample": ("label;score\n" + "0;9\n" * 2000 + "1;1.234\n", "Row 2002"),
    "no truth": (table("id,is_old,predicted,score", "{i},{y},1,{t}"), "truth.*'is_old'"),
    "no truth, and a feature": (table("age,smokes,score", "{i}0,{y},{t}"), "truth.*'smokes'"),
    "no truth but the sex": (table("id,sex,score", "{i},{y},{t}"), "truth.*'sex'"),
    "a feature named score": (table("label,credit_score,pred", "{y},{i}0,{t}"), "_score', 'pred'"),
    "and an unnamed score": (table("label,exam_score,xgb", "{y},{i}0,{t}"), "_score', 'xgb'"),
    "and decisions": ("y,exam_score,pred\n0,5,0\n1,7,1\n0,9,0\n", "_score', 'pred'"),
    "both probabilities": ("y,prob_0,p1\n0,.9,.1\n1,.3,.7\n", "'prob_0', 'p1'"),
    "both percentages": ("y,other,prob\n0,90%,10%\n1,30%,70%\n", "'other', 'prob'"),
    "the negative class's": ("y,prob_no\nno,.9\nyes,.3\n", "named for the negative class"),
    "the winner's": ("y,pred,score\n1,1,.9\n0,0,.8\n0,1,.6\n", "predicted class.*1 − p"),
    "the winner's, in per cent": ("y,pred,score\n1,1,90\n0,0,80\n0,1,60\n", "predicted class"),
    "the winner's, by name": ("y,confidence\n1,.9\n0,.8\n0,.6\n", "predicted class"),
    "the winner's, as Label": ("sold,Label,Score\n1,1,.9\n0,0,.8\n1,0,.6\n", "predicted class"),
    "numbers for names": (CLEAN.replace("label,score", "0,1"), "no header"),
    "a case for a header": ("yes,NA\nno,0.5\nyes,0.7\nno,0.1\n", "Row 1 has 'NA'"),
    "a case above the header": (f"1,0.7\n{CLEAN}", "Row 1 looks like a case"),
    "two scores": (table("label,prob_0,prob_1", "{y},{t},{t}"), "'prob_0', 'prob_1'.*score="),
    "two labels": (table("class,target,score", "{y},{y},{t}"), "'class', 'target'.*label="),
    "two unknown labels": (table("sex,sick,score", "{y},{y},{t}"), "'sex', 'sick'"),
    "a slip in unknown labels": (
        "sex,sick,score\n" + "0,no,1\n1,yes,2\n" * 3 + "1,yse,3\n",
        "'sex', 'sick'",
    ),
    "two unknown scores": (table("label,age,risk", "{y},{i}0,{t}"), "'age', 'risk'"),
    "equal names": (table("label,score,score", "{y},{t},{t}"), "Rename"),
    "answers are not labels": (
        table("predicted_label,score", "{y},{t}"),
        "No column is named as the truth",
    ),
    "1 and 2": (table("label,score", "{y},{t}", "1", "2"), "Say which is positive"),
    "one class": ("label,score\n1,2\n1,3\n", "only one class"),
    "one column": ("score\n0.5\n0.7\n", "only one column"),
    "header alone": ("label,score\n\n", "no rows under the header"),
    "empty": ("\n", "empty"),
    "Windows text": (f"Résultats\n{CLEAN}".encode("cp1252"), "CSV UTF-8.*encoding="),
    "UTF-16": (CLEAN.encode("utf-16"), "CSV UTF-8"),
    "UTF-16 with no mark": (CLEAN.encode("utf-16-le"), "CSV UTF-8"),
}


@pytest.mark.parametrize(("text", "message"), FAULTS.values(), ids=FAULTS)
def test_fault_is_named(text, message):
    with pytest.raises(ValueError, match=message):
        load(text)


def test_arguments_choose_the_columns_and_the_positive_class():
    text = table("label,Kind,score,Model B", "1,{y},7,{t}", "ham", "Spam")
    loaded = load(text, label="kind", score=" model b", positive="SPAM")
    assert (loaded.labels.tolist(), loaded.scores.tolist()) == (LABELS, SCORES)
    assert "'Kind', where 'Spam' is positive" in repr(loaded)
    assert load(CLEAN.replace("label,score", "0,1"), label="0", score="1").scores.tolist() == SCORES


@pytest.mark.parametrize("positive", [0, 0.0, "0", False, np.int64(0)])
def test_positive_can_turn_the_usual_classes_round(positive):
    assert load(CLEAN, positive=positive).labels.tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "truth"}, "no column 'truth'.*'label', 'score'"),
        ({"label": "score", "score": "score"}, "both name"),
        ({"positive": "cat"}, "'cat' is not among"),
        ({"encoding": "klingon"}, "no text encoding"),
    ],
)
def test_bad_argument_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        load(CLEAN, **options)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_named_encoding_is_used(encoding):
    text = table("label,score", "{y},{t}", "sain", "infecté").encode(encoding)
    assert load(text, encoding=encoding, positive="infecté").labels.tolist() == LABELS


def test_what_is_not_a_file_is_refused(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(ValueError, match="Cannot read"):
            load_scores(path)
    with pytest.raises(ValueError, match="not a list"):
        load_scores([0, 1])
    with pytest.raises(ValueError, match="empty"):
        load_scores(pd.DataFrame())


def test_the_first_case_is_no_header_although_its_label_could_name_a_column():
    loaded = load("0.9 target\n0.1 nontarget\n0.7 target\n", positive="target")
    assert (loaded.labels.tolist(), loaded.scores.tolist()) == ([1, 0, 1], [0.9, 0.1, 0.7])


def test_scores_above_one_half_are_read_but_doubted_unless_the_decisions_bear_them_out():
    assert "predicted class" in repr(load("label,score\n1,.9\n0,.8\n0,.6\n"))
    assert "predicted class" not in repr(load("y,pred,score\n1,1,.9\n0,1,.8\n0,0,.6\n"))


def test_unused_columns_are_named():
    assert "not used: 'id', 'note', 'fold'." in repr(load(SAME_AS_CLEAN["further columns"]))
    assert "not used" not in repr(load(SAME_AS_CLEAN["pandas index"]))


@pytest.mark.parametrize("ending", ["gz", "GZ", "bz2", "xz", "zip", "tar.gz"])
def test_a_compressed_file_is_read_and_a_damaged_one_is_named(tmp_path, ending):
    path = tmp_path / f"scores.csv.{ending}"
    pd.DataFrame({"label": LABELS, "score": SCORES}).to_csv(path)
    with path.open("rb") as stream:
        assert load_scores(path).scores.tolist() == load_scores(stream).scores.tolist() == SCORES
        assert not stream.closed
    with pytest.raises(ValueError, match="compressed file needs a name"):
        load(path.read_bytes())
    path.write_bytes(path.read_bytes()[:30])
    with pytest.raises(ValueError, match="Cannot read .*scores.csv"):
        load_scores(path)


def test_a_file_that_the_caller_unpacks_is_not_unpacked_again(tmp_path):
    (path := tmp_path / "scores.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    with gzip.open(path) as stream:
        assert load_scores(stream).scores.tolist() == SCORES


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "kinds", [(int, float), (bool, "Float64"), ("category", str), (str, object)]
)
def test_a_data_frame_is_read_like_a_file_and_left_as_it_was(kinds):
    frame = pd.DataFrame({"y_true": LABELS, "score": SCORES, 7: "x"}, index=list("abbc"))
    frame = frame.astype(dict(zip(["y_true", "score"], kinds, strict=True)))
    before, loaded = frame.copy(), load_scores(frame)
    assert (loaded.labels.tolist(), loaded.scores.tolist()) == (LABELS, SCORES)
    pd.testing.assert_frame_equal(frame, before)
    frame.iloc[3, 1] = None
    with pytest.raises(ValueError, match="index 'c' has nothing in column 'score'"):
        load_scores(frame)


@pytest.mark.slow
def test_a_fault_deep_in_a_long_file_of_decimal_commas_is_the_one_named():
    with pytest.raises(ValueError, match="Row 300006 has 'oops'"):
        load(GERMAN + "0;0,5\n" * 300_000 + "1;oops\n")


def test_limits(tmp_path, monkeypatch):
    path = tmp_path / "scores.csv"
    path.write_text(CLEAN)
    monkeypatch.setattr(limits, "MAX_ROWS", 4)
    assert len(load_scores(path).scores) == 4
    with pytest.raises(ValueError, match="limit of 4 rows"):
        load(f"{CLEAN}1,2\n")
    with pytest.raises(ValueError, match="limit of 4 rows"):
        load("never parsed\n" * 2000)
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    for source in (path, io.BytesIO(CLEAN.encode())):
        with pytest.raises(ValueError, match="limit of .* GB"):
            load_scores(source)


@pytest.mark.parametrize("seed", range(40))
def test_random_files_read_exactly_and_a_spoilt_row_is_found(seed, monkeypatch):
    monkeypatch.setattr(table_module, "SAMPLE_ROWS", 40)  # so that some rows lie past the sample
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.arange(30) % 2)
    scores = rng.normal(size=30) * 10.0 ** rng.integers(-20, 20)
    mark, notes = rng.choice([".", ","]), ["", "a,b", "c;d", 'a 5" disk', "two\nlines"]
    order = rng.permutation(3)
    rows = [["Title"], []] * rng.integers(5) + [np.array(["label", "score", "note"])[order]]
    places = []
    for label, score in zip(labels, scores, strict=True):
        rows += [[]] * rng.choice([0, 0, 1, 9])
        cells = [label, str(score).replace(".", mark), rng.choice(notes)]
        places.append(len(rows))
        rows.append([cells[column] for column in order])
    style = {"delimiter": ",;\t"[seed % 3], "lineterminator": ["\n", "\r\n"][seed % 2]}

    def saved():
        csv.writer(stream := io.StringIO(), **style).writerows(rows)
        return stream.getvalue()

    loaded = load(saved())
    assert np.array_equal(loaded.labels, labels) and np.array_equal(loaded.scores, scores)
    spoilt = rng.choice(places)
    rows[spoilt] += ["surplus"]
    with pytest.raises(ValueError, match=f"Row {spoilt + 1} .*more cells"):
        load(saved())
    rows[spoilt].pop()
    rows[spoilt][order.tolist().index(1)] = "oops"
    with pytest.raises(ValueError, match=f"Row {spoilt + 1} .*'oops'"):
        load(saved())


def test_sample_file_agrees_with_pandas_and_with_its_notice():
    loaded = load_scores(sample_scores_path())
    frame = pd.read_csv(sample_scores_path())
    assert np.array_equal(loaded.labels, frame.is_spam == "yes")
    assert np.allclose(loaded.scores, frame.spam_probability, rtol=1e-14, atol=0)
    assert f"{len(frame):,} e-mails" in sample_scores_path().with_name("NOTICE.md").read_text()


def test_groups_are_read_and_are_no_candidate_for_another_role(tmp_path):
    (path := tmp_path / "bursts.csv").write_text(
        "Subject,ill,risk\nAnn,0,1\nann ,0,2\nBo,1,3\nBo,1,5\n"
    )
    loaded = load_scores(path, group="subject")
    assert loaded.groups.tolist() == ["Ann", "Ann", "Bo", "Bo"] and loaded.source == "bursts.csv"
    assert "in 2 groups" in repr(loaded) and "not used" not in repr(loaded)


@pytest.mark.parametrize(
    ("group", "message"),
    [("who", "Row 3 has nothing in column 'who'"), ("y", "of its own"), ("x", "no column 'x'")],
)
def test_a_fault_in_the_groups_is_named(group, message):
    with pytest.raises(ValueError, match=message):
        load("who,y,score\n1,0,1\n,1,2\n", label="y", group=group)
