"""Phrases from product reviews, read from the file that ships with the package."""

import io

import numpy as np
import pandas as pd

from helpers.examples.shipped_files import DATA_FOLDER, read_gzipped

DATA = DATA_FOLDER / "phrases"


def load_phrases() -> pd.DataFrame:
    """20,000 phrases from Bing Liu's Pros and Cons data (CC BY 4.0). Nothing is downloaded.

    Returns
    -------
    A table in random order. `text` is the phrase. `label` is "pro" or "con": the heading under
    which its reviewer wrote it. `split` is "train" for the first half, and "test" for the second.
    `judge` is model-labelled: it holds the verdict of the language model google/flan-t5-base, also
    "pro" or "con", on each test phrase. It is missing for the training phrases.

    >>> phrases = load_phrases()
    >>> phrases.groupby("split").judge.count().to_dict()
    {'test': 10000, 'train': 0}
    """
    packed = io.BytesIO(read_gzipped(DATA / "phrases.csv.gz"))
    phrases = pd.read_csv(packed, keep_default_na=False, na_values={"judge": ""})
    return phrases.assign(split=np.repeat(["train", "test"], len(phrases) // 2))
