"""The course in real JupyterLab, in a fresh copy of an author's paired clone."""

import os
import shutil
from itertools import cycle

import nbformat
import pytest
from playwright.sync_api import expect

from helpers.course.content import ROOT, lesson_scripts, notebook_of
from helpers.course.notebooks import WIDGET_VIEW
from tests import browser
from tests.lessons.demands import is_full_lesson

pytestmark = pytest.mark.ci


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    shutil.copy(ROOT / "pairing.toml", folder / "jupytext")
    for name in ("lessons", "notebooks"):
        shutil.copytree(ROOT / name, folder / name)
    for script in (folder / "lessons").iterdir():
        os.utime(script, (10**9, 10**9))  # the worst case for jupytext: every notebook is newer
    return folder


@pytest.fixture(scope="module")
def lab(clone, tmp_path_factory):
    with browser.running_lab(clone, tmp_path_factory.mktemp("jupyter")) as running:
        yield running


@pytest.fixture(scope="module")
def tab():
    """One for all tests, since JupyterLab opens much sooner once its scripts are cached."""
    with browser.browser_page() as opened:
        yield opened


@pytest.fixture
def page(tab):
    yield tab
    browser.shut_down_kernel(tab)
    tab.goto("about:blank")
    tab.context.clear_cookies()
    tab.set_viewport_size({"width": 1280, "height": 720})


def test_the_server_asks_for_its_token_and_starts_on_the_first_lesson(lab, page):
    assert page.request.get(f"{lab.url}api/contents").status == 403
    page.goto(f"{lab.url}?token={lab.token}")
    expect(page.locator("h1").first).to_contain_text("How good is my classifier")


def test_lesson_10_before_during_and_after_a_run(lab, page, clone):
    path = "notebooks/10_error_explorer.ipynb"

    def shows_a_picture_and_no_error():
        browser.open_notebook(page, lab, path)
        browser.go_to_cell(page, "explorer = error_explorer(")
        expect(page.locator(".jp-mod-active .jp-RenderedImage img")).to_be_visible()
        expect(page.get_by_text("Error displaying widget")).to_have_count(0)

    shows_a_picture_and_no_error()
    browser.run_lesson_10(page)

    # A fast drag ends on the last value, having skipped the frames that it had no time for.
    explorer = page.locator(".explorer")
    frames = explorer.evaluate(
        """async explorer => {
            let frames = 0
            new MutationObserver(() => frames++)
                .observe(explorer.querySelector('img'), {attributeFilter: ['src']})
            const handle = explorer.querySelectorAll('.noUi-handle')[1]
            for (let press = 0; press < 30; press++) {
                const key = press >= 2 && press < 10 ? 'ArrowLeft' : 'ArrowRight'
                handle.dispatchEvent(new KeyboardEvent('keydown', {key}))
                await new Promise(resolve => setTimeout(resolve))
            }
            while (!explorer.querySelector('th').innerText.endsWith('15'))
                await new Promise(resolve => setTimeout(resolve, 20))
            return frames
        }"""
    )
    assert 1 <= frames < 20

    browser.command(page, "docmanager:save")
    assert WIDGET_VIEW not in str(nbformat.read(clone / path, 4).cells)
    assert (clone / "lessons/10_error_explorer.py").read_bytes() == (
        ROOT / "lessons/10_error_explorer.py"
    ).read_bytes()
    browser.shut_down_kernel(page)
    shows_a_picture_and_no_error()


def cells_and_folds(page):
    return page.evaluate(
        """() => window.jupyterapp.shell.currentWidget.content.widgets.map(
            cell => [cell.model.type, Boolean(cell.headingCollapsed), cell.isHidden])"""
    )


