"""Install the course into .venv, once, and open it.

python start.py [JupyterLab options]
python start.py test [pytest options]
python start.py install [site] [homework] [formats] [dev]
"""

import hashlib
import os
import re
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
WINDOWS = os.name == "nt"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
OLDEST_PYTHON = (3, 11)
STAMP = VENV / "vanishing-errors.stamp"
UNFINISHED = "unfinished"
EXTRAS = ("site", "homework", "formats", "dev")  # as in pyproject.toml, where dev has them all
# Not "*", since file browsers and editors leave files of their own.
EXTENSION_FILES = ("package.json", "static/[!.]*.js", "static/[!.]*.css")


def fingerprint() -> str:
    """Changes when the dependencies do, or when the folder moves: .venv holds full paths."""
    extension = ROOT / "helpers/course/lab_extension"
    copied = sorted(path for pattern in EXTENSION_FILES for path in extension.glob(pattern))
    installed_from = [ROOT / "pyproject.toml", ROOT / "constraints.txt", *copied]
    recipe = [path.read_bytes() for path in installed_from]
    return hashlib.sha256(b"".join([os.fsencode(ROOT), *recipe])).hexdigest()


def working_version() -> str:
    """Such as 3.12, or empty if .venv's Python has gone or is not the one that it was made for.

    .venv only points to a Python outside it, which may be upgraded or removed at any time.
    """
    ask = [str(PYTHON), "-I", "-S", "-c", "import sys; print(*sys.version_info[:2])"]
    try:
        major, minor = map(int, subprocess.check_output(ask, stderr=subprocess.DEVNULL).split())
        made_for = (VENV / "pyvenv.cfg").read_text("utf-8")
    except (OSError, ValueError, subprocess.CalledProcessError):
        return ""
    same = re.search(rf"^version(_info)? = {major}\.{minor}\b", made_for, re.MULTILINE)
    return f"{major}.{minor}" if same and (major, minor) >= OLDEST_PYTHON else ""


def make_environment() -> None:
    """Make .venv afresh, from the Python that runs this file."""
    if WINDOWS and Path(sys.prefix).resolve() == VENV.resolve():
        sys.exit(
            ".venv must be made afresh, and Windows cannot delete a Python that is running. "
            "Run `deactivate`, and then `py start.py` with the same arguments."
        )
    builder = venv.EnvBuilder(with_pip=True, symlinks=not WINDOWS, clear=True)
    builder.ensure_directories(VENV)
    STAMP.write_text(UNFINISHED)
    builder.clear = False
    builder.create(VENV)


def prepare_environment() -> None:
    """Ready a working .venv for pip. Its Python is left alone, since it may be running."""
    builder = venv.EnvBuilder()
    builder.setup_scripts(builder.ensure_directories(str(VENV)))  # `activate` holds a full path
    if not site_packages("pip"):  # uv, for one, makes environments that lack it
        subprocess.check_output([str(PYTHON), "-m", "ensurepip"], stderr=subprocess.STDOUT)


def site_packages(pattern: str) -> "list[Path]":
    return [*VENV.glob(("Lib" if WINDOWS else "lib/*") + "/site-packages/" + pattern)]


def install(extras: "set[str]") -> None:
    """Install what a student needs and `extras`, unless they are there already."""
    state = STAMP.read_text() if STAMP.exists() else ""
    # An interrupted pip can leave half a package that it later takes for a whole one.
    usable = state != UNFINISHED and bool(working_version())
    unchanged = state.startswith(fingerprint())
    present = {extra for extra in EXTRAS if (unchanged or not usable) and extra in state}
    if usable and unchanged and (extras <= present or "dev" in present):
        return
    wanted = "[" + ",".join(sorted(extras | present)) + "]" if extras | present else ""
    if not usable and state not in ("", UNFINISHED):
        print("The Python that .venv was made with has changed or gone.")
    print("Installing into .venv. This takes a minute or two, once.", flush=True)
    if usable:
        prepare_environment()
    else:
        make_environment()
    pip = [str(PYTHON), "-m", "pip", "install", "-c", "constraints.txt"]
    if not sys.dont_write_bytecode:  # Python will compile, and keep, the few modules that get used
        pip.append("--no-compile")
    STAMP.write_text(UNFINISHED)
    done = subprocess.run([*pip, "-e", "." + wanted], cwd=ROOT, stderr=subprocess.PIPE)
    if done.returncode > 0 and usable:
        STAMP.write_text(state)  # pip stopped by itself, so what was installed is still whole
    done.check_returncode()
    # Python 3.11 reads this file in the locale's encoding, and pip wrote the path in UTF-8.
    for pointer in site_packages("*vanishing_errors.pth"):
        pointer.write_text(os.path.relpath(ROOT, pointer.parent))
    STAMP.write_text(fingerprint() + wanted)


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:  # this file is run by whatever Python is at hand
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
        version = working_version() or sys.version.split()[0]
        sys.exit(
            f"The installation failed, on Python {version}:\n\n{reason or error}\n\n"
            "It needs the network, and Python 3.11.2 to 3.14. See docs/troubleshooting.md."
        )
    except (OSError, ValueError) as error:  # venv raises ValueError for a path that it cannot use
        sys.exit(f"The installation failed: {error}")
    except KeyboardInterrupt:
        sys.exit("The installation was interrupted. Run the same command again.")
    if only_installing:
        print("Installed, in .venv.")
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
