"""Install the course into .venv, once, and open it.

python start.py [JupyterLab options]
python start.py test [pytest options]
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "vanishing-errors.stamp"
UNFINISHED = "unfinished"


def fingerprint() -> str:
    """Changes when the dependencies do, or when the folder moves: .venv holds full paths."""
    installed_from = ("pyproject.toml", "constraints.txt", "helpers/course/slides.json5")
    recipe = [(ROOT / name).read_bytes() for name in installed_from]
    return hashlib.sha256(b"".join([os.fsencode(ROOT), *recipe])).hexdigest()


def install() -> None:
    state = STAMP.read_text() if STAMP.exists() else ""
    if state == fingerprint() and PYTHON.exists():
        return
    print("Installing into .venv. This takes a few minutes, once.", flush=True)
    # An interrupted pip can leave half a package that it later takes for a whole one.
    builder = venv.EnvBuilder(
        with_pip=True, symlinks=os.name != "nt", clear=state == UNFINISHED or not PYTHON.exists()
    )
    builder.ensure_directories(VENV)
    STAMP.write_text(UNFINISHED)
    builder.clear = False
    builder.create(VENV)
    pip = [str(PYTHON), "-m", "pip", "install", "-c", "constraints.txt", "-e", ".[dev]"]
    subprocess.run(pip, cwd=ROOT, check=True)
    STAMP.write_text(fingerprint())


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is run by whatever Python is at hand
        sys.exit("The course needs Python 3.11 or later. This is " + sys.version.split()[0] + ".")
    try:
        install()
    except (subprocess.CalledProcessError, OSError, KeyboardInterrupt) as error:
        sys.exit(f"The installation did not finish. Run the same command again. {error}")
    if arguments[:1] == ["test"]:
        command = ["pytest", *arguments[1:]]
    else:
        command = ["helpers.course", "lab", str(ROOT), "--", *arguments]
    child = subprocess.Popen([str(PYTHON), "-m", *command], cwd=ROOT)
    # Ctrl-C reaches the child by itself, and JupyterLab asks before it stops.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    return child.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
