"""`build` names each fault of a lesson with its line, and keeps the lists of lessons true."""

import shutil

import nbformat
import pytest

from helpers.course.catalogue import course_parts
from helpers.course.content import ROOT, notebook_of
from helpers.course.faults.script import faults_in
from helpers.course.listings import END, START, refresh_lists, stale_files
from helpers.course.notebooks import build, cell_inputs, read_lesson

TEMPLATE = (ROOT / "lessons/template.py").read_text("utf-8")
RECAP, SKIP = "# ## Recap", '# %% slideshow={"slide_type": "skip"}'
FIRST = "00_start_here"


@pytest.fixture
def course(tmp_path):
    pages = ["README.md", "docs/teaching.md"]
    for name in [f"lessons/{FIRST}.py", f"notebooks/{FIRST}.ipynb", *pages]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy2(ROOT / name, tmp_path / name)
    return tmp_path


def add(course, *changes, name="40_mine"):
    text = TEMPLATE.replace("NN ·", f"{name[:2]} ·")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    (script := course / f"lessons/{name}.py").write_text(text, "utf-8")
    return script


def place_of(script, words):
    line = script.read_text("utf-8").partition(words)[0].count("\n") + 1
    return f"{script}:{line}: "


def test_the_template_and_links_that_work_have_no_fault(course):
    links = f"[a](#Recap) [b]({FIRST}.ipynb#The-map) [c](../docs/teaching.md#plans)"
    assert faults_in(add(course, (RECAP, f"{RECAP}\n# {links} [d](https://example.org)"))) == []


