"""Nine speakers' recordings of one sound, read from the file that ships with the package."""

import io

import pandas as pd

from helpers.examples.shipped_files import DATA_FOLDER, read_gzipped

DATA = DATA_FOLDER / "voices"


def load_voices() -> pd.DataFrame:
    """The Japanese Vowels data, by Kudo, Toyama and Shimbo (CC BY 4.0). Nothing is downloaded.

    Nine men each said "ae" many times. One recording is an utterance, of 7 to 29 frames.

    Returns
    -------
    A table with one row for each frame. Each utterance's frames are in the order of time.
    `split` is "train" or "test", and both have the same nine speakers. `speaker` is 1 to 9,
    `utterance` is 1 to 640, and `frame` is the frame's place in its utterance. `c1` to `c12`
    describe the frame's spectrum.

    >>> voices = load_voices()
    >>> voices.groupby("split").utterance.nunique().to_dict()
    {'test': 370, 'train': 270}
    >>> voices.loc[:, "c1":"c12"].shape
    (9961, 12)
    """
    return pd.read_csv(io.BytesIO(read_gzipped(DATA / "voices.csv.gz")))
