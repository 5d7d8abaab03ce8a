"""Opening a copy of the course in JupyterLab."""

import os
import shlex
import sysconfig
from pathlib import Path

FIRST_LESSON = "notebooks/00_start_here.ipynb"
_LARGEST_UPLOAD = 101 * 2**20


def refuse_unknown_options(jupyter_options: list[str]) -> None:
    """JupyterLab would only warn of a mistyped option, among many other lines, and start."""
    from jupyter_server import serverapp
    from jupyterlab.labapp import LabApp

    known = {"help-all"}
    for names in (*serverapp.aliases, *serverapp.flags, *LabApp.aliases, *LabApp.flags):
        known.update([names] if isinstance(names, str) else names)
    for word in jupyter_options:
        name = word.lstrip("-").split("=")[0]
        if word.startswith("--") and "." not in name and name not in known:
            raise ValueError(f"JupyterLab has no option {word}. See `jupyter lab --help`.")


def _put_on_path(scripts: str) -> None:
    """Kernels and terminals inherit PATH, which lacks the course's command in an inactive venv."""
    if scripts not in os.get_exec_path():
        os.environ["PATH"] = os.pathsep.join([scripts, *os.get_exec_path()])


def _shell_that_keeps(scripts: str, shell_command: list[str]) -> list[str]:
    """A login shell's profile may reset PATH, so `scripts` is put back afterwards."""
    shell, *options = shell_command
    # csh and tcsh take no other option together with -l.
    if options not in (["-l"], ["--login"]) or shell.endswith("csh"):
        return shell_command
    # /bin/sh sets PATH, since the user's shell may have another syntax for that.
    restart = ["exec", "/bin/sh", "-c", 'PATH="$0:$PATH" exec "$1"', scripts, shell]
    return [*shell_command, "-c", shlex.join(restart)]


def open_jupyterlab(folder: Path, jupyter_options: list[str]) -> None:
    from jupyter_server.serverapp import ServerApp
    from jupyterlab.labapp import LabApp

    from helpers.course.notebooks import keep_pictures_on_save

    scripts = sysconfig.get_path("scripts")
    _put_on_path(scripts)

    class CourseServer(ServerApp):
        def start(self) -> None:
            # Added to the user's settings once those are loaded: an option would replace them.
            self.web_app.settings.setdefault("websocket_max_message_size", _LARGEST_UPLOAD)
            self.contents_manager.register_pre_save_hook(keep_pictures_on_save)
            if terminals := self.web_app.settings.get("terminal_manager"):
                terminals.shell_command = _shell_that_keeps(scripts, terminals.shell_command)
            super().start()

    os.chdir(folder)
    # A hand-out of some lessons may lack the first.
    page = FIRST_LESSON if (folder / FIRST_LESSON).exists() else "notebooks"
    places = {"ServerApp.root_dir": folder, "LabApp.default_url": f"/lab/tree/{page}"}
    given = " ".join(jupyter_options).replace("--notebook-dir", "--ServerApp.root_dir")
    ours = [f"--{name}={value}" for name, value in places.items() if f"--{name}" not in given]
    LabApp.serverapp_class = CourseServer
    LabApp.launch_instance([*jupyter_options, *ours])
