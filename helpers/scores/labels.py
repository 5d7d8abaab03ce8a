"""The one rule that turns class labels, from arrays or from files, into 1 and 0.

Letter case and stray spaces do not count, and neither does the spelling of a number. Yes and true
are 1, and no and false are 0. Of 0 and 1, or -1 and 1, the positive class is 1. Any other classes
need `positive=`.
"""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers._core.inputs import Integers, complete, flat, require_same_length
from helpers._core.messages import Argument, InputError
from helpers.scores.text import is_number, listed, plain, quoted, to_number

_WORDS = {"true": 1, "yes": 1, "false": 0, "no": 0}


def binary_labels(
    labels: ArrayLike,
    *,
    positive: Hashable | None = None,
    name: str = "labels",
    where: Callable[[int], str] = "Position {}".format,
    for_more_classes: str = "Mend any stray ones, or mark one class True and the rest False.",
) -> Integers:
    """`labels` as 0 and 1. They may hold one class only.

    An error calls them `name`, and asks `where` for the words that point to one of them.
    """
    array = flat(complete(labels, name), name)
    try:
        codes, found = pd.factorize(array)
    except TypeError as error:
        raise ValueError(f"The {name} must be single numbers or words: {error}.") from None
    spellings = found.tolist()
    kinds = [class_of(spelling) for spelling in spellings]
    if np.ndim(positive):  # type: ignore[arg-type]
        raise ValueError(f"positive={positive!r} is not among the {name}. Give one class.")
    wanted = 1 if positive is None else class_of(positive)
    if isinstance(positive, str) and _are_both_cases_of(positive, spellings):
        kinds, wanted = spellings, positive
    classes = dict(zip(kinds, spellings, strict=True))
    shown = listed([*classes.values()] if len(classes) > 2 else sorted(classes.values(), key=repr))
    if len(classes) > 2:
        rows = pd.Series(kinds, dtype=object).iloc[codes]
        stray = int(np.argmin(rows.isin(rows.value_counts().index[:2])))
        raise InputError(
            "third class",
            "{row} has {stray} as a third class. The {name} must hold two classes at most, but "
            "hold {count:,}: {classes}. {cure}",
            row=where(stray),
            stray=quoted(str(array[stray])),
            name=name,
            count=len(classes),
            classes=shown,
            cure=for_more_classes,
        )
    if positive is None and not (classes.keys() <= {0, 1} or classes.keys() <= {-1, 1}):
        raise InputError(
            "no positive class",
            "The {name} are {classes}. Say which is positive, as in {positive}.",
            name=name,
            classes=shown,
            positive=Argument("positive", spellings[-1]),
        )
    if len(classes) == 2 and wanted not in classes:
        raise InputError(
            "unknown positive class",
            "{positive} is not among the {name}. Choose from {classes}.",
            name=name,
            classes=shown,
            positive=Argument("positive", positive),
        )
    return np.array([kind == wanted for kind in kinds], dtype=np.int64)[codes]


def class_names(labels: ArrayLike, marks: Integers) -> tuple[str, str]:
    """The negative and the positive class, as `labels` first spell them. `marks` are 0 and 1."""
    spellings = np.ravel(labels)

    def name(mark: int) -> str:
        first = int(np.argmax(marks == mark))
        if marks[first] != mark:  # the class has no case
            return ("negative", "positive")[mark]
        spelt = spellings[first]
        return f"{spelt:g}" if isinstance(spelt, float | np.floating) else str(spelt).strip()

    return name(0), name(1)


def the_rest(positive: str) -> str:
    """The negative class's name, where one class stands against all the others."""
    return f"not {positive}"


def labels_and_decisions(
    labels: ArrayLike, decisions: ArrayLike, *, positive: Hashable | None = None
) -> tuple[Integers, Integers]:
    """Both as 0 and 1. With `positive`, both must use the same two names for the classes."""
    truth = flat(complete(labels, "labels"), "labels")
    answers = flat(complete(decisions, "decisions"), "decisions")
    require_same_length(truth, answers, "decisions")
    if positive is None:
        return binary_labels(truth), binary_labels(answers, name="decisions")
    marks = binary_labels(
        np.concatenate([truth, answers], dtype=object),
        positive=positive,
        name="labels and decisions",
        where=lambda place: f"Position {place % len(truth)}",
    )
    return marks[: len(truth)], marks[len(truth) :]


def class_of(label: Any) -> Any:
    """One value for every spelling of a class: `Yes`, `True`, `+1` and `1,00` all give 1."""
    if not isinstance(label, str):
        return label
    text = plain(label)
    if is_number(text) and np.isfinite(number := to_number(text)):
        return number
    return _WORDS.get(text, text)


def _are_both_cases_of(letter: str, spellings: list[Any]) -> bool:
    """Classes called `a` and `A`, as alleles are, do differ by their case."""
    return len(letter) == 1 and set(spellings) == {letter.lower(), letter.upper()}
