"""`load_writers`, on the real files where they are, and on made-up ones from a local server."""

import gzip
import hashlib
import os
import re
import struct
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pooch
import pytest

from helpers import load_writers
from helpers.course.content import ROOT, lesson_scripts
from helpers.course.notebooks import read_lesson
from helpers.examples import writers
from helpers.examples.writers import FILES, FOLDER_VARIABLE
from helpers.sequences.symptoms import dependence_in_groups
from tests.lessons.prose import prose_of
from tests.writers_folder import WRITERS, needs_writers

MADE_UP = {"train": np.arange(24).reshape(3, 8), "test": np.arange(80_016).reshape(-1, 8)}
# Of the tables that the second release gave, as little-endian 64-bit integers, row by row.
RELEASED_SHA256 = {
    "train": "29388145d28312c520e29a3bf74034d620ba4b7a0679c8bd3a8f9c86f9a5a248",
    "test": "c05fef19ce79d1cf3a4e8c0db9433a93d78221f769f04ff2d9261c165250862e",
}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A server on loopback in the authors' place, with an empty cache and no folder named."""
    folder, cache, requests = tmp_path / "site", tmp_path / "cache", []
    folder.mkdir()
    for part, rows in MADE_UP.items():
        idx = struct.pack(">4B2I", 0, 0, 12, 2, *rows.shape) + rows.astype(">i4").tobytes()
        packed = gzip.compress(idx, compresslevel=1)
        (folder / FILES[part]).write_bytes(packed)
        monkeypatch.setitem(writers.PUBLISHED_MD5, part, hashlib.md5(packed).hexdigest())

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requests.append(self.path)

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(writers, "ADDRESS", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr(pooch, "os_cache", lambda name: cache)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv(FOLDER_VARIABLE)
        yield SimpleNamespace(folder=folder, cache=cache, requests=requests, server=server)
        server.shutdown()


def test_both_files_are_downloaded_once(site):
    expected = pd.DataFrame({"writer": [2, 10, 18], "place": [3, 11, 19], "series": [1, 9, 17]})
    pd.testing.assert_frame_equal(load_writers(), expected)
    assert contents(site.cache) == contents(site.folder)
    assert len(load_writers("test")) == 10_000
    assert site.requests == [f"/{name}" for name in FILES.values()]


def test_a_damaged_file_in_the_cache_is_downloaded_again(site):
    load_writers()
    (site.cache / FILES["train"]).write_bytes(b"cut short")
    assert len(load_writers()) == 3 and len(site.requests) == 3


@pytest.mark.parametrize("fault", ["missing", "altered", "connection dropped"])
def test_a_failed_download_says_what_to_fetch_and_keeps_nothing(site, fault):
    if fault == "missing":
        (site.folder / FILES["train"]).unlink()
    elif fault == "altered":
        (site.folder / FILES["train"]).write_bytes(b"Please log in")
    else:
        site.server.verify_request = lambda *_: False
    with pytest.raises(ValueError, match="Cannot download") as raised:
        load_writers()
    addresses = [writers.ADDRESS + name for name in FILES.values()]
    for words in *addresses, str(site.cache), FOLDER_VARIABLE:
        assert words in str(raised.value)
    assert not list(site.cache.glob("*"))


def test_a_cache_with_no_write_rights_is_refused_before_pooch_can_hang(site, monkeypatch):
    def refuse(path, **_):
        raise PermissionError(13, "Access is denied", str(path))

    monkeypatch.setattr(writers.Path, "touch", refuse)
    with pytest.raises(ValueError, match="(?s)Cannot download.*Access is denied"):
        load_writers()
    assert not site.requests


@pytest.mark.parametrize("fault", ["none", "damaged", "missing"])
def test_a_named_folder_is_only_read(site, monkeypatch, fault):
    monkeypatch.setenv(FOLDER_VARIABLE, str(site.folder))
    file = site.folder / FILES["train"]
    if fault == "damaged":
        file.write_bytes(file.read_bytes()[:-1])
    elif fault == "missing":
        file.unlink()
    before = contents(site.folder)
    if fault == "none":
        assert load_writers().writer.tolist() == [2, 10, 18]
    else:
        cause = "{} is damaged" if fault == "damaged" else "Cannot read {}"
        with pytest.raises(ValueError, match=cause.format(re.escape(str(file))) + ".*Fetch these"):
            load_writers()
    assert contents(site.folder) == before and not site.requests and not site.cache.exists()


def test_an_unknown_part_is_refused_before_any_download(site):
    with pytest.raises(ValueError, match="part"):
        load_writers("validation")
    assert not site.requests


def test_the_tests_name_a_folder_so_that_none_can_download():
    assert os.environ[FOLDER_VARIABLE] == str(WRITERS)


@pytest.mark.slow
def test_no_lesson_needs_the_writers_and_the_package_has_none():
    for script in lesson_scripts():
        code = [cell.source for cell in read_lesson(script).cells if cell.cell_type == "code"]
        assert "load_writers" not in "".join(code), script.name
    assert not [*ROOT.glob("helpers/data/*/*writers*"), *ROOT.glob("helpers/data/*/qmnist*")]


@needs_writers
@pytest.mark.parametrize("part", FILES)
def test_the_tables_are_the_released_ones(part):
    table = load_writers(part)
    assert table.dtypes.to_dict() == dict.fromkeys(["writer", "place", "series"], np.int64)
    assert hashlib.sha256(table.to_numpy("<i8").tobytes()).hexdigest() == RELEASED_SHA256[part]


@needs_writers
def test_every_image_has_a_writer_and_no_writer_is_in_both_parts(mnist):
    train, test = load_writers(), load_writers("test")
    assert (len(train), len(test), test.writer.nunique()) == (60_000, 10_000, 297)
    assert not set(train.writer) & set(test.writer) and set(train.series) == {0, 4}
    assert train[mnist.train_labels == 0].groupby("writer").size().median() == 11
    assert not train.duplicated(["writer", "place"]).any()


@needs_writers
@pytest.mark.slow
def test_the_lines_that_lesson_15_shows_give_the_result_that_it_quotes():
    (script,) = lesson_scripts(("15",))
    (cell,) = (cell for cell in read_lesson(script).cells if "load_writers()" in cell.source)
    exec(re.search(r"```python\n(.*)```", cell.source, re.DOTALL)[1], variables := {})
    lesson, by_writer = prose_of("15"), variables["by_writer"]
    counts = len(variables["chosen"]), variables["table"].writer.nunique()
    lesson.quotes("on {} of the {} training writers", *counts)
    with lesson.says("the pooled forecast is below $10^{-6}$"):
        assert by_writer.pooled.errors(0.0, 8).alpha < 1e-6
    lesson.quotes("by *one writer*, the error is about ${}$", by_writer.errors(0.0, 8).alpha)


@needs_writers
def test_the_test_zeros_share_writers_as_lesson_12_says(mnist, held_out_scores):
    writer = load_writers("test").writer.to_numpy()[mnist.test_labels == 0]
    with prose_of("12").says("several zeros by each writer, often in neighbouring rows"):
        assert len(writer) / len(set(writer)) > 2 and np.mean(writer[1:] == writer[:-1]) > 0.2
        assert dependence_in_groups(held_out_scores[0], writer, "H0")
