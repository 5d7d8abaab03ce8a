"""The built site and its slides, opened from a folder in a real browser."""

import gzip
import io
import json
import re

import nbformat
import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from helpers.course.content import lesson_scripts, teaching_notes
from helpers.course.notebooks import execute, read_lesson
from tests.course.on_site import HEADLINE, ON_SITE, START, moving_explorer, shown_controls
from tests.lessons.demands import is_full_lesson

pytestmark = ON_SITE
each_lesson = pytest.mark.parametrize("script", lesson_scripts(), ids=lambda path: path.stem)


def test_every_lesson_is_typeset_and_illustrated(site):
    for script in lesson_scripts():
        page = (site / "notebooks" / f"{script.stem}.html").read_text("utf-8")
        if is_full_lesson(script.stem):
            assert "<math" in page and "<details>" in page and "explorer-readout" in page
        assert (
            not re.search(r'<img alt="(\.\./|")', page)
            and "Run All Cells</strong>. The" not in page
        )
        assert not re.search(r'<(script|link|img)[^>]+"https?://', page)
        assert ("data-recording" in page) == (script.stem in (START, HEADLINE))
        for target in re.findall(r'(?:src|href|data-recording)="\.\./([^"#?]+)', page):
            assert (site / target).exists(), target
    for recording in (site / "recordings").iterdir():
        assert len(gzip.compress(recording.read_bytes())) <= 3_000_000


def test_the_site_holds_no_homework(site):
    for path in site.rglob("*"):
        assert path.suffix not in (".py", ".ipynb") and not re.match(r"set\d_|project", path.name)
    holders = {path.name for path in site.rglob("*.*") if b"HIDDEN TESTS" in path.read_bytes()}
    assert holders <= {"homework.html", "homework.md.txt"}  # the manual's example of a set


def blurred(png, size):
    image = Image.open(io.BytesIO(png)).convert("RGB").resize(size, Image.Resampling.BOX)
    return np.asarray(image.filter(ImageFilter.GaussianBlur(3)), dtype=float)


def kernels_own(lesson, states, folder):
    """Run the lesson afresh, and put its first explorer's widgets on each state's labels."""
    notebook = read_lesson(lesson_scripts((lesson,))[0])
    last = next(k for k, c in enumerate(notebook.cells) if re.search(r"_explorer\(", c.source))
    source = f"""
from pathlib import Path
from helpers.explorers.toolkit.controls import labelled_stops
explorer = Out[max(Out)]
for k, labels in enumerate({states!r}):
    pairs = zip(explorer.controls.items(), labels, strict=True)
    explorer.set(**{{name: dict(labelled_stops(one))[label] for (name, one), label in pairs}})
    Path({str(folder)!r}, f"{{k}}.png").write_bytes(explorer.picture.value)
    Path({str(folder)!r}, f"{{k}}.html").write_bytes(explorer.readout.html().encode())
"""
    notebook.cells[last + 1 :] = [nbformat.v4.new_code_cell(source)]
    execute(notebook)
    return [
        ((folder / f"{k}.png").read_bytes(), (folder / f"{k}.html").read_text("utf-8"))
        for k in range(len(states))
    ]


@pytest.mark.parametrize("lesson", [START, HEADLINE])
def test_states_on_the_site_are_the_kernels_own(visit, lesson, tmp_path):
    page, rng = visit(f"notebooks/{lesson}.html"), np.random.default_rng(0)
    explorer = moving_explorer(page)
    in_front = "width: 1000px; position: fixed; top: 0; left: 0; z-index: 99"
    explorer.locator(".picture").evaluate("(one, style) => one.style.cssText += style", in_front)
    states, seen = [], []
    for control in explorer.locator("input, select").all() * 2:
        if control.get_attribute("type") == "range":
            control.fill(str(rng.integers(int(control.get_attribute("max")) + 1)))
        elif control.get_attribute("type") == "checkbox":
            control.click()
        else:
            control.select_option(index=int(rng.integers(control.locator("option").count())))
        states.append(shown_controls(explorer))
        picture = explorer.locator(".drawing").screenshot()
        seen.append((picture, explorer.locator(".output").inner_html()))
    own = kernels_own(lesson, states, tmp_path)
    size = Image.open(io.BytesIO(own[0][0])).size
    wanted = [blurred(png, size) for png, _ in own]
    for (picture, readout), (_, html), right in zip(seen, own, wanted, strict=True):
        as_parsed = (
            "html => Object.assign(document.createElement('p'), {innerHTML: html}).innerHTML"
        )
        assert readout == page.evaluate(as_parsed, html)
        on_site = blurred(picture, size)
        gaps = [np.abs(on_site - one).mean() for one in (right, *wanted)]
        assert gaps[0] < 1.5 and gaps[0] == min(gaps) < max(gaps)


def test_an_explorer_loads_in_view_and_takes_keys_and_touch(visit):
    page = visit(f"notebooks/{START}.html", 390, 700, has_touch=True, color_scheme="dark")
    assert page.locator(".moves").count() == 0
    explorer = moving_explorer(page)
    slider = page.get_by_role("slider", name="scores averaged n")
    slider.press("ArrowRight")
    assert shown_controls(explorer) == ["0.00", "2"]
    expect(explorer.locator(".output")).to_have_attribute("role", "status")
    slider.tap(position={"x": slider.bounding_box()["width"] - 2, "y": 10})
    assert shown_controls(explorer) == ["0.00", "25"]


