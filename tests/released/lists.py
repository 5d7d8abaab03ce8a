"""What each release offered, from lists that are kept apart from the package."""

import json
from pathlib import Path

HERE = Path(__file__).parent
SOLUTIONS = {path.stem: json.loads(path.read_bytes()) for path in sorted(HERE.glob("solutions/*"))}


def listed_in(name):
    return [line for line in (HERE / name).read_text("utf-8").splitlines() if line[0] != "#"]
