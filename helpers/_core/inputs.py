"""Checks on arguments. Each raises a ValueError that names the cause."""

from collections.abc import Sized
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.int64]
Seed = int | np.random.Generator | None


def unmasked(values: Any, name: str) -> Any:
    """`values` as they are. numpy would drop a mask, and use the numbers that it hides."""
    if np.ma.isMaskedArray(values) and (hidden := np.ma.count_masked(values)):
        raise ValueError(f"{name} has {hidden:,} masked value(s). Fill in or remove those cases.")
    return values


def complete(values: ArrayLike, name: str) -> NDArray[Any]:
    """`values`, which may be words, as an array with none missing."""
    # As objects, since numpy turns a NaN in a list of words into the word "nan".
    array = np.asarray(unmasked(values, name), None if hasattr(values, "dtype") else object)
    if (missing := np.flatnonzero(pd.isna(array))).size:
        raise ValueError(
            f"{name} has {missing.size:,} missing value(s) (NaN or None), the first at position "
            f"{missing[0]}. Mend or remove those cases."
        )
    return array


def flat(array: NDArray[Any], name: str) -> NDArray[Any]:
    """A list that is not empty. A column of shape (n, 1) counts as one."""
    if array.ndim == 0 or array.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} must be a flat list, but has shape {array.shape}.")
    if array.size == 0:
        raise ValueError(f"{name} is empty. Give at least one value.")
    return array.ravel()


def require_same_length(labels: Sized, others: Sized, name: str) -> None:
    if len(labels) != len(others):
        raise ValueError(
            f"labels and {name} differ in length: {len(labels):,} against {len(others):,}. "
            "Give one of each for every case."
        )


def finite_array(values: ArrayLike, name: str) -> Floats:
    """`values` as finite floats, of any shape."""
    unmasked(values, name)
    try:
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must hold real numbers: {error}.") from None
    bad = np.flatnonzero(~np.isfinite(array))
    if bad.size and array.ndim == 0:
        raise ValueError(f"{name} must be a finite number, not {values!r}.")
    if bad.size:
        raise ValueError(
            f"{name} must be finite, but holds {bad.size} NaN or infinite value(s), the first at "
            f"position {bad[0]}. Mend or remove them."
        )
    return array


def finite_vector(values: ArrayLike, name: str) -> Floats:
    """`values` as a non-empty one-dimensional array of finite floats."""
    return flat(finite_array(values, name), name)


def finite_number(value: Any, name: str) -> float:
    array = finite_array(value, name)
    if array.ndim:
        raise ValueError(f"{name} must be one number, but has shape {array.shape}.")
    return float(array)


def whole_numbers(values: Any, name: str, *, most: int, least: int = 1) -> Integers:
    """`values`, a number or an array of them, as integers from `least` to `most`."""
    rule = f"{name} must be a whole number from {least} to the limit of {most:,}"
    if isinstance(values, range) and values and max(values[0], values[-1]) > most:
        raise ValueError(f"{rule}, not {values}.")
    array = np.asarray(unmasked(values, name))
    if array.dtype.kind not in "iuf" or array.size == 0:
        raise ValueError(f"{rule}, not {values!r}.")
    good = (array >= least) & (array <= most) & (array == np.floor(array))
    if not good.all():
        raise ValueError(f"{rule}, not {array[~good].flat[0]}.")
    return array.astype(np.int64)


def whole_number(value: Any, name: str, *, most: int, least: int = 1) -> int:
    array = whole_numbers(value, name, most=most, least=least)
    if array.ndim:
        raise ValueError(f"{name} must be one number, but has shape {array.shape}.")
    return int(array)


def open_probability(value: Any, name: str) -> float:
    """A number strictly between 0 and 1, such as a confidence level."""
    number = finite_number(value, name)
    if not 0 < number < 1:
        raise ValueError(f"{name} must lie strictly between 0 and 1, not {number:g}.")
    return number


def one_of(value: Any, name: str, options: tuple[str, ...]) -> str:
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"Unknown {name} {value!r}. Choose from {', '.join(options)}.")
    return value


def as_doubles(values: Any) -> NDArray[Any]:
    """Single-precision numbers as the decimals that they print as, and any others as they are.

    As a double, a float32's 0.7 is 0.699999988, which would miss a threshold of 0.7. In a saved
    file it is 0.7 again, and a score must be decided alike in an array and in a file.
    """
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError("The rows differ in length. Make them all as long.") from None
    if array.dtype not in (np.float32, np.float16):
        return array
    distinct, places = np.unique(array, return_inverse=True)
    return distinct.astype(str).astype(float)[places].reshape(array.shape)


def zeros_and_ones(values: ArrayLike, name: str) -> NDArray[np.bool_]:
    """A flat list of 0 and 1, or of false and true, as booleans."""
    array = flat(complete(values, name), name)
    is_one = array == 1
    if (others := np.flatnonzero(~is_one & (array != 0))).size:
        raise ValueError(
            f"{name} must hold only 0 and 1, or false and true, but holds {array[others[0]]}. "
            "Compare scores or labels with something first."
        )
    return np.asarray(is_one, dtype=bool)
