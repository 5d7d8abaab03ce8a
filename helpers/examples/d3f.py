"""The data-driven decision function: a small network's log-odds for H1 against H0."""

import copy
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.neural_network import MLPClassifier
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from helpers._compat.old_keywords import old_keywords
from helpers._core.inputs import (
    Floats,
    Integers,
    Seed,
    complete,
    finite_array,
    flat,
    whole_number,
)
from helpers.examples.mnist import SIDE, Mnist

MAX_EPOCHS = 10_000
MAX_HIDDEN_UNITS = 4096
_IMAGES_AT_ONCE = 4096
_QUIET_SECONDS = 10
_FAINTEST_INK = 2  # images with no darker pixel have been scaled to 1, and would pass for blank


@dataclass(frozen=True, eq=False, repr=False)
class D3F:
    """Call it on images to get t(x) = log p1(x) − log p0(x), one finite number an image.

    `train_d3f` makes one. Images are 28 × 28, or rows of 784, with pixels from 0 to 255.

    >>> from helpers import load_mnist
    >>> mnist = load_mnist()
    >>> train_d3f(mnist, epochs=1)(mnist.test_images[:4]) > 0  # a 7, a 2, a 1 and a 0
    array([ True,  True,  True, False])
    """

    network: MLPClassifier
    pixel_means: NDArray[np.float32]
    training_rows: Integers
    null_digit: int
    epochs: int

    def __call__(self, images: ArrayLike) -> Floats:
        pixels = _checked_pixels(images)
        hidden_weights, output_weights = self.network.coefs_
        hidden_bias, output_bias = self.network.intercepts_
        scores = np.empty(len(pixels))
        for start in range(0, len(pixels), _IMAGES_AT_ONCE):
            rows = slice(start, start + _IMAGES_AT_ONCE)
            centred = pixels[rows].astype(float) / 255 - self.pixel_means
            hidden = np.maximum(centred @ hidden_weights + hidden_bias, 0)
            # Stop before the sigmoid: it rounds to 0 or 1, whose log-odds are infinite.
            scores[rows] = (hidden @ output_weights + output_bias)[:, 0]
        return scores

    def split_scores(self, images: ArrayLike, digits: ArrayLike) -> tuple[Floats, Floats]:
        """Score some images, and split the scores by hypothesis.

        Parameters
        ----------
        images : 28 × 28 images, or rows of 784, with pixels from 0 to 255.
        digits : the true digit of each image.

        Returns
        -------
        Two arrays: the scores of the null digit's images (H0), and those of the other images (H1).

        >>> mnist = load_mnist()
        >>> d3f = train_d3f(mnist, epochs=1)
        >>> scores0, scores1 = d3f.split_scores(mnist.test_images, mnist.test_labels)
        >>> len(scores0), len(scores1)
        (980, 9020)
        """
        scores = self(images)
        is_null = flat(complete(digits, "digits"), "digits") == self.null_digit
        if is_null.shape != scores.shape:
            raise ValueError(f"There are {scores.size} images but {is_null.size} digits.")
        return scores[is_null], scores[~is_null]

    def __repr__(self) -> str:
        return (
            f"D3F for digit {self.null_digit} (H0) against the rest (H1): "
            f"{self.network.coefs_[0].shape[1]} ReLU units, {self.epochs} epochs "
            f"on {len(self.training_rows):,} images"
        )


@old_keywords(seed="rng")
def train_d3f(
    mnist: Mnist,
    epochs: int = 30,
    rng: Seed = 0,
    *,
    null_digit: int = 0,
    hidden_units: int = 8,
    progress: bool = True,
) -> D3F:
    """Train the paper's network to tell one digit (H0) from the other nine (H1).

    Parameters
    ----------
    mnist, epochs : the data, and how many passes to make over the training images.
    rng : a seed or a Generator. It chooses the H1 images, the first weights and the shuffling.
    null_digit, hidden_units : H0's digit, and the size of the one hidden layer.
    progress : whether a run of over ten seconds shows a progress bar.

    >>> from helpers import load_mnist
    >>> train_d3f(load_mnist(), epochs=2, rng=0)
    D3F for digit 0 (H0) against the rest (H1): 8 ReLU units, 2 epochs on 11,846 images
    """
    epochs = whole_number(epochs, "epochs", most=MAX_EPOCHS)
    run = islice(d3f_by_epoch(mnist, rng, null_digit=null_digit, hidden_units=hidden_units), epochs)
    bar = {"unit": "epoch", "disable": not progress, "delay": _QUIET_SECONDS, "file": sys.stdout}
    for snapshot in tqdm(run, total=epochs, **bar):
        d3f = snapshot
    return d3f


