"""Driving a real JupyterLab, on loopback, with Playwright."""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from dataclasses import dataclass

from playwright.sync_api import expect, sync_playwright

BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, BROWSER_NAMES)), None)
PATIENCE = 300_000  # milliseconds


@dataclass
class Lab:
    url: str
    token: str


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_server(url, process):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(600):
        assert process.poll() is None, "the server stopped"
        with contextlib.suppress(OSError), direct.open(url, timeout=5):
            return
        time.sleep(0.2)
    raise TimeoutError(url)


@contextlib.contextmanager
def running_lab(folder, state, command=(sys.executable, "-m", "helpers.course"), base_url="/"):
    """`vanishing-errors lab folder`, with Jupyter's own files kept in `state`."""
    port, token = free_port(), secrets.token_hex(16)
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"),
        f"--ServerApp.base_url={base_url}",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    private = {
        f"JUPYTER_{kind}_DIR": str(state / kind.lower()) for kind in ("CONFIG", "DATA", "RUNTIME")
    }
    settings = state / "config/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    with (state / "server.log").open("w") as log:
        server = subprocess.Popen(
            [*command, "lab", str(folder), *options],
            cwd=state,
            env=os.environ | private | {"JUPYTER_TOKEN": token},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        try:
            lab = Lab(f"http://127.0.0.1:{port}{base_url}", token)
            wait_for_server(f"{lab.url}api", server)
            yield lab
        finally:
            server.terminate()
            server.wait(60)


@contextlib.contextmanager
def browser_page(width=1280, height=720):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        yield page
        browser.close()


def command(page, name):
    page.evaluate("name => window.jupyterapp.commands.execute(name).then(() => null)", name)


def open_notebook(page, lab, path):
    page.goto(f"{lab.url}lab/tree/{path}?token={lab.token}&reset")
    page.wait_for_function(
        """() => window.jupyterapp?.shell.currentWidget?.sessionContext
            ?.session?.kernel?.status === 'idle'"""
    )


def run_all(page):
    command(page, "notebook:run-all-cells")
    failures = page.evaluate(
        """() => window.jupyterapp.shell.currentWidget.model.toJSON().cells
            .flatMap(cell => cell.outputs ?? [])
            .filter(output => output.output_type === 'error' || output.name === 'stderr')"""
    )
    assert failures == []


def go_to_cell(page, text):
    """Select the first cell whose source holds `text`."""
    page.evaluate(
        """async text => {
            const notebook = window.jupyterapp.shell.currentWidget.content
            const index = notebook.widgets.findIndex(
                cell => cell.model.sharedModel.getSource().includes(text))
            notebook.deselectAll()
            notebook.activeCellIndex = index
            await notebook.scrollToItem(index, 'start')
        }""",
        text,
    )


def nudge(explorer, slider, key="ArrowRight"):
    """Press a key on a slider, and wait for the picture and the numbers to change."""
    picture, readout = explorer.locator("img"), explorer.locator(".explorer-readout")
    source, numbers = picture.get_attribute("src"), readout.text_content()
    explorer.locator(".noUi-handle").nth(slider).press(key)
    expect(picture).not_to_have_attribute("src", source)
    expect(readout).not_to_have_text(numbers)
