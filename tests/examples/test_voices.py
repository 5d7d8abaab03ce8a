import shutil

import numpy as np
import pandas as pd
import pytest

import helpers.examples.voices
from helpers import load_voices
from helpers.course.content import ROOT

COEFFICIENTS = [f"c{number}" for number in range(1, 13)]


def test_the_counts_are_the_published_ones():
    voices = load_voices()
    assert list(voices) == ["split", "speaker", "utterance", "frame", *COEFFICIENTS]
    assert voices.split.value_counts().to_dict() == {"train": 4274, "test": 5687}
    utterances = voices.groupby(["split", "speaker"]).utterance.nunique()
    assert utterances["train"].tolist() == [30] * 9
    assert utterances["test"].tolist() == [31, 35, 88, 44, 29, 24, 40, 50, 29]
    assert np.isfinite(voices[COEFFICIENTS].to_numpy()).all()


def test_an_utterance_has_one_speaker_and_its_frames_in_order():
    voices = load_voices()
    by_utterance = voices.groupby("utterance")
    assert voices.utterance.is_monotonic_increasing
    assert (by_utterance[["split", "speaker"]].nunique() == 1).all(axis=None)
    assert (voices.frame == by_utterance.cumcount() + 1).all()
    assert (by_utterance.size().min(), by_utterance.size().max()) == (7, 29)


def test_the_values_are_those_of_the_source():
    source = ROOT.parent / "shared" / "voices" / "voices.csv.gz"
    if not source.exists():
        pytest.skip("../shared/voices/ is not here")
    pd.testing.assert_frame_equal(load_voices(), pd.read_csv(source))


def test_a_damaged_file_is_named_with_the_cure(tmp_path, monkeypatch):
    folder = shutil.copytree(helpers.examples.voices.DATA, tmp_path / "voices")
    monkeypatch.setattr(helpers.examples.voices, "DATA", folder)
    (folder / "voices.csv.gz").write_bytes(b"")
    with pytest.raises(ValueError, match="voices.csv.gz is damaged.*git restore helpers/data"):
        load_voices()
