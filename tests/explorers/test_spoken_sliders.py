"""What a screen reader is told of an explorer's sliders, in a real JupyterLab."""

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from tests import browser

EXPLORER = """
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import OpenSlider, slider, stops
from helpers.explorers.toolkit.readout import Readout

explorer = Explorer(
    new_figure(0.5),
    lambda **values: Readout([repr(values)]),
    alt="Nothing",
    n=stops("sample size", 1000, [1000, 2000, 5000]),
    share=slider("share", 0.25, 0, 1, 0.05, form=".0%"),
    target=OpenSlider("target", 0.01, [0.1, 0.01, 0.001], "{:g}".format),
)
explorer
"""
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}


@browser.needs_chromium
def test_each_handle_has_a_name_and_speaks_its_value(tmp_path):
    (tmp_path / "course/notebooks").mkdir(parents=True)
    cells = [new_code_cell(EXPLORER), new_code_cell("explorer.set(n=5000, target=0.03);")]
    nbformat.write(
        new_notebook(cells=cells, metadata=KERNEL), tmp_path / "course/notebooks/a.ipynb"
    )
    with (
        browser.running_lab(tmp_path / "course", tmp_path / "state") as lab,
        browser.browser_page() as page,
    ):

        def speaks(name, text):
            handle = page.get_by_role("slider", name=name, exact=True)
            expect(handle).to_have_attribute("aria-valuetext", text, timeout=60_000)
            return handle

        browser.open_notebook(page, lab, "notebooks/a.ipynb")
        browser.command(page, "notebook:run-cell")
        size = speaks("sample size", "1,000")
        expect(page.locator(".explorer .widget-label", has_text="1,000")).to_be_visible()
        size.press("ArrowRight")
        speaks("sample size", "2,000")
        speaks("share", "25%").press("ArrowRight")
        speaks("share", "30%")
        speaks("target", "0.01")

        browser.go_to_cell(page, "explorer.set(")
        browser.command(page, "notebook:run-cell")
        speaks("sample size", "5,000")
        speaks("target", "0.03")
        browser.shut_down_kernel(page)
