"""Opening a copy of the course in JupyterLab."""

import os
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


def open_jupyterlab(folder: Path, jupyter_options: list[str]) -> None:
    from jupyter_server.serverapp import ServerApp
    from jupyterlab.labapp import LabApp

    from helpers.course.notebooks import keep_pictures_on_save

    class CourseServer(ServerApp):
        def start(self) -> None:
            # Added to the user's settings once those are loaded: an option would replace them.
            self.web_app.settings.setdefault("websocket_max_message_size", _LARGEST_UPLOAD)
            self.contents_manager.register_pre_save_hook(keep_pictures_on_save)
            super().start()

    os.chdir(folder)
    # A hand-out of some lessons may lack the first.
    page = FIRST_LESSON if (folder / FIRST_LESSON).exists() else "notebooks"
    places = {"ServerApp.root_dir": folder, "LabApp.default_url": f"/lab/tree/{page}"}
    given = " ".join(jupyter_options).replace("--notebook-dir", "--ServerApp.root_dir")
    ours = [f"--{name}={value}" for name, value in places.items() if f"--{name}" not in given]
    LabApp.serverapp_class = CourseServer
    LabApp.launch_instance([*jupyter_options, *ours])
