"""The course uses the field's terms, and leads a reader to them."""

import re

import pytest

from helpers.course.content import ROOT
from tests.lessons.demands import full_lessons
from tests.lessons.prose import prose_of

LESSONS = [script.name[:2] for script in full_lessons()]
GLOSSARY = (ROOT / "docs/glossary.md").read_text("utf-8")
COINAGES = r"pessimistic twin|exit tilt|at face value|scores at hand|mean length|\bflatter(s|ing)\b"
STANDARD_TERMS = [
    *("i.i.d.", "type I error", "type II error", "power", "positive predictive value"),
    *("empirical distribution", "plug-in estimate", "order statistic", "stochastic dominance"),
    *("coupling", "cumulant generating function", "Bahadur-Rao", "winsorising", "random walk"),
    *("martingale", "adjustment coefficient", "random effect", "intraclass correlation"),
    *("design effect", "cluster bootstrap", "AR(1)", "label shift", "jackknife", "winner's curse"),
]


@pytest.mark.parametrize("lesson", LESSONS, ids="{}_".format)
def test_a_lesson_links_to_the_glossary_and_has_none_of_the_old_coinages(lesson):
    text = prose_of(lesson).text
    assert "../docs/glossary.md" in text
    assert not re.search(COINAGES, text, re.IGNORECASE)


def test_the_manual_and_the_homework_have_none_either():
    for path in ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("homework/*.py"):
        assert not re.search(COINAGES, path.read_text("utf-8"), re.IGNORECASE), path


@pytest.mark.parametrize("term", STANDARD_TERMS)
def test_a_standard_term_is_in_a_lesson_and_in_the_glossary(term):
    assert term.casefold() in GLOSSARY.casefold()
    assert any(term.casefold() in prose_of(lesson).text.casefold() for lesson in LESSONS)


def test_every_other_name_leads_to_an_entry():
    entries = set(re.findall(r"^- \*\*(.+?)\*\*", GLOSSARY, re.MULTILINE))
    rows = re.findall(r"^\| (.+) \| (.+) \|$", GLOSSARY.split("## Other names")[1], re.MULTILINE)
    assert len(rows) > 50 and {entry for _, entry in rows[2:]} <= entries
