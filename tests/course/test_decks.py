"""What a lesson's marks put in its deck, and how every deck is laid out in a real browser."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from helpers.course.content import ROOT, lesson_scripts, notebook_of, teaching_notes
from helpers.course.faults.marks import comment_faults, mark_faults
from helpers.course.faults.script import faults_in
from helpers.course.site import outputs, slides
from helpers.course.site.mathml import typeset
from tests import browser

DESCRIBE = (Path(__file__).parent / "deck_faults.js").read_text("utf-8")
SLIDE = {"slide_type": "slide"}
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk"
    "YPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="
)


def prose(text, **marks):
    return new_markdown_cell(text, metadata=marks)


def printing(source, text, **marks):
    return new_code_cell(source, metadata=marks, outputs=[new_output("stream", text=text)])


def figure(source="draw()", **marks):
    alt = {"image/png": {"alt": "One dot."}}
    picture = new_output("display_data", {"image/png": PIXEL}, metadata=alt)
    return new_code_cell(source, metadata=marks, outputs=[picture])


def lesson_of(*cells):
    return new_notebook(cells=[prose("# 50 · Title\n\nOpening."), *cells])


@pytest.mark.parametrize(
    ("cell", "shown", "hidden"),
    [
        (printing("pd.tabulate", "result"), ["tabulate", "result"], []),
        (printing("tabulate", "result", deck="output"), ["result"], ["tabulate"]),
        (printing("tabulate", "result", deck="skip"), [], ["tabulate", "result"]),
        (printing("blank", "result", tags=["exercise"]), [], ["blank", "result"]),
        (printing("blank", "result", tags=["exercise"], deck="code"), ["blank"], ["result"]),
        (figure("sketch"), ["<img"], ["sketch"]),
        (figure("sketch", deck="code"), ["<img", "sketch"], []),
        (prose("## Exercise and health"), ["Exercise and health"], []),
        (prose("A <!-- deck: skip -->aside <!-- deck: end -->word."), ["A word."], ["aside"]),
        (prose("<!-- deck only: A *caption*. -->"), ["<em>caption</em>"], ["deck only"]),
    ],
)
def test_the_lesson_says_what_its_deck_shows(cell, shown, hidden):
    html = slides.deck("50_mine", lesson_of(cell)).decode()
    assert [text for text in shown + hidden if text in html] == shown


def test_signs_thousands_and_upright_letters_are_set_as_tex_sets_them():
    for tex, signs in ("[-2, -1]", 2), ("f(-x)", 1), ("(a) - b", 0), (r"x = \pm 2", 1):
        assert typeset(tex, inline=True).count('<mo form="prefix">') == signs
    assert "<mn>2,000,000</mn><mo>" in typeset(r"2{,}000{,}000 \pm 5", inline=True)
    typed, commands = "a × b ≈ c ≤ −2", r"a \times b \approx c \le -2"
    assert typeset(typed, inline=True) == typeset(commands, inline=True)
    assert "<mtext>E</mtext>" in typeset(r"\mathrm{E}[x]", inline=True)


def test_each_answer_stands_under_its_question():
    questions = prose("## Test yourself\n\n1. Is it\n   *so*?\n2. Why?")
    answers = prose("1. Yes.\n2. Because.\n3. Unasked.", tags=["answers"])
    html = slides.deck("50_mine", lesson_of(questions, answers)).decode()
    assert '<span class="asked">Is it\n<em>so</em>?</span>Yes.' in html
    assert '<span class="asked">Why?</span>Because.' in html and "<li>Unasked." in html


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ('# %% deck="hide"', "Write this mark"),
        ('# %% deck="notes"', "on a Markdown cell"),
        ('# %% [markdown] deck="output"', "on a code cell"),
    ],
)
def test_a_wrong_deck_mark_is_a_fault(line, fault):
    assert fault in "".join(mark_faults(line))


@pytest.mark.parametrize(
    ("second_line", "fault"),
    [
        ("<!-- deck: skip -->", "End the skipped text"),
        ("<!-- deck: end -->", "ends nothing"),
        ("<!--deck: hide-->", "Write <!-- deck: skip"),
        ("<!-- deck only: never closed", "Write <!-- deck: skip"),
        ("- <!-- deck only: A. --> *B*", "Rewrap"),
    ],
)
def test_a_wrong_comment_for_the_deck_is_a_fault(second_line, fault):
    ((line, message),) = comment_faults(f"Text.\n{second_line}", 10)
    assert line == 11 and fault in message


def test_build_checks_the_decks_own_text_and_the_heading_of_a_note(tmp_path):
    script, notes = tmp_path / "lessons/50_mine.py", tmp_path / "docs/teaching-notes/50.md"
    script.parent.mkdir()
    notes.parent.mkdir(parents=True)
    text = (ROOT / "lessons/template.py").read_text("utf-8").replace("NN", "50")
    text = text.replace("[lesson 00](00_start_here.ipynb)", "nothing")
    script.write_text(text, "utf-8")
    notes.write_text("# Notes\n\nSay it. <!-- notes for: Recap -->\n", "utf-8")
    assert faults_in(script) == []
    notes.write_text("# Notes\n\nSay it. <!-- notes for: Exercise 1: the standard error -->\n")
    assert "50.md:3: The deck has no such heading" in "".join(faults_in(script))
    script.write_text(f"{text}# <!-- deck only: See [this](nowhere.md). -->\n", "utf-8")
    assert "nowhere.md is dead" in "".join(faults_in(script))


@pytest.fixture(scope="module")
def laid_out(tmp_path_factory):
    """Opens a lesson's deck, with its explorers still, and describes each slide."""
    site = tmp_path_factory.mktemp("decks")
    shutil.copytree(ROOT / "helpers/course/site/theme/static", site / "_static")

    def lay_out(name, notebook, width=1280, height=720):
        files = slides.reveal_files() | {"slides/deck.html": slides.deck(name, notebook)}
        for path, content in (files | outputs.picture_files(name, notebook)).items():
            (site / path).parent.mkdir(parents=True, exist_ok=True)
            (site / path).write_bytes(content)
        page.set_viewport_size({"width": width, "height": height})
        page.goto("about:blank")
        page.goto((site / "slides/deck.html").as_uri())
        page.wait_for_function("Reveal.isReady()")
        return page.evaluate(DESCRIBE)

    with browser.browser_page() as page:
        yield lay_out


