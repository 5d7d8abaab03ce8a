"""The MNIST digits, read from the files that ship with the package."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from helpers.examples.shipped_files import DATA_FOLDER, read_gzipped
from helpers.examples.writers import load_writers as load_writers  # a released path

DATA = DATA_FOLDER / "mnist"
SIDE = 28
Bytes = NDArray[np.uint8]


@dataclass(frozen=True, eq=False, repr=False)
class Mnist:
    """Images of shape (count, 28, 28), from 0 (paper) to 255 (ink), and their digits.

    >>> load_mnist().test_labels[:5]
    array([7, 2, 1, 0, 4])
    """

    train_images: Bytes
    train_labels: NDArray[np.int64]
    test_images: Bytes
    test_labels: NDArray[np.int64]

    def __repr__(self) -> str:
        return (
            f"MNIST: {len(self.train_labels):,} training and {len(self.test_labels):,} test "
            f"images of {SIDE} × {SIDE} pixels"
        )


def load_mnist() -> Mnist:
    """All 70,000 images, by LeCun, Cortes and Burges (CC BY-SA 3.0). Nothing is downloaded.

    >>> load_mnist()
    MNIST: 60,000 training and 10,000 test images of 28 × 28 pixels
    """
    return Mnist(
        train_images=_read_idx("train-images-idx3-ubyte.gz"),
        train_labels=_read_idx("train-labels-idx1-ubyte.gz").astype(np.int64),
        test_images=_read_idx("t10k-images-idx3-ubyte.gz"),
        test_labels=_read_idx("t10k-labels-idx1-ubyte.gz").astype(np.int64),
    )


def _read_idx(name: str) -> Bytes:
    raw = read_gzipped(DATA / name)
    dimensions = raw[3]
    shape = np.frombuffer(raw, ">u4", count=dimensions, offset=4)
    return np.frombuffer(raw, np.uint8, offset=4 + 4 * dimensions).reshape(shape).copy()
