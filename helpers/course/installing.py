"""The command that adds the site's or the homework's packages to this Python environment."""

import sys
from collections.abc import Sequence
from pathlib import Path

from helpers.course.content import ROOT


def install_command(extra: str, packages: Sequence[str], in_clone: bool) -> str:
    """start.py installs only into its own .venv, so any other environment needs pip."""
    if in_clone and Path(sys.prefix).resolve() == (ROOT / ".venv").resolve():
        return f'python "{ROOT / "start.py"}" install {extra}'
    pins = f' -c "{ROOT / "constraints.txt"}"' if in_clone else ""
    return f'"{sys.executable}" -m pip install{pins} {" ".join(packages)}'