def test_each_key_turns_one_slide_and_folds_nothing(lab, page):
    browser.open_notebook(page, lab, "notebooks/10_error_explorer.ipynb")
    before, starts = cells_and_folds(page), browser.slide_starts(page)
    browser.start_slides(page)
    for keys, order in [
        (["ArrowRight", "Space", "PageDown"], starts[1:]),
        (["ArrowLeft", "Shift+Space", "PageUp"], starts[-2::-1]),
    ]:
        for key, start in zip(cycle(keys), order):
            page.keyboard.press(key)
            browser.wait_for_slide(page, start)
    assert cells_and_folds(page) == before
    page.locator(".jp-deck-mod-direction-forward").click(timeout=30_000)  # nothing covers it
    browser.command(page, "deck:stop")


def test_keys_pressed_in_an_explorer_belong_to_it(lab, page):
    browser.open_notebook(page, lab, "notebooks/03_confidence_intervals.ipynb")
    browser.run_all(page)
    browser.go_to_cell(page, "coverage_explorer(")
    explorer, before = page.locator(".explorer"), cells_and_folds(page)
    size, menu = explorer.locator(".widget-label:not(label)").nth(1), explorer.locator("select")
    track = explorer.locator(".noUi-base").nth(1)
    track.click(position={"x": track.bounding_box()["width"] - 1, "y": 2})
    expect(size).not_to_have_text("100")
    largest = size.text_content()
    expect(explorer.locator(".noUi-state-tap")).to_have_count(0)
    page.keyboard.press("ArrowLeft")
    expect(size).not_to_have_text(largest, timeout=30_000)
    menu.focus()
    for key in ("ArrowDown", "r", "m", "d", "d"):
        page.keyboard.press(key)
    expect(menu).to_be_focused(timeout=30_000)
    assert menu.evaluate("menu => menu.selectedIndex") > 0 and cells_and_folds(page) == before
    # Only a slider of plain numbers, which obeys it, offers a place to type.
    assert explorer.locator("[contenteditable=true]:visible").count() == 1


def explorers_too_tall_for_a_laptop(page):
    page.set_viewport_size({"width": 1366, "height": 650})
    room, too_tall = page.locator(".jp-Notebook").bounding_box()["height"], []
    for explorer in page.locator(".explorer").all():
        explorer.evaluate("explorer => explorer.scrollIntoView()")
        explorer.locator("img").evaluate("picture => picture.decode()")
        # This height includes whatever the explorer's own box cuts off.
        if (height := explorer.evaluate("explorer => explorer.scrollHeight")) > room:
            too_tall.append((height, room, explorer.inner_text()[:40]))
    page.set_viewport_size({"width": 1280, "height": 720})
    return too_tall


def test_a_readout_that_grows_stays_in_view(lab, page):
    browser.open_notebook(page, lab, "notebooks/10_error_explorer.ipynb")
    browser.run_all(page)
    browser.go_to_cell(page, "explorer = error_explorer(")
    for gamma, scores in [(-12, "weak network"), (-7, "paper's pool"), (10, "paper's network")]:
        page.evaluate(
            """code => window.jupyterapp.shell.currentWidget.sessionContext.session.kernel
                .requestExecute({code}).done.then(() => null)""",
            f"explorer.set(gamma={gamma}, scores={scores!r})",
        )
        expect(page.locator(".explorer-readout")).to_contain_text(f"at γ = {gamma}:")
        assert explorers_too_tall_for_a_laptop(page) == []


@pytest.mark.parametrize("script", lesson_scripts(), ids=lambda path: path.stem)
def test_every_slide_fits_and_its_sliders_are_live(lab, page, script):
    browser.open_notebook(page, lab, f"notebooks/{notebook_of(script).name}")
    browser.run_all(page)
    assert explorers_too_tall_for_a_laptop(page) == []
    too_tall, moved = [], 0
    for slide in browser.each_slide(page):
        if slide["top"] < 0 or slide["bottom"] > 720:
            too_tall.append(slide)
        for explorer in page.locator(".jp-deck-mod-visible .explorer:has(.noUi-handle)").all():
            browser.nudge(explorer, 0)
            moved += 1
    assert too_tall == [] and (moved or not is_full_lesson(script.stem))
