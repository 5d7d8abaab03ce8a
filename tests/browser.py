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

import pytest
from playwright.sync_api import expect, sync_playwright

BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, BROWSER_NAMES)), None)
PATIENCE = 300_000  # milliseconds
QUIET_OPTIONS = [  # let the tests reach the app, and keep it off the network
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


def needs_chromium(test):
    """Only --everything runs such a test, and it fails there if Chromium is missing."""
    return pytest.mark.ci(test)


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
        *QUIET_OPTIONS,
    ]
    private = {
        f"JUPYTER_{kind}_DIR": str(state / kind.lower()) for kind in ("CONFIG", "DATA", "RUNTIME")
    }
    state.mkdir(exist_ok=True)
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
    assert CHROMIUM, "Chromium is not on PATH"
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
    wait_for_kernel(page)


def wait_for_kernel(page):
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


def nudge(explorer, slider):
    """Move a slider one step, and wait for the picture and the numbers to change."""
    picture, readout = explorer.locator("img"), explorer.locator(".explorer-readout")
    source, numbers = picture.get_attribute("src"), readout.text_content()
    handle = explorer.locator(".noUi-handle").nth(slider)
    at_the_end = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
    handle.press("ArrowLeft" if at_the_end else "ArrowRight")
    expect(picture).not_to_have_attribute("src", source)
    expect(readout).not_to_have_text(numbers)


def run_lesson_10(page):
    run_all(page)
    go_to_cell(page, "explorer = error_explorer(")
    for slider in (0, 1):
        nudge(page.locator(".explorer"), slider)


def shut_down_kernel(page):
    page.evaluate(
        """async () => {
            const panel = window.jupyterapp?.shell.currentWidget
            await panel?.sessionContext?.shutdown()
            if (panel?.model) panel.model.dirty = false
        }"""
    )


# Mathematics is typeset, and pictures are decoded, once they are in view. So the slide is measured
# until it lies where it did, with the browser idle in between.
_SLIDE_IN_VIEW = """async () => {
    const measure = async () => {
        await new Promise(requestAnimationFrame)
        await new Promise(resolve => requestIdleCallback(resolve, {timeout: 250}))
        await document.fonts.ready
        const cells = [...document.querySelectorAll('.jp-Deck .jp-Cell.jp-deck-mod-onscreen')]
        const pictures = cells.flatMap(cell => [...cell.querySelectorAll('img')])
        await Promise.allSettled(pictures.map(picture => picture.decode()))
        const boxes = cells.map(cell => cell.getBoundingClientRect())
        return {
            top: Math.min(...boxes.map(box => box.top)),
            bottom: Math.max(...boxes.map(box => box.bottom)),
            text: cells[0].innerText.trim().slice(0, 50),
        }
    }
    let before, now = await measure()
    do {
        before = now
        now = await measure()
    } while (JSON.stringify(now) !== JSON.stringify(before))
    return now
}"""


def start_slides(page):
    page.evaluate("() => { window.jupyterapp.shell.currentWidget.content.activeCellIndex = 0 }")
    page.locator('.jp-NotebookPanel-toolbar [data-command="deck:toggle"]').click()
    wait_for_slide(page, 0)


def slide_starts(page):
    return page.evaluate(
        """() => window.jupyterapp.shell.currentWidget.model.toJSON().cells.flatMap(
            (cell, index) => cell.metadata.slideshow?.slide_type === 'slide' ? [index] : [])"""
    )


def wait_for_slide(page, start):
    page.wait_for_function(
        """index => window.jupyterapp.shell.currentWidget.content.widgets[index].node
            .classList.contains('jp-deck-mod-visible')""",
        arg=start,
        timeout=60_000,
    )


def each_slide(page):
    """Present the open notebook with a clicker, and yield where each slide lies in the window."""
    start_slides(page)
    for start in slide_starts(page):
        wait_for_slide(page, start)
        yield page.evaluate(_SLIDE_IN_VIEW) | {"cell": start}
        page.keyboard.press("PageDown")
    command(page, "deck:stop")
