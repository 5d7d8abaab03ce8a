"""Makes the `judge` column of phrases.csv.gz: a language model's verdict on 10,000 phrases.

    pip install torch transformers pandas
    python label_phrases.py phrases.csv.gz

The course never runs this. The model is downloaded from huggingface.co.
"""

import sys

import pandas as pd
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

MODEL = "google/flan-t5-base"
PROMPT = "Review: {text}\nIs this review positive or negative?"
ANSWERS = {"positive": "pro", "negative": "con"}
JUDGED, BATCH = 10_000, 32


def verdicts(texts: pd.Series) -> pd.Series:
    """Whichever of the two answers the model finds likelier as its first word."""
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForSeq2SeqLM.from_pretrained(MODEL).eval()
    words = [tokenizer(word).input_ids[0] for word in ANSWERS]
    by_length = texts.sort_values(key=lambda column: column.str.len(), kind="stable")
    choices: list[int] = []
    for start in range(0, len(by_length), BATCH):
        prompts = [PROMPT.format(text=text) for text in by_length.iloc[start : start + BATCH]]
        inputs = tokenizer(prompts, padding=True, return_tensors="pt")
        opening = torch.full((len(prompts), 1), model.config.decoder_start_token_id)
        with torch.no_grad():
            logits = model(**inputs, decoder_input_ids=opening).logits
        choices += logits[:, 0, words].argmax(dim=1).tolist()
    labels = list(ANSWERS.values())
    return pd.Series([labels[choice] for choice in choices], index=by_length.index)


def main(path: str) -> None:
    phrases = pd.read_csv(path, usecols=["label", "text"], keep_default_na=False)
    phrases["judge"] = verdicts(phrases.text.tail(JUDGED))
    phrases.to_csv(path, index=False, compression={"method": "gzip", "mtime": 0})


if __name__ == "__main__":
    main(sys.argv[1])
