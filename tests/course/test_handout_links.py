"""A hand-out links only to what it holds, and gains links as it gains lessons."""

from urllib.parse import urlsplit

import nbformat
import pytest
from markdown_it import MarkdownIt

from helpers.course.copies.links import without_links
from tests.course.test_command import FIRST, TENTH, run
from tests.course.test_students_work import answer


def linked_files(path):
    texts = [path.read_text("utf-8")]
    if path.suffix == ".ipynb":
        texts = [c.source for c in nbformat.read(path, 4).cells if c.cell_type == "markdown"]
    for block in (block for text in texts for block in MarkdownIt("js-default").parse(text)):
        for token in block.children or []:
            address = urlsplit(token.attrGet("href") or token.attrGet("src") or "")
            if address.path and not address.scheme:
                yield (path.parent / address.path).resolve()


def dead_links(folder):
    pages = [*folder.glob("notebooks/*.ipynb"), *folder.glob("docs/*.md")]
    return [(page.name, file) for page in pages for file in linked_files(page) if not file.exists()]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.glob("*/*")}


@pytest.mark.slow
def test_a_growing_handout_has_no_dead_link_and_keeps_a_students_work(capsys, tmp_path):
    weekly, whole = tmp_path / "weekly", tmp_path / "whole"
    run(capsys, "handout", weekly, "00", "01")
    assert dead_links(weekly) == [] and len(set(linked_files(weekly / FIRST))) > 1
    mine = answer(weekly / FIRST)

    printed = run(capsys, "handout", weekly, "10")[1]
    assert dead_links(weekly) == []
    assert weekly / TENTH in linked_files(weekly / "docs/glossary.md")
    assert [line.strip() for line in printed.splitlines() if line.startswith(" ")] == [FIRST]

    run(capsys, "handout", weekly)
    assert (weekly / FIRST).read_bytes() == mine
    run(capsys, "handout", whole)
    (whole / FIRST).write_bytes(mine)
    assert contents(weekly) == contents(whole) and dead_links(whole) == []


@pytest.mark.parametrize(
    ("markdown", "plain"),
    [
        ("[a\nb](gone.md#top) [c](here.md) [d](#top)", "a\nb [c](here.md) [d](#top)"),
        ('[`f[0]`](<../docs/gone.md> "title")', "`f[0]`"),
        ("[1], [a][1], [1][], [2]\n\n[1]: gone.md\n[2]: here.md", "1, a, 1, [2]\n\n[2]: here.md"),
        ("in [0, 1), by [a](gone.md), or (0, 1]", "in [0, 1), by a, or (0, 1]"),
        ("`[a](gone.md)`\n```\n[a](gone.md)\n```", "`[a](gone.md)`\n```\n[a](gone.md)\n```"),
    ],
)
def test_each_form_of_link_becomes_its_text(markdown, plain):
    assert without_links(markdown, "docs/page.md", "docs/gone.md".__eq__) == plain