@old_keywords(seed="rng")
def d3f_by_epoch(
    mnist: Mnist, rng: Seed = 0, *, null_digit: int = 0, hidden_units: int = 8
) -> Iterator[D3F]:
    """One endless training run, as an independent snapshot after each epoch."""
    if rng is None or isinstance(rng, np.random.Generator):
        rng = int(np.random.default_rng(rng).integers(2**32))
    seed = whole_number(rng, "rng", least=0, most=2**32 - 1)
    null_digit = whole_number(null_digit, "null_digit", least=0, most=9)
    hidden_units = whole_number(hidden_units, "hidden_units", most=MAX_HIDDEN_UNITS)
    rows = _balanced_rows(mnist.train_labels == null_digit, seed)
    # A generator runs nothing until its first step, so the checks above stay outside it.
    return _snapshots(mnist, rows, seed, null_digit, hidden_units)


def _snapshots(
    mnist: Mnist, rows: Integers, seed: int, null_digit: int, hidden_units: int
) -> Iterator[D3F]:
    is_h1 = mnist.train_labels[rows] != null_digit
    pixels = _checked_pixels(mnist.train_images[rows]).astype(np.float32) / 255
    pixel_means = pixels.mean(axis=0)
    pixels -= pixel_means  # without this, some seeds leave most ReLUs dead
    # Given a plain number, partial_fit would shuffle every epoch the same way.
    network = MLPClassifier((hidden_units,), random_state=np.random.RandomState(seed))
    threads = ThreadpoolController()
    for epoch in count(1):
        # One thread is no slower at this size, and the sums do not depend on the core count.
        with threads.limit(limits=1):
            _train_one_epoch(network, pixels, is_h1)
        yield D3F(copy.deepcopy(network), pixel_means, rows, null_digit, epoch)


def _checked_pixels(images: ArrayLike) -> NDArray:
    """One row an image."""
    is_bytes = type(images) is np.ndarray and images.dtype == np.uint8  # these need no copy
    pixels = np.asarray(images) if is_bytes else finite_array(images, "images")
    if pixels.shape[-2:] != (SIDE, SIDE) and pixels.shape[-1:] != (SIDE * SIDE,):
        raise ValueError(f"Images must be 28 × 28, or rows of 784 pixels, not {pixels.shape}.")
    low, high = (pixels.min(), pixels.max()) if pixels.size else (0, 0)
    if low < 0 or high > 255 or 0 < high < _FAINTEST_INK:
        raise ValueError(
            f"Pixels must run from 0 to 255, not from {low:.3g} to {high:.3g}. "
            "Give the images as they were loaded: the D3F scales and centres them itself."
        )
    return pixels.reshape(-1, SIDE * SIDE)


def _balanced_rows(is_null: NDArray[np.bool_], seed: int) -> Integers:
    """Every null image, and as many others: unequal classes would shift every score."""
    null, others = np.flatnonzero(is_null), np.flatnonzero(~is_null)
    if not 0 < len(null) <= len(others):
        raise ValueError(
            f"Training needs images of the null digit and at least as many others, "
            f"but has {len(null)} and {len(others)}."
        )
    chosen = np.random.default_rng(seed).choice(others, len(null), replace=False)
    return np.concatenate([null, chosen])


def _train_one_epoch(network: MLPClassifier, pixels: NDArray, is_h1: NDArray) -> None:
    # scikit-learn turns Ctrl-C into a warning, which would only skip to the next epoch.
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Training interrupted")
        try:
            network.partial_fit(pixels, is_h1, classes=[False, True])
        except UserWarning as warning:
            raise (warning.__context__ or warning) from None
