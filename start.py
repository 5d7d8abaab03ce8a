"""Install the course into .venv, once, and open it.

python start.py [JupyterLab options]
python start.py test [pytest options]
python start.py install [site] [homework] [formats] [dev]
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
EXTRAS = ("site", "homework", "formats", "dev")  # as in pyproject.toml, where dev has them all


def fingerprint() -> str:
    """Changes when the dependencies do, or when the folder moves: .venv holds full paths."""
    copied = sorted(ROOT.glob("helpers/course/lab_extension/**/*.*"))
    installed_from = [ROOT / "pyproject.toml", ROOT / "constraints.txt", *copied]
    recipe = [path.read_bytes() for path in installed_from]
    return hashlib.sha256(b"".join([os.fsencode(ROOT), *recipe])).hexdigest()


def install(extras: "set[str]") -> None:
    """Install what a student needs and `extras`, unless they are there already."""
    state = STAMP.read_text() if STAMP.exists() and PYTHON.exists() else ""
    up_to_date = state.startswith(fingerprint())
    present = {extra for extra in EXTRAS if up_to_date and extra in state}
    if up_to_date and (extras <= present or "dev" in present):
        return
    wanted = "[" + ",".join(sorted(extras | present)) + "]" if extras else ""
    print("Installing into .venv. This takes a minute or two, once.", flush=True)
    # An interrupted pip can leave half a package that it later takes for a whole one.
    builder = venv.EnvBuilder(
        with_pip=True, symlinks=os.name != "nt", clear=state == UNFINISHED or not PYTHON.exists()
    )
    builder.ensure_directories(VENV)
    STAMP.write_text(UNFINISHED)
    builder.clear = False
    builder.create(VENV)
    pip = [str(PYTHON), "-m", "pip", "install", "-c", "constraints.txt"]
    if not sys.dont_write_bytecode:  # Python will compile, and keep, the few modules that get used
        pip.append("--no-compile")
    done = subprocess.run([*pip, "-e", "." + wanted], cwd=ROOT, stderr=subprocess.PIPE)
    if done.returncode > 0 and up_to_date:
        STAMP.write_text(state)  # only the extras failed, and the course must still open offline
    done.check_returncode()
    STAMP.write_text(fingerprint() + wanted)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is run by whatever Python is at hand
        sys.exit("The course needs Python 3.11 or later. This is " + sys.version.split()[0] + ".")
    testing = arguments[:1] == ["test"]
    only_installing = arguments[:1] == ["install"]
    extras = set(arguments[1:] if only_installing else ["dev"] if testing else [])
    if not extras <= set(EXTRAS):
        sys.exit("Usage: python start.py install [" + "] [".join(EXTRAS) + "]")
    try:
        install(extras)
    except subprocess.CalledProcessError as error:
        reason = (error.stderr or error.output or b"").decode(errors="replace").strip()
        sys.exit(
            f"The installation failed, on Python {sys.version.split()[0]}:\n\n{reason or error}\n\n"
            "It needs the network, and Python 3.11.2 to 3.14. See docs/troubleshooting.md."
        )
    except OSError as error:
        sys.exit(f"The installation failed: {error}")
    except KeyboardInterrupt:
        sys.exit("The installation was interrupted. Run the same command again.")
    if only_installing:
        print("Installed, in " + str(VENV))
        return 0
    if testing:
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
