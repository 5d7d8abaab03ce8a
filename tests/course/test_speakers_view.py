"""A lecture given from the speaker's view, opened from a folder and from a server."""

from dataclasses import dataclass

import pytest
from playwright.sync_api import Frame, Page, expect

from tests.course.on_site import (
    HEADLINE,
    ON_SITE,
    START,
    explorers_slide,
    moving_explorer,
    shown_controls,
)

pytestmark = ON_SITE
PATIENCE = 30_000  # milliseconds
READY = "window.Reveal?.isReady?.()"


@dataclass
class Lecture:
    audience: Page
    speaker: Page = None
    preview: Frame = None
    upcoming: Frame = None

    def open_speakers_view(self):
        with self.audience.expect_popup() as popup:
            self.audience.keyboard.press("s")
        self.speaker = popup.value
        self.preview, self.upcoming = (
            self.speaker.wait_for_selector(f"#{name} iframe", state="attached").content_frame()
            for name in ("current-slide", "upcoming-slide")
        )
        for frame in self.preview, self.upcoming:
            frame.wait_for_function(READY, polling=50)
        self.speaker.wait_for_selector(".speaker-controls-notes .value > *")

    def go_to_explorer(self):
        number = explorers_slide(self.audience)
        self.audience.evaluate("number => Reveal.slide(number)", number)
        moving_explorer(self.audience)
        return number

    def is_on(self, number):
        for window, ahead in (self.audience, 0), (self.preview, 0), (self.upcoming, 1):
            window.wait_for_function("h => Reveal.getIndices().h === h", arg=number + ahead)

    def shows_one_state(self, source):
        """The other window comes to show what `source` shows."""
        explorer = moving_explorer(source)
        state, numbers = shown_controls(explorer), explorer.locator(".output").text_content()
        drawing = "one => one.shadowRoot.innerHTML"
        other = self.preview if source is self.audience else self.audience
        follower = moving_explorer(other)
        other.wait_for_function(
            "([box, drawing]) => box.querySelector('.drawing').shadowRoot.innerHTML === drawing",
            arg=[follower.element_handle(), explorer.locator(".drawing").evaluate(drawing)],
        )
        expect(follower.locator(".output")).to_have_text(numbers)
        assert shown_controls(follower) == state
        return state


@pytest.fixture(params=["folder", "server"])
def lecture(request, site, served, chromium):
    context, faults = chromium.new_context(), []
    context.set_default_timeout(PATIENCE)
    context.on("weberror", lambda fault: faults.append(fault.error))
    page = context.new_page()
    page.goto(f"{site.as_uri() if request.param == 'folder' else served}/slides/{HEADLINE}.html")
    page.wait_for_function(READY)
    yield Lecture(page)
    context.close()
    assert faults == []


def fills_the_screen(page):
    page.keyboard.press("f")
    page.wait_for_function("document.fullscreenElement === document.documentElement")
    page.evaluate("document.exitFullscreen()")


