"""A learner's error from bootstrap resamples: out-of-bag, .632 and .632+.

The definitions are Efron and Tibshirani's (1997).
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.utils import _safe_indexing, indexable

from helpers._core.inputs import Seed, complete, flat, unmasked, whole_number
from helpers._core.results import Readable, text_table

MOST_RESAMPLES = 100_000


@dataclass(frozen=True)
class OutOfBagErrors(Readable):
    """What `out_of_bag_errors` returns: errors, as proportions.

    `rows_skipped` counts the rows that were in every resample. They were never tested, so they have
    no part in `out_of_bag`.

    >>> round(OutOfBagErrors(training=0.1, out_of_bag=0.3, no_information=0.5).point632_plus, 4)
    0.2549
    """

    training: float
    out_of_bag: float
    no_information: float
    rows_skipped: int = 0

    @property
    def point632(self) -> float:
        return 0.368 * self.training + 0.632 * self.out_of_bag

    @property
    def point632_plus(self) -> float:
        gap = min(self.out_of_bag, self.no_information) - self.training
        if gap <= 0:
            return self.point632
        overfitting = gap / (self.no_information - self.training)
        return self.point632 + gap * 0.368 * 0.632 * overfitting / (1 - 0.368 * overfitting)

    def __str__(self) -> str:
        errors = {
            "training": self.training,
            "out-of-bag": self.out_of_bag,
            ".632": self.point632,
            ".632+": self.point632_plus,
            "no-information": self.no_information,
        }
        table = text_table([f"{name} error", f"{value:#.3g}"] for name, value in errors.items())
        if self.rows_skipped:
            table += f"\n{self.rows_skipped:,} row(s) never out of bag: left out of the average."
        return table


def out_of_bag_errors(
    model: Any, features: Any, labels: ArrayLike, *, n_resamples: int = 200, rng: Seed = None
) -> OutOfBagErrors:
    """Estimates of the error that a scikit-learn classifier has once trained on all the rows.

    Parameters
    ----------
    model : copies of it are fitted, `n_resamples` + 1 times, so it must not be frozen.
    features, labels : one row for each case. Labels are numbers or words, of two classes or more.
    n_resamples : how many bootstrap resamples to train on.
    rng : seeds the resamples only: a random learner needs its own `random_state`.

    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> x, y = np.arange(40)[:, None], np.arange(40) % 2
    >>> errors = out_of_bag_errors(KNeighborsClassifier(1), x, y, n_resamples=20, rng=0)
    >>> errors.training, errors.out_of_bag > 0.5
    (0.0, True)
    """
    n_resamples = whole_number(n_resamples, "n_resamples", most=MOST_RESAMPLES)
    _refuse_frozen(model)
    # scikit-learn does not take numbers as objects for classes.
    truth = np.asarray(labels).reshape(flat(complete(labels, "labels"), "labels").shape)
    if len(classes := np.unique(truth)) < 2:
        raise ValueError(f"labels holds only {classes.tolist()}. Give at least two classes.")
    n = len(truth)
    (features,) = indexable(unmasked(features, "features"))
    rows = features.shape[0] if hasattr(features, "shape") else len(features)
    if rows != n:
        raise ValueError(f"There are {rows:,} rows of features but {n:,} labels. Give one a row.")
    generator = np.random.default_rng(rng)
    decisions = clone(model).fit(features, truth).predict(features)

    times_out, times_wrong = np.zeros(n), np.zeros(n)
    for _ in range(n_resamples):
        bag = generator.integers(n, size=n)
        out = np.flatnonzero(np.bincount(bag, minlength=n) == 0)
        if out.size:
            times_out[out] += 1
            times_wrong[out] += _predictions(model, features, truth, bag, out) != truth[out]
    tested = times_out > 0
    if not tested.any():
        raise ValueError("No row was ever out of bag, so none was tested. Raise n_resamples.")

    agreement = sum(np.mean(truth == kind) * np.mean(decisions == kind) for kind in classes)
    return OutOfBagErrors(
        training=float(np.mean(decisions != truth)),
        out_of_bag=float(np.mean(times_wrong[tested] / times_out[tested])),
        no_information=float(1 - agreement),
        rows_skipped=int(n - tested.sum()),
    )


def _refuse_frozen(model: Any) -> None:
    """A frozen transformer, such as features learnt on other data, is allowed."""
    for part in (model, *model.get_params().values()):
        if isinstance(part, FrozenEstimator) and hasattr(part, "predict"):
            raise ValueError(
                "The model is, or holds, a FrozenEstimator. It cannot be trained again on each "
                "resample, so it would be tested on rows that it has seen. Give its .estimator."
            )


def _predictions(
    model: Any, features: Any, truth: NDArray[Any], bag: NDArray[Any], out: NDArray[Any]
) -> Any:
    if np.all(truth[bag] == truth[bag[0]]):
        # Many learners refuse a single class. Having seen one, they could only answer with it.
        return truth[bag[0]]
    fitted = clone(model).fit(_safe_indexing(features, bag), truth[bag])
    return fitted.predict(_safe_indexing(features, out))
