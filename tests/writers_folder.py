"""Where the tests find MNIST's writers. Importing this keeps `load_writers` off the network."""

import os

import pytest

from helpers.course.content import ROOT
from helpers.examples.writers import FOLDER_VARIABLE

WRITERS = ROOT.parent / "shared" / "writers"
needs_writers = pytest.mark.skipif(
    not WRITERS.is_dir(), reason="../shared/writers/ is not here, and tests never download it"
)

# With a folder named, nothing is downloaded, even if that folder is missing. Kernels inherit this.
os.environ[FOLDER_VARIABLE] = str(WRITERS)
