"""Make spam_scores.csv again: `python make_scores.py spambase.data`. See NOTICE.md."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler


def main(source: str) -> None:
    messages = pd.read_csv(source, header=None)
    # A copy on each side of the split would let the filter be tested on what it was taught.
    messages = messages.drop_duplicates(subset=messages.columns[:-1])
    features, is_spam = messages.iloc[:, :-1], messages.iloc[:, -1]
    train, test = train_test_split(messages.index, test_size=0.7, stratify=is_spam, random_state=0)
    model = make_pipeline(
        FunctionTransformer(np.log1p), StandardScaler(), LogisticRegression(C=0.1)
    )
    model.fit(features.loc[train], is_spam.loc[train])
    table = pd.DataFrame(
        {
            "message": test + 1,
            "is_spam": is_spam.loc[test].map({0: "no", 1: "yes"}).to_numpy(),
            "spam_probability": model.predict_proba(features.loc[test])[:, 1],
        }
    )
    table.to_csv(Path(__file__).with_name("spam_scores.csv"), index=False, float_format="%.6f")


if __name__ == "__main__":
    main(sys.argv[1])
