import hashlib
import shutil
import struct

import numpy as np
import pytest

import helpers.examples.mnist
from helpers import load_mnist

# Published sums of the unpacked IDX files.
FILES = {
    "train_images": ("train-images-idx3-ubyte.gz", "6bbc9ace898e44ae57da46a324031adb"),
    "train_labels": ("train-labels-idx1-ubyte.gz", "a25bea736e30d166cdddb491f175f624"),
    "test_images": ("t10k-images-idx3-ubyte.gz", "2646ac647ad5339dbf082846283269ea"),
    "test_labels": ("t10k-labels-idx1-ubyte.gz", "27ae3e4e09519cfbb04c329615203637"),
}
TRAIN_LABELS, TEST_LABELS = FILES["train_labels"][0], FILES["test_labels"][0]
DAMAGE = {
    "emptied": lambda packed: b"",
    "cut short": lambda packed: packed[:-100],
    "one bit flipped": lambda packed: packed[:500] + bytes([packed[500] ^ 1]) + packed[501:],
    "line ends converted": lambda packed: packed.replace(b"\n", b"\r\n"),
}


@pytest.fixture
def data_copy(tmp_path, monkeypatch):
    folder = shutil.copytree(helpers.examples.mnist.DATA, tmp_path / "mnist")
    monkeypatch.setattr(helpers.examples.mnist, "DATA", folder)
    return folder


@pytest.mark.parametrize("field", FILES)
def test_loaded_arrays_written_back_as_idx_have_the_published_md5(mnist, field):
    array = getattr(mnist, field)
    header = struct.pack(f">4B{array.ndim}I", 0, 0, 8, array.ndim, *array.shape)
    idx = header + array.astype(np.uint8).tobytes()
    assert hashlib.md5(idx, usedforsecurity=False).hexdigest() == FILES[field][1]


def test_shapes_and_types(mnist):
    assert mnist.train_images.shape == (60_000, 28, 28)
    assert mnist.test_images.shape == (10_000, 28, 28)
    assert mnist.train_images.dtype == mnist.test_images.dtype == np.uint8
    assert mnist.train_labels.dtype == mnist.test_labels.dtype == np.int64


def test_zeros_are_as_many_as_the_paper_says(mnist):
    assert np.bincount(mnist.train_labels != 0).tolist() == [5923, 54_077]
    assert np.bincount(mnist.test_labels != 0).tolist() == [980, 9020]


def test_prints_as_one_line(mnist):
    assert repr(mnist) == "MNIST: 60,000 training and 10,000 test images of 28 × 28 pixels"


def test_changing_one_load_leaves_another_alone(mnist):
    other = load_mnist()
    other.test_images[:] = 0
    assert mnist.test_images.any()


@pytest.mark.slow
@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_file_is_named_with_the_cure(data_copy, damage):
    file = data_copy / TRAIN_LABELS
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    with pytest.raises(ValueError, match=rf"{TRAIN_LABELS} is damaged.*git restore helpers/data"):
        load_mnist()


def test_sound_file_under_another_name_is_refused(data_copy):
    shutil.copy(data_copy / TEST_LABELS, data_copy / TRAIN_LABELS)
    with pytest.raises(ValueError, match=f"{TRAIN_LABELS} is damaged"):
        load_mnist()


@pytest.mark.slow
@pytest.mark.parametrize("name", [*(name for name, _ in FILES.values()), "SHA256SUMS"])
def test_missing_file_is_named_with_the_cure(data_copy, name):
    (data_copy / name).unlink()
    with pytest.raises(ValueError, match=rf"Cannot read .*{name}.*git restore helpers/data"):
        load_mnist()


def test_checksums_with_windows_line_ends_still_serve(data_copy, mnist):
    sums = data_copy / "SHA256SUMS"
    sums.write_bytes(b"\r\n".join(sums.read_bytes().splitlines()))
    np.testing.assert_array_equal(load_mnist().test_labels, mnist.test_labels)
