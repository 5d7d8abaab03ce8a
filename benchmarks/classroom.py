"""Ten students on one JupyterHub, set up as docs/jupyterhub.md says, each running lesson 10.

python -m benchmarks.classroom BIN [COMMAND ...]

BIN has `jupyterhub` and `vanishing-errors`; the PATH has `configurable-http-proxy` and Chromium.
COMMAND goes before the hub's, to run it as a user who cannot write to the installation.
"""

import os
import re
import secrets
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from benchmarks.timing import memory_of
from helpers.course.content import ROOT
from tests import browser

STUDENTS = 10
LESSON = "course/notebooks/10_error_explorer.ipynb"


def configuration(folder: Path, port: int, password: str) -> str:
    """The manual's settings, with made-up accounts in place of the machine's."""
    page = (ROOT / "docs" / "jupyterhub.md").read_text("utf-8")
    manual = re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0].replace(":8000", f":{port}")
    return f"""{manual}
c.JupyterHub.hub_port = {browser.free_port()}
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{browser.free_port()}"
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = {password!r}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {str(folder / "{username}")!r}
c.Spawner.args += {[*browser.QUIET_OPTIONS, "--ServerApp.log_level=ERROR"]!r}
"""


def sit_down(chromium: Any, url: str, name: str, password: str) -> Any:
    page = chromium.new_page()
    page.set_default_timeout(browser.PATIENCE)
    page.goto(f"{url}hub/login")
    page.fill("#username_input", name)
    page.fill("#password_input", password)
    page.click("#login_submit")
    page.wait_for_url("**/00_start_here.ipynb*")
    browser.wait_for_kernel(page)
    browser.shut_down_kernel(page)
    page.goto(f"{url}user/{name}/lab/tree/{LESSON}?reset")
    browser.wait_for_kernel(page)
    return page


def run_together(pages: list[Any], hub: psutil.Process) -> None:
    """All press Run All at once. Then each moves a slider."""
    start, peak = time.perf_counter(), 0.0
    for page in pages:
        page.evaluate(
            "() => { jupyterapp.commands.execute('notebook:run-all-cells')"
            ".then(() => { window.finished = true }) }"
        )
    while not all(page.evaluate("() => window.finished") for page in pages):
        peak = max(peak, memory_of([hub, *hub.children(recursive=True)]))
        time.sleep(1)
    taken = time.perf_counter() - start
    for page in pages:
        browser.go_to_cell(page, "explorer = error_explorer(")
        browser.nudge(page.locator(".explorer"), 1)
    print(f"{len(pages):2} at once: Run All {taken:.0f} s, peak {peak:,.0f} MB in all", flush=True)


def main(programs: str, *prefix: str) -> None:
    port, password = browser.free_port(), secrets.token_hex(16)
    url = f"http://127.0.0.1:{port}/course/"
    with TemporaryDirectory() as name, browser.browser_page() as first:
        folder, chromium = Path(name), first.context.browser
        folder.chmod(0o777)  # the hub may run as another user
        (folder / "jupyterhub_config.py").write_text(configuration(folder, port, password))
        hub = psutil.Popen(
            [*prefix, "jupyterhub", "--log-level=ERROR"],
            cwd=folder,
            env=os.environ | {"PATH": programs + os.pathsep + os.environ["PATH"], "HOME": name},
            stdin=subprocess.DEVNULL,
        )
        try:
            browser.wait_for_server(f"{url}hub/health", hub)
            print(f"the hub alone: {memory_of([hub, *hub.children(recursive=True)]):,.0f} MB")
            pages = [sit_down(chromium, url, "student0", password)]
            run_together(pages, hub)
            pages += [sit_down(chromium, url, f"student{k}", password) for k in range(1, STUDENTS)]
            run_together(pages, hub)
        finally:
            hub.terminate()
            hub.wait(120)


if __name__ == "__main__":
    main(*sys.argv[1:])
