"""What a column's name says about its role."""

from helpers.scores.text import plain, words_of

_TRUTH = words_of("label labels class target targets truth true actual y outcome gold gt")
_TRUTH |= words_of("groundtruth ytrue observed")
CHANCE = words_of("prob probs proba probability probabilities logit logits logodds llr")
SCORE = CHANCE | words_of("score scores yscore odds")
ANSWER = words_of("pred preds predict predicted prediction predictions ypred hat yhat decision")
ANSWER |= words_of("correct guess")
INDEX = words_of("unnamed index idx id row rownames")
FILLERS = words_of("y is ground test val value model log function positive pos 1")
_COUNTS = words_of("count counts freq n")
_COUNTED = words_of("of num number total case cases row rows obs patients people subjects samples")
NEVER_GUESSED = words_of("sex gender male female fold split")


def names_truth(name: str) -> bool:
    """True of `y_true` and `True label`, but not of `predicted_label` or `class_weight`."""
    return bool(words_of(name) & _TRUTH) and words_of(name) <= _TRUTH | words_of(
        "is ground test val value"
    )


def names_scores(name: str) -> bool:
    return bool(words_of(name) & SCORE) or words_of(name) >= {"decision", "function"}


def names_counts(name: str) -> bool:
    """True of `Count`, `n_cases` and `number of patients`, but not of `word_count`."""
    words = words_of(name)
    says_how_many = words & _COUNTS or words >= {"number", "of"} or words > {"num"}
    return bool(says_how_many) and words <= _COUNTS | _COUNTED


def roles_named(label: str | None, score: str | None, cells: list[str]) -> int:
    """How many of the two columns these cells would name, if they were the header."""
    return sum(
        any(map(names, cells)) if given is None else plain(given) in map(plain, cells)
        for given, names in ((label, names_truth), (score, names_scores))
    )