@pytest.mark.parametrize(
    ("old", "new", "at", "words"),
    [
        (TEMPLATE.partition("# %%")[0], "", "", "no header"),
        ("name: python3", "name: mine", "", "kernel"),
        ("My lesson", "My: lesson", "", "Cannot read the header"),
        ("short_name", "nickname", "nickname", "no nickname"),
        ("40 ·", "41 ·", "41 ·", "# # 40 · A question?"),
        ("error?", "error", "40 ·", "A question?"),
        ("## Many", "### Many", "### Many", "jumps from # to ###"),
        (RECAP, "# # Recap", "# Recap", "Only the title"),
        (SKIP, '# %% colour="red"', "colour", "no mark colour"),
        (SKIP, '# %% tags=["exersise"]', "exersise", "no tag exersise"),
        (SKIP, '# %% tags="hint"', 'tags="hint"', "Write this mark"),
        (SKIP, '# %% stops={"n": [5', "stops", "Cannot read"),
        (SKIP, f'{SKIP} alt="A."', SKIP, "order alt, slideshow"),
        (SKIP, "# %% [raw]", "[raw]", "no kind of cell"),
        (SKIP, '# %% alt="γ"', "γ", r'alt="\u03b3"'),
        ("use_style()", "use_style(]", "use_style(]", "SyntaxError"),
        (' tags=["hint"]', "", '# %% tags=["exercise"]', "followed by a hint"),
        ("# def spread_of_error", "# def other", '# %% tags=["exercise"]', "must define"),
        ("def spread", "N = 1\n\n\ndef spread", '# %% tags=["exercise"]', "replaces this whole"),
        (f"{FIRST}.ipynb", "00_old.ipynb", "00_old", f"that lesson is {FIRST}.ipynb"),
        (f"{FIRST}.ipynb", "../docs/gone.md", "gone", "no docs/gone.md"),
        (f"{FIRST}.ipynb", "../README.md", "README", "is dead"),
        (f"{FIRST}.ipynb", "../docs/teaching.md#gone", "gone", "#plans"),
        ("**standard error**", "[it](#gone)", "gone", "#Recap"),
        (r"\sqrt", r"\nosuch", "nosuch", "cannot typeset"),
        (r"\sqrt{p(1 - p)/n}", "p^", "p^", "cannot typeset"),
        (RECAP, f"{RECAP}\n#\n# ***", "***", "horizontal rule"),
        (RECAP, f"{RECAP}\n# ```nosuch\n# a\n# ```", "nosuch", "no language"),
        (RECAP, f"{RECAP}\n# ```python\n# a?\n# ```", "```python\n# a?", "not valid python"),
        (RECAP, f"{RECAP}\n# ```text", "```text", "never closed"),
        (RECAP, f"{RECAP}\n#\n# [^1]: A note.", "[^1]", "footnotes"),
        (RECAP, "# > ## Recap", "> ##", "in a list or a quotation"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_named_with_its_line(course, old, new, at, words):
    script = add(course, (old, new))
    place = place_of(script, at) if at else f"{script}:1: "
    found = faults_in(script)
    assert any(fault.startswith(place) and words in fault for fault in found), found


def test_all_faults_are_named_at_once_with_those_of_the_notes(course):
    add(course, name="40_twin")
    (course / "docs/teaching-notes").mkdir()
    (course / "docs/teaching-notes/40.md").write_text("# Notes\n\n[gone](gone.md)\n")
    script = add(course, ("## Many", "### Many"), (SKIP, "# %% a=1"), ("name: python3", "name: r"))
    expected = ["same number", "kernel", "jumps", "no mark a", "40.md:3: The link"]
    found = faults_in(script)
    assert len(found) == len(expected) and all(words in "".join(found) for words in expected)


@pytest.mark.slow
def test_faults_of_a_run_are_named_with_their_lines(course):
    cells = {
        '# %% stops={"m": [1]}\nbell_explorer()': "No control ['m']",
        '# %% stops={"n": [1]}\nx = 1': "belong on a cell that shows an explorer",
        "# %%\nplt.plot([1])\nplt.show()": "draws a figure",
        "# %%\nnp.log(0)": "warned",
    }
    more = "\n\n".join([*cells, "# %%\nx = 2\n1 / 0", SKIP])
    explorer = ("use_style()", "from helpers.explorers.bells import bell_explorer")
    script = add(course, explorer, (SKIP, more))
    with pytest.raises(ValueError, match="5 faults") as refusal:
        build(script)
    lines = str(refusal.value).splitlines()
    for cell, words in (cells | {"1 / 0": "ZeroDivisionError"}).items():
        assert any(line.startswith(place_of(script, cell)) and words in line for line in lines)
    assert not notebook_of(script).exists()


def add_as_built(course, *changes, name):
    script = add(course, *changes, name=name)
    nbformat.write(read_lesson(script), notebook_of(script))
    return script


@pytest.mark.slow
def test_lists_follow_the_lessons_and_no_output_is_lost(course):
    def outputs():
        return [cell.outputs for cell in nbformat.read(start, 4).cells if "outputs" in cell]

    start = course / f"notebooks/{FIRST}.ipynb"
    before = outputs()
    earlier = add_as_built(course, ("#   short_name: My lesson\n", ""), name="01_two_words")
    later = add_as_built(course, ("#   short_name", "#   part: more\n#   short_name"), name="40_b")
    add(course, name="50_not_built")
    assert course / "README.md" in stale_files(course)
    refresh_lists(course)
    assert stale_files(course) == {} and outputs() == before
    assert [part.title for part in course_parts(course)][1:] == ["Part II: more"]
    row = "| [01 Two words](notebooks/01_two_words.ipynb) | [40 My lesson](notebooks/40_b.ipynb) |"
    assert row in (course / "README.md").read_text("utf-8")
    for script in course / f"lessons/{FIRST}.py", earlier:
        saved = nbformat.read(notebook_of(script), 4)
        assert cell_inputs(saved) == cell_inputs(read_lesson(script))
        assert "[40 My lesson](40_b.ipynb)" in str(saved) and "50_not" not in str(saved)
    assert faults_in(earlier) == []

    later.unlink()
    assert faults_in(earlier) == []  # the dead link is build's own
    refresh_lists(course)
    assert START not in earlier.read_text("utf-8") and "40_b" not in start.read_text("utf-8")


def test_rewriting_a_list_leaves_an_edited_notebook_alone(course):
    notebook = course / f"notebooks/{FIRST}.ipynb"
    mine = notebook.read_text("utf-8").replace("return ...", "return 42")
    notebook.write_text(mine, "utf-8")
    assert course / f"lessons/{FIRST}.py" in refresh_lists(course)
    with pytest.raises(ValueError, match="newer than its script"):
        build(course / f"lessons/{FIRST}.py")
    assert notebook.read_text("utf-8") == mine


def test_a_page_that_has_lost_its_markers_is_named(course):
    (course / "README.md").write_text(f"# The course\n{END}\n")
    with pytest.raises(ValueError, match="README.md has lost its list"):
        refresh_lists(course)
