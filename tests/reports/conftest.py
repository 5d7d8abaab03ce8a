import html
import json
import re
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

from tests.course.test_command import run


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def report(capsys):
    """Runs the command on a path, or on a dictionary of columns, and gives all that it wrote."""

    def report(file, *options):
        if isinstance(file, dict):
            pd.DataFrame(file).to_csv("scores.csv", index=False)
            file = "scores.csv"
        outputs = ["-o", "page.html", "--json", "page.json", "--force"]
        status, printed, complaint = run(capsys, "report", file, *map(str, options), *outputs)
        assert status == 0, complaint
        page = Path("page.html").read_text("utf-8")
        words = re.sub("<[^>]*>", " ", re.sub("</?span[^>]*>", "", page.split("</style>")[1]))
        return SimpleNamespace(
            printed=" ".join(printed.split()),
            page=page,
            text=" ".join(html.unescape(words).split()),
            headings=re.findall("<h2>(.*?)</h2>", page),
            numbers=json.loads(Path("page.json").read_bytes()),
        )

    return report
