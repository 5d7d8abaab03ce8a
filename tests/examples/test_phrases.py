import pandas as pd
import pytest

from helpers import load_phrases
from helpers.course.content import ROOT

SOURCE = ROOT.parent / "shared/phrases/phrases.csv.gz"


def test_only_the_test_phrases_are_judged_and_the_judge_is_good_but_no_copy_of_the_labels():
    phrases = load_phrases()
    assert phrases.label.value_counts().to_dict() == {"pro": 10_246, "con": 9754}
    assert phrases.judge.notna().equals(phrases.split == "test")
    judged = phrases.dropna()
    assert len(judged) == 10_000 and set(judged.judge) == {"pro", "con"}
    assert 0.9 < (judged.judge == judged.label).mean() < 0.97


@pytest.mark.skipif(not SOURCE.exists(), reason="../shared/phrases/ is not here")
def test_the_texts_and_labels_are_the_sources_own():
    source = pd.read_csv(SOURCE, keep_default_na=False)
    assert load_phrases()[["label", "text"]].equals(source[["label", "text"]])