def test_every_key_works_wherever_the_focus_is(lecture):
    number = lecture.go_to_explorer()
    lecture.audience.get_by_role("slider").first.focus()
    fills_the_screen(lecture.audience)
    lecture.open_speakers_view()
    speaker, preview = lecture.speaker, lecture.preview
    opening = lecture.shows_one_state(lecture.audience)

    def turns(*keys):
        for key, step in zip(keys, [1, 0] * len(keys), strict=False):
            speaker.keyboard.press(key)
            lecture.is_on(number + step)

    for place in (
        speaker.locator(".speaker-controls-notes h4"),
        speaker.locator("#current-slide iframe"),
        speaker.locator("#upcoming-slide iframe"),
    ):
        place.click(position={"x": 2, "y": 2}, force=True)
        turns("PageDown", "PageUp", "ArrowRight", "ArrowLeft", "Space", "Shift+Space")
        turns("ArrowDown", "ArrowUp")
    fills_the_screen(speaker)
    for key, is_blank in ("b", True), (".", False):
        speaker.keyboard.press(key)
        for window in lecture.audience, preview:
            window.wait_for_function("is => Reveal.isPaused() === is", arg=is_blank)

    layout = speaker.locator(".speaker-layout-dropdown")
    kinds = ("[type=range]", "select", "[type=checkbox]")
    for control in layout, *(moving_explorer(preview).locator(kind).first for kind in kinds):
        control.focus()
        fills_the_screen(speaker)
        speaker.keyboard.press("s")
        turns("PageDown", "PageUp")
    assert lecture.shows_one_state(preview) == opening
    expect(layout).to_have_value("default")

    layout.press("ArrowDown")
    expect(layout).to_have_value("wide")
    speaker.locator(".speaker-controls-notes h4").click()
    for key in "Control+l", "PageDown", "PageDown", "PageDown", "PageUp":
        speaker.keyboard.press(key)
    lecture.is_on(number + 2)
    preview.locator(".navigate-right").click()
    lecture.is_on(number + 3)
    speaker.locator(".speaker-controls-time .label").first.click()
    speaker.keyboard.press("Home")
    lecture.is_on(0)
    assert len(speaker.context.pages) == 2


def test_an_explorer_moves_in_both_windows(lecture):
    number, audience = lecture.go_to_explorer(), lecture.audience
    opening = shown_controls(moving_explorer(audience))
    audience.get_by_role("slider").last.press("ArrowRight")
    lecture.open_speakers_view()
    states = [opening, lecture.shows_one_state(audience)]

    count = """() => {
        window.heard = 0
        addEventListener('message', ({data}) => heard += /^{"(moved|explorers)"/.test(data))
    }"""
    for window in audience, lecture.preview:
        window.evaluate(count)
    for window, key in (lecture.preview, "ArrowDown"), (audience, "ArrowUp"):
        for kind, press in ("[type=range]", key), ("select", key), ("[type=checkbox]", "Space"):
            moving_explorer(window).locator(kind).first.press(press)
            states.append(lecture.shows_one_state(window))
    assert all(before != after for before, after in zip(states, states[1:], strict=False))
    lecture.is_on(number)
    assert [window.evaluate("heard") for window in (audience, lecture.preview)] == [3, 3]

    audience.wait_for_url(f"**#/{number}")
    audience.reload()
    assert lecture.shows_one_state(audience) == opening
    moving_explorer(lecture.preview).get_by_role("slider").last.press("ArrowRight")
    assert lecture.shows_one_state(lecture.preview) == states[1]
    lecture.speaker.keyboard.press("PageDown")
    lecture.is_on(number + 1)


def test_a_preview_that_loads_late_still_shows_the_next_slide(lecture):
    lecture.open_speakers_view()
    lecture.is_on(0)
    lecture.upcoming.evaluate("window.isOld = true; location.hash = '#/5'; location.reload()")
    lecture.upcoming.wait_for_function(f"!window.isOld && {READY}", polling=50)
    lecture.is_on(0)


def test_previews_that_open_hidden_have_the_audiences_slides(lecture):
    lecture.audience.evaluate("localStorage['reveal-speaker-layout'] = 'notes-only'")
    lecture.open_speakers_view()
    expect(lecture.speaker.locator("#current-slide")).to_be_hidden()
    pages = "Reveal.getSlides().map(slide => slide.textContent)"
    assert lecture.preview.evaluate(pages) == lecture.audience.evaluate(pages)
    lecture.speaker.keyboard.press("PageDown")
    lecture.audience.wait_for_function("Reveal.getIndices().h === 1")


def test_a_deck_obeys_no_window_but_its_speakers_view(visit):
    page = visit(f"slides/{START}.html")
    slide = page.evaluate(
        """() => new Promise(resolve => {
            addEventListener('message', ({data}) => data === '{}' && resolve(Reveal.getIndices().h))
            for (const message of [{command: 'next'}, {method: 'next'}, {}]) {
                postMessage(JSON.stringify(message), '*')
            }
        })"""
    )
    assert slide == 0