def test_with_scripts_off_the_still_picture_stays(visit):
    explorer = visit(f"notebooks/{HEADLINE}.html", java_script_enabled=False).locator(".explorer")
    expect(explorer.first.locator("img")).to_be_visible()
    expect(explorer.first).to_contain_text("A still picture, at threshold γ")


def test_a_root_stretches_in_the_sites_own_font(visit):
    page = visit("notebooks/09_large_deviations.html")
    assert page.evaluate("""async () => (await document.fonts.load('1em "Course Math"')).length""")
    heights = page.evaluate(
        """() => ['1em', '4em'].map(height => {
            const math = document.querySelector('math[display=block]')
            math.innerHTML = `<mrow><mo>(</mo><mspace height="${height}"/></mrow>`
            return math.querySelector('mo').getBoundingClientRect().height
        })"""
    )
    assert heights[1] > 3 * heights[0]


@pytest.mark.parametrize(("words", "lesson"), [("large+deviations", "09"), ("bootstrap", "05")])
def test_the_search_puts_a_subjects_lesson_first(visit, words, lesson):
    first = visit(f"search.html?q={words}").locator("#search-results li a").first
    expect(first).to_have_attribute("href", re.compile(f"^notebooks/{lesson}_"))


_SLIDE = """() => {
    const page = document.querySelector('.present .page'), box = page.getBoundingClientRect()
    const size = one => parseFloat(getComputedStyle(one).fontSize) * one.currentCSSZoom
    return {
        number: Reveal.getIndices().h,
        html: page.innerHTML,
        fits: page.scrollHeight <= page.clientHeight + 1 && page.scrollWidth <= page.clientWidth + 1
            && box.bottom <= 720,
        smallest: Math.min(99, ...[...page.querySelectorAll('p, li, td, pre')].map(size)),
        notes: document.querySelector('.present .notes').textContent.trim(),
    }
}"""


@each_lesson
def test_each_press_of_a_clicker_shows_one_new_readable_slide(visit, site, script):
    page, seen = visit(f"slides/{script.stem}.html"), []
    has_notes = is_full_lesson(script.stem) or teaching_notes(script.stem)
    for number in range(page.evaluate("Reveal.getTotalSlides()")):
        expect(page.locator(".present .explorer[data-recording]:not(.moves)")).to_have_count(0)
        slide = page.evaluate(_SLIDE)
        assert slide["number"] == number and slide["html"] not in ["", *seen[-1:]]
        assert slide["fits"] and slide["smallest"] >= 16, json.dumps(slide)
        assert slide["notes"] or number or not has_notes, json.dumps(slide)
        seen.append(slide["html"])
        page.keyboard.press("PageDown")
    talk = "".join(seen)
    lesson = (site / "notebooks" / f"{script.stem}.html").read_text("utf-8")
    on_own_file = 1 if script.stem == "13_your_own_classifier" else 0  # not for a lecture
    readout = 'class="explorer-readout'
    assert talk.count(readout) == lesson.count(readout) - on_own_file
    assert readout in talk or not is_full_lesson(script.stem)
    assert "plt.show" not in page.locator(".slides").text_content() and "Exercise 1:" not in talk
    for link in re.findall(r"<a [^>]+>", talk):
        target = re.search(r'href="([^"#]+)', link)[1]
        assert 'target="_blank"' in link and (
            "://" in target or (site / "slides" / target).exists()
        )


def test_the_clicker_turns_the_slide_whatever_was_last_touched(visit):
    page = visit(f"slides/{HEADLINE}.html")
    number = page.evaluate(
        "Reveal.getIndices(document.querySelector('.explorer').closest('section')).h"
    )
    for _ in range(number):
        page.keyboard.press("ArrowRight")
    explorer = moving_explorer(page)
    for control in explorer.locator("input, select").all():
        control.focus()
        page.keyboard.press("ArrowRight")
        state = shown_controls(explorer)
        assert page.evaluate(_SLIDE)["fits"] and page.evaluate(_SLIDE)["number"] == number
        for key, lands in ("PageDown", number + 1), ("PageUp", number):
            page.keyboard.press(key)
            assert page.evaluate(_SLIDE)["number"] == lands
        assert shown_controls(explorer) == state


def test_the_speaker_sees_the_teaching_notes(visit):
    page = visit(f"slides/{START}.html")
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    notes = popup.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text("25 minutes")
    page.evaluate("""Reveal.slide(Reveal.getSlides().findIndex(
        slide => slide.querySelector('h2')?.textContent === 'Does everything work?'))""")
    expect(notes).to_contain_text("Expect students")
    expect(notes).not_to_contain_text("25 minutes")


def test_a_deck_prints_one_slide_a_page(visit):
    slides = visit(f"slides/{START}.html").evaluate("Reveal.getTotalSlides()")
    page = visit(f"slides/{START}.html?print-pdf")
    expect(page.locator(".pdf-page")).to_have_count(slides)
    pdf = page.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type /Page\b", pdf)) == slides