def in_browser(test):
    return pytest.mark.ci(pytest.mark.xdist_group("decks")(test))


def faults_of(deck):
    return {number: slide["faults"] for number, slide in enumerate(deck, 1) if slide["faults"]}


@in_browser
@pytest.mark.parametrize("script", lesson_scripts(), ids=lambda path: path.stem)
def test_every_slide_is_whole_and_only_the_first_has_the_timing(laid_out, script):
    deck = laid_out(script.stem, nbformat.read(notebook_of(script), 4))
    assert faults_of(deck) == {}
    assert not any(re.match(r"Exercise \d", slide["heading"]) for slide in deck)
    if timing := re.match(r"\s*(\d+ minutes.{8})", teaching_notes(script.stem)):
        assert [k for k, slide in enumerate(deck) if timing[1] in slide["notes"]] == [0]


@in_browser
@pytest.mark.parametrize("window", [(1280, 720), (800, 450), (1024, 768)])
def test_a_lesson_with_no_deck_marks_is_laid_out(laid_out, window):
    table = "\n".join(f"{row}   " + "1.234   " * 14 + "end" for row in "ab")
    lesson = lesson_of(
        prose("## Nothing but a heading", slideshow=SLIDE),
        prose("## A figure\n\nIntroduction.", slideshow=SLIDE),
        figure(),
        prose("Comment.", slideshow=SLIDE),
        prose("## No words", slideshow=SLIDE),
        figure(),
        prose("## A table\n\nWhat will it show?", slideshow=SLIDE),
        printing("tabulate", f"{table}\n{'A long sentence. ' * 20}", slideshow=SLIDE),
    )
    deck = laid_out("50_mine", lesson, *window)
    assert faults_of(deck) == {}
    assert [slide["heading"] for slide in deck[1:]] == ["A figure", "No words", *["A table"] * 2]
    assert "Introduction." in deck[1]["text"] and "Comment." in deck[1]["text"]
    assert "One dot." in deck[2]["text"] and deck[4]["smallest"] > 15


@in_browser
def test_a_prediction_is_answered_on_a_later_slide_even_after_code(laid_out):
    lesson = lesson_of(
        prose("## Guess\n\n**Predict.** How many?", slideshow=SLIDE),
        new_code_cell("count = 6 * 7"),
        printing("print(count)", "42", deck="output", slideshow=SLIDE),
    )
    deck = laid_out("50_mine", lesson)
    assert "Predict." in deck[1]["text"] and "42" not in deck[1]["text"] and "42" in deck[2]["text"]


@in_browser
def test_each_note_is_on_the_slides_that_it_names(laid_out, monkeypatch):
    notes = (
        "Timing.\n\nExpect:\n\n- Anywhere.\n- On ties. <!-- notes for: Ties -->\n\nExplorer: go."
    )
    monkeypatch.setattr(slides, "teaching_notes", lambda lesson: notes)
    explorer = figure(slideshow=SLIDE)
    explorer.outputs[0].metadata.update(figure_height=1, settings="n = 1", readout="Readout.")
    lesson = lesson_of(
        prose("## Ties\n\nOne.\n\n<!-- deck: new slide -->\n\nTwo.", slideshow=SLIDE),
        prose("Aloud.", deck="notes"),
        prose("## Moving\n\n**Predict.** Guess.", slideshow=SLIDE),
        explorer,
        prose("**Notice.** See.", slideshow=SLIDE),
    )
    assert [" ".join(slide["notes"].split()) for slide in laid_out("50_mine", lesson)] == [
        "Timing. Expect: Anywhere.",
        "Expect: On ties.",
        "Aloud. Expect: On ties.",
        "Explorer: go.",
        "Explorer: go. Notice. See.",
        "",
    ]
