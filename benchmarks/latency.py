"""From a key press to a new picture, in Chromium: the headline explorer, beside the same figure
under `ipywidgets.interactive`. Given a new folder, also builds the site there, and times it."""

import gzip
import statistics
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat

from benchmarks.timing import report, seconds
from helpers.course.content import lesson_scripts
from helpers.course.notebooks import read_lesson
from helpers.course.site.pages import build_site
from tests import browser

# The baseline shares the explorer's code and caches, and paints the whole figure at each move.
_BASELINE = """
import io, ipywidgets
from IPython.display import Image, display

def repaint(**moved):
    with explorer._moving_artists(explorer.values | moved):
        explorer.figure.savefig(png := io.BytesIO(), dpi=100)
    display(Image(png.getvalue()))

gamma, n = explorer.controls["gamma"], explorer.controls["n"]
twins = {
    "gamma": ipywidgets.SelectionSlider(options=gamma.options, value=gamma.value),
    "n": ipywidgets.IntSlider(n.value, n.min, n.max),
}
ipywidgets.interactive(repaint, **twins)
"""
# Resolves with the milliseconds from the next key press to the frame that shows a new picture.
_STOPWATCH = """box => { window.lap = new Promise(resolve => {
    const shown = () => box.querySelector('.drawing')?.shadowRoot.querySelector('svg').lastChild
        .firstChild ?? box.querySelector('img')?.src
    const before = shown()
    addEventListener('keydown', async ({timeStamp}) => {
        do await new Promise(requestAnimationFrame); while (!shown() || shown() === before)
        await box.querySelector('img')?.decode()
        setTimeout(() => resolve(performance.now() - timeStamp))
    }, {once: true, capture: true})
})}"""


def median_seconds(page: Any, box: Any, slider: Any) -> float:
    laps = []
    slider.focus()
    for key in ["ArrowRight"] * 6 + ["ArrowLeft"] * 9 + ["ArrowRight"] * 3:
        box.evaluate(_STOPWATCH)
        page.keyboard.press(key)
        laps.append(page.evaluate("window.lap") / 1000)
        page.wait_for_timeout(200)
    return statistics.median(laps)


def in_jupyterlab(folder: Path) -> dict[str, float]:
    notebook = read_lesson(lesson_scripts(("10",))[0])
    last = next(k for k, c in enumerate(notebook.cells) if "= error_explorer(" in c.source)
    notebook.cells[last + 1 :] = [nbformat.v4.new_code_cell(_BASELINE)]
    nbformat.write(notebook, folder / "race.ipynb")
    with browser.running_lab(folder, folder) as lab, browser.browser_page() as page:
        browser.open_notebook(page, lab, "race.ipynb")
        browser.run_all(page)
        baselines = {}
        for place, name in enumerate("γn"):
            times = []
            for cell, kind in ("= error_explorer(", ".explorer"), ("repaint", ".widget-interact"):
                browser.go_to_cell(page, cell)
                box = page.locator(kind)
                times.append(median_seconds(page, box, box.locator(".noUi-handle").nth(place)))
            report(f"interactive / the explorer, for {name}", *times[::-1])
            baselines[name] = times[1]
        browser.shut_down_kernel(page)
    return baselines


def on_the_site(site: Path, baseline: float) -> None:
    site.mkdir()
    stills = seconds(partial(build_site, site), repeats=1)
    whole = seconds(partial(build_site, site, lesson_scripts()), repeats=1)
    report("the whole build / one of still pictures", whole, stills)
    sizes = {one.stem: len(gzip.compress(one.read_bytes())) for one in site.glob("recordings/*")}
    print(f"{len(sizes)} recordings: {sum(sizes.values()) / 1e6:.0f} MB gzipped in all")
    print(f"the largest: {max(sizes.values()) / 1e6:.1f} MB, {max(sizes, key=sizes.__getitem__)}")
    times = {}
    with browser.browser_page() as page:
        for script in lesson_scripts():
            page.goto(f"{site.absolute().as_uri()}/notebooks/{script.stem}.html")
            for box in page.locator(".explorer[data-recording]").all():
                box.scroll_into_view_if_needed()
                slider, laps = box.get_by_role("slider").first, []
                slider.press("Home")
                for key in ["ArrowRight", "ArrowRight", "ArrowLeft", "ArrowLeft"] * 3:
                    box.evaluate(_STOPWATCH)
                    page.keyboard.press(key)
                    laps.append(page.evaluate("window.lap") / 1000)
                    page.wait_for_timeout(50)
                times[box.get_attribute("data-recording")] = statistics.median(laps)
    report("interactive / the site's median explorer", baseline, statistics.median(times.values()))
    slowest = max(times, key=times.__getitem__)
    report(f"interactive / the site's slowest, {slowest}", baseline, times[slowest])


def main() -> None:
    with TemporaryDirectory() as folder:
        baselines = in_jupyterlab(Path(folder))
    for site in sys.argv[1:]:
        on_the_site(Path(site), baselines["γ"])


if __name__ == "__main__":
    main()
