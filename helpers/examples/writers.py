"""Who wrote each MNIST image. These labels do not ship with the package, so they are downloaded."""

import gzip
import hashlib
import os
from pathlib import Path

import numpy as np
import pandas as pd

from helpers._core.inputs import one_of
from helpers._core.saving import try_writing

ADDRESS = "https://raw.githubusercontent.com/facebookresearch/qmnist/master/"
FOLDER_VARIABLE = "VANISHING_ERRORS_DATA"
FILES = {"train": "qmnist-train-labels-idx2-int.gz", "test": "qmnist-test-labels-idx2-int.gz"}
PUBLISHED_MD5 = {
    "train": "0058f8dd561b90ffdd0f734c6a30e5e4",
    "test": "5b5b05890a5e13444e108efe57b788aa",
}
_MNIST_IMAGES = {"train": 60_000, "test": 10_000}  # QMNIST's test file goes on past MNIST's
_COLUMNS = {"writer": 2, "place": 3, "series": 1}
_HEADER_BYTES, _NUMBERS_IN_A_ROW = 12, 8


def load_writers(part: str = "train") -> pd.DataFrame:
    """Who wrote each MNIST image, from QMNIST, by Yadav and Bottou. Row i belongs to image i.

    The first call downloads two files (1 MB) from their authors, and keeps them in your cache
    folder. If the environment variable VANISHING_ERRORS_DATA is set, the files are read from the
    folder that it names, and nothing is downloaded or written.

    Parameters
    ----------
    part : "train" or "test". No writer is in both.

    Returns
    -------
    A table with the columns `writer`, `place` among that writer's digits, and `series`, which is
    0 for government employees and 4 for high-school students.

    >>> load_writers().writer.nunique()
    539
    """
    part = one_of(part, "part", ("train", "test"))
    named = os.environ.get(FOLDER_VARIABLE)
    folder = Path(named).expanduser() if named else _download_once()
    numbers = np.frombuffer(_read_checked(folder, part), ">i4", offset=_HEADER_BYTES)
    rows = numbers.reshape(-1, _NUMBERS_IN_A_ROW)[: _MNIST_IMAGES[part]].astype(np.int64)
    return pd.DataFrame({name: rows[:, column] for name, column in _COLUMNS.items()})


def _download_once() -> Path:
    """The cache folder, with both files in it, so that no later call needs the network."""
    import pooch  # here, because it would slow every `import helpers`

    cache = pooch.os_cache("vanishing-errors")
    for part, name in FILES.items():
        try:
            if not (cache / name).exists():
                cache.mkdir(parents=True, exist_ok=True)
                try_writing(cache)  # before pooch tries, which it does with tempfile
            pooch.retrieve(ADDRESS + name, f"md5:{PUBLISHED_MD5[part]}", fname=name, path=cache)
        except (OSError, ValueError) as error:  # pooch raises ValueError for a wrong checksum
            raise ValueError(
                f"Cannot download {name}. {_how_to_fetch(cache)}\nThe download failed with: {error}"
            ) from None
    return cache


def _read_checked(folder: Path, part: str) -> bytes:
    path = folder / FILES[part]
    try:
        packed = path.read_bytes()
    except OSError as error:
        raise ValueError(f"Cannot read {path}: {error.strerror}. {_how_to_fetch(folder)}") from None
    if hashlib.md5(packed, usedforsecurity=False).hexdigest() != PUBLISHED_MD5[part]:
        raise ValueError(
            f"{path} is damaged: its MD5 sum is not the published one. {_how_to_fetch(folder)}"
        )
    return gzip.decompress(packed)


def _how_to_fetch(folder: Path) -> str:
    addresses = "".join(f"  {ADDRESS}{name}\n" for name in FILES.values())
    return (
        f"Fetch these two files, and do not unpack them:\n{addresses}Put them in {folder}, or set "
        f"the environment variable {FOLDER_VARIABLE} to another folder that has them."
    )
