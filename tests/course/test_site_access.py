"""The site's pages by keyboard, zoomed in, and on a phone."""

import pytest
from playwright.sync_api import expect

from helpers.course.content import lesson_scripts
from tests.course.on_site import HEADLINE, ON_SITE, START, explorers_slide, moving_explorer

pytestmark = ON_SITE


@pytest.mark.parametrize(("key", "side"), [("Tab", "before"), ("Shift+Tab", "after")])
def test_tab_stops_at_an_explorer_that_has_not_loaded(visit, key, side):
    page = visit(f"notebooks/{HEADLINE}.html")
    explorer = page.locator(".explorer").first
    explorer.evaluate(
        """(box, side) => {
            const button = document.createElement('button')
            box[side](button)
            button.focus({preventScroll: true})
        }""",
        side,
    )
    expect(explorer).to_have_class("explorer")
    page.keyboard.press(key)
    expect(explorer.locator("input, select").nth(0 if key == "Tab" else -1)).to_be_focused()
    page.keyboard.press("Shift+Tab" if key == "Tab" else "Tab")
    expect(page.locator("article button")).to_be_focused()


def test_tab_in_a_deck_stays_on_the_slide_that_is_shown(visit):
    page = visit(f"slides/{START}.html")
    page.evaluate("number => Reveal.slide(number)", explorers_slide(page))
    moving_explorer(page)
    page.keyboard.press("PageUp")
    for _ in range(8):
        page.keyboard.press("Tab")
        assert page.locator("section:not(.present) :focus").count() == 0


def test_zoomed_in_the_search_and_both_menus_open_by_keyboard(visit):
    page = visit(f"notebooks/{START}.html", 640, 360)  # 1280 by 720, at 200%
    for _ in range(5):
        page.keyboard.press("Tab")
    search = page.get_by_role("textbox", name="Search")
    expect(search).to_be_focused()
    expect(search).to_be_in_viewport(ratio=1)
    page.keyboard.press("Tab")
    expect(page.locator(".sidebar-tree :focus")).to_be_in_viewport(ratio=0.9)
    page.locator("footer a").last.focus()
    expect(search).not_to_be_in_viewport()
    page.keyboard.press("Tab")
    expect(page.locator(".toc-tree :focus")).to_be_in_viewport(ratio=0.9)


# Whatever passes the edge of the screen, or of its own box, and is not in a box that says so.
_CUT = """async () => {
    await document.fonts.ready
    document.querySelectorAll('details').forEach(one => one.open = true)
    await new Promise(requestAnimationFrame)
    await new Promise(setTimeout)
    const says = box => box?.tabIndex === 0
        && /Scroll/.test(getComputedStyle(box, '::before').content)
    const isCut = one => one.getBoundingClientRect().right > innerWidth + 1
        || getComputedStyle(one).overflowX !== 'visible' && one.scrollWidth > one.clientWidth + 1
    return [...document.querySelectorAll('.content, article *')]
        .filter(one => isCut(one) && (one.closest('.picture') || !says(one.closest('.scrolls'))))
        .map(one => one.outerHTML.slice(0, 100))
}"""


@pytest.mark.parametrize(
    "path", ["index", "docs/api", *(f"notebooks/{script.stem}" for script in lesson_scripts())]
)
def test_a_phone_shows_each_picture_whole_and_cuts_nothing_silently(visit, path):
    page = visit(f"{path}.html", 320, 700)
    if page.locator("[data-recording]").count():
        moving_explorer(page)
    assert page.evaluate(_CUT) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
