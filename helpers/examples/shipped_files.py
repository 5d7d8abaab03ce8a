"""Reading a data file that ships with the package, after checking that it is undamaged."""

import gzip
import hashlib
from pathlib import Path

DATA_FOLDER = Path(__file__).parents[1] / "data"


def read_gzipped(path: Path) -> bytes:
    """The unpacked contents of a file that matches its line in the SHA256SUMS beside it."""
    cure = (
        "In a clone, restore it with `git restore helpers/data`. Otherwise repeat the command "
        "that installed the course, with `--force-reinstall --no-deps` after `pip install`."
    )
    try:
        packed = path.read_bytes()
        checksums = path.with_name("SHA256SUMS").read_bytes()
    except OSError as error:
        raise ValueError(f"Cannot read {error.filename}: {error.strerror}. {cure}") from None
    if f"{hashlib.sha256(packed).hexdigest()}  {path.name}".encode() not in checksums:
        raise ValueError(f"The data file {path} is damaged. {cure}")
    return gzip.decompress(packed)
